/* Which versions, extensions and features a shader may use. */
#include "compiler/glsl/language.h"

#include <stdio.h>

#include "util/options.h"
#include "util/versions.h"

enum { MOST_EXTENSIONS_OF_FEATURE = 16 };

struct availability {
    uint16_t desktop, es;
};

static const struct availability extensions[] = {
#define EXTENSION(name, desktop, es) { desktop, es },
#include "compiler/glsl/extensions.def"
#undef EXTENSION
};

const char *const extension_names[] = {
#define EXTENSION(name, ...) "GL_" #name,
#include "compiler/glsl/extensions.def"
#undef EXTENSION
};

static const struct availability feature_versions[FEATURE_COUNT] = {
#define FEATURE(name, desktop, es, ...) { desktop, es },
#include "compiler/glsl/features.def"
#undef FEATURE
};

/* A row for each feature, with one more than the number of each extension that brings it. */
static const uint8_t feature_extensions[FEATURE_COUNT * MOST_EXTENSIONS_OF_FEATURE] = {
#define EXT(name) (EXTENSION_##name + 1)
#define FEATURE(name, desktop, es, ...) [FEATURE_##name * MOST_EXTENSIONS_OF_FEATURE] = __VA_ARGS__,
#include "compiler/glsl/features.def"
#undef FEATURE
#undef EXT
};

static bool
in_version(const struct language *language, const struct availability *availability)
{
    unsigned first = language->es ? availability->es : availability->desktop;
    return (first != 0) & (language->version >= first);
}

bool
language_offers(const struct language *language, enum extension extension)
{
    bool is_legacy = extension == EXTENSION_ARB_compatibility || extension == EXTENSION_EXT_gpu_shader4;

    if (is_legacy && language->profile != IVY_PROFILE_COMPATIBILITY)
        return false;
    return in_version(language, &extensions[extension]) && !extension_withdrawn(extension_names[extension]);
}

static void
add_features_of(struct language *language, enum extension extension)
{
    const uint8_t *end = feature_extensions + sizeof feature_extensions;

    for (const uint8_t *at = feature_extensions; (at = memchr(at, (int)extension + 1, end - at)); at++)
        language->features[(at - feature_extensions) / MOST_EXTENSIONS_OF_FEATURE] = true;
}

void
language_switch(struct language *language, enum extension extension, bool enabled)
{
    static const uint8_t android_pack[] = {
        EXTENSION_EXT_geometry_shader,
        EXTENSION_EXT_gpu_shader5,
        EXTENSION_EXT_primitive_bounding_box,
        EXTENSION_EXT_shader_io_blocks,
        EXTENSION_EXT_tessellation_shader,
        EXTENSION_EXT_texture_buffer,
        EXTENSION_EXT_texture_cube_map_array,
        EXTENSION_KHR_blend_equation_advanced,
        EXTENSION_OES_sample_variables,
        EXTENSION_OES_shader_image_atomic,
        EXTENSION_OES_shader_multisample_interpolation,
        EXTENSION_OES_texture_storage_multisample_2d_array,
    };

    language->extensions[extension] = enabled;
    if (extension != EXTENSION_ANDROID_extension_pack_es31a)
        return;
    for (unsigned i = 0; i < ARRAY_SIZE(android_pack); i++)
        language->extensions[android_pack[i]] = enabled;
}

void
language_update(struct language *language)
{
    bool *has = language->features;

    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        has[i] = in_version(language, &feature_versions[i]);
    for (unsigned i = 0; i < EXTENSION_COUNT; i++) {
        if (language->extensions[i])
            add_features_of(language, i);
    }
    if (language->version == 110 && options()->allow_glsl_120_subset_in_110)
        has[FEATURE_120] = has[FEATURE_120_OR_ES] = has[FEATURE_120_DESKTOP] = has[FEATURE_CONVERSIONS] = true;
    if (has[FEATURE_ES3])
        has[FEATURE_ES2] = has[FEATURE_410_OR_ES2] = has[FEATURE_BEFORE_ES3] = has[FEATURE_FRAG_DEPTH_EXT] = false;
    if (!language->compatibility && !language->extensions[EXTENSION_ARB_compatibility])
        has[FEATURE_COMPATIBILITY] = false;
    if (!language->compatibility)
        has[FEATURE_COMPATIBILITY_150] = false;
    if (has[FEATURE_130])
        has[FEATURE_LAST_FRAG_DATA] = false;
}

