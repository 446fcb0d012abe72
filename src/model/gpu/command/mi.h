/* The parts of a command's first dword that say which kind it is [IVB 1.1 §5.2]. */
#pragma once

#include "hw/packets.h"

enum command_type { COMMAND_MI = 0, COMMAND_BLITTER = 2, COMMAND_PIPELINE = 3 };

enum mi_opcode {
    MI_OP_NOOP = 0x00,
    MI_OP_FLUSH = 0x04,
    MI_OP_ARB_CHECK = 0x05,
    MI_OP_BATCH_BUFFER_END = 0x0a,
    MI_OP_PREDICATE = 0x0c,
    MI_OP_STORE_DATA_IMM = 0x20,
    MI_OP_LOAD_REGISTER_IMM = 0x22,
    MI_OP_STORE_REGISTER_MEM = 0x24,
    MI_OP_FLUSH_DW = 0x26,
    MI_OP_CLFLUSH = 0x27,
    MI_OP_LOAD_REGISTER_MEM = 0x29,
    MI_OP_BATCH_BUFFER_START = 0x31,
    MI_OP_CONDITIONAL_END = 0x36,
};

enum { MI_REGISTER_MASK = 0x7ffffc, MI_GLOBAL_GTT = 1 << 22 };

static inline unsigned
command_type(uint32_t header)
{
    return header >> 29;
}

static inline unsigned
mi_opcode(uint32_t header)
{
    return header >> 23 & 0x3f;
}

/* In dwords; 0 if the engine has no commands of that type. */
static inline unsigned
command_length(bool blitter, uint32_t header)
{
    return command_type(header) == (blitter ? COMMAND_PIPELINE : COMMAND_BLITTER) ? 0 : hw_command_dwords(header);
}
