/* Selects accesses to buffers, images and shared memory, with their fences and barriers.
 *
 * Buffers and shared memory take untyped messages to the data cache, and images typed ones to the render cache.
 * A payload is a plane for each part of the address, then one for each word of data. Only reads have a SIMD4x2 form,
 * so vec4 code otherwise sends SIMD8 with channel x alone enabled (E27). Like crocus's, it reads four words
 * and has every atomic reply: no manual at hand allows less.
 */
#include "compiler/gen7/adjacent.h"
#include "compiler/ir/access.h"

enum { MOST_PLANES = 7, PIXEL_MASK_WORD = 14 };

/* How one operation is spelled to either cache. */
struct message {
    ir_value planes[MOST_PLANES];
    unsigned plane_count, response_count;
    int32_t displacement;    /* added to the first plane */
    enum isa_port_type type; /* the typed messages have the same numbers */
    uint32_t control;
};

static void
add_planes(struct message *message, ir_value value)
{
    for (unsigned lane = 0; value && lane < ir_width(value); lane++)
        message->planes[message->plane_count++] = ir_lane(value, lane);
}

static uint32_t
leading_channels(unsigned count)
{
    return isa_desc(ISA_DESC_CHANNEL_DISABLES, 0xf & ~BIT_MASK(count));
}

static void
describe_atomic(const struct selector *s, const struct ir_instr *instr, struct message *message)
{
    static const uint8_t ops[IR_ATOMICS] = {
        [IR_ATOMIC_ADD] = ISA_ATOMIC_ADD,
        [IR_ATOMIC_IMIN] = ISA_ATOMIC_IMIN,
        [IR_ATOMIC_IMAX] = ISA_ATOMIC_IMAX,
        [IR_ATOMIC_UMIN] = ISA_ATOMIC_UMIN,
        [IR_ATOMIC_UMAX] = ISA_ATOMIC_UMAX,
        [IR_ATOMIC_AND] = ISA_ATOMIC_AND,
        [IR_ATOMIC_OR] = ISA_ATOMIC_OR,
        [IR_ATOMIC_XOR] = ISA_ATOMIC_XOR,
        [IR_ATOMIC_EXCHANGE] = ISA_ATOMIC_EXCHANGE,
        [IR_ATOMIC_COMPARE_EXCHANGE] = ISA_ATOMIC_COMPARE_EXCHANGE,
    };
    enum isa_atomic op = ops[instr->access.atomic];
    uint32_t step;

    if (op == ISA_ATOMIC_ADD && select_is_literal(s, instr->src[IR_ACCESS_DATA], 1, &step) &&
        (step == 1 || step == -1u)) {
        op = step == 1 ? ISA_ATOMIC_INCREMENT : ISA_ATOMIC_DECREMENT;
    } else {
        add_planes(message, instr->src[IR_ACCESS_COMPARAND]);
        add_planes(message, instr->src[IR_ACCESS_DATA]);
    }
    message->type = ISA_PORT_UNTYPED_ATOMIC;
    message->response_count = s->vec4 || s->values[s->index].uses > 0;
    message->control = isa_desc(ISA_DESC_ATOMIC_OP, op) | isa_desc(ISA_DESC_ATOMIC_RETURNS, message->response_count);
}

static void
describe_load(const struct selector *s, unsigned words, struct message *message)
{
    message->type = ISA_PORT_UNTYPED_READ;
    message->response_count = s->vec4 ? 1 : words;
    message->control = leading_channels(s->vec4 ? 4 : words);
}

static void
describe_store(const ir_value *parts, unsigned count, struct message *message)
{
    unsigned address_planes = message->plane_count;

    for (unsigned i = 0; i < count; i++)
        add_planes(message, parts[i]);
    message->type = ISA_PORT_UNTYPED_WRITE;
    message->control = leading_channels(message->plane_count - address_planes);
}

