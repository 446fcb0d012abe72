/* Selects reads of uniform blocks and pulled constants, and accesses to indexed arrays.
 *
 * A constant offset reads 64 bytes for all lanes at once; any other goes through the sampler. An array that
 * never changes joins the pulled constants, and the rest live in scratch, a dword for each lane.
 */
#include "compiler/gen7/select.h"

enum {
    LINE_WORDS = 16,
    LINE_LIFETIME = 96, /* IR instructions after which loading a line again beats keeping its registers */
    SCATTER_SIMD8 = 2,
    SCATTER_SIMD16 = 3,
};

/* Offsets into the block of constants count from its pulled part, whose start is known only at the end. */
static struct mir_operand
slot_number(const struct selector *s, unsigned surface, uint32_t slot)
{
    return mir_operand(surface == s->kernel->bindings.constants ? MIR_PULLED_SLOT : MIR_IMMEDIATE, slot, ISA_D);
}

static uint32_t
load_line(struct selector *s, unsigned surface, uint32_t line)
{
    for (struct select_line *cached = s->lines; cached < s->lines + SELECT_CACHED_LINES; cached++) {
        if (cached->surface == surface && cached->line == line && s->index < cached->valid_until)
            return cached->unit;
    }

    /* Only the third dword of this header counts [SNB 4.1 §3.9.2], so one move makes it. */
    struct mir_operand header = mir_new_group(s->program, 1, 0), data = mir_new_group(s->program, 2, 0);
    select_emit_unmasked(s, ISA_MOV, 8, mir_typed(header, ISA_D), slot_number(s, surface, line * LINE_WORDS / 4),
                         MIR_NONE);

    uint32_t descriptor = isa_desc_port(surface, ISA_PORT_BLOCK_READ, ISA_BLOCK_4);
    struct mir_instr *send = select_emit_send(s, ISA_SFID_CONSTANT_CACHE, data, header, descriptor, descriptor);
    send->lanes = 16; /* the upper eight enable the second register */
    send->align16 = false;

    s->lines[s->next_line++ % SELECT_CACHED_LINES] =
        (struct select_line){ surface, line, data.index, MIN(s->scope_end, s->index + LINE_LIFETIME) };
    return data.index;
}

struct mir_operand
select_pulled_word(struct selector *s, unsigned surface, uint32_t word)
{
    uint32_t unit = load_line(s, surface, word / LINE_WORDS) + word % LINE_WORDS / 8;

    return mir_view(mir_operand(MIR_UNIT, unit, ISA_UD), s->vec4 ? MIR_HALF : MIR_SCALAR, ISA_UD, word % 8 * 4);
}

static void
read_fixed_slot(struct selector *s, unsigned surface, uint32_t slot)
{
    for (unsigned component = 0; component < (s->vec4 ? 1 : 4); component++)
        s->values[s->index].places[component] = select_pulled_word(s, surface, 4 * slot + component);
}

static void
read_indexed_slot(struct selector *s, unsigned surface, uint32_t slot, ir_value offset)
{
    const struct ir_instr *sum = ir_def(s->ir, offset);
    uint32_t bits;

    for (unsigned i = 0; i < 2 && sum->op == IR_IADD; i++) {
        if (select_is_literal(s, sum->src[i], BIT(ir_component(offset, 0)), &bits)) {
            slot += bits;
            offset = ir_lane(sum->src[!i], ir_component(offset, 0));
            break;
        }
    }

    struct mir_operand index = select_source(s, offset, 1, ISA_D, ACCEPTS_MODIFIERS);
    struct mir_operand base = slot_number(s, surface, slot), payload = select_new_unit(s, ISA_D);

    if (base.file == MIR_IMMEDIATE && !slot)
        select_move(s, payload, 1, index);
    else
        select_emit(s, ISA_ADD, payload, 1, index, base);
    select_place_response(s, select_sample(s, payload, ISA_SAMPLE_LD, surface, 0));
}

static void
read_descriptor(struct selector *s, const struct ir_instr *instr)
{
    uint32_t offset = 0;

    if (instr->src[0] && !select_is_literal(s, instr->src[0], 1, &offset))
        read_indexed_slot(s, s->kernel->bindings.descriptors, instr->block.slot, instr->src[0]);
    else
        read_fixed_slot(s, s->kernel->bindings.descriptors, instr->block.slot + offset);
}

