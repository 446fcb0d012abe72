/* The builder's values: storage, constants, vectors and arithmetic. */
#include "compiler/ir/build_state.h"

enum { FIRST_CAPACITY = 256, HARMLESS_PHI_EDGES = 8192, PHI_EDGES_FOR_EACH_INSTRUCTION = 4 };

void
ir_reserve_instructions(struct ir_builder *b, uint32_t count)
{
    if (count <= b->capacity)
        return;
    if (count > IR_MAX_INSTRUCTIONS)
        longjmp(*b->arena->on_failure, 1);

    struct ir_shader *shader = &b->shader;
    uint32_t capacity = BIT(log2_ceil(count));

    shader->instrs =
        arena_grow(b->arena, shader->instrs, shader->count * sizeof *shader->instrs, capacity * sizeof *shader->instrs);
    b->notes = arena_grow(b->arena, b->notes, shader->count * sizeof *b->notes, capacity * sizeof *b->notes);
    b->facts.newest =
        arena_grow(b->arena, b->facts.newest, shader->count * sizeof(uint32_t), capacity * sizeof(uint32_t));
    b->capacity = capacity;
    ir_numbering_grow(&b->numbering, b->arena, shader, capacity);
}

uint32_t
ir_append(struct ir_builder *b, const struct ir_instr *instr)
{
    uint32_t index = b->shader.count;

    if (unlikely(index == b->capacity))
        ir_reserve_instructions(b, index + 1);
    b->shader.instrs[index] = *instr;
    b->shader.instrs[index].line = b->line;
    b->notes[index] = (struct ir_note){ 0 };
    b->facts.newest[index] = 0;
    b->shader.count++;
    return index;
}

uint32_t
ir_add_phi_sources(struct ir_builder *b, uint32_t count)
{
    struct ir_shader *shader = &b->shader;
    size_t wanted = (size_t)shader->phi_source_count + count;

    if (wanted > (size_t)4 * IR_MAX_INSTRUCTIONS)
        longjmp(*b->arena->on_failure, 1);
    if (wanted > b->phi_source_capacity)
        shader->phi_sources =
            array_enlarge(b->arena, shader->phi_sources, &b->phi_source_capacity, wanted, sizeof(ir_value));
    shader->phi_source_count += count;
    return shader->phi_source_count - count;
}

uint32_t
ir_new_array(struct ir_builder *b, uint32_t length, unsigned width)
{
    struct ir_shader *shader = &b->shader;

    if (shader->array_count == b->array_capacity)
        shader->arrays = array_enlarge(b->arena, shader->arrays, &b->array_capacity, 1, sizeof *shader->arrays);
    shader->arrays[shader->array_count] = (struct ir_array){ length, width };
    return shader->array_count++;
}

void *
ir_temporary(struct ir_builder *b, size_t count, size_t size)
{
    size = ALIGN_UP(count * size, ARENA_ALIGNMENT);
    if (size >= b->temporary_size - b->temporary_used) {
        b->temporary_size = b->temporary_size + 2 * size + 8192;
        b->temporary = arena_alloc(b->arena, b->temporary_size);
        b->temporary_used = 0;
    }
    b->temporary_used += size;
    return memset(b->temporary + b->temporary_used - size, 0, size);
}

