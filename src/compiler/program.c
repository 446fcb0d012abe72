/* ivy_program_*: runs the linker, and answers questions about its result. */
#include "compiler/program.h"

#include <stdlib.h>
#include <xxhash.h>

#include "compiler/ir/passes.h"
#include "compiler/link/linker.h"
#include "compiler/module.h"
#include "compiler/phases.h"
#include "compiler/shader.h"
#include "compiler/dump.h"
#include "util/debug.h"
#include "util/float_mode.h"

static const struct ivy_link_options defaults;

static void
mix_key(uint64_t key[2], const void *data, size_t size, uint64_t number)
{
    XXH128_hash_t part = XXH3_128bits_withSeed(data, size, number);
    XXH128_hash_t mixed = XXH3_128bits((uint64_t[]){ key[0], key[1], part.low64, part.high64 }, 32);

    key[0] = mixed.low64;
    key[1] = mixed.high64;
}

static void
mix_locations(uint64_t key[2], const struct ivy_location *locations, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        mix_key(key, locations[i].name, strlen(locations[i].name),
                (uint64_t)locations[i].index << 32 | locations[i].location);
}

static void
compute_key(uint64_t key[2], struct ivy_shader *const *shaders, size_t count, const struct ivy_link_options *options,
            uint32_t passes)
{
    const uint32_t numbers[] = { count,
                                 options->attribute_count,
                                 options->output_count,
                                 options->captured_count,
                                 options->capture_separately,
                                 options->allow_unwritten_inputs,
                                 options->separable,
                                 options->separate_stages,
                                 passes };

    mix_key(key, numbers, sizeof numbers, 0);
    for (size_t i = 0; i < count; i++)
        mix_key(key, shaders[i]->key, sizeof shaders[i]->key, 0);
    mix_locations(key, options->attributes, options->attribute_count);
    mix_locations(key, options->outputs, options->output_count);
    for (uint32_t i = 0; i < options->captured_count; i++)
        mix_key(key, options->captured[i], strlen(options->captured[i]), 0);
}

static void
describe(struct linker *k, enum ivy_stage stage, struct ivy_shader *const *shaders, size_t count)
{
    ARRAY(const struct ivy_shader *) own = { 0 };

    for (size_t i = 0; i < count; i++) {
        if (!shaders[i]->ok)
            link_error(k, "one of the shaders did not compile");
        if (shaders[i]->stage != stage)
            continue;
        if (own.count && shaders[i]->describe != own.items[0]->describe)
            link_error(k, "the %s shaders are in different languages", stage_names[stage]);
        array_push(k->arena, &own, shaders[i]);
    }
    if (own.count)
        k->stages[stage].declared = own.items[0]->describe(k, k->arena, own.items, own.count);
    if (own.count == 1 && debug_enabled(DEBUG_ASM) && !is_spirv(own.items[0]->source, own.items[0]->length))
        k->program->stages[stage].source = keep_name(k, own.items[0]->source);
}

/* Gives 0, FAILED_REFUSED or FAILED_OUT_OF_MEMORY. */
static int
run_linker(struct linker *k, struct ivy_shader *const *shaders, size_t count)
{
    jmp_buf failure;

    k->arena->on_failure = k->program->arena.on_failure = &failure;
    switch (setjmp(failure)) {
    case 0: break;
    case FAILED_REFUSED: return FAILED_REFUSED;
    default: return FAILED_OUT_OF_MEMORY;
    }

    for (unsigned stage = 0; stage < IVY_STAGES; stage++)
        describe(k, stage, shaders, count);
    link_program(k);
    return 0;
}

