/* Making, naming and calling display lists. generate/lists.py writes the recorders of most commands. */
#include "gl/legacy/list.h"

#include <stdlib.h>

#include "gl/dispatch.h"

static void
destroy_list(struct gl_context *ctx, struct gl_object *object)
{
    struct display_list *list = (struct display_list *)object;

    list_free_geometry(ctx, list);
    for (size_t i = 0; i < list->kept.length / sizeof(void *); i++)
        free(((void **)list->kept.data)[i]);
    text_free(&list->kept);
    text_free(&list->commands);
}

static void
append_aligned(struct text *commands, const void *data, size_t size)
{
    static const char padding[8];

    text_append(commands, data, size);
    text_append(commands, padding, -size % sizeof padding);
}

void
list_record(struct gl_context *ctx, list_function run, const void *arguments, size_t size, const void *data,
            uint64_t data_size)
{
    struct text *commands = &ctx->legacy->open_list->commands;
    size_t data_offset = sizeof(struct list_command) + ALIGN_UP(size, 8);
    uint64_t total = data_offset + (data ? ALIGN_UP(data_size, 8) : 0);
    struct list_command command = { run, total, data ? data_offset : 0, ctx->entry };

    commands->failed |= total > INT32_MAX;
    text_append(commands, &command, sizeof command);
    append_aligned(commands, arguments, size);
    if (data)
        append_aligned(commands, data, data_size);
}

bool
list_admit(struct gl_context *ctx)
{
    return gl_admit(ctx, GL_GATE_INSIDE_BEGIN | GL_GATE_VERTICES_PENDING);
}

void
gl_NewList(struct gl_context *ctx, GLuint list, GLenum mode)
{
    struct gl_legacy *legacy = ctx->legacy;

    if (!list) {
        gl_error(ctx, GL_INVALID_VALUE, "0 names no list");
    } else if (mode != GL_COMPILE && mode != GL_COMPILE_AND_EXECUTE) {
        gl_bad_enum(ctx, "mode", mode);
    } else if (legacy->open_list) {
        gl_error(ctx, GL_INVALID_OPERATION, "list %u is still open", legacy->list_index);
    } else if ((legacy->open_list = gl_object_create(ctx, sizeof *legacy->open_list, list, destroy_list))) {
        legacy->list_index = list;
        legacy->list_mode = mode;
        ctx->compile_and_execute = mode == GL_COMPILE_AND_EXECUTE;
        ctx->gate |= GL_GATE_COMPILING;
    }
}

void
gl_EndList(struct gl_context *ctx)
{
    struct gl_legacy *legacy = ctx->legacy;
    struct display_list *list = legacy->open_list;

    if (!list) {
        gl_error(ctx, GL_INVALID_OPERATION, "no list is open");
        return;
    }
    legacy->open_list = NULL;
    legacy->list_index = legacy->list_mode = 0;
    ctx->gate &= ~GL_GATE_COMPILING;
    if (list->commands.failed) {
        gl_out_of_memory(ctx);
        gl_release(ctx, list);
        return;
    }
    list_find_geometry(ctx, list);
    gl_release(ctx, gl_remove(&ctx->shared->lists, list->object.name));
    gl_insert(ctx, &ctx->shared->lists, list);
}

GLuint
gl_GenLists(struct gl_context *ctx, GLsizei range)
{
    if (range < 0)
        gl_error(ctx, GL_INVALID_VALUE, "the range is negative");
    return range > 0 ? gl_reserve_name_range(ctx, &ctx->shared->lists, range) : 0;
}

void
gl_DeleteLists(struct gl_context *ctx, GLuint list, GLsizei range)
{
    if (range < 0)
        gl_error(ctx, GL_INVALID_VALUE, "the range is negative");
    else
        gl_delete_name_range(ctx, &ctx->shared->lists, list, range);
}

GLboolean
gl_IsList(struct gl_context *ctx, GLuint list)
{
    return gl_name_in_use(&ctx->shared->lists, list);
}

void
gl_ListBase(struct gl_context *ctx, GLuint base)
{
    ctx->legacy->list_base = base;
}

