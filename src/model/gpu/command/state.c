/* The packets that set state: most are only kept, for the next draw to read. */
#include "model/gpu/command/streamer.h"

enum { INSTPM_CONSTANTS_ABSOLUTE = 1 << 6 };

#define KEEP(id, field) [HW_ID_##id] = offsetof(struct gpu_state, field)
#define KEEP_STAGES(id, field)                                                                \
    KEEP(id##_vs, field[GPU_VS]), KEEP(id##_hs, field[GPU_HS]), KEEP(id##_ds, field[GPU_DS]), \
        KEEP(id##_gs, field[GPU_GS])

static const uint16_t places[HW_ID_UNKNOWN] = {
    KEEP_STAGES(binding_table, binding_table),
    KEEP_STAGES(samplers, samplers),
    KEEP_STAGES(constant, constant),
    KEEP_STAGES(push_alloc, push_alloc),
    KEEP_STAGES(urb, urb),
    KEEP(binding_table_ps, binding_table[GPU_PS]),
    KEEP(samplers_ps, samplers[GPU_PS]),
    KEEP(constant_ps, constant[GPU_PS]),
    KEEP(push_alloc_ps, push_alloc[GPU_PS]),
    KEEP(blend_pointer, blend_pointers),
    KEEP(color_calc_pointer, cc_pointers),
    KEEP(depth_stencil_pointer, depth_stencil_pointers),
    KEEP(depth_range_pointer, cc_viewport_pointers),
    KEEP(viewport_pointer, sf_clip_viewport_pointers),
    KEEP(scissor_pointer, scissor_pointers),
    KEEP(vs, vs),
    KEEP(hs, hs),
    KEEP(te, te),
    KEEP(ds, ds),
    KEEP(gs, gs),
    KEEP(streamout, streamout),
    KEEP(so_decl_list, so_decl_list),
    KEEP(clip, clip),
    KEEP(sf, sf),
    KEEP(sbe, sbe),
    KEEP(wm, wm),
    KEEP(ps, ps),
    KEEP(depth_buffer, depth_buffer),
    KEEP(stencil_buffer, stencil_buffer),
    KEEP(hiz_buffer, hier_depth_buffer),
    KEEP(clear_params, clear_params),
    KEEP(multisample, multisample),
    KEEP(sample_mask, sample_mask),
    KEEP(drawing_rectangle, drawing_rectangle),
    KEEP(stipple_offset, poly_stipple_offset),
    KEEP(stipple_pattern, poly_stipple_pattern),
    KEEP(line_stipple, line_stipple),
    KEEP(aa_line, aa_line_parameters),
    KEEP(index_buffer, index_buffer),
    KEEP(vf_statistics, vf_statistics),
};

static void
set_base_addresses(struct gpu_state *state, const uint32_t *command)
{
    uint32_t *const fields[] = {
        &state->general_base,  &state->surface_base,     &state->dynamic_base,
        &state->indirect_base, &state->instruction_base, &state->general_bound,
        &state->dynamic_bound, &state->indirect_bound,   &state->instruction_bound,
    };

    for (unsigned i = 0; i < ARRAY_SIZE(fields); i++) {
        if (command[i + 1] & 1)
            *fields[i] = command[i + 1] & ~(GPU_PAGE_SIZE - 1u);
    }
    if (command[1] & 1)
        state->stateless_mocs = hw_unpack_base_address(command).stateless_mocs;
}

static void
set_vertex_buffer(struct gpu *gpu, const uint32_t *structure)
{
    struct hw_vertex_buffer buffer = hw_unpack_vertex_buffer(structure);

    if (buffer.index >= GPU_VERTEX_BUFFERS) {
        gpu_report(gpu, "state", "there is no vertex buffer %u", buffer.index);
        return;
    }
    uint32_t *kept = gpu->state.vertex_buffer[buffer.index];
    kept[0] = structure[0];
    kept[3] = structure[3];
    if (buffer.set_address)
        memcpy(kept + 1, structure + 1, 2 * sizeof *kept);
    if (buffer.invalidate) {
        rules_flush_caches(gpu, HW_PC_VF_INVALIDATE);
        traffic_flush(gpu->traffic, HW_PC_VF_INVALIDATE);
    }
}

/* Constants are copied into the URB when their packet is parsed, not when a draw uses them. */
static void
fetch_constants(struct gpu *gpu, enum gpu_stage stage)
{
    struct hw_constant_vs packet = hw_unpack_constant_vs(gpu->state.constant[stage]);
    struct push_constants *constants = &gpu->streamer->context->constants[stage];
    bool absolute = *gpu_register(gpu, HW_REG_INSTPM) & INSTPM_CONSTANTS_ABSOLUTE;
    const uint32_t lengths[] = { packet.length0, packet.length1, packet.length2, packet.length3 };
    const uint32_t addresses[] = {
        packet.buffer0 + (absolute ? 0 : gpu->state.dynamic_base),
        packet.buffer1,
        packet.buffer2,
        packet.buffer3,
    };
    struct traffic_stream stream = traffic_stream(gpu, TRAFFIC_CONSTANTS, 0, packet.mocs);

    traffic_begin_message(gpu->traffic);
    constants->count = 0;
    for (unsigned i = 0; i < ARRAY_SIZE(lengths); i++) {
        uint32_t size = lengths[i] * sizeof *constants->registers;

        if (constants->count + lengths[i] > MAX_PUSH_REGISTERS) {
            gpu_report(gpu, "state", "a stage has more than %u registers of push constants", MAX_PUSH_REGISTERS);
        } else if (size) {
            gpu_use(gpu, addresses[i], size, GPU_PATH_CONSTANT, false, 0);
            traffic_count(&stream, addresses[i], size, TRAFFIC_READ);
            memcpy(constants->registers[constants->count], gpu_structure(gpu, addresses[i], size, "push constants"),
                   size);
            constants->count += lengths[i];
        }
    }
}

void
execute_state(struct gpu *gpu, enum hw_layout_id id, const uint32_t *command, unsigned length)
{
    struct gpu_state *state = &gpu->state;

    rules_packet(gpu, id, command);
    if (places[id])
        memcpy((char *)state + places[id], command, length * sizeof *command);

    switch (id) {
    case HW_ID_base_address: set_base_addresses(state, command); break;
    case HW_ID_constant_vs: fetch_constants(gpu, GPU_VS); break;
    case HW_ID_constant_hs: fetch_constants(gpu, GPU_HS); break;
    case HW_ID_constant_ds: fetch_constants(gpu, GPU_DS); break;
    case HW_ID_constant_gs: fetch_constants(gpu, GPU_GS); break;
    case HW_ID_constant_ps: fetch_constants(gpu, GPU_PS); break;
    case HW_ID_so_buffer:
        memcpy(state->so_buffer[hw_unpack_so_buffer(command).index], command, sizeof *state->so_buffer);
        break;
    case HW_ID_vertex_buffers:
        for (unsigned at = 1; at < length; at += HW_DWORDS_vertex_buffer)
            set_vertex_buffer(gpu, command + at);
        break;
    case HW_ID_vertex_elements:
        state->vertex_element_count = length / HW_DWORDS_vertex_element;
        memcpy(state->vertex_element, command + 1, (length - 1) * sizeof *command);
        break;
    default: break;
    }
}
