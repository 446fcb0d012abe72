/* What becomes of a context after an endless shader hangs the GPU. */
#include <string.h>

#include "harness.h"
#include "shaders.h"

#define LOOPING_FRAGMENT                                      \
    "#version 100\nuniform mediump float step; void main() {" \
    "mediump float sum = gl_FragCoord.z; while (sum < 1.0) sum += step; gl_FragColor = vec4(sum); }"

static void
count_resets(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *text,
             const void *count)
{
    *(int *)count +=
        type == GL_DEBUG_TYPE_ERROR && (strstr(text, "hang") || strstr(text, "hung") || strstr(text, "reset"));
}

static void
draw_loop(float step)
{
    glUniform1f(glGetUniformLocation(test_program(PLAIN_VERTEX, LOOPING_FRAGMENT), "step"), step);
    glViewport(0, 0, 1, 1);
    test_draw_square();
    glFinish();
}

static void
plain_context_is_told_and_carries_on(void **state)
{
    static int resets;

    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(count_resets, &resets);
    draw_loop(0);
    assert_true(resets > 0);
    assert_int_equal(glGetGraphicsResetStatusKHR(), GL_NO_ERROR);
    draw_loop(0.25f);
    assert_pixel(0, 0, 1, 1, 1, 1);
}

static void
robust_share_group_is_lost_and_a_new_one_works(void **state)
{
    static const EGLint robust[] = { EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR, EGL_LOSE_CONTEXT_ON_RESET,
                                     EGL_NONE };

    test_enter(test_create_context(TEST_CORE, EGL_NO_CONTEXT, robust));
    EGLContext sharer = test_create_context(TEST_CORE, eglGetCurrentContext(), robust);
    assert_int_equal(glGetGraphicsResetStatus(), GL_NO_ERROR);
    draw_loop(0);
    assert_int_equal(glGetGraphicsResetStatus(), GL_GUILTY_CONTEXT_RESET);
    assert_int_equal(glGetGraphicsResetStatus(), GL_NO_ERROR);
    assert_gl_error(GL_CONTEXT_LOST);
    assert_int_equal(glCreateProgram(), 0);
    assert_int_equal(test_leave(), GL_CONTEXT_LOST);

    assert_true(eglMakeCurrent(test_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, sharer));
    assert_int_equal(glGetGraphicsResetStatus(), GL_INNOCENT_CONTEXT_RESET);
    assert_int_equal(test_leave(), GL_CONTEXT_LOST);

    test_enter(test_create_context(TEST_CORE, EGL_NO_CONTEXT, robust));
    draw_loop(0.25f);
    assert_pixel(0, 0, 1, 1, 1, 1);
    assert_int_equal(test_leave(), GL_NO_ERROR);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(plain_context_is_told_and_carries_on, es),
        cmocka_unit_test(robust_share_group_is_lost_and_a_new_one_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
