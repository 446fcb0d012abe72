/* ivy's EGL on X11: windows, pixmaps, and what happens when they or the connection go away. */
#include "windows.h"

#include <sys/socket.h>
#include <unistd.h>
#include <xcb/xcb.h>

/* libepoxy does not know it yet. */
#define EGL_PLATFORM_XCB_EXT 0x31DC

static Display *x11;
static EGLDisplay display;
static EGLConfig config;

static void
initialize(EGLenum platform, void *native)
{
    const EGLint wishes[] = { EGL_SURFACE_TYPE, EGL_WINDOW_BIT | EGL_PIXMAP_BIT | EGL_SWAP_BEHAVIOR_PRESERVED_BIT,
                              EGL_RED_SIZE, 8, EGL_NONE };
    EGLint count = 0;

    display = eglGetPlatformDisplayEXT(platform, native, NULL);
    assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    eglChooseConfig(display, wishes, &config, 1, &count);
    assert_int_equal(count, 1);
}

static int
set_up(void **state)
{
    /* libepoxy cannot look it up once the current display has been terminated. */
    eglReleaseThread();
    assert_non_null(x11 = XOpenDisplay(NULL));
    initialize(EGL_PLATFORM_X11_KHR, x11);
    return 0;
}

/* In the order in which careless programs do it. */
static int
tear_down(void **state)
{
    if (x11)
        XCloseDisplay(x11);
    return !eglTerminate(display) || !eglReleaseThread();
}

static EGLSurface
enter(EGLSurface surface)
{
    assert_true(eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, NULL)));
    return surface;
}

static EGLint
query(EGLSurface surface, EGLint name)
{
    EGLint value = -1;

    assert_true(eglQuerySurface(display, surface, name, &value));
    return value;
}

#define assert_fails(call, error)                 \
    do {                                          \
        assert_false(call);                       \
        assert_int_equal(eglGetError(), (error)); \
    } while (0)

/* A swap may be waiting for the display. */
static void
assert_shown(Window window, int x, int y, unsigned long color)
{
    for (int i = 0; i < 1000 && pixel_at(x11, window, x, y) != color; i++)
        usleep(10000);
    assert_int_equal(pixel_at(x11, window, x, y), color);
}

static void
gl_and_the_server_take_turns(void **state)
{
    Pixmap pixmap = create_pixmap(x11, BLUE);

    enter(eglCreatePixmapSurface(display, config, pixmap, NULL));
    assert_fails(eglCreatePixmapSurface(display, config, pixmap, NULL), EGL_BAD_ALLOC);
    make_lower_half_green();
    assert_true(eglWaitClient());
    assert_int_equal(pixel_at(x11, pixmap, 0, 0), BLUE);
    assert_int_equal(pixel_at(x11, pixmap, 0, PIXMAP_SIZE - 1), GREEN);

    fill(x11, pixmap, RED);
    assert_true(eglWaitNative(EGL_CORE_NATIVE_ENGINE));
    assert_pixel(0, 0, 1, 0, 0, 1);
}

static void
a_surface_is_copied_to_a_pixmap(void **state)
{
    EGLSurface surface = enter(eglCreatePixmapSurface(display, config, create_pixmap(x11, BLUE), NULL));
    Pixmap copy = create_pixmap(x11, RED);

    make_lower_half_green();
    assert_true(eglCopyBuffers(display, surface, copy));
    assert_int_equal(pixel_at(x11, copy, 0, 0), BLUE);
    assert_int_equal(pixel_at(x11, copy, 0, PIXMAP_SIZE - 1), GREEN);
    assert_fails(eglCopyBuffers(display, surface, None), EGL_BAD_NATIVE_PIXMAP);
}

