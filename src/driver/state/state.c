/* Packing state objects. */
#include "driver/state/state.h"

#include <math.h>

#include "driver/resource/formats.h"
#include "compiler/gen7/kernel.h"

/* --- Blending --- */

#define INVERSE(factor) (HW_FACTOR_INVERSE | HW_FACTOR_##factor)

static enum hw_blend_factor
blend_factor(enum ivy_blend_factor factor, bool has_alpha, bool alpha_to_one)
{
    static const uint8_t factors[] = {
        HW_FACTOR_ZERO,       HW_FACTOR_ONE,         HW_FACTOR_SRC_COLOR,          INVERSE(SRC_COLOR),
        HW_FACTOR_SRC_ALPHA,  INVERSE(SRC_ALPHA),    HW_FACTOR_DST_ALPHA,          INVERSE(DST_ALPHA),
        HW_FACTOR_DST_COLOR,  INVERSE(DST_COLOR),    HW_FACTOR_SRC_ALPHA_SATURATE, HW_FACTOR_CONST_COLOR,
        INVERSE(CONST_COLOR), HW_FACTOR_CONST_ALPHA, INVERSE(CONST_ALPHA),         HW_FACTOR_SRC1_COLOR,
        INVERSE(SRC1_COLOR),  HW_FACTOR_SRC1_ALPHA,  INVERSE(SRC1_ALPHA),
    };
    unsigned inverse = factors[factor] & HW_FACTOR_INVERSE, plain = factors[factor] & ~HW_FACTOR_INVERSE;

    /* Padding is stored as alpha but must count as 1, and alpha-to-one misses the second source. */
    if ((plain == HW_FACTOR_DST_ALPHA && !has_alpha) || (plain == HW_FACTOR_SRC1_ALPHA && alpha_to_one))
        return HW_FACTOR_ONE | inverse;
    return plain == HW_FACTOR_SRC_ALPHA_SATURATE && !has_alpha ? HW_FACTOR_ZERO : factors[factor];
}

static bool
replaces(unsigned op, unsigned source, unsigned destination)
{
    return op == HW_BLEND_ADD && source == HW_FACTOR_ONE && destination == HW_FACTOR_ZERO;
}

static void
set_equation(struct hw_blend_state *state, const struct ivy_blend_target *target, bool has_alpha)
{
    /* The chip applies the factors to minimum and maximum too. */
    bool scales_rgb = target->rgb_op < IVY_BLEND_MIN, scales_alpha = target->alpha_op < IVY_BLEND_MIN;

    state->separate_alpha = true;
    state->rgb_op = target->rgb_op;
    state->alpha_op = target->alpha_op;
    state->rgb_src = blend_factor(scales_rgb ? target->rgb_src : IVY_FACTOR_ONE, has_alpha, state->alpha_to_one);
    state->rgb_dst = blend_factor(scales_rgb ? target->rgb_dst : IVY_FACTOR_ONE, has_alpha, state->alpha_to_one);
    state->alpha_src = blend_factor(scales_alpha ? target->alpha_src : IVY_FACTOR_ONE, has_alpha, state->alpha_to_one);
    state->alpha_dst = blend_factor(scales_alpha ? target->alpha_dst : IVY_FACTOR_ONE, has_alpha, state->alpha_to_one);

    /* Blending reads the target, whatever the factors. */
    state->blend = !replaces(state->rgb_op, state->rgb_src, state->rgb_dst) ||
                   (has_alpha && !replaces(state->alpha_op, state->alpha_src, state->alpha_dst));
}

uint32_t
hw_write_disables(unsigned mask)
{
    mask = ~mask;
    return (mask & 0xa) | (mask & 1) << 2 | (mask >> 2 & 1);
}

static void
pack_blend_entry(uint32_t *words, const struct ivy_blend_desc *desc, unsigned index, enum target_kind kind,
                 bool has_alpha)
{
    const struct ivy_blend_target *target = &desc->targets[index];
    struct hw_blend_state state = {
        .write_disables = hw_write_disables(target->write_mask),
        .clamp_range = HW_CLAMP_FORMAT,
        .clamp_before = true,
        .clamp_after = true,
    };

    if (kind != TARGET_INTEGER) {
        state.alpha_to_coverage = state.coverage_dither = desc->alpha_to_coverage;
        state.alpha_to_one = desc->alpha_to_one;
        state.alpha_test = desc->alpha_test;
        state.alpha_compare = desc->alpha_test ? hw_compare(desc->alpha_compare) : HW_ALWAYS;
        state.dither = desc->dither;
    }
    if (desc->logic_op_enable) {
        unsigned op = desc->logic_op; /* OpenGL's truth table runs the other way */

        state.logic_op_enable = kind == TARGET_UNORM;
        state.logic_op = (op & 1) << 3 | (op & 2) << 1 | (op & 4) >> 1 | (op & 8) >> 3;
    } else if (target->enable && kind != TARGET_INTEGER && !desc->advanced) {
        set_equation(&state, target, has_alpha);
    }
    hw_pack_blend_state(words, &state);
}

