// The files that were merged into the scene, so that a save never overwrites one with the nodes of another.
#pragma once

#include "scene/scene.h"
#include "viewer/files/paths/path.h"

typedef struct {
    Path path;
    uint32_t group; // the slot of the one group that it became, or NO_INDEX
} Source;

// Starts zeroed, and stays so for a scene of one file.
typedef struct {
    Source *files;
    size_t count, capacity;
    uint32_t first_added, end_added; // the nodes that came from other files than the document's are in this range
} Sources;

void sources_release(Sources *sources);

// False when out of memory. A file that is there already is left as it is.
bool sources_add(Sources *sources, const char *path, uint32_t group);

// For a scene that scene_set_load made of these files.
bool sources_add_merged(Sources *sources, const Scene *scene, const char *const *paths, size_t count);

// NULL when the file is not one of them, or no group came from it alone.
const Source *sources_find(const Sources *sources, const char *path);
const Source *sources_of_group(const Sources *sources, uint32_t group);

// Whether any added node is left, after undoing and deleting.
bool sources_are_mixed(const Sources *sources, const Scene *scene);

// "a+b.seg", to suggest for a scene of these files.
Path sources_joint_name(const char *const *paths, size_t count);
