/* The handshake with libglvnd, and the dispatch of extension functions to whichever vendor owns their object. */
#include "loader/device.h"
#include "loader/doors/doors.h"
#include "loader/glx/glx.h"

const __GLXapiExports *glx_glvnd;
__GLXvendorInfo *glx_vendor;

enum {
#define X(result, name, ...) INDEX_##name,
    GLX_EXTENSION_FUNCTIONS(X)
#undef X
        EXTENSION_FUNCTION_COUNT
};

static int dispatch_indices[EXTENSION_FUNCTION_COUNT];

static __GLXextFuncPtr
fetch(__GLXvendorInfo *vendor, unsigned index)
{
    return vendor ? glx_glvnd->fetchDispatchEntry(vendor, dispatch_indices[index]) : NULL;
}

/* A drawable that nobody knows goes to the screen's vendor, which raises the error. */
static __GLXvendorInfo *
vendor_of_drawable(Display *display, GLXDrawable drawable)
{
    __GLXvendorInfo *vendor = drawable ? glx_glvnd->vendorFromDrawable(display, drawable) : NULL;

    return vendor ? vendor : glx_glvnd->getDynDispatch(display, DefaultScreen(display));
}

#define BY_DRAWABLE vendor_of_drawable(a, b)
#define BY_SCREEN glx_glvnd->getDynDispatch(a, b)
#define BY_VISUAL glx_glvnd->getDynDispatch(a, b->screen)
#define BY_CONFIG glx_glvnd->vendorFromFBConfig(a, b)
#define BY_CONTEXT glx_glvnd->getCurrentDynDispatch()

#define X(result, name, parameters, arguments, finder, failure, implementation)           \
    static result dispatch_##name parameters                                              \
    {                                                                                     \
        result(*function) parameters = (result(*) parameters)fetch(finder, INDEX_##name); \
        return function ? function arguments : (result)failure;                           \
    }
GLX_EXTENSION_FUNCTIONS(X)
#undef X

/* Extension functions come first, so that a row's number is its index above. */
static const struct function {
    const char *name;
    void *implementation, *dispatch;
} functions[] = {
#define X(result, name, parameters, arguments, finder, failure, implementation) \
    { "glX" #name, glx_##implementation, dispatch_##name },
    GLX_EXTENSION_FUNCTIONS(X)
#undef X
#define X(result, name, parameters) { "glX" #name, glx_##name },
        GLX_CORE_FUNCTIONS(X)
#undef X
};

static const struct function *
find_function(const GLubyte *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
        if (!strcmp(functions[i].name, (const char *)name))
            return &functions[i];
    }
    return NULL;
}

static void *
get_proc_address(const GLubyte *name)
{
    if (strncmp((const char *)name, "glX", 3) != 0)
        return gl_find_entry((const char *)name);

    const struct function *function = find_function(name);
    return function ? function->implementation : NULL;
}

static void *
get_dispatch_address(const GLubyte *name)
{
    const struct function *function = find_function(name);

    return function ? function->dispatch : NULL;
}

static void
set_dispatch_index(const GLubyte *name, int index)
{
    const struct function *function = find_function(name);

    if (function && function->dispatch)
        dispatch_indices[function - functions] = index;
}

/* Any server takes a copy. */
static Bool
supports_screen(Display *display, int screen)
{
    return True;
}

/* A vendor that a variable names is not asked about screens, so this is its only chance to decline. */
bool
ivy_glx_door(uint32_t version, const void *exports, void *vendor, void *table)
{
    __GLXapiImports *imports = table;

    if (GLX_VENDOR_ABI_GET_MAJOR_VERSION(version) != GLX_VENDOR_ABI_MAJOR_VERSION || !device_is_wanted())
        return false;
    glx_glvnd = exports;
    glx_vendor = vendor;
    imports->isScreenSupported = supports_screen;
    imports->getProcAddress = get_proc_address;
    imports->getDispatchAddress = get_dispatch_address;
    imports->setDispatchIndex = set_dispatch_index;
    return true;
}
