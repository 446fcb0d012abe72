/* Commands and state structures as C structs, made from the one description in hw/packet_layouts.h.
 *
 * A layout `vs` gives `struct hw_vs`, its length HW_DWORDS_vs, its id HW_ID_vs and two inline functions:
 *
 *     uint32_t *end = HW_PACK(vs, out, .enable = true, .max_threads = 128);    the header included
 *     struct hw_vs vs = hw_unpack_vs(in);                                      unused fields cost nothing
 *
 * A field is F(name, dword, high bit, low bit, kind). The struct holds what the field means:
 *
 *     UINT, SINT, FLOAT   a number
 *     COUNT               a number of things, stored less one (0 packs as 1 does)
 *     RAW                 bits that stay where they are: addresses, offsets and masks
 *     FIXn, SFIXn         a float, stored with n fraction bits, rounded and clamped to the field
 *
 * A packet has one layout for all stages (constant_vs, constant_ps...), so any one's function reads them all.
 */
#pragma once

#include "hw/packet_layouts.h"
#include "hw/packet_values.h"

#define HW_LAYOUTS(X) HW_COMMANDS(X) HW_STRUCTURES(X)

static ALWAYS_INLINE uint32_t
hw_get_UINT(uint32_t word, int high, int low)
{
    return (word >> low) & BIT_MASK(high - low + 1);
}

static ALWAYS_INLINE uint32_t
hw_put_UINT(uint32_t value, int high, int low)
{
    assert(value <= BIT_MASK(high - low + 1));
    return value << low;
}

static ALWAYS_INLINE uint32_t
hw_put_COUNT(uint32_t value, int high, int low)
{
    return hw_put_UINT(value - (value != 0), high, low);
}

static ALWAYS_INLINE uint32_t
hw_put_RAW(uint32_t value, int high, int low)
{
    assert(!(value & ~(BIT_MASK(high - low + 1) << low)));
    return value;
}

static ALWAYS_INLINE uint32_t
hw_put_fixed(float value, int high, int low, int fraction, bool is_signed)
{
    float most = BIT_MASK(high - low + !is_signed), least = is_signed ? -most - 1 : 0;
    float scaled = value * (float)BIT(fraction);

    scaled = CLAMP(scaled, least, most);
    return ((int32_t)(scaled + (scaled < 0 ? -0.5f : 0.5f)) & BIT_MASK(high - low + 1)) << low;
}

// clang-format off
#define hw_type_UINT uint32_t
#define hw_type_COUNT uint32_t
#define hw_type_RAW uint32_t
#define hw_type_SINT int32_t
#define hw_type_FLOAT float
#define hw_get_COUNT(word, high, low) (hw_get_UINT(word, high, low) + 1)
#define hw_get_RAW(word, high, low) (hw_get_UINT(word, high, low) << (low))
#define hw_get_SINT(word, high, low) ((int32_t)((word) << (31 - (high))) >> (31 - (high) + (low)))
#define hw_put_SINT(value, high, low) (((uint32_t)(value) & BIT_MASK((high) - (low) + 1)) << (low))
#define hw_get_FLOAT(word, high, low) bits_float(word)
#define hw_put_FLOAT(value, high, low) float_bits(value)

