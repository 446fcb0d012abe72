/* Builds sampler messages.
 *
 * Each message is a row of a table that spells its parameters in order: a unit for each in fragment code,
 * and four to a unit in vec4 code. The orders differ between the two, and from Sandy Bridge's.
 */
#include "compiler/gen7/select.h"

#include "compiler/program.h"

enum { MOST_PARAMETERS = 12, MOST_SIMD16_PARAMETERS = 5 };

/* u v r i: the coordinate.  a b c, d e f: its gradients along x and y.  L: lod, bias or sample.  R: reference.
 * x y: a gather's offset.  M: the MCS value.  A dot is unused. */
static const struct {
    const char *fragment, *vec4;
} layouts[] = {
    [ISA_SAMPLE] = { "uvri", NULL },
    [ISA_SAMPLE_B] = { "Luvri", NULL },
    [ISA_SAMPLE_L] = { "Luvri", "uvriL" },
    [ISA_SAMPLE_C] = { "Ruvri", NULL },
    [ISA_SAMPLE_D] = { "uadvbercf", "uvr.adbecf" },
    [ISA_SAMPLE_B_C] = { "RLuvri", NULL },
    [ISA_SAMPLE_L_C] = { "RLuvri", "uvriRL" },
    [ISA_SAMPLE_LD] = { "uLvr", "uvrL" },
    [ISA_SAMPLE_GATHER4] = { "uvri", "uvri" },
    [ISA_SAMPLE_LOD] = { "uvri", NULL },
    [ISA_SAMPLE_RESINFO] = { "L", "L" },
    [ISA_SAMPLE_INFO] = { "", "" },
    [ISA_SAMPLE_GATHER4_C] = { "Ruvri", "uvriR" },
    [ISA_SAMPLE_GATHER4_PO] = { "uvxyr", "uvr.xy" },
    [ISA_SAMPLE_GATHER4_PO_C] = { "Ruvxyr", "uvrRxy" },
    [ISA_SAMPLE_LD_MCS] = { "uvr", "uvr" },
    [ISA_SAMPLE_LD2DMS] = { "LMuvr", "uvr.LM" },
};

struct message {
    const struct ir_instr *instr;
    enum isa_sampler_type type;
    struct mir_operand mcs, sampler_offset;
};

struct mir_operand
select_sample(struct selector *s, struct mir_operand payload, enum isa_sampler_type type, unsigned surface,
              unsigned sampler)
{
    struct mir_operand response = mir_new_group(s->program, 0, s->vec4 ? 1 : 4);
    bool header = s->program->units.items[payload.index].narrow;
    bool split = !s->vec4 && (type == ISA_SAMPLE_D || payload.count - header > MOST_SIMD16_PARAMETERS);

    uint32_t narrow = isa_desc_sampler(surface, sampler, type, s->vec4 ? ISA_SAMPLER_SIMD4X2 : ISA_SAMPLER_SIMD8);
    uint32_t wide = split ? narrow : isa_desc_sampler(surface, sampler, type, ISA_SAMPLER_SIMD16);
    select_emit_send(s, ISA_SFID_SAMPLER, response, payload, narrow, wide);
    if (split)
        select_send_in_halves(s);
    return response;
}

void
select_place_response(struct selector *s, struct mir_operand response)
{
    for (unsigned component = 0; component < response.count; component++)
        s->values[s->index].places[component] = mir_part(response, component);
}

/* The scalar that a letter stands for, or IR_NONE if the instruction has none. */
static ir_value
parameter(const struct ir_instr *instr, char letter)
{
    static const struct {
        uint8_t source, lane_plus_one;
    } letters[128] = {
        ['u'] = { IR_TEX_COORD, 1 },  ['v'] = { IR_TEX_COORD, 2 },     ['r'] = { IR_TEX_COORD, 3 },
        ['a'] = { IR_TEX_DDX, 1 },    ['b'] = { IR_TEX_DDX, 2 },       ['c'] = { IR_TEX_DDX, 3 },
        ['d'] = { IR_TEX_DDY, 1 },    ['e'] = { IR_TEX_DDY, 2 },       ['f'] = { IR_TEX_DDY, 3 },
        ['L'] = { IR_TEX_LEVEL, 1 },  ['R'] = { IR_TEX_REFERENCE, 1 }, ['i'] = { IR_TEX_COORD, 4 },
        ['x'] = { IR_TEX_OFFSET, 1 }, ['y'] = { IR_TEX_OFFSET, 2 },
    };
    ir_value value = instr->src[letters[(int)letter].source];
    unsigned lane = letters[(int)letter].lane_plus_one;

    return value && lane && lane <= ir_width(value) ? ir_lane(value, lane - 1) : IR_NONE;
}

