/* Types and constants. */
#include "compiler/spirv/reader.h"

const struct type *
type_of(struct reader *r, uint32_t id)
{
    const struct type *type = entry_as(r, id, IS_TYPE)->type;

    if (!type)
        refuse(r, "id %u is not the type of a value", id);
    return type;
}

const struct entry *
pointee_of(struct reader *r, uint32_t pointer_type)
{
    const struct entry *pointer = entry_as(r, pointer_type, IS_TYPE);

    if (opcode_of(*pointer->definition) != SpvOpTypePointer)
        refuse(r, "id %u is not the type of a pointer", pointer_type);
    return entry_of(r, pointer->definition[3]);
}

const struct entry *
innermost_element(struct reader *r, const struct entry *type)
{
    while (is_array(type->type) || opcode_of(*type->definition) == SpvOpTypeSampledImage)
        type = entry_of(r, type->definition[2]);
    return type;
}

static const struct type *
find_opaque(struct reader *r, struct type like)
{
    for (const struct named_type *row = named_types; row < named_types + named_type_count; row++) {
        const struct type *type = row->type;

        if (type->base == like.base && type->target == like.target && type->result == like.result &&
            type->shadow == like.shadow)
            return type;
    }
    refuse(r, "OpenGL has no such image");
}

/* An atomic counter is an integer in a storage class of its own. */
const struct type *
pointee_type(struct reader *r, uint32_t pointer_type)
{
    const struct type *type = pointee_of(r, pointer_type)->type;

    if (entry_of(r, pointer_type)->definition[2] != SpvStorageClassAtomicCounter)
        return type;
    return in_shape_of(r->p, type, find_opaque(r, (struct type){ .base = TYPE_COUNTER, .result = TYPE_UINT }));
}

static const struct type *
read_image(struct reader *r)
{
    /* Single and arrayed, then both with samples. */
    enum { NONE = SAMPLER_TARGET_COUNT };
    static const uint8_t targets[][4] = {
        [SpvDim1D] = { SAMPLER_1D, SAMPLER_1D_ARRAY, NONE, NONE },
        [SpvDim2D] = { SAMPLER_2D, SAMPLER_2D_ARRAY, SAMPLER_2D_MS, SAMPLER_2D_MS_ARRAY },
        [SpvDim3D] = { SAMPLER_3D, NONE, NONE, NONE },
        [SpvDimCube] = { SAMPLER_CUBE, SAMPLER_CUBE_ARRAY, NONE, NONE },
        [SpvDimRect] = { SAMPLER_RECT, NONE, NONE, NONE },
        [SpvDimBuffer] = { SAMPLER_BUFFER, NONE, NONE, NONE },
    };
    uint32_t dimensions = operand(r, 3), form = !!operand(r, 5) + 2 * !!operand(r, 6);
    bool is_storage = operand(r, 7) == 2;

    operand(r, 8);
    return find_opaque(r, (struct type){ .base = is_storage ? TYPE_IMAGE : TYPE_SAMPLER,
                                         .target = dimensions < ARRAY_SIZE(targets) ? targets[dimensions][form] : NONE,
                                         .result = type_of(r, operand(r, 2))->base,
                                         .shadow = !is_storage && operand(r, 4) == 1 });
}

static const struct type *
read_scalar_type(struct reader *r, enum base_type base)
{
    if (base == TYPE_FLOAT && operand(r, 2) == 64)
        base = TYPE_DOUBLE;
    else if (operand(r, 2) != 32)
        refuse(r, "numbers of %u bits are not supported", operand(r, 2));
    return vector_type(base, 1);
}

static const struct type *
read_vector_or_matrix(struct reader *r, bool is_vector_type)
{
    const struct type *part = type_of(r, operand(r, 2));
    uint32_t count = operand(r, 3);
    bool is_column = is_vector(part) && part->rows > 1 && (part->base == TYPE_FLOAT || is_double(part));

    if (count < 2 || count > 4 || !(is_vector_type ? is_scalar(part) : is_column))
        refuse(r, "there is no such vector or matrix");
    return is_vector_type ? vector_type(part->base, count) : numeric_type(part->base, count, part->rows);
}

static const struct type *
read_array(struct reader *r, uint32_t length)
{
    const struct type *element = type_of(r, operand(r, 2));

    if (element == &void_type || is_unsized(element) || length > INT32_MAX)
        refuse(r, "there is no such array");

    struct type *array = arena_copy(r->p->arena, sized_array(r->p, element, length), sizeof *array);
    int32_t stride = decoration_of(entry_of(r, operand(r, 1)), WHOLE, SpvDecorationArrayStride);
    array->given_size = MAX(stride, 0);
    return array;
}

static void
place_field(struct reader *r, struct type *type, struct field *field, int32_t member)
{
    const struct entry *entry = entry_of(r, operand(r, 1));
    int32_t offset = decoration_of(entry, member, SpvDecorationOffset);
    int32_t stride = decoration_of(entry, member, SpvDecorationMatrixStride);

    if (stride > LARGEST_MATRIX_STRIDE)
        refuse(r, "a matrix's stride is limited to %d bytes", LARGEST_MATRIX_STRIDE);
    field->given_layout = BLOCK_STD430 | (is_decorated(entry, member, SpvDecorationRowMajor) ? BLOCK_ROW_MAJOR : 0) |
                          MAX(stride, 0) * BLOCK_LAYOUTS;
    for (unsigned layout = 0; offset >= 0 && layout < BLOCK_LAYOUTS; layout++)
        field->block_offsets[layout] = offset;
    if (offset >= 0)
        type->given_size =
            MAX(type->given_size, capped_count((uint64_t)offset + block_size(field->type, field->given_layout)));
}

