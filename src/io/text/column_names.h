// What the names of columns mean, in the tables of nodes that SWC and CSV both hold.
#pragma once

#include "base/text/span.h"

#define NO_COLUMN SIZE_MAX

// A name without its letter case, its punctuation or a unit in brackets: "X_1 (mm)" is "x1".
typedef struct {
    char letters[32]; // between two blanks, to be searched for in a list of words
    Span unit;        // "(mm)"
} ColumnName;

ColumnName column_name_of(Span cell);
Span column_name_letters(const ColumnName *name);
// `words` have a blank before and after each.
bool column_name_is_in(const ColumnName *name, const char *words);

// In SWC's order.
typedef enum { NODE_ID, NODE_TYPE, NODE_X, NODE_Y, NODE_Z, NODE_RADIUS, NODE_PARENT, NODE_VALUES } NodeValue;

typedef struct {
    size_t of[NODE_VALUES]; // NO_COLUMN where there is none
    bool is_diameter;
    size_t rivals[2]; // two columns that name the same value, or NO_COLUMN
} NodeColumns;

// `sample` is a row of as many values, or NULL. A column gives the type only if it has a whole number there.
NodeColumns node_columns_find(const Span *names, const Span *sample, size_t count);

// Whether a cell says that it has no value, as R, Python or a database writes that.
bool cell_is_absent(Span cell);