#define HW_FIXED_KIND(kind, fraction, is_signed, INTEGER) \
    typedef float hw_type_##kind; \
    static ALWAYS_INLINE float hw_get_##kind(uint32_t word, int high, int low) \
    { return (float)hw_get_##INTEGER(word, high, low) / (float)BIT(fraction); } \
    static ALWAYS_INLINE uint32_t hw_put_##kind(float value, int high, int low) \
    { return hw_put_fixed(value, high, low, fraction, is_signed); }
HW_FIXED_KIND(FIX1, 1, false, UINT)
HW_FIXED_KIND(FIX3, 3, false, UINT)
HW_FIXED_KIND(FIX7, 7, false, UINT)
HW_FIXED_KIND(FIX8, 8, false, UINT)
HW_FIXED_KIND(FIX16, 16, false, UINT)
HW_FIXED_KIND(SFIX8, 8, true, SINT)

#define HW_MEMBER(name, dword, high, low, kind) hw_type_##kind name;
#define HW_PUT(name, dword, high, low, kind) words[dword] |= hw_put_##kind(in->name, high, low);
#define HW_GET(name, dword, high, low, kind) out.name = hw_get_##kind(in[dword], high, low);
#define HW_DEFINE(name, NAME, header, dwords, FIELDS) \
    struct hw_##name { FIELDS(HW_MEMBER) }; \
    enum { HW_DWORDS_##name = (dwords), HW_HEADER_##name = (header) }; \
    static ALWAYS_INLINE uint32_t *hw_pack_##name(uint32_t *out, const struct hw_##name *in) \
    { \
        uint32_t words[dwords] = { (header) && (dwords) > 1 ? (header) + (dwords) - 2 : (header) }; \
        FIELDS(HW_PUT) \
        _Pragma("GCC unroll 16") for (unsigned i = 0; i < (dwords); i++) out[i] = words[i]; \
        return out + (dwords); \
    } \
    static ALWAYS_INLINE struct hw_##name hw_unpack_##name(const uint32_t *in) \
    { \
        struct hw_##name out = {}; \
        FIELDS(HW_GET) \
        return out; \
    }
HW_LAYOUTS(HW_DEFINE)

#define HW_ID(name, NAME, header, dwords, FIELDS) HW_ID_##name,
enum hw_layout_id { HW_COMMANDS(HW_ID) HW_ID_UNKNOWN, HW_STRUCTURES(HW_ID) HW_LAYOUT_COUNT };
// clang-format on

#define HW_PACK(name, out, ...) hw_pack_##name(out, &(struct hw_##name){ __VA_ARGS__ })

/* The first dword of a command of any length. */
#define HW_HEADER(name, dwords) ((uint32_t)HW_HEADER_##name + (dwords)-2)

/* A buffer surface spreads its number of elements, less one, over width, height and depth. */
static inline uint32_t
hw_buffer_elements(const struct hw_surface_state *state)
{
    return (((state->width - 1) & 0x7f) | (state->height - 1) << 7 | (state->depth - 1) << 21) + 1;
}

static inline void
hw_set_buffer_elements(struct hw_surface_state *state, uint32_t elements)
{
    state->width = ((elements - 1) & 0x7f) + 1;
    state->height = (((elements - 1) >> 7) & 0x3fff) + 1;
    state->depth = (((elements - 1) >> 21) & 0x3ff) + 1; /* only RAW may use more than six bits */
}

/* Repacks what 3DSTATE_HS has in common with the other stages' packets, so that one reader serves them all. */
static inline const uint32_t *
hw_hs_as_vs(const uint32_t *packet, uint32_t out[HW_DWORDS_vs])
{
    struct hw_hs hs = hw_unpack_hs(packet);

    HW_PACK(vs, out, .kernel = hs.kernel, .sampler_groups = hs.sampler_groups, .binding_count = hs.binding_count,
            .alt_float_mode = hs.alt_float_mode, .scratch = hs.scratch, .scratch_log2_kb = hs.scratch_log2_kb);
    return out;
}

struct text;

/* HW_ID_UNKNOWN for a command that is not described. */
enum hw_layout_id hw_command_id(uint32_t header);

/* The length of any MI, blitter or pipeline command; 0 if it has none of those types. */
unsigned hw_command_dwords(uint32_t header);

/* The manual's name, and the length of the fixed part. */
const char *hw_layout_name(enum hw_layout_id);
unsigned hw_layout_dwords(enum hw_layout_id);

/* The set bits of one dword of the fixed part that neither a field nor the header accounts for. */
uint32_t hw_unknown_bits(enum hw_layout_id, const uint32_t *words, unsigned dword);

/* Appends " name=value" for each field whose bits are not all zero. */
void hw_print_fields(struct text *, enum hw_layout_id, const uint32_t *words);
