/* Fragment dispatch: chooses a thread's width and writes its payload [SNB 2.1 §7.7]. */
#include "model/gpu/eu/thread.h"
#include "model/gpu/pipeline.h"

enum { FIRST_LINEAR_MODE = 3, QUADS_PER_HALF = 4 };

/* Four places within a quad, in pixels from its corner. */
struct places {
    quad_floats x, y;
};

/* What one thread shades. Under per-sample dispatch its quads are successive samples of one subspan. */
struct fragment_thread {
    const struct fragment_batch *batch;
    struct pixel_batch *pixels;
    const uint32_t *rasterized;
    unsigned first_sample;
};

static unsigned
fixed_registers(const struct gpu_pipeline *pipeline, unsigned width)
{
    struct hw_wm wm = hw_unpack_wm(pipeline->gpu->state.wm);
    unsigned per_8_lanes = 2 * count_bits(wm.barycentrics) + wm.source_depth + wm.source_w + wm.coverage_mask;
    unsigned halves = width == 2 ? 2 : 1;

    return 1 + halves * (1 + (pipeline->fragment.ps.position_offset != 0)) + (per_8_lanes << width);
}

static bool
prepare_width(struct gpu_pipeline *pipeline, unsigned width, uint32_t kernel, unsigned grf_start)
{
    struct fragment_stage *stage = &pipeline->fragment;
    unsigned fixed = fixed_registers(pipeline, width);

    if (grf_start < fixed && (stage->ps.push_constants || stage->sbe.attribute_count))
        gpu_report(pipeline->gpu, "state", "SIMD%u constants start at g%u, inside a payload of %u registers",
                   8 << width, grf_start, fixed);
    if (!pipeline_payload_fits(pipeline->gpu, GPU_PS, grf_start, 2 * stage->sbe.attribute_count))
        return false;
    stage->widths[width] = (struct fragment_width){ eu_kernel_at(pipeline->kernels, pipeline->gpu, kernel), grf_start };
    if (!stage->max_quads || 8u << width <= pipeline->gpu->options.simd)
        stage->max_quads = 2 << width;
    return stage->widths[width].kernel;
}

bool
fragment_begin(struct gpu_pipeline *pipeline)
{
    struct gpu *gpu = pipeline->gpu;
    struct fragment_stage *stage = &pipeline->fragment;
    struct hw_wm wm = hw_unpack_wm(gpu->state.wm);
    struct hw_ps ps = stage->ps = hw_unpack_ps(gpu->state.ps);
    unsigned width_count = ps.simd8 + ps.simd16 + ps.simd32;

    stage->dispatches = wm.dispatch && !pixel_is_rectangle_operation(gpu);
    stage->per_sample = !wm.per_pixel && gpu_sample_count(gpu) > 1;
    stage->max_quads = 0;
    memset(stage->widths, 0, sizeof stage->widths);
    if (!stage->dispatches)
        return true;
    if (!width_count || (ps.simd8 && ps.simd32 && !ps.simd16) || (stage->per_sample && ps.simd8 && width_count > 1)) {
        gpu_report(gpu, "state", "this combination of fragment dispatch widths is not legal");
        if (!width_count)
            return false;
    }

    /* A lone width takes the first kernel pointer; otherwise SIMD32 takes the second and SIMD16 the third. */
    bool lone = width_count == 1;
    attributes_begin(pipeline);
    if ((ps.simd8 && !prepare_width(pipeline, 0, ps.kernel, ps.grf_start)) ||
        (ps.simd16 &&
         !prepare_width(pipeline, 1, lone ? ps.kernel : ps.kernel2, lone ? ps.grf_start : ps.grf_start2)) ||
        (ps.simd32 && !prepare_width(pipeline, 2, lone ? ps.kernel : ps.kernel1, lone ? ps.grf_start : ps.grf_start1)))
        return false;
    if (stage->per_sample)
        stage->max_quads = 1;
    return true;
}

