/* Assembly programs, alone and beside fixed function and GLSL; and ATI_fragment_shader. */
#include <string.h>

#include "shapes.h"

#define VP(body) "!!ARBvp1.0\n" body "\nEND"
#define FP(body) "!!ARBfp1.0\n" body "\nEND"

static GLenum
target_of(const char *text)
{
    return strstr(text, "ARBvp") ? GL_VERTEX_PROGRAM_ARB : GL_FRAGMENT_PROGRAM_ARB;
}

static GLuint
use(const char *text)
{
    GLuint name;

    glGenProgramsARB(1, &name);
    glBindProgramARB(target_of(text), name);
    glProgramStringARB(target_of(text), GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(text), text);
    assert_string_equal((const char *)glGetString(GL_PROGRAM_ERROR_STRING_ARB), "");
    assert_int_equal(test_integer(GL_PROGRAM_ERROR_POSITION_ARB), -1);
    glEnable(target_of(text));
    return name;
}

#define assert_draws(...)                          \
    do {                                           \
        glRectf(-1, -1, 1, 1);                     \
        assert_pixel(MIDDLE, MIDDLE, __VA_ARGS__); \
    } while (0)

static void
an_error_has_a_position_and_leaves_the_program_alone(void **state)
{
    static const struct {
        const char *text, *fault;
    } refusals[] = {
        { FP("TEMP a; MOV a, b;"), "b;" },
        { FP("TEMP a;\r\n# caf\xc3\xa9\r\nMOV a.yx, a;"), "yx" },
        { FP("TEMP a; TEX a, a, texture[16], 2D;"), "16" },
        { FP("MOV result.color, state.matrix.mvp.row[4];"), "4]" },
        { FP("TEMP a, a;"), "a;" },
        { FP("TEMP \xc3\xa9;"), "\xc3" },
        { "!!ARBfp1.0 TEMP a;", "" },
    };

    use("\xef\xbb\xbf" FP("MOV result.color, { 0, .5, 10e-1 }; // green\r") " and then anything");
    for (unsigned i = 0; i < sizeof refusals / sizeof refusals[0]; i++) {
        const char *text = refusals[i].text,
                   *fault = *refusals[i].fault ? strstr(text, refusals[i].fault) : strchr(text, 0);

        glProgramStringARB(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(text), text);
        assert_gl_error(GL_INVALID_OPERATION);
        assert_int_equal(test_integer(GL_PROGRAM_ERROR_POSITION_ARB), fault - text);
        assert_non_null(strstr((const char *)glGetString(GL_PROGRAM_ERROR_STRING_ARB), "error: "));
    }
    assert_draws(0, 0.5f, 1, 1);
}

static void
each_stage_mixes_with_the_other_kinds(void **state)
{
    glColor3f(1, 0, 0);
    use(FP("MOV result.color, fragment.color.gbra;"));
    assert_draws(0, 0, 1, 1);
    use(VP("OPTION ARB_position_invariant; MOV result.color, vertex.color.xxzw;"));
    assert_draws(1, 0, 1, 1);
    test_program("void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(0, 1, 1, 1); }", NULL);
    assert_draws(1, 1, 0, 1);
    test_program(NULL, "void main() { gl_FragColor = gl_Color * 0.5; }");
    assert_draws(0.5f, 0.5f, 0, 0.5f);
    glUseProgram(0);
    glDisable(GL_FRAGMENT_PROGRAM_ARB);
    assert_draws(1, 1, 0, 1);
}

static void
programs_with_one_source_keep_their_own_parameters(void **state)
{
    static const char text[] = FP("ADD result.color, program.local[700], program.env[3];");
    GLuint first = use(text), list = glGenLists(1);

    glProgramLocalParameter4fARB(GL_FRAGMENT_PROGRAM_ARB, 700, 1, 0, 0, 1);
    assert_draws(1, 0, 0, 1);
    use(text);
    assert_draws(0, 0, 0, 0);
    glNewList(list, GL_COMPILE);
    glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, first);
    glProgramEnvParameters4fvEXT(GL_FRAGMENT_PROGRAM_ARB, 2, 2, (float[]){ 0, 1, 0, 0, 0, 0, 1, 0 });
    glEndList();
    assert_draws(0, 0, 0, 0);
    glCallList(list);
    assert_draws(1, 0, 1, 1);
}

static void
an_indexed_array_follows_the_state(void **state)
{
    static const float expected[][4] = {
        { 0.25f, 0, 0, 0.5f }, { 0, 1, 0, 0.25f }, { 0.5f, 0.5f, 0.5f, 0.5f }, { 0.1f, 0.2f, 0.3f, 0.25f }
    };

    use(VP("PARAM a[] = { state.matrix.program[2].inverse.row[0..1], 0.5, state.light[1].attenuation }; ADDRESS i;"
           "ARL i.x, vertex.attrib[7].x; MOV result.color, a[i.x - 2]; MOV result.position, vertex.position;"));
    glMatrixMode(GL_MATRIX2_ARB);
    glScalef(4, 1, 1);
    glTranslatef(-0.5f, -0.25f, 0);
    glLightf(GL_LIGHT1, GL_CONSTANT_ATTENUATION, 0.1f);
    glLightf(GL_LIGHT1, GL_LINEAR_ATTENUATION, 0.2f);
    glLightf(GL_LIGHT1, GL_QUADRATIC_ATTENUATION, 0.3f);
    glLightf(GL_LIGHT1, GL_SPOT_EXPONENT, 0.25f);
    for (unsigned i = 0; i < 4; i++) {
        glVertexAttrib1f(7, (float)i + 2.5f);
        assert_draws(expected[i][0], expected[i][1], expected[i][2], expected[i][3]);
    }
}

