/* What the front end's tests share: tables of sources with what should become of them. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>

#include "compiler/program.h"

#include <cmocka.h>

#define V110 "#version 110\n"
#define V120 "#version 120\n"
#define V130 "#version 130\n"
#define V150 "#version 150\n"
#define V330 "#version 330\n"
#define ES100 "#version 100\nprecision highp float;\n"
#define ES300 "#version 300 es\nprecision highp float;\n"
#define PACK420 V330 "#extension GL_ARB_shading_language_420pack : require\n"
#define MAIN(body) "\nvoid main() { " body " }\n"

/* Each gives one shader of a row. */
#define VERT(text) "v" text
#define GEOM(text) "g" text
#define FRAG(text) "f" text

enum { MOST_SHADERS = 3 };

/* A part of the error that the log must hold, or one of these. */
#define COMPILES NULL
#define LINKS ""

struct row {
    const char *outcome, *shaders[MOST_SHADERS];
};

/* The log of the first shader that is refused goes to `log`, or else that of the link. NULL if one was refused. */
struct ivy_program *build(const char *const shaders[MOST_SHADERS], const struct ivy_link_options *options,
                          uint32_t passes, char log[static 512]);
struct ivy_program *must_link(const char *vertex, const char *fragment, const struct ivy_link_options *options);

/* Prints the row if it does not hold. */
bool row_holds(const struct row *row);

void check_rows(void **state);
#define ROWS(table)                                          \
    {                                                        \
#table, check_rows, .initial_state = (void *)(table) \
    }
#define END_OF_ROWS \
    {               \
        0           \
    }
