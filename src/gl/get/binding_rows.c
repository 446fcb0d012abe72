/* The rows of glGet* for bound objects, vertex arrays and the debug output; and glGetPointerv. */
#include "gl/debug/debug.h"
#include "gl/draw/feedback.h"
#include "gl/get/rows.h"
#include "gl/binding/binding.h"

static void
get_range(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    value->i64[0] = gl_indexed_buffer_value(ctx, pname, index);
}

static void
get_vertex_binding(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    const struct gl_vertex_binding *binding = &ctx->vertex.array->bindings[index];

    switch (pname) {
    case GL_VERTEX_BINDING_OFFSET: value->i64[0] = (GLintptr)binding->offset; break;
    case GL_VERTEX_BINDING_STRIDE: value->i64[0] = binding->stride; break;
    case GL_VERTEX_BINDING_DIVISOR: value->i64[0] = binding->divisor; break;
    default: value->i64[0] = gl_name_of(binding->buffer);
    }
}

static void
get_derived(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    const struct gl_debug *debug = ctx->debug;
    GLint64 *out = value->i64;

    switch (pname) {
    case GL_ELEMENT_ARRAY_BUFFER_BINDING: *out = gl_name_of(ctx->vertex.array->elements); break;
    case GL_CLIENT_ACTIVE_TEXTURE: *out = GL_TEXTURE0 + ctx->vertex.client_texture; break;
    case GL_TRANSFORM_FEEDBACK_ACTIVE: *out = ctx->feedback.bound->active; break;
    case GL_TRANSFORM_FEEDBACK_PAUSED: *out = ctx->feedback.bound->paused; break;
    case GL_DEBUG_LOGGED_MESSAGES: *out = debug->log_count; break;
    case GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH: *out = debug->log_count ? strlen(debug->log[0].text) + 1 : 0; break;
    case GL_DEBUG_GROUP_STACK_DEPTH: *out = debug->group_count + 1; break;
    default: *out = ivy_screen_timestamp(ctx->screen);
    }
}

/* X(name, attribute) */
#define CLIENT_ARRAYS(X)       \
    X(VERTEX, POSITION)        \
    X(NORMAL, NORMAL)          \
    X(COLOR, COLOR0)           \
    X(SECONDARY_COLOR, COLOR1) \
    X(FOG_COORD, FOG) X(INDEX, COLOR_INDEX) X(EDGE_FLAG, EDGE_FLAG) X(TEXTURE_COORD, TEXCOORD0)

enum array_property { ENABLED, SIZE, TYPE, STRIDE, BUFFER, POINTER, PROPERTIES };

/* The names that the registry has no use for stand in the table as 0. */
enum {
    GL_NORMAL_ARRAY_SIZE = 0,
    GL_FOG_COORD_ARRAY_SIZE = 0,
    GL_INDEX_ARRAY_SIZE = 0,
    GL_EDGE_FLAG_ARRAY_SIZE = 0,
    GL_EDGE_FLAG_ARRAY_TYPE = 0,
};

