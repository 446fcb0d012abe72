/* Builds a shader from start to end. It folds, simplifies and numbers values as they are made, and
 * turns variables into SSA, so that its user never sees a phi.
 *
 *     ir_variable x = ir_new_variable(b, 1);
 *     ir_label loop = ir_begin_loop(b);
 *         ir_begin_if(b, done); ir_leave(b, loop); ir_end_if(b);
 *         ir_write(b, x, ir_alu2(b, IR_FADD, ir_read_variable(b, x), ir_float(b, 1)));
 *     ir_end_loop(b);
 *
 * A value may be used until the branch, block or loop that it was made in ends; only a variable carries
 * it further. Constants are good everywhere. Nothing here recurses on the shader's nesting.
 */
#pragma once

#include "compiler/ir/ir.h"

struct ir_builder;
typedef uint32_t ir_variable;
typedef uint32_t ir_label;

/* Everything lives in the arena. Past IR_MAX_INSTRUCTIONS the builder fails as an allocation does. */
struct ir_builder *ir_builder_new(struct arena *arena, enum ivy_stage stage);

/* With a bit for each enum ir_pass to use, whatever the environment says. */
struct ir_builder *ir_builder_new_with(struct arena *arena, enum ivy_stage stage, uint32_t passes);

/* Begins another shader in the memory of a spent builder, which is still in the caches. */
void ir_builder_reuse(struct ir_builder *b, enum ivy_stage stage);

/* Forgets all that was built, even in the middle of a branch or loop. The info stays. */
void ir_builder_clear(struct ir_builder *b);

/* Writes the outputs, drops what is unused and derives the info. The builder is spent. */
struct ir_shader *ir_finish(struct ir_builder *b);

struct ir_info *ir_builder_info(struct ir_builder *b);
uint32_t ir_builder_size(const struct ir_builder *b);       /* instructions and phi edges so far, for limits */
bool ir_builder_is_mostly_phis(const struct ir_builder *b); /* by far, as in no real shader */
bool ir_builder_has_quads(const struct ir_builder *b);      /* whether derivatives exist */
void ir_set_line(struct ir_builder *b, uint32_t line);

/* For `precise`. What flows into an exact value or an invariant output becomes exact by itself. */
void ir_set_exact(struct ir_builder *b, bool exact);

/* While this is on, sines, roots and powers of constants are left to the optimizer, which knows whether their last
 * bits show. For a front end, outside its constant expressions. */
void ir_defer_math(struct ir_builder *b, bool defers);

/* Values. */
ir_value ir_const(struct ir_builder *b, unsigned width, const uint32_t *bits);
ir_value ir_uint(struct ir_builder *b, uint32_t value);
ir_value ir_float(struct ir_builder *b, float value);
ir_value ir_undef(struct ir_builder *b, unsigned width);

/* Gives the value's components if it is a constant. Under `noopt`, only literal ones are. */
bool ir_as_const(const struct ir_builder *b, ir_value value, uint32_t bits[4]);

/* Arithmetic and derivatives. A scalar source is repeated to the width of the others. */
ir_value ir_alu3(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y, ir_value z);

static inline ir_value
ir_alu2(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y)
{
    return ir_alu3(b, op, x, y, IR_NONE);
}

static inline ir_value
ir_alu1(struct ir_builder *b, enum ir_op op, ir_value x)
{
    return ir_alu3(b, op, x, IR_NONE, IR_NONE);
}

/* Joins parts of any width, with four components at most in all. */
ir_value ir_vec(struct ir_builder *b, const ir_value *parts, unsigned count);

/* `vector`, with lane i of `part` in the component that lane i of `swizzle` names. */
ir_value ir_insert(struct ir_builder *b, ir_value vector, ir_value part, unsigned swizzle);

/* A sum whose first operand, or both, the source wrote as a product or its negation, in the same expression. */
ir_value ir_add_products(struct ir_builder *b, ir_value x, ir_value y, unsigned products);

static inline ir_value
ir_add_product(struct ir_builder *b, ir_value product, ir_value addend)
{
    return ir_add_products(b, product, addend, 1);
}

/* What takes several instructions. */
ir_value ir_matrix_times_vector(struct ir_builder *b, const ir_value *columns, ir_value vector);
ir_value ir_fsub(struct ir_builder *b, ir_value x, ir_value y);
ir_value ir_fdiv(struct ir_builder *b, ir_value x, ir_value y);
ir_value ir_isub(struct ir_builder *b, ir_value x, ir_value y);
ir_value ir_extract_dynamic(struct ir_builder *b, ir_value vector, ir_value index);
ir_value ir_insert_dynamic(struct ir_builder *b, ir_value vector, ir_value scalar, ir_value index);
ir_value ir_bitfield_extract(struct ir_builder *b, bool is_signed, ir_value x, ir_value offset, ir_value bits);
ir_value ir_bitfield_insert(struct ir_builder *b, ir_value base, ir_value insert, ir_value offset, ir_value bits);
ir_value ir_find_msb(struct ir_builder *b, bool is_signed, ir_value x); /* findLSB is IR_FBL */
ir_value ir_frag_coord(struct ir_builder *b);                           /* gl_FragCoord */
ir_value ir_dfdy(struct ir_builder *b, ir_value x);                     /* dFdx is IR_DDX */

