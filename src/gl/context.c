/* The life of a context, flushing, and what becomes of it after a GPU reset. */
#include "gl/context.h"

#include <stdlib.h>

#include "gl/debug/debug.h"
#include "gl/dispatch.h"
#include "gl/draw/bound.h"
#include "gl/draw/feedback.h"
#include "gl/program/pipeline.h"
#include "gl/program/workers.h"
#include "gl/query/query.h"
#include "util/versions.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/get/rows.h"
#include "gl/legacy/legacy.h"
#include "gl/texture/texture.h"
#include "gl/binding/binding.h"

static bool
join_share_group(struct gl_context *ctx, const struct gl_context *other)
{
    ctx->shared = other ? other->shared : calloc(1, sizeof *ctx->shared);
    if (ctx->shared)
        ctx->shared->references++;
    return ctx->shared;
}

static void
leave_share_group(struct gl_context *ctx)
{
    struct gl_shared *shared = ctx->shared;

    if (--shared->references)
        return;
    gl_syncs_finish(ctx);
    gl_names_finish(ctx, &shared->lists);
    gl_names_finish(ctx, &shared->assembly_programs);
    gl_names_finish(ctx, &shared->ati_shaders);
    gl_names_finish(ctx, &shared->programs);
    gl_workers_destroy(shared->workers);
    gl_named_strings_finish(ctx);
    gl_names_finish(ctx, &shared->framebuffers);
    gl_names_finish(ctx, &shared->renderbuffers);
    gl_names_finish(ctx, &shared->samplers);
    gl_names_finish(ctx, &shared->textures);
    gl_names_finish(ctx, &shared->buffers);
    free(shared);
}

static bool
init_state(struct gl_context *ctx)
{
    gl_state_init(ctx);
    gl_pixel_init(ctx);
    return gl_debug_init(ctx) && gl_bound_init(ctx) && gl_vertex_init(ctx) && gl_feedback_init(ctx) &&
           gl_texture_init(ctx) && gl_framebuffer_init(ctx) && (ctx->api != GL_API_COMPAT || gl_legacy_init(ctx));
}

/* Each version that was ever specified, up to the one that a context has. */
static bool
offers_version(enum gl_api api, unsigned major, unsigned minor)
{
    static const uint8_t desktop_minors[] = { [1] = 6, 2, 4, 7 }, es_minors[] = { [1] = 2, 1, 3, 0 };

    return major <= 4 && minor < (api == GL_API_ES ? es_minors : desktop_minors)[major] &&
           10 * major + minor <= gl_api_version(api);
}

static enum gl_create_error
check_desc(const struct ivy_screen *screen, const struct gl_context_desc *desc)
{
    if (!offers_version(desc->api, desc->major, desc->minor))
        return GL_CREATE_BAD_VERSION;
    if (desc->forward_compatible && (desc->api == GL_API_ES || desc->major < 3))
        return GL_CREATE_BAD_FLAG;
    if (desc->share && (desc->share->screen != screen || desc->share->desc.lose_on_reset != desc->lose_on_reset))
        return GL_CREATE_BAD_SHARE;
    return GL_CREATE_NO_MEMORY;
}

static enum gl_api
api_for(const struct gl_context_desc *desc)
{
    if (desc->api == GL_API_ES && desc->major == 1)
        return GL_API_ES1;
    if (desc->api != GL_API_ES && versions()->always_compatibility)
        return GL_API_COMPAT;
    return desc->forward_compatible ? GL_API_CORE : desc->api;
}

struct gl_context *
gl_context_create(struct ivy_screen *screen, const struct gl_context_desc *desc, enum gl_create_error *error)
{
    /* Once the description is good, memory is all that can fail. */
    *error = check_desc(screen, desc);
    struct gl_context *ctx = *error == GL_CREATE_NO_MEMORY ? calloc(1, sizeof *ctx) : NULL;
    if (!ctx)
        return NULL;

    ctx->desc = *desc;
    ctx->desc.forward_compatible |= desc->api != GL_API_ES && versions()->always_forward_compatible;
    ctx->gate = ctx->offered_api = api_for(&ctx->desc);
    ctx->api = ctx->offered_api == GL_API_ES1 ? GL_API_COMPAT : ctx->offered_api;
    ctx->version = gl_api_version(ctx->api);
    ctx->desc.share = NULL;
    ctx->screen = screen;
    ctx->dirty = GL_DIRTY_ALL;

    ctx->compiler_threads = UINT32_MAX;
    ctx->pipe = ivy_context_create(screen);
    if (!ctx->pipe || !join_share_group(ctx, desc->share)) {
        ivy_context_destroy(ctx->pipe);
        free(ctx);
        return NULL;
    }
    ivy_set_robust_access(ctx->pipe, desc->robust_access);
    if (!init_state(ctx)) {
        gl_context_destroy(ctx);
        return NULL;
    }
    gl_index_rows(ctx);
    return ctx;
}

