#include "edit/history/settings_snapshot.h"

#include "base/allocate.h"

#include <string.h>

struct SettingsSnapshot {
    SceneSettings settings;
    size_t note_count, comment_count;
    uint32_t group_slots;
    SceneGroup groups[];
};

SettingsSnapshot *settings_snapshot_take(const Scene *scene)
{
    size_t group_bytes = scene->group_slots * sizeof *scene->groups;
    SettingsSnapshot *snapshot = allocate_zeroed(1, sizeof *snapshot + group_bytes);
    if (!snapshot)
        return NULL;
    snapshot->settings = scene->settings;
    snapshot->note_count = scene->note_count;
    snapshot->comment_count = scene->comment_count;
    snapshot->group_slots = scene->group_slots;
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
    swap_bytes(&snapshot->settings, &scene->settings, sizeof scene->settings);
    swap_bytes(&snapshot->note_count, &scene->note_count, sizeof scene->note_count);
    swap_bytes(&snapshot->comment_count, &scene->comment_count, sizeof scene->comment_count);
    swap_bytes(snapshot->groups, scene->groups, snapshot->group_slots * sizeof *scene->groups);
}

static bool same_group(const SceneGroup *a, const SceneGroup *b)
{
    return a->name == b->name && a->keys == b->keys && a->soft == b->soft && a->finish == b->finish && a->op == b->op &&
           a->hidden == b->hidden && a->has_blend == b->has_blend && (!a->has_blend || a->blend == b->blend) &&
           a->has_color == b->has_color && (!a->has_color || a->color == b->color);
}

bool settings_snapshot_matches(const SettingsSnapshot *snapshot, const Scene *scene)
{
    const SceneSettings *settings = &scene->settings;
    bool same = scene_settings_equal(&snapshot->settings, settings);
    for (const uint16_t *slot = settings->group_order; same && slot < settings->group_order + settings->group_count;
         slot++)
        same = same_group(&snapshot->groups[*slot], &scene->groups[*slot]);
    return same;
}
