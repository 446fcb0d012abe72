/* A dispatch. It is rare beside the work that it starts, so it sends all of its state and tracks none. */
#include "driver/emit/emit.h"

/* How many groups there are: three numbers, here or in a buffer. */
struct grid {
    uint32_t groups[3];
    struct ivy_resource *buffer;
    uint32_t offset;
};

static uint32_t
group_invocations(const struct ivy_context *context)
{
    const uint32_t *size = context->system[IR_SYS_GROUP_SIZE];

    return ir_group_invocations(&context->pipeline->stages[IVY_STAGE_COMPUTE].program->ir->info)
               ?: CLAMP(size[0] * size[1] * size[2], 1, MAX_VARIABLE_GROUP_INVOCATIONS);
}

static uint32_t
group_threads(const struct ivy_context *context)
{
    return DIV_ROUND_UP(group_invocations(context), stage_kernel(context, IVY_STAGE_COMPUTE)->compute.lanes);
}

static uint32_t
thread_registers(const struct gen7_kernel *kernel)
{
    return kernel->constants.push_registers + DIV_ROUND_UP(kernel->compute.lanes, 16);
}

static uint32_t
curbe_registers(const struct ivy_context *context, const struct gen7_kernel *kernel)
{
    return ALIGN_UP(group_threads(context) * thread_registers(kernel), 2);
}

/* A kernel that needs more scratch than the chip deals out spreads its threads further apart itself. */
static void
emit_front_end(struct ivy_context *context, const struct gen7_kernel *kernel)
{
    pipe_control(context, HW_PC_CS_STALL | (kernel->scratch_size ? HW_PC_DC_FLUSH : 0)); /* W46, W52 */

    uint32_t *words = EMIT(context, vfe, .scratch_kb = CLAMP(kernel->scratch_size >> 10, 1, HW_MAX_COMPUTE_SCRATCH_KB),
                           .max_threads = thread_limit(context, IVY_STAGE_COMPUTE), .reset_gateway_timer = true,
                           .bypass_gateway = true, .gpgpu = true, .curbe_registers = curbe_registers(context, kernel));
    if (kernel->scratch_size)
        relocate(context, &words[1], context->stages[IVY_STAGE_COMPUTE].scratch, true);
}

/* Threads have no constants in common on this chip, so each gets a copy, and then its lanes' numbers. */
static void
emit_payloads(struct ivy_context *context, const struct gen7_kernel *kernel)
{
    const uint32_t *constants = build_constants(context, IVY_STAGE_COMPUTE, kernel);
    uint32_t pushed = kernel->constants.push_registers * 32, bytes = curbe_registers(context, kernel) * 32;
    uint8_t *payloads = memset(batch_state(&context->batch, bytes, 64), 0, bytes);

    for (unsigned thread = 0; thread < group_threads(context); thread++) {
        uint8_t *payload = payloads + thread * thread_registers(kernel) * 32;
        uint16_t numbers[32];

        for (unsigned lane = 0; lane < kernel->compute.lanes; lane++)
            numbers[lane] = thread * kernel->compute.lanes + lane;
        if (pushed)
            memcpy(payload, constants, pushed);
        memcpy(payload + pushed, numbers, kernel->compute.lanes * sizeof *numbers);
    }
    EMIT(context, curbe_load, .bytes = bytes, .offset = batch_state_offset(&context->batch, (uint32_t *)payloads));
}

static void
emit_interface(struct ivy_context *context, const struct gen7_kernel *kernel, const uint32_t *bindings)
{
    const struct gen7_entry *entry = &kernel->entries[kernel->compute.lanes == 8 ? GEN7_SIMD8 : GEN7_SIMD16];
    const uint32_t *samplers = sampler_states(kernel) ? build_sampler_table(context, IVY_STAGE_COMPUTE, kernel) : NULL;
    uint32_t shared_4k = DIV_ROUND_UP(kernel->compute.shared_size, 4096);
    uint32_t offset =
        EMIT_STATE(context, interface, 64, .kernel = context->stages[IVY_STAGE_COMPUTE].kernel_offset + entry->offset,
                   .samplers = samplers ? batch_state_offset(&context->batch, samplers) : 0,
                   .sampler_groups = DIV_ROUND_UP(sampler_states(kernel), 4),
                   .binding_table = bindings ? batch_state_offset(&context->batch, bindings) : 0,
                   .binding_count = MIN(kernel->bindings.count, 31), .read_length = thread_registers(kernel),
                   .barrier = kernel->compute.has_barrier, .shared_4k = shared_4k ? BIT(log2_ceil(shared_4k)) : 0,
                   .threads = group_threads(context));

    EMIT(context, interface_load, .bytes = 4 * HW_DWORDS_interface, .offset = offset);
}

