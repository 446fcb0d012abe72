/* What OpenGL has and the chip lacks, and the driver makes up for. */
#include "harness.h"

#define GLSL(text) "#version 460 compatibility\n" text

static const char place_vertices[] = GLSL("in vec4 position; void main() { gl_Position = position; }");

static void
a_shader_reads_its_target_after_a_barrier(void **state)
{
    test_program(place_vertices, GLSL("#extension GL_EXT_shader_framebuffer_fetch_non_coherent : require\n"
                                      "layout(noncoherent) inout vec4 color; void main() { color += 0.25; }"));
    glClearColor(0, 0.25f, 0.5f, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < 2; i++) {
        glFramebufferFetchBarrierEXT();
        test_draw_square();
    }
    assert_pixel(3, 5, 0.5f, 0.75f, 1, 0.5f);
}

/* On the edge between +x and +z, two of the four texels come from each. */
static void
a_gather_of_integers_crosses_a_cubes_edge(void **state)
{
    for (GLubyte face = 0; face < 6; face++) {
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_R32UI, 2, 2, 0, GL_RED_INTEGER, GL_UNSIGNED_INT,
                     (GLuint[]){ face, face, face, face });
    }
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    test_program(place_vertices, GLSL("uniform usamplerCube s; out vec4 color;"
                                      "void main() { color = vec4(textureGather(s, vec3(1, 0, 0.9))) / 4.0; }"));
    test_draw_square();
    assert_pixel(0, 0, 1, 0, 0, 1);
}

static void
doubles_vary_between_begin_and_end(void **state)
{
    test_program(GLSL("layout(location = 0) in dvec4 place; layout(location = 2) in dvec4 tint; out vec4 shade;"
                      "void main() { gl_Position = vec4(place); shade = vec4(tint) * gl_Color; }"),
                 GLSL("in vec4 shade; out vec4 color; void main() { color = shade; }"));
    glVertexAttribL4d(2, 1, 0, 0.5, 1);
    glBegin(GL_POINTS);
    glVertexAttribL4d(0, 0.5 - TEST_SIZE / 2.0, 0.5, 0, TEST_SIZE / 2.0);
    glVertexAttribL4d(2, 0, 1, 1, 0.25);
    glColor3f(1, 0.5f, 1);
    glVertexAttribL4d(0, 1, 1, 0, TEST_SIZE);
    glEnd();
    assert_pixel(0, TEST_SIZE / 2, 1, 0, 0.5f, 1);
    assert_pixel(TEST_SIZE / 2, TEST_SIZE / 2, 0, 0.5f, 1, 0.25f);
}

static void
an_integer_border_has_the_formats_range(void **state)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8I, 1, 1, 0, GL_RGBA_INTEGER, GL_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameterIiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (GLint[]){ 300, -300, 5, -5 });
    test_program(place_vertices,
                 GLSL("uniform isampler2D s; out vec4 color;"
                      "void main() { color = vec4(equal(texture(s, vec2(2)), ivec4(127, -128, 5, -5))); }"));
    test_draw_square();
    assert_pixel(0, 0, 1, 1, 1, 1);
}

static GLuint
multisampled(GLenum format, GLsizei layers)
{
    GLuint texture;

    glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 1, &texture);
    glTextureStorage3DMultisample(texture, 4, format, 8, 8, layers, GL_TRUE);
    return texture;
}

static void
copy_samples(GLuint to, GLuint from)
{
    glCopyImageSubData(from, GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 0, 0, 0, 0, to, GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 0, 0, 0,
                       0, 8, 8, 1);
}

static void
check_sample(GLuint texture, GLint layer, GLuint expected)
{
    GLuint program =
        test_program(place_vertices, GLSL("uniform usampler2DMSArray s; uniform int layer; uniform uint expected;"
                                          "out vec4 color; void main() {"
                                          "  color = vec4(texelFetch(s, ivec3(1, 1, layer), 2).x == expected); }"));

    glUniform1i(glGetUniformLocation(program, "layer"), layer);
    glUniform1ui(glGetUniformLocation(program, "expected"), expected);
    glBindTextureUnit(0, texture);
    test_draw_square();
    assert_pixel(0, 0, 1, 1, 1, 1);
}

