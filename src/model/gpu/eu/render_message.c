/* Messages to the render cache: target writes, taken apart into quads for the pixel back end [SNB 4.1 §3.9.9]. */
#include "model/gpu/eu/port.h"
#include "model/gpu/pixel/backend.h"

enum { HEADER_HAS_ALPHA = 1 << 11 };

/* Which register of the data each part starts at; -1 if absent. */
struct payload {
    int alpha, sample_mask, color, second, depth;
    unsigned plane_size, length;
};

static int
take(struct payload *payload, bool present, unsigned registers)
{
    payload->length += present ? registers : 0;
    return present ? (int)(payload->length - registers) : -1;
}

static struct payload
lay_out(const struct gpu_state *state, const uint32_t *header, enum isa_rt_kind kind)
{
    struct payload payload = { .plane_size = kind <= ISA_RT_REPLICATED ? 2 : 1 };

    payload.alpha = take(&payload, header && header[0] & HEADER_HAS_ALPHA, payload.plane_size);
    payload.sample_mask = take(&payload, hw_unpack_ps(state->ps).omask, 1);
    payload.color = take(&payload, true, kind == ISA_RT_REPLICATED ? 1 : 4 * payload.plane_size);
    payload.second = take(&payload, kind == ISA_RT_DUAL_LOW || kind == ISA_RT_DUAL_HIGH, 4);
    payload.depth = take(&payload, hw_unpack_wm(state->wm).computed_depth, payload.plane_size);
    return payload;
}

static ALWAYS_INLINE float4
plane(const eu_register *data, unsigned first, unsigned quad)
{
    return (float4)load4((const uint32_t *)data[first] + 4 * quad);
}

/* From a word of samples for each pixel to a quad's coverage. */
static uint32_t
shader_coverage(const uint32_t *words)
{
    uint32_t coverage = 0;

    for (unsigned pixel = 0; pixel < 4; pixel++) {
        foreach_bit (sample, words[pixel / 2] >> pixel % 2 * 16 & BIT_MASK(PIXEL_MAX_SAMPLES))
            coverage |= BIT(4 * sample + pixel);
    }
    return coverage;
}

static void
write_target(struct eu_thread *thread, const struct eu_message *message)
{
    struct gpu *gpu = thread->gpu;
    struct pixel_batch *batch = thread->dispatch->pixels;
    uint32_t descriptor = message->descriptor;
    enum isa_rt_kind kind = isa_desc_get(descriptor, ISA_DESC_RT_KIND);

    /* This header has two registers: copies of g0 and g1. */
    const uint32_t *header = message->header, *subspans = header ? message->data[0] : NULL;
    const eu_register *data = message->data + !!header;
    struct payload payload = lay_out(&gpu->state, header, kind);

    if (thread->stage != GPU_PS || kind > ISA_RT_SIMD8 || message->length != payload.length + !!header) {
        gpu_report(gpu, "message",
                   "render target write 0x%08x does not fit the state, which asks for %u data registers", descriptor,
                   payload.length);
        return;
    }

    unsigned group = isa_desc_get(descriptor, ISA_DESC_RT_SLOT_GROUP) * 4, skipped = kind == ISA_RT_DUAL_HIGH ? 2 : 0;
    struct pixel_target *target =
        pixel_target(thread->dispatch->backend, isa_desc_get(descriptor, ISA_DESC_SURFACE), header ? header[2] & 7 : 0);

    if (unlikely(payload.second < 0 && (target->uses_second || hw_unpack_ps(gpu->state.ps).dual_source)))
        gpu_report(gpu, "W28", "blending is set up for two sources, but the write has one");

    for (unsigned i = 0; i < 2 * payload.plane_size && group + skipped + i < batch->count; i++) {
        unsigned slot = skipped + i;
        const struct pixel_quad *quad = &batch->quads[group + slot];
        struct pixel_output out;

        out.coverage = header ? (subspans[7] >> 4 * slot & 0xf) * 0x11111111 : ~0u;
        if (header && subspans[2 + slot] != (quad->x | (uint32_t)quad->y << 16))
            gpu_report(gpu, "message", "a render target write's header is no copy of g1");
        if (unlikely(quad->coverage & ~out.coverage) && !thread->dispatch->backend->wm.kills)
            gpu_report(gpu, "W29", "a render target write discards pixels, but Kills Pixel is off");
        if (payload.sample_mask >= 0)
            out.coverage &= shader_coverage(&data[payload.sample_mask][2 * slot]);

#pragma GCC unroll 4
        for (unsigned c = 0; c < 4; c++) {
            out.color[c] = kind == ISA_RT_REPLICATED ? (float4)splat_int(data[payload.color][c])
                                                     : plane(data, payload.color + c * payload.plane_size, i);
            out.second[c] = payload.second >= 0 ? plane(data, payload.second + c, i) : (float4)splat_int(GPU_POISON);
        }
        out.first_alpha = payload.alpha >= 0 ? plane(data, payload.alpha, i) : out.color[3];
        out.depth = payload.depth >= 0 ? plane(data, payload.depth, i) : splat(0);
        pixel_write(thread->dispatch->backend, target, batch, group + slot, &out);
    }
}

void
eu_render_message(struct eu_thread *thread, const struct eu_message *message)
{
    switch (isa_desc_get(message->descriptor, ISA_DESC_PORT_TYPE)) {
    case ISA_RENDER_RT_WRITE: write_target(thread, message); break;
    case ISA_RENDER_TYPED_READ:
    case ISA_RENDER_TYPED_ATOMIC:
    case ISA_RENDER_TYPED_WRITE: port_typed_message(thread, message); break;
    case ISA_RENDER_FENCE: break;
    default:
        gpu_report(thread->gpu, "message", "descriptor 0x%08x is no message of the render cache", message->descriptor);
    }
}
