/* The built-in functions that GLSL 4.00 also has for doubles. Their signatures are those of functions.c, with a double
 * for each float. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/lower/double.h"

#include <math.h>

struct double_call {
    struct ir_builder *b;
    enum ir_op op; /* as it would be for floats */
    struct scalars in[3], result, out;
    unsigned index; /* of the component at hand */
};

#define IN(n) scalar_at(&c->in[n], c->index)
#define OP1(op, x) ir_on_doubles(c->b, IR_##op, x, IR_NONE, IR_NONE)
#define OP2(op, x, y) ir_on_doubles(c->b, IR_##op, x, y, IR_NONE)
#define MAD(x, y, z) ir_double_op(c->b, IR_DMAD, x, y, z)
#define SUB(x, y) OP2(FADD, x, OP1(FNEG, y))
#define MUL(x, y) OP2(FMUL, x, y)
#define SELECT(condition, yes, no) ir_alu3(c->b, IR_SELECT, condition, yes, no)
#define DOUBLE(value) ir_double(c->b, value)

static ir_value
plain(struct double_call *c)
{
    return ir_on_doubles(c->b, c->op, IN(0), IN(1), IN(2));
}

static ir_value
swapped(struct double_call *c)
{
    return ir_on_doubles(c->b, c->op, IN(1), IN(0), IR_NONE);
}

static ir_value
ceiling(struct double_call *c)
{
    return OP1(FNEG, OP1(FFLOOR, OP1(FNEG, IN(0))));
}

static ir_value
modulo(struct double_call *c)
{
    return SUB(IN(0), MUL(IN(1), OP1(FFLOOR, ir_double_divide(c->b, IN(0), IN(1)))));
}

static ir_value
whole_and_fraction(struct double_call *c)
{
    c->out.at[c->index] = OP1(FTRUNC, IN(0));
    return SUB(IN(0), c->out.at[c->index]);
}

static ir_value
clamp(struct double_call *c)
{
    return OP2(FMIN, OP2(FMAX, IN(0), IN(1)), IN(2));
}

/* The third argument is a weight, or a boolean. */
static ir_value
mix(struct double_call *c)
{
    return ir_width(IN(2)) == 1 ? SELECT(IN(2), IN(1), IN(0)) : plain(c);
}

static ir_value
step(struct double_call *c)
{
    return OP1(B2F, OP2(FGE, IN(1), IN(0)));
}

static ir_value
smoothstep(struct double_call *c)
{
    ir_value above = SUB(IN(2), IN(0)), t = OP1(FSAT, ir_double_divide(c->b, above, SUB(IN(1), IN(0))));
    ir_value square = MUL(t, t);

    return MUL(square, MAD(t, DOUBLE(-2), DOUBLE(3)));
}

static ir_value
is_nan(struct double_call *c)
{
    return OP2(FNE, IN(0), IN(0));
}

static ir_value
is_infinite(struct double_call *c)
{
    return OP2(FEQ, OP1(FABS, IN(0)), DOUBLE(INFINITY));
}

static ir_value
split_exponent(struct double_call *c)
{
    return ir_double_frexp(c->b, IN(0), &c->out.at[c->index]);
}

static ir_value
add_exponent(struct double_call *c)
{
    return ir_double_ldexp(c->b, IN(0), IN(1));
}

static ir_value
pack(struct double_call *c)
{
    return ir_vec(c->b, c->in[0].at, 2);
}

static ir_value
unpack(struct double_call *c)
{
    return ir_lane(c->in[0].at[0], c->index);
}

/* The functions below share work between components, which value numbering finds again for each. */
static ir_value
dot_of(struct double_call *c, const struct scalars *x, const struct scalars *y)
{
    ir_value sum = MUL(x->at[0], y->at[0]);

    for (unsigned i = 1; i < x->rows; i++)
        sum = MAD(x->at[i], y->at[i], sum);
    return sum;
}

static ir_value
dot(struct double_call *c)
{
    return dot_of(c, &c->in[0], &c->in[1]);
}

static ir_value
length(struct double_call *c)
{
    return c->in[0].rows == 1 ? OP1(FABS, IN(0)) : OP1(FSQRT, dot_of(c, &c->in[0], &c->in[0]));
}

static ir_value
distance(struct double_call *c)
{
    for (unsigned i = 0; i < c->in[0].rows; i++)
        c->in[0].at[i] = SUB(c->in[0].at[i], c->in[1].at[i]);
    return length(c);
}

static ir_value
cross(struct double_call *c)
{
    const ir_value *x = c->in[0].at, *y = c->in[1].at;
    unsigned next = (c->index + 1) % 3, last = (c->index + 2) % 3;
    ir_value first = MUL(x[next], y[last]);

    return SUB(first, MUL(x[last], y[next]));
}

static ir_value
normalize(struct double_call *c)
{
    return c->in[0].rows == 1 ? OP1(FSIGN, IN(0)) : MUL(IN(0), OP1(FRSQ, dot_of(c, &c->in[0], &c->in[0])));
}

static ir_value
faceforward(struct double_call *c)
{
    ir_value faces_away = OP2(FLT, dot_of(c, &c->in[2], &c->in[1]), DOUBLE(0));

    return SELECT(faces_away, IN(0), OP1(FNEG, IN(0)));
}

static ir_value
reflect(struct double_call *c)
{
    return MAD(IN(1), MUL(dot(c), DOUBLE(-2)), IN(0));
}

