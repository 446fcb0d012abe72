/* The DRI image extension: the loader's window buffers, GBM's buffers, dma-bufs and EGLImages. */
#include <stdlib.h>
#include <unistd.h>

#include "loader/dri/dri.h"

_Static_assert(IMAGE_BAD_ALLOC == __DRI_IMAGE_ERROR_BAD_ALLOC && IMAGE_BAD_ACCESS == __DRI_IMAGE_ERROR_BAD_ACCESS,
               "errors pass unchanged");

static const struct {
    uint32_t dri, fourcc;
} formats[] = {
    { __DRI_IMAGE_FORMAT_ARGB8888, DRM_FORMAT_ARGB8888 },
    { __DRI_IMAGE_FORMAT_XRGB8888, DRM_FORMAT_XRGB8888 },
    { __DRI_IMAGE_FORMAT_ABGR8888, DRM_FORMAT_ABGR8888 },
    { __DRI_IMAGE_FORMAT_XBGR8888, DRM_FORMAT_XBGR8888 },
    { __DRI_IMAGE_FORMAT_RGB565, DRM_FORMAT_RGB565 },
    { __DRI_IMAGE_FORMAT_ARGB1555, DRM_FORMAT_ARGB1555 },
    { __DRI_IMAGE_FORMAT_ARGB2101010, DRM_FORMAT_ARGB2101010 },
    { __DRI_IMAGE_FORMAT_XRGB2101010, DRM_FORMAT_XRGB2101010 },
    { __DRI_IMAGE_FORMAT_ABGR2101010, DRM_FORMAT_ABGR2101010 },
    { __DRI_IMAGE_FORMAT_ABGR16161616F, DRM_FORMAT_ABGR16161616F },
    { __DRI_IMAGE_FORMAT_R8, DRM_FORMAT_R8 },
    { __DRI_IMAGE_FORMAT_GR88, DRM_FORMAT_GR88 },
    { __DRI_IMAGE_FORMAT_R16, DRM_FORMAT_R16 },
    { __DRI_IMAGE_FORMAT_GR1616, DRM_FORMAT_GR1616 },
};

unsigned
dri_format_of_fourcc(uint32_t fourcc)
{
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        if (formats[i].fourcc == fourcc)
            return formats[i].dri;
    }
    return __DRI_IMAGE_FORMAT_NONE;
}

static uint32_t
fourcc_of(unsigned dri_format)
{
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        if (formats[i].dri == dri_format)
            return formats[i].fourcc;
    }
    return DRM_FORMAT_INVALID;
}

/* Takes over the image, which is empty if `status` is an error. */
static __DRIimage *
wrap(__DRIscreen *screen, struct image *image, enum image_error status, unsigned *error, void *loader)
{
    __DRIimage *wrapped = status ? NULL : malloc(sizeof *wrapped);

    if (wrapped)
        *wrapped = (__DRIimage){ *image, screen, loader };
    else
        image_finish(image);
    if (error)
        *error = status || wrapped ? status : IMAGE_BAD_ALLOC;
    return wrapped;
}

static void
destroy(__DRIimage *image)
{
    const __DRIimageLoaderExtension *loader = image->screen->image_loader;

    if (loader && loader->base.version >= 4 && loader->destroyLoaderImageState)
        loader->destroyLoaderImageState(image->loader);
    image_finish(&image->image);
    free(image);
}

static __DRIimage *
create_in_full(__DRIscreen *screen, int width, int height, int format, const uint64_t *modifiers, unsigned count,
               unsigned use, void *loader)
{
    uint32_t usage = (use & __DRI_IMAGE_USE_SCANOUT ? IVY_USE_SCANOUT : 0) |
                     (use & (__DRI_IMAGE_USE_LINEAR | __DRI_IMAGE_USE_CURSOR) ? IVY_USE_LINEAR : 0);
    struct image image;

    if (use & __DRI_IMAGE_USE_PROTECTED)
        return NULL;
    return wrap(screen, &image,
                image_create(&image, screen->pipe, fourcc_of(format), width, height, usage, modifiers, count), NULL,
                loader);
}

static __DRIimage *
create(__DRIscreen *screen, int width, int height, int format, unsigned use, void *loader)
{
    return create_in_full(screen, width, height, format, NULL, 0, use, loader);
}

