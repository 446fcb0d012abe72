/* The options with which Mesa lets faulty programs run, under Mesa's names. They come from its drirc files, and from
 * environment variables of the same names, which win. */
#pragma once

#include "util/macros.h"

/* X(type, name, default). These change what a shader compiles to, so they are part of the cache's key. */
#define SHADER_OPTIONS(X)                                         \
    X(bool, allow_extra_pp_tokens, false)                         \
    X(bool, allow_glsl_120_subset_in_110, false)                  \
    X(bool, allow_glsl_builtin_const_expression, false)           \
    X(bool, allow_glsl_builtin_variable_redeclaration, false)     \
    X(bool, allow_glsl_cross_stage_interpolation_mismatch, false) \
    X(bool, allow_glsl_extension_directive_midshader, false)      \
    X(bool, allow_glsl_relaxed_es, false)                         \
    X(bool, disable_arb_gpu_shader5, false)                       \
    X(bool, disable_blend_func_extended, false)                   \
    X(bool, disable_glsl_line_continuations, false)               \
    X(bool, force_compat_shaders, false)                          \
    X(bool, force_glsl_abs_sqrt, false)                           \
    X(bool, force_glsl_extensions_warn, false)                    \
    X(int, force_glsl_version, 0)                                 \
    X(bool, glsl_ignore_write_to_readonly_var, false)             \
    X(bool, limit_trig_input_range, false)                        \
    X(option_text, mesa_extension_override, "")

#define CONTEXT_OPTIONS(X)                           \
    X(bool, allow_glsl_compat_shaders, false)        \
    X(bool, dual_color_blend_by_location, false)     \
    X(bool, force_compat_profile, false)             \
    X(bool, force_gl_map_buffer_synchronized, false) \
    X(bool, force_gl_names_reuse, false)             \
    X(option_text, force_gl_renderer, "")            \
    X(option_text, force_gl_vendor, "")              \
    X(bool, force_integer_tex_nearest, false)        \
    X(bool, ignore_map_unsynchronized, false)        \
    X(int, vblank_mode, 2)

typedef char option_text[512];

struct options {
#define X(type, name, initial) type name;
    SHADER_OPTIONS(X)
    CONTEXT_OPTIONS(X)
#undef X
};

#define SHADER_OPTION_BYTES offsetof(struct options, allow_glsl_compat_shaders)

const struct options *options(void);

/* False if the value does not suit the option. A name that ivy does not know is for another driver, and is ignored. */
bool set_option(struct options *options, const char *name, const char *value);

/* drirc.c: applies the entries of a file that name this program. A malformed file changes nothing. */
void read_drirc(struct options *options, const char *path);
