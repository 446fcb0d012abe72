/* The commands of a rectangle. Its three corners are fetched as finished vertices, so only a fragment kernel runs. */
#include "driver/blit/rect.h"

#include "driver/emit/emit.h"

static bool
is_hiz_operation(const struct rect *rect)
{
    return rect->mode >= RECT_HIZ_CLEAR;
}

static void
emit_corners(struct ivy_context *context, const struct rect *rect)
{
    const float z = rect->depth_value;
    const float corners[3][3] = { { rect->x1, rect->y1, z }, { rect->x0, rect->y1, z }, { rect->x0, rect->y0, z } };
    struct batch *batch = &context->batch;
    uint32_t offset =
        batch_state_offset(batch, memcpy(batch_state(batch, sizeof corners, 64), corners, sizeof corners));

    *emit_dwords(context, 1) = HW_HEADER(vertex_buffers, 1 + HW_DWORDS_vertex_buffer);
    uint32_t *buffer = EMIT(context, vertex_buffer, .mocs = HW_MOCS_L3, .set_address = true,
                            .stride = sizeof corners[0], .address = offset, .last_byte = offset + sizeof corners - 1);
    relocate(context, &buffer[1], batch->state.bo, false);
    relocate(context, &buffer[2], batch->state.bo, false);

    /* A header of zeros, then the position. */
    uint32_t format = hw_formats[IVY_FORMAT_R32G32B32_FLOAT].number;
    *emit_dwords(context, 1) = HW_HEADER(vertex_elements, 1 + 2 * HW_DWORDS_vertex_element);
    EMIT(context, vertex_element, .valid = true, .format = format, .x = HW_STORE_0, .y = HW_STORE_0, .z = HW_STORE_0,
         .w = HW_STORE_0);
    EMIT(context, vertex_element, .valid = true, .format = format, .x = HW_STORE_SOURCE, .y = HW_STORE_SOURCE,
         .z = HW_STORE_SOURCE, .w = HW_STORE_1_FLOAT);
}

/* Statistics are off throughout, so that queries count nothing. */
static void
emit_geometry(struct ivy_context *context, const struct rect *rect, enum hw_raster_mode raster_mode)
{
    emit_urb(context, (struct urb_entries){ { 1 } });
    if (context->hardware.tessellates)
        switch_tessellation_off(context);
    emit_push_constants(context, IVY_STAGE_VERTEX, NULL, 0);
    before_vs_state(context);
    EMIT(context, vs);
    emit_push_constants(context, IVY_STAGE_GEOMETRY, NULL, 0);
    before_gs_state(context, false);
    EMIT(context, gs);
    after_gs_state(context, false);
    EMIT(context, streamout);
    EMIT(context, clip, .no_divide = true);
    EMIT(context, sf, .depth_format = depth_format(&rect->depth), .cull = HW_CULL_NONE, .raster_mode = raster_mode);
    EMIT(context, sbe, .read_offset = 1, .read_length = 1);
    EMIT(context, drawing_rectangle, .max_x = rect->x1 - 1, .max_y = rect->y1 - 1);
    emit_corners(context, rect);
}

static void
emit_inputs(struct ivy_context *context, const struct rect *rect, const struct gen7_kernel *kernel)
{
    struct batch *batch = &context->batch;
    uint32_t *constants = batch_state(batch, kernel->constants.words * 4, 32);
    struct gen7_words uniforms = { (const uint32_t *)&rect->uniforms, sizeof rect->uniforms / 4 };

    gen7_fill_constants(&kernel->constants, &uniforms, constants);
    emit_push_constants(context, IVY_STAGE_FRAGMENT, constants, kernel->constants.push_registers);

    uint32_t *table = batch_binding_table(batch, kernel->bindings.count),
             target = emit_image(context, &rect->target, true);
    for (unsigned i = 0; i < kernel->bindings.count; i++)
        table[i] = target;
    if (rect->source.resource) {
        bool linear = rect->key.read == READ_FILTERED;
        uint32_t *sampler = new_sampler_table(context, 1);

        table[kernel->bindings.first_texture] = emit_image(context, &rect->source, false);
        HW_PACK(sampler_state, sampler, .min_filter = linear, .mag_filter = linear, .rounding = linear ? 0x3f : 0,
                .wrap_s = HW_WRAP_CLAMP, .wrap_t = HW_WRAP_CLAMP, .wrap_r = HW_WRAP_CLAMP);
        EMIT(context, samplers_ps, .offset = batch_state_offset(batch, sampler));
    }
    EMIT(context, binding_table_ps, .offset = batch_state_offset(batch, table));
}

static void
emit_fragments(struct ivy_context *context, const struct rect *rect, const struct gen7_kernel *kernel, uint32_t offset,
               enum hw_raster_mode raster_mode)
{
    struct hw_ps ps = fragment_kernel_state(context, kernel, offset);

    if (kernel)
        emit_inputs(context, rect, kernel);
    else
        emit_push_constants(context, IVY_STAGE_FRAGMENT, NULL, 0);
    ps.fast_clear = rect->mode == RECT_FAST_CLEAR;
    ps.resolve = rect->mode == RECT_COLOR_RESOLVE;
    hw_pack_ps(emit_dwords(context, HW_DWORDS_ps), &ps);
    EMIT(context, wm, .dispatch = kernel != NULL, .kills = kernel && kernel->fragment.kills,
         .computed_depth = rect->key.to_depth, .depth_clear = rect->mode == RECT_HIZ_CLEAR,
         .depth_resolve = rect->mode == RECT_DEPTH_RESOLVE, .hiz_resolve = rect->mode == RECT_HIZ_RESOLVE,
         .raster_mode = raster_mode, .per_pixel = rect->samples > 1);
}

