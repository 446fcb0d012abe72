/* Messages to a patch's URB entry, and the evaluation stage.
 *
 * An evaluation thread is two points, and finds the start of the patch in its registers.
 */
#include "compiler/gen7/select_patch.h"

enum {
    MOST_PUSHED_SLOTS = 48,
    ADDRESS_LIFETIME = 96, /* IR instructions after which making a header again beats keeping it */
};

/* --- The entry --- */

void
patch_lay_out_entry(struct selector *s)
{
    s->patch = arena_array(s->arena, struct select_patch, 1);

    struct ir_patch *layout = &s->patch->layout;
    *layout = s->ir->info.patch;
    ir_add_patch_slots(s->ir, layout);
    layout->slots &= ~(BIT64(IR_SLOT_TESS_OUTER) | BIT64(IR_SLOT_TESS_INNER));
    layout->slots |= patch_corrects_inner_levels(layout) ? BIT64(IR_SLOT_TESS_INNER) : 0;
    if (!layout->vertices)
        layout->vertices = s->ir->stage == IVY_STAGE_TESS_CONTROL ? s->key->patch_vertices : IR_MAX_PATCH_VERTICES;
}

unsigned
patch_position(const struct ir_patch *layout, unsigned slot)
{
    return PATCH_HEADER_SLOTS + count_bits(layout->slots & (BIT64(slot) - 1));
}

unsigned
patch_vertex_position(const struct ir_patch *layout, unsigned vertex, unsigned slot)
{
    return PATCH_HEADER_SLOTS + count_bits(layout->slots) + vertex * count_bits(layout->vertex_slots) +
           count_bits(layout->vertex_slots & (BIT64(slot) - 1));
}

/* The levels that a domain lacks are kept in dwords that it ignores. */
unsigned
patch_level_dword(const struct ir_patch *layout, unsigned slot, unsigned component)
{
    static const uint8_t dwords[][6] = {
        [IR_DOMAIN_TRIANGLES] = { 7, 6, 5, 3, 4, 2 },
        [IR_DOMAIN_QUADS] = { 7, 6, 5, 4, 3, 2 },
        [IR_DOMAIN_ISOLINES] = { 6, 7, 5, 4, 3, 2 },
    };

    return dwords[layout->domain][slot == IR_SLOT_TESS_INNER ? 4 + component : component];
}

static bool
is_invocation(const struct selector *s, ir_value value)
{
    const struct ir_instr *def = ir_def(s->ir, value);

    return def->op == IR_SYSTEM && def->io.slot == IR_SYS_INVOCATION_ID;
}

static bool
is_known_vertex(const struct selector *s, ir_value value, uint32_t *vertex)
{
    *vertex = 0;
    return (is_invocation(s, value) && s->patch->layout.vertices == 1) || select_is_literal(s, value, 1, vertex);
}

bool
patch_has_address(const struct selector *s, const struct ir_instr *access)
{
    return access->src[IR_PATCH_VERTEX] || s->patch->layout.slots & BIT64(access->patch.slot);
}

struct patch_address
patch_address(const struct selector *s, const struct ir_instr *access)
{
    const struct ir_patch *layout = &s->patch->layout;
    struct patch_address address = { .index = { access->src[IR_PATCH_VERTEX], access->src[IR_PATCH_OFFSET] } };
    uint32_t vertex = 0;

    if (address.index.vertex && is_known_vertex(s, address.index.vertex, &vertex))
        address.index.vertex = IR_NONE;
    address.position = access->src[IR_PATCH_VERTEX]
                           ? patch_vertex_position(layout, MIN(vertex, layout->vertices - 1u), access->patch.slot)
                           : patch_position(layout, access->patch.slot);
    return address;
}

/* --- Message headers [IVB 4.2 §2.4.3.1] --- */

static struct mir_operand
clamped_vertex(struct selector *s, ir_value value, unsigned count)
{
    struct mir_operand vertex = select_source(s, value, 1, ISA_UD, 0);

    return is_invocation(s, value) && s->patch->layout.vertices <= count ? vertex : patch_clamp(s, vertex, count);
}

