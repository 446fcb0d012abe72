/* Counted GL objects, and the tables that give them names. */
#include "gl/object.h"

#include <stdlib.h>

#include "gl/context.h"
#include "util/options.h"

enum { PAGE_BITS = 8, PAGE_ENTRIES = 1 << PAGE_BITS, TREE_LEVELS = 32 / PAGE_BITS };

/* Freed names rest for at least this many new ones, which shields programs that use a name after deleting it. */
enum { REUSE_DISTANCE = 4096 };

/* Each name of a range takes a slot. glGenLists may refuse any range, and no font has this many glyphs. */
enum { LONGEST_RANGE = 1 << 22 };

typedef void *_Atomic name_slot;

void *
gl_object_create(struct gl_context *ctx, size_t size, GLuint name,
                 void (*destroy)(struct gl_context *, struct gl_object *))
{
    struct gl_object *object = gl_calloc(ctx, 1, size);

    if (object) {
        atomic_init(&object->references, 1);
        object->name = name;
        object->destroy = destroy;
    }
    return object;
}

void
gl_object_destroy(struct gl_context *ctx, struct gl_object *object)
{
    if (object->destroy)
        object->destroy(ctx, object);
    free(object->label);
    free(object);
}

void
gl_replace_spare(struct gl_context *ctx, struct gl_spare *slot, struct gl_spare spare)
{
    SWAP(*slot, spare);
    if (spare.count &&
        atomic_fetch_sub_explicit(&spare.object->references, spare.count, memory_order_acq_rel) == spare.count)
        gl_object_destroy(ctx, spare.object);
}

void
gl_give_back_all(struct gl_context *ctx)
{
    for (unsigned i = 0; i < ARRAY_SIZE(ctx->spare_references.slots); i++)
        gl_replace_spare(ctx, &ctx->spare_references.slots[i], (struct gl_spare){ 0 });
}

/* Growing needs the lock. */
static name_slot *
find_slot(struct gl_names *names, GLuint name, bool grow)
{
    if (name < GL_DIRECT_NAMES)
        return &names->direct[name];

    name_slot *slot = &names->tree;
    for (int level = TREE_LEVELS - 1; level >= 0; level--) {
        name_slot *page = *slot;
        if (!page && grow)
            *slot = page = calloc(PAGE_ENTRIES, sizeof *page);
        if (!page)
            return NULL;
        slot = &page[name >> level * PAGE_BITS & (PAGE_ENTRIES - 1)];
    }
    return slot;
}

void *
gl_names_search(struct gl_names *names, GLuint name)
{
    name_slot *slot = find_slot(names, name, false);
    return slot ? *slot : NULL;
}

static GLuint
find_free_range(struct gl_names *names, GLuint count)
{
    if (names->cursor > 2 * (uint64_t)names->count + REUSE_DISTANCE)
        names->cursor = 0;
    for (GLuint run = 0; names->cursor < UINT32_MAX;) {
        run = gl_name_in_use(names, ++names->cursor) ? 0 : run + 1;
        if (run == count)
            return names->cursor - (count - 1);
    }
    return 0;
}

GLuint
gl_reserve_name_range(struct gl_context *ctx, struct gl_names *names, GLuint count)
{
    pthread_mutex_lock(&names->lock);
    GLuint first = count <= LONGEST_RANGE ? find_free_range(names, count) : 0;
    for (GLuint i = 0; first && i < count; i++) {
        if (!find_slot(names, first + i, true))
            first = 0;
    }
    for (GLuint i = 0; first && i < count; i++, names->count++)
        *find_slot(names, first + i, false) = GL_RESERVED_NAME;
    pthread_mutex_unlock(&names->lock);

    if (!first)
        gl_out_of_memory(ctx);
    return first;
}

void *
gl_find_named(struct gl_context *ctx, struct gl_names *names, GLuint name, const char *kind)
{
    void *object = gl_lookup(names, name);

    if (!object)
        gl_error(ctx, GL_INVALID_OPERATION, "%u is not a %s", name, kind);
    return object;
}

void *
gl_find_or_create(struct gl_context *ctx, struct gl_names *names, GLuint name,
                  void *(*create)(struct gl_context *ctx, GLuint name))
{
    void *object = gl_lookup(names, name);

    if (likely(object))
        return object;
    if (ctx->api != GL_API_CORE || gl_name_in_use(names, name))
        return gl_insert(ctx, names, create(ctx, name));
    gl_error(ctx, GL_INVALID_OPERATION, "the name %u was never generated", name);
    return NULL;
}