void
ir_builder_restart(struct ir_builder *b, const struct ir_shader *like, uint32_t passes)
{
    b->shader.stage = like->stage;
    b->shader.info = like->info;
    b->shader.count = b->shader.phi_source_count = b->shader.array_count = 0;
    b->passes = passes;
    b->line = 0;
    b->strictness = 0;
    b->numbering.in_scope.count = b->facts.known.count = 0;
    b->output_slots = 0;
    memset(b->output_masks, 0, sizeof b->output_masks);

    ir_reserve_instructions(b, MAX(like->count + like->count / 4, FIRST_CAPACITY));
    ir_numbering_clear(&b->numbering, like->count ? MIN(4u << log2_ceil(like->count), b->capacity) : b->capacity);
    ir_restart_flow(b);
    if (b->rewriter)
        b->rewriter->restart(b);

    ir_append(b, &(struct ir_instr){ .op = IR_NOP, .flags = IR_FROM_UNIFORMS | IR_SAME_IN_ALL_LANES });
    ir_append(b, &(struct ir_instr){ .op = IR_UNDEF, .width = 1, .flags = IR_FROM_UNIFORMS | IR_SAME_IN_ALL_LANES });
    for (uint32_t i = 0; i < like->array_count; i++)
        ir_new_array(b, like->arrays[i].length, like->arrays[i].width);
}

/* Rules wait for the optimizer: only the finished shader shows which values are invariant. */
struct ir_builder *
ir_builder_new_with(struct arena *arena, enum ivy_stage stage, uint32_t passes)
{
    struct ir_builder *b = arena_new(arena, struct ir_builder);

    b->arena = arena;
    ir_builder_restart(b, &(struct ir_shader){ .stage = stage }, passes);
    return b;
}

struct ir_builder *
ir_builder_new(struct arena *arena, enum ivy_stage stage)
{
    return ir_builder_new_with(arena, stage, ir_enabled_passes());
}

void
ir_builder_reuse(struct ir_builder *b, enum ivy_stage stage)
{
    ir_builder_restart(b, &(struct ir_shader){ .stage = stage }, b->passes);
}

void
ir_builder_clear(struct ir_builder *b)
{
    b->flow = NULL;
    b->defers_math = false;
    ir_builder_restart(b, &(struct ir_shader){ b->shader.stage, b->shader.info }, b->passes);
}

struct ir_shader *
ir_finish(struct ir_builder *b)
{
    struct ir_shader *shader = arena_new(b->arena, struct ir_shader);

    if (b->shader.stage != IVY_STAGE_GEOMETRY)
        ir_flush_outputs(b);
    ir_sweep(b, shader);
    return shader;
}

struct ir_info *
ir_builder_info(struct ir_builder *b)
{
    return &b->shader.info;
}

uint32_t
ir_builder_size(const struct ir_builder *b)
{
    return b->shader.count + b->shader.phi_source_count / 2 + ir_pending_edges(b) / 2;
}

bool
ir_builder_is_mostly_phis(const struct ir_builder *b)
{
    uint32_t edges = b->shader.phi_source_count + ir_pending_edges(b);

    return edges > HARMLESS_PHI_EDGES + PHI_EDGES_FOR_EACH_INSTRUCTION * (b->shader.count - ir_phi_count(b));
}

void
ir_set_line(struct ir_builder *b, uint32_t line)
{
    b->line = line;
}

void
ir_set_exact(struct ir_builder *b, bool exact)
{
    b->strictness = exact ? IR_EXACT : 0;
}

void
ir_defer_math(struct ir_builder *b, bool defers)
{
    b->defers_math = defers;
}

inline uint8_t
ir_derive_flags(const struct ir_shader *shader, const struct ir_instr *instr)
{
    uint8_t flags = IR_FROM_UNIFORMS | IR_SAME_IN_ALL_LANES;

    if (instr->op == IR_VEC || ir_op_has(instr->op, IR_IS_ARITHMETIC)) {
        for (unsigned s = 0; s < 4; s++)
            flags &= ir_def(shader, instr->src[s])->flags;
        return unlikely(ir_needs_chip(instr->op, instr->flags)) ? flags & ~IR_FROM_UNIFORMS : flags;
    }
    if (instr->op == IR_SYSTEM)
        return ir_system_is_pushed(instr->io.slot) ? IR_SAME_IN_ALL_LANES : 0;
    if ((instr->op == IR_BLOCK || instr->op == IR_UNIFORM) && instr->src[0] | instr->src[1])
        return ir_def(shader, instr->src[0])->flags & ir_def(shader, instr->src[1])->flags & IR_SAME_IN_ALL_LANES;
    if (instr->op == IR_CONST || instr->op == IR_UNDEF || instr->op == IR_UNIFORM || instr->op == IR_BLOCK ||
        instr->op == IR_NOP)
        return flags;
    return 0;
}

