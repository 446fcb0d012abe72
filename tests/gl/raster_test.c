/* From vertices to pixels: points, primitive ids, clip control, the largest targets, and the host's float modes. */
#include <fenv.h>

#include "harness.h"
#include "shaders.h"
#include "textures.h"

static void
draw_middle_point(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glBegin(GL_POINTS);
    glVertex2f(0, 0);
    glEnd();
    assert_pixel(8, 8, 1, 1, 1, 1);
    assert_pixel(12, 8, 1, 1, 1, 1);
    assert_pixel(13, 8, 1, 1, 1, 0.977f); /* 5.52 from the middle, half a pixel inside the rim */
    assert_pixel(13, 13, 0, 0, 0, 0);
}

static void
smooth_points_are_discs(void **state)
{
    glEnable(GL_POINT_SMOOTH);
    glPointSize(12);
    draw_middle_point();
    test_draw_square();
    assert_pixel(0, 0, 1, 1, 1, 1);

    glPointSize(1);
    glEnable(GL_PROGRAM_POINT_SIZE);
    test_program("void main() { gl_Position = gl_Vertex; gl_PointSize = 12.0; }",
                 "void main() { gl_FragColor = vec4(1); }");
    draw_middle_point();
}

static void
primitive_ids_count_across_restarts(void **state)
{
    static const float corners[] = { -1, -1, 0, -1, 0, 1, -1, 1, 0, -1, 1, -1, 1, 1, 0, 1 };

    test_program("#version 150 compatibility\nin vec4 position; void main() { gl_Position = position; }",
                 "#version 150 compatibility\nvoid main() { gl_FragColor = vec4(gl_PrimitiveID, 0, 0, 2) / 2; }");
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    for (int i = 0; i < 2; i++) {
        glDrawElements(i ? GL_POLYGON : GL_QUADS, 9, GL_UNSIGNED_BYTE, (GLubyte[]){ 0, 1, 2, 3, 0xff, 4, 5, 6, 7 });
        assert_pixel(2, 8, 0, 0, 0, 1);
        assert_pixel(13, 8, 0.5f, 0, 0, 1);
    }
}

static void
clip_control_turns_y_and_starts_depth_at_zero(void **state)
{
    test_program("#version 330\nin vec2 position; void main() { gl_Position = vec4(position.x, position.y / 2 - 0.5, "
                 "position.x * 0.5, 1); }",
                 "#version 330\nout vec4 color; void main() { color = vec4(gl_FragCoord.z, gl_FrontFacing, 0, 1); }");
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    test_draw_square();
    assert_pixel(12, 12, 0.28125f, 1, 0, 1);
    assert_pixel(12, 3, 0, 0, 0, 0);
    assert_pixel(3, 12, 0, 0, 0, 0);
}

static void
targets_reach_16384_each_way(void **state)
{
    enum { LONG = 16384, SHORT = 4 };
    GLuint depth;

    test_program(PLAIN_VERTEX, "#version 100\nvoid main() { gl_FragColor = vec4(0, 1, 0, 1); }");
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, new_texture(GL_TEXTURE_2D), 0);
    glEnable(GL_DEPTH_TEST);
    for (int wide = 0; wide < 2; wide++) {
        GLsizei width = wide ? LONG : SHORT, height = wide ? SHORT : LONG;
        float z = 0;

        glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, width, height);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glViewport(0, 0, width, height);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        test_draw_square();
        assert_pixel(0, 0, 0, 1, 0, 1);
        assert_pixel(width - 1, height - 1, 0, 1, 0, 1);
        glReadPixels(width - 1, height - 1, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &z);
        assert_float_equal(z, 0.5f, 1e-6f);
    }
}

/* A singular matrix, a light at the eye, and numbers that overflow: nothing may trap, and the mode must stay. */
static void
traps_and_rounding_stay_with_the_application(void **state)
{
    enum { TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };
    GLubyte texel[4];

    fesetround(FE_UPWARD);
    feenableexcept(TRAPS);
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glLightfv(GL_LIGHT0, GL_POSITION, (float[4]){ 0 });
    glScalef(1, 1, 0);
    glRotatef(30, 0, 0, 0);
    glRasterPos2f(0, 0);
    test_draw_square();
    glScalef(1e30f, 1e30f, 1);
    glScalef(1e30f, 1e30f, 1);
    test_draw_square();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_FLOAT, (float[]){ __builtin_nanf(""), 0.201f, 0, 1 });
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel);

    int traps = fedisableexcept(TRAPS), rounding = fegetround();

    fesetround(FE_TONEAREST);
    assert_int_equal(traps, TRAPS);
    assert_int_equal(rounding, FE_UPWARD);
    assert_int_equal(texel[1], 51);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(smooth_points_are_discs, compat),
        GL_TEST(primitive_ids_count_across_restarts, compat),
        GL_TEST(clip_control_turns_y_and_starts_depth_at_zero, core),
        GL_TEST(targets_reach_16384_each_way, core),
        GL_TEST(traps_and_rounding_stay_with_the_application, compat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
