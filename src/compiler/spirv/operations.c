/* Arithmetic, logic, conversions and composites, each as the GLSL that means the same. */
#include "compiler/spirv/reader.h"

/* An operation reads its integers as one of these, whatever their types say. */
enum { AS_GIVEN = TYPE_VOID };

static const struct simple_operation {
    uint16_t op;
    uint8_t count, base;
    uint8_t token;        /* for scalars, if there is also a function; else for all */
    const char *function; /* for vectors */
    bool negated;
} simple_operations[] = {
    { SpvOpSNegate, 1, TYPE_INT, TOKEN_MINUS },
    { SpvOpFNegate, 1, AS_GIVEN, TOKEN_MINUS },
    { SpvOpNot, 1, TYPE_INT, TOKEN_TILDE },
    { SpvOpIAdd, 2, TYPE_INT, TOKEN_PLUS },
    { SpvOpFAdd, 2, AS_GIVEN, TOKEN_PLUS },
    { SpvOpISub, 2, TYPE_INT, TOKEN_MINUS },
    { SpvOpFSub, 2, AS_GIVEN, TOKEN_MINUS },
    { SpvOpIMul, 2, TYPE_INT, TOKEN_STAR },
    { SpvOpFMul, 2, AS_GIVEN, TOKEN_STAR },
    { SpvOpUDiv, 2, TYPE_UINT, TOKEN_SLASH },
    { SpvOpSDiv, 2, TYPE_INT, TOKEN_SLASH },
    { SpvOpFDiv, 2, AS_GIVEN, TOKEN_SLASH },
    { SpvOpUMod, 2, TYPE_UINT, TOKEN_PERCENT },
    { SpvOpSRem, 2, TYPE_INT, TOKEN_PERCENT },
    { SpvOpFMod, 2, AS_GIVEN, .function = "mod" },
    { SpvOpVectorTimesScalar, 2, AS_GIVEN, TOKEN_STAR },
    { SpvOpMatrixTimesScalar, 2, AS_GIVEN, TOKEN_STAR },
    { SpvOpVectorTimesMatrix, 2, AS_GIVEN, TOKEN_STAR },
    { SpvOpMatrixTimesVector, 2, AS_GIVEN, TOKEN_STAR },
    { SpvOpMatrixTimesMatrix, 2, AS_GIVEN, TOKEN_STAR },
    { SpvOpOuterProduct, 2, AS_GIVEN, .function = "outerProduct" },
    { SpvOpDot, 2, AS_GIVEN, .function = "dot" },
    { SpvOpTranspose, 1, AS_GIVEN, .function = "transpose" },

    { SpvOpShiftRightLogical, 2, TYPE_UINT, TOKEN_SHIFT_RIGHT },
    { SpvOpShiftRightArithmetic, 2, TYPE_INT, TOKEN_SHIFT_RIGHT },
    { SpvOpShiftLeftLogical, 2, TYPE_INT, TOKEN_SHIFT_LEFT },
    { SpvOpBitwiseOr, 2, TYPE_INT, TOKEN_BAR },
    { SpvOpBitwiseXor, 2, TYPE_INT, TOKEN_CARET },
    { SpvOpBitwiseAnd, 2, TYPE_INT, TOKEN_AMPERSAND },
    { SpvOpBitFieldInsert, 4, TYPE_INT, .function = "bitfieldInsert" },
    { SpvOpBitFieldSExtract, 3, TYPE_INT, .function = "bitfieldExtract" },
    { SpvOpBitReverse, 1, TYPE_INT, .function = "bitfieldReverse" },
    { SpvOpBitCount, 1, TYPE_INT, .function = "bitCount" },

    { SpvOpAny, 1, AS_GIVEN, .function = "any" },
    { SpvOpAll, 1, AS_GIVEN, .function = "all" },
    { SpvOpIsNan, 1, AS_GIVEN, .function = "isnan" },
    { SpvOpIsInf, 1, AS_GIVEN, .function = "isinf" },
    { SpvOpLogicalNot, 1, AS_GIVEN, TOKEN_NOT, "not" },
    { SpvOpLogicalEqual, 2, AS_GIVEN, TOKEN_EQUAL, "equal" },
    { SpvOpLogicalNotEqual, 2, AS_GIVEN, TOKEN_NOT_EQUAL, "notEqual" },
    { SpvOpIEqual, 2, TYPE_INT, TOKEN_EQUAL, "equal" },
    { SpvOpINotEqual, 2, TYPE_INT, TOKEN_NOT_EQUAL, "notEqual" },
    { SpvOpUGreaterThan, 2, TYPE_UINT, TOKEN_GREATER, "greaterThan" },
    { SpvOpSGreaterThan, 2, TYPE_INT, TOKEN_GREATER, "greaterThan" },
    { SpvOpUGreaterThanEqual, 2, TYPE_UINT, TOKEN_GREATER_EQUAL, "greaterThanEqual" },
    { SpvOpSGreaterThanEqual, 2, TYPE_INT, TOKEN_GREATER_EQUAL, "greaterThanEqual" },
    { SpvOpULessThan, 2, TYPE_UINT, TOKEN_LESS, "lessThan" },
    { SpvOpSLessThan, 2, TYPE_INT, TOKEN_LESS, "lessThan" },
    { SpvOpULessThanEqual, 2, TYPE_UINT, TOKEN_LESS_EQUAL, "lessThanEqual" },
    { SpvOpSLessThanEqual, 2, TYPE_INT, TOKEN_LESS_EQUAL, "lessThanEqual" },
    { SpvOpFOrdEqual, 2, AS_GIVEN, TOKEN_EQUAL, "equal" },
    { SpvOpFUnordNotEqual, 2, AS_GIVEN, TOKEN_NOT_EQUAL, "notEqual" },
    { SpvOpFOrdLessThan, 2, AS_GIVEN, TOKEN_LESS, "lessThan" },
    { SpvOpFOrdGreaterThan, 2, AS_GIVEN, TOKEN_GREATER, "greaterThan" },
    { SpvOpFOrdLessThanEqual, 2, AS_GIVEN, TOKEN_LESS_EQUAL, "lessThanEqual" },
    { SpvOpFOrdGreaterThanEqual, 2, AS_GIVEN, TOKEN_GREATER_EQUAL, "greaterThanEqual" },
    { SpvOpFUnordLessThan, 2, AS_GIVEN, TOKEN_GREATER_EQUAL, "greaterThanEqual", true },
    { SpvOpFUnordGreaterThan, 2, AS_GIVEN, TOKEN_LESS_EQUAL, "lessThanEqual", true },
    { SpvOpFUnordLessThanEqual, 2, AS_GIVEN, TOKEN_GREATER, "greaterThan", true },
    { SpvOpFUnordGreaterThanEqual, 2, AS_GIVEN, TOKEN_LESS, "lessThan", true },

    { SpvOpDPdx, 1, AS_GIVEN, .function = "dFdx" },
    { SpvOpDPdy, 1, AS_GIVEN, .function = "dFdy" },
    { SpvOpFwidth, 1, AS_GIVEN, .function = "fwidth" },
    { SpvOpDPdxFine, 1, AS_GIVEN, .function = "dFdxFine" },
    { SpvOpDPdyFine, 1, AS_GIVEN, .function = "dFdyFine" },
    { SpvOpFwidthFine, 1, AS_GIVEN, .function = "fwidthFine" },
    { SpvOpDPdxCoarse, 1, AS_GIVEN, .function = "dFdxCoarse" },
    { SpvOpDPdyCoarse, 1, AS_GIVEN, .function = "dFdyCoarse" },
    { SpvOpFwidthCoarse, 1, AS_GIVEN, .function = "fwidthCoarse" },
    { SpvOpSubgroupAllKHR, 1, AS_GIVEN, .function = "allInvocations" },
    { SpvOpSubgroupAnyKHR, 1, AS_GIVEN, .function = "anyInvocation" },
    { SpvOpSubgroupAllEqualKHR, 1, AS_GIVEN, .function = "allInvocationsEqual" },
};

