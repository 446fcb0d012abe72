/* The state of the fixed-function pipeline. Each structure is plain data and follows an attribute group. */
#pragma once

#include "compiler/assembly/program.h"
#include "gl/api.h"
#include "gl/legacy/mat4.h"

enum { LEGACY_UNITS = MAX_TEXTURE_COORDS, MATRIX_STACK_DEPTH = 32 };

/* Assembly programs number them alike. */
enum {
    MATRIX_MODELVIEW = ASM_MODELVIEW,
    MATRIX_PROJECTION = ASM_PROJECTION,
    MATRIX_TEXTURE0 = ASM_TEXTURE_MATRIX0,
    MATRIX_PROGRAM0 = ASM_PROGRAM_MATRIX0,
    MATRIX_STACKS = MATRIX_PROGRAM0 + ASM_MAX_PROGRAM_MATRICES,
};

struct matrix_stack {
    unsigned depth; /* entries below the top */
    struct mat4 top, below[MATRIX_STACK_DEPTH - 1];
};

struct legacy_transform {
    GLenum matrix_mode;
    bool normalize, rescale_normal, raster_unclipped;
    float clip_planes[MAX_CLIP_DISTANCES][4]; /* in eye space */
};

/* A material's property on one side has the index 2 * property + side, with the front as side 0. */
enum material_property {
    MATERIAL_EMISSION,
    MATERIAL_AMBIENT,
    MATERIAL_DIFFUSE,
    MATERIAL_SPECULAR,
    MATERIAL_SHININESS,
    MATERIAL_INDEXES,
    MATERIAL_PROPERTIES,
};

struct legacy_light {
    bool enabled;
    float ambient[4], diffuse[4], specular[4];
    float position[4], spot_direction[4]; /* in eye space */
    float spot_exponent, spot_cutoff;
    float attenuation[3];
};

struct legacy_lighting {
    bool enabled, local_viewer, two_side, color_material;
    GLenum color_control, color_material_face, color_material_mode;
    float ambient[4];
    float materials[2 * MATERIAL_PROPERTIES][4];
    struct legacy_light lights[MAX_LIGHTS];
};

struct legacy_fog {
    bool enabled, color_sum;
    GLenum mode, coordinate_source, distance_mode;
    float color[4], density, start, end, index;
};

struct legacy_combiner {
    GLenum function, sources[4], operands[4];
    float scale;
};

struct legacy_texgen {
    GLenum mode;
    float object_plane[4], eye_plane[4];
};

struct legacy_unit {
    uint8_t generated; /* a bit for each of s, t, r and q */
    GLenum mode;
    float color[4];
    struct legacy_combiner rgb, alpha;
    struct legacy_texgen texgen[4];
};

struct legacy_raster {
    bool valid;
    float window[4]; /* w is the clip coordinate */
    float distance, index;
    float color[4], secondary[4], texcoords[LEGACY_UNITS][4];
};

/* In the order of GL_MAP1_COLOR_4 and the enumerants after it. */
enum evaluator_kind {
    MAP_COLOR,
    MAP_INDEX,
    MAP_NORMAL,
    MAP_TEXCOORD1,
    MAP_TEXCOORD4 = MAP_TEXCOORD1 + 3,
    MAP_VERTEX3,
    MAP_VERTEX4,
    MAP_KINDS,
};

struct legacy_evaluation {
    bool enabled[2][MAP_KINDS], auto_normal;
    GLint segments1, segments2[2];
    float domain1[2], domain2[4];
};
