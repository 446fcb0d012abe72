/* What the chip leaves to shaders, added to a copy of their IR: swizzles, clamps, vertex formats, clip planes, reads of
 * targets and advanced blending. */
#include "compiler/ir/lower.h"

#include "compiler/opt/opt.h"
#include "driver/program/pipeline.h"
#include "driver/state/state.h"
#include "driver/state/texture.h"

struct lowering {
    const struct program_stage *stage;
    const struct lowering_key *key;
};

/* --- Textures --- */

static ir_value
clamp_coordinate(struct ir_builder *b, const struct ir_instr *instr, unsigned axes)
{
    static const uint8_t wrapped_axes[SAMPLER_TARGET_COUNT] = {
        [SAMPLER_1D] = 1,       [SAMPLER_2D] = 3,       [SAMPLER_3D] = 7,       [SAMPLER_RECT] = 3,
        [SAMPLER_1D_ARRAY] = 1, [SAMPLER_2D_ARRAY] = 3, [SAMPLER_EXTERNAL] = 3,
    };
    ir_value coordinate = instr->src[IR_TEX_COORD], clamped;

    if (instr->texture.target == SAMPLER_RECT) {
        struct ir_texture texture = { instr->texture.sampler, 1, SAMPLER_RECT };
        ir_value size = ir_lanes(ir_texture(b, IR_TEX_SIZE, texture, (ir_value[IR_MAX_SOURCES]){ 0 }), 0, 2);

        clamped = ir_alu2(b, IR_FMIN, ir_alu2(b, IR_FMAX, coordinate, ir_float(b, 0)), ir_alu1(b, IR_I2F, size));
    } else {
        clamped = ir_alu1(b, IR_FSAT, coordinate);
    }
    foreach_bit (axis, axes & wrapped_axes[instr->texture.target])
        coordinate = ir_insert(b, coordinate, ir_lane(clamped, axis), axis);
    return coordinate;
}

ir_value
build_swizzle(struct ir_builder *b, ir_value texel, uint16_t fixup, bool integer)
{
    ir_value choices[] = { ir_lane(texel, 0), ir_lane(texel, 1), ir_lane(texel, 2),
                           ir_lane(texel, 3), ir_uint(b, 0),     integer ? ir_uint(b, 1) : ir_float(b, 1) };
    ir_value channels[4];

    if (fixup & FIXUP_SHADOW) {
        choices[IVY_SWIZZLE_G] = choices[IVY_SWIZZLE_B] = choices[IVY_SWIZZLE_0];
        choices[IVY_SWIZZLE_A] = choices[IVY_SWIZZLE_1];
    }
    for (unsigned c = 0; c < 4; c++)
        channels[c] = choices[fixup_channel(fixup, c)];
    return ir_vec(b, channels, 4);
}

/* A swizzle picks the channel to gather. Two-channel formats of 64 bits need a surface of their own, which has green in
 * blue's place and takes its missing alpha for a float. */
static ir_value
lower_gather(struct ir_builder *b, struct ir_instr gather, uint16_t fixup, bool rg32, bool integer)
{
    unsigned channel = fixup_channel(fixup, gather.texture.component);

    if (gather.src[IR_TEX_REFERENCE])
        return ir_copy_load(b, &gather);
    if (rg32 && (channel == IVY_SWIZZLE_B || channel == IVY_SWIZZLE_A))
        channel = channel == IVY_SWIZZLE_B ? IVY_SWIZZLE_0 : IVY_SWIZZLE_1;
    if (channel > IVY_SWIZZLE_A)
        return ir_splat(ir_uint(b, channel == IVY_SWIZZLE_0 ? 0 : integer ? 1 : float_bits(1)), 0, 4);
    gather.texture.component = rg32 && channel == IVY_SWIZZLE_G ? IVY_SWIZZLE_B : channel;
    gather.texture.gather_surface = rg32;
    return ir_copy_load(b, &gather);
}

