// Tells the user how a job on a file went.
#pragma once

#include "base/tasks/job.h"
#include "viewer/editor.h"

// True if a collected job succeeded. Otherwise says "Cancelled: NAME was not VERB", or "FAILURE: the error".
bool report_unless_succeeded(Editor *editor, const Job *job, const char *name, const char *verb, const char *failure);

// Moves the warnings to the editor's log, under "DOING NAME".
void report_warnings(Editor *editor, const char *doing, const char *name, WarningList *warnings);

// "Wrote", or in a page "Downloaded", since the browser does not say what became of the file.
const char *report_wrote(void);
