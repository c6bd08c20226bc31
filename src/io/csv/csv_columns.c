#include "csv_columns.h"

#include "allocate.h"

// What a name says about the end of the segment. A table numbers its ends 1 and 2, or else 0 and 1.
typedef enum { END_0, END_1, END_2, END_START, END_FINISH, END_BOTH, END_NONE } End;

typedef struct {
    CsvValue value;
    End end;   // END_NONE for a column to ignore
    Span unit; // "mm" in "x1 (mm)"
} Name;

static const char *const value_names[] = {"x", "y", "z", "r"};

static End end_named(Span word)
{
    static const struct {
        const char *word;
        End end;
    } ends[] = {{"0", END_0},         {"1", END_1},        {"2", END_2},        {"", END_BOTH},
                {"start", END_START}, {"end", END_FINISH}, {"from", END_START}, {"to", END_FINISH},
                {"p0", END_0},        {"p1", END_1},       {"p2", END_2}};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (span_is(word, ends[i].word))
            return ends[i].end;
    return END_NONE;
}

// Case and punctuation do not count, and the end may come first: "X_1", "start x".
static Name parse_name(Span cell)
{
    static const struct {
        const char *word;
        CsvValue value;
    } values[] = {{"x", VALUE_X}, {"y", VALUE_Y}, {"z", VALUE_Z}, {"radius", VALUE_RADIUS}, {"r", VALUE_RADIUS}};
    Span label = span_before(span_before(cell, '('), '[');
    char letters[16];
    Span word = {letters, 0};
    for (size_t i = 0; i < label.size && word.size < sizeof letters; i++)
        if (!strchr(" \t\n_-.#", label.bytes[i]) && !span_starts_with(span_from(label, i), "\xc2\xa0") &&
            label.bytes[i] != '\xa0')
            letters[word.size++] = char_to_lower(label.bytes[i]);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        size_t size = strlen(values[i].word);
        End end = span_starts_with(word, values[i].word) ? end_named(span_from(word, size)) : END_NONE;
        if (end == END_NONE && word.size > size && span_is(span_from(word, word.size - size), values[i].word))
            end = end_named((Span){letters, word.size - size});
        if (end != END_NONE && (end != END_BOTH || values[i].value == VALUE_RADIUS))
            return (Name){values[i].value, end, span_from(cell, label.size)};
    }
    return (Name){.end = END_NONE};
}

static size_t cells_held(const CsvRow *row)
{
    return row->count < CSV_MAX_COLUMNS ? row->count : CSV_MAX_COLUMNS;
}

size_t csv_count_coordinate_names(const CsvRow *row)
{
    size_t count = 0;
    for (size_t column = 0; column < cells_held(row); column++) {
        Name name = parse_name(row->cells[column]);
        count += name.end != END_NONE && name.value <= VALUE_Y;
    }
    return count;
}

bool csv_column_is_used(const CsvColumns *columns, size_t column)
{
    for (int value = 0; value < VALUE_COUNT; value++)
        if (columns->of[0][value] == column || columns->of[1][value] == column)
            return true;
    return false;
}

static CsvColumns no_columns(void)
{
    return (CsvColumns){
        .of = {{NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN}, {NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN}}};
}

static bool has_cell(const CsvRow *row, const char *name)
{
    for (size_t column = 0; column < cells_held(row); column++)
        if (span_is_in_any_case(row->cells[column], name))
            return true;
    return false;
}

static bool counts_from_zero(const CsvRow *header)
{
    for (size_t column = 0; column < cells_held(header); column++) {
        Name name = parse_name(header->cells[column]);
        if (name.end == END_0 && name.value == VALUE_X)
            return true;
    }
    return false;
}

static bool assign(const Reader *reader, const CsvRow *header, size_t column, size_t *place)
{
    if (*place != NO_COLUMN)
        return reader_fail(
            reader, "the header is ambiguous: columns %zu (\"%.*s\") and %zu (\"%.*s\") give the same thing",
            *place + 1, SPAN_SHOWN(header->cells[*place]), column + 1, SPAN_SHOWN(header->cells[column]));
    *place = column;
    return true;
}

