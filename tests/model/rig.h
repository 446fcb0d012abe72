/* The modelled GPU without its kernel: one buffer, a batch under construction and a legal state to start from.
 *
 * In that state no shader runs and positions are in pixels. Each lit sample adds one to the stencil buffer
 * and leaves its depth in the depth buffer.
 */
#pragma once

#include "hw/packets.h"
#include "model/gpu/device.h"

enum { RIG_SIZE = 64, RIG_ADDRESS = 0x100000, RIG_MAX_VERTICES = 512 };

struct rig_vertex {
    uint32_t header[4];
    float position[4], extra[2][4];
};

/* Surface, dynamic and instruction state are all based here. */
struct rig_memory {
    uint32_t binding_table[16], target[16], blend[16], color_calc[16], depth_stencil[16], depth_range[16];
    uint32_t viewport[16], scissor[16];
    float constants[16];
    uint32_t results[64];
    uint16_t indices[32];
    uint8_t vs[256], gs[256], ps[3][512];
    struct rig_vertex vertices[RIG_MAX_VERTICES];
    _Alignas(4096) uint8_t stencil[RIG_SIZE * RIG_SIZE * 8];
    uint8_t depth[RIG_SIZE * RIG_SIZE * 8 * 4];
    float color[RIG_SIZE][RIG_SIZE][4];
    uint8_t blit[2][8192];
};

extern struct rig {
    struct gpu *gpu;
    struct gpu_context *context;
    struct rig_memory memory;
    uint32_t batch[2048], *end;
    unsigned vertex_count;
    enum gpu_engine engine;
    bool read_only;
    char reported[256]; /* the distinct rules, each after a space */
} rig;

#define OFFSET(field) ((uint32_t)offsetof(struct rig_memory, field))
#define ADDRESS(field) (RIG_ADDRESS + OFFSET(field))
#define EMIT(name, ...) (rig.end = HW_PACK(name, rig.end, __VA_ARGS__))
#define EMIT_DWORDS(...) rig_append((const uint32_t[]){ __VA_ARGS__ }, sizeof((const uint32_t[]){ __VA_ARGS__ }))
#define VERTEX(...) ((struct rig_vertex){ .position = { __VA_ARGS__ } })
#define AT(x, y) VERTEX(x, y, 0.5f, 1)
#define DRAW(topology, ...)                                        \
    rig_draw(topology, (const struct rig_vertex[]){ __VA_ARGS__ }, \
             ARRAY_SIZE(((const struct rig_vertex[]){ __VA_ARGS__ })))

/* The rig's 3DSTATE_SF, with more fields. */
#define EMIT_SF(...) EMIT(sf, .depth_format = HW_DEPTH_32F, .cull = HW_CULL_NONE, .statistics = true, __VA_ARGS__)

/* Makes a new GPU, clears the memory and starts the batch with the legal state. */
void rig_start(unsigned workers);
void rig_start_counting_traffic(void);
void rig_stop(void);

/* Empties the batch and starts it again; `rig_restart` also clears the memory and the context. */
void rig_next_batch(void);
void rig_restart(void);

void rig_append(const uint32_t *dwords, size_t size);
void rig_flush(uint32_t flags);
void rig_depth_buffers(void);
void rig_draw(enum hw_topology topology, const struct rig_vertex *vertices, unsigned count);

/* Positions become clip coordinates, of a viewport that covers the surface with y downward. */
void rig_clip(struct hw_clip clip);

/* A VS that adds the first constant to the position, and a GS that passes a triangle through. */
void rig_vertex_shader(void);
void rig_geometry_shader(void);

/* A PS that writes the perspective barycentrics, depth and w as its colour. Bit n of `widths` enables SIMD(8 << n). */
void rig_fragment_shader(unsigned widths);

/* Stores a 64-bit register in results[index] and the dword after it. */
void rig_store_register(uint32_t offset, unsigned index);

/* Ends and runs the batch; false if it hung. */
bool rig_run(void);

unsigned rig_hits(unsigned x, unsigned y);
unsigned rig_total_hits(void);
float rig_depth(unsigned x, unsigned y);
uint32_t rig_random(uint32_t limit);
