/* Builds the executable of a linked program, and links generated stages with a program that lacks them. */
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
    free(executable->inherited_offsets);
}

static uint32_t
offset_of(const struct ivy_program *program, const char *name)
{
    return ivy_program_uniform(program, name);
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
                (struct gl_location){ uniform, .offset = uniform->offset + n * 4 * uniform->columns, count - n };
    }
    return true;
}

/* Syntax trees are large. A program with both stages links again only for pixel rectangles, which are rare and use
 * the fragment stage alone. False if nothing needs to be kept. */
static bool
keep_fragment_text(struct gl_context *ctx, struct gl_link_inputs *inputs)
{
    unsigned kept = 0;
    bool copied = true;

    if (!inputs || ctx->api != GL_API_COMPAT)
        return false;
    for (unsigned i = 0; i < inputs->source_count; i++) {
        struct gl_source *source = inputs->sources[i];
        if (source->options.stage == IVY_STAGE_FRAGMENT)
            copied &= (inputs->sources[kept++] = gl_source_copy_text(ctx, source)) != NULL;
        gl_release(ctx, source);
    }
    inputs->source_count = kept;
    return copied;
}

struct gl_executable *
gl_executable_create(struct gl_context *ctx, struct ivy_program *program, struct ivy_pipeline *pipeline,
                     struct gl_link_inputs *inputs)
{
    static const char *const depth_range[] = { "gl_DepthRange.near", "gl_DepthRange.far", "gl_DepthRange.diff" };
    struct gl_executable *executable = gl_object_create(ctx, sizeof *executable, 0, destroy_executable);

    if (!executable || (program->stages[IVY_STAGE_VERTEX].ir && program->stages[IVY_STAGE_FRAGMENT].ir)) {
        if (!executable || !keep_fragment_text(ctx, inputs)) {
            gl_link_inputs_free(ctx, inputs);
            inputs = NULL;
        }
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
    if (!executable->words || !list_locations(ctx, executable)) {
        gl_release(ctx, executable);
        return NULL;
    }

    if (program->uniform_words)
        memcpy(executable->words, program->uniform_defaults, program->uniform_words * sizeof *executable->words);
    for (unsigned i = 0; i < program->resources[RESOURCE_UNIFORM_BLOCK].count; i++)
        executable->block_bindings[i] = program->resources[RESOURCE_UNIFORM_BLOCK].items[i].binding;
    for (unsigned i = 0; i < program->resources[RESOURCE_STORAGE_BLOCK].count; i++)
        executable->storage_bindings[i] = program->resources[RESOURCE_STORAGE_BLOCK].items[i].binding;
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

static const struct ivy_location *
pin_locations(struct arena *arena, const struct resource_list *list, uint32_t *count)
{
    const struct program_resource *variables = list->items;
    unsigned total = list->count;
    struct ivy_location *locations = arena_array(arena, struct ivy_location, total);

    for (unsigned i = 0; locations && i < total; i++) {
        if (variables[i].location >= 0)
            locations[(*count)++] =
                (struct ivy_location){ variables[i].name, variables[i].location, variables[i].index };
    }
    return locations;
}

/* Options under which a new link keeps all that the application was told about `program`. */
static bool
pin_options(struct arena *arena, const struct ivy_program *program, struct ivy_link_options *options)
{
    const char **captured = arena_array(arena, const char *, program->resources[RESOURCE_CAPTURED_VARYING].count);

    for (unsigned i = 0; captured && i < program->resources[RESOURCE_CAPTURED_VARYING].count; i++)
        captured[i] = program->resources[RESOURCE_CAPTURED_VARYING].items[i].name;
    options->captured = captured;
    options->captured_count = program->resources[RESOURCE_CAPTURED_VARYING].count;
    options->capture_separately = program->capture.separate;
    options->attributes = pin_locations(arena, &program->resources[RESOURCE_INPUT], &options->attribute_count);
    options->outputs = pin_locations(arena, &program->resources[RESOURCE_OUTPUT], &options->output_count);
    return captured && options->attributes && options->outputs;
}

static struct ivy_program *
link_extended(const struct gl_executable *base, struct gl_source *const *generated, unsigned count)
{
    struct ivy_link_options options = { .allow_unwritten_inputs = true };
    unsigned total = count + (base && base->inputs ? base->inputs->source_count : 0);
    struct arena arena = { 0 };
    struct gl_source **sources = arena_array(&arena, struct gl_source *, total);
    struct ivy_program *program = NULL;

    if (sources && (!base || pin_options(&arena, base->program, &options))) {
        /* A generated vertex stage has none of the outputs that the program captures. */
        if (generated[0]->options.stage == IVY_STAGE_VERTEX && gl_executable_has(base, IVY_STAGE_VERTEX))
            options.captured_count = 0;
        for (unsigned i = 0; i < total; i++)
            sources[i] = i < count ? generated[i] : base->inputs->sources[i - count];
        program = gl_link_sources(sources, total, &options);
    }
    arena_free(&arena);
    return program;
}

static bool
map_inherited(struct gl_context *ctx, struct gl_executable *executable, const struct ivy_program *base)
{
    executable->inherited_offsets =
        gl_calloc(ctx, base->resources[RESOURCE_UNIFORM].count, sizeof *executable->inherited_offsets);
    for (unsigned i = 0; executable->inherited_offsets && i < base->resources[RESOURCE_UNIFORM].count; i++)
        executable->inherited_offsets[i] =
            location_count(&base->resources[RESOURCE_UNIFORM].items[i])
                ? offset_of(executable->program, base->resources[RESOURCE_UNIFORM].items[i].name)
                : GL_INVALID_INDEX;
    return executable->inherited_offsets;
}

struct gl_executable *
gl_executable_extend(struct gl_context *ctx, const struct gl_executable *base, struct gl_source *const *generated,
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

    for (unsigned i = 0; i < program->resources[RESOURCE_UNIFORM].count; i++) {
        const struct program_resource *uniform = &program->resources[RESOURCE_UNIFORM].items[i];
        uint32_t offset = executable->inherited_offsets[i];

        if (offset != GL_INVALID_INDEX) {
            size_t words =
                MIN(location_count(uniform) * 4 * uniform->columns, executable->program->uniform_words - offset);
            memcpy(executable->words + offset, base->words + uniform->offset, words * sizeof *base->words);
        }
    }
    for (unsigned i = 0; i < program->resources[RESOURCE_UNIFORM_BLOCK].count; i++) {
        int block = ivy_program_block(executable->program, program->resources[RESOURCE_UNIFORM_BLOCK].items[i].name);
        if (block >= 0)
            executable->block_bindings[block] = base->block_bindings[i];
    }
}
