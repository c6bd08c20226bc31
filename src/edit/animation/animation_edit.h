// Edits of poses and clips. Each works within the history's open step, and does nothing once that has failed.
// An `index` is a clip's.
#pragma once

#include "edit/history/history.h"
#include "scene/poses/rig.h"

// Adds a pose with the rig's moves, or with none for NULL. The name gets a number if it is taken. Roots are marked, so
// that no change of radius moves them. NO_INDEX on failure.
uint32_t animation_edit_add_pose(History *history, const char *name, const Rig *rig);

// Gives a pose the rig's moves.
void animation_edit_set_pose(History *history, uint32_t pose, const Rig *rig);

// Adds a loop through the poses that no clip has yet, in their order. If there are none it goes between rest and
// `pose`. NO_INDEX on failure.
uint32_t animation_edit_add_clip(History *history, const char *name, uint32_t pose);

// The key at that time, or NO_INDEX.
uint32_t clip_key_at(const SceneClip *clip, double seconds);

// Sets the pose of the key at a time within the clip, adding one if need be. The two ends of a loop change together.
void animation_edit_set_key(History *history, uint32_t index, double seconds, uint32_t pose);

// Moves a key as near to a time as its neighbours allow, and returns that. The first stays at 0.
double animation_edit_move_key(History *history, uint32_t index, uint32_t key, double seconds);

// The clip must have more than two keys. The times move up when the first goes.
void animation_edit_remove_key(History *history, uint32_t index, uint32_t key);

// Starting to loop adds a last key if the first pose needs repeating.
void animation_edit_set_loop(History *history, uint32_t index, bool loops);

// Stretches all its times alike. The step fails if keys would come too close.
void animation_edit_set_duration(History *history, uint32_t index, double seconds);
