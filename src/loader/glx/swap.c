/* Swapping, and the extensions that time it by the display's refreshes. */
#include <stdlib.h>

#include "loader/device.h"
#include "loader/glx/glx.h"

/* With `part`, shows that and swaps nothing. A thread may do either without a context of its own. */
static enum chain_status
show(struct swap_chain *chain, const struct chain_deadline *deadline, const int32_t *part)
{
    struct gl_context *ctx = glx_current ? glx_current->gl : device_borrow_context();
    enum chain_status status = CHAIN_OK;

    if (!ctx)
        return CHAIN_NO_MEMORY;
    if (part)
        swap_chain_show_part(chain, ctx, part);
    else
        status = swap_chain_swap(chain, ctx, &(struct chain_frame){ .deadline = deadline });
    if (!glx_current)
        device_return_context(ctx);
    return status;
}

/* Gives the number of the swap, or -1 after raising an error. */
static int64_t
swap(Display *display, GLXDrawable drawable, const struct chain_deadline *deadline, const int32_t *part)
{
    struct swap_chain *chain = glx_retain_chain(display, drawable, X_GLXSwapBuffers);

    if (!chain)
        return -1;

    enum chain_status status = show(chain, deadline, part);
    int64_t number = chain->kind == CHAIN_WINDOW ? ((struct x11_chain *)chain)->swaps_sent : 0;
    bool is_current = glx_current && swap_chain_of_context(glx_current->gl) == chain;

    swap_chain_release(chain);
    if (status == CHAIN_GONE)
        glx_error(display, X_GLXSwapBuffers, is_current ? GLX_ERROR(BadCurrentDrawable) : GLX_ERROR(BadWindow),
                  drawable);
    return status ? -1 : number;
}

void
glx_SwapBuffers(Display *display, GLXDrawable drawable)
{
    swap(display, drawable, NULL, NULL);
}

void
glx_CopySubBufferMESA(Display *display, GLXDrawable drawable, int x, int y, int width, int height)
{
    swap(display, drawable, NULL, (int32_t[]){ x, y, width, height });
}

/* --- Swap intervals --- */

static struct swap_chain *
current_chain(void)
{
    return glx_current ? swap_chain_of_context(glx_current->gl) : NULL;
}

void
glx_SwapIntervalEXT(Display *display, GLXDrawable drawable, int interval)
{
    struct swap_chain *chain = glx_retain_chain(display, drawable, X_GLXVendorPrivate);

    if (chain) {
        swap_chain_set_interval(chain, CLAMP(interval, -GLX_LARGEST_INTERVAL, GLX_LARGEST_INTERVAL));
        swap_chain_release(chain);
    }
}

int
glx_SwapIntervalMESA(unsigned interval)
{
    if ((int)interval < 0)
        return GLX_BAD_VALUE;
    if (current_chain())
        swap_chain_set_interval(current_chain(), MIN(interval, GLX_LARGEST_INTERVAL));
    return glx_current ? Success : GLX_BAD_CONTEXT;
}

int
glx_SwapIntervalSGI(int interval)
{
    return interval > 0 ? glx_SwapIntervalMESA(interval) : GLX_BAD_VALUE;
}

int
glx_GetSwapIntervalMESA(void)
{
    return current_chain() ? abs(current_chain()->interval) : 0;
}

/* --- GLX_OML_sync_control and GLX_SGI_video_sync --- */

static bool
is_deadline(int64_t refresh, int64_t divisor, int64_t remainder)
{
    return refresh >= 0 && divisor >= 0 && remainder >= 0 && (!divisor || remainder < divisor);
}

/* With no deadline, waits for that swap. */
static Bool
wait_and_tell(Display *display, GLXDrawable drawable, const struct chain_deadline *deadline, uint64_t swap_number,
              int64_t *microseconds, int64_t *refreshes, int64_t *swaps)
{
    struct swap_chain *chain = glx_retain_chain(display, drawable, X_GLXVendorPrivate);
    struct x11_time time;

    if (!chain)
        return False;

    bool told = deadline ? x11_wait_for_refresh(chain, deadline, &time) : x11_wait_for_swap(chain, swap_number, &time);
    swap_chain_release(chain);
    if (told) {
        *microseconds = time.microseconds;
        *refreshes = time.refreshes;
        *swaps = time.swaps;
    }
    return told;
}

Bool
glx_WaitForMscOML(Display *display, GLXDrawable drawable, int64_t refresh, int64_t divisor, int64_t remainder,
                  int64_t *microseconds, int64_t *refreshes, int64_t *swaps)
{
    return is_deadline(refresh, divisor, remainder) &&
           wait_and_tell(display, drawable, &(struct chain_deadline){ refresh, divisor, remainder }, 0, microseconds,
                         refreshes, swaps);
}

Bool
glx_WaitForSbcOML(Display *display, GLXDrawable drawable, int64_t swap_number, int64_t *microseconds,
                  int64_t *refreshes, int64_t *swaps)
{
    return swap_number >= 0 && wait_and_tell(display, drawable, NULL, swap_number, microseconds, refreshes, swaps);
}

Bool
glx_GetSyncValuesOML(Display *display, GLXDrawable drawable, int64_t *microseconds, int64_t *refreshes, int64_t *swaps)
{
    return glx_WaitForMscOML(display, drawable, 0, 0, 0, microseconds, refreshes, swaps);
}

/* All zeros ask for an ordinary swap. */
int64_t
glx_SwapBuffersMscOML(Display *display, GLXDrawable drawable, int64_t refresh, int64_t divisor, int64_t remainder)
{
    struct chain_deadline deadline = { refresh, divisor, remainder };

    return is_deadline(refresh, divisor, remainder)
               ? swap(display, drawable, refresh || divisor ? &deadline : NULL, NULL)
               : -1;
}

Bool
glx_GetMscRateOML(Display *display, GLXDrawable id, int32_t *numerator, int32_t *denominator)
{
    GLX_LOCKED;
    const struct glx_drawable *drawable = glx_find_drawable(display, id, 0, X_GLXVendorPrivate);

    return drawable && x11_refresh_rate(drawable->config->screen->x11, drawable->native, numerator, denominator);
}

static int
wait_for_video(const struct chain_deadline *deadline, unsigned *count)
{
    struct x11_time time;

    if (!current_chain() || !x11_wait_for_refresh(current_chain(), deadline, &time))
        return GLX_BAD_CONTEXT;
    *count = time.refreshes;
    return Success;
}

int
glx_GetVideoSyncSGI(unsigned *count)
{
    return wait_for_video(&(struct chain_deadline){ 0 }, count);
}

int
glx_WaitVideoSyncSGI(int divisor, int remainder, unsigned *count)
{
    return divisor > 0 && remainder >= 0
               ? wait_for_video(&(struct chain_deadline){ 0, divisor, remainder % divisor }, count)
               : GLX_BAD_VALUE;
}
