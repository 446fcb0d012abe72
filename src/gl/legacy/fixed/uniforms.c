/* Fills the built-in uniforms of the compatibility profile (GLSL 1.20, section 7.5).
 * Names are looked up once for each executable; a draw only walks the resulting list. */
#include <float.h>
#include <stdlib.h>

#include "gl/legacy/fixed/variants.h"

struct uniform_source {
    const char *name; /* without subscripts */
    void (*fill)(const struct gl_context *ctx, const struct uniform_binding *binding, float *out);
    uint32_t argument, stride; /* the argument grows by the stride for each step of the subscript */
};

struct uniform_binding {
    const struct uniform_source *source;
    uint32_t word, argument;
    uint8_t rows, columns;
    bool inverse, transpose;
};

static const float *
legacy_floats(const struct gl_context *ctx, size_t offset)
{
    return (const float *)((const char *)ctx->legacy + offset);
}

static void
fill_copy(const struct gl_context *ctx, const struct uniform_binding *binding, float *out)
{
    memcpy(out, legacy_floats(ctx, binding->argument), binding->rows * sizeof *out);
}

static void
fill_point(const struct gl_context *ctx, const struct uniform_binding *binding, float *out)
{
    *out = *(const float *)((const char *)&ctx->point + binding->argument);
}

static void
give_matrix(const struct uniform_binding *binding, struct mat4 matrix, float *out)
{
    if (binding->inverse)
        matrix = mat4_inverse(&matrix);
    if (binding->transpose)
        matrix = mat4_transpose(&matrix);
    memcpy(out, matrix.m, binding->columns * 4 * sizeof *out);
}

static void
fill_matrix(const struct gl_context *ctx, const struct uniform_binding *binding, float *out)
{
    give_matrix(binding, *legacy_matrix(ctx, binding->argument), out);
}

static void
fill_product_matrix(const struct gl_context *ctx, const struct uniform_binding *binding, float *out)
{
    give_matrix(binding, mat4_multiply(legacy_matrix(ctx, MATRIX_PROJECTION), legacy_matrix(ctx, MATRIX_MODELVIEW)),
                out);
}

static void
fill_normal_matrix(const struct gl_context *ctx, const struct uniform_binding *binding, float *out)
{
    give_matrix(&(struct uniform_binding){ .columns = 3, .inverse = true, .transpose = true },
                *legacy_matrix(ctx, MATRIX_MODELVIEW), out);
}

static void
fill_normal_scale(const struct gl_context *ctx, const struct uniform_binding *binding, float *out)
{
    struct mat4 inverse = mat4_inverse(legacy_matrix(ctx, MATRIX_MODELVIEW));

    *out = legacy_normal_scale(&inverse);
}

void
legacy_half_vector(const float position[4], float out[4])
{
    copy4(out, position);
    normalize3(out);
    out[2] += 1;
    normalize3(out);
    out[3] = 1;
}

float
legacy_cosine(float degrees)
{
    return (float)cos(degrees * M_PI / 180);
}

void
legacy_scene_color(const struct legacy_lighting *lighting, unsigned side, float out[4])
{
    const float(*materials)[4] = &lighting->materials[side];

    for (int i = 0; i < 3; i++)
        out[i] = materials[2 * MATERIAL_EMISSION][i] + materials[2 * MATERIAL_AMBIENT][i] * lighting->ambient[i];
    out[3] = materials[2 * MATERIAL_DIFFUSE][3];
}

void
legacy_light_product(const struct legacy_lighting *lighting, unsigned light, unsigned material, float out[4])
{
    const struct legacy_light *source = &lighting->lights[light];
    const float *colors[] = { [MATERIAL_AMBIENT] = source->ambient, source->diffuse, source->specular };

    copy4(out, lighting->materials[material]);
    for (int i = 0; i < 3; i++)
        out[i] *= colors[material / 2][i];
}

float
legacy_fog_scale(const struct legacy_fog *fog)
{
    return fog->end == fog->start ? FLT_MAX : 1 / (fog->end - fog->start); /* infinity times 0 would be no number */
}

