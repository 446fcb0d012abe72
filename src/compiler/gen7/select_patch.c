/* The tessellation stages, which share one URB entry for each patch:
 *
 *     slots 0 and 1    the levels, from dword 7 downwards, where the tessellator reads them
 *     then             the slots of the whole patch
 *     then             the slots of each vertex in turn
 *
 * A control thread is two invocations of one patch. It reads its inputs from the vertex shader's entries, and must
 * free those itself. An evaluation thread is two points, and finds the start of the patch in its registers.
 */
#include "compiler/gen7/select.h"

enum {
    HEADER_SLOTS = 2,
    HANDLE_REGISTERS = 4,
    MOST_PUSHED_SLOTS = 48,
    ADDRESS_LIFETIME = 96, /* IR instructions after which making a header again beats keeping it */
    SELECT_CACHED_HEADERS = 6,
    XXXX = ISA_SWIZZLE(0, 0, 0, 0),
};

/* What varies in the address of a patch's slot. Either value may be IR_NONE. */
struct select_patch_index {
    ir_value vertex, offset;
    bool is_input; /* of the control stage, so the vertex has an entry of its own */
};

struct select_patch_header {
    struct select_patch_index index;
    struct mir_operand header;
    uint32_t valid_until;
};

struct select_patch {
    struct ir_patch layout;
    struct gen7_vue_map inputs;
    struct mir_operand invocation;
    struct select_patch_header headers[SELECT_CACHED_HEADERS];
    uint32_t next_header;
};

/* The header dword of each outer and inner level. Those that a domain lacks are kept in dwords that it ignores. */
static const uint8_t level_dwords[][6] = {
    [IR_DOMAIN_TRIANGLES] = { 7, 6, 5, 3, 4, 2 },
    [IR_DOMAIN_QUADS] = { 7, 6, 5, 4, 3, 2 },
    [IR_DOMAIN_ISOLINES] = { 6, 7, 5, 4, 3, 2 },
};

/* --- The entry --- */

/* See raise_inner_levels(). Until then they are a slot like any other. */
static bool
corrects_inner_levels(const struct ir_patch *patch)
{
    return patch->domain == IR_DOMAIN_QUADS && patch->spacing == IR_SPACING_EQUAL;
}

static void
lay_out_entry(struct selector *s)
{
    s->patch = arena_array(s->arena, struct select_patch, 1);

    struct ir_patch *layout = &s->patch->layout;
    *layout = s->ir->info.patch;
    ir_add_patch_slots(s->ir, layout);
    layout->slots &= ~(BIT64(IR_SLOT_TESS_OUTER) | BIT64(IR_SLOT_TESS_INNER));
    layout->slots |= corrects_inner_levels(layout) ? BIT64(IR_SLOT_TESS_INNER) : 0;
    if (!layout->vertices)
        layout->vertices = s->ir->stage == IVY_STAGE_TESS_CONTROL ? s->key->patch_vertices : IR_MAX_PATCH_VERTICES;
}

static bool
is_in_header(const struct selector *s, const struct ir_instr *access)
{
    return !access->src[IR_PATCH_VERTEX] && !(s->patch->layout.slots & BIT64(access->patch.slot));
}

static unsigned
patch_position(const struct ir_patch *layout, unsigned slot)
{
    return HEADER_SLOTS + count_bits(layout->slots & (BIT64(slot) - 1));
}

static unsigned
vertex_position(const struct ir_patch *layout, unsigned vertex, unsigned slot)
{
    return HEADER_SLOTS + count_bits(layout->slots) + vertex * count_bits(layout->vertex_slots) +
           count_bits(layout->vertex_slots & (BIT64(slot) - 1));
}

/* An access, with what is constant about it gathered in `position`. */
struct address {
    unsigned position;
    struct select_patch_index index;
};

