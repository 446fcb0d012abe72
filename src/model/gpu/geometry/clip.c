/* The clipper and the viewport transform [SNB 2.1 §5].
 *
 * Clipping makes no new URB entries. A new corner is a weighted sum of the primitive's own vertices,
 * and its weights reach the fragment shader as part of the barycentrics.
 */
#include <math.h>

#include "model/gpu/lanes.h"
#include "model/gpu/pipeline.h"

enum clip_plane {
    PLANE_W,
    PLANE_NEAR,
    PLANE_FAR,
    PLANE_VIEW,                   /* four: left, right, bottom, top */
    PLANE_GUARD = PLANE_VIEW + 4, /* likewise */
    PLANE_USER = PLANE_GUARD + 4, /* eight */
    PLANE_COUNT = PLANE_USER + 8,
};

enum { MAX_CORNERS = 3 + PLANE_COUNT };

#define LEAST_W 1e-30f

struct clip_corner {
    double position[4], weights[3];
    bool edge; /* the side that starts here is drawn in wireframe */
};

void
clipper_begin(struct gpu_pipeline *pipeline)
{
    const struct gpu_state *state = &pipeline->gpu->state;
    struct clipper *clipper = &pipeline->clipper;
    struct hw_clip clip = hw_unpack_clip(state->clip);
    uint32_t view = clip.test_xy ? 0xf << PLANE_VIEW : 0, guard = clip.test_guardband ? 0xf << PLANE_GUARD : 0;
    uint32_t both =
        BIT(PLANE_W) | (clip.test_z ? BIT(PLANE_NEAR) | BIT(PLANE_FAR) : 0) | clip.clip_distances << PLANE_USER;
    bool tests = clip.enable && clip.mode == HW_CLIP_NORMAL;

    clipper->clip = clip;
    clipper->sf = hw_unpack_sf(state->sf);
    clipper->rectangle = hw_unpack_drawing_rectangle(state->drawing_rectangle);
    clipper->reject_planes = tests ? both | view | guard | clip.cull_distances << PLANE_USER : 0;
    clipper->cut_planes = tests ? both | (guard ? guard : view) : 0;
    clipper->viewports_read = 0;
}

static const struct viewport *
viewport_at(struct gpu_pipeline *pipeline, unsigned index)
{
    struct gpu *gpu = pipeline->gpu;
    struct clipper *clipper = &pipeline->clipper;
    struct viewport *viewport = &clipper->viewports[index];
    const struct hw_drawing_rectangle *rectangle = &clipper->rectangle;

    if (clipper->viewports_read & BIT(index))
        return viewport;
    clipper->viewports_read |= BIT(index);
    *viewport = (struct viewport){
        .x0 = rectangle->min_x,
        .y0 = rectangle->min_y,
        .x1 = MIN(rectangle->max_x + 1, MAX_COORDINATE),
        .y1 = MIN(rectangle->max_y + 1, MAX_COORDINATE),
    };

    if (clipper->sf.viewport_transform || clipper->cut_planes & BIT(PLANE_GUARD)) {
        uint32_t offset =
            hw_unpack_viewport_pointer(gpu->state.sf_clip_viewport_pointers).offset + index * 4 * HW_DWORDS_viewport;
        viewport->transform = hw_unpack_viewport(
            gpu_structure(gpu, gpu->state.dynamic_base + offset, 4 * HW_DWORDS_viewport, "a viewport"));
    }
    if (clipper->sf.scissor) {
        uint32_t offset = hw_unpack_scissor_pointer(gpu->state.scissor_pointers).offset + index * 4 * HW_DWORDS_scissor;
        struct hw_scissor scissor =
            hw_unpack_scissor(gpu_structure(gpu, gpu->state.dynamic_base + offset, 4 * HW_DWORDS_scissor, "a scissor"));

        viewport->x0 = MAX(viewport->x0, (int)scissor.min_x + rectangle->origin_x);
        viewport->y0 = MAX(viewport->y0, (int)scissor.min_y + rectangle->origin_y);
        viewport->x1 = MIN(viewport->x1, (int)scissor.max_x + rectangle->origin_x + 1);
        viewport->y1 = MIN(viewport->y1, (int)scissor.max_y + rectangle->origin_y + 1);
    }
    return viewport;
}

static double
user_distance(const struct primitive *primitive, const struct clip_corner *corner, unsigned index)
{
    double sum = 0;

    for (unsigned v = 0; v < primitive->count; v++) {
        if (corner->weights[v])
            sum += corner->weights[v] * bits_float(primitive->vertices[v][VUE_CLIP_DISTANCES + index / 4][index % 4]);
    }
    return sum;
}

