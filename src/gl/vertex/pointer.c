/* The gl*Pointer and glVertexAttrib*Format functions: where an attribute's array is, and its format. */
#include "gl/context.h"
#include "util/format.h"
#include "gl/object_calls.h"

/* A bit for each type that an array can have. The first thirteen are in GL's order, from GL_BYTE. */
#define TYPE(name) BIT(GL_##name - GL_BYTE)
enum {
    PACKED = 1 << 13,
    OES_HALF = 1 << 14,
    SMALL_FLOATS = 1 << 15,
    INTEGERS = TYPE(BYTE) | TYPE(UNSIGNED_BYTE) | TYPE(SHORT) | TYPE(UNSIGNED_SHORT) | TYPE(INT) | TYPE(UNSIGNED_INT),
    FLOATS = TYPE(HALF_FLOAT) | TYPE(FLOAT) | TYPE(DOUBLE),
    COORDINATES = TYPE(SHORT) | TYPE(INT) | FLOATS | PACKED,
};

struct array_rules {
    uint16_t types;
    uint8_t min_size, max_size;
    bool bgra, integer, doubles;
};

static bool
is_packed(GLenum type)
{
    return type == GL_INT_2_10_10_10_REV || type == GL_UNSIGNED_INT_2_10_10_10_REV;
}

static unsigned
type_bit(GLenum type)
{
    if (type >= GL_BYTE && type <= GL_FIXED)
        return BIT(type - GL_BYTE);
    if (type == GL_UNSIGNED_INT_10F_11F_11F_REV)
        return SMALL_FLOATS;
    return is_packed(type) ? PACKED : type == GL_HALF_FLOAT_OES ? OES_HALF : 0;
}

static enum ivy_format
vertex_format(GLint size, GLenum type, bool normalized, bool integer)
{
    static const uint8_t integer_types[3][2] = { { FORMAT_SSCALED, FORMAT_USCALED },
                                                 { FORMAT_SNORM, FORMAT_UNORM },
                                                 { FORMAT_SINT, FORMAT_UINT } };

    switch (type) {
    case GL_FLOAT: return IVY_FORMAT_R32_FLOAT + size - 1;
    case GL_DOUBLE: return IVY_FORMAT_R64_FLOAT + size - 1;
    case GL_FIXED: return IVY_FORMAT_R32_SFIXED + size - 1;
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES: return IVY_FORMAT_R16_FLOAT + size - 1;
    case GL_UNSIGNED_INT_10F_11F_11F_REV: return IVY_FORMAT_R11G11B10_FLOAT;
    case GL_INT_2_10_10_10_REV:
        return size == GL_BGRA ? IVY_FORMAT_B10G10R10A2_SNORM
               : normalized    ? IVY_FORMAT_R10G10B10A2_SNORM
                               : IVY_FORMAT_R10G10B10A2_SSCALED;
    case GL_UNSIGNED_INT_2_10_10_10_REV:
        return size == GL_BGRA ? IVY_FORMAT_B10G10R10A2_UNORM
               : normalized    ? IVY_FORMAT_R10G10B10A2_UNORM
                               : IVY_FORMAT_R10G10B10A2_USCALED;
    default:
        if (size == GL_BGRA)
            return IVY_FORMAT_B8G8R8A8_UNORM;
        return format_array(integer_types[integer ? 2 : normalized][type & 1], 8 << (type - GL_BYTE) / 2, size);
    }
}

void
gl_array_set_format(struct gl_array *array, GLint size, GLenum type, bool normalized, bool integer)
{
    array->size = size;
    array->type = type;
    array->normalized = normalized;
    array->integer = integer;

    array->format = vertex_format(size, type, normalized, integer);
    array->element_bytes = format_desc(array->format)->bytes;
}

void
gl_point_own_array(struct gl_vertex_array *array, enum vertex_attribute attribute, GLint size, GLenum type,
                   GLsizei stride, struct gl_buffer *buffer, uintptr_t offset)
{
    gl_array_set_format(&array->arrays[attribute], size, type, false, type != GL_FLOAT);
    array->arrays[attribute].doubles = false;
    array->bindings[attribute] = (struct gl_vertex_binding){ buffer, offset, stride, .in_client_memory = !buffer };
    array->enabled |= BIT(attribute);
}

struct gl_attrib_value
gl_array_read(const struct gl_array *array, const void *data)
{
    const struct format_desc *desc = format_desc(array->format);
    struct gl_attrib_value result = { .kind = !array->integer             ? VALUE_FLOAT
                                              : desc->type == FORMAT_SINT ? VALUE_INT
                                                                          : VALUE_UINT };

    format_unpack(desc, &result.value, data, 1);
    return result;
}

