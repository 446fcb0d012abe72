/* Operations of GLSL that take Gen7 several instructions. */
#include "compiler/ir/build_state.h"
#include "compiler/ir/lower.h"
#include "compiler/program.h"

/* The last column comes first: for a point, whose w is 1, it is then only the addend of a multiply-add. */
ir_value
ir_matrix_times_vector(struct ir_builder *b, const ir_value *columns, ir_value vector)
{
    unsigned last = ir_width(vector) - 1;
    ir_value sum = ir_alu2(b, IR_FMUL, columns[last], ir_lane(vector, last));

    for (unsigned i = last; i--;)
        sum = ir_add_product(b, ir_alu2(b, IR_FMUL, columns[i], ir_lane(vector, i)), sum);
    return sum;
}

ir_value
ir_fsub(struct ir_builder *b, ir_value x, ir_value y)
{
    return ir_alu2(b, IR_FADD, x, ir_alu1(b, IR_FNEG, y));
}

/* Constants get the exact quotient, since 41 times the reciprocal of 41 is less than 1. */
ir_value
ir_fdiv(struct ir_builder *b, ir_value x, ir_value y)
{
    unsigned width = MAX(ir_width(x), ir_width(y));
    uint32_t above[4], below[4], quotient[4];

    if (!ir_pass_on(b, IR_PASS_FOLD) || !ir_as_const(b, x, above) || !ir_as_const(b, y, below))
        return ir_alu2(b, IR_FMUL, x, ir_alu1(b, IR_FRCP, y));
    for (unsigned i = 0; i < width; i++)
        quotient[i] = float_bits(bits_float(above[i % ir_width(x)]) / bits_float(below[i % ir_width(y)]));
    return ir_const(b, width, quotient);
}

ir_value
ir_isub(struct ir_builder *b, ir_value x, ir_value y)
{
    return ir_alu2(b, IR_IADD, x, ir_alu1(b, IR_INEG, y));
}

ir_value
ir_extract_dynamic(struct ir_builder *b, ir_value vector, ir_value index)
{
    ir_value value = ir_lane(vector, 0);
    uint32_t known[4];

    if (ir_as_const(b, index, known))
        return known[0] < ir_width(vector) ? ir_lane(vector, known[0]) : value;
    for (unsigned i = 1; i < ir_width(vector); i++)
        value = ir_alu3(b, IR_SELECT, ir_alu2(b, IR_IEQ, index, ir_uint(b, i)), ir_lane(vector, i), value);
    return value;
}

ir_value
ir_insert_dynamic(struct ir_builder *b, ir_value vector, ir_value scalar, ir_value index)
{
    static const uint32_t positions[] = { 0, 1, 2, 3 };
    uint32_t known[4];

    if (ir_as_const(b, index, known))
        return known[0] < ir_width(vector) ? ir_insert(b, vector, scalar, known[0]) : vector;
    return ir_alu3(b, IR_SELECT, ir_alu2(b, IR_IEQ, index, ir_const(b, ir_width(vector), positions)), scalar, vector);
}

/* The chip takes a width modulo 32, and GLSL allows 32. */
static ir_value
unless_all_bits(struct ir_builder *b, ir_value bits, ir_value part, ir_value whole)
{
    return ir_alu3(b, IR_SELECT, ir_alu2(b, IR_ULT, bits, ir_uint(b, 32)), part, whole);
}

ir_value
ir_bitfield_extract(struct ir_builder *b, bool is_signed, ir_value x, ir_value offset, ir_value bits)
{
    return unless_all_bits(b, bits, ir_alu3(b, is_signed ? IR_IBFE : IR_UBFE, x, offset, bits), x);
}

ir_value
ir_bitfield_insert(struct ir_builder *b, ir_value base, ir_value insert, ir_value offset, ir_value bits)
{
    ir_value mask = ir_alu2(b, IR_SHL, ir_alu1(b, IR_NOT, ir_alu2(b, IR_SHL, ir_uint(b, ~0u), bits)), offset);
    ir_value field = ir_alu2(b, IR_AND, ir_alu2(b, IR_SHL, insert, offset), mask);
    ir_value rest = ir_alu2(b, IR_AND, base, ir_alu1(b, IR_NOT, mask));

    return unless_all_bits(b, bits, ir_alu2(b, IR_OR, field, rest), insert);
}

ir_value
ir_find_msb(struct ir_builder *b, bool is_signed, ir_value x)
{
    if (is_signed)
        x = ir_alu2(b, IR_XOR, x, ir_alu2(b, IR_ISHR, x, ir_uint(b, 31)));

    ir_value zeros = ir_alu1(b, IR_FBH, x);
    ir_value position = ir_isub(b, ir_uint(b, 31), zeros);

    return ir_alu3(b, IR_SELECT, ir_alu2(b, IR_IGE, zeros, ir_uint(b, 0)), position, zeros);
}

