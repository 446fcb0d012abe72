/* Writes a shader as text, in the form that syntax.h shows. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/ir/syntax.h"
#include "compiler/program.h"

enum { DEEPEST_INDENT = 32 };

const struct ir_attribute ir_attributes[] = {
    { "contracts", IR_FADD, 0, 0, 2 },
    { "slot", IR_INPUT, 0, 0, 6 },
    { "slot", IR_SYSTEM, 0, 0, 6 },
    { "interpolation", IR_INPUT, 0, 16, 5 },
    { "vertex", IR_INPUT, 0, 24, 3 },
    { "slot", IR_UNIFORM, 0, 0, 16 },
    { "slot", IR_BLOCK, 0, 0, 16 },
    { "range", IR_UNIFORM, 0, 16, 16 },
    { "index", IR_BLOCK, 0, 16, 4 },
    { "more", IR_BLOCK, 0, 24, 4 },
    { "slot", IR_DESCRIPTOR, 0, 0, 16 },
    { "binding", IR_BUFFER_LOAD, IR_IS_ACCESS, 0, 5 },
    { "more", IR_BUFFER_LOAD, IR_IS_ACCESS, 5, 5 },
    { "table", IR_BUFFER_LOAD, IR_IS_ACCESS, 10, 2 },
    { "atomic", IR_BUFFER_ATOMIC, IR_IS_ATOMIC, 12, 4 },
    { "target", IR_IMAGE_LOAD, IR_IS_ACCESS, 16, 4 },
    { "format", IR_IMAGE_LOAD, IR_IS_ACCESS, 20, 8 },
    { "spaces", IR_FENCE, 0, 0, 8 },
    { "array", IR_LOAD, 0, 0, 28 },
    { "array", IR_STORE, 0, 0, 28 },
    { "mask", IR_STORE, 0, 28, 4 },
    { "sampler", IR_TEX, IR_IS_TEXTURE, 0, 5 },
    { "samplers", IR_TEX, IR_IS_TEXTURE, 5, 5 },
    { "target", IR_TEX, IR_IS_TEXTURE, 10, 4 },
    { "u", IR_TEX, IR_IS_TEXTURE, 14, 4, true },
    { "v", IR_TEX, IR_IS_TEXTURE, 18, 4, true },
    { "r", IR_TEX, IR_IS_TEXTURE, 22, 4, true },
    { "component", IR_TEX_GATHER, 0, 26, 2 },
    { "gather_surface", IR_TEX_GATHER, 0, 28, 1 },
    { "slot", IR_PATCH_INPUT, IR_ACCESSES_PATCH, 0, 6 },
    { "mask", IR_STORE_OUTPUT, 0, 8, 4 },
    { "range", IR_PATCH_INPUT, IR_ACCESSES_PATCH, 16, 6 },
    { "stream", IR_EMIT, 0, 0, 2 },
    { "slot", IR_OUTPUT, 0, 0, 6 },
    { "mask", IR_OUTPUT, 0, 8, 4 },
    { NULL },
};

#define PATCH_SETTING(field, limit)                                                                        \
    {                                                                                                      \
        "patch_" #field, offsetof(struct ir_info, patch.field), sizeof((struct ir_patch *)0)->field, limit \
    }
#define SETTING(field, limit)                                                              \
    {                                                                                      \
#field, offsetof(struct ir_info, field), sizeof((struct ir_info *)0)->field, limit \
    }

const struct ir_setting ir_settings[] = {
    SETTING(invariant_outputs, UINT64_MAX),
    SETTING(repeatable_outputs, UINT64_MAX),
    SETTING(shared_size, MAX_SHARED_BYTES),
    { "group_width", offsetof(struct ir_info, group_size[0]), 2, MAX_GROUP_INVOCATIONS },
    { "group_height", offsetof(struct ir_info, group_size[1]), 2, MAX_GROUP_INVOCATIONS },
    { "group_depth", offsetof(struct ir_info, group_size[2]), 2, MAX_GROUP_INVOCATIONS },
    SETTING(clip_distances, 8),
    SETTING(broadcast_color, 1),
    SETTING(keeps_arrays, 1),
    SETTING(early_tests, 1),
    SETTING(demotes, 1),
    SETTING(quads, IR_LINEAR_QUADS),
    SETTING(per_sample, 1),
    SETTING(origin_upper_left, 1),
    SETTING(pixel_center_integer, 1),
    SETTING(input_vertices, 6),
    SETTING(input_primitive, UINT16_MAX),
    SETTING(output_primitive, UINT16_MAX),
    SETTING(max_vertices, 256),
    SETTING(invocations, 32),
    SETTING(cull_distances, 8),
    SETTING(indexed_outputs, UINT64_MAX),
    PATCH_SETTING(slots, UINT64_MAX),
    PATCH_SETTING(vertex_slots, UINT64_MAX),
    PATCH_SETTING(vertices, IR_MAX_PATCH_VERTICES),
    PATCH_SETTING(domain, IR_DOMAIN_ISOLINES),
    PATCH_SETTING(spacing, IR_SPACING_EVEN),
    PATCH_SETTING(clockwise, 1),
    PATCH_SETTING(points, 1),
    { NULL },
};

/* A constant has no type, so this guesses. Floats are built from integers, which no locale changes. */
static void
print_bits(struct text *out, uint32_t bits)
{
    double size = fabs((double)bits_float(bits)), scale = 1;

    if ((int32_t)bits >= -65536 && (int32_t)bits <= 65536) {
        text_printf(out, "%" PRId32, (int32_t)bits);
        return;
    }
    for (int digits = 1; size >= 1e-6 && size < 1e7 && digits <= 10; digits++) {
        scale *= 10;

        uint64_t scaled = llrint(size * scale);

        if ((float)((double)scaled / scale) == (float)size) {
            text_printf(out, "%s%" PRIu64 ".%0*" PRIu64, bits >> 31 ? "-" : "", scaled / (uint64_t)scale, digits,
                        scaled % (uint64_t)scale);
            return;
        }
    }
    text_printf(out, "0x%" PRIx32, bits);
}

