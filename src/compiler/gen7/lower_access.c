/* Rewrites accesses to images in the forms that Ivy Bridge has, and adds bounds tests for robust contexts.
 *
 * Typed writes convert to every format, so an image that is only written is left alone. Typed reads take one dword and
 * convert nothing. So any other image becomes plain bits, which the shader packs and unpacks:
 *
 *     8, 16 or 32 bits a texel      typed messages on a surface of unsigned integers
 *     64 or 128                     untyped messages, at addresses that the shader tiles and swizzles itself
 */
#include "compiler/gen7/lower_access.h"

#include "compiler/ir/access.h"
#include "compiler/ir/edit.h"
#include "compiler/opt/opt.h"
#include "compiler/program.h"
#include "util/format.h"

struct access_lowering {
    struct ir_handler handler;
    const uint8_t *texel_bytes;
    bool robust;
};

#define DESCRIPTOR(b, image, field) \
    ir_image_descriptor(b, (image)->access, (image)->src[IR_ACCESS_INDEX], offsetof(struct ir_image_descriptor, field))

/* The small floats are halves that lack a sign and some low bits. */
static ir_value
unpack_channel(struct ir_builder *b, ir_value word, enum format_type type, unsigned shift, unsigned bits)
{
    bool is_signed = type == FORMAT_SNORM || type == FORMAT_SINT;

    if (bits == 32)
        return word;

    ir_value field = ir_bitfield_extract(b, is_signed, word, ir_uint(b, shift), ir_uint(b, bits));
    ir_value scale = ir_float(b, 1.0f / BIT_MASK(bits - is_signed));

    switch (type) {
    case FORMAT_UNORM: return ir_alu2(b, IR_FMUL, ir_alu1(b, IR_U2F, field), scale);
    case FORMAT_SNORM:
        return ir_alu2(b, IR_FMAX, ir_alu2(b, IR_FMUL, ir_alu1(b, IR_I2F, field), scale), ir_float(b, -1));
    case FORMAT_FLOAT:
        return ir_alu1(b, IR_HALF2F, bits == 16 ? field : ir_alu2(b, IR_SHL, field, ir_uint(b, 15 - bits)));
    default: return field;
    }
}

static ir_value
unpack(struct ir_builder *b, enum ivy_format format, ir_value words)
{
    const struct format_desc *desc = format_desc(format);
    ir_value zero = ir_uint(b, 0),
             color[4] = { zero, zero, zero, format_is_integer(format) ? ir_uint(b, 1) : ir_float(b, 1) };

    for (unsigned c = 0; c < desc->channels; c++)
        color[c] =
            unpack_channel(b, ir_lane(words, desc->shift[c] / 32), desc->type, desc->shift[c] % 32, desc->bits[c]);
    return ir_vec(b, color, 4);
}

static ir_value
quantize(struct ir_builder *b, ir_value value, uint32_t most)
{
    return ir_alu1(b, IR_F2I, ir_alu1(b, IR_FROUND, ir_alu2(b, IR_FMUL, value, ir_float(b, most))));
}

static ir_value
pack_channel(struct ir_builder *b, ir_value value, enum format_type type, unsigned bits)
{
    ir_value mask = ir_uint(b, BIT_MASK(bits));
    uint32_t most_signed = BIT_MASK(bits - 1);

    if (bits == 32)
        return value;
    switch (type) {
    case FORMAT_UNORM: return quantize(b, ir_alu1(b, IR_FSAT, value), BIT_MASK(bits));
    case FORMAT_UINT: return ir_alu2(b, IR_UMIN, value, mask);
    case FORMAT_SNORM:
        value =
            quantize(b, ir_alu2(b, IR_FMIN, ir_alu2(b, IR_FMAX, value, ir_float(b, -1)), ir_float(b, 1)), most_signed);
        break;
    case FORMAT_SINT:
        value = ir_alu2(b, IR_IMIN, ir_alu2(b, IR_IMAX, value, ir_uint(b, ~most_signed)), ir_uint(b, most_signed));
        break;
    default:
        if (bits == 16)
            return ir_alu1(b, IR_F2HALF, value);
        value = ir_alu2(b, IR_USHR, ir_alu1(b, IR_F2HALF, ir_alu2(b, IR_FMAX, value, ir_float(b, 0))),
                        ir_uint(b, 15 - bits));
    }
    return ir_alu2(b, IR_AND, value, mask);
}

