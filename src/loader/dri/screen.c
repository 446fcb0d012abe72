/* The DRI driver's entry points, and its screens. */
#include <stdio.h>
#include <stdlib.h>

#include "loader/dri/dri.h"
#include "util/debug.h"

static void
destroy_screen(__DRIscreen *screen)
{
    if (screen)
        ivy_screen_destroy(screen->pipe);
    free(screen);
}

enum screen_kind { DRAWS_TO_IMAGES, PRESENTS_BY_COPY, SERVES_X };

static __DRIscreen *
create_screen(enum screen_kind kind, int fd, const __DRIextension **loader_extensions, const __DRIconfig ***configs,
              void *loader)
{
    __DRIscreen *screen = calloc(1, sizeof *screen);
    const char *why = "the loader has only DRI2's named buffers";

    if (!screen)
        return NULL;
    screen->loader = loader;
    for (const __DRIextension **each = loader_extensions; each && *each; each++) {
        if (!strcmp((*each)->name, __DRI_IMAGE_LOADER))
            screen->image_loader = (const __DRIimageLoaderExtension *)*each;
        else if (!strcmp((*each)->name, __DRI_SWRAST_LOADER) && fd < 0)
            screen->copy_loader = (const __DRIswrastLoaderExtension *)*each;
        else if (!strcmp((*each)->name, __DRI_IMAGE_LOOKUP))
            screen->image_lookup = (const __DRIimageLookupExtension *)*each;
    }

    /* A loader that is refused on DRI2 goes on to the driver that presents by copy. */
    const __DRIimageLoaderExtension *images = screen->image_loader;
    if (images || kind != DRAWS_TO_IMAGES)
        screen->pipe = ivy_screen_create(fd, &why);
    if (!screen->pipe && debug_enabled(DEBUG_ERRORS))
        debug_printf("ivy: no screen: %s\n", why);

    /* Without configurations an X server would offer no GLX to any client, whatever that client's driver. */
    if ((screen->pipe || kind == SERVES_X) &&
        (*configs = dri_make_configs(images && images->base.version >= 2 && images->getCapability &&
                                     images->getCapability(loader, DRI_LOADER_CAP_RGBA_ORDERING))))
        return screen;
    destroy_screen(screen);
    return NULL;
}

static __DRIscreen *
create_image_screen(int number, int fd, const __DRIextension **loader_extensions, const __DRIextension **own,
                    const __DRIconfig ***configs, void *loader)
{
    return create_screen(DRAWS_TO_IMAGES, fd, loader_extensions, configs, loader);
}

static __DRIscreen *
create_copy_screen(int number, const __DRIextension **loader_extensions, const __DRIextension **own,
                   const __DRIconfig ***configs, void *loader)
{
    return create_screen(PRESENTS_BY_COPY, -1, loader_extensions, configs, loader);
}

/* Only the X server still calls the first version of these, and it does not look whether they are there. */
static __DRIscreen *
create_server_screen(int number, int fd, const __DRIextension **loader_extensions, const __DRIconfig ***configs,
                     void *loader)
{
    return create_screen(SERVES_X, fd, loader_extensions, configs, loader);
}

static __DRIscreen *
create_server_copy_screen(int number, const __DRIextension **loader_extensions, const __DRIconfig ***configs,
                          void *loader)
{
    return create_screen(SERVES_X, -1, loader_extensions, configs, loader);
}

static unsigned
get_api_mask(__DRIscreen *screen)
{
    return BIT(__DRI_API_OPENGL) | BIT(__DRI_API_OPENGL_CORE) | BIT(__DRI_API_GLES) | BIT(__DRI_API_GLES2) |
           BIT(__DRI_API_GLES3);
}

static __DRIcontext *
create_context_for_api(__DRIscreen *screen, int api, const __DRIconfig *config, __DRIcontext *share, void *loader)
{
    unsigned error;

    return dri_create_context(screen, api, config, share, 0, NULL, &error, loader);
}

static __DRIcontext *
create_plain_context(__DRIscreen *screen, const __DRIconfig *config, __DRIcontext *share, void *loader)
{
    return create_context_for_api(screen, __DRI_API_OPENGL, config, share, loader);
}

/* glXCopyContext is not offered. */
static int
refuse_copy(__DRIcontext *to, __DRIcontext *from, unsigned long mask)
{
    return false;
}

