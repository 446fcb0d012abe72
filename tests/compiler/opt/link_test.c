/* What the optimizer does between stages, and how a broken round finds its pass. */
#include "check.h"
#include "compiler/opt/internal.h"
#include "compiler/opt/opt.h"

static const char producer[] = "%in = input\n%u = uniform slot=3 range=1\n%half = const 0.5\n%s = fsin %in\n"
                               "%mixed = vec %half, %u.y, %s.x, %s.x\n"
                               "output %in mask=15\n"
                               "output %s slot=8 mask=15\n"
                               "output %s slot=10 mask=15\n"
                               "output %s slot=16 mask=15\n"
                               "output %mixed slot=33 mask=15\n"
                               "output %s slot=35 mask=15\n"
                               "output %in slot=36 mask=1\n"
                               "output %s slot=40 mask=15\n";
static const char consumer[] =
    "stage fragment\n%a = input slot=33\n%b = input slot=35\n%flat = input slot=36 interpolation=2\n"
    "%colour = input slot=8\n%v = vec %b.w, %flat.x, %colour.z, %colour.z\n"
    "output %a mask=15\noutput %v slot=1 mask=15\n";

static void
link_stages(struct ir_shader *const stages[IVY_STAGES], uint64_t captured)
{
    opt_link(ir_builder_new_with(&test_arena, IVY_STAGE_VERTEX, IR_ALL_PASSES), stages, captured);
}

static void
varyings_are_removed_folded_and_packed(void **state)
{
    struct ir_shader *stages[IVY_STAGES] = { read_ir(producer), NULL, read_ir(consumer) };
    const uint8_t masks[IR_SLOT_COUNT] = { [0] = 15, [8] = 4, [10] = 4, [32] = 3, [33] = 1 };

    link_stages(stages, 0);
    assert_memory_equal(stages[0]->info.output_masks, masks, sizeof masks);
    if (!same_shape(stages[2],
                    read_ir("stage fragment\n%half = const 0.5\n%u = uniform slot=3 range=1\n%a = input slot=32\n"
                            "%flat = input slot=33 interpolation=2\n%colour = input slot=8\n"
                            "%first = vec %half, %u.y, %a.x, %a.x\noutput %first mask=15\n"
                            "%v = vec %a.y, %flat.x, %colour.z, %colour.z\noutput %v slot=1 mask=15")))
        fail_msg("%s", ir_text(stages[2]));
}

static unsigned
count_ops(const struct ir_shader *shader, enum ir_op op)
{
    unsigned count = 0;

    for (uint32_t i = 0; i < shader->count; i++)
        count += shader->instrs[i].op == op;
    return count;
}

/* Gives the sums that stay in a fragment shader whose only output is %out. */
static unsigned
sums_left(const char *body)
{
    struct ir_shader *stages[IVY_STAGES] = { read_ir("%in = input\noutput %in mask=15\noutput %in slot=32 mask=15\n") };

    stages[IVY_STAGE_FRAGMENT] = read_ir(arena_printf(
        &test_arena, "stage fragment\n%%a = input slot=32\n%%u = uniform range=1\n%s\noutput %%out.xxxx mask=1", body));
    link_stages(stages, 0);
    return count_ops(stages[IVY_STAGE_FRAGMENT], IR_FADD) + count_ops(stages[IVY_STAGE_FRAGMENT], IR_FMAD);
}

static void
what_is_linear_in_inputs_moves_to_the_vertices(void **state)
{
    assert_int_equal(sums_left("%out = fadd %a.x, %u.x"), 0);
    assert_int_equal(
        sums_left("%d = fdot %a.xyz, %u.xyz\n%m = fmul %a.x, %a.y\n%n = fmul %m, %a.z\n%out = fmax %d, %n"), 0);

    /* Not where the input is needed anyway, the last bit shows, or a coefficient may be infinite. */
    assert_int_equal(sums_left("%s = fadd %a.x, %u.x\n%out = fmax %s, %a.x"), 1);
    assert_int_equal(sums_left("%s = fadd %a.x, %u.x\n%out = ffract %s"), 1);
    assert_int_equal(sums_left("%r = frcp %u.x\n%p = fmul %a.x, %r\n%out = fadd %p, %u.y"), 1);
}

