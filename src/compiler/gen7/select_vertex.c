/* What only vertex and geometry shaders have: inputs in registers, and outputs in URB entries [IVB 4.2 §2.4]. */
#include "compiler/gen7/select.h"

enum {
    SLOTS_PER_MESSAGE = 14,
    ALL_CHANNELS = 0xff00,        /* in the sixth dword of a header */
    MOST_DUAL_OBJECT_INPUTS = 48, /* registers */
    CUT_BITS_PER_UNIT = 128,
    GL_POINTS_PRIMITIVE = 0,
};

/* The channel of the VUE's header that holds a slot, or 0. */
static unsigned
header_channel(unsigned slot)
{
    return slot == IR_SLOT_POINT_SIZE ? 3 : slot == IR_SLOT_LAYER;
}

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
            map.position[slot] = header_channel(slot) ? 0 : map.length++;
    }
    return map;
}

/* A header is g0 with every channel enabled. Where constants are pushed anyway, that is one instruction. */
static void
write_urb_header(struct selector *s, struct mir_operand header, bool may_push)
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

static void
send_to_urb(struct selector *s, struct mir_operand payload, uint32_t descriptor, bool ends_thread)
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

    foreach_bit (slot, BIT(IR_SLOT_POINT_SIZE) | BIT(IR_SLOT_LAYER)) {
        if (!(s->output_masks[slot] & 1))
            continue;
        unsigned mask = BIT(header_channel(slot));
        select_move(s, dst, mask, select_source(s, ir_lane(s->outputs[slot], 0), mask, ISA_UD, ACCEPTS_ANYTHING));
        zeros &= ~mask;
    }
    select_move(s, dst, zeros, mir_immediate(ISA_UD, 0));
}

