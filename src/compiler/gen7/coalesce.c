/* Removes copies by giving both sides one unit, so that a result is computed straight into its phi or payload.
 *
 * Needs: SSA.  Two units can be one if no channel holds different values in both at once. Groups merge whole, the
 * smaller into the larger: a sampler's response can be the colour part of a render-target write.
 * Copies are tried last first, which puts those of a loop's back edge before those of its entry.
 */
#include "compiler/gen7/ranges.h"

enum { SHALLOW_NESTING = 16 };

struct coalescer {
    struct mir_program *program;
    uint32_t *merged_into;
    struct mir_web *webs;
    const bool *wanted; /* the units that have webs */
};

static uint32_t
find(const struct coalescer *c, uint32_t unit)
{
    while (c->merged_into[unit] != unit)
        unit = c->merged_into[unit] = c->merged_into[c->merged_into[unit]];
    return unit;
}

/* Halves lie a group's length apart. */
static bool
layouts_agree(const struct mir_unit *guest, const struct mir_unit *host)
{
    if (guest->layout == MIR_UNMASKED || host->layout == MIR_UNMASKED)
        return false;
    if (guest->layout == MIR_HALVED)
        return host->layout == MIR_HALVED && host->count == guest->count;
    return guest->layout == MIR_ANY_LAYOUT || host->layout != MIR_HALVED;
}

/* In SIMD16, a halved payload with a header can be neither split nor spilled. Where there is no SIMD8 to fall back on,
 * it must not take in a value that may live long. */
static bool
must_stay_brief(const struct mir_program *program, uint32_t unit)
{
    const struct mir_unit *group = &program->units.items[program->units.items[unit].first];

    return program->narrowest == GEN7_SIMD16 && group->layout == MIR_HALVED && group->narrow;
}

/* Tries to lay the group of `guest` over that of `host`, so that those two units meet. */
static bool
merge_groups(struct coalescer *c, uint32_t guest, uint32_t host)
{
    struct mir_unit *units = c->program->units.items;
    uint32_t from = units[guest].first, count = units[guest].count, to = host - (guest - from);
    unsigned channels = mir_channels_per_unit(c->program);

    if (host - units[host].first < guest - from || to + count > units[host].first + units[host].count ||
        !layouts_agree(&units[guest], &units[host]) || must_stay_brief(c->program, host))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (units[from + i].narrow != units[to + i].narrow)
            return false;
    }
    for (uint32_t i = 0; i < count * channels; i++) {
        if (mir_webs_conflict(&c->webs[from * channels + i], &c->webs[to * channels + i]))
            return false;
    }
    for (uint32_t i = 0; i < count * channels; i++)
        mir_merge_webs(c->program->arena, &c->webs[from * channels + i], &c->webs[to * channels + i]);
    for (uint32_t i = 0; i < count; i++) {
        c->merged_into[from + i] = to + i;
        units[to + i].variable |= units[from + i].variable;
    }
    units[host].layout = MAX(units[host].layout, units[guest].layout);
    return true;
}

static bool
unite(struct coalescer *c, uint32_t a, uint32_t b)
{
    const struct mir_unit *units = c->program->units.items;

    if (units[a].first == units[b].first)
        return a == b;
    return units[a].count <= units[b].count ? merge_groups(c, a, b) : merge_groups(c, b, a);
}

static bool
is_phi(const struct coalescer *c, const struct mir_operand *operand)
{
    return operand->file == MIR_UNIT && c->wanted[operand->index] && operand->count == 1 &&
           operand->region == MIR_LANES && c->program->units.items[find(c, operand->index)].variable;
}

/* A variable that changes at each level of a nest has a phi for each, and all of those would hold registers at the
 * bottom. So deep down, a phi that is computed from another shares its unit. */
static void
unite_nested_phis(struct coalescer *c)
{
    unsigned depth = 0;

    array_foreach (instr, &c->program->instrs) {
        depth += (instr->op == ISA_IF || instr->op == MIR_DO) - (instr->op == ISA_ENDIF || instr->op == ISA_WHILE);
        if (depth <= SHALLOW_NESTING || instr->op == MIR_DELETED || instr->lanes || mir_is_send(instr) ||
            mir_op_has(instr->op, MIR_IS_PSEUDO) || !is_phi(c, &instr->dst))
            continue;
        mir_foreach_source (source, instr) {
            if (is_phi(c, source))
                unite(c, find(c, source->index), find(c, instr->dst.index));
        }
    }
}

static void
want_group(const struct mir_program *program, bool *wanted, uint32_t unit)
{
    if (!wanted[unit])
        memset(wanted + program->units.items[unit].first, true, program->units.items[unit].count);
}

static void
rename_operand(const struct coalescer *c, struct mir_operand *operand)
{
    if (operand->file == MIR_UNIT)
        operand->index = find(c, operand->index);
}

void
mir_coalesce(struct mir_program *program)
{
    char *mark = program->arena->next;
    bool *wanted = arena_array(program->arena, bool, program->units.count);
    ARRAY(struct mir_instr *) copies = { 0 };

    array_foreach (instr, &program->instrs) {
        if (!mir_is_copy(program, instr))
            continue;
        want_group(program, wanted, instr->dst.index);
        want_group(program, wanted, instr->src[0].index);
        array_push(program->arena, &copies, instr);
    }
    if (!copies.count)
        return;

    struct coalescer c = { program, arena_array_uninit(program->arena, uint32_t, program->units.count),
                           mir_find_webs(program, wanted), wanted };
    for (uint32_t unit = 0; unit < program->units.count; unit++)
        c.merged_into[unit] = unit;
    while (copies.count) {
        struct mir_instr *copy = array_pop(&copies);
        if (unite(&c, find(&c, copy->src[0].index), find(&c, copy->dst.index)))
            copy->op = MIR_DELETED;
    }
    unite_nested_phis(&c);

    mir_sweep(program);
    array_foreach (instr, &program->instrs) {
        rename_operand(&c, &instr->dst);
        for (unsigned i = 0; i < 3; i++)
            rename_operand(&c, &instr->src[i]);
    }
    arena_rewind(program->arena, mark);
}
