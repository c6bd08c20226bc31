// Text that is not UTF-8 is converted by iconv, and uchardet names the scripts that it can be sure of.
#include "io/text/encoding.h"

#include "io/scene_format.h"

#include <errno.h>
#include <iconv.h>
#include <uchardet.h>

enum { SAMPLE_BYTES = 16384 }; // uchardet is far slower than the readers, so it sees only this much
#define WESTERN "WINDOWS-1252"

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

static size_t ascii_length(Span bytes)
{
    size_t length = 0;
    while (length + 8 <= bytes.size && !(span_load_eight(bytes.bytes + length) & IN_EVERY_BYTE(0x80)))
        length += 8;
    while (length < bytes.size && (unsigned char)bytes.bytes[length] < 0x80)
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

// Of the UTF-8 character that starts the text, or 0 if none does.
static size_t character_length(Span text)
{
    char bytes[5] = "";
    memcpy(bytes, text.bytes, text.size < 4 ? text.size : 4);
    return (unsigned char)bytes[0] < 0x80 ? 1 : text_utf8_length(bytes);
}

static size_t utf8_length(Span bytes)
{
    size_t length = 0;
    for (size_t step = 1; step > 0 && length < bytes.size; length += step) {
        length += ascii_length(span_from(bytes, length));
        step = length < bytes.size ? character_length(span_from(bytes, length)) : 0;
    }
    return length;
}

// Bytes that mean nothing in the encoding become '?'. False if they end in the middle of a character.
static bool append_converted(Text *utf8, iconv_t converter, Span bytes, size_t unit_size)
{
    char *in = (char *)bytes.bytes;
    while (bytes.size > 0) {
        char block[4096], *out = block;
        size_t room = sizeof block;
        int problem = iconv(converter, &in, &bytes.size, &out, &room) == (size_t)-1 ? errno : 0;
        text_append_bytes(utf8, block, sizeof block - room);
        if (problem == 0 || problem == E2BIG)
            continue;
        text_append(utf8, "?");
        if (problem != EILSEQ || bytes.size < unit_size)
            return false;
        in += unit_size;
        bytes.size -= unit_size;
    }
    return true;
}

// UTF-16 or UTF-32 shows by its byte-order mark, or else by its first character, which is ASCII in all of the formats.
static const char *wide_encoding(Span bytes)
{
    unsigned char b[4] = {1, 1, 1, 1};
    memcpy(b, bytes.bytes, bytes.size < 4 ? bytes.size : 4);
    if (!b[0] && !b[1] && b[3])
        return "UTF-32BE";
    if ((b[0] == 0xff && b[1] == 0xfe) || (b[0] && !b[1]))
        return !b[2] && !b[3] ? "UTF-32LE" : "UTF-16LE";
    return (b[0] == 0xfe && b[1] == 0xff) || (!b[0] && b[1]) ? "UTF-16BE" : NULL;
}

// uchardet cannot tell the Latin encodings apart in a short comment, and takes a lone symbol for a letter of any
// script. So its guess counts only for another script, and only where whole words are outside ASCII.
static Message narrow_encoding(Span sample)
{
    static const char scripts[] = " SHIFT_JIS EUC-JP EUC-KR UHC GB18030 BIG5 EUC-TW TIS-620 ISO-8859-11 KOI8-R IBM855 "
                                  "IBM866 MAC-CYRILLIC ISO-8859-5 ISO-8859-6 ISO-8859-7 ISO-8859-8 WINDOWS-1251 "
                                  "WINDOWS-1253 WINDOWS-1255 WINDOWS-1256 ";
    size_t run = 0;
    sample.size = sample.size < SAMPLE_BYTES ? sample.size : SAMPLE_BYTES;
    for (size_t i = 1; i < sample.size && run < 4; i++)
        run = (unsigned char)sample.bytes[i] < 0x80 ? 0 : run + (sample.bytes[i] != sample.bytes[i - 1]);
    uchardet_t detector = uchardet_new();
    (void)uchardet_handle_data(detector, sample.bytes, sample.size);
    uchardet_data_end(detector);
    const char *guess = uchardet_get_charset(detector);
    bool trusted = run == 4 && strstr(scripts, message_format(" %s ", guess).text);
    Message encoding = message_format("%s", trusted ? guess : WESTERN);
    uchardet_delete(detector);
    return encoding;
}

// iconv would slow loading too, so it is spared what is ASCII. Among Western bytes, UTF-8 is left as it is.
static void append_converted_narrow(Text *utf8, iconv_t converter, Span rest, bool western)
{
    while (rest.size > 0) {
        size_t kept = western ? utf8_length(rest) : ascii_length(rest);
        text_append_bytes(utf8, rest.bytes, kept);
        rest = span_from(rest, kept);
        Span run = western ? (Span){rest.bytes, rest.size > 0} : span_before_either(rest, '\n', '\r');
        (void)append_converted(utf8, converter, run, 1);
        rest = span_from(rest, run.size);
    }
}

// Leaves `utf8` empty if the bytes are that already. Sets `warning` if the encoding is a guess.
static bool convert(const char *name, Span bytes, Text *utf8, Message *warning, Error *error)
{
    const char *wide = wide_encoding(bytes);
    size_t stray = wide ? 0 : utf8_length(bytes);
    if (stray == bytes.size)
        return true;
    Message encoding = wide
                           ? message_format("%s", wide)
                           : narrow_encoding(span_from(bytes, stray > SAMPLE_BYTES / 2 ? stray - SAMPLE_BYTES / 2 : 0));
    size_t line = line_number_at(bytes.bytes, stray);
    iconv_t converter = iconv_open("UTF-8", encoding.text);
    if ((intptr_t)converter == -1)
        return error_set(error, "%s:%zu: this system cannot read %s; save the file as UTF-8", name, line,
                         encoding.text);
    text_append(utf8, "");
    bool whole = !wide || append_converted(utf8, converter, bytes, strstr(wide, "16") ? 2 : 4);
    if (!wide) {
        append_converted_narrow(utf8, converter, bytes, strcmp(encoding.text, WESTERN) == 0);
        *warning =
            message_format("%s:%zu: the text is not UTF-8; guessed %s. If its words look wrong, save it as UTF-8", name,
                           line, encoding.text);
    }
    (void)iconv_close(converter);
    if (utf8->failed)
        return error_set(error, "%s: out of memory", name);
    return whole || error_set(error, "%s:%zu: the file ends in the middle of a character", name,
                              line_number_at(utf8->bytes, utf8->size));
}

// What stands for a character that is not plain. Some programs end a line at a form feed or a Unicode separator, and
// terminals obey the other controls.
static Span harmless(Span character, Span after)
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

static bool clean(const char *name, Span rest, Text *copy, Error *error)
{
    text_append(copy, "");
    while (!copy->failed) {
        size_t plain = plain_length(rest);
        text_append_bytes(copy, rest.bytes, plain);
        rest = span_from(rest, plain);
        if (rest.size == 0)
            break;
        if (rest.bytes[0] == '\0')
            return error_set(error, "%s:%zu: this is binary data, not text", name,
                             line_number_at(copy->bytes, copy->size));
        size_t length = character_length(rest);
        Span character = {rest.bytes, length ? length : 1};
        rest = span_from(rest, character.size);
        Span shown = harmless(character, rest);
        text_append_bytes(copy, shown.bytes, shown.size);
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

bool encoding_decode(const char *name, Span bytes, Text *copy, Span *text, Warnings warnings, Error *error)
{
    *text = bytes;
    if (plain_length(bytes) == bytes.size)
        return check_line_lengths(name, bytes, error);
    Text converted = {0};
    Message warning = {""};
    bool ok = check_not_packed(name, bytes, error) && convert(name, bytes, &converted, &warning, error) &&
              clean(name, converted.bytes ? (Span){converted.bytes, converted.size} : bytes, copy, error);
    text_release(&converted);
    if (!ok)
        return false;
    if (warning.text[0])
        warnings_add(warnings, "%s", warning.text);
    *text = (Span){copy->bytes, copy->size};
    return check_line_lengths(name, *text, error);
}
