/* Shader and program objects. */
#pragma once

#include "gl/context.h"
#include "gl/program/source.h"

/* No number is registered for ivy; applications only hand this one back. */
enum { GL_IVY_BINARY_FORMAT = 0x49565931 };

/* What shaders and programs have in common: one name space, and a name that outlives deletion while in use. */
struct gl_glsl_object {
    struct gl_object object;
    atomic_uint uses; /* one until it is deleted, and one for each attachment or context that uses it */
    bool is_program, deleted;
};

struct gl_shader {
    struct gl_glsl_object base;
    enum ivy_stage stage;
    struct gl_text *source; /* may be NULL, and is if there is a module */
    struct text module;
    struct gl_source *compiled; /* NULL before the first compile */
};

struct gl_location_list {
    struct ivy_location *items; /* each owns its name */
    unsigned count;
};

struct gl_program {
    struct gl_glsl_object base;
    struct gl_shader **shaders;
    unsigned shader_count;

    /* For the next link. */
    struct gl_location_list attributes, outputs;
    char **captured;
    unsigned captured_count;
    bool capture_separately, binary_wanted, separable;

    pthread_mutex_t lock;             /* held to collect `pending` */
    struct gl_link *_Atomic pending;  /* a link on a worker thread */
    struct gl_executable *executable; /* NULL unless the last link succeeded */
    struct text log;
    bool validated, binary_hint;
    atomic_uint captures; /* active transform feedback objects that began with it */
};

/* Everything that a link reads, copied, so that the application may change it meanwhile. */
struct gl_link_inputs {
    struct arena arena;
    struct gl_source **sources;
    unsigned source_count;
    struct ivy_link_options options;
};

void gl_link_inputs_free(struct gl_context *ctx, struct gl_link_inputs *inputs);

/* These give NULL after raising an error. gl_find_program() waits for a link in progress. */
struct gl_glsl_object *gl_find_glsl_object(struct gl_context *ctx, GLuint name, bool is_program);
struct gl_program *gl_find_program(struct gl_context *ctx, GLuint name);
struct gl_program *gl_find_linked_program(struct gl_context *ctx, GLuint name);
struct gl_executable *gl_find_linked(struct gl_context *ctx, GLuint name);

static inline struct gl_shader *
gl_find_shader(struct gl_context *ctx, GLuint name)
{
    return (struct gl_shader *)gl_find_glsl_object(ctx, name, false);
}

/* Gives a new shader or program (or NULL) its name, or 0 after raising an error. */
GLuint gl_name_glsl_object(struct gl_context *ctx, struct gl_glsl_object *object);
void gl_delete_glsl_object(struct gl_context *ctx, GLuint name, bool is_program);

/* Ends one use; the last takes the name away. */
void gl_end_use(struct gl_context *ctx, struct gl_glsl_object *object);

void gl_use_program(struct gl_context *ctx, struct gl_program *program);
void gl_retire_executable(struct gl_context *ctx, struct gl_program *program);

/* The set of stages that the context has. */
unsigned gl_offered_stages(const struct gl_context *ctx);

/* Waits for program->pending and makes its result the program's. */
void gl_collect_link(struct gl_context *ctx, struct gl_program *program);
void gl_abandon_link(struct gl_context *ctx, struct gl_program *program);
bool gl_link_is_done(struct gl_context *ctx, struct gl_program *program);

/* Whether the program may be linked now. Raises the error if not. */
bool gl_check_relink(struct gl_context *ctx, const struct gl_program *program);

/* Ends a link that failed before it began. */
void gl_refuse_link(struct gl_context *ctx, struct gl_program *program, const char *why);

/* Compiles the kernels of a program that was linked earlier, and takes over both arguments. */
void gl_adopt_link(struct gl_context *ctx, struct gl_program *program, struct ivy_program *linked,
                   struct gl_link_inputs *inputs);

/* GL_PROGRAM_BINARY_LENGTH */
GLint gl_binary_size(struct gl_context *ctx, const struct gl_executable *executable);

/* Where the generated variants of glUniform and glProgramUniform end. */
void gl_set_uniform(struct gl_context *ctx, GLint location, enum value_kind kind, unsigned rows, GLsizei count,
                    const void *values);
void gl_set_uniform_matrix(struct gl_context *ctx, GLint location, unsigned columns, unsigned rows, bool transpose,
                           GLsizei count, const GLfloat *values);
void gl_set_uniform_doubles(struct gl_context *ctx, struct gl_executable *executable, GLint location, unsigned columns,
                            unsigned rows, bool transpose, GLsizei count, const GLdouble *values);
void gl_set_program_uniform_doubles(struct gl_context *ctx, GLuint program, GLint location, unsigned columns,
                                    unsigned rows, bool transpose, GLsizei count, const GLdouble *values);
void gl_set_program_uniform(struct gl_context *ctx, GLuint program, GLint location, enum value_kind kind, unsigned rows,
                            GLsizei count, const void *values);
void gl_set_program_uniform_matrix(struct gl_context *ctx, GLuint program, GLint location, unsigned columns,
                                   unsigned rows, bool transpose, GLsizei count, const GLfloat *values);

/* The length that GL reports for a string: with its NUL, or 0 if it is empty. */
static inline GLint
gl_string_size(const char *string)
{
    return *string ? strlen(string) + 1 : 0;
}

/* glCompileShader, with folders in which to look for what the source includes. */
void gl_compile_shader(struct gl_context *ctx, GLuint name, char *const *folders, unsigned count);

/* named_string.c. False if the source can include nothing, and `out` is left empty. */
bool gl_expand_includes(struct gl_context *ctx, const struct gl_shader *shader, char *const *folders, unsigned count,
                        struct text *out);
void gl_named_strings_finish(struct gl_context *ctx);
