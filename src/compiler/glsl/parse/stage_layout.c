/* What the tessellation and geometry stages declare about all their vertices, and the arrays that hold those. */
#include <GL/gl.h>
#include <GL/glext.h>

#include "compiler/glsl/builtins/math.h"
#include "compiler/glsl/parse/parser.h"

static void
set_once(struct parser *p, int32_t *setting, int32_t value, const char *what)
{
    if (*setting >= 0 && *setting != value)
        error_here(p, "%s contradicts an earlier layout", what);
    *setting = value;
}

static int32_t
within(struct parser *p, int32_t value, int32_t least, int32_t most, const char *what)
{
    if (value < least || value > most)
        error_here(p, "%s is limited to %d, and starts at %d", what, most, least);
    return value;
}

/* --- Arrays of vertices --- */

bool
holds_vertices(const struct parser *p, enum storage_class storage, bool patch)
{
    const struct stage_traits *traits = &stage_traits[stage_of(p)];

    return !patch &&
           (storage == STORAGE_IN ? traits->arrayed_inputs : storage == STORAGE_OUT && traits->arrayed_outputs);
}

/* 0 until a layout tells. */
static uint32_t
declared_vertices(const struct parser *p, enum storage_class storage)
{
    if (stage_of(p) == IVY_STAGE_GEOMETRY)
        return primitive_vertex_count(p->unit->layout.input_primitive);
    return storage == STORAGE_IN ? MAX_PATCH_VERTICES : MAX(p->unit->layout.patch_vertices, 0);
}

static void
size_vertex_array(struct parser *p, struct variable *variable, uint32_t vertices)
{
    if (variable->type->length && variable->type->length != vertices)
        error_here(p, "`%s` has %u vertices, but the other %s have %u", variable->name->text, variable->type->length,
                   variable->storage == STORAGE_IN ? "inputs" : "outputs", vertices);
    if (!variable->type->length)
        variable->type = sized_array(p, variable->type->element, vertices);
    if (variable->block)
        variable->block->length = vertices;
    if (variable->used_vertices > vertices)
        error_here(p, "`%s` is indexed past its %u vertices", variable->name->text, vertices);
}

/* A layout sizes them all. Until there is one, those with a size must agree. */
void
size_vertex_arrays(struct parser *p, struct variable *const *variables, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        struct variable *variable = variables[i];
        if (!variable->outer_array || !holds_vertices(p, variable->storage, variable->patch))
            continue;

        uint32_t declared = declared_vertices(p, variable->storage),
                 *agreed = &p->vertices[variable->storage == STORAGE_OUT];
        if (declared || variable->type->length) {
            *agreed = declared ?: *agreed ?: variable->type->length;
            size_vertex_array(p, variable, *agreed);
        }
    }
}

/* `index` picks the vertex, or is NULL. */
void
check_vertex_write(struct parser *p, const struct variable *variable, const struct expr *index, struct location at)
{
    bool is_own = index && index->kind == EXPR_VARIABLE && index->variable->storage == STORAGE_SYSTEM &&
                  index->variable->slot == IR_SYS_INVOCATION_ID;

    if (!is_own && !p->unit->from_spirv && holds_vertices(p, variable->storage, variable->patch))
        error_at(p, at, "`%s` can be written only at the index gl_InvocationID", variable->name->text);
}

/* --- Layouts --- */

unsigned
stream_of(struct parser *p, const struct qualifiers *q, unsigned otherwise)
{
    return q->layout & LAYOUT_STREAM ? (unsigned)within(p, q->stream, 0, MAX_VERTEX_STREAMS - 1, "stream") : otherwise;
}

static void
declare_geometry_inputs(struct parser *p, const struct qualifiers *q, struct stage_layout *layout)
{
    allow_qualifiers(p, q, QUALIFIER(IN), LAYOUT_PRIMITIVE | LAYOUT_INVOCATIONS, "a geometry shader's inputs");
    if (q->layout & LAYOUT_INVOCATIONS)
        set_once(p, &layout->invocations, within(p, q->invocations, 1, MAX_GEOMETRY_INVOCATIONS, "invocations"),
                 "invocations");
    if (!(q->layout & LAYOUT_PRIMITIVE))
        return;
    if (!primitive_vertex_count(q->primitive))
        error_here(p, "the input primitive must be points, lines or triangles, with or without adjacency");
    set_once(p, &layout->input_primitive, q->primitive, "the input primitive");
}

