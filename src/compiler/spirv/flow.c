/* Reads functions, and turns their structured control flow into statements.
 *
 * Every result is a local variable, since a value may be used after the construct that made it; the IR builder makes
 * SSA of them again. A phi has a second one, which each predecessor sets. A branch to the end of an open construct
 * leaves it, and one to where the current construct ends anyway is nothing at all.
 */
#include <stdlib.h>

#include "compiler/spirv/reader.h"

enum { MOST_NESTING = MAX_STATEMENT_NESTING / 2, LEFT = 0 };

static struct stmt *
add_statement(struct reader *r, enum stmt_kind kind, struct expr *expr)
{
    struct stmt *stmt = *r->next = new_stmt(r->p, kind, expr);

    r->next = &stmt->next;
    return stmt;
}

void
emit(struct reader *r, struct expr *effect)
{
    add_statement(r, STMT_EXPRESSION, effect);
}

struct expr *
assign(struct reader *r, struct expr *target, struct expr *value)
{
    return make_assignment(r->p, TOKEN_ASSIGN, target, with_type(r, value, target->type), HERE(r));
}

struct variable *
new_local(struct reader *r, const struct type *type)
{
    if (!r->p->function || !is_value_type(type))
        refuse(r, "there can be no variable of type %s here", TYPE_NAME(r->p, type));

    struct stmt *declaration = *r->next_declaration = new_stmt(r->p, STMT_DECLARE, NULL);
    r->next_declaration = &declaration->next;
    return declaration->variable = new_variable(r->p, make_name(r, "a value"), type, STORAGE_LOCAL);
}

/* Of the current instruction. */
void
give_result(struct reader *r, struct expr *value)
{
    const struct type *type = type_of(r, operand(r, 1));
    struct entry *result = entry_of(r, operand(r, 2));

    if (type == &void_type) {
        emit(r, value);
        return;
    }
    if (!contains_opaque(type) && value->kind != EXPR_CONSTANT) {
        struct variable *variable = new_local(r, type);

        variable->precise = is_decorated(result, WHOLE, SpvDecorationNoContraction);
        emit(r, assign(r, variable_expr(r->p, variable), value));
        value = variable_expr(r->p, variable);
    }
    define(r, operand(r, 2), IS_VALUE)->value = contains_opaque(type) ? value : with_type(r, value, type);
}

static instruction
following(struct reader *r, instruction at)
{
    if (at + length_of(*at) == r->end)
        refuse(r, "a function has no end");
    return at + length_of(*at);
}

/* A pointer to a variable is passed in and out by value. */
static struct variable *
new_parameter(struct reader *r, uint32_t type_id)
{
    const struct entry *declared = entry_as(r, type_id, IS_TYPE);
    const struct type *type = declared->type ?: pointee_type(r, type_id);

    if (!type->slots || without_array(type)->ends_unsized)
        refuse(r, "a parameter cannot have this type");

    struct variable *parameter = new_variable(r->p, make_name(r, "a parameter"), type, STORAGE_LOCAL);
    parameter->direction = declared->type || contains_opaque(type) ? PASS_IN : PASS_IN | PASS_OUT;
    return parameter;
}

/* Only what the entry point calls is read. */
struct function *
function_of(struct reader *r, uint32_t id)
{
    struct parser *p = r->p;
    struct entry *entry = entry_as(r, id, IS_FUNCTION);
    struct function *caller = p->function;
    ARRAY(struct variable *) parameters = { 0 };

    if (entry->function)
        return entry->function;

    const struct type *result = type_of(r, word_of(r, entry->definition, 1));
    if (result != &void_type && !is_value_type(result))
        refuse(r, "a function cannot return %s", TYPE_NAME(p, result));
    p->function = entry->function = arena_new(p->arena, struct function);
    *p->function = (struct function){ id == r->entry_point ? make_name(r, "main") : make_name(r, "%%%u", id), result,
                                      .id = p->unit->functions.count };
    for (instruction at = following(r, entry->definition); opcode_of(*at) == SpvOpFunctionParameter;
         at = following(r, at))
        array_push(p->arena, &parameters, new_parameter(r, word_of(r, at, 1)));
    p->function->parameters = parameters.items;
    p->function->parameter_count = parameters.count;
    p->function = caller;
    array_push(p->arena, &p->unit->functions, entry->function);
    array_push(r->arena, &r->called, entry);
    return entry->function;
}

