/* Texture and sampler objects.
 *
 * GL defines a texture image by image, in any order and with any sizes; the chip samples one resource. So each image
 * goes to a resource that it fits, or a new one, and the first draw that needs them gathers those that went astray.
 */
#pragma once

#include "gl/context.h"
#include "gl/texture/image.h"

enum {
    GL_BUFFER_TEXEL_LIMIT = 1 << 27,
    GL_TEXTURE_BUFFER_ALIGNMENT = 16,
    GL_LOD_BIAS_LIMIT = 15,
    GL_ANISOTROPY_LIMIT = 16
};

struct gl_sampler_params {
    GLenum wrap[3], min_filter, mag_filter, compare_mode, compare_func, srgb_decode;
    GLint seamless;
    GLfloat min_lod, max_lod, lod_bias, max_anisotropy;
    union ivy_color border;
};

/* The driver's form of the parameters, and what else went into it. */
struct gl_sampler_cache {
    struct ivy_sampler *sampler;
    uint64_t key;
};

struct gl_sampler {
    struct gl_object object;
    struct gl_sampler_params params;
    struct gl_sampler_cache cache;
};

/* Plain data, for glPushAttrib. */
struct gl_texture_params {
    struct gl_sampler_params sampler;
    GLint base_level, max_level;
    GLenum swizzle[4], depth_mode;
    GLenum sampled_aspect; /* GL_DEPTH_STENCIL_TEXTURE_MODE */
    GLfloat priority, crop[4];
    GLint generate_mipmap;
};

struct gl_texture {
    struct gl_object object;
    enum sampler_target target;
    struct gl_texture_params params;
    unsigned immutable_levels; /* 0 unless made by glTexStorage */
    bool was_attached;
    bool is_proxy;

    /* Derived from the images and parameters, while `is_checked`. */
    bool is_checked, base_complete, mipmap_complete;
    uint8_t base_level, last_level;
    bool view_decodes_srgb;
    GLenum view_depth_mode;
    uint64_t last_use; /* what the view and the cached sampler were last picked for; 0 with a sampler object */
    struct ivy_view *view;
    struct gl_sampler_cache cache;

    struct gl_image_source *source;       /* of an EGLImage that is made from others */
    struct gl_texture *viewed;            /* of a view: the texture that its storage was made for */
    struct gl_buffer_binding buffer;      /* of a buffer texture, whose format is that of images[0][0] */
    struct ivy_resource *viewed_resource; /* which `view` keeps alive */

    struct gl_image images[][GL_LEVEL_COUNT]; /* one face, or six */
};

struct gl_target_info {
    uint16_t name, proxy, binding;
    uint8_t apis;
    uint8_t dimensions; /* of the glTexImage call; 0 if there is none */
    uint8_t levels;
    uint8_t pipe_target; /* enum ivy_target */
    bool is_array, is_multisample;
};

extern const struct gl_target_info gl_targets[SAMPLER_TARGET_COUNT];

/* What the target argument of a call names. */
struct gl_target_use {
    enum sampler_target target;
    unsigned face;
    bool is_face, is_proxy;
};

/* False if the context has no such target. Raises no error. */
bool gl_parse_target(const struct gl_context *ctx, GLenum name, struct gl_target_use *use);

/* The texture that a call acts on, and how the call named it. The finders give none after raising an error. */
struct gl_texture_ref {
    struct gl_texture *texture;
    uint8_t face;
    bool is_face;
    bool by_name; /* with no target, so that the faces of a cube count as its layers */
};

struct gl_texture_ref gl_target_texture(struct gl_context *ctx, GLenum target);
struct gl_texture_ref gl_named_texture(struct gl_context *ctx, GLuint name);
struct gl_texture_ref gl_any_texture(struct gl_context *ctx, GLuint name,
                                     GLenum target); /* makes it, as binding would */
struct gl_texture_ref gl_unit_texture(struct gl_context *ctx, GLenum unit, GLenum target);

/* Raises the error for a call that does not take this kind of texture. Gives false. */
bool gl_refuse_texture(struct gl_context *ctx, struct gl_texture_ref ref);

/* Whether it is a whole texture of the application's: neither a face nor a proxy. Raises the error if not. */
bool gl_check_whole_texture(struct gl_context *ctx, struct gl_texture_ref ref);

/* With name 0, one for GL's own use. NULL after raising GL_OUT_OF_MEMORY. */
struct gl_texture *gl_texture_create(struct gl_context *ctx, GLuint name, enum sampler_target target);

/* The active unit's texture, or the proxy. NULL after raising GL_OUT_OF_MEMORY. */
struct gl_texture *gl_texture_for(struct gl_context *ctx, const struct gl_target_use *use);

/* The object for glBindTexture, made on first use. NULL after raising an error. */
struct gl_texture *gl_texture_for_binding(struct gl_context *ctx, GLuint name, enum sampler_target target);

/* Whether the units exist. Raises `error` if not. */
bool gl_check_units(struct gl_context *ctx, GLuint first, GLsizei count, GLenum error);

/* For a target that glBindTexture takes. NULL after raising GL_INVALID_ENUM. */
struct gl_texture *gl_bound_texture(struct gl_context *ctx, GLenum target);

static inline unsigned
gl_face_count(const struct gl_texture *texture)
{
    return texture->target == SAMPLER_CUBE ? 6 : 1;
}