static void
declare_geometry_outputs(struct parser *p, const struct qualifiers *q, struct stage_layout *layout)
{
    allow_qualifiers(p, q, QUALIFIER(OUT), LAYOUT_PRIMITIVE | LAYOUT_MAX_VERTICES | LAYOUT_STREAM,
                     "a geometry shader's outputs");
    if (q->layout & LAYOUT_PRIMITIVE) {
        if (q->primitive != GL_POINTS && q->primitive != GL_LINE_STRIP && q->primitive != GL_TRIANGLE_STRIP)
            error_here(p, "the output primitive must be points, line_strip or triangle_strip");
        set_once(p, &layout->output_primitive, q->primitive, "the output primitive");
    }
    if (q->layout & LAYOUT_MAX_VERTICES)
        set_once(p, &layout->max_vertices, within(p, q->max_vertices, 0, MAX_GEOMETRY_OUTPUT_VERTICES, "max_vertices"),
                 "max_vertices");
    p->default_stream = stream_of(p, q, p->default_stream);
}

static void
declare_domain(struct parser *p, const struct qualifiers *q, struct stage_layout *layout)
{
    allow_qualifiers(p, q, QUALIFIER(IN), LAYOUT_PRIMITIVE | LAYOUT_SPACING | LAYOUT_WINDING | LAYOUT_POINT_MODE,
                     "a tessellation evaluation shader");
    if (q->layout & LAYOUT_PRIMITIVE) {
        if (q->primitive != GL_TRIANGLES && q->primitive != GL_QUADS && q->primitive != GL_ISOLINES)
            error_here(p, "the primitive must be triangles, quads or isolines");
        set_once(p, &layout->input_primitive, q->primitive, "the primitive");
    }
    if (q->layout & LAYOUT_SPACING)
        set_once(p, &layout->spacing, q->spacing, "the spacing");
    if (q->layout & LAYOUT_WINDING)
        set_once(p, &layout->winding, q->winding, "the winding");
    layout->point_mode |= !!(q->layout & LAYOUT_POINT_MODE);
}

void
declare_vertex_layout(struct parser *p, const struct qualifiers *q)
{
    struct stage_layout *layout = &p->unit->layout, before = *layout;

    if (stage_of(p) == IVY_STAGE_TESS_CONTROL) {
        allow_qualifiers(p, q, QUALIFIER(OUT), LAYOUT_VERTICES, "a tessellation control shader");
        set_once(p, &layout->patch_vertices, within(p, q->vertices, 1, MAX_PATCH_VERTICES, "vertices"), "vertices");
    } else if (stage_of(p) == IVY_STAGE_TESS_EVALUATION) {
        declare_domain(p, q, layout);
    } else if (q->keywords & QUALIFIER(IN)) {
        declare_geometry_inputs(p, q, layout);
    } else {
        declare_geometry_outputs(p, q, layout);
    }
    if (layout->input_primitive != before.input_primitive || layout->patch_vertices != before.patch_vertices)
        size_vertex_arrays(p, p->unit->globals.items, p->unit->globals.count);
}

/* --- Calls that only these stages have --- */

static bool
is_barrier(const struct expr *expr)
{
    return expr->kind == EXPR_BUILTIN && expr->builtin->lower == build_barrier;
}

void
check_stage_call(struct parser *p, const struct expr *call, struct location at)
{
    if (call->builtin->stages == GS && call->index && !(call->arguments[0]->flags & EXPR_IS_CONSTANT))
        error_at(p, at, "%s needs a constant stream", call->builtin->name);
    p->unit->may_demote |= call->builtin->lower == build_is_helper;
    if (is_barrier(call) && stage_of(p) == IVY_STAGE_TESS_CONTROL) {
        if (p->return_count && !p->unit->from_spirv)
            error_at(p, at, "barrier() cannot follow a return");
        p->barrier_count++;
    }
}

static unsigned
count_plain_barriers(const struct stmt *list)
{
    unsigned count = 0;

    for (const struct stmt *stmt = list; stmt; stmt = stmt->next) {
        if (stmt->kind == STMT_COMPOUND)
            count += count_plain_barriers(stmt->body);
        else
            count += stmt->kind == STMT_EXPRESSION && is_barrier(stmt->expr);
    }
    return count;
}

/* Every invocation of a control shader must be sure to arrive. */
void
check_barriers(struct parser *p)
{
    if (p->barrier_count && (!p->unit->main || count_plain_barriers(p->unit->main->body) != p->barrier_count))
        error_here(p, "a tessellation control shader can call barrier() only in main, outside control flow");
}
