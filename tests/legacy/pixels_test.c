/* Pixel rectangles: where they land, what applies to them, and the state that they borrow. */
#include "textures.h"

static void
zoom_covers_the_fragments_whose_centres_lie_inside(void **state)
{
    glWindowPos2f(8.2f, 4);
    glPixelZoom(-1.5f, 2);
    glDrawPixels(3, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){ RED, GREEN, BLUE });
    assert_pixel(8, 4, 0, 0, 0, 0);
    assert_pixel(7, 4, 1, 0, 0, 1);
    assert_pixel(6, 5, 0, 1, 0, 1);
    assert_pixel(5, 5, 0, 1, 0, 1);
    assert_pixel(4, 4, 0, 0, 1, 1);
    assert_pixel(3, 4, 0, 0, 0, 0);
    assert_pixel(4, 6, 0, 0, 0, 0);
}

static void
an_image_may_be_wider_than_any_texture(void **state)
{
    static GLuint row[9000] = { [8191] = RED, GREEN };

    glBitmap(0, 0, 0, 0, -8190, 0, NULL);
    glDrawPixels(9000, 1, GL_RGBA, GL_UNSIGNED_BYTE, row);
    assert_pixel(1, 0, 1, 0, 0, 1);
    assert_pixel(2, 0, 0, 1, 0, 1);
}

static void
vertex_state_neither_applies_nor_changes(void **state)
{
    glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT);
    glViewport(8, 8, 8, 8);
    glColor3f(0, 1, 0);
    glWindowPos2i(0, 0);
    glColor3f(0, 0, 1);
    glBitmap(2, 1, 0, 0, 0, 0, (GLubyte[]){ 0x40 });
    glRectf(-1, -1, 1, 1);
    assert_pixel(0, 0, 0, 0, 0, 0);
    assert_pixel(1, 0, 0, 1, 0, 1);
    assert_pixel(12, 12, 0, 0, 0, 0);

    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glRectf(1, -1, -1, 1);
    assert_pixel(12, 12, 0, 0, 1, 1);
    assert_pixel(1, 0, 0, 1, 0, 1);
}

static void
only_the_fragment_stage_of_a_program_applies(void **state)
{
    GLuint program = test_program("void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(0.25); }",
                                  "uniform float blue; void main() { gl_FragColor = vec4(gl_Color.gr, blue, 1.0); }");

    glUniform1f(glGetUniformLocation(program, "blue"), 0.5f);
    glColor3f(1, 0, 0);
    glWindowPos2i(0, 0);
    glBitmap(1, 1, 0, 0, 1, 0, (GLubyte[]){ 0x80 });
    glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){ GREEN });
    assert_pixel(0, 0, 0, 1, 0.5f, 1);
    assert_pixel(1, 0, 1, 0, 0.5f, 1);
    glRectf(-1, -1, 1, 1);
    assert_pixel(0, 0, 0.25f, 0.25f, 0.5f, 1);
}

static void
stencil_meets_the_transfer_and_the_write_mask(void **state)
{
    GLubyte got[2];

    glClearStencil(0xa5);
    glClear(GL_STENCIL_BUFFER_BIT);
    glStencilMask(0x0f);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_NEVER, 0);
    glPixelTransferi(GL_INDEX_OFFSET, 1);
    glDrawPixels(2, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, (GLubyte[]){ 0x19, 0xff });
    glPixelTransferi(GL_INDEX_OFFSET, 0);
    glReadPixels(0, 0, 2, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, got);
    assert_memory_equal(got, ((GLubyte[]){ 0xaa, 0xa0 }), sizeof got);
    assert_pixel(0, 0, 0, 0, 0, 0);
}

static void
a_copy_may_overlap_its_source(void **state)
{
    glDrawPixels(3, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){ RED, GREEN, BLUE });
    glWindowPos2i(0, 0);
    glCopyPixels(-1, 0, 4, 1, GL_COLOR);
    for (int x = 0; x < 4; x++)
        assert_pixel(x, 0, x <= 1, x == 2, x == 3, 1);
}

static void
feedback_records_in_place_of_drawing(void **state)
{
    GLfloat buffer[6];

    glFeedbackBuffer(6, GL_2D, buffer);
    glRenderMode(GL_FEEDBACK);
    glBitmap(1, 1, 0, 0, 3, 0, (GLubyte[]){ 0x80 });
    glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){ RED });
    assert_int_equal(glRenderMode(GL_RENDER), 6);
    assert_memory_equal(buffer, ((GLfloat[]){ GL_BITMAP_TOKEN, 0, 0, GL_DRAW_PIXEL_TOKEN, 3, 0 }), sizeof buffer);
    assert_pixel(0, 0, 0, 0, 0, 0);
    assert_pixel(3, 0, 0, 0, 0, 0);
}

static void
luminance_and_intensity_take_what_is_drawn_in_red(void **state)
{
    const GLenum formats[] = { GL_LUMINANCE8, GL_LUMINANCE32F_ARB, GL_INTENSITY8, GL_INTENSITY16F_ARB };
    GLuint texture, framebuffer;
    GLubyte texel;

    glGenTextures(1, &texture);
    glGenFramebuffers(1, &framebuffer);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glColor4ub(51, 102, 153, 204);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        glTexImage2D(GL_TEXTURE_2D, 0, formats[i], 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){ 0 });
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
        assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
        glRectf(-1, -1, 1, 1);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_UNSIGNED_BYTE, &texel);
        assert_int_equal(texel, 51);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(zoom_covers_the_fragments_whose_centres_lie_inside, compat),
        GL_TEST(an_image_may_be_wider_than_any_texture, compat),
        GL_TEST(vertex_state_neither_applies_nor_changes, compat),
        GL_TEST(only_the_fragment_stage_of_a_program_applies, compat),
        GL_TEST(stencil_meets_the_transfer_and_the_write_mask, compat),
        GL_TEST(a_copy_may_overlap_its_source, compat),
        GL_TEST(feedback_records_in_place_of_drawing, compat),
        GL_TEST(luminance_and_intensity_take_what_is_drawn_in_red, compat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
