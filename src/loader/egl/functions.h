/* The EGL functions that the vendor has. libglvnd dispatches the first list itself, and the second through us. */
#pragma once

// clang-format off
#define EGL_CORE_FUNCTIONS(X) \
    X(EGLBoolean, Initialize, (EGLDisplay, EGLint *, EGLint *)) \
    X(EGLBoolean, Terminate, (EGLDisplay)) \
    X(const char *, QueryString, (EGLDisplay, EGLint)) \
    X(EGLint, GetError, (void)) \
    X(EGLBoolean, BindAPI, (EGLenum)) \
    X(EGLBoolean, ReleaseThread, (void)) \
    X(EGLBoolean, QueryDevicesEXT, (EGLint, EGLDeviceEXT *, EGLint *)) \
    X(EGLBoolean, QueryDisplayAttribEXT, (EGLDisplay, EGLint, EGLAttrib *)) \
    X(EGLBoolean, GetConfigs, (EGLDisplay, EGLConfig *, EGLint, EGLint *)) \
    X(EGLBoolean, ChooseConfig, (EGLDisplay, const EGLint *, EGLConfig *, EGLint, EGLint *)) \
    X(EGLBoolean, GetConfigAttrib, (EGLDisplay, EGLConfig, EGLint, EGLint *)) \
    X(EGLContext, CreateContext, (EGLDisplay, EGLConfig, EGLContext, const EGLint *)) \
    X(EGLBoolean, DestroyContext, (EGLDisplay, EGLContext)) \
    X(EGLBoolean, MakeCurrent, (EGLDisplay, EGLSurface, EGLSurface, EGLContext)) \
    X(EGLBoolean, QueryContext, (EGLDisplay, EGLContext, EGLint, EGLint *)) \
    X(EGLBoolean, WaitClient, (void)) \
    X(EGLBoolean, WaitGL, (void)) \
    X(EGLBoolean, WaitNative, (EGLint)) \
    X(EGLSurface, CreateWindowSurface, (EGLDisplay, EGLConfig, EGLNativeWindowType, const EGLint *)) \
    X(EGLSurface, CreatePlatformWindowSurface, (EGLDisplay, EGLConfig, void *, const EGLAttrib *)) \
    X(EGLSurface, CreatePixmapSurface, (EGLDisplay, EGLConfig, EGLNativePixmapType, const EGLint *)) \
    X(EGLSurface, CreatePlatformPixmapSurface, (EGLDisplay, EGLConfig, void *, const EGLAttrib *)) \
    X(EGLSurface, CreatePbufferSurface, (EGLDisplay, EGLConfig, const EGLint *)) \
    X(EGLSurface, CreatePbufferFromClientBuffer, (EGLDisplay, EGLenum, EGLClientBuffer, EGLConfig, const EGLint *)) \
    X(EGLBoolean, DestroySurface, (EGLDisplay, EGLSurface)) \
    X(EGLBoolean, QuerySurface, (EGLDisplay, EGLSurface, EGLint, EGLint *)) \
    X(EGLBoolean, SurfaceAttrib, (EGLDisplay, EGLSurface, EGLint, EGLint)) \
    X(EGLBoolean, BindTexImage, (EGLDisplay, EGLSurface, EGLint)) \
    X(EGLBoolean, ReleaseTexImage, (EGLDisplay, EGLSurface, EGLint)) \
    X(EGLBoolean, SwapBuffers, (EGLDisplay, EGLSurface)) \
    X(EGLBoolean, SwapInterval, (EGLDisplay, EGLint)) \
    X(EGLBoolean, CopyBuffers, (EGLDisplay, EGLSurface, EGLNativePixmapType)) \
    X(EGLImage, CreateImage, (EGLDisplay, EGLContext, EGLenum, EGLClientBuffer, const EGLAttrib *)) \
    X(EGLBoolean, DestroyImage, (EGLDisplay, EGLImage)) \
    X(EGLSync, CreateSync, (EGLDisplay, EGLenum, const EGLAttrib *)) \
    X(EGLBoolean, DestroySync, (EGLDisplay, EGLSync)) \
    X(EGLint, ClientWaitSync, (EGLDisplay, EGLSync, EGLint, EGLTime)) \
    X(EGLBoolean, WaitSync, (EGLDisplay, EGLSync, EGLint)) \
    X(EGLBoolean, GetSyncAttrib, (EGLDisplay, EGLSync, EGLint, EGLAttrib *))

