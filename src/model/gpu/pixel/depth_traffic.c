/* What the depth and stencil tests of a quad cost in memory traffic, and what HiZ saves of it [SNB 2.1 §7.5.3].
 *
 * No manual says what HiZ holds. Here it knows the least and greatest depth of each block, as they were when the
 * primitive reached it, and whether the block is cleared.
 */
#include "model/gpu/pixel/depth.h"

static uint4
square_offsets(const struct depth_buffers *buffers, struct hw_point at, unsigned lanes)
{
    return image_offsets(&buffers->depth, QUAD_X + (int)(buffers->depth_origin.x + at.x),
                         QUAD_Y + (int)(buffers->depth_origin.y + at.y), lanes_of(lanes));
}

static void
find_range(struct depth_buffers *buffers, struct hw_point at, enum hiz_state state)
{
    struct hw_point first = { at.x - at.x % HIZ_BLOCK_WIDTH, at.y - at.y % HIZ_BLOCK_HEIGHT };
    unsigned right = MIN(first.x + HIZ_BLOCK_WIDTH, buffers->depth_layout.extent[buffers->level].x);
    float4 least = splat(INFINITY), most = splat(-INFINITY);

    if (state == HIZ_STATE_CLEARED) {
        buffers->least = buffers->most = depth_from_stored(splat_int(buffers->clear_value), buffers->state.format)[0];
        return;
    }
    for (at.y = first.y; at.y < first.y + HIZ_BLOCK_HEIGHT; at.y += 2) {
        for (at.x = first.x; at.x < right; at.x += 2) {
            float4 depth = depth_from_stored(image_gather(&buffers->depth, square_offsets(buffers, at, 0xf)),
                                             buffers->state.format);

            least = min4(least, depth);
            most = max4(most, depth);
        }
    }
    buffers->least = state == HIZ_STATE_VAGUE ? -INFINITY : MIN(MIN(least[0], least[1]), MIN(least[2], least[3]));
    buffers->most = state == HIZ_STATE_VAGUE ? INFINITY : MAX(MAX(most[0], most[1]), MAX(most[2], most[3]));
}

static enum hiz_verdict
judge_by_range(const struct pixel_backend *backend, const struct pixel_quad *quad, uint32_t coverage)
{
    const struct depth_buffers *buffers = &backend->buffers;
    enum hw_compare compare = buffers->tests.depth_compare;
    bool by_order = compare != HW_EQUAL && compare != HW_NOTEQUAL;
    unsigned unsure = 0, passing = 0;

    for (unsigned sample = 0; sample < buffers->samples; sample++, coverage >>= 4) {
        float4 depth = depth_quantize(clamp4((float4)load4(quad->z[sample]), backend->range.min, backend->range.max),
                                      buffers->state.format);
        int4 passes = compare4(compare, depth, splat(buffers->least));

        if (by_order)
            unsure |= coverage & bits_of(passes ^ compare4(compare, depth, splat(buffers->most)));
        else if (buffers->least != buffers->most)
            unsure |= coverage & bits_of((depth >= buffers->least) & (depth <= buffers->most));
        passing |= coverage & bits_of(passes);
    }
    return unsure ? HIZ_UNSURE : passing ? HIZ_DECIDES : HIZ_REJECTS;
}

enum hiz_verdict
hiz_judge(struct pixel_backend *backend, const struct pixel_quad *quad, uint32_t coverage, bool early)
{
    struct depth_buffers *buffers = &backend->buffers;
    struct hw_point at = hw_interleave_sample(quad->x, quad->y, 0, buffers->samples);
    uint32_t block = at.x / HIZ_BLOCK_WIDTH | at.y / HIZ_BLOCK_HEIGHT << 16;

    /* A test after the shader does not read again what the one before it has. */
    if (!buffers->tests_depth || buffers->tests.depth_compare == HW_ALWAYS || (!early && backend->rejects_early))
        return HIZ_DECIDES;
    if (!buffers->hiz.data || !depth_lanes_inside(buffers, quad))
        return HIZ_UNSURE;

    enum hiz_state state = hiz_read_state(buffers, at.x, at.y);
    if (!early)
        return state == HIZ_STATE_CLEARED ? HIZ_DECIDES : HIZ_UNSURE;
    if (buffers->judged != block)
        find_range(buffers, at, state);
    buffers->judged = block;
    return judge_by_range(backend, quad, coverage);
}

static bool
is_keep(const struct stencil_operation *operation)
{
    return operation->keep && !operation->add && !operation->flip;
}

static unsigned
operation_access(const struct stencil_face *face, const struct stencil_operation *operation)
{
    if (is_keep(operation) || !face->write_mask)
        return 0;
    return operation->keep || face->write_mask != 0xff ? TRAFFIC_MODIFY : TRAFFIC_WRITE;
}

static void
count_stencil(const struct depth_buffers *buffers, const struct stencil_face *face, struct hw_point at,
              unsigned covered, unsigned passed, bool rejected)
{
    const struct image *image = &buffers->stencil;
    unsigned access = 0;

    if (buffers->writes_stencil && passed)
        access |= operation_access(face, &face->pass);
    if (buffers->writes_stencil && covered & ~passed)
        access |= operation_access(face, &face->fail) | operation_access(face, &face->depth_fail);
    if (face->compare != HW_ALWAYS && (access || !rejected))
        access |= TRAFFIC_READ;
    if (access)
        traffic_count(&image->stream,
                      hw_tiled_offset(HW_TILING_W, image->gpu->options.swizzle, image->pitch,
                                      buffers->stencil_origin.x + at.x, buffers->stencil_origin.y + at.y),
                      4, access);
}

void
depth_count_traffic(struct pixel_backend *backend, const struct stencil_face *face, const struct pixel_quad *quad,
                    uint32_t coverage, uint32_t passed, enum hiz_verdict verdict, bool commit)
{
    const struct depth_buffers *buffers = &backend->buffers;
    struct gpu_counters *counters = &backend->gpu->counters;
    unsigned inside = depth_lanes_inside(buffers, quad);

    if (backend->tests_early || !commit)
        *(verdict == HIZ_REJECTS ? &counters->hiz_rejected : &counters->early_depth_rejected) +=
            count_bits(pixel_lanes(coverage) & ~pixel_lanes(passed));

    for (unsigned sample = 0; sample < buffers->samples; sample++, coverage >>= 4, passed >>= 4) {
        struct hw_point at = hw_interleave_sample(quad->x, quad->y, sample, buffers->samples);
        unsigned covered = coverage & inside, written = commit && buffers->writes_depth ? passed & inside : 0;

        if (face && covered)
            count_stencil(buffers, face, at, covered, passed & inside, verdict == HIZ_REJECTS);
        if (verdict == HIZ_UNSURE)
            image_count(&buffers->depth, square_offsets(buffers, at, covered), covered, TRAFFIC_READ);
        if (written && buffers->hiz.data)
            hiz_note_write(buffers, at.x, at.y);
        if (written)
            image_count(&buffers->depth, square_offsets(buffers, at, written), written, TRAFFIC_WRITE);
    }
}
