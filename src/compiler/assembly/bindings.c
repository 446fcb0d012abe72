/* The names of attributes, results and state (ARB_vertex_program, section 2.14.3; ARB_fragment_program, 3.11.3).
 *
 * In a list of words, an empty one holds the place of a value that is not allowed there.
 */
#include "compiler/assembly/parser.h"

static unsigned
color_kind(struct asm_parser *p)
{
    return asm_accept_member_of(p, "primary|secondary") == 1;
}

static unsigned
face(struct asm_parser *p)
{
    return asm_accept_member_of(p, "front|back") == 1;
}

static unsigned
vertex_attribute(struct asm_parser *p)
{
    enum { POSITION, NORMAL, COLOR, FOG, TEXCOORD };

    switch (asm_expect_member_of(p, "position|normal|color|fogcoord|texcoord|attrib")) {
    case POSITION: return ATTRIBUTE_POSITION;
    case NORMAL: return ATTRIBUTE_NORMAL;
    case COLOR: return ATTRIBUTE_COLOR0 + color_kind(p);
    case FOG: return ATTRIBUTE_FOG;
    case TEXCOORD: return ATTRIBUTE_TEXCOORD0 + asm_optional_subscript(p, MAX_TEXTURE_COORDS);
    default: return ATTRIBUTE_GENERIC0 + asm_subscript(p, MAX_GENERIC_ATTRIBUTES);
    }
}

/* A vertex program's results, or a fragment program's attributes. */
static unsigned
varying(struct asm_parser *p)
{
    enum { POSITION, COLOR, FOG, TEXCOORD };

    switch (asm_expect_member_of(p, asm_is_vertex(p) ? "position|color|fogcoord|texcoord|pointsize"
                                                     : "position|color|fogcoord|texcoord")) {
    case POSITION: return IR_SLOT_POSITION;
    case COLOR: {
        unsigned first = asm_is_vertex(p) && face(p) ? IR_SLOT_BACK_COLOR0 : IR_SLOT_COLOR0;
        return first + color_kind(p);
    }
    case FOG: return IR_SLOT_FOG;
    case TEXCOORD: return IR_SLOT_TEXCOORD0 + asm_optional_subscript(p, MAX_TEXTURE_COORDS);
    default: return IR_SLOT_POINT_SIZE;
    }
}

/* Some chips keep the conventional attributes in the generic ones, so a program may not name both of a pair. */
static void
check_aliasing(struct asm_parser *p, const struct asm_token *at)
{
    uint32_t inputs = p->program->inputs, conventional = inputs >> ATTRIBUTE_POSITION;
    uint32_t aliased = (conventional & 0xff01) | (conventional & 0x1e) << 1; /* generic 1 is the weight */

    _Static_assert(ATTRIBUTE_FOG - ATTRIBUTE_POSITION == 4 && ATTRIBUTE_TEXCOORD0 - ATTRIBUTE_POSITION == 8, "");
    if (aliased & inputs)
        asm_error(p, at, "vertex.attrib[%u] is used together with the attribute that it may stand for",
                  log2_floor(aliased & inputs));
}

bool
asm_input_binding(struct asm_parser *p, struct asm_operand *operand)
{
    struct asm_token start = p->token;

    if (!asm_accept(p, asm_is_vertex(p) ? "vertex" : "fragment"))
        return false;
    *operand = (struct asm_operand){ ASM_INPUT, .index = asm_is_vertex(p) ? vertex_attribute(p) : varying(p) };
    p->program->inputs |= BIT64(operand->index);
    if (asm_is_vertex(p))
        check_aliasing(p, &start);
    return true;
}

bool
asm_output_binding(struct asm_parser *p, struct asm_operand *operand)
{
    if (!asm_accept(p, "result"))
        return false;
    *operand = (struct asm_operand){ ASM_OUTPUT };
    if (asm_is_vertex(p))
        operand->index = varying(p);
    else if (asm_expect_member_of(p, "color|depth"))
        operand->index = IR_OUT_DEPTH;
    else if (p->program->options & ASM_DRAW_BUFFERS)
        operand->index = IR_OUT_COLOR0 + asm_optional_subscript(p, MAX_DRAW_BUFFERS);
    return true;
}

