/* The parser: recursive descent that checks types as it goes. The first error ends the compile. */
#pragma once

#include "compiler/glsl/ast.h"
#include "compiler/glsl/preprocess/preprocessor.h"

enum symbol_kind { SYMBOL_VARIABLE, SYMBOL_TYPE, SYMBOL_FUNCTION, SYMBOL_BLOCK, SYMBOL_SUBROUTINE };

struct symbol {
    uint8_t kind;
    uint32_t depth;
    struct name *name;
    struct symbol *shadowed, *earlier;
    union {
        struct variable *variable;
        const struct type *type;
        struct block *block;
    };
};

/* GLSL ES default precisions: two bits for each of a few classes of type. */
typedef struct {
    uint64_t bits[2]; /* the second for images */
} default_precisions;

struct scope {
    struct symbol *symbols;
    default_precisions precisions;
};

enum layout_flag {
    LAYOUT_LOCATION = 1 << 0,
    LAYOUT_INDEX = 1 << 1,
    LAYOUT_BINDING = 1 << 2,
    LAYOUT_MAX_VERTICES = 1 << 3,
    LAYOUT_PACKING = 1 << 4,
    LAYOUT_MATRIX = 1 << 5,
    LAYOUT_PRIMITIVE = 1 << 6,
    LAYOUT_COORD = 1 << 7,
    LAYOUT_BLEND = 1 << 8,
    LAYOUT_EARLY_TESTS = 1 << 9,
    LAYOUT_OFFSET = 1 << 10,
    LAYOUT_FORMAT = 1 << 11,
    LAYOUT_LOCAL_SIZE_X = 1 << 12,
    LAYOUT_LOCAL_SIZE_Y = 1 << 13,
    LAYOUT_LOCAL_SIZE_Z = 1 << 14,
    LAYOUT_VARIABLE_SIZE = 1 << 15,
    LAYOUT_QUADS = 1 << 16,
    LAYOUT_NONCOHERENT = 1 << 17,
    LAYOUT_COMPONENT = 1 << 20,
    LAYOUT_ALIGN = 1 << 21,
    LAYOUT_CAPTURE_BUFFER = 1 << 22,
    LAYOUT_CAPTURE_OFFSET = 1 << 23,
    LAYOUT_POINT_MODE = 1 << 25,
    LAYOUT_INVOCATIONS = 1 << 26,
    LAYOUT_STREAM = 1 << 27,
    LAYOUT_VERTICES = 1 << 28,
    LAYOUT_SPACING = 1 << 29,
    LAYOUT_WINDING = 1 << 24,
    LAYOUT_DEPTH = 1 << 30,
    LAYOUT_CAPTURE_STRIDE = 1u << 31,
    LAYOUT_CAPTURE = LAYOUT_CAPTURE_BUFFER | LAYOUT_CAPTURE_OFFSET | LAYOUT_CAPTURE_STRIDE,
};

#define QUALIFIER(name) BIT(TOKEN_##name - TOKEN_LAYOUT)

enum {
    INTERPOLATION_QUALIFIERS = QUALIFIER(SMOOTH) | QUALIFIER(FLAT) | QUALIFIER(NOPERSPECTIVE),
    PRECISION_QUALIFIERS = QUALIFIER(LOWP) | QUALIFIER(MEDIUMP) | QUALIFIER(HIGHP),
    DIRECTION_QUALIFIERS = QUALIFIER(IN) | QUALIFIER(OUT) | QUALIFIER(INOUT),
    INTERFACE_QUALIFIERS = DIRECTION_QUALIFIERS | QUALIFIER(ATTRIBUTE) | QUALIFIER(VARYING) | QUALIFIER(UNIFORM) |
                           QUALIFIER(BUFFER) | QUALIFIER(SHARED),
    MEMORY_QUALIFIERS =
        QUALIFIER(COHERENT) | QUALIFIER(VOLATILE) | QUALIFIER(RESTRICT) | QUALIFIER(READONLY) | QUALIFIER(WRITEONLY),
};

