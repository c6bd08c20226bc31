// The part of the export dialog that is about a mesh: its options, and what they will give.
#pragma once

#include "viewer/files/export/mesh_task.h"

// It edits the editor's mesh settings. `name` is the file's, with its extension.
void mesh_dialog_show(MeshTask *task, Editor *editor, const char *name);
