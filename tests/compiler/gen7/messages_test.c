/* Accesses to memory and patches that share messages, or need none: what they give on the model, and how many remain.
 */
#include <stdio.h>
#include <string.h>

#include "harness.h"

enum { WORDS = 16, ANY = -1 };

static struct statistics {
    int loops, spills, sends;
} kernel;

static void
note_statistics(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const char *text,
                const void *stage)
{
    if (!strncmp(text, stage, strlen(stage)))
        // NOLINTNEXTLINE(cert-err34-c): a line that does not match fails the test that reads it
        sscanf(text, "%*s %*s shader: %*d inst, %d loops, %*d cycles, %d:%*d spills:fills, %d sends", &kernel.loops,
               &kernel.spills, &kernel.sends);
}

/* Word n of the buffer `w` starts as n. */
static GLuint
begin_program(const char *measured_stage)
{
    GLint words[WORDS];

    for (int i = 0; i < WORDS; i++)
        words[i] = i;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, test_buffer(GL_SHADER_STORAGE_BUFFER, sizeof words, words));
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageCallback(note_statistics, measured_stage);
    kernel = (struct statistics){ ANY, ANY, ANY };
    return glCreateProgram();
}

static void
attach(GLuint program, GLenum type, const char *declarations, const char *body)
{
    const char *parts[] = { "#version 450\nlayout(std430, binding = 0) buffer W { int w[]; };"
                            "layout(std430, binding = 0) buffer Alias { int alias[]; };",
                            declarations, "void main() {", body, "}" };
    GLuint shader = glCreateShader(type);
    char log[512] = "";

    glShaderSource(shader, sizeof parts / sizeof *parts, parts, NULL);
    glCompileShader(shader);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    assert_string_equal(log, "");
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

struct example {
    const char *body;
    int sends;
    GLint words[8];
};

static void
check(const struct example *example)
{
    GLint words[8];

    print_message("%s\n", example->body);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof words, words);
    for (int i = 0; i < 8; i++)
        assert_int_equal(words[i], example->words[i]);
    if (example->sends != ANY)
        assert_int_equal(kernel.sends, example->sends + 1); /* the last ends the thread */
}

#define END_OF(table) ((table) + sizeof(table) / sizeof *(table))

static void
run_compute(const char *declarations, const struct example *example)
{
    GLuint program = begin_program("CS");

    attach(program, GL_COMPUTE_SHADER, declarations, example->body);
    test_link(program);
    glDispatchCompute(1, 1, 1);
    check(example);
}

/* `zero` is known only as the shader runs. */
static const struct example adjacent_examples[] = {
    { "w[0] = w[9] * 10 + w[8] + w[11] * 100;", 2, { 1198, 1, 2, 3, 4, 5, 6, 7 } },
    { "w[0] = w[zero + 9] * 10 + w[zero + 8] + w[zero + 12];", 3, { 110, 1, 2, 3, 4, 5, 6, 7 } },
    { "w[0] = w[(zero + 1) * 3 + zero * zero + 6] * 10 + w[zero * 3 + (zero * zero + 8)];",
      2,
      { 98, 1, 2, 3, 4, 5, 6, 7 } },
    { "int left = w[zero - 1], next = w[zero + 1]; w[0] = 5 + (zero > 0 ? left : next);",
      3,
      { 6, 1, 2, 3, 4, 5, 6, 7 } },
    { "w[0] = w[2 * zero + 9] - w[zero + 8];", 3, { 1, 1, 2, 3, 4, 5, 6, 7 } },
    { "w[zero + 3] = 9; w[zero + 1] = 8; w[zero + 2] = 7; w[zero + 1] = zero;", 1, { 0, 0, 7, 9, 4, 5, 6, 7 } },
    { "w[1] = 9; w[3] = 9; w[4] = 8; w[5] = 7; w[6] = 6; w[7] = 5;", 3, { 0, 9, 2, 9, 8, 7, 6, 5 } },
    { "int a = w[1]; alias[2] = 20; w[0] = a + w[2];", 4, { 21, 1, 20, 3, 4, 5, 6, 7 } },
    { "w[0] = 10; int a = alias[zero]; w[1] = a;", 3, { 10, 10, 2, 3, 4, 5, 6, 7 } },
    { "w[0] = 10; w[zero] = 11; w[1] = 12;", 3, { 11, 12, 2, 3, 4, 5, 6, 7 } },
    { "int a = w[1]; atomicAdd(w[2], 5); w[0] = a + w[2];", 4, { 8, 1, 7, 3, 4, 5, 6, 7 } },
    { "w[0] = 10; if (zero == 1) w[1] = 11; w[2] = 12;", 3, { 10, 1, 12, 3, 4, 5, 6, 7 } },
};

