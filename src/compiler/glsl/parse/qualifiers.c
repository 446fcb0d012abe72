/* Reads qualifiers and layouts, and keeps the defaults that a shader sets for them. */
#include <GL/gl.h>
#include <GL/glext.h>
#include <strings.h>

#include "compiler/glsl/parse/parser.h"
#include "compiler/image_formats.h"

static const char *const qualifier_names[] = {
    "layout",   "precise",   "invariant", "smooth",   "flat",      "noperspective", "centroid", "sample", "patch",
    "const",    "attribute", "varying",   "uniform",  "in",        "out",           "inout",    "buffer", "shared",
    "coherent", "volatile",  "restrict",  "readonly", "writeonly", "lowp",          "mediump",  "highp",
};

/* Before 420pack they come in this order. Two of one rank never go together. */
static const uint8_t qualifier_ranks[] = {
    0, 1, 2, 3, 3, 3, 4, 4, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 8, 8, 8, 8, 8, 7, 7, 7
};
enum { RANK_CENTROID = 4, RANK_MEMORY = 8 /* these go anywhere */, TAKES_VALUE = -1 };

#define LAYOUT(name, flag, member, value, feature)                                         \
    {                                                                                      \
        name, LAYOUT_##flag, offsetof(struct qualifiers, member), FEATURE_##feature, value \
    }
