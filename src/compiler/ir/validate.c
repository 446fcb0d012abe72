/* Checks all that ir.h promises of any shader. It trusts nothing but the sizes of the shader's arrays. */
#include "compiler/image_formats.h"
#include "compiler/ir/access.h"
#include "compiler/ir/build_state.h"
#include "compiler/program.h"
#include "compiler/stage.h"

struct open_construct {
    uint32_t marker, scope, breaks, outer_loop;
};

struct checker {
    struct arena *arena;
    const struct ir_shader *shader;
    uint32_t *scope_of; /* the marker that opens each instruction's branch or loop */
    bool *closed;
    ARRAY(struct open_construct) open;
    uint32_t loop; /* one more than the index of the innermost open loop */
    uint32_t phi_marker;
    uint64_t outputs;
};

#define REQUIRE(condition, complaint) \
    do {                              \
        if (!(condition))             \
            return complaint;         \
    } while (0)

static const char *
check_value(const struct checker *c, ir_value value, uint32_t position)
{
    REQUIRE(value, "a source is missing");
    REQUIRE(ir_index(value) && ir_index(value) < position, "a source is used before it is defined");

    const struct ir_instr *def = ir_def(c->shader, value);

    REQUIRE(def->op == IR_CONST || def->op == IR_UNDEF || !c->closed[c->scope_of[ir_index(value)]],
            "a source is used outside its branch or loop");
    REQUIRE(!(ir_components_read(value) >> def->width), "a source names a component that does not exist");
    REQUIRE(value == ir_make_value(ir_index(value), ir_width(value), value & 0xff), "a swizzle has stray lanes");
    return NULL;
}

/* Phi sources are judged where their edge starts. */
static const char *
check_edge(const struct checker *c, uint32_t marker, uint32_t edge, uint32_t position)
{
    for (uint32_t i = marker + 1; i < c->shader->count && c->shader->instrs[i].op == IR_PHI; i++) {
        const struct ir_instr *phi = &c->shader->instrs[i];

        REQUIRE((uint64_t)phi->phi.first + phi->phi.count <= c->shader->phi_source_count && edge < phi->phi.count,
                "a phi has no source for this edge");

        ir_value source = c->shader->phi_sources[phi->phi.first + edge];
        const char *problem = check_value(c, source, position);

        REQUIRE(!problem, arena_printf(c->arena, "in phi %%%u, %s", i, problem));
        REQUIRE(ir_width(source) == phi->width, "a phi's source has another width");
    }
    return NULL;
}

static bool
links_to(const struct checker *c, uint32_t from, enum ir_op op)
{
    uint32_t partner = c->shader->instrs[from].partner;

    return partner > from && partner < c->shader->count && c->shader->instrs[partner].op == op;
}

static const char *
check_closing(struct checker *c, const struct ir_instr *instr, uint32_t index)
{
    REQUIRE(c->open.count, "nothing is open here");

    struct open_construct *top = &array_last(&c->open);

    REQUIRE(c->shader->instrs[top->scope].partner == index, "it closes something else");
    REQUIRE(instr->op == IR_ELSE ? links_to(c, index, IR_ENDIF) : instr->partner == top->marker, "a wrong partner");

    uint32_t phis = instr->op == IR_ENDIF ? index : instr->partner;
    const char *problem = check_edge(c, phis, instr->op != IR_ELSE, index);

    c->closed[top->scope] = true;
    top->scope = index;
    for (uint32_t i = index + 1; instr->op != IR_ELSE && i < c->shader->count; i++) {
        if (c->shader->instrs[i].op != IR_PHI)
            break;
        REQUIRE(c->shader->instrs[i].phi.count == (instr->op == IR_ENDIF ? 2 : top->breaks),
                "a phi after it has the wrong number of sources");
    }
    c->loop = top->outer_loop;
    c->open.count -= instr->op != IR_ELSE;
    return problem;
}

