/* Counts the bytes that pass between the chip's caches and memory. docs/model.md has the method.
 *
 * The caches hold no data, only which lines they would hold. A miss depends on the order of accesses, so one host
 * thread does all the work while gpu->traffic is set.
 */
#pragma once

#include "model/gpu/gpu.h"

/* Who reaches memory. That decides the cache, what empties it, and the counter. */
enum traffic_client {
    TRAFFIC_SAMPLER,
    TRAFFIC_SAMPLED_BUFFER,
    TRAFFIC_CONSTANTS,
    TRAFFIC_SCRATCH,
    TRAFFIC_UNTYPED,
    TRAFFIC_TYPED,
    TRAFFIC_COLOR,
    TRAFFIC_MCS,
    TRAFFIC_DEPTH,
    TRAFFIC_HIZ,
    TRAFFIC_STENCIL,
    TRAFFIC_VERTICES,
    TRAFFIC_STREAM_OUT,
    TRAFFIC_BLITTER,
};

enum traffic_access { TRAFFIC_READ = 1, TRAFFIC_WRITE = 2, TRAFFIC_MODIFY = TRAFFIC_READ | TRAFFIC_WRITE };

/* One client's way to a range of memory. */
struct traffic_stream {
    struct traffic *traffic; /* NULL if nothing is counted */
    uint64_t address;
    enum traffic_client client;
    unsigned mocs;
};

/* NULL when out of memory. */
struct traffic *traffic_create(struct gpu *gpu);

/* These take NULL too. The registers are L3SQCREG1, L3CNTLREG2 and L3CNTLREG3; the flags are PIPE_CONTROL's. */
void traffic_partition_l3(struct traffic *traffic, uint32_t sq, uint32_t control_2, uint32_t control_3);
void traffic_flush(struct traffic *traffic, uint32_t flags);
void traffic_note_rectangles(struct traffic *traffic, bool rectangles);
void traffic_count_command(struct traffic *traffic, unsigned dwords);

/* What no cache may keep is shared only within a message or packet. */
void traffic_begin_message(struct traffic *traffic);

void traffic_touch(const struct traffic_stream *stream, uint64_t offset, uint64_t size, enum traffic_access access);

static inline struct traffic_stream
traffic_stream(const struct gpu *gpu, enum traffic_client client, uint64_t address, unsigned mocs)
{
    return (struct traffic_stream){ gpu->traffic, address, client, mocs };
}

static ALWAYS_INLINE void
traffic_count(const struct traffic_stream *stream, uint64_t offset, uint64_t size, enum traffic_access access)
{
    if (unlikely(stream->traffic))
        traffic_touch(stream, offset, size, access);
}
