/* The texture functions: their names, and the parameters that each takes with a given sampler. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/parse/parser.h"

const uint8_t sampler_dimensions[SAMPLER_TARGET_COUNT] = {
    [SAMPLER_1D] = 1,    [SAMPLER_2D] = 2,          [SAMPLER_3D] = 3,       [SAMPLER_CUBE] = 3,
    [SAMPLER_RECT] = 2,  [SAMPLER_1D_ARRAY] = 1,    [SAMPLER_2D_ARRAY] = 2, [SAMPLER_BUFFER] = 1,
    [SAMPLER_2D_MS] = 2, [SAMPLER_2D_MS_ARRAY] = 2, [SAMPLER_EXTERNAL] = 2, [SAMPLER_CUBE_ARRAY] = 3,
};

const uint8_t sampler_coordinates[SAMPLER_TARGET_COUNT] = {
    [SAMPLER_1D] = 1,    [SAMPLER_2D] = 2,          [SAMPLER_3D] = 3,       [SAMPLER_CUBE] = 3,
    [SAMPLER_RECT] = 2,  [SAMPLER_1D_ARRAY] = 2,    [SAMPLER_2D_ARRAY] = 3, [SAMPLER_BUFFER] = 1,
    [SAMPLER_2D_MS] = 2, [SAMPLER_2D_MS_ARRAY] = 3, [SAMPLER_EXTERNAL] = 2, [SAMPLER_CUBE_ARRAY] = 4,
};

enum { PROJ = TEXTURE_PROJECT, LOD = TEXTURE_LOD, GRAD = TEXTURE_GRADIENT, SHADOW = TEXTURE_SHADOW };

#define NEW(name, form)                                         \
    { name, form, FEATURE_130, -1 },                            \
    {                                                           \
        name "Offset", (form) | TEXTURE_OFFSET, FEATURE_130, -1 \
    }
#define OLD(name, form, target, feature)                \
    {                                                   \
        name, form, FEATURE_##feature, SAMPLER_##target \
    }
#define AND_PROJ(name, suffix, form, target, feature) \
    OLD(name suffix, form, target, feature), OLD(name "Proj" suffix, (form) | PROJ, target, feature)
#define FAMILY(name, form, target, feature)                                                          \
    AND_PROJ(name, "", form, target, feature), AND_PROJ(name, "Lod", (form) | LOD, target, feature), \
        AND_PROJ(name, "GradARB", (form) | GRAD, target, TEXTURE_LOD_ARB)
#define RECT(name, form) \
    AND_PROJ(name, "", form, RECT, RECTANGLE), AND_PROJ(name, "GradARB", (form) | GRAD, RECT, TEXTURE_LOD_ARB)
/* EXT_gpu_shader4 has the functions of GLSL 1.30, each with its sampler's kind in its name. */
#define AND_OFFSET(name, form, target) \
    OLD(name, form, target, GPU_SHADER4), OLD(name "Offset", (form) | TEXTURE_OFFSET, target, GPU_SHADER4)
#define SAMPLE4(name, form, target)                                                \
    OLD(name "Offset", (form) | TEXTURE_OFFSET, target, GPU_SHADER4),              \
        OLD(name "LodOffset", (form) | LOD | TEXTURE_OFFSET, target, GPU_SHADER4), \
        AND_OFFSET(name "Grad", (form) | GRAD, target)
#define PROJECT4(name, form, target) SAMPLE4(name, form, target), SAMPLE4(name "Proj", (form) | PROJ, target)
#define FETCH4(kind, target) \
    AND_OFFSET("texelFetch" kind, TEXTURE_FETCH, target), OLD("textureSize" kind, TEXTURE_SIZE, target, GPU_SHADER4)

