/* Draws a triangle through libivy alone, with no OpenGL, and writes it to standard output as a PPM picture.
 *
 *     cc triangle.c $(pkg-config --cflags --libs ivy) -o triangle
 *     ivy-run ./triangle > triangle.ppm
 */
#include <ivy/pipe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 256 };

static const char *const sources[IVY_STAGES] = {
    [IVY_STAGE_VERTEX] = "attribute vec2 corner; varying vec2 place;\n"
                         "void main() { place = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0.0, 1.0); }\n",
    [IVY_STAGE_FRAGMENT] = "uniform float blue; varying vec2 place;\n"
                           "void main() { gl_FragColor = vec4(place, blue, 1.0); }\n",
};

static void *
need(void *object, const char *cause)
{
    if (!object) {
        fprintf(stderr, "triangle: %s\n", cause);
        exit(1);
    }
    return object;
}

static struct ivy_program *
build_program(void)
{
    struct ivy_shader *shaders[2];

    for (int i = 0; i < 2; i++) {
        struct ivy_compile_options options = { .stage = i ? IVY_STAGE_FRAGMENT : IVY_STAGE_VERTEX };
        const char *source = sources[options.stage];
        shaders[i] = need(ivy_shader_compile(source, strlen(source), &options), "out of memory");
        need(ivy_shader_ok(shaders[i]) ? shaders[i] : NULL, ivy_shader_log(shaders[i]));
    }
    struct ivy_program *program = need(ivy_program_link(shaders, 2, NULL), "out of memory");
    ivy_shader_release(shaders[0]);
    ivy_shader_release(shaders[1]);
    return need(ivy_program_ok(program) ? program : NULL, ivy_program_log(program));
}

/* The context keeps its own reference to whatever is bound, so ours can go at once. */
static void
bind_triangle(struct ivy_screen *screen, struct ivy_context *context, int attribute)
{
    static const float corners[] = { -0.9f, -0.9f, 0.9f, -0.9f, 0.0f, 0.9f };
    struct ivy_vertex_layout_desc elements = { .used = 1u << attribute };
    struct ivy_buffer_range range;

    elements.elements[attribute].format = IVY_FORMAT_R32G32_FLOAT;
    struct ivy_vertex_layout *layout = need(ivy_vertex_layout_create(screen, &elements), "out of memory");
    ivy_bind_vertex_layout(context, layout);
    ivy_release(layout);

    memcpy(need(ivy_stream(context, sizeof corners, &range), "out of memory"), corners, sizeof corners);
    ivy_set_vertex_buffer(context, 0, &(struct ivy_vertex_buffer){ range.resource, range.offset, 2 * sizeof(float) });
}

static void
write_picture(struct ivy_context *context, struct ivy_resource *target)
{
    struct ivy_box all = { .width = SIZE, .height = SIZE, .depth = 1 };
    struct ivy_mapping *mapping = need(ivy_map(context, target, 0, &all, IVY_MAP_READ), "cannot read the picture");

    printf("P6\n%d %d\n255\n", SIZE, SIZE);
    for (size_t y = 0; y < SIZE; y++) {
        for (size_t x = 0; x < SIZE; x++)
            fwrite((const char *)mapping->data + y * mapping->row_stride + 4 * x, 3, 1, stdout);
    }
    ivy_unmap(context, mapping);
}

int
main(void)
{
    const char *why = NULL;
    struct ivy_screen *screen = ivy_screen_create(-1, &why);
    struct ivy_context *context = need(ivy_context_create(need(screen, why)), "out of memory");
    struct ivy_resource_desc picture = { IVY_TARGET_2D, IVY_FORMAT_R8G8B8A8_UNORM, SIZE, SIZE,
                                         .usage = IVY_USE_RENDER };
    struct ivy_resource *target = need(ivy_resource_create(screen, &picture), "out of memory");
    struct ivy_program *program = build_program();
    struct ivy_pipeline *pipeline = need(ivy_pipeline_create(screen, program, NULL), "cannot compile the kernels");
    uint32_t *uniforms = need(calloc(ivy_program_uniform_words(program), sizeof *uniforms), "out of memory");

    memcpy(&uniforms[ivy_program_uniform(program, "blue")], &(float){ 0.8f }, sizeof(float));
    ivy_set_framebuffer(context, &(struct ivy_framebuffer){ SIZE, SIZE, .color_count = 1, .colors[0].resource = target,
                                                            .flip_y = true });
    ivy_clear(context, &(struct ivy_clear){ .color_masks[0] = 0xf, .color.f = { 1, 1, 1, 1 } });
    ivy_set_viewport(context, &(struct ivy_viewport){ 0, 0, SIZE, SIZE, 0, 1 });
    ivy_bind_pipeline(context, pipeline);
    ivy_set_uniforms(context, uniforms);
    bind_triangle(screen, context, ivy_program_attribute(program, "corner"));
    ivy_draw(context, &(struct ivy_draw){ IVY_TRIANGLES, .count = 3, .instance_count = 1 });
    write_picture(context, target);

    int status = ivy_context_status(context, true) != 0;
    ivy_context_destroy(context);
    ivy_release(pipeline);
    ivy_release(target);
    ivy_program_release(program);
    ivy_screen_destroy(screen);
    free(uniforms);
    return status;
}
