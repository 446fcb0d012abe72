/* The GLSL front end's part in a link, and what the shaders of a stage declare about all of it. */
#include "compiler/glsl/merge/merge.h"
#include "compiler/shader.h"

/* Those of struct stage_layout that are numbers. The stages named must declare them. */
static const struct setting {
    size_t offset;
    const char *what;
    uint8_t needed_by;
} settings[] = {
    { offsetof(struct stage_layout, input_primitive), "input primitive", GS | TES },
    { offsetof(struct stage_layout, output_primitive), "output primitive", GS },
    { offsetof(struct stage_layout, max_vertices), "max_vertices", GS },
    { offsetof(struct stage_layout, invocations), "invocations" },
    { offsetof(struct stage_layout, patch_vertices), "output vertices", TCS },
    { offsetof(struct stage_layout, spacing), "spacing" },
    { offsetof(struct stage_layout, winding), "winding" },
    { offsetof(struct stage_layout, local_size[0]), "local size", CS },
    { offsetof(struct stage_layout, local_size[1]), "local size" },
    { offsetof(struct stage_layout, local_size[2]), "local size" },
    { offsetof(struct stage_layout, quads), "derivative group" },
    { offsetof(struct stage_layout, depth_layout), "layout of gl_FragDepth" },
    { offsetof(struct stage_layout, capture_strides[0]), "xfb_stride" },
    { offsetof(struct stage_layout, capture_strides[1]), "xfb_stride" },
    { offsetof(struct stage_layout, capture_strides[2]), "xfb_stride" },
    { offsetof(struct stage_layout, capture_strides[3]), "xfb_stride" },
};

static void
merge_setting(struct merged_stage *stage, const struct setting *setting)
{
    int32_t *merged = (int32_t *)((char *)&stage->declared.layout + setting->offset);

    array_foreach (shader, &stage->shaders) {
        int32_t value = *(const int32_t *)((const char *)&shader->unit->layout + setting->offset);

        if (*merged >= 0 && value >= 0 && *merged != value)
            link_error(stage->linker, "the %s shaders disagree about their %s", name_of_stage(stage), setting->what);
        *merged = MAX(*merged, value);
    }
    if (*merged < 0 && setting->needed_by & BIT(stage->declared.stage))
        link_error(stage->linker, "a %s shader must declare its %s", name_of_stage(stage), setting->what);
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
check_depth_layout(const struct merged_stage *stage, const struct translation_unit *unit)
{
    array_foreach (global, &unit->globals) {
        const struct variable *v = *global;

        if (v->is_builtin && v->storage == STORAGE_OUT && v->slot == IR_OUT_DEPTH && v->written && !v->redeclared)
            link_error(stage->linker, "one fragment shader gives gl_FragDepth a layout, so all that write it must");
    }
}

static void
merge_layouts(struct merged_stage *stage)
{
    struct stage_layout *merged = &stage->declared.layout;
    const struct variable *first_coord = NULL;

    *merged = NO_STAGE_LAYOUT;
    for (unsigned i = 0; i < ARRAY_SIZE(settings); i++)
        merge_setting(stage, &settings[i]);
    array_foreach (shader, &stage->shaders) {
        const struct stage_layout *layout = &shader->unit->layout;
        const struct variable *coord = find_frag_coord(shader->unit);

        merged->blend_support |= layout->blend_support;
        merged->early_tests |= layout->early_tests;
        merged->declares_capture |= layout->declares_capture;
        merged->point_mode |= layout->point_mode;
        if (merged->depth_layout > 0)
            check_depth_layout(stage, shader->unit);
        if (!coord)
            continue;
        if (first_coord &&
            (merged->coord_conventions != layout->coord_conventions || first_coord->redeclared != coord->redeclared))
            link_error(stage->linker, "the fragment shaders declare gl_FragCoord with different layouts");
        merged->coord_conventions = layout->coord_conventions;
        first_coord = coord;
    }
}

static void
add_shader(struct merged_stage *stage, const struct translation_unit *unit)
{
    struct link_stage *declared = &stage->declared;
    const struct language *language = &unit->language;

    if (stage->shaders.count &&
        (language->es != declared->es || (language->es && language->version != declared->version)))
        link_error(stage->linker, "a GLSL ES shader links only with shaders of its own version");
    declared->es = language->es;
    declared->version = MAX(declared->version, language->version);
    declared->is_nameless = unit->from_spirv;
    declared->invariant_all |= unit->invariant_all;
    declared->may_leave_outputs_unplaced |= language->extensions[EXTENSION_EXT_blend_func_extended];
    array_push(stage->arena, &stage->shaders, (struct merged_shader){ unit });
}

struct link_stage *
describe_glsl_stage(struct linker *k, struct arena *arena, const struct ivy_shader *const *shaders, size_t count)
{
    struct merged_stage *stage = arena_alloc(arena, sizeof *stage);

    *stage = (struct merged_stage){ { shaders[0]->stage, .build = lower_stage }, k, arena };
    for (size_t i = 0; i < count; i++)
        add_shader(stage, shaders[i]->module);
    merge_layouts(stage);
    merge_globals(stage);
    resolve_functions(stage);
    return &stage->declared;
}