const struct texture_function texture_functions[] = {
    NEW("texture", 0),
    NEW("textureProj", PROJ),
    NEW("textureLod", LOD),
    NEW("textureProjLod", PROJ | LOD),
    NEW("textureGrad", GRAD),
    NEW("textureProjGrad", PROJ | GRAD),
    NEW("texelFetch", TEXTURE_FETCH),
    { "textureSize", TEXTURE_SIZE, FEATURE_130, -1 },
    { "textureGather", TEXTURE_GATHER, FEATURE_GATHER, -1 },
    { "textureGatherOffset", TEXTURE_GATHER | TEXTURE_OFFSET, FEATURE_GATHER, -1 },
    { "textureGatherOffsets", TEXTURE_GATHER | TEXTURE_OFFSET | TEXTURE_FOUR_OFFSETS, FEATURE_GPU_SHADER5, -1 },
    { "textureQueryLod", TEXTURE_QUERY_LOD, FEATURE_QUERY_LOD, -1 },
    { "textureQueryLOD", TEXTURE_QUERY_LOD, FEATURE_QUERY_LOD_OLD, -1 },
    { "textureQueryLevels", TEXTURE_QUERY_LEVELS, FEATURE_QUERY_LEVELS, -1 },
    { "textureSamples", TEXTURE_QUERY_SAMPLES, FEATURE_QUERY_SAMPLES, -1 },
    { "textureSamplesIdenticalEXT", TEXTURE_QUERY_IDENTICAL, FEATURE_SAMPLES_IDENTICAL, -1 },
    OLD("texture4", TEXTURE_GATHER, 2D, TEXTURE4),
    FAMILY("texture1D", 0, 1D, DESKTOP),
    FAMILY("texture2D", 0, 2D, ALWAYS),
    FAMILY("texture3D", 0, 3D, SAMPLER_3D),
    FAMILY("shadow1D", SHADOW, 1D, DESKTOP),
    FAMILY("shadow2D", SHADOW, 2D, DESKTOP),
    RECT("texture2DRect", 0),
    RECT("shadow2DRect", SHADOW),
    OLD("textureCube", 0, CUBE, ALWAYS),
    OLD("textureCubeLod", LOD, CUBE, ALWAYS),
    OLD("textureCubeGradARB", GRAD, CUBE, TEXTURE_LOD_ARB),
    OLD("texture1DArray", 0, 1D_ARRAY, TEXTURE_ARRAY_EXT),
    OLD("texture1DArrayLod", LOD, 1D_ARRAY, TEXTURE_ARRAY_EXT),
    OLD("texture2DArray", 0, 2D_ARRAY, TEXTURE_ARRAY_EXT),
    OLD("texture2DArrayLod", LOD, 2D_ARRAY, TEXTURE_ARRAY_EXT),
    OLD("shadow1DArray", SHADOW, 1D_ARRAY, TEXTURE_ARRAY_EXT),
    OLD("shadow1DArrayLod", SHADOW | LOD, 1D_ARRAY, TEXTURE_ARRAY_EXT),
    OLD("shadow2DArray", SHADOW, 2D_ARRAY, TEXTURE_ARRAY_EXT),
    AND_PROJ("texture2D", "LodEXT", LOD, 2D, TEXTURE_LOD_EXT),
    AND_PROJ("texture2D", "GradEXT", GRAD, 2D, TEXTURE_LOD_EXT),
    OLD("textureCubeLodEXT", LOD, CUBE, TEXTURE_LOD_EXT),
    OLD("textureCubeGradEXT", GRAD, CUBE, TEXTURE_LOD_EXT),
    AND_PROJ("shadow2D", "EXT", SHADOW | TEXTURE_SCALAR, 2D, SHADOW_EXT),
    PROJECT4("texture1D", 0, 1D),
    PROJECT4("texture2D", 0, 2D),
    PROJECT4("texture3D", 0, 3D),
    PROJECT4("texture2DRect", 0, RECT),
    PROJECT4("shadow1D", SHADOW, 1D),
    PROJECT4("shadow2D", SHADOW, 2D),
    PROJECT4("shadow2DRect", SHADOW, RECT),
    SAMPLE4("texture1DArray", 0, 1D_ARRAY),
    SAMPLE4("texture2DArray", 0, 2D_ARRAY),
    SAMPLE4("shadow1DArray", SHADOW, 1D_ARRAY),
    SAMPLE4("shadow2DArray", SHADOW, 2D_ARRAY),
    OLD("textureCubeGrad", GRAD, CUBE, GPU_SHADER4),
    OLD("shadowCube", SHADOW, CUBE, GPU_SHADER4),
    OLD("shadowCubeGrad", SHADOW | GRAD, CUBE, GPU_SHADER4),
    FETCH4("1D", 1D),
    FETCH4("2D", 2D),
    FETCH4("3D", 3D),
    FETCH4("Cube", CUBE),
    FETCH4("2DRect", RECT),
    FETCH4("1DArray", 1D_ARRAY),
    FETCH4("2DArray", 2D_ARRAY),
    FETCH4("Buffer", BUFFER),
};

