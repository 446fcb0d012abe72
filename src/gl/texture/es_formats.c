/* The triples of internal format, format and type that OpenGL ES allows: tables 3.2 and 3.3 of ES 3.0, and those that
 * its extensions add. */
#include "gl/texture/internal_format.h"

#include "gl/gl.h"

struct triple {
    uint16_t internal_format, format, type, effective;
};

/* clang-format off */
#define SIZED(name, format, type) { GL_##name, GL_##format, GL_##type, GL_##name }
#define UNSIZED(format, type, effective) { GL_##format, GL_##format, GL_##type, GL_##effective }
#define COLORS(suffix, kind, type) \
    SIZED(RGBA##suffix, RGBA##kind, type), SIZED(RGB##suffix, RGB##kind, type), \
    SIZED(RG##suffix, RG##kind, type), SIZED(R##suffix, RED##kind, type)
#define FLOATS(type, size) \
    UNSIZED(RGBA, type, RGBA##size), UNSIZED(RGB, type, RGB##size), UNSIZED(RG, type, RG##size), \
    UNSIZED(RED, type, R##size), UNSIZED(ALPHA, type, ALPHA##size##_ARB), \
    UNSIZED(LUMINANCE, type, LUMINANCE##size##_ARB), UNSIZED(LUMINANCE_ALPHA, type, LUMINANCE_ALPHA##size##_ARB)

static const struct triple triples[] = {
    UNSIZED(RGBA,            UNSIGNED_BYTE,               RGBA8),
    UNSIZED(RGB,             UNSIGNED_BYTE,               RGB8),
    UNSIZED(RG,              UNSIGNED_BYTE,               RG8),
    UNSIZED(RED,             UNSIGNED_BYTE,               R8),
    UNSIZED(BGRA_EXT,        UNSIGNED_BYTE,               BGRA8_EXT),
    { GL_RGBA, GL_BGRA_EXT, GL_UNSIGNED_BYTE, GL_RGBA8 }, /* MESA_bgra */
    { GL_RGB,  GL_BGR_EXT,  GL_UNSIGNED_BYTE, GL_RGB8 },
    UNSIZED(ALPHA,           UNSIGNED_BYTE,               ALPHA8),
    UNSIZED(LUMINANCE,       UNSIGNED_BYTE,               LUMINANCE8),
    UNSIZED(LUMINANCE_ALPHA, UNSIGNED_BYTE,               LUMINANCE8_ALPHA8),
    UNSIZED(RGBA,            UNSIGNED_SHORT_4_4_4_4,      RGBA4),
    UNSIZED(RGBA,            UNSIGNED_SHORT_5_5_5_1,      RGB5_A1),
    UNSIZED(RGB,             UNSIGNED_SHORT_5_6_5,        RGB565),
    UNSIZED(RGBA,            UNSIGNED_INT_2_10_10_10_REV, RGB10_A2),
    UNSIZED(RGB,             UNSIGNED_INT_2_10_10_10_REV, RGB10),
    UNSIZED(DEPTH_COMPONENT, UNSIGNED_SHORT,              DEPTH_COMPONENT16),
    UNSIZED(DEPTH_COMPONENT, UNSIGNED_INT,                DEPTH_COMPONENT24),
    UNSIZED(DEPTH_STENCIL,   UNSIGNED_INT_24_8,           DEPTH24_STENCIL8),
    FLOATS(FLOAT, 32F), FLOATS(HALF_FLOAT_OES, 16F),

    COLORS(8, , UNSIGNED_BYTE), COLORS(8_SNORM, , BYTE), COLORS(16, , UNSIGNED_SHORT), COLORS(16_SNORM, , SHORT),
    COLORS(16F, , HALF_FLOAT), COLORS(16F, , FLOAT), COLORS(32F, , FLOAT),
    COLORS(8UI,  _INTEGER, UNSIGNED_BYTE),  COLORS(8I,  _INTEGER, BYTE),
    COLORS(16UI, _INTEGER, UNSIGNED_SHORT), COLORS(16I, _INTEGER, SHORT),
    COLORS(32UI, _INTEGER, UNSIGNED_INT),   COLORS(32I, _INTEGER, INT),
    SIZED(BGRA8_EXT,          BGRA_EXT,        UNSIGNED_BYTE),
    SIZED(SRGB8_ALPHA8,       RGBA,            UNSIGNED_BYTE),
    SIZED(SR8_EXT,            RED,             UNSIGNED_BYTE),
    SIZED(ALPHA8,             ALPHA,           UNSIGNED_BYTE),
    SIZED(LUMINANCE8,         LUMINANCE,       UNSIGNED_BYTE),
    SIZED(LUMINANCE8_ALPHA8,  LUMINANCE_ALPHA, UNSIGNED_BYTE),
    SIZED(LUMINANCE4_ALPHA4,  LUMINANCE_ALPHA, UNSIGNED_BYTE),
    SIZED(RGB10,              RGB,             UNSIGNED_INT_2_10_10_10_REV),
    SIZED(RGB8,               RGB,             UNSIGNED_INT_2_10_10_10_REV),
    SIZED(RGB565,             RGB,             UNSIGNED_INT_2_10_10_10_REV),
    SIZED(STENCIL_INDEX8,     STENCIL_INDEX,   UNSIGNED_BYTE),
    SIZED(SRGB8,              RGB,             UNSIGNED_BYTE),
    SIZED(RGBA4,              RGBA,            UNSIGNED_BYTE),
    SIZED(RGBA4,              RGBA,            UNSIGNED_SHORT_4_4_4_4),
    SIZED(RGB5_A1,            RGBA,            UNSIGNED_BYTE),
    SIZED(RGB5_A1,            RGBA,            UNSIGNED_SHORT_5_5_5_1),
    SIZED(RGB5_A1,            RGBA,            UNSIGNED_INT_2_10_10_10_REV),
    SIZED(RGB565,             RGB,             UNSIGNED_BYTE),
    SIZED(RGB565,             RGB,             UNSIGNED_SHORT_5_6_5),
    SIZED(RGB10_A2,           RGBA,            UNSIGNED_INT_2_10_10_10_REV),
    SIZED(RGB10_A2UI,         RGBA_INTEGER,    UNSIGNED_INT_2_10_10_10_REV),
    SIZED(R11F_G11F_B10F,     RGB,             UNSIGNED_INT_10F_11F_11F_REV),
    SIZED(R11F_G11F_B10F,     RGB,             HALF_FLOAT),
    SIZED(R11F_G11F_B10F,     RGB,             FLOAT),
    SIZED(RGB9_E5,            RGB,             UNSIGNED_INT_5_9_9_9_REV),
    SIZED(RGB9_E5,            RGB,             HALF_FLOAT),
    SIZED(RGB9_E5,            RGB,             FLOAT),
    SIZED(DEPTH_COMPONENT16,  DEPTH_COMPONENT, UNSIGNED_SHORT),
    SIZED(DEPTH_COMPONENT16,  DEPTH_COMPONENT, UNSIGNED_INT),
    SIZED(DEPTH_COMPONENT24,  DEPTH_COMPONENT, UNSIGNED_INT),
    SIZED(DEPTH_COMPONENT32F, DEPTH_COMPONENT, FLOAT),
    SIZED(DEPTH24_STENCIL8,   DEPTH_STENCIL,   UNSIGNED_INT_24_8),
    SIZED(DEPTH32F_STENCIL8,  DEPTH_STENCIL,   FLOAT_32_UNSIGNED_INT_24_8_REV),

    { 0 },
};
/* clang-format on */

const struct gl_format *
gl_es_effective_format(GLenum internal_format, GLenum format, GLenum type)
{
    for (const struct triple *triple = triples; triple->format; triple++) {
        if (triple->internal_format == internal_format && triple->format == format && triple->type == type)
            return gl_find_format(GL_API_ALL, triple->effective);
    }
    return NULL;
}

bool
gl_es_knows_format(GLenum format)
{
    const struct triple *triple = triples;

    while (triple->format && triple->format != format)
        triple++;
    return triple->format;
}

bool
gl_es_knows_type(GLenum type)
{
    const struct triple *triple = triples;

    while (triple->type && triple->type != type)
        triple++;
    return triple->type;
}