static __DRIimage *
create_with_modifiers(__DRIscreen *screen, int width, int height, int format, const uint64_t *modifiers, unsigned count,
                      void *loader)
{
    return create_in_full(screen, width, height, format, modifiers, count, 0, loader);
}

static __DRIimage *
import_with_flags(__DRIscreen *screen, int width, int height, int fourcc, uint64_t modifier, int *fds, int count,
                  int *strides, int *offsets, enum __DRIYUVColorSpace space, enum __DRISampleRange range,
                  enum __DRIChromaSiting horizontal, enum __DRIChromaSiting vertical, uint32_t flags, unsigned *error,
                  void *loader)
{
    const struct image_format *format = image_format_of_fourcc(fourcc);
    struct ivy_shared_layout buffers[IMAGE_PLANES] = { 0 };
    struct image image = { 0 };

    if (!format || count < 1 || (count != 1 && count != format->buffers) || flags & __DRI_IMAGE_PROTECTED_CONTENT_FLAG)
        return wrap(screen, &image, IMAGE_BAD_MATCH, error, loader);
    /* wl_drm passes one descriptor for all planes. */
    for (int i = 0; i < format->buffers; i++)
        buffers[i] = (struct ivy_shared_layout){ fds[i < count ? i : 0], offsets[i], strides[i], .modifier = modifier };
    enum image_error status = image_import(&image, screen->pipe, fourcc, width, height, buffers, format->buffers);
    image.standard = space == __DRI_YUV_COLOR_SPACE_ITU_REC709    ? YUV_BT709
                     : space == __DRI_YUV_COLOR_SPACE_ITU_REC2020 ? YUV_BT2020
                                                                  : YUV_BT601;
    image.full_range = range == __DRI_YUV_FULL_RANGE;
    return wrap(screen, &image, status, error, loader);
}

static __DRIimage *
import_with_modifier(__DRIscreen *screen, int width, int height, int fourcc, uint64_t modifier, int *fds, int count,
                     int *strides, int *offsets, enum __DRIYUVColorSpace space, enum __DRISampleRange range,
                     enum __DRIChromaSiting horizontal, enum __DRIChromaSiting vertical, unsigned *error, void *loader)
{
    return import_with_flags(screen, width, height, fourcc, modifier, fds, count, strides, offsets, space, range,
                             horizontal, vertical, 0, error, loader);
}

static __DRIimage *
import(__DRIscreen *screen, int width, int height, int fourcc, int *fds, int count, int *strides, int *offsets,
       enum __DRIYUVColorSpace space, enum __DRISampleRange range, enum __DRIChromaSiting horizontal,
       enum __DRIChromaSiting vertical, unsigned *error, void *loader)
{
    return import_with_flags(screen, width, height, fourcc, DRM_FORMAT_MOD_INVALID, fds, count, strides, offsets, space,
                             range, horizontal, vertical, 0, error, loader);
}

static __DRIimage *
import_fds(__DRIscreen *screen, int width, int height, int fourcc, int *fds, int count, int *strides, int *offsets,
           void *loader)
{
    return import(screen, width, height, fourcc, fds, count, strides, offsets, 0, 0, 0, 0, NULL, loader);
}

/* Global GEM names do not work on render nodes. */
static __DRIimage *
refuse_name(__DRIscreen *screen, int width, int height, int format, int name, int pitch, void *loader)
{
    return NULL;
}

static __DRIimage *
refuse_names(__DRIscreen *screen, int width, int height, int fourcc, int *names, int count, int *strides, int *offsets,
             void *loader)
{
    return NULL;
}

/* Without this bit the loader gives compositors no wl_drm, which Xwayland needs, though it passes only dma-bufs. */
static int
get_capabilities(__DRIscreen *screen)
{
    return __DRI_IMAGE_CAP_GLOBAL_NAMES;
}

static __DRIimage *
from_texture(__DRIcontext *context, int target, unsigned name, int layer, int level, unsigned *error, void *loader)
{
    bool cube = target == GL_TEXTURE_CUBE_MAP;
    struct image image;
    enum image_error status = image_from_gl(&image, context->gl, cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer : target,
                                            name, level, cube ? 0 : layer);

    return wrap(context->screen, &image, status, error, loader);
}

