// The words and arrays of a legacy VTK file. Keywords are always text, and arrays are text or big-endian binary.
#pragma once

#include "io/text/reader.h"

typedef struct {
    Reader *reader;
    bool binary;
} VtkInput;

// Release `values` with free().
typedef struct {
    double *values;
    size_t count, line;
} VtkArray;

// The next word, on this line or a later one. Empty at the end of the file.
Span vtk_take_word(VtkInput *input);
// Takes the next word only if it is this one, in any letter case.
bool vtk_take_keyword(VtkInput *input, const char *lower_case);
// What is left of this line, and the whole of the next one.
Span vtk_take_line(VtkInput *input);
Span vtk_take_next_line(VtkInput *input);

// The next word of a line, as a count.
bool vtk_parse_count(const VtkInput *input, Span *line, size_t *count);

// Reads `count` values of a type such as "float", and skips any METADATA after them. With no array, skips them too.
bool vtk_read_array(VtkInput *input, Span type, uint64_t count, VtkArray *array);