/* An input that only this message reads is interpolated here. It can then take its turn in a payload whose other
 * coordinate several messages share. */
static bool
is_lone_input(const struct selector *s, ir_value value)
{
    ir_value origin = constants_origin(s->ir, value, 0);

    return !s->vec4 && ir_def(s->ir, origin)->op == IR_INPUT &&
           (origin == value || select_value(s, value)->uses == 1) && select_can_defer(s, origin);
}

static struct mir_operand
parameter_operand(struct selector *s, const struct message *message, char letter)
{
    ir_value value = parameter(message->instr, letter);

    if (letter == 'M' && message->mcs.file != MIR_NULL)
        return message->mcs;
    if (!value)
        return mir_immediate(ISA_UD, 0);
    if (is_lone_input(s, value)) {
        struct mir_instr again = s->program->instrs.items[select_producer(s, constants_origin(s->ir, value, 0)) - 1];

        again.dst = select_new_unit(s, ISA_F);
        array_push(s->arena, &s->program->instrs, again);
        return again.dst;
    }
    return select_source(s, value, 1, ISA_UD, ACCEPTS_ANYTHING);
}

static bool
is_zero(const struct mir_operand *operand)
{
    return operand->file == MIR_IMMEDIATE && !operand->index;
}

/* Joins the channels that one move can fill. Those of `mask` past the count are zero. */
static void
fill_vec4(struct selector *s, struct mir_operand dst, const struct mir_operand *parameters, unsigned count,
          unsigned mask)
{
    struct mir_operand sources[4];

    for (unsigned i = 0; i < 4; i++)
        sources[i] = i < count ? parameters[i] : mir_immediate(ISA_UD, 0);
    for (unsigned left = mask; left;) {
        struct mir_operand first = mir_swizzled(sources[__builtin_ctz(left)], 0);
        unsigned same = 0, swizzle = 0;
        foreach_bit (channel, left) {
            struct mir_operand other = mir_swizzled(sources[channel], 0);
            if (memcmp(&first, &other, sizeof first))
                continue;
            same |= BIT(channel);
            swizzle |= (sources[channel].swizzle & 3) << 2 * channel;
        }
        select_move(s, dst, same, mir_swizzled(first, mir_trim_swizzle(swizzle, same)));
        left &= ~same;
    }
}

static struct mir_operand
send_message(struct selector *s, const struct message *message)
{
    struct ir_texture texture = message->instr->texture;
    const char *layout = s->vec4 ? layouts[message->type].vec4 : layouts[message->type].fragment;
    struct mir_operand parameters[MOST_PARAMETERS] = { 0 };
    unsigned count = 0;

    for (; layout[count]; count++)
        parameters[count] = parameter_operand(s, message, layout[count]);
    /* Parameters that are left off the end count as zero. */
    while (!s->vec4 && count > 1 && is_zero(&parameters[count - 1]))
        count--;

    uint32_t offsets = (texture.offset_u & 15) << 8 | (texture.offset_v & 15) << 4 | (texture.offset_r & 15);
    unsigned header = offsets || !count || message->instr->op == IR_TEX_GATHER,
             units = s->vec4 ? DIV_ROUND_UP(count, 4) : count;
    struct mir_operand payload = mir_new_group(s->program, header, units);

    if (header)
        mir_make_header(s->program, payload, mir_immediate(ISA_UD, texture.component << 16 | offsets), s->line);
    for (unsigned i = 0; i < units; i++) {
        if (s->vec4)
            fill_vec4(s, mir_part(payload, header + i), parameters + 4 * i, count - 4 * i,
                      i ? BIT_MASK(MIN(count - 4 * i, 4)) : 0xf);
        else
            select_move(s, mir_part(payload, header + i), 1, parameters[i]);
    }

    const struct gen7_bindings *bindings = &s->kernel->bindings;
    unsigned surface =
        (texture.gather_surface ? bindings->first_gather_surface : bindings->first_texture) + texture.sampler;
    struct mir_operand response =
        select_sample(s, payload, message->type, surface, texture.sampler % MAX_STAGE_SAMPLERS);
    array_last(&s->program->instrs).src[1] = message->sampler_offset;
    return response;
}

