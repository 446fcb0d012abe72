/* What the parts of the SPIR-V front end share. An error names the word at which its instruction starts, where GLSL's
 * has a line. */
#pragma once

#include "compiler/spirv/spirv.h"
#include "compiler/spirv/words.h"

/* An instruction is a pointer to its first word. */
typedef const uint32_t *instruction;

enum { WHOLE = -1, MOST_OUTER_INDICES = 8 };

struct decoration {
    uint32_t kind, value;
};

struct decorations {
    struct decoration *items;
    uint32_t count, capacity;
};

/* Where a pointer points. A block is a variable for each member, so the indices into an array of blocks wait here
 * until a member is picked. */
struct pointer {
    struct expr *place;         /* once one is */
    struct variable **members;  /* NULL for a built-in that ivy lacks */
    const struct type *pointee; /* what remains of the type */
    struct expr *indices[MOST_OUTER_INDICES];
    unsigned index_count;
    struct expr *coordinate, *sample; /* from OpImageTexelPointer */
};

struct phi_source {
    struct phi_source *next;
    struct variable *incoming;
    uint32_t value;
};

/* What an id stands for. */
struct entry {
    enum { IS_UNKNOWN, IS_TYPE, IS_VALUE, IS_POINTER, IS_LABEL, IS_FUNCTION, IS_GLSL_SET, IS_IGNORED_SET } kind;
    instruction definition;
    struct decorations decorations;
    ARRAY(struct decorations) members;
    union {
        const struct type *type; /* NULL for a pointer's or function's */
        struct expr *value;
        struct pointer *pointer;
        struct function *function;
        struct {
            struct phi_source *phi_sources; /* that it gives its successors */
            struct stmt *construct;         /* that a branch here leaves, while that is open */
            bool is_read;
        } label;
    };
    struct variable *incoming; /* of a phi */
    bool is_in_interface;
};

struct reader {
    struct parser *p;
    struct arena *arena; /* for what does not outlast the reading */
    const uint32_t *words, *end;
    instruction at;
    struct entry **entries;
    uint32_t bound, entry_point;
    bool captures; /* the Xfb mode */

    ARRAY(struct entry *) called; /* the functions to read */
    struct stmt **next, **next_declaration;
    uint32_t nesting, parts;
};

#define refuse(r, ...) error_here((r)->p, __VA_ARGS__)
#define HERE(r) ((r)->p->token.location)

/* module.c. All of these refuse what is not there. */
void move_to(struct reader *r, instruction at);
uint32_t word_of(struct reader *r, instruction of, unsigned index);
struct entry *entry_of(struct reader *r, uint32_t id);
struct entry *entry_as(struct reader *r, uint32_t id, unsigned kind);
struct entry *define(struct reader *r, uint32_t id, unsigned kind);
int32_t decoration_of(const struct entry *entry, int32_t member, SpvDecoration kind); /* its value, or NOT_GIVEN */
struct name *make_name(struct reader *r, const char *format, ...) PRINTF_LIKE(2, 3);

/* Counts work that a short instruction can ask for by naming a large type. */
void spend_parts(struct reader *r, uint32_t count);

static inline bool
is_value_type(const struct type *type)
{
    return type->slots && !contains_opaque(type) && !without_array(type)->ends_unsized;
}

static inline uint32_t
operand(struct reader *r, unsigned index)
{
    return word_of(r, r->at, index);
}

static inline unsigned
operand_end(const struct reader *r)
{
    return length_of(*r->at);
}

/* How many there are. The one before `first` must exist. */
static inline unsigned
operands_from(struct reader *r, unsigned first)
{
    operand(r, first - 1);
    return operand_end(r) - first;
}

static inline bool
is_decorated(const struct entry *entry, int32_t member, SpvDecoration kind)
{
    return decoration_of(entry, member, kind) != NOT_GIVEN;
}

/* types.c */
bool read_type(struct reader *r);
bool read_constant(struct reader *r);
const struct type *type_of(struct reader *r, uint32_t id);
const struct entry *innermost_element(struct reader *r, const struct entry *type);
const struct entry *pointee_of(struct reader *r, uint32_t pointer_type);
const struct type *pointee_type(struct reader *r, uint32_t pointer_type);
uint32_t constant_of(struct reader *r, uint32_t id);
struct expr *zero_of(struct reader *r, const struct type *type);

/* variables.c, builtins.c, pointers.c */
void read_variable(struct reader *r);
struct variable *builtin_variable(struct reader *r, SpvBuiltIn which, const struct type *type,
                                  enum storage_class storage, bool per_vertex);
void define_pointer(struct reader *r, uint32_t id, struct pointer pointer);
void store(struct reader *r, struct pointer to, struct expr *value);
bool read_access(struct reader *r);
struct expr *place_of(struct reader *r, uint32_t id);

/* flow.c */
struct function *function_of(struct reader *r, uint32_t id);
void read_function(struct reader *r, struct entry *function);
void emit(struct reader *r, struct expr *effect);
struct expr *assign(struct reader *r, struct expr *target, struct expr *value);
struct variable *new_local(struct reader *r, const struct type *type);
void give_result(struct reader *r, struct expr *value);

/* expressions.c: short ways to make checked expressions */
struct expr *value_of(struct reader *r, uint32_t id);
struct expr *call_with(struct reader *r, const char *name, struct expr *const *arguments, unsigned count);
struct expr *construct_with(struct reader *r, const struct type *type, struct expr *const *arguments, unsigned count);
struct expr *with_base(struct reader *r, struct expr *value, enum base_type base);     /* converts, keeping the shape */
struct expr *with_type(struct reader *r, struct expr *value, const struct type *type); /* only signedness may differ */
struct expr *part_of(struct reader *r, struct expr *whole, struct expr *index);
struct expr *integer(struct reader *r, uint32_t value);

#define LIST(...) (struct expr *[]){ __VA_ARGS__ }, sizeof((struct expr *[]){ __VA_ARGS__ }) / sizeof(struct expr *)
#define CALL(r, name, ...) call_with(r, name, LIST(__VA_ARGS__))
#define CONSTRUCT(r, type, ...) construct_with(r, type, LIST(__VA_ARGS__))
#define BINARY(r, op, left, right) make_binary((r)->p, TOKEN_##op, left, right, HERE(r))

static inline struct expr *
value_at(struct reader *r, unsigned index)
{
    return value_of(r, operand(r, index));
}

/* operations.c, extended.c, images.c, effects.c: the first four each gives NULL for an operation that is not its own.
 */
struct expr *operation(struct reader *r, SpvOp op, unsigned first_operand);
struct expr *extended_operation(struct reader *r);
struct expr *image_operation(struct reader *r);
struct expr *atomic_operation(struct reader *r);
bool read_effect(struct reader *r);
struct expr *image_store(struct reader *r);
struct expr *texel_coordinate(struct reader *r, const struct type *image, struct expr *given);
