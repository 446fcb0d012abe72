/* Finds a kernel's end, checks and decodes it, and keeps the result for as long as the bytes stay the same. */
#include <stdlib.h>

#include "model/gpu/eu/kernel.h"
#include "util/text.h"

enum { BUCKETS = 1024, MOST_CACHED_OPS = 1 << 18 };

struct entry {
    struct entry *next;
    uint32_t offset, size;
    uint32_t base;               /* Instruction Base when it was last compared */
    uint64_t epoch, draw_serial; /* the same, and its last use */
    struct eu_kernel *kernel;
    uint8_t code[];
};

struct eu_cache {
    struct entry *buckets[BUCKETS];
    size_t ops;
    uint64_t last_id;
};

struct eu_cache *
eu_cache_create(void)
{
    return calloc(1, sizeof(struct eu_cache));
}

static void
remove_entry(struct eu_cache *cache, struct entry **link)
{
    struct entry *entry = *link;

    *link = entry->next;
    cache->ops -= entry->kernel->count;
    free(entry->kernel);
    free(entry);
}

/* Spares the kernels of the current draw, if there is a GPU. */
static void
evict(struct eu_cache *cache, const struct gpu *gpu)
{
    for (unsigned i = 0; i < BUCKETS; i++) {
        for (struct entry **link = &cache->buckets[i]; *link;) {
            if (gpu && (*link)->draw_serial == gpu->draw_serial)
                link = &(*link)->next;
            else
                remove_entry(cache, link);
        }
    }
}

void
eu_cache_destroy(struct eu_cache *cache)
{
    if (cache)
        evict(cache, NULL);
    free(cache);
}

/* The byte offsets that JIP and UIP name. */
static int64_t
jump_target(const struct isa_inst *inst, uint32_t offset, unsigned size, bool uip)
{
    if (inst->opcode == ISA_JMPI)
        return offset + size + (int64_t)(int16_t)inst->src[1].imm * ISA_COMPACT_SIZE;
    return offset + (int64_t)(uip ? inst->uip : inst->jip) * ISA_COMPACT_SIZE;
}

/* A kernel ends with the first EOT that no jump passes, or with something that is no instruction. */
static uint32_t
measure(const uint8_t *code, uint32_t available, uint32_t *count)
{
    uint32_t offset = 0;
    int64_t farthest = 0;
    struct isa_bits bits;
    struct isa_inst inst;

    *count = 0;
    for (unsigned size; (size = isa_fetch(code + offset, available - offset, &bits));) {
        bool valid = isa_decode(bits, &inst);

        for (unsigned uip = 0; uip < 2; uip++)
            farthest = MAX(farthest, jump_target(&inst, offset, size, uip));
        offset += size;
        ++*count;
        if (!valid || (inst.eot && offset > farthest))
            break;
    }
    return offset;
}

