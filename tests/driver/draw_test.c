/* Draws: state that changes between them, emulated formats, restart, stream output and queries. */
#include <stdio.h>

#include "rig.h"

static const char uniform_color[] = "uniform vec4 color; out vec4 c; void main() { c = color; }";
static const char green[] = "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }";

static uint64_t
finish_query(struct ivy_query *query)
{
    uint64_t result = 0;

    ivy_query_end(context, query);
    assert_true(ivy_query_result(context, query, true, &result));
    return result;
}

static struct ivy_query *
start_query(enum ivy_query_type type)
{
    struct ivy_query *query = keep(ivy_query_create(context, type));

    ivy_query_begin(context, query);
    return query;
}

static void
state_lasts_across_many_batches(void **state)
{
    enum { SIDE = 48 };
    struct ivy_resource *target = make_texture(IVY_FORMAT_R32_FLOAT, SIDE, SIDE, 1);
    struct ivy_query *samples = start_query(IVY_QUERY_SAMPLES_PASSED);
    float color[4] = { 0 }, pixels[SIDE * SIDE];

    use_program(NULL, uniform_color, NULL);
    bind_targets(target, NULL);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;

        color[0] = i;
        ivy_set_uniforms(context, (const uint32_t *)color);
        ivy_set_viewport(context, &(struct ivy_viewport){ x, y, 1, 1, 0, 1 });
        draw_everywhere();
    }
    assert_int_equal(finish_query(samples), SIDE * SIDE);
    read_box(target, 0, (struct ivy_box){ 0, 0, 0, SIDE, SIDE, 1 }, pixels);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_int_equal(pixels[i], i);
    assert_int_equal(recompiles, 0);
}

static void
kernels_outlast_their_buffer(void **state)
{
    enum { PROGRAMS = 600 }; /* each takes at least 192 bytes, and the first buffer has 64 KB */
    struct ivy_resource *target = make_texture(IVY_FORMAT_R32_FLOAT, 2 * PROGRAMS, 1, 1);
    struct ivy_pipeline *pipelines[PROGRAMS];

    for (int i = 0; i < PROGRAMS; i++) {
        char source[80];

        snprintf(source, sizeof source, "out vec4 c; void main() { c = vec4(%d); }", i);
        pipelines[i] = make_pipeline(NULL, source, NULL);
    }
    bind_targets(target, NULL);
    for (int x = 0; x < 2 * PROGRAMS; x++) {
        ivy_bind_pipeline(context, pipelines[x % PROGRAMS]);
        ivy_set_viewport(context, &(struct ivy_viewport){ x, 0, 1, 1, 0, 1 });
        draw_everywhere();
    }
    for (int x = 0; x < 2 * PROGRAMS; x++)
        assert_pixel(target, x, 0, x % PROGRAMS, 0, 0, 1);
}

static void
draw_packed(struct ivy_resource *target, enum ivy_format format, const char *shown, uint32_t word)
{
    const struct {
        float x, y;
        uint32_t word;
    } corners[] = { { -1, -1, word }, { 3, -1, word }, { -1, 3, word } };
    struct ivy_vertex_layout_desc layout = { 3, { { IVY_FORMAT_R32G32_FLOAT }, { format, 8 } } };
    char vertex[200];

    snprintf(vertex, sizeof vertex,
             "layout(location = 0) in vec4 p; layout(location = 1) in vec4 n; flat out vec4 v;"
             "void main() { gl_Position = p; v = %s; }",
             shown);
    use_program(vertex, "flat in vec4 v; out vec4 c; void main() { c = v; }", NULL);
    bind_targets(target, NULL);
    ivy_bind_vertex_layout(context, keep(ivy_vertex_layout_create(screen, &layout)));
    ivy_set_vertex_buffer(context, 0,
                          &(struct ivy_vertex_buffer){ make_buffer(corners, sizeof corners), 0, sizeof corners[0] });
    ivy_draw(context, &(struct ivy_draw){ IVY_TRIANGLES, 0, 3, 1 });
}

static void
packed_attributes_compile_nothing(void **state)
{
    static const float signed_w[] = { 0, 1, -1, -1 };
    static const struct {
        enum ivy_format format;
        float value[4];
    } cases[] = {
        { IVY_FORMAT_R10G10B10A2_SSCALED, { 511, -512, -256, -2 } },
        { IVY_FORMAT_R10G10B10A2_USCALED, { 511, 512, 768, 2 } },
        { IVY_FORMAT_B10G10R10A2_SNORM, { -256.0f / 511, -1, 1, -1 } },
        { IVY_FORMAT_B10G10R10A2_UNORM, { 768.0f / 1023, 512.0f / 1023, 511.0f / 1023, 2.0f / 3 } },
    };
    const uint32_t xyz = 0x300 << 20 | 0x200 << 10 | 0x1ff;
    struct ivy_resource *target = make_texture(IVY_FORMAT_R32G32B32A32_FLOAT, 1, 1, 1);

    draw_packed(target, IVY_FORMAT_R10G10B10A2_SNORM, "n.xyzx", xyz);
    assert_pixel(target, 0, 0, 1, -1, -256.0f / 511, 1);
    for (uint32_t w = 0; w < 4; w++) {
        draw_packed(target, IVY_FORMAT_R10G10B10A2_SNORM, "n", w << 30 | xyz);
        assert_pixel(target, 0, 0, 1, -1, -256.0f / 511, signed_w[w]);
    }
    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        draw_packed(target, cases[i].format, "n", 2u << 30 | xyz);
        check_pixel(target, 0, 0, cases[i].value, __FILE__, __LINE__);
    }
    draw_packed(target, IVY_FORMAT_R32_SFIXED, "n", 0xfffe8000);
    assert_pixel(target, 0, 0, -1.5f, 0, 0, 1);
    assert_int_equal(recompiles, 0);
}

