/* Puts booleans into flags.
 *
 * A comparison emits nothing where it stands. A user that wants a flag emits it then, unless one of the four
 * flags still holds it; flags are reused least recent first, so none is ever spilled. A chain of comparisons
 * needs no registers, since the lanes that a predicated cmp skips stay false:
 *
 *     a < b && c < d        cmp.l.f0 null a b
 *                           (+f0) cmp.l.f0 null c d
 *
 * A skipped lane that was true need not stay so (E34), which makes every chain a conjunction: a || b is !(!a && !b).
 *
 * A comparison with zero costs nothing if the instruction that made the value can set the flag.
 */
#include "compiler/gen7/select.h"

enum {
    MOST_TESTS = 8,   /* in one chain; this also bounds the recursion */
    NEAR_ENOUGH = 48, /* IR instructions over which a flag is expected to survive */
};

static const struct {
    uint8_t condition, type;
} comparisons[IR_OP_COUNT] = {
    [IR_FLT] = { ISA_COND_L, ISA_F },  [IR_FGE] = { ISA_COND_GE, ISA_F },  [IR_FEQ] = { ISA_COND_Z, ISA_F },
    [IR_FNE] = { ISA_COND_NZ, ISA_F }, [IR_ILT] = { ISA_COND_L, ISA_D },   [IR_IGE] = { ISA_COND_GE, ISA_D },
    [IR_ULT] = { ISA_COND_L, ISA_UD }, [IR_UGE] = { ISA_COND_GE, ISA_UD }, [IR_IEQ] = { ISA_COND_Z, ISA_D },
    [IR_INE] = { ISA_COND_NZ, ISA_D },
};

/* The condition with its operands exchanged, and its opposite. */
static const uint8_t mirrored[] = { 0, ISA_COND_Z, ISA_COND_NZ, ISA_COND_L, ISA_COND_LE, ISA_COND_G, ISA_COND_GE };
static const uint8_t opposite[] = { 0, ISA_COND_NZ, ISA_COND_Z, ISA_COND_LE, ISA_COND_L, ISA_COND_GE, ISA_COND_G };

/* One cmp, with its operands found. */
struct test {
    struct mir_operand a, b;
    ir_value subject; /* the value that `a` reads */
    uint8_t condition;
    bool negated;
};

/* A source of the instruction that makes `value`, in the lanes of `value`. */
static ir_value
source_of(const struct selector *s, ir_value value, unsigned i)
{
    return ir_swizzle(ir_def(s->ir, value)->src[i], s->vec4 ? 4 : 1, value & 0xff);
}

static unsigned
lazy_op(const struct selector *s, ir_value value)
{
    return select_value(s, value)->tests ? ir_def(s->ir, value)->op : IR_NOP;
}

static ir_value
strip_nots(const struct selector *s, ir_value value, bool *negated)
{
    for (; lazy_op(s, value) == IR_NOT; *negated = !*negated)
        value = source_of(s, value, 0);
    return value;
}

static struct test
prepare_test(struct selector *s, ir_value value, unsigned mask, bool negated)
{
    struct test test = { .condition = ISA_COND_NZ, .b = mir_immediate(ISA_D, 0), .negated = negated };

    test.subject = value = strip_nots(s, value, &test.negated);
    unsigned op = lazy_op(s, value), type = ISA_D;
    if (comparisons[op].condition) {
        ir_value other = source_of(s, value, 1);
        type = comparisons[op].type;
        test.subject = source_of(s, value, 0);
        test.condition = comparisons[op].condition;
        if (ir_is_const(s->ir, test.subject)) {
            SWAP(test.subject, other);
            test.condition = mirrored[test.condition];
        }
        test.b = select_source(s, other, mask, type, ACCEPTS_IMMEDIATE | (type == ISA_F ? ACCEPTS_MODIFIERS : 0));
    } else if (ir_def(s->ir, value)->op == IR_NOT && !select_value(s, value)->on_cpu) {
        test.subject = source_of(s, value, 0);
        test.b.index = ~0u;
    }
    test.a = select_source(s, test.subject, mask, type, type == ISA_F ? ACCEPTS_MODIFIERS : 0);
    return test;
}

