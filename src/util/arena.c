/* The chunks behind an arena. */
#include "util/arena.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* Chunks double, so that a small shader touches little memory and a large one rarely calls malloc. */
#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { FIRST_CHUNK = 8 << 10, LARGEST_STEP = 4 << 20, SPARE_CHUNK = 512 << 10 };
#else
/* A chunk for each allocation, so that ASan knows its bounds. */
enum { FIRST_CHUNK = 0, LARGEST_STEP = 0, SPARE_CHUNK = 0 };
#endif

struct arena_chunk {
    struct arena_chunk *older;
    size_t size;
    char data[];
};

static _Alignas(ARENA_ALIGNMENT) char spare[sizeof(struct arena_chunk) + SPARE_CHUNK];
static atomic_bool spare_is_lent;

static void
add_chunk(struct arena *arena, struct arena_chunk *chunk, size_t size)
{
    *chunk = (struct arena_chunk){ arena->chunks, size };
    arena->chunks = chunk;
    arena->next = chunk->data;
    arena->end = chunk->data + size;
}

void
arena_borrow(struct arena *arena)
{
    if (!atomic_exchange_explicit(&spare_is_lent, true, memory_order_acquire))
        add_chunk(arena, (struct arena_chunk *)spare, SPARE_CHUNK);
}

void *
arena_alloc_chunk(struct arena *arena, size_t size)
{
    size_t step = arena->chunks ? MIN(2 * arena->chunks->size, LARGEST_STEP) : FIRST_CHUNK;
    size_t rounded = ALIGN_UP(size, ARENA_ALIGNMENT), capacity = MAX(rounded, step);
    struct arena_chunk *chunk = size < PTRDIFF_MAX / 2 ? malloc(sizeof *chunk + capacity) : NULL;

    if (!chunk) {
        if (arena->on_failure)
            longjmp(*arena->on_failure, 1);
        return NULL;
    }
    add_chunk(arena, chunk, capacity);
    arena->next += rounded;
    return chunk->data;
}

static void
free_chunks(struct arena_chunk *chunk)
{
    while (chunk) {
        struct arena_chunk *older = chunk->older;

        if (chunk == (struct arena_chunk *)spare)
            atomic_store_explicit(&spare_is_lent, false, memory_order_release);
        else
            free(chunk);
        chunk = older;
    }
}

void
arena_free(struct arena *arena)
{
    /* The arena may live inside one of its own chunks. */
    struct arena_chunk *chunks = arena->chunks;

    *arena = (struct arena){ .on_failure = arena->on_failure };
    free_chunks(chunks);
}

void
arena_reset(struct arena *arena)
{
    if (!arena->chunks)
        return;
    free_chunks(arena->chunks->older);
    arena->chunks->older = NULL;
    arena->next = arena->chunks->data;
}

void
arena_rewind(struct arena *arena, char *mark)
{
    struct arena_chunk *chunk = arena->chunks;

    if (chunk)
        arena->next = (uintptr_t)mark - (uintptr_t)chunk->data <= chunk->size ? mark : chunk->data;
}

void *
arena_grow(struct arena *arena, void *memory, size_t old_size, size_t new_size)
{
    char *start = memory;

    if (start && start + ALIGN_UP(old_size, ARENA_ALIGNMENT) == arena->next &&
        new_size < (size_t)(arena->end - start)) {
        arena->next = start + ALIGN_UP(new_size, ARENA_ALIGNMENT);
        return memory;
    }
    void *larger = arena_alloc(arena, new_size);
    return larger && memory ? memcpy(larger, memory, old_size) : larger;
}

char *
arena_strndup(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);

    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *
arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);

    char *text = arena_alloc(arena, size);
    if (text) {
        va_start(args, format);
        vsnprintf(text, size, format, args);
        va_end(args);
    }
    return text;
}