/* --- Parameters --- */

static void
append(struct asm_parser *p, parameter_list *list, enum asm_binding binding, unsigned index, unsigned part)
{
    if (list->count == ASM_MAX_PARAMETERS)
        asm_error(p, &p->token, "an array is limited to %d parameters", ASM_MAX_PARAMETERS);
    array_push(p->arena, list, (struct asm_parameter){ binding, part, index });
}

struct range {
    unsigned first, last;
};

static struct range
subscript_range(struct asm_parser *p, unsigned limit, bool in_array)
{
    struct range range;

    asm_expect(p, "[");
    range.first = range.last = asm_integer(p, limit);
    if (in_array && asm_accept(p, "..")) {
        struct asm_token last = p->token;

        if ((range.last = asm_integer(p, limit)) < range.first)
            asm_error(p, &last, "the range runs backwards");
    }
    asm_expect(p, "]");
    return range;
}

static void
program_parameters(struct asm_parser *p, parameter_list *list, bool in_array)
{
    bool is_local = asm_expect_member_of(p, "env|local");
    struct range range = subscript_range(p, is_local ? ASM_MAX_LOCAL_PARAMETERS : ASM_MAX_ENV_PARAMETERS, in_array);

    for (unsigned i = range.first; i <= range.last; i++)
        append(p, list, is_local ? ASM_LOCAL : ASM_ENV, i, 0);
}

static enum asm_matrix
matrix_name(struct asm_parser *p)
{
    enum { MODELVIEW, PROJECTION, MVP, TEXTURE };

    switch (asm_expect_member_of(p, "modelview|projection|mvp|texture|program")) {
    case MODELVIEW: return ASM_MODELVIEW + asm_optional_subscript(p, 1);
    case PROJECTION: return ASM_PROJECTION;
    case MVP: return ASM_MVP;
    case TEXTURE: return ASM_TEXTURE_MATRIX0 + asm_optional_subscript(p, MAX_TEXTURE_COORDS);
    default: return ASM_PROGRAM_MATRIX0 + asm_subscript(p, ASM_MAX_PROGRAM_MATRICES);
    }
}

static void
matrix_rows(struct asm_parser *p, parameter_list *list, bool in_array)
{
    static const uint8_t modifiers[] = { 0, ASM_INVERSE, ASM_TRANSPOSE, ASM_INVERSE | ASM_TRANSPOSE };
    enum asm_matrix matrix = matrix_name(p);
    unsigned modifier = modifiers[asm_accept_member_of(p, "inverse|transpose|invtrans") + 1];
    struct range rows = { 0, 3 };

    if (!in_array)
        asm_expect_member_of(p, "row");
    if (!in_array || asm_accept_member(p, "row"))
        rows = subscript_range(p, 4, in_array);
    for (unsigned row = rows.first; row <= rows.last; row++)
        append(p, list, ASM_MATRIX, matrix, modifier | row);
}

static unsigned
color_of_face(struct asm_parser *p, const char *colors)
{
    unsigned side = face(p);

    return 2 * asm_expect_member_of(p, colors) + side;
}

static struct asm_parameter
light(struct asm_parser *p)
{
    struct asm_parameter light = { ASM_LIGHT, .index = asm_subscript(p, MAX_LIGHTS) };

    light.part = asm_expect_member_of(p, "|ambient|diffuse|specular||position|attenuation|spot|half");
    if (light.part == ASM_SPOT_DIRECTION)
        asm_expect_member_of(p, "direction");
    return light;
}

static struct asm_parameter
light_model(struct asm_parser *p)
{
    if (asm_accept_member(p, "ambient"))
        return (struct asm_parameter){ ASM_MODEL_AMBIENT };

    unsigned side = face(p);
    asm_expect_member_of(p, "scenecolor");
    return (struct asm_parameter){ ASM_SCENE_COLOR, side };
}

