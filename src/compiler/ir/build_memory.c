/* The builder's accesses to memory that shaders write, and a compute shader's place in its dispatch. */
#include "compiler/ir/access.h"
#include "compiler/ir/build_state.h"

#define SLOT_OF(member) (offsetof(struct ir_descriptors, member) / 16)

enum { DEEPEST_ADDRESS = 6 };

/* Gives what is left of the index (E29). */
static ir_value
settle_index(struct ir_builder *b, struct ir_access *access, ir_value index)
{
    uint32_t known[4] = { 0 };

    if (index && access->more && !ir_as_const(b, index, known))
        return ir_alu2(b, IR_UMIN, index, ir_uint(b, access->more));
    access->binding += MIN(known[0], access->more);
    access->more = 0;
    return IR_NONE;
}

static ir_value gather_constants(struct ir_builder *b, ir_value address, unsigned depth);

/* Takes the constants out of a scalar sum and adds them to *sum. Gives IR_NONE if nothing else is left. */
static ir_value
without_constants(struct ir_builder *b, ir_value value, uint32_t *sum, unsigned depth)
{
    const struct ir_instr *def = ir_built(b, value);
    enum ir_op op = def->op;
    uint32_t known[4], inner = 0;

    if (ir_as_const(b, value, known)) {
        *sum += known[0];
        return IR_NONE;
    }
    if (depth > DEEPEST_ADDRESS || (op != IR_IADD && op != IR_SHL && op != IR_IMUL && op != IR_IMUL16 && op != IR_UMIN))
        return value;

    ir_value x = ir_through(def->src[0], value), y = ir_through(def->src[1], value);
    ir_value new_x = x = ir_resolve(b, x), new_y = y = ir_resolve(b, y);

    if (op == IR_IADD) {
        new_x = without_constants(b, x, sum, depth + 1);
        new_y = without_constants(b, y, sum, depth + 1);
        if (!new_x || !new_y)
            return new_x | new_y;
    } else if (op == IR_UMIN) {
        new_x = gather_constants(b, x, depth + 1);
    } else if (ir_as_const(b, y, known)) {
        new_x = without_constants(b, x, &inner, depth + 1);
        *sum += ir_fold(op, inner, known[0], 0);
    }
    return !new_x ? IR_NONE : new_x == x && new_y == y ? value : ir_alu2(b, op, new_x, new_y);
}

/* (i + 1) * 4 + 16 becomes i * 4 + 20, so that neighbours share all but the last sum, and are seen to be neighbours. */
static ir_value
gather_constants(struct ir_builder *b, ir_value address, unsigned depth)
{
    uint32_t sum = 0;
    ir_value rest = without_constants(b, address, &sum, depth);

    return !rest ? ir_uint(b, sum) : sum ? ir_alu2(b, IR_IADD, rest, ir_uint(b, sum)) : rest;
}

ir_value
ir_emit_access(struct ir_builder *b, struct ir_instr instr)
{
    uint32_t known[4];

    if (instr.src[IR_ACCESS_INDEX] && ir_as_const(b, instr.src[IR_ACCESS_INDEX], known))
        instr.src[IR_ACCESS_INDEX] = settle_index(b, &instr.access, instr.src[IR_ACCESS_INDEX]);
    for (unsigned s = 0; s < IR_ACCESS_SOURCES; s++)
        instr.src[s] = ir_resolve(b, instr.src[s]);
    if (!ir_accesses_image(instr.op) && ir_pass_on(b, IR_PASS_REASSOCIATE))
        instr.src[IR_ACCESS_ADDRESS] = gather_constants(b, instr.src[IR_ACCESS_ADDRESS], 0);
    return ir_emit(b, &instr);
}

ir_value
ir_access(struct ir_builder *b, enum ir_op op, struct ir_access access, const ir_value sources[IR_ACCESS_SOURCES])
{
    struct ir_instr instr = { .op = op, .width = ir_op_has(op, IR_IS_ATOMIC) ? 1 : ir_op_has_result(op) ? 4 : 0 };

    memcpy(instr.src, sources, IR_ACCESS_SOURCES * sizeof *sources);
    instr.src[IR_ACCESS_INDEX] = settle_index(b, &access, sources[IR_ACCESS_INDEX]);
    instr.access = access;
    return ir_emit_access(b, instr);
}

/* `stride` counts slots. */
static ir_value
load_descriptor(struct ir_builder *b, struct ir_access access, ir_value index, unsigned first, unsigned stride)
{
    struct ir_instr instr = { .op = IR_DESCRIPTOR, .width = 4 };

    index = settle_index(b, &access, index);
    instr.block.slot = first + access.binding * stride;
    if (index)
        instr.src[0] = ir_alu2(b, IR_IMUL, index, ir_uint(b, stride));
    return ir_emit(b, &instr);
}