/* X(result, name, parameters, arguments, what the first argument is, implementation) */
#define EGL_EXTENSION_FUNCTIONS(X) \
    X(EGLSurface, CreatePlatformWindowSurfaceEXT, (EGLDisplay a, EGLConfig b, void *c, const EGLint *d), (a, b, c, d), \
      Display, CreatePlatformWindowSurfaceEXT) \
    X(EGLSurface, CreatePlatformPixmapSurfaceEXT, (EGLDisplay a, EGLConfig b, void *c, const EGLint *d), (a, b, c, d), \
      Display, CreatePlatformPixmapSurfaceEXT) \
    X(EGLImage, CreateImageKHR, (EGLDisplay a, EGLContext b, EGLenum c, EGLClientBuffer d, const EGLint *e), \
      (a, b, c, d, e), Display, CreateImageKHR) \
    X(EGLBoolean, DestroyImageKHR, (EGLDisplay a, EGLImage b), (a, b), Display, DestroyImage) \
    X(EGLBoolean, QueryDmaBufFormatsEXT, (EGLDisplay a, EGLint b, EGLint *c, EGLint *d), (a, b, c, d), Display, \
      QueryDmaBufFormatsEXT) \
    X(EGLBoolean, QueryDmaBufModifiersEXT, (EGLDisplay a, EGLint b, EGLint c, EGLuint64KHR *d, EGLBoolean *e, EGLint *f), \
      (a, b, c, d, e, f), Display, QueryDmaBufModifiersEXT) \
    X(EGLBoolean, ExportDMABUFImageQueryMESA, (EGLDisplay a, EGLImage b, int *c, int *d, EGLuint64KHR *e), \
      (a, b, c, d, e), Display, ExportDMABUFImageQueryMESA) \
    X(EGLBoolean, ExportDMABUFImageMESA, (EGLDisplay a, EGLImage b, int *c, EGLint *d, EGLint *e), (a, b, c, d, e), \
      Display, ExportDMABUFImageMESA) \
    X(EGLBoolean, SwapBuffersWithDamageKHR, (EGLDisplay a, EGLSurface b, const EGLint *c, EGLint d), (a, b, c, d), \
      Display, SwapBuffersWithDamageKHR) \
    X(EGLBoolean, SwapBuffersWithDamageEXT, (EGLDisplay a, EGLSurface b, const EGLint *c, EGLint d), (a, b, c, d), \
      Display, SwapBuffersWithDamageKHR) \
    X(EGLBoolean, GetSyncValuesCHROMIUM, (EGLDisplay a, EGLSurface b, EGLuint64KHR *c, EGLuint64KHR *d, EGLuint64KHR *e), \
      (a, b, c, d, e), Display, GetSyncValuesCHROMIUM) \
    X(const char *, GetDisplayDriverName, (EGLDisplay a), (a), Display, GetDisplayDriverName) \
    X(char *, GetDisplayDriverConfig, (EGLDisplay a), (a), Display, GetDisplayDriverConfig) \
    X(EGLSync, CreateSyncKHR, (EGLDisplay a, EGLenum b, const EGLint *c), (a, b, c), Display, CreateSyncKHR) \
    X(EGLBoolean, DestroySyncKHR, (EGLDisplay a, EGLSync b), (a, b), Display, DestroySync) \
    X(EGLint, ClientWaitSyncKHR, (EGLDisplay a, EGLSync b, EGLint c, EGLTime d), (a, b, c, d), Display, ClientWaitSync) \
    X(EGLBoolean, WaitSyncKHR, (EGLDisplay a, EGLSync b, EGLint c), (a, b, c), Display, WaitSync) \
    X(EGLBoolean, GetSyncAttribKHR, (EGLDisplay a, EGLSync b, EGLint c, EGLint *d), (a, b, c, d), Display, \
      GetSyncAttribKHR) \
    X(EGLint, DupNativeFenceFDANDROID, (EGLDisplay a, EGLSync b), (a, b), Display, DupNativeFenceFDANDROID) \
    X(const char *, QueryDeviceStringEXT, (EGLDeviceEXT a, EGLint b), (a, b), Device, QueryDeviceStringEXT) \
    X(EGLBoolean, QueryDeviceAttribEXT, (EGLDeviceEXT a, EGLint b, EGLAttrib *c), (a, b, c), Device, QueryDeviceAttribEXT)
// clang-format on

#define X(result, name, parameters) result egl_##name parameters;
EGL_CORE_FUNCTIONS(X)
#undef X

#define X(result, name, parameters, arguments, owner, implementation) result egl_##implementation parameters;
EGL_EXTENSION_FUNCTIONS(X)
#undef X

EGLDisplay egl_GetPlatformDisplay(EGLenum platform, void *native, const EGLAttrib *attributes);
