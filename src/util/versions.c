/* Reads the variables with which players make a driver claim other versions and extensions. */
#include "util/versions.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

#include "util/debug.h"
#include "util/options.h"

static struct versions current = { NEWEST_GL, NEWEST_ES, .newest_extension_year = UINT_MAX };

/* "4.5", and for desktop GL also "4.5FC" and "4.5COMPAT". */
static bool
read_version(const char *value, unsigned *version, bool desktop)
{
    if (value[0] < '1' || value[0] > '9' || value[1] != '.' || value[2] < '0' || value[2] > '9')
        return false;

    bool forward = desktop && value[0] >= '3' && !strcmp(value + 3, "FC");
    bool compatibility = desktop && !strcmp(value + 3, "COMPAT");
    if (value[3] && !forward && !compatibility)
        return false;
    *version = (value[0] - '0') * 10 + value[2] - '0';
    current.always_forward_compatible |= forward;
    current.always_compatibility |= compatibility;
    return true;
}

static bool
read_gl(const char *value)
{
    return read_version(value, &current.gl, true);
}

static bool
read_es(const char *value)
{
    return read_version(value, &current.es, false);
}

static bool
read_number(const char *value, unsigned least, unsigned most, unsigned *number)
{
    char *end;
    unsigned long found = strtoul(value, &end, 10);

    if (*end || found < least || found > most)
        return false;
    *number = found;
    return true;
}

static bool
read_glsl(const char *value)
{
    return read_number(value, 110, 990, &current.glsl);
}

static bool
read_year(const char *value)
{
    return read_number(value, 1990, 9999, &current.newest_extension_year);
}

static bool
read_extensions(const char *value)
{
    current.extension_overrides = value;
    return true;
}

static void
read_overrides(void)
{
    static const struct {
        const char *name, *example;
        bool (*read)(const char *value);
    } variables[] = {
        { "MESA_GL_VERSION_OVERRIDE", "4.5, 3.3FC or 4.3COMPAT", read_gl },
        { "MESA_GLES_VERSION_OVERRIDE", "3.1", read_es },
        { "MESA_GLSL_VERSION_OVERRIDE", "450", read_glsl },
        { "MESA_EXTENSION_MAX_YEAR", "2003", read_year },
        { "MESA_EXTENSION_OVERRIDE", "", read_extensions },
    };

    current.extension_overrides = options()->mesa_extension_override;
    current.always_compatibility = options()->force_compat_profile || options()->allow_glsl_compat_shaders;
    for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
        const char *value = secure_getenv(variables[i].name);
        if (value && *value && !variables[i].read(value))
            debug_printf("ivy: %s=%s is ignored; it takes a value such as %s\n", variables[i].name, value,
                         variables[i].example);
    }
    if (!current.glsl)
        current.glsl = 10 * MAX(current.gl, NEWEST_GL);
    current.glsl_es = 10 * MAX(current.es, NEWEST_ES);
}

const struct versions *
versions(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_overrides);
    return &current;
}

/* The last word about a name counts. */
bool
extension_withdrawn(const char *name)
{
    const char *overrides = versions()->extension_overrides;
    bool withdrawn = (options()->disable_arb_gpu_shader5 && !strcmp(name, "GL_ARB_gpu_shader5")) ||
                     (options()->disable_blend_func_extended && strstr(name, "_blend_func_extended"));
    size_t length;

    for (const char *word; (word = next_word(&overrides, &length));) {
        size_t sign = *word == '-' || *word == '+';
        if (!strncmp(word + sign, name, length - sign) && !name[length - sign])
            withdrawn = *word == '-';
    }
    return withdrawn;
}
