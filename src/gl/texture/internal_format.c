/* The table of internal formats. */
#include "gl/texture/internal_format.h"

#include "gl/context.h"

enum {
    OLD = GL_API_COMPAT,
    PC = GL_API_DESKTOP,
    ALL = GL_API_ALL,
    DRAWN = GL_API_ALL | GL_FORMAT_ES_RENDERS,
    UNSIZED = GL_FORMAT_UNSIZED,
    GENERIC = GL_FORMAT_UNSIZED | GL_FORMAT_GENERIC,
    BUFFER = GL_FORMAT_BUFFER,
    LISTED = GL_FORMAT_LISTED,
    VOLUME = GL_FORMAT_VOLUME,
};

/* clang-format off */
#define ROW(name, base, ideal, flags) { GL_##name, GL_##base, IVY_FORMAT_##ideal, flags }

/* Red, RG, RGB and RGBA of one size and type. */
#define COLORS(suffix, n, type, flags, rgb_flags) \
    ROW(RGBA##suffix, RGBA, R##n##G##n##B##n##A##n##_##type, flags), \
    ROW(RGB##suffix,  RGB,  R##n##G##n##B##n##X##n##_##type, rgb_flags), \
    ROW(RG##suffix,   RG,   R##n##G##n##_##type, flags), \
    ROW(R##suffix,    RED,  R##n##_##type, flags)

#define GREYS(suffix, both, n, type, flags) \
    ROW(ALPHA##suffix,     ALPHA,           A##n##_##type, flags), \
    ROW(LUMINANCE##suffix, LUMINANCE,       L##n##_##type, flags), \
    ROW(INTENSITY##suffix, INTENSITY,       I##n##_##type, flags), \
    ROW(LUMINANCE##both,   LUMINANCE_ALPHA, L##n##A##n##_##type, flags)

#define INTEGERS(suffix, n, type) \
    COLORS(suffix, n, type, DRAWN | BUFFER, ALL | (n == 32 ? BUFFER : 0)), \
    GREYS(suffix##_EXT, _ALPHA##suffix##_EXT, n, type, OLD | BUFFER)

#define ASTC(w, h) \
    ROW(COMPRESSED_RGBA_ASTC_##w##x##h,         RGBA, ASTC_##w##X##h,        ALL | VOLUME), \
    ROW(COMPRESSED_SRGB8_ALPHA8_ASTC_##w##x##h, RGBA, ASTC_##w##X##h##_SRGB, ALL | VOLUME)

/* Of rows with the same ideal format, the first sized one names it best. */
const struct gl_format gl_formats[] = {
    ROW(RGBA,            RGBA,            R8G8B8A8_UNORM, DRAWN | UNSIZED),
    ROW(RGB,             RGB,             R8G8B8X8_UNORM, DRAWN | UNSIZED),
    ROW(RG,              RG,              R8G8_UNORM,     DRAWN | UNSIZED),
    ROW(RED,             RED,             R8_UNORM,       DRAWN | UNSIZED),
    ROW(ALPHA,           ALPHA,           A8_UNORM,       OLD | GL_API_ES | UNSIZED),
    ROW(LUMINANCE,       LUMINANCE,       L8_UNORM,       OLD | GL_API_ES | UNSIZED),
    ROW(LUMINANCE_ALPHA, LUMINANCE_ALPHA, L8A8_UNORM,     OLD | GL_API_ES | UNSIZED),
    ROW(INTENSITY,       INTENSITY,       I8_UNORM,       OLD | UNSIZED),
    COLORS(8,        8,  UNORM, DRAWN | BUFFER, DRAWN),
    COLORS(16,       16, UNORM, DRAWN | BUFFER, ALL),
    COLORS(16F,      16, FLOAT, DRAWN | BUFFER, DRAWN),
    COLORS(32F,      32, FLOAT, DRAWN | BUFFER, ALL | BUFFER),
    COLORS(8_SNORM,  8,  SNORM, DRAWN,          ALL),
    COLORS(16_SNORM, 16, SNORM, DRAWN,          ALL),
    ROW(BGRA_EXT,       RGBA, B8G8R8A8_UNORM,      GL_API_ES | GL_FORMAT_ES_RENDERS | UNSIZED),
    ROW(BGRA8_EXT,      RGBA, B8G8R8A8_UNORM,      GL_API_ES | GL_FORMAT_ES_RENDERS),
    ROW(RGB565,         RGB,  B5G6R5_UNORM,        DRAWN),
    ROW(R3_G3_B2,       RGB,  B5G6R5_UNORM,        PC),
    ROW(RGB4,           RGB,  B5G6R5_UNORM,        PC),
    ROW(RGB5,           RGB,  B5G6R5_UNORM,        PC),
    ROW(RGB10,          RGB,  B10G10R10X2_UNORM,   ALL),
    ROW(RGB12,          RGB,  R16G16B16X16_UNORM,  PC),
    ROW(RGBA4,          RGBA, B4G4R4A4_UNORM,      DRAWN),
    ROW(RGBA2,          RGBA, B4G4R4A4_UNORM,      PC),
    ROW(RGB5_A1,        RGBA, B5G5R5A1_UNORM,      DRAWN),
    ROW(RGB10_A2,       RGBA, R10G10B10A2_UNORM,   DRAWN),
    ROW(RGB10_A2UI,     RGBA, R10G10B10A2_UINT,    DRAWN),
    ROW(RGBA12,         RGBA, R16G16B16A16_UNORM,  PC),
    ROW(R11F_G11F_B10F, RGB,  R11G11B10_FLOAT,     DRAWN),
    ROW(RGB9_E5,        RGB,  R9G9B9E5_SHAREDEXP,  ALL),
    ROW(SRGB8_ALPHA8,   RGBA, R8G8B8A8_UNORM_SRGB, DRAWN),
    ROW(SRGB_ALPHA,     RGBA, R8G8B8A8_UNORM_SRGB, PC | UNSIZED),
    ROW(SRGB8,          RGB,  R8G8B8X8_UNORM_SRGB, ALL),
    ROW(SRGB,           RGB,  R8G8B8X8_UNORM_SRGB, PC | UNSIZED),
    ROW(SR8_EXT,        RED,  L8_UNORM_SRGB,       ALL),
    ROW(RGBA_SNORM,     RGBA, R8G8B8A8_SNORM,      PC | UNSIZED),
    ROW(RGB_SNORM,      RGB,  R8G8B8X8_SNORM,      PC | UNSIZED),
    ROW(RG_SNORM,       RG,   R8G8_SNORM,          PC | UNSIZED),
    ROW(RED_SNORM,      RED,  R8_SNORM,            PC | UNSIZED),

    ROW(DEPTH_COMPONENT,    DEPTH_COMPONENT, Z24X8_UNORM,          DRAWN | UNSIZED),
    ROW(DEPTH_COMPONENT16,  DEPTH_COMPONENT, Z16_UNORM,            DRAWN),
    ROW(DEPTH_COMPONENT24,  DEPTH_COMPONENT, Z24X8_UNORM,          DRAWN),
    ROW(DEPTH_COMPONENT32,  DEPTH_COMPONENT, Z24X8_UNORM,          PC),
    ROW(DEPTH_COMPONENT32F, DEPTH_COMPONENT, Z32_FLOAT,            DRAWN),
    ROW(DEPTH_STENCIL,      DEPTH_STENCIL,   Z24_UNORM_S8_UINT,    DRAWN | UNSIZED),
    ROW(DEPTH24_STENCIL8,   DEPTH_STENCIL,   Z24_UNORM_S8_UINT,    DRAWN),
    ROW(DEPTH32F_STENCIL8,  DEPTH_STENCIL,   Z32_FLOAT_S8X24_UINT, DRAWN),
    ROW(STENCIL_INDEX,      STENCIL_INDEX,   S8_UINT,              PC | UNSIZED),
    ROW(STENCIL_INDEX8,     STENCIL_INDEX,   S8_UINT,              DRAWN),
    ROW(STENCIL_INDEX1,     STENCIL_INDEX,   S8_UINT,              PC),
    ROW(STENCIL_INDEX4,     STENCIL_INDEX,   S8_UINT,              PC),
    ROW(STENCIL_INDEX16,    STENCIL_INDEX,   S8_UINT,              PC),

    INTEGERS(8UI, 8, UINT), INTEGERS(16UI, 16, UINT), INTEGERS(32UI, 32, UINT),
    INTEGERS(8I,  8, SINT), INTEGERS(16I,  16, SINT), INTEGERS(32I,  32, SINT),

    ROW(ALPHA8,            ALPHA,           A8_UNORM,   GL_API_ES),
    ROW(LUMINANCE8,        LUMINANCE,       L8_UNORM,   GL_API_ES),
    ROW(LUMINANCE8_ALPHA8, LUMINANCE_ALPHA, L8A8_UNORM, GL_API_ES),
    ROW(LUMINANCE4_ALPHA4, LUMINANCE_ALPHA, L8A8_UNORM, GL_API_ES),
    GREYS(8,        8_ALPHA8,         8,  UNORM, OLD | BUFFER),
    GREYS(4,        4_ALPHA4,         8,  UNORM, OLD),
    GREYS(16,       16_ALPHA16,       16, UNORM, OLD | BUFFER),
    GREYS(12,       12_ALPHA12,       16, UNORM, OLD),
    GREYS(16F_ARB,  _ALPHA16F_ARB,    16, FLOAT, OLD | BUFFER),
    GREYS(32F_ARB,  _ALPHA32F_ARB,    32, FLOAT, OLD | BUFFER),
    GREYS(_SNORM,   _ALPHA_SNORM,     8,  SNORM, OLD | UNSIZED),
    GREYS(8_SNORM,  8_ALPHA8_SNORM,   8,  SNORM, OLD),
    GREYS(16_SNORM, 16_ALPHA16_SNORM, 16, SNORM, OLD),
    ROW(LUMINANCE6_ALPHA2,  LUMINANCE_ALPHA, L8A8_UNORM,      OLD),
    ROW(LUMINANCE12_ALPHA4, LUMINANCE_ALPHA, L16A16_UNORM,    OLD),
    ROW(SLUMINANCE8,        LUMINANCE,       L8_UNORM_SRGB,   OLD),
    ROW(SLUMINANCE,         LUMINANCE,       L8_UNORM_SRGB,   OLD | UNSIZED),
    ROW(SLUMINANCE8_ALPHA8, LUMINANCE_ALPHA, L8A8_UNORM_SRGB, OLD),
    ROW(SLUMINANCE_ALPHA,   LUMINANCE_ALPHA, L8A8_UNORM_SRGB, OLD | UNSIZED),

    ROW(COMPRESSED_RGBA,             RGBA,            R8G8B8A8_UNORM,      PC | GENERIC),
    ROW(COMPRESSED_RGB,              RGB,             R8G8B8X8_UNORM,      PC | GENERIC),
    ROW(COMPRESSED_RG,               RG,              R8G8_UNORM,          PC | GENERIC),
    ROW(COMPRESSED_RED,              RED,             R8_UNORM,            PC | GENERIC),
    ROW(COMPRESSED_SRGB_ALPHA,       RGBA,            R8G8B8A8_UNORM_SRGB, PC | GENERIC),
    ROW(COMPRESSED_SRGB,             RGB,             R8G8B8X8_UNORM_SRGB, PC | GENERIC),
    ROW(COMPRESSED_ALPHA,            ALPHA,           A8_UNORM,            OLD | GENERIC),
    ROW(COMPRESSED_LUMINANCE,        LUMINANCE,       L8_UNORM,            OLD | GENERIC),
    ROW(COMPRESSED_LUMINANCE_ALPHA,  LUMINANCE_ALPHA, L8A8_UNORM,          OLD | GENERIC),
    ROW(COMPRESSED_INTENSITY,        INTENSITY,       I8_UNORM,            OLD | GENERIC),
    ROW(COMPRESSED_SLUMINANCE,       LUMINANCE,       L8_UNORM_SRGB,       OLD | GENERIC),
    ROW(COMPRESSED_SLUMINANCE_ALPHA, LUMINANCE_ALPHA, L8A8_UNORM_SRGB,     OLD | GENERIC),

    ROW(COMPRESSED_RGB_S3TC_DXT1_EXT,              RGB,  BC1_RGB_UNORM,      ALL | LISTED),
    ROW(COMPRESSED_RGBA_S3TC_DXT1_EXT,             RGBA, BC1_UNORM,          ALL),
    ROW(COMPRESSED_RGBA_S3TC_DXT3_EXT,             RGBA, BC2_UNORM,          ALL | LISTED),
    ROW(COMPRESSED_RGBA_S3TC_DXT5_EXT,             RGBA, BC3_UNORM,          ALL | LISTED),
    ROW(COMPRESSED_SRGB_S3TC_DXT1_EXT,             RGB,  BC1_RGB_UNORM_SRGB, ALL),
    ROW(COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT,       RGBA, BC1_UNORM_SRGB,     ALL),
    ROW(COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT,       RGBA, BC2_UNORM_SRGB,     ALL),
    ROW(COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT,       RGBA, BC3_UNORM_SRGB,     ALL),
    ROW(RGB_S3TC,                                  RGB,  BC1_RGB_UNORM,      PC),
    ROW(RGB4_S3TC,                                 RGB,  BC1_RGB_UNORM,      PC),
    ROW(RGBA_S3TC,                                 RGBA, BC2_UNORM,          PC),
    ROW(RGBA4_S3TC,                                RGBA, BC2_UNORM,          PC),
    ROW(COMPRESSED_RED_RGTC1,                      RED,  BC4_UNORM,          ALL),
    ROW(COMPRESSED_SIGNED_RED_RGTC1,               RED,  BC4_SNORM,          ALL),
    ROW(COMPRESSED_RG_RGTC2,                       RG,   BC5_UNORM,          ALL),
    ROW(COMPRESSED_SIGNED_RG_RGTC2,                RG,   BC5_SNORM,          ALL),
    ROW(COMPRESSED_RGBA_BPTC_UNORM,                RGBA, BC7_UNORM,          ALL | VOLUME),
    ROW(COMPRESSED_SRGB_ALPHA_BPTC_UNORM,          RGBA, BC7_UNORM_SRGB,     ALL | VOLUME),
    ROW(COMPRESSED_RGB_BPTC_SIGNED_FLOAT,          RGB,  BC6H_SFLOAT,        ALL | VOLUME),
    ROW(COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT,        RGB,  BC6H_UFLOAT,        ALL | VOLUME),
    ROW(COMPRESSED_RGB_FXT1_3DFX,                  RGB,  FXT1_RGB,           PC | LISTED),
    ROW(COMPRESSED_RGBA_FXT1_3DFX,                 RGBA, FXT1_RGBA,          PC | LISTED),
    ROW(COMPRESSED_LUMINANCE_ALPHA_3DC_ATI, LUMINANCE_ALPHA, BC5_LUMINANCE_ALPHA, OLD),
    ASTC(4, 4), ASTC(5, 4), ASTC(5, 5), ASTC(6, 5), ASTC(6, 6), ASTC(8, 5), ASTC(8, 6),
    ASTC(8, 8), ASTC(10, 5), ASTC(10, 6), ASTC(10, 8), ASTC(10, 10), ASTC(12, 10), ASTC(12, 12),
    ROW(ETC1_RGB8_OES,                             RGB,  ETC1_RGB8,          GL_API_ES | LISTED),
    ROW(COMPRESSED_RGB8_ETC2,                      RGB,  ETC2_RGB8,          ALL | LISTED),
    ROW(COMPRESSED_SRGB8_ETC2,                     RGB,  ETC2_RGB8_SRGB,     ALL | LISTED),
    ROW(COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2,  RGBA, ETC2_RGB8A1,        ALL | LISTED),
    ROW(COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, RGBA, ETC2_RGB8A1_SRGB,   ALL | LISTED),
    ROW(COMPRESSED_RGBA8_ETC2_EAC,                 RGBA, ETC2_RGBA8,         ALL | LISTED),
    ROW(COMPRESSED_SRGB8_ALPHA8_ETC2_EAC,          RGBA, ETC2_RGBA8_SRGB,    ALL | LISTED),
    ROW(COMPRESSED_R11_EAC,                        RED,  EAC_R11_UNORM,      ALL | LISTED),
    ROW(COMPRESSED_SIGNED_R11_EAC,                 RED,  EAC_R11_SNORM,      ALL | LISTED),
    ROW(COMPRESSED_RG11_EAC,                       RG,   EAC_RG11_UNORM,     ALL | LISTED),
    ROW(COMPRESSED_SIGNED_RG11_EAC,                RG,   EAC_RG11_SNORM,     ALL | LISTED),
    { 0 },
};
/* clang-format on */

const struct gl_format *
gl_find_format(unsigned apis, GLenum name)
{
    for (const struct gl_format *format = gl_formats; format->name; format++) {
        if (format->name == name && format->flags & apis)
            return format;
    }
    return NULL;
}

const struct gl_format *
gl_format_of_storage(enum ivy_format storage)
{
    const struct format_desc *desc = format_desc(storage);

    for (const struct gl_format *format = gl_formats; format->name; format++) {
        const struct format_desc *ideal = format_desc(format->ideal);
        bool same = !(format->flags & UNSIZED) && ideal->type == desc->type && ideal->srgb == desc->srgb &&
                    ideal->compression == desc->compression && ideal->depth_bits == desc->depth_bits &&
                    ideal->stencil_bits == desc->stencil_bits;
        for (unsigned c = 0; same && c < 4; c++)
            same = format_component_bits(format->ideal, c) == format_component_bits(storage, c);
        if (same)
            return format;
    }
    return NULL;
}

enum ivy_format
gl_choose_storage(const struct ivy_screen *screen, const struct gl_format *format)
{
    const struct format_desc *ideal = format_desc(format->ideal);

    /* Normalized luminance-alpha is common in fonts and video, and so stays small. */
    bool may_be_drawn = format->base == GL_ALPHA || (format->base == GL_LUMINANCE_ALPHA && ideal->type != FORMAT_UNORM);
    if (!gl_format_is_color(format) ||
        ivy_format_supported(screen, format->ideal, IVY_USE_SAMPLE | (may_be_drawn ? IVY_USE_RENDER : 0), 1))
        return format->ideal;
    if (ideal->compression == FORMAT_EAC)
        return format_array(ideal->type, 16, ideal->bytes / 8);

    enum ivy_format storage = format_array(ideal->type, ALIGN_UP(ideal->bits[0], 8), 4);
    return ideal->srgb ? format_srgb(storage) : storage;
}

bool
gl_format_is_renderable(const struct gl_context *ctx, const struct gl_format *format)
{
    if (ctx->api == GL_API_ES)
        return format->flags & GL_FORMAT_ES_RENDERS;
    return !format_is_compressed(format->ideal) && format->name != GL_RGB9_E5 && format->name != GL_SR8_EXT;
}

unsigned
gl_format_texel_bytes(const struct gl_format *format)
{
    const struct format_desc *desc = format_desc(format->ideal);
    bool padded = format->base == GL_RGB && desc->channels == 4 && desc->bits[0] % 8 == 0 && !desc->compression;

    return padded ? desc->bytes / 4 * 3 : desc->bytes;
}

static GLenum
compressed_class(enum ivy_format linear)
{
    static const uint16_t classes[][2] = {
        { IVY_FORMAT_BC1_RGB_UNORM, GL_VIEW_CLASS_S3TC_DXT1_RGB },
        { IVY_FORMAT_BC1_UNORM, GL_VIEW_CLASS_S3TC_DXT1_RGBA },
        { IVY_FORMAT_BC2_UNORM, GL_VIEW_CLASS_S3TC_DXT3_RGBA },
        { IVY_FORMAT_BC3_UNORM, GL_VIEW_CLASS_S3TC_DXT5_RGBA },
        { IVY_FORMAT_BC4_UNORM, GL_VIEW_CLASS_RGTC1_RED },
        { IVY_FORMAT_BC4_SNORM, GL_VIEW_CLASS_RGTC1_RED },
        { IVY_FORMAT_BC5_UNORM, GL_VIEW_CLASS_RGTC2_RG },
        { IVY_FORMAT_BC5_SNORM, GL_VIEW_CLASS_RGTC2_RG },
        { IVY_FORMAT_BC6H_UFLOAT, GL_VIEW_CLASS_BPTC_FLOAT },
        { IVY_FORMAT_BC6H_SFLOAT, GL_VIEW_CLASS_BPTC_FLOAT },
        { IVY_FORMAT_BC7_UNORM, GL_VIEW_CLASS_BPTC_UNORM },
        { IVY_FORMAT_EAC_R11_UNORM, GL_VIEW_CLASS_EAC_R11 },
        { IVY_FORMAT_EAC_R11_SNORM, GL_VIEW_CLASS_EAC_R11 },
        { IVY_FORMAT_EAC_RG11_UNORM, GL_VIEW_CLASS_EAC_RG11 },
        { IVY_FORMAT_EAC_RG11_SNORM, GL_VIEW_CLASS_EAC_RG11 },
        { IVY_FORMAT_ETC2_RGB8, GL_VIEW_CLASS_ETC2_RGB },
        { IVY_FORMAT_ETC2_RGB8A1, GL_VIEW_CLASS_ETC2_RGBA },
        { IVY_FORMAT_ETC2_RGBA8, GL_VIEW_CLASS_ETC2_EAC_RGBA },
    };

    if (format_desc(linear)->compression == FORMAT_ASTC)
        return GL_VIEW_CLASS_ASTC_4x4_RGBA + (linear - IVY_FORMAT_ASTC_4X4) / 2;
    for (unsigned i = 0; i < ARRAY_SIZE(classes); i++) {
        if (classes[i][0] == linear)
            return classes[i][1];
    }
    return GL_NONE;
}

GLenum
gl_view_class(const struct gl_format *format)
{
    static const uint16_t by_bytes[] = {
        [1] = GL_VIEW_CLASS_8_BITS,   GL_VIEW_CLASS_16_BITS,        GL_VIEW_CLASS_24_BITS,
        GL_VIEW_CLASS_32_BITS,        [6] = GL_VIEW_CLASS_48_BITS,  [8] = GL_VIEW_CLASS_64_BITS,
        [12] = GL_VIEW_CLASS_96_BITS, [16] = GL_VIEW_CLASS_128_BITS
    };
    const struct format_desc *desc = format_desc(format->ideal);
    bool is_rgba = format->base == GL_RED || format->base == GL_RG || format->base == GL_RGB || format->base == GL_RGBA;

    if (desc->compression)
        return compressed_class(format_linear(format->ideal));
    if (!is_rgba || desc->bits[0] < 8 || desc->swizzle[0] != 0 || format->name == GL_RGB12 || format->name == GL_RGBA12)
        return GL_NONE;
    return by_bytes[gl_format_texel_bytes(format)];
}

GLenum
gl_format_component_type(const struct gl_format *format)
{
    switch (format_desc(format->ideal)->type) {
    case FORMAT_UNORM: return GL_UNSIGNED_NORMALIZED;
    case FORMAT_SNORM: return GL_SIGNED_NORMALIZED;
    case FORMAT_UINT: return GL_UNSIGNED_INT;
    case FORMAT_SINT: return GL_INT;
    default: return GL_FLOAT;
    }
}

unsigned
gl_format_component_bits(const struct gl_format *format, GLenum component)
{
    const struct format_desc *desc = format_desc(format->ideal);
    bool is_luminance = format->base == GL_LUMINANCE || format->base == GL_LUMINANCE_ALPHA;

    if (!gl_format_is_color(format))
        return component == GL_DEPTH ? desc->depth_bits : component == GL_STENCIL ? desc->stencil_bits : 0;
    if (format->base == GL_INTENSITY)
        return component == GL_INTENSITY ? desc->bits[0] : 0;
    if (is_luminance && component != GL_ALPHA)
        return component == GL_LUMINANCE ? desc->bits[0] : 0;
    return component >= GL_RED && component <= GL_ALPHA && gl_base_swizzle(format->base)[component - GL_RED] < 4
               ? format_component_bits(format->ideal, component - GL_RED)
               : 0;
}

const uint8_t *
gl_base_swizzle(GLenum base)
{
    enum { Z = IVY_SWIZZLE_0, O = IVY_SWIZZLE_1 };
    static const struct {
        uint16_t base;
        uint8_t swizzle[4];
    } bases[] = {
        { GL_RGBA, { 0, 1, 2, 3 } },      { GL_RGB, { 0, 1, 2, O } },       { GL_RG, { 0, 1, Z, O } },
        { GL_ALPHA, { Z, Z, Z, 3 } },     { GL_LUMINANCE, { 0, 0, 0, O } }, { GL_LUMINANCE_ALPHA, { 0, 0, 0, 3 } },
        { GL_INTENSITY, { 0, 0, 0, 0 } }, { GL_RED, { 0, Z, Z, O } }, /* and depth */
    };
    unsigned i = 0;

    while (i < ARRAY_SIZE(bases) - 1 && bases[i].base != base)
        i++;
    return bases[i].swizzle;
}

const uint8_t *
gl_read_swizzle(GLenum base)
{
    static const uint8_t red_and_alpha[] = { IVY_SWIZZLE_R, IVY_SWIZZLE_0, IVY_SWIZZLE_0, IVY_SWIZZLE_A };

    if (base == GL_LUMINANCE_ALPHA)
        return red_and_alpha;
    return gl_base_swizzle(base == GL_LUMINANCE || base == GL_INTENSITY ? GL_RED : base);
}
