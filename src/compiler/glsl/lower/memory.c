/* Lowers accesses to buffer and shared variables, atomic counters and images. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/lower/lower.h"

/* An access that lacks only its operation and its data. */
struct target {
    struct ir_access access;
    ir_value sources[IR_ACCESS_SOURCES];
    bool is_shared;
};

/* --- Variables --- */

/* Filters keep red, green and blue in three shared arrays. Interleaved, one message reads all three, and with an odd
 * stride neighbouring lanes still meet in no bank. */
enum { INTERLEAVED_ARRAYS = 3 };

/* Interleaving also places arrays that main may never reach, which must not crowd out those that it does. */
bool
all_shared_variables_fit(const struct merged_stage *stage)
{
    uint64_t bytes = 0;

    array_foreach (global, &stage->globals) {
        const struct type *type = (*global)->type;

        if ((*global)->v->storage == STORAGE_SHARED && (*global)->v->used)
            bytes += (uint64_t)block_size(type, BLOCK_STD430) + block_alignment(type, BLOCK_STD430) - 4;
    }
    return bytes <= MAX_SHARED_BYTES;
}

/* SPIR-V may give an array a stride of its own, which same_type() ignores. */
static bool
is_array_of_packed_words(const struct type *type)
{
    return is_array(type) && is_scalar(type->element) && !is_double(type->element) &&
           block_stride(type, BLOCK_STD430) == 4;
}

/* Fills `arrays` with those to lay out together, `global` first. Gives INTERLEAVED_ARRAYS, or 1 if it stays alone. */
static unsigned
find_like_arrays(const struct lowering *l, struct global *global, struct global *arrays[INTERLEAVED_ARRAYS])
{
    const struct type *type = global->type;
    unsigned count = 1;

    arrays[0] = global;
    if (!l->may_interleave || !is_array_of_packed_words(type))
        return 1;
    array_foreach (other, &l->stage->globals) {
        if (*other != global && (*other)->v->storage == STORAGE_SHARED && (*other)->v->used &&
            !(*other)->storage.holder && same_type((*other)->type, type) && is_array_of_packed_words((*other)->type))
            arrays[count++] = *other;
        if (count == INTERLEAVED_ARRAYS)
            return count;
    }
    return 1;
}

struct storage
shared_storage(struct lowering *l, struct global *global)
{
    struct ir_info *info = ir_builder_info(l->b);
    struct global *arrays[INTERLEAVED_ARRAYS];
    unsigned count = find_like_arrays(l, global, arrays);
    uint32_t start = ALIGN_UP(info->shared_size, block_alignment(global->type, BLOCK_STD430));
    uint64_t end = start + (uint64_t)count * block_size(global->type, BLOCK_STD430);

    if (end > MAX_SHARED_BYTES)
        link_error(l->linker, "shared variables are limited to %d bytes", MAX_SHARED_BYTES);
    info->shared_size = end;
    for (unsigned i = 0; i < count; i++)
        arrays[i]->storage = (struct storage){ HELD_MEMORY, count, start + 4 * i, .global = arrays[i] };
    return global->storage;
}

static ir_value
add_scaled(struct ir_builder *b, ir_value sum, ir_value index, uint32_t stride)
{
    ir_value product = ir_alu2(b, IR_IMUL, index, ir_uint(b, stride));

    return sum ? ir_alu2(b, IR_IADD, sum, product) : product;
}

/* Picks by `index`, or if there is none by `constant`. */
void
pick_in_memory(struct lowering *l, struct place *place, ir_value index, uint32_t constant)
{
    const struct type *type = place->type;
    unsigned layout = place->layout, column_stride = 4 * component_words(type), spread = MAX(place->storage.width, 1);

    place->type = part_type(type, constant);
    place->layout = part_layout(type, constant, layout);
    place->in_rows = layout & BLOCK_ROW_MAJOR && is_matrix(type);
    place->row_stride = place->in_rows ? block_stride(type, layout) : 0;
    if (!index) {
        place->slot += place->in_rows ? column_stride * constant : spread * block_part_offset(type, constant, layout);
        return;
    }

    uint32_t stride = place->in_rows ? column_stride : spread * block_stride(type, layout);

    place->offset = add_scaled(l->b, place->offset, index, stride);
    place->reach += stride * (part_count(type) - 1);
}

static unsigned
component_stride(const struct place *place)
{
    return place->in_rows ? place->row_stride : 4;
}

/* Which component of the whole vector a lane of the place is. */
static unsigned
component_of(const struct place *place, unsigned lane)
{
    return place->component ? 0 : place->vector_width ? place->swizzle >> 2 * lane & 3 : lane;
}

