/* Lowers interpolateAtCentroid, interpolateAtSample and interpolateAtOffset.
 *
 * The whole input is interpolated anew, and stands in for the variable while the argument picks its part. So any
 * index works as it does elsewhere, and what is not picked is dead.
 */
#include "compiler/glsl/lower/lower.h"

static const ir_value *
load_at(struct lowering *l, struct place input, unsigned location)
{
    input.location = location;
    return load_slots(l, &input);
}

static const ir_value *
load_at_offset(struct lowering *l, const struct place *input, ir_value offset)
{
    const ir_value *centers = load_at(l, *input, IR_AT_CENTER);
    const ir_value *slopes[] = { load_at(l, *input, IR_PLANE_SLOPE1), load_at(l, *input, IR_PLANE_SLOPE2) };
    bool perspective = input->storage.global->v->interpolation != INTERPOLATE_NOPERSPECTIVE;
    ir_value *values = new_slots(l, input->type->slots);

    for (uint32_t i = 0; i < input->type->slots; i++)
        values[i] =
            ir_interpolate_at(l->b, (ir_value[]){ centers[i], slopes[0][i], slopes[1][i] }, perspective, offset);
    return values;
}

ir_value
lower_interpolation(struct lowering *l, const struct expr *call)
{
    const struct expr *root = call->arguments[0];
    ir_value where = call->index > 1 ? lower_vector(l, call->arguments[1]) : IR_NONE;

    while (root->kind != EXPR_VARIABLE)
        root = root->left;

    struct global *global = l->frame->shader->globals[root->variable->id];
    const struct place *input = new_place(l, root);
    const ir_value *values;

    if (global->v->interpolation == INTERPOLATE_FLAT || input->storage.holder != HELD_INPUT)
        return lower_vector(l, call->arguments[0]);
    if (!where)
        values = load_at(l, *input, IR_CENTROID);
    else
        values = load_at_offset(l, input, ir_width(where) == 1 ? ir_sample_offset(l->b, where) : where);

    global->storage = hold_values(values, input->type->slots);
    ir_value value = lower_vector(l, call->arguments[0]);
    global->storage = input->storage;
    return value;
}
