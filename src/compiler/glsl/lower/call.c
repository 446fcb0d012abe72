/* Inlines calls of the shader's own functions, and passes arguments to the built-in ones. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/lower/double.h"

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
    store_slots(l, target, convert_slots(l, &value, vector_type(base, ir_width(value)), target->type->base));
}

static NOINLINE void
pass_back(struct lowering *l, const struct place *target, const struct variable *parameter, struct storage local)
{
    const ir_value *values = load_slots(l, &(struct place){ parameter->type, local });

    if (parameter->type->base != target->type->base)
        values = convert_slots(l, values, parameter->type, target->type->base);
    store_slots(l, target, values);
}

static struct frame *
new_frame(struct lowering *l, struct merged_shader *shader, const struct function *function)
{
    struct frame *frame = arena_alloc(l->arena, sizeof *frame);

    spend(l, function->local_count + 4);
    *frame = (struct frame){ shader, function, arena_array_uninit(l->arena, struct storage, function->local_count) };
    return frame;
}

/* With the arguments that lie in the frame of its type's prototype. */
static void
call_subroutine(struct lowering *l, const struct merged_function *callee, const struct frame *prototype)
{
    const struct function *function = callee->definition;
    struct frame *frame = new_frame(l, callee->shader, function);

    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const struct variable *parameter = function->parameters[i];
        const struct storage *given = &prototype->locals[i];

        if (parameter->direction & PASS_OUT || !parameter->written)
            frame->locals[i] = *given;
        else
            bind_local(
                l, &frame->locals[i], parameter,
                load_slots(l, given->holder == HELD_ALIAS ? given->place : &(struct place){ parameter->type, *given }));
    }

    const ir_value *result = lower_body(l, frame);
    if (function->result != &void_type)
        store_slots(l, &prototype->result, result);
}

/* A chain of `else if` on the uniform's value, in which the last subroutine of the type needs no test. */
static NOINLINE const ir_value *
choose_subroutine(struct lowering *l, struct frame *frame, ir_value chosen)
{
    const struct link_subroutine *subroutines = l->stage->declared.subroutines.items;
    const struct type *type = frame->function->stands_for, *result = frame->function->result;
    uint32_t end = l->stage->subroutines.count, open = 0;

    if (result != &void_type)
        frame->result = (struct place){ result, new_storage(l, result, false, false) };
    while (end && !subroutine_has_type(&subroutines[end - 1], type))
        end--;
    for (uint32_t i = 0; i < end; i++) {
        if (!subroutine_has_type(&subroutines[i], type))
            continue;
        if (i + 1 < end)
            ir_begin_if(l->b, ir_alu2(l->b, IR_IEQ, chosen, ir_uint(l->b, subroutines[i].index)));
        call_subroutine(l, l->stage->subroutines.items[i], frame);
        if (i + 1 < end) {
            ir_begin_else(l->b);
            open++;
        }
    }
    while (open--)
        ir_end_if(l->b);
    return result == &void_type ? NULL : load_slots(l, &frame->result);
}

static struct frame *
frame_for(struct lowering *l, const struct function *called)
{
    if (called->stands_for)
        return new_frame(l, l->frame->shader, called);

    const struct merged_function *merged = &l->frame->shader->functions[called->id];
    if (!merged->definition)
        link_error(l->linker, "function `%s` is called but never defined", called->name->text);
    return new_frame(l, merged->shader, merged->definition);
}

const ir_value *
lower_call(struct lowering *l, const struct expr *call)
{
    struct frame *frame = frame_for(l, call->function);
    struct place **targets = arena_array_uninit(l->arena, struct place *, call->index);
    ir_value chosen = call->function->stands_for ? load_vector(l, new_place(l, call->arguments[call->index])) : IR_NONE;
    uint32_t line = l->line;

    for (uint32_t i = 0; i < call->index; i++)
        targets[i] = pass_argument(l, frame, call, i);

    const ir_value *result = chosen ? choose_subroutine(l, frame, chosen) : lower_body(l, frame);
    ir_set_line(l->b, l->line = line);
    for (uint32_t i = 0; i < call->index; i++) {
        if (targets[i])
            pass_back(l, targets[i], frame->function->parameters[i], frame->locals[i]);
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

    if (inputs && is_double(expr->arguments[0]->type))
        return *lower_double_builtin(l, expr);
    if (interpolates(builtin))
        return lower_interpolation(l, expr);
    if (builtin->takes_place)
        call.place = new_place(l, expr->arguments[0]);
    for (uint32_t i = builtin->takes_place; i < inputs; i++) {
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
