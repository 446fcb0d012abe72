/* Block, scattered and scratch messages to the data, constant and sampler caches [SNB 4.1 §3.9]. */
#include "hw/device.h"
#include "hw/surface_format.h"
#include "model/gpu/eu/port.h"

enum { OWORD = 16, RESIDENT_THREADS_GT1 = 36, RESIDENT_THREADS_GT2 = 128 };

/* Shaders use stateless access only for their scratch space, with g0.5 in the header. */
static struct port_window
scratch_window(struct eu_thread *thread, const struct eu_message *message, enum traffic_access access)
{
    struct gpu *gpu = thread->gpu;
    struct port_window window = { thread, .access = access };

    /* A compute thread that has the most may move its pointer on, to take more [IVB 2.2 §1.5.1.10.5]. */
    uint32_t pointer = message->header ? message->header[5] & ~0x3ffu : 0, size = thread->scratch_size;
    bool spreads = thread->stage == GPU_CS && size == HW_MAX_COMPUTE_SCRATCH_KB * 1024;

    if (!message->header || (spreads ? pointer < thread->scratch : pointer != thread->scratch)) {
        gpu_report(gpu, "message", "a stateless message does not carry the thread's scratch pointer");
        return window;
    }
    window.data = gpu_memory(gpu, gpu->state.general_base + pointer, size, "scratch space");
    if (spreads)
        gpu_span(gpu, gpu->state.general_base + pointer, &size);
    window.size = window.data ? size : 0;
    window.unchecked = window.data ? "scratch space" : NULL;

    /* One share serves all the threads that run here in turn. On the chip each resident thread has its own. */
    uint64_t share =
        thread->group ? 0 : thread->runs % (gpu->options.gt2 ? RESIDENT_THREADS_GT2 : RESIDENT_THREADS_GT1);
    window.stream = traffic_stream(gpu, TRAFFIC_SCRATCH, share << 32 | (gpu->state.general_base + pointer),
                                   gpu->state.stateless_mocs);
    return window;
}

const struct surface *
port_surface(struct eu_thread *thread, const struct eu_message *message, enum gpu_path path, bool write)
{
    unsigned index = isa_desc_get(message->descriptor, ISA_DESC_SURFACE);
    const struct surface *surface =
        resources_surface(&thread->resources[thread->stage], thread->gpu, thread->stage, index, path);

    if (message->inst->src[1].file != ISA_IMM && thread->binding_count && index >= thread->binding_count)
        gpu_report(thread->gpu, "E29", "surface %u is past a binding table of %u", index, thread->binding_count);
    if (write && surface->type != HW_SURFACE_NULL && !surface->written) {
        gpu_use(thread->gpu, surface->state.address, surface->size, path, true, 0);
        ((struct surface *)surface)->written = true;
    }
    return surface;
}

/* Block messages take a buffer's elements to be OWords, whatever its pitch says. */
struct port_window
port_find_window(struct eu_thread *thread, const struct eu_message *message, bool write)
{
    unsigned index = isa_desc_get(message->descriptor, ISA_DESC_SURFACE);
    enum traffic_access access = write ? TRAFFIC_WRITE : TRAFFIC_READ;

    if (index == ISA_SURFACE_STATELESS)
        return scratch_window(thread, message, access);
    if (index == ISA_SURFACE_SLM)
        return (struct port_window){ thread, thread->dispatch->shared, thread->dispatch->shared_size,
                                     .unchecked = "shared memory", .is_raw = true };

    enum gpu_path path = message->inst->sfid == ISA_SFID_DATA_CACHE ? GPU_PATH_DATA : GPU_PATH_CONSTANT;
    const struct surface *surface = port_surface(thread, message, path, write);

    if (surface->type == HW_SURFACE_NULL)
        return (struct port_window){ thread };

    struct port_window window = { thread, surface->image.data, .stream = surface->image.stream, .access = access };
    if (surface->type == HW_SURFACE_BUFFER && surface->state.format == HW_FORMAT_RAW) {
        window.size = surface->size;
        window.address = surface->state.address;
        window.is_raw = true;
    } else if (surface->type == HW_SURFACE_BUFFER) {
        window.size = MIN((uint64_t)surface->elements * OWORD, surface->image.last + surface->image.bytes);
    }
    return window;
}

bool
port_reach(const struct port_window *window, uint64_t offset, unsigned size)
{
    if (offset + size <= window->size)
        traffic_count(&window->stream, offset, size, window->access);
    else if (window->unchecked)
        gpu_report(window->thread->gpu, "address", "offset %llu is outside the thread's %u bytes of %s",
                   (unsigned long long)offset, (unsigned)window->size, window->unchecked);
    return offset + size <= window->size;
}

/* A write obeys each of the four enables; a read needs any one. */
static void
move_oword(const struct port_window *window, uint64_t offset, const uint32_t *from, uint32_t *to, unsigned enables)
{
    if (!(enables & 0xf))
        return;

    bool inside = port_reach(window, offset, OWORD);
    if (to)
        store4(to, inside ? load4(window->data + offset) : splat_int(0));
    else if (inside)
        eu_store_lanes(window->data + offset, load4(from), enables);
}

bool
port_has_registers(struct eu_thread *thread, const struct eu_message *message, unsigned data, unsigned response)
{
    if (message->length >= data && message->response_length >= response)
        return true;
    gpu_report(thread->gpu, "message", "descriptor 0x%08x needs %u data and %u response registers", message->descriptor,
               data, response);
    return false;
}