struct ivy_program *
program_link_with(struct ivy_shader *const *shaders, size_t count, const struct ivy_link_options *options,
                  uint32_t passes)
{
    struct arena scratch = { 0 };
    struct ivy_program *program = calloc(1, sizeof *program);
    struct text log = { 0 };

    if (!program)
        return NULL;
    program->references = 1;

    struct linker k = { &scratch, &log, program, options ?: &defaults, passes };
    phase_begin("link");
    arena_borrow(&scratch);
    fenv_t host;
    float_mode_enter(&host);
    int failure = run_linker(&k, shaders, count);
    float_mode_leave(&host);
    arena_free(&scratch);
    program->arena.on_failure = NULL;
    if (failure)
        *program = (struct ivy_program){ 1, program->arena };
    program->ok = !failure;
    program->log = arena_strndup(&program->arena, text_string(&log), log.length);
    compute_key(program->key, shaders, count, k.options, passes);
    if (failure && debug_enabled(DEBUG_GLSL))
        debug_printf("The link failed:\n%s\n", text_string(&log));
    if (failure == FAILED_OUT_OF_MEMORY || log.failed || !program->log) {
        ivy_program_release(program);
        program = NULL;
    }
    text_free(&log);
    return program;
}

struct ivy_program *
ivy_program_link(struct ivy_shader *const *shaders, size_t count, const struct ivy_link_options *options)
{
    struct ivy_program *program = program_link_with(shaders, count, options, ir_enabled_passes());

    if (program && program->ok && settings()->dump_dir)
        dump_program(program, shaders, count, options ?: &defaults);
    return program;
}

bool
ivy_program_ok(const struct ivy_program *program)
{
    return program->ok;
}

const char *
ivy_program_log(const struct ivy_program *program)
{
    return program->log;
}

struct ivy_program *
ivy_program_retain(struct ivy_program *program)
{
    atomic_fetch_add(&program->references, 1);
    return program;
}

void
ivy_program_release(struct ivy_program *program)
{
    if (program && atomic_fetch_sub(&program->references, 1) == 1) {
        arena_free(&program->arena);
        free(program);
    }
}

/* Reads `[12]` to the end of a name. */
static bool
read_subscript(const char *text, uint32_t *element)
{
    char *end;

    if (text[0] != '[' || text[1] < '0' || text[1] > '9' || (text[1] == '0' && text[2] != ']'))
        return false;
    unsigned long number = strtoul(text + 1, &end, 10);
    *element = MIN(number, UINT32_MAX);
    return !strcmp(end, "]");
}

const struct program_resource *
program_find_resource(const struct ivy_program *program, enum resource_kind kind, const char *name, uint32_t *element)
{
    size_t wanted = strlen(name);

    array_foreach (resource, &program->resources[kind]) {
        size_t length = *resource->name == *name ? strlen(resource->name) : 0;
        uint32_t subscript = 0;

        if (!length || resource->is_nameless || strncmp(resource->name, name, MIN(length, wanted)))
            continue;
        /* A name may lack one final [0], also where the resource is itself an element. */
        if (length > wanted ? !resource->is_array && !strcmp(resource->name + wanted, "[0]")
                            : length == wanted || (resource->is_array && read_subscript(name + length, &subscript) &&
                                                   subscript < (element ? MAX(resource->array_size, 1) : 1))) {
            if (element)
                *element = subscript;
            return resource;
        }
    }
    return NULL;
}

int
ivy_program_attribute(const struct ivy_program *program, const char *name)
{
    const struct program_resource *input = program_find_resource(program, RESOURCE_INPUT, name, NULL);

    return input && input->stages & VS ? input->location : -1;
}

size_t
ivy_program_uniform_words(const struct ivy_program *program)
{
    return program->uniform_words;
}

const uint32_t *
ivy_program_uniform_defaults(const struct ivy_program *program)
{
    return program->uniform_defaults;
}

int
ivy_program_uniform(const struct ivy_program *program, const char *name)
{
    uint32_t element = 0;
    const struct program_resource *uniform = program_find_resource(program, RESOURCE_UNIFORM, name, &element);

    return uniform && resource_has_words(uniform) ? (int)(uniform->offset + 4 * resource_slots(uniform) * element) : -1;
}

int
ivy_program_block(const struct ivy_program *program, const char *name)
{
    const struct program_resource *block = program_find_resource(program, RESOURCE_UNIFORM_BLOCK, name, NULL);

    return block ? (int)(block - program->resources[RESOURCE_UNIFORM_BLOCK].items) : -1;
}
