/* Typed reads, writes and atomics: eight lanes address the texels of an image through the render cache.
 *
 * The payload is a header with a pixel mask, then as many of U, V, R and the level as the length leaves, then data.
 */
#include "hw/surface_format.h"
#include "model/gpu/eu/port.h"

struct texels {
    const struct surface *surface;
    uint32_t enables, inside; /* lanes */
    uint4 offsets[2];
};

static uint4
quad_of(const eu_register plane, unsigned quad)
{
    return (uint4)load4(plane + 4 * quad);
}

/* Clears the lanes of `inside` whose texel is outside the surface. */
static uint4
texel_offsets(const struct surface *surface, const uint4 address[3], int4 *inside)
{
    if (surface->type == HW_SURFACE_BUFFER) {
        *inside &= address[0] < surface->elements;
        return image_combine(&surface->image, (int4)(address[0] * surface->image.pitch), splat_int(0), *inside);
    }

    bool is_1d = surface->type == HW_SURFACE_1D;
    uint4 x = address[0], y = is_1d ? (uint4){} : address[1], layer = address[is_1d ? 1 : 2];
    uint4 size = (uint4)surface->level_table[0];

    *inside &= (x < size[0]) & (y < size[1]) & (layer < surface->layers);
    for (unsigned i = 0; i < 4; i++) {
        struct hw_point origin = surface_origin(surface, 0, layer[i], 0);

        x[i] += origin.x;
        y[i] += origin.y;
    }
    return image_offsets(&surface->image, (int4)x, (int4)y, *inside);
}

static void
find_texels(struct texels *texels, const struct eu_message *message, unsigned coordinates)
{
    for (unsigned quad = 0; quad < 2 && texels->surface->type != HW_SURFACE_NULL; quad++) {
        uint4 address[3] = {};
        int4 inside = lanes_of(texels->enables >> 4 * quad);

        for (unsigned i = 0; i < MIN(coordinates, 3); i++)
            address[i] = quad_of(message->data[i], quad);
        texels->offsets[quad] = texel_offsets(texels->surface, address, &inside);
        texels->inside |= bits_of(inside) << 4 * quad;
    }
}

static uint32_t
offset_of(const struct texels *texels, unsigned lane)
{
    return texels->offsets[lane / 4][lane % 4];
}

/* The chip converts nothing: it reads the dword that starts at the texel, so narrow ones come with junk above. */
static void
read_texels(struct gpu *gpu, const struct texels *texels, const struct eu_message *message, unsigned channels)
{
    const struct surface *surface = texels->surface;

    foreach_bit (lane, texels->enables) {
        uint32_t offset = offset_of(texels, lane), color[4] = { 0 };
        unsigned plane = 0;

        if (texels->inside & BIT(lane)) {
            color[0] = GPU_POISON;
            color[3] = surface->codec.is_integer ? 1 : float_bits(1);
            if (surface->image.bytes == 4)
                color[0] = port_read(gpu, surface->state.address + offset, surface->image.data + offset);
            else
                memcpy(color, surface->image.data + offset, MIN(surface->image.bytes, 4));
        }
        foreach_bit (channel, channels)
            message->response[plane++][lane] = color[channel];
    }
}

static bool
is_one_dword(const struct surface *surface)
{
    return surface->codec.format->channels == 1 && surface->image.bytes == 4;
}

static void
write_texels(struct gpu *gpu, const struct texels *texels, const eu_register *data, unsigned channels)
{
    const struct surface *surface = texels->surface;

    if (is_one_dword(surface)) {
        foreach_bit (lane, channels & 1 ? texels->inside : 0)
            port_write(gpu, surface->state.address + offset_of(texels, lane),
                       surface->image.data + offset_of(texels, lane), data[0][lane]);
        return;
    }
    for (unsigned quad = 0; quad < 2; quad++) {
        float4 color[4] = {};
        unsigned plane = 0;

        foreach_bit (channel, channels)
            color[channel] = (float4)quad_of(data[plane++], quad);
        codec_write(&surface->codec, &surface->image, texels->offsets[quad], color, texels->inside >> 4 * quad & 0xf,
                    channels);
    }
}

