/* ivy-demo: renders a scene through the system's EGL to a PNG, and prints each shader's statistics. */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <errno.h>
#include <getopt.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene.h"

enum { LARGEST = 8192 };

static int width = 800, height = 500;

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
    const EGLint size[] = { EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE };
    static const EGLint version[] = { EGL_CONTEXT_MAJOR_VERSION, 2, EGL_CONTEXT_OPENGL_DEBUG, EGL_TRUE, EGL_NONE };
    EGLConfig config;
    EGLint count;

    if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
        return false;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = surface ? eglCreateContext(display, config, EGL_NO_CONTEXT, version) : NULL;
    return context && eglMakeCurrent(display, surface, surface, context);
}

/* Netpbm's format, which a script can read with no library. */
static bool
write_pam(const char *path, const unsigned char *pixels)
{
    FILE *file = fopen(path, "wb");

    if (!file)
        return false;
    fprintf(file, "P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n", width, height);
    for (size_t row = height; row--;)
        fwrite(pixels + row * width * 4, 4, width, file);
    return !(ferror(file) | fclose(file));
}

static bool
save(const char *path, unsigned char *pixels)
{
    png_image image = { .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA };

    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    GLenum error = glGetError();
    if (error) {
        fprintf(stderr, "ivy-demo: GL error 0x%04x\n", error);
        return false;
    }
    /* A negative stride, since GL's rows run upwards. */
    bool is_pam = !strcmp(strrchr(path, '.') ?: "", ".pam");
    if (is_pam ? !write_pam(path, pixels) : !png_image_write_to_file(&image, path, 0, pixels, -width * 4, NULL)) {
        fprintf(stderr, "ivy-demo: cannot write %s: %s\n", path, is_pam ? strerror(errno) : image.message);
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
    unsigned char *pixels = calloc((size_t)width * height, 4);
    bool saved = pixels && scene_draw(width, height) && save(path, pixels);
    free(pixels);
    return saved;
}

static bool
parse_size(const char *text)
{
    char *end;
    long across = strtol(text, &end, 10), down = *end == 'x' ? strtol(end + 1, &end, 10) : 0;

    width = (int)across;
    height = (int)down;
    return !*end && across > 0 && across <= LARGEST && down > 0 && down <= LARGEST;
}

int
main(int argc, char **argv)
{
    static const struct option options[] = { { "size", required_argument, NULL, 's' },
                                             { "help", no_argument, NULL, 'h' },
                                             { 0 } };
    int option;

    while ((option = getopt_long(argc, argv, "h", options, NULL)) == 's' && parse_size(optarg))
        continue;
    if (option != -1 || argc - optind > 1) {
        fputs("usage: ivy-run ivy-demo [--size WIDTHxHEIGHT] [FILE.png]\n", option == 'h' ? stdout : stderr);
        return option == 'h' ? 0 : 2;
    }

    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    bool ok = render(display, optind < argc ? argv[optind] : "demo.png");
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    return !ok;
}