static void
adjacent_words_share_a_message_in_scalar_code(void **state)
{
    for (const struct example *example = adjacent_examples; example < END_OF(adjacent_examples); example++)
        run_compute("layout(local_size_x = 1) in;\n#define zero int(gl_WorkGroupID.x)\n", example);
}

static void
adjacent_words_share_a_message_in_vec4_code(void **state)
{
    glEnable(GL_RASTERIZER_DISCARD);
    for (const struct example *example = adjacent_examples; example < END_OF(adjacent_examples); example++) {
        GLuint program = begin_program("VS");

        attach(program, GL_VERTEX_SHADER, "\n#define zero gl_InstanceID\n", example->body);
        test_link(program);
        glDrawArrays(GL_POINTS, 0, 1);
        check(example);
    }
}

static void
a_fence_is_not_repeated(void **state)
{
    static const struct example examples[] = {
        { "s[i] = i; memoryBarrierShared(); barrier(); if (i < 8) w[i] = s[63 - i];",
          5,
          { 63, 62, 61, 60, 59, 58, 57, 56 } },
        { "memoryBarrierShared(); s[i] = i; barrier(); if (i < 8) w[i] = s[8 * i];",
          6,
          { 0, 8, 16, 24, 32, 40, 48, 56 } },
    };

    for (const struct example *example = examples; example < END_OF(examples); example++)
        run_compute("layout(local_size_x = 64) in; shared int s[64];\n#define i int(gl_LocalInvocationIndex)\n",
                    example);
}

/* An example's sends are its two stores and its fences. */
static void
the_render_cache_is_fenced_only_once_an_image_may_have_been_touched(void **state)
{
    static const struct example examples[] = {
        { "w[0] = 9; memoryBarrier(); imageStore(picture, 0, vec4(1));", 3, { 9, 1, 2, 3, 4, 5, 6, 7 } },
        { "imageStore(picture, 0, vec4(1)); memoryBarrier(); w[0] = 9;", 4, { 9, 1, 2, 3, 4, 5, 6, 7 } },
        { "for (uint i = 0; i <= gl_WorkGroupID.x; i++) { w[0] = 9; memoryBarrier(); imageStore(picture, 0, vec4(1)); "
          "}",
          4,
          { 9, 1, 2, 3, 4, 5, 6, 7 } },
    };

    for (const struct example *example = examples; example < END_OF(examples); example++)
        run_compute("layout(local_size_x = 1) in; writeonly uniform image1D picture;", example);
}

static void
an_index_stays_in_shared_memory(void **state)
{
    run_compute(
        "layout(local_size_x = 64) in; shared ivec2 s[128];\n#define i int(gl_LocalInvocationIndex)\n",
        &(struct example){ "s[i] = s[i + 64] = ivec2(0); barrier(); if (i == 1) s[i * 5000][i + 7] = 9; barrier();"
                           "if (i < 2) w[i] = s[-1 - i][i];",
                           ANY,
                           { 0, 9, 2, 3, 4, 5, 6, 7 } });
}

