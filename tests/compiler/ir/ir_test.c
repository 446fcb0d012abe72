/* The IR itself: text, validation, bytes, folding, the builder's SSA construction and the editor. */
#include <math.h>

#include "check.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/lower.h"
#include "../../fuzz/target.h"

static const char every_form[] = "stage fragment\n"
                                 "early_tests 1\n"
                                 "array 4 2\n"
                                 "%1 = const 0.1, -2.5, -3, 0x7fc00000\n"
                                 "%2 = undef\n"
                                 "%3 = input slot=32 interpolation=5\n"
                                 "%4 = tex_lod %3.xy, %1.x, _, %3.z sampler=2 samplers=1 target=1 u=-8 v=7\n"
                                 "store %3.x, %4.xx mask=2\n"
                                 "loop\n"
                                 "    %7 = phi %2.xx, %9\n"
                                 "    %8 = load %7.x\n"
                                 "    %9 = exact fmad %8, %7, %1.yx\n"
                                 "    if %9.y\n"
                                 "        break\n"
                                 "    else\n"
                                 "    endif\n"
                                 "endloop\n"
                                 "%15 = phi %9\n"
                                 "output %15.xyyy slot=1 mask=3\n";

static void
text_reads_back(void **state)
{
    assert_string_equal(ir_text(read_ir(every_form)), every_form);
    assert_true(same_shape(read_ir("\xef\xbb\xbf%a = input # \xc3\xa9\r\n\r\noutput %a mask=1"),
                           read_ir("%1 = input\noutput %1 mask=1\n")));
}

static void
bytes_read_back(void **state)
{
    struct text bytes = { 0 };

    ir_serialize(ir_clone(&test_arena, read_ir(every_form)), &bytes);

    const uint8_t *start = (const uint8_t *)bytes.data, *at = start;

    assert_string_equal(ir_text(ir_deserialize(&test_arena, &at, start + bytes.length)), every_form);
    assert_ptr_equal(at, start + bytes.length);
    at = start;
    assert_null(ir_deserialize(&test_arena, &at, start + bytes.length - 1));
    text_free(&bytes);
}

static void
bad_text_is_refused_with_its_cause(void **state)
{
    static const char *const cases[][2] = {
        { "%a = frob", "1:10: error: no such operation" },
        { "%a = fneg %b", "no value has this name" },
        { "%a = input\n%a = input", "its name is taken" },
        { "%a = input\n%b = fadd %a, %a.x", "2:1: error: a source's width is wrong" },
        { "%a = const 1\n%b = fneg %a.y", "a component that does not exist" },
        { "%a = input\nif %a.x\n%b = fneg %a\nelse\nendif\noutput %b mask=1", "outside its branch or loop" },
        { "%a = input\nif %a.x\n%b = fneg %a\nelse\nendif\n%c = phi %a, %b", "outside its branch or loop" },
        { "%a = input\nif %a.x\nelse\nendif\n%c = phi %a", "wrong number of sources" },
        { "%a = input\nif %a.x\nendif", "every if needs its else" },
        { "loop", "never closed" },
        { "break", "outside any loop" },
        { "%a = input\n%b = phi %a", "does not follow its marker" },
        { "%a = input\n%b = ddx %a", "it needs pixels" },
        { "%a = input slot=64", "too large" },
        { "%a = input\noutput %a mask=1\noutput %a mask=2", "written twice" },
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        const char *error = "";

        assert_null(ir_read(&test_arena, cases[i][0], strlen(cases[i][0]), &error));
        if (!strstr(error, cases[i][1]))
            fail_msg("%s\ngave: %s", cases[i][0], error);
    }
}

/* The fuzz target aborts if it finds a fault. */
static void
damaged_text_does_no_harm(void **state)
{
    for (unsigned i = 0; i < 5000; i++) {
        uint8_t text[sizeof every_form - 1];

        memcpy(text, every_form, sizeof text);
        text[test_random() % sizeof text] = "0123456789xyzw%,.#\n"[test_random() % 19];
        assert_int_equal(LLVMFuzzerTestOneInput(text, i % 8 ? sizeof text : test_random() % sizeof text), 0);
    }
}

static void
folding_matches_the_chip(void **state)
{
    const uint32_t nan = float_bits(NAN), one = float_bits(1),
                   cases[][5] = {
                       { IR_FMIN, nan, one, 0, one },
                       { IR_FMAX, one, nan, 0, one },
                       { IR_FSAT, nan, 0, 0, 0 },
                       { IR_FNE, nan, nan, 0, ~0u },
                       { IR_F2I, nan, 0, 0, 0 },
                       { IR_F2I, float_bits(3e9f), 0, 0, INT32_MAX },
                       { IR_F2U, float_bits(-1), 0, 0, 0 },
                       { IR_FROUND, float_bits(2.5f), 0, 0, float_bits(2) },
                       { IR_IREM, -7, 2, 0, -1 },
                       { IR_IDIV, 0x80000000, -1, 0, 0x80000000 },
                       { IR_SHL, 1, 33, 0, 2 },
                       { IR_IBFE, 0xf0, 4, 4, -1 },
                       { IR_UBFE, 0xf0000000, 28, 8, 15 },
                       { IR_BFREV, 6, 0, 0, 0x60000000 },
                       { IR_F2HALF, one, 0, 0, 0x3c00 },
                       { IR_F2HALF, float_bits(65520), 0, 0, 0x7c00 },
                       { IR_HALF2F, 1, 0, 0, 0x33800000 },
                       { IR_FBH, 0, 0, 0, ~0u },
                   };

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
        assert_int_equal(ir_fold(cases[i][0], cases[i][1], cases[i][2], cases[i][3]), cases[i][4]);
}

