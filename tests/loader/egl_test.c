/* EGL features, through whichever loader ivy-run was given: configurations, fences, images and dma-bufs. */
#include "harness.h"

#include <drm_fourcc.h>
#include <fcntl.h>
#include <gbm.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>
#include <xf86drm.h>

static const char pass_through[] = "attribute vec4 position; varying vec2 at;"
                                   "void main() { gl_Position = position; at = position.xy * 0.5 + 0.5; }";

static void
draw_texture(GLenum target, EGLImage image)
{
    GLuint texture;

    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glEGLImageTargetTexture2DOES(target, image);
    test_program(pass_through,
                 target == GL_TEXTURE_2D
                     ? "uniform sampler2D t; varying highp vec2 at; void main() { gl_FragColor = texture2D(t, at); }"
                     : "#extension GL_OES_EGL_image_external : require\n uniform samplerExternalOES t;"
                       "varying highp vec2 at; void main() { gl_FragColor = texture2D(t, at); }");
    test_draw_square();
}

static void
a_pbuffer_may_be_multisampled_and_srgb(void **state)
{
    const EGLint wishes[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_ALPHA_SIZE, 8, EGL_SAMPLES, 4,
        EGL_NONE
    };
    const EGLint attributes[] = { EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB, EGL_NONE };
    EGLConfig config;
    EGLint count = 0;

    eglChooseConfig(test_display(), wishes, &config, 1, &count);
    assert_int_equal(count, 1);
    EGLSurface surface = eglCreatePbufferSurface(test_display(), config, attributes);
    assert_true(eglMakeCurrent(test_display(), surface, surface, eglGetCurrentContext()));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    assert_int_equal(test_integer(GL_SAMPLES), 4);
    glClearColor(0.5f, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    assert_pixel(4, 4, 0.735f, 0, 1, 1);
    assert_true(eglDestroySurface(test_display(), surface));
}

static void
a_fence_travels_as_a_sync_file(void **state)
{
    glClear(GL_COLOR_BUFFER_BIT);
    EGLSync sync = eglCreateSyncKHR(test_display(), EGL_SYNC_NATIVE_FENCE_ANDROID, NULL);
    glFlush();
    struct pollfd file = { eglDupNativeFenceFDANDROID(test_display(), sync), POLLIN };
    assert_int_equal(poll(&file, 1, 10000), 1);

    /* As weston waits for a screenshot. */
    int epoll = epoll_create1(EPOLL_CLOEXEC);
    struct epoll_event event = { EPOLLIN };
    assert_int_equal(epoll_ctl(epoll, EPOLL_CTL_ADD, file.fd, &event), 0);
    assert_int_equal(epoll_wait(epoll, &event, 1, 10000), 1);
    assert_int_equal(epoll_ctl(epoll, EPOLL_CTL_DEL, file.fd, NULL), 0);
    assert_int_equal(epoll_wait(epoll, &event, 1, 0), 0);

    EGLSync imported = eglCreateSyncKHR(test_display(), EGL_SYNC_NATIVE_FENCE_ANDROID,
                                        (EGLint[]){ EGL_SYNC_NATIVE_FENCE_FD_ANDROID, file.fd, EGL_NONE });
    assert_true(eglWaitSyncKHR(test_display(), imported, 0));
    assert_int_equal(eglClientWaitSyncKHR(test_display(), imported, 0, EGL_FOREVER), EGL_CONDITION_SATISFIED);
    assert_true(eglDestroySyncKHR(test_display(), sync) && eglDestroySyncKHR(test_display(), imported));
}

static void
an_image_outlives_its_texture_and_context(void **state)
{
    GLuint texture;

    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){ 0, 255, 255, 255 });
    EGLImage image =
        eglCreateImageKHR(test_display(), eglGetCurrentContext(), EGL_GL_TEXTURE_2D, (void *)(uintptr_t)texture, NULL);
    assert_non_null(image);
    test_leave();
    test_enter(test_create_context(TEST_ES, EGL_NO_CONTEXT, NULL));
    draw_texture(GL_TEXTURE_2D, image);
    assert_pixel(8, 8, 0, 1, 1, 1);
    assert_true(eglDestroyImageKHR(test_display(), image));
}

