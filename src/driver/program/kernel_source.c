/* Where a variant's machine code comes from: the disk cache, or else the compiler. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cache/cache.h"
#include "driver/program/pipeline.h"
#include "util/debug.h"
#include "util/float_mode.h"

static struct gen7_kernel *
lower_and_compile(struct arena *arena, const struct program_stage *stage, const struct variant_key *key,
                  const char **error)
{
    jmp_buf out_of_memory;

    arena->on_failure = &out_of_memory;
    if (setjmp(out_of_memory))
        return NULL;
    const struct ir_shader *shader = lower_variant(arena, stage, &key->lowering);
    if (!stage->source)
        return gen7_compile(shader, &key->gen7, error);

    struct text listing = { 0 };
    struct gen7_kernel *kernel = gen7_compile_listing(shader, &key->gen7, stage->source, &listing, error);
    debug_printf("%s", text_string(&listing));
    text_free(&listing);
    return kernel;
}

static struct gen7_kernel *
compile(const struct program_stage *stage, const struct variant_key *key, const char **error)
{
    struct arena arena = { 0 };
    fenv_t host;

    float_mode_enter(&host);
    struct gen7_kernel *kernel = lower_and_compile(&arena, stage, key, error);
    float_mode_leave(&host);
    arena_free(&arena);
    if (*error && !strcmp(*error, GEN7_OUT_OF_MEMORY))
        *error = NULL;
    return kernel;
}

static struct cache_key
key_on_disk(const struct ivy_pipeline *pipeline, enum ivy_stage which, const struct variant_key *key)
{
    const uint64_t owner[] = { pipeline->program->key[0], pipeline->program->key[1], which,
                               pipeline->screen->info.pci_id };

    return cache_hash(cache_hash(cache_key_for("kernel"), owner, sizeof owner), key, sizeof *key);
}

static struct gen7_kernel *
recall(struct cache *cache, struct cache_key key)
{
    size_t size = 0;
    uint8_t *blob = cache_get(cache, key, &size);
    struct gen7_kernel *kernel = blob ? gen7_deserialize(&(const uint8_t *){ blob }, blob + size) : NULL;

    free(blob);
    return kernel;
}

static void
remember(struct cache *cache, struct cache_key key, const struct gen7_kernel *kernel)
{
    struct text blob = { 0 };

    gen7_serialize(kernel, &blob);
    if (!blob.failed)
        cache_put(cache, key, blob.data, blob.length);
    text_free(&blob);
}

struct gen7_kernel *
obtain_kernel(const struct ivy_pipeline *pipeline, enum ivy_stage which, const struct variant_key *key, bool *compiled,
              const char **error)
{
    struct cache *cache = debug_enabled(DEBUG_STATS) ? NULL : cache_default(); /* the compiler prints them */
    struct cache_key name = cache ? key_on_disk(pipeline, which, key) : (struct cache_key){ 0 };
    struct gen7_kernel *kernel = recall(cache, name);

    if (kernel)
        return kernel;
    *compiled = true;
    kernel = compile(pipeline->stages[which].program, key, error);
    if (kernel && cache)
        remember(cache, name, kernel);
    return kernel;
}

void
dump_kernels(const struct ivy_pipeline *pipeline)
{
    struct text path = { 0 };

    text_printf(&path, "%s/%016" PRIx64 ".bin", settings()->dump_dir, pipeline->program->key[0]);

    FILE *file = path.failed ? NULL : fopen(path.data, "we");
    for (unsigned place = 0; file && place < IVY_STAGES; place++) {
        enum ivy_stage which = stage_order[place];
        const struct variant *variant = pipeline->stages[which].variants;

        if (variant)
            fwrite(variant->shader.kernel->code, 1, variant->shader.kernel->code_size, file);
    }
    if (!file || ferror(file) | fclose(file))
        debug_printf("ivy: cannot write %s: %s\n", text_string(&path), strerror(errno));
    text_free(&path);
}
