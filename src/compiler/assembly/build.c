/* Describes a program to the linker, and builds its IR. There is no control flow, so a register is just the value that
 * was last written to it. */
#include <math.h>

#include "compiler/assembly/operations.h"
#include "compiler/shader.h"

struct assembly_stage {
    struct link_stage declared;
    struct arena *arena;
    const struct asm_program *program;
    struct link_variable *parameters, *transform, *samplers[MAX_STAGE_SAMPLERS];
};

struct building {
    struct ir_builder *b;
    struct linker *linker;
    struct assembly_stage *stage;
    ir_value *temporaries, address;
    ir_value outputs[IR_SLOT_COUNT]; /* IR_NONE until written */
};

static ir_value
constant(struct ir_builder *b, const float value[4])
{
    return ir_const(
        b, 4, (uint32_t[]){ float_bits(value[0]), float_bits(value[1]), float_bits(value[2]), float_bits(value[3]) });
}

/* Fills up the first components as a vertex array does. */
static ir_value
padded(struct ir_builder *b, ir_value value, unsigned width)
{
    ir_value rest = ir_lanes(constant(b, (float[]){ 0, 0, 0, 1 }), width, 4 - width);

    return ir_vec(b, (ir_value[]){ ir_lanes(value, 0, width), rest }, 2);
}

static ir_value
read_input(struct building *s, unsigned slot)
{
    struct ir_builder *b = s->b;

    if (s->stage->declared.stage == IVY_STAGE_VERTEX) {
        ir_value value = ir_input(b, slot, 0);
        return slot == ATTRIBUTE_NORMAL ? padded(b, value, 3) : slot == ATTRIBUTE_FOG ? padded(b, value, 1) : value;
    }
    if (slot == IR_SLOT_POSITION)
        return ir_frag_coord(b);
    if (slot == IR_SLOT_FOG)
        return padded(b, ir_input(b, slot, IR_SMOOTH), 1);
    return ir_input(b, slot, slot == IR_SLOT_COLOR0 || slot == IR_SLOT_COLOR1 ? IR_SHADE_MODEL : IR_SMOOTH);
}

static uint32_t
place_of(struct building *s, struct link_variable *uniform)
{
    link_reach(s->linker, &s->stage->declared, uniform->merged);
    return uniform->merged->place;
}

static ir_value
read_slot(struct building *s, unsigned slot)
{
    return ir_uniform(s->b, place_of(s, s->stage->parameters) + slot, IR_NONE, 1);
}

static ir_value
read_register(struct building *s, const struct asm_operand *operand)
{
    struct ir_builder *b = s->b;

    switch (operand->file) {
    case ASM_TEMPORARY: return s->temporaries[operand->index];
    case ASM_INPUT: return read_input(s, operand->index);
    case ASM_LITERAL: return constant(b, operand->literal);
    case ASM_SLOT: return read_slot(s, operand->index);
    default:
        return ir_uniform(b, place_of(s, s->stage->parameters) + operand->index,
                          ir_alu2(b, IR_IADD, s->address, ir_uint(b, operand->offset)), operand->length);
    }
}

static ir_value
read_source(struct building *s, const struct asm_operand *operand)
{
    struct ir_builder *b = s->b;
    const uint8_t *select = operand->select;
    ir_value value = read_register(s, operand), lanes[4];

    if (((select[0] | select[1] | select[2] | select[3]) < ASM_SELECT_ZERO) && operand->mask % 0xf == 0) {
        value = ir_swizzle(value, 4, IR_SWIZZLE(select[0], select[1], select[2], select[3]));
        return operand->mask ? ir_alu1(b, IR_FNEG, value) : value;
    }
    for (unsigned i = 0; i < 4; i++) {
        lanes[i] = select[i] < ASM_SELECT_ZERO ? ir_lane(value, select[i]) : ir_float(b, select[i] == ASM_SELECT_ONE);
        if (operand->mask & BIT(i))
            lanes[i] = ir_alu1(b, IR_FNEG, lanes[i]);
    }
    return ir_vec(b, lanes, 4);
}

static ir_value
sample(struct building *s, const struct asm_instruction *instruction, ir_value coordinate)
{
    static const uint8_t widths[] = {
        [SAMPLER_1D] = 1, [SAMPLER_2D] = 2, [SAMPLER_3D] = 3, [SAMPLER_CUBE] = 3, [SAMPLER_RECT] = 2
    };
    struct link_variable *sampler = s->stage->samplers[instruction->unit];
    const struct type *type = sampler->type;
    enum ir_op op = instruction->operation->op;
    ir_value sources[IR_MAX_SOURCES] = {
        [IR_TEX_COORD] = ir_lanes(coordinate, 0, widths[type->target]),
        [IR_TEX_LEVEL] = op == IR_TEX_BIAS ? ir_lane(coordinate, 3) : IR_NONE,
        [IR_TEX_REFERENCE] = type->shadow ? ir_lane(coordinate, 2) : IR_NONE,
    };
    unsigned number =
        link_bind(s->linker, &s->stage->declared, TABLE_SAMPLERS, &(uint32_t){ place_of(s, sampler) }, 1, type);

    return ir_texture(s->b, op, (struct ir_texture){ number, 1, type->target }, sources);
}