/* A pixel's coverage, with a bit for each sample. */
static unsigned
pixel_samples(uint32_t coverage, unsigned pixel)
{
    unsigned samples = 0;

    for (unsigned sample = 0; sample < PIXEL_MAX_SAMPLES; sample++)
        samples |= (coverage >> (4 * sample + pixel) & 1) << sample;
    return samples;
}

/* The centroid of a partly covered pixel is its first covered sample. */
static NOINLINE struct places
sample_places(const struct fragment_thread *thread, unsigned quad, enum hw_location location)
{
    const struct gpu_pipeline *pipeline = thread->batch->pipeline;
    const struct rasterizer *raster = &pipeline->raster;
    struct places places = { { 0, 1, 0, 1 }, { 0, 0, 1, 1 } };

    for (unsigned pixel = 0; pixel < 4; pixel++) {
        unsigned samples = pixel_samples(thread->rasterized[quad], pixel);
        const int center[2] = { raster->center, raster->center }, *offset = center;

        if (location == HW_AT_SAMPLE && pipeline->fragment.per_sample)
            offset = raster->offsets[thread->first_sample + quad];
        else if (location == HW_AT_CENTROID && samples && samples != BIT_MASK(raster->samples))
            offset = raster->offsets[__builtin_ctz(samples)];
        places.x[pixel] += (float)offset[0] / SUBPIXELS;
        places.y[pixel] += (float)offset[1] / SUBPIXELS;
    }
    return places;
}

static ALWAYS_INLINE struct places
places_of(const struct fragment_thread *thread, unsigned quad, enum hw_location location)
{
    const struct rasterizer *raster = &thread->batch->pipeline->raster;
    float center = raster->center * (1.0f / SUBPIXELS);

    if (location != HW_AT_PIXEL && !raster->at_pixel)
        return sample_places(thread, quad, location);
    return (struct places){ (quad_floats){ 0, 1, 0, 1 } + center, (quad_floats){ 0, 0, 1, 1 } + center };
}

static ALWAYS_INLINE quad_floats
varying_at(const struct fragment_thread *thread, unsigned quad, enum varying varying, struct places places)
{
    const struct pixel_quad *at = &thread->pixels->quads[quad];

    return plane_at(thread->batch->shape, varying, at->x, at->y, places.x, places.y);
}

/* `stride` is the registers from one group of eight lanes to the next. */
static ALWAYS_INLINE void
store_quad(eu_register *to, unsigned quad, unsigned stride, quad_floats value)
{
    memcpy(&to[quad % QUADS_PER_HALF / 2 * stride][quad % 2 * 4], &value, sizeof value);
}

static ALWAYS_INLINE void
store_barycentrics(const struct fragment_thread *thread, unsigned quad, bool linear, struct places places,
                   eu_register *to)
{
    if (linear) {
        store_quad(to, quad, 2, varying_at(thread, quad, VARYING_LINEAR, places));
        store_quad(to + 1, quad, 2, varying_at(thread, quad, VARYING_LINEAR + 1, places));
    } else {
        quad_floats inverse_w = varying_at(thread, quad, VARYING_INVERSE_W, places);

        store_quad(to, quad, 2, varying_at(thread, quad, VARYING_PERSPECTIVE, places) / inverse_w);
        store_quad(to + 1, quad, 2, varying_at(thread, quad, VARYING_PERSPECTIVE + 1, places) / inverse_w);
    }
}

static void
write_barycentrics(const struct fragment_thread *thread, unsigned mode, unsigned first, unsigned end, eu_register *to)
{
    static const enum hw_location locations[] = { HW_AT_PIXEL, HW_AT_CENTROID, HW_AT_SAMPLE };

    for (unsigned quad = first; quad < end; quad++)
        store_barycentrics(thread, quad, mode >= FIRST_LINEAR_MODE,
                           places_of(thread, quad, locations[mode % FIRST_LINEAR_MODE]), to);
}

