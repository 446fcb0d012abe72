/* glBegin and glEnd. Vertices gather across primitives until another call needs them drawn. */
#include "gl/legacy/legacy.h"
#include "gl/legacy/list.h"

/* Between primitives a batch is drawn once it has this many vertices, so that the GPU gets work early. */
enum { BATCH_VERTICES = 4096 };

void
gl_legacy_flush_vertices(struct gl_context *ctx)
{
    struct vertex_store *batch = &ctx->legacy->batch;

    if (ctx->gate & GL_GATE_INSIDE_BEGIN)
        return;
    ctx->gate &= ~GL_GATE_VERTICES_PENDING;
    if (batch->failed)
        gl_out_of_memory(ctx);
    else if (batch->vertex_count && ctx->divert_draws)
        legacy_feedback_store(ctx, batch);
    else if (batch->vertex_count)
        vertex_store_draw(ctx, batch, NULL);
    vertex_store_clear(batch);
}

void
gl_Begin(struct gl_context *ctx, GLenum mode)
{
    struct vertex_store *batch = &ctx->legacy->batch;

    if (mode > GL_PATCHES) {
        gl_bad_enum(ctx, "mode", mode);
        return;
    }
    /* No state has changed since the batch's first primitive was checked. */
    bool checked = batch->primitive_count && batch->primitives[0].mode == mode;
    if (!checked && !ctx->divert_draws && !gl_prepare_draw(ctx, mode))
        return;
    vertex_store_begin(batch, mode);
    ctx->gate |= GL_GATE_INSIDE_BEGIN | GL_GATE_VERTICES_PENDING;
}

static bool
inside_begin(struct gl_context *ctx)
{
    return ctx->gate & GL_GATE_INSIDE_BEGIN || gl_error(ctx, GL_INVALID_OPERATION, "no glBegin is open");
}

void
gl_End(struct gl_context *ctx)
{
    struct vertex_store *batch = &ctx->legacy->batch;

    if (!inside_begin(ctx))
        return;
    ctx->gate &= ~GL_GATE_INSIDE_BEGIN;
    /* A program could tell from gl_PrimitiveID. */
    vertex_store_end(batch, !ctx->executable);
    if (batch->vertex_count >= BATCH_VERTICES || batch->failed)
        gl_legacy_flush_vertices(ctx);
}

void
gl_PrimitiveRestartNV(struct gl_context *ctx)
{
    struct vertex_store *batch = &ctx->legacy->batch;

    if (!inside_begin(ctx) || batch->failed)
        return;
    GLenum mode = batch->primitives[batch->primitive_count - 1].mode;
    vertex_store_end(batch, false);
    vertex_store_begin(batch, mode);
}

static void
add_vertex(struct gl_context *ctx, const struct gl_attrib_value *position)
{
    struct vertex_store *batch = &ctx->legacy->batch;

    batch->slots |= BIT64(ATTRIBUTE_POSITION);
    batch->kinds[ATTRIBUTE_POSITION] = position->kind;
    union ivy_color *value = vertex_store_add(batch);
    if (!value)
        return;
    foreach_bit (slot, batch->slots) {
        if (slot >= SLOT_UPPER_HALF0)
            *value++ = ctx->vertex.upper_halves[slot - SLOT_UPPER_HALF0];
        else if (slot >= SLOT_MATERIAL0)
            copy4(value++->f, ctx->legacy->lighting.materials[slot - SLOT_MATERIAL0]);
        else
            *value++ = slot == ATTRIBUTE_POSITION ? position->value : ctx->vertex.current[slot].value;
    }
}

/* Batched vertices keep the value that a slot had, when it changes. */
static void
before_change(struct vertex_store *batch, unsigned slot, const void *old, const void *new, enum value_kind kind)
{
    if (batch->vertex_count && !(batch->slots & BIT64(slot)) && memcmp(old, new, sizeof(union ivy_color)))
        vertex_store_widen(batch, slot, old);
    batch->kinds[slot] = kind;
}

void
legacy_attrib(struct gl_context *ctx, enum vertex_attribute attribute, const struct gl_attrib_value *value)
{
    bool inside = ctx->gate & GL_GATE_INSIDE_BEGIN;
    bool sets_material = attribute == ATTRIBUTE_COLOR0 && ctx->legacy->lighting.color_material;

    if (attribute == ATTRIBUTE_POSITION || (attribute == ATTRIBUTE_GENERIC0 && inside)) {
        if (inside)
            add_vertex(ctx, value);
        return;
    }
    /* A batch has one kind of value for each attribute, and one material for an application's shader. */
    if (!inside && ctx->gate & GL_GATE_VERTICES_PENDING &&
        (value->kind != ctx->vertex.current[attribute].kind || (sets_material && legacy_has_program(ctx))))
        gl_legacy_flush_vertices(ctx);
    before_change(&ctx->legacy->batch, attribute, legacy_current(ctx, attribute), &value->value, value->kind);
    gl_set_current_attrib(ctx, attribute, value);
    if (sets_material)
        legacy_track_color(ctx);
}

void
legacy_attrib_floats(struct gl_context *ctx, enum vertex_attribute attribute, const float value[4])
{
    legacy_attrib(ctx, attribute, &(struct gl_attrib_value){ { { value[0], value[1], value[2], value[3] } } });
}

void
gl_legacy_attrib(struct gl_context *ctx, enum vertex_attribute attribute, const struct gl_attrib_value *value)
{
    if (unlikely(ctx->gate & GL_GATE_COMPILING)) {
        list_save_attrib(ctx, attribute, value);
        if (!ctx->compile_and_execute)
            return;
    }
    legacy_attrib(ctx, attribute, value);
}

void
gl_legacy_attrib_doubles(struct gl_context *ctx, unsigned index, const struct gl_attrib_value *lower,
                         const union ivy_color *upper)
{
    struct vertex_store *batch = &ctx->legacy->batch;
    unsigned attribute = ATTRIBUTE_GENERIC0 + index;

    if (!(ctx->gate & GL_GATE_INSIDE_BEGIN)) {
        gl_legacy_flush_vertices(ctx);
    } else if (!(batch->slots & BIT64(SLOT_UPPER_HALF0 + index))) {
        vertex_store_widen(batch, SLOT_UPPER_HALF0 + index, &ctx->vertex.upper_halves[index]);
        if (index && !(batch->slots & BIT64(attribute)))
            vertex_store_widen(batch, attribute, &ctx->vertex.current[attribute].value);
    }
    ctx->vertex.upper_halves[index] = *upper;
    legacy_attrib(ctx, attribute, lower);
}

void
legacy_material_vertex(struct gl_context *ctx, unsigned mask, const float value[4])
{
    foreach_bit (i, mask & BIT_MASK(MATERIAL_SLOTS))
        before_change(&ctx->legacy->batch, SLOT_MATERIAL0 + i, ctx->legacy->lighting.materials[i], value, VALUE_FLOAT);
}

void
gl_Rectf(struct gl_context *ctx, GLfloat x1, GLfloat y1, GLfloat x2, GLfloat y2)
{
    const float corners[4][4] = { { x1, y1, 0, 1 }, { x2, y1, 0, 1 }, { x2, y2, 0, 1 }, { x1, y2, 0, 1 } };

    gl_Begin(ctx, GL_POLYGON);
    if (!(ctx->gate & GL_GATE_INSIDE_BEGIN))
        return;
    for (int i = 0; i < 4; i++)
        legacy_attrib_floats(ctx, ATTRIBUTE_POSITION, corners[i]);
    gl_End(ctx);
}
