/* Runs shaders that tempt each of the five named passes into a wrong answer, on the model, in both stages;
 * and one whose jumps are too long for the chip. */
#include <stdio.h>

#include "harness.h"

/* Each is the body of `vec4 f(vec4 v, ivec4 n)`, where v is (0.25, 0.5, 0.75, 1) and n is (1, 2, 3, 4). They come
 * from an attribute, so neither the compiler nor the CPU knows them. A branch that calls slow() stays a branch. */
static const struct example {
    const char *name, *body;
    float expected[4];
} examples[] = {
    { "if-condition: in both branches and after them",
      "bool c = v.x < v.y, d = v.z > v.w; vec4 r; if (c) r.x = slow(float(c)); else r.x = float(!c) * 0.5;"
      "if (d) r.y = slow(1.0); else r.y = float(d); r.z = float(c); r.w = float(d); return r;",
      { 1, 0, 1, 0 } },
    { "if-condition: a false and says nothing of its halves",
      "bool a = n.x == 1, b = n.y == 1; if (a && b) return vec4(slow(0.5)); return vec4(a, b, a || b, n.x);",
      { 1, 0, 1, 1 } },
    { "if-condition: a true or says nothing of its halves",
      "if (n.x == 0 || n.y == 2) return vec4(slow(float(n.x)), n.y == 2, n.x == 0, 1); return vec4(0);",
      { 1, 1, 0, 1 } },
    { "if-condition: zero keeps its sign",
      "float z = (v.x - 0.25) * -v.w; z = intBitsToFloat(floatBitsToInt(z) | n.x << 31);"
      "if (z == 0.0) return vec4(slow(float(floatBitsToInt(z) < 0))); return vec4(0);",
      { 1, 1, 1, 1 } },
    { "if-condition: a break's edge",
      "bool c; int i = 0; for (;; i++) { c = i == n.y; if (c) break; if (i > n.w) break; } return vec4(c, !c, float(i) "
      "/ 4.0, 1);",
      { 1, 0, 0.5f, 1 } },
    { "phi: a cycle that swaps two values",
      "float a = v.x, b = v.z; for (int i = 0; i < n.z; i++) { float t = a; a = b; b = t; } return vec4(a, b, 0, 1);",
      { 0.75f, 0.25f, 0, 1 } },
    { "phi: undefined on the first trip",
      "float last, r = 0.0; for (int i = 0; i < n.z; i++) { if (i > 0) r = last; last = float(i) * v.x; } return "
      "vec4(r);",
      { 0.25f, 0.25f, 0.25f, 0.25f } },
    { "phi: different moves, and a shared operand on different sides",
      "vec2 p; int q; if (v.x > v.y) { p = v.zy; q = n.z << n.x; } else { p = v.zy; q = n.x << int(slow(3.0)); }"
      "return vec4(p, float(q) / 16.0, 1);",
      { 0.75f, 0.5f, 0.5f, 1 } },
    { "phi: a shared dot and root",
      "float r; if (n.x > 1) r = sqrt(dot(v.xy, v.zw)); else r = sqrt(dot(vec2(0, slow(v.x)), v.zw)); return vec4(r);",
      { 0.5f, 0.5f, 0.5f, 0.5f } },
    { "dead-cf: a loop that runs once, left on some paths",
      "do { v.x = 0.0; if (n.x > 0) { if (n.y > 2) break; v.y = slow(1.0); } if (n.z > 2) break; v.z = 0.0; } while "
      "(false);"
      "return v;",
      { 0, 1, 0.75f, 1 } },
    { "dead-cf: a continue leaves two switches",
      "vec4 r = vec4(0); for (int i = 0; i < n.z; i++) { r.x += 0.25; switch (n.x) { default: r.y = 1.0; break;"
      "case 1: switch (i) { case 0: case 2: continue; } r.z += 0.25; } r.w += 0.5; } return r;",
      { 0.75f, 0, 0.25f, 0.5f } },
    { "dead-cf: a continue keeps its loop",
      "for (;;) { v.x += 0.25; if (v.x < 0.7) continue; break; v.y = 0.0; } if (false) return vec4(0); return v;",
      { 0.75f, 0.5f, 0.75f, 1 } },
    { "algebra: integer sums wrap",
      "int big = 0x7fffffff - n.x + 1; return vec4(big + n.x < 0, big + n.x == 0, -n.z / 2 == -1, uint(-n.x) / 2u > "
      "9u);",
      { 1, 0, 1, 1 } },
    { "algebra: the lowest integer is its own negation",
      "int low = n.x << 31; return vec4(min(-low, 5) == low, max(abs(low), 1) == 1, -low < n.y, float(abs(low)) < "
      "0.0);",
      { 1, 1, 1, 1 } },
    { "algebra: a NaN fails a comparison and its opposite",
      "float nan = intBitsToFloat(0x7fc00000 | n.x), s = clamp(1.0 + abs(nan), 0.0, 1.0); vec4 r = s > 0.0 ? vec4(1, "
      "0, 0, 0) : vec4(0, 1, 0, 0);"
      "r.z = float(!(nan < v.x)); if (nan < v.y) r.w = slow(1.0); else if (nan >= v.y) r.w = slow(0.5); return r;",
      { 0, 1, 1, 0 } },
    { "algebra: sums against zero, and selects",
      "return vec4(v.x - v.y < 0.0, v.y - v.x - v.x >= 0.0, v.z < v.y ? v.z : v.y, !(v.x < v.z) ? v.x : v.z);",
      { 1, 1, 0.5f, 0.75f } },
    { "flags: lanes that skip the second half of an and stay false",
      "bool odd = int(fetch(n.x)) + n.x == 1, c = odd && fetch(n.y) < v.x && fetch(n.z) < v.y; vec4 r = vec4(0);"
      "if (c) r.x = slow(1.0); if (v.x > v.y && fetch(n.y) < v.x) r.y = slow(1.0);"
      "if (v.x < v.y && fetch(n.w) > v.x) r.z = slow(1.0); if (odd && !(fetch(n.w) > v.x)) r.w = slow(1.0); return r;",
      { 1, 0, 0, 1 } },
    { "flags: the second half of an and is a negated or",
      "vec4 r = vec4(0); if (n.x == 1 && !(fetch(n.y) == v.x || n.z < n.y)) r.x = slow(1.0);"
      "if (n.y == 2 && !(fetch(n.z) != v.x || n.w < n.y)) r.y = slow(1.0);"
      "if (n.z == 2 && !(fetch(n.w) == v.y || n.w < n.z)) r.z = slow(1.0); return r;",
      { 1, 0, 0, 0 } },
    { "minmax: bounds that differ by component",
      "return min(max(min(v, vec4(1, 0.25, 1, 0.5)), vec4(0.5, 0, 0, 0)), vec4(0.75, 0.75, 0.5, 0.75));",
      { 0.5f, 0.25f, 0.5f, 0.5f } },
    { "minmax: signed and unsigned",
      "return vec4(min(max(-n.x, -2), 1) == -1, min(uint(max(-n.x, -2)), 1u) == 1u, mid3(n.w, 0, 2) == 2, mid3(v.z, "
      "1.0, 0.5));",
      { 1, 1, 1, 0.75f } },
    { "minmax: a NaN meets a number",
      "float nan = intBitsToFloat(0x7fc00000 | n.x); return vec4(max(abs(nan), 0.0) + 0.5, min(fract(nan), 1.0), "
      "clamp(nan, 0.0, 1.0), 1);",
      { 0.5f, 1, 0, 1 } },
    { "nested ifs: each way through two",
      "vec4 r; for (int i = 0; i < n.w; i++) { float x = v.x; if (i > 0) { x = 0.5; if (i == 1) {} else x = slow(v.z); "
      "} "
      "if (i == 3) {} else if (v.x < v.y) x = slow(x); else x = 0.0; r[i] = x; } return r;",
      { 0.25f, 0.5f, 0.75f, 0.75f } },
    { "nested ifs: a NaN takes both elses",
      "float nan = intBitsToFloat(0x7fc00000 | n.x), x; if (nan < 0.0) x = 0.0; else if (nan > 1.0) x = 1.0; else x = "
      "slow(v.y); return vec4(x);",
      { 0.5f, 0.5f, 0.5f, 0.5f } },
    { "factors: signs, squares and a term that is all shared",
      "return (v * v * v.x - v * v.w * v.y + v) * 0.5 - (v.wzyx * v.x + v * v.x) * v.y + v.wzyx * 0.125;",
      { 0.0390625f, 0.09375f, 0.1640625f, 0.25f } },
    { "dots: only a cosine stays below 1",
      "vec3 u = normalize(v.xyz), w = v.xyz * inversesqrt(dot(v.xy, v.xy) * 3.2); return vec4(max(dot(u, u), 0.0), "
      "max(dot(w, vec3(0, 0.6, 0.8) * 2.0), 0.0) * 0.25, max(dot(normalize(v.ww), vec2(1)), 0.0) * 0.5, max(dot(-u, "
      "u), 0.0));",
      { 1, 0.45f, 0.7071f, 0 } },
    { "dots: a length that something else sees stays",
      "vec3 a = v.wzw * 2.0 - 1.0, b = v.wwz * 2.0 - 1.0; return vec4(normalize(a).xy, normalize(b).z, length(b) * "
      "0.5);",
      { 0.6667f, 0.3333f, 0.3333f, 0.75f } },
    { "vectors: dots with constant lanes, and conversions of single lanes",
      "return vec4(dot(vec3(v.x, 2, v.y), vec3(0.5, 0.125, 0.25)) + 0.25, dot(vec4(1, v.z, 1, 0.5), vec4(0.125, 0.5, "
      "0.125, 0.25)),"
      "float(int(v.w)) * 0.5, float(int(clamp(float(n.w), 1.5, 3.5))) * 0.25);",
      { 0.75f, 0.75f, 0.5f, 0.75f } },
    { "algebra: a uniform that is off, and one that is on",
      "return vec4(none == 1 && v.x < 0.5, none == 0 && v.x < 0.5, none == 1 && 0.5 >= v.y, !(none == 2 && v.w == "
      "1.0));",
      { 0, 1, 0, 1 } },
    { "algebra: a comparison that is off, beside another of the same value",
      "return vec4(none == 1 && v.x < 0.5 && v.x < zeros[0] + 1.0, none == 0 && v.y < 0.75 && v.y < zeros[0] + 1.0,"
      "none == 1 && v.z < 1.0 || v.z < zeros[0], none == 1 && v.w < 2.0 && (none == 0 && v.w < 3.0));",
      { 0, 1, 0, 0 } },
    { "a choice overwrites only what is no longer needed",
      "float x = v.x * v.w, y = v.y * v.w, z = n.x > 0 ? x + 0.5 : x; for (int i = 0; i < n.y; i++) v.w = i > 0 ? -v.z "
      ": y; "
      "return vec4(x, z, -v.w, n.y > 2 ? v.z * v.z : y + 0.5);",
      { 0.25f, 0.75f, 0.75f, 1 } },
};

