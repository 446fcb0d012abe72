/* Display lists: recorded commands, and the runs of them that are kept as geometry on the GPU. */
#pragma once

#include "gl/legacy/legacy.h"
#include "gl/legacy/recorders.h"
#include "util/text.h"

/* `data` is the copy of what a pointer argument pointed at, or NULL. */
typedef void (*list_function)(struct gl_context *ctx, const void *arguments, const void *data);

/* Its arguments follow it, and then its data. */
struct list_command {
    list_function run;
    uint32_t size;        /* of all three parts */
    uint16_t data_offset; /* 0 for none */
    uint16_t entry;       /* the call that errors name */
};

/* Stands in for the commands from `start` to `end`, which are whole primitives and their attributes. */
struct list_geometry {
    struct list_geometry *next;
    size_t start, end;
    struct vertex_store store;
    struct gl_buffer *buffer; /* NULL if there are too few vertices to be worth one */
    uint32_t assigned;        /* attributes whose current value it changes */
    struct gl_attrib_value finals[];
};

struct display_list {
    struct gl_object object;
    struct text commands;
    struct text kept; /* pointers to free */
    struct list_geometry *geometry;
};

struct list_begin {
    GLenum mode;
    bool from_arrays;
};

struct list_attrib {
    enum vertex_attribute attribute;
    struct gl_attrib_value value;
};

/* Appends a command to the open list. `data` may be NULL. */
void list_record(struct gl_context *ctx, list_function run, const void *arguments, size_t size, const void *data,
                 uint64_t data_size);

/* Whether a command that glBegin forbids may run now; draws batched vertices first. */
bool list_admit(struct gl_context *ctx);

void list_run_begin(struct gl_context *ctx, const void *arguments, const void *data);
void list_run_end(struct gl_context *ctx, const void *arguments, const void *data);
void list_run_attrib(struct gl_context *ctx, const void *arguments, const void *data);

void list_save_attrib(struct gl_context *ctx, enum vertex_attribute attribute, const struct gl_attrib_value *value);

/* The second takes draws from arrays, which do nothing at all when called between glBegin and glEnd. */
extern const struct vertex_sink list_sink, list_draw_sink;

/* list_geometry.c */
void list_find_geometry(struct gl_context *ctx, struct display_list *list);
void list_draw_geometry(struct gl_context *ctx, const struct list_geometry *geometry);
void list_free_geometry(struct gl_context *ctx, struct display_list *list);

/* list_data.c: images are unpacked when they are recorded, and so are run with plain storage modes. */
struct list_unpacking {
    struct gl_packing packing;
    struct gl_buffer *buffer;
};

/* Gives the open list memory from malloc, or NULL, to free in its time. */
const void *list_keep(struct gl_context *ctx, void *memory);

/* Exchanges the context's unpacking state with this one. */
void list_swap_unpacking(struct gl_context *ctx, struct list_unpacking *unpacking);

/* Commands on proxy targets run at once. */
bool list_is_proxy(const struct gl_context *ctx, GLenum target);
