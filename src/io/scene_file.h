// Reading and writing scenes, in whichever format.
#pragma once

#include "scene.h"

typedef enum { FORMAT_UNKNOWN, FORMAT_SEG, FORMAT_SWC, FORMAT_OBJ, FORMAT_CSV, FORMAT_TSV } SceneFormat;

typedef struct {
    Scene *scene; // the caller's to destroy; NULL on failure
    SceneFormat format;
} LoadedScene;

// By the extension, in either letter case.
SceneFormat scene_format_of_path(const char *path);

// Reads a file, or standard input for "-". Where the extension is unknown, the content decides the format.
LoadedScene scene_load(const char *path, Warnings warnings, Error *error);

// The same from memory. `name` is for the extension and the messages.
LoadedScene scene_parse(const char *name, const char *bytes, size_t size, Warnings warnings, Error *error);

// Writes the format that the extension names, and warns of what that cannot hold. On failure, whatever was at the path
// is untouched. Safe on any thread while nothing changes the scene.
bool scene_save(const Scene *scene, const char *path, Warnings warnings, Error *error);
