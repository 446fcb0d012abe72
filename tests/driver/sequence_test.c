/* Random sequences of state changes, draws and transfers, each run twice.
 *
 * The careful run finishes every step in a batch of its own and never clears a whole surface, so it sends all state
 * for each draw and needs no barrier, staging, HiZ or fast clear, and remembers no clear. The usual run must show
 * and leave the same bytes.
 */
#include <unistd.h>

#include "rig.h"

enum {
    SIDE = 72,
    SURFACE_BYTES = SIDE * SIDE * 4,
    VERTICES = 12,
    BUFFER_BYTES = VERTICES * 16,
    CHOICES = 6,
    STEPS = 250
};
enum { COLORS = 3, MULTISAMPLED = COLORS, DEPTH, MULTISAMPLED_DEPTH, SURFACES, BUFFERS = 3 };

static struct world {
    bool careful;
    unsigned seed;
    struct ivy_resource *surfaces[SURFACES], *buffers[BUFFERS], *indices;
    struct ivy_view *views[CHOICES];
    struct ivy_sampler *samplers[CHOICES];
    struct ivy_blend_state *blends[CHOICES];
    struct ivy_depth_stencil_state *tests[CHOICES];
    struct ivy_rasterizer_state *rasterizers[CHOICES];
    struct ivy_vertex_layout *layouts[2];
    struct ivy_pipeline *pipelines[CHOICES], *storing;
    struct ivy_query *query;
    float uniforms[16];
    unsigned target, second_target, view, source;
    bool has_depth;
    uint64_t seen; /* a hash of all that was read on the way */
} w;

static unsigned
pick(unsigned count)
{
    return (rand_r(&w.seed) >> 4) % count;
}

static float
fraction(void)
{
    return pick(5) / 4.0f;
}

static struct ivy_rect
some_rect(void)
{
    struct ivy_rect rect = { pick(8), 0, 4, 4 };

    rect.y = pick(8);
    rect.width += pick(12);
    rect.height += pick(12);
    return rect;
}

static void
make_pipelines(void)
{
#define INPUTS "layout(location = 0) in vec4 p; out vec4 v;"
    static const char *const vertex[] = {
        INPUTS "void main() { gl_Position = vec4(p.xyz, 1); v = p; }",
        INPUTS "uniform vec4 u; void main() { gl_Position = vec4(p.yxz, 1); v = u * float(gl_VertexID & 1); "
               "gl_PointSize = 3.; }",
        INPUTS "uniform sampler2D t; void main() { gl_Position = vec4(p.xyw, 1); v = texelFetch(t, ivec2(6), 0); }",
    };
    static const char *const fragment[CHOICES] = {
        "in vec4 v; out vec4 c; void main() { c = abs(v); }",
        "in vec4 v; uniform vec4 tint; void main() { gl_FragColor = v + tint; }",
        "in vec4 v; out vec4 c[2]; void main() { c[0] = v; c[1] = v.wzyx; if (v.x > 0.6) discard; }",
        "in vec4 v; uniform sampler2D s; out vec4 c; void main() { c = textureLod(s, v.xy * 0.3, 0.); }",
        "in vec4 v; uniform B { vec4 b; }; out vec4 c; void main() { c = b * b; gl_FragDepth = v.x; }",
        "in vec4 v; uniform sampler2D s; out vec4 c; void main() { c = v + texelFetch(s, ivec2(gl_FragCoord), 0); }",
    };
    const struct ivy_link_options captures = { .captured = (const char *[]){ "v" }, .captured_count = 1 };

    for (unsigned i = 0; i < CHOICES; i++)
        w.pipelines[i] = make_pipeline(vertex[i % 3], fragment[i], &captures);
    w.storing =
        make_pipeline(NULL,
                      "#extension GL_ARB_shader_image_load_store : require\n"
                      "writeonly uniform image2D image; void main() { imageStore(image, ivec2(6), vec4(0.4)); }",
                      NULL);
}

