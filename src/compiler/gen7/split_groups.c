/* Splits the live ranges of groups that live long, for when the registers suffice but no run of neighbours is free.
 *
 *     send r0-r3 ...                send t0-t3 ...
 *     ...                   ->      mov r0 t0
 *     add x r0 y                    ...
 *                                   add x r0 y
 *
 * Each message gets a new group that lives only around it. What is left is single intervals, which pack well.
 */
#include "compiler/gen7/mir.h"

enum { LONGEST_LIFE_IN_GROUP = 16 };

static bool
lives_long(const struct mir_program *program, const struct mir_intervals *intervals, uint32_t first)
{
    const struct mir_unit *group = &program->units.items[first];

    if (group->count == 1 || group->narrow || group->unspillable || group->layout == MIR_UNMASKED)
        return false;
    for (uint32_t unit = first; unit < first + group->count; unit++) {
        if (intervals->units[unit].end - intervals->units[unit].start > LONGEST_LIFE_IN_GROUP)
            return true;
    }
    return false;
}

/* `old` is the units as they were. */
static struct mir_operand
regroup(struct mir_program *program, const struct mir_unit *old, struct mir_operand operand)
{
    if (operand.file == MIR_UNIT && program->units.items[operand.index].count != old[operand.index].count) {
        enum mir_layout layout = old[operand.index].layout;

        operand.index = mir_new_group(program, 0, operand.count).index;
        mir_set_layout(program, operand, layout);
    }
    return operand;
}

static void
copy_units(struct mir_program *program, struct mir_operand to, struct mir_operand from, uint32_t line)
{
    for (unsigned i = 0; to.index != from.index && i < to.count; i++) {
        struct mir_instr *copy = mir_append(program, ISA_MOV, mir_operand(MIR_UNIT, to.index + i, ISA_UD),
                                            mir_operand(MIR_UNIT, from.index + i, ISA_UD), MIR_NONE);
        copy->align16 = program->vec4;
        copy->line = line;
    }
}

struct mir_program
mir_split_groups(const struct mir_program *program, const struct mir_intervals *intervals)
{
    const struct mir_unit *old = program->units.items;
    struct mir_program split = *program;

    split.instrs = (__typeof__(split.instrs)){ 0 };
    split.units = (__typeof__(split.units)){ 0 };
    array_reserve(split.arena, &split.instrs, program->instrs.count + program->instrs.count / 2);
    for (uint32_t first = 0; first < program->units.count; first += old[first].count) {
        bool splits = lives_long(program, intervals, first);

        for (uint32_t unit = first; unit < first + old[first].count; unit++)
            array_push(split.arena, &split.units,
                       splits ? (struct mir_unit){ unit, 1, .variable = old[unit].variable } : old[unit]);
    }

    array_foreach (instr, &program->instrs) {
        struct mir_instr changed = *instr;

        if (mir_is_send(instr) || instr->op == MIR_FIRST_ACTIVE) {
            changed.src[0] = regroup(&split, old, instr->src[0]);
            changed.dst = regroup(&split, old, instr->dst);
        }
        copy_units(&split, changed.src[0], instr->src[0], instr->line);
        array_push(split.arena, &split.instrs, changed);
        copy_units(&split, instr->dst, changed.dst, instr->line);
    }
    mir_remove_dead(&split);
    return split;
}
