/* Reports of broken rules, and the checked access to memory that gives many of them. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "model/gpu/command/streamer.h"

enum { PRINTS_PER_SITE = 2 };

_Thread_local struct gpu_sender gpu_sender;
const char *const gpu_stage_names[GPU_THREAD_KINDS] = { "VS", "HS", "DS", "GS", "PS", "CS" };

static bool
site_may_print(struct gpu_streamer *streamer, const char *format)
{
    for (unsigned i = 0; i < REPORT_SITES; i++) {
        if (!streamer->report_sites[i].format)
            streamer->report_sites[i].format = format;
        if (streamer->report_sites[i].format == format)
            return streamer->report_sites[i].count < PRINTS_PER_SITE && ++streamer->report_sites[i].count;
    }
    return false;
}

static void
print(const struct gpu_streamer *streamer, const char *rule, const char *message)
{
    char packet[96] = "", instruction[48] = "";

    if (streamer->command)
        snprintf(packet, sizeof packet, ", draw %u, %s at 0x%x", streamer->draw_number,
                 hw_layout_name(hw_command_id(*streamer->command)), streamer->command_offset);
    if (gpu_sender.sending)
        snprintf(instruction, sizeof instruction, ", %s kernel offset 0x%x", gpu_stage_names[gpu_sender.stage],
                 gpu_sender.offset);
    fprintf(stderr, "ivy-model: %s: %s (batch %u%s%s)\n", rule, message, streamer->batch_number, packet, instruction);
}

static void
print_formatted(const struct gpu_streamer *streamer, const char *rule, const char *format, va_list args)
{
    char message[512];

    vsnprintf(message, sizeof message, format, args);
    print(streamer, rule, message);
}

void
gpu_trace_heading(struct gpu *gpu, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    print_formatted(gpu->streamer, "trace", format, args);
    va_end(args);
}

void
gpu_report(struct gpu *gpu, const char *rule, const char *format, ...)
{
    struct gpu_streamer *streamer = gpu->streamer;

    pthread_mutex_lock(&streamer->lock);
    gpu->counters.reports++;
    if (gpu->options.on_report)
        gpu->options.on_report(rule);
    if (gpu->options.strict || (!gpu->options.quiet && site_may_print(streamer, format))) {
        va_list args;

        va_start(args, format);
        print_formatted(streamer, rule, format, args);
        va_end(args);
    }
    if (gpu->options.strict)
        abort();
    pthread_mutex_unlock(&streamer->lock);
}

void
gpu_hang(struct gpu *gpu, const char *cause)
{
    if (!atomic_exchange(&gpu->hung, true) && !gpu->options.quiet)
        print(gpu->streamer, "GPU hang", cause);
}

void *
gpu_memory(struct gpu *gpu, uint32_t address, uint32_t size, const char *what)
{
    uint32_t available;
    void *data = gpu_span(gpu, address, &available);

    if (!data)
        gpu_report(gpu, "address", "%s at 0x%08x lies in no buffer of this batch (see W41)", what, address);
    else if (size > available)
        gpu_report(gpu, "address", "%s at 0x%08x runs %u bytes past the end of buffer %u", what, address,
                   size - available, gpu_binding_at(gpu, address)->handle);
    return size <= available ? data : NULL;
}

const uint32_t *
gpu_structure(struct gpu *gpu, uint32_t address, uint32_t size, const char *what)
{
    static const uint32_t zeros[GPU_PAGE_SIZE / 4];
    const uint32_t *data = gpu_memory(gpu, address, size, what);

    return data ? data : zeros;
}
