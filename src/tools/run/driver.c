/* The variables by which the system's loaders find ivy, or crocus. */
#include <stdlib.h>
#include <unistd.h>

#include "tools/run/run.h"
#include "tools/run/system.h"

/* What would send a program elsewhere, an outer ivy-run's choices among them. */
static const char *const other_choices[] = {
    "DRI_PRIME",
    "GALLIUM_DRIVER",
    "GBM_ALWAYS_SOFTWARE",
    "GBM_BACKEND",
    "GBM_BACKENDS_PATH",
    "GBM_DRIVERS_PATH",
    "LIBGL_ALWAYS_INDIRECT",
    "LIBGL_ALWAYS_SOFTWARE",
    "LIBGL_DRIVERS_PATH",
    "MESA_LOADER_DRIVER_OVERRIDE",
    "__EGL_VENDOR_LIBRARY_DIRS",
    "__EGL_VENDOR_LIBRARY_FILENAMES",
};

const char *
in_both_widths(const char *folder, const char *suffix)
{
    const char *narrow = system_32_bit_folder(folder), *own = join(folder, "", suffix);

    return narrow ? join(own, ":", join(narrow, "", suffix)) : own;
}

/* The variable replaces libgbm's own path, and a library of the wrong width is passed over. */
const char *
gbm_backends_path(const char *folder)
{
    static const char *const system_folders[] = { "/usr/lib/x86_64-linux-gnu/gbm", "/usr/lib/i386-linux-gnu/gbm",
                                                  "/usr/lib64/gbm", "/usr/lib32/gbm", "/usr/lib/gbm" };
    const char *path = in_both_widths(folder, "");

    /* Also those that are not there: Mesa may be upgraded, or its other width installed, while a desktop has opted in.
     */
    for (size_t i = 0; i < ARRAY_SIZE(system_folders); i++)
        path = join(path, ":", system_folders[i]);
    return path;
}

static void
use_doors(const char *folder)
{
    const char *narrow = system_32_bit_folder(folder);

    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", require_file(folder, "ivy_egl.json", "build ivy again"), true);
    setenv("__GLX_VENDOR_LIBRARY_NAME", "ivy", true);
    setenv("GBM_BACKEND", "ivy", true);
    setenv("GBM_BACKENDS_PATH", gbm_backends_path(folder), true);
    add_to_list("LD_LIBRARY_PATH", folder);
    if (narrow)
        add_to_list("LD_LIBRARY_PATH", narrow);
}

void
choose_driver(const char *driver, const char *loader, const char *folder)
{
    bool crocus = is(driver, "crocus"), old_mesa = system_loads_outside_drivers();
    bool has_dri = old_mesa && !access(join(folder, "/", "dri/ivy_dri.so"), R_OK);

    if (crocus && is(loader, "egl"))
        fail(EXIT_REFUSED, "--loader egl is ivy's own, so it cannot load crocus");
    if (!crocus && !has_dri && is(loader, "dri"))
        fail(EXIT_REFUSED, "--loader dri needs Mesa's EGL, older than 23.0, and ivy built beside it; try --loader egl");
    for (size_t i = 0; i < ARRAY_SIZE(other_choices); i++)
        unsetenv(other_choices[i]);
    if (crocus || (has_dri && !is(loader, "egl")))
        setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", true);
    else
        use_doors(folder);
    if (is(loader, "egl"))
        return;

    /* Mesa sees one driver alone, whichever way a program reaches it. A newer Mesa has its software drivers built in
     * and ignores the path, but gives up on a name that it lacks. */
    if (crocus && old_mesa)
        require_file(folder, "crocus/crocus_dri.so", "install Mesa's DRI drivers");
    if (crocus ? old_mesa : has_dri)
        setenv("LIBGL_DRIVERS_PATH", in_both_widths(folder, crocus ? "/crocus" : "/dri"), true);
    setenv("MESA_LOADER_DRIVER_OVERRIDE", driver, true);
    setenv("GALLIUM_DRIVER", "none", true);
}
