/* Buffer objects and their binding points. */
#pragma once

#include "gl/object.h"
#include "ivy/pipe.h"
#include "compiler/program.h"

struct gl_buffer {
    struct gl_object object;
    struct ivy_resource *resource; /* NULL while the size is 0; replaced when the size changes */
    GLsizeiptr size;
    GLenum usage;
    GLbitfield storage_flags;
    bool immutable;
    bool is_pinned; /* its storage is the application's memory */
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
    GL_BUFFER_SLOT_COUNTER,
    GL_BUFFER_SLOT_STORAGE,
    GL_BUFFER_SLOT_DRAW_INDIRECT,
    GL_BUFFER_SLOT_DISPATCH_INDIRECT,
    GL_BUFFER_SLOT_PARAMETER,
    GL_BUFFER_SLOT_QUERY,
    GL_BUFFER_SLOT_PINNED,
    GL_BUFFER_SLOTS,
};

struct gl_buffer_binding {
    struct gl_buffer *buffer;
    GLintptr offset;
    GLsizeiptr size; /* 0 for the whole buffer, whatever its size becomes */
};

enum { GL_COUNTER_BINDINGS = MAX_COUNTER_BINDINGS, GL_STORAGE_BINDINGS = MAX_STORAGE_BINDINGS };

struct gl_buffer_state {
    struct gl_buffer *bound[GL_BUFFER_SLOTS];
    struct gl_buffer_binding uniform[MAX_COMBINED_BLOCKS]; /* GL_DIRTY_UNIFORM_BLOCKS */
    struct gl_buffer_binding counter[GL_COUNTER_BINDINGS]; /* GL_DIRTY_STORAGE */
    struct gl_buffer_binding storage[GL_STORAGE_BINDINGS]; /* GL_DIRTY_STORAGE */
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

/* NULL after raising GL_INVALID_OPERATION. */
struct gl_buffer *gl_named_buffer(struct gl_context *ctx, GLuint name);
struct gl_buffer *gl_any_buffer(struct gl_context *ctx, GLuint name); /* makes it, as binding would */

void gl_set_buffer_binding(struct gl_context *ctx, struct gl_buffer_binding *binding, struct gl_buffer *buffer,
                           GLintptr offset, GLsizeiptr size);

/* All of glCopyBufferSubData. */
void gl_buffer_copy(struct gl_context *ctx, struct gl_buffer *from, struct gl_buffer *to, GLintptr read_offset,
                    GLintptr write_offset, GLsizeiptr size);

/* Lets go of the storage. The application may then free memory that it lent, so that waits for the GPU. */
void gl_buffer_drop_storage(struct gl_context *ctx, struct gl_buffer *buffer);

/* glBufferData on AMD_pinned_memory's target. */
void gl_buffer_pin(struct gl_context *ctx, struct gl_buffer *buffer, GLsizeiptr size, const void *memory, GLenum usage);

/* Ends the application's mapping, if there is one. */
void gl_buffer_unmap(struct gl_context *ctx, struct gl_buffer *buffer);

/* The part of a binding that lies inside its buffer. */
struct ivy_buffer_range gl_binding_range(const struct gl_buffer_binding *binding);

/* Whether a range lies inside the buffer. Raises GL_INVALID_VALUE if not. */
bool gl_check_buffer_range(struct gl_context *ctx, const struct gl_buffer *buffer, GLintptr offset, GLsizeiptr size);

/* The same, and whether no mapping forbids GL to touch it. */
bool gl_check_buffer_access(struct gl_context *ctx, const struct gl_buffer *buffer, GLintptr offset, GLsizeiptr size);

enum { GL_UNIFORM_BUFFER_ALIGNMENT = 32, GL_STORAGE_BUFFER_ALIGNMENT = 4, GL_MAP_ALIGNMENT = 64 };