static void
a_vector_of_no_length_gives_no_nan(void **state)
{
    use(FP("TEMP a, n; DP3 a.x, fragment.color, fragment.color; RSQ a.y, a.x; RCP a.z, a.x; POW a.w, a.x, a.x;"
           "MAD n, a.yzyz, fragment.color, 0.5; MUL result.color, n, a.w;"));
    glColor4f(0, 0, 0, 0);
    assert_draws(0.5f, 0.5f, 0.5f, 0.5f);
}

static void
an_invariant_position_meets_fixed_function_at_equal_depth(void **state)
{
    glEnable(GL_DEPTH_TEST);
    glRotatef(31, 0.3f, 0.7f, 0.2f);
    glRectf(-1, -1, 1, 1);
    glDepthFunc(GL_EQUAL);
    use(VP("OPTION ARB_position_invariant; MOV result.color, { 0, 1, 0, 1 };"));
    glRectf(-1, -1, 1, 1);
    for (int x = MIDDLE - 3; x < MIDDLE + 3; x++)
        assert_pixel(x, MIDDLE, 0, 1, 0, 1);
}

static void
programs_apply_to_the_raster_position_and_to_pixels(void **state)
{
    float values[4];

    use(VP("ADD result.position, vertex.position, { -1, -1, 0, 0 }; MOV result.texcoord, { 0, 0.5, 0, 0 };"));
    use(FP("ADD result.color, fragment.color, fragment.texcoord;"));
    glRasterPos2f(0.25f, 0.25f);
    glGetFloatv(GL_CURRENT_RASTER_POSITION, values);
    assert_floats(values, 2, 2);
    glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){ 255, 0, 0, 255 });
    assert_pixel(2, 2, 1, 0.5f, 0, 1);
}

static void
an_enabled_program_without_source_draws_nothing(void **state)
{
    glPushAttrib(GL_ENABLE_BIT);
    glEnable(GL_VERTEX_PROGRAM_ARB);
    assert_draws(0, 0, 0, 0);
    assert_gl_error(GL_INVALID_OPERATION);
    glPopAttrib();
    assert_draws(1, 1, 1, 1);
}

/* The first pass swaps red and alpha in one instruction, and the second samples with the result. */
static void
an_ati_shader_reads_a_texture_where_its_first_pass_says(void **state)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 (GLubyte[]){ 255, 0, 0, 255, 0, 255, 0, 255 });
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glEnable(GL_TEXTURE_2D);
    glBeginFragmentShaderATI();
    glAlphaFragmentOp1ATI(GL_MOV_ATI, GL_REG_1_ATI, GL_NONE, GL_CON_3_ATI, GL_NONE, GL_COMP_BIT_ATI);
    glColorFragmentOp1ATI(GL_MOV_ATI, GL_REG_1_ATI, GL_RED_BIT_ATI, GL_NONE, GL_REG_1_ATI, GL_ALPHA, GL_NONE);
    glAlphaFragmentOp1ATI(GL_MOV_ATI, GL_REG_1_ATI, GL_NONE, GL_REG_1_ATI, GL_RED, GL_NONE);
    glSampleMapATI(GL_REG_0_ATI, GL_REG_1_ATI, GL_SWIZZLE_STR_ATI);
    glColorFragmentOp1ATI(GL_MOV_ATI, GL_REG_0_ATI, GL_NONE, GL_HALF_BIT_ATI, GL_REG_0_ATI, GL_NONE, GL_NONE);
    glEndFragmentShaderATI();
    glEnable(GL_FRAGMENT_SHADER_ATI);
    glSetFragmentShaderConstantATI(GL_CON_3_ATI, (float[]){ 0, 0, 0, 0.25f });
    assert_draws(0, 0.5f, 0, 1);
    glSetFragmentShaderConstantATI(GL_CON_3_ATI, (float[]){ 0, 0, 0, 0.75f });
    assert_draws(0.5f, 0, 0, 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(an_error_has_a_position_and_leaves_the_program_alone, compat),
        GL_TEST(each_stage_mixes_with_the_other_kinds, compat),
        GL_TEST(programs_with_one_source_keep_their_own_parameters, compat),
        GL_TEST(an_indexed_array_follows_the_state, compat),
        GL_TEST(a_vector_of_no_length_gives_no_nan, compat),
        GL_TEST(an_invariant_position_meets_fixed_function_at_equal_depth, compat),
        GL_TEST(programs_apply_to_the_raster_position_and_to_pixels, compat),
        GL_TEST(an_enabled_program_without_source_draws_nothing, compat),
        GL_TEST(an_ati_shader_reads_a_texture_where_its_first_pass_says, compat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
