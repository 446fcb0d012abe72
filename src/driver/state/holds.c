/* The slow paths of a context's holds. */
#include "driver/state/holds.h"

void
take_hold(struct hold *hold, void *object)
{
    struct object *idle = hold->object;

    ivy_retain(object);
    if (hold->bindings)
        return;
    *hold = (struct hold){ object, 1 };
    ivy_release(idle);
}

void
settle_holds(struct holds *holds)
{
    for (struct hold *hold = holds->slots; hold < holds->slots + ARRAY_SIZE(holds->slots); hold++) {
        if (!hold->object)
            continue;
        if (hold->bindings)
            atomic_fetch_add_explicit(&hold->object->references, hold->bindings - 1, memory_order_relaxed);
        else
            ivy_release(hold->object);
        *hold = (struct hold){ 0 };
    }
}
