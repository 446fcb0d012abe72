/* glGetTexImage, glGetTextureSubImage and their compressed forms (OpenGL 4.6, section 8.11.4). */
#include "gl/object_calls.h"
#include "gl/texture/arguments.h"

struct region {
    struct gl_level where;
    struct ivy_box box;
};

static bool
find_whole_image(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, struct region *region)
{
    if (!gl_find_level(ctx, ref, level, 0, GL_TAKES_CUBE, &region->where) || !gl_check_faces(ctx, &region->where))
        return false;
    region->box = gl_level_box(&region->where);
    return true;
}

static bool
find_region(struct gl_context *ctx, GLuint name, GLint level, struct ivy_box box, struct region *region)
{
    struct gl_texture_ref ref = { gl_lookup(&ctx->shared->textures, name), .by_name = true };

    if (!ref.texture) {
        gl_error(ctx, name ? GL_INVALID_OPERATION : GL_INVALID_VALUE, "%u is not a texture", name);
        return false;
    }
    if (!find_whole_image(ctx, ref, level, region))
        return false;

    struct ivy_box whole = region->box;

    if (!region->where.image->format)
        whole.height = whole.depth = 1;
    region->box = box;
    return gl_check_inside(ctx, &box, &whole);
}

/* For the storage modes. */
static unsigned
dimensions_of(const struct region *region)
{
    return region->where.spans_faces ? 3 : gl_targets[region->where.texture->target].dimensions;
}

static void
read_part(struct gl_context *ctx, const struct region *region, GLsizei index, struct gl_pixels to)
{
    struct ivy_box box = region->box;
    struct gl_level part = gl_part(&region->where, index, &box);
    struct gl_pixels from;

    gl_pixels_skip(&to, 0, 0, index);
    if (gl_to_pipe_box(&part, &box, &to) && gl_image_load(ctx, part.image, &box, &from)) {
        gl_convert_pixels(ctx, &to, &from, gl_box_extent(&box), 0, gl_read_swizzle(part.image->format->base));
        gl_pixels_close(ctx, &from);
    }
}

static void
get_pixels(struct gl_context *ctx, const struct region *region, GLenum format, GLenum type, size_t room, void *pointer)
{
    const struct gl_image *image = region->where.image;
    struct gl_pixels to;

    if (format == GL_COLOR_INDEX) {
        gl_bad_enum(ctx, "format", format);
        return;
    }
    if (!gl_pixels_check(ctx, &to, format, type) || !image->format)
        return;
    if (to.aspects & ~gl_aspects_of(image->storage)) {
        gl_error(ctx, GL_INVALID_OPERATION, "%s cannot be read as %s", gl_enum_name(image->format->name),
                 gl_enum_name(format));
    } else if ((to.aspects != IVY_ASPECT_COLOR || gl_check_pixel_kind(ctx, image->format, &to)) &&
               gl_open_pack(ctx, &to, dimensions_of(region), gl_box_extent(&region->box), pointer, room)) {
        for (GLsizei i = 0; to.data && i < gl_part_count(&region->where, &region->box); i++)
            read_part(ctx, region, i, to);
        gl_pixels_close(ctx, &to);
    }
}

static void
read_part_blocks(struct gl_context *ctx, const struct region *region, GLsizei index, struct gl_pixels to)
{
    struct ivy_box box = region->box;
    struct gl_image *image = gl_part(&region->where, index, &box).image;
    struct gl_pixels from;

    gl_pixels_skip(&to, 0, 0, index);
    if (gl_image_load_blocks(ctx, image, &box, &from)) {
        gl_copy_blocks(&to, &from, gl_extent_in_blocks(image->format->ideal, gl_box_extent(&box)));
        gl_pixels_close(ctx, &from);
    }
}

static void
get_blocks(struct gl_context *ctx, const struct region *region, size_t room, void *pointer)
{
    const struct gl_format *format = region->where.image->format;
    struct gl_pixels to;

    if (!format || !format_is_compressed(format->ideal)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the image is not compressed");
    } else if (!gl_is_whole_blocks(region->where.image, &region->box)) {
        gl_error(ctx, GL_INVALID_VALUE, "the region cuts through compressed blocks");
    } else if (gl_open_blocks(ctx, &to, true, dimensions_of(region), format->ideal, gl_box_extent(&region->box),
                              pointer, room)) {
        for (GLsizei i = 0; to.data && i < gl_part_count(&region->where, &region->box); i++)
            read_part_blocks(ctx, region, i, to);
        gl_pixels_close(ctx, &to);
    }
}

void
gl_do_GetTexImage(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum format, GLenum type,
                  void *pixels)
{
    struct region region;

    if (find_whole_image(ctx, ref, level, &region))
        get_pixels(ctx, &region, format, type, SIZE_MAX, pixels);
}

void
gl_do_GetnTexImageARB(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum format, GLenum type,
                      GLsizei room, void *pixels)
{
    struct region region;

    if (find_whole_image(ctx, ref, level, &region))
        get_pixels(ctx, &region, format, type, MAX(room, 0), pixels);
}

void
gl_do_GetnCompressedTexImageARB(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLsizei room,
                                void *pointer)
{
    struct region region;

    if (find_whole_image(ctx, ref, level, &region))
        get_blocks(ctx, &region, MAX(room, 0), pointer);
}

void
gl_do_GetCompressedTexImage(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, void *pointer)
{
    gl_do_GetnCompressedTexImageARB(ctx, ref, level, INT32_MAX, pointer);
}

void
gl_GetTextureSubImage(struct gl_context *ctx, GLuint texture, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                      GLsizei height, GLsizei depth, GLenum format, GLenum type, GLsizei room, void *pixels)
{
    struct region region;

    if (find_region(ctx, texture, level, (struct ivy_box){ x, y, z, width, height, depth }, &region))
        get_pixels(ctx, &region, format, type, MAX(room, 0), pixels);
}

void
gl_GetCompressedTextureSubImage(struct gl_context *ctx, GLuint texture, GLint level, GLint x, GLint y, GLint z,
                                GLsizei width, GLsizei height, GLsizei depth, GLsizei room, void *pointer)
{
    struct region region;

    if (find_region(ctx, texture, level, (struct ivy_box){ x, y, z, width, height, depth }, &region))
        get_blocks(ctx, &region, MAX(room, 0), pointer);
}
