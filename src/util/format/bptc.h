/* What BC6H and BC7 share [IVB 1.1 §6.3]: a block's texels fall into subsets, each a line between two end points. */
#pragma once

#include "util/format/blocks.h"

struct bptc_shape {
    unsigned subsets, partition;
};

unsigned bptc_subset(struct bptc_shape shape, unsigned texel);

/* A texel's index, from those of `bits` each that start at bit `first`. */
unsigned bptc_index(const uint8_t *block, struct bptc_shape shape, unsigned first, unsigned bits, unsigned texel);

static inline int
bptc_interpolate(int from, int to, unsigned index, unsigned bits)
{
    int steps = BIT_MASK(bits), weight = (64 * (int)index + steps / 2) / steps;

    return (from * (64 - weight) + to * weight + 32) >> 6;
}

/* For a block of one subset and 16 colours: picks the indices, and gives whether the end points must change places. */
bool bptc_choose_indices(float (*palette)[4], float (*rgba)[4], unsigned channels, uint8_t indices[16]);
