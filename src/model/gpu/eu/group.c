/* Threads that share a barrier [IVB 4.2 §1.1.5].
 *
 * Each runs alone until it waits or ends, in an order that is shuffled after every barrier. So a thread that reads
 * another's results with no barrier between them finds some of them missing.
 */
#include <stdlib.h>

#include "model/gpu/eu/thread.h"

enum { BARRIER_MESSAGE = 4, COUNT_ENABLE = 1 << 15 };

void
eu_group_free(struct eu_group *group)
{
    for (unsigned i = 0; i < EU_GROUP_THREADS; i++) {
        eu_thread_destroy(group->threads[i]);
        group->threads[i] = NULL;
    }
}

struct eu_thread *
eu_group_thread(struct eu_group *group, unsigned index)
{
    if (!group->threads[index])
        group->threads[index] = eu_thread_create(group->gpu, index, group->counters);
    if (!group->threads[index])
        gpu_hang(group->gpu, "the host has no memory for a thread");
    return group->threads[index];
}

/* A hull shader's barrier has no count until the message gives it one. */
static bool
is_well_formed(const struct eu_thread *thread, const struct eu_message *message)
{
    if (!thread->group || message->header || message->length != 1 || message->response_length ||
        !message->inst->no_mask)
        return false;

    uint32_t control = message->data[0][2];
    bool counts = control & COUNT_ENABLE ? (control >> 9 & 63) == thread->group->count : thread->stage != GPU_HS;
    return counts && (control >> 24 & 15) == thread->group->barrier_id;
}

void
eu_gateway_message(struct eu_thread *thread, const struct eu_message *message)
{
    struct eu_group *group = thread->group;

    if ((message->descriptor & 7) != BARRIER_MESSAGE) {
        gpu_report(thread->gpu, "unmodelled", "gateway messages other than the barrier");
        return;
    }
    if (!is_well_formed(thread, message) || thread->at_barrier || thread->notified) {
        gpu_report(thread->gpu, "E23", "a barrier message has the wrong form, id or count, or lacks its `wait`");
        return;
    }
    thread->at_barrier = true;
    if (++group->arrived < group->count)
        return;
    for (unsigned i = 0; i < group->count; i++) {
        group->threads[i]->at_barrier = false;
        group->threads[i]->notified = true;
    }
    group->arrived = 0;
}

static void
shuffle(uint8_t *order, unsigned count, uint32_t *seed)
{
    for (unsigned i = 1; i < count; i++) {
        *seed = *seed * 1664525 + 1013904223;

        unsigned other = (*seed >> 16) % (i + 1);
        SWAP(order[i], order[other]);
    }
}

bool
eu_run_group(struct eu_group *group, struct eu_dispatch *dispatches, unsigned count, unsigned barrier_id, uint32_t seed)
{
    uint8_t waiting[EU_GROUP_THREADS];

    group->count = count;
    group->barrier_id = barrier_id;
    group->arrived = 0;
    for (unsigned i = 0; i < count; i++) {
        eu_start(group->threads[i], &dispatches[i]);
        group->threads[i]->group = group;
        waiting[i] = i;
    }
    while (count) {
        unsigned left = 0;
        bool woken = false;

        shuffle(waiting, count, &seed);
        for (unsigned i = 0; i < count; i++) {
            enum eu_outcome outcome = eu_resume(group->threads[waiting[i]]);

            if (outcome == EU_HUNG)
                return false;
            if (outcome == EU_WAITING)
                waiting[left++] = waiting[i];
        }
        for (unsigned i = 0; i < left; i++)
            woken |= group->threads[waiting[i]]->notified;
        if (left && !woken) {
            gpu_report(group->gpu, "E23", "threads wait at a barrier that others never reach");
            gpu_hang(group->gpu, "a barrier does not end");
            return false;
        }
        count = left;
    }
    return true;
}