static void
only_odd_swizzles_need_a_variant(void **state)
{
    struct ivy_resource *texture = make_texture(IVY_FORMAT_R8_UNORM, 1, 1, 1),
                        *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 1, 1, 1);
    struct ivy_view_desc luminance = { .swizzled = true,
                                       .swizzle = { IVY_SWIZZLE_R, IVY_SWIZZLE_R, IVY_SWIZZLE_R, IVY_SWIZZLE_1 } };
    struct ivy_view_desc odd = { .swizzled = true,
                                 .swizzle = { IVY_SWIZZLE_1, IVY_SWIZZLE_R, IVY_SWIZZLE_0, IVY_SWIZZLE_R } };

    write_box(texture, 0, (struct ivy_box){ 0, 0, 0, 1, 1, 1 }, (uint8_t[]){ 51 });
    use_program(NULL, "uniform sampler2D t; out vec4 c; void main() { c = texture(t, vec2(0.5)); }", NULL);
    bind_targets(target, NULL);
    draw_everywhere();
    assert_pixel(target, 0, 0, 0, 0, 0, 1);

    ivy_bind_texture(context, IVY_STAGE_FRAGMENT, 0, keep(ivy_view_create(texture, &luminance)), NULL);
    draw_everywhere();
    assert_pixel(target, 0, 0, 0.2f, 0.2f, 0.2f, 1);
    assert_int_equal(recompiles, 0);

    ivy_bind_texture(context, IVY_STAGE_FRAGMENT, 0, keep(ivy_view_create(texture, &odd)), NULL);
    draw_everywhere();
    assert_pixel(target, 0, 0, 1, 0.2f, 0, 0.2f);
    assert_int_equal(recompiles, 1);
}

static struct ivy_resource *
capture_attribute(enum ivy_format format, uint32_t bytes)
{
    struct ivy_resource *out = make_buffer(NULL, bytes);

    use_program("layout(location = 0) in vec4 p; out vec4 v; void main() { v = p; gl_Position = p; }", green,
                &(struct ivy_link_options){ .captured = (const char *[]){ "v" }, .captured_count = 1 });
    ivy_bind_vertex_layout(
        context, keep(ivy_vertex_layout_create(screen, &(struct ivy_vertex_layout_desc){ 1, { { format } } })));
    return out;
}

static void
every_float_vertex_format_converts(void **state)
{
    uint32_t data[8];

    for (enum ivy_format format = 1; format < IVY_FORMAT_COUNT; format++) {
        const struct format_desc *desc = format_desc(format);
        float expected[4] = { -0.75f, 1, 300, -2 }, got[4];

        if ((format > IVY_FORMAT_R64G64B64A64_FLOAT && (desc->bits[0] != 10 || !format_has_alpha(format))) ||
            format_is_integer(format))
            continue;
        format_pack(desc, data, expected, 1);
        format_unpack(desc, expected, data, 1);

        struct ivy_resource *out = capture_attribute(format, sizeof got);
        ivy_set_vertex_buffer(context, 0,
                              &(struct ivy_vertex_buffer){ make_buffer(data, desc->bytes), 0, desc->bytes });
        ivy_bind_capture(context,
                         keep(ivy_capture_create(context, &(struct ivy_buffer_range){ out, 0, sizeof got }, 1)));
        ivy_draw(context, &(struct ivy_draw){ IVY_POINTS, 0, 1, 1 });
        read_box(out, 0, (struct ivy_box){ .width = sizeof got }, got);
        for (unsigned c = 0; c < 4; c++) {
            if (!(got[c] - expected[c] < 1e-5f && expected[c] - got[c] < 1e-5f))
                fail_msg("%s: channel %u is %g, not %g", desc->name, c, got[c], expected[c]);
        }
    }
}

