/* Tessellation, geometry streams, viewport arrays, cull distances and indirect draws. */
#include <stdio.h>

#include "harness.h"

#define GLSL(text)                                                                        \
    "#version 330\n#extension GL_ARB_tessellation_shader : enable\n"                      \
    "#extension GL_ARB_gpu_shader5 : enable\n#extension GL_ARB_viewport_array : enable\n" \
    "#extension GL_ARB_cull_distance : enable\n#extension GL_ARB_shader_draw_parameters : enable\n" text

enum { VERTEX, CONTROL, EVALUATION, GEOMETRY, FRAGMENT, STAGES, CAPTURED_WORDS = 256 };

struct sources {
    const char *stages[STAGES], *captured[4];
};

static const char count_vertices[] = GLSL("out int id; void main() { id = gl_VertexID; }");
static const char place_vertices[] = GLSL("in vec4 position; void main() { gl_Position = position; }");
static const char paint_green[] = GLSL("out vec4 color; void main() { color = vec4(0, 1, 0, 1); }");

static GLuint
unlinked(struct sources sources)
{
    static const GLenum types[STAGES] = { GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                          GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER };
    GLuint program = glCreateProgram();
    GLsizei captured = 0;

    for (unsigned stage = 0; stage < STAGES; stage++) {
        char log[512] = "";

        if (!sources.stages[stage])
            continue;
        GLuint shader = glCreateShader(types[stage]);
        glShaderSource(shader, 1, &sources.stages[stage], NULL);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        assert_string_equal(log, "");
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    while (captured < 4 && sources.captured[captured])
        captured++;
    glTransformFeedbackVaryings(program, captured, sources.captured, GL_INTERLEAVED_ATTRIBS);
    return program;
}

#define use_program(...) test_link(unlinked((struct sources){ __VA_ARGS__ }))

static void
begin_capture(unsigned buffers)
{
    for (unsigned i = 0; i < buffers; i++)
        glBindBufferBase(
            GL_TRANSFORM_FEEDBACK_BUFFER, i,
            test_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof(int[CAPTURED_WORDS]), (int[CAPTURED_WORDS]){ 0 }));
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
}

static void
check_captured(unsigned buffer, const int *expected, size_t size)
{
    int words[CAPTURED_WORDS];
    GLint name;

    glGetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, buffer, &name);
    glBindBuffer(GL_COPY_READ_BUFFER, name);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, sizeof words, words);
    for (size_t i = 0; i < CAPTURED_WORDS; i++)
        assert_int_equal(words[i], i < size / sizeof(int) ? expected[i] : 0);
}

#define assert_captured(buffer, ...) check_captured(buffer, (int[]){ __VA_ARGS__ }, sizeof(int[]){ __VA_ARGS__ })

static GLuint
primitives_of_patch(void)
{
    GLuint query, count;

    glGenQueries(1, &query);
    glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    glDrawArrays(GL_PATCHES, 0, test_integer(GL_PATCH_VERTICES));
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    return count;
}

static void
default_levels_divide_a_patch(void **state)
{
    use_program({ count_vertices, NULL,
                  GLSL("layout(quads) in; void main() { gl_Position = vec4(gl_TessCoord.xy * 2 - 1, 0, 1); }"), NULL,
                  paint_green });
    assert_int_equal(primitives_of_patch(), 2);
    glClear(GL_COLOR_BUFFER_BIT);
    glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, (float[]){ 3, 3, 3, 3 });
    glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, (float[]){ 3, 3 });
    glPatchParameteri(GL_PATCH_VERTICES, 32);
    assert_int_equal(primitives_of_patch(), 18);
    for (int i = 0; i < TEST_SIZE; i++)
        assert_pixel(i, i, 0, 1, 0, 1);
    glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, (float[]){ 3, 0, 3, 3 });
    assert_int_equal(primitives_of_patch(), 0);
}

/* Twenty invocations are ten threads, each of which reads what another wrote. */
static GLuint
use_barrier_program(void)
{
    return use_program(
        { count_vertices,
          GLSL("layout(vertices = 20) out; in int id[]; out int own[], other[]; patch out int size;"
               "void main() {"
               "    own[gl_InvocationID] = id[gl_InvocationID % gl_PatchVerticesIn] * 100 + gl_InvocationID;"
               "    barrier();"
               "    other[gl_InvocationID] = own[19 - gl_InvocationID];"
               "    size = gl_PatchVerticesIn;"
               "    gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1;"
               "}"),
          GLSL("layout(isolines, point_mode) in; in int other[]; patch in int size; out ivec3 seen;"
               "void main() { seen = ivec3(other[gl_PrimitiveID], size, gl_PatchVerticesIn); }") },
        { "seen" });
}

