/* Runs the work groups of a GPGPU_WALKER, one after another [IVB 2.2 §1.7.1.5].
 *
 * A group's threads take turns in an order that differs from group to group and from walker to walker, and its shared
 * memory starts as poison. So a shader that relies on either goes wrong.
 */
#include "model/gpu/command/streamer.h"
#include "model/gpu/pipeline.h"

enum { BARRIERS = 16 };

struct walk {
    struct gpu_pipeline *pipeline;
    const struct hw_walker *walker;
    struct hw_interface interface;
    const struct eu_kernel *kernel;
    struct eu_dispatch dispatches[EU_GROUP_THREADS];
    uint32_t id[3], groups_run;
};

static uint32_t
thread_mask(const struct hw_walker *walker, unsigned thread)
{
    bool right = thread % walker->width == walker->width - 1;
    bool bottom = thread / walker->width % walker->height == walker->height - 1;

    return BIT_MASK(8 << walker->simd) & (right ? walker->right_mask : ~0u) & (bottom ? walker->bottom_mask : ~0u);
}

/* `slot` is the thread of the chip that takes thread `index` of the group. */
static struct eu_thread *
prepare_thread(struct walk *walk, unsigned slot, unsigned index)
{
    const struct compute_loads *loads = &walk->pipeline->gpu->streamer->context->compute;
    const struct hw_interface *interface = &walk->interface;
    struct eu_thread *thread = eu_group_thread(&walk->pipeline->group, slot);

    if (!thread)
        return NULL;

    eu_register *registers = eu_begin(thread, walk->kernel, GPU_CS);
    registers[0][1] = walk->id[0];
    registers[0][2] = walk->groups_run % BARRIERS << 24;
    registers[0][5] |= slot;
    registers[0][6] = walk->id[1];
    registers[0][7] = walk->id[2];
    memcpy(registers + 1, loads->curbe + interface->read_offset + index * interface->read_length,
           interface->read_length * sizeof *registers);
    return thread;
}

static void
run_group(struct walk *walk)
{
    struct gpu_pipeline *pipeline = walk->pipeline;
    unsigned threads = walk->interface.threads;
    uint32_t seed = (pipeline->gpu->draw_serial * 0x9e3779b1 + walk->groups_run) * 0x85ebca6b;

    for (unsigned i = 0; i < walk->dispatches[0].shared_size / 4; i++)
        pipeline->shared_memory[i] = GPU_POISON;
    for (unsigned i = 0; i < threads && !pipeline->gpu->hung; i++) {
        unsigned index = walk->interface.barrier ? i : ((seed >> 16) + threads - i) % threads;
        struct eu_thread *thread = prepare_thread(walk, walk->interface.barrier ? i : 0, index);

        if (thread && !walk->interface.barrier)
            eu_run(thread, &walk->dispatches[index]);
    }
    if (walk->interface.barrier && !pipeline->gpu->hung)
        eu_run_group(&pipeline->group, walk->dispatches, threads, walk->groups_run % BARRIERS, seed);
    walk->groups_run++;
}

/* X and Y wrap to zero, not to where they began. */
static void
next_group(struct walk *walk)
{
    const uint32_t ends[] = { walk->walker->end_x, walk->walker->end_y };
    unsigned axis = 0;

    while (++walk->id[axis] >= (axis < 2 ? ends[axis] : UINT32_MAX) && axis < 2)
        walk->id[axis++] = 0;
}

void
pipeline_walk(struct gpu_pipeline *pipeline, const struct hw_walker *walker)
{
    struct gpu *gpu = pipeline->gpu;
    struct walk walk = { pipeline, walker, hw_unpack_interface(gpu->state.interface),
                         .id = { walker->first_x, walker->first_y, walker->first_z } };
    uint64_t lanes = 0;

    walk.kernel = eu_kernel_at(pipeline->kernels, gpu, walk.interface.kernel);
    for (unsigned i = 0; i < walk.interface.threads; i++) {
        walk.dispatches[i] = (struct eu_dispatch){ .mask = thread_mask(walker, i),
                                                   .shared = (uint8_t *)pipeline->shared_memory,
                                                   .shared_size = walk.interface.shared_4k * 4096 };
        lanes += count_bits(walk.dispatches[i].mask);
    }
    for (; walk.kernel && walk.id[2] < walker->end_z && pipeline_spend(pipeline, lanes + 1); next_group(&walk))
        run_group(&walk);

    gpu->counters.cs_threads += (uint64_t)walk.groups_run * walk.interface.threads;
    gpu_register_add(gpu, HW_REG_CS_INVOCATIONS, walk.groups_run * lanes);
    pipeline_collect_workers(pipeline);
}
