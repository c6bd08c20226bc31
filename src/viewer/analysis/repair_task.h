// Repairs the whole scene on another thread, on a copy, and takes the result in as one step of undo.
#pragma once

#include "base/tasks/job.h"
#include "edit/repair/repair.h"
#include "edit/session/adopt_copy.h"
#include "viewer/editor.h"

// Starts zeroed, and must stay where it is while its job runs.
typedef struct {
    Job job;
    SlotCounts shared;
    size_t shared_text; // the size of the scene's text when it was copied
    double weld;
    RepairReport report;
} RepairTask;

// A weld of 0 means the default tolerance. It does nothing while a repair is under way.
void repair_task_start(RepairTask *task, Editor *editor, double weld);

// Call now and then while the job runs. The result waits for any gesture to end, and an edit cancels it.
void repair_task_update(RepairTask *task, Editor *editor);
void repair_task_cancel(RepairTask *task);

// Commits the open step under a name, and tells the user `done`, with the repair's notes.
void repair_commit(Editor *editor, const char *name, const char *done, const RepairReport *report);
