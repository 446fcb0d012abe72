/* Textures on the desktop: how images come and go in any order, and the paths that the CPU takes. */
#include <string.h>

#include "textures.h"

static void
levels_may_come_in_any_order(void **state)
{
    new_texture(GL_TEXTURE_2D);
    fill_level(2, 1, BLUE);
    fill_level(0, 4, RED);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    draw_level(0);
    assert_pixel(0, 0, 0, 0, 0, 1);

    fill_level(1, 2, GREEN);
    for (int level = 0; level < 3; level++) {
        draw_level(level);
        assert_pixel(0, 0, level == 0, level == 1, level == 2, 1);
    }
}

static void
a_level_survives_a_misfit_beside_it(void **state)
{
    new_texture(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    fill_level(0, 2, RED);
    fill_level(1, 1, GREEN);
    draw_level(0);
    fill_level(0, 8, BLUE);
    fill_level(0, 3, RED);
    draw_level(1);
    assert_pixel(0, 0, 0, 1, 0, 1);
}

static void
an_upload_does_not_reach_an_earlier_draw(void **state)
{
    new_texture(GL_TEXTURE_2D);
    fill_level(0, 1, RED);
    draw_level(0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){ GREEN });
    glViewport(0, 0, 4, 4);
    draw_level(0);
    assert_pixel(0, 0, 0, 1, 0, 1);
    assert_pixel(8, 8, 1, 0, 0, 1);
}

static void
a_refused_call_changes_nothing(void **state)
{
    new_texture(GL_TEXTURE_2D);
    fill_level(0, 1, GREEN);
    test_buffer(GL_PIXEL_UNPACK_BUFFER, 12, NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    assert_gl_error(GL_INVALID_OPERATION);
    glTexSubImage2D(GL_TEXTURE_2D, 0, INT32_MAX, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    assert_gl_error(GL_INVALID_VALUE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, INT32_MAX, INT32_MAX, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    assert_gl_error(GL_INVALID_VALUE);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA32F, 2048, 2048, 2048, 0, GL_RGBA, GL_FLOAT, NULL);
    assert_gl_error(GL_OUT_OF_MEMORY);
    draw_level(0);
    assert_pixel(0, 0, 0, 1, 0, 1);
}

static void
a_border_is_left_out(void **state)
{
    GLint width;

    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 3, 3, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[9]){ [4] = GREEN });
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    assert_int_equal(width, 3);
    draw_level(0);
    assert_pixel(0, 0, 0, 1, 0, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, -1, -1, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[4]){ [3] = BLUE });
    draw_level(0);
    assert_pixel(0, 0, 0, 0, 1, 1);
}

static void
mipmaps_average_linear_light(void **state)
{
    static const struct {
        GLenum format;
        int mean;
    } cases[] = {
        { GL_RGBA8, 128 },
        { GL_LUMINANCE8, 128 },
        { GL_RGB9_E5, 128 },
        { GL_COMPRESSED_RED_RGTC1, 128 },
        { GL_SRGB8_ALPHA8, 188 },
        { GL_SLUMINANCE8, 188 },
        { GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, 188 },
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        GLubyte red = 0;
        new_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)cases[i].format, 2, 1, 0, GL_RED, GL_FLOAT, (GLfloat[]){ 0, 1 });
        glGenerateMipmap(GL_TEXTURE_2D);
        glGetTexImage(GL_TEXTURE_2D, 1, GL_RED, GL_UNSIGNED_BYTE, &red);
        assert_in_range(red, cases[i].mean - 2, cases[i].mean + 2);
    }
}

static void
watch_for_slow_paths(void)
{
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_FALSE);
    glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_PERFORMANCE, GL_DONT_CARE, 0, NULL, GL_TRUE);
}

static bool
took_cpu_path(void)
{
    char message[1024];
    bool found = false;

    while (glGetDebugMessageLog(1, sizeof message, NULL, NULL, NULL, NULL, NULL, message))
        found |= strstr(message, "the CPU") != NULL;
    return found;
}

#define RGB9_E5(red, green, blue, exponent) ((red) | (green) << 9 | (blue) << 18 | (exponent##u) << 27)

static void
the_gpu_packs_mipmaps_of_a_shared_exponent(void **state)
{
    static const GLuint cases[][3] = {
        { RGB9_E5(256, 0, 10, 16), RGB9_E5(300, 100, 13, 16), RGB9_E5(278, 50, 12, 16) },
        { RGB9_E5(256, 8, 0, 20), RGB9_E5(0, 0, 0, 0), RGB9_E5(256, 8, 0, 19) },
        { RGB9_E5(511, 4, 0, 10), RGB9_E5(256, 2, 0, 11), RGB9_E5(256, 2, 0, 11) }, /* 511.5 rounds up */
        { RGB9_E5(511, 511, 511, 31), RGB9_E5(511, 511, 511, 31), RGB9_E5(511, 511, 511, 31) },
        { RGB9_E5(3, 0, 1, 0), RGB9_E5(1, 0, 1, 0), RGB9_E5(2, 0, 1, 0) },
    };

    watch_for_slow_paths();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        GLuint mean = 0;

        new_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB9_E5, 2, 1, 0, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, cases[i]);
        glGenerateMipmap(GL_TEXTURE_2D);
        glGetTexImage(GL_TEXTURE_2D, 1, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, &mean);
        assert_int_equal(mean, cases[i][2]);
    }
    assert_false(took_cpu_path());
}

