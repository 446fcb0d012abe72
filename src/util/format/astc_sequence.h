/* ASTC's integer sequences. Each value has some plain low bits, and may have a top digit of base 3 or 5, which is
 * packed with those of its neighbours. */
#pragma once

#include "util/format/blocks.h"

/* Ranges are numbered from the smallest: 2, 3, 4, 5, 6, 8, 10, 12 ... 256 values. */
enum { ASTC_RANGES = 21 };

unsigned astc_sequence_bits(unsigned range, unsigned count);

/* These read `count` values from bit `first` on, and spread them over 0 to 255, or 0 to 64. */
void astc_read_colors(const uint8_t *block, unsigned first, unsigned range, unsigned count, uint8_t *values);
void astc_read_weights(const uint8_t *block, unsigned range, unsigned count, uint8_t *values);
