#include "io/scene_set.h"

#include "scene/scene_merge.h"

static LoadedScene load_one(SceneSet set, size_t index, TablePair *pair, Error *error)
{
    ProgressStage stage = {set.progress, (double)index / (double)set.count, (double)(index + 1) / (double)set.count};
    LoadedScene loaded = scene_load_with(set.paths[index], (LoadOptions){pair, set.for_meshing}, set.warnings,
                                         progress_of_stage(&stage), error);
    for (uint32_t slot = 0; set.forget_offsets && loaded.scene && slot < loaded.scene->group_slots; slot++)
        loaded.scene->groups[slot].id_offset = 0;
    return loaded;
}

// Reads the file at `*index`, and the next too if they are a table of nodes and a table of edges, in either order.
// Moves the index past them, and sets the path that names the scene.
static LoadedScene load_next(SceneSet set, size_t *index, const char **path, Error *error)
{
    size_t first = (*index)++, edges = first + 1;
    TablePair pair = {0};
    *path = set.paths[first];
    LoadedScene loaded = load_one(set, first, &pair, error);
    if (pair.found == PAIR_NEITHER || (pair.found == PAIR_NODES && !loaded.scene))
        return loaded;
    if (pair.found == PAIR_EDGES && *index < set.count) {
        edges = first;
        *path = set.paths[*index];
        loaded = load_one(set, *index, &pair, error);
        if (!loaded.scene)
            return loaded;
    }
    if (pair.found == PAIR_NODES && *index < set.count) {
        ++*index;
        pair.nodes = loaded.scene;
        loaded = load_one(set, edges, &pair, error);
        scene_destroy(pair.nodes);
        if (pair.found == PAIR_EDGES || !loaded.scene)
            return loaded;
    }
    scene_destroy(loaded.scene);
    error_write(error,
                "%s: a table of nodes with no parent column and a table of edges must be named one after the other",
                set.paths[first]);
    return (LoadedScene){0};
}

// Stops at the file that passes a limit, so that memory is bounded however many follow.
static bool load_all(SceneSet set, Scene **files, const char **paths, size_t *count, LoadedScene *merged, Error *error)
{
    uint64_t nodes = 0, segments = 0, faces = 0;
    for (size_t next = 0; next < set.count;) {
        size_t i = (*count)++;
        LoadedScene loaded = load_next(set, &next, &paths[i], error);
        files[i] = loaded.scene;
        if (!loaded.scene)
            return false;
        merged->format = i == 0 || loaded.format == merged->format ? loaded.format : FORMAT_UNKNOWN;
        merged->left_behind = i == 0 ? loaded.left_behind : NULL;
        nodes += loaded.scene->node_count;
        segments += loaded.scene->segment_count;
        faces += loaded.scene->face_count;
        if (faces > SCENE_MAX_COUNT)
            return error_set(error, "%s: together, more than the limit of 4,000,000 faces", paths[i]);
        if (nodes > SCENE_MAX_COUNT || segments > SCENE_MAX_COUNT)
            return error_set(error, "%s: together, more than the limit of 4,000,000 nodes or segments", paths[i]);
    }
    return true;
}

LoadedScene scene_set_load(SceneSet set, Error *error)
{
    if (set.count == 1)
        return load_one(set, 0, NULL, error);
    LoadedScene merged = {0};
    if (set.count > SCENE_MAX_GROUPS) {
        error_write(error, "%zu files would be more than the limit of 2,000 groups", set.count);
        return merged;
    }
    Scene *files[SCENE_MAX_GROUPS] = {NULL};
    const char *paths[SCENE_MAX_GROUPS];
    size_t count = 0;
    bool ok = load_all(set, files, paths, &count, &merged, error);
    if (ok && count == 1) {
        merged.scene = files[0];
        return merged;
    }
    if (ok)
        merged.scene = scene_merge((MergeRequest){files, paths, count, set.for_drawing, set.warnings}, error);
    for (size_t i = 0; i < count; i++)
        scene_destroy(files[i]);
    return merged;
}