/* The low four bits are signed sixteenths. */
static float
snapped_offset(uint32_t bits)
{
    return (float)((int32_t)(bits << 28) >> 28) / 16;
}

static struct places
requested_places(const struct fragment_thread *thread, const struct eu_message *message, unsigned quad)
{
    const struct rasterizer *raster = &thread->batch->pipeline->raster;
    unsigned type = isa_desc_get(message->descriptor, ISA_DESC_PI_TYPE);
    unsigned x = isa_desc_get(message->descriptor, ISA_DESC_PI_X), y = isa_desc_get(message->descriptor, ISA_DESC_PI_Y);
    struct places places = places_of(thread, quad, type == ISA_PI_AT_CENTROID ? HW_AT_CENTROID : HW_AT_PIXEL);

    for (unsigned pixel = 0; pixel < 4 && type != ISA_PI_AT_CENTROID; pixel++) {
        unsigned lane = quad % QUADS_PER_HALF * 4 + pixel;

        if (type == ISA_PI_AT_SAMPLE) {
            const int *offset = raster->offsets[y % raster->samples];

            places.x[pixel] += (float)(offset[0] - raster->center) / SUBPIXELS;
            places.y[pixel] += (float)(offset[1] - raster->center) / SUBPIXELS;
        } else {
            bool by_lane = type == ISA_PI_AT_LANE_OFFSETS;

            places.x[pixel] += snapped_offset(by_lane ? message->data[lane / 8][lane % 8] : x);
            places.y[pixel] += snapped_offset(by_lane ? message->data[message->length / 2 + lane / 8][lane % 8] : y);
        }
    }
    return places;
}

/* The pixel interpolator [IVB 4.2 §4] answers with barycentrics as the payload has them. */
static void
answer_interpolator(const struct fragment_thread *thread, const struct eu_message *message)
{
    struct gpu *gpu = thread->batch->pipeline->gpu;
    unsigned registers = 2 << isa_desc_get(message->descriptor, ISA_DESC_PI_SIMD16);
    unsigned first = isa_desc_get(message->descriptor, ISA_DESC_PI_SLOT_GROUP) * QUADS_PER_HALF;
    bool linear = isa_desc_get(message->descriptor, ISA_DESC_PI_LINEAR);
    bool by_lane = isa_desc_get(message->descriptor, ISA_DESC_PI_TYPE) == ISA_PI_AT_LANE_OFFSETS;
    eu_register answer[4];

    if (message->header || message->response_length != registers || message->length != (by_lane ? registers : 1)) {
        gpu_report(gpu, "message", "descriptor 0x%08x does not suit the pixel interpolator", message->descriptor);
        return;
    }
    if (linear && !hw_unpack_clip(gpu->state.clip).linear_barycentrics)
        gpu_report(gpu, "W55", "the interpolator is asked for linear barycentrics, which the clipper does not keep");

    unsigned quads = MIN(registers, thread->pixels->count - MIN(first, thread->pixels->count));
    for (unsigned quad = first; quad < first + quads; quad++)
        store_barycentrics(thread, quad, linear, requested_places(thread, message, quad), answer);
    for (unsigned i = 0; i < 2 * quads; i++) {
        unsigned quad = i / 2, reg = quad / 2 * 2 + i % 2;

        eu_store_lanes(&message->response[reg][quad % 2 * 4], load4(&answer[reg][quad % 2 * 4]),
                       message->enables >> 4 * quad);
    }
}

static void
write_position_offsets(const struct fragment_thread *thread, unsigned first, unsigned end, uint8_t *to)
{
    for (unsigned quad = first; quad < end; quad++) {
        struct places places = places_of(thread, quad, thread->batch->pipeline->fragment.ps.position_offset);

        for (unsigned pixel = 0; pixel < 4; pixel++) {
            *to++ = (int)(places.x[pixel] * 16) % 16;
            *to++ = (int)(places.y[pixel] * 16) % 16;
        }
    }
}

