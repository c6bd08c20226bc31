// From the words of a command line to a command's Arguments.
#pragma once

#include "cli/command.h"

typedef enum { PARSED_RUN, PARSED_HELP, PARSED_ERROR } Parsed;

// `words` are what follows the command's name, and end with NULL. The result points into them.
Parsed arguments_parse(const Command *command, char *const *words, Arguments *arguments, Error *error);

// Reads the first `size` bytes as one finite decimal number, with nothing before or after it.
bool arguments_read_number(const char *text, size_t size, double *number);
