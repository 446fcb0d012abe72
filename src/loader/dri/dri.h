/* The objects that Mesa's loaders (libEGL, libGLX, libgbm) hold, and the extensions through which they use them. */
#pragma once

#include "loader/image.h"
#include "loader/present.h"

#include <GL/internal/dri_interface.h>

struct __DRIconfigRec {
    struct loader_config config;
    unsigned attributes[__DRI_ATTRIB_MAX]; /* the loader reads each of them many times as it starts */
};

struct __DRIscreenRec {
    struct ivy_screen *pipe;
    void *loader;
    const __DRIimageLoaderExtension *image_loader;
    const __DRIswrastLoaderExtension *copy_loader; /* set only where ivy presents by copy */
    const __DRIimageLookupExtension *image_lookup;
};

struct __DRIcontextRec {
    __DRIscreen *screen;
    struct gl_context *gl;
};

struct __DRIdrawableRec {
    struct gl_drawable gl;
    struct loader_config config;
    __DRIscreen *screen;
    void *loader; /* NULL once the loader has destroyed it */
    uint32_t loader_stamp;
    struct ivy_resource *own_buffers[2]; /* for presenting by copy */
    struct ivy_fence *last_frame;
};

struct __DRIimageRec {
    struct image image;
    __DRIscreen *screen;
    void *loader;
};

/* config.c */
const __DRIconfig **dri_make_configs(bool red_first_too);
int dri_get_config_attribute(const __DRIconfig *config, unsigned attribute, unsigned *value);
int dri_index_config_attribute(const __DRIconfig *config, int index, unsigned *attribute, unsigned *value);

/* context.c */
__DRIcontext *dri_create_context(__DRIscreen *screen, int api, const __DRIconfig *config, __DRIcontext *share,
                                 unsigned count, const uint32_t *attributes, unsigned *error, void *loader);
void dri_destroy_context(__DRIcontext *context);
int dri_bind_context(__DRIcontext *context, __DRIdrawable *draw, __DRIdrawable *read);
int dri_unbind_context(__DRIcontext *context);

/* drawable.c */
__DRIdrawable *dri_create_drawable(__DRIscreen *screen, const __DRIconfig *config, void *loader);
void dri_destroy_drawable(__DRIdrawable *drawable);
extern const __DRI2flushExtension dri_flush_extension;
extern const __DRItexBufferExtension dri_tex_buffer_extension;

/* copy.c */
bool dri_copy_get_buffers(struct gl_drawable *drawable, struct gl_context *ctx, unsigned wanted,
                          struct ivy_resource *buffers[2]);
void dri_copy_show_front(struct gl_drawable *drawable, struct gl_context *ctx);
void dri_copy_fetch_front(__DRIdrawable *drawable, struct gl_context *ctx);
void dri_copy_notice_viewport(struct gl_context *ctx, unsigned width, unsigned height);
void dri_copy_swap_buffers(__DRIdrawable *drawable);

/* image.c */
extern const __DRIimageExtension dri_image_extension;
unsigned dri_format_of_fourcc(uint32_t fourcc);

/* fence.c */
extern const __DRI2fenceExtension dri_fence_extension;
extern const __DRI2configQueryExtension dri_options_extension;
