/* The vertex stage on the CPU, for what never reaches the GPU: the raster position, selection and
 * feedback. Its fixed function follows fixed/vertex_shader.c. */
#pragma once

#include "gl/legacy/legacy.h"

enum { FRUSTUM_PLANES = 6, CPU_PLANES = FRUSTUM_PLANES + MAX_CLIP_DISTANCES };

/* Only floats, so that clipping can interpolate all of it. */
struct cpu_vertex {
    float clip[4], eye[4], distances[MAX_CLIP_DISTANCES];
    float colors[2][4]; /* front, back */
    float secondary[4], texcoords[LEGACY_UNITS][4];
    float fog, edge;
};

/* `inputs` points at a value for each slot of a vertex store. */
void cpu_vertex_run(struct gl_context *ctx, const float *const inputs[STORE_SLOTS], struct cpu_vertex *out);

/* Replaces what the current program's vertex shader writes. An output that the linker removed, since the fragment
 * shader has no use for it, keeps its value from fixed function. */
void cpu_vertex_shade(struct gl_context *ctx, const float *const inputs[STORE_SLOTS], struct cpu_vertex *out);

/* Sets the distances of a point from the user's clip planes. */
void cpu_vertex_measure(const struct gl_context *ctx, const float point[4], struct cpu_vertex *out);

/* Points `inputs` at the current attributes and materials. */
void cpu_vertex_current(const struct gl_context *ctx, const float *inputs[STORE_SLOTS]);

/* Negative outside the plane; 0 for a plane that is switched off. */
float cpu_vertex_distance(const struct gl_context *ctx, const struct cpu_vertex *vertex, unsigned plane);

bool cpu_vertex_visible(const struct gl_context *ctx, const struct cpu_vertex *vertex);
void cpu_vertex_window(const struct gl_context *ctx, const struct cpu_vertex *vertex, float window[4]);