/* The components of the mask, side by side. */
static ir_value
compress(ir_value value, unsigned mask)
{
    unsigned swizzle = 0, width = 0;

    foreach_bit (component, mask)
        swizzle |= component << 2 * width++;
    return ir_swizzle(value, width, swizzle);
}

static void
write_result(struct building *s, const struct asm_operand *result, ir_value value)
{
    ir_value *place = result->file == ASM_OUTPUT ? &s->outputs[result->index] : &s->temporaries[result->index];
    unsigned components = compress(ir_whole(0, 4), result->mask) & 0xff;

    *place = ir_insert(s->b, *place ?: constant(s->b, (float[]){ 0, 0, 0, 1 }), value, components);
}

static void
build_instruction(struct building *s, const struct asm_instruction *instruction)
{
    const struct asm_operation *operation = instruction->operation;
    bool is_scalar = operation->form == ASM_SCALAR_FORM || operation->form == ASM_ADDRESS_FORM;
    ir_value sources[3] = { IR_NONE };

    ir_set_line(s->b, instruction->line);
    for (unsigned i = 0; i < operation->source_count; i++)
        sources[i] = ir_lanes(read_source(s, &instruction->sources[i]), 0, is_scalar ? 1 : 4);

    ir_value value = operation->build ? operation->build(s->b, sources)
                                      : ir_alu3(s->b, operation->op, sources[0], sources[1], sources[2]);
    if (operation->form == ASM_ADDRESS_FORM)
        s->address = value;
    if (!instruction->result.mask)
        return;
    if (operation->form == ASM_SAMPLE_FORM)
        value = sample(s, instruction, value);
    if (instruction->saturates)
        value = ir_alu1(s->b, IR_FSAT, value);
    write_result(s, &instruction->result,
                 compress(ir_width(value) == 1 ? ir_splat(value, 0, 4) : value, instruction->result.mask));
}

/* The same expression as in the generated vertex shader, so that both give the same bits. */
static ir_value
fixed_position(struct building *s)
{
    uint32_t first = place_of(s, s->stage->transform);
    ir_value columns[4];

    s->stage->transform->merged->used_slots[0] |= BIT_MASK(4);
    for (unsigned i = 0; i < 4; i++)
        columns[i] = ir_uniform(s->b, first + i, IR_NONE, 1);
    return ir_matrix_times_vector(s->b, columns, read_input(s, ATTRIBUTE_POSITION));
}

/* The fog's parameters are its density, start, end and 1 / (end - start). */
static ir_value
fogged(struct building *s, ir_value color)
{
    const struct asm_program *program = s->stage->program;
    struct ir_builder *b = s->b;
    ir_value fog = read_slot(s, program->fog_slots[1]), distance = ir_lane(read_input(s, IR_SLOT_FOG), 0), clear;

    if (program->options & ASM_FOG_LINEAR) {
        clear = ir_alu2(b, IR_FMUL, ir_fsub(b, ir_lane(fog, 2), distance), ir_lane(fog, 3));
    } else {
        ir_value depth = ir_alu2(b, IR_FMUL, ir_lane(fog, 0), distance);

        depth = program->options & ASM_FOG_EXP2 ? ir_alu2(b, IR_FMUL, depth, depth) : depth;
        clear = ir_alu1(b, IR_FEXP2, ir_alu2(b, IR_FMUL, depth, ir_float(b, (float)-M_LOG2E)));
    }
    color = ir_alu1(b, IR_FSAT, color);
    return ir_insert(b, color,
                     ir_alu3(b, IR_FLRP, ir_alu1(b, IR_FSAT, ir_lanes(read_slot(s, program->fog_slots[0]), 0, 3)),
                             ir_lanes(color, 0, 3), ir_alu1(b, IR_FSAT, clear)),
                     IR_SWIZZLE(0, 1, 2, 3));
}

static void
write_vertex_outputs(struct building *s)
{
    if (s->stage->transform)
        s->outputs[IR_SLOT_POSITION] = fixed_position(s);
    else if (!s->outputs[IR_SLOT_POSITION])
        s->outputs[IR_SLOT_POSITION] = constant(s->b, (float[]){ 0, 0, 0, 1 });
    for (unsigned slot = 0; slot < IR_SLOT_GENERIC0; slot++) {
        if (s->outputs[slot])
            ir_write_output(s->b, slot, 0,
                            ir_lanes(s->outputs[slot], 0, slot == IR_SLOT_FOG || slot == IR_SLOT_POINT_SIZE ? 1 : 4));
    }
}

