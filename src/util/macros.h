/* Small arithmetic and compiler hints that every layer uses. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(x, low, high) ((x) > (low) ? MIN(x, high) : (low)) /* NaN gives low */
#define DIV_ROUND_UP(x, n) (((x) + (n)-1) / (n))
#define ALIGN_UP(x, n) (DIV_ROUND_UP(x, n) * (n))
#define BIT(n) (1u << (n))
#define BIT64(n) (UINT64_C(1) << (n))
#define BIT_MASK(n) ((uint32_t)(BIT64(n) - 1))
#define SWAP(a, b)                   \
    do {                             \
        __typeof__(a) swapped = (a); \
        (a) = (b);                   \
        (b) = swapped;               \
    } while (0)
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define UNUSED __attribute__((unused))
#define FALLTHROUGH __attribute__((fallthrough))
#define EXPORT __attribute__((visibility("default")))
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))

/* Visits the set bits of a mask of up to 64 bits, lowest first. `break` works. */
#define foreach_bit(i, mask) \
    for (uint64_t i##_left = (mask), i = 0; i##_left && (i = __builtin_ctzll(i##_left), 1); i##_left &= i##_left - 1)

static inline uint32_t
float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float
bits_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The built-in function is a call unless the build assumes SSE4.2. */
static inline unsigned
count_bits(uint64_t mask)
{
    mask -= mask >> 1 & UINT64_MAX / 3;
    mask = (mask & UINT64_MAX / 5) + (mask >> 2 & UINT64_MAX / 5);
    return ((mask + (mask >> 4)) & UINT64_MAX / 17) * (UINT64_MAX / 255) >> 56;
}

/* One more than the index of the highest set bit; 0 for 0. */
static inline unsigned
last_bit(uint64_t mask)
{
    return mask ? 64 - __builtin_clzll(mask) : 0;
}

static inline unsigned
log2_floor(uint64_t value)
{
    return last_bit(value | 1) - 1;
}

static inline unsigned
log2_ceil(uint64_t value)
{
    return value > 1 ? last_bit(value - 1) : 0;
}

static inline bool
is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}

/* The size of a mip level. */
static inline uint32_t
minify(uint32_t size, unsigned level)
{
    return MAX(size >> level, 1);
}
