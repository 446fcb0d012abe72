/* Numbers the samplers, images and buffers of each stage. Once the optimizer has run, the samplers and uniform blocks
 * that it found dead give their numbers up, so that they count against no limit and claim no texture unit. */
#include "compiler/ir/build_state.h"
#include "compiler/link/linker.h"

static const struct {
    const char *what;
    unsigned limit;
    enum resource_kind kind; /* that its keys index, if they do */
} tables[BINDING_TABLES] = {
    [TABLE_SAMPLERS] = { "samplers", MAX_STAGE_SAMPLERS },
    [TABLE_IMAGES] = { "images", MAX_STAGE_IMAGES },
    [TABLE_UNIFORM_BLOCKS] = { "uniform blocks", MAX_STAGE_BLOCKS, RESOURCE_UNIFORM_BLOCK },
    [TABLE_STORAGE_BLOCKS] = { "storage blocks", MAX_STAGE_STORAGE_BLOCKS, RESOURCE_STORAGE_BLOCK },
    [TABLE_COUNTER_BUFFERS] = { "atomic counter buffers", MAX_STAGE_COUNTER_BUFFERS, RESOURCE_COUNTER_BUFFER },
};

void
link_too_many_bindings(struct linker *k, const struct link_stage *stage, enum binding_table table)
{
    link_error(k, "the %s shader is limited to %u %s", stage_names[stage->stage], tables[table].limit,
               tables[table].what);
}

unsigned
link_bind(struct linker *k, const struct link_stage *stage, enum binding_table table, const uint32_t *keys,
          unsigned count, const struct type *type)
{
    __typeof__(&k->stages[0].bindings[0]) bound = &k->stages[stage->stage].bindings[table];
    bool may_be_dead = table == TABLE_SAMPLERS || table == TABLE_UNIFORM_BLOCKS;

    for (unsigned first = 0; first + count <= bound->count; first++) {
        unsigned i = 0;

        while (i < count && bound->items[first + i].key == keys[i])
            i++;
        if (i == count)
            return first;
    }
    if (bound->count + count > (may_be_dead ? IR_MAX_BINDINGS : tables[table].limit) || count > tables[table].limit)
        link_too_many_bindings(k, stage, table);
    for (unsigned i = 0; i < count; i++) {
        array_push(k->arena, bound, (struct binding){ keys[i], type });
        if (!type)
            k->resources[tables[table].kind].items[keys[i]].stages |= BIT(stage->stage);
    }
    return bound->count - count;
}

/* Gives whether any number changed. */
static bool
drop_dead(struct linker *k, struct linked_stage *stage, enum binding_table table, uint32_t used)
{
    unsigned count = 0;

    foreach_bit (number, used)
        stage->bindings[table].items[count++] = stage->bindings[table].items[number];
    stage->bindings[table].count = count;
    if (count > tables[table].limit)
        link_too_many_bindings(k, stage->declared, table);
    return used != BIT_MASK(count);
}

static void
renumber(struct ir_shader *ir)
{
    for (struct ir_instr *instr = ir->instrs; instr < ir->instrs + ir->count; instr++) {
        if (instr->op == IR_BLOCK)
            instr->block.index = count_bits(ir->info.blocks_used & BIT_MASK(instr->block.index));
        else if (ir_op_has(instr->op, IR_IS_TEXTURE))
            instr->texture.sampler = count_bits(ir->info.samplers_used & BIT_MASK(instr->texture.sampler));
    }
    ir_derive_info(ir);
}

static uint8_t
keep_units(const struct linked_stage *stage, enum binding_table table, struct program_sampler *kept)
{
    array_foreach (bound, &stage->bindings[table])
        *kept++ =
            (struct program_sampler){ 4 * bound->key, bound->type->target, bound->type->result, bound->type->shadow };
    return stage->bindings[table].count;
}

static uint8_t
keep_buffers(const struct linked_stage *stage, enum binding_table table, uint8_t *kept)
{
    array_foreach (bound, &stage->bindings[table])
        *kept++ = bound->key;
    return stage->bindings[table].count;
}

void
keep_bindings(struct linker *k, struct linked_stage *stage)
{
    struct program_stage *kept = &k->program->stages[stage->declared->stage];
    bool samplers_moved = drop_dead(k, stage, TABLE_SAMPLERS, stage->ir->info.samplers_used);

    if (drop_dead(k, stage, TABLE_UNIFORM_BLOCKS, stage->ir->info.blocks_used) || samplers_moved)
        renumber(stage->ir);
    kept->sampler_count = keep_units(stage, TABLE_SAMPLERS, kept->samplers);
    kept->image_count = keep_units(stage, TABLE_IMAGES, kept->images);
    kept->block_count = keep_buffers(stage, TABLE_UNIFORM_BLOCKS, kept->blocks);
    kept->storage_block_count = keep_buffers(stage, TABLE_STORAGE_BLOCKS, kept->storage_blocks);
    kept->counter_buffer_count = keep_buffers(stage, TABLE_COUNTER_BUFFERS, kept->counter_buffers);
}
