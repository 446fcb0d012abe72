/* Conversions, operators, constructors, loads and stores of doubles. */
#include "compiler/glsl/lower/double.h"

struct scalars
split_scalars(const struct type *type, const ir_value *slots)
{
    struct scalars scalars = { .rows = type->rows, .columns = type->columns };
    unsigned words = component_words(type), count = 0;

    for (unsigned column = 0; column < type->columns; column++, slots += type->slots / type->columns) {
        for (unsigned word = 0; word < type->rows * words; word += words)
            scalars.at[count++] = ir_lanes(slots[word / 4], word % 4, words);
    }
    return scalars;
}

const ir_value *
join_scalars(struct lowering *l, const struct scalars *scalars)
{
    unsigned in_slot = 4 / ir_width(scalars->at[0]), count = 0;
    ir_value *slots = new_slots(l, scalars->columns * DIV_ROUND_UP(scalars->rows, in_slot));

    for (unsigned column = 0; column < scalars->columns; column++) {
        for (unsigned row = 0; row < scalars->rows; row += in_slot)
            slots[count++] =
                ir_vec(l->b, &scalars->at[column * scalars->rows + row], MIN(in_slot, scalars->rows - row));
    }
    return slots;
}

bool
has_doubles(const struct expr *call)
{
    for (uint32_t i = 0; i < call->index; i++) {
        if (is_double(call->arguments[i]->type))
            return true;
    }
    return is_double(call->type);
}

static ir_value
convert_scalar(struct ir_builder *b, ir_value value, enum base_type from, enum base_type to)
{
    static const uint8_t to_double[] = { [TYPE_FLOAT] = IR_F2D, [TYPE_INT] = IR_I2D, [TYPE_UINT] = IR_U2D };
    static const uint8_t from_double[] = { [TYPE_FLOAT] = IR_D2F, [TYPE_INT] = IR_D2I, [TYPE_UINT] = IR_D2U };

    if ((from == TYPE_DOUBLE) == (to == TYPE_DOUBLE))
        return convert_base(b, value, from, to);
    if (from == TYPE_BOOL)
        return ir_on_doubles(b, IR_B2F, value, IR_NONE, IR_NONE);
    if (to == TYPE_BOOL)
        return ir_double_op(b, IR_DNE, value, ir_double(b, 0), IR_NONE);
    return ir_double_op(b, to == TYPE_DOUBLE ? to_double[from] : from_double[to], value, IR_NONE, IR_NONE);
}

const ir_value *
convert_slots(struct lowering *l, const ir_value *slots, const struct type *from, enum base_type to)
{
    if (from->base == to)
        return slots;

    struct scalars scalars = split_scalars(from, slots);

    for (unsigned i = 0; i < from->rows * from->columns; i++)
        scalars.at[i] = convert_scalar(l->b, scalars.at[i], from->base, to);
    return join_scalars(l, &scalars);
}

const ir_value *
lower_double_unary(struct lowering *l, const struct expr *expr)
{
    struct scalars scalars = split_scalars(expr->type, lower_slots(l, expr->left));

    for (unsigned i = 0; expr->op == TOKEN_MINUS && i < scalars.rows * scalars.columns; i++)
        scalars.at[i] = ir_on_doubles(l->b, IR_FNEG, scalars.at[i], IR_NONE, IR_NONE);
    return join_scalars(l, &scalars);
}

ir_value
compare_doubles(struct lowering *l, enum token_kind op, const struct type *type, const ir_value *x, const ir_value *y)
{
    struct scalars left = split_scalars(type, x), right = split_scalars(type, y);
    ir_value result = IR_NONE;

    for (unsigned i = 0; i < type->rows; i++) {
        ir_value part = ir_double_op(l->b, op == TOKEN_EQUAL ? IR_DEQ : IR_DNE, left.at[i], right.at[i], IR_NONE);

        result = i ? ir_alu2(l->b, op == TOKEN_EQUAL ? IR_AND : IR_OR, result, part) : part;
    }
    return result;
}

