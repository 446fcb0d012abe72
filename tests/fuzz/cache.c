/* The readers of a cache entry and of the program or kernel in it must stay inside any bytes that they are given.
 * Random bytes would never pass the first check, so the input is a list of changes to real ones.
 */
#include <stdlib.h>
#include <xxhash.h>

#include "cache/entry.h"
#include "compiler/gen7/kernel.h"
#include "compiler/program_blob.h"
#include "target.h"

enum action { SET_BYTE, SET_TOP_BYTE, CUT_TAIL, CUT_OUT, ACTIONS };

struct change {
    uint16_t at;
    uint8_t action, byte;
};

static const struct cache_key key = { { 1, 2 } };
static struct text blob, kernel_blob, entry;

static void
prepare(void)
{
    static const char vertex[] = "#version 150\n in vec4 p; out vec4 v; uniform B { mat4 m; }; uniform int n = 2;"
                                 "void main() { vec4 a[40]; for (int i = 0; i < n; i++) a[i] = p * float(i);"
                                 "v = a[n]; gl_Position = m * p; }";
    static const char fragment[] = "#version 150\n in vec4 v; out vec4 c; uniform sampler2D s;"
                                   "void main() { c = texture(s, v.xy); }";
    struct ivy_shader *shaders[] = {
        ivy_shader_compile(vertex, strlen(vertex), &(struct ivy_compile_options){ IVY_STAGE_VERTEX }),
        ivy_shader_compile(fragment, strlen(fragment), &(struct ivy_compile_options){ IVY_STAGE_FRAGMENT }),
    };
    struct ivy_link_options options = { .captured = (const char *[]){ "v" }, .captured_count = 1 };
    struct ivy_program *program = ivy_program_link(shaders, 2, &options);

    const struct ir_shader *ir = program->stages[IVY_STAGE_VERTEX].ir;
    struct gen7_key likely = gen7_likely_key(ir, NULL);
    struct gen7_kernel *kernel = gen7_compile(ir, &likely, NULL);

    gen7_serialize(kernel, &kernel_blob);
    free(kernel);
    program_serialize(program, &blob);
    if (!program->ok || !cache_seal(key, blob.data, blob.length, &entry))
        abort();
    ivy_program_release(program);
    ivy_shader_release(shaders[0]);
    ivy_shader_release(shaders[1]);
}

/* The copy is exactly as long as its contents, so that the sanitizer sees a read past them. */
static uint8_t *
changed_copy(const struct text *original, const uint8_t *data, size_t size, size_t *length)
{
    uint8_t *bytes = memcpy(malloc(original->length), original->data, original->length);
    struct change change;

    for (*length = original->length; size >= sizeof change; data += sizeof change, size -= sizeof change) {
        memcpy(&change, data, sizeof change);

        size_t at = change.at % *length, cut = MIN(change.byte, *length - at - 1);
        switch (change.action % ACTIONS) {
        case SET_BYTE: bytes[at] = change.byte; break;
        case SET_TOP_BYTE: bytes[MIN(at | 3, *length - 1)] = change.byte; break;
        case CUT_TAIL: *length = at + 1; break;
        default: memmove(bytes + at, bytes + at + cut, (*length -= cut) - at);
        }
    }

    uint8_t *exact = memcpy(malloc(*length), bytes, *length);
    free(bytes);
    return exact;
}

static void
read_program(const uint8_t *bytes, size_t length)
{
    const uint8_t *next = bytes;
    struct ivy_program *program = program_deserialize(&next, bytes + length);
    struct text again = { 0 };

    if (!program)
        return;
    program_serialize(program, &again);
    if (again.length != (size_t)(next - bytes))
        abort();
    text_free(&again);
    ivy_program_release(program);
}

static void
read_entry(uint8_t *bytes, size_t length)
{
    size_t size, checked = offsetof(struct cache_header, id);
    uint8_t *contents = cache_unseal(key, bytes, length, &size);

    if (!!contents != (length == entry.length && !memcmp(bytes, entry.data, length)))
        abort();
    free(contents);
    if (length < checked)
        return;

    /* With a checksum that fits, the damage reaches the decompressor. */
    uint64_t checksum = XXH3_64bits(bytes + checked, length - checked);
    memcpy(bytes + offsetof(struct cache_header, checksum), &checksum, sizeof checksum);
    if ((contents = cache_unseal(key, bytes, length, &size)))
        read_program(contents, size);
    free(contents);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t length;

    if (!entry.length)
        prepare();

    uint8_t *bytes = changed_copy(&blob, data, size, &length);
    read_program(bytes, length);
    free(bytes);
    bytes = changed_copy(&kernel_blob, data, size, &length);
    free(gen7_deserialize(&(const uint8_t *){ bytes }, bytes + length));
    free(bytes);
    bytes = changed_copy(&entry, data, size, &length);
    read_entry(bytes, length);
    free(bytes);
    return 0;
}
