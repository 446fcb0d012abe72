/* Brings the driver up to date before a draw: the order of the steps, and those that concern the program. */
#include <stdlib.h>

#include "gl/draw/bound.h"
#include "gl/draw/feedback.h"
#include "gl/program/program.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/float_guard.h"

enum {
    DIRTY_WITH_TARGET =
        GL_DIRTY_BLEND | GL_DIRTY_RASTERIZER | GL_DIRTY_REFERENCES | GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_LEGACY_UNIFORMS,
    DIRTY_WITH_EXECUTABLE = GL_DIRTY_UNIFORMS | GL_DIRTY_LEGACY_UNIFORMS | GL_DIRTY_UNIFORM_BLOCKS | GL_DIRTY_STORAGE |
                            GL_DIRTY_TEXTURES | GL_DIRTY_FEEDBACK,
    DIRTY_PROGRAM_STATE = GL_DIRTY_UNIFORMS | GL_DIRTY_SOME_UNIFORMS | GL_DIRTY_LEGACY_UNIFORMS |
                          GL_DIRTY_UNIFORM_BLOCKS | GL_DIRTY_STORAGE | GL_DIRTY_TEXTURES | GL_DIRTY_VIEWPORT,
    DIRTY_RASTER_STATE = GL_DIRTY_BLEND | GL_DIRTY_DEPTH_STENCIL | GL_DIRTY_RASTERIZER | GL_DIRTY_VIEWPORT |
                         GL_DIRTY_REFERENCES | GL_DIRTY_STIPPLE,
    DIRTY_WITH_ARITHMETIC = GL_DIRTY_FRAMEBUFFER | GL_DIRTY_TARGET | GL_DIRTY_PROGRAM | GL_DIRTY_FIXED_FUNCTION |
                            GL_DIRTY_TEXTURES | GL_DIRTY_RASTERIZER | GL_DIRTY_VIEWPORT | GL_DIRTY_REFERENCES,
    DIRTY_VERTEX_STATE = GL_DIRTY_PROGRAM | GL_DIRTY_RASTERIZER | GL_DIRTY_VERTEX_LAYOUT | GL_DIRTY_VERTEX_BUFFERS,
};

bool
gl_bound_init(struct gl_context *ctx)
{
    ctx->bound = gl_calloc(ctx, 1, sizeof *ctx->bound);
    return ctx->bound;
}

void
gl_bound_finish(struct gl_context *ctx)
{
    struct gl_bound *bound = ctx->bound;

    if (!bound)
        return;
    gl_release(ctx, bound->executable);
    gl_state_cache_finish(&bound->blends);
    gl_state_cache_finish(&bound->depth_stencils);
    gl_state_cache_finish(&bound->rasterizers);
    gl_state_cache_finish(&bound->layouts);
    free(bound->own_words);
    free(bound);
}

/* Without a vertex stage a core or ES context draws nothing, and that is no error. */
static bool
update_executable(struct gl_context *ctx)
{
    struct gl_executable *executable = ctx->executable;
    const char *fault = executable && (executable->owns_parts || !(executable->stages & VS))
                            ? gl_executable_prepare(ctx, executable)
                            : NULL;

    if (fault)
        return gl_error(ctx, GL_INVALID_OPERATION, "cannot draw: %s", fault);
    if (ctx->api == GL_API_COMPAT)
        executable = ctx->hooks->executable(ctx, executable);
    if (!gl_executable_has(executable, IVY_STAGE_VERTEX))
        return false;

    /* Using a program again is how a context learns of another's changes to its uniforms. */
    if (executable == ctx->bound->executable && !(ctx->dirty & GL_DIRTY_PROGRAM))
        return true;
    ivy_bind_pipeline(ctx->pipe, executable->pipeline);
    gl_rebind(ctx, &ctx->bound->executable, executable);
    ctx->dirty |= GL_DIRTY_PROGRAM | DIRTY_WITH_EXECUTABLE;
    if (ctx->api == GL_API_COMPAT)
        ctx->dirty |= GL_DIRTY_RASTERIZER;
    if (ctx->color.blends[0].equation_rgb >= GL_MULTIPLY_KHR)
        ctx->dirty |= GL_DIRTY_BLEND;
    return true;
}