static quad_floats
source_depth(const struct fragment_thread *thread, unsigned quad)
{
    const struct rasterizer *raster = &thread->batch->pipeline->raster;
    quad_floats z;

    if (!raster->at_pixel)
        return varying_at(thread, quad, VARYING_Z, places_of(thread, quad, raster->wm.zw_location));
    memcpy(&z, thread->pixels->quads[quad].z[0], sizeof z);
    return z;
}

/* The values of up to sixteen lanes, which take `size` registers each. Returns the register after them. */
static eu_register *
write_lanes(const struct fragment_thread *thread, unsigned first, unsigned size, eu_register *to)
{
    const struct gpu_pipeline *pipeline = thread->batch->pipeline;
    const struct hw_wm *wm = &pipeline->raster.wm;
    unsigned end = MIN(first + QUADS_PER_HALF, thread->pixels->count);

    foreach_bit (mode, wm->barycentrics) {
        write_barycentrics(thread, mode, first, end, to);
        to += 2 * size;
    }
    for (unsigned quad = first; wm->source_depth && quad < end; quad++)
        store_quad(to, quad, 1, source_depth(thread, quad));
    to += wm->source_depth * size;
    for (unsigned quad = first; wm->source_w && quad < end; quad++)
        store_quad(to, quad, 1,
                   1 / varying_at(thread, quad, VARYING_INVERSE_W, places_of(thread, quad, wm->zw_location)));
    to += wm->source_w * size;
    if (pipeline->fragment.ps.position_offset)
        write_position_offsets(thread, first, end, (uint8_t *)to++);
    for (unsigned lane = 4 * first; wm->coverage_mask && lane < 4 * end; lane++)
        to[lane % 16 / 8][lane % 8] = pixel_samples(thread->rasterized[lane / 4], lane % 4);
    return to + wm->coverage_mask * size;
}

/* Writes g0 and the one or two registers that place the quads. Unlit pixels of a lit quad run too. */
static void
write_header(const struct fragment_thread *thread, unsigned halves, eu_register *registers,
             struct eu_dispatch *dispatch)
{
    const struct fragment_batch *batch = thread->batch;
    const struct gpu *gpu = batch->pipeline->gpu;
    const struct pixel_batch *pixels = thread->pixels;
    uint32_t lit = 0;

    registers[0][0] = batch->shape->primitive.topology | thread->first_sample / 2 << 6 | pixels->back_facing << 15 |
                      pixels->layer << 16 | pixels->viewport << 27;
    registers[0][1] = hw_unpack_color_calc_pointer(gpu->state.cc_pointers).offset;
    memset(registers + 1, 0, halves * sizeof *registers);
    for (unsigned i = 0; i < pixels->count; i++) {
        const struct pixel_quad *quad = &pixels->quads[i];
        unsigned lanes = pixel_lanes(quad->coverage);

        registers[1 + i / QUADS_PER_HALF][2 + i % QUADS_PER_HALF] = quad->x | quad->y << 16;
        lit |= lanes << 4 * i;
        dispatch->mask |= lanes ? 0xfu << 4 * i : 0;
    }
    for (unsigned half = 0; half < halves; half++)
        registers[1 + half][7] = (lit >> 16 * half & 0xffff) * 0x10001;
    batch->worker->ps_invocations += count_bits(lit);
}

