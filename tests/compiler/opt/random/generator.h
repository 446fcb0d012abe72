/* The state that the generator's expressions and statements share.
 *
 * Every program has one right answer. Integers wrap, divisors and indices are guarded, and floats are
 * short binary fractions, so that no order of evaluation rounds them.
 */
#pragma once

#include "scene.h"

enum kind { FLOAT, INT, UINT, BOOL, KINDS };

/* A float is a multiple of 2^-fraction, of size at most 2^whole. */
struct bits {
    int whole, fraction;
};

enum { STORED_WHOLE = 4, STORED_FRACTION = 2, SCALARS = 3, VECTORS = 2, REMEMBERED = 4, LOOP_COUNTERS = 3 };

struct generator {
    uint64_t state;
    struct text *out;
    unsigned stage, version, array_length; /* version 300 is ES */
    unsigned functions;                    /* how many may be called from here */
    unsigned statements_left, loops, switches;
    unsigned patch_vertices; /* that the control stage makes; 0 without tessellation */
    bool in_main, uses_memory;
    bool barrier_follows; /* so main must not return */
    uint16_t group_size[3];
    bool has_geometry, has_block, clips, invariant; /* the block holds the fragment shader's inputs */
    const char *interpolation;
    struct memory {
        size_t start, length; /* of an earlier expression in the output */
        struct bits bits;
    } remembered[KINDS][4][REMEMBERED];
};

extern const char *const type_names[KINDS][4];

static inline unsigned
pick(struct generator *g, unsigned count)
{
    g->state = g->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)((g->state >> 32) * count >> 32);
}

#define PICK(g, ...) \
    ((const char *const[]){ __VA_ARGS__ })[pick(g, sizeof((const char *const[]){ __VA_ARGS__ }) / sizeof(char *))]

uint32_t interesting_integer(struct generator *g);
void put_swizzle(struct generator *g, unsigned width, bool distinct);
struct bits put_expression(struct generator *g, enum kind kind, unsigned width, unsigned depth);
void put_index(struct generator *g, unsigned length);

/* A function's loop counters, and about that many statements. */
void put_body(struct generator *g, unsigned statements);

/* An expression that fits a variable. */
void put_storable(struct generator *g, enum kind kind, unsigned width);

/* memory.c */
void pick_group_size(struct generator *g);
void put_memory_declarations(struct generator *g);
void put_memory_inputs(struct generator *g);
void put_memory_read(struct generator *g); /* an ivec4 */
void put_memory_statement(struct generator *g);
void put_exchange(struct generator *g);