static void
make_state_objects(unsigned i)
{
    struct ivy_blend_desc blend = {
        .advanced = i == 5, .alpha_test = i == 4, .alpha_compare = IVY_GREATER, .alpha_to_coverage = i == 3
    };
    struct ivy_stencil_face face = { i % 2 ? IVY_NOTEQUAL : IVY_ALWAYS, i, (i + 1) % 8, (i + 2) % 8, 0xff, 0xff };
    struct ivy_depth_stencil_desc tests = { i > 1, i != 3, i % 2 ? IVY_GEQUAL : IVY_LEQUAL, i % 3 == 1, face, face };
    struct ivy_rasterizer_desc rasterizer = { .cull = i == 1,
                                              .fill_back = i == 2,
                                              .scissor = i == 3,
                                              .multisample = i % 2,
                                              .provoke_first = i > 3,
                                              .clip_planes = i == 4,
                                              .program_point_size = i > 2,
                                              .polygon_stipple = i == 5,
                                              .point_size = 2,
                                              .line_width = 1 };
    struct ivy_view_desc view = { .swizzled = i == 3,
                                  .swizzle = { IVY_SWIZZLE_G, IVY_SWIZZLE_R, IVY_SWIZZLE_A, IVY_SWIZZLE_1 } };
    struct ivy_sampler_desc sampler = { { i, i }, i % 3 > 0, i % 3 > 0, .border.f = { 1, 0.5f, i, 1 } };

    for (unsigned target = 0; target < 2; target++)
        blend.targets[target] =
            (struct ivy_blend_target){ i % 3 > 0, IVY_BLEND_ADD,  IVY_FACTOR_CONST_COLOR,
                                       i,         .alpha_src = 1, .write_mask = i == 2 ? 0x5 << target & 0xf : 0xf };
    w.blends[i] = keep(ivy_blend_state_create(screen, &blend));
    w.tests[i] = keep(ivy_depth_stencil_state_create(screen, &tests));
    w.rasterizers[i] = keep(ivy_rasterizer_state_create(screen, &rasterizer));
    w.views[i] = keep(ivy_view_create(w.surfaces[i == 5 ? DEPTH : i % COLORS], &view));
    w.samplers[i] = keep(ivy_sampler_create(screen, &sampler));
}

/* --- Steps --- */

static void
bind_framebuffer(enum ivy_format format)
{
    bool multisampled = w.target == MULTISAMPLED;
    struct ivy_surface depth = { w.has_depth ? w.surfaces[DEPTH + multisampled] : NULL };

    ivy_set_framebuffer(context, &(struct ivy_framebuffer){ SIDE,
                                                            SIDE,
                                                            multisampled ? 4 : 1,
                                                            1,
                                                            1 + (w.second_target != w.target),
                                                            { { w.surfaces[w.target], multisampled ? 0 : format },
                                                              { w.surfaces[w.second_target] } },
                                                            depth,
                                                            depth });
}

static void
change_framebuffer(void)
{
    w.target = pick(COLORS + 1);
    w.second_target = w.target < COLORS && !pick(3) ? (w.target + 1) % COLORS : w.target;
    w.has_depth = pick(4);
    bind_framebuffer(IVY_FORMAT_NONE);
}

static void
change_texture(void)
{
    struct ivy_sampler *sampler = w.samplers[pick(CHOICES)];

    w.view = pick(2) ? w.view : pick(CHOICES);
    ivy_bind_texture(context, IVY_STAGE_VERTEX, 0, w.views[w.view], sampler);
    ivy_bind_texture(context, IVY_STAGE_FRAGMENT, 0, w.views[w.view], sampler);
}

static void
change_buffers(void)
{
    w.source = pick(BUFFERS);
    ivy_set_vertex_buffer(context, 0, &(struct ivy_vertex_buffer){ w.buffers[w.source], 0, 16 });
    ivy_set_uniform_block(context, 0, &(struct ivy_buffer_range){ w.buffers[w.source], 16 * pick(2), 16 });
}

