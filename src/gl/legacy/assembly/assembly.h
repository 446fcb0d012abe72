/* Assembly programs, and ATI_fragment_shader, which is translated to one. Each stands in for a stage of fixed function,
 * and yields to GLSL. */
#pragma once

#include "compiler/assembly/program.h"
#include "compiler/shader.h"
#include "gl/program/source.h"

struct assembly_program {
    struct gl_object object;
    enum ivy_stage stage;
    struct gl_source *source; /* NULL until one has been accepted */
    float (*locals)[4];
    unsigned local_count; /* the rest are zero */
};

struct assembly_target {
    bool enabled;
    struct assembly_program *bound, *unnamed;
    float env[ASM_MAX_ENV_PARAMETERS][4];
};

enum { ATI_REGISTERS = 6, ATI_CONSTANTS = 8, ATI_PASSES = 2, ATI_PASS_INSTRUCTIONS = 8 };

struct ati_operation {
    GLenum op; /* 0 for none */
    GLuint destination, mask, modifiers;
    struct ati_argument {
        GLuint source, replicate, modifiers;
    } arguments[3];
};

/* It is compared as bytes. */
struct ati_code {
    struct ati_pass {
        struct ati_load {
            GLenum source, swizzle; /* 0 for none */
            GLuint samples;
        } loads[ATI_REGISTERS];
        struct ati_instruction {
            struct ati_operation color, alpha;
        } instructions[ATI_PASS_INSTRUCTIONS];
        unsigned count;
    } passes[ATI_PASSES];
};

struct ati_shader {
    struct gl_object object;
    bool is_valid;
    uint64_t hash; /* of the code */
    struct ati_code code;
    uint8_t own_constants; /* a bit for each that was set within the definition */
    float constants[ATI_CONSTANTS][4];
};

struct ati_state {
    bool enabled, defining;
    struct ati_shader *bound, *unnamed;
    unsigned pass; /* that is being defined */
    float constants[ATI_CONSTANTS][4];
};

struct assembly_state {
    struct assembly_target vertex, fragment;
    struct ati_state ati;
    GLint error_position;
    struct gl_source *refused; /* by the last glProgramStringARB */
};

/* What a generated executable depends on. A hash of 0 means that the stage is not an assembly program. */
struct assembly_key {
    uint64_t vertex[2], fragment[2];
    bool is_ati;
    uint8_t ati_targets[ATI_REGISTERS]; /* enum sampler_target + 1; 0 if the unit has no texture */
    uint16_t ati_fog;
};

static inline const struct asm_program *
assembly_module(const struct gl_source *source)
{
    return source->shader->module;
}

/* program.c */
bool assembly_init(struct gl_context *ctx);
void assembly_finish(struct gl_context *ctx);

/* These give NULL after raising an error. The second makes the object if need be, and does not bind it. */
struct assembly_target *assembly_find_target(struct gl_context *ctx, GLenum target);
struct assembly_program *assembly_find_program(struct gl_context *ctx, GLenum target, GLuint name);

/* Fills in the part for a stage that GLSL lacks. False after raising an error, if the program is not valid. */
bool assembly_stage_key(struct gl_context *ctx, enum ivy_stage stage, struct assembly_key *key);

/* A new reference to what that key stands for, or NULL after raising an error. */
struct gl_source *assembly_stage_source(struct gl_context *ctx, enum ivy_stage stage, const struct assembly_key *key);

/* slots.c: the values of a program's slots. */
void assembly_fill_parameters(const struct gl_context *ctx, const struct asm_program *program, float (*out)[4]);

/* ati_shader.c, ati_translate.c */
struct ati_shader *ati_shader_create(struct gl_context *ctx, GLuint name);
void ati_translate(struct text *out, const struct ati_code *code, const struct assembly_key *key);
unsigned ati_argument_count(GLenum op); /* 0 if there is no such operation */