static void
write_fragment_outputs(struct building *s)
{
    const struct asm_program *program = s->stage->program;

    for (unsigned slot = IR_OUT_COLOR0; slot < IR_OUT_COLOR0 + MAX_DRAW_BUFFERS; slot++) {
        if (s->outputs[slot])
            ir_write_output(s->b, slot, 0,
                            program->options & ASM_ANY_FOG ? fogged(s, s->outputs[slot]) : s->outputs[slot]);
    }
    if (s->outputs[IR_OUT_DEPTH])
        ir_write_output(s->b, IR_OUT_DEPTH, 0, ir_lane(s->outputs[IR_OUT_DEPTH], 2));
    ir_builder_info(s->b)->broadcast_color = s->outputs[IR_OUT_COLOR0] && !(program->options & ASM_DRAW_BUFFERS);
}

static void
build_stage(struct linker *k, struct link_stage *declared, struct ir_builder *b)
{
    struct assembly_stage *stage = CONTAINER_OF(declared, struct assembly_stage, declared);
    const struct asm_program *program = stage->program;
    struct building s = { b, k, stage, arena_array(stage->arena, ir_value, program->temporaries), ir_uint(b, 0) };

    ir_defer_math(b, true);
    for (unsigned i = 0; i < program->temporaries; i++)
        s.temporaries[i] = constant(b, (float[4]){ 0 });
    array_foreach (instruction, &program->instructions)
        build_instruction(&s, instruction);
    ir_set_line(b, 0);
    if (declared->stage == IVY_STAGE_VERTEX)
        write_vertex_outputs(&s);
    else
        write_fragment_outputs(&s);
}

/* --- The description --- */

static struct link_variable *
declare(struct assembly_stage *stage, const char *name, const struct type *type, enum storage_class storage)
{
    struct link_variable *v = arena_new(stage->arena, struct link_variable);

    *v = link_variable(name, type, storage);
    v->is_builtin = type->base != TYPE_SAMPLER;
    v->used = true;
    array_push(stage->arena, &stage->declared.variables, v);
    return v;
}

static void
declare_parameters(struct assembly_stage *stage)
{
    const struct asm_program *program = stage->program;
    const struct type *type = array_type(stage->arena, vector_type(TYPE_FLOAT, 4), program->slots.count);
    uint32_t *constants = arena_array(stage->arena, uint32_t, 4 * program->slots.count);

    for (unsigned i = 0; i < program->slots.count; i++)
        memcpy(constants + 4 * i, program->slots.items[i].constant, sizeof program->slots.items[i].constant);
    stage->parameters = declare(stage, ASM_PARAMETERS_NAME(program->stage), type, STORAGE_UNIFORM);
    stage->parameters->initializer = constants;
    memset(stage->parameters->used_slots, 0xff, sizeof stage->parameters->used_slots);
}

static void
declare_sampler(struct assembly_stage *stage, unsigned unit)
{
    const struct asm_texture *texture = &stage->program->textures[unit];
    struct type *type = arena_new(stage->arena, struct type);

    *type = (struct type){ "sampler",
                           TYPE_SAMPLER,
                           .contains = BIT(TYPE_SAMPLER),
                           .target = texture->target,
                           .result = TYPE_FLOAT,
                           .shadow = texture->shadow,
                           .slots = 1 };
    stage->samplers[unit] = declare(stage, arena_printf(stage->arena, "texture.%u", unit), type, STORAGE_UNIFORM);
    stage->samplers[unit]->binding = unit;
}

/* Inputs and outputs are all built in, so they need no matching. The linker only wants to see a position. */
struct link_stage *
describe_assembly_stage(struct linker *k, struct arena *arena, const struct ivy_shader *const *shaders, size_t count)
{
    const struct asm_program *program = shaders[0]->module;
    struct assembly_stage *stage = arena_new(arena, struct assembly_stage);

    if (count > 1)
        link_error(k, "a stage takes one assembly program");
    *stage = (struct assembly_stage){ { program->stage, .version = 110, NO_STAGE_LAYOUT, .build = build_stage },
                                      arena,
                                      program };
    stage->declared.layout.coord_conventions = (program->options & ASM_UPPER_LEFT ? COORD_ORIGIN_UPPER_LEFT : 0) |
                                               (program->options & ASM_INTEGER_CENTER ? COORD_CENTER_INTEGER : 0);
    if (program->slots.count)
        declare_parameters(stage);
    for (unsigned unit = 0; unit < MAX_STAGE_SAMPLERS; unit++) {
        if (program->textures[unit].used)
            declare_sampler(stage, unit);
    }
    if (program->options & ASM_POSITION_INVARIANT)
        stage->transform =
            declare(stage, "gl_ModelViewProjectionMatrix", numeric_type(TYPE_FLOAT, 4, 4), STORAGE_UNIFORM);
    if (program->stage == IVY_STAGE_VERTEX)
        declare(stage, "gl_Position", vector_type(TYPE_FLOAT, 4), STORAGE_OUT)->written = true;
    return &stage->declared;
}
