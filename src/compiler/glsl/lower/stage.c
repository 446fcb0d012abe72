/* Lowers a whole stage: the initializers of its globals, main, and the outputs. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/lower/lower.h"

void
lowering_too_large(struct lowering *l)
{
    if (l->nesting > MAX_INLINED_NESTING)
        link_error(l->linker, "with its calls inlined, a shader is limited to %d levels of nesting",
                   MAX_INLINED_NESTING);
    link_error(l->linker, "with its calls inlined, a shader is limited to %d operations", MAX_INLINED_SIZE);
}

static void
initialize_from_targets(struct lowering *l, struct global *output)
{
    struct link_variable *v = output->v;
    ir_value colors[MAX_DRAW_BUFFERS];

    link_reach(l->linker, &l->stage->declared, v);
    for (uint32_t i = 0; i < v->type->slots; i++)
        colors[i] =
            ir_lanes(ir_system(l->b, IR_SYS_TARGET0 + v->location + i), v->place % 4, without_array(v->type)->rows);
    store_slots(l, &(struct place){ output->type, global_storage(l, output) }, colors);
}

static void
initialize_global(struct lowering *l, struct global *global)
{
    struct link_variable *v = global->v;

    if (v->merged) {
        global->v = v->merged;
        global->type = v->merged->type;
    } else if (v->inout) {
        initialize_from_targets(l, global);
    } else if (v->initializer && v->written) {
        struct place initial = { global->type, { HELD_CONSTANT, .bits = v->initializer } };
        store_slots(l, &(struct place){ global->type, global_storage(l, global) }, load_slots(l, &initial));
    } else if ((v->storage == STORAGE_GLOBAL || v->storage == STORAGE_OUT) && !v->initializer &&
               (v->used || v->is_live) && !is_in_patch(l, v) && global->type->slots <= MAX_TYPE_SLOTS) {
        store_zeros(l, &(struct place){ global->type, global_storage(l, global) });
    }
}

/* Every discarded pixel runs on as a helper. What a demoted one computes also matters, to its neighbours. */
void
lower_demote(struct lowering *l)
{
    ir_builder_info(l->b)->demotes = true;
    ir_write(l->b, l->is_helper, ir_uint(l->b, ~0u));
    ir_discard(l->b, IR_NONE);
}

ir_value
build_is_helper(struct builtin_call *call)
{
    return ir_read_variable(call->b, call->lowering->is_helper);
}

static void
begin_following_helpers(struct lowering *l)
{
    array_foreach (shader, &l->stage->shaders) {
        if (shader->unit->may_demote) {
            l->is_helper = ir_new_global(l->b, 1);
            ir_write(l->b, l->is_helper, ir_lane(ir_system(l->b, IR_SYS_HELPER), 0));
            return;
        }
    }
}

/* Any use in the source counts, whether it is reached or not. */
static bool
differs_by_sample(const struct link_variable *v)
{
    if (v->storage == STORAGE_SYSTEM)
        return v->used && (v->slot == IR_SYS_SAMPLE_ID || v->slot == SYSTEM_SAMPLE_POSITION);
    return v->storage == STORAGE_IN && v->sample && v->used;
}

static NOINLINE void
lower_main(struct linker *k, struct merged_stage *stage, struct ir_builder *b, jmp_buf *start_over)
{
    const struct link_stage *declared = &stage->declared;
    struct frame frame = { .function = stage->main->unit->main };
    struct lowering l = { b,
                          stage->arena,
                          k,
                          stage,
                          &frame,
                          start_over,
                          .may_interleave = declared->stage == IVY_STAGE_COMPUTE && all_shared_variables_fit(stage) };

    array_foreach (global, &stage->globals) {
        initialize_global(&l, *global);
        ir_builder_info(b)->per_sample |= declared->stage == IVY_STAGE_FRAGMENT && differs_by_sample((*global)->v);
    }
    begin_following_helpers(&l);
    array_foreach (shader, &stage->shaders) {
        frame.shader = shader;
        lower_statements(&l, shader->unit->initializers);
    }
    frame.shader = stage->main;
    frame.locals = arena_array_uninit(l.arena, struct storage, frame.function->local_count);
    lower_body(&l, &frame);
    if (declared->stage != IVY_STAGE_GEOMETRY)
        write_outputs(&l);
}

/* In SSA form, n variables that change deep inside n loops, or between n breaks, take n * n phi sources. A shader that
 * turns out so is lowered again with its variables in arrays, which need none. */
void
lower_stage(struct linker *k, struct link_stage *declared, struct ir_builder *b)
{
    struct merged_stage *stage = CONTAINER_OF(declared, struct merged_stage, declared);
    jmp_buf start_over;

    if (!setjmp(start_over)) {
        lower_main(k, stage, b, &start_over);
        return;
    }
    array_foreach (global, &stage->globals) {
        if ((*global)->storage.holder == HELD_VARIABLES || (*global)->storage.holder == HELD_ARRAY)
            (*global)->storage.holder = HELD_NOWHERE;
    }
    ir_builder_clear(b);
    ir_builder_info(b)->keeps_arrays = true;
    lower_main(k, stage, b, NULL);
}
