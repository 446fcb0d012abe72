/* Images that cross an API or a process: window buffers, dma-bufs and EGLImages. */
#pragma once

#include <drm_fourcc.h>

#include "gl/context.h"

enum { IMAGE_PLANES = 3 };

struct image_format {
    uint32_t fourcc;
    uint8_t buffers; /* how many the application passes */
    struct image_plane {
        uint16_t format;          /* enum ivy_format; NONE after the last plane */
        uint8_t buffer;           /* packed YUV is read as two planes of one buffer */
        uint8_t x_shift, y_shift; /* subsampling */
    } planes[IMAGE_PLANES];
    const char *yuv; /* NULL for RGB; else GLSL for Y, U and V, from the planes' texels p0, p1 and p2 */
    bool yuv_has_alpha;
};

enum { IMAGE_MODIFIERS = 3 };
extern const uint64_t image_modifiers[IMAGE_MODIFIERS];

/* NULL if there is none. */
const struct image_format *image_format_of_fourcc(uint32_t fourcc);
const struct image_format *image_format_of(enum ivy_format format);

/* The same format with its alpha channel unused. */
uint32_t image_opaque_fourcc(uint32_t fourcc);

/* As eglQueryDmaBufFormatsEXT and eglQueryDmaBufModifiersEXT. False for an unknown format. */
void image_list_formats(int room, int *fourccs, int *count);
bool image_list_modifiers(uint32_t fourcc, int room, uint64_t *modifiers, unsigned *external_only, int *count);

enum yuv_standard { YUV_BT601, YUV_BT709, YUV_BT2020 };

struct image {
    const struct image_format *format; /* NULL for a GL image whose format has no fourcc */
    uint32_t width, height;
    struct ivy_resource *planes[IMAGE_PLANES];
    unsigned level, layer;
    enum ivy_format view_format;
    enum yuv_standard standard;
    bool full_range;
};

enum image_error { IMAGE_OK, IMAGE_BAD_ALLOC, IMAGE_BAD_MATCH, IMAGE_BAD_PARAMETER, IMAGE_BAD_ACCESS };

/* With no modifiers the driver chooses the layout. */
enum image_error image_create(struct image *image, struct ivy_screen *screen, uint32_t fourcc, int width, int height,
                              uint32_t usage, const uint64_t *modifiers, unsigned modifier_count);
enum image_error image_import(struct image *image, struct ivy_screen *screen, uint32_t fourcc, int width, int height,
                              const struct ivy_shared_layout *buffers, unsigned count);

/* `target` is GL_RENDERBUFFER, GL_TEXTURE_2D, GL_TEXTURE_3D or a cube face. */
enum image_error image_from_gl(struct image *image, struct gl_context *ctx, GLenum target, GLuint name, unsigned level,
                               unsigned layer);
void image_copy(struct image *to, const struct image *from);
void image_finish(struct image *image);

/* The image as GL samples it. False if memory runs out. */
bool image_for_gl(const struct image *image, struct gl_context *ctx, struct gl_egl_image *out);

/* yuv.c */
bool yuv_for_gl(const struct image *image, struct gl_context *ctx, struct gl_egl_image *out);
