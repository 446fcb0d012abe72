/* The caches, as far as they decide what passes to and from memory.
 *
 * Each is fully associative and evicts the line that was used least recently, so that the counts do not depend on
 * where buffers lie. A write is charged when it makes a line dirty, since every dirty line is written back once.
 */
#include "model/gpu/traffic.h"

#include <stdlib.h>
#include <sys/queue.h>

#include "hw/packet_values.h"

enum { LINE_BYTES = 64, L3_WAYS = 64, MOST_LINES = 512 * 1024 / LINE_BYTES, BUCKET_BITS = 13 };

enum cache_id {
    CACHE_NONE,
    CACHE_L3_READ_ONLY,
    CACHE_L3_DATA,
    CACHE_MESSAGE,
    CACHE_SAMPLER,
    CACHE_RENDER,
    CACHE_MCS,
    CACHE_DEPTH,
    CACHE_HIZ,
    CACHE_STENCIL,
    CACHE_VERTEX,
    CACHE_STREAM_OUT,
    CACHES,
};

/* The manuals give only L3's size. These are assumed. */
static const unsigned cache_kb[CACHES] = {
    [CACHE_MESSAGE] = 4, [CACHE_SAMPLER] = 24, [CACHE_RENDER] = 32, [CACHE_MCS] = 8,        [CACHE_DEPTH] = 32,
    [CACHE_HIZ] = 12,    [CACHE_STENCIL] = 8,  [CACHE_VERTEX] = 16, [CACHE_STREAM_OUT] = 1,
};

/* L3SQCREG1 can make a client's accesses uncached, whatever their MOCS says. */
enum { SQ_DATA_UNCACHED = 1 << 24, SQ_CONSTANTS_UNCACHED = 1 << 26, SQ_TEXTURES_UNCACHED = 1 << 27 };

#define COUNTER(name) offsetof(struct gpu_counters, traffic_##name)

static const struct client {
    size_t counter;
    uint32_t dropped_by;
    enum cache_id cache, l3_part; /* the second, if it has one and may use it [IVB 1.1 §3.4.1] */
    uint32_t l3_off;
} clients[] = {
    [TRAFFIC_SAMPLER] = { COUNTER(sampler), HW_PC_TEXTURE_INVALIDATE, CACHE_SAMPLER, CACHE_L3_READ_ONLY,
                          SQ_TEXTURES_UNCACHED },
    [TRAFFIC_SAMPLED_BUFFER] = { COUNTER(constants), HW_PC_TEXTURE_INVALIDATE, CACHE_SAMPLER, CACHE_L3_READ_ONLY,
                                 SQ_TEXTURES_UNCACHED },
    [TRAFFIC_CONSTANTS] = { COUNTER(constants), HW_PC_CONSTANT_INVALIDATE, CACHE_MESSAGE, CACHE_L3_READ_ONLY,
                            SQ_CONSTANTS_UNCACHED },
    [TRAFFIC_SCRATCH] = { COUNTER(scratch), HW_PC_DC_FLUSH, CACHE_MESSAGE, CACHE_L3_DATA, SQ_DATA_UNCACHED },
    [TRAFFIC_UNTYPED] = { COUNTER(storage), HW_PC_DC_FLUSH, CACHE_MESSAGE, CACHE_L3_DATA, SQ_DATA_UNCACHED },
    [TRAFFIC_TYPED] = { COUNTER(storage), HW_PC_RT_FLUSH, CACHE_RENDER },
    [TRAFFIC_COLOR] = { COUNTER(render_target), HW_PC_RT_FLUSH, CACHE_RENDER },
    [TRAFFIC_MCS] = { COUNTER(mcs), HW_PC_RT_FLUSH, CACHE_MCS },
    [TRAFFIC_DEPTH] = { COUNTER(depth), HW_PC_DEPTH_FLUSH, CACHE_DEPTH },
    [TRAFFIC_HIZ] = { COUNTER(hiz), HW_PC_DEPTH_FLUSH, CACHE_HIZ },
    [TRAFFIC_STENCIL] = { COUNTER(stencil), HW_PC_DEPTH_FLUSH, CACHE_STENCIL },
    [TRAFFIC_VERTICES] = { COUNTER(vertices), HW_PC_VF_INVALIDATE, CACHE_VERTEX },
    [TRAFFIC_STREAM_OUT] = { COUNTER(stream_out), HW_PC_CS_STALL, CACHE_STREAM_OUT },
    [TRAFFIC_BLITTER] = { COUNTER(copies), HW_PC_RT_FLUSH, CACHE_RENDER },
};

struct line {
    uint64_t number;
    uint64_t known; /* a bit for each byte that was read from memory, or written */
    uint32_t dropped_by;
    bool dirty;
    TAILQ_ENTRY(line) by_age;
    LIST_ENTRY(line) in_bucket;
};

TAILQ_HEAD(line_queue, line);

struct cache {
    unsigned capacity, used, made; /* in lines */
    struct line_queue held, spare; /* the newest first */
    LIST_HEAD(, line) buckets[1 << BUCKET_BITS];
    struct line lines[MOST_LINES];
};

struct traffic {
    struct gpu *gpu;
    uint32_t l3_sq;
    bool rectangles, copying; /* the draw is a driver's own, and it has sampled */
    struct cache caches[CACHES];
};

struct traffic *
traffic_create(struct gpu *gpu)
{
    struct traffic *traffic = calloc(1, sizeof *traffic);

    if (!traffic)
        return NULL;
    traffic->gpu = gpu;
    for (unsigned i = 0; i < CACHES; i++) {
        traffic->caches[i].capacity = cache_kb[i] * 1024 / LINE_BYTES;
        TAILQ_INIT(&traffic->caches[i].held);
        TAILQ_INIT(&traffic->caches[i].spare);
    }
    return traffic;
}

