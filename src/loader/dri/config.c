/* Framebuffer configurations as DRI attributes. */
#include <stdlib.h>

#include "loader/dri/dri.h"

enum { GLX_NO_TRANSPARENCY = 0x8000 };

static unsigned
channel_mask(const struct loader_config *config, unsigned channel)
{
    return config->sizes[channel] ? BIT_MASK(config->sizes[channel]) << config->shifts[channel] : 0;
}

static void
fill_attributes(__DRIconfig *dri_config)
{
    const struct loader_config *config = &dri_config->config;
    unsigned accum = config->visual.has_accum ? 16 : 0;
    const unsigned values[__DRI_ATTRIB_MAX] = {
        [__DRI_ATTRIB_BUFFER_SIZE] = loader_config_bits(config),
        [__DRI_ATTRIB_RED_SIZE] = config->sizes[0],
        [__DRI_ATTRIB_GREEN_SIZE] = config->sizes[1],
        [__DRI_ATTRIB_BLUE_SIZE] = config->sizes[2],
        [__DRI_ATTRIB_ALPHA_SIZE] = config->sizes[3],
        [__DRI_ATTRIB_RED_MASK] = channel_mask(config, 0),
        [__DRI_ATTRIB_GREEN_MASK] = channel_mask(config, 1),
        [__DRI_ATTRIB_BLUE_MASK] = channel_mask(config, 2),
        [__DRI_ATTRIB_ALPHA_MASK] = channel_mask(config, 3),
        [__DRI_ATTRIB_RED_SHIFT] = config->shifts[0],
        [__DRI_ATTRIB_GREEN_SHIFT] = config->shifts[1],
        [__DRI_ATTRIB_BLUE_SHIFT] = config->shifts[2],
        [__DRI_ATTRIB_ALPHA_SHIFT] = config->shifts[3],
        [__DRI_ATTRIB_DEPTH_SIZE] = config->depth,
        [__DRI_ATTRIB_STENCIL_SIZE] = config->stencil,
        [__DRI_ATTRIB_ACCUM_RED_SIZE] = accum,
        [__DRI_ATTRIB_ACCUM_GREEN_SIZE] = accum,
        [__DRI_ATTRIB_ACCUM_BLUE_SIZE] = accum,
        [__DRI_ATTRIB_ACCUM_ALPHA_SIZE] = config->sizes[3] ? accum : 0,
        [__DRI_ATTRIB_SAMPLE_BUFFERS] = config->visual.samples > 0,
        [__DRI_ATTRIB_SAMPLES] = config->visual.samples,
        [__DRI_ATTRIB_RENDER_TYPE] = __DRI_ATTRIB_RGBA_BIT,
        [__DRI_ATTRIB_CONFIG_CAVEAT] = accum ? __DRI_ATTRIB_SLOW_BIT : 0,
        [__DRI_ATTRIB_CONFORMANT] = true,
        [__DRI_ATTRIB_DOUBLE_BUFFER] = config->visual.double_buffered,
        [__DRI_ATTRIB_TRANSPARENT_TYPE] = GLX_NO_TRANSPARENCY,
        [__DRI_ATTRIB_SWAP_METHOD] = __DRI_ATTRIB_SWAP_UNDEFINED,
        [__DRI_ATTRIB_BIND_TO_TEXTURE_RGB] = true,
        [__DRI_ATTRIB_BIND_TO_TEXTURE_RGBA] = true,
        [__DRI_ATTRIB_BIND_TO_TEXTURE_TARGETS] =
            __DRI_ATTRIB_TEXTURE_1D_BIT | __DRI_ATTRIB_TEXTURE_2D_BIT | __DRI_ATTRIB_TEXTURE_RECTANGLE_BIT,
        [__DRI_ATTRIB_YINVERTED] = true,
        [__DRI_ATTRIB_FRAMEBUFFER_SRGB_CAPABLE] = config->srgb,
    };

    memcpy(dri_config->attributes, values, sizeof values);
}

/* The loader frees each configuration and the list. */
const __DRIconfig **
dri_make_configs(bool red_first_too)
{
    struct loader_config config;
    unsigned count = 0;

    while (loader_config_at(count, &config) && (config.shifts[0] || red_first_too))
        count++;
    __DRIconfig **configs = calloc(count + 1, sizeof *configs);
    for (unsigned i = 0; configs && i < count; i++) {
        if (!(configs[i] = malloc(sizeof **configs))) {
            while (i--)
                free(configs[i]);
            free(configs);
            return NULL;
        }
        loader_config_at(i, &configs[i]->config);
        fill_attributes(configs[i]);
    }
    return (const __DRIconfig **)configs;
}

int
dri_get_config_attribute(const __DRIconfig *config, unsigned attribute, unsigned *value)
{
    if (!attribute || attribute >= __DRI_ATTRIB_MAX)
        return false;
    *value = config->attributes[attribute];
    return true;
}

int
dri_index_config_attribute(const __DRIconfig *config, int index, unsigned *attribute, unsigned *value)
{
    *attribute = index + 1;
    return dri_get_config_attribute(config, *attribute, value);
}
