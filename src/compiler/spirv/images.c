/* Sampling and images: each instruction finds the name and arguments of GLSL's function for it. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/spirv/reader.h"

struct image_operands {
    struct expr *bias, *lod, *ddx, *ddy, *offset, *offsets, *sample;
};

struct arguments {
    struct expr *items[8];
    unsigned count;
};

static void
add(struct arguments *arguments, struct expr *argument)
{
    if (argument)
        arguments->items[arguments->count++] = argument;
}

static struct expr *
as_int(struct reader *r, struct expr *value)
{
    return value ? with_base(r, value, TYPE_INT) : NULL;
}

static struct image_operands
read_image_operands(struct reader *r, unsigned at)
{
    uint32_t mask = at < operand_end(r) ? operand(r, at++) : 0;
    struct image_operands o = { NULL };

    if (mask & SpvImageOperandsBiasMask)
        o.bias = value_at(r, at++);
    if (mask & SpvImageOperandsLodMask)
        o.lod = value_at(r, at++);
    if (mask & SpvImageOperandsGradMask) {
        o.ddx = value_at(r, at++);
        o.ddy = value_at(r, at++);
    }
    if (mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask))
        o.offset = as_int(r, value_at(r, at++));
    if (mask & SpvImageOperandsConstOffsetsMask)
        o.offsets = value_at(r, at++);
    if (mask & SpvImageOperandsSampleMask)
        o.sample = as_int(r, value_at(r, at));
    if (mask & SpvImageOperandsMinLodMask)
        refuse(r, "MinLod is not supported");
    return o;
}

static struct expr *
image_at(struct reader *r, unsigned index)
{
    struct expr *image = value_at(r, index);

    if (image->type->base != TYPE_SAMPLER && image->type->base != TYPE_IMAGE)
        refuse(r, "this is no image");
    return image;
}

/* A coordinate may have more components than it needs. */
static struct expr *
first_components(struct reader *r, struct expr *value, unsigned count)
{
    if (!is_vector(value->type) || value->type->rows < count)
        refuse(r, "a coordinate has too few components");
    return value->type->rows == count ? value : CONSTRUCT(r, vector_type(value->type->base, count), value);
}

struct expr *
texel_coordinate(struct reader *r, const struct type *image, struct expr *given)
{
    return as_int(r, first_components(r, given, MIN(sampler_coordinates[image->target], 3)));
}

/* GLSL has the reference in the third component or after the coordinate, and the divisor after that. */
static void
add_coordinate(struct reader *r, struct arguments *arguments, struct expr *reference, bool projects)
{
    unsigned count = sampler_coordinates[arguments->items[0]->type->target];
    struct expr *given = value_at(r, 4);
    struct arguments parts = { { first_components(r, given, count) }, 1 };

    if (!reference || count == 4) {
        add(arguments, first_components(r, given, MIN(count + projects, 4)));
        add(arguments, reference);
        return;
    }
    add(&parts, count == 1 ? zero_of(r, FLOAT_TYPE) : NULL);
    add(&parts, reference);
    add(&parts, projects ? part_of(r, given, integer(r, count)) : NULL);
    add(arguments,
        construct_with(r, vector_type(TYPE_FLOAT, MIN(MAX(count, 2) + 1 + projects, 4)), parts.items, parts.count));
}

static struct expr *
sample(struct reader *r, SpvOp op)
{
    /* The eight opcodes count through explicit, comparing and projecting, in that order of bits. */
    bool compares = (op - SpvOpImageSampleImplicitLod) & 2, projects = (op - SpvOpImageSampleImplicitLod) & 4;
    struct image_operands o = read_image_operands(r, 5 + compares);
    struct arguments arguments = { { image_at(r, 3) }, 1 };

    add_coordinate(r, &arguments, compares ? value_at(r, 5) : NULL, projects);
    add(&arguments, o.lod ?: o.ddx);
    add(&arguments, o.ddy);
    add(&arguments, o.offset);
    add(&arguments, o.bias);
    return call_with(r,
                     arena_printf(r->arena, "texture%s%s%s", projects ? "Proj" : "",
                                  o.lod   ? "Lod"
                                  : o.ddx ? "Grad"
                                          : "",
                                  o.offset ? "Offset" : ""),
                     arguments.items, arguments.count);
}

