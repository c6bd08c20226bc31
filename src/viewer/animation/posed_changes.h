// What a step has done to a posed copy of the model.
#pragma once

#include "edit/history/history.h"
#include "scene/poses/rig.h"

typedef struct {
    bool positions; // which belong to the pose
    bool settings;  // which all poses share with the model: the scene's, the groups', and the pins
    bool model;     // anything else, which a pose cannot hold
} PosedChanges;

// The rig is evaluated in the stance that the copy had.
PosedChanges posed_changes_find(const Scene *copy, const Scene *model, const Rig *rig);

// Gives the model the copy's settings, within the open step of its history.
void posed_changes_take_settings(History *history, const Scene *copy);
