/* A window, pixmap or pbuffer. The loader supplies its visible colour buffers; GL adds the others. */
#pragma once

#include "gl/context.h"

enum gl_window_buffer { GL_WINDOW_FRONT, GL_WINDOW_BACK };

struct gl_visual {
    enum ivy_format color;         /* sRGB if GL may encode; the resources may have its linear form */
    enum ivy_format depth_stencil; /* or NONE */
    unsigned samples;              /* 0, 4 or 8 */
    bool double_buffered;
    bool has_accum;
};

struct gl_drawable_hooks {
    /* Gives a new reference to each buffer whose bit is in `wanted`, all of one size, top row first. Called after
     * gl_drawable_invalidate(), and when GL first needs the front of a double-buffered drawable. */
    bool (*get_buffers)(struct gl_drawable *drawable, struct gl_context *ctx, unsigned wanted,
                        struct ivy_resource *buffers[2]);

    /* The front buffer has been drawn to and resolved, but the work is not submitted. May be NULL. */
    void (*show_front)(struct gl_drawable *drawable, struct gl_context *ctx);

    /* The last reference has gone: free the structure that embeds the drawable. */
    void (*destroy)(struct gl_drawable *drawable);
};

struct gl_drawable {
    const struct gl_drawable_hooks *hooks;
    struct gl_visual visual;
    atomic_uint references, stamp;

    /* GL's own. */
    unsigned fetched_stamp, fetched;
    GLsizei width, height;
    struct gl_image visible[2], multisampled[2], depth_stencil;
    float *accum;
    bool front_changed;
};

/* The loader gets the first reference; each context that it is bound to holds another. */
void gl_drawable_init(struct gl_drawable *drawable, const struct gl_visual *visual,
                      const struct gl_drawable_hooks *hooks);
void gl_drawable_release(struct gl_drawable *drawable);

/* After a swap or a resize. Any thread may call it. */
static inline void
gl_drawable_invalidate(struct gl_drawable *drawable)
{
    atomic_fetch_add(&drawable->stamp, 1);
}

/* Before a swap or a copy: resolves samples into a visible buffer and gives it, without a new reference. Fetches the
 * buffer if GL has not; NULL if that fails. The loader goes on with ivy_resolve_for_sharing() or a map. */
struct ivy_resource *gl_drawable_resolve(struct gl_context *ctx, struct gl_drawable *drawable,
                                         enum gl_window_buffer buffer);

/* Makes the wanted buffers current. False after raising GL_OUT_OF_MEMORY. */
bool gl_drawable_update(struct gl_context *ctx, struct gl_drawable *drawable, unsigned wanted);

/* The accumulation buffer: RGBA floats, bottom row first. NULL after raising GL_OUT_OF_MEMORY. */
float *gl_drawable_accum(struct gl_context *ctx, struct gl_drawable *drawable);

/* --- Images that GL shares with a loader --- */

/* eglBindTexImage and glXBindTexImageEXT: the resource becomes level 0 of the texture bound to `target`. With
 * NULL the level becomes undefined. */
void gl_bind_tex_image(struct gl_context *ctx, GLenum target, struct ivy_resource *resource, enum ivy_format format);

/* The source of an EGLImage: `target` is GL_RENDERBUFFER, GL_TEXTURE_2D, GL_TEXTURE_3D or a cube face.
 * False if there is no such image. */
bool gl_export_image(struct gl_context *ctx, GLenum target, GLuint name, unsigned level, unsigned layer,
                     struct gl_egl_image *exported);
