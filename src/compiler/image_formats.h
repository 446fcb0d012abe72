/* The formats that images may have (OpenGL 4.6, table 8.26). */
#pragma once

#include "util/format.h"

/* X(GLSL's name, OpenGL's without GL_, ivy's without IVY_FORMAT_, whether OpenGL ES has it) */
#define IMAGE_FORMATS(X)                                        \
    X("rgba32f", RGBA32F, R32G32B32A32_FLOAT, true)             \
    X("rg32f", RG32F, R32G32_FLOAT, false)                      \
    X("r32f", R32F, R32_FLOAT, true)                            \
    X("rgba16f", RGBA16F, R16G16B16A16_FLOAT, true)             \
    X("rg16f", RG16F, R16G16_FLOAT, false)                      \
    X("r16f", R16F, R16_FLOAT, false)                           \
    X("rgba32ui", RGBA32UI, R32G32B32A32_UINT, true)            \
    X("rg32ui", RG32UI, R32G32_UINT, false)                     \
    X("r32ui", R32UI, R32_UINT, true)                           \
    X("rgba16ui", RGBA16UI, R16G16B16A16_UINT, true)            \
    X("rg16ui", RG16UI, R16G16_UINT, false)                     \
    X("r16ui", R16UI, R16_UINT, false)                          \
    X("rgba8ui", RGBA8UI, R8G8B8A8_UINT, true)                  \
    X("rg8ui", RG8UI, R8G8_UINT, false)                         \
    X("r8ui", R8UI, R8_UINT, false)                             \
    X("rgba32i", RGBA32I, R32G32B32A32_SINT, true)              \
    X("rg32i", RG32I, R32G32_SINT, false)                       \
    X("r32i", R32I, R32_SINT, true)                             \
    X("rgba16i", RGBA16I, R16G16B16A16_SINT, true)              \
    X("rg16i", RG16I, R16G16_SINT, false)                       \
    X("r16i", R16I, R16_SINT, false)                            \
    X("rgba8i", RGBA8I, R8G8B8A8_SINT, true)                    \
    X("rg8i", RG8I, R8G8_SINT, false)                           \
    X("r8i", R8I, R8_SINT, false)                               \
    X("rgba16", RGBA16, R16G16B16A16_UNORM, false)              \
    X("rg16", RG16, R16G16_UNORM, false)                        \
    X("r16", R16, R16_UNORM, false)                             \
    X("rgba8", RGBA8, R8G8B8A8_UNORM, true)                     \
    X("rg8", RG8, R8G8_UNORM, false)                            \
    X("r8", R8, R8_UNORM, false)                                \
    X("rgba16_snorm", RGBA16_SNORM, R16G16B16A16_SNORM, false)  \
    X("rg16_snorm", RG16_SNORM, R16G16_SNORM, false)            \
    X("r16_snorm", R16_SNORM, R16_SNORM, false)                 \
    X("rgba8_snorm", RGBA8_SNORM, R8G8B8A8_SNORM, true)         \
    X("rg8_snorm", RG8_SNORM, R8G8_SNORM, false)                \
    X("r8_snorm", R8_SNORM, R8_SNORM, false)                    \
    X("r11f_g11f_b10f", R11F_G11F_B10F, R11G11B10_FLOAT, false) \
    X("rgb10_a2ui", RGB10_A2UI, R10G10B10A2_UINT, false)        \
    X("rgb10_a2", RGB10_A2, R10G10B10A2_UNORM, false)

static inline bool
is_image_format(unsigned format)
{
#define X(name, gl, ivy, es) format == IVY_FORMAT_##ivy ||
    return IMAGE_FORMATS(X) false;
#undef X
}
