/* From coordinates to a level of detail, and the filters that span levels or several points [SNB 4.1 §2.2]. */
#include <math.h>

#include "hw/surface_format.h"
#include "model/gpu/sampler/cube.h"
#include "model/gpu/sampler/level.h"

/* How coordinates change from pixel to pixel: along x, and along y. */
struct gradients {
    float4 along[2][3];
};

static ALWAYS_INLINE int4
nearest_layer(float4 coordinate, uint32_t layers)
{
    return round4(clamp4(coordinate, 0, layers - 1));
}

static ALWAYS_INLINE void
find_gradients(const struct sample_request *request, struct gradients *out)
{
    for (unsigned i = 0; i < 3; i++) {
        float4 value = request->parameters[SAMPLE_U + i];
        bool given = request->flags & SAMPLE_GRADIENTS;

        out->along[0][i] = given ? request->parameters[SAMPLE_DUDX + i] : splat(value[1] - value[0]);
        out->along[1][i] = given ? request->parameters[SAMPLE_DUDY + i] : splat(value[2] - value[0]);
    }
}

/* Each lane sees the subspan's directions in the plane of its own face, whichever faces they point at. */
static void
subspan_gradients(struct cube_choice choice, const float4 direction[3], struct gradients *gradients)
{
    float4 seen[3][3];

    for (unsigned pixel = 0; pixel < 3; pixel++) {
        float4 theirs[3] = { splat(direction[0][pixel]), splat(direction[1][pixel]), splat(direction[2][pixel]) };

        cube_rotate(choice, theirs, seen[pixel]);
        seen[pixel][2] = 0.5f / max4(seen[pixel][2], splat(0x1p-10f));
    }
    for (unsigned axis = 0; axis < 2; axis++) {
        for (unsigned i = 0; i < 2; i++)
            gradients->along[axis][i] = seen[1 + axis][i] * seen[1 + axis][2] - seen[0][i] * seen[0][2];
    }
}

static void
project_on_cube(const struct sample_request *request, struct sample_point *point, struct gradients *gradients)
{
    const float4 *direction = &request->parameters[SAMPLE_U];
    struct cube_choice choice = cube_choose(direction);
    float4 at[3], step[3];

    cube_rotate(choice, direction, at);
    float4 inverse = 1.0f / at[2];
    for (unsigned i = 0; i < 2; i++)
        point->coordinates[i] = clamp4(at[i] * inverse * 0.5f + 0.5f, 0, 1);
    point->face = cube_face(choice);
    point->layer = nearest_layer(request->parameters[SAMPLE_CUBE_INDEX], request->surface->state.depth) * 6;

    if (unlikely(bits_of(request->wanted & (at[2] > 0) & (abs4(at[2] - 1.0f) > 0.01f))))
        gpu_report(request->surface->image.gpu, "message", "a cube direction's largest component is not 1 or -1");

    if (gradients && request->flags & SAMPLE_GRADIENTS) {
        for (unsigned axis = 0; axis < 2; axis++) {
            cube_rotate(choice, gradients->along[axis], step);
            for (unsigned i = 0; i < 2; i++)
                gradients->along[axis][i] = (step[i] - at[i] * inverse * step[2]) * inverse * 0.5f;
        }
    } else if (gradients) {
        subspan_gradients(choice, direction, gradients);
    }
}

static ALWAYS_INLINE void
find_point(const struct sample_request *request, struct sample_point *point, struct gradients *gradients)
{
    const struct surface *surface = request->surface;
    const float4 *in = &request->parameters[SAMPLE_U];

    *point = (struct sample_point){ { in[0], in[1], in[2] } };
    if (surface->type == HW_SURFACE_CUBE) {
        project_on_cube(request, point, gradients);
    } else if (surface->type == HW_SURFACE_1D) {
        point->coordinates[1] = splat(0); /* but the T wrap mode still applies */
        point->layer = nearest_layer(in[1], surface->layers);
    } else if (surface->type == HW_SURFACE_2D) {
        point->layer = nearest_layer(in[2], surface->layers);
    }
}

