/* The context's pixel storage modes, transfer modes and maps. */
#pragma once

#include <stdbool.h>

#include "gl/api.h"

/* Zeroed, with an alignment of 1, it describes tightly packed pixels. */
struct gl_packing {
    GLint alignment, row_length, image_height, skip_pixels, skip_rows, skip_images;
    GLint block_width, block_height, block_depth, block_bytes; /* of compressed images; 0 turns the modes off */
    bool swap_bytes, lsb_first, invert;
};

/* Plain data, for GL_PIXEL_MODE_BIT. */
struct gl_pixel_transfer {
    GLfloat scale[4], bias[4], depth_scale, depth_bias, zoom[2];
    GLint index_shift, index_offset;
    bool map_color, map_stencil;
};

enum { GL_PIXEL_MAP_COUNT = GL_PIXEL_MAP_A_TO_A - GL_PIXEL_MAP_I_TO_I + 1, GL_PIXEL_MAP_LIMIT = 256 };

struct gl_pixel_map {
    GLint size;
    GLfloat values[GL_PIXEL_MAP_LIMIT];
};

struct gl_pixel_state {
    struct gl_packing pack, unpack;
    struct gl_pixel_transfer transfer;
    struct gl_pixel_map maps[GL_PIXEL_MAP_COUNT]; /* in the order of their enumerants */
};
