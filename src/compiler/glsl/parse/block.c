/* Interface blocks, gl_PerVertex among them. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/parse/parser.h"

typedef ARRAY(struct variable *) member_list;

static bool
is_per_vertex(const struct block *block)
{
    return !strcmp(block->name->text, "gl_PerVertex");
}

static void
check_block_qualifiers(struct parser *p, const struct block *block, const struct qualifiers *q)
{
    if (p->function)
        error_here(p, "a local variable cannot be uniform, in or out");
    if (block->storage == STORAGE_BUFFER) {
        allow_qualifiers(p, q, QUALIFIER(BUFFER) | MEMORY_QUALIFIERS,
                         LAYOUT_PACKING | LAYOUT_MATRIX | LAYOUT_BINDING | LAYOUT_ALIGN, "a buffer block");
        check_placement(p, block, q);
    } else if (block->storage == STORAGE_UNIFORM) {
        require(p, FEATURE_UNIFORM_BLOCKS, "a uniform block");
        if (block->packing == PACKING_STD430)
            error_here(p, "`std430` applies only to buffer blocks");
        allow_qualifiers(p, q, QUALIFIER(UNIFORM), LAYOUT_PACKING | LAYOUT_MATRIX | LAYOUT_BINDING | LAYOUT_ALIGN,
                         "a uniform block");
        check_placement(p, block, q);
    } else {
        require(p, FEATURE_IO_BLOCKS, "a block of inputs or outputs");
        allow_qualifiers(p, q, QUALIFIER(IN) | QUALIFIER(OUT) | QUALIFIER(PATCH),
                         LAYOUT_LOCATION | stream_layout(p, block->storage) | capture_layout(p, block->storage),
                         "a block of inputs or outputs");
        if (stage_of(p) == (block->storage == STORAGE_IN ? IVY_STAGE_VERTEX : IVY_STAGE_FRAGMENT))
            error_here(p, "vertex inputs and fragment outputs cannot be in blocks");
    }
    if (!strncmp(block->name->text, "gl_", 3) && (!is_per_vertex(block) || is_program_wide(block->storage)))
        error_here(p, "`%s`: names that start with gl_ are reserved", block->name->text);
    if (block->name->symbol && block->name->symbol->kind != SYMBOL_BLOCK)
        error_here(p, "`%s` is already declared in this scope", block->name->text);
    for (const struct block *other = p->unit->blocks; other; other = other->next) {
        if (other->name == block->name && other->storage == block->storage)
            error_here(p, "block `%s` is already declared", block->name->text);
    }
}

static struct variable *
new_per_vertex_member(struct parser *p, struct block *block, struct name *name, const struct type *type)
{
    const struct builtin_variable *row = find_per_vertex(p, name);

    if (!row)
        error_here(p, "gl_PerVertex has no member `%s`", name->text);
    if (without_array(type) != row->type || is_array(type) != !!row->length || type->length > MAX_BUILTIN_LENGTH)
        error_here(p, "`%s` cannot have type %s", name->text, TYPE_NAME(p, type));

    struct variable *member = new_builtin(p, name, row, block->storage == STORAGE_IN);
    member->type = type;
    member->redeclared = true;
    return member;
}

static struct variable *
new_member(struct parser *p, struct block *block, struct name *name, const struct type *type)
{
    if (is_per_vertex(block))
        return new_per_vertex_member(p, block, name, type);
    if (!strncmp(name->text, "gl_", 3))
        error_here(p, "`%s`: names that start with gl_ are reserved", name->text);
    if (type == &void_type || contains_opaque(type) ||
        (is_unsized(type) && p->pp.language.es && block->storage != STORAGE_BUFFER))
        error_here(p, "`%s`: a block's member cannot have type %s", name->text, TYPE_NAME(p, type));
    return new_variable(p, name, type, block->storage);
}

static void
parse_members(struct parser *p, struct block *block, const struct qualifiers *of_block, bool row_major,
              member_list *members)
{
    struct qualifiers q;

    parse_qualifiers(p, &q);
    if ((q.keywords & (QUALIFIER(ATTRIBUTE) | QUALIFIER(VARYING))) ||
        ((q.keywords & INTERFACE_QUALIFIERS) && interface_storage(p, &q) != block->storage))
        error_here(p, "a member's storage qualifier must be its block's");
    if (p->token.kind == TOKEN_STRUCT && p->pp.language.version != 110)
        error_here(p, "a structure cannot be defined inside a block");

    const struct type *base = parse_type(p);
    do {
        struct name *name = expect_name(p);
        struct variable *member = new_member(p, block, name, parse_array_suffix(p, base));

        declare_member(p, block, name, members->count);
        member->block = block;
        member->patch = block->patch;
        member->precision = resolve_precision(p, &q, base);
        member->row_major = q.layout & LAYOUT_MATRIX ? q.row_major : row_major;
        member->access = block->access | access_of(&q);
        member->read_only |= !!(member->access & ACCESS_READ_ONLY);
        if (p->pp.language.es && members->count && is_unsized(array_last(members)->type))
            error_here(p, "only the last member of a buffer block may lack a size");
        if (is_program_wide(block->storage)) {
            allow_qualifiers(p, &q,
                             INTERFACE_QUALIFIERS | PRECISION_QUALIFIERS |
                                 (block->storage == STORAGE_BUFFER ? MEMORY_QUALIFIERS : 0),
                             LAYOUT_MATRIX | LAYOUT_OFFSET | LAYOUT_ALIGN, "a block's member");
            place_member(p, member, members->count ? array_last(members) : NULL, &q, of_block);
        } else {
            qualify_interface(p, member, &q);
        }
        if (members->count && member->patch != members->items[0]->patch)
            error_here(p, "a block's members must all be `patch`, or none");
        array_push(p->arena, members, member);
    } while (accept_token(p, TOKEN_COMMA));
    expect(p, TOKEN_SEMICOLON);
}

static void
bind_builtin(struct parser *p, struct name *name, struct symbol symbol)
{
    symbol.name = name;
    name->symbol = arena_copy(&p->pp.scratch, &symbol, sizeof symbol);
}

/* The members that it lists take the place of all the built-in ones. */
static void
redeclare_per_vertex(struct parser *p, struct block *block, uint32_t first_member)
{
    bool is_input = block->storage == STORAGE_IN, is_arrayed = holds_vertices(p, block->storage, false);

    if (is_arrayed ? strcmp(block->instance->text, is_input ? "gl_in" : "gl_out") : is_input)
        error_here(p, "gl_PerVertex is an input only as gl_in[], and a control shader's output only as gl_out[]");
    if (block->inner_dimensions)
        error_here(p, "gl_PerVertex is no array of arrays");
    if (!is_arrayed && block->instance)
        error_here(p, "the output gl_PerVertex has no instance name");
    for (uint32_t i = 0; i < first_member; i++) {
        struct variable *old = p->unit->globals.items[i];
        if (!old->is_builtin || old->storage != block->storage || !find_per_vertex(p, old->name))
            continue;
        if (old->used || old->redeclared)
            error_here(p, "gl_PerVertex must be declared before `%s` is used", old->name->text);
        old->hidden = true;
    }
    p->redeclared_outputs |= !is_input;
    if (is_arrayed)
        bind_builtin(p, block->instance, (struct symbol){ SYMBOL_BLOCK, .block = block });
    for (uint32_t i = 0; !is_arrayed && i < block->member_count; i++)
        bind_builtin(p, block->members[i]->name, (struct symbol){ SYMBOL_VARIABLE, .variable = block->members[i] });
}

