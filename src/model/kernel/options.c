/* Reads the model's options from text. */
#include "model/kernel/options.h"

#include <ctype.h>
#include <stdlib.h>

#include "util/debug.h"

static const struct option_info {
    const char *word, *names, *meaning;
    size_t offset;
    uint32_t initial;
} table[] = {
#define X(field, word, initial, names, meaning) \
    { word, names, meaning, offsetof(struct model_options, field), initial },
    MODEL_OPTIONS(X)
#undef X
};

static uint32_t *
field_of(struct model_options *options, const struct option_info *info)
{
    return (uint32_t *)((char *)options + info->offset);
}

static bool
parse_value(const struct option_info *info, const char *value, size_t length, uint32_t *out)
{
    if (!info->names) {
        char *end;
        unsigned long long number = strtoull(value, &end, 10);
        *out = number;
        return isdigit((unsigned char)*value) && end == value + length && number <= UINT32_MAX;
    }
    *out = 0;
    for (const char *name = info->names; *name; ++*out) {
        size_t name_length = strcspn(name, "|");
        if (name_length == length && !memcmp(name, value, length))
            return true;
        name += name_length + (name[name_length] == '|');
    }
    return false;
}

static bool
parse_word(struct model_options *options, const char *word, size_t length)
{
    size_t key = strcspn(word, "=,");

    for (const struct option_info *info = table; info < table + ARRAY_SIZE(table); info++) {
        if (strlen(info->word) != key || memcmp(info->word, word, key))
            continue;
        if (key >= length)
            return parse_value(info, "on", 2, field_of(options, info));
        return parse_value(info, word + key + 1, length - key - 1, field_of(options, info));
    }
    return false;
}

const char *
model_options_parse(struct model_options *options, const char *text)
{
    size_t length;

    for (size_t i = 0; i < ARRAY_SIZE(table); i++)
        *field_of(options, &table[i]) = table[i].initial;
    for (const char *word; (word = next_word(&text, &length));) {
        if ((length && !parse_word(options, word, length)) || options->interrupt == 1)
            return word;
    }
    if ((options->trace_x == UINT32_MAX) != (options->trace_y == UINT32_MAX))
        return options->trace_x == UINT32_MAX ? "trace-y without trace-x" : "trace-x without trace-y";
    return NULL;
}

void
model_options_print_help(FILE *out)
{
    for (const struct option_info *info = table; info < table + ARRAY_SIZE(table); info++)
        fprintf(out, "  %s=%s\n      %s\n", info->word, info->names ? info->names : "N", info->meaning);
}
