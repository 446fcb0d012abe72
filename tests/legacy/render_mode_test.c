/* Selection and feedback. */
#include "shapes.h"

static void
selection_reports_what_survives_clipping_and_culling(void **state)
{
    GLuint hits[16];

    glSelectBuffer(16, hits);
    glRenderMode(GL_SELECT);
    glEnable(GL_CULL_FACE);
    glPushName(1);
    glRectf(2, 2, 3, 3);
    glLoadName(2);
    glRectf(1, -1, -1, 1);
    glLoadName(3);
    glRectf(-5, -5, 5, 5);
    assert_int_equal(glRenderMode(GL_RENDER), 1);
    assert_int_equal(hits[0], 1);
    assert_in_range(hits[1], 0x7fff0000, 0x80010000);
    assert_int_equal(hits[3], 3);
    assert_pixel(MIDDLE, MIDDLE, 0, 0, 0, 0);
}

static void
feedback_gives_clipped_window_coordinates(void **state)
{
    static const float ends[] = { 0, 0, 3, 0 };
    float values[16];

    glFeedbackBuffer(16, GL_2D, values);
    glRenderMode(GL_FEEDBACK);
    glPassThrough(7);
    glVertexPointer(2, GL_FLOAT, 0, ends);
    glEnableClientState(GL_VERTEX_ARRAY);
    glDrawArrays(GL_LINES, 0, 2);
    assert_int_equal(glRenderMode(GL_RENDER), 7);
    assert_floats(values, GL_PASS_THROUGH_TOKEN, 7, GL_LINE_RESET_TOKEN, MIDDLE, MIDDLE, TEST_SIZE, MIDDLE);
}

static void
a_vertex_shader_places_the_raster_position_and_what_is_selected(void **state)
{
    GLuint program = test_program("uniform vec4 shift; void main() { gl_Position = ftransform() + shift;"
                                  "gl_FrontColor = gl_Color.bgra * 2.0; }",
                                  "void main() { gl_FragColor = gl_Color; }");
    GLuint hits[4];
    float values[4];

    glUniform4f(glGetUniformLocation(program, "shift"), -3, 0, 0, 0);
    glTranslatef(0.5f, 0, 0);
    glColor3f(0.25f, 0, 1);
    glRasterPos2f(2.5f, 0);
    glGetFloatv(GL_CURRENT_RASTER_POSITION, values);
    assert_floats(values, MIDDLE, MIDDLE, 0.5f, 1);
    glGetFloatv(GL_CURRENT_RASTER_COLOR, values);
    assert_floats(values, 1, 0, 0.5f, 1);

    glSelectBuffer(4, hits);
    for (int x = 0; x <= 2; x += 2) {
        glRenderMode(GL_SELECT);
        glRecti(x - 1, 0, x + 1, 1);
        assert_int_equal(glRenderMode(GL_RENDER), x == 2);
    }
}

static void
bind_one_texel(const float texel[4])
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 1, 1, 0, GL_RGBA, GL_FLOAT, texel);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

/* The fragment shader reads no output, and a condition that fails stops only drawing. */
static void
textures_and_blocks_place_the_raster_position(void **state)
{
    GLuint query;
    float values[4];

    test_program(
        "#version 150 compatibility\nuniform sampler2D t; uniform B { vec4 tint; };"
        "void main() { gl_Position = gl_ClipVertex = gl_Vertex + texture(t, vec2(0)); gl_TexCoord[0] = tint; }",
        "void main() { gl_FragColor = vec4(1); }");
    bind_one_texel((float[]){ 0.5f, -0.5f, 0, 0 });
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, test_buffer(GL_UNIFORM_BUFFER, 16, (float[]){ 5, 6, 7, 8 }));
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    glRasterPos2f(0, 0);
    glRectf(-2, -2, 2, 2);
    glEndConditionalRender();
    glGetFloatv(GL_CURRENT_RASTER_POSITION, values);
    assert_floats(values, 12, 4, 0.5f, 1);
    glGetFloatv(GL_CURRENT_RASTER_TEXTURE_COORDS, values);
    assert_floats(values, 5, 6, 7, 8);
    assert_pixel(12, 4, 0, 0, 0, 0);

    glEnable(GL_CLIP_PLANE1);
    for (int side = -1; side <= 1; side += 2) {
        glClipPlane(GL_CLIP_PLANE1, (double[]){ side, 0, 0, 0 });
        glRasterPos2f(0, 0);
        assert_int_equal(test_integer(GL_CURRENT_RASTER_POSITION_VALID), side > 0);
    }
    glRectf(-2, -2, 2, 2);
    assert_pixel(12, 4, 1, 1, 1, 1);
}

