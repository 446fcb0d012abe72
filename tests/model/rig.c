/* Builds batches for the model's tests. */
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

#include "hw/isa.h"
#include "hw/isa_message.h"
#include "hw/surface_format.h"
#include "hw/tiling.h"

enum { SLOTS = sizeof(struct rig_vertex) / 16, STENCIL_PITCH = RIG_SIZE * 4, DEPTH_PITCH = RIG_SIZE * 4 * 4 };
enum { PAYLOAD = 112, RT_SIMD16 = 0, RT_SIMD8 = 4, RT_WRITE = 12 };

struct rig rig;

static void
note_report(const char *rule)
{
    char word[32];
    size_t used = strlen(rig.reported);

    snprintf(word, sizeof word, " %s", rule);
    if (!strstr(rig.reported, word))
        snprintf(rig.reported + used, sizeof rig.reported - used, "%s", word);
}

static void
start(unsigned workers, bool count_traffic)
{
    rig_stop();
    rig.gpu = gpu_create(&(struct gpu_options){
        .gt2 = true,
        .quiet = true,
        .count_cycles = true,
        .count_traffic = count_traffic,
        .workers = workers,
        .simd = 32,
        .watchdog = 4000,
        .on_report = note_report,
    });
    rig.context = gpu_context_create();
    rig_restart();
}

void
rig_start(unsigned workers)
{
    start(workers, false);
}

void
rig_start_counting_traffic(void)
{
    start(1, true);
}

void
rig_stop(void)
{
    if (rig.gpu)
        gpu_destroy(rig.gpu);
    free(rig.context);
    rig.gpu = NULL;
    rig.context = NULL;
}

void
rig_append(const uint32_t *dwords, size_t size)
{
    memcpy(rig.end, dwords, size);
    rig.end += size / sizeof *dwords;
}

void
rig_flush(uint32_t flags)
{
    EMIT(pipe_control, .flags = flags, .address = ADDRESS(results[62]));
}

void
rig_depth_buffers(void)
{
    EMIT(depth_buffer, .type = HW_SURFACE_2D, .format = HW_DEPTH_32F, .depth_write = true, .stencil_write = true,
         .address = ADDRESS(depth), .pitch = DEPTH_PITCH, .width = RIG_SIZE, .height = RIG_SIZE);
    EMIT(stencil_buffer, .address = ADDRESS(stencil), .pitch = 2 * STENCIL_PITCH);
    EMIT(hiz_buffer);
    EMIT(clear_params);
}

static void
fill_memory(void)
{
    struct rig_memory *memory = &rig.memory;

    memset(memory, 0, sizeof *memory);
    memory->binding_table[0] = OFFSET(target);
    HW_PACK(surface_state, memory->target, .type = HW_SURFACE_2D,
            .format = hw_formats[IVY_FORMAT_R32G32B32A32_FLOAT].number, .address = ADDRESS(color), .width = RIG_SIZE,
            .height = RIG_SIZE, .pitch = sizeof *memory->color);
    HW_PACK(depth_stencil_state, memory->depth_stencil, .stencil_test = true, .stencil_write = true,
            .front_write_mask = 0xff, .front_pass = HW_STENCIL_INCREMENT, .depth_test = true, .depth_write = true);
    HW_PACK(depth_range, memory->depth_range, .max = 1);
    HW_PACK(viewport, memory->viewport, .scale_x = RIG_SIZE / 2.0f, .scale_y = RIG_SIZE / 2.0f, .scale_z = 0.5f,
            .offset_x = RIG_SIZE / 2.0f, .offset_y = RIG_SIZE / 2.0f, .offset_z = 0.5f, .guard_min_x = -4,
            .guard_max_x = 4, .guard_min_y = -4, .guard_max_y = 4);
}

static void
emit_vertex_layout(void)
{
    EMIT_DWORDS(HW_HEADER(vertex_buffers, 1 + HW_DWORDS_vertex_buffer));
    EMIT(vertex_buffer, .set_address = true, .stride = sizeof(struct rig_vertex), .address = ADDRESS(vertices),
         .last_byte = ADDRESS(vertices) + sizeof rig.memory.vertices - 1);
    EMIT_DWORDS(HW_HEADER(vertex_elements, 1 + SLOTS * HW_DWORDS_vertex_element));
    for (unsigned slot = 0; slot < SLOTS; slot++)
        EMIT(vertex_element, .valid = true, .format = hw_formats[IVY_FORMAT_R32G32B32A32_FLOAT].number,
             .offset = 16 * slot, .x = HW_STORE_SOURCE, .y = HW_STORE_SOURCE, .z = HW_STORE_SOURCE,
             .w = HW_STORE_SOURCE);
}

void
rig_next_batch(void)
{
    rig.end = rig.batch;
    rig.reported[0] = '\0';
}

