/* Places constants in the form that their instruction wants.
 *
 * A word may hold a uniform, in a block or not, a literal that cannot be an immediate, or an expression of those.
 * Words are pushed into registers until the budget is spent; the rest, and whatever is indexed, is pulled.
 * A three-source instruction cannot read half a register for both vertices, so its vectors are pushed twice.
 */
#include "compiler/gen7/constants.h"

enum {
    SEARCHED_WORDS = 512,   /* older words are placed again, which keeps the search linear */
    UNMIRRORED_RESERVE = 8, /* registers at the end of the budget that are not spent on copies */
};

constant_term
constants_term(const struct ir_shader *ir, ir_value scalar)
{
    scalar = constants_origin(ir, scalar, 0);
    const struct ir_instr *def = ir_def(ir, scalar);
    unsigned component = ir_component(scalar, 0);

    if (def->op == IR_CONST)
        return constant_make(CONSTANT_LITERAL, def->bits[component]);
    if (def->op == IR_UNDEF || def->op == IR_VEC)
        return constant_make(CONSTANT_LITERAL, 0);
    if (def->op == IR_UNIFORM && !def->src[0])
        return constant_make(CONSTANT_UNIFORM, 4 * def->uniform.slot + component);
    if (def->op == IR_BLOCK && !def->src[0])
        return constant_make(CONSTANT_BLOCK0 + def->block.index, 4 * def->block.slot + component);
    if (def->op == IR_SYSTEM)
        return constant_make(CONSTANT_SYSTEM, 4 * def->io.slot + component);
    return constant_make(CONSTANT_COMPUTED, 4 * ir_index(scalar) + component);
}

static uint32_t
first_searched(uint32_t count)
{
    return count > SEARCHED_WORDS ? (count - SEARCHED_WORDS) & ~3u : 0;
}

struct constant_place
constants_place_scalar(struct constant_layout *layout, constant_term term)
{
    for (uint32_t i = layout->pushed.count; i--;) {
        if (layout->pushed.items[i] == term)
            return (struct constant_place){ .word = i };
    }
    if (layout->pushed.count < 8 * layout->budget) {
        array_push(layout->arena, &layout->pushed, term);
        return (struct constant_place){ .word = layout->pushed.count - 1 };
    }
    for (uint32_t i = first_searched(layout->pulled.count); i < layout->pulled.count; i++) {
        if (layout->pulled.items[i] == term)
            return (struct constant_place){ .pulled = true, .word = i };
    }
    array_push(layout->arena, &layout->pulled, term);
    return (struct constant_place){ .pulled = true, .word = layout->pulled.count - 1 };
}

/* Finds the terms in a slot, adding those that it lacks if allowed. Gives the swizzle, or -1. */
static int
fit_in_slot(constant_term slot[4], const constant_term terms[4], unsigned mask, bool may_add)
{
    constant_term trial[4] = { slot[0], slot[1], slot[2], slot[3] };
    unsigned swizzle = 0;

    foreach_bit (lane, mask) {
        unsigned channel = 0;
        while (channel < 4 && trial[channel] != terms[lane] && (trial[channel] || !may_add))
            channel++;
        if (channel == 4)
            return -1;
        trial[channel] = terms[lane];
        swizzle |= channel << 2 * lane;
    }
    memcpy(slot, trial, sizeof trial);
    return mir_trim_swizzle(swizzle, mask);
}

static void
pad_pushed(struct constant_layout *layout, uint32_t count)
{
    while (layout->pushed.count < count)
        array_push(layout->arena, &layout->pushed, CONSTANT_FREE);
}

static void
pad_pulled(struct constant_layout *layout, uint32_t count)
{
    while (layout->pulled.count < count)
        array_push(layout->arena, &layout->pulled, CONSTANT_FREE);
}

static bool
find_pushed(struct constant_layout *layout, const constant_term terms[4], unsigned mask, bool mirror, bool may_add,
            struct constant_place *place)
{
    for (uint32_t word = 0; word < layout->pushed.count; word += 4) {
        bool mirrored = layout->mirrored >> word / 8 & 1;
        if (mirrored ? word % 8 : mirror)
            continue;
        int swizzle = fit_in_slot(&layout->pushed.items[word], terms, mask, may_add);
        if (swizzle >= 0) {
            *place = (struct constant_place){ .mirrored = mirrored, .swizzle = swizzle, .word = word };
            return true;
        }
    }
    return false;
}

