/* GLX 1.4 as a libglvnd vendor. All of it lives in the client: every context is direct, and the X server hears only of
 * windows and pixmaps. The implementation of glXName is glx_Name. One lock covers every call but its waits.
 */
#pragma once

#include "loader/wsi/x11.h"

/* The system's GL types would clash with gl/api.h's. */
#define __gl_h_
#include <X11/Xproto.h>
#include <GL/glxproto.h>
#include <glvnd/libglxabi.h>

#include "loader/glx/functions.h"

extern const __GLXapiExports *glx_glvnd;
extern __GLXvendorInfo *glx_vendor;

/* A GLXFBConfig is the address of one of these. */
struct __GLXFBConfigRec {
    struct glx_screen *screen;
    struct loader_config config;
    int id;
    VisualID visual; /* 0 if no window can show it */
    bool translucent;
};

struct glx_screen {
    struct glx_screen *next;
    Display *display;
    int number;
    struct x11_screen *x11;
    int error_base, opcode;
    int config_count;
    struct __GLXFBConfigRec configs[];
};

/* A GLXWindow, GLXPixmap or GLXPbuffer, or a window that was used as it is. */
struct glx_drawable {
    struct glx_drawable *next;
    GLXDrawable id;
    Drawable native; /* None for a pbuffer */
    GLXFBConfig config;
    struct swap_chain *chain;
    int texture_format, texture_target, mipmap_texture, largest;
    unsigned long events;
    bool was_current;
};

struct __GLXcontextRec {
    struct gl_context *gl;
    int screen, config_id; /* 0 if it has no configuration */
    VisualID visual;
    Display *display; /* on which it is current */
    bool is_current, is_destroyed;
};

extern __thread GLXContext glx_current;

/* Holds the lock, which is recursive, to the end of the block. */
#define GLX_LOCKED UNUSED int held_ __attribute__((cleanup(glx_unlock))) = glx_lock()
int glx_lock(void);
void glx_unlock(const int *held);

/* --- screen.c --- */

/* NULL if there is none, or memory runs out. */
struct glx_screen *glx_find_screen(Display *display, int number);

/* Errors below this are X's own, such as BadMatch. */
enum { GLX_ERRORS = 256 };
#define GLX_ERROR(name) (GLX_ERRORS + GLX##name)

/* Calls the application's handler as if the server had sent the error. Gives false. */
bool glx_error(Display *display, int request, int error, XID resource);

/* --- config.c --- */

int glx_count_configs(void);
void glx_make_configs(struct glx_screen *screen);

/* NULL if the visual cannot show GL. */
GLXFBConfig glx_config_of_visual(Display *display, int screen, VisualID visual);

/* --- drawable.c --- */

/* A plain window gets its drawable here, with the configuration of that number, or for 0 its visual's.
 * NULL after raising the error. */
struct glx_drawable *glx_find_drawable(Display *display, GLXDrawable id, int config_id, int request);

/* A new reference, for use without the lock. NULL after raising the error. */
struct swap_chain *glx_retain_chain(Display *display, GLXDrawable id, int request);

/* Lets go of plain windows that have been destroyed, since no call tells of that. */
void glx_drop_dead_windows(Display *display);
void glx_drop_drawables(const struct glx_screen *screen);

enum { GLX_LARGEST_INTERVAL = 1000 };
