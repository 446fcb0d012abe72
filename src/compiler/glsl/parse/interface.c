/* The rules for declaring uniforms, inputs and outputs, and for declaring built-ins again. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/parse/parser.h"
#include "compiler/ir/ir.h"

enum storage_class
interface_storage(struct parser *p, const struct qualifiers *q)
{
    switch (q->keywords & INTERFACE_QUALIFIERS) {
    case QUALIFIER(UNIFORM): return STORAGE_UNIFORM;
    case QUALIFIER(BUFFER): return STORAGE_BUFFER;
    case QUALIFIER(SHARED): return STORAGE_SHARED;
    case QUALIFIER(ATTRIBUTE):
        if (stage_of(p) != IVY_STAGE_VERTEX)
            error_here(p, "only a vertex shader has attributes");
        return STORAGE_IN;
    case QUALIFIER(VARYING): return stage_of(p) == IVY_STAGE_FRAGMENT ? STORAGE_IN : STORAGE_OUT;
    case QUALIFIER(IN):
    case QUALIFIER(OUT):
        if (!has(p, FEATURE_EXPLICIT_LOCATION) && !has(p, FEATURE_COORD_CONVENTIONS) && !has(p, FEATURE_GPU_SHADER4) &&
            !p->pp.language.extensions[EXTENSION_ARB_separate_shader_objects])
            require(p, FEATURE_130, "`in` or `out` on a global");
        return q->keywords & QUALIFIER(IN) ? STORAGE_IN : STORAGE_OUT;
    case QUALIFIER(INOUT):
        if (stage_of(p) != IVY_STAGE_FRAGMENT)
            error_here(p, "only a fragment shader's output can be `inout`");
        require(p, FEATURE_FRAMEBUFFER_FETCH, "`inout` on a global");
        require(p, FEATURE_130, "`inout` on a global");
        return STORAGE_OUT;
    default: return STORAGE_GLOBAL;
    }
}

static enum interpolation
interpolation_of(const struct qualifiers *q)
{
    uint32_t given = q->keywords & INTERPOLATION_QUALIFIERS;

    return given ? INTERPOLATE_SMOOTH + __builtin_ctz(given / QUALIFIER(SMOOTH)) : INTERPOLATE_DEFAULT;
}

static _Noreturn void
refuse_type(struct parser *p, const struct variable *variable, const char *role)
{
    error_here(p, "`%s`: %s cannot have type %s", variable->name->text, role, TYPE_NAME(p, variable->type));
}

static void
qualify_uniform(struct parser *p, struct variable *variable, const struct qualifiers *q)
{
    allow_qualifiers(p, q, QUALIFIER(UNIFORM) | PRECISION_QUALIFIERS,
                     without_array(variable->type)->base == TYPE_SAMPLER ? LAYOUT_BINDING | LAYOUT_LOCATION
                                                                         : LAYOUT_LOCATION,
                     "this uniform");
    if (q->layout & LAYOUT_BINDING) {
        if ((int64_t)q->binding + element_count(variable->type) > MAX_COMBINED_SAMPLERS)
            error_here(p, "there are only %d texture units", MAX_COMBINED_SAMPLERS);
        variable->binding = q->binding;
    }
}

static void
qualify_attribute(struct parser *p, struct variable *variable, const struct qualifiers *q)
{
    const struct type *element = without_array(variable->type);

    allow_qualifiers(p, q, QUALIFIER(IN) | QUALIFIER(ATTRIBUTE) | QUALIFIER(PRECISE) | PRECISION_QUALIFIERS,
                     q->keywords & QUALIFIER(IN) || p->pp.language.es ? LAYOUT_LOCATION | LAYOUT_COMPONENT : 0,
                     "this vertex shader input");
    if (!is_numeric(element) || (is_double(element) && !has(p, FEATURE_DOUBLE_ATTRIBUTES)) ||
        (is_integer(element) && !has(p, FEATURE_120) && !has(p, FEATURE_INTEGERS)) ||
        (is_array(variable->type) && !has(p, FEATURE_150_DESKTOP)))
        refuse_type(p, variable, "a vertex shader's input");
}

static void
qualify_fragment_output(struct parser *p, struct variable *variable, const struct qualifiers *q)
{
    const struct type *element = without_array(variable->type);

    variable->written = variable->used = variable->inout = q->keywords & QUALIFIER(INOUT);
    if (variable->inout && !(q->layout & LAYOUT_NONCOHERENT))
        error_here(p, "`%s` needs layout(noncoherent), since this chip orders no reads of a target",
                   variable->name->text);
    allow_qualifiers(
        p, q, QUALIFIER(OUT) | QUALIFIER(INOUT) | QUALIFIER(INVARIANT) | QUALIFIER(PRECISE) | PRECISION_QUALIFIERS,
        LAYOUT_LOCATION | LAYOUT_COMPONENT |
            (variable->inout               ? LAYOUT_NONCOHERENT
             : q->layout & LAYOUT_LOCATION ? LAYOUT_INDEX
                                           : 0),
        "this fragment output");
    if (element->base > TYPE_UINT || is_matrix(element) || (p->pp.language.es && variable->type->nesting > 1))
        refuse_type(p, variable, "a fragment shader's output");
    if ((q->layout & LAYOUT_INDEX) && (variable->index = q->index) > 1)
        error_here(p, "index must be 0 or 1");
}

/* GLSL ES allows them only in blocks and in the stages between the first and last. */
static bool
nests_aggregates(const struct type *type)
{
    for (uint32_t i = 0; i < type->length; i++) {
        if (part_type(type, i)->base >= TYPE_STRUCT)
            return true;
    }
    return false;
}

