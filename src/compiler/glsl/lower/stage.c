/* Lowers a whole stage: the initializers of its globals, main, and the outputs. */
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
initialize_global(struct lowering *l, struct global *global)
{
    struct link_variable *v = global->v;

    if (v->merged) {
        global->v = v->merged;
        global->type = v->merged->type;
    } else if (v->initializer && v->written) {
        struct place initial = { global->type, { HELD_CONSTANT, .bits = v->initializer } };
        store_slots(l, &(struct place){ global->type, global_storage(l, global) }, load_slots(l, &initial));
    } else if ((v->storage == STORAGE_GLOBAL || v->storage == STORAGE_OUT) && !v->initializer &&
               (v->used || v->is_live) && !is_in_patch(l, v) && global->type->slots <= MAX_TYPE_SLOTS) {
        store_zeros(l, &(struct place){ global->type, global_storage(l, global) });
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

void
lower_stage(struct linker *k, struct link_stage *declared, struct ir_builder *b)
{
    struct merged_stage *stage = CONTAINER_OF(declared, struct merged_stage, declared);
    struct frame frame = { .function = stage->main->unit->main };
    struct lowering l = { b, stage->arena, k, stage, &frame };

    array_foreach (global, &stage->globals) {
        initialize_global(&l, *global);
        ir_builder_info(b)->per_sample |= declared->stage == IVY_STAGE_FRAGMENT && differs_by_sample((*global)->v);
    }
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
