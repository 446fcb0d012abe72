/* What only compute shaders have: a place in the dispatch, barriers, and the end of a thread [IVB 2.2 §1.7.1.5].
 *
 * All the threads of a group run in one half-slice, so a large group needs wide threads. Each thread is given its own
 * copy of the pushed constants, and after them the indices of its invocations, a word each.
 */
#include "compiler/gen7/select.h"
#include "compiler/ir/access.h"
#include "compiler/program.h"
#include "hw/device.h"

enum {
    CURBE_REGISTERS = 480, /* for all the threads of a group; the smaller of the manual's two limits */
    MOST_PUSHED_REGISTERS = 12,
    LANE_NUMBER_REGISTERS = 3, /* that an array in scratch pushes beyond the budget */
    BARRIER_ID_MASK = 0x0f000000,
    BARRIER_MESSAGE_UNIT = 0,
};

/* It serves every barrier, and is dead if there is none. */
static void
write_barrier_message(struct selector *s)
{
    struct mir_operand message = mir_new_group(s->program, 1, 0), id = mir_dword(mir_payload(MIR_AREA_THREAD, 0), 2);

    assert(message.index == BARRIER_MESSAGE_UNIT);
    select_emit_unmasked(s, ISA_MOV, 8, message, mir_immediate(ISA_UD, 0), MIR_NONE);
    select_emit_unmasked(s, ISA_AND, 1, mir_dword(message, 2), id, mir_immediate(ISA_UD, BARRIER_ID_MASK));
}

static void
begin(struct selector *s)
{
    struct mir_program *program = s->program;
    uint32_t invocations = ir_group_invocations(&s->ir->info) ?: MAX_VARIABLE_GROUP_INVOCATIONS;
    unsigned most_threads = s->key->group_threads ? s->key->group_threads : HW_MAX_GROUP_THREADS, lanes = 8;

    while (lanes < 32 && lanes * most_threads < invocations)
        lanes *= 2;
    program->narrowest = lanes > 8 ? GEN7_SIMD16 : GEN7_SIMD8;
    program->simd32 = lanes == 32;
    program->area_sizes[MIR_AREA_THREAD] = 1;
    program->area_sizes[MIR_AREA_INPUTS] = 1 + program->simd32;

    unsigned share = CURBE_REGISTERS / DIV_ROUND_UP(invocations, lanes) - program->area_sizes[MIR_AREA_INPUTS];
    s->most_pushed = MIN(share - (s->ir->array_count ? LANE_NUMBER_REGISTERS : 0), MOST_PUSHED_REGISTERS);
    s->kernel->compute.invocations = invocations;
    s->kernel->compute.shared_size = s->ir->info.shared_size;
    write_barrier_message(s);
}

static void
place_in_dispatch(struct selector *s, const struct ir_instr *instr)
{
    static const uint8_t group_id_dwords[] = { 1, 6, 7 };
    struct mir_operand *places = s->values[s->index].places;

    for (unsigned axis = 0; axis < 3; axis++)
        places[axis] = mir_dword(mir_payload(MIR_AREA_THREAD, 0), group_id_dwords[axis]);
    if (instr->read_mask & BIT(3)) {
        places[3] = select_new_unit(s, ISA_UD);
        select_emit(s, ISA_MOV, places[3], 1, mir_view(mir_payload(MIR_AREA_INPUTS, 0), MIR_PACKED_WORDS, ISA_UW, 0),
                    MIR_NONE);
    }
}

/* A barrier orders shared memory too. One thread needs neither. */
static void
meet_other_threads(struct selector *s)
{
    if (s->kernel->compute.invocations <= 8)
        return;
    select_fence(s, IR_SPACE_SHARED);
    select_barrier(s, mir_operand(MIR_UNIT, BARRIER_MESSAGE_UNIT, ISA_UD));
    s->kernel->compute.has_barrier = true;
}

static void
instruction(struct selector *s, const struct ir_instr *instr)
{
    if (instr->op == IR_BARRIER)
        meet_other_threads(s);
    else if (instr->op == IR_GROUP_PLACE)
        place_in_dispatch(s, instr);
    else
        select_derivative(s, instr);
}

/* E26 */
static void
end(struct selector *s)
{
    struct mir_operand message = mir_new_group(s->program, 1, 0);

    select_emit_unmasked(s, ISA_MOV, 8, message, mir_payload(MIR_AREA_THREAD, 0), MIR_NONE);

    struct mir_instr *send = select_emit_send(s, ISA_SFID_SPAWNER, MIR_NONE, message, ISA_SPAWNER_END, ISA_SPAWNER_END);
    send->header = false;
    send->eot = true;
    select_once_for_thread(s, 8);
}

const struct select_stage select_compute_stage = { begin, instruction, end };
