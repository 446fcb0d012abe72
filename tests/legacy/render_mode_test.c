/* Selection and feedback. */
#include "shapes.h"

static void
selection_reports_what_survives_clipping_and_culling(void **state)
{
    GLuint hits[16];

    glSelectBuffer(16, hits);
    glRenderMode(GL_SELECT);
    glEnable(GL_CULL_FACE);
    glPushName(1);
    glRectf(2, 2, 3, 3);
    glLoadName(2);
    glRectf(1, -1, -1, 1);
    glLoadName(3);
    glRectf(-5, -5, 5, 5);
    assert_int_equal(glRenderMode(GL_RENDER), 1);
    assert_int_equal(hits[0], 1);
    assert_in_range(hits[1], 0x7fff0000, 0x80010000);
    assert_int_equal(hits[3], 3);
    assert_pixel(MIDDLE, MIDDLE, 0, 0, 0, 0);
}

static void
feedback_gives_clipped_window_coordinates(void **state)
{
    static const float ends[] = { 0, 0, 3, 0 };
    float values[16];

    glFeedbackBuffer(16, GL_2D, values);
    glRenderMode(GL_FEEDBACK);
    glPassThrough(7);
    glVertexPointer(2, GL_FLOAT, 0, ends);
    glEnableClientState(GL_VERTEX_ARRAY);
    glDrawArrays(GL_LINES, 0, 2);
    assert_int_equal(glRenderMode(GL_RENDER), 7);
    assert_floats(values, GL_PASS_THROUGH_TOKEN, 7, GL_LINE_RESET_TOKEN, MIDDLE, MIDDLE, TEST_SIZE, MIDDLE);
}

static void
a_vertex_shader_places_the_raster_position_and_what_is_selected(void **state)
{
    GLuint program = test_program("uniform vec4 shift; void main() { gl_Position = ftransform() + shift;"
                                  "gl_FrontColor = gl_Color.bgra * 2.0; }",
                                  "void main() { gl_FragColor = gl_Color; }");
    GLuint hits[4];
    float values[4];

    glUniform4f(glGetUniformLocation(program, "shift"), -3, 0, 0, 0);
    glTranslatef(0.5f, 0, 0);
    glColor3f(0.25f, 0, 1);
    glRasterPos2f(2.5f, 0);
    glGetFloatv(GL_CURRENT_RASTER_POSITION, values);
    assert_floats(values, MIDDLE, MIDDLE, 0.5f, 1);
    glGetFloatv(GL_CURRENT_RASTER_COLOR, values);
    assert_floats(values, 1, 0, 0.5f, 1);

    glSelectBuffer(4, hits);
    for (int x = 0; x <= 2; x += 2) {
        glRenderMode(GL_SELECT);
        glRecti(x - 1, 0, x + 1, 1);
        assert_int_equal(glRenderMode(GL_RENDER), x == 2);
    }
}

static void
a_full_buffer_is_reported_and_not_overrun(void **state)
{
    float values[4] = { [3] = 42 };

    glFeedbackBuffer(3, GL_3D, values);
    glRenderMode(GL_FEEDBACK);
    glRectf(-1, -1, 1, 1);
    assert_int_equal(glRenderMode(GL_RENDER), -1);
    assert_floats(values + 3, 42);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(selection_reports_what_survives_clipping_and_culling, compat),
        GL_TEST(feedback_gives_clipped_window_coordinates, compat),
        GL_TEST(a_vertex_shader_places_the_raster_position_and_what_is_selected, compat),
        GL_TEST(a_full_buffer_is_reported_and_not_overrun, compat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
