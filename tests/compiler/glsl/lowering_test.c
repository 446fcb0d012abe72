/* Runs lowered code in the interpreter, with and without the optimizer. Each row's statements must set `r` to its
 * value. They can use the input `v`, which is (1, 2, 3, 4), and `one` and `two`, which are integers made from it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/ir/interpret.h"
#include "compiler/ir/passes.h"
#include "support.h"

struct program_row {
    float value;
    const char *body, *globals;
};

/* clang-format off */
static const struct program_row operators[] = {
    { 7, "r = v.x + v.y * v.z;" },
    { -4, "r = v.x - v.y - v.z;" },
    { 1, "const int whole = int(41.0 / 41.0); r = float(whole);" },
    { 0, "const vec2 rest = mod(vec2(47, 82), 41.0); r = rest.y;" },
    { 5, "r = float((two << 2 | one) % 5 ^ one);" },
    { -1, "r = float(-two >> 1);" },
    { 1, "r = float(uint(-two) >> 31);" },
    { 12, "float a = v.x; r = a++ * 10.0; r += a;" },
    { 0, "bool b = one > two && ++r > 0.0;" },
    { 1, "bool b = one > two || ++r > 0.0;" },
    { 3, "float a = 0.0; one < two ? (r = 3.0) : (r = ++a);" },
    { 21, "vec4 a = v; a.wzy.xy = a.xy; r = a.z * 10.0 + a.w;" },
    { 9, "vec4 a = v; a.wzyx[one] = 9.0; r = a.z;" },
    { 10, "r = (mat2(v) * v.xy).y;" },
    { 11, "r = (v.xy * mat2(v)).y;" },
    { 22, "mat2 m = mat2(v); m *= m; r = m[one][one];" },
    { 1, "r = mat3(mat2(v))[2][2] + mat3(mat2(v))[0][2];" },
    { 1, "r = float(S(v.x, int[](1, two)) == S(1.0, int[](one, 2)));", "struct S { float a; int b[2]; };" },
    { 0 },
};

static const struct program_row control_flow[] = {
    { 8, "for (int i = 0; i < 9; i++) { if (i == two) continue; if (i > 4) break; r += float(i); }" },
    { 3, "do { r++; continue; } while (r < v.z);" },
    { 110, "switch (two) { case 1: r += 1.0; case 2: r += 10.0; default: r += 100.0; break; case 3: r = 0.0; }" },
    { 11, "switch (two + 5) { case 1: r = 5.0; default: r += 1.0; case 2: r += 10.0; }" },
    { 4, "switch (two) { case 1: float a; break; case 2: a = v.w; if (a > 0.0) { r = a; break; } r = 1.0; }" },
    { 2, "for (int i = 0; i < 3; i++) { switch (i + one) { case 2: continue; } r++; }" },
    { 23, "r = f(two) * 10.0 + f(9);",
      "float f(int n) { for (int i = 0; i < 3; i++) { while (true) { if (i == n) return 2.0; break; } } return 3.0; }" },
    { 0 },
};

/* HUNDREDS(F) is F(0) to F(299). */
#define REPEATS \
    "\n#define TEN(F, n) F(n) F(n+1) F(n+2) F(n+3) F(n+4) F(n+5) F(n+6) F(n+7) F(n+8) F(n+9)" \
    "\n#define FIFTY(F, n) TEN(F, n) TEN(F, n+10) TEN(F, n+20) TEN(F, n+30) TEN(F, n+40)" \
    "\n#define HUNDREDS(F) FIFTY(F, 0) FIFTY(F, 50) FIFTY(F, 100) FIFTY(F, 150) FIFTY(F, 200) FIFTY(F, 250)\n"
#define CHAIN REPEATS "#define CASE(n) if (k <= n) r += float(n); else\n"
#define BREAKS REPEATS "#define STEP(n) t[n] += g.y; if (++g.x > 500.0) break;\nvec2 g = vec2(0, 2); uniform float u[2];"