static void
run_commands(struct gl_context *ctx, const struct display_list *list)
{
    const struct list_geometry *geometry = list->geometry;
    bool skipping = false;

    for (size_t at = 0; at < list->commands.length;) {
        const struct list_command *command = (const struct list_command *)(list->commands.data + at);

        ctx->entry = command->entry;
        if (geometry && geometry->start == at) {
            const struct list_geometry *here = geometry;
            geometry = geometry->next;
            if (!(ctx->gate & GL_GATE_INSIDE_BEGIN) && !ctx->divert_draws) {
                list_draw_geometry(ctx, here);
                at = here->end;
                continue;
            }
        }
        if (command->run == list_run_begin && ((const struct list_begin *)(command + 1))->from_arrays)
            skipping = !gl_admit(ctx, GL_GATE_INSIDE_BEGIN);
        if (!skipping)
            command->run(ctx, command + 1, command->data_offset ? (const char *)command + command->data_offset : NULL);
        skipping &= command->run != list_run_end;
        at += command->size;
    }
}

void
gl_CallList(struct gl_context *ctx, GLuint name)
{
    struct display_list *list = gl_retain(gl_lookup(&ctx->shared->lists, name));

    if (list && ctx->legacy->list_nesting < LIST_NESTING_LIMIT) {
        ctx->legacy->list_nesting++;
        run_commands(ctx, list);
        ctx->legacy->list_nesting--;
    }
    gl_release(ctx, list);
}

/* 0 for a type that glCallLists does not take. */
static size_t
name_size(GLenum type)
{
    static const uint8_t sizes[] = { 1, 1, 2, 2, 4, 4, 4, 2, 3, 4 };

    return type - GL_BYTE < ARRAY_SIZE(sizes) ? sizes[type - GL_BYTE] : 0;
}

static GLuint
read_name(GLenum type, const uint8_t *bytes)
{
    GLuint name = 0;

    if (type >= GL_2_BYTES) {
        for (size_t i = 0; i < name_size(type); i++)
            name = name << 8 | bytes[i];
        return name;
    }
    memcpy(&name, bytes, name_size(type));
    if (type == GL_FLOAT)
        return (int64_t)CLAMP(bits_float(name), -0x1p31f, 0x1p32f);
    return type == GL_BYTE ? (int8_t)name : type == GL_SHORT ? (int16_t)name : name;
}

void
gl_CallLists(struct gl_context *ctx, GLsizei n, GLenum type, const void *lists)
{
    GLuint base = ctx->legacy->list_base;

    if (!name_size(type))
        gl_bad_enum(ctx, "type", type);
    else if (n < 0)
        gl_error(ctx, GL_INVALID_VALUE, "the count is negative");
    for (GLsizei i = 0; i < n && lists && name_size(type); i++)
        gl_CallList(ctx, base + read_name(type, (const uint8_t *)lists + i * name_size(type)));
}

static void
run_call_lists(struct gl_context *ctx, const void *arguments, const void *data)
{
    const GLint *n_and_type = arguments;

    gl_CallLists(ctx, n_and_type[0], n_and_type[1], data);
}

void
gl_save_CallLists(struct gl_context *ctx, GLsizei n, GLenum type, const void *lists)
{
    list_record(ctx, run_call_lists, (GLint[]){ n, type }, 2 * sizeof(GLint), lists, MAX(n, 0) * name_size(type));
}

void
list_run_begin(struct gl_context *ctx, const void *arguments, const void *data)
{
    if (gl_admit(ctx, GL_GATE_INSIDE_BEGIN))
        gl_Begin(ctx, ((const struct list_begin *)arguments)->mode);
}

void
list_run_end(struct gl_context *ctx, const void *arguments, const void *data)
{
    gl_End(ctx);
}

void
list_run_attrib(struct gl_context *ctx, const void *arguments, const void *data)
{
    const struct list_attrib *attrib = arguments;

    legacy_attrib(ctx, attrib->attribute, &attrib->value);
}

void
gl_save_Begin(struct gl_context *ctx, GLenum mode)
{
    list_record(ctx, list_run_begin, &(struct list_begin){ mode }, sizeof(struct list_begin), NULL, 0);
}

static void
save_array_begin(struct gl_context *ctx, GLenum mode)
{
    list_record(ctx, list_run_begin, &(struct list_begin){ mode, true }, sizeof(struct list_begin), NULL, 0);
}

void
gl_save_End(struct gl_context *ctx)
{
    list_record(ctx, list_run_end, NULL, 0, NULL, 0);
}

void
list_save_attrib(struct gl_context *ctx, enum vertex_attribute attribute, const struct gl_attrib_value *value)
{
    list_record(ctx, list_run_attrib, &(struct list_attrib){ attribute, *value }, sizeof(struct list_attrib), NULL, 0);
}

const struct vertex_sink list_sink = { gl_save_Begin, list_save_attrib, gl_save_End };
const struct vertex_sink list_draw_sink = { save_array_begin, list_save_attrib, gl_save_End };
