/* Memory that shaders write: counters, storage blocks, images, and compute shaders. */
#include <stdio.h>

#include "harness.h"

#define GLSL(text) "#version 460\n" text
#define WORDS "layout(std430) buffer Words { uint words[]; };"

enum { BUFFER_WORDS = 64 };

static const char place_vertices[] = GLSL("in vec4 position; void main() { gl_Position = position; }");

static GLuint
use_compute(const char *source)
{
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_COMPUTE_SHADER);
    char log[512] = "";

    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    assert_string_equal(log, "");
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return test_link(program);
}

static GLuint
bind_zeros(GLenum target)
{
    GLuint buffer = test_buffer(target, sizeof(GLuint[BUFFER_WORDS]), (GLuint[BUFFER_WORDS]){ 0 });

    glBindBufferBase(target, 0, buffer);
    return buffer;
}

static void
check_words(GLenum target, const GLuint *expected, size_t size)
{
    GLuint words[BUFFER_WORDS];

    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(target, 0, size, words);
    assert_memory_equal(words, expected, size);
}

#define assert_words(target, ...) check_words(target, (GLuint[]){ __VA_ARGS__ }, sizeof(GLuint[]){ __VA_ARGS__ })

static void
helpers_and_discarded_pixels_do_not_count(void **state)
{
    bind_zeros(GL_ATOMIC_COUNTER_BUFFER);
    test_program(place_vertices, GLSL("layout(binding = 0) uniform atomic_uint all, kept; out vec4 color;"
                                      "void main() { atomicCounterIncrement(all); if (gl_FragCoord.x < 3.0) discard;"
                                      "  atomicCounterIncrement(kept); color = dFdx(gl_FragCoord); }"));
    glViewport(0, 0, 7, 5);
    test_draw_square();
    assert_words(GL_ATOMIC_COUNTER_BUFFER, 7 * 5, 4 * 5);
}

static void
derivatives_survive_a_loop_after_discard(void **state)
{
    GLuint program =
        test_program(place_vertices, GLSL("uniform int trips; out vec4 color; void main() {"
                                          "  if (gl_FragCoord.x < 1.0) discard;"
                                          "  float sum = 0.0; for (int i = 0; i < trips; i++) sum += gl_FragCoord.x;"
                                          "  color = vec4(dFdx(sum) / 6.0, 0, 0, 1); }"));

    glUniform1i(glGetUniformLocation(program, "trips"), 3);
    test_draw_square();
    assert_pixel(1, 0, 0.5f, 0, 0, 1);
}

static void
the_largest_group_meets_at_a_barrier(void **state)
{
    bind_zeros(GL_SHADER_STORAGE_BUFFER);
    use_compute(GLSL(WORDS "layout(local_size_x = 32, local_size_y = 32) in; shared uint cells[1024];"
                           "void main() { uint i = gl_LocalInvocationIndex; cells[i] = i + gl_WorkGroupID.x; barrier();"
                           "  atomicAdd(words[gl_WorkGroupID.x], cells[1023u - i]); }"));
    glDispatchCompute(2, 1, 1);
    assert_words(GL_SHADER_STORAGE_BUFFER, 1023 * 512, 1023 * 512 + 1024);
}

static void
an_indirect_dispatch_reads_what_was_just_written(void **state)
{
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, bind_zeros(GL_SHADER_STORAGE_BUFFER));
    use_compute(GLSL(
        WORDS
        "layout(local_size_x = 3) in; void main() { words[gl_LocalInvocationIndex] = gl_LocalInvocationIndex + 1u; }"));
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT);
    use_compute(GLSL(WORDS "layout(local_size_x = 1) in; void main() { atomicAdd(words[4], gl_NumWorkGroups.z); }"));
    glDispatchComputeIndirect(0);
    glDispatchComputeIndirect(4); /* its last count is zero */
    assert_words(GL_SHADER_STORAGE_BUFFER, 1, 2, 3, 0, 6 * 3);
}

static void
stores_leave_the_words_between_alone(void **state)
{
    bind_zeros(GL_SHADER_STORAGE_BUFFER);
    use_compute(GLSL("layout(std430, row_major) buffer B { uvec4 v; mat2 m; dvec2 d; uint rest[]; };"
                     "layout(local_size_x = 2) in; void main() { uint i = gl_LocalInvocationIndex;"
                     "  v[i + 1u] = uint(rest.length()) + i; if (i == 1u) { m[i] = vec2(1, 2); d[i] = 2.0; } }"));
    glDispatchCompute(1, 1, 1);
    assert_words(GL_SHADER_STORAGE_BUFFER, 0, 52, 53, 0, 0, 0x3f800000, 0, 0x40000000, 0, 0, 0, 0x40000000);
}

