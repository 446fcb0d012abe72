/* Framebuffer configurations: each colour format with each set of other buffers. */
#include "loader/config.h"

#include <drm_fourcc.h>

static const struct loader_config colors[] = {
    { { IVY_FORMAT_B8G8R8A8_UNORM }, DRM_FORMAT_ARGB8888, { 8, 8, 8, 8 }, { 16, 8, 0, 24 } },
    { { IVY_FORMAT_B8G8R8X8_UNORM }, DRM_FORMAT_XRGB8888, { 8, 8, 8, 0 }, { 16, 8, 0, -1 } },
    { { IVY_FORMAT_B8G8R8A8_UNORM_SRGB }, DRM_FORMAT_ARGB8888, { 8, 8, 8, 8 }, { 16, 8, 0, 24 }, .srgb = true },
    { { IVY_FORMAT_B8G8R8X8_UNORM_SRGB }, DRM_FORMAT_XRGB8888, { 8, 8, 8, 0 }, { 16, 8, 0, -1 }, .srgb = true },
    { { IVY_FORMAT_B5G6R5_UNORM }, DRM_FORMAT_RGB565, { 5, 6, 5, 0 }, { 11, 5, 0, -1 } },
    { { IVY_FORMAT_R8G8B8A8_UNORM }, DRM_FORMAT_ABGR8888, { 8, 8, 8, 8 }, { 0, 8, 16, 24 } },
    { { IVY_FORMAT_R8G8B8X8_UNORM }, DRM_FORMAT_XBGR8888, { 8, 8, 8, 0 }, { 0, 8, 16, -1 } },
};

static const struct {
    enum ivy_format format;
    uint8_t depth, stencil, samples;
    bool accum;
} companions[] = {
    { IVY_FORMAT_NONE },
    { IVY_FORMAT_Z16_UNORM, 16 },
    { IVY_FORMAT_Z24X8_UNORM, 24 },
    { IVY_FORMAT_Z24_UNORM_S8_UINT, 24, 8 },
    { IVY_FORMAT_Z24_UNORM_S8_UINT, 24, 8, .accum = true },
    { IVY_FORMAT_NONE, .samples = 4 },
    { IVY_FORMAT_NONE, .samples = 8 },
    { IVY_FORMAT_Z24_UNORM_S8_UINT, 24, 8, 4 },
    { IVY_FORMAT_Z24_UNORM_S8_UINT, 24, 8, 8 },
};

bool
loader_config_at(unsigned index, struct loader_config *config)
{
    unsigned companion = index / 2 % ARRAY_SIZE(companions), color = index / 2 / ARRAY_SIZE(companions);

    if (color >= ARRAY_SIZE(colors))
        return false;
    *config = colors[color];
    config->depth = companions[companion].depth;
    config->stencil = companions[companion].stencil;
    config->visual.depth_stencil = companions[companion].format;
    config->visual.samples = companions[companion].samples;
    config->visual.has_accum = companions[companion].accum;
    config->visual.double_buffered = index % 2;
    return true;
}

const struct config_attribute *
config_find_attribute(const struct config_attribute *table, size_t count, int name)
{
    for (size_t i = 0; i < count; i++) {
        if (table[i].name == name)
            return &table[i];
    }
    return NULL;
}

bool
config_wish_holds(const struct config_attribute *attribute, int value, int wish)
{
    const bool holds[] = { [AT_LEAST] = value >= wish, value == wish, (value & wish) == wish, true };

    return wish == -1 || holds[attribute->rule];
}
