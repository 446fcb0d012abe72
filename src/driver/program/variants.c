/* Choosing each stage's variant from the bound state. State that makes no difference to a stage stays out of its key.
 */
#include "driver/emit/emit.h"
#include "util/options.h"

static void
add_textures(const struct stage_state *state, const struct pipeline_stage *stage, struct variant_key *key)
{
    foreach_bit (slot, (state->fixed_up & stage->samplers) | stage->wide_shadows) {
        const struct ivy_view *view = state->views[slot];
        uint16_t fixup = view && state->samplers[slot] ? state->samplers[slot]->fixup : 0;

        if (!view)
            continue;
        if (!(stage->shadows & BIT(slot)))
            fixup |= view->fixup;
        else if (stage->wide_shadows & BIT(slot) || fixup_channel(view->shadow_fixup, 0) != IVY_SWIZZLE_R)
            fixup |= view->shadow_fixup | FIXUP_SHADOW;
        key->lowering.fixups[slot] = fixup;
        key->lowering.skipped_layers[slot] = view->skipped_layers;
    }
    foreach_bit (slot, stage->multisampled) {
        if (state->views[slot])
            key->gen7.mcs_samplers =
                (key->gen7.mcs_samplers & ~BIT(slot)) | uses_mcs(state->views[slot]->image.resource) << slot;
    }
    key->lowering.mixed_mcs = key->gen7.mcs_samplers && key->gen7.mcs_samplers != stage->multisampled;
    foreach_bit (slot, stage->gathered & state->fixed_up)
        key->lowering.gathered_rg32 |= state->views[slot]->rg32 << slot;
    foreach_bit (slot, stage->gathered & stage->integer_cubes)
        key->lowering.seamless_integers |= (state->samplers[slot] && state->samplers[slot]->seamless) << slot;
}

static void
add_attributes(const struct ivy_context *context, const struct ir_info *info, struct variant_key *key)
{
    foreach_bit (attribute, context->layout->fixed & info->inputs_read) {
        uint8_t fix = context->layout->fixes[attribute];

        key->attribute_fixes[attribute] = fix == FIX_SIGN_OF_W && !(info->input_masks[attribute] & 8) ? 0 : fix;
    }
}

static void
add_vertex_outputs(const struct ivy_context *context, const struct ir_info *info, struct lowering_key *key)
{
    const struct ivy_rasterizer_desc *rasterizer = &context->rasterizer->desc;

    key->clamp_colors = context->pipeline->writes_colors && rasterizer->clamp_vertex_colors;
    key->smooth_points = smooths_points(context) && info->outputs_written & BIT(IR_SLOT_POINT_SIZE);
    key->clip_planes = info->clip_distances ? 0
                                            : MIN(last_bit(rasterizer->clip_planes),
                                                  MAX_CLIP_DISTANCES - (unsigned)info->cull_distances);
}

static void
add_target_reads(struct ivy_context *context, const struct program_stage *stage, struct variant_key *key)
{
    key->lowering.reads_multisampled = context->framebuffer.samples > 1;
    key->lowering.reads_layered = context->framebuffer.layers > 1;
    foreach_bit (index, read_targets(context)) {
        const struct color_target *target = &context->targets[index];

        key->lowering.opaque_targets[target->kind == TARGET_INTEGER] |= !target->has_alpha << index;
        if (key->lowering.reads_multisampled && uses_mcs(target->image.resource))
            key->gen7.mcs_samplers |= BIT(target_sampler(stage, index));
    }
    if (context->blend->advanced && context->bound_targets & 1 && context->targets[0].kind != TARGET_INTEGER) {
        key->lowering.advanced_blend = context->blend->advanced;
        key->lowering.blend_clamped = context->targets[0].kind == TARGET_UNORM;
    }
}

