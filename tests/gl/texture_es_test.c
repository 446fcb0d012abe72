/* The rules that OpenGL ES has for textures and the desktop lacks. */
#include "textures.h"

static void
only_listed_conversions_are_taken(void **state)
{
    static const struct {
        GLenum internal_format, format, type, error;
    } cases[] = {
        { GL_RGBA, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4 },
        { GL_LUMINANCE, GL_LUMINANCE, GL_HALF_FLOAT_OES },
        { GL_BGRA_EXT, GL_BGRA_EXT, GL_UNSIGNED_BYTE },
        { GL_RGB9_E5, GL_RGB, GL_FLOAT },
        { GL_DEPTH_STENCIL, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8 },
        { GL_RGB, GL_RGBA, GL_UNSIGNED_BYTE, GL_INVALID_OPERATION },
        { GL_RGBA8, GL_RGBA, GL_FLOAT, GL_INVALID_OPERATION },
        { GL_RGBA8UI, GL_RGBA, GL_UNSIGNED_BYTE, GL_INVALID_OPERATION },
        { GL_RGB, GL_RGB, GL_UNSIGNED_SHORT_4_4_4_4, GL_INVALID_OPERATION },
        { GL_RGBA, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, GL_INVALID_ENUM },
        { GL_RGB, GL_GREEN, GL_UNSIGNED_BYTE, GL_INVALID_ENUM },
        { GL_RGBA12, GL_RGBA, GL_UNSIGNED_SHORT, GL_INVALID_VALUE },
        { 4, GL_RGBA, GL_UNSIGNED_BYTE, GL_INVALID_VALUE },
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)cases[i].internal_format, 1, 1, 0, cases[i].format, cases[i].type, NULL);
        assert_gl_error(cases[i].error);
    }
    fill_level(0, 1, RED);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGB, GL_UNSIGNED_BYTE, (GLuint[]){ GREEN });
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
the_type_sizes_an_unsized_format(void **state)
{
    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE_ALPHA, 1, 1, 0, GL_LUMINANCE_ALPHA, GL_HALF_FLOAT_OES,
                 (GLushort[]){ 0x3800, 0x3400 });
    draw_level(0);
    assert_pixel(0, 0, 0.5f, 0.5f, 0.5f, 0.25f);

    /* So levels of two types do not make a mipmap. */
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){ RED, RED });
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, (GLushort[]){ 0xffff });
    draw_level(0);
    assert_pixel(0, 0, 0, 0, 0, 1);
}

static void
sized_depth_reads_as_red_and_filters(void **state)
{
    const GLushort half[] = { 0x8000 };

    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, 1, 1, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, half);
    draw_level(0);
    assert_pixel(0, 0, 0.5f, 0, 0, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    draw_level(0);
    assert_pixel(0, 0, 0.5f, 0, 0, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, 1, 1, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, half);
    draw_level(0);
    assert_pixel(0, 0, 0.5f, 0.5f, 0.5f, 1);
}

static void
a_copy_drops_components_but_converts_nothing(void **state)
{
    static const GLenum refused[] = { GL_RGB565, GL_RGBA16F, GL_RGBA8UI, GL_SRGB8_ALPHA8, GL_DEPTH_COMPONENT24 };
    GLuint without_alpha = new_texture(GL_TEXTURE_2D);

    clear_to(0.2f, 0.4f, 0.6f, 0.8f);
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        glCopyTexImage2D(GL_TEXTURE_2D, 0, refused[i], 0, 0, 1, 1, 0);
        assert_gl_error(GL_INVALID_OPERATION);
    }
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 0, 0, 1, 1, 0);
    new_texture(GL_TEXTURE_2D);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE_ALPHA, 0, 0, 1, 1, 0);
    draw_level(0);
    assert_pixel(0, 0, 0.2f, 0.2f, 0.2f, 0.8f);

    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, without_alpha, 0);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1);
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
etc1_is_decoded(void **state)
{
    const GLubyte block[8] = { 0x81, 0x41, 0x21 };

    new_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_ETC1_RGB8_OES, 4, 4, 0, sizeof block, block);
    draw_level(0);
    assert_pixel(0, 0, 138 / 255.0f, 70 / 255.0f, 36 / 255.0f, 1);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_ETC1_RGB8_OES, sizeof block, block);
    assert_gl_error(GL_NO_ERROR);
    glGenerateMipmap(GL_TEXTURE_2D);
    assert_gl_error(GL_INVALID_OPERATION);
    glCompressedTexImage3D(GL_TEXTURE_3D, 0, GL_COMPRESSED_RGB8_ETC2, 4, 4, 1, 0, sizeof block, block);
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
desktop_names_are_refused(void **state)
{
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP);
    assert_gl_error(GL_INVALID_ENUM);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, 1);
    assert_gl_error(GL_INVALID_ENUM);
    glBindTexture(GL_TEXTURE_1D, 0);
    assert_gl_error(GL_INVALID_ENUM);
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    assert_gl_error(GL_INVALID_ENUM);
    glTexParameteri(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_WRAP_S, GL_REPEAT);
    assert_gl_error(GL_INVALID_ENUM);
    glTexImage2D(GL_TEXTURE_EXTERNAL_OES, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    assert_gl_error(GL_INVALID_ENUM);
}

