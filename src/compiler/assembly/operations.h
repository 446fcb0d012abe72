/* The instruction set: how each instruction is written, and what it computes. */
#pragma once

#include "compiler/assembly/program.h"

enum asm_form {
    ASM_VECTOR_FORM,
    ASM_SCALAR_FORM,  /* each source names one component */
    ASM_SWIZZLE_FORM, /* SWZ */
    ASM_ADDRESS_FORM, /* ARL */
    ASM_KILL_FORM,    /* has no result */
    ASM_SAMPLE_FORM,
};

struct asm_operation {
    char name[4];
    uint8_t stages, form, source_count;
    /* Gives one component for all, or four. Without it, `op` takes the sources as they are. */
    ir_value (*build)(struct ir_builder *b, const ir_value *sources);
    uint8_t op;
};

extern const struct asm_operation asm_operations[];
extern const unsigned asm_operation_count;
