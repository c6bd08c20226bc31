// Copies some or all of one scene's groups into another. Merging and extracting both come down to this.
#pragma once

#include "scene/scene.h"

typedef struct {
    const bool *groups; // which to take, by slot; NULL for all
    int64_t id_shift;   // added to every id, and to each group's id_offset; sums wrap round
    const bool *notes;  // likewise
} AppendOptions;

// A scene with no group, which is valid only once something has been appended. NULL when out of memory.
Scene *scene_create_groupless(void);

// Adds the groups with their members and comments, and the notes, after all that the scene has. Names and ids
// may then clash, and the scene's blend, planes and camera are left alone. On failure the scene is as it was.
bool scene_append(Scene *scene, const Scene *from, AppendOptions options, Error *error);

static inline int64_t id_shifted(int64_t id, int64_t shift)
{
    return (int64_t)((uint64_t)id + (uint64_t)shift);
}

static inline int64_t id_unshifted(int64_t id, int64_t shift)
{
    return (int64_t)((uint64_t)id - (uint64_t)shift);
}
