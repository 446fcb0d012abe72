/* Transform feedback: finds the outputs that the application names, and lays them out in buffers. */
#include <stdlib.h>

#include "compiler/glsl/link.h"

/* These step past what they recognise, and give NULL if it is not there. */
static const char *
skip_name(const char *text, const char *name)
{
    size_t length = strlen(name);

    return text && !strncmp(text, name, length) && strchr(".[", text[length]) ? text + length : NULL;
}

static const char *
skip_index(const char *text, struct captured *c)
{
    char *end;

    if (!text || !is_array(c->type) || text[0] != '[' || text[1] < '0' || text[1] > '9')
        return NULL;
    unsigned long index = strtoul(text + 1, &end, 10);
    if (*end != ']' || index >= c->type->length)
        return NULL;
    c->type = c->type->element;
    c->slot += index * c->type->slots;
    return end + 1;
}

static const char *
skip_field(const char *text, struct captured *c)
{
    for (uint32_t i = 0; c->type->base == TYPE_STRUCT && i < c->type->length; i++) {
        const char *rest = skip_name(text + 1, c->type->fields[i].name);
        if (rest) {
            c->slot += c->type->fields[i].slot;
            c->type = c->type->fields[i].type;
            return rest;
        }
    }
    return NULL;
}

static bool
names_part_of(const char *text, struct global *output, struct captured *c)
{
    const struct block *block = output->v.block;

    *c = (struct captured){ output, output->v.type };
    if (block && block->instance) {
        text = skip_name(text, block->name->text);
        if (block->is_array)
            text = skip_index(text, c);
        text = text && *text == '.' ? text + 1 : NULL;
    }
    for (text = skip_name(text, output->v.name->text); text && *text;)
        text = *text == '.' ? skip_field(text, c) : skip_index(text, c);
    return text && !type_contains(c->type, TYPE_STRUCT);
}

static bool
find_part(struct linked_stage *stage, const char *name, struct captured *c)
{
    array_foreach (output, &stage->globals) {
        if ((*output)->v.storage == STORAGE_OUT && names_part_of(name, *output, c))
            return true;
    }
    return false;
}

void
find_captured(struct linker *k, struct linked_stage *stage)
{
    uint32_t count = k->options->captured_count;

    if (count > (k->options->capture_separately ? MAX_CAPTURE_BUFFERS : MAX_CAPTURE_INTERLEAVED_COMPONENTS))
        link_error(k, "too many varyings are captured");
    k->captured = arena_array(k->arena, struct captured, count);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = k->options->captured[i];
        struct captured *c = &k->captured[i];

        if (!find_part(stage, name, c))
            link_error(k, "`%s` cannot be captured: it is no output of the %s shader", name, stage_names[stage->stage]);
        for (const struct captured *other = k->captured; other < c; other++) {
            if (other->output == c->output && other->slot < c->slot + c->type->slots &&
                c->slot < other->slot + other->type->slots)
                link_error(k, "`%s` is captured twice", name);
        }
        c->output->is_live = true;
    }
}

/* Joins the component to the last output if it follows on from that. */
static void
capture_component(struct program_capture *capture, uint32_t component, unsigned buffer)
{
    struct capture_output *next = &capture->outputs[capture->output_count];

    if (capture->output_count && component % 4 && next[-1].buffer == buffer &&
        4u * next[-1].slot + next[-1].component + next[-1].count == component)
        next[-1].count++;
    else
        capture->outputs[capture->output_count++] =
            (struct capture_output){ component / 4, component % 4, 1, buffer, capture->strides[buffer] };
    capture->strides[buffer]++;
}

/* Gives the slots that are captured. */
uint64_t
describe_capture(struct linker *k)
{
    struct program_capture *capture = &k->program->capture;
    uint64_t slots = 0;

    capture->separate = k->options->capture_separately;
    capture->varying_count = k->options->captured_count;
    if (!capture->varying_count)
        return 0;
    capture->varyings = arena_array(&k->program->arena, struct program_variable, capture->varying_count);
    capture->outputs = arena_array(&k->program->arena, struct capture_output, MAX_CAPTURE_INTERLEAVED_COMPONENTS);

    for (uint32_t i = 0; i < capture->varying_count; i++) {
        const struct captured *c = &k->captured[i];
        const struct type *element = without_array(c->type);
        unsigned buffer = capture->separate ? i : 0;
        unsigned limit = capture->separate ? MAX_CAPTURE_SEPARATE_COMPONENTS : MAX_CAPTURE_INTERLEAVED_COMPONENTS;

        if (capture->strides[buffer] + component_count(c->type) > limit)
            link_error(k, "a transform feedback buffer is limited to %u components", limit);
        capture->varyings[i] =
            (struct program_variable){ keep_name(k, k->options->captured[i]), element->gl_type, c->type->length, -1 };
        for (uint32_t n = 0; n < c->type->slots * element->rows; n++) {
            uint32_t component = slot_component(c->output, c->slot + n / element->rows) + n % element->rows;
            capture_component(capture, component, buffer);
            slots |= BIT64(component / 4);
        }
    }
    return slots;
}
