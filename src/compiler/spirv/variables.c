/* Variables and blocks. A module's names mean nothing, so each gets one that says what it matches by: its location or
 * its binding. */
#include "compiler/spirv/reader.h"
#include "ivy/format.h"

/* A decoration may stand on a variable, or on a member of its block. */
struct decorated {
    const struct entry *variable, *block;
    int32_t member;
};

static int32_t
find(const struct decorated *d, SpvDecoration kind)
{
    int32_t of_member = d->block ? decoration_of(d->block, d->member, kind) : NOT_GIVEN;

    return of_member != NOT_GIVEN ? of_member : decoration_of(d->variable, WHOLE, kind);
}

static bool
has_decoration(const struct decorated *d, SpvDecoration kind)
{
    return find(d, kind) != NOT_GIVEN;
}

static int32_t
find_below(struct reader *r, const struct decorated *d, SpvDecoration kind, int64_t limit, const char *what)
{
    int32_t value = find(d, kind);

    if (value >= 0 && value >= limit)
        refuse(r, "this %s is out of range", what);
    return value;
}

static bool
is_block(const struct entry *type)
{
    return type->type->base == TYPE_STRUCT &&
           (is_decorated(type, WHOLE, SpvDecorationBlock) || is_decorated(type, WHOLE, SpvDecorationBufferBlock));
}

/* --- Inputs and outputs --- */

static void
decorate_capture(struct reader *r, struct variable *v, const struct decorated *d)
{
    int32_t buffer = find_below(r, d, SpvDecorationXfbBuffer, MAX_CAPTURE_BUFFERS, "buffer");

    if (buffer < 0 || !r->captures)
        return;
    v->capture_buffer = buffer;
    v->offset = find(d, SpvDecorationOffset);
    if (v->offset > 0 && v->offset % 4)
        refuse(r, "a captured output is not aligned");
    if (has_decoration(d, SpvDecorationXfbStride))
        set_capture_stride(r->p, buffer, find(d, SpvDecorationXfbStride));
}

static void
decorate_varying(struct reader *r, struct variable *v, const struct decorated *d)
{
    bool is_flat =
        has_decoration(d, SpvDecorationFlat) || v->type->contains & (BIT(TYPE_INT) | BIT(TYPE_UINT) | BIT(TYPE_DOUBLE));
    int32_t stream = find_below(r, d, SpvDecorationStream, MAX_VERTEX_STREAMS, "stream");

    if (!v->is_builtin) {
        v->interpolation = is_flat                                         ? INTERPOLATE_FLAT
                           : has_decoration(d, SpvDecorationNoPerspective) ? INTERPOLATE_NOPERSPECTIVE
                                                                           : INTERPOLATE_SMOOTH;
        v->centroid = has_decoration(d, SpvDecorationCentroid);
        v->sample = has_decoration(d, SpvDecorationSample) && !v->centroid;
    }
    v->invariant = has_decoration(d, SpvDecorationInvariant);
    v->stream = stage_of(r->p) == IVY_STAGE_GEOMETRY ? MAX(stream, 0) : 0;
    if (v->storage == STORAGE_OUT)
        decorate_capture(r, v, d);
}

static bool
is_patch_variable(struct reader *r, const struct decorated *d, enum storage_class storage)
{
    int32_t builtin = find(d, SpvDecorationBuiltIn);

    return stage_of(r->p) == (storage == STORAGE_IN ? IVY_STAGE_TESS_EVALUATION : IVY_STAGE_TESS_CONTROL) &&
           (has_decoration(d, SpvDecorationPatch) || builtin == SpvBuiltInTessLevelOuter ||
            builtin == SpvBuiltInTessLevelInner);
}

static struct variable *
new_varying(struct reader *r, const struct decorated *d, const struct type *type, enum storage_class storage,
            int32_t location)
{
    const struct type *element = without_array(type);
    bool is_end = stage_of(r->p) == (storage == STORAGE_IN ? IVY_STAGE_VERTEX : IVY_STAGE_FRAGMENT);
    bool is_colour = is_end && storage == STORAGE_OUT;

    if (!is_value_type(type) || type_contains(type, TYPE_BOOL) || stage_of(r->p) == IVY_STAGE_COMPUTE ||
        (is_end && !is_numeric(element)) || (is_colour && (is_matrix(element) || is_double(element))))
        refuse(r, "an input or output cannot have type %s", TYPE_NAME(r->p, type));

    struct variable *v = new_variable(r->p,
                                      make_name(r, "%s %u at location %d", storage == STORAGE_IN ? "input" : "output",
                                                r->p->unit->globals.count, location),
                                      type, storage);
    v->location = location;
    v->component = find_below(r, d, SpvDecorationComponent,
                              is_vector(element) ? 5 - MIN(component_count(element), 4) : 1, "component");
    v->index = is_colour ? find_below(r, d, SpvDecorationIndex, 2, "index") : NOT_GIVEN;
    v->patch = is_patch_variable(r, d, storage);
    return v;
}