static struct target
variable_target(struct lowering *l, const struct place *place, unsigned component)
{
    struct target target = { .is_shared = !place->storage.global->v->block };
    ir_value offset = place->offset, start = ir_uint(l->b, place->slot + component * component_stride(place));

    /* Past a group's shared memory lies another group's. */
    if (offset && target.is_shared)
        offset = ir_alu2(l->b, IR_UMIN, offset, ir_uint(l->b, place->reach));
    if (place->component) {
        ir_value within = ir_alu2(l->b, IR_UMIN, place->component, ir_uint(l->b, place->vector_width - 1));

        offset = add_scaled(l->b, offset, within, component_stride(place));
    }
    target.sources[IR_ACCESS_ADDRESS] = offset ? ir_alu2(l->b, IR_IADD, offset, start) : start;
    if (!target.is_shared) {
        unsigned reach, number = number_block(l, place, TABLE_STORAGE_BLOCKS, &reach);

        target.access = (struct ir_access){ number, reach - 1, IR_TABLE_STORAGE };
        target.sources[IR_ACCESS_INDEX] = place->block_index;
    }
    return target;
}

/* How many lanes from `lane` on are consecutive words. */
static unsigned
run_length(const struct place *place, unsigned lane)
{
    unsigned count = 1;

    while (!place->in_rows && lane + count < place->type->rows &&
           component_of(place, lane + count) == component_of(place, lane) + count)
        count++;
    return count;
}

ir_value
load_memory(struct lowering *l, const struct place *place)
{
    ir_value runs[4];
    unsigned count = 0;

    for (unsigned lane = 0; lane < place->type->rows; lane += run_length(place, lane)) {
        struct target from = variable_target(l, place, component_of(place, lane));
        ir_value words = ir_access(l->b, from.is_shared ? IR_SHARED_LOAD : IR_BUFFER_LOAD, from.access, from.sources);

        runs[count++] = ir_lanes(words, 0, run_length(place, lane));
    }

    ir_value value = ir_vec(l->b, runs, count);
    return place->type->base == TYPE_BOOL ? ir_alu2(l->b, IR_INE, value, ir_uint(l->b, 0)) : value;
}

/* Other invocations may own the components in between, so those are not written back. */
void
store_memory(struct lowering *l, const struct place *place, ir_value value)
{
    if (place->type->base == TYPE_BOOL)
        value = convert_base(l->b, value, TYPE_BOOL, TYPE_UINT);
    for (unsigned lane = 0; lane < place->type->rows; lane += run_length(place, lane)) {
        struct target to = variable_target(l, place, component_of(place, lane));

        to.sources[IR_ACCESS_DATA] = ir_lanes(value, lane, run_length(place, lane));
        ir_access(l->b, to.is_shared ? IR_SHARED_STORE : IR_BUFFER_STORE, to.access, to.sources);
    }
}

ir_value
build_array_length(struct builtin_call *c)
{
    if (c->place->type->length)
        return ir_uint(c->b, c->place->type->length);

    struct target array = variable_target(c->lowering, c->place, 0);
    ir_value start = array.sources[IR_ACCESS_ADDRESS],
             size = ir_buffer_size(c->b, array.access, array.sources[IR_ACCESS_INDEX]);
    ir_value bytes = ir_isub(c->b, ir_alu2(c->b, IR_UMAX, size, start), start);

    return ir_alu2(c->b, IR_UDIV, bytes, ir_uint(c->b, block_stride(c->place->type, c->place->layout)));
}

ir_value
build_fence(struct builtin_call *c)
{
    ir_fence(c->b, c->op);
    return IR_NONE;
}

/* --- Atomics --- */

static struct target
counter_target(struct lowering *l, const struct place *place)
{
    const struct link_variable *counter = place->storage.global->v;
    unsigned number =
        link_bind(l->linker, &l->stage->declared, TABLE_COUNTER_BUFFERS, &(uint32_t){ counter->place }, 1, NULL);
    ir_value address = ir_uint(l->b, counter->offset + 4 * place->slot);

    if (place->offset)
        address = add_scaled(l->b, address, ir_alu2(l->b, IR_UMIN, place->offset, ir_uint(l->b, place->reach)), 4);
    return (struct target){ { number, 0, IR_TABLE_COUNTERS }, { [IR_ACCESS_ADDRESS] = address } };
}

