// A line above the rows of an SWC file, usually a comment, that names their columns.
#pragma once

#include "io/text/column_names.h"

#define SWC_USUAL_HEADER "id type x y z radius parent"

enum { SWC_MAX_NAMED = 32 };

typedef struct {
    NodeColumns columns;
    size_t count; // of the names; 0 if the line is no header
    bool usual;   // the columns come in SWC's own order
} SwcHeader;

// With or without its '#'. A header names at least the id, x, y, z and the parent.
SwcHeader swc_header_parse(Span line, bool is_comment);
