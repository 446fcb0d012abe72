/* Legal uses of OpenGL that meet the chip's rules. The model runs them strictly, so a report fails the test. */
#include "harness.h"

static const char vertex[] = "#version 330\nin vec4 position; void main() { gl_Position = position; }";

static GLuint
bind_target(GLenum format, GLsizei size, GLsizei samples)
{
    GLenum target = samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    GLuint texture, framebuffer;

    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    if (samples)
        glTexImage2DMultisample(target, samples, format, size, size, GL_TRUE);
    else
        glTexStorage2D(target, 1, format, size, size);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    return texture;
}

/* W32, W34 */
static void
fast_clears_follow_draws(void **state)
{
    GLuint depth;

    bind_target(GL_RGBA8, 128, 0);
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, 128, 128);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    test_program(vertex, "#version 330\nout vec4 color; void main() { color = vec4(1); }");
    glClearColor(0, 1, 0, 1);
    test_draw_square();
    glClear(GL_DEPTH_BUFFER_BIT);
    test_draw_square();
    glClear(GL_COLOR_BUFFER_BIT);
    assert_pixel(3, 3, 0, 1, 0, 1);
}

/* W60 */
static void
one_texture_is_sampled_in_two_formats(void **state)
{
    GLint window = test_integer(GL_DRAW_FRAMEBUFFER_BINDING);

    bind_target(GL_SRGB8_ALPHA8, 1, 0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[]){ 188, 0, 0, 255 });
    glBindFramebuffer(GL_FRAMEBUFFER, window);
    test_program(vertex,
                 "#version 330\nuniform sampler2D s; out vec4 color; void main() { color = texture(s, vec2(0)); }");
    test_draw_square();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT);
    glViewport(0, 0, 4, 4);
    test_draw_square();
    assert_pixel(1, 1, 188 / 255.0f, 0, 0, 1);
    assert_pixel(9, 9, 0.5f, 0, 0, 1);
}

static void
check_masked_signed_target(GLenum format, const GLint expected[4])
{
    GLint found[4];

    bind_target(format, TEST_SIZE, 4);
    glColorMask(1, 1, 1, 1);
    glClearBufferiv(GL_COLOR, 0, (GLint[]){ -1, -1, -1, -7 });
    glColorMask(1, 0, 0, 0);
    glClearBufferiv(GL_COLOR, 0, (GLint[]){ -5, 9, 9, 9 });
    glColorMask(0, 1, 1, 0);
    test_draw_square();

    GLint multisampled = test_integer(GL_DRAW_FRAMEBUFFER_BINDING), single;
    bind_target(format, TEST_SIZE, 0);
    single = test_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, multisampled);
    glBlitFramebuffer(0, 0, TEST_SIZE, TEST_SIZE, 0, 0, TEST_SIZE, TEST_SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, single);
    glReadPixels(2, 2, 1, 1, GL_RGBA_INTEGER, GL_INT, found);
    assert_memory_equal(found, expected, sizeof found);
}

/* W61 */
static void
multisampled_signed_integers_take_a_mask(void **state)
{
    test_program(vertex, "#version 330\nout ivec4 color; void main() { color = ivec4(1, -300, 40000, 1); }");
    check_masked_signed_target(GL_RGBA8I, (GLint[]){ -5, -128, 127, -7 });
    check_masked_signed_target(GL_RGBA16I, (GLint[]){ -5, -300, 32767, -7 });
    check_masked_signed_target(GL_RGBA32I, (GLint[]){ -5, -300, 40000, -7 });
}

/* Each pass adds a quarter to what the target holds, in two draws that do not overlap. */
static void
add_to_own_target(bool barriers)
{
    static const float corners[] = { -1, -1, 1, -1, -1, 1, 1, 1 };

    bind_target(GL_RGBA8, TEST_SIZE, 0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, TEST_SIZE, TEST_SIZE, GL_RGBA, GL_UNSIGNED_BYTE,
                    (uint32_t[TEST_SIZE * TEST_SIZE]){ 0 });
    test_program(vertex, "#version 330\nuniform sampler2D s; out vec4 color;"
                         "void main() { color = texelFetch(s, ivec2(gl_FragCoord.xy), 0) + 0.25; }");
    test_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    for (unsigned pass = 0; pass < 2; pass++) {
        if (barriers)
            glTextureBarrier();
        for (unsigned half = 0; half < 2; half++) {
            glViewport(half * TEST_SIZE / 2, 0, TEST_SIZE / 2, TEST_SIZE);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
    }
}

/* W35 */
static void
a_texture_barrier_shows_earlier_draws(void **state)
{
    add_to_own_target(true);
    assert_pixel(1, 1, 0.75f, 0.75f, 0.75f, 0.75f);
    assert_pixel(14, 14, 0.75f, 0.75f, 0.75f, 0.75f);
}

/* OpenGL leaves this undefined. It shows that the test above could fail on the model. */
static void
without_the_barrier_the_model_samples_stale_texels(void **state)
{
    add_to_own_target(false);
    assert_pixel(1, 1, 0.25f, 0.25f, 0.25f, 0.25f);
}

/* Each layer has its own share of HiZ, but all have one value to be cleared to. */
static void
layers_of_depth_are_cleared_and_drawn_in_any_order(void **state)
{
    enum { LAYERS = 3 };
    float expected[LAYERS] = { 1, 1, 1 }, depths[LAYERS][TEST_SIZE * TEST_SIZE];
    GLuint texture, program = test_program("#version 330\nin vec4 position; uniform float z;"
                                           "void main() { gl_Position = vec4(position.xy, 2 * z - 1, 1); }",
                                           NULL);

    glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &texture);
    glTextureStorage3D(texture, 1, GL_DEPTH_COMPONENT32F, TEST_SIZE, TEST_SIZE, LAYERS);
    glClearTexImage(texture, 0, GL_DEPTH_COMPONENT, GL_FLOAT, expected);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 0);
    glEnable(GL_DEPTH_TEST);
    for (uint32_t step = 0, seed = 1; step < 400; step++) {
        seed = seed * 1664525 + 1013904223;

        unsigned layer = (seed >> 8) % LAYERS, action = (seed >> 16) % 8;
        float z = (1 + (seed >> 24) % 4) / 4.0f;

        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture, 0, layer);
        if (action < 3) {
            glClearBufferfv(GL_DEPTH, 0, &z);
            expected[layer] = z;
        } else if (action < 6) {
            glUniform1f(glGetUniformLocation(program, "z"), z);
            test_draw_square();
            expected[layer] = z < expected[layer] ? z : expected[layer];
        } else if (action == 6) {
            for (unsigned i = 0; i < TEST_SIZE * TEST_SIZE; i++)
                depths[0][i] = expected[layer] = z;
            glTextureSubImage3D(texture, 0, 0, 0, layer, TEST_SIZE, TEST_SIZE, 1, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
        } else {
            glGetTextureImage(texture, 0, GL_DEPTH_COMPONENT, GL_FLOAT, sizeof depths, depths);
            for (unsigned i = 0; i < LAYERS; i++)
                assert_float_equal(depths[i][step % (TEST_SIZE * TEST_SIZE)], expected[i], 1e-6f);
        }
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(fast_clears_follow_draws, core),
        GL_TEST(one_texture_is_sampled_in_two_formats, core),
        GL_TEST(multisampled_signed_integers_take_a_mask, core),
        GL_TEST(a_texture_barrier_shows_earlier_draws, core),
        GL_TEST(without_the_barrier_the_model_samples_stale_texels, core),
        GL_TEST(layers_of_depth_are_cleared_and_drawn_in_any_order, core),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