static struct gbm_device *
gbm(void)
{
    static struct gbm_device *device;

    if (!device)
        device = gbm_create_device(open("/dev/dri/renderD128", O_RDWR | O_CLOEXEC));
    assert_non_null(device);
    return device;
}

/* With two planes, the chroma lies below the luma in the same buffer. */
static EGLImage
import(struct gbm_bo *bo, uint32_t fourcc, EGLint height)
{
    EGLint fd = gbm_bo_get_fd(bo), stride = gbm_bo_get_stride(bo);
    uint64_t modifier = gbm_bo_get_modifier(bo);
    // clang-format off
    const EGLint attributes[] = {
        EGL_WIDTH, gbm_bo_get_width(bo), EGL_HEIGHT, height, EGL_LINUX_DRM_FOURCC_EXT, fourcc,
        EGL_DMA_BUF_PLANE0_FD_EXT, fd, EGL_DMA_BUF_PLANE0_OFFSET_EXT, 0, EGL_DMA_BUF_PLANE0_PITCH_EXT, stride,
        EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT, modifier, EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT, modifier >> 32,
        fourcc != gbm_bo_get_format(bo) ? EGL_DMA_BUF_PLANE1_FD_EXT : EGL_NONE, fd,
        EGL_DMA_BUF_PLANE1_OFFSET_EXT, stride * height, EGL_DMA_BUF_PLANE1_PITCH_EXT, stride,
        EGL_DMA_BUF_PLANE1_MODIFIER_LO_EXT, modifier, EGL_DMA_BUF_PLANE1_MODIFIER_HI_EXT, modifier >> 32, EGL_NONE,
    };
    // clang-format on
    EGLImage image = eglCreateImageKHR(test_display(), EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, NULL, attributes);

    assert_non_null(image);
    close(fd);
    return image;
}

static void
fill_nv12(struct gbm_bo *bo, uint8_t y, uint8_t u, uint8_t v)
{
    void *handle = NULL;
    uint32_t stride;
    uint8_t *bytes = gbm_bo_map(bo, 0, 0, 64, 96, GBM_BO_TRANSFER_WRITE, &stride, &handle);

    assert_non_null(bytes);
    for (size_t i = 0; i < 96 * 64; i++)
        bytes[i / 64 * stride + i % 64] = i < 64 * 64 ? y : i % 2 ? v : u;
    gbm_bo_unmap(bo, handle);
}

static void
planar_yuv_is_sampled_as_rgb_and_follows_its_buffer(void **state)
{
    struct gbm_bo *bo = gbm_bo_create(gbm(), 64, 96, GBM_FORMAT_R8, GBM_BO_USE_LINEAR);

    assert_non_null(bo);
    fill_nv12(bo, 81, 90, 240);
    EGLImage image = import(bo, DRM_FORMAT_NV12, 64);
    draw_texture(GL_TEXTURE_EXTERNAL_OES, image);
    assert_pixel(8, 8, 1, 0, 0, 1);

    fill_nv12(bo, 41, 240, 110);
    glBindTexture(GL_TEXTURE_EXTERNAL_OES, test_integer(GL_TEXTURE_BINDING_EXTERNAL_OES));
    test_draw_square();
    assert_pixel(8, 8, 0, 0, 1, 1);
    eglDestroyImageKHR(test_display(), image);
    gbm_bo_destroy(bo);
}

/* programs_test.py counts the draws. */
static void
an_unchanged_yuv_image_is_bound_again_and_again(void **state)
{
    struct gbm_bo *bo = gbm_bo_create(gbm(), 64, 96, GBM_FORMAT_R8, GBM_BO_USE_LINEAR);

    fill_nv12(bo, 81, 90, 240);
    draw_texture(GL_TEXTURE_EXTERNAL_OES, import(bo, DRM_FORMAT_NV12, 64));
    for (int i = 0; i < 50; i++) {
        glBindTexture(GL_TEXTURE_EXTERNAL_OES, test_integer(GL_TEXTURE_BINDING_EXTERNAL_OES));
        glFinish();
    }
    assert_pixel(8, 8, 1, 0, 0, 1);
}

