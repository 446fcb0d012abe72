/* Each class of message from a fragment thread. The URB's is in gen7_draw's vertex-kernel. */
#include "lib/lanes.h"

#define SAMPLE(type, from, length, header) \
    SEND(SAMPLER, 8, F(124), from,         \
         isa_desc_lengths(length, 4, header) | isa_desc_sampler(1, 0, ISA_##type, ISA_SAMPLER_SIMD8))
#define SET_DWORD(nr, dword, value)                                                        \
    OP(MOV, 1, .no_mask = true, .dst = { ISA_GRF, ISA_UD, nr, 4 * (dword), .hstride = 1 }, \
       .src = { isa_imm(ISA_UD, value) })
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

/* The function names when the result is 0, with the texel on the left. */
static void
sample_shadow(void)
{
    struct lanes u = FLOATS(0.375f, 0.375f, 0.375f, 0.375f);

    TRY(CODE(SAMPLE(SAMPLE_C, 2, 2, false), MOV(F(125), IMM_F(0)), MOV(F(126), IMM_F(0)), MOV(F(127), IMM_F(0))),
        { FLOATS(0, 1, 1.5f, 2), u }, { FLOATS(1, 1, 0, 0) }, .draw = textured(HW_FILTER_NEAREST));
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

/* The order is u, level, v. */
static void
sample_load(void)
{
    TRY(CODE(SAMPLE(SAMPLE_LD, 2, 3, false)), { INTS(3, 1, 4, 0), INTS(0, 1, 0, 2), INTS(2, 1, 1, 0) },
        RED(23, 100, 0, 0), .draw = textured(HW_FILTER_NEAREST));
}

static void
sample_size(void)
{
    TRY(CODE(SAMPLE(SAMPLE_RESINFO, 2, 1, false), MOV(D(126), isa_imm(ISA_D, 0))), { INTS(0, 1, 0, 1) },
        { INTS(4, 2, 4, 2), INTS(4, 2, 4, 2), {}, INTS(2, 2, 2, 2) }, .draw = textured(HW_FILTER_NEAREST));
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

SUBTESTS({ "sample-filters", sample_filters }, { "sample-derivatives", sample_derivatives },
         { "sample-shadow", sample_shadow }, { "sample-offset", sample_offset }, { "sample-gather", sample_gather },
         { "sample-load", sample_load }, { "sample-size", sample_size }, { "constant-block-read", constant_block_read },
         { "scratch", scratch }, { "target-discard", target_discard }, { "target-replicated", target_replicated })
