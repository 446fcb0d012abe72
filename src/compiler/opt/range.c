/* Bounds of values, from what their operations imply. They hold for every input, NaN included.
 *
 * The search is shallow, but each answer is kept, so a chain that is asked about link by link
 * is known in full.
 */
#include <math.h>

#include "compiler/ir/access.h"
#include "compiler/opt/internal.h"
#include "compiler/program.h"

enum { DEEPEST_SEARCH = 6 };

#define TWO_TO_32 4294967296.0

static struct ir_range find_range(struct ir_builder *b, ir_value scalar, enum ir_type type, unsigned depth);

static struct ir_range
anything(enum ir_type type)
{
    if (type == IR_TYPE_FLOAT)
        return (struct ir_range){ -INFINITY, INFINITY, .maybe_nan = true };
    return type == IR_TYPE_INT ? (struct ir_range){ INT32_MIN, INT32_MAX } : (struct ir_range){ 0, UINT32_MAX };
}

static struct ir_range
either(struct ir_range x, struct ir_range y)
{
    return (struct ir_range){ MIN(x.low, y.low), MAX(x.high, y.high), x.maybe_nan || y.maybe_nan, x.whole && y.whole };
}

static struct ir_range
negated(struct ir_range x)
{
    return (struct ir_range){ -x.high, -x.low, x.maybe_nan, x.whole };
}

static struct ir_range
magnitude(struct ir_range x)
{
    return (struct ir_range){ MAX(MAX(x.low, -x.high), 0), MAX(-x.low, x.high), x.maybe_nan, x.whole };
}

/* Where one operand is NaN, the other comes through whole. */
static struct ir_range
minimum(struct ir_range x, struct ir_range y)
{
    double high = MIN(x.high, y.high);

    high = x.maybe_nan ? y.high : high;
    high = y.maybe_nan ? MAX(high, x.high) : high;
    return (struct ir_range){ MIN(x.low, y.low), high, x.maybe_nan && y.maybe_nan, x.whole && y.whole };
}

static bool
unbounded(struct ir_range x)
{
    return x.maybe_nan || isinf(x.low) || isinf(x.high);
}

static struct ir_range
sum(struct ir_range x, struct ir_range y)
{
    double low = x.low + y.low, high = x.high + y.high;

    return (struct ir_range){ isnan(low) ? -INFINITY : low, isnan(high) ? INFINITY : high, unbounded(x) || unbounded(y),
                              x.whole && y.whole };
}

static struct ir_range
product(struct ir_range x, struct ir_range y)
{
    const double corners[] = { x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high };
    struct ir_range result = { INFINITY, -INFINITY, unbounded(x) || unbounded(y), x.whole && y.whole };

    for (unsigned i = 0; i < 4; i++) {
        double corner = isnan(corners[i]) ? 0 : corners[i];

        result.low = MIN(result.low, corner);
        result.high = MAX(result.high, corner);
    }
    return result;
}

static struct ir_range
rounded(struct ir_range x)
{
    return (struct ir_range){ (float)x.low, (float)x.high, x.maybe_nan, x.whole };
}

static struct ir_range
fused_or_not(struct ir_range exact_product, struct ir_range addend)
{
    return rounded(sum(either(exact_product, rounded(exact_product)), addend));
}