static void
print_value(struct text *out, const struct ir_shader *shader, ir_value value)
{
    if (!value) {
        text_puts(out, "_");
        return;
    }
    text_printf(out, "%%%" PRIu32, ir_index(value));
    if (ir_index(value) < shader->count && value == ir_whole(ir_index(value), MAX(ir_def(shader, value)->width, 1)))
        return;
    text_puts(out, ".");
    for (unsigned i = 0; i < ir_width(value); i++)
        text_append(out, &"xyzw"[ir_component(value, i)], 1);
}

static void
print_attributes(struct text *out, const struct ir_instr *instr)
{
    for (const struct ir_attribute *field = ir_attributes; field->name; field++) {
        int32_t value = instr->immediate >> field->shift & BIT_MASK(field->bits);

        if (field->is_signed && value >> (field->bits - 1))
            value -= 1 << field->bits;
        if (ir_attribute_applies(field, instr->op) && value)
            text_printf(out, " %s=%" PRId32, field->name, value);
    }
}

static void
print_instruction(struct text *out, const struct ir_shader *shader, uint32_t index)
{
    const struct ir_instr *instr = &shader->instrs[index];
    const ir_value *sources = ir_sources(shader, instr);
    uint32_t count = instr->op == IR_CONST ? instr->width : ir_source_count(instr);
    const char *strictness = instr->flags & IR_EXACT ? "exact " : instr->flags & IR_REPEATABLE ? "repeatable " : "";

    if (instr->width)
        text_printf(out, "%%%" PRIu32 " = %s", index, strictness);
    text_puts(out, ir_ops[instr->op].name);
    while (instr->op != IR_CONST && count && !sources[count - 1])
        count--;
    for (uint32_t i = 0; i < count; i++) {
        text_puts(out, i ? ", " : " ");
        if (instr->op == IR_CONST)
            print_bits(out, instr->bits[i]);
        else
            print_value(out, shader, sources[i]);
    }
    print_attributes(out, instr);
    text_puts(out, "\n");
}

void
ir_print(const struct ir_shader *shader, struct text *out)
{
    int depth = 0;

    text_printf(out, "stage %s\n", stage_traits[shader->stage].ir_name);
    for (const struct ir_setting *setting = ir_settings; setting->name; setting++) {
        uint64_t value = 0;

        memcpy(&value, (const char *)&shader->info + setting->offset, setting->size);
        if (value)
            text_printf(out, value >> 16 ? "%s 0x%" PRIx64 "\n" : "%s %" PRIu64 "\n", setting->name, value);
    }
    for (uint32_t i = 0; i < shader->array_count; i++)
        text_printf(out, "array %" PRIu32 " %" PRIu32 "\n", shader->arrays[i].length, shader->arrays[i].width);
    for (uint32_t i = 1; i < shader->count; i++) {
        enum ir_op op = shader->instrs[i].op;

        depth -= op == IR_ELSE || op == IR_ENDIF || op == IR_ENDLOOP;
        text_printf(out, "%*s", 4 * CLAMP(depth, 0, DEEPEST_INDENT), "");
        print_instruction(out, shader, i);
        depth += op == IR_IF || op == IR_ELSE || op == IR_LOOP;
    }
}
