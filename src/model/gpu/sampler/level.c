/* Texel addresses, wrapping, borders, the shadow comparison and the filter within a level [SNB 4.1 §2.3, §2.4]. */
#include "model/gpu/sampler/level.h"
#include "model/gpu/sampler/cube.h"

enum { FRACTION_BITS = 8 }; /* of a filter's weights */

/* The two texels along one axis, and the weight of the second. */
struct axis {
    int4 texel[2], on_border[2];
    float4 weight;
};

struct footprint {
    int4 width, height, origin_x, origin_y, level;
    struct axis x, y;
    bool seamless;
};

static ALWAYS_INLINE int4
modulo(int4 value, int4 size)
{
    if (bits_of((size & (size - 1)) == 0) == 0xf)
        return value & (size - 1);
    return value - truncate4(floor4((to_float(value) + 0.5f) / to_float(size))) * size;
}

static ALWAYS_INLINE void
wrap(struct axis *axis, unsigned i, enum hw_wrap mode, int4 size)
{
    int4 texel = axis->texel[i];

    axis->on_border[i] = splat_int(0);
    switch (mode) {
    case HW_WRAP_REPEAT: axis->texel[i] = modulo(texel, size); return;
    case HW_WRAP_MIRROR:
        texel = modulo(texel, size * 2);
        axis->texel[i] = min_int(texel, size * 2 - 1 - texel);
        return;
    case HW_WRAP_CUBE: axis->texel[i] = min_int(max_int(texel, splat_int(-1)), size); return;
    case HW_WRAP_MIRROR_ONCE: texel ^= texel >> 31; break;
    case HW_WRAP_BORDER: axis->on_border[i] = (texel < 0) | (texel >= size); break;
    default: break;
    }
    axis->texel[i] = min_int(max_int(texel, splat_int(0)), size - 1);
}

static ALWAYS_INLINE struct axis
find_axis(const struct sample_request *request, const struct sample_point *point, unsigned index, int4 size,
          enum hw_wrap mode)
{
    float4 position = point->coordinates[index];
    int4 offset = (int4)request->parameters[SAMPLE_OFFSET_U + index];
    struct axis axis;

    if (likely(!request->sampler->state.unnormalized))
        position *= to_float(size);
    position = clamp4(position, -0x1p21f, 0x1p21f);

    int4 fixed = round4(position * (float)BIT(FRACTION_BITS)) - (int)BIT(FRACTION_BITS - 1);
    int4 nearest = truncate4(floor4(position));

    if (mode == HW_WRAP_CUBE)
        nearest = min_int(nearest, size - 1);
    axis.texel[0] = select_int(point->linear, fixed >> FRACTION_BITS, nearest) + offset;
    axis.texel[1] = axis.texel[0] - point->linear;
    axis.weight = to_float(fixed & (int)BIT_MASK(FRACTION_BITS) & point->linear) * (1.0f / BIT(FRACTION_BITS));
    wrap(&axis, 0, mode, size);
    if (bits_of(point->linear)) {
        wrap(&axis, 1, mode, size);
    } else {
        axis.texel[1] = axis.texel[0];
        axis.on_border[1] = axis.on_border[0];
    }
    return axis;
}

static ALWAYS_INLINE void
find_footprint(const struct sample_request *request, const struct sample_point *point, int4 level,
               struct footprint *out)
{
    const struct surface *surface = request->surface;
    const struct hw_sampler_state *state = &request->sampler->state;
    int4 table[4];
    enum hw_wrap wrap_s = state->wrap_s, wrap_t = state->wrap_t;

    surface_levels(surface, level, table);
    out->seamless = surface->type == HW_SURFACE_CUBE && (wrap_s == HW_WRAP_CUBE || state->cube_override);
    if (out->seamless) {
        wrap_s = wrap_t = HW_WRAP_CUBE;
    } else {
        wrap_s = wrap_s == HW_WRAP_CUBE ? HW_WRAP_CLAMP : wrap_s;
        wrap_t = wrap_t == HW_WRAP_CUBE ? HW_WRAP_CLAMP : wrap_t;
    }
    out->level = level;
    out->width = table[0];
    out->height = table[1];
    out->origin_x = table[2];
    out->origin_y = table[3];
    out->x = find_axis(request, point, 0, out->width, wrap_s);
    out->y = find_axis(request, point, 1, out->height, wrap_t);
}

/* A channel that the format lacks keeps its constant on the border too. */
static void
apply_border(const struct sample_request *request, int4 on_border, float4 rgba[4])
{
    const struct format_desc *format = request->surface->codec.format;

    for (unsigned c = 0; c < 4; c++) {
        float4 border = (float4)splat_int(request->sampler->border[c]);

        if (format->type == FORMAT_UNORM || format->type == FORMAT_SNORM)
            border = clamp4(border, format->type == FORMAT_UNORM ? 0 : -1, 1);
        if (format->swizzle[c] < 4)
            rgba[c] = select4(on_border, border, rgba[c]);
    }
}

