/* Windows, pixmaps and pbuffers. Their names are XIDs that no resource in the server has. */
#include <stdlib.h>

#include "gl/texture/texture.h"
#include "loader/glx/glx.h"

static struct glx_drawable *drawables;

static bool
is_plain_window(const struct glx_drawable *drawable)
{
    return drawable->id == drawable->native;
}

static void
drop(struct glx_drawable **link)
{
    struct glx_drawable *drawable = *link;

    *link = drawable->next;
    swap_chain_destroy(drawable->chain);
    free(drawable);
}

void
glx_drop_drawables(const struct glx_screen *screen)
{
    for (struct glx_drawable **link = &drawables; *link;) {
        if ((*link)->config->screen == screen)
            drop(link);
        else
            link = &(*link)->next;
    }
}

/* A chain with another reference is bound to a context, or in use by a call. */
void
glx_drop_dead_windows(Display *display)
{
    for (struct glx_drawable **link = &drawables, *each; (each = *link);) {
        if (each->config->screen->display == display && is_plain_window(each) &&
            each->chain->drawable.references == 1 && !swap_chain_measure(each->chain)) {
            glx_glvnd->removeVendorDrawableMapping(display, each->id);
            drop(link);
        } else {
            link = &each->next;
        }
    }
}

/* A name that GLX made is good on every connection to its server. */
static struct glx_drawable **
find_link(Display *display, GLXDrawable id)
{
    struct glx_drawable **link = &drawables;

    for (; *link; link = &(*link)->next) {
        Display *owner = (*link)->config->screen->display;

        if ((*link)->id == id &&
            (owner == display || (!is_plain_window(*link) && !strcmp(DisplayString(owner), DisplayString(display)))))
            break;
    }
    return link;
}

/* Takes over the chain. NULL after raising the error. */
static struct glx_drawable *
add(Display *display, struct glx_drawable made, enum chain_status status, int gone, int request)
{
    struct glx_drawable *drawable = status ? NULL : malloc(sizeof *drawable);

    if (!drawable || glx_glvnd->addVendorDrawableMapping(display, made.id, glx_vendor)) {
        swap_chain_destroy(made.chain);
        free(drawable);
        glx_error(display, request,
                  status == CHAIN_GONE       ? gone
                  : status == CHAIN_MISMATCH ? BadMatch
                                             : BadAlloc,
                  made.native);
        return NULL;
    }
    made.chain->offers_front = true;
    made.next = drawables;
    *drawable = made;
    return drawables = drawable;
}

static struct glx_drawable *
add_native(Display *display, struct glx_drawable made, enum chain_kind kind, int gone, int request)
{
    enum chain_status status =
        x11_create_chain(made.config->screen->x11, &made.config->config, kind, made.native, false, &made.chain);

    return add(display, made, status, gone, request);
}

static struct glx_drawable *
add_plain_window(Display *display, Window window, int config_id, int request)
{
    struct glx_screen *screen = glx_find_screen(display, DefaultScreen(display));
    xcb_visualid_t visual = screen ? x11_window_visual(screen->x11->xcb, window) : 0;
    GLXFBConfig config = NULL;

    for (int i = 0; visual && !config && i < ScreenCount(display); i++)
        config = glx_config_of_visual(display, i, visual);
    if (!config) {
        glx_error(display, request, visual ? BadMatch : GLX_ERROR(BadDrawable), window);
        return NULL;
    }
    if (config_id && config_id <= config->screen->config_count)
        config = &config->screen->configs[config_id - 1];
    return add_native(display, (struct glx_drawable){ .id = window, window, config }, CHAIN_WINDOW,
                      GLX_ERROR(BadDrawable), request);
}

struct glx_drawable *
glx_find_drawable(Display *display, GLXDrawable id, int config_id, int request)
{
    struct glx_drawable **link = find_link(display, id), *known = *link;

    /* Toolkits pass the X window where they have made a GLXWindow of it. */
    for (struct glx_drawable *each = drawables; each && !known; each = each->next) {
        if (each->native == id && each->chain->kind == CHAIN_WINDOW && each->config->screen->display == display)
            known = each;
    }

    /* A window that was only asked about has guessed its configuration, and the first context knows better. */
    if (*link && is_plain_window(known) && config_id && config_id != known->config->id && !known->was_current) {
        int interval = known->chain->interval;

        drop(link);
        if ((known = add_plain_window(display, id, config_id, request)))
            known->chain->interval = interval;
        return known;
    }
    if (!known)
        return add_plain_window(display, id, config_id, request);
    glx_glvnd->addVendorDrawableMapping(display, id, glx_vendor);
    return known;
}

struct swap_chain *
glx_retain_chain(Display *display, GLXDrawable id, int request)
{
    GLX_LOCKED;
    struct glx_drawable *drawable = glx_find_drawable(display, id, 0, request);

    return drawable ? swap_chain_retain(drawable->chain) : NULL;
}

/* --- Making and destroying --- */

