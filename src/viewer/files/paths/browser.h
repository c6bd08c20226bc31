// The contents of one folder, for a dialog that picks a file.
#pragma once

#include "base/report.h"
#include "viewer/files/paths/path.h"

#include <stddef.h>

typedef struct {
    char *name;
    bool is_folder;
} BrowserEntry;

// Starts zeroed.
typedef struct {
    Path folder;
    Path typed;            // a name in that folder, or any path
    Message extensions;    // of the files to list, as for path_has_extension
    BrowserEntry *entries; // "..", then folders, then files; hidden ones are left out
    size_t count, capacity;
    Error problem; // empty when there is none
    bool focused;  // the dialog has scrolled to the top of this folder, and put the keyboard in the name
} Browser;

void browser_show(Browser *browser, const char *folder);
void browser_release(Browser *browser);

// Acts on what is typed. A folder is shown; for anything else this gives the path and returns true.
bool browser_submit(Browser *browser, Path *chosen);
