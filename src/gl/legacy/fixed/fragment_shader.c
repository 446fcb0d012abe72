/* The generated fragment stage: texture environments, colour sum and fog (OpenGL 3.3 compatibility, 3.9.16-3.11). */
#include <stdio.h>

#include "gl/legacy/fixed/key.h"
#include "gl/texture/texture.h"
#include "gl/framebuffer/framebuffer.h"

/* S stands for the sampler and C for the coordinate. */
static const struct target_syntax {
    const char *type, *lookup, *shadow_lookup;
} targets[] = {
    [SAMPLER_CUBE] = { "Cube", "texture(S, C.xyz)", "texture(S, C)" },
    [SAMPLER_3D] = { "3D", "textureProj(S, C)" },
    [SAMPLER_RECT] = { "2DRect", "texture2DRectProj(S, C)", "shadow2DRectProj(S, C)" },
    [SAMPLER_2D] = { "2D", "textureProj(S, C)", "shadow2DProj(S, C)" },
    [SAMPLER_EXTERNAL] = { "ExternalOES", "textureProj(S, C)" },
    [SAMPLER_1D] = { "1D", "textureProj(S, C)", "shadow1DProj(S, C)" },
};

static struct fixed_combiner
combine(GLenum function, GLenum a, GLenum b, GLenum c, GLenum operand, GLenum weight_operand)
{
    return (struct fixed_combiner){ function, { a, b, c }, { operand, operand, weight_operand }, 1 };
}

/* Tables 3.26 and 3.27, for the colour (GL_SRC_COLOR) or alpha (GL_SRC_ALPHA) of a texture that has it. */
static struct fixed_combiner
classic_combiner(GLenum mode, GLenum format, GLenum operand)
{
    bool alpha = operand == GL_SRC_ALPHA;

    if (alpha && format != GL_INTENSITY && (mode == GL_BLEND || mode == GL_ADD))
        mode = GL_MODULATE;
    if (mode == GL_BLEND)
        return combine(GL_INTERPOLATE, GL_CONSTANT, GL_PREVIOUS, GL_TEXTURE, operand, operand);
    if (mode == GL_DECAL && alpha)
        return combine(GL_REPLACE, GL_PREVIOUS, 0, 0, operand, 0);
    if (mode == GL_DECAL)
        return combine(GL_INTERPOLATE, GL_TEXTURE, GL_PREVIOUS, GL_TEXTURE, operand, GL_SRC_ALPHA);
    return combine(mode, GL_TEXTURE, mode == GL_REPLACE ? 0 : GL_PREVIOUS, 0, operand, 0);
}

/* NV_texture_env_combine4 gives GL_ADD and GL_ADD_SIGNED other meanings, so keys have other numbers for them. */
enum { SUM_OF_PRODUCTS = 1, SIGNED_SUM_OF_PRODUCTS };

static const struct function {
    GLenum name;
    unsigned arguments;
    const char *expression;
} functions[] = {
    { GL_REPLACE, 1, "a" },
    { GL_MODULATE, 2, "a * b" },
    { GL_ADD, 2, "a + b" },
    { GL_ADD_SIGNED, 2, "a + b - 0.5" },
    { GL_INTERPOLATE, 3, "mix(b, a, c)" },
    { GL_SUBTRACT, 2, "a - b" },
    { GL_DOT3_RGB, 2, "vec4(4.0 * dot(a.rgb - 0.5, b.rgb - 0.5))" },
    { GL_DOT3_RGBA, 2, "vec4(4.0 * dot(a.rgb - 0.5, b.rgb - 0.5))" },
    { GL_MODULATE_ADD_ATI, 3, "a * c + b" },
    { GL_MODULATE_SIGNED_ADD_ATI, 3, "a * c + b - 0.5" },
    { GL_MODULATE_SUBTRACT_ATI, 3, "a * c - b" },
    { SUM_OF_PRODUCTS, 4, "a * b + c * d" },
    { SIGNED_SUM_OF_PRODUCTS, 4, "a * b + c * d - 0.5" },
};

