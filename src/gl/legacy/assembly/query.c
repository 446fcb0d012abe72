/* What an application can ask about an assembly program. */
#include "gl/legacy/legacy.h"

enum resource {
    INSTRUCTIONS,
    TEMPORARIES,
    PARAMETERS,
    ATTRIBUTES,
    ADDRESS_REGISTERS,
    ALU_INSTRUCTIONS,
    TEX_INSTRUCTIONS,
    TEX_INDIRECTIONS
};

/* Whatever fits the limits runs natively, so the native counts are the same. */
/* clang-format off */
#define NAMES(what) \
    { GL_PROGRAM_##what##_ARB, GL_PROGRAM_NATIVE_##what##_ARB, GL_MAX_PROGRAM_##what##_ARB, GL_MAX_PROGRAM_NATIVE_##what##_ARB }
static const struct {
    GLenum names[4];
    GLint vertex_limit, fragment_limit; /* -1 where it cannot be asked about */
} resources[] = {
    [INSTRUCTIONS]      = { NAMES(INSTRUCTIONS),      ASM_MAX_INSTRUCTIONS,      ASM_MAX_INSTRUCTIONS },
    [TEMPORARIES]       = { NAMES(TEMPORARIES),       ASM_MAX_TEMPORARIES,       ASM_MAX_TEMPORARIES },
    [PARAMETERS]        = { NAMES(PARAMETERS),        ASM_MAX_PARAMETERS,        ASM_MAX_PARAMETERS },
    [ATTRIBUTES]        = { NAMES(ATTRIBS),           MAX_GENERIC_ATTRIBUTES,    MAX_TEXTURE_COORDS + 4 },
    [ADDRESS_REGISTERS] = { NAMES(ADDRESS_REGISTERS), ASM_MAX_ADDRESS_REGISTERS, 0 },
    [ALU_INSTRUCTIONS]  = { NAMES(ALU_INSTRUCTIONS),  -1,                        ASM_MAX_INSTRUCTIONS },
    [TEX_INSTRUCTIONS]  = { NAMES(TEX_INSTRUCTIONS),  -1,                        ASM_MAX_INSTRUCTIONS },
    [TEX_INDIRECTIONS]  = { NAMES(TEX_INDIRECTIONS),  -1,                        ASM_MAX_INSTRUCTIONS },
};
/* clang-format on */

static GLint
amount_used(const struct asm_program *code, enum resource resource)
{
    const uint32_t amounts[] = {
        [INSTRUCTIONS] = code->instructions.count,
        [TEMPORARIES] = code->temporaries,
        [PARAMETERS] = code->parameters,
        [ATTRIBUTES] = count_bits(code->inputs),
        [ADDRESS_REGISTERS] = code->address_registers,
        [ALU_INSTRUCTIONS] = code->instructions.count - code->texture_instructions,
        [TEX_INSTRUCTIONS] = code->texture_instructions,
        [TEX_INDIRECTIONS] = code->indirections,
    };

    return amounts[resource];
}

static bool
get_resource(const struct assembly_program *program, GLenum pname, GLint *out)
{
    for (unsigned i = 0; i < ARRAY_SIZE(resources); i++) {
        GLint limit = program->stage == IVY_STAGE_VERTEX ? resources[i].vertex_limit : resources[i].fragment_limit;

        for (unsigned name = 0; limit >= 0 && name < ARRAY_SIZE(resources[i].names); name++) {
            if (resources[i].names[name] != pname)
                continue;
            *out = name >= 2 ? limit : program->source ? amount_used(assembly_module(program->source), i) : 0;
            return true;
        }
    }
    return false;
}

/* The program may be NULL after an error, here and below. */
static void
get_integer(struct gl_context *ctx, const struct assembly_program *program, GLenum target, GLenum pname, GLint *out)
{
    if (!program || get_resource(program, pname, out))
        return;
    switch (pname) {
    case GL_PROGRAM_LENGTH_ARB: *out = program->source ? (GLint)program->source->length : 0; break;
    case GL_PROGRAM_FORMAT_ARB: *out = GL_PROGRAM_FORMAT_ASCII_ARB; break;
    case GL_PROGRAM_BINDING_ARB: *out = (GLint)gl_name_of(assembly_find_target(ctx, target)->bound); break;
    case GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB: *out = ASM_MAX_LOCAL_PARAMETERS; break;
    case GL_MAX_PROGRAM_ENV_PARAMETERS_ARB: *out = ASM_MAX_ENV_PARAMETERS; break;
    case GL_PROGRAM_UNDER_NATIVE_LIMITS_ARB: *out = GL_TRUE; break;
    default: gl_bad_enum(ctx, "pname", pname); break;
    }
}

static void
get_string(struct gl_context *ctx, const struct assembly_program *program, GLenum pname, void *out)
{
    if (program && pname != GL_PROGRAM_STRING_ARB)
        gl_bad_enum(ctx, "pname", pname);
    else if (program && program->source)
        memcpy(out, program->source->text, program->source->length);
}

static const struct assembly_program *
bound_program(struct gl_context *ctx, GLenum target)
{
    const struct assembly_target *found = assembly_find_target(ctx, target);

    return found ? found->bound : NULL;
}

void
gl_GetProgramivARB(struct gl_context *ctx, GLenum target, GLenum pname, GLint *out)
{
    get_integer(ctx, bound_program(ctx, target), target, pname, out);
}

void
gl_GetNamedProgramivEXT(struct gl_context *ctx, GLuint name, GLenum target, GLenum pname, GLint *out)
{
    get_integer(ctx, assembly_find_program(ctx, target, name), target, pname, out);
}

void
gl_GetProgramStringARB(struct gl_context *ctx, GLenum target, GLenum pname, void *out)
{
    get_string(ctx, bound_program(ctx, target), pname, out);
}

void
gl_GetNamedProgramStringEXT(struct gl_context *ctx, GLuint name, GLenum target, GLenum pname, void *out)
{
    get_string(ctx, assembly_find_program(ctx, target, name), pname, out);
}
