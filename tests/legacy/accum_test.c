/* The accumulation buffer. Only GLX has configurations with one, so this needs an X server. */
#include <epoxy/glx.h>

#include "textures.h"

static int
open_window(void **state)
{
    Display *display = XOpenDisplay(NULL);
    assert_non_null(display);

    int wanted[] = { GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, GLX_ACCUM_RED_SIZE, 8, None };
    XVisualInfo *visual = glXChooseVisual(display, DefaultScreen(display), wanted);
    assert_non_null(visual);

    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = { .colormap = XCreateColormap(display, root, visual->visual, AllocNone) };
    Window window = XCreateWindow(display, root, 0, 0, TEST_SIZE, TEST_SIZE, 0, visual->depth, InputOutput,
                                  visual->visual, CWColormap | CWBorderPixel, &attributes);
    assert_true(glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True)));
    XFree(visual);
    return 0;
}

static void
operations_combine(void **state)
{
    clear_to(1, 0, 0, 1);
    glAccum(GL_LOAD, 0.5f);
    clear_to(0, 1, 0, 1);
    glAccum(GL_ACCUM, 0.25f);
    glAccum(GL_ADD, 0.25f);
    glAccum(GL_MULT, 0.5f);
    glAccum(GL_RETURN, 2);
    assert_pixel(3, 3, 0.75f, 0.5f, 0.25f, 1);
    assert_gl_error(GL_NO_ERROR);
}

static void
only_the_scissor_box_and_the_mask_apply(void **state)
{
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glClearAccum(0.5f, 0.5f, 0.5f, 1);
    glClear(GL_ACCUM_BUFFER_BIT);
    clear_to(0, 0, 0, 1);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 8, 2);
    glAccum(GL_ADD, 0.5f);
    glScissor(4, 0, 8, 4);
    glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ZERO, GL_ONE);
    glAccum(GL_RETURN, 1);
    glPopAttrib();

    assert_pixel(3, 1, 0, 0, 0, 1);
    assert_pixel(4, 1, 1, 0, 1, 1);
    assert_pixel(4, 2, 0.5f, 0, 0.5f, 1);
    assert_pixel(8, 1, 0.5f, 0, 0.5f, 1);
    assert_pixel(4, 4, 0, 0, 0, 1);
    assert_gl_error(GL_NO_ERROR);
}

static void
a_framebuffer_object_has_none(void **state)
{
    glBindFramebufferEXT(GL_FRAMEBUFFER, 1);
    glAccum(GL_LOAD, 1);
    assert_gl_error(GL_INVALID_OPERATION);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_combine),
        cmocka_unit_test(only_the_scissor_box_and_the_mask_apply),
        cmocka_unit_test(a_framebuffer_object_has_none),
    };
    return cmocka_run_group_tests(tests, open_window, NULL);
}
