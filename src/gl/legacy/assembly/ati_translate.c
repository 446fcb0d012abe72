/* Writes an ATI fragment shader as an ARB fragment program. It is written plainly, and the optimizer removes the moves.
 *
 * R0 to R5 are the registers. An operation's arguments go to A, B and C. Both halves of an instruction, and all loads
 * of a pass, read the registers as they were, so their results wait in N0 to N5.
 */
#include "gl/legacy/legacy.h"

static const struct operation {
    GLenum op;
    unsigned arguments;
    const char *code; /* leaves the result in A */
} operations[] = {
    { GL_MOV_ATI, 1, "" },
    { GL_ADD_ATI, 2, "ADD A, A, B;" },
    { GL_MUL_ATI, 2, "MUL A, A, B;" },
    { GL_SUB_ATI, 2, "SUB A, A, B;" },
    { GL_DOT3_ATI, 2, "DP3 A, A, B;" },
    { GL_DOT4_ATI, 2, "DP4 A, A, B;" },
    { GL_MAD_ATI, 3, "MAD A, A, B, C;" },
    { GL_LERP_ATI, 3, "LRP A, A, B, C;" },
    { GL_CND_ATI, 3, "SUB C, 0.5, C; CMP A, C, A, B;" },
    { GL_CND0_ATI, 3, "CMP A, C, B, A;" },
    { GL_DOT2_ADD_ATI, 3, "MAD C, A.y, B.y, C.z; MAD A, A.x, B.x, C;" },
};

static const struct operation *
find_operation(GLenum op)
{
    for (unsigned i = 0; i < ARRAY_SIZE(operations); i++) {
        if (operations[i].op == op)
            return &operations[i];
    }
    return NULL;
}

unsigned
ati_argument_count(GLenum op)
{
    return find_operation(op) ? find_operation(op)->arguments : 0;
}

static void
write_argument(struct text *out, char name, const struct ati_argument *argument)
{
    GLuint source = argument->source;

    text_printf(out, "MOV %c, ", name);
    if (source == GL_ZERO || source == GL_ONE)
        text_puts(out, source == GL_ONE ? "{ 1, 1, 1, 1 }" : "{ 0, 0, 0, 0 }");
    else if (source == GL_PRIMARY_COLOR || source == GL_SECONDARY_INTERPOLATOR_ATI)
        text_puts(out, source == GL_PRIMARY_COLOR ? "fragment.color" : "fragment.color.secondary");
    else if (source >= GL_CON_0_ATI)
        text_printf(out, "program.local[%u]", source - GL_CON_0_ATI);
    else
        text_printf(out, "R%u", source - GL_REG_0_ATI);
    if (argument->replicate)
        text_printf(out, ".%c", "rgba"[argument->replicate - GL_RED]);
    text_puts(out, "; ");
    if (argument->modifiers & GL_COMP_BIT_ATI)
        text_printf(out, "SUB %c, 1, %c; ", name, name);
    if (argument->modifiers & GL_BIAS_BIT_ATI)
        text_printf(out, "SUB %c, %c, 0.5; ", name, name);
    if (argument->modifiers & GL_2X_BIT_ATI)
        text_printf(out, "ADD %c, %c, %c; ", name, name, name);
    if (argument->modifiers & GL_NEGATE_BIT_ATI)
        text_printf(out, "MOV %c, -%c; ", name, name);
}

static void
write_operation(struct text *out, const struct ati_operation *operation, const char *components)
{
    static const char *const scales[] = { "1", "2", "4", "8", "0.5", "0.25", "0.125" };
    const struct operation *row = find_operation(operation->op);

    if (!row)
        return;
    for (unsigned i = 0; i < row->arguments; i++)
        write_argument(out, (char)('A' + i), &operation->arguments[i]);
    text_printf(out, "%s MUL%s N0.%s, A, %s;\n", row->code, operation->modifiers & GL_SATURATE_BIT_ATI ? "_SAT" : "",
                components, scales[last_bit(operation->modifiers & ~GL_SATURATE_BIT_ATI)]);
}

static void
write_instruction(struct text *out, const struct ati_instruction *instruction)
{
    static const char *const masks[] = { "rgb", "r", "g", "rg", "b", "rb", "gb", "rgb" };
    const struct ati_operation *color = &instruction->color, *alpha = &instruction->alpha;

    write_operation(out, color, "rgb");
    write_operation(out, alpha, "a");
    if (color->op)
        text_printf(out, "MOV R%u.%s, N0;\n", color->destination - GL_REG_0_ATI,
                    masks[color->mask % ARRAY_SIZE(masks)]);
    if (alpha->op)
        text_printf(out, "MOV R%u.a, N0;\n", alpha->destination - GL_REG_0_ATI);
}

/* A register samples the unit of its own number, and one without a texture gives black. */
static void
write_load(struct text *out, unsigned index, const struct ati_load *load, const struct assembly_key *key)
{
    static const char *const targets[] = {
        [SAMPLER_1D] = "1D", [SAMPLER_2D] = "2D", [SAMPLER_3D] = "3D", [SAMPLER_CUBE] = "CUBE", [SAMPLER_RECT] = "RECT"
    };
    const char *swizzle =
        load->swizzle == GL_SWIZZLE_STQ_ATI || load->swizzle == GL_SWIZZLE_STQ_DQ_ATI ? "xywz" : "xyzw";

    if (load->source >= GL_REG_0_ATI)
        text_printf(out, "MOV N%u, R%u; ", index, load->source - GL_REG_0_ATI);
    else
        text_printf(out, "MOV N%u, fragment.texcoord[%u].%s; ", index, load->source - GL_TEXTURE0, swizzle);
    if (load->swizzle >= GL_SWIZZLE_STR_DR_ATI)
        text_printf(out, "RCP N%u.zw, N%u.z; MUL N%u.xy, N%u, N%u.z; ", index, index, index, index, index);
    if (load->samples && key->ati_targets[index])
        text_printf(out, "TEX N%u, N%u, texture[%u], %s;", index, index, index, targets[key->ati_targets[index] - 1]);
    else if (load->samples)
        text_printf(out, "MOV N%u, { 0, 0, 0, 1 };", index);
    text_puts(out, "\n");
}

void
ati_translate(struct text *out, const struct ati_code *code, const struct assembly_key *key)
{
    text_puts(out, "!!ARBfp1.0\n");
    if (key->ati_fog)
        text_printf(out, "OPTION ARB_fog_%s;\n",
                    key->ati_fog == GL_LINEAR ? "linear"
                    : key->ati_fog == GL_EXP  ? "exp"
                                              : "exp2");
    text_puts(out, "TEMP A, B, C, R0, R1, R2, R3, R4, R5, N0, N1, N2, N3, N4, N5;\n");
    for (const struct ati_pass *pass = code->passes; pass < code->passes + ATI_PASSES; pass++) {
        for (unsigned i = 0; i < ATI_REGISTERS; i++) {
            if (pass->loads[i].source)
                write_load(out, i, &pass->loads[i], key);
        }
        for (unsigned i = 0; i < ATI_REGISTERS; i++) {
            if (pass->loads[i].source)
                text_printf(out, "MOV R%u, N%u;\n", i, i);
        }
        for (unsigned i = 0; i < pass->count; i++)
            write_instruction(out, &pass->instructions[i]);
    }
    text_puts(out, "MOV result.color, R0;\nEND\n");
}
