/* The names and bindings of sampler objects. */
#include "gl/texture/texture.h"

void
gl_sampler_params_init(struct gl_sampler_params *params)
{
    *params = (struct gl_sampler_params){
        .wrap = { GL_REPEAT, GL_REPEAT, GL_REPEAT },
        .min_filter = GL_NEAREST_MIPMAP_LINEAR,
        .mag_filter = GL_LINEAR,
        .compare_func = GL_LEQUAL,
        .srgb_decode = GL_DECODE_EXT,
        .min_lod = -1000,
        .max_lod = 1000,
        .max_anisotropy = 1,
    };
}

void
gl_sampler_cache_clear(struct gl_sampler_cache *cache)
{
    ivy_release(cache->sampler);
    cache->sampler = NULL;
}

static void
destroy_sampler(struct gl_context *ctx, struct gl_object *object)
{
    gl_sampler_cache_clear(&((struct gl_sampler *)object)->cache);
}

/* Makes the object of a name that has only been generated. */
struct gl_sampler *
gl_find_sampler(struct gl_context *ctx, GLuint name)
{
    struct gl_sampler *sampler = gl_lookup(&ctx->shared->samplers, name);

    if (sampler)
        return sampler;
    if (!gl_IsSampler(ctx, name)) {
        gl_error(ctx, GL_INVALID_OPERATION, "%u is not a sampler", name);
        return NULL;
    }
    sampler = gl_object_create(ctx, sizeof *sampler, name, destroy_sampler);
    if (sampler)
        gl_sampler_params_init(&sampler->params);
    return gl_insert(ctx, &ctx->shared->samplers, sampler);
}

void
gl_GenSamplers(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    bool generated = gl_generate_names(ctx, &ctx->shared->samplers, count, names);

    for (GLsizei i = 0; generated && names && i < count; i++)
        generated = gl_find_sampler(ctx, names[i]);
}

static void
unbind_sampler(struct gl_context *ctx, void *sampler)
{
    for (unsigned unit = 0; unit < GL_UNIT_COUNT; unit++) {
        if (ctx->texture.units[unit].sampler == sampler)
            gl_BindSampler(ctx, unit, 0);
    }
}

void
gl_DeleteSamplers(struct gl_context *ctx, GLsizei count, const GLuint *names)
{
    gl_delete_names(ctx, &ctx->shared->samplers, count, names, unbind_sampler);
}

GLboolean
gl_IsSampler(struct gl_context *ctx, GLuint name)
{
    return name && gl_name_in_use(&ctx->shared->samplers, name);
}

void
gl_BindSampler(struct gl_context *ctx, GLuint unit, GLuint name)
{
    if (!gl_check_units(ctx, unit, 1, GL_INVALID_VALUE))
        return;

    struct gl_sampler *sampler = name ? gl_find_sampler(ctx, name) : NULL;
    if (sampler || !name) {
        gl_rebind(ctx, &ctx->texture.units[unit].sampler, sampler);
        gl_texture_units_changed(ctx);
    }
}

void
gl_BindSamplers(struct gl_context *ctx, GLuint first, GLsizei count, const GLuint *names)
{
    if (!gl_check_units(ctx, first, count, GL_INVALID_OPERATION))
        return;
    for (GLsizei i = 0; i < count; i++)
        gl_BindSampler(ctx, first + i, names ? names[i] : 0);
}

void
gl_CreateSamplers(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_GenSamplers(ctx, count, names);
}
