/* Changes of mode between draws of one batch, with the flushes that ivy makes and no others. */
#include "hw/layout.h"
#include "lib/lanes.h"

enum { SIZE = 256 };
enum { BLUE = 0xffff0000, GREEN = 0xff00ff00 };

struct scene {
    struct batch batch;
    struct buffer spare;
    struct kernel kernel;
    struct draw draw;
};

static void
set_color(struct scene *scene, struct isa_operand color)
{
    struct isa_inst end = SEND(RENDER_CACHE, 16, isa_null(ISA_UW), 127,
                               isa_desc_lengths(1, 0, false) | isa_desc_rt_write(0, ISA_RT_REPLICATED, true));

    end.opcode = ISA_SENDC;
    end.eot = true;
    scene->kernel =
        CODE(OP(MOV, 4, .no_mask = true, .dst = color.type == ISA_VF ? F(127) : UD(127), .src = { color }), end);
}

/* Draws blue all over, and prepares to draw green. */
static void
begin(struct scene *scene, bool with_mcs)
{
    struct view *target = &scene->draw.target;

    *scene = (struct scene){ .batch.context = gem_context_create(), .spare = gem_create(4096) };
    scene->draw = (struct draw){ &scene->kernel, .simd16 = true };
    *target = view_create(IVY_FORMAT_R8G8B8A8_UNORM, SIZE, SIZE);
    target->state.tiled = target->state.y_major = 1;
    if (with_mcs) {
        target->mcs = gem_create(4096);
        target->state.mcs = target->state.mcs_pitch_tiles = 1;
        target->state.clear_color = 0xf;
    }
    batch_begin(&scene->batch);
    set_color(scene, isa_imm(ISA_VF, 0x30300000));
    render_emit(&scene->batch, &scene->draw);
    set_color(scene, isa_imm(ISA_VF, 0x30003000));
}

static void
draw_corner(struct scene *scene)
{
    render_again(&scene->batch, &scene->draw, 4, 4);
}

/* The first and last dwords of a tiled surface are its corners. */
static void
finish(struct scene *scene, uint32_t corner, uint32_t rest)
{
    batch_run(&scene->batch);
    check_equal(scene->draw.target.buffer.map[0], corner);
    check_equal(scene->draw.target.buffer.map[SIZE * SIZE - 1], rest);
}

static void
operate_on_mcs(struct scene *scene, bool *mode, struct hw_point scale)
{
    struct kernel drawing = scene->kernel;

    set_color(scene, isa_imm(ISA_UD, ~0u));
    synchronize(&scene->batch, scene->spare, HW_PC_RT_FLUSH | HW_PC_CS_STALL); /* W32 */
    *mode = true;
    render_again(&scene->batch, &scene->draw, SIZE / scale.x, SIZE / scale.y);
    *mode = false;
    synchronize(&scene->batch, scene->spare, HW_PC_RT_FLUSH | HW_PC_CS_STALL);
    scene->kernel = drawing;
}

static void
fast_clear(void)
{
    struct scene scene;

    begin(&scene, true);
    operate_on_mcs(&scene, &scene.draw.fast_clear, hw_fast_clear_scale(HW_TILING_Y, 4, 1));
    draw_corner(&scene);
    operate_on_mcs(&scene, &scene.draw.resolve, hw_resolve_scale(HW_TILING_Y, 4));
    finish(&scene, GREEN, ~0u);
}

/* The geometry kernel emits nothing of the draw that it is on for. */
static void
urb_and_geometry(void)
{
    struct isa_inst end =
        SEND(URB, 8, isa_null(ISA_F), 112, isa_desc_lengths(1, 0, true) | isa_desc(ISA_DESC_URB_INTERLEAVE, 1));
    struct scene scene;

    end.eot = true;
    struct kernel silent = CODE(COPY(112, 0), SET_DWORD(112, 2, 0), end);

    begin(&scene, false);
    for (unsigned i = 0; i < 2; i++) {
        scene.draw.geometry = i ? NULL : &silent;
        synchronize(&scene.batch, scene.spare, HW_PC_DEPTH_STALL); /* W9 */
        render_urb(&scene.batch, &scene.draw);
        synchronize(&scene.batch, scene.spare, HW_PC_CS_STALL); /* W23 */
        render_geometry_kernel(&scene.batch, &scene.draw);
        render_again(&scene.batch, &scene.draw, i ? 4 : SIZE, i ? 4 : SIZE);
    }
    finish(&scene, GREEN, BLUE);
}

/* The stage discards the draw that it is on for. */
static void
stream_output(void)
{
    struct scene scene;

    begin(&scene, false);
    EMIT(&scene.batch, streamout, .enable = 1, .no_rendering = 1);
    render_again(&scene.batch, &scene.draw, SIZE, SIZE);
    EMIT(&scene.batch, streamout, .enable = 0);
    draw_corner(&scene);
    finish(&scene, GREEN, BLUE);
}

static void
depth_buffer(void)
{
    struct scene scene;

    begin(&scene, false);
    scene.draw.depth = gem_create(4 * SIZE * SIZE);
    scene.draw.depth.map[0] = float_bits(1);
    render_depth_buffer(&scene.batch, &scene.draw);
    render_again(&scene.batch, &scene.draw, SIZE, SIZE);
    finish(&scene, GREEN, BLUE);
}

