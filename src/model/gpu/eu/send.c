/* `send`: finds a message's registers and hands it to its unit. */
#include "model/gpu/eu/thread.h"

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

static bool
ends_compute_thread(const struct eu_thread *thread, const struct eu_message *message)
{
    const struct isa_inst *inst = message->inst;

    return thread->stage == GPU_CS && inst->sfid == ISA_SFID_SPAWNER && inst->eot && inst->no_mask &&
           message->descriptor == (isa_desc_lengths(1, 0, false) | ISA_SPAWNER_END) &&
           (message->data[0][5] & 0xff) == thread->worker;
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
    if (unlikely(inst->sfid == ISA_SFID_SPAWNER || (inst->eot && thread->stage == GPU_CS)) &&
        !ends_compute_thread(thread, &message))
        gpu_report(thread->gpu, "E26", "a compute thread, and no other, ends by sending its g0 to the thread spawner");
    switch (inst->sfid) {
    case ISA_SFID_SAMPLER:
        counters->sampler_sends++;
        eu_sampler_message(thread, &message);
        break;
    case ISA_SFID_URB:
        counters->urb_sends++;
        eu_urb_message(thread, &message);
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
    case ISA_SFID_GATEWAY: eu_gateway_message(thread, &message); break;
    case ISA_SFID_INTERPOLATOR:
        if (thread->dispatch->interpolate)
            thread->dispatch->interpolate(thread->dispatch->fragments, &message);
        else
            gpu_report(thread->gpu, "E33", "only a fragment thread can ask the pixel interpolator");
        break;
    case ISA_SFID_SPAWNER:
    case ISA_SFID_NULL: break;
    default: gpu_report(thread->gpu, "unmodelled", "messages to shared function %u", inst->sfid);
    }
    gpu_sender.sending = false;
}
