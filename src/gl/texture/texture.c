/* Texture targets, and the names and bindings of texture objects. */
#include "gl/texture/texture.h"

/* clang-format off */
#define TARGET(name) GL_TEXTURE_##name, GL_PROXY_TEXTURE_##name, GL_TEXTURE_BINDING_##name
#define NO_PROXY(name) GL_TEXTURE_##name, 0, GL_TEXTURE_BINDING_##name

const struct gl_target_info gl_targets[SAMPLER_TARGET_COUNT] = {
    [SAMPLER_1D]          = { TARGET(1D),                   GL_API_DESKTOP, 1, GL_LEVEL_COUNT, IVY_TARGET_1D },
    [SAMPLER_2D]          = { TARGET(2D),                   GL_API_ALL,     2, GL_LEVEL_COUNT, IVY_TARGET_2D },
    [SAMPLER_3D]          = { TARGET(3D),                   GL_API_ALL,     3, 12,             IVY_TARGET_3D },
    [SAMPLER_CUBE]        = { TARGET(CUBE_MAP),             GL_API_ALL,     2, GL_LEVEL_COUNT, IVY_TARGET_CUBE },
    [SAMPLER_RECT]        = { TARGET(RECTANGLE),            GL_API_DESKTOP, 2, 1,              IVY_TARGET_2D },
    [SAMPLER_1D_ARRAY]    = { TARGET(1D_ARRAY),             GL_API_DESKTOP, 2, GL_LEVEL_COUNT, IVY_TARGET_1D_ARRAY, true },
    [SAMPLER_2D_ARRAY]    = { TARGET(2D_ARRAY),             GL_API_ALL,     3, GL_LEVEL_COUNT, IVY_TARGET_2D_ARRAY, true },
    [SAMPLER_2D_MS]       = { TARGET(2D_MULTISAMPLE),       GL_API_ALL,     0, 1, IVY_TARGET_2D, false, true },
    [SAMPLER_2D_MS_ARRAY] = { TARGET(2D_MULTISAMPLE_ARRAY), GL_API_ALL,     0, 1, IVY_TARGET_2D_ARRAY, true, true },
    [SAMPLER_CUBE_ARRAY]  = { TARGET(CUBE_MAP_ARRAY),       GL_API_ALL,   3, GL_LEVEL_COUNT, IVY_TARGET_CUBE_ARRAY, true },
    [SAMPLER_BUFFER]      = { NO_PROXY(BUFFER),             GL_API_ALL,     0, 1, IVY_TARGET_BUFFER },
    [SAMPLER_EXTERNAL]    = { NO_PROXY(EXTERNAL_OES),       GL_API_ES,      0, 1, IVY_TARGET_2D },
};
/* clang-format on */

bool
gl_parse_target(const struct gl_context *ctx, GLenum name, struct gl_target_use *use)
{
    if (name - GL_TEXTURE_CUBE_MAP_POSITIVE_X < 6) {
        *use = (struct gl_target_use){ SAMPLER_CUBE, name - GL_TEXTURE_CUBE_MAP_POSITIVE_X, .is_face = true };
        return true;
    }
    for (enum sampler_target target = 0; name && target < SAMPLER_TARGET_COUNT; target++) {
        bool is_proxy = gl_targets[target].proxy == name && ctx->api != GL_API_ES;
        if (gl_targets[target].name == name || is_proxy) {
            *use = (struct gl_target_use){ target, .is_proxy = is_proxy };
            return gl_targets[target].apis & gl_texture_apis(ctx);
        }
    }
    return false;
}

static bool
parse_binding(struct gl_context *ctx, GLenum name, struct gl_target_use *use)
{
    if (gl_parse_target(ctx, name, use) && !use->is_face && !use->is_proxy)
        return true;
    gl_bad_enum(ctx, "target", name);
    return false;
}

void
gl_texture_changed(struct gl_context *ctx, struct gl_texture *texture)
{
    texture->is_checked = false;
    ivy_release(texture->view);
    texture->view = NULL;
    gl_sampler_cache_clear(&texture->cache);
    gl_texture_units_changed(ctx);
    if (texture->was_attached)
        ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
}

void
gl_texture_release_images(struct gl_context *ctx, struct gl_texture *texture)
{
    for (unsigned face = 0; face < gl_face_count(texture); face++) {
        for (unsigned level = 0; level < GL_LEVEL_COUNT; level++)
            gl_image_release(&texture->images[face][level]);
    }
    gl_reference(ctx, &texture->source, NULL);
    gl_texture_changed(ctx, texture);
}

static void
destroy_texture(struct gl_context *ctx, struct gl_object *object)
{
    struct gl_texture *texture = (struct gl_texture *)object;

    gl_texture_release_images(ctx, texture);
    gl_release(ctx, texture->buffer.buffer);
    gl_release(ctx, texture->viewed);
}