static void
set_input_handles(struct selector *s, struct mir_operand header, ir_value vertex)
{
    struct mir_operand handles = mir_payload(MIR_AREA_THREAD, 1);
    unsigned last = s->key->patch_vertices - 1u;
    uint32_t known;

    if (is_known_vertex(s, vertex, &known)) {
        select_emit_unmasked(s, ISA_MOV, 8, header, patch_input_handle(MIN(known, last)), MIR_NONE);
        return;
    }
    if (is_invocation(s, vertex) && s->patch->layout.vertices == 2) {
        select_emit_unmasked(s, ISA_MOV, 8, header, patch_input_handle(0), MIR_NONE);
        patch_set_dword(s, header, 1, patch_input_handle(MIN(1, last)));
        return;
    }

    struct mir_operand bytes = patch_compute(s, ISA_SHL, clamped_vertex(s, vertex, last + 1), mir_immediate(ISA_UD, 2));
    handles.count = PATCH_HANDLE_REGISTERS;
    select_emit_unmasked(s, MIR_GATHER, 8, header, handles, mir_view(bytes, MIR_SCALAR, ISA_UW, 0));
    select_emit_unmasked(s, MIR_GATHER, 1, mir_dword(header, 1), handles, mir_view(bytes, MIR_SCALAR, ISA_UW, 16));
}

static bool
has_slot_offsets(struct patch_index index)
{
    return index.offset || (index.vertex && !index.is_input);
}

static void
set_slot_offsets(struct selector *s, struct mir_operand header, struct patch_index index)
{
    const struct ir_patch *layout = &s->patch->layout;
    struct mir_operand a = index.offset ? select_source(s, index.offset, 1, ISA_UD, 0) : MIR_NONE, b = MIR_NONE;
    enum isa_opcode op = ISA_MOV;

    if (index.vertex && !index.is_input) {
        struct mir_operand vertex = clamped_vertex(s, index.vertex, layout->vertices);
        unsigned stride = count_bits(layout->vertex_slots);

        op = index.offset ? ISA_ADD : ISA_MUL;
        b = index.offset ? mir_each_half(a) : mir_immediate(ISA_UW, stride);
        a = index.offset ? patch_compute(s, ISA_MUL, vertex, mir_immediate(ISA_UD, stride)) : vertex;
    }
    select_emit_unmasked(s, op, 2, mir_dword(header, 3), mir_each_half(a), b);
}

/* One with that mask if there is any, else one with another, or NULL. */
static const struct patch_header *
find_header(const struct selector *s, struct patch_index index, unsigned mask)
{
    const struct patch_header *found = NULL;

    for (const struct patch_header *known = s->patch->headers; known < s->patch->headers + PATCH_CACHED_HEADERS;
         known++) {
        if (s->index < known->valid_until && known->index.vertex == index.vertex &&
            known->index.offset == index.offset && known->index.is_input == index.is_input &&
            (!found || known->mask == mask))
            found = known;
    }
    return found;
}

/* Messages to several slots of one vertex differ only in their descriptors, and perhaps their masks. */
static void
write_header(struct selector *s, struct mir_operand header, struct patch_index index, unsigned mask)
{
    const struct patch_header *known = find_header(s, index, mask);

    if (known)
        select_emit_unmasked(s, ISA_MOV, 8, header, known->operand, MIR_NONE);
    else if (index.is_input)
        set_input_handles(s, header, index.vertex);
    else if (s->ir->stage == IVY_STAGE_TESS_CONTROL)
        select_emit_unmasked(s, ISA_MOV, 8, header, mir_dword(mir_payload(MIR_AREA_THREAD, 0), 0), MIR_NONE);
    else
        select_emit_unmasked(s, ISA_AND, 8, header, mir_dword(mir_payload(MIR_AREA_THREAD, 1), 3),
                             mir_immediate(ISA_UD, 0x1fff));
    if (known && known->mask == mask)
        return;
    if (!known && has_slot_offsets(index))
        set_slot_offsets(s, header, index);
    patch_set_dword(s, header, 5, mir_immediate(ISA_UD, mask * 0x1100));
    s->patch->headers[s->patch->next_header++ % PATCH_CACHED_HEADERS] =
        (struct patch_header){ index, mask, header, MIN(s->scope_end, s->index + ADDRESS_LIFETIME) };
}