ir_value
ir_buffer_size(struct ir_builder *b, struct ir_access buffer, ir_value index)
{
    return ir_lane(load_descriptor(b, buffer, index, SLOT_OF(buffer_sizes) + buffer.table * IR_MAX_BUFFERS, 1), 0);
}

ir_value
ir_image_descriptor(struct ir_builder *b, struct ir_access image, ir_value index, size_t byte)
{
    ir_value slot =
        load_descriptor(b, image, index, SLOT_OF(images) + byte / 16, sizeof(struct ir_image_descriptor) / 16);

    return ir_lanes(slot, byte / 4 % 4, 4 - byte / 4 % 4);
}

ir_value
ir_image_size(struct ir_builder *b, struct ir_access image, ir_value index)
{
    return ir_lanes(ir_image_descriptor(b, image, index, offsetof(struct ir_image_descriptor, size)), 0, 3);
}

void
ir_fence(struct ir_builder *b, unsigned spaces)
{
    ir_emit(b, &(struct ir_instr){ .op = IR_FENCE, .spaces = spaces });
}

void
ir_barrier(struct ir_builder *b)
{
    ir_emit(b, &(struct ir_instr){ .op = IR_BARRIER });
}

/* The place in a box that an index counts to. */
static ir_value
place_in_box(struct ir_builder *b, ir_value index, ir_value size)
{
    ir_value row = ir_alu2(b, IR_UDIV, index, ir_lane(size, 0));
    ir_value id[] = { ir_alu2(b, IR_UREM, index, ir_lane(size, 0)), ir_alu2(b, IR_UREM, row, ir_lane(size, 1)),
                      ir_alu2(b, IR_UDIV, row, ir_lane(size, 1)) };
    uint32_t known[4];

    /* The index stays in the box, so nothing is left for the axes after its last that is longer than 1. */
    if (ir_as_const(b, size, known) && known[2] == 1) {
        id[0] = known[1] > 1 ? id[0] : known[0] > 1 ? index : ir_uint(b, 0);
        id[1] = known[1] > 1 ? row : ir_uint(b, 0);
        id[2] = ir_uint(b, 0);
    }
    return ir_vec(b, id, 3);
}

static ir_value
group_size(struct ir_builder *b)
{
    const uint16_t *size = b->shader.info.group_size;

    return size[0] ? ir_const(b, 3, (uint32_t[]){ size[0], size[1], size[2] })
                   : ir_lanes(ir_system(b, IR_SYS_GROUP_SIZE), 0, 3);
}

/* `lane` counts through the threads of the group. With square quads, each four in turn fill one. */
static ir_value
local_id(struct ir_builder *b, ir_value lane)
{
    uint32_t halve = b->shader.info.quads == IR_SQUARE_QUADS;
    ir_value shifts = ir_const(b, 3, (uint32_t[]){ halve, halve, 0 });
    ir_value index = halve ? ir_alu2(b, IR_USHR, lane, ir_uint(b, 2)) : lane;
    ir_value id = place_in_box(b, index, ir_alu2(b, IR_USHR, group_size(b), shifts));

    if (!halve)
        return id;

    ir_value corner = ir_alu2(b, IR_AND, ir_alu2(b, IR_USHR, lane, ir_const(b, 3, (uint32_t[]){ 0, 1, 0 })), shifts);
    return ir_alu2(b, IR_OR, ir_alu2(b, IR_SHL, id, shifts), corner);
}

static ir_value
local_index(struct ir_builder *b, ir_value lane)
{
    if (b->shader.info.quads != IR_SQUARE_QUADS)
        return lane;

    ir_value id = local_id(b, lane), index = ir_lane(id, 2);
    for (unsigned axis = 2; axis--;)
        index = ir_alu2(b, IR_IADD, ir_alu2(b, IR_IMUL16, index, ir_lane(group_size(b), axis)), ir_lane(id, axis));
    return index;
}

ir_value
ir_group_value(struct ir_builder *b, enum ir_group_value which)
{
    if (which == IR_GROUP_COUNT)
        return ir_lanes(load_descriptor(b, (struct ir_access){ 0 }, IR_NONE, SLOT_OF(group_count), 0), 0, 3);
    if (which == IR_GROUP_SIZE)
        return group_size(b);

    ir_value place = ir_emit(b, &(struct ir_instr){ .op = IR_GROUP_PLACE, .width = 4 });
    ir_value group = ir_lanes(place, 0, 3), lane = ir_lane(place, 3);

    if (which == IR_GROUP_ID || which == IR_LOCAL_INDEX)
        return which == IR_GROUP_ID ? group : local_index(b, lane);
    if (which == IR_LOCAL_ID)
        return local_id(b, lane);
    return ir_alu2(b, IR_IADD, ir_alu2(b, IR_IMUL, group, group_size(b)), local_id(b, lane));
}