static struct constant_place
place_pulled(struct constant_layout *layout, const constant_term terms[4], unsigned mask)
{
    for (uint32_t word = first_searched(layout->pulled.count);; word += 4) {
        bool fresh = word == layout->pulled.count;
        pad_pulled(layout, word + 4);
        int swizzle = fit_in_slot(&layout->pulled.items[word], terms, mask, fresh);
        if (swizzle >= 0)
            return (struct constant_place){ .pulled = true, .swizzle = swizzle, .word = word };
    }
}

struct constant_place
constants_place_vector(struct constant_layout *layout, const constant_term terms[4], unsigned mask, bool mirror)
{
    struct constant_place place;

    if (find_pushed(layout, terms, mask, mirror, false, &place) ||
        find_pushed(layout, terms, mask, mirror, true, &place))
        return place;

    uint32_t word = mirror ? ALIGN_UP(layout->pushed.count, 8) : layout->pushed.count;
    if (mirror && word / 8 + UNMIRRORED_RESERVE >= layout->budget)
        return constants_place_vector(layout, terms, mask, false);
    if (word >= 8 * layout->budget)
        return place_pulled(layout, terms, mask);

    pad_pushed(layout, word + (mirror ? 8 : 4));
    layout->mirrored |= (uint64_t)mirror << word / 8;
    int swizzle = fit_in_slot(&layout->pushed.items[word], terms, mask, true);
    return (struct constant_place){ .mirrored = mirror, .swizzle = swizzle, .word = word };
}

uint32_t
constants_push_run(struct constant_layout *layout, const constant_term *terms, unsigned count, unsigned alignment)
{
    uint32_t word = ALIGN_UP(layout->pushed.count, alignment);

    pad_pushed(layout, word + count);
    memcpy(&layout->pushed.items[word], terms, count * sizeof *terms);
    return word;
}

bool
constants_push_pair(struct constant_layout *layout, const constant_term terms[2], uint32_t *word)
{
    for (*word = 0; *word + 1 < layout->pushed.count; *word += 2) {
        if (!memcmp(&layout->pushed.items[*word], terms, 2 * sizeof *terms))
            return true;
    }
    if (ALIGN_UP(layout->pushed.count, 2) >= 8 * layout->budget)
        return false;
    *word = constants_push_run(layout, terms, 2, 2);
    return true;
}

void
constants_exchange_registers(struct constant_layout *layout, unsigned one, unsigned other)
{
    pad_pushed(layout, ALIGN_UP(layout->pushed.count, 8));
    for (unsigned word = 0; word < 8; word++)
        SWAP(layout->pushed.items[8 * one + word], layout->pushed.items[8 * other + word]);
    if ((layout->mirrored >> one ^ layout->mirrored >> other) & 1)
        layout->mirrored ^= BIT64(one) | BIT64(other);
}

uint32_t
constants_pull_uniforms(struct constant_layout *layout, uint32_t slot, uint32_t count)
{
    struct constant_range *extended = NULL;

    array_foreach (range, &layout->ranges) {
        if (slot < range->uniform_slot || slot > range->uniform_slot + range->count)
            continue;
        if (slot + count <= range->uniform_slot + range->count)
            return range->pulled_slot + slot - range->uniform_slot;
        /* The members of an array of structures overlap like this. */
        if (4 * (range->pulled_slot + range->count) == layout->pulled.count)
            extended = range;
    }
    if (!extended) {
        pad_pulled(layout, ALIGN_UP(layout->pulled.count, 4));
        extended = array_add(layout->arena, &layout->ranges);
        *extended = (struct constant_range){ slot, 0, layout->pulled.count / 4 };
    }
    for (uint32_t word = 4 * (extended->uniform_slot + extended->count); word < 4 * (slot + count); word++)
        array_push(layout->arena, &layout->pulled, constant_make(CONSTANT_UNIFORM, word));
    extended->count = slot + count - extended->uniform_slot;
    return extended->pulled_slot + slot - extended->uniform_slot;
}

uint32_t
constants_pull_table(struct constant_layout *layout, const constant_term *terms, uint32_t slots)
{
    uint32_t word = ALIGN_UP(layout->pulled.count, 4);

    pad_pulled(layout, word + 4 * slots);
    memcpy(&layout->pulled.items[word], terms, 4 * slots * sizeof *terms);
    return word / 4;
}
