/* Framebuffers, where piglit is silent: the rules of ES, and windows, whose rows run the other way. */
#include "harness.h"

static void
attach_new(GLenum target, GLenum attachment, GLenum format, GLsizei samples, GLsizei size)
{
    GLuint renderbuffer;

    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size, size);
    glFramebufferRenderbuffer(target, attachment, GL_RENDERBUFFER, renderbuffer);
}

static void
bind_new(GLenum target, GLenum format, GLsizei samples)
{
    GLuint framebuffer;

    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(target, framebuffer);
    attach_new(target, GL_COLOR_ATTACHMENT0, format, samples, TEST_SIZE);
}

static void
blit_all(GLbitfield mask)
{
    glBlitFramebuffer(0, 0, TEST_SIZE, TEST_SIZE, 0, 0, TEST_SIZE, TEST_SIZE, mask, GL_NEAREST);
}

static void
clear_rect(GLint x, GLint y, GLsizei width, GLsizei height, const GLfloat *color)
{
    glEnable(GL_SCISSOR_TEST);
    glScissor(x, y, width, height);
    glClearBufferfv(GL_COLOR, 0, color);
    glDisable(GL_SCISSOR_TEST);
}

static void
each_incompleteness_has_its_status(void **state)
{
    static const struct {
        GLenum attachment, format;
        GLsizei samples, size;
        GLenum status;
    } cases[] = {
        { GL_COLOR_ATTACHMENT1, GL_RG16F, 0, 3, GL_FRAMEBUFFER_COMPLETE },
        { GL_COLOR_ATTACHMENT1, GL_RGBA8, 0, 0, GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT },
        { GL_COLOR_ATTACHMENT1, GL_DEPTH_COMPONENT16, 0, 4, GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT },
        { GL_STENCIL_ATTACHMENT, GL_DEPTH_COMPONENT16, 0, 4, GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT },
        { GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 4, 4, GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE },
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bind_new(GL_FRAMEBUFFER, GL_RGBA8, 0);
        attach_new(GL_FRAMEBUFFER, cases[i].attachment, cases[i].format, cases[i].samples, cases[i].size);
        assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), cases[i].status);
        glClear(GL_COLOR_BUFFER_BIT);
        assert_gl_error(i ? GL_INVALID_FRAMEBUFFER_OPERATION : GL_NO_ERROR);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_UNDEFINED);
}

static void
depth_and_stencil_may_be_two_renderbuffers(void **state)
{
    bind_new(GL_FRAMEBUFFER, GL_RGB565, 0);
    attach_new(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 0, TEST_SIZE);
    attach_new(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_STENCIL_INDEX8, 0, TEST_SIZE);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0x5a);

    GLuint both = 0;
    glReadPixels(1, 1, 1, 1, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, &both);
    assert_int_equal(both, 0xffffff5a);
}

static void
es_refuses_what_only_desktop_allows(void **state)
{
    GLfloat pixel[4];

    glDrawBuffers(1, (GLenum[]){ GL_COLOR_ATTACHMENT1 });
    assert_gl_error(GL_INVALID_OPERATION);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, pixel);
    assert_gl_error(GL_INVALID_OPERATION);
    blit_all(GL_COLOR_BUFFER_BIT);
    assert_gl_error(GL_INVALID_OPERATION);
    bind_new(GL_DRAW_FRAMEBUFFER, GL_RGBA8, 4);
    blit_all(GL_COLOR_BUFFER_BIT);
    assert_gl_error(GL_INVALID_OPERATION);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 16, GL_RGBA8UI, 1, 1);
    assert_gl_error(GL_INVALID_OPERATION);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA, 1, 1);
    assert_gl_error(GL_INVALID_ENUM);
}

static void
the_preferred_read_format_is_always_accepted(void **state)
{
    static const GLenum formats[] = { GL_RGB565, GL_RGBA4,      GL_RGB5_A1,      GL_RGB8,
                                      GL_R8,     GL_RGB10_A2,   GL_RG16F,        GL_RG32UI,
                                      GL_R8I,    GL_RGB10_A2UI, GL_SRGB8_ALPHA8, GL_R11F_G11F_B10F };
    GLuint pixel[4];

    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        bind_new(GL_FRAMEBUFFER, formats[i], 0);
        glReadPixels(0, 0, 1, 1, test_integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT),
                     test_integer(GL_IMPLEMENTATION_COLOR_READ_TYPE), pixel);
        assert_gl_error(GL_NO_ERROR);
    }
}

static void
reading_past_the_edge_leaves_those_pixels_alone(void **state)
{
    GLuint pixels[4] = { 1, 2, 3, 4 };

    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){ 1, 1, 1, 1 });
    glReadPixels(-1, TEST_SIZE - 1, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    assert_memory_equal(pixels, ((GLuint[]){ 1, UINT32_MAX, 3, 4 }), sizeof pixels);
}

static void
a_blit_through_a_window_keeps_the_picture_upright(void **state)
{
    static const EGLint wanted[] = { EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                     EGL_OPENGL_BIT,   EGL_RED_SIZE,    8,
                                     EGL_NONE };
    static const EGLint size[] = { EGL_WIDTH, TEST_SIZE, EGL_HEIGHT, TEST_SIZE + 5, EGL_NONE };
    EGLConfig config;
    EGLint count;

    assert_true(eglChooseConfig(test_display(), wanted, &config, 1, &count) && count);
    EGLSurface window = eglCreatePbufferSurface(test_display(), config, size);
    assert_true(eglMakeCurrent(test_display(), window, window, eglGetCurrentContext()));
    clear_rect(0, 0, TEST_SIZE, 4, (GLfloat[]){ 0, 1, 0, 1 });

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){ 0, 0, 1, 1 });
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 2, TEST_SIZE, TEST_SIZE);
    blit_all(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);

    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    assert_pixel(3, 1, 0, 0, 1, 1);
    assert_pixel(3, 2, 0, 1, 0, 1);
    bind_new(GL_DRAW_FRAMEBUFFER, GL_RGBA8, 0);
    blit_all(GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, test_integer(GL_DRAW_FRAMEBUFFER_BINDING));
    assert_pixel(3, 1, 0, 0, 1, 1);
    assert_pixel(3, 3, 0, 1, 0, 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(each_incompleteness_has_its_status, es),
        GL_TEST(depth_and_stencil_may_be_two_renderbuffers, core),
        GL_TEST(es_refuses_what_only_desktop_allows, es),
        GL_TEST(the_preferred_read_format_is_always_accepted, es),
        GL_TEST(reading_past_the_edge_leaves_those_pixels_alone, es),
        GL_TEST(a_blit_through_a_window_keeps_the_picture_upright, core),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
