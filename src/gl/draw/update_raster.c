/* Turns the state of rasterization and of the fragment operations into the driver's.
 * State that has no effect is left out of a description, so that fewer objects are made. */
#include "gl/draw/bound.h"
#include "gl/framebuffer/framebuffer.h"

static bool
is_multisampling(const struct gl_context *ctx)
{
    return ctx->multisample.enabled && ctx->target.samples;
}

static void *
create_blend(struct ivy_screen *screen, const void *desc)
{
    return ivy_blend_state_create(screen, desc);
}

static struct ivy_blend_target
blend_target(const struct gl_blend *blend)
{
    return (struct ivy_blend_target){
        .enable = true,
        .rgb_op = MAX(gl_blend_op(blend->equation_rgb), 0),
        .rgb_src = gl_blend_factor(blend->src_rgb),
        .rgb_dst = gl_blend_factor(blend->dst_rgb),
        .alpha_op = MAX(gl_blend_op(blend->equation_alpha), 0),
        .alpha_src = gl_blend_factor(blend->src_alpha),
        .alpha_dst = gl_blend_factor(blend->dst_alpha),
    };
}

static bool
check_blend(struct gl_context *ctx, const struct ivy_blend_desc *desc, unsigned index)
{
    struct ivy_blend_target blended = desc->targets[index];
    bool advanced = gl_advanced_blend(ctx->color.blends[index].equation_rgb) >= 0;
    unsigned highest = MAX(MAX(blended.rgb_src, blended.rgb_dst), MAX(blended.alpha_src, blended.alpha_dst));

    if ((advanced || highest >= IVY_FACTOR_SRC1_COLOR) && ctx->target.color_count > 1)
        return gl_error(ctx, GL_INVALID_OPERATION, "dual-source and advanced blending allow one draw buffer");
    if (desc->advanced && !(ctx->bound->executable->program->blend_support & BIT(desc->advanced)))
        return gl_error(ctx, GL_INVALID_OPERATION, "the fragment shader does not declare support for %s",
                        gl_enum_name(ctx->color.blends[0].equation_rgb));
    return true;
}

bool
gl_update_blend(struct gl_context *ctx)
{
    const struct gl_color_state *color = &ctx->color;
    unsigned enabled = color->logic_op_enabled ? 0 : color->blend_enabled;
    struct ivy_blend_desc desc;

    memset(&desc, 0, sizeof desc);
    desc.advanced = enabled & 1 ? MAX(gl_advanced_blend(color->blends[0].equation_rgb), 0) : 0;
    foreach_bit (i, enabled & BIT_MASK(MAX(ctx->target.color_count, 1))) {
        desc.targets[i] = blend_target(&color->blends[i]);
        if (!check_blend(ctx, &desc, i))
            return false;
    }
    for (unsigned i = 0; i < MAX_DRAW_BUFFERS; i++)
        desc.targets[i].write_mask = color->write_masks[i];
    desc.logic_op_enable = color->logic_op_enabled;
    desc.logic_op = color->logic_op_enabled ? color->logic_op - GL_CLEAR : 0;
    desc.dither = color->dither;
    desc.alpha_to_coverage = ctx->multisample.alpha_to_coverage && is_multisampling(ctx);
    desc.alpha_to_one = ctx->multisample.alpha_to_one && is_multisampling(ctx);
    desc.alpha_test = color->alpha_test && color->alpha_func != GL_ALWAYS;
    desc.alpha_compare = desc.alpha_test ? color->alpha_func - GL_NEVER : 0;

    struct ivy_blend_state *state = gl_cached_state(ctx, &ctx->bound->blends, &desc, sizeof desc, create_blend);
    ivy_bind_blend(ctx->pipe, state);
    return state;
}

static void *
create_depth_stencil(struct ivy_screen *screen, const void *desc)
{
    return ivy_depth_stencil_state_create(screen, desc);
}

static struct ivy_stencil_face
stencil_face(const struct gl_stencil_face *face)
{
    return (struct ivy_stencil_face){
        face->func - GL_NEVER,           gl_stencil_op(face->fail), gl_stencil_op(face->depth_fail),
        gl_stencil_op(face->depth_pass), face->value_mask,          face->write_mask
    };
}

bool
gl_update_depth_stencil(struct gl_context *ctx)
{
    const struct gl_stencil_face *front = ctx->stencil.faces,
                                 *back = front + (ctx->stencil.two_side ? GL_TWO_SIDE_FACE : 1);
    struct ivy_depth_stencil_desc desc;

    memset(&desc, 0, sizeof desc);
    if (ctx->depth.test) {
        desc.depth_test = true;
        desc.depth_write = ctx->depth.write;
        desc.depth_compare = ctx->depth.func - GL_NEVER;
    }
    if (ctx->stencil.test) {
        desc.stencil_test = true;
        desc.front = stencil_face(front);
        desc.back = stencil_face(back);
        ivy_set_stencil_reference(ctx->pipe, CLAMP(front->ref, 0, UINT8_MAX), CLAMP(back->ref, 0, UINT8_MAX));
    }

    struct ivy_depth_stencil_state *state =
        gl_cached_state(ctx, &ctx->bound->depth_stencils, &desc, sizeof desc, create_depth_stencil);
    ivy_bind_depth_stencil(ctx->pipe, state);
    return state;
}

static void *
create_rasterizer(struct ivy_screen *screen, const void *desc)
{
    return ivy_rasterizer_state_create(screen, desc);
}

