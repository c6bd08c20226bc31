// Reads a table of segments, one a row: CSV, TSV and their relatives.
#include "formats.h"

#include "allocate.h"
#include "csv_layout.h"
#include "endpoints.h"

// What the numbers have shown of one decimal mark.
typedef struct {
    bool certain;  // some number can only mean it so
    Span doubtful; // the first that could mean thousands
    size_t doubtful_line;
} MarkUse;

// Rows wait in small batches, so that the look-ups of their endpoints do not each stall on memory.
enum { BATCH_SIZE = 16 };

typedef struct {
    NodeData ends[2];
    uint64_t hashes[2];
    size_t line;
} WaitingRow;

typedef struct {
    Reader *reader;
    CsvRow *row;
    CsvLayout layout;
    MarkUse point, comma;
    Tally short_rows;
    IndexTable endpoints;
    WaitingRow batch[BATCH_SIZE];
    size_t row_count; // of segments read, whether or not they still wait
} CsvReader;

static void note_mark(CsvReader *csv, CsvNumber number, Span cell)
{
    MarkUse *use = number.mark == '.' ? &csv->point : &csv->comma;
    if (number.mark && !number.doubtful)
        use->certain = true;
    if (number.doubtful && use->doubtful.size == 0)
        *use = (MarkUse){use->certain, cell, csv->reader->line};
}

// Whether 1,234 is a fraction depends on the rest of the table. Semicolons are a sign of decimal commas.
static bool check_marks(const CsvReader *csv)
{
    const MarkUse *point = &csv->point, *comma = &csv->comma;
    bool semicolons = csv->layout.separator == ';', has_points = point->certain || point->doubtful.size > 0;
    bool commas_unclear = comma->doubtful.size > 0 && (has_points || (!comma->certain && !semicolons));
    bool points_unclear = point->doubtful.size > 0 && (comma->certain || (!point->certain && semicolons));
    if (!commas_unclear && !points_unclear)
        return true;
    const MarkUse *use = points_unclear ? point : comma;
    csv->reader->line = use->doubtful_line;
    return reader_fail(csv->reader,
                       "\"%.*s\" is ambiguous: the %s may mark thousands or decimals; "
                       "save the table as comma-separated, with decimal points and no thousands marks",
                       SPAN_SHOWN(use->doubtful), points_unclear ? "point" : "comma");
}

// Most cells are of this kind, and need only the plain parser.
static bool says_nothing_of_marks(const CsvReader *csv, Span cell)
{
    return csv->point.certain && (cell.size < 4 || cell.bytes[cell.size - 4] != '.') && !span_has(cell, ',');
}

static bool read_value(CsvReader *csv, int end, CsvValue which, double *value)
{
    static const char *const names[2][VALUE_COUNT] = {{"x1", "y1", "z1", "radius"}, {"x2", "y2", "z2", "radius"}};
    size_t column = csv->layout.columns.of[end][which];
    *value = 0;
    if (column == NO_COLUMN)
        return true;
    Span cell = csv_cell(csv->row, column);
    CsvNumber number = {0};
    bool parsed =
        (says_nothing_of_marks(csv, cell) && number_parse(cell, &number.value)) || csv_parse_number(cell, &number);
    if (!parsed) // The plain parser refuses it too, and says why.
        return reader_number(csv->reader, cell, names[end][which], value);
    if (fabs(number.value) > SCENE_MAX_VALUE || (which == VALUE_RADIUS && number.value < 0))
        return reader_fail(csv->reader, "%s must be %s, got \"%.*s\"", names[end][which],
                           fabs(number.value) > SCENE_MAX_VALUE ? "within the limit of 1e15" : "0 or more",
                           SPAN_SHOWN(cell));
    note_mark(csv, number, cell);
    *value = which == VALUE_RADIUS ? fabs(number.value) : number.value;
    return true;
}

static bool add_segment(CsvReader *csv, NodeData ends[2], const uint64_t hashes[2])
{
    Reader *reader = csv->reader;
    uint32_t nodes[2];
    for (int end = 0; end < 2; end++)
        nodes[end] = endpoints_find(&csv->endpoints, reader->scene, &ends[end], hashes[end]);
    // Sharing nodes would erase a zero-length or repeated row, so it gets two that no other row will share.
    bool apart = endpoints_equal(&ends[0], &ends[1]) ||
                 (nodes[0] != NO_INDEX && nodes[1] != NO_INDEX && reader_are_joined(reader, nodes[0], nodes[1]));
    for (int end = 0; end < 2; end++) {
        if (!apart && nodes[end] != NO_INDEX)
            continue;
        nodes[end] = reader->scene->node_slots;
        ends[end].id = (int64_t)nodes[end] + 1;
        if (!reader_add_node(reader, ends[end]))
            return false;
        if (!apart && !index_table_add(&csv->endpoints, hashes[end], nodes[end]))
            return reader_out_of_memory(reader);
    }
    return reader_add_segment(reader, nodes[0], nodes[1], 0);
}

static bool add_batch(CsvReader *csv)
{
    Reader *reader = csv->reader;
    size_t line = reader->line, count = csv->row_count - reader->scene->segment_count;
    for (WaitingRow *row = csv->batch; row < csv->batch + count; row++) {
        reader->line = row->line;
        if (!add_segment(csv, row->ends, row->hashes))
            return false;
    }
    reader->line = line;
    return true;
}

