/* Compiling the variants of a program's stages. */
#include "driver/pipeline.h"

#include <stdlib.h>

#include "compiler/opt/opt.h"
#include "driver/texture.h"

static struct gen7_kernel *
lower_and_compile(struct arena *arena, const struct program_stage *stage, const struct variant_key *key,
                  const char **error)
{
    jmp_buf out_of_memory;

    arena->on_failure = &out_of_memory;
    if (setjmp(out_of_memory))
        return NULL;

    struct ir_shader *shader = lower_variant(arena, stage, &key->lowering);
    opt_variant(arena, shader);
    return gen7_compile(shader, &key->gen7, error);
}

static struct gen7_kernel *
compile(const struct program_stage *stage, const struct variant_key *key, const char **error)
{
    static const struct lowering_key plain;
    struct arena arena = { 0 };

    if (!memcmp(&key->lowering, &plain, sizeof plain))
        return gen7_compile(stage->ir, &key->gen7, error);

    struct gen7_kernel *kernel = lower_and_compile(&arena, stage, key, error);
    arena_free(&arena);
    return kernel;
}

static struct variant *
find_variant(struct pipeline_stage *stage, const struct variant_key *key)
{
    struct variant *variant = stage->variants;

    while (variant && memcmp(&variant->key, key, sizeof *key))
        variant = variant->next;
    return variant;
}

static struct variant *
add_variant(struct ivy_pipeline *pipeline, enum ivy_stage which, const struct variant_key *key, const char **error)
{
    struct pipeline_stage *stage = &pipeline->stages[which];
    struct variant *variant = malloc(sizeof *variant);

    *error = "out of memory";
    struct gen7_kernel *kernel = variant ? compile(stage->program, key, error) : NULL;
    if (!kernel) {
        free(variant);
        return NULL;
    }
    *variant = (struct variant){ { kernel, ++pipeline->screen->last_kernel_id }, *key, stage->variants };
    stage->variants = variant;
    return variant;
}

const struct variant *
get_variant(struct ivy_pipeline *pipeline, enum ivy_stage which, const struct variant_key *key, bool *compiled,
            const char **error)
{
    struct variant *variant = find_variant(&pipeline->stages[which], key);

    if (likely(variant))
        return variant;
    pthread_mutex_lock(&pipeline->lock);
    variant = find_variant(&pipeline->stages[which], key);
    if (!variant) {
        variant = add_variant(pipeline, which, key, error);
        *compiled = true;
    }
    pthread_mutex_unlock(&pipeline->lock);
    return variant;
}

static void
classify_samplers(struct pipeline_stage *stage)
{
    const struct ir_shader *ir = stage->program->ir;

    stage->samplers = ir->info.samplers_used;
    foreach_bit (slot, stage->samplers) {
        const struct program_sampler *sampler = &stage->program->samplers[slot];

        stage->shadows |= sampler->shadow << slot;
        stage->multisampled |= (sampler->target == SAMPLER_2D_MS || sampler->target == SAMPLER_2D_MS_ARRAY) << slot;
    }
    for (const struct ir_instr *instr = ir->instrs; stage->shadows && instr < ir->instrs + ir->count; instr++) {
        if (ir_op_has(instr->op, IR_IS_TEXTURE) && instr->src[IR_TEX_REFERENCE] && instr->read_mask != 1)
            stage->wide_shadows |= BIT_MASK(instr->texture.sampler_count) << instr->texture.sampler;
    }
}

/* The likely state is OpenGL's default. */
static void
guess_key(struct ivy_pipeline *pipeline, enum ivy_stage which, const struct gen7_kernel *previous)
{
    static const uint8_t luminance[4] = { IVY_SWIZZLE_R, IVY_SWIZZLE_R, IVY_SWIZZLE_R, IVY_SWIZZLE_1 };
    struct pipeline_stage *stage = &pipeline->stages[which];
    const struct ir_shader *ir = stage->program->ir;

    stage->likely.gen7 = gen7_likely_key(ir, previous);
    stage->needs_previous_outputs = gen7_needs_previous_outputs(ir);
    foreach_bit (slot, stage->wide_shadows)
        stage->likely.lowering.tweaks[slot] = TWEAK_SHADOW | tweak_from_swizzle(luminance);
    if (which == pipeline->last_vertex_stage) {
        pipeline->writes_colors = ir->info.outputs_written >> IR_SLOT_COLOR0 & BIT_MASK(4);
        stage->likely.lowering.clamp_colors = pipeline->writes_colors;
    }
}

static void
report_statistics(const struct gen7_kernel *kernel, const struct ivy_listener *listener)
{
    char line[GEN7_STATISTICS_LINE];

    for (unsigned width = 0; width < GEN7_WIDTHS; width++) {
        if (kernel->entries[width].size) {
            gen7_statistics_line(kernel, width, line);
            listener->receive(listener->user, IVY_MESSAGE_STATISTICS, line);
        }
    }
}

static void
finish_pipeline(void *object)
{
    struct ivy_pipeline *pipeline = object;

    for (unsigned which = 0; which < IVY_STAGES; which++) {
        for (struct variant *variant = pipeline->stages[which].variants, *next; variant; variant = next) {
            next = variant->next;
            free(variant->shader.kernel);
            free(variant);
        }
    }
    ivy_program_release(pipeline->program);
}

struct ivy_pipeline *
ivy_pipeline_create(struct ivy_screen *screen, struct ivy_program *program, const struct ivy_listener *listener)
{
    struct ivy_pipeline *pipeline = program->ok ? object_create(sizeof *pipeline, finish_pipeline) : NULL;
    const struct gen7_kernel *previous = NULL;
    bool listens = listener && listener->receive;

    if (!pipeline)
        return NULL;
    pipeline->screen = screen;
    pipeline->program = ivy_program_retain(program);
    pipeline->last_vertex_stage = program->stages[IVY_STAGE_GEOMETRY].ir ? IVY_STAGE_GEOMETRY : IVY_STAGE_VERTEX;
    pthread_mutex_init(&pipeline->lock, NULL);

    for (unsigned which = 0; which < IVY_STAGES; which++) {
        struct pipeline_stage *stage = &pipeline->stages[which];
        const char *error;

        if (!program->stages[which].ir)
            continue;
        stage->program = &program->stages[which];
        classify_samplers(stage);
        guess_key(pipeline, which, previous);

        const struct variant *variant = add_variant(pipeline, which, &stage->likely, &error);
        if (!variant) {
            if (listens)
                listener->receive(listener->user, IVY_MESSAGE_ERROR, error);
            ivy_release(pipeline);
            return NULL;
        }
        previous = variant->shader.kernel;
        if (listens)
            report_statistics(previous, listener);
    }
    return pipeline;
}
