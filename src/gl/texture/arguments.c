/* Checks of targets, levels, formats, sizes and boxes (OpenGL 3.3, sections 3.8.3 and 3.8.4). */
#include "gl/texture/arguments.h"

static bool
takes_texture(struct gl_texture_ref ref, unsigned dimensions, unsigned rules)
{
    unsigned own = gl_targets[ref.texture->target].dimensions;

    if (ref.texture->is_proxy && !(rules & GL_TAKES_PROXY))
        return false;
    if (ref.texture->target == SAMPLER_CUBE && !ref.is_face && !ref.texture->is_proxy)
        return ref.by_name && rules & GL_TAKES_CUBE && (!dimensions || dimensions == 3);
    return dimensions ? own == dimensions : own || rules & GL_TAKES_OPAQUE;
}

bool
gl_find_level(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, unsigned dimensions, unsigned rules,
              struct gl_level *found)
{
    struct gl_texture *texture = ref.texture;

    if (!takes_texture(ref, dimensions, rules))
        return gl_refuse_texture(ctx, ref);
    if (level < 0 || level >= gl_targets[texture->target].levels) {
        gl_error(ctx, GL_INVALID_VALUE, "%s has no level %d", gl_enum_name(gl_targets[texture->target].name), level);
        return false;
    }
    *found = (struct gl_level){ texture, ref.face, level, &texture->images[ref.face][level],
                                ref.by_name && texture->target == SAMPLER_CUBE };
    return true;
}

struct gl_level
gl_part(const struct gl_level *where, GLsizei index, struct ivy_box *box)
{
    if (!where->spans_faces)
        return *where;

    unsigned face = box->z + index;

    box->z = 0;
    box->depth = 1;
    return (struct gl_level){ where->texture, face, where->level, &where->texture->images[face][where->level] };
}

bool
gl_check_faces(struct gl_context *ctx, const struct gl_level *where)
{
    return !where->spans_faces || gl_level_is_consistent(where->texture, where->level, where->level) ||
           gl_error(ctx, GL_INVALID_OPERATION, "the faces of the cube are missing or differ");
}

const struct gl_format *
gl_texture_format(const struct gl_context *ctx, GLenum internal_format)
{
    const struct gl_format *format = gl_find_format(gl_texture_apis(ctx), internal_format);

    return format && (format->base != GL_STENCIL_INDEX ||
                      (format->flags & GL_FORMAT_UNSIZED || format->name == GL_STENCIL_INDEX8))
               ? format
               : NULL;
}

GLenum
gl_target_format_error(enum sampler_target target, const struct gl_format *format)
{
    bool compressed = format_is_compressed(format->ideal);
    bool unfit = target == SAMPLER_3D
                     ? (compressed && !(format->flags & GL_FORMAT_VOLUME)) || !gl_format_is_color(format)
                     : format->name == GL_ETC1_RGB8_OES && gl_targets[target].is_array;

    if (compressed && (target == SAMPLER_1D || target == SAMPLER_1D_ARRAY || target == SAMPLER_RECT))
        return GL_INVALID_ENUM;
    return unfit ? GL_INVALID_OPERATION : GL_NO_ERROR;
}

bool
gl_check_target_format(struct gl_context *ctx, enum sampler_target target, const struct gl_format *format)
{
    GLenum error = gl_target_format_error(target, format);

    return !error || gl_error(ctx, error, "%s cannot have the format %s", gl_enum_name(gl_targets[target].name),
                              gl_enum_name(format->name));
}

