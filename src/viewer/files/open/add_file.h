// Adds a file to the open scene, as groups of its own and as one step of undo.
#pragma once

#include "viewer/editor.h"
#include "viewer/files/document.h"
#include "viewer/files/sources.h"

// `load` has read it, with `only_read`. This tells the user how it went.
void add_file_to_scene(Editor *editor, const Document *document, Sources *sources, LoadTask *load);
