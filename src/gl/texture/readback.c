/* glGetTexImage, glGetTextureSubImage and their compressed forms (OpenGL 3.3, section 6.1.4). */
#include "gl/texture/arguments.h"

/* A box of an image, or the same box of consecutive faces of a cube. */
struct region {
    struct gl_level where;
    struct ivy_box box;
    GLsizei faces;
    unsigned dimensions; /* for the storage modes */
};

static bool
find_whole_image(struct gl_context *ctx, GLenum target, GLint level, struct region *region)
{
    if (!gl_find_level(ctx, target, level, 0, 0, &region->where))
        return false;
    region->box = gl_whole_box(region->where.texture->target, region->where.image);
    region->faces = 1;
    region->dimensions = gl_targets[region->where.texture->target].dimensions;
    return true;
}

static bool
check_region(struct gl_context *ctx, struct region *region)
{
    struct gl_level *where = &region->where;
    struct gl_texture *texture = where->texture;
    struct ivy_box whole = gl_whole_box(texture->target, where->image);

    whole.depth *= (int32_t)gl_face_count(texture);
    if (!where->image->format)
        whole.height = whole.depth = 1;
    if (!gl_check_inside(ctx, &region->box, &whole))
        return false;
    if (texture->target == SAMPLER_CUBE) {
        if (!gl_level_is_consistent(texture, where->level, where->level))
            return gl_error(ctx, GL_INVALID_OPERATION, "the faces of the cube are missing or differ");
        region->faces = region->box.depth;
        region->dimensions = 3;
        where->face = region->box.z;
        region->box.z = 0;
        region->box.depth = 1;
    }
    return true;
}

static bool
find_region(struct gl_context *ctx, GLuint name, GLint level, struct ivy_box box, struct region *region)
{
    struct gl_texture *texture = gl_lookup(&ctx->shared->textures, name);

    if (!texture || !gl_targets[texture->target].dimensions) {
        gl_error(ctx, GL_INVALID_OPERATION, "%u is not a texture whose texels can be read", name);
        return false;
    }
    if (level < 0 || level >= gl_targets[texture->target].levels) {
        gl_error(ctx, GL_INVALID_VALUE, "the texture has no level %d", level);
        return false;
    }
    *region = (struct region){
        { texture, 0, level, &texture->images[0][level] }, box, 1, gl_targets[texture->target].dimensions
    };
    return check_region(ctx, region);
}

static struct gl_level
face_of(const struct region *region, GLsizei index)
{
    struct gl_level face = region->where;

    face.image = &face.texture->images[face.face + index][face.level];
    return face;
}

static void
read_image(struct gl_context *ctx, struct gl_level where, struct ivy_box box, struct gl_pixels to)
{
    struct gl_pixels from;

    if (gl_to_pipe_box(&where, &box, &to) && gl_image_load(ctx, where.image, &box, &from)) {
        gl_convert_pixels(ctx, &to, &from, gl_box_extent(&box), 0, gl_read_swizzle(where.image->format->base));
        gl_pixels_close(ctx, &from);
    }
}

static void
get_pixels(struct gl_context *ctx, const struct region *region, GLenum format, GLenum type, size_t room, void *pointer)
{
    const struct gl_image *image = region->where.image;
    struct gl_extent size = { region->box.width, region->box.height, region->box.depth * region->faces };
    struct gl_pixels to;

    if (format == GL_COLOR_INDEX || format == GL_STENCIL_INDEX) {
        gl_bad_enum(ctx, "format", format);
        return;
    }
    if (!gl_pixels_check(ctx, &to, format, type) || !image->format || !gl_check_pixel_kind(ctx, image->format, &to))
        return;

    if (to.aspects & ~gl_aspects_of(image->storage)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the texture has no stencil");
    } else if (gl_open_pack(ctx, &to, region->dimensions, size, pointer, room)) {
        for (GLsizei face = 0; to.data && face < region->faces; face++, gl_pixels_skip(&to, 0, 0, 1))
            read_image(ctx, face_of(region, face), region->box, to);
        gl_pixels_close(ctx, &to);
    }
}

static void
get_blocks(struct gl_context *ctx, const struct region *region, size_t room, void *pointer)
{
    const struct gl_format *format = region->where.image->format;
    const struct ivy_box *box = &region->box;
    struct gl_pixels to;

    if (!format || !format_is_compressed(format->ideal)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the image is not compressed");
        return;
    }
    if (!gl_is_whole_blocks(region->where.image, box)) {
        gl_error(ctx, GL_INVALID_VALUE, "the region cuts through compressed blocks");
        return;
    }

    size_t size = gl_blocks_size(format->ideal, box->width, box->height, box->depth);
    if (gl_open_bytes(ctx, &to, true, size * region->faces, pointer, room) && to.data) {
        for (GLsizei face = 0; face < region->faces; face++)
            gl_image_load_blocks(ctx, face_of(region, face).image, box, to.data + face * size);
        gl_pixels_close(ctx, &to);
    }
}

void
gl_GetTexImage(struct gl_context *ctx, GLenum target, GLint level, GLenum format, GLenum type, void *pixels)
{
    struct region region;

    if (find_whole_image(ctx, target, level, &region))
        get_pixels(ctx, &region, format, type, SIZE_MAX, pixels);
}

void
gl_GetnTexImageARB(struct gl_context *ctx, GLenum target, GLint level, GLenum format, GLenum type, GLsizei room,
                   void *pixels)
{
    struct region region;

    if (find_whole_image(ctx, target, level, &region))
        get_pixels(ctx, &region, format, type, MAX(room, 0), pixels);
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
gl_GetnCompressedTexImageARB(struct gl_context *ctx, GLenum target, GLint level, GLsizei room, void *pointer)
{
    struct region region;

    if (find_whole_image(ctx, target, level, &region))
        get_blocks(ctx, &region, MAX(room, 0), pointer);
}

void
gl_GetCompressedTexImage(struct gl_context *ctx, GLenum target, GLint level, void *pointer)
{
    gl_GetnCompressedTexImageARB(ctx, target, level, INT32_MAX, pointer);
}

void
gl_GetCompressedTextureSubImage(struct gl_context *ctx, GLuint texture, GLint level, GLint x, GLint y, GLint z,
                                GLsizei width, GLsizei height, GLsizei depth, GLsizei room, void *pointer)
{
    struct region region;

    if (find_region(ctx, texture, level, (struct ivy_box){ x, y, z, width, height, depth }, &region))
        get_blocks(ctx, &region, MAX(room, 0), pointer);
}
