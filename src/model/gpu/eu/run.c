/* A thread from dispatch to its last message: the interpreter's loop, predication and control flow.
 *
 * Each lane has an instruction pointer of its own [IVB 4.3 §6.32]. A lane that a branch leaves behind waits until
 * the thread arrives at its target, and the thread takes a JIP only when no lane is left.
 */
#include <stdlib.h>

#include "hw/packets.h"
#include "model/gpu/eu/vector.h"

/* Round to nearest, denormals as zero, no traps: whatever the host program has chosen for itself. */
enum { EU_MXCSR = 0x1f80 | 0x8040 };

struct eu_thread *
eu_thread_create(struct gpu *gpu, unsigned worker, struct gpu_counters *counters)
{
    struct eu_thread *thread = calloc(1, sizeof *thread);

    if (thread) {
        thread->gpu = gpu;
        thread->worker = worker;
        thread->counters = counters;
    }
    return thread;
}

void
eu_thread_destroy(struct eu_thread *thread)
{
    free(thread);
}

static void
poison(void *bytes, unsigned size)
{
    for (unsigned i = 0; i < size; i += 16)
        store4((uint8_t *)bytes + i, splat_int(GPU_POISON));
}

/* Each stage's controls in the form that 3DSTATE_VS has them. */
static struct hw_vs
thread_controls(const struct gpu_state *state, enum gpu_stage stage)
{
    const uint32_t *const packets[] = {
        [GPU_VS] = state->vs, [GPU_DS] = state->ds, [GPU_GS] = state->gs, [GPU_PS] = state->ps
    };
    uint32_t hull[HW_DWORDS_vs];

    if (stage != GPU_CS)
        return hw_unpack_vs(stage == GPU_HS ? hw_hs_as_vs(state->hs, hull) : packets[stage]);

    struct hw_vfe vfe = hw_unpack_vfe(state->vfe);
    struct hw_interface interface = hw_unpack_interface(state->interface);
    return (struct hw_vs){ .alt_float_mode = interface.alt_float_mode,
                           .scratch = vfe.scratch,
                           .scratch_log2_kb = vfe.scratch_kb - 1,
                           .binding_count = interface.binding_count < 31 ? interface.binding_count : 0 };
}

eu_register *
eu_begin(struct eu_thread *thread, const struct eu_kernel *kernel, enum gpu_stage stage)
{
    const struct gpu_state *state = &thread->gpu->state;

    /* After a thread of the same draw, only the payload and what the kernel wrote are not poison. */
    if (thread->kernel_id == kernel->id && thread->draw_serial == thread->gpu->draw_serial) {
        for (unsigned word = 0; word < 2; word++) {
            foreach_bit (i, kernel->written[word])
                poison(thread->grf[word * 64 + i], ISA_GRF_SIZE);
        }
        poison(thread->bytes + EU_ACC, EU_SINK - EU_ACC);
    } else {
        poison(thread->bytes, EU_REGISTER_BYTES);
    }
    thread->kernel = kernel;
    thread->kernel_id = kernel->id;
    thread->draw_serial = thread->gpu->draw_serial;
    thread->stage = stage;

    struct hw_vs controls = thread_controls(state, stage);
    uint32_t size_field = controls.scratch_log2_kb;

    thread->alternate_floats = controls.alt_float_mode;
    thread->binding_count = controls.binding_count;
    thread->scratch_size = stage == GPU_CS ? 1024 * (size_field + 1) : 1024u << size_field;
    thread->scratch = controls.scratch + thread->worker * thread->scratch_size;
    memset(thread->grf[0], 0, ISA_GRF_SIZE);
    thread->grf[0][3] = (state->samplers[stage][1] & ~31u) | size_field;
    thread->grf[0][4] = state->binding_table[stage][1];
    thread->grf[0][5] = thread->scratch;
    thread->runs++;
    return thread->grf;
}

/* Spreads "any" or "all" of each group of `size` bits over the group. */
static uint32_t
combine_groups(uint32_t bits, unsigned size, bool all)
{
    uint32_t result = 0;

    for (unsigned i = 0; i < 32; i += size) {
        uint32_t group = BIT_MASK(size) << i;

        if (all ? (bits & group) == group : (bits & group) != 0)
            result |= group;
    }
    return result;
}

static NOINLINE uint32_t
combined_predicate(const struct eu_thread *thread, const struct isa_inst *inst)
{
    uint32_t bits = eu_read_flag(thread, inst->flag, inst->group);

    if (inst->align16 && inst->predicate <= ISA_PRED_W)
        return (bits >> (inst->predicate - ISA_PRED_X) & 0x11111111) * 0xf;
    if (inst->predicate <= ISA_PRED_ALLV) {
        uint32_t other = eu_read_flag(thread, inst->flag ^ 2, inst->group); /* Gen7 pairs f0 with f1 */
        return inst->predicate == ISA_PRED_ANYV ? bits | other : bits & other;
    }
    return combine_groups(bits, MIN(2u << (inst->predicate - ISA_PRED_ANY2H) / 2, 32), inst->predicate & 1);
}

