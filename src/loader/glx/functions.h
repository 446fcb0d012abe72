/* The GLX functions that the vendor has. libglvnd dispatches the first list itself, and the second through us. */
#pragma once

// clang-format off
#define GLX_CORE_FUNCTIONS(X) \
    X(const char *, GetClientString, (Display *, int)) \
    X(const char *, QueryServerString, (Display *, int, int)) \
    X(const char *, QueryExtensionsString, (Display *, int)) \
    X(GLXFBConfig *, GetFBConfigs, (Display *, int, int *)) \
    X(GLXFBConfig *, ChooseFBConfig, (Display *, int, const int *, int *)) \
    X(int, GetFBConfigAttrib, (Display *, GLXFBConfig, int, int *)) \
    X(XVisualInfo *, GetVisualFromFBConfig, (Display *, GLXFBConfig)) \
    X(XVisualInfo *, ChooseVisual, (Display *, int, const int *)) \
    X(int, GetConfig, (Display *, XVisualInfo *, int, int *)) \
    X(GLXContext, CreateContext, (Display *, XVisualInfo *, GLXContext, Bool)) \
    X(GLXContext, CreateNewContext, (Display *, GLXFBConfig, int, GLXContext, Bool)) \
    X(GLXContext, CreateContextAttribsARB, (Display *, GLXFBConfig, GLXContext, Bool, const int *)) \
    X(void, DestroyContext, (Display *, GLXContext)) \
    X(void, CopyContext, (Display *, GLXContext, GLXContext, unsigned long)) \
    X(Bool, IsDirect, (Display *, GLXContext)) \
    X(int, QueryContext, (Display *, GLXContext, int, int *)) \
    X(Bool, MakeCurrent, (Display *, GLXDrawable, GLXContext)) \
    X(Bool, MakeContextCurrent, (Display *, GLXDrawable, GLXDrawable, GLXContext)) \
    X(void, WaitGL, (void)) \
    X(void, WaitX, (void)) \
    X(void, UseXFont, (Font, int, int, int)) \
    X(GLXWindow, CreateWindow, (Display *, GLXFBConfig, Window, const int *)) \
    X(GLXPixmap, CreatePixmap, (Display *, GLXFBConfig, Pixmap, const int *)) \
    X(GLXPixmap, CreateGLXPixmap, (Display *, XVisualInfo *, Pixmap)) \
    X(GLXPbuffer, CreatePbuffer, (Display *, GLXFBConfig, const int *)) \
    X(void, DestroyWindow, (Display *, GLXWindow)) \
    X(void, DestroyPixmap, (Display *, GLXPixmap)) \
    X(void, DestroyGLXPixmap, (Display *, GLXPixmap)) \
    X(void, DestroyPbuffer, (Display *, GLXPbuffer)) \
    X(void, QueryDrawable, (Display *, GLXDrawable, int, unsigned *)) \
    X(void, SelectEvent, (Display *, GLXDrawable, unsigned long)) \
    X(void, GetSelectedEvent, (Display *, GLXDrawable, unsigned long *)) \
    X(void, SwapBuffers, (Display *, GLXDrawable))

