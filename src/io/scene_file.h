// Reading and writing scenes, in whichever format.
#pragma once

#include "base/os/platform.h"
#include "io/scene_to_write.h"

typedef struct {
    Scene *scene; // the caller's to destroy; NULL on failure
    SceneFormat format;
    // What the file holds and the scene does not, which saving over the file would destroy: a constant phrase such as
    // "faces". NULL when there is nothing.
    const char *left_behind;
    PathStatus source; // the file just before it was read; for standard input, PATH_OTHER and the size that came
} LoadedScene;

// Reads a file, or standard input for "-". Where the extension is unknown, the content decides the format.
LoadedScene scene_load(const char *path, Warnings warnings, Error *error);

typedef struct {
    TablePair *pair;  // for one of several files, which may be a table of nodes or of edges; or NULL
    bool for_meshing; // give no warning of the triangles that a mesh will copy
} LoadOptions;

// The same, reporting as it goes: when `progress` cancels, it fails.
LoadedScene scene_load_with(const char *path, LoadOptions options, Warnings warnings, Progress progress, Error *error);

// The same from memory. `name` is for the extension and the messages.
LoadedScene scene_parse(const char *name, const char *bytes, size_t size, Warnings warnings, Error *error);

// Writes the format that the extension names, and warns of what that cannot hold. On failure, whatever was at the path
// is untouched. Safe on any thread while nothing changes the scene.
bool scene_save(const Scene *scene, const char *path, Warnings warnings, Error *error);

// The same, reporting as it goes. The last report is of 1, just before the file is replaced, and can still cancel.
bool scene_save_with_progress(const Scene *scene, const char *path, Warnings warnings, Progress progress, Error *error);

// Fails as scene_save would if the extension names no format.
bool scene_check_output_name(const char *path, Error *error);

// As scene_save, but appended to `bytes`.
bool scene_serialize(const Scene *scene, const char *name, Text *bytes, Warnings warnings, Error *error);

// Whether a file of this format would give the whole scene back, apart from the camera and the numbering of the nodes.
// If not, `why` says so: "OBJ cannot hold radii or the blend". Takes time in proportion to the scene's size.
bool scene_format_holds(const Scene *scene, SceneFormat format, Error *why);

// Whether a file of this format would give the nodes other ids. It takes as long as the last.
bool scene_format_renumbers(const Scene *scene, SceneFormat format);
