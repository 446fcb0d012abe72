/* Draws whose numbers are in a buffer. The command streamer copies them into the registers that 3DPRIMITIVE reads, all
 * of which i915's command parser allows. Where the CPU has to look at a draw, it waits for them instead. */
#include "driver/emit/emit.h"

/* A command without indices lacks the base vertex. */
struct command {
    uint32_t count, instance_count, first;
    int32_t base_vertex;
    uint32_t first_instance;
};

static uint32_t
command_size(const struct ivy_draw *draw)
{
    return sizeof(struct command) - (draw->indices ? 0 : sizeof(int32_t));
}

static bool
read_buffer(struct ivy_context *context, struct ivy_resource *buffer, uint32_t offset, void *out, uint32_t size)
{
    wait_for(context, buffer->bo, false, "to read the numbers of an indirect draw");
    if (!bo_map(buffer->bo))
        return out_of_memory(context);
    memcpy(out, (const char *)buffer->bo->map + offset, size);
    return true;
}

/* From now on the CPU knows how many commands there are. */
static void
read_count(struct ivy_context *context, struct ivy_indirect *indirect)
{
    uint32_t count = 0;

    read_buffer(context, indirect->count_buffer, indirect->count_offset, &count, sizeof count);
    indirect->count = MIN(indirect->count, count);
    indirect->count_buffer = NULL;
    context->dirty |= DIRTY_PREDICATE;
}

static void
draw_from_cpu(struct ivy_context *context, struct ivy_draw draw, struct ivy_indirect indirect)
{
    struct command command = { 0 };

    if (indirect.count_buffer)
        read_count(context, &indirect);
    for (draw.draw_id = 0; draw.draw_id < indirect.count; draw.draw_id++) {
        if (!read_buffer(context, indirect.commands, indirect.offset + draw.draw_id * indirect.stride, &command,
                         command_size(&draw)))
            return;
        draw.count = command.count;
        draw.instance_count = command.instance_count;
        draw.first = command.first;
        draw.base_vertex = draw.indices ? command.base_vertex : 0;
        draw.first_instance = draw.indices ? command.first_instance : (uint32_t)command.base_vertex;
        ivy_draw(context, &draw);
    }
}

/* MI_PREDICATE tests only equality, of 64 bits (W58). */
static void
start_counting(struct ivy_context *context, const struct ivy_indirect *indirect)
{
    emit_register_load(context, HW_REG_PREDICATE_SOURCE_0, indirect->count_buffer->bo, indirect->count_offset);
    EMIT(context, load_register, .reg = HW_REG_PREDICATE_SOURCE_0 + 4, .value = 0);
    EMIT(context, load_register, .reg = HW_REG_PREDICATE_SOURCE_1 + 4, .value = 0);
    context->sent.counts_draws = true;
}

static void
invert_predicate(struct ivy_context *context)
{
    EMIT(context, predicate, .load = HW_PREDICATE_LOAD_INVERSE, .combine = HW_PREDICATE_OR,
         .compare = HW_PREDICATE_FALSE);
}

/* The predicate starts as the render condition, and stays off once the count is reached. */
static void
stop_at_count(struct ivy_context *context, uint32_t number)
{
    EMIT(context, load_register, .reg = HW_REG_PREDICATE_SOURCE_1, .value = number);
    if (!number && !context->condition) {
        EMIT(context, predicate, .load = HW_PREDICATE_LOAD_INVERSE, .combine = HW_PREDICATE_SET,
             .compare = HW_PREDICATE_EQUAL);
        return;
    }
    invert_predicate(context);
    EMIT(context, predicate, .load = HW_PREDICATE_LOAD, .combine = HW_PREDICATE_OR, .compare = HW_PREDICATE_EQUAL);
    invert_predicate(context);
}

static void
emit_command(struct ivy_context *context, const struct ivy_draw *draw, const struct ivy_indirect *indirect)
{
    struct bo *bo = indirect->commands->bo;
    uint32_t at = indirect->offset + draw->draw_id * indirect->stride, end = at + command_size(draw);

    if (context->reads_draw_parameters)
        emit_draw_parameters(context, draw, bo, end - 8);
    emit_register_load(context, HW_REG_DRAW_COUNT, bo, at + offsetof(struct command, count));
    emit_register_load(context, HW_REG_DRAW_INSTANCE_COUNT, bo, at + offsetof(struct command, instance_count));
    emit_register_load(context, HW_REG_DRAW_FIRST, bo, at + offsetof(struct command, first));
    emit_register_load(context, HW_REG_DRAW_FIRST_INSTANCE, bo, end - 4);
    if (draw->indices)
        emit_register_load(context, HW_REG_DRAW_BASE_VERTEX, bo, at + offsetof(struct command, base_vertex));
    else
        EMIT(context, load_register, .reg = HW_REG_DRAW_BASE_VERTEX, .value = 0);
    EMIT(context, primitive, .indirect = true, .predicated = context->condition || indirect->count_buffer,
         .indexed = draw->indices != NULL, .topology = primitive_topology(draw->primitive) + context->patch_size);
    after_primitive(context);
}

/* The predicate does not outlast a batch, and could not be made again in one step. */
static void
draw_from_gpu(struct ivy_context *context, struct ivy_draw draw, struct ivy_indirect indirect, bool restart)
{
    for (draw.draw_id = 0; draw.draw_id < indirect.count && prepare_draw(context, &draw, restart);) {
        if (indirect.count_buffer && draw.draw_id && !context->sent.counts_draws) {
            read_count(context, &indirect);
            continue;
        }
        if (indirect.count_buffer && !draw.draw_id)
            start_counting(context, &indirect);
        if (indirect.count_buffer)
            stop_at_count(context, draw.draw_id);
        emit_command(context, &draw, &indirect);
        draw.draw_id++;
    }
    if (indirect.count_buffer)
        context->dirty |= DIRTY_PREDICATE;
}

void
ivy_draw_indirect(struct ivy_context *context, const struct ivy_draw *draw, const struct ivy_indirect *indirect)
{
    bool restart = false;

    claim(context, indirect->commands);
    claim(context, indirect->count_buffer);
    if (needs_rewriting(context, draw, &restart) || draw->index_offset) {
        draw_from_cpu(context, *draw, *indirect);
        return;
    }

    begin_operation(context);
    before_reading(context, indirect->commands->bo);
    if (indirect->count_buffer)
        before_reading(context, indirect->count_buffer->bo);
    if (!prepare_draw(context, draw, restart))
        return;
    if (context->skipped_vertices)
        draw_from_cpu(context, *draw, *indirect);
    else
        draw_from_gpu(context, *draw, *indirect, restart);
}