static const struct function *
find_function(GLenum name)
{
    const struct function *function = functions;

    while (function->name != name)
        function++;
    return function;
}

static struct fixed_combiner
combiner_key(const struct legacy_unit *unit, GLenum format, GLenum operand)
{
    bool alpha = operand == GL_SRC_ALPHA;
    bool has_channel =
        alpha ? ENUM_IN(format, GL_ALPHA, GL_LUMINANCE_ALPHA, GL_INTENSITY, GL_RGBA) : format != GL_ALPHA;

    if (unit->mode != GL_COMBINE && unit->mode != GL_COMBINE4_NV)
        return has_channel ? classic_combiner(unit->mode, format, operand)
                           : combine(GL_REPLACE, GL_PREVIOUS, 0, 0, operand, 0);

    const struct legacy_combiner *state = alpha ? &unit->alpha : &unit->rgb;
    struct fixed_combiner key = { state->function, .scale = state->scale };
    if (unit->mode == GL_COMBINE4_NV && ENUM_IN(key.function, GL_ADD, GL_ADD_SIGNED))
        key.function = key.function == GL_ADD ? SUM_OF_PRODUCTS : SIGNED_SUM_OF_PRODUCTS;
    /* The older dot products differ only in ignoring the scale. */
    if (ENUM_IN(key.function, GL_DOT3_RGB_EXT, GL_DOT3_RGBA_EXT))
        key = (struct fixed_combiner){ key.function == GL_DOT3_RGB_EXT ? GL_DOT3_RGB : GL_DOT3_RGBA, .scale = 1 };
    for (unsigned i = 0; i < find_function(key.function)->arguments; i++) {
        key.sources[i] = state->sources[i];
        key.operands[i] = state->operands[i];
    }
    return key;
}

unsigned
fixed_fragment_key(struct gl_context *ctx, struct fixed_fragment_key *key)
{
    const struct gl_legacy *legacy = ctx->legacy;

    foreach_bit (i, ctx->texture.enabled_units & BIT_MASK(LEGACY_UNITS)) {
        const struct legacy_unit *unit = &legacy->units[i];
        struct gl_fixed_texture texture;

        if (!gl_fixed_function_texture(ctx, i, &texture))
            continue;
        key->enabled |= BIT(i);
        key->units[i] = (struct fixed_unit){ texture.target, texture.shadow && targets[texture.target].shadow_lookup,
                                             combiner_key(unit, texture.base_format, GL_SRC_COLOR),
                                             combiner_key(unit, texture.base_format, GL_SRC_ALPHA) };
    }
    key->color_sum = legacy->fog.color_sum;
    if (legacy->lighting.enabled && !legacy_has_vertex_program(ctx))
        key->color_sum = legacy->lighting.color_control == GL_SEPARATE_SPECULAR_COLOR;
    key->fog = legacy->fog.enabled ? legacy->fog.mode : 0;
    key->clamp = (key->enabled || key->color_sum || key->fog) && gl_clamps(ctx, ctx->color.clamp_fragment);
    return key->enabled;
}

static void
write_argument(struct text *out, const struct fixed_fragment_key *key, unsigned unit, GLenum source, GLenum operand)
{
    unsigned texture = source == GL_TEXTURE ? unit : source - GL_TEXTURE0;

    text_puts(out, operand == GL_ONE_MINUS_SRC_COLOR || operand == GL_ONE_MINUS_SRC_ALPHA ? "1.0 - " : "");
    if (source == GL_CONSTANT)
        text_printf(out, "LIMIT(gl_TextureEnvColor[%u])", unit);
    else if (texture < LEGACY_UNITS && key->enabled & BIT(texture))
        text_printf(out, "texel%u", texture);
    else
        text_puts(out, source == GL_PREVIOUS        ? "color"
                       : source == GL_PRIMARY_COLOR ? "primary"
                       : source == GL_ONE           ? "vec4(1.0)"
                                                    : "vec4(0.0)");
    text_puts(out, operand == GL_SRC_ALPHA || operand == GL_ONE_MINUS_SRC_ALPHA ? ".aaaa" : "");
}

