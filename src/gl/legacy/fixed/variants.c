/* Completes the current program, or stands in for it, with generated stages. */
#include "gl/legacy/fixed/variants.h"

#include <stdlib.h>

#include "gl/legacy/cpu_vertex.h"
#include "gl/legacy/fixed/key.h"
#include "gl/program/source.h"

/* The least recently used of more than this many is dropped. */
enum { VARIANT_LIMIT = 512 };

struct fixed_key {
    struct assembly_key assembly;
    uint8_t only_stages; /* if not 0, the others are dropped */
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
    for (unsigned i = 0; i < ARRAY_SIZE(variants->assembly); i++)
        gl_release(ctx, variants->assembly[i].source);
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

static struct gl_source *
vertex_stage(struct gl_context *ctx, const struct fixed_key *key)
{
    struct text source = { 0 };

    if (key->assembly.vertex[0])
        return assembly_stage_source(ctx, IVY_STAGE_VERTEX, &key->assembly);
    if (key->pixels)
        fixed_write_pixel_vertex_shader(&source);
    else
        fixed_write_vertex_shader(&source, &key->vertex);
    return fixed_compile(ctx, IVY_STAGE_VERTEX, &source);
}

static struct gl_source *
fragment_stage(struct gl_context *ctx, const struct fixed_key *key)
{
    struct text source = { 0 };

    if (key->assembly.fragment[0])
        return assembly_stage_source(ctx, IVY_STAGE_FRAGMENT, &key->assembly);
    fixed_write_shading(&source, &key->fragment);
    fixed_write_fragment_main(&source, key->pixels);
    return fixed_compile(ctx, IVY_STAGE_FRAGMENT, &source);
}

/* False after raising an error. */
static bool
note_parameters(struct gl_context *ctx, struct gl_executable *executable, struct gl_source *source, unsigned part)
{
    int word = source->options.language == IVY_LANGUAGE_ASSEMBLY
                   ? ivy_program_uniform(executable->program, ASM_PARAMETERS_NAME(source->options.stage))
                   : -1;
    struct fixed_variants *variants = word < 0 ? NULL : fixed_variants_of(ctx, executable);

    if (variants)
        variants->assembly[part] = (struct assembly_part){ gl_retain(source), word };
    return word < 0 || variants;
}

static struct gl_executable *
generate(struct gl_context *ctx, const struct gl_executable *base, const struct fixed_key *key)
{
    struct gl_source *shaders[2] = { NULL };
    struct gl_executable *executable = NULL;
    unsigned count = 0;

    if (key->pixels || !gl_executable_has(base, IVY_STAGE_VERTEX))
        shaders[count++] = vertex_stage(ctx, key);
    if (!key->only_stages && !gl_executable_has(base, IVY_STAGE_FRAGMENT))
        shaders[count++] = fragment_stage(ctx, key);
    if (!count || (shaders[0] && shaders[count - 1]))
        executable = gl_executable_extend(ctx, base, key->only_stages ? ~key->only_stages : 0, shaders, count);
    if (executable && key->only_stages && !plan_vertex_capture(ctx, executable->program))
        gl_reference(ctx, &executable, NULL);
    for (unsigned i = 0; i < count; i++) {
        if (executable && !note_parameters(ctx, executable, shaders[i], i))
            gl_reference(ctx, &executable, NULL);
        gl_release(ctx, shaders[i]);
    }
    if (executable)
        fixed_bind_samplers(executable);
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

static struct gl_executable *
use_variant(struct gl_context *ctx, struct gl_executable *base, const struct fixed_key *key)
{
    gl_release(ctx, ctx->legacy->variant);
    return ctx->legacy->variant = find_or_generate(ctx, base, key);
}

/* Not if another profile linked it, or memory ran out then. */
static bool
can_link_again(const struct gl_executable *executable)
{
    return executable->inputs || executable->owns_parts;
}

/* A pixel rectangle keeps only the application's fragment stage, which then takes its colours from the vertices. */
static struct gl_executable *
pixel_executable(struct gl_context *ctx, struct gl_executable *current)
{
    struct fixed_key key;

    memset(&key, 0, sizeof key);
    key.pixels = ctx->legacy->pixel_source;
    if (key.pixels != PIXELS_FLAT || !gl_executable_has(current, IVY_STAGE_FRAGMENT) || !can_link_again(current))
        current = NULL;
    if (!current && key.pixels == PIXELS_FLAT && !assembly_stage_key(ctx, IVY_STAGE_FRAGMENT, &key.assembly))
        return NULL;
    if (!current && !key.assembly.fragment[0] && key.pixels < PIXELS_DIRECT_COLOR)
        fixed_fragment_key(ctx, &key.fragment);
    return use_variant(ctx, current, &key);
}

struct gl_executable *
fixed_vertex_executable(struct gl_context *ctx, unsigned stages)
{
    struct gl_executable *current = ctx->executable;
    const char *fault = current && current->owns_parts ? gl_executable_prepare(ctx, current) : NULL;
    struct fixed_key key;

    if (!fault && gl_executable_has(current, IVY_STAGE_VERTEX) && !can_link_again(current))
        fault = "its sources are kept only if a compatibility context links it";
    if (fault) {
        gl_error(ctx, GL_INVALID_OPERATION, "cannot run the program: %s", fault);
        return NULL;
    }
    memset(&key, 0, sizeof key);
    key.only_stages = stages;
    if (gl_executable_has(current, IVY_STAGE_VERTEX))
        return use_variant(ctx, current, &key);
    return assembly_stage_key(ctx, IVY_STAGE_VERTEX, &key.assembly) ? use_variant(ctx, NULL, &key) : NULL;
}

static void
describe_vertex_stage(struct gl_context *ctx, const struct fixed_key *key)
{
    bool is_assembly = key->assembly.vertex[0];

    if (ctx->two_sided_lighting != key->vertex.two_side || ctx->has_assembly_vertices != is_assembly)
        ctx->dirty |= GL_DIRTY_RASTERIZER;
    ctx->two_sided_lighting = key->vertex.two_side;
    ctx->has_assembly_vertices = is_assembly;
}

struct gl_executable *
gl_legacy_executable(struct gl_context *ctx, struct gl_executable *current)
{
    if (ctx->legacy->pixel_source)
        return pixel_executable(ctx, current);
    if (ctx->legacy->captured_stages)
        return fixed_vertex_executable(ctx, ctx->legacy->captured_stages);

    bool has_vertex = gl_executable_has(current, IVY_STAGE_VERTEX);
    bool has_fragment = gl_executable_has(current, IVY_STAGE_FRAGMENT);
    unsigned texcoords = BIT_MASK(LEGACY_UNITS);
    struct fixed_key key;

    memset(&key, 0, sizeof key);
    if ((!has_vertex && !assembly_stage_key(ctx, IVY_STAGE_VERTEX, &key.assembly)) ||
        (!has_fragment && !assembly_stage_key(ctx, IVY_STAGE_FRAGMENT, &key.assembly)))
        return NULL;
    if (!has_fragment && !key.assembly.fragment[0]) {
        unsigned read = fixed_fragment_key(ctx, &key.fragment);
        texcoords = current ? texcoords : read;
    }
    if (!has_vertex && !key.assembly.vertex[0])
        fixed_vertex_key(ctx, texcoords, &key.vertex);
    describe_vertex_stage(ctx, &key);
    return has_vertex && has_fragment ? current : use_variant(ctx, current, &key);
}