/* The shadow function says when the result is 0, with the texel on the left. */
static void
apply_comparison(const struct sample_request *request, float4 rgba[4])
{
    float4 reference = request->parameters[SAMPLE_REFERENCE];

    if (request->surface->codec.format->type == FORMAT_UNORM)
        reference = clamp4(reference, 0, 1);
    int4 dark = compare4(request->sampler->state.shadow_compare, rgba[0], reference);
    rgba[0] = rgba[1] = rgba[2] = rgba[3] = (float4)((int4)splat(1) & ~dark);
}

static ALWAYS_INLINE void
finish_texel(const struct sample_request *request, int4 on_border, float4 rgba[4])
{
    if (unlikely(bits_of(on_border)))
        apply_border(request, on_border, rgba);
    if (unlikely(request->flags & SAMPLE_COMPARE))
        apply_comparison(request, rgba);
}

static ALWAYS_INLINE void
layer_origin(const struct surface *surface, const struct footprint *footprint, int4 layer, int4 *x, int4 *y)
{
    *x = footprint->origin_x;
    *y = footprint->origin_y + layer * (int32_t)(surface->layout.layer_rows * surface->samples);

    for (unsigned i = 0; unlikely(surface->type == HW_SURFACE_3D) && i < 4; i++) {
        struct hw_point origin = surface_origin(surface, footprint->level[i], layer[i], 0);

        (*x)[i] = origin.x;
        (*y)[i] = origin.y;
    }
}

static void
read_texel(const struct sample_request *request, const struct footprint *footprint, int4 x, int4 y, int4 layer,
           int4 on_border, float4 rgba[4])
{
    const struct surface *surface = request->surface;
    int4 origin_x, origin_y;

    layer_origin(surface, footprint, layer, &origin_x, &origin_y);
    if (surface->codec.format->block_width > 1) {
        sample_blocks(surface, origin_x, origin_y, x, y, request->wanted, rgba);
    } else {
        uint4 at = image_offsets(&surface->image, origin_x + x, origin_y + y, request->wanted);

        image_count(&surface->image, at, bits_of(request->wanted), TRAFFIC_READ);
        image_look_ahead(surface->image.data + at[0]);
        codec_read(&surface->codec, &surface->image, at, rgba);
    }
    finish_texel(request, on_border, rgba);
}

/* A cube has no texel beyond a corner: the mean of the three that meet there stands for it. */
static void
read_across_edges(const struct sample_request *request, const struct sample_point *point,
                  const struct footprint *footprint, float4 texels[4][4])
{
    int4 size = footprint->width, at_corner[4];
    float4 sum[4] = {};

    for (unsigned i = 0; i < 4; i++) {
        int4 x = footprint->x.texel[i % 2], y = footprint->y.texel[i / 2], face = point->face;

        at_corner[i] = ((x < 0) | (x >= size)) & ((y < 0) | (y >= size));
        cube_cross_edge(&face, &x, &y, size);
        read_texel(request, footprint, x, min_int(y, footprint->height - 1), point->layer + face, splat_int(0),
                   texels[i]);
        for (unsigned c = 0; c < 4; c++)
            sum[c] += (float4)((int4)texels[i][c] & ~at_corner[i]);
    }
    for (unsigned i = 0; i < 4 && !request->surface->codec.is_integer; i++) {
        for (unsigned c = 0; c < 4; c++)
            texels[i][c] = select4(at_corner[i], sum[c] / 3.0f, texels[i][c]);
    }
}

static ALWAYS_INLINE bool
crosses_edge(const struct footprint *footprint)
{
    const struct axis *x = &footprint->x, *y = &footprint->y;

    return unlikely(footprint->seamless) &&
           bits_of((x->texel[0] < 0) | (y->texel[0] < 0) | (x->texel[1] < 0) | (y->texel[1] < 0) |
                   (x->texel[1] >= footprint->width) | (y->texel[1] >= footprint->height));
}

static ALWAYS_INLINE void
square_offsets(const struct sample_request *request, const struct footprint *footprint, int4 layer, uint4 at[4])
{
    const struct image *image = &request->surface->image;
    const struct axis *x = &footprint->x, *y = &footprint->y;
    int4 origin_x, origin_y;

    layer_origin(request->surface, footprint, layer, &origin_x, &origin_y);
    int4 columns[2] = { image_columns(image, origin_x + x->texel[0]), image_columns(image, origin_x + x->texel[1]) };
    int4 rows[2] = { image_rows(image, origin_y + y->texel[0]), image_rows(image, origin_y + y->texel[1]) };

#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        at[i] = image_combine(image, columns[i % 2], rows[i / 2], request->wanted);
    for (unsigned i = 0; unlikely(image->stream.traffic) && i < 4; i++)
        image_touch(image, at[i], bits_of(request->wanted), TRAFFIC_READ);
}

