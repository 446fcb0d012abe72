/* The current values of vertex attributes. The entry points that set them are generated. */
#include "gl/context.h"
#include "util/format.h"

void
gl_set_current_attrib(struct gl_context *ctx, enum vertex_attribute attribute, const struct gl_attrib_value *value)
{
    struct gl_attrib_value *current = &ctx->vertex.current[attribute];

    ctx->dirty |= current->kind == value->kind && attribute != ATTRIBUTE_EDGE_FLAG ? GL_DIRTY_VERTEX_BUFFERS
                                                                                   : GL_DIRTY_VERTEX_LAYOUT;
    *current = *value;
}

void
gl_attrib(struct gl_context *ctx, int attribute, const struct gl_attrib_value *value)
{
    if (attribute < 0)
        return;
    if (ctx->api == GL_API_COMPAT)
        ctx->hooks->attrib(ctx, attribute, value);
    else
        gl_set_current_attrib(ctx, attribute, value);
}

void
gl_attrib_doubles(struct gl_context *ctx, GLuint index, unsigned size, const GLdouble *values)
{
    GLdouble all[4] = { 0, 0, 0, 1 };
    struct gl_attrib_value lower = { .kind = VALUE_UINT };
    union ivy_color upper;

    if (!gl_check_attrib_index(ctx, index))
        return;
    memcpy(all, values, size * sizeof *values);
    memcpy(&lower.value, all, sizeof lower.value);
    memcpy(&upper, all + 2, sizeof upper);
    if (ctx->api == GL_API_COMPAT) {
        ctx->hooks->attrib_doubles(ctx, index, &lower, &upper);
        return;
    }
    ctx->vertex.upper_halves[index] = upper;
    gl_set_current_attrib(ctx, ATTRIBUTE_GENERIC0 + index, &lower);
}

float
gl_signed_fraction(const struct gl_context *ctx, int32_t value, unsigned bits)
{
    double largest = BIT_MASK(bits - 1);

    return ctx->version >= 42 ? MAX(value / largest, -1) : (2.0 * value + 1) / (2 * largest + 1);
}

void
gl_attrib_packed(struct gl_context *ctx, int attribute, unsigned size, GLenum type, bool normalized, GLuint word)
{
    struct gl_attrib_value result = { { { 0, 0, 0, 1 } } };

    if (type == GL_UNSIGNED_INT_10F_11F_11F_REV && size < 4 && attribute < MAX_GENERIC_ATTRIBUTES) {
        float channels[4];

        format_unpack(format_desc(IVY_FORMAT_R11G11B10_FLOAT), channels, &word, 1);
        memcpy(result.value.f, channels, size * sizeof *channels);
        gl_attrib(ctx, attribute, &result);
        return;
    }
    if (type != GL_INT_2_10_10_10_REV && type != GL_UNSIGNED_INT_2_10_10_10_REV) {
        gl_bad_enum(ctx, "type", type);
        return;
    }
    for (unsigned i = 0; i < size; i++) {
        unsigned bits = i < 3 ? 10 : 2, mask = BIT_MASK(bits);
        int field = word >> 10 * i & mask;

        if (type == GL_UNSIGNED_INT_2_10_10_10_REV) {
            result.value.f[i] = normalized ? (float)field / mask : field;
        } else {
            field -= (field & BIT(bits - 1)) << 1;
            result.value.f[i] = normalized ? gl_signed_fraction(ctx, field, bits) : field;
        }
    }
    gl_attrib(ctx, attribute, &result);
}

int
gl_generic_attribute(struct gl_context *ctx, GLuint index)
{
    return gl_check_attrib_index(ctx, index) ? (int)(ATTRIBUTE_GENERIC0 + index) : -1;
}

int
gl_texcoord_attribute(struct gl_context *ctx, GLenum texture)
{
    if (texture - GL_TEXTURE0 < MAX_TEXTURE_COORDS)
        return ATTRIBUTE_TEXCOORD0 + (texture - GL_TEXTURE0);
    gl_bad_enum(ctx, "texture", texture);
    return -1;
}