/* An array starts undefined, so it is a table if no element is ever given two different values. */
void
select_survey_store(struct selector *s, const struct ir_instr *instr)
{
    struct select_array *array = &s->arrays[instr->array.index];
    uint32_t length = s->ir->arrays[instr->array.index].length;

    array->changes |= !ir_is_const(s->ir, instr->src[0]) || !select_value(s, instr->src[1])->on_cpu ||
                      ir_const_bits(s->ir, instr->src[0], 0) >= length;
    if (array->changes)
        return;
    if (!array->table)
        array->table = arena_array(s->arena, constant_term, 4 * length);

    constant_term *element = &array->table[4 * ir_const_bits(s->ir, instr->src[0], 0)];
    foreach_bit (component, instr->array.mask) {
        constant_term term = constants_term(s->ir, ir_lane(instr->src[1], component));
        array->changes |= element[component] && element[component] != term;
        element[component] = term;
    }
}

static bool
is_table(const struct select_array *array)
{
    return array->table && !array->changes;
}

static unsigned
row_dwords(const struct selector *s)
{
    return s->vec4 ? 8 : 16;
}

/* A row holds a whole element in vec4 code, and one component in fragment code. */
static unsigned
rows_per_element(const struct selector *s, uint32_t array)
{
    return s->vec4 ? 1 : s->ir->arrays[array].width;
}

static void
place_array(struct selector *s, uint32_t index)
{
    struct select_array *array = &s->arrays[index];
    uint32_t length = s->ir->arrays[index].length;

    array->placed = true;
    if (is_table(array)) {
        array->base = constants_pull_table(&s->constants, array->table, length);
        return;
    }
    array->base = s->program->scratch_bytes / 4;
    uint64_t end = s->program->scratch_bytes + (uint64_t)length * rows_per_element(s, index) * row_dwords(s) * 4;
    s->program->scratch_bytes = MIN(end, BIT(30));
}

static struct mir_operand
lane_numbers(struct selector *s)
{
    if (s->lane_numbers.file == MIR_NULL) {
        constant_term terms[16];
        for (unsigned lane = 0; lane < row_dwords(s); lane++)
            terms[lane] = constant_make(CONSTANT_LITERAL, lane);
        s->lane_numbers = mir_payload(MIR_AREA_PUSH, constants_push_run(&s->constants, terms, row_dwords(s), 8) / 8);
        s->lane_numbers.count = row_dwords(s) / 8;
    }
    return s->lane_numbers;
}

/* Each lane's dword within the element's first row; *offset is what remains to add. */
static struct mir_operand
element_address(struct selector *s, const struct ir_instr *instr, uint32_t *offset)
{
    unsigned stride = rows_per_element(s, instr->array.index) * row_dwords(s), all = select_all_lanes(s);
    uint32_t element;

    *offset = s->arrays[instr->array.index].base;
    if (select_is_literal(s, instr->src[0], 1, &element)) {
        *offset += element * stride;
        return lane_numbers(s);
    }

    struct mir_operand index = select_source(s, instr->src[0], 1, ISA_UD, 0);
    struct mir_operand scaled = select_new_unit(s, ISA_UD), address = select_new_unit(s, ISA_UD);
    select_emit(s, ISA_MUL, scaled, all, index, mir_immediate(s->vec4 ? ISA_UD : ISA_UW, stride));
    select_emit(s, ISA_ADD, address, all, scaled, lane_numbers(s));
    return address;
}

/* Writes `data`, or with none gives what it reads. */
static struct mir_operand
access_row(struct selector *s, struct mir_operand address, uint32_t offset, struct mir_operand data)
{
    bool writes = data.file != MIR_NULL;
    unsigned type = writes ? ISA_PORT_DWORD_WRITE : ISA_PORT_DWORD_READ, all = select_all_lanes(s);
    struct mir_operand payload = mir_new_group(s->program, 1, 1 + writes);
    struct mir_operand response = writes ? MIR_NONE : select_new_unit(s, ISA_UD);

    mir_make_header(s->program, payload, mir_immediate(ISA_UD, 0), s->line);
    select_emit(s, ISA_ADD, mir_part(payload, 1), all, address, mir_immediate(ISA_UD, offset));
    if (writes)
        select_move(s, mir_part(payload, 2), all, data);
    struct mir_instr *send = select_emit_send(s, ISA_SFID_DATA_CACHE, response, payload,
                                              isa_desc_port(ISA_SURFACE_STATELESS, type, SCATTER_SIMD8),
                                              isa_desc_port(ISA_SURFACE_STATELESS, type, SCATTER_SIMD16));
    mir_access(send, IR_SPACE_SCRATCH, writes);
    return response;
}

