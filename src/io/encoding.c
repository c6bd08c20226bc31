#include "encoding.h"

#include "scene_file.h"

enum { BYTE_ORDER_MARK = 0xfeff, DOS_END_OF_FILE = 0x1a, CUT_OFF = 0x110000 };

typedef struct {
    size_t unit_size; // 1, 2 or 4 bytes
    bool big_endian;
} Encoding;

// Without a mark, the first character gives it away: in all of the formats it is ASCII.
static Encoding encoding_of(Span bytes)
{
    unsigned char start[4] = {1, 1, 1, 1};
    memcpy(start, bytes.bytes, bytes.size < 4 ? bytes.size : 4);
    bool little_mark = start[0] == 0xff && start[1] == 0xfe, big_mark = start[0] == 0xfe && start[1] == 0xff;
    if (!start[0] && !start[1] && start[3])
        return (Encoding){4, true};
    if (little_mark || (start[0] && !start[1]))
        return (Encoding){!start[2] && !start[3] ? 4 : 2, false};
    return big_mark || (!start[0] && start[1]) ? (Encoding){2, true} : (Encoding){1, false};
}

static uint32_t take_unit(Span *rest, Encoding encoding)
{
    if (rest->size < encoding.unit_size) {
        *rest = span_from(*rest, rest->size);
        return CUT_OFF;
    }
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding.unit_size; i++)
        unit = unit << 8 | (unsigned char)rest->bytes[encoding.big_endian ? i : encoding.unit_size - 1 - i];
    *rest = span_from(*rest, encoding.unit_size);
    return unit;
}

static uint32_t take_wide_character(Span *rest, Encoding encoding)
{
    uint32_t code = take_unit(rest, encoding);
    Span after = *rest;
    uint32_t low = code >> 10 == 0xd800 >> 10 ? take_unit(&after, encoding) : 0;
    if (low >> 10 != 0xdc00 >> 10)
        return code;
    *rest = after;
    return 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
}

// A byte that is no part of a UTF-8 character is taken for Windows-1252, which is what older programs write.
static uint32_t take_narrow_character(Span *rest)
{
    static const uint16_t from_0x80[] = {0x20ac, '?',    0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021,
                                         0x02c6, 0x2030, 0x0160, 0x2039, 0x0152, '?',    0x017d, '?',
                                         '?',    0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                         0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, '?',    0x017e, 0x0178};
    char bytes[5] = "";
    memcpy(bytes, rest->bytes, rest->size < 4 ? rest->size : 4);
    size_t length = text_utf8_length(bytes);
    uint32_t code = (unsigned char)bytes[0];
    *rest = span_from(*rest, length ? length : 1);
    if (length < 2)
        return code >= 0x80 && code < 0xa0 ? from_0x80[code - 0x80] : code;
    code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3f);
    return code;
}

// Some programs end a line at a form feed or a Unicode separator, and terminals obey the other controls.
static uint32_t harmless(uint32_t code)
{
    if (code == '\f' || code == '\v' || code == 0x85 || code == 0x2028 || code == 0x2029)
        return ' ';
    bool control = (code < ' ' && code != '\t' && code != '\n') || (code >= 0x7f && code < 0xa0);
    return control || (code >= 0xd800 && code < 0xe000) || code > 0x10ffff ? '?' : code;
}

static void append_character(Text *text, uint32_t code)
{
    char bytes[4];
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(length == 1 ? code : 0xff00U >> length | code);
    text_append_bytes(text, bytes, length);
}

static bool is_plain(char c)
{
    return (c >= ' ' && c <= '~') || c == '\n' || c == '\t';
}

static size_t plain_length(Span bytes)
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

static size_t line_number_at(const char *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static bool transcode(const char *name, Span rest, Text *copy, Error *error)
{
    Encoding encoding = encoding_of(rest);
    bool after_return = false;
    text_append(copy, "");
    while (rest.size > 0 && !copy->failed) {
        size_t plain = encoding.unit_size == 1 && !after_return ? plain_length(rest) : 0;
        if (plain > 0) {
            text_append_bytes(copy, rest.bytes, plain);
            rest = span_from(rest, plain);
            continue;
        }
        uint32_t code = encoding.unit_size == 1 ? take_narrow_character(&rest) : take_wide_character(&rest, encoding);
        if (code == 0 || code >= CUT_OFF)
            return error_set(error, "%s:%zu: %s", name, line_number_at(copy->bytes, copy->size),
                             code == CUT_OFF ? "the file ends in the middle of a character"
                                             : "this is binary data, not text");
        if (code != BYTE_ORDER_MARK && !(code == '\n' && after_return) && !(code == DOS_END_OF_FILE && !rest.size))
            append_character(copy, code == '\r' ? '\n' : harmless(code));
        after_return = code == '\r';
    }
    return !copy->failed || error_set(error, "%s: out of memory", name);
}

static bool check_line_lengths(const char *name, Span text, Error *error)
{
    for (size_t start = 0; text.size - start > LINE_MAX_BYTES;) {
        size_t next = start + LINE_MAX_BYTES + 1;
        while (next > start && text.bytes[next - 1] != '\n')
            next--;
        if (next == start)
            return error_set(error, "%s:%zu: the line is longer than the limit of 64 MiB", name,
                             line_number_at(text.bytes, start));
        start = next;
    }
    return true;
}

static bool check_not_packed(const char *name, Span bytes, Error *error)
{
    if (span_starts_with(bytes, "\x1f\x8b"))
        return error_set(error, "%s:1: this is binary data, compressed with gzip; unpack it first", name);
    if (span_starts_with(bytes, "PK\x03\x04") || span_starts_with(bytes, "\xd0\xcf\x11\xe0"))
        return error_set(error, "%s:1: this is binary data, a workbook or an archive; save it as CSV or unpack it",
                         name);
    return true;
}

bool encoding_decode(const char *name, Span bytes, Text *copy, Span *text, Error *error)
{
    *text = bytes;
    if (plain_length(bytes) < bytes.size) {
        if (!check_not_packed(name, bytes, error) || !transcode(name, bytes, copy, error))
            return false;
        *text = (Span){copy->bytes, copy->size};
    }
    return check_line_lengths(name, *text, error);
}
