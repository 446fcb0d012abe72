/* The walk that selects instructions, with control flow and phis.
 *
 * A phi is a variable that each incoming edge copies to. Every edge has a place of its own for those copies:
 * the end of a branch, the point before a loop or a break, or the end of a loop's body.
 */
#include "compiler/gen7/select.h"

enum {
    MOST_PUSHED_REGISTERS = 48,
    FEWEST_PUSHED_REGISTERS = 4,
    WORKING_REGISTERS = 48, /* that pushed constants leave to barycentrics and values */
};

/* The manual leaves open whether a product is rounded before it is added. The variant that pulls its blocks computes on
 * the chip what another computes on the CPU, and both must give the same position. */
static bool
rounds_as_only_the_chip_knows(const struct ir_instr *instr)
{
    return instr->flags & IR_REPEATABLE && (instr->op == IR_FDOT || instr->op == IR_FMAD || instr->op == IR_FLRP);
}

static bool
runs_on_cpu(const struct selector *s, const struct ir_instr *instr, bool sources_do)
{
    switch (instr->op) {
    case IR_CONST:
    case IR_UNDEF: return true;
    case IR_VEC:
    case IR_MOV: return sources_do;
    case IR_SYSTEM: return ir_system_is_pushed(instr->io.slot);
    case IR_UNIFORM: return !instr->src[0] || (sources_do && select_enabled(s, IR_PASS_PRECOMPUTE));
    case IR_BLOCK:
        return !s->key->pulls_blocks && !instr->src[1] &&
               (!instr->src[0] || (sources_do && select_enabled(s, IR_PASS_PRECOMPUTE)));
    default:
        return sources_do && ir_op_has(instr->op, IR_IS_ARITHMETIC) && !ir_needs_chip(instr->op, instr->flags) &&
               !rounds_as_only_the_chip_knows(instr) && select_enabled(s, IR_PASS_PRECOMPUTE);
    }
}

/* Counts uses, and finds what the CPU can compute. */
static void
survey(struct selector *s)
{
    for (uint32_t index = 1, depth = 0; index < s->ir->count; index++) {
        const struct ir_instr *instr = &s->ir->instrs[index];
        const ir_value *sources = ir_sources(s->ir, instr);
        bool sources_on_cpu = true;

        for (uint32_t i = 0, count = ir_source_count(instr); i < count; i++) {
            if (!sources[i])
                continue;
            struct select_value *source = select_value(s, sources[i]);
            source->uses++;
            source->shared |= source->read & ir_components_read(sources[i]);
            source->read |= ir_components_read(sources[i]);
            source->last_use = instr->op == IR_PHI ? UINT32_MAX : MAX(source->last_use, index);
            sources_on_cpu &= source->on_cpu;
        }
        s->values[index].on_cpu = runs_on_cpu(s, instr, sources_on_cpu);

        depth += (instr->op == IR_IF || instr->op == IR_LOOP) - (instr->op == IR_ENDIF || instr->op == IR_ENDLOOP);
        if (!s->fragment.first_doubt && s->ir->stage == IVY_STAGE_FRAGMENT &&
            (instr->op == IR_DISCARD || ir_op_has(instr->op, IR_IS_ATOMIC)))
            s->fragment.first_doubt = index;
        if (instr->op == IR_STORE)
            select_survey_store(s, instr);
        else if (instr->op == IR_EMIT || instr->op == IR_END_PRIMITIVE)
            s->geometry.branches |= depth;
        else if (instr->op == IR_DISCARD && !s->fragment.first_discard)
            s->fragment.first_discard = index;
        else if (instr->op == IR_ENDLOOP)
            s->fragment.last_loop_end = index;
        else if (ir_op_has(instr->op, IR_IS_TEXTURE))
            s->fragment.last_texture = index;
        else if (instr->op == IR_BLOCK && !s->values[index].on_cpu)
            s->kernel->bindings.blocks_used |= BIT_MASK(instr->block.more + 1) << instr->block.index;
    }
}

static uint32_t
count_phis(const struct selector *s, uint32_t marker)
{
    uint32_t count = 0;

    while (marker + count + 1 < s->ir->count && s->ir->instrs[marker + count + 1].op == IR_PHI)
        count++;
    return count;
}

static void
create_phis(struct selector *s, uint32_t marker)
{
    for (uint32_t i = 1, count = count_phis(s, marker); i <= count; i++) {
        s->values[marker + i].places[0] = select_new_unit(s, ISA_UD);
        array_last(&s->program->units).variable = true;
    }
}

