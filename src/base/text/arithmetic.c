// A recursive descent, in which whatever is wrong evaluates to NaN.
#include "base/text/arithmetic.h"

#include "base/text/number.h"

#include <math.h>

enum { MAX_NESTING = 64 };

static bool take(Span *rest, char symbol)
{
    *rest = span_trim_start(*rest);
    if (rest->size == 0 || rest->bytes[0] != symbol)
        return false;
    *rest = span_from(*rest, 1);
    return true;
}

static bool continues_number(Span text, size_t at)
{
    char c = text.bytes[at];
    bool signs_exponent = (c == '+' || c == '-') && at > 0 && char_to_lower(text.bytes[at - 1]) == 'e';
    return char_is_digit(c) || c == '.' || c == ',' || char_to_lower(c) == 'e' || signs_exponent;
}

static double take_number(Span *rest)
{
    Span digits = {rest->bytes, 0};
    while (digits.size < rest->size && continues_number(*rest, digits.size))
        digits.size++;
    *rest = span_from(*rest, digits.size);
    double value;
    return number_parse(digits, &value) ? value : NAN;
}

static double take_sum(Span *rest, int nesting);

static double take_factor(Span *rest, int nesting)
{
    if (nesting > MAX_NESTING)
        return NAN;
    if (take(rest, '-'))
        return -take_factor(rest, nesting + 1);
    if (take(rest, '+'))
        return take_factor(rest, nesting + 1);
    if (!take(rest, '('))
        return take_number(rest);
    double value = take_sum(rest, nesting + 1);
    return take(rest, ')') && isfinite(value) ? value : NAN;
}

static double take_product(Span *rest, int nesting)
{
    double value = take_factor(rest, nesting);
    for (;;) {
        if (take(rest, '*'))
            value *= take_factor(rest, nesting);
        else if (take(rest, '/'))
            value /= take_factor(rest, nesting);
        else
            return value;
    }
}

static double take_sum(Span *rest, int nesting)
{
    double value = take_product(rest, nesting);
    for (;;) {
        if (take(rest, '+'))
            value += take_product(rest, nesting);
        else if (take(rest, '-'))
            value -= take_product(rest, nesting);
        else
            return value;
    }
}

bool arithmetic_evaluate(Span text, double *value)
{
    double result = take_sum(&text, 0);
    if (text.size > 0 || !isfinite(result))
        return false;
    *value = result == 0 ? 0 : result;
    return true;
}