static void
check_invariant(struct parser *p, const struct variable *variable)
{
    bool is_input = variable->storage == STORAGE_IN || variable->storage == STORAGE_SYSTEM;
    bool from_earlier_stage =
        is_input && stage_of(p) != IVY_STAGE_VERTEX && (!has(p, FEATURE_ES3) || variable->is_builtin);
    bool is_output =
        variable->storage == STORAGE_OUT && (stage_of(p) != IVY_STAGE_FRAGMENT || has(p, FEATURE_130_OR_ES));
    bool is_facing = variable->storage == STORAGE_SYSTEM && variable->slot == IR_SYS_FRONT_FACING;

    if ((!from_earlier_stage && !is_output) || is_facing)
        error_here(p, "`%s` does not pass between stages, so it cannot be invariant", variable->name->text);
}

uint32_t
stream_layout(const struct parser *p, enum storage_class storage)
{
    return stage_of(p) == IVY_STAGE_GEOMETRY && storage == STORAGE_OUT ? LAYOUT_STREAM : 0;
}

bool
is_patch(struct parser *p, const struct qualifiers *q, enum storage_class storage)
{
    if (q->keywords & QUALIFIER(PATCH) &&
        stage_of(p) != (storage == STORAGE_OUT ? IVY_STAGE_TESS_CONTROL : IVY_STAGE_TESS_EVALUATION))
        error_here(p, "`patch` applies only to what passes between the tessellation stages");
    return q->keywords & QUALIFIER(PATCH);
}

static void
qualify_varying(struct parser *p, struct variable *variable, const struct qualifiers *q)
{
    const struct type *type = variable->type;
    bool has_integers = type->contains & (BIT(TYPE_INT) | BIT(TYPE_UINT));

    allow_qualifiers(p, q, ~(QUALIFIER(CONST) | QUALIFIER(UNIFORM) | MEMORY_QUALIFIERS),
                     LAYOUT_LOCATION | LAYOUT_COMPONENT | stream_layout(p, variable->storage) |
                         capture_layout(p, variable->storage),
                     "what passes between stages");
    variable->stream = stream_of(p, q, variable->block ? variable->block->stream : p->default_stream);
    variable->patch |= is_patch(p, q, variable->storage);
    if (variable->block && variable->stream != variable->block->stream)
        error_here(p, "a member's stream must be its block's");
    take_capture(p, variable, q);
    variable->interpolation = interpolation_of(q);
    variable->centroid = q->keywords & QUALIFIER(CENTROID);
    variable->sample = q->keywords & QUALIFIER(SAMPLE);
    if (variable->sample && (q->keywords & QUALIFIER(VARYING)))
        error_here(p, "`sample` goes with `in` and `out`, not with `varying`");
    if (variable->interpolation && (q->keywords & QUALIFIER(VARYING)) && !has(p, FEATURE_GPU_SHADER4))
        error_here(p, "interpolation qualifiers go with `in` and `out`, not with `varying`");
    if (type_contains(type, TYPE_BOOL) || (has_integers && !has(p, FEATURE_INTEGERS)) ||
        (type_contains(type, TYPE_STRUCT) && (!has(p, FEATURE_150) || (q->keywords & QUALIFIER(VARYING)))) ||
        (p->pp.language.es && !variable->block && !holds_vertices(p, variable->storage, variable->patch) &&
         nests_aggregates(type)))
        refuse_type(p, variable, "what passes between stages");
    if ((has_integers || type_contains(type, TYPE_DOUBLE)) && variable->interpolation != INTERPOLATE_FLAT &&
        stage_of(p) == IVY_STAGE_FRAGMENT)
        error_here(p, "`%s` holds integers or doubles, so it must be flat", variable->name->text);
}