static bool
check_format(struct gl_context *ctx, struct array_rules rules, GLint size, GLenum type, bool normalized)
{
    bool es = ctx->api == GL_API_ES;

    if (ctx->offered_api == GL_API_ES1)
        rules.types |= TYPE(BYTE) | TYPE(FIXED);
    if (!(type_bit(type) & rules.types & ~(es ? TYPE(DOUBLE) | SMALL_FLOATS : OES_HALF)))
        return gl_bad_enum(ctx, "type", type);
    if (size == GL_BGRA && rules.bgra && !es)
        return (normalized && (type == GL_UNSIGNED_BYTE || is_packed(type))) ||
               gl_error(ctx, GL_INVALID_OPERATION, "GL_BGRA needs normalized bytes or a packed type");
    if (size < rules.min_size || size > rules.max_size)
        return gl_error(ctx, GL_INVALID_VALUE, "size %d is out of range", size);
    if (is_packed(type) && size != 4 && rules.max_size == 4)
        return gl_error(ctx, GL_INVALID_OPERATION, "a packed type has four components");
    if (type == GL_UNSIGNED_INT_10F_11F_11F_REV && size != 3)
        return gl_error(ctx, GL_INVALID_OPERATION, "%s has three components", gl_enum_name(type));
    return true;
}

static bool
set_format(struct gl_context *ctx, struct gl_array *array, struct array_rules rules, GLint size, GLenum type,
           bool normalized)
{
    if (array->size == size && array->type == type && array->normalized == normalized &&
        array->integer == rules.integer && array->doubles == rules.doubles)
        return true;
    if (!check_format(ctx, rules, size, type, normalized))
        return false;
    gl_array_set_format(array, size, type, normalized, rules.integer);
    array->doubles = rules.doubles;
    ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT;
    return true;
}

/* After the last two errors Mesa still takes the pointer, and programs that never look at errors rely on it. */
static bool
check_source(struct gl_context *ctx, GLsizei stride, const void *pointer)
{
    bool named = ctx->vertex.array != ctx->vertex.default_array;

    if (stride < 0)
        return gl_error(ctx, GL_INVALID_VALUE, "negative stride");
    if (!named && ctx->api == GL_API_CORE)
        return gl_error(ctx, GL_INVALID_OPERATION, "no vertex array object is bound");
    if (unlikely(stride > GL_STRIDE_LIMIT) && ctx->version >= (ctx->api == GL_API_ES ? 31 : 44))
        gl_error(ctx, GL_INVALID_VALUE, "the stride is above GL_MAX_VERTEX_ATTRIB_STRIDE");
    else if (named && pointer && !ctx->buffer.bound[GL_BUFFER_SLOT_ARRAY])
        gl_error(ctx, GL_INVALID_OPERATION, "a vertex array object cannot use client memory");
    return true;
}

/* Linux maps nothing below this, so a smaller pointer is an offset whose buffer was forgotten. */
enum { LOWEST_ADDRESS = 1 << 16 };

static void
set_pointer(struct gl_context *ctx, enum vertex_attribute attribute, struct array_rules rules, GLint size, GLenum type,
            bool normalized, GLsizei stride, const void *pointer)
{
    struct gl_array *array = &ctx->vertex.array->arrays[attribute];
    struct gl_vertex_binding *binding = &ctx->vertex.array->bindings[attribute];
    struct gl_buffer *buffer = ctx->buffer.bound[GL_BUFFER_SLOT_ARRAY];

    if (!check_source(ctx, stride, pointer) || !set_format(ctx, array, rules, size, type, normalized))
        return;
    if (unlikely(array->binding != attribute))
        ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT;
    array->binding = attribute;
    array->relative_offset = 0;
    array->stride = stride;
    array->pointer = pointer;
    gl_set_vertex_binding(ctx, binding, buffer, (uintptr_t)pointer, stride ? stride : array->element_bytes);
    binding->in_client_memory = !buffer && (uintptr_t)pointer >= LOWEST_ADDRESS;
}

static const struct array_rules float_rules = { INTEGERS | FLOATS | TYPE(FIXED) | PACKED | OES_HALF | SMALL_FLOATS, 1,
                                                4, .bgra = true };
static const struct array_rules integer_rules = { INTEGERS, 1, 4, .integer = true };
static const struct array_rules double_rules = { TYPE(DOUBLE), 1, 4, .doubles = true };