/* The formats that the chip reads whole, in part, and only as bytes; in a slice of a small level of a volume. */
static void
draws_see_what_a_dispatch_made_of_an_image(void **state)
{
    static const struct {
        GLenum format;
        const char *name;
    } formats[] = { { GL_R32F, "r32f" },
                    { GL_RG8, "rg8" },
                    { GL_R11F_G11F_B10F, "r11f_g11f_b10f" },
                    { GL_RGBA16, "rgba16" },
                    { GL_RGBA32F, "rgba32f" } };
    GLuint show = test_program(place_vertices,
                               GLSL("uniform sampler3D volume; out vec4 color; void main() {"
                                    "  color = vec4(texelFetch(volume, ivec3(gl_FragCoord.xy, 3), 1).r, 0, 0, 1); }"));

    for (unsigned i = 0; i < sizeof formats / sizeof *formats; i++) {
        char source[1024];
        GLuint texture;

        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_3D, texture);
        glTexStorage3D(GL_TEXTURE_3D, 2, formats[i].format, 24, 24, 8);
        glClearTexImage(texture, 1, GL_RED, GL_FLOAT, &(float){ 0.25f });
        glBindImageTexture(0, texture, 1, GL_FALSE, 3, GL_READ_WRITE, formats[i].format);
        snprintf(source, sizeof source,
                 GLSL("layout(%s) uniform image2D slice; layout(local_size_x = 1) in; void main() {"
                      "  ivec2 last = imageSize(slice) - 1; imageStore(slice, last, 3.0 * imageLoad(slice, last) + "
                      "imageLoad(slice, last + 1)); }"),
                 formats[i].name);
        use_compute(source);
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
        glUseProgram(show);
        test_draw_square();
        assert_pixel(11, 11, 0.75f, 0, 0, 1);
        assert_pixel(10, 11, 0.25f, 0, 0, 1);
    }
}

static void
a_store_alone_finds_its_level(void **state)
{
    GLuint texture, texels[4];

    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_R32UI, 4, 4);
    glBindImageTexture(0, texture, 1, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32UI);
    use_compute(GLSL("writeonly uniform uimage2D level; layout(local_size_x = 2, local_size_y = 2) in; void main() {"
                     "  imageStore(level, ivec2(gl_LocalInvocationID), uvec4(gl_LocalInvocationIndex + 1u)); }"));
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    glGetTexImage(GL_TEXTURE_2D, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, texels);
    assert_memory_equal(texels, ((GLuint[]){ 1, 2, 3, 4 }), sizeof texels);
}

static void
a_robust_context_stays_inside_its_bindings(void **state)
{
    test_leave();
    test_enter(test_create_context(TEST_CORE, EGL_NO_CONTEXT,
                                   (EGLint[]){ EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_TRUE, EGL_NONE }));
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, bind_zeros(GL_SHADER_STORAGE_BUFFER), 0, 8);
    use_compute(GLSL(WORDS "layout(binding = 1) buffer Unbound { uint nothing; }; layout(local_size_x = 4) in;"
                           "void main() { nothing = 5u; words[gl_LocalInvocationIndex] = 7u + nothing; }"));
    glDispatchCompute(1, 1, 1);
    assert_words(GL_SHADER_STORAGE_BUFFER, 7, 7, 0, 0);
}

/* meson.build runs this on a model that does not keep messages inside their surfaces. */
static void
a_robust_context_tests_every_index(void **state)
{
    GLuint texture, texel;

    test_leave();
    test_enter(test_create_context(TEST_CORE, EGL_NO_CONTEXT,
                                   (EGLint[]){ EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_TRUE, EGL_NONE }));
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_R32UI, 1, 1);
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, bind_zeros(GL_SHADER_STORAGE_BUFFER), 0, 4);
    use_compute(GLSL(WORDS "layout(r32ui) uniform uimage2D image; layout(local_size_x = 5) in;"
                           "void main() { int i = int[](0, -1, 1, 5000, 1 << 29)[gl_LocalInvocationIndex];"
                           "  words[i] += 2u; atomicAdd(words[i], 1u); imageStore(image, ivec2(i, 0), uvec4(4));"
                           "  imageAtomicAdd(image, ivec2(0, i), imageLoad(image, ivec2(i))[0]); }"));
    glDispatchCompute(1, 1, 1);
    assert_words(GL_SHADER_STORAGE_BUFFER, 3, 0);
    glGetTextureImage(texture, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, sizeof texel, &texel);
    assert_int_equal(texel, 8);
}

