/* The one description of every format. */
#include "util/format.h"

/* clang-format off */

/* Where red, green, blue and alpha come from, by the order in which channels are stored. */
#define FROM_R    { 0, FORMAT_ZERO, FORMAT_ZERO, FORMAT_ONE }
#define FROM_RG   { 0, 1, FORMAT_ZERO, FORMAT_ONE }
#define FROM_RGB  { 0, 1, 2, FORMAT_ONE }
#define FROM_RGBA { 0, 1, 2, 3 }
#define FROM_BGR  { 2, 1, 0, FORMAT_ONE }
#define FROM_BGRA { 2, 1, 0, 3 }
#define FROM_L    { 0, 0, 0, FORMAT_ONE }
#define FROM_LA   { 0, 0, 0, 1 }
#define FROM_A    { FORMAT_ZERO, FORMAT_ZERO, FORMAT_ZERO, 0 }
#define FROM_I    { 0, 0, 0, 0 }

#define ENTRY(id, size, kind, order, ...) \
    [IVY_FORMAT_##id] = { .name = #id, .bytes = size, .type = FORMAT_##kind, .swizzle = FROM_##order, __VA_ARGS__ }

#define FIELDS(a, b, c, d) \
    .block_width = 1, .block_height = 1, .channels = 1 + (b > 0) + (c > 0) + (d > 0), .bits = { a, b, c, d }, \
    .shift = { 0, a, a + b, a + b + c }
#define EQUAL_FIELDS(count, n) FIELDS(n, (count > 1) * n, (count > 2) * n, (count > 3) * n)

#define PACKED(id, kind, a, b, c, d, order) ENTRY(id, (a + b + c + d) / 8, kind, order, FIELDS(a, b, c, d))
#define ARRAY(id, count, n, kind, order) ENTRY(id, count * n / 8, kind, order, EQUAL_FIELDS(count, n))
#define SRGB(id, count, order) \
    ENTRY(id##_SRGB, count, UNORM, order, EQUAL_FIELDS(count, 8), .srgb = true)
#define FAMILY(n, kind) \
    ARRAY(R##n##_##kind, 1, n, kind, R), \
    ARRAY(R##n##G##n##_##kind, 2, n, kind, RG), \
    ARRAY(R##n##G##n##B##n##_##kind, 3, n, kind, RGB), \
    ARRAY(R##n##G##n##B##n##A##n##_##kind, 4, n, kind, RGBA)
#define DEPTH_STENCIL(id, size, kind, depth, stencil) \
    ENTRY(id, size, kind, R, FIELDS((depth ? depth : stencil), 0, 0, 0), .depth_bits = depth, .stencil_bits = stencil)
#define BLOCKS(id, scheme, size, kind, order, is_srgb, ...) \
    ENTRY(id, size, kind, order, .block_width = 4, .block_height = 4, .compression = FORMAT_##scheme, .channels = 4, \
          .bits = { __VA_ARGS__ }, .srgb = is_srgb)

#define WIDE_BLOCKS(id, scheme, width, height, order, is_srgb, ...) \
    ENTRY(id, 16, UNORM, order, .block_width = width, .block_height = height, .compression = FORMAT_##scheme, \
          .channels = 4, .bits = { __VA_ARGS__ }, .srgb = is_srgb)
#define ASTC(w, h) \
    WIDE_BLOCKS(ASTC_##w##X##h, ASTC, w, h, RGBA, false, 8, 8, 8, 8), \
    WIDE_BLOCKS(ASTC_##w##X##h##_SRGB, ASTC, w, h, RGBA, true, 8, 8, 8, 8)

const struct format_desc format_table[IVY_FORMAT_COUNT] = {
    [IVY_FORMAT_NONE] = { .name = "NONE", .block_width = 1, .block_height = 1,
                          .swizzle = { FORMAT_ZERO, FORMAT_ZERO, FORMAT_ZERO, FORMAT_ONE } },

    /* One to four channels of 8 bits */
    FAMILY(8, UNORM),
    FAMILY(8, SNORM),
    FAMILY(8, UINT),
    FAMILY(8, SINT),
    FAMILY(8, USCALED),
    FAMILY(8, SSCALED),

    /* One to four channels of 16 bits */
    FAMILY(16, UNORM),
    FAMILY(16, SNORM),
    FAMILY(16, UINT),
    FAMILY(16, SINT),
    FAMILY(16, USCALED),
    FAMILY(16, SSCALED),
    FAMILY(16, FLOAT),

    /* One to four channels of 32 bits */
    FAMILY(32, UNORM),
    FAMILY(32, SNORM),
    FAMILY(32, UINT),
    FAMILY(32, SINT),
    FAMILY(32, USCALED),
    FAMILY(32, SSCALED),
    FAMILY(32, FLOAT),
    FAMILY(32, SFIXED),

    /* One to four channels of 64 bits */
    FAMILY(64, FLOAT),

    /* Other orders, and padding in place of alpha */
    ARRAY(B8G8R8A8_UNORM, 4, 8, UNORM, BGRA),
    ARRAY(B8G8R8X8_UNORM, 4, 8, UNORM, BGR),
    ARRAY(R8G8B8X8_UNORM, 4, 8, UNORM, RGB),
    ARRAY(R8G8B8X8_SNORM, 4, 8, SNORM, RGB),
    ARRAY(R8G8B8X8_UINT, 4, 8, UINT, RGB),
    ARRAY(R8G8B8X8_SINT, 4, 8, SINT, RGB),
    ARRAY(R16G16B16X16_UNORM, 4, 16, UNORM, RGB),
    ARRAY(R16G16B16X16_SNORM, 4, 16, SNORM, RGB),
    ARRAY(R16G16B16X16_UINT, 4, 16, UINT, RGB),
    ARRAY(R16G16B16X16_SINT, 4, 16, SINT, RGB),
    ARRAY(R16G16B16X16_FLOAT, 4, 16, FLOAT, RGB),
    ARRAY(R32G32B32X32_UINT, 4, 32, UINT, RGB),
    ARRAY(R32G32B32X32_SINT, 4, 32, SINT, RGB),
    ARRAY(R32G32B32X32_FLOAT, 4, 32, FLOAT, RGB),

    /* sRGB colour; alpha stays linear */
    SRGB(R8G8B8A8_UNORM, 4, RGBA),
    SRGB(R8G8B8X8_UNORM, 4, RGB),
    SRGB(B8G8R8A8_UNORM, 4, BGRA),
    SRGB(B8G8R8X8_UNORM, 4, BGR),
    SRGB(R8G8B8_UNORM, 3, RGB),
    SRGB(L8_UNORM, 1, L),
    SRGB(L8A8_UNORM, 2, LA),

    /* Luminance, alpha and intensity */
    ARRAY(L8_UNORM, 1, 8, UNORM, L),
    ARRAY(A8_UNORM, 1, 8, UNORM, A),
    ARRAY(I8_UNORM, 1, 8, UNORM, I),
    ARRAY(L8A8_UNORM, 2, 8, UNORM, LA),
    ARRAY(L8_SNORM, 1, 8, SNORM, L),
    ARRAY(A8_SNORM, 1, 8, SNORM, A),
    ARRAY(I8_SNORM, 1, 8, SNORM, I),
    ARRAY(L8A8_SNORM, 2, 8, SNORM, LA),
    ARRAY(L8_UINT, 1, 8, UINT, L),
    ARRAY(A8_UINT, 1, 8, UINT, A),
    ARRAY(I8_UINT, 1, 8, UINT, I),
    ARRAY(L8A8_UINT, 2, 8, UINT, LA),
    ARRAY(L8_SINT, 1, 8, SINT, L),
    ARRAY(A8_SINT, 1, 8, SINT, A),
    ARRAY(I8_SINT, 1, 8, SINT, I),
    ARRAY(L8A8_SINT, 2, 8, SINT, LA),
    ARRAY(L16_UNORM, 1, 16, UNORM, L),
    ARRAY(A16_UNORM, 1, 16, UNORM, A),
    ARRAY(I16_UNORM, 1, 16, UNORM, I),
    ARRAY(L16A16_UNORM, 2, 16, UNORM, LA),
    ARRAY(L16_SNORM, 1, 16, SNORM, L),
    ARRAY(A16_SNORM, 1, 16, SNORM, A),
    ARRAY(I16_SNORM, 1, 16, SNORM, I),
    ARRAY(L16A16_SNORM, 2, 16, SNORM, LA),
    ARRAY(L16_UINT, 1, 16, UINT, L),
    ARRAY(A16_UINT, 1, 16, UINT, A),
    ARRAY(I16_UINT, 1, 16, UINT, I),
    ARRAY(L16A16_UINT, 2, 16, UINT, LA),
    ARRAY(L16_SINT, 1, 16, SINT, L),
    ARRAY(A16_SINT, 1, 16, SINT, A),
    ARRAY(I16_SINT, 1, 16, SINT, I),
    ARRAY(L16A16_SINT, 2, 16, SINT, LA),
    ARRAY(L16_FLOAT, 1, 16, FLOAT, L),
    ARRAY(A16_FLOAT, 1, 16, FLOAT, A),
    ARRAY(I16_FLOAT, 1, 16, FLOAT, I),
    ARRAY(L16A16_FLOAT, 2, 16, FLOAT, LA),
    ARRAY(L32_UINT, 1, 32, UINT, L),
    ARRAY(A32_UINT, 1, 32, UINT, A),
    ARRAY(I32_UINT, 1, 32, UINT, I),
    ARRAY(L32A32_UINT, 2, 32, UINT, LA),
    ARRAY(L32_SINT, 1, 32, SINT, L),
    ARRAY(A32_SINT, 1, 32, SINT, A),
    ARRAY(I32_SINT, 1, 32, SINT, I),
    ARRAY(L32A32_SINT, 2, 32, SINT, LA),
    ARRAY(L32_FLOAT, 1, 32, FLOAT, L),
    ARRAY(A32_FLOAT, 1, 32, FLOAT, A),
    ARRAY(I32_FLOAT, 1, 32, FLOAT, I),
    ARRAY(L32A32_FLOAT, 2, 32, FLOAT, LA),

    /* Channels of different widths in one word */
    PACKED(B5G6R5_UNORM, UNORM, 5, 6, 5, 0, BGR),
    PACKED(B5G5R5A1_UNORM, UNORM, 5, 5, 5, 1, BGRA),
    PACKED(B5G5R5X1_UNORM, UNORM, 5, 5, 5, 1, BGR),
    PACKED(B4G4R4A4_UNORM, UNORM, 4, 4, 4, 4, BGRA),
    PACKED(R10G10B10A2_UNORM, UNORM, 10, 10, 10, 2, RGBA),
    PACKED(R10G10B10A2_SNORM, SNORM, 10, 10, 10, 2, RGBA),
    PACKED(R10G10B10A2_UINT, UINT, 10, 10, 10, 2, RGBA),
    PACKED(R10G10B10A2_SINT, SINT, 10, 10, 10, 2, RGBA),
    PACKED(R10G10B10A2_USCALED, USCALED, 10, 10, 10, 2, RGBA),
    PACKED(R10G10B10A2_SSCALED, SSCALED, 10, 10, 10, 2, RGBA),
    PACKED(R10G10B10X2_UNORM, UNORM, 10, 10, 10, 2, RGB),
    PACKED(B10G10R10A2_UNORM, UNORM, 10, 10, 10, 2, BGRA),
    PACKED(B10G10R10A2_SNORM, SNORM, 10, 10, 10, 2, BGRA),
    PACKED(B10G10R10A2_UINT, UINT, 10, 10, 10, 2, BGRA),
    PACKED(B10G10R10A2_SINT, SINT, 10, 10, 10, 2, BGRA),
    PACKED(B10G10R10A2_USCALED, USCALED, 10, 10, 10, 2, BGRA),
    PACKED(B10G10R10A2_SSCALED, SSCALED, 10, 10, 10, 2, BGRA),
    PACKED(B10G10R10X2_UNORM, UNORM, 10, 10, 10, 2, BGR),
    PACKED(R11G11B10_FLOAT, FLOAT, 11, 11, 10, 0, RGB),
    PACKED(R9G9B9E5_SHAREDEXP, SHARED_EXPONENT, 9, 9, 9, 5, RGB),

    /* 24-bit depth read as colour */
    PACKED(R24_UNORM_X8, UNORM, 24, 8, 0, 0, R),
    PACKED(L24X8_UNORM, UNORM, 24, 8, 0, 0, L),
    PACKED(A24X8_UNORM, UNORM, 24, 8, 0, 0, A),
    PACKED(I24X8_UNORM, UNORM, 24, 8, 0, 0, I),

    /* Depth and stencil */
    DEPTH_STENCIL(Z16_UNORM, 2, UNORM, 16, 0),
    DEPTH_STENCIL(Z24X8_UNORM, 4, UNORM, 24, 0),
    DEPTH_STENCIL(Z32_FLOAT, 4, FLOAT, 32, 0),
    DEPTH_STENCIL(Z24_UNORM_S8_UINT, 4, UNORM, 24, 8),
    DEPTH_STENCIL(Z32_FLOAT_S8X24_UINT, 8, FLOAT, 32, 8),
    DEPTH_STENCIL(S8_UINT, 1, UINT, 0, 8),

    /* Compressed in blocks of 4x4 pixels */
    BLOCKS(BC1_RGB_UNORM, BC1, 8, UNORM, RGB, false, 5, 6, 5),
    BLOCKS(BC1_RGB_UNORM_SRGB, BC1, 8, UNORM, RGB, true, 5, 6, 5),
    BLOCKS(BC1_UNORM, BC1, 8, UNORM, RGBA, false, 5, 6, 5, 1),
    BLOCKS(BC1_UNORM_SRGB, BC1, 8, UNORM, RGBA, true, 5, 6, 5, 1),
    BLOCKS(BC2_UNORM, BC2, 16, UNORM, RGBA, false, 5, 6, 5, 4),
    BLOCKS(BC2_UNORM_SRGB, BC2, 16, UNORM, RGBA, true, 5, 6, 5, 4),
    BLOCKS(BC3_UNORM, BC3, 16, UNORM, RGBA, false, 5, 6, 5, 8),
    BLOCKS(BC3_UNORM_SRGB, BC3, 16, UNORM, RGBA, true, 5, 6, 5, 8),
    BLOCKS(BC4_UNORM, BC4, 8, UNORM, R, false, 8),
    BLOCKS(BC5_UNORM, BC4, 16, UNORM, RG, false, 8, 8),
    BLOCKS(BC4_SNORM, BC4, 8, SNORM, R, false, 8),
    BLOCKS(BC5_SNORM, BC4, 16, SNORM, RG, false, 8, 8),
    BLOCKS(ETC1_RGB8, ETC2, 8, UNORM, RGB, false, 8, 8, 8),
    BLOCKS(ETC2_RGB8, ETC2, 8, UNORM, RGB, false, 8, 8, 8),
    BLOCKS(ETC2_RGB8_SRGB, ETC2, 8, UNORM, RGB, true, 8, 8, 8),
    BLOCKS(ETC2_RGB8A1, ETC2, 8, UNORM, RGBA, false, 8, 8, 8, 1),
    BLOCKS(ETC2_RGB8A1_SRGB, ETC2, 8, UNORM, RGBA, true, 8, 8, 8, 1),
    BLOCKS(ETC2_RGBA8, ETC2, 16, UNORM, RGBA, false, 8, 8, 8, 8),
    BLOCKS(ETC2_RGBA8_SRGB, ETC2, 16, UNORM, RGBA, true, 8, 8, 8, 8),
    BLOCKS(EAC_R11_UNORM, EAC, 8, UNORM, R, false, 11),
    BLOCKS(EAC_RG11_UNORM, EAC, 16, UNORM, RG, false, 11, 11),
    BLOCKS(EAC_R11_SNORM, EAC, 8, SNORM, R, false, 11),
    BLOCKS(EAC_RG11_SNORM, EAC, 16, SNORM, RG, false, 11, 11),
    BLOCKS(BC5_LUMINANCE_ALPHA, BC4, 16, UNORM, LA, false, 8, 8),
    BLOCKS(BC6H_UFLOAT, BC6H, 16, FLOAT, RGB, false, 16, 16, 16),
    BLOCKS(BC6H_SFLOAT, BC6H_SIGNED, 16, FLOAT, RGB, false, 16, 16, 16),
    BLOCKS(BC7_UNORM, BC7, 16, UNORM, RGBA, false, 8, 8, 8, 8),
    BLOCKS(BC7_UNORM_SRGB, BC7, 16, UNORM, RGBA, true, 8, 8, 8, 8),

    /* Compressed in blocks of other sizes */
    WIDE_BLOCKS(FXT1_RGB, FXT1, 8, 4, RGB, false, 8, 8, 8),
    WIDE_BLOCKS(FXT1_RGBA, FXT1, 8, 4, RGBA, false, 8, 8, 8, 8),
    ASTC(4, 4), ASTC(5, 4), ASTC(5, 5), ASTC(6, 5), ASTC(6, 6), ASTC(8, 5), ASTC(8, 6),
    ASTC(8, 8), ASTC(10, 5), ASTC(10, 6), ASTC(10, 8), ASTC(10, 10), ASTC(12, 10), ASTC(12, 12),
};

/* clang-format on */

#define WITH_SRGB(id)                           \
    {                                           \
        IVY_FORMAT_##id, IVY_FORMAT_##id##_SRGB \
    }

static const enum ivy_format srgb_pairs[][2] = {
    WITH_SRGB(R8G8B8A8_UNORM), WITH_SRGB(R8G8B8X8_UNORM), WITH_SRGB(B8G8R8A8_UNORM), WITH_SRGB(B8G8R8X8_UNORM),
    WITH_SRGB(R8G8B8_UNORM),   WITH_SRGB(L8_UNORM),       WITH_SRGB(L8A8_UNORM),     WITH_SRGB(BC1_RGB_UNORM),
    WITH_SRGB(BC1_UNORM),      WITH_SRGB(BC2_UNORM),      WITH_SRGB(BC3_UNORM),      WITH_SRGB(ETC2_RGB8),
    WITH_SRGB(ETC2_RGB8A1),    WITH_SRGB(ETC2_RGBA8),     WITH_SRGB(BC7_UNORM),      WITH_SRGB(ASTC_4X4),
    WITH_SRGB(ASTC_5X4),       WITH_SRGB(ASTC_5X5),       WITH_SRGB(ASTC_6X5),       WITH_SRGB(ASTC_6X6),
    WITH_SRGB(ASTC_8X5),       WITH_SRGB(ASTC_8X6),       WITH_SRGB(ASTC_8X8),       WITH_SRGB(ASTC_10X5),
    WITH_SRGB(ASTC_10X6),      WITH_SRGB(ASTC_10X8),      WITH_SRGB(ASTC_10X10),     WITH_SRGB(ASTC_12X10),
    WITH_SRGB(ASTC_12X12),
};

enum ivy_format
format_linear(enum ivy_format format)
{
    for (unsigned i = 0; format_table[format].srgb && i < ARRAY_SIZE(srgb_pairs); i++) {
        if (srgb_pairs[i][1] == format)
            return srgb_pairs[i][0];
    }
    return format;
}

enum ivy_format
format_srgb(enum ivy_format format)
{
    for (unsigned i = 0; i < ARRAY_SIZE(srgb_pairs); i++) {
        if (srgb_pairs[i][0] == format || srgb_pairs[i][1] == format)
            return srgb_pairs[i][1];
    }
    return IVY_FORMAT_NONE;
}

enum ivy_format
format_find(const struct format_desc *desc)
{
    for (enum ivy_format format = 1; format < IVY_FORMAT_COUNT; format++) {
        if (format_table[format].srgb == desc->srgb && format_same_layout(&format_table[format], desc))
            return format;
    }
    return IVY_FORMAT_NONE;
}

enum ivy_format
format_array(enum format_type type, unsigned bits, unsigned channels)
{
    for (enum ivy_format format = 1; format <= IVY_FORMAT_R64_FLOAT; format += 4) {
        if (format_table[format].type == type && format_table[format].bits[0] == bits)
            return channels >= 1 && channels <= 4 ? format + channels - 1 : IVY_FORMAT_NONE;
    }
    return IVY_FORMAT_NONE;
}

bool
format_same_layout(const struct format_desc *a, const struct format_desc *b)
{
    if (a->bytes != b->bytes || a->type != b->type || a->compression != b->compression ||
        a->block_width != b->block_width || a->block_height != b->block_height || a->depth_bits != b->depth_bits ||
        a->stencil_bits != b->stencil_bits)
        return false;

    for (unsigned c = 0; c < 4; c++) {
        unsigned i = a->swizzle[c], j = b->swizzle[c];
        if (i < 4 && j < 4 ? a->bits[i] != b->bits[j] || a->shift[i] != b->shift[j] : i != j)
            return false;
    }
    return true;
}
