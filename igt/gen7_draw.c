/* Whole draws: interpolation at each width, tiled targets, textures, depth, blending, the vertex stages, and indirect
 * draws. */
#include <math.h>

#include "hw/tiling.h"
#include "lib/lanes.h"

enum { WIDTH = 160, HEIGHT = 40 };

/* Interpolates the attribute into the last registers, and then runs `rest`, if there is one. */
static struct kernel
attribute_kernel(unsigned lanes, const struct kernel *rest)
{
    struct kernel kernel = {};
    unsigned size = lanes / 8, setup = 2 + 2 * size;

    for (unsigned c = 0; c < 4; c++)
        kernel_add(&kernel, OP(PLN, lanes, .dst = F(ISA_GRF_COUNT - (4 - c) * size),
                               .src = { isa_scalar(setup + c / 2, c % 2 * 16, ISA_F), F(2) }));
    if (rest)
        kernel_append(&kernel, rest);
    kernel_end(&kernel, lanes);
    return kernel;
}

static bool
machine_swizzles(void)
{
    struct drm_i915_gem_set_tiling set = { gem_create(4096).handle, I915_TILING_X, 512 };

    gem_call(DRM_IOCTL_I915_GEM_SET_TILING, &set);
    return set.swizzle_mode != I915_BIT_6_SWIZZLE_NONE;
}

static void
check_gradient(struct draw draw, enum hw_tiling tiling, float scale)
{
    struct kernel kernel = draw.simd32 ? *draw.fragment : attribute_kernel(draw.simd16 ? 16 : 8, draw.fragment);
    bool swizzle = machine_swizzles();

    draw.fragment = &kernel;
    draw.interpolates = true;
    draw.target = view_create(IVY_FORMAT_R32G32_FLOAT, WIDTH, HEIGHT);
    draw.target.state.tiled = tiling != HW_TILING_LINEAR;
    draw.target.state.y_major = tiling == HW_TILING_Y;
    render(&draw);

    for (unsigned y = 0; y < HEIGHT; y++) {
        for (unsigned x = 0; x < WIDTH; x++) {
            const uint32_t *pixel =
                draw.target.buffer.map + hw_tiled_offset(tiling, swizzle, draw.target.state.pitch, x * 8, y) / 4;
            float u = bits_float(pixel[0]) / scale * WIDTH, v = bits_float(pixel[1]) / scale * HEIGHT;

            check_that(fabsf(u - (x + 0.5f)) < 0.02f && fabsf(v - (y + 0.5f)) < 0.02f, "pixel %u, %u has %g, %g", x, y,
                       u, v);
        }
    }
}

static void
simd8(void)
{
    check_gradient((struct draw){}, HW_TILING_LINEAR, 1);
}

static void
simd16(void)
{
    check_gradient((struct draw){ .simd16 = true }, HW_TILING_LINEAR, 1);
}

static void
tiled_x(void)
{
    check_gradient((struct draw){ .simd16 = true }, HW_TILING_X, 1);
}

static void
tiled_y(void)
{
    check_gradient((struct draw){ .simd16 = true }, HW_TILING_Y, 1);
}

/* Three sources take two instructions, and a comparison's second half has the upper flags (E2, E13). */
static void
simd16_halves(void)
{
    struct kernel kernel = CODE(MOV(F(20), IMM_F(2)));

    for (unsigned i = 0; i < 4; i++) {
        unsigned nr = 120 + i, group = i % 2 * 8;

        kernel_add(&kernel, OP(CMP, 8, group, .condition = ISA_COND_G, .dst = F(21), .src = { F(nr), IMM_F(0) }));
        kernel_add(&kernel,
                   OP(MAD, 8, group, .predicate = ISA_PRED_NORMAL, .align16 = true, .dst = isa_vec4(nr, ISA_F, 0xf),
                      .src = { VEC4(nr, ISA_F), VEC4(nr, ISA_F), isa_scalar(20, 0, ISA_F) }));
    }
    check_gradient((struct draw){ &kernel, .simd16 = true }, HW_TILING_LINEAR, 3);
}

/* Texel x, y holds (first + x) * step_x and (first + y) * step_y. */
static struct draw
ramp(unsigned width, unsigned height, float first, float step_x, float step_y)
{
    struct draw draw = { .texture = view_create(IVY_FORMAT_R32G32_FLOAT, width, height),
                         .sampler = { .wrap_s = HW_WRAP_CLAMP, .wrap_t = HW_WRAP_CLAMP } };

    for (unsigned y = 0; y < height; y++) {
        uint32_t *row = draw.texture.buffer.map + y * draw.texture.state.pitch / 4;

        for (unsigned x = 0; x < width; x++) {
            row[2 * x] = float_bits((first + x) * step_x);
            row[2 * x + 1] = float_bits((first + y) * step_y);
        }
    }
    return draw;
}

