/* glCopyImageSubData: bits move between two textures or renderbuffers, block for block (OpenGL 4.6, section 18.3.2). */
#include "gl/framebuffer/framebuffer.h"
#include "gl/texture/arguments.h"

/* One end of the copy. The layers of any array, and the faces of a cube, lie along z. */
struct end {
    struct gl_level where;
    struct ivy_box box;
};

static bool
is_complete(struct gl_texture *texture)
{
    /* Only the choice of a mipmap filter counts here; integers need not be filtered as nearest. */
    GLenum filter = texture->params.sampler.min_filter;

    gl_texture_check(texture);
    return texture->base_complete && (texture->mipmap_complete || filter == GL_NEAREST || filter == GL_LINEAR);
}

static bool
find_image(struct gl_context *ctx, GLuint name, GLenum target, GLint level, struct gl_level *where)
{
    struct gl_target_use use = { 0 };
    bool is_texture = target != GL_RENDERBUFFER;
    struct gl_names *names = is_texture ? &ctx->shared->textures : &ctx->shared->renderbuffers;
    void *object = gl_lookup(names, name);
    struct gl_texture *texture = object;

    if (is_texture && (!gl_parse_target(ctx, target, &use) || use.is_face || use.is_proxy ||
                       use.target == SAMPLER_BUFFER || use.target == SAMPLER_EXTERNAL))
        gl_bad_enum(ctx, "target", target);
    else if (!object)
        gl_error(ctx, gl_name_in_use(names, name) ? GL_INVALID_OPERATION : GL_INVALID_VALUE, "%u is not a %s", name,
                 gl_enum_name(target));
    else if (is_texture && texture->target != use.target)
        gl_error(ctx, GL_INVALID_ENUM, "texture %u is not a %s", name, gl_enum_name(target));
    else if (is_texture ? !is_complete(texture) : !((struct gl_renderbuffer *)object)->image.format)
        gl_error(ctx, GL_INVALID_OPERATION, "%s %u is incomplete", gl_enum_name(target), name);
    else if (level < 0 || level >= (is_texture ? gl_targets[use.target].levels : 1) ||
             (is_texture && !gl_level_is_consistent(texture, level, level)))
        gl_error(ctx, GL_INVALID_VALUE, "%s %u has no level %d", gl_enum_name(target), name, level);
    else if (is_texture)
        *where = (struct gl_level){ texture, 0, level, &texture->images[0][level], use.target == SAMPLER_CUBE };
    else
        where->image = &((struct gl_renderbuffer *)object)->image;
    return where->image;
}

static bool
check_region(struct gl_context *ctx, const struct end *end)
{
    const struct gl_image *image = end->where.image;
    struct ivy_box whole = { 0, 0, 0, image->width, image->height, end->where.spans_faces ? 6 : image->depth };

    return gl_check_inside(ctx, &end->box, &whole) &&
           (gl_is_whole_blocks(image, &end->box) ||
            gl_error(ctx, GL_INVALID_VALUE, "the region cuts through compressed blocks"));
}

static bool
formats_match(const struct gl_format *a, const struct gl_format *b)
{
    if (a->ideal == b->ideal && a->base == b->base)
        return true;
    if (!gl_view_class(a) || !gl_view_class(b))
        return false;
    if (format_is_compressed(a->ideal) != format_is_compressed(b->ideal))
        return gl_format_texel_bytes(a) == gl_format_texel_bytes(b);
    return gl_view_class(a) == gl_view_class(b);
}

/* The texels that some blocks cover, of which the last may overhang the image. */
static int32_t
texels_in(uint32_t blocks, int32_t block, int32_t start, int32_t limit)
{
    int64_t length = (int64_t)blocks * block, rest = (int64_t)limit - start;

    return (int32_t)MIN(length > rest && length - block < rest ? rest : length, INT32_MAX);
}

