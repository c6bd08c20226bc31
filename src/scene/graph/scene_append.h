// Adds some of one scene's groups to another, with their members, comments, notes, poses and clips.
#pragma once

#include "scene/graph/subgraph.h"

typedef struct {
    const bool *groups;      // which to take, by slot; NULL for all
    const bool *notes;       // likewise
    int64_t id_shift;        // added to every id, and to each group's id_offset; sums wrap round
    const Subgraph *members; // if not NULL, take only these, and no notes, comments or poses
    NodeEditor edit;         // optional
} AppendOptions;

// A scene with no group, which is valid only once something has been appended. NULL when out of memory.
Scene *scene_create_groupless(void);

// Everything goes after what the scene has. Names and ids may then clash, and the scene's blend, planes and camera are
// left alone. On failure the scene is as it was.
bool scene_append(Scene *scene, const Scene *from, AppendOptions options, Error *error);
