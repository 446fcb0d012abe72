/* The dialect that a shader is written in: its version and extensions, and the features that follow from them. */
#pragma once

#include "ivy/compiler.h"
#include "util/macros.h"

/* X(name, first desktop version, first ES version); 0 is never. */
#define GLSL_EXTENSIONS(X)                     \
    X(AMD_shader_trinary_minmax, 110, 0)       \
    X(ARB_compatibility, 110, 0)               \
    X(ARB_draw_buffers, 110, 0)                \
    X(ARB_draw_instanced, 110, 0)              \
    X(ARB_explicit_attrib_location, 110, 0)    \
    X(ARB_fragment_coord_conventions, 110, 0)  \
    X(ARB_shader_bit_encoding, 110, 0)         \
    X(ARB_shader_texture_lod, 110, 0)          \
    X(ARB_shading_language_420pack, 110, 0)    \
    X(ARB_shading_language_packing, 110, 0)    \
    X(ARB_texture_multisample, 110, 0)         \
    X(ARB_texture_rectangle, 110, 0)           \
    X(ARB_uniform_buffer_object, 110, 0)       \
    X(EXT_blend_func_extended, 0, 100)         \
    X(EXT_draw_buffers, 0, 100)                \
    X(EXT_frag_depth, 0, 100)                  \
    X(EXT_shader_texture_lod, 0, 100)          \
    X(EXT_shadow_samplers, 0, 100)             \
    X(EXT_texture_array, 110, 0)               \
    X(KHR_blend_equation_advanced, 110, 100)   \
    X(MESA_shader_integer_functions, 130, 300) \
    X(OES_EGL_image_external, 0, 100)          \
    X(OES_EGL_image_external_essl3, 0, 300)    \
    X(OES_standard_derivatives, 0, 100)        \
    X(OES_texture_3D, 0, 100)

enum extension {
#define X(name, desktop, es) EXTENSION_##name,
    GLSL_EXTENSIONS(X)
#undef X
        EXTENSION_COUNT
};

#define EXT(name) BIT(EXTENSION_##name)

/* X(name, first desktop version, first ES version, extensions that also bring it).
 * language_update() has the few features that later versions take away. */
