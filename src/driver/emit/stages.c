/* The state of the stages that run kernels: binding tables, samplers and the kernels themselves. */
#include "driver/emit/emit.h"

typedef uint32_t *emit_function(struct ivy_context *, const struct gen7_kernel *);
static emit_function emit_vs, emit_hs, emit_ds, emit_gs, emit_ps;

/* Each stage's packets. */
static const struct {
    uint32_t binding_table, samplers; /* first dwords */
    emit_function *emit_kernel;       /* gives the packet */
} headers[DRAW_STAGES] = {
#define HEADERS(stage)                                                            \
    {                                                                             \
        HW_HEADER_binding_table_##stage, HW_HEADER_samplers_##stage, emit_##stage \
    }
    [IVY_STAGE_VERTEX] = HEADERS(vs),          [IVY_STAGE_TESS_CONTROL] = HEADERS(hs),
    [IVY_STAGE_TESS_EVALUATION] = HEADERS(ds), [IVY_STAGE_GEOMETRY] = HEADERS(gs),
    [IVY_STAGE_FRAGMENT] = HEADERS(ps),
};

uint32_t
thread_limit(const struct ivy_context *context, enum ivy_stage which)
{
    const struct hw_device *device = context->screen->winsys.device;

    return which == IVY_STAGE_FRAGMENT ? device->max_ps_threads : device->max_geometry_threads;
}

/* --- Memory --- */

/* Threads of successive draws overlap, so one buffer is only ever divided among them in one way (W43). */
static bool
reserve_scratch(struct ivy_context *context, enum ivy_stage which, const struct gen7_kernel *kernel)
{
    struct stage_state *stage = &context->stages[which];
    uint64_t bytes = (uint64_t)kernel->scratch_size * thread_limit(context, which);

    if (stage->scratch && stage->scratch_size >= kernel->scratch_size)
        return true;
    bo_release(stage->scratch);
    stage->scratch = create_mapped_bo(context, bytes, "scratch");
    stage->scratch_size = kernel->scratch_size;
    return stage->scratch;
}

bool
prepare_stage(struct ivy_context *context, enum ivy_stage which)
{
    const struct gen7_kernel *kernel = stage_kernel(context, which);

    if (unlikely(kernel->scratch_size || uses_storage(kernel) || which == IVY_STAGE_COMPUTE))
        ask_for_data_cache(context, which);
    if (unlikely(kernel->scratch_size) && !reserve_scratch(context, which, kernel))
        return false;
    return likely(!builds_constants_in_stream(kernel)) || stream_constants(context, which, kernel);
}

bool
prepare_stages(struct ivy_context *context, uint64_t dirty)
{
    if (unlikely(context->patch_size) && dirty & IN_ALL_STAGES(DIRTY_KERNEL) && !urb_has_room(context)) {
        report_error(context, "a draw is left out, since its stages pass more data than the chip's URB holds");
        return out_of_memory(context);
    }
    foreach_bit (which, dirty_stages(dirty, DIRTY_CONSTANTS) & context->stages_needing_memory) {
        if (!prepare_stage(context, which))
            return false;
    }
    if (unlikely(context->patch_size))
        ask_for_whole_urb(context);
    return true;
}

/* --- Surfaces and samplers --- */

static uint32_t
emit_missing_texture(struct ivy_context *context, const struct program_sampler *sampler)
{
    static const uint8_t targets[SAMPLER_TARGET_COUNT] = {
        [SAMPLER_1D] = IVY_TARGET_1D,       [SAMPLER_2D] = IVY_TARGET_2D,       [SAMPLER_3D] = IVY_TARGET_3D,
        [SAMPLER_CUBE] = IVY_TARGET_CUBE,   [SAMPLER_RECT] = IVY_TARGET_2D,     [SAMPLER_1D_ARRAY] = IVY_TARGET_1D,
        [SAMPLER_2D_ARRAY] = IVY_TARGET_2D, [SAMPLER_EXTERNAL] = IVY_TARGET_2D, [SAMPLER_CUBE_ARRAY] = IVY_TARGET_CUBE,
    };

    if (targets[sampler->target] != IVY_TARGET_BUFFER)
        return emit_black_image(context, targets[sampler->target], sampler->kind != VALUE_FLOAT);

    struct image none = null_image(1, 1, 1);
    return emit_image(context, &none, false);
}

