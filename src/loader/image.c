/* Making and importing shared images. */
#include "loader/image.h"

#include "gl/texture/texture.h"
#include "gl/framebuffer/drawable.h"

enum { LARGEST_IMAGE = 16384 };

// clang-format off
#define RGB(fourcc, format) { DRM_FORMAT_##fourcc, 1, { { IVY_FORMAT_##format } } }
#define TWO_PLANES(fourcc, x, y, uv) \
    { DRM_FORMAT_##fourcc, 2, { { IVY_FORMAT_R8_UNORM }, { IVY_FORMAT_R8G8_UNORM, 1, x, y } }, "p0.r, p1." uv }
#define DEEP(fourcc) \
    { DRM_FORMAT_##fourcc, 2, { { IVY_FORMAT_R16_UNORM }, { IVY_FORMAT_R16G16_UNORM, 1, 1, 1 } }, "p0.r, p1.rg" }
#define THREE_PLANES(fourcc, x, y, uv) \
    { DRM_FORMAT_##fourcc, 3, { { IVY_FORMAT_R8_UNORM }, { IVY_FORMAT_R8_UNORM, 1, x, y }, \
                                { IVY_FORMAT_R8_UNORM, 2, x, y } }, "p0.r, " uv }
#define PACKED(fourcc, yuv) { DRM_FORMAT_##fourcc, 1, { { IVY_FORMAT_R8G8_UNORM }, { IVY_FORMAT_R8G8B8A8_UNORM, 0, 1 } }, yuv }
#define PACKED_DEEP(fourcc) \
    { DRM_FORMAT_##fourcc, 1, { { IVY_FORMAT_R16G16_UNORM }, { IVY_FORMAT_R16G16B16A16_UNORM, 0, 1 } }, "p0.r, p1.ga" }
#define WHOLE(fourcc, format, yuv, alpha) { DRM_FORMAT_##fourcc, 1, { { IVY_FORMAT_##format } }, yuv, alpha }
// clang-format on

static const struct image_format image_formats[] = {
    RGB(ARGB8888, B8G8R8A8_UNORM),
    RGB(XRGB8888, B8G8R8X8_UNORM),
    RGB(ABGR8888, R8G8B8A8_UNORM),
    RGB(XBGR8888, R8G8B8X8_UNORM),
    RGB(RGB565, B5G6R5_UNORM),
    RGB(ARGB1555, B5G5R5A1_UNORM),
    RGB(ARGB2101010, B10G10R10A2_UNORM),
    RGB(XRGB2101010, B10G10R10X2_UNORM),
    RGB(ABGR2101010, R10G10B10A2_UNORM),
    RGB(ABGR16161616F, R16G16B16A16_FLOAT),
    RGB(XBGR2101010, R10G10B10X2_UNORM),
    RGB(XBGR16161616F, R16G16B16X16_FLOAT),
    RGB(XRGB1555, B5G5R5X1_UNORM),
    RGB(ARGB4444, B4G4R4A4_UNORM),
    RGB(ABGR16161616, R16G16B16A16_UNORM),
    RGB(R8, R8_UNORM),
    RGB(GR88, R8G8_UNORM),
    RGB(R16, R16_UNORM),
    RGB(GR1616, R16G16_UNORM),
    TWO_PLANES(NV12, 1, 1, "rg"),
    TWO_PLANES(NV21, 1, 1, "gr"),
    TWO_PLANES(NV16, 1, 0, "rg"),
    DEEP(P010),
    DEEP(P012),
    DEEP(P016),
    THREE_PLANES(YUV420, 1, 1, "p1.r, p2.r"),
    THREE_PLANES(YVU420, 1, 1, "p2.r, p1.r"),
    THREE_PLANES(YUV422, 1, 0, "p1.r, p2.r"),
    THREE_PLANES(YUV444, 0, 0, "p1.r, p2.r"),
    PACKED(YUYV, "p0.r, p1.ga"),
    PACKED(UYVY, "p0.g, p1.rb"),
    PACKED(YVYU, "p0.r, p1.ag"),
    PACKED(VYUY, "p0.g, p1.br"),
    PACKED_DEEP(Y210),
    PACKED_DEEP(Y212),
    PACKED_DEEP(Y216),
    WHOLE(XYUV8888, R8G8B8A8_UNORM, "p0.bgr", false),
    WHOLE(AYUV, R8G8B8A8_UNORM, "p0.bgr", true),
    WHOLE(Y410, R10G10B10A2_UNORM, "p0.grb", true),
    WHOLE(Y412, R16G16B16A16_UNORM, "p0.grb", true),
    WHOLE(Y416, R16G16B16A16_UNORM, "p0.grb", true),
};

const uint64_t image_modifiers[IMAGE_MODIFIERS] = { DRM_FORMAT_MOD_LINEAR, I915_FORMAT_MOD_X_TILED,
                                                    I915_FORMAT_MOD_Y_TILED };

const struct image_format *
image_format_of_fourcc(uint32_t fourcc)
{
    for (unsigned i = 0; i < ARRAY_SIZE(image_formats); i++) {
        if (image_formats[i].fourcc == fourcc)
            return &image_formats[i];
    }
    return NULL;
}

const struct image_format *
image_format_of(enum ivy_format format)
{
    for (unsigned i = 0; i < ARRAY_SIZE(image_formats); i++) {
        if (!image_formats[i].yuv && image_formats[i].planes[0].format == format)
            return &image_formats[i];
    }
    return NULL;
}

/* The codes of such pairs differ in their first letter. */
uint32_t
image_opaque_fourcc(uint32_t fourcc)
{
    return (fourcc & 0xff) == 'A' ? (fourcc & ~0xff) | 'X' : fourcc;
}

static enum image_error
start_image(struct image *image, uint32_t fourcc, int width, int height)
{
    *image = (struct image){ image_format_of_fourcc(fourcc), width, height };
    if (width < 1 || height < 1 || width > LARGEST_IMAGE || height > LARGEST_IMAGE)
        return IMAGE_BAD_PARAMETER;
    return image->format ? IMAGE_OK : IMAGE_BAD_MATCH;
}

static struct ivy_resource_desc
plane_desc(const struct image *image, const struct ivy_screen *screen, unsigned index, uint32_t usage)
{
    const struct image_plane *plane = &image->format->planes[index];

    if (ivy_format_supported(screen, plane->format, IVY_USE_RENDER, 1))
        usage |= IVY_USE_RENDER;
    return (struct ivy_resource_desc){ IVY_TARGET_2D, plane->format, DIV_ROUND_UP(image->width, BIT(plane->x_shift)),
                                       DIV_ROUND_UP(image->height, BIT(plane->y_shift)),
                                       .usage = usage | IVY_USE_SAMPLE | IVY_USE_SHARED };
}

enum image_error
image_create(struct image *image, struct ivy_screen *screen, uint32_t fourcc, int width, int height, uint32_t usage,
             const uint64_t *modifiers, unsigned modifier_count)
{
    enum image_error error = start_image(image, fourcc, width, height);

    if (error || image->format->yuv)
        return error ? error : IMAGE_BAD_MATCH;

    struct ivy_resource_desc desc = plane_desc(image, screen, 0, usage);
    bool chosen = modifier_count > 1 || (modifier_count && modifiers[0] != DRM_FORMAT_MOD_INVALID);
    image->planes[0] = chosen ? ivy_resource_create_shared(screen, &desc, modifiers, modifier_count)
                              : ivy_resource_create(screen, &desc);
    return image->planes[0] ? IMAGE_OK : IMAGE_BAD_ALLOC;
}

enum image_error
image_import(struct image *image, struct ivy_screen *screen, uint32_t fourcc, int width, int height,
             const struct ivy_shared_layout *buffers, unsigned count)
{
    enum image_error error = start_image(image, fourcc, width, height);

    if (error || count != image->format->buffers)
        return error ? error : IMAGE_BAD_MATCH;
    for (unsigned i = 0; i < IMAGE_PLANES && image->format->planes[i].format; i++) {
        struct ivy_resource_desc desc = plane_desc(image, screen, i, 0);
        if (!(image->planes[i] = ivy_resource_import(screen, &desc, &buffers[image->format->planes[i].buffer]))) {
            image_finish(image);
            return IMAGE_BAD_ACCESS;
        }
    }
    return IMAGE_OK;
}

enum image_error
image_from_gl(struct image *image, struct gl_context *ctx, GLenum target, GLuint name, unsigned level, unsigned layer)
{
    struct gl_egl_image source;

    *image = (struct image){ 0 };
    if (!gl_export_image(ctx, target, name, level, layer, &source))
        return IMAGE_BAD_PARAMETER;

    const struct ivy_resource_desc *desc = ivy_resource_desc(source.resource);
    *image = (struct image){ image_format_of(format_linear(desc->format)),
                             minify(desc->width, source.level),
                             minify(desc->height, source.level),
                             { ivy_retain(source.resource) },
                             source.level,
                             source.layer,
                             source.format };
    ivy_resolve_for_sharing(gl_context_pipe(ctx), source.resource);
    gl_context_flush(ctx, NULL);
    return IMAGE_OK;
}

void
image_copy(struct image *to, const struct image *from)
{
    *to = *from;
    for (unsigned i = 0; i < IMAGE_PLANES; i++)
        ivy_retain(to->planes[i]);
}

void
image_finish(struct image *image)
{
    for (unsigned i = 0; i < IMAGE_PLANES; i++)
        ivy_release(image->planes[i]);
    *image = (struct image){ 0 };
}

bool
image_for_gl(const struct image *image, struct gl_context *ctx, struct gl_egl_image *out)
{
    if (image->format && image->format->yuv)
        return yuv_for_gl(image, ctx, out);
    *out = (struct gl_egl_image){ image->planes[0], image->view_format, image->level, image->layer };
    return true;
}

bool
image_list_modifiers(uint32_t fourcc, int room, uint64_t *modifiers, unsigned *external_only, int *count)
{
    const struct image_format *format = image_format_of_fourcc(fourcc);

    *count = room ? MIN(room, IMAGE_MODIFIERS) : IMAGE_MODIFIERS;
    for (int i = 0; format && room && i < *count; i++) {
        modifiers[i] = image_modifiers[i];
        if (external_only)
            external_only[i] = format->yuv != NULL;
    }
    return format;
}

void
image_list_formats(int room, int *fourccs, int *count)
{
    *count = room ? MIN(room, (int)ARRAY_SIZE(image_formats)) : (int)ARRAY_SIZE(image_formats);
    for (int i = 0; room && i < *count; i++)
        fourccs[i] = image_formats[i].fourcc;
}
