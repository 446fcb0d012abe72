/* Pixel rectangles. They are drawn as quads in window coordinates, through the ordinary draw path, so that every
 * fragment operation applies to them as it does to any primitive. */
#pragma once

#include "gl/framebuffer/framebuffer.h"
#include "gl/legacy/legacy.h"

/* Where an image's first corner lies in the window, and the size of its pixels there. */
struct pixel_placement {
    float origin[2], zoom[2];
};

struct pixel_vertex {
    float position[3];
    float texel[3]; /* in the image; then the stencil bits that a texel must have to be drawn */
    float color[4];
};

struct pixel_corner {
    float position[3], texcoords[LEGACY_UNITS][2];
};

/* Quads that wait to be drawn, and the application's state, which has been set aside meanwhile. */
struct pixel_pass {
    struct gl_context *ctx;
    GLsizei width, height;
    unsigned vertex_count;
    struct pixel_vertex vertices[4 * 64];

    struct gl_polygon_state polygon;
    struct gl_shading_state shading;
    struct gl_clip_state clip;
    struct gl_viewport_state viewport;
    struct gl_color_state color;
    struct gl_depth_state depth;
    struct gl_stencil_state stencil;
    struct gl_multisample_state multisample;
    struct gl_attrib_value current[ATTRIBUTE_COUNT];
    struct gl_texture_unit unit;
    bool was_capturing;
};

/* pass.c. Between these two the caller may change the colour, depth and stencil state. `image` may be NULL. */
void pixel_pass_begin(struct pixel_pass *pass, struct gl_context *ctx, const struct gl_frame *frame,
                      enum pixel_source source, struct gl_texture *image);
void pixel_pass_end(struct pixel_pass *pass);

/* Adds the fragments of some columns and rows of an image. `like` gives their depth, colour and stencil bits. */
void pixel_pass_add(struct pixel_pass *pass, const struct pixel_placement *place, struct ivy_rect pixels,
                    const struct pixel_vertex *like);

/* Draws what has been added. Needed only before changing state. */
void pixel_pass_flush(struct pixel_pass *pass);

/* Draws a strip of two triangles at once, in the current colour. */
void pixel_pass_draw_textured(struct pixel_pass *pass, const struct pixel_corner corners[4]);

/* A vertex with the depth and colour of the raster position. */
struct pixel_vertex pixel_raster_vertex(const struct gl_context *ctx);

/* Whether a command at the raster position draws. In feedback mode it is recorded as `token` instead. */
bool pixel_command_draws(struct gl_context *ctx, GLenum token);

/* image.c */

/* A texture of GL's own, with undefined texels. NULL after raising an error. */
struct gl_texture *pixel_texture_create(struct gl_context *ctx, GLenum internal_format, GLsizei width, GLsizei height);

/* Draws all of such a texture, which holds colours or depths. */
void pixel_draw_texture(struct gl_context *ctx, const struct gl_frame *frame, const struct pixel_placement *place,
                        enum pixel_source source, struct gl_texture *texture);

/* Draws pixels of any kind after the pixel transfer. Neither size may be 0 or above GL_SIZE_LIMIT. */
void pixel_draw_image(struct gl_context *ctx, const struct gl_frame *frame, const struct pixel_placement *place,
                      const struct gl_pixels *pixels, struct gl_extent size);

/* The internal format that keeps the precision of colours. */
GLenum pixel_color_format(const struct gl_context *ctx, const struct format_desc *source);
