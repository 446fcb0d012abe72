/* Answers that i915 may give and the model never does. This program's ioctl() stands in front of the model. */
#include <dlfcn.h>
#include <drm_fourcc.h>
#include <errno.h>
#include <i915_drm.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <xf86drm.h>

#include "rig.h"

static const char green[] = "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }";

static unsigned long refused_request; /* fails once, with `refusal` */
static int refusal;
static bool suffers_reset, lacks_parser;
static char last_error[200];

int
ioctl(int fd, unsigned long request, ...)
{
    int (*next)(int, unsigned long, ...) = dlsym(RTLD_NEXT, "ioctl");
    va_list args;

    if (request == refused_request) {
        refused_request = 0;
        errno = refusal;
        return -1;
    }
    va_start(args, request);
    void *argument = va_arg(args, void *);
    va_end(args);
    return next(fd, request, argument);
}

int
drmIoctl(int fd, unsigned long request, void *argument)
{
    int result = ioctl(fd, request, argument);
    const struct drm_i915_getparam *parameter = argument;
    if (request == DRM_IOCTL_I915_GETPARAM && parameter->param == I915_PARAM_CMD_PARSER_VERSION && lacks_parser)
        *parameter->value = 0;
    if (request == DRM_IOCTL_I915_GET_RESET_STATS && suffers_reset) {
        ((struct drm_i915_reset_stats *)argument)->batch_pending = 1;
        suffers_reset = false;
    }
    return result;
}

static void
refuse_once(unsigned long request, int error)
{
    refused_request = request;
    refusal = error;
}

static void
note_error(void *user, enum ivy_message kind, const char *line)
{
    if (kind == IVY_MESSAGE_ERROR)
        snprintf(last_error, sizeof last_error, "%s", line);
}

static struct ivy_resource *
start_drawing(void)
{
    struct ivy_resource *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 1, 1, 1);

    ivy_context_listen(context, &(struct ivy_listener){ note_error });
    use_program(NULL, green, NULL);
    bind_targets(target, NULL);
    clear_color(1, 0, 0, 1);
    ivy_flush(context, NULL);
    return target;
}

static void
bound_state_outlives_an_innocent_reset(void **state)
{
    struct ivy_resource *target = start_drawing();

    suffers_reset = true;
    assert_int_equal(ivy_context_status(context, true), IVY_RESET_INNOCENT);
    assert_non_null(strstr(last_error, "another context"));
    draw_everywhere();
    assert_pixel(target, 0, 0, 0, 1, 0, 1);
}

static void
an_invalid_batch_is_called_so(void **state)
{
    struct ivy_resource *target = start_drawing();

    refuse_once(DRM_IOCTL_I915_GEM_EXECBUFFER2, EINVAL);
    draw_everywhere();
    assert_pixel(target, 0, 0, 1, 0, 0, 1);
    assert_int_equal(ivy_context_status(context, false), IVY_OUT_OF_MEMORY);
    assert_non_null(strstr(last_error, "invalid"));
    draw_everywhere();
    assert_pixel(target, 0, 0, 0, 1, 0, 1);
}

static void
a_second_export_still_tells_the_tiling(void **state)
{
    struct ivy_resource_desc desc = { IVY_TARGET_2D, IVY_FORMAT_B8G8R8A8_UNORM, 200, 20, .usage = IVY_USE_SHARED };
    struct ivy_resource *picture = keep(ivy_resource_create(screen, &desc));
    struct ivy_shared_layout layout;

    write_box(picture, 0, (struct ivy_box){ 150, 10, 0, 1, 1, 1 }, (uint8_t[]){ 255, 0, 255, 255 });
    refuse_once(DRM_IOCTL_I915_GEM_SET_TILING, ENOMEM);
    assert_false(ivy_resource_export(picture, &layout));
    assert_true(ivy_resource_export(picture, &layout));
    layout.modifier = DRM_FORMAT_MOD_INVALID;
    assert_pixel(keep(ivy_resource_import(screen, &desc, &layout)), 150, 10, 1, 0, 1, 1);
    close(layout.fd);
}

static void
a_kernel_without_its_command_parser_is_declined(void **state)
{
    const char *why = "";

    lacks_parser = true;
    assert_null(ivy_screen_create(-1, &why));
    lacks_parser = false;
    assert_non_null(strstr(why, "command parser"));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(bound_state_outlives_an_innocent_reset),
        RIG_TEST(an_invalid_batch_is_called_so),
        RIG_TEST(a_second_export_still_tells_the_tiling),
        RIG_TEST(a_kernel_without_its_command_parser_is_declined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
