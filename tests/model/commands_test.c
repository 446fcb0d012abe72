/* The command streamer, the stages before the clipper, the blitter and the kernel's command parser. */
#include "hw/tiling.h"
#include "model/kernel/parser.h"
#include "rig_test.h"

enum { CAPTURED = 8 }; /* the first result that stream output writes */

static void
draw_square(bool predicated)
{
    DRAW(HW_TRIANGLE_STRIP, AT(0, 0), AT(4, 0), AT(0, 4), AT(4, 4));
    rig.end[-HW_DWORDS_primitive] |= predicated << 8;
}

static void
statistics_count_each_stage(void **state)
{
    static const uint32_t expected[][2] = {
        { HW_REG_IA_VERTICES, 4 },        { HW_REG_IA_PRIMITIVES, 2 },   { HW_REG_VS_INVOCATIONS, 4 },
        { HW_REG_GS_INVOCATIONS, 2 },     { HW_REG_GS_PRIMITIVES, 2 },   { HW_REG_CLIPPER_INVOCATIONS, 2 },
        { HW_REG_CLIPPER_PRIMITIVES, 2 }, { HW_REG_PS_INVOCATIONS, 16 }, { HW_REG_DEPTH_COUNT, 16 },
    };

    rig.memory.constants[0] = rig.memory.constants[4] = 10;
    rig_vertex_shader();
    rig_geometry_shader();
    rig_fragment_shader(1);
    draw_square(false);
    for (unsigned i = 0; i < ARRAY_SIZE(expected); i++)
        rig_store_register(expected[i][0], 2 * i);
    run_cleanly();
    for (unsigned i = 0; i < ARRAY_SIZE(expected); i++)
        assert_int_equal(rig.memory.results[2 * i], expected[i][1]);
    assert_int_equal(rig_hits(13, 3), 1);
}

static void
predicated_draws_need_the_predicate(void **state)
{
    EMIT(load_register, .reg = HW_REG_PREDICATE_SOURCE_0 + 4, .value = 1);
    EMIT(predicate, .load = HW_PREDICATE_LOAD, .compare = HW_PREDICATE_EQUAL);
    draw_square(true);
    draw_square(false);
    EMIT(predicate, .load = HW_PREDICATE_LOAD_INVERSE, .compare = HW_PREDICATE_EQUAL);
    draw_square(true);
    run_cleanly();
    assert_int_equal(rig_hits(0, 0), 2);
}

/* Captures dword 0 of each vertex's header, which holds its number. */
static void
capture_numbers(unsigned room)
{
    for (unsigned i = 0; i < 16; i++)
        rig.memory.vertices[i].header[0] = i;
    EMIT(streamout, .enable = true, .no_rendering = true, .statistics = true, .reorder_trailing = true, .buffers = 1);
    EMIT(so_buffer, .stride = 4, .address = ADDRESS(results[CAPTURED]), .end = ADDRESS(results[CAPTURED]) + 4 * room);
    EMIT_DWORDS(HW_HEADER(so_decl_list, 5), 1, 1, 1, 0);
    EMIT(load_register, .reg = HW_REG_SO_WRITE_OFFSET);
    EMIT_SF(.provoke_triangle = 2);
}

static void
assert_captured(const char *digits)
{
    rig_store_register(HW_REG_SO_WRITE_OFFSET, 0);
    run_cleanly();
    assert_int_equal(rig.memory.results[0], 4 * strlen(digits));
    for (unsigned i = 0; digits[i]; i++)
        assert_int_equal(rig.memory.results[CAPTURED + i], digits[i] - '0');
}

static void
topologies_give_their_primitives(void **state)
{
    static const struct {
        enum hw_topology topology;
        unsigned count;
        const char *vertices;
    } cases[] = {
        { HW_LINES, 5, "0123" },   { HW_LINE_LOOP, 3, "011220" },         { HW_LINE_STRIP_ADJACENCY, 5, "1223" },
        { HW_TRIANGLES, 2, "" },   { HW_TRIANGLE_STRIP, 5, "012213234" }, { HW_TRIANGLE_FAN, 4, "012023" },
        { HW_QUADS, 7, "013123" }, { HW_QUAD_STRIP, 4, "013203" },        { HW_TRIANGLE_STRIP_ADJACENCY, 9, "024426" },
    };

    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        rig_restart();
        capture_numbers(16);
        EMIT(primitive, .topology = cases[i].topology, .count = cases[i].count, .instance_count = 1);
        assert_captured(cases[i].vertices);
    }
}

