/* Linking: copy the inputs, run the linker and the driver's compiler, then report and install the result.
 * The middle step touches no GL state, so a worker thread can take it. */
#include <stdlib.h>

#include "gl/debug/debug.h"
#include "gl/program/pipeline.h"
#include "gl/program/workers.h"

struct gl_link {
    struct gl_job job;
    struct ivy_screen *screen;
    struct gl_link_inputs *inputs;
    struct ivy_program *program;
    struct ivy_pipeline *pipeline;
    struct text messages; /* each is an enum ivy_message in a byte, a line and a NUL */
};

void
gl_link_inputs_free(struct gl_context *ctx, struct gl_link_inputs *inputs)
{
    if (!inputs)
        return;
    for (unsigned i = 0; i < inputs->source_count; i++)
        gl_release(ctx, inputs->sources[i]);
    arena_free(&inputs->arena);
    free(inputs);
}

static const char *
copy_name(struct arena *arena, const char *name)
{
    return arena_strndup(arena, name, strlen(name));
}

static const struct ivy_location *
copy_locations(struct arena *arena, const struct gl_location_list *list)
{
    struct ivy_location *copies = arena_copy(arena, list->items, list->count * sizeof *copies);

    for (unsigned i = 0; i < list->count; i++)
        copies[i].name = copy_name(arena, copies[i].name);
    return copies;
}

static NOINLINE void
fill_inputs(struct gl_link_inputs *inputs, const struct gl_program *program)
{
    struct arena *arena = &inputs->arena;
    const char **captured = arena_array(arena, const char *, program->captured_count);

    for (unsigned i = 0; i < program->captured_count; i++)
        captured[i] = copy_name(arena, program->captured[i]);
    inputs->options = (struct ivy_link_options){
        .attributes = copy_locations(arena, &program->attributes),
        .outputs = copy_locations(arena, &program->outputs),
        .captured = captured,
        .attribute_count = program->attributes.count,
        .output_count = program->outputs.count,
        .captured_count = program->captured_count,
        .capture_separately = program->capture_separately,
        .separable = program->separable,
    };
    inputs->sources = arena_array(arena, struct gl_source *, program->shader_count);
    for (unsigned i = 0; i < program->shader_count; i++)
        inputs->sources[inputs->source_count++] = gl_retain(program->shaders[i]->compiled);
}

static bool
copy_inputs(struct gl_link_inputs *inputs, const struct gl_program *program)
{
    jmp_buf on_failure;

    inputs->arena.on_failure = &on_failure;
    if (setjmp(on_failure))
        return false;
    fill_inputs(inputs, program);
    inputs->arena.on_failure = NULL;
    return true;
}

static void
keep_message(void *user, enum ivy_message kind, const char *line)
{
    struct text *messages = user;

    text_append(messages, &(char){ kind }, 1);
    text_append(messages, line, strlen(line) + 1);
}

static void
run_link(struct gl_job *job)
{
    struct gl_link *link = CONTAINER_OF(job, struct gl_link, job);
    const struct gl_link_inputs *inputs = link->inputs;

    if (!link->program)
        link->program = gl_link_sources(inputs->sources, inputs->source_count, &inputs->options);
    if (link->program && link->program->ok)
        link->pipeline =
            ivy_pipeline_create(link->screen, link->program, &(struct ivy_listener){ keep_message, &link->messages });
}

static void
free_link(struct gl_context *ctx, struct gl_link *link)
{
    gl_link_inputs_free(ctx, link->inputs);
    ivy_program_release(link->program);
    ivy_release(link->pipeline);
    text_free(&link->messages);
    free(link);
}

/* Whether the driver named a cause for refusing the program. */
static bool
report_messages(struct gl_context *ctx, struct gl_program *program, const struct text *messages)
{
    bool refused = false;

    for (size_t at = 0; !messages->failed && at < messages->length; at += strlen(messages->data + at + 1) + 2) {
        const char *line = messages->data + at + 1;
        if (messages->data[at] == IVY_MESSAGE_ERROR) {
            text_printf(&program->log, "error: %s\n", line);
            refused = true;
        } else {
            gl_debug_receive(ctx, messages->data[at], line);
        }
    }
    return refused;
}

static void
forget_result(struct gl_context *ctx, struct gl_program *program)
{
    gl_retire_executable(ctx, program);
    text_free(&program->log);
    program->validated = false;
    program->binary_hint = program->binary_wanted;
}