struct qualifiers {
    uint32_t keywords; /* QUALIFIER() bits */
    uint32_t layout;   /* enum layout_flag: which of the rest were given */
    int32_t component, offset, align, capture_buffer, capture_offset, capture_stride;
    int32_t location, index, binding, max_vertices, packing, row_major, primitive, coord, blend, early_tests;
    int32_t depth;
    int32_t format, local_size[3], variable_size, quads, noncoherent;
    int32_t invocations, stream, vertices, spacing, winding, point_mode;
};

struct member_table {
    struct member_entry *entries;
    uint32_t size, count;
};

struct parser {
    struct preprocessor pp;
    struct token token;
    struct arena *arena;
    struct translation_unit *unit;

    struct symbol *symbols; /* newest first */
    struct member_table members;
    uint32_t scope_depth;
    default_precisions precisions;
    unsigned expression_nesting, statement_nesting, struct_nesting, block_count;
    ARRAY(struct expr *) arguments;      /* a stack, of the calls that are being read */
    const struct type *constructor_type; /* already read, when a statement turned out to be no declaration */

    struct function *function;
    struct stmt *loop, *breakable;
    unsigned return_count;
    struct stmt **next_initializer;

    uint32_t default_capture_buffer;
    struct qualifiers uniform_defaults, buffer_defaults;
    uint32_t counter_offsets[MAX_COUNTER_BINDINGS]; /* where the next counter of each binding goes */
    int write_only_reads;                           /* mentions of such variables, less those that do not read */
    uint32_t vertices[2]; /* that the arrays of inputs and of outputs have, once one has a size */
    unsigned default_stream, barrier_count;
    bool redeclared_outputs; /* gl_PerVertex */
    struct constant_evaluator *evaluator;
};

/* Jumps through the arena's on_failure, with the cause in the log, if the source is refused. */
void parse_translation_unit(struct parser *p, const char *source, size_t length);
void start_translation_unit(struct parser *p, const char *source, size_t length); /* its first step */

#define error_at(p, at, ...) source_error(&(p)->pp, at, __VA_ARGS__)
#define error_here(p, ...) error_at(p, (p)->token.location, __VA_ARGS__)
#define EXTENSIONS_HINT " (the option force_glsl_extensions_warn=true enables every extension)"
#define TYPE_NAME(p, type) type_name(&(p)->pp.scratch, type)

static inline bool
has(const struct parser *p, enum feature feature)
{
    return has_feature(&p->pp, feature);
}

static inline enum ivy_stage
stage_of(const struct parser *p)
{
    return p->pp.language.stage;
}

static inline bool
has_derivatives(const struct parser *p)
{
    return stage_of(p) == IVY_STAGE_FRAGMENT ||
           (stage_of(p) == IVY_STAGE_COMPUTE && has(p, FEATURE_COMPUTE_DERIVATIVES));
}

/* parser.c */
void advance(struct parser *p);
_Noreturn void expected(struct parser *p, const char *what);
_Noreturn void missing_feature(struct parser *p, enum feature feature, const char *what);
struct name *expect_name(struct parser *p);
struct symbol *declare_symbol(struct parser *p, struct name *name, enum symbol_kind kind, struct location at);
void close_scope(struct parser *p, struct scope scope);
struct variable *new_variable(struct parser *p, struct name *name, const struct type *type, enum storage_class storage);

static inline struct scope
open_scope(struct parser *p)
{
    p->scope_depth++;
    return (struct scope){ p->symbols, p->precisions };
}

static inline bool
accept_token(struct parser *p, enum token_kind kind)
{
    if (p->token.kind != kind)
        return false;
    advance(p);
    return true;
}

static inline void
expect(struct parser *p, enum token_kind kind)
{
    if (!accept_token(p, kind))
        expected(p, arena_printf(&p->pp.scratch, "`%s`", punctuator_spellings[kind]));
}

static inline void
require(struct parser *p, enum feature feature, const char *what)
{
    if (!has(p, feature))
        missing_feature(p, feature, what);
}

static inline bool
at_type(const struct parser *p)
{
    if (p->token.kind == TOKEN_IDENTIFIER)
        return p->token.name->symbol && p->token.name->symbol->kind == SYMBOL_TYPE;
    return p->token.kind == TOKEN_TYPE || p->token.kind == TOKEN_STRUCT;
}

