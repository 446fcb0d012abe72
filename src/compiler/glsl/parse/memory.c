/* The rules for atomic counters, images, buffer and shared variables, and a compute shader's size. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/parse/parser.h"
#include "util/format.h"

unsigned
access_of(const struct qualifiers *q)
{
    return (q->keywords & MEMORY_QUALIFIERS) / QUALIFIER(COHERENT);
}

void
note_unread(struct parser *p, const struct expr *expr)
{
    const struct variable *root = p->write_only_reads ? root_variable(expr) : NULL;

    p->write_only_reads -= root && root->storage == STORAGE_BUFFER && root->access & ACCESS_WRITE_ONLY;
}

/* --- Counters --- */

void
declare_counter_defaults(struct parser *p, const struct qualifiers *q)
{
    allow_qualifiers(p, q, QUALIFIER(UNIFORM) | QUALIFIER(HIGHP), LAYOUT_BINDING | LAYOUT_OFFSET, "a counter");
    if (!(q->layout & LAYOUT_BINDING) || q->binding >= MAX_COUNTER_BINDINGS)
        error_here(p, "a counter needs a binding below %d", MAX_COUNTER_BINDINGS);
    if (!(q->layout & LAYOUT_OFFSET))
        return;
    if (q->offset % 4)
        error_here(p, "a counter's offset must be a multiple of 4");
    p->counter_offsets[q->binding] = q->offset;
}

void
qualify_counter(struct parser *p, struct variable *variable, const struct qualifiers *q)
{
    declare_counter_defaults(p, q);

    uint32_t *next = &p->counter_offsets[q->binding];

    if (is_unsized(variable->type))
        error_here(p, "`%s`: an array of counters needs a size", variable->name->text);
    if (*next + 4 * (uint64_t)variable->type->slots > MAX_COUNTER_BUFFER_BYTES)
        error_here(p, "`%s`: a buffer of counters is limited to %d bytes", variable->name->text,
                   MAX_COUNTER_BUFFER_BYTES);
    variable->binding = q->binding;
    variable->offset = *next;
    *next += 4 * variable->type->slots;
}

/* --- Images --- */

static enum base_type
texel_base(enum ivy_format format)
{
    return format_desc(format)->type == FORMAT_SINT   ? TYPE_INT
           : format_desc(format)->type == FORMAT_UINT ? TYPE_UINT
                                                      : TYPE_FLOAT;
}

static bool
is_one_word(enum ivy_format format)
{
    return format_desc(format)->bits[0] == 32 && format_desc(format)->channels == 1;
}

void
qualify_image(struct parser *p, struct variable *variable, const struct qualifiers *q)
{
    const char *name = variable->name->text;
    bool es = p->pp.language.es;

    allow_qualifiers(p, q, QUALIFIER(UNIFORM) | PRECISION_QUALIFIERS | MEMORY_QUALIFIERS,
                     LAYOUT_BINDING | LAYOUT_LOCATION | LAYOUT_FORMAT, "an image");
    variable->access = access_of(q);
    variable->format = q->layout & LAYOUT_FORMAT ? q->format : IVY_FORMAT_NONE;
    if (!variable->format && (es || !(variable->access & ACCESS_WRITE_ONLY)))
        error_here(p, "image `%s` needs a format%s", name, es ? "" : ", or to be writeonly");
    if (variable->format && texel_base(variable->format) != without_array(variable->type)->result)
        error_here(p, "the format of image `%s` does not suit its type", name);
    if (es && !is_one_word(variable->format) && !(variable->access & (ACCESS_READ_ONLY | ACCESS_WRITE_ONLY)))
        error_here(p, "with that format, image `%s` must be readonly or writeonly", name);
    if (!(q->layout & LAYOUT_BINDING))
        return;
    if ((int64_t)q->binding + element_count(variable->type) > MAX_IMAGE_UNITS)
        error_here(p, "there are only %d image units", MAX_IMAGE_UNITS);
    variable->binding = q->binding;
}

void
check_image_argument(struct parser *p, const struct expr *argument, const struct variable *parameter,
                     struct location at)
{
    const struct variable *image = root_variable(argument);

    if (image && image->access & ~parameter->access &
                     ~(p->pp.language.es || p->pp.language.version >= 420 ? ACCESS_RESTRICT : 0))
        error_at(p, at, "the parameter lacks a memory qualifier that `%s` has", image->name->text);
}

/* --- Compute --- */

void
qualify_shared(struct parser *p, struct variable *variable, const struct qualifiers *q)
{
    allow_qualifiers(p, q, QUALIFIER(SHARED) | QUALIFIER(PRECISE) | PRECISION_QUALIFIERS, 0, "a shared variable");
    if (stage_of(p) != IVY_STAGE_COMPUTE)
        error_here(p, "`%s`: only a compute shader has shared variables", variable->name->text);
}

