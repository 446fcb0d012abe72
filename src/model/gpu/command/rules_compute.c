/* The rules of the compute pipeline, W46 to W52. */
#include "hw/device.h"
#include "model/gpu/command/streamer.h"

enum { L3_SHARED_MEMORY_ENABLE = 1 << 0 };

static bool
l3_has_shared_memory(struct gpu *gpu)
{
    return *gpu_register(gpu, HW_REG_L3_CONTROL_2) & L3_SHARED_MEMORY_ENABLE;
}

/* In all, and so in each of GT2's two half-slices half as many. */
static unsigned
thread_limit(const struct gpu *gpu)
{
    return gpu->options.gt2 ? 128 : 36;
}

static void
check_vfe(struct gpu *gpu, struct hw_vfe vfe)
{
    REQUIRE(gpu, !gpu->streamer->rules.needs_stall, "W46", "no stall precedes MEDIA_VFE_STATE");
    REQUIRE(gpu, vfe.gpgpu && vfe.max_threads <= thread_limit(gpu) && vfe.curbe_registers <= MAX_CURBE_REGISTERS,
            "state", "MEDIA_VFE_STATE is not in GPGPU mode, or asks for more threads or constants than the chip has");
    REQUIRE(gpu, vfe.scratch_kb <= HW_MAX_COMPUTE_SCRATCH_KB, "W52", "a compute thread cannot have %u KB of scratch",
            vfe.scratch_kb);
    gpu->streamer->rules.vfe_sent = true;
}

/* Both loads go through the cache of vertex fetch. */
static void
check_load(struct gpu *gpu, struct hw_curbe_load load)
{
    struct batch_rules *rules = &gpu->streamer->rules;
    uint32_t address = gpu->state.dynamic_base + load.offset;

    REQUIRE(gpu, !rules->walker_unflushed, "W47", "no MEDIA_STATE_FLUSH follows the last walker");
    REQUIRE(gpu, load.offset % 32 == 0 && load.bytes % 32 == 0, "state", "a media load is not made of whole registers");
    for (unsigned i = 0; i < MIN(rules->media_load_count, TRACKED_MEDIA_LOADS); i++)
        REQUIRE(gpu, rules->media_loads[i] != address, "W48", "0x%08x is loaded again with no VF invalidation",
                address);
    rules->media_loads[rules->media_load_count++ % TRACKED_MEDIA_LOADS] = address;
}

void
rules_media_packet(struct gpu *gpu, enum hw_layout_id id, const uint32_t *command)
{
    REQUIRE(gpu, gpu->streamer->context->rules.pipeline == HW_PIPELINE_COMPUTE, "command",
            "the compute pipeline is not selected");
    if (id == HW_ID_vfe)
        check_vfe(gpu, hw_unpack_vfe(command));
    else if (id == HW_ID_curbe_load || id == HW_ID_interface_load)
        check_load(gpu, hw_unpack_curbe_load(command));
    else
        gpu->streamer->rules.walker_unflushed = id == HW_ID_walker;
}

static void
check_memory(struct gpu *gpu, const struct hw_vfe *vfe, const struct hw_interface *interface)
{
    REQUIRE(gpu, !interface->shared_4k || (is_power_of_two(interface->shared_4k) && l3_has_shared_memory(gpu)), "W49",
            "%u KB of shared memory are not a power of two, or L3 has no part for them", 4 * interface->shared_4k);
    REQUIRE(gpu, !gpu->streamer->rules.base_needs_invalidate, "W17",
            "no invalidation follows the change of base addresses");
    if (!vfe->scratch)
        return;
    REQUIRE(gpu, gpu->streamer->rules.vfe_sent, "W41", "the compute scratch space comes from an earlier batch");
    gpu_memory(gpu, gpu->state.general_base + vfe->scratch, vfe->max_threads * vfe->scratch_kb * 1024,
               "the scratch space of all threads");
}

bool
rules_walker(struct gpu *gpu, const struct hw_walker *walker)
{
    struct gpu_context *context = gpu->streamer->context;
    struct hw_vfe vfe = hw_unpack_vfe(gpu->state.vfe);
    struct hw_interface interface = hw_unpack_interface(gpu->state.interface);
    unsigned most = MIN(MIN(thread_limit(gpu), vfe.max_threads), HW_MAX_GROUP_THREADS >> (walker->simd == 2));
    unsigned registers = interface.read_offset + interface.threads * interface.read_length;

    bool loaded = walker->interface < context->compute.interface_count;
    bool threads_fit = interface.threads == walker->width * walker->height * walker->depth &&
                       interface.threads <= most && walker->simd <= 2 && 4 * interface.shared_4k <= HW_MAX_SHARED_KB;
    bool constants_fit =
        interface.read_length < 64 && registers <= MIN(context->compute.curbe_count, vfe.curbe_registers);
    bool has_groups = walker->end_x && walker->end_y && walker->end_z;

    REQUIRE(gpu, loaded, "W46", "no interface descriptor was loaded after MEDIA_VFE_STATE");
    REQUIRE(gpu, !loaded || threads_fit, "W49", "the walker and its descriptor do not agree on a group that fits");
    REQUIRE(gpu, !loaded || constants_fit, "W49", "the threads read %u registers of constants, which the CURBE lacks",
            registers);
    REQUIRE(gpu, has_groups, "W51", "a walker has a dimension of zero");
    check_memory(gpu, &vfe, &interface);

    context->rules.urb_overlaid = true;
    context->rules.urb_packets = 0;
    context->rules.constants_lost = BIT_MASK(GPU_STAGES);
    rules_work_began(gpu);
    return loaded && threads_fit && constants_fit && has_groups;
}
