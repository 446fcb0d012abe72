/* GL's internal formats, and the pipe formats that hold them. */
#pragma once

#include "gl/api.h"
#include "ivy/pipe.h"
#include "util/format.h"

/* With the enum gl_api bits of the APIs that have the format. */
enum gl_format_flag {
    GL_FORMAT_UNSIZED = 1 << 3,
    GL_FORMAT_GENERIC = 1 << 4,    /* leaves compression to the driver, which declines */
    GL_FORMAT_ES_RENDERS = 1 << 5, /* renderable in ES too */
    GL_FORMAT_BUFFER = 1 << 6,     /* for buffer textures too */
    GL_FORMAT_LISTED = 1 << 7,     /* in GL_COMPRESSED_TEXTURE_FORMATS */
    GL_FORMAT_VOLUME = 1 << 8,     /* compressed, and allowed in 3D textures */
};

struct gl_format {
    uint16_t name;
    uint16_t base;  /* GL_RGB, GL_LUMINANCE, GL_DEPTH_STENCIL and so on */
    uint16_t ideal; /* enum ivy_format */
    uint16_t flags;
};

/* Ends with a zeroed row. */
extern const struct gl_format gl_formats[];

/* NULL unless one of `apis` has it. */
const struct gl_format *gl_find_format(unsigned apis, GLenum name);

/* How GL describes a resource that it did not make. NULL if it cannot. */
const struct gl_format *gl_format_of_storage(enum ivy_format storage);

/* The ideal format if the chip samples it, else an uncompressed one with four channels that is as precise. */
enum ivy_format gl_choose_storage(const struct ivy_screen *screen, const struct gl_format *format);

/* Whether the specification lets a framebuffer have it, whatever the chip can do. */
bool gl_format_is_renderable(const struct gl_context *ctx, const struct gl_format *format);

/* Of a texel or a block, without the padding that storage adds to RGB. */
unsigned gl_format_texel_bytes(const struct gl_format *format);

/* Formats of one class can stand for each other's bits [OpenGL 4.6, table 8.22]. GL_NONE if it is in none. */
GLenum gl_view_class(const struct gl_format *format);

/* GL_UNSIGNED_NORMALIZED, GL_FLOAT, GL_INT and so on. */
GLenum gl_format_component_type(const struct gl_format *format);

/* The size of one of GL_RED, GREEN, BLUE, ALPHA, LUMINANCE, INTENSITY, DEPTH and STENCIL; 0 if there is none. */
unsigned gl_format_component_bits(const struct gl_format *format, GLenum component);

/* What a base format keeps of an RGBA colour, as a texture returns it: a swizzle. */
const uint8_t *gl_base_swizzle(GLenum base);
/* The same for reading back, where luminance and intensity are red alone [OpenGL 3.3 compatibility, table 6.1]. */
const uint8_t *gl_read_swizzle(GLenum base);

static inline bool
gl_format_is_color(const struct gl_format *format)
{
    return !format_has_depth(format->ideal) && !format_has_stencil(format->ideal);
}

/* ETC2, EAC and ASTC images cannot be made from plain pixels. */
static inline bool
gl_format_lacks_encoder(const struct gl_format *format)
{
    return format_desc(format->ideal)->compression >= FORMAT_ETC2;
}

/* --- The tables of OpenGL ES 3.0, section 3.8.3 --- */

/* The sized format that a triple stands for; NULL if ES does not allow it. */
const struct gl_format *gl_es_effective_format(GLenum internal_format, GLenum format, GLenum type);

/* Whether any triple has the format, or the type. */
bool gl_es_knows_format(GLenum format);
bool gl_es_knows_type(GLenum type);