static void
ten_bit_video_is_sampled_as_rgb(void **state)
{
    struct gbm_bo *bo = gbm_bo_create(gbm(), 64, 96, GBM_FORMAT_R16, GBM_BO_USE_LINEAR);
    void *handle = NULL;
    uint32_t stride;
    uint16_t *words = gbm_bo_map(bo, 0, 0, 64, 96, GBM_BO_TRANSFER_WRITE, &stride, &handle);

    /* Half way from black, 64, to white, 940, with a quarter of the range of Cr. */
    for (size_t i = 0; i < 96 * 64; i++)
        words[i / 64 * stride / 2 + i % 64] = (i < 64 * 64 ? 502 : i % 2 ? 512 + 224 : 512) << 6;
    gbm_bo_unmap(bo, handle);
    draw_texture(GL_TEXTURE_EXTERNAL_OES, import(bo, DRM_FORMAT_P010, 64));
    assert_pixel(8, 8, 0.5f + 1.402f / 4, 0.5f - 0.714f / 4, 0.5f, 1);
}

static void
a_texture_leaves_as_a_dma_buf(void **state)
{
    struct gbm_import_fd_modifier_data buffer = { 128, 128 };
    GLuint texture, framebuffer;
    void *handle = NULL;
    uint32_t stride;

    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 128, 128);
    EGLImage image =
        eglCreateImageKHR(test_display(), eglGetCurrentContext(), EGL_GL_TEXTURE_2D, (void *)(uintptr_t)texture, NULL);
    assert_true(eglExportDMABUFImageQueryMESA(test_display(), image, (int *)&buffer.format, (int *)&buffer.num_fds,
                                              &buffer.modifier));
    assert_true(eglExportDMABUFImageMESA(test_display(), image, buffer.fds, buffer.strides, buffer.offsets));
    assert_int_equal(buffer.format, DRM_FORMAT_ABGR8888);

    /* As a recorder goes on drawing to what it has exported. */
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glClearColor(1, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glFlush();

    struct gbm_bo *bo = gbm_bo_import(gbm(), GBM_BO_IMPORT_FD_MODIFIER, &buffer, 0);
    assert_non_null(bo);
    assert_int_equal(*(uint32_t *)gbm_bo_map(bo, 100, 100, 1, 1, GBM_BO_TRANSFER_READ, &stride, &handle), 0xff0000ff);
    gbm_bo_unmap(bo, handle);
    gbm_bo_destroy(bo);
    close(buffer.fds[0]);
}

static bool
is_handle(uint32_t handle)
{
    int fd;

    return !drmPrimeHandleToFD(gbm_device_get_fd(gbm()), handle, DRM_CLOEXEC, &fd) && !close(fd);
}

static void
a_gem_handle_lasts_as_long_as_any_buffer_that_has_it(void **state)
{
    struct gbm_bo *first = gbm_bo_create(gbm(), 64, 64, GBM_FORMAT_XRGB8888, GBM_BO_USE_SCANOUT);
    struct gbm_import_fd_data same = { gbm_bo_get_fd(first), 64, 64, gbm_bo_get_stride(first), GBM_FORMAT_XRGB8888 };
    struct gbm_bo *second = gbm_bo_import(gbm(), GBM_BO_IMPORT_FD, &same, GBM_BO_USE_SCANOUT);
    uint32_t handle = gbm_bo_get_handle(second).u32;

    assert_int_equal(gbm_bo_get_handle(first).u32, handle);
    gbm_bo_destroy(first);
    assert_true(is_handle(handle));
    gbm_bo_destroy(second);
    assert_false(is_handle(handle));

    same.height = 4096;
    assert_null(gbm_bo_import(gbm(), GBM_BO_IMPORT_FD, &same, 0));
    close(same.fd);
}

static void
the_device_names_its_nodes(void **state)
{
    EGLAttrib device;

    assert_true(eglQueryDisplayAttribEXT(test_display(), EGL_DEVICE_EXT, &device));
    assert_string_equal(eglQueryDeviceStringEXT((EGLDeviceEXT)device, EGL_DRM_DEVICE_FILE_EXT), "/dev/dri/card0");
    assert_non_null(
        strstr(eglQueryDeviceStringEXT((EGLDeviceEXT)device, EGL_EXTENSIONS), "EGL_EXT_device_drm_render_node"));
}

static void
on_error(EGLenum error, const char *command, EGLint type, EGLLabelKHR thread, EGLLabelKHR object, const char *message)
{
    assert_int_equal(error, EGL_BAD_ATTRIBUTE);
    assert_string_equal(command, "eglQueryContext");
    ++*(int *)object;
}

