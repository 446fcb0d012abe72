/* The block decoders behind format_decode_block. They leave sRGB encoded. */
#pragma once

#include "util/format.h"

/* Decodes texels `first` to `first + count - 1`, numbered in rows. */
void bc_decode(const struct format_desc *desc, float (*rgba)[4], const uint8_t *block, unsigned first, unsigned count);
void etc_decode(const struct format_desc *desc, float rgba[16][4], const uint8_t *block);

/* The values that the indices of a BC block choose from. */
void bc_color_palette(float palette[4][4], unsigned first, unsigned second, bool allow_three_colors);
void bc_ramp_palette(float palette[8], uint8_t first, uint8_t second, bool is_signed);
