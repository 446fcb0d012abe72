/* Builds the executable of a linked program, and links generated stages with a program that lacks them. */
#include <stdlib.h>

#include "gl/program/program.h"

static void
destroy_executable(struct gl_context *ctx, struct gl_object *object)
{
    struct gl_executable *executable = (struct gl_executable *)object;

    gl_release(ctx, executable->legacy);
    gl_link_inputs_free(executable->inputs);
    ivy_release(executable->pipeline);
    ivy_program_release(executable->program);
    free(executable->words);
    free(executable->locations);
    free(executable->first_locations);
    free(executable->inherited_offsets);
}

GLuint
gl_find_uniform(const struct ivy_program *program, const char *name, size_t length)
{
    for (GLuint i = 0; i < program->uniform_count; i++) {
        if (!strncmp(program->uniforms[i].name, name, length) && !program->uniforms[i].name[length])
            return i;
    }
    return GL_INVALID_INDEX;
}

GLuint
gl_find_block(const struct ivy_program *program, const char *name)
{
    return ivy_program_block(program, name);
}

static uint32_t
offset_of(const struct ivy_program *program, const char *name)
{
    GLuint index = gl_find_uniform(program, name, strlen(name));
    return index == GL_INVALID_INDEX ? index : program->uniforms[index].offset;
}

static unsigned
location_count(const struct program_uniform *uniform)
{
    return uniform->builtin || uniform->block >= 0 ? 0 : MAX(uniform->array_size, 1);
}

static bool
assign_locations(struct gl_context *ctx, struct gl_executable *executable)
{
    const struct ivy_program *program = executable->program;
    size_t total = 0;

    for (unsigned i = 0; i < program->uniform_count; i++)
        total += location_count(&program->uniforms[i]);
    executable->locations = gl_calloc(ctx, total, sizeof *executable->locations);
    executable->first_locations = gl_calloc(ctx, program->uniform_count, sizeof *executable->first_locations);
    if (!executable->locations || !executable->first_locations)
        return false;

    for (unsigned i = 0; i < program->uniform_count; i++) {
        const struct program_uniform *uniform = &program->uniforms[i];
        unsigned count = location_count(uniform);

        executable->has_builtin_uniforms |= uniform->builtin;
        executable->first_locations[i] = count ? executable->location_count : GL_INVALID_INDEX;
        for (unsigned element = 0; element < count; element++)
            executable->locations[executable->location_count++] =
                (struct gl_location){ uniform, uniform->offset + element * 4 * uniform->columns, count - element };
    }
    return true;
}

struct gl_executable *
gl_executable_create(struct gl_context *ctx, struct ivy_program *program, struct ivy_pipeline *pipeline,
                     struct gl_link_inputs *inputs)
{
    static const char *const depth_range[] = { "gl_DepthRange.near", "gl_DepthRange.far", "gl_DepthRange.diff" };
    struct gl_executable *executable = gl_object_create(ctx, sizeof *executable, 0, destroy_executable);

    /* Syntax trees are large; only a program that fixed function must complete needs them again. */
    if (!executable || (program->stages[IVY_STAGE_VERTEX].ir && program->stages[IVY_STAGE_FRAGMENT].ir)) {
        gl_link_inputs_free(inputs);
        inputs = NULL;
    }
    if (!executable) {
        ivy_release(pipeline);
        ivy_program_release(program);
        return NULL;
    }
    executable->program = program;
    executable->pipeline = pipeline;
    executable->inputs = inputs;
    executable->words = gl_calloc(ctx, program->uniform_words, sizeof *executable->words);
    if (!executable->words || !assign_locations(ctx, executable)) {
        gl_release(ctx, executable);
        return NULL;
    }

    if (program->uniform_words)
        memcpy(executable->words, program->uniform_defaults, program->uniform_words * sizeof *executable->words);
    for (unsigned i = 0; i < program->block_count; i++)
        executable->block_bindings[i] = program->blocks[i].binding;
    for (unsigned i = 0; i < ARRAY_SIZE(depth_range); i++)
        executable->depth_range_offsets[i] =
            executable->has_builtin_uniforms ? offset_of(program, depth_range[i]) : GL_INVALID_INDEX;
    gl_executable_check_samplers(executable);
    return executable;
}