static struct address
entry_address(const struct selector *s, const struct ir_instr *access)
{
    const struct ir_patch *layout = &s->patch->layout;
    struct address address = { .index = { access->src[IR_PATCH_VERTEX], access->src[IR_PATCH_OFFSET] } };
    uint32_t vertex = 0;

    if (address.index.vertex && select_is_literal(s, address.index.vertex, 1, &vertex))
        address.index.vertex = IR_NONE;
    address.position = access->src[IR_PATCH_VERTEX]
                           ? vertex_position(layout, MIN(vertex, layout->vertices - 1u), access->patch.slot)
                           : patch_position(layout, access->patch.slot);
    return address;
}

/* --- Message headers [IVB 4.2 §2.4.3.1] --- */

static void
set_dword(struct selector *s, struct mir_operand header, unsigned dword, struct mir_operand value)
{
    select_emit_unmasked(s, ISA_MOV, 1, mir_dword(header, dword), value, MIR_NONE);
}

static struct mir_operand
compute(struct selector *s, enum isa_opcode op, struct mir_operand a, struct mir_operand b)
{
    struct mir_operand result = mir_swizzled(select_new_unit(s, ISA_UD), XXXX);

    select_emit(s, op, result, 1, a, b);
    return result;
}

static struct mir_operand
clamped_vertex(struct selector *s, ir_value value, unsigned count)
{
    struct mir_operand vertex = select_source(s, value, 1, ISA_UD, 0);
    const struct ir_instr *def = ir_def(s->ir, value);

    if (def->op == IR_SYSTEM && def->io.slot == IR_SYS_INVOCATION_ID && s->patch->layout.vertices <= count)
        return vertex;
    vertex = compute(s, ISA_SEL, vertex, mir_immediate(ISA_UD, count - 1));
    array_last(&s->program->instrs).condition = ISA_COND_L;
    return vertex;
}

static struct mir_operand
input_handle(unsigned vertex)
{
    return mir_dword(mir_payload(MIR_AREA_THREAD, 1 + vertex / 8), vertex % 8);
}

static void
set_input_handles(struct selector *s, struct mir_operand header, ir_value vertex)
{
    struct mir_operand handles = mir_payload(MIR_AREA_THREAD, 1);
    uint32_t known;

    if (select_is_literal(s, vertex, 1, &known)) {
        select_emit_unmasked(s, ISA_MOV, 8, header, input_handle(MIN(known, s->key->patch_vertices - 1u)), MIR_NONE);
        return;
    }

    struct mir_operand bytes =
        compute(s, ISA_SHL, clamped_vertex(s, vertex, s->key->patch_vertices), mir_immediate(ISA_UD, 2));
    handles.count = HANDLE_REGISTERS;
    select_emit_unmasked(s, MIR_GATHER, 8, header, handles, mir_view(bytes, MIR_SCALAR, ISA_UW, 0));
    select_emit_unmasked(s, MIR_GATHER, 1, mir_dword(header, 1), handles, mir_view(bytes, MIR_SCALAR, ISA_UW, 16));
}

static bool
has_slot_offsets(struct select_patch_index index)
{
    return index.offset || (index.vertex && !index.is_input);
}

static void
set_slot_offsets(struct selector *s, struct mir_operand header, struct select_patch_index index)
{
    const struct ir_patch *layout = &s->patch->layout;
    struct mir_operand a = index.offset ? select_source(s, index.offset, 1, ISA_UD, 0) : MIR_NONE, b = MIR_NONE;

    if (index.vertex && !index.is_input) {
        struct mir_operand vertex = clamped_vertex(s, index.vertex, layout->vertices);
        unsigned stride = count_bits(layout->vertex_slots);

        if (index.offset) {
            a = compute(s, ISA_ADD, compute(s, ISA_MUL, vertex, mir_immediate(ISA_UD, stride)), a);
        } else {
            a = vertex;
            b = mir_immediate(ISA_UW, stride);
        }
    }
    select_emit_unmasked(s, b.file == MIR_NULL ? ISA_MOV : ISA_MUL, 2, mir_dword(header, 3), mir_each_half(a), b);
}

