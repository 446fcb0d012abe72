/* The parameters of textures and of sampler objects, which have the first few of them. */
#include "gl/state/table.h"
#include "gl/texture/texture.h"
#include "gl/object_calls.h"

/* How a call spells its values. The pure integers of glTexParameterI differ only for the border colour. */
enum spelling { FLOATS, INTS, PURE_INTS };

enum kind { CHOICE, LEVEL, SWITCH, NUMBER, FRACTION, ANISOTROPY, COLOR };

struct parameter {
    uint16_t pname;
    uint8_t apis, kind, offset, count;
    const GLenum *choices; /* ends with GL_INVALID_ENUM */
};

#define CHOICES(...)                 \
    (const GLenum[])                 \
    {                                \
        __VA_ARGS__, GL_INVALID_ENUM \
    }
#define ROW(name, apis, kind, member, ...)                                                      \
    {                                                                                           \
        GL_##name, GL_API_##apis, kind, offsetof(struct gl_texture_params, member), __VA_ARGS__ \
    }

static const GLenum wraps[] = { GL_REPEAT,          GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRROR_CLAMP_TO_EDGE,
                                GL_CLAMP_TO_BORDER, GL_CLAMP,           GL_INVALID_ENUM };
static const GLenum swizzles[] = { GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO, GL_ONE, GL_INVALID_ENUM };

static const struct parameter parameters[] = {
    ROW(TEXTURE_MIN_FILTER, ALL, CHOICE, sampler.min_filter, 1,
        CHOICES(GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR,
                GL_LINEAR_MIPMAP_LINEAR)),
    ROW(TEXTURE_MAG_FILTER, ALL, CHOICE, sampler.mag_filter, 1, CHOICES(GL_NEAREST, GL_LINEAR)),
    ROW(TEXTURE_WRAP_S, ALL, CHOICE, sampler.wrap[0], 1, wraps),
    ROW(TEXTURE_WRAP_T, ALL, CHOICE, sampler.wrap[1], 1, wraps),
    ROW(TEXTURE_WRAP_R, ALL, CHOICE, sampler.wrap[2], 1, wraps),
    ROW(TEXTURE_COMPARE_MODE, ALL, CHOICE, sampler.compare_mode, 1, CHOICES(GL_NONE, GL_COMPARE_REF_TO_TEXTURE)),
    ROW(TEXTURE_COMPARE_FUNC, ALL, CHOICE, sampler.compare_func, 1,
        CHOICES(GL_NEVER, GL_LESS, GL_EQUAL, GL_LEQUAL, GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS)),
    ROW(TEXTURE_SRGB_DECODE_EXT, ALL, CHOICE, sampler.srgb_decode, 1, CHOICES(GL_DECODE_EXT, GL_SKIP_DECODE_EXT)),
    ROW(TEXTURE_MIN_LOD, ALL, NUMBER, sampler.min_lod, 1),
    ROW(TEXTURE_MAX_LOD, ALL, NUMBER, sampler.max_lod, 1),
    ROW(TEXTURE_LOD_BIAS, DESKTOP, NUMBER, sampler.lod_bias, 1),
    ROW(TEXTURE_MAX_ANISOTROPY, ALL, ANISOTROPY, sampler.max_anisotropy, 1),
    ROW(TEXTURE_CUBE_MAP_SEAMLESS, DESKTOP, SWITCH, sampler.seamless, 1),
    ROW(TEXTURE_BORDER_COLOR, ALL, COLOR, sampler.border, 4),
    ROW(TEXTURE_BASE_LEVEL, ALL, LEVEL, base_level, 1),
    ROW(TEXTURE_MAX_LEVEL, ALL, LEVEL, max_level, 1),
    ROW(TEXTURE_SWIZZLE_R, ALL, CHOICE, swizzle[0], 1, swizzles),
    ROW(TEXTURE_SWIZZLE_G, ALL, CHOICE, swizzle[1], 1, swizzles),
    ROW(TEXTURE_SWIZZLE_B, ALL, CHOICE, swizzle[2], 1, swizzles),
    ROW(TEXTURE_SWIZZLE_A, ALL, CHOICE, swizzle[3], 1, swizzles),
    ROW(TEXTURE_SWIZZLE_RGBA, DESKTOP, CHOICE, swizzle, 4, swizzles),
    ROW(DEPTH_TEXTURE_MODE, COMPAT, CHOICE, depth_mode, 1, CHOICES(GL_RED, GL_LUMINANCE, GL_INTENSITY, GL_ALPHA)),
    ROW(DEPTH_STENCIL_TEXTURE_MODE, ALL, CHOICE, sampled_aspect, 1, CHOICES(GL_DEPTH_COMPONENT, GL_STENCIL_INDEX)),
    ROW(TEXTURE_PRIORITY, COMPAT, FRACTION, priority, 1),
    ROW(TEXTURE_CROP_RECT_OES, ES1, NUMBER, crop, 4),
    ROW(GENERATE_MIPMAP, COMPAT, SWITCH, generate_mipmap, 1),
};

