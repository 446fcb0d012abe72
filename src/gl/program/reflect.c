/* What an application can ask about a program: its status, variables, uniforms and blocks. */
#include <ctype.h>
#include <stdlib.h>

#include "gl/program/program.h"

/* A program that is not linked answers as one with nothing in it. */
static const struct ivy_program *
reflection(const struct gl_program *program)
{
    static const struct ivy_program empty;
    return program->executable ? program->executable->program : &empty;
}

static const struct ivy_program *
find_reflection(struct gl_context *ctx, GLuint name)
{
    const struct gl_program *program = gl_find_program(ctx, name);
    return program ? reflection(program) : NULL;
}

static const char *
subscript_of(uint32_t array_size)
{
    return array_size ? "[0]" : "";
}

static GLint
uniform_name_size(const struct program_uniform *uniform)
{
    return strlen(uniform->name) + strlen(subscript_of(uniform->array_size)) + 1;
}

static GLint
longest_name(const struct ivy_program *linked, GLenum pname)
{
    GLint longest = 0;

    for (unsigned i = 0; pname == GL_ACTIVE_UNIFORM_MAX_LENGTH && i < linked->uniform_count; i++)
        longest = MAX(longest, uniform_name_size(&linked->uniforms[i]));
    for (unsigned i = 0; pname == GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH && i < linked->block_count; i++)
        longest = MAX(longest, gl_string_size(linked->blocks[i].name));
    for (unsigned i = 0; pname == GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH && i < linked->capture.varying_count; i++)
        longest = MAX(longest, gl_string_size(linked->capture.varyings[i].name));
    for (unsigned i = 0; pname == GL_ACTIVE_ATTRIBUTE_MAX_LENGTH && i < linked->attribute_count; i++)
        longest = MAX(longest, gl_string_size(linked->attributes[i].name));
    return longest;
}

static void
get_geometry(struct gl_context *ctx, const struct ivy_program *linked, GLenum pname, GLint *out)
{
    if (ctx->api == GL_API_ES)
        gl_bad_enum(ctx, "pname", pname);
    else if (!linked->stages[IVY_STAGE_GEOMETRY].ir)
        gl_error(ctx, GL_INVALID_OPERATION, "the program has no linked geometry shader");
    else
        *out = pname == GL_GEOMETRY_VERTICES_OUT ? linked->geometry.max_vertices
               : pname == GL_GEOMETRY_INPUT_TYPE ? linked->geometry.input
                                                 : linked->geometry.output;
}

static void
get_program(struct gl_context *ctx, const struct gl_program *program, GLenum pname, GLint *out)
{
    const struct ivy_program *linked = reflection(program);

    switch (pname) {
    case GL_DELETE_STATUS: *out = program->base.deleted; break;
    case GL_LINK_STATUS: *out = program->executable != NULL; break;
    case GL_VALIDATE_STATUS: *out = program->validated; break;
    case GL_INFO_LOG_LENGTH: *out = gl_string_size(text_string(&program->log)); break;
    case GL_ATTACHED_SHADERS: *out = program->shader_count; break;
    case GL_ACTIVE_ATTRIBUTES: *out = linked->attribute_count; break;
    case GL_ACTIVE_UNIFORMS: *out = linked->uniform_count; break;
    case GL_ACTIVE_UNIFORM_BLOCKS: *out = linked->block_count; break;
    case GL_TRANSFORM_FEEDBACK_VARYINGS: *out = linked->capture.varying_count; break;
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE:
        *out = (program->executable ? linked->capture.separate : program->capture_separately) ? GL_SEPARATE_ATTRIBS
                                                                                              : GL_INTERLEAVED_ATTRIBS;
        break;
    case GL_ACTIVE_ATTRIBUTE_MAX_LENGTH:
    case GL_ACTIVE_UNIFORM_MAX_LENGTH:
    case GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH:
    case GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH: *out = longest_name(linked, pname); break;
    case GL_GEOMETRY_VERTICES_OUT:
    case GL_GEOMETRY_INPUT_TYPE:
    case GL_GEOMETRY_OUTPUT_TYPE: get_geometry(ctx, linked, pname, out); break;
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT: *out = program->binary_hint; break;
    case GL_PROGRAM_BINARY_LENGTH: *out = program->executable ? gl_binary_size(ctx, program->executable) : 0; break;
    default: gl_bad_enum(ctx, "pname", pname);
    }
}

