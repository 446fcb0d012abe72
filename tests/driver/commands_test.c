/* What the model would let pass and the chip or another thread may not, read from the batch before it is submitted. */
#include <stdio.h>

#include "driver/context.h"
#include "rig.h"

static const char green[] = "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }";

static const uint32_t *
command_before(enum hw_layout_id id, const uint32_t *end)
{
    const uint32_t *found = NULL;

    for (const uint32_t *at = context->batch.commands.map; at < end; at += hw_command_dwords(*at)) {
        if (hw_command_id(*at) == id)
            found = at;
    }
    assert_non_null(found);
    return found;
}

static const uint32_t *
last_command(enum hw_layout_id id)
{
    return command_before(id, context->batch.next);
}

static struct hw_ps
draw_with_array(unsigned length)
{
    char source[300];

    snprintf(source, sizeof source,
             "uniform int last; out vec4 c; void main() { vec4 a[%u];"
             "for (int i = 0; i <= last; i++) a[i] = gl_FragCoord * i; c = a[int(gl_FragCoord.x) + last]; }",
             length);
    use_program(NULL, source, NULL);
    ivy_set_uniforms(context, (const uint32_t[4]){ 1 });
    draw_everywhere();
    ivy_set_uniforms(context, NULL);
    return hw_unpack_ps(last_command(HW_ID_ps));
}

static void
scratch_is_divided_in_one_way(void **state)
{
    bind_targets(make_texture(IVY_FORMAT_R8_UNORM, 1, 1, 1), NULL);

    struct hw_ps small = draw_with_array(64), large = draw_with_array(256), again = draw_with_array(64);
    assert_in_range(small.scratch_log2_kb, 1, large.scratch_log2_kb - 1);
    assert_int_equal(again.scratch, large.scratch);
    assert_int_equal(again.scratch_log2_kb, large.scratch_log2_kb);
}

static void
no_vertex_buffer_starts_before_its_memory(void **state)
{
    enum { FIRST = 1000000, STRIDE = 8 };
    static const float corners[3][2] = { { -1, -1 }, { 3, -1 }, { -1, 3 } };
    struct ivy_resource *target = make_texture(IVY_FORMAT_R32_FLOAT, 1, 1, 1);
    struct ivy_resource *vertices = make_buffer(corners, sizeof corners);
    struct ivy_resource *indices = make_buffer((uint32_t[]){ FIRST + 3, FIRST + 2, FIRST + 1 }, 12);

    use_program("layout(location = 0) in vec4 p; flat out int id; void main() { gl_Position = p; id = gl_VertexID; }",
                "flat in int id; out vec4 c; void main() { c = vec4(id); }", NULL);
    bind_targets(target, NULL);
    ivy_bind_vertex_layout(
        context,
        keep(ivy_vertex_layout_create(screen, &(struct ivy_vertex_layout_desc){ 1, { { IVY_FORMAT_R32G32_FLOAT } } })));
    ivy_set_vertex_buffer(context, 0, &(struct ivy_vertex_buffer){ vertices, -FIRST * STRIDE, STRIDE });
    ivy_draw(context, &(struct ivy_draw){ IVY_TRIANGLES, FIRST, 3, 1 });

    /* The last packet gives the shader its first vertex. */
    struct hw_vertex_buffer sent =
        hw_unpack_vertex_buffer(command_before(HW_ID_vertex_buffers, last_command(HW_ID_vertex_buffers)) + 1);
    assert_int_equal(sent.address, vertices->bo->address);
    assert_pixel(target, 0, 0, FIRST + 2, 0, 0, 1);
    ivy_draw(context, &(struct ivy_draw){ IVY_TRIANGLES, 0, 3, 1, 0, -1, indices, 0, 4 });
    assert_pixel(target, 0, 0, FIRST, 0, 0, 1);
}

static void
multisampled_lines_have_a_width(void **state)
{
    use_program(NULL, green, NULL);
    bind_targets(make_texture(IVY_FORMAT_R8_UNORM, 1, 1, 4), NULL);
    ivy_bind_rasterizer(context,
                        keep(ivy_rasterizer_state_create(
                            screen, &(struct ivy_rasterizer_desc){ .multisample = true, .line_width = 1e-3f })));
    draw_everywhere();
    assert_true(hw_unpack_sf(last_command(HW_ID_sf)).line_width > 0);
}

static void
no_target_blends_with_a_second_source_that_is_missing(void **state)
{
    struct ivy_blend_desc blend = { .targets[1] = { true, .rgb_src = IVY_FACTOR_SRC1_COLOR, .write_mask = 0xf } };

    use_program(NULL, green, NULL);
    ivy_set_framebuffer(context,
                        &(struct ivy_framebuffer){ 1, 1, .color_count = 2,
                                                   .colors[1] = { make_texture(IVY_FORMAT_R8_UNORM, 1, 1, 1) } });
    ivy_bind_blend(context, keep(ivy_blend_state_create(screen, &blend)));
    draw_everywhere();

    uint32_t offset = hw_unpack_blend_pointer(last_command(HW_ID_blend_pointer)).offset;
    assert_false(hw_unpack_blend_state(context->batch.state.map + offset / 4 + HW_DWORDS_blend_state).blend);
}

static void
a_write_leaves_another_contexts_memory_in_place(void **state)
{
    struct ivy_resource *buffer = make_buffer((float[8]){ 0 }, 32),
                        *target = make_texture(IVY_FORMAT_R32_FLOAT, 1, 1, 1);
    struct ivy_context *other = ivy_context_create(screen);
    const struct bo *memory = buffer->bo;

    SWAP(context, other);
    use_program(NULL, PULLS_ITS_BLOCK, NULL);
    bind_targets(target, NULL);
    ivy_set_uniform_block(context, 0, &(struct ivy_buffer_range){ buffer, 16, 16 });
    draw_everywhere();

    assert_true(ivy_write(other, buffer, 0, &(struct ivy_box){ .width = 4 }, &(float){ 1 }, 0, 0));
    assert_ptr_equal(buffer->bo, memory);
    ivy_invalidate(other, buffer);
    assert_ptr_not_equal(buffer->bo, memory);
    SWAP(context, other);
    ivy_context_destroy(other);
}

/* As when two threads have both seen that it is pending. */
static void
a_picture_is_resolved_once(void **state)
{
    struct ivy_resource *cleared = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 80, 80, 1);

    bind_targets(cleared, NULL);
    clear_color(1, 0, 0, 1);
    assert_int_equal(cleared->aux.state, AUX_PENDING);
    ivy_resolve_for_sharing(context, cleared);
    ivy_flush(context, NULL);
    reconcile(context, cleared);
    assert_true(batch_is_empty(&context->batch));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(scratch_is_divided_in_one_way),
        RIG_TEST(no_vertex_buffer_starts_before_its_memory),
        RIG_TEST(multisampled_lines_have_a_width),
        RIG_TEST(no_target_blends_with_a_second_source_that_is_missing),
        RIG_TEST(a_write_leaves_another_contexts_memory_in_place),
        RIG_TEST(a_picture_is_resolved_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
