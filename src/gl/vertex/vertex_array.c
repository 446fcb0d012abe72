/* Vertex array objects, and the queries of generic attributes. */
#include "gl/state/table.h"
#include "gl/object_calls.h"

static void
destroy_vertex_array(struct gl_context *ctx, struct gl_object *object)
{
    struct gl_vertex_array *array = (struct gl_vertex_array *)object;

    gl_release(ctx, array->elements);
    for (unsigned i = 0; i < ATTRIBUTE_COUNT; i++)
        gl_release(ctx, array->bindings[i].buffer);
}

struct gl_vertex_array *
gl_vertex_array_create(struct gl_context *ctx, GLuint name)
{
    static const uint8_t sizes[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_NORMAL] = 3, [ATTRIBUTE_COLOR1] = 3, [ATTRIBUTE_FOG] = 1, [ATTRIBUTE_COLOR_INDEX] = 1
    };
    struct gl_vertex_array *array = gl_object_create(ctx, sizeof *array, name, destroy_vertex_array);

    if (!array)
        return NULL;
    for (unsigned i = 0; i < ATTRIBUTE_COUNT; i++)
        gl_array_set_format(&array->arrays[i], sizes[i] ? sizes[i] : 4, GL_FLOAT, false, false);
    gl_array_set_format(&array->arrays[ATTRIBUTE_EDGE_FLAG], 1, GL_UNSIGNED_BYTE, false, false);
    for (unsigned i = 0; i < ATTRIBUTE_COUNT; i++) {
        array->arrays[i].binding = i;
        array->bindings[i].stride = array->arrays[i].element_bytes;
    }
    return array;
}

void
gl_vertex_array_copy(struct gl_context *ctx, struct gl_vertex_array *to, const struct gl_vertex_array *from)
{
    to->enabled = from->enabled;
    gl_reference(ctx, &to->elements, from->elements);
    for (unsigned i = 0; i < ATTRIBUTE_COUNT; i++) {
        gl_reference(ctx, &to->bindings[i].buffer, from->bindings[i].buffer);
        to->bindings[i] = from->bindings[i];
        to->arrays[i] = from->arrays[i];
    }
    ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT;
}

bool
gl_vertex_init(struct gl_context *ctx)
{
    struct gl_attrib_value *current = ctx->vertex.current;

    for (unsigned i = 0; i < ATTRIBUTE_COUNT; i++)
        current[i].value.f[3] = 1;
    current[ATTRIBUTE_COLOR0].value = (union ivy_color){ { 1, 1, 1, 1 } };
    current[ATTRIBUTE_NORMAL].value.f[2] = 1;
    current[ATTRIBUTE_COLOR_INDEX].value.f[0] = 1;
    current[ATTRIBUTE_EDGE_FLAG].value.f[0] = 1;

    ctx->vertex.default_array = gl_vertex_array_create(ctx, 0);
    ctx->vertex.array = gl_retain(ctx->vertex.default_array);
    return ctx->vertex.array;
}

void
gl_vertex_finish(struct gl_context *ctx)
{
    gl_release(ctx, ctx->vertex.array);
    gl_release(ctx, ctx->vertex.default_array);
    gl_names_finish(ctx, &ctx->vertex.names);
}

void
gl_GenVertexArrays(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_generate_names(ctx, &ctx->vertex.names, count, names);
}

static void *
create_named(struct gl_context *ctx, GLuint name)
{
    return gl_vertex_array_create(ctx, name);
}

void
gl_CreateVertexArrays(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_create_objects(ctx, &ctx->vertex.names, count, names, create_named);
}

struct gl_vertex_array *
gl_current_vertex_array(struct gl_context *ctx)
{
    return ctx->vertex.array;
}

struct gl_vertex_array *
gl_bound_vertex_array(struct gl_context *ctx)
{
    if (ctx->vertex.array != ctx->vertex.default_array || ctx->api == GL_API_COMPAT)
        return ctx->vertex.array;
    gl_error(ctx, GL_INVALID_OPERATION, "no vertex array object is bound");
    return NULL;
}

struct gl_vertex_array *
gl_named_vertex_array(struct gl_context *ctx, GLuint name)
{
    if (!name && ctx->api == GL_API_COMPAT)
        return ctx->vertex.default_array;
    return gl_find_named(ctx, &ctx->vertex.names, name, "vertex array");
}

