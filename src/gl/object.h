/* Counted GL objects, and the tables that give them names. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "gl/api.h"
#include "util/macros.h"

/* The first member of every object. A name table holds one reference, and so does each binding. */
struct gl_object {
    atomic_uint references;
    GLuint name;
    char *label;
    /* Frees what the object owns; its label and its own memory are freed afterwards. May be NULL. `ctx` is
     * whichever context of the share group dropped the last reference. */
    void (*destroy)(struct gl_context *ctx, struct gl_object *object);
};

/* A zeroed object of `size` bytes with one reference, or NULL after raising GL_OUT_OF_MEMORY. */
void *gl_object_create(struct gl_context *ctx, size_t size, GLuint name,
                       void (*destroy)(struct gl_context *, struct gl_object *));
void gl_object_destroy(struct gl_context *ctx, struct gl_object *object);

/* These take any object, or NULL. */
static inline void *
gl_retain(void *object)
{
    if (object)
        atomic_fetch_add_explicit(&((struct gl_object *)object)->references, 1, memory_order_relaxed);
    return object;
}

static inline void
gl_release(struct gl_context *ctx, void *object)
{
    if (object && atomic_fetch_sub_explicit(&((struct gl_object *)object)->references, 1, memory_order_acq_rel) == 1)
        gl_object_destroy(ctx, object);
}

static inline GLuint
gl_name_of(const void *object)
{
    return object ? ((const struct gl_object *)object)->name : 0;
}

/* Points a binding at an object, or NULL. */
#define gl_reference(ctx, binding, object)                       \
    do {                                                         \
        __typeof__(*(binding)) old_ = *(binding), new_ = object; \
        if (old_ != new_) {                                      \
            *(binding) = gl_retain(new_);                        \
            gl_release(ctx, old_);                               \
        }                                                        \
    } while (0)

/* References that a context has let go of but not yet given back. Bindings mostly go round the same few objects, and
 * taking a spare reference needs no atomic operation. */
enum { GL_SPARE_BITS = 6 };

struct gl_spare_references {
    struct gl_spare {
        struct gl_object *object; /* which may be gone if the count is 0 */
        uint32_t count;
    } slots[1 << GL_SPARE_BITS];
};

void gl_replace_spare(struct gl_context *ctx, struct gl_spare *slot, struct gl_spare spare);
void gl_give_back_all(struct gl_context *ctx);

static ALWAYS_INLINE struct gl_spare *
gl_find_spare(struct gl_spare_references *spares, const void *object)
{
    return &spares->slots[(uint32_t)(uintptr_t)object * 0x9e3779b1u >> (32 - GL_SPARE_BITS)];
}

static ALWAYS_INLINE void
gl_exchange(struct gl_context *ctx, struct gl_spare_references *spares, void *old, void *object)
{
    struct gl_spare *taken = gl_find_spare(spares, object), *left = gl_find_spare(spares, old);

    if (likely(taken->object == object && taken->count))
        taken->count--;
    else
        gl_retain(object);
    if (!old)
        return;
    if (likely(left->object == old))
        left->count++;
    else
        gl_replace_spare(ctx, left, (struct gl_spare){ old, 1 });
}

/* As gl_reference(), for a binding that changes between draws. A deleted object's memory may last until a flush. */
#define gl_rebind(ctx, binding, object)                             \
    do {                                                            \
        __typeof__(*(binding)) old_ = *(binding), new_ = object;    \
        if (old_ != new_) {                                         \
            *(binding) = new_;                                      \
            gl_exchange(ctx, &(ctx)->spare_references, old_, new_); \
        }                                                           \
    } while (0)

/* Names are looked up without a lock: pages of the table are added, but never moved or freed while it lives.
 * A name is free, reserved (generated, but never bound), or an object's. A zeroed table is empty. */
enum { GL_DIRECT_NAMES = 512 };
#define GL_RESERVED_NAME ((void *)1)

struct gl_names {
    pthread_mutex_t lock;
    GLuint cursor, count;
    void *_Atomic tree; /* the other names, a byte at each of four levels */
    void *_Atomic direct[GL_DIRECT_NAMES];
};

void *gl_names_search(struct gl_names *names, GLuint name);

static inline void *
gl_names_entry(struct gl_names *names, GLuint name)
{
    return likely(name < GL_DIRECT_NAMES) ? atomic_load_explicit(&names->direct[name], memory_order_acquire)
                                          : gl_names_search(names, name);
}

/* The object, without a new reference; NULL for 0 and for free and reserved names. */
static inline void *
gl_lookup(struct gl_names *names, GLuint name)
{
    void *entry = gl_names_entry(names, name);
    return entry == GL_RESERVED_NAME ? NULL : entry;
}

static inline bool
gl_name_in_use(struct gl_names *names, GLuint name)
{
    return gl_names_entry(names, name) != NULL;
}

/* The object that a call names directly, or NULL after raising GL_INVALID_OPERATION. `kind` is for the message. */
void *gl_find_named(struct gl_context *ctx, struct gl_names *names, GLuint name, const char *kind);

/* The object for glBind*, made on first use; only a core context insists on a generated name. NULL after raising an
 * error. */
void *gl_find_or_create(struct gl_context *ctx, struct gl_names *names, GLuint name,
                        void *(*create)(struct gl_context *ctx, GLuint name));

/* Raises GL_INVALID_VALUE if it is negative. */
bool gl_check_count(struct gl_context *ctx, GLsizei count);

/* All of glCreate*: names, each with an object from `create`, which gives NULL after raising an error. */
void gl_create_objects(struct gl_context *ctx, struct gl_names *names, GLsizei count, GLuint *created,
                       void *(*create)(struct gl_context *ctx, GLuint name));

/* All of glGen*, errors included. */
bool gl_generate_names(struct gl_context *ctx, struct gl_names *names, GLsizei count, GLuint *generated);

/* Reserves `count` consecutive names and gives the first, or 0 after raising GL_OUT_OF_MEMORY. */
GLuint gl_reserve_name_range(struct gl_context *ctx, struct gl_names *names, GLuint count);

/* Enters a new object (or NULL) under its name and takes over the caller's reference. Gives the object that now
 * has the name, which is another if a second thread was first, or NULL after raising GL_OUT_OF_MEMORY. */
void *gl_insert(struct gl_context *ctx, struct gl_names *names, void *object);

/* Frees a name. If it had an object, the caller gets it with the table's reference. */
void *gl_remove(struct gl_names *names, GLuint name);

/* All of glDelete*. `unbind` (may be NULL) sees each object before the table's reference is dropped. */
void gl_delete_names(struct gl_context *ctx, struct gl_names *names, GLsizei count, const GLuint *deleted,
                     void (*unbind)(struct gl_context *ctx, void *object));

/* The same for consecutive names, in a time that does not grow with the gaps between objects. */
void gl_delete_name_range(struct gl_context *ctx, struct gl_names *names, GLuint first, GLuint count);
/* Releases every object and frees the table's pages. */
void gl_names_finish(struct gl_context *ctx, struct gl_names *names);
