/* A framebuffer as drawing and reading see it: images, whether a window's or attached ones. */
#pragma once

#include "gl/context.h"

struct gl_renderbuffer {
    struct gl_object object;
    struct gl_image image;
};

struct gl_surface {
    struct gl_image *image; /* NULL for none */
    unsigned layer, layers; /* 0 layers unless the attachment is layered */
};

/* Valid until the framebuffer, or an image in it, changes. */
struct gl_frame {
    GLsizei width, height;
    unsigned samples, layers; /* 0 unless multisampled, or layered */
    bool flipped;             /* row 0 of its images is the top one */
    bool is_window;
    unsigned color_count;
    struct gl_surface colors[MAX_DRAW_BUFFERS]; /* the draw buffers, or the read buffer alone */
    struct gl_surface depth, stencil;
};

enum gl_frame_use { GL_FOR_DRAWING, GL_FOR_READING };

/* Describes the bound draw or read framebuffer and gives its status. Only a complete one has images. */
GLenum gl_inspect_frame(struct gl_context *ctx, enum gl_frame_use use, struct gl_frame *frame);

/* The same for any framebuffer. */
GLenum gl_inspect_framebuffer(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, enum gl_frame_use use,
                              struct gl_frame *frame);

/* As these, but false after raising GL_INVALID_FRAMEBUFFER_OPERATION. */
bool gl_get_frame(struct gl_context *ctx, enum gl_frame_use use, struct gl_frame *frame);
bool gl_get_frame_of(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, enum gl_frame_use use,
                     struct gl_frame *frame);

/* The surface of a read frame that holds `aspects`; for depth and stencil together, the depth's. NULL after raising
 * GL_INVALID_OPERATION, if one is missing or the frame is a multisampled framebuffer object. */
const struct gl_surface *gl_source_surface(struct gl_context *ctx, const struct gl_frame *frame, unsigned aspects);

/* Whether none of its colour buffers holds floats. */
bool gl_frame_is_fixed_point(const struct gl_frame *frame);

/* The scissor box or, with the test off, a rectangle that covers any frame. */
struct ivy_rect gl_scissor_rect(const struct gl_context *ctx);

/* Shrinks a rectangle to the part inside the frame. False if nothing is left. */
bool gl_clip_to_frame(const struct gl_frame *frame, struct ivy_rect *rect);

/* Gives access to a clipped rectangle in window coordinates, bottom row first. Otherwise as gl_image_load(). */
bool gl_surface_load(struct gl_context *ctx, const struct gl_frame *frame, const struct gl_surface *surface,
                     const struct ivy_rect *rect, struct gl_pixels *pixels);

/* Without `srgb`, an sRGB image is seen as the linear one with the same bits. */
struct ivy_surface gl_pipe_surface(const struct gl_surface *surface, bool srgb);

/* Detaches a texture or renderbuffer from the bound framebuffers, as deleting it must. */
void gl_detach_from_bound(struct gl_context *ctx, const void *object);

/* Fills level 0 from the pixels of a read frame that start at (x, y), as glCopyTexSubImage does. */
void gl_texture_copy_from(struct gl_context *ctx, struct gl_texture *texture, const struct gl_frame *frame, GLint x,
                          GLint y);

/* --- For draws and queries --- */

/* Notices a change of the window. Call it before testing GL_DIRTY_FRAMEBUFFER. */
static inline void
gl_poll_drawable(struct gl_context *ctx)
{
    if (unlikely(atomic_load_explicit(ctx->target.stamp, memory_order_relaxed) != ctx->target.seen_stamp))
        ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
}

/* Gives the driver the draw framebuffer, fills ctx->target, and trades GL_DIRTY_FRAMEBUFFER for GL_DIRTY_TARGET.
 * If the framebuffer is incomplete it raises the error, leaves the bit set and gives false. */
bool gl_update_framebuffer(struct gl_context *ctx);

/* The same where needed, with no error: whether ctx->target now describes the draw framebuffer. */
bool gl_refresh_target(struct gl_context *ctx);

