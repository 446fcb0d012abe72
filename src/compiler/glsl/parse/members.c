/* Finds a member of a structure or block by name, in one hash table for the whole shader. */
#include "compiler/glsl/parse/parser.h"

struct member_entry {
    const void *owner;
    const struct name *name;
    uint32_t index;
};

static struct member_entry *
find_entry(const struct member_table *table, const void *owner, const struct name *name)
{
    for (uint32_t at = name->hash + (uint32_t)((uintptr_t)owner * 0x9e3779b97f4a7c15 >> 32);; at++) {
        struct member_entry *entry = &table->entries[at & (table->size - 1)];

        if (!entry->name || (entry->name == name && entry->owner == owner))
            return entry;
    }
}

static void
grow(struct arena *arena, struct member_table *table)
{
    struct member_table old = *table;

    table->size = MAX(4 * old.size, 32);
    table->entries = arena_array(arena, struct member_entry, table->size);
    for (uint32_t i = 0; i < old.size; i++) {
        if (old.entries[i].name)
            *find_entry(table, old.entries[i].owner, old.entries[i].name) = old.entries[i];
    }
}

void
declare_member(struct parser *p, const void *owner, const struct name *name, uint32_t index)
{
    if (index == MAX_MEMBERS)
        error_here(p, "a structure or block is limited to %d members", MAX_MEMBERS);
    if (++p->members.count > p->members.size / 2)
        grow(&p->pp.scratch, &p->members);

    struct member_entry *entry = find_entry(&p->members, owner, name);
    if (entry->name)
        error_here(p, "two members are named `%s`", name->text);
    *entry = (struct member_entry){ owner, name, index };
}

int
member_index(const struct parser *p, const void *owner, const struct name *name)
{
    const struct member_entry *entry = p->members.size ? find_entry(&p->members, owner, name) : NULL;

    return entry && entry->name ? (int)entry->index : -1;
}
