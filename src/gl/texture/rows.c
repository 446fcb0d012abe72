/* Texture state and limits, for glGet and glEnable. */
#include "gl/state/table.h"
#include "gl/texture/texture.h"

static void
get_binding(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    const struct gl_texture_unit *unit = &ctx->texture.units[index];

    for (enum sampler_target target = 0; target < SAMPLER_TARGET_COUNT; target++) {
        if (gl_targets[target].binding == pname)
            value->i[0] = gl_name_of(unit->textures[target]);
    }
}

static void
get_unit_state(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    const struct gl_texture_unit *unit = &ctx->texture.units[index];
    const struct gl_texture *buffer_texture = unit->textures[SAMPLER_BUFFER];

    switch (pname) {
    case GL_ACTIVE_TEXTURE: value->i[0] = GL_TEXTURE0 + ctx->texture.active; break;
    case GL_SAMPLER_BINDING: value->i[0] = gl_name_of(unit->sampler); break;
    case GL_TEXTURE_BUFFER_FORMAT_ARB: value->i[0] = buffer_texture->images[0][0].internal_format; break;
    default: value->i[0] = gl_name_of(buffer_texture->buffer.buffer); break;
    }
}

/* Desktop GL lists only the formats that suit any picture; ES lists all that it has. */
static void
get_compressed_formats(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    unsigned count = 0;

    for (const struct gl_format *format = gl_formats; format->name; format++) {
        if (format->flags & gl_texture_apis(ctx) && format_is_compressed(format->ideal) &&
            (format->flags & GL_FORMAT_LISTED || ctx->api == GL_API_ES))
            value->i[count++] = format->name;
    }
    for (GLenum name = GL_PALETTE4_RGB8_OES; gl_is_paletted(ctx, name); name++)
        value->i[count++] = (GLint)name;
    if (pname == GL_NUM_COMPRESSED_TEXTURE_FORMATS)
        value->i[0] = count;
    else
        value->count = count;
}

void
gl_set_enabled_targets(struct gl_context *ctx, unsigned unit, unsigned targets)
{
    ctx->texture.units[unit].enabled = targets;
    ctx->texture.enabled_units = (ctx->texture.enabled_units & ~BIT(unit)) | (targets ? BIT(unit) : 0);
    ctx->dirty |= GL_DIRTY_TEXTURES | GL_DIRTY_FIXED_FUNCTION;
}

static unsigned
target_bit(const struct gl_context *ctx, GLenum name)
{
    struct gl_target_use use;
    return gl_parse_target(ctx, name, &use) ? BIT(use.target) : 0;
}

static void
get_enabled(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    value->b[0] = ctx->texture.units[ctx->texture.active].enabled & target_bit(ctx, pname);
}

static void
set_enabled(struct gl_context *ctx, GLenum pname, bool on)
{
    unsigned unit = ctx->texture.active, old = ctx->texture.units[unit].enabled, bit = target_bit(ctx, pname);

    if (on == !!(old & bit))
        return;
    if (unit < MAX_TEXTURE_COORDS)
        gl_set_enabled_targets(ctx, unit, old ^ bit);
    else
        gl_error(ctx, GL_INVALID_OPERATION, "unit %u is beyond GL_MAX_TEXTURE_UNITS", unit);
}

#define OF_UNIT(name, apis, function)                                                                             \
    {                                                                                                             \
        name, apis, GL_FROM_FUNCTION, GL_VALUE_INT, 1, .indices = GL_UNIT_COUNT, .by_unit = true, .get = function \
    }
#define BINDING(name, apis) OF_UNIT(GL_TEXTURE_BINDING_##name, apis, get_binding)
#define ENABLE(name) GL_ROW_SWITCH_FUNCTIONS(GL_TEXTURE_##name, GL_API_COMPAT, get_enabled, set_enabled)

const struct gl_state_row gl_texture_rows[] = {
    BINDING(1D, GL_API_DESKTOP),
    BINDING(2D, GL_API_ALL),
    BINDING(3D, GL_API_ALL),
    BINDING(CUBE_MAP, GL_API_ALL),
    BINDING(RECTANGLE, GL_API_DESKTOP),
    BINDING(1D_ARRAY, GL_API_DESKTOP),
    BINDING(2D_ARRAY, GL_API_ALL),
    BINDING(BUFFER, GL_API_ALL),
    BINDING(2D_MULTISAMPLE, GL_API_ALL),
    BINDING(2D_MULTISAMPLE_ARRAY, GL_API_ALL),
    BINDING(CUBE_MAP_ARRAY, GL_API_ALL),
    BINDING(EXTERNAL_OES, GL_API_ES | GL_API_ES1),
    ENABLE(1D),
    ENABLE(2D),
    ENABLE(3D),
    ENABLE(CUBE_MAP),
    ENABLE(RECTANGLE),
    GL_ROW_SWITCH_FUNCTIONS(GL_TEXTURE_EXTERNAL_OES, GL_API_ES1, get_enabled, set_enabled),
    GL_ROW_SWITCH(GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_API_DESKTOP, texture.seamless, GL_DIRTY_TEXTURES),
    GL_ROW_FUNCTION(GL_ACTIVE_TEXTURE, GL_API_ALL, INT, 1, get_unit_state),
    OF_UNIT(GL_SAMPLER_BINDING, GL_API_ALL, get_unit_state),
    OF_UNIT(GL_TEXTURE_BUFFER_FORMAT_ARB, GL_API_DESKTOP, get_unit_state),
    OF_UNIT(GL_TEXTURE_BUFFER_DATA_STORE_BINDING, GL_API_DESKTOP, get_unit_state),
    GL_ROW_FUNCTION(GL_NUM_COMPRESSED_TEXTURE_FORMATS, GL_API_ALL, INT, 1, get_compressed_formats),
    GL_ROW_FUNCTION(GL_COMPRESSED_TEXTURE_FORMATS, GL_API_ALL, INT, 1, get_compressed_formats),
    GL_ROW_CONSTANT(GL_MAX_TEXTURE_SIZE, GL_API_ALL, GL_SIZE_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_CUBE_MAP_TEXTURE_SIZE, GL_API_ALL, GL_SIZE_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_RECTANGLE_TEXTURE_SIZE, GL_API_DESKTOP, GL_SIZE_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_3D_TEXTURE_SIZE, GL_API_ALL, GL_3D_SIZE_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_ARRAY_TEXTURE_LAYERS, GL_API_ALL, GL_LAYER_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_TEXTURE_BUFFER_SIZE, GL_API_ALL, GL_BUFFER_TEXEL_LIMIT),
    GL_ROW_CONSTANT(GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT, GL_API_ALL, GL_TEXTURE_BUFFER_ALIGNMENT),
    GL_ROW_CONSTANT(GL_MAX_TEXTURE_LOD_BIAS, GL_API_ALL, GL_LOD_BIAS_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_TEXTURE_MAX_ANISOTROPY, GL_API_ALL, GL_ANISOTROPY_LIMIT),
    { 0 },
};
