/* Display lists, with and without geometry kept on the GPU. */
#include "shapes.h"

static void
kept_geometry_draws_and_leaves_its_last_colour(void **state)
{
    float current[4];

    glNewList(1, GL_COMPILE);
    for (int i = 0; i < 32; i++) {
        glColor3f(i < 16, i >= 16, 0);
        glBegin(GL_POLYGON);
        band(i / 16.0f - 1, (i + 1) / 16.0f - 1);
        glEnd();
    }
    glEndList();
    assert_pixel(LEFT, MIDDLE, 0, 0, 0, 0);
    glCallList(1);
    assert_pixel(LEFT, MIDDLE, 1, 0, 0, 1);
    assert_pixel(RIGHT, MIDDLE, 0, 1, 0, 1);
    glGetFloatv(GL_CURRENT_COLOR, current);
    assert_floats(current, 0, 1, 0, 1);
}

static void
vertices_before_the_first_colour_take_the_callers(void **state)
{
    glNewList(1, GL_COMPILE);
    glBegin(GL_QUADS);
    band(-1, 0);
    glColor3f(0, 1, 0);
    band(0, 1);
    glEnd();
    glEndList();
    glColor3f(0, 0, 1);
    glCallList(1);
    assert_pixel(LEFT, MIDDLE, 0, 0, 1, 1);
    assert_pixel(RIGHT, MIDDLE, 0, 1, 0, 1);
}

static void
a_list_of_vertices_runs_inside_begin(void **state)
{
    glNewList(0x102, GL_COMPILE);
    band(0, 1);
    glEndList();
    glListBase(1);
    glBegin(GL_QUADS);
    glCallLists(1, GL_2_BYTES, (GLubyte[]){ 1, 1 });
    glEnd();
    assert_pixel(RIGHT, MIDDLE, 1, 1, 1, 1);
}

static void
arrays_and_images_are_read_when_recorded(void **state)
{
    float corners[] = { -1, -1, 1, -1, 1, 1, -1, 1 };
    GLubyte texels[] = { 255, 0, 0, 255, 0, 0, 255, 255 };

    glVertexPointer(2, GL_FLOAT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    glNewList(1, GL_COMPILE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glEnable(GL_TEXTURE_2D);
    glDrawArrays(GL_QUADS, 0, 4);
    glEndList();
    corners[2] = corners[4] = -1;
    texels[6] = 0;
    glCallList(1);
    assert_pixel(RIGHT, MIDDLE, 0, 0, 1, 1);
}

static void
errors_wait_for_the_call_and_recursion_ends(void **state)
{
    glNewList(1, GL_COMPILE);
    glMatrixMode(GL_BLEND);
    glCallList(1);
    glEndList();
    assert_gl_error(GL_NO_ERROR);
    glCallList(1);
    assert_gl_error(GL_INVALID_ENUM);
}

static void
sample_shading_and_indexed_queries_wait_for_the_call(void **state)
{
    GLuint query;
    GLint active;
    float share;

    glGenQueries(1, &query);
    glNewList(1, GL_COMPILE);
    glMinSampleShading(0.5f);
    glBeginQueryIndexed(GL_PRIMITIVES_GENERATED, 1, query);
    glEndList();
    glNewList(2, GL_COMPILE);
    glEndQueryIndexed(GL_PRIMITIVES_GENERATED, 1);
    glEndList();
    for (GLuint list = 0; list <= 2; list++) {
        if (list)
            glCallList(list);
        glGetFloatv(GL_MIN_SAMPLE_SHADING_VALUE, &share);
        assert_true(share == (list ? 0.5f : 0));
        glGetQueryIndexediv(GL_PRIMITIVES_GENERATED, 1, GL_CURRENT_QUERY, &active);
        assert_int_equal(active, list == 1 ? query : 0);
    }
}

static void
a_list_that_pushes_current_values_restores_whole_doubles(void **state)
{
    GLdouble values[4];

    glNewList(1, GL_COMPILE);
    glPushAttrib(GL_CURRENT_BIT);
    glVertexAttribL4d(1, 5, 6, 7, 8);
    glPopAttrib();
    glEndList();
    glVertexAttribL4d(1, 1, 2, 3, 4);
    glCallList(1);
    glGetVertexAttribLdv(1, GL_CURRENT_VERTEX_ATTRIB, values);
    assert_memory_equal(values, ((GLdouble[]){ 1, 2, 3, 4 }), sizeof values);
}

static void
ranges_of_names_may_be_huge(void **state)
{
    static const GLuint names[] = { 1, 511, 512, 70000, 1 << 24, INT32_MAX, 1u << 31 };

    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        glNewList(names[i], GL_COMPILE);
        glEndList();
    }
    glDeleteLists(1, INT32_MAX);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_int_equal(glIsList(names[i]), names[i] > INT32_MAX);
    assert_int_equal(glGenLists(INT32_MAX), 0);
    assert_gl_error(GL_OUT_OF_MEMORY);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(kept_geometry_draws_and_leaves_its_last_colour, compat),
        GL_TEST(vertices_before_the_first_colour_take_the_callers, compat),
        GL_TEST(a_list_of_vertices_runs_inside_begin, compat),
        GL_TEST(arrays_and_images_are_read_when_recorded, compat),
        GL_TEST(errors_wait_for_the_call_and_recursion_ends, compat),
        GL_TEST(sample_shading_and_indexed_queries_wait_for_the_call, compat),
        GL_TEST(a_list_that_pushes_current_values_restores_whole_doubles, compat),
        GL_TEST(ranges_of_names_may_be_huge, compat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
