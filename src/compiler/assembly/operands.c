/* Instructions and their operands. A parameter gets its uniform slot when an operand first reads it. */
#include "compiler/assembly/parser.h"

struct asm_symbol *
asm_named_symbol(struct asm_parser *p)
{
    struct asm_token name = p->token;

    if (name.kind != ASM_WORD)
        asm_expected(p, "a name");

    struct asm_symbol *symbol = *asm_find(p, ASM_NAMES, name.start, name.length);
    if (!symbol)
        asm_error(p, &name, "`%.*s` is not declared", (int)MIN(name.length, 64), name.start);
    asm_advance(p);
    return symbol;
}

static void **
find_parameter(struct asm_parser *p, enum asm_table table, const struct asm_parameter *parameter)
{
    return asm_find(p, table, parameter, sizeof *parameter);
}

static void
count_parameter(struct asm_parser *p, const struct asm_parameter *parameter)
{
    if (!*find_parameter(p, ASM_DIRECT_SLOTS, parameter) && !*find_parameter(p, ASM_INDEXED_PARAMETERS, parameter) &&
        ++p->program->parameters > ASM_MAX_PARAMETERS)
        asm_error(p, &p->token, "a program is limited to %d parameters", ASM_MAX_PARAMETERS);
}

/* A constant is counted, but needs no slot. */
uint16_t
asm_slot_for(struct asm_parser *p, struct asm_parameter parameter)
{
    uint16_t **slot = (uint16_t **)find_parameter(p, ASM_DIRECT_SLOTS, &parameter);

    if (!*slot) {
        count_parameter(p, &parameter);
        *slot = arena_new(p->arena, uint16_t);
        **slot = p->program->slots.count;
        if (parameter.binding != ASM_CONSTANT)
            array_push(p->arena, &p->program->slots, parameter);
    }
    return **slot;
}

static struct asm_operand
parameter_operand(struct asm_parser *p, const struct asm_parameter *parameter)
{
    struct asm_operand operand = { parameter->binding == ASM_CONSTANT ? ASM_LITERAL : ASM_SLOT,
                                   .index = asm_slot_for(p, *parameter) };

    memcpy(operand.literal, parameter->constant, sizeof operand.literal);
    return operand;
}

static void
give_array_slots(struct asm_parser *p, struct asm_symbol *array)
{
    array->operand =
        (struct asm_operand){ ASM_INDEXED_SLOT, .index = p->program->slots.count, .length = array->parameters.count };
    array_foreach (parameter, &array->parameters) {
        void **seen = find_parameter(p, ASM_INDEXED_PARAMETERS, parameter);

        if (*seen && parameter->binding != ASM_CONSTANT)
            asm_error(p, &p->token, "a parameter is bound twice in arrays that an address register indexes");
        count_parameter(p, parameter);
        *seen = array;
        array_push(p->arena, &p->program->slots, *parameter);
    }
}

static void
address_register(struct asm_parser *p)
{
    struct asm_token name = p->token;
    const struct asm_symbol *symbol = asm_named_symbol(p);

    if (symbol->kind != ASM_REGISTER_SYMBOL || symbol->operand.file != ASM_ADDRESS)
        asm_error(p, &name, "expected an address register");
    asm_expect_member_of(p, "x");
}

/* The specification keeps offsets within 64, and programs do not. */
static struct asm_operand
array_element(struct asm_parser *p, struct asm_symbol *array)
{
    struct asm_operand operand;

    asm_expect(p, "[");
    if (p->token.kind != ASM_WORD || !asm_is_vertex(p)) {
        operand = parameter_operand(p, &array->parameters.items[asm_integer(p, array->parameters.count)]);
    } else {
        if (!array->operand.length)
            give_array_slots(p, array);
        operand = array->operand;
        address_register(p);
        if (asm_accept(p, "+"))
            operand.offset = asm_integer(p, ASM_MAX_PARAMETERS);
        else if (asm_accept(p, "-"))
            operand.offset = -(int)asm_integer(p, ASM_MAX_PARAMETERS + 1);
    }
    asm_expect(p, "]");
    return operand;
}

