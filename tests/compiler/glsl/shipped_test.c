/* GLSL as programs ship it: what the specifications refuse, and Mesa takes. */
#include "support.h"

/* An array of negative size is refused, so this checks the value of a constant expression. */
#define HOLDS(condition) "\nfloat holds[(" condition ") ? 1 : -1];"

static const struct row literals[] = {
    { COMPILES, { FRAG(ES100 HOLDS("1.5f == 1.5 && 1e1F == 10.0")) } },
    { COMPILES, { FRAG(V120 "#define SIZE 1024" HOLDS("SIZE.0 / 2048.0 == 0.5 && SIZE. == SIZE.f")) } },
    { COMPILES, { FRAG(ES100 "#define HALF(x) x.5" HOLDS("HALF(2) == 2.5")) } },
    { COMPILES, { FRAG(V130 "#define SAME(x) x" HOLDS("SAME(1.5)f == 1.5 && SAME(3)u == 3u")) } },
    { COMPILES, { FRAG("#define UPDATE(op) a op= 2.0" MAIN("float a = 1.0; UPDATE(+); UPDATE(*);")) } },
    { COMPILES, { FRAG("#define BELOW <" HOLDS("1 BELOW= 1")) } },
    { COMPILES, { FRAG("#define MINUS -" HOLDS("1 MINUS-1 == 2")) } },
    { "expected", { FRAG("#define ONE 1\nint a = ONE 0;") } },
    END_OF_ROWS,
};

static const struct row functions[] = {
    { COMPILES, { FRAG(V120 HOLDS("abs(-3) / 2 == 1 && clamp(5, 1, 3) / 2 == 1 && sign(-4) / 2 == 0")) } },
    { COMPILES, { FRAG(ES100 HOLDS("min(2, 3) == 2 && max(ivec2(1), 4).y == 4")) } },
    { COMPILES, { FRAG(V120 HOLDS("determinant(mat2(2.0)) == 4.0")) } },
    { COMPILES, { FRAG(ES300 "uniform sampler2D s;" MAIN("texture2D(s, vec2(0)); texture2DLod(s, vec2(0), 1.0);")) } },
    { COMPILES, { FRAG(ES100 "float f(mediump float a); float f(highp float a) { return a; } highp void g() {}") } },
    END_OF_ROWS,
};

static const struct row declarations[] = {
    { COMPILES, { FRAG(ES100 "struct S { int a[2]; } s, t;" MAIN("s = s == t ? s : t;")) } },
    { COMPILES, { FRAG(V130 "struct S { int a; }; S s; struct S { int a; }; S t = s;") } },
    { "already declared", { FRAG(V130 "struct S { int a; }; struct S { int b; };") } },
    { COMPILES, { FRAG(V330 "layout(location = ((1))) out vec4 a;") } },
    { COMPILES, { FRAG(ES300 MAIN("int, a; a = 1;")) } },
    { COMPILES, { FRAG(V110 "float[2] a; float double;") } },
    { COMPILES, { VERT(V130 "in vec4 gl_Color;") } },
    { COMPILES, { VERT(V120 "attribute int a;") } },
    { COMPILES, { VERT(ES300 "out int a;") } },
    { COMPILES, { FRAG(ES300 "invariant gl_FragCoord;") } },
    { COMPILES, { FRAG(V330 "struct S { sampler2D s; int a; }; uniform S s[2]; uniform int i; int b = s[i].a;") } },
    { COMPILES, { FRAG(V330 "#undef __VERSION__\n#define UNUSED(x) x ##") } },
    END_OF_ROWS,
};

#define SHADER4 V120 "#extension GL_EXT_gpu_shader4 : require\n"

static const struct row gpu_shader4[] = {
    { COMPILES,
      { FRAG(SHADER4 HOLDS("(unsigned int(-1) >> 28 & 6u) == 6u && 7 % 4 == 3 && truncate(-1.5) == -1.0")) } },
    { LINKS,
      { VERT(SHADER4 "flat varying ivec2 at;" MAIN("at = ivec2(gl_VertexID, gl_InstanceID); gl_Position = gl_Vertex;")),
        FRAG(SHADER4 "flat varying ivec2 at; uniform usampler2D s; varying out uvec4 o;" MAIN(
            "o = texelFetch2DOffset(s, at % textureSize2D(s, 0), 0, ivec2(1)) + texture2DLod(s, vec2(0), 1.0);")) } },
    { "expected `int`", { FRAG(SHADER4 "unsigned float a;") } },
    { "GL_EXT_gpu_shader4", { FRAG(V120 "unsigned int a;") } },
    END_OF_ROWS,
};

static const struct row refusals_name_their_option[] = {
    { "allow_extra_pp_tokens", { FRAG(V330 "#ifdef A && B\n#endif") } },
    { "allow_glsl_120_subset_in_110", { FRAG(V110 "uniform float a = 1.0;") } },
    { "allow_glsl_builtin_const_expression", { FRAG(V110 "const float a = sqrt(4.0);") } },
    { "allow_glsl_builtin_variable_redeclaration", { VERT(V330 "in int gl_VertexID;") } },
    { "allow_glsl_extension_directive_midshader", { FRAG(ES100 "#extension GL_EXT_frag_depth : enable") } },
    { "allow_glsl_relaxed_es", { FRAG(ES100 "uniform float u; float a = u;") } },
    { "force_glsl_extensions_warn", { FRAG(V120 "uniform sampler2D s;" MAIN("texture2DLod(s, vec2(0), 1.0);")) } },
    { "force_glsl_extensions_warn", { FRAG(V120 "uniform float u;" MAIN("const float a = u;")) } },
    { "glsl_ignore_write_to_readonly_var", { FRAG("varying vec2 v;" MAIN("v.x = 1.0;")) } },
    END_OF_ROWS,
};

int
main(void)
{
    const struct CMUnitTest tests[] = { ROWS(literals), ROWS(functions), ROWS(declarations), ROWS(gpu_shader4),
                                        ROWS(refusals_name_their_option) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
