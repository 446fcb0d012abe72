/* The geometry stage. Its URB entry is a header of control bits, if it needs one, and then the vertices. The header has
 * a cut bit for each vertex or, where points go to several streams, two bits that name the stream. */
#include "compiler/gen7/select.h"

enum {
    MOST_DUAL_OBJECT_INPUTS = 48, /* registers */
    BITS_PER_UNIT = 128,
    INSTANCE_SHIFT = 27,
    GL_POINTS_PRIMITIVE = 0,
};

static struct mir_operand
new_zeroed_variable(struct selector *s, unsigned mask)
{
    struct mir_operand variable = select_new_unit(s, ISA_UD);

    array_last(&s->program->units).variable = true;
    select_move(s, variable, mask, mir_immediate(ISA_UD, 0));
    return mir_swizzled(variable, mir_trim_swizzle(ISA_SWIZZLE_XYZW, mask));
}

static void
begin_geometry(struct selector *s)
{
    const struct ir_info *info = &s->ir->info;
    struct gen7_kernel *kernel = s->kernel;
    unsigned slots_read = 1;

    select_map_outputs(s);
    s->geometry.inputs = gen7_map_vue(s->key->previous_outputs);
    foreach_bit (slot, info->inputs_read) {
        if (s->geometry.inputs.position[slot] != GEN7_NONE)
            slots_read = MAX(slots_read, s->geometry.inputs.position[slot] + 1u);
    }
    kernel->urb_read_length = DIV_ROUND_UP(slots_read, 2);

    unsigned pairs = kernel->urb_read_length * info->input_vertices;
    bool dual = 2 * pairs <= MOST_DUAL_OBJECT_INPUTS && info->invocations <= 1; /* W45 */
    kernel->geometry.dispatch = dual                    ? GEN7_GS_DUAL_OBJECT
                                : info->invocations > 1 ? GEN7_GS_DUAL_INSTANCE
                                                        : GEN7_GS_SINGLE;
    kernel->geometry.primitive_id = info->system_values & BIT(IR_SYS_PRIMITIVE_ID);
    kernel->geometry.vertex_size = ALIGN_UP(kernel->vue.length, 2);
    kernel->geometry.stream_ids = info->streams > 1;
    kernel->geometry.control_header_size = kernel->geometry.stream_ids
                                               ? DIV_ROUND_UP(info->max_vertices, BITS_PER_UNIT)
                                               : info->ends_primitives && info->output_primitive != GL_POINTS_PRIMITIVE;

    unsigned slots = 2 * kernel->geometry.control_header_size + kernel->geometry.vertex_size * info->max_vertices;
    kernel->urb_entry_size = MAX(DIV_ROUND_UP(slots, 4), 1);
    s->program->area_sizes[MIR_AREA_THREAD] = 1 + kernel->geometry.primitive_id;
    s->program->area_sizes[MIR_AREA_INPUTS] = pairs << dual;

    if (!s->geometry.branches)
        return;
    s->geometry.vertex_count = new_zeroed_variable(s, 1);
    for (unsigned i = 0; i < 2 * kernel->geometry.control_header_size; i++)
        s->geometry.control_bits[i] = new_zeroed_variable(s, 0xf);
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
    return gen7_header_channel(instr->io.slot) ? mir_swizzled(input, gen7_header_channel(instr->io.slot) * 0x55)
                                               : input;
}

static void
write_vertex(struct selector *s)
{
    const struct gen7_kernel *kernel = s->kernel;
    unsigned pairs = kernel->geometry.vertex_size / 2;

    for (unsigned first = 0; first < kernel->vue.length; first += SELECT_SLOTS_PER_MESSAGE) {
        struct mir_operand payload = select_gather_outputs(s, first), header = mir_part(payload, 0);
        uint32_t offset = kernel->geometry.control_header_size + s->geometry.known_count * pairs + first / 2;

        select_urb_header(s, header, false);
        if (s->geometry.branches)
            select_emit_unmasked(s, ISA_MUL, 2, mir_dword(header, 3), mir_each_half(s->geometry.vertex_count),
                                 mir_immediate(ISA_UW, pairs));
        select_send_to_urb(
            s, payload, isa_desc(ISA_DESC_URB_OFFSET, offset) | isa_desc(ISA_DESC_URB_PER_SLOT, s->geometry.branches),
            false);
    }
}

/* Each channel keeps 32 of the header's first `count` bits, and sets `bits` at `position + bias` if that is among its
 * own. */
static void
set_control_bits(struct selector *s, unsigned count, struct mir_operand position, int bias, unsigned bits)
{
    for (unsigned i = 0; i * BITS_PER_UNIT < count; i++) {
        struct mir_operand shift = select_new_unit(s, ISA_UD), shifted = select_new_unit(s, ISA_UD);
        constant_term starts[4];

        for (unsigned channel = 0; channel < 4; channel++)
            starts[channel] = constant_make(CONSTANT_LITERAL, bias - (i * BITS_PER_UNIT + 32 * channel));
        select_emit(s, ISA_ADD, mir_typed(shift, ISA_D), 0xf, mir_typed(position, ISA_D),
                    select_constant(s, starts, 0xf, ISA_D, 0));
        select_emit(s, ISA_SHL, shifted, 0xf, select_literal_register(s, ISA_UD, bits), shift);

        struct select_condition own = select_compare_below(s, shift, 32);
        select_emit(s, ISA_OR, s->geometry.control_bits[i], 0xf, s->geometry.control_bits[i], shifted);
        select_predicate(s, own);
    }
}