/* As framebuffers and views count them: faces, layers, or a volume's slices. */
static inline GLsizei
gl_layer_count(const struct gl_texture *texture, unsigned level)
{
    return texture->images[0][level].depth * (GLsizei)gl_face_count(texture);
}

/* The whole texels of a buffer texture that lie in its buffer, and the format that they have there. */
struct ivy_buffer_range gl_texel_buffer_range(const struct gl_texture *texture);
enum ivy_format gl_texel_buffer_format(const struct gl_format *format);

/* Whether a sampler reads its stencil. It must have a base level. */
static inline bool
gl_samples_stencil(const struct gl_texture *texture)
{
    enum ivy_format storage = texture->images[0][texture->base_level].storage;

    return format_has_stencil(storage) &&
           (!format_has_depth(storage) || texture->params.sampled_aspect == GL_STENCIL_INDEX);
}

/* Call the first after changing a unit, the second after changing a texture's parameters or images. */
static inline void
gl_texture_units_changed(struct gl_context *ctx)
{
    ctx->dirty |= GL_DIRTY_TEXTURES | (ctx->texture.enabled_units ? GL_DIRTY_FIXED_FUNCTION : 0);
}
void gl_texture_changed(struct gl_context *ctx, struct gl_texture *texture);

void gl_set_enabled_targets(struct gl_context *ctx, unsigned unit, unsigned targets);
/* NULL after raising an error. */
struct gl_sampler *gl_find_sampler(struct gl_context *ctx, GLuint name);
void gl_sampler_params_init(struct gl_sampler_params *params);
void gl_sampler_cache_clear(struct gl_sampler_cache *cache);

/* --- Completeness --- */

/* Whether every face of `level` exists, and is what halving the first face of `base` gives. */
bool gl_level_is_consistent(const struct gl_texture *texture, unsigned base, unsigned level);

/* Brings the derived members up to date. */
void gl_texture_check(struct gl_texture *texture);

/* The size of the image `steps` levels below another. */
struct gl_image gl_minified_image(enum sampler_target target, const struct gl_image *image, unsigned steps);
unsigned gl_full_level_count(enum sampler_target target, const struct gl_image *image);

/* What fixed function samples on a unit. */
struct gl_fixed_texture {
    enum sampler_target target;
    GLenum base_format; /* for depth, its GL_DEPTH_TEXTURE_MODE */
    bool shadow;
};

/* False if the unit is off, or its texture incomplete. */
bool gl_fixed_function_texture(struct gl_context *ctx, unsigned unit, struct gl_fixed_texture *result);

bool gl_texture_is_complete(const struct gl_context *ctx, struct gl_texture *texture,
                            const struct gl_sampler_params *sampler);

/* --- Storage. These give false after raising GL_OUT_OF_MEMORY. --- */

/* Replaces an image with one of the format and size of `shape`, and undefined contents. */
bool gl_texture_define(struct gl_context *ctx, struct gl_texture *texture, unsigned face, unsigned level,
                       const struct gl_image *shape);

/* Moves all faces of a run of consistent levels into one resource. */
bool gl_texture_gather(struct gl_context *ctx, struct gl_texture *texture, unsigned first, unsigned last);

/* Defines the levels after `first` up to `last` as halves of it, all in one resource. */
bool gl_texture_extend(struct gl_context *ctx, struct gl_texture *texture, unsigned first, unsigned last);

void gl_texture_release_images(struct gl_context *ctx, struct gl_texture *texture);

/* Call after writing to a level: obeys GL_GENERATE_MIPMAP. */
void gl_texture_level_written(struct gl_context *ctx, struct gl_texture *texture, unsigned level);

/* --- For draws --- */

struct gl_sampling {
    struct ivy_view *view; /* NULL if the texture is incomplete */
    struct ivy_sampler *sampler;
};

/* What a sampler of this kind reads through a unit, valid until either changes. `scalar_result` is for the comparisons
 * of GLSL 1.30 and later; texelFetch decodes sRGB whatever the sampler says. Call it between the next two, which keep
 * contexts that share a texture from racing. */
struct gl_sampling gl_unit_sampling(struct gl_context *ctx, unsigned unit, enum sampler_target target,
                                    bool scalar_result, bool is_fetched);
bool gl_lock_textures(struct gl_context *ctx);
void gl_unlock_textures(struct gl_context *ctx, bool locked);

/* --- Image units --- */

/* IVY_FORMAT_NONE unless images may have that internal format. */
enum ivy_format gl_image_unit_format(GLenum internal_format);

/* What a shader reaches through a unit; it has no resource if that is nothing. Textures must be locked. */
struct ivy_image gl_unit_image(struct gl_context *ctx, unsigned unit);

/* Resets the units that hold the texture; with NULL, all of them. */
void gl_unbind_images(struct gl_context *ctx, const struct gl_texture *texture);

/* --- For the context. The second also runs after the first has failed or was skipped. --- */

bool gl_texture_init(struct gl_context *ctx);
void gl_texture_finish(struct gl_context *ctx);

enum { GL_PALETTED_FORMATS = GL_PALETTE8_RGB5_A1_OES - GL_PALETTE4_RGB8_OES + 1 };

static inline bool
gl_is_paletted(const struct gl_context *ctx, GLenum format)
{
    return ctx->offered_api == GL_API_ES1 && format - GL_PALETTE4_RGB8_OES < GL_PALETTED_FORMATS;
}