static struct expr *
gather(struct reader *r, bool compares)
{
    struct image_operands o = read_image_operands(r, 6);
    struct arguments arguments = { { image_at(r, 3) }, 1 };

    add_coordinate(r, &arguments, NULL, false);
    add(&arguments, compares ? value_at(r, 5) : NULL);
    add(&arguments, o.offsets ?: o.offset);
    add(&arguments, compares ? NULL : as_int(r, value_at(r, 5)));
    return call_with(r,
                     o.offsets  ? "textureGatherOffsets"
                     : o.offset ? "textureGatherOffset"
                                : "textureGather",
                     arguments.items, arguments.count);
}

static bool
has_levels(const struct type *sampler)
{
    return !(BIT(sampler->target) &
             (BIT(SAMPLER_RECT) | BIT(SAMPLER_BUFFER) | BIT(SAMPLER_2D_MS) | BIT(SAMPLER_2D_MS_ARRAY)));
}

static struct expr *
fetch(struct reader *r)
{
    struct image_operands o = read_image_operands(r, 5);
    struct expr *image = image_at(r, 3), *coordinate = texel_coordinate(r, image->type, value_at(r, 4));
    bool is_sampled = image->type->base == TYPE_SAMPLER;
    struct arguments arguments = { { image, o.offset ? BINARY(r, PLUS, coordinate, o.offset) : coordinate }, 2 };

    add(&arguments, is_sampled && has_levels(image->type) ? as_int(r, o.lod) ?: integer(r, 0) : o.sample);

    struct expr *texel = call_with(r, is_sampled ? "texelFetch" : "imageLoad", arguments.items, arguments.count);
    return first_components(r, texel, CLAMP(type_of(r, operand(r, 1))->rows, 1, 4));
}

static struct expr *
query(struct reader *r, const char *of_sampler, const char *of_image)
{
    struct expr *image = image_at(r, 3);

    return CALL(r, image->type->base == TYPE_SAMPLER ? of_sampler : of_image, image);
}

static struct expr *
query_lod(struct reader *r)
{
    struct expr *image = image_at(r, 3);

    return CALL(r, "textureQueryLod", image,
                first_components(r, value_at(r, 4), sampler_dimensions[image->type->target]));
}

struct expr *
image_operation(struct reader *r)
{
    SpvOp op = opcode_of(*r->at);

    switch (op) {
    case SpvOpImage: return image_at(r, 3);
    case SpvOpImageSampleImplicitLod ... SpvOpImageSampleProjDrefExplicitLod: return sample(r, op);
    case SpvOpImageGather:
    case SpvOpImageDrefGather: return gather(r, op == SpvOpImageDrefGather);
    case SpvOpImageFetch:
    case SpvOpImageRead: return fetch(r);
    case SpvOpImageQuerySizeLod: return CALL(r, "textureSize", image_at(r, 3), as_int(r, value_at(r, 4)));
    case SpvOpImageQuerySize: return query(r, "textureSize", "imageSize");
    case SpvOpImageQuerySamples: return query(r, "textureSamples", "imageSamples");
    case SpvOpImageQueryLevels: return CALL(r, "textureQueryLevels", image_at(r, 3));
    case SpvOpImageQueryLod: return query_lod(r);
    default: return NULL;
    }
}

struct expr *
image_store(struct reader *r)
{
    struct expr *image = image_at(r, 1), *texel = value_at(r, 3);
    struct arguments arguments = { { image, texel_coordinate(r, image->type, value_at(r, 2)) }, 2 };

    texel = with_base(r, texel, image->type->result);
    if (texel->type->rows < 4)
        texel = CONSTRUCT(r, vector_type(texel->type->base, 4), texel, zero_of(r, vector_type(texel->type->base, 4)));
    add(&arguments, read_image_operands(r, 4).sample);
    add(&arguments, texel);
    return call_with(r, "imageStore", arguments.items, arguments.count);
}
