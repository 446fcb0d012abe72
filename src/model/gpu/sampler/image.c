/* Tiled addressing. */
#include "model/gpu/sampler/image.h"

bool
image_init(struct image *image, struct gpu *gpu, uint32_t address, uint32_t pitch, unsigned bytes,
           enum hw_tiling tiling, const char *what)
{
    uint32_t available, fold = gpu->options.swizzle ? 64 : 0;
    uint8_t *data = gpu_span(gpu, address, &available);

    *image = (struct image){ .bytes = bytes, .pitch = pitch, .x_mask = ~0u, .gpu = gpu };
    if (available < bytes) {
        gpu_report(gpu, "address", "%s at 0x%08x lies in no buffer of this batch", what, address);
        return false;
    }
    if (tiling != HW_TILING_LINEAR && (address % HW_TILE_BYTES || pitch % hw_tile_width(tiling)))
        gpu_report(gpu, "surface", "%s at 0x%08x with pitch %u is not made of whole tiles", what, address, pitch);

    image->data = data;
    image->last = available - bytes;
    if (tiling == HW_TILING_X) {
        image->x_mask = 511;
        image->x_shift = 3;
        image->y_mask = 7;
        image->y_shift = 9;
        image->fold_bit_9 = image->fold_bit_10 = fold;
    } else if (tiling == HW_TILING_Y) {
        image->x_mask = 15;
        image->x_shift = 5;
        image->y_mask = 31;
        image->y_shift = 4;
        image->fold_bit_9 = fold;
    }
    return true;
}

uint8_t *
image_report_overrun(const struct image *image)
{
    static _Thread_local int4 spare[4];

    gpu_report(image->gpu, "address", "a surface with pitch %u runs past the %u bytes that its buffer has left",
               image->pitch, image->last + image->bytes);
    return (uint8_t *)spare;
}

void
image_touch(const struct image *image, uint4 at, unsigned lanes, enum traffic_access access)
{
    foreach_bit (i, lanes & 0xf)
        traffic_touch(&image->stream, at[i], image->bytes, access);
}
