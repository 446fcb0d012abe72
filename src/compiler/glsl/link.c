/* The steps of a link, in order, and the rules that concern a whole stage. */
#include "compiler/glsl/link.h"

#include "compiler/opt/opt.h"
#include "compiler/phases.h"
#include "util/debug.h"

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
gather_shaders(struct linker *k, const struct translation_unit *const *units, size_t count)
{
    size_t names = 0;

    for (size_t i = 0; i < count; i++) {
        const struct language *language = &units[i]->language, *first = &units[0]->language;

        if (language->es != first->es || (language->es && language->version != first->version))
            link_error(k, "a GLSL ES shader links only with shaders of its own version");
        k->program->es = language->es;
        k->program->version = MAX(k->program->version, language->version);
        array_push(k->arena, &k->stages[language->stage].shaders, (struct linked_shader){ units[i] });
        names += 2 * units[i]->globals.count + units[i]->functions.count;
    }
    prepare_entries(k, names);
    if (is_present(&k->stages[IVY_STAGE_GEOMETRY]) && !is_present(&k->stages[IVY_STAGE_VERTEX]))
        link_error(k, "a geometry shader needs a vertex shader");
}

static void
merge_setting(struct linker *k, int32_t *merged, int32_t value, const char *what)
{
    if (*merged >= 0 && value >= 0 && *merged != value)
        link_error(k, "the geometry shaders disagree about %s", what);
    *merged = MAX(*merged, value);
}

static const struct variable *
find_frag_coord(const struct translation_unit *unit)
{
    array_foreach (global, &unit->globals) {
        if ((*global)->storage == STORAGE_SYSTEM && (*global)->slot == SYSTEM_FRAG_COORD)
            return *global;
    }
    return NULL;
}

static void
merge_layouts(struct linker *k, struct linked_stage *stage)
{
    struct stage_layout *merged = &stage->layout;
    const struct variable *first_coord = NULL, *coord;

    *merged = (struct stage_layout){ -1, -1, -1 };
    array_foreach (shader, &stage->shaders) {
        const struct stage_layout *layout = &shader->unit->layout;

        merge_setting(k, &merged->input_primitive, layout->input_primitive, "the input primitive");
        merge_setting(k, &merged->output_primitive, layout->output_primitive, "the output primitive");
        merge_setting(k, &merged->max_vertices, layout->max_vertices, "max_vertices");
        merged->blend_support |= layout->blend_support;
        merged->early_tests |= layout->early_tests;
        stage->invariant_all |= shader->unit->invariant_all;
        if ((coord = find_frag_coord(shader->unit))) {
            if (first_coord && (merged->coord_conventions != layout->coord_conventions ||
                                first_coord->redeclared != coord->redeclared))
                link_error(k, "the fragment shaders declare gl_FragCoord with different layouts");
            merged->coord_conventions = layout->coord_conventions;
            first_coord = coord;
        }
    }
    if (stage->stage != IVY_STAGE_GEOMETRY)
        return;
    if (merged->input_primitive < 0 || merged->output_primitive < 0 || merged->max_vertices < 0)
        link_error(k, "a geometry shader must declare its input primitive, output primitive and max_vertices");
    k->program->geometry.input = merged->input_primitive;
    k->program->geometry.output = merged->output_primitive;
    k->program->geometry.max_vertices = merged->max_vertices;
}

