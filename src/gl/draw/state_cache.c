/* Finds the driver's state object for a description, so that each is packed once. */
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "gl/draw/bound.h"

struct gl_cached_state {
    void *object;
    uint64_t hash;
    char desc[];
};

static void
evict(struct gl_cached_state *state)
{
    if (state)
        ivy_release(state->object);
    free(state);
}

static bool
matches(const struct gl_cached_state *state, uint64_t hash, const void *desc, size_t size)
{
    return state && state->hash == hash && !memcmp(state->desc, desc, size);
}

void *
gl_cached_state(struct gl_context *ctx, struct gl_state_cache *cache, const void *desc, size_t size,
                gl_state_creator create)
{
    uint64_t hash = XXH3_64bits(desc, size);
    struct gl_cached_state **set = cache->sets[hash % GL_STATE_CACHE_SETS];

    if (matches(set[0], hash, desc, size))
        return set[0]->object;
    if (!matches(set[1], hash, desc, size)) {
        struct gl_cached_state *state = malloc(sizeof *state + size);
        if (!state || !(state->object = create(ctx->screen, desc))) {
            free(state);
            gl_out_of_memory(ctx);
            return NULL;
        }
        state->hash = hash;
        memcpy(state->desc, desc, size);
        evict(set[1]);
        set[1] = state;
    }
    SWAP(set[0], set[1]);
    return set[0]->object;
}

void
gl_state_cache_finish(struct gl_state_cache *cache)
{
    for (unsigned i = 0; i < GL_STATE_CACHE_SETS; i++) {
        evict(cache->sets[i][0]);
        evict(cache->sets[i][1]);
    }
}
