/* Reads types: names, array suffixes and structure definitions. */
#include "compiler/glsl/parse/parser.h"

static void
check_nesting(struct parser *p, unsigned nesting)
{
    if (nesting > MAX_TYPE_NESTING)
        error_here(p, "types are limited to %d levels of nesting", MAX_TYPE_NESTING);
}

const struct type *
sized_array(struct parser *p, const struct type *element, uint32_t length)
{
    check_nesting(p, element->nesting + 1);
    return array_type(p->arena, element, length);
}

/* After the `[`. Gives 0 if the brackets are empty. */
uint32_t
parse_array_length(struct parser *p)
{
    if (accept_token(p, TOKEN_RIGHT_BRACKET))
        return 0;

    struct expr *expr = parse_conditional(p);
    int32_t length = constant_integer(p, expr, "an array's size");
    if (expr->kind == EXPR_BINARY && expr->op == TOKEN_COMMA && has(p, FEATURE_120))
        error_here(p, "an array's size cannot be a sequence");
    if (length <= 0)
        error_here(p, "an array's size must be positive, and below 2^31");
    expect(p, TOKEN_RIGHT_BRACKET);
    return length;
}

/* In `float[2] a[3][4]` the dimensions go 3, 4, 2 from the outside in. */
static const struct type *
parse_dimensions(struct parser *p, const struct type *element, unsigned depth)
{
    uint32_t length = parse_array_length(p);

    check_nesting(p, depth);
    if (accept_token(p, TOKEN_LEFT_BRACKET))
        element = parse_dimensions(p, element, depth + 1);
    if (is_array(element))
        require(p, FEATURE_ARRAYS_OF_ARRAYS, "an array of arrays");
    return sized_array(p, element, length);
}

const struct type *
parse_array_suffix(struct parser *p, const struct type *element)
{
    if (likely(!accept_token(p, TOKEN_LEFT_BRACKET)))
        return element;
    if (element == &void_type)
        error_here(p, "there are no arrays of void");
    return parse_dimensions(p, element, 1);
}

void
check_inner_sizes(struct parser *p, const struct type *type)
{
    for (const struct type *inner = type; is_array(inner); inner = inner->element) {
        if (is_unsized(inner->element))
            error_here(p, "only the first dimension of %s may lack a size", TYPE_NAME(p, type));
    }
}

const struct type *
sized_like(const struct type *type, const struct type *value)
{
    const struct type *a = type, *b = value;

    for (; is_array(a) && is_array(b) && (!a->length || a->length == b->length); a = a->element)
        b = b->element;
    return a == b ? value : type;
}

const struct type *
in_shape_of(struct parser *p, const struct type *shape, const struct type *element)
{
    return is_array(shape) ? sized_array(p, in_shape_of(p, shape->element, element), shape->length) : element;
}

void
check_structure_size(struct parser *p, const struct type *type)
{
    check_nesting(p, type->nesting);
    if (type->field_total > MAX_TYPE_FIELDS)
        error_here(p, "a structure is limited to %d fields, with those of the structures in it", MAX_TYPE_FIELDS);
}

typedef ARRAY(struct field) field_list;

static void
add_field(struct parser *p, struct type *type, field_list *fields, struct field field)
{
    check_inner_sizes(p, field.type);
    if (field.type == &void_type || is_unsized(field.type))
        error_here(p, "field `%s` cannot have type %s", field.name, TYPE_NAME(p, field.type));
    if (!strncmp(field.name, "gl_", 3))
        error_here(p, "`%s`: names that start with gl_ are reserved", field.name);
    array_reserve(p->arena, fields, 1);
    fields->count++;
    append_field(type, fields->items, field);
    check_structure_size(p, type);
}

static void
parse_fields(struct parser *p, struct type *type, field_list *fields)
{
    struct qualifiers q;

    parse_qualifiers(p, &q);
    allow_qualifiers(p, &q, PRECISION_QUALIFIERS, 0, "a structure's fields");
    if (p->token.kind == TOKEN_STRUCT && p->pp.language.version != 110)
        error_here(p, "a structure cannot be defined inside another");

    const struct type *base = parse_type(p);
    enum precision precision = resolve_precision(p, &q, base);
    if (type_contains(base, TYPE_IMAGE) || type_contains(base, TYPE_COUNTER))
        error_here(p, "a structure cannot hold %s", TYPE_NAME(p, base));
    do {
        const struct name *name = expect_name(p);
        declare_member(p, type, name, fields->count);
        add_field(p, type, fields, (struct field){ name->text, parse_array_suffix(p, base), .precision = precision });
    } while (accept_token(p, TOKEN_COMMA));
    expect(p, TOKEN_SEMICOLON);
}

static NOINLINE const struct type *
parse_struct(struct parser *p)
{
    struct location at = p->token.location;
    struct name *name = p->token.kind == TOKEN_LEFT_BRACE ? NULL : expect_name(p);
    struct type *type = arena_new(p->arena, struct type);
    field_list fields = { 0 };

    *type = (struct type){ name ? name->text : "an unnamed structure", TYPE_STRUCT, .contains = BIT(TYPE_STRUCT) };
    check_nesting(p, ++p->struct_nesting);
    expect(p, TOKEN_LEFT_BRACE);
    do
        parse_fields(p, type, &fields);
    while (!accept_token(p, TOKEN_RIGHT_BRACE));
    p->struct_nesting--;
    /* Shaders that are pasted together from parts repeat a definition, and Mesa lets them. */
    const struct symbol *old = name ? name->symbol : NULL;
    if (old && old->depth == p->scope_depth && old->kind == SYMBOL_TYPE && has(p, FEATURE_130_DESKTOP) &&
        types_match(old->type, type))
        return old->type;
    if (name)
        declare_symbol(p, name, SYMBOL_TYPE, at)->type = type;
    return type;
}

const struct type *
parse_type(struct parser *p)
{
    const struct type *type;

    if (likely(p->token.kind == TOKEN_TYPE)) {
        bool is_unsigned = named_types[p->token.name->word->index].feature == FEATURE_GPU_SHADER4;
        type = named_types[p->token.name->word->index].type;
        advance(p);
        if (unlikely(is_unsigned)) {
            if (p->token.kind != TOKEN_TYPE || named_types[p->token.name->word->index].type != INT_TYPE)
                expected(p, "`int`");
            advance(p);
        }
    } else if (accept_token(p, TOKEN_STRUCT)) {
        type = parse_struct(p);
    } else if (at_type(p)) {
        type = p->token.name->symbol->type;
        advance(p);
    } else {
        expected(p, "a type");
    }
    if (p->token.kind != TOKEN_LEFT_BRACKET)
        return type;
    return parse_array_suffix(p, type);
}