static struct expr *
read_call(struct reader *r)
{
    struct function *callee = function_of(r, operand(r, 3));
    struct expr **arguments = arena_array(r->p->arena, struct expr *, callee->parameter_count);

    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        const struct variable *parameter = callee->parameters[i];
        uint32_t id = operand(r, 4 + i);

        arguments[i] = entry_of(r, id)->kind == IS_POINTER ? place_of(r, id) : value_of(r, id);
        if (!same_type(arguments[i]->type, parameter->type))
            refuse(r, "an argument has not the type of its parameter");
        if (parameter->direction & PASS_OUT)
            mark_written(r->p, arguments[i], HERE(r));
    }
    return call_expr(r->p, callee, arguments, callee->parameter_count);
}

static void
read_instruction(struct reader *r)
{
    SpvOp op = opcode_of(*r->at);
    struct expr *value;

    if (op == SpvOpNop || op == SpvOpLine || op == SpvOpNoLine || read_access(r) || read_effect(r))
        return;
    if (op == SpvOpExtInst && entry_of(r, operand(r, 3))->kind == IS_IGNORED_SET)
        return;
    if (op == SpvOpVariable) {
        read_variable(r);
        return;
    }
    value = op == SpvOpPhi            ? variable_expr(r->p, entry_of(r, operand(r, 2))->incoming)
            : op == SpvOpUndef        ? zero_of(r, type_of(r, operand(r, 1)))
            : op == SpvOpFunctionCall ? read_call(r)
            : op == SpvOpExtInst      ? extended_operation(r)
                                      : operation(r, op, 3) ?: image_operation(r) ?: atomic_operation(r);
    if (!value)
        refuse(r, "operation %u is not supported", op);
    give_result(r, value);
}

static bool
ends_block(SpvOp op)
{
    return op == SpvOpLoopMerge || op == SpvOpSelectionMerge || (op >= SpvOpBranch && op <= SpvOpUnreachable) ||
           op == SpvOpTerminateInvocation;
}

/* The merge instruction of a block, or else its branch. */
static instruction
end_of_block(struct reader *r, const struct entry *label)
{
    instruction at = following(r, label->definition);

    for (; !ends_block(opcode_of(*at)); at = following(r, at)) {
        if (opcode_of(*at) == SpvOpLabel || opcode_of(*at) == SpvOpFunctionEnd)
            refuse(r, "a block has no end");
    }
    return at;
}

static bool read_blocks(struct reader *r, uint32_t id, uint32_t end);

/* Gives whether control reaches `end`. */
static bool
read_into(struct reader *r, struct stmt **list, uint32_t id, uint32_t end)
{
    struct stmt **after = r->next;

    r->next = list;
    bool arrives = read_blocks(r, id, end);
    r->next = after;
    return arrives;
}

static struct expr *
condition_at(struct reader *r, unsigned index)
{
    return with_type(r, value_at(r, index), BOOL_TYPE);
}

static int
compare_positions(const void *a, const void *b)
{
    const struct entry *x = *(struct entry *const *)a, *y = *(struct entry *const *)b;

    return (x->definition > y->definition) - (x->definition < y->definition);
}

/* A case that only leaves the switch at its end needs no jump. */
static void
drop_final_leave(struct stmt **list, const struct stmt *construct)
{
    while (*list && (*list)->next)
        list = &(*list)->next;
    if (*list && (*list)->kind == STMT_LEAVE && (*list)->target == construct)
        *list = NULL;
}