static const char common[] = "#version 330\n#extension GL_AMD_shader_trinary_minmax : require\nuniform int none;\n"
                             "float slow(float x) { for (int i = 0; i < none; i++) x = sin(x); return x; }\n"
                             "uniform float zeros[8];\n#define fetch(i) zeros[i]\n"
                             "vec4 f(vec4 v, ivec4 n) { %s }\n%s";
static const char vertex_main[] =
    "in vec4 position; layout(location = 1) in vec4 given; flat out vec4 passed, shade;\n"
    "void main() { gl_Position = position; passed = given; shade = f(given, ivec4(given * 4.0)); }";
static const char fragment_main[] =
    "flat in vec4 passed, shade; out vec4 colour;\n"
    "void main() { colour = gl_FragCoord.y < 4.0 ? shade : f(passed, ivec4(passed * 4.0)); }";

/* With w from 1 to 3 across the square. Only p.w is still an input, since the rest is linear. */
static void
values_that_move_to_the_vertices_keep_their_perspective(void **state)
{
    test_program(
        "#version 330\nin vec4 position; out vec4 p; noperspective out float q; void main() {"
        "float w = position.x + 2.0; gl_Position = position * w; p = vec4(position.x, w, 1.0 - w, w); "
        "q = position.y; }",
        "#version 330\nin vec4 p; noperspective in float q; out vec4 colour; uniform vec3 u = vec3(0.125, 0.5, 0.25);"
        "void main() { colour = vec4(dot(p.xyz, u) - 0.25, q * 0.5 + u.y, -p.w * u.z + 1.0, p.w * p.w / 9.0); }");
    test_draw_square();
    for (int i = 0; i < TEST_SIZE; i += 5) {
        float t = (i + 0.5f) / TEST_SIZE, w = 1 / (1 - t + t / 3);

        test_check_pixel(i, i, (float[]){ 0.375f * w - 0.25f, t, 1 - w / 4, w * w / 9 }, __FILE__, __LINE__);
    }
}

