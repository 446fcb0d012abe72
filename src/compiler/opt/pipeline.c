/* The order of the passes. A round is one copy of the shader, in which all the passes that have something
 * to do act at once, and one sweep. Most shaders take two rounds. */
#include "compiler/opt/internal.h"
#include "compiler/opt/opt.h"
#include "compiler/phases.h"

enum { MOST_MAIN_ROUNDS = 3 };

#define LATE_PASSES (BIT(IR_PASS_FUSE) | BIT(IR_PASS_ALGEBRA_LATE) | BIT(IR_PASS_CODE_MOTION))

struct optimizer {
    struct ir_builder *b;
    uint32_t passes;
};

static struct optimizer
new_optimizer(struct ir_builder *b)
{
    if (b->passes)
        opt_attach_rewriter(b);
    return (struct optimizer){ b, b->passes };
}

static void
plan_control_flow(struct ir_edit *edit, const struct opt_round *round)
{
    const struct ir_builder *b = edit->b;

    if (ir_pass_on(b, IR_PASS_UNROLL) && ir_pass_on(b, IR_PASS_FOLD) && !round->late)
        edit->count_trips = opt_count_trips;
    if (ir_pass_on(b, IR_PASS_PHI) && !round->late)
        opt_plan_phis(edit);
    if (ir_pass_on(b, IR_PASS_DEAD_CF))
        opt_plan_dead_cf(edit);
    if (ir_pass_on(b, IR_PASS_IF_CONVERT))
        opt_plan_if_conversion(edit);
    if (ir_pass_on(b, IR_PASS_CODE_MOTION))
        opt_plan_code_motion(edit);
    if (ir_pass_on(b, IR_PASS_IF_CONVERT) && round->late)
        opt_plan_nested_ifs(edit);
}

static void
copy_and_sweep(struct ir_builder *b, struct ir_shader *shader, const struct opt_round *round, uint32_t passes)
{
    struct ir_edit edit;

    phase_begin("opt: plan");
    ir_edit_begin(&edit, b, shader, round->late ? passes : passes & ~LATE_PASSES, !stage_traits[shader->stage].vec4);
    if (ir_pass_on(b, IR_PASS_IF_CONDITION))
        edit.learn = opt_learn_condition;
    edit.contracts = passes & BIT(IR_PASS_FUSE);
    if (round->first && edit.contracts)
        opt_plan_contraction(&edit);
    if (ir_pass_on(b, IR_PASS_FUSE))
        opt_plan_fusion(&edit);
    if (ir_pass_on(b, IR_PASS_ARRAYS) && shader->array_count)
        opt_plan_arrays(&edit, !round->may_unroll);
    if (ir_pass_on(b, IR_PASS_VARYINGS)) {
        if (round->producer)
            opt_plan_forwarding(&edit, round->producer);
        if (round->inputs && round->inputs->moves)
            opt_plan_packed_inputs(&edit, round->inputs);
        if (round->outputs && round->outputs->moves)
            opt_plan_packed_outputs(&edit, round->outputs);
    }
    if (ir_pass_on(b, IR_PASS_VECTORIZE) && round->feeds_rasterizer)
        opt_plan_position(&edit);
    if (shader->info.max_depth)
        plan_control_flow(&edit, round);
    if (ir_pass_on(b, IR_PASS_REASSOCIATE) && round->first)
        opt_plan_dots(&edit);
    if (ir_pass_on(b, IR_PASS_REASSOCIATE) && (round->first || round->late) && edit.scalarize)
        opt_plan_factors(&edit);
    phase_begin(round->late ? "opt: late copy" : "opt: copy");
    ir_edit_apply(&edit);
    phase_begin("opt: sweep");
    ir_sweep(b, shader);
}

