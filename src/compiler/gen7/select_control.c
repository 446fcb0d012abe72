/* The tessellation control stage.
 *
 * A thread is two invocations of one patch. It reads its inputs from the vertex shader's entries, and must free those
 * itself. Its stores wait for the end of their block, or for a load or a barrier, so that a slot takes one message.
 */
#include "compiler/gen7/select_patch.h"

enum { THREAD_NUMBER_BITS = 0x7f0000 /* of g0.2 */, INNER_CHANNELS = 0xc /* of a quad's first slot */ };

static const struct patch_address inner_levels = { 0 }, outer_levels = { 1 };

/* --- Stores --- */

static unsigned
channels_of(const struct patch_store *store)
{
    unsigned mask = 0;

    for (unsigned channel = 0; channel < 4; channel++)
        mask |= (store->channels[channel] != IR_NONE) << channel;
    return mask;
}

/* One move for each value that was stored, and one for all the constants. */
static void
gather_channels(struct selector *s, struct mir_operand to, const struct patch_store *store)
{
    const ir_value *channels = store->channels;
    constant_term terms[4] = { 0 };
    unsigned left = channels_of(store), constants = 0;

    foreach_bit (channel, left) {
        if (select_value(s, channels[channel])->on_cpu) {
            terms[channel] = constants_term(s->ir, constants_origin(s->ir, channels[channel], 0));
            constants |= BIT(channel);
        }
    }
    if (constants)
        select_move(s, to, constants, select_constant(s, terms, constants, ISA_UD, ACCEPTS_ANYTHING));
    for (left &= ~constants; left;) {
        uint32_t index = ir_index(channels[__builtin_ctz(left)]);
        unsigned mask = 0, swizzle = 0;

        foreach_bit (channel, left) {
            mask |= (ir_index(channels[channel]) == index) << channel;
            swizzle |= ir_component(channels[channel], 0) << 2 * channel;
        }
        select_move(
            s, to, mask,
            select_source(s, ir_make_value(index, 4, mir_trim_swizzle(swizzle, mask)), mask, ISA_UD, ACCEPTS_ANYTHING));
        left &= ~mask;
    }
}

/* Gives the data. */
static struct mir_operand
send_store(struct selector *s, const struct patch_store *store)
{
    struct mir_operand payload = mir_new_group(s->program, 1, 1);

    gather_channels(s, mir_part(payload, 1), store);
    patch_write_slot(s, store->address, channels_of(store), payload);
    return mir_part(payload, 1);
}

static void
send_waiting_slots(struct selector *s)
{
    for (unsigned i = 0; i < s->patch->waiting_count; i++)
        send_store(s, &s->patch->waiting[i]);
    s->patch->waiting_count = 0;
}

/* Slots that wait together cannot be the same one under two names. */
static bool
may_overlap(const struct patch_store *a, struct patch_address b, unsigned first_vertex_slot)
{
    bool of_vertices = a->address.position >= first_vertex_slot && b.position >= first_vertex_slot;

    return a->address.index.offset != b.index.offset || (of_vertices && a->address.index.vertex != b.index.vertex);
}

static struct patch_store *
waiting_slot(struct selector *s, struct patch_address address)
{
    struct select_patch *patch = s->patch;
    unsigned first_vertex_slot = patch_vertex_position(&patch->layout, 0, 0);

    for (struct patch_store *store = patch->waiting; store < patch->waiting + patch->waiting_count; store++) {
        if (may_overlap(store, address, first_vertex_slot))
            send_waiting_slots(s);
        else if (store->address.position == address.position)
            return store;
    }
    if (patch->waiting_count == PATCH_WAITING_SLOTS)
        send_waiting_slots(s);
    patch->waiting[patch->waiting_count] = (struct patch_store){ address };
    return &patch->waiting[patch->waiting_count++];
}

/* --- Levels --- */

static bool
is_level(const struct ir_instr *access)
{
    return !access->src[IR_PATCH_VERTEX] &&
           (access->patch.slot == IR_SLOT_TESS_OUTER || access->patch.slot == IR_SLOT_TESS_INNER);
}

static void
store_levels(struct selector *s, const struct ir_instr *store)
{
    static const uint8_t lowest_dword[] = {
        [IR_DOMAIN_TRIANGLES] = 4, [IR_DOMAIN_QUADS] = 2, [IR_DOMAIN_ISOLINES] = 6
    };
    struct select_patch *patch = s->patch;
    unsigned slot = store->patch.slot;

    foreach_bit (component, store->patch.mask & (slot == IR_SLOT_TESS_INNER ? 3 : 0xf)) {
        unsigned dword = patch_level_dword(&patch->layout, slot, component);

        if (dword >= lowest_dword[patch->layout.domain] || patch->slots_read & BIT64(slot))
            patch->levels[dword / 4].channels[dword % 4] = ir_lane(store->src[IR_PATCH_VALUE], component);
    }
}