static void
install(struct gl_context *ctx, struct gl_program *program, struct gl_link *link)
{
    forget_result(ctx, program);
    if (link->program)
        text_puts(&program->log, ivy_program_log(link->program));

    bool refused = report_messages(ctx, program, &link->messages) || (link->program && !link->program->ok);
    if (link->pipeline) {
        program->executable = gl_executable_create(ctx, link->program, link->pipeline, link->inputs);
        *link = (struct gl_link){ .messages = link->messages };
    } else if (refused) {
        gl_debug_emit(ctx, GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_ERROR, gl_name_of(program),
                      GL_DEBUG_SEVERITY_HIGH, text_string(&program->log), -1);
    } else {
        gl_out_of_memory(ctx);
    }
    free_link(ctx, link);

    if (program->executable && program->base.uses > !program->base.deleted)
        gl_follow_link(ctx, program);
}

void
gl_collect_link(struct gl_context *ctx, struct gl_program *program)
{
    pthread_mutex_lock(&program->lock);
    struct gl_link *link = program->pending;
    if (link) {
        gl_workers_wait(ctx->shared->workers, &link->job);
        install(ctx, program, link);
        program->pending = NULL;
    }
    pthread_mutex_unlock(&program->lock);
}

void
gl_abandon_link(struct gl_context *ctx, struct gl_program *program)
{
    struct gl_link *link = program->pending;

    if (link) {
        gl_workers_wait(ctx->shared->workers, &link->job);
        free_link(ctx, link);
    }
}

bool
gl_link_is_done(struct gl_context *ctx, struct gl_program *program)
{
    ctx->links_in_parallel = true;
    if (pthread_mutex_trylock(&program->lock))
        return false;

    struct gl_link *link = program->pending;
    bool done = !link || link->job.done;
    pthread_mutex_unlock(&program->lock);
    return done;
}

bool
gl_check_relink(struct gl_context *ctx, const struct gl_program *program)
{
    return program &&
           (!program->captures || gl_error(ctx, GL_INVALID_OPERATION, "transform feedback uses the program"));
}

void
gl_refuse_link(struct gl_context *ctx, struct gl_program *program, const char *why)
{
    forget_result(ctx, program);
    text_printf(&program->log, "error: %s\n", why);
}

static const char *
fault_in_attachments(const struct gl_context *ctx, const struct gl_program *program)
{
    unsigned stages = 0;

    for (unsigned i = 0; i < program->shader_count; i++) {
        stages |= BIT(program->shaders[i]->stage);
        if (!program->shaders[i]->compiled || !program->shaders[i]->compiled->ok)
            return "an attached shader has not been compiled successfully";
        if (!program->shaders[i]->module.length != !program->shaders[0]->module.length)
            return "SPIR-V and GLSL shaders do not link with each other";
    }
    if (ctx->api == GL_API_ES && !program->separable && (stages & (VS | FS)) != (VS | FS) && stages != CS)
        return "the program needs a vertex and a fragment shader";
    if (ctx->api != GL_API_COMPAT && !stages)
        return "no shader is attached";
    return NULL;
}

/* An application that never asks whether a link is done would only wait for it at once, so it is spared the
 * hand-over. The result of a program in use is needed at once too. */
static bool
wants_worker(const struct gl_context *ctx, const struct gl_program *program)
{
    return ctx->links_in_parallel && ctx->compiler_threads && program->base.uses == !program->base.deleted &&
           !(ctx->debug_output && ctx->debug_synchronous);
}

void
gl_adopt_link(struct gl_context *ctx, struct gl_program *program, struct ivy_program *linked,
              struct gl_link_inputs *inputs)
{
    struct gl_link *link = gl_calloc(ctx, 1, sizeof *link);

    if (!link) {
        ivy_program_release(linked);
        gl_link_inputs_free(ctx, inputs);
        forget_result(ctx, program);
        return;
    }
    *link = (struct gl_link){ { run_link }, ctx->screen, inputs, linked };
    if (wants_worker(ctx, program) && gl_workers_submit(ctx, &link->job)) {
        program->pending = link;
    } else {
        run_link(&link->job);
        install(ctx, program, link);
    }
}

void
gl_LinkProgram(struct gl_context *ctx, GLuint name)
{
    struct gl_program *program = gl_find_program(ctx, name);

    if (!gl_check_relink(ctx, program))
        return;

    const char *fault = fault_in_attachments(ctx, program);
    if (fault) {
        gl_refuse_link(ctx, program, fault);
        return;
    }

    struct gl_link_inputs *inputs = calloc(1, sizeof *inputs);
    if (inputs && copy_inputs(inputs, program)) {
        gl_adopt_link(ctx, program, NULL, inputs);
    } else {
        gl_link_inputs_free(ctx, inputs);
        forget_result(ctx, program);
        gl_out_of_memory(ctx);
    }
}
