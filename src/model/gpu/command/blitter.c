/* The blitter's fills and copies [IVB 1.4 §1.9]. */
#include "hw/tiling.h"
#include "model/gpu/command/streamer.h"

enum {
    XY_COLOR_BLT = 0x50,
    XY_SRC_COPY_BLT = 0x53,
    DESTINATION_TILED = 1 << 11,
    SOURCE_TILED = 1 << 15,
    WRITE_RGB = 1 << 20,
    WRITE_ALPHA = 1 << 21,
    CLIPPING = 1 << 30,
    CONTROL_SOURCE_Y = 1 << 0,
    CONTROL_DESTINATION_Y = 1 << 1,
};

struct blit_surface {
    uint8_t *data;
    uint32_t size;
    int64_t origin; /* where the address points, from the buffer's start */
    int pitch, x, y;
    enum hw_tiling tiling;
    struct traffic_stream stream;
};

static struct blit_surface
describe(struct gpu *gpu, uint32_t address, int16_t pitch, uint32_t corner, bool tiled, bool y_major)
{
    const struct gpu_binding *binding = gpu_binding_at(gpu, address);

    return (struct blit_surface){
        .data = binding ? binding->data : NULL,
        .size = binding ? binding->size : 0,
        .origin = binding ? address - binding->address : 0,
        .pitch = tiled ? (uint16_t)pitch * 4 : pitch,
        .x = (int16_t)corner,
        .y = (int16_t)(corner >> 16),
        .tiling = !tiled    ? HW_TILING_LINEAR
                  : y_major ? HW_TILING_Y
                            : HW_TILING_X,
        .stream = traffic_stream(gpu, TRAFFIC_BLITTER, binding ? binding->address : 0, 0),
    };
}

static uint8_t *
find_pixel(struct gpu *gpu, const struct blit_surface *surface, int x, int y, int bytes)
{
    int64_t at = surface->origin;

    x = (x + surface->x) * bytes;
    y += surface->y;
    if (surface->tiling == HW_TILING_LINEAR)
        at += (int64_t)y * surface->pitch + x;
    else
        at += hw_tiled_offset(surface->tiling, gpu->options.swizzle, surface->pitch, x, y);
    if (at >= 0 && at + bytes <= surface->size)
        return surface->data + at;
    gpu_report(gpu, "address", "a blit leaves its buffer at byte %d of row %d", x, y);
    return NULL;
}

/* The code is a truth table, indexed by the pattern, source and destination bits. */
static uint32_t
raster_operation(unsigned code, uint32_t pattern, uint32_t source, uint32_t destination)
{
    uint32_t result = 0;

    foreach_bit (term, code)
        result |=
            (term & 4 ? pattern : ~pattern) & (term & 2 ? source : ~source) & (term & 1 ? destination : ~destination);
    return result;
}

static void
blit(struct gpu *gpu, const uint32_t *command, const struct blit_surface *source, uint32_t color)
{
    static const int pixel_bytes[] = { 1, 2, 2, 4 };
    struct blit_surface target = describe(gpu, command[4], command[1], command[2], command[0] & DESTINATION_TILED,
                                          gpu->streamer->context->blitter_control & CONTROL_DESTINATION_Y);
    int bytes = pixel_bytes[command[1] >> 24 & 3];
    int width = (int16_t)command[3] - target.x, height = (int16_t)(command[3] >> 16) - target.y;
    uint32_t mask =
        bytes < 4 ? ~0u : (command[0] & WRITE_RGB ? 0xffffff : 0) | (command[0] & WRITE_ALPHA ? 0xff000000 : 0);
    unsigned code = command[1] >> 16 & 0xff;
    bool reads_target = (code ^ code >> 1) & 0x55;

    /* Copies within one surface run in the direction that reads each pixel before it is overwritten. */
    bool same = source && command[4] == command[7];
    bool leftward = same && source->x < target.x, upward = same && source->y < target.y;

    if ((uint64_t)MAX(width, 0) * MAX(height, 0) / 64 > gpu->options.watchdog) {
        gpu_hang(gpu, "a blit takes too long");
        return;
    }
    gpu_use(gpu, command[4], 1, GPU_PATH_COMMAND, true, 0);
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            int x = leftward ? width - 1 - column : column, y = upward ? height - 1 - row : row;
            uint32_t old = 0, copied = 0;

            if (target.x + x < 0 || target.y + y < 0)
                continue;
            uint8_t *to = find_pixel(gpu, &target, x, y, bytes),
                    *from = source ? find_pixel(gpu, source, x, y, bytes) : to;
            if (!to || !from)
                return;
            if (source)
                traffic_count(&source->stream, from - source->data, bytes, TRAFFIC_READ);
            traffic_count(&target.stream, to - target.data, bytes, reads_target ? TRAFFIC_MODIFY : TRAFFIC_WRITE);
            memcpy(&old, to, bytes);
            memcpy(&copied, from, bytes);
            old = (old & ~mask) | (raster_operation(code, color, copied, old) & mask);
            memcpy(to, &old, bytes);
        }
    }
}

void
execute_blit(struct gpu *gpu, const uint32_t *command, unsigned length)
{
    unsigned opcode = command[0] >> 22 & 0x7f;

    gpu->counters.blits++;
    if (opcode == XY_COLOR_BLT && length == 6 && !(command[1] & CLIPPING)) {
        blit(gpu, command, NULL, command[5]);
    } else if (opcode == XY_SRC_COPY_BLT && length == 8 && !(command[1] & CLIPPING)) {
        struct blit_surface source = describe(gpu, command[7], command[6], command[5], command[0] & SOURCE_TILED,
                                              gpu->streamer->context->blitter_control & CONTROL_SOURCE_Y);
        blit(gpu, command, &source, 0);
    } else {
        gpu_report(gpu, "command", "0x%08x is not an unclipped fill or copy, which is all the model's blitter does",
                   command[0]);
    }
}