static void
simd16_texture(void)
{
    struct kernel kernel =
        CODE(SEND(SAMPLER, 16, F(120), 120,
                  isa_desc_lengths(4, 8, false) | isa_desc_sampler(1, 0, ISA_SAMPLE, ISA_SAMPLER_SIMD16)));
    struct draw draw = ramp(WIDTH, HEIGHT, 0.5f, 2.0f / WIDTH, 2.0f / HEIGHT);

    draw.fragment = &kernel;
    draw.simd16 = true;
    check_gradient(draw, HW_TILING_LINEAR, 2);
}

/* Each half has barycentrics, messages and a pixel mask of its own (E31). The upper one's write, with a header of g0
 * and g2, ends the thread. Neither is predicated. */
static void
simd32_texture(void)
{
    struct kernel kernel = CODE(OP(MOV, 8, .no_mask = true, .dst = UD(118), .src = { UD(0) }),
                                OP(MOV, 8, .no_mask = true, .dst = UD(119), .src = { UD(2) }));
    struct draw draw = ramp(WIDTH, HEIGHT, 0.5f, 2.0f / WIDTH, 2.0f / HEIGHT);

    for (unsigned half = 0; half < 2; half++) {
        unsigned color = half ? 120 : 100, header = 2 * half;
        struct isa_inst sample =
            SEND(SAMPLER, 16, F(color), color,
                 isa_desc_lengths(4, 8, false) | isa_desc_sampler(1, 0, ISA_SAMPLE, ISA_SAMPLER_SIMD16));
        struct isa_inst write = SEND(RENDER_CACHE, 16, isa_null(ISA_UW), color - header,
                                     isa_desc_lengths(header + 8, 0, half) | isa_desc_rt_write(0, ISA_RT_SIMD16, true) |
                                         isa_desc(ISA_DESC_RT_SLOT_GROUP, half));

        for (unsigned c = 0; c < 2; c++)
            kernel_add(&kernel, OP(PLN, 16, 16 * half, .dst = F(color + 2 * c),
                                   .src = { isa_scalar(11, 16 * c, ISA_F), F(3 + 4 * half) }));
        sample.group = write.group = 16 * half;
        write.opcode = ISA_SENDC;
        write.eot = half;
        kernel_add(&kernel, sample);
        kernel_add(&kernel, write);
    }
    draw.fragment = &kernel;
    draw.simd32 = true;
    check_gradient(draw, HW_TILING_LINEAR, 2);
}

#define VECTOR(name, to, ...) OP(name, 8, .align16 = true, .dst = isa_vec4(to, ISA_F, 0xf), .src = { __VA_ARGS__ })

/* g112 is the header, g113 a vertex's own header of zeros, g114 its position and g115 its attribute. */
static struct kernel
begin_urb_write(void)
{
    return CODE(COPY(112, 0),
                OP(OR, 1, .no_mask = true, .dst = { ISA_GRF, ISA_UD, 112, 20, .hstride = 1 },
                   .src = { isa_scalar(0, 20, ISA_UD), isa_imm(ISA_UD, 0xff00) }),
                MOV(UD(113), isa_imm(ISA_UD, 0)));
}

static struct isa_inst
urb_write(unsigned length, bool per_slot, bool last)
{
    struct isa_inst send = SEND(URB, 8, isa_null(ISA_F), 112,
                                isa_desc_lengths(length, 0, true) | isa_desc(ISA_DESC_URB_INTERLEAVE, 1) |
                                    isa_desc(ISA_DESC_URB_PER_SLOT, per_slot));

    send.eot = last;
    return send;
}

/* Two vertices to a thread, in Align16, out through an interleaved URB write. `body` makes the attribute. */
static void
check_vertex_kernel(struct draw draw, struct kernel body, float scale)
{
    struct kernel kernel = begin_urb_write();

    kernel_add(&kernel, VECTOR(MOV, 114, VEC4(1, ISA_F)));
    kernel_append(&kernel, &body);
    kernel_add(&kernel, urb_write(5, false, true));
    draw.vertex = &kernel;
    check_gradient(draw, HW_TILING_LINEAR, scale);
}

static void
vertex_kernel(void)
{
    check_vertex_kernel((struct draw){}, CODE(VECTOR(MUL, 115, VEC4(2, ISA_F), IMM_F(3))), 3);
}

