/* EGLImages, from GL's textures and renderbuffers, from pixmaps or from dma-bufs, and back to dma-bufs. */
#include <stdlib.h>
#include <unistd.h>

#include "loader/device.h"
#include "loader/egl/egl.h"
#include "loader/gbm/gbm.h"
#include "loader/wsi/x11.h"

struct egl_image {
    struct egl_object object;
    struct image image;
};

/* The attributes of a plane. EGL has names for a fourth, which no format of ours has. */
enum {
    PLANE_FD,
    PLANE_OFFSET,
    PLANE_PITCH,
    PLANE_MODIFIER_LOW,
    PLANE_MODIFIER_HIGH,
    PLANE_ATTRIBUTES,
    NAMED_PLANES = 4
};

#define PLANE(n)                                                                                            \
    {                                                                                                       \
        EGL_DMA_BUF_PLANE##n##_FD_EXT, EGL_DMA_BUF_PLANE##n##_OFFSET_EXT, EGL_DMA_BUF_PLANE##n##_PITCH_EXT, \
            EGL_DMA_BUF_PLANE##n##_MODIFIER_LO_EXT, EGL_DMA_BUF_PLANE##n##_MODIFIER_HI_EXT                  \
    }
static const EGLint plane_attributes[NAMED_PLANES][PLANE_ATTRIBUTES] = { PLANE(0), PLANE(1), PLANE(2), PLANE(3) };

struct request {
    EGLint level, layer, width, height, fourcc, standard, range;
    bool has_fourcc;
    struct {
        unsigned given; /* a bit for each attribute */
        uint32_t values[PLANE_ATTRIBUTES];
    } planes[NAMED_PLANES];
};

static const EGLint image_errors[] = { EGL_SUCCESS, EGL_BAD_ALLOC, EGL_BAD_MATCH, EGL_BAD_PARAMETER, EGL_BAD_ACCESS };

static EGLint
read_plane_attribute(struct request *request, EGLAttrib name, EGLAttrib value)
{
    for (unsigned plane = 0; plane < NAMED_PLANES; plane++) {
        for (unsigned i = 0; i < PLANE_ATTRIBUTES; i++) {
            if (plane_attributes[plane][i] == name) {
                request->planes[plane].given |= BIT(i);
                request->planes[plane].values[i] = value;
                return EGL_SUCCESS;
            }
        }
    }
    return EGL_BAD_PARAMETER;
}

static EGLint
check_hint(EGLAttrib value, EGLint first, EGLint last)
{
    return value >= first && value <= last ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
}

static EGLint
read_attribute(struct request *request, EGLAttrib name, EGLAttrib value)
{
    switch (name) {
    case EGL_GL_TEXTURE_LEVEL: request->level = value; return EGL_SUCCESS;
    case EGL_GL_TEXTURE_ZOFFSET: request->layer = value; return EGL_SUCCESS;
    case EGL_WIDTH: request->width = value; return EGL_SUCCESS;
    case EGL_HEIGHT: request->height = value; return EGL_SUCCESS;
    case EGL_LINUX_DRM_FOURCC_EXT:
        request->fourcc = value;
        request->has_fourcc = true;
        return EGL_SUCCESS;
    case EGL_IMAGE_PRESERVED: return EGL_SUCCESS;
    case EGL_WAYLAND_PLANE_WL: return value ? EGL_BAD_PARAMETER : EGL_SUCCESS;
    case EGL_YUV_COLOR_SPACE_HINT_EXT:
        request->standard = value - EGL_ITU_REC601_EXT;
        return check_hint(value, EGL_ITU_REC601_EXT, EGL_ITU_REC2020_EXT);
    case EGL_SAMPLE_RANGE_HINT_EXT:
        request->range = value;
        return check_hint(value, EGL_YUV_FULL_RANGE_EXT, EGL_YUV_NARROW_RANGE_EXT);
    case EGL_YUV_CHROMA_HORIZONTAL_SITING_HINT_EXT:
    case EGL_YUV_CHROMA_VERTICAL_SITING_HINT_EXT:
        return check_hint(value, EGL_YUV_CHROMA_SITING_0_EXT, EGL_YUV_CHROMA_SITING_0_5_EXT);
    default: return read_plane_attribute(request, name, value);
    }
}

