/* What an application can ask about a program: its status, and the queries that came before
 * ARB_program_interface_query, each as the question that it is to the table of resources. */
#include "compiler/stage.h"
#include "gl/program/resource.h"

/* An older name for a property of one kind of resource. */
struct synonym {
    GLenum pname, property;
    enum resource_kind kind;
};

static const struct synonym totals[] = {
    { GL_ACTIVE_UNIFORMS, GL_ACTIVE_RESOURCES, RESOURCE_UNIFORM },
    { GL_ACTIVE_UNIFORM_MAX_LENGTH, GL_NAME_LENGTH, RESOURCE_UNIFORM },
    { GL_ACTIVE_UNIFORM_BLOCKS, GL_ACTIVE_RESOURCES, RESOURCE_UNIFORM_BLOCK },
    { GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH, GL_NAME_LENGTH, RESOURCE_UNIFORM_BLOCK },
    { GL_TRANSFORM_FEEDBACK_VARYINGS, GL_ACTIVE_RESOURCES, RESOURCE_CAPTURED_VARYING },
    { GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH, GL_NAME_LENGTH, RESOURCE_CAPTURED_VARYING },
    { GL_ACTIVE_ATOMIC_COUNTER_BUFFERS, GL_ACTIVE_RESOURCES, RESOURCE_COUNTER_BUFFER },
    { 0 },
};

static const struct synonym of_uniforms[] = {
    { GL_UNIFORM_TYPE, GL_TYPE },
    { GL_UNIFORM_SIZE, GL_ARRAY_SIZE },
    { GL_UNIFORM_NAME_LENGTH, GL_NAME_LENGTH },
    { GL_UNIFORM_BLOCK_INDEX, GL_BLOCK_INDEX },
    { GL_UNIFORM_OFFSET, GL_OFFSET },
    { GL_UNIFORM_ARRAY_STRIDE, GL_ARRAY_STRIDE },
    { GL_UNIFORM_MATRIX_STRIDE, GL_MATRIX_STRIDE },
    { GL_UNIFORM_IS_ROW_MAJOR, GL_IS_ROW_MAJOR },
    { GL_UNIFORM_ATOMIC_COUNTER_BUFFER_INDEX, GL_ATOMIC_COUNTER_BUFFER_INDEX },
    { 0 },
};

static const struct synonym of_blocks[] = {
    { GL_UNIFORM_BLOCK_NAME_LENGTH, GL_NAME_LENGTH },
    { GL_UNIFORM_BLOCK_BINDING, GL_BUFFER_BINDING },
    { GL_UNIFORM_BLOCK_DATA_SIZE, GL_BUFFER_DATA_SIZE },
    { GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS, GL_NUM_ACTIVE_VARIABLES },
    { GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, GL_ACTIVE_VARIABLES },
    { GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER, GL_REFERENCED_BY_VERTEX_SHADER },
    { GL_UNIFORM_BLOCK_REFERENCED_BY_TESS_CONTROL_SHADER, GL_REFERENCED_BY_TESS_CONTROL_SHADER },
    { GL_UNIFORM_BLOCK_REFERENCED_BY_TESS_EVALUATION_SHADER, GL_REFERENCED_BY_TESS_EVALUATION_SHADER },
    { GL_UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER, GL_REFERENCED_BY_GEOMETRY_SHADER },
    { GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER, GL_REFERENCED_BY_FRAGMENT_SHADER },
    { GL_UNIFORM_BLOCK_REFERENCED_BY_COMPUTE_SHADER, GL_REFERENCED_BY_COMPUTE_SHADER },
    { 0 },
};

static const struct synonym of_counter_buffers[] = {
    { GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_BUFFER_BINDING },
    { GL_ATOMIC_COUNTER_BUFFER_DATA_SIZE, GL_BUFFER_DATA_SIZE },
    { GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTERS, GL_NUM_ACTIVE_VARIABLES },
    { GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTER_INDICES, GL_ACTIVE_VARIABLES },
    { GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_VERTEX_SHADER, GL_REFERENCED_BY_VERTEX_SHADER },
    { GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_TESS_CONTROL_SHADER, GL_REFERENCED_BY_TESS_CONTROL_SHADER },
    { GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_TESS_EVALUATION_SHADER, GL_REFERENCED_BY_TESS_EVALUATION_SHADER },
    { GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_GEOMETRY_SHADER, GL_REFERENCED_BY_GEOMETRY_SHADER },
    { GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_FRAGMENT_SHADER, GL_REFERENCED_BY_FRAGMENT_SHADER },
    { GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_COMPUTE_SHADER, GL_REFERENCED_BY_COMPUTE_SHADER },
    { 0 },
};