/* members.c: the owner is a structure's type or a block. The index of a name that it lacks is -1. */
void declare_member(struct parser *p, const void *owner, const struct name *name, uint32_t index);
int member_index(const struct parser *p, const void *owner, const struct name *name);

/* qualifiers.c */
void parse_qualifiers(struct parser *p, struct qualifiers *q);
void allow_qualifiers(struct parser *p, const struct qualifiers *q, uint32_t keywords, uint32_t layout, const char *on);
int32_t layout_value(const char *word); /* of one that there is, and that takes none */
void declare_defaults(struct parser *p, const struct qualifiers *q);
void parse_default_precision(struct parser *p);
default_precisions initial_precisions(const struct parser *p);
enum precision resolve_precision(struct parser *p, const struct qualifiers *q, const struct type *type);

/* type_specifier.c */
const struct type *parse_type(struct parser *p);
const struct type *parse_array_suffix(struct parser *p, const struct type *element);
const struct type *sized_array(struct parser *p, const struct type *element, uint32_t length);
uint32_t parse_array_length(struct parser *p);
void check_structure_size(struct parser *p, const struct type *type);

/* `element`, in an array with the dimensions of `shape`, if that has any. */
const struct type *in_shape_of(struct parser *p, const struct type *shape, const struct type *element);
void check_inner_sizes(struct parser *p, const struct type *type);

/* The value's type, if that is `type` with its missing sizes filled in; else `type`. */
const struct type *sized_like(const struct type *type, const struct type *value);

/* declaration.c */
struct stmt *parse_declaration(struct parser *p);
struct expr *parse_condition(struct parser *p, struct stmt **declaration);

/* interface.c */
enum storage_class interface_storage(struct parser *p, const struct qualifiers *q);
void qualify_interface(struct parser *p, struct variable *variable, const struct qualifiers *q);
uint32_t stream_layout(const struct parser *p, enum storage_class storage);
bool is_patch(struct parser *p, const struct qualifiers *q, enum storage_class storage);
void check_last_frag_data(struct parser *p); /* at the end */
void qualify_existing(struct parser *p, const struct qualifiers *q);
void redeclare(struct parser *p, struct variable *old, const struct type *type, const struct qualifiers *q);

/* stage_layout.c */
void declare_vertex_layout(struct parser *p, const struct qualifiers *q);
bool holds_vertices(const struct parser *p, enum storage_class storage, bool patch);
void size_vertex_arrays(struct parser *p, struct variable *const *variables, uint32_t count);
void check_vertex_write(struct parser *p, const struct variable *variable, const struct expr *index,
                        struct location at);
unsigned stream_of(struct parser *p, const struct qualifiers *q, unsigned otherwise);
void check_stage_call(struct parser *p, const struct expr *call, struct location at);
void check_barriers(struct parser *p);

/* memory.c */
unsigned access_of(const struct qualifiers *q);
void qualify_counter(struct parser *p, struct variable *variable, const struct qualifiers *q);
void declare_counter_defaults(struct parser *p, const struct qualifiers *q);
void qualify_image(struct parser *p, struct variable *variable, const struct qualifiers *q);
void qualify_shared(struct parser *p, struct variable *variable, const struct qualifiers *q);
void check_group_size(struct parser *p, const int32_t size[3]);
void declare_group_size(struct parser *p, const struct qualifiers *q);
const uint32_t *group_constant(struct parser *p, const struct name *name, unsigned which);
void check_image_argument(struct parser *p, const struct expr *argument, const struct variable *parameter,
                          struct location at);
void check_memory_call(struct parser *p, struct expr *call, struct location at);
struct expr *make_length_call(struct parser *p, struct expr *array);

/* Says that an expression only names its variable, which may then be writeonly. */
void note_unread(struct parser *p, const struct expr *expr);

/* locations.c */
void take_location(struct parser *p, struct variable *variable, const struct qualifiers *q);
void number_members(struct parser *p, const struct block *block, const struct qualifiers *q);

/* offsets.c */
void check_placement(struct parser *p, const struct block *block, const struct qualifiers *q);
void place_member(struct parser *p, struct variable *member, const struct variable *before, const struct qualifiers *q,
                  const struct qualifiers *of_block);
