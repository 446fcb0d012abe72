/* A checked shader: typed expressions, statements and declarations. A link only reads them. */
#pragma once

#include "compiler/glsl/language.h"
#include "compiler/glsl/preprocess/token.h"
#include "compiler/glsl/type_names.h"
#include "compiler/link/interface.h"
#include "util/array.h"
#include "util/text.h"

enum direction { PASS_IN = 1, PASS_OUT = 2 };

struct variable {
    struct name *name;
    const struct type *type;
    const uint32_t *value; /* a constant initializer */
    struct block *block;
    uint32_t id; /* among its function's locals, or its shader's globals */

    /* For arrays whose size may come later: one more than the largest constant index. */
    uint32_t used_length, used_vertices;
    uint32_t mentions;                                   /* less those that only ask for its length */
    uint32_t whole_uses;                                 /* those that pick no element by a constant index */
    int32_t location, component, index, binding, offset; /* -1 unless given */
    uint8_t storage, interpolation, precision, stream, capture_buffer;
    uint8_t written_elements; /* of the first eight: gl_TexCoord and gl_FragData leave the rest out */
    uint8_t access, format;   /* enum memory_access, and an image's enum ivy_format */
    uint16_t matrix_stride;   /* in a block, if the source gives it */
    uint8_t direction;        /* of a parameter */
    uint8_t slot;             /* of a built-in: an attribute, varying slot, fragment output or system value */

    bool is_builtin : 1, is_const : 1, read_only : 1;
    bool centroid : 1, sample : 1, patch : 1, invariant : 1, precise : 1, row_major : 1;
    bool outer_array : 1; /* its first index picks a vertex, or one of an array of blocks */
    bool inout : 1;       /* a fragment output that starts as the colour in its target */
    bool initialized : 1, redeclared : 1, hidden : 1;
    bool used : 1, written : 1, indexed_dynamically : 1;
};

/* An interface block. Each member is a variable of its own, so `blocks[i].member` is `member[i]`. */
struct block {
    struct name *name, *instance;
    struct variable **members;
    uint32_t member_count;
    uint32_t length; /* if it is an array; 0 while unknown */
    uint8_t capture_buffer;
    uint8_t inner_dimensions; /* of an array of arrays of blocks, after the first */
    int32_t binding;
    uint8_t storage, packing, stream, access;
    bool is_array, patch;
    struct block *next;
};

enum expr_kind {
    EXPR_CONSTANT,
    EXPR_VARIABLE,
    EXPR_FIELD,       /* of `left`; `index` says which */
    EXPR_INDEX,       /* left[right] */
    EXPR_SWIZZLE,     /* of `left`; `index` has two bits for each component */
    EXPR_UNARY,       /* `op` is a token, here and in the next four */
    EXPR_BINARY,      /* the comma too */
    EXPR_ASSIGN,      /* `op` is TOKEN_ASSIGN, or the binary operator; `++x` is `x += 1` */
    EXPR_POSTFIX,     /* an assignment that gives the old value */
    EXPR_CONVERT,     /* `left` to another base type */
    EXPR_CONDITIONAL, /* this and the next four have `index` arguments */
    EXPR_CONSTRUCT,
    EXPR_CALL, /* through a subroutine uniform, it has that as one more */
    EXPR_BUILTIN,
    EXPR_TEXTURE,
    EXPR_BLOCK, /* an instance name, until a member is picked; it has no value */
};

enum expr_flag { EXPR_IS_CONSTANT = 1, EXPR_HAS_EFFECT = 2 };

struct expr {
    uint8_t kind, op, flags;
    uint8_t cost; /* roughly its operations, up to 255: cheap ones are not worth a branch */
    uint32_t index;
    const struct type *type;
    union {
        const uint32_t *value;
        struct variable *variable;
        struct {
            struct expr *left, *right;
        };
        struct {
            const struct block *block;
            struct expr *element; /* the `index` indices into an array of blocks so far, as a sequence */
        };
        struct {
            struct expr **arguments;
            union {
                struct function *function;
                const struct builtin_function *builtin;
                uint32_t texture_form; /* enum texture_form */
            };
        };
    };
};

enum stmt_kind {
    STMT_EXPRESSION,
    STMT_DECLARE,
    STMT_COMPOUND,
    STMT_IF,
    STMT_LOOP,
    STMT_SWITCH,
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,
    STMT_DISCARD,
    STMT_DEMOTE,
    STMT_BLOCK, /* SPIR-V's: a body that can be left, */
    STMT_LEAVE, /* and the jump to the end of any such `target`, or of a loop */
};

/* The statements from one run of labels to the next. */
struct switch_case {
    struct switch_case *next;
    ARRAY(uint32_t) labels;
    struct stmt *body; /* without a final break */
    bool is_default, falls_through;
};

struct stmt {
    uint8_t kind;
    uint32_t exits : 24; /* a loop's continues, or a switch's breaks that do not end a case */
    uint32_t line;
    struct stmt *next;
    union {
        struct expr *expr; /* a value, initializer, condition or selector; may be NULL */
        struct stmt *test; /* runs before a loop's body, and breaks */
    };
    struct stmt *body; /* of a switch: the declarations that several cases can see */
    union {
        struct variable *variable;
        struct stmt *otherwise;
        struct stmt *step; /* runs after a loop's body, and after a continue */
        struct switch_case *cases;
        const struct stmt *target;
    };
};

struct function {
    struct name *name;
    const struct type *result;
    struct variable **parameters;
    struct stmt *body; /* NULL for a prototype */
    struct function *next_overload;
    const struct type *stands_for;            /* the subroutine type that it is the prototype of */
    const struct link_subroutine *subroutine; /* if it is one */
    ARRAY(struct function *) callees;
    const struct function *last_caller; /* keeps `callees` free of repeats */
    uint32_t id, parameter_count, local_count;
    uint8_t precision;
    bool returns_early; /* anywhere but in its last statement */
};

struct subroutine_type {
    struct type type;
    struct function *prototype;
};

static inline struct function *
prototype_of(const struct type *subroutine_type)
{
    return ((const struct subroutine_type *)subroutine_type)->prototype;
}

/* How many of the first dimensions of its type pick a vertex or a block. */
static inline unsigned
outer_dimensions(const struct variable *variable)
{
    return variable->outer_array + (variable->block ? variable->block->inner_dimensions : 0);
}

struct translation_unit {
    struct language language;
    struct stage_layout layout;
    ARRAY(struct variable *) globals;
    ARRAY(struct function *) functions;
    struct block *blocks;
    struct function *main;

    struct stmt *initializers; /* assignments to the globals whose initializers are not constant */
    bool invariant_all, from_spirv;
    bool may_demote; /* it demotes, or asks whether it has */
};