/* NULL after raising an error. */
static const struct synonym *
find_synonym(struct gl_context *ctx, const struct synonym *row, GLenum pname)
{
    for (; row->pname; row++) {
        if (row->pname == pname)
            return row;
    }
    gl_bad_enum(ctx, "pname", pname);
    return NULL;
}

static bool
has_stage(const struct gl_program *program, enum ivy_stage stage)
{
    return gl_executable_has(program->executable, stage);
}

/* Attributes are the inputs of a vertex shader, and their names have no [0]. */
static GLint
attribute_total(const struct gl_program *program, GLenum pname)
{
    GLint total = 0;

    array_foreach (input, &gl_reflection(program)->resources[RESOURCE_INPUT]) {
        if (input->stages & VS)
            total = pname == GL_ACTIVE_ATTRIBUTES ? total + 1 : MAX(total, (GLint)strlen(gl_resource_name(input)) + 1);
    }
    return total;
}

static void
get_total(struct gl_context *ctx, const struct gl_program *program, GLenum pname, GLint *out)
{
    const struct synonym *total = find_synonym(ctx, totals, pname);

    if (total && total->property == GL_ACTIVE_RESOURCES)
        *out = gl_reflection(program)->resources[total->kind].count;
    else if (total)
        *out = gl_largest_property(program, total->kind, total->property);
}

/* The stage whose layout a question is about, or -1; and the answer. */
static int
layout_answer(const struct ivy_program *linked, GLenum pname, GLint *answer)
{
    const struct stage_layout *geometry = &linked->stages[IVY_STAGE_GEOMETRY].layout;
    const struct stage_layout *evaluation = &linked->stages[IVY_STAGE_TESS_EVALUATION].layout;
    const struct {
        GLenum pname;
        enum ivy_stage stage;
        GLint given, otherwise;
    } rows[] = {
        { GL_GEOMETRY_VERTICES_OUT, IVY_STAGE_GEOMETRY, geometry->max_vertices },
        { GL_GEOMETRY_INPUT_TYPE, IVY_STAGE_GEOMETRY, geometry->input_primitive },
        { GL_GEOMETRY_OUTPUT_TYPE, IVY_STAGE_GEOMETRY, geometry->output_primitive },
        { GL_GEOMETRY_SHADER_INVOCATIONS, IVY_STAGE_GEOMETRY, geometry->invocations, 1 },
        { GL_TESS_CONTROL_OUTPUT_VERTICES, IVY_STAGE_TESS_CONTROL,
          linked->stages[IVY_STAGE_TESS_CONTROL].layout.patch_vertices },
        { GL_TESS_GEN_MODE, IVY_STAGE_TESS_EVALUATION, evaluation->input_primitive },
        { GL_TESS_GEN_SPACING, IVY_STAGE_TESS_EVALUATION, evaluation->spacing, GL_EQUAL },
        { GL_TESS_GEN_VERTEX_ORDER, IVY_STAGE_TESS_EVALUATION, evaluation->winding, GL_CCW },
        { GL_TESS_GEN_POINT_MODE, IVY_STAGE_TESS_EVALUATION, evaluation->point_mode },
    };

    for (unsigned i = 0; i < ARRAY_SIZE(rows); i++) {
        *answer = rows[i].given < 0 ? rows[i].otherwise : rows[i].given;
        if (rows[i].pname == pname)
            return rows[i].stage;
    }
    return -1;
}

static void
get_layout(struct gl_context *ctx, const struct ivy_program *linked, GLenum pname, GLint *out)
{
    GLint answer;
    int stage = layout_answer(linked, pname, &answer);

    if (stage < 0 || !(gl_offered_stages(ctx) & BIT(stage)))
        gl_bad_enum(ctx, "pname", pname);
    else if (!linked->stages[stage].ir)
        gl_error(ctx, GL_INVALID_OPERATION, "the program has no linked %s shader", stage_names[stage]);
    else
        *out = answer;
}

