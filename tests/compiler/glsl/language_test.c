/* What each version of the language accepts and refuses in one shader. */
#include "support.h"

#define DUAL100 "#version 100\n#extension GL_EXT_blend_func_extended : require\n"

#define LOD_EXT "#version 100\n#extension GL_EXT_shader_texture_lod : require\n"

/* clang-format off */
static const struct row literals_and_words[] = {
    { COMPILES, { FRAG(V130 "uint a = 0xffffffffu + 017U; float b = 1.e2f + .5E-1;") } },
    { "32 bits", { FRAG(V130 "int a = 4294967296;") } },
    { "not a number", { FRAG(V130 "int a = 08;") } },
    { "not a number", { FRAG(V130 "float a = 1f;") } },
    { "suffix", { FRAG(ES100 "int a = 1u;") } },
    { COMPILES, { FRAG(PACK420 "vec3 a = 1.0.xxx;") } },
    { "reserved word", { FRAG(V110 "int goto;") } },
    { "reserved word", { FRAG(ES300 "int resource;") } },
    { "reserved word", { FRAG("#version 420\nint resource;") } },
    { "reserved word", { VERT(ES300 "attribute vec4 a;") } },
    { COMPILES, { FRAG(V110 "int uint, centroid, layout;") } },
    { "before `layout`", { FRAG(V110 "layout(vertices = 1) out;") } },
    { "vertices", { FRAG(V110 "#extension GL_ARB_tessellation_shader : require\nlayout(vertices = 1) out;") } },
    { "gl_ are reserved", { FRAG(V110 "int gl_a;") } },
    END_OF_ROWS,
};

static const struct row scopes[] = {
    { COMPILES, { FRAG(ES100 "struct S { int a; };" MAIN("S S = S(1); int b = S.a;")) } },
    { COMPILES, { FRAG(ES100 "int f(int a) { return a; }" MAIN("int f = f(1);")) } },
    { COMPILES, { FRAG(ES100 "const int a = 1;" MAIN("const int a = a + 1; float b[a]; b[1];")) } },
    { "already declared", { FRAG(ES100 "void f(int a) { int a; }") } },
    { "already declared", { FRAG(ES300 MAIN("for (int i = 0; ; ) { int i; }")) } },
    { "not a declared variable", { FRAG(ES100 MAIN("if (true) int a; a;")) } },
    { "already declared", { FRAG(ES100 "void f(); int f;") } },
    { COMPILES, { FRAG(V110 "void f(); int f;") } },
    { "inside another", { FRAG(V120 MAIN("void f();")) } },
    { "two members", { FRAG(V110 "struct S { int a, a; };") } },
    { "no field `b`", { FRAG(V110 "struct S { int a; } s; struct T { int b; };" MAIN("s.b;")) } },
    { COMPILES, { FRAG(V110 MAIN("gl_LightSourceParameters l = gl_LightSource[1]; l.spotCutoff;")) } },
    END_OF_ROWS,
};

static const struct row expressions[] = {
    { "must be float, not int", { FRAG(V110 "float a = 1;") } },
    { COMPILES, { FRAG(V120 "vec2 a = ivec2(1) * 2.0;") } },
    { "must be float, not int", { FRAG(ES300 "float a = 1;") } },
    { "does not apply", { FRAG(V130 MAIN("1 + 1u;")) } },
    { "needs GLSL 1.30", { FRAG(V120 MAIN("1 % 2;")) } },
    { "does not apply", { FRAG(V120 MAIN("mat2x3(1) * vec3(1);")) } },
    { "does not apply", { FRAG(V120 MAIN("vec2(1) < vec2(1);")) } },
    { "must be a bool", { FRAG(V120 MAIN("if (1) ;")) } },
    { "not a swizzle", { FRAG(V120 MAIN("vec2(1).xg;")) } },
    { "not a swizzle", { FRAG(V120 MAIN("vec2(1).z;")) } },
    { "repeat a component", { FRAG(V120 MAIN("vec2 a; a.xx = a;")) } },
    { "cannot be written", { FRAG(V120 "uniform int a;" MAIN("a++;")) } },
    { "too many arguments", { FRAG(V120 MAIN("vec2(1, 2, 3);")) } },
    { "too few components", { FRAG(V120 MAIN("vec3(1, 2);")) } },
    { COMPILES, { FRAG(V120 "const float a = dot(sin(vec2(1)), vec2(2)); int b[int(a)];") } },
    { "constant expression", { FRAG(V120 "const float a = noise1(1.0);") } },
    { "constant expression", { FRAG(ES100 "uniform float a; float b = a;") } },
    { COMPILES, { FRAG(V120 "uniform float a; float b = a;") } },
    END_OF_ROWS,
};

