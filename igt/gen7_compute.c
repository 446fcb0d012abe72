/* Dispatches: each width, a last thread that is not full, shared memory behind a barrier, and a size from a buffer. */
#include "lib/render.h"

enum { GROUPS = 3, GROUP_STEP = 10000, UNTOUCHED = 7 };
enum { BARRIER_MESSAGE = 4, FIRST_HALF = 10, HALF_REGISTERS = 8 };

struct job {
    unsigned lanes, invocations;
    bool mirrors; /* each invocation stores what the one at the other end of its group put in shared memory */
    bool indirect;
};

/* SIMD32 does everything in two halves of 16 (E31). */
struct half {
    struct kernel *kernel;
    unsigned lanes, first_lane, index, address, value; /* the last three are registers */
};

static struct half
half_of(struct kernel *kernel, const struct job *job, unsigned which)
{
    unsigned lanes = MIN(job->lanes, 16), first = FIRST_HALF + which * HALF_REGISTERS;

    return (struct half){ kernel, lanes, 16 * which, first, first + 2, first + 2 + lanes / 8 };
}

static void
add_op(const struct half *half, enum isa_opcode opcode, unsigned to, struct isa_operand a, struct isa_operand b)
{
    kernel_add(half->kernel,
               (struct isa_inst){ opcode, half->lanes, .group = half->first_lane, .dst = D(to), .src = { a, b } });
}

static void
add_transfer(const struct half *half, unsigned surface, bool writes)
{
    unsigned registers = half->lanes / 8;
    struct isa_inst send =
        SEND(DATA_CACHE, half->lanes, writes ? isa_null(ISA_UW) : UD(half->value), half->address,
             isa_desc_port(surface, writes ? ISA_PORT_UNTYPED_WRITE : ISA_PORT_UNTYPED_READ, 0) |
                 isa_desc(ISA_DESC_CHANNEL_DISABLES, 0xe) |
                 isa_desc(ISA_DESC_UNTYPED_MODE, half->lanes == 8 ? ISA_UNTYPED_SIMD8 : ISA_UNTYPED_SIMD16) |
                 isa_desc_lengths(registers << writes, writes ? 0 : registers, false));

    send.group = half->first_lane;
    kernel_add(half->kernel, send);
}

static void
add_unmasked(struct kernel *kernel, struct isa_inst inst)
{
    inst.no_mask = true;
    kernel_add(kernel, inst);
}

/* E23 */
static void
add_barrier(struct kernel *kernel)
{
    struct isa_operand barrier_id = { ISA_GRF, ISA_UD, BARRIER_MESSAGE, 8, .hstride = 1 };
    struct isa_operand notification = { ISA_ARF, ISA_UD, ISA_ARF_NOTIFY, .hstride = 1 };

    add_unmasked(kernel, MOV(UD(BARRIER_MESSAGE), isa_imm(ISA_UD, 0)));
    add_unmasked(kernel,
                 OP(AND, 1, .dst = barrier_id, .src = { isa_scalar(0, 8, ISA_UD), isa_imm(ISA_UD, 0x0f000000) }));
    add_unmasked(kernel, SEND(GATEWAY, 8, isa_null(ISA_UW), BARRIER_MESSAGE,
                              ISA_GATEWAY_BARRIER | isa_desc_lengths(1, 0, false)));
    add_unmasked(kernel, OP(WAIT, 1, .dst = notification, .src = { { ISA_ARF, ISA_UD, ISA_ARF_NOTIFY, .width = 1 } }));
}

/* A thread finds its group's number in g0.1, and its lanes' numbers as words from g1. */
static struct kernel
build_kernel(const struct job *job)
{
    struct isa_operand group = isa_scalar(0, 4, ISA_D);
    unsigned halves = DIV_ROUND_UP(job->lanes, 16);
    struct kernel kernel = {};

    for (unsigned i = 0; i < halves; i++) {
        struct half half = half_of(&kernel, job, i);

        add_op(&half, ISA_ADD, half.index, isa_grf(1 + i, ISA_UW), isa_imm(ISA_W, 0));
        add_op(&half, ISA_MUL, half.value, group, isa_imm(ISA_UW, GROUP_STEP));
        add_op(&half, ISA_ADD, half.value, D(half.value), D(half.index));
        add_op(&half, ISA_SHL, half.address, D(half.index), isa_imm(ISA_D, 2));
        if (job->mirrors)
            add_transfer(&half, ISA_SURFACE_SLM, true);
    }
    if (job->mirrors)
        add_barrier(&kernel);
    for (unsigned i = 0; i < halves; i++) {
        struct half half = half_of(&kernel, job, i);
        struct isa_operand backwards = D(half.address);

        backwards.negate = true;
        if (job->mirrors) {
            add_op(&half, ISA_ADD, half.address, backwards, isa_imm(ISA_D, 4 * (job->invocations - 1)));
            add_transfer(&half, ISA_SURFACE_SLM, false);
        }
        add_op(&half, ISA_MUL, half.address, group, isa_imm(ISA_UW, job->invocations));
        add_op(&half, ISA_ADD, half.address, D(half.address), D(half.index));
        add_op(&half, ISA_SHL, half.address, D(half.address), isa_imm(ISA_D, 2));
        add_transfer(&half, 0, true);
    }

    struct isa_inst end = SEND(SPAWNER, 8, isa_null(ISA_UW), 127, ISA_SPAWNER_END | isa_desc_lengths(1, 0, false));

    end.eot = true;
    kernel_add(&kernel, COPY(127, 0)); /* E26 */
    add_unmasked(&kernel, end);
    return kernel;
}

