/* Assembly program objects: names, bindings and source. */
#include <stdlib.h>

#include "gl/legacy/legacy.h"
#include "gl/texture/texture.h"

static void
destroy_program(struct gl_context *ctx, struct gl_object *object)
{
    struct assembly_program *program = (struct assembly_program *)object;

    gl_release(ctx, program->source);
    free(program->locals);
}

static struct assembly_program *
create_program(struct gl_context *ctx, enum ivy_stage stage, GLuint name)
{
    struct assembly_program *program = gl_object_create(ctx, sizeof *program, name, destroy_program);

    if (program)
        program->stage = stage;
    return program;
}

bool
assembly_init(struct gl_context *ctx)
{
    struct assembly_state *state = &ctx->legacy->assembly;

    state->error_position = -1;
    state->vertex.bound = gl_retain(state->vertex.unnamed = create_program(ctx, IVY_STAGE_VERTEX, 0));
    state->fragment.bound = gl_retain(state->fragment.unnamed = create_program(ctx, IVY_STAGE_FRAGMENT, 0));
    state->ati.bound = gl_retain(state->ati.unnamed = ati_shader_create(ctx, 0));
    return state->vertex.bound && state->fragment.bound && state->ati.bound;
}

void
assembly_finish(struct gl_context *ctx)
{
    struct assembly_state *state = &ctx->legacy->assembly;
    void *objects[] = { state->vertex.bound, state->vertex.unnamed, state->fragment.bound, state->fragment.unnamed,
                        state->ati.bound,    state->ati.unnamed,    state->refused };

    for (unsigned i = 0; i < ARRAY_SIZE(objects); i++)
        gl_release(ctx, objects[i]);
}

struct assembly_target *
assembly_find_target(struct gl_context *ctx, GLenum target)
{
    if (target == GL_VERTEX_PROGRAM_ARB)
        return &ctx->legacy->assembly.vertex;
    if (target == GL_FRAGMENT_PROGRAM_ARB)
        return &ctx->legacy->assembly.fragment;
    gl_bad_enum(ctx, "target", target);
    return NULL;
}

struct assembly_program *
assembly_find_program(struct gl_context *ctx, GLenum target, GLuint name)
{
    const struct assembly_target *found = assembly_find_target(ctx, target);
    struct gl_names *names = &ctx->shared->assembly_programs;

    if (!found || !name)
        return found ? found->unnamed : NULL;

    struct assembly_program *program =
        gl_lookup(names, name) ?: gl_insert(ctx, names, create_program(ctx, found->unnamed->stage, name));
    if (!program || program->stage == found->unnamed->stage)
        return program;
    gl_error(ctx, GL_INVALID_OPERATION, "program %u is of the other target", name);
    return NULL;
}

/* Another program with the same source shares its executable, but has other local parameters. */
static void
bind(struct gl_context *ctx, struct assembly_target *target, struct assembly_program *program)
{
    gl_reference(ctx, &target->bound, program);
    ctx->dirty |= GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_LEGACY_UNIFORMS;
}

void
gl_BindProgramARB(struct gl_context *ctx, GLenum target, GLuint name)
{
    struct assembly_program *program = assembly_find_program(ctx, target, name);

    if (program)
        bind(ctx, assembly_find_target(ctx, target), program);
}

void
gl_GenProgramsARB(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_generate_names(ctx, &ctx->shared->assembly_programs, count, names);
}

static void
unbind(struct gl_context *ctx, void *program)
{
    struct assembly_target *targets[] = { &ctx->legacy->assembly.vertex, &ctx->legacy->assembly.fragment };

    for (unsigned i = 0; i < ARRAY_SIZE(targets); i++) {
        if (targets[i]->bound == program)
            bind(ctx, targets[i], targets[i]->unnamed);
    }
}

void
gl_DeleteProgramsARB(struct gl_context *ctx, GLsizei count, const GLuint *names)
{
    gl_delete_names(ctx, &ctx->shared->assembly_programs, count, names, unbind);
}

GLboolean
gl_IsProgramARB(struct gl_context *ctx, GLuint name)
{
    return gl_lookup(&ctx->shared->assembly_programs, name) != NULL;
}

