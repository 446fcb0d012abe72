/* Reads, writes, atomics and fences, on a raw buffer and on an image. The manuals at hand list these messages
 * [SNB 4.1 §3.9.2] but not their fields, which follow crocus's. */
#include "lib/lanes.h"

enum { HEADER = 10, FIRST_PLANE };

/* Each word holds 100 more than its number. */
static struct draw
with_memory(bool typed)
{
    struct draw draw = { .writes_texture = true, .uses_data_cache = true };

    if (typed) {
        draw.texture = view_create(IVY_FORMAT_R32_UINT, 64, 1);
    } else {
        draw.texture = (struct view){ gem_create(4096), { HW_SURFACE_BUFFER, .format = HW_FORMAT_RAW, .pitch = 1 } };
        hw_set_buffer_elements(&draw.texture.state, 256);
    }
    for (unsigned i = 0; i < 64; i++)
        draw.texture.buffer.map[i] = 100 + i;
    return draw;
}

/* The address is the word that g2 numbers. An image takes the coordinates that `zeros` counts besides. */
static void
add_access(struct kernel *kernel, bool typed, unsigned zeros, uint32_t descriptor, unsigned operands, unsigned replies)
{
    struct isa_operand pixels = { ISA_GRF, ISA_UW, HEADER, 28, .hstride = 1 };
    struct isa_operand reply = replies ? UD(124) : isa_null(ISA_UW);
    unsigned next = FIRST_PLANE + 1;

    kernel_add(kernel, OP(MOV, 8, .no_mask = true, .dst = UD(HEADER), .src = { isa_imm(ISA_UD, 0) }));
    kernel_add(kernel, OP(MOV, 1, .no_mask = true, .dst = pixels, .src = { isa_scalar(1, 28, ISA_UW) })); /* E28 */
    kernel_add(kernel, OP(SHL, 8, .dst = UD(FIRST_PLANE), .src = { UD(2), isa_imm(ISA_UD, typed ? 0 : 2) }));
    for (unsigned i = 0; i < zeros; i++, next++)
        kernel_add(kernel, MOV(UD(next), isa_imm(ISA_UD, 0)));
    for (unsigned i = 0; i < operands; i++, next++)
        kernel_add(kernel, MOV(UD(next), UD(3 + i)));
    descriptor |= isa_desc_lengths(next - FIRST_PLANE + typed, replies, typed);
    kernel_add(kernel, typed ? SEND(RENDER_CACHE, 8, reply, HEADER, descriptor)
                             : SEND(DATA_CACHE, 8, reply, FIRST_PLANE, descriptor));
}

static uint32_t
transfer(bool typed, enum isa_port_type type, unsigned channels)
{
    return isa_desc_port(1, type, 0) | isa_desc(ISA_DESC_CHANNEL_DISABLES, 0xf & ~BIT_MASK(channels)) |
           (typed ? 0 : isa_desc(ISA_DESC_UNTYPED_MODE, ISA_UNTYPED_SIMD8));
}

static void
try_atomics(bool typed, unsigned zeros)
{
    /* What each makes of 104, given the operands 104 and 9 or the operand -3. */
    static const struct {
        uint8_t op, operands;
        uint32_t result;
    } atomics[] = {
        { ISA_ATOMIC_AND, 1, 104 },     { ISA_ATOMIC_OR, 1, -3 },         { ISA_ATOMIC_XOR, 1, -107 },
        { ISA_ATOMIC_EXCHANGE, 1, -3 }, { ISA_ATOMIC_INCREMENT, 0, 105 }, { ISA_ATOMIC_DECREMENT, 0, 103 },
        { ISA_ATOMIC_ADD, 1, 101 },     { ISA_ATOMIC_IMAX, 1, 104 },      { ISA_ATOMIC_IMIN, 1, -3 },
        { ISA_ATOMIC_UMAX, 1, -3 },     { ISA_ATOMIC_UMIN, 1, 104 },      { ISA_ATOMIC_COMPARE_EXCHANGE, 2, 9 },
    };

    for (unsigned i = 0; i < 2 * ARRAY_SIZE(atomics); i++) {
        unsigned replies = i % 2, operands = atomics[i / 2].operands;
        struct draw draw = with_memory(typed);
        struct kernel kernel = {};

        add_access(&kernel, typed, zeros,
                   isa_desc_port(1, ISA_PORT_UNTYPED_ATOMIC, 0) | isa_desc(ISA_DESC_ATOMIC_OP, atomics[i / 2].op) |
                       isa_desc(ISA_DESC_ATOMIC_RETURNS, replies) | isa_desc(ISA_DESC_ATOMIC_SIMD8, !typed),
                   operands, replies);
        TRY(kernel, { INTS(4, 9, 0, 7), INTS(operands == 2 ? 104 : -3), INTS(9) },
            { replies ? INTS(104, 109, 100, 107) : INTS(0) }, .draw = draw);
        check_equal(draw.texture.buffer.map[4], atomics[i / 2].result);
        check_equal(draw.texture.buffer.map[5], 105);
    }
}

