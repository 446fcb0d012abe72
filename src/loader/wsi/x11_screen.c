/* A connection to an X server: what the server can do, its visuals, and the end of the connection. */
#include "loader/wsi/x11.h"

#include <X11/Xlib-xcb.h>
#include <X11/Xlibint.h>
#include <stdlib.h>
#include <unistd.h>
#include <xcb/dri3.h>
#include <xcb/present.h>
#include <xcb/randr.h>
#include <xcb/xfixes.h>

#include "loader/device.h"

/* Over the list of screens and their lists of chains. A chain's own lock is taken first. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct x11_screen *screens;

bool
x11_succeeded(xcb_connection_t *xcb, xcb_void_cookie_t checked)
{
    xcb_generic_error_t *error = xcb_request_check(xcb, checked);
    bool succeeded = !error && !xcb_connection_has_error(xcb);

    free(error);
    return succeeded;
}

static bool
has_extension(xcb_connection_t *xcb, xcb_extension_t *extension)
{
    const xcb_query_extension_reply_t *reply = xcb_get_extension_data(xcb, extension);

    return reply && reply->present;
}

/* A server on another machine gives no node, and one on another GPU a node whose memory we do not share. */
static bool
draws_with_our_gpu(const struct x11_screen *screen)
{
    xcb_dri3_open_reply_t *reply =
        xcb_dri3_open_reply(screen->xcb, xcb_dri3_open(screen->xcb, screen->screen->root, XCB_NONE), NULL);
    int fd = reply && reply->nfd == 1 ? xcb_dri3_open_reply_fds(screen->xcb, reply)[0] : -1;
    bool ours = fd >= 0 && device_owns_node(fd);

    if (fd >= 0)
        close(fd);
    free(reply);
    return ours;
}

static void
find_extensions(struct x11_screen *screen)
{
    xcb_connection_t *xcb = screen->xcb;

    screen->has_present = has_extension(xcb, &xcb_present_id);
    if (!screen->has_present || !has_extension(xcb, &xcb_dri3_id) || !has_extension(xcb, &xcb_xfixes_id))
        return;

    /* XFIXES takes no request before this one, and remembers the version for the whole connection. */
    xcb_discard_reply(xcb, xcb_xfixes_query_version(xcb, XCB_XFIXES_MAJOR_VERSION, XCB_XFIXES_MINOR_VERSION).sequence);
    screen->shares_buffers = draws_with_our_gpu(screen);
}

static void
close_chains(struct x11_screen *screen)
{
    for (;;) {
        pthread_mutex_lock(&lock);
        struct swap_chain *chain = screen->chains ? swap_chain_retain(&screen->chains->chain) : NULL;
        pthread_mutex_unlock(&lock);
        if (!chain)
            return;
        swap_chain_destroy(chain);
    }
}

static int
on_display_closed(Display *xlib, XExtCodes *codes)
{
    pthread_mutex_lock(&lock);
    struct x11_screen *screen = screens;
    while (screen && (screen->xlib != xlib || screen->close_hook != codes->extension))
        screen = screen->next;
    pthread_mutex_unlock(&lock);

    if (screen) {
        close_chains(screen);
        *screen = (struct x11_screen){ screen->next };
    }
    return 0;
}

struct x11_screen *
x11_open_screen(Display *xlib, xcb_connection_t *xcb, int number)
{
    struct x11_screen *screen = calloc(1, sizeof *screen);
    int preferred = xlib ? DefaultScreen(xlib) : 0;

    if (!screen)
        return NULL;
    screen->owns_xcb = !xlib && !xcb;
    screen->xcb = xlib ? XGetXCBConnection(xlib) : xcb ? xcb : xcb_connect(NULL, &preferred);
    pthread_mutex_lock(&lock);
    screen->next = screens;
    screens = screen;
    pthread_mutex_unlock(&lock);

    if (!xcb_connection_has_error(screen->xcb)) {
        xcb_screen_iterator_t each = xcb_setup_roots_iterator(xcb_get_setup(screen->xcb));
        for (int i = 0; each.rem && i < (number < 0 ? preferred : number); i++)
            xcb_screen_next(&each);
        screen->screen = each.rem ? each.data : NULL;
    }

    const XExtCodes *codes = xlib ? XAddExtension(xlib) : NULL;
    if (!screen->screen || (xlib && !codes)) {
        x11_close_screen(screen);
        return NULL;
    }
    if (xlib)
        XESetCloseDisplay(screen->xlib = xlib, screen->close_hook = codes->extension, on_display_closed);
    find_extensions(screen);
    return screen;
}

