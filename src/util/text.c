/* A growing buffer on the heap. */
#include "util/text.h"

#include <stdio.h>
#include <stdlib.h>

static bool
reserve(struct text *text, size_t extra)
{
    if (text->failed)
        return false;
    if (text->length + extra < text->capacity)
        return true;

    size_t capacity = MAX(2 * text->capacity, text->length + extra + 256);
    char *data = realloc(text->data, capacity);
    if (!data) {
        text->failed = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void
text_append(struct text *text, const void *data, size_t length)
{
    if (!reserve(text, length))
        return;
    if (length)
        memcpy(text->data + text->length, data, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void
text_vprintf(struct text *text, const char *format, va_list args)
{
    if (!reserve(text, 0))
        return;

    va_list again;
    va_copy(again, args);
    size_t room = text->capacity - text->length;
    int length = vsnprintf(text->data + text->length, room, format, args);
    if (length >= 0 && (size_t)length >= room && reserve(text, length))
        vsnprintf(text->data + text->length, (size_t)length + 1, format, again);
    va_end(again);

    if (length > 0 && !text->failed)
        text->length += length;
    text->data[text->length] = '\0';
}

void
text_printf(struct text *text, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    text_vprintf(text, format, args);
    va_end(args);
}

void
text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){ 0 };
}
