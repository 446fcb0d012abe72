/* What the compile driver needs of a finished kernel. */
#pragma once

#include "compiler/gen7/kernel.h"

/* Copies a kernel and all that it points to into one block from malloc, or gives NULL. */
struct gen7_kernel *gen7_pack_kernel(const struct gen7_kernel *kernel);

/* `lines` has the source line of each 8 bytes of code. */
void gen7_list_kernel(const struct gen7_kernel *kernel, const uint32_t *lines, const char *source, struct text *out);