static void
capture_pauses_resumes_and_stops_when_full(void **state)
{
    struct ivy_resource *out = capture_attribute(IVY_FORMAT_R32_FLOAT, 64);
    struct ivy_capture *capture = keep(ivy_capture_create(context, &(struct ivy_buffer_range){ out, 16, 48 }, 1));
    struct ivy_query *written = start_query(IVY_QUERY_PRIMITIVES_WRITTEN),
                     *generated = start_query(IVY_QUERY_PRIMITIVES_GENERATED);
    float got[4][4];

    ivy_set_vertex_buffer(context, 0,
                          &(struct ivy_vertex_buffer){ make_buffer((float[]){ 1, 2, 3, 4, 5, 6 }, 24), 0, 4 });
    for (unsigned i = 0; i < 3; i++) {
        ivy_bind_capture(context, i == 1 ? NULL : capture);
        ivy_draw(context, &(struct ivy_draw){ IVY_POINTS, 2 * i, 2, 1 });
        ivy_flush(context, NULL);
    }
    assert_int_equal(finish_query(written), 3);
    assert_int_equal(finish_query(generated), 6);
    assert_int_equal(ivy_capture_vertices(context, capture), 3);
    read_box(out, 0, (struct ivy_box){ .width = sizeof got }, got);
    assert_true(got[1][0] == 1 && got[2][0] == 2 && got[3][0] == 5);
}

static void
restart_works_with_any_index_and_primitive(void **state)
{
    capture_attribute(IVY_FORMAT_R32_FLOAT, 4);
    ivy_set_vertex_buffer(context, 0, &(struct ivy_vertex_buffer){ make_buffer((float[1]){ 0 }, 4) });
    for (unsigned i = 0; i < 4; i++) {
        uint16_t cut = i & 1 ? 0xffff : 9, indices[] = { cut, 0, 1, 2, 3, cut, cut, 4, 5, 6, cut, 7 };
        struct ivy_query *generated = start_query(IVY_QUERY_PRIMITIVES_GENERATED);

        ivy_draw(context, &(struct ivy_draw){ i & 2 ? IVY_TRIANGLE_FAN : IVY_TRIANGLE_STRIP, 0, ARRAY_SIZE(indices), 1,
                                              .indices = make_buffer(indices, sizeof indices), .index_size = 2,
                                              .restart = true, .restart_index = cut });
        assert_int_equal(finish_query(generated), 3);
    }
}

static void
captured_fans_keep_their_provoking_vertex(void **state)
{
    static const float expected[2][6] = { { 1, 2, 3, 1, 3, 4 }, { 2, 3, 1, 3, 4, 1 } };
    float got[6][4];
    struct ivy_resource *out = capture_attribute(IVY_FORMAT_R32_FLOAT, sizeof got);

    ivy_set_vertex_buffer(context, 0, &(struct ivy_vertex_buffer){ make_buffer((float[]){ 0, 1, 2, 3, 4 }, 20), 0, 4 });
    for (unsigned first = 0; first < 2; first++) {
        ivy_bind_rasterizer(context, keep(ivy_rasterizer_state_create(
                                         screen, &(struct ivy_rasterizer_desc){ .provoke_first = first })));
        ivy_bind_capture(context,
                         keep(ivy_capture_create(context, &(struct ivy_buffer_range){ out, 0, sizeof got }, 1)));
        ivy_draw(context, &(struct ivy_draw){ IVY_TRIANGLE_FAN, 1, 4, 1 });
        read_box(out, 0, (struct ivy_box){ .width = sizeof got }, got);
        for (unsigned i = 0; i < 6; i++)
            assert_int_equal(got[i][0], expected[first][i]);
    }
}

static void
conditions_are_decided_on_the_gpu(void **state)
{
    struct ivy_resource *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 2, 1, 1);

    use_program(NULL, green, NULL);
    bind_targets(target, NULL);

    struct ivy_query *nothing = start_query(IVY_QUERY_SAMPLES_PASSED);
    clear_color(1, 0, 0, 1);
    ivy_query_end(context, nothing);

    struct ivy_query *something = start_query(IVY_QUERY_SAMPLES_PASSED);
    draw_quad(-1, -1, 0, 1, 0);
    ivy_query_end(context, something);

    ivy_render_condition(context, something);
    ivy_clear(context, &(struct ivy_clear){ .color_masks = { 4 }, .color.f = { 0, 0, 1 } });
    ivy_render_condition(context, nothing);
    ivy_flush(context, NULL);
    clear_color(0, 0, 0, 0);
    draw_everywhere();
    assert_int_equal(stalls, 0);
    assert_pixel(target, 0, 0, 0, 1, 1, 1);
    assert_pixel(target, 1, 0, 1, 0, 1, 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(state_lasts_across_many_batches),
        RIG_TEST(kernels_outlast_their_buffer),
        RIG_TEST(packed_attributes_compile_nothing),
        RIG_TEST(only_odd_swizzles_need_a_variant),
        RIG_TEST(every_float_vertex_format_converts),
        RIG_TEST(capture_pauses_resumes_and_stops_when_full),
        RIG_TEST(restart_works_with_any_index_and_primitive),
        RIG_TEST(captured_fans_keep_their_provoking_vertex),
        RIG_TEST(conditions_are_decided_on_the_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
