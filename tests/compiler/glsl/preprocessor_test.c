/* Source text, directives and macros. */
#include "support.h"

/* clang-format off */
static const struct row text_as_people_save_it[] = {
    { COMPILES, { FRAG("\xef\xbb\xbf#version 130\nuint a;") } },
    { COMPILES, { FRAG("#version 130\r\n#define A \\\r\n uint\r\nA a;\r\n") } },
    { COMPILES, { FRAG("#version 130\r// caf\xc3\xa9\ruint a; // no last newline") } },
    { COMPILES, { FRAG("/* a\n licence */\n\n  #  version\t130 // why\nuint a;") } },
    { "0:3:1: error: `b`", { FRAG("// a\r\nvoid main() {\r\nb; }") } },
    { "0:4:2: error: `b`", { FRAG("#define A \\\n 1\nvoid main() {\n b; }") } },
    { "UTF-16", { FRAG("\xff\xfe#") } },
    { "byte 0xc2", { FRAG("float\xc2\xa0x;") } },
    { "never ends", { FRAG("/* a") } },
    END_OF_ROWS,
};

static const struct row versions_and_extensions[] = {
    { "not supported", { FRAG("#version 330 es") } },
    { "not supported", { FRAG("#version 300") } },
    { "not supported", { FRAG("#version 470") } },
    { "needs GLSL 1.50", { FRAG("#version 130 core") } },
    { "must come before", { FRAG("float a;\n#version 120") } },
    { "unexpected `1`", { FRAG("#version 330 core 1") } },
    { "geometry stage needs", { GEOM(ES300) } },
    { "GL_FOO is not supported", { FRAG(V120 "#extension GL_FOO : require") } },
    { COMPILES, { FRAG(V120 "#extension GL_FOO : enable") } },
    { "all be enabled", { FRAG(V120 "#extension all : enable") } },
    { COMPILES, { FRAG(V130 "int a;\n#extension GL_ARB_shader_bit_encoding : enable\nint b = floatBitsToInt(1.0);") } },
    { "before the shader's code", { FRAG(ES100 "#extension GL_OES_standard_derivatives : enable") } },
    { "not available", { FRAG(ES100 MAIN("dFdx(1.0);")) } },
    { COMPILES, { FRAG("#version 100\n#extension GL_OES_standard_derivatives : enable" MAIN("dFdx(1.0);")) } },
    { COMPILES, { FRAG(ES100 "#if GL_ES != 1 || __VERSION__ != 100 || defined GL_ARB_draw_buffers\n#error\n#endif") } },
    { COMPILES, { FRAG(V150 "#if !GL_core_profile || defined(GL_ES) || !GL_ARB_draw_buffers\n#error\n#endif") } },
    END_OF_ROWS,
};

static const struct row conditionals[] = {
    { "#error 2", { FRAG("#if 0\n#error 1\n#elif 1 + 2 * 3 == 7\n#error 2\n#else\n#error 3\n#endif") } },
    { COMPILES, { FRAG("#if 0\n#if 1 / 0\n#nonsense '\n#else\n#endif\n#endif") } },
    { COMPILES, { FRAG("#if 1\n#elif 1 / 0\n#endif") } },
    { COMPILES, { FRAG("#if 0\n/*\n#endif\n*/\n#endif") } },
    { COMPILES, { FRAG("#if UNKNOWN\n#error\n#endif") } },
    { "`UNKNOWN` is not defined", { FRAG(ES100 "#if UNKNOWN\n#endif") } },
    { COMPILES, { FRAG(ES100 "#if 1 || UNKNOWN\n#endif") } },
    { "#error 1", { FRAG("#if 0\na # else\na / b // /*\n/* */ # else\n#error 1\n#endif") } },
    { "0:5:2: error", { FRAG("#if 0\n/*\n*/\n#else\n#error") } },
    { "0:7:4: error: #else after",
      { FRAG("#if 1\n#else\na /*\n*/ #endif\n\na_line_that_is_longer_than_the_sixty_four_bytes_that_are_read_at_once\n # else") } },
    { "division by zero", { FRAG("#if 1 % 0\n#endif") } },
    { "unexpected `^^`", { FRAG("#if 1 ^^ 0\n#endif") } },
    { "only with integers", { FRAG("#if 1.0\n#endif") } },
    { "lacks its #endif", { FRAG("#if 1") } },
    { "lacks its #endif", { FRAG("#if 0") } },
    { "after #else", { FRAG("#if 0\n#else\n#elif 1\n#endif") } },
    { "without #if", { FRAG("#endif") } },
    { "unexpected `B`", { FRAG("#ifdef A B\n#endif") } },
    { "unexpected `B`", { FRAG("#if 1\n#else B\n#endif") } },
    { "unexpected `B`", { FRAG("#if 0\n#else B\n#endif") } },
    { "unexpected `B`", { FRAG("#if 0\n#endif B") } },
    { "unexpected `B`", { FRAG("#if 1\n#endif B") } },
    { "7:21:2: error", { FRAG(V120 "#line 20 7\n#error") } },
    { "0:20:2: error", { FRAG(V330 "#line 20\n#error") } },
    END_OF_ROWS,
};

static const struct row macros[] = {
    { COMPILES, { FRAG("#define F(a, b) a[b]\nfloat F(x, (1 + 2));") } },
    { COMPILES, { FRAG("#define x x\nfloat x;") } },
    { COMPILES, { FRAG("#define F(a) a\n#define G F\nfloat G\n(y), F;") } },
    { COMPILES, { FRAG(V130 "#define J(a, b) a ## b\nJ(vec, 4) J(, x) = vec4(J(1, 2));") } },
    { "gives no token", { FRAG(V130 "#define J(a, b) a ## b\nJ(+, x)") } },
    { "no `##`", { FRAG(ES100 "#define J(a, b) a ## b") } },
    { "takes 2 arguments, not 1", { FRAG("#define F(a, b)\nF(1)") } },
    { "lacks its `)`", { FRAG("#define F(a)\nF(1") } },
    { "two macro parameters", { FRAG("#define F(a, a)") } },
    { COMPILES, { FRAG("#define A 1 + 2\n#define A  1  +/**/2") } },
    { "defined differently", { FRAG("#define A 1 + 2\n#define A 1+2") } },
    { "is reserved", { FRAG("#define GL_A") } },
    { "cannot be undefined", { FRAG(ES100 "#undef __LINE__") } },
    { "cannot be undefined", { FRAG(V330 "#undef GL_core_profile") } },
    { "no `##`", { FRAG(ES300 "#define A(x) a##x") } },
    END_OF_ROWS,
};
/* clang-format on */

int
main(void)
{
    const struct CMUnitTest tests[] = {
        ROWS(text_as_people_save_it),
        ROWS(versions_and_extensions),
        ROWS(conditionals),
        ROWS(macros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
