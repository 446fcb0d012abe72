/* Takes sampler messages apart, four lanes at a time, and lays out their responses. */
#include "model/gpu/eu/thread.h"
#include "hw/surface_format.h"

enum { MOST_PARAMETERS = 12, MOST_REGISTERS = 11 };

// clang-format off
#define COORDINATES SAMPLE_U, SAMPLE_V, SAMPLE_R, SAMPLE_CUBE_INDEX
#define POSITION SAMPLE_U, SAMPLE_V, SAMPLE_R, SAMPLE_NONE

static const struct message_form {
    sample_fn *function;
    bool uses_sampler, takes_buffers;
    uint8_t flags;
    uint8_t planes[MOST_PARAMETERS];  /* the parameters in SIMD8 and SIMD16 */
    uint8_t vectors[MOST_PARAMETERS]; /* in SIMD4x2, four to a register; none if there is no such form */
} forms[32] = {
    [ISA_SAMPLE] = { sample_filtered, true, false, 0, { COORDINATES } },
    [ISA_SAMPLE_B] = { sample_filtered, true, false, 0, { SAMPLE_LOD, COORDINATES } },
    [ISA_SAMPLE_L] = { sample_filtered, true, false, SAMPLE_EXPLICIT_LOD,
                       { SAMPLE_LOD, COORDINATES }, { COORDINATES, SAMPLE_LOD } },
    [ISA_SAMPLE_C] = { sample_filtered, true, false, SAMPLE_COMPARE, { SAMPLE_REFERENCE, COORDINATES } },
    [ISA_SAMPLE_D] = { sample_filtered, true, false, SAMPLE_GRADIENTS,
                       { SAMPLE_U, SAMPLE_DUDX, SAMPLE_DUDY, SAMPLE_V, SAMPLE_DVDX, SAMPLE_DVDY,
                         SAMPLE_R, SAMPLE_DRDX, SAMPLE_DRDY, SAMPLE_CUBE_INDEX },
                       { COORDINATES, SAMPLE_DUDX, SAMPLE_DUDY, SAMPLE_DVDX, SAMPLE_DVDY, SAMPLE_DRDX, SAMPLE_DRDY } },
    [ISA_SAMPLE_B_C] = { sample_filtered, true, false, SAMPLE_COMPARE, { SAMPLE_REFERENCE, SAMPLE_LOD, COORDINATES } },
    [ISA_SAMPLE_L_C] = { sample_filtered, true, false, SAMPLE_EXPLICIT_LOD | SAMPLE_COMPARE,
                         { SAMPLE_REFERENCE, SAMPLE_LOD, COORDINATES }, { COORDINATES, SAMPLE_REFERENCE, SAMPLE_LOD } },
    [ISA_SAMPLE_LD] = { sample_load, false, true, 0,
                        { SAMPLE_U, SAMPLE_LOD, SAMPLE_V, SAMPLE_R }, { SAMPLE_U, SAMPLE_V, SAMPLE_R, SAMPLE_LOD } },
    [ISA_SAMPLE_GATHER4] = { sample_gather, true, false, 0, { COORDINATES }, { COORDINATES } },
    [ISA_SAMPLE_LOD] = { sample_lod, true, false, 0, { COORDINATES } },
    [ISA_SAMPLE_RESINFO] = { sample_size, false, true, 0, { SAMPLE_LOD }, { SAMPLE_LOD } },
    [ISA_SAMPLE_INFO] = { sample_count, false, true, 0, { SAMPLE_U }, { SAMPLE_U } },
    [ISA_SAMPLE_GATHER4_C] = { sample_gather, true, false, SAMPLE_COMPARE,
                               { SAMPLE_REFERENCE, COORDINATES }, { COORDINATES, SAMPLE_REFERENCE } },
    [ISA_SAMPLE_GATHER4_PO] = { sample_gather, true, false, 0,
                                { SAMPLE_U, SAMPLE_V, SAMPLE_OFFSET_U, SAMPLE_OFFSET_V, SAMPLE_R },
                                { POSITION, SAMPLE_OFFSET_U, SAMPLE_OFFSET_V } },
    [ISA_SAMPLE_GATHER4_PO_C] = { sample_gather, true, false, SAMPLE_COMPARE,
                                  { SAMPLE_REFERENCE, SAMPLE_U, SAMPLE_V, SAMPLE_OFFSET_U, SAMPLE_OFFSET_V, SAMPLE_R },
                                  { SAMPLE_U, SAMPLE_V, SAMPLE_R, SAMPLE_REFERENCE, SAMPLE_OFFSET_U, SAMPLE_OFFSET_V } },
    [ISA_SAMPLE_LD_MCS] = { sample_load_mcs, false, false, 0, { POSITION }, { POSITION } },
    [ISA_SAMPLE_LD2DMS] = { sample_load_compressed, false, false, 0,
                            { SAMPLE_INDEX, SAMPLE_MCS, POSITION }, { POSITION, SAMPLE_INDEX, SAMPLE_MCS } },
    [ISA_SAMPLE_LD2DSS] = { sample_load_plane, false, false, 0, { SAMPLE_INDEX, POSITION } },
};
// clang-format on

static void
answer(const struct message_form *form, struct sample_request *request, float4 rgba[4])
{
    enum hw_surface_type type = request->surface->type;

    if (form->planes[2] == SAMPLE_OFFSET_U || form->planes[3] == SAMPLE_OFFSET_U) {
        for (unsigned i = SAMPLE_OFFSET_U; i <= SAMPLE_OFFSET_V; i++) /* six bits count */
            request->parameters[i] = (float4)((int4)((uint4)request->parameters[i] << 26) >> 26);
    }
    if (unlikely(type == HW_SURFACE_NULL || (type == HW_SURFACE_BUFFER && !form->takes_buffers)))
        memset(rgba, 0, 4 * sizeof *rgba);
    else
        form->function(request, rgba);
}

