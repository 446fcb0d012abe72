/* A shader written the long way must draw what the same shader simplified by hand draws, in as few instructions,
 * in the vertex stage and in the fragment stage. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

/* Each is the body of `vec4 f(vec4 v, ivec4 n)`. A branch that calls slow() is too long to flatten. */
static const struct pair {
    const char *name, *long_way, *by_hand;
} pairs[] = {
    { "if-condition: nested and negated",
      "bool c = v.x < v.y; if (c) { if (!c) v = v.wzyx; v = slow(v) * (c ? 0.5 : v.z); } else { v.x += float(c); } "
      "return v;",
      "if (v.x < v.y) v = slow(v) * 0.5; return v;" },
    { "if-condition: halves and equality",
      "if (n.x == 2 && v.y > 0.5) { if (v.y > 0.5) v = slow(v) / float(n.x * n.x); } return v;",
      "if (n.x == 2 && v.y > 0.5) v = slow(v) * 0.25; return v;" },
    { "if-condition: after a return",
      "if (n.y > 1) return slow(v); if (n.y > 1) v = sin(v); return n.y <= 1 ? v.yxwz : v;",
      "if (n.y > 1) return slow(v); return v.yxwz;" },
    { "if-condition: a switch written with a flag",
      "bool f = false; do { f = f || n.x == 0; if (f) { v = slow(v); break; } f = f || n.x == 1; "
      "if (f) { v = slow(v.wzyx); break; } } while (false); return v;",
      "switch (n.x) { case 0: v = slow(v); break; case 1: v = slow(v.wzyx); break; } return v;" },
    { "phi: a cycle", "vec4 a = v, b = v; for (int i = 0; i < n.x; i++) { vec4 t = a; a = b; b = t; } return a * b;",
      "return v * v;" },
    { "phi: a shared operation",
      "vec4 r; if (v.x < v.y) r = sqrt(slow(v) * v.z); else r = sqrt(v.z * v.wwxy); return r;",
      "vec4 r; if (v.x < v.y) r = slow(v); else r = v.wwxy; return sqrt(r * v.z);" },
    { "dead-cf",
      "const bool never = false; if (never) v = slow(v); if (v.x > 0.5) {} for (int i = 0; i < n.x; i++) slow(v);"
      "do { v *= v.y; if (n.x > 1) break; v = slow(v); } while (false); while (true) { v.x = 1.0; break; v.y = 0.0; } "
      "return v;",
      "v *= v.y; if (n.x <= 1) v = slow(v); v.x = 1.0; return v;" },
    { "algebra",
      "return vec4(-(-v.x) * 1.0 + 0.0, v.x < v.y ? v.x : v.y, !(v.z >= v.w) ? pow(v.y, 2.0) : 1.0 / (1.0 / v.w),"
      "float(uint(n.x * 8) / 16u % 2u));",
      "return vec4(v.x, min(v.x, v.y), v.z < v.w ? v.y * v.y : v.w, float(uint(n.x << 3) >> 4 & 1u));" },
    { "algebra: logic and bounds commute",
      "bool c = v.x < v.y, d = v.z < v.y; return vec4(c && (d || c), max(v.x, max(v.y, v.x)), n.x ^ (n.y ^ n.x), 1);",
      "return vec4(v.x < v.y, max(v.x, v.y), n.y, 1);" },
    { "algebra-late", "return v.x + v.y - 1.0 + v.z < 0.0 ? v : v.wzyx;",
      "return v.x + v.y - 1.0 < -v.z ? v : v.wzyx;" },
    { "minmax: trees",
      "v = vec4(n & 7) / 4.0; return min(max(min(v, 0.9), v.yzwx), 0.75) * min(min(v, vec4(0.2, 0.8, 0.2, 0.8)), 0.5) "
      "+ max(-abs(v), 0.125);",
      "v = vec4(n & 7) / 4.0; return min(max(v, v.yzwx), 0.75) * min(v, vec4(0.2, 0.5, 0.2, 0.5)) + 0.125;" },
    { "minmax: integers", "return vec4(min(clamp(n, 1, 9), 2) + ivec4(max(uvec4(n) & 1u, 1u))) / 4.0;",
      "return vec4(clamp(n, 1, 2) + 1) / 4.0;" },
    { "minmax: saturate", "return min(max(min(vec4(n & 7) * 0.5 - 0.25, 2.0), 0.0), 1.0);",
      "return clamp(vec4(n & 7) * 0.5 - 0.25, 0.0, 1.0);" },
    { "minmax: a clamp of a clamp", "return clamp(clamp(v, 0.125, 0.75), 0.25, 0.875);",
      "return clamp(v, 0.25, 0.75);" },
    { "minmax: saturate of a square", "v = vec4(n & 7) / 4.0; return max(min(v * v, 1.0), 0.0);",
      "v = vec4(n & 7) / 4.0; return clamp(v * v, 0.0, 1.0);" },
    { "algebra: saturates as branches",
      "v = v * v.y - 0.25; if (v.x < 0.0) v.x = 0.0; else if (v.x > 1.0) v.x = 1.0; return vec4(v.x, v.y > 1.0 ? 1.0 : "
      "v.y < 0.0 ? 0.0 : v.y, v.zw);",
      "v = v * v.y - 0.25; v.x = clamp(v.x, 0.0, 1.0); return vec4(v.x, clamp(v.y, 0.0, 1.0), v.zw);" },
    { "minmax: mid3", "return mid3(v, vec4(0.25), vec4(0.75)) * mid3(vec4(0.5), v.yzwx, vec4(0.125));",
      "return clamp(v, 0.25, 0.75) * clamp(v.yzwx, 0.125, 0.5);" },
    { "minmax: mid3 in mixed order", "return mid3(v, vec4(0.25, 0.75, 0.25, 0.75), vec4(0.5));",
      "return clamp(v, vec4(0.25, 0.5, 0.25, 0.5), vec4(0.5, 0.75, 0.5, 0.75));" },
    { "nested ifs", "if (n.x > 0) { if (v.y > 0.4) v = slow(v); } return v;",
      "if (n.x > 0 && v.y > 0.4) v = slow(v); return v;" },
    { "nested ifs: a switch", "switch (n.x) { case 0: return vec4(0.25); case 1: return vec4(0.5); } return slow(v);",
      "vec4 r = vec4(n.x == 0 ? 0.25 : 0.5); if (n.x != 0 && n.x != 1) r = slow(v); return r;" },
    { "dots: a cosine", "return v * max(dot(reflect(-normalize(v.xyz), vec3(0, 0.6, 0.8)), normalize(v.wzy)), 0.0);",
      "return v * clamp(dot(reflect(-normalize(v.xyz), vec3(0, 0.6, 0.8)), normalize(v.wzy)), 0.0, 1.0);" },
};

