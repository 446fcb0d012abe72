/* The fifteen advanced blend equations against the formulas of KHR_blend_equation_advanced, in doubles. */
#include <math.h>

#include "rig.h"

static double
separable(enum ivy_advanced_blend mode, double s, double d)
{
    switch (mode) {
    case IVY_ADVANCED_MULTIPLY: return s * d;
    case IVY_ADVANCED_SCREEN: return s + d - s * d;
    case IVY_ADVANCED_OVERLAY: return d <= 0.5 ? 2 * s * d : 1 - 2 * (1 - s) * (1 - d);
    case IVY_ADVANCED_DARKEN: return fmin(s, d);
    case IVY_ADVANCED_LIGHTEN: return fmax(s, d);
    case IVY_ADVANCED_COLORDODGE: return d <= 0 ? 0 : s < 1 ? fmin(1, d / (1 - s)) : 1;
    case IVY_ADVANCED_COLORBURN: return d >= 1 ? 1 : s > 0 ? 1 - fmin(1, (1 - d) / s) : 0;
    case IVY_ADVANCED_HARDLIGHT: return s <= 0.5 ? 2 * s * d : 1 - 2 * (1 - s) * (1 - d);
    case IVY_ADVANCED_SOFTLIGHT:
        if (s <= 0.5)
            return d - (1 - 2 * s) * d * (1 - d);
        return d + (2 * s - 1) * (d <= 0.25 ? d * ((16 * d - 12) * d + 3) : sqrt(d) - d);
    case IVY_ADVANCED_DIFFERENCE: return fabs(d - s);
    default: return s + d - 2 * s * d;
    }
}

struct rgb {
    double c[3];
};

static double
least(struct rgb v)
{
    return fmin(fmin(v.c[0], v.c[1]), v.c[2]);
}

static double
most(struct rgb v)
{
    return fmax(fmax(v.c[0], v.c[1]), v.c[2]);
}

static double
luminosity(struct rgb v)
{
    return 0.3 * v.c[0] + 0.59 * v.c[1] + 0.11 * v.c[2];
}

static struct rgb
set_luminosity(struct rgb base, struct rgb from)
{
    double l = luminosity(from), shift = l - luminosity(base), low = least(base) + shift, high = most(base) + shift;

    for (unsigned i = 0; i < 3; i++) {
        base.c[i] += shift;
        if (low < -1e-9)
            base.c[i] = l + (base.c[i] - l) * l / (l - low);
        if (high > 1 + 1e-9)
            base.c[i] = l + (base.c[i] - l) * (1 - l) / (high - l);
    }
    return base;
}

static struct rgb
set_saturation(struct rgb base, struct rgb from)
{
    double low = least(base), range = most(base) - low;

    for (unsigned i = 0; i < 3; i++)
        base.c[i] = range > 0 ? (base.c[i] - low) * (most(from) - least(from)) / range : 0;
    return base;
}

static void
blend(enum ivy_advanced_blend mode, const float source[4], const float destination[4], float out[4])
{
    double as = source[3], ad = destination[3];
    struct rgb s, d, f;

    for (unsigned i = 0; i < 3; i++) {
        s.c[i] = as ? source[i] / as : 0;
        d.c[i] = ad ? destination[i] / ad : 0;
        f.c[i] = separable(mode, s.c[i], d.c[i]);
    }
    switch (mode) {
    case IVY_ADVANCED_HSL_HUE: f = set_luminosity(set_saturation(s, d), d); break;
    case IVY_ADVANCED_HSL_SATURATION: f = set_luminosity(set_saturation(d, s), d); break;
    case IVY_ADVANCED_HSL_COLOR: f = set_luminosity(s, d); break;
    case IVY_ADVANCED_HSL_LUMINOSITY: f = set_luminosity(d, s); break;
    default: break;
    }
    for (unsigned i = 0; i < 3; i++)
        out[i] = f.c[i] * as * ad + s.c[i] * as * (1 - ad) + d.c[i] * ad * (1 - as);
    out[3] = as + ad - as * ad;
}

static void
bind_equation(enum ivy_advanced_blend mode)
{
    ivy_bind_blend(context,
                   keep(ivy_blend_state_create(screen, &(struct ivy_blend_desc){ { { .write_mask = 0xf } }, mode })));
}

