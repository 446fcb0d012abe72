/* OES_draw_texture: a rectangle of the window, which shows the cropped part of each enabled 2D texture. */
#include "gl/legacy/pixels/pixels.h"
#include "gl/texture/texture.h"

static void
crop(const struct gl_texture *texture, unsigned corner, float coordinate[2])
{
    const struct gl_image *image = &texture->images[0][0];
    const GLfloat *rect = texture->params.crop;

    coordinate[0] = (rect[0] + (corner & 1 ? rect[2] : 0)) / (float)MAX(image->width, 1);
    coordinate[1] = (rect[1] + (corner & 2 ? rect[3] : 0)) / (float)MAX(image->height, 1);
}

void
gl_DrawTexfOES(struct gl_context *ctx, GLfloat x, GLfloat y, GLfloat z, GLfloat width, GLfloat height)
{
    const struct ivy_viewport *view = ctx->viewport.views;
    struct pixel_corner corners[4];
    struct pixel_pass pass;
    struct gl_frame frame;

    if (!(width > 0 && height > 0)) {
        gl_error(ctx, GL_INVALID_VALUE, "the size is not positive");
        return;
    }
    if (!gl_get_frame(ctx, GL_FOR_DRAWING, &frame))
        return;
    for (unsigned i = 0; i < 4; i++) {
        corners[i] = (struct pixel_corner){
            { 2 * (i & 1 ? x + width : x) / (float)frame.width - 1,
              2 * (i & 2 ? y + height : y) / (float)frame.height - 1,
              2 * (view->near_depth + CLAMP(z, 0, 1) * (view->far_depth - view->near_depth)) - 1 }
        };
        for (unsigned unit = 0; unit < LEGACY_UNITS; unit++)
            crop(ctx->texture.units[unit].textures[SAMPLER_2D], i, corners[i].texcoords[unit]);
    }
    pixel_pass_begin(&pass, ctx, &frame, PIXELS_FLAT, NULL);
    pixel_pass_draw_textured(&pass, corners);
    pixel_pass_end(&pass);
}
