/* `send`: finds a message's registers and hands it to its unit. The URB's part is here too [IVB 4.2 §2.4]. */
#include "model/gpu/eu/thread.h"

enum { URB_ROW = 64, OWORD = 16 };

static void
urb_transfer(struct eu_thread *thread, uint64_t offset, const uint32_t *from, uint32_t *to, unsigned enables)
{
    const struct eu_dispatch *dispatch = thread->dispatch;

    if (!(enables & 0xf))
        return;
    if (offset + OWORD > dispatch->urb_size)
        gpu_report(thread->gpu, "address", "a URB message reaches outside the thread's entries");
    else if (from)
        eu_store_lanes(dispatch->urb + offset, load4(from), enables);
    else
        eu_store_lanes(to, load4(dispatch->urb + offset), enables);
}

static void
urb_message(struct eu_thread *thread, const struct eu_message *message)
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
}

/* Only now is the message's form known. */
static uint32_t
indirect_descriptor(const struct eu_thread *thread, const struct isa_inst *inst)
{
    struct isa_inst direct = *inst;

    direct.src[1] = isa_imm(ISA_UD, *(const unaligned_u32 *)(thread->bytes + EU_ADDRESS));
    if (thread->gpu->options.on_form)
        eu_record_form(thread->gpu, &direct);
    return direct.src[1].imm;
}

void
eu_send(struct eu_thread *thread, const struct eu_op *op, uint32_t enables)
{
    const struct isa_inst *inst = &op->inst;
    struct gpu_counters *counters = thread->counters;
    uint32_t descriptor = inst->src[1].imm;

    if (unlikely(inst->src[1].file != ISA_IMM))
        descriptor = indirect_descriptor(thread, inst);

    unsigned length = isa_desc_get(descriptor, ISA_DESC_LENGTH), header = isa_desc_get(descriptor, ISA_DESC_HEADER);
    unsigned response = isa_desc_get(descriptor, ISA_DESC_RESPONSE), first = inst->src[0].nr;
    eu_register unwanted[32];

    if (unlikely(!length || first + length > ISA_GRF_COUNT ||
                 (inst->dst.file == ISA_GRF && inst->dst.nr + response > ISA_GRF_COUNT))) {
        gpu_report(thread->gpu, "message", "descriptor 0x%08x names registers that do not exist", descriptor);
        return;
    }

    struct eu_message message = {
        .descriptor = descriptor,
        .enables = enables,
        .header = header ? thread->grf[first] : NULL,
        .data = &thread->grf[first] + header,
        .length = length - header,
        .response = inst->dst.file == ISA_GRF ? thread->grf + inst->dst.nr : unwanted,
        .response_length = response,
        .inst = inst,
    };

    counters->sends++;
    gpu_sender = (struct gpu_sender){ true, thread->stage, op->offset };
    switch (inst->sfid) {
    case ISA_SFID_SAMPLER:
        counters->sampler_sends++;
        eu_sampler_message(thread, &message);
        break;
    case ISA_SFID_URB:
        counters->urb_sends++;
        urb_message(thread, &message);
        break;
    case ISA_SFID_RENDER_CACHE:
        counters->render_cache_sends++;
        eu_render_message(thread, &message);
        break;
    case ISA_SFID_SAMPLER_CACHE:
    case ISA_SFID_CONSTANT_CACHE:
        counters->constant_cache_sends++;
        eu_port_message(thread, &message);
        break;
    case ISA_SFID_DATA_CACHE:
        counters->data_cache_sends++;
        eu_port_message(thread, &message);
        break;
    case ISA_SFID_NULL: break;
    default: gpu_report(thread->gpu, "unmodelled", "messages to shared function %u", inst->sfid);
    }
    gpu_sender.sending = false;
}