/* Eighths, so that 0, 1 and every branch's threshold come up often. */
static void
random_premultiplied(float color[4], unsigned *seed)
{
    color[3] = rand_r(seed) % 5 / 4.0f;
    for (unsigned i = 0; i < 3; i++)
        color[i] = rand_r(seed) % 9 / 8.0f * color[3];
}

static void
every_equation_matches_its_formula(void **state)
{
    enum { SIDE = 24, PIXELS = SIDE * SIDE };
    static float sources[PIXELS][4], destinations[PIXELS][4], results[PIXELS][4];
    struct ivy_resource *source = make_texture(IVY_FORMAT_R32G32B32A32_FLOAT, SIDE, SIDE, 1);
    struct ivy_resource *target = make_texture(IVY_FORMAT_R32G32B32A32_FLOAT, SIDE, SIDE, 1);
    struct ivy_box box = { 0, 0, 0, SIDE, SIDE, 1 };
    unsigned seed = 1;

    for (unsigned i = 0; i < PIXELS; i++) {
        random_premultiplied(sources[i], &seed);
        random_premultiplied(destinations[i], &seed);
    }
    write_box(source, 0, box, sources);
    use_program(NULL, "uniform sampler2D t; out vec4 c; void main() { c = texelFetch(t, ivec2(gl_FragCoord), 0); }",
                NULL);
    ivy_bind_texture(context, IVY_STAGE_FRAGMENT, 0, keep(ivy_view_create(source, &(struct ivy_view_desc){ 0 })), NULL);
    bind_targets(target, NULL);

    for (enum ivy_advanced_blend mode = IVY_ADVANCED_MULTIPLY; mode <= IVY_ADVANCED_HSL_LUMINOSITY; mode++) {
        write_box(target, 0, box, destinations);
        bind_equation(mode);
        draw_everywhere();
        read_box(target, 0, box, results);
        for (unsigned i = 0; i < PIXELS * 4; i++) {
            float expected[4];

            blend(mode, sources[i / 4], destinations[i / 4], expected);
            if (!(fabsf(results[i / 4][i % 4] - expected[i % 4]) < 1e-4f))
                fail_msg("equation %u, pixel %u, channel %u: %g, not %g", mode, i / 4, i % 4, results[i / 4][i % 4],
                         expected[i % 4]);
        }
    }
}

static void
blends_with_fast_clears_earlier_draws_and_each_sample(void **state)
{
    struct ivy_resource *resolved = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 80, 80, 1);

    use_program(NULL, "out vec4 c; void main() { c = vec4(0.5, 2, 0, 1); }", NULL);
    bind_equation(IVY_ADVANCED_MULTIPLY);
    for (unsigned samples = 1; samples <= 4; samples += 3) {
        struct ivy_resource *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 80, 80, samples);

        bind_targets(target, NULL);
        clear_color(1, 1, 1, 1);
        ivy_set_sample_mask(context, 1);
        draw_everywhere();
        ivy_set_sample_mask(context, ~0u);
        draw_everywhere();
        blit_whole(resolved, target, IVY_ASPECT_COLOR);
        assert_pixel(resolved, 70, 9, 0.5f - 0.25f / samples, 1, 0, 1);
    }
}

static void
padding_blends_as_opaque(void **state)
{
    struct ivy_resource *target = make_texture(IVY_FORMAT_B8G8R8X8_UNORM, 2, 2, 1);
    struct ivy_blend_desc desc = { { { true, IVY_BLEND_ADD, IVY_FACTOR_DST_ALPHA, IVY_FACTOR_INV_DST_ALPHA,
                                       .write_mask = 0xf } } };

    write_box(target, 0, (struct ivy_box){ 0, 0, 0, 1, 1, 1 }, (uint8_t[]){ 255, 0, 0, 0 });
    use_program(NULL, "out vec4 c; void main() { c = vec4(0, 1, 0, 0); }", NULL);
    ivy_bind_blend(context, keep(ivy_blend_state_create(screen, &desc)));
    bind_targets(target, NULL);
    draw_everywhere();
    assert_pixel(target, 0, 0, 0, 1, 0, 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_equation_matches_its_formula),
        RIG_TEST(blends_with_fast_clears_earlier_draws_and_each_sample),
        RIG_TEST(padding_blends_as_opaque),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
