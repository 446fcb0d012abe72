/* Vertex arrays and current values. Both are indexed by enum vertex_attribute. */
#pragma once

#include "compiler/program.h"
#include "gl/buffer/buffer.h"

enum { GL_STRIDE_LIMIT = 2048, GL_RELATIVE_OFFSET_LIMIT = 2047 };

/* How an attribute's elements look. */
/* OpenGL ES 1.1 has no generic attributes, so its array of point sizes takes the place of one. */
#define ATTRIBUTE_ES1_POINT_SIZE (ATTRIBUTE_GENERIC0 + 1)

struct gl_array {
    GLint size; /* 1 to 4, or GL_BGRA */
    GLenum type;
    bool normalized, integer;
    bool doubles; /* the shader takes them as they are: glVertexAttribLPointer */
    uint8_t binding;
    uint16_t relative_offset;

    /* Derived by gl_array_set_format(). */
    uint16_t element_bytes;
    uint16_t format; /* enum ivy_format */

    /* As the last gl*Pointer gave them, for queries. */
    GLsizei stride;
    const void *pointer;
};

/* Where elements lie. The gl*Pointer functions give each attribute the binding of its own number. */
struct gl_vertex_binding {
    struct gl_buffer *buffer;
    uintptr_t offset;
    GLsizei stride;
    GLuint divisor;
    bool in_client_memory; /* `offset` is an address */
};

struct gl_vertex_array {
    struct gl_object object;
    uint32_t enabled; /* a bit for each attribute */
    struct gl_buffer *elements;
    struct gl_array arrays[ATTRIBUTE_COUNT];
    struct gl_vertex_binding bindings[ATTRIBUTE_COUNT];
};

static inline const struct gl_vertex_binding *
gl_binding_of(const struct gl_vertex_array *array, unsigned attribute)
{
    return &array->bindings[array->arrays[attribute].binding];
}

/* Of the first element: an offset in the binding's buffer, or an address. */
static inline uintptr_t
gl_array_start(const struct gl_vertex_array *array, unsigned attribute)
{
    return gl_binding_of(array, attribute)->offset + array->arrays[attribute].relative_offset;
}

struct gl_attrib_value {
    union ivy_color value;
    enum value_kind kind;
};

struct gl_vertex_state {
    struct gl_vertex_array *array, *default_array; /* never NULL */
    struct gl_names names;
    struct gl_attrib_value current[ATTRIBUTE_COUNT];
    union ivy_color upper_halves[MAX_GENERIC_ATTRIBUTES]; /* z and w, where the current value is x and y as doubles */
    GLuint client_texture;                                /* glClientActiveTexture, from 0 */
    bool restart, restart_fixed_index;
    GLuint restart_index;
    GLint lock_first, lock_count; /* EXT_compiled_vertex_array: a hint that nothing uses */
};

/* With name 0, one for GL's own use. NULL after raising GL_OUT_OF_MEMORY. */
struct gl_vertex_array *gl_vertex_array_create(struct gl_context *ctx, GLuint name);

/* Copies everything but the name, for glPushClientAttrib. */
void gl_vertex_array_copy(struct gl_context *ctx, struct gl_vertex_array *to, const struct gl_vertex_array *from);

void gl_set_vertex_binding(struct gl_context *ctx, struct gl_vertex_binding *binding, struct gl_buffer *buffer,
                           uintptr_t offset, GLsizei stride);

/* For a buffer that is being deleted. */
void gl_vertex_array_drop_buffer(struct gl_context *ctx, struct gl_vertex_array *array, const struct gl_buffer *buffer);

/* The arguments must be valid together. */
void gl_array_set_format(struct gl_array *array, GLint size, GLenum type, bool normalized, bool integer);

/* Enables an array of GL's own vertex array. The buffer (NULL for client memory) is only borrowed. */
void gl_point_own_array(struct gl_vertex_array *array, enum vertex_attribute attribute, GLint size, GLenum type,
                        GLsizei stride, struct gl_buffer *buffer, uintptr_t offset);

/* The bound vertex array, for the calls that the default one of core and ES refuses; or one by name. NULL after raising
 * an error. */
struct gl_vertex_array *gl_bound_vertex_array(struct gl_context *ctx);
struct gl_vertex_array *gl_named_vertex_array(struct gl_context *ctx, GLuint name);
struct gl_vertex_array *gl_any_vertex_array(struct gl_context *ctx, GLuint name); /* makes it, as binding would */

/* For the calls that any vertex array takes. */
struct gl_vertex_array *gl_current_vertex_array(struct gl_context *ctx);

/* Sets a current value. glColor3f and its kin end here, in a compatibility context by way of gl_legacy_attrib(). */
void gl_set_current_attrib(struct gl_context *ctx, enum vertex_attribute attribute,
                           const struct gl_attrib_value *value);

/* Reads one element on the CPU, for glArrayElement. `data` points at it. */
struct gl_attrib_value gl_array_read(const struct gl_array *array, const void *data);

bool gl_vertex_init(struct gl_context *ctx);
void gl_vertex_finish(struct gl_context *ctx);
void gl_enable_array(struct gl_context *ctx, enum vertex_attribute attribute, bool on);

/* Raises GL_INVALID_VALUE for a generic attribute that does not exist. */
bool gl_check_attrib_index(struct gl_context *ctx, GLuint index);

/* Where the generated variants of glColor, glVertexAttrib and their kin end, with the components that they lack
 * at their defaults. An attribute of -1 does nothing. */
void gl_attrib(struct gl_context *ctx, int attribute, const struct gl_attrib_value *value);
void gl_attrib_doubles(struct gl_context *ctx, GLuint index, unsigned size, const GLdouble *values);
void gl_attrib_packed(struct gl_context *ctx, int attribute, unsigned size, GLenum type, bool normalized, GLuint word);

/* Equation 2.2, which OpenGL 4.2 changed so that 0 stays 0. */
float gl_signed_fraction(const struct gl_context *ctx, int32_t value, unsigned bits);

/* These give -1 after raising an error. */
int gl_generic_attribute(struct gl_context *ctx, GLuint index);
int gl_texcoord_attribute(struct gl_context *ctx, GLenum texture);
