/* X windows and pixmaps for the tests of EGL and GLX, which run on a server with DRI3 and on one without. */
#pragma once

#include "harness.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

enum { BLUE = 0x0000ff, GREEN = 0x00ff00, RED = 0xff0000 };

/* No window manager gets a say in its size. */
static inline Window
create_window(Display *x11, int size)
{
    Window window =
        XCreateWindow(x11, DefaultRootWindow(x11), 0, 0, size, size, 0, CopyFromParent, InputOutput, CopyFromParent,
                      CWOverrideRedirect, &(XSetWindowAttributes){ .override_redirect = True });

    XMapWindow(x11, window);
    XSync(x11, False);
    return window;
}

static inline void
resize_window(Display *x11, Window window, int size)
{
    XResizeWindow(x11, window, size, size);
    XSync(x11, False);
}

static inline void
fill(Display *x11, Drawable drawable, unsigned long color)
{
    GC gc = XCreateGC(x11, drawable, GCForeground, &(XGCValues){ .foreground = color });

    XFillRectangle(x11, drawable, gc, 0, 0, 1000, 1000);
    XFreeGC(x11, gc);
}

/* Large enough for the server to keep it on the GPU. */
enum { PIXMAP_SIZE = 128 };

static inline Pixmap
create_pixmap(Display *x11, unsigned long color)
{
    Pixmap pixmap = XCreatePixmap(x11, DefaultRootWindow(x11), PIXMAP_SIZE, PIXMAP_SIZE, 24);

    fill(x11, pixmap, color);
    return pixmap;
}

static inline unsigned long
pixel_at(Display *x11, Drawable drawable, int x, int y)
{
    XImage *image = XGetImage(x11, drawable, x, y, 1, 1, AllPlanes, ZPixmap);
    unsigned long pixel = XGetPixel(image, 0, 0) & 0xffffff;

    XDestroyImage(image);
    return pixel;
}

static inline void
clear_to(unsigned long color)
{
    glClearColor((color >> 16) / 255.0f, (color >> 8 & 0xff) / 255.0f, (color & 0xff) / 255.0f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

static inline void
make_lower_half_green(void)
{
    glColor3f(0, 1, 0);
    glRectf(-1, -1, 1, 0);
}

/* Of the texture that is bound. */
static inline unsigned long
first_texel(void)
{
    static uint32_t texels[PIXMAP_SIZE * PIXMAP_SIZE];

    glGetTexImage(GL_TEXTURE_2D, 0, GL_BGRA, GL_UNSIGNED_BYTE, texels);
    return texels[0] & 0xffffff;
}