static __DRIimage *
from_renderbuffer_with_error(__DRIcontext *context, int name, void *loader, unsigned *error)
{
    return from_texture(context, GL_RENDERBUFFER, name, 0, 0, error, loader);
}

static __DRIimage *
from_renderbuffer(__DRIcontext *context, int name, void *loader)
{
    return from_renderbuffer_with_error(context, name, loader, NULL);
}

static __DRIimage *
duplicate(__DRIimage *source, void *loader)
{
    struct image image;

    image_copy(&image, &source->image);
    return wrap(source->screen, &image, IMAGE_OK, NULL, loader);
}

static __DRIimage *
from_plane(__DRIimage *source, int plane, void *loader)
{
    if (plane < 0 || plane >= IMAGE_PLANES || !source->image.planes[plane])
        return NULL;
    if (!source->image.planes[1])
        return duplicate(source, loader);

    const struct ivy_resource_desc *desc = ivy_resource_desc(source->image.planes[plane]);
    struct image image = {
        image_format_of(desc->format), desc->width, desc->height, { ivy_retain(source->image.planes[plane]) }
    };
    return wrap(source->screen, &image, IMAGE_OK, NULL, loader);
}

static int
components_of(const struct image_format *format)
{
    static const int yuv[] = { __DRI_IMAGE_COMPONENTS_Y_XUXV, __DRI_IMAGE_COMPONENTS_Y_UV,
                               __DRI_IMAGE_COMPONENTS_Y_U_V };

    if (format->yuv)
        return format->fourcc == DRM_FORMAT_UYVY ? __DRI_IMAGE_COMPONENTS_Y_UXVX : yuv[format->buffers - 1];
    /* Formats with alpha have a code that starts with A. */
    return (char)format->fourcc == 'A' ? __DRI_IMAGE_COMPONENTS_RGBA : __DRI_IMAGE_COMPONENTS_RGB;
}

static bool
query_layout(const struct image *image, int attribute, int *value)
{
    struct ivy_shared_layout layout;

    if (image->level || image->layer || !ivy_resource_export(image->planes[0], &layout))
        return false;
    if (attribute != __DRI_IMAGE_ATTRIB_FD)
        close(layout.fd);
    switch (attribute) {
    case __DRI_IMAGE_ATTRIB_FD: *value = layout.fd; return true;
    case __DRI_IMAGE_ATTRIB_STRIDE: *value = layout.stride; return true;
    case __DRI_IMAGE_ATTRIB_OFFSET: *value = layout.offset; return true;
    case __DRI_IMAGE_ATTRIB_HANDLE: *value = layout.handle; return true;
    case __DRI_IMAGE_ATTRIB_MODIFIER_LOWER: *value = layout.modifier; return true;
    case __DRI_IMAGE_ATTRIB_MODIFIER_UPPER: *value = layout.modifier >> 32; return true;
    default: return false;
    }
}

static unsigned char
query(__DRIimage *wrapped, int attribute, int *value)
{
    const struct image *image = &wrapped->image;
    const struct image_format *format = image->format;

    switch (attribute) {
    case __DRI_IMAGE_ATTRIB_WIDTH: *value = image->width; return true;
    case __DRI_IMAGE_ATTRIB_HEIGHT: *value = image->height; return true;
    case __DRI_IMAGE_ATTRIB_NUM_PLANES: *value = format ? format->buffers : 1; return true;
    case __DRI_IMAGE_ATTRIB_FOURCC: *value = format ? format->fourcc : 0; return format != NULL;
    case __DRI_IMAGE_ATTRIB_FORMAT: *value = dri_format_of_fourcc(format ? format->fourcc : 0); return true;
    case __DRI_IMAGE_ATTRIB_COMPONENTS: *value = format ? components_of(format) : 0; return format != NULL;
    default: return query_layout(image, attribute, value);
    }
}

static unsigned char
validate_usage(__DRIimage *image, unsigned use)
{
    int modifier = 0;

    if (!image || !query(image, __DRI_IMAGE_ATTRIB_MODIFIER_LOWER, &modifier))
        return false;
    if (use & (__DRI_IMAGE_USE_LINEAR | __DRI_IMAGE_USE_CURSOR))
        return modifier == (int)DRM_FORMAT_MOD_LINEAR;
    return !(use & __DRI_IMAGE_USE_SCANOUT) || modifier != (int)I915_FORMAT_MOD_Y_TILED;
}

