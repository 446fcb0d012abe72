/* Creates the GPU and runs batches on it, command by command. */
#include "model/gpu/command/streamer.h"

#include <fenv.h>
#include <stdlib.h>
#include <time.h>

#include "model/gpu/command/mi.h"
#include "model/gpu/pipeline.h"

struct gpu *
gpu_create(const struct gpu_options *options)
{
    struct gpu *gpu = calloc(1, sizeof *gpu);

    if (!gpu)
        return NULL;
    gpu->options = *options;
    gpu->pages = calloc(GPU_PAGES, sizeof *gpu->pages);
    gpu->streamer = calloc(1, sizeof *gpu->streamer);
    gpu->pipeline = pipeline_create(gpu);
    gpu->traffic = options->count_traffic ? traffic_create(gpu) : NULL;
    if (!gpu->pages || !gpu->streamer || !gpu->pipeline || (options->count_traffic && !gpu->traffic)) {
        gpu_destroy(gpu);
        return NULL;
    }
    pthread_mutex_init(&gpu->streamer->lock, NULL);
    return gpu;
}

void
gpu_destroy(struct gpu *gpu)
{
    pipeline_destroy(gpu->pipeline);
    free(gpu->traffic);
    free(gpu->streamer);
    free(gpu->pages);
    free(gpu);
}

struct gpu_context *
gpu_context_create(void)
{
    return calloc(1, sizeof(struct gpu_context));
}

void
gpu_context_reset(struct gpu_context *context)
{
    memset(context, 0, sizeof *context);
}

uint64_t
gpu_timestamp(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (now.tv_sec * UINT64_C(1000000000) + now.tv_nsec) / HW_TIMESTAMP_NS & (BIT64(HW_TIMESTAMP_BITS) - 1);
}

static void
execute_pipe_control(struct gpu *gpu, const uint32_t *command, unsigned length)
{
    uint32_t flags = command[1], address = command[2] & ~3u;
    uint64_t value = command[3] | (length > 4 ? (uint64_t)command[4] << 32 : 0);

    rules_pipe_control(gpu, flags, address);
    traffic_flush(gpu->traffic, flags);
    gpu->counters.stalls += !!(flags & (HW_PC_CS_STALL | HW_PC_DEPTH_STALL | HW_PC_SCOREBOARD_STALL));
    gpu->instruction_epoch += !!(flags & HW_PC_INSTRUCTION_INVALIDATE);

    switch (flags & HW_PC_POST_SYNC_MASK) {
    case HW_PC_WRITE_IMMEDIATE: gpu_store(gpu, address, &value, length > 4 ? 8 : 4); return;
    case HW_PC_WRITE_DEPTH_COUNT: value = gpu_register64(gpu, HW_REG_DEPTH_COUNT); break;
    case HW_PC_WRITE_TIMESTAMP: value = gpu_timestamp(); break;
    default: return;
    }
    /* An immediate may go to a spare buffer that nobody reads; these are results. */
    gpu_use(gpu, address, sizeof value, GPU_PATH_COMMAND, true, 0);
    gpu_store(gpu, address, &value, sizeof value);
}

static void
execute_primitive(struct gpu *gpu, const uint32_t *command)
{
    struct hw_primitive primitive = hw_unpack_primitive(command);

    gpu->streamer->draw_number++;
    gpu->draw_serial++;
    gpu->counters.draws++;
    if (primitive.indirect) {
        primitive.count = *gpu_register(gpu, HW_REG_DRAW_COUNT);
        primitive.first = *gpu_register(gpu, HW_REG_DRAW_FIRST);
        primitive.instance_count = *gpu_register(gpu, HW_REG_DRAW_INSTANCE_COUNT);
        primitive.first_instance = *gpu_register(gpu, HW_REG_DRAW_FIRST_INSTANCE);
        primitive.base_vertex = *gpu_register(gpu, HW_REG_DRAW_BASE_VERTEX);
    }
    if (primitive.end_offset) {
        struct hw_vertex_buffer buffer = hw_unpack_vertex_buffer(gpu->state.vertex_buffer[0]);
        primitive.count = buffer.stride ? *gpu_register(gpu, HW_REG_DRAW_END_OFFSET) / buffer.stride : 0;
    }
    rules_draw(gpu, &primitive);
    traffic_note_rectangles(gpu->traffic, primitive.topology == HW_RECTANGLES);
    if (primitive.count && primitive.instance_count && (!primitive.predicated || gpu->streamer->context->predicate))
        pipeline_draw(gpu->pipeline, &primitive);
    traffic_note_rectangles(gpu->traffic, false);
}

