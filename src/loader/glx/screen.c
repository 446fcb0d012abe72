/* The lock, the screens that GLX has been used on, errors, and what a screen says about itself. */
#include <stdlib.h>

#include "loader/device.h"
#include "loader/glx/glx.h"
#include "util/debug.h"

#include <X11/Xlibint.h>

/* Recursive, since the application's error handler may call GLX. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct glx_screen *screens;

int
glx_lock(void)
{
    return pthread_mutex_lock(&lock);
}

void
glx_unlock(const int *held)
{
    pthread_mutex_unlock(&lock);
}

/* libglvnd ends the thread's context with its display, and does not tell the vendor. */
static int
on_display_closed(Display *display, XExtCodes *codes)
{
    GLX_LOCKED;

    if (glx_current && glx_current->display == display)
        glx_MakeCurrent(display, None, NULL);
    for (struct glx_screen **link = &screens, *screen; (screen = *link);) {
        if (screen->display != display) {
            link = &screen->next;
            continue;
        }
        *link = screen->next;
        glx_drop_drawables(screen);
        for (int i = 0; i < screen->config_count; i++)
            glx_glvnd->removeVendorFBConfigMapping(display, &screen->configs[i]);
        x11_close_screen(screen->x11);
        free(screen);
    }
    return 0;
}

static struct glx_screen *
open_screen(Display *display, int number)
{
    struct glx_screen *screen = calloc(1, sizeof *screen + glx_count_configs() * sizeof *screen->configs);
    bool exists = screen && number >= 0 && (screen->x11 = x11_open_screen(display, NULL, number));

    /* Xlib calls the hook that was added last first, so this one still finds the connection open. */
    const XExtCodes *codes = exists ? XAddExtension(display) : NULL;
    if (!codes) {
        if (exists)
            x11_close_screen(screen->x11);
        free(screen);
        return NULL;
    }
    XESetCloseDisplay(display, codes->extension, on_display_closed);
    XQueryExtension(display, "GLX", &screen->opcode, &(int){ 0 }, &screen->error_base);
    screen->display = display;
    screen->number = number;
    screen->next = screens;
    glx_make_configs(screen);
    return screens = screen;
}

struct glx_screen *
glx_find_screen(Display *display, int number)
{
    GLX_LOCKED;

    for (struct glx_screen *screen = screens; screen; screen = screen->next) {
        if (screen->display == display && screen->number == number)
            return screen;
    }
    return display ? open_screen(display, number) : NULL;
}

bool
glx_error(Display *display, int request, int error, XID resource)
{
    const struct glx_screen *screen = glx_find_screen(display, DefaultScreen(display));

    if (debug_enabled(DEBUG_ERRORS))
        debug_printf("ivy: %s error %d in GLX request %d\n", error < GLX_ERRORS ? "X" : "GLX", error % GLX_ERRORS,
                     request);
    if (!screen)
        return false;
    LockDisplay(display);
    _XError(display, &(xError){ .type = X_Error,
                                .errorCode = error < GLX_ERRORS ? error : error - GLX_ERRORS + screen->error_base,
                                .sequenceNumber = display->request,
                                .resourceID = resource,
                                .minorCode = request,
                                .majorCode = screen->opcode });
    UnlockDisplay(display);
    return false;
}

/* --- Strings --- */

#define EXTENSIONS                                                                                        \
    "GLX_ARB_context_flush_control GLX_ARB_create_context GLX_ARB_create_context_no_error "               \
    "GLX_ARB_create_context_profile GLX_ARB_create_context_robustness GLX_ARB_framebuffer_sRGB "          \
    "GLX_ARB_get_proc_address GLX_ARB_multisample GLX_EXT_buffer_age GLX_EXT_create_context_es2_profile " \
    "GLX_EXT_create_context_es_profile GLX_EXT_framebuffer_sRGB GLX_EXT_no_config_context "               \
    "GLX_EXT_texture_from_pixmap GLX_EXT_visual_info GLX_EXT_visual_rating GLX_MESA_copy_sub_buffer "     \
    "GLX_MESA_query_renderer GLX_OML_swap_method GLX_SGIS_multisample GLX_SGIX_fbconfig "                 \
    "GLX_SGIX_visual_select_group "

