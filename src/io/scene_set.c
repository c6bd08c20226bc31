#include "scene_set.h"

#include "scene_merge.h"

static LoadedScene load_one(SceneSet set, size_t index, Error *error)
{
    ProgressStage stage = {set.progress, (double)index / (double)set.count, (double)(index + 1) / (double)set.count};
    LoadedScene loaded = scene_load_with_progress(set.paths[index], set.warnings, progress_of_stage(&stage), error);
    for (uint32_t slot = 0; set.forget_offsets && loaded.scene && slot < loaded.scene->group_slots; slot++)
        loaded.scene->groups[slot].id_offset = 0;
    return loaded;
}

// Stops at the file that passes a limit, so that memory is bounded however many follow.
static bool load_all(SceneSet set, Scene **files, SceneFormat *format, Error *error)
{
    uint64_t nodes = 0, segments = 0;
    for (size_t i = 0; i < set.count; i++) {
        LoadedScene loaded = load_one(set, i, error);
        files[i] = loaded.scene;
        if (!loaded.scene)
            return false;
        *format = i == 0 || loaded.format == *format ? loaded.format : FORMAT_UNKNOWN;
        nodes += loaded.scene->node_count;
        segments += loaded.scene->segment_count;
        if (nodes > SCENE_MAX_COUNT || segments > SCENE_MAX_COUNT)
            return error_set(error, "%s: together, more than the limit of 4,000,000 nodes or segments", set.paths[i]);
    }
    return true;
}

LoadedScene scene_set_load(SceneSet set, Error *error)
{
    if (set.count == 1)
        return load_one(set, 0, error);
    LoadedScene merged = {0};
    if (set.count > SCENE_MAX_GROUPS) {
        error_write(error, "%zu files would be more than the limit of 2,000 groups", set.count);
        return merged;
    }
    Scene *files[SCENE_MAX_GROUPS] = {NULL};
    if (load_all(set, files, &merged.format, error))
        merged.scene = scene_merge((MergeRequest){files, set.paths, set.count, set.for_drawing, set.warnings}, error);
    for (size_t i = 0; i < set.count; i++)
        scene_destroy(files[i]);
    return merged;
}