/* A texture or a sampler. */
struct owner {
    struct gl_texture *texture;
    struct gl_sampler *sampler;
    bool by_name;
};

static bool
is_sampler_state(const struct parameter *parameter)
{
    return parameter->offset < sizeof(struct gl_sampler_params);
}

static void *
member_of(struct owner owner, const struct parameter *parameter)
{
    return (owner.texture ? (char *)&owner.texture->params : (char *)&owner.sampler->params) + parameter->offset;
}

/* NULL after raising an error. */
static const struct parameter *
find_parameter(struct gl_context *ctx, struct owner owner, GLenum pname)
{
    for (const struct parameter *each = parameters; each < parameters + ARRAY_SIZE(parameters); each++) {
        if (each->pname == pname && each->apis & (ctx->api | ctx->offered_api) &&
            (owner.texture || is_sampler_state(each)))
            return each;
    }
    gl_bad_enum(ctx, "pname", pname);
    return NULL;
}

static bool
is_choice(const struct gl_context *ctx, enum sampler_target target, const struct parameter *parameter, GLenum value)
{
    bool has_one_level = target == SAMPLER_RECT || target == SAMPLER_EXTERNAL;
    const GLenum *choice = parameter->choices;

    while (*choice != GL_INVALID_ENUM && *choice != value)
        choice++;
    switch (*choice) {
    case GL_INVALID_ENUM: return false;
    case GL_CLAMP: return ctx->api == GL_API_COMPAT;
    case GL_CLAMP_TO_BORDER: return target != SAMPLER_EXTERNAL;
    case GL_MIRROR_CLAMP_TO_EDGE:
    case GL_REPEAT:
    case GL_MIRRORED_REPEAT: return !has_one_level;
    default: return !has_one_level || value < GL_NEAREST_MIPMAP_NEAREST || value > GL_LINEAR_MIPMAP_LINEAR;
    }
}

/* Checks one value and gives the word to store. */
static bool
encode(struct gl_context *ctx, enum sampler_target target, const struct parameter *parameter, double value,
       enum spelling spelling, uint32_t *word)
{
    bool is_normalized = parameter->kind == COLOR || parameter->kind == FRACTION;
    float number = is_normalized && spelling != FLOATS ? snorm_to_float((int32_t)value, 32) : (float)value;

    *word = (int32_t)lround(CLAMP(value, INT32_MIN, INT32_MAX));
    switch (parameter->kind) {
    case CHOICE: return is_choice(ctx, target, parameter, *word) || gl_bad_enum(ctx, "value", *word);
    case LEVEL:
        if (*word && parameter->pname == GL_TEXTURE_BASE_LEVEL && gl_targets[target].levels == 1)
            return gl_error(ctx, GL_INVALID_OPERATION, "%s has one level", gl_enum_name(gl_targets[target].name));
        return (int32_t)*word >= 0 || gl_error(ctx, GL_INVALID_VALUE, "the level is negative");
    case SWITCH: *word = value != 0; return true;
    case FRACTION: *word = float_bits(CLAMP(number, 0.0f, 1.0f)); return true;
    case ANISOTROPY:
        *word = float_bits(MIN(number, GL_ANISOTROPY_LIMIT));
        return number >= 1 || gl_error(ctx, GL_INVALID_VALUE, "the anisotropy is less than 1");
    default:
        if (parameter->kind != COLOR || spelling != PURE_INTS)
            *word = float_bits(number);
        return true;
    }
}

static void
set(struct gl_context *ctx, struct owner owner, GLenum pname, const void *values, unsigned limit,
    enum spelling spelling)
{
    const struct parameter *parameter = owner.texture || owner.sampler ? find_parameter(ctx, owner, pname) : NULL;
    enum sampler_target target = owner.texture ? owner.texture->target : SAMPLER_2D;
    uint32_t words[4];

