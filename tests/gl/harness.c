/* What tests of the GL API share: a surfaceless EGL context with a small framebuffer, programs and probes. */
#include "harness.h"

#include <math.h>
#include <stdlib.h>

/* ivy-check runs one test at a time, which this release of cmocka can be told only by a call. */
static __attribute__((constructor)) void
choose_tests(void)
{
    cmocka_set_test_filter(getenv("CMOCKA_TEST_FILTER"));
}

EGLDisplay
test_display(void)
{
    static EGLDisplay display;

    if (!display) {
        display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
        assert_true(eglInitialize(display, NULL, NULL));
    }
    return display;
}

EGLContext
test_create_context(enum test_api api, EGLContext share, const EGLint *more)
{
    EGLint attributes[32] = { EGL_CONTEXT_MAJOR_VERSION, api == TEST_ES1 ? 1 : 3, EGL_CONTEXT_MINOR_VERSION,
                              api >= TEST_ES ? 0 : 3 };
    EGLint *next = attributes + 4;
    EGLDisplay display = test_display();

    if (api < TEST_ES) {
        *next++ = EGL_CONTEXT_OPENGL_PROFILE_MASK;
        *next++ = api == TEST_CORE ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    }
    for (; more && *more != EGL_NONE; more += 2) {
        *next++ = more[0];
        *next++ = more[1];
    }
    *next = EGL_NONE;

    assert_true(eglBindAPI(api >= TEST_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, share, attributes);
    assert_non_null(context);
    return context;
}

static void
attach_renderbuffer(GLenum attachment, GLenum format)
{
    GLuint renderbuffer;

    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, TEST_SIZE, TEST_SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

void
test_enter(EGLContext context)
{
    GLuint name;

    assert_true(eglMakeCurrent(test_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    glViewport(0, 0, TEST_SIZE, TEST_SIZE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    if (epoxy_is_desktop_gl() && test_integer(GL_CONTEXT_PROFILE_MASK) == GL_CONTEXT_CORE_PROFILE_BIT) {
        glGenVertexArrays(1, &name);
        glBindVertexArray(name);
    }
}

GLenum
test_leave(void)
{
    EGLContext context = eglGetCurrentContext();
    GLenum error = glGetError();

    eglMakeCurrent(test_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(test_display(), context);
    return error;
}

static int
set_up(enum test_api api)
{
    test_enter(test_create_context(api, EGL_NO_CONTEXT, NULL));
    return 0;
}

int
test_set_up_compat(void **state)
{
    return set_up(TEST_COMPAT);
}

int
test_set_up_core(void **state)
{
    return set_up(TEST_CORE);
}

int
test_set_up_es(void **state)
{
    return set_up(TEST_ES);
}

int
test_tear_down(void **state)
{
    assert_int_equal(test_leave(), GL_NO_ERROR);
    return 0;
}

static void
attach_shader(GLuint program, GLenum type, const char *source)
{
    if (!source)
        return;

    GLuint shader = glCreateShader(type);
    GLint compiled = 0;
    char log[2048] = "";
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!compiled)
        fail_msg("%s", log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint
test_unlinked_program(const char *vertex, const char *geometry, const char *fragment)
{
    GLuint program = glCreateProgram();

    attach_shader(program, GL_VERTEX_SHADER, vertex);
    attach_shader(program, GL_GEOMETRY_SHADER, geometry);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment);
    glBindAttribLocation(program, 0, "position");
    return program;
}

GLuint
test_link(GLuint program)
{
    GLint linked = 0;
    char log[2048] = "";

    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        fail_msg("%s", log);
    glUseProgram(program);
    return program;
}

GLuint
test_program(const char *vertex, const char *fragment)
{
    return test_link(test_unlinked_program(vertex, NULL, fragment));
}

GLuint
test_buffer(GLenum target, GLsizeiptr size, const void *data)
{
    GLuint buffer;

    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_STATIC_DRAW);
    return buffer;
}

void
test_draw_square(void)
{
    static const float corners[] = { -1, -1, 1, -1, -1, 1, 1, 1 };
    GLuint buffer = test_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);

    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisableVertexAttribArray(0);
    glDeleteBuffers(1, &buffer);
}

GLint
test_integer(GLenum pname)
{
    GLint values[16] = { -1 };

    glGetIntegerv(pname, values);
    return values[0];
}

void
test_check_pixel(int x, int y, const float expected[4], const char *file, int line)
{
    GLubyte pixel[4] = { 0x55, 0x55, 0x55, 0x55 };

    glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    for (int i = 0; i < 4; i++) {
        if (!(fabsf(pixel[i] - 255 * expected[i]) <= 2)) {
            print_error("pixel (%d, %d) is %.3f %.3f %.3f %.3f, not %.3f %.3f %.3f %.3f\n", x, y, pixel[0] / 255.0,
                        pixel[1] / 255.0, pixel[2] / 255.0, pixel[3] / 255.0, expected[0], expected[1], expected[2],
                        expected[3]);
            _fail(file, line);
        }
    }
}
