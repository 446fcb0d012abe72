/* Converts a YUV image to RGB on the GPU, so that an external texture needs no shader variant.
 * OES_EGL_image_external promises new contents only after glBindTexture, which is when GL asks again. It is
 * converted anew only if its planes have changed. */
#include <stdlib.h>

#include "loader/image.h"
#include "util/text.h"

struct picture {
    struct gl_image_source source;
    struct image image;
    struct ivy_resource *rgb;
    struct ivy_watch *watches[IMAGE_PLANES];
    bool is_converted;
};

/* One for each GL context, since a video player makes a new image for every frame. */
struct converter {
    struct gl_object object;
    struct ivy_context *pipe;    /* its own, to leave GL's bindings alone; the kernel orders the two */
    struct ivy_program *program; /* bound, and made for the three that follow */
    const struct image_format *format;
    unsigned standard;
    bool full_range;
};

static const char vertex_source[] = "#version 130\nout vec2 at;\n"
                                    "void main() {\n"
                                    "    at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;\n"
                                    "    gl_Position = vec4(at * 2.0 - 1.0, 0.0, 1.0);\n"
                                    "}\n";

struct depth {
    const char *scale;   /* brings a sample to the units of eight bits */
    enum ivy_format rgb; /* keeps its precision */
};

static struct depth
depth_of(const struct image *image)
{
    switch (image->format->planes[0].format) {
    case IVY_FORMAT_R16_UNORM:
    case IVY_FORMAT_R16G16_UNORM: return (struct depth){ "(65535.0 / 256.0)", IVY_FORMAT_R10G10B10A2_UNORM };
    case IVY_FORMAT_R16G16B16A16_UNORM: return (struct depth){ "(65535.0 / 256.0)", IVY_FORMAT_R16G16B16A16_UNORM };
    case IVY_FORMAT_R10G10B10A2_UNORM: return (struct depth){ "(1023.0 / 4.0)", IVY_FORMAT_R10G10B10A2_UNORM };
    default: return (struct depth){ "255.0", IVY_FORMAT_R8G8B8A8_UNORM };
    }
}

