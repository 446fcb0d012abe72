/* ATI_fragment_shader: its objects, and the calls that define one. A call that is refused adds nothing. */
#include <xxhash.h>

#include "gl/legacy/legacy.h"

struct ati_shader *
ati_shader_create(struct gl_context *ctx, GLuint name)
{
    return gl_object_create(ctx, sizeof(struct ati_shader), name, NULL);
}

/* NULL after raising an error, unless the call stands within a definition just when it should. */
static struct ati_state *
state_if(struct gl_context *ctx, bool defining)
{
    struct ati_state *state = &ctx->legacy->assembly.ati;

    if (state->defining == defining)
        return state;
    gl_error(ctx, GL_INVALID_OPERATION, defining ? "no glBeginFragmentShaderATI is open" : "a shader is being defined");
    return NULL;
}

GLuint
gl_GenFragmentShadersATI(struct gl_context *ctx, GLuint range)
{
    if (!range)
        return gl_error(ctx, GL_INVALID_VALUE, "the range is empty");
    return state_if(ctx, false) ? gl_reserve_name_range(ctx, &ctx->shared->ati_shaders, range) : 0;
}

void
gl_BindFragmentShaderATI(struct gl_context *ctx, GLuint name)
{
    struct ati_state *state = state_if(ctx, false);
    struct gl_names *names = &ctx->shared->ati_shaders;

    if (!state)
        return;

    struct ati_shader *shader = !name ? state->unnamed : gl_lookup(names, name) ?: gl_insert(ctx, names, ati_shader_create(ctx, name));
    if (shader)
        gl_reference(ctx, &state->bound, shader);
    ctx->dirty |= GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_LEGACY_UNIFORMS;
}

static void
unbind(struct gl_context *ctx, void *shader)
{
    if (shader == ctx->legacy->assembly.ati.bound)
        gl_BindFragmentShaderATI(ctx, 0);
}

void
gl_DeleteFragmentShaderATI(struct gl_context *ctx, GLuint name)
{
    if (state_if(ctx, false))
        gl_delete_names(ctx, &ctx->shared->ati_shaders, 1, &name, unbind);
}

void
gl_SetFragmentShaderConstantATI(struct gl_context *ctx, GLuint constant, const GLfloat *value)
{
    struct ati_state *state = &ctx->legacy->assembly.ati;
    unsigned index = constant - GL_CON_0_ATI;

    if (index >= ATI_CONSTANTS) {
        gl_bad_enum(ctx, "dst", constant);
        return;
    }
    copy4((state->defining ? state->bound->constants : state->constants)[index], value);
    state->bound->own_constants |= state->defining << index;
    ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS;
}

/* --- Definitions --- */

void
gl_BeginFragmentShaderATI(struct gl_context *ctx)
{
    struct ati_state *state = state_if(ctx, false);

    if (!state)
        return;
    state->defining = true;
    state->pass = 0;
    state->bound->is_valid = false;
    state->bound->own_constants = 0;
    memset(&state->bound->code, 0, sizeof state->bound->code);
    ctx->dirty |= GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_LEGACY_UNIFORMS;
}

static bool
reads_colors(const struct ati_operation *operation)
{
    for (unsigned i = 0; i < ARRAY_SIZE(operation->arguments); i++) {
        if (ENUM_IN(operation->arguments[i].source, GL_PRIMARY_COLOR, GL_SECONDARY_INTERPOLATOR_ATI))
            return true;
    }
    return false;
}

void
gl_EndFragmentShaderATI(struct gl_context *ctx)
{
    struct ati_state *state = state_if(ctx, true);

    if (!state)
        return;

    struct ati_shader *shader = state->bound;
    const struct ati_pass *first = shader->code.passes;
    state->defining = false;
    shader->hash = XXH3_64bits(&shader->code, sizeof shader->code) | 1;
    shader->is_valid =
        shader->code.passes[state->pass].count || gl_error(ctx, GL_INVALID_OPERATION, "a pass has no instruction");
    for (unsigned i = 0; state->pass && shader->is_valid && i < first->count; i++) {
        if (reads_colors(&first->instructions[i].color) || reads_colors(&first->instructions[i].alpha))
            shader->is_valid = gl_error(ctx, GL_INVALID_OPERATION, "only the last pass can read the colours");
    }
    ctx->dirty |= GL_DIRTY_FIXED_FUNCTION;
}

static bool
is_register(GLuint name)
{
    return name - GL_REG_0_ATI < ATI_REGISTERS;
}

