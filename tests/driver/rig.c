/* The driver tests' rig. */
#include "rig.h"

#include <math.h>
#include <stdio.h>

struct ivy_screen *screen;
struct ivy_context *context;
unsigned stalls, recompiles;

static void *kept[4096];
static unsigned kept_count;

/* ivy-check runs one test at a time, which this release of cmocka can be told only by a call. */
static __attribute__((constructor)) void
choose_tests(void)
{
    cmocka_set_test_filter(getenv("CMOCKA_TEST_FILTER"));
}

static void
count_message(void *user, enum ivy_message kind, const char *line)
{
    stalls += strstr(line, "waiting") != NULL;
    recompiles += strstr(line, "compiled") != NULL;
}

int
rig_set_up(void **state)
{
    setenv("IVY_CACHE", "0", true); /* a hit would not count as a recompile */
    screen = ivy_screen_create(-1, NULL);
    context = screen ? ivy_context_create(screen) : NULL;
    if (!context)
        return -1;
    ivy_context_listen(context, &(struct ivy_listener){ count_message });
    stalls = recompiles = 0;
    return 0;
}

int
rig_tear_down(void **state)
{
    uint32_t status = 0;

    if (context) {
        ivy_flush(context, NULL);
        status = ivy_context_status(context, true);
    }
    ivy_context_destroy(context);
    while (kept_count)
        ivy_release(kept[--kept_count]);
    ivy_screen_destroy(screen);
    return status ? -1 : 0;
}

void *
keep(void *object)
{
    assert_non_null(object);
    assert_true(kept_count < ARRAY_SIZE(kept));
    return kept[kept_count++] = object;
}

struct ivy_resource *
make_texture(enum ivy_format format, uint32_t width, uint32_t height, uint32_t samples)
{
    return keep(ivy_resource_create(
        screen, &(struct ivy_resource_desc){ IVY_TARGET_2D, format, width, height, .samples = samples }));
}

struct ivy_resource *
make_buffer(const void *data, uint32_t size)
{
    struct ivy_resource *buffer = keep(ivy_resource_create(screen, &(struct ivy_resource_desc){ .width = size }));

    if (data)
        assert_true(ivy_write(context, buffer, 0, &(struct ivy_box){ .width = size }, data, 0, 0));
    return buffer;
}

void
bind_targets(struct ivy_resource *color, struct ivy_resource *depth_stencil)
{
    const struct ivy_resource_desc *desc = ivy_resource_desc(color ? color : depth_stencil);

    ivy_set_framebuffer(context, &(struct ivy_framebuffer){ desc->width, desc->height, desc->samples, .color_count = 1,
                                                            .colors = { { color } }, .depth = { depth_stencil },
                                                            .stencil = { depth_stencil } });
    ivy_set_viewport(context, &(struct ivy_viewport){ 0, 0, desc->width, desc->height, 0, 1 });
}

static struct ivy_shader *
compile(enum ivy_stage stage, const char *body)
{
    char source[4096];
    int length = snprintf(source, sizeof source, "#version 330\n%s", body);
    struct ivy_shader *shader =
        ivy_shader_compile(source, length, &(struct ivy_compile_options){ stage, IVY_PROFILE_CORE });

    if (!ivy_shader_ok(shader))
        fail_msg("%s", ivy_shader_log(shader));
    return shader;
}

struct ivy_pipeline *
make_pipeline(const char *vertex, const char *fragment, const struct ivy_link_options *options)
{
    struct ivy_shader *shaders[] = {
        compile(IVY_STAGE_VERTEX, vertex ? vertex : "layout(location = 0) in vec4 p; void main() { gl_Position = p; }"),
        compile(IVY_STAGE_FRAGMENT, fragment),
    };
    struct ivy_program *program = ivy_program_link(shaders, 2, options);

    if (!ivy_program_ok(program))
        fail_msg("%s", ivy_program_log(program));
    struct ivy_pipeline *pipeline = keep(ivy_pipeline_create(screen, program, NULL));
    ivy_shader_release(shaders[0]);
    ivy_shader_release(shaders[1]);
    ivy_program_release(program);
    return pipeline;
}

