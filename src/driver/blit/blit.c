/* Moving pixels on the GPU: blits, copies and mipmaps. Depth, stencil and compressed blocks travel as colour. */
#include <math.h>

#include "driver/context.h"
#include "driver/blit/rect.h"

/* Along one axis, target pixels [low, high) read the source at (pixel + 0.5) x scale + offset. */
struct span {
    int64_t low, high;
    double scale, offset;
};

static struct span
shifted_span(int32_t target, int32_t source, int32_t count)
{
    return (struct span){ target, target + count, 1, source - target };
}

static void
clip_span(struct span *span, double low, double high)
{
    span->low = CLAMP(low, span->low, span->high);
    span->high = CLAMP(high, span->low, span->high);
}

static struct span
scaled_span(double target0, double target1, double source0, double source1, uint32_t target_size, uint32_t source_size)
{
    if (target0 == target1 || source0 == source1)
        return (struct span){ 0 };

    double scale = (source1 - source0) / (target1 - target0);
    struct span span = { MIN(target0, target1), MAX(target0, target1), scale, source0 - target0 * scale };
    double at_start = -span.offset / scale - 0.5, at_end = (source_size - span.offset) / scale - 0.5;

    clip_span(&span, 0, target_size);
    if (scale > 0)
        clip_span(&span, ceil(at_start), ceil(at_end));
    else
        clip_span(&span, floor(at_end) + 1, floor(at_start) + 1);
    return span;
}

static bool
is_plain(struct rect_addressing addressing)
{
    return !addressing.w_tiled && addressing.samples <= 1;
}

/* The smallest rectangle of the target image that holds the pixels. */
static void
cover_pixels(struct rect *rect, const struct span *x, const struct span *y)
{
    struct rect_addressing addressing = rect->key.target;
    struct hw_point low = { x->low, y->low }, high = { x->high, y->high }, origin = rect->uniforms.target_origin;

    if (addressing.samples > 1) {
        low = hw_interleave_sample(low.x & ~1u, low.y & ~1u, 0, addressing.samples);
        high = hw_interleave_sample(ALIGN_UP(high.x, 2), ALIGN_UP(high.y, 2), 0, addressing.samples);
    }
    low = (struct hw_point){ low.x + origin.x, low.y + origin.y };
    high = (struct hw_point){ high.x + origin.x, high.y + origin.y };
    if (addressing.w_tiled) {
        low = (struct hw_point){ (low.x & ~7u) * 2, (low.y & ~3u) / 2 };
        high = (struct hw_point){ ALIGN_UP(high.x, 8) * 2, ALIGN_UP(high.y, 4) / 2 };
    }
    rect->x0 = low.x;
    rect->y0 = low.y;
    rect->x1 = MIN(high.x, HW_MAX_SIZE_2D);
    rect->y1 = MIN(high.y, HW_MAX_SIZE_2D);
}

/* Draws a rectangle whose images are set. For a filtered read the spans are already normalized. */
static void
draw_spans(struct ivy_context *context, struct rect *rect, struct span x, struct span y)
{
    struct rect_uniforms *uniforms = &rect->uniforms;
    const struct span *spans[] = { &x, &y };
    const uint32_t from[] = { uniforms->source_origin.x, uniforms->source_origin.y };
    const uint32_t to[] = { uniforms->target_origin.x, uniforms->target_origin.y };

    cover_pixels(rect, &x, &y);
    if (rect->x0 >= rect->x1 || rect->y0 >= rect->y1)
        return;
    for (unsigned axis = 0; axis < 2; axis++) {
        const struct span *span = spans[axis];

        uniforms->scale[axis] = span->scale;
        uniforms->offset[axis] = span->offset + span->scale * (0.5 - (is_plain(rect->key.target) ? to[axis] : 0)) +
                                 (is_plain(rect->key.source) ? from[axis] : 0);
        uniforms->bounds[axis] = span->low;
        uniforms->bounds[axis + 2] = span->high;
    }

    /* The kernel runs once a pixel, so samples that differ are written in turn. */
    unsigned passes = rect->key.read == READ_SAMPLE && rect->samples > 1 ? rect->samples : 1;
    for (uniforms->sample = 0; uniforms->sample < passes; uniforms->sample++) {
        rect->sample_mask = passes > 1 ? BIT(uniforms->sample) : 0;
        draw_rect(context, rect);
    }
}

