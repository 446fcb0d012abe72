/* The loader's options, which it asks the driver for; GLX on DRI3 cannot start without this extension.
 * The loader keeps its defaults for those that ivy does not know. */
#include "loader/dri/dri.h"
#include "util/options.h"

static int
query_bool(__DRIscreen *screen, const char *name, unsigned char *value)
{
    return -1;
}

static int
query_float(__DRIscreen *screen, const char *name, float *value)
{
    return -1;
}

static int
query_int(__DRIscreen *screen, const char *name, int *value)
{
    if (strcmp(name, "vblank_mode") != 0)
        return -1;
    *value = options()->vblank_mode;
    return 0;
}

const __DRI2configQueryExtension dri_options_extension = {
    .base = { __DRI2_CONFIG_QUERY, 1 },
    .configQueryb = query_bool,
    .configQueryi = query_int,
    .configQueryf = query_float,
};
