/* The order of the per-pixel operations, and which of them run before the shader [SNB 2.1 §7.4, §8]. */
#include <stdlib.h>

#include "model/gpu/pixel/backend.h"

enum { EARLY_DEPTH_NORMAL, EARLY_DEPTH_SHADE_ALL, EARLY_DEPTH_FORCED };

struct pixel_backend *
pixel_backend_create(struct gpu *gpu)
{
    struct pixel_backend *backend = calloc(1, sizeof *backend);

    if (backend)
        backend->gpu = gpu;
    return backend;
}

void
pixel_backend_destroy(struct pixel_backend *backend)
{
    free(backend);
}

static NOINLINE void
read_state(struct pixel_backend *backend)
{
    struct gpu *gpu = backend->gpu;
    const struct hw_wm *wm = &backend->wm;

    backend->draw = gpu->draw_serial + 1;
    backend->viewport = ~0u;
    backend->wm = hw_unpack_wm(gpu->state.wm);
    backend->color_calc = hw_unpack_color_calc_state(
        gpu_structure(gpu, gpu->state.dynamic_base + (gpu->state.cc_pointers[1] & ~63u), 24, "COLOR_CALC_STATE"));
    depth_buffers_init(&backend->buffers, gpu, &backend->color_calc);

    bool may_skip_shader = wm->early_depth != EARLY_DEPTH_SHADE_ALL && !wm->computed_depth;
    backend->tests_early = !wm->dispatch || wm->early_depth == EARLY_DEPTH_FORCED || (may_skip_shader && !wm->kills);
    backend->rejects_early = may_skip_shader && backend->buffers.tests_depth && !backend->buffers.writes_stencil;
}

static ALWAYS_INLINE void
prepare(struct pixel_backend *backend)
{
    if (unlikely(backend->draw != backend->gpu->draw_serial + 1))
        read_state(backend);
}

static ALWAYS_INLINE uint32_t
test_and_count(struct pixel_backend *backend, const struct pixel_batch *batch, const struct pixel_quad *quad,
               uint32_t coverage, const float4 *depth)
{
    const struct depth_buffers *buffers = &backend->buffers;

    if (buffers->tests_depth || buffers->writes_depth || buffers->tests_stencil)
        coverage = depth_test(backend, batch, quad, coverage, depth, true);
    if (backend->wm.statistics)
        backend->depth_count += count_bits(coverage);
    return coverage;
}

void
pixel_begin_primitive(struct pixel_backend *backend)
{
    backend->buffers.judged = ~0u;
}

bool
pixel_test_early(struct pixel_backend *backend, const struct pixel_batch *batch, struct pixel_quad *quad)
{
    prepare(backend);
    if (backend->tests_early)
        quad->coverage = test_and_count(backend, batch, quad, quad->coverage, NULL);
    else if (backend->rejects_early)
        quad->coverage = depth_test(backend, batch, quad, quad->coverage, NULL, false);
    return quad->coverage;
}

uint64_t
pixel_take_depth_count(struct pixel_backend *backend)
{
    uint64_t count = backend->depth_count;

    backend->depth_count = 0;
    return count;
}

struct pixel_target *
pixel_target(struct pixel_backend *backend, unsigned surface, unsigned entry)
{
    struct gpu *gpu = backend->gpu;
    struct pixel_target *target = &backend->targets[surface % ARRAY_SIZE(backend->targets)];
    uint64_t key = (gpu->draw_serial + 1) << 12 | entry << 8 | surface;

    if (unlikely(target->key != key)) {
        uint32_t address = gpu->state.dynamic_base + (gpu->state.blend_pointers[1] & ~63u) + entry * 8;

        prepare(backend);
        target->key = key;
        target->blend = hw_unpack_blend_state(gpu_structure(gpu, address, 8, "BLEND_STATE"));
        target->blend.alpha_to_coverage &= !hw_unpack_ps(gpu->state.ps).omask; /* W62 */
        surface_init(&target->surface, gpu, GPU_PS, surface, GPU_PATH_RENDER);
        color_target_init(target, &backend->color_calc);
    }
    return target;
}

/* Alpha covers that share of the samples, from the first; dithering varies the rounding within the quad. */
static uint32_t
alpha_coverage(float4 alpha, unsigned samples, bool dither)
{
    const float4 thresholds = { 0.125f, 0.625f, 0.875f, 0.375f };
    float4 count = clamp4(alpha, 0, 1) * (float)samples;
    uint32_t coverage = 0;

    for (unsigned sample = 0; sample < samples; sample++)
        coverage |= bits_of(count >= (dither ? thresholds : splat(0.5f)) + (float)sample) << 4 * sample;
    return coverage;
}

