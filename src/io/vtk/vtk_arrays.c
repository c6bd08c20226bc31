#include "io/vtk/vtk_arrays.h"

#include "base/allocate.h"
#include "io/text/column_names.h"

typedef enum { KIND_SIGNED, KIND_UNSIGNED, KIND_FLOAT, KIND_BIT, KIND_STRING, KIND_VARIANT } Kind;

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
    {"vtktypefloat32", KIND_FLOAT, 4},
    {"vtktypefloat64", KIND_FLOAT, 8},
    {"long_long", KIND_SIGNED, 8},
    {"unsigned_long_long", KIND_UNSIGNED, 8},
    {"variant", KIND_VARIANT, 0},
    {"bit", KIND_BIT, 0},
    {"string", KIND_STRING, 0},
    {"utf8_string", KIND_STRING, 0},
};

static const Type *find_type(Span name)
{
    for (const Type *type = types; type < types + COUNT_OF(types); type++)
        if (span_is_in_any_case(name, type->name))
            return type;
    return NULL;
}

bool vtk_type_is_number(Span type)
{
    return find_type(type) && find_type(type)->size > 0;
}

static bool is_space(char c)
{
    return (unsigned char)c <= ' ';
}

// For text that starts with '#'. With no blank after it and a count next, as in "#cells 1 4 int", it is an array's
// name.
static bool starts_comment(Span text)
{
    Span line = span_before((Span){text.bytes, text.size < 512 ? text.size : 512}, '\n');
    Span word = span_take_word(&line), next = span_take_word(&line);
    return word.size == 1 || next.size == 0 || !(char_is_digit(next.bytes[0]) || find_type(next));
}

Span vtk_take_word(VtkInput *input)
{
    Reader *reader = input->reader;
    Span rest = reader->rest;
    size_t line = reader->line, size = 0;
    while (rest.size > 0 && (is_space(rest.bytes[0]) || (rest.bytes[0] == '#' && starts_comment(rest)))) {
        line += rest.bytes[0] == '\n';
        input->has_comments |= rest.bytes[0] == '#';
        rest = span_from(rest, rest.bytes[0] == '#' ? span_before(rest, '\n').size : 1);
    }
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

bool vtk_take_count(VtkInput *input, size_t *count)
{
    Span word = vtk_take_word(input);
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

// Each is its type's number and then its value, as text even in a binary file. An empty string has no second word.
static bool skip_variants(VtkInput *input, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (vtk_take_word(input).size == 0)
            return cut_off(input, count);
        Span rest = span_trim_start(input->reader->rest);
        while (rest.size > 0 && !is_space(rest.bytes[0]))
            rest = span_from(rest, 1);
        input->reader->rest = rest;
    }
    return true;
}

// As C, Windows and R print it: "-nan(ind)", "1.#QNAN", "NA".
static bool says_not_a_number(Span word)
{
    for (size_t i = 0; i + 3 <= word.size; i++)
        if (span_is_in_any_case((Span){word.bytes + i, 3}, "nan"))
            return true;
    return cell_is_absent(word);
}

static bool read_text(VtkInput *input, bool of_strings, size_t count, VtkArray *array)
{
    Reader *reader = input->reader;
    for (size_t i = 0; i < count; i++) {
        if (i % 65536 == 0 &&
            !progress_check(reader->progress, 1 - (double)reader->rest.size / (double)reader->text_size, reader->error))
            return false;
        Span word = of_strings ? vtk_take_next_line(input) : vtk_take_word(input);
        if (word.size == 0 && reader->rest.size == 0)
            return cut_off(input, count);
        // Commas would be decimal, or mark thousands, or separate. VTK allows none of those.
        if (!array || (!span_has(word, ',') && number_parse(word, &array->values[i])))
            continue;
        array->values[i] = NAN;
        if (array->bad_word.size == 0 && !says_not_a_number(word))
            *array = (VtkArray){array->values, count, array->line, word, i, reader->line};
    }
    return true;
}

bool vtk_check_words(Reader *reader, const VtkArray *array)
{
    if (array->bad_word.size == 0)
        return true;
    reader->line = array->bad_line;
    return reader_fail(reader, "value %zu of %zu must be a finite number, got \"%.*s\"", array->bad_index + 1,
                       array->count, SPAN_SHOWN(array->bad_word));
}

// An empty line ends it, unless that is a component with no name, or more keys are to come.
void vtk_skip_metadata(VtkInput *input, size_t components)
{
    int64_t keys_left = 0;
    while (input->reader->rest.size > 0) {
        Span line = vtk_take_next_line(input), word = span_take_word(&line);
        if (word.size == 0 && keys_left <= 0)
            return;
        if (span_is_in_any_case(word, "component_names"))
            for (size_t i = 0; i < components && input->reader->rest.size > 0; i++)
                vtk_take_next_line(input);
        else if (span_is_in_any_case(word, "information") && !number_parse_integer(span_trim(line), &keys_left))
            keys_left = 0;
        else if (keys_left > 0 && span_is_in_any_case(word, "name"))
            keys_left--;
    }
}

bool vtk_read_array(VtkInput *input, VtkLayout layout, VtkArray *array)
{
    static const Type unknown = {"", KIND_FLOAT, 8}; // In text, a value is a word whatever its type.
    Reader *reader = input->reader;
    const Type *type = find_type(layout.type);
    if (!type && !input->binary && layout.type.size > 0 && char_is_letter(layout.type.bytes[0]))
        type = &unknown;
    if (!type || (array && type->size == 0))
        return reader_fail(reader, "expected a type of number, such as float, got \"%.*s\"", SPAN_SHOWN(layout.type));
    uint64_t stated = (uint64_t)layout.components * layout.tuples;
    if (stated / (type->kind == KIND_BIT ? 8 : 1) > reader->rest.size || stated > UINT32_MAX - 8)
        return cut_off(input, stated);
    size_t count = (size_t)stated;
    if (array) {
        free(array->values);
        *array =
            (VtkArray){.values = allocate_resized(NULL, count, sizeof(double)), .count = count, .line = reader->line};
        if (!array->values)
            return reader_out_of_memory(reader);
    }
    bool ok = type->kind == KIND_VARIANT ? skip_variants(input, count)
              : input->binary            ? read_binary(input, type, count, array ? array->values : NULL)
                                         : read_text(input, type->kind == KIND_STRING, count, array);
    if (ok && vtk_take_keyword(input, "metadata"))
        vtk_skip_metadata(input, layout.components);
    return ok;
}