static const struct {
    uint16_t attribute, pnames[PROPERTIES];
} client_arrays[] = {
#define X(name, attribute)                                                                           \
    { ATTRIBUTE_##attribute,                                                                         \
      { GL_##name##_ARRAY, GL_##name##_ARRAY_SIZE, GL_##name##_ARRAY_TYPE, GL_##name##_ARRAY_STRIDE, \
        GL_##name##_ARRAY_BUFFER_BINDING, GL_##name##_ARRAY_POINTER } },
    CLIENT_ARRAYS(X)
#undef X
        { ATTRIBUTE_ES1_POINT_SIZE,
          { GL_POINT_SIZE_ARRAY_OES, 0, GL_POINT_SIZE_ARRAY_TYPE_OES, GL_POINT_SIZE_ARRAY_STRIDE_OES,
            GL_POINT_SIZE_ARRAY_BUFFER_BINDING_OES, GL_POINT_SIZE_ARRAY_POINTER_OES } },
};

/* The attribute that a name is about, or -1. */
static int
find_client_array(const struct gl_context *ctx, GLenum pname, enum array_property *property)
{
    for (unsigned i = 0; pname && i < ARRAY_SIZE(client_arrays) - (ctx->offered_api != GL_API_ES1); i++) {
        unsigned attribute = client_arrays[i].attribute;
        for (*property = 0; *property < PROPERTIES; ++*property) {
            if (client_arrays[i].pnames[*property] == pname)
                return attribute + (attribute == ATTRIBUTE_TEXCOORD0 ? ctx->vertex.client_texture : 0);
        }
    }
    return -1;
}

static void
get_client_array(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    enum array_property property = ENABLED;
    int attribute = find_client_array(ctx, pname, &property);
    const struct gl_array *array = &ctx->vertex.array->arrays[attribute];

    switch (property) {
    case ENABLED: value->b[0] = ctx->vertex.array->enabled >> attribute & 1; break;
    case SIZE: value->i[0] = array->size; break;
    case TYPE: value->i[0] = array->type; break;
    case STRIDE: value->i[0] = array->stride; break;
    default: value->i[0] = gl_name_of(gl_binding_of(ctx->vertex.array, attribute)->buffer);
    }
}

static void
set_client_array(struct gl_context *ctx, GLenum pname, bool on)
{
    enum array_property property = ENABLED;
    int attribute = find_client_array(ctx, pname, &property);

    if (pname == GL_PRIMITIVE_RESTART_NV)
        ctx->vertex.restart = on;
    else if (attribute >= 0 && property == ENABLED)
        gl_enable_array(ctx, attribute, on);
    else
        gl_bad_enum(ctx, "array", pname);
    if (pname == GL_POINT_SIZE_ARRAY_OES)
        ctx->dirty |= GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_RASTERIZER;
}

void
gl_EnableClientState(struct gl_context *ctx, GLenum array)
{
    set_client_array(ctx, array, true);
}

void
gl_DisableClientState(struct gl_context *ctx, GLenum array)
{
    set_client_array(ctx, array, false);
}

void
gl_get_client_array(struct gl_context *ctx, GLenum pname, GLint *out)
{
    enum array_property property = ENABLED;
    int attribute = find_client_array(ctx, pname, &property);

    if (attribute >= 0 && property == POINTER)
        *out = (GLint)(intptr_t)ctx->vertex.array->arrays[attribute].pointer;
    else if (attribute >= 0 || pname == GL_CLIENT_ACTIVE_TEXTURE || pname == GL_ELEMENT_ARRAY_BUFFER_BINDING)
        gl_GetIntegerv(ctx, pname, out);
    else
        gl_bad_enum(ctx, "pname", pname);
}

void
gl_GetPointerv(struct gl_context *ctx, GLenum pname, void **out)
{
    enum array_property property = ENABLED;
    int attribute = find_client_array(ctx, pname, &property);
    bool compat = ctx->api == GL_API_COMPAT;

    if (pname == GL_DEBUG_CALLBACK_FUNCTION)
        *out = (void *)ctx->debug->callback;
    else if (pname == GL_DEBUG_CALLBACK_USER_PARAM)
        *out = (void *)ctx->debug->user;
    else if (compat && attribute >= 0 && property == POINTER)
        *out = (void *)ctx->vertex.array->arrays[attribute].pointer;
    else if (compat && (pname == GL_FEEDBACK_BUFFER_POINTER || pname == GL_SELECTION_BUFFER_POINTER))
        *out = ctx->hooks->pointer(ctx, pname);
    else
        gl_bad_enum(ctx, "pname", pname);
}

/* clang-format off */
#define DERIVED(name, apis) GL_ROW_FUNCTION(name, apis, INT64, 1, get_derived)
#define RANGE(name, count) \
    { name, GL_API_ALL, GL_FROM_FUNCTION, GL_VALUE_INT64, 1, .indices = count, .only_indexed = true, .get = get_range }
#define VERTEX_BINDING(name) \
    { GL_VERTEX_BINDING_##name, GL_API_ALL, GL_FROM_FUNCTION, GL_VALUE_INT64, 1, .indices = MAX_GENERIC_ATTRIBUTES, \
      .only_indexed = true, .get = get_vertex_binding }
#define CLIENT(name) GL_ROW_FUNCTION(name, GL_API_COMPAT, INT, 1, get_client_array)
/* clang-format on */

const struct gl_state_row gl_binding_rows[] = {
    GL_ROW_OBJECT(GL_ARRAY_BUFFER_BINDING, GL_API_ALL, buffer.bound[GL_BUFFER_SLOT_ARRAY]),
    GL_ROW_OBJECT(GL_PIXEL_PACK_BUFFER_BINDING, GL_API_ALL, buffer.bound[GL_BUFFER_SLOT_PIXEL_PACK]),
    GL_ROW_OBJECT(GL_PIXEL_UNPACK_BUFFER_BINDING, GL_API_ALL, buffer.bound[GL_BUFFER_SLOT_PIXEL_UNPACK]),
    GL_ROW_OBJECT(GL_COPY_READ_BUFFER_BINDING, GL_API_ALL, buffer.bound[GL_BUFFER_SLOT_COPY_READ]),
    GL_ROW_OBJECT(GL_COPY_WRITE_BUFFER_BINDING, GL_API_ALL, buffer.bound[GL_BUFFER_SLOT_COPY_WRITE]),
    GL_ROW_OBJECT(GL_TEXTURE_BUFFER, GL_API_ALL, buffer.bound[GL_BUFFER_SLOT_TEXTURE]),
    GL_ROW_OBJECT(GL_UNIFORM_BUFFER_BINDING, GL_API_ALL, buffer.bound[GL_BUFFER_SLOT_UNIFORM]),
    GL_ROW_OBJECT(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_API_ALL, buffer.bound[GL_BUFFER_SLOT_FEEDBACK]),
    GL_ROW_OBJECT(GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_API_ALL, buffer.bound[GL_BUFFER_SLOT_COUNTER]),
    GL_ROW_OBJECT(GL_SHADER_STORAGE_BUFFER_BINDING, GL_API_ALL, buffer.bound[GL_BUFFER_SLOT_STORAGE]),
    GL_ROW_OBJECT(GL_DRAW_INDIRECT_BUFFER_BINDING, GL_API_ALL, buffer.bound[GL_BUFFER_SLOT_DRAW_INDIRECT]),
    GL_ROW_OBJECT(GL_DISPATCH_INDIRECT_BUFFER_BINDING, GL_API_ALL, buffer.bound[GL_BUFFER_SLOT_DISPATCH_INDIRECT]),
    GL_ROW_OBJECT(GL_PARAMETER_BUFFER_BINDING, GL_API_DESKTOP, buffer.bound[GL_BUFFER_SLOT_PARAMETER]),
    GL_ROW_OBJECT(GL_QUERY_BUFFER_BINDING, GL_API_DESKTOP, buffer.bound[GL_BUFFER_SLOT_QUERY]),
    RANGE(GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_COUNTER_BINDINGS),
    RANGE(GL_ATOMIC_COUNTER_BUFFER_START, GL_COUNTER_BINDINGS),
    RANGE(GL_ATOMIC_COUNTER_BUFFER_SIZE, GL_COUNTER_BINDINGS),
    RANGE(GL_SHADER_STORAGE_BUFFER_BINDING, GL_STORAGE_BINDINGS),
    RANGE(GL_SHADER_STORAGE_BUFFER_START, GL_STORAGE_BINDINGS),
    RANGE(GL_SHADER_STORAGE_BUFFER_SIZE, GL_STORAGE_BINDINGS),
    RANGE(GL_UNIFORM_BUFFER_BINDING, MAX_COMBINED_BLOCKS),
    RANGE(GL_UNIFORM_BUFFER_START, MAX_COMBINED_BLOCKS),
    RANGE(GL_UNIFORM_BUFFER_SIZE, MAX_COMBINED_BLOCKS),
    RANGE(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, MAX_CAPTURE_BUFFERS),
    RANGE(GL_TRANSFORM_FEEDBACK_BUFFER_START, MAX_CAPTURE_BUFFERS),
    RANGE(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, MAX_CAPTURE_BUFFERS),

    GL_ROW_OBJECT(GL_CURRENT_PROGRAM, GL_API_ALL, program),
    GL_ROW_OBJECT(GL_PROGRAM_PIPELINE_BINDING, GL_API_ALL, pipeline),
    { GL_MAX_SHADER_COMPILER_THREADS_KHR, GL_API_ALL, GL_FROM_MEMBER, GL_VALUE_INT, 1,
      .value = offsetof(struct gl_context, compiler_threads) },
    GL_ROW_OBJECT(GL_TRANSFORM_FEEDBACK_BINDING, GL_API_ALL, feedback.bound),
    DERIVED(GL_TRANSFORM_FEEDBACK_ACTIVE, GL_API_ALL),
    DERIVED(GL_TRANSFORM_FEEDBACK_PAUSED, GL_API_ALL),
    DERIVED(GL_TIMESTAMP, GL_API_ALL),
    GL_ROW_CONSTANT(GL_GPU_DISJOINT_EXT, GL_API_ES, GL_FALSE), /* the counter's rate never changes */

    GL_ROW_OBJECT(GL_VERTEX_ARRAY_BINDING, GL_API_ALL, vertex.array),
    DERIVED(GL_ELEMENT_ARRAY_BUFFER_BINDING, GL_API_ALL),
    VERTEX_BINDING(BUFFER),
    VERTEX_BINDING(OFFSET),
    VERTEX_BINDING(STRIDE),
    VERTEX_BINDING(DIVISOR),
    DERIVED(GL_CLIENT_ACTIVE_TEXTURE, GL_API_COMPAT),
    GL_ROW_SWITCH(GL_PRIMITIVE_RESTART, GL_API_DESKTOP, vertex.restart, 0),
    GL_ROW_SWITCH(GL_PRIMITIVE_RESTART_NV, GL_API_COMPAT, vertex.restart, 0),
    GL_ROW_SWITCH(GL_PRIMITIVE_RESTART_FIXED_INDEX, GL_API_ALL, vertex.restart_fixed_index, 0),
    GL_ROW_MEMBER(GL_PRIMITIVE_RESTART_INDEX, GL_API_DESKTOP, vertex.restart_index),
    GL_ROW_MEMBER(GL_PRIMITIVE_RESTART_INDEX_NV, GL_API_COMPAT, vertex.restart_index),
    GL_ROW_MEMBER(GL_ARRAY_ELEMENT_LOCK_FIRST_EXT, GL_API_COMPAT, vertex.lock_first),
    GL_ROW_MEMBER(GL_ARRAY_ELEMENT_LOCK_COUNT_EXT, GL_API_COMPAT, vertex.lock_count),
#define X(name, attribute)                                                                         \
    GL_ROW_SWITCH_FUNCTIONS(GL_##name##_ARRAY, GL_API_COMPAT, get_client_array, set_client_array), \
        CLIENT(GL_##name##_ARRAY_STRIDE), CLIENT(GL_##name##_ARRAY_BUFFER_BINDING),
    CLIENT_ARRAYS(X)
#undef X
        CLIENT(GL_VERTEX_ARRAY_SIZE),
    CLIENT(GL_VERTEX_ARRAY_TYPE),
    CLIENT(GL_NORMAL_ARRAY_TYPE),
    CLIENT(GL_COLOR_ARRAY_SIZE),
    CLIENT(GL_COLOR_ARRAY_TYPE),
    CLIENT(GL_SECONDARY_COLOR_ARRAY_SIZE),
    CLIENT(GL_SECONDARY_COLOR_ARRAY_TYPE),
    CLIENT(GL_FOG_COORD_ARRAY_TYPE),
    CLIENT(GL_INDEX_ARRAY_TYPE),
    CLIENT(GL_TEXTURE_COORD_ARRAY_SIZE),
    CLIENT(GL_TEXTURE_COORD_ARRAY_TYPE),
    GL_ROW_SWITCH_FUNCTIONS(GL_POINT_SIZE_ARRAY_OES, GL_API_ES1, get_client_array, set_client_array),
    GL_ROW_FUNCTION(GL_POINT_SIZE_ARRAY_TYPE_OES, GL_API_ES1, INT, 1, get_client_array),
    GL_ROW_FUNCTION(GL_POINT_SIZE_ARRAY_STRIDE_OES, GL_API_ES1, INT, 1, get_client_array),
    GL_ROW_FUNCTION(GL_POINT_SIZE_ARRAY_BUFFER_BINDING_OES, GL_API_ES1, INT, 1, get_client_array),
    /* EXT_vertex_array's counts of static elements: ivy takes none to be static. */
    GL_ROW_CONSTANT(GL_VERTEX_ARRAY_COUNT_EXT, GL_API_COMPAT, 0),
    GL_ROW_CONSTANT(GL_NORMAL_ARRAY_COUNT_EXT, GL_API_COMPAT, 0),
    GL_ROW_CONSTANT(GL_COLOR_ARRAY_COUNT_EXT, GL_API_COMPAT, 0),
    GL_ROW_CONSTANT(GL_INDEX_ARRAY_COUNT_EXT, GL_API_COMPAT, 0),
    GL_ROW_CONSTANT(GL_TEXTURE_COORD_ARRAY_COUNT_EXT, GL_API_COMPAT, 0),
    GL_ROW_CONSTANT(GL_EDGE_FLAG_ARRAY_COUNT_EXT, GL_API_COMPAT, 0),

    GL_ROW_SWITCH(GL_DEBUG_OUTPUT, GL_API_ALL, debug_output, 0),
    GL_ROW_SWITCH(GL_DEBUG_OUTPUT_SYNCHRONOUS, GL_API_ALL, debug_synchronous, 0),
    DERIVED(GL_DEBUG_LOGGED_MESSAGES, GL_API_ALL),
    DERIVED(GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH, GL_API_ALL),
    DERIVED(GL_DEBUG_GROUP_STACK_DEPTH, GL_API_ALL),
    { 0 },
};
