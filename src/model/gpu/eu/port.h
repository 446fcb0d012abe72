/* What the data port's kinds of message share. */
#pragma once

#include "model/gpu/eu/thread.h"

/* The bytes that a message addresses. Outside them reads give zero and writes are dropped. */
struct port_window {
    struct eu_thread *thread;
    uint8_t *data;
    uint64_t size;
    uint32_t address;      /* in the GPU's address space; 0 for scratch and shared memory */
    const char *unchecked; /* the name of what the chip does not guard, so that leaving it spoils others' data */
    bool is_raw;
    struct traffic_stream stream;
    enum traffic_access access;
};

/* data_port.c. Each reports what is wrong. */
struct port_window port_find_window(struct eu_thread *thread, const struct eu_message *message, bool write);
const struct surface *port_surface(struct eu_thread *thread, const struct eu_message *message, enum gpu_path path,
                                   bool write);
/* Whether the bytes are in the window. If so, it counts their traffic. */
bool port_reach(const struct port_window *window, uint64_t offset, unsigned size);
bool port_has_registers(struct eu_thread *thread, const struct eu_message *message, unsigned data, unsigned response);

/* untyped_message.c */
void port_untyped_message(struct eu_thread *thread, const struct eu_message *message);
void port_byte_message(struct eu_thread *thread, const struct eu_message *message);

/* typed_message.c */
void port_typed_message(struct eu_thread *thread, const struct eu_message *message);

/* port_words.c: `address` is the word's own in the GPU's address space, or 0 if no other draw can see it. */
uint32_t port_read(struct gpu *gpu, uint32_t address, const uint8_t *word);
void port_write(struct gpu *gpu, uint32_t address, uint8_t *word, uint32_t value);
uint32_t port_atomic(struct gpu *gpu, uint32_t address, uint8_t *word, enum isa_atomic op, const uint32_t operands[2]);
unsigned port_atomic_operands(enum isa_atomic op);

/* port_words.c: reports the lanes of a store or an atomic that may have no effects (E27, E28). */
void port_check_writers(struct eu_thread *thread, const struct eu_message *message, uint32_t enables);
