/* Where each field of a command or of a state structure lies. Include hw/packets.h, which explains the notation.
 *
 * Only the 3D and compute pipelines are here, and of those what OpenGL needs. Bits that no field names are reported by
 * hw_unknown_bits().
 */
#pragma once

// clang-format off

/* X(name, NAME in the manual, first dword without length, dwords in the fixed part, fields) */
#define HW_COMMANDS(X) \
    X(noop,                 MI_NOOP,                                 0x00000000,  1, FIELDS_NOOP) \
    X(mi_flush,             MI_FLUSH,                                0x02000000,  1, FIELDS_MI_FLUSH) \
    X(batch_end,            MI_BATCH_BUFFER_END,                     0x05000000,  1, FIELDS_NONE) \
    X(predicate,            MI_PREDICATE,                            0x06000000,  1, FIELDS_PREDICATE) \
    X(store_data,           MI_STORE_DATA_IMM,                       0x10000000,  4, FIELDS_STORE_DATA) \
    X(load_register,        MI_LOAD_REGISTER_IMM,                    0x11000000,  3, FIELDS_LOAD_REGISTER) \
    X(store_register_mem,   MI_STORE_REGISTER_MEM,                   0x12000000,  3, FIELDS_REGISTER_MEM) \
    X(load_register_mem,    MI_LOAD_REGISTER_MEM,                    0x14800000,  3, FIELDS_REGISTER_MEM) \
    X(batch_start,          MI_BATCH_BUFFER_START,                   0x18800000,  2, FIELDS_BATCH_START) \
    X(base_address,         STATE_BASE_ADDRESS,                      0x61010000, 10, FIELDS_BASE_ADDRESS) \
    X(sip,                  STATE_SIP,                               0x61020000,  2, FIELDS_SIP) \
    X(vf_statistics,        3DSTATE_VF_STATISTICS,                   0x680b0000,  1, FIELDS_VF_STATISTICS) \
    X(pipeline_select,      PIPELINE_SELECT,                         0x69040000,  1, FIELDS_PIPELINE_SELECT) \
    X(vfe,                  MEDIA_VFE_STATE,                         0x70000000,  8, FIELDS_VFE) \
    X(curbe_load,           MEDIA_CURBE_LOAD,                        0x70010000,  4, FIELDS_MEDIA_LOAD) \
    X(interface_load,       MEDIA_INTERFACE_DESCRIPTOR_LOAD,         0x70020000,  4, FIELDS_MEDIA_LOAD) \
    X(media_flush,          MEDIA_STATE_FLUSH,                       0x70040000,  2, FIELDS_NONE) \
    X(walker,               GPGPU_WALKER,                            0x71050000, 11, FIELDS_WALKER) \
    X(clear_params,         3DSTATE_CLEAR_PARAMS,                    0x78040000,  3, FIELDS_CLEAR_PARAMS) \
    X(depth_buffer,         3DSTATE_DEPTH_BUFFER,                    0x78050000,  7, FIELDS_DEPTH_BUFFER) \
    X(stencil_buffer,       3DSTATE_STENCIL_BUFFER,                  0x78060000,  3, FIELDS_SIDE_BUFFER) \
    X(hiz_buffer,           3DSTATE_HIER_DEPTH_BUFFER,               0x78070000,  3, FIELDS_SIDE_BUFFER) \
    X(vertex_buffers,       3DSTATE_VERTEX_BUFFERS,                  0x78080000,  1, FIELDS_NONE) \
    X(vertex_elements,      3DSTATE_VERTEX_ELEMENTS,                 0x78090000,  1, FIELDS_NONE) \
    X(index_buffer,         3DSTATE_INDEX_BUFFER,                    0x780a0000,  3, FIELDS_INDEX_BUFFER) \
    X(color_calc_pointer,   3DSTATE_CC_STATE_POINTERS,               0x780e0000,  2, FIELDS_MODIFIED_POINTER) \
    X(scissor_pointer,      3DSTATE_SCISSOR_STATE_POINTERS,          0x780f0000,  2, FIELDS_POINTER_32) \
    X(vs,                   3DSTATE_VS,                              0x78100000,  6, FIELDS_VS) \
    X(gs,                   3DSTATE_GS,                              0x78110000,  7, FIELDS_GS) \
    X(clip,                 3DSTATE_CLIP,                            0x78120000,  4, FIELDS_CLIP) \
    X(sf,                   3DSTATE_SF,                              0x78130000,  7, FIELDS_SF) \
    X(wm,                   3DSTATE_WM,                              0x78140000,  3, FIELDS_WM) \
    X(constant_vs,          3DSTATE_CONSTANT_VS,                     0x78150000,  7, FIELDS_CONSTANT) \
    X(constant_gs,          3DSTATE_CONSTANT_GS,                     0x78160000,  7, FIELDS_CONSTANT) \
    X(constant_ps,          3DSTATE_CONSTANT_PS,                     0x78170000,  7, FIELDS_CONSTANT) \
    X(sample_mask,          3DSTATE_SAMPLE_MASK,                     0x78180000,  2, FIELDS_SAMPLE_MASK) \
    X(constant_hs,          3DSTATE_CONSTANT_HS,                     0x78190000,  7, FIELDS_CONSTANT) \
    X(constant_ds,          3DSTATE_CONSTANT_DS,                     0x781a0000,  7, FIELDS_CONSTANT) \
    X(hs,                   3DSTATE_HS,                              0x781b0000,  7, FIELDS_HS) \
    X(te,                   3DSTATE_TE,                              0x781c0000,  4, FIELDS_TE) \
    X(ds,                   3DSTATE_DS,                              0x781d0000,  6, FIELDS_DS) \
    X(streamout,            3DSTATE_STREAMOUT,                       0x781e0000,  3, FIELDS_STREAMOUT) \
    X(sbe,                  3DSTATE_SBE,                             0x781f0000, 14, FIELDS_SBE) \
    X(ps,                   3DSTATE_PS,                              0x78200000,  8, FIELDS_PS) \
    X(viewport_pointer,     3DSTATE_VIEWPORT_STATE_POINTERS_SF_CLIP, 0x78210000,  2, FIELDS_POINTER_64) \
    X(depth_range_pointer,  3DSTATE_VIEWPORT_STATE_POINTERS_CC,      0x78230000,  2, FIELDS_POINTER_32) \
    X(blend_pointer,        3DSTATE_BLEND_STATE_POINTERS,            0x78240000,  2, FIELDS_MODIFIED_POINTER) \
    X(depth_stencil_pointer, 3DSTATE_DEPTH_STENCIL_STATE_POINTERS,   0x78250000,  2, FIELDS_MODIFIED_POINTER) \
    X(binding_table_vs,     3DSTATE_BINDING_TABLE_POINTERS_VS,       0x78260000,  2, FIELDS_BINDING_TABLE) \
    X(binding_table_hs,     3DSTATE_BINDING_TABLE_POINTERS_HS,       0x78270000,  2, FIELDS_BINDING_TABLE) \
    X(binding_table_ds,     3DSTATE_BINDING_TABLE_POINTERS_DS,       0x78280000,  2, FIELDS_BINDING_TABLE) \
    X(binding_table_gs,     3DSTATE_BINDING_TABLE_POINTERS_GS,       0x78290000,  2, FIELDS_BINDING_TABLE) \
    X(binding_table_ps,     3DSTATE_BINDING_TABLE_POINTERS_PS,       0x782a0000,  2, FIELDS_BINDING_TABLE) \
    X(samplers_vs,          3DSTATE_SAMPLER_STATE_POINTERS_VS,       0x782b0000,  2, FIELDS_POINTER_32) \
    X(samplers_hs,          3DSTATE_SAMPLER_STATE_POINTERS_HS,       0x782c0000,  2, FIELDS_POINTER_32) \
    X(samplers_ds,          3DSTATE_SAMPLER_STATE_POINTERS_DS,       0x782d0000,  2, FIELDS_POINTER_32) \
    X(samplers_gs,          3DSTATE_SAMPLER_STATE_POINTERS_GS,       0x782e0000,  2, FIELDS_POINTER_32) \
    X(samplers_ps,          3DSTATE_SAMPLER_STATE_POINTERS_PS,       0x782f0000,  2, FIELDS_POINTER_32) \
    X(urb_vs,               3DSTATE_URB_VS,                          0x78300000,  2, FIELDS_URB) \
    X(urb_hs,               3DSTATE_URB_HS,                          0x78310000,  2, FIELDS_URB) \
    X(urb_ds,               3DSTATE_URB_DS,                          0x78320000,  2, FIELDS_URB) \
    X(urb_gs,               3DSTATE_URB_GS,                          0x78330000,  2, FIELDS_URB) \
    X(drawing_rectangle,    3DSTATE_DRAWING_RECTANGLE,               0x79000000,  4, FIELDS_DRAWING_RECTANGLE) \
    X(stipple_offset,       3DSTATE_POLY_STIPPLE_OFFSET,             0x79060000,  2, FIELDS_STIPPLE_OFFSET) \
    X(stipple_pattern,      3DSTATE_POLY_STIPPLE_PATTERN,            0x79070000,  1, FIELDS_NONE) \
    X(line_stipple,         3DSTATE_LINE_STIPPLE,                    0x79080000,  3, FIELDS_LINE_STIPPLE) \
    X(aa_line,              3DSTATE_AA_LINE_PARAMETERS,              0x790a0000,  3, FIELDS_AA_LINE) \
    X(multisample,          3DSTATE_MULTISAMPLE,                     0x790d0000,  4, FIELDS_MULTISAMPLE) \
    X(push_alloc_vs,        3DSTATE_PUSH_CONSTANT_ALLOC_VS,          0x79120000,  2, FIELDS_PUSH_ALLOC) \
    X(push_alloc_hs,        3DSTATE_PUSH_CONSTANT_ALLOC_HS,          0x79130000,  2, FIELDS_PUSH_ALLOC) \
    X(push_alloc_ds,        3DSTATE_PUSH_CONSTANT_ALLOC_DS,          0x79140000,  2, FIELDS_PUSH_ALLOC) \
    X(push_alloc_gs,        3DSTATE_PUSH_CONSTANT_ALLOC_GS,          0x79150000,  2, FIELDS_PUSH_ALLOC) \
    X(push_alloc_ps,        3DSTATE_PUSH_CONSTANT_ALLOC_PS,          0x79160000,  2, FIELDS_PUSH_ALLOC) \
    X(so_decl_list,         3DSTATE_SO_DECL_LIST,                    0x79170000,  3, FIELDS_SO_DECL_LIST) \
    X(so_buffer,            3DSTATE_SO_BUFFER,                       0x79180000,  4, FIELDS_SO_BUFFER) \
    X(pipe_control,         PIPE_CONTROL,                            0x7a000000,  5, FIELDS_PIPE_CONTROL) \
    X(primitive,            3DPRIMITIVE,                             0x7b000000,  7, FIELDS_PRIMITIVE)