/* The payload for the VUE positions from `first` on, with its header still to write. */
static struct mir_operand
gather_outputs(struct selector *s, unsigned first)
{
    const struct gen7_vue_map *vue = &s->kernel->vue;
    unsigned count = MIN(ALIGN_UP(vue->length - first, 2), SLOTS_PER_MESSAGE);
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

static void
map_outputs(struct selector *s)
{
    s->kernel->outputs = s->ir->info.outputs_written;
    s->kernel->vue = gen7_map_vue(s->kernel->outputs);
}

static void
begin_vertex(struct selector *s)
{
    struct gen7_kernel *kernel = s->kernel;

    map_outputs(s);
    kernel->vertex.attributes = s->ir->info.inputs_read;
    kernel->vertex.ids = s->ir->info.system_values & (BIT(IR_SYS_VERTEX_ID) | BIT(IR_SYS_INSTANCE_ID));

    unsigned elements = count_bits(kernel->vertex.attributes) + kernel->vertex.ids;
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
    if (instr->io.slot == IR_SYS_INSTANCE_ID) {
        *place = mir_swizzled(ids, ISA_SWIZZLE(3, 3, 3, 3));
        return;
    }
    const constant_term first_vertex[4] = { constant_make(CONSTANT_SYSTEM, 4 * GEN7_SYS_FIRST_VERTEX) };
    struct mir_operand base = select_constant(s, first_vertex, 1, ISA_D, 0);
    *place = mir_swizzled(select_new_unit(s, ISA_D), 0);
    select_emit(s, ISA_ADD, *place, 1, mir_swizzled(ids, ISA_SWIZZLE(2, 2, 2, 2)), base);
}

static void
end_vertex(struct selector *s)
{
    for (unsigned first = 0; first < s->kernel->vue.length; first += SLOTS_PER_MESSAGE) {
        struct mir_operand payload = gather_outputs(s, first);
        bool last = first + SLOTS_PER_MESSAGE >= s->kernel->vue.length;

        write_urb_header(s, mir_part(payload, 0), last);
        send_to_urb(s, payload, isa_desc(ISA_DESC_URB_OFFSET, first / 2) | isa_desc(ISA_DESC_URB_COMPLETE, last), last);
    }
}

static struct mir_operand
new_zeroed_variable(struct selector *s, unsigned mask)
{
    struct mir_operand variable = select_new_unit(s, ISA_UD);

    array_last(&s->program->units).variable = true;
    select_move(s, variable, mask, mir_immediate(ISA_UD, 0));
    return mir_swizzled(variable, mir_trim_swizzle(ISA_SWIZZLE_XYZW, mask));
}

/* An entry is the cut bits, if any, and then the vertices. */
static void
begin_geometry(struct selector *s)
{
    const struct ir_info *info = &s->ir->info;
    struct gen7_kernel *kernel = s->kernel;
    unsigned slots_read = 1;

    map_outputs(s);
    s->geometry.inputs = gen7_map_vue(s->key->previous_outputs);
    foreach_bit (slot, info->inputs_read) {
        if (s->geometry.inputs.position[slot] != GEN7_NONE)
            slots_read = MAX(slots_read, s->geometry.inputs.position[slot] + 1u);
    }
    kernel->urb_read_length = DIV_ROUND_UP(slots_read, 2);

    unsigned pairs = kernel->urb_read_length * info->input_vertices;
    bool dual = 2 * pairs <= MOST_DUAL_OBJECT_INPUTS;
    kernel->geometry.dispatch = dual ? GEN7_GS_DUAL_OBJECT : GEN7_GS_SINGLE;
    kernel->geometry.primitive_id = info->system_values & BIT(IR_SYS_PRIMITIVE_ID);
    kernel->geometry.vertex_size = ALIGN_UP(kernel->vue.length, 2);
    kernel->geometry.control_header_size = info->ends_primitives && info->output_primitive != GL_POINTS_PRIMITIVE;

    unsigned slots = 2 * kernel->geometry.control_header_size + kernel->geometry.vertex_size * info->max_vertices;
    kernel->urb_entry_size = MAX(DIV_ROUND_UP(slots, 4), 1);
    s->program->area_sizes[MIR_AREA_THREAD] = 1 + kernel->geometry.primitive_id;
    s->program->area_sizes[MIR_AREA_INPUTS] = pairs << dual;

    if (!s->geometry.branches)
        return;
    s->geometry.vertex_count = new_zeroed_variable(s, 1);
    for (unsigned i = 0; i < 2 && kernel->geometry.control_header_size; i++)
        s->geometry.cut_bits[i] = new_zeroed_variable(s, 0xf);
}

/* With one object to a thread, a register holds two slots. */
static struct mir_operand
geometry_input(struct selector *s, const struct ir_instr *instr)
{
    unsigned position = s->geometry.inputs.position[instr->io.slot];
    if (position == GEN7_NONE)
        return select_copy(s, mir_immediate(ISA_UD, 0), 0xf);

    position += 2 * s->kernel->urb_read_length * instr->io.vertex;
    struct mir_operand input =
        s->kernel->geometry.dispatch == GEN7_GS_DUAL_OBJECT
            ? mir_payload(MIR_AREA_INPUTS, position)
            : mir_view(mir_payload(MIR_AREA_INPUTS, position / 2), MIR_HALF, ISA_UD, position % 2 * 16);
    return header_channel(instr->io.slot) ? mir_swizzled(input, header_channel(instr->io.slot) * 0x55) : input;
}

static struct select_condition
compare_below(struct selector *s, struct mir_operand value, uint32_t limit)
{
    struct select_condition below = select_fresh_flag(s);
    struct mir_instr *cmp = select_emit(s, ISA_CMP, MIR_NONE, 0xf, value, mir_immediate(ISA_UD, limit));

    cmp->condition = ISA_COND_L;
    cmp->flag = below.flag;
    return below;
}

static void
write_vertex(struct selector *s)
{
    const struct gen7_kernel *kernel = s->kernel;
    unsigned pairs = kernel->geometry.vertex_size / 2;

    for (unsigned first = 0; first < kernel->vue.length; first += SLOTS_PER_MESSAGE) {
        struct mir_operand payload = gather_outputs(s, first), header = mir_part(payload, 0);
        uint32_t offset = kernel->geometry.control_header_size + s->geometry.known_count * pairs + first / 2;

        write_urb_header(s, header, false);
        for (unsigned object = 0; object < 2 && s->geometry.branches; object++)
            select_emit_unmasked(s, ISA_MUL, 1, mir_dword(header, 3 + object),
                                 mir_dword(s->geometry.vertex_count, 4 * object), mir_immediate(ISA_UW, pairs));
        send_to_urb(s, payload,
                    isa_desc(ISA_DESC_URB_OFFSET, offset) | isa_desc(ISA_DESC_URB_PER_SLOT, s->geometry.branches),
                    false);
    }
}

static void
write_counted_vertex(struct selector *s)
{
    struct mir_operand count = s->geometry.vertex_count;
    struct select_condition has_room = compare_below(s, count, s->ir->info.max_vertices);
    uint32_t scope_end = s->scope_end;

    select_emit_control(s, ISA_IF);
    select_predicate(s, has_room);
    s->scope_end = s->index + 1;
    write_vertex(s);
    select_emit(s, ISA_ADD, count, 1, count, mir_immediate(ISA_UD, 1));
    select_emit_control(s, ISA_ELSE);
    select_emit_control(s, ISA_ENDIF);
    s->scope_end = scope_end;
}

/* Vertices past the declared maximum are dropped, since they would overrun the entry. */
static void
emit_vertex(struct selector *s)
{
    if (s->geometry.branches) {
        write_counted_vertex(s);
    } else if (s->geometry.known_count < s->ir->info.max_vertices && s->kernel->urb_entry_size <= MIR_MOST_URB_ENTRY) {
        write_vertex(s);
        s->geometry.known_count++;
    }
    memset(s->output_masks, 0, sizeof s->output_masks);
}

/* Each channel keeps 32 cut bits, and sets one if the latest vertex is among its own. */
static void
end_primitive(struct selector *s)
{
    uint32_t latest = s->geometry.known_count - 1;

    if (s->geometry.known_count)
        s->geometry.known_cuts[latest / 32] |= BIT(latest % 32);
    if (!s->geometry.branches || !s->kernel->geometry.control_header_size)
        return;
    for (unsigned i = 0; i * CUT_BITS_PER_UNIT < s->ir->info.max_vertices && i < 2; i++) {
        struct mir_operand position = select_new_unit(s, ISA_UD), bit = select_new_unit(s, ISA_UD);
        constant_term starts[4];

        for (unsigned channel = 0; channel < 4; channel++)
            starts[channel] = constant_make(CONSTANT_LITERAL, -(i * CUT_BITS_PER_UNIT + 32 * channel + 1));
        select_emit(s, ISA_ADD, mir_typed(position, ISA_D), 0xf, mir_typed(s->geometry.vertex_count, ISA_D),
                    select_constant(s, starts, 0xf, ISA_D, 0));
        select_emit(s, ISA_SHL, bit, 0xf, select_literal_register(s, ISA_UD, 1), position);

        struct select_condition own = compare_below(s, position, 32);
        select_emit(s, ISA_OR, s->geometry.cut_bits[i], 0xf, s->geometry.cut_bits[i], bit);
        select_predicate(s, own);
    }
}

static void
geometry_instruction(struct selector *s, const struct ir_instr *instr)
{
    if (instr->op == IR_INPUT)
        s->values[s->index].places[0] = geometry_input(s, instr);
    else if (instr->op == IR_SYSTEM)
        s->values[s->index].places[0] = mir_swizzled(mir_payload(MIR_AREA_THREAD, 1), 0);
    else if (instr->op == IR_EMIT)
        emit_vertex(s);
    else
        end_primitive(s);
}

static struct mir_operand
cut_bits(struct selector *s, unsigned unit)
{
    constant_term terms[4];

    if (s->geometry.branches)
        return s->geometry.cut_bits[unit];
    for (unsigned channel = 0; channel < 4; channel++)
        terms[channel] = constant_make(CONSTANT_LITERAL, s->geometry.known_cuts[4 * unit + channel]);
    return select_constant(s, terms, 0xf, ISA_UD, ACCEPTS_IMMEDIATE);
}

static void
end_geometry(struct selector *s)
{
    if (s->kernel->geometry.control_header_size) {
        struct mir_operand payload = mir_new_group(s->program, 1, 2);
        for (unsigned i = 0; i < 2; i++)
            select_move(s, mir_part(payload, 1 + i), 0xf, cut_bits(s, i));
        write_urb_header(s, mir_part(payload, 0), false);
        send_to_urb(s, payload, 0, false);
    }

    struct mir_operand header = mir_new_group(s->program, 1, 0);
    write_urb_header(s, header, false);
    if (!s->geometry.branches)
        select_emit_unmasked(s, ISA_MOV, 1, mir_dword(header, 2),
                             mir_immediate(ISA_UD, s->geometry.known_count * 0x10001), MIR_NONE);
    for (unsigned object = 0; object < 2 && s->geometry.branches; object++)
        select_emit_unmasked(s, ISA_MOV, 1, mir_view(header, MIR_SCALAR, ISA_UW, 8 + 2 * object),
                             mir_view(s->geometry.vertex_count, MIR_SCALAR, ISA_UW, 16 * object), MIR_NONE);
    send_to_urb(s, header, 0, true);
}

const struct select_stage select_vertex_stage = { begin_vertex, vertex_instruction, end_vertex };
const struct select_stage select_geometry_stage = { begin_geometry, geometry_instruction, end_geometry };
