// Writes the scene, or part of it, in the background, to a file that does not become the document.
#pragma once

#include "viewer/editor.h"
#include "viewer/files/save/save_task.h"

// Each first waits for the task's previous export. Call scene_export_update until the job ends.
void scene_export_all(SaveTask *task, Editor *editor, const char *path);
// The active group, with the ids that its own file gave it.
void scene_export_group(SaveTask *task, Editor *editor, const char *path);
// One web page that holds the editor too, named like "arm.html". The page does the wrapping: see platform.h.
void scene_export_page(SaveTask *task, Editor *editor, const char *name);

// Tells the user how it went, once it has ended.
void scene_export_update(SaveTask *task, Editor *editor);
