/* Joins the stages' uniforms, and lays out those outside blocks: each gets its slots when code first reaches it. */
#include "compiler/link/linker.h"
#include "util/bitset.h"

enum { MAX_UNIFORM_SLOTS = UINT16_MAX };

static unsigned
program_tag(const struct linked_stage *stage, enum storage_class storage)
{
    return 2 * stage->program + (storage == STORAGE_BUFFER);
}

static void
merge_block(struct linker *k, const struct linked_stage *stage, struct link_block *block)
{
    void **entry = link_find_name(k, TAG_BLOCK + program_tag(stage, block->storage), NULL, block->name);

    if (*entry) {
        link_merge_block(k, *entry, block);
        return;
    }
    *entry = block;
    array_push(k->arena, &k->blocks, block);
}

static void
merge_uniform(struct linker *k, const struct linked_stage *stage, struct link_variable *v)
{
    const char *scope = v->block && v->block->has_instance ? v->block->name : NULL;
    bool is_subroutine = type_contains(v->type, TYPE_SUBROUTINE);
    unsigned tag = is_subroutine ? TAG_SUBROUTINE_UNIFORM + stage->declared->stage
                                 : TAG_UNIFORM + (v->is_builtin ? 0 : program_tag(stage, v->storage));
    void **entry = link_find_name(k, tag, scope, v->name);

    v->merged = *entry ?: v;
    if (*entry) {
        link_merge_variable(k, v->merged, v);
        return;
    }
    *entry = v;
    v->program = is_subroutine ? stage->declared->stage : stage->program;
    array_push(k->arena, &k->uniforms, v);
}

/* An array that has only constant indices is active up to the largest, unless the source has numbered its elements. */
static void
trim_array(struct linker *k, struct link_variable *v)
{
    if (is_array(v->type) && !v->block && !v->is_builtin && !v->initializer && !v->used_whole && v->location < 0 &&
        !(v->type->contains & (BIT(TYPE_COUNTER) | BIT(TYPE_SUBROUTINE))))
        v->type = array_type(k->arena, v->type->element, MAX(v->used_length, 1));
}

void
merge_uniforms(struct linker *k)
{
    foreach_linked_stage(stage, k)
    {
        array_foreach (block, &stage->declared->blocks) {
            if (is_program_wide((*block)->storage))
                merge_block(k, stage, *block);
        }
        array_foreach (v, &stage->declared->variables) {
            if (is_program_wide((*v)->storage))
                merge_uniform(k, stage, *v);
        }
    }
    array_foreach (v, &k->uniforms) {
        link_size_array(k, *v);
        trim_array(k, *v);
    }
}

static uint32_t
allocate_slots(struct linker *k, uint32_t count)
{
    if (k->uniform_slots + count > MAX_UNIFORM_SLOTS)
        link_error(k, "a program's uniforms and constant tables are limited to %d vectors", MAX_UNIFORM_SLOTS);
    k->uniform_slots += count;
    return k->uniform_slots - count;
}

static bool
takes_slots(const struct link_variable *v)
{
    return !v->block && without_array(v->type)->base != TYPE_COUNTER;
}

void
place_uniform(struct linker *k, struct link_variable *uniform)
{
    if (uniform->place == NOT_PLACED && takes_slots(uniform))
        uniform->place = allocate_slots(k, uniform->type->slots);
}

uint32_t
link_constant_table(struct linker *k, const uint32_t *bits, uint32_t slots)
{
    array_foreach (table, &k->tables) {
        if (table->bits == bits && table->slots == slots)
            return table->first;
    }
    array_push(k->arena, &k->tables, (struct constant_table){ bits, slots, allocate_slots(k, slots) });
    return array_last(&k->tables).first;
}

/* Only what the stage's IR still reads counts. */
void
check_uniform_components(struct linker *k, const struct linked_stage *stage)
{
    const struct ir_shader *ir = stage->ir;
    uint32_t components = 0;

    if (4 * k->uniform_slots <= MAX_UNIFORM_COMPONENTS)
        return;

    uint64_t *read = bitset_new(k->arena, k->uniform_slots);
    for (const struct ir_instr *instr = ir->instrs; instr < ir->instrs + ir->count; instr++) {
        if (instr->op == IR_UNIFORM)
            bitset_set(read, instr->uniform.slot);
    }
    array_foreach (item, &k->uniforms) {
        const struct link_variable *v = *item;
        if (v->place == NOT_PLACED || !takes_slots(v) || v->is_builtin)
            continue;

        size_t end = v->place + v->type->slots;
        components += bitset_next(read, end, v->place) < end ? component_count(v->type) : 0;
    }
    if (components > MAX_UNIFORM_COMPONENTS)
        link_error(k, "the %s shader's uniforms are limited to %d components", stage_name(stage),
                   MAX_UNIFORM_COMPONENTS);
}

static void
set_defaults(uint32_t *words, const struct link_variable *v)
{
    if (v->initializer)
        memcpy(words, v->initializer, 16 * v->type->slots);
    for (uint32_t i = 0; v->binding >= 0 && i < v->type->slots; i++)
        words[4 * i] = v->binding + i;
}

void
finish_uniforms(struct linker *k)
{
    struct ivy_program *program = k->program;

    /* Applications read a uniform's initializer back, so it stays active even if no code reads it. */
    array_foreach (v, &k->uniforms) {
        if ((*v)->initializer)
            place_uniform(k, *v);
    }
    program->uniform_words = 4 * k->uniform_slots;
    program->uniform_defaults = arena_array(&program->arena, uint32_t, program->uniform_words);
    array_foreach (table, &k->tables)
        memcpy(program->uniform_defaults + 4 * table->first, table->bits, 16 * table->slots);
    array_foreach (v, &k->uniforms) {
        if ((*v)->place != NOT_PLACED && takes_slots(*v))
            set_defaults(program->uniform_defaults + 4 * (*v)->place, *v);
    }
}
