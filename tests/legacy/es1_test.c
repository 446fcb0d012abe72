/* OpenGL ES 1.1: fixed point, palettes, point sizes from an array, and rectangles of textures. */
#include <string.h>

#include "shapes.h"

enum { ONE = 1 << 16 };

static int
test_set_up_es1(void **state)
{
    GLuint framebuffer, renderbuffer;

    if (!eglMakeCurrent(test_display(), NULL, NULL, test_create_context(TEST_ES1, NULL, NULL)))
        return -1;
    glGenFramebuffersOES(1, &framebuffer);
    glBindFramebufferOES(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffersOES(1, &renderbuffer);
    glBindRenderbufferOES(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageOES(GL_RENDERBUFFER, GL_RGBA8, TEST_SIZE, TEST_SIZE);
    glFramebufferRenderbufferOES(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glViewport(0, 0, TEST_SIZE, TEST_SIZE);
    glClearColorx(0, 0, 0, ONE);
    glClear(GL_COLOR_BUFFER_BIT);
    return 0;
}

static void
it_has_its_own_strings_and_functions(void **state)
{
    assert_memory_equal(glGetString(GL_VERSION), "OpenGL ES-CM 1.1 ", 17);
    assert_non_null(strstr((const char *)glGetString(GL_EXTENSIONS), "GL_OES_draw_texture"));
    assert_null(strstr((const char *)glGetString(GL_EXTENSIONS), "GL_ARB_"));
    ((void (*)(GLenum))eglGetProcAddress("glBegin"))(GL_POINTS);
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
fixed_point_scales_numbers_and_not_enumerants(void **state)
{
    GLfixed values[4];

    glFogx(GL_FOG_MODE, GL_LINEAR);
    glFogx(GL_FOG_END, 4 * ONE);
    glEnable(GL_FOG);
    glMatrixMode(GL_PROJECTION);
    glOrthox(-2 * ONE, 2 * ONE, -ONE, ONE, 0, 2 * ONE);
    glColor4x(ONE, 0, 0, ONE);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(3, GL_FIXED, 0, (GLfixed[]){ 0, -ONE, -ONE, 9 * ONE, -ONE, -ONE, 0, 9 * ONE, -ONE });
    glDrawArrays(GL_TRIANGLES, 0, 3);
    assert_pixel(LEFT, MIDDLE, 0, 0, 0, 1);
    assert_pixel(RIGHT, MIDDLE, 0.75f, 0, 0, 1);
    glGetFixedv(GL_FOG_END, values);
    assert_int_equal(values[0], 4 * ONE);
    glGetTexEnvxv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, values);
    assert_int_equal(values[0], GL_MODULATE);
}

static void
points_take_their_sizes_from_an_array(void **state)
{
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_POINT_SIZE_ARRAY_OES);
    glScalef(0.5f, 1, 1);
    glVertexPointer(2, GL_BYTE, 0, (GLbyte[]){ -1, 0, 1, 0 });
    glPointSizePointerOES(GL_FIXED, 0, (GLfixed[]){ 2 * ONE, 6 * ONE });
    glDrawArrays(GL_POINTS, 0, 2);
    assert_pixel(4, MIDDLE, 1, 1, 1, 1);
    assert_pixel(4, MIDDLE + 2, 0, 0, 0, 1);
    assert_pixel(12, MIDDLE + 2, 1, 1, 1, 1);
}

static void
a_cropped_paletted_texture_is_drawn_in_place(void **state)
{
    uint8_t data[16 * 3 + 2] = { [3] = 255, [7] = 255, [11] = 255, [48] = 0x01, 0x23 };

    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_PALETTE4_RGB8_OES, 4, 1, 0, sizeof data - 1, data);
    assert_gl_error(GL_INVALID_VALUE);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_PALETTE4_RGB8_OES, 4, 1, 0, sizeof data, data);
    glTexParameterx(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameterx(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_CROP_RECT_OES, (GLint[]){ 2, 0, 2, 1 });
    glEnable(GL_TEXTURE_2D);
    glDrawTexiOES(MIDDLE, 0, 0, MIDDLE, MIDDLE);
    assert_pixel(MIDDLE - 1, 0, 0, 0, 0, 1);
    assert_pixel(MIDDLE, 0, 0, 1, 0, 1);
    assert_pixel(RIGHT, 0, 0, 0, 1, 1);
}

static void
an_external_texture_replaces_the_colour(void **state)
{
    GLuint texture;

    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_BGRA, 1, 1, 0, GL_BGRA, GL_UNSIGNED_BYTE, (uint8_t[]){ 255, 0, 0, 255 });

    EGLImage image = eglCreateImage(test_display(), eglGetCurrentContext(), EGL_GL_TEXTURE_2D,
                                    (EGLClientBuffer)(uintptr_t)texture, NULL);
    glEGLImageTargetTexture2DOES(GL_TEXTURE_EXTERNAL_OES, image);
    glEnable(GL_TEXTURE_EXTERNAL_OES);
    glDrawTexiOES(0, 0, 0, 1, 1);
    assert_pixel(0, 0, 0, 0, 1, 1);
    eglDestroyImage(test_display(), image);
}

static void
it_has_debug_output(void **state)
{
    char text[8];

    glEnable(GL_DEBUG_OUTPUT_KHR);
    glDebugMessageControlKHR(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageInsertKHR(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, 1, GL_DEBUG_SEVERITY_LOW, -1, "here");
    assert_int_equal(glGetDebugMessageLogKHR(1, sizeof text, NULL, NULL, NULL, NULL, NULL, text), 1);
    assert_string_equal(text, "here");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(it_has_its_own_strings_and_functions, es1),
        GL_TEST(fixed_point_scales_numbers_and_not_enumerants, es1),
        GL_TEST(points_take_their_sizes_from_an_array, es1),
        GL_TEST(a_cropped_paletted_texture_is_drawn_in_place, es1),
        GL_TEST(an_external_texture_replaces_the_colour, es1),
        GL_TEST(it_has_debug_output, es1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
