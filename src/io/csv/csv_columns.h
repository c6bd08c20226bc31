// Which column of a table holds what.
#pragma once

#include "csv_row.h"
#include "reader.h"

typedef enum { VALUE_X, VALUE_Y, VALUE_Z, VALUE_RADIUS, VALUE_COUNT } CsvValue;

#define NO_COLUMN SIZE_MAX

typedef struct {
    size_t of[2][VALUE_COUNT]; // for each end of the segment; NO_COLUMN where the table has none
    size_t first, end;         // a row may have cells only from `first` to before `end`
} CsvColumns;

// How many cells name an x or a y. A whole header has at least four.
size_t csv_count_coordinate_names(const CsvRow *row);

// Each fails, saying why, if the meaning is not certain.
bool csv_columns_from_header(Reader *reader, const CsvRow *header, CsvColumns *columns);
bool csv_columns_from_count(const Reader *reader, const CsvRow *row, CsvColumns *columns);

bool csv_column_is_used(const CsvColumns *columns, size_t column);
