/* glGenerateMipmap and GL_GENERATE_MIPMAP. The CPU filters depth and what it must compress, and the GPU the rest. */
#include "gl/texture/texture.h"
#include "gl/object_calls.h"

/* A level as linear floats: four for a colour, one for a depth. */
static bool
allocate_floats(struct gl_context *ctx, struct gl_pixels *floats, const struct gl_image *image)
{
    return gl_pixels_allocate(ctx, floats,
                              gl_format_is_color(image->format) ? IVY_FORMAT_R32G32B32A32_FLOAT : IVY_FORMAT_Z32_FLOAT,
                              (struct gl_extent){ image->width, image->height, image->depth });
}

/* Averages the two, four or eight texels that lie around the middle of one in the next level. */
static void
filter_texel(float *out, const struct gl_pixels *from, const GLsizei from_size[3], const GLsizei to_size[3],
             const GLsizei at[3], bool srgb)
{
    unsigned channels = from->desc.channels;

    for (unsigned corner = 0; corner < 8; corner++) {
        struct gl_pixels texel = *from;
        GLsizei source[3];
        for (unsigned axis = 0; axis < 3; axis++)
            source[axis] = from_size[axis] == to_size[axis] ? at[axis] : 2 * at[axis] + (corner >> axis & 1);
        gl_pixels_skip(&texel, source[0], source[1], source[2]);

        const float *in = (const float *)texel.data;
        for (unsigned c = 0; c < channels; c++)
            out[c] += (srgb && c < 3 ? srgb_to_linear(in[c]) : in[c]) / 8;
    }
    for (unsigned c = 0; srgb && c < 3; c++)
        out[c] = linear_to_srgb(out[c]);
}

static void
halve(const struct gl_pixels *to, const struct gl_image *small, const struct gl_pixels *from,
      const struct gl_image *large)
{
    const GLsizei from_size[3] = { large->width, large->height, large->depth };
    const GLsizei to_size[3] = { small->width, small->height, small->depth };
    float *out = (float *)to->data;

    for (GLsizei z = 0; z < small->depth; z++) {
        for (GLsizei y = 0; y < small->height; y++) {
            for (GLsizei x = 0; x < small->width; x++, out += to->desc.channels)
                filter_texel(out, from, from_size, to_size, (GLsizei[]){ x, y, z }, format_desc(large->storage)->srgb);
        }
    }
}

/* Each level comes from the floats of the one before, so that compression loses precision only once. */
static void
filter_face(struct gl_context *ctx, struct gl_image *images, unsigned count)
{
    struct ivy_box box = { 0, 0, 0, images->width, images->height, images->depth };
    struct gl_pixels stored, large, small;

    if (!allocate_floats(ctx, &large, images))
        return;
    if (gl_image_load(ctx, images, &box, &stored)) {
        gl_convert_pixels(ctx, &large, &stored, gl_box_extent(&box), 0, NULL);
        gl_pixels_close(ctx, &stored);
    }
    for (struct gl_image *image = images + 1; image < images + count && allocate_floats(ctx, &small, image); image++) {
        halve(&small, image, &large, image - 1);
        gl_image_store(ctx, image, &(struct ivy_box){ 0, 0, 0, image->width, image->height, image->depth }, &small, 0);
        gl_pixels_close(ctx, &large);
        large = small;
    }
    gl_pixels_close(ctx, &large);
}

/* Needs a complete base level. */
static void
generate(struct gl_context *ctx, struct gl_texture *texture)
{
    unsigned first = texture->base_level, last = texture->last_level;
    const struct gl_image *top = &texture->images[0][first];

    if (last <= first || !gl_texture_extend(ctx, texture, first, last))
        return;

    /* A view may have only some of its resource's layers. */
    bool all_layers = texture->target == SAMPLER_3D ||
                      (GLsizei)ivy_resource_desc(top->resource)->depth == gl_layer_count(texture, first);

    if (all_layers && (!gl_image_is_decoded(top) || gl_format_lacks_encoder(top->format)) &&
        ivy_generate_mipmaps(ctx->pipe, top->resource, top->storage, top->level, top->level + last - first))
        return;

    gl_slow_path(ctx, "the CPU makes the mipmaps of %s", gl_enum_name(top->format->name));
    for (unsigned face = 0; face < gl_face_count(texture); face++)
        filter_face(ctx, &texture->images[face][first], last - first + 1);
}

static bool
can_filter(const struct gl_context *ctx, const struct gl_image *image)
{
    const struct gl_format *format = image->format;

    if (format_is_integer(format->ideal) || format_has_stencil(format->ideal) ||
        format_desc(format->ideal)->compression == FORMAT_ASTC)
        return false;
    return ctx->api != GL_API_ES || (gl_format_is_color(format) &&
                                     (image->internal_format == format->base || gl_format_is_renderable(ctx, format)));
}

void
gl_do_GenerateMipmap(struct gl_context *ctx, struct gl_texture_ref ref)
{
    struct gl_texture *texture = ref.texture;

    if (!gl_check_whole_texture(ctx, ref) || (gl_targets[texture->target].levels == 1 && !gl_refuse_texture(ctx, ref)))
        return;
    gl_texture_check(texture);
    const struct gl_image *top = &texture->images[0][texture->base_level];
    if (top->format && !can_filter(ctx, top))
        gl_error(ctx, GL_INVALID_OPERATION, "mipmaps cannot be made of %s", gl_enum_name(top->format->name));
    else if (texture->base_complete)
        generate(ctx, texture);
    else if (texture->target == SAMPLER_CUBE || texture->target == SAMPLER_CUBE_ARRAY)
        gl_error(ctx, GL_INVALID_OPERATION, "the faces of the cube are missing or differ");
}

void
gl_texture_level_written(struct gl_context *ctx, struct gl_texture *texture, unsigned level)
{
    if (!texture->params.generate_mipmap)
        return;

    gl_texture_check(texture);
    if (level == texture->base_level && texture->base_complete && !format_is_integer(texture->images[0][level].storage))
        generate(ctx, texture);
}