static void
a_group_takes_its_size_from_the_dispatch(void **state)
{
    bind_zeros(GL_SHADER_STORAGE_BUFFER);
    use_compute(GLSL("#extension GL_ARB_compute_variable_group_size : require\n" WORDS "layout(local_size_variable) in;"
                     "void main() { atomicAdd(words[0], 1u); atomicMax(words[1], gl_GlobalInvocationID.y);"
                     "  words[2] = gl_LocalGroupSizeARB.z; }"));
    glDispatchComputeGroupSizeARB(1, 2, 1, 5, 3, 7);
    assert_words(GL_SHADER_STORAGE_BUFFER, 2 * 5 * 3 * 7, 2 * 3 - 1, 7);
    glDispatchCompute(1, 1, 1);
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
compute_derivatives_follow_quads(void **state)
{
    bind_zeros(GL_SHADER_STORAGE_BUFFER);
    use_compute(GLSL("#extension GL_NV_compute_shader_derivatives : require\n" WORDS
                     "layout(local_size_x = 4, local_size_y = 2) in; layout(derivative_group_quadsNV) in;"
                     "void main() { vec2 at = gl_LocalInvocationID.xy; float f = at.x * at.x + 10.0 * at.y;"
                     "  words[gl_LocalInvocationIndex] = uint(dFdxFine(f) + dFdyFine(f)); }"));
    glDispatchCompute(1, 1, 1);
    assert_words(GL_SHADER_STORAGE_BUFFER, 11, 11, 15, 15, 11, 11, 15, 15);
}

static void
the_clock_runs_between_two_reads(void **state)
{
    bind_zeros(GL_SHADER_STORAGE_BUFFER);
    use_compute(GLSL("#extension GL_ARB_shader_clock : require\n" WORDS "layout(local_size_x = 1) in;"
                     "void main() { uint before = clock2x32ARB().x; atomicAdd(words[1], 1u);"
                     "  words[0] = uint(int(clock2x32ARB().x - before) > 0); }"));
    glDispatchCompute(1, 1, 1);
    assert_words(GL_SHADER_STORAGE_BUFFER, 1, 1);
}

static void
a_demoted_pixel_gives_derivatives_and_no_effects(void **state)
{
    bind_zeros(GL_ATOMIC_COUNTER_BUFFER);
    test_program(place_vertices, GLSL("#extension GL_EXT_demote_to_helper_invocation : require\n"
                                      "layout(binding = 0) uniform atomic_uint kept; out vec4 color;"
                                      "void main() { if (gl_FragCoord.x < 1.0) demote; atomicCounterIncrement(kept);"
                                      "  color = vec4(-dFdxFine(float(helperInvocationEXT())), 1, 0, 1); }"));
    test_draw_square();
    assert_words(GL_ATOMIC_COUNTER_BUFFER, (TEST_SIZE - 1) * TEST_SIZE);
    assert_pixel(0, 0, 0, 0, 0, 0);
    assert_pixel(1, 0, 1, 1, 0, 1);
    assert_pixel(2, 0, 0, 1, 0, 1);
}

static void
shaders_work_in_the_applications_pinned_memory(void **state)
{
    static _Alignas(4096) GLuint page[1024] = { 20 };
    GLuint buffer = test_buffer(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, sizeof page, page);

    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    use_compute(GLSL(WORDS "layout(local_size_x = 1) in; void main() { words[2] = words[0] + words[1]; }"));
    page[1] = 3;
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
    glFinish();
    assert_int_equal(page[2], 23);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(helpers_and_discarded_pixels_do_not_count, core),
        GL_TEST(derivatives_survive_a_loop_after_discard, core),
        GL_TEST(the_largest_group_meets_at_a_barrier, core),
        GL_TEST(an_indirect_dispatch_reads_what_was_just_written, core),
        GL_TEST(stores_leave_the_words_between_alone, core),
        GL_TEST(draws_see_what_a_dispatch_made_of_an_image, core),
        GL_TEST(a_store_alone_finds_its_level, core),
        GL_TEST(a_robust_context_stays_inside_its_bindings, core),
        GL_TEST(a_robust_context_tests_every_index, core),
        GL_TEST(a_group_takes_its_size_from_the_dispatch, core),
        GL_TEST(compute_derivatives_follow_quads, core),
        GL_TEST(the_clock_runs_between_two_reads, core),
        GL_TEST(a_demoted_pixel_gives_derivatives_and_no_effects, core),
        GL_TEST(shaders_work_in_the_applications_pinned_memory, core),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