const unsigned texture_function_count = ARRAY_SIZE(texture_functions);

static bool
has_levels(unsigned target)
{
    return target != SAMPLER_RECT && target != SAMPLER_BUFFER && target != SAMPLER_2D_MS &&
           target != SAMPLER_2D_MS_ARRAY;
}

static bool
is_multisampled(unsigned target)
{
    return target == SAMPLER_2D_MS || target == SAMPLER_2D_MS_ARRAY;
}

static bool
fills_coordinate(const struct type *sampler)
{
    return sampler->shadow && sampler_coordinates[sampler->target] >= 3;
}

static bool
can_gather(const struct parser *p, const struct type *sampler)
{
    unsigned target = sampler->target;

    if ((sampler->shadow || target == SAMPLER_RECT) && !has(p, FEATURE_GATHER_CHOICE))
        return false;
    return target == SAMPLER_2D || target == SAMPLER_2D_ARRAY || target == SAMPLER_RECT || sampler_is_cube(target);
}

/* Whether the form exists for the sampler: GLSL 4.60, section 8.9. */
static bool
takes_form(const struct parser *p, const struct type *sampler, unsigned form)
{
    unsigned target = sampler->target;
    bool is_layered = sampler_coordinates[target] != sampler_dimensions[target];
    bool is_filtered = target != SAMPLER_BUFFER && !is_multisampled(target);

    if (form & (TEXTURE_SIZE | TEXTURE_QUERY_SAMPLES | TEXTURE_QUERY_IDENTICAL))
        return form & TEXTURE_SIZE || is_multisampled(target);
    if (target == SAMPLER_EXTERNAL)
        return !(form & ~(PROJ | TEXTURE_FETCH));
    if (form & (TEXTURE_QUERY_LEVELS | TEXTURE_QUERY_LOD))
        return has_levels(target) && (form & TEXTURE_QUERY_LEVELS || has_derivatives(p));
    if ((form & TEXTURE_OFFSET) && (sampler_is_cube(target) || !is_filtered))
        return false;
    if (form & TEXTURE_GATHER)
        return can_gather(p, sampler);
    if (form & TEXTURE_FETCH)
        return !sampler->shadow && !sampler_is_cube(target);
    if (!is_filtered || ((form & PROJ) && (is_layered || target == SAMPLER_CUBE)) ||
        ((form & GRAD) && sampler->shadow && target == SAMPLER_CUBE_ARRAY))
        return false;
    return !(form & LOD) || (has_levels(target) && (!fills_coordinate(sampler) || has(p, FEATURE_SHADOW_LOD)));
}

static bool
takes_sampler(const struct parser *p, const struct texture_function *function, const struct type *sampler)
{
    if (sampler->base != TYPE_SAMPLER || !takes_form(p, sampler, function->form))
        return false;
    if (p->pp.language.es && sampler->shadow && sampler->target == SAMPLER_2D_ARRAY &&
        function->form == TEXTURE_OFFSET && !has(p, FEATURE_SHADOW_LOD))
        return false;
    if (function->target < 0) /* cube map arrays have no older function, so they bring these to any version */
        return has(p, function->feature) || (sampler->target == SAMPLER_CUBE_ARRAY && function->feature == FEATURE_130);
    if (!has(p, function->feature) || (sampler->result != TYPE_FLOAT && !has(p, FEATURE_GPU_SHADER4)) ||
        sampler->shadow != !!(function->form & SHADOW))
        return false;
    if ((function->form & LOD) && stage_of(p) == IVY_STAGE_FRAGMENT && !has(p, FEATURE_TEXTURE_LOD) &&
        function->feature != FEATURE_TEXTURE_LOD_EXT)
        return false;
    return sampler->target == function->target ||
           (sampler->target == SAMPLER_EXTERNAL && function->target == SAMPLER_2D);
}