static void
check_barrier_program(void)
{
    begin_capture(1);
    glPatchParameteri(GL_PATCH_VERTICES, 4);
    glDrawArrays(GL_PATCHES, 0, 11);
    glPatchParameteri(GL_PATCH_VERTICES, 7);
    glDrawArrays(GL_PATCHES, 0, 7);
    glEndTransformFeedback();
    assert_captured(0, 319, 4, 20, 319, 4, 20, 618, 4, 20, 618, 4, 20, 519, 7, 20, 519, 7, 20);
}

static void
control_invocations_meet_at_a_barrier(void **state)
{
    use_barrier_program();
    check_barrier_program();
}

static void
use_binary_of(GLuint program)
{
    static char binary[1 << 18];
    GLuint copy = glCreateProgram();
    GLsizei length;
    GLenum format;

    glGetProgramBinary(program, sizeof binary, &length, &format, binary);
    glProgramBinary(copy, format, binary, length);
    glUseProgram(copy);
}

static void
a_binary_keeps_tessellation(void **state)
{
    GLint value;

    use_binary_of(use_barrier_program());
    check_barrier_program();
    glGetProgramiv(test_integer(GL_CURRENT_PROGRAM), GL_TESS_CONTROL_OUTPUT_VERTICES, &value);
    assert_int_equal(value, 20);
}

static void
patches_and_tessellation_need_each_other(void **state)
{
    use_barrier_program();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    assert_gl_error(GL_INVALID_OPERATION);
    use_program({ count_vertices });
    glDrawArrays(GL_PATCHES, 0, 3);
    assert_gl_error(GL_INVALID_OPERATION);
    glPatchParameteri(GL_PATCH_VERTICES, 33);
    assert_gl_error(GL_INVALID_VALUE);
}

static bool
links_with_control_outputs(const char *qualifier, unsigned vectors)
{
    char control[1024], evaluation[1024];
    const char *of_vertex = *qualifier ? "" : "[]";
    GLint linked;

    snprintf(control, sizeof control,
             GLSL("layout(vertices = 32) out; %s out Data { vec4 v[%u]; } data%s; uniform int i;"
                  "void main() { data%s.v[i] = vec4(i); }"),
             qualifier, vectors, of_vertex, *qualifier ? "" : "[gl_InvocationID]");
    snprintf(evaluation, sizeof evaluation,
             GLSL("layout(quads) in; %s in Data { vec4 v[%u]; } data%s; uniform int i;"
                  "void main() { gl_Position = data%s.v[i]; }"),
             qualifier, vectors, of_vertex, *qualifier ? "" : "[0]");

    GLuint program = unlinked((struct sources){ { count_vertices, control, evaluation } });
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked;
}

static void
control_outputs_are_limited(void **state)
{
    assert_true(links_with_control_outputs("patch", test_integer(GL_MAX_TESS_PATCH_COMPONENTS) / 4));
    assert_false(links_with_control_outputs("patch", 64));
    assert_true(links_with_control_outputs("", test_integer(GL_MAX_TESS_CONTROL_OUTPUT_COMPONENTS) / 4));
    assert_false(links_with_control_outputs("", 64));
}

static void
invocations_write_to_streams(void **state)
{
    use_binary_of(use_program(
        { [VERTEX] = count_vertices,
          [GEOMETRY] = GLSL("layout(points, invocations = 3) in; layout(points, max_vertices = 2) out; in int id[];"
                            "layout(stream = 0) out int first; layout(stream = 2) out int third;"
                            "void main() {"
                            "    first = id[0] * 10 + gl_InvocationID; EmitStreamVertex(0);"
                            "    if (gl_InvocationID == 1) { third = -id[0]; EmitStreamVertex(2); }"
                            "}") },
        { "first", "gl_SkipComponents1", "gl_NextBuffer", "third" }));
    begin_capture(2);
    glDrawArrays(GL_POINTS, 1, 2);
    glEndTransformFeedback();
    assert_captured(0, 10, 0, 11, 0, 12, 0, 20, 0, 21, 0, 22);
    assert_captured(1, -1, -2);
}

static void
each_viewport_has_its_scissor(void **state)
{
    use_program({ [VERTEX] = place_vertices,
                  [GEOMETRY] = GLSL("layout(triangles, invocations = 2) in;"
                                    "layout(triangle_strip, max_vertices = 3) out;"
                                    "void main() {"
                                    "    for (int i = 0; i < 3; i++) {"
                                    "        gl_Position = gl_in[i].gl_Position;"
                                    "        gl_ViewportIndex = 15 * gl_InvocationID;"
                                    "        EmitVertex();"
                                    "    }"
                                    "}"),
                  [FRAGMENT] = paint_green });
    glViewportIndexedf(0, 0, 0, 4, 4);
    glViewportIndexedf(15, 8, 8, 8, 8);
    glScissorIndexed(15, 0, 0, 12, 12);
    glEnablei(GL_SCISSOR_TEST, 15);
    test_draw_square();
    assert_pixel(3, 3, 0, 1, 0, 1);
    assert_pixel(6, 6, 0, 0, 0, 0);
    assert_pixel(11, 11, 0, 1, 0, 1);
    assert_pixel(12, 12, 0, 0, 0, 0);
}