static ir_value
refract(struct double_call *c)
{
    ir_value eta = IN(2), cosine = dot(c), sine_squared = SUB(DOUBLE(1), MUL(cosine, cosine));
    ir_value k = SUB(DOUBLE(1), MUL(MUL(eta, eta), sine_squared));
    ir_value along_normal = MUL(MAD(eta, cosine, OP1(FSQRT, k)), IN(1)), bent = SUB(MUL(eta, IN(0)), along_normal);

    return SELECT(OP2(FLT, k, DOUBLE(0)), DOUBLE(0), bent);
}

static ir_value
outer_product(struct double_call *c)
{
    return MUL(c->in[0].at[c->index % c->result.rows], c->in[1].at[c->index / c->result.rows]);
}

static ir_value
transpose(struct double_call *c)
{
    return c->in[0].at[c->index % c->result.rows * c->in[0].rows + c->index / c->result.rows];
}

/* Laplace's expansion, of the columns and rows that two masks name. */
static ir_value
minor_of(struct double_call *c, unsigned columns, unsigned rows)
{
    const ir_value *column = &c->in[0].at[__builtin_ctz(columns) * c->in[0].rows];
    ir_value sum = IR_NONE;

    if (count_bits(rows) == 1)
        return column[__builtin_ctz(rows)];
    foreach_bit (row, rows) {
        ir_value term = MUL(column[row], minor_of(c, columns & (columns - 1), rows & ~BIT(row)));

        sum = !sum ? term : count_bits(rows & BIT_MASK(row)) % 2 ? SUB(sum, term) : OP2(FADD, sum, term);
    }
    return sum;
}

static ir_value
determinant(struct double_call *c)
{
    return minor_of(c, BIT_MASK(c->in[0].rows), BIT_MASK(c->in[0].rows));
}

static ir_value
inverse(struct double_call *c)
{
    unsigned size = c->in[0].rows, column = c->index / size, row = c->index % size;
    ir_value minor = minor_of(c, BIT_MASK(size) & ~BIT(row), BIT_MASK(size) & ~BIT(column));
    ir_value scale = OP1(FRCP, determinant(c));

    return MUL((row + column) % 2 ? OP1(FNEG, minor) : minor, scale);
}

/* Each body gives one component of the result. */
static const struct double_function {
    const char *name;
    ir_value (*body)(struct double_call *c);
    uint8_t op;
} functions[] = {
    { "sqrt", plain, IR_FSQRT },
    { "inversesqrt", plain, IR_FRSQ },
    { "abs", plain, IR_FABS },
    { "sign", plain, IR_FSIGN },
    { "floor", plain, IR_FFLOOR },
    { "trunc", plain, IR_FTRUNC },
    { "round", plain, IR_FROUND },
    { "roundEven", plain, IR_FROUND },
    { "ceil", ceiling },
    { "fract", plain, IR_FFRACT },
    { "mod", modulo },
    { "modf", whole_and_fraction },
    { "min", plain, IR_FMIN },
    { "max", plain, IR_FMAX },
    { "clamp", clamp },
    { "mix", mix, IR_FLRP },
    { "step", step },
    { "smoothstep", smoothstep },
    { "isnan", is_nan },
    { "isinf", is_infinite },
    { "fma", plain, IR_FMAD },
    { "frexp", split_exponent },
    { "ldexp", add_exponent },
    { "packDouble2x32", pack },
    { "unpackDouble2x32", unpack },
    { "length", length },
    { "distance", distance },
    { "dot", dot },
    { "cross", cross },
    { "normalize", normalize },
    { "faceforward", faceforward },
    { "reflect", reflect },
    { "refract", refract },
    { "matrixCompMult", plain, IR_FMUL },
    { "outerProduct", outer_product },
    { "transpose", transpose },
    { "determinant", determinant },
    { "inverse", inverse },
    { "lessThan", plain, IR_FLT },
    { "lessThanEqual", swapped, IR_FGE },
    { "greaterThan", swapped, IR_FLT },
    { "greaterThanEqual", plain, IR_FGE },
    { "equal", plain, IR_FEQ },
    { "notEqual", plain, IR_FNE },
};

static const struct double_function *
find_function(const struct builtin_function *builtin)
{
    for (const struct double_function *function = functions; function < functions + ARRAY_SIZE(functions); function++) {
        if (!strcmp(function->name, builtin->name))
            return function;
    }
    return NULL;
}

bool
takes_doubles(const struct builtin_function *builtin)
{
    return find_function(builtin);
}

/* Only modf and frexp have an effect: their last argument is an output. */
const ir_value *
lower_double_builtin(struct lowering *l, const struct expr *call)
{
    const struct double_function *function = find_function(call->builtin);
    bool has_output = strchr(call->builtin->signature, '>');
    struct double_call *c = arena_new(l->arena, struct double_call);

    *c = (struct double_call){ l->b, function->op };
    c->result = c->out = (struct scalars){ .rows = call->type->rows, .columns = call->type->columns };
    for (uint32_t i = 0; i < call->index - has_output; i++)
        c->in[i] = split_scalars(call->arguments[i]->type, lower_slots(l, call->arguments[i]));
    for (; c->index < c->result.rows * c->result.columns; c->index++)
        c->result.at[c->index] = function->body(c);
    if (has_output) {
        const struct place *target = new_place(l, call->arguments[call->index - 1]);
        const struct type *type = function->body == split_exponent ? vector_type(TYPE_INT, c->out.rows) : call->type;

        store_slots(l, target, convert_slots(l, join_scalars(l, &c->out), type, target->type->base));
    }
    return join_scalars(l, &c->result);
}
