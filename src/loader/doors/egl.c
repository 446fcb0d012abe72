/* libEGL_ivy.so.0 */
#include <dlfcn.h>
#include <stdlib.h>

#include "loader/doors/doors.h"

typedef unsigned handshake(uint32_t version, const void *exports, void *vendor, void *imports);
EXPORT handshake __egl_Main;

/* libglvnd loads every vendor that it knows of, so to keep Mesa out of a process ivy must be named alone. */
static bool
is_the_only_vendor(void)
{
    const char *list = secure_getenv("__EGL_VENDOR_LIBRARY_FILENAMES");

    return list && !strchr(list, ':');
}

unsigned
__egl_Main(uint32_t version, const void *exports, void *vendor, void *imports)
{
    if (ivy_egl_door(version, exports, vendor, imports))
        return true;

    /* With no next vendor for libglvnd to ask, Mesa takes ivy's place. */
    void *mesa = is_the_only_vendor() ? dlopen("libEGL_mesa.so.0", RTLD_LAZY) : NULL;
    handshake *theirs = mesa ? (handshake *)dlsym(mesa, "__egl_Main") : NULL;
    return theirs && theirs(version, exports, vendor, imports);
}