static EGLint
import_dmabufs(struct image *image, const struct request *request)
{
    const struct image_format *format = image_format_of_fourcc(request->fourcc);
    struct ivy_shared_layout buffers[IMAGE_PLANES];

    if (!request->has_fourcc || request->width < 1 || request->height < 1)
        return EGL_BAD_PARAMETER;
    if (!format)
        return EGL_BAD_MATCH;
    for (unsigned i = format->buffers; i < NAMED_PLANES; i++) {
        if (request->planes[i].given & BIT_MASK(PLANE_MODIFIER_LOW))
            return EGL_BAD_ATTRIBUTE;
    }
    for (unsigned i = 0; i < format->buffers; i++) {
        const uint32_t *values = request->planes[i].values;
        bool has_modifier = request->planes[i].given == BIT_MASK(PLANE_ATTRIBUTES);

        if (!has_modifier && request->planes[i].given != BIT_MASK(PLANE_MODIFIER_LOW))
            return EGL_BAD_PARAMETER;
        buffers[i] =
            (struct ivy_shared_layout){ values[PLANE_FD], values[PLANE_OFFSET], values[PLANE_PITCH],
                                        .modifier = has_modifier ? (uint64_t)values[PLANE_MODIFIER_HIGH] << 32 |
                                                                       values[PLANE_MODIFIER_LOW]
                                                                 : DRM_FORMAT_MOD_INVALID };
    }

    enum image_error error = image_import(image, device_screen(), request->fourcc, request->width, request->height,
                                          buffers, format->buffers);
    image->standard = request->standard;
    image->full_range = request->range == EGL_YUV_FULL_RANGE_EXT;
    return image_errors[error];
}

/* GBM's pixmaps are its buffer objects. */
static EGLint
import_pixmap(struct image *image, const struct egl_display *display, void *pixmap)
{
    const struct gbm_bo *bo = display->platform->name == EGL_PLATFORM_GBM_KHR ? pixmap : NULL;

    if (egl_x11_screen(display))
        return image_errors[x11_import_pixmap(egl_x11_screen(display), (uintptr_t)pixmap, 0, image)];
    if (!bo || !gbm_is_ours(bo->device))
        return EGL_BAD_PARAMETER;
    image_copy(image, gbm_buffer_image(bo));
    return EGL_SUCCESS;
}

static EGLint
make_image(struct image *image, struct egl_display *display, struct egl_context *context, EGLenum target,
           EGLClientBuffer buffer, const struct request *request)
{
    unsigned face = target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    GLenum gl_target = face < 6                        ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face
                       : target == EGL_GL_TEXTURE_2D   ? GL_TEXTURE_2D
                       : target == EGL_GL_TEXTURE_3D   ? GL_TEXTURE_3D
                       : target == EGL_GL_RENDERBUFFER ? GL_RENDERBUFFER
                                                       : 0;

    if (gl_target && !context)
        return EGL_BAD_CONTEXT;
    if (gl_target && buffer)
        return image_errors[image_from_gl(image, context->gl, gl_target, (uintptr_t)buffer, request->level,
                                          request->layer)];
    if (target == EGL_WAYLAND_BUFFER_WL && egl_wayland_buffer_image(buffer)) {
        image_copy(image, egl_wayland_buffer_image(buffer));
        return EGL_SUCCESS;
    }
    /* glamor passes its context, though the extension asks for none. */
    if (target == EGL_NATIVE_PIXMAP_KHR)
        return import_pixmap(image, display, buffer);
    return target == EGL_LINUX_DMA_BUF_EXT && !context && !buffer ? import_dmabufs(image, request) : EGL_BAD_PARAMETER;
}

static void
destroy_image(struct egl_object *object)
{
    image_finish(&((struct egl_image *)object)->image);
    free(object);
}

static EGLImage
create_image(EGLDisplay handle, EGLContext context, EGLenum target, EGLClientBuffer buffer,
             struct egl_attributes attributes)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);
    struct request request = { 0 };
    struct egl_image *image;

    if (!display || (context && !egl_find_object(handle, context, EGL_KIND_CONTEXT)))
        return EGL_NO_IMAGE;
    for (EGLAttrib name, value; egl_next_attribute(&attributes, &name, &value);) {
        if (!egl_result(read_attribute(&request, name, value)))
            return EGL_NO_IMAGE;
    }
    if (!(image = egl_create_object(display, sizeof *image, EGL_KIND_IMAGE, destroy_image)))
        return EGL_NO_IMAGE;
    if (egl_result(make_image(&image->image, display, context, target, buffer, &request)))
        return image;
    egl_unlist(&image->object);
    return EGL_NO_IMAGE;
}