/* Built-in uniforms show a context's state, so where other contexts may use the executable they go into a copy. */
static bool
choose_words(struct gl_context *ctx, const struct gl_executable *executable)
{
    struct gl_bound *bound = ctx->bound;
    size_t size = executable->program->uniform_words * sizeof *executable->words;
    const uint32_t *old = bound->words;

    bound->words = executable->words;
    if (ctx->shared->references > 1 && size) {
        if (size > bound->own_size) {
            free(bound->own_words);
            bound->own_words = gl_calloc(ctx, 1, size);
            bound->own_size = bound->own_words ? size : 0;
            ctx->dirty |= GL_DIRTY_UNIFORMS;
        }
        bound->words = bound->own_words;
        if (bound->words && (bound->words != old || ctx->dirty & GL_DIRTY_UNIFORMS)) {
            memcpy(bound->words, executable->words, size);
            old = NULL;
        }
    }
    if (bound->words != old)
        ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS;
    return bound->words;
}

void
gl_fill_builtin_uniforms(struct gl_context *ctx, struct gl_executable *executable, uint32_t *words)
{
    const struct ivy_viewport *view = ctx->viewport.views;
    const GLfloat values[] = { view->near_depth, view->far_depth, view->far_depth - view->near_depth };

    for (unsigned i = 0; i < ARRAY_SIZE(values); i++) {
        if (executable->depth_range_offsets[i] != GL_INVALID_INDEX)
            words[executable->depth_range_offsets[i]] = float_bits(values[i]);
    }
    gl_fill_subroutine_uniforms(ctx, executable->program, words);
    if (ctx->hooks)
        ctx->hooks->fill_uniforms(ctx, executable, words);
}

static bool
update_builtin_uniforms(struct gl_context *ctx, struct gl_executable *executable)
{
    if (!choose_words(ctx, executable))
        return false;
    if (ctx->dirty & (GL_DIRTY_LEGACY_UNIFORMS | GL_DIRTY_VIEWPORT)) {
        GL_GUARD_FLOATS();
        gl_fill_builtin_uniforms(ctx, executable, ctx->bound->words);
        ctx->dirty |= GL_DIRTY_UNIFORMS;
    }
    return true;
}

static void
update_blocks(struct gl_context *ctx, const struct gl_executable *executable)
{
    for (unsigned i = 0; i < executable->program->resources[RESOURCE_UNIFORM_BLOCK].count; i++) {
        struct ivy_buffer_range range = gl_binding_range(&ctx->buffer.uniform[executable->block_bindings[i]]);
        ivy_set_uniform_block(ctx->pipe, i, &range);
    }
}

static void
update_storage(struct gl_context *ctx, const struct gl_executable *executable)
{
    const struct resource_list *resources = executable->program->resources;

    for (unsigned i = 0; i < resources[RESOURCE_STORAGE_BLOCK].count; i++) {
        struct ivy_buffer_range range = gl_binding_range(&ctx->buffer.storage[executable->storage_bindings[i]]);
        ivy_set_storage_block(ctx->pipe, i, &range);
    }
    for (unsigned i = 0; i < resources[RESOURCE_COUNTER_BUFFER].count; i++) {
        struct ivy_buffer_range range =
            gl_binding_range(&ctx->buffer.counter[resources[RESOURCE_COUNTER_BUFFER].items[i].binding]);
        ivy_set_counter_buffer(ctx->pipe, i, &range);
    }
}

/* False if the driver reads a copy of the words that glUniform writes. */
static ALWAYS_INLINE bool
update_some_uniforms(struct gl_context *ctx, const struct gl_executable *executable)
{
    if (executable->copy_count ||
        (executable->has_builtin_uniforms && (ctx->shared->references > 1 || ctx->bound->words != executable->words)))
        return false;
    ivy_update_uniforms(ctx->pipe, ctx->changed_uniforms);
    ctx->changed_uniforms = 0;
    return true;
}

static ALWAYS_INLINE bool
update_variables(struct gl_context *ctx, struct gl_executable *executable)
{
    if (ctx->dirty & GL_DIRTY_SOME_UNIFORMS && !update_some_uniforms(ctx, executable))
        ctx->dirty |= GL_DIRTY_UNIFORMS;
    if (executable->copy_count && ctx->dirty & (GL_DIRTY_UNIFORMS | GL_DIRTY_UNIFORM_BLOCKS | GL_DIRTY_STORAGE))
        gl_executable_inherit(executable);
    if (executable->has_builtin_uniforms && !update_builtin_uniforms(ctx, executable))
        return false;
    if (ctx->dirty & GL_DIRTY_UNIFORMS)
        ivy_set_uniforms(ctx->pipe, executable->has_builtin_uniforms ? ctx->bound->words : executable->words);
    if (ctx->dirty & GL_DIRTY_UNIFORM_BLOCKS)
        update_blocks(ctx, executable);
    if (ctx->dirty & GL_DIRTY_STORAGE)
        update_storage(ctx, executable);
    return true;
}

