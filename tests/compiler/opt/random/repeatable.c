/* Checks that a position or a hash has the same bits wherever it is computed: in two programs, or twice in one.
 *
 * The expressions are well-known ones and random ones. Unlike the other generated programs they round at every step,
 * so they have no known answer and are compared with each other.     Usage: repeatable-programs [FIRST-SEED COUNT]
 */
#include <stdio.h>
#include <stdlib.h>

#include "generator.h"
#include "harness.h"

enum { VERTICES = 8, STEPS = 7, PARAMETERS = 8 };

/* Each gives `vec4 r` from `vec4 p` and the parameters a, b, c, d and m. A position's `t` is a part of it that one
 * program also hands on. */
static const char *const positions[] = {
    "vec4 t = m * p, r = m * t;",
    "vec4 t = vec4(p.xyz, 1.0), r = m * m * t;",
    "vec4 t = p * m, r = t * m;",
    "vec4 t = p * a + b, r = vec4(t.xyz - c.xyz, 1.0);",
    "vec4 t = p * a, r = t + b;",
    "vec4 t = p * a, r = p * a + b;",
    "vec4 t = p + a, r = t * 0.3;",
    "vec4 t = p * a.x, r = t * b.y * c;",
    "vec4 t = p - a, r = m * (t + b);",
    "vec4 t = p / a, r = t * 2.0 - 1.0;",
    "vec4 t = 1.0 / (a.x > 0.5 ? b : c), r = p * t;",
    "vec4 t = normalize(p) * a.w, r = m * (p + t);",
    "vec4 t = mix(p, p.yzwx, a.x), r = m * vec4(t.xyz, 1.0);",
    "vec4 t = p.yzwx - p, r = p + t * a.x;",
    "vec4 t = m * p * a.x, r = t + m * p.wzyx * (1.0 - a.x);",
    "vec4 t = vec4(0); for (int i = 0; i < 3; i++) t += m[i] * p[i]; vec4 r = t + m[3];",
    "vec4 t = sin(p * a + b.x), r = p + t * c;",
    "vec4 t = vec4(cross(a.xyz, p.xyz), 0), r = p + 2.0 * vec4(cross(a.xyz, t.xyz + a.w * p.xyz), 0);",
    "vec4 t = m * p, r = t / t.w;",
    "vec4 t = p * a, r = vec4(dot(t, b), dot(t, c), dot(t, d), 1);",
    "vec4 t = sqrt(a * b), r = p / t + inversesqrt(c);",
    "vec4 t = m * p, r = vec4(t.xy, log2(1.0 + abs(t.w)) * a.x - 1.0, t.w);",
};

static const char *const hashes[] = {
    "vec4 r = vec4(fract(sin(dot(p.xy, vec2(12.9898, 78.233))) * 43758.5453));",
    "vec4 r = vec4(fract(sin(p.x + p.y * 57.0 + 113.0 * p.z) * 753.5453123));",
    "vec4 r = fract(sin(vec2(dot(p.xy, vec2(127.1, 311.7)), dot(p.xy, vec2(269.5, 183.3)))) * 43758.5453).xyxy;",
    "vec3 q = fract(p.xyx * 0.1031); q += dot(q, q.yzx + 33.33); vec4 r = vec4(fract((q.x + q.y) * q.z));",
    "vec3 q = fract(p.xyz * vec3(0.1031, 0.103, 0.0973)); q += dot(q, q.yxz + 19.19);"
    "vec4 r = fract((q.xxy + q.yxx) * q.zyx).xyzx;",
    "vec2 q = 50.0 * fract(p.xy * 0.3183099 + vec2(0.71, 0.113)); vec4 r = vec4(fract(q.x * q.y * (q.x + q.y)));",
    "vec3 q = fract(p.xyz * 0.3183099 + 0.1); q *= 17.0; vec4 r = vec4(fract(q.x * q.y * q.z * (q.x + q.y + q.z)));",
    "vec4 r = vec4(fract(52.9829189 * fract(0.06711056 * p.x + 0.00583715 * p.y)));",
    "vec4 r = vec4(fract(1e4 * sin(17.0 * p.x + p.y * 0.1) * (0.1 + abs(sin(p.y * 13.0 + p.x)))));",
    "vec4 r = vec4(fract(sin(mod(dot(p.xy, vec2(12.9898, 78.233)), 3.14)) * 43758.5453));",
    "vec4 q = (p * 34.0 + 1.0) * p, r = fract((q - floor(q * (1.0 / 289.0)) * 289.0) * 0.0243902);",
    "vec4 r = vec4(fract(cos(p.x * 23.1406926 + p.y * 2.6651441) * 12345.6789));",
    "vec2 q = fract(p.xy * vec2(123.34, 456.21)); q += dot(q, q + 45.32); vec4 r = vec4(fract(q.x * q.y));",
    "vec4 r = fract(sin(mat4(0.8, 0.6, 1.3, 9.1, -0.6, 0.8, 7.7, 0.3, 3.1, 1.7, 0.9, 0.2, 5, 6, 7, 8) * p) * 4375.5);",
    "uvec4 q = floatBitsToUint(p * 0.1031 + 0.7) * 1103515245u; vec4 r = vec4(q ^ q >> 15u);",
    "vec4 r = fract(sqrt(p + 0.3) * 9631.7 + exp2(p * 0.1) * 777.7);",
};

