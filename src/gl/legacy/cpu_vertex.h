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

/* What a program leaves in the built-in slots of one vertex. */
struct vertex_outputs {
    uint32_t slots[IR_SLOT_TEXCOORD0 + LEGACY_UNITS][4];
};

/* The outputs for each vertex of a store or, if they `are_new`, for those of the primitives that later stages made. */
struct shaded_vertices {
    struct vertex_outputs *vertices; /* NULL under fixed function; from malloc */
    uint8_t written[IR_SLOT_COUNT];  /* the components of each slot */
    bool are_new;
    struct stored_primitive primitive;
};

/* Runs those of the stages that a program has. False after raising an error. */
bool cpu_shade_store(struct gl_context *ctx, const struct vertex_store *store, unsigned stages,
                     struct shaded_vertices *out);

/* The same on the GPU, for what the interpreter lacks. */
bool capture_store(struct gl_context *ctx, const struct vertex_store *store, const struct gl_executable *executable,
                   struct shaded_vertices *out);

/* Makes a new program's stream output a struct vertex_outputs. False after raising an error. */
bool plan_vertex_capture(struct gl_context *ctx, struct ivy_program *program);

/* Finishes a vertex of the store, or a new one. What a program does not write keeps its value from fixed function. */
void cpu_vertex_run(struct gl_context *ctx, const struct vertex_store *store, const struct shaded_vertices *shaded,
                    uint32_t index, struct cpu_vertex *out);

/* Replaces what the program wrote. */
void cpu_vertex_take_outputs(const struct gl_context *ctx, const struct shaded_vertices *shaded, uint32_t index,
                             struct cpu_vertex *out);

/* Sets the distances of a point from the user's clip planes. */
void cpu_vertex_measure(const struct gl_context *ctx, const float point[4], struct cpu_vertex *out);

/* Points `inputs` at a vertex's attributes and materials. With no store, all are the current ones. */
void cpu_vertex_inputs(const struct gl_context *ctx, const struct vertex_store *store, uint32_t index,
                       const float *inputs[STORE_SLOTS]);

/* Negative outside the plane; 0 for a plane that is switched off. */
float cpu_vertex_distance(const struct gl_context *ctx, const struct cpu_vertex *vertex, unsigned plane);

bool cpu_vertex_visible(const struct gl_context *ctx, const struct cpu_vertex *vertex);
void cpu_vertex_window(const struct gl_context *ctx, const struct cpu_vertex *vertex, float window[4]);
