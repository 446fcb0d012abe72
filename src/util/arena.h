/* Memory that is handed out by bumping a pointer and freed all at once.
 *
 * A zeroed struct is an empty arena. With `on_failure` set, a failed allocation jumps there, so
 * that the compiler checks for it once, at its entry points; otherwise it returns NULL.
 */
#pragma once

#include <setjmp.h>

#include "util/macros.h"

struct arena {
    char *next, *end;
    struct arena_chunk *chunks;
    jmp_buf *on_failure;
};

enum { ARENA_ALIGNMENT = 8 };

void *arena_alloc_chunk(struct arena *arena, size_t size);
void arena_free(struct arena *arena);

/* Starts an empty arena that will soon be freed in the process's one spare chunk, unless another has that. Such arenas
 * follow each other, so the chunk stays in the caches, and malloc does not hand its pages back each time. */
void arena_borrow(struct arena *arena);

/* Empties the arena but keeps its newest chunk, which is also its largest. */
void arena_reset(struct arena *arena);

/* Lets what was allocated since `mark` was the arena's `next` be used again, as far as it lies in the newest chunk. */
void arena_rewind(struct arena *arena, char *mark);

/* Not zeroed. A size of 0 gives a valid pointer. */
static inline void *
arena_alloc(struct arena *arena, size_t size)
{
    if (unlikely(size >= (size_t)(arena->end - arena->next)))
        return arena_alloc_chunk(arena, size);
    void *memory = arena->next;
    arena->next += ALIGN_UP(size, ARENA_ALIGNMENT);
    return memory;
}

static inline void *
arena_zalloc(struct arena *arena, size_t size)
{
    void *memory = arena_alloc(arena, size);
    return memory ? memset(memory, 0, size) : NULL;
}

static inline void *
arena_copy(struct arena *arena, const void *data, size_t size)
{
    void *memory = arena_alloc(arena, size);
    return memory && size ? memcpy(memory, data, size) : memory;
}

#define arena_new(arena, type) ((type *)arena_zalloc(arena, sizeof(type)))
#define arena_array(arena, type, count) ((type *)arena_zalloc(arena, sizeof(type) * (size_t)(count)))
#define arena_array_uninit(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

/* Enlarges an allocation, in place if it was the last one. */
void *arena_grow(struct arena *arena, void *memory, size_t old_size, size_t new_size);

char *arena_strndup(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
