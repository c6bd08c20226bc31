// Writes one group as a file of its own, in the background, with the ids that its own file gave it.
#pragma once

#include "viewer/editor.h"
#include "viewer/files/save_task.h"

// Of the active group as it is now. Both tell the user how it went.
void group_export_start(SaveTask *task, Editor *editor, const char *path);
void group_export_update(SaveTask *task, Editor *editor);

// The same for every group together.
void segments_export_start(SaveTask *task, Editor *editor, const char *path);