/* NULL for a built-in that the stage lacks, which a block may still declare. */
static struct variable *
interface_variable(struct reader *r, const struct decorated *d, const struct type *type, enum storage_class storage,
                   bool per_vertex, int32_t location)
{
    int32_t builtin = find(d, SpvDecorationBuiltIn);
    struct variable *v = builtin < 0 ? new_varying(r, d, type, storage, location)
                                     : builtin_variable(r, builtin, type, storage, per_vertex);

    if (v)
        decorate_varying(r, v, d);
    return v;
}

/* The stage's layout says how many vertices there are, whatever the type does. */
static const struct type *
for_vertices(struct reader *r, const struct type *type)
{
    return sized_array(r->p, type, 0);
}

static struct variable *
loose_interface(struct reader *r, const struct entry *entry, const struct type *type, enum storage_class storage)
{
    struct decorated d = { entry };
    bool per_vertex = is_array(type) && holds_vertices(r->p, storage, is_patch_variable(r, &d, storage));
    struct variable *v = interface_variable(r, &d, per_vertex ? type->element : type, storage, per_vertex,
                                            find(&d, SpvDecorationLocation));

    if (!v || (!v->is_builtin && !per_vertex && holds_vertices(r->p, storage, v->patch)))
        refuse(r, "the %s stage has no such input or output", stage_names[stage_of(r->p)]);
    if ((v->outer_array = per_vertex))
        v->type = for_vertices(r, v->type);
    size_vertex_arrays(r->p, &v, 1);
    return v;
}

/* --- Blocks --- */

static struct block *
new_block(struct reader *r, struct name *name, const struct type *type, enum storage_class storage)
{
    struct block *block = arena_new(r->p->arena, struct block), **last = &r->p->unit->blocks;

    if (++r->p->block_count > MAX_BLOCK_DECLARATIONS)
        refuse(r, "a shader is limited to %d blocks", MAX_BLOCK_DECLARATIONS);
    spend_parts(r, without_array(type)->length);
    for (; *last; last = &(*last)->next) {
        if ((*last)->name == name)
            name = make_name(r, "%s, %u", name->text, operand(r, 2));
    }
    *block = (struct block){ name,
                             name,
                             arena_array(r->p->arena, struct variable *, without_array(type)->length),
                             .length = type->length * is_array(type),
                             .binding = NOT_GIVEN,
                             .storage = storage,
                             .is_array = is_array(type) };
    for (; is_array(type) && is_array(type->element); type = type->element)
        block->inner_dimensions++;
    return *last = block;
}

static void
add_member(struct reader *r, struct block *block, struct variable *member, const struct type *shape)
{
    member->block = block;
    member->outer_array = block->is_array;
    member->type = in_shape_of(r->p, shape, member->type);
    block->members[block->member_count++] = member;
}

static struct variable **
interface_block(struct reader *r, const struct entry *entry, const struct entry *declared, const struct type *type,
                enum storage_class storage)
{
    const struct type *structure = declared->type;
    struct decorated d = { entry, declared };
    bool patch = is_patch_variable(r, &d, storage), per_vertex = holds_vertices(r->p, storage, patch);
    struct variable **members = arena_array(r->arena, struct variable *, structure->length);
    int32_t location = decoration_of(entry, WHOLE, SpvDecorationLocation);

    if (per_vertex && !is_array(type))
        refuse(r, "this block must be an array of vertices");
    type = per_vertex ? for_vertices(r, type->element) : type;

