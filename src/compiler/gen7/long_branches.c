/* Cuts ifs and loops that are longer than a jump can reach (256 KB) into segments, which each lane runs or skips.
 *
 *     (+f0) if              (-f0) mov resume ELSE
 *         A1                segment { A1 }
 *         A2        ->      segment { A2; mov resume END }
 *     else                  where resume == ELSE: mov resume 0
 *         B                 segment { B }
 *     endif                 where resume == END: mov resume 0
 *
 * `resume` is 0 in a lane that runs, and otherwise names the point that the lane waits for. A segment is a loop that
 * runs once, which waiting lanes leave at its head; a break of a long loop sets `resume` and leaves the segment.
 * That leaves only a long loop's jump back, which emit.c relays through the gaps between segments.
 *
 * Runs after allocation, when all spill code is in place. Testing `resume` takes flag 0, so between segments
 * that flag's own value is kept in a register.
 */
#include "compiler/gen7/long_branches.h"

enum { RUNNING, TEST_FLAG = 0 };

struct long_construct {
    uint32_t else_point, end_point; /* values of `resume` */
    uint32_t loop_end_point;        /* of the innermost long loop */
};

struct cutter {
    struct mir_program *program;
    struct mir_operand resume, saved_flag;
    ARRAY(struct long_construct) open;
    uint32_t length;      /* of the segment so far */
    uint32_t short_depth; /* ifs and loops that are open in the segment */
    uint32_t short_loops;
    uint32_t line;
};

/* This and the next count words of 8 bytes. */
static uint32_t
least_length(const struct mir_instr *instr)
{
    if (mir_op_has(instr->op, MIR_IS_PSEUDO))
        return 0;
    return mir_op_has(instr->op, MIR_IS_CONTROL | MIR_HAS_THREE_SOURCES) ? 2 : 1;
}

static uint32_t
most_length(const struct mir_instr *instr)
{
    return mir_is_send(instr) || instr->lanes || mir_op_has(instr->op, MIR_IS_PSEUDO | MIR_IS_CONTROL) ? 32 : 8;
}

static bool
opens(const struct mir_instr *instr)
{
    return instr->op == ISA_IF || instr->op == MIR_DO;
}

static bool
closes(const struct mir_instr *instr)
{
    return instr->op == ISA_ENDIF || instr->op == ISA_WHILE;
}

/* For each instruction, whether it opens a construct that is longer than a limit by some measure. */
static bool *
find_long_constructs(const struct mir_program *program, uint32_t (*length)(const struct mir_instr *), uint32_t limit)
{
    struct opener {
        uint32_t index, position;
    };
    bool *is_long = arena_array(program->arena, bool, program->instrs.count);
    ARRAY(struct opener) open = { 0 };
    uint32_t position = 0;

    for (uint32_t i = 0; i < program->instrs.count; i++) {
        const struct mir_instr *instr = &program->instrs.items[i];

        position += length(instr);
        if (opens(instr)) {
            array_push(program->arena, &open, (struct opener){ i, position });
        } else if (closes(instr)) {
            struct opener opener = array_pop(&open);

            is_long[opener.index] = position - opener.position > limit;
        }
    }
    return is_long;
}

bool
mir_surely_jumps_too_far(const struct mir_program *program)
{
    return 2 * program->instrs.count > INT16_MAX &&
           memchr(find_long_constructs(program, least_length, INT16_MAX + 2), true, program->instrs.count);
}

static struct mir_instr *
put(struct cutter *c, unsigned op, struct mir_operand dst, struct mir_operand a, struct mir_operand b)
{
    struct mir_instr *instr = mir_append(c->program, op, dst, a, b);

    instr->align16 = c->program->vec4 && !mir_is_control(instr);
    instr->line = c->line;
    return instr;
}

static struct mir_instr *
put_control(struct cutter *c, unsigned op)
{
    return put(c, op, MIR_NONE, MIR_NONE, MIR_NONE);
}

static void
move_flag(struct cutter *c, struct mir_operand to, struct mir_operand from)
{
    struct mir_instr *move = put(c, ISA_MOV, to, from, MIR_NONE);

    move->align16 = false;
    move->lanes = 1;
}

static void
save_flag(struct cutter *c)
{
    move_flag(c, c->saved_flag, mir_flag(TEST_FLAG));
}

static void
restore_flag(struct cutter *c)
{
    move_flag(c, mir_flag(TEST_FLAG), c->saved_flag);
}

static void
test_resume(struct cutter *c, enum isa_condition condition, uint32_t point)
{
    put(c, ISA_CMP, mir_typed(MIR_NONE, ISA_D), c->resume, mir_immediate(ISA_D, point))->condition = condition;
}

static struct mir_instr *
set_resume(struct cutter *c, uint32_t point)
{
    return put(c, ISA_MOV, c->resume, mir_immediate(ISA_D, point), MIR_NONE);
}

/* In the lanes where the branch's predicate holds, or in the others. */
static void
wait_where(struct cutter *c, const struct mir_instr *branch, bool holds, uint32_t point)
{
    struct mir_instr *move = set_resume(c, point);

    move->flag = branch->flag;
    move->predicate = branch->predicate;
    move->inverse = branch->predicate && branch->inverse == holds;
}