/* Whether GL_CLAMP_FRAGMENT_COLOR or GL_CLAMP_VERTEX_COLOR, set to `mode`, clamps for the draw framebuffer. */
bool gl_clamps(const struct gl_context *ctx, GLenum mode);

/* Whether a query clamps the colours that it returns. */
bool gl_fragments_are_clamped(struct gl_context *ctx);

/* --- For the context --- */

/* The second also runs after the first has failed or was skipped. */
bool gl_framebuffer_init(struct gl_context *ctx);
void gl_framebuffer_finish(struct gl_context *ctx);

/* Either may be NULL. Calls gl_offer_viewport() with the size of `draw`. */
bool gl_bind_drawables(struct gl_context *ctx, struct gl_drawable *draw, struct gl_drawable *read);

/* Shows what was drawn to a window's front buffer, if anything was. Called by glFlush and glFinish. */
void gl_flush_front_buffer(struct gl_context *ctx);

/* --- Within this folder --- */

/* The finders of binding/object_calls.txt. Each gives NULL after raising an error. */
struct gl_framebuffer *gl_bound_framebuffer(struct gl_context *ctx, GLenum target);
struct gl_framebuffer *gl_named_framebuffer(struct gl_context *ctx, GLuint name);
struct gl_renderbuffer *gl_bound_renderbuffer(struct gl_context *ctx, GLenum target);
struct gl_renderbuffer *gl_named_renderbuffer(struct gl_context *ctx, GLuint name);

/* These make the object of a name that has none yet, as glBind* does. */
struct gl_framebuffer *gl_framebuffer_for_binding(struct gl_context *ctx, GLuint name);
struct gl_framebuffer *gl_generated_framebuffer(struct gl_context *ctx, GLuint name); /* refuses an unknown name */
struct gl_renderbuffer *gl_renderbuffer_for_binding(struct gl_context *ctx, GLuint name);

static inline struct gl_framebuffer *
gl_draw_framebuffer(struct gl_context *ctx)
{
    return ctx->framebuffer.draw;
}

static inline struct gl_framebuffer *
gl_read_framebuffer(struct gl_context *ctx)
{
    return ctx->framebuffer.read;
}

/* The format for a renderbuffer; NULL, with no error, if it cannot have it. */
const struct gl_format *gl_renderbuffer_format(const struct gl_context *ctx, GLenum name);

/* The most samples that the context allows a format. */
unsigned gl_renderbuffer_sample_limit(const struct gl_context *ctx, const struct gl_format *format);

/* For the names that both glGet and glGetFramebufferParameteriv take. False after raising an error. */
bool gl_framebuffer_value(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, GLenum pname, GLint *value);

struct gl_surface gl_attached_surface(const struct gl_attachment *attachment);

/* The attachment points, as bits, that a name stands for. 0 after raising an error. */
unsigned gl_attachment_points(struct gl_context *ctx, GLenum attachment);

/* The bits of enum gl_window_buffer that a draw or read buffer's name selects on a drawable, which may be NULL. */
unsigned gl_window_buffers(const struct gl_context *ctx, const struct gl_drawable *drawable, GLenum name);

/* Makes draws notice changes of a drawable that the driver is about to draw to, or with NULL of none. */
void gl_watch_drawable(struct gl_context *ctx, struct gl_drawable *drawable);

/* Notes that the draw buffers are being written, so that a flush shows the front if it is among them. */
void gl_mark_front(struct gl_context *ctx, struct gl_drawable *drawable);

/* The size of red, green, blue, alpha, depth or stencil, for 0 to 5. The image may be NULL or undefined. */
GLint gl_image_bits(const struct gl_image *image, unsigned component);

/* Gives the driver a frame to draw to. */
void gl_set_pipe_frame(struct gl_context *ctx, const struct gl_frame *frame);

/* What glReadPixels does best for a colour image. */
void gl_preferred_read_format(const struct gl_context *ctx, const struct gl_image *image, GLenum *format, GLenum *type);