static void
drop_line(struct cache *cache, struct line *line)
{
    LIST_REMOVE(line, in_bucket);
    TAILQ_REMOVE(&cache->held, line, by_age);
    TAILQ_INSERT_HEAD(&cache->spare, line, by_age);
    cache->used--;
}

static void
drop_lines(struct cache *cache, uint32_t flags)
{
    for (struct line *line = TAILQ_FIRST(&cache->held), *next; line; line = next) {
        next = TAILQ_NEXT(line, by_age);
        if (line->dropped_by & flags)
            drop_line(cache, line);
    }
}

/* Makes the line the newest. One that was not there comes with nothing known. */
static struct line *
use_line(struct cache *cache, uint64_t number)
{
    struct line *line = TAILQ_FIRST(&cache->held);

    if (line && line->number == number)
        return line;

    unsigned bucket = number * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS);
    line = LIST_FIRST(&cache->buckets[bucket]);
    while (line && line->number != number)
        line = LIST_NEXT(line, in_bucket);
    if (line) {
        TAILQ_REMOVE(&cache->held, line, by_age);
    } else {
        if (cache->used == cache->capacity)
            drop_line(cache, TAILQ_LAST(&cache->held, line_queue));
        if ((line = TAILQ_FIRST(&cache->spare)))
            TAILQ_REMOVE(&cache->spare, line, by_age);
        else
            line = &cache->lines[cache->made++];
        *line = (struct line){ number };
        LIST_INSERT_HEAD(&cache->buckets[bucket], line, in_bucket);
        cache->used++;
    }
    TAILQ_INSERT_HEAD(&cache->held, line, by_age);
    return line;
}

static void
charge(struct traffic *traffic, size_t counter, unsigned bytes)
{
    struct gpu_counters *counters = &traffic->gpu->counters;

    *(uint64_t *)((char *)counters + counter) += bytes;
    counters->traffic += bytes;
}

void
traffic_touch(const struct traffic_stream *stream, uint64_t offset, uint64_t size, enum traffic_access access)
{
    struct traffic *traffic = stream->traffic;
    const struct client *client = &clients[stream->client];
    struct cache *cache = &traffic->caches[client->l3_part];

    if (!cache->capacity || !(stream->mocs & HW_MOCS_L3) || traffic->l3_sq & client->l3_off)
        cache = &traffic->caches[client->cache];
    traffic->copying |= traffic->rectangles && client->cache == CACHE_SAMPLER;

    size_t counter = traffic->copying ? COUNTER(copies) : client->counter;
    for (uint64_t at = stream->address + offset, end = at + size, count; at < end; at += count) {
        struct line *line = use_line(cache, at / LINE_BYTES);

        count = MIN(end - at, LINE_BYTES - at % LINE_BYTES);
        uint64_t bytes = UINT64_MAX >> (LINE_BYTES - count) << at % LINE_BYTES;

        line->dropped_by = client->dropped_by;
        if (access & TRAFFIC_READ && bytes & ~line->known) {
            charge(traffic, counter, LINE_BYTES);
            line->known = UINT64_MAX;
        }
        /* A write that misses takes a line without reading it [SNB 4.1, Render Cache Read Write Mode]. */
        if (access & TRAFFIC_WRITE) {
            charge(traffic, counter, line->dirty ? 0 : LINE_BYTES);
            line->dirty = true;
            line->known |= bytes;
        }
    }
}

static void
resize_l3_part(struct traffic *traffic, enum cache_id part, unsigned ways)
{
    drop_lines(&traffic->caches[part], UINT32_MAX);
    traffic->caches[part].capacity = MIN(ways, L3_WAYS) * (traffic->gpu->options.gt2 ? 8192 : 4096) / LINE_BYTES;
}

/* The ways for constants alone and for textures alone count as read-only ways. A new context has 32 of those. */
void
traffic_partition_l3(struct traffic *traffic, uint32_t sq, uint32_t control_2, uint32_t control_3)
{
    unsigned read_only = (control_2 >> 14 & 63) + (control_3 >> 8 & 63) + (control_3 >> 15 & 63);

    if (!traffic)
        return;
    traffic->l3_sq = sq;
    resize_l3_part(traffic, CACHE_L3_READ_ONLY, control_2 ? read_only : 32);
    resize_l3_part(traffic, CACHE_L3_DATA, control_2 >> 21 & 63);
}

void
traffic_flush(struct traffic *traffic, uint32_t flags)
{
    uint32_t caches = 0;

    if (!traffic)
        return;
    for (const struct client *client = clients; client < clients + ARRAY_SIZE(clients); client++)
        caches |= client->dropped_by & flags ? BIT(client->cache) | BIT(client->l3_part) : 0;
    foreach_bit (i, caches)
        drop_lines(&traffic->caches[i], flags);
}

void
traffic_note_rectangles(struct traffic *traffic, bool rectangles)
{
    if (traffic) {
        traffic->rectangles = rectangles;
        traffic->copying = false;
    }
}

void
traffic_count_command(struct traffic *traffic, unsigned dwords)
{
    if (traffic)
        charge(traffic, COUNTER(commands), 4 * dwords);
}

void
traffic_begin_message(struct traffic *traffic)
{
    if (traffic)
        drop_lines(&traffic->caches[CACHE_MESSAGE], UINT32_MAX);
}