#define GLSL_FEATURES(X)                                                                                         \
    X(ALWAYS, 110, 100, 0)                                                                                       \
    X(NEVER, 0, 0, 0)                                                                                            \
    X(DESKTOP, 110, 0, 0)                                                                                        \
    X(ES, 0, 100, 0)                                                                                             \
    X(ES2, 0, 100, 0)                                                                                            \
    X(ES3, 0, 300, 0)                                                                                            \
    X(BEFORE_ES3, 110, 100, 0)                                                                                   \
    X(COMPATIBILITY, 110, 0, EXT(ARB_compatibility))                                                             \
    X(400_OR_ES3, 400, 300, 0)                                                                                   \
    X(COMPATIBILITY_150, 150, 0, 0)                                                                              \
    X(120, 120, 300, 0)                                                                                          \
    X(120_OR_ES, 120, 100, 0)                                                                                    \
    X(120_DESKTOP, 120, 0, 0)                                                                                    \
    X(130, 130, 300, 0)                                                                                          \
    X(130_OR_ES, 130, 100, 0)                                                                                    \
    X(130_DESKTOP, 130, 0, 0)                                                                                    \
    X(140, 140, 300, 0)                                                                                          \
    X(140_DESKTOP, 140, 0, 0)                                                                                    \
    X(150, 150, 300, 0)                                                                                          \
    X(150_DESKTOP, 150, 0, 0)                                                                                    \
    X(400, 400, 0, 0)                                                                                            \
    X(420PACK, 420, 0, EXT(ARB_shading_language_420pack))                                                        \
    X(ADVANCED_BLEND, 0, 0, EXT(KHR_blend_equation_advanced))                                                    \
    X(BIT_ENCODING, 330, 300, EXT(ARB_shader_bit_encoding))                                                      \
    X(COORD_CONVENTIONS, 150, 0, EXT(ARB_fragment_coord_conventions))                                            \
    X(DERIVATIVES, 110, 300, EXT(OES_standard_derivatives))                                                      \
    X(DRAW_INSTANCED_ARB, 0, 0, EXT(ARB_draw_instanced))                                                         \
    X(DUAL_SOURCE, 110, 0, EXT(EXT_blend_func_extended))                                                         \
    X(EXPLICIT_LOCATION, 330, 300, EXT(ARB_explicit_attrib_location))                                            \
    X(EXTERNAL, 0, 0, EXT(OES_EGL_image_external) | EXT(OES_EGL_image_external_essl3))                           \
    X(FRAG_DEPTH, 110, 300, 0)                                                                                   \
    X(FRAG_DEPTH_EXT, 0, 0, EXT(EXT_frag_depth))                                                                 \
    X(INTEGER_MIN_MAX, 110, 300, 0) /* GLSL 1.30, but older shaders use them */                                  \
    X(INSTANCE_ID, 140, 300, EXT(ARB_draw_instanced))                                                            \
    X(INTEGER_FUNCTIONS, 400, 0, EXT(MESA_shader_integer_functions))                                             \
    X(LAYOUT, 140, 300,                                                                                          \
      EXT(ARB_explicit_attrib_location) | EXT(ARB_fragment_coord_conventions) | EXT(ARB_uniform_buffer_object) | \
          EXT(ARB_shading_language_420pack) | EXT(KHR_blend_equation_advanced))                                  \
    X(MULTISAMPLE, 150, 0, EXT(ARB_texture_multisample))                                                         \
    X(PACK_2X16, 400, 300, EXT(ARB_shading_language_packing))                                                    \
    X(PACK_4X8, 400, 0, EXT(ARB_shading_language_packing))                                                       \
    X(RECTANGLE, 140, 0, EXT(ARB_texture_rectangle))                                                             \
    X(SAMPLER_1D_ARRAY, 130, 0, EXT(EXT_texture_array))                                                          \
    X(SAMPLER_2D_ARRAY, 130, 300, EXT(EXT_texture_array))                                                        \
    X(SAMPLER_3D, 110, 300, EXT(OES_texture_3D))                                                                 \
    X(SECONDARY_COLOR, 0, 0, EXT(EXT_blend_func_extended))                                                       \
    X(SHADOW_2D, 110, 300, EXT(EXT_shadow_samplers))                                                             \
    X(SHADOW_EXT, 0, 0, EXT(EXT_shadow_samplers))                                                                \
    X(TEXTURE_3D, 110, 0, EXT(OES_texture_3D))                                                                   \
    X(TEXTURE_ARRAY_EXT, 0, 0, EXT(EXT_texture_array))                                                           \
    X(TEXTURE_LOD, 130, 300, EXT(ARB_shader_texture_lod))                                                        \
    X(TEXTURE_LOD_ARB, 0, 0, EXT(ARB_shader_texture_lod))                                                        \
    X(TEXTURE_LOD_EXT, 0, 0, EXT(EXT_shader_texture_lod))                                                        \
    X(TRINARY_MINMAX, 0, 0, EXT(AMD_shader_trinary_minmax))                                                      \
    X(UNIFORM_BLOCKS, 140, 300, EXT(ARB_uniform_buffer_object))

enum feature {
#define X(name, desktop, es, extensions) FEATURE_##name,
    GLSL_FEATURES(X)
#undef X
        FEATURE_COUNT
};

/* Masks of stages. */
enum { VS = 1 << IVY_STAGE_VERTEX, GS = 1 << IVY_STAGE_GEOMETRY, FS = 1 << IVY_STAGE_FRAGMENT, ALL_STAGES = 7 };

struct language {
    uint64_t features;
    uint32_t extensions; /* the enabled ones */
    uint16_t version;
    uint8_t stage;   /* enum ivy_stage */
    uint8_t profile; /* enum ivy_profile of the context */
    bool es, compatibility;
};

extern const char *const extension_names[EXTENSION_COUNT];
extern const char *const stage_names[IVY_STAGES];

/* Takes the words of a #version line; `profile` may be "". Returns why they are refused, or NULL. */
const char *language_set_version(struct language *language, unsigned version, const char *profile);
bool language_offers(const struct language *language, enum extension extension);

/* Derives the features again, after a change of version or extensions. */
void language_update(struct language *language);

/* "GLSL 1.40, GLSL ES 3.00 or GL_ARB_uniform_buffer_object" */
void feature_describe(enum feature feature, char *buffer, size_t size);
