/* The optimizations that IVY_SKIP_PASSES can leave out. */
#pragma once

#include "util/macros.h"

/* X(NAME, word, what it does) */
#define IR_PASSES(X)                                                                        \
    X(FOLD, "fold", "Compute operations on constants")                                      \
    X(GVN, "gvn", "Reuse a value that is already computed")                                 \
    X(ALGEBRA, "algebra", "Apply the main rules")                                           \
    X(MINMAX, "minmax", "Prune min/max trees, and decide comparisons from ranges")          \
    X(IF_CONDITION, "if-condition", "Use what a branch knows about its condition")          \
    X(PHI, "phi", "Remove phis, and move a shared operation after its phi")                 \
    X(DEAD_CF, "dead-cf", "Remove branches, jumps and loops that decide nothing")           \
    X(UNROLL, "unroll", "Unroll loops with a known count")                                  \
    X(ARRAYS, "arrays", "Split local arrays into values")                                   \
    X(IF_CONVERT, "if-convert", "Turn short branches into selects")                         \
    X(CODE_MOTION, "place", "Move values out of loops and branches, or down to their uses") \
    X(COMPONENTS, "components", "Narrow vectors to the components that are read")           \
    X(REASSOCIATE, "reassociate", "Gather the constants and uniforms of sums and products") \
    X(VECTORIZE, "vectorize", "Join like operations on the components of a vector")         \
    X(VARYINGS, "varyings", "Remove, fold and pack what passes between stages")             \
    X(FUSE, "fuse", "Fuse multiplications into additions")                                  \
    X(ALGEBRA_LATE, "algebra-late", "Apply the late rules")                                 \
    X(PRECOMPUTE, "precompute", "Let the CPU compute what depends only on uniforms")        \
    X(FLAGS, "flags", "Chain comparisons in a flag, and set flags from results")            \
    X(COALESCE, "coalesce", "Compute values straight into their phi or payload")            \
    X(PREDICATE, "predicate", "Predicate the short sides of branches")                      \
    X(PRESSURE, "relieve", "Reorder and recompute values where registers are short")        \
    X(SCHEDULE, "schedule", "Reorder instructions to hide latency")                         \
    X(SIMD32, "simd32", "Add a SIMD32 form of a short fragment shader that samples")

enum ir_pass {
#define X(name, word, meaning) IR_PASS_##name,
    IR_PASSES(X)
#undef X
        IR_PASS_COUNT
};

#define IR_ALL_PASSES BIT_MASK(IR_PASS_COUNT)

extern const char *const ir_pass_names[IR_PASS_COUNT];

/* A bit for each pass that the environment leaves in: none under IVY_DEBUG=noopt. */
uint32_t ir_enabled_passes(void);

/* The passes that a comma-separated list names. */
uint32_t ir_parse_passes(const char *list);
