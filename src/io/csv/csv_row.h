// The rows and cells of a table, as spreadsheets and scripts write them.
//
// Not libcsv: it copies each cell a byte at a time, which takes over four times as long, and it knows neither comment
// lines nor runs of blanks as one separator.
#pragma once

#include "base/text/span.h"

enum { CSV_MAX_COLUMNS = 16384 }; // as many as a spreadsheet has

typedef struct {
    Span text;                   // the whole row; a quoted cell may run over several lines
    size_t line_count;           // of that text
    size_t count;                // cells up to the last that is not empty
    size_t width;                // cells, empty ones included
    bool starts_with_hash;       // so it may be a comment
    bool unclosed;               // a quote was opened and never closed
    Span cells[CSV_MAX_COLUMNS]; // without their quotes and outer blanks; any further ones are only counted
} CsvRow;

// Removes the next row from `rest`. A separator of ' ' stands for any run of blanks.
void csv_take_row(Span *rest, char separator, CsvRow *row);

// Empty past the end of the row.
Span csv_cell(const CsvRow *row, size_t column);

typedef struct {
    double value;
    char mark;      // the decimal mark, '.' or ','; NUL if nothing shows which the file uses
    bool ambiguous; // the mark could as well group thousands, as in 1,234
} CsvNumber;

// Also takes what a spreadsheet shows: 1,234.5 or 1.234,5 or 1 234,5 or 1'234.5, and a typographic minus.
bool csv_parse_number(Span cell, CsvNumber *number);
// The same for a whole number. False if its mark could be decimal or group thousands.
bool csv_parse_whole(Span cell, int64_t *value);