bool
gl_check_pixel_kind(struct gl_context *ctx, const struct gl_format *format, const struct gl_pixels *pixels)
{
    bool integers = gl_format_is_color(format) && format_is_integer(format->ideal);

    unsigned needed = gl_format_is_color(format)        ? IVY_ASPECT_COLOR
                      : format_has_depth(format->ideal) ? IVY_ASPECT_DEPTH
                                                        : IVY_ASPECT_STENCIL;

    if (!(pixels->aspects & needed) || (needed == IVY_ASPECT_STENCIL && pixels->aspects != needed))
        return gl_error(ctx, GL_INVALID_OPERATION, "the pixels hold the wrong kind of value for %s",
                        gl_enum_name(format->name));
    if (integers != gl_pixels_are_integers(pixels))
        return gl_error(ctx, GL_INVALID_OPERATION, "an integer texture goes with an _INTEGER format, and no other");
    return true;
}

/* The axes that are filtered, and so have a border. */
static struct gl_extent
borders(enum sampler_target target, GLint border)
{
    bool has_rows = target != SAMPLER_1D && target != SAMPLER_1D_ARRAY;

    return (struct gl_extent){ border, has_rows ? border : 0, target == SAMPLER_3D ? border : 0 };
}

static bool
is_within_limits(enum sampler_target target, unsigned level, const struct gl_image *shape)
{
    GLsizei side = (target == SAMPLER_3D ? GL_3D_SIZE_LIMIT : GL_SIZE_LIMIT) >> level;

    return shape->width >= 0 && shape->height >= 0 && shape->depth >= 0 && shape->width <= side &&
           shape->height <= side && shape->depth <= (target == SAMPLER_3D ? side : GL_LAYER_LIMIT) &&
           (target != SAMPLER_CUBE || shape->width == shape->height);
}

/* A draw needs room in the aperture for the texture and for what it draws to. */
static bool
fits_in_memory(const struct gl_context *ctx, const struct gl_texture *texture, const struct gl_image *shape)
{
    uint64_t copies = (uint64_t)MAX(shape->samples, 1) * gl_face_count(texture);

    return gl_blocks_size(shape->storage, shape->width, shape->height, shape->depth) * copies <=
           ivy_screen_info(ctx->screen)->aperture_bytes / 2;
}

bool
gl_check_shape(struct gl_context *ctx, const struct gl_level *where, struct gl_image *shape, struct gl_extent size,
               GLint border)
{
    struct gl_texture *texture = where->texture;
    enum sampler_target target = texture->target;

    if (size.width < 0 || size.height < 0 || size.depth < 0)
        return gl_error(ctx, GL_INVALID_VALUE, "a size is negative");
    if (target == SAMPLER_CUBE_ARRAY && (size.width != size.height || size.depth % 6))
        return gl_error(ctx, GL_INVALID_VALUE, "a cube map array has square faces, six to a layer");
    if (border && (border != 1 || ctx->api != GL_API_COMPAT || target == SAMPLER_RECT))
        return gl_error(ctx, GL_INVALID_VALUE, "the border cannot be %d", border);
    if (border && format_is_compressed(shape->format->ideal))
        return gl_error(ctx, GL_INVALID_OPERATION, "a compressed image cannot have a border");
    if (ctx->offered_api == GL_API_ES1 && !gl_format_is_color(shape->format))
        return gl_error(ctx, GL_INVALID_VALUE, "OpenGL ES 1 has no textures of depth");
    if (!gl_check_target_format(ctx, target, shape->format))
        return false;
    if (texture->immutable_levels && !texture->is_proxy)
        return gl_error(ctx, GL_INVALID_OPERATION, "the texture's storage is immutable");

    struct gl_extent edge = borders(target, border);
    shape->storage = gl_choose_storage(ctx->screen, shape->format);
    shape->border = border;
    shape->width = size.width - 2 * edge.width;
    shape->height = size.height - 2 * edge.height;
    shape->depth = size.depth - 2 * edge.depth;
    if (target == SAMPLER_1D_ARRAY)
        SWAP(shape->height, shape->depth);

    bool within_limits = is_within_limits(target, where->level, shape);
    if (within_limits && fits_in_memory(ctx, texture, shape))
        return true;
    if (texture->is_proxy) {
        gl_image_release(where->image);
        return false;
    }
    return gl_error(ctx, within_limits ? GL_OUT_OF_MEMORY : GL_INVALID_VALUE, "level %u cannot be %d x %d x %d",
                    where->level, size.width, size.height, size.depth);
}

