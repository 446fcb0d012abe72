/* ivy_shader_*: runs the parser, and turns its jumps into a result. */
#include "compiler/shader.h"

#include <xxhash.h>

#include "compiler/assembly/program.h"
#include "compiler/glsl/merge/merge.h"
#include "compiler/glsl/parse/parser.h"
#include "compiler/phases.h"
#include "compiler/spirv/spirv.h"
#include "util/debug.h"
#include "util/float_mode.h"

static_assert((int)SHADER_SOURCE_PADDING >= TEXT_PADDING, "the lexer reads that far");

static void
keep_source(struct ivy_shader *shader, const char *source, size_t length, bool in_place)
{
    XXH128_hash_t key =
        XXH3_128bits_withSeed(source, length, shader->stage | shader->profile << 8 | shader->language << 16);

    if (!in_place) {
        char *copy = arena_alloc(&shader->arena, length + TEXT_PADDING);

        memset(length ? mempcpy(copy, source, length) : copy, 0, TEXT_PADDING);
        source = copy;
    }
    shader->source = source;
    shader->length = length;
    shader->key[0] = key.low64;
    shader->key[1] = key.high64;
}

/* The module tells the error's position, so it is there even after a refusal. */
static void
parse_assembly(struct ivy_shader *shader, struct text *log)
{
    struct asm_program *program = arena_new(&shader->arena, struct asm_program);

    program->stage = shader->stage;
    shader->describe = describe_assembly_stage;
    shader->module = program;
    asm_parse(program, &shader->arena, log, shader->source, shader->length);
}

/* Gives 0, FAILED_REFUSED or FAILED_OUT_OF_MEMORY. */
static int
parse(struct ivy_shader *shader, struct parser *p, const char *source, size_t length, bool in_place)
{
    jmp_buf failure;

    shader->arena.on_failure = &failure;
    switch (setjmp(failure)) {
    case 0: break;
    case FAILED_REFUSED: return FAILED_REFUSED;
    default: return FAILED_OUT_OF_MEMORY;
    }
    if (length > MAX_SOURCE_BYTES)
        source_error(&p->pp, (struct location){ 1, 1 }, "a source is limited to %d MiB", MAX_SOURCE_BYTES >> 20);
    keep_source(shader, source, length, in_place);
    if (shader->language == IVY_LANGUAGE_ASSEMBLY) {
        parse_assembly(shader, p->pp.log);
        return 0;
    }
    (is_spirv(source, length) ? read_spirv : parse_translation_unit)(p, shader->source, length);
    shader->describe = describe_glsl_stage;
    shader->module = p->unit;
    return 0;
}

static struct ivy_shader *
compile(const char *source, size_t length, const struct ivy_compile_options *options, bool in_place)
{
    struct arena arena = { 0 };
    struct ivy_shader *shader = arena_alloc(&arena, sizeof *shader);
    struct text log = { 0 };

    if (!shader)
        return NULL;
    *shader = (struct ivy_shader){ 1, arena, options->stage, options->profile, options->language };
    if (options->stage >= IVY_STAGES || options->profile > IVY_PROFILE_ES ||
        (options->language && (options->language > IVY_LANGUAGE_ASSEMBLY || !(BIT(options->stage) & (VS | FS))))) {
        shader->log = "error: unknown stage, profile or language\n";
        return shader;
    }

    struct parser p = { .arena = &shader->arena, .pp = { .arena = &shader->arena, .log = &log } };
    p.pp.language = (struct language){ .stage = options->stage, .profile = options->profile };
    phase_begin("parse");
    arena_borrow(&p.pp.scratch);
    fenv_t host;
    float_mode_enter(&host);
    int failure = parse(shader, &p, source, length, in_place);
    float_mode_leave(&host);
    preprocessor_free(&p.pp);
    shader->arena.on_failure = NULL;
    shader->ok = !failure;
    shader->log = arena_strndup(&shader->arena, text_string(&log), log.length);
    if (debug_enabled(DEBUG_GLSL))
        debug_printf("%s of a %s shader:\n%s\n%s\n", shader->language ? "Assembly" : "GLSL", stage_names[shader->stage],
                     shader->source && !is_spirv(source, length) ? shader->source : "", text_string(&log));
    if (failure == FAILED_OUT_OF_MEMORY || log.failed || !shader->log) {
        ivy_shader_release(shader);
        shader = NULL;
    }
    text_free(&log);
    return shader;
}

struct ivy_shader *
ivy_shader_compile(const char *source, size_t length, const struct ivy_compile_options *options)
{
    return compile(source, length, options, false);
}

struct ivy_shader *
shader_compile_in_place(const char *source, size_t length, const struct ivy_compile_options *options)
{
    return compile(source, length, options, true);
}

bool
ivy_shader_ok(const struct ivy_shader *shader)
{
    return shader->ok;
}

const char *
ivy_shader_log(const struct ivy_shader *shader)
{
    return shader->log;
}

struct ivy_shader *
ivy_shader_retain(struct ivy_shader *shader)
{
    atomic_fetch_add(&shader->references, 1);
    return shader;
}

void
ivy_shader_release(struct ivy_shader *shader)
{
    if (shader && atomic_fetch_sub(&shader->references, 1) == 1)
        arena_free(&shader->arena);
}