/* A NaN fails both an ordering and its opposite. */
static bool
can_negate(const struct test *test)
{
    return test->a.type != ISA_F || test->condition <= ISA_COND_NZ;
}

static void
emit_test(struct selector *s, const struct test *test, struct mir_operand dst, unsigned mask, unsigned flag)
{
    struct mir_instr *cmp = select_emit(s, ISA_CMP, mir_typed(dst, test->a.type), mask, test->a, test->b);

    cmp->condition = test->condition;
    cmp->flag = flag;
    s->flags[flag].last_access = s->program->instrs.count;
}

static unsigned
oldest_flag(const struct selector *s)
{
    unsigned oldest = 0, count = s->fragment.has_effect_mask ? SELECT_DISCARD_FLAG : MIR_FLAGS;

    /* SIMD32 takes both halves of a flag register (E31). */
    for (unsigned flag = 0; flag < count; flag += 1 + s->program->simd32) {
        if (s->flags[flag].last_access < s->flags[oldest].last_access)
            oldest = flag;
    }
    return oldest;
}

struct select_condition
select_fresh_flag(struct selector *s)
{
    unsigned flag = oldest_flag(s);

    s->flags[flag] = (struct select_flag){ .last_access = s->program->instrs.count + 1 };
    return (struct select_condition){ flag, ISA_PRED_NORMAL, false };
}

void
select_set_flag(struct selector *s, unsigned flag, struct mir_operand bits)
{
    select_emit_unmasked(s, ISA_MOV, 1, mir_flag(flag), bits, MIR_NONE)->flag = flag;
}

struct mir_instr *
select_predicate(struct selector *s, struct select_condition condition)
{
    struct mir_instr *instr = &array_last(&s->program->instrs);

    instr->flag = condition.flag;
    instr->predicate = condition.predicate;
    instr->inverse = condition.inverse;
    s->flags[condition.flag].last_access = s->program->instrs.count;
    return instr;
}

/* The flag is set from the result before it saturates or wraps, so only these give what a cmp would. */
static bool
result_decides_flag(const struct mir_instr *instr, const struct test *test)
{
    if (instr->condition || instr->predicate || instr->saturate)
        return false;
    if (test->a.type != ISA_F)
        return test->condition <= ISA_COND_NZ && mir_op_has(instr->op, MIR_IS_LOGIC);
    return instr->dst.type == ISA_F &&
           (instr->op == ISA_ADD || instr->op == ISA_MUL || instr->op == ISA_MAD || mir_is_dot(instr));
}

/* The instruction that can set the oldest flag in place of the test, or NULL. */
static struct mir_instr *
flag_setter(struct selector *s, const struct test *test)
{
    uint32_t producer = select_producer(s, test->subject);
    bool zero = test->b.file == MIR_IMMEDIATE && test->b.type != ISA_VF &&
                !(test->b.type == ISA_F ? test->b.index << 1 : test->b.index);

    if (!zero || producer <= s->block_start || producer <= s->flags[oldest_flag(s)].last_access ||
        !select_enabled(s, IR_PASS_FLAGS))
        return NULL;

    struct mir_instr *instr = &s->program->instrs.items[producer - 1];
    return count_bits(instr->mask) == 1 && result_decides_flag(instr, test) ? instr : NULL;
}

static struct select_condition
test_into_flag(struct selector *s, ir_value value, bool negated)
{
    struct test test = prepare_test(s, value, select_all_lanes(s), negated);
    struct mir_instr *setter = flag_setter(s, &test);
    struct select_condition condition = select_fresh_flag(s);

    if (can_negate(&test) && test.negated)
        test.condition = opposite[test.condition];
    else
        condition.inverse = test.negated;

    if (setter) {
        setter->condition = test.condition;
        setter->flag = condition.flag;
        setter->mask = select_all_lanes(s);
        s->flags[condition.flag].last_access = s->program->instrs.count;
    } else {
        emit_test(s, &test, MIR_NONE, select_all_lanes(s), condition.flag);
    }
    return condition;
}

