/* IBM_multimode_draw_arrays: a run of draws, each with a mode of its own. */
#include "gl/legacy/list.h"

static GLenum
mode_at(const GLenum *modes, GLint stride, GLsizei index)
{
    GLenum mode;

    memcpy(&mode, (const char *)modes + (ptrdiff_t)stride * index, sizeof mode);
    return mode;
}

void
gl_MultiModeDrawArraysIBM(struct gl_context *ctx, const GLenum *modes, const GLint *firsts, const GLsizei *counts,
                          GLsizei draws, GLint stride)
{
    for (GLsizei i = 0; i < draws; i++) {
        if (counts[i] > 0)
            gl_DrawArrays(ctx, mode_at(modes, stride, i), firsts[i], counts[i]);
    }
}

void
gl_MultiModeDrawElementsIBM(struct gl_context *ctx, const GLenum *modes, const GLsizei *counts, GLenum type,
                            const void *const *indices, GLsizei draws, GLint stride)
{
    for (GLsizei i = 0; i < draws; i++) {
        if (counts[i] > 0)
            gl_DrawElements(ctx, mode_at(modes, stride, i), counts[i], type, indices[i]);
    }
}

void
gl_save_MultiModeDrawArraysIBM(struct gl_context *ctx, const GLenum *modes, const GLint *firsts, const GLsizei *counts,
                               GLsizei draws, GLint stride)
{
    for (GLsizei i = 0; i < draws; i++) {
        if (counts[i] > 0)
            gl_save_DrawArrays(ctx, mode_at(modes, stride, i), firsts[i], counts[i]);
    }
}

void
gl_save_MultiModeDrawElementsIBM(struct gl_context *ctx, const GLenum *modes, const GLsizei *counts, GLenum type,
                                 const void *const *indices, GLsizei draws, GLint stride)
{
    for (GLsizei i = 0; i < draws; i++) {
        if (counts[i] > 0)
            gl_save_DrawElements(ctx, mode_at(modes, stride, i), counts[i], type, indices[i]);
    }
}
