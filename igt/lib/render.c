/* The least 3D state that draws. */
#include "render.h"
#include "util/format.h"

enum { SCRATCH_BYTES_PER_THREAD = 1024, GS_DUAL_OBJECT = 2 };

void
kernel_add(struct kernel *kernel, struct isa_inst inst)
{
    struct isa_bits bits = isa_encode(&inst);

    check(kernel->size + 2 <= ARRAY_SIZE(kernel->code));
    kernel->code[kernel->size++] = bits.low;
    kernel->code[kernel->size++] = bits.high;
}

void
kernel_append(struct kernel *kernel, const struct kernel *more)
{
    check(kernel->size + more->size <= ARRAY_SIZE(kernel->code));
    memcpy(kernel->code + kernel->size, more->code, more->size * sizeof more->code[0]);
    kernel->size += more->size;
}

void
kernel_end(struct kernel *kernel, unsigned lanes)
{
    struct isa_inst end = SEND(RENDER_CACHE, lanes, isa_null(ISA_UW), ISA_GRF_COUNT - lanes / 2,
                               isa_desc_lengths(lanes / 2, 0, false) |
                                   isa_desc_rt_write(0, lanes == 16 ? ISA_RT_SIMD16 : ISA_RT_SIMD8, true));

    end.opcode = ISA_SENDC;
    end.eot = true;
    kernel_add(kernel, end);
}

struct view
view_create(enum ivy_format format, unsigned width, unsigned height)
{
    /* Whole tiles of either kind, with room below for mip levels and for the sampler to read past the end. */
    uint32_t pitch = ALIGN_UP(format_row_bytes(format, width), 512);

    return (struct view){
        gem_create(pitch * ALIGN_UP(2 * height + 16, 32)),
        { .type = HW_SURFACE_2D,
          .format = hw_formats[format].number,
          .valign_4 = 1,
          .width = width,
          .height = height,
          .pitch = pitch },
    };
}