static bool
reads_q(GLenum swizzle)
{
    return swizzle == GL_SWIZZLE_STQ_ATI || swizzle == GL_SWIZZLE_STQ_DQ_ATI;
}

/* A set of coordinates has three components, of which the third is r or q for the whole shader. */
static bool
agrees_on_third_component(const struct ati_code *code, GLuint source, GLenum swizzle)
{
    for (unsigned pass = 0; pass < ATI_PASSES; pass++) {
        for (unsigned i = 0; i < ATI_REGISTERS; i++) {
            const struct ati_load *other = &code->passes[pass].loads[i];

            if (other->source == source && reads_q(other->swizzle) != reads_q(swizzle))
                return false;
        }
    }
    return true;
}

/* One that follows an instruction starts the second pass. */
static void
add_load(struct gl_context *ctx, GLuint destination, struct ati_load load)
{
    struct ati_state *state = state_if(ctx, true);

    if (!state)
        return;

    struct ati_code *code = &state->bound->code;
    unsigned pass = state->pass + (code->passes[state->pass].count > 0);
    if (!is_register(destination))
        gl_bad_enum(ctx, "dst", destination);
    else if (!is_register(load.source) && load.source - GL_TEXTURE0 >= LEGACY_UNITS)
        gl_bad_enum(ctx, "coord", load.source);
    else if (load.swizzle < GL_SWIZZLE_STR_ATI || load.swizzle > GL_SWIZZLE_STQ_DQ_ATI)
        gl_bad_enum(ctx, "swizzle", load.swizzle);
    else if (pass == ATI_PASSES || code->passes[pass].loads[destination - GL_REG_0_ATI].source)
        gl_error(ctx, GL_INVALID_OPERATION, "there are two passes, and each loads a register once");
    else if (is_register(load.source) ? !pass || reads_q(load.swizzle)
                                      : !agrees_on_third_component(code, load.source, load.swizzle))
        gl_error(ctx, GL_INVALID_OPERATION, "the source cannot be read in this pass, or with this swizzle");
    else
        code->passes[state->pass = pass].loads[destination - GL_REG_0_ATI] = load;
}

void
gl_PassTexCoordATI(struct gl_context *ctx, GLuint destination, GLuint source, GLenum swizzle)
{
    add_load(ctx, destination, (struct ati_load){ source, swizzle, false });
}

void
gl_SampleMapATI(struct gl_context *ctx, GLuint destination, GLuint source, GLenum swizzle)
{
    add_load(ctx, destination, (struct ati_load){ source, swizzle, true });
}

static bool
is_constant(GLuint name)
{
    return name - GL_CON_0_ATI < ATI_CONSTANTS;
}

static bool
check_argument(struct gl_context *ctx, const struct ati_argument *argument, bool reads_alpha)
{
    if (!is_register(argument->source) && !is_constant(argument->source) &&
        !ENUM_IN(argument->source, GL_ZERO, GL_ONE, GL_PRIMARY_COLOR, GL_SECONDARY_INTERPOLATOR_ATI))
        return gl_bad_enum(ctx, "arg", argument->source);
    if (!ENUM_IN(argument->replicate, GL_NONE, GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA))
        return gl_bad_enum(ctx, "argRep", argument->replicate);
    if (argument->source == GL_SECONDARY_INTERPOLATOR_ATI &&
        (argument->replicate == GL_ALPHA || (reads_alpha && !argument->replicate)))
        return gl_error(ctx, GL_INVALID_OPERATION, "the secondary colour has no alpha");
    return true;
}

static bool
check_operation(struct gl_context *ctx, const struct ati_operation *operation, unsigned count, bool is_alpha)
{
    GLuint scale = operation->modifiers & ~GL_SATURATE_BIT_ATI;
    GLuint a = operation->arguments[0].source, b = operation->arguments[1].source, c = operation->arguments[2].source;

    if (ati_argument_count(operation->op) != count)
        return gl_bad_enum(ctx, "op", operation->op);
    if (!is_register(operation->destination))
        return gl_bad_enum(ctx, "dst", operation->destination);
    if (scale > GL_EIGHTH_BIT_ATI || (scale && !is_power_of_two(scale)))
        return gl_bad_enum(ctx, "dstMod", operation->modifiers);
    for (unsigned i = 0; i < count; i++) {
        if (!check_argument(ctx, &operation->arguments[i], is_alpha || operation->op == GL_DOT4_ATI))
            return false;
    }
    if (is_constant(a) && is_constant(b) && is_constant(c) && a != b && a != c && b != c)
        return gl_error(ctx, GL_INVALID_OPERATION, "an instruction can read two constants at most");
    return true;
}

