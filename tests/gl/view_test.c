/* Seeing a texture's memory in another way: views, stencil, and ranges of buffers. */
#include <stdio.h>

#include "harness.h"
#include "textures.h"

/* Fills the viewport with an expression of `image`. */
static void
draw_expression(const char *sampler, const char *expression)
{
    char source[512];

    snprintf(source, sizeof source,
             "#version 330\n#extension GL_ARB_texture_cube_map_array : enable\nuniform %s image; out vec4 color; void "
             "main() { color = vec4(%s); }",
             sampler, expression);
    test_program("#version 330\nin vec4 position; void main() { gl_Position = position; }", source);
    test_draw_square();
}

static GLuint
new_view(GLenum target, GLuint original, GLenum format, GLuint level, GLuint layer, GLuint layers)
{
    GLuint view;

    glGenTextures(1, &view);
    glTextureView(view, target, original, format, level, 1, layer, layers);
    glBindTexture(target, view);
    return view;
}

static void
a_view_picks_levels_layers_and_format(void **state)
{
    GLuint array = new_texture(GL_TEXTURE_2D_ARRAY);

    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_R32UI, 2, 2, 13);
    for (GLuint layer = 0; layer < 13; layer++)
        glClearTexSubImage(array, 1, 0, 0, (GLint)layer, 1, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT,
                           &(GLuint){ 17 * layer });
    new_view(GL_TEXTURE_2D, array, GL_RGBA8, 1, 3, 1);
    draw_expression("sampler2D", "texture(image, vec2(0))");
    assert_pixel(0, 0, 3 / 15.0f, 0, 0, 0);
    new_view(GL_TEXTURE_CUBE_MAP_ARRAY, array, GL_RGBA8, 1, 1, 12);
    draw_expression("samplerCubeArray", "texture(image, vec4(0, 1, 0, 1)).r, textureSize(image, 0) / 2.0");
    assert_pixel(0, 0, (1 + 6 + 2) / 15.0f, 0.5f, 0.5f, 1);
}

/* The clear of so large an image stays in its MCS, as a colour. */
static void
a_fast_clear_keeps_its_bits_in_another_format(void **state)
{
    GLuint texture = new_texture(GL_TEXTURE_2D), texel = 0;

    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32F, 128, 64);
    glClearTexImage(texture, 0, GL_RED, GL_FLOAT, &(float){ 1 });
    glClearTexSubImage(new_view(GL_TEXTURE_2D, texture, GL_RGBA8, 0, 0, 1), 0, 0, 0, 0, 1, 1, 1, GL_RGBA,
                       GL_UNSIGNED_BYTE, NULL);
    glGetTextureSubImage(texture, 0, 1, 0, 0, 1, 1, 1, GL_RED, GL_FLOAT, sizeof texel, &texel);
    assert_int_equal(texel, 0x3f800000);
}

static void
a_multisampled_view_starts_at_its_layer(void **state)
{
    GLuint array;

    glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 1, &array);
    glTextureStorage3DMultisample(array, 4, GL_RGBA8, 2, 2, 3, GL_TRUE);
    glClearTexImage(array, 0, GL_RGBA, GL_UNSIGNED_BYTE, &(GLuint){ RED });
    glClearTexSubImage(array, 0, 0, 0, 2, 2, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, &(GLuint){ GREEN });
    new_view(GL_TEXTURE_2D_MULTISAMPLE, array, GL_RGBA8, 0, 2, 1);
    draw_expression("sampler2DMS", "texelFetch(image, ivec2(1), 3)");
    assert_pixel(0, 0, 0, 1, 0, 1);
    new_view(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, array, GL_RGBA8, 0, 1, 2);
    draw_expression("sampler2DMSArray", "texelFetch(image, ivec3(1), 0).rg, textureSize(image).z / 4.0, 1");
    assert_pixel(0, 0, 0, 1, 0.5f, 1);
}

static void
stencil_is_sampled_after_each_kind_of_write(void **state)
{
    GLuint texture = new_texture(GL_TEXTURE_2D), picture = test_integer(GL_FRAMEBUFFER_BINDING), framebuffer;
    const char *read = "texelFetch(image, ivec2(5, 3), 0)) / vec4(255, 1, 1, 1";

    glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH24_STENCIL8, 8, 8);
    glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 5, 3, 1, 1, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, &(GLuint){ 51 });
    draw_expression("usampler2D", read);
    assert_pixel(0, 0, 0.2f, 0, 0, 1);

    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_STENCIL_ATTACHMENT, texture, 0);
    glClearNamedFramebufferiv(framebuffer, GL_STENCIL, 0, &(GLint){ 102 });
    test_draw_square();
    assert_pixel(0, 0, 0.4f, 0, 0, 1);

    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INVERT);
    draw_expression("float", "1");
    glBindFramebuffer(GL_FRAMEBUFFER, picture);
    draw_expression("usampler2D", read);
    assert_pixel(0, 0, 0.6f, 0, 0, 1);
}

static void
a_buffer_texture_takes_a_range_of_three_channels(void **state)
{
    GLuint buffer = test_buffer(GL_TEXTURE_BUFFER, 16 * sizeof(float), (float[16]){ [7] = 0.25f, 0.5f, 0.75f });

    glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGB32F, buffer, 16, 28);
    draw_expression("samplerBuffer", "texelFetch(image, 1).rgb, textureSize(image) / 4.0");
    assert_pixel(0, 0, 0.25f, 0.5f, 0.75f, 0.5f);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(a_view_picks_levels_layers_and_format, core),
        GL_TEST(a_fast_clear_keeps_its_bits_in_another_format, core),
        GL_TEST(a_multisampled_view_starts_at_its_layer, core),
        GL_TEST(stencil_is_sampled_after_each_kind_of_write, core),
        GL_TEST(a_buffer_texture_takes_a_range_of_three_channels, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
