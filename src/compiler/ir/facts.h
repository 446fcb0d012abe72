/* The components that are known to be constant for the rest of the current branch. */
#pragma once

#include "compiler/ir/ir.h"
#include "util/array.h"

struct ir_fact {
    ir_value component, constant;
    uint32_t older; /* the fact before it about the same instruction */
};

/* A link is one more than an index into `known`, or 0. */
struct ir_facts {
    ARRAY(struct ir_fact) known; /* oldest first; its count marks a scope */
    uint32_t *newest;            /* for each instruction */
};

static inline void
ir_facts_add(struct ir_facts *facts, struct arena *arena, ir_value component, ir_value constant)
{
    array_push(arena, &facts->known, (struct ir_fact){ component, constant, facts->newest[ir_index(component)] });
    facts->newest[ir_index(component)] = facts->known.count;
}

static inline void
ir_facts_leave_scope(struct ir_facts *facts, uint32_t mark)
{
    while (facts->known.count > mark) {
        struct ir_fact fact = array_pop(&facts->known);

        facts->newest[ir_index(fact.component)] = fact.older;
    }
}

/* The constant that a scalar is known to be, or else the scalar. */
static ALWAYS_INLINE ir_value
ir_facts_apply(const struct ir_facts *facts, ir_value scalar)
{
    for (uint32_t link = facts->newest[ir_index(scalar)]; unlikely(link); link = facts->known.items[link - 1].older) {
        if (facts->known.items[link - 1].component == scalar)
            return facts->known.items[link - 1].constant;
    }
    return scalar;
}
