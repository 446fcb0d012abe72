/* What only fragment shaders have: attributes, and render-target writes. */
#include "compiler/gen7/select.h"

enum {
    ROUTED_ATTRIBUTES = 16, /* 3DSTATE_SBE can take only these from anywhere in the VUE */
    HEADER_HAS_ALPHA = 1 << 11,
};

bool
gen7_needs_previous_outputs(const struct ir_shader *shader)
{
    return BIT(shader->stage) & (TCS | GS) ||
           (shader->stage == IVY_STAGE_FRAGMENT && count_bits(shader->info.inputs_read) > ROUTED_ATTRIBUTES);
}

static void
assign_attribute(struct selector *s, unsigned slot, unsigned attribute)
{
    struct gen7_kernel *kernel = s->kernel;

    s->fragment.attributes[slot] = attribute;
    kernel->fragment.slots[attribute] = slot;
    kernel->fragment.attribute_count = MAX(kernel->fragment.attribute_count, attribute + 1);
    kernel->fragment.flat |= (uint32_t)(s->ir->info.flat_inputs >> slot & 1) << attribute;
    kernel->fragment.shade_model |= (uint32_t)(s->ir->info.shade_model_inputs >> slot & 1) << attribute;
}

/* With many inputs, each stays where the VUE has it. Gives those that found no such place. */
static uint64_t
assign_in_place(struct selector *s, uint64_t inputs)
{
    struct gen7_vue_map vue = gen7_map_vue(s->key->previous_outputs);
    unsigned first = vue.length;

    foreach_bit (slot, inputs)
        first = MIN(first, vue.position[slot]);
    s->kernel->fragment.read_offset = first / 2;
    foreach_bit (slot, inputs) {
        unsigned attribute = vue.position[slot] - first / 2 * 2;
        if (vue.position[slot] != GEN7_NONE && attribute < GEN7_MAX_ATTRIBUTES) { /* layer and viewport share one */
            assign_attribute(s, slot, attribute);
            inputs &= ~BIT64(slot);
        }
    }
    return inputs;
}

static void
assign_attributes(struct selector *s)
{
    uint64_t inputs = s->ir->info.inputs_read;
    unsigned next = 0;

    memset(s->kernel->fragment.slots, GEN7_NONE, GEN7_MAX_ATTRIBUTES);
    if (gen7_needs_previous_outputs(s->ir))
        inputs = assign_in_place(s, inputs);
    foreach_bit (slot, inputs) {
        while (next < GEN7_MAX_ATTRIBUTES && s->kernel->fragment.slots[next] != GEN7_NONE)
            next++;
        if (next < GEN7_MAX_ATTRIBUTES)
            assign_attribute(s, slot, next);
    }
    s->program->area_sizes[MIR_AREA_INPUTS] = 2 * s->kernel->fragment.attribute_count;
}

static void
begin(struct selector *s)
{
    s->program->area_sizes[MIR_AREA_THREAD] = 2;
    assign_attributes(s);
    select_begin_pixel_masks(s);
    select_begin_pixel_inputs(s);
}

static void
instruction(struct selector *s, const struct ir_instr *instr)
{
    if (instr->op == IR_INPUT)
        select_interpolation(s, instr);
    else if (instr->op == IR_SYSTEM)
        select_pixel_value(s, instr);
    else if (instr->op == IR_DISCARD)
        select_discard(s, instr);
    else
        select_derivative(s, instr);
}

static ir_value
output_component(const struct selector *s, unsigned output, unsigned component)
{
    if (!(s->output_masks[output] & BIT(component)))
        return IR_NONE;
    ir_value origin = constants_origin(s->ir, s->outputs[output], component);
    return ir_def(s->ir, origin)->op == IR_UNDEF ? IR_NONE : origin;
}

static void
write_header(struct selector *s, struct mir_operand payload, unsigned target, bool has_alpha)
{
    struct mir_operand thread = mir_payload(MIR_AREA_THREAD, 0), first = mir_part(payload, 0);

    payload.count = thread.count = 2;
    select_emit_unmasked(s, ISA_MOV, 16, payload, thread, MIR_NONE);
    if (has_alpha)
        select_emit_unmasked(s, ISA_OR, 1, mir_dword(first, 0), mir_dword(mir_part(thread, 0), 0),
                             mir_immediate(ISA_UD, HEADER_HAS_ALPHA));
    if (target)
        select_emit_unmasked(s, ISA_MOV, 1, mir_dword(first, 2), mir_immediate(ISA_UD, target), MIR_NONE);
    if (s->fragment.first_discard)
        select_copy_effect_mask(s, select_pixel_mask_of(mir_part(payload, 1)));
}

static struct mir_instr *
send_to_target(struct selector *s, struct mir_operand payload, unsigned target, enum isa_rt_kind narrow,
               enum isa_rt_kind wide, bool last)
{
    struct mir_instr *send =
        select_emit_send(s, ISA_SFID_RENDER_CACHE, MIR_NONE, payload, isa_desc_rt_write(target, narrow, last),
                         isa_desc_rt_write(target, wide, last));
    send->op = ISA_SENDC;
    send->writes = IR_SPACE_OUTPUTS;
    send->eot = last;
    return send;
}