static void
vertex_texture(void)
{
    uint32_t descriptor = isa_desc_lengths(2, 1, false) | isa_desc_sampler(1, 0, ISA_SAMPLE_L, ISA_SAMPLER_SIMD4X2);

    check_vertex_kernel(ramp(2, 2, 0, 5, 5), CODE(MOV(F(3), IMM_F(0)), SEND(SAMPLER, 8, F(115), 2, descriptor)), 5);
}

/* Completes the rectangle from three corners. Each vertex goes to an offset that the header holds, and the last
 * message has their number. */
static void
geometry_kernel(void)
{
    static const uint8_t positions[4] = { 6, 2, 10, 14 };
    struct kernel kernel = begin_urb_write();

    for (unsigned nr = 2; nr < 4; nr++) {
        struct isa_operand opposite = VEC4(nr + 4, ISA_F);

        opposite.negate = true;
        kernel_add(&kernel, VECTOR(ADD, nr + 12, VEC4(nr, ISA_F), opposite));
        kernel_add(&kernel, VECTOR(ADD, nr + 12, VEC4(nr + 12, ISA_F), VEC4(nr + 8, ISA_F)));
    }
    for (unsigned i = 0; i < 4; i++) {
        struct kernel vertex =
            CODE(SET_DWORD(112, 3, 2 * i), SET_DWORD(112, 4, 2 * i), VECTOR(MOV, 114, VEC4(positions[i], ISA_F)),
                 VECTOR(MUL, 115, VEC4(positions[i] + 1, ISA_F), IMM_F(2)), urb_write(5, true, false));

        kernel_append(&kernel, &vertex);
    }
    kernel_add(&kernel, SET_DWORD(112, 2, 4 << 16 | 4));
    kernel_add(&kernel, urb_write(1, false, true));
    check_gradient((struct draw){ .geometry = &kernel }, HW_TILING_LINEAR, 2);
}

static struct isa_inst
patch_message(enum isa_urb_opcode opcode, unsigned slot, unsigned to, unsigned from, uint32_t more)
{
    return SEND(URB, 8, to ? F(to) : isa_null(ISA_F), from,
                isa_desc_lengths(opcode == ISA_URB_WRITE_OWORD ? 2 : 1, to != 0, true) |
                    isa_desc(ISA_DESC_URB_OPCODE, opcode) | isa_desc(ISA_DESC_URB_OFFSET, slot) |
                    isa_desc(ISA_DESC_URB_INTERLEAVE, 1) | more);
}

#define WHOLE(name, to, ...) OP(name, 8, .no_mask = true, .dst = UD(to), .src = { __VA_ARGS__ })
#define WORD(value) isa_imm(ISA_UD, value)

/* Thread n writes n + 1 to slot n + 2. After a barrier it frees vertex n, and makes the levels of slot 3. */
static struct kernel
hull_kernel(void)
{
    const struct isa_operand handle = isa_scalar(0, 0, ISA_UD), ids = isa_scalar(0, 8, ISA_UD);
    const struct isa_operand notification = { ISA_ARF, ISA_UD, ISA_ARF_NOTIFY, .width = 1, .hstride = 1 };
    struct isa_inst barrier =
        SEND(GATEWAY, 8, isa_null(ISA_UW), 11, isa_desc_lengths(1, 0, false) | ISA_GATEWAY_BARRIER);
    struct isa_inst release = SEND(URB, 8, isa_null(ISA_F), 12,
                                   isa_desc_lengths(1, 0, true) | isa_desc(ISA_DESC_URB_OPCODE, ISA_URB_READ_OWORD) |
                                       isa_desc(ISA_DESC_URB_COMPLETE, 1));
    struct isa_inst end = SEND(URB, 8, isa_null(ISA_F), 112,
                               isa_desc_lengths(2, 0, true) | isa_desc(ISA_DESC_URB_OPCODE, ISA_URB_WRITE_OWORD));

    barrier.no_mask = true;
    end.eot = true;
    return CODE(
        WHOLE(AND, 10, ids, WORD(0x7f0000)), WHOLE(SHR, 10, UD(10), WORD(16)), WHOLE(MOV, 112, UD(10)),
        OP(MOV, 2, .no_mask = true, .dst = UD(112), .src = { handle }), SET_DWORD(112, 5, 0xff00),
        OP(ADD, 8, .dst = F(113), .src = { D(10), INT(1) }),
        patch_message(ISA_URB_WRITE_OWORD, 2, 0, 112, isa_desc(ISA_DESC_URB_PER_SLOT, 1)),

        WHOLE(AND, 11, ids, WORD(0xf000)), WHOLE(SHL, 11, UD(11), WORD(12)), WHOLE(OR, 11, UD(11), WORD(0x8400)),
        barrier,
        OP(WAIT, 1, .no_mask = true, .dst = notification, .src = { { ISA_ARF, ISA_UD, ISA_ARF_NOTIFY, .width = 1 } }),

        TEST(Z, D(10), INT(0)),
        OP(SEL, 8, WHEN, .dst = UD(12), .src = { isa_scalar(1, 0, ISA_UD), isa_scalar(1, 4, ISA_UD) }), release,
        patch_message(ISA_URB_READ_OWORD, 3, 113, 112, 0), patch_message(ISA_URB_WRITE_OWORD, 1, 0, 112, 0),
        SET_DWORD(112, 5, 0xcc00), patch_message(ISA_URB_WRITE_OWORD, 0, 0, 112, 0),

        SET_DWORD(112, 5, 0x100), WHOLE(MOV, 113, WORD(0)), end);
}

