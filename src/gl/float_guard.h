/* Keeps the application's floating-point traps and rounding mode away from GL's own arithmetic. */
#pragma once

#include <fenv.h>
#include <fpu_control.h>
#include <xmmintrin.h>

#include "util/macros.h"

/* Flushing denormals changes nothing that GL promises, and many games have it on. Only i386 computes on the x87. */
static inline bool
gl_float_mode_is_default(void)
{
#ifdef __i386__
    fpu_control_t control;

    _FPU_GETCW(control);
    if (control != _FPU_DEFAULT)
        return false;
#endif
    return (_mm_getcsr() & (_MM_MASK_MASK | _MM_ROUND_MASK)) == _MM_MASK_MASK;
}

struct gl_float_guard {
    bool changed;
    fenv_t host;
};

static inline void
gl_float_guard_begin(struct gl_float_guard *guard)
{
    guard->changed = !gl_float_mode_is_default();
    if (unlikely(guard->changed)) {
        fegetenv(&guard->host);
        fesetenv(FE_DFL_ENV);
    }
}

static inline void
gl_float_guard_end(const struct gl_float_guard *guard)
{
    if (unlikely(guard->changed))
        fesetenv(&guard->host);
}

/* The default mode holds from here to the end of the block. */
#define GL_GUARD_FLOATS()                                                           \
    __attribute__((cleanup(gl_float_guard_end))) struct gl_float_guard float_guard; \
    gl_float_guard_begin(&float_guard)