/* A jump into the middle of an instruction, or out of the kernel, goes to the illegal op at the end. */
static uint32_t
op_at(const struct eu_kernel *kernel, int64_t offset)
{
    uint32_t low = 0, high = kernel->count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (kernel->ops[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return kernel->ops[low].offset == offset ? low : kernel->count;
}

static void
note_written(struct eu_kernel *kernel, const struct isa_inst *inst)
{
    struct isa_span span = isa_written(inst);

    if (inst->dst.indirect || (isa_opcodes[inst->opcode].class == ISA_CLASS_SEND && inst->src[1].file != ISA_IMM))
        span = (struct isa_span){ 0, ISA_GRF_COUNT };
    for (unsigned i = span.first; i < span.first + span.count && i < ISA_GRF_COUNT; i++)
        kernel->written[i / 64] |= BIT64(i % 64);
}

void
eu_record_form(const struct gpu *gpu, const struct isa_inst *inst)
{
    struct text form = { 0 };

    isa_print_form(&form, inst);
    if (!form.failed)
        gpu->options.on_form(form.data);
    text_free(&form);
}

static struct eu_kernel *
decode(const struct gpu *gpu, const uint8_t *code, uint32_t size, uint32_t count)
{
    struct eu_kernel *kernel = calloc(1, sizeof *kernel + (count + 1) * sizeof kernel->ops[0]);
    uint32_t offset = 0;

    if (!kernel)
        return NULL;
    kernel->count = count;

    for (struct eu_op *op = kernel->ops; op < kernel->ops + count; op++) {
        struct isa_bits bits;

        op->offset = offset;
        offset += isa_fetch(code + offset, size - offset, &bits);
        if (isa_decode(bits, &op->inst)) {
            if (gpu->options.on_form)
                eu_record_form(gpu, &op->inst);
            eu_plan(op);
            note_written(kernel, &op->inst);
        } else {
            *op = (struct eu_op){ .kind = EU_ILLEGAL, .offset = op->offset };
        }
    }
    kernel->ops[count] = (struct eu_op){ .kind = EU_ILLEGAL, .offset = size };

    for (struct eu_op *op = kernel->ops; op < kernel->ops + count; op++) {
        if (op->kind == EU_BRANCH) {
            op->jip = op_at(kernel, jump_target(&op->inst, op->offset, op[1].offset - op->offset, false));
            op->uip = op_at(kernel, jump_target(&op->inst, op->offset, op[1].offset - op->offset, true));
        }
    }
    eu_estimate_cycles(kernel, gpu->options.gt2);
    return kernel;
}

static void
report_fault(void *gpu, uint32_t offset, const char *rule, const char *message)
{
    gpu_report(gpu, rule, "kernel offset 0x%x: %s", offset, message);
}

static struct entry *
create_entry(struct eu_cache *cache, struct gpu *gpu, const uint8_t *code, uint32_t available)
{
    uint32_t count, size = measure(code, available, &count);
    struct entry *entry = malloc(sizeof *entry + size);
    struct eu_kernel *kernel = entry ? decode(gpu, code, size, count) : NULL;

    if (!kernel) {
        free(entry);
        gpu_report(gpu, "memory", "no host memory for a kernel of %u instructions", count);
        return NULL;
    }
    isa_check(code, size, report_fault, gpu);
    if (available - size < 128)
        gpu_report(gpu, "E21", "the EU prefetches 128 bytes, but only %u follow the kernel", available - size);

    kernel->id = ++cache->last_id;
    cache->ops += count;
    *entry = (struct entry){ .size = size, .kernel = kernel };
    memcpy(entry->code, code, size);
    return entry;
}

const struct eu_kernel *
eu_kernel_at(struct eu_cache *cache, struct gpu *gpu, uint32_t offset)
{
    uint32_t base = gpu->state.instruction_base, available;
    const uint8_t *code = gpu_span(gpu, base + offset, &available);

    if (!code) {
        gpu_report(gpu, "address", "the kernel at 0x%08x lies in no buffer of this batch", base + offset);
        return NULL;
    }
    if (cache->ops > MOST_CACHED_OPS)
        evict(cache, gpu);

    /* Contexts may have different kernels at one offset. */
    struct entry **bucket = &cache->buckets[offset / 64 % BUCKETS], *entry;
    for (entry = *bucket; entry; entry = entry->next) {
        bool unchanged = entry->epoch == gpu->instruction_epoch && entry->base == base;

        if (entry->offset == offset && entry->size <= available &&
            (unchanged || !memcmp(entry->code, code, entry->size)))
            break;
    }
    if (!entry) {
        entry = create_entry(cache, gpu, code, available);
        if (!entry)
            return NULL;
        entry->offset = offset;
        entry->next = *bucket;
        *bucket = entry;
    }
    entry->base = base;
    entry->epoch = gpu->instruction_epoch;
    entry->draw_serial = gpu->draw_serial;
    return entry->kernel;
}
