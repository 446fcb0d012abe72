/* The machine IR's few operations that are not inline. */
#include "compiler/gen7/mir.h"

const uint8_t mir_op_properties[128] = {
    [ISA_IF] = MIR_IS_CONTROL,
    [ISA_ELSE] = MIR_IS_CONTROL,
    [ISA_ENDIF] = MIR_IS_CONTROL,
    [ISA_WHILE] = MIR_IS_CONTROL,
    [ISA_BREAK] = MIR_IS_CONTROL,
    [ISA_HALT] = MIR_IS_CONTROL,
    [MIR_DO] = MIR_IS_CONTROL | MIR_IS_PSEUDO,
    [MIR_HALT_TARGET] = MIR_IS_CONTROL | MIR_IS_PSEUDO,
    [MIR_GAP] = MIR_IS_CONTROL | MIR_IS_PSEUDO,
    [MIR_UNDEFINED] = MIR_IS_PSEUDO,
    [MIR_MULTIPLY] = MIR_IS_PSEUDO,
    [MIR_MULTIPLY_HIGH] = MIR_IS_PSEUDO,
    [MIR_GATHER] = MIR_IS_PSEUDO,
    [MIR_FIRST_ACTIVE] = MIR_IS_PSEUDO,
    [MIR_INTERLEAVE] = MIR_IS_PSEUDO,
    [MIR_DEINTERLEAVE] = MIR_IS_PSEUDO,
    [ISA_DP4] = MIR_IS_DOT,
    [ISA_DPH] = MIR_IS_DOT,
    [ISA_DP3] = MIR_IS_DOT,
    [ISA_DP2] = MIR_IS_DOT,
    [ISA_AND] = MIR_IS_LOGIC,
    [ISA_OR] = MIR_IS_LOGIC,
    [ISA_XOR] = MIR_IS_LOGIC,
    [ISA_MAD] = MIR_HAS_THREE_SOURCES,
    [ISA_LRP] = MIR_HAS_THREE_SOURCES,
    [ISA_BFE] = MIR_HAS_THREE_SOURCES,
};

struct mir_operand
mir_new_group(struct mir_program *program, unsigned narrow, unsigned wide)
{
    struct mir_operand group = mir_operand(MIR_UNIT, program->units.count, ISA_UD);

    group.count = narrow + wide;
    array_reserve(program->arena, &program->units, group.count);
    for (unsigned i = 0; i < group.count; i++)
        program->units.items[program->units.count++] = (struct mir_unit){ group.index, group.count, i < narrow };
    return group;
}

void
mir_set_layout(struct mir_program *program, struct mir_operand group, enum mir_layout layout)
{
    mir_foreach_unit (unit, &group)
        program->units.items[unit].layout = layout;
    program->has_halves |= layout == MIR_HALVED;
}

void
mir_make_header(struct mir_program *program, struct mir_operand header, struct mir_operand third, uint32_t line)
{
    header = mir_part(header, 0);
    struct mir_instr *copy = mir_append(program, ISA_MOV, header, mir_payload(MIR_AREA_THREAD, 0), MIR_NONE);
    copy->lanes = 8;
    copy->line = line;

    struct mir_instr *patch = mir_append(program, ISA_MOV, mir_dword(header, 2), third, MIR_NONE);
    patch->lanes = 1;
    patch->partial = true;
    patch->line = line;
}

void
mir_sweep(struct mir_program *program)
{
    struct mir_instr *kept = program->instrs.items;

    array_foreach (instr, &program->instrs) {
        if (instr->op == MIR_DELETED)
            continue;
        if (kept != instr)
            *kept = *instr;
        kept++;
    }
    program->instrs.count = kept - program->instrs.items;
}

void
mir_lay_out_payload(const struct mir_program *program, enum gen7_width width, uint8_t starts[MIR_AREAS])
{
    unsigned next = 0;

    for (unsigned area = 0; area < MIR_AREAS; area++) {
        next += area == MIR_AREA_PUSH ? mir_upper_pixels_offset(program) : 0;
        starts[area] = next;
        next += program->area_sizes[area] << (mir_area_is_wide(area) ? width : 0);
    }
}
