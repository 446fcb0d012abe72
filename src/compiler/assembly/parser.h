/* The parser's state, and what its files ask of each other. It descends the grammar with one token in hand. */
#pragma once

#include "compiler/assembly/operations.h"

enum asm_token_kind { ASM_END_OF_TEXT, ASM_WORD, ASM_INTEGER, ASM_REAL, ASM_SIGN };

struct asm_token {
    enum asm_token_kind kind;
    const char *start;
    uint32_t length, line;
    double value;
};

enum asm_symbol_kind { ASM_REGISTER_SYMBOL, ASM_PARAMETER_SYMBOL, ASM_ARRAY_SYMBOL };

typedef ARRAY(struct asm_parameter) parameter_list;

struct asm_symbol {
    enum asm_symbol_kind kind;
    struct asm_operand operand; /* of a register; of an array, once it has slots */
    parameter_list parameters;
};

enum { ASM_BUCKETS = 512 };

struct asm_parser {
    struct asm_program *program;
    struct arena *arena;
    struct text *log;
    const char *text, *end;
    struct asm_token token;

    struct asm_entry *buckets[ASM_BUCKETS];
    uint32_t name_count, declared_parameters;

    /* For each temporary, the last run of instructions without a texture indirection that wrote it, or used it. */
    uint16_t written_in[ASM_MAX_TEMPORARIES], used_in[ASM_MAX_TEMPORARIES];
};

static inline bool
asm_is_vertex(const struct asm_parser *p)
{
    return p->program->stage == IVY_STAGE_VERTEX;
}

/* scanner.c */
void asm_start_scanning(struct asm_parser *, const char *at);
void asm_advance(struct asm_parser *);
_Noreturn void asm_error(struct asm_parser *, const struct asm_token *at, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void asm_expected(struct asm_parser *, const char *what);
bool asm_token_is(const struct asm_token *, const char *text);
bool asm_accept(struct asm_parser *, const char *text);
void asm_expect(struct asm_parser *, const char *text);

/* Takes `.word`, and leaves any other dot, which may start a swizzle. */
bool asm_accept_member(struct asm_parser *, const char *word);

/* Takes `.word` for any of the words between bars, and gives its place among them, or -1. */
int asm_accept_member_of(struct asm_parser *, const char *words);
unsigned asm_expect_member_of(struct asm_parser *, const char *words);

unsigned asm_integer(struct asm_parser *, unsigned limit); /* below the limit */
unsigned asm_subscript(struct asm_parser *, unsigned limit);
unsigned asm_optional_subscript(struct asm_parser *, unsigned limit); /* 0 if there is none */

/* A place to keep something under a key, NULL at first. */
enum asm_table { ASM_NAMES, ASM_DIRECT_SLOTS, ASM_INDEXED_PARAMETERS };
void **asm_find(struct asm_parser *, enum asm_table, const void *key, size_t size);

/* bindings.c: each starts at its first word, and gives false if that is not there. */
bool asm_input_binding(struct asm_parser *, struct asm_operand *);
bool asm_output_binding(struct asm_parser *, struct asm_operand *);

/* Appends one parameter, or for an array perhaps a range. */
bool asm_parameter_binding(struct asm_parser *, parameter_list *, bool in_array);

/* operands.c */
struct asm_symbol *asm_named_symbol(struct asm_parser *);
uint16_t asm_slot_for(struct asm_parser *, struct asm_parameter);
void asm_parse_instruction(struct asm_parser *, const struct asm_operation *, bool saturates);
