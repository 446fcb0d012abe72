/* Lowers the pressure by computing cheap values again at their uses, so that they need not be kept.
 *
 *     bfe a word ...                ...
 *     bfe b word ...        ->      bfe a' word ...       `word` is now kept, in place of `a` and `b`.
 *     ...                           add x a' y
 *     add x a y
 *
 * A value is cheap if a few instructions make it from the thread's payload, or if one makes it from a unit that
 * others read too. Only values that live through a crowded point are touched.
 */
#include "compiler/gen7/mir.h"

enum {
    LONGEST_CHAIN = 3,
    NEAR_ENOUGH = 16, /* instructions over which a copy serves further uses */
};

struct value {
    const struct mir_instr *def;
    uint32_t writes, reads;
    uint8_t chain; /* how many instructions make it from the payload; 0 if too many */
    bool chosen;
    uint32_t copy, copy_at; /* the unit that holds it now, and one more than where that is written */
};

struct recomputer {
    struct mir_program *program;
    struct value *values;
    uint32_t block_start;
};

static bool
never_changes(const struct recomputer *r, uint32_t unit)
{
    return r->values[unit].writes == 1 && !r->program->units.items[unit].variable;
}

/* Align16 in fragment code is a derivative, which must stay where its neighbours run. */
static bool
can_repeat(const struct mir_program *program, const struct mir_instr *instr)
{
    if (mir_op_has(instr->op, MIR_IS_PSEUDO) || mir_is_send(instr) || instr->op == ISA_MATH || instr->lanes ||
        instr->partial)
        return false;
    return !mir_reads_flag(instr) && !mir_writes_flag(instr) &&
           (program->vec4 || !instr->align16 || mir_has_three_sources(instr->op));
}

/* True if the value is cheap. */
static bool
classify(struct recomputer *r, uint32_t unit)
{
    struct value *value = &r->values[unit];
    const struct mir_operand *kept = NULL;

    if (!never_changes(r, unit) || r->program->units.items[unit].count > 1 || !can_repeat(r->program, value->def))
        return false;
    for (const struct mir_operand *source = value->def->src; source < value->def->src + 3; source++) {
        if (source->file != MIR_UNIT)
            continue;
        if (!never_changes(r, source->index) || (kept && kept->index != source->index))
            return false;
        kept = source;
    }

    unsigned below = kept ? r->values[kept->index].chain : 0;
    value->chain = !kept || (below && below < LONGEST_CHAIN) ? below + 1 : 0;
    return value->chain || r->values[kept->index].reads > 1;
}

static void
choose_values(struct recomputer *r, const struct mir_intervals *intervals, unsigned budget)
{
    const struct mir_program *program = r->program;
    const uint32_t *crowded_before = mir_count_crowded(program, intervals, budget);

    for (uint32_t i = 0; i < program->instrs.count; i++) {
        const struct mir_instr *instr = &program->instrs.items[i];

        mir_foreach_unit (unit, &instr->dst) {
            r->values[unit].def = instr;
            r->values[unit].writes++;
        }
        for (const struct mir_operand *source = instr->src; source < instr->src + 3; source++) {
            mir_foreach_unit (unit, source)
                r->values[unit].reads++;
        }
    }
    array_foreach (instr, &program->instrs) {
        mir_foreach_unit (unit, &instr->dst) {
            struct mir_interval life = intervals->units[unit];
            r->values[unit].chosen = classify(r, unit) && crowded_before[life.end] > crowded_before[life.start];
        }
    }
}

/* Appends an instruction, after whatever its sources need. */
static void
append(struct recomputer *r, struct mir_instr instr, bool is_copy)
{
    struct mir_program *program = r->program;

    for (struct mir_operand *source = instr.src; source < instr.src + 3; source++) {
        struct value *value = source->file == MIR_UNIT ? &r->values[source->index] : NULL;
        if (!value || (is_copy ? !value->chain : !value->chosen))
            continue;
        if (value->copy_at <= r->block_start || value->copy_at + NEAR_ENOUGH < program->instrs.count) {
            struct mir_instr again = *value->def;
            bool narrow = program->units.items[source->index].narrow;

            value->copy = again.dst.index = mir_new_group(program, narrow, !narrow).index;
            append(r, again, true);
            value->copy_at = program->instrs.count;
        }
        source->index = value->copy;
    }
    array_push(program->arena, &program->instrs, instr);
    if (mir_is_control(&instr))
        r->block_start = program->instrs.count;
}

void
mir_recompute(struct mir_program *program, const struct mir_intervals *intervals, unsigned budget)
{
    struct recomputer r = { program, arena_array(program->arena, struct value, program->units.count) };
    __typeof__(program->instrs) old = program->instrs;

    choose_values(&r, intervals, budget);
    program->instrs = (__typeof__(old)){ 0 };
    array_reserve(program->arena, &program->instrs, old.count);
    array_foreach (instr, &old) {
        append(&r, *instr, false);
        mir_foreach_unit (unit, &instr->dst) {
            r.values[unit].copy = unit;
            r.values[unit].copy_at = program->instrs.count;
        }
    }
    mir_remove_dead(program);
}
