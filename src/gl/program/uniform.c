/* The values of uniforms in the default block, and the binding points of the other blocks. */
#include "gl/program/program.h"
#include "gl/state/table.h"

/* NULL if there is nothing to set, which for location -1 is no error. Limits `count` to the array's end. */
static ALWAYS_INLINE const struct gl_location *
find_location(struct gl_context *ctx, const struct gl_executable *executable, GLint location, GLsizei *count)
{
    if (unlikely(*count < 0)) {
        gl_error(ctx, GL_INVALID_VALUE, "negative count");
    } else if (unlikely(!executable)) {
        gl_error(ctx, GL_INVALID_OPERATION, "no program is in use");
    } else if (unlikely((GLuint)location >= executable->location_count || !executable->locations[location].uniform)) {
        if (location != -1 &&
            !((GLuint)location < executable->location_count && executable->locations[location].is_given))
            gl_error(ctx, GL_INVALID_OPERATION, "the program has no location %d", location);
    } else if (*count > 1 && !executable->locations[location].uniform->array_size) {
        gl_error(ctx, GL_INVALID_OPERATION, "%s is no array", executable->locations[location].uniform->name);
    } else {
        *count = MIN((GLuint)*count, executable->locations[location].elements);
        return &executable->locations[location];
    }
    return NULL;
}

static void
wrong_type(struct gl_context *ctx, const struct program_resource *uniform)
{
    gl_error(ctx, GL_INVALID_OPERATION, "%s is of type %s", uniform->name, gl_enum_name(uniform->gl_type));
}

static ALWAYS_INLINE void
note_changed(struct gl_context *ctx, const struct gl_location *location, unsigned slots)
{
    ctx->changed_uniforms |= ivy_uniform_slots(location->offset, 4 * slots);
    ctx->dirty |= GL_DIRTY_SOME_UNIFORMS;
}

static void
set_units(struct gl_context *ctx, struct gl_executable *executable, uint32_t *words, GLsizei count, const GLuint *units,
          unsigned limit)
{
    bool changed = false;

    for (GLsizei i = 0; i < count; i++) {
        if (units[i] >= limit) {
            gl_error(ctx, GL_INVALID_VALUE, "there is no unit %d", (GLint)units[i]);
            return;
        }
        changed |= words[4 * i] != units[i];
    }
    if (!changed)
        return;
    for (GLsizei i = 0; i < count; i++)
        words[4 * i] = units[i];
    gl_executable_check_samplers(executable);
    ctx->dirty |= GL_DIRTY_TEXTURES | GL_DIRTY_UNIFORMS;
}

static ALWAYS_INLINE void
set_vectors(struct gl_context *ctx, struct gl_executable *executable, GLint location, enum value_kind kind,
            unsigned rows, GLsizei count, const void *values)
{
    const struct gl_location *found = find_location(ctx, executable, location, &count);

    if (!found)
        return;

    const struct program_resource *uniform = found->uniform;
    uint32_t *words = executable->words + found->offset;
    const uint32_t *from = values;
    bool same_shape = uniform->rows == rows && uniform->columns == 1;

    if (likely(same_shape && uniform->kind == kind)) {
        note_changed(ctx, found, count);
        for (; count > 0; count--, words += 4, from += rows) {
            if (rows == 4)
                memcpy(words, from, 4 * sizeof *words);
            else
                for (unsigned i = 0; i < rows; i++)
                    words[i] = from[i];
        }
    } else if (same_shape && uniform->kind == VALUE_BOOL) {
        for (unsigned i = 0; i < count * rows; i++)
            words[i / rows * 4 + i % rows] = (kind == VALUE_FLOAT ? bits_float(from[i]) != 0 : from[i] != 0) ? ~0u : 0;
        note_changed(ctx, found, count);
    } else if (same_shape && uniform->kind == VALUE_SAMPLER && kind == VALUE_INT) {
        set_units(ctx, executable, words, count, from, MAX_COMBINED_SAMPLERS);
    } else if (same_shape && uniform->kind == VALUE_IMAGE && kind == VALUE_INT && ctx->api != GL_API_ES) {
        set_units(ctx, executable, words, count, from, MAX_IMAGE_UNITS);
    } else {
        wrong_type(ctx, uniform);
    }
}

