/* Lays out uniform blocks, and lists the active uniforms. Other uniforms get their slots when code first reads them. */
#include "compiler/glsl/link.h"
#include "util/bitset.h"

enum { MAX_UNIFORM_SLOTS = UINT16_MAX };

uint32_t
allocate_uniform_slots(struct linker *k, uint32_t count)
{
    if (k->uniform_slots + count > MAX_UNIFORM_SLOTS)
        link_error(k, "a program's uniforms and constant tables are limited to %d vectors", MAX_UNIFORM_SLOTS);
    k->uniform_slots += count;
    return k->uniform_slots - count;
}

void
place_uniform(struct linker *k, struct global *global)
{
    global->storage =
        (struct storage){ HELD_UNIFORM, .first = allocate_uniform_slots(k, global->v.type->slots), .global = global };
}

static struct global *
find_member(struct linker *k, const struct block *block, uint32_t index)
{
    return *find_entry(k, TAG_UNIFORM, block->instance ? block->name : NULL, block->members[index]->name);
}

static bool
is_active(struct linker *k, const struct block *block)
{
    for (uint32_t i = 0; i < block->member_count; i++) {
        if (block->packing != PACKING_PACKED || find_member(k, block, i)->v.used)
            return true;
    }
    return false;
}

static uint32_t
place_members(struct linker *k, const struct block *block, uint32_t index)
{
    uint32_t offset = 0;

    for (uint32_t i = 0; i < block->member_count; i++) {
        struct global *member = find_member(k, block, i);
        const struct type *type = block->is_array ? member->v.type->element : member->v.type;

        member->storage = (struct storage){ HELD_BLOCK, .first = index, .global = member };
        member->block_offset = ALIGN_UP(offset, block_alignment(type, member->v.row_major));
        offset = member->block_offset + block_size(type, member->v.row_major);
        if (offset > MAX_BLOCK_BYTES)
            link_error(k, "block %s is larger than %d bytes", block->name->text, MAX_BLOCK_BYTES);
    }
    return ALIGN_UP(offset, 16);
}

/* Any of a block's declarations may be the one that gives its binding. */
static int32_t
block_binding(struct linker *k, const struct block *block)
{
    int32_t binding = -1;

    for (unsigned stage = 0; stage < IVY_STAGES; stage++) {
        array_foreach (shader, &k->stages[stage].shaders) {
            for (const struct block *other = shader->unit->blocks; other; other = other->next) {
                if (other->storage == STORAGE_UNIFORM && same_name(other->name, block->name))
                    binding = MAX(binding, other->binding);
            }
        }
    }
    return binding;
}

void
place_blocks(struct linker *k)
{
    struct ivy_program *program = k->program;

    if (k->uniform_blocks.count)
        program->blocks = arena_array(&program->arena, struct program_block, MAX_COMBINED_BLOCKS);
    array_foreach (item, &k->uniform_blocks) {
        const struct block *block = *item;
        if (!is_active(k, block))
            continue;

        uint32_t size = place_members(k, block, program->block_count);
        int32_t binding = block_binding(k, block);
        for (uint32_t i = 0; i < MAX(block->length, 1); i++) {
            if (program->block_count == MAX_COMBINED_BLOCKS)
                link_error(k, "a program is limited to %d uniform blocks", MAX_COMBINED_BLOCKS);
            program->blocks[program->block_count++] =
                (struct program_block){ arena_printf(&program->arena, block->is_array ? "%s[%u]" : "%s",
                                                     block->name->text, i),
                                        size, binding < 0 ? 0 : binding + i };
        }
    }
}

struct listing {
    struct linker *k;
    const struct global *global;
    ARRAY(struct program_uniform) uniforms;
    size_t name_bytes;
};

/* Of built-in state, only what is read is listed, since the state tracker must fill each entry. */
static uint32_t
elements_used(const struct global *global, const struct type *type, uint32_t first)
{
    uint32_t end = type->slots;

    while (global->v.is_builtin && end && !bitset_test(global->used_slots, first + end - 1))
        end--;
    return DIV_ROUND_UP(end, without_array(type)->slots);
}