/* A message writes all four channels, so a store to some of them reads the others first. */
static void
store_vec4(struct selector *s, const struct ir_instr *instr, struct mir_operand address, uint32_t offset)
{
    unsigned mask = instr->array.mask, kept = BIT_MASK(s->ir->arrays[instr->array.index].width) & ~mask;
    struct mir_operand data = select_source(s, instr->src[1], mask, ISA_UD, ACCEPTS_ANYTHING);

    if (kept) {
        struct mir_operand old = access_row(s, address, offset, MIR_NONE), merged = select_new_unit(s, ISA_UD);
        select_move(s, merged, kept, mir_swizzled(old, mir_trim_swizzle(ISA_SWIZZLE_XYZW, kept)));
        select_move(s, merged, mask, data);
        data = mir_swizzled(merged, mir_trim_swizzle(ISA_SWIZZLE_XYZW, mask | kept));
    }
    access_row(s, address, offset, data);
}

static void
access_array(struct selector *s, const struct ir_instr *instr)
{
    struct select_array *array = &s->arrays[instr->array.index];
    uint32_t offset;

    if (is_table(array) && instr->op == IR_STORE)
        return;
    if (!array->placed)
        place_array(s, instr->array.index);
    if (is_table(array)) {
        read_indexed_slot(s, s->kernel->bindings.constants, array->base, instr->src[0]);
        return;
    }

    struct mir_operand address = element_address(s, instr, &offset);
    if (instr->op == IR_LOAD) {
        foreach_bit (row, s->vec4 ? 1 : instr->read_mask)
            s->values[s->index].places[row] = access_row(s, address, offset + row * row_dwords(s), MIR_NONE);
    } else if (s->vec4) {
        store_vec4(s, instr, address, offset);
    } else {
        foreach_bit (row, instr->array.mask) {
            struct mir_operand data = select_source(s, ir_lane(instr->src[1], row), 1, ISA_UD, ACCEPTS_ANYTHING);
            access_row(s, address, offset + row * row_dwords(s), data);
        }
    }
}

/* The sampler serves a fixed offset too, since lines are kept by surface. */
static void
read_indexed_block(struct selector *s, unsigned surface, const struct ir_instr *instr)
{
    struct mir_operand step = select_descriptor_offset(s, instr->src[1], isa_desc(ISA_DESC_SURFACE, 1));

    if (instr->src[0]) {
        read_indexed_slot(s, surface, instr->block.slot, instr->src[0]);
    } else {
        struct mir_operand payload = select_new_unit(s, ISA_D);

        select_move(s, payload, 1, mir_immediate(ISA_D, instr->block.slot));
        select_place_response(s, select_sample(s, payload, ISA_SAMPLE_LD, surface, 0));
    }
    array_last(&s->program->instrs).src[1] = step;
}

void
select_array_or_block(struct selector *s, const struct ir_instr *instr)
{
    const struct gen7_bindings *bindings = &s->kernel->bindings;

    if (instr->op == IR_DESCRIPTOR) {
        read_descriptor(s, instr);
    } else if (instr->op == IR_UNIFORM) {
        uint32_t slot = constants_pull_uniforms(&s->constants, instr->uniform.slot, MAX(instr->uniform.range, 1));
        read_indexed_slot(s, bindings->constants, slot, instr->src[0]);
    } else if (instr->op != IR_BLOCK) {
        access_array(s, instr);
    } else if (instr->src[1]) {
        read_indexed_block(s, bindings->first_block + instr->block.index, instr);
    } else if (instr->src[0]) {
        read_indexed_slot(s, bindings->first_block + instr->block.index, instr->block.slot, instr->src[0]);
    } else {
        read_fixed_slot(s, bindings->first_block + instr->block.index, instr->block.slot);
    }
}