static void
get_group_size(struct gl_context *ctx, const struct ivy_program *linked, GLint out[3])
{
    const struct program_stage *stage = &linked->stages[IVY_STAGE_COMPUTE];

    if (stage->ir)
        memcpy(out, stage->layout.local_size, sizeof stage->layout.local_size);
    else
        gl_error(ctx, GL_INVALID_OPERATION, "the program has no linked compute shader");
}

static void
get_program(struct gl_context *ctx, const struct gl_program *program, GLenum pname, GLint *out)
{
    const struct ivy_program *linked = gl_reflection(program);

    switch (pname) {
    case GL_DELETE_STATUS: *out = program->base.deleted; break;
    case GL_LINK_STATUS: *out = program->executable != NULL; break;
    case GL_VALIDATE_STATUS: *out = program->validated; break;
    case GL_INFO_LOG_LENGTH: *out = gl_string_size(text_string(&program->log)); break;
    case GL_ATTACHED_SHADERS: *out = program->shader_count; break;
    case GL_ACTIVE_ATTRIBUTES:
    case GL_ACTIVE_ATTRIBUTE_MAX_LENGTH: *out = attribute_total(program, pname); break;
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE:
        *out = (program->executable ? linked->capture.separate : program->capture_separately) ? GL_SEPARATE_ATTRIBS
                                                                                              : GL_INTERLEAVED_ATTRIBS;
        break;
    case GL_GEOMETRY_VERTICES_OUT:
    case GL_GEOMETRY_INPUT_TYPE:
    case GL_GEOMETRY_OUTPUT_TYPE:
    case GL_GEOMETRY_SHADER_INVOCATIONS:
    case GL_TESS_CONTROL_OUTPUT_VERTICES ... GL_TESS_GEN_POINT_MODE: get_layout(ctx, linked, pname, out); break;
    case GL_COMPUTE_WORK_GROUP_SIZE: get_group_size(ctx, linked, out); break;
    case GL_PROGRAM_SEPARABLE: *out = program->executable && program->separable; break;
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT: *out = program->binary_hint; break;
    case GL_PROGRAM_BINARY_LENGTH: *out = program->executable ? gl_binary_size(ctx, program->executable) : 0; break;
    default: get_total(ctx, program, pname, out);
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

static void
get_variable(struct gl_context *ctx, const struct gl_program *program, enum resource_kind kind, GLuint index,
             GLsizei room, GLsizei *length, GLint *size, GLenum *type, GLchar *out)
{
    const struct program_resource *variable = gl_resource_at(ctx, program, kind, index);

    if (!variable || !(kind == RESOURCE_INPUT ? gl_copy_string(ctx, gl_resource_name(variable), "", room, length, out)
                                              : gl_copy_resource_name(ctx, kind, variable, room, length, out)))
        return;
    if (size)
        gl_resource_property(program, kind, variable, GL_ARRAY_SIZE, 1, size);
    if (type)
        *type = variable->gl_type;
}

void
gl_GetActiveAttrib(struct gl_context *ctx, GLuint name, GLuint index, GLsizei room, GLsizei *length, GLint *size,
                   GLenum *type, GLchar *out)
{
    const struct gl_program *program = gl_find_program(ctx, name);

    if (program && !has_stage(program, IVY_STAGE_VERTEX))
        gl_error(ctx, GL_INVALID_VALUE, "the program has no linked vertex shader");
    else
        get_variable(ctx, program, RESOURCE_INPUT, index, room, length, size, type, out);
}

void
gl_GetTransformFeedbackVarying(struct gl_context *ctx, GLuint name, GLuint index, GLsizei room, GLsizei *length,
                               GLsizei *size, GLenum *type, GLchar *out)
{
    get_variable(ctx, gl_find_program(ctx, name), RESOURCE_CAPTURED_VARYING, index, room, length, size, type, out);
}

void
gl_GetActiveUniform(struct gl_context *ctx, GLuint name, GLuint index, GLsizei room, GLsizei *length, GLint *size,
                    GLenum *type, GLchar *out)
{
    get_variable(ctx, gl_find_program(ctx, name), RESOURCE_UNIFORM, index, room, length, size, type, out);
}

void
gl_GetActiveUniformName(struct gl_context *ctx, GLuint name, GLuint index, GLsizei room, GLsizei *length, GLchar *out)
{
    gl_GetActiveUniform(ctx, name, index, room, length, NULL, NULL, out);
}

void
gl_GetActiveUniformBlockName(struct gl_context *ctx, GLuint name, GLuint index, GLsizei room, GLsizei *length,
                             GLchar *out)
{
    get_variable(ctx, gl_find_program(ctx, name), RESOURCE_UNIFORM_BLOCK, index, room, length, NULL, NULL, out);
}

GLint
gl_GetUniformLocation(struct gl_context *ctx, GLuint name, const GLchar *variable)
{
    const struct gl_program *program = gl_find_linked_program(ctx, name);
    return program ? gl_resource_location(program, RESOURCE_UNIFORM, variable) : -1;
}

GLint
gl_GetAttribLocation(struct gl_context *ctx, GLuint name, const GLchar *variable)
{
    const struct gl_program *program = gl_find_linked_program(ctx, name);
    return program && has_stage(program, IVY_STAGE_VERTEX) ? gl_resource_location(program, RESOURCE_INPUT, variable)
                                                           : -1;
}

GLint
gl_GetFragDataLocation(struct gl_context *ctx, GLuint name, const GLchar *variable)
{
    const struct gl_program *program = gl_find_linked_program(ctx, name);
    return program && has_stage(program, IVY_STAGE_FRAGMENT) ? gl_resource_location(program, RESOURCE_OUTPUT, variable)
                                                             : -1;
}

GLint
gl_GetFragDataIndex(struct gl_context *ctx, GLuint name, const GLchar *variable)
{
    const struct gl_program *program = gl_find_linked_program(ctx, name);
    return program ? gl_output_index(program, variable) : -1;
}

void
gl_GetUniformIndices(struct gl_context *ctx, GLuint name, GLsizei count, const GLchar *const *variables,
                     GLuint *indices)
{
    const struct gl_program *program = gl_find_program(ctx, name);

    if (program && count < 0)
        gl_error(ctx, GL_INVALID_VALUE, "negative count");
    for (GLsizei i = 0; program && i < count; i++)
        indices[i] = gl_resource_index(program, RESOURCE_UNIFORM, variables[i]);
}

GLuint
gl_GetUniformBlockIndex(struct gl_context *ctx, GLuint name, const GLchar *block)
{
    const struct gl_program *program = gl_find_program(ctx, name);
    return program ? gl_resource_index(program, RESOURCE_UNIFORM_BLOCK, block) : GL_INVALID_INDEX;
}

void
gl_GetActiveUniformsiv(struct gl_context *ctx, GLuint name, GLsizei count, const GLuint *indices, GLenum pname,
                       GLint *out)
{
    const struct gl_program *program = gl_find_program(ctx, name);

    if (!program)
        return;
    if (count < 0) {
        gl_error(ctx, GL_INVALID_VALUE, "negative count");
        return;
    }
    for (GLsizei i = 0; i < count; i++) {
        if (!gl_resource_at(ctx, program, RESOURCE_UNIFORM, indices[i]))
            return;
    }

    const struct synonym *synonym = find_synonym(ctx, of_uniforms, pname);
    for (GLsizei i = 0; synonym && i < count; i++)
        gl_resource_property(program, RESOURCE_UNIFORM, gl_resource_at(ctx, program, RESOURCE_UNIFORM, indices[i]),
                             synonym->property, 1, &out[i]);
}

static void
get_buffer(struct gl_context *ctx, GLuint name, enum resource_kind kind, GLuint index, const struct synonym *synonyms,
           GLenum pname, GLint *out)
{
    const struct gl_program *program = gl_find_program(ctx, name);
    const struct program_resource *buffer = gl_resource_at(ctx, program, kind, index);
    const struct synonym *synonym = buffer ? find_synonym(ctx, synonyms, pname) : NULL;

    if (synonym)
        gl_resource_property(program, kind, buffer, synonym->property, INT32_MAX, out);
}

void
gl_GetActiveUniformBlockiv(struct gl_context *ctx, GLuint name, GLuint index, GLenum pname, GLint *out)
{
    get_buffer(ctx, name, RESOURCE_UNIFORM_BLOCK, index, of_blocks, pname, out);
}

void
gl_GetActiveAtomicCounterBufferiv(struct gl_context *ctx, GLuint name, GLuint index, GLenum pname, GLint *out)
{
    get_buffer(ctx, name, RESOURCE_COUNTER_BUFFER, index, of_counter_buffers, pname, out);
}
