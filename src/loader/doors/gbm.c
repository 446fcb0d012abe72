/* ivy_gbm.so */
#include "loader/doors/doors.h"

EXPORT const void *gbmint_get_backend(const void *core);

const void *
gbmint_get_backend(const void *core)
{
    return ivy_gbm_door();
}
