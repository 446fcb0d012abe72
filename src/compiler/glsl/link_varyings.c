/* Matches one stage's inputs with the outputs of the stage before, and gives both the same slots. */
#include "compiler/glsl/link.h"

enum { GENERIC_SLOTS = IR_SLOT_COUNT - IR_SLOT_GENERIC0 };

static void
check_interpolation(struct linker *k, const struct variable *output, const struct variable *input)
{
    unsigned unqualified = k->program->es ? INTERPOLATE_SMOOTH : INTERPOLATE_DEFAULT;

    if ((output->interpolation ?: unqualified) != (input->interpolation ?: unqualified))
        link_error(k, "`%s` is interpolated differently in the two stages", input->name->text);
}

static const struct variable *
find_builtin(const struct linked_stage *stage, enum storage_class storage, unsigned slot)
{
    array_foreach (global, &stage->globals) {
        const struct variable *v = &(*global)->v;
        if (v->is_builtin && v->storage == storage && v->slot == slot)
            return v;
    }
    return NULL;
}

static void
match_builtin(struct linker *k, const struct linked_stage *producer, const struct variable *input)
{
    bool is_frag_coord = input->storage == STORAGE_SYSTEM && input->slot == SYSTEM_FRAG_COORD;
    bool is_point_coord = input->storage == STORAGE_IN && input->slot == IR_SLOT_POINT_COORD;

    if (k->program->es && input->invariant && (is_frag_coord || is_point_coord)) {
        const struct variable *output =
            find_builtin(producer, STORAGE_OUT, is_frag_coord ? IR_SLOT_POSITION : IR_SLOT_POINT_SIZE);
        if (!producer->invariant_all && (!output || !output->invariant))
            link_error(k, "`%s` is invariant, but the output that it comes from is not", input->name->text);
    }
    if (input->storage != STORAGE_IN || (input->slot != IR_SLOT_COLOR0 && input->slot != IR_SLOT_COLOR1) ||
        !input->used || input->outer_array || k->options->allow_unwritten_inputs)
        return;
    for (unsigned slot = input->slot; slot <= IR_SLOT_BACK_COLOR1; slot += IR_SLOT_BACK_COLOR0 - IR_SLOT_COLOR0) {
        const struct variable *output = find_builtin(producer, STORAGE_OUT, slot);
        if (output && output->written)
            check_interpolation(k, output, input);
    }
}

static void
match_input(struct linker *k, const struct linked_stage *producer, const struct linked_stage *consumer,
            struct global *input)
{
    struct global *output = find_output(k, producer, &input->v);
    const char *name = input->v.name->text;

    if (!output) {
        if (input->v.used && !k->options->allow_unwritten_inputs)
            link_error(k, "the %s shader reads `%s`, which is no output of the %s shader", stage_names[consumer->stage],
                       name, stage_names[producer->stage]);
        return;
    }
    if (!types_match(output->v.type, vertex_type(consumer, input)))
        link_error(k, "`%s` is written as %s but read as %s", name, type_name(k->arena, output->v.type),
                   type_name(k->arena, vertex_type(consumer, input)));
    if (input->v.used && !output->v.used && !k->program->es && k->program->version <= 120)
        link_error(k, "the fragment shader reads `%s`, which the vertex shader never writes", name);
    if (output->v.invariant != input->v.invariant && !(input->v.invariant && producer->invariant_all) &&
        k->program->version < (k->program->es ? 300 : 420))
        link_error(k, "`%s` is invariant in only one of the two stages", name);
    check_interpolation(k, &output->v, &input->v);
    input->source = output;
    output->is_live |= input->v.used;
}

/* 1 if the stage uses a member of its own gl_PerVertex, -1 of the predefined one, 0 of neither. */
static int
per_vertex_use(const struct linked_stage *stage, enum storage_class storage)
{
    array_foreach (global, &stage->globals) {
        const struct variable *v = &(*global)->v;
        if (v->is_builtin && v->storage == storage && v->used)
            return v->block && v->redeclared ? 1 : -1;
    }
    return 0;
}

