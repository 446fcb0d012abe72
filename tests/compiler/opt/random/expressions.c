/* Random expressions, from a table of forms. */
#include <stdlib.h>

#include "generator.h"
#include "ivy/compiler.h"

/* Of a float's 24 bits, two are spare for what reassociation may do. */
enum { MOST_BITS = 22 };

const char *const type_names[KINDS][4] = {
    { "float", "vec2", "vec3", "vec4" },
    { "int", "ivec2", "ivec3", "ivec4" },
    { "uint", "uvec2", "uvec3", "uvec4" },
    { "bool", "bvec2", "bvec3", "bvec4" },
};

static const char *const double_names[4] = { "double", "dvec2", "dvec3", "dvec4" };

enum growth { WIDEST, SUM, PRODUCT, BLEND, BLEND_BY_STORED, STORED, HALVED, UNIT };
enum { F = BIT(FLOAT), I = BIT(INT), U = BIT(UINT), B = BIT(BOOL), SCALAR = 16, VECTOR = 32 };
enum { GLSL_400 = 64, ES = 128, DESKTOP = 256 };

/* In a form, $ is the result's own type and @ its name; # names doubles of that width.
 * $f, $i, $u and $b are other kinds of the same width,
 * $n is any numeric one, and capitals are scalars. $2 is a float vector and $3 a boolean one; $k is a literal.
 * $= repeats the first operand and $+ the second. */
