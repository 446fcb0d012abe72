/* The state of rasterization and of the fragment operations, in GL's terms.
 * Each structure is plain data and follows an attribute group, so that glPushAttrib can copy it. */
#pragma once

#include "compiler/program.h"
#include "gl/api.h"
#include "ivy/pipe.h"

enum { GL_VIEWPORT_LIMIT = 16384, GL_VIEWPORT_BOUND = 32768, GL_POINT_SIZE_LIMIT = 255, GL_LINE_WIDTH_LIMIT = 7 };

/* GL_DIRTY_BLEND, but for what is marked. */
struct gl_color_state {
    uint8_t blend_enabled;                 /* a bit for each draw buffer */
    uint8_t write_masks[MAX_DRAW_BUFFERS]; /* bit 0 is red */
    struct gl_blend {
        GLenum src_rgb, dst_rgb, src_alpha, dst_alpha, equation_rgb, equation_alpha;
    } blends[MAX_DRAW_BUFFERS];
    GLfloat blend_color[4]; /* GL_DIRTY_REFERENCES; not clamped */
    bool dither, logic_op_enabled, index_logic_op_enabled, alpha_test;
    GLenum logic_op, alpha_func;
    GLfloat alpha_ref;                 /* GL_DIRTY_REFERENCES; not clamped */
    GLenum clamp_fragment, clamp_read; /* GL_DIRTY_RASTERIZER and GL_DIRTY_REFERENCES */
};

/* GL_DIRTY_DEPTH_STENCIL */
struct gl_depth_state {
    bool test, write;
    GLenum func;
};

/* GL_DIRTY_DEPTH_STENCIL */
struct gl_stencil_state {
    bool test, two_side;
    GLenum active_face;
    struct gl_stencil_face {
        GLenum func, fail, depth_fail, depth_pass;
        GLint ref;
        GLuint value_mask, write_mask;
    } faces[3]; /* front, back, and the back under EXT_stencil_two_side */
};

enum { GL_TWO_SIDE_FACE = 2 };

/* This one and those down to the multisample state: GL_DIRTY_RASTERIZER. */
struct gl_polygon_state {
    bool cull, smooth, stipple, offset_fill, offset_line, offset_point;
    GLenum cull_face, front_face, modes[2];
    GLfloat offset_factor, offset_units, offset_clamp;
};

struct gl_line_state {
    bool smooth, stipple;
    GLfloat width;
    GLint stipple_repeat, stipple_pattern;
};

struct gl_point_state {
    bool smooth, sprite, program_size;
    uint8_t coord_replace; /* a bit for each texture coordinate */
    GLfloat size, min_size, max_size, fade_threshold, attenuation[3];
    GLenum sprite_origin;
};

struct gl_shading_state {
    GLenum shade_model, provoking_vertex, clamp_vertex;
    bool program_two_side; /* GL_VERTEX_PROGRAM_TWO_SIDE */
};

struct gl_clip_state {
    uint8_t planes_enabled;
    bool depth_clamp;
    GLenum origin, depth_mode; /* glClipControl */
};

/* Also GL_DIRTY_BLEND and GL_DIRTY_REFERENCES. */
struct gl_multisample_state {
    bool enabled, alpha_to_coverage, alpha_to_one, coverage, coverage_invert, mask_enabled, shading;
    GLfloat coverage_value, min_shading;
    GLbitfield mask;
};

/* GL_DIRTY_VIEWPORT */
struct gl_viewport_state {
    struct ivy_viewport views[MAX_VIEWPORTS];
};

/* GL_DIRTY_VIEWPORT; `enabled` is also GL_DIRTY_RASTERIZER. */
struct gl_scissor_state {
    uint16_t enabled; /* a bit for each box */
    struct ivy_rect boxes[MAX_VIEWPORTS];
};

struct gl_patch_state {
    GLint vertices;
    GLfloat outer_levels[4], inner_levels[2], bounding_box[8];
};

struct gl_hint_state {
    GLenum perspective_correction, point_smooth, line_smooth, polygon_smooth, fog, generate_mipmap;
    GLenum texture_compression, derivative;
};

void gl_state_init(struct gl_context *ctx);

/* The pipe's number for a GL enumerant, or -1 if it is none of that kind. */
int gl_blend_factor(GLenum factor);
int gl_blend_op(GLenum equation);
int gl_advanced_blend(GLenum equation);
int gl_stencil_op(GLenum op);

struct gl_context;
bool gl_check_comparison(struct gl_context *ctx, GLenum func);

void gl_enable_scissors(struct gl_context *ctx, unsigned which, bool on);

/* Sets the viewport and scissor box, if this is the context's first drawable. */
void gl_offer_viewport(struct gl_context *ctx, unsigned width, unsigned height);