static struct glx_drawable
start_drawable(GLXFBConfig config, Drawable native)
{
    return (struct glx_drawable){
        .id = xcb_generate_id(config->screen->x11->xcb), native, config, .texture_format = GLX_TEXTURE_FORMAT_NONE_EXT
    };
}

static GLXDrawable
id_of(const struct glx_drawable *drawable)
{
    return drawable ? drawable->id : None;
}

GLXWindow
glx_CreateWindow(Display *display, GLXFBConfig config, Window window, const int *list)
{
    GLX_LOCKED;

    for (const struct glx_drawable *each = drawables; each; each = each->next) {
        if (each->native == window && !is_plain_window(each) && each->config->screen == config->screen &&
            each->chain->kind == CHAIN_WINDOW)
            return glx_error(display, X_GLXCreateWindow, BadAlloc, window);
    }
    return id_of(add_native(display, start_drawable(config, window), CHAIN_WINDOW, BadWindow, X_GLXCreateWindow));
}

static GLXPixmap
create_pixmap(Display *display, GLXFBConfig config, Pixmap pixmap, const int *list, int request)
{
    GLX_LOCKED;
    struct glx_drawable made = start_drawable(config, pixmap);

    for (made.texture_target = GLX_TEXTURE_2D_EXT; list && list[0] != None; list += 2) {
        switch (list[0]) {
        case GLX_TEXTURE_FORMAT_EXT: made.texture_format = list[1]; break;
        case GLX_TEXTURE_TARGET_EXT: made.texture_target = list[1]; break;
        case GLX_MIPMAP_TEXTURE_EXT: made.mipmap_texture = list[1]; break;
        }
    }
    return id_of(add_native(display, made, CHAIN_PIXMAP, BadPixmap, request));
}

GLXPixmap
glx_CreatePixmap(Display *display, GLXFBConfig config, Pixmap pixmap, const int *list)
{
    return create_pixmap(display, config, pixmap, list, X_GLXCreatePixmap);
}

GLXPixmap
glx_CreateGLXPixmapWithConfigSGIX(Display *display, GLXFBConfig config, Pixmap pixmap)
{
    return create_pixmap(display, config, pixmap, NULL, X_GLXCreatePixmap);
}

GLXPixmap
glx_CreateGLXPixmap(Display *display, XVisualInfo *visual, Pixmap pixmap)
{
    GLXFBConfig config = glx_config_of_visual(display, visual->screen, visual->visualid);

    return config ? create_pixmap(display, config, pixmap, NULL, X_GLXCreateGLXPixmap)
                  : glx_error(display, X_GLXCreateGLXPixmap, BadValue, visual->visualid);
}

GLXPbuffer
glx_CreatePbuffer(Display *display, GLXFBConfig config, const int *list)
{
    GLX_LOCKED;
    struct glx_drawable made = start_drawable(config, None);
    unsigned width = 0, height = 0;

    for (; list && list[0] != None; list += 2) {
        switch (list[0]) {
        case GLX_PBUFFER_WIDTH: width = list[1]; break;
        case GLX_PBUFFER_HEIGHT: height = list[1]; break;
        case GLX_LARGEST_PBUFFER: made.largest = list[1]; break;
        }
    }
    if (MAX(width, height) <= LARGEST_PBUFFER || made.largest)
        made.chain = swap_chain_for_pbuffer(&config->config, MIN(width, LARGEST_PBUFFER), MIN(height, LARGEST_PBUFFER));
    return id_of(add(display, made, made.chain ? CHAIN_OK : CHAIN_NO_MEMORY, BadAlloc, X_GLXCreatePbuffer));
}

static void
destroy(Display *display, GLXDrawable id, enum chain_kind kind, int error, int request)
{
    GLX_LOCKED;
    struct glx_drawable **link = find_link(display, id);
    bool found = *link && (*link)->chain->kind == kind;

    /* A GLXWindow dies with its window. */
    bool was_alive = found && (kind != CHAIN_WINDOW || swap_chain_measure((*link)->chain));
    if (found)
        drop(link);
    if (!was_alive)
        glx_error(display, request, error, id);
}

void
glx_DestroyWindow(Display *display, GLXWindow window)
{
    destroy(display, window, CHAIN_WINDOW, GLX_ERROR(BadWindow), X_GLXDestroyWindow);
}

void
glx_DestroyPixmap(Display *display, GLXPixmap pixmap)
{
    destroy(display, pixmap, CHAIN_PIXMAP, GLX_ERROR(BadPixmap), X_GLXDestroyPixmap);
}

void
glx_DestroyGLXPixmap(Display *display, GLXPixmap pixmap)
{
    destroy(display, pixmap, CHAIN_PIXMAP, GLX_ERROR(BadPixmap), X_GLXDestroyGLXPixmap);
}

void
glx_DestroyPbuffer(Display *display, GLXPbuffer pbuffer)
{
    destroy(display, pbuffer, CHAIN_PBUFFER, GLX_ERROR(BadPbuffer), X_GLXDestroyPbuffer);
}

/* --- Attributes --- */

