/* Statistics, overflows, results in buffers, and conditions. */
#include "harness.h"
#include "shaders.h"

static GLuint
begin_query(GLenum target)
{
    GLuint query;

    glGenQueries(1, &query);
    glBeginQuery(target, query);
    return query;
}

static GLuint
end_query(GLenum target, GLuint query)
{
    GLuint result = ~0u;

    glEndQuery(target);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    return result;
}

static void
statistics_count_draws_and_not_clears(void **state)
{
    static const struct {
        GLenum target;
        GLuint least, most;
    } counts[] = {
        { GL_VERTICES_SUBMITTED, 4, 4 },
        { GL_PRIMITIVES_SUBMITTED, 2, 2 },
        { GL_VERTEX_SHADER_INVOCATIONS, 4, 6 },
        { GL_GEOMETRY_SHADER_INVOCATIONS, 0, 0 },
        { GL_CLIPPING_INPUT_PRIMITIVES, 2, 2 },
        { GL_CLIPPING_OUTPUT_PRIMITIVES, 2, 2 },
        { GL_FRAGMENT_SHADER_INVOCATIONS, TEST_SIZE * TEST_SIZE, TEST_SIZE * (TEST_SIZE + 2) },
    };

    test_program(PLAIN_VERTEX, TINT_FRAGMENT);
    for (unsigned i = 0; i < sizeof counts / sizeof counts[0]; i++) {
        GLuint query = begin_query(counts[i].target);

        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        test_draw_square();
        glFlush();
        glClear(GL_COLOR_BUFFER_BIT);
        assert_in_range(end_query(counts[i].target, query), counts[i].least, counts[i].most);
    }
}

static void
restarted_fans_and_loops_submit_each_vertex_once(void **state)
{
    static const GLubyte indices[] = { 0, 1, 2, 3, 255, 3, 2, 1, 0 };
    static const GLenum modes[] = { GL_TRIANGLE_FAN, GL_LINE_LOOP };
    GLuint buffer;

    test_program(PLAIN_VERTEX, TINT_FRAGMENT);
    test_draw_square();
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(255);
    for (unsigned i = 0; i < sizeof modes / sizeof modes[0]; i++) {
        GLuint query = begin_query(GL_VERTICES_SUBMITTED);

        glDrawElements(modes[i], sizeof indices, GL_UNSIGNED_BYTE, NULL);
        assert_int_equal(end_query(GL_VERTICES_SUBMITTED, query), 8);
    }
}

/* Whether a clear gets through. */
static bool
condition_holds(GLuint query, GLenum mode)
{
    GLubyte pixel[4];

    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glClearColor(1, 1, 1, 1);
    glBeginConditionalRender(query, mode);
    glClear(GL_COLOR_BUFFER_BIT);
    glEndConditionalRender();
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    return pixel[0];
}

static void
conditions_hold_before_and_after_the_result_is_read(void **state)
{
    test_program(PLAIN_VERTEX, TINT_FRAGMENT);
    for (unsigned round = 0; round < 4; round++) {
        GLuint query = begin_query(GL_SAMPLES_PASSED);

        if (round & 1)
            test_draw_square();
        if (round & 2)
            end_query(GL_SAMPLES_PASSED, query);
        else
            glEndQuery(GL_SAMPLES_PASSED);
        assert_int_equal(condition_holds(query, GL_QUERY_WAIT), round & 1);
        assert_int_equal(condition_holds(query, GL_QUERY_WAIT_INVERTED), !(round & 1));
    }
}

static void
an_overflow_is_noticed(void **state)
{
    GLuint program = test_unlinked_program(PLAIN_VERTEX, NULL, TINT_FRAGMENT);

    glTransformFeedbackVaryings(program, 1, (const char *[]){ "gl_Position" }, GL_INTERLEAVED_ATTRIBS);
    test_link(program);
    for (unsigned round = 0; round < 4; round++) {
        GLenum target = round & 2 ? GL_TRANSFORM_FEEDBACK_OVERFLOW : GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW;
        GLuint query = begin_query(target), overflows = round & 1;

        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                         test_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, (6 - overflows) * 16, NULL));
        glBeginTransformFeedback(GL_TRIANGLES);
        test_draw_square();
        glEndTransformFeedback();
        glEndQuery(target);
        assert_int_equal(condition_holds(query, GL_QUERY_WAIT), overflows);
    }
}

static void
results_go_to_a_bound_buffer(void **state)
{
    GLuint words[4] = { 7, 7, 7, 7 }, query = begin_query(GL_SAMPLES_PASSED);

    test_program(PLAIN_VERTEX, TINT_FRAGMENT);
    test_draw_square();
    glEndQuery(GL_SAMPLES_PASSED);
    test_buffer(GL_QUERY_BUFFER, sizeof words, words);
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, NULL);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, (GLuint *)8);
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, (GLuint64 *)12);
    assert_gl_error(GL_INVALID_OPERATION);
    glGetBufferSubData(GL_QUERY_BUFFER, 0, sizeof words, words);
    assert_memory_equal(words, ((GLuint[]){ TEST_SIZE * TEST_SIZE, 0, 1, 7 }), sizeof words);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(statistics_count_draws_and_not_clears, core),
        GL_TEST(restarted_fans_and_loops_submit_each_vertex_once, core),
        GL_TEST(conditions_hold_before_and_after_the_result_is_read, core),
        GL_TEST(an_overflow_is_noticed, core),
        GL_TEST(results_go_to_a_bound_buffer, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
