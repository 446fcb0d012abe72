/* Framebuffer objects, and the context's bindings of them. */
#pragma once

#include "compiler/program.h"
#include "gl/object.h"
#include "gl/texture/image.h"

/* Colour attachments come first. */
enum { GL_POINT_DEPTH = MAX_DRAW_BUFFERS, GL_POINT_STENCIL, GL_POINT_COUNT };

struct gl_attachment {
    struct gl_renderbuffer *renderbuffer;
    struct gl_texture *texture;
    GLint face, level, layer;
    bool layered;
};

/* Name 0 is the window system's, which has a drawable (or none) in place of attachments. */
struct gl_framebuffer {
    struct gl_object object;
    struct gl_attachment attachments[GL_POINT_COUNT];
    GLenum draw_buffers[MAX_DRAW_BUFFERS], read_buffer; /* GL_DIRTY_FRAMEBUFFER */
    struct {
        GLint width, height, layers, samples, fixed_sample_locations;
    } defaults;   /* for when nothing is attached */
    GLint flip_y; /* MESA_framebuffer_flip_y */
};

/* Not clamped. */
struct gl_clear_values {
    union ivy_color color;
    GLfloat depth, index, accum[4];
    GLint stencil;
};

/* What the rest of the state depends on in the draw framebuffer. */
struct gl_target {
    unsigned samples; /* 0 if it is not multisampled */
    unsigned stencil_bits;
    unsigned color_count; /* up to the last draw buffer that is not GL_NONE */
    bool fixed_point;     /* no colour buffer holds floats */
    bool clamps_colors;   /* nor signed fractions, so that writing clamps to [0, 1] */

    /* A draw sets GL_DIRTY_FRAMEBUFFER if these differ: a loader counts up when a window changes. Never NULL. */
    const atomic_uint *stamp;
    unsigned seen_stamp;
};

struct gl_framebuffer_state {
    struct gl_framebuffer *draw, *read, *window; /* never NULL */
    struct gl_drawable *draw_drawable, *read_drawable;
    struct gl_renderbuffer *renderbuffer;
    struct gl_names *names, own_names; /* EXT_framebuffer_object, unlike its successors, shares them */
    struct gl_clear_values clear;
    bool srgb; /* GL_DIRTY_FRAMEBUFFER; at first on in ES */
    bool has_had_drawable;
    gl_egl_image_lookup find_egl_image; /* the loader sets it after making the context */
    struct gl_object *image_converter;  /* whatever that keeps between calls; released with the context */
};