/* Odd registers obey the upper eight enables. `first` is the OWord of the registers at which the block starts. */
static void
move_block(const struct port_window *window, const struct eu_message *message, bool write, uint64_t offset,
           unsigned first, unsigned owords)
{
    unsigned registers = DIV_ROUND_UP(owords, 2);

    if (!port_has_registers(window->thread, message, write ? registers : 0, write ? 0 : registers))
        return;
    for (unsigned i = first; i < first + owords; i++, offset += OWORD)
        move_oword(window, offset, write ? &message->data[i / 2][i % 2 * 4] : NULL,
                   write ? NULL : &message->response[i / 2][i % 2 * 4], message->enables >> i % 4 * 4);
}

static void
move_dual_block(const struct port_window *window, const struct eu_message *message, bool write, unsigned owords)
{
    if (!port_has_registers(window->thread, message, 1 + (write ? owords : 0), write ? 0 : owords))
        return;

    uint64_t global = message->header ? message->header[2] : 0;
    uint64_t starts[2] = { global + message->data[0][0], global + message->data[0][4] };

    for (unsigned i = 0; i < 2 * owords; i++)
        move_oword(window, (starts[i % 2] + i / 2) * OWORD, write ? &message->data[1 + i / 2][i % 2 * 4] : NULL,
                   write ? NULL : &message->response[i / 2][i % 2 * 4], message->enables >> i % 2 * 4);
}

static void
move_dwords(const struct port_window *window, const struct eu_message *message, bool write, unsigned registers)
{
    if (!port_has_registers(window->thread, message, registers * (1 + write), write ? 0 : registers))
        return;

    uint64_t global = message->header ? message->header[2] : 0;
    foreach_bit (lane, message->enables & BIT_MASK(8 * registers)) {
        uint64_t offset = (global + message->data[lane / 8][lane % 8]) * 4;
        bool inside = port_reach(window, offset, 4);

        if (write && inside)
            *(unaligned_u32 *)(window->data + offset) = message->data[registers + lane / 8][lane % 8];
        else if (!write)
            message->response[lane / 8][lane % 8] = inside ? *(const unaligned_u32 *)(window->data + offset) : 0;
    }
}

void
eu_port_message(struct eu_thread *thread, const struct eu_message *message)
{
    uint32_t descriptor = message->descriptor;
    unsigned type = isa_desc_get(descriptor, ISA_DESC_PORT_TYPE),
             size = isa_desc_get(descriptor, ISA_DESC_PORT_CONTROL) & 7;
    bool on_data_cache = message->inst->sfid == ISA_SFID_DATA_CACHE, write = type >= ISA_PORT_BLOCK_WRITE;

    traffic_begin_message(thread->gpu->traffic);
    if (on_data_cache && isa_desc_get(descriptor, ISA_DESC_SCRATCH)) {
        bool spills = isa_desc_get(descriptor, ISA_DESC_SCRATCH_WRITE);
        struct port_window window = scratch_window(thread, message, spills ? TRAFFIC_WRITE : TRAFFIC_READ);

        move_block(&window, message, spills, isa_desc_get(descriptor, ISA_DESC_SCRATCH_OFFSET) * ISA_GRF_SIZE, 0,
                   2 * (isa_desc_get(descriptor, ISA_DESC_SCRATCH_SIZE) + 1));
        return;
    }
    if (type == ISA_PORT_FENCE) /* one thread's accesses are in order already */
        return;

    bool untyped = type == ISA_PORT_UNTYPED_READ || type == ISA_PORT_UNTYPED_ATOMIC || type == ISA_PORT_UNTYPED_WRITE;
    if (on_data_cache && (untyped || type == ISA_PORT_BYTE_READ || type == ISA_PORT_BYTE_WRITE)) {
        (untyped ? port_untyped_message : port_byte_message)(thread, message);
        return;
    }

    bool is_block =
        type == ISA_PORT_BLOCK_READ || type == ISA_PORT_UNALIGNED_BLOCK_READ || type == ISA_PORT_BLOCK_WRITE;
    if ((write && !on_data_cache) || isa_desc_get(descriptor, ISA_DESC_SURFACE) == ISA_SURFACE_SLM ||
        (is_block && (!message->header || size > ISA_BLOCK_8))) {
        gpu_report(thread->gpu, "message", "descriptor 0x%08x is no message of shared function %u", descriptor,
                   message->inst->sfid);
        return;
    }

    struct port_window window = port_find_window(thread, message, write);

    if (is_block)
        move_block(&window, message, write,
                   type == ISA_PORT_UNALIGNED_BLOCK_READ ? message->header[2] & ~3u
                                                         : (uint64_t)message->header[2] * OWORD,
                   size == ISA_BLOCK_1_HIGH, size <= ISA_BLOCK_1_HIGH ? 1 : BIT(size - 1));
    else if (type == ISA_PORT_DUAL_BLOCK_READ || type == ISA_PORT_DUAL_BLOCK_WRITE)
        move_dual_block(&window, message, write, size & 2 ? 4 : 1);
    else if (type == ISA_PORT_DWORD_READ || type == ISA_PORT_DWORD_WRITE)
        move_dwords(&window, message, write, size & 1 ? 2 : 1);
    else
        gpu_report(thread->gpu, "message", "shared function %u has no messages of type %u", message->inst->sfid, type);
}