static void
exchange_texels(struct gpu *gpu, const struct texels *texels, const struct eu_message *message, const eu_register *data)
{
    const struct surface *surface = texels->surface;
    enum isa_atomic op = isa_desc_get(message->descriptor, ISA_DESC_ATOMIC_OP);

    foreach_bit (lane, texels->enables) {
        uint32_t offset = offset_of(texels, lane), operands[2] = { 0 }, result = 0;

        for (unsigned i = 0; i < port_atomic_operands(op); i++)
            operands[i] = data[i][lane];
        if (texels->inside & BIT(lane))
            result = port_atomic(gpu, surface->state.address + offset, surface->image.data + offset, op, operands);
        if (isa_desc_get(message->descriptor, ISA_DESC_ATOMIC_RETURNS))
            message->response[0][lane] = result;
    }
}

static bool
suits_message(struct gpu *gpu, const struct surface *surface, enum isa_render_type type)
{
    if (surface->type == HW_SURFACE_NULL) {
        if (type == ISA_RENDER_TYPED_ATOMIC)
            gpu_report(gpu, "W53", "a typed atomic addresses a null surface");
        return true;
    }

    const struct format_desc *format = surface->codec.format;
    bool is_narrow_uint = format->channels == 1 && format->type == FORMAT_UINT;

    if (surface->state.format == HW_FORMAT_RAW)
        gpu_report(gpu, "W53", "a typed message addresses a RAW surface");
    else if (surface->state.mcs || surface->samples > 1)
        gpu_report(gpu, "W56", "a typed message addresses a surface with an MCS or with samples");
    else if (type == ISA_RENDER_TYPED_WRITE || is_one_dword(surface) ||
             (type == ISA_RENDER_TYPED_READ && is_narrow_uint))
        return true;
    else
        gpu_report(gpu, "surface", "typed reads and atomics cannot take format 0x%x", surface->state.format);
    return false;
}

void
port_typed_message(struct eu_thread *thread, const struct eu_message *message)
{
    uint32_t descriptor = message->descriptor;
    enum isa_render_type type = isa_desc_get(descriptor, ISA_DESC_PORT_TYPE);
    bool atomic = type == ISA_RENDER_TYPED_ATOMIC, reads = type == ISA_RENDER_TYPED_READ;
    bool upper = isa_desc_get(descriptor, atomic ? ISA_DESC_ATOMIC_UPPER_LANES : ISA_DESC_TYPED_UPPER_LANES);
    unsigned channels = isa_desc_get(descriptor, ISA_DESC_CHANNEL_DISABLES) ^ 0xf, planes = count_bits(channels);
    unsigned data = atomic ? port_atomic_operands(isa_desc_get(descriptor, ISA_DESC_ATOMIC_OP)) : reads ? 0 : planes;
    unsigned response = atomic ? isa_desc_get(descriptor, ISA_DESC_ATOMIC_RETURNS) : reads ? planes : 0;

    if (!message->header || message->inst->exec_size > 8 || upper != (message->inst->group / 8 & 1)) {
        gpu_report(thread->gpu, "message", "a typed message needs a header, and eight lanes that its descriptor names");
        return;
    }

    struct texels texels = { .enables = message->enables & message->header[7] >> 8 * upper & 0xff };
    if (!port_has_registers(thread, message, 1 + data, response) || !texels.enables)
        return;
    texels.surface = port_surface(thread, message, GPU_PATH_TYPED, !reads);
    if (!suits_message(thread->gpu, texels.surface, type))
        return;
    if (!reads)
        port_check_writers(thread, message, texels.enables);
    find_texels(&texels, message, message->length - data);
    if (thread->gpu->options.unbounded && texels.enables & ~texels.inside)
        gpu_report(thread->gpu, "address", "a typed message reaches outside its surface");
    for (unsigned quad = 0; quad < 2 && texels.inside; quad++)
        image_count(&texels.surface->image, texels.offsets[quad], texels.inside >> 4 * quad,
                    atomic  ? TRAFFIC_MODIFY
                    : reads ? TRAFFIC_READ
                            : TRAFFIC_WRITE);
    if (reads)
        read_texels(thread->gpu, &texels, message, channels);
    else if (atomic)
        exchange_texels(thread->gpu, &texels, message, message->data + message->length - data);
    else if (texels.inside)
        write_texels(thread->gpu, &texels, message->data + message->length - data, channels);
}
