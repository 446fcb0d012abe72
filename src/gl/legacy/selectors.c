/* The selectors, and the calls of EXT_direct_state_access that are more than an older call under other selectors. */
#include "gl/legacy/selectors.h"

#include "gl/buffer/buffer.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/texture/texture.h"

struct selectors
selectors_save(const struct gl_context *ctx)
{
    return (struct selectors){ ctx->legacy->transform.matrix_mode, ctx->texture.active, ctx->vertex.client_texture,
                               ctx->vertex.array, ctx->buffer.bound[GL_BUFFER_SLOT_ARRAY] };
}

void
selectors_restore(struct gl_context *ctx, const struct selectors *saved)
{
    ctx->legacy->transform.matrix_mode = saved->matrix_mode;
    ctx->texture.active = saved->unit;
    ctx->vertex.client_texture = saved->client_unit;
    ctx->vertex.array = saved->array;
    ctx->buffer.bound[GL_BUFFER_SLOT_ARRAY] = saved->array_buffer;
}

bool
select_matrix(struct gl_context *ctx, GLenum mode)
{
    if (mode - GL_TEXTURE0 < MAX_TEXTURE_COORDS) {
        ctx->texture.active = mode - GL_TEXTURE0;
        mode = GL_TEXTURE;
    }
    gl_MatrixMode(ctx, mode);
    return ctx->legacy->transform.matrix_mode == mode;
}

bool
select_unit(struct gl_context *ctx, GLenum unit)
{
    if (!gl_check_units(ctx, unit - GL_TEXTURE0, 1, GL_INVALID_OPERATION))
        return false;
    ctx->texture.active = unit - GL_TEXTURE0;
    return true;
}

bool
select_client_unit(struct gl_context *ctx, GLenum unit)
{
    gl_ClientActiveTexture(ctx, unit);
    return ctx->vertex.client_texture == unit - GL_TEXTURE0;
}

bool
select_client_index(struct gl_context *ctx, GLuint index)
{
    if (index >= MAX_TEXTURE_COORDS)
        return gl_error(ctx, GL_INVALID_VALUE, "there are %d sets of texture coordinates", MAX_TEXTURE_COORDS);
    ctx->vertex.client_texture = index;
    return true;
}

bool
select_array(struct gl_context *ctx, GLuint name)
{
    ctx->vertex.array = gl_any_vertex_array(ctx, name);
    return ctx->vertex.array != NULL;
}

bool
select_array_buffer(struct gl_context *ctx, GLuint name)
{
    return gl_buffer_for_binding(ctx, name, &ctx->buffer.bound[GL_BUFFER_SLOT_ARRAY]);
}

static void
switch_coordinates(struct gl_context *ctx, GLenum array, GLuint index, bool on)
{
    struct selectors saved = selectors_save(ctx);

    if (array != GL_TEXTURE_COORD_ARRAY)
        gl_bad_enum(ctx, "array", array);
    else if (select_client_index(ctx, index))
        gl_enable_array(ctx, ATTRIBUTE_TEXCOORD0 + index, on);
    selectors_restore(ctx, &saved);
}

void
gl_EnableClientStateiEXT(struct gl_context *ctx, GLenum array, GLuint index)
{
    switch_coordinates(ctx, array, index, true);
}

void
gl_DisableClientStateiEXT(struct gl_context *ctx, GLenum array, GLuint index)
{
    switch_coordinates(ctx, array, index, false);
}

void
gl_GetPointeri_vEXT(struct gl_context *ctx, GLenum pname, GLuint index, void **out)
{
    struct selectors saved = selectors_save(ctx);

    if (pname != GL_TEXTURE_COORD_ARRAY_POINTER)
        gl_bad_enum(ctx, "pname", pname);
    else if (select_client_index(ctx, index))
        gl_GetPointerv(ctx, pname, out);
    selectors_restore(ctx, &saved);
}

