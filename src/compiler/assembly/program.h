/* A parsed ARB_vertex_program or ARB_fragment_program. Names are gone: each operand says which register it means.
 *
 * The parameters that its code reads become one uniform array, which the state tracker fills from `slots`.
 */
#pragma once

#include "compiler/link/interface.h"

enum {
    ASM_MAX_INSTRUCTIONS = 16384,
    ASM_MAX_TEMPORARIES = 1024,
    ASM_MAX_PARAMETERS = 4096,
    ASM_MAX_ENV_PARAMETERS = 256,
    ASM_MAX_LOCAL_PARAMETERS = 4096,
    ASM_MAX_ADDRESS_REGISTERS = 1,
    ASM_MAX_PROGRAM_MATRICES = 8,
};

/* What `index` counts, and `part`, is noted for each. */
enum asm_binding {
    ASM_CONSTANT,
    ASM_ENV,
    ASM_LOCAL,
    ASM_MATRIX,        /* enum asm_matrix; the row, with ASM_INVERSE and ASM_TRANSPOSE */
    ASM_MATERIAL,      /* none; twice an enum asm_color, plus 1 for the back */
    ASM_LIGHT,         /* lights; enum asm_color or asm_light_part */
    ASM_LIGHT_PRODUCT, /* lights; as for a material */
    ASM_MODEL_AMBIENT,
    ASM_SCENE_COLOR,  /* none; 1 for the back */
    ASM_EYE_PLANE,    /* texture units; s, t, r or q */
    ASM_OBJECT_PLANE, /* likewise */
    ASM_TEXENV_COLOR, /* texture units */
    ASM_FOG_COLOR,
    ASM_FOG_PARAMS,
    ASM_CLIP_PLANE, /* planes */
    ASM_POINT_SIZE,
    ASM_POINT_ATTENUATION,
    ASM_DEPTH_RANGE,
};

enum asm_matrix {
    ASM_MODELVIEW,
    ASM_PROJECTION,
    ASM_TEXTURE_MATRIX0,
    ASM_PROGRAM_MATRIX0 = ASM_TEXTURE_MATRIX0 + MAX_TEXTURE_COORDS,
    ASM_MVP = ASM_PROGRAM_MATRIX0 + ASM_MAX_PROGRAM_MATRICES,
};

enum { ASM_ROW_MASK = 3, ASM_INVERSE = 4, ASM_TRANSPOSE = 8 };
enum asm_color { ASM_EMISSION, ASM_AMBIENT, ASM_DIFFUSE, ASM_SPECULAR, ASM_SHININESS };
enum asm_light_part { ASM_POSITION = ASM_SHININESS + 1, ASM_ATTENUATION, ASM_SPOT_DIRECTION, ASM_HALF_VECTOR };

struct asm_parameter {
    uint8_t binding, part;
    uint16_t index;
    float constant[4];
};

enum asm_file { ASM_TEMPORARY, ASM_INPUT, ASM_OUTPUT, ASM_ADDRESS, ASM_LITERAL, ASM_SLOT, ASM_INDEXED_SLOT };

/* Beside the four components, SWZ can select these. */
enum { ASM_SELECT_ZERO = 4, ASM_SELECT_ONE };

/* An input's index is an enum vertex_attribute or an enum ir_varying_slot; an output's, the latter or an
 * enum ir_fragment_output. */
struct asm_operand {
    uint8_t file;
    uint8_t mask;      /* the components that are written, or of a source, negated */
    uint8_t select[4]; /* of a source */
    uint16_t index;
    union {
        float literal[4];
        struct {
            uint16_t length; /* of the array that starts at slot `index` */
            int16_t offset;  /* added to the address register */
        };
    };
};

struct asm_instruction {
    const struct asm_operation *operation;
    uint32_t line;
    bool saturates;
    uint8_t unit;
    struct asm_operand result, sources[3];
};

enum asm_option {
    ASM_POSITION_INVARIANT = 1 << 0,
    ASM_FASTEST = 1 << 1,
    ASM_NICEST = 1 << 2,
    ASM_FOG_LINEAR = 1 << 3,
    ASM_FOG_EXP = 1 << 4,
    ASM_FOG_EXP2 = 1 << 5,
    ASM_SHADOW = 1 << 6,
    ASM_DRAW_BUFFERS = 1 << 7,
    ASM_UPPER_LEFT = 1 << 8,
    ASM_INTEGER_CENTER = 1 << 9,
    ASM_ANY_FOG = ASM_FOG_LINEAR | ASM_FOG_EXP | ASM_FOG_EXP2,
};

struct asm_program {
    enum ivy_stage stage;
    uint32_t options;
    ARRAY(struct asm_instruction) instructions;
    ARRAY(struct asm_parameter) slots;
    uint16_t fog_slots[2]; /* of the colour and the parameters, under a fog option */
    struct asm_texture {
        bool used, shadow;
        uint8_t target; /* enum sampler_target */
    } textures[MAX_STAGE_SAMPLERS];

    /* For glGetProgramivARB. */
    uint64_t inputs;
    uint32_t temporaries, address_registers, parameters, texture_instructions, indirections;

    int32_t error_position; /* in bytes, if it was refused; else -1 */
};

/* The uniform array's name, in a vertex and in a fragment program. */
#define ASM_PARAMETERS_NAME(stage) ((stage) == IVY_STAGE_VERTEX ? "gl_VertexProgram" : "gl_FragmentProgram")

/* The text is followed by a NUL. A refusal goes to the log, and jumps through the arena's on_failure. */
void asm_parse(struct asm_program *, struct arena *, struct text *log, const char *text, size_t length);

describe_stage describe_assembly_stage;
