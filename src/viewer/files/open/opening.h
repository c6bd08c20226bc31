// Opening, reloading, recovering and adding files. A large file loads in the background; cancel it through its job.
#pragma once

#include "viewer/files/workspace_state.h"

// Takes ownership of the scene, even on failure. `path` is where it came from, or NULL when that was no file.
bool workspace_start(Workspace *workspace, LoadedScene loaded, const char *path, const char *name, Error *error);

// Says which files that scene was made from, when that was several or part of one.
bool workspace_set_sources(Workspace *workspace, const char *const *paths, size_t count, Error *error);

// Closes the scene, after asking about unsaved changes. `path` is the file to open or the example's name, or NULL.
void workspace_request(Workspace *workspace, PendingAction pending, const char *path);
// Opens files as one scene. `paths` is `count` strings, one after another.
void workspace_request_files(Workspace *workspace, const char *paths, size_t count);
// Adds a file to the scene, which is an edit and so asks nothing.
void workspace_add(Workspace *workspace, const char *path);
// Reads the file again, keeping the view and the tool settings. It does not ask about unsaved changes.
void workspace_reload(Workspace *workspace);

// Takes in a load that has ended.
void opening_update(Workspace *workspace);

// For the workspace's pending action. Running or cancelling it ends the question.
void pending_ask_or_run(Workspace *workspace);
void pending_run(Workspace *workspace);
void pending_cancel(Workspace *workspace);

// As reference_files_place. Adding or dropping a picture leads here too.
void workspace_place_picture(Workspace *workspace, const char *path, bool one_of_several);
