#include "io/csv/csv_table.h"

static void note_mark(CsvTable *table, CsvNumber number, Span cell)
{
    MarkUse *use = number.mark == '.' ? &table->point : &table->comma;
    if (number.mark && !number.ambiguous)
        use->certain = true;
    if (number.ambiguous && use->ambiguous.size == 0)
        *use = (MarkUse){use->certain, cell, table->reader->line};
}

// Whether 1,234 is a fraction depends on the rest of the table. Semicolons are a sign of decimal commas.
static bool check_marks(const CsvTable *table)
{
    const MarkUse *point = &table->point, *comma = &table->comma;
    bool semicolons = table->layout.separator == ';', has_points = point->certain || point->ambiguous.size > 0;
    bool commas_unclear = comma->ambiguous.size > 0 && (has_points || (!comma->certain && !semicolons));
    bool points_unclear = point->ambiguous.size > 0 && (comma->certain || (!point->certain && semicolons));
    if (!commas_unclear && !points_unclear)
        return true;
    const MarkUse *use = points_unclear ? point : comma;
    table->reader->line = use->ambiguous_line;
    return reader_fail(table->reader,
                       "\"%.*s\" is ambiguous: the %s may mark thousands or decimals; "
                       "save the table as comma-separated, with decimal points and no thousands marks",
                       SPAN_SHOWN(use->ambiguous), points_unclear ? "point" : "comma");
}

// Most cells are of this kind, and need only the plain parser.
static bool says_nothing_of_marks(const CsvTable *table, Span cell)
{
    return table->point.certain && (cell.size < 4 || cell.bytes[cell.size - 4] != '.') && !span_has(cell, ',');
}

