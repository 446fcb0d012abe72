/* Records the commands whose data a display list must read at once: vertex arrays and images. */
#include <stdlib.h>

#include "gl/legacy/list.h"
#include "gl/texture/texture.h"

static void
run_checked_draw(struct gl_context *ctx, const void *arguments, const void *data)
{
    if (list_admit(ctx))
        gl_check_draw(ctx, arguments);
}

/* A draw with bad arguments is kept as it is, to raise its error when the list runs. */
static void
save_draw(struct gl_context *ctx, struct gl_draw draw)
{
    bool good_type = !draw.index_type || ENUM_IN(draw.index_type, GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT);

    if (draw.mode > GL_PATCHES || draw.count < 0 || draw.first < 0 || !good_type)
        list_record(ctx, run_checked_draw, &draw, sizeof draw, NULL, 0);
    else if (draw.count)
        legacy_expand_draw(ctx, &draw, &list_draw_sink);
}

void
gl_save_DrawArrays(struct gl_context *ctx, GLenum mode, GLint first, GLsizei count)
{
    save_draw(ctx, (struct gl_draw){ mode, first, count, .instances = 1 });
}

void
gl_save_DrawElementsBaseVertex(struct gl_context *ctx, GLenum mode, GLsizei count, GLenum type, const void *indices,
                               GLint base_vertex)
{
    save_draw(ctx, (struct gl_draw){ mode, 0, count, 1, type ? type : GL_INVALID_ENUM, indices, base_vertex });
}

void
gl_save_DrawElements(struct gl_context *ctx, GLenum mode, GLsizei count, GLenum type, const void *indices)
{
    gl_save_DrawElementsBaseVertex(ctx, mode, count, type, indices, 0);
}

void
gl_save_DrawRangeElementsBaseVertex(struct gl_context *ctx, GLenum mode, GLuint start, GLuint end, GLsizei count,
                                    GLenum type, const void *indices, GLint base_vertex)
{
    gl_save_DrawElementsBaseVertex(ctx, mode, end < start ? -1 : count, type, indices, base_vertex);
}

void
gl_save_DrawRangeElements(struct gl_context *ctx, GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type,
                          const void *indices)
{
    gl_save_DrawRangeElementsBaseVertex(ctx, mode, start, end, count, type, indices, 0);
}

/* Records the error of a multi-draw that has one, since then none of its draws happens. */
static bool
multi_draw_is_valid(struct gl_context *ctx, GLenum mode, const GLsizei *counts, GLsizei draws)
{
    GLsizei least = MIN(draws, 0);

    for (GLsizei i = 0; i < draws; i++)
        least = MIN(least, counts[i]);
    save_draw(ctx, (struct gl_draw){ mode, 0, least, .instances = 1 });
    return !least && mode <= GL_PATCHES;
}

void
gl_save_MultiDrawArrays(struct gl_context *ctx, GLenum mode, const GLint *firsts, const GLsizei *counts, GLsizei draws)
{
    if (!multi_draw_is_valid(ctx, mode, counts, draws))
        return;
    for (GLsizei i = 0; i < draws; i++)
        gl_save_DrawArrays(ctx, mode, firsts[i], counts[i]);
}

void
gl_save_MultiDrawElementsBaseVertex(struct gl_context *ctx, GLenum mode, const GLsizei *counts, GLenum type,
                                    const void *const *indices, GLsizei draws, const GLint *base_vertices)
{
    if (!multi_draw_is_valid(ctx, mode, counts, draws))
        return;
    for (GLsizei i = 0; i < draws; i++)
        gl_save_DrawElementsBaseVertex(ctx, mode, counts[i], type, indices[i], base_vertices ? base_vertices[i] : 0);
}

void
gl_save_MultiDrawElements(struct gl_context *ctx, GLenum mode, const GLsizei *counts, GLenum type,
                          const void *const *indices, GLsizei draws)
{
    gl_save_MultiDrawElementsBaseVertex(ctx, mode, counts, type, indices, draws, NULL);
}

const void *
list_keep(struct gl_context *ctx, void *memory)
{
    struct display_list *list = ctx->legacy->open_list;

    text_append(&list->kept, &memory, sizeof memory);
    if (!list->kept.failed)
        return memory;
    list->commands.failed = true;
    free(memory);
    return NULL;
}

void
list_swap_unpacking(struct gl_context *ctx, struct list_unpacking *unpacking)
{
    SWAP(ctx->pixel.unpack, unpacking->packing);
    SWAP(ctx->buffer.bound[GL_BUFFER_SLOT_PIXEL_UNPACK], unpacking->buffer);
}

bool
list_is_proxy(const struct gl_context *ctx, GLenum target)
{
    struct gl_target_use use;

    return gl_parse_target(ctx, target, &use) && use.is_proxy;
}