static void
write_counted_vertex(struct selector *s, unsigned stream)
{
    struct mir_operand count = s->geometry.vertex_count;
    struct select_condition has_room = select_compare_below(s, count, s->ir->info.max_vertices);
    uint32_t scope_end = s->scope_end;

    select_emit_control(s, ISA_IF);
    select_predicate(s, has_room);
    s->scope_end = s->index + 1;
    write_vertex(s);
    if (stream) {
        struct mir_operand position = mir_swizzled(select_new_unit(s, ISA_UD), 0);

        select_emit(s, ISA_SHL, position, 1, count, mir_immediate(ISA_UD, 1));
        set_control_bits(s, 2 * s->ir->info.max_vertices, position, 0, stream);
    }
    select_emit(s, ISA_ADD, count, 1, count, mir_immediate(ISA_UD, 1));
    select_emit_control(s, ISA_ELSE);
    select_emit_control(s, ISA_ENDIF);
    s->scope_end = scope_end;
}

/* Vertices past the declared maximum are dropped, since they would overrun the entry. */
static void
emit_vertex(struct selector *s, unsigned stream)
{
    if (s->geometry.branches) {
        write_counted_vertex(s, stream);
    } else if (s->geometry.known_count < s->ir->info.max_vertices && s->kernel->urb_entry_size <= MIR_MOST_URB_ENTRY) {
        write_vertex(s);
        s->geometry.known_bits[s->geometry.known_count / 16] |= stream << s->geometry.known_count % 16 * 2;
        s->geometry.known_count++;
    }
    memset(s->output_masks, 0, sizeof s->output_masks);
}

static void
end_primitive(struct selector *s)
{
    uint32_t latest = s->geometry.known_count - 1;

    if (!s->kernel->geometry.control_header_size || s->kernel->geometry.stream_ids)
        return;
    if (s->geometry.branches)
        set_control_bits(s, s->ir->info.max_vertices, s->geometry.vertex_count, -1, 1);
    else if (s->geometry.known_count)
        s->geometry.known_bits[latest / 32] |= BIT(latest % 32);
}

/* The invocations' numbers lie above their URB handles. */
static struct mir_operand
system_value(struct selector *s, enum ir_system_value which)
{
    struct mir_operand thread = mir_payload(MIR_AREA_THREAD, 0), shift = mir_immediate(ISA_UD, INSTANCE_SHIFT);
    bool two_objects = s->kernel->geometry.dispatch == GEN7_GS_DUAL_OBJECT;

    if (which == IR_SYS_PRIMITIVE_ID)
        return mir_view(mir_payload(MIR_AREA_THREAD, 1), two_objects ? MIR_LANES : MIR_HALF, ISA_UD, 0);

    struct mir_operand id = select_new_unit(s, ISA_UD);
    select_emit_unmasked(s, ISA_SHR, 8, id, mir_dword(thread, 0), shift);
    select_emit_unmasked(s, ISA_SHR, 1, mir_dword(id, 4), mir_dword(thread, 1), shift);
    return mir_swizzled(select_copy(s, mir_swizzled(id, 0), 1), 0);
}

static void
geometry_instruction(struct selector *s, const struct ir_instr *instr)
{
    if (instr->op == IR_INPUT)
        s->values[s->index].places[0] = geometry_input(s, instr);
    else if (instr->op == IR_SYSTEM)
        s->values[s->index].places[0] = mir_swizzled(system_value(s, instr->io.slot), 0);
    else if (instr->op == IR_EMIT)
        emit_vertex(s, instr->stream);
    else
        end_primitive(s);
}

static struct mir_operand
control_bits(struct selector *s, unsigned unit)
{
    constant_term terms[4];

    if (s->geometry.branches)
        return s->geometry.control_bits[unit];
    for (unsigned channel = 0; channel < 4; channel++)
        terms[channel] = constant_make(CONSTANT_LITERAL, s->geometry.known_bits[4 * unit + channel]);
    return select_constant(s, terms, 0xf, ISA_UD, ACCEPTS_IMMEDIATE);
}

static void
end_geometry(struct selector *s)
{
    unsigned units = 2 * s->kernel->geometry.control_header_size;

    if (units) {
        struct mir_operand payload = mir_new_group(s->program, 1, units);
        for (unsigned i = 0; i < units; i++)
            select_move(s, mir_part(payload, 1 + i), 0xf, control_bits(s, i));
        select_urb_header(s, mir_part(payload, 0), false);
        select_send_to_urb(s, payload, 0, false);
    }

    struct mir_operand header = mir_new_group(s->program, 1, 0);
    select_urb_header(s, header, false);
    if (!s->geometry.branches)
        select_emit_unmasked(s, ISA_MOV, 1, mir_dword(header, 2),
                             mir_immediate(ISA_UD, s->geometry.known_count * 0x10001), MIR_NONE);
    for (unsigned object = 0; object < 2 && s->geometry.branches; object++)
        select_emit_unmasked(s, ISA_MOV, 1, mir_view(header, MIR_SCALAR, ISA_UW, 8 + 2 * object),
                             mir_view(s->geometry.vertex_count, MIR_SCALAR, ISA_UW, 16 * object), MIR_NONE);
    select_send_to_urb(s, header, 0, true);
}

const struct select_stage select_geometry_stage = { begin_geometry, geometry_instruction, end_geometry };