static void
fill_half_vector(const struct gl_context *ctx, const struct uniform_binding *binding, float *out)
{
    legacy_half_vector(legacy_floats(ctx, binding->argument), out);
}

static void
fill_cosine(const struct gl_context *ctx, const struct uniform_binding *binding, float *out)
{
    *out = legacy_cosine(*legacy_floats(ctx, binding->argument));
}

static void
fill_scene_color(const struct gl_context *ctx, const struct uniform_binding *binding, float *out)
{
    legacy_scene_color(&ctx->legacy->lighting, binding->argument, out);
}

static void
fill_light_product(const struct gl_context *ctx, const struct uniform_binding *binding, float *out)
{
    legacy_light_product(&ctx->legacy->lighting, binding->argument / MATERIAL_SLOTS, binding->argument % MATERIAL_SLOTS,
                         out);
}

static void
fill_fog_scale(const struct gl_context *ctx, const struct uniform_binding *binding, float *out)
{
    *out = legacy_fog_scale(&ctx->legacy->fog);
}

// clang-format off
#define AT(member) offsetof(struct gl_legacy, member)
#define POINT(name, member) { "Point." name, fill_point, offsetof(struct gl_point_state, member) }
#define LIGHT(name, fill, member) { "LightSource." name, fill, AT(lighting.lights[0].member), sizeof(struct legacy_light) }
#define UNIT(name, member) { name, fill_copy, AT(units[0].member), sizeof(struct legacy_unit) }
#define PLANES(name, i) UNIT("EyePlane" name, texgen[i].eye_plane), UNIT("ObjectPlane" name, texgen[i].object_plane)
#define MATERIAL(name, property) \
    { "FrontMaterial." name, fill_copy, AT(lighting.materials[2 * (property)]) }, \
    { "BackMaterial." name, fill_copy, AT(lighting.materials[2 * (property) + 1]) }
#define PRODUCT(name, property) \
    { "FrontLightProduct." name, fill_light_product, 2 * (property), MATERIAL_SLOTS }, \
    { "BackLightProduct." name, fill_light_product, 2 * (property) + 1, MATERIAL_SLOTS }
// clang-format on

static const struct uniform_source sources[] = {
    { "ModelViewProjectionMatrix", fill_product_matrix },
    { "ModelViewMatrix", fill_matrix, MATRIX_MODELVIEW },
    { "ProjectionMatrix", fill_matrix, MATRIX_PROJECTION },
    { "TextureMatrix", fill_matrix, MATRIX_TEXTURE0, 1 },
    { "NormalMatrix", fill_normal_matrix },
    { "NormalScale", fill_normal_scale },
    { "ClipPlane", fill_copy, AT(transform.clip_planes), 4 * sizeof(float) },
    POINT("size", size),
    POINT("sizeMin", min_size),
    POINT("sizeMax", max_size),
    POINT("fadeThresholdSize", fade_threshold),
    POINT("distanceConstantAttenuation", attenuation[0]),
    POINT("distanceLinearAttenuation", attenuation[1]),
    POINT("distanceQuadraticAttenuation", attenuation[2]),
    MATERIAL("emission", MATERIAL_EMISSION),
    MATERIAL("ambient", MATERIAL_AMBIENT),
    MATERIAL("diffuse", MATERIAL_DIFFUSE),
    MATERIAL("specular", MATERIAL_SPECULAR),
    MATERIAL("shininess", MATERIAL_SHININESS),
    LIGHT("ambient", fill_copy, ambient),
    LIGHT("diffuse", fill_copy, diffuse),
    LIGHT("specular", fill_copy, specular),
    LIGHT("position", fill_copy, position),
    LIGHT("halfVector", fill_half_vector, position),
    LIGHT("spotDirection", fill_copy, spot_direction),
    LIGHT("spotExponent", fill_copy, spot_exponent),
    LIGHT("spotCutoff", fill_copy, spot_cutoff),
    LIGHT("spotCosCutoff", fill_cosine, spot_cutoff),
    LIGHT("constantAttenuation", fill_copy, attenuation[0]),
    LIGHT("linearAttenuation", fill_copy, attenuation[1]),
    LIGHT("quadraticAttenuation", fill_copy, attenuation[2]),
    { "LightModel.ambient", fill_copy, AT(lighting.ambient) },
    { "FrontLightModelProduct.sceneColor", fill_scene_color, 0 },
    { "BackLightModelProduct.sceneColor", fill_scene_color, 1 },
    PRODUCT("ambient", MATERIAL_AMBIENT),
    PRODUCT("diffuse", MATERIAL_DIFFUSE),
    PRODUCT("specular", MATERIAL_SPECULAR),
    UNIT("TextureEnvColor", color),
    PLANES("S", 0),
    PLANES("T", 1),
    PLANES("R", 2),
    PLANES("Q", 3),
    { "Fog.color", fill_copy, AT(fog.color) },
    { "Fog.density", fill_copy, AT(fog.density) },
    { "Fog.start", fill_copy, AT(fog.start) },
    { "Fog.end", fill_copy, AT(fog.end) },
    { "Fog.scale", fill_fog_scale },
};

