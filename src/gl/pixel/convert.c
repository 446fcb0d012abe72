/* Conversion between any two kinds of pixels, a span at a time (OpenGL 3.3 compatibility, sections 3.7.4 and 4.3.2).
 *
 * A span is copied if the layouts agree, has its bytes shuffled if both hold bytes of UNORM, and otherwise goes
 * through floats or integers.
 */
#include "gl/context.h"
#include "gl/pixel/pixels.h"

enum { SPAN = 128, LARGEST_PIXEL = 16 };

struct conversion {
    const struct gl_context *ctx;
    unsigned steps; /* those that change something */
    const uint8_t *swizzle;
    struct format_desc source; /* with the swizzle folded in */
    enum { COPY, SHUFFLE, CONVERT } method;
};

static uint32_t
load_index(GLenum type, const uint8_t *bytes, size_t size)
{
    uint32_t word = 0;

    memcpy(&word, bytes, type == GL_UNSIGNED_BYTE ? 1 : size);
    switch (type) {
    case GL_BYTE: return (int8_t)word;
    case GL_SHORT: return (int16_t)word;
    case GL_HALF_FLOAT: return (int32_t)CLAMP(half_to_float(word), -0x1p30f, 0x1p30f);
    case GL_FLOAT: return (uint32_t)(int64_t)CLAMP(bits_float(word), -0x1p62f, 0x1p62f);
    default: return word;
    }
}

static uint32_t
encode_index(GLenum type, uint32_t index)
{
    switch (type) {
    case GL_BYTE: return index & INT8_MAX;
    case GL_SHORT: return index & INT16_MAX;
    case GL_INT: return index & INT32_MAX;
    case GL_HALF_FLOAT: return float_to_half((float)index);
    case GL_FLOAT: return float_bits((float)index);
    default: return index;
    }
}

static unsigned
bit_in_byte(const struct gl_pixels *pixels, unsigned position)
{
    return pixels->lsb_first ? position % 8 : 7 - position % 8;
}

void
gl_load_indices(const struct gl_pixels *pixels, uint32_t *indices, unsigned count)
{
    size_t size = pixels->desc.bytes;

    for (unsigned x = 0, position = pixels->first_bit; x < count; x++, position++) {
        if (pixels->index_type == GL_BITMAP)
            indices[x] = pixels->data[position / 8] >> bit_in_byte(pixels, position) & 1;
        else
            indices[x] = load_index(pixels->index_type, pixels->data + x * size + pixels->index_offset, size);
    }
}

void
gl_store_indices(const struct gl_pixels *pixels, const uint32_t *indices, unsigned count)
{
    size_t size = pixels->desc.bytes;

    for (unsigned x = 0, position = pixels->first_bit; x < count; x++, position++) {
        if (pixels->index_type == GL_BITMAP) {
            unsigned bit = bit_in_byte(pixels, position);
            pixels->data[position / 8] = (pixels->data[position / 8] & ~BIT(bit)) | (indices[x] & 1) << bit;
        } else {
            uint32_t word = encode_index(pixels->index_type, indices[x]);
            memcpy(pixels->data + x * size + pixels->index_offset, &word,
                   pixels->index_type == GL_UNSIGNED_BYTE ? 1 : size);
        }
    }
}

static void
swizzle_colors(union format_rgba *colors, unsigned count, const uint8_t *swizzle, bool integers)
{
    uint32_t choices[6] = { [FORMAT_ONE] = integers ? 1 : float_bits(1) };

    for (unsigned x = 0; x < count; x++) {
        memcpy(choices, &colors[x], sizeof colors[x]);
        for (unsigned c = 0; c < 4; c++)
            colors[x].u[c] = choices[swizzle[c]];
    }
}