static const struct row arrays[] = {
    { COMPILES, { FRAG(V120 "float a[] = float[](1, 2); int b[a.length()];") } },
    { COMPILES, { FRAG(V120 "float a[]; void f() { a[3]; } float a[4];") } },
    { "indexed past", { FRAG(V120 "float a[]; void f() { a[4]; } float a[4];") } },
    { "constant index", { FRAG(V120 "float a[]; uniform int i;" MAIN("a[i];")) } },
    { "outside float[2]", { FRAG(V120 "float a[2];" MAIN("a[2];")) } },
    { "must be positive", { FRAG(V120 "float a[0];") } },
    { COMPILES, { FRAG(ES100 "float a[(1, 2)];") } },
    { "sequence", { FRAG(V120 "float a[(1, 2)];") } },
    { "constant integer", { FRAG(ES300 "float a[(1, 2)];") } },
    { "array of arrays needs", { FRAG(V330 "float a[2][2];") } },
    { "cannot be assigned", { FRAG(ES100 "int s[2], t[2];" MAIN("s = t;")) } },
    { COMPILES, { FRAG(V120 "uniform sampler2D s[2]; uniform int i;" MAIN("texture2D(s[i], vec2(0));")) } },
    { "constant index", { FRAG(V130 "uniform sampler2D s[2]; uniform int i;" MAIN("s[i];")) } },
    { COMPILES, { FRAG(PACK420 "struct S { vec2 a; int b[2]; } s = { { 1, 2 }, { 3, 4, } };") } },
    END_OF_ROWS,
};

static const struct row functions_and_statements[] = {
    { "more than one overload", { FRAG(V120 "void f(int a, float b); void f(float a, int b);" MAIN("f(1, 1);")) } },
    { "no overload of `sin` takes (float)", { FRAG(V120 "int sin(int a);" MAIN("sin(1.0);")) } },
    { COMPILES, { FRAG(V130 "int sin(int a);" MAIN("sin(1.0);")) } },
    { COMPILES, { FRAG(ES100 "int sin(int a);") } },
    { "redefine", { FRAG(ES100 "float sin(float a);") } },
    { "redefine", { FRAG(ES300 "int sin(int a);") } },
    { "other qualifiers", { FRAG(V120 "void f(in int a); void f(out int a) {}") } },
    { "can be written", { FRAG(V120 "void f(out int a);" MAIN("f(1);")) } },
    { LINKS, { FRAG(ES300 "void f(int) {}" MAIN("f(1);")) } },
    { "needs a name", { FRAG(V120 "void f(int) {}") } },
    { "a local declaration", { FRAG(ES300 MAIN("out float;")) } },
    { "no return statement", { FRAG(V120 "int f() {}") } },
    { "nothing here for `continue`", { FRAG(V130 MAIN("switch (1) { default: continue; }")) } },
    { "two cases for 1", { FRAG(V130 MAIN("switch (1) { case 1: case 2 - 1: break; }")) } },
    { "type of the switch", { FRAG(ES300 MAIN("switch (1) { case 1u: break; }")) } },
    { "expected an expression", { FRAG(ES300 MAIN("switch (1) { case 1: }")) } },
    { "can discard", { VERT(V120 MAIN("discard;")) } },
    { "not available", { VERT(V120 MAIN("dFdx(1.0);")) } },
    { "no overload", { VERT(V130 "uniform sampler2D s;" MAIN("texture(s, vec2(0), 1.0);")) } },
    { "no overload", { FRAG(ES300 "uniform lowp sampler2DArrayShadow s;" MAIN("textureOffset(s, vec4(0), ivec2(1));")) } },
    { "no overload", { FRAG(LOD_EXT "uniform sampler2D s;" MAIN("texture2DLod(s, vec2(0), 1.0);")) } },
    { COMPILES, { FRAG(LOD_EXT "uniform sampler2D s;" MAIN("texture2DLodEXT(s, vec2(0), 1.0);")) } },
    { "cannot have type void", { VERT(ES300 "void f(const void);") } },
    { "texel offset", { FRAG(V130 "uniform sampler2D s; uniform ivec2 o;" MAIN("textureOffset(s, vec2(0), o);")) } },
    END_OF_ROWS,
};