static const struct simple_operation *
find_simple(SpvOp op)
{
    for (unsigned i = 0; i < ARRAY_SIZE(simple_operations); i++) {
        if (simple_operations[i].op == op)
            return &simple_operations[i];
    }
    return NULL;
}

static struct expr *
apply(struct reader *r, SpvOp op, struct expr **operands)
{
    const struct simple_operation *row = find_simple(op);
    struct expr *result;

    for (unsigned i = 0; row->base != AS_GIVEN && i < row->count; i++)
        operands[i] = with_base(r, operands[i], row->base);
    if (!row->token || (row->function && !is_scalar(operands[0]->type)))
        result = call_with(r, row->function, operands, row->count);
    else if (row->count == 1)
        result = make_unary(r->p, row->token, operands[0], HERE(r));
    else
        result = make_binary(r->p, row->token, operands[0], operands[1], HERE(r));
    return row->negated ? apply(r, SpvOpLogicalNot, &result) : result;
}

#define APPLY(r, op, ...) apply(r, SpvOp##op, (struct expr *[]){ __VA_ARGS__ })

static struct expr *
choose(struct reader *r, struct expr *condition, struct expr *yes, struct expr *no)
{
    if (!is_scalar(condition->type))
        return CALL(r, "mix", no, yes, condition);
    return make_conditional(r->p, arena_copy(r->p->arena, (struct expr *[]){ condition, yes, no }, 3 * sizeof yes),
                            HERE(r));
}