static int
query_integer(__DRIscreen *screen, int attribute, unsigned *value)
{
    const struct ivy_screen_info *info = ivy_screen_info(screen->pipe);
    unsigned desktop = gl_api_version(GL_API_CORE), es = gl_api_version(GL_API_ES);
    const struct {
        unsigned count, values[3];
    } answers[] = {
        [__DRI2_RENDERER_VENDOR_ID] = { 1, { 0x8086 } },
        [__DRI2_RENDERER_DEVICE_ID] = { 1, { info->pci_id } },
        [__DRI2_RENDERER_VERSION] = { 3, { IVY_VERSION_NUMBERS } },
        [__DRI2_RENDERER_ACCELERATED] = { 1, { true } },
        [__DRI2_RENDERER_VIDEO_MEMORY] = { 1, { info->aperture_bytes * 3 / 4 >> 20 } },
        [__DRI2_RENDERER_UNIFIED_MEMORY_ARCHITECTURE] = { 1, { true } },
        [__DRI2_RENDERER_PREFERRED_PROFILE] = { 1, { BIT(__DRI_API_OPENGL_CORE) } },
        [__DRI2_RENDERER_OPENGL_CORE_PROFILE_VERSION] = { 2, { desktop / 10, desktop % 10 } },
        [__DRI2_RENDERER_OPENGL_COMPATIBILITY_PROFILE_VERSION] = { 2, { desktop / 10, desktop % 10 } },
        [__DRI2_RENDERER_OPENGL_ES_PROFILE_VERSION] = { 2, { 1, 1 } },
        [__DRI2_RENDERER_OPENGL_ES2_PROFILE_VERSION] = { 2, { es / 10, es % 10 } },
        [__DRI2_RENDERER_HAS_TEXTURE_3D] = { 1, { true } },
        [__DRI2_RENDERER_HAS_FRAMEBUFFER_SRGB] = { 1, { true } },
    };

    if ((unsigned)attribute >= ARRAY_SIZE(answers))
        return -1;
    memcpy(value, answers[attribute].values, answers[attribute].count * sizeof *value);
    return 0;
}

static int
query_string(__DRIscreen *screen, int attribute, const char **value)
{
    *value = attribute == __DRI2_RENDERER_VENDOR_ID ? "Intel" : ivy_screen_info(screen->pipe)->name;
    return attribute == __DRI2_RENDERER_VENDOR_ID || attribute == __DRI2_RENDERER_DEVICE_ID ? 0 : -1;
}

static const __DRIextension **
get_extensions(__DRIscreen *screen)
{
    static const __DRI2rendererQueryExtension renderer_query = { { __DRI2_RENDERER_QUERY, 1 },
                                                                 query_integer,
                                                                 query_string };
    static const __DRIextension robustness = { __DRI2_ROBUSTNESS, 1 }, flush_control = { __DRI2_FLUSH_CONTROL, 1 };
    static const __DRIextension *extensions[] = {
        &dri_flush_extension.base,
        &dri_image_extension.base,
        &dri_tex_buffer_extension.base,
        &dri_fence_extension.base,
        &dri_options_extension.base,
        &renderer_query.base,
        &robustness,
        &flush_control,
        NULL,
    };

    /* With the flush extension a loader would not call swapBuffers. */
    return screen->copy_loader ? extensions + 1 : extensions;
}

static const __DRIcoreExtension core = {
    .base = { __DRI_CORE, 2 },
    .destroyScreen = destroy_screen,
    .getExtensions = get_extensions,
    .getConfigAttrib = dri_get_config_attribute,
    .indexConfigAttrib = dri_index_config_attribute,
    .destroyDrawable = dri_destroy_drawable,
    .swapBuffers = dri_copy_swap_buffers,
    .createNewContext = create_plain_context,
    .copyContext = refuse_copy,
    .destroyContext = dri_destroy_context,
    .bindContext = dri_bind_context,
    .unbindContext = dri_unbind_context,
};

static const __DRIimageDriverExtension image_driver = {
    { __DRI_IMAGE_DRIVER, 1 }, create_image_screen, dri_create_drawable, dri_create_context, get_api_mask,
};

/* GBM and Wayland reach the same functions through this older extension. DRI2's named buffers are not offered. */
static const __DRIdri2Extension dri2 = {
    .base = { __DRI_DRI2, 4 },
    .createNewScreen = create_server_screen,
    .createNewDrawable = dri_create_drawable,
    .createNewContext = create_plain_context,
    .getAPIMask = get_api_mask,
    .createNewContextForAPI = create_context_for_api,
    .createContextAttribs = dri_create_context,
    .createNewScreen2 = create_image_screen,
};

static const __DRIswrastExtension copy_driver = {
    .base = { __DRI_SWRAST, 4 },
    .createNewScreen = create_server_copy_screen,
    .createNewDrawable = dri_create_drawable,
    .createNewContextForAPI = create_context_for_api,
    .createContextAttribs = dri_create_context,
    .createNewScreen2 = create_copy_screen,
};

EXPORT const __DRIextension **__driDriverGetExtensions_ivy(void);
EXPORT const __DRIextension **__driDriverGetExtensions_swrast(void);

const __DRIextension **
__driDriverGetExtensions_ivy(void)
{
    static const __DRIextension *extensions[] = { &core.base, &image_driver.base, &dri2.base, NULL };

    return extensions;
}

const __DRIextension **
__driDriverGetExtensions_swrast(void)
{
    static const __DRIextension *extensions[] = { &core.base, &copy_driver.base, NULL };

    return extensions;
}