/* What commands point to or repeat. The attribute and the declaration are 16 bits each, packed in pairs. */
#define HW_STRUCTURES(X) \
    X(vertex_buffer,        VERTEX_BUFFER_STATE,        0,  4, FIELDS_VERTEX_BUFFER) \
    X(vertex_element,       VERTEX_ELEMENT_STATE,       0,  2, FIELDS_VERTEX_ELEMENT) \
    X(attribute,            SF_OUTPUT_ATTRIBUTE_DETAIL, 0,  1, FIELDS_ATTRIBUTE) \
    X(so_decl,              SO_DECL,                    0,  1, FIELDS_SO_DECL) \
    X(interface,            INTERFACE_DESCRIPTOR_DATA,  0,  8, FIELDS_INTERFACE) \
    X(surface_state,        RENDER_SURFACE_STATE,       0,  8, FIELDS_SURFACE_STATE) \
    X(sampler_state,        SAMPLER_STATE,              0,  4, FIELDS_SAMPLER_STATE) \
    X(blend_state,          BLEND_STATE,                0,  2, FIELDS_BLEND_STATE) \
    X(depth_stencil_state,  DEPTH_STENCIL_STATE,        0,  3, FIELDS_DEPTH_STENCIL_STATE) \
    X(color_calc_state,     COLOR_CALC_STATE,           0,  6, FIELDS_COLOR_CALC_STATE) \
    X(viewport,             SF_CLIP_VIEWPORT,           0, 16, FIELDS_VIEWPORT) \
    X(depth_range,          CC_VIEWPORT,                0,  2, FIELDS_DEPTH_RANGE) \
    X(scissor,              SCISSOR_RECT,               0,  2, FIELDS_SCISSOR)

