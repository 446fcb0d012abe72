/* Turns vertex arrays and current values into the driver's vertex layout and buffers.
 * Each array gets a vertex buffer of its own, so that moving one leaves the layout alone. */
#include "gl/draw/bound.h"

enum { POSITION_ALIASES = BIT(ATTRIBUTE_GENERIC0) | BIT(ATTRIBUTE_POSITION) };

uint32_t
gl_fetched_attributes(const struct gl_context *ctx)
{
    const struct gl_bound *bound = ctx->bound;
    uint32_t attributes = bound->executable->program->attributes_read;
    bool outlined = ctx->polygon.modes[0] != GL_FILL || ctx->polygon.modes[1] != GL_FILL;

    if (outlined &&
        (bound->array->enabled & BIT(ATTRIBUTE_EDGE_FLAG) || ctx->vertex.current[ATTRIBUTE_EDGE_FLAG].value.f[0] == 0))
        attributes |= BIT(ATTRIBUTE_EDGE_FLAG);
    return attributes;
}

/* The attribute whose array gives the values, or -1 for the current value, which is also what an enabled array that
 * points at nothing gives. */
static int
source_of(const struct gl_vertex_array *array, unsigned attribute)
{
    if (BIT(attribute) & POSITION_ALIASES && array->enabled & POSITION_ALIASES)
        attribute = __builtin_ctz(array->enabled & POSITION_ALIASES);

    const struct gl_vertex_binding *binding = gl_binding_of(array, attribute);

    return array->enabled & BIT(attribute) && (binding->buffer || binding->in_client_memory) ? (int)attribute : -1;
}

/* Doubles that the shader takes as they are pass as words, two to an element. */
static struct ivy_vertex_element
element_of(const struct gl_array *array, bool upper_half, unsigned buffer)
{
    if (!array->doubles)
        return (struct ivy_vertex_element){ array->format, .buffer = buffer };

    /* The upper half ends the element. In vertices from glBegin, other attributes lie before it. */
    unsigned count = upper_half && array->size > 2 ? array->size - 2 : MIN(array->size, 2);
    unsigned offset = upper_half ? array->element_bytes - count * sizeof(GLdouble) : 0;

    return (struct ivy_vertex_element){ count > 1 ? IVY_FORMAT_R32G32B32A32_UINT : IVY_FORMAT_R32G32_UINT, offset,
                                        buffer };
}

static void *
create_layout(struct ivy_screen *screen, const void *desc)
{
    return ivy_vertex_layout_create(screen, desc);
}

bool
gl_update_vertex_layout(struct gl_context *ctx)
{
    static const uint16_t constant_formats[] = { [VALUE_FLOAT] = IVY_FORMAT_R32G32B32A32_FLOAT,
                                                 [VALUE_INT] = IVY_FORMAT_R32G32B32A32_SINT,
                                                 [VALUE_UINT] = IVY_FORMAT_R32G32B32A32_UINT };
    struct gl_bound *bound = ctx->bound;
    const struct ivy_program *program = bound->executable->program;
    struct ivy_vertex_layout_desc desc = { .used = bound->attributes };

    if (ctx->api == GL_API_CORE && bound->array == ctx->vertex.default_array)
        return gl_error(ctx, GL_INVALID_OPERATION, "no vertex array object is bound");

    bound->source_count = bound->constants = 0;
    foreach_bit (i, desc.used) {
        bool upper_half = program->upper_halves & BIT(i);
        int source = source_of(bound->array, upper_half ? program->lower_half_of[i] : i);
        if (source >= 0) {
            desc.elements[i] = element_of(&bound->array->arrays[source], upper_half, bound->source_count);
            bound->sources[bound->source_count++] = source;
        } else {
            bound->constants |= BIT(i);
        }
    }

    unsigned offset = 0;
    foreach_bit (i, bound->constants) {
        enum value_kind kind = program->upper_halves & BIT(i) ? VALUE_UINT : ctx->vertex.current[i].kind;

        desc.elements[i] = (struct ivy_vertex_element){ constant_formats[kind], offset, bound->source_count };
        offset += sizeof(union ivy_color);
    }

    struct ivy_vertex_layout *layout = gl_cached_state(ctx, &bound->layouts, &desc, sizeof desc, create_layout);
    ivy_bind_vertex_layout(ctx->pipe, layout);
    return layout;
}

static bool
upload_constants(struct gl_context *ctx)
{
    const struct ivy_program *program = ctx->bound->executable->program;
    struct ivy_buffer_range range;
    union ivy_color *values = ivy_stream(ctx->pipe, count_bits(ctx->bound->constants) * sizeof *values, &range);

    if (!values)
        return gl_out_of_memory(ctx);
    foreach_bit (i, ctx->bound->constants)
        *values++ = program->upper_halves & BIT(i) ? ctx->vertex.upper_halves[program->lower_half_of[i]]
                                                   : ctx->vertex.current[i].value;
    ivy_set_vertex_buffer(ctx->pipe, ctx->bound->source_count,
                          &(struct ivy_vertex_buffer){ range.resource, range.offset });
    return true;
}

bool
gl_update_vertex_buffers(struct gl_context *ctx)
{
    struct gl_bound *bound = ctx->bound;

    bound->uploads = 0;
    for (unsigned i = 0; i < bound->source_count; i++) {
        const struct gl_vertex_binding *binding = gl_binding_of(bound->array, bound->sources[i]);
        /* A negative offset, too, lies past the end of any buffer, where the chip reads zeros. */
        int32_t offset = (int32_t)MIN(gl_array_start(bound->array, bound->sources[i]), INT32_MAX);

        if (!binding->buffer || binding->stride > GL_STRIDE_LIMIT)
            bound->uploads |= BIT(i);
        else
            ivy_set_vertex_buffer(
                ctx->pipe, i,
                &(struct ivy_vertex_buffer){ binding->buffer->resource, offset, binding->stride, binding->divisor });
    }
    return !bound->constants || upload_constants(ctx);
}