static ALWAYS_INLINE void
set_matrices(struct gl_context *ctx, struct gl_executable *executable, GLint location, unsigned columns, unsigned rows,
             bool transpose, GLsizei count, const GLfloat *values)
{
    const struct gl_location *found = find_location(ctx, executable, location, &count);

    if (!found)
        return;
    if (found->uniform->rows != rows || found->uniform->columns != columns || found->uniform->kind != VALUE_FLOAT) {
        wrong_type(ctx, found->uniform);
        return;
    }

    uint32_t *words = executable->words + found->offset;
    note_changed(ctx, found, count * columns);
    if (rows == 4 && !transpose && count) {
        memcpy(words, values, (size_t)count * columns * rows * sizeof *values);
        return;
    }
    for (; count > 0; count--, values += columns * rows) {
        for (unsigned column = 0; column < columns; column++, words += 4) {
            for (unsigned row = 0; row < rows; row++)
                words[row] = float_bits(values[transpose ? row * columns + column : column * rows + row]);
        }
    }
}

void
gl_set_uniform_doubles(struct gl_context *ctx, struct gl_executable *executable, GLint location, unsigned columns,
                       unsigned rows, bool transpose, GLsizei count, const GLdouble *values)
{
    const struct gl_location *found = find_location(ctx, executable, location, &count);

    if (!found)
        return;
    if (found->uniform->rows != rows || found->uniform->columns != columns || found->uniform->kind != VALUE_DOUBLE) {
        wrong_type(ctx, found->uniform);
        return;
    }

    uint32_t *words = executable->words + found->offset;
    ctx->dirty |= GL_DIRTY_UNIFORMS;
    for (; count > 0; count--, values += columns * rows) {
        for (unsigned column = 0; column < columns; column++, words += ALIGN_UP(2 * rows, 4)) {
            for (unsigned row = 0; row < rows; row++)
                memcpy(&words[2 * row], &values[transpose ? row * columns + column : column * rows + row],
                       sizeof *values);
        }
    }
}

void
gl_set_program_uniform_doubles(struct gl_context *ctx, GLuint program, GLint location, unsigned columns, unsigned rows,
                               bool transpose, GLsizei count, const GLdouble *values)
{
    struct gl_executable *executable = gl_find_linked(ctx, program);

    if (executable)
        gl_set_uniform_doubles(ctx, executable, location, columns, rows, transpose, count, values);
}

void
gl_set_uniform(struct gl_context *ctx, GLint location, enum value_kind kind, unsigned rows, GLsizei count,
               const void *values)
{
    set_vectors(ctx, ctx->uniform_executable, location, kind, rows, count, values);
}

void
gl_set_uniform_matrix(struct gl_context *ctx, GLint location, unsigned columns, unsigned rows, bool transpose,
                      GLsizei count, const GLfloat *values)
{
    set_matrices(ctx, ctx->uniform_executable, location, columns, rows, transpose, count, values);
}

void
gl_set_program_uniform(struct gl_context *ctx, GLuint program, GLint location, enum value_kind kind, unsigned rows,
                       GLsizei count, const void *values)
{
    struct gl_executable *executable = gl_find_linked(ctx, program);

    if (executable)
        set_vectors(ctx, executable, location, kind, rows, count, values);
}

void
gl_set_program_uniform_matrix(struct gl_context *ctx, GLuint program, GLint location, unsigned columns, unsigned rows,
                              bool transpose, GLsizei count, const GLfloat *values)
{
    struct gl_executable *executable = gl_find_linked(ctx, program);

    if (executable)
        set_matrices(ctx, executable, location, columns, rows, transpose, count, values);
}

