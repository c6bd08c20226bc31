#include "edit/history/settings_snapshot.h"

#include "base/allocate.h"

#include <string.h>

struct SettingsSnapshot {
    double blend;
    bool z_up;
    ScenePlane planes[SCENE_MAX_PLANES];
    uint16_t group_order[SCENE_MAX_GROUPS];
    size_t note_count, comment_count;
    uint32_t plane_count, group_count, group_slots;
    SceneGroup groups[];
};

SettingsSnapshot *settings_snapshot_take(const Scene *scene)
{
    size_t group_bytes = scene->group_slots * sizeof *scene->groups;
    SettingsSnapshot *snapshot = allocate_zeroed(1, sizeof *snapshot + group_bytes);
    if (!snapshot)
        return NULL;
    snapshot->blend = scene->settings.blend;
    snapshot->z_up = scene->settings.z_up;
    snapshot->note_count = scene->note_count;
    snapshot->comment_count = scene->comment_count;
    snapshot->plane_count = scene->settings.plane_count;
    snapshot->group_count = scene->settings.group_count;
    snapshot->group_slots = scene->group_slots;
    memcpy(snapshot->planes, scene->settings.planes, sizeof scene->settings.planes);
    memcpy(snapshot->group_order, scene->settings.group_order, sizeof scene->settings.group_order);
    memcpy(snapshot->groups, scene->groups, group_bytes);
    return snapshot;
}

size_t settings_snapshot_bytes(const SettingsSnapshot *snapshot)
{
    return sizeof *snapshot + snapshot->group_slots * sizeof *snapshot->groups;
}

static void swap_bytes(void *a, void *b, size_t size)
{
    for (unsigned char *p = a, *q = b; size > 0; size--, p++, q++) {
        unsigned char byte = *p;
        *p = *q;
        *q = byte;
    }
}

void settings_snapshot_swap(SettingsSnapshot *snapshot, Scene *scene)
{
    swap_bytes(&snapshot->blend, &scene->settings.blend, sizeof scene->settings.blend);
    swap_bytes(&snapshot->z_up, &scene->settings.z_up, sizeof scene->settings.z_up);
    swap_bytes(&snapshot->note_count, &scene->note_count, sizeof scene->note_count);
    swap_bytes(&snapshot->comment_count, &scene->comment_count, sizeof scene->comment_count);
    swap_bytes(&snapshot->plane_count, &scene->settings.plane_count, sizeof scene->settings.plane_count);
    swap_bytes(&snapshot->group_count, &scene->settings.group_count, sizeof scene->settings.group_count);
    swap_bytes(snapshot->planes, scene->settings.planes, sizeof scene->settings.planes);
    swap_bytes(snapshot->group_order, scene->settings.group_order, sizeof scene->settings.group_order);
    swap_bytes(snapshot->groups, scene->groups, snapshot->group_slots * sizeof *scene->groups);
}

static bool same_group(const SceneGroup *a, const SceneGroup *b)
{
    return a->name == b->name && a->keys == b->keys && a->soft == b->soft && a->finish == b->finish &&
           a->cut == b->cut && a->hidden == b->hidden && a->has_blend == b->has_blend &&
           (!a->has_blend || a->blend == b->blend) && a->has_color == b->has_color &&
           (!a->has_color || a->color == b->color);
}

bool settings_snapshot_matches(const SettingsSnapshot *snapshot, const Scene *scene)
{
    bool same = snapshot->blend == scene->settings.blend && snapshot->z_up == scene->settings.z_up &&
                snapshot->plane_count == scene->settings.plane_count &&
                snapshot->group_count == scene->settings.group_count;
    for (uint32_t i = 0; same && i < scene->settings.plane_count; i++)
        same = vec3_equal(snapshot->planes[i].normal, scene->settings.planes[i].normal) &&
               snapshot->planes[i].offset == scene->settings.planes[i].offset;
    for (uint32_t place = 0; same && place < scene->settings.group_count; place++) {
        uint32_t slot = scene->settings.group_order[place];
        same = snapshot->group_order[place] == slot && same_group(&snapshot->groups[slot], &scene->groups[slot]);
    }
    return same;
}