static void
change_values(unsigned which)
{
    struct ivy_rect rect = some_rect();
    float values[IVY_MAX_CLIP_PLANES][4] = { 0 };

    for (unsigned i = 0; i < 4; i++)
        values[0][i] = fraction();
    switch (which) {
    case 0: ivy_set_viewport(context, &(struct ivy_viewport){ rect.x, rect.y, rect.width, rect.height, 0, 1 }); break;
    case 1: ivy_set_scissor(context, &rect); break;
    case 2: ivy_set_blend_color(context, values[0]); break;
    case 3: ivy_set_clip_planes(context, values); break;
    case 4: ivy_set_stencil_reference(context, rect.x, rect.y); break;
    case 5: ivy_set_sample_mask(context, rect.width); break;
    default:
        memcpy(w.uniforms + 4 * pick(3), values[0], sizeof values[0]);
        ivy_set_uniforms(context, (const uint32_t *)w.uniforms);
    }
}

static void
change_state(void)
{
    switch (pick(12)) {
    case 0: ivy_bind_blend(context, w.blends[pick(CHOICES)]); break;
    case 1: ivy_bind_depth_stencil(context, w.tests[pick(CHOICES)]); break;
    case 2: ivy_bind_rasterizer(context, w.rasterizers[pick(CHOICES)]); break;
    case 3: ivy_bind_vertex_layout(context, w.layouts[!pick(4)]); break;
    case 4:
    case 5: ivy_bind_pipeline(context, w.pipelines[pick(CHOICES)]); break;
    case 6: change_framebuffer(); break;
    case 7: change_texture(); break;
    case 8: change_buffers(); break;
    default: change_values(pick(8));
    }
}

static void
draw(void)
{
    static const enum ivy_primitive primitives[] = { IVY_TRIANGLES, IVY_TRIANGLE_STRIP, IVY_TRIANGLE_FAN, IVY_LINES,
                                                     IVY_POINTS };
    struct ivy_draw draw = { primitives[pick(ARRAY_SIZE(primitives))], .count = 6, .instance_count = 1,
                             .index_size = 1 };
    unsigned extra = pick(16);

    while (w.view == 5 ? w.has_depth : w.view % COLORS == w.target || w.view % COLORS == w.second_target)
        change_texture();
    draw.first = pick(4);
    draw.indices = pick(3) ? NULL : w.indices;
    if (extra == 0) {
        struct ivy_buffer_range range = { w.buffers[(w.source + 1) % BUFFERS], 0, BUFFER_BYTES / 2 };

        ivy_bind_capture(context, keep(ivy_capture_create(context, &range, 1)));
    } else if (extra == 1) {
        ivy_query_begin(context, w.query);
    } else if (extra == 2) {
        ivy_render_condition(context, w.query);
    }
    ivy_draw(context, &draw);
    if (extra == 0)
        ivy_bind_capture(context, NULL);
    else if (extra == 1)
        ivy_query_end(context, w.query);
    else if (extra == 2)
        ivy_render_condition(context, NULL);
}

static struct ivy_clear
some_clear(void)
{
    struct ivy_clear clear = { .color_masks = { 0xf, 0xf } };

    for (unsigned i = 0; i < 4; i++)
        clear.color.f[i] = pick(16) ? pick(2) : 0.5f;
    clear.color_masks[0] = pick(4) ? 0xf : pick(16);
    clear.clear_depth = pick(2);
    clear.stencil_mask = pick(2) * (pick(4) ? 0xff : 1);
    clear.stencil = 1 + pick(2);
    clear.depth = fraction();
    return clear;
}

static void
clear_whole(struct ivy_clear clear)
{
    const struct ivy_rect halves[] = { { 0, 0, SIDE / 2, SIDE }, { SIDE / 2, 0, SIDE, SIDE } };

    for (unsigned i = 0; i < 1 + w.careful; i++) {
        clear.rect = w.careful ? &halves[i] : NULL;
        ivy_clear(context, &clear);
    }
}