/* Swizzles pick these from one register, whether they are converted, copied or chosen. */
static void
whole_pixel_coordinates_reach_every_kind_of_user(void **state)
{
    test_program("#version 330\nin vec4 position; void main() { gl_Position = position; }",
                 "#version 330\nlayout(pixel_center_integer) in vec4 gl_FragCoord; out vec4 colour; void main() {"
                 "vec2 p = gl_FragCoord.xy; colour = vec4(int(p.x) & 7, min(p.x, 9.0), p.y, p.x < p.y ? -p.x + 8.0 : "
                 "p.x) / 16.0; }");
    test_draw_square();
    for (int y = 2; y < 6; y++) {
        for (int x = 2; x < 6; x++)
            test_check_pixel(x, y, (float[]){ x / 16.f, x / 16.f, y / 16.f, (x < y ? 8 - x : x) / 16.f }, __FILE__,
                             __LINE__);
    }
}

static void
each_gives_its_known_result(void **state)
{
    glVertexAttrib4f(1, 0.25f, 0.5f, 0.75f, 1);
    for (const struct example *example = examples; example < examples + sizeof examples / sizeof *examples; example++) {
        char vertex[2048], fragment[2048];

        snprintf(vertex, sizeof vertex, common, example->body, vertex_main);
        snprintf(fragment, sizeof fragment, common, example->body, fragment_main);
        print_message("%s\n", example->name);
        test_program(vertex, fragment);
        test_draw_square();
        test_check_pixel(0, 0, example->expected, __FILE__, __LINE__);
        test_check_pixel(0, 8, example->expected, __FILE__, __LINE__);
    }
}