static void
tessellation(void)
{
    const struct isa_operand u = isa_vec4(1, ISA_F, ISA_SWIZZLE(0, 0, 0, 0)),
                             v = isa_vec4(1, ISA_F, ISA_SWIZZLE(1, 1, 1, 1));
    struct kernel hull = hull_kernel(), domain = begin_urb_write();
    struct kernel body = CODE(
        MOV(F(114), IMM_F(1)), OP(MUL, 8, .align16 = true, .dst = isa_vec4(114, ISA_F, 1), .src = { u, IMM_F(WIDTH) }),
        OP(MUL, 8, .align16 = true, .dst = isa_vec4(114, ISA_F, 2), .src = { v, IMM_F(HEIGHT) }),
        OP(MUL, 8, .dst = F(115), .src = { F(1), isa_scalar(3, 16, ISA_F) }), urb_write(5, false, true));

    kernel_append(&domain, &body);
    check_gradient((struct draw){ .hull = &hull, .domain = &domain }, HW_TILING_LINEAR, 2);
}

/* A draw without tessellation leaves both halves of those stages' counters as a new context has them. */
static void
idle_tessellation_counters(void)
{
    struct kernel kernel = CODE(MOV(F(124), IMM_F(1)));
    struct draw draw = { &kernel, .target = view_create(IVY_FORMAT_R32_FLOAT, 2, 2) };
    struct batch batch = { .context = gem_context_create() };
    struct buffer words = gem_create(4096);

    kernel_end(&kernel, 8);
    batch_begin(&batch);
    render_emit(&batch, &draw);
    synchronize(&batch, gem_create(4096), HW_PC_CS_STALL); /* W37 */
    for (unsigned i = 0; i < 4; i++) {
        words.map[i] = ~0u;
        EMIT(&batch, store_register_mem, .reg = HW_REG_HS_INVOCATIONS + 4 * i, .address = 4 * i);
        batch_relocate(&batch, batch.next - 1, words, true);
    }
    batch_run(&batch);
    for (unsigned i = 0; i < 4; i++)
        check_equal(words.map[i], 0);
}

