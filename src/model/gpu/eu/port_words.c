/* Words that shaders read, write and exchange.
 *
 * On the chip, a draw or a walker starts while earlier ones still run. The model runs them in turn, so it keeps what
 * their writes replaced, and gives that to later readers until a stall comes. A missing barrier then shows (W52).
 */
#include "model/gpu/eu/port.h"

/* An entry of gpu->replaced holds the rest of the address, the number of the draw that wrote, and the old word. */
enum { DRAW_BITS = 14 };

static uint32_t
tag_of(const struct gpu *gpu, uint32_t address)
{
    return address >> DRAW_BITS << DRAW_BITS | (gpu->draw_serial & BIT_MASK(DRAW_BITS));
}

static _Atomic uint64_t *
entry_of(struct gpu *gpu, uint32_t address)
{
    _Static_assert(ARRAY_SIZE(gpu->replaced) * 4 == 1 << DRAW_BITS, "the index has the bits that the tag lacks");
    return &gpu->replaced[address / 4 % ARRAY_SIZE(gpu->replaced)];
}

static void
note_replaced(struct gpu *gpu, uint32_t address, uint32_t old)
{
    uint64_t tag = tag_of(gpu, address);

    if (!address || atomic_load_explicit(entry_of(gpu, address), memory_order_relaxed) >> 32 == tag)
        return;
    atomic_store_explicit(entry_of(gpu, address), tag << 32 | old, memory_order_relaxed);
    atomic_store_explicit(&gpu->has_replaced, true, memory_order_relaxed);
}

uint32_t
port_read(struct gpu *gpu, uint32_t address, const uint8_t *word)
{
    uint64_t entry = address ? atomic_load_explicit(entry_of(gpu, address), memory_order_relaxed) : 0;
    uint32_t difference = entry >> 32 ^ tag_of(gpu, address);

    if (entry && difference && !(difference >> DRAW_BITS))
        return entry;
    return __atomic_load_n((const uint32_t *)word, __ATOMIC_SEQ_CST);
}

void
port_write(struct gpu *gpu, uint32_t address, uint8_t *word, uint32_t value)
{
    note_replaced(gpu, address, __atomic_exchange_n((uint32_t *)word, value, __ATOMIC_SEQ_CST));
}

unsigned
port_atomic_operands(enum isa_atomic op)
{
    if (op == ISA_ATOMIC_INCREMENT || op == ISA_ATOMIC_DECREMENT || op == ISA_ATOMIC_PREDECREMENT)
        return 0;
    return op == ISA_ATOMIC_COMPARE_EXCHANGE ? 2 : 1;
}

static uint32_t
combine(enum isa_atomic op, uint32_t old, uint32_t a, uint32_t b)
{
    switch (op) {
    case ISA_ATOMIC_AND: return old & a;
    case ISA_ATOMIC_OR: return old | a;
    case ISA_ATOMIC_XOR: return old ^ a;
    case ISA_ATOMIC_EXCHANGE: return a;
    case ISA_ATOMIC_INCREMENT: return old + 1;
    case ISA_ATOMIC_ADD: return old + a;
    case ISA_ATOMIC_SUBTRACT: return old - a;
    case ISA_ATOMIC_REVERSE_SUBTRACT: return a - old;
    case ISA_ATOMIC_IMAX: return MAX((int32_t)old, (int32_t)a);
    case ISA_ATOMIC_IMIN: return MIN((int32_t)old, (int32_t)a);
    case ISA_ATOMIC_UMAX: return MAX(old, a);
    case ISA_ATOMIC_UMIN: return MIN(old, a);
    case ISA_ATOMIC_COMPARE_EXCHANGE: return old == a ? b : old;
    default: return old - 1;
    }
}

/* Several workers may meet at one word. */
uint32_t
port_atomic(struct gpu *gpu, uint32_t address, uint8_t *word, enum isa_atomic op, const uint32_t operands[2])
{
    uint32_t old = __atomic_load_n((uint32_t *)word, __ATOMIC_SEQ_CST), new;

    do
        new = combine(op, old, operands[0], operands[1]);
    while (!__atomic_compare_exchange_n((uint32_t *)word, &old, new, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    note_replaced(gpu, address, old);
    return op == ISA_ATOMIC_PREDECREMENT ? new : old;
}

void
port_check_writers(struct eu_thread *thread, const struct eu_message *message, uint32_t enables)
{
    const struct pixel_batch *pixels = thread->dispatch->pixels;
    uint32_t lit = 0;

    if (thread->stage != GPU_PS && thread->stage != GPU_CS && enables & ~0x11u)
        gpu_report(thread->gpu, "E27", "a SIMD4x2 thread stores from lanes 0x%x", enables);
    if (!pixels)
        return;
    for (unsigned i = 0; i < pixels->count; i++)
        lit |= pixel_lanes(pixels->quads[i].coverage) << 4 * i;
    if (enables << message->inst->group & ~lit)
        gpu_report(thread->gpu, "E28", "pixels that are not lit store to memory");
}
