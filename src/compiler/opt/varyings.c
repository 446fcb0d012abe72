/* What passes between two stages: outputs that nobody reads go, inputs that the consumer can work out
 * for itself are replaced, and the generic slots that remain are packed. */
#include "compiler/ir/lower.h"
#include "compiler/opt/internal.h"

enum { LARGEST_FORWARDED_EXPRESSION = 32, NOWHERE = 0 };

#define SLOTS_FOR_RASTERIZER ((BIT_MASK(IR_SLOT_COLOR0) & ~BIT(IR_SLOT_PRIMITIVE_ID)) | BIT(IR_SLOT_VIEWPORT))

static unsigned
components_needed(const struct ir_shader *consumer, unsigned slot, uint64_t captured)
{
    if (captured & BIT64(slot) || (!consumer && slot < IR_SLOT_GENERIC0))
        return 0xf;
    if (!consumer)
        return 0;
    if (consumer->stage != IVY_STAGE_FRAGMENT)
        return consumer->info.input_masks[slot];
    if (SLOTS_FOR_RASTERIZER & BIT64(slot))
        return 0xf;
    if (slot == IR_SLOT_BACK_COLOR0 || slot == IR_SLOT_BACK_COLOR1)
        slot -= IR_SLOT_BACK_COLOR0 - IR_SLOT_COLOR0;
    return consumer->info.input_masks[slot];
}

bool
opt_trim_outputs(struct ir_shader *producer, const struct ir_shader *consumer, uint64_t captured)
{
    bool trimmed = false;

    if (producer->stage == IVY_STAGE_TESS_CONTROL)
        return consumer && opt_trim_patch_outputs(producer, consumer);
    for (struct ir_instr *instr = producer->instrs; instr < producer->instrs + producer->count; instr++) {
        if (instr->op != IR_OUTPUT)
            continue;

        unsigned unneeded = instr->io.mask & ~components_needed(consumer, instr->io.slot, captured);

        instr->io.mask &= ~unneeded;
        trimmed |= unneeded != 0;
    }
    return trimmed;
}

static uint64_t
repeatable_patch_reads(const struct ir_shader *shader, enum ir_op op)
{
    uint64_t slots = 0;

    for (const struct ir_instr *instr = shader->instrs; instr < shader->instrs + shader->count; instr++)
        slots |= instr->op == op && instr->flags & IR_REPEATABLE ? ir_patch_slots(instr) : 0;
    return slots;
}

/* What the consumer takes over bit for bit, and needs repeatable, is so in the producer. Gives whether that is news. */
bool
opt_mark_repeatable_outputs(struct ir_shader *producer, const struct ir_shader *consumer)
{
    uint64_t before = producer->info.repeatable_outputs;

    if (producer->stage == IVY_STAGE_TESS_CONTROL)
        producer->info.repeatable_outputs |= repeatable_patch_reads(producer, IR_LOAD_OUTPUT);
    if (consumer && BIT(consumer->stage) & (TCS | TES))
        producer->info.repeatable_outputs |= repeatable_patch_reads(consumer, IR_PATCH_INPUT);
    for (uint32_t i = 1; consumer && i < consumer->count; i++) {
        const struct ir_instr *instr = &consumer->instrs[i];

        if (instr->op == IR_INPUT && instr->flags & IR_REPEATABLE &&
            (consumer->stage != IVY_STAGE_FRAGMENT || instr->io.interpolation == IR_FLAT))
            producer->info.repeatable_outputs |= BIT64(instr->io.slot);
    }
    return producer->info.repeatable_outputs != before;
}

struct forwarding {
    struct ir_handler handler;
    const struct ir_shader *producer;
    ir_value values[IR_SLOT_COUNT - IR_SLOT_GENERIC0][4]; /* in the producer; IR_NONE if vertices differ in it */
};

static ir_value
scalar_behind(const struct ir_shader *shader, ir_value value, unsigned lane)
{
    value = ir_lane(value, lane);
    while (ir_def(shader, value)->op == IR_VEC)
        value = ir_def(shader, value)->src[value & 3];
    return value;
}

