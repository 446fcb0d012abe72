/* Vertex stages that read textures or buffers, or that make primitives, run on the GPU. Nothing is rasterized, and
 * stream output brings their results back to the CPU. */
#include <stdlib.h>

#include "gl/draw/feedback.h"
#include "gl/legacy/cpu_vertex.h"
#include "gl/query/query.h"

enum { SLOTS = sizeof(struct vertex_outputs) / sizeof(uint32_t[4]), GROWTH = 8 };

/* The driver fills a slot that is not written with something, which nothing then reads. */
bool
plan_vertex_capture(struct gl_context *ctx, struct ivy_program *program)
{
    struct capture_output *outputs = arena_array(&program->arena, struct capture_output, SLOTS);
    unsigned count = 0;

    if (!outputs)
        return gl_out_of_memory(ctx);
    for (unsigned slot = 0; slot < SLOTS; slot++) {
        if (slot == IR_SLOT_POSITION || slot == IR_SLOT_CLIP_DISTANCE0 || slot == IR_SLOT_CLIP_DISTANCE1 ||
            (slot >= IR_SLOT_COLOR0 && slot <= IR_SLOT_FOG) || slot >= IR_SLOT_TEXCOORD0)
            outputs[count++] = (struct capture_output){ slot, .count = 4, .offset = 4 * slot };
    }
    program->capture = (struct program_capture){ outputs, count, { 4 * SLOTS } };
    return true;
}

/* The kind of separate primitive that the last stage makes. */
static GLenum
made_mode(const struct ivy_program *program)
{
    const struct stage_layout *layout = &program->stages[IVY_STAGE_TESS_EVALUATION].layout;

    if (program->stage_mask & GS)
        return program->geometry.output == GL_POINTS       ? GL_POINTS
               : program->geometry.output == GL_LINE_STRIP ? GL_LINES
                                                           : GL_TRIANGLES;
    return layout->point_mode ? GL_POINTS : layout->input_primitive == GL_ISOLINES ? GL_LINES : GL_TRIANGLES;
}

static void
draw_into(struct gl_context *ctx, const struct vertex_store *store, unsigned stages, struct ivy_capture *capture)
{
    bool was_capturing = gl_is_capturing(ctx), was_discarding = ctx->rasterizer_discard;

    if (was_capturing)
        gl_PauseTransformFeedback(ctx);
    gl_apply_condition(ctx, false);
    ctx->legacy->captured_stages = stages;
    ctx->rasterizer_discard = true;
    ctx->dirty |= GL_DIRTY_PROGRAM | GL_DIRTY_RASTERIZER;
    ivy_bind_capture(ctx->pipe, capture);

    vertex_store_draw(ctx, store, NULL);

    ivy_bind_capture(ctx->pipe, NULL);
    ctx->dirty |= GL_DIRTY_PROGRAM | GL_DIRTY_RASTERIZER;
    ctx->rasterizer_discard = was_discarding;
    ctx->legacy->captured_stages = 0;
    gl_apply_condition(ctx, true);
    if (was_capturing)
        gl_ResumeTransformFeedback(ctx);
}

/* Captures at most `room` vertices, and sets their count. */
static bool
capture_once(struct gl_context *ctx, const struct vertex_store *store, unsigned stages, uint64_t room,
             struct shaded_vertices *out)
{
    GLsizeiptr size = MIN(room * sizeof *out->vertices, INT32_MAX);
    struct gl_buffer *buffer = gl_buffer_create(ctx, size, NULL);
    struct ivy_capture *capture =
        buffer ? ivy_capture_create(ctx->pipe, &(struct ivy_buffer_range){ buffer->resource, 0, size }, 1) : NULL;

    if (capture) {
        draw_into(ctx, store, stages, capture);
        out->primitive.count = ivy_capture_vertices(ctx->pipe, capture);
    }

    struct ivy_mapping *mapping = capture ? gl_buffer_map(ctx, buffer, 0, size, IVY_MAP_READ) : NULL;
    free(out->vertices);
    out->vertices = mapping ? malloc(size) : NULL;
    if (out->vertices)
        memcpy(out->vertices, mapping->data, out->primitive.count * sizeof *out->vertices);
    ivy_unmap(ctx->pipe, mapping);
    ivy_release(capture);
    gl_release(ctx, buffer);
    return out->vertices || gl_out_of_memory(ctx);
}

/* The driver turns a clip vertex into the distances from the enabled planes. */
static void
note_clip_distances(const struct gl_context *ctx, struct shaded_vertices *out)
{
    if (!out->written[IR_SLOT_CLIP_VERTEX])
        return;
    out->written[IR_SLOT_CLIP_VERTEX] = 0;
    out->written[IR_SLOT_CLIP_DISTANCE0] = ctx->clip.planes_enabled & 0xf;
    out->written[IR_SLOT_CLIP_DISTANCE1] = ctx->clip.planes_enabled >> 4;
}

bool
capture_store(struct gl_context *ctx, const struct vertex_store *store, const struct gl_executable *executable,
              struct shaded_vertices *out)
{
    note_clip_distances(ctx, out);
    if (executable->stages == VS) {
        struct vertex_store points = *store;

        points.primitives = &(struct stored_primitive){ GL_POINTS, 0, store->vertex_count };
        points.primitive_count = 1;
        return capture_once(ctx, &points, VS, store->vertex_count, out) && out->primitive.count == store->vertex_count;
    }

    /* How many vertices they make is known only afterwards. A buffer with room for another triangle held them all. */
    out->are_new = true;
    out->primitive.mode = made_mode(executable->program);
    for (uint64_t room = (uint64_t)GROWTH * store->vertex_count;; room *= GROWTH) {
        if (!capture_once(ctx, store, VERTEX_STAGES, room, out))
            return false;
        if (out->primitive.count + 3 <= room)
            return true;
    }
}
