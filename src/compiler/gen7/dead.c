/* Removes what selection made in vain: moves of a vec that its users read past, and results of which only the
 * flag is wanted. A message that writes anything stays, whatever becomes of its response.
 *
 * Needs: SSA.  One sweep back is enough, since only a variable is read before it is written, and those all stay.
 */
#include "compiler/gen7/mir.h"

/* False if nothing is left of the instruction. */
static bool
trim(const struct mir_program *program, struct mir_instr *instr, unsigned needed)
{
    if (needed & instr->mask) {
        if (instr->op == ISA_MOV && instr->align16 && program->vec4) {
            instr->mask &= needed;
            instr->src[0].swizzle = mir_trim_swizzle(instr->src[0].swizzle, instr->mask);
        }
        return true;
    }
    if (!instr->condition || instr->op == ISA_SEL || instr->op == ISA_CMP)
        return false;
    if (!mir_has_three_sources(instr->op)) /* E9 */
        instr->dst = mir_typed(MIR_NONE, instr->dst.type);
    return true;
}

void
mir_remove_dead(struct mir_program *program)
{
    uint8_t *needed = arena_array(program->arena, uint8_t, program->units.count);

    for (uint32_t i = program->instrs.count; i--;) {
        struct mir_instr *instr = &program->instrs.items[i];
        unsigned channels = 0;

        mir_foreach_unit (unit, &instr->dst)
            channels |= program->units.items[unit].variable ? 0xf : needed[unit];
        if (instr->dst.file == MIR_UNIT && !instr->writes && !trim(program, instr, channels)) {
            instr->op = MIR_DELETED;
            continue;
        }
        mir_foreach_source (source, instr) {
            mir_foreach_unit (unit, source)
                needed[unit] |= mir_channels_read(program, source);
        }
    }
    mir_sweep(program);
}