/* Builds a scalar that the producer computes from uniforms, or gives IR_NONE if that takes too much. */
static ir_value
copy_expression(struct ir_builder *b, const struct ir_shader *producer, ir_value value, unsigned *budget)
{
    const struct ir_instr *instr = ir_def(producer, value);
    ir_value in[3] = { IR_NONE };

    if (instr->op == IR_CONST || instr->op == IR_UNDEF)
        return ir_uint(b, instr->bits[value & 3]);
    if (instr->op == IR_UNIFORM)
        return ir_lane(ir_uniform(b, instr->uniform.slot, IR_NONE, 1), value & 3);
    if (!*budget || ir_op_has(instr->op, IR_REDUCES) || instr->op == IR_BLOCK) /* each stage numbers its own blocks */
        return IR_NONE;
    --*budget;
    for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
        in[s] = copy_expression(b, producer, scalar_behind(producer, instr->src[s], value & 3), budget);
        if (!in[s])
            return IR_NONE;
    }
    return ir_alu3(b, instr->op, in[0], in[1], in[2]);
}

static ir_value
load_place(struct ir_edit *edit, const struct ir_instr *input, unsigned place)
{
    struct ir_instr load = *input;

    load.io.slot = place / 4;
    return ir_lane(ir_copy_load(edit->b, &load), place % 4);
}

/* Components that the consumer reads from one place stay a vector, since the copy's map puts them together. */
static ir_value
forward_component(struct ir_edit *edit, const struct forwarding *f, const struct ir_instr *input, unsigned lane)
{
    const struct ir_info *info = &edit->old->info;
    unsigned slot = input->io.slot, budget = LARGEST_FORWARDED_EXPRESSION, place = 4 * slot + lane;
    ir_value value = f->values[slot - IR_SLOT_GENERIC0][lane], copy;

    if (!(f->producer->info.output_masks[slot] & BIT(lane)))
        return ir_uint(edit->b, 0);
    if (value && opt_from_uniforms(f->producer, value) &&
        (copy = copy_expression(edit->b, f->producer, value, &budget)))
        return input->io.interpolation < IR_PLANE_SLOPE1 ? copy : ir_uint(edit->b, 0);
    for (unsigned other = 4 * IR_SLOT_GENERIC0; value && edit->scalarize && other < place; other++) {
        if (f->values[other / 4 - IR_SLOT_GENERIC0][other % 4] == value &&
            info->input_masks[other / 4] & BIT(other % 4) &&
            !((info->flat_inputs >> other / 4 ^ info->flat_inputs >> slot) & 1))
            return load_place(edit, input, other);
    }
    return load_place(edit, input, place);
}

static void
define_lane(struct ir_edit *edit, uint32_t index, unsigned lane, ir_value value)
{
    ir_edit_define(edit, index, BIT(lane), value);
}

static void
copy_forwarded_input(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct ir_instr *input = &edit->old->instrs[index];

    foreach_bit (lane, input->read_mask)
        define_lane(edit, index, lane,
                    forward_component(edit, CONTAINER_OF(self, struct forwarding, handler), input, lane));
}

static void
handle_generic_inputs(struct ir_edit *edit, const struct ir_handler *handler)
{
    for (uint32_t i = 1; i < edit->old->count; i++) {
        if (edit->old->instrs[i].op == IR_INPUT && edit->old->instrs[i].io.slot >= IR_SLOT_GENERIC0)
            edit->plans[i].handler = handler;
    }
}

