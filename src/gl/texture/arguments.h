/* The arguments that the calls on texture images have in common. Each check gives false after raising an error. */
#pragma once

#include "gl/texture/texture.h"

/* The image that a target and a level name. */
struct gl_level {
    struct gl_texture *texture;
    unsigned face, level;
    struct gl_image *image;
    bool spans_faces; /* a whole cube, whose faces count as layers */
};

enum gl_level_rule {
    GL_TAKES_PROXY = 1 << 0,
    GL_TAKES_OPAQUE = 1 << 1, /* multisample and buffer textures, whose texels no call moves */
    GL_TAKES_CUBE = 1 << 2,   /* by name, as three-dimensional */
};

/* `dimensions` is the number in the call's name, or 0 if it has none. */
bool gl_find_level(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, unsigned dimensions, unsigned rules,
                   struct gl_level *found);

/* The row for an internal format that a texture can have; NULL, with no error, if there is none. */
const struct gl_format *gl_texture_format(const struct gl_context *ctx, GLenum internal_format);

/* Whether this kind of texture can have the format. The first only names the error. */
GLenum gl_target_format_error(enum sampler_target target, const struct gl_format *format);
bool gl_check_target_format(struct gl_context *ctx, enum sampler_target target, const struct gl_format *format);

/* Whether pixels can be converted to or from the format. */
bool gl_check_pixel_kind(struct gl_context *ctx, const struct gl_format *format, const struct gl_pixels *pixels);

/* Completes a shape that has its formats with a size as GL gives it, and checks that the level can take it.
 * A proxy that cannot is emptied, and gives false without an error. */
bool gl_check_shape(struct gl_context *ctx, const struct gl_level *where, struct gl_image *shape, struct gl_extent size,
                    GLint border);

/* All of an image as GL counts: with its border, at -1, and with the layers of a 1D array as rows. */
struct ivy_box gl_whole_box(enum sampler_target target, const struct gl_image *image);

bool gl_check_inside(struct gl_context *ctx, const struct ivy_box *box, const struct ivy_box *whole);

/* These two raise no error. */
bool gl_box_is_inside(const struct ivy_box *box, const struct ivy_box *whole);
bool gl_is_whole_blocks(const struct gl_image *image, const struct ivy_box *box);

/* Whether the image exists and holds the box, which is in those coordinates. */
bool gl_check_box(struct gl_context *ctx, const struct gl_level *where, const struct ivy_box *box);

/* A box of a whole cube has a part in each face; any other has one part. */
static inline GLsizei
gl_part_count(const struct gl_level *where, const struct ivy_box *box)
{
    return where->spans_faces ? box->depth : 1;
}

/* Narrows a box to one of its parts, and gives the image that the part lies in. */
struct gl_level gl_part(const struct gl_level *where, GLsizei index, struct ivy_box *box);

/* As gl_whole_box(), with the faces of a whole cube. */
struct ivy_box gl_level_box(const struct gl_level *where);

/* Whether a whole cube has all its faces alike. */
bool gl_check_faces(struct gl_context *ctx, const struct gl_level *where);

/* Turns such a box into the pipe's, and makes the pixels (may be NULL) follow. False if it holds no texels. */
bool gl_to_pipe_box(const struct gl_level *where, struct ivy_box *box, struct gl_pixels *pixels);

/* palette.c: glCompressedTexImage2D for a paletted format. */
void gl_define_paletted(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum format, GLsizei width,
                        GLsizei height, GLint border, GLsizei size, const uint8_t *data);
