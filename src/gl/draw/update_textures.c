/* Gives the driver the view and sampler behind each sampler of the executable, and its images. */
#include "compiler/ir/ir.h"
#include "gl/draw/bound.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/texture/texture.h"

/* Generated stages do not count: they use the older functions. */
static bool
is_from_glsl_130(const struct gl_context *ctx, enum ivy_stage stage)
{
    return stage == IVY_STAGE_COMPUTE ||
           (gl_executable_has(ctx->executable, stage) && ctx->executable->program->version >= 130);
}

void
gl_bind_textures(struct gl_context *ctx, const struct gl_executable *executable)
{
    const struct ivy_program *program = executable->program;
    bool locked = gl_lock_textures(ctx);

    foreach_bit (stage, program->stage_mask) {
        for (unsigned slot = 0; slot < program->stages[stage].sampler_count; slot++) {
            const struct program_sampler *sampler = &program->stages[stage].samplers[slot];
            unsigned unit = MIN(executable->words[sampler->unit_offset], GL_UNIT_COUNT - 1);
            bool is_fetched = program->stages[stage].ir->info.samplers_fetched & BIT(slot);
            struct gl_sampling sampling = gl_unit_sampling(ctx, unit, sampler->target,
                                                           sampler->shadow && is_from_glsl_130(ctx, stage), is_fetched);

            ivy_bind_texture(ctx->pipe, stage, slot, sampling.view, sampling.sampler);
        }
        for (unsigned slot = 0; slot < program->stages[stage].image_count; slot++) {
            unsigned unit = executable->words[program->stages[stage].images[slot].unit_offset];
            struct ivy_image image = gl_unit_image(ctx, MIN(unit, MAX_IMAGE_UNITS - 1));

            ivy_bind_image(ctx->pipe, stage, slot, &image);
        }
    }
    gl_unlock_textures(ctx, locked);
}

void
gl_update_textures(struct gl_context *ctx, const struct gl_executable *executable)
{
    uint32_t dirty = ctx->dirty;

    gl_bind_textures(ctx, executable);

    /* Gathering may have moved an image that is being drawn to. It changes nothing else that a draw sees. */
    if (ctx->dirty & GL_DIRTY_FRAMEBUFFER)
        gl_update_framebuffer(ctx);
    ctx->dirty = dirty;
}
