/* Where draws find their vertices and indices, and that changes between draws reach them. */
#include <string.h>

#include "harness.h"
#include "shaders.h"
#include <sys/mman.h>

static const float corners[] = { -1, -1, 1, -1, -1, 1, 1, 1 };

static GLint
use_color_program(void)
{
    GLint color = glGetAttribLocation(test_program(COLOR_VERTEX, COLOR_FRAGMENT), "color");

    glEnableVertexAttribArray(0);
    glVertexAttrib4f(color, 0, 1, 0, 1);
    return color;
}

static void
client_arrays_are_read_at_each_draw(void **state)
{
    GLubyte colors[4][3] = { { 255 }, { 255 }, { 255 }, { 255 } };
    GLint color = use_color_program();

    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glVertexAttribPointer(color, 3, GL_UNSIGNED_BYTE, GL_TRUE, 0, colors);
    glEnableVertexAttribArray(color);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    memset(colors, 255, sizeof colors);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){ 1, 2, 3 });
    assert_pixel(1, 1, 1, 0, 0, 1);
    assert_pixel(14, 14, 1, 1, 1, 1);
}

static void
current_values_change_between_draws(void **state)
{
    GLint color = use_color_program();

    test_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glVertexAttrib4Nub(color, 0, 0, 255, 51);
    glDrawArrays(GL_TRIANGLES, 1, 3);
    assert_pixel(1, 1, 0, 1, 0, 1);
    assert_pixel(14, 14, 0, 0, 1, 0.2f);
}

static void
resized_buffer_reaches_the_next_draw(void **state)
{
    use_color_program();
    test_buffer(GL_ARRAY_BUFFER, 6 * sizeof(float), corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    assert_pixel(14, 14, 0, 0, 0, 0);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 1, 3);
    assert_pixel(14, 14, 0, 1, 0, 1);
}

static void
stride_may_pass_the_hardware_limit(void **state)
{
    static float spread[4][1024];

    for (int i = 0; i < 4; i++)
        memcpy(spread[i], corners + 2 * i, 2 * sizeof(float));
    use_color_program();
    test_buffer(GL_ARRAY_BUFFER, sizeof spread, spread);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof spread[0], NULL);
    assert_gl_error(GL_INVALID_VALUE); /* since OpenGL 4.4, which older programs do not know of */
    glDrawArrays(GL_TRIANGLES, 1, 3);
    assert_pixel(1, 1, 0, 0, 0, 0);
    assert_pixel(14, 14, 0, 1, 0, 1);
}

static void
indices_may_be_misaligned(void **state)
{
    static const GLubyte bytes[] = { 9, 1, 0, 2, 0, 3, 0 };

    use_color_program();
    test_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    test_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof bytes, bytes);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, (void *)1);
    assert_pixel(14, 14, 0, 1, 0, 1);
}

static void
restart_index_is_no_vertex_of_a_client_array(void **state)
{
    use_color_program();
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glDrawElements(GL_TRIANGLE_STRIP, 6, GL_UNSIGNED_INT, (GLuint[]){ 0, 1, UINT32_MAX, 1, 2, 3 });
    assert_pixel(1, 1, 0, 0, 0, 0);
    assert_pixel(14, 14, 0, 1, 0, 1);
}

static void
bad_sources_draw_nothing(void **state)
{
    use_color_program();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
    test_buffer(GL_ARRAY_BUFFER, 0, NULL);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glDrawArrays(GL_TRIANGLES, 1000000, 3);
    test_buffer(GL_ELEMENT_ARRAY_BUFFER, 3, (GLubyte[]){ 0, 1, 2 });
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (void *)-1);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, (void *)0x7ffffff0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    assert_pixel(1, 1, 0, 0, 0, 0);
}

static void
mapped_buffers_still_draw(void **state)
{
    use_color_program();
    test_buffer(GL_ARRAY_BUFFER, sizeof corners, NULL);
    test_buffer(GL_ELEMENT_ARRAY_BUFFER, 3, (GLubyte[]){ 0, 1, 2 });
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    memcpy(glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof corners, GL_MAP_WRITE_BIT), corners, sizeof corners);
    assert_non_null(glMapBuffer(GL_ELEMENT_ARRAY_BUFFER, GL_READ_ONLY));
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, NULL);
    assert_pixel(1, 1, 0, 1, 0, 1);
}

/* More descriptions than the cache of state objects holds, each needed twice. */
static void
evicted_state_comes_back(void **state)
{
    use_color_program();
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INVERT);
    for (int i = 0; i < 2 * 256; i++) {
        glStencilMask(i == 300 ? 0 : i % 256);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }

    GLubyte stencil = 0;
    glReadPixels(1, 1, 1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, &stencil);
    assert_int_equal(stencil, 300 % 256);
}

static void
feedback_stops_at_the_last_whole_primitive(void **state)
{
    GLuint program = test_unlinked_program(PLAIN_VERTEX, NULL, TINT_FRAGMENT);

    glTransformFeedbackVaryings(program, 1, &(const char *){ "gl_Position" }, GL_INTERLEAVED_ATTRIBS);
    test_link(program);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, test_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 64, NULL));
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
    glBeginTransformFeedback(GL_TRIANGLES);
    glDrawArrays(GL_TRIANGLES, 1, 3);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEndTransformFeedback();

    const float expected[] = { 1, -1, 0, 1, -1, 1, 0, 1, 1, 1, 0, 1 };
    assert_memory_equal(glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 48, GL_MAP_READ_BIT), expected, 48);
}

