// The scenes in assets/, which are built into the program.
#pragma once

#include "base/embedded.h"
#include "io/scene_file.h"

#define EXAMPLE_DEFAULT "creature.seg"

extern const EmbeddedFile example_files[];

// By its file's name. The scene is NULL on failure.
LoadedScene example_load(const char *name, Error *error);
