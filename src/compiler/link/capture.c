/* Transform feedback: finds the outputs that the application names, and lays them out in buffers. */
#include <stdlib.h>

#include "compiler/link/linker.h"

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
names_part_of(const char *text, struct link_variable *output, struct captured *c)
{
    *c = (struct captured){ output, output->type };
    if (output->block && output->block->has_instance) {
        text = skip_name(text, output->block->name);
        for (unsigned i = 0; i < output->outer_dimensions; i++)
            text = skip_index(text, c);
        text = text && *text == '.' ? text + 1 : NULL;
    }
    for (text = skip_name(text, output->name); text && *text;)
        text = *text == '.' ? skip_field(text, c) : skip_index(text, c);
    return text && !type_contains(c->type, TYPE_STRUCT);
}

static bool
find_part(const struct link_stage *stage, const char *name, struct captured *c)
{
    array_foreach (output, &stage->variables) {
        if ((*output)->storage == STORAGE_OUT && names_part_of(name, *output, c))
            return true;
    }
    return false;
}

/* gl_SkipComponents1 to 4 and gl_NextBuffer are no outputs, but shape the buffers. */
static bool
is_gap(const struct linker *k, const char *name, struct captured *c)
{
    static const char skip[] = "gl_SkipComponents";
    const char *count = strncmp(name, skip, sizeof skip - 1) ? "" : name + sizeof skip - 1;

    *c = (struct captured){ .skipped = count[0] >= '1' && count[0] <= '4' && !count[1] ? count[0] - '0' : 0 };
    return !k->program->es && !k->options->capture_separately && (c->skipped || !strcmp(name, "gl_NextBuffer"));
}

static void
find_named(struct linker *k, const char *name, struct captured *c)
{
    if (is_gap(k, name, c))
        return;
    if (!find_part(k->last_vertex_stage->declared, name, c))
        link_error(k, "`%s` cannot be captured: it is no output of the %s shader", name,
                   stage_name(k->last_vertex_stage));
    array_foreach (other, &k->captured) {
        if (other->output == c->output && other->slot < c->slot + c->type->slots &&
            c->slot < other->slot + other->type->slots)
            link_error(k, "`%s` is captured twice", name);
    }
}

/* They lie end to end. */
static void
find_named_capture(struct linker *k)
{
    const struct ivy_link_options *options = k->options;
    uint32_t *strides = k->program->capture.strides;
    unsigned limit = options->capture_separately ? MAX_CAPTURE_SEPARATE_COMPONENTS : MAX_CAPTURE_INTERLEAVED_COMPONENTS;

    for (uint32_t i = 0, buffer = 0; i < options->captured_count; i++) {
        struct captured c;

        if (buffer == MAX_CAPTURE_BUFFERS)
            link_error(k, "there are only %d transform feedback buffers", MAX_CAPTURE_BUFFERS);
        find_named(k, options->captured[i], &c);
        c.name = options->captured[i];
        c.buffer = buffer;
        c.offset = 4 * strides[buffer];
        if ((strides[buffer] += c.output ? component_count(c.type) : c.skipped) > limit)
            link_error(k, "a transform feedback buffer is limited to %u components", limit);
        array_push(k->arena, &k->captured, c);
        buffer += options->capture_separately || (!c.output && !c.skipped);
    }
}

void
find_captured(struct linker *k)
{
    const struct link_stage *stage = k->last_vertex_stage ? k->last_vertex_stage->declared : NULL;
    bool can_capture = stage && (stage->stage != IVY_STAGE_TESS_CONTROL || !stage->es);

    k->program->capture.separate = k->options->capture_separately;
    if (k->options->captured_count && !can_capture)
        link_error(k, "varyings are captured, but the program has no stage whose vertices can be");
    if (can_capture && stage->layout.declares_capture)
        find_declared_capture(k, stage);
    else
        find_named_capture(k);
    array_foreach (c, &k->captured) {
        if (c->output)
            c->output->is_live = true;
    }
}

/* Joins the component to the last output if it follows on from that. */
static void
capture_component(struct program_capture *capture, uint32_t component, unsigned buffer, uint32_t word)
{
    struct capture_output *next = &capture->outputs[capture->output_count];

    if (capture->output_count && component % 4 && next[-1].buffer == buffer &&
        4u * next[-1].slot + next[-1].component + next[-1].count == component &&
        next[-1].offset + next[-1].count == word)
        next[-1].count++;
    else
        capture->outputs[capture->output_count++] =
            (struct capture_output){ component / 4, component % 4, 1, buffer, word };
}

static void
list_buffers(struct linker *k)
{
    for (unsigned i = 0; i < MAX_CAPTURE_BUFFERS; i++) {
        if (!k->program->capture.strides[i])
            continue;

        struct program_resource *buffer = add_resource(k, RESOURCE_CAPTURE_BUFFER, "", NULL);
        buffer->binding = buffer->block = i;
        buffer->size = 4 * k->program->capture.strides[i];
    }
}

static void
capture_output(struct linker *k, const struct captured *c)
{
    unsigned buffer = c->buffer;
    struct program_capture *capture = &k->program->capture;
    const struct type *element = without_array(c->type);

    for (uint32_t i = 0; i < capture->output_count; i++) {
        if (capture->outputs[i].buffer == buffer && capture->streams[buffer] != c->output->stream)
            link_error(k, "`%s` shares a transform feedback buffer with another stream", c->output->name);
    }
    capture->streams[buffer] = c->output->stream;
    for (uint32_t n = 0, words = element->rows * component_words(element); n < component_count(c->type); n++) {
        uint32_t slot = c->slot + n / words * DIV_ROUND_UP(words, 4) + n % words / 4;

        capture_component(capture, slot_component(c->output, slot) + n % words % 4, buffer, c->offset / 4 + n);
    }
}

/* Gives the slots that are captured. */
uint64_t
describe_capture(struct linker *k)
{
    struct program_capture *capture = &k->program->capture;
    uint64_t slots = 0;

    if (!k->captured.count)
        return 0;
    capture->outputs = arena_array(&k->program->arena, struct capture_output,
                                   MAX_CAPTURE_BUFFERS * MAX_CAPTURE_INTERLEAVED_COMPONENTS);
    array_foreach (c, &k->captured) {
        struct program_resource *varying = add_resource(k, RESOURCE_CAPTURED_VARYING, c->name, c->type);

        if (c->output) {
            varying->block = c->buffer;
            varying->offset = c->offset;
            capture_output(k, c);
        } else {
            varying->is_array = true;
            varying->array_size = c->skipped;
            varying->offset = -1;
        }
    }
    list_buffers(k);
    for (uint32_t i = 0; i < capture->output_count; i++)
        slots |= BIT64(capture->outputs[i].slot);
    return slots;
}