/* A cube's face as three vectors: to its centre, and along its s and t (OpenGL 4.6, table 8.19). */
static void
find_face(struct ir_builder *b, ir_value direction, ir_value face[3])
{
    ir_value size = ir_alu1(b, IR_FABS, direction), zero = ir_float(b, 0), one = ir_float(b, 1);
    ir_value sign = ir_alu3(b, IR_SELECT, ir_alu2(b, IR_FLT, direction, zero), ir_float(b, -1), one);
    ir_value x = ir_lane(sign, 0), y = ir_lane(sign, 1), z = ir_lane(sign, 2), down = ir_float(b, -1);
    ir_value is_z = ir_alu2(b, IR_FGE, ir_lane(size, 2), ir_alu2(b, IR_FMAX, ir_lane(size, 0), ir_lane(size, 1)));
    ir_value is_y = ir_alu2(b, IR_FGE, ir_lane(size, 1), ir_lane(size, 0));
    const ir_value faces[3][3][3] = {
        { { x, zero, zero }, { zero, zero, ir_alu1(b, IR_FNEG, x) }, { zero, down, zero } },
        { { zero, y, zero }, { one, zero, zero }, { zero, zero, y } },
        { { zero, zero, z }, { z, zero, zero }, { zero, down, zero } },
    };

    for (unsigned i = 0; i < 3; i++)
        face[i] = ir_alu3(b, IR_SELECT, is_z, ir_vec(b, faces[2][i], 3),
                          ir_alu3(b, IR_SELECT, is_y, ir_vec(b, faces[1][i], 3), ir_vec(b, faces[0][i], 3)));
}

/* Samples the middles of the four texels. The direction to one that is past an edge meets the next face's texel. */
static ir_value
gather_across_edges(struct ir_builder *b, const struct ir_instr *gather, uint16_t fixup)
{
    static const float corners[4][2] = { { -1, 1 }, { 1, 1 }, { 1, -1 }, { -1, -1 } };
    ir_value coordinate = gather->src[IR_TEX_COORD], direction = ir_lanes(coordinate, 0, 3), face[3], middle[2],
             texels[4];
    ir_value sources[IR_MAX_SOURCES] = {
        [IR_TEX_LEVEL] = ir_uint(b, 0), [IR_TEX_SAMPLER_INDEX] = gather->src[IR_TEX_SAMPLER_INDEX]
    };
    ir_value size = ir_alu1(b, IR_I2F, ir_lane(ir_texture(b, IR_TEX_SIZE, gather->texture, sources), 0));
    ir_value half = ir_alu2(b, IR_FMUL, size, ir_float(b, 0.5f));

    /* In half texels from the face's centre, where the four meet. */
    find_face(b, direction, face);
    for (unsigned axis = 0; axis < 2; axis++) {
        ir_value place = ir_alu3(b, IR_FMAD, ir_alu2(b, IR_FDOT, direction, face[1 + axis]), half, half);
        ir_value boundary = ir_alu1(b, IR_FFLOOR, ir_alu2(b, IR_FADD, place, ir_float(b, 0.5f)));

        middle[axis] = ir_fsub(b, ir_alu2(b, IR_FADD, boundary, boundary), size);
    }
    sources[IR_TEX_LEVEL] = ir_float(b, -HW_MAX_LEVELS);
    for (unsigned i = 0; i < 4; i++) {
        ir_value to = ir_alu2(b, IR_FMUL, face[0], size);
        struct ir_texture texture = gather->texture;

        for (unsigned axis = 0; axis < 2; axis++)
            to = ir_alu3(b, IR_FMAD, face[1 + axis], ir_alu2(b, IR_FADD, middle[axis], ir_float(b, corners[i][axis])),
                         to);
        sources[IR_TEX_COORD] = ir_insert(b, coordinate, to, IR_SWIZZLE(0, 1, 2, 3));
        texture.component = 0;
        texels[i] = ir_lane(build_swizzle(b, ir_texture(b, IR_TEX_LOD, texture, sources), fixup, true),
                            gather->texture.component);
    }
    return ir_vec(b, texels, 4);
}

