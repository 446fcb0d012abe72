/* Views and samplers. */
#pragma once

#include "driver/emit/image.h"

/* What a shader must do for a texture because the chip cannot. 0 is nothing. */
enum {
    FIXUP_SWIZZLE = 0xfff, /* three bits for each channel, exclusive-ored with the identity */
    FIXUP_IDENTITY = 03210,
    FIXUP_CLAMP_SHIFT = 12, /* a bit for each coordinate that is clamped to the texture, for IVY_WRAP_CLAMP */
    FIXUP_SHADOW = 1 << 15, /* more than red is read of a comparison, and the chip leaves the rest undefined */
};

static inline uint16_t
fixup_from_swizzle(const uint8_t swizzle[4])
{
    return (swizzle[0] | swizzle[1] << 3 | swizzle[2] << 6 | swizzle[3] << 9) ^ FIXUP_IDENTITY;
}

static inline enum ivy_swizzle
fixup_channel(uint16_t fixup, unsigned channel)
{
    return (fixup ^ FIXUP_IDENTITY) >> 3 * channel & 7;
}

struct ivy_view {
    struct object object;
    struct ivy_resource *resource;    /* counted; it keeps the images' alive */
    struct image image, shadow_image; /* comparison needs depth in red, so its format never does the swizzle */
    uint16_t fixup, shadow_fixup;
    uint16_t skipped_layers;   /* which the shader must add: see texture_image() */
    uint8_t format_swizzle[4]; /* the part that the format does */
    bool integer;
    bool rg32; /* gathers need gather_image() */
};

struct ivy_sampler {
    struct object object;
    uint32_t words[HW_DWORDS_sampler_state];
    uint32_t cube_words[HW_DWORDS_sampler_state];
    uint16_t fixup;
    bool has_border, seamless;
    union ivy_color border;
};

/* Most textures of a program are sampled alike, each through a sampler of its own. Either may be NULL. */
static inline bool
samplers_are_alike(const struct ivy_sampler *a, const struct ivy_sampler *b)
{
    return a == b || (a && b && !a->has_border && !b->has_border && !memcmp(a->words, b->words, sizeof a->words) &&
                      !memcmp(a->cube_words, b->cube_words, sizeof a->cube_words));
}

/* Fills one entry of a sampler table. Either object may be NULL. */
void emit_sampler(struct ivy_context *, uint32_t *words, const struct ivy_sampler *, const struct ivy_view *,
                  bool shadow);

/* Room for `count` entries. The chip prefetches them in fours, so disabled ones follow. */
uint32_t *new_sampler_table(struct ivy_context *, unsigned count);
