/* From a compressed format to its codec, and what the encoders share. */
#include "util/format/blocks.h"

static void
decode(const struct format_desc *desc, float (*rgba)[4], const uint8_t *block, unsigned first, unsigned count)
{
    float all[FORMAT_MOST_BLOCK_TEXELS][4];

    switch (desc->compression) {
    case FORMAT_BC1 ... FORMAT_BC4: bc_decode(desc, rgba, block, first, count); return;
    case FORMAT_BC6H:
    case FORMAT_BC6H_SIGNED: bc6h_decode(desc, rgba, block, first, count); return;
    case FORMAT_BC7: bc7_decode(rgba, block, first, count); return;
    case FORMAT_FXT1: fxt1_decode(desc, all, block); break;
    case FORMAT_ASTC: astc_decode(desc, all, block); break;
    default: etc_decode(desc, all, block);
    }
    memcpy(rgba, all[first], count * sizeof all[0]);
}

static void
make_linear(const struct format_desc *desc, float (*rgba)[4], unsigned count)
{
    for (unsigned i = 0; desc->srgb && i < count; i++) {
        for (unsigned c = 0; c < 3; c++)
            rgba[i][c] = srgb8_to_linear[float_to_unorm(rgba[i][c], 8)];
    }
}

void
format_decode_block_keeping_srgb(const struct format_desc *desc, float (*rgba)[4], const void *block)
{
    decode(desc, rgba, block, 0, desc->block_width * desc->block_height);
}

void
format_decode_block(const struct format_desc *desc, float (*rgba)[4], const void *block)
{
    format_decode_block_keeping_srgb(desc, rgba, block);
    make_linear(desc, rgba, desc->block_width * desc->block_height);
}

void
format_decode_texel(const struct format_desc *desc, float rgba[4], const void *block, unsigned x, unsigned y)
{
    decode(desc, (float(*)[4])rgba, block, desc->block_width * y + x, 1);
    make_linear(desc, (float(*)[4])rgba, 1);
}

void
format_encode_block(const struct format_desc *desc, void *block, const float (*rgba)[4])
{
    enum { LARGEST_HALF = 65504 };
    float texels[32][4], high = desc->type == FORMAT_FLOAT ? LARGEST_HALF : 1;
    float low = desc->type == FORMAT_SNORM || desc->compression == FORMAT_BC6H_SIGNED ? -high : 0;

    assert(desc->compression && desc->compression < FORMAT_ETC2);
    for (unsigned i = 0; i < desc->block_width * desc->block_height; i++) {
        for (unsigned c = 0; c < 4; c++)
            texels[i][c] = desc->srgb && c < 3 ? linear_to_srgb(rgba[i][c]) : CLAMP(rgba[i][c], low, high);
    }
    memset(block, 0, desc->bytes);
    switch (desc->compression) {
    case FORMAT_BC1 ... FORMAT_BC4: bc_encode(desc, block, texels); break;
    case FORMAT_BC7: bc7_encode(block, texels); break;
    case FORMAT_FXT1: fxt1_encode(desc, block, texels); break;
    default: bc6h_encode(desc, block, texels);
    }
}

float
texel_distance(const float a[4], const float b[4], unsigned channels)
{
    float sum = 0;

    for (unsigned c = 0; c < channels; c++)
        sum += (a[c] - b[c]) * (a[c] - b[c]);
    return sum;
}

struct block_ends
farthest_texels(float (*rgba)[4], uint32_t texels, unsigned channels)
{
    struct block_ends ends = { 0 };
    float widest = -1;

    foreach_bit (i, texels) {
        foreach_bit (j, texels & BIT_MASK(i + 1)) {
            float width = texel_distance(rgba[i], rgba[j], channels);

            if (width > widest) {
                widest = width;
                ends = (struct block_ends){ i, j };
            }
        }
    }
    return ends;
}

unsigned
nearest_color(float (*palette)[4], unsigned count, const float texel[4], unsigned channels)
{
    unsigned best = 0;

    for (unsigned i = 1; i < count; i++) {
        if (texel_distance(texel, palette[i], channels) < texel_distance(texel, palette[best], channels))
            best = i;
    }
    return best;
}
