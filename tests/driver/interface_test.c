/* Programs built against an earlier include/ivy/ must keep working: new fields come out of `reserved`, and new values
 * go last. */
#include "rig.h"

static void
structures_that_callers_fill_keep_their_sizes(void **state)
{
    if (sizeof(void *) != 8)
        skip();
    assert_int_equal(sizeof(struct ivy_compile_options), 32);
    assert_int_equal(sizeof(struct ivy_location), 16);
    assert_int_equal(sizeof(struct ivy_link_options), 72);
    assert_int_equal(sizeof(struct ivy_resource_desc), 48);
    assert_int_equal(sizeof(struct ivy_box), 24);
    assert_int_equal(sizeof(struct ivy_shared_layout), 40);
    assert_int_equal(sizeof(struct ivy_view_desc), 44);
    assert_int_equal(sizeof(struct ivy_sampler_desc), 52);
    assert_int_equal(sizeof(struct ivy_blend_desc), 80);
    assert_int_equal(sizeof(struct ivy_depth_stencil_desc), 24);
    assert_int_equal(sizeof(struct ivy_rasterizer_desc), 56);
    assert_int_equal(sizeof(struct ivy_vertex_layout_desc), 272);
    assert_int_equal(sizeof(struct ivy_listener), 16);
    assert_int_equal(sizeof(struct ivy_surface), 24);
    assert_int_equal(sizeof(struct ivy_framebuffer), 288);
    assert_int_equal(sizeof(struct ivy_viewport), 24);
    assert_int_equal(sizeof(struct ivy_rect), 16);
    assert_int_equal(sizeof(struct ivy_buffer_range), 16);
    assert_int_equal(sizeof(struct ivy_vertex_buffer), 24);
    assert_int_equal(sizeof(struct ivy_draw), 56);
    assert_int_equal(sizeof(struct ivy_clear), 48);
    assert_int_equal(sizeof(struct ivy_blit), 112);
}

static void
enumerations_keep_their_values(void **state)
{
    assert_int_equal(IVY_STAGE_FRAGMENT, 2);
    assert_int_equal(IVY_PROFILE_ES, 2);
    assert_int_equal(IVY_FORMAT_EAC_RG11_SNORM, 210);
    assert_int_equal(IVY_TARGET_2D_ARRAY, 6);
    assert_int_equal(IVY_SWIZZLE_1, 5);
    assert_int_equal(IVY_ALWAYS, 7);
    assert_int_equal(IVY_MIP_LINEAR, 2);
    assert_int_equal(IVY_WRAP_MIRROR_CLAMP_TO_EDGE, 5);
    assert_int_equal(IVY_FACTOR_INV_SRC1_ALPHA, 18);
    assert_int_equal(IVY_BLEND_MAX, 4);
    assert_int_equal(IVY_ADVANCED_HSL_LUMINOSITY, 15);
    assert_int_equal(IVY_STENCIL_INVERT, 7);
    assert_int_equal(IVY_CULL_BOTH, 3);
    assert_int_equal(IVY_FILL_POINTS, 2);
    assert_int_equal(IVY_MESSAGE_ERROR, 2);
    assert_int_equal(IVY_TRIANGLE_STRIP_ADJACENCY, 13);
    assert_int_equal(IVY_QUERY_TIMESTAMP, 4);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structures_that_callers_fill_keep_their_sizes),
        cmocka_unit_test(enumerations_keep_their_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
