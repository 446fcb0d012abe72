/* Lays out uniform and storage blocks. Each element of an array of blocks is a resource of its own. */
#include "compiler/link/linker.h"

static const struct block_class {
    const char *what;
    enum resource_kind kind;
    uint32_t most_blocks, most_bytes;
} uniform_blocks = { "uniform", RESOURCE_UNIFORM_BLOCK, MAX_COMBINED_BLOCKS, MAX_BLOCK_BYTES },
  storage_blocks = { "storage", RESOURCE_STORAGE_BLOCK, MAX_COMBINED_STORAGE_BLOCKS, MAX_STORAGE_BLOCK_BYTES };

/* Applications may ask for the layout of any block but a packed one. Nobody asks a link of separable programs. */
static bool
is_active(const struct linker *k, const struct link_block *block)
{
    for (uint32_t i = 0; i < block->member_count; i++) {
        if (block->members[i]->used)
            return true;
    }
    return block->packing != PACKING_PACKED && !k->options->separate_stages;
}

/* Gives the block's size. */
static uint32_t
place_members(struct linker *k, const struct link_block *block, const struct block_class *class)
{
    uint32_t end = 0, size = 0;

    for (uint32_t i = 0; i < block->member_count; i++) {
        struct link_variable *member = block->members[i];
        uint32_t alignment = block_alignment(member_type(member), member_layout(member));

        if (member->offset == NOT_GIVEN)
            member->offset = ALIGN_UP(end, alignment);
        end = member->offset + block_size(member_type(member), member_layout(member));
        size = MAX(size, end);
        if (size > class->most_bytes)
            link_error(k, "block %s is larger than %u bytes", block->name, class->most_bytes);
    }
    return ALIGN_UP(size, 16);
}

/* `shape` is what remains of a member's type, with so many dimensions that are the block's. */
static void
add_elements(struct linker *k, const struct link_block *block, const struct block_class *class, const char *name,
             const struct type *shape, unsigned dimensions, uint32_t size)
{
    for (uint32_t i = 0; dimensions && i < shape->length; i++)
        add_elements(k, block, class, arena_printf(k->arena, "%s[%u]", name, i), shape->element, dimensions - 1, size);
    if (dimensions)
        return;

    uint32_t index = k->resources[class->kind].count;
    if (index == class->most_blocks)
        link_error(k, "a program is limited to %u %s blocks", class->most_blocks, class->what);

    struct program_resource *element = add_resource(k, class->kind, name, NULL);
    element->binding = block->binding < 0 ? 0 : block->binding + index - block->first;
    element->size = size;
    element->block = block->first;
    element->program = block->members[0]->program;
}

void
place_blocks(struct linker *k)
{
    array_foreach (item, &k->blocks) {
        struct link_block *block = *item;
        const struct block_class *class = block->storage == STORAGE_BUFFER ? &storage_blocks : &uniform_blocks;
        const struct link_variable *member = block->members[0];

        block->first = is_active(k, block) ? (int32_t)k->resources[class->kind].count : NOT_PLACED;
        if (block->first != NOT_PLACED)
            add_elements(k, block, class, block->name, member->type, member->outer_dimensions,
                         place_members(k, block, class));
    }
}