/* Empty after an error. */
static struct gl_value
get_uniform(struct gl_context *ctx, GLuint name, GLint location, GLsizei room)
{
    const struct gl_executable *executable = gl_find_linked(ctx, name);
    struct gl_value value = { 0 };

    if (!executable)
        return value;
    if ((GLuint)location >= executable->location_count || !executable->locations[location].uniform) {
        gl_error(ctx, GL_INVALID_OPERATION, "the program has no location %d", location);
        return value;
    }

    const struct program_resource *uniform = executable->locations[location].uniform;
    const uint32_t *words = executable->words + executable->locations[location].offset;
    if (room < uniform->rows * uniform->columns * 4) {
        gl_error(ctx, GL_INVALID_OPERATION, "%s does not fit in %d bytes", uniform->name, room);
        return value;
    }
    value.count = uniform->rows * uniform->columns;
    if (uniform->kind == VALUE_DOUBLE) {
        value.type = GL_VALUE_DOUBLE;
        for (unsigned column = 0; column < uniform->columns; column++, words += ALIGN_UP(2 * uniform->rows, 4))
            memcpy(&value.d[column * uniform->rows], words, uniform->rows * sizeof *value.d);
        return value;
    }
    value.type = uniform->kind == VALUE_FLOAT  ? GL_VALUE_FLOAT
                 : uniform->kind == VALUE_UINT ? GL_VALUE_INT64 /* so that it is clamped as a GLint */
                                               : GL_VALUE_INT;
    for (unsigned i = 0; i < value.count; i++) {
        uint32_t word = words[i / uniform->rows * 4 + i % uniform->rows];
        if (uniform->kind == VALUE_UINT)
            value.i64[i] = word;
        else
            value.i[i] = uniform->kind == VALUE_BOOL ? word != 0 : word;
    }
    return value;
}

void
gl_GetnUniformfv(struct gl_context *ctx, GLuint name, GLint location, GLsizei room, GLfloat *out)
{
    struct gl_value value = get_uniform(ctx, name, location, room);
    gl_value_to_floats(&value, out);
}

void
gl_GetnUniformiv(struct gl_context *ctx, GLuint name, GLint location, GLsizei room, GLint *out)
{
    struct gl_value value = get_uniform(ctx, name, location, room);
    gl_value_to_ints(&value, out);
}

void
gl_GetnUniformuiv(struct gl_context *ctx, GLuint name, GLint location, GLsizei room, GLuint *out)
{
    struct gl_value value = get_uniform(ctx, name, location, room);
    GLint64 wide[16];

    gl_value_to_int64s(&value, wide);
    for (unsigned i = 0; i < value.count; i++)
        out[i] = CLAMP(wide[i], 0, UINT32_MAX);
}

void
gl_GetnUniformdv(struct gl_context *ctx, GLuint name, GLint location, GLsizei room, GLdouble *out)
{
    struct gl_value value = get_uniform(ctx, name, location, room / 2);
    gl_value_to_doubles(&value, out);
}

void
gl_GetUniformfv(struct gl_context *ctx, GLuint name, GLint location, GLfloat *out)
{
    gl_GetnUniformfv(ctx, name, location, INT32_MAX, out);
}

void
gl_GetUniformdv(struct gl_context *ctx, GLuint name, GLint location, GLdouble *out)
{
    gl_GetnUniformdv(ctx, name, location, INT32_MAX, out);
}

void
gl_GetUniformiv(struct gl_context *ctx, GLuint name, GLint location, GLint *out)
{
    gl_GetnUniformiv(ctx, name, location, INT32_MAX, out);
}

void
gl_GetUniformuiv(struct gl_context *ctx, GLuint name, GLint location, GLuint *out)
{
    gl_GetnUniformuiv(ctx, name, location, INT32_MAX, out);
}

void
gl_ShaderStorageBlockBinding(struct gl_context *ctx, GLuint name, GLuint block, GLuint binding)
{
    const struct gl_program *program = gl_find_program(ctx, name);

    if (!program)
        return;
    if (!program->executable || block >= program->executable->program->resources[RESOURCE_STORAGE_BLOCK].count ||
        binding >= MAX_STORAGE_BINDINGS) {
        gl_error(ctx, GL_INVALID_VALUE, "there is no block %u, or no binding point %u", block, binding);
        return;
    }
    program->executable->storage_bindings[block] = binding;
    ctx->dirty |= GL_DIRTY_STORAGE;
}

void
gl_UniformBlockBinding(struct gl_context *ctx, GLuint name, GLuint block, GLuint binding)
{
    const struct gl_program *program = gl_find_program(ctx, name);

    if (!program)
        return;
    if (!program->executable || block >= program->executable->program->resources[RESOURCE_UNIFORM_BLOCK].count ||
        binding >= MAX_COMBINED_BLOCKS) {
        gl_error(ctx, GL_INVALID_VALUE, "there is no block %u, or no binding point %u", block, binding);
        return;
    }
    program->executable->block_bindings[block] = binding;
    ctx->dirty |= GL_DIRTY_UNIFORM_BLOCKS;
}