static void
emit_outputs(struct ivy_context *context, const struct rect *rect)
{
    bool depth = rect->depth.resource, stencil = rect->stencil.resource;
    uint32_t samples = MAX(rect->samples, 1);

    emit_multisample(context, samples);
    EMIT(context, sample_mask, .mask = rect->sample_mask ? rect->sample_mask : BIT_MASK(samples));
    emit_depth_buffers(context, &rect->depth, &rect->stencil, is_hiz_operation(rect) && !rect->depth.level);

    /* A depth resolve wants a test that never passes, and the other HiZ operations none [SNB 2.1 §7.5.3]. */
    EMIT(context, depth_stencil_pointer, .must_be_one = true,
         .offset = EMIT_STATE(context, depth_stencil_state, 64, .stencil_test = stencil, .stencil_write = stencil,
                              .front_pass = HW_STENCIL_REPLACE, .front_write_mask = rect->stencil_mask,
                              .depth_test = depth && (rect->mode == RECT_PLAIN || rect->mode == RECT_DEPTH_RESOLVE),
                              .depth_compare = rect->mode == RECT_DEPTH_RESOLVE ? HW_NEVER : HW_ALWAYS,
                              .depth_write = depth));
    EMIT(context, depth_range_pointer,
         .offset =
             EMIT_STATE(context, depth_range, 32, .min = MIN(rect->depth_value, 0), .max = MAX(rect->depth_value, 1)));
    EMIT(context, color_calc_pointer, .must_be_one = true,
         .offset = EMIT_STATE(context, color_calc_state, 64, .front_reference = rect->stencil_value));
    EMIT(context, blend_pointer, .must_be_one = true,
         .offset = EMIT_STATE(context, blend_state, 64, .write_disables = hw_write_disables(~rect->unwritten_channels),
                              .clamp_range = HW_CLAMP_FORMAT, .clamp_before = true, .clamp_after = true));
}

static void
note_rect_writes(struct ivy_context *context, const struct rect *rect)
{
    if (rect->mode == RECT_PLAIN)
        note_channels_written(rect->target.resource, ALL_CHANNELS);
    do {
        context->dirty &= ~DIRTY_WRITES;
        if (rect->target.resource)
            before_drawing_to(context, &rect->target);
        if (rect->depth.resource)
            before_access(context, rect->depth.resource->bo, THROUGH_DEPTH_CACHE, true);
        if (rect->stencil.resource)
            before_access(context, rect->stencil.resource->bo, THROUGH_DEPTH_CACHE, true);
    } while (context->dirty & DIRTY_WRITES);
}

bool
draw_rect(struct ivy_context *context, const struct rect *rect)
{
    enum hw_raster_mode raster_mode = rect->samples > 1 ? HW_RASTER_ON_PATTERN : HW_RASTER_OFF_PIXEL;
    bool changes_mcs = rect->mode == RECT_FAST_CLEAR || rect->mode == RECT_COLOR_RESOLVE;
    bool predicated = rect->conditional && context->condition;
    const struct shader *shader = NULL;
    uint32_t offset = 0;

    if (rect->target.resource || rect->source.resource) {
        shader = get_rect_shader(context->screen, &rect->key);
        if (!shader || !place_kernels(context, &shader, 1, &offset))
            return out_of_memory(context);
    }
    if (aperture_is_short(context)) {
        struct ivy_resource *used[] = { rect->target.resource, rect->source.resource, rect->depth.resource,
                                        rect->stencil.resource };

        make_room_for(context, used, ARRAY_SIZE(used));
    }
    begin_operation(context);
    if (context->queries.counting_fetches)
        EMIT(context, vf_statistics, .enable = false);

    /* Earlier draws must be done before the state switches the mode. */
    if (changes_mcs)
        sync_pipe(context, HW_PC_RT_FLUSH | HW_PC_DEPTH_FLUSH); /* W32, and depth as crocus has it */
    if (is_hiz_operation(rect)) {
        pipe_control(context, HW_PC_CS_STALL | HW_PC_DEPTH_FLUSH); /* W34 */
        pipe_control(context, HW_PC_DEPTH_STALL);
    }
    emit_geometry(context, rect, raster_mode);
    emit_fragments(context, rect, shader ? shader->kernel : NULL, offset, raster_mode);
    emit_outputs(context, rect);
    note_rect_writes(context, rect);
    if (predicated)
        emit_predicate(context);

    EMIT(context, primitive, .predicated = predicated, .topology = HW_RECTANGLES, .count = 3, .instance_count = 1);
    after_primitive(context);
    if (rect->mode == RECT_COLOR_RESOLVE)
        cache_barrier(context); /* W32's flush, and what a read needs; crocus too has both before the mode ends */
    else if (changes_mcs)
        sync_pipe(context, HW_PC_RT_FLUSH | HW_PC_DEPTH_FLUSH);
    if (is_hiz_operation(rect)) {
        pipe_control(context, HW_PC_CS_STALL | HW_PC_DEPTH_FLUSH); /* as crocus has it */
        stall_depth(context);
    }
    if (context->queries.counting_fetches)
        EMIT(context, vf_statistics, .enable = true);
    context->dirty = DIRTY_ALL;
    return true;
}