static struct ir_range
float_range(const struct ir_instr *instr, const struct ir_range *in, bool square)
{
    struct ir_range x = in[0], y = in[1];

    switch (instr->op) {
    case IR_FNEG: return negated(x);
    case IR_FABS: return magnitude(x);
    case IR_FSAT: return (struct ir_range){ x.maybe_nan ? 0 : CLAMP(x.low, 0, 1), CLAMP(x.high, 0, 1), false, x.whole };
    case IR_FSIGN: return (struct ir_range){ -1, 1, x.maybe_nan, true };
    case IR_FFLOOR:
    case IR_FTRUNC:
    case IR_FROUND: return (struct ir_range){ floor(x.low), ceil(x.high), x.maybe_nan, true };
    case IR_FFRACT: return (struct ir_range){ 0, 1, unbounded(x) }; /* E22 */
    case IR_FRSQ:
    case IR_FRCP: return x.low > 0 ? (struct ir_range){ 0, INFINITY, x.maybe_nan } : anything(IR_TYPE_FLOAT);
    case IR_FSQRT: return (struct ir_range){ 0, INFINITY, x.maybe_nan || x.low < 0 };
    case IR_FEXP2: return (struct ir_range){ 0, INFINITY, x.maybe_nan };
    case IR_FSIN:
    case IR_FCOS: return (struct ir_range){ -1.001, 1.001, unbounded(x) }; /* E10 */
    case IR_FADD: return rounded(sum(x, y));
    case IR_FMUL: return rounded(square ? product(magnitude(x), magnitude(x)) : product(x, y));
    case IR_FMAD: return fused_or_not(square ? product(magnitude(x), magnitude(x)) : product(x, y), in[2]);
    case IR_FMIN: return minimum(x, y);
    case IR_FMAX: return negated(minimum(negated(x), negated(y)));
    case IR_FDOT: return (struct ir_range){ square ? 0 : -INFINITY, INFINITY, true };
    case IR_I2F:
    case IR_U2F: return rounded((struct ir_range){ x.low, x.high, false, true });
    case IR_B2F: return (struct ir_range){ 0, 1, false, true };
    default: return anything(IR_TYPE_FLOAT);
    }
}

static bool
is_boolean(struct ir_range x)
{
    return x.low >= -1 && x.high <= 0;
}

static double
all_ones_over(double high)
{
    return (double)BIT_MASK(last_bit((uint64_t)high));
}

/* These read their sources as signed, so that booleans are a range too. */
static struct ir_range
bitwise_range(const struct ir_instr *instr, const struct ir_range *in)
{
    struct ir_range x = in[0], y = in[1];
    bool known_count = y.low == y.high && y.low >= 0 && y.low < 32;
    double scale = known_count ? (double)BIT64((unsigned)y.low) : 1;

    switch (instr->op) {
    case IR_NOT: return (struct ir_range){ -1 - x.high, -1 - x.low };
    case IR_AND:
        if (x.low >= 0 || y.low >= 0)
            return (struct ir_range){ 0, MIN(x.low >= 0 ? x.high : INT32_MAX, y.low >= 0 ? y.high : INT32_MAX) };
        FALLTHROUGH;
    case IR_OR:
    case IR_XOR:
        if (is_boolean(x) && is_boolean(y))
            return (struct ir_range){ -1, 0 };
        if (x.low >= 0 && y.low >= 0)
            return (struct ir_range){ 0, all_ones_over(MAX(x.high, y.high)) };
        break;
    case IR_SHL:
        if (known_count)
            return (struct ir_range){ x.low * scale, x.high * scale };
        break;
    case IR_USHR:
        if (x.low < 0)
            return (struct ir_range){ 0, floor(UINT32_MAX / scale) };
        FALLTHROUGH;
    case IR_ISHR:
        if (known_count)
            return (struct ir_range){ floor(x.low / scale), floor(x.high / scale) };
        return (struct ir_range){ MIN(x.low, 0), MAX(x.high, 0) };
    case IR_UBFE:
        if (in[2].low >= 0 && in[2].high < 32)
            return (struct ir_range){ 0, BIT_MASK((unsigned)in[2].high) };
        break;
    case IR_BITCOUNT: return (struct ir_range){ 0, 32 };
    case IR_FBL:
    case IR_FBH: return (struct ir_range){ -1, 31 };
    default: break;
    }
    return anything(IR_TYPE_INT);
}

