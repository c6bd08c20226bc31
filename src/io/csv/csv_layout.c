#include "io/csv/csv_layout.h"

#include "base/allocate.h"
#include "io/swc/swc_format.h"

enum { MAX_TITLE_ROWS = 100, LEAST_COLUMNS = 4, SWC_COLUMNS = 7 };

typedef struct {
    size_t filled, numbers;
    bool starts_with_number;
} CellCounts;

static CellCounts count_cells(const CsvRow *row)
{
    CellCounts counts = {0};
    for (size_t column = 0; column < row->count && column < CSV_MAX_COLUMNS; column++) {
        CsvNumber number;
        bool is_number = csv_parse_number(row->cells[column], &number);
        counts.starts_with_number |= is_number && counts.filled == 0;
        counts.numbers += is_number;
        counts.filled += row->cells[column].size > 0;
    }
    return counts;
}

// #N/A, #REF!, #NAME?, and the ### of a column that was too narrow.
static bool is_error_value(Span cell)
{
    return span_is(cell, "#N/A") || span_is(cell, "#NV") || span_starts_with(cell, "###") ||
           (cell.size > 0 && strchr("!?", cell.bytes[cell.size - 1]) && !span_has(cell, ' '));
}

bool csv_is_comment(const CsvRow *row, const CsvColumns *columns)
{
    if (!row->starts_with_hash)
        return false;
    Span first = csv_cell(row, 0);
    if (is_error_value(first))
        return row->count < LEAST_COLUMNS || (count_cells(row).numbers < 2 && !is_error_value(row->cells[1]));
    bool labelled = columns && columns->first == 0 && !csv_column_is_used(columns, 0);
    return !labelled || first.size == 1 || count_cells(row).numbers < 2;
}

typedef struct {
    const char *at; // the text of the header, or else of the first row of numbers; NULL if there is neither
    bool is_header;
} TableStart;

// With blanks between the cells, the '#' before a header is no column.
static void take_header(Span *rest, char separator, CsvRow *row)
{
    if (separator == ' ' && span_starts_with(span_trim_start(*rest), "#"))
        span_take_until(rest, '#');
    csv_take_row(rest, separator, row);
}

static bool names_segments(const CsvRow *row)
{
    return csv_count_coordinate_names(row) >= LEAST_COLUMNS;
}

typedef bool HeaderTest(const CsvRow *row);

// A header in a comment, as NumPy writes it, counts if there is no other and the data has as many columns.
static TableStart find_start(Span rest, char separator, HeaderTest *is_header, CsvRow *row)
{
    const char *in_comment = NULL;
    size_t comment_count = 0;
    for (size_t titles = 0; rest.size > 0 && titles <= MAX_TITLE_ROWS;) {
        Span from = rest;
        csv_take_row(&rest, separator, row);
        bool names = is_header(row);
        if (names && (!row->starts_with_hash || (separator != ' ' && span_is(row->cells[0], "#"))))
            return (TableStart){from.bytes, true};
        if (names) {
            in_comment = from.bytes;
            take_header(&from, separator, row);
            comment_count = row->count;
        } else if (row->count > 0 && !row->starts_with_hash) {
            CellCounts counts = count_cells(row);
            if (in_comment && row->count == comment_count &&
                counts.numbers >= (is_header == names_segments ? LEAST_COLUMNS : 2))
                return (TableStart){in_comment, true};
            if (counts.numbers >= LEAST_COLUMNS && counts.numbers == counts.filled)
                return (TableStart){from.bytes, false};
            titles++;
        }
    }
    return (TableStart){0};
}

// The most frequent separator near the start. It serves only the error message for a file with no table.
static char commonest_separator(Span text)
{
    size_t counts[256] = {0};
    for (size_t i = 0; i < text.size && i < 4096; i++)
        counts[(unsigned char)text.bytes[i]]++;
    if (counts[';'] + counts['\t'] > counts[','] / 2)
        return counts[';'] > counts['\t'] ? ';' : '\t';
    return counts[','] > 0 ? ',' : ' ';
}

// Picks the separator with which a table starts earliest. Blanks come last, because titles are full of them.
static TableStart choose_separator(Span text, HeaderTest *is_header, CsvRow *row, char *separator)
{
    TableStart best = {0};
    *separator = commonest_separator(text);
    for (const char *candidate = "\t;,| "; *candidate && !(*candidate == ' ' && best.at); candidate++) {
        Span searched = text;
        if (best.at) // Nothing below can do better.
            searched.size = (size_t)(best.at - text.bytes);
        TableStart start = find_start(searched, *candidate, is_header, row);
        if (start.at) {
            best = start;
            *separator = *candidate;
        }
    }
    return best;
}

static bool has_letter(Span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (char_is_letter(text.bytes[i]) || (unsigned char)text.bytes[i] >= 0x80)
            return true;
    return false;
}

