/* From a binding table index to a surface's memory, layout and format. */
#include "model/gpu/sampler/surface.h"
#include "hw/surface_format.h"

static enum ivy_format
find_format(struct gpu *gpu, const struct hw_surface_state *state, enum gpu_path path)
{
    enum ivy_format format = hw_format_from_number(state->format);

    if (state->format == HW_FORMAT_RG32_GATHER)
        return IVY_FORMAT_R32G32_FLOAT;
    if (state->format == HW_FORMAT_RAW && state->type == HW_SURFACE_BUFFER)
        return IVY_FORMAT_R8_UINT;

    unsigned use = path == GPU_PATH_SAMPLER ? HW_CAN_SAMPLE : path == GPU_PATH_RENDER ? HW_CAN_RENDER : 0;
    if (format == IVY_FORMAT_NONE || !hw_format_can(format, use))
        gpu_report(gpu, "surface", "the chip cannot %s format 0x%x", path == GPU_PATH_RENDER ? "render to" : "read",
                   state->format);
    return path == GPU_PATH_RENDER && format_is_compressed(format) ? IVY_FORMAT_NONE : format;
}

static enum hw_tiling
tiling_of(const struct hw_surface_state *state)
{
    return !state->tiled ? HW_TILING_LINEAR : state->y_major ? HW_TILING_Y : HW_TILING_X;
}

static enum traffic_client
client_of(const struct hw_surface_state *state, enum gpu_path path)
{
    static const enum traffic_client clients[GPU_PATHS] = {
        [GPU_PATH_SAMPLER] = TRAFFIC_SAMPLER, [GPU_PATH_CONSTANT] = TRAFFIC_CONSTANTS,
        [GPU_PATH_RENDER] = TRAFFIC_COLOR,    [GPU_PATH_TYPED] = TRAFFIC_TYPED,
        [GPU_PATH_DATA] = TRAFFIC_UNTYPED,
    };

    return path == GPU_PATH_SAMPLER && state->type == HW_SURFACE_BUFFER ? TRAFFIC_SAMPLED_BUFFER : clients[path];
}

static void
lay_out(struct surface *surface, enum gpu_path path)
{
    const struct hw_surface_state *state = &surface->state;
    unsigned block = surface->codec.format->block_width;
    bool is_3d = state->type == HW_SURFACE_3D, sampled = path == GPU_PATH_SAMPLER,
         target = !sampled && path != GPU_PATH_TYPED;

    /* The field that counts a texture's levels names a render target's one. */
    surface->first_level = MIN(target ? state->mip_count : state->min_level, HW_MAX_LEVELS - 1);
    surface->levels = sampled ? MIN(state->mip_count + 1, HW_MAX_LEVELS - surface->first_level) : 1;
    surface->first_layer = sampled && is_3d ? 0 : state->first_layer;
    surface->layers =
        target || (is_3d && !sampled) ? state->view_layers : state->depth * (state->type == HW_SURFACE_CUBE ? 6 : 1);

    struct hw_shape shape = {
        .width = state->width,
        .height = state->height,
        .depth = is_3d ? state->depth : surface->first_layer + surface->layers,
        .levels = surface->first_level + surface->levels,
        .samples = surface->samples,
        .block_bytes = surface->codec.format->bytes,
        .block_width = block,
        .block_height = block,
        .align_x = block > 1 ? block : 4 << state->halign_8,
        .align_y = block > 1 ? block : 2 << (state->valign_4 & 1),
        .is_3d = is_3d,
        .compact_layers = state->compact_layers,
        .interleaved = state->interleaved,
        .tiling = tiling_of(state),
    };
    hw_layout_init(&surface->layout, &shape);
    surface->layout.pitch = state->pitch;

    for (unsigned i = 0; i < surface->levels; i++) {
        unsigned level = surface->first_level + i;

        surface->layout.origin[level].x += state->x_offset_4 * 4 / block;
        surface->layout.origin[level].y += state->y_offset_2 * 2 / block;

        struct hw_point at = surface_origin(surface, i, 0, 0);
        surface->level_table[i] = (int4){ minify(state->width, level), minify(state->height, level), at.x, at.y };
    }
}

