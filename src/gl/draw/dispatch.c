/* Running compute shaders, and ordering what shaders write. */
#include "gl/draw/bound.h"
#include "gl/program/program.h"
#include "compiler/ir/access.h"

enum {
    BARRIERS_BY_REGION = GL_ATOMIC_COUNTER_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                         GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT |
                         GL_TEXTURE_FETCH_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT,
    BARRIERS = BARRIERS_BY_REGION | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_ELEMENT_ARRAY_BARRIER_BIT |
               GL_COMMAND_BARRIER_BIT | GL_PIXEL_BUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
               GL_BUFFER_UPDATE_BARRIER_BIT | GL_TRANSFORM_FEEDBACK_BARRIER_BIT | GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT |
               GL_QUERY_BUFFER_BARRIER_BIT,
};

static void
memory_barrier(struct gl_context *ctx, GLbitfield barriers, GLbitfield known)
{
    if (barriers != GL_ALL_BARRIER_BITS && barriers & ~known)
        gl_error(ctx, GL_INVALID_VALUE, "there are no barriers %#x", barriers & ~known);
    else if (barriers)
        ivy_memory_barrier(ctx->pipe);
}

void
gl_MemoryBarrier(struct gl_context *ctx, GLbitfield barriers)
{
    memory_barrier(ctx, barriers, BARRIERS);
}

void
gl_MemoryBarrierByRegion(struct gl_context *ctx, GLbitfield barriers)
{
    memory_barrier(ctx, barriers, BARRIERS_BY_REGION);
}

static bool
prepare(struct gl_context *ctx, bool gives_size)
{
    struct gl_executable *executable = ctx->compute_executable;

    if (!gl_executable_has(executable, IVY_STAGE_COMPUTE))
        return gl_error(ctx, GL_INVALID_OPERATION, "no compute shader is in use");
    if (gives_size != !executable->program->stages[IVY_STAGE_COMPUTE].layout.local_size[0])
        return gl_error(ctx, GL_INVALID_OPERATION, "the compute shader's group size is %s",
                        gives_size ? "fixed" : "variable");
    if (executable->samplers_conflict)
        return gl_error(ctx, GL_INVALID_OPERATION, "samplers of different types share a texture unit");
    return gl_update_for_dispatch(ctx, executable);
}

static void
dispatch(struct gl_context *ctx, GLuint x, GLuint y, GLuint z)
{
    if (MAX(MAX(x, y), z) > MAX_GROUP_COUNT)
        gl_error(ctx, GL_INVALID_VALUE, "there may be %d groups along each axis", MAX_GROUP_COUNT);
    else
        ivy_dispatch(ctx->pipe, (uint32_t[]){ x, y, z });
}

void
gl_DispatchCompute(struct gl_context *ctx, GLuint x, GLuint y, GLuint z)
{
    if (prepare(ctx, false))
        dispatch(ctx, x, y, z);
}

void
gl_DispatchComputeGroupSizeARB(struct gl_context *ctx, GLuint x, GLuint y, GLuint z, GLuint width, GLuint height,
                               GLuint depth)
{
    const uint32_t size[] = { width, height, depth };

    if (!prepare(ctx, true))
        return;
    if (MAX(width - 1, height - 1) >= MAX_VARIABLE_GROUP_INVOCATIONS || depth - 1 >= MAX_GROUP_DEPTH ||
        width * height * depth > MAX_VARIABLE_GROUP_INVOCATIONS) {
        gl_error(ctx, GL_INVALID_VALUE, "a group has from 1 to %d invocations, and at most %d along z",
                 MAX_VARIABLE_GROUP_INVOCATIONS, MAX_GROUP_DEPTH);
    } else if (!ir_quads_fit(ctx->compute_executable->program->stages[IVY_STAGE_COMPUTE].ir->info.quads, size)) {
        gl_error(ctx, GL_INVALID_VALUE, "the group does not divide into the quads that derivatives need");
    } else {
        ivy_set_group_size(ctx->pipe, size);
        dispatch(ctx, x, y, z);
    }
}

void
gl_DispatchComputeIndirect(struct gl_context *ctx, GLintptr offset)
{
    const struct gl_buffer *buffer = ctx->buffer.bound[GL_BUFFER_SLOT_DISPATCH_INDIRECT];

    if (offset < 0 || offset % 4)
        gl_error(ctx, GL_INVALID_VALUE, "the offset is negative, or no multiple of 4");
    else if (!buffer || gl_buffer_is_mapped(buffer) || buffer->size - offset < (GLintptr)sizeof(GLuint[3]))
        gl_error(ctx, GL_INVALID_OPERATION, "the indirect buffer is missing, mapped or too small");
    else if (gl_check_not_listed(ctx) && prepare(ctx, false))
        ivy_dispatch_indirect(ctx->pipe, buffer->resource, offset);
}