void
gl_GetProgramiv(struct gl_context *ctx, GLuint name, GLenum pname, GLint *out)
{
    bool polling = pname == GL_COMPLETION_STATUS_KHR;
    struct gl_program *program =
        polling ? (struct gl_program *)gl_find_glsl_object(ctx, name, true) : gl_find_program(ctx, name);

    if (program && polling)
        *out = gl_link_is_done(ctx, program);
    else if (program)
        get_program(ctx, program, pname, out);
}

void
gl_GetProgramInfoLog(struct gl_context *ctx, GLuint name, GLsizei room, GLsizei *length, GLchar *out)
{
    const struct gl_program *program = gl_find_program(ctx, name);

    if (program)
        gl_copy_string(ctx, text_string(&program->log), "", room, length, out);
}

static bool
check_index(struct gl_context *ctx, GLuint index, GLuint count)
{
    return index < count || gl_error(ctx, GL_INVALID_VALUE, "index %u is not below %u", index, count);
}

static void
give_type(uint32_t array_size, GLenum gl_type, GLint *size, GLenum *type)
{
    if (size)
        *size = MAX(array_size, 1);
    if (type)
        *type = gl_type;
}

void
gl_GetActiveAttrib(struct gl_context *ctx, GLuint name, GLuint index, GLsizei room, GLsizei *length, GLint *size,
                   GLenum *type, GLchar *out)
{
    const struct ivy_program *linked = find_reflection(ctx, name);

    if (!linked || !check_index(ctx, index, linked->attribute_count))
        return;

    const struct program_variable *attribute = &linked->attributes[index];
    if (gl_copy_string(ctx, attribute->name, "", room, length, out))
        give_type(attribute->array_size, attribute->gl_type, size, type);
}

void
gl_GetTransformFeedbackVarying(struct gl_context *ctx, GLuint name, GLuint index, GLsizei room, GLsizei *length,
                               GLsizei *size, GLenum *type, GLchar *out)
{
    const struct ivy_program *linked = find_reflection(ctx, name);

    if (!linked || !check_index(ctx, index, linked->capture.varying_count))
        return;

    const struct program_variable *varying = &linked->capture.varyings[index];
    if (gl_copy_string(ctx, varying->name, "", room, length, out))
        give_type(varying->array_size, varying->gl_type, size, type);
}

void
gl_GetActiveUniform(struct gl_context *ctx, GLuint name, GLuint index, GLsizei room, GLsizei *length, GLint *size,
                    GLenum *type, GLchar *out)
{
    const struct ivy_program *linked = find_reflection(ctx, name);

    if (!linked || !check_index(ctx, index, linked->uniform_count))
        return;

    const struct program_uniform *uniform = &linked->uniforms[index];
    if (gl_copy_string(ctx, uniform->name, subscript_of(uniform->array_size), room, length, out))
        give_type(uniform->array_size, uniform->gl_type, size, type);
}

void
gl_GetActiveUniformName(struct gl_context *ctx, GLuint name, GLuint index, GLsizei room, GLsizei *length, GLchar *out)
{
    gl_GetActiveUniform(ctx, name, index, room, length, NULL, NULL, out);
}

/* A name split before its final subscript. A malformed one stays part of the name, and so matches nothing. */
struct subscripted {
    size_t length;
    bool has_element;
    unsigned long element;
};