void
qualify_interface(struct parser *p, struct variable *variable, const struct qualifiers *q)
{
    bool is_input = variable->storage == STORAGE_IN;
    enum base_type base = without_array(variable->type)->base;

    if (variable->storage == STORAGE_UNIFORM && base == TYPE_COUNTER)
        qualify_counter(p, variable, q);
    else if (variable->storage == STORAGE_UNIFORM && base == TYPE_IMAGE)
        qualify_image(p, variable, q);
    else if (variable->storage == STORAGE_UNIFORM)
        qualify_uniform(p, variable, q);
    else if (variable->storage == STORAGE_SHARED)
        qualify_shared(p, variable, q);
    else if (variable->storage == STORAGE_BUFFER)
        error_here(p, "`%s`: a buffer variable must be in a block", variable->name->text);
    else if (stage_of(p) == IVY_STAGE_COMPUTE)
        error_here(p, "`%s`: a compute shader has no inputs or outputs", variable->name->text);
    else if (is_input && stage_of(p) == IVY_STAGE_VERTEX)
        qualify_attribute(p, variable, q);
    else if (!is_input && stage_of(p) == IVY_STAGE_FRAGMENT)
        qualify_fragment_output(p, variable, q);
    else
        qualify_varying(p, variable, q);

    take_location(p, variable, q);
    if ((variable->invariant = q->keywords & QUALIFIER(INVARIANT)))
        check_invariant(p, variable);
    if (holds_vertices(p, variable->storage, variable->patch) && !variable->block) {
        if (!is_array(variable->type))
            error_here(p, "`%s`: a %s shader's %s must be an array", variable->name->text, stage_names[stage_of(p)],
                       is_input ? "input" : "output");
        variable->outer_array = true;
        size_vertex_arrays(p, &variable, 1);
    }
}

/* `invariant a, b;` or `precise a;` */
void
qualify_existing(struct parser *p, const struct qualifiers *q)
{
    if (q->keywords & ~(QUALIFIER(INVARIANT) | QUALIFIER(PRECISE)))
        expected(p, "a type");
    do {
        struct name *name = p->token.kind == TOKEN_IDENTIFIER ? p->token.name : expect_name(p);
        struct symbol *symbol = name->symbol ?: declare_builtin(p, name);

        if (!symbol || symbol->kind != SYMBOL_VARIABLE)
            error_here(p, "`%s` is not a declared variable", name->text);
        if (symbol->variable->used)
            error_here(p, "`%s` must be qualified before it is used", name->text);
        if (p->function && ((q->keywords & QUALIFIER(INVARIANT)) || symbol->depth != p->scope_depth))
            error_here(p, "`%s` cannot be qualified in this scope", name->text);
        if (q->keywords & QUALIFIER(INVARIANT)) {
            check_invariant(p, symbol->variable);
            symbol->variable->invariant = true;
        }
        symbol->variable->precise |= !!(q->keywords & QUALIFIER(PRECISE));
        advance(p);
    } while (accept_token(p, TOKEN_COMMA));
}

static void
resize(struct parser *p, struct variable *old, const struct type *type)
{
    uint32_t used = old->outer_array ? old->used_vertices : old->used_length;

    if (!is_array(type) || !same_type(type->element, old->type->element))
        error_here(p, "`%s` was declared before as %s", old->name->text, TYPE_NAME(p, old->type));
    if (type->length && type->length < used)
        error_here(p, "`%s` is already indexed past that size", old->name->text);
    if (old->is_builtin && type->length > MAX_BUILTIN_LENGTH)
        error_here(p, "`%s` is limited to %d elements", old->name->text, MAX_BUILTIN_LENGTH);
    old->type = type;
}

