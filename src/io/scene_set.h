// Reading several files as one scene.
#pragma once

#include "io/scene_file.h"

typedef struct {
    const char *const *paths; // at least one
    size_t count;
    bool for_drawing;    // as in MergeRequest
    bool for_meshing;    // as in LoadOptions
    bool forget_offsets; // take a file's ids as its own, even if it was itself merged from others
    Warnings warnings;
    Progress progress;
} SceneSet;

// One path is read as by scene_load. More are merged as scene_merge.h describes; the result then belongs to no file,
// and its format is the one that they all have, or else FORMAT_UNKNOWN. A table of nodes and a table of edges that
// are named one after the other count as one file.
LoadedScene scene_set_load(SceneSet set, Error *error);