/* $ is a vector, and # a scalar. */
static const char *const steps[] = {
    "$ + $",
    "$ - $",
    "$ * $",
    "$ * $ + $",
    "$ - $ * #",
    "$ * $ + $ * $",
    "($ + $) * #",
    "$ * # * #",
    "m * $",
    "$ * m",
    "$ * dot($, $)",
    "mix($, $, #)",
    "sin($)",
    "sqrt(abs($))",
    "1.0 - $",
    "-$ * (1.0 - $)",
    "# > 0.6 ? $ : $",
    "min($, $) + $",
    "$ + # + #",
    "exp2(fract($))",
    "vec4($.xyz, 1)",
    "$ * 0.5 + $ * 0.5",
    "a.y > 0.6 ? $ * b : $",
    "$ * inversesqrt(abs($) + 0.7)",
};

static struct {
    uint64_t first, count;
} seeds = { 0, 60 };

static float parameters[PARAMETERS][4];

static void
put_operand(struct generator *g, unsigned step, bool scalar)
{
    if (step && pick(g, 2))
        text_printf(g->out, "t%u", step - 1 - pick(g, MIN(step, 3)));
    else
        text_puts(g->out, PICK(g, "p", "p", "p.yzwx", "a", "b", "c", "d", "vec4(0.37)", "vec4(1.1, 0.9, 3, -0.7)"));
    text_puts(g->out, scalar ? PICK(g, ".x", ".y", ".w") : "");
}

static void
put_random_expression(struct generator *g)
{
    for (unsigned step = 0; step < STEPS; step++) {
        text_printf(g->out, "vec4 t%u = ", step);
        for (const char *c = steps[pick(g, ARRAY_SIZE(steps))]; *c; c++) {
            if (*c == '$' || *c == '#')
                put_operand(g, step, *c == '#');
            else
                text_append(g->out, c, 1);
        }
        text_puts(g->out, ";\n");
    }
    text_printf(g->out, "vec4 t = t%u + t%u.wzyx, r = t6 + t5;\n", pick(g, STEPS), pick(g, STEPS));
}

static const char *
declare_parameters(bool in_block)
{
    return in_block ? "#version 330\nlayout(std140) uniform Block { vec4 a, b, c, d; mat4 m; };\n"
                    : "#version 330\nuniform vec4 a, b, c, d; uniform mat4 m;\n";
}

static void
set_parameters(GLuint program)
{
    for (unsigned i = 0; i < 4; i++)
        glUniform4fv(glGetUniformLocation(program, (char[]){ (char)('a' + i), 0 }), 1, parameters[i]);
    glUniformMatrix4fv(glGetUniformLocation(program, "m"), 1, GL_FALSE, parameters[4]);
}

static void
set_up_scene(void)
{
    struct generator g = { 1 };
    float vertices[VERTICES][4];

    for (unsigned i = 0; i < 4 * PARAMETERS; i++) {
        parameters[i / 4][i % 4] = 0.2f + (float)pick(&g, 1 << 24) * 0x1p-24f;
        vertices[i / 4][i % 4] = (float)pick(&g, 1 << 24) * 0x1.8p-22f - 3;
    }
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, test_buffer(GL_UNIFORM_BUFFER, sizeof parameters, parameters));
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, test_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof vertices, NULL));
    test_buffer(GL_ARRAY_BUFFER, sizeof vertices, vertices);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

enum placing { ALONE, SHARED, FROM_BLOCK, INVARIANT, INVARIANT_AND_SHARED, PLACINGS };

