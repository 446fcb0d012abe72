/* From vertices to fragments: viewport, clipping, setup, the routing of varyings, and the windower. */
#include <math.h>

#include "driver/emit/emit.h"

/* --- Viewport and scissor --- */

static struct hw_scissor
choose_scissor(const struct ivy_context *context, unsigned index)
{
    const struct ivy_viewport *view = &context->viewports[index];
    const struct ivy_framebuffer *framebuffer = &context->framebuffer;
    const struct ivy_rect *user = &context->scissors[index];

    /* The guardband lets pixels outside the viewport through, so it is always part of the scissor. */
    int64_t x0 = CLAMP(floorf(view->x), 0, framebuffer->width),
            x1 = CLAMP(ceilf(view->x + view->width), 0, framebuffer->width);
    int64_t y0 = CLAMP(floorf(view->y), 0, framebuffer->height),
            y1 = CLAMP(ceilf(view->y + view->height), 0, framebuffer->height);

    if (context->rasterizer->desc.scissor) {
        x0 = MAX(x0, user->x);
        y0 = MAX(y0, user->y);
        x1 = MIN(x1, (int64_t)user->x + user->width);
        y1 = MIN(y1, (int64_t)user->y + user->height);
    }
    if (x0 >= x1 || y0 >= y1)
        return (struct hw_scissor){ .min_x = 1, .min_y = 1 };
    return (struct hw_scissor){ .min_x = x0,
                                .max_x = x1 - 1,
                                .min_y = framebuffer->flip_y ? framebuffer->height - y1 : y0,
                                .max_y = (framebuffer->flip_y ? framebuffer->height - y0 : y1) - 1 };
}

/* The band around the framebuffer's middle, in normalized device coordinates. */
static void
choose_guardband(float scale, float offset, uint32_t size, float *min, float *max)
{
    float reach = scale ? HW_GUARDBAND / 2.0f / fabsf(scale) : 1, middle = scale ? (size / 2.0f - offset) / scale : 0;

    *min = middle - reach;
    *max = middle + reach;
}

static struct hw_viewport
choose_transform(const struct ivy_context *context, unsigned index)
{
    const struct ivy_viewport *view = &context->viewports[index];
    const struct ivy_framebuffer *framebuffer = &context->framebuffer;
    struct hw_viewport state = {
        .scale_x = view->width / 2,
        .scale_y = view->height / 2,
        .scale_z = (view->far_depth - view->near_depth) / 2,
        .offset_x = view->x + view->width / 2,
        .offset_y = view->y + view->height / 2,
        .offset_z = (view->far_depth + view->near_depth) / 2,
    };

    if (context->rasterizer->desc.clip_y_down)
        state.scale_y = -state.scale_y;
    if (context->rasterizer->desc.clip_z_from_zero) {
        state.scale_z = view->far_depth - view->near_depth;
        state.offset_z = view->near_depth;
    }
    if (framebuffer->flip_y) {
        state.scale_y = -state.scale_y;
        state.offset_y = framebuffer->height - state.offset_y;
    }
    choose_guardband(state.scale_x, state.offset_x, framebuffer->width, &state.guard_min_x, &state.guard_max_x);
    choose_guardband(state.scale_y, state.offset_y, framebuffer->height, &state.guard_min_y, &state.guard_max_y);
    return state;
}

static void
emit_viewports(struct ivy_context *context)
{
    struct batch *batch = &context->batch;
    unsigned count = context->sent.viewports = context->pipeline->viewports;
    uint32_t *transforms = batch_state(batch, count * HW_DWORDS_viewport * 4, 64);
    uint32_t *scissors = batch_state(batch, count * HW_DWORDS_scissor * 4, 32);
    uint32_t *ranges = batch_state(batch, count * HW_DWORDS_depth_range * 4, 32);
    bool clamp = context->rasterizer->desc.depth_clamp;

    EMIT(context, viewport_pointer, .offset = batch_state_offset(batch, transforms));
    EMIT(context, scissor_pointer, .offset = batch_state_offset(batch, scissors));
    EMIT(context, depth_range_pointer, .offset = batch_state_offset(batch, ranges));
    for (unsigned i = 0; i < count; i++) {
        const struct ivy_viewport *view = &context->viewports[i];
        struct hw_viewport transform = choose_transform(context, i);
        struct hw_scissor scissor = choose_scissor(context, i);

        transforms = hw_pack_viewport(transforms, &transform);
        scissors = hw_pack_scissor(scissors, &scissor);
        ranges = HW_PACK(depth_range, ranges, .min = clamp ? MIN(view->near_depth, view->far_depth) : 0,
                         .max = clamp ? MAX(view->near_depth, view->far_depth) : 1);
    }
}

