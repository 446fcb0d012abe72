/* EGL configurations: their attributes, and choosing among them (EGL 1.5, section 3.4). */
#include <stdlib.h>

#include "loader/egl/egl.h"

enum { APIS = EGL_OPENGL_BIT | EGL_OPENGL_ES2_BIT | EGL_OPENGL_ES3_BIT };

enum rule { AT_LEAST, EXACTLY, ALL_BITS, IGNORED };

/* Table 3.4. Attributes that are the same for every configuration have their value here. */
static const struct attribute {
    EGLint name;
    enum rule rule;
    EGLint default_wish, value;
} attributes[] = {
    { EGL_CONFIG_ID, EXACTLY, EGL_DONT_CARE },
    { EGL_RED_SIZE },
    { EGL_GREEN_SIZE },
    { EGL_BLUE_SIZE },
    { EGL_ALPHA_SIZE },
    { EGL_BUFFER_SIZE },
    { EGL_LUMINANCE_SIZE },
    { EGL_ALPHA_MASK_SIZE },
    { EGL_DEPTH_SIZE },
    { EGL_STENCIL_SIZE },
    { EGL_SAMPLE_BUFFERS },
    { EGL_SAMPLES },
    { EGL_BIND_TO_TEXTURE_RGB, EXACTLY, EGL_DONT_CARE },
    { EGL_BIND_TO_TEXTURE_RGBA, EXACTLY, EGL_DONT_CARE },
    { EGL_COLOR_BUFFER_TYPE, EXACTLY, EGL_RGB_BUFFER, EGL_RGB_BUFFER },
    { EGL_CONFIG_CAVEAT, EXACTLY, EGL_DONT_CARE, EGL_NONE },
    { EGL_CONFORMANT, ALL_BITS, 0, APIS },
    { EGL_RENDERABLE_TYPE, ALL_BITS, 0, APIS }, /* the default is ES 1, but many ES 2 programs leave it */
    { EGL_SURFACE_TYPE, ALL_BITS, EGL_WINDOW_BIT },
    { EGL_LEVEL, EXACTLY },
    { EGL_MATCH_NATIVE_PIXMAP, EXACTLY, EGL_NONE, EGL_NONE },
    { EGL_MAX_PBUFFER_WIDTH, IGNORED, 0, LARGEST_PBUFFER },
    { EGL_MAX_PBUFFER_HEIGHT, IGNORED, 0, LARGEST_PBUFFER },
    { EGL_MAX_PBUFFER_PIXELS, IGNORED, 0, (LARGEST_PBUFFER * LARGEST_PBUFFER) },
    { EGL_MIN_SWAP_INTERVAL, EXACTLY, EGL_DONT_CARE, 0 },
    { EGL_MAX_SWAP_INTERVAL, EXACTLY, EGL_DONT_CARE, 1 },
    { EGL_NATIVE_RENDERABLE, EXACTLY, EGL_DONT_CARE },
    { EGL_NATIVE_VISUAL_ID, IGNORED },
    { EGL_NATIVE_VISUAL_TYPE, EXACTLY, EGL_DONT_CARE },
    { EGL_TRANSPARENT_TYPE, EXACTLY, EGL_NONE, EGL_NONE },
    { EGL_TRANSPARENT_RED_VALUE, IGNORED },
    { EGL_TRANSPARENT_GREEN_VALUE, IGNORED },
    { EGL_TRANSPARENT_BLUE_VALUE, IGNORED },
};

enum { WISH_ID, WISH_RED };

static bool
same_but_for_srgb(const struct loader_config *a, const struct loader_config *b)
{
    return a->fourcc == b->fourcc && a->visual.depth_stencil == b->visual.depth_stencil &&
           a->visual.samples == b->visual.samples;
}

/* In EGL the surface, not the configuration, chooses sRGB and double buffering. */
void
egl_make_configs(struct egl_display *display)
{
    struct loader_config each;

    display->config_count = 0;
    for (unsigned i = 0; loader_config_at(i, &each) && display->config_count < EGL_CONFIG_LIMIT; i++) {
        if (each.visual.double_buffered || each.visual.has_accum)
            continue;
        for (unsigned j = 0; each.srgb && j < display->config_count; j++) {
            if (same_but_for_srgb(&display->configs[j].linear, &each))
                display->configs[j].srgb = each;
        }
        if (each.srgb)
            continue;
        struct egl_config *config = &display->configs[display->config_count++];
        *config = (struct egl_config){ each, .id = display->config_count, EGL_PBUFFER_BIT, .visual_type = EGL_NONE };
        if (display->platform->supports_windows && display->platform->supports_windows(display, config))
            config->surface_types |=
                EGL_WINDOW_BIT | (display->platform->fetch_pixmap && !each.visual.samples ? EGL_PIXMAP_BIT : 0);
    }
}

const struct egl_config *
egl_find_config(struct egl_display *display, EGLConfig handle)
{
    for (unsigned i = 0; i < display->config_count; i++) {
        if (handle == &display->configs[i])
            return handle;
    }
    return egl_fail(EGL_BAD_CONFIG);
}

