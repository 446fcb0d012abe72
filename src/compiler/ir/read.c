/* Reads the text that syntax.h shows. Values may have any names, and a phi may name a later one. */
#include <math.h>
#include <stdlib.h>

#include "compiler/ir/build_state.h"
#include "compiler/ir/syntax.h"

enum { LONGEST_ARRAY = 1 << 16 };

struct word {
    const char *text;
    size_t length;
};

struct name {
    struct word word;
    uint32_t index;
};

/* A phi's source, which is looked up at the end. */
struct reference {
    const char *text, *line_start;
    uint32_t line, phi;
};

struct open_marker {
    uint32_t begin, latest, breaks, outer_loop;
};

struct reader {
    struct arena *arena;
    const char *at, *end, *line_start, *error;
    uint32_t line, loop;
    struct ir_shader *shader;
    ARRAY(struct ir_instr) instrs;
    ARRAY(struct ir_array) arrays;
    ARRAY(struct reference) references;
    ARRAY(struct open_marker) open;
    struct name *names;
    uint32_t name_mask;
};

static bool
fail(struct reader *r, const char *cause)
{
    if (!r->error)
        r->error = arena_printf(r->arena, "%u:%u: error: %s", r->line, (unsigned)(r->at - r->line_start) + 1, cause);
    return false;
}

static char
peek(struct reader *r)
{
    while (r->at < r->end && (*r->at == ' ' || *r->at == '\t' || *r->at == '\r'))
        r->at++;
    if (r->at == r->end || *r->at == '#')
        return '\n';
    return *r->at;
}

static bool
accept(struct reader *r, char c)
{
    bool found = peek(r) == c;

    r->at += found;
    return found;
}

static bool
is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool
is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static struct word
read_word(struct reader *r)
{
    peek(r);

    const char *start = r->at;

    while (r->at < r->end && (is_letter(*r->at) || is_digit(*r->at) || *r->at == '_'))
        r->at++;
    return (struct word){ start, r->at - start };
}

static bool
is(struct word word, const char *text)
{
    return strlen(text) == word.length && !memcmp(word.text, text, word.length);
}

static bool
read_unsigned(struct reader *r, uint64_t limit, uint64_t *value)
{
    struct word word = read_word(r);
    char digits[24] = "", *end;

    if (!word.length || word.length >= sizeof digits || !is_digit(word.text[0]))
        return fail(r, "expected a number");
    memcpy(digits, word.text, word.length);
    *value = strtoull(digits, &end, digits[1] == 'x' ? 16 : 10);
    return (!*end || fail(r, "expected a number")) && (*value <= limit || fail(r, "the number is too large"));
}

static bool
read_bits(struct reader *r, uint32_t *bits)
{
    bool negative = accept(r, '-');
    uint64_t whole, fraction;

    if (!read_unsigned(r, UINT32_MAX, &whole))
        return false;
    *bits = negative ? -(uint32_t)whole : (uint32_t)whole;
    if (r->at == r->end || *r->at != '.')
        return true;

    const char *start = ++r->at;

    if (!read_unsigned(r, UINT64_MAX, &fraction))
        return false;

    double scale = pow(10, (double)(r->at - start));

    *bits = float_bits((float)(((double)whole * scale + (double)fraction) / scale)) | (uint32_t)negative << 31;
    return true;
}

static struct name *
find_name(struct reader *r, struct word word)
{
    uint32_t hash = 0;

    for (size_t i = 0; i < word.length; i++)
        hash = (hash + (uint8_t)word.text[i]) * 0x9e3779b1;
    for (hash ^= hash >> 15;; hash++) {
        struct name *name = &r->names[hash & r->name_mask];

        if (!name->index || (name->word.length == word.length && !memcmp(name->word.text, word.text, word.length)))
            return name;
    }
}

static bool
read_value(struct reader *r, ir_value *value)
{
    if (accept(r, '_'))
        return true;
    if (!accept(r, '%'))
        return fail(r, "expected a value");

    uint32_t index = find_name(r, read_word(r))->index;
    unsigned swizzle = 0;

    if (!index)
        return fail(r, "no value has this name");
    *value = ir_whole(index, r->instrs.items[index].width);
    if (!accept(r, '.'))
        return true;

    struct word letters = read_word(r);

    if (!letters.length || letters.length > 4)
        return fail(r, "a swizzle has one to four letters");
    for (size_t i = 0; i < letters.length; i++) {
        if (letters.text[i] < 'w' || letters.text[i] > 'z')
            return fail(r, "a swizzle's letters are x, y, z and w");
        swizzle |= ((letters.text[i] - 'w' + 3) & 3) << 2 * i;
    }
    *value = ir_make_value(index, letters.length, swizzle);
    return true;
}

