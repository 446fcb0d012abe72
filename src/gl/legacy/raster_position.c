/* The raster position, where glBitmap, glDrawPixels and glCopyPixels draw. */
#include <stdlib.h>

#include "gl/legacy/cpu_vertex.h"
#include "gl/framebuffer/framebuffer.h"

static void
set_raster(struct gl_context *ctx, const struct cpu_vertex *vertex)
{
    struct legacy_raster *raster = &ctx->legacy->raster;

    raster->valid = true;
    raster->distance = vertex->fog;
    raster->index = legacy_current(ctx, ATTRIBUTE_COLOR_INDEX)[0];
    copy4(raster->color, vertex->colors[0]);
    copy4(raster->secondary, vertex->secondary);
    memcpy(raster->texcoords, vertex->texcoords, sizeof raster->texcoords);
    legacy_select_depth(ctx, raster->window[2]);
}

void
gl_RasterPos4f(struct gl_context *ctx, GLfloat x, GLfloat y, GLfloat z, GLfloat w)
{
    struct vertex_store point = { BIT(ATTRIBUTE_POSITION), .values = &(union ivy_color){ { x, y, z, w } },
                                  .vertex_count = 1 };
    struct shaded_vertices shaded;
    struct cpu_vertex vertex;

    /* It is no primitive, so the stages after the vertex shader do not see it. */
    if (!cpu_shade_store(ctx, &point, VS, &shaded))
        return;
    cpu_vertex_run(ctx, &point, &shaded, 0, &vertex);
    free(shaded.vertices);
    ctx->legacy->raster.valid = false;

    struct cpu_vertex tested = vertex;
    if (ctx->legacy->transform.raster_unclipped)
        tested.clip[0] = tested.clip[1] = 0;
    if (cpu_vertex_visible(ctx, &tested)) {
        cpu_vertex_window(ctx, &vertex, ctx->legacy->raster.window);
        set_raster(ctx, &vertex);
    }
}

void
gl_WindowPos4fMESA(struct gl_context *ctx, GLfloat x, GLfloat y, GLfloat z, GLfloat w)
{
    const float range[] = { ctx->viewport.views->near_depth, ctx->viewport.views->far_depth };
    struct cpu_vertex vertex = { 0 };

    copy4(ctx->legacy->raster.window, (float[]){ x, y, range[0] + CLAMP(z, 0, 1) * (range[1] - range[0]), w });
    copy4(vertex.colors[0], legacy_current(ctx, ATTRIBUTE_COLOR0));
    copy4(vertex.secondary, legacy_current(ctx, ATTRIBUTE_COLOR1));
    for (int i = 0; i < 4 && gl_clamps(ctx, ctx->shading.clamp_vertex); i++) {
        vertex.colors[0][i] = CLAMP(vertex.colors[0][i], 0, 1);
        vertex.secondary[i] = CLAMP(vertex.secondary[i], 0, 1);
    }
    for (unsigned unit = 0; unit < LEGACY_UNITS; unit++)
        copy4(vertex.texcoords[unit], legacy_current(ctx, ATTRIBUTE_TEXCOORD0 + unit));
    if (ctx->legacy->fog.coordinate_source == GL_FOG_COORD)
        vertex.fog = legacy_current(ctx, ATTRIBUTE_FOG)[0];
    set_raster(ctx, &vertex);
}

void
gl_WindowPos3f(struct gl_context *ctx, GLfloat x, GLfloat y, GLfloat z)
{
    gl_WindowPos4fMESA(ctx, x, y, z, 1);
}
