/* Bad calls give the error that OpenGL ES 3.0 names, and change nothing. */
#include <stdlib.h>

#include "harness.h"
#include "shaders.h"

#define assert_raises(error, call) \
    do {                           \
        call;                      \
        assert_gl_error(error);    \
    } while (0)

static void
buffers(void **state)
{
    assert_raises(GL_INVALID_OPERATION, glBufferData(GL_ARRAY_BUFFER, 4, NULL, GL_STATIC_DRAW));
    assert_raises(GL_INVALID_ENUM, glBindBuffer(GL_TEXTURE_BUFFER, 1));

    GLuint buffer = test_buffer(GL_ARRAY_BUFFER, 16, "fifteen letters");
    assert_raises(GL_INVALID_VALUE, glBufferSubData(GL_ARRAY_BUFFER, 13, 4, "four"));
    assert_raises(GL_INVALID_VALUE, glBufferSubData(GL_ARRAY_BUFFER, INTPTR_MAX, 4, "four"));
    assert_raises(GL_INVALID_ENUM, glBufferData(GL_ARRAY_BUFFER, 4, NULL, GL_STREAM_COPY + 1));
    assert_raises(GL_INVALID_VALUE, glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 0, 4, 8));
    assert_raises(GL_INVALID_VALUE, glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 1, 4));
    assert_raises(GL_INVALID_OPERATION, glMapBufferRange(GL_ARRAY_BUFFER, 0, 0, GL_MAP_READ_BIT));
    assert_raises(GL_INVALID_OPERATION,
                  glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_READ_BIT | GL_MAP_UNSYNCHRONIZED_BIT));
    assert_raises(GL_INVALID_OPERATION, glUnmapBuffer(GL_ARRAY_BUFFER));

    const char *mapped = glMapBufferRange(GL_ARRAY_BUFFER, 0, 16, GL_MAP_READ_BIT);
    assert_raises(GL_INVALID_OPERATION, glBufferSubData(GL_ARRAY_BUFFER, 0, 4, "four"));
    assert_raises(GL_INVALID_OPERATION, glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, 4));
    assert_string_equal(mapped, "fifteen letters");
    assert_raises(GL_OUT_OF_MEMORY, glBufferData(GL_ARRAY_BUFFER, INTPTR_MAX, NULL, GL_STATIC_DRAW));
}

static void
draws(void **state)
{
    GLuint name;

    assert_raises(GL_NO_ERROR, glDrawArrays(GL_POINTS, 0, 1));
    assert_raises(GL_INVALID_ENUM, glDrawArrays(GL_QUADS, 0, 4));
    assert_raises(GL_INVALID_ENUM, glDrawArrays(GL_LINES_ADJACENCY, 0, 4));
    assert_raises(GL_INVALID_VALUE, glDrawArraysInstanced(GL_POINTS, 0, 1, -1));
    assert_raises(GL_INVALID_ENUM, glDrawElements(GL_POINTS, 1, GL_FLOAT, NULL));
    assert_raises(GL_INVALID_VALUE, glDrawRangeElements(GL_POINTS, 1, 0, 1, GL_UNSIGNED_BYTE, ""));
    assert_raises(GL_INVALID_ENUM, glVertexAttribPointer(0, 4, GL_DOUBLE, GL_FALSE, 0, NULL));
    assert_raises(GL_INVALID_VALUE, glVertexAttribPointer(0, GL_BGRA, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL));
    assert_raises(GL_INVALID_OPERATION, glVertexAttribPointer(0, 3, GL_INT_2_10_10_10_REV, GL_TRUE, 0, NULL));

    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    assert_raises(GL_INVALID_OPERATION, glVertexAttribPointer(0, 1, GL_BYTE, GL_FALSE, 0, ""));
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    assert_raises(GL_INVALID_FRAMEBUFFER_OPERATION, glDrawArrays(GL_POINTS, 0, 0));
    assert_raises(GL_NO_ERROR, test_integer(GL_STENCIL_REF));
}

