/* The rarer operations on the table of value numbers. */
#include "compiler/ir/numbering.h"

void
ir_numbering_grow(struct ir_numbering *table, struct arena *arena, const struct ir_shader *shader, uint32_t capacity)
{
    table->buckets = arena_array(arena, uint32_t, capacity + capacity / IR_BUCKETS_FOR_EACH_CONSTANT_BUCKET);
    table->constant_buckets = table->buckets + capacity;
    table->bucket_mask = capacity - 1;
    table->next = arena_array_uninit(arena, uint32_t, capacity);
    array_reserve(arena, &table->in_scope, capacity - table->in_scope.count);
    array_foreach (index, &table->in_scope)
        ir_numbering_link(table, shader->instrs[*index].op, ir_numbering_hash(&shader->instrs[*index]), *index);
    for (uint32_t i = 0; i < shader->count; i++) {
        if (shader->instrs[i].op == IR_CONST)
            ir_numbering_link(table, IR_CONST, ir_numbering_hash(&shader->instrs[i]), i);
    }
}

void
ir_numbering_clear(struct ir_numbering *table, uint32_t buckets)
{
    table->in_scope.count = 0;
    table->bucket_mask = buckets - 1;
    memset(table->buckets, 0, buckets * sizeof *table->buckets);
    memset(table->constant_buckets, 0, buckets / IR_BUCKETS_FOR_EACH_CONSTANT_BUCKET * sizeof *table->buckets);
}

void
ir_numbering_leave_scope(struct ir_numbering *table, const struct ir_shader *shader, uint32_t mark)
{
    while (table->in_scope.count > mark) {
        uint32_t index = array_pop(&table->in_scope);
        const struct ir_instr *instr = &shader->instrs[index];

        *ir_numbering_chain(table, instr->op, ir_numbering_hash(instr)) = table->next[index];
    }
}