static void
parse_instance(struct parser *p, struct block *block)
{
    bool is_arrayed = holds_vertices(p, block->storage, block->members[0]->patch && !is_per_vertex(block));
    const struct type *shape = INT_TYPE;
    int bindings = block->storage == STORAGE_BUFFER ? MAX_STORAGE_BINDINGS : MAX_COMBINED_BLOCKS;

    if (p->token.kind == TOKEN_IDENTIFIER) {
        if (block->storage != STORAGE_BUFFER)
            require(p, FEATURE_150, "a block's instance name");
        block->instance = expect_name(p);
        shape = parse_array_suffix(p, shape);
        check_inner_sizes(p, shape);
    }
    block->is_array = is_array(shape);
    block->length = shape->length;
    block->inner_dimensions = MAX(shape->nesting, 1) - 1;
    if (p->pp.language.es && block->inner_dimensions > is_arrayed)
        error_here(p, "GLSL ES has no arrays of arrays of blocks");
    if (is_arrayed && !block->is_array)
        error_here(p, "a %s shader's %s block must be an array", stage_names[stage_of(p)],
                   block->storage == STORAGE_IN ? "input" : "output");
    if (block->is_array && !block->length && is_program_wide(block->storage))
        error_here(p, "an array of uniform or buffer blocks needs a size");
    if (block->binding >= 0 && (int64_t)block->binding + element_count(shape) > bindings)
        error_here(p, "there are only %d bindings for such a block", bindings);
    for (uint32_t i = 0; block->is_array && i < block->member_count; i++) {
        block->members[i]->type = in_shape_of(p, shape, block->members[i]->type);
        block->members[i]->outer_array = true;
    }
}

