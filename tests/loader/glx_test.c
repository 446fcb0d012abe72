/* ivy's GLX: frames, front buffers, pixmaps, fonts and errors. */
#include "windows.h"

#include <X11/Xproto.h>
#include <GL/glxproto.h>
#include <epoxy/glx.h>

static Display *x11;
static Window window;
static GLXFBConfig config;
static GLXContext context;
static int last_error, error_base;

static int
keep_error(Display *display, XErrorEvent *event)
{
    last_error = event->error_code;
    return 0;
}

static int
take_error(void)
{
    XSync(x11, False);
    int error = last_error;
    last_error = Success;
    return error;
}

static GLXFBConfig
choose(const int *wishes)
{
    int count;
    GLXFBConfig *configs = glXChooseFBConfig(x11, DefaultScreen(x11), wishes, &count);

    assert_non_null(configs);
    GLXFBConfig first = configs[0];
    XFree(configs);
    return first;
}

static GLXContext
create_context(GLXFBConfig of)
{
    return glXCreateNewContext(x11, of, GLX_RGBA_TYPE, NULL, True);
}

static int
set_up(void **state)
{
    assert_non_null(x11 = XOpenDisplay(NULL));
    XSetErrorHandler(keep_error);
    glXQueryExtension(x11, &error_base, NULL);
    config = choose((int[]){ GLX_DOUBLEBUFFER, True, GLX_RED_SIZE, 8, None });
    return !glXMakeCurrent(x11, window = create_window(x11, 32), context = create_context(config));
}

/* With the context still current, as many programs leave it. */
static int
tear_down(void **state)
{
    int error = take_error() | glGetError();

    XCloseDisplay(x11);
    return error;
}

/* Gives the refresh at which the frame was shown. */
static int64_t
swap_and_wait(void)
{
    int64_t microseconds, refreshes, swaps;

    glXSwapBuffers(x11, window);
    assert_true(glXWaitForSbcOML(x11, window, 0, &microseconds, &refreshes, &swaps));
    return refreshes;
}

static void
a_resize_takes_effect_in_the_frame_that_hears_of_it(void **state)
{
    resize_window(x11, window, 48);
    clear_to(RED);
    swap_and_wait();
    assert_int_equal(pixel_at(x11, window, 47, 47), RED);

    clear_to(RED);
    resize_window(x11, window, 64);
    glViewport(0, 0, 64, 64);
    clear_to(BLUE);
    make_lower_half_green();
    swap_and_wait();
    assert_int_equal(pixel_at(x11, window, 63, 31), BLUE);
    assert_int_equal(pixel_at(x11, window, 63, 32), GREEN);
}

static void
a_buffer_holds_the_frame_that_its_age_names(void **state)
{
    unsigned age, reused = 0;

    for (unsigned frame = 0; frame < 8; frame++) {
        glXQueryDrawable(x11, window, GLX_BACK_BUFFER_AGE_EXT, &age);
        assert_in_range(age, 0, frame);
        if (age)
            assert_pixel(0, 0, 0, 0, (frame - age) * 20 / 255.0f, 1);
        reused += age > 0;
        clear_to(frame * 20);
        glXSwapBuffers(x11, window);
    }
    assert_in_range(reused, 4, 7);
}

static void
swaps_are_an_interval_apart(void **state)
{
    unsigned interval;

    glXSwapIntervalEXT(x11, window, 3);
    glXQueryDrawable(x11, window, GLX_SWAP_INTERVAL_EXT, &interval);
    assert_int_equal(interval, 3);

    int64_t first = swap_and_wait();
    glXSwapBuffers(x11, window);
    assert_true(swap_and_wait() >= first + 6);
}

