// The editor with its file: opening, saving and exporting, and the questions that those raise. It needs no window; the
// panel shows `prompt` and passes back the answer.
#pragma once

#include "viewer/files/open/opening.h"
#include "viewer/files/paths/path_prompt.h"
#include "viewer/files/save/saving.h"

// Unsaved work stays in its recovery file, unless the user quit.
void workspace_release(Workspace *workspace);

// Whether it is opening, saving or exporting.
bool workspace_is_busy(const Workspace *workspace);

void workspace_answer(Workspace *workspace, Answer answer);

// Polls the background jobs. Returns the seconds until it should be called again, which may be infinite.
double workspace_update(Workspace *workspace, double now_s);

// Call every DOCUMENT_POLL_SECONDS. When the file has changed on disk, an unedited scene is reloaded; an edited one is
// left with its document `outdated`, for the panel to ask about.
void workspace_watch_file(Workspace *workspace, double now_s);