/* The walker's registers are also the way from one buffer to another. */
static void
load_grid(struct ivy_context *context, const struct grid *grid, struct ir_descriptors *descriptors)
{
    struct batch *batch = &context->batch;

    before_reading(context, grid->buffer->bo);
    for (unsigned axis = 0; axis < 3; axis++) {
        emit_register_load(context, HW_REG_DISPATCH_SIZE + 4 * axis, grid->buffer->bo, grid->offset + 4 * axis);
        if (descriptors)
            emit_register_store(context, HW_REG_DISPATCH_SIZE + 4 * axis, batch->state.bo,
                                batch_state_offset(batch, &descriptors->group_count[axis]));
    }
    if (descriptors)
        cache_barrier(context);
}

/* W51, W58: predicate = !(!condition || x == 0 || y == 0 || z == 0). */
static void
skip_empty_grid(struct ivy_context *context, const struct grid *grid)
{
    EMIT(context, predicate, .load = context->condition ? HW_PREDICATE_LOAD_INVERSE : HW_PREDICATE_LOAD,
         .combine = context->condition ? HW_PREDICATE_OR : HW_PREDICATE_SET, .compare = HW_PREDICATE_FALSE);
    for (unsigned reg = HW_REG_PREDICATE_SOURCE_0 + 4; reg < HW_REG_PREDICATE_SOURCE_1 + 8; reg += 4)
        EMIT(context, load_register, .reg = reg, .value = 0);
    for (unsigned axis = 0; axis < 3; axis++) {
        emit_register_load(context, HW_REG_PREDICATE_SOURCE_0, grid->buffer->bo, grid->offset + 4 * axis);
        EMIT(context, predicate, .load = HW_PREDICATE_LOAD, .combine = HW_PREDICATE_OR, .compare = HW_PREDICATE_EQUAL);
    }
    EMIT(context, predicate, .load = HW_PREDICATE_LOAD_INVERSE, .combine = HW_PREDICATE_OR,
         .compare = HW_PREDICATE_FALSE);
}

static void
emit_walker(struct ivy_context *context, const struct gen7_kernel *kernel, const struct grid *grid)
{
    unsigned lanes = kernel->compute.lanes, last_lanes = (group_invocations(context) - 1) % lanes + 1;

    emit_predicate(context);
    if (grid->buffer)
        skip_empty_grid(context, grid);
    EMIT(context, walker, .indirect = grid->buffer != NULL, .predicated = grid->buffer || context->condition,
         .simd = log2_floor(lanes / 8), .width = group_threads(context), .height = 1, .depth = 1,
         .end_x = grid->groups[0], .end_y = grid->groups[1], .end_z = grid->groups[2],
         .right_mask = ~0u >> (32 - last_lanes), .bottom_mask = ~0u);
    EMIT(context, media_flush); /* W47 */
    after_primitive(context);
}

static bool
prepare_dispatch(struct ivy_context *context, const struct grid *grid)
{
    struct stage_state *stage = &context->stages[IVY_STAGE_COMPUTE];

    if (!(context->present_stages & BIT(IVY_STAGE_COMPUTE)) || !select_variant(context, IVY_STAGE_COMPUTE))
        return false;
    resolve_stage_inputs(context, IVY_STAGE_COMPUTE);
    if (!place_kernels(context, &(const struct shader *){ &stage->variant->shader }, 1, &stage->kernel_offset) ||
        !prepare_stage(context, IVY_STAGE_COMPUTE))
        return false;
    if (aperture_is_short(context))
        make_room_for_dispatch(context, grid->buffer);
    begin_commands(context);
    return true;
}

static void
dispatch(struct ivy_context *context, const struct grid *grid)
{
    if (!prepare_dispatch(context, grid))
        return;

    const struct gen7_kernel *kernel = stage_kernel(context, IVY_STAGE_COMPUTE);

    emit_compute_pipeline(context);

    uint32_t *bindings = kernel->bindings.count ? build_binding_table(context, IVY_STAGE_COMPUTE, kernel) : NULL;
    struct ir_descriptors *descriptors = emit_storage(context, IVY_STAGE_COMPUTE, bindings);

    if (grid->buffer)
        load_grid(context, grid, descriptors);
    else if (descriptors)
        memcpy(descriptors->group_count, grid->groups, sizeof grid->groups);
    emit_front_end(context, kernel);
    emit_payloads(context, kernel);
    emit_interface(context, kernel, bindings);
    emit_walker(context, kernel, grid);
    note_storage_writes(context, IVY_STAGE_COMPUTE);
    release_retired_streams(context);
}

void
ivy_set_group_size(struct ivy_context *context, const uint32_t size[3])
{
    set_system_values(context, IR_SYS_GROUP_SIZE, 1, (uint32_t[4]){ size[0], size[1], size[2] });
}

void
ivy_dispatch(struct ivy_context *context, const uint32_t groups[3])
{
    if (groups[0] && groups[1] && groups[2])
        dispatch(context, &(struct grid){ { groups[0], groups[1], groups[2] } });
}

void
ivy_dispatch_indirect(struct ivy_context *context, struct ivy_resource *buffer, uint32_t offset)
{
    claim(context, buffer);
    dispatch(context, &(struct grid){ .buffer = buffer, .offset = offset });
}
