/* A message reads or writes up to four consecutive words for each lane, so
 *
 *     x = a[2 * i + 1]; y = a[2 * i];             b[0] = x; b[1] = y; b[0] = z;
 *
 * take one each. A load also fetches for later loads, and a store waits for later stores, as long as nothing stands
 * between them that could tell: control flow, a barrier, or another access to that memory.
 *
 * An address below zero puts the whole message out of bounds. Shaders read a[i - 1] and ignore it where i is 0, so a
 * word before its base goes alone. A robust context has each access in a branch of its own.
 */
#include "compiler/gen7/adjacent.h"

enum {
    FARTHEST_NEIGHBOUR = 64, /* in IR instructions */
    MOST_WAITING_REGISTERS = 16,
    LARGEST_DISTANCE = 1 << 20, /* in bytes, so that sums of distances do not overflow */
};

/* The builder leaves an address's constants in its last sum. A constant address has no base. */
struct split_address {
    ir_value base;
    uint32_t offset;
};

static struct split_address
split_address(const struct selector *s, const struct ir_instr *access)
{
    ir_value address = constants_origin(s->ir, access->src[IR_ACCESS_ADDRESS], 0);
    const struct ir_instr *sum = ir_def(s->ir, address);
    uint32_t offset;

    if (select_is_literal(s, address, 1, &offset))
        return (struct split_address){ IR_NONE, offset };
    if (sum->op == IR_IADD && select_is_literal(s, ir_through(sum->src[1], address), 1, &offset))
        return (struct split_address){ constants_origin(s->ir, ir_through(sum->src[0], address), 0), offset };
    return (struct split_address){ address };
}

/* True if the other access is of the same kind and memory, at a known distance in bytes. */
static bool
find_distance(const struct selector *s, const struct ir_instr *other, struct split_address own, int32_t *distance)
{
    const struct ir_instr *access = &s->ir->instrs[s->index];

    if (other->op != access->op || other->immediate != access->immediate ||
        other->src[IR_ACCESS_INDEX] != access->src[IR_ACCESS_INDEX])
        return false;

    struct split_address address = split_address(s, other);
    *distance = (int32_t)(address.offset - own.offset);
    if ((int32_t)(address.offset | own.offset) < 0 && *distance)
        return false;
    return address.base == own.base && *distance % 4 == 0 && *distance > -LARGEST_DISTANCE &&
           *distance < LARGEST_DISTANCE;
}

/* The spaces that may hold the memory of the access at hand. An image may be a view of a buffer. */
static unsigned
aliases(const struct selector *s)
{
    return ir_accesses_shared(s->ir->instrs[s->index].op) ? IR_SPACE_SHARED : IR_SPACE_BUFFERS | IR_SPACE_IMAGES;
}

/* The first later instruction that the access at hand cannot pass, or that is too far away. */
static uint32_t
find_obstacle(const struct selector *s, unsigned reads, unsigned writes)
{
    uint32_t end = MIN(s->block_end, s->index + FARTHEST_NEIGHBOUR), index = s->index + 1;

    for (; index < end && select_enabled(s, IR_PASS_VECTORIZE); index++) {
        const struct ir_op_info *info = &ir_ops[s->ir->instrs[index].op];

        if (info->reads & reads || info->writes & writes ||
            info->properties & (IR_IS_BARRIER | IR_IS_ATOMIC | IR_IS_PINNED))
            break;
    }
    return index;
}

static int32_t
bytes_loaded(const struct ir_instr *load)
{
    return 4 * (int32_t)last_bit(load->read_mask);
}

struct word_run
adjacent_words_to_load(const struct selector *s)
{
    const struct ir_instr *load = &s->ir->instrs[s->index];
    struct split_address own = split_address(s, load);
    int32_t start = 0, end = bytes_loaded(load), distance;

    for (uint32_t i = s->index + 1, last = find_obstacle(s, 0, aliases(s)); i < last; i++) {
        if (!find_distance(s, &s->ir->instrs[i], own, &distance) || adjacent_is_served(s, i))
            continue;

        int32_t wider_start = MIN(start, distance), wider_end = MAX(end, distance + bytes_loaded(&s->ir->instrs[i]));
        if (wider_end - wider_start <= 16) {
            start = wider_start;
            end = wider_end;
        }
    }
    return (struct word_run){ load->src[IR_ACCESS_ADDRESS], start, (end - start) / 4 };
}