static void
write_header(struct selector *s, struct mir_operand header, struct select_patch_index index, unsigned mask)
{
    if (index.is_input)
        set_input_handles(s, header, index.vertex);
    else if (s->ir->stage == IVY_STAGE_TESS_CONTROL)
        select_emit_unmasked(s, ISA_MOV, 8, header, mir_dword(mir_payload(MIR_AREA_THREAD, 0), 0), MIR_NONE);
    else
        select_emit_unmasked(s, ISA_AND, 8, header, mir_dword(mir_payload(MIR_AREA_THREAD, 1), 3),
                             mir_immediate(ISA_UD, 0x1fff));
    if (has_slot_offsets(index))
        set_slot_offsets(s, header, index);
    set_dword(s, header, 5, mir_immediate(ISA_UD, mask * 0x1100));
}

/* Reads of several slots of one vertex differ only in their descriptors. */
static struct mir_operand
header_for_reading(struct selector *s, struct select_patch_index index)
{
    for (const struct select_patch_header *known = s->patch->headers; known < s->patch->headers + SELECT_CACHED_HEADERS;
         known++) {
        if (s->index < known->valid_until && known->index.vertex == index.vertex &&
            known->index.offset == index.offset && known->index.is_input == index.is_input)
            return known->header;
    }

    struct mir_operand header = mir_new_group(s->program, 1, 0);
    write_header(s, header, index, 0xf);
    s->patch->headers[s->patch->next_header++ % SELECT_CACHED_HEADERS] =
        (struct select_patch_header){ index, header, MIN(s->scope_end, s->index + ADDRESS_LIFETIME) };
    return header;
}

/* --- Loads and stores --- */

static uint32_t
descriptor(enum isa_urb_opcode opcode, struct address address)
{
    return isa_desc(ISA_DESC_URB_OPCODE, opcode) | isa_desc(ISA_DESC_URB_INTERLEAVE, 1) |
           isa_desc(ISA_DESC_URB_OFFSET, address.position) |
           isa_desc(ISA_DESC_URB_PER_SLOT, has_slot_offsets(address.index));
}

static struct mir_operand
read_slot(struct selector *s, struct address address)
{
    if (!address.index.vertex && !address.index.offset && address.position < 2 * s->kernel->urb_read_length)
        return mir_view(mir_payload(MIR_AREA_INPUTS, address.position / 2), MIR_HALF, ISA_UD,
                        address.position % 2 * 16);

    struct mir_operand header = header_for_reading(s, address.index), result = select_new_unit(s, ISA_UD);
    struct mir_instr *send =
        select_emit_send(s, ISA_SFID_URB, result, header, descriptor(ISA_URB_READ_OWORD, address), 0);

    if (s->ir->stage == IVY_STAGE_TESS_CONTROL)
        mir_access(send, address.index.is_input ? IR_SPACE_PATCH_INPUTS : IR_SPACE_OUTPUTS, false);
    return result;
}

static void
write_slot(struct selector *s, struct address address, unsigned mask, struct mir_operand value)
{
    struct mir_operand payload = mir_new_group(s->program, 1, 1);

    select_move(s, mir_part(payload, 1), mask, value);
    write_header(s, mir_part(payload, 0), address.index, mask);
    mir_access(select_emit_send(s, ISA_SFID_URB, MIR_NONE, payload, descriptor(ISA_URB_WRITE_OWORD, address), 0),
               IR_SPACE_OUTPUTS, true);
}

/* Which of a level slot's components lie in one slot of the header, and how to get from either to the other. */
struct level_map {
    unsigned components, channels, to_components, to_channels;
};

static struct level_map
map_levels(const struct selector *s, unsigned slot, unsigned mask, unsigned header_slot)
{
    const uint8_t *dwords = level_dwords[s->patch->layout.domain] + (slot == IR_SLOT_TESS_INNER ? 4 : 0);
    struct level_map map = { 0 };

    foreach_bit (component, mask & (slot == IR_SLOT_TESS_INNER ? 3 : 0xf)) {
        if (dwords[component] / 4 != header_slot)
            continue;
        map.components |= BIT(component);
        map.channels |= BIT(dwords[component] % 4);
        map.to_components |= dwords[component] % 4 << 2 * component;
        map.to_channels |= component << 2 * (dwords[component] % 4);
    }
    return map;
}

