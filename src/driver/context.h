/* A context: the bound state, which of it the GPU has yet to be told, and the batch that tells it. */
#pragma once

#include <sys/queue.h>

#include "driver/program/pipeline.h"
#include "driver/state/holds.h"
#include "driver/state/state.h"
#include "driver/state/texture.h"
#include "util/text.h"
#include "winsys/batch.h"

/* What changed since the last draw. A draw clears it all, so a dispatch cannot go by it. */
enum dirty {
    DIRTY_FRAMEBUFFER = 1 << 0,
    DIRTY_WRITES = 1 << 1, /* what draws write must be noted again for the caches' sake */
    DIRTY_VIEWPORT = 1 << 2,
    DIRTY_BLEND = 1 << 3,
    DIRTY_DEPTH_STENCIL = 1 << 4,
    DIRTY_COLOR_CALC = 1 << 5,
    DIRTY_RASTERIZER = 1 << 6,
    DIRTY_SAMPLE_MASK = 1 << 7,
    DIRTY_STIPPLE = 1 << 8,
    DIRTY_VERTEX_BUFFERS = 1 << 9,
    DIRTY_VERTEX_LAYOUT = 1 << 10,
    DIRTY_INDICES = 1 << 11,
    DIRTY_CAPTURE = 1 << 12,
    DIRTY_PREDICATE = 1 << 13,
    DIRTY_STREAM = 1 << 14,
    DIRTY_PRIMITIVE = 1 << 15,
    DIRTY_BLOCKS = 1 << 16, /* a uniform block may have been written; it stays set while a stage copies any */
};

/* Each of these has a byte, and is shifted left by the stage. */
#define DIRTY_KEY BIT64(24)
#define DIRTY_KERNEL BIT64(32)
#define DIRTY_CONSTANTS BIT64(40)
#define DIRTY_BINDINGS BIT64(48)
#define DIRTY_SAMPLERS BIT64(56)
#define DIRTY_ALL UINT64_MAX

#define IN_ALL_STAGES(dirty) ((dirty)*BIT_MASK(DRAW_STAGES))
#define IN_FRAGMENT(dirty) ((dirty) << IVY_STAGE_FRAGMENT)

/* Whatever holds a buffer's address. A texture may be a target too, which also depends on its compression. */
#define DIRTY_BUFFER_STORAGE \
    (DIRTY_WRITES | DIRTY_VERTEX_BUFFERS | DIRTY_INDICES | DIRTY_CAPTURE | IN_ALL_STAGES(DIRTY_BINDINGS))
#define DIRTY_STORAGE (DIRTY_BUFFER_STORAGE | DIRTY_FRAMEBUFFER)

enum primitive_class { CLASS_POINTS, CLASS_LINES, CLASS_TRIANGLES };

struct stage_state {
    const struct variant *variant; /* NULL if the stage is absent */
    uint64_t uniform_slots;        /* of the last variant that it had */
    uint32_t kernel_offset;
    struct ivy_view *views[IVY_MAX_SAMPLERS];
    struct ivy_sampler *samplers[IVY_MAX_SAMPLERS];
    uint16_t fixed_up; /* the slots whose view or sampler has a fixup */

    struct ivy_image images[IVY_MAX_IMAGES];

    struct bo *scratch;
    uint32_t scratch_size;          /* of each thread's share of it */
    struct ivy_buffer_range pulled; /* the block of constants, if the kernel reads it from memory */
    const uint32_t *pulled_words;

    uint16_t copied_blocks; /* the uniform blocks whose words it pushes, or would if the CPU could read them */
    uint64_t block_writes;  /* one more than the sum of their buffers' counts at that time; 0 if those say nothing */
};

struct color_target {
    struct image image;
    uint8_t kind; /* enum target_kind */
    bool has_alpha;
};

/* Kernels are copied here as they are first used. A full heap is dropped for a new one. */
struct kernel_heap {
    struct bo *bo;
    uint32_t used, count;
    struct kernel_place {
        uint32_t id, offset;
    } places[2048];
};