static void
set_attrib_format(struct gl_context *ctx, struct gl_vertex_array *array, GLuint index, struct array_rules rules,
                  GLint size, GLenum type, bool normalized, GLuint offset)
{
    if (!gl_check_attrib_index(ctx, index))
        return;
    if (offset > GL_RELATIVE_OFFSET_LIMIT) {
        gl_error(ctx, GL_INVALID_VALUE, "the offset is above GL_MAX_VERTEX_ATTRIB_RELATIVE_OFFSET");
    } else if (set_format(ctx, &array->arrays[index], rules, size, type, normalized)) {
        array->arrays[index].relative_offset = offset;
        ctx->dirty |= GL_DIRTY_VERTEX_BUFFERS;
    }
}

void
gl_do_VertexAttribFormat(struct gl_context *ctx, struct gl_vertex_array *array, GLuint index, GLint size, GLenum type,
                         GLboolean normalized, GLuint offset)
{
    set_attrib_format(ctx, array, index, float_rules, size, type, normalized, offset);
}

void
gl_VertexAttribPointer(struct gl_context *ctx, GLuint index, GLint size, GLenum type, GLboolean normalized,
                       GLsizei stride, const void *pointer)
{
    if (gl_check_attrib_index(ctx, index))
        set_pointer(ctx, index, float_rules, size, type, normalized, stride, pointer);
}

void
gl_do_VertexAttribIFormat(struct gl_context *ctx, struct gl_vertex_array *array, GLuint index, GLint size, GLenum type,
                          GLuint offset)
{
    set_attrib_format(ctx, array, index, integer_rules, size, type, false, offset);
}

void
gl_VertexAttribIPointer(struct gl_context *ctx, GLuint index, GLint size, GLenum type, GLsizei stride,
                        const void *pointer)
{
    if (gl_check_attrib_index(ctx, index))
        set_pointer(ctx, index, integer_rules, size, type, false, stride, pointer);
}

void
gl_do_VertexAttribLFormat(struct gl_context *ctx, struct gl_vertex_array *array, GLuint index, GLint size, GLenum type,
                          GLuint offset)
{
    set_attrib_format(ctx, array, index, double_rules, size, type, false, offset);
}

void
gl_VertexAttribLPointer(struct gl_context *ctx, GLuint index, GLint size, GLenum type, GLsizei stride,
                        const void *pointer)
{
    if (gl_check_attrib_index(ctx, index))
        set_pointer(ctx, index, double_rules, size, type, false, stride, pointer);
}

void
gl_VertexPointer(struct gl_context *ctx, GLint size, GLenum type, GLsizei stride, const void *pointer)
{
    set_pointer(ctx, ATTRIBUTE_POSITION, (struct array_rules){ COORDINATES, 2, 4 }, size, type, false, stride, pointer);
}

void
gl_NormalPointer(struct gl_context *ctx, GLenum type, GLsizei stride, const void *pointer)
{
    struct array_rules rules = { COORDINATES | TYPE(BYTE), 3, 3 };
    set_pointer(ctx, ATTRIBUTE_NORMAL, rules, 3, type, true, stride, pointer);
}

static const struct array_rules color_rules = { INTEGERS | FLOATS | PACKED, 3, 4, .bgra = true };

void
gl_ColorPointer(struct gl_context *ctx, GLint size, GLenum type, GLsizei stride, const void *pointer)
{
    set_pointer(ctx, ATTRIBUTE_COLOR0, color_rules, size, type, true, stride, pointer);
}

void
gl_SecondaryColorPointer(struct gl_context *ctx, GLint size, GLenum type, GLsizei stride, const void *pointer)
{
    set_pointer(ctx, ATTRIBUTE_COLOR1, color_rules, size, type, true, stride, pointer);
}

void
gl_FogCoordPointer(struct gl_context *ctx, GLenum type, GLsizei stride, const void *pointer)
{
    set_pointer(ctx, ATTRIBUTE_FOG, (struct array_rules){ FLOATS, 1, 1 }, 1, type, false, stride, pointer);
}

void
gl_PointSizePointerOES(struct gl_context *ctx, GLenum type, GLsizei stride, const void *pointer)
{
    set_pointer(ctx, ATTRIBUTE_ES1_POINT_SIZE, (struct array_rules){ TYPE(FLOAT), 1, 1 }, 1, type, false, stride,
                pointer);
}

void
gl_IndexPointer(struct gl_context *ctx, GLenum type, GLsizei stride, const void *pointer)
{
    struct array_rules rules = { TYPE(UNSIGNED_BYTE) | TYPE(SHORT) | TYPE(INT) | TYPE(FLOAT) | TYPE(DOUBLE), 1, 1 };
    set_pointer(ctx, ATTRIBUTE_COLOR_INDEX, rules, 1, type, false, stride, pointer);
}