static const struct form {
    unsigned kinds;
    const char *text;
    enum growth growth;
} forms[] = {
    { F | I | U, "($ + $)", SUM },
    { F | I | U, "($ + $k)", SUM },
    { F | I | U, "($ - $)", SUM },
    { F | I | U, "($ * $)", PRODUCT },
    { F | I | U, "($ * $k)", PRODUCT },
    { F | I | U, "min($, $)" },
    { F | I | U, "max($, $)" },
    { F | I | U, "min($, $k)" },
    { F | I | U, "max($, $k)" },
    { F | I | U, "max(min($, $k), $k)" },
    { F | I | U, "min(max(min($, $k), $), $k)" },
    { F | I | U | DESKTOP, "min3($, $k, $)" },
    { F | I | U | DESKTOP, "max3($, $, $k)" },
    { F | I | U | DESKTOP, "mid3($, $, $)" },
    { F | I | U | DESKTOP, "mid3($k, $, $k)" },
    { F | I | U | B, "($B ? $ : $)" },
    { F | I | U | SCALAR, "($ < $ ? $= : $+)" },
    { F | I | U | SCALAR, "($ >= $ ? $= : $+)" },
    { F | I, "(-$)" },
    { F | I, "abs($)" },
    { F | I, "sign($)" },
    { F | I | U, "@($b)", UNIT },
    { F, "($ * $F + $)", BLEND },
    { F, "($ * $=)", PRODUCT },
    { F, "($ / 2.0)", HALVED },
    { F, "(1.0 - $)", SUM },
    { F, "clamp($, 0.0, 1.0)" },
    { F, "floor($)" },
    { F, "ceil($)" },
    { F, "trunc($)" },
    { F, "roundEven($)" },
    { F, "fract($)" },
    { F, "mod($, 2.0)", SUM },
    { F, "step($, $)", UNIT },
    { F, "mix($, $, $)", BLEND },
    { F, "mix($, $, $b)" },
    { F, "($ * (1.0 - f0) + $ * f0)", BLEND_BY_STORED },
    { F, "($ * $F * $k)", PRODUCT },
    { F, "uintBitsToFloat(floatBitsToUint($) ^ 0x80000000u)" },
    { F, "roundEven(sqrt(@($i & 15)))", STORED },
    { F, "roundEven(4.0 * inversesqrt(@(($i & 3) + 1)))", STORED },
    { F, "roundEven(12.0 / @(($i & 3) + 1))", STORED },
    { F, "roundEven(exp2(@($i & 3)))", STORED },
    { F, "roundEven(log2(@(($i & 15) + 1)))", STORED },
    { F, "roundEven(pow(@(($i & 3) + 1), @($I & 1) + 1.0))", STORED },
    { F, "roundEven(4.0 * sin(@($i & 7)))", STORED },
    { F | SCALAR | ES, "unpackHalf2x16(packHalf2x16(vec2($I & 15, $I & 7))).y", STORED },
    { U | SCALAR | ES, "packHalf2x16(vec2($I & 15, $I & 7))" },
    { U | SCALAR | ES, "packUnorm2x16(vec2($I & 1, $I & 3))" },
    { B, "isnan($f)" },
    { F, "@($i & 15)", STORED },
    { F, "@($u >> 28u)", STORED },
    { F | SCALAR, "dot($2, $2)", BLEND },
    { I | U, "($ & $)" },
    { I | U, "($ & $k)" },
    { I | U, "($ | $)" },
    { I | U, "($ ^ $)" },
    { I | U, "(~$)" },
    { I | U, "($ << ($I & 31))" },
    { I | U, "($ >> ($u & 31u))" },
    { I | U, "($ >> 3)" },
    { I | U, "($ << 16)" },
    { I, "@($u)" },
    { I, "@($f)" },
    { I, "@($f * 4.0)" },
    { I, "($ / (($ & 7) + 1))" },
    { I, "(($ & 0xffffff) % (($ & 15) + 1))" },
    { I, "($ / 4)" },
    { I, "floatBitsToInt(abs($f) + 1.0)" },
    { U, "@($i)" },
    { U, "@(abs($f))" },
    { U, "($ / ($ | 1u))" },
    { U, "($ % ($ | 1u))" },
    { U, "($ % 8u)" },
    { U, "($ / 7u)" },
    { I | U | GLSL_400, "bitfieldExtract($, $I & 15, $I & 15)" },
    { I | U | GLSL_400, "bitfieldExtract($, 5, 3)" },
    { I | U | GLSL_400, "bitfieldInsert($, $, $I & 15, $I & 15)" },
    { I | U | GLSL_400, "bitfieldReverse($)" },
    { I | GLSL_400, "bitCount($u)" },
    { I | GLSL_400, "findLSB($)" },
    { I | GLSL_400, "findMSB($)" },
    { I | GLSL_400, "findMSB($u)" },
    { F | GLSL_400, "@(#($) - $)", SUM },
    { F | GLSL_400, "@(-abs(#($)) * $)", PRODUCT },
    { F | GLSL_400, "@(fma(#($), #($F), #($)))", BLEND },
    { F | GLSL_400, "@(min(#($), max(#($), $k)))" },
    { F | GLSL_400, "@(floor(#($)))" },
    { F | GLSL_400, "@(roundEven(#($)))" },
    { F | GLSL_400, "@(sign(#($)))" },
    { F | GLSL_400, "@($B ? #($) : trunc(#($)))" },
    { F | GLSL_400, "@(roundEven(sqrt(#($i & 15))))", STORED },
    { F | GLSL_400 | SCALAR, "@(dot(dv.zx, $F * dvec2(1, 0.5lf)))", BLEND_BY_STORED },
    { I | GLSL_400, "@(#($) / 3.5lf)" },
    { U | GLSL_400, "@(#($) * 0.75lf)" },
    { U | GLSL_400 | SCALAR, "unpackDouble2x32(double($) + 0.25lf).y" },
    { B | GLSL_400 | SCALAR, "(double($i) < $f)" },
    { B | GLSL_400 | VECTOR, "greaterThanEqual(#($u), #($i))" },
    { B | SCALAR, "($n < $n)" },
    { B | SCALAR, "($n <= $n)" },
    { B | SCALAR, "($n > $n)" },
    { B | SCALAR, "($n >= $n)" },
    { B | SCALAR, "($n == $n)" },
    { B | SCALAR, "($n != $n)" },
    { B | SCALAR, "($f < 0.0)" },
    { B | SCALAR, "(($i & 3) == 1)" },
    { B | SCALAR, "($2 == $2)" },
    { B | SCALAR, "($ && $)" },
    { B | SCALAR, "($ || $)" },
    { B | SCALAR, "($ ^^ $)" },
    { B | SCALAR, "(!$)" },
    { B | SCALAR, "any($3)" },
    { B | SCALAR, "all($3)" },
    { B | VECTOR, "lessThan($n, $n)" },
    { B | VECTOR, "greaterThanEqual($n, $n)" },
    { B | VECTOR, "equal($n, $n)" },
    { B | VECTOR, "notEqual($, $)" },
    { B | VECTOR, "not($)" },
    { B, "@($n)" },
};