static void
emit_walker(struct batch *batch, const struct job *job, unsigned threads)
{
    struct buffer grid = gem_create(4096);

    for (unsigned axis = 0; job->indirect && axis < 3; axis++) {
        grid.map[axis] = axis ? 1 : GROUPS;
        EMIT(batch, load_register_mem, .reg = HW_REG_DISPATCH_SIZE + 4 * axis, .address = 4 * axis);
        batch_relocate(batch, batch->next - 1, grid, false);
    }
    EMIT(batch, walker, .indirect = job->indirect, .simd = log2_floor(job->lanes / 8), .width = threads, .height = 1,
         .depth = 1, .end_x = job->indirect ? 0 : GROUPS, .end_y = 1, .end_z = 1,
         .right_mask = ~0u >> (31 - (job->invocations - 1) % job->lanes), .bottom_mask = ~0u);
    EMIT(batch, media_flush); /* W47 */
}

static void
emit_dispatch(struct batch *batch, const struct job *job, const struct view *words)
{
    unsigned threads = DIV_ROUND_UP(job->invocations, job->lanes), thread_registers = DIV_ROUND_UP(job->lanes, 16);
    unsigned curbe_registers = ALIGN_UP(threads * thread_registers, 2);
    uint16_t numbers[2048] = {};
    struct kernel kernel = build_kernel(job);
    uint32_t surface = render_surface(batch, words, true), descriptor[HW_DWORDS_interface];

    for (unsigned i = 0; i < job->invocations; i++)
        numbers[i / job->lanes * thread_registers * 16 + i % job->lanes] = i;
    HW_PACK(interface, descriptor, .kernel = batch_state(batch, kernel.code, kernel.size * 8),
            .binding_table = batch_state(batch, &surface, sizeof surface), .read_length = thread_registers,
            .barrier = job->mirrors, .shared_4k = job->mirrors, .threads = threads);

    render_pipeline(batch, HW_PIPELINE_COMPUTE);
    render_data_cache(batch, job->mirrors);
    EMIT(batch, pipe_control, .flags = HW_PC_CS_STALL | HW_PC_SCOREBOARD_STALL); /* W46 */
    EMIT(batch, vfe, .scratch_kb = 1, .max_threads = gem_device->max_geometry_threads, .reset_gateway_timer = true,
         .bypass_gateway = true, .gpgpu = true, .curbe_registers = curbe_registers);
    EMIT(batch, curbe_load, .bytes = curbe_registers * ISA_GRF_SIZE,
         .offset = batch_state(batch, numbers, curbe_registers * ISA_GRF_SIZE));
    EMIT(batch, interface_load, .bytes = sizeof descriptor,
         .offset = batch_state(batch, descriptor, sizeof descriptor));
    emit_walker(batch, job, threads);
}

static void
run(struct job job)
{
    unsigned count = GROUPS * job.invocations;
    struct view words = { gem_create(16384), { HW_SURFACE_BUFFER, .format = HW_FORMAT_RAW, .pitch = 1 } };
    struct batch batch = { .context = gem_context_create() };

    hw_set_buffer_elements(&words.state, words.buffer.size);
    words.buffer.map[count] = UNTOUCHED;
    batch_begin(&batch);
    emit_dispatch(&batch, &job, &words);
    batch_run(&batch);
    for (unsigned i = 0; i < count; i++) {
        unsigned index = i % job.invocations;

        check_equal(words.buffer.map[i],
                    i / job.invocations * GROUP_STEP + (job.mirrors ? job.invocations - 1 - index : index));
    }
    check_equal(words.buffer.map[count], UNTOUCHED);
}

static void
widths(void)
{
    for (unsigned lanes = 8; lanes <= 32; lanes *= 2)
        run((struct job){ lanes, 64 });
}

static void
partial_thread(void)
{
    for (unsigned lanes = 8; lanes <= 32; lanes *= 2)
        run((struct job){ lanes, 51 });
}

static void
shared_memory(void)
{
    for (unsigned lanes = 8; lanes <= 32; lanes *= 2)
        run((struct job){ lanes, 200, .mirrors = true });
}

static void
largest_group(void)
{
    run((struct job){ gem_device->max_geometry_threads >= 64 ? 16 : 32, 1024, .mirrors = true });
}

static void
indirect(void)
{
    run((struct job){ 16, 32, .indirect = true });
}

SUBTESTS({ "widths", widths }, { "partial-thread", partial_thread }, { "shared-memory", shared_memory },
         { "largest-group", largest_group }, { "indirect", indirect })