/* All that the packets of the clipper, setup, varyings and windower depend on. It has no padding. */
struct raster_key {
    uint32_t last_vertex_kernel, fragment_kernel, rasterizer; /* ids */
    uint32_t primitive_class : 2, depth_format : 3, flip_y : 1, multisampled : 1, layered : 1;
    uint32_t blend_kills : 1, writes_color : 1, unused : 22;
};

/* A frame meets the same few keys again and again, and copying takes a fraction of the time of packing. */
struct raster_packets {
    struct raster_key key;
    uint32_t words[HW_DWORDS_clip + HW_DWORDS_sf + HW_DWORDS_sbe + HW_DWORDS_wm];
};

enum { URB_STAGES = 4 };

/* In units of 64 bytes, for the stages in the order of a draw; 0 for one that is off. */
struct urb_entries {
    uint16_t sizes[URB_STAGES];
};

/* What a vertex shader fetches about its draw. */
struct draw_parameters {
    uint32_t first_vertex, first_instance, id, indexed;
};

/* Each serves all that the one before it does, but that the last leaves the URB no room for drawing. */
enum l3_partition { L3_PLAIN, L3_WITH_SOME_DATA, L3_WITH_DATA, L3_WITH_SHARED_MEMORY, L3_PARTITIONS };

/* How the current batch has set the hardware up. It is zeroed with each new one, since a hang may come between. */
struct hardware_state {
    bool gs_enabled, tessellates, computes;
    uint32_t samples;
    struct urb_entries urb;
};

enum { DEPTH_PACKET_DWORDS = HW_DWORDS_depth_buffer + 2 * HW_DWORDS_hiz_buffer + HW_DWORDS_clear_params };

/* What the current batch holds. It is zeroed with each new one. */
struct sent_state {
    bool begun;
    bool drawn;         /* since the batch began */
    bool shaders_wrote; /* since the last barrier */
    bool texels_cached; /* a draw has come since the sampler's cache was invalidated */
    bool vs_stalled;    /* W9's command has been sent since the last draw */
    bool counts_draws;  /* the predicate follows an indirect draw's count */
    bool has_parameters;
    struct draw_parameters parameters;
    uint8_t viewports;
    uint8_t commands_without_stall;
    uint32_t barriers; /* one more than the number of them so far */
    uint32_t zeros;    /* offsets in the state buffer, or 0 */
    uint32_t targets[IVY_MAX_COLOR_TARGETS + 1];
    struct pushed {
        uint32_t offset, registers;
        bool valid;
    } pushed[IVY_STAGES];
    struct depth_packets {
        uint32_t words[DEPTH_PACKET_DWORDS];
        struct bo *depth, *stencil, *hiz;
    } depth;
};

struct ivy_context {
    uint64_t dirty;
    uint64_t storage_epoch;
    uint32_t status;               /* enum ivy_status */
    uint32_t reordered_primitives; /* a bit for each that the chip would misorder, or the pipeline not take */
    struct ivy_screen *screen;
    uint32_t id, batch_number;
    uint32_t failures; /* so far, of any kind that loses work */

    /* What the last draw asked for. */
    enum primitive_class primitive_class;
    bool continues_draw; /* after a restart: SYS_PRIMITIVES_BEFORE is not 0 */
    struct index_state {
        struct ivy_resource *resource;
        uint8_t size;
        bool restart;
    } indices;

