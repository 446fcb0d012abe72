/* glPushAttrib and glPushClientAttrib (OpenGL 3.3 compatibility, section 6.1.19 and its state tables). */
#include <stdlib.h>

#include "gl/legacy/legacy.h"
#include "gl/texture/texture.h"

/* Plain data that belongs to attribute groups: `count` pieces, `stride` bytes apart. */
struct piece {
    GLbitfield groups;
    bool in_legacy;
    uint32_t offset, size, dirty;
    uint32_t count, stride;
};

// clang-format off
#define PLACE(type, member) offsetof(type, member), sizeof ((type *)0)->member
#define CORE(groups, member, dirty) { groups, false, PLACE(struct gl_context, member), dirty, 1 }
#define LEGACY(groups, member) { groups, true, PLACE(struct gl_legacy, member), FIXED, 1 }
#define EACH(groups, array, member) \
    { groups, true, PLACE(struct gl_legacy, array[0].member), FIXED, ARRAY_SIZE(((struct gl_legacy *)0)->array), \
      sizeof ((struct gl_legacy *)0)->array[0] }
#define RASTER_SWITCH(member) CORE(GL_ENABLE_BIT, member, GL_DIRTY_RASTERIZER)
// clang-format on

enum {
    FIXED = GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_LEGACY_UNIFORMS,
    FRAGMENT = GL_DIRTY_BLEND | GL_DIRTY_REFERENCES | GL_DIRTY_RASTERIZER,
};

