/* Finds the output of the stage before that feeds each input: by location where both have one, else by name.
 *
 * Between two separable programs nothing can be refused any more. An input that finds no match of its own type reads
 * the bits at its location, as programs that were tried on other drivers expect, or with no location zero. OpenGL ES
 * instead wants an exact match there, and fails the draw.
 */
#include "compiler/ir/passes.h"
#include "compiler/link/linker.h"
#include "compiler/opt/opt.h"
#include "util/options.h"

enum { MOST_RANKED = 512 }; /* ranking is cubic */

struct match {
    struct linker *k;
    const struct linked_stage *producer, *consumer;
    struct location_map *outputs; /* NULL if none has a location */
    bool is_lenient, is_exact;
};

static bool
is_varying(const struct link_variable *v, enum storage_class storage)
{
    return v->storage == storage && !v->is_builtin;
}

static struct location_map *
map_locations(struct linker *k, const struct linked_stage *stage, enum storage_class storage)
{
    struct location_map *map = NULL;

    array_foreach (v, &stage->declared->variables) {
        if (!is_varying(*v, storage) || (*v)->location < 0)
            continue;
        if (!map) {
            map = arena_new(k->arena, struct location_map);
            map->may_alias = stage->declared->is_nameless;
            map->what = storage == STORAGE_IN ? "inputs" : "outputs";
            map->limits[0] = map->limits[1] = MAX_VARYING_COMPONENTS / 4;
        }
        occupy_location(k, map, *v);
    }
    return map;
}

static void **
find_by_name(const struct match *m, const struct link_variable *v)
{
    return link_find_name(m->k, TAG_OUTPUT + m->producer->declared->stage, v->block ? v->block->name : NULL, v->name);
}

static struct link_variable *
find_output(const struct match *m, const struct link_variable *input)
{
    struct link_variable *output = m->outputs && input->location >= 0
                                       ? m->outputs->owners[input->patch][input->location][MAX(input->component, 0)]
                                       : NULL;

    if (output)
        return output->location == input->location && MAX(output->component, 0) == MAX(input->component, 0) ? output
                                                                                                            : NULL;
    output = *find_by_name(m, input);
    if (!output || (output->location < 0 && input->location < 0))
        return output;
    /* No specification matches a variable that has a location with one that has none, but it can only be meant. */
    return (output->location < 0 || input->location < 0) && !m->k->program->es ? output : NULL;
}

static void
check_interpolation(const struct match *m, const struct link_variable *output, const struct link_variable *input)
{
    const struct ivy_program *program = m->k->program;
    unsigned unqualified = program->es ? INTERPOLATE_SMOOTH : INTERPOLATE_DEFAULT;

    if ((output->interpolation ?: unqualified) != (input->interpolation ?: unqualified) &&
        (program->es || program->version < 440) && !options()->allow_glsl_cross_stage_interpolation_mismatch)
        link_error(m->k,
                   "`%s` is interpolated differently in the two stages (the option "
                   "allow_glsl_cross_stage_interpolation_mismatch=true accepts that)",
                   input->name);
}

static const struct link_variable *
find_builtin_output(const struct linked_stage *stage, unsigned slot)
{
    array_foreach (v, &stage->declared->variables) {
        if ((*v)->is_builtin && (*v)->storage == STORAGE_OUT && (*v)->slot == slot)
            return *v;
    }
    return NULL;
}

static void
check_builtin(const struct match *m, const struct link_variable *input)
{
    bool is_frag_coord = input->storage == STORAGE_SYSTEM && input->slot == SYSTEM_FRAG_COORD;
    bool is_point_coord = input->storage == STORAGE_IN && input->slot == IR_SLOT_POINT_COORD;

    if (m->k->program->es && input->invariant && (is_frag_coord || is_point_coord)) {
        const struct link_variable *output =
            find_builtin_output(m->producer, is_frag_coord ? IR_SLOT_POSITION : IR_SLOT_POINT_SIZE);
        if (!m->producer->declared->invariant_all && (!output || !output->invariant))
            link_error(m->k, "`%s` is invariant, but the output that it comes from is not", input->name);
    }
    if (input->storage != STORAGE_IN || (input->slot != IR_SLOT_COLOR0 && input->slot != IR_SLOT_COLOR1) ||
        !input->used || input->vertices || m->k->options->allow_unwritten_inputs)
        return;
    for (unsigned slot = input->slot; slot <= IR_SLOT_BACK_COLOR1; slot += IR_SLOT_BACK_COLOR0 - IR_SLOT_COLOR0) {
        const struct link_variable *output = find_builtin_output(m->producer, slot);
        if (output && output->written)
            check_interpolation(m, output, input);
    }
}

