/* The chip's numbers for pixel and vertex formats, and what Ivy Bridge can do with each. */
#pragma once

#include "ivy/format.h"
#include "util/macros.h"

enum hw_format_use {
    HW_CAN_SAMPLE = 1 << 0, /* and filter, unless it holds integers */
    HW_CAN_RENDER = 1 << 1, /* and blend, likewise */
    HW_CAN_FETCH = 1 << 2,  /* as a vertex element */
};

enum { HW_FORMAT_RAW = 0x1ff };
enum { HW_FORMAT_RGB10_SNORM_A2_UNORM = 0xc5 }; /* the one signed 10-10-10-2 that is fetched [SNB 2.1 §2.5.11] */
enum { HW_FORMAT_RG32_GATHER = 0x97 };          /* R32G32_FLOAT_LD, whose green `gather4` finds in blue */

struct hw_format {
    uint16_t number;
    uint16_t uses; /* 0 if the chip lacks the format */
};

extern const struct hw_format hw_formats[IVY_FORMAT_COUNT];

static inline bool
hw_format_can(enum ivy_format format, unsigned uses)
{
    return (hw_formats[format].uses & uses) == uses;
}

/* IVY_FORMAT_NONE for a number that is not in the table. */
enum ivy_format hw_format_from_number(uint32_t number);
