/* Completes the current program, or stands in for it, with generated stages. */
#include "gl/legacy/fixed/variants.h"

#include <stdlib.h>

#include "gl/legacy/fixed/key.h"
#include "gl/program/source.h"

/* The least recently used of more than this many is dropped. */
enum { VARIANT_LIMIT = 512 };

struct fixed_key {
    struct fixed_vertex_key vertex;
    struct fixed_fragment_key fragment;
    enum pixel_source pixels;
};

struct fixed_variant {
    struct fixed_variant *older;
    struct gl_executable *executable;
    struct fixed_key key;
};

static void
drop_variants(struct gl_context *ctx, struct fixed_variant **link)
{
    while (*link) {
        struct fixed_variant *variant = *link;
        *link = variant->older;
        gl_release(ctx, variant->executable);
        free(variant);
    }
}

static void
destroy_variants(struct gl_context *ctx, struct gl_object *object)
{
    struct fixed_variants *variants = (struct fixed_variants *)object;

    drop_variants(ctx, &variants->newest);
    free(variants->bindings);
}

struct fixed_variants *
fixed_variants_of(struct gl_context *ctx, struct gl_executable *executable)
{
    struct gl_object **place = executable ? &executable->legacy : (struct gl_object **)&ctx->legacy->variants;
    struct gl_object *found = __atomic_load_n(place, __ATOMIC_ACQUIRE);

    if (!found) {
        struct gl_object *made = gl_object_create(ctx, sizeof(struct fixed_variants), 0, destroy_variants);
        if (__atomic_compare_exchange_n(place, &found, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            found = made;
        else
            gl_release(ctx, made);
    }
    return (struct fixed_variants *)found;
}

struct gl_source *
fixed_compile(struct gl_context *ctx, enum ivy_stage stage, struct text *source)
{
    struct gl_source *shader = source->failed ? NULL : gl_compile(ctx, stage, source->data, source->length);

    text_free(source);
    if (shader && shader->ok)
        return shader;
    if (shader)
        gl_error(ctx, GL_INVALID_OPERATION, "a fixed-function shader was refused: %s", shader->log);
    else
        gl_out_of_memory(ctx);
    gl_release(ctx, shader);
    return NULL;
}

static struct gl_executable *
generate(struct gl_context *ctx, const struct gl_executable *base, const struct fixed_key *key)
{
    struct gl_source *shaders[2] = { NULL };
    struct gl_executable *executable = NULL;
    struct text source = { 0 };
    unsigned count = 0;

    if (key->pixels || !gl_executable_has(base, IVY_STAGE_VERTEX)) {
        if (key->pixels)
            fixed_write_pixel_vertex_shader(&source);
        else
            fixed_write_vertex_shader(&source, &key->vertex);
        shaders[count++] = fixed_compile(ctx, IVY_STAGE_VERTEX, &source);
    }
    if (!gl_executable_has(base, IVY_STAGE_FRAGMENT)) {
        fixed_write_shading(&source, &key->fragment);
        fixed_write_fragment_main(&source, key->pixels);
        shaders[count++] = fixed_compile(ctx, IVY_STAGE_FRAGMENT, &source);
    }
    if (shaders[0] && shaders[count - 1])
        executable = gl_executable_extend(ctx, base, shaders, count);
    if (executable)
        fixed_bind_samplers(executable);
    gl_release(ctx, shaders[0]);
    gl_release(ctx, shaders[1]);
    return executable;
}

/* Moves the variant with this key, or else `fresh` if given, to the front. Gives its executable a reference. */
static struct gl_executable *
promote(struct gl_context *ctx, struct fixed_variants *variants, const struct fixed_key *key,
        struct fixed_variant *fresh)
{
    struct fixed_variant **link = &variants->newest, *found = fresh, *surplus = NULL;

    pthread_mutex_lock(&ctx->shared->lock);
    for (unsigned i = 0; *link && i < VARIANT_LIMIT && (fresh || memcmp(&(*link)->key, key, sizeof *key)); i++)
        link = &(*link)->older;
    if (fresh) {
        SWAP(surplus, *link);
    } else if (*link && !memcmp(&(*link)->key, key, sizeof *key)) {
        found = *link;
        *link = found->older;
    }
    if (found) {
        found->older = variants->newest;
        variants->newest = found;
    }
    struct gl_executable *executable = found ? gl_retain(found->executable) : NULL;
    pthread_mutex_unlock(&ctx->shared->lock);
    drop_variants(ctx, &surplus);
    return executable;
}

static struct gl_executable *
find_or_generate(struct gl_context *ctx, struct gl_executable *base, const struct fixed_key *key)
{
    struct fixed_variants *variants = fixed_variants_of(ctx, base);
    struct gl_executable *executable = variants ? promote(ctx, variants, key, NULL) : NULL;

    if (executable || !variants)
        return executable;

    struct fixed_variant *fresh = gl_calloc(ctx, 1, sizeof *fresh);
    if (!fresh || !(fresh->executable = generate(ctx, base, key))) {
        free(fresh);
        return NULL;
    }
    memcpy(&fresh->key, key, sizeof *key);
    return promote(ctx, variants, key, fresh);
}

/* A pixel rectangle keeps only the program's fragment stage, and that only if it is known from source. */
static struct gl_executable *
pixel_executable(struct gl_context *ctx, struct gl_executable *current)
{
    struct fixed_key key;

    memset(&key, 0, sizeof key);
    key.pixels = ctx->legacy->pixel_source;
    if (key.pixels != PIXELS_FLAT || !gl_executable_has(current, IVY_STAGE_FRAGMENT) ||
        (!current->inputs && !current->owns_parts))
        current = NULL;
    if (!current && key.pixels < PIXELS_DIRECT_COLOR)
        fixed_fragment_key(ctx, &key.fragment);
    gl_release(ctx, ctx->legacy->variant);
    return ctx->legacy->variant = find_or_generate(ctx, current, &key);
}

struct gl_executable *
gl_legacy_executable(struct gl_context *ctx, struct gl_executable *current)
{
    if (ctx->legacy->pixel_source)
        return pixel_executable(ctx, current);
    bool has_vertex = gl_executable_has(current, IVY_STAGE_VERTEX);
    bool has_fragment = gl_executable_has(current, IVY_STAGE_FRAGMENT);
    unsigned texcoords = BIT_MASK(LEGACY_UNITS);
    struct fixed_key key;

    memset(&key, 0, sizeof key);
    if (!has_fragment) {
        unsigned read = fixed_fragment_key(ctx, &key.fragment);
        texcoords = current ? texcoords : read;
    }
    if (!has_vertex)
        fixed_vertex_key(ctx, texcoords, &key.vertex);
    if (ctx->two_sided_lighting != key.vertex.two_side) {
        ctx->two_sided_lighting = key.vertex.two_side;
        ctx->dirty |= GL_DIRTY_RASTERIZER;
    }
    if (has_vertex && has_fragment)
        return current;

    gl_release(ctx, ctx->legacy->variant);
    return ctx->legacy->variant = find_or_generate(ctx, current, &key);
}
