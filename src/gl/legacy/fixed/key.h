/* Fixed function as generated GLSL: the state that the source depends on, and the two writers.
 * The shaders read all other state from the built-in uniforms, as an application's could. */
#pragma once

#include "gl/legacy/legacy.h"
#include "util/text.h"

/* Keys are compared as bytes, so they are zeroed first, and state that has no effect stays zero. */
struct fixed_vertex_key {
    bool lit, two_side, local_viewer, separate_specular;
    bool normalize, rescale_normal, clip_vertex, attenuate_points, point_size_array;
    uint16_t fog_source;                           /* GL_FOG_COORD, or a distance mode */
    uint8_t lights, positional, spots, attenuated; /* a bit for each light */
    uint16_t tracked, arrays;                      /* material properties from the colour, and from attributes */
    uint8_t texcoords, texture_matrices;           /* a bit for each unit */
    uint16_t texgen[LEGACY_UNITS][4];              /* a mode, or 0 */
};

struct fixed_combiner {
    uint16_t function, sources[4], operands[4], scale;
};

struct fixed_fragment_key {
    uint8_t enabled; /* a bit for each unit that has a complete texture */
    bool color_sum, clamp;
    uint16_t fog; /* a mode, or 0 */
    struct fixed_unit {
        uint8_t target; /* enum sampler_target */
        bool shadow;
        struct fixed_combiner rgb, alpha; /* every environment mode is put in this form */
    } units[LEGACY_UNITS];
};

/* Gives a bit for each texture coordinate that the stage reads. */
unsigned fixed_fragment_key(struct gl_context *ctx, struct fixed_fragment_key *key);
void fixed_vertex_key(const struct gl_context *ctx, unsigned texcoords, struct fixed_vertex_key *key);

void fixed_write_vertex_shader(struct text *out, const struct fixed_vertex_key *key);

/* Writes `vec4 ivy_shade(vec4 primary)` with the declarations that it needs, for a main function to call. */
void fixed_write_shading(struct text *out, const struct fixed_fragment_key *key);

void fixed_write_fragment_main(struct text *out, enum pixel_source source);
void fixed_write_pixel_vertex_shader(struct text *out);

/* Points the samplers of a generated stage at their units. */
void fixed_bind_samplers(struct gl_executable *executable);