static struct rect_addressing
addressing_of(const struct ivy_resource *resource)
{
    return (struct rect_addressing){ resource->layout.shape.tiling == HW_TILING_W, resource->desc.samples };
}

/* The part of a span that one pair of flat images holds, counted from their corners. */
struct window {
    struct span span;
    uint32_t target_corner, source_corner;
};

static int64_t
window_size(const struct span *span, const struct ivy_surface *to, const struct ivy_surface *from)
{
    enum { SLACK = 16 }; /* for the rounding of the corners */
    double by_source = (flat_reach(from->resource) - SLACK) / fabs(span->scale);

    return CLAMP(by_source, 1, flat_reach(to->resource) - SLACK);
}

static struct window
open_window(const struct span *span, int64_t low, int64_t size)
{
    int64_t high = MIN(low + size, span->high);
    double lowest_read = (span->scale > 0 ? low + 0.5 : high - 0.5) * span->scale + span->offset;
    uint32_t target = low & ~7, source = (uint32_t)MAX(lowest_read - 1, 0) & ~7u;

    return (struct window){ { low - target, high - target, span->scale, span->offset + target * span->scale - source },
                            target,
                            source };
}

static bool
spans_all(const struct span *span, uint32_t size)
{
    return span->low == 0 && span->high == size;
}

/* Both are single-sampled colour, or both depth, or both stencil. Equal formats move as bits. */
static void
move_flat(struct ivy_context *context, struct rect rect, const struct ivy_surface *to, const struct ivy_surface *from,
          struct span x, struct span y)
{
    enum ivy_format read = format_for_copying(from->resource->layout.shape.block_bytes), written = read;

    if (format_desc(to->resource->desc.format)->depth_bits != format_desc(from->resource->desc.format)->depth_bits) {
        read = format_for_sampling(from->resource->desc.format);
        written = format_for_sampling(to->resource->desc.format);
        rect.key.packing = written == IVY_FORMAT_R24_UNORM_X8 ? PACK_DEPTH_24 : 0;
        written = rect.key.packing ? IVY_FORMAT_R32_UINT : written;
    }
    resolve(context, from->resource);
    if (!rect.conditional && spans_all(&x, to->resource->desc.width) && spans_all(&y, to->resource->desc.height))
        abandon_picture(context, to);
    before_plain_write(context, to->resource);

    rect.key.read = READ_TEXEL;
    rect.key.source = addressing_of(from->resource);
    rect.key.target = addressing_of(to->resource);

    int64_t width = window_size(&x, to, from), height = window_size(&y, to, from);
    for (int64_t top = y.low; top < y.high; top += height) {
        for (int64_t left = x.low; left < x.high; left += width) {
            struct window across = open_window(&x, left, width), down = open_window(&y, top, height);

            rect.source = flat_image(from, read, (struct hw_point){ across.source_corner, down.source_corner },
                                     &rect.uniforms.source_origin);
            rect.target = flat_image(to, written, (struct hw_point){ across.target_corner, down.target_corner },
                                     &rect.uniforms.target_origin);
            draw_spans(context, &rect, across.span, down.span);
        }
    }
}

static void
normalize_span(struct span *span, uint32_t size)
{
    span->scale /= size;
    span->offset /= size;
}

/* The format in which a colour is drawn, and what the shader must do to it first. */
static enum ivy_format
format_for_blits(enum ivy_format format, uint8_t *packing)
{
    const struct format_desc *desc = format_desc(format);

    if (format_for_rendering(format) || format_is_compressed(format))
        return format_for_rendering(format);
    if (desc->type == FORMAT_SHARED_EXPONENT) {
        *packing = PACK_RGB9_E5;
        return IVY_FORMAT_R32_UINT;
    }
    if (desc->channels > 2 || desc->swizzle[0] != 0 || desc->swizzle[1] != 0)
        return IVY_FORMAT_NONE;

    /* Luminance, with or without alpha. */
    *packing = PACK_ALPHA_AS_GREEN | (desc->srgb ? PACK_SRGB_RED : 0);
    return format_for_rendering(format_array(desc->type, desc->bits[0], desc->channels));
}

