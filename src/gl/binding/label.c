/* KHR_debug's labels on objects. */
#include <stdlib.h>

#include "gl/debug/debug.h"
#include "gl/program/program.h"
#include "gl/query/query.h"

static struct gl_names *
names_for(struct gl_context *ctx, GLenum identifier)
{
    switch (identifier) {
    case GL_BUFFER: return &ctx->shared->buffers;
    case GL_SHADER:
    case GL_PROGRAM: return &ctx->shared->programs;
    case GL_TEXTURE: return &ctx->shared->textures;
    case GL_SAMPLER: return &ctx->shared->samplers;
    case GL_RENDERBUFFER: return &ctx->shared->renderbuffers;
    case GL_DISPLAY_LIST: return ctx->api == GL_API_COMPAT ? &ctx->shared->lists : NULL;
    case GL_FRAMEBUFFER: return ctx->framebuffer.names;
    case GL_VERTEX_ARRAY: return &ctx->vertex.names;
    case GL_PROGRAM_PIPELINE: return &ctx->pipelines;
    case GL_QUERY: return &ctx->query.names;
    case GL_TRANSFORM_FEEDBACK: return &ctx->feedback.names;
    default: return NULL;
    }
}

static struct gl_object *
find_labelled(struct gl_context *ctx, GLenum identifier, GLuint name, GLenum error)
{
    struct gl_names *names = names_for(ctx, identifier);

    if (!names) {
        gl_bad_enum(ctx, "identifier", identifier);
        return NULL;
    }

    struct gl_object *object = gl_lookup(names, name);
    if (object && names == &ctx->shared->programs &&
        ((struct gl_glsl_object *)object)->is_program != (identifier == GL_PROGRAM))
        object = NULL;
    if (!object)
        gl_error(ctx, error, "%u names no %s", name, gl_enum_name(identifier));
    return object;
}

static void
set_label(struct gl_context *ctx, struct gl_object *object, GLsizei length, const GLchar *label)
{
    if (!object)
        return;
    if (label && (length < 0 ? strlen(label) : (size_t)length) >= GL_LABEL_LIMIT) {
        gl_error(ctx, GL_INVALID_VALUE, "the label reaches GL_MAX_LABEL_LENGTH");
        return;
    }
    free(object->label);
    object->label = label ? strndup(label, (size_t)length) : NULL;
    if (label && !object->label)
        gl_out_of_memory(ctx);
}

static void
get_label(struct gl_context *ctx, const struct gl_object *object, GLsizei room, GLsizei *length, GLchar *out)
{
    if (!object)
        return;

    const char *label = object->label ? object->label : "";
    if (gl_copy_string(ctx, label, "", room, length, out) && length && (!out || !room))
        *length = strlen(label);
}

void
gl_ObjectLabel(struct gl_context *ctx, GLenum identifier, GLuint name, GLsizei length, const GLchar *label)
{
    set_label(ctx, find_labelled(ctx, identifier, name, GL_INVALID_VALUE), length, label);
}

void
gl_GetObjectLabel(struct gl_context *ctx, GLenum identifier, GLuint name, GLsizei room, GLsizei *length, GLchar *label)
{
    get_label(ctx, find_labelled(ctx, identifier, name, GL_INVALID_VALUE), room, length, label);
}

void
gl_ObjectPtrLabel(struct gl_context *ctx, const void *pointer, GLsizei length, const GLchar *label)
{
    struct gl_sync *sync = gl_acquire_sync(ctx, pointer);

    set_label(ctx, (struct gl_object *)sync, length, label);
    gl_release(ctx, sync);
}

void
gl_GetObjectPtrLabel(struct gl_context *ctx, const void *pointer, GLsizei room, GLsizei *length, GLchar *label)
{
    struct gl_sync *sync = gl_acquire_sync(ctx, pointer);

    get_label(ctx, (struct gl_object *)sync, room, length, label);
    gl_release(ctx, sync);
}

/* EXT_debug_label has names of its own for some kinds, and another error for a missing object. */
static struct gl_object *
find_object_by_type(struct gl_context *ctx, GLenum type, GLuint name)
{
    static const uint16_t identifiers[][2] = {
        { GL_BUFFER_OBJECT_EXT, GL_BUFFER },   { GL_SHADER_OBJECT_EXT, GL_SHADER },
        { GL_PROGRAM_OBJECT_EXT, GL_PROGRAM }, { GL_VERTEX_ARRAY_OBJECT_EXT, GL_VERTEX_ARRAY },
        { GL_QUERY_OBJECT_EXT, GL_QUERY },     { GL_PROGRAM_PIPELINE_OBJECT_EXT, GL_PROGRAM_PIPELINE },
    };

    for (unsigned i = 0; i < ARRAY_SIZE(identifiers); i++)
        type = type == identifiers[i][0] ? identifiers[i][1] : type;
    return find_labelled(ctx, type, name, GL_INVALID_OPERATION);
}

void
gl_LabelObjectEXT(struct gl_context *ctx, GLenum type, GLuint name, GLsizei length, const GLchar *label)
{
    if (gl_check_count(ctx, length))
        set_label(ctx, find_object_by_type(ctx, type, name), length ? length : -1, label);
}

void
gl_GetObjectLabelEXT(struct gl_context *ctx, GLenum type, GLuint name, GLsizei room, GLsizei *length, GLchar *label)
{
    get_label(ctx, find_object_by_type(ctx, type, name), room, length, label);
}