static void
check_vertex_outputs(struct linker *k, const struct linked_stage *stage)
{
    uint64_t written = 0, components = 0;

    array_foreach (global, &stage->globals) {
        const struct variable *v = &(*global)->v;
        if (v->storage != STORAGE_OUT || !v->written)
            continue;
        written |= v->is_builtin ? BIT64(v->slot) : 0;
        components += (*global)->is_live && !v->is_builtin ? component_count(v->type) : 0;
    }
    if (!(written & BIT64(IR_SLOT_POSITION)) && !k->program->es && k->program->version < 140)
        link_error(k, "the vertex shader does not write gl_Position");
    if ((written & BIT64(IR_SLOT_CLIP_VERTEX)) && (written & BIT64(IR_SLOT_CLIP_DISTANCE0)))
        link_error(k, "the %s shader writes both gl_ClipVertex and gl_ClipDistance", stage_names[stage->stage]);
    /* Applications often leave the built-in outputs out of their sums, so only their own count. */
    if (stage->stage == IVY_STAGE_GEOMETRY &&
        components * stage->layout.max_vertices > MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS)
        link_error(k, "a geometry shader's vertices are limited to %d components in all",
                   MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS);
}

/* Gives the slots that are captured. */
static uint64_t
place_interfaces(struct linker *k)
{
    struct linked_stage *vertex = &k->stages[IVY_STAGE_VERTEX], *geometry = &k->stages[IVY_STAGE_GEOMETRY];
    struct linked_stage *fragment = &k->stages[IVY_STAGE_FRAGMENT], *last = is_present(geometry) ? geometry : vertex;

    if (is_present(geometry)) {
        match_stages(k, vertex, geometry);
        place_varyings(k, vertex, geometry);
    }
    find_captured(k, last);
    match_stages(k, last, fragment);
    place_varyings(k, last, fragment);
    for (struct linked_stage *stage = vertex; stage <= last && is_present(stage); stage++)
        check_vertex_outputs(k, stage);
    place_attributes(k, vertex);
    place_fragment_outputs(k, fragment);
    place_blocks(k);
    return describe_capture(k);
}

static void
print_ir(struct ir_shader *const shaders[IVY_STAGES], const char *when)
{
    for (unsigned i = 0; i < IVY_STAGES && debug_enabled(DEBUG_IR); i++) {
        struct text text = { 0 };

        if (!shaders[i])
            continue;
        ir_print(shaders[i], &text);
        debug_printf("IR of the %s shader %s optimization:\n%s\n", stage_names[i], when, text_string(&text));
        text_free(&text);
    }
}

static void
keep_ir(struct ivy_program *program, struct ir_shader *const shaders[IVY_STAGES])
{
    for (unsigned i = 0; i < IVY_STAGES; i++) {
        if (!shaders[i])
            continue;
        program->stages[i].ir = ir_clone(&program->arena, shaders[i]);
        if (i == IVY_STAGE_VERTEX)
            program->attributes_read = shaders[i]->info.inputs_read;
        else
            program->stages[i].builtin_inputs = shaders[i]->info.inputs_read & (BIT64(IR_SLOT_GENERIC0) - 1);
    }
}

void
link_program(struct linker *k, const struct translation_unit *const *units, size_t count)
{
    struct ir_shader *shaders[IVY_STAGES] = { 0 };

    gather_shaders(k, units, count);
    for (unsigned i = 0; i < IVY_STAGES; i++) {
        k->stages[i].stage = i;
        if (!is_present(&k->stages[i]))
            continue;
        merge_layouts(k, &k->stages[i]);
        merge_globals(k, &k->stages[i]);
        resolve_functions(k, &k->stages[i]);
    }
    array_foreach (uniform, &k->uniforms)
        size_global(k, NULL, *uniform);
    k->program->blend_support = k->stages[IVY_STAGE_FRAGMENT].layout.blend_support;

    uint64_t captured = place_interfaces(k);
    phase_begin("lower");
    for (unsigned i = 0; i < IVY_STAGES; i++)
        shaders[i] = is_present(&k->stages[i]) ? lower_stage(k, &k->stages[i]) : NULL;
    phase_begin("link");
    describe_uniforms(k);

    print_ir(shaders, "before");
    opt_link_with(k->arena, shaders, captured, k->passes);
    print_ir(shaders, "after");
    phase_begin("link");
    keep_ir(k->program, shaders);
}