static struct mir_operand
greater_level(struct selector *s, struct mir_operand a, struct mir_operand b)
{
    struct mir_operand result = select_new_unit(s, ISA_F);

    select_emit(s, ISA_SEL, result, 0xf, mir_typed(a, ISA_F), mir_typed(b, ISA_F))->condition = ISA_COND_GE;
    return result;
}

/* A quad with equal spacing can get stray points when all three levels of one direction are 1. Once any level is
 * above 1, OpenGL takes an inner 1 for 2 anyway, so the tessellator is told that. */
static void
raise_inner_levels(struct selector *s, struct mir_operand outer, struct mir_operand inner)
{
    struct mir_operand raised = greater_level(s, inner, mir_immediate(ISA_F, float_bits(2)));
    struct mir_operand highest = greater_level(s, outer, inner), payload = mir_new_group(s->program, 1, 1);
    struct select_condition divided = select_fresh_flag(s);
    struct mir_instr *cmp =
        select_emit(s, ISA_CMP, mir_typed(MIR_NONE, ISA_F), 0xf, highest, mir_immediate(ISA_F, float_bits(1)));

    cmp->condition = ISA_COND_G;
    cmp->flag = divided.flag;
    divided.predicate = ISA_PRED_ANY4H;
    select_emit(s, ISA_SEL, mir_typed(mir_part(payload, 1), ISA_F), 0xf, raised, mir_typed(inner, ISA_F));
    select_predicate(s, divided);
    patch_write_slot(s, inner_levels, INNER_CHANNELS, payload);
}

/* How many of a slot's levels are literals above 1, and how many are literals that are not. */
static void
count_known_levels(const struct selector *s, const struct patch_store *levels, unsigned *above, unsigned *others)
{
    uint32_t bits;

    foreach_bit (channel, channels_of(levels)) {
        if (select_is_literal(s, levels->channels[channel], 1, &bits))
            ++*(bits_float(bits) > 1 ? above : others);
    }
}

static bool
raising_changes_nothing(const struct selector *s)
{
    unsigned above = 0, others = 0;

    count_known_levels(s, &s->patch->levels[0], &above, &others);
    if (above == 2)
        return true;
    count_known_levels(s, &s->patch->levels[1], &above, &others);
    return others == 6;
}

static void
send_levels(struct selector *s)
{
    struct patch_store *inner = &s->patch->levels[0], *outer = &s->patch->levels[1];
    struct mir_operand outer_data = channels_of(outer) ? send_store(s, outer) : MIR_NONE;

    if (channels_of(inner) && patch_corrects_inner_levels(&s->patch->layout) && !raising_changes_nothing(s)) {
        struct mir_operand inner_data = select_new_unit(s, ISA_UD);

        gather_channels(s, inner_data, inner);
        raise_inner_levels(s, outer_data, mir_swizzled(inner_data, ISA_SWIZZLE(2, 2, 2, 3)));
    } else if (channels_of(inner)) {
        send_store(s, inner);
    }
    *inner = (struct patch_store){ inner_levels };
    *outer = (struct patch_store){ outer_levels };
}

static bool
ends_waiting(const struct ir_instr *instr)
{
    return instr->op == IR_LOAD_OUTPUT || ir_op_has(instr->op, IR_IS_CONTROL | IR_IS_BARRIER);
}

/* Levels can be raised as they are stored if all six always go out together. */
static void
survey_outputs(struct selector *s)
{
    enum { ALL_LEVELS = 0x3f };
    unsigned waiting = 0;
    bool apart = false;

    s->patch->slots_read = s->ir->info.patch.slots;
    for (const struct ir_instr *instr = s->ir->instrs; instr < s->ir->instrs + s->ir->count; instr++) {
        if (instr->op == IR_LOAD_OUTPUT && is_level(instr))
            s->patch->slots_read |= BIT64(instr->patch.slot);
        if (instr->op == IR_STORE_OUTPUT && is_level(instr))
            waiting |= instr->patch.mask << (instr->patch.slot == IR_SLOT_TESS_INNER ? 4 : 0) & ALL_LEVELS;
        if (ends_waiting(instr) || instr + 1 == s->ir->instrs + s->ir->count) {
            apart |= waiting && waiting != ALL_LEVELS;
            waiting = 0;
        }
    }
    s->patch->raises_levels_last = apart && patch_corrects_inner_levels(&s->patch->layout);
}