static const struct program_row large_shapes[] = {
    { 2, "int k = two; HUNDREDS(CASE) r = -1.0;", CHAIN },
    { 127, "int k = 127 * one; HUNDREDS(CASE) r = -1.0;", CHAIN },
    { 128, "int k = 128 * one; HUNDREDS(CASE) r = -1.0;", CHAIN },
    { 299, "int k = 299 * one; HUNDREDS(CASE) r = -1.0;", CHAIN },
    { -1, "int k = 300 * one; HUNDREDS(CASE) r = -1.0;", CHAIN },
    { 42501, "float t[300]; g.y *= v.x; while (u[one] == 0.0) { HUNDREDS(STEP) } r = t[200] * 1e4 + t[201] * 1e3 + g.x;", BREAKS },
    { 0 },
};

static const struct program_row calls_and_storage[] = {
    { 1, "r = v.x; f(r);", "void f(float a) { a = 5.0; }" },
    { 21, "vec2 a = v.xy; f(a.x, a.y); r = a.x * 10.0 + a.y;",
      "void f(inout float a, inout float b) { float t = a; a = b; b = t; }" },
    { 52, "float a[3]; int i = one; f(a[i++]); r = a[1] * 10.0 + float(i);", "void f(out float a) { a = 5.0; }" },
    { 3, "f(r);", "void f(out int a) { a = 3; }" },
    { 6, "float sum; for (int i; i < two; i++) sum = sum + v.z; r = sum;" },
    { 2, "float a[3], b[99], c; if (v.x > v.y) c = 9.0; a[one] += v.y; b[one] = 9.0; r = a[1] + a[two] + b[two] + c;" },
    { 43, "float a[][] = float[][](float[](1, 2), float[](3, v.w)); r = a[one][one] * 10.0 + a[1][0];" },
    { 5, "f(r); g[1] += v; r += g[one].y;", "mat4 g; void f(out float a) { while (a < v.z) a += v.x; }" },
    { 1, "g[0] = v.x; r = f(g);", "float g[1]; float f(float a[1]) { g[0] = 9.0; return a[0]; }" },
    { 2, "float a[2]; a[one] = v.y; r = f(a, a[one] = 7.0);", "float f(float a[2], float b) { return a[1]; }" },
    { 2, "float a[2]; a[one] = v.y; r = f(a, a[1]);", "float f(float a[2], out float b) { b = 7.0; return a[1]; }" },
    { 1, "b[int(r++)];", "uniform B { float a; } b[2];" },
    { 6, "r = g;", "uniform float u = 3.0; float g = u * 2.0;" },
    { 3, "S s[3], t; s[one] = S(1, mat2(v)); t = s[two] = s[one]; s[two] = s[two]; r = t.m[1].x * float(s[2].a);",
      "struct S { int a; mat2 m; };" },
    { 7, "r = t[two + two];", "const float t[] = float[](3, 4, 5, 6, 7, 8);" },
    { 4, "S s[3]; s[two].m[one] = v.zw; s[one].m[one] = v.xy; r = s[2].m[1].y;", "struct S { int a; mat2 m; };" },
    { 0 },
};

/* A sample gives its sampler's slot among the uniforms, which get their slots as code first reads them. */
static const struct program_row samplers[] = {
    { 5, "r = texture(s[one].t[two], v.xy).x;", "uniform struct S { sampler2D t[3]; } s[2];" },
    { 6, "r = f(s[one]);",
      "uniform struct S { float k; sampler2D t; } s[2];"
      "float f(S a) { float r = 0.0; for (a.k = 0.0; a.k < v.y; a.k++) r += texture(a.t, v.xy).x; return r; }" },
    { 14, "r = f(s, one) * 10.0 + f(t, one);",
      "uniform struct S { float k; sampler2D t[2]; } s, t; float f(S a, int i) { a.k++; return texture(a.t[1 - i], v.xy).x; }" },
    { 0 },
};