static void
a_config_is_chosen_to_match_a_pixmap(void **state)
{
    Pixmap pixmap = create_pixmap(x11, BLUE);
    EGLint count = 0;

    assert_true(eglChooseConfig(display, (EGLint[]){ EGL_SURFACE_TYPE, 0, EGL_MATCH_NATIVE_PIXMAP, pixmap, EGL_NONE },
                                &config, 1, &count));
    assert_int_equal(count, 1);
    assert_non_null(eglCreatePixmapSurface(display, config, pixmap, NULL));
    assert_fails(
        eglChooseConfig(display, (EGLint[]){ EGL_MATCH_NATIVE_PIXMAP, pixmap + 99, EGL_NONE }, NULL, 0, &count),
        EGL_BAD_NATIVE_PIXMAP);
}

static void
an_image_is_a_pixmaps_own_memory_where_the_server_shares_it(void **state)
{
    Pixmap pixmap = create_pixmap(x11, BLUE);

    enter(EGL_NO_SURFACE);
    EGLImage image = eglCreateImageKHR(display, EGL_NO_CONTEXT, EGL_NATIVE_PIXMAP_KHR, (void *)pixmap, NULL);
    bool has_dri3 = XQueryExtension(x11, "DRI3", &(int){ 0 }, &(int){ 0 }, &(int){ 0 });

    assert_int_equal(epoxy_has_egl_extension(display, "EGL_KHR_image_pixmap"), has_dri3);
    assert_int_equal(image != EGL_NO_IMAGE, has_dri3);
    if (!image)
        return;
    glEGLImageTargetTexture2DOES(GL_TEXTURE_2D, image);
    fill(x11, pixmap, RED);
    assert_int_equal(pixel_at(x11, pixmap, 0, 0), RED);
    assert_int_equal(first_texel(), RED);
}

static void
the_first_frame_after_a_resize_has_the_new_size(void **state)
{
    Window window = create_window(x11, 32);
    EGLSurface surface = enter(eglCreateWindowSurface(display, config, window, NULL));

    for (int size = 48; size <= 80; size += 16) {
        resize_window(x11, window, size);
        clear_to(size);
        assert_true(eglSwapBuffers(display, surface));
        assert_shown(window, size - 1, size - 1, size);
    }
    resize_window(x11, window, 20);
    assert_int_equal(query(surface, EGL_WIDTH), 20);
    assert_int_equal(query(surface, EGL_BUFFER_AGE_EXT), 0);
}

static void
a_preserved_swap_keeps_the_picture_and_damage_shows_its_part(void **state)
{
    Window window = create_window(x11, 32);
    EGLSurface surface = enter(eglCreateWindowSurface(display, config, window, NULL));

    assert_true(eglSurfaceAttrib(display, surface, EGL_SWAP_BEHAVIOR, EGL_BUFFER_PRESERVED));
    clear_to(BLUE);
    assert_true(eglSwapBuffers(display, surface));
    glEnable(GL_SCISSOR_TEST);
    for (int x = 0; x < 32; x += 8) {
        assert_int_equal(query(surface, EGL_BUFFER_AGE_EXT), 1);
        glScissor(x, 0, 8, 8);
        clear_to(RED);
        assert_pixel(0, 0, 1, 0, 0, 1);
        assert_pixel(0, 31, 0, 0, 1, 1);
        assert_true(eglSwapBuffersWithDamageKHR(display, surface, (EGLint[]){ x, -5, 8, 13 }, 1));
        assert_shown(window, x, 31, RED);
        assert_shown(window, x, 0, BLUE);
    }
    assert_fails(eglSwapBuffersWithDamageKHR(display, surface, NULL, 1), EGL_BAD_PARAMETER);
}