static bool
another_store_follows(const struct selector *s)
{
    for (uint32_t i = s->index + 1; i < s->ir->count && !ends_waiting(&s->ir->instrs[i]); i++) {
        if (s->ir->instrs[i].op == IR_STORE_OUTPUT)
            return true;
    }
    return false;
}

static void
store_output(struct selector *s, const struct ir_instr *store)
{
    const struct select_patch *patch = s->patch;
    bool raised_last = patch->raises_levels_last && store->patch.slot == IR_SLOT_TESS_INNER;

    if (is_level(store) && !raised_last)
        store_levels(s, store);
    if (patch_has_address(s, store) &&
        (!is_level(store) || raised_last || patch->slots_read & BIT64(store->patch.slot))) {
        struct patch_store *slot = waiting_slot(s, patch_address(s, store));

        foreach_bit (channel, store->patch.mask)
            slot->channels[channel] = ir_lane(store->src[IR_PATCH_VALUE], channel);
    }
    if (!another_store_follows(s)) {
        send_waiting_slots(s);
        send_levels(s);
    }
}

/* --- The thread --- */

static void
begin_if(struct selector *s, struct select_condition condition)
{
    select_emit_control(s, ISA_IF);
    select_predicate(s, condition);
}

static void
end_if(struct selector *s)
{
    select_emit_control(s, ISA_ELSE);
    select_emit_control(s, ISA_ENDIF);
}

/* The last thread runs two invocations even if the second does not exist. That one repeats its neighbour, which only a
 * write to memory could tell. */
static bool
must_skip_spare_invocation(const struct selector *s)
{
    return s->patch->layout.vertices % 2 && s->ir->info.writes_memory;
}

/* Thread n runs invocations 2n and 2n + 1. */
static struct mir_operand
number_invocations(struct selector *s)
{
    struct mir_operand thread = select_new_unit(s, ISA_UD), id = mir_swizzled(select_new_unit(s, ISA_UD), 0);

    select_emit_unmasked(s, ISA_AND, 8, thread, mir_dword(mir_payload(MIR_AREA_THREAD, 0), 2),
                         mir_immediate(ISA_UD, THREAD_NUMBER_BITS));
    select_emit_unmasked(s, ISA_SHR, 8, id, thread, mir_immediate(ISA_UD, 15));
    select_emit_unmasked(s, ISA_ADD, 1, mir_dword(id, 4), mir_dword(id, 0), mir_immediate(ISA_UD, 1));
    return id;
}

static void
begin(struct selector *s)
{
    patch_lay_out_entry(s);
    survey_outputs(s);

    struct select_patch *patch = s->patch;
    unsigned vertices = patch->layout.vertices;

    patch->inputs = gen7_map_vue(s->key->previous_outputs);
    patch->levels[1].address = outer_levels;
    patch->others_may_read_inputs = true;
    s->kernel->urb_entry_size = DIV_ROUND_UP(patch_vertex_position(&patch->layout, vertices, 0), 4);
    s->kernel->control.threads = DIV_ROUND_UP(vertices, 2);
    s->program->area_sizes[MIR_AREA_THREAD] = 1 + PATCH_HANDLE_REGISTERS;

    patch->invocation = number_invocations(s);
    if (must_skip_spare_invocation(s))
        begin_if(s, select_compare_below(s, patch->invocation, vertices));
    else if (vertices == 1)
        patch->invocation = select_copy(s, mir_immediate(ISA_UD, 0), 1);
    else if (vertices % 2)
        patch->invocation = patch_clamp(s, patch->invocation, vertices);
}

static struct mir_operand
read_input(struct selector *s, const struct ir_instr *instr)
{
    unsigned position = s->patch->inputs.position[instr->patch.slot], channel = gen7_header_channel(instr->patch.slot);

    if (position == GEN7_NONE)
        return select_copy(s, mir_immediate(ISA_UD, 0), 0xf);
    s->patch->others_may_read_inputs = true;

    struct mir_operand input = patch_read_slot(
        s, (struct patch_address){ position, { instr->src[IR_PATCH_VERTEX], instr->src[IR_PATCH_OFFSET], true } });
    return channel ? mir_swizzled(input, channel * 0x55) : input;
}

/* E23. One thread's messages to the URB stay in order by themselves. */
static void
meet_other_threads(struct selector *s)
{
    enum { COUNT_ENABLE = 1 << 15, COUNT_SHIFT = 9 };

    if (s->kernel->control.threads == 1)
        return;

    struct mir_operand own = mir_new_group(s->program, 1, 0), moved = mir_new_group(s->program, 1, 0);
    struct mir_operand message = mir_new_group(s->program, 1, 0);
    select_emit_unmasked(s, ISA_AND, 8, own, mir_dword(mir_payload(MIR_AREA_THREAD, 0), 2),
                         mir_immediate(ISA_UD, 0xf000));
    select_emit_unmasked(s, ISA_SHL, 8, moved, own, mir_immediate(ISA_UD, 12));
    select_emit_unmasked(s, ISA_OR, 8, message, moved,
                         mir_immediate(ISA_UD, COUNT_ENABLE | s->kernel->control.threads << COUNT_SHIFT));
    select_barrier(s, message);
    if (!s->scopes.count)
        s->patch->others_may_read_inputs = false;
}