enum feature
stage_feature(enum ivy_stage stage)
{
    static const uint8_t needs[IVY_STAGES] = {
        [IVY_STAGE_VERTEX] = FEATURE_ALWAYS,
        [IVY_STAGE_TESS_CONTROL] = FEATURE_TESSELLATION,
        [IVY_STAGE_TESS_EVALUATION] = FEATURE_TESSELLATION,
        [IVY_STAGE_GEOMETRY] = FEATURE_GEOMETRY_STAGE,
        [IVY_STAGE_FRAGMENT] = FEATURE_ALWAYS,
        [IVY_STAGE_COMPUTE] = FEATURE_COMPUTE,
    };

    return needs[stage];
}

static bool
is_offered(unsigned version, bool es)
{
    if (version % 10)
        return false;
    if (es)
        return version >= 300 && version <= MIN(versions()->glsl_es, 320);
    return (version >= 100 && version <= 150) || version == 330 ||
           (version >= 400 && version <= MIN(versions()->glsl, 460));
}

const char *
language_set_version(struct language *language, unsigned version, const char *profile)
{
    bool es = !strcmp(profile, "es"), compatibility = !strcmp(profile, "compatibility");

    if (*profile && !es && !compatibility && strcmp(profile, "core"))
        return "the profile must be core, compatibility or es";
    if (*profile && !es && version < 150)
        return "a profile needs GLSL 1.50";
    if (!is_offered(version, es))
        return "this version is not supported; GL_SHADING_LANGUAGE_VERSION names the newest";
    es |= version == 100;
    if (!es && language->profile == IVY_PROFILE_ES)
        return "an OpenGL ES context takes only version 100 and those that end in es";
    if (compatibility && language->profile != IVY_PROFILE_COMPATIBILITY)
        return "the compatibility profile needs a compatibility context (the option "
               "allow_glsl_compat_shaders=true makes every context one)";
    if (!es && options()->force_glsl_version && is_offered(options()->force_glsl_version, false))
        version = options()->force_glsl_version;
    compatibility |= options()->force_compat_shaders && language->profile == IVY_PROFILE_COMPATIBILITY;

    language->version = version;
    language->es = es;
    language->compatibility =
        !es && (compatibility || version < 140 || (version == 140 && language->profile == IVY_PROFILE_COMPATIBILITY));
    /* ARB_texture_rectangle is older than #extension, and shaders rely on its being on. */
    language->extensions[EXTENSION_ARB_texture_rectangle] = !es;
    for (unsigned i = 0; options()->force_glsl_extensions_warn && i < EXTENSION_COUNT; i++)
        language->extensions[i] = language_offers(language, i);
    language_update(language);
    return NULL;
}

void
feature_describe(enum feature feature, char *buffer, size_t size)
{
    const struct availability *need = &feature_versions[feature];
    unsigned extension = feature_extensions[feature * MOST_EXTENSIONS_OF_FEATURE];
    char desktop[24] = "", es[24] = "";

    if (feature == FEATURE_COMPATIBILITY) {
        snprintf(buffer, size, "the compatibility profile");
        return;
    }
    if (need->desktop)
        snprintf(desktop, sizeof desktop, "GLSL %u.%02u", need->desktop / 100u, need->desktop % 100u);
    if (need->es)
        snprintf(es, sizeof es, "%sGLSL ES %u.%02u", *desktop ? " or " : "", need->es / 100u, need->es % 100u);
    snprintf(buffer, size, "%s%s%s%s", desktop, es, extension && (*desktop || *es) ? " or " : "",
             extension ? extension_names[extension - 1] : "");
}