/* Runs the test in the lanes where the chain is still true. */
static void
extend_chain(struct selector *s, struct select_condition chain, struct test test)
{
    unsigned all = select_all_lanes(s);

    if (test.negated && !can_negate(&test)) {
        struct mir_operand result = select_new_unit(s, ISA_D);
        s->flags[chain.flag].last_access = s->program->instrs.count + 1;
        emit_test(s, &test, result, all, select_fresh_flag(s).flag);
        test = (struct test){ result, mir_immediate(ISA_D, 0), IR_NONE, ISA_COND_NZ, true };
    }
    if (test.negated)
        test.condition = opposite[test.condition];
    emit_test(s, &test, MIR_NONE, all, chain.flag);
    select_predicate(s, chain);
}

static void
collect_terms(const struct selector *s, ir_value value, unsigned op, ir_value *terms, unsigned *count)
{
    if (lazy_op(s, value) != op) {
        terms[(*count)++] = value;
        return;
    }
    collect_terms(s, source_of(s, value, 0), op, terms, count);
    collect_terms(s, source_of(s, value, 1), op, terms, count);
}

static bool
is_one_test(const struct selector *s, ir_value value)
{
    bool negated = false;
    unsigned op = lazy_op(s, strip_nots(s, value, &negated));

    return op == IR_NOP || comparisons[op].condition;
}

static const struct select_flag *
flag_holding(const struct selector *s, ir_value value)
{
    for (const struct select_flag *flag = s->flags; flag < s->flags + MIR_FLAGS; flag++) {
        if (flag->holds == ir_make_value(ir_index(value), 4, value & 0xff) && s->index < flag->valid_until)
            return flag;
    }
    return NULL;
}

/* Flips the flag's bits, so that the same condition needs no inverse predicate. */
static struct select_condition
remove_inverse(struct selector *s, struct select_condition condition)
{
    select_emit_unmasked(s, ISA_NOT, 1, mir_flag(condition.flag), mir_flag(condition.flag), MIR_NONE)->flag =
        condition.flag;
    s->flags[condition.flag].last_access = s->program->instrs.count;
    if (condition.predicate != ISA_PRED_NORMAL)
        condition.predicate = condition.predicate == ISA_PRED_ALL4H ? ISA_PRED_ANY4H : ISA_PRED_ALL4H;
    condition.inverse = false;
    return condition;
}

/* `splat` says that the whole chain has one result for all channels, which a predicate that reduces needs. */
static struct select_condition
begin_chain(struct selector *s, ir_value term, bool negated, bool splat)
{
    struct select_condition chain = { 0 };

    if (!is_one_test(s, term) || flag_holding(s, term)) {
        chain = select_condition(s, term);
        chain.inverse ^= negated;
    }
    if (!chain.predicate || (chain.predicate != ISA_PRED_NORMAL && !splat))
        chain = test_into_flag(s, term, negated);
    s->flags[chain.flag].valid_until = 0;
    return chain.inverse ? remove_inverse(s, chain) : chain;
}

/* How much a term gains by coming first: anywhere else, these two kinds need a register. */
static unsigned
claim_to_lead(const struct selector *s, ir_value term, bool negated)
{
    unsigned op = lazy_op(s, strip_nots(s, term, &negated));

    return !is_one_test(s, term) ? 2 : negated && (op == IR_FLT || op == IR_FGE);
}

static struct select_condition
chain_into_flag(struct selector *s, ir_value value)
{
    unsigned op = lazy_op(s, value), count = 0;
    bool negated = op == IR_OR;
    ir_value terms[2 * MOST_TESTS];
    struct test tests[2 * MOST_TESTS];

    collect_terms(s, value, op, terms, &count);
    for (unsigned i = 1; i < count; i++) {
        if (claim_to_lead(s, terms[i], negated) > claim_to_lead(s, terms[0], negated))
            SWAP(terms[0], terms[i]);
    }
    for (unsigned i = 1; i < count; i++)
        tests[i] = prepare_test(s, terms[i], select_all_lanes(s), negated);

    struct select_condition chain = begin_chain(s, terms[0], negated, mir_is_splat(value & 0xff));
    for (unsigned i = 1; i < count; i++)
        extend_chain(s, chain, tests[i]);
    chain.inverse = negated;
    return chain;
}