static void
describe_polygons(const struct gl_polygon_state *polygon, struct ivy_rasterizer_desc *desc)
{
    if (polygon->cull)
        desc->cull = polygon->cull_face == GL_FRONT  ? IVY_CULL_FRONT
                     : polygon->cull_face == GL_BACK ? IVY_CULL_BACK
                                                     : IVY_CULL_BOTH;
    desc->fill_front = GL_FILL - polygon->modes[0];
    desc->fill_back = GL_FILL - polygon->modes[1];
    desc->front_clockwise = polygon->front_face == GL_CW;

    desc->polygon_stipple = polygon->stipple;
    desc->offset_solid = polygon->offset_fill;
    desc->offset_lines = polygon->offset_line;
    desc->offset_points = polygon->offset_point;
    if (polygon->offset_fill || polygon->offset_line || polygon->offset_point) {
        desc->offset_units = polygon->offset_units;
        desc->offset_scale = polygon->offset_factor;
        desc->offset_clamp = polygon->offset_clamp;
    }
}

static void
describe_lines(const struct gl_line_state *line, struct ivy_rasterizer_desc *desc)
{
    desc->line_width = MIN(line->width, GL_LINE_WIDTH_LIMIT);
    desc->smooth_lines = line->smooth && !desc->multisample;
    if (line->stipple) {
        desc->line_stipple = true;
        desc->line_stipple_pattern = line->stipple_pattern;
        desc->line_stipple_factor = line->stipple_repeat;
    }
}

static void
describe_points(const struct gl_point_state *point, bool fixed_function, bool size_array,
                struct ivy_rasterizer_desc *desc)
{
    bool attenuated = point->attenuation[0] != 1 || point->attenuation[1] != 0 || point->attenuation[2] != 0;

    desc->point_size = CLAMP(point->size, MAX(point->min_size, 1), MIN(point->max_size, GL_POINT_SIZE_LIMIT));
    desc->program_point_size = fixed_function ? attenuated || size_array : point->program_size;

    desc->smooth_points = point->smooth && !point->sprite && !desc->multisample;
    desc->sprite_coords = point->sprite ? point->coord_replace : 0;
    desc->sprite_origin_lower_left = point->sprite_origin == GL_LOWER_LEFT;
}

bool
gl_update_rasterizer(struct gl_context *ctx)
{
    bool fixed_function = !gl_executable_has(ctx->executable, IVY_STAGE_VERTEX) && !ctx->has_assembly_vertices;
    struct ivy_rasterizer_desc desc;

    memset(&desc, 0, sizeof desc);
    desc.discard = ctx->rasterizer_discard;
    desc.scissor = ctx->scissor.enabled;
    desc.multisample = is_multisampling(ctx);
    desc.clip_y_down = ctx->clip.origin == GL_UPPER_LEFT;
    desc.clip_z_from_zero = ctx->clip.depth_mode == GL_ZERO_TO_ONE;
    desc.shade_samples = ctx->multisample.shading && ctx->multisample.min_shading * ctx->target.samples > 1;
    desc.depth_clamp = ctx->clip.depth_clamp;
    desc.clip_planes = ctx->clip.planes_enabled;
    desc.provoke_first = ctx->shading.provoking_vertex == GL_FIRST_VERTEX_CONVENTION;
    desc.flat_colors = ctx->shading.shade_model == GL_FLAT;
    desc.two_sided_colors = fixed_function ? ctx->two_sided_lighting : ctx->shading.program_two_side;
    desc.clamp_vertex_colors = gl_clamps(ctx, ctx->shading.clamp_vertex);
    desc.clamp_fragment_colors = gl_clamps(ctx, ctx->color.clamp_fragment) && !ctx->target.clamps_colors;
    describe_polygons(&ctx->polygon, &desc);
    describe_lines(&ctx->line, &desc);
    describe_points(&ctx->point, fixed_function, gl_has_point_size_array(ctx), &desc);

    struct ivy_rasterizer_state *state =
        gl_cached_state(ctx, &ctx->bound->rasterizers, &desc, sizeof desc, create_rasterizer);
    ivy_bind_rasterizer(ctx->pipe, state);
    return state;
}

void
gl_update_viewport(struct gl_context *ctx)
{
    static const struct ivy_rect everything = { 0, 0, INT32_MAX, INT32_MAX };

    ivy_set_viewports(ctx->pipe, 0, MAX_VIEWPORTS, ctx->viewport.views);
    if (!ctx->scissor.enabled)
        return;
    ivy_set_scissors(ctx->pipe, 0, MAX_VIEWPORTS, ctx->scissor.boxes);
    foreach_bit (i, ctx->scissor.enabled ^ BIT_MASK(MAX_VIEWPORTS))
        ivy_set_scissors(ctx->pipe, i, 1, &everything);
}

static uint32_t
sample_mask(const struct gl_context *ctx)
{
    const struct gl_multisample_state *multisample = &ctx->multisample;
    uint32_t mask = UINT32_MAX;

    if (!is_multisampling(ctx))
        return mask;
    if (multisample->coverage) {
        mask = BIT_MASK((unsigned)(multisample->coverage_value * ctx->target.samples + 0.5f));
        mask = multisample->coverage_invert ? ~mask : mask;
    }
    return multisample->mask_enabled ? mask & multisample->mask : mask;
}

void
gl_update_references(struct gl_context *ctx)
{
    bool clamp = gl_clamps(ctx, ctx->color.clamp_fragment);
    float alpha = ctx->color.alpha_ref;

    ivy_set_blend_color(ctx->pipe, ctx->color.blend_color); /* blending clamps it by each target's format */
    ivy_set_alpha_reference(ctx->pipe, clamp ? CLAMP(alpha, 0, 1) : alpha);
    ivy_set_sample_mask(ctx->pipe, sample_mask(ctx));
}
