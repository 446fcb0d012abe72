/* How large a shader may be. Past a limit comes an error that names it; docs/glsl.md lists them. */
#pragma once

enum {
    MAX_SOURCE_BYTES = 16 << 20,
    MAX_TOKEN_LENGTH = 1024,       /* of a number, and in GLSL ES of a name */
    MAX_EXPANDED_TOKENS = 1 << 21, /* made by all the macro expansions of a shader */
    MAX_MACRO_NESTING = 256,       /* of macro calls in the arguments of macro calls */
    MAX_EXPRESSION_NESTING = 1024,
    MAX_STATEMENT_NESTING = 512,
    MAX_TYPE_NESTING = 32,
    MAX_TYPE_FIELDS = 1 << 17, /* of a structure, with those of the structures in it */
    MAX_TYPE_SLOTS = 65536,    /* scalars, vectors and matrix columns in a variable that is in no block */
    MAX_MEMBERS = 4096,        /* of a structure or block */
    MAX_BLOCK_DECLARATIONS = 1024,
    MAX_OVERLOADS = 1024,
    MAX_PARAMETERS = 255,
    MAX_CALL_NESTING = 256,
    MAX_INLINED_NESTING = 1600, /* expressions, statements and calls inside each other, once calls are inlined */
    MAX_INLINED_SIZE = 1 << 20, /* operations in a stage, once calls are inlined and aggregates split */
};
