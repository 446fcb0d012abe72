/* The vendors' extensions that games of the fixed-function years use. */
#include "shapes.h"

static void
fill(void)
{
    glBegin(GL_QUADS);
    band(-1, 1);
    glEnd();
}

static void
set_combiner(GLenum mode, GLenum function, const GLenum *sources, unsigned count)
{
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, (GLint)mode);
    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, (GLint)function);
    for (unsigned i = 0; i < count; i++) {
        glTexEnvi(GL_TEXTURE_ENV, GL_SRC0_RGB + i, (GLint)sources[i]);
        glTexEnvi(GL_TEXTURE_ENV, GL_OPERAND0_RGB + i, GL_SRC_COLOR);
    }
    fill();
}

static void
combiners_take_three_and_four_arguments(void **state)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_FLOAT, (float[]){ 1, 0.5f, 0.5f, 1 });
    glEnable(GL_TEXTURE_2D);
    glColor3f(0.75f, 0.5f, 1);
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, (float[]){ 0.25f, 0.25f, 0.25f, 1 });
    set_combiner(GL_COMBINE, GL_MODULATE_SUBTRACT_ATI, (GLenum[]){ GL_TEXTURE, GL_CONSTANT, GL_PREVIOUS }, 3);
    assert_pixel(0, 0, 0.5f, 0, 0.25f, 1);
    set_combiner(GL_COMBINE4_NV, GL_ADD, (GLenum[]){ GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT, GL_ONE }, 4);
    assert_pixel(0, 0, 1, 0.5f, 0.75f, 1);
    glTexEnvi(GL_TEXTURE_ENV, GL_RGB_SCALE, 2);
    set_combiner(GL_COMBINE, GL_DOT3_RGBA_EXT, (GLenum[]){ GL_TEXTURE, GL_PREVIOUS }, 2);
    assert_pixel(0, 0, 0.5f, 0.5f, 0.5f, 0.5f);
}

static void
radial_fog_measures_from_the_eye(void **state)
{
    glEnable(GL_FOG);
    glFogi(GL_FOG_MODE, GL_LINEAR);
    glFogf(GL_FOG_END, 2 * (float)M_SQRT2);
    glFogi(GL_FOG_DISTANCE_MODE_NV, GL_EYE_RADIAL_NV);
    fill();
    assert_pixel(MIDDLE, MIDDLE, 0.5f, 0.5f, 0.5f, 1);
}

static void
the_active_back_face_counts_only_while_enabled(void **state)
{
    glEnable(GL_STENCIL_TEST);
    glFrontFace(GL_CW);
    glActiveStencilFaceEXT(GL_BACK);
    glStencilFunc(GL_NEVER, 0, 1);
    assert_int_equal(test_integer(GL_STENCIL_FUNC), GL_NEVER);
    assert_int_equal(test_integer(GL_STENCIL_BACK_FUNC), GL_ALWAYS);
    fill();
    glEnable(GL_STENCIL_TEST_TWO_SIDE_EXT);
    glColor3f(1, 0, 0);
    fill();
    assert_pixel(0, 0, 1, 1, 1, 1);
    glStencilFuncSeparateATI(GL_LESS, GL_GREATER, 0, 1);
    assert_int_equal(test_integer(GL_STENCIL_BACK_FUNC), GL_GREATER);
}

static void
raster_positions_leave_the_viewport_and_take_a_w(void **state)
{
    float position[4];

    glEnable(GL_RASTER_POSITION_UNCLIPPED_IBM);
    glRasterPos2f(-2, 0);
    glGetFloatv(GL_CURRENT_RASTER_POSITION, position);
    assert_floats(position, -MIDDLE, MIDDLE, 0.5f, 1);
    glWindowPos4ivMESA((GLint[]){ 1, 2, 1, 4 });
    glGetFloatv(GL_CURRENT_RASTER_POSITION, position);
    assert_floats(position, 1, 2, 1, 4);
}

static void
halves_and_mixed_modes_draw_and_rows_invert(void **state)
{
    static const float corners[] = { -1, -1, 1, -1, 1, 0, -1, 0 };
    uint8_t column[TEST_SIZE][4];

    glColor3hNV(0x3c00, 0, 0x3c00);
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    glMultiModeDrawArraysIBM((GLenum[]){ GL_POINTS, GL_QUADS }, (GLint[]){ 0, 0 }, (GLsizei[]){ 0, 4 }, 2, 4);
    glPixelStorei(GL_PACK_INVERT_MESA, 1);
    glReadPixels(0, 0, 1, TEST_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, column);
    assert_memory_equal(column[TEST_SIZE - 1], "\xff\0\xff\xff", 4);
    assert_int_equal(column[0][0], 0);
}

static void
a_list_keeps_draws_of_mixed_modes(void **state)
{
    static const float corners[] = { -1, -1, 0, -1, 0, 1, -1, 1, 1, -1, 1, 1 };
    static const GLubyte right[] = { 1, 4, 5, 2 };

    glVertexPointer(2, GL_FLOAT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    glNewList(1, GL_COMPILE);
    glMultiModeDrawArraysIBM((GLenum[]){ GL_QUADS }, (GLint[]){ 0 }, (GLsizei[]){ 4 }, 1, 4);
    glMultiModeDrawElementsIBM((GLenum[]){ GL_POLYGON }, (GLsizei[]){ 4 }, GL_UNSIGNED_BYTE, (const void *[]){ right },
                               1, 4);
    glEndList();
    assert_pixel(LEFT, MIDDLE, 0, 0, 0, 0);
    assert_pixel(RIGHT, MIDDLE, 0, 0, 0, 0);
    glCallList(1);
    assert_pixel(LEFT, MIDDLE, 1, 1, 1, 1);
    assert_pixel(RIGHT, MIDDLE, 1, 1, 1, 1);
}

static void
both_kinds_of_label_are_one(void **state)
{
    GLuint buffer = test_buffer(GL_ARRAY_BUFFER, 4, NULL);
    char label[8];

    glLabelObjectEXT(GL_BUFFER_OBJECT_EXT, buffer, 0, "mesh");
    glGetObjectLabel(GL_BUFFER, buffer, sizeof label, NULL, label);
    assert_string_equal(label, "mesh");
    glLabelObjectEXT(GL_BUFFER_OBJECT_EXT, buffer + 1, 0, "none");
    assert_gl_error(GL_INVALID_OPERATION);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(combiners_take_three_and_four_arguments, compat),
        GL_TEST(radial_fog_measures_from_the_eye, compat),
        GL_TEST(the_active_back_face_counts_only_while_enabled, compat),
        GL_TEST(raster_positions_leave_the_viewport_and_take_a_w, compat),
        GL_TEST(halves_and_mixed_modes_draw_and_rows_invert, compat),
        GL_TEST(a_list_keeps_draws_of_mixed_modes, compat),
        GL_TEST(both_kinds_of_label_are_one, compat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