/* The copies of one edge happen at once, so all sources are found before any phi is written. */
static void
copy_to_phis(struct selector *s, uint32_t marker, uint32_t edge)
{
    uint32_t count = count_phis(s, marker);
    if (!count || s->ir->instrs[s->index - 1].op == IR_BREAK)
        return;

    const struct ir_instr *phis = &s->ir->instrs[marker + 1];
    const struct select_value *targets = &s->values[marker + 1];
    struct mir_operand *sources = arena_array_uninit(s->arena, struct mir_operand, count);

    for (uint32_t i = 0; i < count; i++) {
        ir_value value = ir_sources(s->ir, &phis[i])[edge];
        if (!value || ir_def(s->ir, value)->op == IR_UNDEF) {
            sources[i] = MIR_NONE;
            continue;
        }
        sources[i] = select_source(s, value, phis[i].read_mask, ISA_UD, ACCEPTS_ANYTHING);
        bool overwritten = sources[i].file == MIR_UNIT && sources[i].index >= targets[0].places[0].index &&
                           sources[i].index < targets[i].places[0].index;
        if (overwritten)
            sources[i] = select_copy(s, sources[i], phis[i].read_mask);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (sources[i].file == MIR_NULL)
            select_emit(s, MIR_UNDEFINED, targets[i].places[0], phis[i].read_mask, MIR_NONE, MIR_NONE);
        else
            select_move(s, targets[i].places[0], phis[i].read_mask, sources[i]);
    }
}

static void
open_scope(struct selector *s, uint32_t end)
{
    array_push(s->arena, &s->scopes, (struct select_scope){ s->scope_end, s->loop_end });
    s->scope_end = end;
}

static void
close_scope(struct selector *s)
{
    struct select_scope scope = array_pop(&s->scopes);

    s->scope_end = scope.outer_end;
    s->loop_end = scope.outer_loop_end;
}

static void
begin_if(struct selector *s, const struct ir_instr *instr)
{
    struct select_condition condition = select_condition(s, instr->src[0]);

    select_emit_control(s, ISA_IF);
    select_predicate(s, condition);
    create_phis(s, s->ir->instrs[instr->partner].partner);
    open_scope(s, instr->partner);
}

static void
begin_loop(struct selector *s, const struct ir_instr *instr)
{
    create_phis(s, s->index);
    create_phis(s, instr->partner);
    copy_to_phis(s, s->index, 0);
    select_emit_control(s, MIR_DO);
    open_scope(s, instr->partner);
    s->loop_end = instr->partner;

    /* The body may overwrite any flag before it comes round again. */
    for (unsigned flag = 0; flag < MIR_FLAGS; flag++)
        s->flags[flag].valid_until = 0;
    if (s->fragment.first_doubt && s->fragment.first_doubt < s->loop_end)
        select_leave_loop_of_discarded(s);
}

static void
select_control(struct selector *s, const struct ir_instr *instr)
{
    switch (instr->op) {
    case IR_IF: begin_if(s, instr); break;
    case IR_LOOP: begin_loop(s, instr); break;
    case IR_ELSE:
        if (!select_short_circuit(s, instr))
            copy_to_phis(s, instr->partner, 0);
        select_emit_control(s, ISA_ELSE);
        s->scope_end = instr->partner;
        break;
    case IR_ENDIF:
        copy_to_phis(s, s->index, 1);
        select_emit_control(s, ISA_ENDIF);
        close_scope(s);
        break;
    case IR_ENDLOOP:
        copy_to_phis(s, instr->partner, 1);
        select_emit_control(s, ISA_WHILE);
        close_scope(s);
        break;
    default:
        copy_to_phis(s, s->loop_end, instr->ordinal);
        select_emit_control(s, ISA_BREAK);
        break;
    }
}

/* Both words are read at once [IVB 4.3 §3.3.3], and no access to memory passes the reading. */
static void
select_clock(struct selector *s)
{
    struct mir_operand time = mir_new_group(s->program, 1, 0), *places = s->values[s->index].places;
    struct mir_instr *read = select_emit_unmasked(s, ISA_MOV, 4, time, mir_operand(MIR_TIMESTAMP, 0, ISA_UD), MIR_NONE);

    read->writes = IR_ALL_SPACES;
    read->partial = false;
    if (s->vec4)
        places[0] = select_copy(s, mir_view(time, MIR_HALF, ISA_UD, 0), 0xf);
    for (unsigned word = 0; !s->vec4 && word < 4; word++)
        places[word] = select_copy(s, mir_dword(time, word), 1);
}

static void
select_instruction(struct selector *s, const struct select_stage *stage, const struct ir_instr *instr)
{
    switch (instr->op) {
    case IR_PHI: break;
    case IR_VEC: select_vec(s, instr); break;
    case IR_VOTE: select_vote(s, instr); break;
    case IR_CLOCK: select_clock(s); break;
    case IR_UNIFORM:
    case IR_BLOCK:
    case IR_DESCRIPTOR:
    case IR_LOAD:
    case IR_STORE: select_array_or_block(s, instr); break;
    case IR_FENCE: select_fence(s, instr->spaces); break;
    case IR_OUTPUT:
        s->outputs[instr->io.slot] = instr->src[0];
        s->output_masks[instr->io.slot] = instr->io.mask;
        break;
    default:
        if (ir_op_has(instr->op, IR_IS_ARITHMETIC))
            select_arithmetic(s, instr);
        else if (ir_op_has(instr->op, IR_IS_CONTROL))
            select_control(s, instr);
        else if (ir_op_has(instr->op, IR_IS_DOUBLE))
            select_double(s, instr);
        else if (ir_op_has(instr->op, IR_IS_TEXTURE))
            select_texture(s, instr);
        else if (ir_op_has(instr->op, IR_IS_ACCESS))
            select_access(s, instr);
        else
            stage->instruction(s, instr);
    }
}

