/* A short way to state what some instructions make of four lanes. */
#pragma once

#include <math.h>

#include "render.h"

/* Four lanes' inputs or results. */
struct lanes {
    bool floats;
    uint32_t bits[4];
};

#define FLOATS(a, b, c, d) ((struct lanes){ true, { float_bits(a), float_bits(b), float_bits(c), float_bits(d) } })
#define INTS(...) ((struct lanes){ false, { __VA_ARGS__ } })

struct trial {
    struct lanes in[3];  /* arrive in g2, g3 and g4 */
    struct lanes out[4]; /* are expected in g124 and up; the rest stay zero */
    float tolerance;
    struct draw draw;
};

void lanes_check(const char *file, int line, const struct trial *trial, const struct kernel *kernel);
struct kernel lanes_assemble(const struct isa_inst *insts, size_t count);

#define CODE(...) lanes_assemble((struct isa_inst[]){ __VA_ARGS__ }, ARRAY_SIZE(((struct isa_inst[]){ __VA_ARGS__ })))
#define TRY(code, ...)                                                           \
    do {                                                                         \
        struct kernel tried = code;                                              \
        lanes_check(__FILE__, __LINE__, &(struct trial){ __VA_ARGS__ }, &tried); \
    } while (0)

/* One instruction from g2, g3 and g4 into g124. */
#define UNARY(name, to, from, ...) OP(name, 8, .dst = to(124), .src = { from(2) }, __VA_ARGS__)
#define BINARY(name, type, ...) OP(name, 8, .dst = type(124), .src = { type(2), type(3) }, __VA_ARGS__)
#define ALIGN16(name, type)                                       \
    OP(name, 8, .align16 = true, .dst = isa_vec4(124, type, 0xf), \
       .src = { VEC4(2, type), VEC4(3, type), VEC4(4, type) })

#define ACC(type) ((struct isa_operand){ ISA_ARF, type, ISA_ARF_ACC, 0, 8, 8, 1 })
#define WORDS(nr, half) ((struct isa_operand){ ISA_GRF, ISA_UW, nr, 2 * (half), 16, 8, 2 })
#define INT(value) isa_imm(ISA_D, value)
#define TEST(how, a, b)                                                                                  \
    OP(CMP, 8, .condition = ISA_COND_##how, .thread_control = ISA_THREAD_SWITCH, .dst = isa_null(ISA_D), \
       .src = { a, b })
#define ADD_TO(nr, value) OP(ADD, 8, .dst = D(nr), .src = { D(nr), INT(value) })
#define WHEN .predicate = ISA_PRED_NORMAL