static struct mir_operand
load_levels(struct selector *s, unsigned slot, unsigned mask)
{
    struct mir_operand gathered = select_new_unit(s, ISA_UD);

    for (unsigned header_slot = 0; header_slot < HEADER_SLOTS; header_slot++) {
        struct level_map map = map_levels(s, slot, mask, header_slot);
        if (!map.components)
            continue;

        struct mir_operand levels = mir_swizzled(read_slot(s, (struct address){ header_slot }),
                                                 mir_trim_swizzle(map.to_components, map.components));
        if (map.components == mask)
            return levels;
        select_move(s, gathered, map.components, levels);
    }
    return gathered;
}

static void
store_levels(struct selector *s, const struct ir_instr *store)
{
    for (unsigned header_slot = 0; header_slot < HEADER_SLOTS; header_slot++) {
        struct level_map map = map_levels(s, store->patch.slot, store->patch.mask, header_slot);
        ir_value value = ir_swizzle(store->src[IR_PATCH_VALUE], 4, map.to_channels);

        if (map.channels)
            write_slot(s, (struct address){ header_slot }, map.channels,
                       select_source(s, value, map.channels, ISA_UD, ACCEPTS_ANYTHING));
    }
}

static void
access_entry(struct selector *s, const struct ir_instr *access)
{
    if (access->op != IR_STORE_OUTPUT)
        s->values[s->index].places[0] = is_in_header(s, access) ? load_levels(s, access->patch.slot, access->read_mask)
                                                                : read_slot(s, entry_address(s, access));
    else if (is_in_header(s, access))
        store_levels(s, access);
    else
        write_slot(s, entry_address(s, access), access->patch.mask,
                   select_source(s, access->src[IR_PATCH_VALUE], access->patch.mask, ISA_UD, ACCEPTS_ANYTHING));
}

/* --- The control stage --- */

static void
begin_if_invocation_below(struct selector *s, unsigned limit)
{
    struct select_condition below = select_compare_below(s, s->patch->invocation, limit);

    select_emit_control(s, ISA_IF);
    select_predicate(s, below);
}

static void
end_if(struct selector *s)
{
    select_emit_control(s, ISA_ELSE);
    select_emit_control(s, ISA_ENDIF);
}

/* Thread n is in bits 22:16 of g0.2, and runs invocations 2n and 2n + 1 whether or not the second exists. */
static void
begin_control(struct selector *s)
{
    struct mir_operand thread = select_new_unit(s, ISA_UD), id = select_new_unit(s, ISA_UD);

    lay_out_entry(s);

    const struct ir_patch *layout = &s->patch->layout;
    s->patch->inputs = gen7_map_vue(s->key->previous_outputs);
    s->kernel->urb_entry_size = DIV_ROUND_UP(vertex_position(layout, layout->vertices, 0), 4);
    s->kernel->control.threads = DIV_ROUND_UP(layout->vertices, 2);
    s->program->area_sizes[MIR_AREA_THREAD] = 1 + HANDLE_REGISTERS;

    select_emit_unmasked(s, ISA_AND, 8, thread, mir_dword(mir_payload(MIR_AREA_THREAD, 0), 2),
                         mir_immediate(ISA_UD, 0x7f0000));
    select_emit_unmasked(s, ISA_SHR, 8, id, thread, mir_immediate(ISA_UD, 15));
    s->patch->invocation = mir_swizzled(id, XXXX);
    select_emit_unmasked(s, ISA_ADD, 1, mir_dword(id, 4), mir_dword(s->patch->invocation, 0), mir_immediate(ISA_UD, 1));
    if (layout->vertices % 2)
        begin_if_invocation_below(s, layout->vertices);
}

