/* One hash table for all that a link looks up by name. */
#include <xxhash.h>

#include "compiler/link/linker.h"

struct name_entry {
    struct name_entry *next;
    const char *scope, *name;
    uint32_t tag, hash;
    void *value;
};

static void
grow(struct linker *k)
{
    uint32_t count = MAX(4 * k->name_buckets, 128);
    struct name_entry **buckets = arena_array(k->arena, struct name_entry *, count);

    for (uint32_t i = 0; i < k->name_buckets; i++) {
        for (struct name_entry *entry = k->names[i], *next; entry; entry = next) {
            next = entry->next;
            entry->next = buckets[entry->hash % count];
            buckets[entry->hash % count] = entry;
        }
    }
    k->names = buckets;
    k->name_buckets = count;
}

void **
link_find_name(struct linker *k, unsigned tag, const char *scope, const char *name)
{
    uint32_t hash = XXH3_64bits(name, strlen(name)) + tag + (scope ? XXH3_64bits(scope, strlen(scope)) << 1 : 0);

    scope = scope ?: "";
    if (k->name_count == k->name_buckets)
        grow(k);

    struct name_entry **bucket = &k->names[hash & (k->name_buckets - 1)];
    for (struct name_entry *entry = *bucket; entry; entry = entry->next) {
        if (entry->hash == hash && entry->tag == tag && !strcmp(entry->name, name) && !strcmp(entry->scope, scope))
            return &entry->value;
    }
    k->name_count++;
    *bucket = arena_copy(k->arena, &(struct name_entry){ *bucket, scope, name, tag, hash }, sizeof **bucket);
    return &(*bucket)->value;
}