/* A view of a multisampled array that starts past layer 0: the surface has the layers before it too. */
static ir_value
skip_layers(struct ir_builder *b, struct ir_instr *instr, unsigned skipped)
{
    if (instr->op == IR_TEX_SIZE) {
        ir_value size = ir_copy_load(b, instr);

        return ir_insert(b, size, ir_isub(b, ir_lane(size, 2), ir_uint(b, skipped)), 2);
    }

    ir_value coordinate = instr->src[IR_TEX_COORD];
    ir_value layer = instr->texture.target == SAMPLER_2D_MS ? ir_uint(b, 0) : ir_lane(coordinate, 2);
    ir_value never_negative = ir_alu2(b, IR_UMIN, layer, ir_uint(b, UINT16_MAX));
    ir_value parts[] = { ir_lanes(coordinate, 0, 2), ir_alu2(b, IR_IADD, never_negative, ir_uint(b, skipped)) };

    instr->src[IR_TEX_COORD] = ir_vec(b, parts, 2);
    instr->texture.target = SAMPLER_2D_MS_ARRAY;
    return ir_copy_load(b, instr);
}

static ir_value
fix_up_texture(struct ir_builder *b, struct ir_instr instr, const struct lowering *lowering)
{
    unsigned slot = instr.texture.sampler;
    uint16_t fixup = lowering->key->fixups[slot];
    unsigned clamped_axes = fixup >> FIXUP_CLAMP_SHIFT & 7;
    bool integer = lowering->stage->samplers[slot].kind != VALUE_FLOAT;
    unsigned skipped = lowering->key->skipped_layers[slot];

    if (instr.op == IR_TEX_SIZE || instr.op == IR_TEX_MCS)
        return skipped ? skip_layers(b, &instr, skipped) : ir_copy_load(b, &instr);
    if (clamped_axes && instr.op != IR_TEX_FETCH)
        instr.src[IR_TEX_COORD] = clamp_coordinate(b, &instr, clamped_axes);
    if (instr.op == IR_TEX_GATHER && lowering->key->seamless_integers & BIT(slot))
        return gather_across_edges(b, &instr, fixup);
    if (instr.op == IR_TEX_GATHER)
        return lower_gather(b, instr, fixup, lowering->key->gathered_rg32 & BIT(slot), integer);
    return build_swizzle(b, skipped ? skip_layers(b, &instr, skipped) : ir_copy_load(b, &instr), fixup, integer);
}

static bool
samplers_differ(const struct lowering_key *key, struct ir_texture texture)
{
    bool differ = key->mixed_mcs && (texture.target == SAMPLER_2D_MS || texture.target == SAMPLER_2D_MS_ARRAY);

    for (unsigned slot = texture.sampler + 1; slot < texture.sampler + texture.sampler_count; slot++)
        differ |= key->fixups[slot] != key->fixups[slot - 1] ||
                  key->skipped_layers[slot] != key->skipped_layers[slot - 1] ||
                  (key->gathered_rg32 >> slot ^ key->gathered_rg32 >> (slot - 1)) & 1 ||
                  (key->seamless_integers >> slot ^ key->seamless_integers >> (slot - 1)) & 1;
    return differ;
}

/* Where an index chooses among textures that need different code, each is read, and the index picks the result. */
static ir_value
lower_texture(struct ir_builder *b, const struct ir_instr *instr, const struct lowering *lowering)
{
    ir_value index = instr->src[IR_TEX_SAMPLER_INDEX], result = IR_NONE;
    struct ir_instr one = *instr;

    if ((instr->op == IR_TEX_SIZE && instr->texture.target != SAMPLER_2D_MS_ARRAY) || instr->op == IR_TEX_SAMPLES ||
        instr->op == IR_TEX_QUERY_LOD)
        return IR_NONE;
    if (!index || !samplers_differ(lowering->key, instr->texture))
        return fix_up_texture(b, *instr, lowering);

    one.src[IR_TEX_SAMPLER_INDEX] = IR_NONE;
    one.texture.sampler_count = 1;
    for (unsigned i = 0; i < instr->texture.sampler_count; i++, one.texture.sampler++) {
        ir_value texel = fix_up_texture(b, one, lowering);

        result = i ? ir_alu3(b, IR_SELECT, ir_alu2(b, IR_IEQ, index, ir_uint(b, i)), texel, result) : texel;
    }
    return result;
}

