#include "io/dxf/dxf_binary.h"

#include "base/allocate.h"

static const char sentinel[] = "AutoCAD Binary DXF\r\n\x1a"; // with its NUL

typedef enum { STRING, CHUNK, INTEGER, REAL } ValueKind;

typedef struct {
    int first_code, last_code;
    ValueKind kind;
    size_t size; // A chunk starts with its length.
} ValueType;

static ValueType type_of(int64_t code)
{
    static const ValueType types[] = {
        {10, 59, REAL, 8},      {60, 79, INTEGER, 2},     {90, 99, INTEGER, 4},    {110, 149, REAL, 8},
        {160, 169, INTEGER, 8}, {170, 179, INTEGER, 2},   {210, 239, REAL, 8},     {270, 289, INTEGER, 2},
        {290, 299, INTEGER, 1}, {310, 319, CHUNK, 1},     {370, 389, INTEGER, 2},  {400, 409, INTEGER, 2},
        {420, 429, INTEGER, 4}, {440, 459, INTEGER, 4},   {460, 469, REAL, 8},     {1004, 1004, CHUNK, 1},
        {1010, 1059, REAL, 8},  {1060, 1070, INTEGER, 2}, {1071, 1071, INTEGER, 4}};
    for (const ValueType *type = types; type < types + COUNT_OF(types); type++)
        if (code >= type->first_code && code <= type->last_code)
            return *type;
    return (ValueType){.kind = STRING};
}

bool dxf_is_binary(Span start)
{
    return start.size >= sizeof sentinel && memcmp(start.bytes, sentinel, sizeof sentinel) == 0;
}

// One byte is unsigned, and more are signed. False if the bytes run out.
static bool take_integer(Span *rest, size_t size, int64_t *value)
{
    if (rest->size < size)
        return false;
    uint64_t bits = size > 1 && (rest->bytes[size - 1] & 0x80) ? UINT64_MAX : 0;
    for (size_t i = size; i-- > 0;)
        bits = bits << 8 | (unsigned char)rest->bytes[i];
    memcpy(value, &bits, sizeof bits);
    *rest = span_from(*rest, size);
    return true;
}

static void append_integer(Text *text, int64_t value)
{
    char digits[sizeof(NumberText)];
    text_append_bytes(text, digits, (size_t)(number_write_integer(digits, value) - digits));
}

static bool convert_string(Span *rest, Text *text)
{
    if (!span_has(*rest, '\0'))
        return false;
    Span string = span_take_until(rest, '\0');
    text_append_bytes(text, string.bytes, string.size);
    for (size_t i = text->size - string.size; !text->failed && i < text->size; i++)
        if ((unsigned char)text->bytes[i] < ' ') // It could end the line.
            text->bytes[i] = ' ';
    return true;
}

static bool convert_value(Span *rest, ValueType type, Text *text)
{
    if (type.kind == STRING)
        return convert_string(rest, text);
    int64_t bits;
    if (!take_integer(rest, type.size, &bits) || (type.kind == CHUNK && (size_t)bits > rest->size))
        return false;
    double real;
    memcpy(&real, &bits, sizeof real);
    if (type.kind == CHUNK) // Nothing that is read lies in one.
        *rest = span_from(*rest, (size_t)bits);
    else if (type.kind == REAL)
        text_append(text, isfinite(real) ? number_text(real).text : "nan");
    else
        append_integer(text, bits);
    return true;
}

bool dxf_binary_to_text(Reader *reader, Text *text)
{
    enum { WIDE_CODE_FOLLOWS = 255 };
    Span rest = span_from(reader->rest, sizeof sentinel);
    // Up to release 12, a code is one byte. The first code is 0, so a second NUL shows the wider kind.
    size_t code_size = rest.size > 1 && rest.bytes[1] == '\0' ? 2 : 1;
    for (bool ended = false; !ended && rest.size > 0 && !text->failed;) {
        int64_t code;
        reader->line += 2;
        if (!take_integer(&rest, code_size, &code) ||
            (code_size == 1 && code == WIDE_CODE_FOLLOWS && !take_integer(&rest, 2, &code)))
            return reader_fail(reader, "the file is cut off in a group code");
        ended = code == 0 && span_is(span_before(rest, '\0'), "EOF");
        append_integer(text, code);
        text_append(text, "\n");
        if (!convert_value(&rest, type_of(code), text))
            return reader_fail(reader, "the file is cut off in a value");
        text_append(text, "\n");
        if (text->size > FILE_MAX_BYTES)
            return reader_fail(reader, "as text, the drawing is larger than the limit of 1 GiB");
    }
    reader->line = 0;
    return !text->failed || reader_out_of_memory(reader);
}
