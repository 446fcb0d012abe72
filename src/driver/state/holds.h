/* References from bound state, without an atomic operation for every change of binding.
 *
 * A slot holds one true reference to an object and counts the context's bindings of it. The reference outlasts the last
 * binding, until another object wants the slot or the batch ends. An object that finds its slot taken is counted as
 * usual.
 */
#pragma once

#include "driver/screen.h"

enum { HOLD_BITS = 7 };

struct holds {
    struct hold {
        struct object *object;
        uint32_t bindings;
    } slots[1 << HOLD_BITS];
};

static ALWAYS_INLINE struct hold *
find_hold(struct holds *holds, const void *object)
{
    return &holds->slots[(uint32_t)(uintptr_t)object * 0x9e3779b1u >> (32 - HOLD_BITS)];
}

void take_hold(struct hold *, void *object);

static ALWAYS_INLINE void
exchange_hold(struct holds *holds, void *old, void *object)
{
    struct hold *taken = find_hold(holds, object), *left = find_hold(holds, old);

    if (likely(object && taken->object == object))
        taken->bindings++;
    else if (object)
        take_hold(taken, object);
    if (likely(left->object == old && left->bindings))
        left->bindings--;
    else
        ivy_release(old);
}

/* As ASSIGN, for a pointer of the context that changes often. */
#define REBIND(context, pointer, object)                   \
    do {                                                   \
        void *old_ = (pointer);                            \
        (pointer) = (object);                              \
        exchange_hold(&(context)->holds, old_, (pointer)); \
    } while (0)

/* Gives each binding a true reference, and lets go of what is no longer bound. */
void settle_holds(struct holds *);
