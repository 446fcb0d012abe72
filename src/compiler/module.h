/* SPIR-V modules as bytes, in either byte order. ivy_shader_compile takes one in place of a source. */
#pragma once

#include "ivy/compiler.h"

/* Only whether it has a module's header. */
bool is_spirv(const void *bytes, size_t size);

/* That of its first entry point, or -1. */
int spirv_stage(const void *bytes, size_t size);

enum specialization { SPECIALIZED, NO_SUCH_ENTRY_POINT, NO_SUCH_CONSTANT };

/* Edits a module so that it has no other entry point for the stage, and these values as its constants' defaults. */
enum specialization spirv_specialize(void *bytes, size_t size, enum ivy_stage stage, const char *entry_point,
                                     const uint32_t *constants, const uint32_t *values, uint32_t count);
