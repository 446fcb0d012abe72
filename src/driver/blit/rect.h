/* The driver's own drawing: one rectangle, with none of the bound state. Clears, blits, copies and resolves are this.
 */
#pragma once

#include "driver/emit/image.h"
#include "driver/program/pipeline.h"

/* So many pixels are drawn sooner than the stalls around a fast clear and its resolve are over. */
enum { SMALL_PICTURE = 64 * 64 };

enum rect_mode {
    RECT_PLAIN,
    RECT_FAST_CLEAR,
    RECT_COLOR_RESOLVE,
    RECT_HIZ_CLEAR,
    RECT_DEPTH_RESOLVE,
    RECT_HIZ_RESOLVE
};

enum rect_read {
    READ_NOTHING,         /* writes rect_uniforms.color */
    READ_TEXEL,           /* the nearest */
    READ_FILTERED,        /* through the sampler, from normalized coordinates */
    READ_SAMPLE,          /* rect_uniforms.sample of a multisampled texel */
    READ_MEAN,            /* of its samples */
    READ_BETWEEN_SAMPLES, /* bilinearly, as if they lay on a grid two across */
};

/* What the shader does for a format that the chip cannot draw to, which is drawn as a plainer one. */
enum rect_packing {
    PACK_DEPTH_24 = 1 << 0, /* red becomes the bits of 24-bit depth */
    PACK_RGB9_E5 = 1 << 1,
    PACK_SRGB_RED = 1 << 2,
    PACK_ALPHA_AS_GREEN = 1 << 3,
};

/* How a flat image (image.h) differs from the pixels that it holds. */
struct rect_addressing {
    bool w_tiled;
    uint8_t samples; /* interleaved in it; 0 or 1 if none are */
};

/* Describes a fragment shader. It has no padding, and is compared as bytes. */
struct rect_key {
    uint16_t swizzle; /* a fixup (texture.h) */
    uint8_t read;     /* enum rect_read */
    uint8_t samples;  /* of the source, where several are read */
    struct rect_addressing source, target;
    bool mcs, integer;
    uint8_t cleared_mcs; /* 0, or the bits of an MCS whose value, if all ones, calls for the uniform `cleared` */
    uint8_t packing;     /* enum rect_packing */
    bool to_depth;       /* red is the fragment's depth, and no colour is written */
    bool replicate;      /* the colour is sent once for sixteen pixels */
};

/* The shader's uniforms. A target pixel p, less the target's origin, reads the source at p x scale + offset. */
struct rect_uniforms {
    union {
        union ivy_color color;
        struct {
            float scale[2], offset[2];
        };
    };
    struct hw_point source_origin, target_origin;
    int32_t bounds[4]; /* x0, y0, x1, y1, for a target whose rectangle covers more than the pixels to write */
    union {
        uint32_t layer;
        float filtered_layer;
    };
    uint32_t sample;
    float last_cell[2]; /* of the grid of samples */
    union ivy_color cleared;
};

struct rect {
    enum rect_mode mode;
    uint32_t x0, y0, x1, y1;
    uint32_t samples, sample_mask; /* 0 for one, and for all */
    bool conditional;

    /* Colour is written if the target has a resource. */
    struct image target, source;
    uint8_t unwritten_channels;
    struct rect_key key;
    struct rect_uniforms uniforms;

    /* Each is written if it has a resource. */
    struct ivy_surface depth, stencil;
    float depth_value;
    uint8_t stencil_value, stencil_mask;
};

struct ivy_context;

/* False if memory ran out. Everything is dirty afterwards. */
bool draw_rect(struct ivy_context *, const struct rect *);

/* rect_shader.c: compiled once for the screen. NULL if memory runs out. */
const struct shader *get_rect_shader(struct ivy_screen *, const struct rect_key *);
void free_rect_shaders(struct ivy_screen *);