static uint32_t
apply_alpha(const struct pixel_backend *backend, const struct pixel_target *target, struct pixel_output *output)
{
    const struct hw_blend_state *blend = &target->blend;
    const struct hw_color_calc_state *state = &backend->color_calc;
    unsigned samples = backend->buffers.samples;
    float4 alpha = output->first_alpha, reference = splat(bits_float(state->alpha_reference));
    uint32_t coverage = ~0u;

    if (blend->alpha_to_coverage && samples > 1)
        coverage = alpha_coverage(alpha, samples, blend->coverage_dither);
    if (blend->alpha_to_one && samples > 1)
        alpha = output->color[3] = splat(1);
    if (!blend->alpha_test)
        return coverage;

    if (!state->alpha_is_float) {
        alpha = to_float(round4(clamp4(alpha, 0, 1) * 255.0f));
        reference = splat(state->alpha_reference & 0xff);
    } else if (target->clamps) {
        alpha = clamp4(alpha, target->least, target->most);
    }
    return coverage & bits_of(compare4(blend->alpha_compare, alpha, reference)) * 0x11111111;
}

void
pixel_write(struct pixel_backend *backend, struct pixel_target *target, struct pixel_batch *batch, unsigned index,
            struct pixel_output *output)
{
    struct pixel_quad *quad = &batch->quads[index];
    uint32_t coverage = quad->coverage & output->coverage;

    if (unlikely(target->uses_alpha))
        coverage &= apply_alpha(backend, target, output);

    /* A quad's first write decides for all its render targets. */
    if (!backend->tests_early && !(batch->tested & BIT(index))) {
        batch->tested |= BIT(index);
        coverage = test_and_count(backend, batch, quad, coverage, backend->wm.computed_depth ? &output->depth : NULL);
        quad->coverage = coverage;
    }
    if (coverage && target->components)
        color_write(target, quad, coverage, batch->layer, output);
}

bool
pixel_is_rectangle_operation(const struct gpu *gpu)
{
    struct hw_wm wm = hw_unpack_wm(gpu->state.wm);
    struct hw_ps ps = hw_unpack_ps(gpu->state.ps);

    return wm.depth_clear || wm.depth_resolve || wm.hiz_resolve || (wm.dispatch && (ps.fast_clear || ps.resolve));
}

static void
color_operation(struct pixel_backend *backend, struct pixel_rectangle area, unsigned layer)
{
    struct gpu *gpu = backend->gpu;
    const struct surface *surface = &pixel_target(backend, 0, 0)->surface;
    bool clears = hw_unpack_ps(gpu->state.ps).fast_clear;

    if (surface->type == HW_SURFACE_NULL || !surface->mcs.data || (!clears && surface->samples > 1)) {
        gpu_report(gpu, "surface", "a fast clear or resolve needs a render target with an MCS of its kind");
    } else if (clears) {
        gpu->counters.fast_clears++;
        fast_clear(surface, area, layer < surface->layers ? layer : 0);
    } else {
        gpu->counters.color_resolves++;
        fast_clear_resolve(surface, area);
    }
}

void
pixel_rectangle_operation(struct pixel_backend *backend, unsigned x0, unsigned y0, unsigned x1, unsigned y1,
                          unsigned layer)
{
    struct pixel_rectangle area = { x0, y0, x1, y1 };
    struct gpu_counters *counters = &backend->gpu->counters;
    const struct hw_wm *wm = &backend->wm;

    prepare(backend);
    if (!wm->depth_clear && !wm->depth_resolve && !wm->hiz_resolve) {
        color_operation(backend, area, layer);
    } else if (!backend->buffers.hiz.data) {
        gpu_report(backend->gpu, "surface", "a HiZ operation needs a depth buffer with HiZ");
    } else {
        ++*(wm->depth_clear     ? &counters->hiz_clears
            : wm->depth_resolve ? &counters->depth_resolves
                                : &counters->hiz_resolves);
        depth_select_layer(&backend->buffers, layer);
        hiz_operate(&backend->buffers,
                    wm->depth_clear     ? HIZ_CLEAR
                    : wm->depth_resolve ? HIZ_RESOLVE_DEPTH
                                        : HIZ_REBUILD,
                    area);
    }
}
