/* EGL on Wayland. The surfaces have no role, so the compositor never shows them and sends no frame callback. */
#include "harness.h"

#include <pthread.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <wayland-client.h>
#include <wayland-egl.h>

static struct wl_display *wl;
static struct wl_compositor *compositor;
static struct wl_egl_window *window;
static EGLDisplay display;
static EGLConfig config;
static EGLSurface surface;

static void
on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface, uint32_t version)
{
    if (!strcmp(interface, wl_compositor_interface.name))
        compositor = wl_registry_bind(registry, name, &wl_compositor_interface, version < 5 ? version : 5);
}

/* The configuration is asked for as GTK does it, with no word of an API. */
static int
set_up(void **state)
{
    static const struct wl_registry_listener listener = { on_global };
    EGLint count = 0;

    assert_non_null(wl = wl_display_connect(NULL));
    wl_registry_add_listener(wl_display_get_registry(wl), &listener, NULL);
    wl_display_roundtrip(wl);
    display = eglGetPlatformDisplayEXT(EGL_PLATFORM_WAYLAND_KHR, wl, NULL);
    assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    eglChooseConfig(display, (EGLint[]){ EGL_RED_SIZE, 1, EGL_ALPHA_SIZE, 1, EGL_NONE }, &config, 1, &count);
    assert_int_equal(count, 1);
    window = wl_egl_window_create(wl_compositor_create_surface(compositor), 32, 32);
    surface = eglCreatePlatformWindowSurfaceEXT(display, config, window, NULL);
    return !eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, NULL)) ||
           !eglSwapInterval(display, 0);
}

static int
tear_down(void **state)
{
    return !eglReleaseThread() || !eglTerminate(display);
}

static int
width_of_next_swap(void)
{
    int width, height;

    glClear(GL_COLOR_BUFFER_BIT);
    assert_true(eglSwapBuffers(display, surface));
    assert_true(wl_display_roundtrip(wl) >= 0);
    wl_egl_window_get_attached_size(window, &width, &height);
    return width;
}

static void
assert_swaps_fail(void)
{
    for (int i = 0; i < 6; i++) {
        glClear(GL_COLOR_BUFFER_BIT);
        assert_false(eglSwapBuffers(display, surface));
        assert_int_equal(eglGetError(), EGL_BAD_NATIVE_WINDOW);
    }
    assert_gl_error(GL_NO_ERROR);
}

static void
a_default_request_draws(void **state)
{
    assert_int_equal(width_of_next_swap(), 32);
}

static void
a_frame_has_the_size_of_its_first_draw(void **state)
{
    wl_egl_window_resize(window, 48, 48, 3, 3);
    assert_int_equal(width_of_next_swap(), 48);
    glClear(GL_COLOR_BUFFER_BIT);
    wl_egl_window_resize(window, 64, 64, 0, 0);
    glViewport(0, 0, 64, 64);
    assert_int_equal(width_of_next_swap(), 48);
    for (int i = 0; i < 6; i++)
        assert_int_equal(width_of_next_swap(), 64);
}

static void
a_destroyed_window_is_an_error(void **state)
{
    assert_null(eglCreatePlatformWindowSurfaceEXT(display, config, window, NULL));
    assert_int_equal(eglGetError(), EGL_BAD_ALLOC);
    assert_int_equal(width_of_next_swap(), 32);
    wl_egl_window_destroy(window);
    assert_swaps_fail();
}

static void *
hang_up(void *unused)
{
    usleep(50000);
    shutdown(wl_display_get_fd(wl), SHUT_RDWR);
    return NULL;
}

static void
a_swap_that_waits_for_a_dead_compositor_is_an_error(void **state)
{
    pthread_t thread;

    eglSwapInterval(display, 1);
    assert_int_equal(width_of_next_swap(), 32);
    pthread_create(&thread, NULL, hang_up, NULL);
    assert_swaps_fail();
    pthread_join(thread, NULL);
}

static void
so_is_one_that_does_not_wait(void **state)
{
    hang_up(NULL);
    assert_swaps_fail();
}

#define WAYLAND_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WAYLAND_TEST(a_default_request_draws),        WAYLAND_TEST(a_frame_has_the_size_of_its_first_draw),
        WAYLAND_TEST(a_destroyed_window_is_an_error), WAYLAND_TEST(a_swap_that_waits_for_a_dead_compositor_is_an_error),
        WAYLAND_TEST(so_is_one_that_does_not_wait),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