void
gl_executable_check_samplers(struct gl_executable *executable)
{
    const struct ivy_program *program = executable->program;
    uint8_t types[MAX_COMBINED_SAMPLERS] = { 0 };

    executable->samplers_conflict = false;
    for (unsigned stage = 0; stage < IVY_STAGES; stage++) {
        for (unsigned i = 0; i < program->stages[stage].sampler_count; i++) {
            const struct program_sampler *sampler = &program->stages[stage].samplers[i];
            uint8_t *type = &types[executable->words[sampler->unit_offset] % MAX_COMBINED_SAMPLERS];

            executable->samplers_conflict |= *type && *type != sampler->target + 1;
            *type = sampler->target + 1;
        }
    }
}

/* The attributes keep the locations that the application was told. */
static struct ivy_program *
link_extended(const struct gl_executable *base, struct ivy_shader *const *generated, unsigned count)
{
    const struct gl_link_inputs *inputs = base ? base->inputs : NULL;

    if (!inputs)
        return ivy_program_link(generated, count, NULL);

    struct ivy_shader **shaders = calloc(inputs->shader_count + count + 1, sizeof *shaders);
    struct ivy_location *attributes = calloc(base->program->attribute_count + 1, sizeof *attributes);
    struct ivy_link_options options = inputs->options;
    struct ivy_program *program = NULL;

    if (shaders && attributes) {
        for (unsigned i = 0; i < inputs->shader_count + count; i++)
            shaders[i] = i < count ? generated[i] : inputs->shaders[i - count];
        options.attributes = attributes;
        options.attribute_count = 0;
        for (unsigned i = 0; i < base->program->attribute_count; i++) {
            const struct program_variable *attribute = &base->program->attributes[i];
            if (attribute->location >= 0)
                attributes[options.attribute_count++] = (struct ivy_location){ attribute->name, attribute->location };
        }
        program = ivy_program_link(shaders, inputs->shader_count + count, &options);
    }
    free(shaders);
    free(attributes);
    return program;
}

static bool
map_inherited(struct gl_context *ctx, struct gl_executable *executable, const struct ivy_program *base)
{
    executable->inherited_offsets = gl_calloc(ctx, base->uniform_count, sizeof *executable->inherited_offsets);
    for (unsigned i = 0; executable->inherited_offsets && i < base->uniform_count; i++)
        executable->inherited_offsets[i] = location_count(&base->uniforms[i])
                                               ? offset_of(executable->program, base->uniforms[i].name)
                                               : GL_INVALID_INDEX;
    return executable->inherited_offsets;
}

struct gl_executable *
gl_executable_extend(struct gl_context *ctx, const struct gl_executable *base, struct ivy_shader *const *generated,
                     unsigned count)
{
    struct ivy_program *program = link_extended(base, generated, count);
    struct ivy_pipeline *pipeline = program && program->ok ? ivy_pipeline_create(ctx->screen, program, NULL) : NULL;

    if (!pipeline) {
        if (program && !program->ok)
            gl_error(ctx, GL_INVALID_OPERATION, "fixed function does not link with the program: %s", program->log);
        else
            gl_out_of_memory(ctx);
        ivy_program_release(program);
        return NULL;
    }

    struct gl_executable *executable = gl_executable_create(ctx, program, pipeline, NULL);
    if (executable && base && !map_inherited(ctx, executable, base->program)) {
        gl_release(ctx, executable);
        return NULL;
    }
    return executable;
}

void
gl_executable_inherit(struct gl_executable *executable, const struct gl_executable *base)
{
    const struct ivy_program *program = base->program;

    for (unsigned i = 0; i < program->uniform_count; i++) {
        const struct program_uniform *uniform = &program->uniforms[i];
        uint32_t offset = executable->inherited_offsets[i];

        if (offset != GL_INVALID_INDEX) {
            size_t words =
                MIN(location_count(uniform) * 4 * uniform->columns, executable->program->uniform_words - offset);
            memcpy(executable->words + offset, base->words + uniform->offset, words * sizeof *base->words);
        }
    }
    for (unsigned i = 0; i < program->block_count; i++) {
        GLuint block = gl_find_block(executable->program, program->blocks[i].name);
        if (block != GL_INVALID_INDEX)
            executable->block_bindings[block] = base->block_bindings[i];
    }
}