static struct expr *
differ(struct reader *r, struct expr *a, struct expr *b)
{
    struct expr *less = APPLY(r, FOrdLessThan, a, b);

    return choose(r, less, less, APPLY(r, FOrdGreaterThan, a, b));
}

/* With the sign of the divisor. */
static struct expr *
signed_modulo(struct reader *r, struct expr *a, struct expr *b)
{
    struct expr *rest = APPLY(r, SRem, a, b), *zero = zero_of(r, rest->type);
    struct expr *other_sign = APPLY(r, SLessThan, APPLY(r, BitwiseXor, rest, b), zero);

    return choose(r, APPLY(r, IEqual, rest, zero), zero, choose(r, other_sign, APPLY(r, IAdd, rest, b), rest));
}

static struct expr *
to_half(struct reader *r, struct expr *value)
{
    struct expr *halves[4];

    for (unsigned i = 0; i < value->type->rows; i++) {
        struct expr *pair =
            CONSTRUCT(r, vector_type(TYPE_FLOAT, 2), is_scalar(value->type) ? value : part_of(r, value, integer(r, i)));
        halves[i] = part_of(r, CALL(r, "unpackHalf2x16", CALL(r, "packHalf2x16", pair)), integer(r, 0));
    }
    return construct_with(r, value->type, halves, value->type->rows);
}

static struct expr *
to_words(struct reader *r, struct expr *value)
{
    if (value->type->base != TYPE_DOUBLE)
        return value->type->base == TYPE_FLOAT ? CALL(r, "floatBitsToUint", value) : with_base(r, value, TYPE_UINT);
    if (is_scalar(value->type))
        return CALL(r, "unpackDouble2x32", value);
    return CONSTRUCT(r, vector_type(TYPE_UINT, 4), to_words(r, part_of(r, value, integer(r, 0))),
                     to_words(r, part_of(r, value, integer(r, 1))));
}

static struct expr *
from_words(struct reader *r, struct expr *words, const struct type *type)
{
    struct expr *doubles[2];

    if (type->base != TYPE_DOUBLE)
        return type->base == TYPE_FLOAT ? CALL(r, "uintBitsToFloat", words) : words;
    for (unsigned i = 0; i < MIN(type->rows, 2); i++)
        doubles[i] = CALL(r, "packDouble2x32",
                          CONSTRUCT(r, vector_type(TYPE_UINT, 2), part_of(r, words, integer(r, 2 * i)),
                                    part_of(r, words, integer(r, 2 * i + 1))));
    return construct_with(r, type, doubles, MIN(type->rows, 2));
}

/* Those that give a structure of two numbers. */
static struct expr *
extended_arithmetic(struct reader *r, SpvOp op, const struct type *type, struct expr *a, struct expr *b)
{
    enum base_type base = op == SpvOpSMulExtended ? TYPE_INT : TYPE_UINT;

    a = with_base(r, a, base);
    b = with_base(r, b, base);

    struct expr *low = variable_expr(r->p, new_local(r, a->type)), *high = variable_expr(r->p, new_local(r, a->type));
    if (type->base != TYPE_STRUCT || type->length != 2)
        refuse(r, "the result must be a structure of two members");
    if (op == SpvOpIAddCarry || op == SpvOpISubBorrow)
        emit(r, assign(r, low, CALL(r, op == SpvOpIAddCarry ? "uaddCarry" : "usubBorrow", a, b, high)));
    else
        emit(r, CALL(r, base == TYPE_INT ? "imulExtended" : "umulExtended", a, b, high, low));
    return CONSTRUCT(r, type, with_type(r, low, type->fields[0].type), with_type(r, high, type->fields[1].type));
}

static struct expr *
shuffle(struct reader *r, const struct type *type, unsigned first)
{
    struct expr *a = value_at(r, first), *b = value_at(r, first + 1), *parts[4];

    for (unsigned i = 0; i < type->rows; i++) {
        uint32_t index = operand(r, first + 2 + i) == UINT32_MAX ? 0 : operand(r, first + 2 + i);
        parts[i] =
            index < a->type->rows ? part_of(r, a, integer(r, index)) : part_of(r, b, integer(r, index - a->type->rows));
    }
    return construct_with(r, type, parts, type->rows);
}

static struct expr *
extract(struct reader *r, struct expr *whole, unsigned first_index)
{
    for (unsigned i = first_index; i < operand_end(r); i++)
        whole = part_of(r, whole, integer(r, operand(r, i)));
    return whole;
}

