/* The layout of a cache entry: this header, then one Zstandard frame. docs/cache.md describes it. */
#pragma once

#include "cache/cache.h"

#define CACHE_MAGIC "ivy blob"

enum { CACHE_BLOB_LIMIT = 64 << 20 };

struct cache_header {
    char magic[8];
    uint64_t checksum;   /* XXH3 of all that follows it */
    struct cache_key id; /* cache_entry_id() */
    uint64_t size;       /* of the blob */
};

/* A hash of the key, the build and the switches that change code. It also names the entry's file. */
struct cache_key cache_entry_id(struct cache_key key);

/* False for a binary that was linked without a build id, which could not tell its own entries from others'. */
bool cache_knows_build(void);
