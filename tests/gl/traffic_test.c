/* Memory traffic that the driver avoids: the model's count shows each saving, and the pixels that it is safe. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "textures.h"

enum { SIZE = 128, PIXELS = SIZE * SIZE, COLOR_BYTES = 4 * PIXELS };

/* The bytes of one client since the last call, of any client. */
static unsigned long
traffic(const char *client)
{
    static char before[4096];
    char now[sizeof before] = "", key[64];

    glFinish();
    FILE *file = fopen(getenv("IVY_MODEL_COUNTERS"), "re");
    assert_non_null(file);
    assert_true(fread(now, 1, sizeof now - 1, file) > 0);
    fclose(file);
    snprintf(key, sizeof key, "\"traffic_%s\":", client);

    unsigned long bytes = strtoul(strstr(now, key) + strlen(key), NULL, 10);
    bytes -= before[0] ? strtoul(strstr(before, key) + strlen(key), NULL, 10) : 0;
    memcpy(before, now, sizeof before);
    return bytes;
}

static void
start_counting(void)
{
    traffic("commands");
}

/* Binds a new framebuffer with depth and stencil, and gives its colour texture. */
static GLuint
new_frame(GLsizei levels)
{
    GLuint framebuffer, depth = new_texture(GL_TEXTURE_2D);

    glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH24_STENCIL8, SIZE, SIZE);

    GLuint color = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, levels, GL_RGBA8, SIZE, SIZE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, depth, 0);
    glViewport(0, 0, SIZE, SIZE);
    return color;
}

/* At a depth of 0.5. */
static void
draw_color(float red, float green, float blue, float alpha)
{
    GLuint program = test_program("#version 330\nin vec4 position; void main() { gl_Position = position; }",
                                  "#version 330\nuniform vec4 tint; out vec4 color; void main() { color = tint; }");

    glUniform4f(glGetUniformLocation(program, "tint"), red, green, blue, alpha);
    test_draw_square();
}

static GLuint
depth_and_stencil(void)
{
    GLuint word = 0;

    glReadPixels(3, 3, 1, 1, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, &word);
    return word;
}

static void
clear_all(void)
{
    glClearColor(0.2f, 0.4f, 0.6f, 0.8f);
    glClearStencil(7);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static void
a_repeated_clear_is_left_out(void **state)
{
    new_frame(1);
    clear_all();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glDepthMask(GL_FALSE);
    glColorMask(0, 0, 0, 0);
    draw_color(1, 1, 1, 1);
    glDepthMask(GL_TRUE);
    glColorMask(1, 1, 1, 1);
    start_counting();

    unsigned long idle = traffic("commands");
    clear_all();
    assert_int_equal(traffic("commands"), idle);
    assert_pixel(3, 3, 0.2f, 0.4f, 0.6f, 0.8f);
    assert_int_equal(depth_and_stencil(), 0xffffff07);
}

enum writer { DRAW, SCISSORED_CLEAR, MASKED_CLEAR, BLIT, UPLOAD, COPY, IMAGE_STORE, OTHER_CONTEXT, WRITERS };

/* Each changes the pixel at 3, 3; the first four its depth and stencil too. */
static void
write_to_frame(enum writer writer, GLuint texture)
{
    GLint frame = test_integer(GL_FRAMEBUFFER_BINDING);

    if (writer == DRAW) {
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_STENCIL_TEST);
        glStencilOp(GL_INCR, GL_INCR, GL_INCR);
        draw_color(1, 1, 1, 1);
        glDisable(GL_DEPTH_TEST);
        glDisable(GL_STENCIL_TEST);
    } else if (writer == SCISSORED_CLEAR || writer == MASKED_CLEAR) {
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 0, writer == MASKED_CLEAR ? SIZE : 8, SIZE);
        glStencilMask(writer == MASKED_CLEAR ? 1 : 0xff);
        glColorMask(1, 1, 1, writer != MASKED_CLEAR);
        glClearBufferfv(GL_COLOR, 0, (GLfloat[]){ 1, 1, 1, 1 });
        glClearBufferfi(GL_DEPTH_STENCIL, 0, 0, 0);
        glDisable(GL_SCISSOR_TEST);
        glStencilMask(0xff);
        glColorMask(1, 1, 1, 1);
    } else if (writer == BLIT || writer == COPY) {
        GLuint source = new_frame(1);

        draw_color(1, 1, 1, 1);
        glClearBufferfi(GL_DEPTH_STENCIL, 0, 0, 0);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frame);
        if (writer == COPY)
            glCopyImageSubData(source, GL_TEXTURE_2D, 0, 0, 0, 0, texture, GL_TEXTURE_2D, 0, 0, 0, 0, 8, 8, 1);
        else
            glBlitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
                              GL_NEAREST);
        glBindFramebuffer(GL_FRAMEBUFFER, frame);
    } else if (writer == UPLOAD) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 3, 3, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &(GLuint){ ~0u });
    } else if (writer == IMAGE_STORE) {
        GLuint program = glCreateShaderProgramv(
            GL_COMPUTE_SHADER, 1,
            &(const char *){ "#version 430\nlayout(local_size_x = 1) in; writeonly uniform image2D image;"
                             "void main() { imageStore(image, ivec2(3), vec4(1)); }" });

        glUseProgram(program);
        glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    } else {
        EGLContext first = eglGetCurrentContext();

        glFinish();
        test_enter(test_create_context(TEST_CORE, first, NULL));
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
        draw_color(1, 1, 1, 1);
        glFinish();
        assert_int_equal(test_leave(), GL_NO_ERROR);
        eglMakeCurrent(test_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, first);
    }
}