void
x11_close_screen(struct x11_screen *screen)
{
    struct x11_screen **link = &screens;

    close_chains(screen);
    pthread_mutex_lock(&lock);
    while (*link != screen)
        link = &(*link)->next;
    *link = screen->next;
    pthread_mutex_unlock(&lock);
    if (screen->owns_xcb)
        xcb_disconnect(screen->xcb);
    free(screen);
}

bool
x11_list_chain(struct x11_chain *chain, bool exclusive)
{
    bool taken = false;

    pthread_mutex_lock(&lock);
    for (const struct x11_chain *other = chain->screen->chains; other && exclusive; other = other->next)
        taken |= other->drawable == chain->drawable;
    chain->next = chain->screen->chains;
    chain->screen->chains = chain;
    pthread_mutex_unlock(&lock);
    return !taken;
}

void
x11_unlist_chain(struct x11_chain *chain)
{
    struct x11_chain **link = &chain->screen->chains;

    pthread_mutex_lock(&lock);
    while (*link != chain)
        link = &(*link)->next;
    *link = chain->next;
    pthread_mutex_unlock(&lock);
}

/* An alpha channel suits an opaque window too, so that asking for one need not make it translucent. */
bool
x11_suits_depth(const struct loader_config *config, uint8_t depth)
{
    return config->shifts[0] && (loader_config_bits(config) == 16 ? depth == 16 : depth == 24 || depth == 32);
}

xcb_visualid_t
x11_find_visual(const struct x11_screen *screen, const struct loader_config *config, uint8_t depth, unsigned index)
{
    for (xcb_depth_iterator_t each = xcb_screen_allowed_depths_iterator(screen->screen); each.rem;
         xcb_depth_next(&each)) {
        const xcb_visualtype_t *visuals = xcb_depth_visuals(each.data);

        for (int i = 0; each.data->depth == depth && i < each.data->visuals_len; i++) {
            if (visuals[i]._class == XCB_VISUAL_CLASS_TRUE_COLOR && x11_suits_depth(config, depth) &&
                visuals[i].red_mask == BIT_MASK(config->sizes[0]) << config->shifts[0] && !index--)
                return visuals[i].visual_id;
        }
    }
    return 0;
}

xcb_get_geometry_reply_t
x11_geometry(xcb_connection_t *xcb, xcb_drawable_t drawable)
{
    xcb_get_geometry_reply_t *reply = xcb ? xcb_get_geometry_reply(xcb, xcb_get_geometry(xcb, drawable), NULL) : NULL;
    xcb_get_geometry_reply_t geometry = reply ? *reply : (xcb_get_geometry_reply_t){ 0 };

    free(reply);
    return geometry;
}

xcb_visualid_t
x11_window_visual(xcb_connection_t *xcb, xcb_window_t window)
{
    xcb_get_window_attributes_reply_t *reply =
        xcb ? xcb_get_window_attributes_reply(xcb, xcb_get_window_attributes(xcb, window), NULL) : NULL;
    xcb_visualid_t visual = reply ? reply->visual : 0;

    free(reply);
    return visual;
}

static int
overlap(int start, int length, int other_start, int other_length)
{
    return MAX(MIN(start + length, other_start + other_length) - MAX(start, other_start), 0);
}

