/* The table of surface formats [BYT enumerations, SURFACE_FORMAT; SNB 4.1 §2.11.2.1]. */
#include "hw/surface_format.h"

enum { S = HW_CAN_SAMPLE, R = HW_CAN_RENDER, V = HW_CAN_FETCH };

// clang-format off

/* The formats of one to four channels of a type, of which the one with three is the odd one. */
#define FAMILY(X, bits, type, r, rg, rgb, rgba, uses, rgb_uses) \
    X(R##bits##_##type, r, uses) \
    X(R##bits##G##bits##_##type, rg, uses) \
    X(R##bits##G##bits##B##bits##_##type, rgb, rgb_uses) \
    X(R##bits##G##bits##B##bits##A##bits##_##type, rgba, uses)

#define LEGACY(X, bits, type, luminance, intensity, luminance_alpha) \
    X(L##bits##_##type, luminance, S) X(I##bits##_##type, intensity, S) X(L##bits##A##bits##_##type, luminance_alpha, S)

#define WITH_SRGB(X, name, linear, srgb, uses) X(name, linear, uses) X(name##_SRGB, srgb, (uses) & ~V)

#define FORMATS(X) \
    FAMILY(X,  8, UNORM,   0x140, 0x106, 0x193, 0x0c7, S | R | V, V) \
    FAMILY(X,  8, SNORM,   0x141, 0x107, 0x194, 0x0c9, S | R | V, V) \
    FAMILY(X,  8, SINT,    0x142, 0x108, 0x1c9, 0x0ca, S | R | V, 0) \
    FAMILY(X,  8, UINT,    0x143, 0x109, 0x1c8, 0x0cb, S | R | V, 0) \
    FAMILY(X,  8, SSCALED, 0x149, 0x11c, 0x195, 0x0f4, V,         V) \
    FAMILY(X,  8, USCALED, 0x14a, 0x11d, 0x196, 0x0f5, V,         V) \
    FAMILY(X, 16, UNORM,   0x10a, 0x0cc, 0x19c, 0x080, S | R | V, V) \
    FAMILY(X, 16, SNORM,   0x10b, 0x0cd, 0x19d, 0x081, S | R | V, V) \
    FAMILY(X, 16, SINT,    0x10c, 0x0ce, 0x1b1, 0x082, S | R | V, 0) \
    FAMILY(X, 16, UINT,    0x10d, 0x0cf, 0x1b0, 0x083, S | R | V, 0) \
    FAMILY(X, 16, FLOAT,   0x10e, 0x0d0, 0x19b, 0x084, S | R | V, S | V) \
    FAMILY(X, 16, SSCALED, 0x11e, 0x0f6, 0x19e, 0x093, V,         V) \
    FAMILY(X, 16, USCALED, 0x11f, 0x0f7, 0x19f, 0x094, V,         V) \
    FAMILY(X, 32, UNORM,   0x0f1, 0x08b, 0x043, 0x003, V,         V) \
    FAMILY(X, 32, SNORM,   0x0f2, 0x08c, 0x044, 0x004, V,         V) \
    FAMILY(X, 32, SINT,    0x0d6, 0x086, 0x041, 0x001, S | R | V, S | V) \
    FAMILY(X, 32, UINT,    0x0d7, 0x087, 0x042, 0x002, S | R | V, S | V) \
    FAMILY(X, 32, FLOAT,   0x0d8, 0x085, 0x040, 0x000, S | R | V, S | V) \
    FAMILY(X, 32, SSCALED, 0x0f8, 0x095, 0x045, 0x007, V,         V) \
    FAMILY(X, 32, USCALED, 0x0f9, 0x096, 0x046, 0x008, V,         V) \
    FAMILY(X, 64, FLOAT,   0x08d, 0x005, 0x198, 0x197, V,         V) \
    LEGACY(X,  8, UNORM, 0x146, 0x145, 0x114) X(A8_UNORM,  0x144, S | R) \
    LEGACY(X, 16, UNORM, 0x112, 0x111, 0x0df) X(A16_UNORM, 0x113, S) \
    LEGACY(X, 16, FLOAT, 0x116, 0x115, 0x0f0) X(A16_FLOAT, 0x117, S) \
    LEGACY(X, 32, FLOAT, 0x0e4, 0x0e3, 0x08a) X(A32_FLOAT, 0x0e5, S) \
    X(L8_UNORM_SRGB, 0x14c, S) X(L8A8_UNORM_SRGB, 0x118, S) X(R8G8B8A8_UNORM_SRGB, 0x0c8, S | R) \
    WITH_SRGB(X, B8G8R8A8_UNORM, 0x0c0, 0x0c1, S | R | V) \
    WITH_SRGB(X, B8G8R8X8_UNORM, 0x0e9, 0x0ea, S) \
    WITH_SRGB(X, R8G8B8X8_UNORM, 0x0eb, 0x0ec, S) \
    X(R16G16B16X16_UNORM, 0x08e, S) X(R16G16B16X16_FLOAT, 0x08f, S) X(R32G32B32X32_FLOAT, 0x006, S) \
    X(B5G6R5_UNORM, 0x100, S | R) X(B4G4R4A4_UNORM, 0x104, S | R) \
    X(B5G5R5A1_UNORM, 0x102, S | R) X(B5G5R5X1_UNORM, 0x11a, R) \
    X(R10G10B10A2_UNORM, 0x0c2, S | R | V) X(R10G10B10A2_UINT, 0x0c4, S | R | V) \
    X(B10G10R10A2_UNORM, 0x0d1, S | R) X(B10G10R10X2_UNORM, 0x0ee, S) \
    X(R11G11B10_FLOAT, 0x0d3, S | R | V) X(R9G9B9E5_SHAREDEXP, 0x0ed, S) \
    X(R24_UNORM_X8, 0x0d9, S) X(I24X8_UNORM, 0x0e0, S) X(L24X8_UNORM, 0x0e1, S) X(A24X8_UNORM, 0x0e2, S) \
    WITH_SRGB(X, BC1_RGB_UNORM, 0x191, 0x180, S) WITH_SRGB(X, BC1_UNORM, 0x186, 0x18b, S) \
    WITH_SRGB(X, BC2_UNORM,     0x187, 0x18c, S) WITH_SRGB(X, BC3_UNORM, 0x188, 0x18d, S) \
    X(BC6H_SFLOAT, 0x1a1, S) X(BC6H_UFLOAT, 0x1a4, S) WITH_SRGB(X, BC7_UNORM, 0x1a2, 0x1a3, S) \
    X(BC4_UNORM, 0x189, S) X(BC4_SNORM, 0x199, S) X(BC5_UNORM, 0x18a, S) X(BC5_SNORM, 0x19a, S)

#define BY_FORMAT(name, number, uses) [IVY_FORMAT_##name] = { number, uses },
#define BY_NUMBER(name, number, uses) [number] = IVY_FORMAT_##name,

const struct hw_format hw_formats[IVY_FORMAT_COUNT] = { FORMATS(BY_FORMAT) };
static const uint16_t by_number[HW_FORMAT_RAW] = { FORMATS(BY_NUMBER) };

// clang-format on

enum ivy_format
hw_format_from_number(uint32_t number)
{
    return number < ARRAY_SIZE(by_number) ? by_number[number] : IVY_FORMAT_NONE;
}