static bool assign_names(const Reader *reader, const CsvRow *header, bool from_zero, CsvColumns *columns)
{
    Span unit = {"", 0};
    for (size_t column = 0; column < cells_held(header); column++) {
        Name name = parse_name(header->cells[column]);
        if (name.end == END_NONE)
            continue;
        if (name.end == (from_zero ? END_2 : END_0))
            return reader_fail(reader, "the header is ambiguous: it numbers three ends, 0, 1 and 2");
        if (unit.size > 0 && name.unit.size > 0 && !span_equal(unit, name.unit))
            return reader_fail(reader, "the columns are in different units, %.*s and %.*s", SPAN_SHOWN(unit),
                               SPAN_SHOWN(name.unit));
        unit = name.unit.size > 0 ? name.unit : unit;
        bool second = name.end == END_FINISH || name.end == (from_zero ? END_1 : END_2);
        if (!assign(reader, header, column, &columns->of[second][name.value]) ||
            (name.end == END_BOTH && !assign(reader, header, column, &columns->of[1][name.value])))
            return false;
    }
    return true;
}

static void warn_of_ignored(Reader *reader, const CsvRow *header, const CsvColumns *columns)
{
    enum { MOST_NAMED = 6 };
    Message names = {""};
    size_t count = 0;
    for (size_t column = 0; column < cells_held(header); column++)
        if (header->cells[column].size > 0 && !csv_column_is_used(columns, column) && count++ < MOST_NAMED)
            names =
                message_format("%s%s\"%.*s\"", names.text, count > 1 ? ", " : "", SPAN_SHOWN(header->cells[column]));
    if (count > 0)
        warnings_add(reader->warnings, "%s:%zu: ignoring the column%s %s%s", reader->name, reader->line,
                     count > 1 ? "s" : "", names.text, count > MOST_NAMED ? " and more" : "");
}

bool csv_columns_from_header(Reader *reader, const CsvRow *header, CsvColumns *columns)
{
    *columns = no_columns();
    columns->end = header->count;
    if (header->count > CSV_MAX_COLUMNS)
        return reader_fail(reader, "more than the limit of 16,384 columns");
    if (has_cell(header, "r") && has_cell(header, "g") && has_cell(header, "b"))
        return reader_fail(reader, "the header is ambiguous: beside \"g\" and \"b\", \"r\" may be red or the radius; "
                                   "name it \"red\" or \"radius\"");
    bool from_zero = counts_from_zero(header);
    if (!assign_names(reader, header, from_zero, columns))
        return false;
    for (int value = 0; value < VALUE_COUNT; value++)
        for (int end = 0; end < 2; end++)
            if (columns->of[end][value] == NO_COLUMN && (value <= VALUE_Y || columns->of[!end][value] != NO_COLUMN))
                return reader_fail(reader, "the header has no column %s%d", value_names[value], end + !from_zero);
    warn_of_ignored(reader, header, columns);
    return true;
}

bool csv_columns_from_count(const Reader *reader, const CsvRow *row, CsvColumns *columns)
{
    *columns = no_columns();
    while (columns->first < row->count && csv_cell(row, columns->first).size == 0)
        columns->first++;
    columns->end = row->count;
    size_t count = columns->end - columns->first, axes = count == 4 ? 2 : 3;
    if (count == 5)
        return reader_fail(reader, "5 columns are ambiguous: there may be a radius, an id or a column missing; "
                                   "add a header such as x1,y1,x2,y2,r");
    if (count < 4 || count > 8)
        return reader_fail(reader,
                           "with no header, a row is x1,y1,x2,y2 or x1,y1,z1,x2,y2,z2 and perhaps r or r1,r2, "
                           "but this has %zu column%s",
                           count, count == 1 ? "" : "s");
    for (size_t i = 0; i < 2 * axes; i++)
        columns->of[i / axes][i % axes] = columns->first + i;
    if (count > 6) {
        columns->of[0][VALUE_RADIUS] = columns->first + 6;
        columns->of[1][VALUE_RADIUS] = columns->end - 1;
    }
    return true;
}