/* After one plain draw come five of three instances each, of which the predicate lets two through. Each adds 1. */
static void
indirect_draws(void)
{
    static const uint32_t registers[] = { HW_REG_DRAW_COUNT,
                                          HW_REG_DRAW_INSTANCE_COUNT,
                                          HW_REG_DRAW_FIRST,
                                          HW_REG_DRAW_FIRST_INSTANCE,
                                          HW_REG_DRAW_BASE_VERTEX,
                                          HW_REG_PREDICATE_SOURCE_0,
                                          HW_REG_PREDICATE_SOURCE_0 + 4,
                                          HW_REG_PREDICATE_SOURCE_1 + 4 };
    struct kernel one =
        CODE(MOV(F(124), IMM_F(1)), MOV(F(125), IMM_F(1)), MOV(F(126), IMM_F(1)), MOV(F(127), IMM_F(1)));
    struct draw draw = {
        .fragment = &one,
        .target = view_create(IVY_FORMAT_R32_FLOAT, 2, 2),
        .blend = { .blend = 1,
                   .rgb_src = HW_FACTOR_ONE,
                   .rgb_dst = HW_FACTOR_ONE,
                   .clamp_range = HW_CLAMP_FORMAT,
                   .clamp_before = 1,
                   .clamp_after = 1 },
    };
    struct batch batch = { .context = gem_context_create() };
    struct buffer numbers = gem_create(4096);

    memcpy(numbers.map, (uint32_t[]){ 3, 3, 0, 0, 0, 2 }, sizeof(uint32_t[6]));
    kernel_end(&one, 8);
    batch_begin(&batch);
    render_emit(&batch, &draw);
    for (unsigned i = 0; i < ARRAY_SIZE(registers); i++) {
        EMIT(&batch, load_register_mem, .reg = registers[i], .address = 4 * i);
        batch_relocate(&batch, batch.next - 1, numbers, false);
    }
    EMIT(&batch, load_register, .reg = HW_REG_PREDICATE_SOURCE_0, .value = 2);
    EMIT(&batch, predicate, .load = HW_PREDICATE_LOAD, .combine = HW_PREDICATE_SET, .compare = HW_PREDICATE_FALSE);
    EMIT(&batch, primitive, .topology = HW_RECTANGLES, .indirect = 1, .predicated = 1);
    for (unsigned i = 0; i < 4; i++) {
        EMIT(&batch, load_register, .reg = HW_REG_PREDICATE_SOURCE_1, .value = i);
        if (i)
            EMIT(&batch, predicate, .load = HW_PREDICATE_LOAD_INVERSE, .combine = HW_PREDICATE_OR,
                 .compare = HW_PREDICATE_FALSE);
        EMIT(&batch, predicate, .load = HW_PREDICATE_LOAD, .combine = i ? HW_PREDICATE_OR : HW_PREDICATE_SET,
             .compare = HW_PREDICATE_EQUAL);
        EMIT(&batch, predicate, .load = HW_PREDICATE_LOAD_INVERSE, .combine = HW_PREDICATE_OR,
             .compare = HW_PREDICATE_FALSE);
        EMIT(&batch, primitive, .topology = HW_RECTANGLES, .indirect = 1, .predicated = 1);
    }
    batch_run(&batch);
    check_equal(draw.target.buffer.map[0], float_bits(7));
}

static void
draw_color(struct draw draw, float red, float alpha)
{
    const float color[4] = { red, 0, 0, alpha };
    struct kernel kernel = {};

    for (unsigned c = 0; c < 4; c++)
        kernel_add(&kernel, MOV(F(124 + c), IMM_F(color[c])));
    kernel_end(&kernel, 8);
    draw.fragment = &kernel;
    render(&draw);
}

static void
depth_test(void)
{
    struct draw draw = { .target = view_create(IVY_FORMAT_R32_FLOAT, 32, 32), .depth = gem_create(4096), .z = 0.5f };

    for (unsigned i = 0; i < 32 * 32; i++)
        draw.depth.map[i] = float_bits(1);
    draw_color(draw, 1, 1);
    draw.z = 0.75f;
    draw_color(draw, 2, 1);
    check_equal(draw.target.buffer.map[9], float_bits(1));
    draw.z = 0.25f;
    draw_color(draw, 3, 1);
    check_equal(draw.target.buffer.map[9], float_bits(3));
    for (unsigned i = 0; i < 32 * 32; i++)
        check_equal(draw.depth.map[i], float_bits(0.25f));
}

static void
blending(void)
{
    struct draw draw = {
        .target = view_create(IVY_FORMAT_R32_FLOAT, 2, 2),
        .blend = { .blend = 1,
                   .rgb_src = HW_FACTOR_SRC_ALPHA,
                   .rgb_dst = HW_FACTOR_SRC_ALPHA | HW_FACTOR_INVERSE,
                   .clamp_range = HW_CLAMP_FORMAT,
                   .clamp_before = 1,
                   .clamp_after = 1 },
    };

    draw.target.buffer.map[0] = float_bits(8);
    draw_color(draw, 4, 0.25f);
    check_equal(draw.target.buffer.map[0], float_bits(7));
    check_equal(draw.target.buffer.map[1], float_bits(1));
}

SUBTESTS({ "simd8", simd8 }, { "simd16", simd16 }, { "simd16-halves", simd16_halves },
         { "simd16-texture", simd16_texture }, { "simd32-texture", simd32_texture }, { "tiled-x", tiled_x },
         { "tiled-y", tiled_y }, { "vertex-kernel", vertex_kernel }, { "vertex-texture", vertex_texture },
         { "geometry-kernel", geometry_kernel }, { "tessellation", tessellation }, { "indirect", indirect_draws },
         { "depth", depth_test }, { "blend", blending }, { "tessellation-counters", idle_tessellation_counters })