static void
write_combiner(struct text *out, const struct fixed_fragment_key *key, unsigned unit,
               const struct fixed_combiner *combiner, const char *lanes)
{
    const struct function *function = find_function(combiner->function);

    for (unsigned i = 0; i < function->arguments; i++) {
        text_printf(out, "    %c = ", 'a' + i);
        write_argument(out, key, unit, combiner->sources[i], combiner->operands[i]);
        text_puts(out, ";\n");
    }
    text_printf(out, "    next.%s = (%s).%s * %u.0;\n", lanes, function->expression, lanes, combiner->scale);
}

static void
write_fog(struct text *out, GLenum mode)
{
    if (mode == GL_LINEAR)
        text_puts(out, "    float clear = (gl_Fog.end - gl_FogFragCoord) * gl_Fog.scale;\n");
    else
        text_printf(out, "    float depth = gl_Fog.density * gl_FogFragCoord, clear = exp(-depth%s);\n",
                    mode == GL_EXP2 ? " * depth" : "");
    text_puts(out, "    color.rgb = mix(LIMIT(gl_Fog.color.rgb), color.rgb, clamp(clear, 0.0, 1.0));\n");
}

void
fixed_write_shading(struct text *out, const struct fixed_fragment_key *key)
{
    text_printf(out,
                "#version 130\n#extension GL_ARB_texture_rectangle : require\n"
                "#extension GL_IVY_external_sampler : require\n#define LIMIT(x) %s\n",
                key->clamp ? "clamp(x, 0.0, 1.0)" : "(x)");
    foreach_bit (i, key->enabled)
        text_printf(out, "uniform sampler%s%s ivy_texture%u;\n", targets[key->units[i].target].type,
                    key->units[i].shadow ? "Shadow" : "", (unsigned)i);

    text_puts(out, "vec4 ivy_shade(vec4 primary) {\n    vec4 color = primary, next, a, b, c, d;\n");
    foreach_bit (unit, key->enabled) {
        const struct target_syntax *syntax = &targets[key->units[unit].target];
        unsigned i = unit;
        text_printf(out, "#define S ivy_texture%u\n#define C gl_TexCoord[%u]\n", i, i);
        text_printf(out, "    vec4 texel%u = vec4(%s);\n#undef S\n#undef C\n", i,
                    key->units[i].shadow ? syntax->shadow_lookup : syntax->lookup);
    }
    foreach_bit (i, key->enabled) {
        const struct fixed_unit *unit = &key->units[i];
        write_combiner(out, key, i, &unit->rgb, unit->rgb.function == GL_DOT3_RGBA ? "rgba" : "rgb");
        if (unit->rgb.function != GL_DOT3_RGBA)
            write_combiner(out, key, i, &unit->alpha, "a");
        text_puts(out, "    color = LIMIT(next);\n");
    }
    if (key->color_sum)
        text_puts(out, "    color.rgb = LIMIT(color.rgb + gl_SecondaryColor.rgb);\n");
    if (key->fog)
        write_fog(out, key->fog);
    text_puts(out, "    return color;\n}\n");
}

void
fixed_bind_samplers(struct gl_executable *executable)
{
    for (unsigned unit = 0; unit < LEGACY_UNITS; unit++) {
        char name[16];
        snprintf(name, sizeof name, "ivy_texture%u", unit);
        int word = ivy_program_uniform(executable->program, name);
        if (word >= 0)
            executable->words[word] = unit;
    }

    int image = ivy_program_uniform(executable->program, "ivy_image");
    if (image >= 0)
        executable->words[image] = PIXEL_IMAGE_UNIT;
}