static void
try_write(bool typed, unsigned zeros, unsigned channels)
{
    struct draw draw = with_memory(typed);
    struct kernel kernel = {};

    add_access(&kernel, typed, zeros, transfer(typed, ISA_PORT_UNTYPED_WRITE, channels), channels, 0);
    TRY(kernel, { INTS(4, 12, 0, 8), INTS(1, 2, 3, 4), INTS(5, 6, 7, 8) }, .draw = draw);
    check_equal(draw.texture.buffer.map[12], 2);
    check_equal(draw.texture.buffer.map[13], channels == 2 ? 6 : 113);
    check_equal(draw.texture.buffer.map[14], 114);
}

static void
untyped(void)
{
    for (unsigned channels = 1; channels <= 2; channels++) {
        struct kernel kernel = {};

        add_access(&kernel, false, 0, transfer(false, ISA_PORT_UNTYPED_READ, channels), 0, channels);
        TRY(kernel, { INTS(4, 9, 0, 7) },
            { INTS(104, 109, 100, 107), channels == 2 ? INTS(105, 110, 101, 108) : INTS(0) },
            .draw = with_memory(false));
        try_write(false, 0, channels);
    }
    try_atomics(false, 0);
}

/* The length of the message tells how many coordinates it has. */
static void
typed(void)
{
    for (unsigned zeros = 0; zeros < 3; zeros++) {
        struct kernel kernel = {};

        add_access(&kernel, true, zeros, transfer(true, ISA_PORT_UNTYPED_READ, 1), 0, 1);
        TRY(kernel, { INTS(4, 9, 0, 7) }, { INTS(104, 109, 100, 107) }, .draw = with_memory(true));
        try_write(true, zeros, 1);
        try_atomics(true, zeros);
    }
}

/* A read that follows a write and the reply to a fence finds what was written. */
static void
fences(void)
{
    uint32_t fence =
        isa_desc_lengths(1, 1, true) | isa_desc_port(0, ISA_PORT_FENCE, 0) | isa_desc(ISA_DESC_FENCE_REPLIES, 1);

    for (unsigned image = 0; image < 2; image++) {
        struct isa_inst send = image ? SEND(RENDER_CACHE, 1, UD(20), 0, fence) : SEND(DATA_CACHE, 1, UD(20), 0, fence);
        struct kernel kernel = {};

        send.no_mask = true;
        add_access(&kernel, image, 0, transfer(image, ISA_PORT_UNTYPED_WRITE, 1), 1, 0);
        kernel_add(&kernel, send);
        kernel_add(&kernel, OP(MOV, 1, .no_mask = true, .dst = isa_null(ISA_UD), .src = { isa_scalar(20, 0, ISA_UD) }));
        add_access(&kernel, image, 0, transfer(image, ISA_PORT_UNTYPED_READ, 1), 0, 1);
        TRY(kernel, { INTS(4, 9, 0, 7), INTS(1, 2, 3, 4) }, { INTS(1, 2, 3, 4) }, .draw = with_memory(image));
    }
}

/* Outside a surface, writes are dropped and reads give 0. Only robust contexts do without this. */
static void
out_of_bounds(void)
{
    for (unsigned image = 0; image < 2; image++) {
        struct draw draw = with_memory(image);
        struct kernel kernel = {};

        add_access(&kernel, image, 0, transfer(image, ISA_PORT_UNTYPED_WRITE, 1), 1, 0);
        add_access(&kernel, image, 0, transfer(image, ISA_PORT_UNTYPED_READ, 1), 0, 1);
        TRY(kernel, { INTS(64, 65, 100, 1000), INTS(1, 2, 3, 4) }, { INTS(0, 0, 0, 0) }, .draw = draw);
        check_equal(draw.texture.buffer.map[64] | draw.texture.buffer.map[100], 0);
    }
}

SUBTESTS({ "out-of-bounds", out_of_bounds }, { "untyped", untyped }, { "typed", typed }, { "fences", fences })
