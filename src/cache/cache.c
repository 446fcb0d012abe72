/* The cache as its users see it, and the thread that keeps writes out of their way. */
#include "cache/cache.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "cache/entry.h"
#include "cache/folder.h"
#include "util/debug.h"
#include "util/thread.h"

/* Blobs that would make the queue longer than this are not stored. */
enum { QUEUE_BYTES_LIMIT = 32 << 20 };

struct queued_blob {
    struct queued_blob *next;
    struct cache_key key;
    size_t size;
    char data[];
};

struct cache {
    struct cache_folder folder;
    pid_t owner; /* a forked child has no writer thread and maybe a locked mutex, so it only reads */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct thread writer; /* it takes no signals, so SIGXFSZ does not end the process */
    bool closing;
    struct queued_blob *queue, **queue_end;
    size_t queued_bytes;
};

static void
trace(struct cache_key key, const char *event, size_t size)
{
    if (debug_enabled(DEBUG_CACHE)) {
        struct cache_key id = cache_entry_id(key);
        debug_printf("ivy: cache %016" PRIx64 "%016" PRIx64 ": %s, %zu bytes\n", id.words[0], id.words[1], event, size);
    }
}

static struct cache *
init_cache(struct cache *cache, const char *folder, uint64_t max_size)
{
    *cache = (struct cache){ { folder, max_size }, getpid(), .queue_end = &cache->queue };
    return cache;
}

struct cache *
cache_open(const char *folder, uint64_t max_size)
{
    size_t size = strlen(folder) + 1;
    struct cache *cache = malloc(sizeof *cache + size);

    return cache ? init_cache(cache, memcpy(cache + 1, folder, size), max_size) : NULL;
}

static void *
write_queued(void *argument)
{
    struct cache *cache = argument;

    pthread_mutex_lock(&cache->lock);
    while (cache->queue || !cache->closing) {
        struct queued_blob *blob = cache->queue;
        struct text entry = { 0 };

        if (!blob) {
            if (!thread_wait_for_work(&cache->changed, &cache->lock) && !cache->queue)
                break;
            continue;
        }
        pthread_mutex_unlock(&cache->lock);
        bool written = cache_seal(blob->key, blob->data, blob->size, &entry) &&
                       folder_write(&cache->folder, cache_entry_id(blob->key), entry.data, entry.length);
        trace(blob->key, written ? "written" : "could not be written", entry.length);
        text_free(&entry);

        pthread_mutex_lock(&cache->lock);
        cache->queue = blob->next;
        if (!cache->queue)
            cache->queue_end = &cache->queue;
        cache->queued_bytes -= blob->size;
        free(blob);
    }
    cache->writer.running = false;
    pthread_mutex_unlock(&cache->lock);
    return NULL;
}

static void
stop_writer(struct cache *cache)
{
    if (cache->owner != getpid())
        return;
    pthread_mutex_lock(&cache->lock);
    cache->closing = true;
    pthread_cond_signal(&cache->changed);
    pthread_mutex_unlock(&cache->lock);
    thread_join(&cache->writer);
}

void
cache_close(struct cache *cache)
{
    stop_writer(cache);
    free(cache);
}

void
cache_put(struct cache *cache, struct cache_key key, const void *data, size_t size)
{
    struct queued_blob *blob = cache && cache->owner == getpid() ? malloc(sizeof *blob + size) : NULL;

    if (!blob)
        return;
    *blob = (struct queued_blob){ NULL, key, size };
    memcpy(blob->data, data, size);

    pthread_mutex_lock(&cache->lock);
    bool taken = !cache->closing && cache->queued_bytes + size <= QUEUE_BYTES_LIMIT &&
                 (cache->writer.running || thread_start(&cache->writer, write_queued, cache));
    if (taken) {
        *cache->queue_end = blob;
        cache->queue_end = &blob->next;
        cache->queued_bytes += size;
        pthread_cond_signal(&cache->changed);
    }
    pthread_mutex_unlock(&cache->lock);
    if (!taken)
        free(blob);
}

void *
cache_get(struct cache *cache, struct cache_key key, size_t *size)
{
    if (!cache)
        return NULL;

    size_t entry_size = 0;
    void *entry = folder_read(&cache->folder, cache_entry_id(key), &entry_size);
    void *data = entry ? cache_unseal(key, entry, entry_size, size) : NULL;

    trace(key, data ? "hit" : entry ? "damaged" : "miss", entry_size);
    free(entry);
    return data;
}

struct cache_usage
cache_usage(const struct cache *cache)
{
    return folder_usage(&cache->folder);
}

bool
cache_clear(struct cache *cache)
{
    return folder_clear(&cache->folder);
}

static struct cache *process_cache;

static void
open_default(void)
{
    static struct cache cache;
    static char folder[PATH_MAX];
    const char *xdg = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    int length = 0;

    if (!IVY_DISK_CACHE || !settings()->cache || getauxval(AT_SECURE) || !cache_knows_build())
        return;
    /* A hit would skip the work that these print. */
    if (settings()->dump_dir || debug_enabled(DEBUG_GLSL | DEBUG_IR | DEBUG_PASSES | DEBUG_ASM))
        return;
    if (settings()->cache_dir && *settings()->cache_dir)
        length = snprintf(folder, sizeof folder, "%s", settings()->cache_dir);
    else if (xdg && *xdg == '/')
        length = snprintf(folder, sizeof folder, "%s/ivy", xdg);
    else if (home && *home == '/')
        length = snprintf(folder, sizeof folder, "%s/.cache/ivy", home);
    if (length > 0 && length < PATH_MAX)
        process_cache = init_cache(&cache, folder, settings()->cache_max_size);
}

struct cache *
cache_default(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, open_default);
    return process_cache;
}

/* At exit, or when the loader unloads ivy. It is static, since at exit other threads may still be linking. */
__attribute__((destructor)) static void
finish_default(void)
{
    if (process_cache)
        stop_writer(process_cache);
}
