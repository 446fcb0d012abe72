/* The modelled chip as all of its units see it: memory, the context's state, reports and counters.
 *
 * The command streamer runs on the submitting thread. During a large draw several workers run EU
 * threads at once; `struct gpu` is then read-only but for the functions declared here, which any
 * worker may call.
 */
#pragma once

#include <stdatomic.h>

#include "util/macros.h"

enum gpu_stage { GPU_VS, GPU_HS, GPU_DS, GPU_GS, GPU_PS, GPU_CS, GPU_THREAD_KINDS };
enum { GPU_STAGES = GPU_CS }; /* of the 3D pipeline */

enum {
    GPU_PAGE_SIZE = 4096,
    GPU_PAGES = 1 << 20,
    GPU_MAX_WORKERS = 16,
    GPU_VERTEX_BUFFERS = 33,
    GPU_VERTEX_ELEMENTS = 34,
    GPU_SO_BUFFERS = 4,
    GPU_SO_DECLS = 128,
};

/* What a register or URB entry holds before it is written: a NaN, and a huge integer. */
#define GPU_POISON 0x7fc0deadu

/* Each packet as it was last received, header included, so that dword numbers are the manual's. */
struct gpu_state {
    /* STATE_BASE_ADDRESS, without the flag bits. A bound of 0 is no bound. */
    uint32_t general_base, surface_base, dynamic_base, indirect_base, instruction_base;
    uint32_t general_bound, dynamic_bound, indirect_bound, instruction_bound;
    uint32_t stateless_mocs;

    /* The ..._POINTERS packets: [1] has the offset, and in some of them a flag in bit 0. */
    uint32_t binding_table[GPU_THREAD_KINDS][2], samplers[GPU_THREAD_KINDS][2];
    uint32_t blend_pointers[2], cc_pointers[2], depth_stencil_pointers[2];
    uint32_t cc_viewport_pointers[2], sf_clip_viewport_pointers[2], scissor_pointers[2];

    uint32_t constant[GPU_STAGES][7], push_alloc[GPU_STAGES][2], urb[GPU_PS][2];
    uint32_t vs[6], hs[7], te[4], ds[6], gs[7], streamout[3], clip[4], sf[7], sbe[14], wm[3], ps[8];
    uint32_t depth_buffer[7], stencil_buffer[3], hier_depth_buffer[3], clear_params[3];
    uint32_t multisample[4], sample_mask[2], drawing_rectangle[4];
    uint32_t poly_stipple_offset[2], poly_stipple_pattern[33], line_stipple[3], aa_line_parameters[3];
    uint32_t index_buffer[3], vf_statistics[1];
    uint32_t so_buffer[GPU_SO_BUFFERS][4], so_decl_list[3 + 2 * GPU_SO_DECLS];

    /* VERTEX_BUFFER_STATE and VERTEX_ELEMENT_STATE structures, which have no header. */
    uint32_t vertex_buffer[GPU_VERTEX_BUFFERS][4], vertex_element[GPU_VERTEX_ELEMENTS][2];
    unsigned vertex_element_count;

    /* MEDIA_VFE_STATE, and the interface descriptor of the current walker, which sets its two pointers above. */
    uint32_t vfe[8], interface[8];
};

