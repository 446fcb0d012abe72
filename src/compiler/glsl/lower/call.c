/* Inlines calls of the shader's own functions, and passes arguments to the built-in ones. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/lower/lower.h"

/* The callee cannot see its caller's locals, so only a later argument could change one before the call ends. */
static bool
is_settled_local(const struct expr *call, uint32_t number)
{
    const struct expr *root = call->arguments[number];

    while (root->kind == EXPR_FIELD || root->kind == EXPR_INDEX)
        root = root->left;
    while (++number < call->index) {
        if (call->arguments[number]->flags & EXPR_HAS_EFFECT)
            return false;
    }
    return root->kind == EXPR_VARIABLE && root->variable->storage == STORAGE_LOCAL;
}

/* Gives where an out parameter goes afterwards. */
static struct place *
pass_argument(struct lowering *l, const struct frame *callee, const struct expr *call, uint32_t number)
{
    const struct variable *parameter = callee->function->parameters[number];
    const struct expr *argument = call->arguments[number];
    struct storage *local = &callee->locals[number];
    if (parameter->direction == PASS_IN && (is_vector(parameter->type) || parameter->written)) {
        bind_local(l, local, parameter, lower_slots(l, argument));
        return NULL;
    }
    struct place *place = new_place(l, argument);
    if (parameter->direction & PASS_OUT) {
        bind_local(l, local, parameter, parameter->direction & PASS_IN ? load_slots(l, place) : NULL);
        return place;
    }
    /* What neither side can change needs no copy, so a uniform array or a sampler stays what it is. */
    unsigned holder = place->storage.holder;
    bool is_fixed = holder < HELD_VARIABLES && !(holder == HELD_VALUES && parameter->indexed_dynamically);

    if (is_fixed || (holder == HELD_ARRAY && is_settled_local(call, number)))
        *local = (struct storage){ HELD_ALIAS, .place = place };
    else
        bind_local(l, local, parameter, load_slots(l, place));
    return NULL;
}

static void
store_converted(struct lowering *l, const struct place *target, ir_value value, enum base_type base)
{
    value = convert_base(l->b, value, base, target->type->base);
    store_slots(l, target, &value);
}

static NOINLINE void
pass_back(struct lowering *l, const struct place *target, const struct variable *parameter, struct storage local)
{
    const ir_value *values = load_slots(l, &(struct place){ parameter->type, local });

    if (is_vector(parameter->type))
        store_converted(l, target, *values, parameter->type->base);
    else
        store_slots(l, target, values);
}

const ir_value *
lower_call(struct lowering *l, const struct expr *call)
{
    const struct merged_function *merged = &l->frame->shader->functions[call->function->id];
    const struct function *function = merged->definition;
    struct frame *frame = arena_alloc(l->arena, sizeof *frame);
    struct place **targets = arena_array_uninit(l->arena, struct place *, call->index);
    uint32_t line = l->line;

    if (!function)
        link_error(l->linker, "function `%s` is called but never defined", call->function->name->text);
    spend(l, function->local_count + 4);
    *frame =
        (struct frame){ merged->shader, function, arena_array_uninit(l->arena, struct storage, function->local_count) };
    for (uint32_t i = 0; i < call->index; i++)
        targets[i] = pass_argument(l, frame, call, i);

    const ir_value *result = lower_body(l, frame);
    ir_set_line(l->b, l->line = line);
    for (uint32_t i = 0; i < call->index; i++) {
        if (targets[i])
            pass_back(l, targets[i], function->parameters[i], frame->locals[i]);
    }
    return result;
}

/* Gives a vector's value, or fills in the columns of a matrix. */
ir_value
lower_builtin(struct lowering *l, const struct expr *expr, ir_value *columns)
{
    const struct builtin_function *builtin = expr->builtin;
    const char *output = expr->flags & EXPR_HAS_EFFECT ? strchr(builtin->signature, '>') : NULL;
    uint32_t inputs = output ? output - builtin->signature - 1 : expr->index;
    struct builtin_call call = { l, l->b, builtin->op };

    for (uint32_t i = 0; i < inputs; i++) {
        const struct expr *argument = expr->arguments[i];
        if (is_vector(argument->type))
            call.in[call.count] = lower_vector(l, argument);
        else
            memcpy(call.in + call.count, lower_slots(l, argument), argument->type->slots * sizeof *call.in);
        call.count += argument->type->slots;
    }
    ir_defer_math(l->b, !(expr->flags & EXPR_IS_CONSTANT));
    ir_value value =
        builtin->lower ? builtin->lower(&call) : ir_alu3(l->b, builtin->op, call.in[0], call.in[1], call.in[2]);
    ir_defer_math(l->b, false);

    for (uint32_t i = inputs; i < expr->index; i++, output += 2)
        store_converted(l, new_place(l, expr->arguments[i]), call.out[i - inputs], signature_base(output[1]));
    if (columns)
        memcpy(columns, call.out, expr->type->slots * sizeof *columns);
    return value;
}