ir_value
ir_frag_coord(struct ir_builder *b)
{
    const struct ir_info *info = &b->shader.info;
    ir_value pixel = ir_system(b, IR_SYS_PIXEL);
    ir_value flip = ir_lanes(ir_system(b, IR_SYS_FLIP), info->origin_upper_left ? 2 : 0, 2);
    ir_value lanes[4] = { ir_lane(pixel, 0), IR_NONE, ir_lane(pixel, 2), ir_alu1(b, IR_FRCP, ir_lane(pixel, 3)) };

    lanes[1] = ir_alu3(b, IR_FMAD, ir_lane(pixel, 1), ir_lane(flip, 0), ir_lane(flip, 1));
    if (info->pixel_center_integer)
        lanes[1] = ir_alu2(b, IR_FADD, lanes[1], ir_float(b, -0.5f));
    else
        lanes[0] = ir_alu2(b, IR_FADD, lanes[0], ir_float(b, 0.5f));
    return ir_gather(b, lanes, 4);
}

bool
ir_builder_has_quads(const struct ir_builder *b)
{
    return ir_has_quads(&b->shader);
}

ir_value
ir_dfdy(struct ir_builder *b, ir_value x)
{
    ir_value direction = b->shader.stage == IVY_STAGE_FRAGMENT ? ir_lane(ir_system(b, IR_SYS_FLIP), 0) : ir_float(b, 1);

    return ir_alu2(b, IR_FMUL, ir_alu1(b, IR_DDY, x), direction);
}

/* The sampler does not care which way a gradient points, so one from dFdy need not follow the window's direction. */
static ir_value
without_flip(const struct ir_builder *b, ir_value gradient)
{
    const struct ir_instr *product = ir_built(b, gradient);

    for (unsigned s = 0; s < 2 && product->op == IR_FMUL; s++) {
        if (ir_is_flip(&b->shader, product->src[s]))
            return ir_through(product->src[!s], gradient);
    }
    return gradient;
}

static ir_value
level_size(struct ir_builder *b, const struct ir_instr *sample, unsigned dimensions)
{
    struct ir_instr query = { .op = IR_TEX_SIZE, .width = 4, .texture = sample->texture };

    query.texture.offset_u = query.texture.offset_v = query.texture.offset_r = 0;
    query.src[IR_TEX_LEVEL] = ir_uint(b, 0);
    query.src[IR_TEX_SAMPLER_INDEX] = sample->src[IR_TEX_SAMPLER_INDEX];
    return ir_alu1(b, IR_I2F, ir_lanes(ir_copy_load(b, &query), 0, dimensions));
}

/* Turns a direction or its gradient so that the direction's longest component is z. */
static ir_value
face_axes(struct ir_builder *b, ir_value direction, ir_value value)
{
    ir_value size = ir_alu1(b, IR_FABS, direction), x = ir_lane(size, 0), y = ir_lane(size, 1), z = ir_lane(size, 2);
    ir_value z_longest = ir_alu2(b, IR_FGE, z, ir_alu2(b, IR_FMAX, x, y));
    ir_value y_or_x = ir_alu3(b, IR_SELECT, ir_alu2(b, IR_FGE, y, x), ir_swizzle(value, 3, IR_SWIZZLE(0, 2, 1, 1)),
                              ir_swizzle(value, 3, IR_SWIZZLE(1, 2, 0, 0)));

    return ir_alu3(b, IR_SELECT, z_longest, value, y_or_x);
}

/* The quotient rule, for a face that spans -1 to 1. */
static ir_value
gradient_on_face(struct ir_builder *b, ir_value direction, ir_value gradient)
{
    ir_value q = face_axes(b, direction, direction), dq = face_axes(b, direction, gradient);
    ir_value inverse = ir_alu1(b, IR_FRCP, ir_lane(q, 2));
    ir_value drift = ir_alu2(b, IR_FMUL, ir_lanes(q, 0, 2), ir_alu2(b, IR_FMUL, ir_lane(dq, 2), inverse));
    ir_value half_inverse = ir_alu2(b, IR_FMUL, inverse, ir_float(b, 0.5f));

    return ir_alu2(b, IR_FMUL, ir_fsub(b, ir_lanes(dq, 0, 2), drift), half_inverse);
}