/* The message takes a word for each lane, in one register at either width. */
static void
write_sample_mask(struct selector *s, struct mir_operand unit)
{
    ir_value value = output_component(s, IR_OUT_SAMPLE_MASK, 0);
    struct mir_operand mask = value ? select_source(s, value, 1, ISA_UD, 0) : select_literal_register(s, ISA_UD, ~0u);

    select_emit(s, ISA_MOV, mir_view(unit, MIR_PACKED_WORDS, ISA_UW, 0), 1,
                mir_view(mask, mask.region == MIR_SCALAR ? MIR_SCALAR : MIR_WORDS, ISA_UW, mask.byte), MIR_NONE);
}

static void
write_target(struct selector *s, unsigned target, bool last)
{
    unsigned color = IR_OUT_COLOR0 + (s->ir->info.broadcast_color ? 0 : target), count = 0;
    bool dual = s->kernel->fragment.dual_source, has_alpha = target && s->key->alpha_to_all;
    bool has_mask = s->kernel->fragment.writes_sample_mask;
    ir_value planes[11];

    if (has_alpha)
        planes[count++] = output_component(s, IR_OUT_COLOR0, 3);
    if (has_mask)
        planes[count++] = IR_NONE;
    for (unsigned i = 0; i < (dual ? 8 : 4); i++)
        planes[count++] = output_component(s, i < 4 ? color : IR_OUT_SECOND_COLOR, i % 4);
    if (s->kernel->fragment.writes_depth)
        planes[count++] = output_component(s, IR_OUT_DEPTH, 0);

    unsigned header = target || dual || s->fragment.first_discard ? 2 : 0;
    unsigned narrow_mask = has_mask && !has_alpha; /* narrow units come first, and halves cannot share one */
    struct mir_operand payload = mir_new_group(s->program, header + narrow_mask, count - narrow_mask);

    s->program->simd8_only |= has_mask && (has_alpha || dual);
    if (has_mask)
        write_sample_mask(s, mir_part(payload, header + has_alpha));
    for (unsigned i = 0; i < count; i++) {
        if (planes[i])
            select_move(s, mir_part(payload, header + i), 1, select_source(s, planes[i], 1, ISA_UD, ACCEPTS_ANYTHING));
    }
    if (header)
        write_header(s, payload, target, has_alpha);
    send_to_target(s, payload, target, dual ? ISA_RT_DUAL_LOW : ISA_RT_SIMD8, dual ? ISA_RT_DUAL_LOW : ISA_RT_SIMD16,
                   last)
        ->header = header;
    if (dual)
        select_send_in_halves(s);
}

static void
write_replicated(struct selector *s)
{
    struct mir_operand payload = mir_new_group(s->program, 1, 0);

    for (unsigned component = 0; component < 4; component++) {
        ir_value value = output_component(s, IR_OUT_COLOR0, component);
        struct mir_operand source =
            value ? select_source(s, value, 1, ISA_UD, ACCEPTS_IMMEDIATE) : mir_immediate(ISA_UD, 0);
        select_emit_unmasked(s, ISA_MOV, 1, mir_dword(payload, component), mir_dword(source, source.byte / 4),
                             MIR_NONE);
    }
    send_to_target(s, payload, 0, ISA_RT_REPLICATED, ISA_RT_REPLICATED, true)->header = false;
}

static void
end(struct selector *s)
{
    const struct ir_info *info = &s->ir->info;
    struct gen7_kernel *kernel = s->kernel;
    unsigned written = info->broadcast_color ? 0xff : info->outputs_written & 0xff;

    kernel->fragment.dual_source = s->key->dual_source && info->outputs_written & BIT(IR_OUT_SECOND_COLOR);
    kernel->fragment.targets = kernel->fragment.dual_source ? 1 : (written & BIT_MASK(s->key->color_targets)) | 1;
    kernel->fragment.writes_depth = info->outputs_written & BIT(IR_OUT_DEPTH);
    kernel->fragment.kills = s->fragment.first_discard;
    kernel->fragment.writes_memory = info->writes_memory;
    kernel->fragment.per_sample = info->per_sample;
    kernel->fragment.reads_sample_mask = s->program->area_sizes[MIR_AREA_COVERAGE];
    kernel->fragment.writes_sample_mask = info->outputs_written & BIT(IR_OUT_SAMPLE_MASK);
    kernel->fragment.early_tests = info->early_tests;
    kernel->fragment.source_depth = s->program->area_sizes[MIR_AREA_DEPTH];
    kernel->fragment.source_w = s->program->area_sizes[MIR_AREA_W];

    if (s->fragment.halts)
        select_emit_control(s, MIR_HALT_TARGET);
    if (s->key->replicate_color) {
        write_replicated(s);
        return;
    }
    foreach_bit (target, kernel->fragment.targets)
        write_target(s, target, target + 1 == last_bit(kernel->fragment.targets));
}

const struct select_stage select_fragment_stage = { begin, instruction, end };