struct gl_vertex_array *
gl_any_vertex_array(struct gl_context *ctx, GLuint name)
{
    struct gl_names *names = &ctx->vertex.names;
    struct gl_vertex_array *array = gl_lookup(names, name);

    if (array)
        return array;
    if (name && gl_name_in_use(names, name))
        return gl_insert(ctx, names, gl_vertex_array_create(ctx, name));
    gl_error(ctx, GL_INVALID_OPERATION, "%u did not come from glGenVertexArrays", name);
    return NULL;
}

GLboolean
gl_IsVertexArray(struct gl_context *ctx, GLuint name)
{
    return gl_lookup(&ctx->vertex.names, name) != NULL;
}

void
gl_BindVertexArray(struct gl_context *ctx, GLuint name)
{
    struct gl_vertex_array *array = name ? gl_any_vertex_array(ctx, name) : ctx->vertex.default_array;

    if (array) {
        gl_rebind(ctx, &ctx->vertex.array, array);
        ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT;
        if (unlikely(ctx->offered_api == GL_API_ES1)) /* it may have point sizes */
            ctx->dirty |= GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_RASTERIZER;
    }
}

static void
unbind_vertex_array(struct gl_context *ctx, void *array)
{
    if (ctx->vertex.array == array)
        gl_BindVertexArray(ctx, 0);
}

void
gl_DeleteVertexArrays(struct gl_context *ctx, GLsizei count, const GLuint *names)
{
    gl_delete_names(ctx, &ctx->vertex.names, count, names, unbind_vertex_array);
}

bool
gl_check_attrib_index(struct gl_context *ctx, GLuint index)
{
    return index < MAX_GENERIC_ATTRIBUTES || gl_error(ctx, GL_INVALID_VALUE, "there is no attribute %u", index);
}

static void
enable(struct gl_context *ctx, struct gl_vertex_array *array, enum vertex_attribute attribute, bool on)
{
    if ((array->enabled >> attribute & 1) != on) {
        array->enabled ^= BIT(attribute);
        ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT;
    }
}

void
gl_enable_array(struct gl_context *ctx, enum vertex_attribute attribute, bool on)
{
    enable(ctx, ctx->vertex.array, attribute, on);
}

void
gl_do_EnableVertexAttribArray(struct gl_context *ctx, struct gl_vertex_array *array, GLuint index)
{
    if (gl_check_attrib_index(ctx, index))
        enable(ctx, array, index, true);
}

void
gl_do_DisableVertexAttribArray(struct gl_context *ctx, struct gl_vertex_array *array, GLuint index)
{
    if (gl_check_attrib_index(ctx, index))
        enable(ctx, array, index, false);
}

void
gl_PrimitiveRestartIndex(struct gl_context *ctx, GLuint index)
{
    ctx->vertex.restart_index = index;
}

void
gl_PrimitiveRestartIndexNV(struct gl_context *ctx, GLuint index)
{
    gl_PrimitiveRestartIndex(ctx, index);
}

static bool
array_property(struct gl_context *ctx, const struct gl_vertex_array *owner, GLuint index, GLenum pname, GLint *out)
{
    const struct gl_array *array = &owner->arrays[index];

    switch (pname) {
    case GL_VERTEX_ATTRIB_ARRAY_ENABLED: *out = owner->enabled >> index & 1; return true;
    case GL_VERTEX_ATTRIB_ARRAY_SIZE: *out = array->size; return true;
    case GL_VERTEX_ATTRIB_ARRAY_STRIDE: *out = array->stride; return true;
    case GL_VERTEX_ATTRIB_ARRAY_TYPE: *out = array->type; return true;
    case GL_VERTEX_ATTRIB_ARRAY_NORMALIZED: *out = array->normalized; return true;
    case GL_VERTEX_ATTRIB_ARRAY_INTEGER: *out = array->integer; return true;
    case GL_VERTEX_ATTRIB_ARRAY_DIVISOR: *out = gl_binding_of(owner, index)->divisor; return true;
    case GL_VERTEX_ATTRIB_ARRAY_LONG: *out = array->doubles; return true;
    case GL_VERTEX_ATTRIB_BINDING: *out = array->binding; return true;
    case GL_VERTEX_ATTRIB_RELATIVE_OFFSET: *out = array->relative_offset; return true;
    case GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING: *out = gl_name_of(gl_binding_of(owner, index)->buffer); return true;
    default: return gl_bad_enum(ctx, "pname", pname);
    }
}