struct gl_texture *
gl_texture_create(struct gl_context *ctx, GLuint name, enum sampler_target target)
{
    size_t images = (target == SAMPLER_CUBE ? 6 : 1) * sizeof(struct gl_image[GL_LEVEL_COUNT]);
    struct gl_texture *texture = gl_object_create(ctx, sizeof *texture + images, name, destroy_texture);
    if (!texture)
        return NULL;

    texture->target = target;
    texture->params = (struct gl_texture_params){
        .max_level = 1000,
        .swizzle = { GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA },
        .depth_mode = ctx->api == GL_API_COMPAT ? GL_LUMINANCE : GL_RED,
        .sampled_aspect = GL_DEPTH_COMPONENT,
        .priority = 1,
    };

    struct gl_sampler_params *sampler = &texture->params.sampler;
    gl_sampler_params_init(sampler);
    if (gl_targets[target].levels == 1 && target != SAMPLER_BUFFER) {
        sampler->wrap[0] = sampler->wrap[1] = sampler->wrap[2] = GL_CLAMP_TO_EDGE;
        sampler->min_filter = sampler->mag_filter = gl_targets[target].is_multisample ? GL_NEAREST : GL_LINEAR;
    } else if (target == SAMPLER_BUFFER) {
        texture->images[0][0].internal_format = ctx->api == GL_API_COMPAT ? GL_LUMINANCE8 : GL_R8;
    }
    return texture;
}

struct gl_texture *
gl_texture_for(struct gl_context *ctx, const struct gl_target_use *use)
{
    struct gl_texture **proxy = &ctx->texture.proxies[use->target];

    if (!use->is_proxy)
        return ctx->texture.units[ctx->texture.active].textures[use->target];
    if (!*proxy && (*proxy = gl_texture_create(ctx, 0, use->target)))
        (*proxy)->is_proxy = true;
    return *proxy;
}

struct gl_texture *
gl_bound_texture(struct gl_context *ctx, GLenum target)
{
    struct gl_target_use use;
    return parse_binding(ctx, target, &use) ? gl_texture_for(ctx, &use) : NULL;
}

struct gl_texture_ref
gl_target_texture(struct gl_context *ctx, GLenum target)
{
    struct gl_target_use use;

    if (gl_parse_target(ctx, target, &use))
        return (struct gl_texture_ref){ gl_texture_for(ctx, &use), use.face, use.is_face };
    gl_bad_enum(ctx, "target", target);
    return (struct gl_texture_ref){ 0 };
}

struct gl_texture_ref
gl_named_texture(struct gl_context *ctx, GLuint name)
{
    return (struct gl_texture_ref){ gl_find_named(ctx, &ctx->shared->textures, name, "texture"), .by_name = true };
}

struct gl_texture_ref
gl_any_texture(struct gl_context *ctx, GLuint name, GLenum target)
{
    struct gl_texture_ref ref = gl_target_texture(ctx, target);

    if (ref.texture && !ref.texture->is_proxy) {
        ref.texture = gl_texture_for_binding(ctx, name, ref.texture->target);
    } else if (ref.texture && name) {
        gl_error(ctx, GL_INVALID_OPERATION, "a proxy has no name");
        ref.texture = NULL;
    }
    return ref;
}

struct gl_texture_ref
gl_unit_texture(struct gl_context *ctx, GLenum unit, GLenum target)
{
    if (!gl_check_units(ctx, unit - GL_TEXTURE0, 1, GL_INVALID_OPERATION))
        return (struct gl_texture_ref){ 0 };

    struct gl_texture_ref ref = gl_target_texture(ctx, target);
    if (ref.texture && !ref.texture->is_proxy)
        ref.texture = ctx->texture.units[unit - GL_TEXTURE0].textures[ref.texture->target];
    return ref;
}

bool
gl_refuse_texture(struct gl_context *ctx, struct gl_texture_ref ref)
{
    const struct gl_target_info *info = &gl_targets[ref.texture->target];
    GLenum target = ref.is_face             ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + ref.face
                    : ref.texture->is_proxy ? info->proxy
                                            : info->name;

    gl_error(ctx, ref.by_name ? GL_INVALID_OPERATION : GL_INVALID_ENUM, "target %s is not accepted",
             gl_enum_name(target));
    return false;
}

bool
gl_check_whole_texture(struct gl_context *ctx, struct gl_texture_ref ref)
{
    return (!ref.is_face && !ref.texture->is_proxy) || gl_refuse_texture(ctx, ref);
}

bool
gl_texture_init(struct gl_context *ctx)
{
    gl_unbind_images(ctx, NULL);
    for (enum sampler_target target = 0; target < SAMPLER_TARGET_COUNT; target++) {
        struct gl_texture *texture = ctx->texture.defaults[target] = gl_texture_create(ctx, 0, target);
        if (!texture)
            return false;
        for (unsigned unit = 0; unit < GL_UNIT_COUNT; unit++)
            ctx->texture.units[unit].textures[target] = gl_retain(texture);
    }
    ctx->texture.seamless = ctx->api == GL_API_ES;
    return true;
}

void
gl_texture_finish(struct gl_context *ctx)
{
    gl_unbind_images(ctx, NULL);
    for (unsigned unit = 0; unit < GL_UNIT_COUNT; unit++) {
        gl_release(ctx, ctx->texture.units[unit].sampler);
        for (enum sampler_target target = 0; target < SAMPLER_TARGET_COUNT; target++)
            gl_release(ctx, ctx->texture.units[unit].textures[target]);
    }
    for (enum sampler_target target = 0; target < SAMPLER_TARGET_COUNT; target++) {
        gl_release(ctx, ctx->texture.defaults[target]);
        gl_release(ctx, ctx->texture.proxies[target]);
    }
}