static void
capture_position(const char *body, enum placing placing, uint32_t bits[VERTICES][4])
{
    struct text vertex = { 0 };

    text_printf(
        &vertex,
        "%s%s in vec4 position; out vec4 part;\nvoid main() { vec4 p = position; %s gl_Position = r; part = %s; }",
        declare_parameters(placing == FROM_BLOCK), placing >= INVARIANT ? "invariant gl_Position;" : "", body,
        placing == SHARED || placing == INVARIANT_AND_SHARED ? "t" : "p");

    GLuint program =
        test_unlinked_program(vertex.data, NULL, "#version 330\nin vec4 part; out vec4 c; void main() { c = part; }");

    glTransformFeedbackVaryings(program, 1, &(const char *){ "gl_Position" }, GL_INTERLEAVED_ATTRIBS);
    set_parameters(test_link(program));
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, VERTICES);
    glEndTransformFeedback();
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, VERTICES * sizeof *bits, bits);
    glDeleteProgram(program);
    text_free(&vertex);
}

static bool
same_numbers(const uint32_t *x, const uint32_t *y, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (x[i] != y[i] && (x[i] | y[i]) << 1)
            return false;
    }
    return true;
}

static unsigned
check_position(const char *body)
{
    uint32_t bits[PLACINGS][VERTICES][4];
    unsigned failures = 0;

    for (enum placing placing = 0; placing < PLACINGS; placing++) {
        capture_position(body, placing, bits[placing]);
        if (!same_numbers(*bits[placing], *bits[placing < INVARIANT ? ALONE : INVARIANT], 4 * VERTICES)) {
            print_error("placing %d moves this position:\n%s\n", placing, body);
            failures++;
        }
    }
    return failures;
}

/* The same corner is reached from two cells, from a uniform and from a constant. Each channel is one comparison. */
static unsigned
check_hash(const char *body, const char *result)
{
    struct text fragment = { 0 };
    uint8_t row[TEST_SIZE][4];

    text_printf(&fragment,
                "%suniform vec4 corner, one; out vec4 colour;\nvec4 hash(vec4 p) { %s return %s; }\n"
                "void main() {\n"
                "    vec4 here = floor(gl_FragCoord.xyxy * vec4(1, 1, 3, 5)), next = floor(here + one);\n"
                "    vec4 wanted = hash(next), known = hash(floor(corner + here.y));\n"
                "    colour = vec4(hash(here + 1.0) == wanted, hash(corner) == known,\n"
                "                  hash(vec4(7, 11, 2, 29)) == known, hash(next - here + here) == wanted);\n"
                "}",
                declare_parameters(false), body, result);

    GLuint program =
        test_program("#version 330\nin vec4 position; void main() { gl_Position = position; }", fragment.data);
    unsigned failures = 0;

    set_parameters(program);
    glUniform4f(glGetUniformLocation(program, "corner"), 7, 11, 2, 29);
    glUniform4f(glGetUniformLocation(program, "one"), 1, 1, 1, 1);
    glViewport(0, 0, TEST_SIZE, 1);
    test_draw_square();
    glReadPixels(0, 0, TEST_SIZE, 1, GL_RGBA, GL_UNSIGNED_BYTE, row);
    for (unsigned i = 0; i < sizeof row && !failures; i++) {
        if (!row[i / 4][i % 4]) {
            print_error("comparison %u fails for this hash:\n%s\n", i % 4, body);
            failures++;
        }
    }
    glDeleteProgram(program);
    text_free(&fragment);
    return failures;
}

static unsigned
check_random_expressions(bool as_hashes)
{
    unsigned failures = 0;

    for (uint64_t seed = seeds.first; seed < seeds.first + seeds.count; seed++) {
        struct text body = { 0 };

        put_random_expression(&(struct generator){ seed * UINT64_C(0x9e3779b97f4a7c15), &body });
        failures += as_hashes ? check_hash(body.data, "fract(sin(r) * 43758.5453)") : check_position(body.data);
        text_free(&body);
    }
    return failures;
}

static void
positions_agree_between_programs(void **state)
{
    unsigned failures = 0;

    set_up_scene();
    for (size_t i = 0; i < ARRAY_SIZE(positions); i++)
        failures += check_position(positions[i]);
    assert_int_equal(failures + check_random_expressions(false), 0);
}

static void
hashes_agree_within_a_program(void **state)
{
    unsigned failures = 0;

    set_up_scene();
    for (size_t i = 0; i < ARRAY_SIZE(hashes); i++)
        failures += check_hash(hashes[i], "r");
    assert_int_equal(failures + check_random_expressions(true), 0);
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(positions_agree_between_programs, core),
        GL_TEST(hashes_agree_within_a_program, core),
    };

    if (argc == 3) {
        seeds.first = strtoull(argv[1], NULL, 10);
        seeds.count = strtoull(argv[2], NULL, 10);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