static void
the_front_buffer_is_what_the_window_shows(void **state)
{
    clear_to(BLUE);
    glXSwapBuffers(x11, window);
    clear_to(RED);
    glDrawBuffer(GL_FRONT);
    make_lower_half_green();
    glXWaitGL();
    assert_int_equal(pixel_at(x11, window, 0, 0), BLUE);
    assert_int_equal(pixel_at(x11, window, 0, 31), GREEN);

    glXCopySubBufferMESA(x11, window, 16, 0, 16, 8);
    assert_int_equal(pixel_at(x11, window, 31, 31), RED);
    assert_int_equal(pixel_at(x11, window, 31, 20), GREEN);

    fill(x11, window, BLUE);
    glXWaitX();
    glReadBuffer(GL_FRONT);
    assert_pixel(31, 0, 0, 0, 1, 1);
}

static void
a_multisampled_window_is_swapped_by_a_thread_with_no_context(void **state)
{
    config = choose((int[]){ GLX_DOUBLEBUFFER, True, GLX_RED_SIZE, 8, GLX_SAMPLES, 4, None });
    assert_true(glXMakeCurrent(x11, window = create_window(x11, 32), context = create_context(config)));
    assert_int_equal(test_integer(GL_SAMPLES), 4);
    clear_to(GREEN);
    glXMakeCurrent(x11, None, NULL);
    swap_and_wait();
    assert_int_equal(pixel_at(x11, window, 5, 5), GREEN);
    glXMakeCurrent(x11, window, context);
}

static void
a_pixmap_is_a_texture(void **state)
{
    Pixmap pixmap = create_pixmap(x11, BLUE);
    GLXPixmap bound =
        glXCreatePixmap(x11, config, pixmap, (int[]){ GLX_TEXTURE_FORMAT_EXT, GLX_TEXTURE_FORMAT_RGB_EXT, None });

    glXBindTexImageEXT(x11, bound, GLX_FRONT_LEFT_EXT, NULL);
    assert_int_equal(first_texel(), BLUE);
    glXReleaseTexImageEXT(x11, bound, GLX_FRONT_LEFT_EXT);
    fill(x11, pixmap, RED);
    glXBindTexImageEXT(x11, bound, GLX_FRONT_LEFT_EXT, NULL);
    assert_int_equal(first_texel(), RED);
    glXDestroyPixmap(x11, bound);
}

static void
a_pbuffer_swaps_too(void **state)
{
    GLXPbuffer pbuffer = glXCreatePbuffer(x11, config, (int[]){ GLX_PBUFFER_WIDTH, 8, GLX_PBUFFER_HEIGHT, 8, None });

    assert_true(glXMakeContextCurrent(x11, pbuffer, pbuffer, context));
    clear_to(GREEN);
    glXSwapBuffers(x11, pbuffer);
    clear_to(RED);
    glReadBuffer(GL_FRONT);
    assert_pixel(7, 7, 0, 1, 0, 1);
    assert_int_equal(glXCreatePbuffer(x11, config, (int[]){ GLX_PBUFFER_WIDTH, 1 << 20, None }), None);
    assert_int_equal(take_error(), BadAlloc);
}

static void
a_font_looks_as_the_server_draws_it(void **state)
{
    Font font = XLoadFont(x11, "fixed");
    Pixmap reference = create_pixmap(x11, BLUE);
    GC gc = XCreateGC(x11, reference, GCFont | GCForeground, &(XGCValues){ .font = font, .foreground = GREEN });
    unsigned inked = 0;

    XDrawString(x11, reference, gc, 2, 16, "g 7", 3);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 3);
    glXUseXFont(font, 0, 128, 1);
    clear_to(BLUE);
    glColor3f(0, 1, 0);
    glWindowPos2i(2, 16);
    glListBase(1);
    glCallLists(3, GL_UNSIGNED_BYTE, "g 7");
    swap_and_wait();
    for (int i = 0; i < 24 * 24; i++) {
        assert_int_equal(pixel_at(x11, window, i % 24, i / 24), pixel_at(x11, reference, i % 24, i / 24));
        inked += pixel_at(x11, reference, i % 24, i / 24) == GREEN;
    }
    assert_true(inked > 10);
}

