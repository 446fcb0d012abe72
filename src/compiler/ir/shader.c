/* Whole shaders: copies, bytes and use counts. */
#include "compiler/ir/ir.h"

#define PAIR(lanes, x, y) (((lanes)&1) << (x) | ((lanes) >> 1) << (y))
#define PAIRS(lanes, y) PAIR(lanes, 0, y), PAIR(lanes, 1, y), PAIR(lanes, 2, y), PAIR(lanes, 3, y)
#define ROW(lanes) [lanes] = { PAIRS(lanes, 0), PAIRS(lanes, 1), PAIRS(lanes, 2), PAIRS(lanes, 3) }
const uint8_t ir_components_behind_pair[4][16] = { ROW(1), ROW(2), ROW(3) };

struct ir_shader *
ir_clone(struct arena *arena, const struct ir_shader *shader)
{
    struct ir_shader *copy = arena_copy(arena, shader, sizeof *shader);

    copy->instrs = arena_copy(arena, shader->instrs, shader->count * sizeof *shader->instrs);
    copy->phi_sources = arena_copy(arena, shader->phi_sources, shader->phi_source_count * sizeof(ir_value));
    copy->arrays = arena_copy(arena, shader->arrays, shader->array_count * sizeof *shader->arrays);
    return copy;
}

void
ir_serialize(const struct ir_shader *shader, struct text *out)
{
    struct ir_shader header;

    memcpy(&header, shader, sizeof header);
    header.instrs = NULL;
    header.phi_sources = NULL;
    header.arrays = NULL;
    text_append(out, &header, sizeof header);
    text_append(out, shader->instrs, shader->count * sizeof *shader->instrs);
    if (shader->phi_source_count)
        text_append(out, shader->phi_sources, shader->phi_source_count * sizeof(ir_value));
    if (shader->array_count)
        text_append(out, shader->arrays, shader->array_count * sizeof *shader->arrays);
}

static void *
take(struct arena *arena, const uint8_t **data, const uint8_t *end, uint64_t size)
{
    if (size > (uint64_t)(end - *data))
        return NULL;
    *data += size;
    return arena_copy(arena, *data - size, size);
}

struct ir_shader *
ir_deserialize(struct arena *arena, const uint8_t **data, const uint8_t *end)
{
    struct ir_shader *shader = take(arena, data, end, sizeof *shader);

    if (!shader)
        return NULL;
    shader->instrs = take(arena, data, end, (uint64_t)shader->count * sizeof *shader->instrs);
    shader->phi_sources = take(arena, data, end, (uint64_t)shader->phi_source_count * sizeof(ir_value));
    shader->arrays = take(arena, data, end, (uint64_t)shader->array_count * sizeof *shader->arrays);
    return shader->instrs && shader->phi_sources && shader->arrays ? shader : NULL;
}
