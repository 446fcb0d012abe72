/* A short, seeded run of the batch fuzzer. */
#include "../fuzz/target.h"
#include "rig_test.h"

static void
damaged_batches_leave_the_gpu_working(void **state)
{
    const uint8_t every_stage = 0x1f;

    for (unsigned round = 0; round < 2000; round++) {
        uint8_t input[1 + 7 * 6];

        for (size_t i = 0; i < sizeof input; i++)
            input[i] = rig_random(256);
        LLVMFuzzerTestOneInput(input, 1 + rig_random(sizeof input));
    }
    assert_true(rig.gpu->counters.reports > 100);

    LLVMFuzzerTestOneInput(&every_stage, 1);
    assert_string_equal(rig.reported, "");
    assert_true(rig_total_hits() > 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = { RIG_TEST(damaged_batches_leave_the_gpu_working) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