static ir_value
pack(struct ir_builder *b, enum ivy_format format, ir_value color)
{
    const struct format_desc *desc = format_desc(format);
    ir_value words[4] = { IR_NONE };

    for (unsigned c = 0; c < desc->channels; c++) {
        ir_value field = pack_channel(b, ir_lane(color, c), desc->type, desc->bits[c]),
                 *word = &words[desc->shift[c] / 32];

        *word = *word ? ir_alu2(b, IR_OR, *word, ir_alu2(b, IR_SHL, field, ir_uint(b, desc->shift[c] % 32))) : field;
    }
    return ir_vec(b, words, DIV_ROUND_UP(desc->bytes, 4));
}

/* The texel's column and row in the one big image that holds all levels and layers. */
static ir_value
place_in_surface(struct ir_builder *b, const struct ir_instr *image)
{
    ir_value at = image->src[IR_ACCESS_ADDRESS], zero = ir_uint(b, 0);
    bool has_rows = ir_width(at) > 1 && image->access.target != SAMPLER_1D_ARRAY;
    ir_value place = ir_vec(b, (ir_value[]){ ir_lane(at, 0), has_rows ? ir_lane(at, 1) : zero }, 2);
    ir_value layer = ir_lane(at, ir_width(at) - 1), cells[2] = { zero, layer };

    place = ir_alu2(b, IR_IADD, place, ir_lanes(DESCRIPTOR(b, image, origin), 0, 2));
    if (ir_width(at) == 1u + has_rows)
        return place;
    if (image->access.target == SAMPLER_3D) {
        ir_value level = DESCRIPTOR(b, image, level);

        cells[1] = ir_alu2(b, IR_USHR, layer, level);
        cells[0] = ir_isub(b, layer, ir_alu2(b, IR_SHL, cells[1], level));
    }
    return ir_alu2(b, IR_IADD, place, ir_alu2(b, IR_IMUL16, DESCRIPTOR(b, image, cell), ir_vec(b, cells, 2)));
}

/* One formula serves linear memory and both tilings [IVB 1.2 §4.5]. */
static ir_value
texel_offset(struct ir_builder *b, const struct ir_instr *image, unsigned bytes)
{
    ir_value log2_bytes = ir_uint(b, log2_floor(bytes));

    if (image->access.target == SAMPLER_BUFFER)
        return ir_alu2(b, IR_SHL, image->src[IR_ACCESS_ADDRESS], log2_bytes);

    ir_value place = place_in_surface(b, image), tiling = DESCRIPTOR(b, image, x_mask),
             pitch = DESCRIPTOR(b, image, pitch);
    ir_value column = ir_alu2(b, IR_SHL, ir_lane(place, 0), log2_bytes), row = ir_lane(place, 1);
    ir_value inner_column = ir_alu2(b, IR_AND, column, ir_lane(tiling, 0)),
             inner_row = ir_alu2(b, IR_AND, row, ir_lane(tiling, 1));
    ir_value parts[] = {
        ir_alu2(b, IR_SHL, ir_isub(b, column, inner_column), ir_lane(tiling, 2)),
        ir_alu2(b, IR_SHL, inner_row, ir_lane(tiling, 3)),
        ir_alu2(b, IR_IMUL, ir_isub(b, row, inner_row), ir_lane(pitch, 0)),
    };
    ir_value offset = inner_column;

    for (unsigned i = 0; i < ARRAY_SIZE(parts); i++)
        offset = ir_alu2(b, IR_IADD, offset, parts[i]);

    ir_value folded =
        ir_alu2(b, IR_AND, ir_alu2(b, IR_USHR, offset, ir_const(b, 2, (uint32_t[]){ 3, 4 })), ir_lanes(pitch, 1, 2));
    return ir_alu2(b, IR_XOR, offset, ir_alu2(b, IR_XOR, ir_lane(folded, 0), ir_lane(folded, 1)));
}

/* Gives zero where the guard, if there is one, is false. */
static ir_value
emit_guarded(struct ir_builder *b, const struct ir_instr *access, ir_value guard)
{
    if (!guard)
        return ir_emit_access(b, *access);

    unsigned width = MAX(access->width, 1);
    ir_variable result = ir_new_variable(b, width);

    ir_write(b, result, ir_splat(ir_uint(b, 0), 0, width));
    ir_begin_if(b, guard);
    ir_value value = ir_emit_access(b, *access);
    if (value)
        ir_write(b, result, value);
    ir_end_if(b);
    return ir_read_variable(b, result);
}

static ir_value
is_inside_image(struct ir_builder *b, const struct ir_instr *image)
{
    ir_value at = image->src[IR_ACCESS_ADDRESS], size = ir_image_size(b, image->access, image->src[IR_ACCESS_INDEX]);

    return ir_alu1(b, IR_ALL, ir_alu2(b, IR_ULT, at, ir_lanes(size, 0, ir_width(at))));
}

