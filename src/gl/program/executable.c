/* Builds the executable of a linked program. */
#include <stdlib.h>

#include "gl/program/program.h"

static void
destroy_executable(struct gl_context *ctx, struct gl_object *object)
{
    struct gl_executable *executable = (struct gl_executable *)object;

    gl_release(ctx, executable->legacy);
    gl_link_inputs_free(ctx, executable->inputs);
    ivy_release(executable->pipeline);
    ivy_program_release(executable->program);
    free(executable->words);
    free(executable->locations);
    free(executable->copies);
    text_free(&executable->log);
    for (unsigned i = 0; executable->owns_parts && i < DRAW_STAGES; i++)
        gl_release(ctx, executable->parts[i]);
}

static unsigned
location_count(const struct program_resource *uniform)
{
    return uniform->location < 0 ? 0 : MAX(uniform->array_size, 1);
}

static bool
list_locations(struct gl_context *ctx, struct gl_executable *executable)
{
    const struct ivy_program *program = executable->program;
    struct gl_location *locations = gl_calloc(ctx, program->location_count, sizeof *locations);

    if (!locations)
        return false;
    executable->locations = locations;
    executable->location_count = program->location_count;
    for (unsigned i = 0; i < program->given_location_count; i++) {
        for (unsigned n = 0; n < program->given_locations[i].count; n++)
            locations[program->given_locations[i].first + n].is_given = true;
    }
    array_foreach (uniform, &program->resources[RESOURCE_UNIFORM]) {
        executable->has_builtin_uniforms |= uniform->builtin;
        for (unsigned n = 0, count = program->location_count ? location_count(uniform) : 0; n < count; n++)
            locations[uniform->location + n] =
                (struct gl_location){ uniform, .offset = uniform->offset + n * 4 * resource_slots(uniform), count - n };
    }
    return true;
}

/* Syntax trees are large. A program with both stages links again only for pixel rectangles, the raster position,
 * selection and feedback, which are rare. False if nothing needs to be kept. */
static bool
keep_text(struct gl_context *ctx, struct gl_link_inputs *inputs)
{
    unsigned kept = 0;
    bool copied = true;

    if (!inputs || ctx->api != GL_API_COMPAT)
        return false;
    for (unsigned i = 0; i < inputs->source_count; i++) {
        struct gl_source *source = inputs->sources[i];
        if (source->options.stage != IVY_STAGE_COMPUTE)
            copied &= (inputs->sources[kept++] = gl_source_copy_text(ctx, source)) != NULL;
        gl_release(ctx, source);
    }
    inputs->source_count = kept;
    return copied;
}

struct gl_executable *
gl_executable_new(struct gl_context *ctx)
{
    return gl_object_create(ctx, sizeof(struct gl_executable), 0, destroy_executable);
}

bool
gl_executable_fill(struct gl_context *ctx, struct gl_executable *executable, struct ivy_program *program,
                   struct ivy_pipeline *pipeline)
{
    static const char *const depth_range[] = { "gl_DepthRange.near", "gl_DepthRange.far", "gl_DepthRange.diff" };

    executable->stages = program->stage_mask;
    executable->program = program;
    executable->pipeline = pipeline;
    executable->has_builtin_uniforms = program->compatible_subroutine_count;
    executable->words = gl_calloc(ctx, program->uniform_words, sizeof *executable->words);
    if (!executable->words || !list_locations(ctx, executable))
        return false;

    if (program->uniform_words)
        memcpy(executable->words, program->uniform_defaults, program->uniform_words * sizeof *executable->words);
    for (unsigned i = 0; i < program->resources[RESOURCE_UNIFORM_BLOCK].count; i++)
        executable->block_bindings[i] = program->resources[RESOURCE_UNIFORM_BLOCK].items[i].binding;
    for (unsigned i = 0; i < program->resources[RESOURCE_STORAGE_BLOCK].count; i++)
        executable->storage_bindings[i] = program->resources[RESOURCE_STORAGE_BLOCK].items[i].binding;
    for (unsigned i = 0; i < ARRAY_SIZE(depth_range); i++)
        executable->depth_range_offsets[i] = executable->has_builtin_uniforms
                                                 ? (uint32_t)ivy_program_uniform(program, depth_range[i])
                                                 : GL_INVALID_INDEX;
    gl_executable_check_samplers(executable);
    return true;
}

struct gl_executable *
gl_executable_create(struct gl_context *ctx, struct ivy_program *program, struct ivy_pipeline *pipeline,
                     struct gl_link_inputs *inputs)
{
    struct gl_executable *executable = gl_executable_new(ctx);
    bool is_whole = (program->stage_mask & (VS | FS)) == (VS | FS) || program->stage_mask == CS;

    if (!executable || (is_whole && !keep_text(ctx, inputs)))
        gl_link_inputs_free(ctx, inputs);
    else
        executable->inputs = inputs;
    if (!executable) {
        ivy_release(pipeline);
        ivy_program_release(program);
    } else if (!gl_executable_fill(ctx, executable, program, pipeline)) {
        gl_release(ctx, executable);
        return NULL;
    }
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