/* Unrolling and splitting arrays each open the way for the other, and leave ifs to flatten and phis to remove. */
static void
run_main_rounds(struct optimizer *o, struct ir_shader *shader, const struct ir_shader *producer)
{
    static const char *const names[MOST_MAIN_ROUNDS] = { "first", "second", "third" };

    opt_show(o->b->arena, shader, "before optimization");
    for (unsigned i = 0; i < MOST_MAIN_ROUNDS; i++) {
        uint32_t loops = shader->info.loops, arrays = shader->array_count;
        struct opt_round round = { names[i], .first = !i, .may_unroll = !i && loops, .producer = i ? NULL : producer };

        opt_watch(copy_and_sweep, o->b, shader, &round, o->passes);

        bool changed = (!i && loops) || loops != shader->info.loops || arrays != shader->array_count;

        if (!o->passes || !changed || !(shader->info.max_depth || shader->array_count))
            break;
    }
}

static void
run_late_round(struct optimizer *o, struct ir_shader *shader, const struct opt_interface *inputs,
               const struct opt_interface *outputs, bool feeds_rasterizer)
{
    struct opt_round round = { "late", .late = true, .feeds_rasterizer = feeds_rasterizer, .inputs = inputs,
                               .outputs = outputs };

    if (o->passes)
        opt_watch(copy_and_sweep, o->b, shader, &round, o->passes);
    opt_show(o->b->arena, shader, "after optimization");
}

/* From the last stage to the first, since each may need less once the next has been trimmed. */
static void
trim_all_outputs(struct optimizer *o, struct ir_shader **chain, unsigned count, const uint64_t *captured)
{
    for (unsigned i = count; o->passes & BIT(IR_PASS_VARYINGS) && i--;) {
        if (chain[i]->stage == IVY_STAGE_FRAGMENT)
            continue;

        bool trimmed = opt_trim_outputs(chain[i], chain[i + 1], captured[i]);

        if (opt_mark_repeatable_outputs(chain[i], chain[i + 1]) || trimmed)
            ir_sweep_again(o->b, chain[i], o->passes);

        /* A control shader reads its own outputs, so marking one can mark another. */
        while (chain[i]->stage == IVY_STAGE_TESS_CONTROL && opt_mark_repeatable_outputs(chain[i], NULL))
            ir_sweep_again(o->b, chain[i], o->passes);
    }
}

void
opt_link(struct ir_builder *spent, struct ir_shader *const stages[IVY_STAGES], uint64_t captured)
{
    struct optimizer o = new_optimizer(spent);
    struct ir_shader *chain[IVY_STAGES + 1] = { NULL };
    struct opt_interface packings[IVY_STAGES]; /* of each stage's outputs */
    uint64_t pinned[IVY_STAGES] = { 0 };
    unsigned count = 0;

    foreach_stage_in_order (stage) {
        if (stages[stage])
            chain[count++] = stages[stage];
    }
    for (unsigned i = 0; i < count; i++)
        pinned[i] = !chain[i + 1] || chain[i + 1]->stage == IVY_STAGE_FRAGMENT ? captured : 0;

    trim_all_outputs(&o, chain, count, pinned);
    for (unsigned i = 0; i < count; i++)
        run_main_rounds(&o, chain[i], i ? chain[i - 1] : NULL);
    trim_all_outputs(&o, chain, count, pinned);
    for (unsigned i = 0; i < count; i++) {
        unsigned next = chain[i + 1] ? BIT(chain[i + 1]->stage) : 0;

        packings[i].moves = false;
        if (next & (GS | FS) && o.passes & BIT(IR_PASS_VARYINGS))
            opt_choose_packing(o.b, &packings[i], chain[i], chain[i + 1], pinned[i]);
        run_late_round(&o, chain[i], i ? &packings[i - 1] : NULL, &packings[i],
                       next == FS && !(captured & BIT(IR_SLOT_POSITION)));
        if (i && BIT(chain[i]->stage) & (TCS | TES))
            opt_lay_out_patch(chain[i - 1], chain[i]);
    }
}

void
opt_variant_with(struct arena *arena, struct ir_shader *shader, uint32_t passes)
{
    struct optimizer o = new_optimizer(ir_builder_new_with(arena, shader->stage, passes));

    run_main_rounds(&o, shader, NULL);
    run_late_round(&o, shader, NULL, NULL, false);
}

void
opt_variant(struct arena *arena, struct ir_shader *shader)
{
    opt_variant_with(arena, shader, ir_enabled_passes());
}