static struct mir_operand
control_input(struct selector *s, const struct ir_instr *instr)
{
    unsigned position = s->patch->inputs.position[instr->patch.slot], channel = gen7_header_channel(instr->patch.slot);

    if (position == GEN7_NONE)
        return select_copy(s, mir_immediate(ISA_UD, 0), 0xf);

    struct mir_operand input =
        read_slot(s, (struct address){ position, { instr->src[IR_PATCH_VERTEX], instr->src[IR_PATCH_OFFSET], true } });
    return channel ? mir_swizzled(input, channel * 0x55) : input;
}

/* E23. One thread's messages to the URB stay in order by themselves. */
static void
meet_other_threads(struct selector *s)
{
    enum { COUNT_ENABLE = 1 << 15, COUNT_SHIFT = 9 };

    if (s->kernel->control.threads == 1)
        return;

    struct mir_operand own = mir_new_group(s->program, 1, 0), moved = mir_new_group(s->program, 1, 0);
    struct mir_operand message = mir_new_group(s->program, 1, 0);
    select_emit_unmasked(s, ISA_AND, 8, own, mir_dword(mir_payload(MIR_AREA_THREAD, 0), 2),
                         mir_immediate(ISA_UD, 0xf000));
    select_emit_unmasked(s, ISA_SHL, 8, moved, own, mir_immediate(ISA_UD, 12));
    select_emit_unmasked(s, ISA_OR, 8, message, moved,
                         mir_immediate(ISA_UD, COUNT_ENABLE | s->kernel->control.threads << COUNT_SHIFT));
    select_barrier(s, message);
}

static void
control_instruction(struct selector *s, const struct ir_instr *instr)
{
    struct mir_operand *place = &s->values[s->index].places[0];

    if (instr->op == IR_PATCH_INPUT)
        *place = control_input(s, instr);
    else if (instr->op == IR_SYSTEM && instr->io.slot == IR_SYS_INVOCATION_ID)
        *place = s->patch->invocation;
    else if (instr->op == IR_SYSTEM)
        *place = mir_swizzled(mir_view(mir_payload(MIR_AREA_THREAD, 0), MIR_HALF, ISA_UD, 0), ISA_SWIZZLE(1, 1, 1, 1));
    else if (instr->op == IR_BARRIER)
        meet_other_threads(s);
    else
        access_entry(s, instr);
}

static struct mir_operand
greater_level(struct selector *s, struct mir_operand a, struct mir_operand b)
{
    struct mir_operand result = select_new_unit(s, ISA_F);

    select_emit(s, ISA_SEL, result, 0xf, mir_typed(a, ISA_F), mir_typed(b, ISA_F))->condition = ISA_COND_GE;
    return result;
}

/* A quad with equal spacing can get stray points when all three levels of one direction are 1. Once any level is
 * above 1, OpenGL takes an inner 1 for 2 anyway, so the tessellator is told that. */
static void
raise_inner_levels(struct selector *s)
{
    struct mir_operand outer = read_slot(s, (struct address){ 1 });
    struct mir_operand inner = read_slot(s, (struct address){ patch_position(&s->patch->layout, IR_SLOT_TESS_INNER) });

    inner = mir_swizzled(mir_typed(inner, ISA_F), ISA_SWIZZLE(1, 1, 1, 0));

    struct mir_operand raised = greater_level(s, inner, mir_immediate(ISA_F, float_bits(2)));
    struct mir_operand highest = greater_level(s, outer, inner), chosen = select_new_unit(s, ISA_F);
    struct select_condition divided = select_fresh_flag(s);
    struct mir_instr *cmp =
        select_emit(s, ISA_CMP, mir_typed(MIR_NONE, ISA_F), 0xf, highest, mir_immediate(ISA_F, float_bits(1)));

    cmp->condition = ISA_COND_G;
    cmp->flag = divided.flag;
    divided.predicate = ISA_PRED_ANY4H;
    select_emit(s, ISA_SEL, chosen, 0xf, raised, inner);
    select_predicate(s, divided);
    write_slot(s, (struct address){ 0 }, 0xc, mir_swizzled(chosen, ISA_SWIZZLE(2, 2, 2, 3)));
}