void
rig_restart(void)
{
    gpu_context_reset(rig.context);
    rig.vertex_count = 0;
    rig.engine = GPU_ENGINE_RENDER;
    rig.read_only = false;
    rig_next_batch();
    fill_memory();

    EMIT(base_address, .set_surface = true, .surface = RIG_ADDRESS, .set_dynamic = true, .dynamic = RIG_ADDRESS,
         .set_instruction = true, .instruction = RIG_ADDRESS, .set_dynamic_bound = true, .dynamic_bound = 0xfffff000);
    EMIT(push_alloc_vs, .size_kb = 8);
    EMIT(push_alloc_ps, .offset_kb = 8, .size_kb = 8);
    rig_flush(HW_PC_CS_STALL | HW_PC_SCOREBOARD_STALL);
    EMIT(urb_vs, .start_8k = 2, .entry_size_64b = 1, .entries = 64);
    EMIT(urb_hs, .start_8k = 2);
    EMIT(urb_ds, .start_8k = 2);
    EMIT(urb_gs, .start_8k = 3, .entry_size_64b = 3, .entries = 8);
    EMIT(binding_table_ps, .offset = OFFSET(binding_table));
    EMIT(blend_pointer, .offset = OFFSET(blend), .must_be_one = 1);
    EMIT(color_calc_pointer, .offset = OFFSET(color_calc), .must_be_one = 1);
    EMIT(depth_stencil_pointer, .offset = OFFSET(depth_stencil), .must_be_one = 1);
    EMIT(depth_range_pointer, .offset = OFFSET(depth_range));
    EMIT(viewport_pointer, .offset = OFFSET(viewport));
    EMIT(scissor_pointer, .offset = OFFSET(scissor));
    EMIT(drawing_rectangle, .max_x = RIG_SIZE - 1, .max_y = RIG_SIZE - 1);
    EMIT(sample_mask, .mask = 0xff);
    EMIT(vf_statistics, .enable = true);
    EMIT(clip, .statistics = true);
    EMIT_SF();
    EMIT(wm, .statistics = true);
    EMIT(ps, .max_threads = 48);
    rig_depth_buffers();
    emit_vertex_layout();
}

void
rig_draw(enum hw_topology topology, const struct rig_vertex *vertices, unsigned count)
{
    assert(rig.vertex_count + count <= RIG_MAX_VERTICES);
    memcpy(rig.memory.vertices + rig.vertex_count, vertices, count * sizeof *vertices);
    EMIT(primitive, .topology = topology, .first = rig.vertex_count, .count = count, .instance_count = 1);
    rig.vertex_count += count;
}

void
rig_clip(struct hw_clip clip)
{
    clip.enable = clip.statistics = true;
    rig.end = hw_pack_clip(rig.end, &clip);
    EMIT_SF(.viewport_transform = true);
}

static void
put(uint8_t **code, struct isa_inst inst)
{
    struct isa_bits bits = isa_encode(&inst);

    memcpy(*code, &bits, sizeof bits);
    *code += sizeof bits;
}

static void
put_move(uint8_t **code, unsigned to, unsigned from)
{
    put(code,
        (struct isa_inst){ ISA_MOV, 8, .no_mask = true, .dst = isa_grf(to, ISA_UD), .src = { isa_grf(from, ISA_UD) } });
}

static void
put_header_dword(uint8_t **code, unsigned dword, uint32_t value)
{
    struct isa_inst move = { ISA_MOV, 1, .no_mask = true, .dst = isa_grf(PAYLOAD, ISA_UD),
                             .src = { isa_imm(ISA_UD, value) } };

    move.dst.subnr = 4 * dword;
    put(code, move);
}

/* Ends a VS or GS thread with `count` slots, which are in the registers after the header. */
static void
put_urb_write(uint8_t **code, unsigned count, uint32_t vertex_counts)
{
    uint32_t descriptor = isa_desc_lengths(1 + count, 0, true) | isa_desc(ISA_DESC_URB_INTERLEAVE, 1);

    put_move(code, PAYLOAD, 0);
    put_header_dword(code, 2, vertex_counts);
    put_header_dword(code, 5, 0xff00);
    put(code, (struct isa_inst){ ISA_SEND, 8, .sfid = ISA_SFID_URB, .eot = true, .dst = isa_null(ISA_UD),
                                 .src = { isa_grf(PAYLOAD, ISA_UD), isa_imm(ISA_UD, descriptor) } });
}