/* `slice` is where a filtered read of a 3D source looks, counted in slices. */
static void
move_color(struct ivy_context *context, struct rect rect, const struct ivy_surface *to, const struct ivy_surface *from,
           struct span x, struct span y, bool filtered, float slice)
{
    struct ivy_resource *source = from->resource;
    enum ivy_format read = format_for_sampling(surface_format(from)),
                    written = format_for_blits(surface_format(to), &rect.key.packing);
    struct ivy_surface layer = *to;

    if (!read || !written)
        return;
    resolve(context, source);
    prepare_color(context, to);
    layer.layers = 1;
    rect.target = target_image(&layer, written);
    rect.source = source_image(source, read, from->level);
    rect.samples = to->resource->desc.samples;
    rect.uniforms.layer = from->first_layer;
    rect.key.integer = format_is_integer(read);
    rect.key.read = READ_TEXEL;
    if (source->desc.samples > 1) {
        bool averages = rect.samples == 1 && !rect.key.integer && format_is_color(source->desc.format);

        rect.key.read = averages ? READ_MEAN : READ_SAMPLE;
        rect.key.samples = averages ? source->desc.samples : 0;
        rect.key.mcs = uses_mcs(source);
        if (averages && filtered && (fabs(x.scale) != 1 || fabs(y.scale) != 1)) {
            rect.key.read = READ_BETWEEN_SAMPLES;
            rect.uniforms.last_cell[0] = 2.0f * source->desc.width - 1;
            rect.uniforms.last_cell[1] = source->desc.samples / 2.0f * source->desc.height - 1;
        }
    } else if (filtered && !rect.key.integer) {
        rect.key.read = READ_FILTERED;
        rect.uniforms.filtered_layer =
            source->layout.shape.is_3d ? slice / level_layers(source, from->level) : from->first_layer;
        normalize_span(&x, minify(source->desc.width, from->level));
        normalize_span(&y, minify(source->desc.height, from->level));
    }
    draw_spans(context, &rect, x, y);
}

static uint16_t
blit_swizzle(const struct ivy_blit *blit)
{
    enum ivy_format format = surface_format(&blit->src);
    bool padded = !format_has_alpha(format) && format_has_alpha(format_for_sampling(format));
    uint8_t swizzle[4];

    for (unsigned c = 0; c < 4; c++) {
        swizzle[c] = blit->swizzled ? blit->swizzle[c] : c;
        if (padded && swizzle[c] == IVY_SWIZZLE_A)
            swizzle[c] = IVY_SWIZZLE_1;
    }
    return fixup_from_swizzle(swizzle);
}

/* HiZ stays of use only if the depth unit does the writing. That clamps, so floats move as bits. */
static bool
suits_depth_unit(const struct ivy_surface *to, const struct ivy_surface *from)
{
    return has_hiz(to) && to->resource != from->resource && to->resource->desc.samples == 1 &&
           from->resource->desc.samples == 1 && format_desc(to->resource->desc.format)->depth_bits < 32;
}

static void
draw_depth(struct ivy_context *context, struct rect rect, const struct ivy_surface *to, const struct ivy_surface *from,
           struct span x, struct span y)
{
    const struct ivy_resource_desc *desc = &to->resource->desc;

    rect.depth = *to;
    rect.depth.layers = 1;
    rect.target = null_image(minify(desc->width, to->level), minify(desc->height, to->level), 1);
    rect.source = source_image(from->resource, format_for_sampling(from->resource->desc.format), from->level);
    rect.uniforms.layer = from->first_layer;
    rect.key.read = READ_TEXEL;
    rect.key.to_depth = true;
    resolve(context, from->resource);
    prepare_depth(context, &rect.depth);
    note_channels_written(to->resource, ALL_CHANNELS);
    note_hiz_written(&rect.depth);
    draw_spans(context, &rect, x, y);
}