void
check_group_size(struct parser *p, const int32_t size[3])
{
    int64_t invocations = 1;

    for (unsigned axis = 0; axis < 3; axis++) {
        invocations *= size[axis];
        if (size[axis] <= 0 || invocations > MAX_GROUP_INVOCATIONS || size[2] > MAX_GROUP_DEPTH)
            error_here(p, "a work group has from 1 to %d invocations, and at most %d along z", MAX_GROUP_INVOCATIONS,
                       MAX_GROUP_DEPTH);
    }
}

void
declare_group_size(struct parser *p, const struct qualifiers *q)
{
    enum { FIXED_SIZE = LAYOUT_LOCAL_SIZE_X | LAYOUT_LOCAL_SIZE_Y | LAYOUT_LOCAL_SIZE_Z };
    int32_t *declared = p->unit->layout.local_size;
    bool is_fixed = q->layout & FIXED_SIZE;

    allow_qualifiers(p, q, QUALIFIER(IN), (is_fixed ? FIXED_SIZE : LAYOUT_VARIABLE_SIZE) | LAYOUT_QUADS,
                     is_fixed ? "a compute shader of a fixed size" : "a compute shader");
    if (q->layout & LAYOUT_QUADS) {
        if (p->unit->layout.quads >= 0 && p->unit->layout.quads != q->quads)
            error_here(p, "the derivative group contradicts an earlier layout");
        p->unit->layout.quads = q->quads;
    }
    for (unsigned axis = 0; q->layout & ~LAYOUT_QUADS && axis < 3; axis++) {
        int32_t size = q->layout & LAYOUT_LOCAL_SIZE_X << axis ? q->local_size[axis] : is_fixed;

        if (declared[axis] >= 0 && declared[axis] != size)
            error_here(p, "the local size contradicts an earlier layout");
        declared[axis] = size;
    }
    if (is_fixed)
        check_group_size(p, declared);
    if (declared[0] > 0 && p->unit->layout.quads > 0 && !ir_quads_fit(p->unit->layout.quads, (uint32_t *)declared))
        error_here(p, "the local size does not divide into the quads that derivatives need");
}

const uint32_t *
group_constant(struct parser *p, const struct name *name, unsigned which)
{
    const int32_t *size = p->unit->layout.local_size;
    const uint32_t values[][4] = {
        [GROUP_SIZE] = { size[0], size[1], size[2] },
        [LARGEST_GROUP_SIZE] = { MAX_GROUP_INVOCATIONS, MAX_GROUP_INVOCATIONS, MAX_GROUP_DEPTH },
        [LARGEST_GROUP_COUNT] = { MAX_GROUP_COUNT, MAX_GROUP_COUNT, MAX_GROUP_COUNT },
    };

    if (which == GROUP_SIZE && size[0] <= 0)
        error_here(p, "`%s` cannot be used before a fixed local size is declared", name->text);
    return arena_copy(p->arena, values[which], sizeof values[which]);
}

/* --- Built-in functions --- */

struct expr *
make_length_call(struct parser *p, struct expr *array)
{
    static const struct builtin_function length = { "length", "i", .lower = build_array_length, .takes_place = true };
    struct expr *call =
        new_list_expr(p, EXPR_BUILTIN, INT_TYPE, arena_copy(p->arena, &array, sizeof(struct expr *)), 1);

    call->builtin = &length;
    return call;
}

static void
check_image_call(struct parser *p, const struct builtin_function *builtin, const struct variable *image,
                 struct location at)
{
    bool is_atomic = builtin->lower == build_image_atomic;
    unsigned forbidden = (is_atomic || builtin->lower == build_image_load ? ACCESS_WRITE_ONLY : 0) |
                         (is_atomic || builtin->lower == build_image_store ? ACCESS_READ_ONLY : 0);
    bool is_float = without_array(image->type)->result == TYPE_FLOAT;

    if (image->access & forbidden)
        error_at(p, at, "%s cannot take `%s`, which is readonly or writeonly", builtin->name, image->name->text);
    if (is_atomic && is_float && (builtin->op != IR_ATOMIC_EXCHANGE || !has(p, FEATURE_FLOAT_IMAGE_EXCHANGE)))
        error_at(p, at, "%s takes only images of integers", builtin->name);
    if (is_atomic && image->format && !is_one_word(image->format) && p->pp.language.es)
        error_at(p, at, "%s takes only images of one 32-bit channel", builtin->name);
}

void
check_memory_call(struct parser *p, struct expr *call, struct location at)
{
    const struct builtin_function *builtin = call->builtin;
    const struct variable *root = root_variable(call->arguments[0]);

    call->flags = EXPR_HAS_EFFECT;
    if (builtin->lower == build_image_samples && !has_samples(call->arguments[0]->type))
        error_at(p, at, "%s takes only a multisampled image", builtin->name);
    if (builtin->lower == build_atomic && is_integer(call->arguments[0]->type)) {
        if (!root || (root->storage != STORAGE_BUFFER && root->storage != STORAGE_SHARED))
            error_at(p, at, "%s takes only a buffer or shared variable", builtin->name);
        mark_written(p, call->arguments[0], at);
    } else if (root && type_contains(root->type, TYPE_IMAGE)) {
        check_image_call(p, builtin, root, at);
    }
}
