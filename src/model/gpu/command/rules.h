/* The checker of command-stream rules, which docs/hardware-rules.md lists. */
#pragma once

#include "hw/packets.h"
#include "model/gpu/gpu.h"

enum {
    TRACKED_POST_SYNCS = 32,
    TRACKED_WRITES = 64,
    TRACKED_READS = 64,
    TRACKED_SCRATCHES = 16,
    TRACKED_MEDIA_LOADS = 32
};
enum color_mode { COLOR_MODE_ANY, COLOR_MODE_DRAW, COLOR_MODE_FAST_CLEAR, COLOR_MODE_RESOLVE };

/* What outlasts a batch. */
struct context_rules {
    bool stale[HW_ID_UNKNOWN];          /* packets that point into a base that has since changed */
    uint8_t pipeline;                   /* enum hw_pipeline */
    bool urb_overlaid;                  /* by the CURBE */
    uint8_t constants_lost;             /* stages, after a push-constant allocation */
    uint8_t constants_disabled;         /* stages, after Indirect State Pointers Disable */
    uint8_t so_offsets_loaded;          /* buffers */
    uint8_t depth_packets, urb_packets; /* which of each four have come since the last draw */
};

/* All zero is an idle pipe with clean caches, which is how the kernel starts a batch. */
struct batch_rules {
    bool drew;
    bool needs_stall, needs_vs_flush, needs_invalidate;
    uint32_t unflushed, unsynced; /* flush bits not seen since the last draw: with a stall; with a write too */
    uint8_t depth_steps_left, hiz_steps_left, l3_steps_left; /* of the PIPE_CONTROL sequences that end a draw */
    uint8_t without_stall;
    uint8_t select_steps_left;
    uint8_t constants_sent; /* stages */
    bool allocation_needs_stall, base_needs_invalidate, after_hiz_operation;
    enum color_mode color_mode;
    bool rectangles; /* the current draw is a driver's own */
    unsigned scratch_count;
    struct scratch_use {
        uint32_t address, thread_size;
    } scratches[TRACKED_SCRATCHES]; /* since the last stall */
    bool vfe_sent, walker_unflushed;
    unsigned media_load_count;
    uint32_t media_loads[TRACKED_MEDIA_LOADS]; /* addresses, since vertex fetch was invalidated */
    unsigned post_sync_count;
    uint32_t post_syncs[TRACKED_POST_SYNCS];
};

/* Writes that some other unit cannot see yet, and what the sampler's cache may hold. */
struct cache_tracker {
    unsigned count, read_count;
    struct pending_write {
        uint32_t address, size, view;
        enum gpu_path path;
        uint64_t draw;
        bool flushed;
        uint32_t invalidations_due;
        uint8_t *stale; /* the whole buffer as it was before, if the draw sampled it too */
    } writes[TRACKED_WRITES];
    struct cached_read {
        uint32_t address, size, format;
        uint64_t first_draw, last_draw;
    } reads[TRACKED_READS];
};

/* rules_sequence.c: each is called before the command takes effect. */
void rules_pipe_control(struct gpu *gpu, uint32_t flags, uint32_t address);
void rules_packet(struct gpu *gpu, enum hw_layout_id id, const uint32_t *command);
void rules_register_write(struct gpu *gpu, uint32_t offset);
void rules_register_store(struct gpu *gpu, uint32_t offset);
void rules_register_load(struct gpu *gpu, uint32_t address);
void rules_scratch(struct gpu *gpu, uint32_t address, uint32_t thread_size);
void rules_work_began(struct gpu *gpu); /* a draw's or a walker's */
void rules_draw(struct gpu *gpu, const struct hw_primitive *primitive);

/* rules_state.c */
void rules_draw_state(struct gpu *gpu);

/* rules_compute.c */
void rules_media_packet(struct gpu *gpu, enum hw_layout_id id, const uint32_t *command);
bool rules_walker(struct gpu *gpu, const struct hw_walker *walker); /* false if it cannot run */

/* rules_cache.c */
void rules_flush_caches(struct gpu *gpu, uint32_t flags);
void rules_clean_caches(struct gpu *gpu); /* as the kernel does after a batch */

/* Reports the rule unless the condition holds. */
#define REQUIRE(gpu, condition, rule, ...) ((condition) ? (void)0 : gpu_report(gpu, rule, __VA_ARGS__))
