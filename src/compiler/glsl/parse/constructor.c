/* Checks the arguments of constructors. */
#include "compiler/glsl/parse/parser.h"

static void
check_numeric(struct parser *p, const struct type *type, struct expr **arguments, uint32_t count, struct location at)
{
    unsigned wanted = type->rows * type->columns, given = 0;

    for (uint32_t i = 0; i < count; i++) {
        const struct type *argument = arguments[i]->type;
        if (!argument->rows)
            error_at(p, at, "%s cannot be made from %s", type->name, TYPE_NAME(p, argument));
        if (given >= wanted)
            error_at(p, at, "too many arguments for %s", type->name);
        if (is_matrix(type) && is_matrix(argument)) {
            require(p, FEATURE_120_OR_ES, "making a matrix from a matrix");
            if (count > 1)
                error_at(p, at, "a matrix that is made from a matrix takes no other argument");
            return;
        }
        given += argument->rows * argument->columns;
    }
    if (given < wanted && given != 1)
        error_at(p, at, "too few components for %s", type->name);
}

struct expr *
make_constructor(struct parser *p, const struct type *type, struct expr **arguments, uint32_t count, struct location at)
{
    if (type == &void_type || contains_opaque(type) || !count)
        error_at(p, at, count ? "%s has no constructor" : "%s needs arguments", TYPE_NAME(p, type));
    if (type->rows) {
        check_numeric(p, type, arguments, count, at);
        return new_list_expr(p, EXPR_CONSTRUCT, type, arguments, count);
    }
    if (is_unsized(type) || (is_array(type) && is_array(type->element))) {
        type = sized_array(p, sized_like(type->element, arguments[0]->type), type->length ?: count);
        check_inner_sizes(p, type);
    }
    if (count != type->length)
        error_at(p, at, "%s needs %u arguments, not %u", TYPE_NAME(p, type), type->length, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = convert(p, arguments[i], part_type(type, i), at, "the constructor's argument");
    return new_list_expr(p, EXPR_CONSTRUCT, type, arguments, count);
}