static void
redeclare_frag_coord(struct parser *p, struct variable *old, const struct qualifiers *q)
{
    unsigned conventions = q->layout & LAYOUT_COORD ? q->coord : 0;

    require(p, FEATURE_COORD_CONVENTIONS, "declaring gl_FragCoord again");
    allow_qualifiers(p, q, QUALIFIER(IN) | QUALIFIER(VARYING) | PRECISION_QUALIFIERS, LAYOUT_COORD, "gl_FragCoord");
    if (old->redeclared ? conventions != p->unit->layout.coord_conventions : old->used)
        error_here(p, "gl_FragCoord must be declared before its first use, and always alike");
    p->unit->layout.coord_conventions = conventions;
}

/* The promise only permits early tests, and ivy does without them. */
static void
redeclare_frag_depth(struct parser *p, struct variable *old, const struct qualifiers *q)
{
    int32_t promise = q->layout & LAYOUT_DEPTH ? q->depth : 0;

    allow_qualifiers(p, q, QUALIFIER(OUT) | QUALIFIER(PRECISE) | PRECISION_QUALIFIERS, LAYOUT_DEPTH, "gl_FragDepth");
    if (old->redeclared ? promise != p->unit->layout.depth_layout : old->used)
        error_here(p, "gl_FragDepth must be declared before its first use, and always alike");
    p->unit->layout.depth_layout = promise;
}

/* GLSL 1.30 means the fragment shader's inputs when it lets these be declared again, but gives only their names. */
static bool
is_colour_attribute(const struct parser *p, const struct variable *variable)
{
    const char *name = variable->name->text;

    return has(p, FEATURE_130) && (!strcmp(name, "gl_Color") || !strcmp(name, "gl_SecondaryColor"));
}

static bool
is_last_frag_data(const struct variable *variable)
{
    return variable->storage == STORAGE_SYSTEM && variable->slot == IR_SYS_TARGET0;
}

void
check_last_frag_data(struct parser *p)
{
    for (uint32_t i = 0; has(p, FEATURE_LAST_FRAG_DATA) && i < p->unit->globals.count; i++) {
        if (is_last_frag_data(p->unit->globals.items[i]) && !p->unit->globals.items[i]->redeclared)
            error_here(p, "gl_LastFragData must be declared with layout(noncoherent)");
    }
}

void
redeclare(struct parser *p, struct variable *old, const struct type *type, const struct qualifiers *q)
{
    bool is_frag_coord = old->storage == STORAGE_SYSTEM && old->slot == SYSTEM_FRAG_COORD;
    bool is_frag_depth = old->is_builtin && old->storage == STORAGE_OUT && old->slot == IR_OUT_DEPTH &&
                         stage_of(p) == IVY_STAGE_FRAGMENT && has(p, FEATURE_CONSERVATIVE_DEPTH);
    enum storage_class storage = p->function ? STORAGE_LOCAL : interface_storage(p, q);
    bool is_varying = old->is_builtin && (old->storage == STORAGE_OUT) == (stage_of(p) != IVY_STAGE_FRAGMENT) &&
                      (old->storage == STORAGE_IN || old->storage == STORAGE_OUT);
    bool is_colour = is_varying && old->slot >= IR_SLOT_COLOR0 && old->slot <= IR_SLOT_BACK_COLOR1;

    if (is_last_frag_data(old) && same_type(type, old->type)) {
        allow_qualifiers(p, q, PRECISION_QUALIFIERS, LAYOUT_NONCOHERENT, "gl_LastFragData");
        old->redeclared = q->layout;
        return;
    }
    if (old->hidden || (old->block && old->is_builtin))
        error_here(p, "`%s` cannot be declared outside gl_PerVertex once that is redeclared", old->name->text);
    if (storage != (old->storage == STORAGE_SYSTEM ? STORAGE_IN : old->storage))
        error_here(p, "`%s` was declared before with another storage qualifier", old->name->text);
    if (is_unsized(old->type))
        resize(p, old, type);
    else if (!same_type(type, old->type) || !old->is_builtin)
        error_here(p, "`%s` cannot be declared again", old->name->text);
    else if (!is_frag_coord && !is_frag_depth && !(is_colour && has(p, FEATURE_130))) {
        if (!is_colour_attribute(p, old))
            refuse_unless(&p->pp, allow_glsl_builtin_variable_redeclaration, p->token.location,
                          "`%s` cannot be declared again", old->name->text);
        return;
    }

    if (is_frag_coord)
        redeclare_frag_coord(p, old, q);
    else if (is_frag_depth)
        redeclare_frag_depth(p, old, q);
    else if (storage > STORAGE_GLOBAL)
        qualify_interface(p, old, q);
    old->redeclared = true;
}
