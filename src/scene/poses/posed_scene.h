// A scene in a pose. The scene itself never changes: a copy does, and a Shape follows that copy's journal.
//
//     PosedScene posed;
//     posed_scene_start(&posed, scene, error);
//     Shape *shape = shape_create(posed.scene, options, error);
//     for each picture:
//         posed_scene_show(&posed, scene->animation, stance_of_clip(clip, seconds));
//         shape_update(shape, posed.scene, error);
#pragma once

#include "scene/poses/rig.h"

typedef struct {
    Scene *scene; // with the same slots, and no poses of its own
    Rig rig;
} PosedScene;

// It starts at rest. Release it even after a failure, which is for lack of memory.
bool posed_scene_start(PosedScene *posed, const Scene *scene, Error *error);
void posed_scene_release(PosedScene *posed);

// Moves only the nodes that are not in place.
void posed_scene_show(PosedScene *posed, const Animation *animation, Stance stance);

// Puts a scene's nodes where the rig's frames are, within the scene's limits.
void rig_place_nodes(const Rig *rig, Scene *scene);

// Makes a stance the model itself, and drops the poses and clips. False when out of memory, with nothing changed.
bool scene_apply_stance(Scene *scene, Stance stance, Error *error);
