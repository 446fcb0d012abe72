/* Which of the chip's formats stands in for each of ours. These give IVY_FORMAT_NONE when none can. */
#pragma once

#include "hw/surface_format.h"
#include "util/format.h"

/* Depth becomes red, and padding that the sampler does not know becomes alpha. */
enum ivy_format format_for_sampling(enum ivy_format);

/* Padding becomes alpha. */
enum ivy_format format_for_rendering(enum ivy_format);

/* Integers of a size, to move bits untouched. */
enum ivy_format format_for_copying(unsigned bytes);

/* A format whose channels come out of the sampler already swizzled, such as luminance for (R, R, R, 1). */
enum ivy_format format_with_swizzle(enum ivy_format, const uint8_t swizzle[4]);

static inline bool
format_is_color(enum ivy_format format)
{
    return !format_has_depth(format) && !format_has_stencil(format);
}