static const struct piece pieces[] = {
    CORE(GL_ACCUM_BUFFER_BIT, framebuffer.clear.accum, 0),
    CORE(GL_COLOR_BUFFER_BIT, color, FRAGMENT | FIXED),
    CORE(GL_COLOR_BUFFER_BIT, framebuffer.clear.color, 0),
    CORE(GL_COLOR_BUFFER_BIT, framebuffer.clear.index, 0),
    CORE(GL_COLOR_BUFFER_BIT | GL_ENABLE_BIT, framebuffer.srgb, GL_DIRTY_FRAMEBUFFER),
    CORE(GL_CURRENT_BIT, vertex.current, GL_DIRTY_VERTEX_BUFFERS | GL_DIRTY_VERTEX_LAYOUT | GL_DIRTY_RASTERIZER),
    CORE(GL_CURRENT_BIT, vertex.upper_halves, GL_DIRTY_VERTEX_BUFFERS),
    LEGACY(GL_CURRENT_BIT, raster),
    CORE(GL_DEPTH_BUFFER_BIT, depth, GL_DIRTY_DEPTH_STENCIL),
    CORE(GL_DEPTH_BUFFER_BIT, framebuffer.clear.depth, 0),
    LEGACY(GL_EVAL_BIT, evaluation),
    LEGACY(GL_FOG_BIT, fog),
    CORE(GL_HINT_BIT, hints, 0),
    LEGACY(GL_LIGHTING_BIT, lighting),
    CORE(GL_LIGHTING_BIT, shading.shade_model, GL_DIRTY_RASTERIZER),
    CORE(GL_LIGHTING_BIT, shading.provoking_vertex, GL_DIRTY_RASTERIZER),
    CORE(GL_LIGHTING_BIT | GL_ENABLE_BIT, shading.clamp_vertex, GL_DIRTY_RASTERIZER),
    CORE(GL_LINE_BIT, line, GL_DIRTY_RASTERIZER),
    LEGACY(GL_LIST_BIT, list_base),
    LEGACY(GL_COLOR_BUFFER_BIT, index_mask),
    CORE(GL_MULTISAMPLE_BIT, multisample, FRAGMENT),
    CORE(GL_PIXEL_MODE_BIT, pixel.transfer, 0),
    CORE(GL_POINT_BIT, point, GL_DIRTY_RASTERIZER | FIXED),
    CORE(GL_POLYGON_BIT, polygon, GL_DIRTY_RASTERIZER),
    CORE(GL_POLYGON_STIPPLE_BIT, polygon_stipple, GL_DIRTY_STIPPLE),
    CORE(GL_SCISSOR_BIT, scissor, GL_DIRTY_VIEWPORT | GL_DIRTY_RASTERIZER),
    CORE(GL_STENCIL_BUFFER_BIT, stencil, GL_DIRTY_DEPTH_STENCIL),
    CORE(GL_STENCIL_BUFFER_BIT, framebuffer.clear.stencil, 0),
    LEGACY(GL_TEXTURE_BIT, units),
    CORE(GL_TEXTURE_BIT, texture.active, 0),
    LEGACY(GL_TRANSFORM_BIT, transform),
    CORE(GL_TRANSFORM_BIT, clip, GL_DIRTY_RASTERIZER | FIXED),
    CORE(GL_VIEWPORT_BIT, viewport, GL_DIRTY_VIEWPORT),

    CORE(GL_ENABLE_BIT, color.blend_enabled, FRAGMENT),
    CORE(GL_ENABLE_BIT, color.dither, FRAGMENT),
    CORE(GL_ENABLE_BIT, color.logic_op_enabled, FRAGMENT),
    CORE(GL_ENABLE_BIT, color.index_logic_op_enabled, FRAGMENT),
    CORE(GL_ENABLE_BIT, color.alpha_test, FRAGMENT),
    CORE(GL_ENABLE_BIT, color.clamp_fragment, FRAGMENT | FIXED),
    CORE(GL_ENABLE_BIT, color.clamp_read, 0),
    CORE(GL_ENABLE_BIT, multisample.enabled, FRAGMENT),
    CORE(GL_ENABLE_BIT, multisample.alpha_to_coverage, FRAGMENT),
    CORE(GL_ENABLE_BIT, multisample.alpha_to_one, FRAGMENT),
    CORE(GL_ENABLE_BIT, multisample.coverage, FRAGMENT),
    CORE(GL_ENABLE_BIT, multisample.shading, FRAGMENT),
    CORE(GL_ENABLE_BIT, depth.test, GL_DIRTY_DEPTH_STENCIL),
    CORE(GL_ENABLE_BIT, stencil.two_side, GL_DIRTY_DEPTH_STENCIL),
    CORE(GL_ENABLE_BIT, stencil.test, GL_DIRTY_DEPTH_STENCIL),

    CORE(GL_ENABLE_BIT, texture.seamless, GL_DIRTY_TEXTURES),
    CORE(GL_ENABLE_BIT, scissor.enabled, GL_DIRTY_VIEWPORT | GL_DIRTY_RASTERIZER),
    CORE(GL_ENABLE_BIT, clip.planes_enabled, GL_DIRTY_RASTERIZER | FIXED),
    RASTER_SWITCH(clip.depth_clamp),
    RASTER_SWITCH(polygon.cull),
    RASTER_SWITCH(polygon.smooth),
    RASTER_SWITCH(polygon.stipple),
    RASTER_SWITCH(polygon.offset_fill),
    RASTER_SWITCH(polygon.offset_line),
    RASTER_SWITCH(polygon.offset_point),
    RASTER_SWITCH(line.smooth),
    RASTER_SWITCH(line.stipple),
    RASTER_SWITCH(point.smooth),
    RASTER_SWITCH(point.sprite),
    RASTER_SWITCH(point.program_size),
    RASTER_SWITCH(shading.program_two_side),
    LEGACY(GL_ENABLE_BIT, transform.raster_unclipped),
    LEGACY(GL_ENABLE_BIT, transform.normalize),
    LEGACY(GL_ENABLE_BIT, transform.rescale_normal),
    LEGACY(GL_ENABLE_BIT, lighting.enabled),
    LEGACY(GL_ENABLE_BIT, lighting.color_material),
    LEGACY(GL_ENABLE_BIT, assembly.vertex.enabled),
    LEGACY(GL_ENABLE_BIT, assembly.fragment.enabled),
    LEGACY(GL_ENABLE_BIT, assembly.ati.enabled),
    LEGACY(GL_ENABLE_BIT, fog.enabled),
    LEGACY(GL_ENABLE_BIT, fog.color_sum),
    LEGACY(GL_ENABLE_BIT, evaluation.enabled),
    LEGACY(GL_ENABLE_BIT, evaluation.auto_normal),
    EACH(GL_ENABLE_BIT, lighting.lights, enabled),
    EACH(GL_ENABLE_BIT, units, generated),
};

struct saved_unit {
    struct gl_texture *textures[SAMPLER_TARGET_COUNT];
    struct gl_texture_params params[SAMPLER_TARGET_COUNT];
    GLfloat lod_bias;
};

