/* The vertex stage, and the URB entries in which it and the later stages leave their vertices [IVB 4.2 §2.4]. */
#include "compiler/gen7/select.h"

enum { ALL_CHANNELS = 0xff00 }; /* in the sixth dword of a header */

struct gen7_vue_map
gen7_map_vue(uint64_t outputs)
{
    static const uint8_t colors[] = { IR_SLOT_COLOR0, IR_SLOT_BACK_COLOR0, IR_SLOT_COLOR1, IR_SLOT_BACK_COLOR1 };
    struct gen7_vue_map map = { .length = 2 };

    memset(map.position, GEN7_NONE, sizeof map.position);
    map.position[IR_SLOT_POSITION] = 1;
    if (outputs & (BIT(IR_SLOT_CLIP_DISTANCE0) | BIT(IR_SLOT_CLIP_DISTANCE1))) {
        map.position[IR_SLOT_CLIP_DISTANCE0] = map.length++;
        map.position[IR_SLOT_CLIP_DISTANCE1] = map.length++;
    }
    if (outputs & BIT(IR_SLOT_CLIP_VERTEX))
        map.position[IR_SLOT_CLIP_VERTEX] = map.length++;
    for (unsigned i = 0; i < ARRAY_SIZE(colors); i++) {
        if (outputs & BIT(colors[i]))
            map.position[colors[i]] = map.length++;
    }
    foreach_bit (slot, outputs & ~BIT64(IR_SLOT_EDGE_FLAG)) {
        if (map.position[slot] == GEN7_NONE)
            map.position[slot] = gen7_header_channel(slot) ? 0 : map.length++;
    }
    return map;
}

/* A header is g0 with every channel enabled. Where constants are pushed anyway, that is one instruction. */
void
select_urb_header(struct selector *s, struct mir_operand header, bool may_push)
{
    struct mir_operand thread = mir_payload(MIR_AREA_THREAD, 0);

    if (may_push && s->constants.pushed.count) {
        constant_term terms[8];
        for (unsigned i = 0; i < 8; i++)
            terms[i] = constant_make(CONSTANT_LITERAL, i == 5 ? ALL_CHANNELS : 0);
        struct mir_operand enables = mir_payload(MIR_AREA_PUSH, constants_push_run(&s->constants, terms, 8, 8) / 8);
        select_emit_unmasked(s, ISA_OR, 8, header, thread, enables);
        return;
    }
    select_emit_unmasked(s, ISA_MOV, 8, header, thread, MIR_NONE);
    select_emit_unmasked(s, ISA_OR, 1, mir_dword(header, 5), mir_dword(thread, 5), mir_immediate(ISA_UD, ALL_CHANNELS));
}

void
select_send_to_urb(struct selector *s, struct mir_operand payload, uint32_t descriptor, bool ends_thread)
{
    descriptor |= isa_desc(ISA_DESC_URB_OPCODE, ISA_URB_WRITE_HWORD) | isa_desc(ISA_DESC_URB_INTERLEAVE, 1);

    struct mir_instr *send = select_emit_send(s, ISA_SFID_URB, MIR_NONE, payload, descriptor, 0);
    send->writes = IR_SPACE_OUTPUTS;
    send->eot = ends_thread;
}

static void
write_vue_header(struct selector *s, struct mir_operand dst)
{
    unsigned zeros = 0xf;

    foreach_bit (slot, BIT(IR_SLOT_POINT_SIZE) | BIT(IR_SLOT_LAYER) | BIT(IR_SLOT_VIEWPORT)) {
        if (!(s->output_masks[slot] & 1))
            continue;
        unsigned mask = BIT(gen7_header_channel(slot));
        select_move(s, dst, mask, select_source(s, ir_lane(s->outputs[slot], 0), mask, ISA_UD, ACCEPTS_ANYTHING));
        zeros &= ~mask;
    }
    select_move(s, dst, zeros, mir_immediate(ISA_UD, 0));
}

