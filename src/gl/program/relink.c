/* Links the sources of linked programs again: with each other, for a pipeline, or with the stages that fixed function
 * generates. Their uniforms and bindings stay with those programs, the parts, and are copied before a draw. */
#include <stdlib.h>

#include "compiler/stage.h"
#include "gl/program/program.h"

struct relink {
    struct arena arena;
    ARRAY(struct gl_source *) sources;
    struct ivy_link_options options;
    uint8_t programs[DRAW_STAGES]; /* what each part's resources have as their `program` */
};

static const struct ivy_location *
pin_locations(struct arena *arena, const struct resource_list *variables, uint32_t *count)
{
    struct ivy_location *locations = arena_array(arena, struct ivy_location, variables->count);

    array_foreach (variable, variables) {
        if (variable->location >= 0)
            locations[(*count)++] = (struct ivy_location){ variable->name, variable->location, variable->index };
    }
    return locations;
}

static void
pin_capture(struct relink *r, const struct ivy_program *program)
{
    const struct resource_list *varyings = &program->resources[RESOURCE_CAPTURED_VARYING];
    const char **names = arena_array(&r->arena, const char *, varyings->count);

    for (unsigned i = 0; i < varyings->count; i++)
        names[i] = varyings->items[i].name;
    r->options.captured = names;
    r->options.captured_count = varyings->count;
    r->options.capture_separately = program->capture.separate;
}

/* With options under which the new link keeps all that the application was told. Gives the stages that it adds. */
static unsigned
add_part(struct relink *r, const struct gl_executable *part, unsigned wanted)
{
    const struct ivy_program *program = part->program;
    unsigned stages = 0;

    for (unsigned i = 0; part->inputs && i < part->inputs->source_count; i++) {
        struct gl_source *source = part->inputs->sources[i];

        if (wanted & BIT(source->options.stage))
            array_push(&r->arena, &r->sources, source);
        stages |= wanted & BIT(source->options.stage);
    }
    if (stages & VS)
        r->options.attributes =
            pin_locations(&r->arena, &program->resources[RESOURCE_INPUT], &r->options.attribute_count);
    if (stages & FS)
        r->options.outputs = pin_locations(&r->arena, &program->resources[RESOURCE_OUTPUT], &r->options.output_count);
    if (stages & VERTEX_STAGES && wanted & FS)
        pin_capture(r, program);
    return stages;
}

static unsigned
first_stage(unsigned stages)
{
    return stages & VS ? IVY_STAGE_VERTEX : stage_after(stages, IVY_STAGE_VERTEX);
}

static NOINLINE void
gather(struct relink *r, const struct gl_executable *executable, struct gl_source *const *generated, unsigned count)
{
    unsigned wanted = ALL_STAGES & ~executable->dropped_stages;

    for (unsigned i = 0; i < count; i++) {
        array_push(&r->arena, &r->sources, generated[i]);
        if (generated[i]->options.stage == IVY_STAGE_VERTEX) /* which stands for all the vertex stages */
            wanted &= ~VERTEX_STAGES;
    }
    r->options.allow_unwritten_inputs = count || executable->dropped_stages;
    for (unsigned i = 0; i < DRAW_STAGES && executable->parts[i]; i++) {
        unsigned stages = add_part(r, executable->parts[i], wanted);

        if (!stages) {
            r->programs[i] = IVY_STAGES;
        } else if (executable->parts[1]) {
            r->programs[i] = first_stage(stages);
            r->options.separate_stages |= BIT(r->programs[i]);
        } else {
            r->programs[i] = first_stage(stages | (~wanted & VS));
        }
    }
}

static const struct program_resource *
find_counterpart(const struct ivy_program *program, enum resource_kind kind, const struct program_resource *wanted,
                 unsigned part_program)
{
    array_foreach (resource, &program->resources[kind]) {
        if (resource->program == part_program && !strcmp(resource->name, wanted->name))
            return resource;
    }
    return NULL;
}

static void
add_copy(struct gl_executable *executable, void *to, const void *from, size_t size)
{
    struct gl_copy *next = &executable->copies[executable->copy_count];

    if (executable->copy_count && (char *)next[-1].to + next[-1].size == to &&
        (const char *)next[-1].from + next[-1].size == from)
        next[-1].size += size;
    else
        executable->copies[executable->copy_count++] = (struct gl_copy){ to, from, size };
}

