/* Rows that describe state to glGet*, glEnable, glDisable and glIsEnabled.
 *
 * Each part of the state tracker keeps a table of its own, which ends with a zeroed row:
 *
 *     const struct gl_state_row gl_texture_rows[] = {
 *         GL_ROW_CONSTANT(GL_MAX_TEXTURE_SIZE, GL_API_ALL, 8192),
 *         GL_ROW_SWITCH(GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_API_DESKTOP, texture.seamless, GL_DIRTY_TEXTURES),
 *         { 0 },
 *     };
 *
 * Members are those of GL_ROW_BASE, which is the context unless the file defines it before including this one.
 */
#pragma once

#include "gl/context.h"

enum gl_value_type {
    GL_VALUE_BOOL,
    GL_VALUE_INT,
    GL_VALUE_UINT, /* enumerants and masks: glGetIntegerv gives the bits, the others the number */
    GL_VALUE_INT64,
    GL_VALUE_FLOAT,
    GL_VALUE_DOUBLE,
    GL_VALUE_COLOR, /* floats whose [-1, 1] maps to the whole range when read as integers */
};

struct gl_value {
    enum gl_value_type type;
    unsigned count;
    union {
        bool b[16];
        GLint i[96];
        GLint64 i64[4];
        GLfloat f[16];
        GLdouble d[16];
    };
};

enum gl_row_source { GL_FROM_MEMBER, GL_FROM_OBJECT, GL_FROM_CONSTANT, GL_FROM_FUNCTION };

struct gl_state_row {
    uint32_t pname;
    uint8_t apis, source, type, count;
    bool is_switch;  /* glEnable takes it */
    uint8_t indices; /* glGet*i_v takes this many; a function gets the index */
    bool only_indexed;
    bool by_unit;   /* the index is a texture unit, and the plain queries take the active one */
    uint8_t stride; /* between the members of successive indices */
    int32_t value;  /* the member's offset, or the constant */
    uint32_t dirty;
    /* `value` comes with the row's type and count, which the function may change; count 0 after an error. */
    void (*get)(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value);
    /* For a switch: called after a member has been set, or in place of that. */
    void (*set)(struct gl_context *ctx, GLenum pname, bool on);
};

#ifndef GL_ROW_BASE
#define GL_ROW_BASE struct gl_context
#endif

#define GL_ROW_LVALUE(member) (((GL_ROW_BASE *)0)->member)
#define GL_ROW_TYPE(member) \
    _Generic(GL_ROW_LVALUE(member), bool: GL_VALUE_BOOL, bool *: GL_VALUE_BOOL, int: GL_VALUE_INT,               \
             int *: GL_VALUE_INT, unsigned: GL_VALUE_UINT, unsigned *: GL_VALUE_UINT, float: GL_VALUE_FLOAT,     \
             float *: GL_VALUE_FLOAT)
#define GL_ROW_COUNT(member) (sizeof GL_ROW_LVALUE(member) / (GL_ROW_TYPE(member) == GL_VALUE_BOOL ? 1 : 4))

/* clang-format off */
/* A bool, int, unsigned or float, or an array of them. */
#define GL_ROW_MEMBER(name, apis, member) \
    { name, apis, GL_FROM_MEMBER, GL_ROW_TYPE(member), GL_ROW_COUNT(member), .value = offsetof(GL_ROW_BASE, member) }
/* The same member of each element of an array, for glGet*i_v; the plain queries give the first. */
#define GL_ROW_INDEXED(name, apis, array, member) \
    { name, apis, GL_FROM_MEMBER, GL_ROW_TYPE(array[0]member), GL_ROW_COUNT(array[0]member), \
      .indices = ARRAY_SIZE(GL_ROW_LVALUE(array)), .stride = sizeof GL_ROW_LVALUE(array[0]), \
      .value = offsetof(GL_ROW_BASE, array[0]member) }
#define GL_ROW_COLOR(name, apis, member) \
    { name, apis, GL_FROM_MEMBER, GL_VALUE_COLOR, GL_ROW_COUNT(member), .value = offsetof(GL_ROW_BASE, member) }
/* The name of the object that a member points at. */
#define GL_ROW_OBJECT(name, apis, member) \
    { name, apis, GL_FROM_OBJECT, GL_VALUE_INT, 1, .value = offsetof(GL_ROW_BASE, member) }
#define GL_ROW_CONSTANT(name, apis, integer) { name, apis, GL_FROM_CONSTANT, GL_VALUE_INT, 1, .value = (integer) }
#define GL_ROW_FUNCTION(name, apis, type, count, function) \
    { name, apis, GL_FROM_FUNCTION, GL_VALUE_##type, count, .get = function }
/* A bool member. Changing it sets the dirty bits. More initializers may follow them: `.set = changed`. */
#define GL_ROW_SWITCH(name, apis, member, ...) \
    { name, apis, GL_FROM_MEMBER, GL_ROW_TYPE(member), 1, true, .value = offsetof(GL_ROW_BASE, member), \
      .dirty = __VA_ARGS__ }
#define GL_ROW_SWITCH_FUNCTIONS(name, apis, getter, setter) \
    { name, apis, GL_FROM_FUNCTION, GL_VALUE_BOOL, 1, true, .get = getter, .set = setter }
/* clang-format on */

extern const struct gl_state_row gl_texture_rows[], gl_framebuffer_rows[], gl_pixel_rows[];

/* Convert for any of the glGet*v functions. */
void gl_value_to_booleans(const struct gl_value *value, GLboolean *out);
void gl_value_to_ints(const struct gl_value *value, GLint *out);
void gl_value_to_int64s(const struct gl_value *value, GLint64 *out);
void gl_value_to_floats(const struct gl_value *value, GLfloat *out);
void gl_value_to_doubles(const struct gl_value *value, GLdouble *out);