void
opt_plan_forwarding(struct ir_edit *consumer, const struct ir_shader *producer)
{
    struct forwarding *f = ir_temporary_array(consumer->b, struct forwarding, 1);
    uint8_t seen[IR_SLOT_COUNT] = { 0 };

    f->handler.copy = copy_forwarded_input;
    f->producer = producer;
    for (const struct ir_instr *instr = producer->instrs; instr < producer->instrs + producer->count; instr++) {
        if (instr->op != IR_OUTPUT || instr->io.slot < IR_SLOT_GENERIC0)
            continue;
        foreach_bit (lane, instr->io.mask) {
            ir_value value = scalar_behind(producer, instr->src[0], lane);
            ir_value *held = &f->values[instr->io.slot - IR_SLOT_GENERIC0][lane];

            *held = seen[instr->io.slot] & BIT(lane) && *held != value ? IR_NONE : value;
        }
        seen[instr->io.slot] |= instr->io.mask;
    }
    handle_generic_inputs(consumer, &f->handler);
}

/* Gives the slots that have anything to pass. */
static uint64_t
find_interface(struct ir_builder *b, struct opt_interface *packing, const struct ir_shader *producer,
               const struct ir_shader *consumer, uint64_t captured)
{
    uint64_t generics = 0;

    memset(packing, NOWHERE, sizeof *packing);
    packing->consumer = consumer;
    for (unsigned slot = IR_SLOT_GENERIC0; slot < IR_SLOT_COUNT; slot++)
        packing->masks[slot] = producer->info.output_masks[slot] | consumer->info.input_masks[slot];
    if (consumer->stage == IVY_STAGE_FRAGMENT && producer->stage != IVY_STAGE_GEOMETRY && !captured)
        opt_find_interpolants(b, packing, consumer);
    packing->moves = packing->interpolant_count;
    for (unsigned slot = IR_SLOT_GENERIC0; slot < IR_SLOT_COUNT; slot++)
        generics |= (uint64_t)(packing->masks[slot] != 0) << slot;
    return generics;
}

/* First fit, widest first. What shared a slot stays together, and flat never mixes with interpolated. */
void
opt_choose_packing(struct ir_builder *b, struct opt_interface *packing, const struct ir_shader *producer,
                   const struct ir_shader *consumer, uint64_t captured)
{
    uint64_t generics = find_interface(b, packing, producer, consumer, captured), flat = 0;
    uint8_t filled[IR_SLOT_COUNT] = { 0 };

    foreach_bit (slot, generics & captured) {
        for (unsigned lane = 0; lane < 4; lane++)
            packing->places[slot][lane] = 4 * slot + lane;
    }
    for (unsigned width = 4; width; width--) {
        foreach_bit (slot, generics & ~captured) {
            unsigned mask = packing->masks[slot], to = IR_SLOT_GENERIC0;
            uint64_t is_flat = consumer->info.flat_inputs >> slot & 1;

            if (count_bits(mask) != width)
                continue;
            while (captured & BIT64(to) || filled[to] + width > 4 || (filled[to] && (flat >> to & 1) != is_flat))
                to++;
            flat |= is_flat << to;
            foreach_bit (lane, mask) {
                packing->places[slot][lane] = 4 * to + filled[to]++;
                packing->moves |= packing->places[slot][lane] != 4 * slot + lane;
            }
        }
    }
}

struct repacking {
    struct ir_handler handler;
    const struct opt_interface *packing;
    ir_value written[IR_SLOT_COUNT][4], lanes[IR_SLOT_COUNT][4]; /* before and after packing */
    uint64_t slots;
};

static void
copy_packed_input(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct opt_interface *packing = CONTAINER_OF(self, struct repacking, handler)->packing;
    const struct ir_instr *input = &edit->old->instrs[index];

    foreach_bit (lane, input->read_mask)
        define_lane(edit, index, lane, load_place(edit, input, packing->places[input->io.slot][lane]));
}

/* The plan's operand numbers it. */
static void
copy_interpolant(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct opt_interface *packing = CONTAINER_OF(self, struct repacking, handler)->packing;
    const struct opt_interpolant *value = &packing->interpolants[edit->plans[index].operand];
    unsigned place = packing->places[value->place / 4][value->place % 4];

    ir_edit_define_lane(edit, index, 0, ir_lane(ir_input(edit->b, place / 4, value->interpolation), place % 4));
}

