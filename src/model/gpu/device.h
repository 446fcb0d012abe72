/* What the kernel asks of the chip: contexts, and batches run on them. */
#pragma once

#include "model/gpu/gpu.h"

enum gpu_engine { GPU_ENGINE_RENDER, GPU_ENGINE_BLITTER };

enum { GPU_TIMESTAMP_REGISTER = 0x2358, GPU_TIMESTAMP_HZ = 12500000 };

struct gpu_context;

struct gpu_batch {
    enum gpu_engine engine;
    const uint32_t *dwords;
    uint32_t dword_count;
    struct gpu_binding *bindings;
    unsigned binding_count;
    bool reset_so_offsets;
    const char *forbidden; /* what made the command parser refuse privilege, or NULL */
};

struct gpu *gpu_create(const struct gpu_options *options);
void gpu_destroy(struct gpu *gpu);

/* A context is one block, to be released with free(). */
struct gpu_context *gpu_context_create(void);
void gpu_context_reset(struct gpu_context *context);

/* False if the batch hung. */
bool gpu_execute(struct gpu *gpu, struct gpu_context *context, const struct gpu_batch *batch);

uint64_t gpu_timestamp(void);