struct saved_attribs {
    GLbitfield groups;
    struct gl_framebuffer *draw, *read;
    GLenum draw_buffers[MAX_DRAW_BUFFERS], read_buffer;
    uint16_t enabled_targets[LEGACY_UNITS];
    struct saved_unit *units; /* for GL_TEXTURE_BIT */
    char data[];
};

enum direction { MEASURE, SAVE, RESTORE };

/* Gives the size of the data. */
static size_t
move_pieces(struct gl_context *ctx, GLbitfield groups, char *data, enum direction direction)
{
    size_t size = 0;

    for (const struct piece *piece = pieces; piece < pieces + ARRAY_SIZE(pieces); piece++) {
        char *live = (piece->in_legacy ? (char *)ctx->legacy : (char *)ctx) + piece->offset;
        for (unsigned i = 0; i < piece->count && piece->groups & groups;
             i++, live += piece->stride, size += piece->size) {
            if (direction == SAVE) {
                memcpy(data + size, live, piece->size);
            } else if (direction == RESTORE && memcmp(live, data + size, piece->size)) {
                memcpy(live, data + size, piece->size);
                ctx->dirty |= piece->dirty;
            }
        }
    }
    return size;
}

static void
save_textures(struct gl_context *ctx, struct saved_unit *saved)
{
    for (unsigned unit = 0; unit < GL_UNIT_COUNT; unit++) {
        saved[unit].lod_bias = ctx->texture.units[unit].lod_bias;
        for (unsigned target = 0; target < SAMPLER_TARGET_COUNT; target++) {
            saved[unit].textures[target] = gl_retain(ctx->texture.units[unit].textures[target]);
            saved[unit].params[target] = saved[unit].textures[target]->params;
        }
    }
}

static void
restore_textures(struct gl_context *ctx, const struct saved_unit *saved)
{
    for (unsigned unit = 0; unit < GL_UNIT_COUNT; unit++) {
        ctx->texture.units[unit].lod_bias = saved[unit].lod_bias;
        for (unsigned target = 0; target < SAMPLER_TARGET_COUNT; target++) {
            struct gl_texture *texture = saved[unit].textures[target];
            if (texture->object.name && gl_lookup(&ctx->shared->textures, texture->object.name) != texture) {
                texture = ctx->texture.defaults[target];
            } else if (memcmp(&texture->params, &saved[unit].params[target], sizeof texture->params)) {
                texture->params = saved[unit].params[target];
                gl_texture_changed(ctx, texture);
            }
            gl_reference(ctx, &ctx->texture.units[unit].textures[target], texture);
        }
    }
    gl_texture_units_changed(ctx);
}

static void
free_attribs(struct gl_context *ctx, struct saved_attribs *saved)
{
    for (unsigned i = 0; saved->units && i < GL_UNIT_COUNT * SAMPLER_TARGET_COUNT; i++)
        gl_release(ctx, saved->units[i / SAMPLER_TARGET_COUNT].textures[i % SAMPLER_TARGET_COUNT]);
    gl_release(ctx, saved->draw);
    gl_release(ctx, saved->read);
    free(saved->units);
    free(saved);
}

static bool
may_push(struct gl_context *ctx, unsigned depth)
{
    return depth < ATTRIB_STACK_DEPTH ||
           gl_error(ctx, GL_STACK_OVERFLOW, "the stack holds %d at most", ATTRIB_STACK_DEPTH);
}

static bool
may_pop(struct gl_context *ctx, unsigned depth)
{
    return depth || gl_error(ctx, GL_STACK_UNDERFLOW, "nothing was pushed");
}

void
gl_PushAttrib(struct gl_context *ctx, GLbitfield groups)
{
    struct saved_attribs *saved;

    if (!may_push(ctx, ctx->legacy->attrib_depth) ||
        !(saved = gl_calloc(ctx, 1, sizeof *saved + move_pieces(ctx, groups, NULL, MEASURE))))
        return;
    if (groups & GL_TEXTURE_BIT) {
        if (!(saved->units = gl_calloc(ctx, GL_UNIT_COUNT, sizeof *saved->units))) {
            free(saved);
            return;
        }
        save_textures(ctx, saved->units);
    }
    saved->groups = groups;
    saved->draw = gl_retain(ctx->framebuffer.draw);
    saved->read = gl_retain(ctx->framebuffer.read);
    memcpy(saved->draw_buffers, saved->draw->draw_buffers, sizeof saved->draw_buffers);
    saved->read_buffer = saved->read->read_buffer;
    for (unsigned unit = 0; unit < LEGACY_UNITS; unit++)
        saved->enabled_targets[unit] = ctx->texture.units[unit].enabled;
    move_pieces(ctx, groups, saved->data, SAVE);
    ctx->legacy->attribs[ctx->legacy->attrib_depth++] = saved;
}

