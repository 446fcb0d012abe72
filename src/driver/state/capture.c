/* Stream output. The write positions are registers, which a paused capture keeps in a small buffer (W39). */
#include "driver/emit/emit.h"

struct ivy_capture {
    struct object object;
    struct ivy_buffer_range ranges[IVY_MAX_CAPTURE_BUFFERS];
    struct bo *positions;
    bool started, in_registers;
    uint32_t counted_buffer, counted_stride; /* one that the last program wrote to, and its bytes for each vertex */
};

static void
finish_capture(void *object)
{
    struct ivy_capture *capture = object;

    for (unsigned i = 0; i < IVY_MAX_CAPTURE_BUFFERS; i++)
        ivy_release(capture->ranges[i].resource);
    bo_release(capture->positions);
}

struct ivy_capture *
ivy_capture_create(struct ivy_context *context, const struct ivy_buffer_range *ranges, uint32_t count)
{
    struct ivy_capture *capture = object_create(sizeof *capture, finish_capture);

    if (!capture)
        return NULL;
    for (unsigned i = 0; i < MIN(count, IVY_MAX_CAPTURE_BUFFERS); i++) {
        uint32_t width = ranges[i].resource ? ranges[i].resource->desc.width : 0,
                 offset = MIN(ranges[i].offset, width) & ~3u;

        claim(context, ranges[i].resource);
        capture->ranges[i] = (struct ivy_buffer_range){ ivy_retain(ranges[i].resource), offset,
                                                        MIN(ranges[i].size, width - offset) & ~3u };
    }
    capture->positions = create_mapped_bo(context, BO_PAGE, "capture positions");
    if (!capture->positions) {
        ivy_release(capture);
        return NULL;
    }
    memset(capture->positions->map, 0, IVY_MAX_CAPTURE_BUFFERS * sizeof(uint32_t));
    return capture;
}

const struct ivy_buffer_range *
capture_ranges(const struct ivy_capture *capture)
{
    return capture->ranges;
}

/* The draw that loaded the registers left room in its batch for this. */
void
suspend_capture(struct ivy_context *context)
{
    struct ivy_capture *capture = context->capture;

    if (!capture || !capture->in_registers)
        return;
    pipe_control(context, HW_PC_CS_STALL); /* W37 */
    for (unsigned i = 0; i < IVY_MAX_CAPTURE_BUFFERS; i++)
        emit_register_store(context, HW_REG_SO_WRITE_OFFSET + 4 * i, capture->positions, 4 * i);
    capture->in_registers = false;
    context->dirty |= DIRTY_CAPTURE;
}

static void
load_positions(struct ivy_context *context, struct ivy_capture *capture)
{
    for (unsigned i = 0; i < IVY_MAX_CAPTURE_BUFFERS; i++) {
        if (capture->started)
            emit_register_load(context, HW_REG_SO_WRITE_OFFSET + 4 * i, capture->positions, 4 * i);
        else
            EMIT(context, load_register, .reg = HW_REG_SO_WRITE_OFFSET + 4 * i, .value = 0);
    }
    capture->started = capture->in_registers = true;
}

void
ivy_bind_capture(struct ivy_context *context, struct ivy_capture *capture)
{
    if (capture == context->capture)
        return;
    suspend_capture(context);
    ASSIGN(context->capture, capture);
    note_vertex_order(context);

    /* What was captured may be bound as an input already. */
    context->dirty |= DIRTY_BUFFER_STORAGE;
}

uint32_t
ivy_capture_vertices(struct ivy_context *context, struct ivy_capture *capture)
{
    if (!capture->counted_stride)
        return 0;
    if (capture == context->capture)
        suspend_capture(context);
    wait_for(context, capture->positions, false, "to count captured vertices");
    return ((const uint32_t *)capture->positions->map)[capture->counted_buffer] / capture->counted_stride;
}

static void
append_declaration(struct ivy_context *context, struct hw_so_decl declaration)
{
    uint32_t *entry = emit_dwords(context, 2);

    hw_pack_so_decl(entry, &declaration);
    entry[1] = 0;
}

static void
emit_declarations(struct ivy_context *context, const struct program_capture *plan, unsigned buffers)
{
    const struct gen7_vue_map *vue = &last_vertex_kernel(context)->vue;
    uint32_t *words = emit_dwords(context, HW_DWORDS_so_decl_list), filled[IVY_MAX_CAPTURE_BUFFERS] = { 0 };

    for (const struct capture_output *output = plan->outputs; output < plan->outputs + plan->output_count; output++) {
        /* Point size and layer share the header. */
        unsigned component = output->slot == IR_SLOT_POINT_SIZE ? 3
                             : output->slot == IR_SLOT_LAYER    ? 1
                                                                : output->component;
        bool written = vue->position[output->slot] != GEN7_NONE;

        if (!(buffers & BIT(output->buffer)))
            continue;
        for (uint32_t *at = &filled[output->buffer], gap; *at < output->offset; *at += gap) {
            gap = MIN(output->offset - *at, 4);
            append_declaration(
                context, (struct hw_so_decl){ .buffer = output->buffer, .hole = true, .components = BIT_MASK(gap) });
        }
        append_declaration(context, (struct hw_so_decl){ .buffer = output->buffer,
                                                         .slot = written ? vue->position[output->slot] : 0,
                                                         .components = BIT_MASK(output->count) << component });
        filled[output->buffer] += output->count;
    }

    unsigned dwords = context->batch.next - words;
    HW_PACK(so_decl_list, words, .buffers = buffers, .entries = (dwords - HW_DWORDS_so_decl_list) / 2);
    words[0] = HW_HEADER(so_decl_list, dwords);
}

void
emit_capture(struct ivy_context *context)
{
    const struct program_capture *plan = &context->pipeline->program->capture;
    struct ivy_capture *capture = context->capture;
    unsigned buffers = 0;

    for (unsigned i = 0; capture && plan->output_count && i < IVY_MAX_CAPTURE_BUFFERS; i++) {
        const struct ivy_buffer_range *range = &capture->ranges[i];

        if (!range->resource || !plan->strides[i])
            continue;

        uint32_t *words = EMIT(context, so_buffer, .index = i, .mocs = HW_MOCS_L3, .stride = plan->strides[i] * 4,
                               .address = range->offset, .end = range->offset + range->size);
        relocate(context, &words[2], range->resource->bo, true);
        relocate(context, &words[3], range->resource->bo, true);
        note_written(range->resource, range->offset + range->size);
        capture->counted_buffer = i;
        capture->counted_stride = plan->strides[i] * 4;
        buffers |= BIT(i);
    }
    if (!buffers) {
        EMIT(context, streamout);
        return;
    }
    if (!capture->in_registers)
        load_positions(context, capture);
    emit_declarations(context, plan, buffers);
    EMIT(context, streamout, .enable = true, .reorder_trailing = !context->rasterizer->desc.provoke_first,
         .statistics = true, .buffers = buffers,
         .read_length = DIV_ROUND_UP(last_vertex_kernel(context)->vue.length, 2));
}

void
note_capture_writes(struct ivy_context *context)
{
    for (unsigned i = 0; i < IVY_MAX_CAPTURE_BUFFERS; i++) {
        if (context->capture->ranges[i].resource)
            before_access(context, context->capture->ranges[i].resource->bo, THROUGH_STREAM_OUTPUT, true);
    }
}