/* A texture unit stands for its array of coordinates. */
static void
switch_array(struct gl_context *ctx, GLuint name, GLenum array, bool on)
{
    struct selectors saved = selectors_save(ctx);

    if (array - GL_TEXTURE0 < MAX_TEXTURE_COORDS) {
        ctx->vertex.client_texture = array - GL_TEXTURE0;
        array = GL_TEXTURE_COORD_ARRAY;
    }
    if (select_array(ctx, name))
        (on ? gl_EnableClientState : gl_DisableClientState)(ctx, array);
    selectors_restore(ctx, &saved);
}

void
gl_EnableVertexArrayEXT(struct gl_context *ctx, GLuint name, GLenum array)
{
    switch_array(ctx, name, array, true);
}

void
gl_DisableVertexArrayEXT(struct gl_context *ctx, GLuint name, GLenum array)
{
    switch_array(ctx, name, array, false);
}

void
gl_GetVertexArrayIntegervEXT(struct gl_context *ctx, GLuint name, GLenum pname, GLint *out)
{
    struct selectors saved = selectors_save(ctx);

    if (select_array(ctx, name))
        gl_get_client_array(ctx, pname, out);
    selectors_restore(ctx, &saved);
}

void
gl_GetVertexArrayIntegeri_vEXT(struct gl_context *ctx, GLuint name, GLuint index, GLenum pname, GLint *out)
{
    struct selectors saved = selectors_save(ctx);
    bool of_coordinates =
        ENUM_IN(pname, GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY_SIZE, GL_TEXTURE_COORD_ARRAY_TYPE,
                GL_TEXTURE_COORD_ARRAY_STRIDE, GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING);

    if (select_array(ctx, name))
        of_coordinates ? gl_GetIntegeri_v(ctx, pname, index, out) : gl_GetVertexAttribiv(ctx, index, pname, out);
    selectors_restore(ctx, &saved);
}

void
gl_GetVertexArrayPointeri_vEXT(struct gl_context *ctx, GLuint name, GLuint index, GLenum pname, void **out)
{
    struct selectors saved = selectors_save(ctx);

    if (select_array(ctx, name))
        pname == GL_VERTEX_ATTRIB_ARRAY_POINTER ? gl_GetVertexAttribPointerv(ctx, index, pname, out)
                                                : gl_GetPointeri_vEXT(ctx, pname, index, out);
    selectors_restore(ctx, &saved);
}

void
gl_GetFramebufferParameterivEXT(struct gl_context *ctx, GLuint name, GLenum pname, GLint *out)
{
    struct gl_framebuffer *draw = ctx->framebuffer.draw, *read = ctx->framebuffer.read;
    struct gl_framebuffer *framebuffer = gl_framebuffer_for_binding(ctx, name);

    if (pname != GL_READ_BUFFER && pname != GL_DRAW_BUFFER && pname - GL_DRAW_BUFFER0 >= MAX_DRAW_BUFFERS) {
        gl_bad_enum(ctx, "pname", pname);
    } else if (framebuffer) {
        ctx->framebuffer.draw = ctx->framebuffer.read = framebuffer;
        gl_GetIntegerv(ctx, pname, out);
        ctx->framebuffer.draw = draw;
        ctx->framebuffer.read = read;
    }
}

GLenum
gl_CheckNamedFramebufferStatusEXT(struct gl_context *ctx, GLuint name, GLenum target)
{
    return gl_framebuffer_for_binding(ctx, name) ? gl_CheckNamedFramebufferStatus(ctx, name, target) : 0;
}

void
gl_NamedCopyBufferSubDataEXT(struct gl_context *ctx, GLuint from, GLuint to, GLintptr read_offset,
                             GLintptr write_offset, GLsizeiptr size)
{
    if (gl_any_buffer(ctx, from) && gl_any_buffer(ctx, to))
        gl_CopyNamedBufferSubData(ctx, from, to, read_offset, write_offset, size);
}
