/* Brings the driver up to date before a draw: the order of the steps, and those that concern the program. */
#include <stdlib.h>

#include "gl/draw/bound.h"
#include "gl/draw/feedback.h"
#include "gl/program/program.h"
#include "gl/framebuffer/framebuffer.h"

enum {
    DIRTY_WITH_TARGET =
        GL_DIRTY_BLEND | GL_DIRTY_RASTERIZER | GL_DIRTY_REFERENCES | GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_LEGACY_UNIFORMS,
    DIRTY_WITH_EXECUTABLE =
        GL_DIRTY_UNIFORMS | GL_DIRTY_LEGACY_UNIFORMS | GL_DIRTY_UNIFORM_BLOCKS | GL_DIRTY_TEXTURES | GL_DIRTY_FEEDBACK,
    DIRTY_PROGRAM_STATE =
        GL_DIRTY_UNIFORMS | GL_DIRTY_LEGACY_UNIFORMS | GL_DIRTY_UNIFORM_BLOCKS | GL_DIRTY_TEXTURES | GL_DIRTY_VIEWPORT,
    DIRTY_RASTER_STATE = GL_DIRTY_BLEND | GL_DIRTY_DEPTH_STENCIL | GL_DIRTY_RASTERIZER | GL_DIRTY_VIEWPORT |
                         GL_DIRTY_REFERENCES | GL_DIRTY_STIPPLE,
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
    gl_reference(ctx, &ctx->bound->executable, executable);
    ctx->dirty |= GL_DIRTY_PROGRAM | DIRTY_WITH_EXECUTABLE;
    if (ctx->api == GL_API_COMPAT)
        ctx->dirty |= GL_DIRTY_RASTERIZER;
    if (ctx->color.equation_rgb >= GL_MULTIPLY_KHR)
        ctx->dirty |= GL_DIRTY_BLEND;
    return true;
}

static void
fill_builtin_uniforms(struct gl_context *ctx, struct gl_executable *executable)
{
    const GLfloat *range = ctx->viewport.depth_range;
    const GLfloat values[] = { range[0], range[1], range[1] - range[0] };

    /* Another context may be drawing with the same words, most likely with the same range. */
    for (unsigned i = 0; i < ARRAY_SIZE(values); i++) {
        uint32_t offset = executable->depth_range_offsets[i];
        if (offset != GL_INVALID_INDEX && executable->words[offset] != float_bits(values[i]))
            executable->words[offset] = float_bits(values[i]);
    }
    if (ctx->api == GL_API_COMPAT && ctx->dirty & GL_DIRTY_LEGACY_UNIFORMS)
        ctx->hooks->fill_uniforms(ctx, executable);
    ctx->dirty |= GL_DIRTY_UNIFORMS;
}

static void
update_blocks(struct gl_context *ctx, const struct gl_executable *executable)
{
    for (unsigned i = 0; i < executable->program->resources[RESOURCE_UNIFORM_BLOCK].count; i++) {
        struct ivy_buffer_range range = gl_binding_range(&ctx->buffer.uniform[executable->block_bindings[i]]);
        ivy_set_uniform_block(ctx->pipe, i, &range);
    }
}

static bool
update_program_state(struct gl_context *ctx)
{
    struct gl_executable *executable = ctx->bound->executable;

    if (executable->copy_count && ctx->dirty & (GL_DIRTY_UNIFORMS | GL_DIRTY_UNIFORM_BLOCKS | GL_DIRTY_STORAGE))
        gl_executable_inherit(executable);
    if (executable->has_builtin_uniforms && ctx->dirty & (GL_DIRTY_LEGACY_UNIFORMS | GL_DIRTY_VIEWPORT))
        fill_builtin_uniforms(ctx, executable);
    if (ctx->dirty & GL_DIRTY_LEGACY_UNIFORMS && ctx->clip.planes_enabled && ctx->api == GL_API_COMPAT)
        ctx->hooks->set_clip_planes(ctx);
    if (ctx->dirty & GL_DIRTY_UNIFORMS)
        ivy_set_uniforms(ctx->pipe, executable->words);
    if (ctx->dirty & GL_DIRTY_UNIFORM_BLOCKS)
        update_blocks(ctx, executable);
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
    uint32_t attributes = gl_fetched_attributes(ctx);

    if (attributes != ctx->bound->attributes) {
        ctx->bound->attributes = attributes;
        ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT;
    }
    if (ctx->dirty & GL_DIRTY_VERTEX_LAYOUT)
        return gl_update_vertex_layout(ctx) && gl_update_vertex_buffers(ctx);
    return !(ctx->dirty & GL_DIRTY_VERTEX_BUFFERS) || gl_update_vertex_buffers(ctx);
}

bool
gl_update_state(struct gl_context *ctx)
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