static struct mir_operand
thread_dword(unsigned n)
{
    return mir_swizzled(mir_view(mir_payload(MIR_AREA_THREAD, 0), MIR_HALF, ISA_UD, 0), n * 0x55);
}

static void
instruction(struct selector *s, const struct ir_instr *instr)
{
    struct mir_operand *place = &s->values[s->index].places[0];

    if (instr->op == IR_PATCH_INPUT)
        *place = read_input(s, instr);
    else if (instr->op == IR_SYSTEM)
        *place = instr->io.slot == IR_SYS_INVOCATION_ID ? s->patch->invocation : thread_dword(1);
    else if (instr->op == IR_BARRIER)
        meet_other_threads(s);
    else if (instr->op == IR_STORE_OUTPUT)
        store_output(s, instr);
    else
        patch_load(s, instr);
}

/* E24 */
static void
free_inputs(struct selector *s)
{
    struct mir_operand header = mir_new_group(s->program, 1, 0);

    select_emit_unmasked(s, ISA_MOV, 8, header, mir_immediate(ISA_UD, 0), MIR_NONE);
    for (unsigned vertex = 0; vertex < s->key->patch_vertices; vertex += 2) {
        struct mir_operand handles = patch_input_handle(vertex);
        bool pair = vertex + 1 < s->key->patch_vertices;
        uint32_t frees = isa_desc(ISA_DESC_URB_OPCODE, ISA_URB_READ_OWORD) | isa_desc(ISA_DESC_URB_COMPLETE, 1) |
                         isa_desc(ISA_DESC_URB_INTERLEAVE, pair);

        handles.region = pair ? MIR_PAIR : MIR_SCALAR;
        select_emit_unmasked(s, ISA_MOV, 1 + pair, mir_dword(header, 0), handles, MIR_NONE);
        mir_access(select_emit_send(s, ISA_SFID_URB, MIR_NONE, header, frees, 0), IR_SPACE_PATCH_INPUTS, true);
    }
}

static void
begin_if_first_thread(struct selector *s)
{
    struct select_condition first = select_fresh_flag(s);
    struct mir_instr *test =
        select_emit(s, ISA_AND, MIR_NONE, 0xf, thread_dword(2), mir_immediate(ISA_UD, THREAD_NUMBER_BITS));

    test->condition = ISA_COND_Z;
    test->flag = first.flag;
    begin_if(s, first);
}

/* E25 */
static void
end_thread(struct selector *s)
{
    struct mir_operand payload = mir_new_group(s->program, 1, 1);

    select_move(s, mir_part(payload, 1), 0xf, mir_immediate(ISA_UD, 0));
    select_emit_unmasked(s, ISA_MOV, 8, mir_part(payload, 0), mir_dword(mir_payload(MIR_AREA_THREAD, 0), 0), MIR_NONE);
    patch_set_dword(s, mir_part(payload, 0), 5, mir_immediate(ISA_UD, 0x100));

    struct mir_instr *send =
        select_emit_send(s, ISA_SFID_URB, MIR_NONE, payload, isa_desc(ISA_DESC_URB_OPCODE, ISA_URB_WRITE_OWORD), 0);
    mir_access(send, IR_ALL_SPACES, true);
    send->eot = true;
}

static void
end(struct selector *s)
{
    const struct select_patch *patch = s->patch;
    bool alone = s->kernel->control.threads == 1;

    if (must_skip_spare_invocation(s))
        end_if(s);
    if (patch->others_may_read_inputs || patch->raises_levels_last)
        meet_other_threads(s);

    s->scope_end = s->index + 1;
    if (!alone)
        begin_if_first_thread(s);
    if (patch->raises_levels_last) {
        struct mir_operand outer = patch_read_slot(s, outer_levels);
        struct mir_operand inner =
            patch_read_slot(s, (struct patch_address){ patch_position(&patch->layout, IR_SLOT_TESS_INNER) });

        raise_inner_levels(s, outer, mir_swizzled(inner, ISA_SWIZZLE(1, 1, 1, 0)));
    }
    free_inputs(s);
    if (!alone)
        end_if(s);
    end_thread(s);
}

const struct select_stage select_control_stage = { begin, instruction, end };