static void
a_clear_is_repeated_after_any_write(void **state)
{
    for (enum writer writer = 0; writer < WRITERS; writer++) {
        GLuint texture = new_frame(1);

        clear_all();
        write_to_frame(writer, texture);
        assert_pixel(3, 3, 1, 1, 1, writer == MASKED_CLEAR ? 0.8f : 1);
        assert_int_equal(depth_and_stencil() != 0xffffff07, writer <= BLIT);
        clear_all();
        assert_pixel(3, 3, 0.2f, 0.4f, 0.6f, 0.8f);
        assert_int_equal(depth_and_stencil(), 0xffffff07);
    }
}

/* Red in a view of one channel is all four of the texture's. */
static void
a_clear_is_repeated_for_any_channel_that_a_draw_wrote(void **state)
{
    for (unsigned through_view = 0; through_view < 2; through_view++) {
        GLuint texture = new_frame(1), view;

        glGenTextures(1, &view);
        glTextureView(view, GL_TEXTURE_2D, texture, GL_R32F, 0, 1, 0, 1);
        clear_to(0, 0, 0, 0);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, through_view ? view : texture, 0);
        glColorMask(1, 0, 0, 0);
        draw_color(0.3f, 1, 1, 1);
        glColorMask(through_view, !through_view, 0, 0);
        test_draw_square();
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
        glColorMask(0, 1, 1, 1);
        clear_to(0, 0, 0, 0);
        assert_pixel(3, 3, through_view ? 0x9a / 255.0f : 0.3f, 0, 0, 0);
        glColorMask(1, 1, 1, 1);
    }
}

static void
a_masked_clear_is_fast_if_the_rest_is_known(void **state)
{
    for (unsigned known = 0; known < 2; known++) {
        new_frame(1);
        clear_to(0, 0, 0, 1);
        glColorMask(1, 1, 1, !known);
        draw_color(1, 1, 1, 0.4f);
        glColorMask(1, 1, 1, 0);
        start_counting();
        clear_to(0, 1, 0, 0);
        assert_int_equal(traffic("render_target"), known ? 0 : COLOR_BYTES);
        assert_pixel(3, 3, 0, 1, 0, known ? 1 : 0.4f);
        glColorMask(1, 1, 1, 1);
    }
}

static void
level_0_of_a_mipmap_is_cleared_fast(void **state)
{
    GLuint texture = new_frame(2);

    start_counting();
    clear_to(0, 1, 0, 1);
    assert_int_equal(traffic("render_target"), 0);

    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, 0, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 1);
    draw_color(1, 0, 0, 1);
    assert_pixel(3, 3, 1, 0, 0, 1);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    assert_pixel(3, 3, 0, 1, 0, 1);

    clear_to(0, 0, 1, 1);
    glGenerateMipmap(GL_TEXTURE_2D);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 1);
    assert_pixel(3, 3, 0, 0, 1, 1);
}