static void
finish_integers(const struct conversion *how, union format_rgba *colors, unsigned count, bool to_signed)
{
    bool from_signed = how->source.type == FORMAT_SINT;
    int64_t low = to_signed ? INT32_MIN : 0, high = to_signed ? INT32_MAX : UINT32_MAX;

    for (unsigned x = 0; x < count; x++) {
        int64_t wide[4];
        for (unsigned c = 0; c < 4; c++)
            wide[c] = from_signed ? (int64_t)colors[x].i[c] : (int64_t)colors[x].u[c];
        if (how->steps & GL_STEP_SUM)
            wide[0] += wide[1] + wide[2];
        for (unsigned c = 0; c < 4; c++)
            colors[x].u[c] = (uint32_t)CLAMP(wide[c], low, high);
    }
}

static void
finish_floats(const struct conversion *how, union format_rgba *colors, unsigned count)
{
    for (unsigned x = 0; x < count; x++) {
        float *color = colors[x].f;
        if (how->steps & GL_STEP_SUM)
            color[0] += color[1] + color[2];
        for (unsigned c = 0; how->steps & GL_STEP_CLAMP && c < 4; c++)
            color[c] = CLAMP(color[c], 0.0f, 1.0f);
    }
}

static void
convert_colors(const struct conversion *how, const struct gl_pixels *to, const struct gl_pixels *from, unsigned count)
{
    union format_rgba colors[SPAN];
    bool integers = gl_pixels_are_integers(from);

    if (from->index_type) {
        uint32_t indices[SPAN];
        gl_load_indices(from, indices, count);
        if (to->index_type) {
            gl_store_indices(to, indices, count);
            return;
        }
        gl_colors_of_indices(how->ctx, colors, indices, count);
    } else if (how->steps & GL_STEP_TRANSFER) {
        format_unpack(&from->desc, colors, from->data, count);
        gl_transfer_colors(how->ctx, colors, count);
    } else {
        format_unpack(&how->source, colors, from->data, count);
    }

    if (how->swizzle && (from->index_type || how->steps & GL_STEP_TRANSFER))
        swizzle_colors(colors, count, how->swizzle, false);
    if (integers)
        finish_integers(how, colors, count, to->desc.type == FORMAT_SINT);
    else if (how->steps & (GL_STEP_SUM | GL_STEP_CLAMP))
        finish_floats(how, colors, count);

    if (to->desc.type == FORMAT_FLOAT && to->desc.bytes == sizeof colors[0] && to->desc.swizzle[0] == 0)
        memcpy(to->data, colors, count * sizeof colors[0]);
    else
        format_pack(&to->desc, to->data, colors, count);
}

static void
convert_aspects(const struct conversion *how, const struct gl_pixels *to, const struct gl_pixels *from, unsigned count)
{
    unsigned aspects = to->aspects & from->aspects;

    if (aspects & IVY_ASPECT_COLOR)
        convert_colors(how, to, from, count);
    if (aspects & IVY_ASPECT_DEPTH) {
        float depths[SPAN];
        format_unpack_depth(&from->desc, depths, from->data, count);
        if (how->steps & GL_STEP_TRANSFER)
            gl_transfer_depths(how->ctx, depths, count);
        for (unsigned x = 0; how->steps & GL_STEP_CLAMP && x < count; x++)
            depths[x] = CLAMP(depths[x], 0.0f, 1.0f);
        format_pack_depth(&to->desc, to->data, depths, count);
    }
    if (aspects & IVY_ASPECT_STENCIL) {
        uint32_t indices[SPAN];
        gl_load_indices(from, indices, count);
        if (how->steps & GL_STEP_TRANSFER)
            gl_transfer_stencils(how->ctx, indices, count);
        gl_store_indices(to, indices, count);
    }
}

static void
shuffle_bytes(const struct format_desc *to, uint8_t *out, const struct format_desc *from, const uint8_t *in,
              unsigned count)
{
    size_t out_step = to->bytes, in_step = from->bytes;

    for (unsigned i = 0; i < out_step; i++) {
        const uint8_t *component = memchr(to->swizzle, i, 4);
        unsigned source = component ? from->swizzle[component - to->swizzle] : FORMAT_ONE;
        for (size_t x = 0; x < count; x++)
            out[x * out_step + i] = source < 4 ? in[x * in_step + source] : source == FORMAT_ONE ? 255 : 0;
    }
}