#define STATE(batch, name, value)                                                                   \
    batch_state(batch, hw_pack_##name((uint32_t[HW_DWORDS_##name]){}, &(value)) - HW_DWORDS_##name, \
                4 * HW_DWORDS_##name)
#define FLUSHES (HW_PC_RT_FLUSH | HW_PC_DEPTH_FLUSH | HW_PC_DC_FLUSH)
#define INVALIDATIONS \
    (HW_PC_TEXTURE_INVALIDATE | HW_PC_CONSTANT_INVALIDATE | HW_PC_STATE_INVALIDATE | HW_PC_INSTRUCTION_INVALIDATE)

void
synchronize(struct batch *batch, struct buffer spare, uint32_t flags)
{
    EMIT(batch, pipe_control, .flags = flags | HW_PC_WRITE_IMMEDIATE);
    batch_relocate(batch, batch->next - 3, spare, true);
}

void
render_pipeline(struct batch *batch, unsigned pipeline)
{
    struct buffer spare = gem_create(4096);

    synchronize(batch, spare, FLUSHES | HW_PC_CS_STALL); /* W20 */
    EMIT(batch, pipe_control, .flags = INVALIDATIONS);
    EMIT(batch, pipeline_select, .pipeline = pipeline);
    if (pipeline == HW_PIPELINE_3D) {
        synchronize(batch, spare, HW_PC_CS_STALL); /* W21 */
        EMIT(batch, primitive, .topology = HW_POINTS);
    }

    synchronize(batch, spare, FLUSHES | HW_PC_CS_STALL); /* W17, W19 */
    uint32_t *packet = batch->next;
    EMIT(batch, base_address, .set_general = 1, .set_surface = 1, .set_dynamic = 1, .set_indirect = 1,
         .set_instruction = 1, .set_general_bound = 1, .dynamic_bound = 0xfffff000, .set_dynamic_bound = 1,
         .set_indirect_bound = 1, .set_instruction_bound = 1);
    batch_relocate(batch, packet + 2, batch->state, false);
    batch_relocate(batch, packet + 3, batch->state, false);
    batch_relocate(batch, packet + 5, batch->state, false);
    EMIT(batch, pipe_control, .flags = INVALIDATIONS);
}

uint32_t
render_surface(struct batch *batch, const struct view *view, bool written)
{
    uint32_t offset = STATE(batch, surface_state, view->state);

    batch_relocate(batch, batch->state.map + offset / 4 + 1, view->buffer, written);
    if (view->mcs.handle)
        batch_relocate(batch, batch->state.map + offset / 4 + 6, view->mcs, written);
    return offset;
}

struct tables {
    uint32_t surfaces, samplers;
};

static struct tables
add_tables(struct batch *batch, const struct draw *draw)
{
    uint32_t table[2] = { render_surface(batch, &draw->target, true) };
    struct hw_sampler_state sampler = draw->sampler;

    if (draw->texture.buffer.handle)
        table[1] = render_surface(batch, &draw->texture, draw->writes_texture);
    sampler.border = batch_state(batch, draw->border, sizeof draw->border);

    uint32_t surfaces = batch_state(batch, table, sizeof table);
    return (struct tables){ surfaces, STATE(batch, sampler_state, sampler) };
}

static uint32_t
add_kernel(struct batch *batch, const struct kernel *kernel)
{
    return kernel ? batch_state(batch, kernel->code, kernel->size * 8) : 0;
}

static enum hw_raster_mode
raster_mode(const struct draw *draw)
{
    return draw->target.state.samples_log2 ? HW_RASTER_ON_PATTERN : HW_RASTER_OFF_PIXEL;
}

void
render_geometry_kernel(struct batch *batch, const struct draw *draw)
{
    EMIT(batch, gs, .enable = !!draw->geometry, .kernel = add_kernel(batch, draw->geometry), .grf_start = 1,
         .read_length = 2, .vertex_slots = 4, .topology = HW_TRIANGLE_STRIP, .dispatch_mode = GS_DUAL_OBJECT);
}

void
render_urb(struct batch *batch, const struct draw *draw)
{
    EMIT(batch, urb_vs, .start_8k = MAX(draw->urb_start_8k, 2), .entry_size_64b = 1, .entries = HW_MIN_VS_ENTRIES);
    EMIT(batch, urb_hs, .start_8k = 4, .entry_size_64b = 1, .entries = draw->hull ? 8 : 0);
    EMIT(batch, urb_ds, .start_8k = 5, .entry_size_64b = 1, .entries = draw->hull ? 16 : 0);
    EMIT(batch, urb_gs, .start_8k = 3, .entry_size_64b = 4, .entries = draw->geometry ? 8 : 0);
}

static void
emit_tessellation(struct batch *batch, const struct draw *draw)
{
    bool on = draw->hull;

    EMIT(batch, hs, .enable = on, .kernel = add_kernel(batch, draw->hull), .instances = 2, .include_handles = 1,
         .grf_start = 5, .max_threads = 2);
    EMIT(batch, te, .enable = on, .domain = HW_DOMAIN_QUAD, .spacing = HW_SPACING_EQUAL,
         .output = HW_TESS_ANTICLOCKWISE, .max_odd_level = 63, .max_level = 64);
    EMIT(batch, ds, .enable = on, .kernel = add_kernel(batch, draw->domain), .grf_start = 2, .read_length = 2,
         .max_threads = 2);
}

static void
emit_geometry(struct batch *batch, const struct draw *draw, struct tables tables, struct buffer spare)
{
    EMIT(batch, push_alloc_vs, .size_kb = 0);
    EMIT(batch, push_alloc_hs, .size_kb = 0);
    EMIT(batch, push_alloc_ds, .size_kb = 0);
    EMIT(batch, push_alloc_gs, .size_kb = 0);
    EMIT(batch, push_alloc_ps, .size_kb = HW_PUSH_CONSTANT_KB);
    synchronize(batch, spare, HW_PC_CS_STALL); /* W13, W23 */
    render_geometry_kernel(batch, draw);
    synchronize(batch, spare, HW_PC_DEPTH_STALL); /* W9 */
    render_urb(batch, draw);
    EMIT(batch, constant_vs, .length0 = 0);
    EMIT(batch, binding_table_vs, .offset = tables.surfaces);
    EMIT(batch, samplers_vs, .offset = tables.samplers);
    EMIT(batch, vs, .enable = !!draw->vertex, .kernel = add_kernel(batch, draw->vertex), .grf_start = 1,
         .read_length = 1, .max_threads = gem_device->max_geometry_threads);
    EMIT(batch, constant_hs, .length0 = 0);
    EMIT(batch, constant_ds, .length0 = 0);
    EMIT(batch, constant_gs, .length0 = 0);
    emit_tessellation(batch, draw);
    EMIT(batch, streamout, .enable = 0);
    EMIT(batch, clip, .no_divide = 1);
    EMIT(batch, sf, .depth_format = HW_DEPTH_32F, .cull = HW_CULL_NONE, .raster_mode = raster_mode(draw));
    EMIT(batch, sbe, .attribute_count = draw->interpolates, .read_length = 1, .read_offset = 1);
}

static void
emit_vertices(struct batch *batch, const struct draw *draw)
{
    float right = draw->target.state.width, bottom = draw->target.state.height;
    float vertices[3][8] = { { right, bottom, draw->z, 1, 1, 1, 0, 1 },
                             { 0, bottom, draw->z, 1, 0, 1, 0, 1 },
                             { 0, 0, draw->z, 1, 0, 0, 0, 1 } };

    for (unsigned i = 0; draw->packed_format && i < 3; i++)
        memcpy(&vertices[i][4], &draw->packed_attribute, sizeof draw->packed_attribute);

    uint32_t offset = batch_state(batch, vertices, sizeof vertices);
    unsigned format = hw_formats[IVY_FORMAT_R32G32B32A32_FLOAT].number;

    *batch->next++ = HW_HEADER(vertex_buffers, 1 + HW_DWORDS_vertex_buffer);
    EMIT(batch, vertex_buffer, .set_address = 1, .stride = sizeof vertices[0], .address = offset,
         .last_byte = offset + sizeof vertices - 1);
    batch_relocate(batch, batch->next - 3, batch->state, false);
    batch_relocate(batch, batch->next - 2, batch->state, false);

    /* With no vertex kernel, the first element is the entry's header of zeros. */
    *batch->next++ = HW_HEADER(vertex_elements, 1 + (draw->vertex ? 2 : 3) * HW_DWORDS_vertex_element);
    for (int i = draw->vertex ? 0 : -1; i < 2; i++) {
        unsigned store = i < 0 ? HW_STORE_0 : HW_STORE_SOURCE;
        EMIT(batch, vertex_element, .valid = 1, .format = i == 1 && draw->packed_format ? draw->packed_format : format,
             .offset = MAX(i, 0) * 16, .x = store, .y = store, .z = store, .w = store);
    }
}

void
render_depth_buffer(struct batch *batch, const struct draw *draw)
{
    const struct hw_surface_state *size = &draw->target.state;
    bool present = draw->depth.handle;
    struct hw_depth_stencil_state tests = { .depth_test = present, .depth_compare = HW_LESS, .depth_write = present };
    struct hw_depth_range range = { 0, 1 };

    EMIT(batch, pipe_control, .flags = HW_PC_DEPTH_STALL); /* W10 */
    EMIT(batch, pipe_control, .flags = HW_PC_DEPTH_FLUSH);
    EMIT(batch, pipe_control, .flags = HW_PC_DEPTH_STALL);
    EMIT(batch, depth_buffer, .type = present ? HW_SURFACE_2D : HW_SURFACE_NULL, .format = HW_DEPTH_32F,
         .depth_write = present, .pitch = present * ALIGN_UP(size->width * 4, 128), .width = size->width,
         .height = size->height);
    if (present)
        batch_relocate(batch, batch->next - 5, draw->depth, true);
    EMIT(batch, stencil_buffer, .pitch = 0);
    EMIT(batch, hiz_buffer, .pitch = 0);
    EMIT(batch, clear_params, .valid = 0);
    EMIT(batch, depth_stencil_pointer, .offset = STATE(batch, depth_stencil_state, tests), .must_be_one = 1);
    EMIT(batch, depth_range_pointer, .offset = STATE(batch, depth_range, range));
}

static void
emit_fragments(struct batch *batch, const struct draw *draw, struct tables tables)
{
    struct hw_color_calc_state color_calc = {};
    unsigned constants = draw->constant_registers, lanes = draw->simd32 ? 32 : draw->simd16 ? 16 : 8;

    EMIT(batch, binding_table_ps, .offset = tables.surfaces);
    EMIT(batch, samplers_ps, .offset = tables.samplers);
    EMIT(batch, blend_pointer, .offset = STATE(batch, blend_state, draw->blend), .must_be_one = 1);
    EMIT(batch, color_calc_pointer, .offset = STATE(batch, color_calc_state, color_calc), .must_be_one = 1);
    EMIT(batch, constant_ps, .length0 = constants,
         .buffer0 = constants ? batch_state(batch, draw->constants, constants * ISA_GRF_SIZE) : 0);
    EMIT(batch, wm, .dispatch = 1, .kills = draw->kills || draw->writes_sample_mask, .raster_mode = raster_mode(draw),
         .per_pixel = draw->target.state.samples_log2 && !draw->per_sample, .computed_depth = draw->computes_depth,
         .barycentrics = draw->interpolates ? HW_BARY_PIXEL : 0);
    EMIT(batch, ps, .kernel = add_kernel(batch, draw->fragment), .dual_source = draw->dual_source,
         .fast_clear = draw->fast_clear, .omask = draw->writes_sample_mask, .resolve = draw->resolve,
         .max_threads = gem_device->max_ps_threads, .push_constants = constants > 0, .attributes = draw->interpolates,
         .simd8 = lanes == 8, .simd16 = lanes == 16, .simd32 = lanes == 32,
         .grf_start = 2 + draw->simd32 + draw->interpolates * lanes / 4);
    batch_relocate(batch, batch->next - 5, gem_create(gem_device->max_ps_threads * SCRATCH_BYTES_PER_THREAD), true);
}

/* Half of the ways for the URB, and a quarter each for reading and for data. Shared memory takes half of the URB's. */
void
render_data_cache(struct batch *batch, bool with_shared_memory)
{
    enum { DEFAULT_CREDITS = 0x730000, URB_WAY = 1 << 1, READ_ONLY_WAY = 1 << 14, DATA_WAY = 1 << 21 };
    enum { SHARED_MEMORY = 1 << 0, URB_LOW_BANDWIDTH = 1 << 7 };
    uint32_t urb = with_shared_memory ? 16 * URB_WAY | SHARED_MEMORY | URB_LOW_BANDWIDTH : 32 * URB_WAY;

    EMIT(batch, pipe_control, .flags = HW_PC_CS_STALL | HW_PC_DC_FLUSH | HW_PC_SCOREBOARD_STALL); /* W22 */
    EMIT(batch, pipe_control,
         .flags = HW_PC_TEXTURE_INVALIDATE | HW_PC_CONSTANT_INVALIDATE | HW_PC_STATE_INVALIDATE |
                  HW_PC_INSTRUCTION_INVALIDATE);
    EMIT(batch, pipe_control, .flags = HW_PC_CS_STALL | HW_PC_DC_FLUSH | HW_PC_SCOREBOARD_STALL);
    EMIT(batch, load_register, .reg = HW_REG_L3_SQ, .value = DEFAULT_CREDITS);
    EMIT(batch, load_register, .reg = HW_REG_L3_CONTROL_2, .value = urb + 16 * READ_ONLY_WAY + 16 * DATA_WAY);
    EMIT(batch, load_register, .reg = HW_REG_L3_CONTROL_3, .value = 0);
}

void
render_again(struct batch *batch, const struct draw *draw, unsigned width, unsigned height)
{
    emit_fragments(batch, draw, add_tables(batch, draw));
    EMIT(batch, drawing_rectangle, .max_x = width - 1, .max_y = height - 1);
    if (draw->hull)
        EMIT(batch, primitive, .topology = HW_PATCHES + 2, .count = 2, .instance_count = 1);
    else
        EMIT(batch, primitive, .topology = draw->geometry ? HW_TRIANGLES : HW_RECTANGLES, .count = 3,
             .instance_count = 1);
}

void
render_emit(struct batch *batch, const struct draw *draw)
{
    struct buffer spare = gem_create(4096);
    struct tables tables = add_tables(batch, draw);

    render_pipeline(batch, HW_PIPELINE_3D);
    if (draw->uses_data_cache)
        render_data_cache(batch, false);
    emit_geometry(batch, draw, tables, spare);
    emit_vertices(batch, draw);
    EMIT(batch, pipe_control, .flags = HW_PC_DEPTH_FLUSH | HW_PC_CS_STALL); /* W42 */
    EMIT(batch, multisample, .samples_log2 = draw->target.state.samples_log2,
         .positions_0_3 = draw->target.state.samples_log2 ? 0xae2ae662 : 0);
    EMIT(batch, sample_mask, .mask = BIT_MASK(1 << draw->target.state.samples_log2));
    render_depth_buffer(batch, draw);
    synchronize(batch, spare, HW_PC_CS_STALL); /* W2, for whatever follows the draw */
    render_again(batch, draw, draw->target.state.width, draw->target.state.height);
}

void
render(const struct draw *draw)
{
    struct batch batch = { .context = gem_context_create() };

    batch_begin(&batch);
    render_emit(&batch, draw);
    batch_run(&batch);
}

void
render_subspan(const struct kernel *kernel, struct draw draw, uint32_t results[4][4])
{
    struct kernel whole = {};

    /* Results that the kernel does not write are zero. */
    for (unsigned nr = 124; nr < ISA_GRF_COUNT; nr++)
        kernel_add(&whole, MOV(UD(nr), isa_imm(ISA_UD, 0)));
    kernel_append(&whole, kernel);
    kernel_end(&whole, 8);

    draw.fragment = &whole;
    draw.target = view_create(IVY_FORMAT_R32G32B32A32_UINT, 2, 2);
    render(&draw);

    for (unsigned lane = 0; lane < 4; lane++) {
        for (unsigned c = 0; c < 4; c++)
            results[c][lane] = draw.target.buffer.map[lane / 2 * draw.target.state.pitch / 4 + lane % 2 * 4 + c];
    }
}
