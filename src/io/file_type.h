// The names of a file format. Every list in help, messages, dialogs, menus and packaging is made from these.
#pragma once

#include "base/report.h"

#include <stddef.h>

typedef struct {
    const char *extension;  // in lower case: ".dxf"
    const char *title;      // in messages: "DXF"
    const char *menu_label; // its item in the Export menu, or NULL
    const char *media_type; // for a desktop to open such files with segmarch, or NULL
} FileType;

// A table of formats, such as scene_file_type or mesh_file_type. Count up from 0 until it returns NULL.
typedef const FileType *FileTypes(size_t index);

// Whether the path ends in the extension, given as ".png", in either letter case.
bool file_has_extension(const char *path, const char *extension);

// The row that the path's extension names, or NULL. If there is one, sets `index`, which may be NULL.
const FileType *file_types_find(FileTypes *types, const char *path, size_t *index);

// For a sentence: ".stl, .3mf, .ply or .obj".
Message file_types_phrase(FileTypes *types);

// For a file picker: ".stl.3mf.ply.obj".
Message file_types_filter(FileTypes *types);
