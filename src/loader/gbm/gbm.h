/* GBM, by which compositors and X servers allocate what they scan out and share. A failure sets errno. */
#pragma once

#include <errno.h>

#include "loader/gbm/abi.h"
#include "loader/wsi/swap_chain.h"

/* --- device.c --- */

/* False for another back end's. */
bool gbm_is_ours(const struct gbm_device *device);

/* GBM has two numbers of its own for formats. */
uint32_t gbm_fourcc(uint32_t format);

/* --- buffer.c --- */

void gbm_set_buffer_functions(struct gbm_device *device);
const struct image *gbm_buffer_image(const struct gbm_bo *bo);

/* --- wsi/gbm.c --- */

void gbm_set_surface_functions(struct gbm_device *device);
enum chain_status gbm_create_chain(const struct loader_config *config, struct gbm_surface *surface,
                                   struct swap_chain **chain);

static inline void *
gbm_fail(int error)
{
    errno = error;
    return NULL;
}