static const char *
check_control(struct checker *c, const struct ir_instr *instr, uint32_t index)
{
    if (instr->op == IR_BREAK) {
        REQUIRE(c->loop, "a break is outside any loop");

        struct open_construct *loop = &c->open.items[c->loop - 1];

        REQUIRE(instr->ordinal == loop->breaks++, "a break has the wrong number");
        return check_edge(c, c->shader->instrs[loop->marker].partner, instr->ordinal, index);
    }
    if (instr->op != IR_IF && instr->op != IR_LOOP)
        return check_closing(c, instr, index);
    REQUIRE(links_to(c, index, instr->op == IR_IF ? IR_ELSE : IR_ENDLOOP), "it is never closed");
    array_push(c->arena, &c->open, (struct open_construct){ index, index, 0, c->loop });
    if (instr->op == IR_IF)
        return NULL;
    c->loop = c->open.count;
    return check_edge(c, index, 0, index);
}

enum { ABSENT = -8 };

static int
texture_source_width(enum ir_op op, unsigned s)
{
    if (s == IR_TEX_COORD)
        return op == IR_TEX_SIZE || op == IR_TEX_SAMPLES ? ABSENT : 0;
    if (s >= IR_TEX_REFERENCE)
        return -1;
    if (op == IR_TEX_GRAD)
        return 0;
    switch (s == IR_TEX_LEVEL ? op : IR_NOP) {
    case IR_TEX_BIAS:
    case IR_TEX_LOD: return 1;
    case IR_TEX_FETCH:
    case IR_TEX_SIZE: return -1;
    case IR_TEX_GATHER: return -2;
    default: return ABSENT;
    }
}

/* The width that a source must have: 0 for any, and negative if it may be absent. */
static int
source_width(const struct checker *c, const struct ir_instr *instr, unsigned s)
{
    if (ir_op_has(instr->op, IR_IS_TEXTURE))
        return texture_source_width(instr->op, s);
    if (ir_op_has(instr->op, IR_IS_ACCESS)) {
        if (s == IR_ACCESS_INDEX || s == IR_ACCESS_COMPARAND)
            return s == IR_ACCESS_INDEX ? -1 : instr->access.atomic == IR_ATOMIC_COMPARE_EXCHANGE ? 1 : ABSENT;
        return s == IR_ACCESS_ADDRESS ? !ir_accesses_image(instr->op) : ir_op_has(instr->op, IR_IS_ATOMIC);
    }
    if (ir_op_has(instr->op, IR_ACCESSES_PATCH))
        return s == IR_PATCH_VALUE ? 4 : -1;
    if (ir_op_has(instr->op, IR_IS_DOUBLE))
        return (int)ir_type_words(ir_ops[instr->op].source_type);
    switch (instr->op) {
    case IR_VEC: return s < instr->width ? 1 : ABSENT;
    case IR_DESCRIPTOR:
    case IR_UNIFORM:
    case IR_BLOCK: return -1;
    case IR_STORE: return s ? (int)c->shader->arrays[instr->array.index].width : 1;
    case IR_OUTPUT: return 4;
    case IR_LOAD:
    case IR_VOTE:
    case IR_DISCARD:
    case IR_IF: return 1;
    default: return ir_op_has(instr->op, IR_REDUCES) ? (int)MAX(ir_width(instr->src[0]), 2) : instr->width;
    }
}

