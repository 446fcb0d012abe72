/* glTextureView: a texture made of some levels and layers of another's storage, perhaps in another format. */
#include "gl/texture/arguments.h"
#include <stdlib.h>

/* OpenGL 4.6, table 8.21, as sets of enum sampler_target whose members can view each other. */
static bool
can_view_as(enum sampler_target original, enum sampler_target target)
{
    enum { FLAT = BIT(SAMPLER_2D) | BIT(SAMPLER_2D_ARRAY), CUBES = BIT(SAMPLER_CUBE) | BIT(SAMPLER_CUBE_ARRAY) };
    static const uint16_t families[] = { BIT(SAMPLER_1D) | BIT(SAMPLER_1D_ARRAY), FLAT | CUBES,
                                         BIT(SAMPLER_2D_MS) | BIT(SAMPLER_2D_MS_ARRAY), BIT(SAMPLER_3D),
                                         BIT(SAMPLER_RECT) };

    for (unsigned i = 0; i < ARRAY_SIZE(families); i++) {
        if (families[i] & BIT(original))
            return families[i] & BIT(target) && !(original == SAMPLER_2D && CUBES & BIT(target));
    }
    return false;
}

/* Decoding is the same with and without sRGB, but not with and without a sign. */
static bool
can_view_in(const struct gl_image *image, const struct gl_format *format)
{
    if (!format || format == image->format)
        return format;
    if (gl_image_is_decoded(image) && format_linear(format->ideal) != format_linear(image->format->ideal))
        return false;
    return !(format->flags & GL_FORMAT_UNSIZED) && gl_view_class(format) &&
           gl_view_class(format) == gl_view_class(image->format);
}

struct subset {
    GLuint first_level, levels, first_layer, layers;
};

/* Cuts the subset down to what the original has. */
static bool
check_subset(struct gl_context *ctx, const struct gl_texture *original, enum sampler_target target, struct subset *part)
{
    const struct gl_image *top = &original->images[0][0];
    GLuint layers = original->target == SAMPLER_3D ? 1 : gl_layer_count(original, 0), asked = part->layers;

    if (part->first_level >= original->immutable_levels || part->first_layer >= layers)
        return gl_error(ctx, GL_INVALID_VALUE, "the original lacks the first level or layer");
    part->levels = MIN(part->levels, original->immutable_levels - part->first_level);
    part->layers = MIN(part->layers, layers - part->first_layer);

    bool fits = target == SAMPLER_CUBE         ? part->layers == 6
                : target == SAMPLER_CUBE_ARRAY ? part->layers % 6 == 0
                                               : gl_targets[target].is_array || asked == 1;

    if (!fits || !part->layers || !part->levels)
        return gl_error(ctx, GL_INVALID_VALUE, "a %s cannot have %u levels and %u layers",
                        gl_enum_name(gl_targets[target].name), part->levels, asked);
    return (target != SAMPLER_CUBE && target != SAMPLER_CUBE_ARRAY) || top->width == top->height ||
           gl_error(ctx, GL_INVALID_OPERATION, "the faces of a cube must be square");
}

/* The layers of a view may span the faces of a cube, so a decoded cube keeps each level's blocks in one piece. */
static bool
share_blocks(struct gl_context *ctx, struct gl_texture *texture, unsigned level)
{
    struct gl_image *first = &texture->images[0][level];
    size_t size = gl_blocks_size(first->format->ideal, first->width, first->height, 1);

    if (texture->target != SAMPLER_CUBE || texture->images[1][level].borrows_blocks)
        return gl_image_keep_blocks(ctx, first);

    char *blocks = gl_calloc(ctx, 6, size);

    for (unsigned face = 0; blocks && face < 6; face++) {
        struct gl_image *image = &texture->images[face][level];

        if (image->blocks)
            memcpy(blocks + face * size, image->blocks, size);
        free(image->blocks);
        image->blocks = blocks + face * size;
        image->borrows_blocks = face > 0;
    }
    return blocks;
}

static bool
fill_view(struct gl_context *ctx, struct gl_texture *view, struct gl_texture *original, const struct gl_format *format,
          struct subset part)
{
    view->viewed = gl_retain(original->viewed ? original->viewed : original);
    view->immutable_levels = part.levels;
    for (unsigned level = 0; level < part.levels; level++) {
        const struct gl_image *whole = &original->images[0][part.first_level + level];

        if (gl_image_is_decoded(whole) && !share_blocks(ctx, original, part.first_level + level))
            return false;
        for (unsigned face = 0; face < gl_face_count(view); face++) {
            struct gl_image *image = &view->images[face][level];

            *image = *whole;
            image->format = format;
            image->internal_format = format->name;
            image->storage = format == whole->format ? whole->storage : gl_choose_storage(ctx->screen, format);
            image->depth = view->target == SAMPLER_3D ? whole->depth : (GLsizei)(part.layers / gl_face_count(view));
            image->layer += part.first_layer + face;
            image->is_foreign = image->borrows_blocks = true;
            ivy_retain(image->resource);
            if (image->blocks)
                image->blocks = (char *)whole->blocks + gl_blocks_size(format->ideal, whole->width, whole->height,
                                                                       (GLsizei)(part.first_layer + face));
        }
    }
    return true;
}

void
gl_TextureView(struct gl_context *ctx, GLuint name, GLenum target, GLuint original_name, GLenum internal_format,
               GLuint first_level, GLuint levels, GLuint first_layer, GLuint layers)
{
    struct gl_names *names = &ctx->shared->textures;
    struct gl_texture *original = gl_lookup(names, original_name);
    const struct gl_format *format = gl_find_format(ctx->api, internal_format);
    struct subset part = { first_level, levels, first_layer, layers };
    struct gl_target_use use;

    if (!original || !name) {
        gl_error(ctx, GL_INVALID_VALUE, "%u is not a texture", original ? name : original_name);
    } else if (!original->immutable_levels) {
        gl_error(ctx, GL_INVALID_OPERATION, "the original's storage is not immutable");
    } else if (gl_names_entry(names, name) != GL_RESERVED_NAME) {
        gl_error(ctx, GL_INVALID_OPERATION, "%u is not a name from glGenTextures that is yet to be bound", name);
    } else if (!gl_parse_target(ctx, target, &use) || use.is_face || use.is_proxy ||
               !can_view_as(original->target, use.target)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the original cannot be seen as a %s", gl_enum_name(target));
    } else if (!can_view_in(&original->images[0][0], format)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the original cannot be seen in %s", gl_enum_name(internal_format));
    } else if (check_subset(ctx, original, use.target, &part)) {
        struct gl_texture *view = gl_texture_create(ctx, name, use.target);

        if (view && fill_view(ctx, view, original, format, part))
            gl_insert(ctx, names, view);
        else
            gl_release(ctx, view);
    }
}
