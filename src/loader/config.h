/* The framebuffer configurations that every loader offers. */
#pragma once

#include "gl/framebuffer/drawable.h"

struct loader_config {
    struct gl_visual visual;
    uint32_t fourcc;
    uint8_t sizes[4]; /* red, green, blue, alpha */
    int8_t shifts[4]; /* -1 for a channel that it lacks */
    uint8_t depth, stencil;
    bool srgb;
};

/* Steps through them, from index 0; false after the last. Those with red in the low bits come last. */
bool loader_config_at(unsigned index, struct loader_config *config);

static inline unsigned
loader_config_bits(const struct loader_config *config)
{
    return config->sizes[0] + config->sizes[1] + config->sizes[2] + config->sizes[3];
}
