/* What tests of the IR and the optimizer share: reading IR text, and comparing shaders by shape and by result. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compiler/ir/ir.h"

extern struct arena test_arena;

/* A cmocka teardown. */
int free_test_arena(void **state);

uint32_t test_random(void);
struct ir_shader *read_ir(const char *text);
const char *ir_text(const struct ir_shader *shader);

/* The same instructions in the same order, but for constants and the order of commutative sources. */
bool same_shape(const struct ir_shader *x, const struct ir_shader *y);

/* Runs both with inputs and uniforms drawn from a pool. NaNs count as equal, and so do zeros. */
bool same_results(const struct ir_shader *x, const struct ir_shader *y, const uint32_t *pool, size_t pool_size);
