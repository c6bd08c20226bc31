// The editor with its file: opening, saving and exporting, and the questions that those raise. It needs no window; the
// panel shows `prompt` and passes back the answer.
#pragma once

#include "viewer/files/paths/path_prompt.h"

// Takes the scene, even on failure. `path` is where it came from, or NULL when that was no file.
bool workspace_start(Workspace *workspace, LoadedScene loaded, const char *path, const char *name, Error *error);

// Says which files that scene was made from, when that was several or part of one.
bool workspace_set_sources(Workspace *workspace, const char *const *paths, size_t count, Error *error);

// Unsaved work stays in its recovery file, unless the user quit.
void workspace_release(Workspace *workspace);

bool workspace_is_unsaved(const Workspace *workspace);
// Whether it is opening, saving or exporting.
bool workspace_is_busy(const Workspace *workspace);

// Opening and saving go on in the background when the scene is large, and end in workspace_update. Cancel either by its
// job. `subject` is the path to open or the example's name, and otherwise ignored.
void workspace_request(Workspace *workspace, PendingAction pending, const char *subject);
// Opens files as one scene. `paths` is `count` strings, one after another.
void workspace_request_files(Workspace *workspace, const char *paths, size_t count);
// Adds a file to the scene, which is an edit and so asks nothing.
void workspace_add(Workspace *workspace, const char *path);
void workspace_save(Workspace *workspace);
// Reads the file again and keeps the view. It does not ask about unsaved changes.
void workspace_reload(Workspace *workspace);
void workspace_answer(Workspace *workspace, Answer answer);

// Looks after the work in the background. Returns the seconds until it should be called again, which may be infinite.
double workspace_update(Workspace *workspace, double now_s);

// Call every DOCUMENT_POLL_SECONDS. When the file has changed on disk, an unedited scene is reloaded; an edited one is
// left with its document `outdated`, for the panel to ask about.
void workspace_watch_file(Workspace *workspace, double now_s);

// For when the program cannot go on: finishes any save, and writes any unsaved work to the recovery file now. False if
// that failed.
bool workspace_rescue(Workspace *workspace, Error *error);