/* X(field, meaning). The field is also the key in the JSON that `ivy-run --counters` writes. */
#define GPU_COUNTERS(X)                                                          \
    X(instructions, "EU instructions executed")                                  \
    X(cycles, "estimated EU cycles")                                             \
    X(sends, "messages to any unit")                                             \
    X(stalls, "PIPE_CONTROLs that wait for earlier work")                        \
    X(uncached_mappings, "mappings that are very slow to read")                  \
    X(sampler_sends, "messages to the sampler")                                  \
    X(urb_sends, "messages to the URB")                                          \
    X(render_cache_sends, "messages to the render cache")                        \
    X(constant_cache_sends, "messages to the constant and sampler caches")       \
    X(data_cache_sends, "messages to the data cache")                            \
    X(vs_threads, "vertex threads")                                              \
    X(hs_threads, "tessellation control threads")                                \
    X(ds_threads, "tessellation evaluation threads")                             \
    X(gs_threads, "geometry threads")                                            \
    X(ps8_threads, "SIMD8 fragment threads")                                     \
    X(ps16_threads, "SIMD16 fragment threads")                                   \
    X(ps32_threads, "SIMD32 fragment threads")                                   \
    X(cs_threads, "compute threads")                                             \
    X(vs_cycles, "estimated EU cycles in vertex and tessellation threads")       \
    X(gs_cycles, "estimated EU cycles in geometry threads")                      \
    X(ps_cycles, "estimated EU cycles in fragment threads")                      \
    X(cs_cycles, "estimated EU cycles in compute threads")                       \
    X(batches, "batches executed")                                               \
    X(draws, "3DPRIMITIVE commands")                                             \
    X(walkers, "GPGPU_WALKER commands")                                          \
    X(blits, "blitter commands")                                                 \
    X(hiz_draws, "draws with hierarchical depth on")                             \
    X(hiz_clears, "fast depth clears")                                           \
    X(hiz_resolves, "resolves from the depth buffer into the HiZ buffer")        \
    X(depth_resolves, "resolves from the HiZ buffer into the depth buffer")      \
    X(fast_clears, "fast colour clears")                                         \
    X(color_resolves, "resolves of fast-cleared colour")                         \
    X(hiz_rejected, "pixels that HiZ rejects")                                   \
    X(early_depth_rejected, "other pixels that fail their tests before shading") \
    X(traffic, "bytes between the caches and memory")                            \
    X(traffic_sampler, "of those, textures")                                     \
    X(traffic_render_target, "colour buffers")                                   \
    X(traffic_mcs, "their control surfaces")                                     \
    X(traffic_depth, "depth buffers")                                            \
    X(traffic_hiz, "HiZ buffers")                                                \
    X(traffic_stencil, "stencil buffers")                                        \
    X(traffic_constants, "constants and sampled buffers")                        \
    X(traffic_scratch, "scratch space")                                          \
    X(traffic_storage, "storage buffers and images")                             \
    X(traffic_vertices, "vertices and indices")                                  \
    X(traffic_stream_out, "stream output")                                       \
    X(traffic_copies, "a driver's own copies")                                   \
    X(traffic_commands, "batches")                                               \
    X(hangs, "batches that hung the GPU")                                        \
    X(reports, "broken rules")

struct gpu_counters {
#define X(field, meaning) uint64_t field;
    GPU_COUNTERS(X)
#undef X
};

/* A buffer of the running batch, at its place in the address space. */
struct gpu_binding {
    uint8_t *data;
    uint32_t address, size;
    uint32_t handle;
    bool writable; /* the batch declared that it writes the buffer */
};

struct gpu_options {
    bool gt2;
    bool swizzle;       /* bit-6 swizzling of tiled surfaces */
    bool strict;        /* a report ends the process */
    bool quiet;         /* reports are only counted */
    bool count_cycles;  /* someone will read the counters */
    bool count_traffic; /* which leaves all work to one host thread */
    unsigned workers;   /* 1..GPU_MAX_WORKERS */
    unsigned simd;      /* the widest fragment dispatch to prefer */
    bool unbounded;     /* the data port's tests of bounds, of which no manual at hand is sure, are not trusted */
    uint64_t watchdog;  /* instructions after which one EU thread counts as hung */
    void (*on_report)(const char *rule); /* or NULL */
    void (*on_form)(const char *form);   /* or NULL; given instructions' and commands' forms, by any worker */
    struct gpu_trace {                   /* the threads to print instruction by instruction */
        bool pixel, vertex;
        uint32_t x, y, vertex_id;
    } trace;
};

struct gpu {
    struct gpu_options options;
    struct gpu_state state;
    struct gpu_counters counters; /* workers count in their own copies, summed after each draw */

    /* Only the running batch's buffers are mapped, and most have moved since the last batch. */
    struct gpu_binding *bindings;
    uint16_t *pages; /* for each page, its binding's index plus one, or 0 */

