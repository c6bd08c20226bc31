// A copy of what a scene holds besides its nodes and segments, for undo: its settings and its groups. Notes and
// comments are only ever added, so their counts are enough.
#pragma once

#include "scene/scene.h"

typedef struct SettingsSnapshot SettingsSnapshot;

// NULL when out of memory. Release it with free.
SettingsSnapshot *settings_snapshot_take(const Scene *scene);
size_t settings_snapshot_bytes(const SettingsSnapshot *snapshot);

// Exchanges its values with the scene's. A group made since it was taken keeps its slot, and only leaves the order.
void settings_snapshot_swap(SettingsSnapshot *snapshot, Scene *scene);
bool settings_snapshot_matches(const SettingsSnapshot *snapshot, const Scene *scene);
