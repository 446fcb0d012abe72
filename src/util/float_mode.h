/* The chip's arithmetic on the host: round to nearest, denormals as zero, no traps, whatever the application has set.
 */
#pragma once

#include <fenv.h>
#include <pmmintrin.h>

enum { CHIP_MXCSR = _MM_MASK_MASK | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON };

static inline void
float_mode_enter(fenv_t *host)
{
    fegetenv(host);
    fesetenv(FE_DFL_ENV);
    _mm_setcsr(CHIP_MXCSR);
}

static inline void
float_mode_leave(const fenv_t *host)
{
    fesetenv(host);
}
