/* Draws one rectangle with kernels that a test has written. */
#pragma once

#include "gem.h"
#include "hw/isa.h"
#include "hw/isa_message.h"
#include "hw/surface_format.h"

struct kernel {
    uint64_t code[256];
    unsigned size; /* in 8-byte units */
};

void kernel_add(struct kernel *kernel, struct isa_inst inst);
void kernel_append(struct kernel *kernel, const struct kernel *more);
/* Ends a fragment kernel by writing four planes that end at g127. */
void kernel_end(struct kernel *kernel, unsigned lanes);

#define OP(name, lanes, ...) ((struct isa_inst){ ISA_##name, lanes, __VA_ARGS__ })
#define F(nr) isa_grf(nr, ISA_F)
#define D(nr) isa_grf(nr, ISA_D)
#define UD(nr) isa_grf(nr, ISA_UD)
#define IMM_F(value) isa_imm(ISA_F, float_bits(value))
#define MOV(to, from) OP(MOV, 8, .dst = to, .src = { from })
#define COPY(to, from) OP(MOV, 8, .no_mask = true, .dst = UD(to), .src = { UD(from) })
#define SET_DWORD(nr, dword, value)                                                        \
    OP(MOV, 1, .no_mask = true, .dst = { ISA_GRF, ISA_UD, nr, 4 * (dword), .hstride = 1 }, \
       .src = { isa_imm(ISA_UD, value) })
#define VEC4(nr, type) isa_vec4(nr, type, ISA_SWIZZLE_XYZW)
#define SEND(unit, lanes, to, from, descriptor) \
    OP(SEND, lanes, .sfid = ISA_SFID_##unit, .dst = to, .src = { UD(from), isa_imm(ISA_UD, descriptor) })

struct view {
    struct buffer buffer;
    struct hw_surface_state state;
    struct buffer mcs; /* or none */
};

/* A two-dimensional surface in a new buffer. */
struct view view_create(enum ivy_format format, unsigned width, unsigned height);

/* The rectangle fills the target. Its one attribute runs from (0, 0) at the upper left to (1, 1). A fragment thread
 * finds g0, g1 (and g2 in SIMD32), barycentrics if `interpolates`, the constants, and the attribute's setup data. */
struct draw {
    const struct kernel *fragment, *vertex; /* the second may be NULL; it finds position and attribute in g1 and g2 */
    const struct kernel
        *geometry; /* or NULL; it makes a strip of a triangle, whose vertices take four registers each from g1 */
    /* Both or neither. Two hull threads make a quad patch of four slots, which the domain kernel finds in g2 and g3. */
    const struct kernel *hull, *domain;
    bool simd16, simd32, interpolates, kills, dual_source, computes_depth, fast_clear, resolve;
    bool per_sample, writes_sample_mask; /* for a target of four samples */
    bool writes_texture;                 /* as a second target, a buffer or an image */
    bool uses_data_cache;
    const void *constants;
    unsigned constant_registers;
    struct view target, texture; /* surfaces 0 and 1, of every stage */
    struct hw_sampler_state sampler;
    uint32_t border[4];
    struct hw_blend_state blend;
    struct buffer depth; /* Y-tiled floats, tested with LESS and written; or none */
    float z;
    uint32_t packed_format, packed_attribute; /* if the first is not 0, every vertex has this attribute instead */
    unsigned urb_start_8k;                    /* or 0 for the lowest */
};

/* Every packet that the draw needs, with every rule of the command stream kept. */
void render_emit(struct batch *batch, const struct draw *draw);
/* Parts of that, with no flush. The last sends the fragment stage anew and draws the target's upper left corner. */
void render_geometry_kernel(struct batch *batch, const struct draw *draw);
void render_urb(struct batch *batch, const struct draw *draw);
void render_again(struct batch *batch, const struct draw *draw, unsigned width, unsigned height);
/* With the commands of W10. */
void render_depth_buffer(struct batch *batch, const struct draw *draw);
void render_data_cache(struct batch *batch, bool with_shared_memory);
/* Selects the 3D or the compute pipeline, and sets the base addresses. */
void render_pipeline(struct batch *batch, unsigned pipeline);
/* Gives the offset of the surface's state. */
uint32_t render_surface(struct batch *batch, const struct view *view, bool written);
/* A PIPE_CONTROL that also writes to `spare`. */
void synchronize(struct batch *batch, struct buffer spare, uint32_t flags);
/* Draws on a new context, and waits. */
void render(const struct draw *draw);

/* Runs SIMD8 code on one subspan, lanes 0 to 3, and gives what it leaves in g124 to g127. */
void render_subspan(const struct kernel *kernel, struct draw draw, uint32_t results[4][4]);