/* Says where the traced pixel is, if this thread shades it. */
static NOINLINE bool
announce_trace(const struct fragment_thread *thread, unsigned width)
{
    struct gpu *gpu = thread->batch->pipeline->gpu;
    uint32_t x = gpu->options.trace.x, y = gpu->options.trace.y, pixel = x % 2 + y % 2 * 2;
    bool found = false;

    for (unsigned i = 0; i < thread->pixels->count; i++) {
        const struct pixel_quad *quad = &thread->pixels->quads[i];

        if (quad->x != (x & ~1u) || quad->y != (y & ~1u) || !(pixel_lanes(quad->coverage) & BIT(pixel)))
            continue;
        gpu_trace_heading(gpu, "pixel %u,%u of primitive %u is lane %u of a SIMD%u PS thread", x, y,
                          thread->batch->shape->primitive.id, 4 * i + pixel, 8 << width);
        found = true;
    }
    return found;
}

static void
run_thread(const struct fragment_thread *thread, unsigned width)
{
    const struct fragment_batch *batch = thread->batch;
    const struct fragment_stage *stage = &batch->pipeline->fragment;
    struct worker *worker = batch->worker;
    struct eu_dispatch dispatch = {
        .backend = worker->backend, .pixels = thread->pixels, .fragments = thread, .interpolate = answer_interpolator
    };
    eu_register *registers = eu_begin(worker->thread, stage->widths[width].kernel, GPU_PS);
    unsigned halves = width == 2 ? 2 : 1;
    eu_register *to = registers + 1 + halves;

    dispatch.trace = unlikely(batch->pipeline->gpu->options.trace.pixel) && announce_trace(thread, width);
    write_header(thread, halves, registers, &dispatch);
    for (unsigned half = 0; half < halves; half++)
        to = write_lanes(thread, half * QUADS_PER_HALF, width ? 2 : 1, to);

    to = registers + stage->widths[width].grf_start;
    if (stage->ps.push_constants)
        to = pipeline_push_constants(batch->pipeline->gpu, GPU_PS, to);
    memcpy(to, batch->setup, 2 * stage->sbe.attribute_count * sizeof *to);

    ++*(width == 0   ? &worker->counters.ps8_threads
        : width == 1 ? &worker->counters.ps16_threads
                     : &worker->counters.ps32_threads);
    eu_run(worker->thread, &dispatch);
}

/* The narrowest width that takes so many quads, or else the widest there is. */
static unsigned
choose_width(const struct fragment_stage *stage, unsigned quads)
{
    unsigned chosen = 0;

    for (unsigned width = 0; width < ARRAY_SIZE(stage->widths); width++) {
        if (stage->widths[width].kernel && (!stage->widths[chosen].kernel || 2u << chosen < quads))
            chosen = width;
    }
    return chosen;
}

static void
run_each_sample(struct fragment_batch *batch)
{
    unsigned samples = batch->pipeline->raster.samples, width = choose_width(&batch->pipeline->fragment, samples);
    struct pixel_batch pixels = batch->pixels;
    uint32_t rasterized[PIXEL_BATCH_QUADS];

    pixels.count = MIN(2u << width, samples);
    for (unsigned first = 0; first < samples; first += pixels.count) {
        uint32_t covered = 0;

        for (unsigned i = 0; i < pixels.count; i++) {
            pixels.quads[i] = batch->pixels.quads[0];
            covered |= pixels.quads[i].coverage &= 0xfu << 4 * (first + i);
            rasterized[i] = batch->rasterized[0];
        }
        if (covered)
            run_thread(&(struct fragment_thread){ batch, &pixels, rasterized, first }, width);
    }
}

void
fragment_flush(struct fragment_batch *batch)
{
    const struct fragment_stage *stage = &batch->pipeline->fragment;

    if (!batch->has_setup)
        attributes_set_up(batch->pipeline, batch->shape, batch->setup);
    batch->has_setup = true;
    if (stage->per_sample && !batch->pipeline->gpu->hung)
        run_each_sample(batch);
    else if (!batch->pipeline->gpu->hung)
        run_thread(&(struct fragment_thread){ batch, &batch->pixels, batch->rasterized },
                   choose_width(stage, batch->pixels.count));
    batch->pixels.count = 0;
}