    /* Grows with each batch and each invalidation of the instruction cache. Until then, a kernel at
     * a given address cannot change. */
    uint64_t instruction_epoch;
    uint64_t draw_serial; /* grows with each draw */
    atomic_bool hung;     /* every unit gives up as soon as it sees this */

    /* Some of the words that shaders have overwritten since the last stall; see eu/port_words.c. */
    _Atomic uint64_t replaced[4096];
    atomic_bool has_replaced;

    struct traffic *traffic;       /* NULL unless it is counted */
    struct gpu_streamer *streamer; /* private to the command streamer */
    struct gpu_pipeline *pipeline; /* private to the 3D pipeline */
};

/* Reports a broken rule by its name ("W27", "E5", "address", "encoding", ...), with the batch, draw
 * and packet. Each call site prints only its first few. Carry on as well as possible afterwards. */
void gpu_report(struct gpu *gpu, const char *rule, const char *format, ...) PRINTF_LIKE(3, 4);

/* While a host thread carries out a message, its reports also name the instruction that sent it. */
extern _Thread_local __attribute__((tls_model("initial-exec"))) struct gpu_sender {
    bool sending;
    enum gpu_stage stage;
    uint32_t offset; /* in the kernel */
} gpu_sender;

extern const char *const gpu_stage_names[GPU_THREAD_KINDS];

/* Prints the heading of a traced thread, with the batch and draw. */
void gpu_trace_heading(struct gpu *gpu, const char *format, ...) PRINTF_LIKE(2, 3);

/* Abandons the batch; the kernel then resets the GPU. Not a report: an endless shader breaks no rule. */
void gpu_hang(struct gpu *gpu, const char *cause);

static inline const struct gpu_binding *
gpu_binding_at(const struct gpu *gpu, uint32_t address)
{
    unsigned index = gpu->pages[address / GPU_PAGE_SIZE];
    return index ? &gpu->bindings[index - 1] : NULL;
}

/* The bytes at an address and how many follow in the same buffer; NULL and 0 for a stray address. */
static inline void *
gpu_span(const struct gpu *gpu, uint32_t address, uint32_t *available)
{
    const struct gpu_binding *binding = gpu_binding_at(gpu, address);

    *available = binding ? binding->address + binding->size - address : 0;
    return binding ? binding->data + (address - binding->address) : NULL;
}

/* The `size` bytes at an address, or NULL after a report that names `what` they were to hold. */
void *gpu_memory(struct gpu *gpu, uint32_t address, uint32_t size, const char *what);

/* As gpu_memory, for a structure that is only read: a stray one reads as zeros. At most a page. */
const uint32_t *gpu_structure(struct gpu *gpu, uint32_t address, uint32_t size, const char *what);

/* The ways in which a unit reaches memory; each but the first has a cache of its own. */
enum gpu_path {
    GPU_PATH_COMMAND,
    GPU_PATH_VERTEX,
    GPU_PATH_SAMPLER,
    GPU_PATH_CONSTANT,
    GPU_PATH_RENDER,
    GPU_PATH_TYPED, /* the render cache again */
    GPU_PATH_DEPTH,
    GPU_PATH_DATA,
    GPU_PATH_STREAM_OUT,
    GPU_PATHS,
};

/* Tells the checker of W35 and W36 that the current draw uses this range; once a draw is enough.
 * `view` stands for the format and MCS mode of a render target, and is otherwise 0. */
void gpu_use(struct gpu *gpu, uint32_t address, uint32_t size, enum gpu_path path, bool write, uint32_t view);

/* The same for a read by the sampler, which W60 checks too. Where draws sample their own target, it gives what the
 * sampler's cache would still hold from `address` on; otherwise NULL. */
uint8_t *gpu_sample(struct gpu *gpu, uint32_t address, uint32_t size, unsigned format);

static inline unsigned
gpu_sample_count(const struct gpu *gpu)
{
    return 1u << (gpu->state.multisample[1] >> 1 & 3);
}
