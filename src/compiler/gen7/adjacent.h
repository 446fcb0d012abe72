/* Finds the loads and stores of one block that reach adjacent words, and so can share a message. */
#pragma once

#include "compiler/gen7/select.h"

enum { MOST_WAITING_WORDS = 64 };

/* One to four consecutive words, which start some bytes from an address that the shader has computed by now. */
struct word_run {
    ir_value address;
    int32_t displacement;
    unsigned count;
    ir_value data[4]; /* of a store */
};

static inline bool
adjacent_is_served(const struct selector *s, uint32_t load)
{
    return s->values[load].places[0].file != MIR_NULL;
}

/* Widens the load at hand to serve later ones too. */
struct word_run adjacent_words_to_load(const struct selector *s);

/* Gives the response to the load at hand, and to every later one whose words it has. */
void adjacent_place_response(struct selector *s, const struct word_run *run, struct mir_operand response);

/* The messages for the store at hand and those that waited for it; none if it waits too. */
unsigned adjacent_words_to_store(struct selector *s, struct word_run runs[MOST_WAITING_WORDS]);
