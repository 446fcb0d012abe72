/* The SPIR-V front end. SPIR-V is GLSL's operations in another syntax, so a module is read into the same checked tree,
 * through the same checks of types; merge/ and lower/ take it from there. */
#pragma once

#include "compiler/glsl/parse/parser.h"
#include "compiler/module.h"

/* As parse_translation_unit, for the module's first entry point of the parser's stage. */
void read_spirv(struct parser *p, const char *bytes, size_t size);
