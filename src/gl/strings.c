/* The strings that describe ivy to a program: vendor, renderer, versions and extensions.
 *
 * Programs keep these pointers beyond the life of a context, so each string is made once, in static memory.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "gl/context.h"
#include "gl/extensions.h"
#include "util/debug.h"
#include "util/versions.h"
#include "util/options.h"

/* Programs know an open driver by the word "Mesa", and work round old faults unless a recent number follows it.
 * This is the release whose crocus ivy is tested against. */
#define DRIVER "Mesa 22.3.6 compatible (ivy " IVY_VERSION ")"

enum { MAX_LISTED = 512, MAX_LIST_BYTES = 16384 };

static const char *const spirv_extensions[GL_SPIRV_EXTENSION_COUNT] = {
    "SPV_KHR_shader_draw_parameters",      "SPV_KHR_subgroup_vote",
    "SPV_KHR_shader_atomic_counter_ops",   "SPV_KHR_storage_buffer_storage_class",
    "SPV_EXT_shader_viewport_index_layer",
};

/* As #version takes them. The empty one stands for a shader that has no such line. */
static const char *const language_versions[GL_LANGUAGE_VERSION_COUNT] = {
    "460 core", "450 core", "440 core", "430 core", "420 core", "410 core", "400 core", "330 core", "150 core",
    "140",      "130",      "120",      "110",      "",         "320 es",   "310 es",   "300 es",   "100",
};

struct description {
    bool made;
    unsigned count;
    const char *names[MAX_LISTED];
    char list[MAX_LIST_BYTES], added[1024];
    char version[96], language[32];
};

unsigned
gl_api_version(enum gl_api api)
{
    return api == GL_API_ES1 ? 11 : api == GL_API_ES ? versions()->es : versions()->gl;
}

/* Oldest first: old programs copy the start of the list into a small buffer. */
static int
compare_age(const void *first, const void *second)
{
    const struct gl_extension *a = first, *b = second;

    return a->year != b->year ? (int)a->year - (int)b->year : strcmp(a->name, b->name);
}

static bool
is_listed(const struct description *description, const char *name)
{
    for (unsigned i = 0; i < description->count; i++) {
        if (!strcmp(description->names[i], name))
            return true;
    }
    return false;
}

static void
list_offered(struct description *description, enum gl_api api)
{
    struct gl_extension offered[MAX_LISTED];

    for (const struct gl_extension *row = gl_extensions; row < gl_extensions + gl_extension_rows; row++) {
        if (api == GL_API_ES && gl_api_version(api) < row->first_es)
            continue;
        if (row->apis & api && row->year <= versions()->newest_extension_year && !extension_withdrawn(row->name))
            offered[description->count++] = *row;
    }
    qsort(offered, description->count, sizeof *offered, compare_age);
    for (unsigned i = 0; i < description->count; i++)
        description->names[i] = offered[i].name;
}

/* A user may add any name, for a program that demands one and never uses it. */
static void
list_added(struct description *description)
{
    const char *overrides = versions()->extension_overrides;
    size_t length, used = 0;

    for (const char *word; (word = next_word(&overrides, &length)) && description->count < MAX_LISTED;) {
        if (*word == '-' || used + length >= sizeof description->added)
            continue;
        char *name = memcpy(description->added + used, word, length);
        used += length + 1;
        name += *name == '+';
        if (*name && !is_listed(description, name) && !extension_withdrawn(name))
            description->names[description->count++] = name;
    }
}

static void
describe(struct description *description, enum gl_api api)
{
    unsigned version = gl_api_version(api), language = api == GL_API_ES ? versions()->glsl_es : versions()->glsl;
    const char *profile = api == GL_API_ES || version < 32 ? ""
                          : api == GL_API_CORE             ? " (Core Profile)"
                                                           : " (Compatibility Profile)";
    size_t length = 0;

    snprintf(description->version, sizeof description->version, "%s%u.%u%s " DRIVER,
             api == GL_API_ES1  ? "OpenGL ES-CM "
             : api == GL_API_ES ? "OpenGL ES "
                                : "",
             version / 10, version % 10, profile);
    snprintf(description->language, sizeof description->language, "%s%u.%02u",
             api == GL_API_ES ? "OpenGL ES GLSL ES " : "", language / 100, language % 100);
    list_offered(description, api);
    list_added(description);
    for (unsigned i = 0; i < description->count; i++) {
        length += snprintf(description->list + length, MAX_LIST_BYTES - length, "%s ", description->names[i]);
        assert(length < MAX_LIST_BYTES);
    }
    description->made = true;
}

static const struct description *
description_of(enum gl_api api)
{
    static struct description descriptions[4];
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct description *description = &descriptions[MIN(log2_floor(api), 3)];

    pthread_mutex_lock(&lock);
    if (!description->made)
        describe(description, api);
    pthread_mutex_unlock(&lock);
    return description;
}

unsigned
gl_extension_count(enum gl_api api)
{
    return description_of(api)->count;
}

/* The vendor is the chip's, as under Mesa: programs choose their paths by it. */
static const char *
string_for(struct gl_context *ctx, GLenum name)
{
    switch (name) {
    case GL_VENDOR: return *options()->force_gl_vendor ? options()->force_gl_vendor : "Intel";
    case GL_RENDERER:
        return *options()->force_gl_renderer ? options()->force_gl_renderer : ivy_screen_info(ctx->screen)->name;
    case GL_VERSION: return description_of(ctx->offered_api)->version;
    case GL_SHADING_LANGUAGE_VERSION: return description_of(ctx->offered_api)->language;
    case GL_EXTENSIONS: return ctx->api == GL_API_CORE ? NULL : description_of(ctx->offered_api)->list;
    case GL_PROGRAM_ERROR_STRING_ARB: return ctx->offered_api == GL_API_COMPAT ? ctx->hooks->program_error(ctx) : NULL;
    default: return NULL;
    }
}

const GLubyte *
gl_GetString(struct gl_context *ctx, GLenum name)
{
    const char *string = string_for(ctx, name);

    if (!string)
        gl_bad_enum(ctx, "name", name);
    return (const GLubyte *)string;
}

const GLubyte *
gl_GetStringi(struct gl_context *ctx, GLenum name, GLuint index)
{
    const struct description *description = description_of(ctx->offered_api);
    const struct {
        GLenum name;
        unsigned count;
        const char *const *strings;
    } lists[] = {
        { GL_EXTENSIONS, description->count, description->names }, /* the only one of ES */
        { GL_SPIR_V_EXTENSIONS, GL_SPIRV_EXTENSION_COUNT, spirv_extensions },
        { GL_SHADING_LANGUAGE_VERSION, GL_LANGUAGE_VERSION_COUNT, language_versions },
    };

    for (unsigned i = 0; i < (ctx->api == GL_API_ES ? 1 : ARRAY_SIZE(lists)); i++) {
        if (lists[i].name != name)
            continue;
        if (index < lists[i].count)
            return (const GLubyte *)lists[i].strings[index];
        gl_error(ctx, GL_INVALID_VALUE, "the list has only %u strings", lists[i].count);
        return NULL;
    }
    gl_bad_enum(ctx, "name", name);
    return NULL;
}
