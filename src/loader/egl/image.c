/* EGLImages, from GL's textures and renderbuffers or from dma-bufs. */
#include <stdlib.h>

#include "loader/egl/egl.h"

struct egl_image {
    struct egl_object object;
    struct image image;
};

struct request {
    EGLAttrib level, layer, width, height, fourcc, standard, range;
    unsigned buffer_count;
    struct ivy_shared_layout buffers[IMAGE_PLANES];
};

static bool
read_plane_attribute(struct request *request, EGLAttrib name, EGLAttrib value)
{
    size_t layout = name - EGL_DMA_BUF_PLANE0_FD_EXT, half = name - EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT;

    if (layout < 3 * IMAGE_PLANES) {
        struct ivy_shared_layout *buffer = &request->buffers[layout / 3];
        *(uint32_t *[]){ (uint32_t *)&buffer->fd, &buffer->offset, &buffer->stride }[layout % 3] = value;
        request->buffer_count = MAX(request->buffer_count, layout / 3 + 1);
    } else if (half < 2 * IMAGE_PLANES) {
        uint64_t *modifier = &request->buffers[half / 2].modifier, shift = half % 2 * 32;
        *modifier = (*modifier & ~((uint64_t)UINT32_MAX << shift)) | (uint64_t)(uint32_t)value << shift;
    }
    return layout < 3 * IMAGE_PLANES || half < 2 * IMAGE_PLANES;
}

static bool
read_attribute(struct request *request, EGLAttrib name, EGLAttrib value)
{
    switch (name) {
    case EGL_GL_TEXTURE_LEVEL: request->level = value; return true;
    case EGL_GL_TEXTURE_ZOFFSET: request->layer = value; return true;
    case EGL_WIDTH: request->width = value; return true;
    case EGL_HEIGHT: request->height = value; return true;
    case EGL_LINUX_DRM_FOURCC_EXT: request->fourcc = value; return true;
    case EGL_YUV_COLOR_SPACE_HINT_EXT:
        request->standard = value - EGL_ITU_REC601_EXT;
        return (size_t)request->standard <= YUV_BT2020;
    case EGL_SAMPLE_RANGE_HINT_EXT: request->range = value; return true;
    case EGL_IMAGE_PRESERVED:
    case EGL_YUV_CHROMA_HORIZONTAL_SITING_HINT_EXT:
    case EGL_YUV_CHROMA_VERTICAL_SITING_HINT_EXT: return true;
    default: return read_plane_attribute(request, name, value);
    }
}

static enum image_error
make_image(struct image *image, struct egl_display *display, struct egl_context *context, EGLenum target, GLuint name,
           const struct request *request)
{
    unsigned face = target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    GLenum gl_target = face < 6                        ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face
                       : target == EGL_GL_TEXTURE_2D   ? GL_TEXTURE_2D
                       : target == EGL_GL_TEXTURE_3D   ? GL_TEXTURE_3D
                       : target == EGL_GL_RENDERBUFFER ? GL_RENDERBUFFER
                                                       : 0;

    if (gl_target && context && name)
        return image_from_gl(image, context->gl, gl_target, name, request->level, request->layer);
    if (target != EGL_LINUX_DMA_BUF_EXT || context || name || !request->buffer_count)
        return IMAGE_BAD_PARAMETER;

    enum image_error error = image_import(image, display->screen, request->fourcc, request->width, request->height,
                                          request->buffers, request->buffer_count);
    image->standard = request->standard;
    image->full_range = request->range == EGL_YUV_FULL_RANGE_EXT;
    return error;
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
    static const EGLint errors[] = { EGL_SUCCESS, EGL_BAD_ALLOC, EGL_BAD_MATCH, EGL_BAD_PARAMETER, EGL_BAD_ACCESS };
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);
    struct request request = { 0 };
    struct egl_image *image;

    if (!display || (context && !egl_find_object(handle, context, EGL_KIND_CONTEXT)))
        return EGL_NO_IMAGE;
    for (unsigned i = 0; i < IMAGE_PLANES; i++)
        request.buffers[i] = (struct ivy_shared_layout){ -1, .modifier = DRM_FORMAT_MOD_INVALID };
    for (EGLAttrib name, value; egl_next_attribute(&attributes, &name, &value);) {
        if (!read_attribute(&request, name, value))
            return egl_fail(EGL_BAD_PARAMETER);
    }
    if (!(image = egl_create_object(display, sizeof *image, EGL_KIND_IMAGE, destroy_image)))
        return EGL_NO_IMAGE;
    if (egl_result(errors[make_image(&image->image, display, context, target, (uintptr_t)buffer, &request)]))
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