static void
clear(void)
{
    struct ivy_rect part = some_rect();
    struct ivy_clear clear = some_clear();

    clear.rect = &part;
    ivy_render_condition(context, pick(6) ? NULL : w.query);
    if (pick(3))
        clear_whole(clear);
    else
        ivy_clear(context, &clear);
    ivy_render_condition(context, NULL);
}

static void
blit(void)
{
    unsigned from = pick(SURFACES),
             to = from >= DEPTH ? DEPTH + (from == DEPTH) : (from + 1 + pick(COLORS)) % (COLORS + 1);
    struct ivy_rect rect = some_rect();

    ivy_blit(context, &(struct ivy_blit){ { w.surfaces[from] },
                                          { w.surfaces[to] },
                                          0,
                                          0,
                                          SIDE,
                                          SIDE,
                                          0,
                                          0,
                                          SIDE,
                                          SIDE,
                                          from >= DEPTH ? IVY_ASPECT_DEPTH | IVY_ASPECT_STENCIL : IVY_ASPECT_COLOR,
                                          .scissor = pick(4) ? &rect : NULL });
}

static void
write_vertices(struct ivy_resource *buffer, unsigned first)
{
    float values[VERTICES * 4];

    for (unsigned i = 0; i < ARRAY_SIZE(values); i++)
        values[i] = 2 * fraction() - 1;
    assert_true(ivy_write(context, buffer, 0, &(struct ivy_box){ .x = 16 * first, .width = 16 * (VERTICES - first) },
                          values, 0, 0));
}

static void
look_at(struct ivy_resource *surface, uint32_t level, struct ivy_box box)
{
    uint32_t pixels[16 * 16];

    read_box(surface, level, box, pixels);
    for (int i = 0; i < box.width * box.height; i++)
        w.seen = w.seen * 31 + pixels[i];
}

static void
transfer(void)
{
    unsigned kind = pick(5), which = pick(COLORS + 1);
    struct ivy_resource *surface = w.surfaces[which < COLORS ? which : DEPTH], *buffer = w.buffers[which % BUFFERS];
    struct ivy_rect rect = some_rect();
    struct ivy_box box = { rect.x, rect.y, 0, rect.width, rect.height, 1 };
    uint32_t pixels[16 * 16];

    fill_with_noise(pixels, sizeof pixels, w.seed);
    if (kind == 0)
        write_box(surface, 0, box, pixels);
    else if (kind == 1)
        look_at(surface, 0, box);
    else if (kind == 2)
        ivy_copy(context, w.surfaces[which % COLORS], 0, 1, 2, 0, w.surfaces[(which + 1) % COLORS], 0, &box);
    else if (kind == 3)
        ivy_copy(context, buffer, 0, 16, 0, 0, w.buffers[(which + 1) % BUFFERS], 0, &(struct ivy_box){ .width = 48 });
    else
        write_vertices(buffer, pick(2));
}

/* --- Writes to the target, between two clears that are the same --- */

static const struct ivy_box corner = { 0, 0, 0, 16, 16, 1 };

static struct ivy_resource *
plain_target(void)
{
    return w.surfaces[w.target % COLORS];
}

static void
draw_in_another_format(void)
{
    bind_framebuffer(IVY_FORMAT_B8G8R8A8_UNORM);
    (pick(2) ? draw : clear)();
    bind_framebuffer(IVY_FORMAT_NONE);
}

static void
copy_to_target(void)
{
    ivy_copy(context, plain_target(), 0, 0, 0, 0, w.surfaces[(w.target + 1) % COLORS], 0,
             pick(2) ? &corner : &(struct ivy_box){ 0, 0, 0, SIDE, SIDE, 1 });
}

