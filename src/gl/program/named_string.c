/* ARB_shading_language_include: the share group's tree of named strings. */
#include <search.h>
#include <stdlib.h>

#include "compiler/glsl/preprocess/include.h"
#include "gl/program/program.h"

/* An entry is one allocation: the plain path, its NUL, and the string. */
static int
compare_paths(const void *a, const void *b)
{
    return strcmp(a, b);
}

static char *
find_entry(struct gl_shared *shared, const char *path)
{
    char **found = tfind(path, &shared->named_strings, compare_paths);
    return found ? *found : NULL;
}

static const char *
find_string(void *shared, const char *path)
{
    const char *entry = find_entry(shared, path);
    return entry ? entry + strlen(entry) + 1 : NULL;
}

static bool
remove_entry(struct gl_shared *shared, const char *path)
{
    char *entry = find_entry(shared, path);

    tdelete(path, &shared->named_strings, compare_paths);
    free(entry);
    return entry;
}

static size_t
length_of(const GLchar *text, GLint length)
{
    return length < 0 ? strlen(text) : strnlen(text, length);
}

/* A plain copy with `room` zeros after it. If the path is not valid, `error` is raised unless it is GL_NO_ERROR. */
static char *
copy_path(struct gl_context *ctx, const GLchar *name, GLint length, size_t room, GLenum error)
{
    size_t size = name ? length_of(name, length) : 0;
    char *path = gl_calloc(ctx, size + 2 + room, 1);

    if (!path || (size && make_path_plain(memcpy(path, name, size))))
        return path;
    if (error)
        gl_error(ctx, error, "the name is not a valid path that starts with /");
    free(path);
    return NULL;
}

void
gl_NamedStringARB(struct gl_context *ctx, GLenum type, GLint name_length, const GLchar *name, GLint length,
                  const GLchar *string)
{
    if (type != GL_SHADER_INCLUDE_ARB || !string) {
        gl_error(ctx, GL_INVALID_VALUE, "the type is not GL_SHADER_INCLUDE_ARB, or there is no string");
        return;
    }

    size_t size = length_of(string, length);
    char *entry = copy_path(ctx, name, name_length, size, GL_INVALID_VALUE);
    if (!entry)
        return;
    *(char *)mempcpy(entry + strlen(entry) + 1, string, size) = '\0';
    pthread_mutex_lock(&ctx->shared->lock);
    remove_entry(ctx->shared, entry);
    bool entered = tsearch(entry, &ctx->shared->named_strings, compare_paths);
    pthread_mutex_unlock(&ctx->shared->lock);
    if (!entered) {
        free(entry);
        gl_out_of_memory(ctx);
    }
}

void
gl_DeleteNamedStringARB(struct gl_context *ctx, GLint length, const GLchar *name)
{
    char *path = copy_path(ctx, name, length, 0, GL_INVALID_VALUE);

    pthread_mutex_lock(&ctx->shared->lock);
    bool missing = path && !remove_entry(ctx->shared, path);
    pthread_mutex_unlock(&ctx->shared->lock);
    if (missing)
        gl_error(ctx, GL_INVALID_OPERATION, "no string has the name %s", path);
    free(path);
}

/* False if there is none, which is an error only for a caller that wants the `copy`. */
static bool
look_up(struct gl_context *ctx, const GLchar *name, GLint length, struct text *copy)
{
    char *path = copy_path(ctx, name, length, 0, copy ? GL_INVALID_VALUE : GL_NO_ERROR);

    pthread_mutex_lock(&ctx->shared->lock);
    const char *string = path ? find_string(ctx->shared, path) : NULL;
    if (string && copy)
        text_puts(copy, string);
    pthread_mutex_unlock(&ctx->shared->lock);
    if (path && !string && copy)
        gl_error(ctx, GL_INVALID_OPERATION, "no string has the name %s", path);
    free(path);
    return string && (!copy || !copy->failed || gl_out_of_memory(ctx));
}

GLboolean
gl_IsNamedStringARB(struct gl_context *ctx, GLint length, const GLchar *name)
{
    return look_up(ctx, name, length, NULL);
}

void
gl_GetNamedStringARB(struct gl_context *ctx, GLint name_length, const GLchar *name, GLsizei room, GLint *length,
                     GLchar *out)
{
    struct text string = { 0 };

    if (look_up(ctx, name, name_length, &string))
        gl_copy_string(ctx, text_string(&string), "", room, length, out);
    text_free(&string);
}

void
gl_GetNamedStringivARB(struct gl_context *ctx, GLint name_length, const GLchar *name, GLenum pname, GLint *out)
{
    struct text string = { 0 };

    if (pname != GL_NAMED_STRING_LENGTH_ARB && pname != GL_NAMED_STRING_TYPE_ARB)
        gl_bad_enum(ctx, "pname", pname);
    else if (look_up(ctx, name, name_length, &string))
        *out = pname == GL_NAMED_STRING_TYPE_ARB ? GL_SHADER_INCLUDE_ARB : (GLint)string.length + 1;
    text_free(&string);
}

void
gl_CompileShaderIncludeARB(struct gl_context *ctx, GLuint name, GLsizei count, const GLchar *const *paths,
                           const GLint *lengths)
{
    if (count < 0 || (count && !paths)) {
        gl_error(ctx, GL_INVALID_VALUE, "negative count, or no paths");
        return;
    }

    if (!gl_IsShader(ctx, name)) {
        gl_error(ctx, GL_INVALID_OPERATION, "%u names no shader", name);
        return;
    }

    char **folders = gl_calloc(ctx, (size_t)count + 1, sizeof *folders);
    GLsizei copied = 0;
    while (folders && copied < count &&
           (folders[copied] = copy_path(ctx, paths[copied], lengths ? lengths[copied] : -1, 0, GL_INVALID_VALUE)))
        copied++;
    if (folders && copied == count)
        gl_compile_shader(ctx, name, folders, count);
    while (copied)
        free(folders[--copied]);
    free(folders);
}

bool
gl_expand_includes(struct gl_context *ctx, const struct gl_shader *shader, char *const *folders, unsigned count,
                   struct text *out)
{
    const struct ivy_compile_options options = { shader->stage, gl_shader_profile(ctx) };
    const struct include_tree tree = { find_string, ctx->shared, folders, count };

    pthread_mutex_lock(&ctx->shared->lock);
    bool may_include = ctx->shared->named_strings && strstr(shader->source->data, "include");
    if (may_include)
        expand_includes(shader->source->data, shader->source->length, &options, &tree, out);
    pthread_mutex_unlock(&ctx->shared->lock);
    return may_include;
}

void
gl_named_strings_finish(struct gl_context *ctx)
{
    tdestroy(ctx->shared->named_strings, free);
}