bool csv_read_value(CsvTable *table, int end, CsvValue which, double *value)
{
    static const char *const names[][VALUE_COUNT] = {
        {"x1", "y1", "z1", "radius"}, {"x2", "y2", "z2", "radius"}, {"x", "y", "z", "radius"}};
    bool is_diameter = which == VALUE_RADIUS && table->layout.columns.diameters;
    const char *name = is_diameter ? "diameter" : names[table->layout.columns.kind == TABLE_SEGMENTS ? end : 2][which];
    size_t column = table->layout.columns.of[end][which];
    *value = 0;
    if (column == NO_COLUMN)
        return true;
    Span cell = csv_cell(table->row, column);
    CsvNumber number = {0};
    bool parsed =
        (says_nothing_of_marks(table, cell) && number_parse(cell, &number.value)) || csv_parse_number(cell, &number);
    if (is_diameter && (!parsed || number.value < 0)) {
        reader_count(table->reader, &table->bad_diameters);
        return true;
    }
    if (!parsed) // The plain parser refuses it too, and says why.
        return reader_number(table->reader, cell, name, value);
    if (fabs(number.value) > SCENE_MAX_VALUE || (which == VALUE_RADIUS && number.value < 0))
        return reader_fail(table->reader, "%s must be %s, got \"%.*s\"", name,
                           fabs(number.value) > SCENE_MAX_VALUE ? "within the limit of 1e15" : "0 or more",
                           SPAN_SHOWN(cell));
    note_mark(table, number, cell);
    *value = which == VALUE_RADIUS ? fabs(number.value) / (is_diameter ? 2 : 1) : number.value;
    return true;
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

static bool check_width(CsvTable *table)
{
    const CsvRow *row = table->row;
    const CsvColumns *columns = &table->layout.columns;
    const char *model = table->layout.header.size > 0 ? "header" : "first row";
    if (row->unclosed)
        return reader_fail(table->reader, "a quote is never closed");
    bool too_wide = row->count > columns->end;
    for (size_t column = 0; column < columns->first; column++)
        too_wide |= csv_cell(row, column).size > 0;
    if (too_wide)
        return reader_fail(table->reader, "the row has more columns than the %s, which has %zu%s", model,
                           columns->end - columns->first,
                           table->layout.separator == ',' ? "; a number with a decimal comma needs quotes" : "");
    if (row->width >= columns->end)
        return true;
    // People leave off a last column of remarks. Anything else that is short has lost a cell, or the end of one.
    const Reader *reader = table->reader;
    bool ends_file = reader->rest.size == 0 && reader->rest.bytes[-1] != '\n';
    if (row->width < end_of_used(columns) || (ends_file && table->short_rows.count == 0 && table->row_count > 0))
        return reader_fail(reader, "the row is cut off: it has %zu column%s, and the %s has %zu", row->width,
                           row->width == 1 ? "" : "s", model, columns->end);
    reader_count(reader, &table->short_rows);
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

// Instruments write a row of units under the header: "mm" or "[mm]" in every column.
static bool take_row_of_units(CsvTable *table)
{
    const CsvColumns *columns = &table->layout.columns;
    Span unit = csv_cell(table->row, columns->of[0][columns->kind == TABLE_EDGES ? VALUE_RADIUS : VALUE_X]);
    for (int i = 0; i < 2 * (VALUE_RADIUS + 1); i++) {
        size_t column = columns->of[i % 2][i / 2];
        if (column != NO_COLUMN && !span_equal(csv_cell(table->row, column), unit))
            return false;
    }
    if (csv_unit_of(unit) == UNIT_UNKNOWN && !is_one_of(unit, "-,(-),[-],px,(px),[px]"))
        return false;
    table->unit = table->unit.size > 0 ? table->unit : unit;
    return true;
}

// A table of edges comes to a scene that may have its nodes' unit already.
static bool apply_unit(const CsvTable *table)
{
    Reader *reader = table->reader;
    Unit unit = csv_unit_of(table->unit), before = reader->scene->settings.unit;
    if (unit == UNIT_UNKNOWN && table->unit.size > 0)
        reader_leave_behind(reader, "unit");
    if (unit != UNIT_UNKNOWN && before != UNIT_UNKNOWN && unit != before) {
        reader->line = 1;
        return reader_fail(reader, "the tables are in different units, %s and %s", unit_name(before), unit_name(unit));
    }
    reader->scene->settings.unit = unit != UNIT_UNKNOWN ? unit : before;
    return true;
}

// A spreadsheet's sums would pass for one more segment.
static bool check_not_a_total(const CsvTable *table)
{
    Span label = span_trim(span_before(csv_cell(table->row, 0), ':'));
    if ((table->layout.columns.kind == TABLE_SEGMENTS && csv_column_is_used(&table->layout.columns, 0)) ||
        !is_one_of(label, "total,totals,subtotal,grand total,sum,mean,average"))
        return true;
    return reader_fail(table->reader,
                       "the row \"%.*s\" is ambiguous: it may be a summary, not data; remove or rename it",
                       SPAN_SHOWN(label));
}

static bool read_row(CsvTable *table, bool (*visit)(void *context), void *context)
{
    const CsvRow *row = table->row;
    if (row->count == 0 || span_equal(row->text, table->layout.header)) // Joined files repeat their header.
        return true;
    if (span_is(row->text, "```") || (table->row_count == 0 && take_row_of_units(table)))
        return true;
    if (csv_is_comment(row, &table->layout.columns))
        return reader_keep_comment(table->reader, span_trim_start(row->text));
    if (!check_not_a_total(table) || !check_width(table) || !visit(context))
        return false;
    table->row_count++;
    return true;
}

static bool ignores_columns(const CsvColumns *columns)
{
    for (size_t column = columns->first; column < columns->end; column++)
        if (!csv_column_is_used(columns, column))
            return true;
    return false;
}

bool csv_for_each_row(CsvTable *table, bool (*visit)(void *context), void *context)
{
    Reader *reader = table->reader;
    if (ignores_columns(&table->layout.columns))
        reader_leave_behind(reader, "other columns");
    if (table->layout.columns.diameters)
        reader_leave_behind(reader, "diameters");
    table->unit = table->layout.columns.unit;
    while (reader->rest.size > 0) {
        csv_take_row(&reader->rest, table->layout.separator, table->row);
        reader->line++;
        if (!read_row(table, visit, context))
            return false;
        reader->line += table->row->line_count - 1;
    }
    if (table->row_count == 0)
        return reader_fail(reader, "the table has no rows");
    reader_warn(reader, table->short_rows,
                "the row is shorter than the header; taking it to lack only ignored columns");
    reader_warn(reader, table->bad_diameters, "a diameter that is negative or no number is taken as 0");
    return check_marks(table) && apply_unit(table);
}