static bool read_segment(CsvReader *csv)
{
    WaitingRow *row = &csv->batch[csv->row_count++ % BATCH_SIZE];
    row->line = csv->reader->line;
    for (int end = 0; end < 2; end++) {
        NodeData *node = &row->ends[end];
        if (!read_value(csv, end, VALUE_X, &node->position.x) || !read_value(csv, end, VALUE_Y, &node->position.y) ||
            !read_value(csv, end, VALUE_Z, &node->position.z) || !read_value(csv, end, VALUE_RADIUS, &node->radius))
            return false;
        row->hashes[end] = endpoints_hash(node);
        index_table_prefetch(&csv->endpoints, row->hashes[end]);
    }
    return csv->row_count % BATCH_SIZE != 0 || add_batch(csv);
}

static size_t end_of_used(const CsvColumns *columns)
{
    size_t end = 0;
    for (int i = 0; i < 2 * VALUE_COUNT; i++) {
        size_t column = columns->of[i % 2][i / 2];
        end = column != NO_COLUMN && column >= end ? column + 1 : end;
    }
    return end;
}

static bool check_width(CsvReader *csv)
{
    const CsvRow *row = csv->row;
    const CsvColumns *columns = &csv->layout.columns;
    const char *model = csv->layout.header.size > 0 ? "header" : "first row";
    if (row->unclosed)
        return reader_fail(csv->reader, "a quote is never closed");
    bool too_wide = row->count > columns->end;
    for (size_t column = 0; column < columns->first; column++)
        too_wide |= csv_cell(row, column).size > 0;
    if (too_wide)
        return reader_fail(csv->reader, "the row has more columns than the %s, which has %zu%s", model,
                           columns->end - columns->first,
                           csv->layout.separator == ',' ? "; a number with a decimal comma needs quotes" : "");
    if (row->width >= columns->end)
        return true;
    // People leave off a last column of remarks. Anything else that is short has lost a cell, or the end of one.
    const Reader *reader = csv->reader;
    bool ends_file = reader->rest.size == 0 && reader->rest.bytes[-1] != '\n';
    if (row->width < end_of_used(columns) || (ends_file && csv->short_rows.count == 0 && csv->row_count > 0))
        return reader_fail(reader, "the row is cut off: it has %zu column%s, and the %s has %zu", row->width,
                           row->width == 1 ? "" : "s", model, columns->end);
    reader_count(reader, &csv->short_rows);
    return true;
}

static bool is_one_of(Span cell, const char *lower_case_words)
{
    for (Span rest = span_of(lower_case_words); rest.size > 0;) {
        Span word = span_take_until(&rest, ',');
        size_t same = 0;
        while (word.size == cell.size && same < word.size && char_to_lower(cell.bytes[same]) == word.bytes[same])
            same++;
        if (same == word.size)
            return true;
    }
    return false;
}

// Instruments write one under the header: "mm" or "[mm]" in every column.
static bool is_row_of_units(const CsvReader *csv)
{
    Span unit = csv_cell(csv->row, csv->layout.columns.of[0][VALUE_X]);
    for (int i = 0; i < 2 * VALUE_COUNT; i++) {
        size_t column = csv->layout.columns.of[i % 2][i / 2];
        if (column != NO_COLUMN && !span_equal(csv_cell(csv->row, column), unit))
            return false;
    }
    if (unit.size > 2 && strchr("([", unit.bytes[0]))
        unit = (Span){unit.bytes + 1, unit.size - 2};
    return is_one_of(unit, "-,nm,um,\xc2\xb5m,\xce\xbcm,mm,cm,m,km,in,ft,px");
}

// A spreadsheet's sums would pass for one more segment.
static bool check_not_a_total(const CsvReader *csv)
{
    Span label = span_trim(span_before(csv_cell(csv->row, 0), ':'));
    if (csv_column_is_used(&csv->layout.columns, 0) ||
        !is_one_of(label, "total,totals,subtotal,grand total,sum,mean,average"))
        return true;
    return reader_fail(csv->reader,
                       "the row \"%.*s\" is ambiguous: it may be a summary, not a segment; remove or rename it",
                       SPAN_SHOWN(label));
}

static bool read_row(CsvReader *csv)
{
    const CsvRow *row = csv->row;
    if (row->count == 0 || span_equal(row->text, csv->layout.header)) // Joined files repeat their header.
        return true;
    if (span_is(row->text, "```") || (csv->row_count == 0 && is_row_of_units(csv)))
        return true;
    if (csv_is_comment(row, &csv->layout.columns))
        return reader_keep_comment(csv->reader, span_trim_start(row->text));
    if (!check_not_a_total(csv) || !check_width(csv))
        return false;
    return read_segment(csv);
}

static bool ignores_columns(const CsvColumns *columns)
{
    for (size_t column = columns->first; column < columns->end; column++)
        if (!csv_column_is_used(columns, column))
            return true;
    return false;
}

static bool read_table(CsvReader *csv)
{
    Reader *reader = csv->reader;
    if (!csv_find_layout(reader, csv->row, &csv->layout))
        return false;
    if (ignores_columns(&csv->layout.columns))
        reader_leave_behind(reader, "other columns");
    while (reader->rest.size > 0) {
        csv_take_row(&reader->rest, csv->layout.separator, csv->row);
        reader->line++;
        if (!read_row(csv))
            return false;
        reader->line += csv->row->line_count - 1;
    }
    if (csv->row_count == 0)
        return reader_fail(reader, "the table has no rows");
    reader_warn(reader, csv->short_rows, "the row is shorter than the header; taking it to lack only ignored columns");
    return add_batch(csv) && check_marks(csv);
}

bool csv_read(Reader *reader)
{
    CsvReader csv = {.reader = reader, .row = allocate_resized(NULL, 1, sizeof(CsvRow))};
    bool ok = csv.row ? read_table(&csv) : reader_out_of_memory(reader);
    index_table_release(&csv.endpoints);
    free(csv.row);
    return ok;
}