/* X(result, name, parameters, arguments, how its vendor is found, the result if there is none, implementation) */
#define GLX_EXTENSION_FUNCTIONS(X) \
    X(void, BindTexImageEXT, (Display *a, GLXDrawable b, int c, const int *d), (a, b, c, d), BY_DRAWABLE, 0, \
      BindTexImageEXT) \
    X(void, ReleaseTexImageEXT, (Display *a, GLXDrawable b, int c), (a, b, c), BY_DRAWABLE, 0, ReleaseTexImageEXT) \
    X(void, CopySubBufferMESA, (Display *a, GLXDrawable b, int c, int d, int e, int f), (a, b, c, d, e, f), \
      BY_DRAWABLE, 0, CopySubBufferMESA) \
    X(void, SwapIntervalEXT, (Display *a, GLXDrawable b, int c), (a, b, c), BY_DRAWABLE, 0, SwapIntervalEXT) \
    X(int, SwapIntervalSGI, (int a), (a), BY_CONTEXT, GLX_BAD_CONTEXT, SwapIntervalSGI) \
    X(int, SwapIntervalMESA, (unsigned a), (a), BY_CONTEXT, GLX_BAD_CONTEXT, SwapIntervalMESA) \
    X(int, GetSwapIntervalMESA, (void), (), BY_CONTEXT, 0, GetSwapIntervalMESA) \
    X(int, GetVideoSyncSGI, (unsigned *a), (a), BY_CONTEXT, GLX_BAD_CONTEXT, GetVideoSyncSGI) \
    X(int, WaitVideoSyncSGI, (int a, int b, unsigned *c), (a, b, c), BY_CONTEXT, GLX_BAD_CONTEXT, WaitVideoSyncSGI) \
    X(Bool, GetSyncValuesOML, (Display *a, GLXDrawable b, int64_t *c, int64_t *d, int64_t *e), (a, b, c, d, e), \
      BY_DRAWABLE, False, GetSyncValuesOML) \
    X(Bool, GetMscRateOML, (Display *a, GLXDrawable b, int32_t *c, int32_t *d), (a, b, c, d), BY_DRAWABLE, False, \
      GetMscRateOML) \
    X(int64_t, SwapBuffersMscOML, (Display *a, GLXDrawable b, int64_t c, int64_t d, int64_t e), (a, b, c, d, e), \
      BY_DRAWABLE, -1, SwapBuffersMscOML) \
    X(Bool, WaitForMscOML, \
      (Display *a, GLXDrawable b, int64_t c, int64_t d, int64_t e, int64_t *f, int64_t *g, int64_t *h), \
      (a, b, c, d, e, f, g, h), BY_DRAWABLE, False, WaitForMscOML) \
    X(Bool, WaitForSbcOML, (Display *a, GLXDrawable b, int64_t c, int64_t *d, int64_t *e, int64_t *f), \
      (a, b, c, d, e, f), BY_DRAWABLE, False, WaitForSbcOML) \
    X(Bool, QueryRendererIntegerMESA, (Display *a, int b, int c, int d, unsigned *e), (a, b, c, d, e), BY_SCREEN, \
      False, QueryRendererIntegerMESA) \
    X(const char *, QueryRendererStringMESA, (Display *a, int b, int c, int d), (a, b, c, d), BY_SCREEN, NULL, \
      QueryRendererStringMESA) \
    X(Bool, QueryCurrentRendererIntegerMESA, (int a, unsigned *b), (a, b), BY_CONTEXT, False, \
      QueryCurrentRendererIntegerMESA) \
    X(const char *, QueryCurrentRendererStringMESA, (int a), (a), BY_CONTEXT, NULL, QueryCurrentRendererStringMESA) \
    X(GLXFBConfig *, ChooseFBConfigSGIX, (Display *a, int b, const int *c, int *d), (a, b, c, d), BY_SCREEN, NULL, \
      ChooseFBConfig) \
    X(int, GetFBConfigAttribSGIX, (Display *a, GLXFBConfig b, int c, int *d), (a, b, c, d), BY_CONFIG, \
      GLX_NO_EXTENSION, GetFBConfigAttrib) \
    X(XVisualInfo *, GetVisualFromFBConfigSGIX, (Display *a, GLXFBConfig b), (a, b), BY_CONFIG, NULL, \
      GetVisualFromFBConfig) \
    X(GLXFBConfig, GetFBConfigFromVisualSGIX, (Display *a, XVisualInfo *b), (a, b), BY_VISUAL, NULL, \
      GetFBConfigFromVisualSGIX) \
    X(GLXContext, CreateContextWithConfigSGIX, (Display *a, GLXFBConfig b, int c, GLXContext d, Bool e), \
      (a, b, c, d, e), BY_CONFIG, NULL, CreateNewContext) \
    X(GLXPixmap, CreateGLXPixmapWithConfigSGIX, (Display *a, GLXFBConfig b, Pixmap c), (a, b, c), BY_CONFIG, None, \
      CreateGLXPixmapWithConfigSGIX)
// clang-format on

#define X(result, name, parameters) result glx_##name parameters;
GLX_CORE_FUNCTIONS(X)
#undef X

#define X(result, name, parameters, arguments, finder, failure, implementation) result glx_##implementation parameters;
GLX_EXTENSION_FUNCTIONS(X)
#undef X
