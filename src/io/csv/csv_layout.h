// Finds where a table starts, what separates its cells, and what its columns mean.
#pragma once

#include "io/csv/csv_columns.h"

typedef struct {
    char separator; // ' ' for any run of blanks
    CsvColumns columns;
    Span header; // its text; empty if there is none
} CsvLayout;

// Leaves the reader at the first row of data. Titles and comments above that become notes. `row` is for scratch.
bool csv_find_layout(Reader *reader, CsvRow *row, CsvLayout *layout);

// Whether a row is only a comment. A '#' also starts colours, part numbers and a spreadsheet's error values.
bool csv_is_comment(const CsvRow *row, const CsvColumns *columns);
