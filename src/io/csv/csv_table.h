// The rows and numbers of a table, whatever they stand for.
#pragma once

#include "io/csv/csv_layout.h"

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
    Tally short_rows, bad_diameters;
    size_t row_count; // of those with data, before the current one
} CsvTable;

// Calls `visit` at each row of data. Then fails if there was none, or if the numbers could mean two things.
bool csv_for_each_row(CsvTable *table, bool (*visit)(void *context), void *context);

// A coordinate or a radius of the current row; 0 if the table has no such column.
bool csv_read_value(CsvTable *table, int end, CsvValue which, double *value);

// Each reads the rest of a table of its kind.
bool csv_read_nodes(CsvTable *table);
bool csv_read_edges(CsvTable *table);