static const char common[] =
    "#version 330\n#extension GL_AMD_shader_trinary_minmax : require\n"
    "vec4 slow(vec4 v) { for (int i = 0; i < 16; i++) v = fract(v.yzwx * 1.25 + v); return v; }\n"
    "vec4 f(vec4 v, ivec4 n) { %s }\n"
    "vec4 at(vec2 p) { vec4 v = vec4(p, 1.125 - p); return f(v, ivec4(v * 4.0)); }\n%s";
static const char vertex_main[] = "in vec4 position; out vec4 shade;\n"
                                  "void main() { gl_Position = position; shade = at(position.xy * 0.25 + 0.375); }";
static const char fragment_main[] =
    "in vec4 shade; out vec4 colour;\n"
    "void main() { colour = gl_FragCoord.y < 4.0 ? shade : at(gl_FragCoord.xy / 16.0); }";

struct result {
    int instructions[2];
    uint8_t pixels[TEST_SIZE * TEST_SIZE * 4];
};

static void GLAPIENTRY
note_statistics(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const char *text,
                const void *data)
{
    static const char *const kernels[] = { "VS vec4 shader: ", "FS SIMD8 shader: " };

    for (unsigned i = 0; i < 2; i++) {
        if (!strncmp(text, kernels[i], strlen(kernels[i])))
            ((struct result *)data)->instructions[i] = (int)strtol(text + strlen(kernels[i]), NULL, 10);
    }
}

static void
draw(const char *body, struct result *result)
{
    char vertex[2048], fragment[2048];

    snprintf(vertex, sizeof vertex, common, body, vertex_main);
    snprintf(fragment, sizeof fragment, common, body, fragment_main);
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageCallback(note_statistics, result);
    test_program(vertex, fragment);
    glDebugMessageCallback(NULL, NULL);
    test_draw_square();
    glReadPixels(0, 0, TEST_SIZE, TEST_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, result->pixels);
}

static void
long_way_is_as_good(void **state)
{
    unsigned failures = 0;

    for (const struct pair *pair = pairs; pair < pairs + sizeof pairs / sizeof *pairs; pair++) {
        struct result long_way = { 0 }, by_hand = { 0 };

        draw(pair->long_way, &long_way);
        draw(pair->by_hand, &by_hand);
        for (unsigned i = 0; i < 2; i++) {
            if (!long_way.instructions[i] || long_way.instructions[i] > by_hand.instructions[i]) {
                print_error("%s: %d instructions in the %s stage, and %d by hand\n", pair->name,
                            long_way.instructions[i], i ? "fragment" : "vertex", by_hand.instructions[i]);
                failures++;
            }
        }
        for (size_t i = 0; i < sizeof by_hand.pixels; i++) {
            if (abs(long_way.pixels[i] - by_hand.pixels[i]) > 1)
                fail_msg("%s: pixel %zu differs", pair->name, i / 4);
        }
    }
    assert_int_equal(failures, 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = { GL_TEST(long_way_is_as_good, core) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
