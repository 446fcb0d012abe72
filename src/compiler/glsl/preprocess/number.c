/* Reads integer and floating-point literals, whatever the process's locale is. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/glsl/preprocess/preprocessor.h"

static unsigned
digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : 16;
}

static const char *
read_integer(const char *text, const char *end, struct number *number)
{
    unsigned base = *text == '0' ? 8 : 10;
    uint64_t value = 0;

    if (end - text > 2 && base == 8 && (text[1] | 0x20) == 'x' && digit_value(text[2]) < 16) {
        base = 16;
        text += 2;
    }
    for (; text < end && digit_value(*text) < base; text++) {
        value = value * base + digit_value(*text);
        number->too_large |= value > UINT32_MAX;
    }
    number->bits = value;
    number->is_unsigned = number->has_suffix = text < end && (*text | 0x20) == 'u';
    return text + number->has_suffix;
}

static double
scale_by_ten(double value, int exponent)
{
    static const double exact[] = { 1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12 };
    unsigned size = exponent < 0 ? -exponent : exponent;
    double power = size < ARRAY_SIZE(exact) ? exact[size] : pow(10, MIN(size, 200));

    return exponent < 0 ? value / power : value * power;
}

/* strtod rounds correctly. It gets the digits without their point, which is all that a locale would change. */
static double
read_double(const char *text, const char *end, int exponent)
{
    char digits[MAX_TOKEN_LENGTH + 16], *next = digits;

    for (const char *point = NULL; text < end; text++) {
        exponent -= point != NULL;
        if (*text == '.')
            point = text;
        else
            *next++ = *text;
    }
    snprintf(next, digits + sizeof digits - next, "e%d", exponent);
    return strtod(digits, NULL);
}

static const char *
read_float(const char *text, const char *end, struct number *number)
{
    const char *start = text;
    uint64_t digits = 0;
    int exponent = 0, written_exponent = 0;
    bool fraction = false;

    for (; text < end && (digit_value(*text) < 10 || (*text == '.' && !fraction)); text++) {
        if (*text == '.') {
            fraction = true;
        } else if (digits < UINT64_MAX / 16) {
            digits = digits * 10 + digit_value(*text);
            exponent -= fraction;
        } else {
            exponent += !fraction;
        }
    }

    const char *digits_end = text;

    if (end - text > 1 && (*text | 0x20) == 'e') {
        const char *digit = text + 1 + (text[1] == '-' || text[1] == '+');
        int sign = text[1] == '-' ? -1 : 1, power = 0;
        for (; digit < end && digit_value(*digit) < 10; text = ++digit)
            power = MIN(power * 10 + (int)digit_value(*digit), 100000000);
        written_exponent = sign * power;
    }
    number->is_float = true;
    number->bits = float_bits((float)scale_by_ten((double)digits, exponent + written_exponent));
    if (end - text == 2 && (!memcmp(text, "lf", 2) || !memcmp(text, "LF", 2))) {
        number->is_double = true;
        number->precise_value = read_double(start, digits_end, written_exponent);
        return end;
    }
    number->has_suffix = text < end && (*text | 0x20) == 'f';
    return text + number->has_suffix;
}

struct number
read_number(struct preprocessor *pp, const struct token *token)
{
    const char *text = token->text, *end = text + token->length, *after = text;
    struct number number = { 0 };

    if (token->length > MAX_TOKEN_LENGTH)
        source_error(pp, token->location, "a number is limited to %d characters", MAX_TOKEN_LENGTH);
    while (after < end && digit_value(*after) < 10)
        after++;
    bool is_float = after < end && (*after == '.' || (*after | 0x20) == 'e');
    if ((is_float ? read_float : read_integer)(text, end, &number) != end)
        source_error(pp, token->location, "`%.60s` is not a number", token_spelling(pp, token));
    return number;
}
