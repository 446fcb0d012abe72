/* A running EU thread, shared by the interpreter and the units that answer its messages. */
#pragma once

#include "hw/isa_message.h"
#include "model/gpu/eu/kernel.h"
#include "model/gpu/sampler/sampler.h"

struct eu_thread {
    union {
        uint8_t bytes[EU_REGISTER_BYTES];
        eu_register grf[ISA_GRF_COUNT];
        int4 aligned;
    };
    int64_t integer_acc[16];

    /* Lanes that a branch has switched off wait at an op. Each lane waits at one at most. */
    uint32_t active;
    uint32_t next_join; /* the least `op` below, or UINT32_MAX */
    unsigned join_count;
    struct eu_join {
        uint32_t op, lanes;
    } joins[32];

    const struct eu_kernel *kernel;
    uint64_t kernel_id, draw_serial;
    uint32_t scratch, scratch_size; /* its own part, from General State Base */
    unsigned runs;                  /* threads that began here */
    unsigned binding_count;         /* 0 if the state does not tell */
    enum gpu_stage stage;
    bool alternate_floats;
    struct eu_dispatch *dispatch;

    struct eu_group *group; /* NULL if it has no barrier */
    bool at_barrier, notified;
    uint32_t next_op;  /* where it resumes */
    uint64_t executed; /* instructions before that */

    struct gpu *gpu;
    struct gpu_counters *counters;
    unsigned worker;
    struct stage_resources resources[GPU_THREAD_KINDS];
};

/* One `send`, with its registers found and in range. */
struct eu_message {
    uint32_t descriptor;
    uint32_t enables;       /* from the instruction's first lane */
    const uint32_t *header; /* or NULL */
    const eu_register *data;
    unsigned length; /* of the data */
    eu_register *response;
    unsigned response_length;
    const struct isa_inst *inst;
};

enum eu_outcome { EU_ENDED, EU_WAITING, EU_HUNG };

void eu_start(struct eu_thread *thread, struct eu_dispatch *dispatch);
enum eu_outcome eu_resume(struct eu_thread *thread);

void eu_run_by_lane(struct eu_thread *thread, const struct eu_op *op, uint32_t enables, uint32_t predicate);
void eu_run_doubles(struct eu_thread *thread, const struct eu_op *op, uint32_t enables, uint32_t predicate);
void eu_run_wide(struct eu_thread *thread, const struct eu_op *op, uint32_t enables);
float4 eu_math(enum isa_math function, float4 a, float4 b, bool alternate);
void eu_trace(const struct eu_thread *thread, const struct eu_op *op, uint32_t enables);

void eu_send(struct eu_thread *thread, const struct eu_op *op, uint32_t enables);
void eu_urb_message(struct eu_thread *thread, const struct eu_message *message);
void eu_gateway_message(struct eu_thread *thread, const struct eu_message *message);
void eu_sampler_message(struct eu_thread *thread, const struct eu_message *message);
void eu_port_message(struct eu_thread *thread, const struct eu_message *message);
void eu_render_message(struct eu_thread *thread, const struct eu_message *message);

/* A flag register, from an instruction's first lane. */
static ALWAYS_INLINE uint32_t
eu_read_flag(const struct eu_thread *thread, unsigned flag, unsigned group)
{
    uint32_t bits;

    memcpy(&bits, thread->bytes + EU_FLAGS + flag / 2 * 4, sizeof bits);
    return bits >> ((flag % 2 * 16 + group) & 31);
}

static ALWAYS_INLINE void
eu_write_flag(struct eu_thread *thread, const struct isa_inst *inst, uint32_t value, uint32_t enables)
{
    uint8_t *at = thread->bytes + EU_FLAGS + inst->flag / 2 * 4;
    unsigned shift = (inst->flag % 2 * 16 + inst->group) & 31;
    uint32_t bits;

    memcpy(&bits, at, sizeof bits);
    bits ^= (bits ^ value << shift) & enables << shift;
    memcpy(at, &bits, sizeof bits);
}

/* Stores the lanes that the low four bits of `enables` name. */
static ALWAYS_INLINE void
eu_store_lanes(void *to, int4 value, unsigned enables)
{
    if (likely((enables & 0xf) == 0xf))
        store4(to, value);
    else if (enables & 0xf)
        store4(to, select_int(lanes_of(enables), value, load4(to)));
}
