/* The command streamer's own state: contexts, registers, and where it is in the batch. */
#pragma once

#include <pthread.h>

#include "hw/packets.h"
#include "model/gpu/command/forms.h"
#include "model/gpu/command/rules.h"
#include "model/gpu/device.h"
#include "model/gpu/traffic.h"

enum { MAX_PUSH_REGISTERS = 64, REPORT_SITES = 64 };

/* What 3DSTATE_CONSTANT_* fetched. */
struct push_constants {
    unsigned count;
    uint32_t registers[MAX_PUSH_REGISTERS][8];
};

enum { MAX_CURBE_REGISTERS = 2016, MAX_INTERFACES = 32 };

/* What MEDIA_CURBE_LOAD and MEDIA_INTERFACE_DESCRIPTOR_LOAD fetched, since MEDIA_VFE_STATE. */
struct compute_loads {
    unsigned curbe_count, interface_count;
    uint32_t curbe[MAX_CURBE_REGISTERS][8], interfaces[MAX_INTERFACES][HW_DWORDS_interface];
};

struct gpu_context {
    struct gpu_state state; /* while the context is not running */
    struct push_constants constants[GPU_STAGES];
    struct compute_loads compute;
    struct context_rules rules;
    uint32_t render_registers[0x600 / 4], stream_out_registers[0x100 / 4], l3_registers[0x40 / 4];
    uint32_t blitter_control;
    uint64_t predicate_data;
    bool predicate;
};

struct gpu_streamer {
    struct gpu_context *context;
    struct batch_rules rules;
    struct cache_tracker caches;
    struct command_forms forms;

    /* Where reports say they happened. */
    const uint32_t *command;
    uint32_t command_offset;
    unsigned batch_number, draw_number;

    pthread_mutex_t lock; /* for workers: reports and the cache tracker */
    struct {
        const char *format;
        unsigned count;
    } report_sites[REPORT_SITES];
};

/* registers.c. An unknown register is reported, and reads as zero. */
uint32_t *gpu_register(struct gpu *gpu, uint32_t offset);
uint64_t gpu_register64(struct gpu *gpu, uint32_t offset);
void gpu_register_add(struct gpu *gpu, uint32_t offset, uint64_t amount);
void gpu_partition_l3(struct gpu *gpu);
void execute_mi(struct gpu *gpu, const uint32_t *command, unsigned length);
void gpu_store(struct gpu *gpu, uint32_t address, const void *data, uint32_t size);

/* state.c */
void execute_state(struct gpu *gpu, enum hw_layout_id id, const uint32_t *command, unsigned length);

/* compute.c: any command of the compute pipeline. */
void execute_compute(struct gpu *gpu, enum hw_layout_id id, const uint32_t *command);

/* blitter.c */
void execute_blit(struct gpu *gpu, const uint32_t *command, unsigned length);