    if (!parameter)
        return;
    if (parameter->count > limit || (gl_targets[target].is_multisample && is_sampler_state(parameter))) {
        gl_error(ctx, owner.by_name && parameter->count <= limit ? GL_INVALID_OPERATION : GL_INVALID_ENUM,
                 "pname %s is not accepted", gl_enum_name(pname));
        return;
    }
    for (unsigned i = 0; i < parameter->count; i++) {
        double value = spelling == FLOATS ? (double)((const GLfloat *)values)[i] : ((const GLint *)values)[i];
        if (!encode(ctx, target, parameter, value, spelling, &words[i]))
            return;
    }
    if (parameter->kind == LEVEL && owner.texture && owner.texture->immutable_levels)
        words[0] = MIN(words[0], owner.texture->immutable_levels - 1);
    if (!memcmp(member_of(owner, parameter), words, parameter->count * sizeof *words))
        return;

    memcpy(member_of(owner, parameter), words, parameter->count * sizeof *words);
    if (is_sampler_state(parameter)) {
        gl_sampler_cache_clear(owner.texture ? &owner.texture->cache : &owner.sampler->cache);
        gl_texture_units_changed(ctx);
    } else {
        gl_texture_changed(ctx, owner.texture);
    }
}

/* What can be asked of a texture but not set. */
static bool
get_property(const struct gl_context *ctx, const struct gl_texture *texture, GLenum pname, GLint *value)
{
    switch (pname) {
    case GL_TEXTURE_IMMUTABLE_FORMAT: *value = texture->immutable_levels > 0; return true;
    case GL_TEXTURE_IMMUTABLE_LEVELS:
        *value = (GLint)(texture->viewed ? texture->viewed : texture)->immutable_levels;
        return true;
    case GL_TEXTURE_VIEW_MIN_LEVEL: *value = texture->viewed ? texture->images[0][0].level : 0; return true;
    case GL_TEXTURE_VIEW_MIN_LAYER: *value = texture->viewed ? texture->images[0][0].layer : 0; return true;
    case GL_TEXTURE_VIEW_NUM_LEVELS: *value = (GLint)texture->immutable_levels; return true;
    case GL_TEXTURE_VIEW_NUM_LAYERS:
        *value = !texture->immutable_levels ? 0 : texture->target == SAMPLER_3D ? 1 : gl_layer_count(texture, 0);
        return true;
    case GL_TEXTURE_TARGET: *value = gl_targets[texture->target].name; return ctx->api != GL_API_ES;
    case GL_IMAGE_FORMAT_COMPATIBILITY_TYPE: *value = GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE; return true;
    case GL_TEXTURE_RESIDENT: *value = GL_TRUE; return ctx->api == GL_API_COMPAT;
    case GL_REQUIRED_TEXTURE_IMAGE_UNITS_OES: *value = 1; return ctx->api == GL_API_ES;
    default: return false;
    }
}

static void
get(struct gl_context *ctx, struct owner owner, GLenum pname, void *out, enum spelling spelling)
{
    static const uint8_t types[] = {
        [CHOICE] = GL_VALUE_INT,     [LEVEL] = GL_VALUE_INT,        [SWITCH] = GL_VALUE_INT,  [NUMBER] = GL_VALUE_FLOAT,
        [FRACTION] = GL_VALUE_COLOR, [ANISOTROPY] = GL_VALUE_FLOAT, [COLOR] = GL_VALUE_COLOR,
    };
    struct gl_value value = { GL_VALUE_INT, 1 };

    if (!owner.texture || !get_property(ctx, owner.texture, pname, value.i)) {
        const struct parameter *parameter = owner.texture || owner.sampler ? find_parameter(ctx, owner, pname) : NULL;
        if (!parameter)
            return;
        value.type = parameter->kind == COLOR && spelling == PURE_INTS ? GL_VALUE_INT : types[parameter->kind];
        value.count = parameter->count;
        memcpy(value.i, member_of(owner, parameter), value.count * sizeof *value.i);
    }
    if (value.type == GL_VALUE_COLOR && ctx->hooks && ctx->hooks->clamps_queries(ctx)) {
        for (unsigned i = 0; i < value.count; i++)
            value.f[i] = CLAMP(value.f[i], 0.0f, 1.0f);
    }
    if (spelling == FLOATS)
        gl_value_to_floats(&value, out);
    else
        gl_value_to_ints(&value, out);
}

/* These two give no owner after raising an error. */
static struct owner
of_texture(struct gl_context *ctx, struct gl_texture_ref ref)
{
    bool has_parameters =
        gl_check_whole_texture(ctx, ref) && (ref.texture->target != SAMPLER_BUFFER || gl_refuse_texture(ctx, ref));

    return (struct owner){ has_parameters ? ref.texture : NULL, .by_name = ref.by_name };
}

static struct owner
of_sampler(struct gl_context *ctx, GLuint name)
{
    return (struct owner){ .sampler = gl_find_sampler(ctx, name) };
}

