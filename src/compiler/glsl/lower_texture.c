/* Lowers texture functions, and numbers the samplers that a stage uses. */
#include "compiler/glsl/builtins.h"
#include "compiler/glsl/lower.h"

/* Gives the first of `count` consecutive numbers, for the samplers at every `stride` slots from `slot`. */
static unsigned
sampler_run(struct lowering *l, const struct type *type, uint32_t slot, uint32_t stride, uint32_t count)
{
    struct program_stage *stage = &l->linker->program->stages[l->stage->stage];

    for (unsigned first = 0; first + count <= stage->sampler_count; first++) {
        unsigned i = 0;
        while (i < count && stage->samplers[first + i].unit_offset == 4 * (slot + i * stride))
            i++;
        if (i == count)
            return first;
    }
    if (stage->sampler_count + count > MAX_STAGE_SAMPLERS)
        link_error(l->linker, "the %s shader is limited to %d samplers", stage_names[l->stage->stage],
                   MAX_STAGE_SAMPLERS);
    for (uint32_t i = 0; i < count; i++)
        stage->samplers[stage->sampler_count++] =
            (struct program_sampler){ 4 * (slot + i * stride), type->target, type->result, type->shadow };
    return stage->sampler_count - count;
}

static NOINLINE struct ir_texture
lower_sampler(struct lowering *l, const struct expr *expr, ir_value *index)
{
    struct ir_texture texture = { .target = expr->type->target, .sampler_count = 1 };
    struct place place;
    uint32_t bits[4];

    lower_place(l, expr, &place);
    if (place.storage.holder != HELD_UNIFORM || (place.offset && !place.index)) {
        if (!ir_as_const(l->b, load_vector(l, &place), bits))
            link_error(l->linker, "line %u: a sampler may be chosen by only one index that is not constant", l->line);
        texture.sampler = sampler_run(l, expr->type, bits[0], 1, 1);
        return texture;
    }
    /* An array that is indexed dynamically anywhere is numbered whole, so that no sampler gets two numbers. */
    const struct variable *v = &place.storage.global->v;
    if (v->indexed_dynamically && without_array(v->type) == expr->type)
        sampler_run(l, expr->type, place.storage.first, 1, v->type->length);

    uint32_t count = place.offset ? place.reach / place.stride + 1 : 1;
    texture.sampler = sampler_run(l, expr->type, place.storage.first + place.slot, place.stride, count);
    texture.sampler_count = count;
    if (place.offset)
        *index = ir_alu2(l->b, IR_UMIN, place.index, ir_uint(l->b, count - 1));
    return texture;
}

static void
split_coordinate(struct ir_builder *b, const struct type *sampler, unsigned form, ir_value given, ir_value *sources)
{
    unsigned count = sampler_coordinates[sampler->target];

    sources[IR_TEX_COORD] = ir_lanes(given, 0, count);
    if (sampler->shadow)
        sources[IR_TEX_REFERENCE] = ir_lane(given, MAX(count, 2));
    if (!(form & TEXTURE_PROJECT))
        return;

    ir_value scale = ir_alu1(b, IR_FRCP, ir_lane(given, ir_width(given) - 1));
    sources[IR_TEX_COORD] = ir_alu2(b, IR_FMUL, sources[IR_TEX_COORD], scale);
    if (sampler->shadow)
        sources[IR_TEX_REFERENCE] = ir_alu2(b, IR_FMUL, sources[IR_TEX_REFERENCE], scale);
}

static enum ir_op
texture_op(unsigned form)
{
    if (form & (TEXTURE_SIZE | TEXTURE_FETCH))
        return form & TEXTURE_SIZE ? IR_TEX_SIZE : IR_TEX_FETCH;
    if (form & (TEXTURE_LOD | TEXTURE_GRADIENT))
        return form & TEXTURE_LOD ? IR_TEX_LOD : IR_TEX_GRAD;
    return form & TEXTURE_BIAS ? IR_TEX_BIAS : IR_TEX;
}

ir_value
lower_texture(struct lowering *l, const struct expr *call)
{
    unsigned form = call->texture_form, next = 1, source = IR_TEX_LEVEL;
    unsigned offset_at = form & TEXTURE_OFFSET ? call->index - 1 - !!(form & TEXTURE_BIAS) : 0;
    ir_value sources[IR_MAX_SOURCES] = { 0 };
    struct ir_texture texture = lower_sampler(l, call->arguments[0], &sources[IR_TEX_SAMPLER_INDEX]);

    if (!(form & TEXTURE_SIZE))
        split_coordinate(l->b, call->arguments[0]->type, form, lower_vector(l, call->arguments[next++]), sources);
    for (; next < call->index; next++) {
        if (next != offset_at)
            sources[source++] = lower_vector(l, call->arguments[next]);
    }
    if (offset_at) {
        const uint32_t *offset = call->arguments[offset_at]->value;
        texture.offset_u = (int32_t)offset[0];
        texture.offset_v = (int32_t)offset[1];
        texture.offset_r = (int32_t)offset[2];
    }
    return ir_lanes(ir_texture(l->b, texture_op(form), texture, sources), 0, call->type->rows);
}