/* An atomic must not reach the null surface of an unbound image (W53). */
static ir_value
lower_image(struct ir_builder *b, struct ir_instr image, const struct access_lowering *lowering)
{
    unsigned bytes = lowering->texel_bytes[image.access.binding];
    enum ivy_format format = image.access.format;
    bool loads = image.op == IR_IMAGE_LOAD, atomic = image.op == IR_IMAGE_ATOMIC;
    ir_value guard = bytes > 4 || atomic || lowering->robust ? is_inside_image(b, &image) : IR_NONE;

    if (bytes && (bytes != format_desc(format)->bytes || (atomic && bytes != 4)))
        return ir_splat(ir_uint(b, 0), 0, MAX(image.width, 1));
    if (bytes && image.op == IR_IMAGE_STORE)
        image.src[IR_ACCESS_DATA] = pack(b, format, image.src[IR_ACCESS_DATA]);
    if (bytes > 4) {
        image.src[IR_ACCESS_ADDRESS] = texel_offset(b, &image, bytes);
        image.op = loads ? IR_BUFFER_LOAD : IR_BUFFER_STORE;
    }

    ir_value result = emit_guarded(b, &image, guard);
    return loads ? unpack(b, format, result) : result;
}

static ir_value
is_inside_buffer(struct ir_builder *b, const struct ir_instr *access)
{
    unsigned words = access->src[IR_ACCESS_DATA] ? ir_width(access->src[IR_ACCESS_DATA]) : last_bit(access->read_mask);
    ir_value size = ir_buffer_size(b, access->access, access->src[IR_ACCESS_INDEX]), reach = ir_uint(b, 4 * words - 1);

    return ir_alu2(b, IR_ULT, access->src[IR_ACCESS_ADDRESS], ir_isub(b, ir_alu2(b, IR_UMAX, size, reach), reach));
}

static void
lower_access(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    struct ir_instr access = edit->old->instrs[index];

    for (unsigned s = 0; s < ir_ops[access.op].sources; s++)
        access.src[s] = ir_edit_value(edit, access.src[s]);

    ir_value value = ir_accesses_image(access.op)
                         ? lower_image(edit->b, access, CONTAINER_OF(self, struct access_lowering, handler))
                         : emit_guarded(edit->b, &access, is_inside_buffer(edit->b, &access));
    if (access.width)
        ir_edit_define(edit, index, BIT_MASK(access.width), value);
}

/* All the images that one index may reach are of one kind. */
static void
find_texel_bytes(const struct ir_shader *shader, uint8_t texel_bytes[IR_MAX_IMAGES])
{
    for (unsigned plain = 0, before = ~0u; plain != before;) {
        before = plain;
        for (const struct ir_instr *instr = shader->instrs; instr < shader->instrs + shader->count; instr++) {
            unsigned reached = ir_accesses_image(instr->op) ? ir_access_bindings(instr->access) : 0;

            if (instr->op == IR_IMAGE_STORE && !(reached & plain))
                continue;
            foreach_bit (image, reached & ~plain)
                texel_bytes[image] = format_desc(instr->access.format)->bytes;
            plain |= reached;
        }
    }
}

static bool
needs_lowering(const struct ir_instr *instr, const struct access_lowering *lowering)
{
    if (!ir_op_has(instr->op, IR_IS_ACCESS) || ir_accesses_shared(instr->op))
        return false;
    return lowering->robust || (ir_accesses_image(instr->op) &&
                                (instr->op != IR_IMAGE_STORE || lowering->texel_bytes[instr->access.binding]));
}

const struct ir_shader *
gen7_lower_accesses(struct arena *arena, const struct ir_shader *shader, bool robust,
                    uint8_t texel_bytes[IR_MAX_IMAGES])
{
    const uint32_t *used = shader->info.bindings_used;
    struct access_lowering lowering = { { lower_access }, texel_bytes, robust };
    struct ir_edit edit;

    if (!used[IR_TABLE_IMAGES] && !(robust && (used[IR_TABLE_STORAGE] || used[IR_TABLE_COUNTERS])))
        return shader;
    find_texel_bytes(shader, texel_bytes);

    uint32_t first = 1;
    while (first < shader->count && !needs_lowering(&shader->instrs[first], &lowering))
        first++;
    if (first == shader->count)
        return shader;

    struct ir_builder *b = ir_builder_new(arena, shader->stage);
    ir_edit_begin(&edit, b, shader, ir_enabled_passes(), false);
    for (uint32_t i = first; i < shader->count; i++) {
        if (needs_lowering(&shader->instrs[i], &lowering))
            edit.plans[i].handler = &lowering.handler;
    }
    ir_edit_apply(&edit);

    struct ir_shader *lowered = ir_finish(b);
    opt_variant(arena, lowered);
    return lowered;
}
