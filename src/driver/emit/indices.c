/* Draws whose indices the CPU rewrites, because the chip cannot restart them or would reorder their vertices.
 *
 * They stay one draw where they can, so that primitive ids count on and instances keep their order.
 */
#include "driver/context.h"

enum { MOST_FOR_EACH_VERTEX = 3 };
static const uint32_t cut = UINT32_MAX;

/* The vertices between two restarts. */
struct run {
    const void *indices; /* NULL if they count up */
    uint32_t index_size, begin, count;
};

static uint32_t
index_at(const struct run *run, uint32_t i)
{
    i += run->begin;
    if (!run->indices)
        return i;
    return run->index_size == 1   ? ((const uint8_t *)run->indices)[i]
           : run->index_size == 2 ? ((const uint16_t *)run->indices)[i]
                                  : ((const uint32_t *)run->indices)[i];
}

/* Moves a run, which starts out with a count of -1, to the next. False at the end. */
static bool
next_run(struct run *run, const struct ivy_draw *draw, uint32_t total)
{
    run->begin += run->count + 1;
    run->count = 0;
    while (run->begin + run->count < total &&
           !(draw->restart && run->indices && index_at(run, run->count) == draw->restart_index))
        run->count++;
    return run->begin < total;
}

static uint32_t *
append(uint32_t *out, const struct run *run, const uint32_t *positions, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        *out++ = index_at(run, positions[i]);
    return out;
}

static uint32_t *
copy_run(uint32_t *out, const struct run *run, bool closed)
{
    for (uint32_t i = 0; i < run->count; i++)
        *out++ = index_at(run, i);
    if (closed && run->count > 1)
        *out++ = index_at(run, 0);
    *out++ = cut;
    return out;
}

static uint32_t *
list_fan(uint32_t *out, const struct run *run, bool hub_last)
{
    for (uint32_t i = 1; i + 1 < run->count; i++)
        out = append(out, run, (uint32_t[]){ 0, i, i + 1, 0 } + hub_last, 3);
    return out;
}

static uint32_t *
list_strip(uint32_t *out, const struct run *run)
{
    for (uint32_t i = 0; i + 2 < run->count; i++)
        out = append(out, run, (uint32_t[]){ i + i % 2, i + 1 - i % 2, i + 2 }, 3);
    return out;
}

/* OpenGL 3.3, table 2.4. */
static uint32_t *
list_adjacent_strip(uint32_t *out, const struct run *run)
{
    for (uint32_t i = 0; i + 5 < run->count; i += 2) {
        uint32_t before = i ? i - 2 : 1, after = i + 7 < run->count ? i + 6 : i + 5;
        const uint32_t even[] = { i, before, i + 2, after, i + 4, i + 3 };
        const uint32_t odd[] = { i + 2, before, i, i + 3, i + 4, after };

        out = append(out, run, i % 4 ? odd : even, 6);
    }
    return out;
}

/* A geometry shader gets a strip's odd triangles with their first vertex in front [SNB 2.1 §4.4.1], and stream output a
 * fan's with the hub in front. Either suits only one choice of provoking vertex. */
void
note_vertex_order(struct ivy_context *context)
{
    bool first = context->rasterizer->desc.provoke_first;

    if (context->patch_size) {
        context->reordered_primitives = ~BIT(IVY_PATCHES);
        return;
    }
    if (context->present_stages & GS)
        context->reordered_primitives = first ? 0 : BIT(IVY_TRIANGLE_STRIP) | BIT(IVY_TRIANGLE_STRIP_ADJACENCY);
    else
        context->reordered_primitives = first && context->capture ? BIT(IVY_TRIANGLE_FAN) : 0;
    context->reordered_primitives |= BIT(IVY_PATCHES);
}

static enum ivy_primitive
rewritten_primitive(const struct ivy_context *context, enum ivy_primitive primitive)
{
    if (context->reordered_primitives & BIT(primitive) || primitive == IVY_TRIANGLE_FAN)
        return primitive == IVY_TRIANGLE_STRIP_ADJACENCY ? IVY_TRIANGLES_ADJACENCY : IVY_TRIANGLES;
    return primitive == IVY_LINE_LOOP ? IVY_LINE_STRIP : primitive;
}