static unsigned
coordinate_size(const struct type *sampler, unsigned form, const struct type *given)
{
    unsigned size = sampler_coordinates[sampler->target];

    if (form & TEXTURE_QUERY_LOD)
        return sampler_dimensions[sampler->target];
    if (sampler->shadow && !has_separate_reference(sampler, form))
        size = MAX(size + 1, 3);
    if (form & PROJ)
        return given->rows == 4 ? 4 : size + 1;
    return size;
}

/* The form that one more argument would add, or 0. */
static unsigned
optional_form(const struct parser *p, const struct type *sampler, unsigned form)
{
    bool crowded = fills_coordinate(sampler) && sampler->target != SAMPLER_CUBE && !has(p, FEATURE_SHADOW_LOD);

    if (form & TEXTURE_GATHER)
        return !sampler->shadow && has(p, FEATURE_GATHER_CHOICE) ? TEXTURE_COMPONENT : 0;
    if (form & (LOD | GRAD | TEXTURE_FETCH | TEXTURE_QUERY_LOD) || !has_levels(sampler->target) || crowded)
        return 0;
    return has_derivatives(p) ? TEXTURE_BIAS : 0;
}

bool
texture_signature(const struct parser *p, const struct texture_function *function, struct expr *const *arguments,
                  uint32_t count, struct signature *signature, uint32_t *form)
{
    if (!count || !takes_sampler(p, function, arguments[0]->type))
        return false;

    const struct type *sampler = arguments[0]->type, **next = signature->parameters;
    unsigned target = sampler->target, dimensions = sampler_dimensions[target];

    *form = function->form;
    *next++ = sampler;
    signature->outputs = 0;
    if (*form & TEXTURE_SIZE) {
        if (has_levels(target))
            *next++ = INT_TYPE;
        signature->result = vector_type(TYPE_INT, sampler_coordinates[target] - sampler_is_cube(target));
        return count == next - signature->parameters;
    }
    if (*form & (TEXTURE_QUERY_LEVELS | TEXTURE_QUERY_SAMPLES)) {
        signature->result = INT_TYPE;
        return count == 1;
    }
    if (*form & TEXTURE_QUERY_IDENTICAL) {
        *next = vector_type(TYPE_INT, sampler_coordinates[target]);
        signature->result = BOOL_TYPE;
        return count == 2;
    }
    if (count < 2)
        return false;

    bool fetches = *form & TEXTURE_FETCH;
    *next++ = vector_type(fetches ? TYPE_INT : TYPE_FLOAT, coordinate_size(sampler, *form, arguments[1]->type));
    if (has_separate_reference(sampler, *form))
        *next++ = FLOAT_TYPE;
    if (fetches ? has_levels(target) || is_multisampled(target) : *form & LOD)
        *next++ = fetches ? INT_TYPE : FLOAT_TYPE;
    for (unsigned i = 0; (*form & GRAD) && i < 2; i++)
        *next++ = vector_type(TYPE_FLOAT, dimensions);
    if (*form & TEXTURE_OFFSET)
        *next++ = vector_type(TYPE_INT, dimensions);
    if (*form & TEXTURE_FOUR_OFFSETS)
        next[-1] = array_type(p->arena, next[-1], 4);
    if (count > next - signature->parameters && optional_form(p, sampler, *form)) {
        *form |= optional_form(p, sampler, *form);
        *next++ = *form & TEXTURE_COMPONENT ? INT_TYPE : FLOAT_TYPE;
    }
    bool is_scalar = sampler->shadow && !(*form & TEXTURE_GATHER) && (function->target < 0 || (*form & TEXTURE_SCALAR));
    signature->result =
        *form & TEXTURE_QUERY_LOD ? vector_type(TYPE_FLOAT, 2) : vector_type(sampler->result, is_scalar ? 1 : 4);
    return count == next - signature->parameters;
}
