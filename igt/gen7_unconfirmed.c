/* What ivy and its model believe without a firm source. A failure here on a real chip is news: please report it. */
#include <math.h>

#include "lib/lanes.h"

/* A new context has the whole URB without any write to the L3 registers. */
static void
urb_is_whole(void)
{
    struct lanes a = INTS(1, 2, 3, 4);

    TRY(CODE(UNARY(MOV, D, D)), { a }, { a }, .draw = { .urb_start_8k = gem_device->urb_kb / 8 - 1 });
}

/* W14 and W42 as ivy keeps them are enough: constants that are sent again after their space is allotted again, and
 * after a new 3DSTATE_MULTISAMPLE, reach the next draw of the same batch. */
static void
state_sent_again(void)
{
    struct kernel kernel = CODE(MOV(UD(124), isa_scalar(2, 0, ISA_UD)));
    struct batch batch = { .context = gem_context_create() };
    struct view targets[2];

    kernel_end(&kernel, 8);
    batch_begin(&batch);
    for (unsigned i = 0; i < 2; i++) {
        const uint32_t constants[8] = { 70 + i };

        targets[i] = view_create(IVY_FORMAT_R32_UINT, 64, 64);
        render_emit(&batch,
                    &(struct draw){ &kernel, .constants = constants, .constant_registers = 1, .target = targets[i] });
    }
    batch_run(&batch);
    for (unsigned i = 0; i < 2; i++)
        check_equal(targets[i].buffer.map[63 * targets[i].state.pitch / 4 + 63], 70 + i);
}

static void
check_border(enum ivy_format format, struct lanes border, struct lanes expected)
{
    struct trial trial = {
        .in = { {}, FLOATS(-1, -1, -1, -1) },
        .draw = { .texture = view_create(format, 2, 2), .sampler = { .wrap_s = HW_WRAP_BORDER } },
    };
    struct kernel kernel =
        CODE(SEND(SAMPLER, 8, F(124), 2,
                  isa_desc_lengths(3, 4, false) | isa_desc_sampler(1, 0, ISA_SAMPLE_L, ISA_SAMPLER_SIMD8)));

    memcpy(trial.draw.border, border.bits, sizeof border.bits);
    for (unsigned c = 0; c < 4; c++)
        trial.out[c] = INTS(expected.bits[c], expected.bits[c], expected.bits[c], expected.bits[c]);
    lanes_check(__FILE__, __LINE__, &trial, &kernel);
}

/* The border of an integer texture is its four dwords as they stand. */
static void
integer_border(void)
{
    check_border(IVY_FORMAT_R32G32B32A32_UINT, INTS(1, 2, 3, 4), INTS(1, 2, 3, 4));
    check_border(IVY_FORMAT_R8G8B8A8_SINT, INTS(-1, 2, -3, 4), INTS(-1, 2, -3, 4));
}

static void
border_of_missing_channels(void)
{
    check_border(IVY_FORMAT_R32G32_FLOAT, FLOATS(2, 3, 4, 5), FLOATS(2, 3, 0, 1));
}

/* The manual says both; Mesa's authors found that the condition sees the saturated and the wrapped result. */
static void
condition_sees_the_stored_result(void)
{
    struct isa_inst mark = OP(MOV, 8, .predicate = ISA_PRED_NORMAL, .dst = D(125), .src = { isa_imm(ISA_D, 1) });

    TRY(CODE(BINARY(ADD, F, .saturate = true, .condition = ISA_COND_Z), mark),
        { FLOATS(-2, 0, 2, -1), FLOATS(1, 0, 1, 1) }, { FLOATS(0, 0, 1, 0), INTS(1, 1, 0, 1) });
    TRY(CODE(BINARY(ADD, D, .condition = ISA_COND_L), mark), { INTS(INT32_MAX, INT32_MIN, 1, -2), INTS(1, -1, 1, 1) },
        { INTS(INT32_MIN, INT32_MAX, 2, -1), INTS(1, 0, 0, 1) });
}

/* The low word of a signed factor counts as unsigned (E5). */
static void
product_of_low_word(void)
{
    TRY(CODE(BINARY(MUL, D)), { INTS(1, -1, 2, 3), INTS(0x8000, 0xffff, -1, 0x18000) },
        { INTS(0x8000, -0xffff, 0x1fffe, 0x18000) });
}

/* The manual lists this vertex format, but crocus does not use it. The lowest number counts as -1. */
static void
signed_packed_attribute(void)
{
    static const float expected[] = { 1, -1, -256.0f / 511, 2.0f / 3 };
    struct kernel kernel = {};
    uint32_t results[4][4];

    for (unsigned c = 0; c < 4; c++)
        kernel_add(&kernel, MOV(F(124 + c), isa_scalar(4 + c / 2, c % 2 * 16 + 12, ISA_F)));
    render_subspan(&kernel,
                   (struct draw){ .interpolates = true,
                                  .packed_format = HW_FORMAT_RGB10_SNORM_A2_UNORM,
                                  .packed_attribute = 2u << 30 | 0x300 << 20 | 0x200 << 10 | 0x1ff },
                   results);
    for (unsigned c = 0; c < 4; c++)
        check(fabsf(bits_float(results[c][0]) - expected[c]) < 1e-6f);
}

SUBTESTS({ "urb-without-l3-setup", urb_is_whole }, { "state-sent-again", state_sent_again },
         { "integer-border", integer_border }, { "border-of-missing-channels", border_of_missing_channels },
         { "condition-after-saturate", condition_sees_the_stored_result },
         { "product-of-low-word", product_of_low_word }, { "signed-packed-attribute", signed_packed_attribute })