static void
l3_partition(void)
{
    struct scene scene;

    begin(&scene, false);
    render_data_cache(&scene.batch, false);
    draw_corner(&scene);
    finish(&scene, GREEN, BLUE);
}

/* Every set of invalidations, alone and behind each set of flushes, leaves the next draw right. */
static void
pipe_controls(void)
{
    static const uint32_t invalidations[] = { HW_PC_STATE_INVALIDATE, HW_PC_CONSTANT_INVALIDATE, HW_PC_VF_INVALIDATE,
                                              HW_PC_TEXTURE_INVALIDATE, HW_PC_INSTRUCTION_INVALIDATE };
    struct scene scene;

    for (unsigned set = 1; set < BIT(ARRAY_SIZE(invalidations)); set++) {
        uint32_t flags = 0;

        foreach_bit (i, set)
            flags |= invalidations[i];
        begin(&scene, false);
        synchronize(&scene.batch, scene.spare,
                    HW_PC_CS_STALL | (set & 1 ? HW_PC_RT_FLUSH : 0) | (set & 2 ? HW_PC_DEPTH_FLUSH : 0) |
                        (set & 4 ? HW_PC_DC_FLUSH : 0));
        EMIT(&scene.batch, pipe_control, .flags = flags);
        draw_corner(&scene);
        finish(&scene, GREEN, BLUE);
    }
}

/* Each triangle topology draws the same triangle, here from indices. */
static void
topologies(void)
{
    static const uint8_t kinds[] = { HW_TRIANGLES, HW_TRIANGLE_STRIP, HW_TRIANGLE_FAN, HW_POLYGON };
    static const uint32_t indices[] = { 0, 1, 2 };
    struct scene scene;

    for (unsigned i = 0; i < ARRAY_SIZE(kinds); i++) {
        begin(&scene, false);
        draw_corner(&scene);

        uint32_t offset = batch_state(&scene.batch, indices, sizeof indices);
        EMIT(&scene.batch, index_buffer, .size_log2 = 2, .address = offset, .last_byte = offset + sizeof indices - 1);
        batch_relocate(&scene.batch, scene.batch.next - 2, scene.batch.state, false);
        batch_relocate(&scene.batch, scene.batch.next - 1, scene.batch.state, false);
        EMIT(&scene.batch, drawing_rectangle, .max_x = SIZE - 1, .max_y = SIZE - 1);
        EMIT(&scene.batch, primitive, .topology = kinds[i], .indexed = 1, .count = 3, .instance_count = 1);
        batch_run(&scene.batch);
        check_equal(scene.draw.target.buffer.map[SIZE * SIZE / 8 - 1], BLUE);  /* in the upper right tile */
        check_equal(scene.draw.target.buffer.map[SIZE * SIZE * 7 / 8], GREEN); /* in the lower left tile */
    }
}

static void
load_and_store(uint32_t first, unsigned count)
{
    struct batch batch = { .context = gem_context_create() };
    struct buffer words = gem_create(4096);

    batch_begin(&batch);
    for (unsigned i = 0; i < 2 * count; i++) {
        uint32_t reg = first + i % count * 4;

        words.map[i] = 16 * i;
        if (i < count)
            EMIT(&batch, load_register_mem, .reg = reg, .address = 4 * i);
        else
            EMIT(&batch, store_register_mem, .reg = reg, .address = 4 * i);
        batch_relocate(&batch, batch.next - 1, words, true);
    }
    batch_run(&batch);
    for (unsigned i = 0; i < count; i++)
        check_equal(words.map[count + i], 16 * i);
}

/* Each buffer's offset goes from memory to its register and back. */
static void
stream_offsets(void)
{
    load_and_store(HW_REG_SO_WRITE_OFFSET, 4);
}

static void
dispatch_size(void)
{
    load_and_store(HW_REG_DISPATCH_SIZE, 3);
}

/* Away to the compute pipeline and back, after which the push constants are shared out again. */
static void
pipelines(void)
{
    struct scene scene;

    begin(&scene, false);
    synchronize(&scene.batch, scene.spare, HW_PC_CS_STALL | HW_PC_RT_FLUSH | HW_PC_DEPTH_FLUSH | HW_PC_DC_FLUSH);
    EMIT(&scene.batch, pipe_control,
         .flags = HW_PC_TEXTURE_INVALIDATE | HW_PC_CONSTANT_INVALIDATE | HW_PC_STATE_INVALIDATE |
                  HW_PC_INSTRUCTION_INVALIDATE);
    EMIT(&scene.batch, pipeline_select, .pipeline = HW_PIPELINE_COMPUTE);
    render_emit(&scene.batch, &scene.draw);
    finish(&scene, GREEN, GREEN);
}

SUBTESTS({ "dispatch-size", dispatch_size }, { "pipelines", pipelines }, { "stream-offsets", stream_offsets },
         { "topologies", topologies }, { "fast-clear", fast_clear }, { "urb-and-geometry", urb_and_geometry },
         { "stream-output", stream_output }, { "depth-buffer", depth_buffer }, { "l3-partition", l3_partition },
         { "pipe-controls", pipe_controls })
