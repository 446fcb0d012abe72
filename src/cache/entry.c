/* Sealing a blob into an entry, and checking and opening one. */
#include "cache/entry.h"

#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <xxhash.h>
#include <zstd.h>

#include "util/debug.h"
#include "util/versions.h"
#include "util/options.h"

enum { COMPRESSION_LEVEL = 1, CHECKED_FROM = offsetof(struct cache_header, id) };

static uint64_t build_hash;

static void
read_build_id(const char *notes, size_t size)
{
    for (const char *end = notes + size; notes + sizeof(ElfW(Nhdr)) <= end;) {
        const ElfW(Nhdr) *note = (const void *)notes;
        const char *name = (const char *)(note + 1), *description = name + ALIGN_UP(note->n_namesz, 4);

        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" && !strcmp(name, "GNU"))
            build_hash = XXH3_64bits(description, note->n_descsz);
        notes = description + ALIGN_UP(note->n_descsz, 4);
    }
}

static int
visit_object(struct dl_phdr_info *object, size_t size, void *unused)
{
    const ElfW(Phdr) *segments = object->dlpi_phdr;
    bool ours = false;

    for (unsigned i = 0; i < object->dlpi_phnum; i++)
        ours |= segments[i].p_type == PT_LOAD &&
                (uintptr_t)&build_hash - (object->dlpi_addr + segments[i].p_vaddr) < segments[i].p_memsz;
    for (unsigned i = 0; ours && i < object->dlpi_phnum; i++) {
        if (segments[i].p_type == PT_NOTE)
            read_build_id((const char *)(object->dlpi_addr + segments[i].p_vaddr), segments[i].p_memsz);
    }
    return ours;
}

static void
find_build(void)
{
    dl_iterate_phdr(visit_object, NULL);
}

bool
cache_knows_build(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_build);
    return build_hash;
}

struct cache_key
cache_hash(struct cache_key key, const void *data, size_t size)
{
    struct {
        struct cache_key key;
        XXH128_hash_t data;
    } both = { key, XXH3_128bits(data, size) };
    XXH128_hash_t hash = XXH3_128bits(&both, sizeof both);

    return (struct cache_key){ { hash.low64, hash.high64 } };
}

struct cache_key
cache_key_for(const char *kind)
{
    return cache_hash((struct cache_key){ 0 }, kind, strlen(kind));
}

struct cache_key
cache_entry_id(struct cache_key key)
{
    const struct settings *switches = settings();
    const uint64_t numbers[] = { cache_knows_build() ? build_hash : 0, switches->debug & DEBUG_CHANGES_CODE,
                                 versions()->glsl, versions()->glsl_es };

    key = cache_hash(key, numbers, sizeof numbers);
    key = cache_hash(key, options(), SHADER_OPTION_BYTES);
    key = cache_hash(key, versions()->extension_overrides, strlen(versions()->extension_overrides));
    return cache_hash(key, switches->skip_passes, strlen(switches->skip_passes));
}

static uint64_t
checksum(const char *entry, size_t size)
{
    return XXH3_64bits(entry + CHECKED_FROM, size - CHECKED_FROM);
}

bool
cache_seal(struct cache_key key, const void *data, size_t size, struct text *entry)
{
    struct cache_header header = { CACHE_MAGIC, .id = cache_entry_id(key), .size = size };
    size_t room = ZSTD_compressBound(size), start = entry->length;
    char *frame = size <= CACHE_BLOB_LIMIT ? malloc(room) : NULL;

    if (!frame)
        return false;

    size_t frame_size = ZSTD_compress(frame, room, data, size, COMPRESSION_LEVEL);
    if (!ZSTD_isError(frame_size)) {
        text_append(entry, &header, sizeof header);
        text_append(entry, frame, frame_size);
    }
    free(frame);
    if (ZSTD_isError(frame_size) || entry->failed)
        return false;
    header.checksum = checksum(entry->data + start, entry->length - start);
    memcpy(entry->data + start, &header, sizeof header);
    return true;
}

/* Making a decompression context costs more than opening a small entry, so one is kept. */
static ZSTD_DCtx *_Atomic spare_context;

__attribute__((destructor)) static void
free_spare_context(void)
{
    ZSTD_freeDCtx(atomic_exchange(&spare_context, NULL));
}

static bool
decompress(void *data, size_t size, const void *frame, size_t frame_size)
{
    ZSTD_DCtx *context = atomic_exchange(&spare_context, NULL);

    if (!context)
        context = ZSTD_createDCtx();

    bool whole = context && ZSTD_decompressDCtx(context, data, size, frame, frame_size) == size;
    ZSTD_freeDCtx(atomic_exchange(&spare_context, context));
    return whole;
}

void *
cache_unseal(struct cache_key key, const void *entry, size_t entry_size, size_t *size)
{
    struct cache_key id = cache_entry_id(key);
    struct cache_header header;

    if (entry_size < sizeof header || !cache_knows_build())
        return NULL;
    memcpy(&header, entry, sizeof header);
    if (memcmp(header.magic, CACHE_MAGIC, sizeof header.magic) || memcmp(&header.id, &id, sizeof id) ||
        header.size > CACHE_BLOB_LIMIT || header.checksum != checksum(entry, entry_size))
        return NULL;

    void *data = malloc(MAX(header.size, 1));
    if (!data || !decompress(data, header.size, (const char *)entry + sizeof header, entry_size - sizeof header)) {
        free(data);
        return NULL;
    }
    *size = header.size;
    return data;
}
