/* What the generated entry points and name tables share with the rest of the state tracker.
 *
 * An entry point tests ctx->gate against a constant mask of the situations that concern it: the wrong API,
 * glBegin, a display list, batched vertices, a lost context. With none of them it jumps to gl_Name().
 */
#pragma once

#include "gl/gl.h"
#include "util/macros.h"

extern __thread struct gl_context *gl_current __attribute__((tls_model("initial-exec")));

/* Whether there is a context and its API has the entry. Raises the error if not. */
bool gl_offered(struct gl_context *ctx, unsigned entry, uint32_t mask);

/* Whether the call may run now. Raises the error if not, and draws batched vertices if so. */
bool gl_admit(struct gl_context *ctx, uint32_t mask);

intptr_t gl_missing(unsigned entry);

struct gl_enum_row {
    uint16_t value;
    uint32_t string_offset;
};

extern const char gl_entry_strings[], gl_enum_strings[];
extern const uint32_t gl_entry_string_offsets[];
extern const struct gl_enum_row gl_enum_rows[]; /* sorted by value */
extern const unsigned gl_enum_row_count;
