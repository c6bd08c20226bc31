// A stretch of someone else's text, and ways to take it apart.
#pragma once

#include <stdbool.h>
#include <stddef.h>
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

// Removes the next run of non-blanks from `rest` and returns it. Empty when there is none.
static inline Span span_take_word(Span *rest)
{
    Span start = span_trim_start(*rest);
    size_t size = 0;
    while (size < start.size && !char_is_blank(start.bytes[size]))
        size++;
    *rest = span_from(start, size);
    return (Span){start.bytes, size};
}
