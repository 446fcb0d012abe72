/* Fills a stage's block of constants at draw time, by the plan that its kernel carries. */
#include "compiler/gen7/kernel.h"

#include "util/float_mode.h"

static inline uint32_t
word_or_zero(const struct gen7_words *source, uint32_t word)
{
    return word < source->count ? source->items[word] : 0;
}

static inline uint32_t
run_step(const struct gen7_constant_step *step, const struct gen7_words *sources, const uint32_t *block)
{
    const uint32_t *from = step->from;

    switch (step->op) {
    case IR_MOV: return block[from[0]];
    case IR_FADD: return float_bits(bits_float(block[from[0]]) + bits_float(block[from[1]]));
    case IR_FMUL: return float_bits(bits_float(block[from[0]]) * bits_float(block[from[1]]));
    case IR_UNIFORM: return sources[GEN7_UNIFORMS].items[from[1] + 4 * MIN(block[from[0]], from[2])];
    case IR_BLOCK: return word_or_zero(&sources[from[2]], from[1] + 4 * block[from[0]]);
    default: return ir_fold(step->op, block[from[0]], block[from[1]], block[from[2]]);
    }
}

/* This runs for each draw, so it changes only the part of the host's mode that SSE arithmetic reads. */
static NOINLINE void
run_steps(const struct gen7_constants *constants, const struct gen7_words *sources, uint32_t *block)
{
    unsigned host_mode = _mm_getcsr();

    _mm_setcsr(CHIP_MXCSR | (host_mode & _MM_EXCEPT_MASK));
    for (uint32_t i = 0; i < constants->step_count; i++)
        block[constants->steps[i].to] = run_step(&constants->steps[i], sources, block);
    _mm_setcsr(host_mode);
}

static NOINLINE void
copy_any(uint32_t *to, const struct gen7_words *source, uint32_t from, uint32_t count)
{
    uint32_t present = from < source->count ? MIN(count, source->count - from) : 0;

    if (present)
        memcpy(to, source->items + from, 4 * present);
    if (present < count)
        memset(to + present, 0, 4 * (count - present));
}

void
gen7_fill_constants(const struct gen7_constants *constants, const struct gen7_words *sources, uint32_t *block)
{
    const struct gen7_constant_copy *copy = constants->copies, *end = copy + constants->copy_count;

    if (constants->words == 8)
        memcpy(block, constants->image, 32);
    else if (constants->words)
        memcpy(block, constants->image, 4 * constants->words);
    for (; copy < end; copy++) {
        const struct gen7_words *source = &sources[copy->source];
        bool is_inside = copy->from + copy->count <= source->count;

        if (is_inside && copy->count == 4)
            memcpy(block + copy->to, source->items + copy->from, 16);
        else if (is_inside && copy->count == 1)
            block[copy->to] = source->items[copy->from];
        else
            copy_any(block + copy->to, source, copy->from, copy->count);
    }
    if (constants->step_count)
        run_steps(constants, sources, block);
}

uint64_t
gen7_uniform_slots(const struct gen7_constants *constants)
{
    uint64_t slots = 0;

    for (const struct gen7_constant_copy *copy = constants->copies; copy < constants->copies + constants->copy_count;
         copy++)
        slots |= copy->source == GEN7_UNIFORMS ? ivy_uniform_slots(copy->from, copy->count) : 0;
    for (uint32_t i = 0; i < constants->step_count; i++)
        slots |= constants->steps[i].op == IR_UNIFORM ? UINT64_MAX : 0;
    return slots;
}