static struct asm_operand
source_register(struct asm_parser *p)
{
    struct asm_token start = p->token;
    struct asm_parameter parameter;
    parameter_list one = { &parameter, 0, 1 };
    struct asm_operand operand;

    if (asm_input_binding(p, &operand))
        return operand;
    if (asm_parameter_binding(p, &one, false))
        return parameter_operand(p, &parameter);

    struct asm_symbol *symbol = asm_token_is(&start, "result") ? NULL : asm_named_symbol(p);
    if (symbol && symbol->kind == ASM_ARRAY_SYMBOL)
        return array_element(p, symbol);
    if (symbol && symbol->kind == ASM_PARAMETER_SYMBOL)
        return parameter_operand(p, symbol->parameters.items);
    if (!symbol || symbol->operand.file == ASM_OUTPUT || symbol->operand.file == ASM_ADDRESS)
        asm_error(p, &start, "a result or an address register cannot be a source");
    return symbol->operand;
}

/* Reads letters of the set that the first letter of their phrase chose. False if there is another. */
static bool
read_components(const struct asm_parser *p, const char **set, uint8_t *components)
{
    if (!*set)
        *set = !asm_is_vertex(p) && strchr("rgba", *p->token.start) ? "rgba" : "xyzw";
    for (unsigned i = 0; i < MIN(p->token.length, 4); i++) {
        const char *letter = memchr(*set, p->token.start[i], 4);

        if (!letter)
            return false;
        components[i] = letter - *set;
    }
    return p->token.kind == ASM_WORD && p->token.length <= 4;
}

static struct asm_operand
source(struct asm_parser *p, bool is_scalar)
{
    bool negated = !asm_accept(p, "+") && asm_accept(p, "-");
    struct asm_operand operand = source_register(p);

    operand.mask = negated ? 0xf : 0;
    memcpy(operand.select, (uint8_t[]){ 0, 1, 2, 3 }, sizeof operand.select);
    if (!asm_accept(p, ".")) {
        if (is_scalar)
            asm_expected(p, "a component, since the instruction takes a scalar");
        return operand;
    }
    if (!read_components(p, &(const char *){ NULL }, operand.select) ||
        (p->token.length != 1 && (is_scalar || p->token.length != 4)))
        asm_expected(p, is_scalar ? "one component" : "one component or four");
    if (p->token.length == 1)
        memset(operand.select, operand.select[0], sizeof operand.select);
    asm_advance(p);
    return operand;
}

static struct asm_operand
extended_swizzle(struct asm_parser *p)
{
    bool negated = !asm_accept(p, "+") && asm_accept(p, "-");
    struct asm_operand operand = source_register(p);
    const char *set = NULL;

    operand.mask = negated ? 0xf : 0;
    for (unsigned i = 0; i < 4; i++) {
        asm_expect(p, ",");
        operand.mask ^= (!asm_accept(p, "+") && asm_accept(p, "-")) << i;
        if (p->token.kind == ASM_INTEGER) {
            operand.select[i] = ASM_SELECT_ZERO + asm_integer(p, 2);
            continue;
        }
        if (p->token.length != 1 || !read_components(p, &set, &operand.select[i]))
            asm_expected(p, "0, 1 or a component");
        asm_advance(p);
    }
    return operand;
}

static uint8_t
write_mask(struct asm_parser *p)
{
    uint8_t components[4], mask = 0;

    if (!asm_accept(p, "."))
        return 0xf;

    bool valid = read_components(p, &(const char *){ NULL }, components);
    for (unsigned i = 0; valid && i < p->token.length; i++) {
        valid = BIT(components[i]) > mask;
        mask |= BIT(components[i]);
    }
    if (!valid)
        asm_expected(p, "components in their order");
    asm_advance(p);
    return mask;
}

static struct asm_operand
destination(struct asm_parser *p)
{
    struct asm_token start = p->token;
    struct asm_operand operand;

    if (!asm_output_binding(p, &operand)) {
        const struct asm_symbol *symbol = asm_named_symbol(p);

        operand = symbol->operand;
        if (symbol->kind != ASM_REGISTER_SYMBOL || (operand.file != ASM_TEMPORARY && operand.file != ASM_OUTPUT))
            asm_error(p, &start, "only a temporary or a result can be written");
    }
    if (operand.file == ASM_OUTPUT && operand.index == IR_SLOT_POSITION && p->program->options & ASM_POSITION_INVARIANT)
        asm_error(p, &start, "a position-invariant program cannot write the position");
    operand.mask = write_mask(p);
    return operand;
}