static struct ivy_program *
link_conversion(const struct image *image)
{
    /* The weights of red and blue in luma. */
    static const char *const weights[] = { "0.299, 0.114", "0.2126, 0.0722", "0.2627, 0.0593" };
    const char *scale = depth_of(image).scale;
    struct text source = { 0 };

    text_printf(&source,
                "#version 130\nin vec2 at;\nuniform sampler2D s0, s1, s2;\n"
                "void main() {\n"
                "    vec4 p0 = texture(s0, at), p1 = texture(s1, at), p2 = texture(s2, at);\n"
                "    vec3 yuv = (vec3(%s) * %s - vec3(%d, 128, 128)) / %s;\n"
                "    vec2 k = vec2(%s), rb = yuv.x + 2.0 * (1.0 - k) * yuv.zy;\n"
                "    gl_FragColor = vec4(rb.x, (yuv.x - dot(k, rb)) / (1.0 - k.x - k.y), rb.y, %s);\n"
                "}\n",
                image->format->yuv, scale, image->full_range ? 0 : 16,
                image->full_range ? scale : "vec3(219, 224, 224)", weights[image->standard],
                image->format->yuv_has_alpha ? "p0.a" : "1.0");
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

static void
destroy_converter(struct gl_context *ctx, struct gl_object *object)
{
    struct converter *converter = (struct converter *)object;

    ivy_context_destroy(converter->pipe);
    ivy_program_release(converter->program);
}

static bool
bind_conversion(struct converter *converter, struct ivy_screen *screen, const struct image *image)
{
    if (converter->format == image->format && converter->standard == image->standard &&
        converter->full_range == image->full_range)
        return true;

    struct ivy_program *program = link_conversion(image);
    struct ivy_pipeline *pipeline =
        program && ivy_program_ok(program) ? ivy_pipeline_create(screen, program, NULL) : NULL;
    if (pipeline) {
        ivy_bind_pipeline(converter->pipe, pipeline);
        ivy_set_uniforms(converter->pipe, ivy_program_uniform_defaults(program));
        SWAP(converter->program, program);
        converter->format = image->format;
        converter->standard = image->standard;
        converter->full_range = image->full_range;
    }
    ivy_program_release(program);
    ivy_release(pipeline);
    return pipeline;
}

/* NULL if memory runs out. */
static struct ivy_context *
pipe_for(struct gl_context *ctx, const struct image *image)
{
    struct gl_object **kept = &ctx->framebuffer.image_converter;

    if (!*kept)
        *kept = gl_object_create(ctx, sizeof(struct converter), 0, destroy_converter);

    struct converter *converter = (struct converter *)*kept;
    if (converter && !converter->pipe)
        converter->pipe = ivy_context_create(ctx->screen);
    return converter && converter->pipe && bind_conversion(converter, ctx->screen, image) ? converter->pipe : NULL;
}

static bool
bind_planes(struct ivy_context *pipe, struct ivy_screen *screen, const struct image *image)
{
    struct ivy_sampler *sampler = ivy_sampler_create(
        screen, &(struct ivy_sampler_desc){
                    { IVY_WRAP_CLAMP_TO_EDGE, IVY_WRAP_CLAMP_TO_EDGE }, IVY_FILTER_LINEAR, IVY_FILTER_LINEAR });
    bool ok = sampler;

    for (unsigned i = 0; ok && i < IMAGE_PLANES && image->planes[i]; i++) {
        struct ivy_view_desc desc = { image->format->planes[i].format, .levels = 1 };
        struct ivy_view *view = ivy_view_create(image->planes[i], &desc);
        ivy_bind_texture(pipe, IVY_STAGE_FRAGMENT, i, view, sampler);
        ok = view;
        ivy_release(view);
    }
    ivy_release(sampler);
    return ok;
}

static bool
has_changed(struct picture *picture)
{
    bool changed = !picture->is_converted;

    for (unsigned i = 0; i < picture->image.format->buffers; i++)
        changed |= !picture->watches[i] || ivy_watch_changed(picture->watches[i]);
    return changed;
}

static void
convert(struct gl_context *ctx, struct gl_image_source *source)
{
    struct picture *picture = (struct picture *)source;
    uint32_t width = picture->image.width, height = picture->image.height;

    if (!has_changed(picture))
        return;
    picture->is_converted = false;

    struct ivy_context *pipe = pipe_for(ctx, &picture->image);
    if (!pipe || !bind_planes(pipe, ctx->screen, &picture->image)) {
        gl_out_of_memory(ctx);
        return;
    }

    /* Draws that are still queued must sample the old picture. */
    gl_context_flush(ctx, NULL);
    ivy_set_framebuffer(
        pipe, &(struct ivy_framebuffer){ width, height, .color_count = 1, .colors[0].resource = picture->rgb });
    ivy_set_viewport(pipe, &(struct ivy_viewport){ 0, 0, width, height, 0, 1 });
    ivy_draw(pipe, &(struct ivy_draw){ IVY_TRIANGLES, .count = 3, .instance_count = 1 });
    ivy_flush(pipe, NULL);

    uint32_t status = ivy_context_status(pipe, false);
    picture->is_converted = !status;
    if (status & IVY_OUT_OF_MEMORY)
        gl_out_of_memory(ctx);
}

static void
destroy_picture(struct gl_context *ctx, struct gl_object *object)
{
    struct picture *picture = (struct picture *)object;

    for (unsigned i = 0; i < IMAGE_PLANES; i++)
        ivy_release(picture->watches[i]);
    ivy_release(picture->rgb);
    image_finish(&picture->image);
}

bool
yuv_for_gl(const struct image *image, struct gl_context *ctx, struct gl_egl_image *out)
{
    struct ivy_resource_desc desc = { IVY_TARGET_2D, depth_of(image).rgb, image->width, image->height,
                                      .usage = IVY_USE_SAMPLE | IVY_USE_RENDER };
    struct picture *picture = gl_object_create(ctx, sizeof *picture, 0, destroy_picture);

    if (!picture || !(picture->rgb = ivy_context_create_resource(ctx->pipe, &desc))) {
        gl_release(ctx, picture);
        return gl_out_of_memory(ctx);
    }
    picture->source.refresh = convert;
    image_copy(&picture->image, image);
    for (unsigned i = 0; i < image->format->buffers; i++)
        picture->watches[i] = ivy_watch_create(image->planes[i]);
    convert(ctx, &picture->source);
    *out = (struct gl_egl_image){ picture->rgb, .external_only = true, .source = &picture->source };
    return true;
}