/* Exact at powers of two, and within 1e-4 between them. */
static ALWAYS_INLINE float4
approximate_log2(float4 value)
{
    int4 bits = (int4)value & INT32_MAX;
    float4 m = (float4)((bits & 0x7fffff) | 0x3f800000) - 1.0f;
    float4 bow = 0.4380862f + m * (-0.2366920f + m * 0.0803066f);

    return to_float((bits >> 23) - 127) + m + m * (1.0f - m) * bow;
}

/* The squared lengths of the two gradients, in texels of the first level. */
static ALWAYS_INLINE void
measure_gradients(const struct sample_request *request, const struct gradients *gradients, float4 squares[2])
{
    const struct surface *surface = request->surface;
    unsigned dimensions = surface->type == HW_SURFACE_1D ? 1 : surface->type == HW_SURFACE_3D ? 3 : 2;

    squares[0] = squares[1] = splat(0);
    for (unsigned i = 0; i < dimensions; i++) {
        float size = i < 2 ? (uint32_t)surface->level_table[0][i] : minify(surface->layers, surface->first_level);
        float scale = request->sampler->state.unnormalized ? 1 : size;

        for (unsigned axis = 0; axis < 2; axis++)
            squares[axis] += (gradients->along[axis][i] * scale) * (gradients->along[axis][i] * scale);
    }
}

/* An anisotropic filter averages several points along the longer gradient, from a sharper level. */
struct spread {
    unsigned points;
    float4 step[2];
};

static ALWAYS_INLINE float4
unclamped_lod(const struct sample_request *request, const struct gradients *gradients, struct spread *spread)
{
    const struct hw_sampler_state *state = &request->sampler->state;
    float4 bias = request->parameters[SAMPLE_LOD] + state->lod_bias, squares[2];

    spread->points = 1;
    if (request->flags & SAMPLE_EXPLICIT_LOD)
        return bias;

    measure_gradients(request, gradients, squares);
    float4 longer = max4(squares[0], squares[1]);

    if (unlikely(state->min_filter == HW_FILTER_ANISOTROPIC) && request->surface->type != HW_SURFACE_3D) {
        float4 shorter = max4(min4(squares[0], squares[1]), splat(1));
        float4 ratio = clamp4(_mm_sqrt_ps(longer / shorter), 1, 2 + 2 * state->anisotropy);

        foreach_bit (i, bits_of(request->wanted))
            spread->points = MAX(spread->points, (unsigned)ceilf(ratio[i] - 0.01f));
        for (unsigned i = 0; i < 2; i++) {
            float4 major = select4(squares[0] >= squares[1], gradients->along[0][i], gradients->along[1][i]);
            spread->step[i] = major / (float)spread->points;
        }
        if (request->surface->type == HW_SURFACE_1D)
            spread->step[1] = splat(0);
        longer /= ratio * ratio;
    }
    return approximate_log2(longer) * 0.5f + bias;
}

/* The first level to read, with the weight of the next as its fraction. Also chooses each lane's filter. */
static ALWAYS_INLINE float4
choose_level(const struct sample_request *request, float4 lod, struct sample_point *point)
{
    const struct hw_sampler_state *state = &request->sampler->state;
    float last = request->surface->levels - 1;
    float most = MIN(state->max_lod, last), least = MIN(state->min_lod, last);

    lod = floor4(clamp4(lod, -32, 32) * 256.0f + 0.5f) * (1.0f / 256);
    if (state->lod_preclamp)
        lod = max4(min4(lod, splat(state->max_lod)), splat(state->min_lod));

    int4 magnified = lod <= state->base_level;
    point->linear = select_int(magnified, splat_int(-(state->mag_filter != HW_FILTER_NEAREST)),
                               splat_int(-(state->min_filter != HW_FILTER_NEAREST)));

    if (state->mip_filter == HW_MIP_NONE)
        return splat(floorf(least));
    lod = max4(min4(lod, splat(most)), splat(least));
    if (state->mip_filter != HW_MIP_LINEAR)
        lod = floor4(lod + 0.5f);
    return select4(magnified, splat(floorf(least)), lod);
}

