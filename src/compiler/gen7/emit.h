/* What the parts of the encoder share. */
#pragma once

#include "compiler/gen7/mir.h"

struct branch {
    uint32_t word;
    struct isa_inst inst; /* MIR_DO marks the head of a loop, and takes no room */
};

struct emitter {
    const struct mir_program *program;
    const uint8_t *registers;
    enum gen7_width width;
    unsigned lanes;
    uint8_t starts[MIR_AREAS];
    struct mir_code *code;
    struct gen7_statistics *statistics;
    ARRAY(struct branch) branches;
    ARRAY(uint32_t) open_loops; /* indices of branches */
    uint32_t line;
    bool compacts;
    uint8_t bank_size; /* 0 unless it is SIMD32 */
    bool upper;        /* SIMD32 is repeating an instruction for lanes 16 to 31 */
};

static inline void
put_word(struct emitter *e, uint64_t word)
{
    array_push(e->program->arena, &e->code->words, word);
    if (e->code->keeps_lines)
        array_push(e->program->arena, &e->code->lines, e->line);
}

/* emit_jumps.c. The last ends the kernel, and gives false if a jump is out of the chip's reach. */
void emit_branch(struct emitter *e, const struct mir_instr *instr);
void emit_loop_relays(struct emitter *e);
bool emit_jump_targets(struct emitter *e);