bool
gl_check_count(struct gl_context *ctx, GLsizei count)
{
    return count >= 0 || gl_error(ctx, GL_INVALID_VALUE, "negative count");
}

void
gl_create_objects(struct gl_context *ctx, struct gl_names *names, GLsizei count, GLuint *created,
                  void *(*create)(struct gl_context *ctx, GLuint name))
{
    bool made = gl_generate_names(ctx, names, count, created);

    for (GLsizei i = 0; made && created && i < count; i++)
        made = gl_insert(ctx, names, create(ctx, created[i]));
}

bool
gl_generate_names(struct gl_context *ctx, struct gl_names *names, GLsizei count, GLuint *generated)
{
    if (!gl_check_count(ctx, count))
        return false;
    for (GLsizei i = 0; generated && i < count; i++) {
        generated[i] = gl_reserve_name_range(ctx, names, 1);
        if (!generated[i])
            return false;
    }
    return true;
}

void *
gl_insert(struct gl_context *ctx, struct gl_names *names, void *object)
{
    if (!object)
        return NULL;

    pthread_mutex_lock(&names->lock);
    name_slot *slot = find_slot(names, gl_name_of(object), true);
    void *owner = slot ? *slot : NULL;
    if (slot && (!owner || owner == GL_RESERVED_NAME)) {
        names->count += !owner;
        *slot = owner = object;
    }
    pthread_mutex_unlock(&names->lock);

    if (!slot)
        gl_out_of_memory(ctx);
    if (owner != object)
        gl_release(ctx, object);
    return owner;
}

void *
gl_remove(struct gl_names *names, GLuint name)
{
    pthread_mutex_lock(&names->lock);
    name_slot *slot = find_slot(names, name, false);
    void *entry = slot ? atomic_exchange(slot, NULL) : NULL;
    names->count -= entry != NULL;
    if (entry && options()->force_gl_names_reuse)
        names->cursor = MIN(names->cursor, name - 1);
    pthread_mutex_unlock(&names->lock);
    return entry == GL_RESERVED_NAME ? NULL : entry;
}

void
gl_delete_names(struct gl_context *ctx, struct gl_names *names, GLsizei count, const GLuint *deleted,
                void (*unbind)(struct gl_context *ctx, void *object))
{
    gl_check_count(ctx, count);
    for (GLsizei i = 0; deleted && i < count; i++) {
        void *object = gl_remove(names, deleted[i]);
        if (object && unbind)
            unbind(ctx, object);
        gl_replace_spare(ctx, gl_find_spare(&ctx->spare_references, object), (struct gl_spare){ 0 });
        gl_release(ctx, object);
    }
}

/* `name` if its page exists, else the first name after the gap that it lies in. */
static uint64_t
skip_missing_pages(struct gl_names *names, uint64_t name)
{
    name_slot *page = names->tree;

    if (name < GL_DIRECT_NAMES)
        return name;
    for (int shift = 32 - PAGE_BITS; page && shift > 0; shift -= PAGE_BITS) {
        page = page[name >> shift & (PAGE_ENTRIES - 1)];
        if (!page)
            return ((name >> shift) + 1) << shift;
    }
    return page ? name : BIT64(32);
}

void
gl_delete_name_range(struct gl_context *ctx, struct gl_names *names, GLuint first, GLuint count)
{
    uint64_t end = MIN((uint64_t)first + count, BIT64(32));

    for (uint64_t name = first; name < end;) {
        uint64_t next = skip_missing_pages(names, name);

        if (next == name)
            gl_release(ctx, gl_remove(names, next++));
        name = next;
    }
}

static void
free_subtree(struct gl_context *ctx, name_slot *slot, unsigned levels)
{
    void *entry = atomic_exchange(slot, NULL);

    if (levels == 0) {
        gl_release(ctx, entry == GL_RESERVED_NAME ? NULL : entry);
    } else if (entry) {
        for (unsigned i = 0; i < PAGE_ENTRIES; i++)
            free_subtree(ctx, (name_slot *)entry + i, levels - 1);
        free(entry);
    }
}

void
gl_names_finish(struct gl_context *ctx, struct gl_names *names)
{
    for (unsigned i = 0; names->count && i < GL_DIRECT_NAMES; i++)
        free_subtree(ctx, &names->direct[i], 0);
    free_subtree(ctx, &names->tree, TREE_LEVELS);
}
