/* The properties of a program's resources, and ARB_program_interface_query, which asks for them by name. */
#include "gl/program/resource.h"

#include "compiler/stage.h"

#define KIND(name) BIT(RESOURCE_##name)

enum {
    SUBROUTINES = BIT_MASK(IVY_STAGES) << RESOURCE_SUBROUTINE,
    SUBROUTINE_UNIFORMS = BIT_MASK(IVY_STAGES) << RESOURCE_SUBROUTINE_UNIFORM,
    MEMBERS = KIND(UNIFORM) | KIND(BUFFER_VARIABLE),
    INPUTS_AND_OUTPUTS = KIND(INPUT) | KIND(OUTPUT),
    VARIABLES = MEMBERS | INPUTS_AND_OUTPUTS | KIND(CAPTURED_VARYING),
    SIZED_BUFFERS = KIND(UNIFORM_BLOCK) | KIND(STORAGE_BLOCK) | KIND(COUNTER_BUFFER),
    BUFFERS = SIZED_BUFFERS | KIND(CAPTURE_BUFFER),
    NAMED = BIT_MASK(RESOURCE_KINDS) & ~(KIND(COUNTER_BUFFER) | KIND(CAPTURE_BUFFER)),
    LOCATED = KIND(UNIFORM) | INPUTS_AND_OUTPUTS | SUBROUTINE_UNIFORMS,
    REFERENCED = MEMBERS | INPUTS_AND_OUTPUTS | SIZED_BUFFERS,
    KINDS_OF_ES = BIT_MASK(RESOURCE_CAPTURE_BUFFER),
};