/* Ivy Bridge has no sample_d with a comparison, and its sample_d is wrong for cubes. */
static void
gradients_to_lod(struct ir_builder *b, struct ir_instr *sample)
{
    ir_value squares[2];

    for (unsigned i = 0; i < 2; i++) {
        ir_value gradient = sample->src[IR_TEX_DDX + i];

        if (sampler_is_cube(sample->texture.target))
            gradient = gradient_on_face(b, ir_lanes(sample->src[IR_TEX_COORD], 0, 3), gradient);
        if (sample->texture.target != SAMPLER_RECT)
            gradient = ir_alu2(b, IR_FMUL, gradient, level_size(b, sample, ir_width(gradient)));
        squares[i] = ir_alu2(b, IR_FDOT, gradient, gradient);
    }

    ir_value twice = ir_alu1(b, IR_FLOG2, ir_alu2(b, IR_FMAX, squares[0], squares[1]));

    sample->op = IR_TEX_LOD;
    sample->src[IR_TEX_LEVEL] = ir_alu2(b, IR_FMUL, twice, ir_float(b, 0.5f));
    sample->src[IR_TEX_DDY] = IR_NONE;
}

/* The sampler applies offsets neither to ld nor to unnormalized coordinates. */
static void
add_offset(struct ir_builder *b, struct ir_instr *sample)
{
    struct ir_texture *texture = &sample->texture;
    uint32_t offset[4] = { texture->offset_u, texture->offset_v, texture->offset_r };
    ir_value *coord = &sample->src[IR_TEX_COORD];
    ir_value shift = IR_NONE;

    if (sample->op == IR_TEX_GATHER)
        SWAP(shift, sample->src[IR_TEX_OFFSET]);
    if (offset[0] | offset[1] | offset[2])
        shift = ir_const(b, ir_width(*coord), offset);
    if (!shift)
        return;
    if (sample->op == IR_TEX_FETCH)
        *coord = ir_alu2(b, IR_IADD, *coord, shift);
    else
        *coord = ir_alu2(b, IR_FADD, *coord, ir_alu1(b, IR_I2F, shift));
    texture->offset_u = texture->offset_v = texture->offset_r = 0;
}

/* The sampler wants the longest component to be 1 or -1. */
static ir_value
normalize_cube(struct ir_builder *b, ir_value coord)
{
    ir_value direction = ir_lanes(coord, 0, 3), size = ir_alu1(b, IR_FABS, direction);
    ir_value longest = ir_alu2(b, IR_FMAX, ir_alu2(b, IR_FMAX, ir_lane(size, 0), ir_lane(size, 1)), ir_lane(size, 2));

    return ir_insert(b, coord, ir_fdiv(b, direction, longest), IR_SWIZZLE(0, 1, 2, 3));
}

ir_value
ir_texture(struct ir_builder *b, enum ir_op op, struct ir_texture texture, const ir_value sources[IR_MAX_SOURCES])
{
    struct ir_instr sample = { .op = op, .width = 4 };
    ir_value *index = &sample.src[IR_TEX_SAMPLER_INDEX];

    memcpy(sample.src, sources, sizeof sample.src);
    sample.texture.sampler = texture.sampler;
    sample.texture.sampler_count = *index ? MAX(texture.sampler_count, 1) : 1;
    sample.texture.target = texture.target;
    sample.texture.offset_u = texture.offset_u;
    sample.texture.offset_v = texture.offset_v;
    sample.texture.offset_r = texture.offset_r;
    sample.texture.component = texture.component;
    if (*index)
        *index = ir_alu2(b, IR_UMIN, *index, ir_uint(b, sample.texture.sampler_count - 1));
    if (ir_op_has(op, IR_READS_QUAD) && !ir_has_quads(&b->shader)) {
        if (op == IR_TEX_QUERY_LOD)
            return ir_splat(ir_float(b, 0), 0, 4);
        sample.op = IR_TEX_LOD;
        sample.src[IR_TEX_LEVEL] = ir_float(b, 0);
    }
    if (op == IR_TEX_GRAD)
        sample.src[IR_TEX_DDY] = without_flip(b, sample.src[IR_TEX_DDY]);
    if (op == IR_TEX_GRAD && (sampler_is_cube(texture.target) || sources[IR_TEX_REFERENCE]))
        gradients_to_lod(b, &sample);
    if (op == IR_TEX_FETCH || (sources[IR_TEX_COORD] && texture.target == SAMPLER_RECT))
        add_offset(b, &sample);
    if (sources[IR_TEX_COORD] && sampler_is_cube(texture.target))
        sample.src[IR_TEX_COORD] = normalize_cube(b, sample.src[IR_TEX_COORD]);
    return ir_copy_load(b, &sample);
}
