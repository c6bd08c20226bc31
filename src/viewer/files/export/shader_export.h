// Exports the scene, as it is seen now, as a Shadertoy shader. Both functions tell the user of a failure.
#pragma once

#include "viewer/editor.h"

// Release `source` either way.
bool export_shader_source(Editor *editor, const char *name, const char *shader_folder, Text *source);
void export_shader_file(Editor *editor, const char *name, const char *shader_folder, const char *path);
