/* The steps of a link, in order, and the rules that concern a whole stage. */
#include <GL/gl.h>
#include <GL/glext.h>

#include "compiler/link/linker.h"
#include "compiler/opt/opt.h"
#include "compiler/phases.h"
#include "util/debug.h"
#include "compiler/ir/access.h"

void
link_error(struct linker *k, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    text_puts(k->log, "error: ");
    text_vprintf(k->log, format, args);
    text_puts(k->log, "\n");
    va_end(args);
    longjmp(*k->arena->on_failure, FAILED_REFUSED);
}

static void
chain_stages(struct linker *k)
{
    foreach_stage_in_order (which) {
        struct linked_stage *stage = &k->stages[which], *before = k->last;

        if (!stage->declared)
            continue;
        k->program->es = stage->declared->es;
        k->program->version = MAX(k->program->version, stage->declared->version);
        stage->before = before;
        stage->program = !before || k->options->separate_stages & BIT(which) ? which : before->program;
        *(before ? &before->after : &k->first) = k->last = stage;
        if (BIT(which) & VERTEX_STAGES)
            k->last_vertex_stage = stage;
    }
}

static void
check_stages_belong_together(struct linker *k)
{
    foreach_linked_stage(stage, k)
    {
        const struct link_stage *own = stage->declared, *first = k->stages[stage->program].declared;

        if (own->es != first->es || (own->es && own->version != first->version))
            link_error(k, "a GLSL ES shader links only with shaders of its own version");
        if (own->stage == IVY_STAGE_COMPUTE && stage->before)
            link_error(k, "a compute shader links with no other stage");
        if (k->options->separable)
            continue;
        if (BIT(own->stage) & (TCS | TES | GS) && !k->stages[IVY_STAGE_VERTEX].declared)
            link_error(k, "a %s shader needs a vertex shader", stage_name(stage));
        if (own->es && own->stage == IVY_STAGE_TESS_EVALUATION && !k->stages[IVY_STAGE_TESS_CONTROL].declared)
            link_error(k, "a tessellation evaluation shader needs a tessellation control shader");
        if (own->stage == IVY_STAGE_TESS_CONTROL && !k->stages[IVY_STAGE_TESS_EVALUATION].declared)
            link_error(k, "a tessellation control shader needs a tessellation evaluation shader");
    }
}

static void
place_builtins(struct link_stage *stage)
{
    static const uint8_t consecutive[MAX_CLIP_DISTANCES] = { 0, 1, 2, 3, 4, 5, 6, 7 };
    static const uint8_t downwards[MAX_CLIP_DISTANCES] = { 7, 6, 5, 4, 3, 2, 1, 0 };

    array_foreach (item, &stage->variables) {
        struct link_variable *v = *item;
        bool is_varying = stage->stage != (v->storage == STORAGE_IN ? IVY_STAGE_VERTEX : IVY_STAGE_FRAGMENT);

        if (!v->is_builtin || (v->storage != STORAGE_IN && v->storage != STORAGE_OUT))
            continue;
        v->place = 4 * v->slot;
        if (!is_varying)
            continue;
        if (v->slot == IR_SLOT_CLIP_DISTANCE0 || v->slot == IR_SLOT_TESS_OUTER || v->slot == IR_SLOT_TESS_INNER)
            v->packed = consecutive;

        /* Cull distances count down from the last, so that neither kind need know how many the other has. */
        if (v->slot == IR_SLOT_CLIP_DISTANCE1) {
            v->place = 4 * IR_SLOT_CLIP_DISTANCE0;
            v->packed = downwards;
        }
    }
}

static void
match_interfaces(struct linker *k)
{
    find_captured(k);
    foreach_linked_stage(stage, k)
    {
        enum ivy_stage which = stage->declared->stage;

        place_builtins(stage->declared);
        if (which == IVY_STAGE_VERTEX) {
            take_given_locations(k, stage, STORAGE_IN);
        } else if (which != IVY_STAGE_COMPUTE) {
            match_stages(k, stage->before, stage);
            start_varyings(k, stage->before, stage);
        }
        if (which == IVY_STAGE_FRAGMENT) {
            take_given_locations(k, stage, STORAGE_OUT);
            place_inout_outputs(k, stage);
        } else if (which != IVY_STAGE_COMPUTE && !stage->after) {
            match_stages(k, stage, NULL);
            start_varyings(k, stage, NULL);
        }
    }
}

