/* ivy_program_*: runs the linker, and answers questions about its result. */
#include "compiler/program.h"

#include <stdlib.h>
#include <xxhash.h>

#include "compiler/glsl/link.h"
#include "compiler/ir/passes.h"
#include "compiler/phases.h"
#include "compiler/shader.h"
#include "compiler/dump.h"
#include "util/debug.h"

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
                                 passes };

    mix_key(key, numbers, sizeof numbers, settings()->glsl_version);
    for (size_t i = 0; i < count; i++)
        mix_key(key, shaders[i]->key, sizeof shaders[i]->key, 0);
    mix_locations(key, options->attributes, options->attribute_count);
    mix_locations(key, options->outputs, options->output_count);
    for (uint32_t i = 0; i < options->captured_count; i++)
        mix_key(key, options->captured[i], strlen(options->captured[i]), 0);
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

    const struct translation_unit **units = arena_array(k->arena, const struct translation_unit *, count);
    for (size_t i = 0; i < count; i++) {
        if (!shaders[i]->ok)
            link_error(k, "one of the shaders did not compile");
        units[i] = shaders[i]->unit;
    }
    link_program(k, units, count);
    for (size_t i = 0; i < count && debug_enabled(DEBUG_ASM); i++) {
        if (k->stages[shaders[i]->stage].shaders.count == 1)
            k->program->stages[shaders[i]->stage].source = keep_name(k, shaders[i]->source);
    }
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
    int failure = run_linker(&k, shaders, count);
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

int
ivy_program_attribute(const struct ivy_program *program, const char *name)
{
    for (uint32_t i = 0; i < program->attribute_count; i++) {
        if (!strcmp(program->attributes[i].name, name))
            return program->attributes[i].location;
    }
    return -1;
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
    for (uint32_t i = 0; i < program->uniform_count; i++) {
        const struct program_uniform *uniform = &program->uniforms[i];
        size_t length = strlen(uniform->name);
        char *end;

        if (uniform->block >= 0 || strncmp(uniform->name, name, length))
            continue;
        if (!name[length])
            return uniform->offset;
        if (name[length] != '[' || name[length + 1] < '0' || name[length + 1] > '9')
            continue;
        unsigned long element = strtoul(name + length + 1, &end, 10);
        if (element < uniform->array_size && !strcmp(end, "]"))
            return uniform->offset + 4 * uniform->columns * element;
    }
    return -1;
}

int
ivy_program_block(const struct ivy_program *program, const char *name)
{
    for (uint32_t i = 0; i < program->block_count; i++) {
        if (!strcmp(program->blocks[i].name, name))
            return i;
    }
    return -1;
}