static void
move_depth_stencil(struct ivy_context *context, struct rect rect, struct ivy_surface to, struct ivy_surface from,
                   struct span x, struct span y, uint32_t aspects)
{
    if (aspects & IVY_ASPECT_DEPTH && format_has_depth(to.resource->desc.format) &&
        format_has_depth(from.resource->desc.format))
        (suits_depth_unit(&to, &from) ? draw_depth : move_flat)(context, rect, &to, &from, x, y);
    to.resource = stencil_of(to.resource);
    from.resource = stencil_of(from.resource);
    if (aspects & IVY_ASPECT_STENCIL && to.resource && from.resource)
        move_flat(context, rect, &to, &from, x, y);
}

void
ivy_blit(struct ivy_context *context, const struct ivy_blit *blit)
{
    const struct ivy_surface *to = &blit->dst, *from = &blit->src;
    const struct ivy_resource_desc *target = &to->resource->desc, *source = &from->resource->desc;
    struct span x = scaled_span(blit->dst_x0, blit->dst_x1, blit->src_x0, blit->src_x1,
                                minify(target->width, to->level), minify(source->width, from->level));
    struct span y = scaled_span(blit->dst_y0, blit->dst_y1, blit->src_y0, blit->src_y1,
                                minify(target->height, to->level), minify(source->height, from->level));
    struct rect rect = { .conditional = blit->conditional };

    claim(context, to->resource);
    claim(context, from->resource);
    if (blit->scissor) {
        clip_span(&x, blit->scissor->x, (double)blit->scissor->x + blit->scissor->width);
        clip_span(&y, blit->scissor->y, (double)blit->scissor->y + blit->scissor->height);
    }
    if (x.low == x.high || y.low == y.high)
        return;
    move_depth_stencil(context, rect, *to, *from, x, y, blit->aspects);
    if (blit->aspects & IVY_ASPECT_COLOR) {
        rect.key.swizzle = blit_swizzle(blit);
        move_color(context, rect, to, from, x, y, blit->filter == IVY_FILTER_LINEAR, from->first_layer + 0.5f);
    }
}

void
copy_buffer_on_gpu(struct ivy_context *context, struct ivy_resource *to, uint32_t to_offset, struct ivy_resource *from,
                   uint32_t from_offset, uint32_t size)
{
    enum { ROW_PIXELS = 4096 };
    uint32_t pixel = BIT(__builtin_ctz(to_offset | from_offset | size | 16));
    enum ivy_format format = format_for_copying(pixel);

    for (uint32_t done = 0; done < size;) {
        uint32_t pixels = (size - done) / pixel, width = MIN(pixels, ROW_PIXELS),
                 height = MIN(pixels / width, HW_MAX_SIZE_2D);
        struct rect rect = {
            .target = rows_image(to, format, to_offset + done, width, height),
            .source = rows_image(from, format, from_offset + done, width, height),
            .key.read = READ_TEXEL,
        };

        draw_spans(context, &rect, shifted_span(0, 0, width), shifted_span(0, 0, height));
        done += width * height * pixel;
    }
    note_written(to, to_offset + size);
}

/* A cleared sample has no bits to copy, only a colour in the source's format, so the shader is given those. */
static void
move_samples(struct ivy_context *context, struct ivy_surface to, struct ivy_surface from, struct span x, struct span y)
{
    const struct ivy_resource *source = from.resource;
    enum ivy_format drawn = format_for_rendering(format_linear(source->desc.format));
    struct rect rect = { 0 };

    to.format = from.format = format_for_copying(source->layout.shape.block_bytes);
    if (uses_mcs(source) && source->aux.clear_value) {
        union ivy_color color, texel = { 0 };

        for (unsigned c = 0; c < 4; c++)
            color.f[c] = source->aux.clear_value >> (3 - c) & 1;
        format_pack(format_desc(drawn), &texel, &color, 1);
        format_unpack(format_desc(from.format), &rect.uniforms.cleared, &texel, 1);
        rect.key.cleared_mcs = source->desc.samples == 8 ? 32 : 8;
    }
    move_color(context, rect, &to, &from, x, y, false, 0);
}