uint32_t capture_layout(const struct parser *p, enum storage_class storage);
void set_capture_stride(struct parser *p, uint32_t buffer, int32_t stride);
uint32_t capture_buffer_of(struct parser *p, const struct qualifiers *q, enum storage_class storage,
                           uint32_t otherwise);
void take_capture(struct parser *p, struct variable *variable, const struct qualifiers *q);
void capture_members(struct parser *p, const struct block *block, const struct qualifiers *q);

/* subroutine.c: from the keyword on */
void parse_subroutine(struct parser *p, struct qualifiers *q);

/* block.c */
void parse_block(struct parser *p, const struct qualifiers *q);

/* function.c, statement.c */
struct function *parse_prototype(struct parser *p, const struct qualifiers *q, const struct type *result,
                                 struct name *name, struct location at);
struct function *parse_function(struct parser *p, const struct qualifiers *q, const struct type *result,
                                struct name *name, struct location at);
bool same_prototype(const struct function *a, const struct function *b);
struct stmt *new_stmt(struct parser *p, enum stmt_kind kind, struct expr *expr);
struct stmt *parse_statements(struct parser *p);
struct stmt *last_statement(struct stmt *list);

/* expression.c */
struct expr *parse_expression(struct parser *p);
struct expr *parse_assignment(struct parser *p);
struct expr *parse_conditional(struct parser *p);
struct expr *parse_subroutine_call(struct parser *p, struct expr *uniform);
struct expr *parse_initializer(struct parser *p, const struct type *type);
int32_t constant_integer(struct parser *p, struct expr *expr, const char *what);

/* operators.c */
struct expr *new_expr(struct parser *p, enum expr_kind kind, const struct type *type, struct expr *left,
                      struct expr *right);
struct expr *new_list_expr(struct parser *p, enum expr_kind kind, const struct type *type, struct expr **arguments,
                           uint32_t count);
struct expr *constant_expr(struct parser *p, const struct type *type, const uint32_t *value);
struct expr *double_expr(struct parser *p, double value);
struct expr *scalar_expr(struct parser *p, enum base_type base, uint32_t bits);
struct expr *variable_expr(struct parser *p, struct variable *variable);
bool converts_to(const struct parser *p, const struct type *from, const struct type *to);
struct expr *convert(struct parser *p, struct expr *expr, const struct type *to, struct location at, const char *what);
struct expr *make_unary(struct parser *p, enum token_kind op, struct expr *operand, struct location at);
struct expr *make_binary(struct parser *p, enum token_kind op, struct expr *left, struct expr *right,
                         struct location at);
struct expr *make_assignment(struct parser *p, enum token_kind op, struct expr *target, struct expr *value,
                             struct location at);
struct expr *make_increment(struct parser *p, enum token_kind op, struct expr *target, bool postfix,
                            struct location at);
struct expr *make_conditional(struct parser *p, struct expr *operands[3], struct location at);
void mark_written(struct parser *p, const struct expr *target, struct location at);

/* selector.c */
struct variable *root_variable(const struct expr *expr); /* NULL unless it is a part of one */
struct expr *parse_selectors(struct parser *p, struct expr *expr);
struct expr *block_expr(struct parser *p, const struct block *block);
struct expr *make_index(struct parser *p, struct expr *array, struct expr *index, struct location at);

/* constructor.c, call.c */
struct expr *make_constructor(struct parser *p, const struct type *type, struct expr **arguments, uint32_t count,
                              struct location at);
struct expr *make_call(struct parser *p, struct name *name, struct expr **arguments, uint32_t count,
                       struct location at);
struct expr *call_expr(struct parser *p, struct function *function, struct expr **arguments, uint32_t count);
struct expr *make_subroutine_call(struct parser *p, struct expr *uniform, struct expr **arguments, uint32_t count,
                                  struct location at);

bool names_builtin(const struct parser *p, const struct name *name);
bool matches_builtin(struct parser *p, const struct name *name, struct expr **arguments, uint32_t count);

/* constant.c: four words for each slot of a constant expression, in the shader's arena. */
const uint32_t *evaluate_constant(struct parser *p, const struct expr *expr);