static void
find_block_end(struct selector *s)
{
    s->block_end = s->index;
    while (s->block_end < s->ir->count && !ir_op_has(s->ir->instrs[s->block_end].op, IR_IS_CONTROL))
        s->block_end++;
}

static void
lay_out_bindings(struct selector *s)
{
    struct gen7_bindings *bindings = &s->kernel->bindings;

    bindings->samplers_used = s->ir->info.samplers_used;
    bindings->first_texture = s->ir->stage == IVY_STAGE_FRAGMENT ? MAX(s->key->color_targets, 1) : 0;
    bindings->gather_surfaces = s->ir->info.gather_surfaces;
    bindings->first_gather_surface = bindings->first_texture + last_bit(bindings->samplers_used);
    bindings->first_block = bindings->first_gather_surface + last_bit(bindings->gather_surfaces);

    unsigned next = bindings->first_block + last_bit(bindings->blocks_used);
    for (enum ir_table table = 0; table < IR_TABLES; table++) {
        bindings->used[table] = s->ir->info.bindings_used[table];
        bindings->written[table] = s->ir->info.bindings_written[table];
        bindings->first[table] = next;
        next += last_bit(bindings->used[table]);
    }
    bindings->descriptors = s->ir->info.reads_descriptors ? next++ : GEN7_NONE;
    bindings->constants = next;
}

static void
finish_constants(struct selector *s)
{
    struct gen7_bindings *bindings = &s->kernel->bindings;

    s->program->area_sizes[MIR_AREA_PUSH] = DIV_ROUND_UP(s->constants.pushed.count, 8);
    if (s->vec4 && select_enabled(s, IR_PASS_SCHEDULE))
        select_spread_constants(s);
    s->kernel->constants = constants_plan(&s->constants);
    bindings->count = bindings->constants + (s->constants.pulled.count != 0);
    bindings->has_gaps = count_bits(s->kernel->fragment.targets | (uint64_t)bindings->samplers_used << 8 |
                                    (uint64_t)bindings->blocks_used << 32) != bindings->count;
    if (!s->constants.pulled.count)
        bindings->constants = GEN7_NONE;
}

void
select_instructions(struct mir_program *program, const struct ir_shader *ir, const struct gen7_key *key,
                    uint32_t passes, struct gen7_kernel *kernel)
{
    static const struct select_stage *const stages[IVY_STAGES] = {
        [IVY_STAGE_VERTEX] = &select_vertex_stage,
        [IVY_STAGE_TESS_CONTROL] = &select_control_stage,
        [IVY_STAGE_TESS_EVALUATION] = &select_evaluation_stage,
        [IVY_STAGE_GEOMETRY] = &select_geometry_stage,
        [IVY_STAGE_FRAGMENT] = &select_fragment_stage,
        [IVY_STAGE_COMPUTE] = &select_compute_stage,
    };
    struct selector s = {
        .arena = program->arena,
        .ir = ir,
        .key = key,
        .kernel = kernel,
        .program = program,
        .passes = passes,
        .vec4 = program->vec4,
        .values = arena_array(program->arena, struct select_value, ir->count),
        .arrays = arena_array(program->arena, struct select_array, ir->array_count),
        .constants = { .arena = program->arena, .ir = ir, .budget = FEWEST_PUSHED_REGISTERS },
        .most_pushed = program->short_of_registers ? FEWEST_PUSHED_REGISTERS : MOST_PUSHED_REGISTERS,
        .scope_end = ir->count,
    };

    array_reserve(s.arena, &program->instrs, ir->count + ir->count / 2 + 16);
    array_reserve(s.arena, &program->units, ir->count + ir->count / 2 + 16);
    survey(&s);
    lay_out_bindings(&s);
    stages[ir->stage]->begin(&s);
    int spare = ISA_GRF_COUNT - WORKING_REGISTERS - program->area_sizes[MIR_AREA_INPUTS];
    s.constants.budget = MIN((unsigned)MAX(spare, FEWEST_PUSHED_REGISTERS), s.most_pushed);

    for (s.index = 1; s.index < ir->count; s.index++) {
        if (s.values[s.index].on_cpu)
            continue;
        if (s.index > s.block_end)
            find_block_end(&s);
        s.line = ir->instrs[s.index].line;
        select_instruction(&s, stages[ir->stage], &ir->instrs[s.index]);
    }
    stages[ir->stage]->end(&s);
    finish_constants(&s);
}