static void
draw_as_one(struct ivy_context *context, const struct ivy_draw *draw, struct run run, uint32_t total)
{
    enum ivy_primitive from = draw->primitive, to = rewritten_primitive(context, from);
    bool hub_last = context->rasterizer->desc.provoke_first && context->pipeline->last_vertex_stage == IVY_STAGE_VERTEX;
    uint64_t bytes = (uint64_t)total * MOST_FOR_EACH_VERTEX * sizeof(uint32_t);
    struct ivy_buffer_range range;
    uint32_t *start = bytes < INT32_MAX ? ivy_stream(context, bytes, &range) : NULL, *out = start;

    if (!start) {
        out_of_memory(context);
        return;
    }
    while (next_run(&run, draw, total)) {
        const uint32_t *before = out;

        if (from == to || from == IVY_LINE_LOOP)
            out = copy_run(out, &run, from == IVY_LINE_LOOP);
        else if (from == IVY_TRIANGLE_FAN)
            out = list_fan(out, &run, hub_last);
        else
            out = from == IVY_TRIANGLE_STRIP ? list_strip(out, &run) : list_adjacent_strip(out, &run);
        if (from != to && from != IVY_LINE_LOOP && out - before > run.count)
            context->queries.repeated_vertices += (out - before - run.count) * draw->instance_count;
    }
    context->indices_are_made_up = !draw->indices;
    ivy_draw(context, &(struct ivy_draw){ to, 0, out - start, draw->instance_count, draw->first_instance,
                                          draw->indices ? draw->base_vertex : (int32_t)draw->first, range.resource,
                                          range.offset, sizeof *start, true, cut, draw->draw_id });
    context->indices_are_made_up = false;
}

static uint32_t
count_primitives(enum ivy_primitive primitive, uint32_t vertices)
{
    if (primitive == IVY_LINE_LOOP)
        return vertices > 1 ? vertices : 0;
    if (primitive == IVY_TRIANGLE_FAN)
        return MAX(vertices, 2) - 2;
    return primitive == IVY_QUADS ? vertices / 4 : primitive == IVY_POLYGON ? vertices > 2 : MAX(vertices / 2, 1) - 1;
}

/* The chip numbers each draw's primitives from 0, so the fragment shader adds those of the runs before. */
static void
set_primitives_before(struct ivy_context *context, uint32_t count)
{
    context->continues_draw = count;
    context->dirty |= IN_FRAGMENT(DIRTY_KEY);
    set_system_values(context, SYS_PRIMITIVES_BEFORE, 1, (uint32_t[4]){ count });
}

/* Quads and polygons have no other form that keeps their outlines, and that of a fan or loop repeats vertices, which a
 * query would count. */
static bool
must_keep_form(const struct ivy_context *context, enum ivy_primitive primitive)
{
    if (primitive == IVY_LINE_LOOP || primitive == IVY_TRIANGLE_FAN)
        return context->queries.counting_fetches && !(context->reordered_primitives & BIT(primitive));
    return primitive >= IVY_QUADS && primitive <= IVY_POLYGON;
}

static void
draw_each_run(struct ivy_context *context, const struct ivy_draw *draw, struct run run, uint32_t total)
{
    struct ivy_draw part = *draw;

    part.restart = false;
    for (uint32_t before = 0; next_run(&run, draw, total); before += count_primitives(draw->primitive, run.count)) {
        part.first = draw->first + run.begin;
        part.count = run.count;
        set_primitives_before(context, before);
        ivy_draw(context, &part);
    }
    set_primitives_before(context, 0);
}

void
draw_rewritten(struct ivy_context *context, const struct ivy_draw *draw)
{
    if (context->patch_size || draw->primitive == IVY_PATCHES) {
        report_error(context, "a draw is left out, since patches and tessellation stages need each other"); /* W44 */
        return;
    }

    struct ivy_resource *buffer = ivy_retain(draw->indices);
    struct run run = { .index_size = draw->index_size, .count = UINT32_MAX };
    uint32_t total = draw->count;

    report_slow(context, "rewriting a draw's indices, since the chip %s",
                context->reordered_primitives & BIT(draw->primitive) ? "would reorder its vertices"
                                                                     : "cannot restart this primitive at this index");
    if (buffer) {
        uint64_t start = draw->index_offset + (uint64_t)draw->first * draw->index_size;

        claim(context, buffer);
        wait_for(context, buffer->bo, false, "to read indices");
        if (!bo_map(buffer->bo))
            out_of_memory(context);
        if (buffer->bo->map && start < buffer->desc.width)
            run.indices = (const char *)buffer->bo->map + start;
        total = run.indices ? MIN(total, (buffer->desc.width - start) / draw->index_size) : 0;
    }
    if (must_keep_form(context, draw->primitive))
        draw_each_run(context, draw, run, total);
    else if (context->pipeline)
        draw_as_one(context, draw, run, total);
    ivy_release(buffer);
}
