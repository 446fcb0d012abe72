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
describe_output(const struct linked_stage *stage, const struct global *output, struct ir_info *info)
{
    const struct variable *v = &output->v;

    for (uint32_t i = 0; (v->invariant || stage->invariant_all) && i < v->type->slots; i++)
        info->invariant_outputs |= BIT64(slot_component(output, i) / 4);
    if (!v->is_builtin || !v->written)
        return;
    if (stage->stage == IVY_STAGE_FRAGMENT)
        info->broadcast_color |= v->slot == IR_OUT_COLOR0 && !is_array(v->type);
    else if (v->slot == IR_SLOT_CLIP_DISTANCE0)
        info->clip_distances = v->type->length;
}

static void
describe_stage(const struct linked_stage *stage, struct ir_info *info)
{
    const struct stage_layout *layout = &stage->layout;

    info->early_tests = layout->early_tests;
    info->origin_upper_left = layout->coord_conventions & COORD_ORIGIN_UPPER_LEFT;
    info->pixel_center_integer = layout->coord_conventions & COORD_CENTER_INTEGER;
    if (stage->stage == IVY_STAGE_GEOMETRY) {
        info->input_vertices = primitive_vertex_count(layout->input_primitive);
        info->input_primitive = layout->input_primitive;
        info->output_primitive = layout->output_primitive;
        info->max_vertices = layout->max_vertices;
    }
    array_foreach (global, &stage->globals) {
        if ((*global)->v.storage == STORAGE_OUT && (*global)->first_component != NOT_PLACED)
            describe_output(stage, *global, info);
    }
}

static void
initialize_globals(struct lowering *l)
{
    array_foreach (item, &l->stage->globals) {
        struct global *global = *item;
        if (global->v.starts_at_zero && !global->v.initialized)
            store_zeros(l, &(struct place){ global->v.type, global_storage(l, global) });
        if (!global->v.value || !global->v.written)
            continue;

        struct place initial = { global->v.type, { HELD_CONSTANT, .bits = global->v.value } };
        store_slots(l, &(struct place){ global->v.type, global_storage(l, global) }, load_slots(l, &initial));
    }
    array_foreach (shader, &l->stage->shaders) {
        l->frame->shader = shader;
        lower_statements(l, shader->unit->initializers);
    }
}

struct ir_shader *
lower_stage(struct linker *k, struct linked_stage *stage)
{
    struct frame frame = { .function = stage->main->unit->main };
    struct lowering l = { ir_builder_new_with(k->arena, stage->stage, k->passes), k->arena, k, stage, &frame };

    describe_stage(stage, ir_builder_info(l.b));
    initialize_globals(&l);
    frame.shader = stage->main;
    frame.locals = arena_array_uninit(k->arena, struct storage, frame.function->local_count);
    lower_body(&l, &frame);
    if (stage->stage != IVY_STAGE_GEOMETRY)
        write_outputs(&l);
    return ir_finish(l.b);
}
