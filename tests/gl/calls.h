/* Every command that ivy offers, as calls.py describes it, and random arguments for it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "harness.h"

enum argument_kind {
    ENUM,
    BITS,
    BOOLEAN,
    NAME,
    SYNC,
    SIZE,    /* small or negative, so that pointers stay valid and draws short */
    INTEGER, /* small or extreme */
    NUMBER,
    VALUE, /* a number or an enumerant */
    OUT,   /* from here on, pointers */
    BYTES,
    SIZES,
    ENUMS,
    FLOATS,
    DOUBLES,
    STRING,
    STRINGS,
    INDEX_LISTS,
    VERTICES, /* from here on, offsets if a buffer is bound */
    INDICES,
    PACKED,
    UNPACKED,
};

enum { MOST_PARAMETERS = 15 };

struct group {
    unsigned count;
    const GLenum *values;
};

struct argument {
    intptr_t integer;
    double number;
};

struct command {
    const char *name;
    unsigned apis; /* a bit for each enum test_api */
    void (*call)(void (*function)(void), const struct argument *arguments);
    unsigned parameter_count;
    struct parameter {
        enum argument_kind kind;
        const struct group *group;
    } parameters[MOST_PARAMETERS];
};

extern const struct command commands[];
extern const unsigned command_count;
extern const struct group group_ANY;

/* arguments.c */
void seed_arguments(unsigned seed);
unsigned pick(unsigned count);
struct argument random_argument(const struct parameter *parameter);

/* failing_malloc.c: makes one in `odds` of the DRI driver's allocations fail, or none for 0. Gives how many have. */
unsigned fail_allocations(unsigned odds);