    struct block *block = new_block(
        r, make_name(r, "%s block %u", stage_traits[stage_of(r->p)].short_name, operand(r, 2)), type, storage);
    for (; (uint32_t)d.member < structure->length; d.member++) {
        const struct type *part = structure->fields[d.member].type;

        if (is_decorated(declared, d.member, SpvDecorationLocation))
            location = find(&d, SpvDecorationLocation);
        if (!(members[d.member] = interface_variable(r, &d, part, storage, per_vertex, location)))
            continue;
        if (members[d.member]->patch != patch || members[d.member]->storage != storage ||
            (members[d.member]->is_builtin
                 ? block->is_array != per_vertex || block->inner_dimensions
                 : stage_of(r->p) == (storage == STORAGE_IN ? IVY_STAGE_VERTEX : IVY_STAGE_FRAGMENT)))
            refuse(r, "member %d cannot be in this block", d.member);
        add_member(r, block, members[d.member], type);
        location = location < 0 ? location : (int32_t)capped_count((uint64_t)location + part->slots);
    }
    if (!block->member_count)
        refuse(r, "the %s stage has none of these built-ins", stage_names[stage_of(r->p)]);
    size_vertex_arrays(r->p, block->members, block->member_count);
    return members;
}

/* A uniform block is read 16 bytes at a time, so nothing in it may straddle those. */
static bool
is_aligned(const struct type *type, unsigned layout, uint32_t offset, bool is_uniform)
{
    uint32_t unit = is_uniform ? 16 : 4;

    if (is_vector(type))
        return offset % (is_uniform ? block_alignment(type, BLOCK_STD430) : 4) == 0;
    if (type->base != TYPE_STRUCT)
        return offset % unit == 0 && block_stride(type, layout) % unit == 0 &&
               (is_matrix(type) || is_aligned(type->element, layout, offset, is_uniform));
    for (uint32_t i = 0; i < type->length; i++) {
        if (!is_aligned(type->fields[i].type, part_layout(type, i, layout), offset + block_part_offset(type, i, layout),
                        is_uniform))
            return false;
    }
    return true;
}

static struct variable **
memory_block(struct reader *r, const struct entry *entry, const struct entry *declared, const struct type *type,
             enum storage_class storage)
{
    const struct type *structure = declared->type;
    bool is_uniform = storage == STORAGE_UNIFORM;
    int64_t bindings = is_uniform ? MAX_COMBINED_BLOCKS : MAX_STORAGE_BINDINGS;
    int32_t binding = find_below(r, &(struct decorated){ entry }, SpvDecorationBinding,
                                 bindings + 1 - element_count(type), "binding");

    if (is_unsized(type) || contains_opaque(type) || (is_uniform && structure->ends_unsized) ||
        !is_aligned(structure, 0, 0, is_uniform))
        refuse(r, "a block cannot have this type or layout");

    struct block *block =
        new_block(r, make_name(r, "%s at binding %d", is_uniform ? "uniforms" : "buffer", binding), type, storage);
    block->binding = binding;
    block->packing = PACKING_STD430;
    for (uint32_t i = 0; i < structure->length; i++) {
        const struct field *field = &structure->fields[i];
        struct variable *member = new_variable(r->p, make_name(r, "%s", field->name), field->type, storage);

        member->offset = field->block_offsets[0];
        member->row_major = field->given_layout & BLOCK_ROW_MAJOR;
        member->matrix_stride = field->given_layout / BLOCK_LAYOUTS;
        add_member(r, block, member, type);
    }
    return block->members;
}

/* --- The rest --- */

static enum ivy_format
image_format(struct reader *r, const struct entry *image)
{
    /* In the order of SpvImageFormat, from 1. */
    static const char *const names[] = {
        "rgba32f",    "rgba16f",    "r32f",      "rgba8",    "rgba8_snorm", "rg32f",    "rg16f",    "r11f_g11f_b10f",
        "r16f",       "rgba16",     "rgb10_a2",  "rg16",     "rg8",         "r16",      "r8",       "rgba16_snorm",
        "rg16_snorm", "rg8_snorm",  "r16_snorm", "r8_snorm", "rgba32i",     "rgba16i",  "rgba8i",   "r32i",
        "rg32i",      "rg16i",      "rg8i",      "r16i",     "r8i",         "rgba32ui", "rgba16ui", "rgba8ui",
        "r32ui",      "rgb10_a2ui", "rg32ui",    "rg16ui",   "rg8ui",       "r16ui",    "r8ui",
    };
    uint32_t format = word_of(r, image->definition, 8);

    if (format > ARRAY_SIZE(names))
        refuse(r, "this image format is not supported");
    return format ? layout_value(names[format - 1]) : IVY_FORMAT_NONE;
}