static void
feedback_gives_what_a_geometry_shader_makes(void **state)
{
    enum { LINES = 15, LINE_VALUES = 5 };
    float values[LINES * LINE_VALUES];

    test_link(test_unlinked_program(
        "#version 150 compatibility\nvoid main() { gl_Position = gl_Vertex; }",
        "#version 150 compatibility\nlayout(points) in; layout(line_strip, max_vertices = 16) out; void main() {"
        "for (int i = 0; i < 16; i++) { gl_Position = gl_in[0].gl_Position + vec4(i / 8.0, 0, 0, 0); EmitVertex(); } }",
        "void main() { gl_FragColor = vec4(1); }"));
    glFeedbackBuffer(LINES * LINE_VALUES, GL_2D, values);
    glRenderMode(GL_FEEDBACK);
    glBegin(GL_POINTS);
    glVertex2f(-1, 0);
    glEnd();
    assert_int_equal(glRenderMode(GL_RENDER), LINES * LINE_VALUES);
    assert_floats(values + (LINES - 1) * LINE_VALUES + 1, LINES - 1, MIDDLE, LINES, MIDDLE);
    assert_pixel(3, MIDDLE, 0, 0, 0, 0);
}

static void
a_program_from_a_binary_places_and_shades_pixels(void **state)
{
    static char binary[1 << 16];
    GLuint program = test_program("void main() { gl_Position = gl_Vertex - vec4(1, 1, 0, 0); }",
                                  "void main() { gl_FragColor = gl_Color.gbra; }"),
           loaded = glCreateProgram();
    GLsizei length;
    GLenum format;

    glGetProgramBinary(program, sizeof binary, &length, &format, binary);
    glProgramBinary(loaded, format, binary, length);
    glUseProgram(loaded);
    glRasterPos2f(0.25f, 0.25f);
    glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){ 255, 0, 0, 255 });
    assert_pixel(2, 2, 0, 0, 1, 1);
}

static void
a_core_contexts_program_is_refused_for_the_raster_position(void **state)
{
    EGLContext own = eglGetCurrentContext();

    test_enter(test_create_context(TEST_CORE, own, NULL));

    GLuint program = test_program("#version 330\nvoid main() { gl_Position = vec4(1); }",
                                  "#version 330\nout vec4 color; void main() { color = vec4(1); }");
    assert_int_equal(test_leave(), GL_NO_ERROR);
    test_enter(own);
    glUseProgram(program);
    glRasterPos2f(0, 0);
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
a_full_buffer_is_reported_and_not_overrun(void **state)
{
    float values[4] = { [3] = 42 };

    glFeedbackBuffer(3, GL_3D, values);
    glRenderMode(GL_FEEDBACK);
    glRectf(-1, -1, 1, 1);
    assert_int_equal(glRenderMode(GL_RENDER), -1);
    assert_floats(values + 3, 42);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(selection_reports_what_survives_clipping_and_culling, compat),
        GL_TEST(feedback_gives_clipped_window_coordinates, compat),
        GL_TEST(a_vertex_shader_places_the_raster_position_and_what_is_selected, compat),
        GL_TEST(textures_and_blocks_place_the_raster_position, compat),
        GL_TEST(feedback_gives_what_a_geometry_shader_makes, compat),
        GL_TEST(a_program_from_a_binary_places_and_shades_pixels, compat),
        GL_TEST(a_core_contexts_program_is_refused_for_the_raster_position, compat),
        GL_TEST(a_full_buffer_is_reported_and_not_overrun, compat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
