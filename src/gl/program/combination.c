/* Several separable programs that are drawn with together. The first draw links their sources into one program, so that
 * they get the same code as any other, and the context keeps that for as long as the programs live. */
#include <stdlib.h>

#include "compiler/stage.h"
#include "gl/program/pipeline.h"

enum { BUCKETS = 256 };

struct gl_combinations {
    struct gl_executable *buckets[BUCKETS];
};

static struct gl_executable **
bucket_of(struct gl_combinations *combinations, struct gl_executable *const parts[DRAW_STAGES])
{
    uint64_t hash = 0;

    for (unsigned i = 0; i < DRAW_STAGES && parts[i]; i++)
        hash = 31 * hash + parts[i]->program->key[0];
    return &combinations->buckets[hash % BUCKETS];
}

/* OpenGL 4.6, section 11.1.3.11. Gives why the pipeline cannot be drawn with, or NULL. */
static const char *
list_parts(const struct gl_context *ctx, const struct gl_pipeline *pipeline, struct gl_executable *parts[DRAW_STAGES],
           uint8_t *stages)
{
    const char *fault = NULL;
    unsigned count = 0;

    foreach_stage_in_order (stage) {
        struct gl_executable *part = pipeline->executables[stage];
        if (!gl_executable_has(part, stage) || stage == IVY_STAGE_COMPUTE)
            continue;

        *stages |= BIT(stage);
        if (count && part == parts[count - 1])
            continue;
        if (part->stages & *stages & ~BIT(stage))
            fault = "another program lies between the stages of one";
        if (!part->program->separable)
            fault = "a program was linked again, and is no longer separable";
        foreach_bit (own, part->stages) {
            if (pipeline->executables[own] != part)
                fault = "a program is used for only some of its stages";
        }
        parts[count++] = part;
    }
    if (*stages & (TCS | TES | GS) && !(*stages & VS))
        return "the pipeline lacks a vertex shader";
    if (*stages & TCS ? !(*stages & TES) : *stages & TES && ctx->api == GL_API_ES)
        return "the pipeline has only one of the two tessellation stages";
    return fault;
}

struct gl_executable *
gl_combine(struct gl_context *ctx, const struct gl_pipeline *pipeline)
{
    struct gl_executable *parts[DRAW_STAGES] = { NULL };
    uint8_t stages = 0;
    const char *fault = list_parts(ctx, pipeline, parts, &stages);

    if (!fault && !parts[1])
        return gl_retain(parts[0]);
    for (struct gl_executable *known = ctx->combinations && !fault ? *bucket_of(ctx->combinations, parts) : NULL; known;
         known = known->next) {
        if (!memcmp(known->parts, parts, sizeof parts))
            return gl_retain(known);
    }

    struct gl_executable *combination = gl_executable_new(ctx);
    if (!combination)
        return NULL;
    combination->stages = stages;
    combination->fault = fault;
    combination->owns_parts = true;
    for (unsigned i = 0; i < DRAW_STAGES; i++)
        combination->parts[i] = gl_retain(parts[i]);
    return combination;
}

static bool
has_retired_part(const struct gl_executable *combination)
{
    for (unsigned i = 0; i < DRAW_STAGES && combination->parts[i]; i++) {
        if (combination->parts[i]->retired)
            return true;
    }
    return false;
}

static void
forget_combinations(struct gl_context *ctx, bool all)
{
    for (unsigned i = 0; ctx->combinations && i < BUCKETS; i++) {
        for (struct gl_executable **link = &ctx->combinations->buckets[i], *each; (each = *link);) {
            if (all || has_retired_part(each)) {
                *link = each->next;
                gl_release(ctx, each);
            } else {
                link = &each->next;
            }
        }
    }
}

void
gl_combinations_finish(struct gl_context *ctx)
{
    forget_combinations(ctx, true);
    free(ctx->combinations);
}

static void
remember(struct gl_context *ctx, struct gl_executable *combination)
{
    forget_combinations(ctx, false);
    if (!ctx->combinations && !(ctx->combinations = calloc(1, sizeof *ctx->combinations)))
        return;

    struct gl_executable **bucket = bucket_of(ctx->combinations, combination->parts);
    combination->next = *bucket;
    *bucket = gl_retain(combination);
}

const char *
gl_executable_prepare(struct gl_context *ctx, struct gl_executable *executable)
{
    if (!executable->program && !executable->fault) {
        if (gl_executable_link_parts(ctx, executable, NULL, 0) || executable->log.length)
            remember(ctx, executable);
        else
            executable->fault = "memory ran out";
    }
    if (!executable->fault && executable->owns_parts) {
        gl_executable_inherit(executable);
        gl_executable_check_samplers(executable);
    }
    return executable->fault
               ?: executable->samplers_conflict ? "samplers of different types share a texture unit"
                                                : NULL;
}