static bool
length_is_legal(enum hw_layout_id id, unsigned length)
{
    switch (id) {
    case HW_ID_pipe_control: return length == 4 || length == 5;
    case HW_ID_stipple_pattern: return length == 1 + 32;
    case HW_ID_vertex_buffers: return length % HW_DWORDS_vertex_buffer == 1;
    case HW_ID_vertex_elements: return length % 2 == 1 && length / 2 <= GPU_VERTEX_ELEMENTS;
    case HW_ID_so_decl_list: return length % 2 == 1 && length <= 3 + 2 * GPU_SO_DECLS;
    default: return length == hw_layout_dwords(id);
    }
}

static void
execute_pipeline_command(struct gpu *gpu, const uint32_t *command, unsigned length)
{
    enum hw_layout_id id = hw_command_id(command[0]);

    if (id == HW_ID_UNKNOWN)
        gpu_report(gpu, "command", "0x%08x is not a 3D command that the model knows", command[0]);
    else if (!length_is_legal(id, length))
        gpu_report(gpu, "command", "a length of %u dwords is not legal", length);
    else if (id == HW_ID_pipe_control)
        execute_pipe_control(gpu, command, length);
    else if (id == HW_ID_primitive)
        execute_primitive(gpu, command);
    else if (command[0] >> 27 == (uint32_t)HW_HEADER_vfe >> 27)
        execute_compute(gpu, id, command);
    else
        execute_state(gpu, id, command, length);
}

static void
execute_commands(struct gpu *gpu, const struct gpu_batch *batch)
{
    const uint32_t *dwords = batch->dwords;
    uint32_t count = batch->dword_count, at = 0;

    /* A batch that jumps back to itself must end too. */
    for (uint64_t left = count + gpu->options.watchdog; !gpu->hung; left--) {
        unsigned length = at < count ? command_length(batch->engine == GPU_ENGINE_BLITTER, dwords[at]) : 0;
        const uint32_t *command = dwords + at;

        gpu->streamer->command = length ? command : NULL;
        gpu->streamer->command_offset = at * 4;
        if (!left || !length || length > count - at) {
            gpu_hang(gpu, "the command streamer found no end to the batch");
            return;
        }
        at += length;
        traffic_count_command(gpu->traffic, length);
        if (gpu->options.on_form && batch->engine == GPU_ENGINE_RENDER)
            record_command_form(gpu, command, length);

        if (command_type(*command) == COMMAND_PIPELINE) {
            execute_pipeline_command(gpu, command, length);
        } else if (command_type(*command) == COMMAND_BLITTER) {
            execute_blit(gpu, command, length);
        } else if (mi_opcode(*command) == MI_OP_BATCH_BUFFER_END) {
            return;
        } else if (mi_opcode(*command) == MI_OP_BATCH_BUFFER_START) {
            dwords = gpu_span(gpu, hw_unpack_batch_start(command).address, &count);
            count /= 4;
            at = 0;
            if (!dwords)
                gpu_hang(gpu, "the batch jumped to a stray address");
        } else {
            execute_mi(gpu, command, length);
        }
    }
}

static void
set_pages(struct gpu *gpu, const struct gpu_batch *batch, bool mapped)
{
    gpu->bindings = batch->bindings;
    for (unsigned i = 0; i < batch->binding_count; i++) {
        uint16_t *pages = gpu->pages + batch->bindings[i].address / GPU_PAGE_SIZE;

        for (uint32_t page = 0; page < batch->bindings[i].size / GPU_PAGE_SIZE; page++)
            pages[page] = mapped ? i + 1 : 0;
    }
}

static void
begin_batch(struct gpu *gpu, struct gpu_context *context, const struct gpu_batch *batch)
{
    struct gpu_streamer *streamer = gpu->streamer;

    set_pages(gpu, batch, true);
    gpu->state = context->state;
    gpu->hung = false;
    gpu->instruction_epoch++;
    gpu->counters.batches++;
    streamer->context = context;
    streamer->rules = (struct batch_rules){ 0 };
    streamer->forms = (struct command_forms){ 0 };
    streamer->command = NULL;
    streamer->batch_number++;
    streamer->draw_number = 0;
    pipeline_begin_batch(gpu->pipeline);
    gpu_partition_l3(gpu);

    if (batch->forbidden)
        gpu_report(gpu, "privilege", "the command parser refuses %s, so register access may be dropped",
                   batch->forbidden);
    if (batch->reset_so_offsets) {
        memset(gpu_register(gpu, HW_REG_SO_WRITE_OFFSET), 0, GPU_SO_BUFFERS * sizeof(uint32_t));
        context->rules.so_offsets_loaded = BIT_MASK(GPU_SO_BUFFERS);
    }
}

bool
gpu_execute(struct gpu *gpu, struct gpu_context *context, const struct gpu_batch *batch)
{
    fenv_t callers;

    /* The program's rounding mode and traps are not the GPU's. */
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    begin_batch(gpu, context, batch);
    execute_commands(gpu, batch);
    rules_clean_caches(gpu);
    traffic_flush(gpu->traffic, UINT32_MAX);
    context->state = gpu->state;
    set_pages(gpu, batch, false);
    fesetenv(&callers);
    return !gpu->hung;
}