static const char *
check_memory(const struct ir_shader *shader, const struct ir_instr *instr)
{
    struct ir_access access = instr->access;
    bool is_image = ir_accesses_image(instr->op);

    REQUIRE(access.table < IR_TABLES && access.atomic < IR_ATOMICS && access.target < SAMPLER_TARGET_COUNT &&
                access.binding + access.more < (access.table == IR_TABLE_IMAGES ? IR_MAX_IMAGES : IR_MAX_BUFFERS),
            "no such binding or operation");
    REQUIRE(!ir_accesses_shared(instr->op) || (shader->stage == IVY_STAGE_COMPUTE && !instr->src[IR_ACCESS_INDEX]),
            "it needs a work group");
    REQUIRE(!is_image || (access.table == IR_TABLE_IMAGES && ir_width(instr->src[IR_ACCESS_ADDRESS]) < 4 &&
                          BIT(shader->stage) & (FS | CS)),
            "no such image");
    REQUIRE(!is_image || is_image_format(access.format) || (!access.format && instr->op == IR_IMAGE_STORE),
            "its image has no format");
    return NULL;
}

static const char *
check_patch_access(const struct ir_shader *shader, const struct ir_instr *instr)
{
    bool control = shader->stage == IVY_STAGE_TESS_CONTROL, is_input = instr->op == IR_PATCH_INPUT;
    uint64_t levels = BIT64(IR_SLOT_TESS_OUTER) | BIT64(IR_SLOT_TESS_INNER);

    REQUIRE(control || (is_input && shader->stage == IVY_STAGE_TESS_EVALUATION), "it needs a tessellation stage");
    REQUIRE(instr->patch.range && instr->patch.slot + instr->patch.range <= IR_SLOT_COUNT, "no such slots");
    REQUIRE(instr->src[IR_PATCH_VERTEX] || !control || !is_input, "a control shader's inputs belong to vertices");
    REQUIRE(!(ir_patch_slots(instr) & levels) || (!instr->src[IR_PATCH_VERTEX] && instr->patch.range == 1),
            "levels cannot be indexed");
    REQUIRE(instr->op != IR_STORE_OUTPUT || instr->patch.mask, "it stores nothing");
    return NULL;
}

static const char *
check_access(struct checker *c, const struct ir_instr *instr)
{
    const struct ir_shader *shader = c->shader;
    bool fragment = shader->stage == IVY_STAGE_FRAGMENT, geometry = shader->stage == IVY_STAGE_GEOMETRY;

    REQUIRE(fragment || instr->op != IR_DISCARD, "it needs pixels");
    REQUIRE(fragment || (shader->stage == IVY_STAGE_COMPUTE && shader->info.quads) ||
                !ir_op_has(instr->op, IR_READS_QUAD),
            "it needs pixels");
    REQUIRE(geometry || (instr->op != IR_EMIT && instr->op != IR_END_PRIMITIVE), "it needs a geometry shader");
    REQUIRE(shader->stage == IVY_STAGE_COMPUTE || instr->op != IR_GROUP_PLACE, "it needs a work group");
    REQUIRE(BIT(shader->stage) & (TCS | CS) || instr->op != IR_BARRIER, "it needs a work group or a patch");
    if (ir_op_has(instr->op, IR_IS_ACCESS))
        return check_memory(shader, instr);
    REQUIRE(instr->op != IR_INPUT || !(BIT(shader->stage) & (TCS | TES)), "its inputs are patches");
    REQUIRE(instr->op != IR_OUTPUT || shader->stage != IVY_STAGE_TESS_CONTROL, "its outputs are a patch");
    if (ir_op_has(instr->op, IR_ACCESSES_PATCH))
        return check_patch_access(shader, instr);
    if (instr->op == IR_LOAD || instr->op == IR_STORE) {
        REQUIRE(instr->array.index < shader->array_count, "no such array");

        const struct ir_array *array = &shader->arrays[instr->array.index];

        REQUIRE(instr->op == IR_LOAD ? instr->width == array->width
                                     : instr->array.mask && !(instr->array.mask >> array->width),
                "its components are not the array's");
    } else if (instr->op == IR_OUTPUT) {
        REQUIRE(instr->io.slot < (fragment ? IR_OUT_COUNT : IR_SLOT_COUNT) && instr->io.mask, "no such output");
        REQUIRE(!(c->outputs & BIT64(instr->io.slot)), "a slot is written twice");
        REQUIRE(geometry || !c->open.count, "an output stands in control flow");
        c->outputs |= BIT64(instr->io.slot);
    } else if (instr->op == IR_EMIT) {
        c->outputs = 0;
    } else if (instr->op == IR_INPUT) {
        REQUIRE(instr->io.slot < (fragment || geometry ? IR_SLOT_COUNT : ATTRIBUTE_COUNT), "no such input");
        REQUIRE(instr->io.vertex < MAX(shader->info.input_vertices, 1), "no such vertex");
        REQUIRE((instr->io.interpolation & ~IR_MODE_BITS) <= IR_PLANE_SLOPE2, "no such interpolation");
    } else if (instr->op == IR_BLOCK) {
        REQUIRE(instr->block.index + instr->block.more < IR_MAX_BINDINGS, "no such block");
    } else if (ir_op_has(instr->op, IR_IS_TEXTURE)) {
        REQUIRE(instr->texture.sampler_count && instr->texture.target < SAMPLER_TARGET_COUNT &&
                    instr->texture.sampler + instr->texture.sampler_count <= IR_MAX_BINDINGS,
                "no such sampler");
    }
    return NULL;
}