static void
programs(void **state)
{
    GLuint shader = glCreateShader(GL_VERTEX_SHADER), unlinked = glCreateProgram();

    assert_raises(GL_INVALID_ENUM, glCreateShader(GL_GEOMETRY_SHADER));
    assert_raises(GL_INVALID_OPERATION, glUseProgram(shader));
    assert_raises(GL_INVALID_OPERATION, glUseProgram(unlinked));
    assert_raises(GL_INVALID_VALUE, glUseProgram(1000));
    assert_raises(GL_INVALID_OPERATION, glUniform1f(-1, 0));
    assert_raises(GL_INVALID_OPERATION, glGetUniformLocation(unlinked, "tint"));
    assert_raises(GL_INVALID_OPERATION, glBindAttribLocation(unlinked, 0, "gl_Position"));

    GLuint program =
        test_program(PLAIN_VERTEX, "#version 100\nuniform sampler2D a; uniform samplerCube b; void main() {"
                                   "gl_FragColor = texture2D(a, vec2(0)) + textureCube(b, vec3(1)); }");
    GLint cube = glGetUniformLocation(program, "b");
    assert_raises(GL_INVALID_OPERATION, glAttachShader(program, shader));
    assert_raises(GL_INVALID_OPERATION, glUniform1f(cube, 1));
    assert_raises(GL_INVALID_VALUE, glUniform1i(cube, -1));
    assert_raises(GL_INVALID_OPERATION, test_draw_square());
    glUniform1i(cube, 1);
    assert_raises(GL_NO_ERROR, test_draw_square());
}

static void
queries_and_syncs(void **state)
{
    GLuint queries[2], result;

    glGenQueries(2, queries);
    assert_raises(GL_INVALID_ENUM, glBeginQuery(GL_SAMPLES_PASSED, queries[0]));
    assert_raises(GL_INVALID_OPERATION, glBeginQuery(GL_ANY_SAMPLES_PASSED, 1000));
    glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[0]);
    assert_raises(GL_INVALID_OPERATION, glBeginQuery(GL_ANY_SAMPLES_PASSED_CONSERVATIVE, queries[1]));
    assert_raises(GL_INVALID_OPERATION, glEndQuery(GL_ANY_SAMPLES_PASSED_CONSERVATIVE));
    assert_raises(GL_INVALID_OPERATION, glGetQueryObjectuiv(queries[0], GL_QUERY_RESULT, &result));
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    assert_raises(GL_INVALID_OPERATION, glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, queries[0]));

    GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    assert_raises(GL_INVALID_VALUE, glWaitSync(sync, 0, 1));
    glDeleteSync(sync);
    assert_raises(GL_INVALID_VALUE, assert_int_equal(glClientWaitSync(sync, 0, 0), GL_WAIT_FAILED));
}

static void
transform_feedback(void **state)
{
    GLuint program = test_unlinked_program(PLAIN_VERTEX, NULL, TINT_FRAGMENT);

    glTransformFeedbackVaryings(program, 1, &(const char *){ "gl_Position" }, GL_SEPARATE_ATTRIBS);
    test_link(program);
    assert_raises(GL_INVALID_OPERATION, glBeginTransformFeedback(GL_POINTS));
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, test_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 64, NULL));
    glBeginTransformFeedback(GL_LINES);
    assert_raises(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 2));
    assert_raises(GL_INVALID_OPERATION, glDrawElements(GL_LINES, 2, GL_UNSIGNED_BYTE, "\0"));
    assert_raises(GL_NO_ERROR, glDrawArrays(GL_LINES, 0, 4));
    assert_raises(GL_INVALID_OPERATION, glDrawArrays(GL_LINES, 0, 2));
    assert_raises(GL_INVALID_OPERATION, glUseProgram(0));
    glPauseTransformFeedback();
    assert_raises(GL_NO_ERROR, glDrawArrays(GL_LINE_STRIP, 0, 2));
    assert_raises(GL_INVALID_OPERATION, glLinkProgram(program));
    assert_raises(GL_NO_ERROR, glUseProgram(0));
    assert_raises(GL_INVALID_OPERATION, glResumeTransformFeedback());
}

static void
robust_queries_stay_inside_their_buffers(void **state)
{
    GLuint program = test_program(PLAIN_VERTEX, TINT_FRAGMENT);
    GLint tint = glGetUniformLocation(program, "tint");
    GLfloat values[4] = { 0 };
    GLuint pixels[2] = { 1, 1 };

    glUniform4f(tint, 1, 2, 3, 4);
    assert_raises(GL_INVALID_OPERATION, glGetnUniformfvEXT(program, tint, sizeof values - 1, values));
    assert_true(values[0] == 0);
    assert_raises(GL_NO_ERROR, glGetnUniformfvKHR(program, tint, sizeof values, values));
    assert_true(values[3] == 4);
    assert_raises(GL_INVALID_OPERATION, glReadnPixelsKHR(0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, 7, pixels));
    assert_int_equal(pixels[0], 1);
    assert_raises(GL_NO_ERROR, glReadnPixelsEXT(0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, 8, pixels));
    assert_int_equal(pixels[1], 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(buffers, es),
        GL_TEST(draws, es),
        GL_TEST(programs, es),
        GL_TEST(queries_and_syncs, es),
        GL_TEST(transform_feedback, es),
        GL_TEST(robust_queries_stay_inside_their_buffers, es),
    };
    /* Later versions allow several of these calls. */
    setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", true);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
