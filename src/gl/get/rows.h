/* The tables of this folder, whose rows span the others. */
#pragma once

#include "gl/state/table.h"

extern const struct gl_state_row gl_core_rows[], gl_binding_rows[], gl_limit_rows[], gl_memory_rows[];

/* Makes the rows that a new context needs known to glGet and glEnable. */
void gl_index_rows(const struct gl_context *ctx);

/* Any property of an array of the fixed pipeline, its pointer cut to fit. */
void gl_get_client_array(struct gl_context *ctx, GLenum pname, GLint *out);
