/* The builder's inputs, uniforms, local arrays and outputs: what no other invocation writes. */
#include "compiler/ir/build_state.h"
#include "compiler/ir/double.h"
#include "compiler/ir/lower.h"
#include "compiler/program.h"

ir_value
ir_input(struct ir_builder *b, unsigned slot, unsigned interpolation)
{
    if (b->shader.stage != IVY_STAGE_FRAGMENT)
        interpolation = 0;
    if ((interpolation & IR_MODE_BITS) == IR_FLAT)
        interpolation = IR_FLAT;
    return ir_emit(b, &(struct ir_instr){ .op = IR_INPUT, .width = 4, .io = { slot, 0, interpolation } });
}

static ir_value
input_of_vertex(struct ir_builder *b, unsigned slot, unsigned vertex)
{
    return ir_emit(b, &(struct ir_instr){ .op = IR_INPUT, .width = 4, .io = { .slot = slot, .vertex = vertex } });
}

ir_value
ir_vertex_input(struct ir_builder *b, unsigned slot, ir_value vertex)
{
    unsigned count = MAX(b->shader.info.input_vertices, 1);
    uint32_t known[4];

    if (ir_as_const(b, vertex, known))
        return input_of_vertex(b, slot, MIN(known[0], count - 1));

    ir_value value = input_of_vertex(b, slot, 0);

    for (unsigned i = 1; i < count; i++) {
        ir_value chosen = ir_alu2(b, IR_IEQ, vertex, ir_uint(b, i));

        value = ir_alu3(b, IR_SELECT, chosen, input_of_vertex(b, slot, i), value);
    }
    return value;
}

static ir_value
delivered(struct ir_builder *b, enum ir_system_value which)
{
    return ir_emit(b, &(struct ir_instr){ .op = IR_SYSTEM, .width = 4, .io.slot = which });
}

ir_value
ir_system(struct ir_builder *b, enum ir_system_value which)
{
    const struct ir_info *info = &b->shader.info;

    if (which == IR_SYS_BASE_VERTEX)
        return ir_splat(
            ir_alu2(b, IR_AND, ir_lane(delivered(b, IR_SYS_FIRST_VERTEX), 0), ir_lane(delivered(b, IR_SYS_DRAW), 1)), 0,
            4);
    if (which == IR_SYS_BASE_INSTANCE)
        return ir_splat(delivered(b, IR_SYS_FIRST_VERTEX), 1, 4);
    if (which == IR_SYS_TESS_COORD && info->patch.domain != IR_DOMAIN_TRIANGLES)
        return ir_insert(b, delivered(b, which), ir_uint(b, 0), 2);
    if (which == IR_SYS_PATCH_VERTICES && b->shader.stage == IVY_STAGE_TESS_EVALUATION && info->patch.vertices)
        return ir_splat(ir_uint(b, info->patch.vertices), 0, 4);
    if (which == IR_SYS_INVOCATION_ID &&
        (b->shader.stage == IVY_STAGE_GEOMETRY ? info->invocations <= 1 : info->patch.vertices == 1))
        return ir_splat(ir_uint(b, 0), 0, 4);
    return delivered(b, which);
}

ir_value
ir_uniform(struct ir_builder *b, unsigned slot, ir_value offset, unsigned range)
{
    struct ir_instr instr = { .op = IR_UNIFORM, .width = 4, .uniform = { slot, 1 } };
    uint32_t known[4];

    if (offset && ir_as_const(b, offset, known)) {
        instr.uniform.slot += MIN(known[0], MAX(range, 1) - 1);
    } else if (offset) {
        instr.src[0] = ir_resolve(b, offset);
        instr.uniform.range = range;
    }
    return ir_emit(b, &instr);
}

ir_value
ir_indexed_block(struct ir_builder *b, unsigned first, unsigned count, ir_value index, unsigned slot, ir_value offset)
{
    struct ir_instr instr = { .op = IR_BLOCK, .width = 4, .block = { slot, first } };
    uint32_t known[4];

    if (index && ir_as_const(b, index, known)) {
        instr.block.index += MIN(known[0], count - 1);
    } else if (index) {
        instr.src[1] = ir_resolve(b, index);
        instr.block.more = count - 1;
    }
    if (offset && ir_as_const(b, offset, known))
        instr.block.slot = MIN(slot + known[0], UINT16_MAX);
    else if (offset)
        instr.src[0] = ir_resolve(b, offset);
    return ir_emit(b, &instr);
}

ir_value
ir_block(struct ir_builder *b, unsigned block, unsigned slot, ir_value offset)
{
    return ir_indexed_block(b, block, 1, IR_NONE, slot, offset);
}

ir_value
ir_vote(struct ir_builder *b, ir_value condition)
{
    ir_value lanes = ir_emit(b, &(struct ir_instr){ .op = IR_VOTE, .width = 1, .src = { ir_resolve(b, condition) } });

    return ir_alu2(b, IR_INE, lanes, ir_uint(b, 0));
}

ir_value
ir_clock(struct ir_builder *b)
{
    return ir_lanes(ir_emit(b, &(struct ir_instr){ .op = IR_CLOCK, .width = 4 }), 0, 2);
}

/* A message's header has room for small offsets, which are then no parameters. */
static void
fold_gather_offset(struct ir_builder *b, struct ir_instr *gather)
{
    uint32_t known[4];

    if (!gather->src[IR_TEX_OFFSET] || !ir_as_const(b, gather->src[IR_TEX_OFFSET], known) ||
        MAX(known[0] - MIN_TEXEL_OFFSET, known[1] - MIN_TEXEL_OFFSET) > MAX_TEXEL_OFFSET - MIN_TEXEL_OFFSET)
        return;
    gather->texture.offset_u = (int32_t)known[0];
    gather->texture.offset_v = (int32_t)known[1];
    gather->src[IR_TEX_OFFSET] = IR_NONE;
}