static ALWAYS_INLINE uint32_t
append_numbered(struct ir_builder *b, const struct ir_instr *instr, uint32_t hash)
{
    uint32_t index = ir_append(b, instr);
    struct ir_instr *appended = &b->shader.instrs[index];

    appended->flags = b->strictness;
    appended->flags |= ir_derive_flags(&b->shader, appended);
    if (ir_pass_on(b, IR_PASS_GVN) && ir_op_has(instr->op, IR_IS_PURE))
        ir_numbering_add(&b->numbering, instr->op, hash, index);
    return index;
}

/* The value of an equal instruction that is in scope, or IR_NONE. That instruction becomes as strict as this one. */
static ALWAYS_INLINE ir_value
reuse(struct ir_builder *b, const struct ir_instr *instr, uint32_t hash)
{
    uint32_t index = ir_numbering_find(&b->numbering, &b->shader, instr, hash);

    if (!index)
        return IR_NONE;
    if (b->strictness) {
        struct ir_instr *found = &b->shader.instrs[index];

        found->flags |= b->strictness;
        if (ir_needs_chip(found->op, found->flags))
            found->flags &= ~IR_FROM_UNIFORMS;
    } else if (b->notes[index].simpler) {
        return b->notes[index].simpler;
    }
    return ir_whole(index, instr->width);
}

ir_value
ir_emit(struct ir_builder *b, struct ir_instr *instr)
{
    if (!b->reachable)
        return instr->width ? ir_undef(b, instr->width) : IR_NONE;

    uint32_t hash = ir_numbering_hash(instr);
    ir_value value = reuse(b, instr, hash);

    if (value)
        return value;

    uint32_t index = append_numbered(b, instr, hash);

    return instr->width ? ir_whole(index, instr->width) : IR_NONE;
}

ir_value
ir_const(struct ir_builder *b, unsigned width, const uint32_t *bits)
{
    struct ir_instr instr = { .op = IR_CONST, .width = 1, .flags = IR_FROM_UNIFORMS | IR_SAME_IN_ALL_LANES };

    for (unsigned i = 1; i < width; i++) {
        if (bits[i] != bits[0])
            instr.width = width;
    }
    for (unsigned i = 0; i < instr.width; i++)
        instr.bits[i] = bits[i];

    uint32_t hash = ir_numbering_hash(&instr), index = ir_numbering_find(&b->numbering, &b->shader, &instr, hash);

    if (!index) {
        index = ir_append(b, &instr);
        ir_numbering_add(&b->numbering, IR_CONST, hash, index);
    }
    return instr.width == 1 ? ir_make_value(index, width, 0) : ir_whole(index, width);
}

ir_value
ir_uint(struct ir_builder *b, uint32_t value)
{
    return ir_const(b, 1, &value);
}

ir_value
ir_float(struct ir_builder *b, float value)
{
    return ir_uint(b, float_bits(value));
}

ir_value
ir_undef(struct ir_builder *b, unsigned width)
{
    return ir_make_value(IR_UNDEF_INDEX, width, 0);
}

bool
ir_as_const(const struct ir_builder *b, ir_value value, uint32_t bits[4])
{
    const struct ir_instr *instr = ir_built(b, value);

    for (unsigned i = 0; i < ir_width(value); i++) {
        ir_value lane = instr->op == IR_VEC ? instr->src[ir_component(value, i)] : ir_lane(value, i);

        if (!ir_is_const(&b->shader, lane))
            return false;
        bits[i] = ir_const_bits(&b->shader, lane, 0);
    }
    return true;
}

/* Scalars that all come from one instruction, or are all constant, need no vec. Undefined ones go along,
 * except in scalar code, where each would be a move. */
