// Saving the scene to its file. A large scene is saved in the background; cancel it through its job.
#pragma once

#include "viewer/files/workspace_state.h"

// Asks first if the scene has no file, or if saving would lose something.
void workspace_save(Workspace *workspace);

// For when the program cannot go on: finishes any save, and writes any unsaved work to the recovery file now. False if
// that failed.
bool workspace_rescue(Workspace *workspace, Error *error);

// The answers to those questions.
void saving_start(Workspace *workspace, Path path);
void saving_start_beside(Workspace *workspace);
void saving_start_renumbered(Workspace *workspace);

// Reports a save that has ended. The pending action goes ahead only if it succeeded.
void saving_update(Workspace *workspace);

// Stores the view in the scene, and returns the scene. A .seg file holds the camera, though moving it is no edit.
const Scene *saving_scene_with_camera(Workspace *workspace, SceneFormat format);

RecoveryInput saving_recovery_input(Workspace *workspace);