static const struct attribute *
find_attribute(EGLint name)
{
    for (size_t i = 0; i < ARRAY_SIZE(attributes); i++) {
        if (attributes[i].name == name)
            return &attributes[i];
    }
    return egl_fail(EGL_BAD_ATTRIBUTE);
}

static EGLint
value_of(const struct egl_config *egl_config, const struct attribute *attribute)
{
    const struct loader_config *config = &egl_config->linear;

    switch (attribute->name) {
    case EGL_CONFIG_ID: return egl_config->id;
    case EGL_RED_SIZE: return config->sizes[0];
    case EGL_GREEN_SIZE: return config->sizes[1];
    case EGL_BLUE_SIZE: return config->sizes[2];
    case EGL_ALPHA_SIZE: return config->sizes[3];
    case EGL_BUFFER_SIZE: return loader_config_bits(config);
    case EGL_DEPTH_SIZE: return config->depth;
    case EGL_STENCIL_SIZE: return config->stencil;
    case EGL_SAMPLE_BUFFERS: return config->visual.samples > 0;
    case EGL_SAMPLES: return config->visual.samples;
    case EGL_BIND_TO_TEXTURE_RGB: return !config->sizes[3];
    case EGL_BIND_TO_TEXTURE_RGBA: return config->sizes[3] > 0;
    case EGL_SURFACE_TYPE: return egl_config->surface_types;
    case EGL_NATIVE_VISUAL_ID: return egl_config->visual_id;
    case EGL_NATIVE_VISUAL_TYPE: return egl_config->visual_type;
    default: return attribute->value;
    }
}

EGLBoolean
egl_GetConfigAttrib(EGLDisplay handle, EGLConfig config, EGLint name, EGLint *value)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);
    const struct attribute *attribute = display && egl_find_config(display, config) ? find_attribute(name) : NULL;

    if (!attribute)
        return EGL_FALSE;
    if (!value || name == EGL_MATCH_NATIVE_PIXMAP)
        return egl_result(value ? EGL_BAD_ATTRIBUTE : EGL_BAD_PARAMETER);
    *value = value_of(config, attribute);
    return EGL_TRUE;
}

static bool
matches(const struct egl_config *config, const EGLint *wishes)
{
    if (wishes[WISH_ID] != EGL_DONT_CARE)
        return config->id == wishes[WISH_ID];
    for (size_t i = 0; i < ARRAY_SIZE(attributes); i++) {
        EGLint value = value_of(config, &attributes[i]), wish = wishes[i];
        const bool holds[] = { [AT_LEAST] = value >= wish, value == wish, (value & wish) == wish, true };
        if (wish != EGL_DONT_CARE && !holds[attributes[i].rule])
            return false;
    }
    return true;
}

/* Smaller sorts first: more of the colour bits that were asked for, then less of everything. */
static uint64_t
rank(const struct egl_config *egl_config, const EGLint *wishes)
{
    const struct loader_config *config = &egl_config->linear;
    uint64_t lacking = 255;

    for (int i = 0; i < 4; i++)
        lacking -= wishes[WISH_RED + i] > 0 ? config->sizes[i] : 0;
    return lacking << 40 | (uint64_t)loader_config_bits(config) << 32 | config->visual.samples << 24 |
           config->depth << 16 | config->stencil << 8 | egl_config->id;
}

static int
compare(const void *a, const void *b, void *wishes)
{
    return rank(*(void *const *)a, wishes) < rank(*(void *const *)b, wishes) ? -1 : 1;
}

/* With no wishes, all of them. */
static EGLBoolean
list_configs(struct egl_display *display, EGLint *wishes, EGLConfig *configs, EGLint room, EGLint *count)
{
    EGLConfig found[EGL_CONFIG_LIMIT];

    if (!count)
        return egl_result(EGL_BAD_PARAMETER);
    *count = 0;
    for (unsigned i = 0; i < display->config_count; i++) {
        if (!wishes || matches(&display->configs[i], wishes))
            found[(*count)++] = &display->configs[i];
    }
    if (wishes)
        qsort_r(found, *count, sizeof *found, compare, wishes);
    if (configs) {
        *count = CLAMP(room, 0, *count);
        memcpy(configs, found, *count * sizeof *found);
    }
    return EGL_TRUE;
}

EGLBoolean
egl_GetConfigs(EGLDisplay handle, EGLConfig *configs, EGLint room, EGLint *count)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);

    return display && list_configs(display, NULL, configs, room, count);
}

EGLBoolean
egl_ChooseConfig(EGLDisplay handle, const EGLint *list, EGLConfig *configs, EGLint room, EGLint *count)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);
    EGLint wishes[ARRAY_SIZE(attributes)];

    if (!display)
        return EGL_FALSE;
    for (size_t i = 0; i < ARRAY_SIZE(attributes); i++)
        wishes[i] = attributes[i].default_wish;
    for (; list && list[0] != EGL_NONE; list += 2) {
        const struct attribute *attribute = find_attribute(list[0]);
        if (!attribute)
            return EGL_FALSE;
        wishes[attribute - attributes] = list[1];
    }
    return list_configs(display, wishes, configs, room, count);
}
