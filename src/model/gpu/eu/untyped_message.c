/* Messages that address RAW buffers and shared memory by bytes: untyped reads, writes and atomics, and scattered
 * bytes. A plane is a dword for each lane, in one register or two. */
#include "model/gpu/eu/port.h"

struct access {
    struct port_window window;
    const struct eu_message *message;
    unsigned lanes;
    uint32_t enables;
};

static uint32_t
operand(const struct access *access, unsigned plane, unsigned lane)
{
    return ((const uint32_t *)access->message->data)[plane * access->lanes + lane];
}

/* NULL outside the window. */
static uint8_t *
find_word(const struct access *access, uint64_t offset, uint32_t *address)
{
    const struct port_window *window = &access->window;

    offset &= ~UINT64_C(3);
    *address = window->address ? window->address + offset : 0;
    if (port_reach(window, offset, 4))
        return window->data + offset;
    if (window->thread->gpu->options.unbounded)
        gpu_report(window->thread->gpu, "address", "an untyped message reaches outside its surface");
    return NULL;
}

static uint32_t
read_word(const struct access *access, uint64_t offset)
{
    uint32_t address;
    const uint8_t *word = find_word(access, offset, &address);

    return word ? port_read(access->window.thread->gpu, address, word) : 0;
}

static void
read_vec4s(const struct access *access, unsigned channels)
{
    uint64_t offsets[2] = { operand(access, 0, 0), operand(access, 0, 4) };

    for (unsigned half = 0; half < 2; half++) {
        foreach_bit (channel, access->enables >> 4 * half & 0xf ? channels : 0)
            access->message->response[0][4 * half + channel] = read_word(access, offsets[half] + 4 * channel);
    }
}

/* The response may lie over the payload, so each lane takes all its operands first. */
static void
read_planes(const struct access *access, unsigned channels)
{
    foreach_bit (lane, access->enables) {
        uint64_t offset = operand(access, 0, lane);
        uint32_t *to = (uint32_t *)access->message->response + lane;

        foreach_bit (channel, channels) {
            *to = read_word(access, offset + 4 * channel);
            to += access->lanes;
        }
    }
}

static void
write_planes(const struct access *access, unsigned channels)
{
    foreach_bit (lane, access->enables) {
        unsigned plane = 1;

        foreach_bit (channel, channels) {
            uint32_t address, value = operand(access, plane++, lane);
            uint8_t *word = find_word(access, (uint64_t)operand(access, 0, lane) + 4 * channel, &address);

            if (word)
                port_write(access->window.thread->gpu, address, word, value);
        }
    }
}

static void
exchange(struct access *access, enum isa_atomic op, bool returns)
{
    access->window.access = TRAFFIC_MODIFY;
    foreach_bit (lane, access->enables) {
        uint32_t address, operands[2] = { 0 }, result = 0;
        uint8_t *word = find_word(access, operand(access, 0, lane), &address);

        for (unsigned i = 0; i < port_atomic_operands(op); i++)
            operands[i] = operand(access, 1 + i, lane);
        if (word)
            result = port_atomic(access->window.thread->gpu, address, word, op, operands);
        if (returns)
            ((uint32_t *)access->message->response)[lane] = result;
    }
}

/* A header adds a pixel mask. False, after a report, if the planes do not fit the message. */
static bool
begin(struct access *access, struct eu_thread *thread, const struct eu_message *message, unsigned lanes, bool write,
      unsigned planes_in, unsigned planes_out)
{
    *access = (struct access){ port_find_window(thread, message, write), message, lanes };
    access->enables = message->enables & BIT_MASK(lanes) & (message->header ? message->header[7] : ~0u);
    if (write)
        port_check_writers(thread, message, access->enables);
    return port_has_registers(thread, message, planes_in * lanes / 8, planes_out * lanes / 8);
}

static bool
is_raw(const struct access *access)
{
    if (access->window.data && !access->window.is_raw)
        gpu_report(access->window.thread->gpu, "W31", "an untyped message addresses a surface that is not RAW");
    return !access->window.data || access->window.is_raw;
}

void
port_untyped_message(struct eu_thread *thread, const struct eu_message *message)
{
    uint32_t descriptor = message->descriptor;
    unsigned type = isa_desc_get(descriptor, ISA_DESC_PORT_TYPE),
             mode = isa_desc_get(descriptor, ISA_DESC_UNTYPED_MODE);
    unsigned channels = isa_desc_get(descriptor, ISA_DESC_CHANNEL_DISABLES) ^ 0xf, planes = count_bits(channels);
    unsigned lanes = mode == ISA_UNTYPED_SIMD16 ? 16 : 8, op = isa_desc_get(descriptor, ISA_DESC_ATOMIC_OP);
    bool returns = isa_desc_get(descriptor, ISA_DESC_ATOMIC_RETURNS), vec4 = mode == ISA_UNTYPED_SIMD4X2;
    struct access access;

    if (type == ISA_PORT_UNTYPED_ATOMIC && op) {
        lanes = isa_desc_get(descriptor, ISA_DESC_ATOMIC_SIMD8) ? 8 : 16;
        if (begin(&access, thread, message, lanes, true, 1 + port_atomic_operands(op), returns) && is_raw(&access))
            exchange(&access, op, returns);
    } else if (type == ISA_PORT_UNTYPED_READ && channels && mode <= ISA_UNTYPED_SIMD8) {
        if (begin(&access, thread, message, lanes, false, 1, vec4 ? 1 : planes) && is_raw(&access))
            (vec4 ? read_vec4s : read_planes)(&access, channels);
    } else if (type == ISA_PORT_UNTYPED_WRITE && channels && mode <= ISA_UNTYPED_SIMD8 && !vec4) {
        if (begin(&access, thread, message, lanes, true, 1 + planes, 0) && is_raw(&access))
            write_planes(&access, channels);
    } else {
        gpu_report(thread->gpu, "message", "descriptor 0x%08x is no untyped message of this chip", descriptor);
    }
}

void
port_byte_message(struct eu_thread *thread, const struct eu_message *message)
{
    bool write = isa_desc_get(message->descriptor, ISA_DESC_PORT_TYPE) == ISA_PORT_BYTE_WRITE;
    unsigned size = MIN(BIT(isa_desc_get(message->descriptor, ISA_DESC_BYTES_LOG2)), 4);
    unsigned lanes = 8 << isa_desc_get(message->descriptor, ISA_DESC_BYTES_SIMD16);
    uint64_t global = message->header ? message->header[2] : 0;
    struct eu_message unmasked = *message;
    struct access access;

    unmasked.header = NULL;
    if (!begin(&access, thread, &unmasked, lanes, write, 1 + write, !write))
        return;
    foreach_bit (lane, access.enables) {
        uint64_t offset = global + operand(&access, 0, lane);
        uint32_t value = write ? operand(&access, 1, lane) : GPU_POISON & ~BIT_MASK(8 * size);

        if (port_reach(&access.window, offset, size))
            memcpy(write ? access.window.data + offset : (uint8_t *)&value,
                   write ? (uint8_t *)&value : access.window.data + offset, size);
        if (!write)
            ((uint32_t *)message->response)[lane] = value;
    }
}