/* A source that is refused leaves the program as it was. */
static void
load(struct gl_context *ctx, struct assembly_program *program, GLenum format, GLsizei length, const char *text)
{
    struct assembly_state *state = &ctx->legacy->assembly;

    if (format != GL_PROGRAM_FORMAT_ASCII_ARB) {
        gl_bad_enum(ctx, "format", format);
        return;
    }
    if (length < 0 || (length && !text)) {
        gl_error(ctx, GL_INVALID_VALUE, "a negative length, or no string");
        return;
    }

    struct gl_source *source = gl_compile_assembly(ctx, program->stage, text ?: "", length);
    if (!source)
        return;
    state->error_position = assembly_module(source) ? assembly_module(source)->error_position : 0;
    gl_reference(ctx, &state->refused, source->ok ? NULL : source);
    if (source->ok)
        gl_reference(ctx, &program->source, source);
    else
        gl_error(ctx, GL_INVALID_OPERATION, "the program was refused: %.*s", (int)strcspn(source->log, "\n"),
                 source->log);
    gl_release(ctx, source);
    ctx->dirty |= GL_DIRTY_FIXED_FUNCTION;
}

void
gl_ProgramStringARB(struct gl_context *ctx, GLenum target, GLenum format, GLsizei length, const void *text)
{
    const struct assembly_target *found = assembly_find_target(ctx, target);

    if (found)
        load(ctx, found->bound, format, length, text);
}

void
gl_NamedProgramStringEXT(struct gl_context *ctx, GLuint name, GLenum target, GLenum format, GLsizei length,
                         const void *text)
{
    struct assembly_program *program = assembly_find_program(ctx, target, name);

    if (program)
        load(ctx, program, format, length, text);
}

const char *
gl_legacy_program_error(struct gl_context *ctx)
{
    return ctx->legacy->assembly.refused ? ctx->legacy->assembly.refused->log : "";
}

/* --- As stages --- */

/* It samples the textures that fixed function would, and is fogged as that is. One that is not valid leaves
 * fixed function in place. */
static void
ati_key(struct gl_context *ctx, struct assembly_key *key)
{
    const struct gl_legacy *legacy = ctx->legacy;
    const struct ati_shader *shader = legacy->assembly.ati.bound;
    struct gl_fixed_texture texture;

    if (!shader->is_valid)
        return;
    key->is_ati = true;
    key->fragment[0] = shader->hash;
    key->ati_fog = legacy->fog.enabled ? legacy->fog.mode : 0;
    for (unsigned unit = 0; unit < ATI_REGISTERS; unit++) {
        bool samples = shader->code.passes[0].loads[unit].samples || shader->code.passes[1].loads[unit].samples;

        if (samples && gl_fixed_function_texture(ctx, unit, &texture))
            key->ati_targets[unit] = texture.target + 1;
    }
}

static struct assembly_target *
target_for(struct gl_context *ctx, enum ivy_stage stage)
{
    return stage == IVY_STAGE_VERTEX ? &ctx->legacy->assembly.vertex : &ctx->legacy->assembly.fragment;
}

bool
assembly_stage_key(struct gl_context *ctx, enum ivy_stage stage, struct assembly_key *key)
{
    const struct assembly_target *target = target_for(ctx, stage);
    const struct gl_source *source = target->bound->source;

    if (!target->enabled && stage == IVY_STAGE_FRAGMENT && ctx->legacy->assembly.ati.enabled)
        ati_key(ctx, key);
    if (!target->enabled)
        return true;
    if (!source)
        return gl_error(ctx, GL_INVALID_OPERATION, "the enabled %s program has no valid source", stage_names[stage]);
    memcpy(stage == IVY_STAGE_VERTEX ? key->vertex : key->fragment, source->shader->key, sizeof key->vertex);
    return true;
}

struct gl_source *
assembly_stage_source(struct gl_context *ctx, enum ivy_stage stage, const struct assembly_key *key)
{
    struct text text = { 0 };

    if (stage == IVY_STAGE_VERTEX || !key->is_ati)
        return gl_retain(target_for(ctx, stage)->bound->source);
    ati_translate(&text, &ctx->legacy->assembly.ati.bound->code, key);

    struct gl_source *source = text.failed ? NULL : gl_compile_assembly(ctx, stage, text.data, text.length);
    text_free(&text);
    assert(!source || source->ok);
    if (!source)
        gl_out_of_memory(ctx);
    return source;
}
