/* Present's events for a window: its size, buffers that are free again, and the display's clock. */
#include <poll.h>
#include <stdlib.h>
#include <xcb/present.h>

#include "loader/wsi/x11.h"

void
x11_listen(struct x11_chain *chain)
{
    chain->event_id = xcb_generate_id(chain->xcb);
    chain->events = xcb_register_for_special_xge(chain->xcb, &xcb_present_id, chain->event_id, NULL);
    if (chain->events)
        x11_ignore_error(chain->xcb, xcb_present_select_input_checked(chain->xcb, chain->event_id, chain->drawable,
                                                                      XCB_PRESENT_EVENT_MASK_CONFIGURE_NOTIFY |
                                                                          XCB_PRESENT_EVENT_MASK_COMPLETE_NOTIFY |
                                                                          XCB_PRESENT_EVENT_MASK_IDLE_NOTIFY));
}

/* The round trip keeps events that are on their way out of the application's queue. */
void
x11_stop_listening(struct x11_chain *chain)
{
    if (!chain->events)
        return;
    x11_succeeded(chain->xcb, xcb_present_select_input_checked(chain->xcb, chain->event_id, chain->drawable, 0));
    xcb_unregister_for_special_event(chain->xcb, chain->events);
    chain->events = NULL;
}

/* Every listener to the window hears these, so the serial number may be another's. */
static void
on_complete(struct x11_chain *chain, const xcb_present_complete_notify_event_t *event)
{
    uint32_t behind = (uint32_t)chain->swaps_sent - event->serial;

    if (event->kind == XCB_PRESENT_COMPLETE_KIND_NOTIFY_MSC && event->serial == chain->asked) {
        chain->answered = event->serial;
        chain->last_answer = (struct x11_time){ event->ust, event->msc, chain->last_swap.swaps };
    } else if (event->kind == XCB_PRESENT_COMPLETE_KIND_PIXMAP && behind < chain->swaps_sent - chain->last_swap.swaps) {
        chain->last_swap = (struct x11_time){ event->ust, event->msc, chain->swaps_sent - behind };
    }
}

static void
on_event(struct x11_chain *chain, const xcb_present_generic_event_t *event)
{
    const xcb_present_configure_notify_event_t *configured = (const void *)event;
    const xcb_present_idle_notify_event_t *idle = (const void *)event;

    switch (event->evtype) {
    case XCB_PRESENT_CONFIGURE_NOTIFY:
        /* A newer server says with a size of 0 that the window is being destroyed. */
        chain->width = configured->width ? configured->width : chain->width;
        chain->height = configured->height ? configured->height : chain->height;
        break;
    case XCB_PRESENT_COMPLETE_NOTIFY: on_complete(chain, (const void *)event); break;
    case XCB_PRESENT_IDLE_NOTIFY:
        for (unsigned i = 0; i < CHAIN_LENGTH; i++)
            chain->chain.buffers[i].busy &= chain->chain.buffers[i].handle != idle->pixmap;
        break;
    }
}

bool
x11_take_events(struct x11_chain *chain)
{
    bool any = false;

    for (void *event; chain->events && (event = xcb_poll_for_special_event(chain->xcb, chain->events)); free(event)) {
        on_event(chain, event);
        any = true;
    }
    return any;
}

/* xcb's own wait would never end once the window is destroyed. The naps are short because another thread may take our
 * event off the socket. */
bool
x11_wait_for_event(struct x11_chain *chain)
{
    enum { NAP_MS = 2, NAPS_BETWEEN_CHECKS = 50 };
    struct pollfd socket = { xcb_get_file_descriptor(chain->xcb), POLLIN };

    xcb_flush(chain->xcb);
    for (unsigned naps = 1; !x11_take_events(chain); naps++) {
        if (xcb_connection_has_error(chain->xcb) ||
            (naps % NAPS_BETWEEN_CHECKS == 0 && !x11_geometry(chain->xcb, chain->drawable).depth))
            return false;
        poll(&socket, 1, NAP_MS);
    }
    return true;
}

static struct x11_chain *
listening(struct swap_chain *chain)
{
    return chain->kind == CHAIN_WINDOW && !chain->gone && ((struct x11_chain *)chain)->events ? (void *)chain : NULL;
}

bool
x11_wait_for_refresh(struct swap_chain *base, const struct chain_deadline *deadline, struct x11_time *time)
{
    static atomic_uint serials;
    CHAIN_LOCKED(base);
    struct x11_chain *chain = listening(base);

    if (!chain)
        return false;
    chain->asked = ++serials;
    x11_ignore_error(chain->xcb,
                     xcb_present_notify_msc_checked(chain->xcb, chain->drawable, chain->asked, deadline->refresh,
                                                    deadline->divisor, deadline->divisor ? deadline->remainder : 0));
    while (chain->answered != chain->asked) {
        if (!x11_wait_for_event(chain))
            return false;
    }
    *time = chain->last_answer;
    return true;
}

bool
x11_wait_for_swap(struct swap_chain *base, uint64_t swap, struct x11_time *time)
{
    CHAIN_LOCKED(base);
    struct x11_chain *chain = listening(base);

    if (!chain || swap > chain->swaps_sent)
        return false;
    while ((uint64_t)chain->last_swap.swaps < (swap ? swap : chain->swaps_sent)) {
        if (!x11_wait_for_event(chain))
            return false;
    }
    *time = chain->last_swap;
    return true;
}
