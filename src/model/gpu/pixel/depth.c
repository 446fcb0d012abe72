/* The depth and stencil buffers and their tests [SNB 2.1 §8.1]. */
#include "model/gpu/pixel/backend.h"

static void
use_image(struct gpu *gpu, uint32_t address, const struct image *image, struct hw_layout *layout, bool write)
{
    layout->pitch = image->pitch;
    gpu_use(gpu, address, MIN(hw_layout_bytes(layout), image->last + image->bytes), GPU_PATH_DEPTH, write, 0);
}

static void
attach_depth(struct depth_buffers *buffers, struct gpu *gpu, struct hw_shape shape)
{
    const struct hw_depth_buffer *state = &buffers->state;
    struct hw_hiz_buffer hiz = hw_unpack_hiz_buffer(gpu->state.hier_depth_buffer);

    shape.block_bytes = state->format == HW_DEPTH_16 ? 2 : 4;
    shape.align_x = state->format == HW_DEPTH_16 ? 8 : 4;
    shape.align_y = 4;
    shape.tiling = HW_TILING_Y;
    if (!image_init(&buffers->depth, gpu, state->address, state->pitch, shape.block_bytes, HW_TILING_Y,
                    "the depth buffer"))
        return;

    hw_layout_init(&buffers->depth_layout, &shape);
    buffers->tests_depth = buffers->tests.depth_test;
    buffers->writes_depth = buffers->tests.depth_write && state->depth_write;
    if (buffers->tests_depth || buffers->writes_depth)
        use_image(gpu, state->address, &buffers->depth, &buffers->depth_layout, buffers->writes_depth);

    if (state->hiz && image_init(&buffers->hiz, gpu, hiz.address, hiz.pitch, 8, HW_TILING_Y, "the HiZ buffer"))
        hw_hiz_layout(&buffers->hiz_layout, &shape);
}

static void
attach_stencil(struct depth_buffers *buffers, struct gpu *gpu, struct hw_shape shape)
{
    struct hw_stencil_buffer state = hw_unpack_stencil_buffer(gpu->state.stencil_buffer);

    shape.block_bytes = 1;
    shape.align_x = shape.align_y = 8;
    shape.tiling = HW_TILING_W;
    if (!state.address ||
        !image_init(&buffers->stencil, gpu, state.address, state.pitch / 2, 1, HW_TILING_W, "the stencil buffer"))
        return;

    hw_layout_init(&buffers->stencil_layout, &shape);
    buffers->tests_stencil = true;
    buffers->writes_stencil = buffers->tests.stencil_write && buffers->state.stencil_write;
    use_image(gpu, state.address, &buffers->stencil, &buffers->stencil_layout, buffers->writes_stencil);
}

void
depth_buffers_init(struct depth_buffers *buffers, struct gpu *gpu, const struct hw_color_calc_state *color_calc)
{
    const struct hw_depth_buffer *state = &buffers->state;

    buffers->state = hw_unpack_depth_buffer(gpu->state.depth_buffer);
    buffers->samples = gpu_sample_count(gpu);
    buffers->depth.data = buffers->stencil.data = buffers->hiz.data = NULL;
    buffers->tests_depth = buffers->writes_depth = buffers->tests_stencil = buffers->writes_stencil = false;
    if (state->type == HW_SURFACE_NULL)
        return;

    buffers->tests = hw_unpack_depth_stencil_state(gpu_structure(
        gpu, gpu->state.dynamic_base + (gpu->state.depth_stencil_pointers[1] & ~63u), 12, "DEPTH_STENCIL_STATE"));
    buffers->level = MIN(state->level, HW_MAX_LEVELS - 1);
    buffers->width = minify(state->width, buffers->level);
    buffers->height = minify(state->height, buffers->level);
    buffers->clear_value = hw_unpack_clear_params(gpu->state.clear_params).depth;
    buffers->references[0] = color_calc->front_reference;
    buffers->references[1] = color_calc->back_reference;

    struct hw_shape shape = {
        .width = state->width,
        .height = state->height,
        .depth = state->type == HW_SURFACE_3D ? state->depth : state->first_layer + state->view_layers,
        .levels = buffers->level + 1,
        .samples = buffers->samples,
        .block_width = 1,
        .block_height = 1,
        .is_3d = state->type == HW_SURFACE_3D,
        .interleaved = true,
    };
    if (state->address)
        attach_depth(buffers, gpu, shape);
    if (buffers->tests.stencil_test)
        attach_stencil(buffers, gpu, shape);
}

/* One sample of a quad's four pixels, which lie together in an interleaved image. */
struct place {
    struct hw_point at;
    unsigned layer, lanes;
};

/* The value as the buffer would hold it: a float, or a whole number. */
static ALWAYS_INLINE float4
quantize(float4 depth, enum hw_depth_format format)
{
    if (format == HW_DEPTH_32F)
        return depth;

    __m128d most = _mm_set1_pd(format == HW_DEPTH_16 ? 0xffff : 0xffffff);
    depth = clamp4(depth, 0, 1);
    __m128i low = _mm_cvtpd_epi32(_mm_mul_pd(_mm_cvtps_pd(depth), most));
    __m128i high = _mm_cvtpd_epi32(_mm_mul_pd(_mm_cvtps_pd(_mm_movehl_ps(depth, depth)), most));
    return to_float((int4)_mm_unpacklo_epi64(low, high));
}

