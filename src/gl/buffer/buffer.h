/* Buffer objects and their binding points. */
#pragma once

#include "gl/object.h"
#include "ivy/pipe.h"

struct gl_buffer {
    struct gl_object object;
    struct ivy_resource *resource; /* NULL while the size is 0; replaced when the size changes */
    GLsizeiptr size;
    GLenum usage;
    GLbitfield storage_flags;
    bool immutable;
    struct {
        struct ivy_mapping *mapping;
        void *pointer; /* NULL unless the application has it mapped */
        GLintptr offset;
        GLsizeiptr length;
        GLbitfield access;
    } map;
};

/* The element array buffer belongs to the vertex array instead. */
enum gl_buffer_slot {
    GL_BUFFER_SLOT_ARRAY,
    GL_BUFFER_SLOT_PIXEL_PACK,
    GL_BUFFER_SLOT_PIXEL_UNPACK,
    GL_BUFFER_SLOT_COPY_READ,
    GL_BUFFER_SLOT_COPY_WRITE,
    GL_BUFFER_SLOT_TEXTURE,
    GL_BUFFER_SLOT_UNIFORM,
    GL_BUFFER_SLOT_FEEDBACK,
    GL_BUFFER_SLOTS,
};

struct gl_buffer_binding {
    struct gl_buffer *buffer;
    GLintptr offset;
    GLsizeiptr size; /* 0 for the whole buffer, whatever its size becomes */
};

/* Whether a mapping forbids GL to use the buffer. */
static inline bool
gl_buffer_is_mapped(const struct gl_buffer *buffer)
{
    return buffer && buffer->map.pointer && !(buffer->map.access & GL_MAP_PERSISTENT_BIT);
}

/* An empty buffer, in no name table yet. NULL after raising GL_OUT_OF_MEMORY. */
struct gl_buffer *gl_buffer_new(struct gl_context *ctx, GLuint name);

/* A buffer with no name, for GL's own use. `data` may be NULL. NULL after raising GL_OUT_OF_MEMORY. */
struct gl_buffer *gl_buffer_create(struct gl_context *ctx, GLsizeiptr size, const void *data);

/* Maps a range that is not empty for GL's own use, with enum ivy_map_flags; end with ivy_unmap().
 * NULL after raising GL_OUT_OF_MEMORY. */
struct ivy_mapping *gl_buffer_map(struct gl_context *ctx, struct gl_buffer *buffer, GLintptr offset, GLsizeiptr length,
                                  uint32_t flags);

/* The object for glBind*, made on first use. False after raising an error. */
bool gl_buffer_for_binding(struct gl_context *ctx, GLuint name, struct gl_buffer **buffer);

/* The buffer that is bound to a target, or NULL after raising an error. */
struct gl_buffer *gl_bound_buffer(struct gl_context *ctx, GLenum target);

/* Ends the application's mapping, if there is one. */
void gl_buffer_unmap(struct gl_context *ctx, struct gl_buffer *buffer);

/* The part of a binding that lies inside its buffer. */
struct ivy_buffer_range gl_binding_range(const struct gl_buffer_binding *binding);

/* Whether a range lies inside the buffer. Raises GL_INVALID_VALUE if not. */
bool gl_check_buffer_range(struct gl_context *ctx, const struct gl_buffer *buffer, GLintptr offset, GLsizeiptr size);

/* Drops the context's bindings. */
void gl_buffers_finish(struct gl_context *ctx);

enum { GL_UNIFORM_BUFFER_ALIGNMENT = 32, GL_MAP_ALIGNMENT = 64 };
