// Everyday magnitudes are converted exactly in 128-bit integers, several times faster than by the C library, which
// takes the rest. Parsing starts from Clinger, "How to read floating point numbers accurately" (1990), and printing
// from the interval search in Adams, "Ryu: fast float-to-string conversion" (2018).
#include "number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// digits * 10^exponent
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

enum {
    DIGITS_KEPT = 19,        // as many as always fit in 64 bits
    DIGITS_THAT_COUNT = 800, // no halfway point between two doubles has more
    EXPONENT_CAP = 1000000000,
};

typedef struct {
    Span mantissa;    // as written, with its decimal mark
    uint64_t digits;  // the first DIGITS_KEPT significant ones
    int64_t exponent; // of the last of those
    int64_t scale;    // the exponent of the mantissa's last digit
    bool negative, truncated;
} Scanned;

// Signs are too random to branch on.
static inline bool take_sign(Span *text)
{
    int first = text->size > 0 ? text->bytes[0] : 0;
    *text = span_from(*text, (size_t)((first == '-') | (first == '+')));
    return first == '-';
}

static bool scan_exponent(Span text, int64_t *exponent)
{
    if (char_to_lower(text.bytes[0]) != 'e')
        return false;
    text = span_from(text, 1);
    bool negative = take_sign(&text);
    int64_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (!char_is_digit(text.bytes[i]))
            return false;
        size = size < EXPONENT_CAP ? size * 10 + (text.bytes[i] - '0') : size;
    }
    *exponent = negative ? -size : size;
    return text.size > 0;
}

// Appends the run of digits that starts at `at`, and returns its end. Too many of them wrap around.
static inline size_t scan_digits(Span text, size_t at, uint64_t *digits)
{
    uint64_t value = *digits;
    for (; at + 8 <= text.size; at += 8) {
        uint64_t word = span_load_eight(text.bytes + at) - IN_EVERY_BYTE('0');
        if ((word | (word + IN_EVERY_BYTE(0x80 - 10))) & IN_EVERY_BYTE(0x80))
            break;
        // Eight digits at once: join them into twos, fours and an eight.
        word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
        word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
        value = value * 100000000 + (uint32_t)(word * 10000 + (word >> 32));
    }
    for (; at < text.size && char_is_digit(text.bytes[at]); at++)
        value = value * 10 + (uint64_t)(text.bytes[at] - '0');
    *digits = value;
    return at;
}

static void keep_leading_digits(Scanned *number)
{
    const uint64_t full = 1000000000000000000; // the least number of DIGITS_KEPT digits
    number->digits = 0;
    for (size_t i = 0; i < number->mantissa.size; i++) {
        char c = number->mantissa.bytes[i];
        if (char_is_digit(c) && number->digits < full) {
            number->digits = number->digits * 10 + (uint64_t)(c - '0');
        } else if (char_is_digit(c)) {
            number->exponent++;
            number->truncated |= c != '0';
        }
    }
}

static inline bool scan(Span text, Scanned *number)
{
    bool negative = take_sign(&text);
    uint64_t digits = 0;
    size_t whole = scan_digits(text, 0, &digits), end = whole, places = 0;
    if (whole < text.size && (text.bytes[whole] == '.' || text.bytes[whole] == ',')) {
        end = scan_digits(text, whole + 1, &digits);
        places = end - whole - 1;
    }
    int64_t exponent = 0;
    if (whole + places == 0 || (end < text.size && !scan_exponent(span_from(text, end), &exponent)))
        return false;
    exponent -= (int64_t)places;
    *number = (Scanned){{text.bytes, end}, digits, exponent, exponent, negative, false};
    if (whole + places > DIGITS_KEPT)
        keep_leading_digits(number);
    return true;
}

// strtod depends on the locale only for the decimal mark, so it is given none.
static double parse_slowly(const Scanned *number)
{
    char text[DIGITS_THAT_COUNT + 32] = "0";
    size_t size = 1;
    int64_t scale = number->scale;
    bool more = false;
    for (size_t i = 0; i < number->mantissa.size; i++) {
        char c = number->mantissa.bytes[i];
        if (!char_is_digit(c) || (c == '0' && size == 1))
            continue;
        if (size <= DIGITS_THAT_COUNT) {
            text[size++] = c;
        } else {
            more |= c != '0';
            scale++;
        }
    }
    text[size++] = more ? '1' : '0';
    text[size++] = 'e';
    *number_write_integer(text + size, scale - 1) = '\0';
    return strtod(text, NULL);
}

