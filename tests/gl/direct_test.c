/* Calls that name their object: they must reach it, and leave what is bound alone. */
#include "harness.h"
#include "shaders.h"
#include "textures.h"

static void
a_picture_is_made_without_binding_to_edit(void **state)
{
    static const float corners[] = { -1, -1, 1, -1, -1, 1, 1, 1 };
    GLint bound = test_integer(GL_FRAMEBUFFER_BINDING);
    GLuint buffer, array, texture, sampler, framebuffer, renderbuffer;

    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, sizeof corners, corners, 0);
    glCreateVertexArrays(1, &array);
    glVertexArrayVertexBuffer(array, 3, buffer, 0, 2 * sizeof(float));
    glVertexArrayAttribFormat(array, 0, 2, GL_FLOAT, GL_FALSE, 0);
    glVertexArrayAttribBinding(array, 0, 3);
    glEnableVertexArrayAttrib(array, 0);
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, 2, 1);
    glTextureSubImage2D(texture, 0, 0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){ RED, GREEN });
    glCreateSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glCreateRenderbuffers(1, &renderbuffer);
    glNamedRenderbufferStorage(renderbuffer, GL_RGBA8, 4, 4);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, (float[]){ 0, 0, 1, 1 });
    assert_pixel(0, 0, 0, 0, 0, 0);
    assert_int_equal(test_integer(GL_ARRAY_BUFFER_BINDING) | test_integer(GL_TEXTURE_BINDING_2D), 0);

    test_program(PLAIN_VERTEX,
                 "#version 100\nuniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0.55)); }");
    glBindVertexArray(array);
    glBindTextureUnit(0, texture);
    glBindSampler(0, sampler);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glBlitNamedFramebuffer(framebuffer, bound, 0, 0, 4, 4, 0, 0, 4, 4, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    assert_pixel(1, 1, 0, 0, 1, 1);
    assert_pixel(8, 8, 0, 1, 0, 1);
}

static void
a_named_cube_has_its_faces_as_layers(void **state)
{
    GLuint cube, texels[6] = { 0 };

    glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &cube);
    glTextureStorage2D(cube, 1, GL_RGBA8, 1, 1);
    glClearTexImage(cube, 0, GL_RGBA, GL_UNSIGNED_BYTE, &(GLuint){ BLUE });
    glTextureSubImage3D(cube, 0, 0, 0, 2, 1, 1, 2, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){ RED, GREEN });
    glCopyImageSubData(cube, GL_TEXTURE_CUBE_MAP, 0, 0, 0, 3, cube, GL_TEXTURE_CUBE_MAP, 0, 0, 0, 5, 1, 1, 1);
    glGetTextureImage(cube, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof texels, texels);
    assert_memory_equal(texels, ((GLuint[]){ BLUE, BLUE, RED, GREEN, BLUE, GREEN }), sizeof texels);

    glTextureSubImage2D(cube, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    assert_gl_error(GL_INVALID_OPERATION);
    glGenTextures(1, &cube);
    glTextureParameteri(cube, GL_TEXTURE_MAX_LEVEL, 0);
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
a_buffer_is_cleared_with_a_texel(void **state)
{
    GLuint buffer = test_buffer(GL_COPY_READ_BUFFER, 5 * sizeof(GLuint), (GLuint[]){ 9, 9, 9, 9, 9 }), words[5];

    glClearNamedBufferSubData(buffer, GL_RGBA8, 4, 12, GL_RED, GL_FLOAT, &(float){ 1 });
    glGetNamedBufferSubData(buffer, 0, sizeof words, words);
    assert_memory_equal(words, ((GLuint[]){ 9, RED, RED, RED, 9 }), sizeof words);
}

static void
a_framebuffer_without_attachments_counts_its_samples(void **state)
{
    GLuint framebuffer, query, passed = 0;

    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferParameteri(framebuffer, GL_FRAMEBUFFER_DEFAULT_WIDTH, 5);
    assert_int_equal(glCheckNamedFramebufferStatus(framebuffer, GL_FRAMEBUFFER),
                     GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
    glNamedFramebufferParameteri(framebuffer, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 3);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    test_program(PLAIN_VERTEX, TINT_FRAGMENT);
    glCreateQueries(GL_SAMPLES_PASSED, 1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    test_draw_square();
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    assert_int_equal(passed, 15);
}

static void
the_older_extension_leaves_selectors_alone(void **state)
{
    static const float corners[] = { -1, -1, 1, -1, -1, 1, 1, 1 };
    enum { BUFFER = 70, TEXTURE = 71 }; /* names that the calls must make objects for */
    GLuint array, list = glGenLists(1);
    float matrix[16];

    glGenVertexArrays(1, &array);
    glNamedBufferDataEXT(BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexArrayVertexOffsetEXT(array, BUFFER, 2, GL_FLOAT, 0, 0);
    glEnableVertexArrayEXT(array, GL_VERTEX_ARRAY);
    glNewList(list, GL_COMPILE);
    glTextureImage2DEXT(TEXTURE, GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                        (GLuint[]){ RED, GREEN });
    glBindMultiTextureEXT(GL_TEXTURE2, GL_TEXTURE_2D, TEXTURE);
    glMultiTexParameteriEXT(GL_TEXTURE2, GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteriEXT(TEXTURE, GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glMatrixTranslatefEXT(GL_TEXTURE2, 0.75f, 0, 0);
    glEnableIndexedEXT(GL_TEXTURE_2D, 2);
    glEndList();
    assert_false(glIsTexture(TEXTURE));
    glCallList(list);

    glGetFloatIndexedvEXT(GL_TEXTURE_MATRIX, 2, matrix);
    assert_true(matrix[12] == 0.75f);
    assert_int_equal(test_integer(GL_ACTIVE_TEXTURE), GL_TEXTURE0);
    assert_int_equal(test_integer(GL_MATRIX_MODE), GL_MODELVIEW);
    assert_int_equal(test_integer(GL_ARRAY_BUFFER_BINDING), 0);
    assert_false(glIsEnabled(GL_TEXTURE_2D) || glIsEnabled(GL_VERTEX_ARRAY));
    glBindVertexArray(array);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    assert_pixel(0, 0, 0, 1, 0, 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(a_picture_is_made_without_binding_to_edit, core),
        GL_TEST(a_named_cube_has_its_faces_as_layers, core),
        GL_TEST(a_buffer_is_cleared_with_a_texel, core),
        GL_TEST(a_framebuffer_without_attachments_counts_its_samples, core),
        GL_TEST(the_older_extension_leaves_selectors_alone, compat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
