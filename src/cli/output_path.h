// Checks on a file that a command is about to make.
#pragma once

#include "report.h"

// Whether a path ends in an extension, given as ".png", in either letter case.
bool output_path_has_extension(const char *path, const char *extension);

// Whether a path leads to the input, which may be "-" with standard input redirected from it.
bool output_path_is_input(const char *path, const char *input_path);

// For before long work: false if the path is the input's, or cannot be written. Whatever is at the path is untouched.
bool output_path_check(const char *path, const char *input_path, Error *error);