/* The vector's last lane repeats, so a predicate over all four channels reduces it. */
static struct select_condition
reduction_into_flag(struct selector *s, ir_value value)
{
    const struct ir_instr *def = ir_def(s->ir, value);
    struct select_condition condition = select_condition(s, def->src[0]);

    if (condition.predicate == ISA_PRED_NORMAL)
        condition.predicate = (def->op == IR_ALL) != condition.inverse ? ISA_PRED_ALL4H : ISA_PRED_ANY4H;
    return condition;
}

/* A pushed boolean has a bit for each lane already, and a move of one word takes half the time of a SIMD16 cmp. */
static struct select_condition
cpu_value_into_flag(struct selector *s, ir_value value)
{
    struct mir_operand bits = select_source(s, value, 1, ISA_UD, 0);
    struct select_condition condition = select_fresh_flag(s);

    if (bits.file == MIR_PAYLOAD) {
        select_set_flag(s, condition.flag, mir_typed(bits, ISA_UW));
    } else {
        struct test test = { mir_typed(bits, ISA_D), mir_immediate(ISA_D, 0), .condition = ISA_COND_NZ };

        emit_test(s, &test, MIR_NONE, 1, condition.flag);
    }
    return condition;
}

static struct select_condition
compute_condition(struct selector *s, ir_value value)
{
    bool negated = false;
    ir_value inner = strip_nots(s, value, &negated);

    if (select_value(s, value)->on_cpu && !s->vec4 && select_enabled(s, IR_PASS_FLAGS))
        return cpu_value_into_flag(s, value);
    if (is_one_test(s, inner) && !negated)
        return test_into_flag(s, value, false);
    if (negated) {
        struct select_condition condition = select_condition(s, inner);
        condition.inverse = !condition.inverse;
        return condition;
    }
    unsigned op = lazy_op(s, value);
    return op == IR_AND || op == IR_OR ? chain_into_flag(s, value) : reduction_into_flag(s, value);
}

struct select_condition
select_condition(struct selector *s, ir_value value)
{
    const struct select_flag *known = flag_holding(s, value);

    if (known)
        return known->condition;
    value = ir_make_value(ir_index(value), 4, value & 0xff);

    struct select_condition condition = compute_condition(s, value);
    struct select_flag *flag = &s->flags[condition.flag];
    if (lazy_op(s, value) != IR_NOT) {
        flag->holds = value;
        flag->condition = condition;
        flag->valid_until = s->scope_end;
    }
    return condition;
}

void
select_clear_flag_where(struct selector *s, unsigned flag, ir_value value)
{
    ir_value terms[2 * MOST_TESTS];
    unsigned count = 0;

    collect_terms(s, value, IR_OR, terms, &count);
    for (unsigned i = 0; i < count; i++)
        extend_chain(s, (struct select_condition){ flag, ISA_PRED_NORMAL }, prepare_test(s, terms[i], 1, true));
}

/* The lanes that do not run leave their bits as they were cleared. */
void
select_vote(struct selector *s, const struct ir_instr *instr)
{
    unsigned all = select_all_lanes(s);
    struct mir_operand votes = select_source(s, instr->src[0], all, ISA_D, 0), bits = mir_new_group(s->program, 1, 0);
    unsigned flag = select_fresh_flag(s).flag;

    select_set_flag(s, flag, mir_immediate(ISA_UW, 0));
    emit_test(s, &(struct test){ votes, mir_immediate(ISA_D, 0), .condition = ISA_COND_NZ }, MIR_NONE, all, flag);

    struct mir_instr *copy = select_emit_unmasked(s, ISA_MOV, 1, mir_dword(bits, 0), mir_flag(flag), MIR_NONE);
    copy->flag = flag;
    s->flags[flag].last_access = s->program->instrs.count;
    select_move(s, select_new_unit(s, ISA_UD), 1,
                mir_swizzled(mir_view(bits, s->vec4 ? MIR_HALF : MIR_SCALAR, ISA_UD, 0), 0));
    s->values[s->index].places[0] = array_last(&s->program->instrs).dst;
}