    /* Bound state. The state objects are never NULL. */
    struct ivy_pipeline *pipeline;
    uint8_t present_stages; /* the pipeline's */
    uint8_t stages_copying_blocks;
    uint8_t stages_needing_memory; /* for scratch, storage or a large block of constants */
    struct ivy_blend_state *blend, *default_blend;
    struct ivy_depth_stencil_state *depth_stencil, *default_depth_stencil;
    struct ivy_rasterizer_state *rasterizer, *default_rasterizer;
    struct ivy_vertex_layout *layout, *default_layout;
    struct stage_state stages[IVY_STAGES];
    const uint32_t *uniforms;
    uint32_t system[IR_SYS_COUNT][4];
    struct ivy_buffer_range blocks[IVY_MAX_UNIFORM_BLOCKS];
    struct ivy_buffer_range storage_blocks[IVY_MAX_STORAGE_BLOCKS], counter_buffers[IVY_MAX_COUNTER_BUFFERS];
    bool robust;
    struct ivy_vertex_buffer vertex_buffers[IVY_MAX_VERTEX_BUFFERS];
    uint32_t fetched_buffers;  /* those that the vertex elements name */
    uint32_t skipped_vertices; /* the buffers were sent as starting at this vertex */
    bool reads_draw_parameters;
    bool indices_are_made_up; /* by draw_rewritten(), for a draw that had none */
    uint8_t draw_id_buffer;   /* a vertex buffer that the elements leave free */
    uint8_t patch_size;       /* 0 unless the pipeline tessellates */
    struct ivy_framebuffer framebuffer;
    struct color_target targets[IVY_MAX_COLOR_TARGETS];
    uint8_t bound_targets, unclamped_targets; /* a bit for each; the second have values outside [0, 1] */
    uint16_t narrow_signed_targets;           /* as struct lowering_key has them */
    struct ivy_viewport viewports[IVY_MAX_VIEWPORTS];
    struct ivy_rect scissors[IVY_MAX_VIEWPORTS];
    struct hw_color_calc_state color_calc;
    bool has_cleared_target; /* one that still remembers a clear */
    bool skips_transparent;  /* the alpha test drops pixels that blending would leave as they are */
    uint32_t sample_mask;
    uint32_t stipple[32];
    struct ivy_capture *capture;
    struct ivy_query *condition;
    bool condition_inverted;
    struct ivy_resource *cleared_shared; /* fast-cleared, and to be resolved by the next ivy_flush() */

    struct {
        struct ivy_resource *buffer, *retired;
        uint32_t used;
    } stream;

    struct {
        struct bo *page; /* that the current batch's queries share */
        uint32_t used, page_batch;
        TAILQ_HEAD(, ivy_query) ended;     /* whose results are still in such pages, oldest first */
        TAILQ_HEAD(, ivy_query) overflows; /* the active ones */
        unsigned counting_fetches, counting_samples;
        uint64_t repeated_vertices; /* so far, that rewritten draws have fetched beyond those of the application */
    } queries;

    struct {
        enum l3_partition partition;        /* of this batch, or of the next if none has begun */
        uint32_t kept_until[L3_PARTITIONS]; /* the first batch for which draws no longer want each */
    } l3;

    bool only_simd16; /* IVY_DEBUG=no8 */
    struct ivy_listener listener;
    struct ivy_fence *awaited; /* by the next batch */
    struct bo *spare;          /* takes the writes that workarounds ask for */
    struct hardware_state hardware;
    struct sent_state sent;
    struct batch batch;
    struct holds holds;
    struct raster_packets raster_packets[64];
    struct kernel_heap kernels;
};

static inline const struct gen7_kernel *
stage_kernel(const struct ivy_context *context, enum ivy_stage stage)
{
    return context->stages[stage].variant ? context->stages[stage].variant->shader.kernel : NULL;
}

/* The set of stages of a draw in which any of the given kinds of state is dirty. */
static ALWAYS_INLINE unsigned
dirty_stages(uint64_t dirty, uint64_t kinds)
{
    uint64_t bytes = dirty & IN_ALL_STAGES(kinds);

    bytes |= bytes >> 32;
    bytes |= bytes >> 16;
    return (uint8_t)(bytes | bytes >> 8);
}

/* A bit for each bound colour target that the fragment kernel reads. */
static inline unsigned
read_targets(const struct ivy_context *context)
{
    return (context->pipeline->fetched_targets | (context->blend->advanced != 0)) & context->bound_targets;
}

/* The kernel whose outputs reach the clipper. */
static inline const struct gen7_kernel *
last_vertex_kernel(const struct ivy_context *context)
{
    return stage_kernel(context, context->pipeline->last_vertex_stage);
}

