/* Splits a local array into a variable for each element, when all its indices are constant, or when
 * picking among the elements with selects is cheaper than memory. */
#include "compiler/opt/internal.h"

/* The back end reads a table of constants from the constant buffer, and other arrays from scratch memory. */
enum { MOST_SELECTS = 384, LONGEST_SELECTED = 32, MOST_SELECTS_IN_TABLE = 16 };

struct split_array {
    struct ir_handler handler;
    ir_variable *variables; /* four to an element; scalar code uses them all. Made at first use */
    uint64_t selects;
    bool varies; /* holds more than constants at constant places */
};

static ir_variable
element(struct ir_edit *edit, const struct split_array *split, uint32_t number, unsigned part, unsigned width)
{
    ir_variable *variable = &split->variables[4 * number + __builtin_ctz(part)];

    if (!*variable)
        *variable = ir_new_global(edit->b, width);
    return *variable;
}

static ir_value
choose(struct ir_builder *b, ir_value position, uint32_t number, ir_value chosen, ir_value other)
{
    return ir_alu3(b, IR_SELECT, ir_alu2(b, IR_IEQ, position, ir_uint(b, number)), chosen, other);
}

/* The value that a store leaves in one element, or in one component of it. */
static ir_value
stored_part(struct ir_edit *edit, const struct ir_instr *store, unsigned part, ir_value before)
{
    unsigned swizzle = 0, count = 0;

    if (edit->scalarize || store->array.mask == part)
        return ir_edit_value(edit, ir_pick_lanes(store->src[1], part));
    foreach_bit (lane, store->array.mask)
        swizzle |= lane << 2 * count++;
    return ir_insert(edit->b, before, ir_edit_value(edit, ir_pick_lanes(store->src[1], store->array.mask)), swizzle);
}

static void
copy_part(struct ir_edit *edit, uint32_t index, const struct split_array *split, unsigned part)
{
    struct ir_builder *b = edit->b;
    const struct ir_instr *instr = &edit->old->instrs[index];
    ir_value position = ir_edit_value(edit, instr->src[0]), loaded = IR_NONE;
    uint32_t first = 0, last = edit->old->arrays[instr->array.index].length - 1, known[4];

    if (ir_as_const(b, position, known))
        first = last = MIN(known[0], last);
    for (uint32_t number = first; number <= last; number++) {
        ir_variable variable = element(edit, split, number, part, count_bits(part));
        ir_value held = ir_read_variable(b, variable);

        if (instr->op == IR_LOAD) {
            loaded = loaded ? choose(b, position, number, held, loaded) : held;
        } else {
            ir_value value = stored_part(edit, instr, part, held);

            ir_write(b, variable, first == last ? value : choose(b, position, number, value, held));
        }
    }
    if (loaded)
        ir_edit_define(edit, index, part, loaded);
}

static void
copy_access(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct split_array *split = CONTAINER_OF(self, struct split_array, handler);
    const struct ir_instr *instr = &edit->old->instrs[index];

    if (!edit->scalarize) {
        copy_part(edit, index, split, BIT_MASK(edit->old->arrays[instr->array.index].width));
        return;
    }
    foreach_bit (lane, instr->op == IR_LOAD ? instr->read_mask : instr->array.mask)
        copy_part(edit, index, split, BIT(lane));
}

void
opt_plan_arrays(struct ir_edit *edit, bool may_select)
{
    const struct ir_shader *shader = edit->old;
    struct split_array *splits = ir_temporary_array(edit->b, struct split_array, shader->array_count);

    for (const struct ir_instr *instr = shader->instrs; instr < shader->instrs + shader->count; instr++) {
        if (instr->op != IR_LOAD && instr->op != IR_STORE)
            continue;

        struct split_array *split = &splits[instr->array.index];
        unsigned lanes = edit->scalarize ? count_bits(instr->read_mask | instr->array.mask) : 1;
        bool fixed = ir_is_const(shader, instr->src[0]);

        split->selects += fixed ? 0 : (uint64_t)shader->arrays[instr->array.index].length * lanes;
        split->varies |= instr->op == IR_STORE && !(fixed && ir_is_const(shader, instr->src[1]));
    }
    for (uint32_t i = 0; i < shader->array_count; i++) {
        uint32_t length = shader->arrays[i].length, most = splits[i].varies ? MOST_SELECTS : MOST_SELECTS_IN_TABLE;

        if (!splits[i].selects || (may_select && length <= LONGEST_SELECTED && splits[i].selects <= most)) {
            splits[i].handler.copy = copy_access;
            splits[i].variables = ir_temporary_array(edit->b, ir_variable, 4 * (size_t)length);
        }
    }
    for (uint32_t i = 1; i < shader->count; i++) {
        const struct ir_instr *instr = &shader->instrs[i];

        if ((instr->op == IR_LOAD || instr->op == IR_STORE) && splits[instr->array.index].variables)
            edit->plans[i].handler = &splits[instr->array.index].handler;
    }
}