/* Gives the instruction that makes the position. */
static enum ir_op
scaled_point(uint64_t captured)
{
    struct ir_shader *stages[IVY_STAGES] = {
        read_ir("%in = input\n%u = uniform range=1\n%k = const 0.0, 1.0\n%p = fmad %in.xy, %u.xy, %u.zw\n"
                "%v = vec %p.x, %p.y, %k.x, %k.y\noutput %v mask=15\n"),
        [IVY_STAGE_FRAGMENT] = read_ir("stage fragment\n%u = uniform range=1\noutput %u mask=15"),
    };

    link_stages(stages, captured);
    return ir_def(stages[0], stages[0]->instrs[stages[0]->count - 1].src[0])->op;
}

static void
a_scaled_point_is_one_instruction_unless_it_is_captured(void **state)
{
    assert_int_equal(scaled_point(0), IR_FMAD);
    assert_int_equal(scaled_point(BIT(IR_SLOT_POSITION)), IR_VEC);
}

static void
captured_slots_stay(void **state)
{
    struct ir_shader *stages[IVY_STAGES] = { read_ir(producer), NULL, read_ir(consumer) };

    link_stages(stages, BIT64(33) | BIT64(40));
    assert_int_equal(stages[0]->info.output_masks[33], 15);
    assert_int_equal(stages[0]->info.output_masks[40], 15);
    assert_int_equal(stages[2]->info.input_masks[33], 4);
    assert_int_equal(stages[2]->info.flat_inputs, BIT64(34));
}

static void
what_feeds_a_position_is_repeatable_through_a_patch(void **state)
{
    struct ir_shader *stages[IVY_STAGES] = { NULL };

    stages[IVY_STAGE_VERTEX] = read_ir("%in = input\n%s = fmul %in, %in\noutput %s slot=33 mask=15\n"
                                       "output %s slot=34 mask=15\noutput %s slot=35 mask=15\n");
    stages[IVY_STAGE_TESS_CONTROL] = read_ir("stage tess_control\n%zero = const 0\n"
                                             "%point = patch_input _, %zero slot=33 range=1\n"
                                             "%colour = patch_input _, %zero slot=34 range=1\n"
                                             "%level = patch_input _, %zero slot=35 range=1\n"
                                             "store_output _, _, %level slot=24 mask=15 range=1\n"
                                             "store_output _, _, %point slot=40 mask=15 range=1\n"
                                             "store_output _, _, %colour slot=42 mask=15 range=1\n"
                                             "barrier\n%again = load_output slot=40 range=1\n"
                                             "store_output _, _, %again slot=41 mask=15 range=1\n");
    stages[IVY_STAGE_TESS_EVALUATION] = read_ir("stage tess_evaluation\n%point = patch_input slot=41 range=1\n"
                                                "%colour = patch_input slot=42 range=1\n"
                                                "output %point mask=15\noutput %colour slot=8 mask=15\n");
    link_stages(stages, 0);
    assert_int_equal(stages[IVY_STAGE_VERTEX]->info.repeatable_outputs, BIT64(33) | BIT64(35));
}

static void
unwritten_colour_components_stay_undefined(void **state)
{
    struct ir_shader *shader =
        read_ir("stage fragment\n%in = input\n%u = undef\n%v = vec %u, %u, %u, %in.x\noutput %v mask=15");

    opt_variant_with(&test_arena, shader, IR_ALL_PASSES);

    const struct ir_instr *colour = ir_def(shader, shader->instrs[shader->count - 1].src[0]);

    assert_int_equal(colour->op, IR_VEC);
    assert_int_equal(ir_def(shader, colour->src[0])->op, IR_UNDEF);
}

static void
break_in_phi_pass(struct ir_builder *b, struct ir_shader *shader, const struct opt_round *round, uint32_t passes)
{
    if (passes & BIT(IR_PASS_PHI))
        shader->instrs[shader->count - 1].src[0] = IR_NONE;
}

static void
a_broken_round_names_its_pass(void **state)
{
    struct ir_builder *b = ir_builder_new(&test_arena, IVY_STAGE_VERTEX);

    assert_int_equal(opt_find_culprits(break_in_phi_pass, b, read_ir(producer), NULL, IR_ALL_PASSES), BIT(IR_PASS_PHI));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varyings_are_removed_folded_and_packed),
        cmocka_unit_test(what_is_linear_in_inputs_moves_to_the_vertices),
        cmocka_unit_test(a_scaled_point_is_one_instruction_unless_it_is_captured),
        cmocka_unit_test(captured_slots_stay),
        cmocka_unit_test(what_feeds_a_position_is_repeatable_through_a_patch),
        cmocka_unit_test(unwritten_colour_components_stay_undefined),
        cmocka_unit_test(a_broken_round_names_its_pass),
    };

    return cmocka_run_group_tests(tests, NULL, free_test_arena);
}