static const char *
check_instruction(struct checker *c, const struct ir_instr *instr, uint32_t index)
{
    REQUIRE(instr->op != IR_NOP && instr->op < IR_OP_COUNT, "no such operation");
    REQUIRE(ir_op_has_result(instr->op) ? instr->width && instr->width <= 4 : !instr->width, "its width is wrong");
    REQUIRE(!instr->width || (instr->read_mask && !(instr->read_mask >> instr->width)), "its read mask is wrong");
    REQUIRE(!ir_op_has(instr->op, IR_REDUCES) || instr->width == 1, "it gives one component");
    c->scope_of[index] = c->open.count ? array_last(&c->open).scope : 0;
    if (instr->op == IR_PHI) {
        REQUIRE(c->phi_marker && instr->phi.marker == c->phi_marker, "a phi does not follow its marker");
        REQUIRE(c->shader->instrs[c->phi_marker].op != IR_LOOP || instr->phi.count == 2, "it needs two sources");
        return NULL;
    }
    c->phi_marker = instr->op == IR_ENDIF || instr->op == IR_LOOP || instr->op == IR_ENDLOOP ? index : 0;

    const char *problem = check_access(c, instr);

    for (unsigned s = 0; s < ir_ops[instr->op].sources && !problem; s++) {
        int width = source_width(c, instr, s);

        if (width < 0 && !instr->src[s])
            continue;
        problem = check_value(c, instr->src[s], index);
        REQUIRE(problem || !width || (int)ir_width(instr->src[s]) == MAX(width, -width), "a source's width is wrong");
    }
    if (problem)
        return problem;
    REQUIRE(!(instr->flags & ~IR_STRICTNESS & ~ir_derive_flags(c->shader, instr)), "it is not as uniform as it claims");
    return ir_op_has(instr->op, IR_IS_CONTROL) ? check_control(c, instr, index) : NULL;
}

const char *
ir_find_fault(struct arena *scratch, const struct ir_shader *shader, uint32_t *index)
{
    struct checker c = { .arena = scratch, .shader = shader };

    c.scope_of = arena_array(scratch, uint32_t, shader->count);
    c.closed = arena_array(scratch, bool, shader->count);
    for (*index = 1; *index < shader->count; ++*index) {
        const char *problem = check_instruction(&c, &shader->instrs[*index], *index);

        if (problem)
            return problem;
    }
    return NULL;
}

const char *
ir_validate(struct arena *scratch, const struct ir_shader *shader)
{
    uint32_t index;
    const char *problem = ir_find_fault(scratch, shader, &index);

    return problem ? arena_printf(scratch, "instruction %u: %s", index, problem) : NULL;
}
