// Paths by which one file names another. Both functions give a string to release with free(), or NULL on failure.
//
// A web page has no folders of the user's, so there a path stays as it is.
#pragma once

// The absolute form of a path that is written in `file`.
char *relative_path_resolve(const char *file, const char *path);

// How to write an absolute path in `file`: from that file's folder, unless it is on another drive.
char *relative_path_make(const char *file, const char *path);
