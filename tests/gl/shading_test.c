/* What shaders can read though the chip has no direct way to it. */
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

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(a_shader_reads_its_target_after_a_barrier, compat),
        GL_TEST(a_gather_of_integers_crosses_a_cubes_edge, compat),
        GL_TEST(doubles_vary_between_begin_and_end, compat),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