static void
a_bad_window_is_an_error(void **state)
{
    Window window = create_window(x11, 32);
    EGLSurface surface = enter(eglCreateWindowSurface(display, config, window, NULL));

    assert_fails(eglCreateWindowSurface(display, config, window + 99, NULL), EGL_BAD_NATIVE_WINDOW);
    assert_fails(eglCreateWindowSurface(display, config, create_pixmap(x11, RED), NULL), EGL_BAD_NATIVE_WINDOW);
    assert_fails(eglCreatePixmapSurface(display, config, create_window(x11, 8), NULL), EGL_BAD_NATIVE_PIXMAP);

    /* With a frame that is still waiting for the display. */
    assert_true(eglSwapBuffers(display, surface) && eglSwapInterval(display, 5) && eglSwapBuffers(display, surface));
    XDestroyWindow(x11, window);
    for (int i = 0; i < 6; i++) {
        clear_to(RED);
        assert_fails(eglSwapBuffers(display, surface), EGL_BAD_NATIVE_WINDOW);
    }
    assert_gl_error(GL_NO_ERROR);
    assert_fails(eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL)),
                 EGL_BAD_NATIVE_WINDOW);
}

static void
a_closed_display_is_an_error(void **state)
{
    Window window = create_window(x11, 32);
    EGLSurface surface = enter(eglCreateWindowSurface(display, config, window, NULL));

    assert_true(eglSwapBuffers(display, surface));
    XCloseDisplay(x11);
    x11 = NULL;
    clear_to(RED);
    assert_fails(eglSwapBuffers(display, surface), EGL_BAD_NATIVE_WINDOW);
    assert_fails(eglCreateWindowSurface(display, config, window, NULL), EGL_BAD_NATIVE_WINDOW);
}

static void
a_display_that_was_never_terminated_does_not_spoil_the_next(void **state)
{
    for (int i = 0; i < 4; i++) {
        XCloseDisplay(x11);
        set_up(state);
        assert_non_null(eglCreateWindowSurface(display, config, create_window(x11, 32), NULL));
    }
}

/* Through xcb, since Xlib ends the process itself. */
static void
a_broken_connection_is_an_error(void **state)
{
    xcb_connection_t *xcb = xcb_connect(NULL, NULL);

    eglTerminate(display);
    initialize(EGL_PLATFORM_XCB_EXT, xcb);
    EGLSurface surface = enter(eglCreateWindowSurface(display, config, create_window(x11, 32), NULL));
    assert_true(eglSwapBuffers(display, surface));
    shutdown(xcb_get_file_descriptor(xcb), SHUT_RD);
    for (int i = 0; i < 6; i++) {
        clear_to(RED);
        assert_fails(eglSwapBuffers(display, surface), EGL_BAD_NATIVE_WINDOW);
    }
}

/* Mesa's loader backs a pbuffer with a pixmap, which Xwayland cannot always share. */
static void
a_small_pbuffer_leaves_a_working_context(void **state)
{
    EGLint count = 0;

    assert_non_null(x11 = XOpenDisplay(NULL));
    assert_true(eglInitialize(display = eglGetDisplay(x11), NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    eglChooseConfig(display, (EGLint[]){ EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8, EGL_NONE }, &config, 1,
                    &count);
    enter(eglCreatePbufferSurface(display, config, (EGLint[]){ EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE }));
    assert_non_null(glGetString(GL_VERSION));
    clear_to(GREEN);
    assert_pixel(0, 0, 0, 1, 0, 1);
    assert_gl_error(GL_NO_ERROR);
}

#define X11_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        X11_TEST(gl_and_the_server_take_turns),
        X11_TEST(a_surface_is_copied_to_a_pixmap),
        X11_TEST(a_config_is_chosen_to_match_a_pixmap),
        X11_TEST(an_image_is_a_pixmaps_own_memory_where_the_server_shares_it),
        X11_TEST(the_first_frame_after_a_resize_has_the_new_size),
        X11_TEST(a_preserved_swap_keeps_the_picture_and_damage_shows_its_part),
        X11_TEST(a_bad_window_is_an_error),
        X11_TEST(a_closed_display_is_an_error),
        X11_TEST(a_display_that_was_never_terminated_does_not_spoil_the_next),
        X11_TEST(a_broken_connection_is_an_error),
        cmocka_unit_test(a_small_pbuffer_leaves_a_working_context),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