/* --- Fragment inputs --- */

static ir_value
relocate_input(struct ir_builder *b, const struct ir_instr *instr, enum shading_rate rate)
{
    unsigned mode = instr->io.interpolation & IR_MODE_BITS, location = instr->io.interpolation - mode;

    if (rate == SHADE_SAMPLES ? location > IR_CENTROID : location != IR_AT_SAMPLE)
        return IR_NONE;
    return ir_input(b, instr->io.slot, rate == SHADE_SAMPLES ? mode | IR_AT_SAMPLE : mode);
}

/* The chip has no message that reads a target, so the sampler does. */
static ir_value
read_target(struct ir_builder *b, const struct lowering *lowering, unsigned target)
{
    const struct lowering_key *key = lowering->key;
    struct ir_texture texture = { target_sampler(lowering->stage, target), 1,
                                  key->reads_multisampled ? SAMPLER_2D_MS_ARRAY : SAMPLER_2D_ARRAY };
    ir_value layer = ir_lane(ir_system(b, SYS_FIRST_LAYERS + target / 4), target % 4);

    if (key->reads_layered)
        layer = ir_alu2(b, IR_IADD, layer, ir_lane(ir_input(b, IR_SLOT_LAYER, IR_FLAT), 0));

    ir_value parts[] = { ir_alu1(b, IR_F2I, ir_lanes(ir_system(b, IR_SYS_PIXEL), 0, 2)), layer };
    ir_value sources[IR_MAX_SOURCES] = { ir_vec(b, parts, 2), key->reads_multisampled
                                                                  ? ir_lane(ir_system(b, IR_SYS_SAMPLE_ID), 0)
                                                                  : ir_uint(b, 0) };
    ir_value color = ir_texture(b, IR_TEX_FETCH, texture, sources);

    if (key->opaque_targets[true] & BIT(target))
        return ir_insert(b, color, ir_uint(b, 1), 3);
    return key->opaque_targets[false] & BIT(target) ? ir_insert(b, color, ir_float(b, 1), 3) : color;
}

/* --- Vertex attributes --- */

static ir_value
lower_load(struct ir_builder *b, const struct ir_instr *instr, void *data)
{
    const struct lowering *lowering = data;

    if (ir_op_has(instr->op, IR_IS_TEXTURE))
        return lower_texture(b, instr, lowering);
    if (instr->op == IR_SYSTEM && instr->io.slot >= IR_SYS_TARGET0 &&
        instr->io.slot < IR_SYS_TARGET0 + MAX_DRAW_BUFFERS)
        return read_target(b, lowering, instr->io.slot - IR_SYS_TARGET0);
    /* With multisampling off, a pixel counts as one sample, but the chip still reports all of the target's. */
    if (instr->op == IR_SYSTEM && instr->io.slot == IR_SYS_SAMPLE_MASK && lowering->key->shading_rate == SHADE_PIXELS)
        return ir_alu2(b, IR_UMIN, ir_copy_load(b, instr), ir_splat(ir_uint(b, 1), 0, instr->width));
    if (instr->op == IR_INPUT && lowering->key->shading_rate)
        return relocate_input(b, instr, lowering->key->shading_rate);
    if (instr->op == IR_INPUT && instr->io.slot == IR_SLOT_PRIMITIVE_ID && lowering->key->offset_primitive_id)
        return ir_alu2(b, IR_IADD, ir_copy_load(b, instr), ir_system(b, SYS_PRIMITIVES_BEFORE));
    return IR_NONE;
}

/* --- Outputs --- */

static void
clamp_outputs(struct ir_builder *b, unsigned first, unsigned count)
{
    for (unsigned slot = first; slot < first + count; slot++) {
        unsigned mask = ir_output_mask(b, slot);
        ir_value clamped = mask ? ir_alu1(b, IR_FSAT, ir_read_output(b, slot)) : IR_NONE;

        foreach_bit (c, mask)
            ir_write_output(b, slot, c, ir_lane(clamped, c));
    }
}