ir_value
ir_copy_load(struct ir_builder *b, const struct ir_instr *instr)
{
    struct ir_instr copy = *instr;
    uint32_t known[4];

    if (instr->op == IR_UNIFORM)
        return ir_uniform(b, instr->uniform.slot, instr->src[0], instr->uniform.range);
    if (instr->op == IR_BLOCK)
        return ir_indexed_block(b, instr->block.index, instr->block.more + 1, instr->src[1], instr->block.slot,
                                instr->src[0]);
    if (ir_op_has(instr->op, IR_IS_DOUBLE))
        return ir_double_op(b, instr->op, instr->src[0], instr->src[1], instr->src[2]);
    for (unsigned s = 0; s < ir_ops[instr->op].sources; s++)
        copy.src[s] = ir_resolve(b, copy.src[s]);
    if (copy.src[IR_TEX_SAMPLER_INDEX] && ir_as_const(b, copy.src[IR_TEX_SAMPLER_INDEX], known)) {
        copy.texture.sampler += MIN(known[0], MAX(copy.texture.sampler_count, 1) - 1u);
        copy.texture.sampler_count = 1;
        copy.src[IR_TEX_SAMPLER_INDEX] = IR_NONE;
    }
    if (copy.op == IR_TEX_GATHER)
        fold_gather_offset(b, &copy);
    if (copy.op == IR_TEX_BIAS && ir_as_const(b, copy.src[IR_TEX_LEVEL], known) && bits_float(known[0]) == 0) {
        copy.op = IR_TEX;
        copy.src[IR_TEX_LEVEL] = IR_NONE;
    }
    return ir_emit(b, &copy);
}

static ir_value
clamp_index(struct ir_builder *b, uint32_t array, ir_value index)
{
    uint32_t last = b->shader.arrays[array].length - 1, known[4];

    if (ir_as_const(b, index, known))
        return ir_uint(b, MIN(known[0], last));
    return ir_alu2(b, IR_UMIN, index, ir_uint(b, last));
}

ir_value
ir_load(struct ir_builder *b, uint32_t array, ir_value index)
{
    struct ir_instr load = { .op = IR_LOAD, .width = b->shader.arrays[array].width, .array.index = array };

    load.src[0] = clamp_index(b, array, index);
    return ir_emit(b, &load);
}

void
ir_store(struct ir_builder *b, uint32_t array, ir_value index, ir_value value, unsigned mask)
{
    struct ir_instr store = { .op = IR_STORE, .array = { array, mask & BIT_MASK(ir_width(value)) } };

    assert(ir_width(value) == b->shader.arrays[array].width);
    store.src[0] = clamp_index(b, array, index);
    store.src[1] = ir_resolve(b, value);
    if (store.array.mask)
        ir_emit(b, &store);
}

void
ir_write_output(struct ir_builder *b, unsigned slot, unsigned first_component, ir_value value)
{
    assert(slot < IR_SLOT_COUNT && first_component + ir_width(value) <= 4);
    if (!b->reachable)
        return;
    if (!(b->output_slots & BIT64(slot)))
        b->outputs[slot] = ir_new_global(b, 4);
    b->output_slots |= BIT64(slot);
    b->output_masks[slot] |= BIT_MASK(ir_width(value)) << first_component;
    if (ir_width(value) < 4)
        value = ir_insert(b, ir_read_output(b, slot), value, IR_SWIZZLE(0, 1, 2, 3) >> 2 * first_component);
    ir_write(b, b->outputs[slot], value);
}

/* A read in a loop can come before the first write, so it makes the variable too. */
ir_value
ir_read_output(struct ir_builder *b, unsigned slot)
{
    if (!(b->output_slots & BIT64(slot)))
        b->outputs[slot] = ir_new_global(b, 4);
    b->output_slots |= BIT64(slot);
    return ir_read_variable(b, b->outputs[slot]);
}

unsigned
ir_output_mask(const struct ir_builder *b, unsigned slot)
{
    return b->output_masks[slot];
}

void
ir_drop_output(struct ir_builder *b, unsigned slot)
{
    b->output_slots &= ~BIT64(slot);
    b->output_masks[slot] = 0;
}

void
ir_flush_outputs(struct ir_builder *b)
{
    foreach_bit (slot, b->output_slots) {
        struct ir_instr output = { .op = IR_OUTPUT, .io = { slot, b->output_masks[slot] } };

        output.src[0] = ir_read_output(b, slot);
        if (output.io.mask)
            ir_emit(b, &output);
    }
}

void
ir_emit_vertex(struct ir_builder *b, unsigned stream)
{
    ir_flush_outputs(b);
    ir_emit(b, &(struct ir_instr){ .op = IR_EMIT, .stream = stream });
}

void
ir_end_primitive(struct ir_builder *b)
{
    ir_emit(b, &(struct ir_instr){ .op = IR_END_PRIMITIVE });
}

void
ir_discard(struct ir_builder *b, ir_value condition)
{
    condition = condition ? ir_resolve(b, condition) : ir_uint(b, ~0u);
    if (!ir_is_const(&b->shader, condition) || ir_const_bits(&b->shader, condition, 0))
        ir_emit(b, &(struct ir_instr){ .op = IR_DISCARD, .src = { condition } });
}
