/* The cache's folder: a file for each entry, and one that tallies their size. */
#pragma once

#include "cache/cache.h"

struct cache_folder {
    const char *path;
    uint64_t max_size;
};

/* The file's bytes, to free(), or NULL. Marks it as recently used. */
void *folder_read(const struct cache_folder *folder, struct cache_key id, size_t *size);

/* Replaces the file atomically, after evicting what the size cap requires. */
bool folder_write(const struct cache_folder *folder, struct cache_key id, const void *data, size_t size);

struct cache_usage folder_usage(const struct cache_folder *folder);
bool folder_clear(const struct cache_folder *folder);
