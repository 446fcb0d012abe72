/* The tessellator's pattern has the properties that OpenGL 4.6 §11.2.2 demands, whatever the levels. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "model/gpu/geometry/tessellator.h"

static struct tessellation pattern;

static void
run(enum hw_domain domain, enum hw_spacing spacing, enum hw_tess_output output, const float levels[6])
{
    struct hw_te te = { .domain = domain, .spacing = spacing, .output = output, .max_odd_level = 63, .max_level = 64 };
    float header[8] = { 0 };

    for (unsigned i = 0; i < 6; i++)
        header[7 - i] = levels[i];
    tessellate(&te, header, &pattern);
}

static double
area(unsigned first_corner)
{
    const struct domain_point *a = &pattern.points[pattern.corners[first_corner]];
    const struct domain_point *b = &pattern.points[pattern.corners[first_corner + 1]];
    const struct domain_point *c = &pattern.points[pattern.corners[first_corner + 2]];

    return (((double)b->u - a->u) * (c->v - a->v) - ((double)c->u - a->u) * (b->v - a->v)) / 2;
}

static unsigned
segments(enum hw_spacing spacing, float level)
{
    unsigned count = ceilf(CLAMP(level, 1, spacing == HW_SPACING_ODD ? 63 : 64));

    return spacing == HW_SPACING_ODD ? count | 1 : spacing == HW_SPACING_EVEN ? ALIGN_UP(count, 2) : count;
}

/* Also checks that each has its mirror image. */
static unsigned
points_on_left_edge(void)
{
    unsigned count = 0;
    double balance = 0;

    for (unsigned i = 0; i < pattern.point_count; i++) {
        count += pattern.points[i].u == 0;
        balance += pattern.points[i].u == 0 ? pow(pattern.points[i].v - 0.5, 3) : 0;
    }
    assert_true(fabs(balance) < 1e-12);
    return count;
}

static void
triangles_cover_the_domain_once(void **state)
{
    unsigned short seed[3] = { 1 };

    for (unsigned trial = 0; trial < 600; trial++) {
        enum hw_domain domain = trial % 2 ? HW_DOMAIN_TRIANGLE : HW_DOMAIN_QUAD;
        enum hw_spacing spacing = trial / 2 % 3;
        double covered = 0;
        float levels[6];

        for (unsigned i = 0; i < 6; i++)
            levels[i] = (float)(0.25 + erand48(seed) * (trial % 5 == 0 ? 70 : trial % 5 == 1 ? 1 : 6));
        run(domain, spacing, HW_TESS_CLOCKWISE, levels);
        for (unsigned i = 0; i < pattern.corner_count; i += 3) {
            assert_true(area(i) >= 0);
            covered += area(i);
        }
        assert_true(fabs(covered - (domain == HW_DOMAIN_QUAD ? 1 : 0.5)) < 1e-9);
        /* There the inner points lie on the edge too. */
        if (spacing != HW_SPACING_ODD || levels[domain == HW_DOMAIN_QUAD ? 4 : 3] > 1)
            assert_int_equal(points_on_left_edge(), segments(spacing, levels[0]) + 1);
    }
}

static void
known_levels_give_known_counts(void **state)
{
    run(HW_DOMAIN_QUAD, HW_SPACING_EQUAL, HW_TESS_ANTICLOCKWISE, (float[]){ 64, 64, 64, 64, 64, 64 });
    assert_int_equal(pattern.point_count, 65 * 65);
    assert_int_equal(pattern.corner_count, 6 * 64 * 64);
    assert_true(area(0) < 0);
    run(HW_DOMAIN_TRIANGLE, HW_SPACING_EQUAL, HW_TESS_POINTS, (float[6]){ 2, 1, 1, 1 });
    assert_int_equal(pattern.corner_count, 5);
    run(HW_DOMAIN_ISOLINES, HW_SPACING_EVEN, HW_TESS_LINES, (float[6]){ 3, 3 });
    assert_int_equal(pattern.corner_count, 2 * 4 * 3);
}

static void
a_bad_outer_level_culls(void **state)
{
    run(HW_DOMAIN_QUAD, HW_SPACING_EQUAL, HW_TESS_CLOCKWISE, (float[]){ 1, 1, 1, NAN, 1, 1 });
    assert_int_equal(pattern.corner_count, 0);
    run(HW_DOMAIN_TRIANGLE, HW_SPACING_EQUAL, HW_TESS_CLOCKWISE, (float[]){ 1, 1, 1, NAN, 0, 0 });
    assert_int_equal(pattern.corner_count, 3);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_cover_the_domain_once),
        cmocka_unit_test(known_levels_give_known_counts),
        cmocka_unit_test(a_bad_outer_level_culls),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
