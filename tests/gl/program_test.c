/* The life of programs: relinking, deletion, uniforms, links on other threads, and binaries. */
#include <glob.h>
#include <sched.h>
#include <stdlib.h>

#include "harness.h"
#include "shaders.h"

static GLint
program_integer(GLuint program, GLenum pname)
{
    GLint value = -1;

    glGetProgramiv(program, pname, &value);
    return value;
}

static void
draw_tinted(GLuint program, float red, float green)
{
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "tint"), red, green, 0, 1);
    test_draw_square();
    assert_pixel(8, 8, red, green, 0, 1);
}

static void
failed_relink_keeps_drawing(void **state)
{
    GLuint program = test_program(PLAIN_VERTEX, TINT_FRAGMENT), shaders[2];
    GLint tint = glGetUniformLocation(program, "tint");

    glGetAttachedShaders(program, 2, NULL, shaders);
    glDetachShader(program, shaders[0]);
    glLinkProgram(program);
    assert_false(program_integer(program, GL_LINK_STATUS));
    assert_true(program_integer(program, GL_INFO_LOG_LENGTH) > 1);
    glUniform4f(tint, 0, 1, 0, 1);
    test_draw_square();
    assert_pixel(8, 8, 0, 1, 0, 1);
}

static void
deleted_names_live_while_in_use(void **state)
{
    GLuint program = test_program(PLAIN_VERTEX, TINT_FRAGMENT), shader;

    glGetAttachedShaders(program, 1, NULL, &shader);
    glDeleteProgram(program);
    glDeleteProgram(program);
    assert_true(program_integer(program, GL_DELETE_STATUS));
    assert_true(glIsShader(shader));
    draw_tinted(program, 1, 1);
    glUseProgram(0);
    assert_false(glIsProgram(program));
    assert_false(glIsShader(shader));
}

static void
uniforms_check_and_convert(void **state)
{
    GLuint program = test_program(PLAIN_VERTEX, "#version 100\nprecision mediump float;"
                                                "uniform float a[3]; uniform bvec2 b; uniform mat2 m;"
                                                "void main() { gl_FragColor = vec4(a[0] + a[2], b, m[1][0]); }");
    GLfloat floats[4] = { 0 };
    GLint ints[2] = { 0 };

    glUniform1fv(glGetUniformLocation(program, "a[2]"), 3, (GLfloat[]){ 0.25f, 9, 9 });
    glUniform2f(glGetUniformLocation(program, "b"), -0.0f, 0.1f);
    glUniformMatrix2fv(glGetUniformLocation(program, "m"), 1, GL_TRUE, (GLfloat[]){ 0, 0.5f, 0.75f, 0 });
    test_draw_square();
    assert_pixel(8, 8, 0.25f, 0, 1, 0.5f);

    glGetUniformiv(program, glGetUniformLocation(program, "b"), ints);
    assert_memory_equal(ints, ((GLint[]){ 0, 1 }), sizeof ints);
    glGetUniformfv(program, glGetUniformLocation(program, "m"), floats);
    assert_memory_equal(floats, ((GLfloat[]){ 0, 0.75f, 0.5f, 0 }), sizeof floats);

    assert_int_equal(glGetUniformLocation(program, "a[3]"), -1);
    assert_int_equal(glGetUniformLocation(program, "a[01]"), -1);
    assert_int_equal(glGetUniformLocation(program, "b[0]"), -1);
    glUniform1i(glGetUniformLocation(program, "a"), 1);
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
uniforms_reach_a_program_that_fixed_function_completes(void **state)
{
    GLuint program = test_program(NULL, "uniform vec4 tint; void main() { gl_FragColor = tint; }");

    draw_tinted(program, 1, 0);
    glEnable(GL_LIGHTING);
    draw_tinted(program, 0, 1);
}

static size_t
thread_count(void)
{
    glob_t threads;

    assert_int_equal(glob("/proc/self/task/*", 0, NULL, &threads), 0);
    size_t count = threads.gl_pathc;
    globfree(&threads);
    return count;
}

static void
links_finish_on_other_threads(void **state)
{
    GLuint programs[12];

    glMaxShaderCompilerThreadsKHR(0);
    glLinkProgram(programs[0] = test_unlinked_program(PLAIN_VERTEX, NULL, TINT_FRAGMENT));
    assert_true(program_integer(programs[0], GL_COMPLETION_STATUS_KHR));

    size_t threads = thread_count();
    glMaxShaderCompilerThreadsKHR(4);
    for (int i = 0; i < 12; i++)
        glLinkProgram(programs[i] = test_unlinked_program(PLAIN_VERTEX, NULL, TINT_FRAGMENT));
    assert_in_range(thread_count(), threads + 1, threads + 4);
    glDeleteProgram(programs[11]);
    draw_tinted(programs[10], 1, 0);
    while (!program_integer(programs[9], GL_COMPLETION_STATUS_KHR))
        sched_yield();
    draw_tinted(programs[9], 0, 1);
}

static char *
binary_of(GLuint program, GLsizei *length, GLenum *format)
{
    GLint size = program_integer(program, GL_PROGRAM_BINARY_LENGTH);
    char *binary = malloc(size);

    glGetProgramBinary(program, size, length, format, binary);
    assert_int_equal(*length, size);
    return binary;
}

static void
check_binary(GLuint original)
{
    GLsizei length = 0;
    GLenum format = 0;
    GLuint copy = glCreateProgram();
    char *binary = binary_of(original, &length, &format);

    for (GLsizei at = 0; at < length; at += 7) {
        binary[at] ^= 4;
        glProgramBinary(copy, format, binary, length);
        assert_false(program_integer(copy, GL_LINK_STATUS));
        binary[at] ^= 4;
        glProgramBinary(copy, format, binary, at);
        assert_false(program_integer(copy, GL_LINK_STATUS));
    }
    assert_gl_error(GL_NO_ERROR);
    glProgramBinary(copy, format + 1, binary, length);
    assert_gl_error(GL_INVALID_ENUM);

    glProgramBinary(copy, format, binary, length);
    free(binary);
    draw_tinted(copy, 1, 0);
}

static void
binaries_load_unless_damaged(void **state)
{
    check_binary(test_program(PLAIN_VERTEX, TINT_FRAGMENT));
}

static void
fixed_function_completes_a_binary(void **state)
{
    check_binary(test_program(NULL, "uniform vec4 tint; void main() { gl_FragColor = tint; }"));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(failed_relink_keeps_drawing, es),
        GL_TEST(deleted_names_live_while_in_use, core),
        GL_TEST(uniforms_check_and_convert, es),
        GL_TEST(uniforms_reach_a_program_that_fixed_function_completes, compat),
        GL_TEST(links_finish_on_other_threads, es),
        GL_TEST(binaries_load_unless_damaged, es),
        GL_TEST(fixed_function_completes_a_binary, compat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