static void
wake(struct cutter *c, uint32_t point)
{
    test_resume(c, ISA_COND_Z, point);
    set_resume(c, RUNNING)->predicate = ISA_PRED_NORMAL;
}

/* Outside all long constructs, code is in no segment and every lane runs. */
static void
begin_segment(struct cutter *c)
{
    c->length = 0;
    if (c->open.count) {
        test_resume(c, ISA_COND_NZ, RUNNING);
        put_control(c, MIR_DO);
        put_control(c, ISA_BREAK)->predicate = ISA_PRED_NORMAL;
    }
    restore_flag(c);
}

static void
end_segment(struct cutter *c)
{
    save_flag(c);
    if (c->open.count) {
        put_control(c, ISA_BREAK);
        put_control(c, ISA_WHILE);
        put_control(c, MIR_GAP);
    }
}

static void
open_long(struct cutter *c, const struct mir_instr *instr)
{
    struct long_construct construct = { 2 * c->open.count + 1, 2 * c->open.count + 2 };

    construct.loop_end_point = instr->op == MIR_DO ? construct.end_point
                               : c->open.count     ? array_last(&c->open).loop_end_point
                                                   : RUNNING;
    if (instr->op == ISA_IF)
        wait_where(c, instr, false, construct.else_point);
    end_segment(c);
    if (instr->op == MIR_DO)
        put_control(c, MIR_DO);
    array_push(c->program->arena, &c->open, construct);
    begin_segment(c);
}

static void
pass_long_else(struct cutter *c)
{
    set_resume(c, array_last(&c->open).end_point);
    end_segment(c);
    wake(c, array_last(&c->open).else_point);
    begin_segment(c);
}

static void
close_long(struct cutter *c, const struct mir_instr *instr)
{
    struct long_construct construct = array_last(&c->open);

    if (instr->op == ISA_WHILE && instr->predicate)
        wait_where(c, instr, false, construct.end_point);
    end_segment(c);
    if (instr->op == ISA_WHILE) {
        test_resume(c, ISA_COND_Z, RUNNING);
        put_control(c, ISA_WHILE)->predicate = ISA_PRED_NORMAL;
    } else {
        wake(c, construct.else_point); /* there may have been no else */
    }
    wake(c, construct.end_point);
    c->open.count--;
    begin_segment(c);
}

static void
copy_short(struct cutter *c, const struct mir_instr *instr)
{
    if (c->open.count && !c->short_depth && c->length > c->program->segment_length) {
        end_segment(c);
        begin_segment(c);
    }
    if (instr->op == ISA_BREAK && !c->short_loops) {
        wait_where(c, instr, true, array_last(&c->open).loop_end_point);
        save_flag(c);
    }
    array_push(c->program->arena, &c->program->instrs, *instr);
    c->length += most_length(instr);
    c->short_depth += opens(instr) - closes(instr);
    c->short_loops += (instr->op == MIR_DO) - (instr->op == ISA_WHILE);
}

/* The two units are written first and read last, so nothing shares their registers. A halt only saves time. */
uint32_t
mir_reserve_for_long_branches(struct mir_program *program)
{
    __typeof__(program->instrs) old = program->instrs;
    struct cutter c = { program, mir_typed(mir_new_group(program, 0, 1), ISA_D) };
    const struct mir_operand units[] = { c.resume, mir_typed(mir_new_group(program, 0, 1), ISA_D) };

    program->instrs = (__typeof__(old)){ 0 };
    array_reserve(program->arena, &program->instrs, old.count + ARRAY_SIZE(units) + 1);
    for (unsigned i = 0; i < ARRAY_SIZE(units); i++) {
        program->units.items[units[i].index].variable = program->units.items[units[i].index].unspillable = true;
        put(&c, ISA_MOV, units[i], mir_immediate(ISA_D, RUNNING), MIR_NONE);
    }
    array_foreach (instr, &old) {
        if (instr == &array_last(&old))
            put(&c, ISA_OR, units[0], units[0], units[1]);
        if (instr->op != ISA_HALT && instr->op != MIR_HALT_TARGET)
            array_push(program->arena, &program->instrs, *instr);
    }
    return c.resume.index;
}

void
mir_cut_long_branches(struct mir_program *program, uint32_t reserved)
{
    struct cutter c = {
        .program = program,
        .resume = mir_operand(MIR_UNIT, reserved, ISA_D),
        .saved_flag = mir_view(mir_operand(MIR_UNIT, reserved + 1, ISA_UW), MIR_SCALAR, ISA_UW, 0),
    };
    const bool *is_long = find_long_constructs(program, most_length, program->segment_length);
    __typeof__(program->instrs) old = program->instrs;

    program->instrs = (__typeof__(old)){ 0 };
    array_reserve(program->arena, &program->instrs, old.count + old.count / 2);
    array_foreach (instr, &old) {
        c.line = instr->line;
        if (is_long[instr - old.items])
            open_long(&c, instr);
        else if (!c.short_depth && instr->op == ISA_ELSE)
            pass_long_else(&c);
        else if (!c.short_depth && closes(instr))
            close_long(&c, instr);
        else
            copy_short(&c, instr);
    }
}
