/* Batched immediate mode, evaluators and the attribute stacks. */
#include "shapes.h"

static void
a_later_colour_leaves_batched_vertices_alone(void **state)
{
    glColor3f(1, 0, 0);
    glBegin(GL_QUADS);
    band(-1, 0);
    glEnd();
    glColor3ub(0, 255, 0);
    glBegin(GL_QUADS);
    band(0, 1);
    glEnd();
    glColor3f(0, 0, 1);
    assert_pixel(LEFT, MIDDLE, 1, 0, 0, 1);
    assert_pixel(RIGHT, MIDDLE, 0, 1, 0, 1);
}

static void
an_unfinished_primitive_does_not_join_the_next(void **state)
{
    glBegin(GL_QUADS);
    glVertex2f(-1, -1);
    glVertex2f(-1, 1);
    glEnd();
    glBegin(GL_QUADS);
    band(0, 1);
    glEnd();
    assert_pixel(LEFT, MIDDLE, 0, 0, 0, 0);
    assert_pixel(RIGHT, MIDDLE, 1, 1, 1, 1);
}

static void
a_state_change_draws_the_batch_first(void **state)
{
    glRectf(-1, -1, 0, 1);
    glTranslatef(1, 0, 0);
    glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
    glRecti(-1, -1, 0, 1);
    assert_pixel(LEFT, MIDDLE, 1, 1, 1, 1);
    assert_pixel(RIGHT, MIDDLE, 1, 0, 0, 1);
}

static void
misplaced_calls_raise_errors(void **state)
{
    glEnd();
    assert_gl_error(GL_INVALID_OPERATION);
    glBegin(GL_POINTS);
    glLoadIdentity();
    glEnd();
    assert_gl_error(GL_INVALID_OPERATION);
    glPopMatrix();
    assert_gl_error(GL_STACK_UNDERFLOW);
    glLightf(GL_LIGHT0, GL_POSITION, 1);
    assert_gl_error(GL_INVALID_ENUM);
}

static void
a_surface_map_gives_position_colour_and_normal(void **state)
{
    static const float corners[2][2][3] = { { { -1, -1, 0 }, { -1, 1, 0 } }, { { 0, -1, 0 }, { 0, 1, 0 } } };
    static const float green[4] = { 0, 1, 0, 1 };
    float current[4];

    glMap2f(GL_MAP2_VERTEX_3, 0, 1, 6, 2, 0, 1, 3, 2, corners[0][0]);
    glMap2f(GL_MAP2_COLOR_4, 0, 1, 4, 1, 0, 1, 4, 1, green);
    glMapGrid2f(3, 0, 1, 3, 0, 1);
    glNormal3f(1, 0, 0);
    const GLenum switches[] = { GL_MAP2_VERTEX_3, GL_MAP2_COLOR_4, GL_AUTO_NORMAL,
                                GL_LIGHTING,      GL_LIGHT0,       GL_COLOR_MATERIAL };
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++)
        glEnable(switches[i]);
    glEvalMesh2(GL_FILL, 0, 3, 0, 3);
    assert_pixel(LEFT, MIDDLE, 0, 1, 0, 1);
    assert_pixel(RIGHT, MIDDLE, 0, 0, 0, 0);
    glGetFloatv(GL_CURRENT_COLOR, current);
    assert_floats(current, 1, 1, 1, 1);
}

static void
popping_restores_only_the_pushed_groups(void **state)
{
    glPushAttrib(GL_ENABLE_BIT | GL_CURRENT_BIT);
    glColor3f(1, 0, 0);
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT3);
    glEnable(GL_TEXTURE_2D);
    glDepthFunc(GL_GREATER);
    glRectf(-1, -1, 0, 1);
    glPopAttrib();
    glRectf(0, -1, 1, 1);
    assert_false(glIsEnabled(GL_LIGHT3) || glIsEnabled(GL_TEXTURE_2D));
    assert_int_equal(test_integer(GL_DEPTH_FUNC), GL_GREATER);
    assert_pixel(LEFT, MIDDLE, 0.04f, 0.04f, 0.04f, 1);
    assert_pixel(RIGHT, MIDDLE, 1, 1, 1, 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(a_later_colour_leaves_batched_vertices_alone, compat),
        GL_TEST(an_unfinished_primitive_does_not_join_the_next, compat),
        GL_TEST(a_state_change_draws_the_batch_first, compat),
        GL_TEST(misplaced_calls_raise_errors, compat),
        GL_TEST(a_surface_map_gives_position_colour_and_normal, compat),
        GL_TEST(popping_restores_only_the_pushed_groups, compat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