/* `type` is how the caller reads the bits of a current value. */
static struct gl_value
get_attrib(struct gl_context *ctx, GLuint index, GLenum pname, enum gl_value_type type)
{
    struct gl_value value = { GL_VALUE_INT };

    if (!gl_check_attrib_index(ctx, index))
        return value;
    if (pname != GL_CURRENT_VERTEX_ATTRIB) {
        value.count = array_property(ctx, ctx->vertex.array, index, pname, value.i);
    } else if (index == 0 && ctx->api == GL_API_COMPAT) {
        gl_error(ctx, GL_INVALID_OPERATION, "attribute 0 is the position, which has no current value");
    } else {
        value = (struct gl_value){ type, 4 };
        memcpy(value.i, &ctx->vertex.current[index].value, sizeof(union ivy_color));
        memcpy(&value.d[2], &ctx->vertex.upper_halves[index], sizeof(union ivy_color));
    }
    return value;
}

void
gl_GetVertexAttribLdv(struct gl_context *ctx, GLuint index, GLenum pname, GLdouble *out)
{
    struct gl_value value = get_attrib(ctx, index, pname, GL_VALUE_DOUBLE);
    gl_value_to_doubles(&value, out);
}

void
gl_GetVertexAttribfv(struct gl_context *ctx, GLuint index, GLenum pname, GLfloat *out)
{
    struct gl_value value = get_attrib(ctx, index, pname, GL_VALUE_FLOAT);
    gl_value_to_floats(&value, out);
}

void
gl_GetVertexAttribdv(struct gl_context *ctx, GLuint index, GLenum pname, GLdouble *out)
{
    struct gl_value value = get_attrib(ctx, index, pname, GL_VALUE_FLOAT);
    gl_value_to_doubles(&value, out);
}

void
gl_GetVertexAttribiv(struct gl_context *ctx, GLuint index, GLenum pname, GLint *out)
{
    struct gl_value value = get_attrib(ctx, index, pname, GL_VALUE_FLOAT);
    gl_value_to_ints(&value, out);
}

void
gl_GetVertexAttribIiv(struct gl_context *ctx, GLuint index, GLenum pname, GLint *out)
{
    struct gl_value value = get_attrib(ctx, index, pname, GL_VALUE_INT);
    gl_value_to_ints(&value, out);
}

void
gl_GetVertexAttribIuiv(struct gl_context *ctx, GLuint index, GLenum pname, GLuint *out)
{
    gl_GetVertexAttribIiv(ctx, index, pname, (GLint *)out);
}

void
gl_GetVertexAttribPointerv(struct gl_context *ctx, GLuint index, GLenum pname, void **out)
{
    if (pname != GL_VERTEX_ATTRIB_ARRAY_POINTER)
        gl_bad_enum(ctx, "pname", pname);
    else if (gl_check_attrib_index(ctx, index))
        *out = (void *)ctx->vertex.array->arrays[index].pointer;
}

void
gl_GetVertexArrayiv(struct gl_context *ctx, GLuint name, GLenum pname, GLint *out)
{
    const struct gl_vertex_array *array = gl_named_vertex_array(ctx, name);

    if (array && pname != GL_ELEMENT_ARRAY_BUFFER_BINDING)
        gl_bad_enum(ctx, "pname", pname);
    else if (array)
        *out = gl_name_of(array->elements);
}

/* The index is a binding's or an attribute's, by the name. */
void
gl_GetVertexArrayIndexediv(struct gl_context *ctx, GLuint name, GLuint index, GLenum pname, GLint *out)
{
    const struct gl_vertex_array *array = gl_named_vertex_array(ctx, name);

    if (!array || !gl_check_attrib_index(ctx, index))
        return;
    switch (pname) {
    case GL_VERTEX_BINDING_OFFSET: *out = (GLint)array->bindings[index].offset; break;
    case GL_VERTEX_BINDING_STRIDE: *out = array->bindings[index].stride; break;
    case GL_VERTEX_BINDING_DIVISOR: *out = array->bindings[index].divisor; break;
    case GL_VERTEX_BINDING_BUFFER: *out = gl_name_of(array->bindings[index].buffer); break;
    default: array_property(ctx, array, index, pname, out);
    }
}

void
gl_GetVertexArrayIndexed64iv(struct gl_context *ctx, GLuint name, GLuint index, GLenum pname, GLint64 *out)
{
    const struct gl_vertex_array *array = gl_named_vertex_array(ctx, name);

    if (array && pname != GL_VERTEX_BINDING_OFFSET)
        gl_bad_enum(ctx, "pname", pname);
    else if (array && gl_check_attrib_index(ctx, index))
        *out = (GLintptr)array->bindings[index].offset;
}
