/* Which versions, extensions and features a shader may use. */
#include "compiler/glsl/language.h"

#include <stdio.h>

#include "util/debug.h"

struct availability {
    uint16_t desktop, es;
    uint32_t extensions;
};

static const struct availability features[] = {
#define X(name, desktop, es, extensions) { desktop, es, extensions },
    GLSL_FEATURES(X)
#undef X
};

static const struct availability extensions[] = {
#define X(name, desktop, es) { desktop, es },
    GLSL_EXTENSIONS(X)
#undef X
};

const char *const extension_names[] = {
#define X(name, desktop, es) "GL_" #name,
    GLSL_EXTENSIONS(X)
#undef X
};

const char *const stage_names[] = { "vertex", "geometry", "fragment" };

static bool
in_version(const struct language *language, const struct availability *availability)
{
    unsigned first = language->es ? availability->es : availability->desktop;
    return first && language->version >= first;
}

bool
language_offers(const struct language *language, enum extension extension)
{
    if (extension == EXTENSION_ARB_compatibility && language->profile != IVY_PROFILE_COMPATIBILITY)
        return false;
    return in_version(language, &extensions[extension]);
}

void
language_update(struct language *language)
{
    uint64_t set = 0;

#pragma GCC unroll 64
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        set |= (uint64_t)(in_version(language, &features[i]) || (language->extensions & features[i].extensions)) << i;
    if (set & BIT64(FEATURE_ES3))
        set &= ~(BIT64(FEATURE_ES2) | BIT64(FEATURE_BEFORE_ES3) | BIT64(FEATURE_FRAG_DEPTH_EXT));
    if (!language->compatibility && !(language->extensions & EXT(ARB_compatibility)))
        set &= ~BIT64(FEATURE_COMPATIBILITY);
    if (!language->compatibility)
        set &= ~BIT64(FEATURE_COMPATIBILITY_150);
    language->features = set;
}

static bool
is_desktop_version(unsigned version)
{
    if (version >= 400 && version <= 460 && version % 10 == 0)
        return version <= settings()->glsl_version;
    return (version >= 110 && version <= 150 && version % 10 == 0) || version == 330;
}

const char *
language_set_version(struct language *language, unsigned version, const char *profile)
{
    bool es = !strcmp(profile, "es"), compatibility = !strcmp(profile, "compatibility");

    if (*profile && !es && !compatibility && strcmp(profile, "core"))
        return "the profile must be core, compatibility or es";
    if (*profile && !es && version < 150)
        return "a profile needs GLSL 1.50";
    if (es ? version != 300 : version != 100 && !is_desktop_version(version))
        return "this version is not supported; ivy has 110, 120, 130, 140, 150, 330, 100 and 300 es";
    es |= version == 100;
    if (!es && language->profile == IVY_PROFILE_ES)
        return "an OpenGL ES context takes only versions 100 and 300 es";
    if (compatibility && language->profile != IVY_PROFILE_COMPATIBILITY)
        return "the compatibility profile needs a compatibility context";

    language->version = version;
    language->es = es;
    language->compatibility =
        !es && (compatibility || version < 140 || (version == 140 && language->profile == IVY_PROFILE_COMPATIBILITY));
    /* ARB_texture_rectangle is older than #extension, and shaders rely on its being on. */
    language->extensions = es ? 0 : EXT(ARB_texture_rectangle);
    language_update(language);
    return NULL;
}

void
feature_describe(enum feature feature, char *buffer, size_t size)
{
    const struct availability *need = &features[feature];
    char desktop[24] = "", es[24] = "";

    if (feature == FEATURE_COMPATIBILITY) {
        snprintf(buffer, size, "the compatibility profile");
        return;
    }
    if (need->desktop)
        snprintf(desktop, sizeof desktop, "GLSL %u.%02u", need->desktop / 100u, need->desktop % 100u);
    if (need->es)
        snprintf(es, sizeof es, "%sGLSL ES %u.00", *desktop ? " or " : "", need->es / 100u);
    snprintf(buffer, size, "%s%s%s%s", desktop, es, need->extensions && (*desktop || *es) ? " or " : "",
             need->extensions ? extension_names[__builtin_ctz(need->extensions)] : "");
}
