#include "io/vtk/vtk_arrays.h"

#include "base/allocate.h"

typedef enum { KIND_SIGNED, KIND_UNSIGNED, KIND_FLOAT, KIND_BIT, KIND_STRING } Kind;

typedef struct {
    const char *name;
    Kind kind;
    size_t size;
} Type;

// A long is as 64-bit Linux and macOS write it. A vtkIdType is always written as an int.
static const Type types[] = {
    {"float", KIND_FLOAT, 4},
    {"double", KIND_FLOAT, 8},
    {"char", KIND_SIGNED, 1},
    {"signed_char", KIND_SIGNED, 1},
    {"unsigned_char", KIND_UNSIGNED, 1},
    {"short", KIND_SIGNED, 2},
    {"unsigned_short", KIND_UNSIGNED, 2},
    {"int", KIND_SIGNED, 4},
    {"unsigned_int", KIND_UNSIGNED, 4},
    {"long", KIND_SIGNED, 8},
    {"unsigned_long", KIND_UNSIGNED, 8},
    {"vtkidtype", KIND_SIGNED, 4},
    {"vtktypeint8", KIND_SIGNED, 1},
    {"vtktypeuint8", KIND_UNSIGNED, 1},
    {"vtktypeint16", KIND_SIGNED, 2},
    {"vtktypeuint16", KIND_UNSIGNED, 2},
    {"vtktypeint32", KIND_SIGNED, 4},
    {"vtktypeuint32", KIND_UNSIGNED, 4},
    {"vtktypeint64", KIND_SIGNED, 8},
    {"vtktypeuint64", KIND_UNSIGNED, 8},
    {"bit", KIND_BIT, 0},
    {"string", KIND_STRING, 0},
    {"utf8_string", KIND_STRING, 0},
};

static bool is_space(char c)
{
    return (unsigned char)c <= ' ';
}

Span vtk_take_word(VtkInput *input)
{
    Reader *reader = input->reader;
    Span rest = reader->rest;
    size_t line = reader->line, size = 0;
    for (; rest.size > 0 && is_space(rest.bytes[0]); rest = span_from(rest, 1))
        line += rest.bytes[0] == '\n';
    while (size < rest.size && !is_space(rest.bytes[size]))
        size++;
    reader->rest = span_from(rest, size);
    reader->line = size > 0 ? line : reader->line;
    return (Span){rest.bytes, size};
}

bool vtk_take_keyword(VtkInput *input, const char *lower_case)
{
    Span rest = input->reader->rest;
    size_t line = input->reader->line;
    if (span_is_in_any_case(vtk_take_word(input), lower_case))
        return true;
    input->reader->rest = rest;
    input->reader->line = line;
    return false;
}

// The line's end is left in place, so that messages still point at this line.
Span vtk_take_line(VtkInput *input)
{
    Span line = span_before(input->reader->rest, '\n');
    input->reader->rest = span_from(input->reader->rest, line.size);
    return span_trim(span_before(line, '\r'));
}

Span vtk_take_next_line(VtkInput *input)
{
    input->reader->line += input->reader->rest.size > 0;
    span_take_until(&input->reader->rest, '\n');
    return vtk_take_line(input);
}

bool vtk_parse_count(const VtkInput *input, Span *line, size_t *count)
{
    Span word = span_take_word(line);
    int64_t value;
    if (span_has(word, ',') || !number_parse_integer(word, &value) || value < 0 || value > INT32_MAX)
        return reader_fail(input->reader, "expected a count, got \"%.*s\"", SPAN_SHOWN(word));
    *count = (size_t)value;
    return true;
}

static double decode(const char *bytes, const Type *type)
{
    uint64_t bits = type->kind == KIND_SIGNED && (unsigned char)bytes[0] >= 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < type->size; i++)
        bits = bits << 8 | (unsigned char)bytes[i];
    if (type->kind != KIND_FLOAT)
        return type->kind == KIND_SIGNED ? (double)(int64_t)bits : (double)bits;
    uint32_t low = (uint32_t)bits;
    float narrow;
    double wide;
    memcpy(&narrow, &low, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return type->size == 4 ? narrow : wide;
}