void
adjacent_place_response(struct selector *s, const struct word_run *run, struct mir_operand response)
{
    struct split_address own = split_address(s, &s->ir->instrs[s->index]);
    int32_t distance;

    for (uint32_t i = s->index, last = find_obstacle(s, 0, aliases(s)); i < last; i++) {
        if (!find_distance(s, &s->ir->instrs[i], own, &distance) || adjacent_is_served(s, i))
            continue;

        int first = (distance - run->displacement) / 4, count = bytes_loaded(&s->ir->instrs[i]) / 4;
        if (first < 0 || first + count > (int)run->count)
            continue;
        if (s->vec4)
            s->values[i].places[0] = mir_swizzled(response, ISA_SWIZZLE_XYZW >> 2 * first);
        for (int word = 0; word < count && !s->vec4; word++)
            s->values[i].places[word] = mir_part(response, first + word);
    }
}

/* The words of the stores that wait, by their distance from the first. */
struct waiting_words {
    struct waiting_word {
        int32_t distance;
        ir_value data;
    } items[MOST_WAITING_WORDS];
    unsigned count;
};

/* A later word takes the place of an earlier one at the same address. */
static void
insert_word(struct waiting_words *words, struct waiting_word word)
{
    unsigned at = words->count;

    while (at && words->items[at - 1].distance >= word.distance)
        at--;
    if (at == words->count || words->items[at].distance != word.distance)
        memmove(&words->items[at + 1], &words->items[at], (words->count++ - at) * sizeof word);
    words->items[at] = word;
}

static bool
has_room_for_next(const struct selector *s, uint32_t first, uint32_t next)
{
    unsigned words = 0, registers = 0;

    for (const struct ir_instr *store = &s->ir->instrs[first]; store <= &s->ir->instrs[next]; store++) {
        unsigned width = store->op == s->ir->instrs[next].op ? ir_width(store->src[IR_ACCESS_DATA]) : 0;

        words += width;
        registers += width && !select_value(s, store->src[IR_ACCESS_DATA])->on_cpu ? width : 0;
    }
    return words <= MOST_WAITING_WORDS && registers <= MOST_WAITING_REGISTERS;
}

static bool
store_can_wait(const struct selector *s, struct split_address own)
{
    uint32_t next = find_obstacle(s, aliases(s), IR_ALL_SPACES & ~IR_SPACE_SCRATCH);
    int32_t distance;

    return next < s->block_end && select_enabled(s, IR_PASS_VECTORIZE) &&
           find_distance(s, &s->ir->instrs[next], own, &distance) && has_room_for_next(s, s->first_waiting_store, next);
}

unsigned
adjacent_words_to_store(struct selector *s, struct word_run runs[MOST_WAITING_WORDS])
{
    s->first_waiting_store = s->first_waiting_store ?: s->index;

    const struct ir_instr *first = &s->ir->instrs[s->first_waiting_store];
    struct split_address start = split_address(s, first);
    struct waiting_words words;
    unsigned count = 0;

    if (store_can_wait(s, start))
        return 0;
    s->first_waiting_store = words.count = 0;
    for (const struct ir_instr *store = first; store <= &s->ir->instrs[s->index]; store++) {
        if (store->op != first->op)
            continue;

        int32_t distance = (int32_t)(split_address(s, store).offset - start.offset);
        for (int lane = 0; lane < (int)ir_width(store->src[IR_ACCESS_DATA]); lane++)
            insert_word(&words,
                        (struct waiting_word){ distance + 4 * lane, ir_lane(store->src[IR_ACCESS_DATA], lane) });
    }
    for (const struct waiting_word *word = words.items; word < words.items + words.count; word++) {
        if (!count || runs[count - 1].count == 4 || word->distance != word[-1].distance + 4)
            runs[count++] = (struct word_run){ first->src[IR_ACCESS_ADDRESS], word->distance };
        runs[count - 1].data[runs[count - 1].count++] = word->data;
    }
    return count;
}
