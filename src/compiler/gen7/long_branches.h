/* Tells early that branches will have to be cut, which saves fitting and encoding a program in vain. */
#pragma once

#include "compiler/gen7/mir.h"

bool mir_surely_jumps_too_far(const struct mir_program *program);