const char *
simplest_of_kind(char kind)
{
    static const char *const ones[] = {
        "1.0", "vec2(1)",  "vec3(1)",  "vec4(1)",  "1",    "ivec2(1)", "ivec3(1)", "ivec4(1)",
        "1u",  "uvec2(1)", "uvec3(1)", "uvec4(1)", "true", "bvec2(1)", "bvec3(1)", "bvec4(1)",
    };

    return kind == SPAN_STATEMENT ? "" : ones[kind - 'A'];
}

uint32_t
interesting_integer(struct generator *g)
{
    static const uint32_t edges[] = { ~0u, 8, 16, 31, 32, 255, 0xffff, 0x10000, 0x7fffffff, 0x80000000, 0xfffffff0 };
    unsigned choice = pick(g, 8);

    return choice < 5 ? pick(g, 6) : choice < 7 ? edges[pick(g, ARRAY_SIZE(edges))] : pick(g, ~0u);
}

static void
put_literal(struct generator *g, enum kind kind, unsigned width)
{
    unsigned count = pick(g, 2) ? width : 1;

    text_printf(g->out, "%s(", width > 1 ? type_names[kind][width - 1] : "");
    for (unsigned i = 0; i < count; i++) {
        text_puts(g->out, i ? ", " : "");
        if (kind == FLOAT)
            text_printf(g->out, "%.2f", pick(g, 2) ? (double)pick(g, 2) : ((int)pick(g, 33) - 16) / 4.0);
        else if (kind == BOOL)
            text_puts(g->out, PICK(g, "true", "false"));
        else
            text_printf(g->out, kind == INT ? "0x%x" : "%uu", interesting_integer(g));
    }
    text_puts(g->out, ")");
}

void
put_swizzle(struct generator *g, unsigned width, bool distinct)
{
    char letters[] = "xyzw", text[6] = ".";
    bool plain = !pick(g, 3);

    for (unsigned i = 0; i < width; i++) {
        unsigned chosen = plain ? i : distinct ? i + pick(g, 4 - i) : pick(g, 4);

        text[i + 1] = letters[chosen];
        letters[chosen] = letters[distinct ? i : chosen];
    }
    text_puts(g->out, text);
}

void
put_index(struct generator *g, unsigned length)
{
    unsigned choice = pick(g, 4);

    if (!choice) {
        text_printf(g->out, "[%u]", pick(g, length));
    } else if (choice == 1) {
        text_printf(g->out, "[n%u & %u]", g->loops ? pick(g, MIN(g->loops, LOOP_COUNTERS)) : 0, length - 1);
    } else {
        text_puts(g->out, "[");
        put_expression(g, INT, 1, pick(g, 2));
        text_printf(g->out, " & %u]", length - 1);
    }
}

/* The textures have one level and no filter, so derivatives never decide a texel. */
static void
put_texture_read(struct generator *g)
{
    static const struct {
        const char *function, *before, *after;
    } reads[] = {
        { "texelFetch", "(", " & 7), 0" },
        { "texelFetchOffset", "(", " & 3), 0, ivec2(3, 1)" },
        { "texture", "(vec2(", " & 7) + 0.5) / 8.0" },
        { "textureOffset", "(vec2(", " & 3) + 2.5) / 8.0, ivec2(2, -1)" },
        { "textureProj", "vec3(vec2(", " & 7) + 0.5, 8.0)" },
        { "textureLod", "(vec2(", " & 7) + 0.5) / 8.0, 0.0" },
        { "textureLodOffset", "(vec2(", " & 3) + 0.5) / 8.0, 0.0, ivec2(1, 4)" },
        { "textureProjLod", "vec4(vec2(", " & 7) + 0.5, 0.0, 8.0), 0.0" },
        { "textureGrad", "(vec2(", " & 7) + 0.5) / 8.0, vf.xy, uf.zw" },
        { "textureGradOffset", "(vec2(", " & 3) + 0.5) / 8.0, uf.xy, vf.zw, ivec2(2, 3)" },
    };
    unsigned n = pick(g, ARRAY_SIZE(reads));

    text_printf(g->out, "%s(%s, %s", reads[n].function,
                PICK(g, "image", "images[1]", g->version >= 400 ? "images[ui.w & 1]" : "images[0]"), reads[n].before);
    put_expression(g, INT, 2, 1);
    text_printf(g->out, "%s)", reads[n].after);
}

