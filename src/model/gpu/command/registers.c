/* Registers, and the MI commands that move values between them and memory [IVB 1.3 §1.2]. */
#include "model/gpu/command/mi.h"
#include "model/gpu/command/streamer.h"

enum { BLITTER_CONTROL = 0x22200, ENGINE_OFFSET_BITS = 0x30000 };

uint32_t *
gpu_register(struct gpu *gpu, uint32_t offset)
{
    static uint32_t nowhere;
    struct gpu_context *context = gpu->streamer->context;

    if (offset - 0x2000 < sizeof context->render_registers)
        return &context->render_registers[(offset - 0x2000) / 4];
    if (offset - 0x5200 < sizeof context->stream_out_registers)
        return &context->stream_out_registers[(offset - 0x5200) / 4];
    if (offset - 0xb000 < sizeof context->l3_registers)
        return &context->l3_registers[(offset - 0xb000) / 4];
    if (offset == BLITTER_CONTROL)
        return &context->blitter_control;
    gpu_report(gpu, "register", "the model has no register 0x%x", offset);
    nowhere = 0;
    return &nowhere;
}

uint64_t
gpu_register64(struct gpu *gpu, uint32_t offset)
{
    return *gpu_register(gpu, offset) | (uint64_t)*gpu_register(gpu, offset + 4) << 32;
}

void
gpu_register_add(struct gpu *gpu, uint32_t offset, uint64_t amount)
{
    amount += gpu_register64(gpu, offset);
    *gpu_register(gpu, offset) = amount;
    *gpu_register(gpu, offset + 4) = amount >> 32;
}

void
gpu_partition_l3(struct gpu *gpu)
{
    traffic_partition_l3(gpu->traffic, *gpu_register(gpu, HW_REG_L3_SQ), *gpu_register(gpu, HW_REG_L3_CONTROL_2),
                         *gpu_register(gpu, HW_REG_L3_CONTROL_3));
}

static void
write_register(struct gpu *gpu, uint32_t offset, uint32_t value)
{
    uint32_t *place = gpu_register(gpu, offset);

    rules_register_write(gpu, offset);
    /* In these the high half says which low bits to change. */
    if (offset == HW_REG_INSTPM || offset == BLITTER_CONTROL)
        value = (*place & ~(value >> 16)) | (value & value >> 16);
    *place = value;
    if (offset >= HW_REG_L3_SQ && offset <= HW_REG_L3_CONTROL_3)
        gpu_partition_l3(gpu);
}

static uint32_t
read_register(struct gpu *gpu, uint32_t offset)
{
    if ((offset & ~(ENGINE_OFFSET_BITS | 4)) == HW_REG_TIMESTAMP)
        return gpu_timestamp() >> (offset & 4 ? 32 : 0);
    return *gpu_register(gpu, offset);
}

void
gpu_store(struct gpu *gpu, uint32_t address, const void *data, uint32_t size)
{
    void *place = gpu_memory(gpu, address, size, "a command's result");

    REQUIRE(gpu, address % size == 0, "address", "a store of %u bytes to 0x%08x is not aligned", size, address);
    if (place)
        memcpy(place, data, size);
}

static void
execute_predicate(struct gpu *gpu, struct hw_predicate predicate)
{
    struct gpu_context *context = gpu->streamer->context;
    uint64_t delta = gpu_register64(gpu, HW_REG_PREDICATE_SOURCE_0) - gpu_register64(gpu, HW_REG_PREDICATE_SOURCE_1);
    const bool compared[] = {
        [HW_PREDICATE_TRUE] = true,
        [HW_PREDICATE_FALSE] = false,
        [HW_PREDICATE_EQUAL] = delta == 0,
        [HW_PREDICATE_DELTAS_EQUAL] = delta == context->predicate_data,
    };
    bool result = compared[predicate.compare];
    const bool combined[] = {
        [HW_PREDICATE_SET] = result,
        [HW_PREDICATE_AND] = result && context->predicate,
        [HW_PREDICATE_OR] = result || context->predicate,
        [HW_PREDICATE_XOR] = result != context->predicate,
    };

    if (predicate.compare == HW_PREDICATE_EQUAL)
        context->predicate_data = delta;
    if (predicate.load >= HW_PREDICATE_LOAD)
        context->predicate = combined[predicate.combine] != (predicate.load == HW_PREDICATE_LOAD_INVERSE);
}

static void
execute_flush_dw(struct gpu *gpu, const uint32_t *command, unsigned length)
{
    uint64_t now = gpu_timestamp();

    if ((command[0] & HW_PC_POST_SYNC_MASK) == HW_PC_WRITE_IMMEDIATE)
        gpu_store(gpu, command[1] & ~7u, command + 2, length > 3 ? 8 : 4);
    else if ((command[0] & HW_PC_POST_SYNC_MASK) == HW_PC_WRITE_TIMESTAMP)
        gpu_store(gpu, command[1] & ~7u, &now, sizeof now);
}

void
execute_mi(struct gpu *gpu, const uint32_t *command, unsigned length)
{
    static const uint8_t least_length[64] = {
        [MI_OP_STORE_DATA_IMM] = 4,    [MI_OP_LOAD_REGISTER_IMM] = 3, [MI_OP_STORE_REGISTER_MEM] = 3,
        [MI_OP_LOAD_REGISTER_MEM] = 3, [MI_OP_FLUSH_DW] = 3,
    };
    unsigned opcode = mi_opcode(command[0]);
    uint32_t value;

    if (length < least_length[opcode]) {
        gpu_report(gpu, "command", "%u dwords are too few", length);
        return;
    }
    switch (opcode) {
    case MI_OP_NOOP:
    case MI_OP_ARB_CHECK:
    case MI_OP_CLFLUSH: break;
    case MI_OP_FLUSH:
        rules_flush_caches(gpu, HW_PC_CS_STALL | HW_PC_RT_FLUSH | HW_PC_DEPTH_FLUSH);
        rules_flush_caches(gpu, HW_PC_TEXTURE_INVALIDATE);
        gpu->instruction_epoch++;
        break;
    case MI_OP_FLUSH_DW: execute_flush_dw(gpu, command, length); break;
    case MI_OP_PREDICATE: execute_predicate(gpu, hw_unpack_predicate(command)); break;
    case MI_OP_STORE_DATA_IMM: gpu_store(gpu, command[2] & ~3u, command + 3, length > 4 ? 8 : 4); break;
    case MI_OP_LOAD_REGISTER_IMM:
        for (unsigned i = 1; i + 1 < length; i += 2)
            write_register(gpu, command[i] & MI_REGISTER_MASK, command[i + 1]);
        break;
    case MI_OP_STORE_REGISTER_MEM:
        rules_register_store(gpu, command[1] & MI_REGISTER_MASK);
        value = read_register(gpu, command[1] & MI_REGISTER_MASK);
        gpu_use(gpu, command[2], sizeof value, GPU_PATH_COMMAND, true, 0);
        gpu_store(gpu, command[2] & ~3u, &value, sizeof value);
        break;
    case MI_OP_LOAD_REGISTER_MEM:
        rules_register_load(gpu, command[2] & ~3u);
        write_register(gpu, command[1] & MI_REGISTER_MASK,
                       *gpu_structure(gpu, command[2] & ~3u, 4, "a register's value"));
        break;
    default: gpu_report(gpu, "command", "0x%08x is not an MI command that the model knows", command[0]);
    }
}
