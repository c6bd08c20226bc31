// A view of a string that does not own its bytes, and functions to split one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Not NUL-terminated.
typedef struct {
    const char *bytes;
    size_t size;
} Span;

// The arguments for "%.*s", cut to a length that suits a message.
#define SPAN_SHOWN(span) (int)((span).size < 60 ? (span).size : 60), (span).bytes

static inline Span span_of(const char *string)
{
    return (Span){string, strlen(string)};
}

static inline Span span_from(Span span, size_t offset)
{
    return (Span){span.bytes + offset, span.size - offset};
}

static inline bool span_equal(Span a, Span b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static inline bool span_is(Span span, const char *string)
{
    return span_equal(span, span_of(string));
}

static inline bool span_starts_with(Span span, const char *prefix)
{
    return span.size >= strlen(prefix) && memcmp(span.bytes, prefix, strlen(prefix)) == 0;
}

static inline bool span_has(Span span, char c)
{
    return memchr(span.bytes, c, span.size) != NULL;
}

// Unlike those of <ctype.h>, these ignore the locale.
static inline bool char_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool char_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char char_to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool char_is_letter(char c)
{
    return char_to_lower(c) >= 'a' && char_to_lower(c) <= 'z';
}

static inline bool span_is_in_any_case(Span span, const char *lower_case)
{
    size_t same = 0;
    while (same < span.size && lower_case[same] && char_to_lower(span.bytes[same]) == lower_case[same])
        same++;
    return same == span.size && !lower_case[same];
}

static inline Span span_trim_start(Span span)
{
    while (span.size > 0 && char_is_blank(span.bytes[0]))
        span = span_from(span, 1);
    return span;
}

static inline Span span_trim(Span span)
{
    while (span.size > 0 && char_is_blank(span.bytes[span.size - 1]))
        span.size--;
    return span_trim_start(span);
}

// What comes before the first `mark`, or everything.
static inline Span span_before(Span span, char mark)
{
    const char *found = memchr(span.bytes, mark, span.size);
    return (Span){span.bytes, found ? (size_t)(found - span.bytes) : span.size};
}

// The same, and `rest` becomes what follows the mark.
static inline Span span_take_until(Span *rest, char mark)
{
    Span taken = span_before(*rest, mark);
    *rest = span_from(*rest, taken.size + (taken.size < rest->size));
    return taken;
}

// Eight bytes as one word, the first of them lowest. Compilers make this a single load.
static inline uint64_t span_load_eight(const char *bytes)
{
    const unsigned char *b = (const unsigned char *)bytes;
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 | (uint64_t)b[4] << 32 |
           (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
}

#define IN_EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (unsigned char)(byte))

// What comes before the first `a` or `b`, or everything. Meant for short fields, where it beats memchr and a plain
// loop by testing eight bytes at once.
static inline Span span_before_either(Span span, char a, char b)
{
    size_t size = 0;
    for (; size + 8 <= span.size; size += 8) {
        uint64_t word = span_load_eight(span.bytes + size), x = word ^ IN_EVERY_BYTE(a), y = word ^ IN_EVERY_BYTE(b);
        // Taking 1 from every byte sets the top bit of the first that is 0.
        uint64_t found = (((x - IN_EVERY_BYTE(1)) & ~x) | ((y - IN_EVERY_BYTE(1)) & ~y)) & IN_EVERY_BYTE(0x80);
        if (found)
            return (Span){span.bytes, size + (size_t)__builtin_ctzll(found) / 8};
    }
    while (size < span.size && span.bytes[size] != a && span.bytes[size] != b)
        size++;
    return (Span){span.bytes, size};
}

// Removes the next run of non-blanks from `rest` and returns it. Empty when there is none.
static inline Span span_take_word(Span *rest)
{
    Span start = span_trim_start(*rest), word = span_before_either(start, ' ', '\t');
    *rest = span_from(start, word.size);
    return word;
}
