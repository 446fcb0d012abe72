/* Orders the pushed registers of vec4 code, so that few share a bank with the input that they multiply.
 *
 * A three-source instruction loses a clock if its factors are both in even registers, or both in odd ones. The
 * allocator sees to that for units, but a matrix times an attribute has none.
 */
#include <limits.h>

#include "compiler/gen7/select.h"

enum { MOST_REGISTERS = 64 };

/* For each pushed register, how many conflicts it would end in the other bank, less those that it would begin. False if
 * the program has no conflict. */
static bool
weigh_moves(const struct mir_program *program, int gains[MOST_REGISTERS])
{
    uint8_t starts[MIR_AREAS];
    bool has_conflicts = false;

    mir_lay_out_payload(program, GEN7_VEC4, starts);
    array_foreach (instr, &program->instrs) {
        for (unsigned i = 1; i < 3 && mir_has_three_sources(instr->op); i++) {
            const struct mir_operand *pushed = &instr->src[i], *input = &instr->src[3 - i];

            if (!mir_is_in_area(pushed, MIR_AREA_PUSH) || !mir_is_in_area(input, MIR_AREA_INPUTS))
                continue;

            bool conflicts = !((mir_register(pushed, NULL, starts) ^ mir_register(input, NULL, starts)) & 1);
            gains[pushed->index & 0xff] += conflicts ? 1 : -1;
            has_conflicts |= conflicts;
        }
    }
    return has_conflicts;
}

void
select_spread_constants(struct selector *s)
{
    unsigned count = s->program->area_sizes[MIR_AREA_PUSH];
    int gains[MOST_REGISTERS] = { 0 };
    uint8_t moved[MOST_REGISTERS];

    if (count < 2 || !weigh_moves(s->program, gains))
        return;
    for (unsigned reg = 0; reg < count; reg++)
        moved[reg] = reg;
    for (;;) {
        unsigned best[2] = { 0, 1 };

        for (unsigned reg = 2; reg < count; reg++)
            best[reg % 2] = gains[reg] > gains[best[reg % 2]] ? reg : best[reg % 2];
        if (gains[best[0]] + gains[best[1]] <= 0)
            break;
        constants_exchange_registers(&s->constants, best[0], best[1]);
        SWAP(moved[best[0]], moved[best[1]]);
        gains[best[0]] = gains[best[1]] = INT_MIN / 2;
    }
    array_foreach (instr, &s->program->instrs) {
        for (struct mir_operand *source = instr->src; source < instr->src + 3; source++) {
            if (mir_is_in_area(source, MIR_AREA_PUSH))
                source->index = MIR_AREA_PUSH << 8 | moved[source->index & 0xff];
        }
    }
}
