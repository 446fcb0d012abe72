/* The polygon stipple, which comes and goes as a bitmap. */
#include "gl/context.h"
#include "gl/pixel/pixels.h"

enum { SIDE = 32 };
static const struct gl_extent pattern = { SIDE, SIDE, 1 };

void
gl_PolygonStipple(struct gl_context *ctx, const GLubyte *mask)
{
    struct gl_pixels from;

    if (!gl_pixels_check(ctx, &from, GL_COLOR_INDEX, GL_BITMAP) || !gl_open_unpack(ctx, &from, 2, pattern, mask))
        return;
    for (unsigned y = 0; from.data && y < SIDE; y++) {
        uint32_t bits[SIDE];
        gl_load_indices(&from, bits, SIDE);
        for (unsigned x = 0; x < SIDE; x++)
            ctx->polygon_stipple[y] = ctx->polygon_stipple[y] << 1 | bits[x];
        gl_pixels_skip(&from, 0, 1, 0);
    }
    gl_pixels_close(ctx, &from);
    ctx->dirty |= GL_DIRTY_STIPPLE;
}

void
gl_GetnPolygonStippleARB(struct gl_context *ctx, GLsizei room, GLubyte *mask)
{
    struct gl_pixels to;

    if (!gl_pixels_check(ctx, &to, GL_COLOR_INDEX, GL_BITMAP) ||
        !gl_open_pack(ctx, &to, 2, pattern, mask, MAX(room, 0)))
        return;
    for (unsigned y = 0; to.data && y < SIDE; y++) {
        uint32_t bits[SIDE];
        for (unsigned x = 0; x < SIDE; x++)
            bits[x] = ctx->polygon_stipple[y] >> (SIDE - 1 - x);
        gl_store_indices(&to, bits, SIDE);
        gl_pixels_skip(&to, 0, 1, 0);
    }
    gl_pixels_close(ctx, &to);
}

void
gl_GetPolygonStipple(struct gl_context *ctx, GLubyte *mask)
{
    gl_GetnPolygonStippleARB(ctx, INT32_MAX, mask);
}
