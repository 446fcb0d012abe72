/* Hardware contexts, and what a hang does to them and to their client. */
#include <time.h>

#include "model/kernel/kernel.h"

enum {
    BAN_WINDOW_SECONDS = 120, /* for a context's third hang */
    FAST_HANG_SECONDS = 60,
    SCORE_FAST_HANG = 1,
    SCORE_CONTEXT_BAN = 3,
    SCORE_CLIENT_BANNED = 9,
    MAX_EXTENSIONS = 512,
};

struct context *
context_new(struct client *client)
{
    struct context *context = malloc(sizeof *context);
    struct gpu_context *hardware = gpu_context_create();

    if (!context || !hardware) {
        free(context);
        free(hardware);
        return NULL;
    }
    *context = (struct context){
        .references = 1,
        .client = client,
        .hardware = hardware,
        .recoverable = true,
    };
    return context;
}

struct context *
context_find(struct client *client, uint32_t id)
{
    if (id)
        return id_find(&client->contexts, id);
    if (!client->default_context)
        client->default_context = context_new(client);
    return client->default_context;
}

void
context_release(struct context *context)
{
    if (context && !--context->references) {
        free(context->hardware);
        free(context);
    }
}

static bool
is_recent(double then, double now, double seconds)
{
    return then && now - then < seconds;
}

void
context_blame(struct context *context)
{
    struct timespec clock;

    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = clock.tv_sec + clock.tv_nsec * 1e-9;

    context->guilty_count++;
    context->banned = (!context->recoverable || is_recent(context->hang_times[1], now, BAN_WINDOW_SECONDS));
    context->hang_times[1] = context->hang_times[0];
    context->hang_times[0] = now;
    gpu_context_reset(context->hardware);

    struct client *client = context->client;
    if (client) {
        client->ban_score += context->banned ? SCORE_CONTEXT_BAN : 0;
        client->ban_score += is_recent(client->last_hang, now, FAST_HANG_SECONDS) ? SCORE_FAST_HANG : 0;
        client->last_hang = now;
    }
}

static int
set_parameter(struct context *context, const struct drm_i915_gem_context_param *set)
{
    if (set->size)
        return -EINVAL;
    switch (set->param) {
    case I915_CONTEXT_PARAM_RECOVERABLE: context->recoverable = set->value; return 0;
    case I915_CONTEXT_PARAM_BANNABLE: return set->value ? 0 : -EPERM;
    case I915_CONTEXT_PARAM_NO_ERROR_CAPTURE: return 0;
    case I915_CONTEXT_PARAM_PRIORITY: return -ENODEV; /* Gen7 has no scheduler */
    default: return -EINVAL;
    }
}

static int
apply_extensions(struct context *context, uint64_t next)
{
    for (unsigned count = 0; next; count++) {
        const struct drm_i915_gem_context_create_ext_setparam *extension = (void *)(uintptr_t)next;

        if (count == MAX_EXTENSIONS || extension->base.name != I915_CONTEXT_CREATE_EXT_SETPARAM)
            return -EINVAL;
        int result = set_parameter(context, &extension->param);
        if (result)
            return result;
        next = extension->base.next_extension;
    }
    return 0;
}

int
context_create(struct client *client, void *argument)
{
    struct drm_i915_gem_context_create_ext *create = argument;

    if (create->flags & ~I915_CONTEXT_CREATE_FLAGS_USE_EXTENSIONS)
        return -EINVAL;
    if (gpu_is_wedged() || client->ban_score >= SCORE_CLIENT_BANNED)
        return -EIO;

    struct context *context = context_new(client);
    int result = context ? apply_extensions(context, create->flags ? create->extensions : 0) : -ENOMEM;
    if (!result && !(create->ctx_id = id_add(&client->contexts, context)))
        result = -ENOMEM;
    if (result)
        context_release(context);
    return result;
}

int
context_destroy(struct client *client, void *argument)
{
    struct context *context = id_remove(&client->contexts, ((struct drm_i915_gem_context_destroy *)argument)->ctx_id);

    if (!context)
        return -ENOENT;
    context->client = NULL;
    context_release(context);
    return 0;
}

int
context_getparam(struct client *client, void *argument)
{
    struct drm_i915_gem_context_param *get = argument;
    struct context *context = context_find(client, get->ctx_id);

    if (!context)
        return -ENOENT;
    get->size = 0;
    switch (get->param) {
    case I915_CONTEXT_PARAM_GTT_SIZE: get->value = aperture_size(); return 0;
    case I915_CONTEXT_PARAM_RECOVERABLE: get->value = context->recoverable; return 0;
    case I915_CONTEXT_PARAM_BANNABLE: get->value = 1; return 0;
    case I915_CONTEXT_PARAM_PRIORITY: get->value = I915_CONTEXT_DEFAULT_PRIORITY; return 0;
    default: return -EINVAL;
    }
}

int
context_setparam(struct client *client, void *argument)
{
    struct drm_i915_gem_context_param *set = argument;
    struct context *context = context_find(client, set->ctx_id);

    return context ? set_parameter(context, set) : -ENOENT;
}

/* No context is ever an innocent victim: batches run one at a time, and the others are replayed. */
int
context_reset_stats(struct client *client, void *argument)
{
    struct drm_i915_reset_stats *stats = argument;
    struct context *context = context_find(client, stats->ctx_id);

    if (stats->flags || stats->pad)
        return -EINVAL;
    if (!context)
        return -ENOENT;
    stats->reset_count = stats->batch_pending = 0;
    stats->batch_active = context->guilty_count;
    return 0;
}
