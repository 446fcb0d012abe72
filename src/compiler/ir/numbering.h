/* Value numbering: a hash table of the pure instructions that are in scope, and of all constants.
 *
 * A chain holds its newest instruction first, so leaving a scope unlinks its values in the order in which they came.
 */
#pragma once

#include "compiler/ir/ir.h"
#include "util/array.h"

enum { IR_BUCKETS_FOR_EACH_CONSTANT_BUCKET = 4 };

struct ir_numbering {
    uint32_t *buckets, *constant_buckets, bucket_mask;
    uint32_t *next;           /* for each instruction, the one after it in its chain */
    ARRAY(uint32_t) in_scope; /* oldest first; its count marks a scope */
};

/* Makes room for `capacity` instructions, a power of two, and keeps what is numbered. */
void ir_numbering_grow(struct ir_numbering *table, struct arena *arena, const struct ir_shader *shader,
                       uint32_t capacity);

/* Empties the table. It uses only that many buckets, a power of two, until it next grows. */
void ir_numbering_clear(struct ir_numbering *table, uint32_t buckets);

void ir_numbering_leave_scope(struct ir_numbering *table, const struct ir_shader *shader, uint32_t mark);

static ALWAYS_INLINE uint32_t *
ir_numbering_chain(const struct ir_numbering *table, const struct ir_instr *instr)
{
    uint64_t low, high;

    memcpy(&low, &instr->src[0], sizeof low);
    memcpy(&high, &instr->src[2], sizeof high);

    uint64_t mixed =
        (low ^ (uint64_t)instr->op << 56 ^ instr->immediate * UINT64_C(0x100000001b3)) * UINT64_C(0x9e3779b97f4a7c15);
    uint32_t hash = (((mixed ^ mixed >> 32 ^ high) * UINT64_C(0xff51afd7ed558ccd)) >> 40) & table->bucket_mask;

    return instr->op == IR_CONST ? &table->constant_buckets[hash / IR_BUCKETS_FOR_EACH_CONSTANT_BUCKET]
                                 : &table->buckets[hash];
}

/* The index of an equal instruction, or 0. */
static ALWAYS_INLINE uint32_t
ir_numbering_find(const struct ir_numbering *table, const struct ir_shader *shader, const struct ir_instr *instr)
{
    uint32_t index = *ir_numbering_chain(table, instr);

    for (; index; index = table->next[index]) {
        const struct ir_instr *other = &shader->instrs[index];

        if (other->op == instr->op && !memcmp(other->src, instr->src, sizeof instr->src) &&
            other->immediate == instr->immediate && other->width == instr->width)
            break;
    }
    return index;
}

static ALWAYS_INLINE void
ir_numbering_link(struct ir_numbering *table, const struct ir_shader *shader, uint32_t index)
{
    uint32_t *chain = ir_numbering_chain(table, &shader->instrs[index]);

    table->next[index] = *chain;
    *chain = index;
}

static ALWAYS_INLINE void
ir_numbering_add(struct ir_numbering *table, struct arena *arena, const struct ir_shader *shader, uint32_t index)
{
    ir_numbering_link(table, shader, index);
    if (shader->instrs[index].op != IR_CONST)
        *array_add(arena, &table->in_scope) = index;
}
