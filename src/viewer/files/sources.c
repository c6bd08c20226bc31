#include "viewer/files/sources.h"

#include "base/allocate.h"
#include "base/os/platform.h"
#include "scene/group_names.h"

#include <string.h>

void sources_release(Sources *sources)
{
    free(sources->files);
    *sources = (Sources){0};
}

static bool append(Sources *sources, const char *path, uint32_t group)
{
    if (!ARRAY_RESERVE(sources->files, sources->capacity, sources->count + 1))
        return false;
    sources->files[sources->count++] = (Source){path_absolute(path), group};
    return true;
}

// Returns `count` if the file is not listed.
static size_t index_of(const Sources *sources, const char *path)
{
    size_t i = 0;
    while (i < sources->count && !platform_same_file(sources->files[i].path.text, path))
        i++;
    return i;
}

bool sources_add(Sources *sources, const char *path, uint32_t group)
{
    return index_of(sources, path) < sources->count || append(sources, path, group);
}

// The group named after the file. NO_INDEX if the file has several ("stem/..."), or an earlier file has that name.
static uint32_t only_group_of(const Scene *scene, const Sources *earlier, const char *path)
{
    Message stem = group_name_of_file(path);
    size_t size = strlen(stem.text);
    for (uint32_t slot = 0; slot < scene->group_slots; slot++)
        if (strncmp(scene_group_name(scene, slot), stem.text, size) == 0 && scene_group_name(scene, slot)[size] == '/')
            return NO_INDEX;
    uint32_t group = group_find(scene, stem.text);
    return sources_of_group(earlier, group) ? NO_INDEX : group;
}

bool sources_add_merged(Sources *sources, const Scene *scene, const char *const *paths, size_t count)
{
    sources->end_added = scene->node_slots;
    for (size_t i = 0; i < count; i++)
        if (!append(sources, paths[i], only_group_of(scene, sources, paths[i])))
            return false;
    return true;
}

const Source *sources_find(const Sources *sources, const char *path)
{
    size_t i = index_of(sources, path);
    return i < sources->count ? &sources->files[i] : NULL;
}

const Source *sources_of_group(const Sources *sources, uint32_t group)
{
    for (size_t i = 0; i < sources->count && group != NO_INDEX; i++)
        if (sources->files[i].group == group)
            return &sources->files[i];
    return NULL;
}

bool sources_are_mixed(const Sources *sources, const Scene *scene)
{
    for (uint32_t node = sources->first_added; node < sources->end_added; node++)
        if (scene->nodes[node].alive)
            return true;
    return false;
}

Path sources_joint_name(const char *const *paths, size_t count)
{
    Message first = group_name_of_file(paths[0]);
    Message rest = count == 2 ? group_name_of_file(paths[1]) : message_format("%zu", count - 1);
    return path_of(
        message_format("%.80s%s%.80s.seg", first.text, count > 1 ? "+" : "-part", count > 1 ? rest.text : "").text);
}
