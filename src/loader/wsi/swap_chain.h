/* The colour buffers of a window, pixmap or pbuffer, on their way from GL to a window system and back.
 *
 *     free --(a frame's first draw)--> back --(swap)--> busy --(the window system lets go)--> free
 *
 * EGL and GLX call the functions; X11, Wayland and GBM each supply a back end. A chain outlives its window: once that
 * has gone, GL still has buffers to draw to, and a swap says CHAIN_GONE. Any thread may call any function.
 */
#pragma once

#include "loader/image.h"
#include "loader/present.h"

/* One being drawn, one queued, one on screen, and one that the window system is slow to release. */
enum { CHAIN_LENGTH = 4 };

enum chain_kind { CHAIN_WINDOW, CHAIN_PIXMAP, CHAIN_PBUFFER };

enum chain_status {
    CHAIN_OK,
    CHAIN_NO_MEMORY,
    CHAIN_GONE,     /* no such window or pixmap, or no connection */
    CHAIN_MISMATCH, /* the configuration does not suit it */
    CHAIN_TAKEN,    /* it has a chain already */
};

struct chain_buffer {
    struct ivy_resource *resource; /* NULL while empty */
    uintptr_t handle;              /* what the window system calls it; 0 if it does not know it */
    unsigned age;                  /* in swaps, as EGL_EXT_buffer_age counts */
    bool busy;
};

/* A moment on the display's counter of refreshes, as GLX_OML_sync_control names one. */
struct chain_deadline {
    uint64_t refresh, divisor, remainder;
};

struct chain_frame {
    const int32_t (*damage)[4];            /* x, y, width and height, from the lower left */
    size_t damage_count;                   /* 0 means everything */
    const struct chain_deadline *deadline; /* NULL goes by the swap interval */
};

struct swap_chain;

/* Any of these may be NULL. All are called with the chain locked. */
struct chain_backend {
    bool holds_size; /* a frame that has begun keeps its size */

    /* Takes the window system's news. `ask` is worth a round trip. False if the window has gone. */
    bool (*measure)(struct swap_chain *chain, bool ask, uint32_t *width, uint32_t *height);

    /* Fills an empty buffer. If it is left without a resource, the chain gives it a private one. False on failure. */
    bool (*share)(struct swap_chain *chain, struct chain_buffer *buffer);
    void (*forget)(struct swap_chain *chain, struct chain_buffer *buffer);

    /* Called while every buffer is busy. */
    enum chain_status (*wait_for_release)(struct swap_chain *chain);

    /* The buffer's work has been submitted. Sets `busy` if the window system holds on to it. */
    enum chain_status (*present)(struct swap_chain *chain, struct gl_context *ctx, struct chain_buffer *buffer,
                                 const struct chain_frame *frame);

    /* For window systems that let a client at the pixels on screen. */
    void (*copy_in)(struct swap_chain *chain, struct gl_context *ctx, struct chain_buffer *buffer);
    void (*copy_out)(struct swap_chain *chain, struct gl_context *ctx, struct chain_buffer *buffer,
                     struct ivy_rect rect);

    void (*close)(struct swap_chain *chain);
};

struct swap_chain {
    struct gl_drawable drawable;
    const struct chain_backend *backend;
    struct loader_config config;
    enum chain_kind kind;
    bool offers_front;   /* GLX's own front buffer; under EGL the back one answers to both names */
    bool preserves;      /* a frame starts as a copy of the last */
    atomic_int interval; /* refreshes from swap to swap; negative lets a late one tear */

    pthread_mutex_t lock;
    uint32_t width, height;
    bool gone, frame_has_begun;
    struct chain_buffer buffers[CHAIN_LENGTH], *back, *shown;
    struct chain_buffer front;
    bool front_is_stale;
    struct ivy_fence *last_frame;
};

/* Holds the chain's lock, which is recursive, to the end of the block. */
#define CHAIN_LOCKED(chain) \
    UNUSED struct swap_chain *locked_ __attribute__((cleanup(swap_chain_unlock))) = swap_chain_lock(chain)
struct swap_chain *swap_chain_lock(struct swap_chain *chain);
void swap_chain_unlock(struct swap_chain **chain);

/* --- For back ends --- */

/* A zeroed structure of `size` bytes that starts with the chain. */
void *swap_chain_create(size_t size, const struct chain_backend *backend, const struct loader_config *config,
                        enum chain_kind kind);

/* Gives a buffer memory that can leave the process. With no modifiers the driver chooses the layout. */
bool swap_chain_allocate_shared(struct swap_chain *chain, struct chain_buffer *buffer, uint32_t usage,
                                const uint64_t *modifiers, unsigned modifier_count);

/* A rectangle of damage from the upper left, and inside the buffer. */
struct ivy_rect swap_chain_damage(const struct chain_buffer *buffer, const struct chain_frame *frame, size_t index);

/* Lets go of the window and of all that the window system knows. It may be called again. */
void swap_chain_close(struct swap_chain *chain);

/* --- For EGL and GLX --- */

/* NULL if memory runs out. */
struct swap_chain *swap_chain_for_pbuffer(const struct loader_config *config, uint32_t width, uint32_t height);

struct swap_chain *swap_chain_retain(struct swap_chain *chain);
void swap_chain_release(struct swap_chain *chain);

/* Closes and releases. Accepts NULL. */
void swap_chain_destroy(struct swap_chain *chain);

/* Brings the size up to date. False if the window has gone. */
bool swap_chain_measure(struct swap_chain *chain);

/* As gl_make_current(). The chains may be NULL. */
enum chain_status swap_chain_make_current(struct gl_context *ctx, struct swap_chain *draw, struct swap_chain *read);

/* The one that the context draws to, or NULL. */
struct swap_chain *swap_chain_of_context(const struct gl_context *ctx);

/* For gl_context_desc. */
void swap_chain_notice_viewport(struct gl_context *ctx, unsigned width, unsigned height);

/* As the user's vblank_mode allows. */
void swap_chain_set_interval(struct swap_chain *chain, int interval);

/* Begins a frame, and gives its buffer's age, or -1 if there is no buffer. */
int swap_chain_age(struct swap_chain *chain, struct gl_context *ctx);

enum chain_status swap_chain_swap(struct swap_chain *chain, struct gl_context *ctx, const struct chain_frame *frame);

/* Shows a part of the back buffer, given from the lower left, without a swap. */
void swap_chain_show_part(struct swap_chain *chain, struct gl_context *ctx, const int32_t rect[4]);

/* Says that the window system may have drawn. */
void swap_chain_expire_front(struct swap_chain *chain);

/* What the window system has drawn, without a new reference. NULL if memory runs out. */
struct ivy_resource *swap_chain_fetch_front(struct swap_chain *chain, struct gl_context *ctx);

/* Draws another chain's buffer over the upper left. */
enum chain_status swap_chain_overwrite(struct swap_chain *chain, struct gl_context *ctx, struct ivy_resource *picture);
