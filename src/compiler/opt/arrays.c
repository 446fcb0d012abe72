/* Splits a local array into a variable for each element, when all its indices are constant, or when
 * picking among the elements with selects is cheaper than memory.
 *
 *     a[i], of four          (i & 2) != 0 ? ((i & 1) != 0 ? a3 : a2) : ((i & 1) != 0 ? a1 : a0)
 *     a[i] = x               a0 = i == 0 ? x : a0, and so on
 *
 * Within a block, a load of the element that was just stored is the stored value, and a store that another overwrites
 * unread is dropped.
 */
#include "compiler/opt/internal.h"

/* The back end reads a table of constants from the constant buffer, and other arrays from scratch memory. */
enum { MOST_SELECTS = 384, LONGEST_SELECTED = 32, MOST_SELECTED_SCALARS = 64, MOST_SELECTS_IN_TABLE = 16 };
enum { LONGEST_WATCHED = 1024 };

struct split_array {
    struct ir_handler handler;
    ir_variable *variables; /* four to an element; scalar code uses them all. Made at first use */
    uint64_t selects;
    bool varies; /* holds more than constants at constant places */

    uint32_t last_load, last_store;
    uint32_t *fixed_stores; /* the last to each element by a constant index */
};

/* An access, in the parts that are a variable each: a component in scalar code, else the whole element. */
struct access {
    struct ir_edit *edit;
    const struct split_array *split;
    ir_value position;
    uint32_t length;
    unsigned parts[4], part_count;
};

static ir_variable
element(const struct access *access, uint32_t number, unsigned part)
{
    ir_variable *variable = &access->split->variables[4 * number + __builtin_ctz(part)];

    if (!*variable)
        *variable = ir_new_global(access->edit->b, count_bits(part));
    return *variable;
}

/* Picks among the 2^bits elements from `first` on. Each test serves all the parts while it is in a flag. */
static void
pick(const struct access *access, uint32_t first, unsigned bits, ir_value picked[4])
{
    struct ir_builder *b = access->edit->b;
    ir_value upper[4];

    if (!bits) {
        for (unsigned i = 0; i < access->part_count; i++)
            picked[i] = ir_read_variable(b, element(access, first, access->parts[i]));
        return;
    }

    uint32_t half = BIT(bits - 1);

    pick(access, first, bits - 1, picked);
    if (first + half >= access->length)
        return;
    pick(access, first + half, bits - 1, upper);

    /* No index is out of range, so the highest bit needs no mask. */
    ir_value is_upper = 2 * half >= access->length
                            ? ir_alu2(b, IR_UGE, access->position, ir_uint(b, half))
                            : ir_alu2(b, IR_INE, ir_alu2(b, IR_AND, access->position, ir_uint(b, half)), ir_uint(b, 0));

    for (unsigned i = 0; i < access->part_count; i++)
        picked[i] = ir_alu3(b, IR_SELECT, is_upper, upper[i], picked[i]);
}

/* The value that a store leaves in one part of an element. */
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

/* The condition may be IR_NONE. */
static void
store_element(const struct access *access, const struct ir_instr *store, uint32_t number, ir_value condition)
{
    struct ir_builder *b = access->edit->b;

    for (unsigned i = 0; i < access->part_count; i++) {
        ir_variable variable = element(access, number, access->parts[i]);
        ir_value held = ir_read_variable(b, variable), value = stored_part(access->edit, store, access->parts[i], held);

        ir_write(b, variable, condition ? ir_alu3(b, IR_SELECT, condition, value, held) : value);
    }
}

static void
copy_access(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct ir_instr *instr = &edit->old->instrs[index];
    const struct ir_array *array = &edit->old->arrays[instr->array.index];
    struct access access = { edit, CONTAINER_OF(self, struct split_array, handler), ir_edit_value(edit, instr->src[0]),
                             array->length };
    uint32_t known[4] = { 0 };
    bool fixed = ir_as_const(edit->b, access.position, known) || array->length == 1;
    uint32_t first = MIN(known[0], array->length - 1);
    ir_value picked[4];

    foreach_bit (lane, !edit->scalarize ? 1 : instr->op == IR_LOAD ? instr->read_mask : instr->array.mask)
        access.parts[access.part_count++] = edit->scalarize ? BIT(lane) : BIT_MASK(array->width);

    if (instr->op == IR_LOAD) {
        pick(&access, fixed ? first : 0, fixed ? 0 : log2_ceil(array->length), picked);
        for (unsigned i = 0; i < access.part_count; i++)
            ir_edit_define(edit, index, access.parts[i], picked[i]);
    } else if (fixed) {
        store_element(&access, instr, first, IR_NONE);
    } else {
        for (uint32_t number = 0; number < array->length; number++)
            store_element(&access, instr, number, ir_alu2(edit->b, IR_IEQ, access.position, ir_uint(edit->b, number)));
    }
}

