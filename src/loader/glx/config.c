/* GLX's configurations: their visuals, their attributes, and choosing among them (GLX 1.4, section 3.3.3). */
#include <stdlib.h>

#include "loader/glx/glx.h"

enum { DONT_CARE = (int)GLX_DONT_CARE };

/* Table 3.4. */
static const struct config_attribute attributes[] = {
    { GLX_FBCONFIG_ID, EXACTLY, DONT_CARE },
    { GLX_RED_SIZE },
    { GLX_GREEN_SIZE },
    { GLX_BLUE_SIZE },
    { GLX_ALPHA_SIZE },
    { GLX_DEPTH_SIZE },
    { GLX_DOUBLEBUFFER, EXACTLY, DONT_CARE },
    { GLX_RENDER_TYPE, ALL_BITS, GLX_RGBA_BIT, GLX_RGBA_BIT },
    { GLX_BUFFER_SIZE },
    { GLX_STENCIL_SIZE },
    { GLX_ACCUM_RED_SIZE },
    { GLX_ACCUM_GREEN_SIZE },
    { GLX_ACCUM_BLUE_SIZE },
    { GLX_ACCUM_ALPHA_SIZE },
    { GLX_SAMPLE_BUFFERS },
    { GLX_SAMPLES },
    { GLX_AUX_BUFFERS },
    { GLX_LEVEL, EXACTLY },
    { GLX_STEREO, EXACTLY },
    { GLX_DRAWABLE_TYPE, ALL_BITS, GLX_WINDOW_BIT },
    { GLX_X_RENDERABLE, EXACTLY, DONT_CARE },
    { GLX_X_VISUAL_TYPE, EXACTLY, DONT_CARE },
    { GLX_CONFIG_CAVEAT, EXACTLY, DONT_CARE },
    { GLX_TRANSPARENT_TYPE, EXACTLY, GLX_NONE, GLX_NONE },
    { GLX_TRANSPARENT_INDEX_VALUE, IGNORED },
    { GLX_TRANSPARENT_RED_VALUE, IGNORED },
    { GLX_TRANSPARENT_GREEN_VALUE, IGNORED },
    { GLX_TRANSPARENT_BLUE_VALUE, IGNORED },
    { GLX_TRANSPARENT_ALPHA_VALUE, IGNORED },
    { GLX_VISUAL_ID, IGNORED },
    { GLX_SCREEN, IGNORED },
    { GLX_USE_GL, IGNORED, 0, True },
    { GLX_RGBA, IGNORED, 0, True },
    { GLX_MAX_PBUFFER_WIDTH, IGNORED, 0, LARGEST_PBUFFER },
    { GLX_MAX_PBUFFER_HEIGHT, IGNORED, 0, LARGEST_PBUFFER },
    { GLX_MAX_PBUFFER_PIXELS, IGNORED, 0, (LARGEST_PBUFFER * LARGEST_PBUFFER) },
    { GLX_VISUAL_SELECT_GROUP_SGIX, IGNORED },
    { GLX_SWAP_METHOD_OML, EXACTLY, DONT_CARE, GLX_SWAP_UNDEFINED_OML },
    { GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, AT_LEAST },
    { GLX_BIND_TO_TEXTURE_RGB_EXT, AT_LEAST, 0, True },
    { GLX_BIND_TO_TEXTURE_RGBA_EXT, AT_LEAST },
    { GLX_BIND_TO_MIPMAP_TEXTURE_EXT, AT_LEAST, 0, False },
    { GLX_BIND_TO_TEXTURE_TARGETS_EXT, ALL_BITS, 0, GLX_TEXTURE_2D_BIT_EXT | GLX_TEXTURE_RECTANGLE_BIT_EXT },
    { GLX_Y_INVERTED_EXT, EXACTLY, DONT_CARE, True },
};

enum { WISH_ID, WISH_RED, WISH_DEPTH = WISH_RED + 4, WISH_DOUBLE, WISH_RENDER_TYPE };

/* --- Visuals --- */

/* Those with alpha come twice: for opaque windows and for translucent ones. */
int
glx_count_configs(void)
{
    struct loader_config config;
    int count = 0;

    for (unsigned i = 0; loader_config_at(i, &config); i++)
        count += 1 + (config.sizes[3] > 0);
    return count;
}

/* What a program that takes any visual is best served by. */
static bool
is_all_round(const struct loader_config *config)
{
    return config->visual.double_buffered && config->stencil && !config->visual.has_accum && !config->visual.samples &&
           !config->srgb && (config->sizes[3] || loader_config_bits(config) == 16);
}

static uint8_t
depth_of(GLXFBConfig config)
{
    return loader_config_bits(&config->config) - (config->translucent ? 0 : config->config.sizes[3]);
}

enum { LEAST_WANTED = 3 };

static int
turn_of(const struct loader_config *config)
{
    if (!config->visual.double_buffered && (config->visual.samples || config->srgb))
        return LEAST_WANTED;
    return is_all_round(config) ? 0 : 1 + config->srgb;
}

