/* The messages that use no sampler: texels by integer address, and a surface's size. */
#include "model/gpu/sampler/sampler.h"

void
sample_blocks(const struct surface *surface, int4 origin_x, int4 origin_y, int4 x, int4 y, int4 wanted, float4 rgba[4])
{
    uint4 at = image_offsets(&surface->image, origin_x + (x >> 2), origin_y + (y >> 2), wanted);

    image_count(&surface->image, at, bits_of(wanted), TRAFFIC_READ);
    for (unsigned i = 0; i < 4; i++)
        format_decode_texel(surface->codec.format, (float *)&rgba[i], surface->image.data + at[i], x[i] & 3, y[i] & 3);
    transpose4(rgba);
}

static uint4
integer(const struct sample_request *request, enum sample_parameter parameter)
{
    return (uint4)request->parameters[parameter];
}

struct address {
    uint4 x, y, layer, level;
    int4 inside, table[4];
};

static ALWAYS_INLINE struct address
texel_address(const struct sample_request *request)
{
    const struct surface *surface = request->surface;
    struct address at = {
        .x = integer(request, SAMPLE_U) + integer(request, SAMPLE_OFFSET_U),
        .level = integer(request, SAMPLE_LOD),
    };

    if (surface->type != HW_SURFACE_1D)
        at.y = integer(request, SAMPLE_V) + integer(request, SAMPLE_OFFSET_V);
    if (surface->type == HW_SURFACE_3D)
        at.layer = integer(request, SAMPLE_R) + integer(request, SAMPLE_OFFSET_R);
    else if (surface->state.array || surface->type == HW_SURFACE_CUBE)
        at.layer = integer(request, surface->type == HW_SURFACE_1D ? SAMPLE_V : SAMPLE_R);

    at.inside = request->wanted & (at.level < surface->levels);
    at.level &= (uint4)at.inside;
    surface_levels(surface, (int4)at.level, at.table);

    uint4 layers = (uint4)splat_int(surface->layers);
    if (surface->type == HW_SURFACE_3D)
        layers = (uint4)max_int((int4)(layers >> (at.level + surface->first_level)), splat_int(1));
    at.inside &= (at.x < (uint4)at.table[0]) & (at.y < (uint4)at.table[1]) & (at.layer < layers);
    at.x &= (uint4)at.inside;
    at.y &= (uint4)at.inside;
    at.layer &= (uint4)at.inside;
    return at;
}

/* A texel outside the surface is zero, but for an alpha that the format lacks. */
static void
zero_outside(const struct surface *surface, int4 inside, float4 rgba[4])
{
    for (unsigned c = 0; c < 4; c++) {
        if (c < 3 || surface->codec.format->swizzle[3] != FORMAT_ONE)
            rgba[c] = (float4)((int4)rgba[c] & inside);
    }
}

static void
load_planes(const struct surface *surface, const struct address *at, uint4 plane, float4 rgba[4])
{
    int4 x = (int4)at->x, y = (int4)at->y, origin_x = at->table[2];
    int4 origin_y = at->table[3] + (int4)((at->layer * surface->samples + plane) * surface->layout.layer_rows);
    bool interleaved = surface->state.interleaved;

    for (unsigned i = 0; (interleaved || surface->type == HW_SURFACE_3D) && i < 4; i++) {
        struct hw_point origin = surface_origin(surface, at->level[i], at->layer[i], interleaved ? 0 : plane[i]);
        struct hw_point texel = hw_interleave_sample(x[i], y[i], plane[i], interleaved ? surface->samples : 1);

        origin_x[i] = origin.x;
        origin_y[i] = origin.y;
        x[i] = texel.x;
        y[i] = texel.y;
    }
    if (surface->codec.format->block_width > 1) {
        sample_blocks(surface, origin_x, origin_y, x, y, at->inside, rgba);
    } else {
        uint4 offsets = image_offsets(&surface->image, origin_x + x, origin_y + y, at->inside);

        image_count(&surface->image, offsets, bits_of(at->inside), TRAFFIC_READ);
        codec_read(&surface->codec, &surface->image, offsets, rgba);
    }
    zero_outside(surface, at->inside, rgba);
}

