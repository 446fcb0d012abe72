/* The tessellator's pattern.
 *
 * No manual gives the chip's order of points or its inner triangles, so this is the plainest pattern that OpenGL 4.6
 * §11.2.2 allows. Coordinates have 16 fraction bits, so that 1 - x is exact and neighbouring patches meet.
 */
#include "model/gpu/geometry/tessellator.h"

#include <math.h>

enum { ONE = 1 << 16, FIRST_LEVEL_DWORD = 7 };

/* Where an edge from 0 to ONE is cut. */
struct division {
    unsigned segments;
    uint32_t at[MAX_TESS_LEVEL + 1];
};

/* One side of a ring of points, anticlockwise, with both its corners. */
struct side {
    unsigned segments;
    uint16_t points[MAX_TESS_LEVEL + 1];
};

/* A fractional level leaves two shorter segments, which lie on either side of the middle. */
static struct division
divide(const struct hw_te *te, enum hw_spacing spacing, float level)
{
    bool odd = spacing == HW_SPACING_ODD, even = spacing == HW_SPACING_EVEN;
    float most = fminf(odd ? te->max_odd_level : te->max_level, MAX_TESS_LEVEL - odd);
    struct division division;

    level = fmaxf(fminf(fmaxf(level, 0), most), even ? 2 : 1);
    unsigned count = ceilf(level);
    count += odd ? !(count & 1) : even ? count & 1 : 0;
    if (!odd && !even)
        level = count;

    division.segments = count;
    for (unsigned i = 0; 2 * i <= count; i++) {
        double place = i == count / 2 && i ? 0.5 - count % 2 * 0.5 / level : i / (double)level;

        division.at[i] = i ? MAX(lrint(place * ONE), division.at[i - 1] + 1) : 0;
        division.at[count - i] = ONE - division.at[i];
    }
    if (count % 2 == 0) {
        division.at[count / 2] = ONE / 2;
        division.at[count / 2 - 1] = MIN(division.at[count / 2 - 1], ONE / 2 - 1);
        division.at[count / 2 + 1] = ONE - division.at[count / 2 - 1];
    }
    return division;
}

/* Once anything is divided, an inner level of 1 counts as a little more. The conformance suite expects of every chip
 * that three segments made so leave the middle one whole. */
static struct division
divide_inner(const struct hw_te *te, float level)
{
    return te->spacing == HW_SPACING_ODD && !(level > 1) ? (struct division){ 3, { 0, 0, ONE, ONE } }
                                                         : divide(te, te->spacing, fmaxf(level, nextafterf(1, 2)));
}

static uint16_t
add_point(struct tessellation *out, uint32_t u, uint32_t v)
{
    out->points[out->point_count] = (struct domain_point){ (float)u / ONE, (float)v / ONE };
    return out->point_count++;
}

static void
add_triangle(struct tessellation *out, unsigned a, unsigned b, unsigned c)
{
    out->corners[out->corner_count++] = a;
    out->corners[out->corner_count++] = b;
    out->corners[out->corner_count++] = c;
}

/* Fills the strip between a side and the one within it, taking whichever segment's middle comes next. */
static void
stitch(struct tessellation *out, const struct side *outer, const struct side *inner)
{
    for (unsigned i = 0, j = 0; i < outer->segments || j < inner->segments;) {
        if (j == inner->segments ||
            (i < outer->segments && (2 * i + 1) * (inner->segments + 2) <= (2 * j + 3) * outer->segments)) {
            add_triangle(out, outer->points[i], outer->points[i + 1], inner->points[j]);
            i++;
        } else {
            add_triangle(out, outer->points[i], inner->points[j + 1], inner->points[j]);
            j++;
        }
    }
}

/* Each side has made all its points but the last, which is the next side's first. */
static void
close_ring(struct side *sides, unsigned count)
{
    for (unsigned s = 0; s < count; s++)
        sides[s].points[sides[s].segments] = sides[(s + 1) % count].points[0];
}

/* Side s runs from the corner where coordinate s is greatest. A ring's points lie straight inwards of the cuts. */
static void
triangle_ring(struct tessellation *out, const struct division *const divisions[3], unsigned depth, struct side sides[3])
{
    if (2 * depth == divisions[0]->segments) {
        sides[0] = sides[1] = sides[2] = (struct side){ 0, { add_point(out, ONE / 3, ONE / 3) } };
        return;
    }
    for (unsigned s = 0; s < 3; s++) {
        const uint32_t *at = divisions[s]->at + depth;
        uint32_t inset = (at[0] + 2) / 3;

        sides[s].segments = divisions[s]->segments - 2 * depth;
        for (unsigned i = 0; i < sides[s].segments; i++) {
            uint32_t weights[3], along = i ? at[i] - inset : 2 * inset;

            /* A ring starts at v = 1, as in Direct3D's reference tessellator. */
            weights[(s + 1) % 3] = ONE - along - 2 * inset;
            weights[(s + 2) % 3] = along;
            weights[s] = 2 * inset;
            sides[s].points[i] = add_point(out, weights[0], weights[1]);
        }
    }
    close_ring(sides, 3);
}