static ALWAYS_INLINE uint32_t
evaluate_predicate(const struct eu_thread *thread, const struct isa_inst *inst)
{
    uint32_t bits = inst->predicate == ISA_PRED_NORMAL ? eu_read_flag(thread, inst->flag, inst->group)
                                                       : combined_predicate(thread, inst);
    return inst->predicate_inverse ? ~bits : bits;
}

static void
park(struct eu_thread *thread, uint32_t lanes, uint32_t op)
{
    if (!lanes)
        return;
    thread->active &= ~lanes;
    thread->next_join = MIN(thread->next_join, op);

    for (unsigned i = 0; i < thread->join_count; i++) {
        if (thread->joins[i].op == op) {
            thread->joins[i].lanes |= lanes;
            return;
        }
    }
    thread->joins[thread->join_count++] = (struct eu_join){ op, lanes };
}

static void
join(struct eu_thread *thread, uint32_t op)
{
    unsigned kept = 0;

    if (op > thread->next_join)
        gpu_report(thread->gpu, "jump", "a branch to offset 0x%x passed lanes that wait at 0x%x",
                   thread->kernel->ops[op].offset, thread->kernel->ops[thread->next_join].offset);

    thread->next_join = UINT32_MAX;
    for (unsigned i = 0; i < thread->join_count; i++) {
        struct eu_join waiting = thread->joins[i];

        if (waiting.op <= op) {
            thread->active |= waiting.lanes;
        } else {
            thread->joins[kept++] = waiting;
            thread->next_join = MIN(thread->next_join, waiting.op);
        }
    }
    thread->join_count = kept;
}

/* Returns the next op's index. */
static uint32_t
branch(struct eu_thread *thread, const struct eu_op *op, uint32_t index, uint32_t predicate)
{
    uint32_t lanes = thread->active & op->enables << op->group;
    uint32_t taken = lanes & predicate << op->group;

    switch (op->inst.opcode) {
    case ISA_JMPI: return predicate & 1 ? op->jip : index + 1;
    case ISA_IF: park(thread, lanes & ~taken, op->jip); break;
    case ISA_ELSE: park(thread, lanes, op->jip); break;
    case ISA_BREAK: park(thread, taken, MIN(op->uip + 1, thread->kernel->count)); break; /* UIP names the `while` */
    case ISA_CONT:
    case ISA_HALT: park(thread, taken, op->uip); break;
    case ISA_WHILE:
        if (!taken)
            return index + 1;
        park(thread, lanes & ~taken, index + 1);
        return op->jip;
    default: break;
    }
    return thread->active || thread->next_join == index + 1 ? index + 1 : op->jip;
}