static void
map_target(void)
{
    struct ivy_mapping *mapping =
        ivy_map(context, pick(2) ? plain_target() : w.surfaces[DEPTH], 0, &(struct ivy_box){ 0, 0, 0, SIDE, SIDE, 1 },
                IVY_MAP_WRITE | IVY_MAP_DISCARD_RANGE);

    assert_non_null(mapping);
    fill_with_noise(mapping->data, SURFACE_BYTES, w.seed);
    ivy_unmap(context, mapping);
}

static void
store_to_target(void)
{
    ivy_set_framebuffer(context, &(struct ivy_framebuffer){ SIDE, SIDE });
    ivy_bind_image(context, IVY_STAGE_FRAGMENT, 0,
                   &(struct ivy_image){ { plain_target(), IVY_FORMAT_R8G8B8A8_UNORM } });
    ivy_bind_pipeline(context, w.storing);
    ivy_draw(context, &(struct ivy_draw){ IVY_POINTS, .count = VERTICES, .instance_count = 1 });
    ivy_memory_barrier(context);
    ivy_bind_pipeline(context, w.pipelines[pick(CHOICES)]);
    bind_framebuffer(IVY_FORMAT_NONE);
}

static void
make_mipmap(void)
{
    assert_true(ivy_generate_mipmaps(context, w.surfaces[0], IVY_FORMAT_NONE, 0, 1));
    look_at(w.surfaces[0], 1, corner);
}

/* A surface stays shared from then on, so only the last is. */
static void
write_through_export(void)
{
    struct ivy_resource *surface = w.surfaces[COLORS - 1];
    struct ivy_shared_layout layout;

    ivy_resolve_for_sharing(context, surface);
    ivy_flush(context, NULL);
    assert_true(ivy_resource_export(surface, &layout));
    write_box(keep(ivy_resource_import(screen, ivy_resource_desc(surface), &layout)), 0,
              (struct ivy_box){ 6, 6, 0, 1, 1, 1 }, &w.seed);
    close(layout.fd);
}

static void
clear_around_writes(void)
{
    static void (*const writes[])(void) = { change_state,
                                            draw,
                                            clear,
                                            blit,
                                            transfer,
                                            draw_in_another_format,
                                            copy_to_target,
                                            map_target,
                                            store_to_target,
                                            make_mipmap,
                                            write_through_export };
    struct ivy_clear same = some_clear();

    clear_whole(same);
    for (unsigned count = pick(3); count--;)
        writes[pick(ARRAY_SIZE(writes))]();
    clear_whole(same);
    look_at(plain_target(), 0, corner);
    look_at(w.surfaces[DEPTH], 0, corner);
}

/* --- Runs --- */

static void
make_world(void)
{
    static uint8_t noise[SURFACE_BYTES];

    fill_with_noise(noise, sizeof noise, w.seed);
    for (unsigned i = 0; i < SURFACES; i++) {
        bool multisampled = i == MULTISAMPLED || i == MULTISAMPLED_DEPTH;
        struct ivy_resource_desc desc = { IVY_TARGET_2D,
                                          i >= DEPTH ? IVY_FORMAT_Z24_UNORM_S8_UINT : IVY_FORMAT_R8G8B8A8_UNORM,
                                          SIDE,
                                          SIDE,
                                          .levels = i ? 1 : 2,
                                          .samples = multisampled ? 4 : 1 };

        w.surfaces[i] = keep(ivy_resource_create(screen, &desc));
        if (multisampled)
            blit_whole(w.surfaces[i], w.surfaces[i - 1],
                       i >= DEPTH ? IVY_ASPECT_DEPTH | IVY_ASPECT_STENCIL : IVY_ASPECT_COLOR);
        else
            write_box(w.surfaces[i], 0, (struct ivy_box){ 0, 0, 0, SIDE, SIDE, 1 }, noise);
    }
    make_mipmap();
    for (unsigned i = 0; i < BUFFERS; i++)
        write_vertices(w.buffers[i] = make_buffer(NULL, BUFFER_BYTES), 0);
    w.indices = make_buffer((uint8_t[]){ 3, 11, 4, 0, 9, 2, 7, 7, 1, 5 }, 10);
    for (unsigned i = 0; i < CHOICES; i++)
        make_state_objects(i);
    for (unsigned i = 0; i < 2; i++) {
        struct ivy_vertex_layout_desc layout = {
            1, { { i ? IVY_FORMAT_R10G10B10A2_SNORM : IVY_FORMAT_R32G32B32A32_FLOAT } }
        };

        w.layouts[i] = keep(ivy_vertex_layout_create(screen, &layout));
    }
    w.query = keep(ivy_query_create(context, IVY_QUERY_SAMPLES_PASSED));
    make_pipelines();

    ivy_bind_vertex_layout(context, w.layouts[0]);
    ivy_bind_pipeline(context, w.pipelines[0]);
    ivy_set_polygon_stipple(context, (const uint32_t *)noise);
    change_framebuffer();
    change_texture();
    change_buffers();
    for (unsigned i = 0; i < 7; i++)
        change_values(i);
}