/* Negative outside. */
static double
distance(const struct clipper *clipper, const struct placed_primitive *placed, const struct clip_corner *corner,
         unsigned plane)
{
    const struct hw_viewport *viewport = &placed->viewport->transform;
    double x = corner->position[0], y = corner->position[1], z = corner->position[2], w = corner->position[3];

    switch (plane) {
    case PLANE_W: return w - LEAST_W;
    case PLANE_NEAR: return clipper->clip.d3d_depth ? z : z + w;
    case PLANE_FAR: return w - z;
    case PLANE_VIEW: return w + x;
    case PLANE_VIEW + 1: return w - x;
    case PLANE_VIEW + 2: return w + y;
    case PLANE_VIEW + 3: return w - y;
    case PLANE_GUARD: return x - viewport->guard_min_x * w;
    case PLANE_GUARD + 1: return viewport->guard_max_x * w - x;
    case PLANE_GUARD + 2: return y - viewport->guard_min_y * w;
    case PLANE_GUARD + 3: return viewport->guard_max_y * w - y;
    default: return user_distance(placed->primitive, corner, plane - PLANE_USER);
    }
}

/* The planes that a vertex lies outside of. A clip distance that is NaN counts as outside. */
static ALWAYS_INLINE uint32_t
outcode(const struct clipper *clipper, const struct hw_viewport *viewport, const vue_slot *vertex)
{
    float4 position = (float4)load4(vertex[VUE_POSITION]);
    float z = position[2], w = position[3];
    float4 sides = { position[0], -position[0], position[1], -position[1] };
    float4 guard = { viewport->guard_min_x, -viewport->guard_max_x, viewport->guard_min_y, -viewport->guard_max_y };
    uint32_t code = (w < LEAST_W) << PLANE_W | (z < (clipper->clip.d3d_depth ? 0 : -w)) << PLANE_NEAR |
                    (z > w) << PLANE_FAR | bits_of(sides < -w) << PLANE_VIEW |
                    bits_of(sides < guard * w) << PLANE_GUARD;

    for (unsigned i = 0; clipper->reject_planes >> (PLANE_USER + 4 * i); i++)
        code |= bits_of(~((float4)load4(vertex[VUE_CLIP_DISTANCES + i]) >= 0)) << (PLANE_USER + 4 * i);
    return code;
}

static ALWAYS_INLINE struct clip_corner
corner_of(const struct primitive *primitive, unsigned vertex)
{
    float4 position = (float4)load4(primitive->vertices[vertex][VUE_POSITION]);

    return (struct clip_corner){
        .position = { position[0], position[1], position[2], position[3] },
        .weights = { vertex == 0, vertex == 1, vertex == 2 },
        .edge = primitive->edges >> vertex & 1,
    };
}

/* Always from the inner corner, so that neighbours which share a side cut it at the same place. */
static struct clip_corner
intersect(const struct clip_corner *inner, double inner_distance, const struct clip_corner *outer,
          double outer_distance)
{
    double t = inner_distance / (inner_distance - outer_distance);
    struct clip_corner corner = *inner;

    for (unsigned i = 0; i < 4; i++)
        corner.position[i] += t * (outer->position[i] - inner->position[i]);
    for (unsigned i = 0; i < 3; i++)
        corner.weights[i] += t * (outer->weights[i] - inner->weights[i]);
    return corner;
}

static unsigned
cut_line(struct clip_corner *corners, const double *distances)
{
    if (!(distances[0] >= 0) && !(distances[1] >= 0))
        return 0;
    for (unsigned end = 0; end < 2; end++) {
        if (!(distances[end] >= 0))
            corners[end] = intersect(&corners[!end], distances[!end], &corners[end], distances[end]);
    }
    return 2;
}

static unsigned
cut_polygon(struct clip_corner *corners, unsigned count, const double *distances)
{
    struct clip_corner kept[MAX_CORNERS];
    unsigned kept_count = 0;

    for (unsigned i = 0; i < count && kept_count + 2 <= MAX_CORNERS; i++) {
        unsigned next = (i + 1) % count;
        bool inside = distances[i] >= 0;

        if (inside)
            kept[kept_count++] = corners[i];
        if (inside == (distances[next] >= 0))
            continue;
        unsigned inner = inside ? i : next, outer = inside ? next : i;
        kept[kept_count] = intersect(&corners[inner], distances[inner], &corners[outer], distances[outer]);
        kept[kept_count++].edge = !inside && corners[i].edge;
    }
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count < 3 ? 0 : kept_count;
}

/* The plane of w comes last: the others usually leave nothing for it, and a cut there is ill-conditioned. */
static unsigned
cut(const struct clipper *clipper, const struct placed_primitive *placed, struct clip_corner *corners, uint32_t planes)
{
    unsigned count = placed->primitive->count;

    if (planes & BIT(PLANE_W))
        planes |= clipper->cut_planes;
    for (unsigned step = 1; step <= PLANE_COUNT && count; step++) {
        unsigned plane = step % PLANE_COUNT;
        double distances[MAX_CORNERS];

        if (!(planes & BIT(plane)))
            continue;
        for (unsigned i = 0; i < count; i++)
            distances[i] = distance(clipper, placed, &corners[i], plane);
        count = count == 2 ? cut_line(corners, distances) : cut_polygon(corners, count, distances);
    }
    return count;
}

