/* Which resource holds each image of a texture. */
#include "gl/texture/texture.h"

struct gl_image
gl_minified_image(enum sampler_target target, const struct gl_image *image, unsigned steps)
{
    return (struct gl_image){
        .format = image->format,
        .internal_format = image->internal_format,
        .storage = image->storage,
        .width = minify(image->width, steps),
        .height = minify(image->height, steps),
        .depth = target == SAMPLER_3D ? minify(image->depth, steps) : image->depth,
        .border = image->border,
        .samples = image->samples,
        .fixed_sample_locations = image->fixed_sample_locations,
    };
}

unsigned
gl_full_level_count(enum sampler_target target, const struct gl_image *image)
{
    return MIN(last_bit(image->width | image->height | (target == SAMPLER_3D ? image->depth : 0)),
               gl_targets[target].levels);
}

static struct ivy_resource *
create_resource(struct gl_context *ctx, const struct gl_texture *texture, const struct gl_image *top, unsigned levels)
{
    enum sampler_target target = texture->target;
    bool renders = ivy_format_supported(ctx->screen, top->storage, IVY_USE_RENDER, top->samples);
    struct ivy_resource_desc desc = {
        gl_targets[target].pipe_target,
        top->storage,
        top->width,
        top->height,
        .depth = target == SAMPLER_CUBE ? 6 : top->depth,
        .levels = levels,
        .samples = top->samples,
        .usage =
            IVY_USE_SAMPLE | (renders ? IVY_USE_RENDER : 0) | (texture->immutable_levels ? IVY_USE_OTHER_FORMATS : 0),
    };
    struct ivy_resource *resource = ivy_context_create_resource(ctx->pipe, &desc);

    if (!resource)
        gl_out_of_memory(ctx);
    return resource;
}

/* Whether the resource of `host` has a place for `guest`, which lies `steps` levels further down. */
static bool
has_room(enum sampler_target target, const struct gl_image *host, int steps, const struct gl_image *guest)
{
    if (!host->resource || host->is_foreign || host->storage != guest->storage || host->samples != guest->samples)
        return false;

    const struct ivy_resource_desc *desc = ivy_resource_desc(host->resource);
    unsigned level = host->level + steps;
    return level < desc->levels && minify(desc->width, level) == guest->width &&
           minify(desc->height, level) == guest->height &&
           (target == SAMPLER_CUBE || minify(desc->depth, target == SAMPLER_3D ? level : 0) == guest->depth);
}

static bool
find_room(const struct gl_texture *texture, int level, struct gl_image *guest)
{
    for (int other = 0; other < gl_targets[texture->target].levels; other++) {
        for (unsigned face = 0; face < gl_face_count(texture); face++) {
            const struct gl_image *host = &texture->images[face][other];
            if (has_room(texture->target, host, level - other, guest)) {
                guest->resource = ivy_retain(host->resource);
                guest->level = host->level + level - other;
                return true;
            }
        }
    }
    return false;
}

/* A guess at whether smaller levels will follow. A wrong one costs a third more memory, or one copy. */
static bool
expects_mipmaps(const struct gl_texture *texture, unsigned level, const struct gl_image *image)
{
    const struct gl_texture_params *params = &texture->params;

    if (level > 0 || params->generate_mipmap)
        return true;
    return params->sampler.min_filter != GL_NEAREST && params->sampler.min_filter != GL_LINEAR &&
           params->max_level > 0 && gl_format_is_color(image->format);
}

bool
gl_texture_define(struct gl_context *ctx, struct gl_texture *texture, unsigned face, unsigned level,
                  const struct gl_image *shape)
{
    struct gl_image image = *shape;
    bool placed = true;

    image.layer = face;
    if (!texture->is_proxy && image.width && image.height && image.depth && !find_room(texture, level, &image)) {
        unsigned levels = expects_mipmaps(texture, level, &image) ? gl_full_level_count(texture->target, &image) : 1;
        image.resource = create_resource(ctx, texture, &image, levels);
        placed = image.resource;
    }
    gl_image_release(&texture->images[face][level]);
    if (placed)
        texture->images[face][level] = image;
    gl_texture_changed(ctx, texture);
    return placed;
}

