// Which column of a table holds what.
#pragma once

#include "io/csv/csv_row.h"
#include "io/text/column_names.h"
#include "io/text/reader.h"

typedef enum {
    TABLE_SEGMENTS,
    TABLE_TREE,  // nodes, each with its parent
    TABLE_NODES, // nodes with no parents, for a table of edges to join
    TABLE_EDGES
} TableKind;

typedef enum { VALUE_X, VALUE_Y, VALUE_Z, VALUE_RADIUS, VALUE_ID, VALUE_TYPE, VALUE_GROUP, VALUE_COUNT } CsvValue;

typedef struct {
    TableKind kind;
    // For each end of a segment or an edge, or for a node and then its parent. NO_COLUMN where the table has none.
    size_t of[2][VALUE_COUNT];
    Span unit;         // as the header has it, in brackets; empty if it has none
    bool diameters;    // the radius columns hold diameters
    size_t first, end; // a row may have cells only from `first` to before `end`
} CsvColumns;

// How many cells name an x or a y of a segment's end. A whole header has at least four.
size_t csv_count_coordinate_names(const CsvRow *row);
// Whether the row is the header of a table of nodes or of edges.
bool csv_names_a_graph(const CsvRow *row);

// Each fails, saying why, if the meaning is not certain. `sample` is the row below the header, and the
// columns before `first` are ignored.
bool csv_columns_from_header(Reader *reader, const CsvRow *header, const CsvRow *sample, CsvColumns *columns);
bool csv_columns_from_count(const Reader *reader, const CsvRow *row, size_t first, CsvColumns *columns);

// The unit of length that a label such as "(mm)" or "mm" names, if any.
Unit csv_unit_of(Span label);

bool csv_column_is_used(const CsvColumns *columns, size_t column);
