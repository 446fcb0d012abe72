/* A program or kernel that has been through an entry is the one that went in. */
#include <stdlib.h>

#include "cache/cache.h"
#include "compiler/gen7/kernel.h"
#include "compiler/program_blob.h"
#include "support.h"

static struct ivy_program *
sample_program(void)
{
    return must_link(VERT(V330 "in vec4 p; out vec4 v; uniform B { mat4 m; }; uniform int n = 2;" MAIN(
                         "vec4 a[40]; for (int i = 0; i < n; i++) a[i] = p * i; v = a[n / 2]; gl_Position = m * p;")),
                     FRAG(V330 "in vec4 v; out vec4 c; uniform sampler2D s; uniform float k;" MAIN(
                         "c = texture(s, v.xy) / k + 0.25;")),
                     &(struct ivy_link_options){ .captured = (const char *[]){ "v" }, .captured_count = 1 });
}

/* Gives bytes to free(), as many as the blob had. */
static uint8_t *
through_entry(const struct text *blob)
{
    struct text entry = { 0 };
    size_t size = 0;

    assert_true(cache_seal(cache_key_for("test"), blob->data, blob->length, &entry));

    uint8_t *bytes = cache_unseal(cache_key_for("test"), entry.data, entry.length, &size);
    assert_int_equal(size, blob->length);
    text_free(&entry);
    return bytes;
}

static struct gen7_kernel *
compile(const struct ivy_program *program, enum ivy_stage stage)
{
    struct gen7_key key = gen7_likely_key(program->stages[stage].ir, NULL);

    return gen7_compile(program->stages[stage].ir, &key, NULL);
}

static void
assert_same_code(const struct gen7_kernel *a, const struct gen7_kernel *b)
{
    assert_int_equal(a->code_size, b->code_size);
    assert_memory_equal(a->code, b->code, a->code_size);
    assert_memory_equal(a->entries, b->entries, sizeof a->entries);
}

static void
check_kernels(const struct ivy_program *fresh, const struct ivy_program *stored, enum ivy_stage stage)
{
    struct gen7_kernel *compiled = compile(fresh, stage), *from_stored_ir = compile(stored, stage);
    struct text blob = { 0 };

    gen7_serialize(compiled, &blob);

    uint8_t *bytes = through_entry(&blob);
    struct gen7_kernel *hit = gen7_deserialize(&(const uint8_t *){ bytes }, bytes + blob.length);
    free(bytes);
    assert_same_code(compiled, hit);
    assert_same_code(compiled, from_stored_ir);
    free(hit);
    free(from_stored_ir);
    free(compiled);
    text_free(&blob);
}

static void
a_hit_gives_the_binary_of_a_compile(void **state)
{
    struct ivy_program *fresh = sample_program();
    struct text blob = { 0 };

    program_serialize(fresh, &blob);

    uint8_t *bytes = through_entry(&blob);
    struct ivy_program *stored = program_deserialize(&(const uint8_t *){ bytes }, bytes + blob.length);
    free(bytes);
    check_kernels(fresh, stored, IVY_STAGE_VERTEX);
    check_kernels(fresh, stored, IVY_STAGE_FRAGMENT);
    assert_memory_equal(stored->key, fresh->key, sizeof fresh->key);
    ivy_program_release(fresh);

    assert_int_equal(stored->uniform_defaults[ivy_program_uniform(stored, "n")], 2);
    assert_int_equal(ivy_program_attribute(stored, "p"), 0);
    assert_int_equal(ivy_program_block(stored, "B"), 0);
    assert_string_equal(stored->resources[RESOURCE_OUTPUT].items[0].name, "c");
    assert_string_equal(stored->resources[RESOURCE_CAPTURED_VARYING].items[0].name, "v");
    assert_int_equal(stored->capture.outputs[0].count, 4);
    assert_int_equal(stored->stages[IVY_STAGE_FRAGMENT].samplers[0].unit_offset, ivy_program_uniform(stored, "s"));
    ivy_program_release(stored);
    text_free(&blob);
}

static void
a_program_that_ends_early_is_refused(void **state)
{
    struct ivy_program *program = sample_program();
    struct text blob = { 0 };

    program_serialize(program, &blob);
    for (const uint8_t *start = (const uint8_t *)blob.data, *end = start; end < start + blob.length; end++)
        assert_null(program_deserialize(&(const uint8_t *){ start }, end));
    ivy_program_release(program);
    text_free(&blob);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hit_gives_the_binary_of_a_compile),
        cmocka_unit_test(a_program_that_ends_early_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
