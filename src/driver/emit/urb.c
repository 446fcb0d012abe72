/* Dividing the URB among the stages that keep vertices in it. It is handed out in chunks of 8 KB. */
#include "driver/emit/emit.h"

enum { CHUNK = 8192, ROW = 64, FIRST_CHUNK = HW_PUSH_CONSTANT_KB * 1024 / CHUNK, SMALL_ENTRY = 9 };

static const uint8_t fewest_entries[URB_STAGES] = { HW_MIN_VS_ENTRIES, HW_MIN_HS_ENTRIES, HW_MIN_DS_ENTRIES,
                                                    HW_MIN_GS_ENTRIES };

/* W16 */
static uint32_t
entry_multiple(uint32_t entry_size)
{
    return entry_size < SMALL_ENTRY ? 8 : 1;
}

static uint32_t
chunks_for(uint32_t entries, uint32_t entry_size)
{
    return DIV_ROUND_UP(ALIGN_UP(entries, entry_multiple(entry_size)) * entry_size * ROW, CHUNK);
}

/* What is left when each stage has room for its fewest entries. */
static int
spare_chunks(uint32_t urb_kb, struct urb_entries sizes)
{
    int spare = urb_kb * 1024 / CHUNK - FIRST_CHUNK;

    for (unsigned i = 0; i < URB_STAGES; i++)
        spare -= chunks_for(fewest_entries[i], sizes.sizes[i]);
    return spare;
}

/* A vertex's outputs take the place of its elements, of which an edge flag may be one more. */
struct urb_entries
urb_entries_needed(const struct ivy_context *context)
{
    const struct gen7_kernel *vertex = stage_kernel(context, IVY_STAGE_VERTEX);
    unsigned elements = count_bits(vertex->vertex.attributes) + vertex->vertex.ids + vertex->vertex.draw + 1;
    struct urb_entries needed = { { MAX(vertex->urb_entry_size, DIV_ROUND_UP(elements, 4)) } };

    for (unsigned i = 1; i < URB_STAGES && context->present_stages & (TES | GS); i++) {
        const struct gen7_kernel *kernel = stage_kernel(context, stage_order[i]);

        needed.sizes[i] = kernel ? kernel->urb_entry_size : 0;
    }
    return needed;
}

bool
urb_has_room(const struct ivy_context *context)
{
    return spare_chunks(context->screen->winsys.device->urb_kb, urb_entries_needed(context)) >= 0;
}

/* The spare chunks go to the stages in proportion to what each could still use. */
static void
divide_urb(struct ivy_context *context, struct urb_entries entries)
{
    const struct hw_device *device = context->screen->winsys.device;
    const uint32_t most[] = { device->max_vs_entries, device->max_hs_entries, device->max_ds_entries,
                              device->max_gs_entries };
    uint32_t spare = spare_chunks(urb_kb_of(device, context->l3.partition), entries), start = FIRST_CHUNK,
             wishes[URB_STAGES], wished = 0;

    for (unsigned i = 0; i < URB_STAGES; i++)
        wished += wishes[i] = chunks_for(most[i], entries.sizes[i]) - chunks_for(fewest_entries[i], entries.sizes[i]);

    stall_depth(context); /* W9, with the flush that crocus has */
    for (unsigned i = 0; i < URB_STAGES; i++) {
        uint32_t size = entries.sizes[i], share = wishes[i] ? (spare * wishes[i] + wished / 2) / wished : 0;
        uint32_t chunks = chunks_for(fewest_entries[i], size) + share;
        uint32_t count = size ? MIN(chunks * CHUNK / (size * ROW), most[i]) & -entry_multiple(size) : 0;

        *EMIT(context, urb_vs, .start_8k = size ? start : FIRST_CHUNK, .entry_size_64b = size, .entries = count) +=
            i * (HW_HEADER_urb_hs - HW_HEADER_urb_vs);
        start += chunks;
        spare -= share;
        wished -= wishes[i];
    }
}

/* Vertex entries that are larger than needed only cost some parallelism, which is less than the stall of a change. */
void
emit_urb(struct ivy_context *context, struct urb_entries needed)
{
    struct urb_entries *current = &context->hardware.urb;

    if (needed.sizes[0] <= current->sizes[0] &&
        !memcmp(needed.sizes + 1, current->sizes + 1, sizeof needed - sizeof *needed.sizes))
        return;
    needed.sizes[0] = MAX(needed.sizes[0], 2);
    *current = needed;
    divide_urb(context, needed);
}
