/* Converts a YUV image to RGB on the GPU, so that an external texture needs no shader variant.
 * OES_EGL_image_external promises new contents only after glBindTexture, which is when GL asks again. */
#include <stdlib.h>

#include "loader/image.h"
#include "util/text.h"

struct converter {
    struct gl_image_source source;
    struct image image;
    struct ivy_context *pipe; /* its own, to leave GL's bindings alone; the kernel orders the two */
    struct ivy_resource *rgb;
    struct ivy_program *program;
};

static const char vertex_source[] = "#version 130\nout vec2 at;\n"
                                    "void main() {\n"
                                    "    at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;\n"
                                    "    gl_Position = vec4(at * 2.0 - 1.0, 0.0, 1.0);\n"
                                    "}\n";

static struct ivy_program *
link_conversion(const struct image *image)
{
    /* The weights of red and blue in luma. */
    static const char *const weights[] = { "0.299, 0.114", "0.2126, 0.0722", "0.2627, 0.0593" };
    struct text source = { 0 };

    text_printf(&source,
                "#version 130\nin vec2 at;\nuniform sampler2D s0, s1, s2;\n"
                "void main() {\n"
                "    vec4 p0 = texture(s0, at), p1 = texture(s1, at), p2 = texture(s2, at);\n"
                "    vec3 yuv = (vec3(%s) * 255.0 - vec3(%d, 128, 128)) / vec3(%d, vec2(%d));\n"
                "    vec2 k = vec2(%s), rb = yuv.x + 2.0 * (1.0 - k) * yuv.zy;\n"
                "    gl_FragColor = vec4(rb.x, (yuv.x - dot(k, rb)) / (1.0 - k.x - k.y), rb.y, 1.0);\n"
                "}\n",
                image->format->yuv, image->full_range ? 0 : 16, image->full_range ? 255 : 219,
                image->full_range ? 255 : 224, weights[image->standard]);
    struct ivy_shader *shaders[] = {
        ivy_shader_compile(vertex_source, strlen(vertex_source), &(struct ivy_compile_options){ IVY_STAGE_VERTEX }),
        ivy_shader_compile(text_string(&source), source.length, &(struct ivy_compile_options){ IVY_STAGE_FRAGMENT }),
    };
    struct ivy_program *program = shaders[0] && shaders[1] ? ivy_program_link(shaders, 2, NULL) : NULL;

    ivy_shader_release(shaders[0]);
    ivy_shader_release(shaders[1]);
    text_free(&source);
    return program;
}

static bool
bind_planes(struct converter *converter, struct ivy_screen *screen)
{
    struct ivy_sampler *sampler = ivy_sampler_create(
        screen, &(struct ivy_sampler_desc){
                    { IVY_WRAP_CLAMP_TO_EDGE, IVY_WRAP_CLAMP_TO_EDGE }, IVY_FILTER_LINEAR, IVY_FILTER_LINEAR });
    bool ok = sampler;

    for (unsigned i = 0; ok && i < IMAGE_PLANES && converter->image.planes[i]; i++) {
        struct ivy_view_desc desc = { converter->image.format->planes[i].format, .levels = 1 };
        struct ivy_view *view = ivy_view_create(converter->image.planes[i], &desc);
        ivy_bind_texture(converter->pipe, IVY_STAGE_FRAGMENT, i, view, sampler);
        ok = view;
        ivy_release(view);
    }
    ivy_release(sampler);
    return ok;
}

static bool
prepare(struct converter *converter, struct ivy_screen *screen)
{
    uint32_t width = converter->image.width, height = converter->image.height;
    struct ivy_resource_desc desc = { IVY_TARGET_2D, IVY_FORMAT_R8G8B8A8_UNORM, width, height,
                                      .usage = IVY_USE_SAMPLE | IVY_USE_RENDER };

    converter->pipe = ivy_context_create(screen);
    converter->rgb = ivy_resource_create(screen, &desc);
    converter->program = link_conversion(&converter->image);
    if (!converter->pipe || !converter->rgb || !converter->program || !ivy_program_ok(converter->program))
        return false;

    struct ivy_pipeline *pipeline = ivy_pipeline_create(screen, converter->program, NULL);
    ivy_bind_pipeline(converter->pipe, pipeline);
    ivy_release(pipeline);
    ivy_set_uniforms(converter->pipe, ivy_program_uniform_defaults(converter->program));
    ivy_set_framebuffer(converter->pipe, &(struct ivy_framebuffer){ width, height, .color_count = 1,
                                                                    .colors[0].resource = converter->rgb });
    ivy_set_viewport(converter->pipe, &(struct ivy_viewport){ 0, 0, width, height, 0, 1 });
    return pipeline && bind_planes(converter, screen);
}

static void
convert(struct gl_context *ctx, struct gl_image_source *source)
{
    struct converter *converter = (struct converter *)source;

    /* Draws that are still queued must sample the old picture. */
    gl_context_flush(ctx, NULL);
    ivy_draw(converter->pipe, &(struct ivy_draw){ IVY_TRIANGLES, .count = 3, .instance_count = 1 });
    ivy_flush(converter->pipe, NULL);
}

static void
destroy_converter(struct gl_context *ctx, struct gl_object *object)
{
    struct converter *converter = (struct converter *)object;

    ivy_context_destroy(converter->pipe);
    ivy_program_release(converter->program);
    ivy_release(converter->rgb);
    image_finish(&converter->image);
}

bool
yuv_for_gl(const struct image *image, struct gl_context *ctx, struct gl_egl_image *out)
{
    struct converter *converter = gl_object_create(ctx, sizeof *converter, 0, destroy_converter);

    if (!converter)
        return false;
    converter->source.refresh = convert;
    image_copy(&converter->image, image);
    if (!prepare(converter, ctx->screen)) {
        gl_release(ctx, converter);
        return gl_out_of_memory(ctx);
    }
    convert(ctx, &converter->source);
    *out = (struct gl_egl_image){ converter->rgb, .external_only = true, .source = &converter->source };
    return true;
}