/* The payload for the VUE positions from `first` on, with its header still to write. */
struct mir_operand
select_gather_outputs(struct selector *s, unsigned first)
{
    const struct gen7_vue_map *vue = &s->kernel->vue;
    unsigned count = MIN(ALIGN_UP(vue->length - first, 2), SELECT_SLOTS_PER_MESSAGE);
    struct mir_operand payload = mir_new_group(s->program, 1, count);

    foreach_bit (slot, s->kernel->outputs) {
        unsigned position = vue->position[slot], mask = s->output_masks[slot];
        if (mask && position >= MAX(first, 1) && position < first + count)
            select_move(s, mir_part(payload, 1 + position - first), mask,
                        select_source(s, s->outputs[slot], mask, ISA_UD, ACCEPTS_ANYTHING));
    }
    if (!first)
        write_vue_header(s, mir_part(payload, 1));
    return payload;
}

void
select_map_outputs(struct selector *s)
{
    s->kernel->outputs = s->ir->info.outputs_written | s->ir->info.indexed_outputs;
    s->kernel->vue = gen7_map_vue(s->kernel->outputs);
}

static void
begin_vertex(struct selector *s)
{
    struct gen7_kernel *kernel = s->kernel;

    select_map_outputs(s);
    kernel->vertex.attributes = s->ir->info.inputs_read;
    kernel->vertex.first_vertex = s->ir->info.system_values & (BIT(IR_SYS_VERTEX_ID) | BIT64(IR_SYS_FIRST_VERTEX));
    kernel->vertex.ids = kernel->vertex.first_vertex || s->ir->info.system_values & BIT(IR_SYS_INSTANCE_ID);
    kernel->vertex.draw = s->ir->info.system_values & BIT64(IR_SYS_DRAW);

    unsigned elements = count_bits(kernel->vertex.attributes) + kernel->vertex.ids + kernel->vertex.draw;
    kernel->urb_read_length = MAX(DIV_ROUND_UP(elements, 2), 1); /* W25 */
    kernel->urb_entry_size = DIV_ROUND_UP(MAX(elements, kernel->vue.length), 4);
    s->program->area_sizes[MIR_AREA_THREAD] = 1;
    s->program->area_sizes[MIR_AREA_INPUTS] = 2 * kernel->urb_read_length;
}

static void
vertex_instruction(struct selector *s, const struct ir_instr *instr)
{
    struct mir_operand *place = &s->values[s->index].places[0];
    uint32_t attributes = s->kernel->vertex.attributes;

    if (instr->op == IR_INPUT) {
        *place = mir_payload(MIR_AREA_INPUTS, count_bits(attributes & BIT_MASK(instr->io.slot)));
        return;
    }
    struct mir_operand ids = mir_typed(mir_payload(MIR_AREA_INPUTS, count_bits(attributes)), ISA_D);
    switch (instr->io.slot) {
    case IR_SYS_INSTANCE_ID: *place = mir_swizzled(ids, ISA_SWIZZLE(3, 3, 3, 3)); break;
    case IR_SYS_FIRST_VERTEX: *place = ids; break;
    case IR_SYS_DRAW: *place = mir_part(ids, s->kernel->vertex.ids); break;
    default: /* the chip counts vertices from 0 */
        *place = mir_swizzled(select_new_unit(s, ISA_D), 0);
        select_emit(s, ISA_ADD, *place, 1, mir_swizzled(ids, ISA_SWIZZLE(2, 2, 2, 2)), mir_swizzled(ids, 0));
    }
}

void
select_write_vertex(struct selector *s)
{
    for (unsigned first = 0; first < s->kernel->vue.length; first += SELECT_SLOTS_PER_MESSAGE) {
        struct mir_operand payload = select_gather_outputs(s, first);
        bool last = first + SELECT_SLOTS_PER_MESSAGE >= s->kernel->vue.length;

        select_urb_header(s, mir_part(payload, 0), last);
        select_send_to_urb(s, payload, isa_desc(ISA_DESC_URB_OFFSET, first / 2) | isa_desc(ISA_DESC_URB_COMPLETE, last),
                           last);
    }
}

struct select_condition
select_compare_below(struct selector *s, struct mir_operand value, uint32_t limit)
{
    struct select_condition below = select_fresh_flag(s);
    struct mir_instr *cmp = select_emit(s, ISA_CMP, MIR_NONE, 0xf, value, mir_immediate(ISA_UD, limit));

    cmp->condition = ISA_COND_L;
    cmp->flag = below.flag;
    return below;
}

const struct select_stage select_vertex_stage = { begin_vertex, vertex_instruction, select_write_vertex };
