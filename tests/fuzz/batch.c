/* A libFuzzer target for the command parser and all that a batch can reach.
 *
 * Random bytes would seldom get as far as a draw. So the input is a list of changes to a legal batch that uses
 * every stage, and to the state, kernels and vertices that it points to.
 */
#include "../model/rig.h"
#include "model/kernel/parser.h"
#include "target.h"

enum change { FLIP_BATCH_BIT, SET_BATCH_DWORD, APPEND_DWORD, FLIP_MEMORY_BIT, SET_MEMORY_DWORD, CHANGE_KINDS };
enum { CHANGE_SIZE = 7, MAX_CHANGES = 256, CHANGED_VERTICES = 12 };

static void
build_legal_batch(unsigned variant)
{
    struct rig_vertex vertices[CHANGED_VERTICES];

    for (unsigned i = 0; i < CHANGED_VERTICES; i++)
        vertices[i] = VERTEX(i % 3 * 0.7f - 1.1f, i % 4 * 0.1f, i % 5 * 0.5f - 1.2f, 1 + i % 2);
    rig_restart();
    rig_clip((struct hw_clip){ .test_xy = true, .test_z = true, .max_point_size = 8 });
    EMIT(index_buffer, .size_log2 = 1, .address = ADDRESS(indices), .last_byte = ADDRESS(indices[31]));
    EMIT(multisample);
    EMIT(line_stipple);
    EMIT(constant_ps);
    EMIT(streamout, .enable = variant & 1, .buffers = 1);
    EMIT(so_buffer, .stride = 16, .address = ADDRESS(results), .end = ADDRESS(results[32]));
    EMIT_DWORDS(HW_HEADER(so_decl_list, 5), 1, 1, 0x1f, 0);
    EMIT(load_register, .reg = HW_REG_SO_WRITE_OFFSET);
    if (variant & 2)
        rig_vertex_shader();
    if (variant & 4)
        rig_geometry_shader();
    if (variant >> 3 & 7)
        rig_fragment_shader(variant >> 3 & 7);
    rig_draw(HW_TRIANGLE_STRIP, vertices, CHANGED_VERTICES);
    rig_store_register(HW_REG_DEPTH_COUNT, 40);
    if (variant >> 6 == 3) {
        rig_next_batch();
        rig.engine = GPU_ENGINE_BLITTER;
        EMIT_DWORDS(0x54f00806, 0x03cc0080, 0, 0x00080008, ADDRESS(blit[1]), 0, 512, ADDRESS(blit[0]));
        EMIT_DWORDS(0x54300004, 0x03f00200, 0, 0x00080008, ADDRESS(blit[0]), 0);
    }
}

static void
apply(const uint8_t *change)
{
    unsigned place = change[1] | change[2] << 8;
    uint32_t *in_batch = &rig.batch[place % (rig.end - rig.batch)];
    uint32_t *in_memory = (uint32_t *)&rig.memory + place % (OFFSET(vertices[CHANGED_VERTICES]) / 4);
    uint32_t value;

    memcpy(&value, change + 3, sizeof value);
    switch (change[0] % CHANGE_KINDS) {
    case FLIP_BATCH_BIT: *in_batch ^= BIT(value % 32); break;
    case SET_BATCH_DWORD: *in_batch = value; break;
    case APPEND_DWORD: *rig.end++ = value; break;
    case FLIP_MEMORY_BIT: *in_memory ^= BIT(value % 32); break;
    default: *in_memory = value;
    }
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char message[PARSER_MESSAGE_SIZE];

    if (!size)
        return 0;
    if (!rig.gpu)
        rig_start_counting_traffic();
    rig.gpu->options.watchdog = 200;
    build_legal_batch(data[0]);
    for (size_t i = 0; i < MIN((size - 1) / CHANGE_SIZE, MAX_CHANGES); i++)
        apply(data + 1 + i * CHANGE_SIZE);

    /* The batch runs whatever the verdict, since one that jumps is not parsed beyond the jump. */
    parse_batch(rig.engine, rig.batch, rig.end - rig.batch, message);
    rig_run();
    return 0;
}