static void
three_like_shared_arrays_share_their_messages(void **state)
{
    static const struct example examples[] = {
        { "r[i] = i; g[i] = 10 * i; b[i] = 100 * i; barrier(); if (i < 8) w[i] = r[i + 1] + g[i + 1] + b[i + 1];",
          5,
          { 111, 222, 333, 444, 555, 666, 777, 888 } },
        { "a[i] = -i; b[i] = i; g[i] = 2; r[i] = 3; barrier(); if (i == 0) { g = b; atomicAdd(b[63], r[5]); } "
          "barrier();"
          "if (i < 8) w[i] = int[](g[63], b[63], r[63], a[63], g[1], b[62], r.length(), b[i * 5000])[i];",
          ANY,
          { 63, 66, 3, -63, 1, 62, 64, 66 } },
    };

    for (const struct example *example = examples; example < END_OF(examples); example++)
        run_compute("layout(local_size_x = 64) in; shared int r[64], g[64], b[64], a[64];\n"
                    "#define i int(gl_LocalInvocationIndex)\n",
                    example);
}

static void
shared_arrays_that_main_never_reaches_leave_room_for_the_others(void **state)
{
    static const struct example example = { "r[8] = 9; rest[8] = 8; barrier(); w[0] = r[8] * rest[8];",
                                            ANY,
                                            { 72, 1, 2, 3, 4, 5, 6, 7 } };

    run_compute("layout(local_size_x = 1) in; shared int r[8192], g[8192], b[8192], rest[9];"
                "void uncalled() { g = b; }",
                &example);
    run_compute("layout(local_size_x = 1) in; shared int r[4096], g[4096], b[4096], rest[8192];"
                "void uncalled() { g = b; }",
                &example);
}

static void
a_long_copy_keeps_simd16(void **state)
{
    GLuint program = begin_program("CS SIMD16");

    attach(program, GL_COMPUTE_SHADER, "layout(local_size_x = 64) in; buffer B { int from[80]; }; shared int to[80];",
           "to = from; barrier(); w[0] = to[w[1]];");
    test_link(program);
    assert_int_equal(kernel.spills, 0);
}

static void
a_loop_that_the_group_covers_in_one_trip_is_a_branch(void **state)
{
    static const struct {
        struct example example;
        int loops;
    } cases[] = {
        { { "for (int i = me; i < 3; i += 4) w[i] += 10;", 2, { 10, 11, 12, 3, 4, 5, 6, 7 } }, 0 },
        { { "for (uint i = me + 1; i < 5; i += 4) w[i] += 10;", 2, { 0, 11, 12, 13, 14, 5, 6, 7 } }, 0 },
        { { "for (int i = me; i < 5; i += 4) w[i] += 10;", 2, { 10, 11, 12, 13, 14, 5, 6, 7 } }, 1 },
        { { "for (int i = me - 1; i < 4; i += 4) w[i + 1] += 10;", 2, { 10, 11, 12, 13, 14, 5, 6, 7 } }, 1 },
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        run_compute("layout(local_size_x = 4) in;\n#define me int(gl_LocalInvocationIndex)\n", &cases[i].example);
        assert_int_equal(kernel.loops, cases[i].loops);
    }
}

/* So large a group has no SIMD8 to fall back on. */
static void
a_large_group_that_spills_keeps_its_values(void **state)
{
    run_compute("layout(local_size_x = 1024) in; shared int s[64];\n#define i int(gl_LocalInvocationIndex)\n",
                &(struct example){ "if (i < 64) s[i] = 3 * i; barrier(); int a[64] = s; barrier(); s[i % 64] = 0;"
                                   "if (i >= 1016) w[i - 1016] = a[i % 64];",
                                   ANY,
                                   { 168, 171, 174, 177, 180, 183, 186, 189 } });
    assert_in_range(kernel.spills, 1, 10);
}