void
rig_vertex_shader(void)
{
    uint8_t *code = rig.memory.vs;

    put_move(&code, PAYLOAD + 1, 2);
    put(&code, (struct isa_inst){ ISA_ADD, 8, .dst = isa_grf(PAYLOAD + 2, ISA_F),
                                  .src = { isa_grf(3, ISA_F), isa_grf(1, ISA_F) } });
    put_urb_write(&code, 2, 0);
    EMIT(constant_vs, .length0 = 1, .buffer0 = OFFSET(constants));
    EMIT(vs, .enable = true, .statistics = true, .kernel = OFFSET(vs), .grf_start = 1, .read_length = 1,
         .max_threads = 36);
}

void
rig_geometry_shader(void)
{
    uint8_t *code = rig.memory.gs;

    for (unsigned slot = 0; slot < 6; slot++)
        put_move(&code, PAYLOAD + 1 + slot, 1 + slot);
    put_urb_write(&code, 6, 0x00030003);
    EMIT(gs, .enable = true, .statistics = true, .kernel = OFFSET(gs), .grf_start = 1, .read_length = 1,
         .max_threads = 36, .dispatch_mode = 2, .vertex_slots = 2, .topology = HW_TRIANGLE_STRIP,
         .reorder_trailing = true);
}

static void
put_color_write(uint8_t **code, unsigned lanes, unsigned half, unsigned payload, bool last)
{
    static const uint8_t simd16_order[] = { 0, 2, 1, 3, 4, 5, 6, 7 };
    uint32_t descriptor = isa_desc_lengths(lanes / 2, 0, false) | isa_desc(ISA_DESC_PORT_TYPE, RT_WRITE) |
                          isa_desc(ISA_DESC_RT_KIND, lanes == 8 ? RT_SIMD8 : RT_SIMD16) |
                          isa_desc(ISA_DESC_RT_SLOT_GROUP, half) | isa_desc(ISA_DESC_RT_LAST, 1);

    for (unsigned i = 0; i < lanes / 2; i++)
        put_move(code, PAYLOAD + i, payload + (lanes == 8 ? i : simd16_order[i]));
    put(code,
        (struct isa_inst){ ISA_SENDC, lanes, .group = 16 * half, .sfid = ISA_SFID_RENDER_CACHE, .eot = last,
                           .dst = isa_null(ISA_UW), .src = { isa_grf(PAYLOAD, ISA_UD), isa_imm(ISA_UD, descriptor) } });
}

void
rig_fragment_shader(unsigned widths)
{
    uint8_t *code[] = { rig.memory.ps[0], rig.memory.ps[1], rig.memory.ps[2] };

    put_color_write(&code[0], 8, 0, 2, true);
    put_color_write(&code[1], 16, 0, 2, true);
    put_color_write(&code[2], 16, 0, 3, false);
    put_color_write(&code[2], 16, 1, 11, true);
    EMIT(sbe, .read_length = 1, .read_offset = 1);
    EMIT(wm, .statistics = true, .dispatch = true, .barycentrics = HW_BARY_PIXEL, .source_depth = true,
         .source_w = true);
    EMIT(ps, .max_threads = 48, .simd8 = widths & 1, .simd16 = widths >> 1 & 1, .simd32 = widths >> 2 & 1,
         .kernel = OFFSET(ps) + __builtin_ctz(widths) * sizeof *rig.memory.ps, .kernel1 = OFFSET(ps[2]),
         .kernel2 = OFFSET(ps[1]));
}

void
rig_store_register(uint32_t offset, unsigned index)
{
    rig_flush(HW_PC_CS_STALL | HW_PC_SCOREBOARD_STALL);
    EMIT(store_register_mem, .reg = offset, .address = ADDRESS(results) + 4 * index);
    EMIT(store_register_mem, .reg = offset + 4, .address = ADDRESS(results) + 4 * index + 4);
}

bool
rig_run(void)
{
    struct gpu_binding binding = { (uint8_t *)&rig.memory, RIG_ADDRESS, sizeof rig.memory, 1, !rig.read_only };

    EMIT(batch_end);
    return gpu_execute(rig.gpu, rig.context,
                       &(struct gpu_batch){ rig.engine, rig.batch, rig.end - rig.batch, &binding, 1 });
}

unsigned
rig_hits(unsigned x, unsigned y)
{
    return rig.memory.stencil[hw_tiled_offset(HW_TILING_W, false, STENCIL_PITCH, x, y)];
}

unsigned
rig_total_hits(void)
{
    unsigned total = 0;

    for (size_t i = 0; i < sizeof rig.memory.stencil; i++)
        total += rig.memory.stencil[i];
    return total;
}

float
rig_depth(unsigned x, unsigned y)
{
    float depth;

    memcpy(&depth, rig.memory.depth + hw_tiled_offset(HW_TILING_Y, false, DEPTH_PITCH, 4 * x, y), sizeof depth);
    return depth;
}

uint32_t
rig_random(uint32_t limit)
{
    static uint64_t seed = 1;

    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return (seed >> 32) % limit;
}