void
match_stages(struct linker *k, struct linked_stage *producer, struct linked_stage *consumer)
{
    if (!is_present(producer))
        return;
    if (consumer->stage == IVY_STAGE_GEOMETRY &&
        per_vertex_use(producer, STORAGE_OUT) * per_vertex_use(consumer, STORAGE_IN) < 0)
        link_error(k, "gl_PerVertex must be declared in both the vertex and the geometry shader, or in neither");
    array_foreach (block, &consumer->blocks) {
        const struct block *output = find_block(&producer->blocks, (*block)->name, STORAGE_OUT);
        if (output && (*block)->storage == STORAGE_IN)
            check_members_match(k, output, *block);
    }
    array_foreach (input, &consumer->globals) {
        if ((*input)->v.is_builtin)
            match_builtin(k, producer, &(*input)->v);
        else if ((*input)->v.storage == STORAGE_IN)
            match_input(k, producer, consumer, *input);
    }
}

static void
place_builtins(struct linked_stage *stage, enum storage_class storage)
{
    static const uint8_t consecutive[MAX_CLIP_DISTANCES] = { 0, 1, 2, 3, 4, 5, 6, 7 };

    array_foreach (item, &stage->globals) {
        struct global *global = *item;
        if (!global->v.is_builtin || global->v.storage != storage)
            continue;
        global->first_component = 4 * global->v.slot;
        if (global->v.slot == IR_SLOT_CLIP_DISTANCE0)
            global->packed = consecutive;
    }
}

/* Gives the component after it. */
static uint32_t
pack_varying(struct linker *k, struct global *output, uint32_t component)
{
    uint8_t *offsets = arena_alloc(k->arena, output->v.type->slots);
    uint32_t size = 0;

    slot_widths(output->v.type, offsets);
    for (uint32_t i = 0; i < output->v.type->slots; i++) {
        unsigned width = offsets[i];
        offsets[i] = size;
        size += width;
    }
    output->packed = offsets;
    return component + size;
}

/* A fragment shader that is linked alone keeps its inputs, so that ivyc shows the code that it would have in a program.
 */
static void
place_unmatched_inputs(struct linked_stage *consumer)
{
    uint32_t slot = IR_SLOT_GENERIC0;

    array_foreach (item, &consumer->globals) {
        struct global *input = *item;
        const struct variable *v = &input->v;

        if (v->storage == STORAGE_IN && !v->is_builtin && v->used && slot + v->type->slots <= IR_SLOT_COUNT) {
            input->first_component = 4 * slot;
            slot += v->type->slots;
        }
    }
}

/* A slot for each vector while there are enough, since the optimizer packs what survives it. Otherwise they lie
 * end to end, the flat ones apart from the rest. */
void
place_varyings(struct linker *k, struct linked_stage *producer, struct linked_stage *consumer)
{
    uint64_t slots = 0;
    uint32_t next = 4 * IR_SLOT_GENERIC0;

    place_builtins(producer, STORAGE_OUT);
    place_builtins(consumer, STORAGE_IN);
    if (!is_present(producer))
        place_unmatched_inputs(consumer);
    array_foreach (output, &producer->globals)
        slots += (*output)->is_live && !(*output)->v.is_builtin ? (*output)->v.type->slots : 0;

    for (unsigned flat = 0; flat < 2; flat++, next = ALIGN_UP(next, 4)) {
        array_foreach (item, &producer->globals) {
            struct global *output = *item;
            if (!output->is_live || output->v.is_builtin || (output->v.interpolation == INTERPOLATE_FLAT) != flat)
                continue;
            output->first_component = next;
            next = slots > GENERIC_SLOTS ? pack_varying(k, output, next) : next + 4 * output->v.type->slots;
            if (next > 4 * IR_SLOT_COUNT)
                link_error(k, "the %s shader's outputs are limited to %d components", stage_names[producer->stage],
                           4 * GENERIC_SLOTS);
        }
    }
    array_foreach (input, &consumer->globals) {
        if ((*input)->source) {
            (*input)->first_component = (*input)->source->first_component;
            (*input)->packed = (*input)->source->packed;
        }
    }
}