void
gl_PopAttrib(struct gl_context *ctx)
{
    if (!may_pop(ctx, ctx->legacy->attrib_depth))
        return;
    struct saved_attribs *saved = ctx->legacy->attribs[--ctx->legacy->attrib_depth];

    move_pieces(ctx, saved->groups, saved->data, RESTORE);
    if (saved->groups & GL_COLOR_BUFFER_BIT &&
        memcmp(saved->draw->draw_buffers, saved->draw_buffers, sizeof saved->draw_buffers)) {
        memcpy(saved->draw->draw_buffers, saved->draw_buffers, sizeof saved->draw_buffers);
        ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
    }
    if (saved->groups & GL_PIXEL_MODE_BIT && saved->read->read_buffer != saved->read_buffer) {
        saved->read->read_buffer = saved->read_buffer;
        ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
    }
    for (unsigned unit = 0; unit < LEGACY_UNITS && saved->groups & (GL_ENABLE_BIT | GL_TEXTURE_BIT); unit++)
        gl_set_enabled_targets(ctx, unit, saved->enabled_targets[unit]);
    if (saved->units)
        restore_textures(ctx, saved->units);
    legacy_track_color(ctx);
    free_attribs(ctx, saved);
}

/* The record changes stacks, and what named the source's own objects comes to name the destination's. */
bool
gl_copy_attribs(struct gl_context *to, struct gl_context *from, GLbitfield groups)
{
    unsigned depth = from->legacy->attrib_depth;

    gl_context_pipe(from);
    if (MAX(depth, to->legacy->attrib_depth) < ATTRIB_STACK_DEPTH)
        gl_PushAttrib(from, groups);
    if (from->legacy->attrib_depth == depth)
        return false;

    struct saved_attribs *saved = from->legacy->attribs[--from->legacy->attrib_depth];
    gl_reference(from, &saved->draw, to->framebuffer.window);
    gl_reference(from, &saved->read, to->framebuffer.window);
    memcpy(saved->draw_buffers, from->framebuffer.window->draw_buffers, sizeof saved->draw_buffers);
    saved->read_buffer = from->framebuffer.window->read_buffer;
    for (unsigned i = 0; saved->units && i < GL_UNIT_COUNT * SAMPLER_TARGET_COUNT; i++) {
        struct gl_texture **texture = &saved->units[i / SAMPLER_TARGET_COUNT].textures[i % SAMPLER_TARGET_COUNT];

        if (!(*texture)->object.name || to->shared != from->shared)
            gl_reference(from, texture, to->texture.defaults[i % SAMPLER_TARGET_COUNT]);
    }
    to->legacy->attribs[to->legacy->attrib_depth++] = saved;
    gl_PopAttrib(to);
    return true;
}

struct saved_client_attribs {
    GLbitfield groups;
    struct gl_packing pack, unpack;
    struct gl_buffer *buffers[GL_BUFFER_SLOT_PIXEL_UNPACK + 1];
    struct gl_vertex_array *bound, *contents;
    GLuint client_texture, restart_index;
    bool restart;
};

static void
free_client_attribs(struct gl_context *ctx, struct saved_client_attribs *saved)
{
    for (unsigned i = 0; i < ARRAY_SIZE(saved->buffers); i++)
        gl_release(ctx, saved->buffers[i]);
    gl_release(ctx, saved->bound);
    gl_release(ctx, saved->contents);
    free(saved);
}

