/* A growing buffer on the heap, for logs, dumps, generated source and serialized data.
 *
 * A zeroed struct is empty. A failed allocation sets `failed` and drops all that follows, so a
 * writer checks once, at the end. The bytes are always followed by a NUL.
 */
#pragma once

#include <stdarg.h>

#include "util/macros.h"

struct text {
    char *data;
    size_t length, capacity;
    bool failed;
};

void text_append(struct text *text, const void *data, size_t length);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(struct text *text, const char *format, va_list args) PRINTF_LIKE(2, 0);
void text_free(struct text *text);

static inline void
text_puts(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

/* Never NULL. */
static inline const char *
text_string(const struct text *text)
{
    return text->data ? text->data : "";
}
