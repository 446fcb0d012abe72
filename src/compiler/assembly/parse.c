/* A program's options, declarations and statements (ARB_vertex_program, section 2.14.2; ARB_fragment_program, 3.11.2).
 */
#include <ctype.h>

#include "compiler/assembly/parser.h"

enum { MAX_NAMES = 16384 };

static void
option(struct asm_parser *p)
{
    static const struct {
        const char *name;
        uint8_t stages;
        uint16_t option, group; /* the options of a group exclude each other */
    } options[] = {
        { "ARB_position_invariant", VS, ASM_POSITION_INVARIANT },
        { "ARB_precision_hint_fastest", FS, ASM_FASTEST, ASM_FASTEST | ASM_NICEST },
        { "ARB_precision_hint_nicest", FS, ASM_NICEST, ASM_FASTEST | ASM_NICEST },
        { "ARB_fog_linear", FS, ASM_FOG_LINEAR, ASM_ANY_FOG },
        { "ARB_fog_exp", FS, ASM_FOG_EXP, ASM_ANY_FOG },
        { "ARB_fog_exp2", FS, ASM_FOG_EXP2, ASM_ANY_FOG },
        { "ARB_fragment_program_shadow", FS, ASM_SHADOW },
        { "ARB_draw_buffers", FS, ASM_DRAW_BUFFERS },
        { "ATI_draw_buffers", FS, ASM_DRAW_BUFFERS },
        { "ARB_fragment_coord_origin_upper_left", FS, ASM_UPPER_LEFT },
        { "ARB_fragment_coord_pixel_center_integer", FS, ASM_INTEGER_CENTER },
    };

    for (unsigned i = 0; i < ARRAY_SIZE(options); i++) {
        if (!(options[i].stages & BIT(p->program->stage)) || !asm_token_is(&p->token, options[i].name))
            continue;
        if (p->program->options & options[i].group & ~options[i].option)
            asm_error(p, &p->token, "%s contradicts an earlier option", options[i].name);
        p->program->options |= options[i].option;
        asm_advance(p);
        return;
    }
    asm_expected(p, "a known option");
}

/* What the token in hand names, or NULL. */
static const struct asm_operation *
find_operation(const struct asm_parser *p, bool *saturates)
{
    static const char suffix[] = "_SAT";
    struct asm_token name = p->token;

    *saturates =
        !asm_is_vertex(p) && name.length == 3 + strlen(suffix) && !memcmp(name.start + 3, suffix, strlen(suffix));
    name.length -= *saturates ? strlen(suffix) : 0;
    for (const struct asm_operation *each = asm_operations; each < asm_operations + asm_operation_count; each++) {
        if (each->stages & BIT(p->program->stage) && asm_token_is(&name, each->name))
            return *saturates && each->form == ASM_KILL_FORM ? NULL : each;
    }
    return NULL;
}

static bool
is_reserved(const struct asm_parser *p)
{
    static const struct {
        const char *word;
        uint8_t stages;
    } words[] = {
        { "ADDRESS", VS },     { "ALIAS", VS | FS }, { "ATTRIB", VS | FS }, { "END", VS | FS }, { "OPTION", VS | FS },
        { "OUTPUT", VS | FS }, { "PARAM", VS | FS }, { "TEMP", VS | FS },   { "fragment", FS }, { "program", VS | FS },
        { "result", VS | FS }, { "state", VS | FS }, { "texture", FS },     { "vertex", VS },
    };

    for (unsigned i = 0; i < ARRAY_SIZE(words); i++) {
        if (words[i].stages & BIT(p->program->stage) && asm_token_is(&p->token, words[i].word))
            return true;
    }
    return find_operation(p, &(bool){ false }) || isdigit((unsigned char)*p->token.start);
}

/* Gives where its symbol goes, which the rest of its declaration must not see yet. */
static void **
new_name(struct asm_parser *p)
{
    if (p->token.kind != ASM_WORD || is_reserved(p))
        asm_expected(p, "a new name");

    void **place = asm_find(p, ASM_NAMES, p->token.start, p->token.length);
    if (*place)
        asm_error(p, &p->token, "`%.*s` is already declared", (int)MIN(p->token.length, 64), p->token.start);
    if (++p->name_count > MAX_NAMES)
        asm_error(p, &p->token, "a program is limited to %d names", MAX_NAMES);
    asm_advance(p);
    return place;
}