/* Something of four components that is stored somewhere. */
static void
put_vector(struct generator *g, enum kind kind)
{
    static const char *const inputs[KINDS] = { "vf", "vi", "uvec4(vi)", "bvec4(vi & 2)" };
    static const char *const uniforms[KINDS] = { "uf", "ui", "uu", "bvec4(ui & 1)" };
    unsigned choice = pick(g, 16);

    if (choice < 3) {
        text_puts(g->out, inputs[kind]);
    } else if (choice < 6) {
        text_puts(g->out, uniforms[kind]);
    } else if (choice < 8 && kind <= INT) {
        text_puts(g->out, kind == FLOAT ? PICK(g, "ua", "matrix", "bm") : PICK(g, "bi", "table"));
        put_index(g, TABLE_LENGTH);
    } else if (choice == 8 && kind <= INT) {
        text_puts(g->out, kind == FLOAT ? "floats" : "record.ints");
        put_index(g, g->array_length);
    } else if (choice >= 14 && kind == FLOAT && g->version >= 400) {
        text_puts(g->out, choice == 14 ? "vec4(dv" : "vec4(doubles");
        if (choice == 15)
            put_index(g, g->array_length);
        text_puts(g->out, ")");
    } else if (choice >= 13 && kind == INT && g->uses_memory) {
        put_memory_read(g);
    } else if (choice == 9 && kind == FLOAT) {
        put_texture_read(g);
    } else if (choice == 9 && kind == INT && !pick(g, 4)) {
        text_puts(g->out, "ivec4(textureSize(image, 0), floats.length(), vi.w)");
    } else {
        text_printf(g->out, "%cv%u", type_names[kind][0][0], pick(g, VECTORS));
    }
}

static void
put_leaf(struct generator *g, enum kind kind, unsigned width)
{
    unsigned choice = pick(g, 16);

    if (choice < 2) {
        put_literal(g, kind, width);
    } else if (width == 1 && choice < 8) {
        text_printf(g->out, "%c%u", type_names[kind][0][0], pick(g, SCALARS));
    } else if (width == 1 && choice < 10 && kind == INT) {
        text_printf(g->out, "n%u", pick(g, LOOP_COUNTERS));
    } else {
        put_vector(g, kind);
        if (width == 1 && choice == 15)
            put_index(g, 4);
        else
            put_swizzle(g, width, false);
    }
}

static struct bits
put_again(struct generator *g, struct memory memory)
{
    char *copy = strndup(g->out->data + memory.start, memory.length);

    text_puts(g->out, copy);
    free(copy);
    return memory.bits;
}

static struct bits
put_operand(struct generator *g, char code, enum kind kind, unsigned width, unsigned depth, unsigned shared)
{
    static const char kinds[] = "fiubFIUB";
    const char *named = strchr(kinds, code);

    if (code == 'k') {
        put_literal(g, kind, width);
        return (struct bits){ 2, STORED_FRACTION };
    }
    if (code == 'n')
        return put_expression(g, shared, width, depth);
    if (code == '2' || code == '3')
        return put_expression(g, code == '2' ? FLOAT : BOOL, 2 + shared, depth);
    if (named)
        return put_expression(g, (named - kinds) % KINDS, named - kinds < KINDS ? width : 1, depth);
    return put_expression(g, kind, width, depth);
}

static struct bits
grown(enum growth growth, const struct memory *operands, unsigned count)
{
    struct bits widest = { 0 }, all = { 0 };

    for (unsigned i = 0; i < count; i++) {
        widest =
            (struct bits){ MAX(widest.whole, operands[i].bits.whole), MAX(widest.fraction, operands[i].bits.fraction) };
        all = (struct bits){ all.whole + operands[i].bits.whole, all.fraction + operands[i].bits.fraction };
    }
    switch (growth) {
    case SUM: return (struct bits){ widest.whole + 1, widest.fraction };
    case PRODUCT: return all;
    case BLEND: return (struct bits){ MIN(all.whole, 2 * widest.whole) + 2, MIN(all.fraction, 2 * widest.fraction) };
    case BLEND_BY_STORED: return (struct bits){ widest.whole + STORED_WHOLE + 2, widest.fraction + STORED_FRACTION };
    case STORED: return (struct bits){ STORED_WHOLE, 0 };
    case HALVED: return (struct bits){ widest.whole, widest.fraction + 1 };
    case UNIT: return (struct bits){ 0 };
    default: return widest;
    }
}

