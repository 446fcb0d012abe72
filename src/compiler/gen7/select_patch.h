/* The URB entry that the tessellation stages share for each patch:
 *
 *     slots 0 and 1    the levels, from dword 7 downwards, where the tessellator reads them
 *     then             the slots of the whole patch
 *     then             the slots of each vertex in turn
 */
#pragma once

#include "compiler/gen7/select.h"

enum { PATCH_HEADER_SLOTS = 2, PATCH_HANDLE_REGISTERS = 4, PATCH_CACHED_HEADERS = 6, PATCH_WAITING_SLOTS = 32 };

/* What varies in the address of a slot. Either value may be IR_NONE. */
struct patch_index {
    ir_value vertex, offset;
    bool is_input; /* of the control stage, so the vertex has an entry of its own */
};

/* An access, with what is constant about it gathered in `position`. */
struct patch_address {
    unsigned position;
    struct patch_index index;
};

/* A message header that is in a register. */
struct patch_header {
    struct patch_index index;
    unsigned mask;
    struct mir_operand operand;
    uint32_t valid_until;
};

/* Stores to one slot that have not been sent yet. */
struct patch_store {
    struct patch_address address;
    ir_value channels[4]; /* scalars, or IR_NONE */
};

struct select_patch {
    struct ir_patch layout;
    struct patch_header headers[PATCH_CACHED_HEADERS];
    uint32_t next_header;

    /* The rest is the control stage's. */
    struct gen7_vue_map inputs;
    struct mir_operand invocation;
    uint64_t slots_read; /* of the whole patch, by either stage */
    bool raises_levels_last, others_may_read_inputs;
    struct patch_store waiting[PATCH_WAITING_SLOTS], levels[PATCH_HEADER_SLOTS];
    unsigned waiting_count;
};

/* Makes s->patch. */
void patch_lay_out_entry(struct selector *s);

/* A quad with equal spacing gets other inner levels than the shader wrote, so the shader's have a slot of their own. */
static inline bool
patch_corrects_inner_levels(const struct ir_patch *patch)
{
    return patch->domain == IR_DOMAIN_QUADS && patch->spacing == IR_SPACING_EQUAL;
}

unsigned patch_position(const struct ir_patch *layout, unsigned slot);
unsigned patch_vertex_position(const struct ir_patch *layout, unsigned vertex, unsigned slot);

/* The dword of the entry that holds a component of IR_SLOT_TESS_OUTER or IR_SLOT_TESS_INNER. */
unsigned patch_level_dword(const struct ir_patch *layout, unsigned slot, unsigned component);

/* False for a level that is kept only in the first two slots, and so has no such address. */
bool patch_has_address(const struct selector *s, const struct ir_instr *access);
struct patch_address patch_address(const struct selector *s, const struct ir_instr *access);

void patch_load(struct selector *s, const struct ir_instr *access);
struct mir_operand patch_read_slot(struct selector *s, struct patch_address address);

/* The payload is a header, which this writes, and the data. */
void patch_write_slot(struct selector *s, struct patch_address address, unsigned mask, struct mir_operand payload);

static inline struct mir_operand
patch_input_handle(unsigned vertex)
{
    return mir_dword(mir_payload(MIR_AREA_THREAD, 1 + vertex / 8), vertex % 8);
}

static inline void
patch_set_dword(struct selector *s, struct mir_operand header, unsigned dword, struct mir_operand value)
{
    select_emit_unmasked(s, ISA_MOV, 1, mir_dword(header, dword), value, MIR_NONE);
}

/* One instruction on scalars. */
static inline struct mir_operand
patch_compute(struct selector *s, enum isa_opcode op, struct mir_operand a, struct mir_operand b)
{
    struct mir_operand result = mir_swizzled(select_new_unit(s, ISA_UD), ISA_SWIZZLE(0, 0, 0, 0));

    select_emit(s, op, result, 1, a, b);
    return result;
}

static inline struct mir_operand
patch_clamp(struct selector *s, struct mir_operand vertex, unsigned count)
{
    vertex = patch_compute(s, ISA_SEL, vertex, mir_immediate(ISA_UD, count - 1));
    array_last(&s->program->instrs).condition = ISA_COND_L;
    return vertex;
}
