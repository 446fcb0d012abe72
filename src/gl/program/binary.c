/* Program binaries: a linked program, sealed as an entry of the disk cache is.
 * One that may be linked again, as any of a compatibility context, carries its sources too. */
#include <stdlib.h>

#include "compiler/program_blob.h"
#include "gl/program/program.h"

struct source_header {
    uint32_t stage, length;
};

static struct cache_key
binary_key(const struct gl_context *ctx)
{
    return cache_hash(cache_key_for("binary"), &ctx->api, sizeof ctx->api);
}

static bool
write_binary(struct gl_context *ctx, const struct gl_executable *executable, struct text *binary)
{
    const struct gl_link_inputs *inputs = executable->inputs;
    struct text blob = { 0 };

    program_serialize(executable->program, &blob);
    for (unsigned i = 0; inputs && i < inputs->source_count; i++) {
        const struct gl_source *source = inputs->sources[i];
        text_append(&blob, &(struct source_header){ source->options.stage, source->length },
                    sizeof(struct source_header));
        text_append(&blob, source->text, source->length);
    }

    bool written = !blob.failed && cache_seal(binary_key(ctx), blob.data, blob.length, binary);
    text_free(&blob);
    return written || gl_out_of_memory(ctx);
}

GLint
gl_binary_size(struct gl_context *ctx, const struct gl_executable *executable)
{
    struct text binary = { 0 };
    GLint size = write_binary(ctx, executable, &binary) ? binary.length : 0;

    text_free(&binary);
    return size;
}

void
gl_GetProgramBinary(struct gl_context *ctx, GLuint name, GLsizei room, GLsizei *length, GLenum *format, void *out)
{
    const struct gl_executable *executable = gl_find_linked(ctx, name);
    struct text binary = { 0 };
    GLsizei size = 0;

    if (executable && room < 0) {
        gl_error(ctx, GL_INVALID_VALUE, "negative buffer size");
    } else if (executable && write_binary(ctx, executable, &binary)) {
        if (binary.length <= (size_t)room) {
            memcpy(out, binary.data, size = binary.length);
            *format = GL_IVY_BINARY_FORMAT;
        } else {
            gl_error(ctx, GL_INVALID_OPERATION, "the binary needs %zu bytes", binary.length);
        }
    }
    if (length)
        *length = size;
    text_free(&binary);
}

static struct gl_link_inputs *
read_sources(struct gl_context *ctx, const uint8_t *next, const uint8_t *end)
{
    struct gl_link_inputs *inputs = calloc(1, sizeof *inputs);
    struct source_header header;

    /* No more sources than this can follow. */
    if (inputs)
        inputs->sources = arena_array(&inputs->arena, struct gl_source *, (end - next) / sizeof header);
    while (inputs && inputs->sources && (size_t)(end - next) >= sizeof header) {
        memcpy(&header, next, sizeof header);
        next += sizeof header;
        if (header.stage >= IVY_STAGES || header.length > end - next)
            break;

        struct gl_source *source = gl_compile(ctx, header.stage, (const char *)next, header.length);
        if (!source)
            break;
        inputs->sources[inputs->source_count++] = source;
        next += header.length;
    }
    if (next == end)
        return inputs;
    gl_link_inputs_free(ctx, inputs);
    return NULL;
}

/* A binary that is refused is no GL error: the link fails, and the application goes back to its sources. */
static void
load_binary(struct gl_context *ctx, struct gl_program *program, const void *binary, size_t length)
{
    size_t size = 0;
    uint8_t *blob = cache_unseal(binary_key(ctx), binary, length, &size);
    const uint8_t *next = blob;
    struct ivy_program *linked = blob ? program_deserialize(&next, blob + size) : NULL;
    struct gl_link_inputs *inputs = linked ? read_sources(ctx, next, blob + size) : NULL;

    free(blob);
    if (inputs) {
        program->separable = linked->separable;
        gl_adopt_link(ctx, program, linked, inputs);
    } else {
        ivy_program_release(linked);
        gl_refuse_link(ctx, program, "the binary is damaged, or comes from another build of ivy or another API");
    }
}

void
gl_ProgramBinary(struct gl_context *ctx, GLuint name, GLenum format, const void *binary, GLsizei length)
{
    struct gl_program *program = gl_find_program(ctx, name);

    if (!gl_check_relink(ctx, program))
        return;
    if (length < 0) {
        gl_error(ctx, GL_INVALID_VALUE, "negative length");
    } else if (format != GL_IVY_BINARY_FORMAT) {
        gl_refuse_link(ctx, program, "the binary's format is not ivy's");
        gl_bad_enum(ctx, "format", format);
    } else {
        load_binary(ctx, program, binary, binary ? length : 0);
    }
}