static struct subscripted
split_subscript(const char *name)
{
    const char *open = strrchr(name, '[');
    char *close = NULL;

    if (open && isdigit((unsigned char)open[1]) && (open[1] != '0' || open[2] == ']')) {
        unsigned long element = strtoul(open + 1, &close, 10);
        if (!strcmp(close, "]"))
            return (struct subscripted){ open - name, true, element };
    }
    return (struct subscripted){ strlen(name) };
}

static GLuint
find_uniform_element(const struct ivy_program *linked, const char *name, GLuint *element)
{
    struct subscripted split = split_subscript(name);
    GLuint index = gl_find_uniform(linked, name, split.length);

    if (index == GL_INVALID_INDEX || (split.has_element && split.element >= linked->uniforms[index].array_size))
        return GL_INVALID_INDEX;
    *element = split.element;
    return index;
}

GLint
gl_GetUniformLocation(struct gl_context *ctx, GLuint name, const GLchar *variable)
{
    const struct gl_executable *executable = gl_find_linked(ctx, name);
    GLuint element = 0;
    GLuint index =
        executable && variable ? find_uniform_element(executable->program, variable, &element) : GL_INVALID_INDEX;

    if (index == GL_INVALID_INDEX || executable->first_locations[index] == GL_INVALID_INDEX)
        return -1;
    return executable->first_locations[index] + element;
}

static unsigned
columns_of(GLenum type)
{
    if (type >= GL_FLOAT_MAT2 && type <= GL_FLOAT_MAT4)
        return 2 + (type - GL_FLOAT_MAT2);
    return type >= GL_FLOAT_MAT2x3 && type <= GL_FLOAT_MAT4x3 ? 2 + (type - GL_FLOAT_MAT2x3) / 2 : 1;
}

/* The attribute or output, with the location of the element that is named; location and index are -1 for none. */
static struct program_variable
find_variable(struct gl_context *ctx, GLuint name, bool output, const char *wanted)
{
    const struct gl_executable *executable = gl_find_linked(ctx, name);
    struct program_variable none = { .location = -1, .index = -1 };

    if (!executable || !wanted)
        return none;

    const struct ivy_program *linked = executable->program;
    struct subscripted split = split_subscript(wanted);
    for (unsigned i = 0; i < (output ? linked->output_count : linked->attribute_count); i++) {
        struct program_variable variable = output ? linked->outputs[i] : linked->attributes[i];
        if (variable.location >= 0 && !strncmp(variable.name, wanted, split.length) && !variable.name[split.length] &&
            (!split.has_element || split.element < variable.array_size)) {
            variable.location += split.element * columns_of(variable.gl_type);
            return variable;
        }
    }
    return none;
}

GLint
gl_GetAttribLocation(struct gl_context *ctx, GLuint name, const GLchar *variable)
{
    return find_variable(ctx, name, false, variable).location;
}

GLint
gl_GetFragDataLocation(struct gl_context *ctx, GLuint name, const GLchar *variable)
{
    return find_variable(ctx, name, true, variable).location;
}

GLint
gl_GetFragDataIndex(struct gl_context *ctx, GLuint name, const GLchar *variable)
{
    return find_variable(ctx, name, true, variable).index;
}

void
gl_GetUniformIndices(struct gl_context *ctx, GLuint name, GLsizei count, const GLchar *const *variables,
                     GLuint *indices)
{
    const struct ivy_program *linked = find_reflection(ctx, name);

    if (linked && count < 0)
        gl_error(ctx, GL_INVALID_VALUE, "negative count");
    for (GLsizei i = 0; linked && i < count; i++) {
        GLuint element = 0, index = find_uniform_element(linked, variables[i], &element);
        indices[i] = element ? GL_INVALID_INDEX : index;
    }
}