void
link_reach(struct linker *k, const struct link_stage *declared, struct link_variable *v)
{
    struct linked_stage *stage = &k->stages[declared->stage];

    v->stages |= BIT(declared->stage);
    if (v->place != NOT_PLACED)
        return;
    if (v->storage == STORAGE_UNIFORM)
        place_uniform(k, v);
    else if ((v->storage == STORAGE_IN && declared->stage == IVY_STAGE_VERTEX) ||
             (v->storage == STORAGE_OUT && declared->stage == IVY_STAGE_FRAGMENT))
        place_provisionally(k, stage, v);
    else if (v->storage == STORAGE_IN)
        place_varying_input(k, stage, v);
    else if (v->storage == STORAGE_OUT && stage_traits[declared->stage].arrayed_outputs)
        place_varying_output(k, stage, v); /* its other invocations may read it */
}

unsigned
primitive_vertex_count(int32_t gl_primitive)
{
    switch (gl_primitive) {
    case GL_POINTS: return 1;
    case GL_LINES: return 2;
    case GL_TRIANGLES: return 3;
    case GL_LINES_ADJACENCY: return 4;
    case GL_TRIANGLES_ADJACENCY: return 6;
    default: return 0;
    }
}

/* Either stage may be in another program, which a later link then joins to this one. */
static struct ir_patch
describe_patch(const struct linker *k)
{
    const struct link_stage *control = k->stages[IVY_STAGE_TESS_CONTROL].declared;
    const struct link_stage *evaluation = k->stages[IVY_STAGE_TESS_EVALUATION].declared;
    struct stage_layout layout = evaluation ? evaluation->layout : NO_STAGE_LAYOUT;

    return (struct ir_patch){
        .vertices = control ? control->layout.patch_vertices : 0,
        .domain = layout.input_primitive == GL_QUADS      ? IR_DOMAIN_QUADS
                  : layout.input_primitive == GL_ISOLINES ? IR_DOMAIN_ISOLINES
                                                          : IR_DOMAIN_TRIANGLES,
        .spacing = layout.spacing == GL_FRACTIONAL_ODD    ? IR_SPACING_ODD
                   : layout.spacing == GL_FRACTIONAL_EVEN ? IR_SPACING_EVEN
                                                          : IR_SPACING_EQUAL,
        .clockwise = layout.winding == GL_CW,
        .points = layout.point_mode,
    };
}

static void
describe_layout(struct linker *k, const struct link_stage *stage, struct ir_info *info)
{
    const struct stage_layout *layout = &stage->layout;

    k->program->stages[stage->stage].layout = *layout;
    k->program->blend_support |= layout->blend_support;
    info->early_tests = layout->early_tests;
    for (unsigned axis = 0; stage->stage == IVY_STAGE_COMPUTE && axis < 3; axis++)
        info->group_size[axis] = layout->local_size[axis] < 0 ? 1 : layout->local_size[axis];
    if (layout->quads > 0 && !ir_quads_fit(layout->quads, (const uint32_t *)layout->local_size))
        link_error(k, "the local size does not divide into the quads that derivatives need");
    info->quads = MAX(layout->quads, 0);
    info->origin_upper_left = layout->coord_conventions & COORD_ORIGIN_UPPER_LEFT;
    info->pixel_center_integer = layout->coord_conventions & COORD_CENTER_INTEGER;
    if (BIT(stage->stage) & (TCS | TES))
        info->patch = describe_patch(k);
    if (stage->stage == IVY_STAGE_GEOMETRY) {
        info->invocations = MAX(layout->invocations, 0);
        info->input_vertices = primitive_vertex_count(layout->input_primitive);
        k->program->geometry.input = info->input_primitive = layout->input_primitive;
        k->program->geometry.output = info->output_primitive = layout->output_primitive;
        k->program->geometry.max_vertices = info->max_vertices = layout->max_vertices;
    }
}

static void
describe_outputs(const struct link_stage *stage, struct ir_info *info)
{
    array_foreach (item, &stage->variables) {
        const struct link_variable *v = *item;

        if (v->storage != STORAGE_OUT || v->place == NOT_PLACED)
            continue;
        for (uint32_t i = 0; (v->invariant || stage->invariant_all) && i < v->type->slots; i++)
            info->invariant_outputs |= BIT64(slot_component(v, i) / 4);
        if (!v->is_builtin || !v->written || !v->stages)
            continue;
        if (stage->stage == IVY_STAGE_FRAGMENT)
            info->broadcast_color |= v->slot == IR_OUT_COLOR0 && !is_array(v->type);
        else if (v->slot == IR_SLOT_CLIP_DISTANCE0)
            info->clip_distances = v->type->length;
        else if (v->slot == IR_SLOT_CLIP_DISTANCE1)
            info->cull_distances = v->type->length;
    }
}

enum { DISTANCE_SLOTS = BIT(IR_SLOT_CLIP_DISTANCE0) | BIT(IR_SLOT_CLIP_DISTANCE1) };