/* Structures in two stages need not have one name. */
static bool
same_shape(const struct type *a, const struct type *b)
{
    if (!is_aggregate(a) || a->base != b->base || a->length != b->length)
        return a == b;
    for (uint32_t i = 0; i < (is_array(a) ? 1 : a->length); i++) {
        if (!same_shape(part_type(a, i), part_type(b, i)) ||
            (!is_array(a) && strcmp(a->fields[i].name, b->fields[i].name)))
            return false;
    }
    return true;
}

/* OpenGL 4.6, section 7.4.1: at one location, an input may take the first components of a longer vector. */
static bool
takes_part_of(const struct link_variable *input, const struct link_variable *output)
{
    return input->location >= 0 && is_vector(input->type) && is_vector(output->type) &&
           input->type->base == output->type->base && input->type->rows < output->type->rows;
}

static void
check_pair(const struct match *m, const struct link_variable *output, const struct link_variable *input)
{
    struct linker *k = m->k;
    bool es = k->program->es;

    if (!(es ? types_match : same_shape)(output->type, input->type))
        link_error(k, "`%s` is written as %s but read as %s", input->name, type_name(k->arena, output->type),
                   type_name(k->arena, input->type));
    if (output->patch != input->patch)
        link_error(k, "`%s` belongs to the patch in only one of the two stages", input->name);
    if (output->sample != input->sample && !es && k->program->version < 430 &&
        m->consumer->declared->stage == IVY_STAGE_FRAGMENT)
        link_error(k, "`%s` is declared `sample` in only one of the two stages", input->name);
    if (output->stream && input->used)
        link_error(k, "`%s` goes to stream %u, but only stream 0 is drawn", input->name, output->stream);
    if (output->invariant != input->invariant && !(input->invariant && m->producer->declared->invariant_all) &&
        k->program->version < (es ? 300 : 420))
        link_error(k, "`%s` is invariant in only one of the two stages", input->name);
    if (m->is_exact && (output->precision != input->precision || !field_precisions_match(output->type, input->type)))
        link_error(k, "`%s` has different precisions in the two programs", input->name);
    check_interpolation(m, output, input);
}

static bool
is_unnumbered(const struct link_variable *v, enum storage_class storage)
{
    return is_varying(v, storage) && v->location < 0;
}

/* Its place in the alphabetical order of those with no location. */
static uint32_t
rank_of(const struct link_stage *stage, const struct link_variable *v)
{
    uint32_t rank = 0;

    array_foreach (other, &stage->variables)
        rank += is_unnumbered(*other, v->storage) && strcmp((*other)->name, v->name) < 0;
    return rank;
}

/* Drivers that compile separable programs apart number their varyings in this order, and never compare the names.
 * Programs that get the names wrong work there. */
static struct link_variable *
find_output_of_same_rank(const struct match *m, const struct link_variable *input)
{
    const struct link_stage *producer = m->producer->declared, *consumer = m->consumer->declared;

    if (input->location >= 0 || !input->used || producer->variables.count + consumer->variables.count > MOST_RANKED)
        return NULL;

    uint32_t rank = rank_of(consumer, input);
    array_foreach (output, &producer->variables) {
        if (!is_unnumbered(*output, STORAGE_OUT) || rank_of(producer, *output) != rank)
            continue;
        array_foreach (other, &consumer->variables) {
            if (is_varying(*other, STORAGE_IN) && find_output(m, *other) == *output)
                return NULL;
        }
        return *output;
    }
    return NULL;
}

static void
match_input(const struct match *m, struct link_variable *input)
{
    struct link_variable *output = find_output(m, input);

    if (!output && m->is_lenient)
        output = find_output_of_same_rank(m, input);
    if (!output && m->is_exact)
        link_error(m->k, "`%s` is no output of the %s shader", input->name, stage_name(m->producer));
    if (!output)
        return;
    if (!m->is_lenient && !(m->consumer->declared->is_nameless && takes_part_of(input, output)))
        check_pair(m, output, input);
    else if (output->patch != input->patch || !(same_shape(output->type, input->type) || takes_part_of(input, output)))
        return;
    input->source = output;
}

/* 1 if the stage uses a member of its own gl_PerVertex, -1 of the predefined one, 0 of neither. */
static int
per_vertex_use(const struct linked_stage *stage, enum storage_class storage)
{
    array_foreach (item, &stage->declared->variables) {
        const struct link_variable *v = *item;
        if (v->is_builtin && v->storage == storage && v->used && !v->patch)
            return v->block && v->redeclared ? 1 : -1;
    }
    return 0;
}

static void
check_per_vertex(const struct match *m)
{
    const struct link_stage *producer = m->producer->declared, *consumer = m->consumer->declared;

    if (consumer->stage == IVY_STAGE_GEOMETRY && producer->stage == IVY_STAGE_VERTEX && !producer->es &&
        per_vertex_use(m->producer, STORAGE_OUT) * per_vertex_use(m->consumer, STORAGE_IN) < 0)
        link_error(m->k, "gl_PerVertex must be declared in both the vertex and the geometry shader, or in neither");
    if (m->k->options->separable && !consumer->es && stage_traits[consumer->stage].arrayed_inputs &&
        per_vertex_use(m->consumer, STORAGE_IN) < 0)
        link_error(m->k, "in a separable program, the %s shader must declare gl_PerVertex", stage_name(m->consumer));
}