/* Names match between stages, so they say only where a field is. */
static const struct type *
read_structure(struct reader *r)
{
    uint32_t count = operands_from(r, 2);
    struct type *type = arena_new(r->p->arena, struct type);
    struct field *fields = arena_array(r->p->arena, struct field, count);

    *type = (struct type){ "a structure", TYPE_STRUCT, .contains = BIT(TYPE_STRUCT) };
    if (!count || count > MAX_MEMBERS)
        refuse(r, "a structure has from 1 to %d members", MAX_MEMBERS);
    for (uint32_t i = 0; i < count; i++) {
        const struct type *part = type_of(r, operand(r, 2 + i));

        if ((!part->slots && !(is_unsized(part) && i + 1 == count)) || without_array(part)->ends_unsized)
            refuse(r, "a member cannot have type %s", TYPE_NAME(r->p, part));
        append_field(type, fields, (struct field){ make_name(r, "member%u", i)->text, part });
        type->ends_unsized = is_unsized(part);
        check_structure_size(r->p, type);
        place_field(r, type, &fields[i], i);
    }
    return type;
}

bool
read_type(struct reader *r)
{
    SpvOp op = opcode_of(*r->at);
    const struct type *type = NULL;

    switch (op) {
    case SpvOpTypeVoid: type = &void_type; break;
    case SpvOpTypeBool: type = BOOL_TYPE; break;
    case SpvOpTypeInt: type = read_scalar_type(r, operand(r, 3) ? TYPE_INT : TYPE_UINT); break;
    case SpvOpTypeFloat: type = read_scalar_type(r, TYPE_FLOAT); break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: type = read_vector_or_matrix(r, op == SpvOpTypeVector); break;
    case SpvOpTypeImage: type = read_image(r); break;
    case SpvOpTypeSampledImage:
        if ((type = type_of(r, operand(r, 2)))->base != TYPE_SAMPLER)
            refuse(r, "this image cannot be sampled");
        break;
    case SpvOpTypeArray: type = read_array(r, constant_of(r, operand(r, 3)) ?: UINT32_MAX); break;
    case SpvOpTypeRuntimeArray: type = read_array(r, 0); break;
    case SpvOpTypeStruct: type = read_structure(r); break;
    case SpvOpTypePointer: type_of(r, operand(r, 3)); break;
    case SpvOpTypeFunction: break;
    default: return false;
    }
    define(r, operand(r, 1), IS_TYPE)->type = type;
    return true;
}

uint32_t
constant_of(struct reader *r, uint32_t id)
{
    return constant_integer(r->p, value_of(r, id), "this operand");
}

struct expr *
zero_of(struct reader *r, const struct type *type)
{
    if (!is_value_type(type))
        refuse(r, "there is no constant of type %s", TYPE_NAME(r->p, type));
    spend_parts(r, type->slots);
    return constant_expr(r->p, type, arena_array(r->p->arena, uint32_t, 4 * type->slots));
}

static struct expr *
read_scalar(struct reader *r, const struct type *type)
{
    uint32_t words[4] = { operand(r, 3), is_double(type) ? operand(r, 4) : 0 };

    if (!is_scalar(type) || !is_numeric(type))
        refuse(r, "this constant must be a number");
    return constant_expr(r->p, type, arena_copy(r->p->arena, words, sizeof words));
}

static struct expr *
read_constant_value(struct reader *r)
{
    switch (opcode_of(*r->at)) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue: return scalar_expr(r->p, TYPE_BOOL, ~0u);
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse: return scalar_expr(r->p, TYPE_BOOL, 0);
    case SpvOpConstant:
    case SpvOpSpecConstant: return read_scalar(r, type_of(r, operand(r, 1)));
    case SpvOpUndef:
    case SpvOpConstantNull: return zero_of(r, type_of(r, operand(r, 1)));
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: return operation(r, SpvOpCompositeConstruct, 3);
    case SpvOpSpecConstantOp: return operation(r, operand(r, 3), 4);
    default: return NULL;
    }
}

bool
read_constant(struct reader *r)
{
    struct expr *value = read_constant_value(r);

    if (!value)
        return false;
    if (!(value->flags & EXPR_IS_CONSTANT))
        refuse(r, "this operation gives no constant");
    value = with_type(r, value, type_of(r, operand(r, 1)));

    struct entry *constant = define(r, operand(r, 2), IS_VALUE);
    constant->value = constant_expr(r->p, value->type, evaluate_constant(r->p, value));
    if (decoration_of(constant, WHOLE, SpvDecorationBuiltIn) == SpvBuiltInWorkgroupSize && value->type->rows == 3 &&
        stage_of(r->p) == IVY_STAGE_COMPUTE)
        memcpy(r->p->unit->layout.local_size, constant->value->value, sizeof r->p->unit->layout.local_size);
    return true;
}
