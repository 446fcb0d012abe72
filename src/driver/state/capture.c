/* Stream output. The write positions are registers, which a paused capture keeps in a small buffer (W39). */
#include "driver/emit/emit.h"

struct ivy_capture {
    struct object object;
    struct ivy_buffer_range ranges[IVY_MAX_CAPTURE_BUFFERS];
    struct bo *positions;
    bool started, in_registers;
    struct counted_buffer {
        uint32_t index, stride;
    } counted[IR_STREAMS]; /* for each stream, one that the last program wrote to, and its bytes for each vertex */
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
    if (!capture != !context->capture)
        watch_for_overflows(context, capture);
    ASSIGN(context->capture, capture);
    note_vertex_order(context);

    /* What was captured may be bound as an input already. */
    context->dirty |= DIRTY_BUFFER_STORAGE;
}

uint32_t
ivy_capture_stream_vertices(struct ivy_context *context, struct ivy_capture *capture, uint32_t stream)
{
    struct counted_buffer counted = capture->counted[stream];

    if (!counted.stride)
        return 0;
    if (capture == context->capture)
        suspend_capture(context);
    wait_for(context, capture->positions, false, "to count captured vertices");
    return ((const uint32_t *)capture->positions->map)[counted.index] / counted.stride;
}

uint32_t
ivy_capture_vertices(struct ivy_context *context, struct ivy_capture *capture)
{
    return ivy_capture_stream_vertices(context, capture, 0);
}

/* 3DSTATE_SO_DECL_LIST while it is written. Each of its entries has a declaration for each stream. */
struct declarations {
    uint32_t *words;
    uint32_t counts[IR_STREAMS];
    uint32_t buffers; /* four bits for each stream */
};

static void
declare(struct ivy_context *context, struct declarations *list, unsigned stream, struct hw_so_decl declaration)
{
    uint32_t *entry = list->words + HW_DWORDS_so_decl_list + 2 * list->counts[stream]++, bits;

    if (entry == context->batch.next)
        memset(emit_dwords(context, 2), 0, 2 * sizeof *entry);
    hw_pack_so_decl(&bits, &declaration);
    entry[stream / 2] |= bits << stream % 2 * 16;
    list->buffers |= BIT(declaration.buffer) << 4 * stream;
}

static void
end_declarations(struct ivy_context *context, const struct declarations *list)
{
    HW_PACK(so_decl_list, list->words, .buffers = list->buffers & 0xf, .other_buffers = list->buffers >> 4,
            .entries = list->counts[0],
            .other_entries = list->counts[1] | list->counts[2] << 8 | list->counts[3] << 16);
    list->words[0] = HW_HEADER(so_decl_list, context->batch.next - list->words);
}

static void
emit_declarations(struct ivy_context *context, const struct program_capture *plan, unsigned buffers)
{
    const struct gen7_vue_map *vue = &last_vertex_kernel(context)->vue;
    struct declarations list = { emit_dwords(context, HW_DWORDS_so_decl_list) };
    uint32_t filled[IVY_MAX_CAPTURE_BUFFERS] = { 0 };

    for (const struct capture_output *output = plan->outputs; output < plan->outputs + plan->output_count; output++) {
        unsigned component = gen7_header_channel(output->slot) ?: output->component,
                 stream = plan->streams[output->buffer];
        bool written = vue->position[output->slot] != GEN7_NONE;

        if (!(buffers & BIT(output->buffer)))
            continue;
        for (uint32_t *at = &filled[output->buffer], gap; *at < output->offset; *at += gap) {
            gap = MIN(output->offset - *at, 4);
            declare(context, &list, stream,
                    (struct hw_so_decl){ .buffer = output->buffer, .hole = true, .components = BIT_MASK(gap) });
        }
        declare(context, &list, stream,
                (struct hw_so_decl){ .buffer = output->buffer,
                                     .slot = written ? vue->position[output->slot] : 0,
                                     .components = BIT_MASK(output->count) << component });
        filled[output->buffer] += output->count;
    }

    /* A buffer that gets nothing but gaps still fills up. */
    foreach_bit (buffer, buffers) {
        if (!filled[buffer])
            declare(context, &list, plan->streams[buffer],
                    (struct hw_so_decl){ .buffer = buffer, .hole = true, .components = 1 });
    }
    end_declarations(context, &list);
}

static void
enable_stream_output(struct ivy_context *context, unsigned buffers)
{
    unsigned pairs = DIV_ROUND_UP(last_vertex_kernel(context)->vue.length, 2);

    EMIT(context, streamout, .enable = true, .reorder_trailing = !context->rasterizer->desc.provoke_first,
         .statistics = true, .buffers = buffers, .read_length = pairs, .other_streams = (pairs - 1) * 0x10101);
}

/* Only stream output tells streams apart and counts them, and it may hang with no buffer (W59). So while nothing is
 * captured, each stream gets one that is too small for a vertex. */
static void
emit_full_buffers(struct ivy_context *context)
{
    for (unsigned i = 0; i < IR_STREAMS; i++) {
        uint32_t *words = EMIT(context, so_buffer, .index = i, .mocs = HW_MOCS_L3, .stride = 8, .end = 4);

        relocate(context, &words[2], context->spare, true);
        relocate(context, &words[3], context->spare, true);
        EMIT(context, load_register, .reg = HW_REG_SO_WRITE_OFFSET + 4 * i, .value = 0);
    }

    struct declarations list = { emit_dwords(context, HW_DWORDS_so_decl_list) };
    for (unsigned i = 0; i < IR_STREAMS; i++)
        declare(context, &list, i, (struct hw_so_decl){ .buffer = i, .components = 3 });
    end_declarations(context, &list);
    enable_stream_output(context, BIT_MASK(IR_STREAMS));
}

void
emit_capture(struct ivy_context *context)
{
    const struct program_capture *plan = &context->pipeline->program->capture;
    struct ivy_capture *capture = context->capture;
    unsigned buffers = 0;

    for (unsigned i = 0; capture && i < IVY_MAX_CAPTURE_BUFFERS; i++) {
        const struct ivy_buffer_range *range = &capture->ranges[i];

        if (!range->resource || !plan->strides[i])
            continue;

        uint32_t *words = EMIT(context, so_buffer, .index = i, .mocs = HW_MOCS_L3, .stride = plan->strides[i] * 4,
                               .address = range->offset, .end = range->offset + range->size);
        relocate(context, &words[2], range->resource->bo, true);
        relocate(context, &words[3], range->resource->bo, true);
        note_written(range->resource, range->offset + range->size);
        capture->counted[plan->streams[i]] = (struct counted_buffer){ i, plan->strides[i] * 4 };
        buffers |= BIT(i);
    }
    if (!capture && context->pipeline->has_streams) {
        emit_full_buffers(context);
        return;
    }
    if (!buffers) {
        EMIT(context, streamout);
        return;
    }
    if (!capture->in_registers)
        load_positions(context, capture);
    emit_declarations(context, plan, buffers);
    enable_stream_output(context, buffers);
}

void
note_capture_writes(struct ivy_context *context)
{
    for (unsigned i = 0; i < IVY_MAX_CAPTURE_BUFFERS; i++) {
        if (context->capture->ranges[i].resource)
            before_access(context, context->capture->ranges[i].resource->bo, THROUGH_STREAM_OUTPUT, true);
    }
}
