/* Transform feedback objects, and the primitive modes that they and the later vertex stages allow. */
#include "gl/draw/feedback.h"

#include "gl/program/pipeline.h"

enum {
    POINT_MODES = BIT(GL_POINTS),
    LINE_MODES = BIT(GL_LINES) | BIT(GL_LINE_LOOP) | BIT(GL_LINE_STRIP),
    TRIANGLE_MODES = BIT(GL_TRIANGLES) | BIT(GL_TRIANGLE_STRIP) | BIT(GL_TRIANGLE_FAN),
    POLYGON_MODES = BIT(GL_QUADS) | BIT(GL_QUAD_STRIP) | BIT(GL_POLYGON),
    LINE_ADJACENCY_MODES = BIT(GL_LINES_ADJACENCY) | BIT(GL_LINE_STRIP_ADJACENCY),
    TRIANGLE_ADJACENCY_MODES = BIT(GL_TRIANGLES_ADJACENCY) | BIT(GL_TRIANGLE_STRIP_ADJACENCY),
};

uint32_t
gl_api_modes(const struct gl_context *ctx)
{
    return POINT_MODES | LINE_MODES | TRIANGLE_MODES | (ctx->api == GL_API_COMPAT ? POLYGON_MODES : 0) |
           (gl_has_es(ctx, 31) ? LINE_ADJACENCY_MODES | TRIANGLE_ADJACENCY_MODES | BIT(GL_PATCHES) : 0);
}

static uint32_t
family_of(GLenum mode)
{
    static const uint32_t families[] = { LINE_MODES, TRIANGLE_MODES, LINE_ADJACENCY_MODES, TRIANGLE_ADJACENCY_MODES };

    for (unsigned i = 0; i < ARRAY_SIZE(families); i++) {
        if (families[i] & BIT(mode))
            return families[i];
    }
    return POINT_MODES;
}

/* What a draw may give the stage after the tessellator, or the vertex shader. */
static uint32_t
modes_taken(const struct gl_context *ctx, const struct ivy_program *program)
{
    bool capturing = gl_is_capturing(ctx);
    GLenum captured = ctx->feedback.bound->mode;

    if (program->stages[IVY_STAGE_GEOMETRY].ir)
        return capturing && family_of(captured) != family_of(program->geometry.output)
                   ? 0
                   : family_of(program->geometry.input);
    if (!capturing)
        return UINT32_MAX;
    if (captured == GL_POINTS)
        return BIT(captured);
    return captured == GL_LINES ? LINE_MODES | LINE_ADJACENCY_MODES
                                : TRIANGLE_MODES | POLYGON_MODES | TRIANGLE_ADJACENCY_MODES;
}

static uint64_t
captured_vertices(GLenum mode, uint64_t count)
{
    switch (mode) {
    case GL_POINTS: return count;
    case GL_LINES: return count - count % 2;
    case GL_LINE_LOOP: return count < 2 ? 0 : 2 * count;
    case GL_LINE_STRIP: return count < 2 ? 0 : 2 * (count - 1);
    case GL_TRIANGLES: return count - count % 3;
    default: return count < 3 ? 0 : 3 * (count - 2);
    }
}

uint32_t
gl_drawable_modes(const struct gl_context *ctx, const struct ivy_program *program)
{
    const struct stage_layout *layout = &program->stages[IVY_STAGE_TESS_EVALUATION].layout;
    uint32_t taken = modes_taken(ctx, program);

    if (likely(!(program->stage_mask & (TCS | TES))))
        return taken & ~BIT(GL_PATCHES);

    GLenum made = layout->point_mode ? GL_POINTS : layout->input_primitive == GL_ISOLINES ? GL_LINES : GL_TRIANGLES;
    bool complete = program->stage_mask & TES && (program->stage_mask & TCS || ctx->api != GL_API_ES);
    return complete && taken & BIT(made) ? BIT(GL_PATCHES) : 0;
}

bool
gl_feedback_admit(struct gl_context *ctx, const struct gl_draw *draw)
{
    if (gl_has_es(ctx, 31) || ctx->feedback.bound->paused)
        return true;
    if (draw->index_type)
        return gl_error(ctx, GL_INVALID_OPERATION, "ES 3.0 cannot capture indexed draws");

    uint64_t vertices = captured_vertices(draw->mode, draw->count) * draw->instances;
    if (vertices > ctx->feedback.bound->room)
        return gl_error(ctx, GL_INVALID_OPERATION, "the transform feedback buffers are too small");
    ctx->feedback.bound->room -= vertices;
    return true;
}

