/* The commands of the compute pipeline [IVB 2.2 §1.8]. */
#include "model/gpu/command/streamer.h"
#include "model/gpu/pipeline.h"

/* Gives the number of registers that came. */
static unsigned
load_registers(struct gpu *gpu, const uint32_t *command, uint32_t (*to)[8], unsigned most, const char *what)
{
    struct hw_curbe_load load = hw_unpack_curbe_load(command);
    uint32_t address = gpu->state.dynamic_base + load.offset, count = MIN(load.bytes / sizeof *to, most);
    const void *from = count ? gpu_memory(gpu, address, count * sizeof *to, what) : NULL;
    struct traffic_stream stream = traffic_stream(gpu, TRAFFIC_CONSTANTS, address, 0);

    if (!from)
        return 0;
    gpu_use(gpu, address, count * sizeof *to, GPU_PATH_VERTEX, false, 0);
    traffic_begin_message(gpu->traffic);
    traffic_count(&stream, 0, count * sizeof *to, TRAFFIC_READ);
    memcpy(to, from, count * sizeof *to);
    return count;
}

static void
execute_walker(struct gpu *gpu, struct hw_walker walker)
{
    struct gpu_context *context = gpu->streamer->context;
    struct gpu_state *state = &gpu->state;

    gpu->streamer->draw_number++;
    gpu->draw_serial++;
    gpu->counters.walkers++;
    if (walker.predicated && !context->predicate)
        return;
    if (walker.indirect) {
        walker.end_x = *gpu_register(gpu, HW_REG_DISPATCH_SIZE);
        walker.end_y = *gpu_register(gpu, HW_REG_DISPATCH_SIZE + 4);
        walker.end_z = *gpu_register(gpu, HW_REG_DISPATCH_SIZE + 8);
    }
    memcpy(state->interface, context->compute.interfaces[walker.interface], sizeof state->interface);
    state->binding_table[GPU_CS][1] = hw_unpack_interface(state->interface).binding_table;
    state->samplers[GPU_CS][1] = hw_unpack_interface(state->interface).samplers;
    if (rules_walker(gpu, &walker))
        pipeline_walk(gpu->pipeline, &walker);
}

void
execute_compute(struct gpu *gpu, enum hw_layout_id id, const uint32_t *command)
{
    struct compute_loads *loads = &gpu->streamer->context->compute;

    rules_media_packet(gpu, id, command);
    if (id == HW_ID_vfe) {
        memcpy(gpu->state.vfe, command, sizeof gpu->state.vfe);
        loads->curbe_count = loads->interface_count = 0;
    } else if (id == HW_ID_curbe_load) {
        loads->curbe_count = load_registers(gpu, command, loads->curbe, MAX_CURBE_REGISTERS, "the CURBE");
    } else if (id == HW_ID_interface_load) {
        loads->interface_count =
            load_registers(gpu, command, loads->interfaces, MAX_INTERFACES, "interface descriptors");
    } else if (id == HW_ID_walker) {
        execute_walker(gpu, hw_unpack_walker(command));
    }
}