static bool
is_gathered(const struct gl_texture *texture, unsigned first, unsigned last)
{
    const struct gl_image *top = &texture->images[0][first];

    if (texture->viewed)
        return true;
    if (!top->resource || ivy_resource_desc(top->resource)->target != gl_targets[texture->target].pipe_target)
        return false;
    for (unsigned face = 0; face < gl_face_count(texture); face++) {
        for (unsigned level = first; level <= last; level++) {
            const struct gl_image *image = &texture->images[face][level];
            if (image->resource != top->resource || image->level != top->level + level - first)
                return false;
        }
    }
    return true;
}

static void
move_image(struct gl_context *ctx, struct gl_image *image, struct ivy_resource *home, unsigned level, unsigned layer)
{
    if (image->resource == home)
        return;
    if (image->resource) {
        struct ivy_box box = { 0, 0, image->layer, image->width, image->height, image->depth };
        ivy_copy(ctx->pipe, home, level, 0, 0, layer, image->resource, image->level, &box);
        ivy_release(image->resource);
    }
    image->resource = ivy_retain(home);
    image->level = level;
    image->layer = layer;
    image->is_foreign = false;
}

bool
gl_texture_gather(struct gl_context *ctx, struct gl_texture *texture, unsigned first, unsigned last)
{
    if (is_gathered(texture, first, last))
        return true;

    const struct gl_image *top = &texture->images[0][first];
    bool stays = has_room(texture->target, top, last - first, &texture->images[0][last]);
    unsigned top_level = stays ? top->level : 0;
    struct ivy_resource *home =
        stays ? ivy_retain(top->resource) : create_resource(ctx, texture, top, last - first + 1);
    if (!home)
        return false;

    for (unsigned face = 0; face < gl_face_count(texture); face++) {
        for (unsigned level = first; level <= last; level++)
            move_image(ctx, &texture->images[face][level], home, top_level + level - first, face);
    }
    ivy_release(home);
    gl_texture_changed(ctx, texture);
    return true;
}

static bool
same_shape(const struct gl_image *a, const struct gl_image *b)
{
    return a->format == b->format && a->storage == b->storage && a->width == b->width && a->height == b->height &&
           a->depth == b->depth && a->border == b->border;
}

bool
gl_texture_extend(struct gl_context *ctx, struct gl_texture *texture, unsigned first, unsigned last)
{
    for (unsigned face = 0; face < gl_face_count(texture); face++) {
        for (unsigned level = first + 1; level <= last; level++) {
            struct gl_image *image = &texture->images[face][level];
            struct gl_image shape = gl_minified_image(texture->target, &texture->images[0][first], level - first);
            if (!same_shape(image, &shape)) {
                gl_image_release(image);
                *image = shape;
            }
        }
    }
    gl_texture_changed(ctx, texture);
    if (texture->is_proxy || gl_texture_gather(ctx, texture, first, last))
        return true;

    for (unsigned face = 0; face < gl_face_count(texture); face++) {
        for (unsigned level = first; level <= last; level++) {
            if (!texture->images[face][level].resource)
                gl_image_release(&texture->images[face][level]);
        }
    }
    return false;
}

bool
gl_level_is_consistent(const struct gl_texture *texture, unsigned base, unsigned level)
{
    struct gl_image expected = gl_minified_image(texture->target, &texture->images[0][base], level - base);

    for (unsigned face = 0; face < gl_face_count(texture); face++) {
        const struct gl_image *image = &texture->images[face][level];
        if (!image->resource || !same_shape(image, &expected))
            return false;
    }
    return true;
}
