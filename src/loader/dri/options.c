/* The loader's options, which it asks the driver for; GLX on DRI3 cannot start without this extension.
 * ivy reads no drirc, so the loader keeps its defaults, except for the variable that users know. */
#include <stdlib.h>

#include "loader/dri/dri.h"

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
    const char *mode = strcmp(name, "vblank_mode") == 0 ? secure_getenv(name) : NULL;

    if (!mode || mode[0] < '0' || mode[0] > '3' || mode[1])
        return -1;
    *value = mode[0] - '0';
    return 0;
}

const __DRI2configQueryExtension dri_options_extension = {
    .base = { __DRI2_CONFIG_QUERY, 1 },
    .configQueryb = query_bool,
    .configQueryi = query_int,
    .configQueryf = query_float,
};