static unsigned
query_age(Display *display, GLXDrawable id)
{
    struct swap_chain *chain = glx_retain_chain(display, id, X_GLXGetDrawableAttributes);
    int age = 0;

    if (chain && glx_current && swap_chain_of_context(glx_current->gl) == chain)
        age = swap_chain_age(chain, glx_current->gl);
    else if (chain)
        glx_error(display, X_GLXGetDrawableAttributes, GLX_ERROR(BadDrawable), id);
    if (chain)
        swap_chain_release(chain);
    return MAX(age, 0);
}

void
glx_QueryDrawable(Display *display, GLXDrawable id, int name, unsigned *value)
{
    if (name == GLX_BACK_BUFFER_AGE_EXT) {
        *value = query_age(display, id);
        return;
    }

    GLX_LOCKED;
    const struct glx_drawable *drawable = glx_find_drawable(display, id, 0, X_GLXGetDrawableAttributes);
    if (!drawable)
        return;

    struct swap_chain *chain = drawable->chain;
    if ((name == GLX_WIDTH || name == GLX_HEIGHT) && !swap_chain_measure(chain)) {
        glx_error(display, X_GLXGetDrawableAttributes, GLX_ERROR(BadDrawable), id);
        return;
    }

    const unsigned types[] = { GLX_WINDOW_BIT, GLX_PIXMAP_BIT, GLX_PBUFFER_BIT };
    const unsigned answers[][2] = {
        { GLX_WIDTH, chain->width },
        { GLX_HEIGHT, chain->height },
        { GLX_FBCONFIG_ID, drawable->config->id },
        { GLX_SCREEN, drawable->config->screen->number },
        { GLX_DRAWABLE_TYPE, types[chain->kind] },
        { GLX_PRESERVED_CONTENTS, True },
        { GLX_LARGEST_PBUFFER, drawable->largest },
        { GLX_EVENT_MASK, drawable->events },
        { GLX_TEXTURE_FORMAT_EXT, drawable->texture_format },
        { GLX_TEXTURE_TARGET_EXT, drawable->texture_target },
        { GLX_MIPMAP_TEXTURE_EXT, drawable->mipmap_texture },
        { GLX_Y_INVERTED_EXT, True },
        { GLX_SWAP_INTERVAL_EXT, abs(chain->interval) },
        { GLX_MAX_SWAP_INTERVAL_EXT, GLX_LARGEST_INTERVAL },
        { GLX_LATE_SWAPS_TEAR_EXT, chain->interval < 0 },
    };
    for (size_t i = 0; i < ARRAY_SIZE(answers); i++) {
        if (answers[i][0] == (unsigned)name)
            *value = answers[i][1];
    }
}

/* The one event tells of a pbuffer that lost its contents, which none does. */
void
glx_SelectEvent(Display *display, GLXDrawable id, unsigned long events)
{
    GLX_LOCKED;
    struct glx_drawable *drawable = glx_find_drawable(display, id, 0, X_GLXChangeDrawableAttributes);

    if (drawable)
        drawable->events = events;
}

void
glx_GetSelectedEvent(Display *display, GLXDrawable id, unsigned long *events)
{
    unsigned mask = 0;

    glx_QueryDrawable(display, id, GLX_EVENT_MASK, &mask);
    *events = mask;
}

/* --- GLX_EXT_texture_from_pixmap --- */

/* NULL after raising the error. */
static const struct glx_drawable *
find_texture_pixmap(Display *display, GLXDrawable id, int buffer)
{
    const struct glx_drawable *pixmap = *find_link(display, id);
    int error = !pixmap || pixmap->chain->kind != CHAIN_PIXMAP          ? GLX_ERROR(BadPixmap)
                : buffer != GLX_FRONT_LEFT_EXT                          ? BadValue
                : pixmap->texture_format == GLX_TEXTURE_FORMAT_NONE_EXT ? BadMatch
                                                                        : Success;

    if (error)
        glx_error(display, X_GLXVendorPrivate, error, id);
    return error ? NULL : pixmap;
}

void
glx_BindTexImageEXT(Display *display, GLXDrawable id, int buffer, const int *list)
{
    GLX_LOCKED;
    const struct glx_drawable *pixmap = find_texture_pixmap(display, id, buffer);

    if (!pixmap || !glx_current)
        return;

    uint32_t fourcc = pixmap->config->config.fourcc;
    if (pixmap->texture_format == GLX_TEXTURE_FORMAT_RGB_EXT)
        fourcc = image_opaque_fourcc(fourcc);
    gl_bind_tex_image(
        glx_current->gl, pixmap->texture_target == GLX_TEXTURE_RECTANGLE_EXT ? GL_TEXTURE_RECTANGLE : GL_TEXTURE_2D,
        swap_chain_fetch_front(pixmap->chain, glx_current->gl), image_format_of_fourcc(fourcc)->planes[0].format);
}

/* The texture keeps the pixels, since compositors go on drawing a window that they have released. */
void
glx_ReleaseTexImageEXT(Display *display, GLXDrawable id, int buffer)
{
    GLX_LOCKED;

    find_texture_pixmap(display, id, buffer);
}