static void
tessellate_triangle(const struct hw_te *te, const float *levels, const struct division *edges, bool whole,
                    struct tessellation *out)
{
    struct division cuts = divide_inner(te, levels[3]);
    struct side outer[3], inner[3];

    triangle_ring(out, (const struct division *[]){ &edges[0], &edges[1], &edges[2] }, 0, outer);
    for (unsigned depth = 1; !whole && 2 * depth <= cuts.segments; depth++) {
        triangle_ring(out, (const struct division *[]){ &cuts, &cuts, &cuts }, depth, inner);
        for (unsigned s = 0; s < 3; s++)
            stitch(out, &outer[s], &inner[s]);
        memcpy(outer, inner, sizeof outer);
    }
    if (outer[0].segments)
        add_triangle(out, outer[0].points[0], outer[1].points[0], outer[2].points[0]);
}

/* The sides are v = 0, u = 1, v = 1 and u = 0. */
static void
quad_border(struct tessellation *out, const struct division *edges, struct side sides[4])
{
    for (unsigned s = 0; s < 4; s++) {
        const struct division *edge = &edges[(s + 1) % 4];

        sides[s].segments = edge->segments;
        for (unsigned i = 0; i < edge->segments; i++) {
            const uint32_t around[] = { edge->at[i], ONE, ONE - edge->at[i], 0 };

            sides[s].points[i] = add_point(out, around[s], around[(s + 3) % 4]);
        }
    }
    close_ring(sides, 4);
}

static void
tessellate_quad(const struct hw_te *te, const float *levels, const struct division *edges, bool whole,
                struct tessellation *out)
{
    struct division u = divide_inner(te, levels[4]), v = divide_inner(te, levels[5]);
    struct side border[4];

    quad_border(out, edges, border);
    if (whole) {
        add_triangle(out, 0, 1, 2);
        add_triangle(out, 0, 2, 3);
        return;
    }

    int width = u.segments - 1, height = v.segments - 1, point = out->point_count;
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            unsigned added = add_point(out, u.at[column + 1], v.at[row + 1]);
            const unsigned cell[] = { added - width - 1, added - width, added, added - 1 };
            unsigned turn = (2 * column < width) != (2 * row < height);

            /* Diagonals point at the middle, so that the triangles form rings. */
            if (row && column) {
                add_triangle(out, cell[turn], cell[turn + 1], cell[turn + 2]);
                add_triangle(out, cell[turn], cell[turn + 2], cell[(turn + 3) % 4]);
            }
        }
    }

    const int steps[] = { 1, width, -1, -width };
    for (unsigned s = 0; s < 4; s++) {
        struct side grid = { (s % 2 ? height : width) - 1, { point } };

        for (unsigned i = 1; i <= grid.segments; i++)
            grid.points[i] = point += steps[s];
        stitch(out, &border[s], &grid);
    }
}

static void
tessellate_isolines(const struct hw_te *te, const float *levels, const struct division *edges, struct tessellation *out)
{
    struct division lines = divide(te, HW_SPACING_EQUAL, levels[1]);

    for (unsigned line = 0; line < lines.segments; line++) {
        for (unsigned i = 0; i <= edges->segments; i++) {
            unsigned added = add_point(out, edges->at[i], lines.at[line]);

            if (i) {
                out->corners[out->corner_count++] = added - 1;
                out->corners[out->corner_count++] = added;
            }
        }
    }
}

void
tessellate(const struct hw_te *te, const float header[8], struct tessellation *out)
{
    unsigned outer = te->domain == HW_DOMAIN_QUAD ? 4 : te->domain == HW_DOMAIN_TRIANGLE ? 3 : 2;
    struct division edges[6];
    float levels[6];
    bool whole = true;

    out->point_count = out->corner_count = 0;
    for (unsigned i = 0; i < 2 * outer - 2; i++) {
        levels[i] = header[FIRST_LEVEL_DWORD - i];
        if (i < outer && !(levels[i] > 0))
            return;
        edges[i] = divide(te, te->spacing, levels[i]);
        whole &= edges[i].segments == 1;
    }
    if (te->domain == HW_DOMAIN_QUAD)
        tessellate_quad(te, levels, edges, whole, out);
    else if (te->domain == HW_DOMAIN_TRIANGLE)
        tessellate_triangle(te, levels, edges, whole, out);
    else
        tessellate_isolines(te, levels, edges, out);

    /* The chip's v points down, so what is anticlockwise here is its clockwise. */
    for (unsigned i = 0; te->output == HW_TESS_ANTICLOCKWISE && i + 2 < out->corner_count; i += 3)
        SWAP(out->corners[i + 1], out->corners[i + 2]);
    if (te->output == HW_TESS_POINTS) {
        for (out->corner_count = 0; out->corner_count < out->point_count; out->corner_count++)
            out->corners[out->corner_count] = out->corner_count;
    }
}