#define OF_STAGE(stage)                                                  \
    [RESOURCE_SUBROUTINE + IVY_STAGE_##stage] = GL_##stage##_SUBROUTINE, \
                           [RESOURCE_SUBROUTINE_UNIFORM + IVY_STAGE_##stage] = GL_##stage##_SUBROUTINE_UNIFORM

static const uint16_t interfaces[RESOURCE_KINDS] = {
    [RESOURCE_UNIFORM] = GL_UNIFORM,
    [RESOURCE_UNIFORM_BLOCK] = GL_UNIFORM_BLOCK,
    [RESOURCE_COUNTER_BUFFER] = GL_ATOMIC_COUNTER_BUFFER,
    [RESOURCE_BUFFER_VARIABLE] = GL_BUFFER_VARIABLE,
    [RESOURCE_STORAGE_BLOCK] = GL_SHADER_STORAGE_BLOCK,
    [RESOURCE_INPUT] = GL_PROGRAM_INPUT,
    [RESOURCE_OUTPUT] = GL_PROGRAM_OUTPUT,
    [RESOURCE_CAPTURED_VARYING] = GL_TRANSFORM_FEEDBACK_VARYING,
    [RESOURCE_CAPTURE_BUFFER] = GL_TRANSFORM_FEEDBACK_BUFFER,
    OF_STAGE(VERTEX),
    OF_STAGE(TESS_CONTROL),
    OF_STAGE(TESS_EVALUATION),
    OF_STAGE(GEOMETRY),
    OF_STAGE(FRAGMENT),
    OF_STAGE(COMPUTE),
};

/* OpenGL 4.6, table 7.2. */
static const struct property {
    GLenum name;
    uint32_t kinds;
    uint8_t stage; /* that it asks about, as a set */
} properties[] = {
    { GL_NAME_LENGTH, NAMED },
    { GL_TYPE, VARIABLES },
    { GL_ARRAY_SIZE, VARIABLES | SUBROUTINE_UNIFORMS },
    { GL_OFFSET, MEMBERS | KIND(CAPTURED_VARYING) },
    { GL_BLOCK_INDEX, MEMBERS },
    { GL_ARRAY_STRIDE, MEMBERS },
    { GL_MATRIX_STRIDE, MEMBERS },
    { GL_IS_ROW_MAJOR, MEMBERS },
    { GL_ATOMIC_COUNTER_BUFFER_INDEX, KIND(UNIFORM) },
    { GL_TOP_LEVEL_ARRAY_SIZE, KIND(BUFFER_VARIABLE) },
    { GL_TOP_LEVEL_ARRAY_STRIDE, KIND(BUFFER_VARIABLE) },
    { GL_LOCATION, LOCATED },
    { GL_LOCATION_INDEX, KIND(OUTPUT) },
    { GL_LOCATION_COMPONENT, INPUTS_AND_OUTPUTS },
    { GL_IS_PER_PATCH, INPUTS_AND_OUTPUTS },
    { GL_BUFFER_BINDING, BUFFERS },
    { GL_BUFFER_DATA_SIZE, SIZED_BUFFERS },
    { GL_NUM_ACTIVE_VARIABLES, BUFFERS },
    { GL_ACTIVE_VARIABLES, BUFFERS },
    { GL_TRANSFORM_FEEDBACK_BUFFER_INDEX, KIND(CAPTURED_VARYING) },
    { GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE, KIND(CAPTURE_BUFFER) },
    { GL_NUM_COMPATIBLE_SUBROUTINES, SUBROUTINE_UNIFORMS },
    { GL_COMPATIBLE_SUBROUTINES, SUBROUTINE_UNIFORMS },
    { GL_REFERENCED_BY_VERTEX_SHADER, REFERENCED, VS },
    { GL_REFERENCED_BY_TESS_CONTROL_SHADER, REFERENCED, TCS },
    { GL_REFERENCED_BY_TESS_EVALUATION_SHADER, REFERENCED, TES },
    { GL_REFERENCED_BY_GEOMETRY_SHADER, REFERENCED, GS },
    { GL_REFERENCED_BY_FRAGMENT_SHADER, REFERENCED, FS },
    { GL_REFERENCED_BY_COMPUTE_SHADER, REFERENCED, CS },
};

static const struct property *
find_property(GLenum name)
{
    for (unsigned i = 0; i < ARRAY_SIZE(properties); i++) {
        if (properties[i].name == name)
            return &properties[i];
    }
    return NULL;
}

const struct ivy_program *
gl_reflection(const struct gl_program *program)
{
    static const struct ivy_program empty;
    return program->executable ? program->executable->program : &empty;
}

/* The source may choose the index of a subroutine. */
const struct program_resource *
gl_resource_with_index(const struct ivy_program *linked, enum resource_kind kind, GLuint index)
{
    if (!(BIT(kind) & SUBROUTINES))
        return index < linked->resources[kind].count ? &linked->resources[kind].items[index] : NULL;
    array_foreach (subroutine, &linked->resources[kind]) {
        if ((GLuint)subroutine->location == index)
            return subroutine;
    }
    return NULL;
}

const struct program_resource *
gl_resource_at(struct gl_context *ctx, const struct gl_program *program, enum resource_kind kind, GLuint index)
{
    const struct program_resource *resource =
        program ? gl_resource_with_index(gl_reflection(program), kind, index) : NULL;

    if (program && !resource)
        gl_error(ctx, GL_INVALID_VALUE, "nothing has index %u", index);
    return resource;
}

GLuint
gl_resource_index(const struct gl_program *program, enum resource_kind kind, const char *name)
{
    const struct ivy_program *linked = gl_reflection(program);
    const struct program_resource *resource = name ? program_find_resource(linked, kind, name, NULL) : NULL;

    if (!resource || (kind == RESOURCE_CAPTURED_VARYING && !resource->gl_type)) /* gl_NextBuffer and its kin */
        return GL_INVALID_INDEX;
    return BIT(kind) & SUBROUTINES ? resource->location : resource - linked->resources[kind].items;
}

GLint
gl_resource_location(const struct gl_program *program, enum resource_kind kind, const char *name)
{
    uint32_t element = 0;
    const struct program_resource *resource =
        name ? program_find_resource(gl_reflection(program), kind, name, &element) : NULL;

    if (!resource || resource->location < 0)
        return -1;
    if (kind == RESOURCE_INPUT && resource->stages & VS)
        return resource->location + element * resource->columns;
    return resource->location + element * (BIT(kind) & INPUTS_AND_OUTPUTS ? resource_slots(resource) : 1);
}

static GLint
index_of(const struct program_resource *output)
{
    return output && output->stages & FS && output->location >= 0 ? output->index : -1;
}

GLint
gl_output_index(const struct gl_program *program, const char *name)
{
    return index_of(name ? program_find_resource(gl_reflection(program), RESOURCE_OUTPUT, name, &(uint32_t){ 0 })
                         : NULL);
}

/* A captured varying keeps the name that the application gave. */
static const char *
suffix_of(enum resource_kind kind, const struct program_resource *resource)
{
    return resource->is_array && !resource->is_nameless && kind != RESOURCE_CAPTURED_VARYING ? "[0]" : "";
}

bool
gl_copy_resource_name(struct gl_context *ctx, enum resource_kind kind, const struct program_resource *resource,
                      GLsizei room, GLsizei *length, GLchar *out)
{
    return gl_copy_string(ctx, gl_resource_name(resource), suffix_of(kind, resource), room, length, out);
}

/* The variables in a block or buffer. Counts them all if `out` is NULL. */
static GLsizei
list_members(const struct ivy_program *linked, enum resource_kind kind, const struct program_resource *owner,
             GLsizei room, GLint *out)
{
    const struct resource_list *list = &linked->resources[kind == RESOURCE_STORAGE_BLOCK    ? RESOURCE_BUFFER_VARIABLE
                                                          : kind == RESOURCE_CAPTURE_BUFFER ? RESOURCE_CAPTURED_VARYING
                                                                                            : RESOURCE_UNIFORM];
    GLsizei count = 0;

    for (uint32_t i = 0; i < list->count && (!out || count < room); i++) {
        if (kind == RESOURCE_COUNTER_BUFFER ? list->items[i].counter_buffer != owner - linked->resources[kind].items
                                            : list->items[i].block != owner->block)
            continue;
        if (out)
            out[count] = i;
        count++;
    }
    return count;
}

static GLint
current_binding(const struct gl_executable *executable, enum resource_kind kind, const struct program_resource *buffer)
{
    size_t index = buffer - executable->program->resources[kind].items;

    return kind == RESOURCE_UNIFORM_BLOCK   ? executable->block_bindings[index]
           : kind == RESOURCE_STORAGE_BLOCK ? executable->storage_bindings[index]
                                            : buffer->binding;
}

static GLint
capture_buffer_index(const struct ivy_program *linked, const struct program_resource *varying)
{
    array_foreach (buffer, &linked->resources[RESOURCE_CAPTURE_BUFFER]) {
        if (buffer->block == varying->block)
            return buffer - linked->resources[RESOURCE_CAPTURE_BUFFER].items;
    }
    return -1;
}

static GLint
single_property(const struct gl_executable *executable, enum resource_kind kind, const struct program_resource *r,
                GLenum property)
{
    bool in_buffer = !resource_has_words(r);

    switch (property) {
    case GL_NAME_LENGTH: return strlen(gl_resource_name(r)) + strlen(suffix_of(kind, r)) + 1;
    case GL_TYPE: return r->gl_type;
    case GL_ARRAY_SIZE: return r->is_array ? r->array_size : 1;
    case GL_OFFSET: return in_buffer ? (GLint)r->offset : -1;
    case GL_BLOCK_INDEX: return r->block;
    case GL_ARRAY_STRIDE: return in_buffer ? (GLint)r->array_stride : -1;
    case GL_MATRIX_STRIDE: return in_buffer ? (GLint)r->matrix_stride : -1;
    case GL_IS_ROW_MAJOR: return r->row_major;
    case GL_ATOMIC_COUNTER_BUFFER_INDEX: return r->counter_buffer;
    case GL_TOP_LEVEL_ARRAY_SIZE: return r->top_level_size;
    case GL_TOP_LEVEL_ARRAY_STRIDE: return r->top_level_stride;
    case GL_LOCATION: return r->location;
    case GL_LOCATION_INDEX: return index_of(r);
    case GL_LOCATION_COMPONENT: return r->component;
    case GL_IS_PER_PATCH: return r->patch;
    case GL_BUFFER_BINDING: return current_binding(executable, kind, r);
    case GL_BUFFER_DATA_SIZE:
    case GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE: return r->size;
    case GL_NUM_COMPATIBLE_SUBROUTINES: return r->compatible_count;
    case GL_NUM_ACTIVE_VARIABLES: return list_members(executable->program, kind, r, 0, NULL);
    case GL_TRANSFORM_FEEDBACK_BUFFER_INDEX: return capture_buffer_index(executable->program, r);
    default: return !!(r->stages & find_property(property)->stage);
    }
}

GLsizei
gl_resource_property(const struct gl_program *program, enum resource_kind kind, const struct program_resource *resource,
                     GLenum property, GLsizei room, GLint *out)
{
    if (!room)
        return 0;
    if (property == GL_COMPATIBLE_SUBROUTINES) {
        GLsizei count = MIN((GLuint)room, resource->compatible_count);

        for (GLsizei i = 0; i < count; i++)
            out[i] = program->executable->program->compatible_subroutines[resource->first_compatible + i];
        return count;
    }
    if (property == GL_ACTIVE_VARIABLES)
        return list_members(program->executable->program, kind, resource, room, out);
    *out = single_property(program->executable, kind, resource, property);
    return 1;
}

GLint
gl_largest_property(const struct gl_program *program, enum resource_kind kind, GLenum property)
{
    GLint largest = 0;

    array_foreach (resource, &gl_reflection(program)->resources[kind]) {
        GLint value = single_property(program->executable, kind, resource, property);
        largest = MAX(largest, value);
    }
    return largest;
}

/* The kind of an interface that is among those allowed, or -1. */
static int
kind_of(const struct gl_context *ctx, GLenum interface, uint32_t allowed)
{
    foreach_bit (kind, allowed & (ctx->api == GL_API_ES ? KINDS_OF_ES : BIT_MASK(RESOURCE_KINDS))) {
        if (interfaces[kind] == interface)
            return kind;
    }
    return -1;
}

/* -1 after raising an error, and if the program is NULL. */
static int
find_kind(struct gl_context *ctx, const struct gl_program *program, GLenum interface, uint32_t allowed)
{
    int kind = program ? kind_of(ctx, interface, allowed) : -1;

    if (program && kind < 0)
        gl_bad_enum(ctx, "interface", interface);
    return kind;
}

static const struct property *
find_maximized(const struct gl_context *ctx, GLenum pname)
{
    switch (pname) {
    case GL_MAX_NAME_LENGTH: return find_property(GL_NAME_LENGTH);
    case GL_MAX_NUM_ACTIVE_VARIABLES: return find_property(GL_NUM_ACTIVE_VARIABLES);
    case GL_MAX_NUM_COMPATIBLE_SUBROUTINES:
        return ctx->api == GL_API_ES ? NULL : find_property(GL_NUM_COMPATIBLE_SUBROUTINES);
    default: return NULL;
    }
}

/* ARB_program_interface_query has one error for all that is wrong here, and ES another for an unknown name. */
void
gl_GetProgramInterfaceiv(struct gl_context *ctx, GLuint name, GLenum interface, GLenum pname, GLint *out)
{
    const struct gl_program *program = gl_find_program(ctx, name);
    const struct property *property = find_maximized(ctx, pname);
    int kind = kind_of(ctx, interface, ~0u);
    bool is_known = kind >= 0 && (property || pname == GL_ACTIVE_RESOURCES);

    if (!program)
        return;
    if (!is_known || (property && !(property->kinds & BIT(kind))))
        gl_error(ctx, !is_known && ctx->api == GL_API_ES ? GL_INVALID_ENUM : GL_INVALID_OPERATION,
                 "this interface has no %s", gl_enum_name(pname));
    else if (property)
        *out = gl_largest_property(program, kind, property->name);
    else
        *out = gl_reflection(program)->resources[kind].count;
}

GLuint
gl_GetProgramResourceIndex(struct gl_context *ctx, GLuint name, GLenum interface, const GLchar *resource)
{
    const struct gl_program *program = gl_find_program(ctx, name);
    int kind = find_kind(ctx, program, interface, NAMED);

    return kind < 0 ? GL_INVALID_INDEX : gl_resource_index(program, kind, resource);
}

void
gl_GetProgramResourceName(struct gl_context *ctx, GLuint name, GLenum interface, GLuint index, GLsizei room,
                          GLsizei *length, GLchar *out)
{
    const struct gl_program *program = gl_find_program(ctx, name);
    int kind = find_kind(ctx, program, interface, NAMED);
    const struct program_resource *resource = kind < 0 ? NULL : gl_resource_at(ctx, program, kind, index);

    if (resource)
        gl_copy_resource_name(ctx, kind, resource, room, length, out);
}

static bool
check_properties(struct gl_context *ctx, enum resource_kind kind, GLsizei count, const GLenum *names, GLsizei room)
{
    if (count <= 0 || room < 0)
        return gl_error(ctx, GL_INVALID_VALUE, "no properties, or a negative buffer size");
    for (GLsizei i = 0; i < count; i++) {
        const struct property *property = find_property(names[i]);

        if (!property || (ctx->api == GL_API_ES && !(property->kinds & KINDS_OF_ES)))
            return gl_bad_enum(ctx, "property", names[i]);
        if (!(property->kinds & BIT(kind)))
            return gl_error(ctx, GL_INVALID_OPERATION, "%s has no %s", gl_enum_name(interfaces[kind]),
                            gl_enum_name(names[i]));
    }
    return true;
}

void
gl_GetProgramResourceiv(struct gl_context *ctx, GLuint name, GLenum interface, GLuint index, GLsizei count,
                        const GLenum *names, GLsizei room, GLsizei *length, GLint *out)
{
    const struct gl_program *program = gl_find_program(ctx, name);
    int kind = find_kind(ctx, program, interface, ~0u);
    const struct program_resource *resource = kind < 0 ? NULL : gl_resource_at(ctx, program, kind, index);
    GLsizei written = 0;

    if (!resource || !check_properties(ctx, kind, count, names, room))
        return;
    for (GLsizei i = 0; i < count; i++)
        written += gl_resource_property(program, kind, resource, names[i], room - written, out + written);
    if (length)
        *length = written;
}

GLint
gl_GetProgramResourceLocation(struct gl_context *ctx, GLuint name, GLenum interface, const GLchar *resource)
{
    const struct gl_program *program = gl_find_linked_program(ctx, name);
    int kind = find_kind(ctx, program, interface, LOCATED);

    return kind < 0 ? -1 : gl_resource_location(program, kind, resource);
}

GLint
gl_GetProgramResourceLocationIndex(struct gl_context *ctx, GLuint name, GLenum interface, const GLchar *resource)
{
    const struct gl_program *program = gl_find_linked_program(ctx, name);

    return find_kind(ctx, program, interface, KIND(OUTPUT)) < 0 ? -1 : gl_output_index(program, resource);
}
