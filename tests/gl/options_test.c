/* The options of drirc that change what calls do. meson.build sets them as variables. */
#include "harness.h"

static const char place_vertices[] = "#version 330\nin vec4 position; void main() { gl_Position = position; }";

static void
the_second_output_is_the_second_source(void **state)
{
    test_program(place_vertices,
                 "#version 330\nlayout(location = 0) out vec4 color; layout(location = 1) out vec4 factor;"
                 "void main() { color = vec4(1); factor = vec4(0.25, 0.5, 0.75, 1); }");
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC1_COLOR, GL_ZERO);
    test_draw_square();
    assert_pixel(0, 0, 0.25f, 0.5f, 0.75f, 1);
}

static void
a_filtered_integer_texture_is_sampled_unfiltered(void **state)
{
    test_program(place_vertices, "#version 330\nuniform usampler2D s; out vec4 color;"
                                 "void main() { color = vec4(texture(s, vec2(0.6))) / 200.0; }");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8UI, 2, 1, 0, GL_RED_INTEGER, GL_UNSIGNED_BYTE, (GLubyte[]){ 0, 100 });
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    test_draw_square();
    assert_pixel(0, 0, 0.5f, 0, 0, 0);
}

static void
an_unsynchronized_mapping_waits(void **state)
{
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, test_buffer(GL_UNIFORM_BUFFER, 16, (float[]){ 0, 1, 0, 1 }));
    test_program(place_vertices,
                 "#version 330\nuniform Block { vec4 tint; }; out vec4 color; void main() { color = tint; }");
    test_draw_square();

    float *tint = glMapBufferRange(GL_UNIFORM_BUFFER, 0, 4, GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT);

    *tint = 1;
    glUnmapBuffer(GL_UNIFORM_BUFFER);
    assert_pixel(0, 0, 0, 1, 0, 1);
}

static void
a_deleted_name_is_given_out_again(void **state)
{
    GLuint names[3], again;

    glGenTextures(3, names);
    glDeleteTextures(1, &names[1]);
    glGenTextures(1, &again);
    assert_int_equal(again, names[1]);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(the_second_output_is_the_second_source, compat),
        GL_TEST(a_filtered_integer_texture_is_sampled_unfiltered, compat),
        GL_TEST(an_unsynchronized_mapping_waits, compat),
        GL_TEST(a_deleted_name_is_given_out_again, compat),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