static void
let_go_of_program(struct gl_context *ctx, struct gl_feedback *feedback)
{
    if (feedback->program)
        feedback->program->captures--;
    gl_reference(ctx, &feedback->program, NULL);
}

static void
destroy_feedback(struct gl_context *ctx, struct gl_object *object)
{
    struct gl_feedback *feedback = (struct gl_feedback *)object;

    for (unsigned i = 0; i < MAX_CAPTURE_BUFFERS; i++)
        gl_release(ctx, feedback->bindings[i].buffer);
    let_go_of_program(ctx, feedback);
    ivy_release(feedback->capture);
    ivy_release(feedback->finished_capture);
}

static void *
create_feedback(struct gl_context *ctx, GLuint name)
{
    return gl_object_create(ctx, sizeof(struct gl_feedback), name, destroy_feedback);
}

bool
gl_feedback_init(struct gl_context *ctx)
{
    ctx->feedback.bound = ctx->feedback.unnamed = create_feedback(ctx, 0);
    return ctx->feedback.bound;
}

void
gl_feedback_finish(struct gl_context *ctx)
{
    ivy_bind_capture(ctx->pipe, NULL);
    gl_release(ctx, ctx->feedback.unnamed);
    gl_names_finish(ctx, &ctx->feedback.names);
}

static void
bind_capture(struct gl_context *ctx)
{
    ctx->capturing = ctx->feedback.bound->active && !ctx->feedback.bound->paused;
    ivy_bind_capture(ctx->pipe, gl_is_capturing(ctx) ? ctx->feedback.bound->capture : NULL);
    ctx->dirty |= GL_DIRTY_FEEDBACK;
}

static bool
create_capture(struct gl_context *ctx, struct gl_feedback *feedback, const struct program_capture *layout)
{
    struct ivy_buffer_range ranges[MAX_CAPTURE_BUFFERS] = { 0 };
    unsigned count = MAX_CAPTURE_BUFFERS;

    while (count && !layout->strides[count - 1])
        count--;
    feedback->room = UINT64_MAX;
    for (unsigned i = 0; i < count; i++) {
        if (!layout->strides[i])
            continue;
        if (!feedback->bindings[i].buffer)
            return gl_error(ctx, GL_INVALID_OPERATION, "no buffer is bound to binding point %u", i);
        ranges[i] = gl_binding_range(&feedback->bindings[i]);
        ranges[i].size &= ~3u;
        feedback->room = MIN(feedback->room, ranges[i].size / (4 * layout->strides[i]));
    }
    feedback->capture = ivy_capture_create(ctx->pipe, ranges, count);
    return feedback->capture || gl_out_of_memory(ctx);
}

void
gl_BeginTransformFeedback(struct gl_context *ctx, GLenum mode)
{
    struct gl_feedback *feedback = ctx->feedback.bound;
    const struct ivy_program *linked = NULL;
    struct gl_program *program = gl_last_vertex_program(ctx, &linked);

    if (mode != GL_POINTS && mode != GL_LINES && mode != GL_TRIANGLES) {
        gl_bad_enum(ctx, "mode", mode);
    } else if (feedback->active) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is already active");
    } else if (!program || !linked->resources[RESOURCE_CAPTURED_VARYING].count) {
        gl_error(ctx, GL_INVALID_OPERATION, "the current program captures nothing");
    } else if (create_capture(ctx, feedback, &linked->capture)) {
        feedback->active = true;
        feedback->mode = mode;
        feedback->program = gl_retain(program);
        feedback->program->captures++;
        bind_capture(ctx);
    }
}

void
gl_EndTransformFeedback(struct gl_context *ctx)
{
    struct gl_feedback *feedback = ctx->feedback.bound;

    if (!feedback->active) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is not active");
        return;
    }
    feedback->active = feedback->paused = false;
    bind_capture(ctx);
    let_go_of_program(ctx, feedback);
    ivy_release(feedback->finished_capture);
    feedback->finished_capture = feedback->capture;
    feedback->capture = NULL;
}

