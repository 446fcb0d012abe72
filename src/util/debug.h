/* The environment variables that steer ivy, read once, and the only way that it prints. */
#pragma once

#include "util/macros.h"

/* X(name, word in IVY_DEBUG, changes compiled code, meaning) */
#define DEBUG_WORDS(X)                                                                   \
    X(GLSL, "glsl", false, "Print each shader's source and info log")                    \
    X(IR, "ir", false, "Print the IR before and after optimization")                     \
    X(PASSES, "passes", false, "Print the IR after each pass that changed it")           \
    X(ASM, "asm", false, "Print each kernel's instructions between its source lines")    \
    X(STATS, "stats", false, "Print each kernel's statistics line")                      \
    X(BATCH, "batch", false, "Decode each batch and the state that it points to")        \
    X(BUFFERS, "buffers", false, "Print each buffer that is allocated, reused or freed") \
    X(CACHE, "cache", false, "Print the disk cache's hits, misses and writes")           \
    X(PERF, "perf", false, "Report each stall, recompile and slow path with its cause")  \
    X(ERRORS, "errors", false, "Print each GL and EGL error with its cause")             \
    X(SYNC, "sync", false, "Wait for each batch to finish")                              \
    X(NOOPT, "noopt", true, "Leave out every optional optimization")                     \
    X(NO16, "no16", true, "Compile no SIMD16 fragment code")                             \
    X(NO8, "no8", true, "Dispatch only SIMD16 fragment code where there is some")        \
    X(SPILL, "spill", true, "Spill registers that would fit")                            \
    X(NOCOMPACT, "nocompact", true, "Leave every instruction at full size")              \
    X(NOHIZ, "nohiz", false, "Use no hierarchical depth")                                \
    X(NOFASTCLEAR, "nofastclear", false, "Clear colour by drawing")

enum {
#define X(name, word, changes_code, meaning) DEBUG_INDEX_##name,
    DEBUG_WORDS(X)
#undef X
};

enum debug_flag {
#define X(name, word, changes_code, meaning) DEBUG_##name = 1 << DEBUG_INDEX_##name,
    DEBUG_WORDS(X)
#undef X
#define X(name, word, changes_code, meaning) | ((changes_code) ? DEBUG_##name : 0)
        DEBUG_CHANGES_CODE = 0 DEBUG_WORDS(X)
#undef X
};

/* A setuid process gets the defaults, whatever its environment says. */
struct settings {
    uint32_t debug;          /* IVY_DEBUG, as enum debug_flag */
    const char *skip_passes; /* IVY_SKIP_PASSES, or "" */
    const char *dump_dir;    /* IVY_DUMP_DIR, or NULL */
    bool cache;              /* IVY_CACHE */
    const char *cache_dir;   /* IVY_CACHE_DIR, or NULL */
    uint64_t cache_max_size; /* IVY_CACHE_MAX_SIZE in bytes, or its default */
};

const struct settings *settings(void);

static inline bool
debug_enabled(uint32_t flags)
{
    return settings()->debug & flags;
}

/* Writes to standard error. Call it only for output that the user asked for. */
void debug_printf(const char *format, ...) PRINTF_LIKE(1, 2);

/* Steps through a comma-separated list: gives the next word and its length, or NULL at the end. */
const char *next_word(const char **list, size_t *length);

/* The variables and words as two Markdown tables, for IVY_DEBUG=help and the manual. */
void debug_print_help(void);
