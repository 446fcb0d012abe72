/* Follows access chains to the parts of variables, and loads and stores them. */
#include "compiler/spirv/reader.h"

void
define_pointer(struct reader *r, uint32_t id, struct pointer pointer)
{
    define(r, id, IS_POINTER)->pointer = arena_copy(r->arena, &pointer, sizeof pointer);
}

static struct pointer
pointer_at(struct reader *r, unsigned index)
{
    return *entry_as(r, operand(r, index), IS_POINTER)->pointer;
}

static struct pointer
step_into(struct reader *r, struct pointer from, struct expr *index)
{
    if (from.place)
        return (struct pointer){ part_of(r, from.place, index) };
    if (is_array(from.pointee)) {
        if (from.index_count == MOST_OUTER_INDICES)
            refuse(r, "an array of blocks is limited to %d dimensions", MOST_OUTER_INDICES);
        from.indices[from.index_count++] = index;
        from.pointee = from.pointee->element;
        return from;
    }
    if (index->kind != EXPR_CONSTANT || *index->value >= from.pointee->length || !from.members[*index->value])
        refuse(r, "the block has no such member");

    struct expr *place = variable_expr(r->p, from.members[*index->value]);
    for (unsigned i = 0; i < from.index_count; i++)
        place = part_of(r, place, from.indices[i]);
    return (struct pointer){ place };
}

/* Each use counts as one of its variable, which a mere declaration does not. */
static struct expr *
use(struct expr *place)
{
    struct variable *variable = root_variable(place);

    variable->used = true;
    variable->whole_uses = UINT16_MAX;
    return place;
}

struct expr *
place_of(struct reader *r, uint32_t id)
{
    struct expr *place = entry_as(r, id, IS_POINTER)->pointer->place;

    if (!place)
        refuse(r, "a whole block cannot be used here");
    return use(place);
}

/* A built-in that GLSL has as int may be unsigned here, and the other way round. */
static struct expr *
converted(struct reader *r, struct expr *value, const struct type *type)
{
    if (is_array(type) && type->length == 1 && is_array(value->type) && is_integer(type->element))
        return CONSTRUCT(r, type, with_type(r, part_of(r, value, integer(r, 0)), type->element));
    return is_integer(type) ? with_type(r, value, type) : value;
}

static struct expr *
load(struct reader *r, struct pointer from)
{
    if (from.place)
        return use(from.place);

    spend_parts(r, from.pointee->length);
    struct expr **parts = arena_array(r->arena, struct expr *, from.pointee->length);
    for (uint32_t i = 0; i < from.pointee->length; i++)
        parts[i] = converted(r, load(r, step_into(r, from, integer(r, i))), part_type(from.pointee, i));
    return construct_with(r, from.pointee, parts, from.pointee->length);
}

void
store(struct reader *r, struct pointer to, struct expr *value)
{
    if (to.place) {
        emit(r, assign(r, use(to.place), converted(r, value, to.place->type)));
        return;
    }
    spend_parts(r, to.pointee->length);
    for (uint32_t i = 0; i < to.pointee->length; i++)
        store(r, step_into(r, to, integer(r, i)), part_of(r, value, integer(r, i)));
}

static void
read_chain(struct reader *r)
{
    struct pointer pointer = pointer_at(r, 3);

    for (unsigned i = 4; i < operand_end(r); i++)
        pointer = step_into(r, pointer, value_at(r, i));
    define_pointer(r, operand(r, 2), pointer);
}

static void
read_texel_pointer(struct reader *r)
{
    struct expr *image = place_of(r, operand(r, 3));

    if (image->type->base != TYPE_IMAGE)
        refuse(r, "this is no image");

    bool has_samples = image->type->target == SAMPLER_2D_MS || image->type->target == SAMPLER_2D_MS_ARRAY;
    define_pointer(r, operand(r, 2),
                   (struct pointer){ image, .coordinate = texel_coordinate(r, image->type, value_at(r, 4)),
                                     .sample = has_samples ? with_base(r, value_at(r, 5), TYPE_INT) : NULL });
}

static void
read_array_length(struct reader *r)
{
    struct expr *array = step_into(r, pointer_at(r, 3), integer(r, operand(r, 4))).place;

    if (!array || !is_unsized(array->type) || root_variable(array)->storage != STORAGE_BUFFER)
        refuse(r, "this member is no array that a buffer sizes");
    give_result(r, make_length_call(r->p, use(array)));
}

bool
read_access(struct reader *r)
{
    switch (opcode_of(*r->at)) {
    case SpvOpLoad: give_result(r, converted(r, load(r, pointer_at(r, 3)), type_of(r, operand(r, 1)))); break;
    case SpvOpStore: store(r, pointer_at(r, 1), value_at(r, 2)); break;
    case SpvOpCopyMemory: store(r, pointer_at(r, 1), load(r, pointer_at(r, 2))); break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: read_chain(r); break;
    case SpvOpImageTexelPointer: read_texel_pointer(r); break;
    case SpvOpArrayLength: read_array_length(r); break;
    case SpvOpCopyObject:
        if (entry_of(r, operand(r, 3))->kind != IS_POINTER)
            return false;
        define_pointer(r, operand(r, 2), pointer_at(r, 3));
        break;
    default: return false;
    }
    return true;
}