static void
swap_words(uint8_t *bytes, size_t size, unsigned word_size)
{
    for (uint8_t *word = bytes; word < bytes + size; word += word_size) {
        for (unsigned i = 0; i < word_size / 2; i++)
            SWAP(word[i], word[word_size - 1 - i]);
    }
}

static void
convert_span(const struct conversion *how, const struct gl_pixels *to, struct gl_pixels from, unsigned count)
{
    uint8_t swapped[SPAN * LARGEST_PIXEL];
    size_t size = (size_t)count * from.desc.bytes;

    if (from.swap_bytes) {
        from.data = memcpy(swapped, from.data, size);
        swap_words(swapped, size, from.word_size);
    }
    if (how->method == COPY)
        memcpy(to->data, from.data, size);
    else if (how->method == SHUFFLE)
        shuffle_bytes(&to->desc, to->data, &how->source, from.data, count);
    else
        convert_aspects(how, to, &from, count);
    if (to->swap_bytes)
        swap_words(to->data, (size_t)count * to->desc.bytes, to->word_size);
}

static bool
holds_unorm_bytes(const struct gl_pixels *pixels)
{
    return pixels->aspects == IVY_ASPECT_COLOR && !pixels->index_type && pixels->desc.type == FORMAT_UNORM &&
           pixels->desc.bits[0] == 8 && pixels->desc.bytes == pixels->desc.channels;
}

static struct conversion
plan(const struct gl_context *ctx, const struct gl_pixels *to, const struct gl_pixels *from, unsigned steps,
     const uint8_t *swizzle)
{
    struct conversion how = { ctx, steps, swizzle, from->desc, CONVERT };
    bool colors = from->aspects == IVY_ASPECT_COLOR, integers = gl_pixels_are_integers(from);

    for (unsigned c = 0; colors && swizzle && c < 4; c++)
        how.source.swizzle[c] = swizzle[c] < 4 ? from->desc.swizzle[swizzle[c]] : swizzle[c];

    if (integers || !(steps & GL_STEP_TRANSFER && gl_transfer_aspects(ctx) & from->aspects & to->aspects))
        how.steps &= ~GL_STEP_TRANSFER;
    if (!colors || to->desc.swizzle[0] != 0 || to->desc.swizzle[1] != 0)
        how.steps &= ~GL_STEP_SUM;
    if (!(from->aspects & (IVY_ASPECT_COLOR | IVY_ASPECT_DEPTH)) || integers ||
        (from->desc.type == FORMAT_UNORM && how.steps == GL_STEP_CLAMP))
        how.steps &= ~GL_STEP_CLAMP;
    if (how.steps)
        return how;

    if (from->index_type == to->index_type && from->index_type != GL_BITMAP && from->aspects == to->aspects &&
        format_same_layout(&to->desc, &how.source))
        how.method = COPY;
    else if (holds_unorm_bytes(from) && holds_unorm_bytes(to))
        how.method = SHUFFLE;
    return how;
}

bool
gl_conversion_is_copy(const struct gl_context *ctx, const struct gl_pixels *to, const struct gl_pixels *from,
                      unsigned steps, const uint8_t *swizzle)
{
    return plan(ctx, to, from, steps, swizzle).method == COPY && !to->swap_bytes && !from->swap_bytes;
}

void
gl_convert_pixels(const struct gl_context *ctx, const struct gl_pixels *to, const struct gl_pixels *from,
                  struct gl_extent extent, unsigned steps, const uint8_t *swizzle)
{
    struct conversion how = plan(ctx, to, from, steps, swizzle);
    GLsizei span = how.method == CONVERT || from->swap_bytes ? SPAN : extent.width;

    for (GLsizei z = 0; z < extent.depth; z++) {
        for (GLsizei y = 0; y < extent.height; y++) {
            for (GLsizei x = 0; x < extent.width; x += span) {
                struct gl_pixels out = *to, in = *from;
                gl_pixels_skip(&out, x, y, z);
                gl_pixels_skip(&in, x, y, z);
                convert_span(&how, &out, in, MIN(span, extent.width - x));
            }
        }
    }
}
