// Checks on a file that a command is about to make.
#pragma once

#include "cli/command.h"

// Whether a path leads to an input, which may be "-" with standard input redirected from it.
bool output_path_is_input(const char *path, const Arguments *arguments);

// For before long work: false if the path is an input's, or cannot be written. Whatever is at the path is untouched.
bool output_path_check(const char *path, const Arguments *arguments, Error *error);