/* --- Varyings --- */

static enum primitive_class
rasterized_class(const struct ivy_context *context)
{
    return context->present_stages & (TES | GS) ? primitive_class(context->pipeline->output_primitive)
                                                : context->primitive_class;
}

bool
smooths_points(const struct ivy_context *context)
{
    const struct ivy_rasterizer_desc *desc = &context->rasterizer->desc;

    if (likely(!desc->smooth_points))
        return false;
    return rasterized_class(context) == CLASS_POINTS ||
           (rasterized_class(context) == CLASS_TRIANGLES &&
            (desc->fill_front == IVY_FILL_POINTS || desc->cull & IVY_CULL_FRONT) &&
            (desc->fill_back == IVY_FILL_POINTS || desc->cull & IVY_CULL_BACK));
}

static bool
is_sprite_coordinate(const struct ivy_context *context, unsigned slot)
{
    const struct ivy_rasterizer_desc *desc = &context->rasterizer->desc;
    uint64_t replaced = BIT(IR_SLOT_POINT_COORD) | (uint64_t)desc->sprite_coords << IR_SLOT_TEXCOORD0;
    enum primitive_class class = rasterized_class(context);

    return replaced >> slot & 1 &&
           (class == CLASS_POINTS ||
            (class == CLASS_TRIANGLES && (desc->fill_front == IVY_FILL_POINTS || desc->fill_back == IVY_FILL_POINTS)));
}

/* `source` counts from the start of the vertex's entry. */
static struct hw_attribute
route_varying(const struct ivy_context *context, const struct gen7_vue_map *vue, unsigned slot)
{
    unsigned position = vue->position[slot];

    if (slot == IR_SLOT_COLOR0 || slot == IR_SLOT_COLOR1) {
        unsigned back = vue->position[slot + IR_SLOT_BACK_COLOR0 - IR_SLOT_COLOR0];

        if (position == GEN7_NONE)
            position = back;
        else if (back != GEN7_NONE && context->rasterizer->desc.two_sided_colors)
            return (struct hw_attribute){ .source = position, .two_sided = true };
    }
    if (position != GEN7_NONE)
        return (struct hw_attribute){ .source = position };
    return (struct hw_attribute){ .override = 0xf,
                                  .constant =
                                      slot == IR_SLOT_PRIMITIVE_ID ? HW_CONSTANT_PRIMITIVE_ID : HW_CONSTANT_0001 };
}

static void
emit_varyings(struct ivy_context *context, struct raster_key key, const struct gen7_kernel *fragment)
{
    enum { ROUTED = 16, FIRST_ROUTE_DWORD = 2 };
    const struct ivy_rasterizer_desc *desc = &context->rasterizer->desc;
    const struct gen7_vue_map *vue = &last_vertex_kernel(context)->vue;
    unsigned count = fragment ? fragment->fragment.attribute_count : 0, lowest = 2 * 32, highest = 0;
    struct hw_attribute routes[ROUTED];
    uint32_t sprites = 0;

    for (unsigned i = 0; i < count; i++) {
        unsigned slot = fragment->fragment.slots[i];

        if (slot != GEN7_NONE && is_sprite_coordinate(context, slot))
            sprites |= BIT(i);
        if (i >= ROUTED)
            continue;
        routes[i] = slot == GEN7_NONE ? (struct hw_attribute){ .override = 0xf } : route_varying(context, vue, slot);
        if (sprites & BIT(i))
            routes[i] = (struct hw_attribute){ 0 };
        else if (!routes[i].override)
            lowest = MIN(lowest, routes[i].source);
    }

    unsigned read_offset = count > ROUTED ? fragment->fragment.read_offset : lowest == 2 * 32 ? 1 : lowest / 2;
    uint32_t packed[ROUTED / 2] = { 0 }, word;
    for (unsigned i = 0; i < MIN(count, ROUTED); i++) {
        if (!routes[i].override && !(sprites & BIT(i))) {
            routes[i].source -= 2 * read_offset;
            highest = MAX(highest, routes[i].source + routes[i].two_sided);
        }
        hw_pack_attribute(&word, &routes[i]);
        packed[i / 2] |= word << i % 2 * 16;
    }
    if (count > ROUTED)
        highest = MAX(highest, count - 1);

    uint32_t *words =
        EMIT(context, sbe, .attribute_count = count, .swizzle = true,
             .sprite_lower_left = desc->sprite_origin_lower_left == key.flip_y,
             .read_length = highest / 2 + 1 /* W26 */, .read_offset = read_offset, .sprite_attributes = sprites,
             .flat_attributes =
                 count ? fragment->fragment.flat | (desc->flat_colors ? fragment->fragment.shade_model : 0) : 0);
    memcpy(&words[FIRST_ROUTE_DWORD], packed, sizeof packed);
}

