/* The depth and stencil buffers and their tests [SNB 2.1 §8.1]. */
#include "model/gpu/pixel/depth.h"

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

    buffers->depth.stream = traffic_stream(gpu, TRAFFIC_DEPTH, state->address, state->mocs);
    hw_layout_init(&buffers->depth_layout, &shape);
    buffers->tests_depth = buffers->tests.depth_test;
    buffers->writes_depth = buffers->tests.depth_write && state->depth_write;
    if (buffers->tests_depth || buffers->writes_depth)
        use_image(gpu, state->address, &buffers->depth, &buffers->depth_layout, buffers->writes_depth);

    if (state->hiz && image_init(&buffers->hiz, gpu, hiz.address, hiz.pitch, 8, HW_TILING_Y, "the HiZ buffer")) {
        buffers->hiz.stream = traffic_stream(gpu, TRAFFIC_HIZ, hiz.address, hiz.mocs);
        hw_hiz_layout(&buffers->hiz_layout, &shape);
    }
}

static struct stencil_operation
stencil_operation(enum hw_stencil_op operation, int32_t reference)
{
    static const struct stencil_operation operations[] = {
        [HW_STENCIL_KEEP] = { 0xff, 0, 0, 0xff, 0 },
        [HW_STENCIL_INCREMENT] = { 0xff, 1, 0, 0xff, 0 },
        [HW_STENCIL_DECREMENT] = { 0xff, -1, 0, 0xff, 0 },
        [HW_STENCIL_INCREMENT_WRAP] = { 0xff, 1, 0, 0x100, 0 },
        [HW_STENCIL_DECREMENT_WRAP] = { 0xff, -1, -1, 0xff, 0 },
        [HW_STENCIL_INVERT] = { 0xff, 0, 0, 0xff, 0xff },
    };

    return operation == HW_STENCIL_REPLACE ? (struct stencil_operation){ .flip = reference } : operations[operation];
}

