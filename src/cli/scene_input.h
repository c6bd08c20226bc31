// The scene that a command's first operand names, with --blend and --radius applied.
#pragma once

#include "command.h"
#include "scene_file.h"
#include "shape.h"

// Warnings go to standard error. The scene is NULL on failure.
LoadedScene scene_input_load(const Arguments *arguments, Error *error);

// The shape, for a command that draws. It says so when the radius is a stand-in, and refuses a blend that is over the
// budget. NULL on failure.
Shape *scene_input_shape(const Arguments *arguments, const Scene *scene, ShapeOptions options, Error *error);

// What messages call the input. `path` may be NULL.
const char *scene_input_name(const char *path);