static void
add_shading_rate(struct ivy_context *context, const struct ir_info *info, struct lowering_key *key)
{
    const struct ivy_rasterizer_desc *rasterizer = &context->rasterizer->desc;
    uint32_t samples = rasterizer->multisample ? context->framebuffer.samples : 1;

    if (samples > 1 && (rasterizer->shade_samples || read_targets(context)))
        key->shading_rate = SHADE_SAMPLES;
    else if (samples == 1 && (info->per_sample || info->outputs_written & BIT(IR_OUT_SAMPLE_MASK) ||
                              (context->framebuffer.samples > 1 && info->system_values & BIT64(IR_SYS_SAMPLE_MASK))))
        key->shading_rate = SHADE_PIXELS;
    if (samples > 1 && context->blend->alpha_to_coverage && info->outputs_written & BIT(IR_OUT_SAMPLE_MASK) &&
        context->targets[0].kind != TARGET_INTEGER)
        key->alpha_covers = samples;
    if (info->system_values & BIT64(IR_SYS_SAMPLE_PATTERN))
        set_system_values(
            context, IR_SYS_SAMPLE_PATTERN, 1,
            (uint32_t[4]){ context->framebuffer.samples, sample_pattern(samples), sample_pattern(samples) >> 32 });
}

static void
add_fragment_outputs(struct ivy_context *context, const struct program_stage *stage, struct variant_key *key)
{
    const struct ir_info *info = &stage->ir->info;
    const struct ivy_blend_state *blend = context->blend;

    /* Other shaders write their spare colours to null surfaces, which saves a variant. */
    if (info->broadcast_color)
        key->gen7.color_targets = MAX(last_bit(context->bound_targets), 1);
    key->gen7.dual_source = blend->dual_source && info->outputs_written & BIT(IR_OUT_SECOND_COLOR);
    if (unlikely(blend->dual_source && !key->gen7.dual_source) && options()->dual_color_blend_by_location)
        key->gen7.dual_source = key->lowering.second_color_by_location = info->outputs_written & BIT(IR_OUT_COLOR0 + 1);
    key->gen7.alpha_to_all =
        (blend->alpha_test || blend->alpha_to_coverage) && context->bound_targets > 1 && !info->broadcast_color;
    key->gen7.no_simd16 = context->framebuffer.samples == 8 && info->outputs_written & BIT(IR_OUT_DEPTH);
    key->lowering.clamp_colors = context->rasterizer->desc.clamp_fragment_colors && context->unclamped_targets;
    add_shading_rate(context, info, &key->lowering);
    key->lowering.narrow_signed_targets = context->narrow_signed_targets;
    key->lowering.offset_primitive_id = context->continues_draw && info->inputs_read & BIT(IR_SLOT_PRIMITIVE_ID);
    foreach_bit (i, smooths_points(context) ? context->bound_targets | 1 : 0)
        key->lowering.smooth_points |= (context->targets[i].kind != TARGET_INTEGER) << i;
    if (unlikely(read_targets(context)))
        add_target_reads(context, stage, key);
}

static void
make_key(struct ivy_context *context, enum ivy_stage which, struct variant_key *key)
{
    const struct ivy_pipeline *pipeline = context->pipeline;
    const struct pipeline_stage *stage = &pipeline->stages[which];

    *key = stage->likely;
    key->gen7.robust = context->robust && pipeline->storing_stages & BIT(which);
    add_textures(&context->stages[which], stage, key);
    if (stage->needs_previous_outputs)
        key->gen7.previous_outputs = stage_kernel(context, stage_before(pipeline->present_stages, which))->outputs;
    if (which == IVY_STAGE_VERTEX)
        add_attributes(context, &stage->program->ir->info, key);
    if (which == IVY_STAGE_TESS_CONTROL)
        key->gen7.patch_vertices = context->patch_size;
    if (which == pipeline->last_vertex_stage)
        add_vertex_outputs(context, &stage->program->ir->info, &key->lowering);
    else if (which == IVY_STAGE_FRAGMENT)
        add_fragment_outputs(context, stage->program, key);
}