static void
what_a_copy_replaces_is_not_resolved(void **state)
{
    for (GLint width = SIZE - 1; width <= SIZE; width++) {
        GLuint source = new_frame(1);

        draw_color(1, 0, 0, 1);

        GLuint target = new_frame(1);
        clear_to(0, 1, 0, 1);
        start_counting();
        glCopyImageSubData(source, GL_TEXTURE_2D, 0, 0, 0, 0, target, GL_TEXTURE_2D, 0, 0, 0, 0, width, SIZE, 1);
        assert_int_equal(traffic("render_target"), width == SIZE ? 0 : COLOR_BYTES);
        assert_pixel(SIZE - 1, 3, width == SIZE, width < SIZE, 0, 1);
    }
}

static void
blitted_depth_keeps_its_hiz(void **state)
{
    new_frame(1);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.3f, 7);

    GLuint blitted = depth_and_stencil();
    GLint source = test_integer(GL_FRAMEBUFFER_BINDING);
    new_frame(1);
    clear_all();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    start_counting();
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glEnable(GL_DEPTH_TEST);
    draw_color(1, 1, 1, 1);
    assert_int_equal(traffic("depth"), 0);

    glBindFramebuffer(GL_READ_FRAMEBUFFER, test_integer(GL_DRAW_FRAMEBUFFER_BINDING));
    assert_pixel(3, 3, 0.2f, 0.4f, 0.6f, 0.8f);
    assert_int_equal(depth_and_stencil(), blitted);
}

/* Each slice gets its own value, and must keep it while the others are cleared. */
static void
levels_and_layers_have_hiz_where_it_is_safe(void **state)
{
    static const struct {
        GLsizei width, height;
        unsigned fast_levels;
    } cases[] = { { 32, 16, 7 }, { 24, 14, 1 }, { 16, 9, 2 } };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        GLuint texture = new_texture(GL_TEXTURE_2D_ARRAY);
        GLfloat depths[32 * 16 * 2];

        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 3, GL_DEPTH_COMPONENT32F, cases[i].width, cases[i].height, 2);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, 0, 0);
        for (int slice = 5; slice >= 0; slice--) {
            glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture, slice / 2, slice % 2);
            start_counting();
            glClearBufferfv(GL_DEPTH, 0, &(GLfloat){ (float)(slice + 1) / 8 });
            assert_int_equal(traffic("hiz") > 0, cases[i].fast_levels >> slice / 2 & 1);
        }
        for (int level = 0; level < 3; level++) {
            int pixels = (cases[i].width >> level) * (cases[i].height >> level);

            glGetTexImage(GL_TEXTURE_2D_ARRAY, level, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
            for (int at = 0; at < 2 * pixels; at++)
                assert_int_equal(8 * depths[at], 2 * level + (at >= pixels) + 1);
        }
    }
}

static void
depth_that_is_cleared_in_parts_has_hiz(void **state)
{
    new_frame(1);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, SIZE / 2, SIZE);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.25f, 0);
    clear_to(0, 1, 0, 1);
    start_counting();
    draw_color(1, 0, 0, 1);
    assert_int_equal(traffic("depth"), 0);
    assert_pixel(3, 3, 0, 1, 0, 1);
    assert_int_equal(depth_and_stencil() >> 16, 0x4000);
}

static void
blend_into_new_frame(GLenum destination_factor)
{
    new_frame(1);
    clear_all();
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, destination_factor);
}

static void
transparent_pixels_are_not_blended(void **state)
{
    blend_into_new_frame(GL_ONE_MINUS_SRC_ALPHA);
    glAlphaFunc(GL_GREATER, 0.5f); /* which is off */
    start_counting();
    draw_color(1, 1, 1, 0);
    assert_int_equal(traffic("render_target"), 0);
    draw_color(1, 1, 1, 0.5f);
    assert_pixel(3, 3, 0.6f, 0.7f, 0.8f, 0.65f);

    glEnable(GL_ALPHA_TEST);
    draw_color(1, 1, 1, 0.4f);
    assert_pixel(3, 3, 0.6f, 0.7f, 0.8f, 0.65f);
}