void
gl_PauseTransformFeedback(struct gl_context *ctx)
{
    if (!gl_is_capturing(ctx)) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is not running");
        return;
    }
    ctx->feedback.bound->paused = true;
    bind_capture(ctx);
}

void
gl_ResumeTransformFeedback(struct gl_context *ctx)
{
    const struct ivy_program *linked;

    if (!ctx->feedback.bound->paused || ctx->feedback.bound->program != gl_last_vertex_program(ctx, &linked)) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is not paused, or began with another program");
        return;
    }
    ctx->feedback.bound->paused = false;
    bind_capture(ctx);
}

void
gl_GenTransformFeedbacks(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_generate_names(ctx, &ctx->feedback.names, count, names);
}

void
gl_CreateTransformFeedbacks(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_create_objects(ctx, &ctx->feedback.names, count, names, create_feedback);
}

struct gl_feedback *
gl_named_feedback(struct gl_context *ctx, GLuint name)
{
    return name ? gl_find_named(ctx, &ctx->feedback.names, name, "transform feedback object") : ctx->feedback.unnamed;
}

GLboolean
gl_IsTransformFeedback(struct gl_context *ctx, GLuint name)
{
    return gl_lookup(&ctx->feedback.names, name) != NULL;
}

void
gl_BindTransformFeedback(struct gl_context *ctx, GLenum target, GLuint name)
{
    struct gl_feedback *feedback = name ? gl_lookup(&ctx->feedback.names, name) : ctx->feedback.unnamed;

    if (target != GL_TRANSFORM_FEEDBACK)
        gl_bad_enum(ctx, "target", target);
    else if (gl_is_capturing(ctx))
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is running");
    else if (!feedback && !gl_name_in_use(&ctx->feedback.names, name))
        gl_error(ctx, GL_INVALID_OPERATION, "%u did not come from glGenTransformFeedbacks", name);
    else if (feedback || (feedback = gl_insert(ctx, &ctx->feedback.names, create_feedback(ctx, name))))
        ctx->feedback.bound = feedback;
}

static void
unbind_feedback(struct gl_context *ctx, void *feedback)
{
    if (ctx->feedback.bound == feedback)
        ctx->feedback.bound = ctx->feedback.unnamed;
}

void
gl_DeleteTransformFeedbacks(struct gl_context *ctx, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        const struct gl_feedback *feedback = gl_lookup(&ctx->feedback.names, names[i]);
        if (feedback && feedback->active) {
            gl_error(ctx, GL_INVALID_OPERATION, "transform feedback object %u is active", names[i]);
            return;
        }
    }
    gl_delete_names(ctx, &ctx->feedback.names, count, names, unbind_feedback);
}

void
gl_DrawTransformFeedbackStreamInstanced(struct gl_context *ctx, GLenum mode, GLuint name, GLuint stream,
                                        GLsizei instances)
{
    const struct gl_feedback *feedback = name ? gl_lookup(&ctx->feedback.names, name) : ctx->feedback.unnamed;

    if (!feedback)
        gl_error(ctx, GL_INVALID_VALUE, "%u names no transform feedback object", name);
    else if (stream >= MAX_VERTEX_STREAMS)
        gl_error(ctx, GL_INVALID_VALUE, "there are only %d streams", MAX_VERTEX_STREAMS);
    else if (!feedback->finished_capture)
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback object %u has never ended", name);
    else
        gl_draw_application_arrays(
            ctx, &(struct gl_draw){ mode, 0, ivy_capture_stream_vertices(ctx->pipe, feedback->finished_capture, stream),
                                    instances });
}

void
gl_DrawTransformFeedbackStream(struct gl_context *ctx, GLenum mode, GLuint name, GLuint stream)
{
    gl_DrawTransformFeedbackStreamInstanced(ctx, mode, name, stream, 1);
}

void
gl_DrawTransformFeedbackInstanced(struct gl_context *ctx, GLenum mode, GLuint name, GLsizei instances)
{
    gl_DrawTransformFeedbackStreamInstanced(ctx, mode, name, 0, instances);
}

void
gl_DrawTransformFeedback(struct gl_context *ctx, GLenum mode, GLuint name)
{
    gl_DrawTransformFeedbackStreamInstanced(ctx, mode, name, 0, 1);
}