/* The first source gives the width. */
static bool
read_phi(struct reader *r, struct ir_instr *phi)
{
    const struct ir_instr *previous = &array_last(&r->instrs);
    ir_value first = IR_NONE;

    phi->phi.first = r->references.count;
    phi->phi.marker = previous->op == IR_PHI ? previous->phi.marker : r->instrs.count - 1;
    do {
        array_push(r->arena, &r->references, (struct reference){ r->at, r->line_start, r->line, r->instrs.count });
        if (!phi->phi.count++ && !read_value(r, &first))
            return false;
        while (peek(r) != ',' && peek(r) != '\n')
            r->at++;
    } while (accept(r, ','));
    phi->width = ir_width(first);
    return true;
}

static bool
read_attribute(struct reader *r, struct ir_instr *instr)
{
    struct word word = read_word(r);
    const struct ir_attribute *field = ir_attributes;
    uint64_t value;

    while (field->name && !(is(word, field->name) && ir_attribute_applies(field, instr->op)))
        field++;
    if (!field->name || !accept(r, '='))
        return fail(r, "expected an attribute of this operation");

    bool negative = field->is_signed && accept(r, '-');

    if (!read_unsigned(r, BIT_MASK(field->bits - field->is_signed) + negative, &value))
        return false;
    instr->immediate |= ((negative ? -value : value) & BIT_MASK(field->bits)) << field->shift;
    return true;
}

static bool
read_operands(struct reader *r, struct ir_instr *instr)
{
    unsigned count = 0, limit = instr->op == IR_CONST ? 4 : ir_ops[instr->op].sources;

    if (instr->op == IR_PHI)
        return read_phi(r, instr);
    for (bool more = peek(r) != '\n' && !is_letter(peek(r)); more; more = accept(r, ',')) {
        if (count == limit)
            return fail(r, "too many operands");
        if (!(instr->op == IR_CONST ? read_bits(r, &instr->bits[count]) : read_value(r, &instr->src[count])))
            return false;
        count++;
    }
    while (is_letter(peek(r))) {
        if (!read_attribute(r, instr))
            return false;
    }
    if (instr->op == IR_CONST || instr->op == IR_VEC)
        instr->width = MAX(count, 1);
    else if (instr->op == IR_UNDEF || instr->op == IR_VOTE || ir_op_has(instr->op, IR_REDUCES))
        instr->width = 1;
    else if (ir_op_has(instr->op, IR_IS_ALU))
        instr->width = ir_width(instr->src[0]);
    else if (ir_op_has(instr->op, IR_IS_DOUBLE))
        instr->width = ir_type_words(ir_ops[instr->op].result_type);
    else if (instr->op == IR_LOAD)
        instr->width = instr->array.index < r->arrays.count ? r->arrays.items[instr->array.index].width : 1;
    else if (ir_op_has_result(instr->op))
        instr->width = ir_op_has(instr->op, IR_IS_ATOMIC) ? 1 : 4;
    return true;
}

static bool
link_marker(struct reader *r, struct ir_instr *instr)
{
    uint32_t index = r->instrs.count;

    if (instr->op == IR_IF || instr->op == IR_LOOP) {
        array_push(r->arena, &r->open, (struct open_marker){ index, index, 0, r->loop });
        r->loop = instr->op == IR_LOOP ? r->open.count : r->loop;
        return true;
    }
    if (instr->op == IR_BREAK) {
        instr->ordinal = r->loop ? r->open.items[r->loop - 1].breaks++ : 0;
        return true;
    }

    struct open_marker *top = r->open.count ? &array_last(&r->open) : NULL;
    enum ir_op opener = instr->op == IR_ELSE ? IR_IF : instr->op == IR_ENDIF ? IR_ELSE : IR_LOOP;

    if (!top || r->instrs.items[top->latest].op != opener)
        return fail(r, "this closes nothing that is open; every if needs its else");
    r->instrs.items[top->latest].partner = index;
    instr->partner = top->begin;
    top->latest = index;
    r->loop = top->outer_loop;
    r->open.count -= instr->op != IR_ELSE;
    return true;
}

