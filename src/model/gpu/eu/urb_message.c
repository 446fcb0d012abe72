/* Reads and writes of the URB [IVB 4.2 §2.4]. */
#include "model/gpu/eu/thread.h"

enum { URB_ROW = 64, OWORD = 16 };

static void
urb_transfer(struct eu_thread *thread, uint64_t offset, const uint32_t *from, uint32_t *to, unsigned enables)
{
    const struct eu_dispatch *dispatch = thread->dispatch;

    if (!(enables & 0xf))
        return;
    if (from ? offset < dispatch->urb_own || offset + OWORD > dispatch->urb_size
             : offset + OWORD > MAX(dispatch->urb_size, dispatch->urb_readable))
        gpu_report(thread->gpu, "address", "a URB message reaches outside the thread's entries");
    else if (from)
        eu_store_lanes(dispatch->urb + offset, load4(from), enables);
    else
        eu_store_lanes(to, load4(dispatch->urb + offset), enables);
}

/* An input that is freed soon holds another vertex. */
static void
free_input(struct eu_thread *thread, uint32_t handle)
{
    struct eu_patch_inputs *inputs = thread->dispatch->patch_inputs;
    uint32_t row = handle - inputs->first_handle, vertex = row / inputs->rows;

    if (row % inputs->rows || vertex >= 32 || !(inputs->held & BIT(vertex))) {
        gpu_report(thread->gpu, "E24", "the HS frees a handle that it does not hold");
        return;
    }
    inputs->held &= ~BIT(vertex);
    for (unsigned offset = 0; offset < inputs->rows * URB_ROW; offset += OWORD)
        store4(thread->dispatch->urb + (size_t)handle * URB_ROW + offset, splat_int(GPU_POISON));
}

void
eu_urb_message(struct eu_thread *thread, const struct eu_message *message)
{
    unsigned opcode = isa_desc_get(message->descriptor, ISA_DESC_URB_OPCODE);
    uint32_t header[8];

    if (!message->header || opcode > ISA_URB_READ_OWORD) {
        gpu_report(thread->gpu, "message", "a URB message needs a header and a known opcode (descriptor 0x%08x)",
                   message->descriptor);
        return;
    }
    memcpy(header, message->header, sizeof header);
    if (message->inst->eot)
        memcpy(thread->dispatch->final_header, header, sizeof header);

    bool writes = opcode <= ISA_URB_WRITE_OWORD, single = opcode & 1;
    bool interleaved = isa_desc_get(message->descriptor, ISA_DESC_URB_INTERLEAVE);
    unsigned registers = writes ? message->length : message->response_length;
    unsigned enables = message->enables & header[5] >> 8;

    if (message->inst->eot && (!writes || (thread->stage == GPU_HS && (interleaved || !single || registers != 1))))
        gpu_report(thread->gpu, "E25",
                   "a thread ends with a URB read, or an HS with other than a plain write of one OWord");

    for (unsigned half = 0; half < 2; half++) {
        unsigned entry = interleaved ? half : 0;
        uint64_t units = isa_desc_get(message->descriptor, ISA_DESC_URB_OFFSET);

        if (isa_desc_get(message->descriptor, ISA_DESC_URB_PER_SLOT))
            units += header[3 + entry];
        if (single && !interleaved && half != (header[5] >> 16 & 1))
            continue;

        uint64_t offset = (header[entry] & 0xffff) * URB_ROW + units * (single ? OWORD : 2 * OWORD);
        offset += !single && !interleaved ? half * OWORD : 0;
        for (unsigned i = 0; i < (single ? MIN(registers, 1) : registers); i++) {
            urb_transfer(thread, offset, writes ? &message->data[i][4 * half] : NULL,
                         writes ? NULL : &message->response[i][4 * half], enables >> 4 * half);
            offset += interleaved ? OWORD : 2 * OWORD;
        }
    }
    if (!writes && thread->dispatch->patch_inputs && isa_desc_get(message->descriptor, ISA_DESC_URB_COMPLETE)) {
        for (unsigned entry = 0; entry <= interleaved; entry++)
            free_input(thread, header[entry] & 0xffff);
    }
}