/* Out of line, so that the interpreter's loop keeps its values in registers. */
#define X(kind, sources, integer)                                                                       \
    static NOINLINE void run_##kind(struct eu_thread *thread, const struct eu_op *op, uint32_t enables, \
                                    uint32_t predicate)                                                 \
    {                                                                                                   \
        eu_run_vector(EU_##kind, sources, integer, thread, op, enables, predicate);                     \
    }
EU_VECTOR_KINDS(X)
#undef X

static void
copy_lanes(struct eu_thread *thread, const struct eu_op *op, uint32_t enables)
{
    uint32_t values[8];

    foreach_bit (lane, enables)
        memcpy(&values[lane], thread->bytes + op->lane_at[0][lane], sizeof *values);
    foreach_bit (lane, enables)
        memcpy(thread->bytes + op->lane_at[EU_DESTINATION][lane], &values[lane], sizeof *values);
}

/* Runs ops up to `end` or to one that is no arithmetic, which it returns. */
static const struct eu_op *
compute(struct eu_thread *thread, const struct eu_op *op, const struct eu_op *end)
{
    uint32_t active = thread->active;

    for (; op < end; op++) {
        uint32_t enables = (active >> op->group | op->forced) & op->enables, predicate = ~0u;

        if (unlikely(op->predicated)) {
            predicate = evaluate_predicate(thread, &op->inst);
            if (op->inst.opcode != ISA_SEL)
                enables &= predicate;
        }
        switch (op->kind) {
#define X(kind, sources, integer)                                             \
    case EU_##kind:                                                           \
        if (likely(enables == op->plain))                                     \
            eu_run_plain(EU_##kind, sources, integer, thread, op, predicate); \
        else if (enables)                                                     \
            run_##kind(thread, op, enables, predicate);                       \
        break;
            EU_VECTOR_KINDS(X)
#undef X
        case EU_BY_LANE: eu_run_by_lane(thread, op, enables, predicate); break;
        case EU_COPY: copy_lanes(thread, op, enables); break;
        case EU_DOUBLES: eu_run_doubles(thread, op, enables, predicate); break;
        case EU_WIDE: eu_run_wide(thread, op, enables); break;
        case EU_NOTHING: break;
        default: return op;
        }
    }
    return op;
}

struct tally {
    uint64_t instructions, cycles;
};

static ALWAYS_INLINE void
count_ops(struct tally *tally, const struct eu_op *first, const struct eu_op *end)
{
    tally->instructions += end - first;
    tally->cycles += end->cycles_before - first->cycles_before;
}

/* Time is the cycles that have been estimated so far. Nothing interrupts a thread, so the event bit stays clear. */
static void
set_timestamp(struct eu_thread *thread, const struct tally *tally)
{
    uint64_t words[4] = { thread->gpu->counters.cycles + thread->counters->cycles + tally->cycles };

    memcpy(thread->bytes + EU_TIMESTAMP, words, sizeof words);
}

static ALWAYS_INLINE enum eu_outcome
interpret(struct eu_thread *thread, bool trace, struct tally *tally)
{
    const struct eu_op *ops = thread->kernel->ops;
    struct gpu *gpu = thread->gpu;

    for (uint32_t index = thread->next_op;;) {
        if (unlikely(index >= thread->next_join))
            join(thread, index);

        const struct eu_op *first = &ops[index], *op = first;
        uint32_t predicate = op->predicated ? evaluate_predicate(thread, &op->inst) : ~0u;
        uint32_t enables =
            (thread->active >> op->group | op->forced) & op->enables & (op->inst.opcode == ISA_SEL ? ~0u : predicate);

        if (op->kind == EU_ILLEGAL) {
            gpu_report(gpu, op->doubles ? "unmodelled" : "encoding", "the thread reached %s at offset 0x%x",
                       op->doubles ? "a rare form of double arithmetic" : "an illegal instruction", op->offset);
            gpu_hang(gpu, "an illegal instruction");
            return EU_HUNG;
        }
        if (op->kind == EU_SEND) {
            eu_send(thread, op++, enables);
            index++;
        } else if (op->kind == EU_WAIT) {
            thread->next_op = index;
            if (!thread->notified)
                return EU_WAITING;
            thread->notified = false;
            index = ++op - ops;
        } else if (op->kind == EU_READS_CLOCK) {
            set_timestamp(thread, tally);
            eu_run_by_lane(thread, op++, enables, predicate);
            index++;
        } else if (op->kind == EU_BRANCH) {
            index = branch(thread, op++, index, predicate);
        } else {
            op = compute(thread, op, trace ? op + 1 : ops + MIN(thread->next_join, thread->kernel->count));
            index = op - ops;
        }
        count_ops(tally, first, op);

        if (unlikely(trace))
            eu_trace(thread, first, enables);
        if (first->kind == EU_SEND && first->inst.eot)
            return EU_ENDED;
        if (&ops[index] <= first && (thread->executed + tally->instructions > gpu->options.watchdog || gpu->hung)) {
            gpu_hang(gpu, "a shader does not end");
            return EU_HUNG;
        }
    }
}

void
eu_start(struct eu_thread *thread, struct eu_dispatch *dispatch)
{
    thread->group = NULL;
    thread->at_barrier = thread->notified = false;
    thread->next_op = thread->executed = 0;
    thread->dispatch = dispatch;
    thread->active = dispatch->mask;
    thread->next_join = UINT32_MAX;
    thread->join_count = 0;
    if (dispatch->pixels)
        dispatch->pixels->tested = 0;
}

enum eu_outcome
eu_resume(struct eu_thread *thread)
{
    struct gpu_counters *counters = thread->counters;
    struct tally tally = {};
    unsigned host_mxcsr = _mm_getcsr();

    _mm_setcsr(EU_MXCSR | (host_mxcsr & _MM_EXCEPT_MASK));
    enum eu_outcome outcome = interpret(thread, thread->dispatch->trace, &tally);
    _mm_setcsr(host_mxcsr);

    if (outcome == EU_ENDED && thread->join_count)
        gpu_report(thread->gpu, "jump", "the thread ended while lanes wait at offset 0x%x",
                   thread->kernel->ops[thread->next_join].offset);

    thread->executed += tally.instructions;
    counters->instructions += tally.instructions;
    counters->cycles += tally.cycles;
    *(thread->stage == GPU_PS   ? &counters->ps_cycles
      : thread->stage == GPU_CS ? &counters->cs_cycles
      : thread->stage == GPU_GS ? &counters->gs_cycles
                                : &counters->vs_cycles) += tally.cycles;
    return outcome;
}

bool
eu_run(struct eu_thread *thread, struct eu_dispatch *dispatch)
{
    eu_start(thread, dispatch);

    enum eu_outcome outcome = eu_resume(thread);
    if (outcome == EU_WAITING) {
        gpu_report(thread->gpu, "E23", "a thread that has no barrier waits");
        gpu_hang(thread->gpu, "a wait does not end");
    }
    return outcome == EU_ENDED;
}