/* The server has a visual for each of its own configurations, and they differ in nothing that X can see. Ours take one
 * each while they last. None may share, since programs go from a configuration to its visual and back. */
static void
assign_visuals(struct glx_screen *screen)
{
    unsigned taken[33] = { 0 };

    for (int turn = 0; turn <= LEAST_WANTED; turn++) {
        for (GLXFBConfig each = screen->configs; each < screen->configs + screen->config_count; each++) {
            if (turn_of(&each->config) == turn)
                each->visual = x11_find_visual(screen->x11, &each->config, depth_of(each), taken[depth_of(each)]++);
        }
    }
}

void
glx_make_configs(struct glx_screen *screen)
{
    struct loader_config config;

    for (int translucent = false; translucent <= true; translucent++) {
        for (unsigned i = 0; loader_config_at(i, &config); i++) {
            GLXFBConfig next = &screen->configs[screen->config_count];

            if (!config.shifts[0] ||
                (translucent && (!config.sizes[3] || !x11_find_visual(screen->x11, &config, 32, 0))))
                continue;
            *next = (struct __GLXFBConfigRec){ screen, config, ++screen->config_count, .translucent = translucent };
            glx_glvnd->addVendorFBConfigMapping(screen->display, next, glx_vendor);
        }
    }
    assign_visuals(screen);
}

static XVisualInfo *
describe_visual(Display *display, int screen, VisualID visual)
{
    XVisualInfo wanted = { .visualid = visual, .screen = screen };

    return XGetVisualInfo(display, VisualIDMask | VisualScreenMask, &wanted, &(int){ 0 });
}

/* A visual that is left over stands for the all-round configuration of its depth. */
GLXFBConfig
glx_config_of_visual(Display *display, int number, VisualID visual)
{
    struct glx_screen *screen = glx_find_screen(display, number);
    XVisualInfo *info = screen ? describe_visual(display, number, visual) : NULL;
    GLXFBConfig own = NULL, all_round = NULL;

    for (int i = 0; info && info->class >= TrueColor && i < screen->config_count; i++) {
        GLXFBConfig each = &screen->configs[i];

        if (each->visual == visual)
            own = each;
        if (is_all_round(&each->config) && depth_of(each) == info->depth && each->visual)
            all_round = each;
    }
    XFree(info);
    return own ? own : all_round;
}

GLXFBConfig
glx_GetFBConfigFromVisualSGIX(Display *display, XVisualInfo *visual)
{
    return glx_config_of_visual(display, visual->screen, visual->visualid);
}

XVisualInfo *
glx_GetVisualFromFBConfig(Display *display, GLXFBConfig config)
{
    return describe_visual(display, config->screen->number, config->visual);
}

/* --- Attributes --- */

static int
value_of(GLXFBConfig glx, const struct config_attribute *attribute)
{
    const struct loader_config *config = &glx->config;
    int accum = config->visual.has_accum ? 16 : 0;

    switch (attribute->name) {
    case GLX_FBCONFIG_ID: return glx->id;
    case GLX_RED_SIZE: return config->sizes[0];
    case GLX_GREEN_SIZE: return config->sizes[1];
    case GLX_BLUE_SIZE: return config->sizes[2];
    case GLX_ALPHA_SIZE: return config->sizes[3];
    case GLX_BUFFER_SIZE: return loader_config_bits(config);
    case GLX_DEPTH_SIZE: return config->depth;
    case GLX_STENCIL_SIZE: return config->stencil;
    case GLX_DOUBLEBUFFER: return config->visual.double_buffered;
    case GLX_ACCUM_RED_SIZE:
    case GLX_ACCUM_GREEN_SIZE:
    case GLX_ACCUM_BLUE_SIZE: return accum;
    case GLX_ACCUM_ALPHA_SIZE: return config->sizes[3] ? accum : 0;
    case GLX_CONFIG_CAVEAT: return accum ? GLX_SLOW_CONFIG : GLX_NONE;
    case GLX_SAMPLE_BUFFERS: return config->visual.samples > 0;
    case GLX_SAMPLES: return config->visual.samples;
    case GLX_DRAWABLE_TYPE: return GLX_PBUFFER_BIT | (glx->visual ? GLX_WINDOW_BIT | GLX_PIXMAP_BIT : 0);
    case GLX_X_RENDERABLE: return glx->visual != 0;
    case GLX_X_VISUAL_TYPE: return glx->visual ? GLX_TRUE_COLOR : GLX_NONE;
    case GLX_VISUAL_ID: return glx->visual;
    case GLX_SCREEN: return glx->screen->number;
    case GLX_VISUAL_SELECT_GROUP_SGIX: return glx->translucent;
    case GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB: return config->srgb;
    case GLX_BIND_TO_TEXTURE_RGBA_EXT: return config->sizes[3] > 0;
    default: return attribute->value;
    }
}

static const struct config_attribute *
find_attribute(int name)
{
    return config_find_attribute(attributes, ARRAY_SIZE(attributes), name);
}