static void
answer_vectors(const struct eu_message *message, const struct message_form *form, struct sample_request *request,
               unsigned channels)
{
    float4 rgba[4];

    for (unsigned i = 0; i < MIN(message->length * 4, MOST_PARAMETERS); i++) {
        const uint32_t *dwords = &message->data[i / 4][i % 4];
        request->parameters[form->vectors[i]] = (float4)(uint4){ dwords[0], dwords[4] };
    }
    request->wanted = (int4){ -!!(message->enables & 0xf), -!!(message->enables & 0xf0) };
    answer(form, request, rgba);
    transpose4(rgba);

    for (unsigned half = 0; half < 2 && message->response_length; half++)
        eu_store_lanes(&message->response[0][4 * half], (int4)rgba[half], message->enables >> 4 * half & channels);
}

static void
answer_planes(const struct eu_message *message, const struct message_form *form, struct sample_request *request,
              unsigned channels, unsigned registers)
{
    unsigned count = MIN(message->length / registers, MOST_PARAMETERS);
    uint32_t *response = (uint32_t *)message->response;
    float4 rgba[4][4];

    /* The response may overlap the message, so nothing is stored until all is read. */
    for (unsigned quad = 0; quad < 2 * registers; quad++) {
        if (!(message->enables >> 4 * quad & 0xf))
            continue;
        for (unsigned i = 0; i < count; i++)
            request->parameters[form->planes[i]] =
                (float4)load4((const uint32_t *)message->data[i * registers] + 4 * quad);
        request->wanted = lanes_of(message->enables >> 4 * quad);
        answer(form, request, rgba[quad]);
    }

    /* Disabled channels keep their place in SIMD8, and close up in SIMD16 [SNB 4.1 §2.12.2]. */
    unsigned plane = 0;
    foreach_bit (c, channels) {
        plane = registers == 1 ? c : plane;
        for (unsigned quad = 0; quad < 2 * registers && (plane + 1) * registers <= message->response_length; quad++) {
            eu_store_lanes(response + plane * registers * 8 + 4 * quad, (int4)rgba[quad][c],
                           message->enables >> 4 * quad);
        }
        plane++;
    }
}

static const char *
find_fault(const struct eu_message *message, const struct message_form *form, unsigned mode, unsigned channels)
{
    unsigned planes = mode == ISA_SAMPLER_SIMD16 ? 2 * count_bits(channels) : last_bit(channels);

    if (!form->function || mode > ISA_SAMPLER_SIMD16 || (mode == ISA_SAMPLER_SIMD4X2 && !form->vectors[0]) ||
        (mode == ISA_SAMPLER_SIMD16 && form->flags & SAMPLE_GRADIENTS))
        return "has no such type and mode";
    if (message->length + !!message->header > MOST_REGISTERS)
        return "takes 11 registers at most";
    if (!channels)
        return "needs a channel";
    if (message->response_length < (mode == ISA_SAMPLER_SIMD4X2 ? 1 : planes))
        return "would answer with more registers than the response length";
    return NULL;
}

void
eu_sampler_message(struct eu_thread *thread, const struct eu_message *message)
{
    struct stage_resources *resources = &thread->resources[thread->stage];
    const struct message_form *form = &forms[isa_desc_get(message->descriptor, ISA_DESC_SAMPLER_TYPE)];
    unsigned mode = isa_desc_get(message->descriptor, ISA_DESC_SAMPLER_MODE);
    uint32_t controls = message->header ? message->header[2] : 0;
    unsigned channels = ~controls >> 12 & 0xf;
    const char *fault = find_fault(message, form, mode, channels);

    if (unlikely(fault)) {
        gpu_report(thread->gpu, "message", "the sampler %s (descriptor 0x%08x)", fault, message->descriptor);
        return;
    }
    if (!message->enables)
        return;

    struct sample_request request;
    request.surface = resources_surface(resources, thread->gpu, thread->stage,
                                        isa_desc_get(message->descriptor, ISA_DESC_SURFACE), GPU_PATH_SAMPLER);
    if (unlikely(request.surface->state.format == HW_FORMAT_RAW) && form != &forms[ISA_SAMPLE_RESINFO])
        gpu_report(thread->gpu, "surface", "the sampler can tell a raw buffer's size, but cannot read it");
    request.flags = form->flags;
    request.gather_channel = controls >> 16 & 3;
#pragma GCC unroll 32
    for (unsigned i = 0; i < SAMPLE_PARAMETERS; i++)
        request.parameters[i] = splat(0);
    for (unsigned i = 0; controls & 0xfff && i < 3; i++)
        request.parameters[SAMPLE_OFFSET_U + i] = (float4)splat_int((int32_t)(controls << (20 + 4 * i)) >> 28);

    if (form->uses_sampler) {
        uint32_t table = message->header ? message->header[3] : thread->gpu->state.samplers[thread->stage][1];
        unsigned index = isa_desc_get(message->descriptor, ISA_DESC_SAMPLER);

        request.sampler = resources_sampler(resources, thread->gpu, (table & ~31u) + index * 16);
    }
    if (mode == ISA_SAMPLER_SIMD4X2)
        answer_vectors(message, form, &request, channels);
    else
        answer_planes(message, form, &request, channels, mode == ISA_SAMPLER_SIMD16 ? 2 : 1);
}