struct mir_operand
select_descriptor_offset(struct selector *s, ir_value index, uint32_t step)
{
    struct mir_operand source = select_source(s, index, 1, ISA_UD, 0);
    struct mir_operand offset = mir_dword(mir_new_group(s->program, 1, 0), 0);

    if (source.region != MIR_SCALAR) {
        source = select_copy(s, source, select_all_lanes(s));
        mir_set_layout(s->program, source, MIR_PAIRED);
        unsigned flag = select_fresh_flag(s).flag;
        select_emit(s, MIR_FIRST_ACTIVE, offset, select_all_lanes(s), source, MIR_NONE)->flag = flag;
        source = offset;
    }
    select_emit_unmasked(s, ISA_MUL, 1, offset, source, mir_immediate(ISA_UW, step));
    return offset;
}

static enum isa_sampler_type
message_type(const struct ir_instr *instr)
{
    bool shadow = instr->src[IR_TEX_REFERENCE];
    bool multisampled = instr->texture.target == SAMPLER_2D_MS || instr->texture.target == SAMPLER_2D_MS_ARRAY;

    switch (instr->op) {
    case IR_TEX: return shadow ? ISA_SAMPLE_C : ISA_SAMPLE;
    case IR_TEX_BIAS: return shadow ? ISA_SAMPLE_B_C : ISA_SAMPLE_B;
    case IR_TEX_LOD: return shadow ? ISA_SAMPLE_L_C : ISA_SAMPLE_L;
    case IR_TEX_GRAD: return ISA_SAMPLE_D;
    case IR_TEX_FETCH: return multisampled ? ISA_SAMPLE_LD2DMS : ISA_SAMPLE_LD;
    case IR_TEX_GATHER:
        if (instr->src[IR_TEX_OFFSET])
            return shadow ? ISA_SAMPLE_GATHER4_PO_C : ISA_SAMPLE_GATHER4_PO;
        return shadow ? ISA_SAMPLE_GATHER4_C : ISA_SAMPLE_GATHER4;
    case IR_TEX_QUERY_LOD: return ISA_SAMPLE_LOD;
    case IR_TEX_SAMPLES: return ISA_SAMPLE_INFO;
    case IR_TEX_MCS: return ISA_SAMPLE_LD_MCS;
    default: return ISA_SAMPLE_RESINFO;
    }
}

void
select_texture(struct selector *s, const struct ir_instr *instr)
{
    struct message message = { instr, message_type(instr), MIR_NONE, MIR_NONE };
    bool has_mcs = s->key->mcs_samplers & BIT(instr->texture.sampler);

    if (instr->op == IR_TEX_MCS && !has_mcs) {
        select_move(s, select_new_unit(s, ISA_UD), select_all_lanes(s), mir_immediate(ISA_UD, ~0u));
        select_place_result(s);
        return;
    }
    if (instr->src[IR_TEX_SAMPLER_INDEX])
        message.sampler_offset = select_descriptor_offset(
            s, instr->src[IR_TEX_SAMPLER_INDEX], isa_desc(ISA_DESC_SURFACE, 1) | isa_desc(ISA_DESC_SAMPLER, 1));
    if (message.type == ISA_SAMPLE_LD2DMS && has_mcs) {
        struct message lookup = { instr, ISA_SAMPLE_LD_MCS, MIR_NONE, message.sampler_offset };
        message.mcs = mir_swizzled(mir_part(send_message(s, &lookup), 0), 0);
    }
    select_place_response(s, send_message(s, &message));
}