/* For the users that want 0 or ~0 in a register. It serves the rest of the branch that is open now. */
void
select_boolean_register(struct selector *s, uint32_t index)
{
    static const uint8_t bitwise[IR_OP_COUNT] = { [IR_AND] = ISA_AND, [IR_OR] = ISA_OR, [IR_NOT] = ISA_NOT };
    const struct ir_instr *def = &s->ir->instrs[index];
    struct select_value *value = &s->values[index];
    struct mir_operand dst = select_new_unit(s, ISA_UD);
    ir_value whole = ir_whole(index, def->width);
    unsigned mask = def->read_mask;

    if (comparisons[def->op].condition) {
        struct test test = prepare_test(s, whole, mask, false);
        emit_test(s, &test, dst, mask, select_fresh_flag(s).flag);
    } else if (value->is_boolean) {
        select_choice(s, dst, mask, whole, mir_immediate(ISA_UD, ~0u), mir_immediate(ISA_UD, 0));
    } else {
        bool swapped = def->op != IR_NOT && ir_is_const(s->ir, def->src[0]);
        struct mir_operand a = select_source(s, def->src[swapped], mask, ISA_UD, 0), b = MIR_NONE;
        if (def->op != IR_NOT)
            b = select_source(s, def->src[!swapped], mask, ISA_UD, ACCEPTS_IMMEDIATE);
        select_emit(s, bitwise[def->op], dst, mask, a, b);
    }
    value->places[0] = dst;
    value->valid_until = s->scope_end;
}

/* Logic is lazy if a source is. Its other source may be any integer, which only a register user must mind. */
static unsigned
count_tests(const struct selector *s, const struct ir_instr *instr, bool *is_boolean)
{
    const struct select_value *a = select_value(s, instr->src[0]);

    *is_boolean = true;
    if (comparisons[instr->op].condition)
        return 1;
    if (instr->op == IR_ALL || instr->op == IR_ANY)
        return MAX(a->tests, 1) + (ir_def(s->ir, instr->src[0])->op == instr->op);
    *is_boolean = false;
    if (!select_enabled(s, IR_PASS_FLAGS))
        return 0;
    if (instr->op == IR_NOT) {
        *is_boolean = a->is_boolean;
        return a->tests ? a->tests + (ir_def(s->ir, instr->src[0])->op == IR_NOT) : 0;
    }
    if (instr->op != IR_AND && instr->op != IR_OR)
        return 0;

    const struct select_value *b = select_value(s, instr->src[1]);
    *is_boolean = a->is_boolean && b->is_boolean;
    return a->tests || b->tests ? MAX(a->tests, 1) + MAX(b->tests, 1) : 0;
}

/* Deferring these too would let the recursion grow without a bound. */
static bool
compares_lazy_values(const struct selector *s, const struct ir_instr *instr)
{
    for (unsigned i = 0; i < 2 && comparisons[instr->op].condition; i++) {
        if (select_value(s, instr->src[i])->tests)
            return true;
    }
    return false;
}

static void
settle_in_register(struct selector *s, uint32_t index)
{
    select_boolean_register(s, index);
    s->values[index].tests = 0;
}

/* A chain overwrites the flag that it goes on from, so each chain that shares a part would compute it again.
 * Such a part is in this block, or it would be in a register already. */
static void
settle_shared_chains(struct selector *s, const struct ir_instr *instr)
{
    for (unsigned i = 0; i < 2 && (instr->op == IR_AND || instr->op == IR_OR); i++) {
        const struct select_value *part = select_value(s, instr->src[i]);
        if (part->tests && (part->tests - 1u) * part->uses > part->tests + 1u)
            settle_in_register(s, ir_index(instr->src[i]));
    }
}

bool
select_defer_boolean(struct selector *s, const struct ir_instr *instr)
{
    struct select_value *value = &s->values[s->index];

    settle_shared_chains(s, instr);
    value->tests = count_tests(s, instr, &value->is_boolean);
    if (!value->tests)
        return false;

    bool far = value->last_use > MIN(s->block_end, s->index + NEAR_ENOUGH);
    if (value->tests > MOST_TESTS || (value->tests > 1 && value->uses > 1 && far) || compares_lazy_values(s, instr))
        settle_in_register(s, s->index);
    return true;
}
