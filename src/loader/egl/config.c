/* EGL configurations: their attributes, and choosing among them (EGL 1.5, section 3.4). */
#include <stdlib.h>

#include "loader/egl/egl.h"
#include "loader/wsi/x11.h"

enum { APIS = EGL_OPENGL_BIT | EGL_OPENGL_ES_BIT | EGL_OPENGL_ES2_BIT | EGL_OPENGL_ES3_BIT };

/* Table 3.4. */
static const struct config_attribute attributes[] = {
    { EGL_CONFIG_ID, EXACTLY, EGL_DONT_CARE },
    { EGL_MATCH_NATIVE_PIXMAP, IGNORED, EGL_NONE },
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
    { EGL_BIND_TO_TEXTURE_RGB, EXACTLY, EGL_DONT_CARE, EGL_TRUE },
    { EGL_BIND_TO_TEXTURE_RGBA, EXACTLY, EGL_DONT_CARE },
    { EGL_COLOR_BUFFER_TYPE, EXACTLY, EGL_RGB_BUFFER, EGL_RGB_BUFFER },
    { EGL_CONFIG_CAVEAT, EXACTLY, EGL_DONT_CARE, EGL_NONE },
    { EGL_CONFORMANT, ALL_BITS, 0, APIS },
    { EGL_RENDERABLE_TYPE, ALL_BITS, EGL_OPENGL_ES_BIT, APIS },
    { EGL_SURFACE_TYPE, ALL_BITS, EGL_WINDOW_BIT },
    { EGL_LEVEL, EXACTLY },
    { EGL_MAX_PBUFFER_WIDTH, IGNORED, 0, LARGEST_PBUFFER },
    { EGL_MAX_PBUFFER_HEIGHT, IGNORED, 0, LARGEST_PBUFFER },
    { EGL_MAX_PBUFFER_PIXELS, IGNORED, 0, (LARGEST_PBUFFER * LARGEST_PBUFFER) },
    { EGL_MIN_SWAP_INTERVAL, EXACTLY, EGL_DONT_CARE, 0 },
    { EGL_MAX_SWAP_INTERVAL, EXACTLY, EGL_DONT_CARE },
    { EGL_NATIVE_RENDERABLE, EXACTLY, EGL_DONT_CARE },
    { EGL_NATIVE_VISUAL_ID, IGNORED },
    { EGL_NATIVE_VISUAL_TYPE, EXACTLY, EGL_DONT_CARE },
    { EGL_TRANSPARENT_TYPE, EXACTLY, EGL_NONE, EGL_NONE },
    { EGL_TRANSPARENT_RED_VALUE, IGNORED },
    { EGL_TRANSPARENT_GREEN_VALUE, IGNORED },
    { EGL_TRANSPARENT_BLUE_VALUE, IGNORED },
};

enum { WISH_ID, WISH_PIXMAP, WISH_RED };

static bool
same_but_for_srgb(const struct loader_config *a, const struct loader_config *b)
{
    return a->fourcc == b->fourcc && a->visual.depth_stencil == b->visual.depth_stencil &&
           a->visual.samples == b->visual.samples;
}

/* Wayland can wait only for the next frame. */
static void
add_config(struct egl_display *display, const struct loader_config *linear, const EGLint *visual)
{
    struct egl_config *config = &display->configs[display->config_count++];

    *config =
        (struct egl_config){ *linear, .id = display->config_count, EGL_PBUFFER_BIT | EGL_SWAP_BEHAVIOR_PRESERVED_BIT,
                             .visual_type = EGL_NONE, egl_x11_screen(display) ? 1000 : 1 };
    if (!visual)
        return;
    config->visual_id = *visual;
    config->surface_types |= EGL_WINDOW_BIT;
    if (egl_x11_screen(display)) {
        config->visual_type = XCB_VISUAL_CLASS_TRUE_COLOR;
        config->surface_types |= linear->visual.samples ? 0 : EGL_PIXMAP_BIT;
    }
}