/* A case can only fall into the one whose blocks come next. The merge block is the last case, and empty. */
static void
read_switch(struct reader *r, uint32_t merge)
{
    instruction at = r->at;
    unsigned count = (operand_end(r) - 1) / 2;
    struct entry **targets = arena_array(r->arena, struct entry *, count), *end = entry_of(r, merge);
    struct stmt *stmt = add_statement(r, STMT_SWITCH, with_type(r, value_at(r, 1), INT_TYPE));
    struct switch_case **next = &stmt->cases;

    for (unsigned i = 0; i < count; i++)
        targets[i] = entry_as(r, operand(r, 2 + 2 * i), IS_LABEL);
    qsort(targets, count, sizeof(struct entry *), compare_positions);
    for (unsigned i = 0, after; i < count; i = after) {
        struct switch_case *c = *next = arena_new(r->p->arena, struct switch_case);
        uint32_t id = targets[i]->definition[1];

        for (after = i; after < count && targets[after] == targets[i];)
            after++;
        c->is_default = at[2] == id;
        for (unsigned n = 1; n < count && !c->is_default; n++) {
            if (at[2 + 2 * n] == id)
                array_push(r->p->arena, &c->labels, at[1 + 2 * n]);
        }

        bool is_last = after == count || targets[after] == end || targets[i] == end;
        c->falls_through = read_into(r, &c->body, id, is_last ? merge : targets[after]->definition[1]) && !is_last;
        if (!c->falls_through)
            drop_final_leave(&c->body, end->label.construct);
        next = &c->next;
    }
}

/* Opens a construct that a branch to `id` leaves. Gives where statements go after it. */
static struct stmt **
open_construct(struct reader *r, enum stmt_kind kind, uint32_t id)
{
    struct entry *label = entry_as(r, id, IS_LABEL);

    if (label->label.construct)
        refuse(r, "two constructs end in one block");
    label->label.construct = add_statement(r, kind, NULL);
    r->next = &label->label.construct->body;
    return &label->label.construct->next;
}

static void
close_construct(struct reader *r, uint32_t id, struct stmt **after)
{
    entry_of(r, id)->label.construct = NULL;
    r->next = after;
}

static bool
leaves(struct reader *r, uint32_t id, uint32_t end)
{
    return id != end && entry_as(r, id, IS_LABEL)->label.construct;
}

/* Gives the block that comes next: `end` if both sides are read and one gets there, or LEFT. */
static uint32_t
read_conditional(struct reader *r, uint32_t end)
{
    struct expr *condition = condition_at(r, 1);
    uint32_t yes = operand(r, 2), no = operand(r, 3);

    if (yes == no)
        return yes;
    if (leaves(r, no, end)) {
        SWAP(yes, no);
        condition = make_unary(r->p, TOKEN_NOT, condition, HERE(r));
    }

    struct stmt *stmt = add_statement(r, STMT_IF, condition);
    bool only_leaves = leaves(r, yes, end), arrives = read_into(r, &stmt->body, yes, end);
    if (only_leaves)
        return no;
    arrives |= read_into(r, &stmt->otherwise, no, end);
    return arrives ? end : LEFT;
}

static uint32_t
read_branch(struct reader *r, uint32_t end)
{
    switch (opcode_of(*r->at)) {
    case SpvOpBranch: return operand(r, 1);
    case SpvOpBranchConditional: return read_conditional(r, end);
    case SpvOpKill:
    case SpvOpTerminateInvocation:
        if (stage_of(r->p) != IVY_STAGE_FRAGMENT)
            refuse(r, "only a fragment shader can discard");
        add_statement(r, STMT_DISCARD, NULL);
        return end; /* lower/ takes a discard for no jump */
    case SpvOpUnreachable: return end;
    case SpvOpReturn:
    case SpvOpReturnValue:
        r->p->return_count++;
        add_statement(r, STMT_RETURN,
                      r->p->function->result == &void_type ? NULL
                                                           : with_type(r, value_at(r, 1), r->p->function->result));
        return LEFT;
    default: refuse(r, "a switch or merge is out of place");
    }
}

/* Its instructions, up to its end. */
static void
read_straight_code(struct reader *r, struct entry *label, instruction end)
{
    for (move_to(r, following(r, label->definition)); r->at != end; move_to(r, following(r, r->at)))
        read_instruction(r);
    for (const struct phi_source *source = label->label.phi_sources; source; source = source->next)
        emit(r, assign(r, variable_expr(r->p, source->incoming), value_of(r, source->value)));
}

static uint32_t
read_selection(struct reader *r)
{
    uint32_t merge = operand(r, 1);
    struct stmt **after = open_construct(r, STMT_BLOCK, merge);

    move_to(r, following(r, r->at));
    if (opcode_of(*r->at) == SpvOpSwitch)
        read_switch(r, merge);
    else
        read_blocks(r, read_branch(r, merge), merge);
    close_construct(r, merge, after);
    return merge;
}