static ir_value
gather_without_vec(struct ir_builder *b, const ir_value *lanes, unsigned width)
{
    ir_value first = ir_undef(b, 1);
    bool same = true, constant = true, gaps = false;

    for (unsigned i = 0; i < width; i++) {
        gaps |= ir_index(lanes[i]) == IR_UNDEF_INDEX;
        if (ir_index(lanes[i]) == IR_UNDEF_INDEX)
            continue;
        if (ir_index(first) == IR_UNDEF_INDEX)
            first = lanes[i];
        same &= ir_index(lanes[i]) == ir_index(first);
        constant &= ir_is_const(&b->shader, lanes[i]);
    }
    if (!constant && (!same || (gaps && !stage_traits[b->shader.stage].vec4)))
        return IR_NONE;

    uint32_t bits[4];
    unsigned swizzle = 0;

    for (unsigned i = 0; i < width; i++) {
        ir_value lane = ir_index(lanes[i]) == IR_UNDEF_INDEX ? first : lanes[i];

        swizzle |= (lane & 3) << 2 * i;
        bits[i] = ir_const_bits(&b->shader, lane, 0);
    }
    return ir_is_const(&b->shader, first) ? ir_const(b, width, bits) : ir_make_value(ir_index(first), width, swizzle);
}

ir_value
ir_resolve_vector(struct ir_builder *b, ir_value value)
{
    const struct ir_instr *instr = ir_built(b, value);
    unsigned width = ir_width(value);
    ir_value lanes[4];

    if (instr->op == IR_VEC && width == 1)
        return instr->src[value & 3];
    if (instr->op != IR_VEC && (instr->op != IR_CONST || value == ir_whole(ir_index(value), instr->width)))
        return value;
    for (unsigned i = 0; i < width; i++)
        lanes[i] = instr->op == IR_VEC ? instr->src[ir_component(value, i)] : ir_lane(value, i);

    ir_value plain = gather_without_vec(b, lanes, width);

    return plain ? plain : value;
}

ir_value
ir_gather(struct ir_builder *b, const ir_value *lanes, unsigned width)
{
    struct ir_instr instr = { .op = IR_VEC, .width = width };

    for (unsigned i = 0; i < width; i++)
        instr.src[i] = ir_resolve(b, lanes[i]);

    ir_value value = gather_without_vec(b, instr.src, width);

    if (!value && b->rewriter && b->reachable)
        value = b->rewriter->rewrite(b, IR_VEC, instr.src);
    return value ? value : ir_emit(b, &instr);
}

ir_value
ir_vec(struct ir_builder *b, const ir_value *parts, unsigned count)
{
    ir_value lanes[4];
    unsigned width = 0;

    if (count == 1)
        return parts[0];
    for (unsigned part = 0; part < count; part++) {
        assert(width + ir_width(parts[part]) <= 4);
        for (unsigned i = 0; i < ir_width(parts[part]); i++)
            lanes[width++] = ir_lane(parts[part], i);
    }
    return ir_gather(b, lanes, width);
}

ir_value
ir_insert(struct ir_builder *b, ir_value vector, ir_value part, unsigned swizzle)
{
    ir_value lanes[4];

    for (unsigned i = 0; i < 4; i++)
        lanes[i] = ir_lane(vector, i);
    for (unsigned i = 0; i < ir_width(part); i++)
        lanes[swizzle >> 2 * i & 3] = ir_lane(part, i);
    return ir_gather(b, lanes, ir_width(vector));
}

static ir_value
fold(struct ir_builder *b, const struct ir_instr *instr)
{
    uint32_t in[3][4] = { 0 }, out[4];
    unsigned width = ir_width(instr->src[0]);

    for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
        for (unsigned i = 0; i < width; i++)
            in[s][i] = ir_const_bits(&b->shader, instr->src[s], i);
    }
    if (ir_op_has(instr->op, IR_REDUCES))
        return ir_uint(b, ir_fold_reduction(instr->op, width, in[0], in[1]));
    for (unsigned i = 0; i < width; i++)
        out[i] = ir_op_has(instr->op, IR_IS_ARITHMETIC) ? ir_fold_constant(instr->op, in[0][i], in[1][i], in[2][i]) : 0;
    return ir_const(b, width, out);
}