void
gl_context_destroy(struct gl_context *ctx)
{
    if (gl_current == ctx)
        gl_make_current(NULL, NULL, NULL);
    gl_debug_finish(ctx);
    if (ctx->api == GL_API_COMPAT)
        gl_legacy_finish(ctx);
    gl_queries_finish(ctx);
    gl_feedback_finish(ctx);
    gl_programs_finish(ctx);
    gl_bound_finish(ctx);
    gl_vertex_finish(ctx);
    gl_framebuffer_finish(ctx);
    gl_texture_finish(ctx);
    gl_buffers_finish(ctx);
    gl_give_back_all(ctx);
    leave_share_group(ctx);
    ivy_flush(ctx->pipe, NULL);
    ivy_context_destroy(ctx->pipe);
    free(ctx);
}

bool
gl_make_current(struct gl_context *ctx, struct gl_drawable *draw, struct gl_drawable *read)
{
    struct gl_context *old = gl_current;

    if (old && old != ctx && !old->desc.keep_work_on_release)
        gl_context_flush(old, NULL);
    if (old)
        gl_context_pipe(old);
    if (ctx && !gl_bind_drawables(ctx, draw, read))
        return false;
    if (old && old != ctx)
        gl_bind_drawables(old, NULL, NULL);
    /* Meanwhile another context may have changed a shared program's uniforms. */
    if (ctx && ctx != old && ctx->shared->references > 1)
        ctx->dirty |= GL_DIRTY_PROGRAM;
    gl_current = ctx;
    return true;
}

struct gl_context *
gl_current_context(void)
{
    return gl_current;
}

/* A context that did not ask to be lost carries on after a reset, with some work missing. */
static void
collect_status(struct gl_context *ctx, bool ask_kernel)
{
    uint32_t status = ivy_context_status(ctx->pipe, ask_kernel);

    if (status & IVY_OUT_OF_MEMORY)
        gl_error(ctx, GL_OUT_OF_MEMORY, "earlier work was dropped for lack of memory");
    if (status & (IVY_RESET_GUILTY | IVY_RESET_INNOCENT | IVY_DEVICE_LOST) && ctx->desc.lose_on_reset)
        ctx->shared->lost = true;
    if (ctx->shared->lost && !(ctx->gate & GL_GATE_LOST)) {
        ctx->gate |= GL_GATE_LOST;
        ctx->reset_status = status & IVY_RESET_GUILTY  ? GL_GUILTY_CONTEXT_RESET
                            : status & IVY_DEVICE_LOST ? GL_UNKNOWN_CONTEXT_RESET
                                                       : GL_INNOCENT_CONTEXT_RESET;
        gl_error(ctx, GL_CONTEXT_LOST, "the GPU was reset");
    }
}

void
gl_context_flush(struct gl_context *ctx, struct ivy_fence **fence)
{
    gl_context_pipe(ctx);
    gl_flush_front_buffer(ctx);
    ivy_flush(ctx->pipe, fence);
    collect_status(ctx, false);
}

void
gl_Flush(struct gl_context *ctx)
{
    gl_context_flush(ctx, NULL);
}

void
gl_Finish(struct gl_context *ctx)
{
    struct ivy_fence *fence = NULL;

    gl_context_flush(ctx, &fence);
    if (fence)
        ivy_fence_wait(fence, UINT64_MAX);
    ivy_release(fence);
    collect_status(ctx, true);
}

GLenum
gl_GetError(struct gl_context *ctx)
{
    collect_status(ctx, false);

    GLenum error = ctx->error;
    ctx->error = GL_NO_ERROR;
    return ctx->desc.no_error && error != GL_OUT_OF_MEMORY ? GL_NO_ERROR : error;
}

/* A reset is reported once; GL_NO_ERROR afterwards tells the application that it is over. */
GLenum
gl_GetGraphicsResetStatus(struct gl_context *ctx)
{
    collect_status(ctx, ctx->desc.lose_on_reset);

    GLenum status = ctx->reset_status;
    ctx->reset_status = GL_NO_ERROR;
    return status;
}
