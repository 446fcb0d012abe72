/* A store of checked blobs on disk, by key, that any number of threads and processes share.
 *
 * A blob comes back whole or not at all, and only to the build that stored it, under the same switches.
 * No failure is reported; it costs a miss.
 */
#pragma once

#include "util/text.h"

struct cache;

struct cache_key {
    uint64_t words[2];
};

/* A key is built up from the name of its kind. Those switches of the environment that change code need no part in it.
 */
struct cache_key cache_key_for(const char *kind);
struct cache_key cache_hash(struct cache_key key, const void *data, size_t size);

/* The process's cache, as the environment describes it, or NULL if there is to be none. */
struct cache *cache_default(void);

/* The folder is made when something is first stored. NULL if memory runs out. */
struct cache *cache_open(const char *folder, uint64_t max_size);

/* Finishes the writes that are waiting. */
void cache_close(struct cache *cache);

/* A blob to free(), or NULL. `cache` may be NULL here and in cache_put(). */
void *cache_get(struct cache *cache, struct cache_key key, size_t *size);

/* Copies the blob and returns; a thread of the cache's own compresses and writes it. */
void cache_put(struct cache *cache, struct cache_key key, const void *data, size_t size);

struct cache_usage {
    const char *folder;
    uint64_t bytes, max_size, entries;
};

struct cache_usage cache_usage(const struct cache *cache);

/* Removes every entry, and nothing else in the folder. False if some remain. */
bool cache_clear(struct cache *cache);

/* The format of an entry, which program binaries share: compressed, checksummed, and tied to the key and build. */
bool cache_seal(struct cache_key key, const void *data, size_t size, struct text *entry);

/* The blob, to free(), or NULL if the entry is damaged or was sealed for another key or by another build. */
void *cache_unseal(struct cache_key key, const void *entry, size_t entry_size, size_t *size);