static void
attach_mcs(struct surface *surface, struct gpu *gpu, enum gpu_path path)
{
    const struct hw_surface_state *state = &surface->state;
    unsigned bytes = surface->codec.format->bytes;

    if (surface->samples == 1 && (!state->tiled || bytes < 4 || bytes > 16 || !is_power_of_two(bytes))) {
        gpu_report(gpu, "surface", "a single-sampled MCS needs a tiled surface of 32, 64 or 128 bits a pixel");
        return;
    }
    hw_mcs_layout(&surface->mcs_layout, &surface->layout.shape);
    image_init(&surface->mcs, gpu, state->mcs_address, state->mcs_pitch_tiles * hw_tile_width(HW_TILING_Y),
               surface->samples == 8 ? 4 : 1, HW_TILING_Y, "an MCS");
    surface->mcs.stream =
        traffic_stream(gpu, path == GPU_PATH_SAMPLER ? TRAFFIC_SAMPLER : TRAFFIC_MCS, state->mcs_address, state->mocs);

    for (unsigned c = 0; c < 4; c++) {
        bool one = state->clear_color >> (3 - c) & 1;
        surface->clear_color[c] = surface->codec.is_integer ? (float4)splat_int(one) : splat(one);
    }
    if (surface->samples > 1 || surface->codec.format->block_width > 1)
        return;

    struct hw_point block = hw_fast_clear_block(tiling_of(state), bytes);
    struct image row = { .data = (uint8_t *)&surface->clear_bytes, .bytes = bytes };

    surface->block_shift = (struct hw_point){ log2_floor(block.x), log2_floor(block.y) };
    codec_write(&surface->codec, &row, (uint4){ 0, 1, 2, 3 } * bytes % 16, surface->clear_color, 0xf, 0xf);
}

void
surface_init(struct surface *surface, struct gpu *gpu, enum gpu_stage stage, unsigned index, enum gpu_path path)
{
    uint32_t base = gpu->state.surface_base, table = gpu->state.binding_table[stage][1] & 0xffe0;
    uint32_t entry = *gpu_structure(gpu, base + table + index * 4, 4, "a binding table");
    const struct hw_surface_state *state = &surface->state;

    surface->state = hw_unpack_surface_state(gpu_structure(gpu, base + (entry & ~31u), 32, "a SURFACE_STATE"));
    surface->type = HW_SURFACE_NULL;
    surface->mcs.data = NULL;
    surface->block_shift = (struct hw_point){};
    surface->samples = state->samples_log2 == 3 ? 8 : state->samples_log2 == 2 ? 4 : 1;
    surface->elements = 0;
    surface->written = false;
    if (state->type > HW_SURFACE_BUFFER)
        return;

    enum ivy_format format = find_format(gpu, state, path);
    if (format == IVY_FORMAT_NONE)
        return;
    codec_init(&surface->codec, format);
    if (!image_init(&surface->image, gpu, state->address, state->pitch, surface->codec.format->bytes, tiling_of(state),
                    "a surface"))
        return;
    surface->image.stream = traffic_stream(gpu, client_of(state, path), state->address, state->mocs);

    uint64_t size;
    if (state->type == HW_SURFACE_BUFFER) {
        surface->elements = hw_buffer_elements(state);
        size = (uint64_t)surface->elements * state->pitch;
    } else {
        lay_out(surface, path);
        size = hw_layout_bytes(&surface->layout);
        if (state->mcs)
            attach_mcs(surface, gpu, path);
    }
    surface->type = state->type;

    bool rendered = path == GPU_PATH_RENDER;
    surface->size = size = MIN(size, surface->image.last + surface->image.bytes);
    if (path == GPU_PATH_SAMPLER)
        surface->image.data = gpu_sample(gpu, state->address, size, state->format) ?: surface->image.data;
    else
        gpu_use(gpu, state->address, size, path, rendered, rendered ? 1 + (state->format << 1 | state->mcs) : 0);
}
