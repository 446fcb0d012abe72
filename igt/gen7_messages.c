/* Each class of message from a SIMD8 fragment thread. gen7_draw has the URB's, and the sampler's other widths. */
#include "lib/lanes.h"

#define SAMPLE(type, from, length, header) \
    SEND(SAMPLER, 8, F(124), from,         \
         isa_desc_lengths(length, 4, header) | isa_desc_sampler(1, 0, ISA_##type, ISA_SAMPLER_SIMD8))
#define ONES FLOATS(1, 1, 1, 1)
#define RED(...)                          \
    {                                     \
        FLOATS(__VA_ARGS__), {}, {}, ONES \
    }

/* 4x4 floats that say where they are, 10y + x, above a level of 100s. */
static struct draw
textured(enum hw_filter filter)
{
    struct draw draw = {
        .texture = view_create(IVY_FORMAT_R32_FLOAT, 4, 4),
        .sampler = { .lod_preclamp = 1,
                     .min_filter = filter,
                     .mag_filter = filter,
                     .mip_filter = HW_MIP_LINEAR,
                     .max_lod = 1,
                     .wrap_s = HW_WRAP_REPEAT,
                     .wrap_t = HW_WRAP_CLAMP,
                     .shadow_compare = HW_LESS },
    };

    draw.texture.state.mip_count = 1;
    for (unsigned y = 0; y < 6; y++) {
        for (unsigned x = 0; x < 4; x++)
            draw.texture.buffer.map[y * draw.texture.state.pitch / 4 + x] = float_bits(y < 4 ? 10 * y + x : 100);
    }
    return draw;
}

static void
sample_filters(void)
{
    struct lanes u = FLOATS(0.125f, 0.375f, 1.375f, -0.125f), v = FLOATS(0.125f, 0.625f, 2, -1);

    TRY(CODE(SAMPLE(SAMPLE_L, 2, 3, false)), { {}, u, v }, RED(0, 21, 31, 3), .draw = textured(HW_FILTER_NEAREST));
    TRY(CODE(SAMPLE(SAMPLE_L, 2, 3, false)),
        { {}, FLOATS(0.25f, 0.5f, 0, 0.375f), FLOATS(0.125f, 0.5f, 0.125f, 0.1875f) }, RED(0.5f, 16.5f, 1.5f, 3.5f),
        0.05f, textured(HW_FILTER_LINEAR));
    TRY(CODE(SAMPLE(SAMPLE_L, 2, 3, false)), { FLOATS(0.5f, 1, 5, -1), u, v }, RED(50, 100, 100, 3), 0.5f,
        textured(HW_FILTER_NEAREST));
}

/* A step of one texel from pixel to pixel reads level 0, and a step of two level 1. */
static void
sample_derivatives(void)
{
    TRY(CODE(SAMPLE(SAMPLE, 2, 2, false)),
        { FLOATS(0.125f, 0.375f, 0.125f, 0.375f), FLOATS(0.125f, 0.125f, 0.375f, 0.375f) }, RED(0, 1, 10, 11), 2,
        textured(HW_FILTER_NEAREST));
    TRY(CODE(SAMPLE(SAMPLE, 2, 2, false)), { FLOATS(0.25f, 0.75f, 0.25f, 0.75f), FLOATS(0.25f, 0.25f, 0.75f, 0.75f) },
        RED(100, 100, 100, 100), 2, textured(HW_FILTER_NEAREST));
}

/* Steps of one texel, with a bias of one level. */
static void
sample_bias(void)
{
    TRY(CODE(SAMPLE(SAMPLE_B, 2, 3, false)),
        { FLOATS(1, 1, 1, 1), FLOATS(0.125f, 0.375f, 0.125f, 0.375f), FLOATS(0.125f, 0.125f, 0.375f, 0.375f) },
        RED(100, 100, 100, 100), 2, textured(HW_FILTER_NEAREST));
}

/* The order is u, du/dx, du/dy. */
static void
sample_gradients(void)
{
    TRY(CODE(SAMPLE(SAMPLE_D, 2, 3, false)),
        { FLOATS(0.875f, 0.875f, 0.875f, 0.875f), FLOATS(0.125f, 1, 0, 0), FLOATS(0, 0, 1, 0.125f) },
        RED(3, 100, 100, 3), 0.5f, textured(HW_FILTER_NEAREST));
}

/* The function names when the result is 0, with the texel on the left. */
static void
sample_shadow(void)
{
    struct lanes u = FLOATS(0.375f, 0.375f, 0.375f, 0.375f);

    TRY(CODE(SAMPLE(SAMPLE_C, 2, 2, false), MOV(F(125), IMM_F(0)), MOV(F(126), IMM_F(0)), MOV(F(127), IMM_F(0))),
        { FLOATS(0, 1, 1.5f, 2), u }, { FLOATS(1, 1, 0, 0) }, .draw = textured(HW_FILTER_NEAREST));
}

/* The order is reference, level, u. */
static void
sample_shadow_level(void)
{
    TRY(CODE(SAMPLE(SAMPLE_L_C, 2, 3, false), MOV(F(125), IMM_F(0)), MOV(F(126), IMM_F(0)), MOV(F(127), IMM_F(0))),
        { FLOATS(50, 50, 0.5f, 200), FLOATS(0, 1, 0, 1), FLOATS(0.375f, 0.375f, 0.375f, 0.375f) },
        { FLOATS(0, 1, 1, 0) }, .draw = textured(HW_FILTER_NEAREST));
}

static void
sample_offset(void)
{
    TRY(CODE(COPY(10, 0), SET_DWORD(10, 2, 0xf20), COPY(11, 2), COPY(12, 3), COPY(13, 4),
             SAMPLE(SAMPLE_L, 10, 4, true)),
        { {}, FLOATS(0.375f, 0.125f, 0.875f, 0.625f), FLOATS(0.125f, 0.125f, 0.375f, 0.875f) }, RED(20, 23, 32, 31),
        .draw = textured(HW_FILTER_NEAREST));
}

static void
sample_gather(void)
{
    struct lanes middle = FLOATS(0.5f, 0.5f, 0.5f, 0.5f);

    TRY(CODE(COPY(10, 0), SET_DWORD(10, 2, 0), COPY(11, 2), COPY(12, 3), SAMPLE(SAMPLE_GATHER4, 10, 3, true)),
        { middle, middle },
        { FLOATS(21, 21, 21, 21), FLOATS(22, 22, 22, 22), FLOATS(12, 12, 12, 12), FLOATS(11, 11, 11, 11) },
        .draw = textured(HW_FILTER_LINEAR));
}

/* The order is u, v and an offset for each, which wraps as a coordinate does. */
static void
sample_gather_offsets(void)
{
    TRY(CODE(COPY(10, 0), SET_DWORD(10, 2, 0), COPY(11, 2), COPY(12, 2), COPY(13, 3), COPY(14, 4),
             SAMPLE(SAMPLE_GATHER4_PO, 10, 5, true)),
        { FLOATS(0.5f, 0.5f, 0.5f, 0.5f), INTS(0, 1, -1, -30), INTS(0, 0, 1, -1) },
        { FLOATS(21, 22, 30, 13), FLOATS(22, 23, 31, 10), FLOATS(12, 13, 21, 0), FLOATS(11, 12, 20, 3) },
        .draw = textured(HW_FILTER_LINEAR));
}

/* The reference comes first. */
static void
sample_gather_shadow(void)
{
    TRY(CODE(COPY(10, 0), SET_DWORD(10, 2, 0), COPY(11, 2), COPY(12, 3), COPY(13, 3),
             SAMPLE(SAMPLE_GATHER4_C, 10, 4, true)),
        { FLOATS(0, 11.5f, 21.5f, 30), FLOATS(0.5f, 0.5f, 0.5f, 0.5f) },
        { FLOATS(1, 1, 0, 0), FLOATS(1, 1, 1, 0), FLOATS(1, 1, 0, 0), FLOATS(1, 0, 0, 0) },
        .draw = textured(HW_FILTER_NEAREST));
}

/* Steps of eight texels ask for level 3. The answer has the level that would be read, and then that. */
static void
sample_level_of_detail(void)
{
    TRY(CODE(SAMPLE(SAMPLE_LOD, 2, 2, false), MOV(F(126), IMM_F(0)), MOV(F(127), IMM_F(0))),
        { FLOATS(0, 2, 0, 2), FLOATS(0, 0, 2, 2) }, { ONES, FLOATS(3, 3, 3, 3) }, 0.05f, textured(HW_FILTER_NEAREST));
}

/* The order is u, level, v. */
static void
sample_load(void)
{
    TRY(CODE(SAMPLE(SAMPLE_LD, 2, 3, false)), { INTS(3, 1, 4, 0), INTS(0, 1, 0, 2), INTS(2, 1, 1, 0) },
        RED(23, 100, 0, 0), .draw = textured(HW_FILTER_NEAREST));
}

/* A plane of 4x4 for each sample, 16 dwords apart in the first column of a Y tile, where no swizzle applies. */
static struct view
four_samples(enum ivy_format format)
{
    struct view view = view_create(format, 4, 4);

    view.state.tiled = view.state.y_major = view.state.compact_layers = 1;
    view.state.samples_log2 = 2;
    return view;
}

/* Texels are 10 * plane + x. The MCS says that pixel 0 has one colour, pixel 1 four in order, pixel 2 four in reverse,
 * and that pixel 3 is cleared. */
static void
sample_multisampled(void)
{
    struct view view = four_samples(IVY_FORMAT_R32_FLOAT);

    view.state.mcs = 1;
    view.state.clear_color = 0xf;
    view.mcs = gem_create(4096);
    view.mcs.map[0] = 0xff1be400;
    for (unsigned plane = 0; plane < 4; plane++) {
        for (unsigned x = 0; x < 4; x++)
            view.buffer.map[16 * plane + x] = float_bits(10 * plane + x);
    }
    TRY(CODE(SAMPLE(SAMPLE_LD_MCS, 3, 1, false), COPY(10, 2), MOV(UD(11), UD(124)), COPY(12, 3),
             SAMPLE(SAMPLE_LD2DMS, 10, 3, false), MOV(UD(125), UD(11)), MOV(F(126), IMM_F(0))),
        { INTS(3, 2, 0, 1), INTS(0, 1, 2, 3) }, { FLOATS(0, 21, 32, 1), INTS(0, 0xe4, 0x1b, 0xff), {}, ONES },
        .draw = { .texture = view });
}

static void
sample_size(void)
{
    TRY(CODE(SAMPLE(SAMPLE_RESINFO, 2, 1, false), MOV(D(126), isa_imm(ISA_D, 0))), { INTS(0, 1, 0, 1) },
        { INTS(4, 2, 4, 2), INTS(4, 2, 4, 2), {}, INTS(2, 2, 2, 2) }, .draw = textured(HW_FILTER_NEAREST));
}

static void
sample_count(void)
{
    TRY(CODE(COPY(10, 0), SET_DWORD(10, 2, 0), SAMPLE(SAMPLE_INFO, 10, 1, true), MOV(D(125), INT(0)),
             MOV(D(126), INT(0)), MOV(D(127), INT(0))),
        .out = { INTS(4, 4, 4, 4) }, .draw = { .texture = four_samples(IVY_FORMAT_R32_FLOAT) });
}

static void
constant_block_read(void)
{
    struct draw draw = { .texture = { gem_create(4096), { HW_SURFACE_BUFFER, .pitch = 16 } } };
    struct isa_inst read = SEND(CONSTANT_CACHE, 8, UD(20), 10,
                                isa_desc_lengths(1, 1, true) | isa_desc_port(1, ISA_PORT_BLOCK_READ, ISA_BLOCK_2));

    read.no_mask = true;
    hw_set_buffer_elements(&draw.texture.state, 4);
    for (unsigned i = 0; i < 64; i++)
        draw.texture.buffer.map[i] = i;

    /* The second OWord lies past the surface's end. */
    TRY(CODE(COPY(10, 0), SET_DWORD(10, 2, 3), read, MOV(UD(124), UD(20)), MOV(UD(125), isa_scalar(20, 16, ISA_UD))),
        .out = { INTS(12, 13, 14, 15) }, .draw = draw);
}

/* Out as a stateless block, whose offset counts OWords, and back as a scratch block, whose offset counts registers. */
static void
scratch(void)
{
    uint32_t write = isa_desc_port(ISA_SURFACE_STATELESS, ISA_PORT_BLOCK_WRITE, ISA_BLOCK_2);
    uint32_t read = isa_desc(ISA_DESC_SCRATCH, 1) | isa_desc(ISA_DESC_SCRATCH_OFFSET, 3);

    TRY(CODE(COPY(10, 0), SET_DWORD(10, 2, 6), COPY(11, 2),
             SEND(DATA_CACHE, 8, isa_null(ISA_UW), 10, isa_desc_lengths(2, 0, true) | write),
             SEND(DATA_CACHE, 8, UD(124), 0, isa_desc_lengths(1, 1, true) | read)),
        { INTS(5, 6, 7, 8) }, { INTS(5, 6, 7, 8) });
}

/* Out and back as stateless blocks. Without a mask, lanes that are off travel too. */
static void
scratch_blocks(void)
{
    struct isa_inst write =
        SEND(DATA_CACHE, 8, isa_null(ISA_UW), 10,
             isa_desc_lengths(2, 0, true) | isa_desc_port(ISA_SURFACE_STATELESS, ISA_PORT_BLOCK_WRITE, ISA_BLOCK_2));
    struct isa_inst read =
        SEND(DATA_CACHE, 8, UD(20), 10,
             isa_desc_lengths(1, 1, true) | isa_desc_port(ISA_SURFACE_STATELESS, ISA_PORT_BLOCK_READ, ISA_BLOCK_2));

    write.no_mask = read.no_mask = true;
    TRY(CODE(COPY(10, 0), SET_DWORD(10, 2, 6), COPY(11, 2), SET_DWORD(11, 7, 9), write, read, MOV(UD(124), UD(20)),
             MOV(UD(125), isa_scalar(20, 28, ISA_UD))),
        { INTS(5, 6, 7, 8) }, { INTS(5, 6, 7, 8), INTS(9, 9, 9, 9) });
}

/* Each lane has an offset of its own, in dwords, as for an array with a varying index. */
static void
scratch_scattered(void)
{
    const unsigned eight_lanes = 2;
    uint32_t write = isa_desc_port(ISA_SURFACE_STATELESS, ISA_PORT_DWORD_WRITE, eight_lanes);
    uint32_t read = isa_desc_port(ISA_SURFACE_STATELESS, ISA_PORT_DWORD_READ, eight_lanes);

    TRY(CODE(COPY(10, 0), SET_DWORD(10, 2, 0), COPY(11, 2), COPY(12, 3),
             SEND(DATA_CACHE, 8, isa_null(ISA_UW), 10, isa_desc_lengths(3, 0, true) | write), COPY(11, 4),
             SEND(DATA_CACHE, 8, UD(124), 10, isa_desc_lengths(2, 1, true) | read)),
        { INTS(9, 200, 0, 41), INTS(5, 6, 7, 8), INTS(41, 0, 9, 9) }, { INTS(8, 7, 5, 5) });
}

static void
finish_with(struct kernel *kernel, struct isa_inst send)
{
    send.opcode = ISA_SENDC;
    send.eot = true;
    kernel_add(kernel, send);
}

/* Only the low word of the header's last dword says which pixels live. */
static void
target_discard(void)
{
    struct kernel kernel = CODE(COPY(122, 0), COPY(123, 1), MOV(F(124), IMM_F(1)),
                                OP(AND, 1, .no_mask = true, .dst = { ISA_GRF, ISA_UW, 123, 28, .hstride = 1 },
                                   .src = { isa_scalar(1, 28, ISA_UW), isa_imm(ISA_UW, 0xfffe) }),
                                SET_DWORD(122, 2, 0));
    struct draw draw = { &kernel, .kills = true, .target = view_create(IVY_FORMAT_R32_FLOAT, 2, 2) };

    finish_with(&kernel, SEND(RENDER_CACHE, 8, isa_null(ISA_UW), 122,
                              isa_desc_lengths(6, 0, true) | isa_desc_rt_write(0, ISA_RT_SIMD8, true)));
    render(&draw);
    check_equal(draw.target.buffer.map[0], 0);
    check_equal(draw.target.buffer.map[1], float_bits(1));
}

static void
target_replicated(void)
{
    struct kernel kernel = CODE(OP(MOV, 4, .no_mask = true, .dst = F(127), .src = { isa_imm(ISA_VF, 0x30003000) }));
    struct draw draw = { &kernel, .simd16 = true, .target = view_create(IVY_FORMAT_R8G8B8A8_UNORM, 128, 8) };

    finish_with(&kernel, SEND(RENDER_CACHE, 16, isa_null(ISA_UW), 127,
                              isa_desc_lengths(1, 0, false) | isa_desc_rt_write(0, ISA_RT_REPLICATED, true)));
    draw.target.state.tiled = 1;
    render(&draw);
    for (unsigned i = 0; i < 128 * 8; i++)
        check_equal(draw.target.buffer.map[i], 0xff00ff00);
}

/* The second colour follows the first. */
static void
target_dual_source(void)
{
    struct kernel kernel = CODE(COPY(118, 0), COPY(119, 1), SET_DWORD(118, 2, 0));
    struct draw draw = {
        &kernel,
        .dual_source = true,
        .target = view_create(IVY_FORMAT_R32_FLOAT, 2, 2),
        .blend = { .blend = 1,
                   .rgb_src = HW_FACTOR_SRC1_COLOR,
                   .rgb_dst = HW_FACTOR_SRC1_ALPHA,
                   .clamp_range = HW_CLAMP_FORMAT,
                   .clamp_before = 1,
                   .clamp_after = 1 },
    };

    for (unsigned i = 0; i < 8; i++)
        kernel_add(&kernel, MOV(F(120 + i), IMM_F(2 + i)));
    finish_with(&kernel, SEND(RENDER_CACHE, 8, isa_null(ISA_UW), 118,
                              isa_desc_lengths(10, 0, true) | isa_desc_rt_write(0, ISA_RT_DUAL_LOW, true)));
    draw.target.buffer.map[0] = float_bits(100);
    render(&draw);
    check_equal(draw.target.buffer.map[0], float_bits(2 * 6 + 100 * 9));
}

/* Depth follows the colour, and is what the test sees. */
static void
target_depth(void)
{
    struct kernel kernel = CODE(MOV(F(123), IMM_F(7)), MOV(F(127), IMM_F(0.25f)));
    struct draw draw = { &kernel, .computes_depth = true, .target = view_create(IVY_FORMAT_R32_FLOAT, 2, 2),
                         .depth = gem_create(4096), .z = 0.75f };

    finish_with(&kernel, SEND(RENDER_CACHE, 8, isa_null(ISA_UW), 123,
                              isa_desc_lengths(5, 0, false) | isa_desc_rt_write(0, ISA_RT_SIMD8, true)));
    draw.depth.map[0] = float_bits(0.5f);
    render(&draw);
    check_equal(draw.target.buffer.map[0], float_bits(7));
    check_equal(draw.depth.map[0], float_bits(0.25f));
    check_equal(draw.target.buffer.map[1], 0);
}

/* The first of two writes has no header, and so goes to target 0. */
static void
target_pair(void)
{
    struct kernel kernel = CODE(MOV(F(124), IMM_F(1)),
                                SEND(RENDER_CACHE, 8, isa_null(ISA_UW), 124,
                                     isa_desc_lengths(4, 0, false) | isa_desc_rt_write(0, ISA_RT_SIMD8, false)),
                                COPY(118, 0), COPY(119, 1), SET_DWORD(118, 2, 1), MOV(F(120), IMM_F(2)));
    struct draw draw = { &kernel, .writes_texture = true, .target = view_create(IVY_FORMAT_R32_FLOAT, 2, 2),
                         .texture = view_create(IVY_FORMAT_R32_FLOAT, 2, 2) };

    finish_with(&kernel, SEND(RENDER_CACHE, 8, isa_null(ISA_UW), 118,
                              isa_desc_lengths(6, 0, true) | isa_desc_rt_write(1, ISA_RT_SIMD8, true)));
    render(&draw);
    check_equal(draw.target.buffer.map[1], float_bits(1));
    check_equal(draw.texture.buffer.map[1], float_bits(2));
}

/* A word for each lane comes before the colour. */
static void
target_sample_mask(void)
{
    struct kernel kernel = CODE(
        OP(MOV, 16, .no_mask = true, .dst = isa_grf(123, ISA_UW), .src = { isa_imm(ISA_UW, 6) }), MOV(D(124), INT(7)));
    struct draw draw = { &kernel, .writes_sample_mask = true, .target = four_samples(IVY_FORMAT_R32_UINT) };

    finish_with(&kernel, SEND(RENDER_CACHE, 8, isa_null(ISA_UW), 123,
                              isa_desc_lengths(5, 0, false) | isa_desc_rt_write(0, ISA_RT_SIMD8, true)));
    render(&draw);
    for (unsigned i = 0; i < 64; i++)
        check_equal(draw.target.buffer.map[i], 6 & BIT(i / 16) ? 7 : 0);
}

/* A thread's two subspans are successive samples, from the pair that bits 7:6 of g0.0 name. */
static void
target_per_sample(void)
{
    struct kernel kernel =
        CODE(OP(SHR, 8, .dst = UD(10), .src = { isa_scalar(0, 0, ISA_UD), isa_imm(ISA_UD, 5) }),
             OP(AND, 8, .dst = UD(10), .src = { UD(10), isa_imm(ISA_UD, 6) }),
             OP(MOV, 8, .no_mask = true, .dst = isa_grf(11, ISA_UW), .src = { isa_imm(ISA_V, 0x11110000) }),
             OP(ADD, 8, .dst = UD(124), .src = { UD(10), isa_grf(11, ISA_UW) }));
    struct draw draw = { &kernel, .per_sample = true, .target = four_samples(IVY_FORMAT_R32_UINT) };

    kernel_end(&kernel, 8);
    render(&draw);
    for (unsigned i = 0; i < 64; i++)
        check_equal(draw.target.buffer.map[i], i / 16);
}

/* The descriptor is a sum in the address register, and the missing v counts as 0. */
static void
sample_indirect(void)
{
    struct isa_operand address = { ISA_ARF, ISA_UD, ISA_ARF_ADDRESS, .hstride = 1 };
    struct isa_inst send = SAMPLE(SAMPLE_L, 2, 2, false);
    struct isa_inst sum = OP(ADD, 1, .no_mask = true, .dst = address,
                             .src = { isa_scalar(4, 0, ISA_UD), isa_imm(ISA_UD, send.src[1].imm - 1) });

    send.src[1] = (struct isa_operand){ ISA_ARF, ISA_UD, ISA_ARF_ADDRESS, .width = 1 };
    TRY(CODE(sum, send), { {}, FLOATS(0.125f, 0.375f, 0.625f, 0.875f), INTS(1) }, RED(0, 1, 2, 3),
        .draw = textured(HW_FILTER_NEAREST));
}

SUBTESTS({ "sample-filters", sample_filters }, { "sample-derivatives", sample_derivatives },
         { "sample-bias", sample_bias }, { "sample-gradients", sample_gradients }, { "sample-shadow", sample_shadow },
         { "sample-shadow-level", sample_shadow_level }, { "sample-offset", sample_offset },
         { "sample-gather", sample_gather }, { "sample-gather-offsets", sample_gather_offsets },
         { "sample-gather-shadow", sample_gather_shadow }, { "sample-level-of-detail", sample_level_of_detail },
         { "sample-count", sample_count }, { "sample-load", sample_load },
         { "sample-multisampled", sample_multisampled }, { "sample-size", sample_size },
         { "sample-indirect", sample_indirect }, { "constant-block-read", constant_block_read }, { "scratch", scratch },
         { "scratch-blocks", scratch_blocks }, { "scratch-scattered", scratch_scattered },
         { "target-discard", target_discard }, { "target-replicated", target_replicated },
         { "target-dual-source", target_dual_source }, { "target-depth", target_depth }, { "target-pair", target_pair },
         { "target-sample-mask", target_sample_mask }, { "target-per-sample", target_per_sample })