/* Exact arithmetic; the caller deals with a result that would wrap. */
static struct ir_range
integer_range(const struct ir_instr *instr, const struct ir_range *in)
{
    struct ir_range x = in[0], y = in[1], limit = anything(ir_ops[instr->op].result_type);

    switch (instr->op) {
    case IR_INEG: return negated(x);
    case IR_IABS: return magnitude(x);
    case IR_IADD: return sum(x, y);
    case IR_IMUL: return product(x, y);
    case IR_IMUL16: return product(x, y.low >= 0 && y.high <= UINT16_MAX ? y : (struct ir_range){ 0, UINT16_MAX });
    case IR_IMIN:
    case IR_UMIN: return minimum(x, y);
    case IR_IMAX:
    case IR_UMAX: return negated(minimum(negated(x), negated(y)));
    case IR_IDIV:
    case IR_UDIV: return x.low >= 0 && y.low > 0 ? (struct ir_range){ 0, floor(x.high / y.low) } : limit;
    case IR_IREM:
    case IR_UREM: return y.low > 0 ? (struct ir_range){ x.low < 0 ? 1 - y.high : 0, y.high - 1 } : limit;
    case IR_F2I:
    case IR_F2U:
        x = x.maybe_nan ? either(x, (struct ir_range){ 0 }) : x;
        return (struct ir_range){ CLAMP(trunc(x.low), limit.low, limit.high),
                                  CLAMP(trunc(x.high), limit.low, limit.high) };
    case IR_F2HALF: return (struct ir_range){ 0, UINT16_MAX };
    default: return bitwise_range(instr, in);
    }
}

/* The same bits, read as an int or a uint. */
static struct ir_range
wrapped(struct ir_range x, enum ir_type type)
{
    struct ir_range limit = anything(type);
    double shift = x.high < limit.low ? TWO_TO_32 : x.low > limit.high ? -TWO_TO_32 : 0;

    return x.low + shift >= limit.low && x.high + shift <= limit.high
               ? (struct ir_range){ x.low + shift, x.high + shift }
               : limit;
}

/* Where the cache keeps a scalar's range. A new one is empty: its low is above its high. */
static uint32_t
cache_entry(struct ir_builder *b, ir_value scalar)
{
    struct opt_range_cache *cache = &opt_rewriter_of(b)->ranges;

    while (cache->first_of.count <= ir_index(scalar))
        array_push(b->arena, &cache->first_of, 0);

    uint32_t *first = &cache->first_of.items[ir_index(scalar)];

    if (!*first) {
        *first = cache->all.count + 1;
        for (unsigned i = 0; i < ir_built(b, scalar)->width; i++)
            array_push(b->arena, &cache->all, (struct ir_range){ 1, 0 });
    }
    return *first - 1 + (scalar & 3);
}

static struct ir_range
operation_range(struct ir_builder *b, ir_value scalar, unsigned depth)
{
    struct opt_range_cache *cache = &opt_rewriter_of(b)->ranges;
    const struct ir_instr *instr = ir_built(b, scalar);
    const struct ir_op_info *info = &ir_ops[instr->op];
    uint32_t entry = cache_entry(b, scalar);
    bool bitwise = ir_op_has(instr->op, IR_IS_BITWISE);
    struct ir_range in[3] = { 0 };

    if (cache->all.items[entry].low <= cache->all.items[entry].high)
        return cache->all.items[entry];
    for (unsigned s = 0; s < info->sources && instr->op != IR_FDOT && instr->op != IR_B2F; s++)
        in[s] = find_range(b, ir_through(instr->src[s], scalar), bitwise ? IR_TYPE_INT : info->source_type, depth + 1);
    if (info->result_type == IR_TYPE_FLOAT)
        return cache->all.items[entry] = float_range(instr, in, instr->src[0] == instr->src[1]);
    return cache->all.items[entry] = integer_range(instr, in);
}

static struct ir_range
constant_range(uint32_t bits, enum ir_type type)
{
    double value = type == IR_TYPE_FLOAT ? (double)bits_float(bits)
                   : type == IR_TYPE_INT ? (double)(int32_t)bits
                                         : bits;

    return isnan(value) ? anything(type)
                        : (struct ir_range){ value, value, false, (double)(int32_t)CLAMP(value, -1e9, 1e9) == value };
}

/* The number of a work group along an axis, or in the last component that of an invocation in it. */
static struct ir_range
group_place_range(const struct ir_info *info, unsigned component)
{
    uint32_t invocations = ir_group_invocations(info) ?: MAX_VARIABLE_GROUP_INVOCATIONS;

    return (struct ir_range){ 0, (component == 3 ? invocations : MAX_GROUP_COUNT) - 1 };
}