int
glx_GetFBConfigAttrib(Display *display, GLXFBConfig config, int name, int *value)
{
    const struct config_attribute *attribute = find_attribute(name);

    if (attribute)
        *value = value_of(config, attribute);
    return attribute ? Success : GLX_BAD_ATTRIBUTE;
}

int
glx_GetConfig(Display *display, XVisualInfo *visual, int name, int *value)
{
    GLXFBConfig config = glx_config_of_visual(display, visual->screen, visual->visualid);

    if (!config) {
        *value = False;
        return name == GLX_USE_GL ? Success : GLX_BAD_VISUAL;
    }

    int result = glx_GetFBConfigAttrib(display, config, name, value);
    if (name == GLX_VISUAL_ID)
        *value = visual->visualid;
    if (name == GLX_X_VISUAL_TYPE && visual->class == DirectColor)
        *value = GLX_DIRECT_COLOR;
    return result;
}

/* --- Choosing --- */

static bool
matches(GLXFBConfig config, const int *wishes)
{
    if (wishes[WISH_ID] != DONT_CARE)
        return config->id == wishes[WISH_ID];
    for (size_t i = 0; i < ARRAY_SIZE(attributes); i++) {
        if (!config_wish_holds(&attributes[i], value_of(config, &attributes[i]), wishes[i]))
            return false;
    }
    return true;
}

/* Smaller sorts first: opaque, not slow, more of the colour and depth bits that were asked for, less of the rest. */
static uint64_t
rank(GLXFBConfig glx, const int *wishes)
{
    const struct loader_config *config = &glx->config;
    unsigned lacking = 255, depth = wishes[WISH_DEPTH] > 0 ? 255 - config->depth : config->depth;

    for (int i = 0; i < 4; i++)
        lacking -= wishes[WISH_RED + i] > 0 ? config->sizes[i] : 0;

    const uint8_t keys[] = { glx->translucent * 2 + config->visual.has_accum,
                             lacking,
                             loader_config_bits(config),
                             config->visual.double_buffered * 16 + config->visual.samples,
                             depth,
                             config->stencil };
    uint64_t rank = 0;
    for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
        rank = rank << 8 | keys[i];
    return rank << 16 | glx->id;
}

static int
compare(const void *a, const void *b, void *wishes)
{
    return rank(*(const GLXFBConfig *)a, wishes) < rank(*(const GLXFBConfig *)b, wishes) ? -1 : 1;
}

/* With no wishes, all of them. NULL if there is none. */
static GLXFBConfig *
list_configs(Display *display, int number, int *wishes, int *count)
{
    struct glx_screen *screen = glx_find_screen(display, number);
    GLXFBConfig *list = screen ? calloc(screen->config_count, sizeof *list) : NULL;

    *count = 0;
    for (int i = 0; list && i < screen->config_count; i++) {
        if (!wishes || matches(&screen->configs[i], wishes))
            list[(*count)++] = &screen->configs[i];
    }
    if (!*count) {
        free(list);
        return NULL;
    }
    if (wishes)
        qsort_r(list, *count, sizeof *list, compare, wishes);
    return list;
}

GLXFBConfig *
glx_GetFBConfigs(Display *display, int screen, int *count)
{
    return list_configs(display, screen, NULL, count);
}

static void
start_wishes(int *wishes)
{
    for (size_t i = 0; i < ARRAY_SIZE(attributes); i++)
        wishes[i] = attributes[i].default_wish;
}

/* Programs pass attributes of extensions that they have not checked for, so unknown ones are passed over. */
static void
add_wish(int *wishes, int name, int value)
{
    const struct config_attribute *attribute = find_attribute(name);

    if (attribute)
        wishes[attribute - attributes] = value;
}

GLXFBConfig *
glx_ChooseFBConfig(Display *display, int screen, const int *list, int *count)
{
    int wishes[ARRAY_SIZE(attributes)];

    start_wishes(wishes);
    for (const int *pair = list; pair && pair[0] != None; pair += 2)
        add_wish(wishes, pair[0], pair[1]);
    return list_configs(display, screen, list ? wishes : NULL, count);
}

/* Here a switch has no value, and is off unless it is named. */
XVisualInfo *
glx_ChooseVisual(Display *display, int screen, const int *list)
{
    int wishes[ARRAY_SIZE(attributes)], count;

    start_wishes(wishes);
    wishes[WISH_DOUBLE] = False;
    wishes[WISH_RENDER_TYPE] = GLX_COLOR_INDEX_BIT;
    for (int name; list && (name = *list++) != None;) {
        bool is_switch = name == GLX_USE_GL || name == GLX_RGBA || name == GLX_DOUBLEBUFFER || name == GLX_STEREO;
        add_wish(wishes, name == GLX_RGBA ? GLX_RENDER_TYPE : name, is_switch ? True : *list++);
    }

    GLXFBConfig *configs = list_configs(display, screen, wishes, &count);
    XVisualInfo *chosen = configs ? glx_GetVisualFromFBConfig(display, configs[0]) : NULL;
    free(configs);
    return chosen;
}