static void
each_invocation_has_its_place_in_the_group(void **state)
{
    static const int sizes[][3] = { { 7, 1, 1 }, { 1, 7, 1 }, { 1, 1, 7 }, { 3, 5, 1 }, { 3, 1, 5 }, { 5, 7, 11 } };

    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        char layout[128];

        snprintf(layout, sizeof layout, "layout(local_size_x = %d, local_size_y = %d, local_size_z = %d) in;",
                 sizes[i][0], sizes[i][1], sizes[i][2]);
        run_compute(layout, &(struct example){ "uvec3 p = gl_LocalInvocationID, n = gl_WorkGroupSize;"
                                               "if (all(lessThan(p, n)) && (p.z * n.y + p.y) * n.x + p.x == "
                                               "gl_LocalInvocationIndex) atomicAdd(w[0], 1);",
                                               ANY,
                                               { sizes[i][0] * sizes[i][1] * sizes[i][2], 1, 2, 3, 4, 5, 6, 7 } });
    }
}

/* Draws a patch of three vertices, whose `id` counts from 10. Gives how many primitives it makes. */
static GLuint
run_patch(int vertices, const char *domain, const struct example *example, const char *evaluation)
{
    GLuint program = begin_program("TCS"), query, primitives;
    char declarations[256];

    attach(program, GL_VERTEX_SHADER, "out int id;", "id = gl_VertexID + 10;");
    snprintf(
        declarations, sizeof declarations,
        "layout(vertices = %d) out; in int id[]; out ivec4 v[]; patch out ivec4 p[2];\n#define me gl_InvocationID\n"
        "#define outer gl_TessLevelOuter\n#define inner gl_TessLevelInner\n",
        vertices);
    attach(program, GL_TESS_CONTROL_SHADER, declarations, example->body);
    snprintf(declarations, sizeof declarations, "layout(%s) in; in ivec4 v[]; patch in ivec4 p[2];", domain);
    attach(program, GL_TESS_EVALUATION_SHADER, declarations, evaluation);
    test_link(program);

    glEnable(GL_RASTERIZER_DISCARD);
    glGenQueries(1, &query);
    glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    glDrawArrays(GL_PATCHES, 0, 3);
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &primitives);
    check(example);
    return primitives;
}

#define ONE_LINE "outer[0] = outer[1] = 1;"

/* Each has one message for the levels, and frees its inputs with one for every two vertices that the link expects. */
static void
stores_to_a_slot_share_a_message(void **state)
{
    static const struct example examples[] = {
        { ONE_LINE "p[0].w = 9; p[1] = ivec4(8); p[0].xy = ivec2(id[0], 3); p[0].z = 4; p[0].y = 5;",
          2 + 3,
          { 10, 5, 4, 9, 8, 8, 8, 8 } },
        { ONE_LINE "p[0] = p[1] = ivec4(1); p[id[0] - 10].y = 2; p[0].yz = ivec2(3); p[id[0] - 9].x = 4;",
          2 + 6,
          { 1, 3, 3, 1, 4, 1, 1, 1 } },
        { ONE_LINE "p[0] = ivec4(1); p[1] = p[0] + 1; p[0].x = 3;", 2 + 4, { 3, 1, 1, 1, 2, 2, 2, 2 } },
    };

    for (const struct example *example = examples; example < END_OF(examples); example++)
        run_patch(1, "isolines", example, "for (int i = 0; i < 8; i++) w[i] = p[i / 4][i % 4];");
}

static void
the_spare_invocation_of_an_odd_patch_does_not_show(void **state)
{
    for (int vertices = 1; vertices <= 5; vertices++) {
        int last = vertices - 1, id = 10 + (last < 2 ? last : 2);

        run_patch(
            vertices, "isolines",
            &(struct example){
                ONE_LINE "v[me].x = me; v[me].y = id[me]; v[me].x += 1;", ANY, { vertices, id, 1, 10, 4, 5, 6, 7 } },
            "w[0] = v[gl_PatchVerticesIn - 1].x; w[1] = v[gl_PatchVerticesIn - 1].y; w[2] = v[0].x; w[3] = v[0].y;");
        run_patch(vertices, "isolines",
                  &(struct example){ ONE_LINE "atomicAdd(w[0], 1);", ANY, { vertices, 1, 2, 3, 4, 5, 6, 7 } }, "");
    }
}

