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