void
use_program(const char *vertex, const char *fragment, const struct ivy_link_options *options)
{
    ivy_bind_pipeline(context, make_pipeline(vertex, fragment, options));
}

void
draw_quad(float x0, float y0, float x1, float y1, float z)
{
    const float corners[4][3] = { { x0, y0, z }, { x1, y0, z }, { x0, y1, z }, { x1, y1, z } };
    struct ivy_vertex_layout *layout =
        ivy_vertex_layout_create(screen, &(struct ivy_vertex_layout_desc){ 1, { { IVY_FORMAT_R32G32B32_FLOAT } } });
    struct ivy_buffer_range range;

    memcpy(ivy_stream(context, sizeof corners, &range), corners, sizeof corners);
    ivy_bind_vertex_layout(context, layout);
    ivy_release(layout);
    ivy_set_vertex_buffer(context, 0, &(struct ivy_vertex_buffer){ range.resource, range.offset, sizeof corners[0] });
    ivy_draw(context, &(struct ivy_draw){ IVY_TRIANGLE_STRIP, 0, 4, 1 });
}

void
draw_everywhere(void)
{
    draw_quad(-1, -1, 1, 1, 0);
}

void
clear_color(float red, float green, float blue, float alpha)
{
    ivy_clear(context, &(struct ivy_clear){ .color_masks = { 0xf }, .color.f = { red, green, blue, alpha } });
}

void
blit_whole(struct ivy_resource *to, struct ivy_resource *from, uint32_t aspects)
{
    const struct ivy_resource_desc *target = ivy_resource_desc(to), *source = ivy_resource_desc(from);

    ivy_blit(context,
             &(struct ivy_blit){
                 { from }, { to }, 0, 0, source->width, source->height, 0, 0, target->width, target->height, aspects });
}

void
read_box(struct ivy_resource *resource, uint32_t level, struct ivy_box box, void *out)
{
    const struct ivy_resource_desc *desc = ivy_resource_desc(resource);
    size_t row = desc->target == IVY_TARGET_BUFFER ? box.width : format_row_bytes(desc->format, box.width);
    struct ivy_mapping *mapping = ivy_map(context, resource, level, &box, IVY_MAP_READ);

    assert_non_null(mapping);
    for (int z = 0; z < MAX(box.depth, 1); z++) {
        for (unsigned y = 0; y < format_blocks(desc->format, MAX(box.height, 1)); y++)
            out = mempcpy(out, (char *)mapping->data + z * mapping->layer_stride + y * mapping->row_stride, row);
    }
    ivy_unmap(context, mapping);
}

void
write_box(struct ivy_resource *resource, uint32_t level, struct ivy_box box, const void *data)
{
    enum ivy_format format = ivy_resource_desc(resource)->format;
    size_t row = format_row_bytes(format, box.width);

    assert_true(ivy_write(context, resource, level, &box, data, row, row * format_blocks(format, box.height)));
}

void
check_pixel(struct ivy_resource *resource, int x, int y, const float expected[4], const char *file, int line)
{
    uint8_t pixel[16];
    float got[4];

    read_box(resource, 0, (struct ivy_box){ x, y, 0, 1, 1, 1 }, pixel);
    format_unpack(format_desc(ivy_resource_desc(resource)->format), got, pixel, 1);
    for (unsigned c = 0; c < 4; c++) {
        if (!(fabsf(got[c] - expected[c]) < 0.006f))
            fail_msg("%s:%d: channel %u at (%d, %d) is %g, not %g", file, line, c, x, y, got[c], expected[c]);
    }
}

void
fill_with_noise(void *data, size_t size, unsigned seed)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)data)[i] = rand_r(&seed) >> 8;
}