struct outcome {
    uint8_t surfaces[SURFACES][SURFACE_BYTES], buffers[BUFFERS][BUFFER_BYTES];
    uint64_t seen;
};

static void
run(unsigned seed, bool careful, struct outcome *outcome)
{
    static void (*const steps[])(void) = { change_state,
                                           change_state,
                                           change_state,
                                           change_state,
                                           change_state,
                                           change_state,
                                           change_state,
                                           change_state,
                                           draw,
                                           draw,
                                           draw,
                                           draw,
                                           draw,
                                           clear,
                                           blit,
                                           transfer,
                                           clear_around_writes };
    const struct ivy_box whole = { 0, 0, 0, SIDE, SIDE, 1 };

    assert_int_equal(rig_set_up(NULL), 0);
    w = (struct world){ careful, seed };
    make_world();
    for (unsigned i = 0; i < STEPS; i++) {
        steps[pick(ARRAY_SIZE(steps))]();
        if (careful) {
            struct ivy_fence *fence;

            ivy_flush(context, &fence);
            assert_true(ivy_fence_wait(keep(fence), UINT64_MAX));
        }
    }
    for (unsigned i = 0; i < SURFACES; i++) {
        bool multisampled = i == MULTISAMPLED || i == MULTISAMPLED_DEPTH;

        if (multisampled)
            blit_whole(w.surfaces[i - 1], w.surfaces[i],
                       i >= DEPTH ? IVY_ASPECT_DEPTH | IVY_ASPECT_STENCIL : IVY_ASPECT_COLOR);
        read_box(w.surfaces[i - multisampled], 0, whole, outcome->surfaces[i]);
    }
    for (unsigned i = 0; i < BUFFERS; i++)
        read_box(w.buffers[i], 0, (struct ivy_box){ .width = BUFFER_BYTES }, outcome->buffers[i]);
    outcome->seen = w.seen;
    assert_int_equal(rig_tear_down(NULL), 0);
}

static unsigned seeds = 20;

static void
shortcuts_change_no_byte(void **state)
{
    static struct outcome usual, careful;

    for (unsigned seed = 1; seed <= seeds; seed++) {
        run(seed, false, &usual);
        run(seed, true, &careful);
        for (unsigned i = 0; i < SURFACES; i++) {
            if (memcmp(usual.surfaces[i], careful.surfaces[i], SURFACE_BYTES))
                fail_msg("seed %u: surface %u differs", seed, i);
        }
        if (usual.seen != careful.seen)
            fail_msg("seed %u: something that was read on the way differs", seed);
        assert_memory_equal(usual.buffers, careful.buffers, sizeof usual.buffers);
    }
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(shortcuts_change_no_byte) };

    if (argc > 1)
        seeds = strtoul(argv[1], NULL, 10);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
