/* What each format's bits mean, and conversion to and from RGBA. State tracker, driver and model all read this.
 *
 * An unpacked pixel is four 32-bit words, red first: integers for UINT and SINT formats, floats for all others.
 * Missing colours read as 0 and missing alpha as 1. Depth (or the stencil of S8_UINT) is red.
 */
#pragma once

#include "ivy/format.h"
#include "util/format/scalar.h"
#include "util/macros.h"

enum format_type {
    FORMAT_UNORM,
    FORMAT_SNORM,
    FORMAT_UINT,
    FORMAT_SINT,
    FORMAT_FLOAT, /* 64, 32 or 16 bits; 11 and 10 bits have no sign */
    FORMAT_USCALED,
    FORMAT_SSCALED,
    FORMAT_SFIXED,
    FORMAT_SHARED_EXPONENT,
};

enum format_compression {
    FORMAT_PLAIN,
    FORMAT_BC1,
    FORMAT_BC2,
    FORMAT_BC3,
    FORMAT_BC4,
    FORMAT_BC6H,
    FORMAT_BC6H_SIGNED,
    FORMAT_BC7,
    FORMAT_FXT1,
    FORMAT_ETC2, /* from here on there is no encoder */
    FORMAT_EAC,
    FORMAT_ASTC,
};

enum { FORMAT_MOST_BLOCK_TEXELS = 12 * 12 };

/* A swizzle names a stored channel, 0 to 3, or one of these. */
enum { FORMAT_ZERO = 4, FORMAT_ONE = 5 };

struct format_desc {
    const char *name;                  /* without IVY_FORMAT_ */
    uint8_t bytes;                     /* of a pixel, or of a compressed block */
    uint8_t block_width, block_height; /* 1 unless compressed */
    uint8_t type;                      /* enum format_type */
    uint8_t compression;               /* enum format_compression */
    uint8_t channels;                  /* stored, padding included */
    uint8_t bits[4];                   /* of each stored channel */
    uint8_t shift[4];                  /* its lowest bit */
    uint8_t swizzle[4];                /* the sources of red, green, blue and alpha */
    uint8_t depth_bits, stencil_bits;  /* stencil lies just above depth */
    bool srgb;
};

union format_rgba {
    float f[4];
    uint32_t u[4];
    int32_t i[4];
};

extern const struct format_desc format_table[IVY_FORMAT_COUNT];

static inline const struct format_desc *
format_desc(enum ivy_format format)
{
    return &format_table[format];
}

static inline bool
format_is_compressed(enum ivy_format format)
{
    return format_table[format].compression != FORMAT_PLAIN;
}

static inline bool
format_is_integer(enum ivy_format format)
{
    return format_table[format].type == FORMAT_UINT || format_table[format].type == FORMAT_SINT;
}

static inline bool
format_has_depth(enum ivy_format format)
{
    return format_table[format].depth_bits;
}

static inline bool
format_has_stencil(enum ivy_format format)
{
    return format_table[format].stencil_bits;
}

static inline bool
format_has_alpha(enum ivy_format format)
{
    return format_table[format].swizzle[3] < 4;
}

/* The bits behind red, green, blue or alpha (0 to 3); 0 when that component is a constant. */
static inline unsigned
format_component_bits(enum ivy_format format, unsigned component)
{
    const struct format_desc *desc = &format_table[format];
    return desc->swizzle[component] < 4 ? desc->bits[desc->swizzle[component]] : 0;
}

/* The blocks that cover a width. The chip's own formats have square blocks, so for them a height too. */
static inline uint32_t
format_blocks(enum ivy_format format, uint32_t pixels)
{
    return format_is_compressed(format) ? DIV_ROUND_UP(pixels, format_table[format].block_width) : pixels;
}

static inline uint32_t
format_block_rows(enum ivy_format format, uint32_t height)
{
    return DIV_ROUND_UP(height, format_table[format].block_height);
}

static inline size_t
format_row_bytes(enum ivy_format format, uint32_t width)
{
    return (size_t)format_blocks(format, width) * format_table[format].bytes;
}

/* The same bits without sRGB decoding; other formats come back as they are. */
enum ivy_format format_linear(enum ivy_format format);

/* These give IVY_FORMAT_NONE when there is no such format. */
enum ivy_format format_srgb(enum ivy_format format);
enum ivy_format format_array(enum format_type type, unsigned bits, unsigned channels); /* R, RG, RGB or RGBA */
enum ivy_format format_find(const struct format_desc *desc);

/* Whether the same bytes mean the same in both, sRGB aside. */
bool format_same_layout(const struct format_desc *a, const struct format_desc *b);

/* Runs of uncompressed pixels, at any alignment; `rgba` holds four words for each. sRGB is decoded and encoded.
 * Packing clamps to the format's range, rounds to nearest even, takes NaN as 0 unless the format holds floats, stores
 * red for luminance and intensity, sets padding to "one", and keeps the stencil of a depth-stencil pixel. */
void format_unpack(const struct format_desc *desc, void *rgba, const void *pixels, unsigned count);
void format_pack(const struct format_desc *desc, void *pixels, const void *rgba, unsigned count);

/* Depth or stencil alone; packing one keeps the other. */
void format_unpack_depth(const struct format_desc *desc, float *depth, const void *pixels, unsigned count);
void format_pack_depth(const struct format_desc *desc, void *pixels, const float *depth, unsigned count);
void format_unpack_stencil(const struct format_desc *desc, uint8_t *stencil, const void *pixels, unsigned count);

/* Compressed blocks as floats, in rows from the lowest address. sRGB is decoded and encoded.  */
void format_decode_block(const struct format_desc *desc, float (*rgba)[4], const void *block);
void format_decode_block_keeping_srgb(const struct format_desc *desc, float (*rgba)[4], const void *block);
void format_decode_texel(const struct format_desc *desc, float rgba[4], const void *block, unsigned x, unsigned y);
void format_encode_block(const struct format_desc *desc, void *block, const float (*rgba)[4]);
