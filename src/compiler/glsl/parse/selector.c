/* What follows an operand: indices, fields, swizzles, .length() and postfix increments. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/parse/parser.h"

struct variable *
root_variable(const struct expr *expr)
{
    while (expr->kind >= EXPR_FIELD && expr->kind <= EXPR_SWIZZLE)
        expr = expr->left;
    return expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
}

/* Which of its variable's dimensions an array is, or -1 if it lies in a structure. */
static int
dimension_of(const struct expr *array)
{
    int dimension = 0;

    for (; array->kind == EXPR_INDEX; array = array->left)
        dimension++;
    return array->kind == EXPR_VARIABLE ? dimension : -1;
}

static void
check_constant_index(struct parser *p, const struct expr *array, uint32_t index, struct location at)
{
    const struct type *type = array->type;
    struct variable *variable = root_variable(array);
    uint32_t length = is_vector(type) ? type->rows : part_count(type);

    if (!length && !variable)
        error_at(p, at, "this array has no size");
    if (!length && variable->storage == STORAGE_BUFFER)
        length = MAX_STORAGE_BLOCK_BYTES / 4;
    if (!length)
        length = variable->is_builtin ? MAX_BUILTIN_LENGTH : MAX_TYPE_SLOTS / MAX(type->element->slots, 1);
    if (index >= length)
        error_at(p, at, "index %d is outside %s", (int32_t)index, TYPE_NAME(p, type));
    if (!variable || !is_array(type))
        return;
    variable->whole_uses -= array->kind == EXPR_VARIABLE;
    if (variable->outer_array && array->kind == EXPR_VARIABLE)
        variable->used_vertices = MAX(variable->used_vertices, index + 1);
    else if (dimension_of(array) == (int)outer_dimensions(variable))
        variable->used_length = MAX(variable->used_length, index + 1);
}

static void
check_dynamic_index(struct parser *p, const struct expr *array, struct location at)
{
    struct variable *variable = root_variable(array);
    bool awaits_vertices = array->kind == EXPR_VARIABLE && variable->storage == STORAGE_OUT &&
                           holds_vertices(p, STORAGE_OUT, variable->patch);

    if (is_unsized(array->type) && !awaits_vertices && !(variable && variable->storage == STORAGE_BUFFER))
        error_at(p, at, "an array with no size needs a constant index");
    if (without_array(array->type)->base == TYPE_SAMPLER && has(p, FEATURE_130) && !has(p, FEATURE_GPU_SHADER5))
        error_at(p, at, "an array of samplers needs a constant index");
    if (without_array(array->type)->base == TYPE_IMAGE && p->pp.language.es)
        error_at(p, at, "an array of images needs a constant index");
    if (!variable || is_vector(array->type))
        return;
    if (variable->storage == STORAGE_UNIFORM && (unsigned)dimension_of(array) < outer_dimensions(variable) &&
        !has(p, FEATURE_GPU_SHADER5))
        error_at(p, at, "an array of uniform blocks needs a constant index");
    if (variable->storage == STORAGE_BUFFER && (unsigned)dimension_of(array) < outer_dimensions(variable) &&
        p->pp.language.es)
        error_at(p, at, "an array of buffer blocks needs a constant index");
    if (variable->storage == STORAGE_OUT && stage_of(p) == IVY_STAGE_FRAGMENT && has(p, FEATURE_ES3) &&
        !variable->is_builtin)
        error_at(p, at, "an array of fragment outputs needs a constant index");
    variable->indexed_dynamically = true;
}

struct expr *
make_index(struct parser *p, struct expr *array, struct expr *index, struct location at)
{
    const struct type *type = array->type;

    if (!is_array(type) && type->rows < 2)
        error_at(p, at, "%s cannot be indexed", type->name);
    if (!is_integer(index->type) || !is_scalar(index->type))
        error_at(p, at, "an index must be an integer, not %s", TYPE_NAME(p, index->type));
    if (index->flags & EXPR_IS_CONSTANT) {
        if (index->kind != EXPR_CONSTANT)
            index = constant_expr(p, index->type, evaluate_constant(p, index));
        check_constant_index(p, array, *index->value, at);
    } else {
        check_dynamic_index(p, array, at);
    }

    const struct type *element = is_vector(type) ? vector_type(type->base, 1) : part_type(type, 0);
    struct expr *expr = new_expr(p, EXPR_INDEX, element, array, index);
    if (index->kind != EXPR_CONSTANT)
        expr->cost = MAX(expr->cost, 16);
    return expr;
}

static struct expr *
make_swizzle(struct parser *p, struct expr *vector, const struct name *name, struct location at)
{
    /* The set of letters in the upper bits, and the component in the lower two. */
    static const uint8_t letters[128] = {
        ['x'] = 4,  ['y'] = 5,  ['z'] = 6,  ['w'] = 7,  ['r'] = 8,  ['g'] = 9,
        ['b'] = 10, ['a'] = 11, ['s'] = 12, ['t'] = 13, ['p'] = 14, ['q'] = 15,
    };
    unsigned set = letters[(uint8_t)name->text[0]] >> 2, swizzle = 0;

    if (is_scalar(vector->type))
        require(p, FEATURE_420PACK, "a swizzle of a scalar");
    for (unsigned i = 0; i < name->length; i++) {
        unsigned letter = letters[(uint8_t)name->text[i]];
        if (i == 4 || !set || letter >> 2 != set || (letter & 3) >= vector->type->rows)
            error_at(p, at, "`%.60s` is not a swizzle of %s", name->text, vector->type->name);
        swizzle |= (letter & 3) << 2 * i;
    }

    struct expr *expr = new_expr(p, EXPR_SWIZZLE, vector_type(vector->type->base, name->length), vector, NULL);
    expr->index = swizzle;
    return expr;
}

