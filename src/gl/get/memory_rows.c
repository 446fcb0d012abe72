/* The rows of storage blocks, atomic counters, images and compute. */
#include "gl/get/rows.h"

static void
get_image_name(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    value->i[0] = gl_name_of(ctx->texture.images[index].texture);
}

static void
get_group_limit(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    value->i[0] = pname == GL_MAX_COMPUTE_WORK_GROUP_COUNT  ? MAX_GROUP_COUNT
                  : index == 2                              ? MAX_GROUP_DEPTH
                  : pname == GL_MAX_COMPUTE_WORK_GROUP_SIZE ? MAX_GROUP_INVOCATIONS
                                                            : MAX_VARIABLE_GROUP_INVOCATIONS;
}

#define LIMIT(name, value) GL_ROW_CONSTANT(GL_MAX_##name, GL_API_ALL, value)
#define STAGE_LIMITS(stage, images)                                 \
    LIMIT(stage##_SHADER_STORAGE_BLOCKS, MAX_STAGE_STORAGE_BLOCKS), \
        LIMIT(stage##_ATOMIC_COUNTERS, MAX_COMBINED_COUNTERS),      \
        LIMIT(stage##_ATOMIC_COUNTER_BUFFERS, MAX_STAGE_COUNTER_BUFFERS), LIMIT(stage##_IMAGE_UNIFORMS, images)
#define INDEXED(name, count, function)                                                                               \
    {                                                                                                                \
        name, GL_API_ALL, GL_FROM_FUNCTION, GL_VALUE_INT, 1, .indices = count, .only_indexed = true, .get = function \
    }
#define IMAGE_UNIT(name, member)                                                                       \
    {                                                                                                  \
        GL_IMAGE_BINDING_##name, GL_API_ALL, GL_FROM_MEMBER, GL_ROW_TYPE(texture.images[0].member), 1, \
            .indices = MAX_IMAGE_UNITS, .only_indexed = true, .stride = sizeof(struct gl_image_unit),  \
            .value = offsetof(struct gl_context, texture.images[0].member)                             \
    }

const struct gl_state_row gl_memory_rows[] = {
    STAGE_LIMITS(VERTEX, 0),
    STAGE_LIMITS(TESS_CONTROL, 0),
    STAGE_LIMITS(TESS_EVALUATION, 0),
    STAGE_LIMITS(GEOMETRY, 0),
    STAGE_LIMITS(FRAGMENT, MAX_STAGE_IMAGES),
    STAGE_LIMITS(COMPUTE, MAX_STAGE_IMAGES),
    LIMIT(COMBINED_SHADER_OUTPUT_RESOURCES, MAX_OUTPUT_RESOURCES),

    LIMIT(COMBINED_SHADER_STORAGE_BLOCKS, MAX_COMBINED_STORAGE_BLOCKS),
    LIMIT(SHADER_STORAGE_BUFFER_BINDINGS, MAX_STORAGE_BINDINGS),
    LIMIT(SHADER_STORAGE_BLOCK_SIZE, MAX_STORAGE_BLOCK_BYTES),
    GL_ROW_CONSTANT(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT, GL_API_ALL, GL_STORAGE_BUFFER_ALIGNMENT),

    LIMIT(COMBINED_ATOMIC_COUNTERS, MAX_COMBINED_COUNTERS),
    LIMIT(COMBINED_ATOMIC_COUNTER_BUFFERS, MAX_COMBINED_COUNTER_BUFFERS),
    LIMIT(ATOMIC_COUNTER_BUFFER_BINDINGS, MAX_COUNTER_BINDINGS),
    LIMIT(ATOMIC_COUNTER_BUFFER_SIZE, MAX_COUNTER_BUFFER_BYTES),

    LIMIT(IMAGE_UNITS, MAX_IMAGE_UNITS),
    LIMIT(COMBINED_IMAGE_UNIFORMS, MAX_STAGE_IMAGES),
    GL_ROW_CONSTANT(GL_MAX_IMAGE_SAMPLES, GL_API_DESKTOP, 0),
    INDEXED(GL_IMAGE_BINDING_NAME, MAX_IMAGE_UNITS, get_image_name),
    IMAGE_UNIT(LEVEL, level),
    IMAGE_UNIT(LAYERED, layered),
    IMAGE_UNIT(LAYER, layer),
    IMAGE_UNIT(ACCESS, access),
    IMAGE_UNIT(FORMAT, format),

    LIMIT(COMPUTE_UNIFORM_BLOCKS, MAX_STAGE_BLOCKS),
    LIMIT(COMPUTE_TEXTURE_IMAGE_UNITS, MAX_STAGE_SAMPLERS),
    LIMIT(COMPUTE_UNIFORM_COMPONENTS, MAX_UNIFORM_COMPONENTS),
    LIMIT(COMBINED_COMPUTE_UNIFORM_COMPONENTS, MAX_UNIFORM_COMPONENTS + MAX_STAGE_BLOCKS * MAX_BLOCK_BYTES / 4),
    LIMIT(COMPUTE_SHARED_MEMORY_SIZE, MAX_SHARED_BYTES),
    LIMIT(COMPUTE_WORK_GROUP_INVOCATIONS, MAX_GROUP_INVOCATIONS),
    INDEXED(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 3, get_group_limit),
    INDEXED(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 3, get_group_limit),
    GL_ROW_CONSTANT(GL_MAX_COMPUTE_VARIABLE_GROUP_INVOCATIONS_ARB, GL_API_DESKTOP, MAX_VARIABLE_GROUP_INVOCATIONS),
    INDEXED(GL_MAX_COMPUTE_VARIABLE_GROUP_SIZE_ARB, 3, get_group_limit),
    { 0 },
};
