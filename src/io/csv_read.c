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

typedef struct {
    Reader *reader;
    CsvRow *row;
    CsvLayout layout;
    MarkUse point, comma;
    Tally short_rows;
    IndexTable endpoints;
} CsvReader;

static void note_mark(CsvReader *csv, CsvNumber number, Span cell)
{
    MarkUse *use = number.mark == '.' ? &csv->point : &csv->comma;
    if (number.mark && !number.doubtful)
        use->certain = true;
    if (number.doubtful && use->doubtful.size == 0)
        *use = (MarkUse){use->certain, cell, csv->reader->line};
}

// Whether 1,234 is a fraction depends on the rest of the table. With semicolons, it is one unless that says otherwise.
static bool check_marks(const CsvReader *csv)
{
    bool has_points = csv->point.certain || csv->point.doubtful.size > 0;
    bool commas_unclear =
        csv->comma.doubtful.size > 0 && (has_points || (!csv->comma.certain && csv->layout.separator != ';'));
    bool points_unclear = csv->point.doubtful.size > 0 && csv->comma.certain;
    if (!commas_unclear && !points_unclear)
        return true;
    const MarkUse *use = points_unclear ? &csv->point : &csv->comma;
    csv->reader->line = use->doubtful_line;
    return reader_fail(csv->reader,
                       "\"%.*s\" is ambiguous: the %s may mark thousands or decimals; "
                       "write all numbers with a decimal point and no thousands marks",
                       SPAN_SHOWN(use->doubtful), points_unclear ? "point" : "comma");
}

static bool read_value(CsvReader *csv, int end, CsvValue which, double *value)
{
    static const char *const names[2][VALUE_COUNT] = {{"x1", "y1", "z1", "radius"}, {"x2", "y2", "z2", "radius"}};
    size_t column = csv->layout.columns.of[end][which];
    *value = 0;
    if (column == NO_COLUMN)
        return true;
    Span cell = csv_cell(csv->row, column);
    CsvNumber number;
    if (!csv_parse_number(cell, &number)) // The plain parser refuses it too, and says why.
        return reader_number(csv->reader, cell, names[end][which], value);
    if (fabs(number.value) > SCENE_MAX_VALUE || (which == VALUE_RADIUS && number.value < 0))
        return reader_fail(csv->reader, "%s must be %s, got \"%.*s\"", names[end][which],
                           fabs(number.value) > SCENE_MAX_VALUE ? "within the limit of 1e15" : "0 or more",
                           SPAN_SHOWN(cell));
    note_mark(csv, number, cell);
    *value = which == VALUE_RADIUS ? fabs(number.value) : number.value;
    return true;
}

static bool add_segment(CsvReader *csv, NodeData ends[2])
{
    Reader *reader = csv->reader;
    uint64_t hashes[] = {endpoints_hash(&ends[0]), endpoints_hash(&ends[1])};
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
    if (row->width < end_of_used(columns) ||
        (ends_file && csv->short_rows.count == 0 && reader->scene->segment_count > 0))
        return reader_fail(reader, "the row is cut off: it has %zu column%s, and the %s has %zu", row->width,
                           row->width == 1 ? "" : "s", model, columns->end);
    reader_count(reader, &csv->short_rows);
    return true;
}

static bool read_row(CsvReader *csv)
{
    const CsvRow *row = csv->row;
    if (row->count == 0 || span_equal(row->text, csv->layout.header)) // Joined files repeat their header.
        return true;
    if (csv_is_comment(row, &csv->layout.columns))
        return reader_keep_comment(csv->reader, span_trim_start(row->text));
    if (!check_width(csv))
        return false;
    NodeData ends[2] = {{0}};
    for (int end = 0; end < 2; end++) {
        Vec3 *position = &ends[end].position;
        if (!read_value(csv, end, VALUE_X, &position->x) || !read_value(csv, end, VALUE_Y, &position->y) ||
            !read_value(csv, end, VALUE_Z, &position->z) || !read_value(csv, end, VALUE_RADIUS, &ends[end].radius))
            return false;
    }
    return add_segment(csv, ends);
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
    if (reader->scene->segment_count == 0)
        return reader_fail(reader, "the table has no rows");
    reader_warn(reader, csv->short_rows, "the row is shorter than the header; taking it to lack only ignored columns");
    return check_marks(csv);
}

bool csv_read(Reader *reader)
{
    CsvReader csv = {.reader = reader, .row = allocate_resized(NULL, 1, sizeof(CsvRow))};
    bool ok = csv.row ? read_table(&csv) : reader_out_of_memory(reader);
    index_table_release(&csv.endpoints);
    free(csv.row);
    return ok;
}