static void
the_last_barrier_is_left_out_after_the_last_input(void **state)
{
    static const struct example examples[] = {
        { ONE_LINE "v[me].x = id[me % 3]; barrier(); v[me].y = v[3 - me].x;", 3 + 5, { 10, 12, 2, 3, 4, 5, 6, 7 } },
        { ONE_LINE "v[me].x = me; barrier(); v[me].y = id[v[3 - me].x % 3];", 3 + 6, { 10, 12, 2, 3, 4, 5, 6, 7 } },
    };

    for (const struct example *example = examples; example < END_OF(examples); example++)
        run_patch(4, "isolines", example, "w[0] = v[0].y; w[1] = v[1].y;");
}

/* The evaluation stage sees the inner levels as they were written, whatever the tessellator is told. */
static void
inner_levels_are_raised_with_the_store_that_completes_them(void **state)
{
    static const struct {
        const char *levels;
        int sends;
        GLuint triangles;
    } quads[] = {
        { "outer = float[](1, 1, 1, 1); inner = float[](1, 1);", 3, 2 },
        { "outer = float[](1, 1, 2, 1); inner = float[](1, 1);", 3, 5 },
        { "float one = id[0] - 9; outer = float[](1, one, 1, 1); inner = float[](one, 1);", 4, 2 },
        { "float one = id[0] - 9; outer = float[](1, one, 1, 3); inner = float[](one, 1);", 4, 6 },
        { "outer = float[](1, 1, 1, 1); if (id[0] == 10) inner = float[](1, 1);", 6, 2 },
        { "inner = float[](1, 1); if (id[0] == 10) outer = float[](2, 1, 1, 1);", 6, 5 },
    };

    for (size_t i = 0; i < sizeof quads / sizeof *quads; i++) {
        struct example example = { quads[i].levels, 1 + quads[i].sends, { 1, 1, 2, 3, 4, 5, 6, 7 } };

        assert_int_equal(run_patch(1, "quads", &example, "w[0] = int(gl_TessLevelInner[0] * gl_TessLevelInner[1]);"),
                         quads[i].triangles);
    }
}

static void
levels_that_the_domain_lacks_are_stored_only_for_a_reader(void **state)
{
    const char *levels = "outer = float[](1, 1, 1, 8); inner = float[](1, 9);";

    run_patch(1, "triangles", &(struct example){ levels, 1 + 1, { 0, 1, 2, 3, 4, 5, 6, 7 } }, "");
    run_patch(1, "triangles", &(struct example){ levels, 1 + 2, { 8, 9, 2, 3, 4, 5, 6, 7 } },
              "w[0] = int(gl_TessLevelOuter[3]); w[1] = int(gl_TessLevelInner[1]);");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(adjacent_words_share_a_message_in_scalar_code, core),
        GL_TEST(adjacent_words_share_a_message_in_vec4_code, core),
        GL_TEST(a_fence_is_not_repeated, core),
        GL_TEST(the_render_cache_is_fenced_only_once_an_image_may_have_been_touched, core),
        GL_TEST(an_index_stays_in_shared_memory, core),
        GL_TEST(three_like_shared_arrays_share_their_messages, core),
        GL_TEST(shared_arrays_that_main_never_reaches_leave_room_for_the_others, core),
        GL_TEST(a_long_copy_keeps_simd16, core),
        GL_TEST(a_loop_that_the_group_covers_in_one_trip_is_a_branch, core),
        GL_TEST(a_large_group_that_spills_keeps_its_values, core),
        GL_TEST(each_invocation_has_its_place_in_the_group, core),
        GL_TEST(stores_to_a_slot_share_a_message, core),
        GL_TEST(the_spare_invocation_of_an_odd_patch_does_not_show, core),
        GL_TEST(the_last_barrier_is_left_out_after_the_last_input, core),
        GL_TEST(inner_levels_are_raised_with_the_store_that_completes_them, core),
        GL_TEST(levels_that_the_domain_lacks_are_stored_only_for_a_reader, core),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
