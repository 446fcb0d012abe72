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

enum { LARGEST_PBUFFER = 16384 };

/* A row of EGL's or GLX's table for choosing a configuration. */
struct config_attribute {
    int name;
    enum { AT_LEAST, EXACTLY, ALL_BITS, IGNORED } rule;
    int default_wish;
    int value; /* if it is the same for every configuration */
};

/* NULL if there is none. */
const struct config_attribute *config_find_attribute(const struct config_attribute *table, size_t count, int name);

/* In both APIs a wish of -1 does not care. */
bool config_wish_holds(const struct config_attribute *attribute, int value, int wish);

/* KHR_no_error goes neither with the contexts that promise to look for errors, nor into a share group without it. */
static inline bool
loader_no_error_is_allowed(const struct gl_context_desc *desc)
{
    return !(desc->no_error && (desc->debug || desc->robust_access)) &&
           (!desc->share || desc->share->desc.no_error == desc->no_error);
}
