#include "io/text/encoding.h"

#include "base/allocate.h"
#include "io/text/clean_text.h"

#include <errno.h>
#include <iconv.h>
#include <uchardet.h>

typedef struct {
    const char *name; // as iconv has it
    Span mark;
    size_t unit_size;
} Encoding;

// With a NULL name if there is no byte-order mark.
static Encoding marked_encoding(Span bytes)
{
    static const Encoding marked[] = {{"UTF-8", {"\xef\xbb\xbf", 3}, 1},
                                      {"UTF-32LE", {"\xff\xfe\0\0", 4}, 4},
                                      {"UTF-32BE", {"\0\0\xfe\xff", 4}, 4},
                                      {"UTF-16LE", {"\xff\xfe", 2}, 2},
                                      {"UTF-16BE", {"\xfe\xff", 2}, 2}};
    for (const Encoding *each = marked; each < marked + COUNT_OF(marked); each++)
        if (bytes.size >= each->mark.size && span_equal((Span){bytes.bytes, each->mark.size}, each->mark))
            return *each;
    return (Encoding){.unit_size = 1};
}

// uchardet is far slower than the readers, so it sees only the bytes around an offset.
static Message guess_encoding(Span bytes, size_t offset)
{
    enum { REACH = 8192 };
    size_t start = offset > REACH ? offset - REACH : 0, end = offset + REACH < bytes.size ? offset + REACH : bytes.size;
    uchardet_t detector = uchardet_new();
    (void)uchardet_handle_data(detector, bytes.bytes + start, end - start);
    uchardet_data_end(detector);
    Message guess = message_format("%s", uchardet_get_charset(detector));
    uchardet_delete(detector);
    return guess;
}

// The web page's iconv knows fewer encodings than a desktop's.
static bool iconv_knows(const char *name)
{
    if (!name[0]) // That would mean the locale's.
        return false;
    iconv_t converter = iconv_open("UTF-8", name);
    return (intptr_t)converter != -1 && iconv_close(converter) == 0;
}

// Bytes that mean nothing in the encoding become '?', with a warning.
static bool convert(Reader *reader, Encoding encoding, Text *utf8)
{
    iconv_t converter = iconv_open("UTF-8", encoding.name);
    if ((intptr_t)converter == -1)
        return reader_fail(reader, "this system cannot read %s; save the file as UTF-8", encoding.name);
    char *in = (char *)reader->rest.bytes;
    size_t left = reader->rest.size, first_invalid = SIZE_MAX;
    int problem = 0;
    for (bool flushed = false; !flushed && problem != EINVAL;) {
        char block[4096], *out = block;
        size_t room = sizeof block;
        flushed = left == 0; // A converter may hold back a letter that an accent could follow.
        problem = iconv(converter, flushed ? NULL : &in, &left, &out, &room) == (size_t)-1 ? errno : 0;
        text_append_bytes(utf8, block, sizeof block - room);
        if (problem == EILSEQ && left >= encoding.unit_size) {
            first_invalid = first_invalid < utf8->size ? first_invalid : utf8->size;
            text_append(utf8, "?");
            in += encoding.unit_size;
            left -= encoding.unit_size;
        } else if (problem != 0 && problem != E2BIG) {
            problem = EINVAL;
        }
    }
    (void)iconv_close(converter);
    if (utf8->failed)
        return reader_out_of_memory(reader);
    reader->rest = (Span){utf8->bytes, utf8->size};
    if (problem == EINVAL)
        return reader_fail_at(reader, utf8->size, "the file ends in the middle of a character");
    if (first_invalid != SIZE_MAX)
        warnings_add(reader->warnings, "%s:%zu: bytes that are not valid %s are read as \"?\"", reader->name,
                     text_line_number(reader->rest, first_invalid), encoding.name);
    return true;
}

// Other encodings give a line of valid UTF-8 only by rare chance, so a fair share of such lines means a mixture.
static bool mixes_encodings(Span bytes)
{
    size_t utf8_lines = 0, other_lines = 0;
    while (bytes.size > 0) {
        Span line = span_before_either(bytes, '\n', '\r');
        if (text_ascii_size(line) < line.size)
            ++*(text_utf8_size(line) == line.size ? &utf8_lines : &other_lines);
        bytes = span_from(bytes, line.size + (line.size < bytes.size));
    }
    return 4 * utf8_lines > other_lines;
}

static bool convert_unmarked(Reader *reader, const char *declared, size_t first_invalid, Text *utf8)
{
    if (iconv_knows(declared))
        return convert(reader, (Encoding){declared, .unit_size = 1}, utf8);
    if (mixes_encodings(reader->rest))
        return reader_fail_at(reader, first_invalid,
                              "the file mixes encodings: this line is not UTF-8, and others are; retype its special "
                              "characters, and save the file as UTF-8");
    size_t line = text_line_number(reader->rest, first_invalid);
    Message guess = guess_encoding(reader->rest, first_invalid);
    const char *name = iconv_knows(guess.text) ? guess.text : "WINDOWS-1252";
    if (!convert(reader, (Encoding){name, .unit_size = 1}, utf8))
        return false;
    warnings_add(reader->warnings,
                 "%s:%zu: the text is not UTF-8; guessed %s. If its words look wrong, save it as UTF-8", reader->name,
                 line, name);
    return true;
}

// A character of a double-byte code page may be valid UTF-8 too: 图 in GBK is CD BC. Real UTF-8 in those languages has
// characters of three bytes.
static bool only_looks_like_utf8(Span bytes, const char *declared)
{
    bool is_double_byte = false;
    for (Span names = span_of("GBK CP932 CP936 CP949 CP950"); names.size > 0;)
        is_double_byte = span_is(span_take_word(&names), declared) || is_double_byte;
    size_t at = is_double_byte ? text_ascii_size(bytes) : bytes.size, first = at;
    while (at < bytes.size && (unsigned char)bytes.bytes[at] < 0xe0)
        at++;
    return first < bytes.size && at == bytes.size && iconv_knows(declared);
}

bool encoding_decode(Reader *reader, const char *declared, Text *copy)
{
    Encoding marked = marked_encoding(reader->rest);
    if (marked.unit_size == 1 && !text_check_not_binary(reader))
        return false;
    size_t valid = text_utf8_size(reader->rest);
    Text utf8 = {0};
    bool ok = (valid == reader->rest.size && (marked.name || !only_looks_like_utf8(reader->rest, declared))) ||
              (marked.name ? convert(reader, marked, &utf8) : convert_unmarked(reader, declared, valid, &utf8));
    ok = ok && (marked.unit_size == 1 || text_check_not_binary(reader)) && text_clean(reader, copy);
    if (ok && reader->rest.bytes == utf8.bytes) // It needed no cleaning.
        *copy = utf8;
    else
        text_release(&utf8);
    return ok;
}
