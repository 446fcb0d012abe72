/* The generated shaders, against formulas and against the same stage on the CPU. */
#include "shapes.h"

static uint32_t seed = 1;

static float
random_unit(void)
{
    seed = seed * 1664525 + 1013904223;
    return (seed >> 8) / 16777216.0f;
}

static bool
toss(void)
{
    return random_unit() < 0.5f;
}

static void
set_enabled(GLenum what, bool on)
{
    if (on)
        glEnable(what);
    else
        glDisable(what);
}

#define RANDOM_COLOR                                   \
    (float[])                                          \
    {                                                  \
        random_unit(), random_unit(), random_unit(), 1 \
    }

static void
randomize_light(GLenum light)
{
    set_enabled(light, toss());
    glLightfv(light, GL_POSITION, (float[]){ random_unit() - 0.5f, random_unit() - 0.5f, 1, toss() });
    glLightfv(light, GL_DIFFUSE, RANDOM_COLOR);
    glLightfv(light, GL_SPECULAR, RANDOM_COLOR);
    glLightf(light, GL_LINEAR_ATTENUATION, toss() ? random_unit() : 0);
    glLightf(light, GL_SPOT_CUTOFF, toss() ? 180 : 60);
    glLightf(light, GL_SPOT_EXPONENT, 4 * random_unit());
}

/* The raster colour is lit on the CPU, a point by the generated shader. */
static void
both_vertex_stages_light_alike(void **state)
{
    glPointSize(4);
    glEnable(GL_LIGHTING);
    glScalef(2, 2, 2);
    for (int round = 0; round < 40; round++) {
        float color[4];

        for (int i = 0; i < 3; i++)
            randomize_light(GL_LIGHT0 + i);
        set_enabled(GL_NORMALIZE, toss());
        set_enabled(GL_RESCALE_NORMAL, toss());
        set_enabled(GL_COLOR_MATERIAL, toss());
        glLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER, toss());
        glMaterialfv(GL_FRONT, GL_SPECULAR, RANDOM_COLOR);
        glMaterialf(GL_FRONT, GL_SHININESS, toss() ? 0 : 8 * random_unit());
        glColor4fv(RANDOM_COLOR);
        glNormal3f(random_unit() - 0.5f, random_unit() - 0.5f, 0.7f);
        glRasterPos3f(0, 0, -0.25f);
        glGetFloatv(GL_CURRENT_RASTER_COLOR, color);
        glBegin(GL_POINTS);
        glVertex3f(0, 0, -0.25f);
        glEnd();
        assert_pixel(MIDDLE, MIDDLE, color[0], color[1], color[2], color[3]);
    }
}

static void
a_material_may_change_between_vertices(void **state)
{
    glEnable(GL_LIGHTING);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, (float[]){ 0, 0, 0, 1 });
    glBegin(GL_QUADS);
    glMaterialfv(GL_FRONT, GL_EMISSION, (float[]){ 1, 0, 0, 1 });
    band(-1, 0);
    glMaterialfv(GL_FRONT, GL_EMISSION, (float[]){ 0, 1, 0, 1 });
    band(0, 1);
    glEnd();
    assert_pixel(LEFT, MIDDLE, 1, 0, 0, 1);
    assert_pixel(RIGHT, MIDDLE, 0, 1, 0, 1);
}

static void
environments_follow_the_texture_format(void **state)
{
    static const struct {
        GLenum mode, format;
        float result[4];
    } cases[] = {
        { GL_MODULATE, GL_RGBA, { 0.1f, 0.2f, 0.3f, 0.4f } }, { GL_REPLACE, GL_ALPHA, { 0.5f, 0.5f, 0.5f, 0.8f } },
        { GL_DECAL, GL_RGBA, { 0.26f, 0.42f, 0.58f, 0.5f } }, { GL_BLEND, GL_LUMINANCE, { 0.6f, 0.4f, 0.4f, 0.5f } },
        { GL_ADD, GL_INTENSITY, { 0.7f, 0.7f, 0.7f, 0.7f } },
    };

    glEnable(GL_TEXTURE_2D);
    glColor4f(0.5f, 0.5f, 0.5f, 0.5f);
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, (float[]){ 1, 0, 0, 0 });
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const float *result = cases[i].result;
        glTexImage2D(GL_TEXTURE_2D, 0, cases[i].format, 1, 1, 0, GL_RGBA, GL_FLOAT,
                     (float[]){ 0.2f, 0.4f, 0.6f, 0.8f });
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, cases[i].mode);
        glRectf(-1, -1, 1, 1);
        assert_pixel(MIDDLE, MIDDLE, result[0], result[1], result[2], result[3]);
    }
}

