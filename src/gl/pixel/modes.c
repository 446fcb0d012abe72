/* glPixelStore and glPixelTransfer, which set the members that their rows describe to glGet. */
#include "gl/state/table.h"
#include "gl/pixel/pixels.h"

#define STORE(name, pack_apis, unpack_apis, member)              \
    GL_ROW_MEMBER(GL_PACK_##name, pack_apis, pixel.pack.member), \
        GL_ROW_MEMBER(GL_UNPACK_##name, unpack_apis, pixel.unpack.member)
#define TRANSFER(name, member) GL_ROW_MEMBER(name, GL_API_COMPAT, pixel.transfer.member)
#define MAP_SIZE(name) \
    GL_ROW_MEMBER(GL_PIXEL_MAP_##name##_SIZE, GL_API_COMPAT, pixel.maps[GL_PIXEL_MAP_##name - GL_PIXEL_MAP_I_TO_I].size)

const struct gl_state_row gl_pixel_rows[] = {
    STORE(ALIGNMENT, GL_API_ALL, GL_API_ALL, alignment),
    STORE(ROW_LENGTH, GL_API_ALL, GL_API_ALL, row_length),
    STORE(SKIP_PIXELS, GL_API_ALL, GL_API_ALL, skip_pixels),
    STORE(SKIP_ROWS, GL_API_ALL, GL_API_ALL, skip_rows),
    STORE(IMAGE_HEIGHT, GL_API_DESKTOP, GL_API_ALL, image_height),
    STORE(SKIP_IMAGES, GL_API_DESKTOP, GL_API_ALL, skip_images),
    STORE(COMPRESSED_BLOCK_WIDTH, GL_API_DESKTOP, GL_API_DESKTOP, block_width),
    STORE(COMPRESSED_BLOCK_HEIGHT, GL_API_DESKTOP, GL_API_DESKTOP, block_height),
    STORE(COMPRESSED_BLOCK_DEPTH, GL_API_DESKTOP, GL_API_DESKTOP, block_depth),
    STORE(COMPRESSED_BLOCK_SIZE, GL_API_DESKTOP, GL_API_DESKTOP, block_bytes),
    STORE(SWAP_BYTES, GL_API_DESKTOP, GL_API_DESKTOP, swap_bytes),
    STORE(LSB_FIRST, GL_API_DESKTOP, GL_API_DESKTOP, lsb_first),
    GL_ROW_MEMBER(GL_PACK_INVERT_MESA, GL_API_DESKTOP, pixel.pack.invert),
    GL_ROW_MEMBER(GL_PACK_REVERSE_ROW_ORDER_ANGLE, GL_API_ES, pixel.pack.invert),
    TRANSFER(GL_RED_SCALE, scale[0]),
    TRANSFER(GL_GREEN_SCALE, scale[1]),
    TRANSFER(GL_BLUE_SCALE, scale[2]),
    TRANSFER(GL_ALPHA_SCALE, scale[3]),
    TRANSFER(GL_DEPTH_SCALE, depth_scale),
    TRANSFER(GL_RED_BIAS, bias[0]),
    TRANSFER(GL_GREEN_BIAS, bias[1]),
    TRANSFER(GL_BLUE_BIAS, bias[2]),
    TRANSFER(GL_ALPHA_BIAS, bias[3]),
    TRANSFER(GL_DEPTH_BIAS, depth_bias),
    TRANSFER(GL_INDEX_SHIFT, index_shift),
    TRANSFER(GL_INDEX_OFFSET, index_offset),
    TRANSFER(GL_MAP_COLOR, map_color),
    TRANSFER(GL_MAP_STENCIL, map_stencil),
    TRANSFER(GL_ZOOM_X, zoom[0]),
    TRANSFER(GL_ZOOM_Y, zoom[1]),
    MAP_SIZE(I_TO_I),
    MAP_SIZE(S_TO_S),
    MAP_SIZE(I_TO_R),
    MAP_SIZE(I_TO_G),
    MAP_SIZE(I_TO_B),
    MAP_SIZE(I_TO_A),
    MAP_SIZE(R_TO_R),
    MAP_SIZE(G_TO_G),
    MAP_SIZE(B_TO_B),
    MAP_SIZE(A_TO_A),
    GL_ROW_CONSTANT(GL_MAX_PIXEL_MAP_TABLE, GL_API_COMPAT, GL_PIXEL_MAP_LIMIT),
    { 0 },
};

void
gl_pixel_init(struct gl_context *ctx)
{
    ctx->pixel.pack.alignment = ctx->pixel.unpack.alignment = 4;
    ctx->pixel.transfer = (struct gl_pixel_transfer){ .scale = { 1, 1, 1, 1 }, .depth_scale = 1, .zoom = { 1, 1 } };
    for (unsigned i = 0; i < GL_PIXEL_MAP_COUNT; i++)
        ctx->pixel.maps[i].size = 1;
}

/* The row of a member that lies between two offsets in the context; NULL after raising an error. */
static const struct gl_state_row *
find_row(struct gl_context *ctx, GLenum pname, size_t start, size_t end)
{
    for (const struct gl_state_row *row = gl_pixel_rows; row->pname; row++) {
        if (row->pname == pname && row->apis & ctx->api && row->source == GL_FROM_MEMBER && row->value >= start &&
            row->value < end)
            return row;
    }
    gl_bad_enum(ctx, "pname", pname);
    return NULL;
}

static void
set_member(struct gl_context *ctx, const struct gl_state_row *row, double value)
{
    void *member = (char *)ctx + row->value;

    if (row->type == GL_VALUE_BOOL)
        *(bool *)member = value != 0;
    else if (row->type == GL_VALUE_FLOAT)
        *(GLfloat *)member = (GLfloat)value;
    else
        *(GLint *)member = (GLint)lround(CLAMP(value, INT32_MIN, INT32_MAX));
}

static void
set_storage_mode(struct gl_context *ctx, GLenum pname, double value)
{
    const struct gl_state_row *row =
        find_row(ctx, pname, offsetof(struct gl_context, pixel.pack), offsetof(struct gl_context, pixel.transfer));
    bool is_alignment = pname == GL_PACK_ALIGNMENT || pname == GL_UNPACK_ALIGNMENT;
    double whole = round(value);

    if (!row)
        return;
    if (is_alignment ? whole != 1 && whole != 2 && whole != 4 && whole != 8
                     : row->type == GL_VALUE_INT && !(whole >= 0))
        gl_error(ctx, GL_INVALID_VALUE, "%s cannot be %g", gl_enum_name(pname), value);
    else
        set_member(ctx, row, value);
}

void
gl_PixelStorei(struct gl_context *ctx, GLenum pname, GLint value)
{
    set_storage_mode(ctx, pname, value);
}

void
gl_PixelStoref(struct gl_context *ctx, GLenum pname, GLfloat value)
{
    set_storage_mode(ctx, pname, value);
}

static void
set_transfer_mode(struct gl_context *ctx, GLenum pname, double value)
{
    const struct gl_state_row *row =
        find_row(ctx, pname, offsetof(struct gl_context, pixel.transfer), offsetof(struct gl_context, pixel.maps));

    if (pname == GL_ZOOM_X || pname == GL_ZOOM_Y)
        gl_bad_enum(ctx, "pname", pname);
    else if (row)
        set_member(ctx, row, value);
}

void
gl_PixelTransferi(struct gl_context *ctx, GLenum pname, GLint value)
{
    set_transfer_mode(ctx, pname, value);
}

void
gl_PixelTransferf(struct gl_context *ctx, GLenum pname, GLfloat value)
{
    set_transfer_mode(ctx, pname, value);
}

void
gl_PixelZoom(struct gl_context *ctx, GLfloat x, GLfloat y)
{
    ctx->pixel.transfer.zoom[0] = x;
    ctx->pixel.transfer.zoom[1] = y;
}