/* --- The command streamer --- */

#define FIELDS_NONE(F)
#define FIELDS_NOOP(F) F(id, 0, 22, 0, UINT)
#define FIELDS_MI_FLUSH(F) F(flags, 0, 5, 1, RAW)
#define FIELDS_PREDICATE(F) F(load, 0, 7, 6, UINT) F(combine, 0, 4, 3, UINT) F(compare, 0, 1, 0, UINT)
#define FIELDS_STORE_DATA(F) /* a fifth dword makes it a 64-bit store */ \
    F(global_gtt, 0, 22, 22, UINT) F(address, 2, 31, 2, RAW) F(value, 3, 31, 0, RAW)
#define FIELDS_LOAD_REGISTER(F) /* more pairs of register and value may follow */ \
    F(byte_disables, 0, 11, 8, UINT) F(reg, 1, 22, 2, RAW) F(value, 2, 31, 0, RAW)
#define FIELDS_REGISTER_MEM(F) F(global_gtt, 0, 22, 22, UINT) F(reg, 1, 22, 2, RAW) F(address, 2, 31, 2, RAW)
#define FIELDS_BATCH_START(F) F(ppgtt, 0, 8, 8, UINT) F(address, 1, 31, 2, RAW)
#define FIELDS_SIP(F) F(offset, 1, 31, 4, RAW)
#define FIELDS_PIPELINE_SELECT(F) F(pipeline, 0, 1, 0, UINT) /* enum hw_pipeline */
#define FIELDS_PIPE_CONTROL(F) /* flags are enum hw_pipe_control_flag */ \
    F(flags, 1, 24, 0, RAW) F(address, 2, 31, 2, RAW) F(value, 3, 31, 0, RAW) F(value_high, 4, 31, 0, RAW)