static void
indices_are_cut_biased_and_bounded(void **state)
{
    memcpy(rig.memory.indices, (uint16_t[]){ 9, 3, 4, 0xffff, 5, 0xffff, 6, 7 }, 16);
    capture_numbers(16);
    EMIT(index_buffer, .cut_enable = true, .size_log2 = 1, .address = ADDRESS(indices),
         .last_byte = ADDRESS(indices[7]) - 1);
    EMIT(primitive, .topology = HW_LINE_STRIP, .indexed = true, .first = 1, .count = 7, .instance_count = 1,
         .base_vertex = 1);
    assert_captured("4571");
}

/* The fourth vertex has all but its last byte in the buffer. */
static void
vertices_beyond_their_buffer_read_as_zero(void **state)
{
    capture_numbers(16);
    EMIT_DWORDS(HW_HEADER(vertex_buffers, 1 + HW_DWORDS_vertex_buffer));
    EMIT(vertex_buffer, .set_address = true, .stride = sizeof(struct rig_vertex), .address = ADDRESS(vertices),
         .last_byte = ADDRESS(vertices[3].position) - 2);
    EMIT(primitive, .topology = HW_POINTS, .first = 1, .count = 4, .instance_count = 1);
    assert_captured("1200");
}

static void
stream_output_stops_at_a_whole_primitive(void **state)
{
    capture_numbers(5);
    EMIT(primitive, .topology = HW_TRIANGLES, .count = 3, .instance_count = 3);
    rig_store_register(HW_REG_SO_PRIMITIVES_WRITTEN, 2);
    rig_store_register(HW_REG_SO_STORAGE_NEEDED, 4);
    assert_captured("012");
    assert_int_equal(rig.memory.results[2], 1);
    assert_int_equal(rig.memory.results[4], 3);
}

static void
endless_work_hangs(void **state)
{
    EMIT(primitive, .topology = HW_POINTS, .count = UINT32_MAX, .instance_count = UINT32_MAX);
    assert_false(rig_run());

    rig_restart();
    HW_PACK(batch_start, rig.memory.results, .address = ADDRESS(results));
    EMIT(batch_start, .address = ADDRESS(results));
    assert_false(rig_run());
}

static void
the_blitter_fills_and_copies(void **state)
{
    enum { FILL = 0x54300004, COPY_TO_TILED = 0x54f00806, PATTERN = 0x03f00000, SOURCE = 0x03cc0000, PITCH = 512 };
    const uint32_t color = 0x11223344;

    rig_next_batch();
    rig.engine = GPU_ENGINE_BLITTER;
    EMIT_DWORDS(FILL, PATTERN | PITCH, 1 << 16 | 2, 2 << 16 | 3, ADDRESS(blit[0]), color);
    EMIT_DWORDS(COPY_TO_TILED, SOURCE | PITCH / 4, 8 << 16 | 10, 10 << 16 | 14, ADDRESS(blit[1]), 0, PITCH,
                ADDRESS(blit[0]));
    run_cleanly();

    uint8_t expected[sizeof *rig.memory.blit] = { 0 };
    memcpy(expected + hw_tiled_offset(HW_TILING_X, false, PITCH, 4 * 12, 9), &color, sizeof color);
    assert_memory_equal(rig.memory.blit[1], expected, sizeof expected);
}

static void
the_parser_gives_each_verdict(void **state)
{
    enum { END = HW_HEADER_batch_end };
    static const struct {
        enum parser_verdict verdict;
        uint32_t dwords[6];
    } cases[] = {
        { PARSER_ALLOWED, { HW_HEADER(load_register, 3), HW_REG_DRAW_BASE_VERTEX, 0, END } },
        { PARSER_FORBIDDEN, { HW_HEADER(load_register, 5), HW_REG_L3_SQ, 0, HW_REG_INSTPM, 0, END } },
        { PARSER_FORBIDDEN, { HW_HEADER(batch_start, 2), 0, END } },
        { PARSER_FORBIDDEN, { HW_HEADER(pipe_control, 5), HW_PC_WRITE_IMMEDIATE | HW_PC_GLOBAL_GTT, 0, 0, 0, END } },
        { PARSER_MALFORMED, { 0 } },
        { PARSER_MALFORMED, { 0x20000000, END } },
        { PARSER_MALFORMED, { HW_HEADER(primitive, 7), END } },
    };
    char message[PARSER_MESSAGE_SIZE];

    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++)
        assert_int_equal(parse_batch(GPU_ENGINE_RENDER, cases[i].dwords, 6, message), cases[i].verdict);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(statistics_count_each_stage),
        RIG_TEST(predicated_draws_need_the_predicate),
        RIG_TEST(topologies_give_their_primitives),
        RIG_TEST(indices_are_cut_biased_and_bounded),
        RIG_TEST(vertices_beyond_their_buffer_read_as_zero),
        RIG_TEST(stream_output_stops_at_a_whole_primitive),
        RIG_TEST(endless_work_hangs),
        RIG_TEST(the_blitter_fills_and_copies),
        cmocka_unit_test(the_parser_gives_each_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