void
gl_PushClientAttrib(struct gl_context *ctx, GLbitfield groups)
{
    const struct gl_vertex_state *vertex = &ctx->vertex;
    struct saved_client_attribs *saved;

    if (!may_push(ctx, ctx->legacy->client_attrib_depth) || !(saved = gl_calloc(ctx, 1, sizeof *saved)))
        return;
    *saved = (struct saved_client_attribs){ groups,
                                            ctx->pixel.pack,
                                            ctx->pixel.unpack,
                                            .bound = gl_retain(vertex->array),
                                            gl_vertex_array_create(ctx, 0),
                                            vertex->client_texture,
                                            vertex->restart_index,
                                            vertex->restart };
    if (!saved->contents) {
        free_client_attribs(ctx, saved);
        return;
    }
    gl_vertex_array_copy(ctx, saved->contents, vertex->array);
    for (unsigned i = 0; i < ARRAY_SIZE(saved->buffers); i++)
        saved->buffers[i] = gl_retain(ctx->buffer.bound[i]);
    ctx->legacy->client_attribs[ctx->legacy->client_attrib_depth++] = saved;
}

/* A buffer that was deleted meanwhile stays unbound. */
static void
restore_buffer(struct gl_context *ctx, const struct saved_client_attribs *saved, enum gl_buffer_slot slot)
{
    struct gl_buffer *buffer = saved->buffers[slot];

    gl_reference(ctx, &ctx->buffer.bound[slot],
                 gl_lookup(&ctx->shared->buffers, gl_name_of(buffer)) == buffer ? buffer : NULL);
}

void
gl_PopClientAttrib(struct gl_context *ctx)
{
    struct gl_vertex_state *vertex = &ctx->vertex;

    if (!may_pop(ctx, ctx->legacy->client_attrib_depth))
        return;
    struct saved_client_attribs *saved = ctx->legacy->client_attribs[--ctx->legacy->client_attrib_depth];

    if (saved->groups & GL_CLIENT_PIXEL_STORE_BIT) {
        ctx->pixel.pack = saved->pack;
        ctx->pixel.unpack = saved->unpack;
        restore_buffer(ctx, saved, GL_BUFFER_SLOT_PIXEL_PACK);
        restore_buffer(ctx, saved, GL_BUFFER_SLOT_PIXEL_UNPACK);
    }
    if (saved->groups & GL_CLIENT_VERTEX_ARRAY_BIT) {
        if (!saved->bound->object.name || gl_lookup(&vertex->names, saved->bound->object.name) == saved->bound) {
            gl_reference(ctx, &vertex->array, saved->bound);
            gl_vertex_array_copy(ctx, vertex->array, saved->contents);
        }
        restore_buffer(ctx, saved, GL_BUFFER_SLOT_ARRAY);
        vertex->client_texture = saved->client_texture;
        vertex->restart_index = saved->restart_index;
        vertex->restart = saved->restart;
        ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT | GL_DIRTY_VERTEX_BUFFERS;
    }
    free_client_attribs(ctx, saved);
}

void
gl_ClientAttribDefaultEXT(struct gl_context *ctx, GLbitfield groups)
{
    struct gl_vertex_state *vertex = &ctx->vertex;
    struct gl_vertex_array *fresh = groups & GL_CLIENT_VERTEX_ARRAY_BIT ? gl_vertex_array_create(ctx, 0) : NULL;

    if (groups & GL_CLIENT_PIXEL_STORE_BIT) {
        ctx->pixel.pack = ctx->pixel.unpack = (struct gl_packing){ .alignment = 4 };
        gl_reference(ctx, &ctx->buffer.bound[GL_BUFFER_SLOT_PIXEL_PACK], NULL);
        gl_reference(ctx, &ctx->buffer.bound[GL_BUFFER_SLOT_PIXEL_UNPACK], NULL);
    }
    if (fresh) {
        gl_vertex_array_copy(ctx, vertex->array, fresh);
        gl_reference(ctx, &fresh, NULL);
        gl_reference(ctx, &ctx->buffer.bound[GL_BUFFER_SLOT_ARRAY], NULL);
        vertex->client_texture = vertex->restart_index = 0;
        vertex->restart = false;
        ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT | GL_DIRTY_VERTEX_BUFFERS;
    }
}

void
gl_PushClientAttribDefaultEXT(struct gl_context *ctx, GLbitfield groups)
{
    gl_PushClientAttrib(ctx, groups);
    gl_ClientAttribDefaultEXT(ctx, groups);
}

void
legacy_attrib_stacks_finish(struct gl_context *ctx)
{
    while (ctx->legacy->attrib_depth)
        free_attribs(ctx, ctx->legacy->attribs[--ctx->legacy->attrib_depth]);
    while (ctx->legacy->client_attrib_depth)
        free_client_attribs(ctx, ctx->legacy->client_attribs[--ctx->legacy->client_attrib_depth]);
}