static uint32_t
emit_read_target(struct ivy_context *context, const struct ivy_surface *target)
{
    struct image image =
        target->resource ? source_image(target->resource, format_for_sampling(surface_format(target)), target->level)
                         : null_image(1, 1, 1);

    return emit_image(context, &image, false);
}

static uint32_t
emit_texture(struct ivy_context *context, enum ivy_stage which, unsigned slot)
{
    const struct program_stage *program = context->pipeline->stages[which].program;

    if (unlikely(slot >= target_sampler(program, 0)))
        return emit_read_target(context, &context->framebuffer.colors[slot - target_sampler(program, 0)]);

    const struct ivy_view *view = context->stages[which].views[slot];
    if (unlikely(!view))
        return emit_missing_texture(context, &program->samplers[slot]);
    return emit_image(context, program->samplers[slot].shadow ? &view->shadow_image : &view->image, false);
}

static uint32_t
emit_block(struct ivy_context *context, const struct ivy_buffer_range *range)
{
    struct ivy_buffer_range block = readable_block(range);
    struct image image = buffer_image(block.resource, IVY_FORMAT_R32G32B32A32_FLOAT, block.offset, block.size);

    return emit_image(context, &image, false);
}

static void
emit_table_pointer(struct ivy_context *context, enum ivy_stage which, uint32_t header, const uint32_t *table)
{
    if (which == IVY_STAGE_VERTEX)
        before_vs_state(context);

    uint32_t *words = emit_dwords(context, 2);
    words[0] = header;
    words[1] = batch_state_offset(&context->batch, table);
}

uint32_t *
build_binding_table(struct ivy_context *context, enum ivy_stage which, const struct gen7_kernel *kernel)
{
    const struct gen7_bindings *bindings = &kernel->bindings;
    const struct program_stage *program = context->pipeline->stages[which].program;
    uint32_t *table = batch_binding_table(&context->batch, bindings->count);

    /* The chip prefetches every entry, so those that the kernel skips get a null surface. */
    if (bindings->has_gaps) {
        for (unsigned i = 0; i < bindings->count; i++)
            table[i] = emit_target(context, IVY_MAX_COLOR_TARGETS);
    }
    foreach_bit (target, which == IVY_STAGE_FRAGMENT ? kernel->fragment.targets | 1 : 0)
        table[target] = emit_target(context, target);
    foreach_bit (slot, bindings->samplers_used)
        table[bindings->first_texture + slot] = emit_texture(context, which, slot);
    foreach_bit (slot, bindings->gather_surfaces) {
        struct image image = gather_image(context->stages[which].views[slot]->image);

        table[bindings->first_gather_surface + slot] = emit_image(context, &image, false);
    }
    foreach_bit (block, bindings->blocks_used)
        table[bindings->first_block + block] = emit_block(context, &context->blocks[program->blocks[block]]);
    if (bindings->constants != GEN7_NONE)
        table[bindings->constants] = emit_block(context, &context->stages[which].pulled);
    return table;
}

static void
emit_binding_table(struct ivy_context *context, enum ivy_stage which, const struct gen7_kernel *kernel)
{
    uint32_t *table = build_binding_table(context, which, kernel);

    if (unlikely(uses_storage(kernel)))
        emit_storage(context, which, table);
    emit_table_pointer(context, which, headers[which].binding_table, table);
}

unsigned
sampler_states(const struct gen7_kernel *kernel)
{
    return MIN(last_bit(kernel->bindings.samplers_used), IVY_MAX_SAMPLERS);
}

uint32_t *
build_sampler_table(struct ivy_context *context, enum ivy_stage which, const struct gen7_kernel *kernel)
{
    const struct stage_state *stage = &context->stages[which];
    const struct pipeline_stage *program = &context->pipeline->stages[which];
    unsigned count = sampler_states(kernel);
    uint32_t *table = new_sampler_table(context, count);

    for (unsigned slot = 0; slot < count; slot++) {
        emit_sampler(context, table + slot * HW_DWORDS_sampler_state,
                     program->samplers & BIT(slot) ? stage->samplers[slot] : NULL, stage->views[slot],
                     program->shadows & BIT(slot));
    }
    return table;
}

/* --- Kernels --- */

#define THREAD_FIELDS(kernel) \
    .sampler_groups = DIV_ROUND_UP(sampler_states(kernel), 4), .binding_count = (kernel)->bindings.count

