/* Calls every command at random, in two contexts that share objects. Nothing may crash, hang or upset the model,
 * and afterwards a third context must draw.
 *
 * usage: calls_test [FIRST-SEED SEEDS]; with CALLS_TRACE set, each call is printed before it is made.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "calls.h"
#include "shaders.h"

enum { CALLS_PER_SEED = 6000, FAILURE_ODDS = 12 };

static unsigned first_seed = 1, seed_count = 2;
static bool tracing;

static struct record {
    void (*function)(void);
    struct argument valid[MOST_PARAMETERS];
    bool has_succeeded;
} * records;

static bool
is_named(const struct command *command, const char *part)
{
    return strstr(command->name, part);
}

/* The hundreds of variants of glColor and glUniform would crowd out what has more ways to go wrong. */
static const struct command *
pick_command(enum test_api api)
{
    for (;;) {
        const struct command *command = &commands[pick(command_count)];
        bool is_variant = strpbrk(command->name, "1234") && !is_named(command, "Tex") && !is_named(command, "Map");
        bool is_central = is_named(command, "Draw") || is_named(command, "Image") || is_named(command, "Bind") ||
                          is_named(command, "Framebuffer") || !strcmp(command->name, "glEnable");
        unsigned rarity = is_central                                                                ? 1
                          : is_variant || is_named(command, "Coord") || is_named(command, "Delete") ? 12
                                                                                                    : 3;

        if (command->apis & 1 << api && !pick(rarity))
            return command;
    }
}

static void
trace(const struct command *command, const struct argument *arguments)
{
    fprintf(stderr, "%s(", command->name);
    for (unsigned i = 0; i < command->parameter_count; i++) {
        if (command->parameters[i].kind == NUMBER)
            fprintf(stderr, " %g", arguments[i].number);
        else
            fprintf(stderr, " %#lx", (long)arguments[i].integer);
    }
    fprintf(stderr, " )\n");
}

static GLenum
call(const struct command *command, const struct argument *arguments)
{
    struct record *record = &records[command - commands];

    if (tracing)
        trace(command, arguments);
    if (!record->function)
        record->function = eglGetProcAddress(command->name);
    glGetError();
    command->call(record->function, arguments);

    GLenum error = glGetError();

    if (error)
        assert_in_range(error, GL_INVALID_ENUM, GL_INVALID_FRAMEBUFFER_OPERATION);
    return error;
}

/* Changes the arguments that an error may be about. Pointers always change, as they depend on the bindings. */
static void
vary(const struct command *command, struct argument *arguments, GLenum error)
{
    for (unsigned i = 0; i < command->parameter_count; i++) {
        const struct parameter *parameter = &command->parameters[i];
        bool is_enum = parameter->kind == ENUM || parameter->kind == VALUE;
        bool changes = error == GL_INVALID_ENUM    ? is_enum
                       : error == GL_INVALID_VALUE ? !is_enum || !pick(4)
                                                   : pick(command->parameter_count + 1) < 2;

        if (changes && error && parameter->kind == INTEGER)
            arguments[i] = (struct argument){ pick(2) ? 0 : pick(2) ? 1 : 4 };
        else if (changes || parameter->kind >= OUT)
            arguments[i] = random_argument(parameter);
    }
}

/* Few random calls are valid, so each starts from the last arguments that were, and tries again after an error.
 * Gives whether it succeeded. */
static bool
call_at_random(const struct command *command)
{
    struct record *record = &records[command - commands];
    struct argument arguments[MOST_PARAMETERS];
    bool afresh = !record->has_succeeded || !pick(8);
    unsigned tries = 1 + command->parameter_count * (afresh ? 8 : 1);
    GLenum error = GL_NO_ERROR;

    for (unsigned i = 0; i < command->parameter_count; i++)
        arguments[i] = afresh ? random_argument(&command->parameters[i]) : record->valid[i];
    while (tries--) {
        vary(command, arguments, error);
        if (!(error = call(command, arguments))) {
            memcpy(record->valid, arguments, sizeof arguments);
            return record->has_succeeded = true;
        }
    }
    return false;
}

/* Indices from a buffer may be anything, and would lead outside the client arrays. False if the command must be left
 * out: without a buffer it would set a client array, even where that is an error. */
static bool
keep_indices_valid(const struct command *command, bool client_arrays)
{
    GLint buffer = 0;

    if (client_arrays && is_named(command, "Elements"))
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    if (client_arrays || !(is_named(command, "Pointer") || is_named(command, "Interleaved")))
        return true;
    glBindBuffer(GL_ARRAY_BUFFER, 2);
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &buffer);
    return buffer;
}