struct ivy_box
gl_whole_box(enum sampler_target target, const struct gl_image *image)
{
    struct gl_extent edge = borders(target, image->border);
    struct ivy_box box = {
        -edge.width,
        -edge.height,
        -edge.depth,
        image->width + 2 * edge.width,
        image->height + 2 * edge.height,
        image->depth + 2 * edge.depth,
    };

    if (target == SAMPLER_1D_ARRAY)
        SWAP(box.height, box.depth);
    return box;
}

struct ivy_box
gl_level_box(const struct gl_level *where)
{
    struct ivy_box box = gl_whole_box(where->texture->target, where->image);

    box.depth *= where->spans_faces ? 6 : 1;
    return box;
}

static bool
span_is_inside(int64_t start, int64_t length, int64_t outer_start, int64_t outer_length)
{
    return length >= 0 && start >= outer_start && start + length <= outer_start + outer_length;
}

bool
gl_box_is_inside(const struct ivy_box *box, const struct ivy_box *whole)
{
    return span_is_inside(box->x, box->width, whole->x, whole->width) &&
           span_is_inside(box->y, box->height, whole->y, whole->height) &&
           span_is_inside(box->z, box->depth, whole->z, whole->depth);
}

bool
gl_check_inside(struct gl_context *ctx, const struct ivy_box *box, const struct ivy_box *whole)
{
    if (gl_box_is_inside(box, whole))
        return true;
    gl_error(ctx, GL_INVALID_VALUE, "the region does not lie inside the image");
    return false;
}

static bool
span_is_whole_blocks(GLint start, GLsizei length, GLsizei limit, GLsizei block)
{
    return start % block == 0 && (length % block == 0 || start + length == limit);
}

bool
gl_is_whole_blocks(const struct gl_image *image, const struct ivy_box *box)
{
    const struct format_desc *desc = format_desc(image->format->ideal);

    return span_is_whole_blocks(box->x, box->width, image->width, desc->block_width) &&
           span_is_whole_blocks(box->y, box->height, image->height, desc->block_height);
}

bool
gl_check_box(struct gl_context *ctx, const struct gl_level *where, const struct ivy_box *box)
{
    const struct gl_image *image = where->image;
    struct ivy_box whole = gl_level_box(where);

    if (!image->format && box->width >= 0 && box->height >= 0 && box->depth >= 0)
        return gl_error(ctx, GL_INVALID_OPERATION, "level %u has not been defined", where->level);
    if (!gl_check_faces(ctx, where) || !gl_check_inside(ctx, box, &whole))
        return false;
    if (format_is_compressed(image->format->ideal) && !gl_is_whole_blocks(image, box))
        return gl_error(ctx, GL_INVALID_OPERATION, "the region cuts through compressed blocks");
    return true;
}

/* Gives how many were cut from the start. */
static int32_t
trim_span(int32_t *start, int32_t *length, int32_t limit)
{
    int32_t cut = MAX(-*start, 0);

    *start += cut;
    *length = MIN(*length - cut, limit - *start);
    return cut;
}

bool
gl_to_pipe_box(const struct gl_level *where, struct ivy_box *box, struct gl_pixels *pixels)
{
    if (where->texture->target == SAMPLER_1D_ARRAY) {
        SWAP(box->y, box->z);
        SWAP(box->height, box->depth);
        if (pixels)
            pixels->layer_stride = pixels->row_stride;
    }

    int32_t x = trim_span(&box->x, &box->width, where->image->width);
    int32_t y = trim_span(&box->y, &box->height, where->image->height);
    int32_t z = trim_span(&box->z, &box->depth, where->image->depth);
    if (!where->image->resource || box->width <= 0 || box->height <= 0 || box->depth <= 0)
        return false;
    if (pixels)
        gl_pixels_skip(pixels, x, y, z);
    return true;
}
