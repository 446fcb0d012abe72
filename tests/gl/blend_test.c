/* Blending: the fifteen advanced equations against the formulas of their specification, and each buffer's own state. */
#include <math.h>

#include "harness.h"
#include "textures.h"

#define VERTEX "#version 300 es\nin vec4 position; void main() { gl_Position = position; }"
#define FRAGMENT(support)                                                     \
    "#version 300 es\n#extension GL_KHR_blend_equation_advanced : require\n"  \
    "layout(" support ") out; uniform highp vec4 tint; out highp vec4 color;" \
    "void main() { color = tint; }"

static const GLenum equations[] = {
    GL_MULTIPLY_KHR,   GL_SCREEN_KHR,    GL_OVERLAY_KHR,        GL_DARKEN_KHR,    GL_LIGHTEN_KHR,
    GL_COLORDODGE_KHR, GL_COLORBURN_KHR, GL_HARDLIGHT_KHR,      GL_SOFTLIGHT_KHR, GL_DIFFERENCE_KHR,
    GL_EXCLUSION_KHR,  GL_HSL_HUE_KHR,   GL_HSL_SATURATION_KHR, GL_HSL_COLOR_KHR, GL_HSL_LUMINOSITY_KHR,
};

/* Premultiplied. They reach every branch: black, white, grey, each side of 1/2 and 1/4, and no coverage. */
static const GLubyte colors[][4] = {
    { 255, 0, 51, 255 }, { 30, 200, 110, 255 }, { 20, 60, 110, 128 }, { 102, 102, 102, 204 },
    { 0, 0, 0, 0 },      { 230, 240, 10, 255 }, { 0, 0, 0, 255 },
};
enum { COLORS = sizeof colors / sizeof *colors };

static float
hard_light(float s, float d)
{
    return s <= 0.5f ? 2 * s * d : 1 - 2 * (1 - s) * (1 - d);
}

static float
soft_light(float s, float d)
{
    if (s <= 0.5f)
        return d - (1 - 2 * s) * d * (1 - d);
    return d + (2 * s - 1) * (d <= 0.25f ? d * ((16 * d - 12) * d + 3) : sqrtf(d) - d);
}

static float
blend_channel(GLenum equation, float s, float d)
{
    switch (equation) {
    case GL_MULTIPLY_KHR: return s * d;
    case GL_SCREEN_KHR: return s + d - s * d;
    case GL_OVERLAY_KHR: return hard_light(d, s);
    case GL_DARKEN_KHR: return fminf(s, d);
    case GL_LIGHTEN_KHR: return fmaxf(s, d);
    case GL_COLORDODGE_KHR: return d <= 0 ? 0 : s < 1 ? fminf(1, d / (1 - s)) : 1;
    case GL_COLORBURN_KHR: return d >= 1 ? 1 : s > 0 ? 1 - fminf(1, (1 - d) / s) : 0;
    case GL_HARDLIGHT_KHR: return hard_light(s, d);
    case GL_SOFTLIGHT_KHR: return soft_light(s, d);
    case GL_DIFFERENCE_KHR: return fabsf(d - s);
    default: return s + d - 2 * s * d;
    }
}

static float
lowest(const float c[3])
{
    return fminf(c[0], fminf(c[1], c[2]));
}

static float
highest(const float c[3])
{
    return fmaxf(c[0], fmaxf(c[1], c[2]));
}

static float
luminosity(const float c[3])
{
    return 0.30f * c[0] + 0.59f * c[1] + 0.11f * c[2];
}

static void
combine_hsl(float out[3], const float hue[3], const float saturation[3], const float light[3])
{
    float spread = highest(hue) - lowest(hue), wanted = luminosity(light);

    for (int i = 0; i < 3; i++)
        out[i] = spread > 0 ? (hue[i] - lowest(hue)) * (highest(saturation) - lowest(saturation)) / spread : 0;

    float shift = wanted - luminosity(out), low = lowest(out) + shift, high = highest(out) + shift;
    for (int i = 0; i < 3; i++) {
        out[i] += shift;
        if (low < 0)
            out[i] = wanted + (out[i] - wanted) * wanted / (wanted - low);
        if (high > 1)
            out[i] = wanted + (out[i] - wanted) * (1 - wanted) / (high - wanted);
    }
}

static void
blend(GLenum equation, const GLubyte source[4], const GLubyte destination[4], float out[4])
{
    float s[3], d[3], mixed[3], sa = source[3] / 255.0f, da = destination[3] / 255.0f;

    for (int i = 0; i < 3; i++) {
        s[i] = source[3] ? (float)source[i] / source[3] : 0;
        d[i] = destination[3] ? (float)destination[i] / destination[3] : 0;
        mixed[i] = blend_channel(equation, s[i], d[i]);
    }
    if (equation >= GL_HSL_HUE_KHR)
        combine_hsl(mixed, equation == GL_HSL_HUE_KHR || equation == GL_HSL_COLOR_KHR ? s : d,
                    equation == GL_HSL_SATURATION_KHR || equation == GL_HSL_COLOR_KHR ? s : d,
                    equation == GL_HSL_LUMINOSITY_KHR ? s : d);
    for (int i = 0; i < 3; i++)
        out[i] = mixed[i] * sa * da + s[i] * sa * (1 - da) + d[i] * da * (1 - sa);
    out[3] = sa + da - sa * da;
}