static bool
reads_second_source(const struct ivy_blend_target *target)
{
    return target->enable && MAX(MAX(target->rgb_src, target->rgb_dst), MAX(target->alpha_src, target->alpha_dst)) >=
                                 IVY_FACTOR_SRC1_COLOR;
}

static bool
keeps_destination_at_alpha_0(unsigned op, unsigned destination)
{
    return (op == HW_BLEND_ADD || op == HW_BLEND_REVERSE_SUBTRACT) &&
           (destination == HW_FACTOR_ONE || destination == INVERSE(SRC_ALPHA));
}

static bool
ignores_transparent(const uint32_t *entry, bool has_alpha)
{
    struct hw_blend_state state = hw_unpack_blend_state(entry);

    return state.blend && !state.alpha_test && !state.alpha_to_one && state.rgb_src == HW_FACTOR_SRC_ALPHA &&
           keeps_destination_at_alpha_0(state.rgb_op, state.rgb_dst) &&
           (!has_alpha || keeps_destination_at_alpha_0(state.alpha_op, state.alpha_dst));
}

struct ivy_blend_state *
ivy_blend_state_create(struct ivy_screen *screen, const struct ivy_blend_desc *desc)
{
    struct ivy_blend_state *state = object_create(sizeof *state, NULL);

    if (!state)
        return NULL;
    for (unsigned i = 0; i < IVY_MAX_COLOR_TARGETS; i++) {
        for (unsigned kind = 0; kind < TARGET_KINDS; kind++) {
            pack_blend_entry(state->entries[i][kind][false], desc, i, kind, false);
            pack_blend_entry(state->entries[i][kind][true], desc, i, kind, true);
        }
        state->write_masks[i] = desc->targets[i].write_mask;
        state->written_targets |= (desc->targets[i].write_mask != 0) << i;
        state->dual_source |= reads_second_source(&desc->targets[i]) && !desc->logic_op_enable && !desc->advanced;
    }
    for (unsigned has_alpha = 0; has_alpha < 2; has_alpha++)
        state->ignores_transparent[has_alpha] =
            ignores_transparent(state->entries[0][TARGET_UNORM][has_alpha], has_alpha);
    state->advanced = desc->logic_op_enable ? IVY_ADVANCED_NONE : desc->advanced;
    state->alpha_test = desc->alpha_test;
    state->alpha_to_coverage = desc->alpha_to_coverage;
    return state;
}

/* --- Depth and stencil --- */

static bool
changes_stencil(const struct ivy_stencil_face *face)
{
    return face->write_mask && (face->fail_op || face->depth_fail_op || face->pass_op);
}

#define STENCIL_FACE(face)                                                               \
    .face##_compare = hw_compare(desc->face.compare), .face##_fail = desc->face.fail_op, \
    .face##_depth_fail = desc->face.depth_fail_op, .face##_pass = desc->face.pass_op,    \
    .face##_read_mask = desc->face.read_mask, .face##_write_mask = desc->face.write_mask

struct ivy_depth_stencil_state *
ivy_depth_stencil_state_create(struct ivy_screen *screen, const struct ivy_depth_stencil_desc *desc)
{
    struct ivy_depth_stencil_state *state = object_create(sizeof *state, NULL);

    if (!state)
        return NULL;
    state->writes_depth = desc->depth_test && desc->depth_write && desc->depth_compare != IVY_EQUAL;
    state->writes_stencil = desc->stencil_test && (changes_stencil(&desc->front) || changes_stencil(&desc->back));
    state->tests_stencil = desc->stencil_test;
    HW_PACK(depth_stencil_state, state->words, .stencil_test = desc->stencil_test,
            .stencil_write = state->writes_stencil, .two_sided = desc->stencil_test, STENCIL_FACE(front),
            STENCIL_FACE(back), .depth_test = desc->depth_test, .depth_compare = hw_compare(desc->depth_compare),
            .depth_write = state->writes_depth);
    return state;
}

/* --- Rasterization --- */

/* 0 selects the thinnest line that the chip has, which is all that it can smooth below 1.5 pixels. Multisampling does
 * not allow it [SNB 2.1 §6.4.1]. */
static float
line_width(const struct ivy_rasterizer_desc *desc)
{
    if (desc->multisample)
        return MAX(desc->line_width, 0.125f);
    if (desc->smooth_lines)
        return desc->line_width < 1.5f ? 0 : desc->line_width;
    return MAX(roundf(desc->line_width), 1);
}