/* Returns the lanes that pass; those of `writable` among them are stored. */
static ALWAYS_INLINE unsigned
test_depth(const struct depth_buffers *buffers, struct place place, float4 depth, unsigned writable)
{
    struct hw_point origin = hw_image_origin(&buffers->depth_layout, buffers->level, place.layer);
    bool is_float = buffers->state.format == HW_DEPTH_32F;
    unsigned passed = place.lanes;

    if (buffers->hiz.data)
        hiz_settle(buffers, place.at.x, place.at.y, place.layer);

    uint4 at = image_offsets(&buffers->depth, QUAD_X + (int)(origin.x + place.at.x),
                             QUAD_Y + (int)(origin.y + place.at.y), lanes_of(place.lanes));
    depth = quantize(depth, buffers->state.format);
    if (buffers->tests_depth) {
        int4 stored = image_gather(&buffers->depth, at);
        passed &= bits_of(
            compare4(buffers->tests.depth_compare, depth, is_float ? (float4)stored : to_float(stored & 0xffffff)));
    }
    if (buffers->writes_depth)
        image_scatter(&buffers->depth, at, is_float ? (int4)depth : truncate4(depth), passed & writable);
    return passed;
}

static uint8_t
stencil_operation(enum hw_stencil_op operation, uint8_t value, uint8_t reference)
{
    switch (operation) {
    case HW_STENCIL_ZERO: return 0;
    case HW_STENCIL_REPLACE: return reference;
    case HW_STENCIL_INCREMENT: return value + (value < 0xff);
    case HW_STENCIL_DECREMENT: return value - (value > 0);
    case HW_STENCIL_INCREMENT_WRAP: return value + 1;
    case HW_STENCIL_DECREMENT_WRAP: return value - 1;
    case HW_STENCIL_INVERT: return ~value;
    default: return value;
    }
}

static unsigned
test_stencil_and_depth(const struct depth_buffers *buffers, struct place place, float4 depth, bool back_facing)
{
    const struct hw_depth_stencil_state *tests = &buffers->tests;
    const struct image *image = &buffers->stencil;
    struct hw_point origin = hw_image_origin(&buffers->stencil_layout, buffers->level, place.layer);
    size_t offset = hw_tiled_offset(HW_TILING_W, image->gpu->options.swizzle, image->pitch, origin.x + place.at.x,
                                    origin.y + place.at.y);

    if (offset + 3 > image->last) {
        image_report_overrun(image);
        return place.lanes;
    }

    /* In W tiling a quad is four bytes in a row. */
    uint8_t *values = image->data + offset;
    bool back = back_facing && tests->two_sided;
#define FACE(field) (back ? tests->back_##field : tests->front_##field)
    uint8_t reference = buffers->references[back];
    int4 stored = (int4){ values[0], values[1], values[2], values[3] } & (int)FACE(read_mask);
    unsigned stenciled = bits_of(compare4(FACE(compare), splat(reference & FACE(read_mask)), to_float(stored)));
    unsigned passed = place.lanes & stenciled;

    if (buffers->tests_depth || buffers->writes_depth)
        passed &= test_depth(buffers, place, depth, stenciled);

    foreach_bit (i, buffers->writes_stencil ? place.lanes : 0) {
        unsigned operation = passed & BIT(i) ? FACE(pass) : stenciled & BIT(i) ? FACE(depth_fail) : FACE(fail);
        values[i] ^= (values[i] ^ stencil_operation(operation, values[i], reference)) & FACE(write_mask);
    }
#undef FACE
    return passed;
}

static void
read_range(struct pixel_backend *backend, unsigned viewport)
{
    struct gpu *gpu = backend->gpu;
    uint32_t address = gpu->state.dynamic_base + (gpu->state.cc_viewport_pointers[1] & ~31u) + viewport * 8;

    backend->viewport = viewport;
    backend->range = hw_unpack_depth_range(gpu_structure(gpu, address, 8, "CC_VIEWPORT"));
}

uint32_t
depth_test(struct pixel_backend *backend, const struct pixel_batch *batch, const struct pixel_quad *quad,
           uint32_t coverage, const float4 *shader_depth, bool commit)
{
    const struct depth_buffers *buffers = &backend->buffers;
    unsigned layer = buffers->state.first_layer + (batch->layer < buffers->state.view_layers ? batch->layer : 0);
    unsigned inside = bits_of((QUAD_X + quad->x < (int)buffers->width) & (QUAD_Y + quad->y < (int)buffers->height));

    if (unlikely(backend->viewport != batch->viewport))
        read_range(backend, batch->viewport);

    for (unsigned sample = 0; sample < buffers->samples; sample++) {
        struct place place = { hw_interleave_sample(quad->x, quad->y, sample, buffers->samples), layer,
                               coverage >> 4 * sample & inside };
        if (!place.lanes)
            continue;

        float4 depth = shader_depth ? *shader_depth : (float4)load4(quad->z[sample]);
        depth = clamp4(depth, backend->range.min, backend->range.max);

        unsigned passed = buffers->tests_stencil && commit
                              ? test_stencil_and_depth(buffers, place, depth, batch->back_facing)
                              : test_depth(buffers, place, depth, commit ? 0xf : 0);
        coverage &= ~((place.lanes & ~passed) << 4 * sample);
    }
    return coverage;
}