static struct variable *
uniform(struct reader *r, const struct entry *entry, const struct entry *element, const struct type *type)
{
    enum base_type base = without_array(type)->base;
    struct decorated d = { entry };
    struct variable *v = new_variable(r->p, NULL, type, STORAGE_UNIFORM);
    int64_t units = base == TYPE_SAMPLER ? MAX_COMBINED_SAMPLERS : MAX_IMAGE_UNITS;

    if (type == &void_type || !type->slots || without_array(type)->ends_unsized)
        refuse(r, "a uniform cannot have type %s", TYPE_NAME(r->p, type));
    if (base == TYPE_COUNTER) {
        v->binding = find_below(r, &d, SpvDecorationBinding, MAX_COUNTER_BINDINGS, "binding");
        v->offset =
            find_below(r, &d, SpvDecorationOffset, MAX_COUNTER_BUFFER_BYTES + 1 - 4 * (int64_t)type->slots, "offset") &
            ~3;
    } else {
        v->location = find_below(r, &d, SpvDecorationLocation, MAX_UNIFORM_LOCATIONS, "location");
    }
    if (base == TYPE_SAMPLER || base == TYPE_IMAGE)
        v->binding = find_below(r, &d, SpvDecorationBinding, units + 1 - element_count(type), "binding");
    if (base == TYPE_IMAGE)
        v->format = image_format(r, element);
    v->name = v->location >= 0 ? make_name(r, "uniform at location %d", v->location)
              : v->binding >= 0
                  ? make_name(r, "binding %d, %d, %s", v->binding, v->format ?: v->offset, TYPE_NAME(r->p, type))
                  : make_name(r, "%s uniform %u", stage_traits[stage_of(r->p)].short_name, operand(r, 2));
    return v;
}

static struct variable *
private_variable(struct reader *r, const struct type *type, enum storage_class storage)
{
    if (!is_value_type(type) || (storage == STORAGE_SHARED && stage_of(r->p) != IVY_STAGE_COMPUTE))
        refuse(r, "there can be no variable of type %s here", TYPE_NAME(r->p, type));
    return new_variable(r->p, make_name(r, "%%%u", operand(r, 2)), type, storage);
}

static struct expr *
unused_place(struct reader *r, struct variable *v)
{
    struct expr *place = variable_expr(r->p, v);

    v->used = false;
    return place;
}

static struct pointer
declare(struct reader *r, SpvStorageClass class)
{
    const struct entry *entry = entry_of(r, operand(r, 2)),
                       *element = innermost_element(r, pointee_of(r, operand(r, 1)));
    const struct type *type = pointee_type(r, operand(r, 1));
    enum storage_class way = class == SpvStorageClassInput ? STORAGE_IN : STORAGE_OUT;
    bool is_buffer = class == SpvStorageClassStorageBuffer || is_decorated(element, WHOLE, SpvDecorationBufferBlock);

    switch (class) {
    case SpvStorageClassFunction: return (struct pointer){ unused_place(r, new_local(r, type)) };
    case SpvStorageClassPrivate: return (struct pointer){ unused_place(r, private_variable(r, type, STORAGE_GLOBAL)) };
    case SpvStorageClassWorkgroup:
        return (struct pointer){ unused_place(r, private_variable(r, type, STORAGE_SHARED)) };
    case SpvStorageClassUniformConstant:
    case SpvStorageClassAtomicCounter: return (struct pointer){ unused_place(r, uniform(r, entry, element, type)) };
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        if (is_block(element))
            return (struct pointer){ NULL, interface_block(r, entry, element, type, way), type };
        return (struct pointer){ unused_place(r, loose_interface(r, entry, type, way)) };
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        if (is_block(element))
            return (struct pointer){
                NULL, memory_block(r, entry, element, type, is_buffer ? STORAGE_BUFFER : STORAGE_UNIFORM), type
            };
        FALLTHROUGH;
    default: refuse(r, "OpenGL has no such variable");
    }
}

void
read_variable(struct reader *r)
{
    SpvStorageClass class = operand(r, 3);
    bool is_another_stages = class == SpvStorageClassWorkgroup
                                 ? stage_of(r->p) != IVY_STAGE_COMPUTE
                                 : (class == SpvStorageClassInput || class == SpvStorageClassOutput) &&
                                       !entry_of(r, operand(r, 2))->is_in_interface;

    if ((class == SpvStorageClassFunction) != !!r->p->function)
        refuse(r, "this variable is out of place");
    if (is_another_stages)
        return;

    struct pointer pointer = declare(r, class);
    define_pointer(r, operand(r, 2), pointer);
    if (operand_end(r) <= 4)
        return;
    if (class == SpvStorageClassUniformConstant && pointer.place)
        pointer.place->variable->value = evaluate_constant(r->p, with_type(r, value_at(r, 4), pointer.place->type));
    else
        store(r, pointer, value_at(r, 4));
}