EGLImage
egl_CreateImage(EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                const EGLAttrib *attributes)
{
    return create_image(display, context, target, buffer, (struct egl_attributes){ .wide = attributes });
}

EGLImage
egl_CreateImageKHR(EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                   const EGLint *attributes)
{
    return create_image(display, context, target, buffer, (struct egl_attributes){ attributes });
}

EGLBoolean
egl_DestroyImage(EGLDisplay display, EGLImage image)
{
    return egl_destroy_object(display, image, EGL_KIND_IMAGE);
}

bool
egl_find_image(struct gl_context *ctx, void *handle, struct gl_egl_image *out)
{
    EGLint error = egl_thread.error;
    EGL_LOCKED;
    struct egl_image *image = egl_find_object(ctx->desc.loader, handle, EGL_KIND_IMAGE);

    egl_thread.error = error;
    return image && image_for_gl(&image->image, ctx, out);
}

EGLBoolean
egl_QueryDmaBufFormatsEXT(EGLDisplay display, EGLint room, EGLint *fourccs, EGLint *count)
{
    EGL_LOCKED;

    if (!egl_find_display(display) ||
        !egl_result(room < 0 || (room && !fourccs) || !count ? EGL_BAD_PARAMETER : EGL_SUCCESS))
        return EGL_FALSE;
    image_list_formats(room, fourccs, count);
    return EGL_TRUE;
}

EGLBoolean
egl_QueryDmaBufModifiersEXT(EGLDisplay display, EGLint fourcc, EGLint room, EGLuint64KHR *modifiers,
                            EGLBoolean *external_only, EGLint *count)
{
    EGL_LOCKED;
    bool valid = room >= 0 && (!room || modifiers) && count;

    return egl_find_display(display) &&
           egl_result(valid && image_list_modifiers(fourcc, room, modifiers, external_only, count) ? EGL_SUCCESS
                                                                                                   : EGL_BAD_PARAMETER);
}

/* A dma-buf has no way to name a level or a layer. Gives the image, or NULL after recording the error. */
static const struct image *
export_planes(EGLDisplay display, EGLImage handle, struct ivy_shared_layout layouts[IMAGE_PLANES])
{
    const struct egl_image *found = egl_find_object(display, handle, EGL_KIND_IMAGE);
    const struct image *image = found ? &found->image : NULL;

    if (image && (!image->format || image->level || image->layer))
        return egl_fail(EGL_BAD_MATCH);
    for (unsigned i = 0; image && i < image->format->buffers; i++) {
        if (!ivy_resource_export(image->planes[i], &layouts[i])) {
            while (i--)
                close(layouts[i].fd);
            return egl_fail(EGL_BAD_ALLOC);
        }
    }
    return image;
}

EGLBoolean
egl_ExportDMABUFImageQueryMESA(EGLDisplay display, EGLImage handle, int *fourcc, int *count, EGLuint64KHR *modifiers)
{
    EGL_LOCKED;
    struct ivy_shared_layout layouts[IMAGE_PLANES];
    const struct image *image = export_planes(display, handle, layouts);

    if (!image)
        return EGL_FALSE;
    if (fourcc)
        *fourcc = image->format->fourcc;
    if (count)
        *count = image->format->buffers;
    for (unsigned i = 0; i < image->format->buffers; i++) {
        close(layouts[i].fd);
        if (modifiers)
            modifiers[i] = layouts[i].modifier;
    }
    return EGL_TRUE;
}

EGLBoolean
egl_ExportDMABUFImageMESA(EGLDisplay display, EGLImage handle, int *fds, EGLint *strides, EGLint *offsets)
{
    EGL_LOCKED;
    struct ivy_shared_layout layouts[IMAGE_PLANES];
    const struct image *image = export_planes(display, handle, layouts);

    for (unsigned i = 0; image && i < image->format->buffers; i++) {
        if (fds)
            fds[i] = layouts[i].fd;
        else
            close(layouts[i].fd);
        if (strides)
            strides[i] = layouts[i].stride;
        if (offsets)
            offsets[i] = layouts[i].offset;
    }

    /* A fast clear since the image was made is not in its memory yet. */
    if (image && egl_thread.context) {
        ivy_resolve_for_sharing(gl_context_pipe(egl_thread.context->gl), image->planes[0]);
        gl_context_flush(egl_thread.context->gl, NULL);
    }
    return image != NULL;
}