static void
an_error_is_told_with_its_command_and_label(void **state)
{
    int told = 0;

    eglDebugMessageControlKHR(on_error, NULL);
    eglLabelObjectKHR(test_display(), EGL_OBJECT_CONTEXT_KHR, eglGetCurrentContext(), &told);
    assert_false(eglQueryContext(test_display(), eglGetCurrentContext(), EGL_WIDTH, &(EGLint){ 0 }));
    eglDebugMessageControlKHR(NULL, NULL);
    assert_int_equal(told, 1);
}

static EGLConfig
config_with_visual(EGLDisplay display, EGLint visual)
{
    EGLConfig configs[256];
    EGLint count = 0, id;

    eglGetConfigs(display, configs, 256, &count);
    for (EGLint i = 0; i < count; i++) {
        if (eglGetConfigAttrib(display, configs[i], EGL_NATIVE_VISUAL_ID, &id) && id == visual)
            return configs[i];
    }
    return NULL;
}

/* Red with a green top half, in the third frame of a GBM surface. */
static struct gbm_bo *
render_with_gbm(struct gbm_surface *window)
{
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_GBM_KHR, gbm(), NULL);
    struct gbm_bo *front = NULL;
    EGLint age = -1;

    assert_true(eglInitialize(display, NULL, NULL));
    EGLConfig config = config_with_visual(display, GBM_FORMAT_XRGB8888);
    EGLSurface surface = eglCreatePlatformWindowSurfaceEXT(display, config, window, NULL);
    EGLContext context = eglCreateContext(display, config, NULL, (EGLint[]){ EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE });
    assert_true(eglMakeCurrent(display, surface, surface, context));
    for (int frame = 0; frame < 3; frame++) {
        eglQuerySurface(display, surface, EGL_BUFFER_AGE_EXT, &age);
        assert_int_equal(age, frame < 2 ? 0 : 2);
        glDisable(GL_SCISSOR_TEST);
        glClearColor(frame == 2, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 64, 128, 64);
        glClearColor(0, 1, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        assert_true(eglSwapBuffers(display, surface));
        if (front)
            gbm_surface_release_buffer(window, front);
        front = gbm_surface_lock_front_buffer(window);
    }
    return front;
}

static void
a_gbm_client_exports_what_it_rendered_in_each_layout(void **state)
{
    /* GBM wants the buffers of a surface fit for scan-out, which this chip cannot do from Y tiles. */
    static const uint64_t modifiers[] = { DRM_FORMAT_MOD_LINEAR, I915_FORMAT_MOD_X_TILED };
    EGLContext reader = eglGetCurrentContext();

    for (int i = 0; i < 2; i++) {
        struct gbm_bo *bo =
            render_with_gbm(gbm_surface_create_with_modifiers(gbm(), 128, 128, GBM_FORMAT_XRGB8888, &modifiers[i], 1));
        assert_int_equal(gbm_bo_get_modifier(bo), modifiers[i]);
        assert_true(eglMakeCurrent(test_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, reader));
        draw_texture(GL_TEXTURE_2D, import(bo, DRM_FORMAT_XRGB8888, 128));
        assert_pixel(8, 2, 0, 1, 0, 1);
        assert_pixel(8, 13, 1, 0, 0, 1);
    }
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(a_pbuffer_may_be_multisampled_and_srgb, es),
        GL_TEST(a_fence_travels_as_a_sync_file, es),
        GL_TEST(an_image_outlives_its_texture_and_context, es),
        GL_TEST(planar_yuv_is_sampled_as_rgb_and_follows_its_buffer, es),
        GL_TEST(an_unchanged_yuv_image_is_bound_again_and_again, es),
        GL_TEST(ten_bit_video_is_sampled_as_rgb, es),
        GL_TEST(a_texture_leaves_as_a_dma_buf, es),
        GL_TEST(a_gem_handle_lasts_as_long_as_any_buffer_that_has_it, es),
        GL_TEST(the_device_names_its_nodes, es),
        GL_TEST(an_error_is_told_with_its_command_and_label, es),
        GL_TEST(a_gbm_client_exports_what_it_rendered_in_each_layout, es),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
