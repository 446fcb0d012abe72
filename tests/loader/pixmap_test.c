/* EGL and X11 pixmaps, which both the X server and GL may draw to. */
#include "harness.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

enum { BLUE = 0x0000ff, GREEN = 0x00ff00, RED = 0xff0000 };

static Display *x11;
static EGLDisplay display;
static EGLConfig config;

static int
connect_to_server(void **state)
{
    const EGLint wishes[] = { EGL_SURFACE_TYPE, EGL_PIXMAP_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_RED_SIZE, 8,
                              EGL_NONE };
    EGLint count = 0;

    assert_non_null(x11 = XOpenDisplay(NULL));
    display = eglGetPlatformDisplayEXT(EGL_PLATFORM_X11_KHR, x11, NULL);
    assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    eglChooseConfig(display, wishes, &config, 1, &count);
    assert_int_equal(count, 1);
    return 0;
}

static void
fill(Pixmap pixmap, unsigned long color)
{
    GC gc = XCreateGC(x11, pixmap, GCForeground, &(XGCValues){ .foreground = color });

    XFillRectangle(x11, pixmap, gc, 0, 0, TEST_SIZE, TEST_SIZE);
    XFreeGC(x11, gc);
}

static Pixmap
create_pixmap(unsigned long color)
{
    Pixmap pixmap = XCreatePixmap(x11, DefaultRootWindow(x11), TEST_SIZE, TEST_SIZE, 24);

    fill(pixmap, color);
    return pixmap;
}

static unsigned long
pixel_in_row(Pixmap pixmap, int row)
{
    XImage *image = XGetImage(x11, pixmap, 0, row, 1, 1, AllPlanes, ZPixmap);
    unsigned long pixel = XGetPixel(image, 0, 0) & 0xffffff;

    XDestroyImage(image);
    return pixel;
}

static EGLSurface
enter_pixmap(Pixmap pixmap)
{
    EGLSurface surface = eglCreatePixmapSurface(display, config, pixmap, NULL);

    assert_true(eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, NULL)));
    return surface;
}

static void
make_lower_half_green(void)
{
    glColor3f(0, 1, 0);
    glRectf(-1, -1, 1, 0);
}

static void
gl_and_the_server_take_turns(void **state)
{
    Pixmap pixmap = create_pixmap(BLUE);

    enter_pixmap(pixmap);
    assert_null(eglCreatePixmapSurface(display, config, pixmap, NULL));
    assert_int_equal(eglGetError(), EGL_BAD_ALLOC);
    make_lower_half_green();
    assert_true(eglWaitClient());
    assert_int_equal(pixel_in_row(pixmap, 0), BLUE);
    assert_int_equal(pixel_in_row(pixmap, TEST_SIZE - 1), GREEN);

    fill(pixmap, RED);
    assert_true(eglWaitNative(EGL_CORE_NATIVE_ENGINE));
    assert_pixel(0, 0, 1, 0, 0, 1);
}

static void
a_surface_is_copied_to_a_pixmap(void **state)
{
    EGLSurface surface = enter_pixmap(create_pixmap(BLUE));
    Pixmap copy = create_pixmap(RED);

    make_lower_half_green();
    assert_true(eglCopyBuffers(display, surface, copy));
    assert_int_equal(pixel_in_row(copy, 0), BLUE);
    assert_int_equal(pixel_in_row(copy, TEST_SIZE - 1), GREEN);
    assert_false(eglCopyBuffers(display, surface, None));
    assert_int_equal(eglGetError(), EGL_BAD_NATIVE_PIXMAP);
}

int
main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(gl_and_the_server_take_turns),
                                        cmocka_unit_test(a_surface_is_copied_to_a_pixmap) };

    return cmocka_run_group_tests(tests, connect_to_server, NULL);
}