static ALWAYS_INLINE void
filter_levels(const struct sample_request *request, const struct sample_point *point, float4 lod, float4 rgba[4])
{
    int4 level = truncate4(lod);
    float4 weight = lod - to_float(level), smaller[4];
    int4 between = weight != 0;

    level_filter(request, point, level, rgba);
    if (bits_of(between & request->wanted)) {
        level_filter(request, point, level - between, smaller);
        mix_colors(rgba, rgba, smaller, weight);
    }
}

static void
filter_spread(const struct sample_request *request, const struct sample_point *centre, const struct spread *spread,
              float4 lod, float4 rgba[4])
{
    struct sample_point point = *centre;
    float4 one[4];

    memset(rgba, 0, sizeof one);
    for (unsigned n = 0; n < spread->points; n++) {
        for (unsigned i = 0; i < 2; i++) {
            point.coordinates[i] = centre->coordinates[i] + spread->step[i] * (n - (spread->points - 1) * 0.5f);
            if (request->surface->type == HW_SURFACE_CUBE)
                point.coordinates[i] = clamp4(point.coordinates[i], 0, 1);
        }
        filter_levels(request, &point, lod, one);
        for (unsigned c = 0; c < 4; c++)
            rgba[c] += one[c] / (float)spread->points;
    }
}

void
sample_filtered(const struct sample_request *request, float4 rgba[4])
{
    const struct hw_sampler_state *state = &request->sampler->state;
    bool is_integer = request->surface->codec.is_integer;
    struct sample_point point;

    if (request->surface->levels == 1 && state->min_filter == state->mag_filter &&
        state->min_filter != HW_FILTER_ANISOTROPIC) {
        find_point(request, &point, NULL);
        point.linear = splat_int(-(state->min_filter != HW_FILTER_NEAREST && !is_integer));
        level_filter(request, &point, splat_int(0), rgba);
        return;
    }

    struct gradients gradients;
    struct spread spread;

    find_gradients(request, &gradients);
    find_point(request, &point, &gradients);
    float4 lod = choose_level(request, unclamped_lod(request, &gradients, &spread), &point);

    if (unlikely(is_integer)) {
        point.linear = splat_int(0);
        level_filter(request, &point, truncate4(lod), rgba);
    } else if (unlikely(spread.points > 1)) {
        filter_spread(request, &point, &spread, lod, rgba);
    } else {
        filter_levels(request, &point, lod, rgba);
    }
}

void
sample_gather(const struct sample_request *request, float4 rgba[4])
{
    static const uint8_t order[4] = { 2, 3, 1, 0 };
    unsigned channel = request->gather_channel;
    struct sample_point point;
    float4 texels[4][4];

    if (request->surface->state.format == HW_FORMAT_RG32_GATHER && (channel == 1 || channel == 2))
        channel ^= 3;
    find_point(request, &point, NULL);
    point.linear = splat_int(-1);
    level_gather(request, &point, splat_int(0), texels);
    for (unsigned i = 0; i < 4; i++)
        rgba[i] = texels[order[i]][channel];
}

void
sample_lod(const struct sample_request *request, float4 rgba[4])
{
    struct sample_point point;
    struct gradients gradients;
    struct spread spread;

    find_gradients(request, &gradients);
    find_point(request, &point, &gradients);
    rgba[1] = unclamped_lod(request, &gradients, &spread);
    rgba[0] = choose_level(request, rgba[1], &point);
    rgba[2] = rgba[3] = splat(0);
}
