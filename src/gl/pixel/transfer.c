/* Pixel transfer: scale and bias, index arithmetic, and the maps (OpenGL 3.3 compatibility, section 3.7.5). */
#include "gl/context.h"
#include "gl/pixel/pixels.h"

#define MAP(name) (GL_PIXEL_MAP_##name - GL_PIXEL_MAP_I_TO_I)

unsigned
gl_transfer_aspects(const struct gl_context *ctx)
{
    const struct gl_pixel_transfer *modes = &ctx->pixel.transfer;
    unsigned aspects = modes->map_color ? IVY_ASPECT_COLOR : 0;

    for (unsigned c = 0; c < 4; c++)
        aspects |= modes->scale[c] != 1 || modes->bias[c] != 0 ? IVY_ASPECT_COLOR : 0;
    if (modes->depth_scale != 1 || modes->depth_bias != 0)
        aspects |= IVY_ASPECT_DEPTH;
    if (modes->index_shift || modes->index_offset || modes->map_stencil)
        aspects |= IVY_ASPECT_STENCIL;
    return aspects;
}

void
gl_transfer_colors(const struct gl_context *ctx, union format_rgba *colors, unsigned count)
{
    const struct gl_pixel_transfer *modes = &ctx->pixel.transfer;

    for (unsigned c = 0; c < 4; c++) {
        const struct gl_pixel_map *map = &ctx->pixel.maps[MAP(R_TO_R) + c];
        for (unsigned x = 0; x < count; x++) {
            float value = colors[x].f[c] * modes->scale[c] + modes->bias[c];
            colors[x].f[c] = modes->map_color ? map->values[lrintf(CLAMP(value, 0.0f, 1.0f) * (map->size - 1))] : value;
        }
    }
}

void
gl_transfer_depths(const struct gl_context *ctx, float *depths, unsigned count)
{
    for (unsigned x = 0; x < count; x++) {
        float depth = depths[x] * ctx->pixel.transfer.depth_scale + ctx->pixel.transfer.depth_bias;
        depths[x] = CLAMP(depth, 0.0f, 1.0f);
    }
}

static uint32_t
shift_index(const struct gl_pixel_transfer *modes, uint32_t index)
{
    int shift = CLAMP(modes->index_shift, -32, 32);
    return (uint32_t)(shift >= 0 ? (uint64_t)index << shift : (uint64_t)index >> -shift) + modes->index_offset;
}

static float
look_up(const struct gl_context *ctx, unsigned map, uint32_t index)
{
    return ctx->pixel.maps[map].values[index & (ctx->pixel.maps[map].size - 1)];
}

void
gl_transfer_stencils(const struct gl_context *ctx, uint32_t *indices, unsigned count)
{
    for (unsigned x = 0; x < count; x++) {
        indices[x] = shift_index(&ctx->pixel.transfer, indices[x]);
        if (ctx->pixel.transfer.map_stencil)
            indices[x] = llrintf(look_up(ctx, MAP(S_TO_S), indices[x]));
    }
}

void
gl_colors_of_indices(const struct gl_context *ctx, union format_rgba *colors, const uint32_t *indices, unsigned count)
{
    for (unsigned x = 0; x < count; x++) {
        uint32_t index = shift_index(&ctx->pixel.transfer, indices[x]);
        for (unsigned c = 0; c < 4; c++)
            colors[x].f[c] = look_up(ctx, MAP(I_TO_R) + c, index);
    }
}

static struct gl_pixel_map *
find_map(struct gl_context *ctx, GLenum name)
{
    if (name - GL_PIXEL_MAP_I_TO_I < GL_PIXEL_MAP_COUNT)
        return &ctx->pixel.maps[name - GL_PIXEL_MAP_I_TO_I];
    gl_bad_enum(ctx, "map", name);
    return NULL;
}

/* Integers stand for themselves in the maps that give indices, and for fractions in those that give colours. */
static const struct format_desc *
entry_format(GLenum name, enum format_type type, unsigned bits)
{
    return format_desc(
        format_array(type == FORMAT_UNORM && name < GL_PIXEL_MAP_I_TO_R ? FORMAT_USCALED : type, bits, 1));
}

static void
set_map(struct gl_context *ctx, GLenum name, GLsizei size, const void *values, enum format_type type, unsigned bits)
{
    struct gl_pixel_map *map = find_map(ctx, name);
    struct gl_pixels from;

    if (!map)
        return;
    if (size < 1 || size > GL_PIXEL_MAP_LIMIT || (name < GL_PIXEL_MAP_R_TO_R && !is_power_of_two(size))) {
        gl_error(ctx, GL_INVALID_VALUE, "this map cannot have %d entries", size);
        return;
    }
    if (!gl_open_bytes(ctx, &from, false, size * bits / 8, values, SIZE_MAX) || !from.data)
        return;

    map->size = size;
    for (GLsizei i = 0; i < size; i++) {
        float entry[4];
        format_unpack(entry_format(name, type, bits), entry, from.data + i * bits / 8, 1);
        map->values[i] = name < GL_PIXEL_MAP_I_TO_R ? entry[0] : CLAMP(entry[0], 0.0f, 1.0f);
    }
    gl_pixels_close(ctx, &from);
}

static void
get_map(struct gl_context *ctx, GLenum name, GLsizei room, void *values, enum format_type type, unsigned bits)
{
    const struct gl_pixel_map *map = find_map(ctx, name);
    struct gl_pixels to;

    if (!map || !gl_open_bytes(ctx, &to, true, map->size * bits / 8, values, MAX(room, 0)) || !to.data)
        return;
    for (GLsizei i = 0; i < map->size; i++)
        format_pack(entry_format(name, type, bits), to.data + i * bits / 8, (float[4]){ map->values[i] }, 1);
    gl_pixels_close(ctx, &to);
}

void
gl_PixelMapfv(struct gl_context *ctx, GLenum map, GLsizei size, const GLfloat *values)
{
    set_map(ctx, map, size, values, FORMAT_FLOAT, 32);
}

void
gl_GetPixelMapfv(struct gl_context *ctx, GLenum map, GLfloat *values)
{
    get_map(ctx, map, INT32_MAX, values, FORMAT_FLOAT, 32);
}

void
gl_GetnPixelMapfvARB(struct gl_context *ctx, GLenum map, GLsizei room, GLfloat *values)
{
    get_map(ctx, map, room, values, FORMAT_FLOAT, 32);
}

void
gl_PixelMapuiv(struct gl_context *ctx, GLenum map, GLsizei size, const GLuint *values)
{
    set_map(ctx, map, size, values, FORMAT_UNORM, 32);
}

void
gl_GetPixelMapuiv(struct gl_context *ctx, GLenum map, GLuint *values)
{
    get_map(ctx, map, INT32_MAX, values, FORMAT_UNORM, 32);
}

void
gl_GetnPixelMapuivARB(struct gl_context *ctx, GLenum map, GLsizei room, GLuint *values)
{
    get_map(ctx, map, room, values, FORMAT_UNORM, 32);
}

void
gl_PixelMapusv(struct gl_context *ctx, GLenum map, GLsizei size, const GLushort *values)
{
    set_map(ctx, map, size, values, FORMAT_UNORM, 16);
}

void
gl_GetPixelMapusv(struct gl_context *ctx, GLenum map, GLushort *values)
{
    get_map(ctx, map, INT32_MAX, values, FORMAT_UNORM, 16);
}

void
gl_GetnPixelMapusvARB(struct gl_context *ctx, GLenum map, GLsizei room, GLushort *values)
{
    get_map(ctx, map, room, values, FORMAT_UNORM, 16);
}
