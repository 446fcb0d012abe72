/* Memory for data that is used once. It is only appended to, so writing never waits for the GPU. */
#include "driver/context.h"

enum { STREAM_BYTES = 128 << 10 };

/* A full buffer is kept until the draw that its last ranges are meant for. */
static void
retire(struct ivy_context *context, struct ivy_resource *buffer)
{
    if (!buffer)
        return;
    buffer->next_retired = context->stream.retired;
    context->stream.retired = buffer;
    context->dirty |= DIRTY_STREAM;
}

void
release_retired_streams(struct ivy_context *context)
{
    for (struct ivy_resource *buffer; (buffer = context->stream.retired);) {
        context->stream.retired = buffer->next_retired;
        ivy_release(buffer);
    }
}

void *
ivy_stream(struct ivy_context *context, uint32_t size, struct ivy_buffer_range *range)
{
    struct ivy_resource *buffer = context->stream.buffer;

    if (unlikely(!buffer || (uint64_t)context->stream.used + size > buffer->desc.width)) {
        buffer =
            ivy_context_create_resource(context, &(struct ivy_resource_desc){ .width = MAX(size, STREAM_BYTES - 64) });
        if (!buffer || !bo_map(buffer->bo)) {
            ivy_release(buffer);
            return NULL;
        }
        retire(context, context->stream.buffer);
        buffer->valid_end = buffer->desc.width;
        context->stream.buffer = buffer;
        context->stream.used = 0;
    }
    *range = (struct ivy_buffer_range){ buffer, context->stream.used, size };
    context->stream.used += ALIGN_UP(size, 64);
    return (char *)buffer->bo->map + range->offset;
}
