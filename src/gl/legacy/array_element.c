/* Reads vertex arrays on the CPU: for glArrayElement, display lists, selection and feedback. */
#include "gl/legacy/legacy.h"
#include "gl/legacy/list.h"

/* Client memory, or a buffer that is mapped for as long as it is read. */
struct source {
    struct ivy_mapping *mapping;
    const char *data;
    size_t size;
};

struct reader {
    const struct gl_vertex_array *array;
    uint32_t others; /* the enabled arrays but the one that provokes a vertex */
    int position;    /* that one, or -1 */
    struct source sources[ATTRIBUTE_COUNT];
};

static struct source
open_source(struct gl_context *ctx, struct gl_buffer *buffer, const void *pointer)
{
    size_t offset = (uintptr_t)pointer;

    if (!buffer)
        return (struct source){ NULL, pointer, pointer ? SIZE_MAX : 0 };
    if (offset >= (size_t)buffer->size)
        return (struct source){ 0 };
    struct ivy_mapping *mapping = gl_buffer_map(ctx, buffer, offset, buffer->size - offset, IVY_MAP_READ);
    return mapping ? (struct source){ mapping, mapping->data, buffer->size - offset } : (struct source){ 0 };
}

static void
close_source(struct gl_context *ctx, struct source *source)
{
    if (source->mapping)
        ivy_unmap(ctx->pipe, source->mapping);
}

/* What lies outside a buffer reads as zeros. */
static const void *
source_at(const struct source *source, size_t offset, size_t size)
{
    static const double zeros[4];

    return offset < source->size && size <= source->size - offset ? source->data + offset : (const void *)zeros;
}

static void
open_reader(struct gl_context *ctx, struct reader *reader)
{
    const struct gl_vertex_array *array = reader->array = ctx->vertex.array;
    uint32_t positions = array->enabled & (BIT(ATTRIBUTE_GENERIC0) | BIT(ATTRIBUTE_POSITION));

    reader->others = array->enabled & ~positions;
    reader->position = positions ? __builtin_ctz(positions) : -1;
    foreach_bit (i, array->enabled) {
        const struct gl_vertex_binding *each = gl_binding_of(array, i);

        reader->sources[i] = open_source(
            ctx, each->buffer, each->buffer || each->in_client_memory ? (const void *)gl_array_start(array, i) : NULL);
    }
}

static void
close_reader(struct gl_context *ctx, struct reader *reader)
{
    foreach_bit (i, reader->array->enabled)
        close_source(ctx, &reader->sources[i]);
}

static struct gl_attrib_value
read_value(const struct reader *reader, unsigned attribute, uint32_t vertex, uint32_t instance)
{
    const struct gl_array *array = &reader->array->arrays[attribute];
    const struct gl_vertex_binding *binding = gl_binding_of(reader->array, attribute);
    size_t index = binding->divisor ? instance / binding->divisor : vertex;
    /* A base vertex can make the number negative, which lies outside any array. */
    size_t offset = index > INT32_MAX ? SIZE_MAX : index * binding->stride;

    return gl_array_read(array, source_at(&reader->sources[attribute], offset, array->element_bytes));
}

static void
read_vertex(struct gl_context *ctx, const struct reader *reader, uint32_t vertex, uint32_t instance,
            const struct vertex_sink *sink)
{
    struct gl_attrib_value value;

    foreach_bit (i, reader->others) {
        value = read_value(reader, i, vertex, instance);
        sink->attrib(ctx, i, &value);
    }
    if (reader->position >= 0) {
        value = read_value(reader, reader->position, vertex, instance);
        sink->attrib(ctx, ATTRIBUTE_POSITION, &value);
    }
}

void
legacy_expand_draw(struct gl_context *ctx, const struct gl_draw *draw, const struct vertex_sink *sink)
{
    size_t index_size = draw->index_type == GL_UNSIGNED_INT ? 4 : draw->index_type == GL_UNSIGNED_SHORT ? 2 : 1;
    struct source indices = { 0 };
    struct reader reader;
    uint32_t restart;
    bool restarts = draw->index_type && gl_restart_index(ctx, draw->index_type, &restart);

    open_reader(ctx, &reader);
    if (draw->index_type)
        indices = open_source(ctx, reader.array->elements, draw->indices);
    for (GLsizei instance = 0; instance < draw->instances; instance++) {
        sink->begin(ctx, draw->mode);
        for (GLsizei i = 0; i < draw->count; i++) {
            uint32_t index = 0;
            memcpy(&index, source_at(&indices, i * index_size, index_size), index_size);
            if (restarts && index == restart) {
                sink->end(ctx);
                sink->begin(ctx, draw->mode);
            } else {
                read_vertex(ctx, &reader, draw->index_type ? index + draw->base_vertex : (uint32_t)draw->first + i,
                            instance, sink);
            }
        }
        sink->end(ctx);
    }
    close_source(ctx, &indices);
    close_reader(ctx, &reader);
}

static void
array_element(struct gl_context *ctx, GLint i, const struct vertex_sink *sink, void (*restart)(struct gl_context *ctx))
{
    struct reader reader;

    if (ctx->vertex.restart && (GLuint)i == ctx->vertex.restart_index) {
        restart(ctx);
    } else if (i >= 0) {
        open_reader(ctx, &reader);
        read_vertex(ctx, &reader, i, 0, sink);
        close_reader(ctx, &reader);
    }
}

static const struct vertex_sink immediate_sink = { gl_Begin, legacy_attrib, gl_End };

void
gl_ArrayElement(struct gl_context *ctx, GLint i)
{
    if (i < 0 && !ctx->vertex.restart)
        gl_error(ctx, GL_INVALID_VALUE, "the index is negative");
    else
        array_element(ctx, i, &immediate_sink, gl_PrimitiveRestartNV);
}

void
gl_save_ArrayElement(struct gl_context *ctx, GLint i)
{
    array_element(ctx, i, &list_sink, gl_save_PrimitiveRestartNV);
}

void
gl_legacy_draw(struct gl_context *ctx, const struct gl_draw *draw)
{
    struct gl_attrib_value current[ATTRIBUTE_COUNT];

    memcpy(current, ctx->vertex.current, sizeof current);
    legacy_expand_draw(ctx, draw, &immediate_sink);
    gl_legacy_flush_vertices(ctx);
    foreach_bit (i, ctx->vertex.array->enabled)
        legacy_attrib(ctx, i, &current[i]);
}