void
gl_do_TexParameterf(struct gl_context *ctx, struct gl_texture_ref ref, GLenum pname, GLfloat value)
{
    set(ctx, of_texture(ctx, ref), pname, &value, 1, FLOATS);
}

void
gl_do_TexParameteri(struct gl_context *ctx, struct gl_texture_ref ref, GLenum pname, GLint value)
{
    set(ctx, of_texture(ctx, ref), pname, &value, 1, INTS);
}

void
gl_do_TexParameterfv(struct gl_context *ctx, struct gl_texture_ref ref, GLenum pname, const GLfloat *values)
{
    set(ctx, of_texture(ctx, ref), pname, values, 4, FLOATS);
}

void
gl_do_GetTexParameterfv(struct gl_context *ctx, struct gl_texture_ref ref, GLenum pname, GLfloat *values)
{
    get(ctx, of_texture(ctx, ref), pname, values, FLOATS);
}

void
gl_do_TexParameteriv(struct gl_context *ctx, struct gl_texture_ref ref, GLenum pname, const GLint *values)
{
    set(ctx, of_texture(ctx, ref), pname, values, 4, INTS);
}

void
gl_do_GetTexParameteriv(struct gl_context *ctx, struct gl_texture_ref ref, GLenum pname, GLint *values)
{
    get(ctx, of_texture(ctx, ref), pname, values, INTS);
}

void
gl_do_TexParameterIiv(struct gl_context *ctx, struct gl_texture_ref ref, GLenum pname, const GLint *values)
{
    set(ctx, of_texture(ctx, ref), pname, values, 4, PURE_INTS);
}

void
gl_do_GetTexParameterIiv(struct gl_context *ctx, struct gl_texture_ref ref, GLenum pname, GLint *values)
{
    get(ctx, of_texture(ctx, ref), pname, values, PURE_INTS);
}

void
gl_do_TexParameterIuiv(struct gl_context *ctx, struct gl_texture_ref ref, GLenum pname, const GLuint *values)
{
    set(ctx, of_texture(ctx, ref), pname, values, 4, PURE_INTS);
}

void
gl_do_GetTexParameterIuiv(struct gl_context *ctx, struct gl_texture_ref ref, GLenum pname, GLuint *values)
{
    get(ctx, of_texture(ctx, ref), pname, values, PURE_INTS);
}

void
gl_SamplerParameterf(struct gl_context *ctx, GLuint sampler, GLenum pname, GLfloat value)
{
    set(ctx, of_sampler(ctx, sampler), pname, &value, 1, FLOATS);
}

void
gl_SamplerParameteri(struct gl_context *ctx, GLuint sampler, GLenum pname, GLint value)
{
    set(ctx, of_sampler(ctx, sampler), pname, &value, 1, INTS);
}

void
gl_SamplerParameterfv(struct gl_context *ctx, GLuint sampler, GLenum pname, const GLfloat *values)
{
    set(ctx, of_sampler(ctx, sampler), pname, values, 4, FLOATS);
}

void
gl_GetSamplerParameterfv(struct gl_context *ctx, GLuint sampler, GLenum pname, GLfloat *values)
{
    get(ctx, of_sampler(ctx, sampler), pname, values, FLOATS);
}

void
gl_SamplerParameteriv(struct gl_context *ctx, GLuint sampler, GLenum pname, const GLint *values)
{
    set(ctx, of_sampler(ctx, sampler), pname, values, 4, INTS);
}

void
gl_GetSamplerParameteriv(struct gl_context *ctx, GLuint sampler, GLenum pname, GLint *values)
{
    get(ctx, of_sampler(ctx, sampler), pname, values, INTS);
}

void
gl_SamplerParameterIiv(struct gl_context *ctx, GLuint sampler, GLenum pname, const GLint *values)
{
    set(ctx, of_sampler(ctx, sampler), pname, values, 4, PURE_INTS);
}

void
gl_GetSamplerParameterIiv(struct gl_context *ctx, GLuint sampler, GLenum pname, GLint *values)
{
    get(ctx, of_sampler(ctx, sampler), pname, values, PURE_INTS);
}

void
gl_SamplerParameterIuiv(struct gl_context *ctx, GLuint sampler, GLenum pname, const GLuint *values)
{
    set(ctx, of_sampler(ctx, sampler), pname, values, 4, PURE_INTS);
}

void
gl_GetSamplerParameterIuiv(struct gl_context *ctx, GLuint sampler, GLenum pname, GLuint *values)
{
    get(ctx, of_sampler(ctx, sampler), pname, values, PURE_INTS);
}
