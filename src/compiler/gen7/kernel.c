/* A kernel as one block of memory: the structure, and then each of its arrays. Its bytes on disk are the same. */
#include "compiler/gen7/listing.h"

#include <stdlib.h>

enum { PARTS = 4 };

struct part {
    void **data;
    size_t size;
};

/* Gives the size of the arrays together. */
static size_t
list_parts(struct gen7_kernel *kernel, struct part parts[PARTS])
{
    struct gen7_constants *constants = &kernel->constants;
    size_t total = 0;

    parts[0] = (struct part){ (void **)&kernel->code, kernel->code_size };
    parts[1] = (struct part){ (void **)&constants->image, constants->words * sizeof *constants->image };
    parts[2] = (struct part){ (void **)&constants->copies, constants->copy_count * sizeof *constants->copies };
    parts[3] = (struct part){ (void **)&constants->steps, constants->step_count * sizeof *constants->steps };
    for (unsigned i = 0; i < PARTS; i++)
        total += parts[i].size;
    return total;
}

struct gen7_kernel *
gen7_pack_kernel(const struct gen7_kernel *kernel)
{
    struct part parts[PARTS];
    struct gen7_kernel *packed = malloc(sizeof *packed + list_parts((struct gen7_kernel *)kernel, parts));
    if (!packed)
        return NULL;

    uint8_t *next = (uint8_t *)(packed + 1);
    memcpy(packed, kernel, sizeof *packed);
    list_parts(packed, parts);
    for (unsigned i = 0; i < PARTS; i++) {
        *parts[i].data = parts[i].size ? memcpy(next, *parts[i].data, parts[i].size) : next;
        next += parts[i].size;
    }
    return packed;
}

void
gen7_serialize(const struct gen7_kernel *kernel, struct text *out)
{
    struct gen7_kernel head;
    struct part parts[PARTS];

    memcpy(&head, kernel, sizeof head);
    size_t size = list_parts(&head, parts);
    for (unsigned i = 0; i < PARTS; i++)
        *parts[i].data = NULL;
    text_append(out, &head, sizeof head);
    text_append(out, kernel + 1, size);
}

struct gen7_kernel *
gen7_deserialize(const uint8_t **data, const uint8_t *end)
{
    struct gen7_kernel head;
    struct part parts[PARTS];

    if ((size_t)(end - *data) < sizeof head)
        return NULL;
    memcpy(&head, *data, sizeof head);
    if (list_parts(&head, parts) > end - *data - sizeof head || head.code_size % sizeof(uint64_t) ||
        head.stage >= IVY_STAGES)
        return NULL;

    *data += sizeof head;
    for (unsigned i = 0; i < PARTS; i++) {
        *parts[i].data = (void *)*data;
        *data += parts[i].size;
    }
    return gen7_pack_kernel(&head);
}