static void
copy_layer(struct gl_context *ctx, struct gl_image *to, const struct ivy_box *to_box, struct gl_image *from,
           const struct ivy_box *from_box)
{
    struct ivy_box source = *from_box;
    struct gl_pixels blocks;

    source.z += from->layer;
    if (gl_image_is_decoded(to) || gl_image_is_decoded(from)) {
        gl_slow_path(ctx, "the CPU copies the blocks of a compressed format that the chip lacks");
        if (gl_image_load_blocks(ctx, from, from_box, &blocks)) {
            gl_image_store_blocks(ctx, to, to_box, &blocks);
            gl_pixels_close(ctx, &blocks);
        }
    } else if (to->format == from->format && to->storage != from->storage) {
        /* A window system's image may order its channels in another way. */
        ivy_blit(ctx->pipe,
                 &(struct ivy_blit){ gl_image_surface(from, from_box->z), gl_image_surface(to, to_box->z), source.x,
                                     source.y, source.x + source.width, source.y + source.height, to_box->x, to_box->y,
                                     to_box->x + source.width, to_box->y + source.height, IVY_ASPECT_COLOR });
    } else {
        ivy_copy(ctx->pipe, to->resource, to->level, to_box->x, to_box->y, to->layer + to_box->z, from->resource,
                 from->level, &source);
    }
}

static struct gl_image *
layer_of(const struct end *end, GLsizei index, struct ivy_box *box)
{
    *box = end->box;
    box->z += index;
    box->depth = 1;
    return gl_part(&end->where, 0, box).image;
}

/* NV_copy_image is older, and converts nothing. */
void
gl_CopyImageSubDataNV(struct gl_context *ctx, GLuint from_name, GLenum from_target, GLint from_level, GLint from_x,
                      GLint from_y, GLint from_z, GLuint to_name, GLenum to_target, GLint to_level, GLint to_x,
                      GLint to_y, GLint to_z, GLsizei width, GLsizei height, GLsizei depth)
{
    struct gl_level from = { 0 }, to = { 0 };

    if (!find_image(ctx, from_name, from_target, from_level, &from) ||
        !find_image(ctx, to_name, to_target, to_level, &to))
        return;
    if (from.image->internal_format != to.image->internal_format)
        gl_error(ctx, GL_INVALID_OPERATION, "the internal formats differ");
    else
        gl_CopyImageSubData(ctx, from_name, from_target, from_level, from_x, from_y, from_z, to_name, to_target,
                            to_level, to_x, to_y, to_z, width, height, depth);
}

void
gl_CopyImageSubData(struct gl_context *ctx, GLuint from_name, GLenum from_target, GLint from_level, GLint from_x,
                    GLint from_y, GLint from_z, GLuint to_name, GLenum to_target, GLint to_level, GLint to_x,
                    GLint to_y, GLint to_z, GLsizei width, GLsizei height, GLsizei depth)
{
    struct end from = { .box = { from_x, from_y, from_z, width, height, depth } }, to = { 0 };

    if (!find_image(ctx, from_name, from_target, from_level, &from.where) ||
        !find_image(ctx, to_name, to_target, to_level, &to.where) || !check_region(ctx, &from))
        return;

    const struct gl_image *source = from.where.image, *target = to.where.image;
    const struct format_desc *desc = format_desc(target->format->ideal);
    struct gl_extent blocks = gl_extent_in_blocks(source->format->ideal, gl_box_extent(&from.box));

    if (!formats_match(source->format, target->format) || source->samples != target->samples) {
        gl_error(ctx, GL_INVALID_OPERATION, "the formats or the sample counts do not match");
        return;
    }
    to.box = (struct ivy_box){ to_x,
                               to_y,
                               to_z,
                               texels_in(blocks.width, desc->block_width, to_x, target->width),
                               texels_in(blocks.height, desc->block_height, to_y, target->height),
                               depth };
    if (!check_region(ctx, &to) || !width || !height || !source->resource || !target->resource)
        return;
    for (GLsizei i = 0; i < depth; i++) {
        struct ivy_box to_box, from_box;
        struct gl_image *to_image = layer_of(&to, i, &to_box), *from_image = layer_of(&from, i, &from_box);

        copy_layer(ctx, to_image, &to_box, from_image, &from_box);
    }
}
