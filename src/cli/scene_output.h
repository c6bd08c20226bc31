// Writes a scene that a command has read.
#pragma once

#include "cli/command.h"
#include "io/scene_file.h"

// Warnings go to standard error. It refuses to write over an input that holds more than the scene does, and, unless -o
// named it, over a file that a shell pattern may have matched as one more input.
bool scene_output_save(LoadedScene loaded, const Arguments *arguments, const char *output, Error *error);
