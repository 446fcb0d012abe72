/* OES_compressed_paletted_texture: a palette, then indices for each level. The chip gets the colours. */
#include <stdlib.h>

#include "gl/object_calls.h"
#include "gl/texture/arguments.h"

/* In the order of the enumerants, which have these five with 4-bit and then with 8-bit indices. */
static const struct entry_format {
    uint16_t format, type, bytes;
} entry_formats[] = {
    { GL_RGB, GL_UNSIGNED_BYTE, 3 },           { GL_RGBA, GL_UNSIGNED_BYTE, 4 },
    { GL_RGB, GL_UNSIGNED_SHORT_5_6_5, 2 },    { GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, 2 },
    { GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1, 2 },
};

static size_t
texel_count(GLsizei width, GLsizei height, unsigned level)
{
    return width && height ? (size_t)minify(width, level) * minify(height, level) : 0;
}

static void
look_up(uint8_t *out, const uint8_t *palette, unsigned bytes, const uint8_t *indices, unsigned bits, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        unsigned index = bits == 8 ? indices[i] : indices[i / 2] >> (i % 2 ? 0 : 4) & 15;
        memcpy(out + i * bytes, palette + (size_t)index * bytes, bytes);
    }
}

/* The data holds the levels from 0 to -level. */
void
gl_define_paletted(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum format, GLsizei width,
                   GLsizei height, GLint border, GLsizei size, const uint8_t *data)
{
    const struct entry_format *entry = &entry_formats[(format - GL_PALETTE4_RGB8_OES) % ARRAY_SIZE(entry_formats)];
    unsigned bits = format < GL_PALETTE8_RGB8_OES ? 4 : 8;

    if ((GLuint)width > GL_SIZE_LIMIT || (GLuint)height > GL_SIZE_LIMIT || border || level > 0 ||
        level < -(GLint)log2_floor(MAX(width, height))) {
        gl_error(ctx, GL_INVALID_VALUE, "the size, border or level is out of range");
        return;
    }

    size_t offset = (size_t)entry->bytes << bits, needed = offset;
    for (GLint i = 0; i <= -level; i++)
        needed += DIV_ROUND_UP(texel_count(width, height, i) * bits, 8);
    if (size < 0 || (size_t)size != needed) {
        gl_error(ctx, GL_INVALID_VALUE, "the images have %zu bytes, not %d", needed, size);
        return;
    }

    uint8_t *colors = gl_calloc(ctx, texel_count(width, height, 0) + 1, entry->bytes);
    struct gl_packing packing = { .alignment = 1 };
    SWAP(packing, ctx->pixel.unpack);
    for (GLint i = 0; colors && i <= -level; i++) {
        size_t count = texel_count(width, height, i);
        if (data)
            look_up(colors, data, entry->bytes, data + offset, bits, count);
        gl_do_TexImage2D(ctx, ref, i, entry->format, width ? (GLsizei)minify(width, i) : 0,
                         height ? (GLsizei)minify(height, i) : 0, 0, entry->format, entry->type, colors);
        offset += DIV_ROUND_UP(count * bits, 8);
    }
    SWAP(packing, ctx->pixel.unpack);
    free(colors);
}
