/* Gathers, texture queries, dynamic indices, and what a fragment shader can do within a pixel. */
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

/* `place` is the window position, exactly; w differs from corner to corner, so `deep` is not linear. */
static GLuint
use_fragment(const char *declarations, const char *body)
{
    static const char vertex[] = "#version 330\n"
                                 "in vec4 position; noperspective out vec2 place; out vec2 deep;"
                                 "void main() { gl_Position = position * (3 + position.x);"
                                 "              deep = place = 8 * position.xy + 8; }";
    char source[2000];

    snprintf(source, sizeof source,
             "#version 330\n#extension GL_ARB_gpu_shader5 : require\n#extension GL_ARB_sample_shading : require\n"
             "%s\nnoperspective in vec2 place; in vec2 deep; out vec4 color; void main() { %s }",
             declarations, body);
    return test_program(vertex, source);
}

static void
create_texture(GLenum format, const float texels[16])
{
    GLuint texture;

    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 2, format, 2, 2);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_FLOAT, texels);
}

static const float ramp[16] = { 0, 0.2f, 0, 0, 0, 0.4f, 0, 0, 0, 0.6f, 0, 0, 0, 0.8f, 0, 0 };

/* The sampler gathers the green of RG32 wrongly, so that format takes a way of its own. */
static void
gathers_go_round_the_footprint(void **state)
{
    use_fragment("uniform sampler2D s;", "color = textureGather(s, vec2(0.5), 1);");
    for (unsigned i = 0; i < 2; i++) {
        create_texture(i ? GL_RG32F : GL_RGBA8, ramp);
        test_draw_square();
        assert_pixel(1, 1, 0.6f, 0.8f, 0.4f, 0.2f);
    }
}

static void
gathers_follow_the_swizzle_and_offsets(void **state)
{
    create_texture(GL_RGBA8, ramp);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_GREEN);
    use_fragment("uniform sampler2D s;", "color = textureGatherOffset(s, vec2(0.5), ivec2(place.x, 0));");
    test_draw_square();
    assert_pixel(0, 0, 0.6f, 0.8f, 0.4f, 0.2f);
    assert_pixel(1, 0, 0.8f, 0.6f, 0.2f, 0.4f);
}

static void
levels_are_queried(void **state)
{
    create_texture(GL_RGBA8, ramp);
    use_fragment("#extension GL_ARB_texture_query_lod : require\n#extension GL_ARB_texture_query_levels : require\n"
                 "uniform sampler2D s;",
                 "color = vec4(textureQueryLOD(s, 4 * place), textureQueryLevels(s), 0) / 4;");
    test_draw_square();
    assert_pixel(1, 1, 0.25f, 0.75f, 0.5f, 0);
}

static void
samplers_and_blocks_take_uniform_indices(void **state)
{
    GLuint program = use_fragment("uniform sampler2D s[2]; uniform B { float f; } b[2]; uniform int i;",
                                  "color = vec4(texelFetch(s[i], ivec2(0), 0).g, b[i].f, 0, 0);");

    glUniform1iv(glGetUniformLocation(program, "s"), 2, (GLint[]){ 0, 1 });
    for (unsigned i = 0; i < 2; i++) {
        glActiveTexture(GL_TEXTURE0 + i);
        create_texture(GL_RGBA8, (float[16]){ 0, i ? 0.4f : 0.2f });
        glUniformBlockBinding(program, glGetUniformBlockIndex(program, i ? "B[1]" : "B[0]"), i);
        glBindBufferBase(GL_UNIFORM_BUFFER, i, test_buffer(GL_UNIFORM_BUFFER, 16, (float[4]){ i ? 0.8f : 0.6f }));
    }
    test_draw_square();
    assert_pixel(1, 1, 0.2f, 0.6f, 0, 0);
    glUniform1i(glGetUniformLocation(program, "i"), 1);
    test_draw_square();
    assert_pixel(1, 1, 0.4f, 0.8f, 0, 0);
}