/* The operands are the last of the call's arguments, the comparand first. */
static ir_value
emit_atomic(struct builtin_call *c, enum ir_op op, struct target target, enum ir_atomic atomic, enum base_type base)
{
    if (base == TYPE_UINT)
        atomic = atomic == IR_ATOMIC_IMIN ? IR_ATOMIC_UMIN : atomic == IR_ATOMIC_IMAX ? IR_ATOMIC_UMAX : atomic;
    target.access.atomic = atomic;
    target.sources[IR_ACCESS_DATA] = c->in[c->count - 1];
    if (atomic == IR_ATOMIC_COMPARE_EXCHANGE)
        target.sources[IR_ACCESS_COMPARAND] = c->in[c->count - 2];
    return ir_access(c->b, op, target.access, target.sources);
}

ir_value
build_atomic(struct builtin_call *c)
{
    struct target target = c->place->type->base == TYPE_COUNTER
                               ? counter_target(c->lowering, c->place)
                               : variable_target(c->lowering, c->place, component_of(c->place, 0));

    return emit_atomic(c, target.is_shared ? IR_SHARED_ATOMIC : IR_BUFFER_ATOMIC, target, (enum ir_atomic)c->op,
                       c->place->type->base);
}

static ir_value
add_to_counter(struct builtin_call *c, ir_value amount)
{
    c->in[0] = amount;
    c->count = 1;
    return emit_atomic(c, IR_BUFFER_ATOMIC, counter_target(c->lowering, c->place), IR_ATOMIC_ADD, TYPE_UINT);
}

/* Counters need no barrier between draws, so this must see what the atomics before it left. */
ir_value
build_counter_read(struct builtin_call *c)
{
    return add_to_counter(c, ir_uint(c->b, 0));
}

/* A decrement gives the new value. */
ir_value
build_counter_step(struct builtin_call *c)
{
    ir_value step = ir_uint(c->b, c->op ? ~0u : 1), old = add_to_counter(c, step);

    return c->op ? ir_alu2(c->b, IR_IADD, old, step) : old;
}

ir_value
build_counter_subtract(struct builtin_call *c)
{
    return add_to_counter(c, ir_alu1(c->b, IR_INEG, c->in[0]));
}

/* --- Images. No unit can hold a multisampled one, so those behave as if unbound. --- */

static struct target
image_target(struct builtin_call *c)
{
    struct lowering *l = c->lowering;
    struct target target = { .sources[IR_ACCESS_ADDRESS] = c->in[0] };

    if (!(BIT(lowered_stage(l)) & (FS | CS)))
        link_error(l->linker, "only fragment and compute shaders can use images");

    struct ir_texture unit = number_unit(l, c->place, &target.sources[IR_ACCESS_INDEX]);

    target.access = (struct ir_access){ unit.sampler, unit.sampler_count - 1, IR_TABLE_IMAGES, .target = unit.target,
                                        .format = c->place->storage.global->v->format };
    return target;
}

static bool
is_readable(const struct builtin_call *c)
{
    return !has_samples(c->place->type) && c->place->storage.global->v->format;
}

ir_value
build_image_load(struct builtin_call *c)
{
    struct target image = image_target(c);

    return is_readable(c) ? ir_access(c->b, IR_IMAGE_LOAD, image.access, image.sources)
                          : ir_splat(ir_uint(c->b, 0), 0, 4);
}

ir_value
build_image_store(struct builtin_call *c)
{
    struct target image = image_target(c);

    image.sources[IR_ACCESS_DATA] = c->in[c->count - 1];
    if (!has_samples(c->place->type))
        ir_access(c->b, IR_IMAGE_STORE, image.access, image.sources);
    return IR_NONE;
}

ir_value
build_image_atomic(struct builtin_call *c)
{
    struct target image = image_target(c);

    return is_readable(c) ? emit_atomic(c, IR_IMAGE_ATOMIC, image, (enum ir_atomic)c->op, c->place->type->result)
                          : ir_uint(c->b, 0);
}

ir_value
build_image_size(struct builtin_call *c)
{
    struct target image = image_target(c);
    enum sampler_target target = c->place->type->target;
    ir_value size = ir_image_size(c->b, image.access, image.sources[IR_ACCESS_INDEX]);

    if (target != SAMPLER_CUBE_ARRAY)
        return ir_lanes(size, 0, image_coordinates(target) - (target == SAMPLER_CUBE));
    return ir_vec(c->b,
                  (ir_value[]){ ir_lanes(size, 0, 2), ir_alu2(c->b, IR_UDIV, ir_lane(size, 2), ir_uint(c->b, 6)) }, 2);
}

ir_value
build_image_samples(struct builtin_call *c)
{
    image_target(c);
    return ir_uint(c->b, 0);
}