static int
field_index(const struct parser *p, const struct type *type, const struct name *name)
{
    bool is_builtin = type->base == TYPE_STRUCT && !strncmp(type->name, "gl_", 3);

    for (uint32_t i = 0; is_builtin && i < type->length; i++) {
        if (!strcmp(type->fields[i].name, name->text))
            return i;
    }
    return member_index(p, type, name);
}

static struct expr *
make_field(struct parser *p, struct expr *structure, const struct name *name, struct location at)
{
    const struct type *type = structure->type;
    int index = field_index(p, type, name);

    if (index < 0)
        error_at(p, at, "%s has no field `%s`", TYPE_NAME(p, type), name->text);

    struct expr *expr = new_expr(p, EXPR_FIELD, type->fields[index].type, structure, NULL);
    expr->index = index;
    return expr;
}

static struct expr *
parse_length(struct parser *p, const struct name *method, uint32_t length, struct location at)
{
    if (strcmp(method->text, "length"))
        error_at(p, at, "`%s` is not a method", method->text);
    require(p, FEATURE_120, ".length()");
    expect(p, TOKEN_LEFT_PAREN);
    expect(p, TOKEN_RIGHT_PAREN);
    if (!length)
        error_at(p, at, ".length() needs an array that has a size");
    return scalar_expr(p, TYPE_INT, length);
}

static struct expr *
parse_dot(struct parser *p, struct expr *expr)
{
    const struct type *type = expr->type;
    struct location at = p->token.location;
    struct name *name = expect_name(p);

    if (p->token.kind != TOKEN_LEFT_PAREN)
        return is_vector(type) ? make_swizzle(p, expr, name, at) : make_field(p, expr, name, at);

    uint32_t length = is_array(type) ? type->length : 0;
    if (type->rows > 1 && has(p, FEATURE_420PACK_OR_ES31))
        length = is_matrix(type) ? type->columns : type->rows;
    struct variable *root = root_variable(expr);
    bool is_known_later = is_unsized(type) && root && has(p, FEATURE_STORAGE_BLOCKS);
    struct expr *value = parse_length(p, name, is_known_later ? 1 : length, at);

    note_unread(p, expr);
    if (is_known_later)
        return make_length_call(p, expr);
    if (expr->flags & EXPR_HAS_EFFECT)
        return make_binary(p, TOKEN_COMMA, expr, value, at);
    if (root)
        root->mentions--;
    return value;
}

struct expr *
block_expr(struct parser *p, const struct block *block)
{
    struct expr *expr = new_expr(p, EXPR_BLOCK, &void_type, NULL, NULL);

    expr->block = block;
    expr->flags = 0;
    return expr;
}

static bool
is_array_of_blocks(const struct expr *expr)
{
    return expr->kind == EXPR_BLOCK && expr->index < expr->block->is_array + expr->block->inner_dimensions;
}

/* The indices are checked once a member is picked. */
static struct expr *
pick_block(struct parser *p, struct expr *instance, struct expr *index)
{
    instance->element =
        instance->index++ ? make_binary(p, TOKEN_COMMA, instance->element, index, p->token.location) : index;
    instance->flags = instance->element->flags & EXPR_HAS_EFFECT;
    return instance;
}

static struct expr *
index_member(struct parser *p, struct expr *member, struct expr *indices, unsigned count, struct location at)
{
    if (count > 1)
        return make_index(p, index_member(p, member, indices->left, count - 1, at), indices->right, at);
    return count ? make_index(p, member, indices, at) : member;
}

static uint32_t
blocks_in(const struct expr *instance)
{
    const struct type *shape = instance->block->members[0]->type;

    for (unsigned i = 0; i < instance->index; i++)
        shape = shape->element;
    return shape->length;
}

static struct expr *
parse_block_dot(struct parser *p, const struct expr *instance)
{
    const struct block *block = instance->block;
    struct location at = p->token.location;
    struct name *name = expect_name(p);

    if (is_array_of_blocks(instance))
        return parse_length(p, name, blocks_in(instance), at);

    int number = member_index(p, block, name);
    if (number < 0)
        error_at(p, at, "block %s has no member `%s`", block->name->text, name->text);

    struct expr *member = variable_expr(p, block->members[number]);
    return index_member(p, member, instance->element, instance->index, at);
}

struct expr *
parse_selectors(struct parser *p, struct expr *expr)
{
    for (unsigned nesting = p->expression_nesting;; nesting++) {
        enum token_kind op = p->token.kind;
        struct location at = p->token.location;

        if (nesting > MAX_EXPRESSION_NESTING)
            error_here(p, "expressions are limited to %d levels of nesting", MAX_EXPRESSION_NESTING);
        if (accept_token(p, TOKEN_DOT)) {
            expr = expr->kind == EXPR_BLOCK ? parse_block_dot(p, expr) : parse_dot(p, expr);
        } else if (accept_token(p, TOKEN_LEFT_BRACKET)) {
            struct expr *index = parse_expression(p);

            expr = is_array_of_blocks(expr) ? pick_block(p, expr, index) : make_index(p, expr, index, at);
            expect(p, TOKEN_RIGHT_BRACKET);
        } else if (op == TOKEN_LEFT_PAREN && expr->type->base == TYPE_SUBROUTINE) {
            expr = parse_subroutine_call(p, expr);
        } else if (op == TOKEN_INCREMENT || op == TOKEN_DECREMENT) {
            advance(p);
            expr = make_increment(p, op, expr, true, at);
        } else {
            return expr;
        }
    }
}
