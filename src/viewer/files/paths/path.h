// File names, as text.
#pragma once

#include <stdbool.h>

enum { PATH_CAPACITY = 4096 };

// A path that would be too long is empty, not cut short, so it can never name the wrong file.
typedef struct {
    char text[PATH_CAPACITY];
} Path;

Path path_of(const char *text);
Path path_append(const char *path, const char *ending);
Path path_join(const char *folder, const char *name);

// Also resolves "." and "..".
Path path_absolute(const char *path);

// Of an absolute path. The root is its own folder.
Path path_folder(const char *path);

// These point into the path. The extension starts at its dot, and is "" when there is none.
const char *path_name(const char *path);
const char *path_extension(const char *path);

Path path_with_extension(const char *path, const char *extension);

// Whether the extension is in a list like ".seg.swc", in either letter case.
bool path_has_extension(const char *path, const char *extensions);