static ir_value
apply_operator(struct ir_builder *b, enum token_kind op, ir_value x, ir_value y)
{
    switch (op) {
    case TOKEN_PLUS: return ir_double_op(b, IR_DADD, x, y, IR_NONE);
    case TOKEN_MINUS: return ir_double_op(b, IR_DADD, x, ir_on_doubles(b, IR_FNEG, y, IR_NONE, IR_NONE), IR_NONE);
    case TOKEN_STAR: return ir_double_op(b, IR_DMUL, x, y, IR_NONE);
    case TOKEN_SLASH: return ir_double_divide(b, x, y);
    case TOKEN_LESS: return ir_double_op(b, IR_DLT, x, y, IR_NONE);
    case TOKEN_GREATER: return ir_double_op(b, IR_DLT, y, x, IR_NONE);
    case TOKEN_LESS_EQUAL: return ir_double_op(b, IR_DGE, y, x, IR_NONE);
    default: return ir_double_op(b, IR_DGE, x, y, IR_NONE);
    }
}

/* A vector on the left is a matrix of one row. */
static void
multiply_matrices(struct ir_builder *b, const struct scalars *x, const struct scalars *y, struct scalars *result)
{
    unsigned rows = x->columns > 1 ? x->rows : 1;

    for (unsigned i = 0; i < rows * y->columns; i++) {
        const ir_value *row = &x->at[i % rows], *column = &y->at[i / rows * y->rows];

        result->at[i] = ir_double_op(b, IR_DMUL, row[0], column[0], IR_NONE);
        for (unsigned k = 1; k < y->rows; k++)
            result->at[i] = ir_double_op(b, IR_DMAD, row[k * rows], column[k], result->at[i]);
    }
}

const ir_value *
lower_double_operator(struct lowering *l, const struct expr *expr, const ir_value *x, const ir_value *y)
{
    struct scalars left = split_scalars(expr->left->type, x), right = split_scalars(expr->right->type, y);
    struct scalars result = { .rows = expr->type->rows, .columns = expr->type->columns };

    if (is_matrix_product(expr)) {
        multiply_matrices(l->b, &left, &right, &result);
    } else {
        for (unsigned i = 0; i < result.rows * result.columns; i++)
            result.at[i] = apply_operator(l->b, expr->op, scalar_at(&left, i), scalar_at(&right, i));
    }
    return join_scalars(l, &result);
}

/* What the source does not cover comes from a diagonal matrix. */
static void
fill_matrix(struct ir_builder *b, const struct scalars *source, enum base_type base, struct scalars *result)
{
    ir_value zero = convert_scalar(b, ir_float(b, 0), TYPE_FLOAT, base);
    ir_value diagonal = source->rows == 1 ? source->at[0] : convert_scalar(b, ir_float(b, 1), TYPE_FLOAT, base);

    for (unsigned column = 0; column < result->columns; column++) {
        for (unsigned row = 0; row < result->rows; row++) {
            result->at[column * result->rows + row] = column < source->columns && row < source->rows
                                                          ? source->at[column * source->rows + row]
                                                      : row == column ? diagonal
                                                                      : zero;
        }
    }
}

const ir_value *
lower_double_constructor(struct lowering *l, const struct expr *expr)
{
    const struct type *type = expr->type;
    struct scalars result = { .rows = type->rows, .columns = type->columns }, given = { 0 };
    unsigned count = 0, wanted = type->rows * type->columns;

    for (uint32_t i = 0; i < expr->index; i++) {
        const struct type *from = expr->arguments[i]->type;

        given = split_scalars(from, lower_slots(l, expr->arguments[i]));
        for (unsigned n = 0; n < from->rows * from->columns; n++) {
            given.at[n] = convert_scalar(l->b, given.at[n], from->base, type->base);
            if (count < wanted)
                result.at[count++] = given.at[n];
        }
    }
    if (is_matrix(type) && expr->index == 1 && (given.rows == 1 || given.columns > 1)) {
        fill_matrix(l->b, &given, type->base, &result);
    } else {
        while (count < wanted)
            result.at[count++] = result.at[0];
    }
    return join_scalars(l, &result);
}