static uint32_t
untyped_width(const struct selector *s, const struct message *message, enum gen7_width width)
{
    if (message->type == ISA_PORT_UNTYPED_ATOMIC)
        return isa_desc(ISA_DESC_ATOMIC_SIMD8, width == GEN7_SIMD8);
    if (s->vec4 && message->type == ISA_PORT_UNTYPED_READ)
        return isa_desc(ISA_DESC_UNTYPED_MODE, ISA_UNTYPED_SIMD4X2);
    return isa_desc(ISA_DESC_UNTYPED_MODE, width == GEN7_SIMD8 ? ISA_UNTYPED_SIMD8 : ISA_UNTYPED_SIMD16);
}

static void
fill_plane(struct selector *s, struct mir_operand to, ir_value plane, int32_t displacement)
{
    uint32_t known;

    if (select_is_literal(s, plane, 1, &known))
        select_move(s, to, 1, mir_immediate(ISA_UD, known + displacement));
    else if (displacement)
        select_emit(s, ISA_ADD, mir_typed(to, ISA_D), 1, select_source(s, plane, 1, ISA_D, 0),
                    mir_immediate(ISA_D, displacement));
    else
        select_move(s, to, 1, select_source(s, plane, 1, ISA_UD, ACCEPTS_ANYTHING));
}

static struct mir_operand
fill_payload(struct selector *s, const struct message *message, bool typed)
{
    struct mir_operand payload = mir_new_group(s->program, typed, message->plane_count);

    for (unsigned i = 0; i < message->plane_count; i++)
        fill_plane(s, mir_part(payload, typed + i), message->planes[i], i ? 0 : message->displacement);
    return payload;
}

/* Zeros, and the pixels that the message is for (E28). */
static void
write_typed_header(struct selector *s, struct mir_operand header, bool masked)
{
    struct mir_operand pixels = mir_view(header, MIR_SCALAR, ISA_UW, 2 * PIXEL_MASK_WORD);

    select_emit_unmasked(s, ISA_MOV, 8, header, mir_immediate(ISA_UD, 0), MIR_NONE);
    if (masked)
        select_copy_effect_mask(s, pixels);
    else
        select_emit_unmasked(s, ISA_MOV, 1, pixels, mir_immediate(ISA_UW, 0xffff), MIR_NONE);
}

/* Gives the response. */
static struct mir_operand
send_message(struct selector *s, const struct ir_instr *instr, struct message message)
{
    const struct ir_op_info *info = &ir_ops[instr->op];
    bool typed = ir_accesses_image(instr->op), shared = ir_accesses_shared(instr->op);
    bool masked = info->writes && s->fragment.has_effect_mask && !shared;
    unsigned surface =
        shared ? ISA_SURFACE_SLM : s->kernel->bindings.first[instr->access.table] + instr->access.binding;
    struct mir_operand index = MIR_NONE;

    if (instr->src[IR_ACCESS_INDEX])
        index = select_descriptor_offset(s, instr->src[IR_ACCESS_INDEX], isa_desc(ISA_DESC_SURFACE, 1));

    struct mir_operand payload = fill_payload(s, &message, typed);
    struct mir_operand response =
        message.response_count ? mir_new_group(s->program, 0, message.response_count) : MIR_NONE;
    uint32_t descriptor = isa_desc_port(surface, message.type, 0) | message.control;

    if (typed)
        write_typed_header(s, mir_part(payload, 0), masked);

    struct mir_instr *send = select_emit_send(s, typed ? ISA_SFID_RENDER_CACHE : ISA_SFID_DATA_CACHE, response, payload,
                                              descriptor | (typed ? 0 : untyped_width(s, &message, GEN7_SIMD8)),
                                              descriptor | (typed ? 0 : untyped_width(s, &message, GEN7_SIMD16)));
    send->src[1] = index;
    send->reads = info->reads;
    send->writes = info->writes;
    send->mask = info->writes ? 1 : send->mask;
    if (typed)
        select_send_in_halves(s);
    else if (masked)
        select_predicate(s, (struct select_condition){ SELECT_DISCARD_FLAG, ISA_PRED_NORMAL });
    if (masked && message.response_count)
        select_doubt_helpers(s);
    return response;
}

