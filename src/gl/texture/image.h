/* An image: one level of one face of a texture, a renderbuffer's contents, or a buffer of a window. */
#pragma once

#include "gl/object.h"
#include "gl/pixel/pixels.h"
#include "gl/texture/internal_format.h"

enum {
    GL_LEVEL_COUNT = 15,
    GL_SIZE_LIMIT = 1 << (GL_LEVEL_COUNT - 1),
    GL_3D_SIZE_LIMIT = 2048,
    GL_LAYER_LIMIT = 2048,
    GL_SAMPLE_LIMIT = 8,
};

struct gl_image {
    const struct gl_format *format; /* NULL while undefined */
    GLenum internal_format;         /* as the application gave it */
    enum ivy_format storage;        /* the resource's format, or its sRGB or X form */

    /* As the pipe counts: without the border, whose texels are not kept, and with any array's layers in depth. */
    GLsizei width, height, depth;
    uint8_t border, samples; /* 0 samples unless multisampled */
    bool fixed_sample_locations;

    bool is_foreign;               /* others use the resource too, so no other image may move in */
    bool borrows_blocks;           /* from the texture that it is a view of */
    uint16_t level, layer;         /* where it lies in the resource */
    struct ivy_resource *resource; /* NULL if the image is empty */
    void *blocks;                  /* as the application gave them, if the resource holds them decoded */
};

/* Makes it undefined. */
void gl_image_release(struct gl_image *image);

/* Makes it stand for one level and layer of someone else's resource. False if GL has no such format. */
bool gl_image_wrap(struct gl_image *image, struct ivy_resource *resource, enum ivy_format format, unsigned level,
                   unsigned layer);

struct ivy_surface gl_image_surface(const struct gl_image *image, unsigned layer);

/* Whether the chip can draw to it, blending included. */
bool gl_image_can_be_drawn(const struct gl_image *image);
bool gl_format_can_be_drawn(const struct ivy_screen *screen, const struct gl_format *format);

/* The least count that the chip has for a format, of at least `samples`; 0 if there is none. */
unsigned gl_choose_samples(const struct ivy_screen *screen, enum ivy_format storage, unsigned samples);
unsigned gl_sample_limit(const struct ivy_screen *screen, const struct gl_format *format);

/* Maps a box as it is stored, with enum ivy_map_flags. Otherwise as gl_image_load(). */
bool gl_image_map(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box, uint32_t flags,
                  struct gl_pixels *pixels);

/* Makes a new image of the mean of the samples in one layer of a box. False after raising GL_OUT_OF_MEMORY. */
bool gl_image_resolve(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box, bool srgb,
                      struct gl_image *resolved);

/* Gives access to a box that is not empty, resolved and decoded. sRGB values stay as they are stored.
 * End with gl_pixels_close(). False after raising GL_OUT_OF_MEMORY. */
bool gl_image_load(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box,
                   struct gl_pixels *pixels);

/* Converts pixels into a box. `steps` holds enum gl_conversion_step bits. */
void gl_image_store(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box,
                    const struct gl_pixels *pixels, unsigned steps);

/* Writes pixels, or blocks, that are already as the resource holds them. */
void gl_image_write(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box,
                    const struct gl_pixels *stored);

/* --- blocks.c: compressed images. A box starts at a block's corner, and blocks are gl_pixels of the ideal format. ---
 */

void gl_image_store_blocks(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box,
                           const struct gl_pixels *blocks);

/* As gl_image_load(). An image that is not compressed gives its pixels, as blocks of one. */
bool gl_image_load_blocks(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box,
                          struct gl_pixels *blocks);

void gl_copy_blocks(const struct gl_pixels *to, const struct gl_pixels *from, struct gl_extent blocks);

/* Gives a decoded image the memory for its blocks, if it has none. False after raising GL_OUT_OF_MEMORY. */
bool gl_image_keep_blocks(struct gl_context *ctx, struct gl_image *image);

/* The halves of gl_image_load() and gl_image_store() for compressed images. The second takes any box. */
bool gl_image_decode(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box,
                     struct gl_pixels *pixels);
void gl_image_encode(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box,
                     const struct gl_pixels *pixels, unsigned steps);

/* Whether its format is a compressed one that the chip cannot sample, so that its resource holds it decoded. */
static inline bool
gl_image_is_decoded(const struct gl_image *image)
{
    return format_is_compressed(image->format->ideal) && !format_is_compressed(image->storage);
}

size_t gl_blocks_size(enum ivy_format format, GLsizei width, GLsizei height, GLsizei depth);

/* For an image that is made from others: brings it up to date. GL calls it when its texture is bound. */
struct gl_image_source {
    struct gl_object object;
    void (*refresh)(struct gl_context *ctx, struct gl_image_source *source);
};

/* A loader's EGLImage, as glEGLImageTarget*OES sees it. */
struct gl_egl_image {
    struct ivy_resource *resource; /* no reference passes */
    enum ivy_format format;        /* NONE means the resource's */
    unsigned level, layer;
    bool external_only;             /* such as the result of converting YUV */
    struct gl_image_source *source; /* may be NULL; a reference passes */
};

/* For ctx->framebuffer.find_egl_image. It may blit through ctx->pipe. False if `handle` is not an image. */
typedef bool (*gl_egl_image_lookup)(struct gl_context *ctx, void *handle, struct gl_egl_image *image);