static void
check_vertex_outputs(struct linker *k, const struct linked_stage *stage)
{
    const struct link_stage *declared = stage->declared;
    uint64_t written = 0, components = 0, distances = 0;

    array_foreach (item, &declared->variables) {
        const struct link_variable *v = *item;
        if (v->storage == STORAGE_OUT && v->is_builtin && BIT64(v->slot) & DISTANCE_SLOTS &&
            (v->written || v->type->length > 1))
            distances += v->type->length;
        if (v->storage != STORAGE_OUT || !v->written)
            continue;
        written |= v->is_builtin ? BIT64(v->slot) : 0;
        components += v->is_live && !v->is_builtin ? component_count(v->type) : 0;
    }
    if (!(written & BIT64(IR_SLOT_POSITION)) && !declared->es && k->program->version < 140)
        link_error(k, "the vertex shader does not write gl_Position");
    if ((written & BIT64(IR_SLOT_CLIP_VERTEX)) && (written & DISTANCE_SLOTS))
        link_error(k, "the %s shader writes both gl_ClipVertex and gl_ClipDistance or gl_CullDistance",
                   stage_name(stage));
    if (distances > MAX_CLIP_DISTANCES)
        link_error(k, "clip and cull distances are limited to %d together", MAX_CLIP_DISTANCES);
    /* Applications often leave the built-in outputs out of their sums, so only their own count. */
    if (declared->stage == IVY_STAGE_GEOMETRY &&
        components * declared->layout.max_vertices > MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS)
        link_error(k, "a geometry shader's vertices are limited to %d components in all",
                   MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS);
}

/* Gives the output slots that another program may read. */
static uint64_t
build_stage(struct linker *k, struct linked_stage *stage)
{
    struct link_stage *declared = stage->declared;
    struct ir_builder *b = k->builder;
    uint64_t kept = 0;

    ir_builder_reuse(b, declared->stage);
    if (BIT(declared->stage) & VERTEX_STAGES) {
        kept = place_kept_outputs(k, stage);
        check_vertex_outputs(k, stage);
    }
    describe_layout(k, declared, ir_builder_info(b));
    declared->build(k, declared, b);
    if (declared->stage == IVY_STAGE_FRAGMENT)
        settle_fragment_outputs(k, stage, b);
    describe_outputs(declared, ir_builder_info(b));
    stage->ir = ir_finish(b);
    if (declared->stage == IVY_STAGE_VERTEX)
        settle_attributes(k, stage);
    check_inputs_are_written(k, stage);
    check_uniform_components(k, stage);
    return kept;
}

static void
print_ir(const struct linker *k, const char *when)
{
    if (!debug_enabled(DEBUG_IR))
        return;
    foreach_linked_stage(stage, k)
    {
        struct text text = { 0 };

        ir_print(stage->ir, &text);
        debug_printf("IR of the %s shader %s optimization:\n%s\n", stage_name(stage), when, text_string(&text));
        text_free(&text);
    }
}

static void
optimize(struct linker *k, uint64_t pinned_outputs)
{
    struct ir_shader *shaders[IVY_STAGES];

    for (unsigned i = 0; i < IVY_STAGES; i++)
        shaders[i] = k->stages[i].ir;
    print_ir(k, "before");
    opt_link(k->builder, shaders, pinned_outputs);
    print_ir(k, "after");
}

static void
keep_stage(struct linker *k, struct linked_stage *stage)
{
    struct program_stage *kept = &k->program->stages[stage->declared->stage];

    keep_bindings(k, stage);
    kept->ir = ir_clone(&k->program->arena, stage->ir);
    k->program->stage_mask |= BIT(stage->declared->stage);
    if (stage->declared->stage == IVY_STAGE_VERTEX)
        k->program->attributes_read = stage->ir->info.inputs_read;
    else
        kept->builtin_inputs = stage->ir->info.inputs_read & (BIT64(IR_SLOT_GENERIC0) - 1);
}

void
link_program(struct linker *k)
{
    uint64_t pinned_outputs = 0;

    k->program->separable = k->options->separable;
    chain_stages(k);
    check_stages_belong_together(k);
    merge_uniforms(k);
    place_blocks(k);
    place_counters(k);
    place_subroutines(k);
    match_interfaces(k);

    phase_begin("lower");
    k->builder = ir_builder_new_with(k->arena, IVY_STAGE_VERTEX, k->passes);
    for (struct linked_stage *stage = k->last; stage; stage = stage->before)
        pinned_outputs |= build_stage(k, stage);

    phase_begin("link");
    pinned_outputs |= describe_capture(k);
    finish_uniforms(k);
    list_uniforms(k);
    list_inputs_and_outputs(k);
    assign_uniform_locations(k);

    optimize(k, pinned_outputs);

    phase_begin("link");
    foreach_linked_stage(stage, k) keep_stage(k, stage);
    keep_resources(k);
}