/* In EGL the surface, not the configuration, chooses sRGB and double buffering. */
void
egl_make_configs(struct egl_display *display)
{
    const struct egl_platform *platform = display->platform;
    struct loader_config each;

    display->config_count = 0;
    for (unsigned i = 0; loader_config_at(i, &each) && display->config_count + 2 <= EGL_CONFIG_LIMIT; i++) {
        if (each.visual.double_buffered || each.visual.has_accum)
            continue;
        for (unsigned j = 0; each.srgb && j < display->config_count; j++) {
            if (same_but_for_srgb(&display->configs[j].linear, &each))
                display->configs[j].srgb = each;
        }
        if (each.srgb)
            continue;

        EGLint visuals[2];
        unsigned count = platform->list_visuals ? platform->list_visuals(display->connection, &each, visuals) : 0;

        /* X11 programs go from any configuration to its visual. */
        for (unsigned j = 0; j < MAX(count, !egl_x11_screen(display)); j++)
            add_config(display, &each, count ? &visuals[j] : NULL);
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

static const struct config_attribute *
find_attribute(EGLint name)
{
    const struct config_attribute *attribute = config_find_attribute(attributes, ARRAY_SIZE(attributes), name);

    return attribute ? attribute : egl_fail(EGL_BAD_ATTRIBUTE);
}

static EGLint
value_of(const struct egl_config *egl_config, const struct config_attribute *attribute)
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
    case EGL_MAX_SWAP_INTERVAL: return egl_config->max_swap_interval;
    case EGL_NATIVE_RENDERABLE: return (egl_config->surface_types & EGL_PIXMAP_BIT) != 0;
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
    const struct config_attribute *attribute =
        display && egl_find_config(display, config) ? find_attribute(name) : NULL;

    if (!attribute)
        return EGL_FALSE;
    if (!value || name == EGL_MATCH_NATIVE_PIXMAP)
        return egl_result(value ? EGL_BAD_ATTRIBUTE : EGL_BAD_PARAMETER);
    *value = value_of(config, attribute);
    return EGL_TRUE;
}

static bool
matches(const struct egl_config *config, const EGLint *wishes, uint8_t pixmap_depth)
{
    if (wishes[WISH_ID] != EGL_DONT_CARE)
        return config->id == wishes[WISH_ID];
    for (size_t i = 0; i < ARRAY_SIZE(attributes); i++) {
        bool is_moot = attributes[i].name == EGL_NATIVE_VISUAL_TYPE && !(config->surface_types & EGL_WINDOW_BIT);

        if (!is_moot && !config_wish_holds(&attributes[i], value_of(config, &attributes[i]), wishes[i]))
            return false;
    }
    return !pixmap_depth || (config->surface_types & EGL_PIXMAP_BIT && x11_suits_depth(&config->linear, pixmap_depth));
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
    const struct x11_screen *x11 = egl_x11_screen(display);
    bool has_pixmap = wishes && wishes[WISH_PIXMAP] != EGL_NONE;
    uint8_t pixmap_depth = has_pixmap && x11 ? x11_geometry(x11->xcb, wishes[WISH_PIXMAP]).depth : 0;
    EGLConfig found[EGL_CONFIG_LIMIT];

    if (has_pixmap && !pixmap_depth)
        return egl_result(EGL_BAD_NATIVE_PIXMAP);
    if (!count)
        return egl_result(EGL_BAD_PARAMETER);
    *count = 0;
    for (unsigned i = 0; i < display->config_count; i++) {
        if (!wishes || matches(&display->configs[i], wishes, pixmap_depth))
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

static bool
is_valid_wish(EGLint name, EGLint wish)
{
    if (wish == EGL_DONT_CARE)
        return name != EGL_LEVEL && name != EGL_MATCH_NATIVE_PIXMAP;
    switch (name) {
    case EGL_BIND_TO_TEXTURE_RGB:
    case EGL_BIND_TO_TEXTURE_RGBA:
    case EGL_NATIVE_RENDERABLE: return wish == EGL_FALSE || wish == EGL_TRUE;
    case EGL_COLOR_BUFFER_TYPE: return wish == EGL_RGB_BUFFER || wish == EGL_LUMINANCE_BUFFER;
    case EGL_CONFIG_CAVEAT: return wish == EGL_NONE || wish == EGL_SLOW_CONFIG || wish == EGL_NON_CONFORMANT_CONFIG;
    case EGL_TRANSPARENT_TYPE: return wish == EGL_NONE || wish == EGL_TRANSPARENT_RGB;
    default: return true;
    }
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
        const struct config_attribute *attribute = find_attribute(list[0]);
        if (!attribute || !is_valid_wish(list[0], list[1]))
            return egl_result(EGL_BAD_ATTRIBUTE);
        wishes[attribute - attributes] = list[1];
    }
    return list_configs(display, wishes, configs, room, count);
}
