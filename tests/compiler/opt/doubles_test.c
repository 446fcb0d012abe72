/* Runs what ivy builds in software for doubles on the model, in both stages, against the host's arithmetic. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "harness.h"

enum { CASES = TEST_SIZE * TEST_SIZE };

static double
rsq(double x, double y)
{
    return (double)(1 / sqrtl(x));
}

#define HOST(name, value)                  \
    static double name(double x, double y) \
    {                                      \
        return value;                      \
    }
HOST(quotient, x / y)
HOST(whole, trunc(fmin(fmax(x, -1e9), 1e9)))
HOST(root, sqrt(x))
HOST(floored, floor(x))
HOST(ceiling, ceil(x))
HOST(truncated, trunc(x))
HOST(rounded, rint(x))
HOST(fraction, x - floor(x))
HOST(least, fmin(-fabs(x), y))
HOST(mantissa, isfinite(x) ? frexp(x, &(int){ 0 }) : 0)
HOST(scaled, ldexp(x, (int)fmax(fmin(y, 3000), -3000)))

static const struct function {
    const char *text;
    double (*host)(double x, double y);
    unsigned ulps;
} functions[] = {
    { "x / y", quotient, 1 },
    { "trunc(min(max(x, -1e9), 1e9)) * 41.0 / 41.0", whole, 0 },
    { "sqrt(x)", root, 1 },
    { "inversesqrt(x)", rsq, 2 },
    { "floor(x)", floored },
    { "ceil(x)", ceiling },
    { "trunc(x)", truncated },
    { "roundEven(x)", rounded },
    { "fract(x)", fraction },
    { "min(-abs(x), y)", least },
    { "isinf(x) || isnan(x) ? 0.0lf : frexp(x, exponent)", mantissa },
    { "ldexp(x, int(max(min(y, 3000), -3000)))", scaled },
};

/* Every pair of the edge values, then numbers of all sizes. The third double of an attribute lies in its upper half. */
static void
pick_operands(double operands[CASES][3])
{
    static const double edges[] = { 0, -0.0, 3, -41, 0.5, -2.5, 0x1p52 - 0.5, 1e-200, 1e200, INFINITY, NAN };
    enum { EDGES = sizeof edges / sizeof *edges };
    uint64_t state = 1;

    for (unsigned i = 0; i < 2 * CASES; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        operands[i / 2][i % 2 * 2] = i / 2 < EDGES * EDGES
                                         ? edges[i % 2 ? i / 2 / EDGES : i / 2 % EDGES]
                                         : ldexp((double)(int64_t)state, (int)(state >> 40 & 63) - 70);
    }
}

/* Denormals count as zero. */
static bool
is_near(double got, double wanted, unsigned ulps)
{
    wanted = fabs(wanted) < DBL_MIN ? 0 : wanted;
    return isnan(wanted) ? isnan(got) : got == wanted || fabs(got - wanted) <= ulps * DBL_EPSILON * fabs(wanted);
}

static void
compute(const struct function *function, double results[CASES][2])
{
    char common[256], vertex[768], fragment[768];

    snprintf(
        common, sizeof common,
        "#version 330\n#extension GL_ARB_gpu_shader_fp64 : require\n#extension GL_ARB_vertex_attrib_64bit : require\n"
        "double f(double x, double y) { int exponent; return %s; }\n",
        function->text);
    snprintf(vertex, sizeof vertex,
             "%sin dvec3 position; flat out dvec3 passed;\n"
             "void main() { gl_Position = vec4((vec2(gl_VertexID %% 16, gl_VertexID / 16) - 7.5) / 8.0, 0, 1);\n"
             "              passed = dvec3(f(position.x, position.z), position.xz); }",
             common);
    snprintf(fragment, sizeof fragment,
             "%sflat in dvec3 passed; out uvec4 words;\n"
             "void main() { words = uvec4(unpackDouble2x32(passed.x), unpackDouble2x32(f(passed.y, passed.z))); }",
             common);
    test_program(vertex, fragment);
    glDrawArrays(GL_POINTS, 0, CASES);
    glReadPixels(0, 0, TEST_SIZE, TEST_SIZE, GL_RGBA_INTEGER, GL_UNSIGNED_INT, results);
}

static void
functions_agree_with_the_host(void **state)
{
    double operands[CASES][3] = { 0 }, results[CASES][2];
    GLuint target;

    pick_operands(operands);
    test_buffer(GL_ARRAY_BUFFER, sizeof operands, operands);
    glVertexAttribLPointer(0, 3, GL_DOUBLE, 0, NULL);
    glEnableVertexAttribArray(0);
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32UI, TEST_SIZE, TEST_SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);

    for (const struct function *f = functions; f < functions + sizeof functions / sizeof *f; f++) {
        compute(f, results);
        for (unsigned i = 0; i < 2 * CASES; i++) {
            double x = operands[i / 2][0], y = operands[i / 2][2], got = results[i / 2][i % 2];

            if (!is_near(got, f->host(x, y), f->ulps))
                fail_msg("%s of %a and %a is %a in the %s stage, not %a", f->text, x, y, got,
                         i % 2 ? "fragment" : "vertex", f->host(x, y));
        }
    }
}

/* The two programs read the same attributes, but in the second the upper half of one is an attribute of its own. */
static void
uniforms_and_current_values_keep_every_bit(void **state)
{
    static const char head[] = "#version 330\n#extension GL_ARB_gpu_shader_fp64 : require\n"
                               "#extension GL_ARB_vertex_attrib_64bit : require\n"
                               "in vec4 position; out vec4 shade; uniform dmat2x3 m;\n";
    static const char *const bodies[] = {
        "layout(location = 2) in dvec4 a; bool same() { return a.xyz == m[1] && a.w == 0.1lf; }",
        "layout(location = 2) in dvec2 a; layout(location = 1) in double b;"
        "bool same() { return a == m[1].xy && b == m[0].z; }",
    };
    const double rows[3][2] = { { 1, 1 + DBL_EPSILON }, { 2, 1e-300 }, { M_PI, M_E } };
    double columns[2][3];

    glVertexAttribL4d(2, rows[0][1], rows[1][1], rows[2][1], 0.1);
    glVertexAttribL1d(1, M_PI);
    for (unsigned i = 0; i < 2; i++) {
        char vertex[512];

        snprintf(vertex, sizeof vertex, "%s%s void main() { gl_Position = position; shade = vec4(same()); }", head,
                 bodies[i]);

        GLuint program = test_program(vertex, "#version 330\nin vec4 shade; out vec4 c; void main() { c = shade; }");
        GLint location = glGetUniformLocation(program, "m");

        glUniformMatrix2x3fv(location, 1, GL_FALSE, (const float[6]){ 0 });
        assert_gl_error(GL_INVALID_OPERATION);
        glUniformMatrix2x3dv(location, 1, GL_TRUE, rows[0]);
        glGetUniformdv(program, location, columns[0]);
        assert_true(columns[0][2] == M_PI && columns[1][0] == rows[0][1]);
        test_draw_square();
        assert_pixel(0, 0, 1, 1, 1, 1);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(functions_agree_with_the_host, core),
        GL_TEST(uniforms_and_current_values_keep_every_bit, core),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