static void
lower_vertex_outputs(struct ir_builder *b, void *data)
{
    const struct lowering_key *key = ((const struct lowering *)data)->key;

    if (key->clamp_colors)
        clamp_outputs(b, IR_SLOT_COLOR0, 4);
    if (key->smooth_points && ir_output_mask(b, IR_SLOT_POINT_SIZE))
        ir_write_output(b, IR_SLOT_POINT_SIZE, 0,
                        ir_alu2(b, IR_FADD, ir_lane(ir_read_output(b, IR_SLOT_POINT_SIZE), 0), ir_float(b, 1)));
    for (unsigned plane = 0; plane < key->clip_planes; plane++) {
        ir_value vertex =
            ir_read_output(b, ir_output_mask(b, IR_SLOT_CLIP_VERTEX) ? IR_SLOT_CLIP_VERTEX : IR_SLOT_POSITION);

        ir_write_output(b, IR_SLOT_CLIP_DISTANCE0 + plane / 4, plane % 4,
                        ir_alu2(b, IR_FDOT, vertex, ir_system(b, IR_SYS_CLIP_PLANE0 + plane)));
    }
}

/* Gives an unsigned target the bits that a signed one would store (W61). */
static void
narrow_signed_output(struct ir_builder *b, unsigned slot, unsigned bits)
{
    unsigned mask = ir_output_mask(b, slot);
    if (!mask)
        return;

    ir_value color = ir_alu2(b, IR_IMAX, ir_read_output(b, slot), ir_uint(b, ~BIT_MASK(bits - 1)));
    color = ir_alu2(b, IR_AND, ir_alu2(b, IR_IMIN, color, ir_uint(b, BIT_MASK(bits - 1))), ir_uint(b, BIT_MASK(bits)));
    foreach_bit (c, mask)
        ir_write_output(b, slot, c, ir_lane(color, c));
}

/* The square is a pixel wider than the disc, so coverage falls from 1 to 0 over the last pixel before its sides. */
static void
smooth_point(struct ir_builder *b, unsigned targets)
{
    ir_value place = ir_fsub(b, ir_lanes(ir_input(b, IR_SLOT_POINT_COORD, 0), 0, 2), ir_float(b, 0.5f));
    ir_value inside = ir_fsub(b, ir_float(b, 0.5f), ir_alu1(b, IR_FSQRT, ir_alu2(b, IR_FDOT, place, place)));
    ir_value coverage = ir_alu1(b, IR_FSAT, ir_fdiv(b, inside, ir_alu1(b, IR_DDX, ir_lane(place, 0))));

    foreach_bit (target, targets) {
        unsigned slot = IR_OUT_COLOR0 + target;

        if (ir_output_mask(b, slot) & BIT(3))
            ir_write_output(b, slot, 3, ir_alu2(b, IR_FMUL, ir_lane(ir_read_output(b, slot), 3), coverage));
    }
    ir_discard(b, ir_alu2(b, IR_FEQ, coverage, ir_float(b, 0)));
}

static void
cover_by_alpha(struct ir_builder *b, unsigned samples)
{
    ir_value alpha = ir_alu1(b, IR_FSAT, ir_lane(ir_read_output(b, IR_OUT_COLOR0), 3));
    ir_value count = ir_alu1(b, IR_F2U, ir_alu1(b, IR_FROUND, ir_alu2(b, IR_FMUL, alpha, ir_float(b, samples))));
    ir_value covered = ir_alu2(b, IR_IADD, ir_alu2(b, IR_SHL, ir_uint(b, 1), count), ir_uint(b, ~0u));

    ir_write_output(b, IR_OUT_SAMPLE_MASK, 0,
                    ir_alu2(b, IR_AND, ir_lane(ir_read_output(b, IR_OUT_SAMPLE_MASK), 0), covered));
}

