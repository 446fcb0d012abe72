/* The getters behind glGetLight*v and its kin, whose variants are generated. After an error the count stays 0. */
#pragma once

#include "gl/state/table.h"
#include "gl/framebuffer/framebuffer.h"

void legacy_GetLight(struct gl_context *ctx, GLenum light, GLenum pname, struct gl_value *value);
void legacy_GetMaterial(struct gl_context *ctx, GLenum face, GLenum pname, struct gl_value *value);
void legacy_GetTexEnv(struct gl_context *ctx, GLenum target, GLenum pname, struct gl_value *value);
void legacy_GetTexGen(struct gl_context *ctx, GLenum coord, GLenum pname, struct gl_value *value);

/* Writes values of `type`, if they fit in `room` bytes. */
void legacy_GetMap(struct gl_context *ctx, GLenum target, GLenum query, GLsizei room, GLenum type, void *out);

static inline void
legacy_give_floats(struct gl_value *value, enum gl_value_type type, const float *floats, unsigned count)
{
    value->type = type;
    value->count = count;
    memcpy(value->f, floats, count * sizeof *floats);
}

static inline void
legacy_give_int(struct gl_value *value, GLint integer)
{
    value->type = GL_VALUE_INT;
    value->count = 1;
    value->i[0] = integer;
}

/* A colour that is clamped when fragment colours are. */
static inline void
legacy_give_color(struct gl_context *ctx, struct gl_value *value, const float color[4])
{
    legacy_give_floats(value, GL_VALUE_COLOR, color, 4);
    for (int i = 0; i < 4 && gl_fragments_are_clamped(ctx); i++)
        value->f[i] = CLAMP(color[i], 0, 1);
}

extern const struct gl_state_row gl_legacy_rows[];
