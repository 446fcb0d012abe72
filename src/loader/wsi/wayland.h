/* Wayland windows. Their buffers reach the compositor as dma-bufs, or where it takes none, by a copy to shared memory.
 */
#pragma once

#include "loader/wsi/swap_chain.h"

struct wl_display;
struct wl_egl_window;
struct wayland_display;

/* With NULL it opens its own connection. NULL on failure. */
struct wayland_display *wayland_open(struct wl_display *wl);

/* Its chains must have been closed. */
void wayland_close(struct wayland_display *display);

bool wayland_shows_format(struct wayland_display *display, uint32_t fourcc);

/* `opaque` has the compositor ignore the alpha channel. */
enum chain_status wayland_create_chain(struct wayland_display *display, const struct loader_config *config,
                                       struct wl_egl_window *window, bool opaque, struct swap_chain **chain);