static struct ir_range
find_range(struct ir_builder *b, ir_value scalar, enum ir_type type, unsigned depth)
{
    const struct ir_instr *instr = ir_built(b, scalar);
    enum ir_type result = ir_ops[instr->op].result_type;

    if (instr->op == IR_CONST)
        return constant_range(instr->bits[scalar & 3], type);
    if (result == IR_TYPE_BOOL)
        return type == IR_TYPE_INT ? (struct ir_range){ -1, 0 } : anything(type);
    if (instr->op == IR_GROUP_PLACE && type != IR_TYPE_FLOAT)
        return group_place_range(&b->shader.info, scalar & 3);
    if (depth > DEEPEST_SEARCH)
        return anything(type);
    if (instr->op == IR_VEC)
        return find_range(b, instr->src[scalar & 3], type, depth + 1);
    if (instr->op == IR_SELECT)
        return either(find_range(b, ir_through(instr->src[1], scalar), type, depth + 2),
                      find_range(b, ir_through(instr->src[2], scalar), type, depth + 2));
    if (instr->op == IR_PHI && instr->phi.count == 2 && b->shader.instrs[instr->phi.marker].op == IR_ENDIF) {
        const ir_value *sources = ir_sources(&b->shader, instr);

        return either(find_range(b, ir_through(sources[0], scalar), type, depth + 2),
                      find_range(b, ir_through(sources[1], scalar), type, depth + 2));
    }
    if (!ir_op_has(instr->op, IR_IS_ARITHMETIC) || !result || (result == IR_TYPE_FLOAT) != (type == IR_TYPE_FLOAT))
        return anything(type);

    struct ir_range range = operation_range(b, scalar, depth);

    return type == IR_TYPE_FLOAT ? range : wrapped(range, type);
}

struct ir_range
opt_range(struct ir_builder *b, ir_value value, unsigned lane, enum ir_type type)
{
    return find_range(b, ir_lane(value, lane), type, 0);
}

/* Gives 1 or 0 if the ranges decide a comparison, else -1. */
static int
decide(enum ir_op op, struct ir_range x, struct ir_range y)
{
    bool numbers = !x.maybe_nan && !y.maybe_nan;

    switch (op) {
    case IR_FLT:
    case IR_ILT:
    case IR_ULT: return x.low >= y.high ? 0 : numbers && x.high < y.low ? 1 : -1;
    case IR_FGE:
    case IR_IGE:
    case IR_UGE: return x.high < y.low ? 0 : numbers && x.low >= y.high ? 1 : -1;
    default: return x.high < y.low || y.high < x.low ? op == IR_FNE || op == IR_INE : -1;
    }
}

static ir_value
drop_needless_mask(struct ir_builder *b, ir_value value, ir_value mask)
{
    for (unsigned lane = 0; lane < ir_width(value); lane++) {
        uint32_t bits = ir_const_bits(&b->shader, mask, lane);

        if (BIT_MASK(last_bit((uint64_t)opt_range(b, value, lane, IR_TYPE_UINT).high)) & ~bits)
            return IR_NONE;
    }
    return value;
}

ir_value
opt_decide_by_range(struct ir_builder *b, enum ir_op op, const ir_value *sources)
{
    enum ir_type type = ir_ops[op].source_type;
    uint32_t results[4];

    /* Two values that are both unknown are hardly ever apart, and finding out takes time. */
    if (!ir_is_const(&b->shader, sources[0]) && !ir_is_const(&b->shader, sources[1]))
        return IR_NONE;
    if (op == IR_AND)
        return ir_is_const(&b->shader, sources[1]) ? drop_needless_mask(b, sources[0], sources[1]) : IR_NONE;
    for (unsigned lane = 0; lane < ir_width(sources[0]); lane++) {
        int answer = decide(op, opt_range(b, sources[0], lane, type), opt_range(b, sources[1], lane, type));

        if (answer < 0)
            return IR_NONE;
        results[lane] = -answer;
    }
    return ir_const(b, ir_width(sources[0]), results);
}
