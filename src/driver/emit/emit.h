/* Writing commands: what draws and the driver's own rectangles share, and each group of a draw's state. */
#pragma once

#include "driver/context.h"

enum {
    READ_CACHES =
        HW_PC_TEXTURE_INVALIDATE | HW_PC_CONSTANT_INVALIDATE | HW_PC_STATE_INVALIDATE | HW_PC_INSTRUCTION_INVALIDATE,
};

/* Appends a command and gives its first dword. The fields must not append anything themselves. */
#define EMIT(context, name, ...) \
    end_command(context, HW_PACK(name, (context)->batch.next, __VA_ARGS__), HW_DWORDS_##name)

/* Appends a command whose fields are these ored with those of a packed one. */
#define EMIT_MERGED(context, name, packed, ...) merge_dwords(EMIT(context, name, __VA_ARGS__), packed, HW_DWORDS_##name)

/* Writes a structure to the state buffer and gives its offset. */
#define EMIT_STATE(context, name, alignment, ...)                                                                    \
    batch_state_offset(&(context)->batch,                                                                            \
                       HW_PACK(name, batch_state(&(context)->batch, 4 * HW_DWORDS_##name, alignment), __VA_ARGS__) - \
                           HW_DWORDS_##name)

static ALWAYS_INLINE uint32_t *
end_command(struct ivy_context *context, uint32_t *end, unsigned dwords)
{
    context->batch.next = end;
    return end - dwords;
}

static ALWAYS_INLINE void
merge_dwords(uint32_t *words, const uint32_t *more, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        words[i] |= more[i];
}

static inline uint32_t *
emit_dwords(struct ivy_context *context, unsigned count)
{
    context->batch.next += count;
    return context->batch.next - count;
}

/* Turns an offset in a command into an address in the buffer. */
static inline void
relocate(struct ivy_context *context, uint32_t *dword, struct bo *bo, bool written)
{
    batch_relocate(&context->batch, &context->batch.commands, dword, bo, written);
}

static inline void
after_primitive(struct ivy_context *context)
{
    context->sent.drawn = context->sent.texels_cached = true;
    context->sent.vs_stalled = false;
}

/* --- emit/setup.c: state that seldom changes --- */

void emit_batch_start(struct ivy_context *);
void emit_batch_end(struct ivy_context *);

/* The chip runs one pipeline at a time. Compute leaves nothing of the other's state to rely on. */
void emit_3d_pipeline(struct ivy_context *);
void emit_compute_pipeline(struct ivy_context *);

/* Call them round each 3DSTATE_GS. */
void before_gs_state(struct ivy_context *, bool enable);
void after_gs_state(struct ivy_context *, bool enable);

uint64_t sample_pattern(uint32_t samples);
void emit_multisample(struct ivy_context *, uint32_t samples);
void emit_register_load(struct ivy_context *, uint32_t reg, struct bo *, uint32_t offset);
void emit_register_store(struct ivy_context *, uint32_t reg, struct bo *, uint32_t offset);

/* --- emit/l3.c --- */

void emit_l3_partition(struct ivy_context *);

uint32_t urb_kb_of(const struct hw_device *, enum l3_partition);

/* These may submit the batch, so they precede begin_commands(). */
void ask_for_data_cache(struct ivy_context *, enum ivy_stage);
void ask_for_whole_urb(struct ivy_context *);
void give_l3_back_to_drawing(struct ivy_context *);

/* --- emit/urb.c --- */

struct urb_entries urb_entries_needed(const struct ivy_context *);
bool urb_has_room(const struct ivy_context *);
void emit_urb(struct ivy_context *, struct urb_entries);

/* --- emit/targets.c --- */

/* Either surface may have no resource. `whole_blocks` pads the size to HiZ's blocks. */
void emit_depth_buffers(struct ivy_context *, const struct ivy_surface *depth, const struct ivy_surface *stencil,
                        bool whole_blocks);
enum hw_depth_format depth_format(const struct ivy_surface *depth);

/* The offset of a colour target's surface state; a null one if it is not bound. */
uint32_t emit_target(struct ivy_context *, unsigned index);

/* Each of these sends what the dirty bits call for. */
void choose_transparency_test(struct ivy_context *);
void emit_output_state(struct ivy_context *, uint64_t dirty);
void note_writes(struct ivy_context *);

/* --- emit/constants.c --- */

/* Notes which uniform blocks the kernel wants copied. False if the CPU cannot read them now. */
bool watch_blocks(struct ivy_context *, enum ivy_stage, const struct gen7_kernel *);

/* Marks the stages whose uniform blocks may have changed since they were copied. */
void notice_block_writes(struct ivy_context *);

/* What a shader sees of a bound range. */
struct ivy_buffer_range readable_block(const struct ivy_buffer_range *);

/* A block of constants that is pulled from, or large, is built in a stream buffer, before begin_operation(). */
static inline bool
builds_constants_in_stream(const struct gen7_kernel *kernel)
{
    return kernel->bindings.constants != GEN7_NONE || kernel->constants.words > 1024;
}

bool stream_constants(struct ivy_context *, enum ivy_stage, const struct gen7_kernel *);

/* They come last in the state buffer, and are NULL if none are pushed. */
uint32_t *build_constants(struct ivy_context *, enum ivy_stage, const struct gen7_kernel *);

/* Pushes `registers` of constants from a block in the state buffer, which may be NULL if there are none. */
void emit_push_constants(struct ivy_context *, enum ivy_stage, const uint32_t *block, uint32_t registers);

void emit_constants(struct ivy_context *, uint64_t dirty);

/* --- emit/stages.c --- */

struct hw_ps fragment_kernel_state(const struct ivy_context *, const struct gen7_kernel *, uint32_t offset);

void switch_tessellation_off(struct ivy_context *);
uint32_t thread_limit(const struct ivy_context *, enum ivy_stage);

/* These write to the state buffer. */
uint32_t *build_binding_table(struct ivy_context *, enum ivy_stage, const struct gen7_kernel *);
uint32_t *build_sampler_table(struct ivy_context *, enum ivy_stage, const struct gen7_kernel *);
unsigned sampler_states(const struct gen7_kernel *);

/* Gets the memory that the stages need. */
bool prepare_stage(struct ivy_context *, enum ivy_stage);
bool prepare_stages(struct ivy_context *, uint64_t dirty);

/* In the order of a draw. The first is due when a stage before the rasterizer changes; constants follow it. */
void emit_stage_setup(struct ivy_context *);
void emit_tables(struct ivy_context *, uint64_t dirty);
void emit_kernels(struct ivy_context *, uint64_t dirty);

/* --- emit/storage.c: the buffers and images that shaders write --- */

static inline bool
uses_storage(const struct gen7_kernel *kernel)
{
    const struct gen7_bindings *bindings = &kernel->bindings;

    return bindings->used[IR_TABLE_STORAGE] | bindings->used[IR_TABLE_COUNTERS] | bindings->used[IR_TABLE_IMAGES] ||
           bindings->descriptors != GEN7_NONE;
}

static inline bool
needs_memory(const struct gen7_kernel *kernel)
{
    return kernel->scratch_size || uses_storage(kernel) || builds_constants_in_stream(kernel);
}

/* Fills their entries of a binding table, and gives the descriptors if the kernel reads any. */
struct ir_descriptors *emit_storage(struct ivy_context *, enum ivy_stage, uint32_t *table);
void note_storage_writes(struct ivy_context *, enum ivy_stage);

/* --- emit/draw.c --- */

/* Call it before begin_operation(). */
void resolve_stage_inputs(struct ivy_context *, enum ivy_stage);

/* --- emit/vertices.c, emit/raster.c, state/capture.c, state/query.c --- */

void emit_vertex_fetch(struct ivy_context *, uint64_t dirty);

/* With `commands`, the first vertex and instance are two words at that offset in it. */
void emit_draw_parameters(struct ivy_context *, const struct ivy_draw *, struct bo *commands, uint32_t offset);

void emit_raster_state(struct ivy_context *, uint64_t dirty);
/* Whether the draw gives only smooth points. Each is drawn a pixel wider, for its fading rim. */
bool smooths_points(const struct ivy_context *);
void emit_capture(struct ivy_context *);
void note_capture_writes(struct ivy_context *);
void emit_predicate(struct ivy_context *);

/* --- program/variants.c --- */

/* Picks the variants that the state calls for, and makes the changed ones dirty. */
bool select_variants(struct ivy_context *);
bool select_variant(struct ivy_context *, enum ivy_stage);