/* --- context.c --- */

/* Submits the batch, if it holds anything. */
void flush_batch(struct ivy_context *);

/* Makes room for one draw or its like. A new batch makes all state dirty. */
void begin_operation(struct ivy_context *);

/* True if begin_operation() has nothing to do. */
static inline bool
is_ready_for_drawing(const struct ivy_context *context)
{
    return batch_has_room(&context->batch) && context->sent.begun && !context->hardware.computes &&
           context->l3.partition != L3_WITH_SHARED_MEMORY;
}

/* The same as begin_operation(), but it leaves the compute pipeline selected if it is. */
void begin_commands(struct ivy_context *);

/* Copies shaders (NULL ones are skipped) to where the GPU runs them. Call it before begin_operation(). */
bool place_kernels(struct ivy_context *, const struct shader *const *shaders, unsigned count, uint32_t *offsets);

/* Whether the CPU's reading or `writing` would clash with work that is recorded or running. */
bool in_use(struct ivy_context *, struct bo *, bool writing);

/* Waits until it would not, and reports the stall. A wait that fails notes that memory ran out. */
void wait_for(struct ivy_context *, struct bo *, bool writing, const char *cause);

/* As bo_create_private() and then bo_map(), which on failure it tries again after finishing the context's work. NULL
 * notes that memory ran out. Call it before begin_operation(). */
struct bo *create_mapped_bo(struct ivy_context *, uint64_t size, const char *name);

void report_error(struct ivy_context *, const char *line);
void report_slow(struct ivy_context *, const char *format, ...) PRINTF_LIKE(2, 3);

/* Always false, for the caller to return. */
bool out_of_memory(struct ivy_context *);

/* --- emit/barrier.c: stalls, flushes, and which are needed --- */

void pipe_control(struct ivy_context *, uint32_t flags);
void pipe_control_write(struct ivy_context *, uint32_t flags, struct bo *, uint32_t offset);

/* Waits for all earlier work, and for the given flushes to reach memory. */
void sync_pipe(struct ivy_context *, uint32_t flushes);

/* Makes everything written so far visible to every reader. */
void cache_barrier(struct ivy_context *);

void stall_depth(struct ivy_context *);
void before_vs_state(struct ivy_context *);

/* The ways to write a buffer, beside a colour target's way, which is its format and whether it has an MCS. */
enum { THROUGH_DEPTH_CACHE = 1 << 16, THROUGH_STREAM_OUTPUT, THROUGH_DATA_PORT };

/* These add a barrier if an earlier write in the batch calls for one, which makes DIRTY_WRITES. */
void before_access(struct ivy_context *, struct bo *, uint32_t way, bool writes);
void before_sampling(struct ivy_context *, const struct image *);
void before_drawing_to(struct ivy_context *, const struct image *);

static inline void
before_reading(struct ivy_context *context, struct bo *bo)
{
    const struct batch_entry *entry = batch_find(&context->batch, bo);

    if (unlikely(entry && entry->written_in == context->sent.barriers))
        cache_barrier(context);
}

/* --- emit/storage.c --- */

/* The resource behind one of a stage's storage blocks, counter buffers or images, or NULL. */
struct ivy_resource *stored_resource(const struct ivy_context *, enum ivy_stage, enum ir_table, unsigned number);

/* --- state/bind.c --- */

/* Each value is four words. */
void set_system_values(struct ivy_context *, unsigned first, unsigned count, const void *values);

/* --- emit/draw.c --- */

enum hw_topology primitive_topology(enum ivy_primitive);
enum primitive_class primitive_class(enum ivy_primitive);

/* Whether draw_rewritten() must take the draw; if not, *restart says whether the chip is to restart it. */
bool needs_rewriting(const struct ivy_context *, const struct ivy_draw *, bool *restart);

/* Sends all that precedes a draw's 3DPRIMITIVE, and leaves room for that. False if the draw is to be dropped. */
bool prepare_draw(struct ivy_context *, const struct ivy_draw *, bool restart);

