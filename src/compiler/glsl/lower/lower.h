/* Lowers checked code to IR, through the builder, in one walk: calls are inlined, and every matrix, array and
 * structure becomes a row of vectors. */
#pragma once

#include "compiler/glsl/merge/merge.h"

/* A part of a variable, as an expression such as `lights[i].colour.rg` picks it. */
struct place {
    const struct type *type;
    struct storage storage;
    uint32_t slot;   /* from the start of the storage; in a block or in memory, a byte */
    ir_value offset; /* more slots, known only at run time; in memory, bytes */
    uint32_t reach;  /* how many more those can be */

    /* The offset is `index` times `stride`; `index` is IR_NONE if there were several. */
    ir_value index;
    uint32_t stride;

    ir_value vertex;      /* of an array of vertices */
    ir_value block_index; /* in an array of blocks, if it is known only at run time */
    ir_value component;   /* known only at run time */
    uint8_t swizzle;
    uint8_t vector_width; /* of the whole vector, once components are picked; else 0 */
    uint8_t location;     /* where to interpolate a fragment input, in place of its qualifier: IR_CENTROID and so on */
    uint16_t layout;      /* in a block or in memory */
    bool in_rows;         /* a column of a row-major matrix */
    uint16_t row_stride;  /* in bytes, if that column is of doubles or in memory; else 0 */
};

/* A loop or block that is being lowered. */
struct open_statement {
    const struct stmt *stmt;
    ir_label label;
    const struct open_statement *outer;
};

/* An inlined call. */
struct frame {
    struct merged_shader *shader;
    const struct function *function;
    struct storage *locals;
    struct place result;    /* where a function that returns early puts its value */
    const ir_value *values; /* the value of any other function */
    ir_label exit, break_label, continue_label;
    const struct open_statement *open;
};

struct lowering {
    struct ir_builder *b;
    struct arena *arena;
    struct linker *linker;
    struct merged_stage *stage;
    struct frame *frame;
    jmp_buf *start_over; /* with variables in arrays; NULL if they are there */
    uint32_t nesting, size, line;
    int precise_nesting;
    bool may_interleave;                /* shared arrays */
    ir_variable is_helper;              /* under EXT_demote_to_helper_invocation */
    ARRAY(const struct expr *) pending; /* a stack of the operators in long chains */
};

_Noreturn void lowering_too_large(struct lowering *l);

static inline void
spend(struct lowering *l, uint32_t operations)
{
    if (unlikely((l->size += operations) > MAX_INLINED_SIZE))
        lowering_too_large(l);
}

static inline void
enter(struct lowering *l)
{
    if (unlikely(++l->nesting > MAX_INLINED_NESTING || ++l->size > MAX_INLINED_SIZE))
        lowering_too_large(l);
}

/* Brackets, with +1 and -1, the computation of a value for a variable that may be precise. */
static inline void
set_precise(struct lowering *l, bool precise, int step)
{
    if (precise)
        ir_set_exact(l->b, l->precise_nesting += step);
}

static inline enum ivy_stage
lowered_stage(const struct lowering *l)
{
    return l->stage->declared.stage;
}

static inline bool
is_in_patch(const struct lowering *l, const struct link_variable *v)
{
    return BIT(lowered_stage(l)) & (v->storage == STORAGE_IN ? TCS | TES : v->storage == STORAGE_OUT ? TCS : 0);
}

/* True for a scalar or vector that lower_vector() can give. */
static inline bool
is_one_value(const struct type *type)
{
    return is_vector(type) && !is_double(type);
}

/* Of linear algebra, not of components. */
static inline bool
is_matrix_product(const struct expr *expr)
{
    const struct type *left = expr->left->type, *right = expr->right->type;

    return expr->op == TOKEN_STAR && !is_scalar(left) && !is_scalar(right) && (is_matrix(left) || is_matrix(right));
}

static inline ir_value *
new_slots(struct lowering *l, uint32_t count)
{
    spend(l, count);
    return arena_array_uninit(l->arena, ir_value, count);
}

/* expression.c */
ir_value lower_vector(struct lowering *l, const struct expr *expr);
const ir_value *lower_slots(struct lowering *l, const struct expr *expr); /* any type, void too */
ir_value convert_base(struct ir_builder *b, ir_value value, enum base_type from, enum base_type to);

/* operator.c */
ir_value lower_vector_operator(struct ir_builder *b, const struct expr *expr, ir_value x, ir_value y);
const ir_value *lower_operator(struct lowering *l, const struct expr *expr, const ir_value *x, const ir_value *y);
void lower_constructor(struct lowering *l, const struct expr *expr, ir_value *result);
ir_value dot_product(struct ir_builder *b, ir_value x, ir_value y);

/* place.c */
void lower_place(struct lowering *l, const struct expr *expr, struct place *place);
struct place *new_place(struct lowering *l, const struct expr *expr);
struct storage new_storage(struct lowering *l, const struct type *type, bool indexed_dynamically, bool is_global);
struct storage variable_storage(struct lowering *l, const struct type *type, bool indexed_dynamically, bool is_global);
struct storage hold_values(const ir_value *values, uint32_t count);
ir_value load_vector(struct lowering *l, const struct place *place);
const ir_value *load_slots(struct lowering *l, const struct place *place);
const ir_value *copy_slots(struct lowering *l, struct place to, const struct place *from);
void store_slots(struct lowering *l, const struct place *place, const ir_value *values);
void store_zeros(struct lowering *l, const struct place *place);

/* interface.c */
struct storage global_storage(struct lowering *l, struct global *global);
ir_value load_uniform(struct lowering *l, const struct place *place, unsigned width);
ir_value load_block(struct lowering *l, const struct place *place, unsigned width);
ir_value load_input(struct lowering *l, const struct place *place, unsigned width);
void write_outputs(struct lowering *l);

/* patch.c */
ir_value load_patch(struct lowering *l, const struct place *place, unsigned width);
void store_patch(struct lowering *l, const struct place *place, ir_value value);

/* memory.c */
bool all_shared_variables_fit(const struct merged_stage *stage);
struct storage shared_storage(struct lowering *l, struct global *global);
void pick_in_memory(struct lowering *l, struct place *place, ir_value index, uint32_t constant);
ir_value load_memory(struct lowering *l, const struct place *place);
void store_memory(struct lowering *l, const struct place *place, ir_value value);

/* The stage's number for the block that a place is in, and how many an index may reach from there. */
unsigned number_block(struct lowering *l, const struct place *place, enum binding_table table, unsigned *reach);

/* Likewise for a sampler or an image. */
struct ir_texture number_unit(struct lowering *l, const struct place *place, ir_value *index);

/* statement.c, call.c, texture.c */
void lower_statements(struct lowering *l, const struct stmt *list);
void bind_local(struct lowering *l, struct storage *local, const struct variable *variable, const ir_value *values);
const ir_value *lower_body(struct lowering *l, struct frame *frame);
const ir_value *lower_call(struct lowering *l, const struct expr *call);
void lower_demote(struct lowering *l);
ir_value lower_builtin(struct lowering *l, const struct expr *call, ir_value *columns);
ir_value lower_texture(struct lowering *l, const struct expr *call);
ir_value lower_interpolation(struct lowering *l, const struct expr *call);
