// The rows and numbers of a table, for every kind of table.
#pragma once

#include "io/csv/csv_layout.h"

// The evidence so far that a point, or a comma, is the decimal mark.
typedef struct {
    bool certain;   // some number allows no other reading
    Span ambiguous; // the first number in which it could mark thousands
    size_t ambiguous_line;
} MarkUse;

typedef struct {
    Reader *reader;
    CsvRow *row;
    CsvLayout layout;
    Span unit; // from the header, or from a row of units
    MarkUse point, comma;
    Tally short_rows, bad_diameters;
    size_t row_count; // rows of data before the current one
} CsvTable;

// Calls `visit` at each row of data. Then fails if there was none, or if the numbers could mean two things.
bool csv_for_each_row(CsvTable *table, bool (*visit)(void *context), void *context);

// A coordinate or a radius of the current row; 0 if the table has no such column.
bool csv_read_value(CsvTable *table, int end, CsvValue which, double *value);

// Each reads the rest of a table of its kind.
bool csv_read_nodes(CsvTable *table);
bool csv_read_edges(CsvTable *table);