/* Loads give the four components of a slot; take what you need with ir_lanes. An offset may be IR_NONE.
 * To index inputs or outputs dynamically, copy them through an array. */
ir_value ir_input(struct ir_builder *b, unsigned slot, unsigned interpolation);
ir_value ir_vertex_input(struct ir_builder *b, unsigned slot, ir_value vertex); /* needs info.input_vertices */
ir_value ir_system(struct ir_builder *b, enum ir_system_value which);
ir_value ir_uniform(struct ir_builder *b, unsigned slot, ir_value offset, unsigned range);
ir_value ir_block(struct ir_builder *b, unsigned block, unsigned slot, ir_value offset);

/* One of `count` blocks. The index is in range, and the same in all lanes. */
ir_value ir_indexed_block(struct ir_builder *b, unsigned first, unsigned count, ir_value index, unsigned slot,
                          ir_value offset);

/* Whether the condition holds in any lane that runs this. */
ir_value ir_vote(struct ir_builder *b, ir_value condition);

ir_value ir_clock(struct ir_builder *b); /* the low word, and the high */

/* build_samples.c. Offsets count pixels from the centre, with y as in gl_FragCoord. */
ir_value ir_sample_offset(struct ir_builder *b, ir_value sample);
/* The plane is an input as IR_AT_CENTER, IR_PLANE_SLOPE1 and IR_PLANE_SLOPE2 give it. */
ir_value ir_interpolate_at(struct ir_builder *b, const ir_value plane[3], bool perspective, ir_value offset);

/* Takes any combination that GLSL has, already projected, and emits forms that Gen7 has: it normalizes
 * cube coordinates, adds offsets that the sampler ignores, turns gradients into a lod where it must, and
 * samples level 0 outside fragment shaders. */
ir_value ir_texture(struct ir_builder *b, enum ir_op op, struct ir_texture texture,
                    const ir_value sources[IR_MAX_SOURCES]);

/* Outputs behave as variables of four components. ir_emit_vertex and ir_finish write them out. */
void ir_write_output(struct ir_builder *b, unsigned slot, unsigned first_component, ir_value value);
ir_value ir_read_output(struct ir_builder *b, unsigned slot);
unsigned ir_output_mask(const struct ir_builder *b, unsigned slot); /* the components written so far */
void ir_drop_output(struct ir_builder *b, unsigned slot);
void ir_emit_vertex(struct ir_builder *b, unsigned stream);
void ir_end_primitive(struct ir_builder *b);
void ir_discard(struct ir_builder *b, ir_value condition); /* IR_NONE for always; it is no jump */

/* The tessellation stages' inputs and the control stage's outputs are memory, and may be indexed. */
struct ir_patch_place {
    unsigned slot;
    ir_value vertex; /* IR_NONE for a slot of the whole patch */
    ir_value offset; /* may be IR_NONE; else it is clamped to `range` slots */
    unsigned range;
};

ir_value ir_patch_input(struct ir_builder *b, struct ir_patch_place place);
ir_value ir_load_output(struct ir_builder *b, struct ir_patch_place place);
void ir_store_output(struct ir_builder *b, struct ir_patch_place place, ir_value value, unsigned mask);

/* Variables start undefined, and end with the branch, block or loop that they were made in.
 * A global one lasts for the whole shader, wherever it is made. */
ir_variable ir_new_variable(struct ir_builder *b, unsigned width);
ir_variable ir_new_global(struct ir_builder *b, unsigned width);
ir_value ir_read_variable(struct ir_builder *b, ir_variable variable);
void ir_write(struct ir_builder *b, ir_variable variable, ir_value value);

/* Arrays last for the whole shader. Indices are clamped. The optimizer turns an array into values when
 * it is small or its indices become constant, so use one wherever an index may be dynamic.
 * A stored value is as wide as the array. */
uint32_t ir_new_array(struct ir_builder *b, uint32_t length, unsigned width);
ir_value ir_load(struct ir_builder *b, uint32_t array, ir_value index);
void ir_store(struct ir_builder *b, uint32_t array, ir_value index, ir_value value, unsigned mask);

/* Control flow. The else is optional. */
void ir_begin_if(struct ir_builder *b, ir_value condition);
void ir_begin_else(struct ir_builder *b);
void ir_end_if(struct ir_builder *b);

/* A loop repeats until it is left. A block runs once, and costs nothing unless it is left early.
 * So return leaves a block around the inlined body, break in a switch leaves a block around the cases,
 * and continue leaves a block around the loop's body. */
ir_label ir_begin_loop(struct ir_builder *b);
void ir_end_loop(struct ir_builder *b);
ir_label ir_begin_block(struct ir_builder *b);
void ir_end_block(struct ir_builder *b);

/* Jumps to the end of any enclosing loop or block. */
void ir_leave(struct ir_builder *b, ir_label label);

/* False after a jump and under a false constant. Building there is allowed, and has no effect. */
bool ir_reachable(const struct ir_builder *b);
