/* Stand-in formats, and what each format supports. */
#include "driver/resource/formats.h"

#include "ivy/pipe.h"

static enum ivy_format
padding_as_alpha(enum ivy_format format)
{
    struct format_desc desc = *format_desc(format);

    if (desc.channels != 4 || format_has_alpha(format) || format_is_compressed(format))
        return IVY_FORMAT_NONE;
    desc.swizzle[3] = 3;
    return format_find(&desc);
}

static enum ivy_format
itself_or_with_alpha(enum ivy_format format, unsigned use)
{
    if (!hw_format_can(format, use))
        format = padding_as_alpha(format);
    return hw_format_can(format, use) ? format : IVY_FORMAT_NONE;
}

enum ivy_format
format_for_sampling(enum ivy_format format)
{
    switch (format_desc(format)->depth_bits) {
    case 16: return IVY_FORMAT_R16_UNORM;
    case 24: return IVY_FORMAT_R24_UNORM_X8;
    case 32: return IVY_FORMAT_R32_FLOAT;
    default: return itself_or_with_alpha(format, HW_CAN_SAMPLE);
    }
}

static bool
format_is_grey(enum ivy_format format)
{
    const struct format_desc *desc = format_desc(format);

    return format_is_color(format) && !format_is_compressed(format) && desc->channels == 1 && desc->swizzle[1] == 0;
}

enum ivy_format
format_for_rendering(enum ivy_format format)
{
    const struct format_desc *desc = format_desc(format);

    /* Luminance and intensity take what is drawn in red. */
    if (format_is_grey(format) && !desc->srgb)
        format = format_array(desc->type, desc->bits[0], 1);
    return itself_or_with_alpha(format, HW_CAN_RENDER);
}

enum ivy_format
format_for_copying(unsigned bytes)
{
    return format_array(FORMAT_UINT, MIN(bytes, 4) * 8, DIV_ROUND_UP(bytes, 4));
}

enum ivy_format
format_with_swizzle(enum ivy_format format, const uint8_t swizzle[4])
{
    const struct format_desc *plain = format_desc(format);
    struct format_desc wanted = *plain;

    for (unsigned c = 0; c < 4; c++)
        wanted.swizzle[c] = swizzle[c] < 4 ? plain->swizzle[swizzle[c]] : swizzle[c];
    if (!memcmp(wanted.swizzle, plain->swizzle, sizeof wanted.swizzle))
        return format;
    if (format_is_compressed(format))
        return IVY_FORMAT_NONE;
    format = format_find(&wanted);
    return hw_format_can(format, HW_CAN_SAMPLE) ? format : IVY_FORMAT_NONE;
}

bool
ivy_format_supported(const struct ivy_screen *screen, enum ivy_format format, uint32_t usage, uint32_t samples)
{
    if (format <= IVY_FORMAT_NONE || format >= IVY_FORMAT_COUNT)
        return false;

    const struct format_desc *desc = format_desc(format);
    bool color = format_is_color(format), tileable = is_power_of_two(desc->bytes);
    bool renders = !color || format_for_rendering(format);
    uint32_t possible = 0;

    /* The manual bars 128-bit formats at 8 samples, but Mesa has found that they work. */
    if (samples > 1 && ((samples != 4 && samples != 8) || !renders || format_is_grey(format)))
        return false;
    if (format_for_sampling(format) && tileable)
        possible |= IVY_USE_SAMPLE;
    if (renders)
        possible |= IVY_USE_RENDER;
    if (color && samples <= 1 && !format_is_compressed(format)) {
        possible |= IVY_USE_VERTEX;
        if (format_for_sampling(format))
            possible |= IVY_USE_TEXEL_BUFFER | IVY_USE_LINEAR | (tileable ? IVY_USE_SHARED | IVY_USE_SCANOUT : 0);
    }
    return !(usage & ~possible);
}