static uint32_t *
emit_vs(struct ivy_context *context, const struct gen7_kernel *kernel)
{
    const struct gen7_entry *entry = &kernel->entries[GEN7_VEC4];

    before_vs_state(context);
    return EMIT(context, vs, THREAD_FIELDS(kernel),
                .kernel = context->stages[IVY_STAGE_VERTEX].kernel_offset + entry->offset,
                .grf_start = entry->start_register, .read_length = MAX(kernel->urb_read_length, 1) /* W25 */,
                .max_threads = thread_limit(context, IVY_STAGE_VERTEX), .statistics = true, .enable = true);
}

static uint32_t *
emit_hs(struct ivy_context *context, const struct gen7_kernel *kernel)
{
    const struct gen7_entry *entry = &kernel->entries[GEN7_VEC4];

    return EMIT(context, hs, THREAD_FIELDS(kernel),
                .kernel = context->stages[IVY_STAGE_TESS_CONTROL].kernel_offset + entry->offset,
                .instances = kernel->control.threads, .include_handles = true, .grf_start = entry->start_register,
                .max_threads = thread_limit(context, IVY_STAGE_TESS_CONTROL), .statistics = true, .enable = true);
}

/* The chip's domain is upside down, so its clockwise is OpenGL's anticlockwise. */
static void
emit_tessellator(struct ivy_context *context, const struct ir_patch *patch)
{
    static const uint8_t domains[] = { [IR_DOMAIN_TRIANGLES] = HW_DOMAIN_TRIANGLE,
                                       [IR_DOMAIN_QUADS] = HW_DOMAIN_QUAD,
                                       [IR_DOMAIN_ISOLINES] = HW_DOMAIN_ISOLINES };
    static const uint8_t spacings[] = {
        [IR_SPACING_EQUAL] = HW_SPACING_EQUAL, [IR_SPACING_ODD] = HW_SPACING_ODD, [IR_SPACING_EVEN] = HW_SPACING_EVEN
    };
    enum hw_tess_output output = patch->points                         ? HW_TESS_POINTS
                                 : patch->domain == IR_DOMAIN_ISOLINES ? HW_TESS_LINES
                                 : patch->clockwise                    ? HW_TESS_ANTICLOCKWISE
                                                                       : HW_TESS_CLOCKWISE;

    EMIT(context, te, .domain = domains[patch->domain], .spacing = spacings[patch->spacing], .output = output,
         .max_odd_level = 63, .max_level = 64, .enable = true);
    context->hardware.tessellates = true;
}

static uint32_t *
emit_ds(struct ivy_context *context, const struct gen7_kernel *kernel)
{
    const struct ir_patch *patch = &context->pipeline->program->stages[IVY_STAGE_TESS_EVALUATION].ir->info.patch;
    const struct gen7_entry *entry = &kernel->entries[GEN7_VEC4];

    emit_tessellator(context, patch);
    return EMIT(context, ds, THREAD_FIELDS(kernel),
                .kernel = context->stages[IVY_STAGE_TESS_EVALUATION].kernel_offset + entry->offset,
                .grf_start = entry->start_register, .read_length = kernel->urb_read_length,
                .compute_w = patch->domain == IR_DOMAIN_TRIANGLES,
                .max_threads = thread_limit(context, IVY_STAGE_TESS_EVALUATION), .statistics = true, .enable = true);
}

/* W44 */
void
switch_tessellation_off(struct ivy_context *context)
{
    EMIT(context, hs);
    EMIT(context, te);
    EMIT(context, ds);
    context->hardware.tessellates = false;
}

static uint32_t *
emit_gs(struct ivy_context *context, const struct gen7_kernel *kernel)
{
    before_gs_state(context, kernel);
    if (!kernel)
        return EMIT(context, gs);

    const struct gen7_entry *entry = &kernel->entries[GEN7_VEC4];
    return EMIT(
        context, gs, THREAD_FIELDS(kernel), .kernel = context->stages[IVY_STAGE_GEOMETRY].kernel_offset + entry->offset,
        .vertex_slots = kernel->geometry.vertex_size,
        .topology = primitive_topology(context->pipeline->program->geometry.output),
        .read_length = kernel->urb_read_length, .grf_start = entry->start_register,
        .max_threads = thread_limit(context, IVY_STAGE_GEOMETRY),
        .control_size_32b = kernel->geometry.control_header_size, .dispatch_mode = kernel->geometry.dispatch,
        .control_is_stream_id = kernel->geometry.stream_ids,
        .instances = context->pipeline->program->stages[IVY_STAGE_GEOMETRY].ir->info.invocations, .statistics = true,
        .include_primitive_id = kernel->geometry.primitive_id, .reorder_trailing = true, .enable = true);
}

