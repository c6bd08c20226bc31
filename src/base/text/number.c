// The number formats that files use. The conversions themselves are in decimal.cpp.
#include "base/text/number.h"

#include "base/text/decimal.h"

#include <math.h>

enum { SAFE_DIGITS = 18 }; // as many as always fit in an int64_t

bool number_parse(Span text, double *value)
{
    if (span_starts_with(text, "+") && !span_starts_with(text, "+-"))
        text = span_from(text, 1);
    const char *end = text.bytes + text.size;
    return (decimal_parse(text.bytes, end, '.', value) || decimal_parse(text.bytes, end, ',', value)) &&
           isfinite(*value);
}

// A double cannot hold every 64-bit id. So the parsed double gives only the magnitude, and the digits come from the
// text.
static bool parse_spelled_integer(Span text, int64_t *value)
{
    double rounded;
    if (!number_parse(text, &rounded) || fabs(rounded) > 0x1p63)
        return false;
    uint64_t size = 0;
    // The whole number is the first run of leading digits to pass this. The next longer run is ten times as large.
    double goal = fabs(rounded) / 2;
    for (size_t i = 0; i < text.size && char_to_lower(text.bytes[i]) != 'e'; i++) {
        if (char_is_digit(text.bytes[i]) && (double)size < goal)
            size = size * 10 + (uint64_t)(text.bytes[i] - '0');
        else if (char_is_digit(text.bytes[i]) && text.bytes[i] != '0')
            return false;
    }
    while (size > 0 && (double)size < goal)
        size *= 10;
    if ((double)size != fabs(rounded) || size > (uint64_t)INT64_MAX + (rounded < 0))
        return false;
    *value = rounded < 0 ? -(int64_t)(size - 1) - 1 : (int64_t)size;
    return true;
}

bool number_parse_integer(Span text, int64_t *value)
{
    int64_t plain = 0;
    size_t count = 0;
    for (; count < text.size && count < SAFE_DIGITS && char_is_digit(text.bytes[count]); count++)
        plain = plain * 10 + (text.bytes[count] - '0');
    if (count == 0 || count < text.size)
        return parse_spelled_integer(text, value);
    *value = plain;
    return true;
}

static char *write_bytes(char *out, const char *bytes, int count)
{
    memcpy(out, bytes, (size_t)count);
    return out + count;
}

static char *write_zeros(char *out, int count)
{
    memset(out, '0', (size_t)count);
    return out + count;
}

// Writes backwards from `end` and returns the start.
static char *write_digits_before(char *end, uint64_t digits)
{
    for (; digits >= 100; digits /= 100) {
        unsigned pair = (unsigned)(digits % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + digits % 10);
    if (digits >= 10)
        *--end = (char)('0' + digits / 10);
    return end;
}

char *number_write_integer(char *out, int64_t value)
{
    char buffer[20], *end = buffer + sizeof buffer;
    const char *digits = write_digits_before(end, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
    if (value < 0)
        *out++ = '-';
    return write_bytes(out, digits, (int)(end - digits));
}

// Of two shortest decimals that are equally near, files have the greater, so that saving one again changes no digit.
static Decimal shortest(double size)
{
    Decimal decimal = decimal_shortest(size);
    // An odd multiple of 2^-n has exactly n places, and the last is a 5.
    bool tie = decimal.count >= 16 && size <= 1e15 && fmod(ldexp(size, decimal.count - decimal.whole + 1), 2) == 1;
    return tie ? decimal_rounded(size, decimal.count) : decimal;
}

static char *write_double(char *out, double value, bool plain)
{
    if (signbit(value) && !isnan(value))
        *out++ = '-';
    if (!isfinite(value))
        return write_bytes(out, isnan(value) ? "nan" : "inf", 3);
    Decimal decimal = shortest(fabs(value));
    const char *digits = decimal.digits;
    int count = decimal.count, whole = decimal.whole;
    if (!plain && (whole < -5 || whole > 21)) {
        *out++ = digits[0];
        if (count > 1)
            out = write_bytes(write_bytes(out, ".", 1), digits + 1, count - 1);
        return number_write_integer(write_bytes(out, "e", 1), whole - 1);
    }
    if (whole <= 0)
        return write_bytes(write_zeros(write_bytes(out, "0.", 2), -whole), digits, count);
    if (whole >= count)
        return write_zeros(write_bytes(out, digits, count), whole - count);
    return write_bytes(write_bytes(write_bytes(out, digits, whole), ".", 1), digits + whole, count - whole);
}

char *number_write(char *out, double value)
{
    return write_double(out, value, false);
}

char *number_write_plain(char *out, double value)
{
    return write_double(out, value, true);
}

NumberText number_text(double value)
{
    NumberText number = {0};
    number.size = (size_t)(number_write(number.text, value) - number.text);
    return number;
}