static struct repacking *
new_repacking(struct ir_edit *edit, const struct opt_interface *packing, struct ir_handler handler)
{
    struct repacking *r = ir_temporary_array(edit->b, struct repacking, 1);

    r->handler = handler;
    r->packing = packing;
    return r;
}

void
opt_plan_packed_inputs(struct ir_edit *edit, const struct opt_interface *packing)
{
    handle_generic_inputs(edit, &new_repacking(edit, packing, (struct ir_handler){ copy_packed_input })->handler);
    if (!packing->interpolant_count)
        return;

    const struct ir_handler *handler = &new_repacking(edit, packing, (struct ir_handler){ copy_interpolant })->handler;

    for (unsigned i = 0; i < packing->interpolant_count; i++) {
        edit->plans[packing->interpolants[i].index].handler = handler;
        edit->plans[packing->interpolants[i].index].operand = i;
    }
}

static void
write_packed_slot(struct ir_builder *b, unsigned slot, ir_value *lanes)
{
    struct ir_instr output = { .op = IR_OUTPUT, .io.slot = slot };

    for (unsigned lane = 0; lane < 4; lane++) {
        output.io.mask |= (lanes[lane] != IR_NONE) << lane;
        lanes[lane] = lanes[lane] ? lanes[lane] : ir_undef(b, 1);
    }
    output.src[0] = ir_gather(b, lanes, 4);
    ir_emit(b, &output);
    memset(lanes, 0, 4 * sizeof *lanes);
}

static void
hold_output(struct repacking *r, unsigned slot, unsigned lane, ir_value value)
{
    unsigned place = r->packing->places[slot][lane];

    r->written[slot][lane] = value;
    if (place != NOWHERE) {
        r->lanes[place / 4][place % 4] = value;
        r->slots |= BIT64(place / 4);
    }
}

/* Outputs are held back until the last of their run, which the plan's operand marks. */
static void
copy_packed_output(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    struct repacking *r = CONTAINER_OF(self, struct repacking, handler);
    const struct ir_instr *output = &edit->old->instrs[index];

    foreach_bit (lane, output->io.mask)
        hold_output(r, output->io.slot, lane, ir_edit_value(edit, ir_lane(output->src[0], lane)));
    if (!edit->plans[index].operand)
        return;
    edit->b->strictness = 0;
    for (unsigned i = 0; i < r->packing->interpolant_count; i++) {
        const struct opt_interpolant *value = &r->packing->interpolants[i];

        hold_output(r, value->place / 4, value->place % 4,
                    opt_compute_interpolant(edit->b, r->packing->consumer, ir_whole(value->index, 1), r->written));
    }
    foreach_bit (slot, r->slots)
        write_packed_slot(edit->b, slot, r->lanes[slot]);
    r->slots = 0;
}

void
opt_plan_packed_outputs(struct ir_edit *edit, const struct opt_interface *packing)
{
    struct repacking *r = new_repacking(edit, packing, (struct ir_handler){ copy_packed_output });
    struct ir_info *info = &edit->b->shader.info;
    bool last = true;

    info->repeatable_outputs &= BIT_MASK(IR_SLOT_GENERIC0);
    foreach_bit (slot, edit->old->info.repeatable_outputs ^ info->repeatable_outputs) {
        foreach_bit (lane, edit->old->info.output_masks[slot])
            info->repeatable_outputs |= BIT64(packing->places[slot][lane] / 4);
    }
    /* What was invariant is marked exact by now, and must not make its new neighbours so. */
    info->invariant_outputs &= BIT_MASK(IR_SLOT_GENERIC0);
    for (uint32_t i = edit->old->count - 1; i; i--) {
        const struct ir_instr *instr = &edit->old->instrs[i];

        last |= instr->op == IR_EMIT;
        if (instr->op == IR_OUTPUT && instr->io.slot >= IR_SLOT_GENERIC0) {
            edit->plans[i].handler = &r->handler;
            edit->plans[i].operand = last;
            last = false;
        }
    }
}