static void
check_blocks(const struct match *m)
{
    array_foreach (input, &m->consumer->declared->blocks) {
        array_foreach (output, &m->producer->declared->blocks) {
            int32_t from = (*output)->members[0]->location, to = (*input)->members[0]->location;

            if ((*input)->storage == STORAGE_IN && (*output)->storage == STORAGE_OUT &&
                (from == to || from < 0 || to < 0) && !strcmp((*input)->name, (*output)->name))
                check_members_match(m->k, *output, *input);
        }
    }
}

static void
check_all_outputs_match(const struct match *m)
{
    uint32_t unmatched = 0;

    array_foreach (v, &m->producer->declared->variables)
        unmatched += is_varying(*v, STORAGE_OUT);
    array_foreach (v, &m->consumer->declared->variables)
        unmatched -= is_varying(*v, STORAGE_IN);
    if (unmatched)
        link_error(m->k, "the %s shader has outputs that the next program lacks", stage_name(m->producer));
}

/* Either may be NULL. */
void
match_stages(struct linker *k, struct linked_stage *producer, struct linked_stage *consumer)
{
    struct match m = { k, producer, consumer, producer ? map_locations(k, producer, STORAGE_OUT) : NULL };

    if (consumer)
        map_locations(k, consumer, STORAGE_IN);
    if (!producer || !consumer)
        return;
    m.is_exact = producer->program != consumer->program && k->program->es;
    m.is_lenient = producer->program != consumer->program && !k->program->es;
    if (producer->program == consumer->program)
        check_per_vertex(&m);
    if (!m.is_lenient)
        check_blocks(&m);
    array_foreach (v, &producer->declared->variables) {
        if (is_varying(*v, STORAGE_OUT))
            *find_by_name(&m, *v) = *v;
    }
    array_foreach (v, &consumer->declared->variables) {
        if (is_varying(*v, STORAGE_IN))
            match_input(&m, *v);
        else if ((*v)->is_builtin && !m.is_lenient)
            check_builtin(&m, *v);
    }
    array_foreach (v, &consumer->declared->variables) {
        if (m.is_lenient && m.outputs && is_varying(*v, STORAGE_IN) && (*v)->used && (*v)->location >= 0 &&
            !(*v)->source)
            consumer->inputs_by_location = true;
    }
    if (m.is_exact)
        check_all_outputs_match(&m);
}

static bool
is_read(const struct ir_shader *ir, const struct link_variable *input)
{
    uint8_t widths[MAX_VARYING_COMPONENTS];

    slot_widths(input->type, widths);
    for (uint32_t slot = 0; slot < input->type->slots; slot++) {
        for (uint32_t at = slot_component(input, slot), end = at + widths[slot]; at < end; at++) {
            if (input->patch || ir->info.input_masks[at / 4] & BIT(at % 4))
                return true;
        }
    }
    return false;
}

/* Optimizes a copy of the stage, on its own so that no input moves. Only a link that is about to fail pays for it. */
static bool
survives_optimization(struct linker *k, const struct linked_stage *stage, struct ir_shader **copy,
                      const struct link_variable *input)
{
    if (!is_read(stage->ir, input))
        return false;
    if (!*copy) {
        *copy = ir_clone(k->arena, stage->ir);
        opt_variant_with(k->arena, *copy, IR_ALL_PASSES);
    }
    return is_read(*copy, input);
}

/* Shaders that are put together from shared parts declare and even compute with inputs that they do not need, so only
 * one that survives optimization must have been written. */
void
check_inputs_are_written(struct linker *k, const struct linked_stage *consumer)
{
    const struct linked_stage *producer = consumer->before;
    bool must_be_mentioned = !k->program->es && k->program->version <= 120;
    struct ir_shader *optimized = NULL;

    if (!producer || producer->program != consumer->program || k->options->allow_unwritten_inputs)
        return;
    array_foreach (item, &consumer->declared->variables) {
        const struct link_variable *v = *item;

        if (!is_varying(v, STORAGE_IN) || v->place == NOT_PLACED)
            continue;
        if (!v->source && survives_optimization(k, consumer, &optimized, v))
            link_error(k, "the %s shader reads `%s`, which is no output of the %s shader", stage_name(consumer),
                       v->name, stage_name(producer));
        if (v->source && !v->source->used && must_be_mentioned && survives_optimization(k, consumer, &optimized, v))
            link_error(k, "the %s shader reads `%s`, which the %s shader never writes", stage_name(consumer), v->name,
                       stage_name(producer));
    }
}