static bool
read_instruction(struct reader *r, struct word name, struct word word)
{
    struct ir_instr instr = { .op = IR_CONST, .line = r->line };

    if (is(word, "exact") || is(word, "repeatable")) {
        instr.flags = is(word, "exact") ? IR_STRICTNESS : IR_REPEATABLE;
        word = read_word(r);
    }
    while (instr.op < IR_OP_COUNT && !is(word, ir_ops[instr.op].name))
        instr.op++;
    if (instr.op == IR_OP_COUNT)
        return fail(r, "no such operation");
    if (!read_operands(r, &instr) || (ir_op_has(instr.op, IR_IS_CONTROL) && !link_marker(r, &instr)))
        return false;
    if (!instr.width != !name.length)
        return fail(r, instr.width ? "its result needs a name" : "it has no result");
    if (r->instrs.count == IR_MAX_INSTRUCTIONS)
        return fail(r, "too many instructions");
    if (name.length && find_name(r, name)->index)
        return fail(r, "its name is taken");
    if (name.length)
        *find_name(r, name) = (struct name){ name, r->instrs.count };
    r->shader->instrs = r->instrs.items;
    instr.flags |= ir_derive_flags(r->shader, &instr);
    instr.read_mask = BIT_MASK(instr.width);
    array_push(r->arena, &r->instrs, instr);
    return true;
}

static bool
read_line(struct reader *r)
{
    struct word name = { 0 };
    uint64_t value, width;

    if (accept(r, '%')) {
        name = read_word(r);
        return accept(r, '=') ? read_instruction(r, name, read_word(r)) : fail(r, "expected =");
    }

    struct word word = read_word(r);

    if (is(word, "stage")) {
        word = read_word(r);
        for (r->shader->stage = 0; r->shader->stage < IVY_STAGES; r->shader->stage++) {
            if (is(word, stage_traits[r->shader->stage].ir_name))
                return true;
        }
        return fail(r, "expected vertex, geometry or fragment");
    }
    if (is(word, "array")) {
        if (!read_unsigned(r, LONGEST_ARRAY, &value) || !read_unsigned(r, 4, &width))
            return false;
        array_push(r->arena, &r->arrays, (struct ir_array){ value, width });
        return (value && width) || fail(r, "an array cannot be empty");
    }
    for (const struct ir_setting *setting = ir_settings; setting->name; setting++) {
        if (is(word, setting->name))
            return read_unsigned(r, setting->limit, &value) &&
                   memcpy((char *)&r->shader->info + setting->offset, &value, setting->size);
    }
    return read_instruction(r, name, word);
}

static bool
read_all(struct reader *r)
{
    struct ir_shader *shader = r->shader;

    for (r->line = 1; r->at < r->end; r->line++) {
        r->line_start = r->at;
        if (peek(r) != '\n' && !(read_line(r) && (peek(r) == '\n' || fail(r, "expected the end of the line"))))
            return false;
        while (r->at < r->end && *r->at++ != '\n')
            continue;
    }
    shader->phi_sources = arena_array(r->arena, ir_value, r->references.count);
    array_foreach (reference, &r->references) {
        r->at = reference->text;
        r->line_start = reference->line_start;
        r->line = reference->line;
        if (!read_value(r, &shader->phi_sources[shader->phi_source_count++]))
            return false;
        if (peek(r) != ',' && peek(r) != '\n')
            return fail(r, "expected a comma");
    }
    shader->instrs = r->instrs.items;
    shader->count = r->instrs.count;
    shader->arrays = r->arrays.items;
    shader->array_count = r->arrays.count;

    uint32_t index;
    const char *problem = ir_find_fault(r->arena, shader, &index);

    if (!problem)
        return true;
    r->line = shader->instrs[index].line;
    r->line_start = r->at;
    return fail(r, problem);
}

struct ir_shader *
ir_read(struct arena *arena, const char *text, size_t length, const char **error)
{
    struct reader r = { .arena = arena, .at = text, .end = text + length };
    size_t lines = 1;

    if (length >= 3 && !memcmp(text, "\xef\xbb\xbf", 3))
        r.at += 3;
    for (size_t i = 0; i < length; i++)
        lines += text[i] == '\n';
    r.name_mask = BIT_MASK(log2_ceil(MIN(lines, IR_MAX_INSTRUCTIONS)) + 1);
    r.names = arena_array(arena, struct name, r.name_mask + 1);
    r.shader = arena_new(arena, struct ir_shader);
    array_push(arena, &r.instrs, (struct ir_instr){ .flags = IR_FROM_UNIFORMS | IR_SAME_IN_ALL_LANES });
    if (!read_all(&r)) {
        *error = r.error;
        return NULL;
    }
    ir_derive_info(r.shader);
    return r.shader;
}