static void
paint(GLint tint, const GLubyte color[4], int x, int y, int width, int height)
{
    glUniform4f(tint, color[0] / 255.0f, color[1] / 255.0f, color[2] / 255.0f, color[3] / 255.0f);
    glViewport(x, y, width, height);
    test_draw_square();
}

/* Destinations are columns and sources are rows. */
static void
equations_follow_their_formulas(void **state)
{
    GLint tint = glGetUniformLocation(test_program(VERTEX, FRAGMENT("blend_support_all_equations")), "tint");

    glDisable(GL_DITHER);
    for (size_t e = 0; e < sizeof equations / sizeof *equations; e++) {
        glDisable(GL_BLEND);
        for (int x = 0; x < COLORS; x++)
            paint(tint, colors[x], x, 0, 1, COLORS);
        glBlendBarrierKHR();
        glEnable(GL_BLEND);
        glBlendEquation(equations[e]);
        for (int y = 0; y < COLORS; y++)
            paint(tint, colors[y], 0, y, COLORS, 1);

        for (int i = 0; i < COLORS * COLORS; i++) {
            float expected[4];
            blend(equations[e], colors[i / COLORS], colors[i % COLORS], expected);
            test_check_pixel(i % COLORS, i / COLORS, expected, "equation", e);
        }
    }
}

static void
shader_must_declare_the_equation(void **state)
{
    test_program(VERTEX, FRAGMENT("blend_support_screen"));
    glEnable(GL_BLEND);
    glBlendEquation(GL_SCREEN_KHR);
    test_draw_square();
    assert_gl_error(GL_NO_ERROR);
    glBlendEquation(GL_DARKEN_KHR);
    test_draw_square();
    assert_gl_error(GL_INVALID_OPERATION);
    glBlendEquationSeparate(GL_SCREEN_KHR, GL_SCREEN_KHR);
    assert_gl_error(GL_INVALID_ENUM);
}

static void
sixteen_samplers_and_four_samples_blend_and_count_once(void **state)
{
    GLuint resolved = test_integer(GL_FRAMEBUFFER_BINDING), framebuffer, samples, query, generated = 0;

    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(1, &samples);
    glBindRenderbuffer(GL_RENDERBUFFER, samples);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, TEST_SIZE, TEST_SIZE);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples);
    clear_to(1, 1, 0, 1);
    new_texture(GL_TEXTURE_2D);
    fill_level(0, 1, 0xff080408);
    test_program(VERTEX,
                 "#version 300 es\n#extension GL_KHR_blend_equation_advanced : require\n"
                 "#define T(i) texture(images[i], vec2(0))\n#define T4(i) T(i) + T(i + 1) + T(i + 2) + T(i + 3)\n"
                 "layout(blend_support_multiply) out; uniform sampler2D images[16]; out highp vec4 color;"
                 "void main() { color = T4(0) + T4(4) + T4(8) + T4(12); }");
    glEnable(GL_BLEND);
    glBlendEquation(GL_MULTIPLY_KHR);
    glGenQueries(1, &query);
    glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    test_draw_square();
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &generated);
    assert_int_equal(generated, 2);

    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
    glBlitFramebuffer(0, 0, TEST_SIZE, TEST_SIZE, 0, 0, TEST_SIZE, TEST_SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    assert_pixel(3, 4, 0.5f, 0.25f, 0, 1);
}

static void
each_draw_buffer_has_its_own_function(void **state)
{
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, new_texture(GL_TEXTURE_2D), 0);
    fill_level(0, 8, 0);
    glDrawBuffers(2, (GLenum[]){ GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1 });
    clear_to(0.5f, 0.5f, 0.5f, 0.5f);
    test_program("#version 330\nin vec4 position; void main() { gl_Position = position; }",
                 "#version 330\nout vec4 colors[2]; void main() { colors[0] = colors[1] = vec4(0.25); }");
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glBlendEquationi(1, GL_FUNC_REVERSE_SUBTRACT);
    glBlendFunci(1, GL_DST_COLOR, GL_ONE);
    test_draw_square();
    assert_pixel(1, 1, 0.75f, 0.75f, 0.75f, 0.75f);
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    assert_pixel(1, 1, 0.375f, 0.375f, 0.375f, 0.375f);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(equations_follow_their_formulas, es),
        GL_TEST(shader_must_declare_the_equation, es),
        GL_TEST(sixteen_samplers_and_four_samples_blend_and_count_once, core),
        GL_TEST(each_draw_buffer_has_its_own_function, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
