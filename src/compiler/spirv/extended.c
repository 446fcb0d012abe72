/* The instructions of GLSL.std.450, which are GLSL's built-in functions. */
#include <spirv/unified1/GLSL.std.450.h>

#include "compiler/spirv/reader.h"

enum { FIRST_ARGUMENT = 5 };

#define FUNCTION(instruction, name, ...) [GLSLstd450##instruction] = { name, __VA_ARGS__ }

static const struct {
    const char *name;
    enum { AS_GIVEN, SIGNED, UNSIGNED } integers;
    enum { VALUES, FIRST_IS_POINTER, LAST_IS_POINTER, GIVES_PAIR } form;
} functions[] = {
    FUNCTION(Round, "round"),
    FUNCTION(RoundEven, "roundEven"),
    FUNCTION(Trunc, "trunc"),
    FUNCTION(FAbs, "abs"),
    FUNCTION(SAbs, "abs", SIGNED),
    FUNCTION(FSign, "sign"),
    FUNCTION(SSign, "sign", SIGNED),
    FUNCTION(Floor, "floor"),
    FUNCTION(Ceil, "ceil"),
    FUNCTION(Fract, "fract"),
    FUNCTION(Radians, "radians"),
    FUNCTION(Degrees, "degrees"),
    FUNCTION(Sin, "sin"),
    FUNCTION(Cos, "cos"),
    FUNCTION(Tan, "tan"),
    FUNCTION(Asin, "asin"),
    FUNCTION(Acos, "acos"),
    FUNCTION(Atan, "atan"),
    FUNCTION(Sinh, "sinh"),
    FUNCTION(Cosh, "cosh"),
    FUNCTION(Tanh, "tanh"),
    FUNCTION(Asinh, "asinh"),
    FUNCTION(Acosh, "acosh"),
    FUNCTION(Atanh, "atanh"),
    FUNCTION(Atan2, "atan"),
    FUNCTION(Pow, "pow"),
    FUNCTION(Exp, "exp"),
    FUNCTION(Log, "log"),
    FUNCTION(Exp2, "exp2"),
    FUNCTION(Log2, "log2"),
    FUNCTION(Sqrt, "sqrt"),
    FUNCTION(InverseSqrt, "inversesqrt"),
    FUNCTION(Determinant, "determinant"),
    FUNCTION(MatrixInverse, "inverse"),
    FUNCTION(Modf, "modf", AS_GIVEN, LAST_IS_POINTER),
    FUNCTION(ModfStruct, "modf", AS_GIVEN, GIVES_PAIR),
    FUNCTION(FMin, "min"),
    FUNCTION(UMin, "min", UNSIGNED),
    FUNCTION(SMin, "min", SIGNED),
    FUNCTION(NMin, "min"),
    FUNCTION(FMax, "max"),
    FUNCTION(UMax, "max", UNSIGNED),
    FUNCTION(SMax, "max", SIGNED),
    FUNCTION(NMax, "max"),
    FUNCTION(FClamp, "clamp"),
    FUNCTION(UClamp, "clamp", UNSIGNED),
    FUNCTION(SClamp, "clamp", SIGNED),
    FUNCTION(NClamp, "clamp"),
    FUNCTION(FMix, "mix"),
    FUNCTION(Step, "step"),
    FUNCTION(SmoothStep, "smoothstep"),
    FUNCTION(Fma, "fma"),
    FUNCTION(Frexp, "frexp", AS_GIVEN, LAST_IS_POINTER),
    FUNCTION(FrexpStruct, "frexp", AS_GIVEN, GIVES_PAIR),
    FUNCTION(Ldexp, "ldexp", SIGNED),
    FUNCTION(PackSnorm4x8, "packSnorm4x8"),
    FUNCTION(PackUnorm4x8, "packUnorm4x8"),
    FUNCTION(PackSnorm2x16, "packSnorm2x16"),
    FUNCTION(PackUnorm2x16, "packUnorm2x16"),
    FUNCTION(PackHalf2x16, "packHalf2x16"),
    FUNCTION(PackDouble2x32, "packDouble2x32", UNSIGNED),
    FUNCTION(UnpackSnorm2x16, "unpackSnorm2x16", UNSIGNED),
    FUNCTION(UnpackUnorm2x16, "unpackUnorm2x16", UNSIGNED),
    FUNCTION(UnpackHalf2x16, "unpackHalf2x16", UNSIGNED),
    FUNCTION(UnpackSnorm4x8, "unpackSnorm4x8", UNSIGNED),
    FUNCTION(UnpackUnorm4x8, "unpackUnorm4x8", UNSIGNED),
    FUNCTION(UnpackDouble2x32, "unpackDouble2x32"),
    FUNCTION(Length, "length"),
    FUNCTION(Distance, "distance"),
    FUNCTION(Cross, "cross"),
    FUNCTION(Normalize, "normalize"),
    FUNCTION(FaceForward, "faceforward"),
    FUNCTION(Reflect, "reflect"),
    FUNCTION(Refract, "refract"),
    FUNCTION(FindILsb, "findLSB"),
    FUNCTION(FindSMsb, "findMSB", SIGNED),
    FUNCTION(FindUMsb, "findMSB", UNSIGNED),
    FUNCTION(InterpolateAtCentroid, "interpolateAtCentroid", AS_GIVEN, FIRST_IS_POINTER),
    FUNCTION(InterpolateAtSample, "interpolateAtSample", SIGNED, FIRST_IS_POINTER),
    FUNCTION(InterpolateAtOffset, "interpolateAtOffset", AS_GIVEN, FIRST_IS_POINTER),
};

static struct expr *
give_pair(struct reader *r, const char *name, struct expr *argument)
{
    const struct type *type = type_of(r, operand(r, 1));

    if (type->base != TYPE_STRUCT || type->length != 2 || !is_vector(type->fields[1].type))
        refuse(r, "the result must be a structure of two members");

    const struct type *second = type->fields[1].type;
    struct expr *out =
        variable_expr(r->p, new_local(r, is_integer(second) ? vector_type(TYPE_INT, second->rows) : second));
    return CONSTRUCT(r, type, CALL(r, name, argument, out), with_type(r, out, second));
}

struct expr *
extended_operation(struct reader *r)
{
    uint32_t number = operand(r, 4), count = operand_end(r) - FIRST_ARGUMENT;
    struct expr *arguments[3];

    entry_as(r, operand(r, 3), IS_GLSL_SET);
    if (number >= ARRAY_SIZE(functions) || !functions[number].name || !count || count > ARRAY_SIZE(arguments))
        refuse(r, "GLSL.std.450 has no such instruction");
    for (unsigned i = 0; i < count; i++) {
        uint32_t id = operand(r, FIRST_ARGUMENT + i);
        bool is_pointer = functions[number].form == (i ? LAST_IS_POINTER : FIRST_IS_POINTER);

        arguments[i] = is_pointer ? place_of(r, id) : value_of(r, id);
        if (functions[number].integers != AS_GIVEN && is_integer(arguments[i]->type))
            arguments[i] = with_base(r, arguments[i], functions[number].integers == SIGNED ? TYPE_INT : TYPE_UINT);
    }
    if (functions[number].form == GIVES_PAIR)
        return give_pair(r, functions[number].name, arguments[0]);
    return call_with(r, functions[number].name, arguments, count);
}
