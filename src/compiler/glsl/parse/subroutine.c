/* ARB_shader_subroutine: subroutine types, the functions that belong to them, and the uniforms that choose one. */
#include "compiler/glsl/parse/parser.h"

static const struct type *
parse_subroutine_type(struct parser *p)
{
    struct location at = p->token.location;
    const struct name *name = expect_name(p);

    if (!name->symbol || name->symbol->kind != SYMBOL_SUBROUTINE)
        error_at(p, at, "`%s` is no subroutine type", name->text);
    return name->symbol->type;
}

/* `subroutine vec4 Shade(vec3 normal);` */
static void
declare_type(struct parser *p, const struct qualifiers *q)
{
    const struct type *result = parse_type(p);
    struct location at = p->token.location;
    struct name *name = expect_name(p);
    struct subroutine_type *type = arena_new(p->arena, struct subroutine_type);

    type->type = (struct type){ name->text, TYPE_SUBROUTINE, .contains = BIT(TYPE_SUBROUTINE), .slots = 1 };
    type->prototype = parse_prototype(p, q, result, name, at);
    type->prototype->stands_for = &type->type;
    /* Its subroutines share the storage of these, and may do anything with them. */
    for (uint32_t i = 0; i < type->prototype->parameter_count; i++) {
        struct variable *parameter = type->prototype->parameters[i];

        parameter->written = parameter->direction & PASS_OUT;
        parameter->indexed_dynamically = !is_vector(parameter->type) && parameter->written;
    }
    declare_symbol(p, name, SYMBOL_SUBROUTINE, at)->type = &type->type;
    expect(p, TOKEN_SEMICOLON);
}

/* `subroutine uniform Shade shade[2];` */
static void
declare_uniforms(struct parser *p, const struct qualifiers *q)
{
    const struct type *type = parse_array_suffix(p, parse_subroutine_type(p));

    allow_qualifiers(p, q, QUALIFIER(UNIFORM), LAYOUT_LOCATION, "a subroutine uniform");
    do {
        struct location at = p->token.location;
        struct name *name = expect_name(p);
        struct variable *variable = new_variable(p, name, parse_array_suffix(p, type), STORAGE_UNIFORM);

        take_location(p, variable, q);
        if (variable->location + (int64_t)element_count(variable->type) > MAX_SUBROUTINE_LOCATIONS)
            error_at(p, at, "there are only %d locations for subroutine uniforms", MAX_SUBROUTINE_LOCATIONS);
        declare_symbol(p, name, SYMBOL_VARIABLE, at)->variable = variable;
    } while (accept_token(p, TOKEN_COMMA));
    expect(p, TOKEN_SEMICOLON);
}

/* `subroutine(Shade, Tint) vec4 diffuse(vec3 normal) { ... }` */
static void
define_function(struct parser *p, struct qualifiers *q)
{
    struct link_subroutine subroutine = { .index = q->layout & LAYOUT_INDEX ? q->index : NOT_GIVEN };
    struct qualifiers more;

    do
        array_push(p->arena, &subroutine.types, parse_subroutine_type(p));
    while (accept_token(p, TOKEN_COMMA));
    expect(p, TOKEN_RIGHT_PAREN);
    if (q->layout & LAYOUT_INDEX)
        require(p, FEATURE_UNIFORM_LOCATION, "a subroutine's index");
    if (subroutine.index >= MAX_SUBROUTINES)
        error_here(p, "there are only %d indices for subroutines", MAX_SUBROUTINES);
    parse_qualifiers(p, &more);
    q->keywords |= more.keywords;
    q->layout = (q->layout & ~LAYOUT_INDEX) | more.layout;

    const struct type *result = parse_type(p);
    struct location at = p->token.location;
    struct function *function = parse_function(p, q, result, expect_name(p), at);

    if (!function->body)
        error_at(p, at, "subroutine `%s` needs a body", function->name->text);
    array_foreach (type, &subroutine.types) {
        if (!same_prototype(prototype_of(*type), function))
            error_at(p, at, "`%s` has not the parameters and result of %s", function->name->text, (*type)->name);
    }
    subroutine.name = function->name->text;
    function->subroutine = arena_copy(p->arena, &subroutine, sizeof subroutine);
}

void
parse_subroutine(struct parser *p, struct qualifiers *q)
{
    struct qualifiers more;

    if (p->function)
        error_here(p, "subroutines are declared only at the top level");
    advance(p);
    if (accept_token(p, TOKEN_LEFT_PAREN)) {
        define_function(p, q);
        return;
    }
    parse_qualifiers(p, &more);
    if (q->layout && more.layout)
        error_here(p, "a subroutine takes only one layout");
    if (more.layout)
        SWAP(*q, more);
    q->keywords |= more.keywords;
    (q->keywords & QUALIFIER(UNIFORM) ? declare_uniforms : declare_type)(p, q);
}