static int32_t
snap(const struct clipper *clipper, float pixels, int origin)
{
    pixels = CLAMP(pixels + origin, -2.0f * MAX_COORDINATE, 2.0f * MAX_COORDINATE);
    if (clipper->sf.subpixel_4_bits)
        return (int32_t)rintf(pixels * 16) * (SUBPIXELS / 16);
    return (int32_t)rintf(pixels * SUBPIXELS);
}

/* False if the corner has no place on the screen. */
static ALWAYS_INLINE bool
project(const struct clipper *clipper, const struct placed_primitive *placed, const struct clip_corner *corner,
        struct screen_corner *out)
{
    const struct primitive *primitive = placed->primitive;
    const struct hw_viewport *viewport = &placed->viewport->transform;
    bool divides = !clipper->clip.no_divide;
    double scale = divides ? 1 / corner->position[3] : 1;
    float x = corner->position[0] * scale, y = corner->position[1] * scale, z = corner->position[2] * scale;
    double inverse_w = divides ? scale : corner->position[3];

    if (clipper->sf.viewport_transform) {
        x = x * viewport->scale_x + viewport->offset_x;
        y = y * viewport->scale_y + viewport->offset_y;
        z = z * viewport->scale_z + viewport->offset_z;
    }
    out->x = snap(clipper, x, clipper->rectangle.origin_x);
    out->y = snap(clipper, y, clipper->rectangle.origin_y);
    out->edge = corner->edge;
    out->values[VARYING_Z] = z;
    out->values[VARYING_INVERSE_W] = inverse_w;
    for (unsigned i = 0; i < 2; i++) {
        double weight = corner->weights[i + 1];

        out->values[VARYING_PERSPECTIVE + i] = weight * inverse_w;
        if (divides && weight != 0 && weight != 1)
            weight *= bits_float(primitive->vertices[i + 1][VUE_POSITION][3]) * scale;
        out->values[VARYING_LINEAR + i] = weight;
    }
    return !isnan(x) && !isnan(y);
}

static struct placed_primitive
place(struct gpu_pipeline *pipeline, const struct primitive *primitive)
{
    const struct hw_clip *clip = &pipeline->clipper.clip;
    const uint32_t *header = primitive->provoking[VUE_HEADER];
    unsigned viewport = header[VUE_VIEWPORT] <= clip->max_viewport ? header[VUE_VIEWPORT] : 0;

    return (struct placed_primitive){
        .primitive = primitive,
        .viewport = viewport_at(pipeline, viewport),
        .viewport_index = viewport,
        .layer = clip->force_layer_0 ? 0 : header[VUE_LAYER] & BIT_MASK(11),
    };
}

/* These two return the number of corners on the screen. */
static unsigned
project_whole(const struct clipper *clipper, const struct placed_primitive *placed, struct screen_corner *screen)
{
#pragma GCC unroll 3
    for (unsigned v = 0; v < 3; v++) {
        if (v == placed->primitive->count)
            break;

        struct clip_corner corner = corner_of(placed->primitive, v);
        if (!project(clipper, placed, &corner, &screen[v]))
            return 0;
    }
    return placed->primitive->count;
}

static NOINLINE unsigned
cut_and_project(const struct clipper *clipper, const struct placed_primitive *placed, uint32_t planes,
                struct screen_corner *screen)
{
    struct clip_corner corners[MAX_CORNERS];

    for (unsigned v = 0; v < placed->primitive->count; v++)
        corners[v] = corner_of(placed->primitive, v);

    unsigned count = cut(clipper, placed, corners, planes);
    for (unsigned i = 0; i < count; i++) {
        if (!project(clipper, placed, &corners[i], &screen[i]))
            return 0;
    }
    return count;
}

void
clip_primitive(struct gpu_pipeline *pipeline, const struct primitive *primitive)
{
    const struct clipper *clipper = &pipeline->clipper;
    struct screen_corner screen[MAX_CORNERS];
    uint32_t any = 0, all = clipper->reject_planes;

    pipeline->statistics.clipper_in++;
    if (clipper->clip.enable && clipper->clip.mode == HW_CLIP_REJECT_ALL)
        return;

    struct placed_primitive placed = place(pipeline, primitive);
    for (unsigned v = 0; v < primitive->count; v++) {
        uint32_t code = outcode(clipper, &placed.viewport->transform, primitive->vertices[v]);

        any |= code & clipper->cut_planes;
        all &= code;
    }
    if (all)
        return;

    unsigned count = any && primitive->topology != HW_RECTANGLES ? cut_and_project(clipper, &placed, any, screen)
                                                                 : project_whole(clipper, &placed, screen);
    if (!count)
        return;
    pipeline->statistics.clipper_out += MAX(count, 3) - 2;
    setup_primitive(pipeline, &placed, screen, count);
}