static struct mir_operand
header_for_reading(struct selector *s, struct patch_index index)
{
    const struct patch_header *known = find_header(s, index, 0xf);

    if (known && known->mask == 0xf)
        return known->operand;

    struct mir_operand header = mir_new_group(s->program, 1, 0);
    write_header(s, header, index, 0xf);
    return header;
}

/* --- Loads and stores --- */

static uint32_t
descriptor(enum isa_urb_opcode opcode, struct patch_address address)
{
    return isa_desc(ISA_DESC_URB_OPCODE, opcode) | isa_desc(ISA_DESC_URB_INTERLEAVE, 1) |
           isa_desc(ISA_DESC_URB_OFFSET, address.position) |
           isa_desc(ISA_DESC_URB_PER_SLOT, has_slot_offsets(address.index));
}

struct mir_operand
patch_read_slot(struct selector *s, struct patch_address address)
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

void
patch_write_slot(struct selector *s, struct patch_address address, unsigned mask, struct mir_operand payload)
{
    write_header(s, mir_part(payload, 0), address.index, mask);
    mir_access(select_emit_send(s, ISA_SFID_URB, MIR_NONE, payload, descriptor(ISA_URB_WRITE_OWORD, address), 0),
               IR_SPACE_OUTPUTS, true);
}

static struct mir_operand
load_levels(struct selector *s, unsigned slot, unsigned mask)
{
    struct mir_operand gathered = select_new_unit(s, ISA_UD);

    for (unsigned position = 0; position < PATCH_HEADER_SLOTS; position++) {
        unsigned here = 0, swizzle = 0;

        foreach_bit (component, mask & (slot == IR_SLOT_TESS_INNER ? 3 : 0xf)) {
            unsigned dword = patch_level_dword(&s->patch->layout, slot, component);

            here |= (dword / 4 == position) << component;
            swizzle |= dword % 4 << 2 * component;
        }
        if (!here)
            continue;

        struct mir_operand levels =
            mir_swizzled(patch_read_slot(s, (struct patch_address){ position }), mir_trim_swizzle(swizzle, here));
        if (here == mask)
            return levels;
        select_move(s, gathered, here, levels);
    }
    return gathered;
}

void
patch_load(struct selector *s, const struct ir_instr *access)
{
    s->values[s->index].places[0] = patch_has_address(s, access)
                                        ? patch_read_slot(s, patch_address(s, access))
                                        : load_levels(s, access->patch.slot, access->read_mask);
}

/* --- The evaluation stage --- */

static void
begin_evaluation(struct selector *s)
{
    unsigned pushed = 0;

    patch_lay_out_entry(s);
    select_map_outputs(s);
    for (const struct ir_instr *instr = s->ir->instrs; instr < s->ir->instrs + s->ir->count; instr++) {
        if (instr->op != IR_PATCH_INPUT)
            continue;

        struct patch_address address =
            patch_has_address(s, instr) ? patch_address(s, instr) : (struct patch_address){ 1 };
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
        patch_load(s, instr);
    else if (instr->io.slot == IR_SYS_TESS_COORD)
        s->values[s->index].places[0] = points;
    else
        s->values[s->index].places[0] = mir_swizzled(mir_view(points, MIR_HALF, ISA_UD, 16), ISA_SWIZZLE(3, 3, 3, 3));
}

const struct select_stage select_evaluation_stage = { begin_evaluation, evaluation_instruction, select_write_vertex };