static ALWAYS_INLINE struct hw_ps
describe_fragment_kernel(const struct ivy_context *context, const struct gen7_kernel *kernel, uint32_t offset)
{
    uint32_t threads = thread_limit(context, IVY_STAGE_FRAGMENT);

    if (!kernel)
        return (struct hw_ps){ .max_threads = threads, .simd16 = true }; /* W24 */

    const struct gen7_entry *narrow = &kernel->entries[GEN7_SIMD8], *wide = &kernel->entries[GEN7_SIMD16];
    bool one_width = context->only_simd16 || kernel->fragment.per_sample;
    bool simd8 = narrow->size && !(wide->size && one_width), both = simd8 && wide->size;
    const struct gen7_entry *first = simd8 ? narrow : wide, *widest = &kernel->entries[GEN7_SIMD32];
    bool simd32 = both && widest->size;

    return (struct hw_ps){
        THREAD_FIELDS(kernel),
        .max_threads = threads,
        .push_constants = kernel->constants.push_registers > 0, /* W28 */
        .attributes = kernel->fragment.attribute_count > 0,
        .dual_source = kernel->fragment.dual_source,
        .omask = kernel->fragment.writes_sample_mask,
        .simd8 = simd8,
        .simd16 = wide->size > 0,
        .simd32 = simd32,
        .kernel = offset + first->offset,
        .grf_start = first->start_register,
        .kernel1 = simd32 ? offset + widest->offset : 0,
        .grf_start1 = simd32 ? widest->start_register : 0,
        .kernel2 = both ? offset + wide->offset : 0,
        .grf_start2 = both ? wide->start_register : 0,
    };
}

struct hw_ps
fragment_kernel_state(const struct ivy_context *context, const struct gen7_kernel *kernel, uint32_t offset)
{
    return describe_fragment_kernel(context, kernel, offset);
}

static uint32_t *
emit_ps(struct ivy_context *context, const struct gen7_kernel *kernel)
{
    struct hw_ps ps = describe_fragment_kernel(context, kernel, context->stages[IVY_STAGE_FRAGMENT].kernel_offset);

    return end_command(context, hw_pack_ps(context->batch.next, &ps), HW_DWORDS_ps);
}

static void
emit_kernel(struct ivy_context *context, enum ivy_stage which, const struct gen7_kernel *kernel)
{
    uint32_t *words = headers[which].emit_kernel(context, kernel);

    if (which == IVY_STAGE_GEOMETRY)
        after_gs_state(context, kernel);
    if (kernel && kernel->scratch_size) {
        uint32_t *scratch = &words[which == IVY_STAGE_TESS_CONTROL ? 4 : 3];

        *scratch = log2_floor(context->stages[which].scratch_size >> 10);
        relocate(context, scratch, context->stages[which].scratch, true);
    }
}

void
emit_kernels(struct ivy_context *context, uint64_t dirty)
{
    foreach_bit (which, dirty_stages(dirty, DIRTY_KERNEL) & (context->present_stages | GS | FS))
        emit_kernel(context, which, stage_kernel(context, which));
}

void
emit_tables(struct ivy_context *context, uint64_t dirty)
{
    foreach_bit (which, dirty_stages(dirty, DIRTY_BINDINGS) & context->present_stages) {
        const struct gen7_kernel *kernel = stage_kernel(context, which);

        if (kernel->bindings.count)
            emit_binding_table(context, which, kernel);
    }
    foreach_bit (which, dirty_stages(dirty, DIRTY_SAMPLERS) & context->present_stages) {
        const struct gen7_kernel *kernel = stage_kernel(context, which);

        if (kernel->bindings.samplers_used)
            emit_table_pointer(context, which, headers[which].samplers, build_sampler_table(context, which, kernel));
    }
}

void
emit_stage_setup(struct ivy_context *context)
{
    emit_urb(context, urb_entries_needed(context));
    if (unlikely(context->hardware.tessellates) && !context->patch_size)
        switch_tessellation_off(context);
}
