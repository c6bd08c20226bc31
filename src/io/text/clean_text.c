#include "io/text/clean_text.h"

static bool is_plain(char c)
{
    return (c >= ' ' && c <= '~') || c == '\n' || c == '\t';
}

static size_t plain_size(Span bytes)
{
    enum { BLOCK = 32 }; // A loop with no early exit is vectorised.
    size_t length = 0;
    for (; length + BLOCK <= bytes.size; length += BLOCK) {
        unsigned char others = 0;
        for (size_t i = 0; i < BLOCK; i++)
            others |= !is_plain(bytes.bytes[length + i]);
        if (others)
            break;
    }
    while (length < bytes.size && is_plain(bytes.bytes[length]))
        length++;
    return length;
}

size_t text_ascii_size(Span bytes)
{
    size_t length = 0;
    while (length + 8 <= bytes.size && !(span_load_eight(bytes.bytes + length) & IN_EVERY_BYTE(0x80)))
        length += 8;
    while (length < bytes.size && (unsigned char)bytes.bytes[length] < 0x80)
        length++;
    return length;
}

// The length of the UTF-8 character that starts the text, or 0 if none does.
static size_t character_length(Span text)
{
    char bytes[5] = "";
    memcpy(bytes, text.bytes, text.size < 4 ? text.size : 4);
    return (unsigned char)bytes[0] < 0x80 ? 1 : text_utf8_length(bytes);
}

size_t text_utf8_size(Span bytes)
{
    size_t length = 0;
    for (size_t step = 1; step > 0 && length < bytes.size; length += step) {
        length += text_ascii_size(span_from(bytes, length));
        step = length < bytes.size ? character_length(span_from(bytes, length)) : 0;
    }
    return length;
}

size_t text_line_number(Span text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text.bytes[i] == '\n' || (text.bytes[i] == '\r' && !span_starts_with(span_from(text, i), "\r\n"));
    return line;
}

bool reader_fail_at(Reader *reader, size_t offset, const char *message)
{
    reader->line = text_line_number(reader->rest, offset);
    return reader_fail(reader, "%s", message);
}

bool text_check_not_binary(Reader *reader)
{
    Span bytes = reader->rest;
    if (span_starts_with(bytes, "\x1f\x8b"))
        return reader_fail(reader, "this is binary data, compressed with gzip; unpack it first");
    if (span_starts_with(bytes, "PK\x03\x04") || span_starts_with(bytes, "\xd0\xcf\x11\xe0"))
        return reader_fail(reader, "this is binary data, a workbook or an archive; save it as CSV or unpack it");
    size_t first_nul = span_before(bytes, '\0').size;
    return first_nul == bytes.size ||
           reader_fail_at(
               reader, first_nul,
               "this is binary data, or UTF-16 or UTF-32 with no byte-order mark; if it is text, save it as UTF-8");
}

// Replaces a character that is not plain. Some programs end a line at a form feed or a Unicode separator, and
// terminals obey the other controls.
static Span replacement(Span character, Span after)
{
    unsigned char first = (unsigned char)character.bytes[0];
    if (first == '\r')
        return span_of(span_starts_with(after, "\n") ? "" : "\n");
    if (span_is(character, "\xef\xbb\xbf") ||
        (first == 0x1a && after.size == 0)) // a byte-order mark, DOS's end of file
        return span_of("");
    if (first == '\f' || first == '\v' || span_is(character, "\xc2\x85") || span_is(character, "\xe2\x80\xa8") ||
        span_is(character, "\xe2\x80\xa9"))
        return span_of(" ");
    return character.size == 1 || (first == 0xc2 && (unsigned char)character.bytes[1] < 0xa0) ? span_of("?")
                                                                                              : character;
}

static bool check_line_lengths(Reader *reader)
{
    Span text = reader->rest;
    for (size_t start = 0; text.size - start > LINE_MAX_BYTES;) {
        size_t next = start + LINE_MAX_BYTES + 1;
        while (next > start && text.bytes[next - 1] != '\n')
            next--;
        if (next == start)
            return reader_fail_at(reader, start, "the line is longer than the limit of 64 MiB");
        start = next;
    }
    return true;
}

bool text_clean(Reader *reader, Text *copy)
{
    Span rest = reader->rest;
    if (plain_size(rest) == rest.size)
        return check_line_lengths(reader);
    while (rest.size > 0 && !copy->failed) {
        size_t plain = plain_size(rest);
        text_append_bytes(copy, rest.bytes, plain);
        rest = span_from(rest, plain);
        if (rest.size == 0)
            break;
        size_t length = character_length(rest);
        Span character = {rest.bytes, length ? length : 1};
        rest = span_from(rest, character.size);
        Span shown = replacement(character, rest);
        text_append_bytes(copy, shown.bytes, shown.size);
    }
    if (copy->failed)
        return reader_out_of_memory(reader);
    reader->rest = (Span){copy->bytes, copy->size};
    return check_line_lengths(reader);
}