static uint8_t
texture_unit(struct asm_parser *p)
{
    static const struct {
        const char *name;
        struct asm_texture texture;
    } targets[] = {
        { "1D", { true, false, SAMPLER_1D } },      { "2D", { true, false, SAMPLER_2D } },
        { "3D", { true, false, SAMPLER_3D } },      { "CUBE", { true, false, SAMPLER_CUBE } },
        { "RECT", { true, false, SAMPLER_RECT } },  { "SHADOW1D", { true, true, SAMPLER_1D } },
        { "SHADOW2D", { true, true, SAMPLER_2D } }, { "SHADOWRECT", { true, true, SAMPLER_RECT } },
    };

    asm_expect(p, ",");
    asm_expect(p, "texture");

    unsigned unit = asm_optional_subscript(p, MAX_STAGE_SAMPLERS);
    struct asm_texture *known = &p->program->textures[unit];
    asm_expect(p, ",");
    for (unsigned i = 0; i < ARRAY_SIZE(targets); i++) {
        if (!asm_token_is(&p->token, targets[i].name))
            continue;
        if (targets[i].texture.shadow && !(p->program->options & ASM_SHADOW))
            asm_error(p, &p->token, "%s needs OPTION ARB_fragment_program_shadow", targets[i].name);
        if (known->used && memcmp(known, &targets[i].texture, sizeof *known) != 0)
            asm_error(p, &p->token, "texture[%u] is sampled with two targets", unit);
        *known = targets[i].texture;
        asm_advance(p);
        return unit;
    }
    asm_expected(p, "a texture target");
}

/* Counts as the ARB_fragment_program specification does. Nothing here depends on it, but applications ask. */
static void
count_indirections(struct asm_parser *p, const struct asm_instruction *instruction)
{
    const struct asm_operand *result = &instruction->result, *sources = instruction->sources;
    enum asm_form form = instruction->operation->form;
    bool samples = form == ASM_SAMPLE_FORM || form == ASM_KILL_FORM;
    bool writes_temporary = result->mask && result->file == ASM_TEMPORARY;
    uint32_t *run = &p->program->indirections;

    p->program->texture_instructions += samples;
    *run += samples && ((sources->file == ASM_TEMPORARY && p->written_in[sources->index] == *run) ||
                        (writes_temporary && p->used_in[result->index] == *run));
    for (unsigned i = 0; !samples && i < instruction->operation->source_count; i++) {
        if (sources[i].file == ASM_TEMPORARY)
            p->used_in[sources[i].index] = *run;
    }
    if (writes_temporary)
        p->written_in[result->index] = *run;
    if (writes_temporary && !samples)
        p->used_in[result->index] = *run;
}

/* The token in hand is the instruction's name. */
void
asm_parse_instruction(struct asm_parser *p, const struct asm_operation *operation, bool saturates)
{
    struct asm_instruction instruction = { operation, p->token.line, saturates };
    enum asm_form form = operation->form;

    if (p->program->instructions.count == ASM_MAX_INSTRUCTIONS)
        asm_error(p, &p->token, "a program is limited to %d instructions", ASM_MAX_INSTRUCTIONS);
    asm_advance(p);
    if (form == ASM_ADDRESS_FORM) {
        address_register(p);
        instruction.result.file = ASM_ADDRESS;
    } else if (form != ASM_KILL_FORM) {
        instruction.result = destination(p);
    }
    for (unsigned i = 0; i < operation->source_count; i++) {
        if (form != ASM_KILL_FORM)
            asm_expect(p, ",");
        instruction.sources[i] = form == ASM_SWIZZLE_FORM
                                     ? extended_swizzle(p)
                                     : source(p, form == ASM_SCALAR_FORM || form == ASM_ADDRESS_FORM);
    }
    if (form == ASM_SAMPLE_FORM)
        instruction.unit = texture_unit(p);
    count_indirections(p, &instruction);
    array_push(p->arena, &p->program->instructions, instruction);
}