#define STENCIL_FACE(tests, color_calc, face)                                                                 \
    ((struct stencil_face){ (tests).face##_compare, (color_calc)->face##_reference, (tests).face##_read_mask, \
                            (tests).face##_write_mask,                                                        \
                            stencil_operation((tests).face##_fail, (color_calc)->face##_reference),           \
                            stencil_operation((tests).face##_depth_fail, (color_calc)->face##_reference),     \
                            stencil_operation((tests).face##_pass, (color_calc)->face##_reference) })

static void
attach_stencil(struct depth_buffers *buffers, struct gpu *gpu, struct hw_shape shape,
               const struct hw_color_calc_state *color_calc)
{
    struct hw_stencil_buffer state = hw_unpack_stencil_buffer(gpu->state.stencil_buffer);

    shape.block_bytes = 1;
    shape.align_x = shape.align_y = 8;
    shape.tiling = HW_TILING_W;
    if (!state.address ||
        !image_init(&buffers->stencil, gpu, state.address, state.pitch / 2, 1, HW_TILING_W, "the stencil buffer"))
        return;

    buffers->stencil.stream = traffic_stream(gpu, TRAFFIC_STENCIL, state.address, state.mocs);
    hw_layout_init(&buffers->stencil_layout, &shape);
    buffers->faces[0] = STENCIL_FACE(buffers->tests, color_calc, front);
    buffers->faces[1] = buffers->tests.two_sided ? STENCIL_FACE(buffers->tests, color_calc, back) : buffers->faces[0];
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
    buffers->layer = ~0u;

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
        attach_stencil(buffers, gpu, shape, color_calc);
}

void
depth_select_layer(struct depth_buffers *buffers, unsigned layer)
{
    buffers->layer = layer;
    buffers->settled = ~0u;
    layer = buffers->state.first_layer + (layer < buffers->state.view_layers ? layer : 0);
    buffers->depth_origin = hw_image_origin(&buffers->depth_layout, buffers->level, layer);
    buffers->stencil_origin = hw_image_origin(&buffers->stencil_layout, buffers->level, layer);
    buffers->hiz_origin = hw_image_origin(&buffers->hiz_layout, buffers->level, layer);
}

/* Where the first sample of a quad is stored, and the fifth. The three after each lie in the same cache line. */
struct depth_lines {
    uint8_t *first[2];
};

static ALWAYS_INLINE struct depth_lines
find_lines(struct depth_buffers *buffers, const struct pixel_quad *quad, unsigned samples)
{
    const struct image *image = &buffers->depth;
    struct hw_point at = hw_interleave_sample(quad->x, quad->y, 0, samples);
    uint32_t block = at.x / HIZ_BLOCK_WIDTH | at.y / HIZ_BLOCK_HEIGHT << 16;
    struct depth_lines lines = {};

    if (buffers->hiz.data && block != buffers->settled) {
        buffers->settled = block;
        hiz_settle(buffers, at.x, at.y);
    }
    for (unsigned i = 0; 4 * i < samples; i++) {
        lines.first[i] =
            image_bytes(image, (buffers->depth_origin.x + at.x + 4 * i) * image->bytes, buffers->depth_origin.y + at.y,
                        samples == 1 ? 16 + 2 * image->bytes : 48 + 4 * image->bytes);
        image_look_ahead(lines.first[i]);
    }
    return lines;
}

/* One sample of a quad's pixels is a square at `top`, in an interleaved image too. Its rows are 16 bytes apart.
 * Returns the lanes that pass; those of `writable` among them are stored. */
static ALWAYS_INLINE int4
test_depth(const struct depth_buffers *buffers, uint8_t *top, float4 depth, int4 writable)
{
    bool is_float = buffers->state.format == HW_DEPTH_32F, words = buffers->depth.bytes == 2;
    __m128i stored = words ? _mm_cvtepu16_epi32(_mm_unpacklo_epi32(_mm_loadu_si32(top), _mm_loadu_si32(top + 16)))
                           : _mm_unpacklo_epi64(_mm_loadu_si64(top), _mm_loadu_si64(top + 16));
    int4 passed = splat_int(-1);

    depth = depth_quantize(depth, buffers->state.format);
    if (buffers->tests_depth)
        passed = compare4(buffers->tests.depth_compare, depth, depth_from_stored((int4)stored, buffers->state.format));
    if (!buffers->writes_depth || !bits_of(passed & writable))
        return passed;

    stored = (__m128i)select_int(passed & writable, is_float ? (int4)depth : truncate4(depth), (int4)stored);
    if (words) {
        stored = _mm_packus_epi32(stored, stored);
        _mm_storeu_si32(top, stored);
        _mm_storeu_si32(top + 16, _mm_srli_si128(stored, 4));
    } else {
        _mm_storeu_si64(top, stored);
        _mm_storeu_si64(top + 16, _mm_srli_si128(stored, 8));
    }
    return passed;
}

static ALWAYS_INLINE int4
operate(const struct stencil_operation *operation, int4 value)
{
    value = (value & operation->keep) + operation->add;
    return min_int(max_int(value, splat_int(operation->least)), splat_int(operation->most)) ^ operation->flip;
}

/* In W tiling a quad is four bytes in a row. */
static ALWAYS_INLINE int4
test_stencil_and_depth(const struct depth_buffers *buffers, struct hw_point at, uint8_t *depth_bytes, float4 depth,
                       int4 lanes, const struct stencil_face *face)
{
    const struct image *image = &buffers->stencil;
    size_t offset = hw_tiled_offset(HW_TILING_W, image->gpu->options.swizzle, image->pitch,
                                    buffers->stencil_origin.x + at.x, buffers->stencil_origin.y + at.y);
    uint8_t *bytes = offset + 3 <= image->last ? image->data + offset : image_report_overrun(image);
    int4 values = (int4)_mm_cvtepu8_epi32(_mm_loadu_si32(bytes));
    int4 stenciled =
        compare4(face->compare, splat(face->reference & face->read_mask), to_float(values & face->read_mask));
    int4 passed = stenciled;

    image_look_ahead(bytes);

    if (depth_bytes && bits_of(lanes & stenciled))
        passed &= test_depth(buffers, depth_bytes, depth, lanes & stenciled);
    if (buffers->writes_stencil) {
        int4 results = operate(&face->pass, values);

        if (bits_of(lanes & ~passed))
            results =
                select_int(passed, results,
                           select_int(stenciled, operate(&face->depth_fail, values), operate(&face->fail, values)));
        values ^= (values ^ results) & face->write_mask & lanes;
        _mm_storeu_si32(bytes, _mm_shuffle_epi8((__m128i)values, _mm_cvtsi32_si128(0x0c080400)));
    }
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

static ALWAYS_INLINE uint32_t
test_samples(struct pixel_backend *backend, const struct stencil_face *face, const struct pixel_quad *quad,
             uint32_t coverage, const float4 *shader_depth, bool commit, unsigned samples)
{
    struct depth_buffers *buffers = &backend->buffers;
    unsigned inside = depth_lanes_inside(buffers, quad);
    bool uses_depth = buffers->tests_depth || buffers->writes_depth;
    struct depth_lines lines = {};

    if (uses_depth && inside)
        lines = find_lines(buffers, quad, samples);
    for (unsigned sample = 0; sample < samples; sample++) {
        unsigned covered = coverage >> 4 * sample & inside;
        if (!covered)
            continue;

        uint8_t *bytes =
            uses_depth ? lines.first[sample / 4] + (sample & 1) * 2 * buffers->depth.bytes + (sample & 2) * 16 : NULL;
        float4 depth = clamp4(shader_depth ? *shader_depth : (float4)load4(quad->z[sample]), backend->range.min,
                              backend->range.max);
        int4 lanes = lanes_of(covered), passed = lanes;

        if (face)
            passed = test_stencil_and_depth(buffers, hw_interleave_sample(quad->x, quad->y, sample, samples), bytes,
                                            depth, lanes, face);
        else if (bytes)
            passed = test_depth(buffers, bytes, depth, lanes & -(int)commit);
        coverage &= ~((covered & ~bits_of(passed)) << 4 * sample);
    }
    return coverage;
}

static NOINLINE uint32_t
test_with_traffic(struct pixel_backend *backend, const struct stencil_face *face, const struct pixel_quad *quad,
                  uint32_t coverage, const float4 *shader_depth, bool commit)
{
    enum hiz_verdict verdict = hiz_judge(backend, quad, coverage, backend->tests_early || !commit);
    uint32_t passed = test_samples(backend, face, quad, coverage, shader_depth, commit, backend->buffers.samples);

    depth_count_traffic(backend, face, quad, coverage, passed, verdict, commit);
    return passed;
}

uint32_t
depth_test(struct pixel_backend *backend, const struct pixel_batch *batch, const struct pixel_quad *quad,
           uint32_t coverage, const float4 *shader_depth, bool commit)
{
    struct depth_buffers *buffers = &backend->buffers;
    const struct stencil_face *face = buffers->tests_stencil && commit ? &buffers->faces[batch->back_facing] : NULL;

    if (unlikely(backend->viewport != batch->viewport))
        read_range(backend, batch->viewport);
    if (unlikely(buffers->layer != batch->layer))
        depth_select_layer(buffers, batch->layer);
    if (unlikely(backend->gpu->traffic))
        return test_with_traffic(backend, face, quad, coverage, shader_depth, commit);
    if (likely(buffers->samples == 1 && !face))
        return test_samples(backend, NULL, quad, coverage, shader_depth, commit, 1);
    return test_samples(backend, face, quad, coverage, shader_depth, commit, buffers->samples);
}
