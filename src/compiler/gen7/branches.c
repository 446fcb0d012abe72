/* Replaces short sides of an if by predicated instructions.
 *
 *     (+f0) if                      (+f0) mov x a
 *         mov x a          ->       (+f0) break
 *         break
 *     else
 *     endif
 *
 * Runs after coalescing, when it is known which copies remain. The two sides run in different lanes, so one of
 * them can move in front of the if. A break just before the end of its loop becomes the loop's own condition.
 */
#include "compiler/gen7/mir.h"

enum { LONGEST_PREDICATED_SIDE = 4 };

struct open_if {
    uint32_t start, middle; /* where its if and its else now stand */
};

static bool
can_predicate(const struct mir_instr *instr)
{
    if (mir_is_control(instr))
        return instr->op == ISA_BREAK && !instr->predicate;
    return !mir_is_send(instr) && !instr->lanes && instr->op != ISA_SEL && instr->op != MIR_MULTIPLY &&
           instr->op != MIR_MULTIPLY_HIGH && !mir_reads_flag(instr) && !mir_writes_flag(instr);
}

static bool
is_short(const struct mir_instr *side, const struct mir_instr *end)
{
    unsigned length = 0;

    for (; side < end; side++) {
        length += side->op != MIR_UNDEFINED;
        if (length > LONGEST_PREDICATED_SIDE || !can_predicate(side))
            return false;
    }
    return true;
}

/* Copies a side under the if's condition, or its inverse. Gives the copy's length. */
static unsigned
predicate_side(const struct mir_instr *side, const struct mir_instr *end, const struct mir_instr *branch, bool inverse,
               struct mir_instr *out)
{
    unsigned count = 0;

    for (; side < end; side++) {
        if (side->op == MIR_UNDEFINED)
            continue;
        out[count] = *side;
        out[count].flag = branch->flag;
        out[count].predicate = branch->predicate;
        out[count++].inverse = branch->inverse != inverse;
    }
    return count;
}

/* Rewrites the if that runs from `start` to `end`, where its endif stands. Gives the new end, one past the last. */
static struct mir_instr *
close_if(struct mir_instr *start, struct mir_instr *middle, struct mir_instr *end)
{
    struct mir_instr branch = *start, endif = *end, moved[2 * LONGEST_PREDICATED_SIDE];
    bool short_then = is_short(start + 1, middle), short_else = is_short(middle + 1, end);
    unsigned count = 0;

    if (!short_then && !short_else)
        return end + 1;
    if (short_then)
        count += predicate_side(start + 1, middle, &branch, false, moved);
    if (short_else)
        count += predicate_side(middle + 1, end, &branch, true, moved + count);

    struct mir_instr *next = start + count;
    if (!short_then || !short_else) {
        const struct mir_instr *kept = short_else ? start + 1 : middle + 1;
        size_t length = (short_else ? middle : end) - kept;

        if (kept != next + 1)
            memmove(next + 1, kept, length * sizeof *kept);
        branch.inverse ^= short_then;
        next[0] = branch;
        next[length + 1] = endif;
        next += length + 2;
    }
    memcpy(start, moved, count * sizeof *moved);
    return next;
}

void
mir_simplify_branches(struct mir_program *program)
{
    struct mir_instr *instrs = program->instrs.items, *out = instrs;
    ARRAY(struct open_if) open = { 0 };

    array_foreach (instr, &program->instrs) {
        unsigned op = instr->op;

        if (op == ISA_WHILE && out[-1].op == ISA_BREAK && out[-1].predicate) {
            out[-1].op = ISA_WHILE;
            out[-1].inverse = !out[-1].inverse;
            continue;
        }
        if (out != instr)
            *out = *instr;
        if (op == ISA_IF)
            array_push(program->arena, &open, (struct open_if){ out - instrs });
        if (op == ISA_ELSE)
            array_last(&open).middle = out - instrs;
        if (op == ISA_ENDIF) {
            struct open_if closed = array_pop(&open);
            out = close_if(instrs + closed.start, instrs + closed.middle, out);
        } else {
            out++;
        }
    }
    program->instrs.count = out - instrs;
}