void
gl_EdgeFlagPointer(struct gl_context *ctx, GLsizei stride, const void *pointer)
{
    struct array_rules rules = { TYPE(UNSIGNED_BYTE), 1, 1 };
    set_pointer(ctx, ATTRIBUTE_EDGE_FLAG, rules, 1, GL_UNSIGNED_BYTE, false, stride, pointer);
}

void
gl_TexCoordPointer(struct gl_context *ctx, GLint size, GLenum type, GLsizei stride, const void *pointer)
{
    set_pointer(ctx, ATTRIBUTE_TEXCOORD0 + ctx->vertex.client_texture, (struct array_rules){ COORDINATES, 1, 4 }, size,
                type, false, stride, pointer);
}

void
gl_ClientActiveTexture(struct gl_context *ctx, GLenum texture)
{
    if (gl_texcoord_attribute(ctx, texture) >= 0)
        ctx->vertex.client_texture = texture - GL_TEXTURE0;
}

void
gl_InterleavedArrays(struct gl_context *ctx, GLenum format, GLsizei stride, const void *pointer)
{
    /* Components of each part, in the order that they lie in memory. From GL_V2F on. */
    static const struct interleaving {
        uint8_t texture, color, normal, vertex;
        bool color_bytes;
    } layouts[] = {
        { 0, 0, 0, 2 }, { 0, 0, 0, 3 }, { 0, 4, 0, 2, true }, { 0, 4, 0, 3, true }, { 0, 3, 0, 3 },
        { 0, 0, 3, 3 }, { 0, 4, 3, 3 }, { 2, 0, 0, 3 },       { 4, 0, 0, 4 },       { 2, 4, 0, 3, true },
        { 2, 3, 0, 3 }, { 2, 0, 3, 3 }, { 2, 4, 3, 3 },       { 4, 4, 3, 4 },
    };

    if (!check_source(ctx, stride, NULL))
        return;
    if (format - GL_V2F >= ARRAY_SIZE(layouts)) {
        gl_bad_enum(ctx, "format", format);
        return;
    }

    struct interleaving layout = layouts[format - GL_V2F];
    uintptr_t color = (uintptr_t)pointer + 4 * layout.texture;
    uintptr_t normal = color + (layout.color_bytes ? 4 : 4 * layout.color), vertex = normal + 4 * layout.normal;
    if (!stride)
        stride = vertex + 4 * layout.vertex - (uintptr_t)pointer;

    foreach_bit (i, BIT(ATTRIBUTE_EDGE_FLAG) | BIT(ATTRIBUTE_COLOR_INDEX) | BIT(ATTRIBUTE_COLOR1) | BIT(ATTRIBUTE_FOG))
        gl_enable_array(ctx, i, false);
    gl_enable_array(ctx, ATTRIBUTE_TEXCOORD0 + ctx->vertex.client_texture, layout.texture);
    gl_enable_array(ctx, ATTRIBUTE_COLOR0, layout.color);
    gl_enable_array(ctx, ATTRIBUTE_NORMAL, layout.normal);
    gl_enable_array(ctx, ATTRIBUTE_POSITION, true);
    if (layout.texture)
        gl_TexCoordPointer(ctx, layout.texture, GL_FLOAT, stride, pointer);
    if (layout.color)
        gl_ColorPointer(ctx, layout.color, layout.color_bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, stride, (void *)color);
    if (layout.normal)
        gl_NormalPointer(ctx, GL_FLOAT, stride, (void *)normal);
    gl_VertexPointer(ctx, layout.vertex, GL_FLOAT, stride, (void *)vertex);
}

void
gl_LockArraysEXT(struct gl_context *ctx, GLint first, GLsizei count)
{
    if (first < 0 || count <= 0) {
        gl_error(ctx, GL_INVALID_VALUE, "the range is negative or empty");
    } else if (ctx->vertex.lock_count) {
        gl_error(ctx, GL_INVALID_OPERATION, "the arrays are already locked");
    } else {
        ctx->vertex.lock_first = first;
        ctx->vertex.lock_count = count;
    }
}

void
gl_UnlockArraysEXT(struct gl_context *ctx)
{
    if (!ctx->vertex.lock_count)
        gl_error(ctx, GL_INVALID_OPERATION, "the arrays are not locked");
    ctx->vertex.lock_first = ctx->vertex.lock_count = 0;
}