/* Each call of far() is 6000 instructions or more, so the loop is over 256 KB long, and so is the first side of its if.
 * Neighbouring pixels and vertices take different sides, and leave on different trips. */
static void
long_loops_and_branches_run(void **state)
{
    static const char functions[] =
        "#version 330\nuniform uint zero;\n"
        "#define TEN(s) s s s s s s s s s s\n"
        "uint far(uint x) { TEN(TEN(TEN(x ^= x >> 1u & zero; x += x << 3u & zero;))) return x + 1u; }\n"
        "float f(uint n) { uint x = 0u; for (uint i = 0u; i < 3u + zero; i++) {"
        "    if ((n & 1u) == 1u) { x = far(x); if (i == n >> 1u) break; x = far(far(far(far(x)))); } else x += 2u;"
        "    if (n == 2u) break; x = far(x); }"
        "    return float(x) / 16.0; }\n";
    static const float expected[4] = { 9 / 16.0f, 1 / 16.0f, 2 / 16.0f, 7 / 16.0f };
    char vertex[1024], fragment[1024];

    snprintf(vertex, sizeof vertex,
             "%sin vec4 position; flat out float shade;"
             "void main() { gl_Position = vec4(float(gl_VertexID) / 8.0 - 0.9375, -0.9375, 0, 1); shade = "
             "f(uint(gl_VertexID)); }",
             functions);
    snprintf(
        fragment, sizeof fragment,
        "%sflat in float shade; out vec4 colour; void main() { colour = vec4(shade, f(uint(gl_FragCoord.x)), 0, 1); }",
        functions);
    test_program(vertex, fragment);
    glDrawArrays(GL_POINTS, 0, 4);
    for (int x = 0; x < 4; x++)
        assert_pixel(x, 0, expected[x], expected[x], 0, 1);
}

/* Each pixel and vertex divides numbers near the ends of the range and near multiples of the divisor, in a loop that
 * its neighbours leave at other times. The math unit, which a uniform divisor goes to, says what is right. */
static void
division_by_constants_is_exact(void **state)
{
    static const char *const divisors[] = { "2", "3", "7", "10", "64", "255", "641", "65535", "100003", "0x7fffffff" };
    static const char functions[] =
        "#version 330\nuniform int zero;\nconst int D = %s;\n"
        "#define SAME(T, x, d) (T(x) / T(d) == T(x) / T(d + zero) && T(x) %%%% T(d) == T(x) %%%% T(d + zero))\n"
        "bool same(int x) { return SAME(uint, x, D) && SAME(int, x, D) && SAME(int, x, -D) &&"
        "    SAME(int, x & 0xffff, D) && SAME(uint, x & 255, D) && SAME(int, x & 0x7fffffff, -D); }\n"
        "float f(int n) { bool all = true; for (int i = 0; i < 4 + (n & 1); i++) {"
        "    int x = i << 30, near = i < 2 ? x - (1 << 30) : int(uint(x - 1) / uint(D + zero)) * D;"
        "    all = all && same(x + n - 4) && same(near + n - 4) && same(4 - n - near); }"
        "    return float(all); }\n%%s";

    for (size_t i = 0; i < sizeof divisors / sizeof *divisors; i++) {
        char common[1024], vertex[1280], fragment[1280];

        snprintf(common, sizeof common, functions, divisors[i]);
        snprintf(
            vertex, sizeof vertex, common,
            "in vec4 position; out float shade; void main() { gl_Position = position; shade = f(gl_VertexID + 2); }");
        snprintf(
            fragment, sizeof fragment, common,
            "in float shade; out vec4 colour; void main() { colour = vec4(shade, f(int(gl_FragCoord.x)), 0, 1); }");
        test_program(vertex, fragment);
        test_draw_square();
        for (int x = 0; x < 8; x++)
            assert_pixel(x, 2, 1, 1, 0, 1);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = { GL_TEST(each_gives_its_known_result, core),
                                        GL_TEST(values_that_move_to_the_vertices_keep_their_perspective, core),
                                        GL_TEST(whole_pixel_coordinates_reach_every_kind_of_user, core),
                                        GL_TEST(long_loops_and_branches_run, core),
                                        GL_TEST(division_by_constants_is_exact, core) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