static struct bits
put_form(struct generator *g, const struct form *form, enum kind kind, unsigned width, unsigned depth)
{
    struct memory operands[4] = { 0 };
    unsigned count = 0, shared = pick(g, 3);

    for (const char *c = form->text; *c; c++) {
        if (*c == '@' || *c == '#') {
            text_puts(g->out, *c == '@' ? type_names[kind][width - 1] : double_names[width - 1]);
            continue;
        }
        if (*c != '$') {
            text_append(g->out, c, 1);
            continue;
        }

        int code = strchr("fiubFIBnk23=+", c[1]) ? *++c : '$';
        struct memory *operand = &operands[count++];

        operand->start = g->out->length;
        operand->bits = code == '=' || code == '+' ? put_again(g, operands[code == '+'])
                                                   : put_operand(g, code, kind, width, pick(g, depth), shared);
        operand->length = g->out->length - operand->start;
    }
    return grown(form->growth, operands, count);
}

static const struct form *
pick_form(struct generator *g, enum kind kind, unsigned width)
{
    unsigned barred =
        (width > 1 ? SCALAR : VECTOR) | (g->version < 400 ? GLSL_400 : 0) | (g->version == 300 ? DESKTOP : ES);

    for (;;) {
        const struct form *form = &forms[pick(g, ARRAY_SIZE(forms))];

        if (form->kinds & BIT(kind) && !(form->kinds & barred))
            return form;
    }
}

static struct bits
put_constructor(struct generator *g, enum kind kind, unsigned width, unsigned depth)
{
    struct memory parts[4];
    unsigned count = 0;

    text_printf(g->out, "%s(", type_names[kind][width - 1]);
    for (unsigned left = width, part; left; left -= part) {
        part = 1 + pick(g, MIN(left, width - 1));
        text_puts(g->out, count ? ", " : "");
        parts[count++].bits = put_expression(g, kind, part, depth - 1);
    }
    text_puts(g->out, ")");
    return grown(WIDEST, parts, count);
}

static void
take_back(struct generator *g, size_t start)
{
    struct memory *memories = &g->remembered[0][0][0];

    g->out->length = start;
    for (size_t i = 0; i < sizeof g->remembered / sizeof *memories; i++) {
        if (memories[i].start >= start)
            memories[i].length = 0;
    }
}

/* Repeating an earlier expression is what gives value numbering and known conditions something to do. */
struct bits
put_expression(struct generator *g, enum kind kind, unsigned width, unsigned depth)
{
    struct memory *memory = &g->remembered[kind][width - 1][pick(g, REMEMBERED)];
    struct bits bits = { STORED_WHOLE, STORED_FRACTION };
    size_t start = g->out->length;

    if (memory->length && !pick(g, kind == BOOL ? 3 : 6))
        return put_again(g, *memory);
    text_printf(g->out, "%c%c", SPAN_BEGIN, 'A' + 4 * kind + width - 1);
    if (!depth)
        put_leaf(g, kind, width);
    else if (width > 1 && !pick(g, 6))
        bits = put_constructor(g, kind, width, depth);
    else
        bits = put_form(g, pick_form(g, kind, width), kind, width, depth);
    text_printf(g->out, "%c", SPAN_END);
    if (kind == FLOAT && bits.whole + bits.fraction > MOST_BITS - 2) {
        take_back(g, start);
        return put_expression(g, kind, width, depth - 1);
    }
    bits = kind == FLOAT ? bits : (struct bits){ 0 };
    if (g->out->length - start < 200)
        *memory = (struct memory){ start, g->out->length - start, bits };
    return bits;
}

void
put_storable(struct generator *g, enum kind kind, unsigned width)
{
    static const char room[] = "            ";
    size_t start = g->out->length + strlen(room);

    text_puts(g->out, kind == FLOAT ? room : "");

    struct bits bits = put_expression(g, kind, width, pick(g, 4));

    if (bits.fraction > STORED_FRACTION) {
        memcpy(g->out->data + (start -= 6), "floor(", 6);
        text_puts(g->out, " * 4.0) / 4.0");
    }
    if (bits.whole > STORED_WHOLE) {
        memcpy(g->out->data + start - 6, "clamp(", 6);
        text_puts(g->out, ", -16.0, 16.0)");
    }
}