static GLint
uniform_property(const struct program_uniform *uniform, GLenum pname)
{
    bool in_block = uniform->block >= 0, matrix = uniform->columns > 1;

    switch (pname) {
    case GL_UNIFORM_TYPE: return uniform->gl_type;
    case GL_UNIFORM_SIZE: return MAX(uniform->array_size, 1);
    case GL_UNIFORM_NAME_LENGTH: return uniform_name_size(uniform);
    case GL_UNIFORM_BLOCK_INDEX: return uniform->block;
    case GL_UNIFORM_OFFSET: return in_block ? (GLint)uniform->offset : -1;
    case GL_UNIFORM_ARRAY_STRIDE: return !in_block ? -1 : uniform->array_size ? (GLint)uniform->array_stride : 0;
    case GL_UNIFORM_MATRIX_STRIDE: return !in_block ? -1 : matrix ? (GLint)uniform->matrix_stride : 0;
    default: return in_block && matrix && uniform->row_major;
    }
}

void
gl_GetActiveUniformsiv(struct gl_context *ctx, GLuint name, GLsizei count, const GLuint *indices, GLenum pname,
                       GLint *out)
{
    const struct ivy_program *linked = find_reflection(ctx, name);

    if (!linked)
        return;
    if (count < 0) {
        gl_error(ctx, GL_INVALID_VALUE, "negative count");
        return;
    }
    for (GLsizei i = 0; i < count; i++) {
        if (!check_index(ctx, indices[i], linked->uniform_count))
            return;
    }
    if (pname < GL_UNIFORM_TYPE || pname > GL_UNIFORM_IS_ROW_MAJOR) {
        gl_bad_enum(ctx, "pname", pname);
        return;
    }
    for (GLsizei i = 0; i < count; i++)
        out[i] = uniform_property(&linked->uniforms[indices[i]], pname);
}

GLuint
gl_GetUniformBlockIndex(struct gl_context *ctx, GLuint name, const GLchar *block)
{
    const struct ivy_program *linked = find_reflection(ctx, name);
    return linked && block ? (GLuint)ivy_program_block(linked, block) : GL_INVALID_INDEX;
}

void
gl_GetActiveUniformBlockName(struct gl_context *ctx, GLuint name, GLuint index, GLsizei room, GLsizei *length,
                             GLchar *out)
{
    const struct ivy_program *linked = find_reflection(ctx, name);

    if (linked && check_index(ctx, index, linked->block_count))
        gl_copy_string(ctx, linked->blocks[index].name, "", room, length, out);
}

/* The elements of an array of blocks share the uniforms of its first. `indices` may be NULL. */
static GLint
list_members(const struct ivy_program *linked, GLuint block, GLint *indices)
{
    struct subscripted split = split_subscript(linked->blocks[block].name);
    GLint count = 0;

    for (unsigned i = 0; i < linked->uniform_count; i++) {
        int owner = linked->uniforms[i].block;
        if (owner < 0 || strncmp(linked->blocks[owner].name, linked->blocks[block].name, split.length + 1))
            continue;
        if (indices)
            indices[count] = i;
        count++;
    }
    return count;
}

void
gl_GetActiveUniformBlockiv(struct gl_context *ctx, GLuint name, GLuint index, GLenum pname, GLint *out)
{
    const struct gl_program *program = gl_find_program(ctx, name);

    if (!program || !check_index(ctx, index, reflection(program)->block_count))
        return;

    const struct ivy_program *linked = program->executable->program;
    const struct program_block *block = &linked->blocks[index];
    switch (pname) {
    case GL_UNIFORM_BLOCK_BINDING: *out = program->executable->block_bindings[index]; break;
    case GL_UNIFORM_BLOCK_DATA_SIZE: *out = block->size; break;
    case GL_UNIFORM_BLOCK_NAME_LENGTH: *out = gl_string_size(block->name); break;
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS: *out = list_members(linked, index, NULL); break;
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES: list_members(linked, index, out); break;
    case GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER: *out = block->stages >> IVY_STAGE_VERTEX & 1; break;
    case GL_UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER: *out = block->stages >> IVY_STAGE_GEOMETRY & 1; break;
    case GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER: *out = block->stages >> IVY_STAGE_FRAGMENT & 1; break;
    default: gl_bad_enum(ctx, "pname", pname);
    }
}
