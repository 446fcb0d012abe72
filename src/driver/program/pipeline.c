/* Pipelines, and the variants that their stages gather. */
#include "driver/program/pipeline.h"

#include <stdlib.h>

#include "util/debug.h"

static struct variant *
find_variant(struct pipeline_stage *stage, const struct variant_key *key)
{
    struct variant *variant = stage->variants;

    while (variant && memcmp(&variant->key, key, sizeof *key))
        variant = variant->next;
    return variant;
}

static NOINLINE struct variant *
add_variant(struct ivy_pipeline *pipeline, enum ivy_stage which, const struct variant_key *key, bool *compiled,
            const char **error)
{
    struct pipeline_stage *stage = &pipeline->stages[which];
    struct variant_key plain = *key;
    struct gen7_kernel *kernel;

    *error = NULL;
    memset(plain.attribute_fixes, 0, sizeof plain.attribute_fixes);
    if (memcmp(&plain, key, sizeof plain)) {
        const struct variant *base =
            find_variant(stage, &plain) ?: add_variant(pipeline, which, &plain, compiled, error);

        kernel = base ? gen7_fix_attributes(base->shader.kernel, key->attribute_fixes) : NULL;
    } else {
        kernel = obtain_kernel(pipeline, which, key, compiled, error);
    }

    struct variant *variant = kernel ? malloc(sizeof *variant) : NULL;
    if (!variant) {
        free(kernel);
        return NULL;
    }
    *variant = (struct variant){
        { kernel, ++pipeline->screen->last_id }, *key, gen7_uniform_slots(&kernel->constants), stage->variants
    };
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
    if (!variant)
        variant = add_variant(pipeline, which, key, compiled, error);
    pthread_mutex_unlock(&pipeline->lock);
    return variant;
}

static void
classify_samplers(struct pipeline_stage *stage)
{
    const struct ir_shader *ir = stage->program->ir;

    stage->samplers = ir->info.samplers_used;
    stage->gathered = ir->info.samplers_gathered;
    foreach_bit (slot, stage->samplers) {
        const struct program_sampler *sampler = &stage->program->samplers[slot];

        stage->shadows |= sampler->shadow << slot;
        stage->integer_cubes |= (sampler_is_cube(sampler->target) && sampler->kind != VALUE_FLOAT) << slot;
        stage->multisampled |= (sampler->target == SAMPLER_2D_MS || sampler->target == SAMPLER_2D_MS_ARRAY) << slot;
    }
    stage->wide_shadows = find_wide_shadows(stage->program);
}

static void
guess_key(struct ivy_pipeline *pipeline, enum ivy_stage which, const struct gen7_kernel *previous)
{
    struct pipeline_stage *stage = &pipeline->stages[which];
    const struct ir_shader *ir = stage->program->ir;

    stage->likely = (struct variant_key){ gen7_likely_key(ir, previous), likely_lowering(pipeline->program, which) };
    if (which == IVY_STAGE_COMPUTE)
        stage->likely.gen7.group_threads =
            MIN(pipeline->screen->winsys.device->max_geometry_threads, HW_MAX_GROUP_THREADS);
    if (stage->program->storage_block_count || stage->program->counter_buffer_count || stage->program->image_count)
        pipeline->storing_stages |= BIT(which);
    stage->needs_previous_outputs = gen7_needs_previous_outputs(ir);
    pipeline->fetched_targets |= fetched_targets(ir);
    pipeline->writes_colors |= stage->likely.lowering.clamp_colors;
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
    arena_free(&pipeline->default_control_arena);
    ivy_program_release(pipeline->program);
}

/* NULL if there is none. */
static const struct program_stage *
stage_to_run(const struct ivy_pipeline *pipeline, enum ivy_stage which)
{
    if (which == IVY_STAGE_TESS_CONTROL && pipeline->default_control.ir)
        return &pipeline->default_control;
    return pipeline->program->stages[which].ir ? &pipeline->program->stages[which] : NULL;
}

/* Each stage before the rasterizer in turn, so that what the last says remains. */
static void
note_vertex_stage(struct ivy_pipeline *pipeline, const struct ir_shader *shader)
{
    const struct ir_info *info = &shader->info;

    pipeline->last_vertex_stage = shader->stage;
    pipeline->viewports = info->outputs_written & BIT(IR_SLOT_VIEWPORT) ? IVY_MAX_VIEWPORTS : 1;
    pipeline->has_streams = info->streams > 1;
    pipeline->output_primitive = shader->stage == IVY_STAGE_GEOMETRY        ? info->output_primitive
                                 : info->patch.points                       ? IVY_POINTS
                                 : info->patch.domain == IR_DOMAIN_ISOLINES ? IVY_LINES
                                                                            : IVY_TRIANGLES;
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
    pthread_mutex_init(&pipeline->lock, NULL);
    if ((program->stage_mask & (TCS | TES)) == TES) {
        pipeline->default_control.ir =
            build_default_control(&pipeline->default_control_arena, program->stages[IVY_STAGE_TESS_EVALUATION].ir);
        if (!pipeline->default_control.ir) {
            ivy_release(pipeline);
            return NULL;
        }
    }

    foreach_stage_in_order (which) {
        struct pipeline_stage *stage = &pipeline->stages[which];
        const char *error;

        stage->program = stage_to_run(pipeline, which);
        if (!stage->program)
            continue;
        pipeline->present_stages |= BIT(which);
        if (BIT(which) & VERTEX_STAGES)
            note_vertex_stage(pipeline, stage->program->ir);
        classify_samplers(stage);
        guess_key(pipeline, which, previous);

        const struct variant *variant = add_variant(pipeline, which, &stage->likely, &(bool){ false }, &error);
        if (!variant) {
            if (listens && error)
                listener->receive(listener->user, IVY_MESSAGE_ERROR, error);
            ivy_release(pipeline);
            return NULL;
        }
        previous = variant->shader.kernel;
        if (listens)
            report_statistics(previous, listener);
    }
    if (settings()->dump_dir)
        dump_kernels(pipeline);
    return pipeline;
}