/* An atomic, or an access to an image. */
static void
access_alone(struct selector *s, const struct ir_instr *instr)
{
    struct message message = { 0 };

    add_planes(&message, instr->src[IR_ACCESS_ADDRESS]);
    if (ir_op_has(instr->op, IR_IS_ATOMIC))
        describe_atomic(s, instr, &message);
    else if (instr->width)
        describe_load(s, last_bit(instr->read_mask), &message);
    else
        describe_store(&instr->src[IR_ACCESS_DATA], 1, &message);

    struct mir_operand response = send_message(s, instr, message);
    for (unsigned i = 0; i < message.response_count; i++)
        s->values[s->index].places[i] = mir_part(response, i);
}

static struct message
address_run(const struct word_run *run)
{
    return (struct message){ { run->address }, 1, .displacement = run->displacement };
}

static void
load_words(struct selector *s, const struct ir_instr *instr)
{
    struct word_run run = adjacent_words_to_load(s);
    struct message message = address_run(&run);

    describe_load(s, run.count, &message);
    adjacent_place_response(s, &run, send_message(s, instr, message));
}

static void
store_words(struct selector *s, const struct ir_instr *instr)
{
    struct word_run runs[MOST_WAITING_WORDS];

    for (unsigned i = 0, count = adjacent_words_to_store(s, runs); i < count; i++) {
        struct message message = address_run(&runs[i]);

        describe_store(runs[i].data, runs[i].count, &message);
        send_message(s, instr, message);
    }
}

void
select_access(struct selector *s, const struct ir_instr *instr)
{
    s->has_touched_images |= ir_accesses_image(instr->op);
    if (ir_accesses_image(instr->op) || ir_op_has(instr->op, IR_IS_ATOMIC))
        access_alone(s, instr);
    else if (!instr->width)
        store_words(s, instr);
    else if (!adjacent_is_served(s, s->index))
        load_words(s, instr);
}

/* A bit for the number of each cache that holds some of the spaces. The larger images go through the data cache, and
 * the render cache has nothing of this thread's before its first access to an image. */
static unsigned
caches_of(const struct selector *s, unsigned spaces)
{
    const struct ir_info *info = &s->ir->info;
    bool buffers =
        spaces & IR_SPACE_BUFFERS && info->bindings_used[IR_TABLE_STORAGE] | info->bindings_used[IR_TABLE_COUNTERS];

    if (spaces & IR_SPACE_IMAGES && info->bindings_used[IR_TABLE_IMAGES])
        return BIT(ISA_SFID_DATA_CACHE) | (s->has_touched_images || s->loop_end ? BIT(ISA_SFID_RENDER_CACHE) : 0);
    return buffers || (spaces & IR_SPACE_SHARED && info->shared_size) ? BIT(ISA_SFID_DATA_CACHE) : 0;
}

/* Only reading a reply makes the thread wait for it. A fence just before has left nothing in its caches to wait for. */
void
select_fence(struct selector *s, unsigned spaces)
{
    uint32_t descriptor = isa_desc_port(0, ISA_PORT_FENCE, 0) | isa_desc(ISA_DESC_FENCE_REPLIES, 1);
    unsigned caches = caches_of(s, spaces), count = 0;
    const struct ir_instr *before = &s->ir->instrs[s->index - 1];
    struct mir_operand replies[2];

    for (; caches && before->op == IR_FENCE; before--)
        caches &= ~caches_of(s, before->spaces);
    foreach_bit (cache, caches) {
        replies[count] = mir_new_group(s->program, 1, 0);
        select_emit_send(s, cache, replies[count++], mir_payload(MIR_AREA_THREAD, 0), descriptor, descriptor);
        select_once_for_thread(s, 1);
    }
    for (unsigned i = 0; i < count; i++) {
        select_emit_unmasked(s, ISA_MOV, 1, MIR_NONE, mir_dword(replies[i], 0), MIR_NONE);
        select_once_for_thread(s, 1);
    }
}

/* E23 */
void
select_barrier(struct selector *s, struct mir_operand message)
{
    select_emit_send(s, ISA_SFID_GATEWAY, MIR_NONE, message, ISA_GATEWAY_BARRIER, ISA_GATEWAY_BARRIER)->header = false;
    select_once_for_thread(s, 8);
    select_emit_unmasked(s, ISA_WAIT, 1, MIR_NONE, MIR_NONE, MIR_NONE);
    select_once_for_thread(s, 1);
}
