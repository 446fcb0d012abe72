/* Finds the control flow that decides nothing, and tells the editor.
 *
 *     before:   if (false) A; else B;    if (c) {}    do { C; if (d) break; D; break; E; } while (true);
 *     after:    B;                                    C; if (!d) D;
 *
 * This file handles constant branches, code after a jump and loops that run once, and puts a branch that
 * always leaves first, so that the other can follow the if rather than stand in it. The copy does the same
 * for conditions that only become constant on the way, and the sweep drops ifs and loops without effects.
 */
#include "compiler/opt/internal.h"

/* Each break of a straightened loop nests what follows one level deeper. */
enum { MOST_BREAKS_TO_STRAIGHTEN = 128 };

struct open_construct {
    uint32_t marker, breaks, outer_loop;
    bool reached, then_falls, then_is_empty;
};

struct scan {
    struct ir_edit *edit;
    ARRAY(struct open_construct) open;
    uint32_t loop;
    bool reachable;
};

static void
end_if(struct scan *scan, uint32_t index)
{
    struct ir_edit *edit = scan->edit;
    struct open_construct branch = array_pop(&scan->open);
    const struct ir_instr *instr = &edit->old->instrs[branch.marker];
    bool else_falls = scan->reachable, else_is_empty = instr->partner + 1 == index;

    scan->reachable |= branch.then_falls;
    if (!branch.reached)
        return;
    if (ir_is_const(edit->old, instr->src[0])) {
        bool then = ir_const_bits(edit->old, instr->src[0], 0);

        ir_edit_keep_branch(edit, branch.marker, then);
        scan->reachable = then ? branch.then_falls : else_falls;
    } else if (branch.then_is_empty && else_is_empty && ir_skip_phis(edit->old, index) == index + 1) {
        ir_edit_remove(edit, branch.marker);
    } else {
        edit->plans[branch.marker].else_first =
            branch.then_falls && (!else_falls || (branch.then_is_empty && !else_is_empty));
    }
}

static void
end_loop(struct scan *scan)
{
    struct open_construct loop = array_pop(&scan->open);

    if (loop.reached && !scan->reachable && loop.breaks <= MOST_BREAKS_TO_STRAIGHTEN)
        ir_edit_straighten(scan->edit, loop.marker, 1);
    scan->reachable = loop.breaks;
    scan->loop = loop.outer_loop;
}

void
opt_plan_dead_cf(struct ir_edit *edit)
{
    struct scan scan = { edit, .reachable = true };

    for (uint32_t i = 1; i < edit->old->count; i++) {
        enum ir_op op = edit->old->instrs[i].op;

        if (!scan.reachable && op != IR_ELSE && op != IR_ENDIF && op != IR_ENDLOOP)
            ir_edit_remove(edit, i);
        switch (op) {
        case IR_IF:
        case IR_LOOP:
            array_push(edit->b->arena, &scan.open, (struct open_construct){ i, 0, scan.loop, scan.reachable });
            scan.loop = op == IR_LOOP ? scan.open.count - 1 : scan.loop;
            break;
        case IR_ELSE: {
            struct open_construct *branch = &array_last(&scan.open);

            branch->then_falls = scan.reachable;
            branch->then_is_empty = branch->marker + 1 == i;
            scan.reachable = branch->reached;
            break;
        }
        case IR_ENDIF: end_if(&scan, i); break;
        case IR_ENDLOOP: end_loop(&scan); break;
        case IR_BREAK:
            scan.open.items[scan.loop].breaks += scan.reachable;
            scan.reachable = false;
            break;
        default: break;
        }
    }
}