static void
plan_bindings(struct gl_executable *executable, const struct gl_executable *part, unsigned part_program,
              enum resource_kind kind)
{
    const struct resource_list *from = &part->program->resources[kind], *to = &executable->program->resources[kind];
    bool is_storage = kind == RESOURCE_STORAGE_BLOCK;

    for (unsigned i = 0; i < from->count; i++) {
        const struct program_resource *block =
            find_counterpart(executable->program, kind, &from->items[i], part_program);
        if (block)
            add_copy(executable,
                     &(is_storage ? executable->storage_bindings : executable->block_bindings)[block - to->items],
                     &(is_storage ? part->storage_bindings : part->block_bindings)[i], 1);
    }
}

static void
plan_copies(struct gl_executable *executable, const struct gl_executable *part, unsigned part_program)
{
    array_foreach (from, &part->program->resources[RESOURCE_UNIFORM]) {
        const struct program_resource *to =
            from->location < 0 ? NULL : find_counterpart(executable->program, RESOURCE_UNIFORM, from, part_program);

        if (to)
            add_copy(executable, executable->words + to->offset, part->words + from->offset,
                     sizeof *part->words * 4 * resource_slots(to) * MAX(MIN(from->array_size, to->array_size), 1));
    }
    plan_bindings(executable, part, part_program, RESOURCE_UNIFORM_BLOCK);
    plan_bindings(executable, part, part_program, RESOURCE_STORAGE_BLOCK);
}

static bool
plan_inheritance(struct gl_context *ctx, struct gl_executable *executable, const struct relink *r)
{
    const struct resource_list *resources = executable->program->resources;
    size_t most = resources[RESOURCE_UNIFORM].count + resources[RESOURCE_UNIFORM_BLOCK].count +
                  resources[RESOURCE_STORAGE_BLOCK].count;

    executable->copies = gl_calloc(ctx, most, sizeof *executable->copies);
    for (unsigned i = 0; executable->copies && i < DRAW_STAGES && executable->parts[i]; i++)
        plan_copies(executable, executable->parts[i], r->programs[i]);
    return executable->copies;
}

static struct ivy_program *
link_again(struct relink *r, const struct gl_executable *executable, struct gl_source *const *generated, unsigned count)
{
    jmp_buf on_failure;

    r->arena.on_failure = &on_failure;
    if (setjmp(on_failure))
        return NULL;
    gather(r, executable, generated, count);
    return gl_link_sources(r->sources.items, r->sources.count, &r->options);
}

static void
keep_error(void *log, enum ivy_message kind, const char *line)
{
    if (kind == IVY_MESSAGE_ERROR)
        text_puts(log, line);
}

bool
gl_executable_link_parts(struct gl_context *ctx, struct gl_executable *executable, struct gl_source *const *generated,
                         unsigned count)
{
    struct relink r = { 0 };
    struct ivy_program *program = link_again(&r, executable, generated, count);
    struct ivy_pipeline *pipeline =
        program ? ivy_pipeline_create(ctx->screen, program, &(struct ivy_listener){ keep_error, &executable->log })
                : NULL;

    arena_free(&r.arena);
    if (pipeline)
        return gl_executable_fill(ctx, executable, program, pipeline) && plan_inheritance(ctx, executable, &r);
    if (program && !program->ok)
        text_puts(&executable->log, program->log);
    if (executable->log.length)
        executable->fault = text_string(&executable->log);
    else
        gl_out_of_memory(ctx);
    ivy_program_release(program);
    return false;
}

struct gl_executable *
gl_executable_extend(struct gl_context *ctx, const struct gl_executable *base, unsigned dropped_stages,
                     struct gl_source *const *generated, unsigned count)
{
    struct gl_executable *executable = gl_executable_new(ctx);

    if (!executable)
        return NULL;
    executable->dropped_stages = dropped_stages;
    if (base && base->parts[0])
        memcpy(executable->parts, base->parts, sizeof base->parts);
    else
        executable->parts[0] = (struct gl_executable *)base;
    if (gl_executable_link_parts(ctx, executable, generated, count))
        return executable;
    if (executable->fault)
        gl_error(ctx, GL_INVALID_OPERATION, "fixed function does not link with the program: %s", executable->fault);
    gl_release(ctx, executable);
    return NULL;
}

void
gl_executable_inherit(struct gl_executable *executable)
{
    for (const struct gl_copy *copy = executable->copies; copy < executable->copies + executable->copy_count; copy++)
        memcpy(copy->to, copy->from, copy->size);
}
