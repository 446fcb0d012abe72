/* Encodes control flow. A branch is never compacted, so all addresses are known after one sweep, and a second,
 * backwards, fills in the jumps. */
#include "compiler/gen7/emit.h"

/* Lanes that have not halted must do so too before the target (E11). */
void
emit_branch(struct emitter *e, const struct mir_instr *instr)
{
    struct isa_inst inst = { instr->op == MIR_HALT_TARGET ? ISA_HALT : instr->op, e->lanes << e->program->simd32,
                             .predicate = instr->predicate, .predicate_inverse = instr->inverse, .flag = instr->flag };

    array_push(e->program->arena, &e->branches, (struct branch){ e->code->words.count, inst });
    if (instr->op == MIR_DO) {
        array_push(e->program->arena, &e->open_loops, e->branches.count - 1);
        e->statistics->loops++;
        return;
    }
    e->open_loops.count -= instr->op == ISA_WHILE;
    e->statistics->instructions++;
    put_word(e, 0);
    put_word(e, 0);
}

/* A jmpi counts from the instruction after it, and moves the whole thread [IVB 4.3 §6.34]. */
static void
put_jump(struct emitter *e, uint32_t target)
{
    struct isa_operand ip = { ISA_ARF, ISA_UD, ISA_ARF_IP, 0, 0, 1, 0 }, dst = ip;
    struct isa_operand distance = isa_imm(ISA_D, target - (e->code->words.count + 2));

    dst.hstride = 1;
    struct isa_bits bits =
        isa_encode(&(struct isa_inst){ ISA_JMPI, 1, .no_mask = true, .dst = dst, .src = { ip, distance } });

    e->statistics->instructions++;
    put_word(e, bits.low);
    put_word(e, bits.high);
}

/* Gives each loop whose head is getting out of reach a new head here: a jump back, which the way forward skips. */
void
emit_loop_relays(struct emitter *e)
{
    array_foreach (index, &e->open_loops) {
        struct branch *head = &e->branches.items[*index];
        uint32_t relay = e->code->words.count + 2;

        if (relay - head->word > e->program->segment_length) {
            put_jump(e, relay + 2);
            put_jump(e, head->word);
            head->word = relay;
        }
    }
}

static bool
patch(struct emitter *e, struct branch *branch, uint32_t jip, uint32_t uip)
{
    int32_t near = (int32_t)(jip - branch->word), far = uip ? (int32_t)(uip - branch->word) : 0;

    branch->inst.jip = near;
    branch->inst.uip = far;
    struct isa_bits bits = isa_encode(&branch->inst);
    e->code->words.items[branch->word] = bits.low;
    e->code->words.items[branch->word + 1] = bits.high;
    return branch->inst.jip == near && branch->inst.uip == far;
}

/* What a branch needs to know of the construct around it, all as words of the code; 0 for none. */
struct scope {
    uint32_t block_end; /* where lanes may next come back to life */
    uint32_t endif, after_else;
    struct branch *loop_end;
};

bool
emit_jump_targets(struct emitter *e)
{
    ARRAY(struct scope) outer = { 0 };
    struct scope scope = { 0 };
    uint32_t halt_target = 0;
    bool reaches = true;

    for (uint32_t i = e->branches.count; i--;) {
        struct branch *branch = &e->branches.items[i];
        uint32_t here = branch->word, next = here + 2;

        switch (branch->inst.opcode) {
        case ISA_ENDIF:
            reaches &= patch(e, branch, scope.block_end ? scope.block_end : next, 0);
            array_push(e->program->arena, &outer, scope);
            scope = (struct scope){ here, here, here, scope.loop_end };
            break;
        case ISA_WHILE:
            array_push(e->program->arena, &outer, scope);
            scope = (struct scope){ here, .loop_end = branch };
            break;
        case ISA_ELSE:
            reaches &= patch(e, branch, scope.endif, 0);
            scope.block_end = here;
            scope.after_else = next;
            break;
        case ISA_BREAK: reaches &= patch(e, branch, scope.block_end, scope.loop_end->word); break;
        case ISA_HALT:
            halt_target = halt_target ? halt_target : next;
            reaches &= patch(e, branch, scope.block_end ? scope.block_end : halt_target, halt_target);
            scope.block_end = here;
            break;
        default:
            reaches &= branch->inst.opcode == ISA_IF ? patch(e, branch, scope.after_else, scope.endif)
                                                     : patch(e, scope.loop_end, here, 0);
            scope = array_pop(&outer);
        }
    }
    return reaches;
}