/* `block` is the index of the control instruction before the access, here and below. */
static void
forward_store(struct ir_edit *edit, struct split_array *split, uint32_t index, uint32_t block)
{
    const struct ir_instr *load = &edit->old->instrs[index], *store = &edit->old->instrs[split->last_store];

    if (split->last_store > block && store->src[0] == load->src[0] && !(load->read_mask & ~store->array.mask))
        ir_edit_replace(edit, index, store->src[1]);
    else
        split->last_load = index;
}

static void
drop_overwritten_store(struct ir_edit *edit, struct split_array *split, uint32_t index, uint32_t block)
{
    const struct ir_instr *store = &edit->old->instrs[index];
    uint32_t length = edit->old->arrays[store->array.index].length;
    uint32_t number = ir_is_const(edit->old, store->src[0]) ? ir_const_bits(edit->old, store->src[0], 0) : length;

    split->last_store = index;
    if (number >= length || length > LONGEST_WATCHED)
        return;
    if (!split->fixed_stores)
        split->fixed_stores = ir_temporary_array(edit->b, uint32_t, length);

    uint32_t earlier = split->fixed_stores[number];

    if (earlier > MAX(block, split->last_load) && !(edit->old->instrs[earlier].array.mask & ~store->array.mask))
        ir_edit_remove(edit, earlier);
    split->fixed_stores[number] = index;
}

static bool
is_kept_access(const struct ir_edit *edit, uint32_t index)
{
    enum ir_op op = edit->old->instrs[index].op;

    return (op == IR_LOAD || op == IR_STORE) && edit->plans[index].action == IR_KEEP;
}

static void
count_selects(const struct ir_edit *edit, struct split_array *split, const struct ir_instr *instr)
{
    const struct ir_shader *shader = edit->old;
    unsigned lanes = edit->scalarize ? count_bits(instr->read_mask | instr->array.mask) : 1;
    bool fixed = ir_is_const(shader, instr->src[0]);

    split->selects += fixed ? 0 : (uint64_t)shader->arrays[instr->array.index].length * lanes;
    split->varies |= instr->op == IR_STORE && !(fixed && ir_is_const(shader, instr->src[1]));
}

static bool
is_worth_selecting(const struct ir_edit *edit, const struct split_array *split, const struct ir_array *array)
{
    bool is_small = array->length <= LONGEST_SELECTED ||
                    (edit->scalarize && (uint64_t)array->length * array->width <= MOST_SELECTED_SCALARS);

    return is_small && split->selects <= (split->varies ? MOST_SELECTS : MOST_SELECTS_IN_TABLE);
}

void
opt_plan_arrays(struct ir_edit *edit, bool may_select)
{
    const struct ir_shader *shader = edit->old;
    struct split_array *splits = ir_temporary_array(edit->b, struct split_array, shader->array_count);

    for (uint32_t i = 1, block = 0; i < shader->count; i++) {
        const struct ir_instr *instr = &shader->instrs[i];

        if (ir_op_has(instr->op, IR_IS_CONTROL))
            block = i;
        else if (instr->op == IR_LOAD)
            forward_store(edit, &splits[instr->array.index], i, block);
        else if (instr->op == IR_STORE)
            drop_overwritten_store(edit, &splits[instr->array.index], i, block);
    }
    for (uint32_t i = 1; i < shader->count; i++) {
        if (is_kept_access(edit, i))
            count_selects(edit, &splits[shader->instrs[i].array.index], &shader->instrs[i]);
    }
    for (uint32_t i = 0; i < shader->array_count && !shader->info.keeps_arrays; i++) {
        if (!splits[i].selects || (may_select && is_worth_selecting(edit, &splits[i], &shader->arrays[i]))) {
            splits[i].handler.copy = copy_access;
            splits[i].variables = ir_temporary_array(edit->b, ir_variable, 4 * (size_t)shader->arrays[i].length);
        }
    }
    for (uint32_t i = 1; i < shader->count; i++) {
        if (is_kept_access(edit, i) && splits[shader->instrs[i].array.index].variables)
            edit->plans[i].handler = &splits[shader->instrs[i].array.index].handler;
    }
}