static bool cut_off(const VtkInput *input, uint64_t count)
{
    return reader_fail(input->reader, "the file is cut off: it ends within an array of %llu values",
                       (unsigned long long)count);
}

// Each string comes after its length, whose top two bits say whether that takes 8, 4, 2 or 1 bytes.
static bool skip_binary_strings(VtkInput *input, uint64_t count)
{
    Span *rest = &input->reader->rest;
    for (uint64_t i = 0; i < count; i++) {
        size_t header = rest->size > 0 ? 8U >> ((unsigned char)rest->bytes[0] >> 6) : 1;
        if (header > rest->size)
            return cut_off(input, count);
        uint64_t length = (unsigned char)rest->bytes[0] & 0x3fU;
        for (size_t b = 1; b < header; b++)
            length = length << 8 | (unsigned char)rest->bytes[b];
        if (length > rest->size - header)
            return cut_off(input, count);
        *rest = span_from(*rest, header + (size_t)length);
    }
    return true;
}

static bool read_binary(VtkInput *input, const Type *type, size_t count, double *values)
{
    Reader *reader = input->reader;
    span_take_until(&reader->rest, '\n');
    if (type->kind == KIND_STRING)
        return skip_binary_strings(input, count);
    uint64_t size = type->kind == KIND_BIT ? (count + 7) / 8 : (uint64_t)count * type->size;
    if (size > reader->rest.size)
        return cut_off(input, count);
    for (size_t i = 0; values && i < count; i++)
        values[i] = decode(reader->rest.bytes + i * type->size, type);
    reader->rest = span_from(reader->rest, (size_t)size);
    return true;
}

static bool read_text(VtkInput *input, const Type *type, size_t count, double *values)
{
    Reader *reader = input->reader;
    for (size_t i = 0; i < count; i++) {
        if (i % 65536 == 0 &&
            !progress_check(reader->progress, 1 - (double)reader->rest.size / (double)reader->text_size, reader->error))
            return false;
        Span word = type->kind == KIND_STRING ? vtk_take_next_line(input) : vtk_take_word(input);
        if (word.size == 0 && reader->rest.size == 0)
            return cut_off(input, count);
        // Commas would be decimal, or mark thousands, or separate. VTK allows none of those.
        if (values && (span_has(word, ',') || !number_parse(word, &values[i])))
            return reader_fail(reader, "value %zu of %zu must be a finite number, got \"%.*s\"", i + 1, count,
                               SPAN_SHOWN(word));
    }
    return true;
}

bool vtk_read_array(VtkInput *input, Span type_name, uint64_t count, VtkArray *array)
{
    Reader *reader = input->reader;
    const Type *type = types;
    while (type < types + COUNT_OF(types) && !span_is_in_any_case(type_name, type->name))
        type++;
    if (type == types + COUNT_OF(types) || (array && type->size == 0))
        return reader_fail(reader, "expected a type of number, such as float, got \"%.*s\"", SPAN_SHOWN(type_name));
    if (count / (type->kind == KIND_BIT ? 8 : 1) > reader->rest.size)
        return cut_off(input, count);
    if (array) {
        free(array->values);
        *array = (VtkArray){allocate_resized(NULL, (size_t)count, sizeof(double)), (size_t)count, reader->line};
        if (!array->values)
            return reader_out_of_memory(reader);
    }
    if (!(input->binary ? read_binary : read_text)(input, type, (size_t)count, array ? array->values : NULL))
        return false;
    if (vtk_take_keyword(input, "metadata"))
        while (vtk_take_next_line(input).size > 0) // An empty line ends it.
            continue;
    return true;
}
