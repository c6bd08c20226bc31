#include "io/dxf/dxf_tags.h"

#include "base/allocate.h"
#include "io/dxf/dxf_binary.h"
#include "io/dxf/dxf_format.h"

static bool parse_code(Span line, int *code)
{
    line = span_trim(line);
    *code = 0;
    for (size_t i = span_starts_with(line, "-"); i < line.size && line.size <= 4; i++) {
        if (!char_is_digit(line.bytes[i]))
            return false;
        *code = 10 * *code + (line.bytes[i] - '0');
    }
    *code = span_starts_with(line, "-") ? -1 : *code; // Negative codes mean nothing in a file.
    return line.size > 0 && line.size <= 4;
}

// Takes a line of undecoded bytes, which may end with LF, CRLF or CR.
static Span take_raw_line(Span *rest)
{
    Span line = span_before_either(*rest, '\n', '\r');
    *rest = span_from(*rest, line.size);
    *rest = span_from(*rest, span_starts_with(*rest, "\r\n") ? 2 : rest->size > 0);
    return span_trim(line);
}

// A value may be blank, but a code never is, so blank lines before one are skipped.
static Span take_code_line(Span *rest)
{
    Span line = take_raw_line(rest);
    while (line.size == 0 && rest->size > 0)
        line = take_raw_line(rest);
    return line;
}

Match dxf_recognize(Span text)
{
    if (dxf_is_binary(text))
        return MATCH_SIGNATURE;
    int code = DXF_COMMENT;
    Span value = text;
    while (code == DXF_COMMENT && parse_code(take_code_line(&text), &code))
        value = take_raw_line(&text);
    return code == 0 && span_is(value, "SECTION") ? MATCH_SIGNATURE : MATCH_NO;
}

// "ANSI_1250" and "dos850" are Windows's code pages of those numbers. Only as GBK does every iconv know 936.
static Message encoding_of_code_page(Span page)
{
    if (span_is_in_any_case((Span){page.bytes, page.size < 3 ? page.size : 3}, "iso"))
        return message_format("ISO-%.*s", SPAN_SHOWN(span_from(page, 3)));
    while (page.size > 0 && !char_is_digit(page.bytes[0]))
        page = span_from(page, 1);
    if (page.size == 0)
        return (Message){""};
    return span_is(page, "936") ? message_format("GBK") : message_format("CP%.*s", SPAN_SHOWN(page));
}

Message dxf_declared_encoding(Span bytes)
{
    Span variable = {"", 0}, page = {"", 0};
    for (int code; parse_code(take_code_line(&bytes), &code);) {
        Span value = take_raw_line(&bytes);
        if (code == 0 && !span_is(value, "SECTION")) // The header has ended.
            break;
        // From release 2007 on, a file is UTF-8 whatever code page it names.
        if (code == 1 && span_is(variable, "$ACADVER") && value.size == 6 && memcmp(value.bytes, "AC1021", 6) >= 0)
            return (Message){""};
        page = code == 3 && span_is(variable, "$DWGCODEPAGE") ? value : page;
        variable = code == 9 ? value : variable;
    }
    return encoding_of_code_page(page);
}

static bool add_tag(DxfRecord *record, DxfTag tag)
{
    Reader *reader = record->reader;
    if (record->type.size == 0) {
        return tag.code == DXF_COMMENT ? reader_keep_note(reader, tag.value)
                                       : reader_fail(reader, "a DXF file starts with the lines 0 and SECTION");
    }
    if (record->count == 8 * (size_t)SCENE_MAX_COUNT) // more than the longest polyline has
        return reader_fail(reader, "the record has more than the limit of 32,000,000 tags");
    if (!ARRAY_RESERVE(record->tags, record->capacity, record->count + 1))
        return reader_out_of_memory(reader);
    record->tags[record->count++] = tag;
    return true;
}

bool dxf_next_record(DxfRecord *record)
{
    Reader *reader = record->reader;
    record->type = span_of("");
    record->count = 0;
    while (reader->rest.size > 0 && !span_is(record->type, "EOF")) {
        Span rest = reader->rest, code = span_take_until(&rest, '\n');
        DxfTag tag = {.line = (uint32_t)record->lines_read + 2, .value = span_trim(span_take_until(&rest, '\n'))};
        reader->line = record->lines_read + 1;
        if (span_trim(code).size == 0) {
            span_take_until(&reader->rest, '\n');
            record->lines_read++;
            continue;
        }
        if (!parse_code(code, &tag.code) || (tag.code == 0 && tag.value.size == 0))
            return reader_fail(reader, "expected a group code and then its value, got \"%.*s\"", SPAN_SHOWN(code));
        if (tag.code == 0 && record->type.size > 0)
            break;
        reader->rest = rest;
        record->lines_read += 2;
        if (tag.code == 0) {
            record->type = tag.value;
            record->line = record->lines_read;
        } else if (!add_tag(record, tag)) {
            return false;
        }
    }
    reader->line = record->line;
    return true;
}

static size_t find(const DxfRecord *record, int code)
{
    size_t index = 0;
    while (index < record->count && record->tags[index].code != code)
        index++;
    return index;
}

Span dxf_text(const DxfRecord *record, int code, const char *fallback)
{
    size_t index = find(record, code);
    return index < record->count && record->tags[index].value.size > 0 ? record->tags[index].value : span_of(fallback);
}

double dxf_number_at(DxfRecord *record, size_t index)
{
    const DxfTag *tag = &record->tags[index];
    double value;
    if (number_parse(tag->value, &value) && fabs(value) <= SCENE_MAX_VALUE)
        return value;
    if (!record->broken) {
        record->reader->line = tag->line;
        reader_number(record->reader, tag->value, message_format("the value of code %d", tag->code).text, &value);
    }
    record->broken = true;
    return 0;
}

Vec3 dxf_point_at(DxfRecord *record, size_t index)
{
    double values[3] = {0};
    for (size_t axis = 0; axis < 3 && index + axis < record->count; axis++)
        if (record->tags[index + axis].code == record->tags[index].code + 10 * (int)axis)
            values[axis] = dxf_number_at(record, index + axis);
    return (Vec3){values[0], values[1], values[2]};
}

size_t dxf_subclass_start(const DxfRecord *record, const char *name)
{
    for (size_t i = 0; i < record->count; i++)
        if (record->tags[i].code == DXF_SUBCLASS && span_is(record->tags[i].value, name))
            return i + 1;
    return 0;
}

double dxf_number(DxfRecord *record, int code, double fallback)
{
    size_t index = find(record, code);
    return index < record->count ? dxf_number_at(record, index) : fallback;
}

int dxf_integer(DxfRecord *record, int code, int fallback)
{
    return (int)clamp(dxf_number(record, code, fallback), -INT32_MAX, INT32_MAX);
}

Vec3 dxf_point(DxfRecord *record, int code, Vec3 fallback)
{
    Vec3 point = {.x = dxf_number(record, code, fallback.x)};
    point.y = dxf_number(record, code + 10, fallback.y);
    point.z = dxf_number(record, code + 20, fallback.z);
    return point;
}
