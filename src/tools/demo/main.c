/* ivy-demo: renders a scene through the system's EGL to a PNG, and prints each shader's statistics. */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene.h"

enum { WIDTH = 800, HEIGHT = 500 };

static void
print_statistics(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *text,
                 const void *user)
{
    if (source == GL_DEBUG_SOURCE_SHADER_COMPILER && type == GL_DEBUG_TYPE_OTHER)
        printf("  %s\n", text);
}

static bool
start_context(EGLDisplay display)
{
    // clang-format off
    static const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT,
        EGL_RED_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_NONE,
    };
    // clang-format on
    static const EGLint size[] = { EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE };
    static const EGLint version[] = { EGL_CONTEXT_MAJOR_VERSION, 2, EGL_CONTEXT_OPENGL_DEBUG, EGL_TRUE, EGL_NONE };
    EGLConfig config;
    EGLint count;

    if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
        return false;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = surface ? eglCreateContext(display, config, EGL_NO_CONTEXT, version) : NULL;
    return context && eglMakeCurrent(display, surface, surface, context);
}

static bool
save(const char *path)
{
    static unsigned char pixels[WIDTH * HEIGHT * 4];
    png_image image = { .version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGBA };

    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    GLenum error = glGetError();
    if (error) {
        fprintf(stderr, "ivy-demo: GL error 0x%04x\n", error);
        return false;
    }
    /* A negative stride, since GL's rows run upwards. */
    if (!png_image_write_to_file(&image, path, 0, pixels, -WIDTH * 4, NULL)) {
        fprintf(stderr, "ivy-demo: cannot write %s: %s\n", path, image.message);
        return false;
    }
    printf("The picture is in %s\n", path);
    return true;
}

static bool
render(EGLDisplay display, const char *path)
{
    if (!start_context(display)) {
        fprintf(stderr, "ivy-demo: no OpenGL ES context: EGL error 0x%04x\n", eglGetError());
        return false;
    }
    printf("%s, %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageCallback(print_statistics, NULL);
    return scene_draw(WIDTH, HEIGHT) && save(path);
}

int
main(int argc, char **argv)
{
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        bool asked = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h");
        fputs("usage: ivy-run ivy-demo [FILE.png]\n", asked ? stdout : stderr);
        return asked ? 0 : 2;
    }

    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    bool ok = render(display, argc == 2 ? argv[1] : "demo.png");
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    return !ok;
}