/* Objects for the first names, and state in which a draw does something. */
static GLuint
furnish(enum test_api api)
{
    static const GLenum targets[] = { GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY };
    static const float corners[256] = { -1, -1, 1, -1, -1, 1, 1, 1, 0, 0, 0.5f, 0, 0, 0.5f };
    GLuint names[6],
        program = test_unlinked_program(
            "#version 300 es\nin vec4 position, color; out vec4 shade; uniform block { vec4 shift; };\n"
            "void main() { gl_Position = position + shift; shade = color; }",
            NULL,
            "#version 300 es\nprecision mediump float; in vec4 shade; out vec4 result; uniform vec4 tint, many[3];\n"
            "uniform sampler2D image; void main() { result = tint + many[2] + shade + texture(image, shade.xy); }");

    glTransformFeedbackVaryings(program, 1, (const char *[]){ "shade" }, GL_INTERLEAVED_ATTRIBS);
    test_link(program);
    glGenQueries(6, names);
    glGenSamplers(3, names);
    glGenTextures(6, names);
    for (unsigned i = 0; i < 4; i++)
        glBindTexture(targets[i], names[i]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, corners);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_CUBE_MAP, 2, GL_RGBA8, 8, 8);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, 4, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, corners);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, 4, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, corners);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, test_buffer(GL_ARRAY_BUFFER, sizeof corners, corners));
    test_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    assert_gl_error(GL_NO_ERROR);
    return program;
}

/* Leaves the states in which most calls fail. */
static void
recover(enum test_api api, GLuint program)
{
    if (api == TEST_COMPAT) {
        glEndList();
        glRenderMode(GL_RENDER);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, pick(2));
    glBindBuffer(pick(2) ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER, 0);
    glUseProgram(api == TEST_COMPAT && pick(2) ? 0 : program);
}

static EGLSurface
create_pbuffer(void)
{
    const EGLint wishes[] = { EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,  EGL_RENDERABLE_TYPE,
                              EGL_OPENGL_BIT,   EGL_STENCIL_SIZE, 8,
                              EGL_SAMPLES,      pick(3) ? 0 : 4,  EGL_NONE };
    EGLConfig config = NULL;
    EGLint count;

    eglChooseConfig(test_display(), wishes, &config, 1, &count);
    return eglCreatePbufferSurface(test_display(), config,
                                   (EGLint[]){ EGL_WIDTH, TEST_SIZE, EGL_HEIGHT, TEST_SIZE, EGL_NONE });
}

/* Gives the number of calls that raised no error. */
static unsigned
run_calls(enum test_api api, const EGLContext contexts[2], const GLuint programs[2])
{
    bool client_arrays = pick(2), inside_begin = false;
    unsigned valid = 0, current = 1;
    EGLSurface surface = create_pbuffer();

    for (unsigned i = 0; i < CALLS_PER_SEED; i++) {
        const struct command *command = pick_command(api);

        /* A list that calls itself twice would run for ever. */
        if (is_named(command, "CallList") && test_integer(GL_LIST_INDEX))
            continue;
        if (!keep_indices_valid(command, client_arrays))
            continue;
        valid += call_at_random(command);
        inside_begin |= !strcmp(command->name, "glBegin") || is_named(command, "CallList");
        if (inside_begin && !pick(8)) {
            glEnd();
            inside_begin = false;
        }
        if (!inside_begin && !pick(40))
            recover(api, programs[current]);
        if (!inside_begin && !pick(300))
            current ^= eglMakeCurrent(test_display(), surface, surface, contexts[!current]);
    }
    eglDestroySurface(test_display(), surface);
    return valid;
}

static void
run_seed(enum test_api api, unsigned seed, unsigned failure_odds)
{
    EGLContext contexts[2] = { test_create_context(api, EGL_NO_CONTEXT, NULL) };
    GLuint programs[2];

    contexts[1] = test_create_context(api, contexts[0], NULL);
    for (unsigned i = 0; i < 2; i++) {
        test_enter(contexts[i]);
        programs[i] = furnish(api);
    }
    seed_arguments(seed);
    fail_allocations(failure_odds);
    assert_in_range(run_calls(api, contexts, programs), CALLS_PER_SEED / 4, CALLS_PER_SEED * 19 / 20);
    fail_allocations(0);

    test_enter(test_create_context(api, contexts[0], NULL));
    eglDestroyContext(test_display(), contexts[0]);
    eglDestroyContext(test_display(), contexts[1]);
    glUniform4f(glGetUniformLocation(test_program(PLAIN_VERTEX, TINT_FRAGMENT), "tint"), 0, 1, 0, 1);
    test_draw_square();
    assert_pixel(1, 1, 0, 1, 0, 1);
    assert_int_equal(test_leave(), GL_NO_ERROR);
}

static void
run_seeds(unsigned failure_odds)
{
    records = calloc(command_count, sizeof *records);
    assert_non_null(records);
    for (unsigned seed = first_seed; seed < first_seed + seed_count; seed++) {
        for (enum test_api api = TEST_COMPAT; api <= TEST_ES; api++)
            run_seed(api, seed, failure_odds);
    }
    free(records);
}

static void
survives_any_arguments(void **state)
{
    run_seeds(0);
}

static void
survives_failed_allocations(void **state)
{
    run_seeds(FAILURE_ODDS);
    assert_true(fail_allocations(0) > 0);
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(survives_any_arguments),
                                        cmocka_unit_test(survives_failed_allocations) };

    tracing = getenv("CALLS_TRACE");
    if (argc == 3) {
        first_seed = strtoul(argv[1], NULL, 10);
        seed_count = strtoul(argv[2], NULL, 10);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