static ALWAYS_INLINE void
read_square(const struct sample_request *request, const struct sample_point *point, const struct footprint *footprint,
            int4 layer, int4 layer_on_border, float4 texels[4][4])
{
    const struct surface *surface = request->surface;
    const struct axis *x = &footprint->x, *y = &footprint->y;

    if (crosses_edge(footprint)) {
        read_across_edges(request, point, footprint, texels);
        return;
    }
    if (unlikely(surface->codec.format->block_width > 1)) {
        for (unsigned i = 0; i < 4; i++)
            read_texel(request, footprint, x->texel[i % 2], y->texel[i / 2], layer,
                       x->on_border[i % 2] | y->on_border[i / 2] | layer_on_border, texels[i]);
        return;
    }

    uint4 at[4];

    square_offsets(request, footprint, layer, at);
    for (unsigned i = 0; i < 4; i++) {
        codec_read(&surface->codec, &surface->image, at[i], texels[i]);
        finish_texel(request, x->on_border[i % 2] | y->on_border[i / 2] | layer_on_border, texels[i]);
    }
}

/* The commonest filter weighs the stored codes and converts once. For 8-bit channels the sum is exact. */
static ALWAYS_INLINE void
filter_codes(const struct sample_request *request, const struct footprint *footprint, int4 layer, float4 rgba[4])
{
    const struct surface *surface = request->surface;
    float4 across = footprint->x.weight, down = footprint->y.weight;
    uint4 at[4];
    int4 texels[4];

    square_offsets(request, footprint, layer, at);
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        texels[i] = image_gather(&surface->image, at[i]);
#pragma GCC unroll 4
    for (unsigned c = 0; c < 4; c++) {
        const struct codec_component *component = &surface->codec.components[c];
        float4 codes[4];

        rgba[c] = component->constant;
        if (!component->mask)
            continue;
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++)
            codes[i] = to_float(codec_extract(component, texels[i]));

        float4 upper = codes[0] + (codes[1] - codes[0]) * across, lower = codes[2] + (codes[3] - codes[2]) * across;
        rgba[c] = (upper + (lower - upper) * down) / component->most;
    }
}

static NOINLINE void
filter_texels(const struct sample_request *request, const struct sample_point *point, const struct footprint *footprint,
              int4 layer, int4 layer_on_border, float4 rgba[4])
{
    float4 texels[4][4];

    read_square(request, point, footprint, layer, layer_on_border, texels);
    mix_colors(texels[0], texels[0], texels[1], footprint->x.weight);
    mix_colors(texels[2], texels[2], texels[3], footprint->x.weight);
    mix_colors(rgba, texels[0], texels[2], footprint->y.weight);
}

static ALWAYS_INLINE void
filter_layer(const struct sample_request *request, const struct sample_point *point, const struct footprint *footprint,
             int4 layer, int4 layer_on_border, float4 rgba[4])
{
    const struct axis *x = &footprint->x, *y = &footprint->y;
    int4 on_border = x->on_border[0] | y->on_border[0] | x->on_border[1] | y->on_border[1] | layer_on_border;

    if (!bits_of(point->linear) && !footprint->seamless)
        read_texel(request, footprint, x->texel[0], y->texel[0], layer, on_border, rgba);
    else if (request->surface->codec.packed && !(request->flags & SAMPLE_COMPARE) && !bits_of(on_border) &&
             !crosses_edge(footprint))
        filter_codes(request, footprint, layer, rgba);
    else
        filter_texels(request, point, footprint, layer, layer_on_border, rgba);
}

static NOINLINE void
filter_volume(const struct sample_request *request, const struct sample_point *point, const struct footprint *footprint,
              float4 rgba[4])
{
    const struct surface *surface = request->surface;
    enum hw_wrap mode = request->sampler->state.wrap_r;
    int4 depth = max_int(splat_int(surface->layers) >> (footprint->level + (int)surface->first_level), splat_int(1));
    struct axis z = find_axis(request, point, 2, depth, mode == HW_WRAP_CUBE ? HW_WRAP_CLAMP : mode);
    float4 behind[4];

    unsigned slices = bits_of(z.weight != 0) ? 2 : 1;

    for (unsigned i = 0; i < slices; i++)
        filter_layer(request, point, footprint, z.texel[i], z.on_border[i], i ? behind : rgba);
    if (slices > 1)
        mix_colors(rgba, rgba, behind, z.weight);
}

void
level_filter(const struct sample_request *request, const struct sample_point *point, int4 level, float4 rgba[4])
{
    struct footprint footprint;

    find_footprint(request, point, level, &footprint);
    if (unlikely(request->surface->type == HW_SURFACE_3D))
        filter_volume(request, point, &footprint, rgba);
    else
        filter_layer(request, point, &footprint, point->layer + point->face, splat_int(0), rgba);
}

void
level_gather(const struct sample_request *request, const struct sample_point *point, int4 level, float4 texels[4][4])
{
    struct footprint footprint;

    find_footprint(request, point, level, &footprint);
    read_square(request, point, &footprint, point->layer + point->face, splat_int(0), texels);
}
