/* The i915 calls, made directly: these tests are about the kernel and the chip, and use none of the driver. */
#pragma once

#include <errno.h>
#include <i915_drm.h>

#include "harness.h"
#include "hw/device.h"
#include "hw/packets.h"

extern int gem_fd;
extern const struct hw_device *gem_device;

/* Sets the two above, or skips the subtest if there is no Ivy Bridge. Each call is a new client of the kernel. */
void gem_open(void);

/* Gives 0 or the error number. */
int gem_ioctl(unsigned long request, void *argument);
#define gem_call(request, argument) check_equal(gem_ioctl(request, argument), 0)

/* A buffer with a write-back mapping. */
struct buffer {
    uint32_t handle, size;
    uint32_t *map;
};

struct buffer gem_create(uint32_t size);
void *gem_map(uint32_t handle, uint32_t size, unsigned kind);
void gem_wait(struct buffer buffer);
uint32_t gem_context_create(void);

enum { BATCH_BUFFERS = 32, BATCH_RELOCATIONS = 64 };

/* Commands, and the state and kernels that they point to. A zeroed one with a context and flags is ready for
 * batch_begin. */
struct batch {
    uint32_t context;
    uint64_t flags;
    struct buffer commands, state;
    uint32_t *next, state_bytes;
    struct drm_i915_gem_exec_object2 objects[BATCH_BUFFERS]; /* the commands, the state, and the rest */
    struct drm_i915_gem_relocation_entry relocations[2][BATCH_RELOCATIONS];
    struct drm_i915_gem_execbuffer2 call;
};

void batch_begin(struct batch *batch);
#define EMIT(batch, name, ...) ((batch)->next = HW_PACK(name, (batch)->next, __VA_ARGS__))

/* Adds the target's address to a dword of the commands or the state. */
void batch_relocate(struct batch *batch, uint32_t *dword, struct buffer target, bool written);
/* Copies data into the state buffer, at a multiple of 64 bytes, and gives its offset. */
uint32_t batch_state(struct batch *batch, const void *data, uint32_t size);
/* Has the GPU write a dword once earlier work is done. */
void batch_store(struct batch *batch, struct buffer target, uint32_t offset, uint32_t value);

/* Ends the commands and fills in `call`, which may be changed before batch_submit. */
void batch_end(struct batch *batch);
int batch_submit(struct batch *batch);
/* Ends, submits and waits. */
void batch_run(struct batch *batch);
