/* Prints "NAME NUMBER" lines for whatever GL driver EGL loads: the process's CPU microseconds and peak kilobytes at its
 * first finished draw, and then CPU nanoseconds for a draw after each kind of change. Run it on a GPU that does
 * nothing. */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DRAWS = 100000, SIZE = 32 };
enum change { NOTHING, UNIFORM, MATRIX, TEXTURE, BLEND, BUFFER, PROGRAM, CHANGES };

static const char *const names[CHANGES] = { "nothing", "uniform", "matrix", "texture", "blend", "buffer", "program" };

/* Draws alternate between two of these. */
struct material {
    GLuint program, texture, buffer;
    GLint colour, transform;
};

static double
cpu_nanoseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

/* Not from getrusage, whose peak includes that of the process before exec. */
static long
peak_kilobytes(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    char line[128];
    long peak = 0;

    while (status && fgets(line, sizeof line, status))
        peak = strncmp(line, "VmHWM:", 6) ? peak : strtol(line + 6, NULL, 10);
    if (status)
        fclose(status);
    return peak;
}

static void
attach(GLuint program, GLenum type, const char *source)
{
    GLuint shader = glCreateShader(type);

    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint
new_texture(void)
{
    static const uint32_t black[SIZE * SIZE];
    GLuint texture;

    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, black);
    return texture;
}

static struct material
new_material(const char *fragment)
{
    static const float corners[] = { -1, -1, 1, -1, 0, 1 };
    struct material material = { glCreateProgram(), new_texture() };

    attach(material.program, GL_VERTEX_SHADER,
           "attribute vec4 corner; uniform mat4 transform; varying vec4 at;"
           "void main() { at = corner; gl_Position = transform * corner; }");
    attach(material.program, GL_FRAGMENT_SHADER, fragment);
    glBindAttribLocation(material.program, 0, "corner");
    glLinkProgram(material.program);
    glUseProgram(material.program);
    material.colour = glGetUniformLocation(material.program, "colour");
    material.transform = glGetUniformLocation(material.program, "transform");

    glGenBuffers(1, &material.buffer);
    glBindBuffer(GL_ARRAY_BUFFER, material.buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    return material;
}

/* The last material's program is in use until the last kind of change. */
static void
apply(enum change change, const struct material materials[2], unsigned draw)
{
    const struct material *next = &materials[draw % 2];

    switch (change) {
    case UNIFORM: glUniform4f(materials[1].colour, (float)draw, 1, 1, 1); break;
    case MATRIX: glUniformMatrix4fv(materials[1].transform, 1, GL_FALSE, (float[16]){ (float)draw }); break;
    case TEXTURE: glBindTexture(GL_TEXTURE_2D, next->texture); break;
    case BLEND: draw % 2 ? glDisable(GL_BLEND) : glEnable(GL_BLEND); break;
    case BUFFER:
        glBindBuffer(GL_ARRAY_BUFFER, next->buffer);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
        break;
    case PROGRAM: glUseProgram(next->program); break;
    default: break;
    }
}

static bool
enter_context(void)
{
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    GLuint framebuffer;

    if (!eglInitialize(display, NULL, NULL))
        return false;

    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                          (EGLint[]){ EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE });
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return false;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, new_texture(), 0);
    glViewport(0, 0, SIZE, SIZE);
    glEnableVertexAttribArray(0);
    return true;
}

#define FRAGMENT(value)                                                                                             \
    "uniform sampler2D image; uniform lowp vec4 colour; varying highp vec4 at; void main() { gl_FragColor = " value \
    "; }"

int
main(void)
{
    if (!enter_context()) {
        fputs("draw-cost: no OpenGL ES context on a surfaceless EGL display\n", stderr);
        return 1;
    }

    struct material materials[2];
    materials[0] = new_material(FRAGMENT("colour - texture2D(image, at.yx)"));
    materials[1] = new_material(FRAGMENT("colour * texture2D(image, at.xy)"));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glFinish();
    printf("start %.0f\n", cpu_nanoseconds() / 1e3);
    printf("memory %ld\n", peak_kilobytes());

    for (enum change change = 0; change < CHANGES; change++) {
        double start = cpu_nanoseconds();

        for (unsigned draw = 0; draw < DRAWS; draw++) {
            apply(change, materials, draw);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        glFinish();
        printf("%s %.1f\n", names[change], (cpu_nanoseconds() - start) / DRAWS);
    }
    return glGetError() != GL_NO_ERROR;
}
