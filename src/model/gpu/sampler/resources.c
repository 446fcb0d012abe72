/* Decodes a surface or a sampler when a draw first uses it. */
#include "model/gpu/sampler/sampler.h"

const struct surface *
resources_surface(struct stage_resources *resources, struct gpu *gpu, enum gpu_stage stage, unsigned index,
                  enum gpu_path path)
{
    unsigned slot = index % ARRAY_SIZE(resources->surfaces);
    uint64_t key = (gpu->draw_serial + 1) << 12 | path << 8 | index;

    if (unlikely(resources->surfaces[slot].key != key)) {
        resources->surfaces[slot].key = key;
        surface_init(&resources->surfaces[slot].surface, gpu, stage, index, path);
    }
    return &resources->surfaces[slot].surface;
}

static void
sampler_init(struct sampler *sampler, struct gpu *gpu, uint32_t offset)
{
    uint32_t base = gpu->state.dynamic_base;
    struct hw_sampler_state state = hw_unpack_sampler_state(gpu_structure(gpu, base + offset, 16, "a SAMPLER_STATE"));

    *sampler = (struct sampler){ state };
    if (state.wrap_s == HW_WRAP_BORDER || state.wrap_t == HW_WRAP_BORDER || state.wrap_r == HW_WRAP_BORDER)
        memcpy(sampler->border, gpu_structure(gpu, base + state.border, 16, "a border colour"), 16);
    if (state.disable)
        gpu_report(gpu, "message", "the sampler at offset 0x%x is disabled", offset);
}

const struct sampler *
resources_sampler(struct stage_resources *resources, struct gpu *gpu, uint32_t offset)
{
    unsigned slot = offset / 16 % ARRAY_SIZE(resources->samplers);

    if (unlikely(resources->samplers[slot].draw != gpu->draw_serial + 1 ||
                 resources->samplers[slot].offset != offset)) {
        resources->samplers[slot].draw = gpu->draw_serial + 1;
        resources->samplers[slot].offset = offset;
        sampler_init(&resources->samplers[slot].sampler, gpu, offset);
    }
    return &resources->samplers[slot].sampler;
}