/* Division by a constant is multiplication by the nearest reciprocal, wherever it stands. */
static bool
may_fold(const struct ir_builder *b, enum ir_op op)
{
    return ir_pass_on(b, IR_PASS_FOLD) && !ir_needs_chip(op, b->strictness) &&
           !(b->defers_math && ir_is_approximate(op) && op != IR_FRCP);
}

/* Orders the sources of a commutative operation: a constant goes last. */
static uint64_t
rank(const struct ir_builder *b, ir_value value)
{
    return (uint64_t)ir_is_const(&b->shader, value) << 32 | value;
}

/* A rule may not match a second time, when its sources have more uses. So where it made new instructions, the
 * operation as written is numbered too, with a note of the answer; the sweep drops it. */
static ALWAYS_INLINE ir_value
rewrite_or_append(struct ir_builder *b, const struct ir_instr *instr, uint32_t hash)
{
    uint32_t first_new = b->shader.count;
    ir_value simpler = b->rewriter ? b->rewriter->rewrite(b, instr->op, instr->src) : IR_NONE;

    if (simpler && (ir_index(simpler) < first_new || b->strictness))
        return simpler;

    uint32_t index = append_numbered(b, instr, hash);

    b->notes[index].simpler = simpler;
    return simpler ? simpler : ir_whole(index, instr->width);
}

/* An operation gets one spelling. Then it is folded, or else found, or else rewritten, or else appended. */
ir_value
ir_alu3(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y, ir_value z)
{
    struct ir_instr instr = { .op = op, .width = 1, .src = { x, y, z } };
    unsigned count = ir_ops[op].sources, width = 1;
    bool constant = true;

    if ((x | y | z) & 0x300)
        width = MAX(ir_width(x), MAX(ir_width(y), ir_width(z)));
    if (!ir_op_has(op, IR_REDUCES))
        instr.width = width;
    else if (width == 1)
        return op == IR_FDOT ? ir_alu2(b, IR_FMUL, x, y) : x;
    if (!b->reachable)
        return ir_undef(b, instr.width);

    for (unsigned s = 0; s < count; s++) {
        assert(instr.src[s] && (ir_width(instr.src[s]) == width || ir_width(instr.src[s]) == 1));
        instr.src[s] = ir_resolve(b, instr.src[s] | (width - 1) << 8);
        constant &= ir_is_const(&b->shader, instr.src[s]);
    }
    if (op == IR_MOV)
        return instr.src[0];
    if (constant && may_fold(b, op))
        return fold(b, &instr);
    if (ir_op_has(op, IR_COMMUTES) && rank(b, instr.src[0]) > rank(b, instr.src[1]))
        SWAP(instr.src[0], instr.src[1]);

    uint32_t hash = ir_numbering_hash(&instr);
    ir_value value = reuse(b, &instr, hash);

    return value ? value : rewrite_or_append(b, &instr, hash);
}

ir_value
ir_add_products(struct ir_builder *b, ir_value x, ir_value y, unsigned products)
{
    unsigned width = MAX(ir_width(x), ir_width(y));
    struct ir_instr sum = { .op = IR_FADD, .width = width, .contracts = products };

    sum.src[0] = ir_resolve(b, x | (width - 1) << 8);
    sum.src[1] = ir_resolve(b, y | (width - 1) << 8);
    if (ir_is_const(&b->shader, sum.src[0]) && (products == 1 || ir_is_const(&b->shader, sum.src[1])))
        return ir_alu2(b, IR_FADD, x, y);
    return ir_emit(b, &sum);
}