static void
assert_shape(const struct ir_shader *shader, const char *expected)
{
    assert_null(ir_validate(&test_arena, shader));
    if (!same_shape(shader, read_ir(expected)))
        fail_msg("got:\n%s", ir_text(shader));
}

/* x = 0; { loop { if (in.x) leave the block; x += in.y; if (x) break; } x = in.z; } */
static void
a_far_jump_goes_by_a_flag(void **state)
{
    struct ir_builder *b = ir_builder_new_with(&test_arena, IVY_STAGE_VERTEX, IR_ALL_PASSES);
    ir_value in = ir_input(b, 0, 0);
    ir_variable x = ir_new_variable(b, 1), untouched = ir_new_variable(b, 1);

    ir_write(b, x, ir_uint(b, 0));
    ir_write(b, untouched, ir_lane(in, 1));

    ir_label block = ir_begin_block(b), loop = ir_begin_loop(b);

    ir_begin_if(b, ir_lane(in, 0));
    ir_leave(b, block);
    ir_end_if(b);
    ir_write(b, x, ir_alu2(b, IR_IADD, ir_read_variable(b, x), ir_read_variable(b, untouched)));
    ir_begin_if(b, ir_read_variable(b, x));
    ir_leave(b, loop);
    ir_end_if(b);
    ir_end_loop(b);
    ir_write(b, x, ir_lane(in, 2));
    ir_end_block(b);
    ir_write_output(b, 0, 0, ir_read_variable(b, x));
    assert_shape(ir_finish(b),
                 "%0 = const 0\n%t = const -1\n%in = input\nloop\nloop\n%x = phi %0, %sum\n"
                 "if %in.x\nbreak\nelse\nendif\n%sum = iadd %x, %in.y\nif %sum\nbreak\nelse\nendif\nendloop\n"
                 "%flag = phi %t, %0\n%last = phi %x, %sum\nif %flag\nbreak\nelse\nendif\nbreak\nendloop\n"
                 "%r = phi %last, %in.z\noutput %r.xxxx mask=1");
}

static const char edited[] = "%in = input\n"     /* 1 */
                             "%a = fneg %in.x\n" /* 2 */
                             "loop\n"            /* 3 */
                             "if %in.y\n"        /* 4 */
                             "%b = fabs %a\n"    /* 5 */
                             "break\n"           /* 6 */
                             "else\nendif\n"
                             "%c = fsat %a\n"
                             "break\n"
                             "endloop\n"
                             "%p = phi %b, %c\n"
                             "output %p.xxxx mask=1\n";

static void
assert_edit(void (*change)(struct ir_edit *edit, uint32_t index), uint32_t index, const char *expected)
{
    struct ir_builder *b = ir_builder_new_with(&test_arena, IVY_STAGE_VERTEX, 0);
    struct ir_shader *shader = read_ir(edited);
    struct ir_edit edit;

    ir_edit_begin(&edit, b, shader, 0, false);
    change(&edit, index);
    ir_edit_apply(&edit);
    ir_sweep(b, shader);
    assert_shape(shader, expected);
}

static void
removal_leaves_valid_ssa(void **state)
{
    const char *one_break = "%in = input\n%a = fneg %in.x\nloop\nif %in.y\nelse\nendif\n%c = fsat %a\nbreak\nendloop\n"
                            "%p = phi %c\noutput %p.xxxx mask=1";

    assert_edit(
        ir_edit_remove, 2,
        "%u = undef\n%in = input\nloop\nif %in.y\n%b = fabs %u\nbreak\nelse\nendif\n%c = fsat %u\nbreak\nendloop\n"
        "%p = phi %b, %c\noutput %p.xxxx mask=1");
    assert_edit(ir_edit_remove, 6, one_break);
    assert_edit(ir_edit_remove, 4,
                "%in = input\n%a = fneg %in.x\nloop\n%c = fsat %a\nbreak\nendloop\n%p = phi %c\noutput %p.xxxx mask=1");
    assert_edit(ir_edit_remove, 3, "%u = undef\noutput %u.xxxx mask=1");
}

static ir_value
reverse_input(struct ir_builder *b, const struct ir_instr *instr, void *data)
{
    return ir_swizzle(ir_copy_load(b, instr), 4, IR_SWIZZLE(3, 2, 1, 0));
}

static void
move_output(struct ir_builder *b, void *data)
{
    ir_write_output(b, 5, 0, ir_alu1(b, IR_FSAT, ir_lanes(ir_read_output(b, 1), 0, 2)));
    ir_drop_output(b, 1);
}

static void
lowering_sees_loads_and_outputs(void **state)
{
    assert_shape(ir_lower(&test_arena, read_ir("%a = input\noutput %a slot=1 mask=3"),
                          &(struct ir_lowering){ reverse_input, move_output }),
                 "%a = input\n%s = fsat %a.wz\noutput %s.xyyy slot=5 mask=3");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_reads_back),
        cmocka_unit_test(bytes_read_back),
        cmocka_unit_test(bad_text_is_refused_with_its_cause),
        cmocka_unit_test(damaged_text_does_no_harm),
        cmocka_unit_test(folding_matches_the_chip),
        cmocka_unit_test(a_far_jump_goes_by_a_flag),
        cmocka_unit_test(removal_leaves_valid_ssa),
        cmocka_unit_test(lowering_sees_loads_and_outputs),
    };

    return cmocka_run_group_tests(tests, NULL, free_test_arena);
}
