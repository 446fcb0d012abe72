/* The EGL functions that the vendor has. libglvnd dispatches the first list itself, and the second through us. */
#pragma once

// clang-format off
#define EGL_CORE_FUNCTIONS(X) \
    X(EGLBoolean, Initialize, (EGLDisplay a, EGLint *b, EGLint *c), (a, b, c)) \
    X(EGLBoolean, Terminate, (EGLDisplay a), (a)) \
    X(const char *, QueryString, (EGLDisplay a, EGLint b), (a, b)) \
    X(EGLint, GetError, (void), ()) \
    X(EGLint, DebugMessageControlKHR, (EGLDEBUGPROCKHR a, const EGLAttrib *b), (a, b)) \
    X(EGLint, LabelObjectKHR, (EGLDisplay a, EGLenum b, EGLObjectKHR c, EGLLabelKHR d), (a, b, c, d)) \
    X(EGLBoolean, BindAPI, (EGLenum a), (a)) \
    X(EGLBoolean, ReleaseThread, (void), ()) \
    X(EGLBoolean, QueryDevicesEXT, (EGLint a, EGLDeviceEXT *b, EGLint *c), (a, b, c)) \
    X(EGLBoolean, QueryDisplayAttribEXT, (EGLDisplay a, EGLint b, EGLAttrib *c), (a, b, c)) \
    X(EGLBoolean, GetConfigs, (EGLDisplay a, EGLConfig *b, EGLint c, EGLint *d), (a, b, c, d)) \
    X(EGLBoolean, ChooseConfig, (EGLDisplay a, const EGLint *b, EGLConfig *c, EGLint d, EGLint *e), (a, b, c, d, e)) \
    X(EGLBoolean, GetConfigAttrib, (EGLDisplay a, EGLConfig b, EGLint c, EGLint *d), (a, b, c, d)) \
    X(EGLContext, CreateContext, (EGLDisplay a, EGLConfig b, EGLContext c, const EGLint *d), (a, b, c, d)) \
    X(EGLBoolean, DestroyContext, (EGLDisplay a, EGLContext b), (a, b)) \
    X(EGLBoolean, MakeCurrent, (EGLDisplay a, EGLSurface b, EGLSurface c, EGLContext d), (a, b, c, d)) \
    X(EGLBoolean, QueryContext, (EGLDisplay a, EGLContext b, EGLint c, EGLint *d), (a, b, c, d)) \
    X(EGLBoolean, WaitClient, (void), ()) \
    X(EGLBoolean, WaitGL, (void), ()) \
    X(EGLBoolean, WaitNative, (EGLint a), (a)) \
    X(EGLSurface, CreateWindowSurface, (EGLDisplay a, EGLConfig b, EGLNativeWindowType c, const EGLint *d), \
      (a, b, c, d)) \
    X(EGLSurface, CreatePlatformWindowSurface, (EGLDisplay a, EGLConfig b, void *c, const EGLAttrib *d), (a, b, c, d)) \
    X(EGLSurface, CreatePixmapSurface, (EGLDisplay a, EGLConfig b, EGLNativePixmapType c, const EGLint *d), \
      (a, b, c, d)) \
    X(EGLSurface, CreatePlatformPixmapSurface, (EGLDisplay a, EGLConfig b, void *c, const EGLAttrib *d), (a, b, c, d)) \
    X(EGLSurface, CreatePbufferSurface, (EGLDisplay a, EGLConfig b, const EGLint *c), (a, b, c)) \
    X(EGLSurface, CreatePbufferFromClientBuffer, (EGLDisplay a, EGLenum b, EGLClientBuffer c, EGLConfig d, const EGLint *e), \
      (a, b, c, d, e)) \
    X(EGLBoolean, DestroySurface, (EGLDisplay a, EGLSurface b), (a, b)) \
    X(EGLBoolean, QuerySurface, (EGLDisplay a, EGLSurface b, EGLint c, EGLint *d), (a, b, c, d)) \
    X(EGLBoolean, SurfaceAttrib, (EGLDisplay a, EGLSurface b, EGLint c, EGLint d), (a, b, c, d)) \
    X(EGLBoolean, BindTexImage, (EGLDisplay a, EGLSurface b, EGLint c), (a, b, c)) \
    X(EGLBoolean, ReleaseTexImage, (EGLDisplay a, EGLSurface b, EGLint c), (a, b, c)) \
    X(EGLBoolean, SwapBuffers, (EGLDisplay a, EGLSurface b), (a, b)) \
    X(EGLBoolean, SwapInterval, (EGLDisplay a, EGLint b), (a, b)) \
    X(EGLBoolean, CopyBuffers, (EGLDisplay a, EGLSurface b, EGLNativePixmapType c), (a, b, c)) \
    X(EGLImage, CreateImage, (EGLDisplay a, EGLContext b, EGLenum c, EGLClientBuffer d, const EGLAttrib *e), \
      (a, b, c, d, e)) \
    X(EGLBoolean, DestroyImage, (EGLDisplay a, EGLImage b), (a, b)) \
    X(EGLSync, CreateSync, (EGLDisplay a, EGLenum b, const EGLAttrib *c), (a, b, c)) \
    X(EGLBoolean, DestroySync, (EGLDisplay a, EGLSync b), (a, b)) \
    X(EGLint, ClientWaitSync, (EGLDisplay a, EGLSync b, EGLint c, EGLTime d), (a, b, c, d)) \
    X(EGLBoolean, WaitSync, (EGLDisplay a, EGLSync b, EGLint c), (a, b, c)) \
    X(EGLBoolean, GetSyncAttrib, (EGLDisplay a, EGLSync b, EGLint c, EGLAttrib *d), (a, b, c, d))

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
    X(EGLBoolean, BindWaylandDisplayWL, (EGLDisplay a, struct wl_display *b), (a, b), Display, BindWaylandDisplayWL) \
    X(EGLBoolean, UnbindWaylandDisplayWL, (EGLDisplay a, struct wl_display *b), (a, b), Display, \
      UnbindWaylandDisplayWL) \
    X(EGLBoolean, QueryWaylandBufferWL, (EGLDisplay a, struct wl_resource *b, EGLint c, EGLint *d), (a, b, c, d), \
      Display, QueryWaylandBufferWL) \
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

#define X(result, name, parameters, arguments) result egl_##name parameters;
EGL_CORE_FUNCTIONS(X)
#undef X

#define X(result, name, parameters, arguments, owner, implementation) result egl_##implementation parameters;
EGL_EXTENSION_FUNCTIONS(X)
#undef X

EGLDisplay egl_GetPlatformDisplay(EGLenum platform, void *native, const EGLAttrib *attributes);
