/* i915's command parser for Gen7: which commands and registers a process may use. */
#include "model/kernel/parser.h"

#include <stdio.h>

#include "model/gpu/command/mi.h"

static const struct register_range {
    uint32_t first, last;
    bool render, blitter;
} whitelist[] = {
    { 0x2290, 0x2294, true },          /* compute threads dispatched */
    { 0x2300, 0x2354, true },          /* pipeline statistics and depth count */
    { 0x2358, 0x235c, true, true },    /* render timestamp */
    { 0x2400, 0x240c, true },          /* predicate sources */
    { 0x2420, 0x2420, true },          /* draw end offset */
    { 0x2430, 0x2440, true },          /* indirect draw parameters */
    { 0x2500, 0x2508, true },          /* indirect dispatch sizes */
    { 0x5200, 0x521c, true },          /* stream-out primitives written */
    { 0x5240, 0x525c, true },          /* stream-out storage needed */
    { 0x5280, 0x528c, true },          /* stream-out write offsets */
    { 0xb010, 0xb010, true },          /* L3 */
    { 0xb020, 0xb024, true },          /* L3 */
    { 0x12358, 0x1235c, true, true },  /* video timestamp */
    { 0x22200, 0x22200, false, true }, /* blitter Y tiling */
    { 0x22358, 0x2235c, true, true },  /* blitter timestamp */
};

static const char *const forbidden_mi[64] = {
    [0x02] = "MI_USER_INTERRUPT",   [0x03] = "MI_WAIT_FOR_EVENT", [0x08] = "MI_ARB_ON_OFF",
    [0x14] = "MI_DISPLAY_FLIP",     [0x16] = "MI_SEMAPHORE_MBOX", [0x18] = "MI_SET_CONTEXT",
    [0x21] = "MI_STORE_DATA_INDEX", [0x23] = "MI_UPDATE_GTT",     [MI_OP_BATCH_BUFFER_START] = "MI_BATCH_BUFFER_START",
};

static bool
register_allowed(enum gpu_engine engine, uint32_t offset, char *message)
{
    offset &= MI_REGISTER_MASK;
    for (const struct register_range *range = whitelist; range < whitelist + ARRAY_SIZE(whitelist); range++) {
        if (offset >= range->first && offset <= range->last &&
            (engine == GPU_ENGINE_RENDER ? range->render : range->blitter))
            return true;
    }
    snprintf(message, PARSER_MESSAGE_SIZE, "register 0x%x, which is not on the whitelist", offset);
    return false;
}

static bool
refuse(char *message, const char *what)
{
    snprintf(message, PARSER_MESSAGE_SIZE, "%s", what);
    return false;
}

static bool
mi_allowed(enum gpu_engine engine, const uint32_t *command, unsigned length, char *message)
{
    unsigned opcode = mi_opcode(command[0]);

    if (forbidden_mi[opcode])
        return refuse(message, forbidden_mi[opcode]);
    switch (opcode) {
    case MI_OP_LOAD_REGISTER_IMM:
        for (unsigned i = 1; i < length; i += 2) {
            if (!register_allowed(engine, command[i], message))
                return false;
        }
        return true;
    case MI_OP_LOAD_REGISTER_MEM:
    case MI_OP_STORE_REGISTER_MEM:
        if (!register_allowed(engine, command[1], message))
            return false;
        FALLTHROUGH;
    case MI_OP_STORE_DATA_IMM:
    case MI_OP_CLFLUSH:
    case MI_OP_CONDITIONAL_END: return !(command[0] & MI_GLOBAL_GTT) || refuse(message, "the global GTT");
    case MI_OP_FLUSH_DW:
        if (command[0] & BIT(8) || (command[0] & HW_PC_POST_SYNC_MASK && (command[0] & BIT(21) || command[1] & BIT(2))))
            return refuse(message, "an MI_FLUSH_DW that notifies or writes outside the process's buffers");
        return true;
    default: return true;
    }
}

static bool
command_allowed(enum gpu_engine engine, const uint32_t *command, unsigned length, char *message)
{
    if (command_type(command[0]) == COMMAND_MI)
        return mi_allowed(engine, command, length, message);
    if (hw_command_id(command[0]) != HW_ID_pipe_control)
        return true;
    if (command[1] & (HW_PC_NOTIFY | HW_PC_LRI_POST_SYNC))
        return refuse(message, "a PIPE_CONTROL that notifies or loads a register");
    if (command[1] & HW_PC_POST_SYNC_MASK && command[1] & (HW_PC_GLOBAL_GTT | HW_PC_STORE_INDEX))
        return refuse(message, "a PIPE_CONTROL that writes outside the process's buffers");
    return true;
}

enum parser_verdict
parse_batch(enum gpu_engine engine, const uint32_t *dwords, uint32_t count, char message[PARSER_MESSAGE_SIZE])
{
    for (uint32_t at = 0, length; at < count; at += length) {
        length = command_length(engine == GPU_ENGINE_BLITTER, dwords[at]);
        if (!length || length > count - at) {
            snprintf(message, PARSER_MESSAGE_SIZE, "command 0x%08x at dword %u %s", dwords[at], at,
                     length ? "runs past the end" : "is of an unknown type");
            return PARSER_MALFORMED;
        }
        if (command_type(dwords[at]) == COMMAND_MI && mi_opcode(dwords[at]) == MI_OP_BATCH_BUFFER_END)
            return PARSER_ALLOWED;
        if (!command_allowed(engine, dwords + at, length, message))
            return PARSER_FORBIDDEN;
    }
    refuse(message, "there is no MI_BATCH_BUFFER_END");
    return PARSER_MALFORMED;
}