/* The offset is in slots, or in a block in bytes. */
static void
list_leaf(struct listing *l, const char *name, const struct type *type, uint32_t offset)
{
    const struct global *global = l->global;
    const struct type *element = without_array(type);
    uint32_t elements = elements_used(global, type, offset);
    bool in_block = global->storage.holder == HELD_BLOCK;

    if (!elements)
        return;
    struct program_uniform *uniform = array_add(l->k->arena, &l->uniforms);
    *uniform = (struct program_uniform){
        .name = keep_name(l->k, name),
        .gl_type = element->gl_type,
        .array_size = is_array(type) ? elements : 0,
        .kind = element->base,
        .rows = MAX(element->rows, 1),
        .columns = MAX(element->columns, 1),
        .stages = global->stages,
        .builtin = global->v.is_builtin,
        .block = in_block ? (int16_t)global->storage.first : -1,
        .offset = in_block ? offset : 4 * (global->storage.first + offset),
    };
    if (in_block) {
        uniform->row_major = global->v.row_major && is_matrix(element);
        uniform->array_stride = is_array(type) ? block_part_offset(type, 1, global->v.row_major) : 0;
        uniform->matrix_stride = is_matrix(element) ? 16 : 0;
    }
}

static void
list_parts(struct listing *l, const char *name, const struct type *type, uint32_t offset)
{
    bool in_block = l->global->storage.holder == HELD_BLOCK;

    if ((l->name_bytes += strlen(name)) > MAX_LISTED_BYTES)
        link_error(l->k, "the names of a program's uniforms are limited to %d MiB in all", MAX_LISTED_BYTES >> 20);
    if (!type_contains(type, TYPE_STRUCT)) {
        list_leaf(l, name, type, offset);
        return;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        const struct type *part = part_type(type, i);

        if (in_block)
            offset = ALIGN_UP(offset, block_alignment(part, l->global->v.row_major));
        if (elements_used(l->global, part, offset))
            list_parts(l,
                       is_array(type) ? arena_printf(l->k->arena, "%s[%u]", name, i)
                                      : arena_printf(l->k->arena, "%s.%s", name, type->fields[i].name),
                       part, offset);
        offset += in_block ? block_size(part, l->global->v.row_major) : part->slots;
    }
}

static void
set_defaults(uint32_t *words, const struct variable *v)
{
    if (v->value)
        memcpy(words, v->value, 16 * v->type->slots);
    for (uint32_t i = 0; v->binding >= 0 && i < v->type->slots; i++)
        words[4 * i] = v->binding + i;
}

void
describe_uniforms(struct linker *k)
{
    struct ivy_program *program = k->program;
    struct listing l = { k };

    /* Applications read a uniform's initializer back, so it stays active even if no code reads it. */
    array_foreach (item, &k->uniforms) {
        if ((*item)->v.value && !(*item)->storage.holder)
            place_uniform(k, *item);
    }
    program->uniform_words = 4 * k->uniform_slots;
    program->uniform_defaults = arena_array(&program->arena, uint32_t, program->uniform_words);
    array_foreach (table, &k->tables)
        memcpy(program->uniform_defaults + 4 * table->first, table->bits, 16 * table->slots);

    array_foreach (item, &k->uniforms) {
        const struct global *global = l.global = *item;
        const struct variable *v = &global->v;

        if (global->storage.holder == HELD_UNIFORM) {
            set_defaults(program->uniform_defaults + 4 * global->storage.first, v);
            list_parts(&l, v->name->text, v->type, 0);
        } else if (global->storage.holder == HELD_BLOCK) {
            const char *name = v->block->instance ? arena_printf(k->arena, "%s.%s", v->block->name->text, v->name->text)
                                                  : v->name->text;
            list_parts(&l, name, v->outer_array ? v->type->element : v->type, global->block_offset);
        }
    }
    program->uniforms = arena_copy(&program->arena, l.uniforms.items, l.uniforms.count * sizeof *l.uniforms.items);
    program->uniform_count = l.uniforms.count;
}
