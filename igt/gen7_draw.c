/* Whole draws: interpolation at both widths, tiled targets, depth, blending and a vertex kernel. */
#include <math.h>

#include "hw/tiling.h"
#include "lib/render.h"

enum { WIDTH = 160, HEIGHT = 40 };

/* Writes the attribute as the colour. */
static struct kernel
attribute_kernel(unsigned lanes)
{
    struct kernel kernel = {};
    unsigned size = lanes / 8, setup = 2 + 2 * size;

    for (unsigned c = 0; c < 4; c++)
        kernel_add(&kernel, OP(PLN, lanes, .dst = F(ISA_GRF_COUNT - (4 - c) * size),
                               .src = { isa_scalar(setup + c / 2, c % 2 * 16, ISA_F), F(2) }));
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
    struct kernel kernel = attribute_kernel(draw.simd16 ? 16 : 8);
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

/* Two vertices to a thread, in Align16, out through an interleaved URB write. */
static void
vertex_kernel(void)
{
    struct kernel kernel = {};
    struct isa_inst end =
        SEND(URB, 8, isa_null(ISA_F), 112, isa_desc_lengths(5, 0, true) | isa_desc(ISA_DESC_URB_INTERLEAVE, 1));
    struct isa_operand position = isa_vec4(1, ISA_F, ISA_SWIZZLE_XYZW),
                       attribute = isa_vec4(2, ISA_F, ISA_SWIZZLE_XYZW);

    kernel_add(&kernel, COPY(112, 0));
    kernel_add(&kernel, OP(OR, 1, .no_mask = true, .dst = { ISA_GRF, ISA_UD, 112, 20, .hstride = 1 },
                           .src = { isa_scalar(0, 20, ISA_UD), isa_imm(ISA_UD, 0xff00) }));
    kernel_add(&kernel, MOV(UD(113), isa_imm(ISA_UD, 0)));
    kernel_add(&kernel, OP(MOV, 8, .align16 = true, .dst = isa_vec4(114, ISA_F, 0xf), .src = { position }));
    kernel_add(&kernel, OP(MUL, 8, .align16 = true, .dst = isa_vec4(115, ISA_F, 0xf), .src = { attribute, IMM_F(3) }));
    end.eot = true;
    kernel_add(&kernel, end);
    check_gradient((struct draw){ .vertex = &kernel }, HW_TILING_LINEAR, 3);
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

SUBTESTS({ "simd8", simd8 }, { "simd16", simd16 }, { "tiled-x", tiled_x }, { "tiled-y", tiled_y },
         { "vertex-kernel", vertex_kernel }, { "depth", depth_test }, { "blend", blending })