static void
a_cull_distance_drops_only_whole_primitives(void **state)
{
    GLuint program = use_program({ [VERTEX] = GLSL("in vec4 position; uniform float bias;"
                                                   "void main() {"
                                                   "    gl_Position = position;"
                                                   "    gl_CullDistance[1] = position.x + bias;"
                                                   "    gl_CullDistance[0] = 1;"
                                                   "}"),
                                   [FRAGMENT] = paint_green });

    glUniform1f(glGetUniformLocation(program, "bias"), -9);
    test_draw_square();
    assert_pixel(1, 8, 0, 0, 0, 0);
    glUniform1f(glGetUniformLocation(program, "bias"), 0);
    test_draw_square();
    assert_pixel(1, 8, 0, 1, 0, 1);
}

static void
indirect_draws_give_their_parameters(void **state)
{
    /* Count, instances, first index, base vertex and base instance. */
    static const GLuint commands[][5] = { { 1, 2, 1, 100, 7 }, { 0, 1, 0, 0, 0 }, { 1, 1, 0, 200, 9 }, { 1, 1 } };

    use_program(
        { GLSL("out ivec4 seen;"
               "void main() { seen = ivec4(gl_VertexID, gl_BaseVertexARB, gl_BaseInstanceARB, gl_DrawIDARB); }") },
        { "seen" });
    test_buffer(GL_ELEMENT_ARRAY_BUFFER, 4, (GLushort[]){ 5, 6 });
    test_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof commands, commands);
    test_buffer(GL_PARAMETER_BUFFER, 8, (GLuint[]){ 0, 3 });
    begin_capture(1);
    glMultiDrawElementsIndirectCountARB(GL_POINTS, GL_UNSIGNED_SHORT, NULL, 4, 4, 0);
    glDrawArraysInstancedBaseInstance(GL_POINTS, 3, 1, 1, 8);
    glEndTransformFeedback();
    assert_captured(0, 106, 100, 7, 0, 106, 100, 7, 0, 205, 200, 9, 2, 3, 0, 8, 0);

    glMultiDrawElementsIndirect(GL_POINTS, GL_UNSIGNED_SHORT, NULL, 5, 0);
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
an_indirect_draw_reads_what_was_just_captured(void **state)
{
    use_program({ GLSL("out ivec4 command; void main() { command = ivec4(2, 1, 40, 0); }") }, { "command" });
    begin_capture(1);
    glDrawArrays(GL_POINTS, 0, 1);
    glEndTransformFeedback();
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, test_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING));

    use_program({ count_vertices }, { "id" });
    begin_capture(1);
    glDrawArraysIndirect(GL_POINTS, NULL);
    glEndTransformFeedback();
    assert_captured(0, 40, 41);
}

static void
lists_keep_arrays_of_viewports_and_levels(void **state)
{
    float boxes[] = { 1, 2, 3, 4, 5, 6, 7, 8 }, values[4];

    glNewList(1, GL_COMPILE);
    glViewportArrayv(2, 2, boxes);
    glScissorIndexedv(3, (GLint[]){ 9, 10, 11, 12 });
    glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, boxes);
    glEndList();
    boxes[1] = boxes[7] = 0;
    glGetFloati_v(GL_VIEWPORT, 3, values);
    assert_true(values[3] != 8);

    glCallList(1);
    glGetFloati_v(GL_VIEWPORT, 3, values);
    assert_true(values[3] == 8);
    glGetFloati_v(GL_SCISSOR_BOX, 3, values);
    assert_true(values[3] == 12);
    glGetFloatv(GL_PATCH_DEFAULT_INNER_LEVEL, values);
    assert_true(values[1] == 2);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(default_levels_divide_a_patch, core),
        GL_TEST(control_invocations_meet_at_a_barrier, core),
        GL_TEST(a_binary_keeps_tessellation, core),
        GL_TEST(patches_and_tessellation_need_each_other, core),
        GL_TEST(control_outputs_are_limited, core),
        GL_TEST(invocations_write_to_streams, core),
        GL_TEST(each_viewport_has_its_scissor, core),
        GL_TEST(a_cull_distance_drops_only_whole_primitives, core),
        GL_TEST(indirect_draws_give_their_parameters, core),
        GL_TEST(an_indirect_draw_reads_what_was_just_captured, core),
        GL_TEST(lists_keep_arrays_of_viewports_and_levels, compat),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