#define FIELDS_BASE(F, name, dword) \
    F(name, dword, 31, 12, RAW) F(name##_mocs, dword, 11, 8, UINT) F(set_##name, dword, 0, 0, UINT)
#define FIELDS_BOUND(F, name, dword) F(name##_bound, dword, 31, 12, RAW) F(set_##name##_bound, dword, 0, 0, UINT)
#define FIELDS_BASE_ADDRESS(F) \
    FIELDS_BASE(F, general, 1) F(stateless_mocs, 1, 7, 4, UINT) FIELDS_BASE(F, surface, 2) FIELDS_BASE(F, dynamic, 3) \
    FIELDS_BASE(F, indirect, 4) FIELDS_BASE(F, instruction, 5) \
    FIELDS_BOUND(F, general, 6) FIELDS_BOUND(F, dynamic, 7) FIELDS_BOUND(F, indirect, 8) FIELDS_BOUND(F, instruction, 9)

#define FIELDS_POINTER_32(F) F(offset, 1, 31, 5, RAW)
#define FIELDS_POINTER_64(F) F(offset, 1, 31, 6, RAW)
#define FIELDS_MODIFIED_POINTER(F) FIELDS_POINTER_64(F) F(must_be_one, 1, 0, 0, UINT)
#define FIELDS_BINDING_TABLE(F) F(offset, 1, 15, 5, RAW)

/* --- Vertex fetch --- */

#define FIELDS_PRIMITIVE(F) \
    F(indirect, 0, 10, 10, UINT) F(predicated, 0, 8, 8, UINT) \
    F(end_offset, 1, 9, 9, UINT) F(indexed, 1, 8, 8, UINT) F(topology, 1, 5, 0, UINT) \
    F(count, 2, 31, 0, UINT) F(first, 3, 31, 0, UINT) F(instance_count, 4, 31, 0, UINT) \
    F(first_instance, 5, 31, 0, UINT) F(base_vertex, 6, 31, 0, SINT)
#define FIELDS_VF_STATISTICS(F) F(enable, 0, 0, 0, UINT)
#define FIELDS_INDEX_BUFFER(F) \
    F(mocs, 0, 15, 12, UINT) F(cut_enable, 0, 10, 10, UINT) F(size_log2, 0, 9, 8, UINT) \
    F(address, 1, 31, 0, RAW) F(last_byte, 2, 31, 0, RAW)
#define FIELDS_VERTEX_BUFFER(F) \
    F(index, 0, 31, 26, UINT) F(per_instance, 0, 20, 20, UINT) F(mocs, 0, 19, 16, UINT) \
    F(set_address, 0, 14, 14, UINT) F(null, 0, 13, 13, UINT) F(invalidate, 0, 12, 12, UINT) F(stride, 0, 11, 0, UINT) \
    F(address, 1, 31, 0, RAW) F(last_byte, 2, 31, 0, RAW) F(step_rate, 3, 31, 0, UINT)
#define FIELDS_VERTEX_ELEMENT(F) /* x to w are enum hw_component */ \
    F(buffer, 0, 31, 26, UINT) F(valid, 0, 25, 25, UINT) F(format, 0, 24, 16, UINT) F(edge_flag, 0, 15, 15, UINT) \
    F(offset, 0, 11, 0, UINT) F(x, 1, 30, 28, UINT) F(y, 1, 26, 24, UINT) F(z, 1, 22, 20, UINT) F(w, 1, 18, 16, UINT)

/* --- The URB and the stages that run kernels --- */

#define FIELDS_URB(F) F(start_8k, 1, 29, 25, UINT) F(entry_size_64b, 1, 24, 16, COUNT) F(entries, 1, 15, 0, UINT)
#define FIELDS_PUSH_ALLOC(F) F(offset_kb, 1, 19, 16, UINT) F(size_kb, 1, 4, 0, UINT)
#define FIELDS_CONSTANT(F) \
    F(length0, 1, 15, 0, UINT) F(length1, 1, 31, 16, UINT) F(length2, 2, 15, 0, UINT) F(length3, 2, 31, 16, UINT) \
    F(buffer0, 3, 31, 5, RAW) F(mocs, 3, 4, 0, UINT) \
    F(buffer1, 4, 31, 5, RAW) F(buffer2, 5, 31, 5, RAW) F(buffer3, 6, 31, 5, RAW)

#define FIELDS_THREAD(F) /* dwords 1 to 3 of VS, DS, GS and PS */ \
    F(kernel, 1, 31, 6, RAW) F(single_flow, 2, 31, 31, UINT) F(vector_mask, 2, 30, 30, UINT) \
    F(sampler_groups, 2, 29, 27, UINT) F(binding_count, 2, 25, 18, UINT) F(alt_float_mode, 2, 16, 16, UINT) \
    F(scratch, 3, 31, 10, RAW) F(scratch_log2_kb, 3, 3, 0, UINT)
#define FIELDS_VS(F) FIELDS_THREAD(F) \
    F(grf_start, 4, 24, 20, UINT) F(read_length, 4, 16, 11, UINT) F(read_offset, 4, 9, 4, UINT) \
    F(max_threads, 5, 31, 25, COUNT) F(statistics, 5, 10, 10, UINT) F(no_vertex_cache, 5, 1, 1, UINT) \
    F(enable, 5, 0, 0, UINT)
#define FIELDS_GS(F) FIELDS_THREAD(F) /* dispatch_mode: 0 single, 1 dual instance, 2 dual object */ \
    F(vertex_slots, 4, 28, 23, COUNT) F(topology, 4, 22, 17, UINT) F(read_length, 4, 16, 11, UINT) \
    F(include_handles, 4, 10, 10, UINT) F(read_offset, 4, 9, 4, UINT) F(grf_start, 4, 3, 0, UINT) \
    F(max_threads, 5, 31, 25, COUNT) F(control_is_stream_id, 5, 24, 24, UINT) F(control_size_32b, 5, 23, 20, UINT) \
    F(instances, 5, 19, 15, COUNT) F(default_stream, 5, 14, 13, UINT) F(dispatch_mode, 5, 12, 11, UINT) \
    F(statistics, 5, 10, 10, UINT) F(invocations_increment, 5, 9, 5, COUNT) F(include_primitive_id, 5, 4, 4, UINT) \
    F(hint, 5, 3, 3, UINT) F(reorder_trailing, 5, 2, 2, UINT) F(discard_adjacency, 5, 1, 1, UINT) \
    F(enable, 5, 0, 0, UINT)
#define FIELDS_PS(F) FIELDS_THREAD(F) /* position_offset is enum hw_location */ \
    F(keep_denormals, 2, 26, 26, UINT) F(rounding, 2, 15, 14, UINT) \
    F(max_threads, 4, 31, 24, COUNT) F(push_constants, 4, 11, 11, UINT) F(attributes, 4, 10, 10, UINT) \
    F(omask, 4, 9, 9, UINT) F(fast_clear, 4, 8, 8, UINT) F(dual_source, 4, 7, 7, UINT) F(resolve, 4, 6, 6, UINT) \
    F(position_offset, 4, 4, 3, UINT) F(simd32, 4, 2, 2, UINT) F(simd16, 4, 1, 1, UINT) F(simd8, 4, 0, 0, UINT) \
    F(grf_start, 5, 22, 16, UINT) F(grf_start1, 5, 14, 8, UINT) F(grf_start2, 5, 6, 0, UINT) \
    F(kernel1, 6, 31, 6, RAW) F(kernel2, 7, 31, 6, RAW)
#define FIELDS_HS(F) /* has what FIELDS_THREAD has, in other places */ \
    F(sampler_groups, 1, 29, 27, UINT) F(binding_count, 1, 25, 18, UINT) F(alt_float_mode, 1, 16, 16, UINT) \
    F(max_threads, 1, 6, 0, COUNT) F(enable, 2, 31, 31, UINT) F(statistics, 2, 29, 29, UINT) \
    F(instances, 2, 3, 0, COUNT) F(kernel, 3, 31, 6, RAW) F(scratch, 4, 31, 10, RAW) F(scratch_log2_kb, 4, 3, 0, UINT) \
    F(include_handles, 5, 24, 24, UINT) F(grf_start, 5, 23, 19, UINT) F(read_length, 5, 16, 11, UINT) \
    F(read_offset, 5, 9, 4, UINT)
#define FIELDS_TE(F) /* enum hw_spacing, hw_tess_output and hw_domain */ \
    F(spacing, 1, 13, 12, UINT) F(output, 1, 9, 8, UINT) F(domain, 1, 5, 4, UINT) F(enable, 1, 0, 0, UINT) \
    F(max_odd_level, 2, 31, 0, FLOAT) F(max_level, 3, 31, 0, FLOAT)
#define FIELDS_DS(F) FIELDS_THREAD(F) \
    F(grf_start, 4, 24, 20, UINT) F(read_length, 4, 17, 11, UINT) F(read_offset, 4, 9, 4, UINT) \
    F(max_threads, 5, 31, 25, COUNT) F(statistics, 5, 10, 10, UINT) F(compute_w, 5, 2, 2, UINT) \
    F(no_cache, 5, 1, 1, UINT) F(enable, 5, 0, 0, UINT)

/* --- Compute [IVB 2.2 §1.8]. The CURBE holds the pushed constants, a block for each thread of a group. --- */

#define FIELDS_VFE(F) \
    F(scratch, 1, 31, 10, RAW) F(scratch_kb, 1, 3, 0, COUNT) F(max_threads, 2, 31, 16, COUNT) \
    F(urb_entries, 2, 15, 8, UINT) F(reset_gateway_timer, 2, 7, 7, UINT) F(bypass_gateway, 2, 6, 6, UINT) \
    F(gpgpu, 2, 2, 2, UINT) F(urb_entry_size, 4, 31, 16, UINT) F(curbe_registers, 4, 15, 0, UINT)
#define FIELDS_MEDIA_LOAD(F) F(bytes, 2, 16, 0, UINT) F(offset, 3, 31, 0, RAW)
#define FIELDS_INTERFACE(F) \
    F(kernel, 0, 31, 6, RAW) F(single_flow, 1, 18, 18, UINT) F(alt_float_mode, 1, 16, 16, UINT) \
    F(samplers, 2, 31, 5, RAW) F(sampler_groups, 2, 4, 2, UINT) \
    F(binding_table, 3, 15, 5, RAW) F(binding_count, 3, 4, 0, UINT) \
    F(read_length, 4, 31, 16, UINT) F(read_offset, 4, 15, 0, UINT) \
    F(barrier, 5, 21, 21, UINT) F(shared_4k, 5, 20, 16, UINT) F(threads, 5, 7, 0, UINT)
#define FIELDS_WALKER(F) /* a group has width x height x depth threads of 8 << simd lanes */ \
    F(indirect, 0, 10, 10, UINT) F(predicated, 0, 8, 8, UINT) F(interface, 1, 4, 0, UINT) \
    F(simd, 2, 31, 30, UINT) F(depth, 2, 21, 16, COUNT) F(height, 2, 13, 8, COUNT) F(width, 2, 5, 0, COUNT) \
    F(first_x, 3, 31, 0, UINT) F(end_x, 4, 31, 0, UINT) F(first_y, 5, 31, 0, UINT) F(end_y, 6, 31, 0, UINT) \
    F(first_z, 7, 31, 0, UINT) F(end_z, 8, 31, 0, UINT) F(right_mask, 9, 31, 0, RAW) F(bottom_mask, 10, 31, 0, RAW)

/* --- Stream output --- */

#define FIELDS_STREAMOUT(F) /* lengths and offsets count slot pairs */ \
    F(enable, 1, 31, 31, UINT) F(no_rendering, 1, 30, 30, UINT) F(render_stream, 1, 28, 27, UINT) \
    F(reorder_trailing, 1, 26, 26, UINT) F(statistics, 1, 25, 25, UINT) F(buffers, 1, 11, 8, UINT) \
    F(read_offset, 2, 5, 5, UINT) F(read_length, 2, 4, 0, COUNT) F(other_streams, 2, 29, 8, UINT)
#define FIELDS_SO_BUFFER(F) \
    F(index, 1, 30, 29, UINT) F(mocs, 1, 28, 25, UINT) F(stride, 1, 11, 0, UINT) \
    F(address, 2, 31, 2, RAW) F(end, 3, 31, 2, RAW)
#define FIELDS_SO_DECL_LIST(F) /* then two dwords for each entry: a declaration for each of the four streams */ \
    F(buffers, 1, 3, 0, UINT) F(other_buffers, 1, 15, 4, UINT) F(entries, 2, 7, 0, UINT) F(other_entries, 2, 31, 8, UINT)
#define FIELDS_SO_DECL(F) \
    F(buffer, 0, 13, 12, UINT) F(hole, 0, 11, 11, UINT) F(slot, 0, 9, 4, UINT) F(components, 0, 3, 0, UINT)

/* --- Clipping, setup and rasterization --- */

#define FIELDS_CLIP(F) \
    F(front_ccw, 1, 20, 20, UINT) F(subpixel_4_bits, 1, 19, 19, UINT) F(early_cull, 1, 18, 18, UINT) \
    F(cull, 1, 17, 16, UINT) F(statistics, 1, 10, 10, UINT) F(cull_distances, 1, 7, 0, UINT) \
    F(enable, 2, 31, 31, UINT) F(d3d_depth, 2, 30, 30, UINT) F(test_xy, 2, 28, 28, UINT) F(test_z, 2, 27, 27, UINT) \
    F(test_guardband, 2, 26, 26, UINT) F(clip_distances, 2, 23, 16, UINT) F(mode, 2, 15, 13, UINT) \
    F(no_divide, 2, 9, 9, UINT) F(linear_barycentrics, 2, 8, 8, UINT) \
    F(provoke_triangle, 2, 5, 4, UINT) F(provoke_line, 2, 3, 2, UINT) F(provoke_fan, 2, 1, 0, UINT) \
    F(min_point_size, 3, 27, 17, FIX3) F(max_point_size, 3, 16, 6, FIX3) F(force_layer_0, 3, 5, 5, UINT) \
    F(max_viewport, 3, 3, 0, UINT)
#define FIELDS_SF(F) \
    F(depth_format, 1, 14, 12, UINT) F(legacy_depth_bias, 1, 11, 11, UINT) F(statistics, 1, 10, 10, UINT) \
    F(offset_solid, 1, 9, 9, UINT) F(offset_lines, 1, 8, 8, UINT) F(offset_points, 1, 7, 7, UINT) \
    F(fill_front, 1, 6, 5, UINT) F(fill_back, 1, 4, 3, UINT) F(viewport_transform, 1, 1, 1, UINT) \
    F(front_ccw, 1, 0, 0, UINT) \
    F(smooth_lines, 2, 31, 31, UINT) F(cull, 2, 30, 29, UINT) F(line_width, 2, 27, 18, FIX7) \
    F(line_cap_region, 2, 17, 16, UINT) F(scissor, 2, 11, 11, UINT) F(raster_mode, 2, 9, 8, UINT) \
    F(last_pixel, 3, 31, 31, UINT) F(provoke_triangle, 3, 30, 29, UINT) F(provoke_line, 3, 28, 27, UINT) \
    F(provoke_fan, 3, 26, 25, UINT) F(true_line_distance, 3, 14, 14, UINT) F(subpixel_4_bits, 3, 12, 12, UINT) \
    F(point_size_from_state, 3, 11, 11, UINT) F(point_size, 3, 10, 0, FIX3) \
    F(offset_units, 4, 31, 0, FLOAT) F(offset_scale, 5, 31, 0, FLOAT) F(offset_clamp, 6, 31, 0, FLOAT)
#define FIELDS_SBE(F) /* dwords 2 to 9 hold sixteen SF_OUTPUT_ATTRIBUTE_DETAIL, the low half first */ \
    F(swizzle_upper_16, 1, 28, 28, UINT) F(attribute_count, 1, 27, 22, UINT) F(swizzle, 1, 21, 21, UINT) \
    F(sprite_lower_left, 1, 20, 20, UINT) F(read_length, 1, 15, 11, UINT) F(read_offset, 1, 9, 4, UINT) \
    F(sprite_attributes, 10, 31, 0, RAW) F(flat_attributes, 11, 31, 0, RAW)
#define FIELDS_ATTRIBUTE(F) /* with `two_sided`, a back face reads source + 1 */ \
    F(override, 0, 15, 12, UINT) F(constant, 0, 10, 9, UINT) F(from_w, 0, 7, 7, UINT) F(two_sided, 0, 6, 6, UINT) \
    F(source, 0, 4, 0, UINT)
#define FIELDS_WM(F) /* zw_location is enum hw_location; early_depth: 0 normal, 1 always run the kernel, 2 test first */ \
    F(statistics, 1, 31, 31, UINT) F(depth_clear, 1, 30, 30, UINT) F(dispatch, 1, 29, 29, UINT) \
    F(depth_resolve, 1, 28, 28, UINT) F(hiz_resolve, 1, 27, 27, UINT) F(legacy_diamond, 1, 26, 26, UINT) \
    F(kills, 1, 25, 25, UINT) F(computed_depth, 1, 24, 23, UINT) F(early_depth, 1, 22, 21, UINT) \
    F(source_depth, 1, 20, 20, UINT) F(source_w, 1, 19, 19, UINT) F(zw_location, 1, 18, 17, UINT) \
    F(barycentrics, 1, 16, 11, UINT) F(coverage_mask, 1, 10, 10, UINT) F(line_cap_region, 1, 9, 8, UINT) \
    F(line_region, 1, 7, 6, UINT) F(polygon_stipple, 1, 4, 4, UINT) F(line_stipple, 1, 3, 3, UINT) \
    F(point_rule_upper_right, 1, 2, 2, UINT) F(raster_mode, 1, 1, 0, UINT) F(per_pixel, 2, 31, 31, UINT)
#define FIELDS_VIEWPORT(F) /* the guardband is in normalized device coordinates */ \
    F(scale_x, 0, 31, 0, FLOAT) F(scale_y, 1, 31, 0, FLOAT) F(scale_z, 2, 31, 0, FLOAT) \
    F(offset_x, 3, 31, 0, FLOAT) F(offset_y, 4, 31, 0, FLOAT) F(offset_z, 5, 31, 0, FLOAT) \
    F(guard_min_x, 8, 31, 0, FLOAT) F(guard_max_x, 9, 31, 0, FLOAT) \
    F(guard_min_y, 10, 31, 0, FLOAT) F(guard_max_y, 11, 31, 0, FLOAT)
#define FIELDS_DEPTH_RANGE(F) F(min, 0, 31, 0, FLOAT) F(max, 1, 31, 0, FLOAT)
#define FIELDS_CORNER(F, name, dword, kind) F(name##_x, dword, 15, 0, kind) F(name##_y, dword, 31, 16, kind)
#define FIELDS_SCISSOR(F) FIELDS_CORNER(F, min, 0, UINT) FIELDS_CORNER(F, max, 1, UINT)
#define FIELDS_DRAWING_RECTANGLE(F) FIELDS_CORNER(F, min, 1, UINT) FIELDS_CORNER(F, max, 2, UINT) FIELDS_CORNER(F, origin, 3, SINT)
#define FIELDS_STIPPLE_OFFSET(F) F(x, 1, 12, 8, UINT) F(y, 1, 4, 0, UINT)
#define FIELDS_LINE_STIPPLE(F) \
    F(set_position, 1, 31, 31, UINT) F(repeat_counter, 1, 29, 21, UINT) F(index, 1, 19, 16, UINT) \
    F(pattern, 1, 15, 0, RAW) F(inverse_repeat, 2, 31, 15, FIX16) F(repeat, 2, 8, 0, UINT)
#define FIELDS_AA_LINE(F) \
    F(bias, 1, 23, 16, FIX8) F(slope, 1, 7, 0, FIX8) F(cap_bias, 2, 23, 16, FIX8) F(cap_slope, 2, 7, 0, FIX8)
#define FIELDS_MULTISAMPLE(F) /* a byte for each sample: sixteenths of x in the high nibble, of y in the low */ \
    F(pixel_at_corner, 1, 4, 4, UINT) F(samples_log2, 1, 3, 1, UINT) \
    F(positions_0_3, 2, 31, 0, RAW) F(positions_4_7, 3, 31, 0, RAW)
#define FIELDS_SAMPLE_MASK(F) F(mask, 1, 7, 0, RAW)

/* --- Depth, stencil and blending --- */

#define FIELDS_DEPTH_BUFFER(F) \
    F(type, 1, 31, 29, UINT) F(depth_write, 1, 28, 28, UINT) F(stencil_write, 1, 27, 27, UINT) F(hiz, 1, 22, 22, UINT) \
    F(format, 1, 20, 18, UINT) F(pitch, 1, 17, 0, COUNT) F(address, 2, 31, 0, RAW) \
    F(height, 3, 31, 18, COUNT) F(width, 3, 17, 4, COUNT) F(level, 3, 3, 0, UINT) \
    F(depth, 4, 31, 21, COUNT) F(first_layer, 4, 20, 10, UINT) F(mocs, 4, 3, 0, UINT) \
    FIELDS_CORNER(F, offset, 5, SINT) F(view_layers, 6, 31, 21, COUNT)
#define FIELDS_SIDE_BUFFER(F) F(mocs, 1, 28, 25, UINT) F(pitch, 1, 16, 0, COUNT) F(address, 2, 31, 0, RAW)
#define FIELDS_CLEAR_PARAMS(F) F(depth, 1, 31, 0, RAW) F(valid, 2, 0, 0, UINT)
#define FIELDS_STENCIL_FACE(F, face, at) \
    F(face##_compare, 0, at + 14, at + 12, UINT) F(face##_fail, 0, at + 11, at + 9, UINT) \
    F(face##_depth_fail, 0, at + 8, at + 6, UINT) F(face##_pass, 0, at + 5, at + 3, UINT) \
    F(face##_read_mask, 1, at + 15, at + 8, UINT) F(face##_write_mask, 1, at + 7, at, UINT)
#define FIELDS_DEPTH_STENCIL_STATE(F) \
    F(stencil_test, 0, 31, 31, UINT) F(stencil_write, 0, 18, 18, UINT) F(two_sided, 0, 15, 15, UINT) \
    FIELDS_STENCIL_FACE(F, front, 16) FIELDS_STENCIL_FACE(F, back, 0) \
    F(depth_test, 2, 31, 31, UINT) F(depth_compare, 2, 29, 27, UINT) F(depth_write, 2, 26, 26, UINT)
#define FIELDS_BLEND_STATE(F) /* write_disables: bit 3 alpha, 2 red, 1 green, 0 blue; clamp_range: unorm, snorm, format */ \
    F(blend, 0, 31, 31, UINT) F(separate_alpha, 0, 30, 30, UINT) \
    F(alpha_op, 0, 28, 26, UINT) F(alpha_src, 0, 24, 20, UINT) F(alpha_dst, 0, 19, 15, UINT) \
    F(rgb_op, 0, 13, 11, UINT) F(rgb_src, 0, 9, 5, UINT) F(rgb_dst, 0, 4, 0, UINT) \
    F(alpha_to_coverage, 1, 31, 31, UINT) F(alpha_to_one, 1, 30, 30, UINT) F(coverage_dither, 1, 29, 29, UINT) \
    F(write_disables, 1, 27, 24, UINT) F(logic_op_enable, 1, 22, 22, UINT) F(logic_op, 1, 21, 18, UINT) \
    F(alpha_test, 1, 16, 16, UINT) F(alpha_compare, 1, 15, 13, UINT) F(dither, 1, 12, 12, UINT) \
    F(dither_x, 1, 11, 10, UINT) F(dither_y, 1, 9, 8, UINT) F(clamp_range, 1, 3, 2, UINT) \
    F(clamp_before, 1, 1, 1, UINT) F(clamp_after, 1, 0, 0, UINT)
#define FIELDS_COLOR_CALC_STATE(F) /* alpha_reference is a float's bits or a byte */ \
    F(front_reference, 0, 31, 24, UINT) F(back_reference, 0, 23, 16, UINT) F(no_round_disable, 0, 15, 15, UINT) \
    F(alpha_is_float, 0, 0, 0, UINT) F(alpha_reference, 1, 31, 0, RAW) \
    F(red, 2, 31, 0, FLOAT) F(green, 3, 31, 0, FLOAT) F(blue, 4, 31, 0, FLOAT) F(alpha, 5, 31, 0, FLOAT)

/* --- Surfaces and samplers --- */

/* `mip_count` is the last level after `min_level` when sampled, and the level when drawn to.
 * `clear_color`: bit 3 red, 2 green, 1 blue, 0 alpha. For a buffer see hw_buffer_elements(). */
#define FIELDS_SURFACE_STATE(F) \
    F(type, 0, 31, 29, UINT) F(array, 0, 28, 28, UINT) F(format, 0, 26, 18, UINT) F(valign_4, 0, 17, 16, UINT) \
    F(halign_8, 0, 15, 15, UINT) F(tiled, 0, 14, 14, UINT) F(y_major, 0, 13, 13, UINT) \
    F(line_stride, 0, 12, 11, UINT) F(compact_layers, 0, 10, 10, UINT) F(cache_read_write, 0, 8, 8, UINT) \
    F(cube_faces, 0, 5, 0, UINT) F(address, 1, 31, 0, RAW) \
    F(height, 2, 29, 16, COUNT) F(width, 2, 13, 0, COUNT) F(depth, 3, 31, 21, COUNT) F(pitch, 3, 17, 0, COUNT) \
    F(first_layer, 4, 28, 18, UINT) F(view_layers, 4, 17, 7, COUNT) F(interleaved, 4, 6, 6, UINT) \
    F(samples_log2, 4, 5, 3, UINT) \
    F(x_offset_4, 5, 31, 25, UINT) F(y_offset_2, 5, 23, 20, UINT) F(mocs, 5, 19, 16, UINT) \
    F(min_level, 5, 7, 4, UINT) F(mip_count, 5, 3, 0, UINT) \
    F(mcs_address, 6, 31, 12, RAW) F(mcs_pitch_tiles, 6, 11, 3, COUNT) F(mcs, 6, 0, 0, UINT) \
    F(clear_color, 7, 31, 28, UINT) F(min_lod, 7, 11, 0, FIX8)

/* `rounding`: from bit 5 down, U mag, U min, V mag, V min, R mag, R min. The anisotropy is 2 + 2 x the field. */
#define FIELDS_SAMPLER_STATE(F) \
    F(disable, 0, 31, 31, UINT) F(d3d9_border, 0, 29, 29, UINT) F(lod_preclamp, 0, 28, 28, UINT) \
    F(base_level, 0, 26, 22, FIX1) F(mip_filter, 0, 21, 20, UINT) F(mag_filter, 0, 19, 17, UINT) \
    F(min_filter, 0, 16, 14, UINT) F(lod_bias, 0, 13, 1, SFIX8) F(ewa, 0, 0, 0, UINT) \
    F(min_lod, 1, 31, 20, FIX8) F(max_lod, 1, 19, 8, FIX8) F(shadow_compare, 1, 3, 1, UINT) \
    F(cube_override, 1, 0, 0, UINT) F(border, 2, 31, 5, RAW) \
    F(anisotropy, 3, 21, 19, UINT) F(rounding, 3, 18, 13, UINT) F(trilinear_quality, 3, 12, 11, UINT) \
    F(unnormalized, 3, 10, 10, UINT) F(wrap_s, 3, 8, 6, UINT) F(wrap_t, 3, 5, 3, UINT) F(wrap_r, 3, 2, 0, UINT)

// clang-format on