/* --- emit/indices.c --- */

/* Call it when the pipeline, the provoking vertex or the capture changes. */
void note_vertex_order(struct ivy_context *);
void draw_rewritten(struct ivy_context *, const struct ivy_draw *);

/* --- blit/blit.c --- */

void copy_buffer_on_gpu(struct ivy_context *, struct ivy_resource *to, uint32_t to_offset, struct ivy_resource *from,
                        uint32_t from_offset, uint32_t size);

void refresh_stencil_copy(struct ivy_context *, struct ivy_resource *copy);

/* The surfaces give the first layers, so the box's z is not read. */
void copy_texture(struct ivy_context *, struct ivy_surface to, int32_t x, int32_t y, struct ivy_surface from,
                  const struct ivy_box *);

/* --- resource/transfer.c --- */

void add_user(struct ivy_context *, struct ivy_resource *);

/* Call it before the context first looks at a resource's memory. The resource may be NULL. */
static inline void
claim(struct ivy_context *context, struct ivy_resource *resource)
{
    const void *user = resource ? resource->user : context;

    if (unlikely(user != context && user != context->screen))
        add_user(context, resource);
}

/* --- resource/aperture.c --- */

/* Whether a batch could ever hold more than fits in the address space. Only then need the next two be called. */
static inline bool
aperture_is_short(const struct ivy_context *context)
{
    return unlikely(context->screen->winsys.allocated_bytes > winsys_budget(&context->screen->winsys));
}

/* These submit the batch if the operation's resources would not fit beside it. They precede begin_operation(). */
void make_room_for_draw(struct ivy_context *);
void make_room_for_dispatch(struct ivy_context *, struct ivy_resource *counts);
void make_room_for(struct ivy_context *, struct ivy_resource *const *resources, unsigned count);

/* --- state/query.c, state/capture.c --- */

/* Call it as capturing starts or stops. */
void watch_for_overflows(struct ivy_context *context, bool captures);
void release_queries(struct ivy_context *);

/* Stores the bound capture's write positions, which the next draw then loads. */
void suspend_capture(struct ivy_context *);
const struct ivy_buffer_range *capture_ranges(const struct ivy_capture *);

/* --- resource/stream.c --- */

void release_retired_streams(struct ivy_context *);

/* --- blit/compression.c: HiZ and fast clears --- */

/* If it is still pending, brings the surface up to date: from its side buffer, or from the stencil that it copies. */
void reconcile(struct ivy_context *, struct ivy_resource *);

/* Makes the resource's own memory hold its picture. Call it before begin_operation(). */
static inline void
resolve(struct ivy_context *context, struct ivy_resource *resource)
{
    if (unlikely(resource->aux.state == AUX_PENDING))
        reconcile(context, resource);
}

/* Call it before writing a resource other than as a bound target. */
void before_plain_write(struct ivy_context *, struct ivy_resource *);

/* Call it first if the write replaces all of the surface's first layer, which then needs no resolve. */
void abandon_picture(struct ivy_context *, const struct ivy_surface *);

/* Call it before begin_operation() of anything that tests or writes depth. */
void prepare_depth(struct ivy_context *, const struct ivy_surface *);

/* Likewise for colour. */
void prepare_color(struct ivy_context *, const struct ivy_surface *);

/* Others may look at a shared picture after any flush, and they know nothing of its MCS. */
void resolve_cleared_shared(struct ivy_context *);

/* Gives the surface's level HiZ, if it suits. */
void offer_hiz(const struct ivy_surface *);

/* These clear all of a surface, or give false if it cannot be done that way. Depth must have HiZ. */
bool fast_clear_color(struct ivy_context *, const struct ivy_surface *, const union ivy_color *);
bool fast_clear_depth(struct ivy_context *, const struct ivy_surface *, float depth);

/* --- emit/decode.c --- */

void print_batch(const struct batch *);

/* Writes the decoded batch into IVY_DUMP_DIR, and appends the file's name to `path`. */
bool save_hung_batch(const struct batch *, struct text *path);
