/* How the 64 ways of L3 are shared out. Like crocus, ivy sets that only at the start of a batch, when the chip is idle.
 * So work that needs another partition starts a new batch. */
#include "driver/emit/emit.h"

/* A data part is kept for so many batches after its last use, so that a frame with one such draw is not split. */
enum { DATA_PART_LINGERS = 16 };

/* Only splits that Intel has validated will do. Shared memory takes the other 16 ways, and half the URB's bandwidth. */
static const struct {
    uint8_t urb, read_only, data;
} partitions[] = {
    [L3_PLAIN] = { .urb = 32, .read_only = 32 },
    [L3_WITH_SOME_DATA] = { .urb = 28, .read_only = 32, .data = 4 },
    [L3_WITH_DATA] = { .urb = 32, .read_only = 16, .data = 16 },
    [L3_WITH_SHARED_MEMORY] = { .urb = 16, .read_only = 16, .data = 16 },
};

/* Fields of L3SQCREG1 and L3CNTLREG2. The third register splits the read-only ways further, which nothing needs. */
enum {
    L3_DEFAULT_CREDITS = 7 << 20 | 3 << 16, /* general and high priority */
    L3_DATA_IS_UNCACHED = 1 << 24,
    L3_SHARED_MEMORY = 1 << 0 | 1 << 7, /* and the URB's low bandwidth */
    L3_URB_SHIFT = 1,
    L3_READ_ONLY_SHIFT = 14,
    L3_DATA_SHIFT = 21,
};

static bool
is_kept(const struct ivy_context *context, enum l3_partition partition)
{
    return context->batch_number < context->l3.kept_until[partition];
}

static enum l3_partition
partition_for_drawing(const struct ivy_context *context)
{
    return is_kept(context, L3_WITH_DATA)        ? L3_WITH_DATA
           : is_kept(context, L3_WITH_SOME_DATA) ? L3_WITH_SOME_DATA
                                                 : L3_PLAIN;
}

uint32_t
urb_kb_of(const struct hw_device *device, enum l3_partition partition)
{
    return device->urb_kb * partitions[partition].urb / partitions[L3_PLAIN].urb;
}

void
emit_l3_partition(struct ivy_context *context)
{
    if (context->l3.partition != L3_WITH_SHARED_MEMORY)
        context->l3.partition = partition_for_drawing(context);

    enum l3_partition which = context->l3.partition;

    /* W22 */
    pipe_control(context, HW_PC_CS_STALL | HW_PC_DC_FLUSH);
    pipe_control(context, READ_CACHES);
    pipe_control(context, HW_PC_CS_STALL | HW_PC_DC_FLUSH);
    EMIT(context, load_register, .reg = HW_REG_L3_SQ,
         .value = L3_DEFAULT_CREDITS | (partitions[which].data ? 0 : L3_DATA_IS_UNCACHED));
    EMIT(context, load_register, .reg = HW_REG_L3_CONTROL_2,
         .value = partitions[which].urb << L3_URB_SHIFT | partitions[which].read_only << L3_READ_ONLY_SHIFT |
                  partitions[which].data << L3_DATA_SHIFT | (which == L3_WITH_SHARED_MEMORY ? L3_SHARED_MEMORY : 0));
    EMIT(context, load_register, .reg = HW_REG_L3_CONTROL_3, .value = 0);
    pipe_control(context, HW_PC_CS_STALL | HW_PC_SCOREBOARD_STALL);
    pipe_control(context, HW_PC_DEPTH_STALL);
}

static void
change_partition(struct ivy_context *context, enum l3_partition partition)
{
    if (context->sent.begun)
        flush_batch(context);
    context->l3.partition = partition;
}

static void
ask_for(struct ivy_context *context, enum l3_partition least)
{
    context->l3.kept_until[least] = context->batch_number + 1 + DATA_PART_LINGERS;
    if (context->l3.partition < least)
        change_partition(context, least);
}

/* A large data part costs textures half of their ways. Scratch is worth that, since every thread comes back to its
 * share. So is a batch that a dispatch begins, since the first draw ends it. */
void
ask_for_data_cache(struct ivy_context *context, enum ivy_stage stage)
{
    const struct gen7_kernel *kernel = stage_kernel(context, stage);

    if (stage == IVY_STAGE_COMPUTE && (kernel->compute.shared_size || !context->sent.begun))
        ask_for(context, L3_WITH_SHARED_MEMORY);
    else
        ask_for(context, kernel->scratch_size ? L3_WITH_DATA : L3_WITH_SOME_DATA);
}

void
ask_for_whole_urb(struct ivy_context *context)
{
    if (is_kept(context, L3_WITH_SOME_DATA))
        ask_for(context, L3_WITH_DATA);
}

void
give_l3_back_to_drawing(struct ivy_context *context)
{
    change_partition(context, partition_for_drawing(context));
}
