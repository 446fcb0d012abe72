/* What the driver has been given, and the steps that bring it up to date before a draw. */
#pragma once

#include "gl/context.h"
#include "gl/draw/draw.h"

/* Immutable state objects by description, two to a set; the one used longer ago makes way. */
enum { GL_STATE_CACHE_SETS = 64 };

struct gl_state_cache {
    struct gl_cached_state *sets[GL_STATE_CACHE_SETS][2];
};

typedef void *(*gl_state_creator)(struct ivy_screen *screen, const void *desc);

/* Descriptions are compared as bytes, padding included. NULL after raising GL_OUT_OF_MEMORY. */
void *gl_cached_state(struct gl_context *ctx, struct gl_state_cache *cache, const void *desc, size_t size,
                      gl_state_creator create);
void gl_state_cache_finish(struct gl_state_cache *cache);

struct gl_bound {
    uint32_t drawable_modes; /* a bit for each primitive mode that the state allows */
    struct gl_executable *executable;
    uint32_t *words; /* with its built-in uniforms filled in: its own, or else the context's copy */
    uint32_t *own_words;
    size_t own_size;

    /* Vertex buffer n holds sources[n]; the one after them holds the current values. */
    struct gl_vertex_array *array; /* may be NULL; not counted: whoever changes it sets GL_DIRTY_VERTEX_LAYOUT */
    uint32_t attributes;           /* those that are fetched */
    uint32_t constants;            /* those of them that take their current value */
    uint32_t upper_halves;         /* and those that are the second half of a dvec3 or dvec4 */
    uint32_t uploads;              /* a bit for each source that every draw must copy */
    unsigned source_count;
    uint8_t sources[ATTRIBUTE_COUNT]; /* the attribute whose array each is */
    size_t sparse_bytes;              /* copied for sparse indices since the GPU was last waited for */

    struct gl_state_cache blends, depth_stencils, rasterizers, layouts;
};

bool gl_bound_init(struct gl_context *ctx);
void gl_bound_finish(struct gl_context *ctx);

/* Acts on every dirty bit, to draw from bound->array. False if nothing can be drawn; the bits then stay set. */
bool gl_update_state(struct gl_context *ctx);
bool gl_update_for_dispatch(struct gl_context *ctx, struct gl_executable *executable);

/* The parts of it. Each gives false after raising an error. */
bool gl_update_blend(struct gl_context *ctx);
bool gl_update_depth_stencil(struct gl_context *ctx);
bool gl_update_rasterizer(struct gl_context *ctx);
void gl_update_textures(struct gl_context *ctx, const struct gl_executable *executable);
void gl_bind_textures(struct gl_context *ctx, const struct gl_executable *executable);
void gl_update_viewport(struct gl_context *ctx);
void gl_update_references(struct gl_context *ctx);
bool gl_update_vertex_layout(struct gl_context *ctx);
bool gl_update_vertex_buffers(struct gl_context *ctx);

/* The attributes that a draw fetches: those that the executable reads, and the edge flag where it matters. */
uint32_t gl_fetched_attributes(const struct gl_context *ctx);

/* Copies what a draw reads of each source in bound->uploads. It may give the draw new indices to go with the copies.
 * False if nothing can be drawn. */
bool gl_upload_arrays(struct gl_context *ctx, const struct gl_draw *draw, struct ivy_draw *pipe_draw);
