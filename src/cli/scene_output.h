// Writes a scene that a command has read.
#pragma once

#include "cli/command.h"
#include "io/scene_file.h"

// Warnings go to standard error. It refuses to write over an input that holds more than the scene does.
bool scene_output_save(LoadedScene loaded, const Arguments *arguments, const char *output, Error *error);
