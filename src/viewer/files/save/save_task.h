// Writes a scene in the background, and never over a file that has changed since the save began.
#pragma once

#include "base/tasks/job.h"
#include "io/scene_file.h"
#include "viewer/files/paths/path.h"

// Starts zeroed.
typedef struct {
    Job job;
    Path path;
    PathStatus replaced, written;
    bool conflict;    // it failed because the file was no longer `replaced`
    bool holds_scene; // the format gives the whole scene back; if not, `loss` says why
    Error loss;
} SaveTask;

// Saves the scene as it is now, over the file that `replaced` describes. A small scene is written before this returns,
// though the job must still be collected. The task must not be running.
void save_task_start(SaveTask *task, const Scene *scene, JobVersion version, const char *path, PathStatus replaced);

// Waits for the file to be written.
void save_task_release(SaveTask *task);