static const struct row qualifiers[] = {
    { "no precision here", { FRAG("#version 100\nfloat a;") } },
    { "no precision here", { FRAG("#version 100" MAIN("{ precision lowp float; } float a;")) } },
    { "no precision here", { FRAG(ES300 "uniform sampler3D s;") } },
    { "precision does not apply", { FRAG(ES100 "lowp bool a;") } },
    { "must come before", { VERT(V130 "out flat vec4 a;") } },
    { COMPILES, { VERT(PACK420 "out flat invariant vec4 a;") } },
    { "must be flat", { FRAG(V130 "in int a;") } },
    { COMPILES, { VERT(V130 "out int a;") } },
    { "must be flat", { FRAG(ES300 "in int a;") } },
    { "cannot have type bool", { VERT(V130 "in bool a;") } },
    { "cannot have type mat2", { FRAG(V130 "out mat2 a;") } },
    { "cannot be invariant", { FRAG(ES300 "invariant in vec4 a;") } },
    { "before it is used", { VERT(V120 "void f() { gl_Position; } invariant gl_Position;") } },
    { "must be a uniform", { FRAG(V120 "sampler2D s;") } },
    { "write both", { FRAG(V120 MAIN("gl_FragColor = gl_FragData[0] = vec4(1);")) } },
    { "write both", { FRAG(DUAL100 MAIN("gl_FragColor = gl_SecondaryFragDataEXT[0] = vec4(1);")) } },
    { COMPILES, { FRAG(DUAL100 MAIN("gl_FragData[0] = gl_SecondaryFragDataEXT[0] = vec4(1);")) } },
    { "not available", { VERT(V150 MAIN("gl_Vertex;")) } },
    { COMPILES, { VERT("#version 150 compatibility" MAIN("gl_Vertex;")) } },
    END_OF_ROWS,
};

static const struct row blocks_and_geometry[] = {
    { COMPILES, { FRAG(ES300 "layout(std140, row_major) uniform B { mat2 a; } b[2];" MAIN("b[1].a;")) } },
    { "constant index", { FRAG(V330 "uniform B { int a; } b[2];" MAIN("b[b[0].a].a;")) } },
    { "no member `c`", { FRAG(V330 "uniform B { int a; } b;" MAIN("b.c;")) } },
    { "two members", { FRAG(V330 "uniform B { int a; float a; } b;") } },
    { COMPILES, { FRAG(V110 "#extension GL_ARB_uniform_buffer_object : require\nuniform B { struct { int a; } s; };") } },
    { "inside a block", { FRAG(V330 "uniform B { struct { int a; } s; };") } },
    { LINKS, { VERT(V330 "uniform B { vec4 a; } b[2];" MAIN("b; gl_Position = 2 * (b[1]).a + ((b)[0]).a;")) } },
    { "not void", { VERT(V330 "uniform B { vec4 a; } b;" MAIN("gl_Position = b;")) } },
    { "cannot be indexed", { VERT(V330 "uniform B { vec4 a; } b[2];" MAIN("b[0][1].a;")) } },
    { "cannot have type sampler2D", { FRAG(V330 "uniform B { sampler2D s; };") } },
    { "needs GLSL 1.50", { VERT(ES300 "out B { vec4 a; };") } },
    { COMPILES,
      { GEOM(V150 "in vec4 a[]; layout(triangles) in; int b[a.length()];" MAIN("b[2]; gl_in[2].gl_Position;")) } },
    { "has 2 vertices", { GEOM(V150 "in vec4 a[2]; layout(triangles) in;") } },
    { "has 3 vertices", { GEOM(V150 "in vec4 a[2]; in B { vec4 c; } b[3];") } },
    { "indexed past", { GEOM(V150 "void f() { gl_in[1].gl_Position; } layout(points) in;") } },
    { "not available", { VERT(V150 "out gl_PerVertex { vec4 gl_Position; };" MAIN("gl_PointSize;")) } },
    END_OF_ROWS,
};
/* clang-format on */

int
main(void)
{
    const struct CMUnitTest tests[] = {
        ROWS(literals_and_words),       ROWS(scopes),     ROWS(expressions),         ROWS(arrays),
        ROWS(functions_and_statements), ROWS(qualifiers), ROWS(blocks_and_geometry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
