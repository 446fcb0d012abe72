/* libGLX_ivy.so.0 */
#include "loader/doors/doors.h"

EXPORT int __glx_Main(uint32_t version, const void *exports, void *vendor, void *imports);

int
__glx_Main(uint32_t version, const void *exports, void *vendor, void *imports)
{
    return ivy_glx_door(version, exports, vendor, imports);
}
