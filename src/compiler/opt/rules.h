/* The tables that compile_rules.py makes from the rules, and the conditions that rules may name. */
#pragma once

#include "compiler/ir/build_state.h"

enum rule_condition {
    RULE_ALWAYS,
    RULE_ONCE, /* nothing else uses it, so it goes when the rule applies */
    RULE_CONSTANT,
    RULE_UNIFORM,  /* constant, or computed from uniforms */
    RULE_VARYING,  /* not uniform */
    RULE_COMPUTED, /* varying, and made by float arithmetic, so it is no denormal and hides no integer */
    RULE_UNIFORM_BOOL,
    RULE_UNDEFINED,
    RULE_FLIP,      /* the window's direction, 1 or -1 */
    RULE_NEGATABLE, /* no ordering of floats, which a NaN leaves without an opposite */
    RULE_ABSORBS_SATURATE,
    RULE_ENDS_IN_PRODUCT, /* a product, or multiply-adds whose innermost addend is one */
    RULE_ENDS_IN_UNIFORM,

    /* Constants. */
    RULE_POWER_OF_TWO, /* and positive */
    RULE_LOW_BITS,     /* one less than such a power */
    RULE_BELOW_16,
    RULE_FLOAT_CONSTANT,  /* no NaN */
    RULE_MODEST_CONSTANT, /* every integer up to its size is a float */
    RULE_POSITIVE_CONSTANT,

    /* Ranges of floats. */
    RULE_NUMBER,      /* never NaN */
    RULE_NONNEGATIVE, /* or NaN */
    RULE_UNIT,        /* a number from 0 to 1 */
    RULE_WHOLE,

    /* Ranges of integers. */
    RULE_BOOL,
    RULE_NATURAL,
    RULE_BYTE_OR_SHORT, /* 0 to 65535 */
    RULE_NEGATIVE_SHORT,
};

enum rule_node_kind { RULE_OP, RULE_BIND, RULE_BOUND, RULE_BITS, RULE_FLOAT };
enum { RULE_MAX_VARIABLES = 6 };

/* Patterns and results are trees of these, in prefix order. */
struct rule_node {
    uint8_t kind;      /* enum rule_node_kind */
    uint8_t condition; /* enum rule_condition */
    uint32_t operand;  /* the operation, the variable's number or the constant */
};

/* One order of one line's commutative operands, so that matching never backtracks. */
struct rule {
    uint16_t pattern, result; /* in rule_nodes */
    uint16_t line;
    uint8_t pass;      /* enum ir_pass */
    uint8_t barred_by; /* the flags of IR_STRICTNESS under which it does not apply */
    bool early;        /* it gives way to the late set */
    uint8_t twins[2];  /* two positions at which the pattern has one variable, or else the same position twice */
};

/* Bit n stands for the nth rule of an operation. */
struct rule_set {
    uint64_t words[2];
};

/* The values that the matcher looks at before it tries any rule, numbered as in op(0(3, 4), 1(5, 6), 2). */
enum { RULE_FIRST_INNER_POSITION = 3, RULE_POSITIONS = 7 };

enum rule_state {
    RULE_USED_ONCE,
    RULE_SHARED,
    RULE_OPAQUE_UNIFORM, /* under an operation that is not uniform */
    RULE_OPEN_UNIFORM,
    RULE_STATES,
};

/* The rules for an operation, and those that the state and the operation of the value in each position leave possible.
 */
struct rule_root {
    uint16_t first_rule, first_filter;
    uint8_t filter_of[IR_OP_COUNT]; /* IR_NOP stands for a constant other than 0, 1.0 and their negatives */
    struct rule_set by_state[RULE_POSITIONS][RULE_STATES];
};

extern const struct rule_node rule_nodes[];
extern const struct rule rules[];
extern const unsigned rule_count;
extern const struct rule_root rule_roots[];
extern const uint8_t rule_root_of[IR_OP_COUNT]; /* 0 if the operation has no rules */
extern const struct rule_set rule_filters[][RULE_POSITIONS];