static void
an_offset_into_a_deleted_buffer_is_no_pointer(void **state)
{
    GLuint program = test_program(COLOR_VERTEX, COLOR_FRAGMENT), color = glGetAttribLocation(program, "color");
    GLuint buffer = test_buffer(GL_ARRAY_BUFFER, 256, NULL);

    glVertexAttribPointer(color, 4, GL_FLOAT, GL_FALSE, 0, (void *)16);
    glEnableVertexAttribArray(color);
    glDeleteBuffers(1, &buffer);
    glVertexAttrib4f(color, 0, 1, 0, 1);
    test_draw_square();
    assert_pixel(1, 1, 0, 1, 0, 1);
}

static void
a_name_that_the_loader_lacks_still_reaches_its_function(void **state)
{
    PFNGLVERTEXATTRIBDIVISORPROC set_divisor =
        (PFNGLVERTEXATTRIBDIVISORPROC)eglGetProcAddress("glVertexAttribDivisorEXT");
    GLint divisor = 0;

    set_divisor(1, 3);
    glGetVertexAttribiv(1, GL_VERTEX_ATTRIB_ARRAY_DIVISOR, &divisor);
    assert_int_equal(divisor, 3);
}

static void
client_array_draws_in_a_vertex_array_object(void **state)
{
    use_color_program();
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    assert_gl_error(GL_INVALID_OPERATION);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    assert_pixel(1, 1, 0, 1, 0, 1);
}

/* All but the first and last pages of the array are unreadable, so a copy of the range would fault. */
static void
sparse_indices_read_only_their_vertices(void **state)
{
    enum { PAGE = 4096, BYTES = 64 << 20, LAST = BYTES / sizeof(float[2]) - 1 };
    float(*positions)[2] = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    GLint color = use_color_program();

    memcpy(positions, corners, 4 * sizeof *corners);
    memcpy(positions[LAST - 1], corners + 4, 4 * sizeof *corners);
    assert_int_equal(mprotect((char *)positions + PAGE, BYTES - 2 * PAGE, PROT_NONE), 0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, positions);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElements(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_INT, (GLuint[]){ 0, 1, LAST - 1, UINT32_MAX, 1, LAST - 1, LAST });
    assert_pixel(1, 1, 0, 1, 0, 1);
    assert_pixel(14, 14, 0, 1, 0, 1);

    /* An array in a buffer is gathered too, and is itself again for the next draw. */
    static GLubyte colors[5000][4] = { { 255, 0, 0, 255 },          { 255, 0, 0, 255 }, { 255, 0, 0, 255 },
                                       [4997] = { 0, 0, 255, 255 }, { 0, 0, 255, 255 }, { 0, 0, 255, 255 } };
    static float places[5000][2] = { { -1, -1 }, { 1, -1 }, { -1, 1 }, [4997] = { 1, 1 }, { 1, -1 }, { -1, 1 } };

    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, places);
    test_buffer(GL_ARRAY_BUFFER, sizeof colors, colors);
    glVertexAttribPointer(color, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    glEnableVertexAttribArray(color);
    glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, (GLushort[]){ 4997, 4998, 4999, 0, 1, 2 });
    assert_pixel(14, 14, 0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    assert_pixel(1, 1, 1, 0, 0, 1);
    munmap(positions, BYTES);
}

static void
attributes_share_a_binding(void **state)
{
    enum { GREEN_11_11_10 = 0x3c0 << 11 };
    const struct {
        GLuint color;
        float position[2];
    } vertices[] = {
        { 0 }, { GREEN_11_11_10, { -1, -1 } }, { GREEN_11_11_10, { 1, -1 } }, { GREEN_11_11_10, { -1, 1 } }
    };
    GLint color = use_color_program();

    glVertexAttrib4f(color, 1, 0, 0, 1);
    glBindVertexBuffer(5, test_buffer(GL_COPY_READ_BUFFER, sizeof vertices, vertices), sizeof *vertices,
                       sizeof *vertices);
    glVertexAttribFormat(0, 2, GL_FLOAT, GL_FALSE, sizeof(GLuint));
    glVertexAttribFormat(color, 3, GL_UNSIGNED_INT_10F_11F_11F_REV, GL_FALSE, 0);
    glVertexAttribBinding(0, 5);
    glVertexAttribBinding(color, 5);
    glEnableVertexAttribArray(color);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    assert_pixel(1, 1, 0, 1, 0, 1);
    assert_pixel(14, 14, 0, 0, 0, 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(client_arrays_are_read_at_each_draw, es),
        GL_TEST(current_values_change_between_draws, core),
        GL_TEST(resized_buffer_reaches_the_next_draw, core),
        GL_TEST(stride_may_pass_the_hardware_limit, core),
        GL_TEST(indices_may_be_misaligned, core),
        GL_TEST(restart_index_is_no_vertex_of_a_client_array, es),
        GL_TEST(bad_sources_draw_nothing, es),
        GL_TEST(mapped_buffers_still_draw, core),
        GL_TEST(evicted_state_comes_back, compat),
        GL_TEST(feedback_stops_at_the_last_whole_primitive, es),
        GL_TEST(an_offset_into_a_deleted_buffer_is_no_pointer, es),
        GL_TEST(a_name_that_the_loader_lacks_still_reaches_its_function, es),
        GL_TEST(client_array_draws_in_a_vertex_array_object, core),
        GL_TEST(sparse_indices_read_only_their_vertices, es),
        GL_TEST(attributes_share_a_binding, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
