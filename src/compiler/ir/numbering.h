/* Value numbering: a hash table of the pure instructions that are in scope, and of all constants.
 *
 * A chain holds its newest instruction first, so leaving a scope unlinks its values in the order in which they came.
 */
#pragma once

#include "compiler/ir/ir.h"
#include "util/array.h"

enum { IR_BUCKETS_FOR_EACH_CONSTANT_BUCKET = 2, IR_WINDOW_BITS = 12 };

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

/* The sources' places pick a window of the table, and only within that is the bucket random. So neighbours in a large
 * shader share cache lines. A constant has no sources, and may go anywhere. */
static ALWAYS_INLINE uint32_t
ir_numbering_hash(const struct ir_instr *instr)
{
    uint64_t sum = instr->src[0] * UINT64_C(0x9e3779b97f4a7c15) + instr->src[1] * UINT64_C(0xff51afd7ed558ccd) +
                   instr->src[2] * UINT64_C(0xc4ceb9fe1a85ec53) + instr->src[3] * UINT64_C(0xbf58476d1ce4e5b9) +
                   (instr->immediate ^ (uint64_t)instr->op << 32) * UINT64_C(0x94d049bb133111eb);

    if (instr->op == IR_CONST)
        return (sum ^ sum >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    return ir_index(instr->src[0] + instr->src[1] + instr->src[2]) + (uint32_t)(sum >> (64 - IR_WINDOW_BITS));
}

static ALWAYS_INLINE uint32_t *
ir_numbering_chain(const struct ir_numbering *table, enum ir_op op, uint32_t hash)
{
    uint32_t bucket = hash & table->bucket_mask;

    return op == IR_CONST ? &table->constant_buckets[bucket / IR_BUCKETS_FOR_EACH_CONSTANT_BUCKET]
                          : &table->buckets[bucket];
}

/* The index of an equal instruction, or 0. */
static ALWAYS_INLINE uint32_t
ir_numbering_find(const struct ir_numbering *table, const struct ir_shader *shader, const struct ir_instr *instr,
                  uint32_t hash)
{
    uint32_t index = *ir_numbering_chain(table, instr->op, hash);

    for (; index; index = table->next[index]) {
        const struct ir_instr *other = &shader->instrs[index];

        if (other->src[0] == instr->src[0] && other->op == instr->op &&
            !memcmp(other->src, instr->src, sizeof instr->src) && other->immediate == instr->immediate &&
            other->width == instr->width)
            break;
    }
    return index;
}

static ALWAYS_INLINE void
ir_numbering_link(struct ir_numbering *table, enum ir_op op, uint32_t hash, uint32_t index)
{
    uint32_t *chain = ir_numbering_chain(table, op, hash);

    table->next[index] = *chain;
    *chain = index;
}

static ALWAYS_INLINE void
ir_numbering_add(struct ir_numbering *table, enum ir_op op, uint32_t hash, uint32_t index)
{
    ir_numbering_link(table, op, hash, index);
    if (op != IR_CONST)
        table->in_scope.items[table->in_scope.count++] = index;
}
