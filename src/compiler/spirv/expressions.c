/* Makes checked expressions from ids. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/spirv/reader.h"

struct expr *
value_of(struct reader *r, uint32_t id)
{
    return entry_as(r, id, IS_VALUE)->value;
}

static struct expr **
keep(struct reader *r, struct expr *const *arguments, unsigned count)
{
    return arena_copy(r->p->arena, arguments, count * sizeof(struct expr *));
}

struct expr *
call_with(struct reader *r, const char *name, struct expr *const *arguments, unsigned count)
{
    return make_call(r->p, intern_string(r->p, name), keep(r, arguments, count), count, HERE(r));
}

struct expr *
construct_with(struct reader *r, const struct type *type, struct expr *const *arguments, unsigned count)
{
    return make_constructor(r->p, type, keep(r, arguments, count), count, HERE(r));
}

struct expr *
with_base(struct reader *r, struct expr *value, enum base_type base)
{
    const struct type *type = value->type;

    if (type->base == base)
        return value;
    if (!is_vector(type))
        refuse(r, "this operation does not apply to %s", TYPE_NAME(r->p, type));
    return CONSTRUCT(r, vector_type(base, type->rows), value);
}

struct expr *
with_type(struct reader *r, struct expr *value, const struct type *type)
{
    if (is_integer(type) && is_integer(value->type))
        value = with_base(r, value, type->base);
    if (!same_type(value->type, type))
        refuse(r, "a value is %s, where it should be %s", TYPE_NAME(r->p, value->type), TYPE_NAME(r->p, type));
    return value;
}

struct expr *
integer(struct reader *r, uint32_t value)
{
    return scalar_expr(r->p, TYPE_INT, value);
}

struct expr *
part_of(struct reader *r, struct expr *whole, struct expr *index)
{
    const struct type *type = whole->type;

    if (type->base != TYPE_STRUCT)
        return make_index(r->p, whole, index, HERE(r));
    if (index->kind != EXPR_CONSTANT || *index->value >= type->length)
        refuse(r, "the structure has no such member");

    struct expr *field = new_expr(r->p, EXPR_FIELD, type->fields[*index->value].type, whole, NULL);
    field->index = *index->value;
    return field;
}
