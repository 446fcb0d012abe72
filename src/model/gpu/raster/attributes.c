/* The setup back end: routes a primitive's URB slots to the fragment shader's attributes [SNB 2.1 §6.5]. */
#include "model/gpu/pipeline.h"

enum { ONE = 0x3f800000, MINUS_ONE = (int)0xbf800000 };

void
attributes_begin(struct gpu_pipeline *pipeline)
{
    const uint32_t *packet = pipeline->gpu->state.sbe;
    struct fragment_stage *stage = &pipeline->fragment;

    stage->sbe = hw_unpack_sbe(packet);
    stage->sbe.attribute_count = stage->ps.attributes ? MIN(stage->sbe.attribute_count, MAX_ATTRIBUTES) : 0;
    for (unsigned i = 0; i < stage->sbe.attribute_count; i++) {
        bool routed = stage->sbe.swizzle && i / 16 == stage->sbe.swizzle_upper_16;
        uint32_t detail = routed ? packet[2 + i % 16 / 2] >> i % 2 * 16 : i;

        stage->attributes[i] = hw_unpack_attribute(&detail);
    }
}

/* Each component becomes the change toward vertex 1, that toward vertex 2, an unused dword and the value at vertex 0.
 */
static void
set_component(vue_slot component, uint32_t toward_1, uint32_t toward_2, uint32_t base)
{
    memcpy(component, (vue_slot){ toward_1, toward_2, GPU_POISON, base }, sizeof(vue_slot));
}

static void
set_sprite(const struct hw_sbe *sbe, vue_slot *components)
{
    set_component(components[0], ONE, 0, 0);
    set_component(components[1], 0, sbe->sprite_lower_left ? MINUS_ONE : ONE, sbe->sprite_lower_left ? ONE : 0);
    set_component(components[2], 0, 0, 0);
    set_component(components[3], 0, 0, ONE);
}

static quad_floats
load_slot(const vue_slot *vertex, unsigned slot)
{
    quad_floats value;

    memcpy(&value, vertex[slot], sizeof value);
    return value;
}

static void
set_from_vertices(const struct primitive *primitive, unsigned slot, bool flat, vue_slot *components)
{
    const vue_slot *first = flat ? primitive->provoking : primitive->vertices[0];
    quad_floats changes[2] = { { 0 }, { 0 } };

    for (unsigned v = 1; !flat && v < primitive->count; v++)
        changes[v - 1] = load_slot(primitive->vertices[v], slot) - load_slot(first, slot);
    for (unsigned c = 0; c < 4; c++)
        set_component(components[c], float_bits(changes[0][c]), float_bits(changes[1][c]), first[slot][c]);
}

static uint32_t
constant_component(enum hw_attribute_constant constant, unsigned component, uint32_t primitive_id)
{
    if (constant == HW_CONSTANT_PRIMITIVE_ID)
        return primitive_id;
    return constant == HW_CONSTANT_1111 || (constant == HW_CONSTANT_0001 && component == 3) ? ONE : 0;
}

void
attributes_set_up(const struct gpu_pipeline *pipeline, const struct shape *shape, eu_register *setup)
{
    const struct hw_sbe *sbe = &pipeline->fragment.sbe;
    unsigned entry_slots = pipeline->geometry.kernel       ? pipeline->geometry.gs.vertex_slots
                           : pipeline->tessellation.domain ? pipeline->tessellation.entry_slots
                                                           : pipeline->vertex.entry_slots;

    for (unsigned i = 0; i < sbe->attribute_count; i++) {
        const struct hw_attribute *attribute = &pipeline->fragment.attributes[i];
        unsigned source = attribute->source + (attribute->two_sided && shape->back_facing);
        unsigned slot = 2 * sbe->read_offset + source;
        vue_slot *components = (vue_slot *)setup[2 * i];

        if (shape->primitive.count == 1 && sbe->sprite_attributes & BIT(i)) {
            set_sprite(sbe, components);
            continue;
        }
        if (source < 2 * sbe->read_length && slot < entry_slots)
            set_from_vertices(&shape->primitive, slot, sbe->flat_attributes & BIT(i), components);
        else
            poison_slots(components, 4);
        if (attribute->from_w)
            memcpy(components[0], components[3], sizeof(vue_slot));
        foreach_bit (c, attribute->override)
            set_component(components[c], 0, 0, constant_component(attribute->constant, c, shape->primitive.id));
    }
}