static void
load_element(const struct sample_request *request, float4 rgba[4])
{
    const struct surface *surface = request->surface;
    uint4 index = integer(request, SAMPLE_U);
    int4 inside = request->wanted & (index < surface->elements);
    uint4 at = image_combine(&surface->image, (int4)(index * surface->image.pitch), splat_int(0), inside);

    image_count(&surface->image, at, bits_of(inside), TRAFFIC_READ);
    if (surface->codec.format->block_width > 1)
        memset(rgba, 0, 4 * sizeof *rgba);
    else
        codec_read(&surface->codec, &surface->image, at, rgba);
    zero_outside(surface, inside, rgba);
}

void
sample_load(const struct sample_request *request, float4 rgba[4])
{
    if (request->surface->type == HW_SURFACE_BUFFER) {
        load_element(request, rgba);
    } else {
        struct address at = texel_address(request);
        load_planes(request->surface, &at, (uint4){}, rgba);
    }
}

void
sample_load_plane(const struct sample_request *request, float4 rgba[4])
{
    struct address at = texel_address(request);

    load_planes(request->surface, &at, integer(request, SAMPLE_INDEX) & (request->surface->samples - 1), rgba);
}

void
sample_load_mcs(const struct sample_request *request, float4 rgba[4])
{
    const struct surface *surface = request->surface;
    struct address at = texel_address(request);

    memset(rgba, 0, 4 * sizeof *rgba);
    if (surface->mcs.data && surface->samples > 1) {
        uint4 offsets = mcs_offsets(surface, (int4)at.x, (int4)at.y, (int4)at.layer, at.inside);

        image_count(&surface->mcs, offsets, bits_of(at.inside), TRAFFIC_READ);
        rgba[0] = (float4)(image_gather(&surface->mcs, offsets) & at.inside);
    }
}

void
sample_load_compressed(const struct sample_request *request, float4 rgba[4])
{
    const struct surface *surface = request->surface;
    uint4 plane = integer(request, SAMPLE_INDEX) & (surface->samples - 1), mcs = integer(request, SAMPLE_MCS);
    struct address at = texel_address(request);
    bool compressed = surface->mcs.data && surface->samples > 1;

    for (unsigned i = 0; compressed && i < 4; i++)
        plane[i] = mcs_plane(mcs[i], plane[i], surface->samples);
    load_planes(surface, &at, plane, rgba);

    int4 cleared = at.inside & (mcs == mcs_cleared(surface->samples));
    for (unsigned c = 0; compressed && c < 4; c++)
        rgba[c] = select4(cleared, surface->clear_color[c], rgba[c]);
}

void
sample_size(const struct sample_request *request, float4 rgba[4])
{
    const struct surface *surface = request->surface;

    for (unsigned i = 0; i < 4; i++) {
        uint32_t lod = integer(request, SAMPLE_LOD)[i];
        unsigned level = surface->first_level + lod;
        uint4 size = { surface->elements, 0, 0, surface->levels };

        if (surface->type != HW_SURFACE_BUFFER && lod < surface->levels) {
            uint32_t layers = surface->state.array ? surface->state.depth : 0;

            size[0] = minify(surface->state.width, level);
            size[1] = surface->type == HW_SURFACE_1D ? layers : minify(surface->state.height, level);
            size[2] = surface->type == HW_SURFACE_3D   ? minify(surface->state.depth, level)
                      : surface->type == HW_SURFACE_1D ? 0
                                                       : layers;
        }
        rgba[i] = (float4)size;
    }
    transpose4(rgba);
}

void
sample_count(const struct sample_request *request, float4 rgba[4])
{
    memset(rgba, 0, 4 * sizeof *rgba);
    rgba[0] = (float4)splat_int(request->surface->samples);
}