static bool
cut_suffix(char *name, const char *suffix)
{
    char *found = strstr(name, suffix);

    if (found)
        *found = '\0';
    return found;
}

/* Appends a binding for each element. */
static unsigned
bind_uniform(const struct program_resource *uniform, struct uniform_binding *bindings)
{
    struct uniform_binding binding = { .word = uniform->offset, .rows = uniform->rows, .columns = uniform->columns };
    unsigned index = 0, length = 0, count = MAX(uniform->array_size, 1);
    char name[64];

    for (char *c = (char *)uniform->name + strlen("gl_"); *c && length < sizeof name - 1; c++) {
        if (*c == '[')
            index = strtoul(c + 1, &c, 10);
        else
            name[length++] = *c;
    }
    name[length] = '\0';
    binding.transpose = cut_suffix(name, "Transpose");
    binding.inverse = cut_suffix(name, "Inverse");

    for (binding.source = sources; binding.source < sources + ARRAY_SIZE(sources); binding.source++) {
        if (strcmp(binding.source->name, name))
            continue;
        for (unsigned i = 0; i < count; i++, binding.word += 4 * uniform->columns) {
            binding.argument = binding.source->argument + (index + i) * binding.source->stride;
            bindings[i] = binding;
        }
        return count;
    }
    return 0;
}

static bool
bind_uniforms(struct gl_context *ctx, const struct ivy_program *program, struct fixed_variants *variants)
{
    unsigned room = 1, count = 0;

    array_foreach (each, &program->resources[RESOURCE_UNIFORM])
        room += each->builtin ? MAX(each->array_size, 1) : 0;
    struct uniform_binding *bindings = gl_calloc(ctx, room, sizeof *bindings), *none = NULL;
    if (!bindings)
        return false;
    array_foreach (each, &program->resources[RESOURCE_UNIFORM])
        count += each->builtin ? bind_uniform(each, bindings + count) : 0;
    if (!__atomic_compare_exchange_n(&variants->bindings, &none, bindings, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        free(bindings);
    return true;
}

void
gl_legacy_fill_uniforms(struct gl_context *ctx, struct gl_executable *executable, uint32_t *words)
{
    struct fixed_variants *variants = fixed_variants_of(ctx, executable);

    if (!variants ||
        (!__atomic_load_n(&variants->bindings, __ATOMIC_ACQUIRE) && !bind_uniforms(ctx, executable->program, variants)))
        return;
    for (const struct uniform_binding *each = variants->bindings; each->source; each++)
        each->source->fill(ctx, each, (float *)&words[each->word]);
    for (const struct assembly_part *part = variants->assembly;
         part < variants->assembly + ARRAY_SIZE(variants->assembly); part++) {
        if (part->source)
            assembly_fill_parameters(ctx, assembly_module(part->source), (float(*)[4]) & words[part->first_word]);
    }
}