struct ivy_rasterizer_state *
ivy_rasterizer_state_create(struct ivy_screen *screen, const struct ivy_rasterizer_desc *desc)
{
    static const uint8_t culls[] = { HW_CULL_NONE, HW_CULL_FRONT, HW_CULL_BACK, HW_CULL_BOTH };
    struct ivy_rasterizer_state *state = object_create(sizeof *state, NULL);
    unsigned triangle = desc->provoke_first ? 0 : 2, line = !desc->provoke_first, fan = desc->provoke_first ? 1 : 2;

    if (!state)
        return NULL;
    state->id = ++screen->last_id;
    state->desc = *desc;
    HW_PACK(clip, state->clip, .early_cull = true, .cull = culls[desc->cull], .enable = true,
            .test_z = !desc->depth_clamp, .d3d_depth = desc->clip_z_from_zero, .test_guardband = true,
            .mode = desc->discard ? HW_CLIP_REJECT_ALL : HW_CLIP_NORMAL, .provoke_triangle = triangle,
            .provoke_line = line, .provoke_fan = fan, .min_point_size = 1, .max_point_size = 255);

    /* The chip's unit of depth offset is half the least resolvable difference. */
    HW_PACK(sf, state->sf, .statistics = true, .offset_solid = desc->offset_solid, .offset_lines = desc->offset_lines,
            .offset_points = desc->offset_points, .fill_front = desc->fill_front, .fill_back = desc->fill_back,
            .viewport_transform = true, .cull = culls[desc->cull], .line_width = line_width(desc),
            .line_cap_region = desc->smooth_lines, .scissor = true, .provoke_triangle = triangle, .provoke_line = line,
            .provoke_fan = fan, .true_line_distance = true, .offset_units = desc->offset_units * 2,
            .offset_scale = desc->offset_scale, .offset_clamp = desc->offset_clamp);
    HW_PACK(wm, state->wm, .statistics = true, .line_region = 1, .polygon_stipple = desc->polygon_stipple,
            .line_stipple = desc->line_stipple, .point_rule_upper_right = true);
    return state;
}

/* --- Vertex elements --- */

/* Gives the number of a format that the chip fetches, and what is left to the shader. */
static unsigned
format_for_fetching(enum ivy_format format, uint8_t *fix)
{
    const struct format_desc *desc = format_desc(format);
    enum format_type type = desc->type;

    if (hw_format_can(format, HW_CAN_FETCH))
        return hw_formats[format].number;
    if (format == IVY_FORMAT_R10G10B10A2_SNORM) {
        *fix = FIX_SIGN_OF_W;
        return HW_FORMAT_RGB10_SNORM_A2_UNORM;
    }
    if (type == FORMAT_SFIXED) {
        *fix = desc->channels;
        return hw_formats[format_array(FORMAT_SSCALED, 32, desc->channels)].number;
    }
    if (desc->bits[0] != 10)
        return hw_formats[format_array(type, desc->bits[0], 4)]
            .number; /* three small integers; the fourth is replaced */

    *fix = (type == FORMAT_SNORM || type == FORMAT_SINT || type == FORMAT_SSCALED ? FIX_SIGNED : 0) |
           (type == FORMAT_UNORM || type == FORMAT_SNORM ? FIX_NORMALIZE : 0) |
           (type == FORMAT_USCALED || type == FORMAT_SSCALED ? FIX_SCALE : 0) |
           (desc->swizzle[0] == 2 ? FIX_SWAP_RED_BLUE : 0);
    return hw_formats[IVY_FORMAT_R10G10B10A2_UINT].number;
}

struct ivy_vertex_layout *
ivy_vertex_layout_create(struct ivy_screen *screen, const struct ivy_vertex_layout_desc *desc)
{
    struct ivy_vertex_layout *layout = object_create(sizeof *layout, NULL);

    if (!layout)
        return NULL;
    layout->used = desc->used;
    for (unsigned i = 0; i < IVY_MAX_VERTEX_ELEMENTS; i++) {
        const struct ivy_vertex_element *element = &desc->elements[i];
        struct hw_vertex_element state = {
            .valid = true, .x = HW_STORE_0, .y = HW_STORE_0, .z = HW_STORE_0, .w = HW_STORE_1_FLOAT
        };

        if (desc->used & BIT(i)) {
            uint32_t *controls[] = { &state.x, &state.y, &state.z, &state.w };

            state.buffer = element->buffer;
            state.offset = element->offset;
            state.format = format_for_fetching(element->format, &layout->fixes[i]);
            state.w = format_is_integer(element->format) ? HW_STORE_1_INT : HW_STORE_1_FLOAT;
            for (unsigned c = 0; c < format_desc(element->format)->channels; c++)
                *controls[c] = HW_STORE_SOURCE;
            layout->fixed |= (uint32_t)(layout->fixes[i] != 0) << i;
        }
        hw_pack_vertex_element(layout->elements[i], &state);
    }

    /* The chip tests an integer against zero, which suits a float's bits too. */
    const struct ivy_vertex_element *flag = &desc->elements[IVY_EDGE_FLAG_ELEMENT];
    if (desc->used & BIT(IVY_EDGE_FLAG_ELEMENT))
        HW_PACK(vertex_element, layout->edge_flag, .valid = true, .edge_flag = true, .buffer = flag->buffer,
                .format = hw_formats[format_for_copying(format_desc(flag->format)->bits[0] / 8)].number,
                .offset = flag->offset, .x = HW_STORE_SOURCE, .y = HW_STORE_0, .z = HW_STORE_0, .w = HW_STORE_0);
    return layout;
}