static void
immutable_storage_clamps_the_base_level(void **state)
{
    new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 2, 2);
    glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){ GREEN });
    fill_level(1, 1, RED);
    assert_gl_error(GL_INVALID_OPERATION);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 7);
    draw_level(0);
    assert_pixel(0, 0, 0, 1, 0, 1);
}

static void
siblings_share_texels_until_one_is_redefined(void **state)
{
    GLuint source = new_texture(GL_TEXTURE_2D);

    fill_level(0, 1, RED);
    EGLImage image = eglCreateImageKHR(test_display(), eglGetCurrentContext(), EGL_GL_TEXTURE_2D,
                                       (EGLClientBuffer)(uintptr_t)source, NULL);
    GLuint sibling = new_texture(GL_TEXTURE_2D);
    glEGLImageTargetTexture2DOES(GL_TEXTURE_2D, image);
    eglDestroyImageKHR(test_display(), image);

    glBindTexture(GL_TEXTURE_2D, source);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){ GREEN });
    fill_level(0, 1, BLUE);
    glBindTexture(GL_TEXTURE_2D, sibling);
    draw_level(0);
    assert_pixel(0, 0, 0, 1, 0, 1);
}

static void
an_empty_image_still_has_a_format_to_refuse(void **state)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8_SNORM, 0, 0, 0, GL_RGB, GL_BYTE, NULL);
    glGenerateMipmap(GL_TEXTURE_2D);
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
none_is_no_texture_target(void **state)
{
    glBindTexture(GL_TEXTURE_2D, 1);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_NONE, 1, 0);
    assert_gl_error(GL_INVALID_ENUM);
}

static void
float_depths_are_clamped(void **state)
{
    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, 1, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, (float[]){ 3 });
    test_program(
        "#version 100\nattribute vec4 position; void main() { gl_Position = position; }",
        "#version 100\nuniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0)) / 4.0; }");
    test_draw_square();
    assert_pixel(0, 0, 0.25f, 0, 0, 0.25f);
}

static void
a_lower_level_attaches_once_its_mipmap_is_complete(void **state)
{
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, new_texture(GL_TEXTURE_2D), 1);
    fill_level(0, 4, RED);
    fill_level(1, 2, RED);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    fill_level(2, 1, RED);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
}

static void
unsized_copies_take_neither_srgb_nor_ten_bits(void **state)
{
    for (int i = 0; i < 2; i++) {
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, new_texture(GL_TEXTURE_2D), 0);
        glTexStorage2D(GL_TEXTURE_2D, 1, i ? GL_RGB10_A2 : GL_SRGB8_ALPHA8, 4, 4);
        new_texture(GL_TEXTURE_2D);
        glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, 4, 4, 0);
        assert_gl_error(GL_INVALID_OPERATION);
    }
}

static void
depth_alone_reads_as_the_packed_type(void **state)
{
    GLuint framebuffer, packed = 0;

    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    GLuint texture = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT24, 4, 4);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture, 0);
    glClearDepthf(0.25f);
    glClear(GL_DEPTH_BUFFER_BIT);
    glReadPixels(0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT_24_8, &packed);
    assert_gl_error(GL_NO_ERROR);
    assert_in_range(packed >> 8, 0x3fffff, 0x400000);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(only_listed_conversions_are_taken, es),
        GL_TEST(the_type_sizes_an_unsized_format, es),
        GL_TEST(sized_depth_reads_as_red_and_filters, es),
        GL_TEST(a_copy_drops_components_but_converts_nothing, es),
        GL_TEST(etc1_is_decoded, es),
        GL_TEST(desktop_names_are_refused, es),
        GL_TEST(immutable_storage_clamps_the_base_level, es),
        GL_TEST(siblings_share_texels_until_one_is_redefined, es),
        GL_TEST(an_empty_image_still_has_a_format_to_refuse, es),
        GL_TEST(none_is_no_texture_target, es),
        GL_TEST(float_depths_are_clamped, es),
        GL_TEST(depth_alone_reads_as_the_packed_type, es),
        GL_TEST(a_lower_level_attaches_once_its_mipmap_is_complete, es),
        GL_TEST(unsized_copies_take_neither_srgb_nor_ten_bits, es),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