static void
lower_fragment_outputs(struct ir_builder *b, void *data)
{
    const struct lowering *lowering = data;
    const struct lowering_key *key = lowering->key;

    if (key->second_color_by_location) {
        unsigned slot = IR_OUT_COLOR0 + 1, width = last_bit(ir_output_mask(b, slot));

        ir_write_output(b, IR_OUT_SECOND_COLOR, 0, ir_lanes(ir_read_output(b, slot), 0, width));
        ir_drop_output(b, slot);
    }
    if (key->clamp_colors || key->blend_clamped)
        clamp_outputs(b, IR_OUT_COLOR0, IR_OUT_SECOND_COLOR + 1);
    if (key->smooth_points)
        smooth_point(b, key->smooth_points);
    if (key->alpha_covers && ir_output_mask(b, IR_OUT_COLOR0) & BIT(3))
        cover_by_alpha(b, key->alpha_covers);
    if (key->shading_rate == SHADE_PIXELS)
        ir_drop_output(b, IR_OUT_SAMPLE_MASK);
    for (unsigned target = 0, sizes = key->narrow_signed_targets; sizes; target++, sizes >>= 2) {
        if (sizes & 3)
            narrow_signed_output(b, IR_OUT_COLOR0 + target, 8 * (sizes & 3));
    }
    if (key->advanced_blend && ir_output_mask(b, IR_OUT_COLOR0)) {
        ir_value color = ir_read_output(b, IR_OUT_COLOR0);

        ir_write_output(b, IR_OUT_COLOR0, 0,
                        build_advanced_blend(b, key->advanced_blend, color, read_target(b, lowering, 0)));
    }
}

/* --- Whole stages --- */

uint16_t
find_wide_shadows(const struct program_stage *stage)
{
    const struct ir_shader *ir = stage->ir;
    uint16_t samplers = 0;
    bool compares = false;

    for (unsigned slot = 0; slot < stage->sampler_count; slot++)
        compares |= stage->samplers[slot].shadow;

    for (const struct ir_instr *instr = ir->instrs; compares && instr < ir->instrs + ir->count; instr++) {
        if (ir_op_has(instr->op, IR_IS_TEXTURE) && instr->src[IR_TEX_REFERENCE] && instr->op != IR_TEX_GATHER &&
            instr->read_mask != 1)
            samplers |= BIT_MASK(instr->texture.sampler_count) << instr->texture.sampler;
    }
    return samplers;
}

struct lowering_key
likely_lowering(const struct ivy_program *program, enum ivy_stage which)
{
    static const uint8_t luminance[4] = { IVY_SWIZZLE_R, IVY_SWIZZLE_R, IVY_SWIZZLE_R, IVY_SWIZZLE_1 };
    const struct program_stage *stage = &program->stages[which];
    struct lowering_key key = { 0 };

    if (!stage->ir) /* the default control shader */
        return key;
    foreach_bit (slot, find_wide_shadows(stage))
        key.fixups[slot] = FIXUP_SHADOW | fixup_from_swizzle(luminance);
    if (BIT(which) & VERTEX_STAGES && stage_after(program->stage_mask & VERTEX_STAGES, which) < 0)
        key.clamp_colors = stage->ir->info.outputs_written >> IR_SLOT_COLOR0 & BIT_MASK(4);
    return key;
}

struct ir_shader *
lower_variant(struct arena *arena, const struct program_stage *stage, const struct lowering_key *key)
{
    static const struct lowering_key plain;

    if (!memcmp(key, &plain, sizeof plain) && !fetched_targets(stage->ir))
        return stage->ir;

    struct lowering lowering = { stage, key };
    bool fragment = stage->ir->stage == IVY_STAGE_FRAGMENT;
    struct ir_lowering hooks = { lower_load, fragment ? lower_fragment_outputs : lower_vertex_outputs, &lowering };
    struct ir_shader *shader = ir_lower(arena, stage->ir, &hooks);

    if (key->clip_planes)
        shader->info.clip_distances = key->clip_planes;
    if (key->shading_rate)
        shader->info.per_sample = key->shading_rate == SHADE_SAMPLES;
    opt_variant(arena, shader);
    return shader;
}