void
gl_GenTextures(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_generate_names(ctx, &ctx->shared->textures, count, names);
}

void
gl_CreateTextures(struct gl_context *ctx, GLenum target, GLsizei count, GLuint *names)
{
    struct gl_target_use use;
    bool made = parse_binding(ctx, target, &use) && gl_generate_names(ctx, &ctx->shared->textures, count, names);

    for (GLsizei i = 0; made && names && i < count; i++)
        made = gl_insert(ctx, &ctx->shared->textures, gl_texture_create(ctx, names[i], use.target));
}

GLboolean
gl_IsTexture(struct gl_context *ctx, GLuint name)
{
    return gl_lookup(&ctx->shared->textures, name) != NULL;
}

struct gl_texture *
gl_texture_for_binding(struct gl_context *ctx, GLuint name, enum sampler_target target)
{
    struct gl_names *names = &ctx->shared->textures;
    struct gl_texture *texture = name ? gl_lookup(names, name) : ctx->texture.defaults[target];

    if (!texture && ctx->api == GL_API_CORE && !gl_name_in_use(names, name))
        gl_error(ctx, GL_INVALID_OPERATION, "%u is not a name from glGenTextures", name);
    else if (!texture)
        texture = gl_insert(ctx, names, gl_texture_create(ctx, name, target));
    if (!texture || texture->target == target)
        return texture;
    gl_error(ctx, GL_INVALID_OPERATION, "texture %u is a %s", name, gl_enum_name(gl_targets[texture->target].name));
    return NULL;
}

static void
bind(struct gl_context *ctx, unsigned unit, struct gl_texture *texture)
{
    struct gl_texture **binding = &ctx->texture.units[unit].textures[texture->target];

    if (texture->source)
        texture->source->refresh(ctx, texture->source);

    /* Binding again is how a context learns of another's changes. */
    if (*binding != texture || ctx->shared->references > 1) {
        gl_rebind(ctx, binding, texture);
        gl_texture_units_changed(ctx);
    }
}

void
gl_BindTexture(struct gl_context *ctx, GLenum target, GLuint name)
{
    struct gl_target_use use;
    struct gl_texture *texture =
        parse_binding(ctx, target, &use) ? gl_texture_for_binding(ctx, name, use.target) : NULL;

    if (texture)
        bind(ctx, ctx->texture.active, texture);
}

void
gl_BindTextureUnit(struct gl_context *ctx, GLuint unit, GLuint name)
{
    struct gl_texture *texture;

    if (!gl_check_units(ctx, unit, 1, GL_INVALID_VALUE))
        return;
    for (enum sampler_target target = 0; !name && target < SAMPLER_TARGET_COUNT; target++)
        bind(ctx, unit, ctx->texture.defaults[target]);
    if (name && (texture = gl_named_texture(ctx, name).texture))
        bind(ctx, unit, texture);
}

void
gl_BindTextures(struct gl_context *ctx, GLuint first, GLsizei count, const GLuint *names)
{
    if (!gl_check_units(ctx, first, count, GL_INVALID_OPERATION))
        return;
    for (GLsizei i = 0; i < count; i++)
        gl_BindTextureUnit(ctx, first + i, names ? names[i] : 0);
}

bool
gl_check_units(struct gl_context *ctx, GLuint first, GLsizei count, GLenum error)
{
    return gl_check_count(ctx, count) && ((uint64_t)first + count <= GL_UNIT_COUNT ||
                                          gl_error(ctx, error, "there are %d texture units", GL_UNIT_COUNT));
}

void
gl_ActiveTexture(struct gl_context *ctx, GLenum unit)
{
    if (unit - GL_TEXTURE0 < GL_UNIT_COUNT)
        ctx->texture.active = unit - GL_TEXTURE0;
    else
        gl_bad_enum(ctx, "texture", unit);
}

GLboolean
gl_AreTexturesResident(struct gl_context *ctx, GLsizei count, const GLuint *names, GLboolean *residences)
{
    if (count < 0)
        return gl_error(ctx, GL_INVALID_VALUE, "the count is negative");
    for (GLsizei i = 0; i < count; i++) {
        if (!gl_IsTexture(ctx, names[i]))
            return gl_error(ctx, GL_INVALID_VALUE, "%u is not a texture", names[i]);
    }
    return GL_TRUE;
}

void
gl_PrioritizeTextures(struct gl_context *ctx, GLsizei count, const GLuint *names, const GLfloat *priorities)
{
    if (count < 0)
        gl_error(ctx, GL_INVALID_VALUE, "the count is negative");
    for (GLsizei i = 0; i < count; i++) {
        struct gl_texture *texture = gl_lookup(&ctx->shared->textures, names[i]);
        if (texture)
            texture->params.priority = CLAMP(priorities[i], 0.0f, 1.0f);
    }
}