static const struct program_row built_in_functions[] = {
    { 0.5236f, "r = asin(v.x / v.y);" },
    { 2.0944f, "r = acos(-v.x / v.y);" },
    { -2.6779f, "r = atan(-v.x, -v.y);" },
    { 1, "r = tanh(v.w * 100.0);" },
    { 2, "r = mod(-v.x, v.z);" },
    { 0.2593f, "r = smoothstep(v.x, v.w, v.y);" },
    { -2, "r = determinant(mat2(v));" },
    { 1, "mat4 m = mat4(v, v.yxxx, v.zzxy, v.wxwy); r = (inverse(m) * m)[2][2] + (inverse(m) * m)[1][3];" },
    { 8, "r = outerProduct(v.xy, v.yzw)[2][1];" },
    { 2.5f, "float whole; r = modf(v.z / v.y, whole) + whole * 2.0;" },
    { 3, "r = unpackHalf2x16(packHalf2x16(v.yz)).y;" },
    { 1, "const vec4 a = unpackUnorm4x8(0xc0804003u);"
         "r = float(a == vec4(0.011764706, 0.2509804, 0.5019608, 0.7529412));" },
    { -2, "r = float(bitfieldExtract(two << 4, 4, two));" },
    { 1, "r = float(findMSB(-two - two));" },
    { -1, "int high, low; imulExtended(-two, 0x7fffffff, high, low); r = float(high);" },
    { 0 },
};
/* clang-format on */

static void
sample_slot(const struct ir_instr *instr, uint32_t sources[IR_MAX_SOURCES][4], uint32_t result[4], void *data)
{
    const struct program_stage *stage = data;
    uint32_t index = instr->src[IR_TEX_SAMPLER_INDEX] ? sources[IR_TEX_SAMPLER_INDEX][0] : 0;

    result[0] = float_bits((float)stage->samplers[instr->texture.sampler + index].unit_offset / 4);
}

static float
run(const struct program_row *row, uint32_t passes)
{
    char source[1024];
    struct arena scratch = { 0 };
    static struct ir_invocation invocation;

    snprintf(source, sizeof source,
             VERT("#version 400\n#extension GL_ARB_arrays_of_arrays : require\nin vec4 v; %s" MAIN(
                 "float r = 0.0; int one = int(v.x), two = int(v.y); %s gl_Position = vec4(r);")),
             row->globals ?: "", row->body);
    for (unsigned i = 0; i < 4; i++)
        invocation.inputs[0][0][i] = float_bits((float)i + 1);

    char log[512];
    struct ivy_program *program = build((const char *[MOST_SHADERS]){ source }, NULL, passes, log);
    assert_string_equal(log, "");

    struct ir_environment environment = { { program->uniform_defaults, program->uniform_words },
                                          .texture = sample_slot,
                                          .data = &program->stages[IVY_STAGE_VERTEX],
                                          .most_steps = 100000 };
    assert_true(ir_interpret(&scratch, program->stages[IVY_STAGE_VERTEX].ir, &environment, &invocation, 1));
    arena_free(&scratch);
    ivy_program_release(program);
    return bits_float(invocation.outputs[IR_SLOT_POSITION][0]);
}

static void
run_rows(void **state)
{
    for (const struct program_row *row = *state; row->body; row++) {
        float plain = run(row, 0), optimized = run(row, IR_ALL_PASSES);

        if (!(fabsf(plain - row->value) < 2e-4f && fabsf(optimized - row->value) < 2e-4f))
            fail_msg("%s gives %g, and %g when optimized, not %g", row->body, plain, optimized, row->value);
    }
}

#define PROGRAMS(table)                                    \
    {                                                      \
#table, run_rows, .initial_state = (void *)(table) \
    }

int
main(void)
{

    const struct CMUnitTest tests[] = {
        PROGRAMS(operators), PROGRAMS(control_flow),       PROGRAMS(calls_and_storage),
        PROGRAMS(samplers),  PROGRAMS(built_in_functions), PROGRAMS(large_shapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