static bool keep_title(Reader *reader, const CsvRow *row)
{
    if (row->starts_with_hash)
        return reader_keep_comment(reader, span_trim_start(row->text));
    if (row->count == 0 || span_starts_with(row->text, "```") ||
        (row->text.size <= strlen("sep=;") && span_starts_with(row->text, "sep=")))
        return true;
    Span last = csv_cell(row, row->count - 1);
    Span title = row->count == 1 || last.size == 0
                     ? row->cells[0]
                     : (Span){row->cells[0].bytes, (size_t)(last.bytes + last.size - row->cells[0].bytes)};
    bool ok = true;
    while (ok && title.size > 0)
        ok = reader_keep_note(reader, span_take_until(&title, '\n'));
    return ok;
}

// Above a table with no header, a damaged row or an unknown header must not be mistaken for a title.
typedef enum { ROW_TITLE, ROW_DATA, ROW_HEADER, ROW_UNKNOWN_HEADER } RowKind;

static RowKind kind_without_header(const CsvRow *row)
{
    if (row->count == 0 || csv_is_comment(row, NULL) || span_starts_with(row->text, "sep=") ||
        span_starts_with(row->text, "```"))
        return ROW_TITLE;
    if (csv_count_coordinate_names(row) >= 2)
        return ROW_HEADER;
    CellCounts counts = count_cells(row);
    if (counts.starts_with_number || counts.numbers >= 2 || !has_letter(row->text))
        return ROW_DATA;
    return counts.filled >= LEAST_COLUMNS ? ROW_UNKNOWN_HEADER : ROW_TITLE;
}

static bool read_header(Reader *reader, CsvRow *row, CsvLayout *layout)
{
    take_header(&reader->rest, layout->separator, row);
    layout->header = row->text;
    CsvRow *sample = allocate_resized(NULL, 1, sizeof *sample);
    if (!sample)
        return reader_out_of_memory(reader);
    Span rest = reader->rest;
    do
        csv_take_row(&rest, layout->separator, sample);
    while (rest.size > 0 && (sample->starts_with_hash || count_cells(sample).numbers == 0));
    bool ok = csv_columns_from_header(reader, row, sample, &layout->columns);
    reader->line += row->line_count - 1;
    free(sample);
    return ok;
}

// pandas heads columns that have no names with their numbers, and its index with nothing.
static bool numbers_its_columns(const CsvRow *row, size_t first)
{
    for (size_t column = first; column < row->count; column++)
        if (column - first > 9 || !span_equal(row->cells[column], (Span){&"0123456789"[column - first], 1}))
            return false;
    return first == 0 || row->cells[0].size == 0;
}

// The row is the first of a table with no names, and `after` follows it.
static bool read_unnamed(Reader *reader, CsvRow *row, Span after, CsvLayout *layout)
{
    bool has_index = false;
    if (numbers_its_columns(row, 1)) {
        Span below = after, again = reader->rest;
        csv_take_row(&below, layout->separator, row);
        has_index = csv_cell(row, 0).size > 0;
        csv_take_row(&again, layout->separator, row);
    }
    if (!csv_columns_from_count(reader, row, has_index, &layout->columns))
        return false;
    if (has_index) {
        layout->header = row->text;
        reader->rest = after;
        return true;
    }
    if (numbers_its_columns(row, 0))
        warnings_add(reader->warnings,
                     "%s:%zu: this row is read as a segment, but may be the columns' numbers, as pandas writes them; "
                     "if so, remove it",
                     reader->name, reader->line);
    if (row->count >= SWC_COLUMNS && swc_could_be(reader->rest))
        return reader_fail(reader,
                           "the rows look like SWC's: id, type, x, y, z, radius, parent. If they are, give the file "
                           "the extension .swc; "
                           "if they are segments, add the header x1,y1,z1,x2,y2,z2,r%s",
                           row->count > SWC_COLUMNS ? "1,r2" : "");
    reader->line--;
    return true;
}

bool csv_find_layout(Reader *reader, CsvRow *row, CsvLayout *layout)
{
    *layout = (CsvLayout){.header = {"", 0}};
    TableStart start = choose_separator(reader->rest, names_segments, row, &layout->separator);
    if (!start.is_header) {
        char separator;
        TableStart graph = choose_separator(reader->rest, csv_names_a_graph, row, &separator);
        start = graph.is_header ? graph : start;
        layout->separator = (char)(graph.is_header ? separator : layout->separator);
    }
    while (reader->rest.size > 0) {
        Span after = reader->rest;
        csv_take_row(&after, layout->separator, row);
        reader->line++;
        RowKind kind = !start.is_header                 ? kind_without_header(row)
                       : reader->rest.bytes == start.at ? ROW_HEADER
                                                        : ROW_TITLE;
        if (kind == ROW_HEADER)
            return read_header(reader, row, layout);
        if (kind == ROW_UNKNOWN_HEADER)
            return reader_fail(reader, "expected numbers, or a header that names x1, y1, x2 and y2, got \"%.*s\"",
                               SPAN_SHOWN(row->text));
        if (kind == ROW_DATA)
            return read_unnamed(reader, row, after, layout);
        if (!keep_title(reader, row))
            return false;
        reader->rest = after;
        reader->line += row->line_count - 1;
    }
    return reader_fail(reader, "found no rows of numbers, and no header that names x1, y1, x2 and y2");
}
