/* Links .shader_test files through whatever GL driver EGL loads. For each it prints the driver's statistics lines,
 * and then "linked MICROSECONDS" or "failed": the process's CPU time from the first source to the link's status.
 * With no file named, it takes their texts from standard input, each ended by a null byte. */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "compiler/stage.h"
#include "tools/ivyc/source.h"

static void
print_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const char *text,
              const void *data)
{
    if (source == GL_DEBUG_SOURCE_SHADER_COMPILER && type == GL_DEBUG_TYPE_OTHER)
        printf("%.*s\n", (int)strcspn(text, "\n"), text);
}

static bool
enter_context(EGLDisplay display, enum ivy_profile profile)
{
    static const EGLint attributes[][7] = {
        [IVY_PROFILE_COMPATIBILITY] = { EGL_CONTEXT_OPENGL_DEBUG, 1, EGL_NONE },
        [IVY_PROFILE_CORE] = { EGL_CONTEXT_OPENGL_DEBUG, 1, EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                               EGL_NONE },
        [IVY_PROFILE_ES] = { EGL_CONTEXT_OPENGL_DEBUG, 1, EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE },
    };
    static EGLContext contexts[ARRAY_SIZE(attributes)];

    eglBindAPI(profile == IVY_PROFILE_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    if (!contexts[profile])
        contexts[profile] = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes[profile]);
    if (!contexts[profile] || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, contexts[profile]))
        return false;
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageCallback(print_message, NULL);
    return true;
}

static double
cpu_microseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

/* What a program that the driver dumped was linked with. */
static void
set_link_options(GLuint program, const struct ivy_link_options *options)
{
    for (uint32_t i = 0; i < options->attribute_count; i++)
        glBindAttribLocation(program, options->attributes[i].location, options->attributes[i].name);
    if (options->captured_count)
        glTransformFeedbackVaryings(program, options->captured_count, options->captured,
                                    options->capture_separately ? GL_SEPARATE_ATTRIBS : GL_INTERLEAVED_ATTRIBS);
    if (options->separable)
        glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
}

static void
link_program(const struct sources *sources)
{
    GLuint program = glCreateProgram();
    GLint linked = 0;

    set_link_options(program, &sources->link);

    double start = cpu_microseconds();
    array_foreach (source, &sources->shaders) {
        GLuint shader = glCreateShader(stage_traits[source->stage].gl_type);
        glShaderSource(shader, 1, &source->text, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    printf(linked ? "linked %.1f\n" : "failed\n", cpu_microseconds() - start);
    glDeleteProgram(program);
}

static void
link_each_text(EGLDisplay display, FILE *file, const char *name)
{
    char *text = NULL;

    for (size_t size = 0; getdelim(&text, &size, '\0', file) > 0;) {
        struct arena arena = { 0 };
        struct sources sources = { &arena };

        sources_add_shader_test(&sources, name, text);
        if (sources.profile == IVY_PROFILE_COMPATIBILITY && sources.required_version >= 140 && !sources.is_dump)
            sources.profile = IVY_PROFILE_CORE;
        if (enter_context(display, sources.profile))
            link_program(&sources);
        else
            puts("failed");
        arena_free(&arena);
    }
    free(text);
}

int
main(int argc, char **argv)
{
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);

    if (!eglInitialize(display, NULL, NULL)) {
        fputs("link-time: no surfaceless EGL display\n", stderr);
        return 1;
    }
    if (argc == 1)
        link_each_text(display, stdin, "standard input");
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "r");

        if (!file) {
            perror(argv[i]);
            return 1;
        }
        link_each_text(display, file, argv[i]);
        fclose(file);
    }
    return 0;
}