static xcb_randr_mode_t
mode_under(const struct x11_screen *screen, xcb_window_t window,
           const xcb_randr_get_screen_resources_current_reply_t *resources)
{
    xcb_connection_t *xcb = screen->xcb;
    xcb_get_geometry_reply_t size = x11_geometry(xcb, window);
    xcb_translate_coordinates_reply_t *place =
        xcb_translate_coordinates_reply(xcb, xcb_translate_coordinates(xcb, window, screen->screen->root, 0, 0), NULL);
    xcb_randr_mode_t best = XCB_NONE;
    int64_t largest = -1;

    for (int i = 0; place && i < resources->num_crtcs; i++) {
        xcb_randr_crtc_t id = xcb_randr_get_screen_resources_current_crtcs(resources)[i];
        xcb_randr_get_crtc_info_reply_t *crtc =
            xcb_randr_get_crtc_info_reply(xcb, xcb_randr_get_crtc_info(xcb, id, resources->config_timestamp), NULL);
        int64_t area = crtc && crtc->mode ? (int64_t)overlap(place->dst_x, size.width, crtc->x, crtc->width) *
                                                overlap(place->dst_y, size.height, crtc->y, crtc->height)
                                          : -1;
        if (area > largest) {
            largest = area;
            best = crtc->mode;
        }
        free(crtc);
    }
    free(place);
    return best;
}

static int32_t
greatest_common_divisor(int32_t a, int32_t b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

bool
x11_refresh_rate(const struct x11_screen *screen, xcb_window_t window, int32_t *numerator, int32_t *denominator)
{
    xcb_connection_t *xcb = screen->xcb;

    if (!xcb || !has_extension(xcb, &xcb_randr_id))
        return false;

    xcb_randr_get_screen_resources_current_reply_t *resources = xcb_randr_get_screen_resources_current_reply(
        xcb, xcb_randr_get_screen_resources_current(xcb, screen->screen->root), NULL);
    xcb_randr_mode_t id = resources ? mode_under(screen, window, resources) : XCB_NONE;

    /* Present counts at this rate where the server has no real monitor. */
    *numerator = 60;
    *denominator = 1;
    for (int i = 0; id && i < resources->num_modes; i++) {
        const xcb_randr_mode_info_t *mode = &xcb_randr_get_screen_resources_current_modes(resources)[i];

        if (mode->id == id && mode->dot_clock && mode->htotal && mode->vtotal) {
            *numerator = mode->dot_clock << !!(mode->mode_flags & XCB_RANDR_MODE_FLAG_INTERLACE);
            *denominator = mode->htotal * mode->vtotal << !!(mode->mode_flags & XCB_RANDR_MODE_FLAG_DOUBLE_SCAN);
        }
    }
    free(resources);

    int32_t divisor = greatest_common_divisor(*numerator, *denominator);
    *numerator /= divisor;
    *denominator /= divisor;
    return true;
}

/* The chip has no layout that the kernel's tiling mode cannot tell, so DRI3 1.0 is enough. */
enum image_error
x11_import_pixmap(const struct x11_screen *screen, xcb_pixmap_t pixmap, uint32_t fourcc, struct image *image)
{
    static const uint32_t fourccs[] = {
        [16] = DRM_FORMAT_RGB565, [24] = DRM_FORMAT_XRGB8888, [30] = DRM_FORMAT_XRGB2101010, [32] = DRM_FORMAT_ARGB8888
    };
    xcb_connection_t *xcb = screen->xcb;
    xcb_dri3_buffer_from_pixmap_reply_t *reply =
        screen->shares_buffers ? xcb_dri3_buffer_from_pixmap_reply(xcb, xcb_dri3_buffer_from_pixmap(xcb, pixmap), NULL)
                               : NULL;

    *image = (struct image){ 0 };
    if (!reply)
        return IMAGE_BAD_PARAMETER;

    struct ivy_shared_layout layout = { xcb_dri3_buffer_from_pixmap_reply_fds(xcb, reply)[0], 0, reply->stride,
                                        .modifier = DRM_FORMAT_MOD_INVALID };
    enum image_error error = image_import(image, device_screen(), fourcc ? fourcc : fourccs[MIN(reply->depth, 32)],
                                          reply->width, reply->height, &layout, 1);
    close(layout.fd);
    free(reply);
    return error;
}
