/* The stages from vertex fetch to the clipper. Each has a `begin` that reads its state for one draw. */
#pragma once

#include "hw/device.h"
#include "model/gpu/eu/eu.h"
#include "model/gpu/geometry/tessellator.h"
#include "model/gpu/traffic.h"

struct gpu_pipeline;
struct format_desc;

/* A vertex is its URB entry: an array of slots, of which the first two are fixed. */
typedef uint32_t vue_slot[4];
enum { VUE_HEADER, VUE_POSITION, VUE_CLIP_DISTANCES };
enum { VUE_LAYER = 1, VUE_VIEWPORT, VUE_POINT_SIZE }; /* dwords of the header */

enum {
    URB_ROW_SLOTS = 4,
    MAX_OBJECT_VERTICES = 6,
    CHUNK_VERTICES = 4096,
    CHUNK_OBJECTS = 4096,
    CHUNK_SLOTS = 1 << 15,
    DOMAIN_SLOTS = 1 << 18, /* as far as a handle reaches */
    VERTEX_CACHE_SIZE = 8192,
    MAX_SLOT_READ = 256, /* beyond any slot that state can name, so that storage needs only this much padding */
    MAX_VIEWPORTS = 16,
    SO_STREAMS = 4,
};

/* One element of a topology: a point, line, triangle or quad, with its adjacent vertices if it has them. */
struct object {
    uint8_t topology, count;
    bool odd, first, last; /* its place in the strip, fan or polygon */
    uint8_t edge_flags;    /* by vertex */
    uint32_t id;
    const vue_slot *vertices[MAX_OBJECT_VERTICES]; /* a patch has too many to be listed here */
};

/* A point, a line, a triangle, or three corners of a rectangle. */
struct primitive {
    uint8_t topology, count;
    uint8_t edges; /* the visible ones, by the vertex at which they start */
    bool reversed; /* an odd triangle of a strip, whose winding is the opposite of its order */
    bool restart_stipple;
    uint32_t id;
    const vue_slot *vertices[3], *provoking;
};

struct element_fetch {
    const uint8_t *data; /* at `address`, if that is in a buffer */
    uint64_t size;
    uint64_t copy_end; /* before this offset, an element can be read as a whole slot with no check */
    uint32_t address, stride, step_rate;
    bool per_instance, edge_flag;
    bool unsigned_w;                  /* though the format's is signed */
    const struct format_desc *format; /* NULL for 32-bit channels, which are only copied */
    uint8_t bytes;
    vue_slot constant;               /* what is stored where the source is not */
    vue_slot from_source, in_format; /* masks */
    uint8_t controls[4];
    bool stores_id;
    struct traffic_stream stream;
};

struct vertex_stage {
    struct hw_vs vs;
    const struct eu_kernel *kernel;
    unsigned entry_slots, capacity, element_count;
    struct element_fetch elements[GPU_VERTEX_ELEMENTS];

    unsigned vertex_count, object_count, number_count;
    struct chunk_vertex {
        uint32_t id, instance, primitive;
        bool edge_flag;
    } vertices[CHUNK_VERTICES];
    struct object objects[CHUNK_OBJECTS];
    uint16_t numbers[CHUNK_OBJECTS * MAX_OBJECT_VERTICES]; /* of each object's vertices in turn */
    uint16_t cache[VERTEX_CACHE_SIZE];                     /* guesses, checked against `vertices` */
    vue_slot entries[CHUNK_SLOTS + MAX_SLOT_READ];
};

struct tessellation_stages {
    struct hw_hs hs;
    struct hw_te te;
    struct hw_ds ds;
    const struct eu_kernel *hull, *domain; /* NULL while tessellation is off */
    unsigned patch_slots, entry_slots, first_slot, used_slots;
    uint32_t patch_id;
    struct tessellation pattern;
    vue_slot urb[DOMAIN_SLOTS + MAX_SLOT_READ]; /* the patch, its inputs, then the vertices of this and earlier ones */
};

struct geometry_stage {
    struct hw_gs gs;
    const struct eu_kernel *kernel;
    unsigned input_slots, entry_slots, used_slots;
    bool waiting; /* for a second object or instance to share a thread with */
    struct gs_invocation {
        struct object object;
        unsigned instance;
    } first;
    vue_slot entries[CHUNK_SLOTS + MAX_SLOT_READ];
};

struct stream_out {
    struct hw_streamout state;
    struct so_target {
        uint8_t *data;
        uint32_t size, stride;
        struct traffic_stream stream;
    } targets[GPU_SO_BUFFERS];
};

struct viewport {
    struct hw_viewport transform;
    int x0, y0, x1, y1; /* the pixels that may be drawn; the ends are exclusive */
};

struct clipper {
    struct hw_clip clip;
    struct hw_sf sf;
    struct hw_drawing_rectangle rectangle;
    uint32_t reject_planes, cut_planes;
    uint16_t viewports_read;
    struct viewport viewports[MAX_VIEWPORTS];
};

/* assemble.c: cuts the draw into objects, and objects into primitives for stream output and the clipper. */
void assemble_draw(struct gpu_pipeline *pipeline);
uint32_t topology_object_count(enum hw_topology topology, uint32_t vertices);
void topology_object(struct object *object, enum hw_topology topology, uint32_t index, uint32_t vertices,
                     uint32_t *numbers);
void decompose_object(struct gpu_pipeline *pipeline, const struct object *object, unsigned stream);

/* vertex.c */
bool vertex_begin(struct gpu_pipeline *pipeline);
struct object *vertex_next_object(struct gpu_pipeline *pipeline); /* to be filled, and then added */
void vertex_add_object(struct gpu_pipeline *pipeline, const uint32_t *ids, uint32_t instance);
void vertex_flush(struct gpu_pipeline *pipeline);

/* fetch.c */
void fetch_begin(struct gpu_pipeline *pipeline);
void fetch_vertex(const struct gpu_pipeline *pipeline, struct chunk_vertex *vertex, vue_slot *entry);

/* tessellation.c */
bool tessellation_begin(struct gpu_pipeline *pipeline);
void tessellation_add_patch(struct gpu_pipeline *pipeline, const struct object *patch, const uint16_t *numbers);

/* geometry_shader.c: with the stage off, objects pass straight on. */
bool geometry_begin(struct gpu_pipeline *pipeline);
void geometry_add_object(struct gpu_pipeline *pipeline, const struct object *object);
void geometry_flush(struct gpu_pipeline *pipeline);

/* stream_out.c */
void stream_out_begin(struct gpu_pipeline *pipeline);
void stream_out_primitive(struct gpu_pipeline *pipeline, const struct primitive *primitive, unsigned stream);

/* clip.c */
void clipper_begin(struct gpu_pipeline *pipeline);
void clip_primitive(struct gpu_pipeline *pipeline, const struct primitive *primitive);

static inline void
poison_slots(vue_slot *slots, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        memcpy(slots[i], (vue_slot){ GPU_POISON, GPU_POISON, GPU_POISON, GPU_POISON }, sizeof *slots);
}
