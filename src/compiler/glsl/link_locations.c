/* Gives vertex inputs and fragment outputs their locations: from the source, from the application, or the first free.
 */
#include "compiler/glsl/link.h"

struct locations {
    const char *what;
    unsigned limit;
    bool may_alias;
    const struct ivy_location *bound;
    uint32_t bound_count;
    uint32_t taken[2]; /* for each blend source */
};

static bool
names_variable(const char *bound, const struct variable *v)
{
    return !strncmp(bound, v->name->text, v->name->length) &&
           (!bound[v->name->length] || (is_array(v->type) && !strcmp(bound + v->name->length, "[0]")));
}

static void
take_location(struct linker *k, struct locations *l, struct variable *v)
{
    uint32_t index = v->index > 0, limit = index ? MAX_DUAL_SOURCE_DRAW_BUFFERS : l->limit;

    if ((uint64_t)(uint32_t)v->location + v->type->slots > limit)
        link_error(k, "`%s` does not fit in the %u locations for %s", v->name->text, limit, l->what);

    uint32_t mask = BIT_MASK(v->type->slots) << v->location;
    if ((l->taken[index] & mask) && !l->may_alias)
        link_error(k, "`%s` overlaps other %s", v->name->text, l->what);
    l->taken[index] |= mask;
}

static void
take_given_location(struct linker *k, struct locations *l, struct variable *v)
{
    for (uint32_t i = l->bound_count; v->location < 0 && i--;) {
        if (names_variable(l->bound[i].name, v)) {
            v->location = MIN(l->bound[i].location, INT32_MAX);
            v->index = l->bound[i].index > 0;
        }
    }
    if (v->location >= 0)
        take_location(k, l, v);
}

static void
take_free_location(struct linker *k, struct locations *l, struct variable *v)
{
    uint32_t mask = BIT_MASK(MIN(v->type->slots, l->limit));

    for (v->location = 0; v->location < l->limit && (l->taken[0] & mask << v->location);)
        v->location++;
    take_location(k, l, v);
}

static struct program_variable *
assign_locations(struct linker *k, struct locations *l, const global_list *list)
{
    struct program_variable *described = arena_array(&k->program->arena, struct program_variable, list->count);

    array_foreach (global, list) {
        if (!(*global)->v.is_builtin)
            take_given_location(k, l, &(*global)->v);
    }
    /* Matrices and arrays first, while there are long gaps. */
    for (unsigned single = 0; single < 2; single++) {
        array_foreach (global, list) {
            struct variable *v = &(*global)->v;
            if (!v->is_builtin && v->location < 0 && (v->type->slots == 1) == single)
                take_free_location(k, l, v);
        }
    }
    for (uint32_t i = 0; i < list->count; i++) {
        struct global *global = list->items[i];
        const struct variable *v = &global->v;
        unsigned slot = v->is_builtin ? v->slot : v->index > 0 ? IR_OUT_SECOND_COLOR : v->location;

        global->first_component = 4 * slot;
        described[i] = (struct program_variable){ keep_name(k, v->name->text), without_array(v->type)->gl_type,
                                                  v->type->length, v->location, v->index > 0 };
    }
    return described;
}

/* OpenGL ES 3.0, section 2.12.5: declarations alias whether or not they are used. */
static void
check_declared_aliases(struct linker *k, struct locations l, struct linked_stage *stage)
{
    array_foreach (global, &stage->globals) {
        struct variable v = (*global)->v;
        if (v.storage == STORAGE_IN && !v.is_builtin)
            take_given_location(k, &l, &v);
    }
}

void
place_attributes(struct linker *k, struct linked_stage *stage)
{
    struct locations l = { "vertex inputs", MAX_GENERIC_ATTRIBUTES, !k->program->es || k->program->version < 300,
                           k->options->attributes, k->options->attribute_count };
    global_list active = { 0 };

    if (!l.may_alias)
        check_declared_aliases(k, l, stage);
    array_foreach (global, &stage->globals) {
        const struct variable *v = &(*global)->v;
        if ((v->storage != STORAGE_IN && v->storage != STORAGE_SYSTEM) || !v->used)
            continue;
        array_push(k->arena, &active, *global);
        if (v->is_builtin && v->storage == STORAGE_IN && v->slot == ATTRIBUTE_POSITION)
            l.taken[0] |= 1; /* generic attribute 0 is gl_Vertex */
    }
    k->program->attributes = assign_locations(k, &l, &active);
    k->program->attribute_count = active.count;
}

void
place_fragment_outputs(struct linker *k, struct linked_stage *stage)
{
    struct locations l = { "fragment outputs", MAX_DRAW_BUFFERS, false, k->options->outputs, k->options->output_count };
    global_list active = { 0 };
    unsigned declared = 0, unplaced = 0, builtin_colours = 0;

    array_foreach (global, &stage->globals) {
        const struct variable *v = &(*global)->v;
        if (v->storage != STORAGE_OUT || (v->is_builtin && !v->written))
            continue;
        array_push(k->arena, &active, *global);
        declared += !v->is_builtin;
        unplaced += !v->is_builtin && v->location < 0;
        builtin_colours += v->is_builtin && v->slot == IR_OUT_COLOR0;
    }
    if (builtin_colours > 1)
        link_error(k, "the fragment shader writes both gl_FragColor and gl_FragData");
    if (k->program->es && declared > 1 && unplaced &&
        !stage->main->unit->language.extensions[EXTENSION_EXT_blend_func_extended])
        link_error(k, "with several fragment outputs, each needs a location");
    k->program->outputs = assign_locations(k, &l, &active);
    k->program->output_count = active.count;
    array_foreach (global, &active)
        k->program->writes_second_source |= (*global)->first_component == 4 * IR_OUT_SECOND_COLOR;
    if (l.taken[1] && l.taken[0] >> MAX_DUAL_SOURCE_DRAW_BUFFERS)
        link_error(k, "with a second blend source there is only one draw buffer");
}