static void
transparent_pixels_keep_their_other_effects(void **state)
{
    GLuint query, samples = 0;

    blend_into_new_frame(GL_ONE);
    draw_color(1, 1, 1, 0);

    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    test_draw_square();
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    assert_int_equal(samples, PIXELS);

    test_draw_square();
    glEnable(GL_DEPTH_TEST);
    test_draw_square();
    glDisable(GL_DEPTH_TEST);
    test_draw_square();
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    test_draw_square();
    glDisable(GL_STENCIL_TEST);
    assert_int_equal(depth_and_stencil(), 0x80000008);

    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE, GL_ONE, GL_ZERO);
    test_draw_square();
    assert_pixel(3, 3, 0.2f, 0.4f, 0.6f, 0);
}

/* The alpha test would move the stencil test behind the shader. */
static void
what_fails_the_stencil_test_is_not_shaded(void **state)
{
    GLuint query, shaded = 1;

    blend_into_new_frame(GL_ONE);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 1, 0xff);
    glGenQueries(1, &query);
    glBeginQuery(GL_FRAGMENT_SHADER_INVOCATIONS, query);
    draw_color(1, 1, 1, 0.5f);
    glEndQuery(GL_FRAGMENT_SHADER_INVOCATIONS);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &shaded);
    assert_int_equal(shaded, 0);
}

static void
what_changes_nothing_is_not_read_or_written(void **state)
{
    new_frame(1);
    start_counting();
    draw_color(1, 0, 0, 1);

    unsigned long unblended = traffic("render_target");
    glEnable(GL_BLEND);
    draw_color(0, 1, 0, 1);
    assert_int_equal(traffic("render_target"), unblended);

    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.5f, 0);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_EQUAL);
    start_counting();
    draw_color(0, 0, 1, 1);
    assert_int_equal(traffic("depth"), 0);
    assert_pixel(3, 3, 0, 0, 1, 1);
}

static void
dispatch(const char *body)
{
    const char *source[] = { "#version 430\nlayout(local_size_x = 64) in; buffer block { uint sum; };", body };

    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 2, source));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, test_buffer(GL_SHADER_STORAGE_BUFFER, 4, &(GLuint){ 0 }));
    glDispatchCompute(1, 1, 1);
}

/* The texture fits in 32 ways of L3, but not in 16. */
static void
textures_keep_their_ways_of_l3_beside_dispatches(void **state)
{
    enum { WIDTH = 256, HEIGHT = 192 };

    dispatch("void main() { sum++; }");
    dispatch("shared uint words[64];"
             "void main() { words[gl_LocalInvocationIndex] = sum; barrier(); sum = words[sum & 63u]; }");
    new_frame(1);
    new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT);
    test_program("#version 330\nin vec4 position; void main() { gl_Position = position; }",
                 "#version 330\nuniform sampler2D image; out vec4 color;"
                 "void main() { color = texture(image, gl_FragCoord.xy / 128.0); }");
    start_counting();
    test_draw_square();
    test_draw_square();
    assert_int_equal(traffic("sampler"), 4 * WIDTH * HEIGHT);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(a_repeated_clear_is_left_out, core),
        GL_TEST(a_clear_is_repeated_after_any_write, core),
        GL_TEST(a_clear_is_repeated_for_any_channel_that_a_draw_wrote, core),
        GL_TEST(a_masked_clear_is_fast_if_the_rest_is_known, core),
        GL_TEST(level_0_of_a_mipmap_is_cleared_fast, core),
        GL_TEST(what_a_copy_replaces_is_not_resolved, core),
        GL_TEST(blitted_depth_keeps_its_hiz, core),
        GL_TEST(levels_and_layers_have_hiz_where_it_is_safe, core),
        GL_TEST(depth_that_is_cleared_in_parts_has_hiz, core),
        GL_TEST(transparent_pixels_are_not_blended, compat),
        GL_TEST(transparent_pixels_keep_their_other_effects, core),
        GL_TEST(what_fails_the_stencil_test_is_not_shaded, core),
        GL_TEST(what_changes_nothing_is_not_read_or_written, core),
        GL_TEST(textures_keep_their_ways_of_l3_beside_dispatches, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
