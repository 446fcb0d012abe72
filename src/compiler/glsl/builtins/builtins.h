/* The tables of built-in variables and functions. words.c indexes them by name, once for the process. */
#pragma once

#include "compiler/glsl/ast.h"
#include "compiler/ir/access.h"

struct parser;

struct builtin_call {
    struct lowering *lowering;
    struct ir_builder *b;
    enum ir_op op;
    unsigned count;
    ir_value in[8];            /* the slots of all the arguments that pass in */
    ir_value out[4];           /* the columns of a matrix result, or the out parameters */
    const struct place *place; /* the first argument, if the function takes a place */
};

enum builtin_class {
    BUILTIN_CONSTANT,
    BUILTIN_GROUP_CONSTANT, /* its value is an enum group_constant */
    BUILTIN_TYPE,
    BUILTIN_UNIFORM,
    BUILTIN_IN,
    BUILTIN_OUT,
    BUILTIN_PER_VERTEX, /* an output that is also a member of gl_in */
    BUILTIN_SYSTEM,
    BUILTIN_GL_IN,
    BUILTIN_GL_OUT,
    BUILTIN_PATCH, /* an output of the control stage, and an input of the next */
};

enum group_constant { GROUP_SIZE, LARGEST_GROUP_SIZE, LARGEST_GROUP_COUNT };

enum { UNSIZED = 255, MAX_BUILTIN_LENGTH = 8 /* of gl_TexCoord and gl_ClipDistance */ };

/* Rows of one name are adjacent, in all three tables. */
struct builtin_variable {
    const char *name;
    const struct type *type;
    uint8_t class, feature, stages;
    uint8_t length; /* of an array, or UNSIZED */
    int32_t value;  /* of a constant; else its slot */
};

/* A signature is a letter for the result, then one for each parameter:
 *     F I U B    a float, int, uint or bool vector, all of one size from 1 to 4
 *     f i u b    scalars          2 3 4    vec2, vec3, vec4          v    void
 *     M          any matrix, all of one type          Q    a square one          T    M transposed
 *     C R        vectors of any size from 2           O    their outer product
 *     d          a double         w        uvec2
 *     k          a counter          m    any image, and of that:          P    its coordinates          S    its size
 *     G g        four and one of its components          s    a sample's number, if it has samples
 * `>` marks the next parameter as out, and a leading `+` asks for vectors of at least two components. */
struct builtin_function {
    const char *name, *signature;
    uint8_t feature;
    uint8_t op; /* enum ir_op: a parameter of `lower`, or else the whole function; ftransform and those of doubles alone
                   have neither */
    ir_value (*lower)(struct builtin_call *call);
    uint8_t stages;   /* 0 for all; FS | CS for those that have derivatives */
    bool takes_place; /* its first argument is memory, not a value; `op` is then an enum ir_atomic */
};

/* lower/memory.c. The operand of a fence is a set of enum ir_space. */
typedef ir_value builtin_body(struct builtin_call *call);
builtin_body build_fence, build_atomic, build_array_length, build_counter_read, build_counter_step,
    build_counter_subtract, build_image_load, build_image_store, build_image_atomic, build_image_size,
    build_image_samples;

/* lower/stage.c */
builtin_body build_is_helper;

/* The components of a coordinate without, and with, the layer. */
extern const uint8_t sampler_dimensions[SAMPLER_TARGET_COUNT], sampler_coordinates[SAMPLER_TARGET_COUNT];

/* The components of an image's coordinates. A cube's face counts as a layer. */
static inline unsigned
image_coordinates(enum sampler_target target)
{
    return MIN(sampler_coordinates[target], 3);
}

static inline bool
has_samples(const struct type *image)
{
    return image->target == SAMPLER_2D_MS || image->target == SAMPLER_2D_MS_ARRAY;
}

/* interpolateAtCentroid and its kin take a variable, not its value. */
static inline bool
interpolates(const struct builtin_function *builtin)
{
    return builtin->op == IR_INPUT && !builtin->lower;
}

enum texture_form {
    TEXTURE_PROJECT = 1 << 0,
    TEXTURE_LOD = 1 << 1,
    TEXTURE_GRADIENT = 1 << 2,
    TEXTURE_OFFSET = 1 << 3,
    TEXTURE_FETCH = 1 << 4,
    TEXTURE_SIZE = 1 << 5,
    TEXTURE_SHADOW = 1 << 6, /* an old name that takes only shadow samplers */
    TEXTURE_SCALAR = 1 << 7, /* ...and gives a float, not a vec4 */
    TEXTURE_BIAS = 1 << 8,   /* found from the arguments */
    TEXTURE_GATHER = 1 << 9,
    TEXTURE_FOUR_OFFSETS = 1 << 10,
    TEXTURE_COMPONENT = 1 << 11, /* found from the arguments */
    TEXTURE_QUERY_LOD = 1 << 12,
    TEXTURE_QUERY_LEVELS = 1 << 13,
    TEXTURE_QUERY_SAMPLES = 1 << 14,
    TEXTURE_QUERY_IDENTICAL = 1 << 15,
};

/* Elsewhere a comparison's reference is the last component of the coordinate. */
static inline bool
has_separate_reference(const struct type *sampler, unsigned form)
{
    return sampler->shadow && !(form & TEXTURE_QUERY_LOD) &&
           (form & TEXTURE_GATHER || sampler->target == SAMPLER_CUBE_ARRAY);
}

struct texture_function {
    const char *name;
    uint16_t form;
    uint8_t feature;
    int8_t target; /* the only one that an old name takes, or -1 */
};

enum { MAX_BUILTIN_PARAMETERS = 6 };

struct signature {
    const struct type *result, *parameters[MAX_BUILTIN_PARAMETERS];
    uint8_t outputs; /* a bit for each out parameter */
};

extern const struct builtin_variable builtin_variables[];
extern const struct builtin_function builtin_functions[];
extern const struct texture_function texture_functions[];
extern const unsigned builtin_variable_count, builtin_function_count, texture_function_count;

/* Declares a built-in variable or type in the outermost scope, when its name is first used. NULL if there is none. */
struct symbol *declare_builtin(struct parser *p, struct name *name);
struct name *intern_string(struct parser *p, const char *text);
const struct builtin_variable *find_builtin(const struct parser *p, const struct name *name);
const struct builtin_variable *find_per_vertex(struct parser *p, const struct name *name);
struct variable *new_builtin(struct parser *p, struct name *name, const struct builtin_variable *row, bool in_gl_in);

/* The overload that the arguments' sizes point to; their base types are for the caller to check. */
enum base_type signature_base(char letter);
bool takes_doubles(const struct builtin_function *builtin); /* wherever it takes floats */
bool builtin_signature(const struct builtin_function *builtin, enum base_type floats, struct expr *const *arguments,
                       uint32_t count, struct signature *signature);
bool texture_signature(const struct parser *p, const struct texture_function *function, struct expr *const *arguments,
                       uint32_t count, struct signature *signature, uint32_t *form);