#define FORMAT(name, gl, ivy, in_es)                                                                              \
    { name, LAYOUT_FORMAT, offsetof(struct qualifiers, format), (in_es) ? FEATURE_IMAGES : FEATURE_IMAGE_FORMATS, \
      IVY_FORMAT_##ivy },
#define BLEND(name, mode) LAYOUT("blend_support_" name, BLEND, blend, BIT(mode), ADVANCED_BLEND)

static const struct layout_word {
    const char *name;
    uint32_t flag;
    uint8_t offset, feature;
    int32_t value;
} layout_words[] = {
    LAYOUT("location", LOCATION, location, TAKES_VALUE, LAYOUT),
    LAYOUT("component", COMPONENT, component, TAKES_VALUE, ENHANCED_LAYOUTS),
    LAYOUT("offset", OFFSET, offset, TAKES_VALUE, LAYOUT),
    LAYOUT("align", ALIGN, align, TAKES_VALUE, ENHANCED_LAYOUTS),
    LAYOUT("xfb_buffer", CAPTURE_BUFFER, capture_buffer, TAKES_VALUE, ENHANCED_LAYOUTS),
    LAYOUT("xfb_offset", CAPTURE_OFFSET, capture_offset, TAKES_VALUE, ENHANCED_LAYOUTS),
    LAYOUT("xfb_stride", CAPTURE_STRIDE, capture_stride, TAKES_VALUE, ENHANCED_LAYOUTS),
    LAYOUT("index", INDEX, index, TAKES_VALUE, DUAL_SOURCE),
    LAYOUT("binding", BINDING, binding, TAKES_VALUE, BINDING),
    LAYOUT("local_size_x", LOCAL_SIZE_X, local_size[0], TAKES_VALUE, COMPUTE),
    LAYOUT("local_size_y", LOCAL_SIZE_Y, local_size[1], TAKES_VALUE, COMPUTE),
    LAYOUT("local_size_z", LOCAL_SIZE_Z, local_size[2], TAKES_VALUE, COMPUTE),
    LAYOUT("local_size_variable", VARIABLE_SIZE, variable_size, true, VARIABLE_GROUP_SIZE),
    LAYOUT("derivative_group_quadsNV", QUADS, quads, IR_SQUARE_QUADS, COMPUTE_DERIVATIVES),
    LAYOUT("derivative_group_linearNV", QUADS, quads, IR_LINEAR_QUADS, COMPUTE_DERIVATIVES),
    LAYOUT("noncoherent", NONCOHERENT, noncoherent, true, FRAMEBUFFER_FETCH),
    LAYOUT("max_vertices", MAX_VERTICES, max_vertices, TAKES_VALUE, GEOMETRY),
    LAYOUT("shared", PACKING, packing, PACKING_SHARED, UNIFORM_BLOCKS),
    LAYOUT("packed", PACKING, packing, PACKING_PACKED, UNIFORM_BLOCKS),
    LAYOUT("std140", PACKING, packing, PACKING_STD140, UNIFORM_BLOCKS),
    IMAGE_FORMATS(FORMAT) /* rgba8 and the like */
    LAYOUT("std430", PACKING, packing, PACKING_STD430, STORAGE_BLOCKS),
    LAYOUT("row_major", MATRIX, row_major, true, UNIFORM_BLOCKS),
    LAYOUT("column_major", MATRIX, row_major, false, UNIFORM_BLOCKS),
    LAYOUT("origin_upper_left", COORD, coord, COORD_ORIGIN_UPPER_LEFT, COORD_CONVENTIONS),
    LAYOUT("pixel_center_integer", COORD, coord, COORD_CENTER_INTEGER, COORD_CONVENTIONS),
    LAYOUT("early_fragment_tests", EARLY_TESTS, early_tests, true, IMAGES),
    LAYOUT("depth_any", DEPTH, depth, 0, CONSERVATIVE_DEPTH),
    LAYOUT("depth_greater", DEPTH, depth, 1, CONSERVATIVE_DEPTH),
    LAYOUT("depth_less", DEPTH, depth, 2, CONSERVATIVE_DEPTH),
    LAYOUT("depth_unchanged", DEPTH, depth, 3, CONSERVATIVE_DEPTH),
    LAYOUT("points", PRIMITIVE, primitive, GL_POINTS, GEOMETRY),
    LAYOUT("lines", PRIMITIVE, primitive, GL_LINES, GEOMETRY),
    LAYOUT("lines_adjacency", PRIMITIVE, primitive, GL_LINES_ADJACENCY, GEOMETRY),
    LAYOUT("line_strip", PRIMITIVE, primitive, GL_LINE_STRIP, GEOMETRY),
    LAYOUT("triangles", PRIMITIVE, primitive, GL_TRIANGLES, IO_BLOCKS),
    LAYOUT("triangles_adjacency", PRIMITIVE, primitive, GL_TRIANGLES_ADJACENCY, GEOMETRY),
    LAYOUT("triangle_strip", PRIMITIVE, primitive, GL_TRIANGLE_STRIP, GEOMETRY),
    LAYOUT("invocations", INVOCATIONS, invocations, TAKES_VALUE, INVOCATIONS),
    LAYOUT("stream", STREAM, stream, TAKES_VALUE, STREAMS),
    LAYOUT("vertices", VERTICES, vertices, TAKES_VALUE, TESSELLATION),
    LAYOUT("quads", PRIMITIVE, primitive, GL_QUADS, TESSELLATION),
    LAYOUT("isolines", PRIMITIVE, primitive, GL_ISOLINES, TESSELLATION),
    LAYOUT("equal_spacing", SPACING, spacing, GL_EQUAL, TESSELLATION),
    LAYOUT("fractional_odd_spacing", SPACING, spacing, GL_FRACTIONAL_ODD, TESSELLATION),
    LAYOUT("fractional_even_spacing", SPACING, spacing, GL_FRACTIONAL_EVEN, TESSELLATION),
    LAYOUT("cw", WINDING, winding, GL_CW, TESSELLATION),
    LAYOUT("ccw", WINDING, winding, GL_CCW, TESSELLATION),
    LAYOUT("point_mode", POINT_MODE, point_mode, true, TESSELLATION),
    /* In the order of enum ivy_advanced_blend. */
    LAYOUT("blend_support_all_equations", BLEND, blend, 0xfffe, ADVANCED_BLEND),
    BLEND("multiply", 1),
    BLEND("screen", 2),
    BLEND("overlay", 3),
    BLEND("darken", 4),
    BLEND("lighten", 5),
    BLEND("colordodge", 6),
    BLEND("colorburn", 7),
    BLEND("hardlight", 8),
    BLEND("softlight", 9),
    BLEND("difference", 10),
    BLEND("exclusion", 11),
    BLEND("hsl_hue", 12),
    BLEND("hsl_saturation", 13),
    BLEND("hsl_color", 14),
    BLEND("hsl_luminosity", 15),
};

int32_t
layout_value(const char *word)
{
    const struct layout_word *row = layout_words;

    while (strcmp(row->name, word))
        row++;
    return row->value;
}

/* Layout words are no keywords, so they bypass advance(). */
static const struct layout_word *
next_layout_word(struct parser *p)
{
    preprocessor_next(&p->pp, &p->token);
    if (p->token.kind != TOKEN_IDENTIFIER)
        expected(p, "a layout qualifier");

    const char *name = p->token.name->text;
    for (const struct layout_word *word = layout_words; word < layout_words + ARRAY_SIZE(layout_words); word++) {
        if (!(p->pp.language.es ? strcmp : strcasecmp)(name, word->name)) {
            require(p, word->feature, word->name);
            advance(p);
            return word;
        }
    }
    error_here(p, "unknown layout qualifier `%s`", name);
}

static struct expr *
parse_literal(struct parser *p, const char *name)
{
    unsigned parentheses = 0;

    while (accept_token(p, TOKEN_LEFT_PAREN))
        parentheses++;
    bool is_literal = p->token.kind == TOKEN_NUMBER;
    struct expr *expr = parse_conditional(p);
    while (parentheses--)
        expect(p, TOKEN_RIGHT_PAREN);
    if (!is_literal || expr->kind != EXPR_CONSTANT)
        error_here(p, "%s must be an integer literal", name);
    return expr;
}

static int32_t
parse_layout_value(struct parser *p, const char *name)
{
    expect(p, TOKEN_ASSIGN);
    struct expr *expr = has(p, FEATURE_ENHANCED_LAYOUTS) ? parse_conditional(p) : parse_literal(p, name);
    int32_t value = constant_integer(p, expr, name);
    if (value < 0)
        error_here(p, "%s cannot be negative", name);
    return value;
}

static void
parse_layout(struct parser *p, struct qualifiers *q)
{
    if (p->token.kind != TOKEN_LEFT_PAREN)
        expected(p, "`(`");
    do {
        const struct layout_word *word = next_layout_word(p);
        int32_t *member = (int32_t *)((char *)q + word->offset);
        int32_t value = word->value == TAKES_VALUE ? parse_layout_value(p, word->name) : word->value;

        if (word->flag == LAYOUT_PRIMITIVE && (q->layout & word->flag) &&
            (*member != value || !(has(p, FEATURE_420PACK_OR_ES31) || has(p, FEATURE_ENHANCED_LAYOUTS))))
            error_here(p, "a layout names only one kind of primitive");
        if (word->flag & q->layout & LAYOUT_QUADS && *member != value)
            error_here(p, "a layout names only one derivative group");
        if (word->value == TAKES_VALUE && (q->layout & word->flag) && !p->pp.language.es && !has(p, FEATURE_420PACK) &&
            !has(p, FEATURE_ENHANCED_LAYOUTS) && !has(p, FEATURE_COUNTERS))
            error_here(p, "a layout gives `%s` only once", word->name);
        if ((word->flag & (LAYOUT_COORD | LAYOUT_BLEND) & q->layout))
            value |= *member;
        *member = value;
        q->layout |= word->flag;
    } while (p->token.kind == TOKEN_COMMA);
    expect(p, TOKEN_RIGHT_PAREN);
}

void
parse_qualifiers(struct parser *p, struct qualifiers *q)
{
    unsigned ranks = 0;

    q->keywords = q->layout = 0;
    while (p->token.kind >= TOKEN_LAYOUT) {
        unsigned index = p->token.kind - TOKEN_LAYOUT, rank = qualifier_ranks[index];
        bool any_order = has(p, FEATURE_420PACK_OR_ES31) || has(p, FEATURE_GPU_SHADER4);

        if (rank == RANK_MEMORY) {
            q->keywords |= BIT(index);
            advance(p);
            continue;
        }
        /* EXT_gpu_shader4 spells a fragment shader's output `varying out`. */
        if (p->token.kind == TOKEN_OUT && q->keywords & QUALIFIER(VARYING) && has(p, FEATURE_GPU_SHADER4) &&
            stage_of(p) == IVY_STAGE_FRAGMENT) {
            q->keywords &= ~QUALIFIER(VARYING);
            ranks &= ~BIT(rank);
        }
        if ((ranks & BIT(rank)) && (rank || !any_order))
            error_here(p, "`%s` repeats or contradicts an earlier qualifier", qualifier_names[index]);
        if (!any_order && ranks >> (rank ?: RANK_CENTROID))
            error_here(p, "`%s` must come before the qualifiers to its left", qualifier_names[index]);
        ranks |= BIT(rank);
        q->keywords |= BIT(index);
        advance(p);
        if (!rank)
            parse_layout(p, q);
    }
}

void
allow_qualifiers(struct parser *p, const struct qualifiers *q, uint32_t keywords, uint32_t layout, const char *on)
{
    uint32_t extra = q->keywords & ~(keywords | QUALIFIER(LAYOUT));

    if (extra)
        error_here(p, "`%s` does not apply to %s", qualifier_names[__builtin_ctz(extra)], on);
    for (unsigned i = 0; (q->layout & ~layout) && i < ARRAY_SIZE(layout_words); i++) {
        if (q->layout & ~layout & layout_words[i].flag)
            error_here(p, "a layout such as `%s` does not apply to %s", layout_words[i].name, on);
    }
}

/* `layout(...) uniform;`, `in;` or `out;` */
void
declare_defaults(struct parser *p, const struct qualifiers *q)
{
    if (p->function || !q->layout || !(q->keywords & INTERFACE_QUALIFIERS))
        expected(p, "a type");
    if (q->keywords & QUALIFIER(OUT) && q->layout & capture_layout(p, STORAGE_OUT) & ~LAYOUT_CAPTURE_OFFSET) {
        struct qualifiers rest = *q;

        p->default_capture_buffer = capture_buffer_of(p, q, STORAGE_OUT, p->default_capture_buffer);
        rest.layout &= ~(LAYOUT_CAPTURE_BUFFER | LAYOUT_CAPTURE_STRIDE);
        if (rest.layout)
            declare_defaults(p, &rest);
    } else if (q->keywords & QUALIFIER(UNIFORM) && q->layout & LAYOUT_OFFSET && !p->pp.language.es &&
               has(p, FEATURE_COUNTERS)) {
        /* Without `atomic_uint` this sets no counter's default. */
        allow_qualifiers(p, q, QUALIFIER(UNIFORM), LAYOUT_BINDING | LAYOUT_OFFSET, "all uniforms");
    } else if (q->keywords & (QUALIFIER(UNIFORM) | QUALIFIER(BUFFER))) {
        struct qualifiers *defaults = q->keywords & QUALIFIER(UNIFORM) ? &p->uniform_defaults : &p->buffer_defaults;

        allow_qualifiers(p, q, QUALIFIER(UNIFORM) | QUALIFIER(BUFFER), LAYOUT_PACKING | LAYOUT_MATRIX, "all blocks");
        if (q->layout & LAYOUT_PACKING)
            defaults->packing = q->packing;
        if (q->layout & LAYOUT_MATRIX)
            defaults->row_major = q->row_major;
        if (p->uniform_defaults.packing == PACKING_STD430)
            error_here(p, "`std430` applies only to buffer blocks");
    } else if (stage_of(p) == IVY_STAGE_COMPUTE) {
        declare_group_size(p, q);
    } else if (stage_traits[stage_of(p)].arrayed_inputs) {
        declare_vertex_layout(p, q);
    } else if (stage_of(p) == IVY_STAGE_VERTEX) {
        allow_qualifiers(p, q, 0, 0, "a whole vertex shader");
    } else if (q->keywords & QUALIFIER(IN)) {
        allow_qualifiers(p, q, QUALIFIER(IN), LAYOUT_EARLY_TESTS, "a fragment shader's inputs");
        p->unit->layout.early_tests = true;
    } else {
        allow_qualifiers(p, q, QUALIFIER(OUT), LAYOUT_BLEND, "a fragment shader's outputs");
        p->unit->layout.blend_support |= q->blend;
    }
}

enum { COUNTER_PRECISION_SHIFT = 126 };

/* Where a type's default is in default_precisions, or -1 if precision does not apply to it. */
static int
precision_shift(const struct type *type)
{
    static const uint8_t es_targets[SAMPLER_TARGET_COUNT] = {
        [SAMPLER_2D] = 1, [SAMPLER_CUBE] = 2,     [SAMPLER_EXTERNAL] = 3,
        [SAMPLER_3D] = 4, [SAMPLER_2D_ARRAY] = 5, [SAMPLER_CUBE_ARRAY] = 6,
    };

    if (type->base == TYPE_IMAGE)
        return 64 + 2 * (7 * type->result + es_targets[type->target]);
    if (type->base == TYPE_COUNTER)
        return COUNTER_PRECISION_SHIFT;
    if (type->base == TYPE_SAMPLER)
        return 2 * (2 + 7 * (type->shadow ? 3 : type->result) + es_targets[type->target]);
    return type->base == TYPE_FLOAT ? 0 : is_integer(type) ? 2 : -1;
}

default_precisions
initial_precisions(const struct parser *p)
{
    uint64_t samplers = PRECISION_LOW << 6 | PRECISION_LOW << 8 | PRECISION_LOW << 10;
    uint64_t numbers = stage_of(p) == IVY_STAGE_FRAGMENT ? PRECISION_MEDIUM << 2 : PRECISION_HIGH | PRECISION_HIGH << 2;

    return (default_precisions){ { samplers | numbers, (uint64_t)PRECISION_HIGH << COUNTER_PRECISION_SHIFT % 64 } };
}

void
parse_default_precision(struct parser *p)
{
    advance(p);
    if (p->token.kind < TOKEN_LOWP)
        expected(p, "lowp, mediump or highp");
    uint64_t precision = PRECISION_LOW + p->token.kind - TOKEN_LOWP;
    advance(p);

    const struct type *type = parse_type(p);
    if (type != FLOAT_TYPE && type != INT_TYPE && (is_aggregate(type) || !contains_opaque(type)))
        error_here(p, "only float, int and opaque types have a default precision");
    if (type->base == TYPE_COUNTER && precision != PRECISION_HIGH)
        error_here(p, "a counter is always highp");
    int shift = MAX(precision_shift(type), 0);
    uint64_t *bits = &p->precisions.bits[shift / 64];
    *bits = (*bits & ~(UINT64_C(3) << shift % 64)) | precision << shift % 64;
    expect(p, TOKEN_SEMICOLON);
}

/* Every precision computes with 32 bits, but GLSL ES wants each declaration to have one. */
enum precision
resolve_precision(struct parser *p, const struct qualifiers *q, const struct type *type)
{
    uint32_t given = q->keywords & PRECISION_QUALIFIERS;

    if (!given && !p->pp.language.es)
        return PRECISION_NONE;
    int shift = precision_shift(without_array(type));
    if (given && shift < 0 && type != &void_type)
        error_here(p, "precision does not apply to %s", TYPE_NAME(p, type));
    if (shift < 0 || !p->pp.language.es)
        return PRECISION_NONE;
    if (given)
        return PRECISION_LOW + __builtin_ctz(given / QUALIFIER(LOWP));

    enum precision precision = p->precisions.bits[shift / 64] >> shift % 64 & 3;
    if (!precision)
        error_here(p, "%s has no precision here: give it one, or set a default", TYPE_NAME(p, type));
    return precision;
}