/* --- Clipper, setup and windower --- */

static enum hw_raster_mode
raster_mode(const struct ivy_context *context, struct raster_key key)
{
    return key.multisampled && context->rasterizer->desc.multisample ? HW_RASTER_ON_PATTERN : HW_RASTER_OFF_PIXEL;
}

static void
emit_clip_and_setup(struct ivy_context *context, struct raster_key key, const struct gen7_kernel *fragment)
{
    const struct ivy_rasterizer_state *state = context->rasterizer;
    enum ivy_stage last = context->pipeline->last_vertex_stage;
    uint64_t outputs = last_vertex_kernel(context)->outputs;
    const struct ir_info *info = &context->pipeline->stages[last].program->ir->info;
    unsigned distances = info->clip_distances, culled = (uint8_t)(0xff00 >> info->cull_distances);

    /* The chip judges winding with y downward, as a flipped framebuffer has it. */
    bool front_ccw = state->desc.front_clockwise ^ key.flip_y ^ state->desc.clip_y_down;
    unsigned written =
        (outputs & BIT(IR_SLOT_CLIP_DISTANCE0) ? 0x0f : 0) | (outputs & BIT(IR_SLOT_CLIP_DISTANCE1) ? 0xf0 : 0);

    /* A wide point or line may show although its centre lies outside, so only triangles are rejected early. */
    EMIT_MERGED(context, clip, state->clip, .front_ccw = front_ccw, .statistics = true,
                .test_xy = key.primitive_class == CLASS_TRIANGLES,
                .clip_distances = state->desc.clip_planes & written & (distances ? BIT_MASK(distances) : ~culled),
                .cull_distances = culled & written, .max_viewport = context->pipeline->viewports - 1,
                .linear_barycentrics = fragment && fragment->fragment.barycentrics >= BIT(GEN7_LINEAR_PIXEL),
                .force_layer_0 = !key.layered);
    EMIT_MERGED(context, sf, state->sf, .depth_format = key.depth_format /* W30 */, .front_ccw = front_ccw,
                .raster_mode = raster_mode(context, key),
                .smooth_lines = state->desc.smooth_lines && raster_mode(context, key) == HW_RASTER_OFF_PIXEL,
                .point_size = CLAMP(state->desc.point_size + smooths_points(context), 0.125f, 255),
                .point_size_from_state = !state->desc.program_point_size || !(outputs & BIT(IR_SLOT_POINT_SIZE)));
}

static void
emit_windower(struct ivy_context *context, struct raster_key key, const struct gen7_kernel *kernel)
{
    struct hw_wm wm = { .raster_mode = raster_mode(context, key), .per_pixel = key.multisampled };

    /* W29 */
    if (kernel) {
        wm.kills = kernel->fragment.kills || kernel->fragment.writes_sample_mask || key.blend_kills;
        wm.computed_depth = kernel->fragment.writes_depth;
        wm.dispatch = wm.kills || wm.computed_depth || kernel->fragment.writes_memory || key.writes_color;
        wm.early_depth = kernel->fragment.early_tests     ? HW_TESTS_BEFORE_SHADER
                         : kernel->fragment.writes_memory ? HW_TESTS_AFTER_SHADER
                                                          : HW_TESTS_ANYWHERE;
        wm.source_depth = kernel->fragment.source_depth;
        wm.per_pixel &= !kernel->fragment.per_sample;
        wm.coverage_mask = kernel->fragment.reads_sample_mask;
        wm.source_w = kernel->fragment.source_w;
        wm.barycentrics = kernel->fragment.barycentrics;
    }
    merge_dwords(end_command(context, hw_pack_wm(context->batch.next, &wm), HW_DWORDS_wm), context->rasterizer->wm,
                 HW_DWORDS_wm);
}