void
copy_texture(struct ivy_context *context, struct ivy_surface to, int32_t to_x, int32_t to_y, struct ivy_surface from,
             const struct ivy_box *box)
{
    enum ivy_format target = to.resource->desc.format, source = from.resource->desc.format;
    struct span x =
        shifted_span(format_blocks(target, to_x), format_blocks(source, box->x), format_blocks(source, box->width));
    struct span y =
        shifted_span(format_blocks(target, to_y), format_blocks(source, box->y), format_blocks(source, box->height));

    for (int32_t layer = 0; layer < box->depth; layer++, to.first_layer++, from.first_layer++) {
        if (!format_is_color(source)) {
            move_depth_stencil(context, (struct rect){ 0 }, to, from, x, y, IVY_ASPECT_DEPTH | IVY_ASPECT_STENCIL);
        } else if (from.resource->desc.samples > 1) {
            move_samples(context, to, from, x, y);
        } else {
            move_flat(context, (struct rect){ 0 }, &to, &from, x, y);
        }
    }
}

void
refresh_stencil_copy(struct ivy_context *context, struct ivy_resource *copy)
{
    const struct ivy_resource_desc *desc = &copy->desc;

    if (atomic_exchange(&copy->aux.state, AUX_AGREES) != AUX_PENDING)
        return;
    report_slow(context, "copying a stencil texture, since the sampler cannot read its tiles");
    claim(context, copy->copied_stencil);
    for (uint32_t level = 0; level < desc->levels; level++) {
        for (uint32_t layer = 0; layer < desc->depth; layer++)
            move_flat(context, (struct rect){ 0 }, &(struct ivy_surface){ copy, 0, level, layer },
                      &(struct ivy_surface){ copy->copied_stencil, 0, level, layer },
                      shifted_span(0, 0, minify(desc->width, level)), shifted_span(0, 0, minify(desc->height, level)));
    }

    /* Other contexts will take it to be up to date. */
    if (copy->copied_stencil->user != context || copy->user != context)
        flush_batch(context);
}

/* Filtering treats all channels alike, so luminance and its kin can pass for red and green. */
static enum ivy_format
format_for_mipmaps(enum ivy_format format)
{
    const struct format_desc *desc = format_desc(format);

    if (!format_is_color(format) || format_is_integer(format) || format_is_compressed(format))
        return IVY_FORMAT_NONE;
    if (!format_for_rendering(format) && !desc->srgb && desc->channels <= 2)
        format = format_array(desc->type, desc->bits[0], desc->channels);
    return format_for_blits(format, &(uint8_t){ 0 }) ? format : IVY_FORMAT_NONE;
}

bool
ivy_generate_mipmaps(struct ivy_context *context, struct ivy_resource *resource, enum ivy_format format, uint32_t base,
                     uint32_t last)
{
    const struct ivy_resource_desc *desc = &resource->desc;

    format = format_for_mipmaps(format ? format : desc->format);
    if (!format)
        return false;
    claim(context, resource);
    for (uint32_t level = base + 1; level <= MIN(last, desc->levels - 1); level++) {
        uint32_t width = minify(desc->width, level), height = minify(desc->height, level),
                 layers = level_layers(resource, level);
        struct span x = { 0, width, (double)minify(desc->width, level - 1) / width, 0 };
        struct span y = { 0, height, (double)minify(desc->height, level - 1) / height, 0 };

        for (uint32_t layer = 0; layer < layers; layer++) {
            struct ivy_surface to = { resource, format, level, layer }, from = { resource, format, level - 1, layer };

            move_color(context, (struct rect){ 0 }, &to, &from, x, y, true,
                       (layer + 0.5f) * level_layers(resource, level - 1) / layers);
        }
    }
    return true;
}