static Decimal shortest_slowly(double value)
{
    Decimal decimal = {0};
    double read_back = 0;
    // If fewer than 15 digits are enough, they are those 15 without their last zeros. Subnormals are less precise.
    for (int places = isnormal(value) ? 14 : 0; places <= 16 && read_back != value; places++) {
        char text[64] = "";
        (void)snprintf(text, sizeof text, "%.*e", places, value);
        const char *c = text;
        for (decimal.digits = 0; *c && *c != 'e'; c++)
            decimal.digits = char_is_digit(*c) ? decimal.digits * 10 + (uint64_t)(*c - '0') : decimal.digits;
        decimal.exponent = (int)strtol(c + 1, NULL, 10) - places;
        read_back = strtod(text, NULL);
    }
    for (; decimal.digits > 0 && decimal.digits % 10 == 0; decimal.digits /= 10)
        decimal.exponent++;
    return decimal;
}

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 Wide;

enum { MAX_POWER_OF_FIVE = 27 };

static uint64_t power_of_five(int exponent)
{
    static const uint64_t ones[] = {1, 5, 25, 125, 625, 3125, 15625, 78125};
    static const uint64_t eights[] = {1, 390625, 152587890625, 59604644775390625};
    return ones[exponent % 8] * eights[exponent / 8];
}

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

static double nearest_double(const Scanned *number)
{
    if (number->truncated || number->digits == 0 || number->exponent > 0 || number->exponent < -MAX_POWER_OF_FIVE)
        return parse_slowly(number);
    // Scale the quotient to 62 or 63 bits. Its last bit then only has to say whether anything remained.
    int places = (int)-number->exponent;
    uint64_t divisor = power_of_five(places);
    int shift = 62 + __builtin_clzll(number->digits) - __builtin_clzll(divisor);
    if (shift < 0)
        return parse_slowly(number);
    Wide dividend = (Wide)number->digits << shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    return (double)(int64_t)(quotient | ((Wide)quotient * divisor != dividend)) * power_of_two(-shift - places);
}

static Decimal shortest(double value)
{
    if (value < 1e-10 || value > 1e15)
        return shortest_slowly(value);
    int binary_exponent;
    uint64_t quarters = (uint64_t)(frexp(value, &binary_exponent) * 0x1p55); // of the gap to the next double
    // With this many places there are 17 or 18 digits, and all from `low` to `high` read back as the value.
    int places = 16 - (int)floor((binary_exponent - 1) * 0.30102999566398120);
    int shift = 55 - binary_exponent - places;
    Wide scale = power_of_five(places);
    uint64_t gap_below = quarters == (uint64_t)1 << 54 ? 1 : 2;
    uint64_t low = (uint64_t)((quarters - gap_below) * scale >> shift) + 1;
    uint64_t high = (uint64_t)(((quarters + 2) * scale - 1) >> shift);
    uint64_t doubled = (uint64_t)(quarters * scale >> (shift - 1));
    for (; (low + 9999) / 10000 <= high / 10000; places -= 4)
        low = (low + 9999) / 10000, high /= 10000, doubled /= 10000;
    for (; (low + 9) / 10 <= high / 10; places--)
        low = (low + 9) / 10, high /= 10, doubled /= 10;
    uint64_t nearest = (doubled + 1) / 2;
    return (Decimal){nearest < low ? low : nearest > high ? high : nearest, -places};
}
#else
#define nearest_double parse_slowly
#define shortest shortest_slowly
#endif

bool number_parse(Span text, double *value)
{
    static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                          1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    Scanned number;
    if (!scan(text, &number))
        return false;
    double size;
    if (number.digits > (uint64_t)1 << 53 || number.exponent < -22 || number.exponent > 22)
        size = nearest_double(&number);
    else if (number.exponent < 0) // Both operands are exact, so the one rounding is right.
        size = (double)number.digits / exact_powers[-number.exponent];
    else
        size = (double)number.digits * exact_powers[number.exponent];
    *value = size * (1 - 2 * number.negative);
    return isfinite(size);
}

bool number_parse_integer(Span text, int64_t *value)
{
    uint64_t plain = 0;
    if (text.size > 0 && text.size < DIGITS_KEPT && scan_digits(text, 0, &plain) == text.size) {
        *value = (int64_t)plain;
        return true;
    }
    Scanned number;
    if (!scan(text, &number) || number.truncated)
        return false;
    uint64_t size = number.digits, limit = (uint64_t)INT64_MAX + number.negative;
    for (; size > 0 && number.exponent < 0; number.exponent++, size /= 10)
        if (size % 10 != 0)
            return false;
    for (; size > 0 && number.exponent > 0; number.exponent--, size *= 10)
        if (size > limit / 10)
            return false;
    if (size > limit)
        return false;
    *value = number.negative && size > 0 ? -(int64_t)(size - 1) - 1 : (int64_t)size;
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

static char *write_double(char *out, double value, bool plain)
{
    if (signbit(value) && !isnan(value))
        *out++ = '-';
    if (!isfinite(value))
        return write_bytes(out, isnan(value) ? "nan" : "inf", 3);
    Decimal decimal = value == 0 ? (Decimal){0} : shortest(fabs(value));
    char buffer[20], *end = buffer + sizeof buffer;
    const char *digits = write_digits_before(end, decimal.digits);
    int count = (int)(end - digits), whole = count + decimal.exponent;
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