/* An operation on alpha shares the instruction of one on colour that directly precedes it. */
static void
add_operation(struct gl_context *ctx, bool is_alpha, unsigned count, struct ati_operation operation)
{
    struct ati_state *state = state_if(ctx, true);

    if (!state || !check_operation(ctx, &operation, count, is_alpha))
        return;

    struct ati_pass *pass = &state->bound->code.passes[state->pass];
    bool pairs = is_alpha && pass->count && !pass->instructions[pass->count - 1].alpha.op;
    GLenum partner = pairs ? pass->instructions[pass->count - 1].color.op : 0;
    if (!pairs && pass->count == ATI_PASS_INSTRUCTIONS) {
        gl_error(ctx, GL_INVALID_OPERATION, "a pass is limited to %d instructions", ATI_PASS_INSTRUCTIONS);
    } else if (is_alpha && operation.op != partner &&
               (partner == GL_DOT4_ATI || ENUM_IN(operation.op, GL_DOT3_ATI, GL_DOT4_ATI, GL_DOT2_ADD_ATI))) {
        gl_error(ctx, GL_INVALID_OPERATION, "a dot product for alpha must follow the same for colour");
    } else {
        struct ati_instruction *instruction = &pass->instructions[pairs ? pass->count - 1 : pass->count++];

        *(is_alpha ? &instruction->alpha : &instruction->color) = operation;
    }
}

void
gl_ColorFragmentOp1ATI(struct gl_context *ctx, GLenum op, GLuint destination, GLuint mask, GLuint modifiers, GLuint a,
                       GLuint a_replicate, GLuint a_modifiers)
{
    add_operation(ctx, false, 1,
                  (struct ati_operation){ op, destination, mask, modifiers, { { a, a_replicate, a_modifiers } } });
}

void
gl_ColorFragmentOp2ATI(struct gl_context *ctx, GLenum op, GLuint destination, GLuint mask, GLuint modifiers, GLuint a,
                       GLuint a_replicate, GLuint a_modifiers, GLuint b, GLuint b_replicate, GLuint b_modifiers)
{
    add_operation(
        ctx, false, 2,
        (struct ati_operation){
            op, destination, mask, modifiers, { { a, a_replicate, a_modifiers }, { b, b_replicate, b_modifiers } } });
}

void
gl_ColorFragmentOp3ATI(struct gl_context *ctx, GLenum op, GLuint destination, GLuint mask, GLuint modifiers, GLuint a,
                       GLuint a_replicate, GLuint a_modifiers, GLuint b, GLuint b_replicate, GLuint b_modifiers,
                       GLuint c, GLuint c_replicate, GLuint c_modifiers)
{
    add_operation(
        ctx, false, 3,
        (struct ati_operation){
            op,
            destination,
            mask,
            modifiers,
            { { a, a_replicate, a_modifiers }, { b, b_replicate, b_modifiers }, { c, c_replicate, c_modifiers } } });
}

void
gl_AlphaFragmentOp1ATI(struct gl_context *ctx, GLenum op, GLuint destination, GLuint modifiers, GLuint a,
                       GLuint a_replicate, GLuint a_modifiers)
{
    add_operation(ctx, true, 1,
                  (struct ati_operation){ op, destination, 0, modifiers, { { a, a_replicate, a_modifiers } } });
}

void
gl_AlphaFragmentOp2ATI(struct gl_context *ctx, GLenum op, GLuint destination, GLuint modifiers, GLuint a,
                       GLuint a_replicate, GLuint a_modifiers, GLuint b, GLuint b_replicate, GLuint b_modifiers)
{
    add_operation(
        ctx, true, 2,
        (struct ati_operation){
            op, destination, 0, modifiers, { { a, a_replicate, a_modifiers }, { b, b_replicate, b_modifiers } } });
}

void
gl_AlphaFragmentOp3ATI(struct gl_context *ctx, GLenum op, GLuint destination, GLuint modifiers, GLuint a,
                       GLuint a_replicate, GLuint a_modifiers, GLuint b, GLuint b_replicate, GLuint b_modifiers,
                       GLuint c, GLuint c_replicate, GLuint c_modifiers)
{
    add_operation(
        ctx, true, 3,
        (struct ati_operation){
            op,
            destination,
            0,
            modifiers,
            { { a, a_replicate, a_modifiers }, { b, b_replicate, b_modifiers }, { c, c_replicate, c_modifiers } } });
}