static void
blit(__DRIcontext *context, __DRIimage *to, __DRIimage *from, int to_x, int to_y, int to_width, int to_height,
     int from_x, int from_y, int from_width, int from_height, int flags)
{
    struct ivy_context *pipe = gl_context_pipe(context->gl);
    struct ivy_fence *fence = NULL;

    if (!to || !from)
        return;
    ivy_blit(pipe, &(struct ivy_blit){ { from->image.planes[0], .level = from->image.level, from->image.layer },
                                       { to->image.planes[0], .level = to->image.level, to->image.layer },
                                       from_x,
                                       from_y,
                                       from_x + from_width,
                                       from_y + from_height,
                                       to_x,
                                       to_y,
                                       to_x + to_width,
                                       to_y + to_height,
                                       IVY_ASPECT_COLOR });
    ivy_resolve_for_sharing(pipe, to->image.planes[0]);
    if (flags)
        ivy_flush(pipe, flags & __BLIT_FLAG_FINISH ? &fence : NULL);
    if (fence)
        ivy_fence_wait(fence, UINT64_MAX);
    ivy_release(fence);
}

static void *
map(__DRIcontext *context, __DRIimage *image, int x, int y, int width, int height, unsigned flags, int *stride,
    void **data)
{
    uint32_t access = (flags & __DRI_IMAGE_TRANSFER_READ ? IVY_MAP_READ : 0) |
                      (flags & __DRI_IMAGE_TRANSFER_WRITE ? IVY_MAP_WRITE : 0);

    if (x < 0 || y < 0 || width < 1 || height < 1 || width > (int)image->image.width - x ||
        height > (int)image->image.height - y)
        return NULL;
    struct ivy_mapping *mapping = *data =
        ivy_map(gl_context_pipe(context->gl), image->image.planes[0], image->image.level,
                &(struct ivy_box){ x, y, image->image.layer, width, height, 1 }, access);
    if (!mapping)
        return NULL;
    *stride = mapping->row_stride;
    return mapping->data;
}

static void
unmap(__DRIcontext *context, __DRIimage *image, void *data)
{
    ivy_unmap(gl_context_pipe(context->gl), data);
}

static unsigned char
list_formats(__DRIscreen *screen, int room, int *fourccs, int *count)
{
    image_list_formats(room, fourccs, count);
    return true;
}

static unsigned char
list_modifiers(__DRIscreen *screen, int fourcc, int room, uint64_t *modifiers, unsigned *external_only, int *count)
{
    return image_list_modifiers(fourcc, room, modifiers, external_only, count);
}

static unsigned char
query_modifier(__DRIscreen *screen, uint32_t fourcc, uint64_t modifier, int attribute, uint64_t *value)
{
    const struct image_format *format = image_format_of_fourcc(fourcc);

    for (int i = 0; format && attribute == __DRI_IMAGE_FORMAT_MODIFIER_ATTRIB_PLANE_COUNT && i < IMAGE_MODIFIERS; i++) {
        *value = format->buffers;
        if (image_modifiers[i] == modifier)
            return true;
    }
    return false;
}

const __DRIimageExtension dri_image_extension = {
    .base = { __DRI_IMAGE, 19 },
    .createImageFromName = refuse_name,
    .createImageFromRenderbuffer = from_renderbuffer,
    .destroyImage = destroy,
    .createImage = create,
    .queryImage = query,
    .dupImage = duplicate,
    .validateUsage = validate_usage,
    .createImageFromNames = refuse_names,
    .fromPlanar = from_plane,
    .createImageFromTexture = from_texture,
    .createImageFromFds = import_fds,
    .createImageFromDmaBufs = import,
    .blitImage = blit,
    .getCapabilities = get_capabilities,
    .mapImage = map,
    .unmapImage = unmap,
    .createImageWithModifiers = create_with_modifiers,
    .createImageFromDmaBufs2 = import_with_modifier,
    .queryDmaBufFormats = list_formats,
    .queryDmaBufModifiers = list_modifiers,
    .queryDmaBufFormatModifierAttribs = query_modifier,
    .createImageFromRenderbuffer2 = from_renderbuffer_with_error,
    .createImageFromDmaBufs3 = import_with_flags,
    .createImageWithModifiers2 = create_in_full,
};
