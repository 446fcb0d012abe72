/* The optimizer's entry points. Each replaces the contents of the shaders that it is given with
 * memory from the arena, and leaves garbage there too: keep a result with ir_clone.
 *
 * They are called under `noopt` as well, since they also bring a shader into the form that ir.h promises.
 */
#pragma once

#include "compiler/ir/builder.h"
#include "compiler/ir/passes.h"

/* Optimizes a linked program with the given passes; an absent stage is NULL.
 *
 * The linker has put each generic varying in the same slot and components on both sides. Here they are
 * removed, replaced by constants and uniforms, merged and packed. Slots below IR_SLOT_GENERIC0 never move, and
 * are only removed where no fixed-function unit could read them. `captured` has a bit for each slot of the last
 * stage before the rasterizer that stream output reads: those stay as they are. With no fragment shader,
 * that stage keeps all its slots below IR_SLOT_GENERIC0. The arena and the passes are the builder's.
 */
void opt_link(struct ir_builder *spent, struct ir_shader *const stages[IVY_STAGES], uint64_t captured);

/* Optimizes one shader and leaves its interface alone: a variant after ir_lower, or IR that was read from text.
 * A shader that comes unchanged from opt_link is ready for the back end without this. */
void opt_variant(struct arena *arena, struct ir_shader *shader);

/* The same with only the given passes, whatever the environment says. */
void opt_variant_with(struct arena *arena, struct ir_shader *shader, uint32_t passes);
