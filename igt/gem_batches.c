/* Submission: relocations, refusals, contexts, fences and hangs. */
#include <poll.h>

#include "lib/render.h"

static struct buffer
begin_store(struct batch *batch, uint32_t value)
{
    struct buffer target = gem_create(4096);

    batch_begin(batch);
    batch_store(batch, target, 16, value);
    batch_end(batch);
    return target;
}

static void
relocation_adds_the_address(void)
{
    struct batch batch = {};
    struct buffer target = begin_store(&batch, 7);

    check_equal(batch_submit(&batch), 0);
    gem_wait(target);
    check_equal(target.map[4], 7);
    check_equal(batch.commands.map[2], batch.objects[2].offset + 16);
    check_equal(batch.relocations[0][0].presumed_offset, batch.objects[2].offset);
}

/* The driver keeps the offsets that come back, and lets the kernel skip relocations while they hold. */
static void
relocation_may_be_skipped(void)
{
    struct batch batch = {};
    struct buffer target = begin_store(&batch, 0);

    for (uint32_t value = 1; value < 8; value++) {
        batch.commands.map[3] = value;
        check_equal(batch_submit(&batch), 0);
        gem_wait(target);
        check_equal(target.map[4], value);
        batch.call.flags |= I915_EXEC_NO_RELOC;
    }
}

static void
bad_batches_are_refused(void)
{
    struct batch batch = {};

    begin_store(&batch, 1);
    batch.call.batch_len += 4;
    check_equal(batch_submit(&batch), EINVAL);
    batch.call.batch_len -= 4;

    batch.call.rsvd1 = 12345;
    check_equal(batch_submit(&batch), ENOENT);
    batch.call.rsvd1 = 0;

    batch.objects[batch.call.buffer_count++].handle = batch.state.handle;
    check_equal(batch_submit(&batch), EINVAL);
    batch.objects[batch.call.buffer_count - 1].handle = 12345;
    check_equal(batch_submit(&batch), ENOENT);
}

static void
contexts_keep_their_registers(void)
{
    uint32_t contexts[2] = { gem_context_create(), gem_context_create() };
    struct buffer out = gem_create(4096);

    for (unsigned step = 0; step < 4; step++) {
        struct batch batch = { .context = contexts[step % 2] };

        batch_begin(&batch);
        if (step < 2) {
            EMIT(&batch, load_register, .reg = HW_REG_SO_WRITE_OFFSET, .value = 64 << step);
        } else {
            EMIT(&batch, store_register_mem, .reg = HW_REG_SO_WRITE_OFFSET, .address = step % 2 * 4);
            batch_relocate(&batch, batch.next - 1, out, true);
        }
        batch_run(&batch);
    }
    check_equal(out.map[0], 64);
    check_equal(out.map[1], 128);
}

static void
waiting_ends_busy(void)
{
    struct batch batch = {};
    struct drm_i915_gem_busy busy = { begin_store(&batch, 1).handle };

    check_equal(batch_submit(&batch), 0);
    gem_wait((struct buffer){ busy.handle });
    gem_call(DRM_IOCTL_I915_GEM_BUSY, &busy);
    check_equal(busy.busy, 0);
}

static void
sync_file_signals(void)
{
    struct batch batch = { .flags = I915_EXEC_FENCE_OUT };
    struct buffer target = begin_store(&batch, 9);

    check_equal(batch_submit(&batch), 0);
    check_equal(poll(&(struct pollfd){ (int)(batch.call.rsvd2 >> 32), POLLIN }, 1, 10000), 1);
    check_equal(target.map[4], 9);
}

static void
sync_object_signals(void)
{
    struct batch batch = { .flags = I915_EXEC_FENCE_ARRAY };
    struct buffer target = begin_store(&batch, 11);
    struct drm_syncobj_create create = {};

    gem_call(DRM_IOCTL_SYNCOBJ_CREATE, &create);
    struct drm_syncobj_wait wait = { .handles = (uintptr_t)&create.handle,
                                     .count_handles = 1,
                                     .timeout_nsec = INT64_MAX };
    struct drm_i915_gem_exec_fence fence = { create.handle, I915_EXEC_FENCE_SIGNAL };

    check_equal(gem_ioctl(DRM_IOCTL_SYNCOBJ_WAIT, &wait), EINVAL); /* it has no fence yet */
    batch.call.cliprects_ptr = (uintptr_t)&fence;
    batch.call.num_cliprects = 1;
    check_equal(batch_submit(&batch), 0);
    gem_call(DRM_IOCTL_SYNCOBJ_WAIT, &wait);
    check_equal(target.map[4], 11);
}

static void
a_hang_bans_only_its_context(void)
{
    struct batch guilty = { .context = gem_context_create() }, later = { .context = guilty.context };
    struct drm_i915_reset_stats stats = { .ctx_id = guilty.context };
    struct kernel endless = {};

    gem_call(
        DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM,
        (&(struct drm_i915_gem_context_param){ .ctx_id = guilty.context, .param = I915_CONTEXT_PARAM_RECOVERABLE }));
    kernel_add(&endless, MOV(UD(124), isa_imm(ISA_UD, 0)));
    kernel_add(&endless, OP(WHILE, 8, .jip = -2));
    kernel_end(&endless, 8);
    batch_begin(&guilty);
    render_emit(&guilty, &(struct draw){ &endless, .target = view_create(IVY_FORMAT_R8G8B8A8_UNORM, 2, 2) });
    batch_run(&guilty);

    gem_call(DRM_IOCTL_I915_GET_RESET_STATS, &stats);
    check_equal(stats.batch_active, 1);
    struct buffer target = begin_store(&later, 13);
    check_equal(batch_submit(&later), EIO);

    later.call.rsvd1 = gem_context_create();
    check_equal(batch_submit(&later), 0);
    gem_wait(target);
    check_equal(target.map[4], 13);
}

SUBTESTS({ "relocation", relocation_adds_the_address }, { "relocation-skipped", relocation_may_be_skipped },
         { "invalid", bad_batches_are_refused }, { "context-registers", contexts_keep_their_registers },
         { "fence-wait", waiting_ends_busy }, { "fence-sync-file", sync_file_signals },
         { "fence-sync-object", sync_object_signals }, { "hang-recovery", a_hang_bans_only_its_context, .hangs = true })