static uint32_t
read_loop(struct reader *r, uint32_t header, instruction merge_instruction)
{
    uint32_t merge = word_of(r, merge_instruction, 1), step = word_of(r, merge_instruction, 2);
    struct stmt **after_loop = open_construct(r, STMT_LOOP, merge), **after_body = open_construct(r, STMT_BLOCK, step);

    read_straight_code(r, entry_of(r, header), merge_instruction);
    move_to(r, following(r, r->at));
    read_blocks(r, read_branch(r, step), step);
    close_construct(r, step, after_body);
    read_blocks(r, step, header);
    close_construct(r, merge, after_loop);
    return merge;
}

static bool
read_blocks(struct reader *r, uint32_t id, uint32_t end)
{
    if (++r->nesting > MOST_NESTING)
        refuse(r, "constructs are limited to %d levels of nesting", MOST_NESTING);
    while (id != LEFT && id != end) {
        struct entry *label = entry_as(r, id, IS_LABEL);

        if (label->label.construct) {
            add_statement(r, STMT_LEAVE, NULL)->target = label->label.construct;
            id = LEFT;
            break;
        }
        if (label->label.is_read)
            refuse(r, "the control flow is not structured");
        label->label.is_read = true;

        instruction last = end_of_block(r, label);
        if (opcode_of(*last) == SpvOpLoopMerge) {
            id = read_loop(r, id, last);
            continue;
        }
        read_straight_code(r, label, last);
        id = opcode_of(*last) == SpvOpSelectionMerge ? read_selection(r) : read_branch(r, end);
    }
    r->nesting--;
    return id != LEFT;
}

static void
note_phi(struct reader *r)
{
    struct variable *incoming = entry_of(r, operand(r, 2))->incoming = new_local(r, type_of(r, operand(r, 1)));

    for (unsigned i = 3; i < operand_end(r); i += 2) {
        struct entry *from = entry_as(r, operand(r, i + 1), IS_LABEL);
        struct phi_source source = { from->label.phi_sources, incoming, operand(r, i) };

        from->label.phi_sources = arena_copy(r->arena, &source, sizeof source);
    }
}

static void
define_parameter(struct reader *r, struct variable *parameter)
{
    struct expr *place = variable_expr(r->p, parameter);

    if (entry_of(r, operand(r, 1))->type)
        define(r, operand(r, 2), IS_VALUE)->value = place;
    else
        define_pointer(r, operand(r, 2), (struct pointer){ place });
}

/* A function's own ids mean nothing in the next, where they would name its variables. */
static void
forget_results(struct reader *r, instruction first)
{
    for (instruction at = first; opcode_of(*at) != SpvOpFunctionEnd; at = following(r, at)) {
        uint32_t id = opcode_of(*at) == SpvOpLabel ? at[1] : length_of(*at) > 2 ? at[2] : 0;
        struct entry *entry = id < r->bound ? r->entries[id] : NULL;

        if (entry && entry->definition == at)
            entry->kind = IS_UNKNOWN;
    }
}

void
read_function(struct reader *r, struct entry *entry)
{
    struct function *function = r->p->function = entry->function;
    struct stmt *code = NULL;
    instruction first = following(r, entry->definition);
    uint32_t first_label = 0;

    move_to(r, first);
    function->body = new_stmt(r->p, STMT_COMPOUND, NULL);
    r->next_declaration = &function->body->body;
    r->p->return_count = 0;
    for (uint32_t i = 0; i < function->parameter_count; i++, move_to(r, following(r, r->at)))
        define_parameter(r, function->parameters[i]);
    for (; opcode_of(*r->at) != SpvOpFunctionEnd; move_to(r, following(r, r->at))) {
        if (opcode_of(*r->at) != SpvOpLabel)
            continue;
        first_label = first_label ?: operand(r, 1);
        define(r, operand(r, 1), IS_LABEL);
    }
    for (move_to(r, first); opcode_of(*r->at) != SpvOpFunctionEnd; move_to(r, following(r, r->at))) {
        if (opcode_of(*r->at) == SpvOpPhi)
            note_phi(r);
    }
    if (!first_label)
        refuse(r, "a function has no body");
    read_into(r, &code, first_label, LEFT);
    forget_results(r, first);
    *r->next_declaration = code;

    const struct stmt *last = last_statement(function->body);
    function->returns_early = r->p->return_count > (last && last->kind == STMT_RETURN);
    r->p->function = NULL;
}
