/* The words of a module, and its instructions. */
#pragma once

#include <spirv/unified1/spirv.h>

#include "compiler/module.h"
#include "util/macros.h"

enum { HEADER_WORDS = 5, BOUND_WORD = 3 };

/* Word `index` of a module in either byte order, at any alignment. */
uint32_t module_word(const void *bytes, size_t index);

/* -1 for a model that OpenGL lacks. */
int stage_of_model(uint32_t execution_model);

static inline SpvOp
opcode_of(uint32_t first_word)
{
    return first_word & SpvOpCodeMask;
}

static inline uint32_t
length_of(uint32_t first_word)
{
    return first_word >> SpvWordCountShift;
}
