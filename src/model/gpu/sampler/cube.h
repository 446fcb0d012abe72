/* From a direction to a face of a cube, and from one face across its edge to the next [SNB 4.1 §2.1.2]. */
#pragma once

#include "model/gpu/lanes.h"

/* Which axis each lane's direction is nearest to. */
struct cube_choice {
    int4 is_x, is_y, negative;
};

static inline struct cube_choice
cube_choose(const float4 direction[3])
{
    float4 x = abs4(direction[0]), y = abs4(direction[1]), z = abs4(direction[2]);
    int4 is_z = (z >= x) & (z >= y), is_y = ~is_z & (y >= x), is_x = ~is_z & ~is_y;
    float4 major = select4(is_x, direction[0], select4(is_y, direction[1], direction[2]));

    return (struct cube_choice){ is_x, is_y, major < 0 };
}

static inline int4
cube_face(struct cube_choice choice)
{
    return (~choice.is_x & ((choice.is_y & 2) | (~choice.is_y & 4))) | (choice.negative & 1);
}

/* A vector in the face's frame: across, down and outward. */
static inline void
cube_rotate(struct cube_choice choice, const float4 in[3], float4 out[3])
{
    float4 sign = select4(choice.negative, splat(-1), splat(1));

    out[0] = select4(choice.is_x, -sign * in[2], select4(choice.is_y, in[0], sign * in[0]));
    out[1] = select4(choice.is_y, sign * in[2], -in[1]);
    out[2] = sign * select4(choice.is_x, in[0], select4(choice.is_y, in[1], in[2]));
}

/* Moves texels that are one step off their face to the face that holds them. */
static inline void
cube_cross_edge(int4 *face, int4 *x, int4 *y, int4 size)
{
    float4 scale = to_float(size), sign = to_float(1 - (*face & 1) * 2);
    float4 s = to_float(*x * 2 + 1 - size), t = to_float(*y * 2 + 1 - size), out = sign * scale;
    int4 is_x = *face < 2, is_z = *face >= 4, is_y = ~is_x & ~is_z;
    float4 direction[3] = {
        select4(is_x, out, select4(is_y, s, sign * s)),
        select4(is_y, out, -t),
        select4(is_z, out, select4(is_y, sign * t, -sign * s)),
    };
    struct cube_choice choice = cube_choose(direction);
    float4 on_face[3];

    /* Coordinates count half texels, so those along the edge come through exactly. */
    cube_rotate(choice, direction, on_face);
    *face = cube_face(choice);
    *x = min_int((truncate4(on_face[0]) + size) >> 1, size - 1);
    *y = min_int((truncate4(on_face[1]) + size) >> 1, size - 1);
    *x = max_int(*x, splat_int(0));
    *y = max_int(*y, splat_int(0));
}
