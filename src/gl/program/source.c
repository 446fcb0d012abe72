/* Compiling and linking through the disk cache. */
#include "gl/program/source.h"

#include <stdlib.h>

#include "compiler/program_blob.h"
#include "compiler/shader.h"
#include "gl/context.h"

/* Not by gl_object_create(), which would clear all of it first. */
struct gl_text *
gl_text_create(struct gl_context *ctx, uint64_t length)
{
    struct gl_text *text = length < PTRDIFF_MAX / 2 ? malloc(sizeof *text + length + SHADER_SOURCE_PADDING) : NULL;

    if (!text) {
        gl_out_of_memory(ctx);
        return NULL;
    }
    *text = (struct gl_text){ { .references = 1 }, length };
    memset(text->data + length, 0, SHADER_SOURCE_PADDING);
    return text;
}

static void
destroy_source(struct gl_context *ctx, struct gl_object *object)
{
    struct gl_source *source = (struct gl_source *)object;

    ivy_shader_release(source->shader);
    free(source->cached_log);
    gl_release(ctx, source->storage);
}

static struct ivy_shader *
shader_of(struct gl_source *source)
{
    struct ivy_shader *shader = source->shader;

    if (!shader) {
        struct ivy_shader *compiled = shader_compile_in_place(source->text, source->length, &source->options);
        if (atomic_compare_exchange_strong(&source->shader, &shader, compiled))
            return compiled;
        ivy_shader_release(compiled);
    }
    return shader;
}

static bool
recall_source(struct gl_source *source)
{
    size_t size = 0;

    if (!cache_default())
        return false;
    source->key = cache_hash(cache_hash(cache_key_for("source"), &source->options, sizeof source->options),
                             source->text, source->length);
    source->log = source->cached_log = cache_get(cache_default(), source->key, &size);
    return source->ok = source->log && size && !source->log[size - 1];
}

enum ivy_profile
gl_shader_profile(const struct gl_context *ctx)
{
    return ctx->api == GL_API_ES     ? IVY_PROFILE_ES
           : ctx->api == GL_API_CORE ? IVY_PROFILE_CORE
                                     : IVY_PROFILE_COMPATIBILITY;
}

static struct gl_source *
compile(struct gl_context *ctx, enum ivy_stage stage, enum ivy_language language, struct gl_text *text)
{
    struct gl_source *source = gl_object_create(ctx, sizeof *source, 0, destroy_source);

    if (!source)
        return NULL;
    source->options.stage = stage;
    source->options.profile = gl_shader_profile(ctx);
    source->options.language = language;
    source->storage = gl_retain(text);
    source->text = text->data;
    source->length = text->length;
    if (recall_source(source) && language == IVY_LANGUAGE_GLSL)
        return source;

    const struct ivy_shader *shader = shader_of(source);
    if (!shader) {
        gl_release(ctx, source);
        gl_out_of_memory(ctx);
        return NULL;
    }
    source->ok = ivy_shader_ok(shader);
    source->log = ivy_shader_log(shader);
    if (source->ok && language == IVY_LANGUAGE_GLSL)
        cache_put(cache_default(), source->key, source->log, strlen(source->log) + 1);
    return source;
}

static struct gl_source *
compile_copy(struct gl_context *ctx, enum ivy_stage stage, enum ivy_language language, const char *text, size_t length)
{
    struct gl_text *copy = gl_text_create(ctx, length);

    if (!copy)
        return NULL;
    memcpy(copy->data, text, length);

    struct gl_source *source = compile(ctx, stage, language, copy);
    gl_release(ctx, copy);
    return source;
}

struct gl_source *
gl_compile_text(struct gl_context *ctx, enum ivy_stage stage, struct gl_text *text)
{
    return compile(ctx, stage, IVY_LANGUAGE_GLSL, text);
}

struct gl_source *
gl_compile(struct gl_context *ctx, enum ivy_stage stage, const char *text, size_t length)
{
    return compile_copy(ctx, stage, IVY_LANGUAGE_GLSL, text, length);
}

struct gl_source *
gl_compile_assembly(struct gl_context *ctx, enum ivy_stage stage, const char *text, size_t length)
{
    return compile_copy(ctx, stage, IVY_LANGUAGE_ASSEMBLY, text, length);
}

struct gl_source *
gl_refused_source(struct gl_context *ctx, const char *log)
{
    struct gl_source *source = gl_object_create(ctx, sizeof *source, 0, destroy_source);

    if (source)
        source->log = log;
    return source;
}

struct gl_source *
gl_source_copy_text(struct gl_context *ctx, const struct gl_source *source)
{
    struct gl_source *copy = gl_object_create(ctx, sizeof *copy, 0, destroy_source);

    if (copy) {
        copy->options = source->options;
        copy->key = source->key;
        copy->ok = true;
        copy->length = source->length;
        copy->text = source->text;
        copy->storage = gl_retain(source->storage);
    }
    return copy;
}

static struct cache_key
hash_locations(struct cache_key key, const struct ivy_location *locations, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        key = cache_hash(key, locations[i].name, strlen(locations[i].name));
        key = cache_hash(key, (uint32_t[]){ locations[i].location, locations[i].index }, 2 * sizeof(uint32_t));
    }
    return key;
}

static struct cache_key
link_key(struct gl_source *const *sources, unsigned count, const struct ivy_link_options *options)
{
    const uint32_t numbers[] = { count,
                                 options->attribute_count,
                                 options->output_count,
                                 options->captured_count,
                                 options->capture_separately,
                                 options->allow_unwritten_inputs,
                                 options->separable,
                                 options->separate_stages };
    struct cache_key key = cache_hash(cache_key_for("program"), numbers, sizeof numbers);

    for (unsigned i = 0; i < count; i++)
        key = cache_hash(key, &sources[i]->key, sizeof key);
    for (unsigned i = 0; i < options->captured_count; i++)
        key = cache_hash(key, options->captured[i], strlen(options->captured[i]));
    key = hash_locations(key, options->attributes, options->attribute_count);
    return hash_locations(key, options->outputs, options->output_count);
}

static struct ivy_program *
link_afresh(struct gl_source *const *sources, unsigned count, const struct ivy_link_options *options)
{
    struct ivy_shader **shaders = calloc(count + 1, sizeof *shaders);
    unsigned ready = 0;

    while (shaders && ready < count && (shaders[ready] = shader_of(sources[ready])))
        ready++;

    struct ivy_program *program = shaders && ready == count ? ivy_program_link(shaders, count, options) : NULL;
    free(shaders);
    return program;
}

static struct ivy_program *
recall_program(struct cache_key key)
{
    size_t size = 0;
    uint8_t *blob = cache_get(cache_default(), key, &size);
    struct ivy_program *program = blob ? program_deserialize(&(const uint8_t *){ blob }, blob + size) : NULL;

    free(blob);
    return program;
}

struct ivy_program *
gl_link_sources(struct gl_source *const *sources, unsigned count, const struct ivy_link_options *options)
{
    if (!cache_default())
        return link_afresh(sources, count, options);

    struct cache_key key = link_key(sources, count, options);
    struct ivy_program *program = recall_program(key);
    if (program)
        return program;

    struct text blob = { 0 };
    program = link_afresh(sources, count, options);
    if (program && program->ok)
        program_serialize(program, &blob);
    if (blob.length && !blob.failed)
        cache_put(cache_default(), key, blob.data, blob.length);
    text_free(&blob);
    return program;
}