static void
the_gpu_makes_mipmaps_of_srgb_luminance(void **state)
{
    GLubyte mean[4] = { 0 };

    watch_for_slow_paths();
    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SLUMINANCE8_ALPHA8, 4, 1, 0, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE,
                 (GLubyte[]){ 0, 10, 255, 30, 2, 0, 6, 200 });
    glGenerateMipmap(GL_TEXTURE_2D);
    glGetTexImage(GL_TEXTURE_2D, 1, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, mean);
    assert_memory_equal(mean, ((GLubyte[]){ 188, 20, 4, 100 }), sizeof mean);
    assert_false(took_cpu_path());
}

static void
the_gpu_copies_into_formats_that_it_cannot_draw_to(void **state)
{
    static const struct {
        GLenum format;
        GLuint texel;
    } cases[] = {
        { GL_LUMINANCE8, 0xff000033 },
        { GL_LUMINANCE8_ALPHA8, 0xcc000033 },
        { GL_LUMINANCE16_ALPHA16, 0xcc000033 },
        { GL_SLUMINANCE8, 0xff000033 },
        { GL_SLUMINANCE8_ALPHA8, 0xcc000033 },
        { GL_INTENSITY8, 0xff000033 },
        { GL_ALPHA16, 0xcc000000 },
        { GL_RGB9_E5, 0xff996633 },
    };

    watch_for_slow_paths();
    clear_to(0.2f, 0.4f, 0.6f, 0.8f);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        GLuint texels[2] = { 0 };

        new_texture(GL_TEXTURE_2D);
        glCopyTexImage2D(GL_TEXTURE_2D, 0, cases[i].format, 3, 5, 2, 1, 0);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
        assert_int_equal(texels[1], cases[i].texel);
    }
    assert_false(took_cpu_path());
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 0, 0, 4, 4, 0);
    assert_true(took_cpu_path());
}

static void
decoded_blocks_read_back_as_they_came(void **state)
{
    const GLubyte blocks[16] = { 0x81, 0x41, 0x21, 0x1c, 1, 2, 3, 4, 0x12, 0x34, 0x56, 0, 5, 6, 7, 8 };
    GLubyte back[16];

    new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RGB8_ETC2, 7, 3);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 3, GL_COMPRESSED_RGB8_ETC2, 8, blocks);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 4, 0, 3, 3, GL_COMPRESSED_RGB8_ETC2, 8, blocks + 8);
    glGetCompressedTexImage(GL_TEXTURE_2D, 0, back);
    assert_memory_equal(back, blocks, sizeof blocks);
}

static void
a_clipped_copy_keeps_the_rest_of_a_block(void **state)
{
    GLuint texels[16];

    for (int i = 0; i < 16; i++)
        texels[i] = BLUE;
    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    clear_to(0, 1, 0, 1);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, -3, -1, 4, 4);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    for (int i = 0; i < 16; i++)
        assert_int_equal(texels[i], i % 4 == 3 && i >= 4 ? GREEN : BLUE);
}

static void
an_image_can_be_redefined_from_itself(void **state)
{
    GLuint texture = new_texture(GL_TEXTURE_2D), texel = 0;

    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){ RED, GREEN });
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, 1, 0, 1, 1, 0);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
    assert_int_equal(texel, GREEN);
}

static void
a_sampler_decides_completeness(void **state)
{
    GLuint sampler;

    new_texture(GL_TEXTURE_2D);
    fill_level(0, 2, GREEN);
    glGenSamplers(1, &sampler);
    glBindSampler(0, sampler);
    draw_level(0);
    assert_pixel(0, 0, 0, 0, 0, 1);
    glDeleteSamplers(1, &sampler);
    draw_level(0);
    assert_pixel(0, 0, 0, 1, 0, 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(levels_may_come_in_any_order, core),
        GL_TEST(a_level_survives_a_misfit_beside_it, core),
        GL_TEST(an_upload_does_not_reach_an_earlier_draw, core),
        GL_TEST(a_refused_call_changes_nothing, core),
        GL_TEST(a_border_is_left_out, compat),
        GL_TEST(mipmaps_average_linear_light, compat),
        GL_TEST(the_gpu_packs_mipmaps_of_a_shared_exponent, core),
        GL_TEST(the_gpu_makes_mipmaps_of_srgb_luminance, compat),
        GL_TEST(the_gpu_copies_into_formats_that_it_cannot_draw_to, compat),
        GL_TEST(decoded_blocks_read_back_as_they_came, core),
        GL_TEST(a_clipped_copy_keeps_the_rest_of_a_block, core),
        GL_TEST(an_image_can_be_redefined_from_itself, core),
        GL_TEST(a_sampler_decides_completeness, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
