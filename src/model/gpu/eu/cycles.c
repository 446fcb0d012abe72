/* The estimate of EU cycles. It ranks code; it does not predict frame times.
 *
 * An instruction costs the clocks for which it holds the issue port, plus a share of those that its thread waits for
 * operands: the EU's other threads fill the rest. Waits come from one pass of a scoreboard in program order, so an
 * instruction costs the same whenever it runs. The figures are Mesa's measurements of Ivy Bridge.
 */
#include "hw/isa_message.h"
#include "model/gpu/eu/kernel.h"

enum { FLAG_DELAY = 6 };

struct timing {
    unsigned issue, latency; /* issue is for eight lanes */
};

static struct timing
timing_of(const struct isa_inst *inst)
{
    static const uint16_t unit_latencies[16] = {
        [ISA_SFID_SAMPLER] = 200,     [ISA_SFID_SAMPLER_CACHE] = 140,  [ISA_SFID_RENDER_CACHE] = 300,
        [ISA_SFID_URB] = 200,         [ISA_SFID_CONSTANT_CACHE] = 140, [ISA_SFID_DATA_CACHE] = 100,
        [ISA_SFID_INTERPOLATOR] = 90,
    };

    if (isa_opcodes[inst->opcode].class == ISA_CLASS_SEND)
        return (struct timing){ 2, unit_latencies[inst->sfid] };
    if (isa_opcodes[inst->opcode].sources == 3) {
        bool bank_conflict = !((inst->src[1].nr ^ inst->src[2].nr) & 0x41);
        return (struct timing){ 2 + bank_conflict, 16 + 2 * bank_conflict };
    }
    if (inst->opcode == ISA_MATH)
        return inst->math > ISA_MATH_POW    ? (struct timing){ 26, 28 }
               : inst->math == ISA_MATH_POW ? (struct timing){ 4, 24 }
                                            : (struct timing){ 2, 16 };
    if (inst->src[0].vstride == ISA_VSTRIDE_PER_ROW)
        return (struct timing){ 32, 14 };
    return (struct timing){ inst->opcode == ISA_F32TO16 ? 4 : 2, 14 };
}

static unsigned
wait_for(const unsigned *ready, struct isa_span span, unsigned time)
{
    for (unsigned i = span.first; i < span.first + span.count && i < ISA_GRF_COUNT; i++)
        time = MAX(time, ready[i]);
    return time;
}

void
eu_estimate_cycles(struct eu_kernel *kernel, bool gt2)
{
    unsigned threads_per_eu = gt2 ? 8 : 6;
    unsigned ready[ISA_GRF_COUNT] = {}, flag_ready[4] = {}, now = 0, waited = 0;

    for (uint32_t i = 0; i < kernel->count; i++) {
        struct eu_op *op = &kernel->ops[i];
        const struct isa_inst *inst = &op->inst;
        struct timing timing = timing_of(inst);
        struct isa_span written = isa_written(inst);
        unsigned start = inst->predicate ? MAX(now, flag_ready[inst->flag]) : now;

        for (unsigned source = 0; source < isa_source_count(inst); source++)
            start = wait_for(ready, isa_read(inst, source), start);
        if (!inst->no_dd_check)
            start = wait_for(ready, written, start);

        unsigned issue =
            timing.issue * (op->kind == EU_BRANCH || op->kind == EU_SEND ? 1 : DIV_ROUND_UP(inst->exec_size, 8));
        waited += start - now;
        op[1].cycles_before = op->cycles_before + issue + waited / threads_per_eu;
        waited %= threads_per_eu;
        now = start + issue;

        unsigned done = now + timing.latency - 2;
        for (unsigned r = written.first; r < written.first + written.count && r < ISA_GRF_COUNT; r++)
            ready[r] = done;
        if (op->sets_flag)
            flag_ready[inst->flag] = done + FLAG_DELAY;
    }
}
