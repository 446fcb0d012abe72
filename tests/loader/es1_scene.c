/* An OpenGL ES 1.1 program as phones had them: fixed point, a paletted texture, light, fog, sprites and a bar drawn
 * with OES_draw_texture. It shows one picture until it is killed. */
#include <X11/Xlib.h>
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <math.h>
#include <unistd.h>

enum { WIDTH = 640, HEIGHT = 480, RINGS = 48, SIDES = 24, ONE = 1 << 16 };

static void
load_texture(void)
{
    GLubyte data[16 * 3 + 16 * 16 / 2];

    for (int i = 0; i < 16 * 3; i++)
        data[i] = 255 - i * i * 7 % 200;
    for (int i = 0; i < 16 * 16 / 2; i++)
        data[16 * 3 + i] = (i % 8 + i / 16) % 16 * 0x11;
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_PALETTE4_RGB8_OES, 16, 16, 0, sizeof data, data);
    glTexParameterx(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_CROP_RECT_OES, (GLint[]){ 0, 0, 16, 16 });
    glEnable(GL_TEXTURE_2D);
}

static void
draw_torus(void)
{
    GLfixed strip[2 * (SIDES + 1)][8];

    glVertexPointer(3, GL_FIXED, sizeof *strip, *strip);
    glNormalPointer(GL_FIXED, sizeof *strip, *strip + 3);
    glTexCoordPointer(2, GL_FIXED, sizeof *strip, *strip + 6);
    for (int ring = 0; ring < RINGS; ring++) {
        for (int i = 0; i < 2 * (SIDES + 1); i++) {
            int side = i / 2;
            double s = (ring + i % 2) / (double)RINGS, t = side / (double)SIDES, u = 2 * M_PI * s, v = 2 * M_PI * t;
            double normal[] = { cos(u) * cos(v), sin(u) * cos(v), sin(v) }, centre[] = { cos(u), sin(u), 0 };

            for (int axis = 0; axis < 3; axis++) {
                strip[i][axis] = ONE * (centre[axis] + 0.4 * normal[axis]);
                strip[i][3 + axis] = ONE * normal[axis];
            }
            strip[i][6] = ONE * 3 * s;
            strip[i][7] = ONE * t;
        }
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 2 * (SIDES + 1));
    }
}

static void
draw_sprites(void)
{
    glDisableClientState(GL_NORMAL_ARRAY);
    glDisableClientState(GL_TEXTURE_COORD_ARRAY);
    glEnableClientState(GL_POINT_SIZE_ARRAY_OES);
    glEnable(GL_POINT_SPRITE_OES);
    glTexEnvx(GL_POINT_SPRITE_OES, GL_COORD_REPLACE_OES, GL_TRUE);
    glVertexPointer(2, GL_BYTE, 0, (GLbyte[]){ -2, 0, 2, 1 });
    glPointSizePointerOES(GL_FIXED, 0, (GLfixed[]){ 40 * ONE, 60 * ONE });
    glDrawArrays(GL_POINTS, 0, 2);
}

static void
draw(void)
{
    static const GLenum switches[] = { GL_DEPTH_TEST, GL_LIGHTING, GL_LIGHT0, GL_FOG };

    for (unsigned i = 0; i < sizeof switches / sizeof *switches; i++)
        glEnable(switches[i]);
    glClearColorx(0, ONE / 8, ONE / 4, ONE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glMatrixMode(GL_PROJECTION);
    glFrustumx(-ONE * 4 / 3, ONE * 4 / 3, -ONE, ONE, 2 * ONE, 10 * ONE);
    glMatrixMode(GL_MODELVIEW);
    /* The light adds up to less than 1, since Mesa lacks the clamp of ES 1.1 §2.12.6. */
    glMaterialxv(GL_FRONT_AND_BACK, GL_DIFFUSE, (GLfixed[]){ ONE / 2, ONE / 2, ONE / 2, ONE });
    glMaterialxv(GL_FRONT_AND_BACK, GL_SPECULAR, (GLfixed[]){ ONE * 2 / 5, ONE * 2 / 5, ONE * 2 / 5, ONE });
    glMaterialx(GL_FRONT_AND_BACK, GL_SHININESS, 20 * ONE);
    glFogx(GL_FOG_DENSITY, ONE / 12);
    glTranslatex(0, 0, -4 * ONE);
    glRotatex(-50 * ONE, ONE, ONE / 4, 0);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    load_texture();
    draw_torus();
    glDisable(GL_LIGHTING);
    draw_sprites();
    glDisable(GL_FOG);
    glDrawTexiOES(20, 20, 0, WIDTH - 40, 48);
}

int
main(void)
{
    Display *x = XOpenDisplay(NULL);
    EGLDisplay display = eglGetDisplay(x);
    EGLint wanted[] = { EGL_RENDERABLE_TYPE, EGL_OPENGL_ES_BIT, EGL_RED_SIZE, 8, EGL_DEPTH_SIZE, 16, EGL_NONE }, count;
    EGLConfig config;

    if (!x || !eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
        return 1;

    Window window = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, WIDTH, HEIGHT, 0, 0, 0);

    XMapWindow(x, window);
    XSync(x, False);

    EGLSurface surface = eglCreateWindowSurface(display, config, window, NULL);

    if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, NULL)))
        return 1;
    draw();
    if (glGetError() || !eglSwapBuffers(display, surface))
        return 1;
    XSync(x, False);
    return pause();
}
