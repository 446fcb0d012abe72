/* X11 windows and pixmaps. Where the server draws with the same GPU, buffers are its pixmaps (DRI3) and Present shows
 * them. Any other server is sent their pixels. */
#pragma once

#include <X11/Xlib.h>
#include <xcb/xcb.h>

#include "loader/wsi/swap_chain.h"

struct x11_chain;

/* One screen of a connection. */
struct x11_screen {
    struct x11_screen *next;
    Display *xlib;         /* or NULL */
    xcb_connection_t *xcb; /* NULL once the application has closed `xlib` */
    xcb_screen_t *screen;
    bool owns_xcb;
    bool has_present, shares_buffers;
    int close_hook;
    struct x11_chain *chains;
};

struct x11_chain {
    struct swap_chain chain;
    struct x11_chain *next;
    struct x11_screen *screen;
    xcb_connection_t *xcb;
    xcb_drawable_t drawable;
    xcb_gcontext_t gc;
    uint8_t depth;
    uint32_t width, height; /* as last heard */

    /* Present's events; NULL for a pixmap, and on a server without it. */
    xcb_special_event_t *events;
    uint32_t event_id;
    uint32_t asked, answered; /* serial numbers of requests for the time */
    uint64_t swaps_sent;
    struct x11_time {
        int64_t microseconds, refreshes, swaps;
    } last_swap, last_answer;
};

/* --- x11_screen.c --- */

/* With neither connection it opens its own. `number` may be -1 for the default. NULL on failure. */
struct x11_screen *x11_open_screen(Display *xlib, xcb_connection_t *xcb, int number);
void x11_close_screen(struct x11_screen *screen);

/* The TrueColor visual number `index` of those that show the configuration at that depth, or 0. */
xcb_visualid_t x11_find_visual(const struct x11_screen *screen, const struct loader_config *config, uint8_t depth,
                               unsigned index);

/* Zeros if there is no such window or pixmap. */
xcb_get_geometry_reply_t x11_geometry(xcb_connection_t *xcb, xcb_drawable_t drawable);

/* The visual of a window, or 0 for anything else. */
xcb_visualid_t x11_window_visual(xcb_connection_t *xcb, xcb_window_t window);

bool x11_suits_depth(const struct loader_config *config, uint8_t depth);

/* Refreshes a second of the monitor that shows most of a window, as a fraction. */
bool x11_refresh_rate(const struct x11_screen *screen, xcb_window_t window, int32_t *numerator, int32_t *denominator);

/* The pixmap's own memory. A `fourcc` of 0 goes by its depth. */
enum image_error x11_import_pixmap(const struct x11_screen *screen, xcb_pixmap_t pixmap, uint32_t fourcc,
                                   struct image *image);

/* A screen closes its chains when its connection is closed. False if `exclusive` and the drawable has another. */
bool x11_list_chain(struct x11_chain *chain, bool exclusive);
void x11_unlist_chain(struct x11_chain *chain);

/* Any request may fail, since other clients can destroy a window. Unchecked, the error would reach the application's
 * handler, which by default exits. */
static inline void
x11_ignore_error(xcb_connection_t *xcb, xcb_void_cookie_t checked)
{
    xcb_discard_reply(xcb, checked.sequence);
}

/* Waits for the server. */
bool x11_succeeded(xcb_connection_t *xcb, xcb_void_cookie_t checked);

/* --- x11_chain.c --- */

enum chain_status x11_create_chain(struct x11_screen *screen, const struct loader_config *config, enum chain_kind kind,
                                   xcb_drawable_t drawable, bool exclusive, struct swap_chain **chain);

/* --- x11_events.c --- */

void x11_listen(struct x11_chain *chain);
void x11_stop_listening(struct x11_chain *chain);

/* False if none had come. */
bool x11_take_events(struct x11_chain *chain);

/* These are false if the window has gone, or Present does not know the chain. A swap of 0 is the latest one. */
bool x11_wait_for_event(struct x11_chain *chain);
bool x11_wait_for_refresh(struct swap_chain *chain, const struct chain_deadline *deadline, struct x11_time *time);
bool x11_wait_for_swap(struct swap_chain *chain, uint64_t swap, struct x11_time *time);