static struct raster_key
make_raster_key(const struct ivy_context *context)
{
    const struct variant *fragment = context->stages[IVY_STAGE_FRAGMENT].variant;
    const struct ivy_framebuffer *framebuffer = &context->framebuffer;

    return (struct raster_key){
        .last_vertex_kernel = context->stages[context->pipeline->last_vertex_stage].variant->shader.id,
        .fragment_kernel = fragment ? fragment->shader.id : 0,
        .rasterizer = context->rasterizer->id,
        .primitive_class = rasterized_class(context),
        .depth_format = depth_format(&framebuffer->depth),
        .flip_y = framebuffer->flip_y,
        .multisampled = framebuffer->samples > 1,
        .layered = framebuffer->layers > 1,
        .blend_kills = context->blend->alpha_test | context->blend->alpha_to_coverage | context->skips_transparent,
        .writes_color = (context->bound_targets & context->blend->written_targets) != 0,
    };
}

static NOINLINE void
pack_raster_packets(struct ivy_context *context, struct raster_key key, struct raster_packets *packets)
{
    const struct gen7_kernel *fragment = stage_kernel(context, IVY_STAGE_FRAGMENT);
    const uint32_t *start = context->batch.next;

    emit_clip_and_setup(context, key, fragment);
    emit_varyings(context, key, fragment);
    emit_windower(context, key, fragment);
    packets->key = key;
    memcpy(packets->words, start, sizeof packets->words);
}

static void
emit_raster_packets(struct ivy_context *context)
{
    struct raster_key key = make_raster_key(context);
    unsigned hash = key.last_vertex_kernel * 3 + key.fragment_kernel * 8 + key.rasterizer * 7 + key.depth_format;
    struct raster_packets *packets = &context->raster_packets[hash % ARRAY_SIZE(context->raster_packets)];

    if (memcmp(&packets->key, &key, sizeof key))
        pack_raster_packets(context, key, packets);
    else
        memcpy(emit_dwords(context, ARRAY_SIZE(packets->words)), packets->words, sizeof packets->words);
}

static void
emit_polygon_stipple(struct ivy_context *context)
{
    const struct ivy_framebuffer *framebuffer = &context->framebuffer;
    uint32_t *words = emit_dwords(context, 33);

    words[0] = HW_HEADER(stipple_pattern, 33);
    for (unsigned row = 0; row < 32; row++)
        words[1 + row] = context->stipple[framebuffer->flip_y ? (framebuffer->height - 1 - row) % 32 : row];
    EMIT(context, stipple_offset);
}

void
emit_raster_state(struct ivy_context *context, uint64_t dirty)
{
    const struct ivy_rasterizer_desc *desc = &context->rasterizer->desc;

    if (dirty & (DIRTY_VIEWPORT | DIRTY_FRAMEBUFFER) || context->sent.viewports < context->pipeline->viewports)
        emit_viewports(context);
    if (dirty & (DIRTY_RASTERIZER | DIRTY_FRAMEBUFFER | DIRTY_PRIMITIVE | IN_ALL_STAGES(DIRTY_KERNEL)))
        emit_raster_packets(context);
    if (desc->polygon_stipple && dirty & (DIRTY_STIPPLE | DIRTY_FRAMEBUFFER))
        emit_polygon_stipple(context);
    if (desc->line_stipple && dirty & DIRTY_RASTERIZER) {
        unsigned repeat = CLAMP(desc->line_stipple_factor, 1, 256);

        EMIT(context, line_stipple, .pattern = desc->line_stipple_pattern, .repeat = repeat,
             .inverse_repeat = 1.0f / repeat);
    }
}