static void
a_program_with_one_stage_gets_the_other(void **state)
{
    GLuint program = test_link(test_unlinked_program(
        NULL, NULL,
        "uniform float blue; void main() { gl_FragColor = vec4(gl_TexCoord[2].x, gl_Fog.end, blue, 1.0); }"));

    glUniform1f(glGetUniformLocation(program, "blue"), 0.75f);
    glFogf(GL_FOG_END, 0.5f);
    glMultiTexCoord1f(GL_TEXTURE2, 0.25f);
    glRectf(-1, -1, 1, 1);
    assert_pixel(MIDDLE, MIDDLE, 0.25f, 0.5f, 0.75f, 1);
}

static void
a_clip_plane_stays_where_it_was_given(void **state)
{
    glRotatef(180, 0, 0, 1);
    glClipPlane(GL_CLIP_PLANE2, (double[]){ 1, 0, 0, 0 });
    glEnable(GL_CLIP_PLANE2);
    glLoadIdentity();
    glRectf(-1, -1, 1, 1);
    assert_pixel(LEFT, MIDDLE, 1, 1, 1, 1);
    assert_pixel(RIGHT, MIDDLE, 0, 0, 0, 0);
}

static void
popping_the_enables_ends_the_scissor_test(void **state)
{
    glScissor(0, 0, 1, 1);
    glPushAttrib(GL_ENABLE_BIT);
    glEnable(GL_SCISSOR_TEST);
    glRectf(-1, -1, 1, 1);
    glPopAttrib();
    glRectf(-1, -1, 1, 1);
    assert_pixel(RIGHT, MIDDLE, 1, 1, 1, 1);
}

static void
every_texture_unit_takes_an_environment(void **state)
{
    GLint mode = 0;

    glActiveTexture(GL_TEXTURE0 + test_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_DECAL);
    glGetTexEnviv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, &mode);
    assert_int_equal(mode, GL_DECAL);
}

static const char material_vertex[] =
    "void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_FrontMaterial.diffuse; }";
static const char tinted_fragment[] = "uniform vec4 tint; void main() { gl_FragColor = gl_Color + tint; }";

static void
a_shader_sees_the_colour_material_of_each_primitive(void **state)
{
    test_program(material_vertex, tinted_fragment);
    glEnable(GL_COLOR_MATERIAL);
    for (int i = 0; i < 2; i++) {
        glColor3f(!i, i, 0);
        glBegin(GL_QUADS);
        band(i - 1, i);
        glEnd();
    }
    assert_pixel(LEFT, MIDDLE, 1, 0, 0, 1);
    assert_pixel(RIGHT, MIDDLE, 0, 1, 0, 1);
}

static void
a_shared_program_sees_each_contexts_own_state(void **state)
{
    EGLContext first = eglGetCurrentContext();
    GLuint program = test_program(material_vertex, tinted_fragment);

    glMaterialfv(GL_FRONT, GL_DIFFUSE, (float[]){ 1, 0, 0, 1 });
    glRectf(-1, -1, 1, 1);
    test_enter(test_create_context(TEST_COMPAT, first, NULL));
    glUseProgram(program);
    glRectf(-1, -1, 1, 1);
    assert_pixel(LEFT, MIDDLE, 0.8f, 0.8f, 0.8f, 1);

    EGLContext second = eglGetCurrentContext();

    eglMakeCurrent(test_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, first);
    glUniform4f(glGetUniformLocation(program, "tint"), 0, 0, 1, 0);
    glRectf(-1, -1, 1, 1);
    assert_pixel(LEFT, MIDDLE, 1, 0, 1, 1);
    eglDestroyContext(test_display(), second);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(both_vertex_stages_light_alike, compat),
        GL_TEST(a_material_may_change_between_vertices, compat),
        GL_TEST(environments_follow_the_texture_format, compat),
        GL_TEST(a_program_with_one_stage_gets_the_other, compat),
        GL_TEST(a_clip_plane_stays_where_it_was_given, compat),
        GL_TEST(popping_the_enables_ends_the_scissor_test, compat),
        GL_TEST(every_texture_unit_takes_an_environment, compat),
        GL_TEST(a_shader_sees_the_colour_material_of_each_primitive, compat),
        GL_TEST(a_shared_program_sees_each_contexts_own_state, compat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