void
parse_block(struct parser *p, const struct qualifiers *q)
{
    struct block *block = arena_new(p->arena, struct block);
    struct location at = p->token.location;
    uint32_t first_member = p->unit->globals.count;
    const struct qualifiers *defaults = q->keywords & QUALIFIER(BUFFER) ? &p->buffer_defaults : &p->uniform_defaults;
    bool row_major = q->layout & LAYOUT_MATRIX ? q->row_major : defaults->row_major;
    member_list members = { 0 };

    block->name = expect_name(p);
    if (p->token.kind != TOKEN_LEFT_BRACE)
        error_at(p, at, "`%s` is not a type", block->name->text);
    block->storage = q->keywords & QUALIFIER(UNIFORM) ? STORAGE_UNIFORM : interface_storage(p, q);
    block->packing = q->layout & LAYOUT_PACKING ? q->packing : defaults->packing;
    block->access = access_of(q);
    block->binding = q->layout & LAYOUT_BINDING ? q->binding : -1;
    check_block_qualifiers(p, block, q);
    block->stream = stream_of(p, q, p->default_stream);
    block->capture_buffer = capture_buffer_of(p, q, block->storage, p->default_capture_buffer);
    block->patch = is_patch(p, q, block->storage);
    if (++p->block_count > MAX_BLOCK_DECLARATIONS)
        error_at(p, at, "a shader is limited to %d blocks", MAX_BLOCK_DECLARATIONS);
    advance(p);
    do
        parse_members(p, block, q, row_major && is_program_wide(block->storage), &members);
    while (!accept_token(p, TOKEN_RIGHT_BRACE));
    block->members = members.items;
    block->member_count = members.count;
    capture_members(p, block, q);
    parse_instance(p, block);
    number_members(p, block, q);

    if (is_per_vertex(block))
        redeclare_per_vertex(p, block, first_member);
    else if (block->instance == block->name && p->pp.language.es)
        error_at(p, at, "GLSL ES does not let an instance have the name of its block");
    else if (block->instance)
        declare_symbol(p, block->instance, SYMBOL_BLOCK, at)->block = block;
    for (uint32_t i = 0; !block->instance && !is_per_vertex(block) && i < members.count; i++)
        declare_symbol(p, members.items[i]->name, SYMBOL_VARIABLE, at)->variable = members.items[i];
    size_vertex_arrays(p, members.items, members.count);

    block->name->names_block = true;
    struct block **last = &p->unit->blocks;
    while (*last)
        last = &(*last)->next;
    *last = block;
}