/* Some doubles of the vector that a place is in, as plain words. */
static struct place
words_of(const struct place *place, unsigned first, unsigned count)
{
    struct place words = *place;

    words.type = vector_type(TYPE_UINT, 2 * count);
    words.vector_width = words.row_stride = 0;
    words.in_rows = false;
    words.component = IR_NONE;
    if (place->storage.holder != HELD_BLOCK && place->storage.holder != HELD_MEMORY)
        words.slot += first / 2;
    else
        words.slot += first * (place->row_stride ? place->row_stride : sizeof(double));
    return words;
}

/* The doubles of a column lie apart in a row-major matrix, and otherwise two to a slot. */
static unsigned
doubles_together(const struct place *place, unsigned left)
{
    return place->row_stride ? 1 : MIN(left, 2);
}

static struct scalars
load_whole(struct lowering *l, const struct place *place)
{
    struct scalars whole = { .rows = place->vector_width ? place->vector_width : place->type->rows, .columns = 1 };

    for (unsigned first = 0, count; first < whole.rows; first += count) {
        count = doubles_together(place, whole.rows - first);

        struct place words = words_of(place, first, count);
        ir_value value = load_vector(l, &words);

        for (unsigned i = 0; i < count; i++)
            whole.at[first + i] = ir_lanes(value, 2 * i, 2);
    }
    return whole;
}

static ir_value
if_component(struct lowering *l, const struct place *place, unsigned component, ir_value yes, ir_value no)
{
    return ir_alu3(l->b, IR_SELECT, ir_alu2(l->b, IR_IEQ, place->component, ir_uint(l->b, component)), yes, no);
}

const ir_value *
load_doubles(struct lowering *l, const struct place *place)
{
    struct scalars whole = load_whole(l, place), picked = { .rows = place->type->rows, .columns = 1 };

    for (unsigned i = 1; place->component && i < whole.rows; i++)
        whole.at[0] = if_component(l, place, i, whole.at[i], whole.at[0]);
    for (unsigned i = 0; i < picked.rows; i++)
        picked.at[i] = whole.at[place->component ? 0 : place->vector_width ? ir_component(place->swizzle, i) : i];
    return join_scalars(l, &picked);
}

/* Writes nothing but its own two words, since other invocations may be writing its neighbours. */
static void
store_double(struct lowering *l, const struct place *place, unsigned component, ir_value value)
{
    unsigned rows = place->vector_width ? place->vector_width : place->type->rows;
    unsigned first = place->row_stride ? component : component & ~1u;
    struct place words = words_of(place, first, doubles_together(place, rows - first));

    words.vector_width = words.type->rows;
    words.swizzle = component == first ? IR_SWIZZLE(0, 1, 1, 1) : IR_SWIZZLE(2, 3, 3, 3);
    words.type = vector_type(TYPE_UINT, 2);
    store_slots(l, &words, &value);
}

void
store_doubles(struct lowering *l, const struct place *place, const ir_value *slots)
{
    struct scalars given = split_scalars(place->type, slots);

    if (place->component) {
        for (unsigned i = 0; i < place->vector_width; i++) {
            ir_begin_if(l->b, ir_alu2(l->b, IR_IEQ, place->component, ir_uint(l->b, i)));
            store_double(l, place, i, given.at[0]);
            ir_end_if(l->b);
        }
    } else if (place->vector_width || place->row_stride) {
        for (unsigned i = 0; i < given.rows; i++)
            store_double(l, place, place->vector_width ? ir_component(place->swizzle, i) : i, given.at[i]);
    } else {
        for (unsigned first = 0; first < given.rows; first += 2) {
            struct place words = words_of(place, first, MIN(given.rows - first, 2));

            store_slots(l, &words, &slots[first / 2]);
        }
    }
}