static void
a_context_is_copied_by_groups(void **state)
{
    GLXContext other = create_context(config);

    glDepthFunc(GL_GREATER);
    glCullFace(GL_FRONT);
    glXCopyContext(x11, context, other, GL_DEPTH_BUFFER_BIT | GL_TEXTURE_BIT);
    assert_true(glXMakeCurrent(x11, window, other));
    assert_int_equal(test_integer(GL_DEPTH_FUNC), GL_GREATER);
    assert_int_equal(test_integer(GL_CULL_FACE_MODE), GL_BACK);
    glXCopyContext(x11, context, other, GL_DEPTH_BUFFER_BIT);
    assert_int_equal(take_error(), BadAccess);
}

static void
compatibility_contexts_share_framebuffer_objects(void **state)
{
    GLuint framebuffer;

    glGenFramebuffersEXT(1, &framebuffer);
    glBindFramebufferEXT(GL_FRAMEBUFFER, framebuffer);
    assert_true(glXMakeCurrent(x11, window, glXCreateNewContext(x11, config, GLX_RGBA_TYPE, context, True)));
    assert_true(glIsFramebufferEXT(framebuffer));
}

static void
a_chosen_visual_gives_a_context_with_what_was_asked_for(void **state)
{
    XVisualInfo *visual =
        glXChooseVisual(x11, DefaultScreen(x11), (int[]){ GLX_RGBA, GLX_STENCIL_SIZE, 1, GLX_ACCUM_RED_SIZE, 1, None });

    assert_true(glXMakeCurrent(x11, create_window(x11, 8), glXCreateContext(x11, visual, NULL, True)));
    assert_int_equal(test_integer(GL_DOUBLEBUFFER), GL_FALSE);
    assert_int_equal(test_integer(GL_STENCIL_BITS), 8);
    assert_int_equal(test_integer(GL_ACCUM_RED_BITS), 16);
    XFree(visual);
}

static void
a_bad_window_is_an_error(void **state)
{
    assert_false(glXMakeCurrent(x11, window + 99, context));
    assert_int_equal(take_error(), error_base + GLXBadDrawable);
    assert_int_equal(glXCreateWindow(x11, config, window + 99, NULL), None);
    assert_int_equal(take_error(), BadWindow);

    glXSwapBuffers(x11, window);
    XDestroyWindow(x11, window);
    for (int i = 0; i < 6; i++) {
        clear_to(RED);
        glXSwapBuffers(x11, window);
        assert_int_equal(take_error(), error_base + GLXBadCurrentDrawable);
    }
    assert_false(glXMakeCurrent(x11, window, create_context(config)));
    assert_int_equal(take_error(), error_base + GLXBadWindow);
}

static void
egl_and_glx_take_turns_in_a_thread(void **state)
{
    clear_to(GREEN);
    glXMakeCurrent(x11, None, NULL);
    test_enter(test_create_context(TEST_COMPAT, EGL_NO_CONTEXT, NULL));
    clear_to(RED);
    assert_pixel(0, 0, 1, 0, 0, 1);
    assert_int_equal(test_leave(), GL_NO_ERROR);
    assert_true(glXMakeCurrent(x11, window, context));
    assert_pixel(0, 0, 0, 1, 0, 1);
}

#define GLX_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        GLX_TEST(a_resize_takes_effect_in_the_frame_that_hears_of_it),
        GLX_TEST(a_buffer_holds_the_frame_that_its_age_names),
        GLX_TEST(swaps_are_an_interval_apart),
        GLX_TEST(the_front_buffer_is_what_the_window_shows),
        GLX_TEST(a_multisampled_window_is_swapped_by_a_thread_with_no_context),
        GLX_TEST(a_pixmap_is_a_texture),
        GLX_TEST(a_pbuffer_swaps_too),
        GLX_TEST(a_font_looks_as_the_server_draws_it),
        GLX_TEST(a_context_is_copied_by_groups),
        GLX_TEST(compatibility_contexts_share_framebuffer_objects),
        GLX_TEST(a_chosen_visual_gives_a_context_with_what_was_asked_for),
        GLX_TEST(a_bad_window_is_an_error),
        GLX_TEST(egl_and_glx_take_turns_in_a_thread),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
