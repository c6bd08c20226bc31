// Several files as one scene.
//
// A file with one group gives a group named after it, "left" for left.swc; one with more gives "head" for its main and
// "head/eyes". Each file gets a colour, and keeps its blend. If any of its ids is taken, all are raised by one round
// number, which its groups keep as their id_offset. Its notes follow a note "[NAME]".
//
// Files that have a unit are converted to that of the first, and tracings are moved to the origin of the first tracing
// (see tracing_offset.h).
//
// Cuts and paint work on every group before them, so a file that has either goes first if none before it has. Wherever
// one file's cuts, paint or planes still reach another's solids, a warning says so. Each view gets the first reference
// picture that a file has for it.
#pragma once

#include "scene/scene.h"

// Brings a file to the unit and the origin of an open scene, and says so. Call it once, before scene_add_file.
bool scene_align_file(const Scene *scene, Scene *file, const char *path, Warnings warnings, Error *error);

// Adds `file`, read from `path`, to an open scene: its nodes, segments, faces and groups take the next slots, and the
// group order and the planes change. So that it can be seen, `file` is first given its default radius if only the scene
// has radii, and its groups are shown if all of it is hidden. On failure the scene is as it was.
bool scene_add_file(Scene *scene, Scene *file, const char *path, Warnings warnings, Error *error);

// The colour that the next file would get.
uint32_t scene_next_file_color(const Scene *scene);

typedef struct {
    Scene *const *files; // at least one
    const char *const *paths;
    size_t count;
    bool for_drawing; // give the files that have no radii their default radius, if any other has radii
    Warnings warnings;
} MergeRequest;

// The result has the first file's blend, unit and sun and no camera, and +Z is up if any file says so. NULL on failure.
Scene *scene_merge(MergeRequest request, Error *error);