static struct asm_parameter
state_vector(struct asm_parser *p)
{
    enum { MATERIAL, LIGHT, LIGHT_MODEL, LIGHT_PRODUCT, FOG, TEXGEN, CLIP, POINT, TEXENV };
    struct asm_parameter state = { 0 };

    switch (asm_expect_member_of(p, asm_is_vertex(p)
                                        ? "material|light|lightmodel|lightprod|fog|texgen|clip|point|||matrix"
                                        : "material|light|lightmodel|lightprod|fog||||texenv|depth|matrix")) {
    case MATERIAL:
        return (struct asm_parameter){ ASM_MATERIAL, color_of_face(p, "emission|ambient|diffuse|specular|shininess") };
    case LIGHT: return light(p);
    case LIGHT_MODEL: return light_model(p);
    case LIGHT_PRODUCT:
        state = (struct asm_parameter){ ASM_LIGHT_PRODUCT, .index = asm_subscript(p, MAX_LIGHTS) };
        state.part = color_of_face(p, "|ambient|diffuse|specular");
        return state;
    case FOG: return (struct asm_parameter){ ASM_FOG_COLOR + asm_expect_member_of(p, "color|params") };
    case TEXGEN:
        state.index = asm_optional_subscript(p, MAX_TEXTURE_COORDS);
        state.binding = ASM_EYE_PLANE + asm_expect_member_of(p, "eye|object");
        state.part = asm_expect_member_of(p, "s|t|r|q");
        return state;
    case CLIP:
        state = (struct asm_parameter){ ASM_CLIP_PLANE, .index = asm_subscript(p, MAX_CLIP_DISTANCES) };
        asm_expect_member_of(p, "plane");
        return state;
    case POINT: return (struct asm_parameter){ ASM_POINT_SIZE + asm_expect_member_of(p, "size|attenuation") };
    case TEXENV:
        state = (struct asm_parameter){ ASM_TEXENV_COLOR, .index = asm_optional_subscript(p, MAX_TEXTURE_COORDS) };
        asm_expect_member_of(p, "color");
        return state;
    default: asm_expect_member_of(p, "range"); return (struct asm_parameter){ ASM_DEPTH_RANGE };
    }
}

static float
signed_number(struct asm_parser *p)
{
    bool negative = !asm_accept(p, "+") && asm_accept(p, "-");
    float value = (float)p->token.value;

    if (p->token.kind != ASM_INTEGER && p->token.kind != ASM_REAL)
        asm_expected(p, "a number");
    asm_advance(p);
    return negative ? -value : value;
}

static bool
constant(struct asm_parser *p, parameter_list *list)
{
    float value[4] = { 0, 0, 0, 1 };

    if (asm_accept(p, "{")) {
        for (unsigned i = 0; i < 4 && (!i || asm_accept(p, ",")); i++)
            value[i] = signed_number(p);
        asm_expect(p, "}");
    } else if (p->token.kind == ASM_INTEGER || p->token.kind == ASM_REAL || asm_token_is(&p->token, "-") ||
               asm_token_is(&p->token, "+")) {
        value[0] = value[1] = value[2] = value[3] = signed_number(p);
    } else {
        return false;
    }
    append(p, list, ASM_CONSTANT, 0, 0);
    memcpy(array_last(list).constant, value, sizeof value);
    return true;
}

bool
asm_parameter_binding(struct asm_parser *p, parameter_list *list, bool in_array)
{
    if (asm_accept(p, "program")) {
        program_parameters(p, list, in_array);
    } else if (!asm_accept(p, "state")) {
        return constant(p, list);
    } else if (asm_accept_member(p, "matrix")) {
        matrix_rows(p, list, in_array);
    } else {
        struct asm_parameter state = state_vector(p);

        append(p, list, state.binding, state.index, state.part);
    }
    return true;
}