/* E24 */
static void
free_inputs(struct selector *s)
{
    for (unsigned vertex = 0; vertex < s->key->patch_vertices; vertex += 2) {
        struct mir_operand header = mir_new_group(s->program, 1, 0);
        bool pair = vertex + 1 < s->key->patch_vertices;
        uint32_t frees = isa_desc(ISA_DESC_URB_OPCODE, ISA_URB_READ_OWORD) | isa_desc(ISA_DESC_URB_COMPLETE, 1) |
                         isa_desc(ISA_DESC_URB_INTERLEAVE, pair);

        select_emit_unmasked(s, ISA_MOV, 8, header, mir_immediate(ISA_UD, 0), MIR_NONE);
        for (unsigned i = 0; i <= pair; i++)
            set_dword(s, header, i, input_handle(vertex + i));
        mir_access(select_emit_send(s, ISA_SFID_URB, MIR_NONE, header, frees, 0), IR_SPACE_PATCH_INPUTS, true);
    }
}

static void
end_control(struct selector *s)
{
    if (s->patch->layout.vertices % 2)
        end_if(s);
    meet_other_threads(s);

    s->scope_end = s->index + 1;
    begin_if_invocation_below(s, 1);
    if (corrects_inner_levels(&s->patch->layout))
        raise_inner_levels(s);
    free_inputs(s);
    end_if(s);

    /* E25 */
    struct mir_operand payload = mir_new_group(s->program, 1, 1);
    select_move(s, mir_part(payload, 1), 0xf, mir_immediate(ISA_UD, 0));
    select_emit_unmasked(s, ISA_MOV, 8, mir_part(payload, 0), mir_immediate(ISA_UD, 0), MIR_NONE);
    set_dword(s, mir_part(payload, 0), 0, mir_dword(mir_payload(MIR_AREA_THREAD, 0), 0));
    set_dword(s, mir_part(payload, 0), 5, mir_immediate(ISA_UD, 0x100));

    struct mir_instr *send =
        select_emit_send(s, ISA_SFID_URB, MIR_NONE, payload, isa_desc(ISA_DESC_URB_OPCODE, ISA_URB_WRITE_OWORD), 0);
    mir_access(send, IR_ALL_SPACES, true);
    send->eot = true;
}

/* --- The evaluation stage --- */

static void
begin_evaluation(struct selector *s)
{
    unsigned pushed = 0;

    lay_out_entry(s);
    select_map_outputs(s);
    for (const struct ir_instr *instr = s->ir->instrs; instr < s->ir->instrs + s->ir->count; instr++) {
        if (instr->op != IR_PATCH_INPUT)
            continue;

        struct address address = is_in_header(s, instr) ? (struct address){ 1 } : entry_address(s, instr);
        if (!address.index.vertex && !address.index.offset && address.position < MOST_PUSHED_SLOTS)
            pushed = MAX(pushed, address.position + 1);
    }
    s->kernel->urb_read_length = DIV_ROUND_UP(pushed, 2);
    s->kernel->urb_entry_size = DIV_ROUND_UP(s->kernel->vue.length, 4);
    s->program->area_sizes[MIR_AREA_THREAD] = 2;
    s->program->area_sizes[MIR_AREA_INPUTS] = s->kernel->urb_read_length;
}

/* Each half of g1 has its point's coordinates, and the last dword is the patch's number. */
static void
evaluation_instruction(struct selector *s, const struct ir_instr *instr)
{
    struct mir_operand points = mir_payload(MIR_AREA_THREAD, 1);

    if (instr->op == IR_PATCH_INPUT)
        access_entry(s, instr);
    else if (instr->io.slot == IR_SYS_TESS_COORD)
        s->values[s->index].places[0] = points;
    else
        s->values[s->index].places[0] = mir_swizzled(mir_view(points, MIR_HALF, ISA_UD, 16), ISA_SWIZZLE(3, 3, 3, 3));
}

const struct select_stage select_control_stage = { begin_control, control_instruction, end_control };
const struct select_stage select_evaluation_stage = { begin_evaluation, evaluation_instruction, select_write_vertex };