static NOINLINE void
report_recompile(struct ivy_context *context, enum ivy_stage which, const struct variant_key *key)
{
#define CAUSE(member, text)                                            \
    {                                                                  \
        offsetof(struct variant_key, member), sizeof key->member, text \
    }
    static const struct {
        uint8_t offset, size;
        const char *text;
    } causes[] = {
        CAUSE(lowering.fixups, "a texture's swizzle or clamping"),
        CAUSE(lowering.skipped_layers, "a view of a multisampled array"),
        CAUSE(lowering.clip_planes, "user clip planes"),
        CAUSE(lowering.advanced_blend, "an advanced blend equation"),
        CAUSE(lowering.reads_layered, "reading a layered target"),
        CAUSE(lowering.opaque_targets, "reading a target that has no alpha"),
        CAUSE(lowering.smooth_points, "smooth points"),
        CAUSE(lowering.offset_primitive_id, "primitive ids across a restart"),
        CAUSE(lowering.clamp_colors, "colour clamping"),
        CAUSE(lowering.gathered_rg32, "a gather from a two-channel texture of 64 bits"),
        CAUSE(lowering.seamless_integers, "a seamless gather from a cube of integers"),
        CAUSE(lowering.alpha_covers, "alpha to coverage beside its own sample mask"),
        CAUSE(lowering.shading_rate, "sample shading"),
        CAUSE(lowering.narrow_signed_targets, "a multisampled target of signed integers"),
        CAUSE(gen7.color_targets, "the number of colour targets"),
        CAUSE(gen7.dual_source, "dual-source blending"),
        CAUSE(gen7.alpha_to_all, "a test of alpha with several targets"),
        CAUSE(gen7.previous_outputs, "the outputs of the stage before"),
        CAUSE(gen7.patch_vertices, "the size of its patches"),
        CAUSE(gen7.pulls_blocks, "a uniform block that the GPU writes"),
        CAUSE(gen7.robust, "robust access"),
        CAUSE(gen7, "multisampling"),
    };
    const char *likely = (const char *)&context->pipeline->stages[which].likely;
    unsigned i = 0;

    while (i < ARRAY_SIZE(causes) - 1 &&
           !memcmp((const char *)key + causes[i].offset, likely + causes[i].offset, causes[i].size))
        i++;
    report_slow(context, "compiled a %s shader again for %s", stage_names[which], causes[i].text);
}

bool
select_variant(struct ivy_context *context, enum ivy_stage which)
{
    struct variant_key key;
    bool compiled = false;
    const char *error;

    make_key(context, which, &key);

    const struct variant *variant = get_variant(context->pipeline, which, &key, &compiled, &error);
    if (unlikely(variant && variant->shader.kernel->constants.sources >> GEN7_BLOCK0) &&
        !watch_blocks(context, which, variant->shader.kernel)) {
        key.gen7.pulls_blocks = true;
        variant = get_variant(context->pipeline, which, &key, &compiled, &error);
    }
    if (unlikely(!variant)) {
        if (error)
            report_error(context, error);
        return out_of_memory(context);
    }
    if (unlikely(compiled))
        report_recompile(context, which, &key);
    if (variant != context->stages[which].variant) {
        context->stages[which].variant = variant;
        context->stages[which].uniform_slots = variant->uniform_slots;
        context->stages_needing_memory |= needs_memory(variant->shader.kernel) << which;
        context->dirty |= (DIRTY_KERNEL | DIRTY_CONSTANTS | DIRTY_BINDINGS | DIRTY_SAMPLERS) << which;
        context->dirty |= IN_ALL_STAGES(DIRTY_KEY); /* later stages read its outputs */
    }
    return true;
}

bool
select_variants(struct ivy_context *context)
{
    if (!(context->present_stages & VS) || (context->present_stages & (TCS | TES)) == TCS)
        return false;
    for (unsigned place = 0; place < DRAW_STAGES; place++) {
        enum ivy_stage which = stage_order[place];

        if (dirty_stages(context->dirty, DIRTY_KEY) & context->present_stages & BIT(which) &&
            !select_variant(context, which))
            return false;
    }
    return true;
}
