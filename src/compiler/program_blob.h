/* A linked program as bytes, for the disk cache and program binaries. Only the same build can read them. */
#pragma once

#include "compiler/program.h"
#include "util/text.h"

void program_serialize(const struct ivy_program *program, struct text *out);

/* Advances *data. NULL if the bytes end early or memory runs out. */
struct ivy_program *program_deserialize(const uint8_t **data, const uint8_t *end);
