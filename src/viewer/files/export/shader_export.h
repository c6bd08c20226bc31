// Exports the scene, as it is seen now, as a shader. Both functions tell the user how it went.
#pragma once

#include "viewer/editor.h"

// A Shadertoy shader, for the clipboard. Release `source` either way.
bool export_shader_source(Editor *editor, const char *name, const char *shader_folder, Text *source);

// The same in a file, or a library in HLSL if the path's extension says so.
void export_shader_file(Editor *editor, const char *name, const char *shader_folder, const char *path);
