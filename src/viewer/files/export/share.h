// Sharing a scene as one web page that holds the editor too. The page itself does the wrapping: see platform.h.
#pragma once

#include "viewer/editor.h"
#include "viewer/files/save_task.h"

// `name` is that of the page, as in "arm.html".
void share_start(SaveTask *task, Editor *editor, const Scene *scene, const char *name);

// Tells the user how it went, once it has ended.
void share_update(SaveTask *task, Editor *editor);