static void
samples_are_copied_as_bits(void **state)
{
    GLuint words = multisampled(GL_R32UI, 1), snorms = multisampled(GL_RGBA8_SNORM, 1),
           back = multisampled(GL_R32UI, 1);
    GLuint framebuffer, cleared;

    glClearTexImage(words, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, &(GLuint){ 0x80808080 });
    copy_samples(snorms, words);
    copy_samples(back, snorms);
    check_sample(back, 0, 0x80808080);

    glCreateRenderbuffers(1, &cleared);
    glNamedRenderbufferStorageMultisample(cleared, 4, GL_RG16F, 8, 8);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, cleared);
    glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, (GLfloat[]){ 1, 0, 0, 1 });
    glCopyImageSubData(cleared, GL_RENDERBUFFER, 0, 0, 0, 0, back, GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 0, 0, 0, 0, 8, 8,
                       1);
    check_sample(back, 0, 0x3c00);
}

static void
a_multisampled_view_hides_the_layers_before_it(void **state)
{
    GLuint whole = multisampled(GL_R32UI, 2), view;

    glClearTexImage(whole, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, &(GLuint){ 10 });
    glGenTextures(1, &view);
    glTextureView(view, GL_TEXTURE_2D_MULTISAMPLE_ARRAY, whole, GL_R32UI, 0, 1, 1, 1);
    check_sample(view, 0, 10);
    check_sample(view, -1, 0);
}

static GLuint
finish_query(GLenum target, GLuint query)
{
    GLuint result;

    glEndQuery(target);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    return result;
}

static void
a_rewritten_strip_counts_its_own_vertices(void **state)
{
    GLuint query;

    test_link(test_unlinked_program(place_vertices,
                                    GLSL("layout(triangles) in; layout(points, max_vertices = 1) out;"
                                         "void main() { EmitVertex(); }"),
                                    NULL));
    glGenQueries(1, &query);
    glBeginQuery(GL_VERTICES_SUBMITTED, query);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 10, 2);
    assert_int_equal(finish_query(GL_VERTICES_SUBMITTED, query), 20);
}

static void
streams_overflow_only_while_they_are_captured(void **state)
{
    GLuint query;

    test_link(test_unlinked_program(place_vertices,
                                    GLSL("layout(points) in; layout(points, max_vertices = 1) out;"
                                         "layout(stream = 1, xfb_offset = 0) out float f;"
                                         "void main() { f = 1.0; EmitStreamVertex(1); }"),
                                    NULL));
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, test_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 8, NULL));
    glGenQueries(1, &query);
    for (GLsizei first_count = 1; first_count <= 3; first_count += 2) {
        glBeginQuery(GL_TRANSFORM_FEEDBACK_OVERFLOW, query);
        glBeginTransformFeedback(GL_POINTS);
        glDrawArrays(GL_POINTS, 0, first_count);
        glPauseTransformFeedback();
        glDrawArrays(GL_POINTS, 0, 5);
        glResumeTransformFeedback();
        glDrawArrays(GL_POINTS, 0, first_count == 1);
        glEndTransformFeedback();
        assert_int_equal(finish_query(GL_TRANSFORM_FEEDBACK_OVERFLOW, query), first_count > 2);
    }
}

static void
separable_varyings_of_other_shapes_meet_by_location(void **state)
{
    const char *vertex =
        GLSL("in vec4 position; layout(location = 0) out vec4 pair[2]; layout(location = 2) out vec2 low;"
             "layout(location = 2, component = 2) out vec2 high; void main() { gl_Position = position;"
             "  pair = vec4[](vec4(0), vec4(0.25, 0, 0.5, 0)); low = vec2(0, 1); high = vec2(0.25, 1); }");
    const char *fragment =
        GLSL("layout(location = 1) in vec4 second; layout(location = 2) in vec4 joined; out vec4 color;"
             "void main() { color = second + joined; }");
    GLuint pipeline;

    glGenProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex));
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &fragment));
    test_draw_square();
    assert_pixel(0, 0, 0.25f, 1, 0.75f, 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(a_shader_reads_its_target_after_a_barrier, compat),
        GL_TEST(a_gather_of_integers_crosses_a_cubes_edge, compat),
        GL_TEST(doubles_vary_between_begin_and_end, compat),
        GL_TEST(an_integer_border_has_the_formats_range, compat),
        GL_TEST(samples_are_copied_as_bits, compat),
        GL_TEST(a_multisampled_view_hides_the_layers_before_it, compat),
        GL_TEST(a_rewritten_strip_counts_its_own_vertices, compat),
        GL_TEST(streams_overflow_only_while_they_are_captured, compat),
        GL_TEST(separable_varyings_of_other_shapes_meet_by_location, compat),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
