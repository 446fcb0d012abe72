/* The tessellator: from a patch's levels to points of its domain, and the lines or triangles between them. */
#pragma once

#include "hw/packets.h"

enum {
    MAX_TESS_LEVEL = 64,
    MAX_DOMAIN_POINTS = (MAX_TESS_LEVEL + 1) * (MAX_TESS_LEVEL + 1),
    MAX_DOMAIN_CORNERS = 6 * MAX_TESS_LEVEL * MAX_TESS_LEVEL,
};

struct tessellation {
    unsigned point_count, corner_count;
    struct domain_point {
        float u, v;
    } points[MAX_DOMAIN_POINTS];
    uint16_t corners[MAX_DOMAIN_CORNERS]; /* numbers of points: one, two or three for each primitive */
};

/* `header` is the first eight dwords of the patch's URB entry. A culled patch has no points. */
void tessellate(const struct hw_te *te, const float header[8], struct tessellation *out);
