// Writes a scene in the background, and never over a file that has changed since the save began.
#pragma once

#include "base/tasks/job.h"
#include "io/scene_file.h"
#include "viewer/files/complaints.h"
#include "viewer/files/paths/path.h"

// Starts zeroed. The results belong to the job until it is collected.
typedef struct {
    Job job;
    Path path;
    uint64_t state; // the scene's history_state
    Scene *scene;   // the job's copy
    PathStatus replaced, written;
    bool conflict;    // it failed because the file was no longer `replaced`
    bool holds_scene; // the format gives the whole scene back; if not, `loss` says why
    Error loss;
    Complaints complaints;
} SaveTask;

// Saves the scene as it is now, over the file that `replaced` describes; later edits make no difference. A small scene
// is written before this returns, though the job must still be collected. No other save may be running.
void save_task_start(SaveTask *task, const Scene *scene, uint64_t state, const char *path, PathStatus replaced);
