/* Every built-in function but the texture functions: its overloads, where it exists, and what it lowers to. */
#include "compiler/glsl/builtins/math.h"
#include "compiler/glsl/parse/parser.h"

#define OP(name, signature, feature, op)            \
    {                                               \
        name, signature, FEATURE_##feature, IR_##op \
    }
#define BODY(name, signature, feature, body, op)             \
    {                                                        \
        name, signature, FEATURE_##feature, op, build_##body \
    }
#define SIMPLE(name, signature, feature) BODY(#name, signature, feature, name, 0)
#define IN_STAGE(name, signature, feature, body, op, stages) \
    {                                                        \
        name, signature, FEATURE_##feature, op, body, stages \
    }
#define MIN_MAX(name, op)                                                                           \
    OP(name, "FFF", ALWAYS, F##op), OP(name, "FFf", ALWAYS, F##op), OP(name, "III", ALWAYS, I##op), \
        OP(name, "IIi", ALWAYS, I##op), OP(name, "UUU", INTEGERS, U##op), OP(name, "UUu", INTEGERS, U##op)
#define TRINARY(name, body, op)                                                                             \
    BODY(name, "FFFF", TRINARY_MINMAX, body, IR_F##op), BODY(name, "IIII", TRINARY_MINMAX, body, IR_I##op), \
        BODY(name, "UUUU", TRINARY_MINMAX, body, IR_U##op)
#define ORDER(name, body, op)                                                                           \
    { name, "+BFF", FEATURE_ALWAYS, IR_F##op, body }, { name, "+BII", FEATURE_ALWAYS, IR_I##op, body }, \
    {                                                                                                   \
        name, "+BUU", FEATURE_INTEGERS, IR_U##op, body                                                  \
    }
#define EQUALITY(name, op)                                                                               \
    OP(name, "+BFF", ALWAYS, F##op), OP(name, "+BII", ALWAYS, I##op), OP(name, "+BUU", INTEGERS, I##op), \
        OP(name, "+BBB", ALWAYS, I##op)
/* Every derivative is a fine one, which GLSL allows a coarse one to be. */
#define DERIVATIVES(suffix)                                                                   \
    IN_STAGE("dFdx" suffix, "FF", DERIVATIVE_CONTROL, build_derivative, IR_DDX, FS | CS),     \
        IN_STAGE("dFdy" suffix, "FF", DERIVATIVE_CONTROL, build_derivative, IR_DDY, FS | CS), \
        IN_STAGE("fwidth" suffix, "FF", DERIVATIVE_CONTROL, build_fwidth, 0, FS | CS)
#define VOTES(suffix, feature)                                      \
    BODY("anyInvocation" suffix, "bb", feature, vote, IR_ANY),      \
        BODY("allInvocations" suffix, "bb", feature, vote, IR_ALL), \
        BODY("allInvocationsEqual" suffix, "bb", feature, vote, IR_IEQ)
#define ACCESS(name, signature, feature, body, op)                                \
    {                                                                             \
        name, signature, FEATURE_##feature, op, build_##body, .takes_place = true \
    }
#define COUNTER_OPS(suffix, feature)                                                             \
    ACCESS("atomicCounterAdd" suffix, "uku", feature, atomic, IR_ATOMIC_ADD),                    \
        ACCESS("atomicCounterSubtract" suffix, "uku", feature, counter_subtract, IR_ATOMIC_ADD), \
        ACCESS("atomicCounterMin" suffix, "uku", feature, atomic, IR_ATOMIC_UMIN),               \
        ACCESS("atomicCounterMax" suffix, "uku", feature, atomic, IR_ATOMIC_UMAX),               \
        ACCESS("atomicCounterAnd" suffix, "uku", feature, atomic, IR_ATOMIC_AND),                \
        ACCESS("atomicCounterOr" suffix, "uku", feature, atomic, IR_ATOMIC_OR),                  \
        ACCESS("atomicCounterXor" suffix, "uku", feature, atomic, IR_ATOMIC_XOR),                \
        ACCESS("atomicCounterExchange" suffix, "uku", feature, atomic, IR_ATOMIC_EXCHANGE),      \
        ACCESS("atomicCounterCompSwap" suffix, "ukuu", feature, atomic, IR_ATOMIC_COMPARE_EXCHANGE)
/* The bodies turn IMIN and IMAX into their unsigned forms where the type asks for that. */
#define ATOMIC(name, op, ints, uints, texels)                                      \
    ACCESS("atomic" name, "ii" ints, MEMORY_ATOMICS, atomic, IR_ATOMIC_##op),      \
        ACCESS("atomic" name, "uu" uints, MEMORY_ATOMICS, atomic, IR_ATOMIC_##op), \
        ACCESS("imageAtomic" name, "gmPs" texels, IMAGE_ATOMICS, image_atomic, IR_ATOMIC_##op)
#define BINARY_ATOMIC(name, op) ATOMIC(name, op, "i", "u", "g")
#define FENCE(name, feature, spaces, stages) IN_STAGE(name, "v", feature, build_fence, spaces, stages)

/* Overloads on floats come before those on integers. A few, such as abs and clamp of integers, are older here
 * than in GLSL, as they are in Mesa. */
const struct builtin_function builtin_functions[] = {
    SIMPLE(radians, "FF", ALWAYS),
    SIMPLE(degrees, "FF", ALWAYS),
    BODY("sin", "FF", ALWAYS, periodic, IR_FSIN),
    BODY("cos", "FF", ALWAYS, periodic, IR_FCOS),
    SIMPLE(tan, "FF", ALWAYS),
    SIMPLE(asin, "FF", ALWAYS),
    SIMPLE(acos, "FF", ALWAYS),
    SIMPLE(atan, "FF", ALWAYS),
    BODY("atan", "FFF", ALWAYS, atan2, 0),
    SIMPLE(sinh, "FF", 130),
    SIMPLE(cosh, "FF", 130),
    SIMPLE(tanh, "FF", 130),
    SIMPLE(asinh, "FF", 130),
    SIMPLE(acosh, "FF", 130),
    SIMPLE(atanh, "FF", 130),

    OP("pow", "FFF", ALWAYS, FPOW),
    SIMPLE(exp, "FF", ALWAYS),
    SIMPLE(log, "FF", ALWAYS),
    OP("exp2", "FF", ALWAYS, FEXP2),
    OP("log2", "FF", ALWAYS, FLOG2),
    BODY("sqrt", "FF", ALWAYS, root, IR_FSQRT),
    BODY("inversesqrt", "FF", ALWAYS, root, IR_FRSQ),

    OP("abs", "FF", ALWAYS, FABS),
    OP("abs", "II", ALWAYS, IABS),
    OP("sign", "FF", ALWAYS, FSIGN),
    BODY("sign", "II", ALWAYS, isign, 0),
    OP("floor", "FF", ALWAYS, FFLOOR),
    OP("trunc", "FF", 130, FTRUNC),
    OP("truncate", "FF", GPU_SHADER4, FTRUNC),
    OP("round", "FF", INTEGERS, FROUND),
    OP("roundEven", "FF", 130, FROUND),
    SIMPLE(ceil, "FF", ALWAYS),
    OP("fract", "FF", ALWAYS, FFRACT),
    SIMPLE(mod, "FFF", ALWAYS),
    SIMPLE(mod, "FFf", ALWAYS),
    SIMPLE(modf, "FF>F", 130),
    MIN_MAX("min", MIN),
    MIN_MAX("max", MAX),
    BODY("clamp", "FFff", ALWAYS, clamp, IR_FMIN),
    BODY("clamp", "FFFF", ALWAYS, clamp, IR_FMIN),
    BODY("clamp", "IIii", ALWAYS, clamp, IR_IMIN),
    BODY("clamp", "IIII", ALWAYS, clamp, IR_IMIN),
    BODY("clamp", "UUuu", INTEGERS, clamp, IR_UMIN),
    BODY("clamp", "UUUU", INTEGERS, clamp, IR_UMIN),
    OP("mix", "FFFf", ALWAYS, FLRP),
    OP("mix", "FFFF", ALWAYS, FLRP),
    BODY("mix", "FFFB", 130, select, 0),
    BODY("mix", "IIIB", INTEGER_MIX, select, 0),
    BODY("mix", "UUUB", INTEGER_MIX, select, 0),
    BODY("mix", "BBBB", INTEGER_MIX, select, 0),
    SIMPLE(step, "FFF", ALWAYS),
    SIMPLE(step, "FfF", ALWAYS),
    SIMPLE(smoothstep, "FFFF", ALWAYS),
    SIMPLE(smoothstep, "FffF", ALWAYS),
    BODY("isnan", "BF", 130, isnan, 0),
    BODY("isinf", "BF", 130, isinf, 0),
    BODY("floatBitsToInt", "IF", BIT_ENCODING, same, 0),
    BODY("floatBitsToUint", "UF", BIT_ENCODING, same, 0),
    BODY("intBitsToFloat", "FI", BIT_ENCODING, same, 0),
    BODY("uintBitsToFloat", "FU", BIT_ENCODING, same, 0),
    SIMPLE(fma, "FFFF", GPU_SHADER5),
    SIMPLE(frexp, "FF>I", INTEGER_FUNCTIONS),
    SIMPLE(ldexp, "FFI", INTEGER_FUNCTIONS),
    TRINARY("min3", of_three, MIN),
    TRINARY("max3", of_three, MAX),
    TRINARY("mid3", mid3, MIN),

    BODY("packUnorm2x16", "u2", PACK_2X16, pack_unorm, 0),
    BODY("packSnorm2x16", "u2", PACK_2X16, pack_snorm, 0),
    BODY("packHalf2x16", "u2", PACK_2X16, pack_half, 0),
    BODY("packUnorm4x8", "u4", PACK_4X8, pack_unorm, 0),
    BODY("packSnorm4x8", "u4", PACK_4X8, pack_snorm, 0),
    BODY("unpackUnorm2x16", "2u", PACK_2X16, unpack_unorm, 2),
    BODY("unpackSnorm2x16", "2u", PACK_2X16, unpack_snorm, 2),
    BODY("unpackHalf2x16", "2u", PACK_2X16, unpack_half, 0),
    BODY("unpackUnorm4x8", "4u", PACK_4X8, unpack_unorm, 4),
    BODY("unpackSnorm4x8", "4u", PACK_4X8, unpack_snorm, 4),
    { "packDouble2x32", "dw", FEATURE_DOUBLES },
    { "unpackDouble2x32", "wd", FEATURE_DOUBLES },

    SIMPLE(length, "fF", ALWAYS),
    SIMPLE(distance, "fFF", ALWAYS),
    SIMPLE(dot, "fFF", ALWAYS),
    SIMPLE(cross, "333", ALWAYS),
    SIMPLE(normalize, "FF", ALWAYS),
    IN_STAGE("ftransform", "4", COMPATIBILITY, NULL, 0, VS),
    SIMPLE(faceforward, "FFFF", ALWAYS),
    SIMPLE(reflect, "FFF", ALWAYS),
    SIMPLE(refract, "FFFf", ALWAYS),

    BODY("matrixCompMult", "MMM", ALWAYS, matrix_multiply, 0),
    BODY("outerProduct", "OCR", 120, outer_product, 0),
    SIMPLE(transpose, "TM", 120),
    SIMPLE(determinant, "fQ", 120),
    SIMPLE(inverse, "QQ", 140),

    ORDER("lessThan", NULL, LT),
    ORDER("lessThanEqual", build_swapped, GE),
    ORDER("greaterThan", build_swapped, LT),
    ORDER("greaterThanEqual", NULL, GE),
    EQUALITY("equal", EQ),
    EQUALITY("notEqual", NE),
    OP("any", "+bB", ALWAYS, ANY),
    OP("all", "+bB", ALWAYS, ALL),
    OP("not", "+BB", ALWAYS, NOT),

    BODY("uaddCarry", "UUU>U", INTEGER_FUNCTIONS, add_carry, 0),
    BODY("usubBorrow", "UUU>U", INTEGER_FUNCTIONS, subtract_borrow, 0),
    BODY("umulExtended", "vUU>U>U", INTEGER_FUNCTIONS, multiply_extended, IR_UMULH),
    BODY("imulExtended", "vII>I>I", INTEGER_FUNCTIONS, multiply_extended, IR_IMULH),
    BODY("bitfieldExtract", "IIii", INTEGER_FUNCTIONS, bitfield_extract, IR_ISHR),
    BODY("bitfieldExtract", "UUii", INTEGER_FUNCTIONS, bitfield_extract, IR_USHR),
    BODY("bitfieldInsert", "IIIii", INTEGER_FUNCTIONS, bitfield_insert, 0),
    BODY("bitfieldInsert", "UUUii", INTEGER_FUNCTIONS, bitfield_insert, 0),
    OP("bitfieldReverse", "II", INTEGER_FUNCTIONS, BFREV),
    OP("bitfieldReverse", "UU", INTEGER_FUNCTIONS, BFREV),
    OP("bitCount", "II", INTEGER_FUNCTIONS, BITCOUNT),
    OP("bitCount", "IU", INTEGER_FUNCTIONS, BITCOUNT),
    OP("findLSB", "II", INTEGER_FUNCTIONS, FBL),
    OP("findLSB", "IU", INTEGER_FUNCTIONS, FBL),
    BODY("findMSB", "II", INTEGER_FUNCTIONS, find_msb, IR_ISHR),
    BODY("findMSB", "IU", INTEGER_FUNCTIONS, find_msb, IR_USHR),

    IN_STAGE("dFdx", "FF", DERIVATIVES, build_derivative, IR_DDX, FS | CS),
    IN_STAGE("dFdy", "FF", DERIVATIVES, build_derivative, IR_DDY, FS | CS),
    IN_STAGE("fwidth", "FF", DERIVATIVES, build_fwidth, 0, FS | CS),
    DERIVATIVES("Coarse"),
    DERIVATIVES("Fine"),
    IN_STAGE("interpolateAtCentroid", "FF", SAMPLE_INTERPOLATION, NULL, IR_INPUT, FS),
    IN_STAGE("interpolateAtSample", "FFi", SAMPLE_INTERPOLATION, NULL, IR_INPUT, FS),
    IN_STAGE("interpolateAtOffset", "FF2", SAMPLE_INTERPOLATION, NULL, IR_INPUT, FS),
    VOTES("", VOTE),
    VOTES("ARB", VOTE_ARB),
    VOTES("EXT", VOTE_EXT),
    BODY("clock2x32ARB", "w", CLOCK, clock, 0),
    IN_STAGE("helperInvocationEXT", "b", DEMOTE, build_is_helper, 0, FS),
    IN_STAGE("noise1", "fF", DESKTOP, build_noise, 1, ALL_STAGES),
    IN_STAGE("noise2", "2F", DESKTOP, build_noise, 2, ALL_STAGES),
    IN_STAGE("noise3", "3F", DESKTOP, build_noise, 3, ALL_STAGES),
    IN_STAGE("noise4", "4F", DESKTOP, build_noise, 4, ALL_STAGES),
    IN_STAGE("EmitVertex", "v", ALWAYS, build_emit_vertex, 0, GS),
    IN_STAGE("EndPrimitive", "v", ALWAYS, build_end_primitive, 0, GS),
    IN_STAGE("EmitStreamVertex", "vi", STREAMS, build_emit_vertex, 0, GS),
    IN_STAGE("EndStreamPrimitive", "vi", STREAMS, build_end_primitive, 0, GS),
    IN_STAGE("barrier", "v", ALWAYS, build_barrier, 0, TCS | CS),

    ACCESS("atomicCounter", "uk", COUNTERS, counter_read, 0),
    ACCESS("atomicCounterIncrement", "uk", COUNTERS, counter_step, false),
    ACCESS("atomicCounterDecrement", "uk", COUNTERS, counter_step, true),
    COUNTER_OPS("", COUNTER_OPS),
    COUNTER_OPS("ARB", COUNTER_OPS_ARB),
    BINARY_ATOMIC("Add", ADD),
    BINARY_ATOMIC("Min", IMIN),
    BINARY_ATOMIC("Max", IMAX),
    BINARY_ATOMIC("And", AND),
    BINARY_ATOMIC("Or", OR),
    BINARY_ATOMIC("Xor", XOR),
    BINARY_ATOMIC("Exchange", EXCHANGE),
    ATOMIC("CompSwap", COMPARE_EXCHANGE, "ii", "uu", "gg"),
    ACCESS("imageLoad", "GmPs", IMAGES, image_load, 0),
    ACCESS("imageStore", "vmPsG", IMAGES, image_store, 0),
    ACCESS("imageSize", "Sm", IMAGE_SIZE, image_size, 0),
    ACCESS("imageSamples", "im", QUERY_SAMPLES, image_samples, 0),
    FENCE("memoryBarrier", MEMORY_BARRIER, IR_SPACE_BUFFERS | IR_SPACE_IMAGES | IR_SPACE_SHARED, 0),
    FENCE("groupMemoryBarrier", ALWAYS, IR_SPACE_BUFFERS | IR_SPACE_IMAGES | IR_SPACE_SHARED, CS),
    FENCE("memoryBarrierAtomicCounter", COMPUTE, IR_SPACE_BUFFERS, 0),
    FENCE("memoryBarrierBuffer", COMPUTE, IR_SPACE_BUFFERS, 0),
    FENCE("memoryBarrierImage", COMPUTE, IR_SPACE_IMAGES, 0),
    FENCE("memoryBarrierShared", ALWAYS, IR_SPACE_SHARED, CS),
};

const unsigned builtin_function_count = ARRAY_SIZE(builtin_functions);

enum base_type
signature_base(char letter)
{
    switch (letter | 0x20) {
    case 'i': return TYPE_INT;
    case 'u': return TYPE_UINT;
    case 'b': return TYPE_BOOL;
    default: return TYPE_FLOAT;
    }
}

/* The sizes that the generic letters stand for; 0 until an argument decides. */
struct sizes {
    unsigned rows, columns;
    enum base_type floats; /* what the letters for floats stand for */
    const struct type *opaque;
};

static bool
learn_sizes(struct sizes *sizes, char letter, const struct type *given)
{
    switch (letter) {
    case 'F':
    case 'I':
    case 'U':
    case 'B': sizes->rows = sizes->rows ?: given->rows; return is_vector(given);
    case 'k': sizes->opaque = given; return given->base == TYPE_COUNTER;
    case 'm': sizes->opaque = given; return given->base == TYPE_IMAGE;
    case 'C': sizes->rows = given->rows; return given->rows > 1;
    case 'R': sizes->columns = given->rows; return given->rows > 1;
    case 'M':
    case 'Q':
        *sizes = sizes->rows ? *sizes : (struct sizes){ given->rows, given->columns, sizes->floats };
        return is_matrix(given) && (letter == 'M' || given->rows == given->columns);
    default: return true;
    }
}

static const struct type *
letter_type(const struct sizes *sizes, char letter)
{
    switch (letter) {
    case 'v': return &void_type;
    case 'd': return vector_type(TYPE_DOUBLE, 1);
    case 'w': return vector_type(TYPE_UINT, 2);
    case '2' ... '4': return vector_type(sizes->floats, letter - '0');
    case 'k':
    case 'm': return sizes->opaque;
    case 'G':
    case 'g': return vector_type(sizes->opaque->result, letter == 'G' ? 4 : 1);
    case 'P': return vector_type(TYPE_INT, image_coordinates(sizes->opaque->target));
    case 'S':
        return vector_type(TYPE_INT,
                           image_coordinates(sizes->opaque->target) - (sizes->opaque->target == SAMPLER_CUBE));
    case 's': return INT_TYPE;
    case 'M':
    case 'Q':
    case 'O': return numeric_type(sizes->floats, sizes->columns, sizes->rows);
    case 'T': return numeric_type(sizes->floats, sizes->rows, sizes->columns);
    case 'R': return vector_type(sizes->floats, sizes->columns);
    default:
        return vector_type(signature_base(letter) == TYPE_FLOAT ? sizes->floats : signature_base(letter),
                           letter >= 'a' ? 1 : sizes->rows);
    }
}

bool
builtin_signature(const struct builtin_function *builtin, enum base_type floats, struct expr *const *arguments,
                  uint32_t count, struct signature *signature)
{
    bool needs_vectors = *builtin->signature == '+';
    const char *result = builtin->signature + needs_vectors;
    struct sizes sizes = { .floats = floats };
    uint32_t i = 0;

    signature->outputs = 0;
    for (const char *letter = result + 1; *letter; letter++, i++) {
        letter += *letter == 's' && !has_samples(sizes.opaque);
        if (!*letter)
            break;
        if (*letter == '>') {
            signature->outputs |= BIT(i);
            letter++;
        }
        if (i == count || !learn_sizes(&sizes, *letter, arguments[i]->type))
            return false;
        signature->parameters[i] = letter_type(&sizes, *letter);
    }
    signature->result = letter_type(&sizes, *result);
    return i == count && (!needs_vectors || sizes.rows > 1);
}
