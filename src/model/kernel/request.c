/* The queue of accepted batches, and the GPU that runs them in order.
 *
 * A batch normally runs inside the call that submits it. With the `defer` option it runs as late as
 * a real one might: when something waits for it or keeps asking about it.
 */
#include <sched.h>
#include <unistd.h>

#include "hw/packets.h"
#include "model/kernel/counters.h"
#include "model/kernel/forms.h"
#include "model/kernel/kernel.h"

enum { MAX_QUEUED = 8, POLLS_PER_BATCH = 3, REMEMBERED_HANGS = 16 };

static STAILQ_HEAD(, request) queue = STAILQ_HEAD_INITIALIZER(queue);
static struct gpu *gpu;
static const char *counters_path;
static uint64_t submitted, finished;
static uint64_t hung[REMEMBERED_HANGS];
static unsigned hang_count;
static pid_t owner;

static unsigned
count_workers(const struct model_options *options)
{
    cpu_set_t cores;

    /* Several threads would mix their lines. */
    if (options->trace_vertex != UINT32_MAX)
        return 1;
    if (options->workers)
        return MIN(options->workers, GPU_MAX_WORKERS);
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : MIN(CPU_COUNT(&cores), GPU_MAX_WORKERS);
}

struct gpu *
kernel_gpu(void)
{
    const struct model_options *options = model_options();

    if (gpu)
        return gpu;
    counters_path = getenv("IVY_MODEL_COUNTERS");
    owner = getpid();
    gpu = gpu_create(&(struct gpu_options){
        .gt2 = options->gt2,
        .swizzle = options->swizzle,
        .strict = options->strict,
        .quiet = options->quiet,
        .unbounded = !options->bounds,
        .count_cycles = counters_path,
        .count_traffic = counters_path,
        .workers = count_workers(options),
        .simd = 8 << options->simd,
        .watchdog = options->watchdog,
        .on_form = getenv("IVY_MODEL_FORMS") ? forms_record : NULL,
        .trace = { options->trace_x != UINT32_MAX && options->trace_y != UINT32_MAX,
                   options->trace_vertex != UINT32_MAX, options->trace_x, options->trace_y, options->trace_vertex },
    });
    return gpu;
}

bool
gpu_is_wedged(void)
{
    return hang_count && model_options()->wedge;
}

bool
request_hung(uint64_t number)
{
    for (unsigned i = 0; i < MIN(hang_count, REMEMBERED_HANGS); i++) {
        if (hung[i] == number)
            return true;
    }
    return false;
}

void
request_free(struct request *request)
{
    for (unsigned i = 0; i < request->batch.binding_count; i++)
        buffer_release(request->buffers[i]);
    context_release(request->context);
    free(request->buffers);
    free(request->batch.bindings);
    free(request->patches);
    free(request->copy);
    free(request);
}

static void
reconcile_mappings(const struct request *request)
{
    for (unsigned i = 0; i < request->batch.binding_count; i++)
        mappings_reconcile(request->buffers[i]);
}

static void
drop_draws_of_both_widths(uint32_t *words, const uint32_t *end)
{
    struct hw_ps ps = { 0 };

    for (; end - words >= HW_DWORDS_ps; words += MAX(hw_command_dwords(*words), 1)) {
        if (hw_command_id(*words) == HW_ID_ps)
            ps = hw_unpack_ps(words);
        else if (hw_command_id(*words) == HW_ID_primitive && ps.simd8 && ps.simd16)
            memset(words, 0, HW_DWORDS_primitive * sizeof *words); /* MI_NOOP */
    }
}

/* False if the batch hangs. A defect stands for a chip that differs from the model, to try ivy-check on. */
static bool
execute(struct request *request)
{
    enum defect defect = model_options()->defect;
    uint64_t hiz_clears = gpu->counters.hiz_clears;

    if (defect == DEFECT_SIMD16)
        drop_draws_of_both_widths(request->copy, request->copy + request->batch.dword_count);
    return request->number != model_options()->hang && gpu_execute(gpu, request->context->hardware, &request->batch) &&
           (defect != DEFECT_HIZ || gpu->counters.hiz_clears == hiz_clears);
}

static void
run(struct request *request)
{
    reconcile_mappings(request);
    for (size_t i = 0; i < request->patch_count; i++)
        *request->patches[i].place = request->patches[i].value;

    if (!execute(request)) {
        hung[hang_count++ % REMEMBERED_HANGS] = request->number;
        gpu->counters.hangs++;
        context_blame(request->context);
    }
    reconcile_mappings(request);

    /* After every batch, since a process need not live to run its destructors. */
    if (counters_path && counters_accumulate(counters_path, &gpu->counters))
        gpu->counters = (struct gpu_counters){ 0 };
}

void
requests_wait(uint64_t number)
{
    while (finished < MIN(number, submitted)) {
        struct request *request = STAILQ_FIRST(&queue);

        STAILQ_REMOVE_HEAD(&queue, link);
        if (model_options()->execute && !request->context->banned && !gpu_is_wedged())
            run(request);
        finished = request->number;
        request_free(request);
    }
}

bool
requests_poll(uint64_t number)
{
    static unsigned polls;

    if (finished < number && ++polls % POLLS_PER_BATCH == 0)
        requests_wait(finished + 1);
    return finished >= number;
}

uint64_t
request_submit(struct request *request, bool run_now)
{
    request->number = ++submitted;
    for (unsigned i = 0; i < request->batch.binding_count; i++) {
        request->buffers[i]->last_use = submitted;
        request->buffers[i]->foreign_fence = false; /* the batch waits for it */
        if (request->batch.bindings[i].writable)
            request->buffers[i]->last_write = submitted;
    }
    STAILQ_INSERT_TAIL(&queue, request, link);
    requests_wait(run_now || !model_options()->defer ? submitted : submitted - MIN(submitted, MAX_QUEUED));
    return submitted;
}

/* What nobody waited for is still checked and counted. */
static __attribute__((destructor)) void
drain_queue(void)
{
    if (owner == getpid() && !pthread_mutex_trylock(&kernel_lock)) {
        requests_wait(UINT64_MAX);
        pthread_mutex_unlock(&kernel_lock);
    }
}
