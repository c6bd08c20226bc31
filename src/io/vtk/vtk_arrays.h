// The words and arrays of a legacy VTK file. Keywords are always text, and arrays are text or big-endian binary.
#pragma once

#include "io/text/reader.h"

typedef struct {
    Reader *reader;
    bool binary;
    bool has_comments; // so far
} VtkInput;

// Release `values` with free().
typedef struct {
    double *values; // NaN where the file says so, or has something that is no number
    size_t count, line;
    Span bad_word; // the first of the latter, which is an error only if the array is used
    size_t bad_index, bad_line;
} VtkArray;

// The next word, on this line or a later one. Empty at the end of the file. A `#` starts a comment.
Span vtk_take_word(VtkInput *input);
// Takes the next word only if it is this one, in any letter case.
bool vtk_take_keyword(VtkInput *input, const char *lower_case);
// What is left of this line, and the whole of the next one.
Span vtk_take_line(VtkInput *input);
Span vtk_take_next_line(VtkInput *input);

// Takes the next word as a count.
bool vtk_take_count(VtkInput *input, size_t *count);

typedef struct {
    Span type; // such as "float"
    size_t components, tuples;
} VtkLayout;

bool vtk_type_is_number(Span type);

// Reads an array of numbers, and skips any METADATA after it. With no `array`, skips one of any type.
bool vtk_read_array(VtkInput *input, VtkLayout layout, VtkArray *array);
// Fails if the array has a word that is no number.
bool vtk_check_words(Reader *reader, const VtkArray *array);
// Skips what follows the word METADATA.
void vtk_skip_metadata(VtkInput *input, size_t components);