/* Half a pixel to the right of one pixel is half a pixel to the left of the next. */
static void
inputs_are_interpolated_at_offsets(void **state)
{
    use_fragment("", "float right = interpolateAtOffset(deep, vec2(0.5, 0)).x;"
                     "float next_left = interpolateAtOffset(deep, vec2(-0.5, 0)).x;"
                     "next_left += dFdx(next_left);"
                     "color = vec4(fract(interpolateAtOffset(place, vec2(0.25, -0.25))),"
                     "             abs(right - next_left) < 1e-4, interpolateAtOffset(deep, vec2(0)) == deep);");
    test_draw_square();
    assert_pixel(4, 9, 0.75f, 0.25f, 1, 1);
}

/* Draws with four samples, and resolves. */
static void
draw_multisampled(void)
{
    GLint window = test_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    GLuint framebuffer, samples;

    glGenRenderbuffers(1, &samples);
    glBindRenderbuffer(GL_RENDERBUFFER, samples);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, TEST_SIZE, TEST_SIZE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples);
    glClear(GL_COLOR_BUFFER_BIT);
    test_draw_square();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, window);
    glBlitFramebuffer(0, 0, TEST_SIZE, TEST_SIZE, 0, 0, TEST_SIZE, TEST_SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, window);
}

static void
each_sample_knows_itself(void **state)
{
    use_fragment("", "color = vec4(gl_SampleID == 2, gl_SampleMaskIn[0] == 1 << gl_SampleID,"
                     "    distance(fract(interpolateAtSample(place, gl_SampleID)), gl_SamplePosition) < 1e-3,"
                     "    gl_NumSamples == 4);");
    draw_multisampled();
    assert_pixel(3, 9, 0.25f, 1, 1, 1);
}

static void
state_asks_for_sample_shading(void **state)
{
    use_fragment("", "color = vec4(fract(place.x) > 0.75);");
    draw_multisampled();
    assert_pixel(3, 9, 0, 0, 0, 0);
    glEnable(GL_SAMPLE_SHADING);
    glMinSampleShading(1);
    draw_multisampled();
    assert_pixel(3, 9, 0.25f, 0.25f, 0.25f, 0.25f);
}

static void
the_sample_mask_counts_only_with_samples(void **state)
{
    use_fragment("", "color = vec4(1); gl_SampleMask[0] = 6;");
    draw_multisampled();
    assert_pixel(3, 9, 0.5f, 0.5f, 0.5f, 0.5f);
    test_draw_square();
    assert_pixel(3, 9, 1, 1, 1, 1);
}

/* W62 */
static void
alpha_narrows_the_shaders_sample_mask(void **state)
{
    use_fragment("", "color = vec4(1, 1, 1, place.x < 8 ? 0.5 : 0); gl_SampleMask[0] = 15;");
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    draw_multisampled();
    assert_pixel(3, 9, 0.5f, 0.5f, 0.5f, 0.25f);
    assert_pixel(12, 9, 0, 0, 0, 0);
}

/* A pixel's neighbour in its subspan is always in its group. */
static void
votes_count_only_the_lanes_that_run(void **state)
{
    use_fragment("#extension GL_ARB_shader_group_vote : require",
                 "bool odd = int(place.x) % 2 == 1; color = vec4(anyInvocationARB(odd), allInvocationsARB(odd), 0, 0);"
                 "if (odd) color.zw = vec2(allInvocationsARB(fract(place.x / 2) > 0.5), anyInvocationARB(!odd));");
    test_draw_square();
    assert_pixel(3, 9, 1, 0, 1, 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(gathers_go_round_the_footprint, core),
        GL_TEST(gathers_follow_the_swizzle_and_offsets, core),
        GL_TEST(levels_are_queried, core),
        GL_TEST(samplers_and_blocks_take_uniform_indices, core),
        GL_TEST(inputs_are_interpolated_at_offsets, core),
        GL_TEST(each_sample_knows_itself, core),
        GL_TEST(state_asks_for_sample_shading, core),
        GL_TEST(the_sample_mask_counts_only_with_samples, core),
        GL_TEST(alpha_narrows_the_shaders_sample_mask, core),
        GL_TEST(votes_count_only_the_lanes_that_run, core),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
