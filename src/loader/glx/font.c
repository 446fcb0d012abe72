/* glXUseXFont: the server draws each glyph, and a display list keeps it as a bitmap. */
#include <stdlib.h>

#include "loader/glx/glx.h"

/* Through the entry points, which is where a call goes into a display list. */
#define GL(name, ...) ((void (*)(__VA_ARGS__))gl_find_entry("gl" #name))

/* All zeros for a glyph that the font lacks. */
static XCharStruct
metrics_of(const XFontStruct *font, unsigned code)
{
    unsigned columns = font->max_char_or_byte2 - font->min_char_or_byte2 + 1;
    unsigned row = (code >> 8) - font->min_byte1, column = (code & 0xff) - font->min_char_or_byte2;

    if (row > font->max_byte1 - font->min_byte1 || column >= columns)
        return (XCharStruct){ 0 };
    return font->per_char ? font->per_char[row * columns + column] : font->max_bounds;
}

/* A bit for each pixel, bottom row first, from calloc. NULL on failure. */
static uint8_t *
draw_glyph(Display *display, Font font, unsigned code, const XCharStruct *glyph, int width, int height)
{
    Pixmap pixmap = XCreatePixmap(display, RootWindow(display, glx_current->screen), width, height, 1);
    GC gc = XCreateGC(display, pixmap, GCFont | GCForeground, &(XGCValues){ .font = font });

    XFillRectangle(display, pixmap, gc, 0, 0, width, height);
    XSetForeground(display, gc, 1);
    XDrawString16(display, pixmap, gc, -glyph->lbearing, glyph->ascent, &(XChar2b){ code >> 8, code }, 1);

    XImage *image = XGetImage(display, pixmap, 0, 0, width, height, 1, XYPixmap);
    size_t stride = DIV_ROUND_UP(width, 8);
    uint8_t *bits = image ? calloc(height, stride) : NULL;
    for (int y = 0; bits && y < height; y++) {
        for (int x = 0; x < width; x++)
            bits[(height - 1 - y) * stride + x / 8] |= XGetPixel(image, x, y) << (7 - x % 8);
    }
    if (image)
        XDestroyImage(image);
    XFreeGC(display, gc);
    XFreePixmap(display, pixmap);
    return bits;
}

void
glx_UseXFont(Font id, int first, int count, int first_list)
{
    Display *display = glx_current->display;
    struct gl_context *ctx = glx_current->gl;
    XFontStruct *font = XQueryFont(display, id);

    if (!font) {
        glx_error(display, X_GLXUseXFont, BadFont, id);
        return;
    }

    struct gl_packing packing = ctx->pixel.unpack;
    struct gl_buffer *buffer = ctx->buffer.bound[GL_BUFFER_SLOT_PIXEL_UNPACK];
    ctx->pixel.unpack = (struct gl_packing){ .alignment = 1 };
    ctx->buffer.bound[GL_BUFFER_SLOT_PIXEL_UNPACK] = NULL;
    for (int i = 0; i < count; i++) {
        XCharStruct glyph = metrics_of(font, first + i);
        int width = glyph.rbearing - glyph.lbearing, height = glyph.ascent + glyph.descent;
        uint8_t *bits = width > 0 && height > 0 ? draw_glyph(display, id, first + i, &glyph, width, height) : NULL;

        GL(NewList, GLuint, GLenum)(first_list + i, GL_COMPILE);
        GL(Bitmap, GLsizei, GLsizei, GLfloat, GLfloat, GLfloat, GLfloat, const GLubyte *)
        (bits ? width : 0, bits ? height : 0, -glyph.lbearing, glyph.descent, glyph.width, 0, bits);
        GL(EndList, void)();
        free(bits);
    }
    ctx->pixel.unpack = packing;
    ctx->buffer.bound[GL_BUFFER_SLOT_PIXEL_UNPACK] = buffer;
    XFreeFontInfo(NULL, font, 1);
}