static struct asm_symbol *
declare(struct asm_parser *p)
{
    void **place = new_name(p);

    return *place = arena_new(p->arena, struct asm_symbol);
}

static void
declare_registers(struct asm_parser *p, enum asm_file file, uint32_t *count, unsigned limit)
{
    do {
        if (*count == limit)
            asm_error(p, &p->token, "a program is limited to %u such registers", limit);
        declare(p)->operand = (struct asm_operand){ file, .index = (*count)++ };
    } while (asm_accept(p, ","));
}

static void
declare_bound(struct asm_parser *p, bool (*binding)(struct asm_parser *, struct asm_operand *), const char *what)
{
    struct asm_symbol *symbol = declare(p);

    asm_expect(p, "=");
    if (!binding(p, &symbol->operand))
        asm_expected(p, what);
}

static void
bind_parameters(struct asm_parser *p, struct asm_symbol *symbol)
{
    uint32_t before = symbol->parameters.count;

    if (!asm_parameter_binding(p, &symbol->parameters, symbol->kind == ASM_ARRAY_SYMBOL))
        asm_expected(p, "a constant, a program parameter or state");

    /* Those that no code reads count for no other limit. */
    p->declared_parameters += symbol->parameters.count - before;
    if (p->declared_parameters > 2 * ASM_MAX_PARAMETERS)
        asm_error(p, &p->token, "a program may declare at most %d parameters", 2 * ASM_MAX_PARAMETERS);
}

static void
declare_parameter(struct asm_parser *p)
{
    struct asm_symbol *symbol = declare(p);

    symbol->kind = asm_accept(p, "[") ? ASM_ARRAY_SYMBOL : ASM_PARAMETER_SYMBOL;
    if (symbol->kind == ASM_PARAMETER_SYMBOL) {
        asm_expect(p, "=");
        bind_parameters(p, symbol);
        return;
    }

    struct asm_token size = p->token;
    if (size.kind == ASM_INTEGER)
        asm_integer(p, ASM_MAX_PARAMETERS + 1);
    asm_expect(p, "]");
    asm_expect(p, "=");
    asm_expect(p, "{");
    do
        bind_parameters(p, symbol);
    while (asm_accept(p, ","));
    if (size.kind == ASM_INTEGER && size.value != symbol->parameters.count)
        asm_error(p, &size, "the array has %u parameters", symbol->parameters.count);
    asm_expect(p, "}");
}

static void
declare_alias(struct asm_parser *p)
{
    void **place = new_name(p);

    asm_expect(p, "=");
    *place = asm_named_symbol(p);
}

static void
statement(struct asm_parser *p)
{
    struct asm_program *program = p->program;
    bool saturates;
    const struct asm_operation *operation = find_operation(p, &saturates);

    if (operation)
        asm_parse_instruction(p, operation, saturates);
    else if (asm_accept(p, "TEMP"))
        declare_registers(p, ASM_TEMPORARY, &program->temporaries, ASM_MAX_TEMPORARIES);
    else if (asm_is_vertex(p) && asm_accept(p, "ADDRESS"))
        declare_registers(p, ASM_ADDRESS, &program->address_registers, ASM_MAX_ADDRESS_REGISTERS);
    else if (asm_accept(p, "ATTRIB"))
        declare_bound(p, asm_input_binding, "an attribute");
    else if (asm_accept(p, "OUTPUT"))
        declare_bound(p, asm_output_binding, "a result");
    else if (asm_accept(p, "PARAM"))
        declare_parameter(p);
    else if (asm_accept(p, "ALIAS"))
        declare_alias(p);
    else
        asm_expected(p, "an instruction, a declaration or END");
}

/* Whatever follows END is not looked at. */
void
asm_parse(struct asm_program *program, struct arena *arena, struct text *log, const char *text, size_t length)
{
    struct asm_parser p = { program, arena, log, text, text + length };

    program->indirections = 1;
    asm_start_scanning(&p, text);
    for (; asm_accept(&p, "OPTION"); asm_expect(&p, ";"))
        option(&p);
    for (unsigned i = 0; program->options & ASM_ANY_FOG && i < ARRAY_SIZE(program->fog_slots); i++)
        program->fog_slots[i] = asm_slot_for(&p, (struct asm_parameter){ ASM_FOG_COLOR + i });
    for (; !asm_token_is(&p.token, "END"); asm_expect(&p, ";"))
        statement(&p);
    program->error_position = -1;
}