/* These go by the display's clock, which only Present tells. */
#define TIMING_EXTENSIONS                                                                        \
    "GLX_EXT_swap_control GLX_EXT_swap_control_tear GLX_MESA_swap_control GLX_OML_sync_control " \
    "GLX_SGI_swap_control GLX_SGI_video_sync "

const char *
glx_GetClientString(Display *display, int name)
{
    switch (name) {
    case GLX_VENDOR: return "ivy";
    case GLX_VERSION: return "1.4";
    case GLX_EXTENSIONS: return EXTENSIONS TIMING_EXTENSIONS;
    default: return NULL;
    }
}

const char *
glx_QueryExtensionsString(Display *display, int number)
{
    const struct glx_screen *screen = glx_find_screen(display, number);

    return !screen ? NULL : screen->x11->has_present ? EXTENSIONS TIMING_EXTENSIONS : EXTENSIONS;
}

/* The server's own GLX plays no part. */
const char *
glx_QueryServerString(Display *display, int screen, int name)
{
    return name == GLX_EXTENSIONS ? glx_QueryExtensionsString(display, screen)
                                  : glx_GetClientString(display, name == GLX_VENDOR_NAMES_EXT ? GLX_VENDOR : name);
}

/* --- GLX_MESA_query_renderer --- */

Bool
glx_QueryCurrentRendererIntegerMESA(int name, unsigned *value)
{
    const struct ivy_screen_info *info = ivy_screen_info(device_screen());
    unsigned desktop = gl_api_version(GL_API_CORE), es = gl_api_version(GL_API_ES);
    const struct {
        int name;
        unsigned count, values[3];
    } answers[] = {
        { GLX_RENDERER_VENDOR_ID_MESA, 1, { 0x8086 } },
        { GLX_RENDERER_DEVICE_ID_MESA, 1, { info->pci_id } },
        { GLX_RENDERER_VERSION_MESA, 3, { IVY_VERSION_NUMBERS } },
        { GLX_RENDERER_ACCELERATED_MESA, 1, { true } },
        { GLX_RENDERER_VIDEO_MEMORY_MESA, 1, { info->aperture_bytes * 3 / 4 >> 20 } },
        { GLX_RENDERER_UNIFIED_MEMORY_ARCHITECTURE_MESA, 1, { true } },
        { GLX_RENDERER_PREFERRED_PROFILE_MESA, 1, { GLX_CONTEXT_CORE_PROFILE_BIT_ARB } },
        { GLX_RENDERER_OPENGL_CORE_PROFILE_VERSION_MESA, 2, { desktop / 10, desktop % 10 } },
        { GLX_RENDERER_OPENGL_COMPATIBILITY_PROFILE_VERSION_MESA, 2, { desktop / 10, desktop % 10 } },
        { GLX_RENDERER_OPENGL_ES_PROFILE_VERSION_MESA, 2, { 1, 1 } },
        { GLX_RENDERER_OPENGL_ES2_PROFILE_VERSION_MESA, 2, { es / 10, es % 10 } },
    };

    for (size_t i = 0; i < ARRAY_SIZE(answers); i++) {
        if (answers[i].name == name) {
            memcpy(value, answers[i].values, answers[i].count * sizeof *value);
            return True;
        }
    }
    return False;
}

const char *
glx_QueryCurrentRendererStringMESA(int name)
{
    return name == GLX_RENDERER_VENDOR_ID_MESA   ? "Intel"
           : name == GLX_RENDERER_DEVICE_ID_MESA ? ivy_screen_info(device_screen())->name
                                                 : NULL;
}

Bool
glx_QueryRendererIntegerMESA(Display *display, int screen, int renderer, int name, unsigned *value)
{
    return !renderer && glx_QueryCurrentRendererIntegerMESA(name, value);
}

const char *
glx_QueryRendererStringMESA(Display *display, int screen, int renderer, int name)
{
    return renderer ? NULL : glx_QueryCurrentRendererStringMESA(name);
}