/* Outside functions, where there are no variables, it makes the composite again around the new part. */
static struct expr *
insert(struct reader *r, struct expr *whole, struct expr *part, unsigned index)
{
    if (r->p->function) {
        struct expr *copy = variable_expr(r->p, new_local(r, whole->type));

        emit(r, assign(r, copy, whole));
        emit(r, assign(r, extract(r, copy, index), part));
        return copy;
    }
    if (index == operand_end(r))
        return part;

    uint32_t count = is_vector(whole->type) ? whole->type->rows : part_count(whole->type);
    spend_parts(r, count);
    struct expr **parts = arena_array(r->arena, struct expr *, count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = part_of(r, whole, integer(r, i));
        if (i == operand(r, index))
            parts[i] = insert(r, parts[i], part, index + 1);
    }
    return construct_with(r, whole->type, parts, count);
}

static struct expr *
insert_dynamically(struct reader *r, struct expr *vector, struct expr *component, struct expr *index)
{
    struct expr *copy = variable_expr(r->p, new_local(r, vector->type));

    emit(r, assign(r, copy, vector));
    emit(r, assign(r, part_of(r, copy, index), component));
    return copy;
}

static struct expr *
composite_operation(struct reader *r, SpvOp op, unsigned first)
{
    struct expr **parts;

    switch (op) {
    case SpvOpCopyObject: return value_at(r, first);
    case SpvOpVectorShuffle: return shuffle(r, type_of(r, operand(r, 1)), first);
    case SpvOpCompositeExtract: return extract(r, value_at(r, first), first + 1);
    case SpvOpCompositeInsert: return insert(r, value_at(r, first + 1), value_at(r, first), first + 2);
    case SpvOpVectorExtractDynamic: return part_of(r, value_at(r, first), value_at(r, first + 1));
    case SpvOpVectorInsertDynamic:
        return insert_dynamically(r, value_at(r, first), value_at(r, first + 1), value_at(r, first + 2));
    case SpvOpCompositeConstruct:
        operand(r, first);
        parts = arena_array(r->arena, struct expr *, operands_from(r, first));
        for (unsigned i = first; i < operand_end(r); i++)
            parts[i - first] = value_at(r, i);
        return construct_with(r, type_of(r, operand(r, 1)), parts, operands_from(r, first));
    default: return NULL;
    }
}

static struct expr *
conversion(struct reader *r, SpvOp op, unsigned first)
{
    if (op < SpvOpConvertFToU || (op > SpvOpQuantizeToF16 && op != SpvOpBitcast))
        return NULL;

    const struct type *type = type_of(r, operand(r, 1));
    struct expr *value = value_at(r, first);
    if (!is_vector(type) || !is_vector(value->type))
        refuse(r, "only scalars and vectors can be converted");
    switch (op) {
    case SpvOpConvertFToU: return with_base(r, value, TYPE_UINT);
    case SpvOpConvertFToS: return with_base(r, value, TYPE_INT);
    case SpvOpConvertSToF: return with_base(r, with_base(r, value, TYPE_INT), type->base);
    case SpvOpConvertUToF: return with_base(r, with_base(r, value, TYPE_UINT), type->base);
    case SpvOpQuantizeToF16: return to_half(r, value);
    case SpvOpBitcast: return from_words(r, to_words(r, value), type);
    default: return with_base(r, value, type->base);
    }
}

static struct expr *
compound_operation(struct reader *r, SpvOp op, unsigned first)
{
#define A value_at(r, first)
#define B value_at(r, first + 1)
#define C value_at(r, first + 2)
    switch (op) {
    case SpvOpLogicalOr: return choose(r, A, A, B);
    case SpvOpLogicalAnd: return choose(r, A, B, A);
    case SpvOpSelect: return choose(r, A, B, C);
    case SpvOpFOrdNotEqual: return differ(r, A, B);
    case SpvOpFUnordEqual: return APPLY(r, LogicalNot, differ(r, A, B));
    case SpvOpSMod: return signed_modulo(r, A, B);
    case SpvOpFRem: return BINARY(r, MINUS, A, BINARY(r, STAR, B, CALL(r, "trunc", BINARY(r, SLASH, A, B))));
    case SpvOpBitFieldUExtract:
        return CALL(r, "bitfieldExtract", with_base(r, A, TYPE_UINT), with_base(r, B, TYPE_INT),
                    with_base(r, C, TYPE_INT));
    case SpvOpIAddCarry ... SpvOpSMulExtended: return extended_arithmetic(r, op, type_of(r, operand(r, 1)), A, B);
    default: return NULL;
    }
#undef A
#undef B
#undef C
}

/* OpSpecConstantOp has its operands one word later than the instruction that it names. */
struct expr *
operation(struct reader *r, SpvOp op, unsigned first_operand)
{
    const struct simple_operation *row = find_simple(op);
    struct expr *operands[4];

    if (!row)
        return compound_operation(r, op, first_operand) ?: conversion(r, op, first_operand) ?: composite_operation(r, op, first_operand);
    for (unsigned i = 0; i < row->count; i++)
        operands[i] = value_at(r, first_operand + i);
    return apply(r, op, operands);
}