/* The next draw then finds that the program has changed. */
bool
gl_update_for_dispatch(struct gl_context *ctx, struct gl_executable *executable)
{
    ivy_bind_pipeline(ctx->pipe, executable->pipeline);
    gl_rebind(ctx, &ctx->bound->executable, executable);
    ctx->dirty |= GL_DIRTY_PROGRAM | DIRTY_WITH_EXECUTABLE;
    if (!update_variables(ctx, executable))
        return false;

    GL_GUARD_FLOATS();
    gl_bind_textures(ctx, executable);
    return true;
}

static bool
update_program_state(struct gl_context *ctx)
{
    struct gl_executable *executable = ctx->bound->executable;

    if (!update_variables(ctx, executable))
        return false;
    if (ctx->dirty & GL_DIRTY_LEGACY_UNIFORMS && ctx->clip.planes_enabled && ctx->api == GL_API_COMPAT)
        ctx->hooks->set_clip_planes(ctx);
    if (ctx->dirty & GL_DIRTY_TEXTURES) {
        if (ctx->executable && ctx->executable->owns_parts)
            gl_executable_prepare(ctx, ctx->executable);
        if (ctx->executable && ctx->executable->samplers_conflict)
            return gl_error(ctx, GL_INVALID_OPERATION, "samplers of different types share a texture unit");
        gl_update_textures(ctx, executable);
    }
    return true;
}

static bool
update_raster_state(struct gl_context *ctx)
{
    uint32_t dirty = ctx->dirty;

    if (dirty & GL_DIRTY_VIEWPORT)
        gl_update_viewport(ctx);
    if (dirty & GL_DIRTY_REFERENCES)
        gl_update_references(ctx);
    if (dirty & GL_DIRTY_STIPPLE)
        ivy_set_polygon_stipple(ctx->pipe, ctx->polygon_stipple);
    return (!(dirty & GL_DIRTY_BLEND) || gl_update_blend(ctx)) &&
           (!(dirty & GL_DIRTY_DEPTH_STENCIL) || gl_update_depth_stencil(ctx)) &&
           (!(dirty & GL_DIRTY_RASTERIZER) || gl_update_rasterizer(ctx));
}

static bool
update_vertex_state(struct gl_context *ctx)
{
    uint32_t attributes = gl_fetched_attributes(ctx), upper_halves = ctx->bound->executable->program->upper_halves;

    if (attributes != ctx->bound->attributes || upper_halves || ctx->bound->upper_halves) {
        ctx->bound->upper_halves = upper_halves;
        ctx->bound->attributes = attributes;
        ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT;
    }
    if (ctx->dirty & GL_DIRTY_VERTEX_LAYOUT)
        return gl_update_vertex_layout(ctx) && gl_update_vertex_buffers(ctx);
    return !(ctx->dirty & GL_DIRTY_VERTEX_BUFFERS) || gl_update_vertex_buffers(ctx);
}

static NOINLINE bool
update_state(struct gl_context *ctx)
{
    if (ctx->dirty & GL_DIRTY_FRAMEBUFFER && !gl_update_framebuffer(ctx))
        return false;
    if (ctx->dirty & GL_DIRTY_TARGET)
        ctx->dirty |= DIRTY_WITH_TARGET;
    if (ctx->dirty & (GL_DIRTY_PROGRAM | GL_DIRTY_FIXED_FUNCTION) && !update_executable(ctx))
        return false;
    if (ctx->dirty & DIRTY_PROGRAM_STATE && !update_program_state(ctx))
        return false;
    if (ctx->dirty & DIRTY_RASTER_STATE && !update_raster_state(ctx))
        return false;
    if (ctx->dirty & DIRTY_VERTEX_STATE && ctx->bound->array && !update_vertex_state(ctx))
        return false;
    if (ctx->dirty & GL_DIRTY_FEEDBACK)
        ctx->bound->drawable_modes = gl_drawable_modes(ctx, ctx->bound->executable->program);
    ctx->dirty = 0;
    return true;
}

static NOINLINE bool
update_guarded(struct gl_context *ctx)
{
    GL_GUARD_FLOATS();
    return update_state(ctx);
}

bool
gl_update_state(struct gl_context *ctx)
{
    /* Most draws change nothing else. */
    if (ctx->dirty == GL_DIRTY_SOME_UNIFORMS && update_some_uniforms(ctx, ctx->bound->executable)) {
        ctx->dirty = 0;
        return true;
    }
    return ctx->dirty & DIRTY_WITH_ARITHMETIC ? update_guarded(ctx) : update_state(ctx);
}
